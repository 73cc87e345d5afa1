//! The disk driver's entries, which work in whole sectors.

use super::{DOUBLE_SIDED, SECTOR_SIZE, geometry_of};
use crate::cpu::z80::flag;
use crate::machine::msx::firmware::guest::Guest;
use crate::media::Medium;
use crate::media::fat::{Geometry, Image, ImageMut};
use crate::media::shelf::Drive;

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

/// Moves one sector between the disk and `address`.
pub fn transfer(g: &mut Guest, sector: u16, address: u16, write: bool) -> Result<(), Fault> {
    let mut bytes: [u8; SECTOR_SIZE] = if write { g.bytes(address) } else { [0; SECTOR_SIZE] };
    let (offset, size) = (usize::from(sector) * SECTOR_SIZE, g.bus.shelf.in_drive(Drive::A).map_or(0, Medium::size));
    g.take(BYTE_TIME * SECTOR_SIZE as u32);
    let mut image = g.bus.disk_image().map_err(|_| Fault::NotReady)?;
    if offset >= size {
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
        transfer(g, first.wrapping_add(count), address, write).map(|()| g.cpu.set_b(g.cpu.b() - 1))
    });
    finish(g, result);
}

/// Fills in the drive parameter block at HL, from the disk or else from the media byte in B.
pub fn getdpb(g: &mut Guest) {
    let stated = geometry_of(g.cpu.b()).unwrap_or(DOUBLE_SIDED);
    let geometry = g.bus.disk_image().map(|image| super::open(image).map_or(stated, |fat| fat.geometry));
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

/// Gives the disk an empty file system of its own size.
pub fn dskfmt(g: &mut Guest) {
    let size = g.bus.shelf.in_drive(Drive::A).map_or(0, Medium::size);
    let geometry =
        (0xF8..=0xFF).filter_map(geometry_of).find(|geometry| geometry.size() == size).unwrap_or(DOUBLE_SIDED);
    let empty = super::blank_image(geometry);
    let result = match g.bus.disk_image() {
        Ok(mut image) => image.write_at(0, &empty[..geometry.data_offset()]).map_err(|_| Fault::CannotWrite),
        Err(_) => Err(Fault::NotReady),
    };
    finish(g, result);
}
