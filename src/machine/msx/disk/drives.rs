//! The drives by their numbers, from 0 for A: two floppies, and MSX-DOS 2's RAM disk as H.

use arrayvec::ArrayVec;

use super::open;
use super::rom::{ASSIGNMENTS, CURRENT_FOLDERS, DEFAULT_DRIVE, OWNER_RAM_DISK, SEGMENT_COUNT, SEGMENT_OWNERS};
use crate::machine::msx::bus::Bus;
use crate::media::Kind;
use crate::media::fat::{self, Fat, Image, ImageMut, ROOT, Shelved, Stamp};
use crate::media::shelf::Drive;
use crate::state::state_struct;

pub const RAM_DISK: u8 = 7;
pub const SEGMENT_SIZE: usize = 0x4000;

type Segments = ArrayVec<u8, { SEGMENT_COUNT as usize }>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DriveError {
    /// No disk is in the drive.
    Offline,
    Unformatted,
}

/// A folder by its first cluster. Under MSX-DOS 1 it is always a root.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Folder {
    pub drive: u8,
    pub cluster: u16,
}
state_struct!(Folder { drive, cluster });

pub enum Sectors<'a> {
    Floppy(Shelved<'a>),
    /// The machine's RAM, and the mapper's segments that make up the disk.
    Ram(&'a mut [u8], Segments),
}

impl Sectors<'_> {
    pub fn size(&self) -> usize {
        match self {
            Self::Floppy(disk) => disk.shelf.in_drive(disk.drive).map_or(0, |medium| medium.size()),
            Self::Ram(_, segments) => segments.len() * SEGMENT_SIZE,
        }
    }
}

/// RAM begins with the four segments that a reset shows, which are numbered downwards.
fn ram_place(segments: &[u8], offset: usize) -> Option<usize> {
    Some(usize::from(segments.get(offset / SEGMENT_SIZE)? ^ 3) * SEGMENT_SIZE + offset % SEGMENT_SIZE)
}

impl Image for Sectors<'_> {
    fn read_at(&self, offset: usize, out: &mut [u8]) {
        match self {
            Self::Floppy(disk) => disk.read_at(offset, out),
            Self::Ram(ram, segments) => {
                for (at, byte) in (offset..).zip(out) {
                    *byte = ram_place(segments, at).and_then(|place| ram.get(place).copied()).unwrap_or(0);
                }
            }
        }
    }
}

impl ImageMut for Sectors<'_> {
    fn write_at(&mut self, offset: usize, data: &[u8]) -> Result<(), fat::Error> {
        match self {
            Self::Floppy(disk) => disk.write_at(offset, data),
            Self::Ram(ram, segments) => {
                for (at, &byte) in (offset..).zip(data) {
                    *ram_place(segments, at).and_then(|place| ram.get_mut(place)).ok_or(fat::Error::DiskFull)? = byte;
                }
                Ok(())
            }
        }
    }
}

impl Bus {
    /// Whether the machine has a drive, and so Disk BASIC.
    pub fn has_drive(&self) -> bool {
        self.memory.has_disk_rom()
    }

    pub fn floppy_count(&self) -> u8 {
        1 + u8::from(self.config.second_drive)
    }

    pub fn ram_disk_segments(&self) -> Segments {
        let is_taken = |&segment: &u8| self.peek(SEGMENT_OWNERS + u16::from(segment)) == OWNER_RAM_DISK as u8;
        (0..SEGMENT_COUNT as u8).filter(|segment| self.config.dos_2 && is_taken(segment)).collect()
    }

    /// The drive that a letter stands for.
    pub fn assigned(&self, drive: u8) -> u8 {
        if self.config.dos_2 && drive <= RAM_DISK { self.peek(ASSIGNMENTS + u16::from(drive)) } else { drive }
    }

    pub fn is_drive(&self, drive: u8) -> bool {
        let drive = self.assigned(drive);
        drive < self.floppy_count() || (drive == RAM_DISK && !self.ram_disk_segments().is_empty())
    }

    pub fn default_drive(&self) -> u8 {
        let drive = self.peek(DEFAULT_DRIVE);
        if self.is_drive(drive) { drive } else { 0 }
    }

    /// A drive as calls number them, from 1 for A, with 0 for the default.
    pub fn drive_named(&self, number: u8) -> Option<u8> {
        Some(number.checked_sub(1).unwrap_or(self.default_drive())).filter(|&drive| self.is_drive(drive))
    }

    pub fn sectors(&mut self, drive: u8) -> Result<Sectors<'_>, DriveError> {
        self.own_sectors(self.assigned(drive))
    }

    /// Whatever letter the drive goes by.
    fn own_sectors(&mut self, drive: u8) -> Result<Sectors<'_>, DriveError> {
        let drive = match drive {
            0 => Drive::A,
            1 if self.config.second_drive => Drive::B,
            RAM_DISK => {
                let segments = self.ram_disk_segments();
                return Ok(Sectors::Ram(self.memory.ram(), segments));
            }
            _ => return Err(DriveError::Offline),
        };
        self.shelf.in_drive(drive).ok_or(DriveError::Offline)?;
        self.report.activity = Some(Kind::Disk);
        Ok(Sectors::Floppy(Shelved { shelf: &mut self.shelf, drive }))
    }

    pub fn drive(&mut self, drive: u8) -> Result<Fat<Sectors<'_>>, DriveError> {
        open(self.sectors(drive)?).ok_or(DriveError::Unformatted)
    }

    /// The files in drive A.
    pub fn disk(&mut self) -> Result<Fat<Sectors<'_>>, DriveError> {
        open(self.own_sectors(0)?).ok_or(DriveError::Unformatted)
    }

    /// It is the root again once the disk has been changed for one without that folder.
    pub fn current_folder(&mut self, drive: u8) -> Folder {
        let at = CURRENT_FOLDERS + 2 * u16::from(self.assigned(drive) & 7);
        let cluster = if self.config.dos_2 { u16::from_le_bytes([self.peek(at), self.peek(at + 1)]) } else { ROOT };
        let is_there = cluster != ROOT && self.drive(drive).is_ok_and(|fat| crate::dos::tree::is_folder(&fat, cluster));
        Folder { drive, cluster: if is_there { cluster } else { ROOT } }
    }

    pub fn set_current_folder(&mut self, folder: Folder) {
        let at = CURRENT_FOLDERS + 2 * u16::from(self.assigned(folder.drive) & 7);
        for (address, byte) in (at..).zip(folder.cluster.to_le_bytes()) {
            self.poke(address, byte);
        }
    }

    /// The time to give a file that is written now.
    pub fn file_stamp(&self) -> Stamp {
        let [year, month, day] = self.clock.date().map(u16::from);
        let [hour, minute, second] = self.clock.time().map(u16::from);
        Stamp { date: year << 9 | month << 5 | day, time: hour << 11 | minute << 5 | (second / 2) }
    }
}
