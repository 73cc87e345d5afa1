//! The x87. Arithmetic is exact to the last of its 64 bits; the transcendental functions go through `libm` and have
//! the 53 bits of a double. An exception always gets its masked result, and an unmasked one is reported as well.

mod float;
mod functions;
mod ordinary;
mod quick;
pub mod stored;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;

use super::decode::Instruction;
use super::system::Cr0;
use super::{Cpu, Eflags, Fault, Outcome, Reg, Size};
use crate::state::{State, Stream, sync_fields};
use float::{Arithmetic, Class, Float, INVALID};
pub use functions::CONSTANTS;
use stored::{Stored, loads, stores};

/// The operations of opcodes D8, DA, DC and DE, by their `reg` field. The last is the other division.
pub mod operation {
    pub const ADD: u8 = 0;
    pub const MULTIPLY: u8 = 1;
    pub const COMPARE: u8 = 2;
    pub const COMPARE_AND_POP: u8 = 3;
    pub const SUBTRACT: u8 = 4;
    pub const SUBTRACT_FROM: u8 = 5;
    pub const DIVIDE: u8 = 6;
}

// The status word.
const EXCEPTIONS: u16 = 0x3F;
const STACK_FAULT: u16 = 1 << 6;
const ERROR_AND_BUSY: u16 = 0x8080;
const C0: u16 = 1 << 8;
const C1: u16 = 1 << 9;
const C2: u16 = 1 << 10;
const C3: u16 = 1 << 14;
const CONDITIONS: u16 = C0 | C1 | C2 | C3;

pub struct Fpu {
    registers: [Float; 8],
    /// A bit for each register that is not empty.
    used: u8,
    top: u8,
    conditions: u16,
    math: Arithmetic,
}

impl Default for Fpu {
    fn default() -> Self {
        Self { registers: Default::default(), used: 0, top: 0, conditions: 0, math: Arithmetic::NEAREST }
    }
}

impl State for Fpu {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"X87 ", 1, |s| {
            sync_fields!(self, s; registers, used, top, conditions; skip: math);
            self.math.control.sync(s);
            self.math.raised.sync(s);
        });
    }
}

impl Fpu {
    fn physical(&self, n: u8) -> usize {
        usize::from(self.top.wrapping_add(n) & 7)
    }

    fn is_used(&self, n: u8) -> bool {
        self.used >> self.physical(n) & 1 != 0
    }

    fn get(&mut self, n: u8) -> Float {
        if self.is_used(n) { self.registers[self.physical(n)] } else { self.stack_fault() }
    }

    fn stack_fault(&mut self) -> Float {
        self.math.raised |= STACK_FAULT;
        self.math.invalid()
    }

    /// Makes ST(`n`) the top.
    #[inline(always)]
    pub fn turn(&mut self, n: u8) {
        self.top = self.physical(n) as u8;
    }

    #[inline(always)]
    pub fn set(&mut self, n: u8, value: Float) {
        self.registers[self.physical(n)] = value;
        self.used |= 1 << self.physical(n);
    }

    fn free(&mut self, n: u8) {
        self.used &= !(1 << self.physical(n));
    }

    fn push(&mut self, value: Float) {
        self.turn(7);
        let overflows = self.is_used(0);
        self.conditions = self.conditions & !C1 | (u16::from(overflows) * C1);
        let value = if overflows { self.stack_fault() } else { value };
        self.set(0, value);
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.free(0);
        self.turn(1);
    }

    fn has_error(&self) -> bool {
        self.math.raised & !self.math.control & EXCEPTIONS != 0
    }

    #[inline]
    pub fn status(&self) -> u16 {
        self.math.raised
            | self.conditions
            | u16::from(self.top & 7) << 11
            | (u16::from(self.has_error()) * ERROR_AND_BUSY)
    }

    fn compare(&mut self, other: Float, quiet: bool) {
        self.conditions = self.order(other, quiet);
    }

    fn order(&mut self, other: Float, quiet: bool) -> u16 {
        match self.get(0).compare(other) {
            Some(Ordering::Less) => C0,
            Some(Ordering::Equal) => C3,
            Some(Ordering::Greater) => 0,
            None => {
                self.math.raised |= u16::from(!quiet) * INVALID;
                C0 | C2 | C3
            }
        }
    }

    /// One of the eight operations of the `reg` field, between ST(0) and `other`, into ST(`into`).
    fn operate(&mut self, operation: u8, other: Float, into: u8) {
        let top = self.get(0);
        let result = match operation {
            operation::ADD => self.math.add(top, other),
            operation::MULTIPLY => self.math.multiply(top, other),
            operation::COMPARE => return self.compare(other, false),
            operation::COMPARE_AND_POP => {
                self.compare(other, false);
                return self.pop();
            }
            operation::SUBTRACT => self.math.subtract(top, other),
            operation::SUBTRACT_FROM => self.math.subtract(other, top),
            operation::DIVIDE => self.math.divide(top, other),
            _ => self.math.divide(other, top),
        };
        self.set(into, result);
    }

    /// ST(0) as an integer within `range`, or `None` for the format's "indefinite".
    fn integer(&mut self, range: std::ops::RangeInclusive<i64>) -> Option<i64> {
        let value = self.get(0);
        let integer = self.math.integer(value).filter(|integer| range.contains(integer));
        self.math.raised |= u16::from(integer.is_none()) * INVALID;
        integer
    }

    /// The control, status and tag words, and room for the pointers to the last instruction, which are not kept.
    fn environment(&self, size: Size) -> impl Iterator<Item = u8> + use<> {
        let tag = |n: usize| match self.registers[n].class() {
            _ if self.used >> n & 1 == 0 => 3,
            Class::Finite(..) if !self.registers[n].is_denormal() => 0,
            Class::Zero => 1,
            _ => 2,
        };
        let words = [self.math.control, self.status(), (0..8).map(|n| tag(n) << (2 * n)).sum(), 0, 0, 0, 0];
        words.into_iter().flat_map(move |word| u32::from(word).to_le_bytes().into_iter().take(size as usize))
    }

    fn load_environment(&mut self, bytes: &[u8], size: Size) {
        let [control, status, tags] =
            [0, 1, 2].map(|n| u16::from_le_bytes(bytes[n * size as usize..].as_chunks().0[0]));
        self.math = Arithmetic { control, raised: status & (EXCEPTIONS | STACK_FAULT) };
        (self.conditions, self.top) = (status & CONDITIONS, (status >> 11) as u8 & 7);
        self.used = (0..8).map(|n| u8::from(tags >> (2 * n) & 3 != 3) << n).sum();
    }
}

impl Cpu {
    /// Only a system that sets CR0.NE hears of an error. The board leaves the FERR pin unconnected, since programs that
    /// were written under other emulators unmask exceptions and count on never getting one.
    pub(super) fn wait_for_fpu(&self) -> Outcome {
        if self.cr0.contains(Cr0::NE) && self.fpu.has_error() { Err(Fault::FLOAT) } else { Ok(()) }
    }

    /// Opcodes D8 to DF.
    pub(super) fn escape(&mut self, i: &Instruction) -> Outcome {
        if self.cr0.intersects(Cr0::EM | Cr0::TS) {
            return Err(Fault::NO_FPU);
        }
        let opcode = i.opcode as u8;
        let is_control = match i.in_memory {
            true => matches!((opcode, i.field), (0xD9 | 0xDD, 6 | 7)),
            false => matches!((opcode, i.field), (0xDB | 0xDF, 4)),
        };
        if !is_control {
            self.wait_for_fpu()?;
        }
        if i.in_memory {
            self.escape_memory(opcode, i)
        } else {
            self.escape_registers(opcode, i.field, i.address.base as u8)
        }
    }

    /// Whether an instruction can neither be refused nor have an error to report.
    #[inline(always)]
    pub(super) fn fpu_is_ready(&self) -> bool {
        !self.cr0.intersects(Cr0::EM | Cr0::TS | Cr0::NE)
            || (!self.cr0.intersects(Cr0::EM | Cr0::TS) && !self.fpu.has_error())
    }

    fn escape_memory(&mut self, opcode: u8, i: &Instruction) -> Outcome {
        let length = Stored::of(opcode, i.field).length();
        let environment = 7 * i.size as usize;
        match (opcode, i.field) {
            _ if loads(opcode, i.field) => {
                let mut bytes = [0; 16];
                self.read_operand(i, &mut bytes[..length])?;
                self.fpu.take(opcode, i.field, u128::from_le_bytes(bytes));
            }
            _ if stores(opcode, i.field) => {
                let bits = self.fpu.encode(Stored::of(opcode, i.field));
                self.write_operand(i, &bits.to_le_bytes()[..length])?;
                self.fpu.end_store(i.field);
            }
            (0xD9, 5) => self.fpu.math.control = self.rm(i, Size::Word)? as u16 & 0x1F3F | 0x40,
            (0xD9, 7) => self.set_rm(i, Size::Word, self.fpu.math.control.into())?,
            (0xDD, 7) => self.set_rm(i, Size::Word, self.fpu.status().into())?,
            (0xD9 | 0xDD, 4) => {
                let bytes = &mut [0; 108][..environment + if opcode == 0xDD { 80 } else { 0 }];
                self.read_operand(i, bytes)?;
                self.fpu.load_environment(bytes, i.size);
                for (n, register) in (0..).zip(bytes[environment..].chunks(10)) {
                    self.fpu.registers[self.fpu.physical(n)] = Float::from_bytes(register);
                }
            }
            (0xD9, 6) => {
                self.write_operand(i, &self.fpu.environment(i.size).collect::<Vec<_>>())?;
                self.fpu.math.control |= EXCEPTIONS;
            }
            (0xDD, 6) => {
                let registers = (0..8).flat_map(|n| self.fpu.registers[self.fpu.physical(n)].bytes());
                self.write_operand(i, &self.fpu.environment(i.size).chain(registers).collect::<Vec<_>>())?;
                self.fpu = Fpu { registers: self.fpu.registers, ..Fpu::default() };
            }
            _ => return Err(Fault::INVALID),
        }
        Ok(())
    }

    /// An invalid instruction changes nothing.
    #[inline(never)]
    pub(super) fn escape_registers(&mut self, opcode: u8, field: u8, n: u8) -> Outcome {
        let fpu = &mut self.fpu;
        match (opcode, field, n) {
            (0xD8 | 0xDC | 0xDE, ..) => {
                let other = fpu.get(n);
                fpu.operate(field, other, if opcode == 0xD8 { 0 } else { n });
            }
            (0xD9, 0, _) => {
                let value = fpu.get(n);
                fpu.push(value);
            }
            (0xD9 | 0xDD | 0xDF, 1, _) => {
                let (top, other) = (fpu.get(0), fpu.get(n));
                fpu.set(0, other);
                fpu.set(n, top);
            }
            // FNOP, and FENI, FDISI and FSETPM of the older coprocessors.
            (0xD9, 2, 0) | (0xDB, 4, 0 | 1 | 4) => {}
            (0xD9, 3, _) | (0xDD | 0xDF, 2 | 3, _) => {
                let value = fpu.get(0);
                fpu.set(n, value);
            }
            (0xD9, 4..=7, _) => fpu.function(field << 3 | n).ok_or(Fault::INVALID)?,
            (0xDA | 0xDB, 0..=3, _) => {
                if self.flags.holds([2, 4, 6, 10][usize::from(field)] | opcode & 1) {
                    let value = fpu.get(n);
                    fpu.set(0, value);
                }
            }
            (0xDA, 5, 1) | (0xDD, 4 | 5, _) => {
                let other = fpu.get(n);
                fpu.compare(other, true);
            }
            (0xDB, 4, 2) => fpu.math.raised = 0,
            (0xDB, 4, 3) => *fpu = Fpu { registers: fpu.registers, ..Fpu::default() },
            (0xDB | 0xDF, 5 | 6, _) => {
                let other = fpu.get(n);
                // C0, C2 and C3 lie where SAHF takes CF, PF and ZF from.
                self.flags.load(Eflags::ARITHMETIC, u32::from(fpu.order(other, field == 5)) >> 8);
            }
            (0xDD | 0xDF, 0, _) => fpu.free(n),
            (0xDF, 4, 0) => self.regs.set(Size::Word, Reg::Ax, fpu.status().into()),
            _ => return Err(Fault::INVALID),
        }
        let pops = match (opcode, field) {
            (0xDA, 5) => 2,
            (0xDE, _) | (0xD9, 3) | (0xDD, 3 | 5) | (0xDF, 0 | 2 | 3 | 5 | 6) => 1,
            _ => 0,
        };
        (0..pops).for_each(|_| fpu.pop());
        Ok(())
    }
}
