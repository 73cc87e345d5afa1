//! The built-in firmware's disk controller. A job is a code in the first bytes of RAM, with a track, a sector and a
//! buffer of its own, and is replaced by its result.

use super::board::{CPU_PORT, DISK_VIA, mechanism};
use super::model::{Model, c1541, c1551};
use super::{Connected, Power};
use crate::chip::via6522::PERIPHERAL;
use crate::media::cbm::disk::{Fault, Format, Place, SECTOR_SIZE};
use crate::media::cbm::gcr::{self, error};
use crate::state::state_struct;

const READ: u8 = 0x80;
const WRITE: u8 = 0x90;
const VERIFY: u8 = 0xA0;
const SEEK: u8 = 0xB0;
const BUMP: u8 = 0xC0;
const JUMP: u8 = 0xD0;
const EXECUTE: u8 = 0xE0;
/// The 1581 has more jobs, in the bits where the others have a drive's number.
const READ_PHYSICAL: u8 = 0xA4;
const WRITE_PHYSICAL: u8 = 0xA6;
const SEEK_SECTOR: u8 = 0xB8;

/// The motor runs on for this many of the controller's turns.
const RUN_ON: u8 = 255;
const BYTE_SIGNAL: u8 = 0x0E;
/// The 1541's `DRIVE_STATE` while its motor is up to speed.
const TURNING: u8 = 0x20;

#[derive(Default)]
pub struct Queue {
    /// The job whose code is running, and the stack pointer to go back to.
    running: u8,
    stack: u8,
    run_on: u8,
}
state_struct!(Queue { running, stack, run_on });

impl Connected<'_> {
    pub(super) fn next_job(&self) -> Option<u8> {
        let firmware = self.unit.board.model.firmware();
        let jobs = &self.unit.board.ram[firmware.jobs.into()..][..firmware.job_count.into()];
        jobs.iter().rposition(|&code| code >= READ).map(|job| job as u8)
    }

    /// One turn of the controller, which does one job. For a job that runs code, the CPU is left at that.
    pub(super) fn run_controller(&mut self) {
        if self.unit.board.head.is_swapping(self.unit.board.quarters(self.unit.cpu.now)) {
            return;
        }
        let Some(job) = self.next_job() else {
            if self.unit.queue.run_on == 1 {
                self.set_motor(false);
            }
            self.unit.queue.run_on = self.unit.queue.run_on.saturating_sub(1);
            return;
        };
        let model = self.unit.board.model;
        let code = self.peek(model.firmware().jobs + u16::from(job));
        let code = code & if model == Model::C1581 { 0xFE } else { 0xF0 };
        self.unit.queue = Queue { running: job, stack: self.unit.cpu.s, run_on: RUN_ON };
        self.unit.board.worked = true;
        self.set_motor(true);
        let (place, buffer) = self.job_target();
        if model == Model::C1541 {
            self.store(c1541::BUFFER, &buffer.to_le_bytes());
            self.store(c1541::HEADER, &(c1541::HEADERS + 2 * u16::from(job)).to_le_bytes());
            self.poke(c1541::JOB, job);
            self.poke(c1541::JOB_KIND, code & 0x78);
            self.poke(c1541::SAVED_STACK, self.unit.cpu.s);
        }
        if code != JUMP {
            self.seek(if code == BUMP { 1 } else { place.track });
        }
        if let JUMP | EXECUTE = code {
            self.unit.cpu.pc = buffer;
        } else {
            let result = self.do_job(code, place, buffer);
            self.finish_job(if model == Model::C1581 && result == error::NONE { 0 } else { result });
        }
    }

    pub(super) fn finish_job(&mut self, result: u8) {
        let Queue { running, stack, .. } = self.unit.queue;
        self.poke(self.unit.board.model.firmware().jobs + u16::from(running), result);
        self.unit.cpu.s = stack;
    }

    /// Reads the sector of the job whose code is running, and returns the result.
    pub(super) fn read_for_job(&mut self) -> u8 {
        let (place, _) = self.job_target();
        let buffer = u16::from(self.peek(c1541::BUFFER + 1)) << 8;
        self.do_job(READ, place, buffer)
    }

    pub(super) fn job_target(&mut self) -> (Place, u16) {
        let job = self.unit.queue.running;
        let header = self.bytes(self.unit.board.model.firmware().headers + 2 * u16::from(job), 2);
        (Place::linked_from(&header), self.buffer_address(job))
    }

    fn do_job(&mut self, code: u8, place: Place, buffer: u16) -> u8 {
        let bytes = self.bytes(buffer, SECTOR_SIZE);
        let is_1581 = self.unit.board.model == Model::C1581;
        let Some(mut disk) = self.slot.disk() else { return if code == BUMP { error::NONE } else { error::NO_SYNC } };
        let Some(id) = disk.header_id(place.track) else {
            let needs_track = matches!(code, READ | WRITE | VERIFY | SEEK) && !(is_1581 && code == SEEK);
            return if needs_track { error::NO_SYNC } else { error::NONE };
        };
        let (sector, fault) = disk.read_raw(place).unwrap_or(([0; SECTOR_SIZE], error::NO_HEADER));
        let has_header = matches!(fault, error::NONE | error::NO_DATA | error::DATA_CHECKSUM);
        let result = match code {
            READ | WRITE | VERIFY | SEEK_SECTOR if !has_header => return fault,
            READ => {
                self.store(buffer, &sector);
                fault
            }
            WRITE => match disk.write(place, bytes.first_chunk().expect("a buffer holds a sector")) {
                Ok(()) => error::NONE,
                Err(Fault::Full) => error::WRITE_PROTECTED,
                Err(_) => error::NO_HEADER,
            },
            VERIFY if !is_1581 && bytes != sector => error::VERIFY,
            SEEK => {
                self.store(self.unit.board.model.firmware().disk_id, &id);
                error::NONE
            }
            READ_PHYSICAL | WRITE_PHYSICAL => {
                self.slot.report.unsupported(format_args!("the 1581's job ${code:02X}"));
                error::NO_HEADER
            }
            _ => error::NONE,
        };
        self.note_header(place);
        result
    }

    /// The port that runs the mechanism. The 1581's jobs need none.
    fn change_mechanism(&mut self, mask: u8, bits: u8) {
        let port = match self.unit.board.model {
            Model::C1541 => DISK_VIA,
            Model::C1551 => CPU_PORT,
            Model::C1581 => return,
        };
        let old = self.peek(port);
        self.poke(port, old & !mask | bits);
    }

    fn set_motor(&mut self, on: bool) {
        self.change_mechanism(mechanism::MOTOR, if on { mechanism::MOTOR } else { 0 });
        if self.unit.board.model == Model::C1541 {
            let control = self.peek(DISK_VIA + PERIPHERAL);
            self.poke(DISK_VIA + PERIPHERAL, control | BYTE_SIGNAL);
            self.poke(c1541::DRIVE_STATE, if on { TURNING } else { 0 });
        }
    }

    pub(super) fn seek(&mut self, track: u8) {
        let track = track.clamp(1, Format::G64.tracks());
        let half_track = 2 * (track - 1);
        self.unit.board.head.move_to(half_track, &mut self.slot);
        let bits = self.unit.board.head.half_track() & mechanism::PHASE | gcr::zone(track) << mechanism::ZONE_SHIFT;
        self.change_mechanism(mechanism::PHASE | mechanism::ZONE, bits);
        let (head_track, sector_count) = match self.unit.board.model {
            Model::C1541 => (c1541::HEAD_TRACK, c1541::SECTOR_COUNT),
            Model::C1551 => (c1551::HEAD_TRACK, c1551::SECTOR_COUNT),
            Model::C1581 => return,
        };
        self.poke(head_track, track);
        self.poke(sector_count, Format::G64.sectors(track));
    }

    /// Leaves a sector's header where the controller keeps the last that it read.
    pub(super) fn note_header(&mut self, place: Place) {
        let model = self.unit.board.model;
        let Some([first, second]) = self.slot.disk().and_then(|disk| disk.header_id(place.track)) else { return };
        let header = [first, second, place.track, place.sector, first ^ second ^ place.track ^ place.sector];
        self.store(model.firmware().header_id, &header[..if model == Model::C1581 { 2 } else { 5 }]);
    }

    /// Takes the ID of the disk that is in the drive.
    pub(super) fn note_disk(&mut self) {
        if let Some(id) = self.slot.disk().and_then(|disk| disk.header_id(disk.format.header().track)) {
            self.store(self.unit.board.model.firmware().disk_id, &id);
        }
        if self.unit.board.model == Model::C1541 {
            self.poke(c1541::DISK_CHANGED, 0);
        }
    }

    pub(super) fn note_swap(&mut self) {
        if self.unit.power != Power::Off && !self.unit.runs_original && self.unit.board.model == Model::C1541 {
            let masked = self.unit.is_awake() && self.unit.cpu.masked;
            // The real flag is set by the interrupt, and a loader that masks that may use the byte for itself.
            if !masked {
                self.poke(c1541::DISK_CHANGED, 1);
            }
        }
    }
}
