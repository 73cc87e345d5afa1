//! Constants that a program keeps rewriting in its own code.
//!
//! Texture mappers are short of registers, so they store each column's step and each texture's address into the
//! instructions of their inner loop. Decoding that loop again for every column would cost more than running it. So a
//! constant that has been rewritten once is *live*: its op fetches it from the code each time, and its bytes count as
//! data.

use std::collections::BTreeSet;
use std::ops::Range;

use super::operands::{LIVE, LIVE_ADDRESS, LOW, REG, RM};
use super::select::specialise;
use super::{arithmetic, movement};
use crate::cpu::x86::alu::binary::{ADC, ADD, AND, CMP, MOV, OR, SBB, SUB, XOR};
use crate::cpu::x86::cache::{Handler, Op};
use crate::cpu::x86::decode::Instruction;
use crate::cpu::x86::{Reg, Size};

/// With any more, all are forgotten, and those that matter are soon found again.
const MOST: usize = 4096;

/// The places of the constants that have been rewritten.
#[derive(Default)]
pub struct Patched(BTreeSet<usize>);

/// The places of the displacement and of the immediate of the instruction at `place`.
fn constants(i: &Instruction, place: usize) -> [Range<usize>; 2] {
    let ([displacement, immediate], end) = (i.constant_lengths.map(usize::from), place + usize::from(i.length));
    [end - immediate - displacement..end - immediate, end - immediate..end]
}

impl Patched {
    /// If `changed` lies within a constant of the instructions that begin at `place`, notes and returns that constant.
    pub fn note(&mut self, code: &[Instruction], mut place: usize, changed: &Range<usize>) -> Option<Range<usize>> {
        for instruction in code {
            for constant in constants(instruction, place) {
                if constant.start <= changed.start && changed.end <= constant.end {
                    if self.0.len() >= MOST {
                        self.0.clear();
                    }
                    self.0.insert(constant.start);
                    return Some(constant);
                }
            }
            place += usize::from(instruction.length);
            if place > changed.start {
                break;
            }
        }
        None
    }

    pub fn has_any(&self, places: Range<usize>) -> bool {
        self.0.range(places).next().is_some()
    }

    /// Makes the op of the instruction at `place` fetch a constant that has been rewritten, if it has one and there is
    /// a handler for that. Returns the constant.
    pub fn make_live(&self, i: &mut Instruction, op: &mut Op, place: usize) -> Option<Range<usize>> {
        let [displacement, immediate] = constants(i, place);
        let is_patched = |constant: &Range<usize>| !constant.is_empty() && self.0.contains(&constant.start);
        let constant = if is_patched(&immediate) {
            *op = Op { run: with_live_immediate(i, immediate.len())?, immediate: immediate.start as u32, ..*op };
            immediate
        } else if is_patched(&displacement) && displacement.len() == i.address_size as usize {
            *op = Op { run: with_live_address(i, op)?, displacement: displacement.start as u32, ..*op };
            displacement
        } else {
            return None;
        };
        i.live = Some(place as u32);
        Some(constant)
    }
}

/// For an op that has its register as its base.
fn with_live_immediate(i: &Instruction, length: usize) -> Option<Handler> {
    let operation = match i.opcode {
        _ if i.in_memory => return None,
        0x00..=0x3F => (i.opcode >> 3) as u8,
        0x80 | 0x81 => i.field,
        0xB0..=0xBF => MOV,
        _ => return None,
    };
    specialise!(S = length, [1, 2, 4]; OPERATION = operation, [ADD, OR, ADC, SBB, AND, SUB, XOR, CMP, MOV];
        arithmetic::binary::<S, OPERATION, RM, LIVE>)
}

fn with_live_address(i: &Instruction, op: &Op) -> Option<Handler> {
    let is_low = i.width() == Size::Byte && (op.reg as u8) < Reg::AH as u8;
    match i.opcode {
        0x02 | 0x03 => specialise!(S = i.width(), [1, 2, 4]; arithmetic::binary::<S, ADD, REG, LIVE_ADDRESS>),
        0x88 if is_low => Some(movement::store::<1, LIVE_ADDRESS, LOW>),
        0x88 | 0x89 => specialise!(S = i.width(), [1, 2, 4]; movement::store::<S, LIVE_ADDRESS, REG>),
        0x8A if is_low => Some(movement::load_low::<LIVE_ADDRESS>),
        0x8A | 0x8B => specialise!(S = i.width(), [1, 2, 4]; arithmetic::binary::<S, MOV, REG, LIVE_ADDRESS>),
        0x8D => specialise!(S = i.size, [2, 4]; movement::load_address::<S, LIVE_ADDRESS>),
        0x1B6 => specialise!(S = i.size, [2, 4]; movement::extend::<S, 1, 0, LIVE_ADDRESS>),
        _ => None,
    }
}
