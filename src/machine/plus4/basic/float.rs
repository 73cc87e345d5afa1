//! Five-byte binary floating point, with the guard byte that a result has until it is stored or held.
//!
//! Each operation drops the bits that the original drops, since programs print and compare the last digit.

use std::cmp::Ordering;

use super::code::{DIVISION_BY_ZERO, OVERFLOW};
use crate::basic::Result;
use crate::state::state_struct;

const BIAS: i32 = 0x80;
/// The mantissa's 32 bits and the guard byte.
const WIDTH: u32 = 40;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Float {
    /// 0 for zero.
    pub exponent: u8,
    pub mantissa: u32,
    pub guard: u8,
    pub negative: bool,
}
state_struct!(Float { exponent, mantissa, guard, negative });

impl Float {
    pub const ZERO: Self = Self { exponent: 0, mantissa: 0, guard: 0, negative: false };
    pub const HALF: Self = Self::of(0.5);
    pub const ONE: Self = Self::of(1.0);

    /// The nearest to a constant that is not zero.
    pub const fn of(value: f64) -> Self {
        let bits = value.to_bits();
        let mantissa = ((bits & ((1 << 52) - 1) | 1 << 52) + (1 << 20)) >> 21;
        let carried = mantissa >> 32;
        let (exponent, mantissa) = (((bits >> 52 & 0x7FF) + carried) as i32 - 1022 + BIAS, mantissa >> carried);
        let exponent = exponent as u8;
        Self { exponent, mantissa: mantissa as u32, guard: 0, negative: value < 0.0 }
    }

    pub fn from_integer(value: i64) -> Self {
        Self::normalised(value < 0, value.unsigned_abs() << 8, BIAS + 32).unwrap_or_default()
    }

    /// `wide` has the guard byte at its bottom, and may have carried out at its top. The guard alone is zero.
    pub fn normalised(negative: bool, wide: u64, exponent: i32) -> Result<Self> {
        if wide >> 8 == 0 {
            return Ok(Self::ZERO);
        }
        let excess = (64 - wide.leading_zeros()) as i32 - WIDTH as i32;
        let wide = if excess > 0 { wide >> excess } else { wide << -excess };
        match exponent + excess {
            ..=0 => Ok(Self::ZERO),
            0x100.. => Err(OVERFLOW),
            exponent => {
                Ok(Self { exponent: exponent as u8, mantissa: (wide >> 8) as u32, guard: wide as u8, negative })
            }
        }
    }

    pub fn unpack([exponent, a, b, c, d]: [u8; 5]) -> Self {
        let mantissa = u32::from_be_bytes([a | 0x80, b, c, d]);
        if exponent == 0 { Self::ZERO } else { Self { exponent, mantissa, guard: 0, negative: a >= 0x80 } }
    }

    pub fn pack(self) -> Result<[u8; 5]> {
        let Self { exponent, mantissa, negative, .. } = self.rounded()?;
        let [a, b, c, d] = mantissa.to_be_bytes();
        Ok([exponent, a & 0x7F | u8::from(negative) << 7, b, c, d])
    }

    pub fn rounded(self) -> Result<Self> {
        if self.guard < 0x80 {
            return Ok(Self { guard: 0, ..self });
        }
        Self::normalised(self.negative, (u64::from(self.mantissa) + 1) << 8, self.exponent.into())
    }

    pub fn is_zero(self) -> bool {
        self.exponent == 0
    }

    pub fn wide(self) -> u64 {
        u64::from(self.mantissa) << 8 | u64::from(self.guard)
    }

    pub fn negated(self) -> Self {
        Self { negative: !self.negative && !self.is_zero(), ..self }
    }

    pub fn magnitude(self) -> Self {
        Self { negative: false, ..self }
    }

    pub fn sign(self) -> Ordering {
        if self.is_zero() {
            Ordering::Equal
        } else if self.negative {
            Ordering::Less
        } else {
            Ordering::Greater
        }
    }

    /// Times two to the `power`.
    pub fn scaled(self, power: i32) -> Result<Self> {
        Self::normalised(self.negative, self.wide(), i32::from(self.exponent) + power)
    }

    pub fn compare(self, other: Self) -> Ordering {
        let key = |number: Self| {
            let size = (i64::from(number.exponent) << 32) + i64::from(number.mantissa) + i64::from(number.guard >> 7);
            size * number.sign() as i64
        };
        key(self).cmp(&key(other))
    }

    /// In these three, `held` is the operand that waited in memory, and so was rounded.
    pub fn plus(self, held: Self) -> Result<Self> {
        let held = held.rounded()?;
        if self.is_zero() || held.is_zero() {
            return Ok(if self.is_zero() { held } else { self });
        }
        let exponent = self.exponent.max(held.exponent);
        let aligned = |number: Self| {
            number.wide().unbounded_shr((exponent - number.exponent).into()) as i64 * number.sign() as i64
        };
        let sum = aligned(self) + aligned(held);
        Self::normalised(sum < 0, sum.unsigned_abs(), exponent.into())
    }

    pub fn taken_from(self, held: Self) -> Result<Self> {
        self.negated().plus(held)
    }

    pub fn times(self, held: Self) -> Result<Self> {
        let held = held.rounded()?;
        let (mut product, mut after_zero) = (0, false);
        for byte in self.wide().to_le_bytes().into_iter().take(5) {
            product = (product >> 8) + u64::from(byte) * u64::from(held.mantissa);
            // The second of two zero bytes shifts the mantissa so far by one bit too many.
            if byte == 0 && after_zero {
                product = product >> 9 << 8 | product & 0xFF;
            }
            after_zero = byte == 0;
        }
        let exponent = i32::from(self.exponent) + i32::from(held.exponent) - BIAS;
        if exponent > 0xFF {
            return Err(OVERFLOW);
        }
        Self::normalised(self.negative != held.negative, product, exponent)
    }

    /// The quotient has two bits beyond the mantissa.
    pub fn over(self, divisor: Self) -> Result<Self> {
        let (dividend, divisor) = (self.rounded()?, divisor.rounded()?);
        let quotient =
            (u128::from(dividend.mantissa) << 33).checked_div(divisor.mantissa.into()).ok_or(DIVISION_BY_ZERO)?;
        let exponent = i32::from(dividend.exponent) - i32::from(divisor.exponent) + BIAS + 1;
        // The original finds an overflow from the exponents alone.
        if exponent > 0xFF {
            return Err(OVERFLOW);
        }
        Self::normalised(dividend.negative != divisor.negative, (quotient as u64) << 6, exponent)
    }

    pub fn times_ten(self) -> Result<Self> {
        let rounded = self.rounded()?;
        rounded.scaled(2)?.plus(rounded)?.scaled(1)
    }

    /// The greatest whole number that is not above it. Of one beyond 32 bits, only the sign is left.
    pub fn floor(self) -> i64 {
        let fraction_bits = BIAS + WIDTH as i32 - i32::from(self.exponent);
        let fraction_bits = if fraction_bits < 8 { 63 } else { fraction_bits.min(63) };
        (self.wide() as i64 * self.sign() as i64) >> fraction_bits
    }

    pub fn whole_part(self) -> Self {
        if i32::from(self.exponent) >= BIAS + 32 { self } else { Self::from_integer(self.floor()) }
    }
}
