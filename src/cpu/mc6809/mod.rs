//! The Motorola MC6809.
//!
//! Whole instructions run over a monomorphised [`Bus`]. Each access and each dead cycle moves [`Mc6809::now`] on, so
//! the data sheet's cycle counts follow from the work done and a device sees every access at its own time.

mod alu;
mod disassemble;
mod opcodes;
mod operands;
#[cfg(test)]
mod tests;

use super::Stop;
use crate::state::{State, Stream, state_enum, sync_fields};

/// The condition code register.
pub mod cc {
    pub const C: u8 = 0x01;
    pub const V: u8 = 0x02;
    pub const Z: u8 = 0x04;
    pub const N: u8 = 0x08;
    pub const I: u8 = 0x10;
    pub const H: u8 = 0x20;
    pub const F: u8 = 0x40;
    pub const E: u8 = 0x80;
}

/// The interrupt inputs have the places of their mask bits, so one AND tells whether any is to be taken.
pub const IRQ: u8 = cc::I;
pub const FIRQ: u8 = cc::F;

/// The opcode that firmware uses to call the host. A real chip locks up on it.
pub const TRAP: u8 = 0xCD;

mod vector {
    pub const SWI3: u16 = 0xFFF2;
    pub const SWI2: u16 = 0xFFF4;
    pub const FIRQ: u16 = 0xFFF6;
    pub const IRQ: u16 = 0xFFF8;
    pub const SWI: u16 = 0xFFFA;
    pub const NMI: u16 = 0xFFFC;
    pub const RESET: u16 = 0xFFFE;
}

pub trait Bus {
    fn read(&mut self, address: u16, now: u64) -> u8;

    fn write(&mut self, address: u16, value: u8, now: u64);

    /// Which of [`IRQ`] and [`FIRQ`] are asserted.
    fn lines(&self) -> u8;

    /// No instruction starts at or after this time. An access may bring it forward.
    fn deadline(&self) -> u64;

    /// A BMI has gone back to `start`, and is `size` bytes after it. A board that knows that this loop waits for one of
    /// its flags returns the time after the rounds that would change nothing.
    #[inline(always)]
    fn wait(&mut self, _start: u16, _size: u16, _direct_page: u8, now: u64) -> u64 {
        now
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Mode {
    #[default]
    Running,
    Sync,
    /// In CWAI, with the registers already stacked.
    Waiting,
    LockedUp,
}
state_enum!(Mode { 0 => Running, 1 => Sync, 2 => Waiting, 3 => LockedUp });

/// Why an instruction ends the run of instructions.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Next,
    Stopped,
    Trap,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Mc6809 {
    pub now: u64,
    /// When the last instruction began.
    pub began: u64,
    /// The length of a cycle in the board's unit of time.
    pub cycle: u64,
    pub pc: u16,
    pub x: u16,
    pub y: u16,
    pub u: u16,
    pub s: u16,
    pub a: u8,
    pub b: u8,
    pub dp: u8,
    pub cc: u8,
    mode: Mode,
    /// After a reset, NMI is ignored until the program has loaded S.
    nmi_armed: bool,
    nmi_pending: bool,
}

pub use disassemble::disassemble;

impl Mc6809 {
    /// The chip as it comes out of reset, with the contents of the reset vector.
    pub fn new(pc: u16, cycle: u64) -> Self {
        Self { cycle, pc, cc: cc::I | cc::F, ..Self::default() }
    }

    #[inline(always)]
    pub fn d(&self) -> u16 {
        u16::from_be_bytes([self.a, self.b])
    }

    #[inline(always)]
    pub fn set_d(&mut self, value: u16) {
        [self.a, self.b] = value.to_be_bytes();
    }

    #[inline(always)]
    pub fn set_flag(&mut self, flag: u8, set: bool) {
        self.cc = self.cc & !flag | if set { flag } else { 0 };
    }

    /// A falling edge on NMI.
    pub fn nmi(&mut self) {
        self.nmi_pending |= self.nmi_armed;
    }

    /// What the chip does on [`TRAP`], for a board that has no use for it.
    #[inline(always)]
    pub fn lock_up(&mut self) {
        self.mode = Mode::LockedUp;
    }

    pub fn is_running(&self) -> bool {
        self.mode == Mode::Running
    }

    pub fn is_locked_up(&self) -> bool {
        self.mode == Mode::LockedUp
    }

    /// As [`Self::run`], for one instruction at most.
    pub fn step<B: Bus>(&mut self, bus: &mut B) -> Stop {
        if self.nmi_pending || self.mode != Mode::Running || bus.lines() & !self.cc != 0 {
            self.attend(bus);
            return Stop::Time;
        }
        let opcode = self.fetch(bus);
        if self.run_from(bus, opcode, true) == Flow::Trap { Stop::Jam } else { Stop::Time }
    }

    /// Runs until the bus's deadline, or jams with `pc` just after a [`TRAP`].
    pub fn run<B: Bus>(&mut self, bus: &mut B) -> Stop {
        while self.now < bus.deadline() {
            if self.nmi_pending || self.mode != Mode::Running || bus.lines() & !self.cc != 0 {
                self.attend(bus);
                continue;
            }
            let opcode = self.fetch(bus);
            if self.run_from(bus, opcode, false) == Flow::Trap {
                return Stop::Jam;
            }
        }
        Stop::Time
    }

    /// Carries on from a [`TRAP`] that the board planted over `opcode`.
    pub fn resume_with<B: Bus>(&mut self, bus: &mut B, opcode: u8) {
        self.run_from(bus, opcode, true);
    }

    /// The hot loop, from an opcode that has been fetched. It works on a copy of the registers, which the compiler
    /// keeps in the host's.
    #[inline(never)]
    fn run_from<B: Bus>(&mut self, bus: &mut B, mut opcode: u8, only_one: bool) -> Flow {
        let mut cpu = *self;
        cpu.began = cpu.now.wrapping_sub(cpu.cycle);
        let flow = loop {
            let flow = cpu.execute(bus, opcode);
            if flow != Flow::Next || cpu.now >= bus.deadline() || bus.lines() & !cpu.cc != 0 || only_one {
                break flow;
            }
            cpu.began = cpu.now;
            opcode = cpu.fetch(bus);
        };
        *self = cpu;
        flow
    }

    /// Lends a further copy to work that is not inlined, so that the hot loop's own never needs an address.
    #[inline(always)]
    fn aside<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut copy = *self;
        let result = work(&mut copy);
        *self = Self { began: self.began, cycle: self.cycle, ..copy };
        result
    }

    /// Takes an interrupt, or waits for one.
    #[cold]
    fn attend<B: Bus>(&mut self, bus: &mut B) {
        let unmasked = bus.lines() & !self.cc;
        match self.mode {
            Mode::Sync if self.nmi_pending || bus.lines() != 0 => {
                self.idle(2);
                self.mode = Mode::Running;
            }
            Mode::Running | Mode::Waiting if self.nmi_pending => {
                self.nmi_pending = false;
                self.interrupt(bus, vector::NMI, cc::I | cc::F);
            }
            Mode::Running | Mode::Waiting if unmasked & FIRQ != 0 => self.interrupt(bus, vector::FIRQ, cc::I | cc::F),
            Mode::Running | Mode::Waiting if unmasked != 0 => self.interrupt(bus, vector::IRQ, cc::I),
            _ => self.now = bus.deadline(),
        }
    }

    fn interrupt<B: Bus>(&mut self, bus: &mut B, vector: u16, masks: u8) {
        if std::mem::take(&mut self.mode) != Mode::Waiting {
            let entire = vector != vector::FIRQ;
            self.idle(3);
            self.set_flag(cc::E, entire);
            self.stack_state(bus, if entire { operands::ALL } else { operands::PC_AND_CC });
        }
        self.cc |= masks;
        self.take_vector(bus, vector);
    }

    #[inline(never)]
    fn stack_state<B: Bus>(&mut self, bus: &mut B, registers: u8) {
        self.push_registers::<B, false>(bus, registers);
    }

    fn take_vector<B: Bus>(&mut self, bus: &mut B, vector: u16) {
        self.idle(1);
        self.pc = self.read_word(bus, vector);
        self.idle(1);
    }
}

impl State for Mc6809 {
    fn sync(&mut self, stream: &mut Stream) {
        stream.chunk(
            b"6809",
            1,
            |stream| sync_fields!(self, stream; now, pc, x, y, u, s, a, b, dp, cc, mode, nmi_armed, nmi_pending; skip: began, cycle),
        );
    }
}
