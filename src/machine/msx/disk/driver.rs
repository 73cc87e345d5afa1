//! The disk driver's entries, which work in whole sectors.

use super::{DOUBLE_SIDED, SECTOR_SIZE, geometry_of};
use crate::cpu::z80::flag;
use crate::machine::msx::firmware::guest::Guest;
use crate::media::fat::{Geometry, Image, ImageMut};

/// T-states for each byte moved. A real drive takes a hundred times as long; this only bounds the work in a frame.
pub const BYTE_TIME: u32 = 2;

/// The driver's error codes.
#[derive(Clone, Copy)]
pub enum Fault {
    NotReady = 2,
    RecordNotFound = 8,
    CannotWrite = 10,
}

fn finish(g: &mut Guest, result: Result<(), Fault>) {
    g.cpu.a = result.err().map_or(0, |fault| fault as u8);
    g.cpu.set_flag(flag::CARRY, result.is_err());
}

/// The drive in A. Callers leave anything there when the machine has only one.
fn chosen(g: &Guest) -> u8 {
    u8::from(g.cpu.a == 1 && g.config().second_drive)
}

/// Moves one sector between the disk and `address`.
pub fn transfer(g: &mut Guest, drive: u8, sector: u16, address: u16, write: bool) -> Result<(), Fault> {
    let mut bytes: [u8; SECTOR_SIZE] = if write { g.bytes(address) } else { [0; SECTOR_SIZE] };
    let offset = usize::from(sector) * SECTOR_SIZE;
    g.take(BYTE_TIME * SECTOR_SIZE as u32);
    let mut image = g.bus.sectors(drive).map_err(|_| Fault::NotReady)?;
    if offset >= image.size() {
        return Err(Fault::RecordNotFound);
    }
    if write {
        return image.write_at(offset, &bytes).map_err(|_| Fault::CannotWrite);
    }
    image.read_at(offset, &mut bytes);
    g.set_bytes(address, &bytes);
    Ok(())
}

/// B sectors from number DE, at HL; carry is set for a write. B is left as the number that were not moved.
pub fn dskio(g: &mut Guest) {
    let (first, start, write) = (g.cpu.de, g.cpu.hl, g.cpu.flag(flag::CARRY));
    let result = (0..u16::from(g.cpu.b())).try_for_each(|count| {
        let address = start.wrapping_add(count.wrapping_mul(SECTOR_SIZE as u16));
        transfer(g, chosen(g), first.wrapping_add(count), address, write).map(|()| g.cpu.set_b(g.cpu.b() - 1))
    });
    finish(g, result);
}

/// Fills in the drive parameter block at HL, from the disk or else from the media byte in B.
pub fn getdpb(g: &mut Guest) {
    let stated = geometry_of(g.cpu.b()).unwrap_or(DOUBLE_SIDED);
    let geometry = g.bus.sectors(chosen(g)).map(|image| super::open(image).map_or(stated, |fat| fat.geometry));
    if let Ok(geometry) = geometry {
        describe(g, g.cpu.hl, geometry);
    }
    finish(g, geometry.map(drop).map_err(|_| Fault::NotReady));
}

/// Writes all of a drive parameter block but its first byte and last word, which belong to the system.
pub fn describe(g: &mut Guest, block: u16, geometry: Geometry) {
    let sector = |offset: usize| ((offset / usize::from(geometry.sector_size)) as u16).to_le_bytes();
    let entries_a_sector = geometry.sector_size / 32;
    let fields: [&[u8]; 10] = [
        &[geometry.media],
        &geometry.sector_size.to_le_bytes(),
        &[(entries_a_sector - 1) as u8, entries_a_sector.ilog2() as u8],
        &[geometry.cluster_sectors - 1, geometry.cluster_sectors.ilog2() as u8 + 1],
        &geometry.reserved_sectors.to_le_bytes(),
        &[geometry.tables, geometry.root_entries.min(254) as u8],
        &sector(geometry.data_offset()),
        &(geometry.clusters().end - 1).to_le_bytes(),
        &[geometry.table_sectors as u8],
        &sector(geometry.root_offset()),
    ];
    (1..).zip(fields.into_iter().flatten()).for_each(|(offset, &byte)| g.poke(block.wrapping_add(offset), byte));
}

/// The drive is in D.
pub fn dskfmt(g: &mut Guest) {
    let result = format(g, u8::from(g.cpu.d() == 1 && g.config().second_drive));
    finish(g, result);
}

/// Gives the disk an empty file system of its own size.
pub fn format(g: &mut Guest, drive: u8) -> Result<(), Fault> {
    let mut image = g.bus.sectors(drive).map_err(|_| Fault::NotReady)?;
    let geometry =
        (0xF8..=0xFF).filter_map(geometry_of).find(|geometry| geometry.size() == image.size()).unwrap_or(DOUBLE_SIDED);
    image.write_at(0, &super::blank_image(geometry)[..geometry.data_offset()]).map_err(|_| Fault::CannotWrite)
}
