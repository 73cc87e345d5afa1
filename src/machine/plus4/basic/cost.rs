//! The CPU cycles that the original takes over each thing. Type-in games have no other clock.
//!
//! The figures are a least-squares fit to thousands of programs that were timed with the original ROMs. A pair is for
//! high resolution and for multicolour.

use super::decimal::{self, Parsed};
use super::float::Float;
use super::tokens;
use super::variables::{INTEGER, STRING};
use crate::basic::Work;

pub const NEW_LINE: u32 = 100;
pub const LINE_DIGIT: u32 = 120;
pub const BYTE_BEFORE_NEXT_LINE: u32 = 94;
pub const ERROR_RAISED: u32 = 1_240;
pub const NAME: u32 = 310;
pub const NAME_LETTER: u32 = 120;
pub const VARIABLE_PASSED: u32 = 63;
pub const VARIABLE_MADE: u32 = 710;
pub const ARRAY_MADE: u32 = 1_250;
pub const BYTE_MOVED: u32 = 51;
pub const BYTE_CLEARED: u32 = 11;
pub const DESCRIPTOR_MOVED: u32 = 59;
pub const STRING_STORED: u32 = 320;
pub const STRING_COLLECTED: u32 = 2;
pub const BYTE_COLLECTED: u32 = 220;

pub const SIGN: u32 = 290;
pub const NOT: u32 = 340;
pub const COMPARE: u32 = 450;
pub const COMPARE_WITH_LIMIT: u32 = 640;
pub const LOGIC: u32 = 2;
pub const CLOCK: u32 = 650;
pub const CLOCK_TEXT: u32 = 2;
pub const CLOCK_SET: u32 = 2_720;

pub const PRINTED_CHARACTER: u32 = 2;
pub const GAP_CHARACTER: u32 = 38;
pub const PRINTED_STRING: u32 = 2;
pub const PRINTED_NUMBER: u32 = 670;
pub const USING_FIELD: u32 = 150;
pub const USING_PLACE: u32 = 250;
pub const USING_NUMBER: u32 = 1_130;
pub const LINE_LISTED: u32 = 6_090;
/// LIST counts through the table of keywords.
pub const KEYWORD_PASSED: u32 = 68;
pub const LINE_TRACED: u32 = 8_130;
pub const KEY_LISTED: u32 = 7_190;
pub const BYTE_RENUMBERED: u32 = 450;
pub const BYTE_RELINKED: u32 = 110;

pub const POINT: u32 = 1_030;
pub const POLAR_POINT: u32 = 1_810;
pub const PIXEL_SET: [u32; 2] = [350, 390];
pub const LINE: u32 = 2;
pub const LINE_STEP: u32 = 180;
pub const DIAGONAL_STEP: u32 = 66;
pub const THICK_STEP: u32 = 37;
pub const FILLED_STROKE: u32 = 840;
pub const CIRCLE_POINT: u32 = 4_870;
pub const PAINTED_RUN: u32 = 55;
pub const PAINT_SOUGHT: u32 = 770;
pub const PAINTED_PIXEL: u32 = 1_250;
pub const SAVED_ROW: u32 = 95;
pub const SAVED_BYTE: u32 = 370;
pub const PLACED_ROW: u32 = 200;
pub const PLACED_PIXEL: u32 = 380;
pub const BITMAP_CLEAR: u32 = 127_000;
pub const BITMAP_CHARACTER: [u32; 2] = [680, 1_050];
pub const TEXT_CHAR: u32 = 2;

// Ours alone: one round of a wait.
pub const WAIT_POLL: u32 = 40;
pub const SOUND_POLL: u32 = 500;

pub fn of(work: Work) -> u32 {
    match work {
        Work::Statement => 2,
        Work::Blank => 82,
        Work::Skipped(bytes) => 63 + 37 * u32::from(bytes),
        Work::Literal(bytes) => 610 + 59 * u32::from(bytes),
        Work::Searched(lines) => 160 * u32::from(lines),
        Work::Expression => 500,
        Work::Operator => 730,
        Work::UserFunction => 1_030,
        Work::Subscripts(count) => 890 + 1_010 * u32::from(count.saturating_sub(1)),
        Work::Assignment => 410,
        Work::Text(length) => 71 + 54 * u32::from(length),
        Work::Compared(bytes) => 460 + 120 * u32::from(bytes),
        Work::If => 310,
        Work::Goto => 2,
        Work::Gosub => 450,
        Work::Return => 460,
        Work::For => 1_290,
        Work::Next => 540,
        Work::DataItem => 640,
        Work::DataSought => 160,
    }
}

/// A statement's own share, beyond its arguments and its pixels.
pub fn statement(token: u8) -> u32 {
    use tokens::*;
    match token {
        b'A'..=b'Z' | LET | FOR | NEXT | IF | GOTO | GOSUB | RETURN => 0,
        ON => 490,
        DO => 470,
        LOOP => 2,
        READ => 1_000,
        RESTORE => 2,
        RESUME => 2,
        DEF => 2,
        MID => 900,
        POKE => 310,
        SYS => 65,
        PRINT => 2,
        GET => 1_170,
        SOUND => 130,
        VOL => 64,
        COLOR => 260,
        CHAR => 470,
        GRAPHIC | SCNCLR => 200,
        DRAW => 2,
        LOCATE => 2,
        BOX => 6_090,
        CIRCLE => 5_820,
        PAINT => 1_630,
        SSHAPE => 2,
        GSHAPE => 2_720,
        OPEN | CLOSE => 2_140,
        KEY => 590,
        _ => 250,
    }
}

pub fn function(token: u8) -> u32 {
    use tokens::*;
    match token {
        SGN => 330,
        ABS => 2,
        PEEK => 420,
        LEN => 400,
        ASC => 300,
        VAL => 470,
        STR => 650,
        CHR => 620,
        LEFT | RIGHT => 830,
        MID => 1_170,
        INSTR => 120,
        DEC | HEX => 650,
        JOY => 310,
        RDOT | RCLR | RLUM | ERR => 620,
        _ => 370,
    }
}

pub fn fetch(kind: u8) -> u32 {
    match kind {
        STRING => 2,
        INTEGER => 130,
        _ => 44,
    }
}

/// A mantissa is shifted by whole bytes, and then a bit at a time.
fn bits_shifted(number: Float) -> u32 {
    if number.is_zero() { 0 } else { number.exponent.wrapping_neg() as u32 % 8 }
}

pub fn to_integer(number: Float) -> u32 {
    if number.is_zero() { 110 } else { 300 + 47 * bits_shifted(number) }
}

pub fn to_address(number: Float) -> u32 {
    2 + to_integer(number)
}

pub fn parse(parsed: &Parsed) -> u32 {
    let Parsed { quick_digits, digits, multiplications, divisions, .. } = *parsed;
    2 + 590 * quick_digits + 1_050 * digits + 510 * multiplications + 2_790 * divisions
}

pub fn add(left: Float, right: Float) -> u32 {
    let gap = u32::from(left.exponent.abs_diff(right.exponent));
    match left.is_zero() || right.is_zero() {
        true => 120,
        false if left.negative == right.negative => 58 + 27 * (gap % 8),
        false => 190 + 15 * (gap % 8),
    }
}

/// A byte of zeros in the multiplier is a plain shift.
pub fn multiply(left: Float, multiplier: Float) -> u32 {
    if left.is_zero() || multiplier.is_zero() {
        return 2;
    }
    let bytes = multiplier.wide().to_be_bytes().iter().filter(|&&byte| byte != 0).count() as u32;
    420 + 480 * bytes + 43 * multiplier.wide().count_ones()
}

pub fn divide(dividend: Float, divisor: Float) -> u32 {
    match dividend.over(divisor) {
        Ok(quotient) if !quotient.is_zero() => 1_450 + 51 * quotient.wide().count_ones(),
        _ => 580,
    }
}

pub fn power(base: Float, exponent: Float) -> u32 {
    // A whole power of two leaves EXP's series nothing to do.
    let is_exact = base.mantissa == Float::ONE.mantissa && exponent.whole_part().compare(exponent).is_eq();
    if base.is_zero() || exponent.is_zero() {
        2
    } else if is_exact && base.magnitude() != Float::ONE {
        29_700
    } else {
        2 + mathematics(tokens::SQR, base)
    }
}

/// The series are quick where a product is zero.
pub fn mathematics(token: u8, x: Float) -> u32 {
    use tokens::*;
    match token {
        INT if x.is_zero() => 420,
        INT => 86 + 72 * bits_shifted(x),
        RND if x.sign().is_gt() => 2_970,
        RND => 180,
        SQR if x.is_zero() => 35,
        SQR if x.magnitude() == Float::ONE => 22_400,
        SQR => 47_300,
        LOG => 19_600,
        EXP | SIN | ATN if x.is_zero() => 2,
        EXP => 23_200,
        SIN => 24_800,
        COS => 24_700,
        TAN if x.is_zero() => 83,
        TAN => 46_900,
        ATN if x.magnitude() == Float::ONE => 26,
        ATN => 40_700,
        _ => 0,
    }
}

/// A number is scaled by tens until it has nine digits, and each of those is counted out.
pub fn format(number: Float) -> u32 {
    let Ok((digits @ 1.., point)) = decimal::digits(number) else { return 360 };
    let up = if point > 0 { 9 - point } else { -point }.max(0) as u32;
    let down = (point - 9).max(0) as u32;
    let counted: u32 = (0..9)
        .map(|place| (digits / 10_u32.pow(place) % 10, place))
        .map(|(digit, place)| if place % 2 == 0 { digit } else { 9 - digit })
        .sum();
    2_540 + 390 * up + 2_640 * down + 59 * counted + if point > 0 { 0 } else { 1_270 }
}

/// Each byte that begins no keyword is held against them all.
pub fn tokenising(tokens: &[u8]) -> u32 {
    let keywords: u32 = tokens.iter().map(|token| u32::from(token.saturating_sub(tokens::FIRST))).sum();
    let code = tokens.split(|&byte| byte == b'"').step_by(2).flatten();
    let letters = code.filter(|byte| byte.is_ascii_alphabetic()).count() as u32;
    1_410 + 1_010 * tokens.len() as u32 + 150 * keywords + 27_200 * letters
}
