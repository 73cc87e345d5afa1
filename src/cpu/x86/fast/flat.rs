//! Handlers for 32-bit programs whose data and stack segments span all memory, without paging, as most extenders set
//! them up. An offset in extended memory is then its own place, and one comparison stands in for the segment and the TLB.
//!
//! [`Memory::set_flat`] makes that comparison fail whenever any of this is untrue, so a block need not be decoded again.
//! The op is then run by the [`ordinary`] handler that it would have had.
//!
//! [`Memory::set_flat`]: crate::cpu::x86::Memory::set_flat

use super::operands::{BASED, FLAT, FLAT_INDEXED, IMMEDIATE, INDEXED, REG};
use super::peephole::{Form, form};
use super::select::{condition, rm, specialise};
use super::{arithmetic, branch, enter, movement, onward, pairs};
use crate::cpu::x86::alu::binary::{ADD, AND, CMP, MOV, OR, SUB, TEST, XOR};
use crate::cpu::x86::alu::unary::{DEC, IMUL, INC};
use crate::cpu::x86::cache::{Exit, Handler, Op, ordinary};
use crate::cpu::x86::cursor::{At, Ops};
use crate::cpu::x86::decode::Instruction;
use crate::cpu::x86::memory::put;
use crate::cpu::x86::{Cpu, Reg, Seg, Size};

impl Cpu {
    /// To be called before the handlers go on, after anything that may have loaded DS or SS or changed the mode.
    #[inline]
    pub(in crate::cpu::x86) fn note_flatness(&mut self) {
        let spans_all = self.segment(Seg::Ds).spans_all() && self.segment(Seg::Ss).spans_all();
        self.memory.set_flat(spans_all && self.stack_mask == u32::MAX && self.is_protected() && !self.is_paging());
    }

    #[inline(always)]
    pub(super) fn flat_push(&mut self, value: u32) -> Option<()> {
        let offset = self.regs[Reg::Sp].wrapping_sub(4);
        put(self.memory.flat_writable(offset, Size::Dword)?, Size::Dword, value);
        self.regs[Reg::Sp] = offset;
        Some(())
    }
}

handlers! { onward else ordinary;
    fn push<FROM>(cpu, op) {
        cpu.flat_push(cpu.load::<FROM>(op, Size::Dword)?)?
    }
}

handlers! { branch else ordinary;
    fn call(cpu, op) {
        cpu.flat_push(op.displacement)?;
        true
    }
}

handlers! { enter else ordinary;
    fn return_near(cpu, op) {
        let top = cpu.regs[Reg::Sp];
        let block = cpu.near_block(cpu.memory.flat_read(top, Size::Dword)?)?;
        cpu.regs[Reg::Sp] = top.wrapping_add(op.immediate + 4);
        block
    }
}

/// Gives the ops of a block better handlers. Their operands stay as the ordinary ones want them.
pub fn improve(ops: &mut [Op], code: &[Instruction]) {
    for (at, instruction) in code.iter().enumerate() {
        let next = code.get(at + 1).map(|next| (next, ops[at + 1]));
        let fused = next.and_then(|(next, op)| condition(next, &op)).and_then(|jump| compare(instruction, jump));
        let better = fused
            .or_else(|| pairs::handler(instruction, next.map(|(next, _)| next)))
            .or_else(|| alone(instruction, &ops[at]));
        ops[at].run = better.unwrap_or(ops[at].run);
    }
}

/// The kind of the `r/m` operand, if it is in memory and the short way may lead there.
pub(super) fn place(i: &Instruction) -> Option<u8> {
    if i.address_size != Size::Dword || !matches!(i.address.seg, Seg::Ds | Seg::Ss) || i.live.is_some() {
        return None;
    }
    match rm(i) {
        BASED => Some(FLAT),
        INDEXED => Some(FLAT_INDEXED),
        _ => None,
    }
}

/// An instruction with two operands, of which one is in memory: the operation, and where its result and its source are.
pub(super) fn binary(i: &Instruction) -> Option<(u8, u8, u8)> {
    let place = place(i)?;
    match (form(i), i.opcode) {
        (Form::Binary { operation, to: REG, .. }, _) => Some((operation, REG, place)),
        (Form::Binary { operation, from, .. }, _) => Some((operation, place, from)),
        (_, 0x8A | 0x8B | 0xA0 | 0xA1) => Some((MOV, REG, place)),
        (_, 0x88 | 0x89 | 0xA2 | 0xA3) => Some((MOV, place, REG)),
        (_, 0xC6 | 0xC7) if i.field == 0 => Some((MOV, place, IMMEDIATE)),
        _ => None,
    }
}

/// Together with the conditional jump that follows.
fn compare(i: &Instruction, condition: u8) -> Option<Handler> {
    match (binary(i)?, i.width()) {
        ((CMP, REG, FLAT), Size::Dword) => specialise!(CONDITION = condition, [2, 3, 4, 5, 6, 7, 12, 13, 14, 15];
            arithmetic::binary_and_jump::<4, CMP, REG, FLAT, CONDITION>),
        ((CMP, FLAT, IMMEDIATE), Size::Dword) => specialise!(CONDITION = condition, [4, 5, 12, 13, 14, 15];
            arithmetic::binary_and_jump::<4, CMP, FLAT, IMMEDIATE, CONDITION>),
        ((operation, FLAT, IMMEDIATE), Size::Byte) => specialise!(OPERATION = operation, [CMP, TEST];
            CONDITION = condition, [4, 5]; arithmetic::binary_and_jump::<1, OPERATION, FLAT, IMMEDIATE, CONDITION>),
        _ => None,
    }
}

fn alone(i: &Instruction, op: &Op) -> Option<Handler> {
    let is_wide = i.size == Size::Dword;
    match (binary(i), i.opcode) {
        (Some((MOV, REG, from)), _) => specialise!(S = i.width(), [1, 2]; FROM = from, [FLAT, FLAT_INDEXED];
            arithmetic::binary::<S, MOV, REG, FROM>),
        (Some((MOV, to, from)), _) => specialise!(S = i.width(), [1, 2, 4]; TO = to, [FLAT, FLAT_INDEXED];
            FROM = from, [REG, IMMEDIATE]; movement::store::<S, TO, FROM>),
        (Some((operation, REG, from)), _) => specialise!(S = i.width(), [4];
            OPERATION = operation, [ADD, OR, AND, SUB, XOR, CMP]; FROM = from, [FLAT, FLAT_INDEXED];
            arithmetic::binary::<S, OPERATION, REG, FROM>),
        (Some((operation, FLAT, from)), _) => specialise!(S = i.width(), [1, 4];
            OPERATION = operation, [ADD, OR, AND, SUB, CMP, TEST]; FROM = from, [REG, IMMEDIATE];
            arithmetic::binary::<S, OPERATION, FLAT, FROM>),
        _ if !is_wide => None,
        (_, 0x68 | 0x6A) => Some(push::<IMMEDIATE>),
        (_, 0xC2 | 0xC3) => Some(return_near),
        // The op has the return address only if the call has a handler.
        (_, 0xE8) if op.displacement == op.ip.wrapping_add(i.length.into()) && op.displacement != 0 => Some(call),
        (_, 0xF7) if i.field == IMUL => {
            specialise!(FROM = place(i)?, [FLAT]; arithmetic::multiply_or_divide::<4, IMUL, FROM>)
        }
        (_, 0xFF) if i.field == 6 => specialise!(FROM = place(i)?, [FLAT]; push::<FROM>),
        (_, 0xFF) => specialise!(OPERATION = i.field, [INC, DEC]; TO = place(i)?, [FLAT];
            arithmetic::unary::<4, OPERATION, TO>),
        (_, 0x1B6 | 0x1B7 | 0x1BE | 0x1BF) => specialise!(SOURCE = 1 + (i.opcode & 1), [1, 2];
            SIGNED = i.opcode >= 0x1BE, [0, 1]; FROM = place(i)?, [FLAT, FLAT_INDEXED];
            movement::extend::<4, SOURCE, SIGNED, FROM>),
        _ => None,
    }
}
