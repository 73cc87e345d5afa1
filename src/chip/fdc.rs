//! The WD1793 family of floppy controllers, in double density: the MSX's WD2793 and the FM-7's MB8877.
//!
//! The disk turns as fast as the program reads it. A command takes just long enough for BUSY to be seen, and each byte
//! is ready as soon as the last was taken, so loading costs no more than the guest's own loop. Times are microseconds.

use std::borrow::Cow;

use bitflags::bitflags;

use crate::media::floppy::{Floppy, Sector};
use crate::media::reformat::{self, NewSector};
use crate::media::shelf::{Drive, Shelf};
use crate::state::{State, Stream, state_enum, state_flags, sync_fields};

const REVOLUTION: u64 = 200_000;
const INDEX_PULSE: u64 = 4_000;
/// From a command to its first byte or its end.
const COMMAND_TIME: u64 = 400;
/// From a sector's last byte past its CRC.
const CRC_TIME: u64 = 64;
/// A program that leaves a byte for this long is not coming back for it.
const PATIENCE: u64 = 50_000;
const TRACK_BYTES: usize = 6_250;
const LAST_CYLINDER: u8 = 83;

const GAP: u8 = 0x4E;
const SYNC_MARK: u8 = 0xA1;
const ID_MARK: u8 = 0xFE;
const DATA_MARK: u8 = 0xFB;
const DELETED_MARK: u8 = 0xF8;
/// In Write Track, this stands for a sync mark.
const WRITE_SYNC: u8 = 0xF5;
/// And this for the two bytes of a CRC.
const WRITE_CRC: u8 = 0xF7;

const RESTORE: u8 = 0x0;
const SEEK: u8 = 0x1;
const STEP_IN: u8 = 0x4;
const STEP_OUT: u8 = 0x6;
const READ_SECTOR: u8 = 0x8;
const WRITE_SECTOR: u8 = 0xA;
const READ_ADDRESS: u8 = 0xC;
const FORCE_INTERRUPT: u8 = 0xD;
const READ_TRACK: u8 = 0xE;
const WRITE_TRACK: u8 = 0xF;

const UPDATE_OR_MULTIPLE: u8 = 0x10;
const LOAD_HEAD_OR_SIDE: u8 = 0x08;
const VERIFY: u8 = 0x04;
const COMPARE_SIDE: u8 = 0x02;
const INTERRUPT_NOW: u8 = 0x08;

bitflags! {
    /// Several bits mean one thing after a head movement and another after a transfer.
    #[derive(Clone, Copy, Default)]
    struct Status: u8 {
        const BUSY = 1;
        const INDEX_OR_DRQ = 1 << 1;
        const TRACK_0_OR_LOST_DATA = 1 << 2;
        const CRC_ERROR = 1 << 3;
        const NOT_FOUND = 1 << 4;
        const HEAD_LOADED_OR_DELETED = 1 << 5;
        const WRITE_FAULT = 1 << 5;
        const WRITE_PROTECTED = 1 << 6;
        const NOT_READY = 1 << 7;
    }
}
state_flags!(Status);

/// The disk in the selected drive.
pub struct Disk<'a> {
    pub floppy: &'a Floppy,
    pub shelf: &'a mut Shelf,
    pub drive: Drive,
}

impl<'a> Disk<'a> {
    fn track(&self, cylinder: u8, side: u8) -> Cow<'a, [Sector]> {
        reformat::track(self.floppy, self.shelf, self.drive, cylinder, side)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Idle,
    Searching,
    Transferring,
    Ending,
}
state_enum!(Phase { 0 => Idle, 1 => Searching, 2 => Transferring, 3 => Ending });

#[derive(Default)]
pub struct Fdc {
    /// The board's latches, not the chip's.
    pub drive: u8,
    pub side: u8,
    heads: [u8; 4],
    command: u8,
    status: Status,
    track: u8,
    sector: u8,
    data: u8,
    inward: bool,
    interrupt: bool,
    phase: Phase,
    /// When the phase ends by itself.
    deadline: u64,
    /// The place in the track of the sector that passes the head next.
    rotation: u8,
    buffer: Vec<u8>,
    position: usize,
}

impl Fdc {
    /// Registers 0 to 3: status, track, sector, data. With no disk the drive is not ready.
    pub fn read(&mut self, register: u8, now: u64, mut disk: Option<Disk>) -> u8 {
        self.run_until(now, &mut disk);
        match register & 3 {
            0 => self.read_status(now, disk.map(|disk| disk.floppy)),
            1 => self.track,
            2 => self.sector,
            _ => {
                if self.phase == Phase::Transferring && !self.writing() {
                    self.data = self.buffer[self.position];
                    self.advance(now, &mut disk);
                }
                self.data
            }
        }
    }

    /// Registers 0 to 3: command, track, sector, data.
    pub fn write(&mut self, register: u8, value: u8, now: u64, mut disk: Option<Disk>) {
        self.run_until(now, &mut disk);
        match register & 3 {
            0 => self.begin(value, now),
            1 => self.track = value,
            2 => self.sector = value,
            _ => {
                self.data = value;
                if self.phase == Phase::Transferring && self.writing() {
                    self.buffer[self.position] = value;
                    self.advance(now, &mut disk);
                }
            }
        }
    }

    /// The DRQ and INTRQ pins.
    pub fn lines(&mut self, now: u64, mut disk: Option<Disk>) -> (bool, bool) {
        self.run_until(now, &mut disk);
        (self.phase == Phase::Transferring, self.interrupt)
    }

    /// While a command runs, the time at which the pins may next change by themselves.
    pub fn next_event(&self) -> Option<u64> {
        (self.phase != Phase::Idle).then_some(self.deadline)
    }

    fn kind(&self) -> u8 {
        match self.command >> 4 {
            kind @ 0x2..=0xB => kind & !1,
            kind => kind,
        }
    }

    fn moves_head(&self) -> bool {
        self.kind() < READ_SECTOR || self.kind() == FORCE_INTERRUPT
    }

    fn writing(&self) -> bool {
        matches!(self.kind(), WRITE_SECTOR | WRITE_TRACK)
    }

    fn cylinder(&mut self) -> &mut u8 {
        &mut self.heads[usize::from(self.drive & 3)]
    }

    fn read_status(&mut self, now: u64, floppy: Option<&Floppy>) -> u8 {
        self.interrupt = false;
        let mut status = self.status;
        status.set(Status::BUSY, self.phase != Phase::Idle);
        status.set(Status::NOT_READY, floppy.is_none());
        if self.moves_head() {
            status.set(Status::INDEX_OR_DRQ, floppy.is_some() && now % REVOLUTION < INDEX_PULSE);
            status.set(Status::TRACK_0_OR_LOST_DATA, *self.cylinder() == 0);
            status.set(Status::WRITE_PROTECTED, floppy.is_some_and(|floppy| floppy.write_protected));
        } else {
            status.set(Status::INDEX_OR_DRQ, self.phase == Phase::Transferring);
        }
        status.bits()
    }

    fn begin(&mut self, command: u8, now: u64) {
        let busy = self.phase != Phase::Idle;
        if command >> 4 == FORCE_INTERRUPT {
            // An interrupted command keeps its kind of status.
            if !busy {
                (self.command, self.status) = (command, Status::empty());
            }
            (self.phase, self.interrupt) = (Phase::Idle, command & INTERRUPT_NOW != 0);
        } else if !busy {
            (self.command, self.status, self.interrupt) = (command, Status::empty(), false);
            if self.moves_head() {
                self.move_head();
            }
            self.enter(Phase::Searching, now, COMMAND_TIME);
        }
    }

    fn move_head(&mut self) {
        let steps = match self.kind() {
            RESTORE => -i16::from(u8::MAX),
            SEEK => i16::from(self.data) - i16::from(self.track),
            STEP_IN => 1,
            STEP_OUT => -1,
            _ if self.inward => 1,
            _ => -1,
        };
        self.inward = if steps == 0 { self.inward } else { steps > 0 };
        *self.cylinder() = (i16::from(*self.cylinder()) + steps).clamp(0, LAST_CYLINDER.into()) as u8;
        if self.kind() == RESTORE {
            self.track = 0;
        } else if self.command & UPDATE_OR_MULTIPLE != 0 {
            self.track = self.track.wrapping_add(steps as u8);
        }
        self.status.set(Status::HEAD_LOADED_OR_DELETED, self.command & (LOAD_HEAD_OR_SIDE | VERIFY) != 0);
    }

    fn enter(&mut self, phase: Phase, now: u64, duration: u64) {
        (self.phase, self.deadline) = (phase, now.saturating_add(duration));
    }

    fn run_until(&mut self, now: u64, disk: &mut Option<Disk>) {
        while self.phase != Phase::Idle && now >= self.deadline {
            match self.phase {
                Phase::Searching => match self.search(disk.as_ref()) {
                    Ok(()) => {
                        self.position = 0;
                        self.enter(Phase::Transferring, self.deadline, PATIENCE);
                    }
                    Err(status) => self.end(status),
                },
                Phase::Transferring => self.end(Status::TRACK_0_OR_LOST_DATA),
                Phase::Ending | Phase::Idle => self.end(Status::empty()),
            }
        }
    }

    fn end(&mut self, status: Status) {
        self.status |= status;
        (self.phase, self.interrupt) = (Phase::Idle, true);
    }

    /// Fills the buffer for a transfer, or returns the status that the command ends with.
    fn search(&mut self, disk: Option<&Disk>) -> Result<(), Status> {
        let track = &disk.map(|disk| disk.track(*self.cylinder(), self.side)).unwrap_or_default();
        if self.moves_head() {
            let lost = self.command & VERIFY != 0 && !track.iter().any(|sector| sector.id[0] == self.track);
            return Err(if lost { Status::NOT_FOUND } else { Status::empty() });
        }
        let disk = disk.ok_or(Status::empty())?;
        if self.writing() && disk.floppy.write_protected {
            return Err(Status::WRITE_PROTECTED);
        }
        self.buffer.clear();
        match self.kind() {
            READ_ADDRESS => {
                let sector = self.next_sector(track, |_| true)?;
                self.buffer.extend(sector.id);
                self.buffer.extend(crc(ID_MARK, &sector.id, sector.bad_id_crc));
                self.sector = sector.id[0];
                self.status.set(Status::CRC_ERROR, sector.bad_id_crc);
            }
            READ_TRACK => self.lay_out(track, disk),
            WRITE_TRACK => self.buffer.resize(TRACK_BYTES, 0),
            _ => {
                let (command, number, wanted) = (self.command, self.sector, self.track);
                let side = (command & COMPARE_SIDE != 0).then_some(u8::from(command & LOAD_HEAD_OR_SIDE != 0));
                let matches =
                    |s: &Sector| s.id[0] == wanted && s.id[2] == number && side.is_none_or(|n| s.id[1] & 1 == n);
                let sector = self.next_sector(track, matches)?;
                if sector.bad_id_crc {
                    return Err(Status::NOT_FOUND | Status::CRC_ERROR);
                }
                self.buffer.resize(reformat::sector_size(sector.id), GAP);
                let stored = sector.size.min(self.buffer.len());
                disk.shelf.read(disk.drive, sector.offset, &mut self.buffer[..stored]);
                self.status.set(Status::HEAD_LOADED_OR_DELETED, sector.deleted && !self.writing());
                self.status.set(Status::CRC_ERROR, sector.bad_data_crc && !self.writing());
            }
        }
        Ok(())
    }

    /// Searches from where the disk has turned to, so twin sectors are found in turn.
    fn next_sector(&mut self, track: &[Sector], wanted: impl Fn(&Sector) -> bool) -> Result<Sector, Status> {
        let mut places = (0..track.len()).map(|step| (usize::from(self.rotation) + step) % track.len());
        let place = places.find(|&place| wanted(&track[place])).ok_or(Status::NOT_FOUND)?;
        self.rotation = (place as u8).wrapping_add(1);
        Ok(track[place])
    }

    /// The track with the usual gaps, which images do not keep.
    fn lay_out(&mut self, track: &[Sector], disk: &Disk) {
        let mut field = |gap: usize, mark: u8, bytes: &[u8], bad: bool| {
            let before = std::iter::repeat_n(GAP, gap).chain([0; 12]).chain([SYNC_MARK; 3]).chain([mark]);
            self.buffer.extend(before.chain(bytes.iter().copied()).chain(crc(mark, bytes, bad)));
        };
        for sector in track {
            let data = &mut [0; 1024][..sector.size.min(1024)];
            disk.shelf.read(disk.drive, sector.offset, data);
            field(54, ID_MARK, &sector.id, sector.bad_id_crc);
            field(22, if sector.deleted { DELETED_MARK } else { DATA_MARK }, data, sector.bad_data_crc);
        }
        self.buffer.resize(TRACK_BYTES, GAP);
    }

    fn advance(&mut self, now: u64, disk: &mut Option<Disk>) {
        self.position += 1;
        if self.position < self.buffer.len() {
            return self.enter(Phase::Transferring, now, PATIENCE);
        }
        if self.writing() && disk.as_mut().and_then(|disk| self.store(disk)).is_none() {
            self.status |= Status::WRITE_FAULT;
        }
        let goes_on = matches!(self.kind(), READ_SECTOR | WRITE_SECTOR) && self.command & UPDATE_OR_MULTIPLE != 0;
        if goes_on && !self.status.contains(Status::CRC_ERROR) {
            self.sector = self.sector.wrapping_add(1);
            self.enter(Phase::Searching, now, COMMAND_TIME);
        } else {
            self.enter(Phase::Ending, now, CRC_TIME);
        }
    }

    fn store(&mut self, disk: &mut Disk) -> Option<()> {
        let (cylinder, side) = (*self.cylinder(), self.side);
        if self.kind() == WRITE_TRACK {
            return reformat::format(disk.floppy, disk.shelf, disk.drive, (cylinder, side), &sectors_in(&self.buffer))
                .ok();
        }
        let sector = *disk.track(cylinder, side).get(usize::from(self.rotation.wrapping_sub(1)))?;
        disk.shelf.write(disk.drive, sector.offset, &self.buffer[..sector.size.min(self.buffer.len())]).ok()
    }
}

/// The sectors that the bytes of a Write Track command make.
fn sectors_in(mut bytes: &[u8]) -> Vec<NewSector<'_>> {
    let (mut sectors, mut id) = (Vec::new(), None);
    while let [first, rest @ ..] = bytes {
        bytes = rest;
        match (*first, rest) {
            (WRITE_SYNC, [ID_MARK, field @ ..]) => id = field.first_chunk().copied(),
            (WRITE_SYNC, [mark @ (DATA_MARK | DELETED_MARK), field @ ..]) => {
                let data = &field[..field.iter().position(|&byte| byte == WRITE_CRC).unwrap_or(field.len())];
                sectors.extend(id.take().map(|id| NewSector { id, deleted: *mark == DELETED_MARK, data }));
                bytes = &field[data.len()..];
            }
            _ => {}
        }
    }
    sectors
}

/// CRC-16/CCITT over a field and the marks before it.
fn crc(mark: u8, bytes: &[u8], bad: bool) -> [u8; 2] {
    let step = |crc: u16, _| crc << 1 ^ if crc & 0x8000 != 0 { 0x1021 } else { 0 };
    let all = [SYNC_MARK; 3].into_iter().chain([mark]).chain(bytes.iter().copied());
    (all.fold(0xFFFF, |crc, byte| (0..8).fold(crc ^ u16::from(byte) << 8, step)) ^ u16::from(bad)).to_be_bytes()
}

impl State for Fdc {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"FDC ", 1, |s| {
            sync_fields!(self, s; drive, side, heads, command, status, track, sector, data, inward, interrupt, phase,
                deadline, rotation, position; skip: buffer);
            s.list(&mut self.buffer, TRACK_BYTES);
        });
        s.require(self.phase != Phase::Transferring || self.position < self.buffer.len(), "place in a sector");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::media::pool::Pool;
    use crate::media::{Kind, Medium};

    struct Bench {
        fdc: Fdc,
        floppy: Floppy,
        shelf: Shelf,
        now: u64,
    }

    impl Bench {
        /// Three cylinders of two sides of nine sectors, each filled with its own number in the image.
        fn new() -> Self {
            let image: Vec<u8> = (0..54).flat_map(|number| [number; 512]).collect();
            let mut shelf = Shelf::default();
            shelf.pool = Pool::new(8192);
            shelf.add(Medium::new(Kind::Disk, "dsk", "", image));
            shelf.insert(0);
            Self { fdc: Fdc::default(), floppy: Floppy::plain(54 * 512, 2, 9, 512), shelf, now: INDEX_PULSE }
        }

        fn access(&mut self, register: u8, value: Option<u8>) -> u8 {
            self.now += 8;
            let disk = Some(Disk { floppy: &self.floppy, shelf: &mut self.shelf, drive: Drive::A });
            let Some(value) = value else { return self.fdc.read(register, self.now, disk) };
            self.fdc.write(register, value, self.now, disk);
            value
        }

        /// Polls as a driver does, and returns the bytes moved and the final status.
        fn command(&mut self, command: u8, sector: u8, to_write: &[u8]) -> (Vec<u8>, u8) {
            self.access(2, Some(sector));
            self.access(0, Some(command));
            let mut moved = Vec::new();
            loop {
                match self.access(0, None) {
                    status if status & 1 == 0 => return (moved, status),
                    status if status & 2 != 0 && command >= 0x80 => {
                        moved.push(self.access(3, to_write.get(moved.len()).copied()));
                    }
                    _ => {}
                }
            }
        }
    }

    #[test]
    fn it_seeks_reads_and_writes() {
        let mut bench = Bench::new();
        assert_eq!(bench.command(0x00, 0, &[]).1, 0x04);
        bench.access(3, Some(2));
        assert_eq!(bench.command(0x1C, 0, &[]).1, 0x20);
        bench.fdc.side = 1;
        assert_eq!(bench.command(0x80, 3, &[]), (vec![47; 512], 0));
        assert_eq!(bench.command(0xA0, 9, &[0xEE; 512]).1, 0);
        assert_eq!(bench.command(0x90, 8, &[]), ([[52; 512], [0xEE; 512]].concat(), 0x10));
        assert_eq!(bench.command(0x54, 0, &[]).1 & 0x10, 0x10, "there is no cylinder 3");
    }

    #[test]
    fn an_id_field_has_the_standard_crc() {
        assert_eq!(Bench::new().command(0xC0, 0, &[]).0, [0, 0, 1, 2, 0xCA, 0x6F]);
    }

    #[test]
    fn faults_show_in_the_status() {
        let mut bench = Bench::new();
        bench.floppy.tracks[0][0].bad_data_crc = true;
        bench.floppy.tracks[0][1].deleted = true;
        assert_eq!([1, 2, 10].map(|sector| bench.command(0x80, sector, &[]).1), [0x08, 0x20, 0x10]);
        bench.floppy.write_protected = true;
        assert_eq!(bench.command(0xA0, 3, &[0; 512]), (vec![], 0x40));
        bench.access(0, Some(0x80));
        bench.now += REVOLUTION;
        assert_eq!(bench.access(0, None), 0x04, "nobody took the bytes");
        assert_eq!(bench.fdc.read(0, bench.now, None) & 0x80, 0x80);
    }

    #[test]
    fn formatting_gives_a_track_other_sectors_and_back() {
        let format = |bench: &mut Bench, count: u8, size_code: u8| {
            let mut track = Vec::new();
            for number in 1..=count {
                track.extend([0xF5, 0xFE, 0, 0, number, size_code, 0xF7, 0x4E, 0xF5, 0xFB]);
                track.extend(vec![0xE0 + number; 128 << size_code]);
                track.push(0xF7);
            }
            track.resize(TRACK_BYTES, GAP);
            assert_eq!(bench.command(0xF0, 0, &track).1, 0);
        };
        let mut bench = Bench::new();
        bench.shelf.pool = Pool::new(32 << 10);
        format(&mut bench, 5, 3);
        assert_eq!(bench.command(0xA0, 4, &[7; 1024]).1, 0);
        assert_eq!(bench.command(0x90, 4, &[]), ([[7; 1024], [0xE5; 1024]].concat(), 0x10));
        format(&mut bench, 9, 2);
        assert_eq!(bench.command(0x80, 9, &[]).0, [0xE9; 512]);
        assert_eq!(bench.shelf.written_images()[0].1[512..1024], [0xE2; 512]);
    }
}
