//! What the original interpreter takes over each thing that it does, in T-states.
//!
//! Type-in games have no clock but this. The arithmetic is fitted to the Math-Pack's routines timed in openMSX, and the
//! rest to timed loops of single statements.

use super::bcd::Bcd;
use super::number::Number;
use super::token::{self, function};
use crate::basic::Work;

/// `statement` is the running one's token, and `before` the byte of text that was read last.
#[inline]
pub fn of(work: Work, statement: u8, before: u8) -> u32 {
    match work {
        Work::Statement => 400,
        Work::Blank => 80,
        Work::Skipped(bytes) if before == b'"' => 900 + 67 * u32::from(bytes),
        Work::Skipped(bytes) if matches!(statement, token::IF | token::ELSE | token::ON | token::DATA) => {
            237 * u32::from(bytes)
        }
        Work::Skipped(bytes) if statement == token::READ => 260 * u32::from(bytes),
        Work::Skipped(bytes) => 160 * u32::from(bytes),
        // The original looks a line up once, and then keeps its address in the program; this is that search's share.
        Work::Searched(lines) => lines.into(),
        Work::Expression if before == b'(' => 1_580,
        Work::Expression => 330,
        Work::Operator => 1_150,
        Work::UserFunction => 9_000,
        Work::Subscripts(count) => SUBSCRIPT * u32::from(count.saturating_sub(1)),
        Work::Assignment => 830,
        Work::Text(length) => text(length),
        Work::Compared(bytes) => 900 + 70 * u32::from(bytes),
        Work::If => 730,
        Work::Goto => 860,
        Work::Gosub => 1_000,
        Work::Return => 730,
        Work::For => 3_500,
        Work::Next => 150,
        Work::DataItem => 1_200,
        Work::DataSought => 0,
    }
}

pub fn text(length: u8) -> u32 {
    1_500 + 70 * u32::from(length)
}

pub const LINE: u32 = 200;
pub const NAME: u32 = 500;
pub const NAME_LETTER: u32 = 190;
pub const VARIABLE_PASSED: u32 = 110;
pub const VARIABLE_READ: u32 = 700;
pub const ARRAY_PASSED: u32 = 130;
/// For each after the first.
pub const SUBSCRIPT: u32 = 1_700;
/// Turning a value into a count, a coordinate or a subscript.
pub const ARGUMENT: u32 = 600;
pub const CONSTANT: u32 = 700;
/// For each byte of a number that is copied.
pub const COPIED: u32 = 40;
pub const STRING_STORED: u32 = 600;
/// For each string that it moves, garbage collection looks at every variable and string, and twice at those in use.
pub const STRING_PASSED: u32 = 170;
pub const VARIABLE_SWEPT: u32 = 200;
pub const DIGIT_READ: u32 = 750;
pub const NUMBER_READ: u32 = 1_100;
pub const ITEM_PRINTED: u32 = 1_400;
pub const FIELD_PRINTED: u32 = 14_000;
pub const CHARACTER_PRINTED: u32 = 460;
pub const FILE_BYTE_READ: u32 = 300;
pub const VARIABLES_CLEARED: u32 = 8_000;
/// For each byte of the arrays, which make way for a new variable.
pub const BYTE_MOVED: u32 = 70;
pub const BYTE_CLEARED: u32 = 50;
pub const ERROR_RAISED: u32 = 2_000;
/// Even what takes the original no time must not hold up the frame.
pub const LEAST_STEP: u32 = 1;

pub const INTEGER_SUM: u32 = 170;
pub const INTEGER_COMPARISON: u32 = 440;
pub const INTEGER_PRODUCT: u32 = 1_620;
pub const INTEGER_QUOTIENT: u32 = 2_350;
pub const INTEGER_OVERFLOW: u32 = 8_000;
pub const LOGIC: u32 = 100;
pub const NEGATION: u32 = 600;
pub const REAL_OPERANDS: u32 = 700;
pub const REAL_COMPARISON: u32 = 750;
pub const ROUNDING: u32 = 300;
pub const WHOLE_PART: u32 = 700;
pub const RND: u32 = 24_900;
pub const SIN: u32 = 276_000;
pub const TAN: u32 = 612_000;
pub const ATN: u32 = 300_000;
pub const LOG: u32 = 385_000;
pub const EXP: u32 = 310_000;
pub const SQR: u32 = 420_000;
pub const WHOLE_POWER: u32 = 11_000;
pub const REAL_POWER: u32 = 700_000;

pub const LINE_BEGUN: u32 = 900;
pub const BITMAP_LINE: u32 = 4_400;
pub const BITMAP_LINE_PIXEL: u32 = 4;
pub const SPRITE_BYTE: u32 = 100;
/// An address above 32767 has 65536 taken from it first.
const HIGH_ADDRESS: u32 = 2_900;
pub const LINE_STEP: u32 = 260;
pub const DIAGONAL_STEP: u32 = 530;
pub const LINE_COLOURS: u32 = 8_500;
pub const SUB_ROM_CALL: u32 = 2_600;
pub const SPAN_PAINTED: u32 = 2_500;
pub const CIRCLE_ANGLE: u32 = 30_000;
pub const SPRITE_COLOURS: u32 = 4_000;
pub const FM_STEP: u32 = 150;
pub const CIRCLE_STEP: u32 = 2_000;
pub const CIRCLE_PIXEL: u32 = 1_450;
pub const MACRO_BYTE: u32 = 450;
pub const NOTE: u32 = 14_000;
/// A note takes this much more for each unit of its length's number.
pub const NOTE_LENGTH: u32 = 470;
pub const MUSIC_SETTING: u32 = 1_700;
pub const BOX_FILLED: u32 = 6_000;
/// The MSX2's VPOKE and VPEEK, in the modes that the MSX1 has.
pub const OLD_MODE_ACCESS: u32 = 3_700;
pub const LATER_COLOR: u32 = 4_900;
pub const DRAW_STEP: u32 = 2_300;

/// A statement's own share, beyond its expressions and what the BIOS does for it.
pub fn statement(token: u8) -> u32 {
    const DISPATCH: u32 = 200;
    DISPATCH
        + match token {
            token::PRINT | token::POKE | token::VPOKE | token::SOUND | token::OUT => 800,
            token::LOCATE | token::DRAW => 1_700,
            token::RESTORE => 1_200,
            token::KEY => 5_000,
            token::SWAP => 2_100,
            token::FUNCTION => 2_200,
            token::PUT => 2_900,
            token::PSET | token::PRESET | token::COLOR => 500,
            token::COPY => 6_700,
            token::CIRCLE => 17_000,
            token::PLAY => 7_500,
            _ => 0,
        }
}

/// A function's own share. The code is its token, with [`token::FUNCTION`] as the high byte if it has that prefix.
pub fn function(code: u16) -> u32 {
    match code.to_be_bytes() {
        [0, token::POINT] => 3_250,
        [0, token::INSTR | token::INKEY] => 1_800,
        [token::FUNCTION, function::HEX | function::OCT | function::BIN] => 1_400,
        [token::FUNCTION, function::MID | function::STR] => 850,
        [token::FUNCTION, function::SGN..=function::ATN | function::CHR | function::STICK | function::STRIG] => 50,
        _ => 400,
    }
}

pub fn numeral(number: Number) -> u32 {
    if matches!(number, Number::Integer(_)) { 6_200 } else { 4_200 }
}

/// To double precision. An integer's digits are found by repeated subtraction.
pub fn widening(number: Number) -> u32 {
    match number {
        Number::Integer(0) => 465,
        Number::Integer(value) => {
            let size = u64::from(value.unsigned_abs());
            1_770 - 222 * size.ilog10() + 65 * digit_sum(size)
        }
        Number::Single(_) => 250,
        Number::Double(_) => 0,
    }
}

pub fn truncation(number: Number) -> u32 {
    match number {
        Number::Integer(_) => 0,
        Number::Single(real) | Number::Double(real) => 400 + 235 * real.exponent.clamp(0, 5) as u32,
    }
}

pub fn address(number: Number) -> u32 {
    truncation(number) + if number.to_i16().is_err() { HIGH_ADDRESS } else { 0 }
}

pub fn sum(left: Bcd, right: Bcd, sum: Bcd) -> u32 {
    if left.is_zero() || right.is_zero() {
        return if right.is_zero() { 80 } else { 560 };
    }
    let gap = u32::from(left.exponent.abs_diff(right.exponent));
    let aligning = if gap == 0 { 0 } else { 390 + 350 * (gap % 2) + 550 * u32::from(left.exponent < right.exponent) };
    let cancelled = if sum.is_zero() { 1 } else { (left.exponent.max(right.exponent) - sum.exponent).clamp(0, 2) };
    863 + aligning + 200 * u32::from(left.negative != right.negative) + 400 * cancelled as u32
}

pub fn product(left: Bcd, right: Bcd) -> u32 {
    if left.is_zero() || right.is_zero() {
        return 72;
    }
    let bits: u32 = right.to_bytes()[1..].iter().map(|pair| pair.count_ones()).sum();
    4_943 + 1_049 * significant_digits(right).div_ceil(2) + 601 * bits
}

pub fn quotient(divisor: Bcd, quotient: Bcd) -> u32 {
    if quotient.is_zero() {
        return 111;
    }
    let length = significant_digits(divisor).div_ceil(2);
    4_000 + significant_digits(quotient) * (690 + 121 * length) + digit_sum(quotient.mantissa) * (85 + 62 * length)
}

fn digits(value: u64) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(value), |rest| Some(rest / 10))
        .take_while(|&rest| rest != 0)
        .map(|rest| (rest % 10) as u32)
}

fn digit_sum(value: u64) -> u32 {
    digits(value).sum()
}

fn significant_digits(number: Bcd) -> u32 {
    digits(number.mantissa).skip_while(|&digit| digit == 0).count() as u32
}
