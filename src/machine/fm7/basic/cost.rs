//! The original's time for each piece of work, in cycles of the main CPU. Games written in BASIC have no other clock.
//!
//! The figures are a least-squares fit to thousands of programs that were timed with the original ROMs.

use super::decimal;
use super::keywords::{function, token};
use super::number::{DOUBLE, INTEGER, Number, SINGLE};
use crate::basic::{Operator, Work};

pub const RADIX_CONSTANT: u32 = 330;
pub const RADIX_CHARACTER: u32 = 150;
pub const NEW_LINE: u32 = 160;
pub const NAME: u32 = 140;
pub const NAME_LETTER: u32 = 2;
pub const VARIABLE_PASSED: u32 = 140;
pub const VARIABLE_MADE: u32 = 950;
pub const PARAMETER_SOUGHT: u32 = 2;
pub const BYTE_MOVED: u32 = 3;
pub const BYTE_CLEARED: u32 = 21;
pub const SIGN: u32 = 190;
pub const PARSE_DIGIT: u32 = 220;
pub const PARSE_DECIMAL_PLACE: u32 = 7_830;
pub const STRING_STORED: u32 = 2;
/// Garbage collection looks at every variable and string, and moves the strings in use.
pub const VARIABLE_SWEPT: u32 = 55;
pub const STRING_PASSED: u32 = 2;
pub const STRING_COLLECTED: u32 = 1_710;
pub const BYTE_COLLECTED: u32 = 2;
pub const ERROR_RAISED: u32 = 2_180;
pub const PRINT_ITEM: u32 = 2;
pub const PRINTED_VALUE: u32 = 2;
pub const PRINT_CHARACTER: u32 = 240;
pub const GAP: u32 = 830;
pub const GAP_BLANK: u32 = 660;
pub const LINE_ENDED: u32 = 1_560;

pub const USING_PLACE: u32 = 70;
pub const LINE_READ: u32 = 25_500;
pub const LINE_RENUMBERED: u32 = 430;
pub const CLOCK: u32 = 3_470;
pub const MUSIC_COMMAND: u32 = 2_970;
pub const MUSIC_TICK: u32 = 200;
pub const DOT: u32 = 440;
pub const CIRCLE_POINT: u32 = 1_400;
pub const CIRCLE_RAY: u32 = 1_200;
/// Handing a command to the sub-system, taking its reply, and each byte of either.
pub const COMMAND: u32 = 2;
pub const REPLY: u32 = 2;
pub const COMMAND_BYTE: u32 = 4;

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
        Work::Skipped(bytes) => 63 * u32::from(bytes),
        Work::Literal(bytes) => 280 + 31 * u32::from(bytes),
        Work::Searched(lines) => 95 * u32::from(lines),
        Work::Expression => 460,
        Work::Operator => 680,
        Work::UserFunction => 1_970,
        Work::Subscripts(count) => 140 + 350 * u32::from(count),
        Work::Assignment => 520,
        Work::Text(length) => 2 + 8 * u32::from(length),
        Work::Compared(bytes) => 2 + 49 * u32::from(bytes),
        Work::If => 200,
        Work::Goto => 460,
        Work::Gosub => 2,
        Work::Return => 2,
        Work::For => 1_280,
        Work::Next => 460,
        Work::DataItem => 3_740,
        Work::DataSought => 470,
    }
}

/// A statement's own share, beyond its arguments and what the sub-system does for it.
pub fn statement(first: u8) -> u32 {
    use token::*;
    match first {
        b'A'..=b'Z' | LET | FOR | NEXT | IF | GO | RETURN | FUNCTION | READ => 0,
        ON => 2,
        WHILE => 47,
        WEND => 600,
        RESUME => 2,
        RESTORE => 990,
        DIM => 1_170,
        DEF => 790,
        SWAP => 810,
        POKE => 360,
        EXEC => 2,
        PRINT => 1_290,
        LOCATE => 1_210,
        CLS => 2,
        COLOR => 240,
        PSET | PRESET => 580,
        LINE => 2_230,
        CONNECT => 2_070,
        CIRCLE => 5_160,
        PAINT => 8_160,
        SYMBOL => 1_890,
        GET => 2_890,
        PUT => 2,
        BEEP => 280,
        SOUND => 670,
        PLAY => 10_100,
        KEY | INTERVAL => 1_700,
        WIDTH | CONSOLE => 2,
        OPEN | CLOSE => 2_710,
        CLEAR | RUN => 6_480,
        RANDOMIZE => 35,
        _ => 200,
    }
}

/// The same for the statements that share a function's token.
pub fn function_statement(token: u8) -> u32 {
    match token {
        function::MID => 980,
        function::TIME | function::DATE => 2_410,
        _ => 190,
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
    by_kind(kind, [2, 10, 340])
}

/// Reading a variable that has been found.
pub fn fetch(kind: u8) -> u32 {
    by_kind(kind, [120, 220, 2])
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
        (INTEGER, _) if number.float().is_zero() => 41,
        (_, INTEGER) if number.float().is_zero() => 2,
        (_, INTEGER) => 420 + 13 * bits,
        (INTEGER, _) => 2 + 73 * bits,
        _ => 2,
    }
}

pub fn address(number: Number) -> u32 {
    if number.kind() == INTEGER { 340 } else { conversion(number, INTEGER) + 2 }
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
        Operator::Power => 23_000,
        Operator::Add | Operator::Subtract | Operator::Multiply | Operator::Divide if is_zero && kind != INTEGER => 410,
        Operator::Add => by_kind(kind, [2, 430 + 2 * gap, 2 + 2 * gap]),
        Operator::Subtract => by_kind(kind, [10, 470 + 35 * gap, 150 + 50 * gap]),
        Operator::Multiply => by_kind(kind, [390, 930, 2]),
        Operator::Divide if kind == DOUBLE => 11_000,
        Operator::Divide => 2_370,
        Operator::IntegerDivide | Operator::Modulo => 1_190,
        Operator::Less | Operator::Equal | Operator::Greater => by_kind(kind, [88, 420, 680]),
        _ => 290,
    };
    own + conversion(left, kind) + conversion(right, kind)
}

/// NEXT adds and compares faster than an expression does.
pub fn loop_step(kind: u8) -> u32 {
    if kind == INTEGER { 180 } else { 540 }
}

/// What a function of one number takes over converting that, or over its series unless it has a short way.
pub fn argument(token: u8, x: Number) -> u32 {
    use function::*;
    let series = match token {
        PEEK | HEX | OCT => return address(x),
        INT | FIX if x.kind() != INTEGER => return 480 + conversion(x, INTEGER),
        SQR | SIN | TAN | ATN if x.float().is_zero() => 610,
        SQR => 23_100,
        TAN => 23_000,
        LOG => 9_750,
        EXP => 9_610,
        SIN => 12_200,
        COS => 12_800,
        ATN if size(x) > 0 => 15_800,
        ATN => 15_500,
        RND => 970,
        _ => return 0,
    };
    series + conversion(x, SINGLE)
}

pub fn function(token: u8) -> u32 {
    use function::*;
    match token {
        HEX | OCT => 1_130,
        INT | FIX => 14,
        PEEK => 220,
        MID => 1_240,
        LEFT | RIGHT => 860,
        SGN => 170,
        ABS => 400,
        CHR => 640,
        LEN => 170,
        ASC => 310,
        VAL => 810,
        STR => 150,
        INSTR => 530,
        STRING | SPACE => 660,
        POINT => 610,
        SCREEN => 2,
        POS => 1_090,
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
        INTEGER => 1_700 + 240 * digits.exponent as u32,
        _ if number.float().is_zero() => 590,
        SINGLE => 4_250 + 160 * up + 2_410 * down + if digits.exponent < 0 { 1_130 } else { 0 },
        _ => 13_700 + 2 * up + 850 * down,
    }
}

/// PRINT USING scales a number once more.
pub fn field(number: Number) -> u32 {
    let up = (decimal::precision(number).0 - decimal::digits(number).exponent).max(0) as u32;
    match number.kind() {
        INTEGER => 990,
        _ if number.float().is_zero() => 4_170,
        SINGLE => 4_020 + 2_580 * up.saturating_sub(2),
        _ => 20_000 + 3_000 * up,
    }
}

/// Tokenising a line that was typed.
pub fn typing(line: &[u8]) -> u32 {
    let count = |is_one: fn(&u8) -> bool| {
        line.split(|&byte| byte == b'"').step_by(2).flatten().filter(|byte| is_one(byte)).count() as u32
    };
    2_690 + 2 * count(u8::is_ascii_alphabetic) + 2 * count(u8::is_ascii_digit) + 480 * count(u8::is_ascii_punctuation)
}

/// Spelling a line out.
pub fn listing(tokens: &[u8]) -> u32 {
    970 + 2 * tokens.len() as u32 + 1_340 * tokens.iter().filter(|byte| !byte.is_ascii()).count() as u32
}
