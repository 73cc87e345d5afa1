//! Handlers that compute.

use super::operands::{IMMEDIATE, RM};
use super::{branch_next, onward};
use crate::cpu::x86::alu::binary;
use crate::cpu::x86::cache::{Exit, Op, general};
use crate::cpu::x86::cursor::{At, Ops};
use crate::cpu::x86::{Cpu, Flags, Reg, Size};

impl Cpu {
    #[inline(always)]
    pub(super) fn quick_binary<const S: u8, const OPERATION: u8, const TO: u8, const FROM: u8>(
        &mut self,
        op: &Op,
    ) -> Option<()> {
        let size = Size::of(S);
        let source = self.load::<FROM>(op, size)?;
        if binary::writes(OPERATION) {
            return self.modify::<TO>(op, size, |flags, old| flags.binary(OPERATION, Size::of(S), old, source));
        }
        let left = self.load::<TO>(op, size)?;
        self.flags.binary(OPERATION, size, left, source);
        Some(())
    }
}

handlers! { onward else general;
    fn binary<S, OPERATION, TO, FROM>(cpu, op) {
        cpu.quick_binary::<S, OPERATION, TO, FROM>(op)?
    }

    /// For a register, when nothing can see the flags.
    fn quiet_binary<S, OPERATION, FROM>(cpu, op) {
        let source = cpu.load::<FROM>(op, Size::of(S))?;
        cpu.modify::<RM>(op, Size::of(S), |_, old| Flags::default().binary(OPERATION, Size::of(S), old, source))?
    }

    fn unary<S, OPERATION, TO>(cpu, op) {
        cpu.modify::<TO>(op, Size::of(S), |flags, old| flags.unary(OPERATION, Size::of(S), old))?
    }

    fn shift<S, OPERATION, TO, COUNT>(cpu, op) {
        let count = cpu.load::<COUNT>(op, Size::Dword)?;
        cpu.modify::<TO>(op, Size::of(S), |flags, old| flags.shift(OPERATION, Size::of(S), old, count))?
    }

    fn quiet_shift<S, OPERATION>(cpu, op) {
        let count = cpu.load::<IMMEDIATE>(op, Size::Dword)?;
        cpu.modify::<RM>(op, Size::of(S), |_, old| Flags::default().shift(OPERATION, Size::of(S), old, count))?
    }

    /// SHLD or SHRD between registers by a constant: the heart of fixed-point arithmetic.
    fn shift_double<S, LEFT>(cpu, op) {
        let (size, fill) = (Size::of(S), cpu.regs.get(Size::of(S), op.reg));
        cpu.modify::<RM>(op, size, |flags, old| flags.shift_double(LEFT != 0, size, old, fill, op.immediate))?
    }

    fn multiply_or_divide<S, OPERATION, FROM>(cpu, op) {
        let by = cpu.load::<FROM>(op, Size::of(S))?;
        cpu.regs.multiply_or_divide(&mut cpu.flags, OPERATION, Size::of(S), by)?
    }

    fn multiply_into_reg<S, FROM, BY>(cpu, op) {
        let size = Size::of(S);
        let (a, b) = (cpu.load::<FROM>(op, size)?, cpu.load::<BY>(op, size)?);
        cpu.regs.set(size, op.reg, cpu.flags.multiply(true, size, a, b) as u32);
    }

    fn set_if<CONDITION>(cpu, op) {
        cpu.regs.set(Size::Byte, op.base, cpu.flags.holds(CONDITION).into())
    }

    fn set_carry(cpu, op) {
        cpu.flags.carry = op.immediate != 0
    }

    fn flip_carry(cpu, _op) {
        cpu.flags.carry ^= true
    }

    /// SAHF.
    fn load_flags(cpu, _op) {
        cpu.flags.load_low(cpu.regs.get(Size::Byte, Reg::AH))
    }
}

handlers! { branch_next else general;
    fn binary_and_jump<S, OPERATION, TO, FROM, CONDITION>(cpu, op) {
        cpu.quick_binary::<S, OPERATION, TO, FROM>(op)?;
        cpu.flags.holds(CONDITION)
    }

    fn unary_and_jump<S, OPERATION, CONDITION>(cpu, op) {
        cpu.modify::<RM>(op, Size::of(S), |flags, old| flags.unary(OPERATION, Size::of(S), old))?;
        cpu.flags.holds(CONDITION)
    }

    /// Takes one bit from a register and acts on it, as unpackers and plotters of masks do.
    fn shift_and_jump<S, OPERATION, CONDITION>(cpu, op) {
        cpu.modify::<RM>(op, Size::of(S), |flags, old| flags.shift(OPERATION, Size::of(S), old, 1))?;
        cpu.flags.holds(CONDITION)
    }
}
