//! What BASIC-kun's compiled code takes, in T-states. It is fitted to timed loops of single statements.

use super::number::Number;
use super::token::{self, function};
use crate::basic::{Operator, Work};

/// Loading or storing a variable.
pub const ACCESS: u32 = 12;
/// For each subscript after the first, which takes a multiplication.
pub const SUBSCRIPT: u32 = 1_300;
/// For each byte of a string or an array that is copied or cleared.
pub const BYTE: u32 = 23;
pub const CONVERSION: u32 = 300;
pub const REAL_COMPARISON: u32 = 300;

#[inline]
pub fn of(work: Work) -> u32 {
    match work {
        Work::Subscripts(count) => SUBSCRIPT * u32::from(count.saturating_sub(1)),
        Work::Statement | Work::Assignment | Work::Expression => 5,
        Work::Operator | Work::If | Work::Goto | Work::Gosub | Work::Return | Work::Next => 15,
        Work::For | Work::DataItem | Work::UserFunction => 100,
        Work::Text(length) => 400 + BYTE * u32::from(length),
        Work::Compared(bytes) => 100 + 40 * u32::from(bytes),
        Work::Searched(lines) => search(2 * u32::from(lines)),
        Work::Skipped(bytes) => search(bytes.into()),
        Work::Literal(bytes) => search(bytes.into()),
        Work::Blank | Work::DataSought => 0,
    }
}

/// The compiler has done all searching beforehand. This only keeps the host's work in a frame within bounds.
pub fn search(steps: u32) -> u32 {
    steps / 8
}

/// The compiler turns constant factors into shifts. Here a power of two is taken for one, and any other factor for
/// as likely constant as not.
pub fn operation(operator: Operator, left: Number, right: Number) -> u32 {
    use {Number::Integer, Operator::*};
    match (operator, left, right) {
        (Power, ..) => 8_000,
        (Divide, ..) => 2_500,
        (Multiply | IntegerDivide | Modulo, Integer(_), Integer(2 | 4 | 8 | 16 | 32 | 64 | 128 | 256)) => 60,
        (Multiply, Integer(_), Integer(_)) => 650,
        (Multiply, ..) => 1_800,
        (IntegerDivide | Modulo, ..) => 1_950,
        (_, Integer(_), Integer(_)) => 10,
        _ => 820,
    }
}

/// A statement's own share, beyond its expressions and what the BIOS does for it.
pub fn statement(token: u8) -> u32 {
    match token {
        token::SOUND | token::PRINT | token::LOCATE => 150,
        token::VPOKE => 400,
        token::PSET | token::PRESET => 1_600,
        token::PUT => 1_800,
        token::LINE => 700,
        token::SET | token::COLOR => 3_200,
        _ => 0,
    }
}

/// A function's own share, by the code that [`super::pace::function`] takes.
pub fn function(code: u16) -> u32 {
    match code.to_be_bytes() {
        [0, token::POINT] => 1_450,
        [0, token::INKEY] | [token::FUNCTION, function::VPEEK] => 400,
        [token::FUNCTION, function::SQR] => 8_000,
        [token::FUNCTION, function::SIN..=function::ATN] => 17_000,
        [token::FUNCTION, function::STR | function::VAL] => 2_000,
        _ => 30,
    }
}

/// For each byte of machine code that `'#I` puts together.
pub const INLINE_BYTE: u32 = 2;
pub const SPRITE_BYTE: u32 = 60;
pub const LINE_COLOURS: u32 = 4_000;
