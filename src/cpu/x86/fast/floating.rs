//! Handlers for the x87, and the choice among them.
//!
//! An op's immediate is the instruction's first byte, its `reg` is the `reg` field, and without a memory operand its
//! `base` is the number of a stack register. A specialised handler that gives up leaves the instruction to one of the
//! three that take any number, since a program may well go on computing with infinities.

use super::onward;
use super::operands::INDEXED;
use super::select::specialise;
use crate::cpu::x86::cache::{Exit, Handler, Op, general};
use crate::cpu::x86::cursor::{At, Ops};
use crate::cpu::x86::decode::Instruction;
use crate::cpu::x86::fpu::stored::{self, Stored};
use crate::cpu::x86::fpu::{CONSTANTS, operation};
use crate::cpu::x86::{Cpu, Reg, Size};

impl Cpu {
    #[inline(always)]
    fn require_fpu(&self) -> Option<()> {
        self.fpu_is_ready().then_some(())
    }

    #[inline(always)]
    fn operand_bits(&self, op: &Op, length: usize) -> Option<u64> {
        let linear = self.segment(op.seg).linear(self.effective::<INDEXED>(op), length as u32, false)?;
        let mut bits = [0; 8];
        bits[..length].copy_from_slice(self.memory.readable(linear, length as u32)?);
        Some(u64::from_le_bytes(bits))
    }

    #[inline(always)]
    fn store_address(&self, op: &Op, length: usize) -> Option<u32> {
        self.segment(op.seg).linear(self.effective::<INDEXED>(op), length as u32, true)
    }
}

handlers! { onward else general;
    fn any_on_stack(cpu, op) {
        cpu.require_fpu()?;
        cpu.escape_registers(op.immediate as u8, op.reg as u8, op.base as u8).ok()?
    }

    fn any_load(cpu, op) {
        cpu.require_fpu()?;
        let (opcode, field) = (op.immediate as u8, op.reg as u8);
        let bits = match Stored::of(opcode, field).length() {
            2 => cpu.operand_bits(op, 2)?,
            4 => cpu.operand_bits(op, 4)?,
            _ => cpu.operand_bits(op, 8)?,
        };
        cpu.fpu.take(opcode, field, bits.into())
    }

    fn any_store(cpu, op) {
        cpu.store_any_number(op)?
    }

    fn wait(cpu, _op) {
        cpu.require_fpu()?
    }
}

impl Cpu {
    /// Apart from its handler, whose call of the next would be no tail call beside borrowed locals.
    #[inline(never)]
    fn store_any_number(&mut self, op: &Op) -> Option<()> {
        self.require_fpu()?;
        let form = Stored::of(op.immediate as u8, op.reg as u8);
        let bytes = self.memory.writable_bytes(self.store_address(op, form.length())?, form.length() as u32)?;
        bytes.copy_from_slice(&self.fpu.encode(form).to_le_bytes()[..form.length()]);
        self.fpu.end_store(op.reg as u8);
        Some(())
    }
}

handlers! { onward else any_on_stack;
    /// Opcode D8 leaves its result in ST(0). DC leaves it in the other register, as does DE, which then pops.
    fn operate<OPCODE, OPERATION>(cpu, op) {
        cpu.require_fpu()?;
        let n = op.base as u8;
        cpu.fpu.quick_operate(OPERATION, cpu.fpu.peek(n)?, if OPCODE == 0xD8 { 0 } else { n })?;
        if OPCODE == 0xDE {
            cpu.fpu.pop();
        }
    }

    fn duplicate(cpu, op) {
        cpu.require_fpu()?;
        cpu.fpu.quick_push(cpu.fpu.peek(op.base as u8)?)?
    }

    fn constant(cpu, op) {
        cpu.require_fpu()?;
        cpu.fpu.quick_push(*CONSTANTS.get(op.base as usize)?)?
    }

    fn exchange(cpu, op) {
        cpu.require_fpu()?;
        let (top, other) = (cpu.fpu.peek(0)?, cpu.fpu.peek(op.base as u8)?);
        cpu.fpu.replace(0, other);
        cpu.fpu.replace(op.base as u8, top);
    }

    /// FST or FSTP to a register.
    fn copy(cpu, op) {
        cpu.require_fpu()?;
        cpu.fpu.set(op.base as u8, cpu.fpu.peek(0)?);
        cpu.fpu.end_store(op.reg as u8);
    }

    /// FCHS, or FABS.
    fn change_sign<ABSOLUTE>(cpu, _op) {
        cpu.require_fpu()?;
        let top = cpu.fpu.peek(0)?;
        cpu.fpu.replace(0, top.with_sign(ABSOLUTE == 0 && !top.is_negative()));
    }

    /// FINCSTP, or by 7 FDECSTP.
    fn turn<BY>(cpu, _op) {
        cpu.require_fpu()?;
        cpu.fpu.turn(BY)
    }

    fn store_status(cpu, _op) {
        cpu.require_fpu()?;
        cpu.regs.set(Size::Word, Reg::Ax, cpu.fpu.status().into())
    }

    /// FCOMI and its kin.
    fn compare_into_flags(cpu, op) {
        cpu.require_fpu()?;
        let order = cpu.fpu.quick_order(cpu.fpu.peek(op.base as u8)?)?;
        cpu.flags.load_low((order >> 8).into());
        cpu.flags.overflow = false;
        if op.immediate == 0xDF {
            cpu.fpu.pop();
        }
    }
}

handlers! { onward else any_load;
    fn operate_with<OPCODE, OPERATION>(cpu, op) {
        cpu.require_fpu()?;
        let form = Stored::of(OPCODE, 0);
        cpu.fpu.quick_operate(OPERATION, form.quick_value(cpu.operand_bits(op, form.length())?)?, 0)?
    }

    fn load<OPCODE>(cpu, op) {
        cpu.require_fpu()?;
        let form = Stored::of(OPCODE, 0);
        cpu.fpu.quick_push(form.quick_value(cpu.operand_bits(op, form.length())?)?)?
    }
}

handlers! { onward else any_store;
    fn store<OPCODE, FIELD>(cpu, op) {
        cpu.require_fpu()?;
        let form = Stored::of(OPCODE, FIELD);
        let bytes = cpu.memory.writable_bytes(cpu.store_address(op, form.length())?, form.length() as u32)?;
        bytes.copy_from_slice(&cpu.fpu.quick_encode(form)?.to_le_bytes()[..form.length()]);
        cpu.fpu.end_store(FIELD);
    }
}

fn on_stack(opcode: u8, field: u8, n: u8) -> Option<Handler> {
    match (opcode, field, n) {
        (0xD8 | 0xDC | 0xDE, ..) => specialise!(OPCODE = opcode, [0xD8, 0xDC, 0xDE];
            OPERATION = field, [0, 1, 2, 3, 4, 5, 6, 7]; operate::<OPCODE, OPERATION>),
        (0xD9, 0, _) => Some(duplicate),
        (0xD9, 1, _) => Some(exchange),
        (0xD9, 4, 0 | 1) => specialise!(ABSOLUTE = n, [0, 1]; change_sign::<ABSOLUTE>),
        (0xD9, 5, _) => Some(constant),
        (0xD9, 6, 6) => Some(turn::<7>),
        (0xD9, 6, 7) => Some(turn::<1>),
        (0xDD, 2 | 3, _) => Some(copy),
        // FUCOM differs from FCOM only over a NaN.
        (0xDD, 4, _) => Some(operate::<0xD8, { operation::COMPARE }>),
        (0xDD, 5, _) => Some(operate::<0xD8, { operation::COMPARE_AND_POP }>),
        (0xDA, 5, 1) => Some(operate::<0xDE, { operation::COMPARE_AND_POP }>),
        (0xDB | 0xDF, 5 | 6, _) => Some(compare_into_flags),
        (0xDF, 4, 0) => Some(store_status),
        _ => Some(any_on_stack),
    }
}

/// For opcodes D8 to DF.
pub(super) fn handler(i: &Instruction, op: &mut Op) -> Option<Handler> {
    let opcode = i.opcode as u8;
    op.immediate = opcode.into();
    match i.field {
        field if !i.in_memory => on_stack(opcode, field, i.address.base as u8),
        field if opcode & 1 == 0 => specialise!(OPCODE = opcode, [0xD8, 0xDA, 0xDC, 0xDE];
            OPERATION = field, [0, 1, 2, 3, 4, 5, 6, 7]; operate_with::<OPCODE, OPERATION>),
        0 => specialise!(OPCODE = opcode, [0xD9, 0xDB, 0xDD, 0xDF]; load::<OPCODE>),
        field @ (2 | 3) => {
            specialise!(OPCODE = opcode, [0xD9, 0xDB, 0xDD, 0xDF]; FIELD = field, [2, 3]; store::<OPCODE, FIELD>)
        }
        field if stored::stores(opcode, field) => Some(any_store),
        5 if opcode == 0xDF => Some(any_load),
        _ => None,
    }
}
