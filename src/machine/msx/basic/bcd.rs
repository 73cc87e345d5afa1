//! Fourteen-digit decimal floating point.
//!
//! In memory a number is a byte of sign and exponent (biased by 40h; all zero for zero), then its digits two a byte.

use std::cmp::Ordering;
use std::fmt::Write;

use arrayvec::ArrayString;

use super::error::{DIVISION_BY_ZERO, OVERFLOW};
use crate::basic::Result;
use crate::basic::using::Digits;

pub const DIGITS: u32 = 14;
const BIAS: i32 = 0x40;
/// One more than the greatest mantissa.
pub const LIMIT: u64 = 10_u64.pow(DIGITS);

/// `0.mantissa` times ten to the `exponent`. The mantissa has exactly fourteen digits, unless all three are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bcd {
    pub negative: bool,
    pub exponent: i8,
    pub mantissa: u64,
}

/// Whether four bytes or eight are what arithmetic could have left.
pub fn is_proper(bytes: &[u8]) -> bool {
    let is_decimal = bytes[1..].iter().all(|pair| pair >> 4 < 10 && pair & 15 < 10);
    is_decimal && bytes[0] & 0x7F != 0 && bytes[1] >= 0x10 || bytes.iter().all(|&byte| byte == 0)
}

/// The digits of a number in memory, without zeros at the end. A nibble above 9 gives a character after `9`.
pub fn digits_of(bytes: &[u8]) -> Digits {
    if bytes[0] == 0 {
        return Digits::default();
    }
    let mut digits =
        Digits { negative: bytes[0] >= 0x80, exponent: i32::from(bytes[0] & 0x7F) - BIAS, ..Digits::default() };
    digits.digits.extend(bytes[1..].iter().flat_map(|pair| [b'0' + (pair >> 4), b'0' + (pair & 15)]));
    while digits.digits.last() == Some(&b'0') {
        digits.digits.pop();
    }
    digits
}

impl Bcd {
    pub const ONE: Self = Self { negative: false, exponent: 1, mantissa: LIMIT / 10 };

    /// `value` times ten to the `power`, rounded half away from zero. What is too small is zero.
    pub fn new(negative: bool, value: u128, power: i32) -> Result<Self> {
        let Some(length) = value.checked_ilog10().map(|log| log + 1) else { return Ok(Self::default()) };
        let mut exponent = power + length as i32;
        let mut mantissa = match length.checked_sub(DIGITS + 1) {
            Some(excess) => ((value / 10_u128.pow(excess)) as u64 + 5) / 10,
            None => value as u64 * 10_u64.pow(DIGITS - length),
        };
        if mantissa == LIMIT {
            (mantissa, exponent) = (LIMIT / 10, exponent + 1);
        }
        match exponent {
            BIAS.. => Err(OVERFLOW),
            -63.. => Ok(Self { negative, exponent: exponent as i8, mantissa }),
            _ => Ok(Self::default()),
        }
    }

    pub fn from_int(value: i32) -> Self {
        Self::new(value < 0, value.unsigned_abs().into(), 0).unwrap_or_default()
    }

    /// Takes four bytes or eight. A program may have put anything there.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        if bytes[0] == 0 {
            return Self::default();
        }
        let pair = |index| bytes.get(index).map_or(0, |&pair| u64::from(pair >> 4) * 10 + u64::from(pair & 15));
        let mantissa = (1..8).fold(0, |sum, index| sum * 100 + pair(index));
        let (negative, exponent) = (bytes[0] >= 0x80, i32::from(bytes[0] & 0x7F) - BIAS);
        if (LIMIT / 10..LIMIT).contains(&mantissa) && exponent > -BIAS {
            return Self { negative, exponent: exponent as i8, mantissa };
        }
        Self::new(negative, mantissa.into(), exponent - DIGITS as i32).unwrap_or_default()
    }

    pub fn to_bytes(self) -> [u8; 8] {
        let mut bytes = [0; 8];
        if !self.is_zero() {
            bytes[0] = u8::from(self.negative) << 7 | (i32::from(self.exponent) + BIAS) as u8;
            let mut rest = self.mantissa;
            for byte in bytes[1..].iter_mut().rev() {
                let pair = (rest % 100) as u8;
                (*byte, rest) = ((pair / 10) << 4 | (pair % 10), rest / 100);
            }
        }
        bytes
    }

    pub fn is_zero(self) -> bool {
        self.mantissa == 0
    }

    /// The power of ten of the mantissa's last digit.
    fn unit(self) -> i32 {
        i32::from(self.exponent) - DIGITS as i32
    }

    pub fn negated(self) -> Self {
        Self { negative: !self.negative && !self.is_zero(), ..self }
    }

    pub fn abs(self) -> Self {
        Self { negative: false, ..self }
    }

    pub fn sign(self) -> Ordering {
        if self.negative { Ordering::Less } else { self.mantissa.cmp(&0) }
    }

    pub fn compare(self, other: Self) -> Ordering {
        let size = (self.exponent, self.mantissa).cmp(&(other.exponent, other.mantissa));
        self.sign().cmp(&other.sign()).then(if self.negative { size.reverse() } else { size })
    }

    pub fn single(self) -> Result<Self> {
        self.rounded(6)
    }

    pub fn rounded(self, digits: u32) -> Result<Self> {
        let dropped = 10_u64.pow(DIGITS - digits);
        Self::new(
            self.negative,
            ((self.mantissa + dropped / 2) / dropped).into(),
            i32::from(self.exponent) - digits as i32,
        )
    }

    /// Without its fraction.
    pub fn truncated(self) -> Self {
        match self.exponent {
            ..=0 => Self::default(),
            14.. => self,
            _ => Self { mantissa: self.mantissa - self.mantissa % 10_u64.pow(-self.unit() as u32), ..self },
        }
    }

    /// The whole part, if it has at most nine digits.
    pub fn to_int(self) -> Option<i32> {
        let size = match self.exponent {
            ..=0 => 0,
            1..=9 => (self.mantissa / 10_u64.pow(-self.unit() as u32)) as i32,
            _ => return None,
        };
        Some(if self.negative { -size } else { size })
    }

    /// As the original does it, with two guard digits.
    pub fn add(self, other: Self) -> Result<Self> {
        let (large, small) = if self.abs().compare(other.abs()).is_lt() { (other, self) } else { (self, other) };
        let Some(divisor) = 10_u64.checked_pow(large.exponent.abs_diff(small.exponent).into()) else {
            return Ok(large);
        };
        let (major, minor) = (large.mantissa * 100, small.mantissa * 100 / divisor);
        let sum = if large.negative == small.negative {
            major + minor
        } else {
            // It is what is taken away that gets rounded, so here a tie goes down.
            major - minor - u64::from(major - minor > 10 * LIMIT)
        };
        Self::new(large.negative, sum.into(), large.unit() - 2)
    }

    pub fn multiply(self, other: Self) -> Result<Self> {
        let product = u128::from(self.mantissa) * u128::from(other.mantissa);
        Self::new(self.negative != other.negative, product, self.unit() + other.unit())
    }

    /// Long division to fifteen digits. The original moves up only as many of the remainder's bytes as it has digits
    /// left to find, so a long divisor leaves the quotient up to three too low in its last place.
    pub fn divide(self, other: Self) -> Result<Self> {
        if other.is_zero() {
            return Err(DIVISION_BY_ZERO);
        }
        let is_smaller = self.mantissa < other.mantissa;
        let (mut quotient, mut rest) = (0, self.mantissa * if is_smaller { 10 } else { 1 });
        for digits_left in (1..=DIGITS + 1).rev() {
            (quotient, rest) = (quotient * 10 + rest / other.mantissa, rest % other.mantissa);
            let left_behind = rest % 100_u64.pow(DIGITS / 2 - digits_left / 2);
            rest = (rest - left_behind) * 10 + left_behind;
        }
        let power = self.unit() - other.unit() - DIGITS as i32 - i32::from(is_smaller);
        Self::new(self.negative != other.negative, quotient.into(), power)
    }

    /// Times ten to the `power`.
    pub fn scaled(self, power: i32) -> Result<Self> {
        Self::new(self.negative, self.mantissa.into(), self.unit() + power)
    }

    pub fn digits(self) -> Digits {
        digits_of(&self.to_bytes())
    }

    /// The nearest binary number. Rust's conversions to and from text are exact, and alike on every host.
    pub fn to_f64(self) -> f64 {
        let mut text = ArrayString::<32>::new();
        let _ = write!(text, "{}e{}", self.mantissa, self.unit());
        text.parse().unwrap_or(0.0) * if self.negative { -1.0 } else { 1.0 }
    }

    pub fn from_f64(value: f64) -> Result<Self> {
        let mut text = ArrayString::<32>::new();
        let _ = write!(text, "{:.13e}", value.abs());
        let (digits, exponent) = text.split_once('e').ok_or(OVERFLOW)?;
        let mantissa =
            digits.bytes().filter(u8::is_ascii_digit).fold(0, |sum, digit| sum * 10 + u128::from(digit - b'0'));
        Self::new(value < 0.0, mantissa, exponent.parse::<i32>().unwrap_or(0) - 13)
    }
}
