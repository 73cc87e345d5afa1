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
        Work::Literal(bytes) => 1_160 + 60 * u32::from(bytes),
        Work::Skipped(bytes) if statement == token::READ => 230 * u32::from(bytes),
        Work::Skipped(bytes) if statement == token::REM => 160 * u32::from(bytes),
        Work::Skipped(bytes) if matches!(statement, token::IF | token::ELSE | token::ON) => 140 * u32::from(bytes),
        Work::Skipped(bytes) => 180 * u32::from(bytes),
        // The original looks a line up once, and then keeps its address in the program; this is that search's share.
        Work::Searched(lines) => lines.into(),
        Work::Expression if before == b'(' => 1_020,
        Work::Expression => 320,
        Work::Operator => 550,
        Work::UserFunction => 5_690,
        Work::Subscripts(count) => 2 + 1_850 * u32::from(count.saturating_sub(1)),
        Work::Assignment => 480,
        Work::Text(length) => text(length),
        Work::Compared(bytes) => 1_190 + 140 * u32::from(bytes),
        Work::If => 1_700,
        Work::Goto => 280,
        Work::Gosub => 1_630,
        Work::Return => 1_350,
        Work::For => 2_820,
        Work::Next => 2,
        Work::DataItem => 3_080,
        Work::DataSought => 59,
    }
}

pub fn text(length: u8) -> u32 {
    1_480 + 84 * u32::from(length)
}

pub const LINE: u32 = 490;
pub const NAME: u32 = 1_590;
pub const NAME_LETTER: u32 = 2;
pub const VARIABLE_PASSED: u32 = 110;
pub const VARIABLE_READ: u32 = 110;
pub const ARRAY_PASSED: u32 = 450;
pub const VARIABLE_MADE: u32 = 390;
pub const ARRAY_MADE: u32 = 2_820;
/// Turning a value into a count, a coordinate or a subscript.
pub const ARGUMENT: u32 = 2;
/// For each byte of a number that is copied.
pub const COPIED: u32 = 37;
pub const STRING_STORED: u32 = 150;
/// For each string that it moves, garbage collection looks at every variable and string, and twice at those in use.
pub const STRING_PASSED: u32 = 160;
pub const VARIABLE_SWEPT: u32 = 77;
pub const BYTE_COLLECTED: u32 = 1_080;
pub const ITEM_PRINTED: u32 = 2;
pub const FIELD_PRINTED: u32 = 10_500;
pub const FIELD_PLACE: u32 = 2;
pub const LINE_RENUMBERED: u32 = 2;
pub const BYTE_RELINKED: u32 = 240;
pub const CHARACTER_PRINTED: u32 = 600;
pub const FILE_BYTE_READ: u32 = 300;
pub const VARIABLES_CLEARED: u32 = 8_150;
/// For each byte of the arrays, which make way for a new variable.
pub const BYTE_MOVED: u32 = 100;
pub const BYTE_CLEARED: u32 = 73;
pub const ERROR_RAISED: u32 = 6_240;
/// Even what takes the original no time must not hold up the frame.
pub const LEAST_STEP: u32 = 1;

pub const INTEGER_SUM: u32 = 100;
pub const INTEGER_COMPARISON: u32 = 1_300;
pub const INTEGER_PRODUCT: u32 = 3_360;
pub const INTEGER_QUOTIENT: u32 = 2_840;
pub const INTEGER_OVERFLOW: u32 = 20_500;
pub const LOGIC: u32 = 720;
pub const NEGATION: u32 = 600;
pub const REAL_OPERANDS: u32 = 860;
pub const NOT: u32 = 1_210;
pub const REAL_COUNTER: u32 = 1_040;
pub const REAL_COMPARISON: u32 = 480;
pub const ROUNDING: u32 = 8;
pub const WHOLE_PART: u32 = 1_120;
pub const RND: u32 = 24_700;
pub const WHOLE_POWER: u32 = 3_670;
pub const REAL_POWER: u32 = 36_300;

// The VDP draws a bitmap's lines, mostly while BASIC goes on.
pub const LINE_BEGUN: ByCanvas = [1_690, 2_030, 2_200, 2_620, 3_400];
pub const STEP_ACROSS: ByCanvas = [1_310, 1_050, 1_410, 5_530, 2];
pub const STEP_DOWN: ByCanvas = [1_340, 1_060, 1_420, 5_530, 2];
pub const DIAGONAL_STEP: ByCanvas = [230, 190, 270, 2_270, 2];
pub const BOX_FILLED: ByCanvas = [2, 1_630, 520, 7_960, 5_770];
pub const BOX_PIXEL: ByCanvas = [0, 0, 0, 3_270, 0];
pub const SPAN_PAINTED: ByCanvas = [2_140, 2_020, 3_500, 14_800, 8_410];
pub const CIRCLE_STEP: ByCanvas = [7_950, 7_720, 6_550, 7_230, 7_500];
pub const CIRCLE_PIXEL: ByCanvas = [680, 550, 690, 780, 520];
pub const DRAW_STEP: ByCanvas = [1_560, 1_560, 1_560, 1_560, 1_560];
pub const POINT: ByCanvas = [2_800, 2_630, 2_930, 6_210, 5_450];
pub const ELLIPSE_STEP: u32 = 2_110;
pub const CIRCLE_ANGLE: u32 = 23_300;
/// On the MSX1 and on the later models.
pub const SPRITE_BYTE: [u32; 2] = [160, 26];
pub const SPRITE_LOOK: u32 = 120;
pub const LINE_COLOURS: u32 = 4_930;
pub const SPRITE_COLOURS: u32 = 3_440;
/// An address above 32767 has 65536 taken from it first.
const HIGH_ADDRESS: u32 = 3_940;
pub const FM_STEP: u32 = 150;
pub const MACRO_BYTE: u32 = 170;
pub const NOTE: u32 = 26_200;
/// A note takes this much more for each unit of its length's number.
pub const NOTE_LENGTH: u32 = 300;
pub const MUSIC_SETTING: u32 = 6_570;
/// The MSX2's VPOKE and VPEEK, in the modes that the MSX1 has and in a bitmap.
pub const LATER_VIDEO_ACCESS: [u32; 2] = [3_230, 3_600];

/// A statement's own share, beyond its expressions and what the BIOS does for it.
pub fn statement(first: u8) -> u32 {
    use token::*;
    match first {
        b'A'..=b'Z' | LET | FOR | NEXT | IF | GOTO | GOSUB | RETURN => 0,
        ON => 1_990,
        READ => 2,
        RESTORE => 1_950,
        RESUME => 2,
        DEF => 1_190,
        SWAP => 1_440,
        FUNCTION => 1_330,
        PRINT => 2_050,
        POKE => 1_290,
        VPOKE => 1_610,
        SOUND => 1_870,
        OUT => 2_810,
        LOCATE => 2_990,
        KEY => 2_850,
        COLOR => 2,
        SCREEN => 2_010,
        SPRITE => 310,
        PUT => 5_450,
        PSET | PRESET => 2_500,
        LINE => 4_340,
        CIRCLE => 17_300,
        PAINT => 5_670,
        DRAW => 7_120,
        COPY => 11_600,
        PLAY => 2,
        OPEN | CLOSE => 6_150,
        _ => 1_120,
    }
}

/// What the later models add to that, mostly in going to their sub-ROM.
pub fn later_statement(first: u8, is_bitmap: bool) -> u32 {
    use token::*;
    let [old_mode, bitmap] = match first {
        PSET | PRESET => [220, 2_700],
        LINE => [2, 280],
        CIRCLE => [220, 2],
        PAINT => [1_240, 18_100],
        PUT => [300, 840],
        COLOR => [2_270, 720],
        BASE => [6_780, 30_000],
        SPRITE | SCREEN | VDP | SET => [4_040, 2_270],
        _ => return 0,
    };
    if is_bitmap { bitmap } else { old_mode }
}

/// A function's own share. The code is its token, with [`token::FUNCTION`] as the high byte if it has that prefix.
pub fn function(code: u16) -> u32 {
    use function::*;
    match code.to_be_bytes() {
        [0, token::POINT] => 0,
        [0, token::INSTR] => 660,
        [0, token::INKEY] => 1_330,
        [0, token::TIME] => 370,
        [0, token::STRING] => 640,
        [token::FUNCTION, HEX | OCT | BIN] => 3_130,
        [token::FUNCTION, MID] => 2_310,
        [token::FUNCTION, LEFT | RIGHT] => 1_260,
        [token::FUNCTION, STR] => 720,
        [token::FUNCTION, CHR] => 570,
        [token::FUNCTION, LEN] => 2,
        [token::FUNCTION, ASC] => 890,
        [token::FUNCTION, VAL] => 3_610,
        [token::FUNCTION, PEEK] => 360,
        [token::FUNCTION, VPEEK] => 1_140,
        [token::FUNCTION, SGN] => 1_350,
        [token::FUNCTION, ABS] => 1_140,
        [token::FUNCTION, INT..=ATN] => 420,
        [token::FUNCTION, STICK] => 830,
        [token::FUNCTION, STRIG] => 750,
        _ => 2,
    }
}

/// By its token.
pub fn constant(first: u8) -> u32 {
    match first {
        token::ZERO..=token::NINE => 1_040,
        token::SINGLE => 960,
        token::DOUBLE => 1_810,
        _ => 1_000,
    }
}

pub fn parsing(text: &[u8]) -> u32 {
    let length = text.len() as u32;
    if text.starts_with(b"&") { 1_100 + 2 * length } else { 2 + 2 * length }
}

pub fn numeral(number: Number) -> u32 {
    match number {
        Number::Integer(value) => 4_680 + 240 * digit_sum(value.unsigned_abs().into()),
        Number::Single(real) | Number::Double(real) if real.is_zero() => 2_690,
        Number::Single(_) | Number::Malformed(..) => 5_030,
        Number::Double(real) => 4_590 + 2 * significant_digits(real),
    }
}

/// What SQR and the transcendental functions take beyond the arithmetic of their series.
pub fn series(token: u8) -> u32 {
    use function::*;
    match token {
        SIN | COS => 20_600,
        TAN => 41_000,
        ATN => 2,
        LOG => 4_640,
        EXP => 20_000,
        _ => 6_130,
    }
}

/// Tokenising a line that was typed.
pub fn typing(line: &[u8]) -> u32 {
    let count = |is_one: fn(&u8) -> bool| {
        line.split(|&byte| byte == b'"').step_by(2).flatten().filter(|byte| is_one(byte)).count() as u32
    };
    2 + 440 * count(u8::is_ascii_alphabetic)
        + 1_800 * count(u8::is_ascii_digit)
        + 1_330 * count(u8::is_ascii_punctuation)
}

/// Spelling a line out. Each keyword is looked for in the whole table.
pub fn listing(tokens: &[u8]) -> u32 {
    2 + 93 * tokens.len() as u32 + 23_600 * tokens.iter().filter(|byte| (0x81..0xFF).contains(*byte)).count() as u32
}

/// To double precision. An integer's digits are found by repeated subtraction.
pub fn widening(number: Number) -> u32 {
    match number {
        Number::Integer(0) => 560,
        Number::Integer(value) => {
            let size = u64::from(value.unsigned_abs());
            1_770 - 240 * size.ilog10() + 90 * digit_sum(size)
        }
        Number::Single(_) => 730,
        Number::Double(_) | Number::Malformed(..) => 0,
    }
}

pub fn truncation(number: Number) -> u32 {
    match number {
        Number::Integer(_) => 0,
        _ => 330 + 170 * number.real().exponent.clamp(0, 5) as u32,
    }
}

pub fn address(number: Number) -> u32 {
    truncation(number) + if number.to_i16().is_err() { HIGH_ADDRESS } else { 0 }
}

pub fn sum(left: Bcd, right: Bcd, sum: Bcd) -> u32 {
    if left.is_zero() || right.is_zero() {
        return if right.is_zero() { 2 } else { 1_110 };
    }
    let gap = u32::from(left.exponent.abs_diff(right.exponent));
    let aligning = if gap == 0 { 0 } else { 910 + 2 * (gap % 2) + 850 * u32::from(left.exponent < right.exponent) };
    let cancelled = if sum.is_zero() { 1 } else { (left.exponent.max(right.exponent) - sum.exponent).clamp(0, 2) };
    570 + aligning + 2 * u32::from(left.negative != right.negative) + 1_030 * cancelled as u32
}

pub fn product(left: Bcd, right: Bcd) -> u32 {
    if left.is_zero() || right.is_zero() {
        return 2;
    }
    let bits: u32 = right.to_bytes()[1..].iter().map(|pair| pair.count_ones()).sum();
    5_190 + 1_270 * significant_digits(right).div_ceil(2) + 470 * bits
}

/// The series of the logarithm, which ours does not sum. Most of it is multiplying by the argument and by its square.
pub fn logarithm(argument: Bcd, square: Bcd) -> u32 {
    75_000 + 3 * product(argument, argument) + 8 * product(square, square)
}

pub fn quotient(divisor: Bcd, quotient: Bcd) -> u32 {
    if quotient.is_zero() {
        return 2;
    }
    let length = significant_digits(divisor).div_ceil(2);
    4_290 + significant_digits(quotient) * (660 + 120 * length) + digit_sum(quotient.mantissa) * (91 + 68 * length)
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
