//! The three kinds of number, and arithmetic between them.

use std::cmp::Ordering;

use super::code::{DIVISION_BY_ZERO, OVERFLOW};
use super::float::{self, Float};
use super::maths;
use crate::basic::{Error, Operator, Result};
use crate::state::state_enum;

/// A variable's kind is the size of its value.
pub const INTEGER: u8 = 2;
pub const STRING: u8 = 3;
pub const SINGLE: u8 = 4;
pub const DOUBLE: u8 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer(i16),
    Single(Float),
    Double(Float),
}
state_enum!(Number { 0 => Integer(value), 1 => Single(value), 2 => Double(value) });

impl Default for Number {
    fn default() -> Self {
        Self::Integer(0)
    }
}

impl Number {
    /// An integer if it fits, and otherwise a single.
    pub fn whole(value: i64) -> Self {
        let single = || Self::Single(Float::from_integer(value).narrowed(float::SINGLE).unwrap_or_default());
        i16::try_from(value).map_or_else(|_| single(), Self::Integer)
    }

    pub fn kind(self) -> u8 {
        match self {
            Self::Integer(_) => INTEGER,
            Self::Single(_) => SINGLE,
            Self::Double(_) => DOUBLE,
        }
    }

    /// From its bytes in memory, of which those beyond its size are ignored.
    pub fn from_bytes(kind: u8, bytes: [u8; 8]) -> Self {
        let bits = u64::from_be_bytes(bytes);
        match kind {
            DOUBLE => Self::Double(Float { bits }),
            SINGLE => Self::Single(Float { bits: bits >> 32 << 32 }),
            _ => Self::Integer((bits >> 48) as i16),
        }
    }

    pub fn bytes(self) -> impl Iterator<Item = u8> {
        let bits = match self {
            Self::Integer(value) => (value as u64) << 48,
            Self::Single(value) | Self::Double(value) => value.bits,
        };
        bits.to_be_bytes().into_iter().take(self.kind().into())
    }

    pub fn float(self) -> Float {
        match self {
            Self::Integer(value) => Float::from_integer(value.into()),
            Self::Single(value) | Self::Double(value) => value,
        }
    }

    pub fn single(self) -> Result<Float> {
        self.float().narrowed(float::SINGLE)
    }

    /// Halves go away from zero, except that the original makes nothing of minus a half.
    pub fn rounded(self) -> Result<i16> {
        if let Self::Integer(value) = self {
            return Ok(value);
        }
        let halves = self.float().fixed(1);
        let rounded = if self.float().fixed(32) == -(1 << 31) { 0 } else { halves / 2 + halves % 2 };
        i16::try_from(rounded).map_err(|_| OVERFLOW)
    }

    /// An address, signed or not. It is rounded down, but a negative one has 65536 added to it first, as a single.
    pub fn address(self) -> Result<u16> {
        let mut value = self.float();
        if value.is_negative() {
            value = self.single()?.add(Float::from_integer(0x1_0000), float::SINGLE)?;
        }
        u16::try_from(value.floor().fixed(0)).map_err(|_| Error::IllegalFunctionCall)
    }

    pub fn converted(self, kind: u8) -> Result<Self> {
        match kind {
            _ if kind == self.kind() => Ok(self),
            INTEGER => self.rounded().map(Self::Integer),
            SINGLE => self.single().map(Self::Single),
            DOUBLE => Ok(Self::Double(self.float())),
            _ => Err(Error::TypeMismatch),
        }
    }

    /// Applies `change` to a float, keeping its kind.
    pub fn map(self, change: fn(Float) -> Float) -> Self {
        match self {
            Self::Integer(_) => Self::whole(change(self.float()).fixed(0)),
            Self::Single(value) => Self::Single(change(value)),
            Self::Double(value) => Self::Double(change(value)),
        }
    }

    pub fn compare(self, other: Self) -> Ordering {
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => a.cmp(&b),
            _ => self.float().compare(other.float()),
        }
    }

    pub fn apply(self, operator: Operator, other: Self) -> Result<Self> {
        use Operator::*;
        let (a, b) = match (operator, self, other) {
            (Power, ..) => return maths::power(self.single()?, other.single()?).map(Self::Single),
            (Add | Subtract | Multiply, Self::Integer(a), Self::Integer(b)) => (a, b),
            (Add | Subtract | Multiply | Divide, ..) => return self.apply_to_floats(operator, other),
            _ => (self.rounded()?, other.rounded()?),
        };
        let (a, b) = (i64::from(a), i64::from(b));
        Ok(Self::whole(match operator {
            Add => a + b,
            Subtract => a - b,
            Multiply => a * b,
            IntegerDivide => a.checked_div(b).ok_or(DIVISION_BY_ZERO)?,
            Modulo => a.checked_rem(b).ok_or(DIVISION_BY_ZERO)?,
            And => a & b,
            Or => a | b,
            Xor => a ^ b,
            Eqv => !(a ^ b),
            _ => !a | b,
        }))
    }

    fn apply_to_floats(self, operator: Operator, other: Self) -> Result<Self> {
        let is_double = self.kind().max(other.kind()) == DOUBLE;
        let (a, b, width) = (self.float(), other.float(), if is_double { float::DOUBLE } else { float::SINGLE });
        let result = match operator {
            Operator::Add => a.add(b, width),
            Operator::Subtract => a.add(b.negated(), width),
            Operator::Multiply => a.check_exponent(b, false).and_then(|()| a.multiply(b, width)),
            _ => a.check_exponent(b, true).and_then(|()| a.divide(b, width)),
        };
        result.map(if is_double { Self::Double } else { Self::Single })
    }
}
