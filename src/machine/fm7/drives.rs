//! The floppy interface at $FD18: an MB8877 and its latches. The inserted disk is in drive 0, and the next in drive 1.

use super::{CLOCK_HZ, micros};
use crate::chip::fdc::{Disk, Fdc};
use crate::media::Kind;
use crate::media::floppy::Floppy;
use crate::media::fm7::d77;
use crate::media::fm7::file_system::FileSystem;
use crate::media::shelf::{Drive, Shelf};
use crate::state::{State, Stream, sync_fields};

const SIDE: u8 = 4;
const DRIVE: u8 = 5;
const LINES: u8 = 7;
const MOTOR: u8 = 0x80;

#[derive(Default)]
pub struct Drives {
    /// For each medium on the shelf, its id and its layout.
    layouts: Vec<(u32, Floppy)>,
    fdc: Fdc,
    motor: bool,
}

fn disk<'a>(layouts: &'a [(u32, Floppy)], drive: u8, shelf: &'a mut Shelf) -> Option<Disk<'a>> {
    let drive = *[Drive::A, Drive::B].get(usize::from(drive))?;
    let inserted = shelf.in_drive(drive)?.id;
    let (_, floppy) = layouts.iter().find(|(id, _)| *id == inserted)?;
    Some(Disk { floppy, shelf, drive })
}

impl Drives {
    /// Reads the layouts of the shelf's disks, if those have changed.
    pub fn survey(&mut self, shelf: &Shelf) {
        if !self.layouts.iter().map(|(id, _)| *id).eq(shelf.removable.iter().map(|medium| medium.id)) {
            let layouts = shelf.removable.iter().map(|medium| match medium.kind {
                Kind::Disk => (medium.id, d77::layout(medium.format, medium.bytes())),
                _ => (medium.id, Floppy::default()),
            });
            self.layouts = layouts.collect();
        }
    }

    pub fn are_fitted(&self) -> bool {
        self.layouts.iter().any(|(_, floppy)| !floppy.tracks.is_empty())
    }

    pub fn file_system<'a>(&'a self, drive: u8, shelf: &'a mut Shelf) -> Option<FileSystem<'a>> {
        disk(&self.layouts, drive, shelf).map(|Disk { floppy, shelf, drive }| FileSystem { floppy, shelf, drive })
    }

    pub fn read(&mut self, register: u8, now: u64, shelf: &mut Shelf) -> u8 {
        let disk = disk(&self.layouts, self.fdc.drive, shelf);
        match register {
            ..SIDE => self.fdc.read(register, micros(now), disk),
            SIDE => 0xFE | self.fdc.side,
            DRIVE => 0x3C | self.fdc.drive | if self.motor { MOTOR } else { 0 },
            LINES => {
                let (data_request, interrupt) = self.fdc.lines(micros(now), disk);
                u8::from(data_request) << 7 | u8::from(interrupt) << 6 | 0x3F
            }
            _ => 0xFF,
        }
    }

    pub fn write(&mut self, register: u8, value: u8, now: u64, shelf: &mut Shelf) {
        let disk = disk(&self.layouts, self.fdc.drive, shelf);
        match register {
            ..SIDE => self.fdc.write(register, value, micros(now), disk),
            SIDE => self.fdc.side = value & 1,
            DRIVE => (self.fdc.drive, self.motor) = (value & 3, value & MOTOR != 0),
            _ => {}
        }
    }

    pub fn interrupts(&mut self, now: u64, shelf: &mut Shelf) -> bool {
        self.fdc.lines(micros(now), disk(&self.layouts, self.fdc.drive, shelf)).1
    }

    pub fn next_event(&self) -> u64 {
        self.fdc.next_event().map_or(u64::MAX, |micros| micros.saturating_mul(CLOCK_HZ / 1000) / 1000 + 1)
    }
}

impl State for Drives {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"FLOP", 1, |s| sync_fields!(self, s; fdc, motor; skip: layouts));
    }
}
