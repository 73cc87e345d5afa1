//! F-BASIC's binary floating point: an exponent byte biased by $80, a sign, and 24 or 56 bits of mantissa.

use std::cmp::Ordering;

use super::code::{DIVISION_BY_ZERO, OVERFLOW};
use crate::basic::Result;
use crate::state::state_struct;

/// Bits of mantissa.
pub const SINGLE: u32 = 24;
pub const DOUBLE: u32 = 56;

const SIGN: u64 = 1 << 55;
const BIAS: i32 = 0x80;

/// The eight bytes of a double as they lie in memory. A single has the first four.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Float {
    pub bits: u64,
}
state_struct!(Float { bits });

impl Float {
    pub const ZERO: Self = Self { bits: 0 };

    pub fn from_integer(value: i64) -> Self {
        Self::round(value < 0, value.unsigned_abs().into(), 0, DOUBLE).unwrap_or_default()
    }

    /// `magnitude` times two to the `scale`, with halves rounded away from zero. Too small a number is zero.
    pub fn round(negative: bool, magnitude: u128, scale: i32, width: u32) -> Result<Self> {
        if magnitude == 0 {
            return Ok(Self::ZERO);
        }
        let rounded = ((magnitude << magnitude.leading_zeros() >> (127 - width)) as u64 + 1) >> 1;
        let exponent = scale + 128 - magnitude.leading_zeros() as i32 + (rounded >> width) as i32 + BIAS;
        match exponent {
            ..=0 => Ok(Self::ZERO),
            1..=0xFF => {
                let mantissa = rounded << (DOUBLE - width) & (SIGN - 1);
                Ok(Self { bits: (exponent as u64) << 56 | if negative { SIGN } else { 0 } | mantissa })
            }
            _ => Err(OVERFLOW),
        }
    }

    pub fn is_zero(self) -> bool {
        self.bits >> 56 == 0
    }

    pub fn is_negative(self) -> bool {
        !self.is_zero() && self.bits & SIGN != 0
    }

    /// The magnitude is this times two to the [`Self::scale`].
    pub fn mantissa(self) -> u128 {
        if self.is_zero() { 0 } else { (self.bits & (SIGN - 1) | SIGN).into() }
    }

    pub fn scale(self) -> i32 {
        (self.bits >> 56) as i32 - BIAS - DOUBLE as i32
    }

    pub fn narrowed(self, width: u32) -> Result<Self> {
        Self::round(self.is_negative(), self.mantissa(), self.scale(), width)
    }

    pub fn negated(self) -> Self {
        if self.is_zero() { Self::ZERO } else { Self { bits: self.bits ^ SIGN } }
    }

    pub fn magnitude(self) -> Self {
        Self { bits: self.bits & !SIGN }
    }

    pub fn compare(self, other: Self) -> Ordering {
        let key = |x: Self| {
            if x.is_zero() { 0 } else { i128::from(x.magnitude().bits) * if x.is_negative() { -1 } else { 1 } }
        };
        key(self).cmp(&key(other))
    }

    /// The smaller number keeps one byte below the larger one's mantissa, and loses the rest.
    pub fn add(self, other: Self, width: u32) -> Result<Self> {
        let (large, small) =
            if self.magnitude().compare(other.magnitude()).is_ge() { (self, other) } else { (other, self) };
        let aligned = |x: Self| (x.mantissa() << 8 >> (DOUBLE - width)) >> (large.scale() - x.scale()).clamp(0, 127);
        let (a, b) = (aligned(large), aligned(small));
        let magnitude = if large.is_negative() == small.is_negative() { a + b } else { a - b };
        Self::round(large.is_negative(), magnitude, large.scale() - 8 + (DOUBLE - width) as i32, width)
    }

    /// The original finds an overflow from the exponents alone, so it refuses a few results that would just fit.
    pub fn check_exponent(self, other: Self, divides: bool) -> Result<()> {
        let [left, right] = [self, other].map(|number| (number.bits >> 56) as i32);
        let exponent = if divides { left - right + BIAS + 1 } else { left + right - BIAS };
        if exponent > 0xFF && !other.is_zero() { Err(OVERFLOW) } else { Ok(()) }
    }

    pub fn multiply(self, other: Self, width: u32) -> Result<Self> {
        let negative = self.is_negative() != other.is_negative();
        Self::round(negative, self.mantissa() * other.mantissa(), self.scale() + other.scale(), width)
    }

    pub fn divide(self, other: Self, width: u32) -> Result<Self> {
        let quotient = (self.mantissa() << 64).checked_div(other.mantissa()).ok_or(DIVISION_BY_ZERO)?;
        Self::round(self.is_negative() != other.is_negative(), quotient, self.scale() - other.scale() - 64, width)
    }

    /// Towards zero.
    pub fn truncated(self) -> Self {
        match -self.scale() {
            ..=0 => self,
            fraction @ 1..56 => Self { bits: self.bits >> fraction << fraction },
            _ => Self::ZERO,
        }
    }

    pub fn floor(self) -> Self {
        let whole = self.truncated();
        if whole.compare(self).is_gt() { whole.add(Self::from_integer(-1), DOUBLE).unwrap_or(whole) } else { whole }
    }

    /// The number times two to the `bits`, towards zero. Large numbers saturate.
    pub fn fixed(self, bits: i32) -> i64 {
        let shift = self.scale() + bits;
        let magnitude = if shift > 0 { i64::MAX } else { (self.mantissa() >> (-shift).min(127)) as i64 };
        if self.is_negative() { -magnitude } else { magnitude }
    }

    /// Exact for a single.
    pub fn to_f64(self) -> f64 {
        libm::scalbn(self.mantissa() as f64, self.scale()) * if self.is_negative() { -1.0 } else { 1.0 }
    }

    pub fn single_from_f64(value: f64) -> Result<Self> {
        let (fraction, exponent) = libm::frexp(Some(value.abs()).filter(|value| value.is_finite()).ok_or(OVERFLOW)?);
        Self::round(value < 0.0, libm::scalbn(fraction, 60) as u128, exponent - 60, SINGLE)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn number(value: i64) -> Float {
        Float::from_integer(value)
    }

    #[test]
    fn numbers_have_the_originals_bytes() {
        assert_eq!(number(3).divide(number(2), SINGLE).unwrap().bits, 0x8140_0000 << 32);
        assert_eq!(number(-1).divide(number(10), SINGLE).unwrap().bits, 0x7DCC_CCCD << 32);
        assert_eq!(number(1).divide(number(3), DOUBLE).unwrap().bits, 0x7F2A_AAAA_AAAA_AAAB);
        assert_eq!(number(1 << 24).add(number(1), SINGLE), Ok(number((1 << 24) + 2)));
    }

    #[test]
    fn the_ends_of_the_range_overflow_or_vanish() {
        let huge = Float { bits: 0xFF << 56 };
        assert_eq!(huge.add(huge, SINGLE), Err(OVERFLOW));
        assert_eq!(number(1).divide(huge, SINGLE).unwrap().divide(huge, SINGLE), Ok(Float::ZERO));
        assert_eq!(huge.divide(Float::ZERO, DOUBLE), Err(DIVISION_BY_ZERO));
    }

    proptest! {
        #![proptest_config(crate::testkit::seeded(500))]

        #[test]
        fn doubles_are_exact_on_whole_numbers(a in -99_999_999_i64..99_999_999, b in 1_i64..99_999_999) {
            prop_assert_eq!(number(a).add(number(b), DOUBLE), Ok(number(a + b)));
            prop_assert_eq!(number(a).multiply(number(b), DOUBLE), Ok(number(a * b)));
            prop_assert_eq!(number(a).divide(number(b), DOUBLE).unwrap().floor(), number(a.div_euclid(b)));
            prop_assert_eq!(number(a).compare(number(b)), a.cmp(&b));
        }
    }
}
