//! Numbers from and to decimal text.

use std::io::Write;

use arrayvec::ArrayVec;

use super::code::OVERFLOW;
use super::float::Float;
use super::tokens::{MINUS, PLUS};
use crate::basic::Result;

const TEN: Float = Float::of(10.0);
const BILLION: Float = Float::of(1e9);
/// A number is scaled to lie between these, so that it rounds to nine digits.
const ABOVE_EIGHT_DIGITS: Float = Float::of(99_999_999.906_25);
const ALL_NINE_DIGITS: Float = Float::of(999_999_999.25);

pub struct Parsed {
    pub number: Float,
    pub length: usize,
    /// How much work it was. Digits that are appended to zero are quick.
    pub quick_digits: u32,
    pub digits: u32,
    pub multiplications: u32,
    pub divisions: u32,
}

/// The number that `byte(0)`, `byte(1)` and so on begin with. Blanks count for nothing.
pub fn parse(byte: impl Fn(usize) -> u8) -> Result<Parsed> {
    let mut at = 0;
    let mut take = |wanted: &dyn Fn(u8) -> bool| {
        while byte(at) == b' ' {
            at += 1;
        }
        let found = Some(byte(at)).filter(|&found| wanted(found));
        at += usize::from(found.is_some());
        found
    };
    let negative = take(&|code| b"+-".contains(&code)) == Some(b'-');
    let (mut number, mut quick_digits, mut digits, mut places) = (Float::ZERO, 0, 0, None::<i32>);
    while let Some(code) = take(&|code| code.is_ascii_digit() || code == b'.' && places.is_none()) {
        places = if code == b'.' { Some(0) } else { places.map(|places| places + 1) };
        if code != b'.' {
            *if number.is_zero() { &mut quick_digits } else { &mut digits } += 1;
            number = Float::from_integer((code & 15).into()).plus(number.times_ten()?)?;
        }
    }
    let mut power = 0;
    if take(&|code| code == b'E').is_some() {
        let down = matches!(take(&|code| [b'+', b'-', PLUS, MINUS].contains(&code)), Some(b'-' | MINUS));
        while let Some(code) = take(&|code| code.is_ascii_digit()) {
            power = (power * 10 + i32::from(code & 15)).min(100);
        }
        power = if down {
            -power
        } else if power == 100 {
            return Err(OVERFLOW);
        } else {
            power
        };
    }
    power -= places.unwrap_or(0);
    for _ in 0..power.abs() {
        number = if power < 0 { number.over(TEN) } else { number.times_ten() }?;
    }
    let number = if negative { number.negated() } else { number };
    Ok(Parsed {
        number,
        length: at,
        quick_digits,
        digits,
        multiplications: power.max(0) as u32,
        divisions: (-power).max(0) as u32,
    })
}

/// Nine digits, and how many of them come before the point. Zero has the digits 0.
pub fn digits(number: Float) -> Result<(u32, i32)> {
    let (mut x, mut point) = (number.magnitude(), 9);
    if x.is_zero() {
        return Ok((0, 1));
    }
    if x.exponent <= 0x80 {
        (x, point) = (x.times(BILLION)?, 0);
    }
    while x.compare(ALL_NINE_DIGITS).is_gt() {
        (x, point) = (x.over(TEN)?, point + 1);
    }
    while x.compare(ABOVE_EIGHT_DIGITS).is_le() && !x.is_zero() {
        (x, point) = (x.times_ten()?, point - 1);
    }
    Ok((x.plus(Float::HALF)?.floor().min(999_999_999) as u32, point))
}

/// As STR$ gives it.
pub fn format(number: Float) -> Result<ArrayVec<u8, 20>> {
    let (all, point) = digits(number)?;
    let mut figures = ArrayVec::<u8, 10>::new();
    write!(figures, "{all:09}").ok();
    let significant = figures.iter().rposition(|&figure| figure != b'0').map_or(1, |last| last + 1);
    let is_fixed = (-1..=9).contains(&point);
    let before = if is_fixed { point.max(0) as usize } else { 1 };
    let mut text = ArrayVec::new();
    text.push(if number.sign().is_lt() { b'-' } else { b' ' });
    text.extend(figures[..before].iter().copied());
    if significant > before {
        text.extend(if point == -1 { &b".0"[..] } else { b"." }.iter().chain(&figures[before..significant]).copied());
    }
    if !is_fixed {
        write!(text, "E{:+03}", point - 1).ok();
    }
    Ok(text)
}
