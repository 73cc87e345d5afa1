//! Unit 8 as a computer of its own: a 1541, a 1551 or a 1581.
//!
//! # Sleep
//!
//! Most programs only ask the KERNAL for files, and [`super::drive`], the DOS, answers those at once. So the drive's
//! CPU sleeps, and its clock stands still, until a program sends it code or a job, or works the bus by itself. It falls
//! asleep again in its idle loop. While it is awake, or runs an original ROM, the KERNAL's calls go over the [`wire`].
//!
//! # Time
//!
//! The drive runs behind the computer, and catches up whenever that touches the bus and at the end of each frame. A
//! KERNAL call on the wire takes no time for the computer: the drive runs ahead for as long as the call needs, and
//! keeps that lead.
//!
//! # Which drive
//!
//! The disk chooses between the two serial drives. A program that turns to the 1551's port finds a 1551 there, unless
//! it has already asked which drive this is; and one that then works the serial bus gets the serial drive back.

mod board;
mod bus;
mod calls;
mod coding;
mod head;
mod jobs;
mod model;
mod requests;
#[cfg(test)]
mod tests;
mod traps;
mod waiting;
mod wire;

pub use board::Lines;
use board::{Board, Cables, ROM_SIZE};
use bus::Bus;
pub use model::Model;
use model::c1541::{IDLE, STACK_TOP};

use super::config::DriveChoice;
use super::drive::Drive;
use crate::chip::tpi6523::{PORT_A, Tpi};
use crate::cpu::Stop;
use crate::cpu::mos6502::Mos6502;
use crate::machine::report::Report;
use crate::media::Kind;
use crate::media::cbm::disk::{Disk, Format};
use crate::media::shelf::{self, Shelf};
use crate::state::{State, Stream, state_enum, sync_fields};

/// The pool's file number for the disk that is in the drive when the content has none.
pub const BLANK_DISK: u32 = 0;
/// An instruction touches a port in its fourth cycle, so one that starts this close to the present has to wait.
const BEFORE_ACCESS: u64 = 3;
/// No frame is longer than this, in the drive's cycles.
const LONGEST_LAG: u64 = 1 << 19;
/// An original ROM is left to finish what it is doing for this many frames.
const DOZING_FRAMES: u8 = 25;
/// A loader is taken to be at work for this many frames after the disk was.
const WORKING_FRAMES: u8 = 30;

/// The disk drive's opening, and where its troubles are told.
pub struct Slot<'a> {
    pub shelf: &'a mut Shelf,
    /// What is in the drive when the content has no disks.
    pub blank: Option<&'a [u8]>,
    pub report: &'a mut Report,
}

impl<'a> Slot<'a> {
    pub fn into_disk(self) -> Option<Disk<'a>> {
        let inserted = self.shelf.in_drive(shelf::Drive::A).map(|medium| medium.id);
        let Shelf { removable, pool, .. } = self.shelf;
        let (image, id) = match removable.iter().find(|medium| Some(medium.id) == inserted) {
            Some(medium) => (medium.bytes(), medium.id),
            None => (self.blank?, BLANK_DISK),
        };
        Some(Disk { format: Format::of(image)?, image, id, pool })
    }

    fn disk(&mut self) -> Option<Disk<'_>> {
        Slot { shelf: self.shelf, blank: self.blank, report: self.report }.into_disk()
    }

    fn format(&mut self) -> Option<Format> {
        self.disk().map(|disk| disk.format)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Power {
    /// It has not been needed yet.
    #[default]
    Off,
    Asleep,
    Awake,
    Jammed,
}
state_enum!(Power { 0 => Off, 1 => Asleep, 2 => Awake, 3 => Jammed });

pub struct Unit {
    cpu: Mos6502,
    board: Board,
    power: Power,
    /// The drive's cycles less those that it would have run had it kept the computer's time.
    lead: u64,
    runs_original: bool,
    /// A program has asked which drive this is.
    identified: bool,
    talking: bool,
    /// Where the code begins that the drive is to run when it is next idle.
    start: Option<u16>,
    queue: jobs::Queue,
    caller: wire::Caller,
    /// The gap in the ROM that was last jumped into.
    missed: u16,
    /// Frames since the computer last used the bus, and since the disk was last at work.
    undisturbed: u8,
    rested: u8,
    /// The player's ROMs, for each of [`Model::ALL`].
    originals: [Option<Vec<u8>>; 3],
}

impl Unit {
    pub fn new(originals: [Option<Vec<u8>>; 3]) -> Self {
        Self {
            cpu: Mos6502::default(),
            board: Board::new(Model::C1541, &Model::C1541.built_in_rom(), Cables::default()),
            power: Power::Off,
            lead: 0,
            runs_original: false,
            identified: false,
            talking: false,
            start: None,
            queue: jobs::Queue::default(),
            caller: wire::Caller::default(),
            missed: 0,
            undisturbed: 0,
            rested: u8::MAX,
            originals,
        }
    }

    pub fn switch_off(&mut self) {
        *self = Self::new(std::mem::take(&mut self.originals));
    }

    pub fn is_awake(&self) -> bool {
        self.power == Power::Awake
    }

    pub fn model(&self) -> Model {
        self.board.model
    }

    pub fn is_parallel(&self) -> bool {
        self.board.model == Model::C1551
    }

    /// Whether the disk has lately been read or written by the drive's CPU.
    pub fn is_at_work(&self) -> bool {
        self.rested < WORKING_FRAMES
    }

    /// The serial lines that the computer pulls.
    pub fn pulled(&self) -> Lines {
        self.board.cables.pulled
    }

    /// The serial lines that are low.
    pub fn lines(&self) -> Lines {
        if self.power == Power::Off { self.pulled() } else { self.board.lines() }
    }

    fn rom(&self, model: Model, original: bool) -> Vec<u8> {
        self.originals[model as usize].clone().filter(|_| original).unwrap_or_else(|| model.built_in_rom())
    }
}

/// The drive with all that it is connected to.
pub struct Connected<'a> {
    pub unit: &'a mut Unit,
    pub dos: &'a mut Drive,
    /// Whether it has been told to listen or talk.
    pub addressed: &'a mut bool,
    pub slot: Slot<'a>,
    pub choice: DriveChoice,
    /// Microseconds in one of the computer's crystal periods, with 40 fraction bits.
    pub period: u64,
}

impl Connected<'_> {
    /// `time` is in the computer's crystal periods.
    fn cycle_at(&self, time: u64) -> u64 {
        ((u128::from(time) * u128::from(self.period * self.unit.board.model.megahertz())) >> 40) as u64
    }

    #[inline]
    pub fn catch_up(&mut self, time: u64) {
        let target = self.cycle_at(time).wrapping_add(self.unit.lead).wrapping_sub(BEFORE_ACCESS);
        if target.abs_diff(self.unit.cpu.now) > LONGEST_LAG {
            return self.keep_time_from(time);
        }
        while self.unit.is_awake() && self.unit.cpu.now < target {
            self.run(target);
        }
    }

    /// Takes the drive's present for the computer's `time`.
    pub fn keep_time_from(&mut self, time: u64) {
        self.unit.lead = (self.unit.cpu.now + BEFORE_ACCESS).wrapping_sub(self.cycle_at(time));
    }

    /// See [`waiting::run`].
    #[inline(always)]
    fn run(&mut self, limit: u64) {
        let Unit { cpu, board, .. } = self.unit;
        if waiting::run(cpu, board, &mut self.slot, limit) == Stop::Jam {
            self.stopped();
        }
    }

    pub fn end_frame(&mut self, time: u64) {
        if self.unit.is_awake() {
            self.catch_up(time);
        }
        let unit = &mut *self.unit;
        // A loaded state begins its frame like this, and must come to the same bytes.
        unit.board.unsettle();
        unit.caller.end_frame();
        unit.undisturbed = unit.undisturbed.saturating_add(1);
        unit.rested = unit.rested.saturating_add(1);
        if std::mem::take(&mut unit.board.worked) {
            unit.rested = 0;
            self.slot.report.activity = Some(Kind::Disk);
        }
        if unit.undisturbed > DOZING_FRAMES && !unit.board.motor_is_on() && self.original_is_idle() {
            self.fall_asleep();
        }
    }

    fn original_is_idle(&self) -> bool {
        let unit = &*self.unit;
        unit.runs_original && unit.is_awake() && unit.board.model.idle_loop().contains(&unit.cpu.pc)
    }

    fn fall_asleep(&mut self) {
        self.unit.board.head.leave_track(&mut self.slot);
        self.unit.power = Power::Asleep;
    }

    fn wake(&mut self) {
        if self.unit.power == Power::Off {
            self.switch_on();
        }
        if self.unit.power == Power::Asleep {
            self.unit.power = Power::Awake;
        }
        self.unit.undisturbed = 0;
    }

    fn switch_on(&mut self) {
        self.unit.power = Power::Asleep;
        let Unit { cpu, board, runs_original, .. } = self.unit;
        if *runs_original {
            cpu.reset(&mut Bus::new(board, &mut self.slot, 0));
            self.warm_up_original();
        } else {
            (cpu.pc, cpu.s) = (IDLE, STACK_TOP as u8);
            self.set_up();
            self.note_disk();
        }
    }

    /// Puts in the drive for this kind of cable, unless the player has chosen or the present one is busy.
    fn choose_model(&mut self, parallel: bool) {
        let parallel = match self.choice {
            DriveChoice::Automatic => parallel,
            choice => choice == DriveChoice::Parallel,
        };
        let format = self.slot.format();
        let model = if parallel { Model::C1551 } else { Model::serial_for(format) };
        let unit = &*self.unit;
        let original = unit.originals[model as usize].is_some() && format.is_none_or(|format| model.takes(format));
        let is_same = (model, original) == (unit.board.model, unit.runs_original);
        let is_kept = format.is_none() && unit.power != Power::Off && parallel == unit.is_parallel();
        if is_same || is_kept || !self.comes_to_rest() {
            return;
        }
        let unit = &mut *self.unit;
        unit.board.head.leave_track(&mut self.slot);
        unit.board = Board::new(model, &unit.rom(model, original), unit.board.cables);
        unit.cpu = Mos6502::default();
        unit.queue = jobs::Queue::default();
        unit.runs_original = original;
        unit.power = Power::Off;
        self.dos.version = model.version();
    }

    /// The computer changes its pull on the serial lines.
    pub fn pull(&mut self, pulled: Lines, time: u64) {
        let calls = (pulled - self.unit.pulled()).contains(Lines::ATN);
        if self.unit.is_awake() {
            self.catch_up(time);
            self.unit.undisturbed = 0;
        } else if calls || *self.addressed {
            self.choose_model(self.unit.is_parallel() && !calls);
            if !self.unit.is_parallel() {
                self.wake();
                self.keep_time_from(time);
            }
        }
        self.unit.board.pull(pulled);
    }

    /// The computer reads the 1551's port, if that is there.
    pub fn read_plug(&mut self, register: u16, time: u64) -> Option<u8> {
        if self.unit.is_awake() {
            self.catch_up(time);
        }
        // A probe writes a pattern and reads it back. A copying loop that strays here only reads.
        let data = self.plug().latches[PORT_A];
        let is_called = matches!(data, wire::COMMAND..=wire::RECEIVING);
        let is_probed = data != 0 && usize::from(register & 7) == PORT_A && !self.unit.identified;
        if !self.unit.is_awake() && (is_called || is_probed) {
            self.choose_model(true);
            if self.unit.is_parallel() && (is_called || self.unit.power == Power::Off) {
                self.wake();
                self.keep_time_from(time);
            }
        } else if !self.unit.is_parallel() && is_called && self.original_is_idle() {
            self.fall_asleep();
        }
        self.unit.is_parallel().then(|| self.unit.board.read_plug(register))
    }

    pub fn write_plug(&mut self, register: u16, value: u8, time: u64) {
        if self.unit.is_parallel() {
            if self.unit.is_awake() {
                self.catch_up(time);
            } else {
                self.wake();
                self.keep_time_from(time);
            }
            self.unit.undisturbed = 0;
        }
        self.plug().write(register, value);
    }

    fn plug(&mut self) -> &mut Tpi {
        &mut self.unit.board.cables.plug
    }

    /// The player has taken the disk out, or put one in.
    pub fn swap_disk(&mut self, time: u64) {
        self.dos.forget_files();
        if self.unit.power == Power::Asleep && self.unit.runs_original {
            self.wake();
            self.keep_time_from(time);
        }
        if self.unit.is_awake() {
            self.unit.board.swap_disk(self.unit.cpu.now);
            self.unit.undisturbed = 0;
        }
        self.note_swap();
    }
}

impl State for Unit {
    fn sync(&mut self, s: &mut Stream) {
        let before = (self.board.model, self.runs_original);
        s.chunk(b"UNIT", 1, |s| {
            sync_fields!(self, s; cpu, board, power, lead, runs_original, identified, talking, start, queue, caller,
                missed, undisturbed, rested; skip: originals);
            if !self.runs_original {
                let (mirror, rom) = self.board.rom.split_at_mut(ROM_SIZE / 2);
                rom.sync(s);
                if s.loading() {
                    mirror.copy_from_slice(rom);
                }
            }
        });
        let model = self.board.model;
        s.require(self.cpu.now < 1 << 56, "the drive's time");
        s.require(!self.runs_original || self.originals[model as usize].is_some(), "the drive's ROM");
        if s.loading() && self.runs_original && before != (model, true) {
            self.board.rom = Board::new(model, &self.rom(model, true), Cables::default()).rom;
        }
    }
}
