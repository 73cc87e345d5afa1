//! 80-bit floating point in integer arithmetic, so that no result depends on the host.

use std::cmp::Ordering;

use crate::state::state_struct;

// The exception bits of the status word.
pub const INVALID: u16 = 1;
pub const ZERO_DIVIDE: u16 = 1 << 2;
const OVERFLOW: u16 = 1 << 3;
const UNDERFLOW: u16 = 1 << 4;
pub const INEXACT: u16 = 1 << 5;

// Fields of the control word.
pub const PRECISION: u16 = 3 << 8;
pub const ROUNDING: u16 = 3 << 10;

pub const BIAS: i32 = 0x3FFF;
pub const SPECIAL: u16 = 0x7FFF;
pub const SIGN: u16 = 0x8000;
pub const INTEGER_BIT: u64 = 1 << 63;
const QUIET_BIT: u64 = 1 << 62;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Float {
    pub mantissa: u64,
    /// The sign, and the biased exponent.
    pub top: u16,
}
state_struct!(Float { mantissa, top });

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Zero,
    /// The exponent of bit 63 of the mantissa, which is set.
    Finite(i32, u64),
    Infinite,
    Nan,
}

/// An IEEE format: its bits of precision and of exponent.
#[derive(Clone, Copy)]
pub struct Format {
    pub precision: u32,
    pub exponent_bits: u32,
}

impl Format {
    pub const SINGLE: Self = Self { precision: 24, exponent_bits: 8 };
    pub const DOUBLE: Self = Self { precision: 53, exponent_bits: 11 };
    const EXTENDED: Self = Self { precision: 64, exponent_bits: 15 };

    pub fn bias(self) -> i32 {
        (1 << (self.exponent_bits - 1)) - 1
    }
}

impl Float {
    pub const ZERO: Self = Self::new(0, 0);
    pub const ONE: Self = Self::new(BIAS as u16, INTEGER_BIT);
    pub const INFINITY: Self = Self::new(SPECIAL, INTEGER_BIT);
    pub const INDEFINITE: Self = Self::new(SIGN | SPECIAL, INTEGER_BIT | QUIET_BIT);

    pub const fn new(top: u16, mantissa: u64) -> Self {
        Self { mantissa, top }
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self::new(u16::from_le_bytes([bytes[8], bytes[9]]), u64::from_le_bytes(bytes.as_chunks().0[0]))
    }

    pub fn bytes(self) -> [u8; 10] {
        let whole = (u128::from(self.top) << 64 | u128::from(self.mantissa)).to_le_bytes();
        std::array::from_fn(|at| whole[at])
    }

    pub fn is_negative(self) -> bool {
        self.top & SIGN != 0
    }

    pub fn with_sign(self, negative: bool) -> Self {
        Self::new(self.top & !SIGN | (u16::from(negative) * SIGN), self.mantissa)
    }

    pub fn negated(self) -> Self {
        self.with_sign(!self.is_negative())
    }

    pub fn is_denormal(self) -> bool {
        self.top & SPECIAL == 0 && self.mantissa != 0
    }

    #[inline]
    pub fn class(self) -> Class {
        match (self.top & SPECIAL, self.mantissa) {
            (SPECIAL, mantissa) if mantissa << 1 == 0 => Class::Infinite,
            (SPECIAL, _) => Class::Nan,
            (_, 0) => Class::Zero,
            (biased, mantissa) => {
                let shift = mantissa.leading_zeros();
                Class::Finite(i32::from(biased.max(1)) - BIAS - shift as i32, mantissa << shift)
            }
        }
    }

    /// `magnitude` times two to the power of `exponent`, which must be exact and normal.
    #[inline]
    fn exact(negative: bool, magnitude: u64, exponent: i32) -> Self {
        let Some(top_bit) = magnitude.checked_ilog2() else { return Self::ZERO.with_sign(negative) };
        Self::new((BIAS + exponent + top_bit as i32) as u16, magnitude << (63 - top_bit)).with_sign(negative)
    }

    #[inline]
    pub fn from_integer(value: i64) -> Self {
        Self::exact(value < 0, value.unsigned_abs(), 0)
    }

    pub fn from_ieee(bits: u64, format: Format) -> Self {
        let (fraction_bits, all_ones) = (format.precision - 1, (1 << format.exponent_bits) - 1);
        let (fraction, biased) = (bits & ((1 << fraction_bits) - 1), (bits >> fraction_bits) as i32 & all_ones);
        let negative = bits >> (fraction_bits + format.exponent_bits) != 0;
        if biased == all_ones {
            return Self::new(SPECIAL, INTEGER_BIT | fraction << (63 - fraction_bits)).with_sign(negative);
        }
        let magnitude = fraction | u64::from(biased != 0) << fraction_bits;
        Self::exact(negative, magnitude, biased.max(1) - format.bias() - fraction_bits as i32)
    }

    /// `None` if either is a NaN.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        let rank = |value: Self| {
            let magnitude = match value.class() {
                Class::Zero => 0,
                Class::Finite(exponent, mantissa) => i128::from(exponent + 2 * BIAS) << 64 | i128::from(mantissa),
                Class::Infinite => i128::MAX,
                Class::Nan => return None,
            };
            Some(if value.is_negative() { -magnitude } else { magnitude })
        };
        Some(rank(self)?.cmp(&rank(other)?))
    }
}

/// The control word's rounding and precision, and the exceptions that operations have raised under them.
#[derive(Clone, Copy)]
pub struct Arithmetic {
    pub control: u16,
    pub raised: u16,
}

impl Arithmetic {
    pub const NEAREST: Self = Self { control: 0x037F, raised: 0 };
    pub const TRUNCATE: Self = Self { control: 0x0F7F, raised: 0 };

    pub fn rounds_down(&self) -> bool {
        self.control >> 10 & 3 == 1
    }

    #[inline]
    pub fn precision(&self) -> Format {
        Format { precision: [24, 64, 53, 64][usize::from(self.control >> 8 & 3)], ..Format::EXTENDED }
    }

    /// Drops the low `bits` bits of `value`, rounding what is left.
    #[inline]
    fn shorten(&mut self, negative: bool, value: u128, bits: u32) -> u128 {
        const HALF: u128 = 1 << 127;
        let (kept, lost) = match bits {
            0 => (value, 0),
            1..128 => (value >> bits, value << (128 - bits)),
            128 => (0, value),
            _ => (0, (value != 0).into()),
        };
        if lost == 0 {
            return kept;
        }
        self.raised |= INEXACT;
        let up = match self.control >> 10 & 3 {
            0 => lost > HALF || (lost == HALF && kept & 1 != 0),
            1 => negative,
            2 => !negative,
            _ => false,
        };
        kept + u128::from(up)
    }

    /// Rounds `value`, whose bit 127 has the weight `exponent`. Returns the biased exponent and the mantissa.
    #[inline]
    fn fit(&mut self, negative: bool, exponent: i32, value: u128, format: Format) -> (u16, u64) {
        let shift = value.leading_zeros();
        let biased = exponent - shift as i32 + format.bias();
        let tiny = (1 - biased).max(0) as u32;
        let earlier = std::mem::take(&mut self.raised);
        let mut mantissa = self.shorten(negative, value << shift, 128 - format.precision + tiny);
        self.raised |= earlier | (u16::from(tiny > 0 && self.raised != 0) * UNDERFLOW);
        let mut biased = if tiny > 0 { (mantissa >> (format.precision - 1)) as i32 } else { biased };
        if mantissa >> format.precision != 0 {
            (mantissa, biased) = (mantissa >> 1, biased + 1);
        }
        if biased > 2 * format.bias() {
            self.raised |= OVERFLOW | INEXACT;
            let infinite = self.shorten(negative, 3, 2) != 0;
            (biased, mantissa) = (2 * format.bias() + i32::from(infinite), (1 << format.precision) - 1);
            mantissa &= if infinite { 1 << (format.precision - 1) } else { u128::MAX };
        }
        (biased as u16, mantissa as u64)
    }

    #[inline(always)]
    fn round(&mut self, negative: bool, exponent: i32, value: u128, format: Format) -> Float {
        if value == 0 {
            return Float::ZERO.with_sign(negative);
        }
        // Nearly every result is of ordinary size, and rounded to the nearest of 64 bits.
        let shift = value.leading_zeros();
        let (biased, whole) = (exponent - shift as i32 + BIAS, value << shift);
        let (kept, lost) = ((whole >> 64) as u64, whole as u64);
        if format.precision == 64
            && self.control & ROUNDING == 0
            && (1..SPECIAL.into()).contains(&biased)
            && kept != u64::MAX
        {
            self.raised |= u16::from(lost != 0) * INEXACT;
            return Float::new(biased as u16, kept + u64::from(lost | kept & 1 > 1 << 63)).with_sign(negative);
        }
        let (biased, mantissa) = self.fit(negative, exponent, value, format);
        Float::new(biased, mantissa << (64 - format.precision)).with_sign(negative)
    }

    pub fn invalid(&mut self) -> Float {
        self.raised |= INVALID;
        Float::INDEFINITE
    }

    /// The result of an operation that has none among the numbers: the greater NaN, if an operand is one.
    pub fn undefined(&mut self, a: Float, b: Float) -> Float {
        let nans = [a, b].into_iter().filter(|value| value.class() == Class::Nan);
        if nans.clone().any(|nan| nan.mantissa & QUIET_BIT == 0) {
            self.raised |= INVALID;
        }
        match nans.max_by_key(|nan| nan.mantissa) {
            Some(nan) => Float::new(nan.top, nan.mantissa | QUIET_BIT),
            None => self.invalid(),
        }
    }

    pub fn add(&mut self, a: Float, b: Float) -> Float {
        let (opposed, format) = (a.is_negative() != b.is_negative(), self.precision());
        match (a.class(), b.class()) {
            (Class::Finite(ea, ma), Class::Finite(eb, mb)) => {
                let (larger, (ea, ma), (eb, mb)) =
                    if (ea, ma) >= (eb, mb) { (a, (ea, ma), (eb, mb)) } else { (b, (eb, mb), (ea, ma)) };
                let (big, small, distance) = (u128::from(ma) << 63, u128::from(mb) << 63, (ea - eb).min(127));
                let aligned = small >> distance | u128::from(small >> distance << distance != small);
                let sum = if opposed { big - aligned } else { big + aligned };
                self.round(if sum == 0 { self.rounds_down() } else { larger.is_negative() }, ea + 1, sum, format)
            }
            (Class::Nan, _) | (_, Class::Nan) => self.undefined(a, b),
            (Class::Infinite, Class::Infinite) if opposed => self.invalid(),
            (Class::Zero, Class::Zero) if opposed => Float::ZERO.with_sign(self.rounds_down()),
            (Class::Finite(e, m), Class::Zero) => self.round(a.is_negative(), e + 64, m.into(), format),
            (Class::Zero, Class::Finite(e, m)) => self.round(b.is_negative(), e + 64, m.into(), format),
            (Class::Infinite, _) => a,
            _ => b,
        }
    }

    pub fn subtract(&mut self, a: Float, b: Float) -> Float {
        self.add(a, if b.class() == Class::Nan { b } else { b.negated() })
    }

    pub fn multiply(&mut self, a: Float, b: Float) -> Float {
        let negative = a.is_negative() != b.is_negative();
        match (a.class(), b.class()) {
            (Class::Finite(ea, ma), Class::Finite(eb, mb)) => {
                self.round(negative, ea + eb + 1, u128::from(ma) * u128::from(mb), self.precision())
            }
            (Class::Zero | Class::Finite(..), Class::Zero | Class::Finite(..)) => Float::ZERO.with_sign(negative),
            (Class::Infinite | Class::Finite(..), Class::Infinite | Class::Finite(..)) => {
                Float::INFINITY.with_sign(negative)
            }
            _ => self.undefined(a, b),
        }
    }

    pub fn divide(&mut self, a: Float, b: Float) -> Float {
        let negative = a.is_negative() != b.is_negative();
        match (a.class(), b.class()) {
            (Class::Finite(ea, ma), Class::Finite(eb, mb)) => {
                let (dividend, divisor) = (u128::from(ma) << 63, u128::from(mb));
                let (high, rest) = (dividend / divisor, (dividend % divisor) << 32);
                let quotient = (high << 32 | (rest / divisor)) << 1 | u128::from(rest % divisor != 0);
                self.round(negative, ea - eb + 31, quotient, self.precision())
            }
            (Class::Zero, Class::Finite(..)) | (Class::Zero | Class::Finite(..), Class::Infinite) => {
                Float::ZERO.with_sign(negative)
            }
            (Class::Finite(..), Class::Zero) => {
                self.raised |= ZERO_DIVIDE;
                Float::INFINITY.with_sign(negative)
            }
            (Class::Infinite, Class::Zero | Class::Finite(..)) => Float::INFINITY.with_sign(negative),
            _ => self.undefined(a, b),
        }
    }

    pub fn square_root(&mut self, a: Float) -> Float {
        match (a.class(), a.is_negative()) {
            (Class::Zero, _) | (Class::Infinite, false) => a,
            (Class::Finite(exponent, mantissa), false) => {
                let square = u128::from(mantissa) << (63 + (exponent & 1));
                let root = super::ordinary::root_of(square);
                let rest = square - root * root;
                let guarded = root << 2 | u128::from(rest > root) << 1 | u128::from(rest != 0);
                self.round(false, (exponent >> 1) + 62, guarded, self.precision())
            }
            _ => self.undefined(a, a),
        }
    }

    pub fn round_to_integer(&mut self, a: Float) -> Float {
        match a.class() {
            Class::Finite(exponent @ ..63, mantissa) => {
                let magnitude = self.shorten(a.is_negative(), mantissa.into(), (63 - exponent) as u32);
                Float::exact(a.is_negative(), magnitude as u64, 0)
            }
            Class::Nan => self.undefined(a, a),
            _ => a,
        }
    }

    /// `None` if it does not fit 64 bits.
    pub fn integer(&mut self, a: Float) -> Option<i64> {
        match a.class() {
            Class::Zero => Some(0),
            Class::Finite(exponent @ ..=63, mantissa) => {
                let magnitude = self.shorten(a.is_negative(), mantissa.into(), (63 - exponent) as u32) as i128;
                (if a.is_negative() { -magnitude } else { magnitude }).try_into().ok()
            }
            _ => None,
        }
    }

    pub fn ieee(&mut self, a: Float, format: Format) -> u64 {
        let all_ones = (1 << format.exponent_bits) - 1;
        let (biased, mantissa) = match a.class() {
            Class::Zero => (0, 0),
            Class::Finite(exponent, mantissa) => self.fit(a.is_negative(), exponent + 64, mantissa.into(), format),
            Class::Infinite => (all_ones, 0),
            Class::Nan => (all_ones, self.undefined(a, a).mantissa >> (64 - format.precision)),
        };
        let fraction_bits = format.precision - 1;
        (u64::from(a.is_negative()) << format.exponent_bits | u64::from(biased)) << fraction_bits
            | mantissa & ((1 << fraction_bits) - 1)
    }

    /// `a` times two to the power of the whole part of `b`.
    pub fn scale(&mut self, a: Float, b: Float) -> Float {
        const BEYOND_RANGE: i64 = 1 << 16;
        match (a.class(), b.class(), b.is_negative()) {
            (Class::Nan, ..) | (_, Class::Nan, _) => self.undefined(a, b),
            (_, Class::Infinite, negative) => self.multiply(a, if negative { Float::ZERO } else { Float::INFINITY }),
            (Class::Finite(exponent, mantissa), _, negative) => {
                let by = { Self::TRUNCATE }.integer(b).unwrap_or(if negative { i64::MIN } else { i64::MAX });
                let by = by.clamp(-BEYOND_RANGE, BEYOND_RANGE) as i32;
                self.round(a.is_negative(), exponent + 64 + by, mantissa.into(), Format::EXTENDED)
            }
            _ => a,
        }
    }

    /// FPREM, or FPREM1 if `nearest`: the remainder, and the quotient's low bits once the reduction is complete.
    pub fn remainder(&mut self, a: Float, b: Float, nearest: bool) -> (Float, Option<u8>) {
        match (a.class(), b.class()) {
            (Class::Finite(ea, ma), Class::Finite(eb, mb)) if ea >= eb - 1 => {
                let partial = ea - eb > 63;
                let distance = if partial { 32 + (ea - eb) % 32 } else { ea - eb };
                let (dividend, divisor) = (u128::from(ma) << (distance + 1), u128::from(mb) << 1);
                let (mut quotient, mut rest, mut negative) = (dividend / divisor, dividend % divisor, a.is_negative());
                if nearest && !partial && (2 * rest, quotient & 1) > (divisor, 0) {
                    (quotient, rest, negative) = (quotient + 1, divisor - rest, !negative);
                }
                (self.round(negative, ea - distance + 63, rest, Format::EXTENDED), (!partial).then_some(quotient as u8))
            }
            (Class::Zero | Class::Finite(..), Class::Finite(..) | Class::Infinite) => (a, Some(0)),
            _ => (self.undefined(a, b), Some(0)),
        }
    }
}
