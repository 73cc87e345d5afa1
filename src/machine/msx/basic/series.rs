//! SQR and the transcendental functions, with the original's rounding errors.
//!
//! Programs lean on those: `INT(LOG(8)/LOG(2))` is 3, and `SIN` of two pi is 0. So each function reduces its argument
//! and sums its series in [`Bcd`] arithmetic, in the order that reproduces what the original prints. The series are
//! minimax fits by Remez's method, of the degrees at which that agreement is best. The last digits of the one for EXP
//! were then found by search, as those that give the most results which the original is seen to print.

use super::bcd::Bcd;
use super::error::OVERFLOW;
use super::pace;
use crate::basic::{Error, Result};

/// `0.digits` times ten to the `exponent`.
const fn real(digits: i64, exponent: i8) -> Bcd {
    Bcd { negative: digits < 0, exponent, mantissa: digits.unsigned_abs() }
}

const QUARTER: Bcd = real(25_000_000_000_000, 0);
const HALF: Bcd = real(50_000_000_000_000, 0);
const THREE_QUARTERS: Bcd = real(75_000_000_000_000, 0);
const TURNS_PER_RADIAN: Bcd = real(15_915_494_309_190, 0);
const HALF_PI: Bcd = real(15_707_963_267_949, 1);
const SIXTH_PI: Bcd = real(52_359_877_559_830, 0);
const TAN_TWELFTH_PI: Bcd = real(26_794_919_243_112, 0);
const ROOT_3: Bcd = real(17_320_508_075_689, 1);
const ROOT_10: Bcd = real(31_622_776_601_684, 1);
const LN_10: Bcd = real(23_025_850_929_940, 1);
/// One too low in its last place, which is why the original's EXP drifts as its argument grows.
const LOG10_E: Bcd = real(43_429_448_190_324, 0);

/// sin(2 pi x) / x up to a quarter, in x squared from the highest power down.
const SINE: [Bcd; 8] = [
    real(-69_215_692_372_121, 0),
    real(38_172_886_386_920, 1),
    real(-15_094_499_474_804, 2),
    real(42_058_689_667_354, 2),
    real(-76_705_859_683_291, 2),
    real(81_605_249_275_513, 2),
    real(-41_341_702_240_398, 2),
    real(62_831_853_071_796, 1),
];
/// atan(x) / x up to tan(pi / 12).
const ARCTANGENT: [Bcd; 9] = [
    real(44_389_519_291_159, -1),
    real(-64_831_936_123_659, -1),
    real(76_793_687_025_007, -1),
    real(-90_903_711_426_241, -1),
    real(11_111_097_898_075, 0),
    real(-14_285_714_102_826, 0),
    real(19_999_999_998_729, 0),
    real(-33_333_333_333_330, 0),
    Bcd::ONE,
];
/// Up to a half, ten to the x is (EVEN + x ODD) / (EVEN - x ODD).
const POWER_ODD: [Bcd; 3] = [real(18_312_360_159_275, 2), real(83_140_672_129_371, 3), real(51_780_919_915_162, 4)];
const POWER_EVEN: [Bcd; 4] =
    [Bcd::ONE, real(15_937_415_236_031, 3), real(27_093_169_408_516, 4), real(44_976_335_574_058, 4)];

fn is_below(x: Bcd, limit: Bcd) -> bool {
    x.compare(limit).is_lt()
}

/// Works a function out, and adds up the time of its arithmetic.
#[derive(Default)]
pub struct Series {
    pub time: u32,
}

impl Series {
    fn add(&mut self, left: Bcd, right: Bcd) -> Result<Bcd> {
        let sum = left.add(right)?;
        self.time += pace::sum(left, right, sum);
        Ok(sum)
    }

    fn subtract(&mut self, left: Bcd, right: Bcd) -> Result<Bcd> {
        self.add(left, right.negated())
    }

    fn multiply(&mut self, left: Bcd, right: Bcd) -> Result<Bcd> {
        self.time += pace::product(left, right);
        left.multiply(right)
    }

    fn divide(&mut self, left: Bcd, right: Bcd) -> Result<Bcd> {
        let quotient = left.divide(right)?;
        self.time += pace::quotient(right, quotient);
        Ok(quotient)
    }

    fn even(&mut self, terms: &[Bcd], x: Bcd) -> Result<Bcd> {
        let square = self.multiply(x, x)?;
        let mut sum = terms[0];
        for &term in &terms[1..] {
            sum = self.multiply(sum, square)?;
            sum = self.add(sum, term)?;
        }
        Ok(sum)
    }

    fn odd(&mut self, terms: &[Bcd], x: Bcd) -> Result<Bcd> {
        let sum = self.even(terms, x)?;
        self.multiply(sum, x)
    }

    /// Newton's method. Where it ends depends on the first guess, since the division is not exact.
    pub fn square_root(&mut self, x: Bcd) -> Result<Bcd> {
        const ROUNDS: usize = 7;
        const SECOND_DIGIT: u64 = 1_000_000_000_000;
        if x.sign().is_le() {
            return if x.negative { Err(Error::IllegalFunctionCall) } else { Ok(x) };
        }
        // The guess has a quarter of each of the first two digits, and one more in the first.
        let pair = x.mantissa / SECOND_DIGIT;
        let mantissa = ((pair / 10 / 4 + 1) * 10 + pair % 10 / 4) * SECOND_DIGIT + x.mantissa % SECOND_DIGIT;
        let mut root = Bcd { negative: false, exponent: (x.exponent + 1) >> 1, mantissa };
        for _ in 0..ROUNDS {
            let quotient = self.divide(x, root)?;
            let sum = self.add(quotient, root)?;
            root = self.multiply(sum, HALF)?;
        }
        Ok(root)
    }

    fn sine_of_turns(&mut self, turns: Bcd) -> Result<Bcd> {
        let part = self.subtract(turns.abs(), turns.abs().truncated())?;
        let nearest = match part {
            _ if is_below(part, QUARTER) => part,
            _ if is_below(part, THREE_QUARTERS) => self.subtract(HALF, part)?,
            _ => self.subtract(part, Bcd::ONE)?,
        };
        self.odd(&SINE, if turns.negative { nearest.negated() } else { nearest })
    }

    pub fn sine(&mut self, x: Bcd) -> Result<Bcd> {
        let turns = self.multiply(x, TURNS_PER_RADIAN)?;
        self.sine_of_turns(turns)
    }

    pub fn cosine(&mut self, x: Bcd) -> Result<Bcd> {
        let turns = self.multiply(x.abs(), TURNS_PER_RADIAN)?;
        let turns = self.subtract(turns, QUARTER)?;
        self.sine_of_turns(turns).map(Bcd::negated)
    }

    pub fn tangent(&mut self, x: Bcd) -> Result<Bcd> {
        let (sine, cosine) = (self.sine(x)?, self.cosine(x)?);
        self.divide(sine, cosine).map_err(|_| OVERFLOW)
    }

    fn arctangent_up_to_one(&mut self, x: Bcd) -> Result<Bcd> {
        if is_below(x, TAN_TWELFTH_PI) {
            return self.odd(&ARCTANGENT, x);
        }
        let product = self.multiply(x, ROOT_3)?;
        let (above, below) = (self.subtract(product, Bcd::ONE)?, self.add(x, ROOT_3)?);
        let rest = self.divide(above, below)?;
        let angle = self.odd(&ARCTANGENT, rest)?;
        self.add(angle, SIXTH_PI)
    }

    pub fn arctangent(&mut self, x: Bcd) -> Result<Bcd> {
        let angle = if is_below(x.abs(), Bcd::ONE) {
            self.arctangent_up_to_one(x.abs())?
        } else {
            let inverse = self.divide(Bcd::ONE, x.abs())?;
            let rest = self.arctangent_up_to_one(inverse)?;
            self.subtract(HALF_PI, rest)?
        };
        Ok(if x.negative { angle.negated() } else { angle })
    }

    /// By way of the common logarithm. Its series is exact here, since most of the original's error is the division's.
    pub fn logarithm(&mut self, x: Bcd) -> Result<Bcd> {
        if x.sign().is_le() {
            return Err(Error::IllegalFunctionCall);
        }
        let power = i32::from(x.exponent) - i32::from(x.mantissa < ROOT_10.mantissa);
        let near_one = x.scaled(-power)?;
        let (above, below) = (self.subtract(near_one, Bcd::ONE)?, self.add(near_one, Bcd::ONE)?);
        let ratio = self.divide(above, below)?;
        self.time += pace::logarithm(ratio, ratio.multiply(ratio)?);
        let common = Bcd::from_f64(2.0 * libm::atanh(ratio.to_f64()) / std::f64::consts::LN_10)?;
        let common = self.add(common, Bcd::from_int(power))?;
        self.multiply(common, LN_10)
    }

    /// The original halves only a positive fraction, so a negative one near -1 strains the series to nine digits.
    pub fn exponential(&mut self, x: Bcd) -> Result<Bcd> {
        const LARGEST_POWER: i32 = 64;
        let power = self.multiply(x, LOG10_E)?;
        let whole = power.to_int().filter(|whole| whole.abs() <= LARGEST_POWER).ok_or(OVERFLOW)?;
        let part = self.subtract(power, power.truncated())?;
        let (part, factor) =
            if is_below(part, HALF) { (part, Bcd::ONE) } else { (self.subtract(part, HALF)?, ROOT_10) };
        let (even, odd) = (self.even(&POWER_EVEN, part)?, self.odd(&POWER_ODD, part)?);
        let (above, below) = (self.add(even, odd)?, self.subtract(even, odd)?);
        let ratio = self.divide(above, below)?;
        self.multiply(ratio, factor)?.scaled(whole)
    }

    /// For an exponent that is not whole.
    pub fn power(&mut self, base: Bcd, exponent: Bcd) -> Result<Bcd> {
        let logarithm = self.logarithm(base)?;
        let product = self.multiply(logarithm, exponent)?;
        self.exponential(product)
    }
}
