//! What the original interpreter takes over each thing that it does, in T-states.
//!
//! Type-in games have no clock but this. The figures are a least-squares fit to thousands of programs that were timed
//! with the original ROMs.

use super::bcd::Bcd;
use super::number::Number;
use super::token::{self, function};
use crate::basic::Work;
use crate::machine::msx::firmware::timing::ByCanvas;

/// `statement` is the running one's token, and `before` the byte of text that was read last.
#[inline]
pub fn of(work: Work, statement: u8, before: u8) -> u32 {
    match work {
        Work::Statement => 2,
        Work::Blank => 2,
        Work::Literal(bytes) => 1_340 + 62 * u32::from(bytes),
        Work::Skipped(bytes) if statement == token::READ => 230 * u32::from(bytes),
        Work::Skipped(bytes) if statement == token::REM => 160 * u32::from(bytes),
        Work::Skipped(bytes) if matches!(statement, token::IF | token::ELSE | token::ON) => 150 * u32::from(bytes),
        Work::Skipped(bytes) => 180 * u32::from(bytes),
        // The original looks a line up once, and then keeps its address in the program; this is that search's share.
        Work::Searched(lines) => lines.into(),
        Work::Expression if before == b'(' => 960,
        Work::Expression => 110,
        Work::Operator => 470,
        Work::UserFunction => 5_280,
        Work::Subscripts(count) => 2 + 1_750 * u32::from(count.saturating_sub(1)),
        Work::Assignment => 430,
        Work::Text(length) => text(length),
        Work::Compared(bytes) => 1_010 + 150 * u32::from(bytes),
        Work::If => 1_760,
        Work::Goto => 240,
        Work::Gosub => 1_640,
        Work::Return => 1_360,
        Work::For => 1_920,
        Work::Next => 2,
        Work::DataItem => 3_010,
        Work::DataSought => 83,
    }
}

pub fn text(length: u8) -> u32 {
    1_390 + 88 * u32::from(length)
}

pub const LINE: u32 = 470;
pub const NAME: u32 = 1_670;
pub const NAME_LETTER: u32 = 51;
pub const VARIABLE_PASSED: u32 = 110;
pub const VARIABLE_READ: u32 = 230;
pub const ARRAY_PASSED: u32 = 380;
pub const VARIABLE_MADE: u32 = 240;
pub const ARRAY_MADE: u32 = 2_650;
/// Turning a value into a count, a coordinate or a subscript.
pub const ARGUMENT: u32 = 2;
/// For each byte of a number that is copied.
pub const COPIED: u32 = 36;
pub const STRING_STORED: u32 = 130;
/// For each string that it moves, garbage collection looks at every variable and string, and twice at those in use.
pub const STRING_PASSED: u32 = 160;
pub const VARIABLE_SWEPT: u32 = 92;
pub const BYTE_COLLECTED: u32 = 1_030;
pub const ITEM_PRINTED: u32 = 2;
pub const FIELD_PRINTED: u32 = 10_400;
pub const FIELD_PLACE: u32 = 2;
pub const LINE_RENUMBERED: u32 = 220;
pub const BYTE_RELINKED: u32 = 170;
pub const CHARACTER_PRINTED: u32 = 590;
pub const FILE_BYTE_READ: u32 = 300;
pub const VARIABLES_CLEARED: u32 = 8_090;
/// For each byte of the arrays, which make way for a new variable.
pub const BYTE_MOVED: u32 = 100;
pub const BYTE_CLEARED: u32 = 73;
pub const ERROR_RAISED: u32 = 6_360;
/// Even what takes the original no time must not hold up the frame.
pub const LEAST_STEP: u32 = 1;

pub const INTEGER_SUM: u32 = 780;
pub const INTEGER_COMPARISON: u32 = 980;
pub const INTEGER_PRODUCT: u32 = 3_030;
pub const INTEGER_QUOTIENT: u32 = 2_210;
pub const INTEGER_OVERFLOW: u32 = 21_000;
pub const LOGIC: u32 = 340;
pub const NEGATION: u32 = 530;
pub const REAL_OPERANDS: u32 = 770;
pub const NOT: u32 = 1_280;
pub const REAL_COUNTER: u32 = 1_080;
pub const REAL_COMPARISON: u32 = 540;
pub const ROUNDING: u32 = 120;
pub const WHOLE_PART: u32 = 1_390;
pub const RND: u32 = 23_900;
pub const WHOLE_POWER: u32 = 3_640;
pub const REAL_POWER: u32 = 35_200;
/// The series of the logarithm, which ours does not sum.
pub const LOGARITHM: u32 = 331_000;

// The VDP draws a bitmap's lines, mostly while BASIC goes on.
pub const LINE_BEGUN: ByCanvas = [1_760, 2_090, 2, 2_700, 3_420];
pub const STEP_ACROSS: ByCanvas = [1_310, 1_050, 1_420, 5_540, 2];
pub const STEP_DOWN: ByCanvas = [1_460, 1_060, 1_710, 5_080, 2];
pub const DIAGONAL_STEP: ByCanvas = [340, 210, 540, 2_440, 2];
pub const BOX_FILLED: ByCanvas = [450, 2_010, 680, 7_450, 5_700];
pub const BOX_PIXEL: ByCanvas = [0, 0, 0, 3_270, 0];
pub const SPAN_PAINTED: ByCanvas = [2_000, 1_600, 3_340, 14_500, 8_440];
pub const CIRCLE_STEP: ByCanvas = [7_990, 7_750, 6_680, 7_260, 7_540];
pub const CIRCLE_PIXEL: ByCanvas = [690, 550, 710, 770, 510];
pub const DRAW_STEP: ByCanvas = [1_410, 1_410, 1_410, 1_410, 1_410];
pub const POINT: ByCanvas = [2_780, 2_410, 2_130, 5_990, 5_340];
pub const ELLIPSE_STEP: u32 = 2_110;
pub const CIRCLE_ANGLE: u32 = 23_000;
/// On the MSX1 and on the later models.
pub const SPRITE_BYTE: [u32; 2] = [150, 36];
pub const SPRITE_LOOK: u32 = 110;
pub const LINE_COLOURS: u32 = 5_270;
pub const SPRITE_COLOURS: u32 = 3_160;
/// An address above 32767 has 65536 taken from it first.
const HIGH_ADDRESS: u32 = 3_700;
pub const FM_STEP: u32 = 150;
pub const MACRO_BYTE: u32 = 170;
pub const NOTE: u32 = 26_100;
/// A note takes this much more for each unit of its length's number.
pub const NOTE_LENGTH: u32 = 300;
pub const MUSIC_SETTING: u32 = 6_620;
/// The MSX2's VPOKE and VPEEK, in the modes that the MSX1 has and in a bitmap.
pub const LATER_VIDEO_ACCESS: [u32; 2] = [3_230, 3_600];

/// A statement's own share, beyond its expressions and what the BIOS does for it.
pub fn statement(first: u8) -> u32 {
    use token::*;
    match first {
        b'A'..=b'Z' | LET | FOR | NEXT | IF | GOTO | GOSUB | RETURN => 0,
        ON => 2_000,
        READ => 2,
        RESTORE => 1_970,
        RESUME => 2,
        DEF => 1_310,
        SWAP => 1_270,
        FUNCTION => 1_350,
        PRINT => 2_100,
        POKE => 1_250,
        VPOKE => 1_590,
        SOUND => 1_790,
        OUT => 3_040,
        LOCATE => 2_940,
        KEY => 2_400,
        COLOR => 2,
        SCREEN => 1_980,
        SPRITE => 230,
        PUT => 5_160,
        PSET | PRESET => 2_160,
        LINE => 3_590,
        CIRCLE => 16_800,
        PAINT => 8_190,
        DRAW => 6_690,
        COPY => 11_300,
        PLAY => 2,
        OPEN | CLOSE => 6_250,
        _ => 1_110,
    }
}

/// What the later models add to that, mostly in going to their sub-ROM.
pub fn later_statement(first: u8, is_bitmap: bool) -> u32 {
    use token::*;
    let [old_mode, bitmap] = match first {
        PSET | PRESET => [2, 2_800],
        LINE => [2, 700],
        CIRCLE => [210, 2],
        PAINT => [880, 14_200],
        PUT => [2, 590],
        COLOR => [2_300, 840],
        BASE => [6_330, 30_000],
        SPRITE | SCREEN | VDP | SET => [3_800, 1_860],
        _ => return 0,
    };
    if is_bitmap { bitmap } else { old_mode }
}

/// A function's own share. The code is its token, with [`token::FUNCTION`] as the high byte if it has that prefix.
pub fn function(code: u16) -> u32 {
    use function::*;
    match code.to_be_bytes() {
        [0, token::POINT] => 0,
        [0, token::INSTR] => 510,
        [0, token::INKEY] => 1_510,
        [0, token::TIME] => 430,
        [0, token::STRING] => 770,
        [token::FUNCTION, HEX | OCT | BIN] => 3_220,
        [token::FUNCTION, MID] => 2_410,
        [token::FUNCTION, LEFT | RIGHT] => 1_410,
        [token::FUNCTION, STR] => 700,
        [token::FUNCTION, CHR] => 730,
        [token::FUNCTION, LEN] => 2,
        [token::FUNCTION, ASC] => 1_030,
        [token::FUNCTION, VAL] => 3_620,
        [token::FUNCTION, PEEK] => 440,
        [token::FUNCTION, VPEEK] => 1_180,
        [token::FUNCTION, SGN] => 1_300,
        [token::FUNCTION, ABS] => 1_280,
        [token::FUNCTION, INT..=ATN] => 560,
        [token::FUNCTION, STICK] => 940,
        [token::FUNCTION, STRIG] => 920,
        _ => 2,
    }
}

/// By its token.
pub fn constant(first: u8) -> u32 {
    match first {
        token::ZERO..=token::NINE => 1_250,
        token::SINGLE => 1_210,
        token::DOUBLE => 2_030,
        _ => 1_170,
    }
}

pub fn parsing(text: &[u8]) -> u32 {
    let length = text.len() as u32;
    if text.starts_with(b"&") { 1_170 + 55 * length } else { 2 + 4 * length }
}

pub fn numeral(number: Number) -> u32 {
    match number {
        Number::Integer(value) => 4_690 + 240 * digit_sum(value.unsigned_abs().into()),
        Number::Single(real) | Number::Double(real) if real.is_zero() => 2_730,
        Number::Single(_) => 5_040,
        Number::Double(real) => 4_700 + 2 * significant_digits(real),
    }
}

/// What SQR and the transcendental functions take beyond the arithmetic of their series.
pub fn series(token: u8) -> u32 {
    use function::*;
    match token {
        SIN | COS => 19_900,
        TAN => 39_600,
        ATN => 2,
        LOG => 4_500,
        EXP => 19_400,
        _ => 6_500,
    }
}

/// Tokenising a line that was typed.
pub fn typing(line: &[u8]) -> u32 {
    let count = |is_one: fn(&u8) -> bool| {
        line.split(|&byte| byte == b'"').step_by(2).flatten().filter(|byte| is_one(byte)).count() as u32
    };
    2 + 840 * count(u8::is_ascii_alphabetic)
        + 1_750 * count(u8::is_ascii_digit)
        + 1_770 * count(u8::is_ascii_punctuation)
}

/// Spelling a line out. Each keyword is looked for in the whole table.
pub fn listing(tokens: &[u8]) -> u32 {
    330 + 2 * tokens.len() as u32 + 23_500 * tokens.iter().filter(|byte| (0x81..0xFF).contains(*byte)).count() as u32
}

/// To double precision. An integer's digits are found by repeated subtraction.
pub fn widening(number: Number) -> u32 {
    match number {
        Number::Integer(0) => 420,
        Number::Integer(value) => {
            let size = u64::from(value.unsigned_abs());
            1_770 - 250 * size.ilog10() + 91 * digit_sum(size)
        }
        Number::Single(_) => 570,
        Number::Double(_) => 0,
    }
}

pub fn truncation(number: Number) -> u32 {
    match number {
        Number::Integer(_) => 0,
        Number::Single(real) | Number::Double(real) => 370 + 200 * real.exponent.clamp(0, 5) as u32,
    }
}

pub fn address(number: Number) -> u32 {
    truncation(number) + if number.to_i16().is_err() { HIGH_ADDRESS } else { 0 }
}

pub fn sum(left: Bcd, right: Bcd, sum: Bcd) -> u32 {
    if left.is_zero() || right.is_zero() {
        return if right.is_zero() { 2 } else { 1_030 };
    }
    let gap = u32::from(left.exponent.abs_diff(right.exponent));
    let aligning = if gap == 0 { 0 } else { 800 + 2 * (gap % 2) + 830 * u32::from(left.exponent < right.exponent) };
    let cancelled = if sum.is_zero() { 1 } else { (left.exponent.max(right.exponent) - sum.exponent).clamp(0, 2) };
    580 + aligning + 2 * u32::from(left.negative != right.negative) + 880 * cancelled as u32
}

pub fn product(left: Bcd, right: Bcd) -> u32 {
    if left.is_zero() || right.is_zero() {
        return 2;
    }
    let bits: u32 = right.to_bytes()[1..].iter().map(|pair| pair.count_ones()).sum();
    5_320 + 1_340 * significant_digits(right).div_ceil(2) + 450 * bits
}

pub fn quotient(divisor: Bcd, quotient: Bcd) -> u32 {
    if quotient.is_zero() {
        return 2;
    }
    let length = significant_digits(divisor).div_ceil(2);
    4_150 + significant_digits(quotient) * (650 + 120 * length) + digit_sum(quotient.mantissa) * (92 + 68 * length)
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
