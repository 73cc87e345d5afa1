//! The original's time for each piece of work, in cycles of the main CPU. Games written in BASIC have no other clock.
//!
//! The figures are a least-squares fit to thousands of programs that were timed with the original ROMs.

use super::decimal;
use super::keywords::{function, token};
use super::number::{DOUBLE, INTEGER, Number, SINGLE};
use crate::basic::{Operator, Work};

pub const RADIX_CONSTANT: u32 = 390;
pub const RADIX_CHARACTER: u32 = 170;
pub const NEW_LINE: u32 = 9;
pub const NAME: u32 = 200;
pub const NAME_LETTER: u32 = 82;
pub const VARIABLE_PASSED: u32 = 130;
pub const VARIABLE_MADE: u32 = 890;
pub const PARAMETER_SOUGHT: u32 = 4;
pub const BYTE_MOVED: u32 = 16;
/// A string array that moves takes this much more for each element.
pub const DESCRIPTOR_MOVED: u32 = 33;
pub const BYTE_CLEARED: u32 = 21;
pub const SIGN: u32 = 250;
pub const PARSE_DIGIT: u32 = 220;
pub const PARSE_DECIMAL_PLACE: u32 = 7_750;
pub const STRING_STORED: u32 = 2;
/// Garbage collection looks at every variable and string, and moves the strings in use.
pub const VARIABLE_SWEPT: u32 = 75;
pub const STRING_PASSED: u32 = 2;
pub const STRING_COLLECTED: u32 = 1_660;
pub const BYTE_COLLECTED: u32 = 2;
pub const ERROR_RAISED: u32 = 2_390;
pub const PRINT_ITEM: u32 = 2;
pub const PRINTED_VALUE: u32 = 2;
pub const PRINT_CHARACTER: u32 = 220;
pub const GAP: u32 = 900;
pub const GAP_BLANK: u32 = 660;
pub const LINE_ENDED: u32 = 1_370;

pub const USING_PLACE: u32 = 45;
pub const LINE_READ: u32 = 2;
pub const LINE_RENUMBERED: u32 = 33;
pub const KEY_LISTED: u32 = 40_000;
pub const CLOCK: u32 = 3_580;
pub const MUSIC_COMMAND: u32 = 3_050;
pub const MUSIC_TICK: u32 = 200;
pub const DOT: u32 = 110;
pub const CIRCLE_POINT: u32 = 1_400;
pub const CIRCLE_RAY: u32 = 1_200;
/// Handing a command to the sub-system, taking its reply, and each byte of either.
pub const COMMAND: u32 = 2;
pub const REPLY: u32 = 2;
pub const COMMAND_BYTE: u32 = 2;

// Ours alone: one look at a busy sub-system, and loading that is as fast as a frame's budget allows.
pub const POLL: u32 = 60;
pub const FILE_BYTE: u32 = 24;
pub const SECTOR: u32 = 3_000;
pub const LINE_ENTERED: u32 = 1_500;
pub const CHARACTER_ENTERED: u32 = 30;

pub fn work(work: Work) -> u32 {
    match work {
        Work::Statement => 2,
        Work::Blank => 2,
        Work::Skipped(bytes) => 61 * u32::from(bytes),
        Work::Literal(bytes) => 310 + 47 * u32::from(bytes),
        Work::Searched(lines) => 30 * u32::from(lines),
        Work::Expression => 450,
        Work::Operator => 620,
        Work::UserFunction => 1_640,
        Work::Subscripts(count) => 210 + 260 * u32::from(count),
        Work::Assignment => 400,
        Work::Text(length) => 2 + 7 * u32::from(length),
        Work::Compared(bytes) => 2 + 37 * u32::from(bytes),
        Work::If => 350,
        Work::Goto => 310,
        Work::Gosub => 450,
        Work::Return => 540,
        Work::For => 1_330,
        Work::Next => 480,
        Work::DataItem => 3_720,
        Work::DataSought => 470,
    }
}

/// A statement's own share, beyond its arguments and what the sub-system does for it.
pub fn statement(first: u8) -> u32 {
    use token::*;
    match first {
        b'A'..=b'Z' | LET | FOR | NEXT | IF | GO | RETURN | FUNCTION | READ => 0,
        ON => 2,
        WHILE => 360,
        WEND => 990,
        RESUME => 2,
        RESTORE => 1_370,
        DIM => 1_050,
        DEF => 810,
        SWAP => 720,
        POKE => 110,
        EXEC => 2,
        PRINT => 1_170,
        LOCATE => 1_470,
        CLS => 2,
        COLOR => 310,
        PSET | PRESET => 870,
        LINE => 1_980,
        CONNECT => 1_920,
        CIRCLE => 4_660,
        PAINT => 10_600,
        SYMBOL => 340,
        GET => 1_300,
        PUT => 2_600,
        BEEP => 340,
        SOUND => 610,
        PLAY => 9_680,
        KEY => 1_880,
        INTERVAL => 5_000,
        WIDTH | CONSOLE => 2,
        OPEN | CLOSE => 2_810,
        CLEAR | RUN => 7_550,
        RANDOMIZE => 2,
        _ => 270,
    }
}

/// The same for the statements that share a function's token.
pub fn function_statement(token: u8) -> u32 {
    match token {
        function::MID => 900,
        function::TIME | function::DATE => 2_410,
        _ => 140,
    }
}

fn by_kind(kind: u8, [integer, single, double]: [u32; 3]) -> u32 {
    match kind {
        SINGLE => single,
        DOUBLE => double,
        _ => integer,
    }
}

pub fn constant(kind: u8) -> u32 {
    by_kind(kind, [56, 2, 350])
}

/// Reading a variable that has been found.
pub fn fetch(kind: u8) -> u32 {
    by_kind(kind, [2, 170, 2])
}

/// The number of bits before the point.
fn size(number: Number) -> i32 {
    number.float().scale() + super::float::DOUBLE as i32
}

/// A mantissa is shifted by whole bytes, and then a bit at a time.
pub fn conversion(number: Number, to: u8) -> u32 {
    let bits = (-size(number)).rem_euclid(8) as u32;
    match (number.kind(), to) {
        (from, _) if from == to => 0,
        (INTEGER, _) if number.float().is_zero() => 70,
        (_, INTEGER) if number.float().is_zero() => 2,
        (_, INTEGER) => 470 + 24 * bits,
        (INTEGER, _) => 2 + 57 * bits,
        _ => 450,
    }
}

pub fn address(number: Number) -> u32 {
    if number.kind() == INTEGER { 470 } else { conversion(number, INTEGER) + 2 }
}

/// With the conversions of its operands.
pub fn operation(operator: Operator, left: Number, right: Number) -> u32 {
    let kind = match operator {
        _ if operator.is_integral() => INTEGER,
        Operator::Divide | Operator::Power => left.kind().max(right.kind()).max(SINGLE),
        _ => left.kind().max(right.kind()),
    };
    let is_zero = left.float().is_zero() || right.float().is_zero();
    let gap = size(left).abs_diff(size(right)) % 8;
    let own = match operator {
        Operator::Power if is_zero => 2,
        Operator::Power => 22_900,
        Operator::Add | Operator::Subtract | Operator::Multiply | Operator::Divide if is_zero && kind != INTEGER => 390,
        Operator::Add => by_kind(kind, [2, 530 + 2 * gap, 83 + 2 * gap]),
        Operator::Subtract => by_kind(kind, [2, 590 + 28 * gap, 150 + 50 * gap]),
        Operator::Multiply => by_kind(kind, [310, 970, 130]),
        Operator::Divide if kind == DOUBLE => 10_700,
        Operator::Divide => 2_500,
        Operator::IntegerDivide | Operator::Modulo => 1_210,
        Operator::Less | Operator::Equal | Operator::Greater => by_kind(kind, [2, 430, 550]),
        _ => 460,
    };
    own + conversion(left, kind) + conversion(right, kind)
}

/// NEXT adds and compares faster than an expression does.
pub fn loop_step(kind: u8) -> u32 {
    if kind == INTEGER { 160 } else { 540 }
}

/// What a function of one number takes over converting that, or over its series unless it has a short way.
pub fn argument(token: u8, x: Number) -> u32 {
    use function::*;
    let series = match token {
        PEEK | HEX | OCT => return address(x),
        INT | FIX if x.kind() != INTEGER => return 290 + conversion(x, INTEGER),
        SQR | SIN | TAN | ATN if x.float().is_zero() => 610,
        SQR => 23_100,
        TAN => 23_000,
        LOG => 9_610,
        EXP => 9_610,
        SIN => 12_200,
        COS => 12_600,
        ATN if size(x) > 0 => 15_600,
        ATN => 15_500,
        RND => 1_190,
        _ => return 0,
    };
    series + conversion(x, SINGLE)
}

pub fn function(token: u8) -> u32 {
    use function::*;
    match token {
        HEX | OCT => 1_110,
        INT | FIX => 2,
        PEEK => 120,
        MID => 1_120,
        LEFT | RIGHT => 810,
        SGN => 280,
        ABS => 290,
        CHR => 720,
        LEN => 370,
        ASC => 410,
        VAL => 890,
        STR => 39,
        INSTR => 520,
        STRING | SPACE => 750,
        POINT => 1_550,
        SCREEN => 32,
        POS => 940,
        INKEY => 2,
        CSRLIN => 2,
        _ => 2,
    }
}

/// Making a number's digits. A fraction is first scaled by tens until it has all of them before the point.
pub fn format(number: Number) -> u32 {
    let (digits, places) = (decimal::digits(number), decimal::precision(number).0);
    let up = if digits.exponent > 0 { places - digits.exponent } else { -digits.exponent }.max(0) as u32;
    let down = (digits.exponent - places).max(0) as u32;
    match number.kind() {
        INTEGER => 1_890 + 210 * digits.exponent as u32,
        _ if number.float().is_zero() => 560,
        SINGLE => 4_420 + 160 * up + 2_700 * down + if digits.exponent < 0 { 1_160 } else { 0 },
        _ => 12_000 + 330 * up + 9_400 * down,
    }
}

/// PRINT USING scales a number once more.
pub fn field(number: Number) -> u32 {
    let up = (decimal::precision(number).0 - decimal::digits(number).exponent).max(0) as u32;
    match number.kind() {
        INTEGER => 1_180,
        _ if number.float().is_zero() => 4_360,
        SINGLE => 4_130 + 2_540 * up.saturating_sub(2),
        _ => 20_000 + 3_000 * up,
    }
}

/// Tokenising a line that was typed.
pub fn typing(line: &[u8]) -> u32 {
    let count = |is_one: fn(&u8) -> bool| {
        line.split(|&byte| byte == b'"').step_by(2).flatten().filter(|byte| is_one(byte)).count() as u32
    };
    2_390 + 2 * count(u8::is_ascii_alphabetic) + 490 * count(u8::is_ascii_digit) + 410 * count(u8::is_ascii_punctuation)
}

/// Spelling a line out.
pub fn listing(tokens: &[u8]) -> u32 {
    1_140 + 17 * tokens.len() as u32 + 1_680 * tokens.iter().filter(|byte| !byte.is_ascii()).count() as u32
}
