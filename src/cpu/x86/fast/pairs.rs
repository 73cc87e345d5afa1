//! Two instructions in one handler, for the commonest [`super::flat`] ones. That saves the jump between their handlers,
//! which costs the host more than many an instruction does.
//!
//! The second keeps its own op, so either can give up alone.

use super::flat::binary;
use super::next;
use super::operands::{FLAT, FLAT_INDEXED, IMMEDIATE, INDEXED, LIVE, LOW, REG, RM};
use super::peephole::{Form, form};
use super::select::specialise;
use crate::cpu::x86::alu::binary::{ADD, AND, MOV, SUB, XOR};
use crate::cpu::x86::alu::shift::{SAR, SHL, SHR};
use crate::cpu::x86::cache::{Exit, Handler, Op, ordinary};
use crate::cpu::x86::cursor::{At, Ops};
use crate::cpu::x86::decode::Instruction;
use crate::cpu::x86::memory::put;
use crate::cpu::x86::{Cpu, Reg, Size};

/// Those that reach memory come first. All work on 32 bits, but for the three that move one of AL to BL.
mod step {
    pub const LOAD: u8 = 0;
    pub const LOAD_INDEXED: u8 = 1;
    pub const STORE: u8 = 2;
    pub const LOAD_LOW: u8 = 3;
    pub const LOAD_LOW_INDEXED: u8 = 4;
    pub const STORE_LOW: u8 = 5;
    pub const PUSH: u8 = 6;
    pub const POP: u8 = 7;
    pub const COPY: u8 = 8;
    pub const LEA: u8 = 9;
    pub const ADD: u8 = 10;
    pub const ADD_CONSTANT: u8 = 11;
    pub const ADD_LIVE: u8 = 12;
    pub const SUB: u8 = 13;
    pub const XOR: u8 = 14;
    pub const AND_CONSTANT: u8 = 15;
    pub const SHL: u8 = 16;
    pub const SHR: u8 = 17;
    pub const SAR: u8 = 18;
    pub const SHLD: u8 = 19;
}

impl Cpu {
    #[inline(always)]
    fn take_step<const STEP: u8>(&mut self, op: &Op) -> Option<()> {
        const WIDE: Size = Size::Dword;
        // Only counts from 1 to 31 are steps, which the compiler must be told to leave the other case out.
        let count = (op.immediate & 31).max(1);
        match STEP {
            step::LOAD => self.regs[op.reg] = self.load::<FLAT>(op, WIDE)?,
            step::LOAD_INDEXED => self.regs[op.reg] = self.load::<FLAT_INDEXED>(op, WIDE)?,
            step::STORE => put(self.memory.flat_writable(self.effective::<FLAT>(op), WIDE)?, WIDE, self.regs[op.reg]),
            step::LOAD_LOW => self.regs.set_low(op.reg, self.load::<FLAT>(op, Size::Byte)?),
            step::LOAD_LOW_INDEXED => self.regs.set_low(op.reg, self.load::<FLAT_INDEXED>(op, Size::Byte)?),
            step::STORE_LOW => self.store::<FLAT>(op, Size::Byte, self.load::<LOW>(op, Size::Byte)?)?,
            step::PUSH => self.flat_push(self.regs[op.base])?,
            step::POP => {
                let value = self.memory.flat_read(self.regs[Reg::Sp], WIDE)?;
                self.regs[Reg::Sp] += 4;
                self.regs[op.reg] = value;
            }
            step::COPY => self.regs[op.base] = self.regs[op.reg],
            step::LEA => self.regs[op.reg] = self.effective::<INDEXED>(op),
            step::ADD => self.quick_binary::<4, ADD, RM, REG>(op)?,
            step::ADD_CONSTANT => self.quick_binary::<4, ADD, RM, IMMEDIATE>(op)?,
            step::ADD_LIVE => self.quick_binary::<4, ADD, RM, LIVE>(op)?,
            step::SUB => self.quick_binary::<4, SUB, RM, REG>(op)?,
            step::XOR => self.quick_binary::<4, XOR, RM, REG>(op)?,
            step::AND_CONSTANT => self.quick_binary::<4, AND, RM, IMMEDIATE>(op)?,
            step::SHL => self.modify::<RM>(op, WIDE, |flags, old| flags.shift(SHL, WIDE, old, count))?,
            step::SHR => self.modify::<RM>(op, WIDE, |flags, old| flags.shift(SHR, WIDE, old, count))?,
            step::SAR => self.modify::<RM>(op, WIDE, |flags, old| flags.shift(SAR, WIDE, old, count))?,
            _ => {
                let fill = self.regs[op.reg];
                self.modify::<RM>(op, WIDE, |flags, old| flags.shift_double(true, WIDE, old, fill, count))?
            }
        }
        Some(())
    }
}

fn one<const STEP: u8>(cpu: &mut Cpu, ops: &Ops, at: At) -> Exit {
    match cpu.take_step::<STEP>(at.op()) {
        Some(()) => next(cpu, ops, at),
        None => ordinary(cpu, ops, at),
    }
}

fn two<const FIRST: u8, const SECOND: u8>(cpu: &mut Cpu, ops: &Ops, at: At) -> Exit {
    if cpu.take_step::<FIRST>(at.op()).is_none() {
        return ordinary(cpu, ops, at);
    }
    match cpu.take_step::<SECOND>(at.ahead::<1>()) {
        Some(()) => at.skip::<2>(cpu, ops),
        None => next(cpu, ops, at),
    }
}

fn step_of(i: &Instruction) -> Option<u8> {
    if i.width() == Size::Byte && i.in_memory && (i.reg() as u8) < Reg::AH as u8 {
        return match binary(i)? {
            (MOV, REG, FLAT) => Some(step::LOAD_LOW),
            (MOV, REG, FLAT_INDEXED) => Some(step::LOAD_LOW_INDEXED),
            (MOV, FLAT, REG) => Some(step::STORE_LOW),
            _ => None,
        };
    }
    if i.size != Size::Dword {
        return None;
    }
    if i.in_memory {
        return match binary(i) {
            _ if i.opcode == 0x8D && i.live.is_none() => Some(step::LEA),
            _ if i.width() != Size::Dword => None,
            Some((MOV, REG, FLAT)) => Some(step::LOAD),
            Some((MOV, REG, FLAT_INDEXED)) => Some(step::LOAD_INDEXED),
            Some((MOV, FLAT, REG)) => Some(step::STORE),
            _ => None,
        };
    }
    match (form(i), i.opcode) {
        (Form::Binary { size: Size::Dword, operation, from, .. }, _) => match (operation, from) {
            (ADD, REG) => Some(step::ADD),
            (ADD, IMMEDIATE) => Some(step::ADD_CONSTANT),
            (SUB, REG) => Some(step::SUB),
            (XOR, REG) => Some(step::XOR),
            (AND, IMMEDIATE) => Some(step::AND_CONSTANT),
            _ => None,
        },
        (Form::Shift { operation, .. }, 0xC1) => match operation {
            SHL => Some(step::SHL),
            SHR => Some(step::SHR),
            _ => Some(step::SAR),
        },
        (_, 0x50..=0x57) => Some(step::PUSH),
        (_, 0x58..=0x5F) => Some(step::POP),
        (_, 0x81) if i.live.is_some() && i.field == ADD => Some(step::ADD_LIVE),
        (_, 0x89 | 0x8B) => Some(step::COPY),
        (_, 0x1A4) if i.immediate & 31 != 0 => Some(step::SHLD),
        _ => None,
    }
}

/// For this instruction together with the `next` if both are steps, and else for it alone if it reaches memory.
pub fn handler(i: &Instruction, next: Option<&Instruction>) -> Option<Handler> {
    let first = step_of(i)?;
    let Some(second) = next.and_then(step_of) else {
        return specialise!(STEP = first, [0, 1, 2, 3, 4, 5, 6, 7]; one::<STEP>);
    };
    specialise!(FIRST = first, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19];
        SECOND = second, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19]; two::<FIRST, SECOND>)
}
