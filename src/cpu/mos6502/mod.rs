//! The NMOS 6502, which is the core of the 7501 and 8501: every opcode, with every bus cycle.
//!
//! The CPU counts its own cycles and knows nothing of how long they last. Each cycle is one bus access, dummy ones
//! included, so timing follows from [`addressing`] alone. The 7501's port is wiring, and belongs to the bus.

mod addressing;
mod alu;
pub mod instructions;
mod opcodes;
#[cfg(test)]
mod tests;

use bitflags::bitflags;

use super::Stop;
use crate::state::state_struct;

/// A cycle that does not come.
pub const NEVER: u64 = u64::MAX;

const STACK: u16 = 0x0100;
const RESET_VECTOR: u16 = 0xFFFC;
const IRQ_VECTOR: u16 = 0xFFFE;

pub trait Bus {
    fn read(&mut self, address: u16, cycle: u64) -> u8;

    /// The read in which SYNC is high.
    #[inline(always)]
    fn fetch_opcode(&mut self, address: u16, cycle: u64) -> u8 {
        self.read(address, cycle)
    }

    /// A read whose result is not used. A bus on which reading changes nothing can leave it out.
    fn touch(&mut self, address: u16, cycle: u64) {
        self.read(address, cycle);
    }

    fn write(&mut self, address: u16, value: u8, cycle: u64);

    /// [`Mos6502::run`] starts no instruction at or after this cycle. An access may move it.
    fn deadline(&self) -> u64;

    /// The first cycle in which IRQ was low, or [`NEVER`] while it is high.
    fn irq_since(&self) -> u64;
}

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Status: u8 {
        const C = 1;
        const Z = 1 << 1;
        const I = 1 << 2;
        const D = 1 << 3;
        /// Exists only in pushed copies: set by BRK and PHP, clear for an interrupt.
        const B = 1 << 4;
        const ALWAYS = 1 << 5;
        const V = 1 << 6;
        const N = 1 << 7;
    }
}

#[derive(Clone, Copy, Default)]
pub struct Mos6502 {
    /// The number of the next cycle.
    pub now: u64,
    pub pc: u16,
    pub a: u8,
    pub x: u8,
    pub y: u8,
    pub s: u8,
    pub carry: bool,
    pub masked: bool,
    decimal: bool,
    overflow: bool,
    /// N is bit 7 of this.
    sign: u8,
    /// Z is set when this is 0.
    nonzero: u8,
    /// CLI, SEI and PLP change I after IRQ was polled. This is when the last such change ended.
    mask_flipped_at: u64,
    /// A taken branch within a page does not poll in its extra cycle. This is when the last one ended.
    branched_at: u64,
}
state_struct!(Mos6502, b"6502", 1, {
    now, pc, a, x, y, s, carry, masked, decimal, overflow, sign, nonzero, mask_flipped_at, branched_at
});

/// How an instruction ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Next,
    /// It may have let a waiting interrupt in.
    Poll,
    Jam,
}

/// One of the twelve opcodes that stop the CPU. After [`Stop::Jam`], `pc` is still at the opcode.
pub const JAM: u8 = 0x02;

impl Mos6502 {
    pub fn reset(&mut self, bus: &mut impl Bus) {
        self.s = 0xFD;
        self.masked = true;
        self.pc = self.read_vector(bus, RESET_VECTOR);
    }

    /// Takes a due interrupt, or runs at least one instruction and at most up to the bus's deadline.
    #[inline]
    pub fn run(&mut self, bus: &mut impl Bus) -> Stop {
        self.advance(bus, false)
    }

    /// As [`Self::run`], for one instruction at most.
    pub fn step(&mut self, bus: &mut impl Bus) -> Stop {
        self.advance(bus, true)
    }

    /// Whether it has come round to `earlier` with nothing but the time changed.
    pub fn repeats(&self, earlier: &Self) -> bool {
        let registers = |cpu: &Self| (cpu.pc, cpu.a, cpu.x, cpu.y, cpu.s, cpu.status());
        registers(self) == registers(earlier)
    }

    /// Leaves out whole rounds of a loop that changes nothing, as if it had run them.
    pub fn skip(&mut self, cycles: u64) {
        if self.branched_at == self.now {
            self.branched_at += cycles;
        }
        self.now += cycles;
    }

    #[inline(always)]
    fn advance(&mut self, bus: &mut impl Bus, only_one: bool) -> Stop {
        let since = bus.irq_since();
        let masked_at_poll = self.masked != (self.mask_flipped_at == self.now);
        let polled = self.now.saturating_sub(2 + u64::from(self.branched_at == self.now));
        if since <= polled && !masked_at_poll {
            self.interrupt(bus);
            return Stop::Time;
        }
        let opcode = bus.fetch_opcode(self.pc, self.now);
        self.run_from(bus, opcode, only_one || (since != NEVER && !self.masked))
    }

    /// Runs one instruction as if `opcode` lay at `pc`: the way on from a breakpoint.
    pub fn run_replaced(&mut self, bus: &mut impl Bus, opcode: u8) -> Stop {
        self.run_from(bus, opcode, true)
    }

    /// The hot loop. It works on a copy of the registers, which the compiler keeps in the host's.
    #[inline(never)]
    fn run_from(&mut self, bus: &mut impl Bus, mut opcode: u8, only_one: bool) -> Stop {
        let mut cpu = *self;
        let flow = loop {
            cpu.now += 1;
            cpu.pc = cpu.pc.wrapping_add(1);
            let flow = cpu.execute(bus, opcode);
            if flow != Flow::Next || cpu.now >= bus.deadline() || only_one {
                break flow;
            }
            opcode = bus.fetch_opcode(cpu.pc, cpu.now);
        };
        *self = cpu;
        if flow == Flow::Jam { Stop::Jam } else { Stop::Time }
    }

    #[inline(never)]
    fn interrupt(&mut self, bus: &mut impl Bus) {
        self.idle(bus);
        self.idle(bus);
        self.enter_handler(bus, Status::empty());
    }

    #[inline(always)]
    fn enter_handler(&mut self, bus: &mut impl Bus, cause: Status) {
        self.push_word(bus, self.pc);
        self.push(bus, (self.status() | cause).bits());
        self.masked = true;
        self.pc = self.read_vector(bus, IRQ_VECTOR);
    }

    #[inline(always)]
    pub fn status(&self) -> Status {
        let flag = |flag: Status, set: bool| if set { flag } else { Status::empty() };
        Status::ALWAYS
            | flag(Status::C, self.carry)
            | flag(Status::Z, self.nonzero == 0)
            | flag(Status::I, self.masked)
            | flag(Status::D, self.decimal)
            | flag(Status::V, self.overflow)
            | flag(Status::N, self.sign >= 0x80)
    }

    #[inline(always)]
    pub fn set_status(&mut self, bits: u8) {
        let status = Status::from_bits_retain(bits);
        self.carry = status.contains(Status::C);
        self.nonzero = (!status & Status::Z).bits();
        self.masked = status.contains(Status::I);
        self.decimal = status.contains(Status::D);
        self.overflow = status.contains(Status::V);
        self.sign = bits;
    }

    /// The SO pin falls.
    pub fn set_overflow(&mut self) {
        self.overflow = true;
    }

    /// Sets N and Z by `value`, and returns it.
    #[inline(always)]
    pub fn test(&mut self, value: u8) -> u8 {
        (self.sign, self.nonzero) = (value, value);
        value
    }
}
