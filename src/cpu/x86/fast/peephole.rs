//! Better handlers for instructions whose neighbours are known: without flags that are about to be overwritten, and
//! together with the conditional jump that follows.
//!
//! Neither can be seen. Flags are dropped only across instructions that cannot fault or leave the block. The jump's own
//! op stays in place, for when the first of the pair gives up.

use super::arithmetic;
use super::operands::{BASED, IMMEDIATE, REG, RM};
use super::select::{rm, specialise};
use crate::cpu::x86::Size;
use crate::cpu::x86::alu::binary::{ADC, ADD, AND, CMP, OR, SBB, SUB, TEST, XOR};
use crate::cpu::x86::alu::shift::{SAR, SHL, SHR};
use crate::cpu::x86::alu::unary::{DEC, INC};
use crate::cpu::x86::cache::{Handler, Op};
use crate::cpu::x86::decode::Instruction;

/// What an instruction is, as far as it matters here. Its op has the operands as [`super::select`] arranged them.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Binary {
        operation: u8,
        size: Size,
        to: u8,
        from: u8,
    },
    /// INC or DEC of a register.
    Count {
        operation: u8,
        size: Size,
    },
    /// SHL, SHR or SAR of a register, by a constant that is not 0.
    Shift {
        operation: u8,
        size: Size,
        count: u32,
    },
    /// Between registers, and leaves the flags alone.
    Move,
    Other,
}

pub(super) fn form(i: &Instruction) -> Form {
    let (size, row) = (i.width(), (i.opcode >> 3) as u8 & 7);
    let binary = |operation, to, from| Form::Binary { operation, size, to, from };
    let count = if i.opcode < 0xD0 { i.immediate & 31 } else { 1 };
    match i.opcode {
        // The op at the end of a line has no instruction.
        _ if i.length == 0 => Form::Other,
        _ if i.live.is_some() => Form::Other,
        0x00..=0x3F => match i.opcode & 6 {
            2 if i.in_memory => binary(row, REG, rm(i)),
            0 | 2 => binary(row, rm(i), REG),
            4 => binary(row, RM, IMMEDIATE),
            _ => Form::Other,
        },
        0x40..=0x4F => Form::Count { operation: row & 1, size: i.size },
        0x80..=0x83 => binary(i.field, rm(i), IMMEDIATE),
        0x84 | 0x85 => binary(TEST, rm(i), REG),
        0xA8 | 0xA9 => binary(TEST, RM, IMMEDIATE),
        0xF6 | 0xF7 if i.field == 0 => binary(TEST, rm(i), IMMEDIATE),
        0x8D if i.in_memory => Form::Move,
        _ if i.in_memory => Form::Other,
        0x88..=0x8B | 0x90..=0x99 | 0xB0..=0xBF | 0x1B6 | 0x1B7 | 0x1BE | 0x1BF => Form::Move,
        0xC0 | 0xC1 | 0xD0 | 0xD1 if matches!(i.field, SHL | SHR | SAR) && count != 0 => {
            Form::Shift { operation: i.field, size, count }
        }
        0xFE | 0xFF if i.field <= DEC => Form::Count { operation: i.field, size },
        _ => Form::Other,
    }
}

/// Improves the ops of one block.
pub fn improve(block: &mut [(Op, Instruction)]) {
    // Whether anything can see the carry, and the other arithmetic flags, as the current instruction leaves them.
    let (mut carry, mut others) = (true, true);
    let mut condition = None;
    for (op, instruction) in block.iter_mut().rev() {
        let form = form(instruction);
        let is_unseen = !others && (!carry || matches!(form, Form::Count { .. }));
        let better = if is_unseen { quiet(form, op) } else { condition.and_then(|condition| fused(form, condition)) };
        op.run = better.unwrap_or(op.run);
        (carry, others) = match form {
            Form::Binary { operation, to: RM, .. } => (matches!(operation, ADC | SBB), false),
            Form::Shift { .. } => (false, false),
            Form::Count { .. } => (carry, false),
            Form::Move => (carry, others),
            _ => (true, true),
        };
        condition = super::select::condition(instruction, op);
    }
}

fn quiet(form: Form, op: &mut Op) -> Option<Handler> {
    match form {
        Form::Binary { operation, size, to: RM, from } => {
            specialise!(S = size, [2, 4]; OPERATION = operation, [ADD, OR, AND, SUB, XOR]; FROM = from, [REG, IMMEDIATE];
                arithmetic::quiet_binary::<S, OPERATION, FROM>)
        }
        Form::Count { operation, size } => {
            op.immediate = if operation == INC { 1 } else { u32::MAX };
            quiet(Form::Binary { operation: ADD, size, to: RM, from: IMMEDIATE }, op)
        }
        Form::Shift { operation, size, count } => {
            op.immediate = count;
            specialise!(S = size, [2, 4]; OPERATION = operation, [SHL, SHR, SAR]; arithmetic::quiet_shift::<S, OPERATION>)
        }
        _ => None,
    }
}

/// The pairs that compilers and people write most. Conditions are numbered as in the opcodes: 2 and 3 are the carry's,
/// 4 and 5 equality's, 6 and 7 "above", 8 and 9 the sign's, and 12 to 15 "less" and "greater".
fn fused(form: Form, condition: u8) -> Option<Handler> {
    match form {
        Form::Binary { operation: CMP, size: size @ (Size::Word | Size::Dword), to: RM, from } => {
            specialise!(S = size, [2, 4]; FROM = from, [REG, IMMEDIATE];
                CONDITION = condition, [2, 3, 4, 5, 6, 7, 12, 13, 14, 15];
                arithmetic::binary_and_jump::<S, CMP, RM, FROM, CONDITION>)
        }
        Form::Binary { operation: operation @ (CMP | TEST), size, to, from: IMMEDIATE } => {
            specialise!(S = size, [1, 2, 4]; OPERATION = operation, [CMP, TEST]; TO = to, [RM, BASED];
                CONDITION = condition, [4, 5]; arithmetic::binary_and_jump::<S, OPERATION, TO, IMMEDIATE, CONDITION>)
        }
        Form::Binary { operation, size, to: RM, from: REG } => {
            specialise!(S = size, [1, 2, 4]; OPERATION = operation, [OR, TEST]; CONDITION = condition, [4, 5];
                arithmetic::binary_and_jump::<S, OPERATION, RM, REG, CONDITION>)
        }
        Form::Count { operation: DEC, size } => {
            specialise!(S = size, [1, 2, 4]; CONDITION = condition, [5, 9]; arithmetic::unary_and_jump::<S, DEC, CONDITION>)
        }
        Form::Shift { operation, size, count: 1 } => {
            specialise!(S = size, [2, 4]; OPERATION = operation, [SHL, SHR]; CONDITION = condition, [2, 3];
                arithmetic::shift_and_jump::<S, OPERATION, CONDITION>)
        }
        _ => None,
    }
}
