//! The CPU cycles that the original takes over each thing. Type-in games have no other clock.

use super::decimal::Parsed;
use super::float::Float;
use crate::basic::Work;

pub const CHARACTER: u32 = 48;
pub const SKIPPED_BYTE: u32 = 45;
pub const NAME: u32 = 330;
pub const VARIABLE_PASSED: u32 = 70;
pub const SUBSCRIPT: u32 = 1200;
pub const FETCH: u32 = 150;
pub const BYTE_MOVED: u32 = 32;
pub const BYTE_CLEARED: u32 = 11;
pub const LINE_DIGIT: u32 = 200;
pub const TO_INTEGER: u32 = 390;
pub const TO_ADDRESS: u32 = 700;
pub const FORMAT: u32 = 7200;

pub const ADD: u32 = 240;
pub const COMPARE: u32 = 550;
pub const DIVIDE: u32 = 2300;
pub const LOGIC: u32 = 650;
pub const LOG: u32 = 20_000;
pub const EXP: u32 = 26_000;
pub const POWER: u32 = LOG + EXP + 1450;
pub const INT: u32 = 900;
pub const TAN: u32 = 48_000;
pub const SIN: u32 = 25_500;
pub const ATN: u32 = 40_000;
pub const RND: u32 = 3300;
pub const FUNCTION: u32 = 250;
pub const GET: u32 = 900;
pub const CLOCK: u32 = 900;
pub const DO: u32 = 300;
pub const WAIT_POLL: u32 = 40;
pub const SOUND_POLL: u32 = 500;

pub const PIXEL: u32 = 545;
pub const LINE: u32 = 900;
pub const BOX: u32 = 5000;
pub const CIRCLE_POINT: u32 = 4000;
pub const FILLED_PIXEL: u32 = 930;
pub const PAINTED_PIXEL: u32 = 1230;
pub const SAVED_PIXEL: u32 = 56;
pub const PLACED_PIXEL: u32 = 720;
pub const BITMAP_CLEAR: u32 = 113_000;
pub const BITMAP_CHARACTER: u32 = 620;
pub const CHAR: u32 = 1100;
pub const COLOR: u32 = 1300;
pub const SHAPE: u32 = 2500;
pub const BYTE_FUNCTION: u32 = 600;

pub fn parse(parsed: &Parsed) -> u32 {
    650 * parsed.quick_digits + 1100 * parsed.digits + 2860 * parsed.divisions
}

/// A byte of zeros in the multiplier is a plain shift.
pub fn multiply(multiplier: Float) -> u32 {
    750 + 370 * multiplier.mantissa.to_be_bytes().iter().filter(|&&byte| byte != 0).count() as u32
}

pub fn format(number: Float) -> u32 {
    if number.is_zero() { 500 } else { FORMAT }
}

pub fn of(work: Work) -> u32 {
    match work {
        Work::Statement => 170,
        Work::Blank => CHARACTER,
        Work::Skipped(bytes) => 160 + SKIPPED_BYTE * u32::from(bytes),
        Work::Searched(lines) => 155 * u32::from(lines),
        Work::Expression => 300,
        Work::Operator => 400,
        Work::UserFunction => 1700,
        Work::Subscripts(count) => SUBSCRIPT * u32::from(count),
        Work::Assignment => 130,
        Work::Text(length) => 700 + 50 * u32::from(length),
        Work::Compared(bytes) => 400 + 80 * u32::from(bytes),
        Work::If => 250,
        Work::Goto => 60,
        Work::Gosub | Work::Return => 170,
        Work::For => 1200,
        Work::Next | Work::DataSought => 0,
        Work::DataItem => 700,
    }
}
