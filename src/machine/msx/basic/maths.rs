//! Operators and mathematical functions, each with its time.

use std::cmp::Ordering;

use super::bcd::{self, Bcd};
use super::error::DIVISION_BY_ZERO;
use super::number::{Number, kind};
use super::series::Series;
use super::token::{self, function};
use super::{Interpreter, pace, turbo, turbo_pace};
use crate::basic::{Operator, Result};
use crate::machine::msx::firmware::rom::RNDX;

const FIRST_SEED: u64 = 40_649_651_372_358;
const MULTIPLIER: u128 = 21_132_486_540_519;
const INCREMENT: u128 = 14_389_820_420_821;

impl Interpreter<'_> {
    pub(super) fn real(&mut self, number: Number) -> Bcd {
        self.take(if self.is_counting() { 0 } else { pace::widening(number) });
        number.real()
    }

    /// NEXT adds and compares in place, with none of an expression's moving and converting.
    pub(super) fn is_counting(&self) -> bool {
        self.running == token::NEXT
    }

    fn real_operands(&mut self, left: Number, right: Number) -> (Bcd, Bcd) {
        self.take(if self.is_counting() { pace::REAL_COUNTER } else { pace::REAL_OPERANDS });
        (self.real(left), self.real(right))
    }

    pub(super) fn converted(&mut self, kind: u8, number: Number) -> Result<Number> {
        if kind == number.kind() {
            return Ok(number);
        } else if kind == kind::INTEGER {
            return self.truncate(number).map(Number::Integer);
        } else if !self.is_counting() {
            let compiled = if number.kind() == kind::INTEGER { turbo_pace::CONVERSION } else { 0 };
            self.take_either(pace::widening(number) + pace::ROUNDING, compiled);
        }
        number.converted(kind)
    }

    pub(super) fn truncate(&mut self, number: Number) -> Result<i16> {
        if let Number::Integer(value) = number {
            return Ok(value);
        }
        self.take_either(pace::truncation(number), turbo_pace::CONVERSION);
        if self.is_compiled() { Ok(turbo::wrapped(number)) } else { number.to_i16() }
    }

    /// Whatever is not done in integers is done in double precision.
    pub(super) fn operate(&mut self, operator: Operator, left: Number, right: Number) -> Result<Number> {
        use Operator::*;
        match (operator, left, right) {
            (Add | Subtract | Multiply, Number::Integer(left), Number::Integer(right)) => {
                let (left, right) = (i32::from(left), i32::from(right));
                self.take(if operator == Multiply { pace::INTEGER_PRODUCT } else { pace::INTEGER_SUM });
                let result = Number::whole(match operator {
                    Add => left + right,
                    // The original negates the right side, and -32768 has no opposite.
                    Subtract if right == -0x8000 => i32::from((left - right) as i16),
                    Subtract => left - right,
                    _ => left * right,
                });
                self.take(if result.kind() == kind::INTEGER { 0 } else { pace::INTEGER_OVERFLOW });
                Ok(result)
            }
            (Power, Number::Integer(base), Number::Integer(exponent @ 0..)) => {
                match base.checked_pow(exponent as u32) {
                    Some(power) => {
                        self.take(pace::INTEGER_PRODUCT * (16 - exponent.leading_zeros()) + pace::ROUNDING);
                        Ok(Number::Integer(power))
                    }
                    None => self.real_operation(operator, left, right),
                }
            }
            (Add | Subtract | Multiply | Divide | Power, ..) => self.real_operation(operator, left, right),
            _ => {
                let (left, right) = (i32::from(self.truncate(left)?), i32::from(self.truncate(right)?));
                self.take(if matches!(operator, IntegerDivide | Modulo) {
                    pace::INTEGER_QUOTIENT
                } else {
                    pace::LOGIC
                });
                Ok(Number::whole(match operator {
                    IntegerDivide => left.checked_div(right).ok_or(DIVISION_BY_ZERO)?,
                    Modulo => left.checked_rem(right).ok_or(DIVISION_BY_ZERO)?,
                    And => left & right,
                    Or => left | right,
                    Xor => left ^ right,
                    Eqv => !(left ^ right),
                    _ => !left | right,
                }))
            }
        }
    }

    fn real_operation(&mut self, operator: Operator, left: Number, right: Number) -> Result<Number> {
        let (left, right) = self.real_operands(left, right);
        let result = match operator {
            Operator::Add => self.sum(left, right),
            Operator::Subtract => self.sum(left, right.negated()),
            Operator::Multiply => self.product(left, right),
            Operator::Divide => self.quotient(left, right),
            _ => self.power(left, right),
        };
        result.map(Number::Double)
    }

    pub(super) fn sum(&mut self, left: Bcd, right: Bcd) -> Result<Bcd> {
        left.add(right).inspect(|&sum| self.take(pace::sum(left, right, sum)))
    }

    fn product(&mut self, left: Bcd, right: Bcd) -> Result<Bcd> {
        self.take(pace::product(left, right));
        left.multiply(right)
    }

    fn quotient(&mut self, left: Bcd, right: Bcd) -> Result<Bcd> {
        left.divide(right).inspect(|&quotient| self.take(pace::quotient(right, quotient)))
    }

    /// A whole exponent is worked by squaring, so that small powers come out exact.
    fn power(&mut self, base: Bcd, exponent: Bcd) -> Result<Bcd> {
        let whole = Number::Double(exponent).to_i16().ok().filter(|_| exponent.truncated() == exponent);
        let Some(whole) = whole else {
            if base.is_zero() {
                return if exponent.negative { Err(DIVISION_BY_ZERO) } else { Ok(base) };
            }
            let mut series = Series::default();
            let result = series.power(base, exponent);
            self.take(series.time + pace::REAL_POWER);
            return result;
        };
        self.take(pace::WHOLE_POWER);
        let (mut result, mut square, mut rest) = (None, base, whole.unsigned_abs());
        while rest != 0 {
            if rest & 1 != 0 {
                result = Some(result.map_or(Ok(square), |result| self.product(result, square))?);
            }
            rest >>= 1;
            if rest != 0 {
                square = self.product(square, square)?;
            } else {
                // The original takes the time of one squaring more than it needs.
                self.take(pace::product(square, square));
            }
        }
        let result = result.unwrap_or(Bcd::ONE);
        if whole < 0 { self.quotient(Bcd::ONE, result) } else { Ok(result) }
    }

    pub(super) fn ordering(&mut self, left: Number, right: Number) -> Ordering {
        if let (Number::Integer(left), Number::Integer(right)) = (left, right) {
            self.take(pace::INTEGER_COMPARISON);
            return left.cmp(&right);
        }
        self.take_either(pace::REAL_COMPARISON, turbo_pace::REAL_COMPARISON);
        let (left, right) = self.real_operands(left, right);
        left.compare(right)
    }

    pub(super) fn negated(&mut self, number: Number) -> Number {
        self.take(pace::NEGATION);
        match number {
            Number::Integer(value) => Number::whole(-i32::from(value)),
            Number::Single(value) => Number::Single(value.negated()),
            Number::Double(value) => Number::Double(value.negated()),
            Number::Malformed(kind, mut bytes) => {
                bytes[0] ^= if bytes[0] == 0 { 0 } else { 0x80 };
                Number::Malformed(kind, bytes)
            }
        }
    }

    /// The functions from one number to another. `None` for any other token.
    pub(super) fn mathematical(&mut self, token: u8, number: Number) -> Option<Result<Number>> {
        Some(match token {
            function::SGN => Ok(Number::Integer(number.real().sign() as i16)),
            function::ABS => Ok(if number.real().negative { self.negated(number) } else { number }),
            function::INT | function::FIX => self.whole_part(number, token == function::INT),
            function::CINT => self.converted(kind::INTEGER, number),
            function::CSNG => self.converted(kind::SINGLE, number),
            function::CDBL => self.converted(kind::DOUBLE, number),
            function::RND => Ok(Number::Double(self.random(number))),
            function::SQR | function::SIN..=function::ATN => self.transcendental(token, number).map(Number::Double),
            _ => return None,
        })
    }

    fn whole_part(&mut self, number: Number, downwards: bool) -> Result<Number> {
        if number.kind() == kind::INTEGER {
            return Ok(number);
        }
        self.take(pace::WHOLE_PART);
        let (real, whole) = (number.real(), number.real().truncated());
        let whole =
            if downwards && real.negative && whole != real { self.sum(whole, Bcd::ONE.negated())? } else { whole };
        Number::Double(whole).converted(number.kind())
    }

    fn transcendental(&mut self, token: u8, number: Number) -> Result<Bcd> {
        let x = self.real(number);
        let mut series = Series::default();
        let result = match token {
            function::SQR if self.is_compiled() => series.square_root(x.abs()),
            function::LOG if self.is_compiled() => series.logarithm(x.abs()).or(Ok(x)),
            function::SQR => series.square_root(x),
            function::LOG => series.logarithm(x),
            function::EXP => series.exponential(x),
            function::SIN => series.sine(x),
            function::COS => series.cosine(x),
            function::TAN => series.tangent(x),
            _ => series.arctangent(x),
        };
        self.take(series.time + pace::series(token));
        result
    }

    pub(super) fn reset_random(&mut self) {
        self.set_seed(FIRST_SEED);
    }

    fn set_seed(&mut self, mantissa: u64) {
        // The seed keeps its leading zeros, so it is not a number in the usual form.
        let digits = Bcd { negative: false, exponent: 0, mantissa }.to_bytes();
        self.g.set_bytes(RNDX + 1, &digits[1..]);
    }

    fn random(&mut self, argument: Number) -> Bcd {
        let argument = self.real(argument);
        let stored = self.g.bytes::<7>(RNDX + 1);
        let mut seed = stored.iter().fold(0, |sum, pair| sum * 100 + u64::from((pair >> 4) * 10 + (pair & 15)));
        if !argument.is_zero() {
            let from = if argument.negative { argument.mantissa } else { seed };
            seed = ((u128::from(from) * MULTIPLIER + INCREMENT) % u128::from(bcd::LIMIT)) as u64;
            self.set_seed(seed);
            self.take(pace::RND);
        }
        Bcd::new(false, seed.into(), -(bcd::DIGITS as i32)).unwrap_or_default()
    }
}
