//! The original's time for each piece of work, in cycles of the main CPU. Games written in BASIC have no other clock.
//!
//! The figures were fitted to loops timed with the original ROMs.

use super::keywords::function::*;
use super::number::{DOUBLE, INTEGER, SINGLE};
use crate::basic::{Operator, Work};

pub const CONSTANT: u32 = 130;
pub const RADIX_CONSTANT: u32 = 600;
pub const RADIX_CHARACTER: u32 = 270;
pub const NAME: u32 = 130;
pub const NAME_LETTER: u32 = 56;
pub const VARIABLE_PASSED: u32 = 128;
pub const BYTE_MOVED: u32 = 14;
pub const ARRAY: u32 = 400;
pub const SUBSCRIPT: u32 = 450;
pub const SIGN: u32 = 315;
pub const PARSE_DIGIT: u32 = 300;
pub const PARSE_DECIMAL_PLACE: u32 = 2000;
pub const STRING_COLLECTED: u32 = 400;
/// The body of a small statement, such as POKE or SWAP.
pub const SMALL_STATEMENT: u32 = 480;
pub const PRINT_ITEM: u32 = 1200;
pub const USING_FIELD: u32 = 9000;
pub const STRING_STORED: u32 = 250;
pub const PRINT_CHARACTER: u32 = 100;
pub const CLOCK: u32 = 3500;
pub const MUSIC_COMMAND: u32 = 3500;
pub const MUSIC_TICK: u32 = 200;
pub const DOT: u32 = 400;
/// For each end of a line.
pub const LINE_END: u32 = 1000;
pub const LOCATE: u32 = 2100;
pub const CIRCLE_POINT: u32 = 1150;
/// Handing a command to the sub-system, taking its reply, and each byte of either.
pub const COMMAND: u32 = 300;
pub const REPLY: u32 = 60;
pub const COMMAND_BYTE: u32 = 18;
/// One look at a busy sub-system.
pub const POLL: u32 = 60;

// Ours alone: loading is as fast as a frame's budget allows.
pub const FILE_BYTE: u32 = 24;
pub const SECTOR: u32 = 3000;
pub const LINE_ENTERED: u32 = 1500;
pub const CHARACTER_ENTERED: u32 = 30;

pub fn work(work: Work) -> u32 {
    match work {
        Work::Statement => 250,
        Work::Blank => 28,
        Work::Skipped(bytes) => 45 * u32::from(bytes),
        Work::Searched(lines) => 25 * u32::from(lines),
        Work::Expression => 270,
        Work::Operator => 640,
        Work::UserFunction => 1200,
        Work::Subscripts(count) => ARRAY + SUBSCRIPT * u32::from(count),
        Work::Assignment => 90,
        Work::Text(length) => 450 + 12 * u32::from(length),
        Work::Compared(bytes) => 25 * u32::from(bytes),
        Work::If => 200,
        Work::Goto => 80,
        Work::Gosub | Work::Return => 260,
        Work::For => 850,
        Work::Next => 0,
        Work::DataItem => 3700,
        Work::DataSought => 600,
    }
}

fn by_kind(kind: u8, [integer, single, double]: [u32; 3]) -> u32 {
    match kind {
        SINGLE => single,
        DOUBLE => double,
        _ => integer,
    }
}

/// Reading a variable that has been found.
pub fn fetch(kind: u8) -> u32 {
    by_kind(kind, [200, 330, 280])
}

pub fn conversion(from: u8, to: u8) -> u32 {
    match (from, to) {
        _ if from == to => 0,
        (_, INTEGER) => 720,
        (INTEGER, _) => 420,
        _ => 100,
    }
}

/// `kind` is the wider of the two operands'.
pub fn arithmetic(operator: Operator, kind: u8) -> u32 {
    by_kind(
        kind,
        match operator {
            Operator::Add | Operator::Subtract => [70, 540, 600],
            Operator::Multiply => [250, 1060, 2900],
            Operator::Divide => [2200, 2800, 8300],
            Operator::Power => [23_500; 3],
            Operator::IntegerDivide | Operator::Modulo => [940; 3],
            Operator::Less | Operator::Equal | Operator::Greater => [140, 500, 560],
            _ => [100; 3],
        },
    )
}

/// NEXT adds and compares faster than an expression does.
pub fn loop_step(kind: u8) -> u32 {
    by_kind(kind, [370, 770, 770])
}

pub fn function(token: u8) -> u32 {
    match token {
        SQR | TAN => 22_500,
        LOG => 10_100,
        EXP => 12_700,
        SIN | COS => 12_000,
        ATN => 15_400,
        RND => 1900,
        HEX | OCT => 2300,
        INT | FIX | PEEK | MID => 1300,
        SGN | CHR | LEFT | RIGHT => 850,
        _ => 500,
    }
}

/// Making a number's digits.
pub fn format(kind: u8) -> u32 {
    by_kind(kind, [1600, 5700, 18_000])
}
