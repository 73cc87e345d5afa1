//! Chooses the handler for an instruction, and arranges its operands as that handler expects them.

use super::operands::{BASED, IMMEDIATE, INDEXED, LOW, ONE, REG, RM, SEGMENT};
use super::{arithmetic, control, floating, movement};
use crate::cpu::x86::alu::{binary, unary};
use crate::cpu::x86::cache::{Handler, NONE, Op, general};
use crate::cpu::x86::decode::{Instruction, Repeat, TRAP};
use crate::cpu::x86::{Reg, Seg, Size};

/// Turns run-time values into constants: `specialise!(S = size, [1, 2]; handler::<S>)` is a `match` with one arm for
/// each. A value that is not listed has no handler.
macro_rules! specialise {
    ($name:ident = $value:expr, [$($each:expr),*]; $($rest:tt)*) => {
        specialise!(@arms $name, $value, [$($each),*], { specialise!($($rest)*) })
    };
    (@arms $name:ident, $value:expr, [$($each:expr),*], $body:block) => {
        match $value as u8 {
            $(value if value == $each => {
                const $name: u8 = $each;
                $body
            })*
            _ => None,
        }
    };
    ($handler:expr) => {
        Some($handler as Handler)
    };
}
pub(super) use specialise;

/// Whether the next instruction is never reached but by a jump. What follows may well be data.
pub fn ends_block(i: &Instruction) -> bool {
    match i.opcode {
        0x9A | 0xC2 | 0xC3 | 0xCA..=0xCD | 0xCF | 0xE4..=0xEF | 0xF4 | TRAP => true,
        0xFF => (2..=5).contains(&i.field),
        _ => false,
    }
}

/// The condition of a jump that has its own handler, and so its target in the op.
pub(super) fn condition(i: &Instruction, op: &Op) -> Option<u8> {
    let is_direct = op.displacement == op.ip.wrapping_add(i.length.into()) && op.displacement != 0;
    (matches!(i.opcode, 0x70..=0x7F | 0x180..=0x18F) && is_direct).then_some(i.opcode as u8 & 15)
}

/// The op for the instruction at `ip` of a segment that ends at `limit`.
pub fn op(i: &Instruction, ip: u32, count: u8, limit: u32) -> Op {
    let mut op = Op {
        run: general,
        ip,
        immediate: i.immediate,
        displacement: i.address.displacement,
        address_mask: i.address_size.mask(),
        link: NONE,
        reg: i.reg(),
        base: i.address.base,
        index: i.address.index,
        factor: 1 << i.address.scale,
        seg: i.address.seg,
        count,
    };
    let handler = computing(i, &mut op).or_else(|| moving(i, &mut op)).or_else(|| jumping(i, &mut op, limit));
    Op { run: handler.unwrap_or(general), ..op }
}

/// The kind of the `r/m` operand.
pub(super) fn rm(i: &Instruction) -> u8 {
    match (i.in_memory, i.address.index) {
        (false, _) => RM,
        (true, Reg::Zero) => BASED,
        (true, _) => INDEXED,
    }
}

/// Two operands, of which `to` is [`REG`] only if `from` is the `r/m` operand.
fn two(op: &mut Op, operation: u8, size: Size, to: u8, from: u8) -> Option<Handler> {
    if (to, from) == (REG, RM) {
        std::mem::swap(&mut op.reg, &mut op.base);
        return two(op, operation, size, RM, REG);
    }
    if operation == binary::MOV && size == Size::Byte && (op.reg as u8) < Reg::AH as u8 {
        match (to, from) {
            (REG, _) => return specialise!(FROM = from, [BASED, INDEXED]; movement::load_low::<FROM>),
            (BASED | INDEXED, REG) => return specialise!(TO = to, [BASED, INDEXED]; movement::store::<1, TO, LOW>),
            _ => {}
        }
    }
    if operation == binary::MOV && matches!(to, BASED | INDEXED) {
        return specialise!(S = size, [1, 2, 4]; TO = to, [BASED, INDEXED]; FROM = from, [REG, IMMEDIATE];
            movement::store::<S, TO, FROM>);
    }
    fn with_operands<const S: u8, const OPERATION: u8>(to: u8, from: u8) -> Option<Handler> {
        match to {
            REG => specialise!(FROM = from, [BASED, INDEXED]; arithmetic::binary::<S, OPERATION, REG, FROM>),
            _ => specialise!(TO = to, [RM, BASED, INDEXED]; FROM = from, [REG, IMMEDIATE];
                arithmetic::binary::<S, OPERATION, TO, FROM>),
        }
    }
    specialise!(@arms S, size, [1, 2, 4], {
        specialise!(@arms OPERATION, operation, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9], { with_operands::<S, OPERATION>(to, from) })
    })
}

fn with_immediate(op: &mut Op, operation: u8, size: Size, reg: Reg) -> Option<Handler> {
    op.base = reg;
    two(op, operation, size, RM, IMMEDIATE)
}

fn one(operation: u8, size: Size, to: u8) -> Option<Handler> {
    specialise!(S = size, [1, 2, 4]; OPERATION = operation, [0, 1, 2, 3]; TO = to, [RM, BASED, INDEXED];
        arithmetic::unary::<S, OPERATION, TO>)
}

fn shift(i: &Instruction, count: u8) -> Option<Handler> {
    if i.in_memory {
        // Compilers shift a variable in place by one, and a long one a word at a time through the carry.
        return specialise!(S = i.width(), [2, 4]; OPERATION = i.field, [2, 3, 4, 5, 7]; TO = rm(i), [BASED];
            COUNT = count, [ONE]; arithmetic::shift::<S, OPERATION, TO, COUNT>);
    }
    specialise!(S = i.width(), [1, 2, 4]; OPERATION = i.field, [0, 1, 2, 3, 4, 5, 7];
        COUNT = count, [ONE, IMMEDIATE, REG]; arithmetic::shift::<S, OPERATION, RM, COUNT>)
}

fn computing(i: &Instruction, op: &mut Op) -> Option<Handler> {
    let (width, row) = (i.width(), (i.opcode >> 3) as u8 & 7);
    match i.opcode {
        0x00..=0x3F => match i.opcode & 6 {
            0 => two(op, row, width, rm(i), REG),
            2 => two(op, row, width, REG, rm(i)),
            4 => with_immediate(op, row, width, Reg::Ax),
            _ => None,
        },
        0x40..=0x4F => {
            op.base = Reg::numbered(i.opcode as u8);
            one(row & 1, i.size, RM)
        }
        0x69 | 0x6B | 0x1AF => specialise!(S = i.size, [2, 4]; FROM = rm(i), [RM, BASED, INDEXED];
            BY = if i.opcode == 0x1AF { REG } else { IMMEDIATE }, [REG, IMMEDIATE];
            arithmetic::multiply_into_reg::<S, FROM, BY>),
        0x80..=0x83 => two(op, i.field, width, rm(i), IMMEDIATE),
        0x84 | 0x85 => two(op, binary::TEST, width, rm(i), REG),
        0xA8 | 0xA9 => with_immediate(op, binary::TEST, width, Reg::Ax),
        0xC0 | 0xC1 => shift(i, IMMEDIATE),
        0xD0 | 0xD1 => shift(i, ONE),
        0xD2 | 0xD3 => {
            op.reg = Reg::Cx;
            shift(i, REG)
        }
        0x9B => Some(floating::wait),
        0x9E => Some(arithmetic::load_flags),
        0xD8..=0xDF => floating::handler(i, op),
        0xF5 => Some(arithmetic::flip_carry),
        0xF6 | 0xF7 => match i.field {
            0 | 1 => two(op, binary::TEST, width, rm(i), IMMEDIATE),
            unary::NOT | unary::NEG => one(i.field, width, rm(i)),
            _ => {
                specialise!(S = width, [1, 2, 4]; OPERATION = i.field, [4, 5, 6, 7]; FROM = rm(i), [RM, BASED, INDEXED];
                arithmetic::multiply_or_divide::<S, OPERATION, FROM>)
            }
        },
        0xF8 | 0xF9 | 0xFC | 0xFD => {
            op.immediate = u32::from(i.opcode & 1);
            Some(if i.opcode < 0xFC { arithmetic::set_carry } else { movement::set_direction })
        }
        0xFA => Some(movement::disable_interrupts),
        0xFE | 0xFF if i.field <= unary::DEC => one(i.field, width, rm(i)),
        0x190..=0x19F if !i.in_memory => {
            specialise!(CONDITION = i.opcode & 15, [2, 3, 4, 5, 6, 7, 12, 13, 14, 15]; arithmetic::set_if::<CONDITION>)
        }
        0x1A4 | 0x1AC if !i.in_memory => {
            specialise!(S = i.size, [2, 4]; LEFT = i.opcode == 0x1A4, [0, 1]; arithmetic::shift_double::<S, LEFT>)
        }
        _ => None,
    }
}

fn extend(size: Size, source: u8, signed: bool, from: u8) -> Option<Handler> {
    specialise!(S = size, [2, 4]; SOURCE = source, [1, 2]; SIGNED = signed, [0, 1]; FROM = from, [RM, BASED, INDEXED];
        movement::extend::<S, SOURCE, SIGNED, FROM>)
}

fn push(size: Size, from: u8) -> Option<Handler> {
    specialise!(S = size, [2, 4]; FROM = from, [RM, BASED, INDEXED, IMMEDIATE, SEGMENT]; movement::push::<S, FROM>)
}

fn exchange(size: Size, with: u8) -> Option<Handler> {
    specialise!(S = size, [1, 2, 4]; WITH = with, [RM, BASED, INDEXED]; movement::exchange::<S, WITH>)
}

fn moving(i: &Instruction, op: &mut Op) -> Option<Handler> {
    let (size, width, low_reg) = (i.size, i.width(), Reg::numbered(i.opcode as u8));
    match i.opcode {
        0x06 | 0x0E | 0x16 | 0x1E | 0x1A0 | 0x1A8 => {
            op.immediate = (i.opcode >> 3 & 7).into();
            push(size, SEGMENT)
        }
        0x07 | 0x1F | 0x1A1 | 0x1A9 => {
            op.immediate = (i.opcode >> 3 & 7).into();
            specialise!(S = size, [2, 4]; movement::pop_segment::<S>)
        }
        0x50..=0x57 => {
            op.base = low_reg;
            push(size, RM)
        }
        0x58..=0x5F => {
            op.reg = low_reg;
            specialise!(S = size, [2, 4]; movement::pop::<S>)
        }
        0x60 => specialise!(S = size, [2, 4]; movement::push_all::<S>),
        0x61 => specialise!(S = size, [2, 4]; movement::pop_all::<S>),
        0x68 | 0x6A => push(size, IMMEDIATE),
        0x86 | 0x87 => exchange(width, rm(i)),
        0x88 | 0x89 => two(op, binary::MOV, width, rm(i), REG),
        0x8A | 0x8B => two(op, binary::MOV, width, REG, rm(i)),
        0x8C if size == Size::Word => {
            op.immediate = i.field.into();
            specialise!(TO = rm(i), [RM, BASED]; arithmetic::binary::<2, { binary::MOV }, TO, SEGMENT>)
        }
        0x8C if !i.in_memory => {
            op.immediate = i.field.into();
            Some(arithmetic::binary::<4, { binary::MOV }, RM, SEGMENT>)
        }
        0x8D => specialise!(S = size, [2, 4]; KIND = rm(i), [BASED, INDEXED]; movement::load_address::<S, KIND>),
        0x8E if Seg::DATA.iter().any(|&seg| seg as u8 == i.field) => {
            op.immediate = i.field.into();
            specialise!(FROM = rm(i), [RM, BASED, INDEXED]; movement::load_segment::<FROM>)
        }
        0x90..=0x97 => {
            (op.reg, op.base) = (Reg::Ax, low_reg);
            exchange(size, RM)
        }
        0x98 => {
            (op.reg, op.base) = (Reg::Ax, Reg::Ax);
            extend(size, size as u8 / 2, true, RM)
        }
        0x99 => specialise!(S = size, [2, 4]; movement::extend_into_dx::<S>),
        0xA0 | 0xA1 => two(op, binary::MOV, width, REG, BASED),
        0xA2 | 0xA3 => two(op, binary::MOV, width, BASED, REG),
        0xA4..=0xAD if i.repeat == Repeat::Once => {
            specialise!(S = width, [1, 2, 4]; OPCODE = i.opcode & !1, [0xA4, 0xAA, 0xAC]; movement::string::<S, OPCODE>)
        }
        0xB0..=0xB7 => with_immediate(op, binary::MOV, Size::Byte, low_reg),
        0xB8..=0xBF => with_immediate(op, binary::MOV, size, low_reg),
        0xC4 | 0xC5 if size == Size::Word => {
            op.immediate = if i.opcode == 0xC4 { Seg::Es } else { Seg::Ds } as u32;
            specialise!(FROM = rm(i), [BASED, INDEXED]; movement::load_far_pointer::<FROM>)
        }
        0xC6 | 0xC7 if i.field == 0 => two(op, binary::MOV, width, rm(i), IMMEDIATE),
        0xC9 => specialise!(S = size, [2, 4]; movement::leave::<S>),
        0xD7 => Some(movement::translate),
        0xFF if i.field == 6 => push(size, rm(i)),
        0x1B6 | 0x1B7 | 0x1BE | 0x1BF => extend(size, 1 + (i.opcode & 1) as u8, i.opcode >= 0x1BE, rm(i)),
        _ => None,
    }
}

fn jumping(i: &Instruction, op: &mut Op, limit: u32) -> Option<Handler> {
    // An instruction at the very end of a segment may have a return address that wraps.
    let next = op.ip.checked_add(i.length.into()).filter(|&next| next <= limit && next != 0x1_0000)?;
    if matches!(i.opcode, 0x70..=0x7F | 0x180..=0x18F | 0xE2 | 0xE3 | 0xE8 | 0xE9 | 0xEB) {
        (op.immediate, op.displacement) = (Some(i.target(next)).filter(|&target| target <= limit)?, next);
    }
    match i.opcode {
        0x70..=0x7F | 0x180..=0x18F => {
            specialise!(CONDITION = i.opcode & 15, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
                control::jump_if::<CONDITION>)
        }
        0x9A if i.size == Size::Word => {
            (op.immediate, op.displacement) = (u32::from(i.second) << 16 | i.immediate, next & 0xFFFF);
            Some(control::call_far)
        }
        0xC2 | 0xC3 => specialise!(S = i.size, [2, 4]; control::return_near::<S>),
        0xCA | 0xCB if i.size == Size::Word => Some(control::return_far),
        0xE2 => Some(control::count_down),
        0xE3 => Some(control::jump_if_no_count),
        0xE4..=0xE7 | 0xEC..=0xEF => {
            (op.base, op.displacement) = (if i.opcode < 0xEC { Reg::Zero } else { Reg::Dx }, next);
            specialise!(S = i.width(), [1, 2]; WRITES = i.opcode >> 1 & 1, [0, 1]; control::port::<S, WRITES>)
        }
        0xE8 => specialise!(S = i.size, [2, 4]; control::call::<S>),
        0xE9 | 0xEB => Some(super::jump),
        0xFF if i.field == 2 => {
            op.immediate = next;
            specialise!(S = i.size, [2, 4]; FROM = rm(i), [RM, BASED, INDEXED]; control::call_indirect::<S, FROM>)
        }
        0xFF if i.field == 4 => {
            specialise!(S = i.size, [2, 4]; FROM = rm(i), [RM, BASED, INDEXED]; control::jump_indirect::<S, FROM>)
        }
        _ => None,
    }
}
