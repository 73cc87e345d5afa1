//! The floppy controller, wired as Philips and Sony did: at the end of the disk ROM's page.

use super::SECTOR_SIZE;
use crate::chip::fdc::{Disk, Fdc};
use crate::machine::deck;
use crate::machine::msx::CLOCK_HZ;
use crate::media::floppy::Floppy;
use crate::media::shelf::{Drive, Shelf};
use crate::state::{State, Stream, sync_fields};

/// The chip's four registers come first.
const SIDE: u16 = 4;
const DRIVE: u16 = 5;
const LINES: u16 = 7;
/// In the drive latch: the second drive.
const DRIVE_B: u8 = 0x01;

#[derive(Default)]
pub struct Controller {
    fdc: Fdc,
    drive_latch: u8,
    has_second_drive: bool,
    /// The tracks of the disk that was last used, and its number in the pool.
    tracks: Option<(u32, Floppy)>,
}

/// Which register is at an address of the slot. They repeat in page 2, for a driver that is loading into page 1.
pub fn register_at(address: u16) -> Option<u16> {
    matches!(address, 0x7FF8..=0x7FFF | 0xBFF8..=0xBFFF).then_some(address & 7)
}

/// Whether using a register means that the drive is at work. The ROM writes the latches in every interrupt.
pub fn is_activity(register: u16) -> bool {
    register < SIDE
}

/// An image is bare sectors, so their places come from its boot sector, or failing that from its size.
fn layout(image: &[u8]) -> Floppy {
    let stated = super::open(image).map(|fat| fat.geometry).filter(|geometry| geometry.size() == image.len());
    let stated = stated
        .map(|geometry| (geometry.sides, geometry.track_sectors))
        .filter(|shape| matches!(shape, (1 | 2, 8..=10)));
    let (sides, sectors) = stated.unwrap_or((if image.len() <= 82 * 9 * SECTOR_SIZE { 1 } else { 2 }, 9));
    Floppy::plain(image.len(), sides as u8, sectors as u8, SECTOR_SIZE)
}

fn micros(time: u64) -> u64 {
    deck::micros(time, CLOCK_HZ)
}

fn disk<'a>(tracks: &'a mut Option<(u32, Floppy)>, drive: Option<Drive>, shelf: &'a mut Shelf) -> Option<Disk<'a>> {
    let drive = drive?;
    let medium = shelf.in_drive(drive)?;
    tracks.take_if(|(id, _)| *id != medium.id);
    let (_, floppy) = tracks.get_or_insert_with(|| (medium.id, layout(medium.bytes())));
    Some(Disk { floppy, drive, shelf })
}

impl Controller {
    pub fn new(has_second_drive: bool) -> Self {
        Self { has_second_drive, ..Self::default() }
    }

    fn selected(&self) -> Option<Drive> {
        if self.drive_latch & DRIVE_B == 0 { Some(Drive::A) } else { self.has_second_drive.then_some(Drive::B) }
    }

    pub fn read(&mut self, register: u16, time: u64, shelf: &mut Shelf) -> u8 {
        let drive = self.selected();
        let disk = disk(&mut self.tracks, drive, shelf);
        match register {
            ..SIDE => self.fdc.read(register as u8, micros(time), disk),
            SIDE => self.fdc.side,
            // Bit 2 would be low after a change of disk.
            DRIVE => self.drive_latch & !0x04,
            LINES => {
                let (data_request, interrupt) = self.fdc.lines(micros(time), disk);
                !(u8::from(data_request) << 7 | u8::from(interrupt) << 6)
            }
            _ => 0xFF,
        }
    }

    pub fn write(&mut self, register: u16, value: u8, time: u64, shelf: &mut Shelf) {
        match register {
            ..SIDE => {
                let drive = self.selected();
                self.fdc.write(register as u8, value, micros(time), disk(&mut self.tracks, drive, shelf))
            }
            SIDE => self.fdc.side = value & 1,
            DRIVE => {
                self.drive_latch = value;
                self.fdc.drive = u8::from(self.selected() == Some(Drive::B));
            }
            _ => {}
        }
    }
}

impl State for Controller {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"FLOP", 1, |s| sync_fields!(self, s; fdc, drive_latch; skip: has_second_drive, tracks));
    }
}
