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
        Work::Statement => 99,
        Work::Blank => 2,
        Work::Literal(bytes) => 1_560 + 73 * u32::from(bytes),
        Work::Skipped(bytes) if statement == token::READ => 220 * u32::from(bytes),
        Work::Skipped(bytes) if statement == token::REM => 160 * u32::from(bytes),
        Work::Skipped(bytes) if matches!(statement, token::IF | token::ELSE | token::ON) => 100 * u32::from(bytes),
        Work::Skipped(bytes) => 190 * u32::from(bytes),
        // The original looks a line up once, and then keeps its address in the program; this is that search's share.
        Work::Searched(lines) => lines.into(),
        Work::Expression if before == b'(' => 980,
        Work::Expression => 2,
        Work::Operator => 270,
        Work::UserFunction => 4_180,
        Work::Subscripts(count) => 2 + 1_540 * u32::from(count.saturating_sub(1)),
        Work::Assignment => 240,
        Work::Text(length) => text(length),
        Work::Compared(bytes) => 970 + 160 * u32::from(bytes),
        Work::If => 2_010,
        Work::Goto => 2,
        Work::Gosub => 1_550,
        Work::Return => 1_280,
        Work::For => 2_520,
        Work::Next => 2,
        Work::DataItem => 2_920,
        Work::DataSought => 180,
    }
}

pub fn text(length: u8) -> u32 {
    1_290 + 80 * u32::from(length)
}

pub const LINE: u32 = 450;
pub const NAME: u32 = 2_410;
pub const NAME_LETTER: u32 = 480;
pub const VARIABLE_PASSED: u32 = 36;
pub const VARIABLE_READ: u32 = 2;
pub const ARRAY_PASSED: u32 = 48;
pub const VARIABLE_MADE: u32 = 190;
pub const ARRAY_MADE: u32 = 1_950;
/// Turning a value into a count, a coordinate or a subscript.
pub const ARGUMENT: u32 = 2;
/// For each byte of a number that is copied.
pub const COPIED: u32 = 18;
pub const STRING_STORED: u32 = 2;
/// For each string that it moves, garbage collection looks at every variable and string, and twice at those in use.
pub const STRING_PASSED: u32 = 600;
pub const VARIABLE_SWEPT: u32 = 50;
pub const BYTE_COLLECTED: u32 = 310;
pub const ITEM_PRINTED: u32 = 2;
pub const FIELD_PRINTED: u32 = 10_200;
pub const FIELD_PLACE: u32 = 2;
pub const LINE_RENUMBERED: u32 = 2;
pub const BYTE_RELINKED: u32 = 140;
pub const CHARACTER_PRINTED: u32 = 330;
pub const FILE_BYTE_READ: u32 = 300;
pub const VARIABLES_CLEARED: u32 = 5_760;
/// For each byte of the arrays, which make way for a new variable.
pub const BYTE_MOVED: u32 = 99;
pub const BYTE_CLEARED: u32 = 73;
pub const ERROR_RAISED: u32 = 5_890;
/// Even what takes the original no time must not hold up the frame.
pub const LEAST_STEP: u32 = 1;

pub const INTEGER_SUM: u32 = 470;
pub const INTEGER_COMPARISON: u32 = 1_100;
pub const INTEGER_PRODUCT: u32 = 2_590;
pub const INTEGER_QUOTIENT: u32 = 2_540;
pub const INTEGER_OVERFLOW: u32 = 19_600;
pub const LOGIC: u32 = 160;
pub const NEGATION: u32 = 540;
pub const REAL_OPERANDS: u32 = 800;
pub const NOT: u32 = 1_270;
pub const REAL_COUNTER: u32 = 990;
pub const REAL_COMPARISON: u32 = 810;
pub const ROUNDING: u32 = 140;
pub const WHOLE_PART: u32 = 1_380;
pub const RND: u32 = 24_200;
pub const WHOLE_POWER: u32 = 3_370;
pub const REAL_POWER: u32 = 28_800;
/// The series of the logarithm, which ours does not sum.
pub const LOGARITHM: u32 = 335_000;

// The VDP draws a bitmap's lines, mostly while BASIC goes on.
pub const LINE_BEGUN: ByCanvas = [1_870, 2_220, 2, 2_850, 3_370];
pub const STEP_ACROSS: ByCanvas = [1_300, 1_050, 1_400, 5_400, 2];
pub const STEP_DOWN: ByCanvas = [1_480, 1_070, 1_620, 5_090, 2];
pub const DIAGONAL_STEP: ByCanvas = [350, 240, 530, 2_610, 2];
pub const BOX_FILLED: ByCanvas = [1_480, 2_590, 840, 6_700, 5_350];
pub const BOX_PIXEL: ByCanvas = [0, 0, 0, 3_270, 0];
pub const SPAN_PAINTED: ByCanvas = [2_280, 1_870, 3_390, 14_800, 8_810];
pub const CIRCLE_STEP: ByCanvas = [8_120, 8_230, 7_130, 7_600, 7_700];
pub const CIRCLE_PIXEL: ByCanvas = [650, 530, 640, 690, 450];
pub const DRAW_STEP: ByCanvas = [1_130, 1_130, 1_130, 1_130, 1_130];
pub const POINT: ByCanvas = [2_560, 2_460, 2_170, 6_050, 5_130];
pub const ELLIPSE_STEP: u32 = 2_100;
pub const CIRCLE_ANGLE: u32 = 18_300;
/// On the MSX1 and on the later models.
pub const SPRITE_BYTE: [u32; 2] = [140, 63];
pub const SPRITE_LOOK: u32 = 100;
pub const LINE_COLOURS: u32 = 5_710;
pub const SPRITE_COLOURS: u32 = 2_700;
/// An address above 32767 has 65536 taken from it first.
const HIGH_ADDRESS: u32 = 3_590;
pub const FM_STEP: u32 = 150;
pub const MACRO_BYTE: u32 = 210;
pub const NOTE: u32 = 28_200;
/// A note takes this much more for each unit of its length's number.
pub const NOTE_LENGTH: u32 = 270;
pub const MUSIC_SETTING: u32 = 6_090;
/// The MSX2's VPOKE and VPEEK, in the modes that the MSX1 has and in a bitmap.
pub const LATER_VIDEO_ACCESS: [u32; 2] = [3_230, 3_650];

/// A statement's own share, beyond its expressions and what the BIOS does for it.
pub fn statement(first: u8) -> u32 {
    use token::*;
    match first {
        b'A'..=b'Z' | LET | FOR | NEXT | IF | GOTO | GOSUB | RETURN => 0,
        ON => 2_710,
        READ => 2,
        RESTORE => 1_340,
        RESUME => 2,
        DEF => 1_130,
        SWAP => 470,
        FUNCTION => 850,
        PRINT => 2_070,
        POKE => 980,
        VPOKE => 1_280,
        SOUND => 1_540,
        OUT => 2_600,
        LOCATE => 1_680,
        KEY => 1_320,
        COLOR => 2,
        SCREEN => 1_400,
        SPRITE => 180,
        PUT => 4_830,
        PSET | PRESET => 2_140,
        LINE => 2_550,
        CIRCLE => 19_500,
        PAINT => 7_970,
        DRAW => 8_190,
        COPY => 10_600,
        PLAY => 2,
        OPEN | CLOSE => 5_610,
        _ => 1_070,
    }
}

/// What the later models add to that, mostly in going to their sub-ROM.
pub fn later_statement(first: u8, is_bitmap: bool) -> u32 {
    use token::*;
    let [old_mode, bitmap] = match first {
        PSET | PRESET => [2, 2_800],
        LINE => [2, 1_220],
        CIRCLE => [250, 2],
        PAINT => [620, 4_370],
        PUT => [2, 490],
        COLOR => [2_370, 940],
        BASE => [5_080, 30_000],
        SPRITE | SCREEN | VDP | SET => [3_150, 670],
        _ => return 0,
    };
    if is_bitmap { bitmap } else { old_mode }
}

/// A function's own share. The code is its token, with [`token::FUNCTION`] as the high byte if it has that prefix.
pub fn function(code: u16) -> u32 {
    use function::*;
    match code.to_be_bytes() {
        [0, token::POINT] => 0,
        [0, token::INSTR] => 150,
        [0, token::INKEY] => 1_650,
        [0, token::TIME] => 610,
        [0, token::STRING] => 980,
        [token::FUNCTION, HEX | OCT | BIN] => 3_320,
        [token::FUNCTION, MID] => 2_160,
        [token::FUNCTION, LEFT | RIGHT] => 1_200,
        [token::FUNCTION, STR] => 630,
        [token::FUNCTION, CHR] => 790,
        [token::FUNCTION, LEN] => 33,
        [token::FUNCTION, ASC] => 490,
        [token::FUNCTION, VAL] => 3_430,
        [token::FUNCTION, PEEK] => 510,
        [token::FUNCTION, VPEEK] => 1_170,
        [token::FUNCTION, SGN] => 1_180,
        [token::FUNCTION, ABS] => 1_120,
        [token::FUNCTION, INT..=ATN] => 400,
        [token::FUNCTION, STICK] => 900,
        [token::FUNCTION, STRIG] => 900,
        _ => 2,
    }
}

/// By its token.
pub fn constant(first: u8) -> u32 {
    match first {
        token::ZERO..=token::NINE => 1_480,
        token::SINGLE => 1_530,
        token::DOUBLE => 1_800,
        _ => 1_380,
    }
}

pub fn parsing(text: &[u8]) -> u32 {
    let length = text.len() as u32;
    if text.starts_with(b"&") { 1_170 + 45 * length } else { 2 + 25 * length }
}

pub fn numeral(number: Number) -> u32 {
    match number {
        Number::Integer(value) => 4_690 + 290 * digit_sum(value.unsigned_abs().into()),
        Number::Single(real) | Number::Double(real) if real.is_zero() => 2_870,
        Number::Single(_) => 5_060,
        Number::Double(real) => 5_050 + 7 * significant_digits(real),
    }
}

/// What SQR and the transcendental functions take beyond the arithmetic of their series.
pub fn series(token: u8) -> u32 {
    use function::*;
    match token {
        SIN | COS => 17_500,
        TAN => 34_600,
        ATN => 2,
        LOG => 4_280,
        EXP => 17_700,
        _ => 6_520,
    }
}

/// Tokenising a line that was typed.
pub fn typing(line: &[u8]) -> u32 {
    let count = |is_one: fn(&u8) -> bool| {
        line.split(|&byte| byte == b'"').step_by(2).flatten().filter(|byte| is_one(byte)).count() as u32
    };
    2 + 230 * count(u8::is_ascii_alphabetic)
        + 1_960 * count(u8::is_ascii_digit)
        + 1_330 * count(u8::is_ascii_punctuation)
}

/// Spelling a line out. Each keyword is looked for in the whole table.
pub fn listing(tokens: &[u8]) -> u32 {
    960 + 2 * tokens.len() as u32 + 23_900 * tokens.iter().filter(|byte| (0x81..0xFF).contains(*byte)).count() as u32
}

/// To double precision. An integer's digits are found by repeated subtraction.
pub fn widening(number: Number) -> u32 {
    match number {
        Number::Integer(0) => 140,
        Number::Integer(value) => {
            let size = u64::from(value.unsigned_abs());
            1_770 - 2 * size.ilog10() + 54 * digit_sum(size)
        }
        Number::Single(_) => 180,
        Number::Double(_) => 0,
    }
}

pub fn truncation(number: Number) -> u32 {
    match number {
        Number::Integer(_) => 0,
        Number::Single(real) | Number::Double(real) => 430 + 190 * real.exponent.clamp(0, 5) as u32,
    }
}

pub fn address(number: Number) -> u32 {
    truncation(number) + if number.to_i16().is_err() { HIGH_ADDRESS } else { 0 }
}

pub fn sum(left: Bcd, right: Bcd, sum: Bcd) -> u32 {
    if left.is_zero() || right.is_zero() {
        return if right.is_zero() { 2 } else { 660 };
    }
    let gap = u32::from(left.exponent.abs_diff(right.exponent));
    let aligning = if gap == 0 { 0 } else { 870 + 2 * (gap % 2) + 590 * u32::from(left.exponent < right.exponent) };
    let cancelled = if sum.is_zero() { 1 } else { (left.exponent.max(right.exponent) - sum.exponent).clamp(0, 2) };
    830 + aligning + 30 * u32::from(left.negative != right.negative) + 2 * cancelled as u32
}

pub fn product(left: Bcd, right: Bcd) -> u32 {
    if left.is_zero() || right.is_zero() {
        return 610;
    }
    let bits: u32 = right.to_bytes()[1..].iter().map(|pair| pair.count_ones()).sum();
    5_140 + 1_150 * significant_digits(right).div_ceil(2) + 540 * bits
}

pub fn quotient(divisor: Bcd, quotient: Bcd) -> u32 {
    if quotient.is_zero() {
        return 2;
    }
    let length = significant_digits(divisor).div_ceil(2);
    4_120 + significant_digits(quotient) * (660 + 120 * length) + digit_sum(quotient.mantissa) * (96 + 68 * length)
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
