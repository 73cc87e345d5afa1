//! The memory mapper's segments, whose table the routines in `kernel.rom.asm` share, and the RAM disk that is made of them.

use super::Kernel;
use super::error::{Error, Outcome};
use crate::machine::msx::disk::drives::{RAM_DISK, SEGMENT_SIZE};
use crate::machine::msx::disk::rom::*;
use crate::machine::msx::disk::{DOUBLE_SIDED, Folder, SECTOR_SIZE};
use crate::machine::msx::firmware::guest::Guest;
use crate::media::fat::{Geometry, ImageMut, ROOT};

const FREE: u8 = 0;
const SYSTEM: u8 = OWNER_SYSTEM as u8;
const OF_RAM_DISK: u8 = OWNER_RAM_DISK as u8;
const COUNT: usize = SEGMENT_COUNT as usize;
/// Those of a program's 64K, by page.
const BASIC_SEGMENTS: [u8; 4] = [3, 2, 1, 0];

fn change_owners(g: &mut Guest, change: impl FnOnce(&mut [u8; COUNT])) {
    let mut owners = g.bytes(SEGMENT_OWNERS);
    change(&mut owners);
    g.set_bytes(SEGMENT_OWNERS, &owners);
    let free = owners.iter().filter(|&&owner| owner == FREE).count() as u8;
    let system = owners.iter().filter(|&&owner| owner >= OF_RAM_DISK).count() as u8;
    let slot = g.bus.memory.ram_and_disk_slots().0;
    g.set_bytes(MAPPER_TABLE, &[slot, COUNT as u8, free, system, COUNT as u8 - free - system]);
}

impl Kernel<'_, '_> {
    /// The original takes the top two for itself, and programs count on the numbers that they then get.
    pub fn claim_segments(&mut self) {
        change_owners(self.g, |owners| {
            owners[..BASIC_SEGMENTS.len()].fill(SYSTEM);
            owners[COUNT - 2..].fill(SYSTEM);
        });
        self.show_basic_segments();
    }

    pub fn show_basic_segments(&mut self) {
        self.g.set_bytes(PAGE_SEGMENTS, &BASIC_SEGMENTS);
        for (page, segment) in BASIC_SEGMENTS.into_iter().enumerate().take(3) {
            self.g.bus.memory.select_segment(page, segment);
        }
    }

    /// Goes back to an earlier process, and frees what the later ones have taken.
    pub fn join(&mut self, process: u8) -> Outcome {
        self.dos.handles.join(process)?;
        self.g.poke(PROCESS, self.dos.handles.process());
        change_owners(self.g, |owners| {
            for owner in owners.iter_mut().filter(|owner| (process + 1..OF_RAM_DISK).contains(owner)) {
                *owner = FREE;
            }
        });
        Ok(())
    }

    /// Returns the parent's number.
    pub fn fork(&mut self) -> Outcome<u8> {
        let parent = self.dos.handles.process();
        self.dos.handles.fork()?;
        self.g.poke(PROCESS, self.dos.handles.process());
        Ok(parent)
    }

    pub fn ram_disk_size(&self) -> u8 {
        self.g.bus.ram_disk_segments().len() as u8
    }
}

/// Makes the RAM disk of up to so many segments. With none, it is removed.
pub fn make_ram_disk(g: &mut Guest, wanted: u8) -> Outcome {
    if wanted == 0 {
        change_owners(g, |owners| *owners = owners.map(|owner| if owner == OF_RAM_DISK { FREE } else { owner }));
        return Ok(());
    }
    if !g.bus.ram_disk_segments().is_empty() {
        return Err(Error::RamDiskExists);
    }
    change_owners(g, |owners| {
        for owner in owners.iter_mut().rev().filter(|owner| **owner == FREE).take(wanted.into()) {
            *owner = OF_RAM_DISK;
        }
    });
    let sectors = g.bus.ram_disk_segments().len() as u32 * (SEGMENT_SIZE / SECTOR_SIZE) as u32;
    if sectors == 0 {
        return Err(Error::NoMemory);
    }
    let geometry = Geometry {
        sectors,
        cluster_sectors: 1,
        tables: 1,
        table_sectors: 2,
        root_entries: 64,
        media: 0xFF,
        ..DOUBLE_SIDED
    };
    g.bus.set_current_folder(Folder { drive: RAM_DISK, cluster: ROOT });
    Ok(g.bus.sectors(RAM_DISK)?.write_at(0, &geometry.blank_image()[..geometry.data_offset()])?)
}
