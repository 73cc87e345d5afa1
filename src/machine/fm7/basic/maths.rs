//! The functions of singles.
//!
//! Each is a polynomial, summed by Horner's rule with every step rounded, since programs depend on the original's last
//! digits: `7^2` is 49.00002. The coefficients began as the minimax ones for the function and range that each table
//! names, and were then moved by a few bits until the results agreed best with what the original is seen to give.

use std::f64::consts;

use super::code::OVERFLOW;
use super::float::{Float, SINGLE};
use crate::basic::{Error, Result};

/// Odd powers, the highest first: log2((1+x)/(1-x)) up to 3-2√2.
const LOG_SERIES: [f64; 3] = [0.599106967, 0.961469173, 2.88539243];
/// exp(-x) up to ln 2.
const EXP_SERIES: [f64; 7] = [0.00100234407, -0.00800809171, 0.0415308513, -0.166638747, 0.499997586, -0.99999994, 1.0];
/// Odd powers: sin(2πx) up to 1/4.
#[allow(clippy::approx_constant)]
const SIN_SERIES: [f64; 5] = [39.7109184, -76.5749893, 81.6022339, -41.3416748, 6.28318501];
/// Odd powers: atan(x) up to 1.
const ATN_SERIES: [f64; 9] = [
    0.00286625349,
    -0.0161657725,
    0.0429096147,
    -0.0752896518,
    0.106562637,
    -0.142088994,
    0.199935496,
    -0.333331466,
    1.0,
];

fn constant(value: f64) -> Float {
    Float::single_from_f64(value).unwrap_or_default()
}

fn plus(a: Float, b: f64) -> Result<Float> {
    a.add(constant(b), SINGLE)
}

fn times(a: Float, b: f64) -> Result<Float> {
    a.multiply(constant(b), SINGLE)
}

fn series(x: Float, terms: &[f64]) -> Result<Float> {
    let mut sum = constant(terms[0]);
    for &term in &terms[1..] {
        sum = plus(sum.multiply(x, SINGLE)?, term)?;
    }
    Ok(sum)
}

fn odd_series(x: Float, terms: &[f64]) -> Result<Float> {
    series(x.multiply(x, SINGLE)?, terms)?.multiply(x, SINGLE)
}

pub fn square_root(x: Float) -> Result<Float> {
    power(x, constant(0.5))
}

pub fn logarithm(x: Float) -> Result<Float> {
    if x.is_negative() || x.is_zero() {
        return Err(Error::IllegalFunctionCall);
    }
    let (fraction, exponent) = libm::frexp(x.to_f64());
    let quotient = constant(consts::SQRT_2).divide(plus(constant(fraction), consts::FRAC_1_SQRT_2)?, SINGLE)?;
    let part = plus(odd_series(plus(quotient.negated(), 1.0)?, &LOG_SERIES)?, -0.5)?;
    times(plus(part, exponent.into())?, consts::LN_2)
}

pub fn exponential(x: Float) -> Result<Float> {
    let doublings = times(x, consts::LOG2_E)?.floor().to_f64() + 1.0;
    if doublings.abs() > 128.0 {
        return if x.is_negative() { Ok(Float::ZERO) } else { Err(OVERFLOW) };
    }
    let rest = times(constant(doublings), consts::LN_2)?.add(x.negated(), SINGLE)?;
    Float::single_from_f64(libm::scalbn(series(rest, &EXP_SERIES)?.to_f64(), doublings as i32))
}

/// An angle as the part of a turn, within a quarter of zero, that has the same sine; and whether its cosine is negative.
fn fold(x: Float) -> Result<(Float, bool)> {
    let turns = x.divide(constant(consts::TAU), SINGLE)?;
    let to_quarter = plus(turns.floor().add(turns.negated(), SINGLE)?, 0.25)?;
    if !to_quarter.is_negative() {
        return Ok((plus(to_quarter.negated(), 0.25)?, false));
    }
    let to_three_quarters = plus(to_quarter, 0.5)?;
    Ok((plus(to_three_quarters.magnitude(), -0.25)?, !to_three_quarters.is_negative()))
}

pub fn sine(x: Float) -> Result<Float> {
    odd_series(fold(x)?.0, &SIN_SERIES)
}

pub fn cosine(x: Float) -> Result<Float> {
    sine(plus(x, consts::FRAC_PI_2)?)
}

pub fn tangent(x: Float) -> Result<Float> {
    let (turns, cosine_is_negative) = fold(x)?;
    let cosine = odd_series(plus(turns.magnitude().negated(), 0.25)?, &SIN_SERIES)?;
    odd_series(turns, &SIN_SERIES)?.divide(if cosine_is_negative { cosine.negated() } else { cosine }, SINGLE)
}

pub fn arctangent(x: Float) -> Result<Float> {
    let one = constant(1.0);
    let angle = if x.magnitude().compare(one).is_ge() {
        plus(odd_series(one.divide(x.magnitude(), SINGLE)?, &ATN_SERIES)?.negated(), consts::FRAC_PI_2)?
    } else {
        odd_series(x.magnitude(), &ATN_SERIES)?
    };
    Ok(if x.is_negative() { angle.negated() } else { angle })
}

pub fn power(base: Float, exponent: Float) -> Result<Float> {
    if exponent.is_zero() {
        return Ok(constant(1.0));
    } else if base.is_zero() {
        return Ok(Float::ZERO);
    }
    let is_whole = exponent.truncated() == exponent;
    let size = exponential(logarithm(if is_whole { base.magnitude() } else { base })?.multiply(exponent, SINGLE)?)?;
    Ok(if base.is_negative() && exponent.to_f64() % 2.0 != 0.0 { size.negated() } else { size })
}

/// RND's next four bytes: one that extends the value, and the 24 bits of the seed.
pub fn next_random(seed: u32) -> u32 {
    let product = u64::from(seed & 0xFF_FFFF) * 0x40_E64D;
    // No carry passes from the low word to the byte above it.
    let (high, low) = (((product >> 16) as u8).wrapping_add(0x05), (product as u16).wrapping_add(0xB065));
    u32::from((product >> 32) as u8) << 24 | u32::from(high) << 16 | u32::from(low)
}

pub fn random_value(seed: u32) -> Result<Float> {
    Float::round(false, seed.rotate_left(8).into(), -32, SINGLE)
}
