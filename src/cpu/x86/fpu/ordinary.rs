//! Arithmetic on the numbers that programs nearly always have: zeros, and normal ones whose result is normal too.
//!
//! It gives the very bits and flags that [`super::float`] does, with few branches that depend on the values. `None`
//! means that something is out of the ordinary, and then nothing has been raised.

use std::cmp::Ordering;
use std::hint::select_unpredictable;

use super::float::{Arithmetic, BIAS, Float, Format, INEXACT, INTEGER_BIT, PRECISION, ROUNDING, SIGN, SPECIAL};

/// Of the bits that rounding drops, with the first at the top.
const HALF: u64 = 1 << 63;

impl Float {
    #[inline(always)]
    fn biased(self) -> i32 {
        (self.top & SPECIAL).into()
    }

    #[inline(always)]
    fn is_normal(self) -> bool {
        self.mantissa & INTEGER_BIT != 0 && (1..SPECIAL.into()).contains(&self.biased())
    }

    #[inline(always)]
    fn are_both_normal(self, other: Self) -> bool {
        let below_exponent = |value: Self| (value.biased() - 1) as u32;
        self.mantissa & other.mantissa & INTEGER_BIT != 0
            && below_exponent(self).max(below_exponent(other)) < u32::from(SPECIAL) - 1
    }

    #[inline(always)]
    fn is_ordinary(self) -> bool {
        self.is_normal() || (self.mantissa == 0 && self.biased() == 0)
    }

    /// Ordinary numbers are in the order of these, but for their signs.
    #[inline(always)]
    fn magnitude(self) -> u128 {
        (self.biased() as u128) << 64 | u128::from(self.mantissa)
    }

    #[inline(always)]
    pub fn quick_compare(self, other: Self) -> Option<Ordering> {
        let rank = |value: Self| {
            let magnitude = value.magnitude() as i128;
            select_unpredictable(value.is_negative(), -magnitude, magnitude)
        };
        (self.is_ordinary() && other.is_ordinary()).then(|| rank(self).cmp(&rank(other)))
    }

    #[inline(always)]
    pub fn quick_from_ieee(bits: u64, format: Format) -> Option<Self> {
        let (fraction_bits, all_ones) = (format.precision - 1, (1 << format.exponent_bits) - 1);
        let sign = (bits >> (fraction_bits + format.exponent_bits)) as u16 * SIGN;
        let biased = (bits >> fraction_bits) as i32 & all_ones;
        let fraction = bits << (64 - fraction_bits) >> 1;
        if (1..all_ones).contains(&biased) {
            Some(Self::new(sign | (biased - format.bias() + BIAS) as u16, INTEGER_BIT | fraction))
        } else {
            (biased == 0 && fraction == 0).then_some(Self::new(sign, 0))
        }
    }
}

impl Arithmetic {
    /// Whether a magnitude grows by one for the bits that it has `lost`.
    #[inline(always)]
    fn rounds_up(&self, sign: u16, is_odd: bool, lost: u64) -> bool {
        match (self.control & ROUNDING) >> 10 {
            0 => lost | u64::from(is_odd) > HALF,
            1 => sign != 0 && lost != 0,
            2 => sign == 0 && lost != 0,
            _ => false,
        }
    }

    /// Rounds a mantissa, which has `lost` bits below it, to `precision` bits. They stay at its top.
    #[inline(always)]
    fn rounded(&mut self, sign: u16, mantissa: u64, lost: u64, precision: u32) -> Option<u64> {
        let unit = 1 << (64 - precision);
        let lost = if precision == 64 { lost } else { mantissa << precision | u64::from(lost != 0) };
        let is_up = self.rounds_up(sign, mantissa & unit != 0, lost);
        let result = (mantissa & !(unit - 1)).checked_add(u64::from(is_up) * unit)?;
        self.raised |= u16::from(lost != 0) * INEXACT;
        Some(result)
    }

    #[inline(always)]
    fn finish(&mut self, sign: u16, biased: i32, mantissa: u64, lost: u64) -> Option<Float> {
        if !(1..SPECIAL.into()).contains(&biased) {
            return None;
        }
        let mantissa = match self.control & (ROUNDING | PRECISION) {
            // As FINIT leaves it.
            PRECISION => self.rounded(sign, mantissa, lost, 64)?,
            _ => self.rounded(sign, mantissa, lost, self.precision().precision)?,
        };
        Some(Float::new(sign | biased as u16, mantissa))
    }

    #[inline(always)]
    pub fn quick_add(&mut self, a: Float, b: Float) -> Option<Float> {
        if !a.are_both_normal(b) {
            (a.is_ordinary() && b.is_ordinary()).then_some(())?;
        }
        let is_opposed = a.is_negative() != b.is_negative();
        let is_first = a.magnitude() >= b.magnitude();
        let top = select_unpredictable(is_first, a.top, b.top);
        let larger = select_unpredictable(is_first, a.mantissa, b.mantissa);
        let smaller = select_unpredictable(is_first, b.mantissa, a.mantissa);
        // The top bit is left free for a carry.
        let distance = a.biased().abs_diff(b.biased()) + 1;
        let aligned = if distance < 64 {
            u128::from(smaller >> distance) << 64 | u128::from(smaller << (64 - distance))
        } else {
            let distance = (distance - 64).min(64);
            let moved = u128::from(smaller) << (64 - distance);
            moved >> 64 | u128::from(moved as u64 != 0)
        };
        let opposition = i128::from(is_opposed).wrapping_neg() as u128;
        let addend = (aligned ^ opposition).wrapping_sub(opposition);
        let sum = (u128::from(larger) << 63).wrapping_add(addend);
        if sum >> 64 == 0 {
            // Otherwise the numbers are all but equal.
            let sign = if is_opposed { self.rounds_down() } else { a.is_negative() };
            return (sum == 0).then_some(Float::ZERO.with_sign(sign));
        }
        let shift = ((sum >> 64) as u64).leading_zeros() & 63;
        let (biased, whole) = (i32::from(top & SPECIAL) + 1 - shift as i32, sum << shift);
        self.finish(top & SIGN, biased, (whole >> 64) as u64, whole as u64)
    }

    #[inline(always)]
    pub fn quick_multiply(&mut self, a: Float, b: Float) -> Option<Float> {
        let sign = (a.top ^ b.top) & SIGN;
        if !a.are_both_normal(b) {
            return (a.is_ordinary() && b.is_ordinary()).then_some(Float::new(sign, 0));
        }
        let product = u128::from(a.mantissa) * u128::from(b.mantissa);
        let is_full = product >> 127 != 0;
        let whole = select_unpredictable(is_full, product, product << 1);
        self.finish(sign, a.biased() + b.biased() - BIAS + i32::from(is_full), (whole >> 64) as u64, whole as u64)
    }

    #[inline(always)]
    pub fn quick_divide(&mut self, a: Float, b: Float) -> Option<Float> {
        let sign = (a.top ^ b.top) & SIGN;
        if !a.are_both_normal(b) {
            return (a.is_ordinary() && b.is_normal()).then_some(Float::new(sign, 0));
        }
        let is_less = a.mantissa < b.mantissa;
        let dividend = u128::from(a.mantissa) << (63 + u32::from(is_less));
        let quotient = (dividend / u128::from(b.mantissa)) as u64;
        let rest = (dividend as u64).wrapping_sub(quotient.wrapping_mul(b.mantissa));
        // A quotient is never just halfway between two numbers of 64 bits.
        let lost = u64::from(rest > b.mantissa - rest) * HALF + u64::from(rest != 0);
        self.finish(sign, a.biased() - b.biased() + BIAS - i32::from(is_less), quotient, lost)
    }

    /// For a number below 2^62.
    #[inline(always)]
    pub fn quick_integer(&mut self, a: Float) -> Option<i64> {
        if !a.is_ordinary() || a.biased() >= BIAS + 62 {
            return None;
        }
        let (whole, lost) = match a.biased() - BIAS {
            exponent @ 0.. => (a.mantissa >> (63 - exponent), a.mantissa << (exponent + 1)),
            -1 => (0, a.mantissa),
            _ => (0, u64::from(a.mantissa != 0)),
        };
        self.raised |= u16::from(lost != 0) * INEXACT;
        let magnitude = (whole + u64::from(self.rounds_up(a.top & SIGN, whole & 1 != 0, lost))) as i64;
        Some(select_unpredictable(a.is_negative(), -magnitude, magnitude))
    }

    #[inline(always)]
    pub fn quick_ieee(&mut self, a: Float, format: Format) -> Option<u64> {
        let (fraction_bits, biased) = (format.precision - 1, a.biased() - BIAS + format.bias());
        let sign = u64::from(a.is_negative()) << (fraction_bits + format.exponent_bits);
        if !a.is_normal() {
            return a.is_ordinary().then_some(sign);
        }
        if !(1..=2 * format.bias()).contains(&biased) {
            return None;
        }
        let mantissa = self.rounded(a.top & SIGN, a.mantissa, 0, format.precision)?;
        Some(sign | (biased as u64) << fraction_bits | mantissa << 1 >> (64 - fraction_bits))
    }
}

/// The whole square root of a number of 127 or 128 bits. The host's doubles only guess, and integers have the last word.
pub fn root_of(square: u128) -> u128 {
    const WORD: f64 = (1_u64 << 32) as f64;
    let guess = libm::sqrt((square >> 64) as u64 as f64) * WORD;
    let near = u128::from(guess as u64);
    let excess = (square.wrapping_sub(near * near) as i128 >> 32) as i64;
    let step = (excess as f64 * WORD / (2.0 * guess)) as i64;
    let mut root = u128::from((near as u64).saturating_add_signed(step));
    while root * root > square {
        root -= 1;
    }
    while square - root * root > 2 * root {
        root += 1;
    }
    root
}
