//! The x87's common instructions for when nothing unusual happens. `None` means that something would, such as a stack
//! fault or an infinity, and then nothing has changed.

use std::cmp::Ordering;

use super::float::{Float, Format};
use super::stored::Stored;
use super::{C0, C1, C3, Fpu, operation};

impl Stored {
    /// The number that has these bits in this form.
    #[inline(always)]
    pub fn quick_value(self, bits: u64) -> Option<Float> {
        match self {
            Self::Single => Float::quick_from_ieee(bits, Format::SINGLE),
            Self::Double => Float::quick_from_ieee(bits, Format::DOUBLE),
            Self::Integer(length) => Some(Float::from_integer((bits as i64) << (64 - 8 * length) >> (64 - 8 * length))),
            Self::Extended | Self::Decimal => None,
        }
    }
}

impl Fpu {
    /// ST(`n`).
    #[inline(always)]
    pub fn peek(&self, n: u8) -> Option<Float> {
        self.is_used(n).then(|| self.registers[self.physical(n)])
    }

    /// For a register that is known not to be empty.
    #[inline(always)]
    pub fn replace(&mut self, n: u8, value: Float) {
        self.registers[self.physical(n)] = value;
    }

    #[inline(always)]
    pub fn quick_push(&mut self, value: Float) -> Option<()> {
        if self.is_used(7) {
            return None;
        }
        self.turn(7);
        self.conditions &= !C1;
        self.set(0, value);
        Some(())
    }

    /// How ST(0) compares with `other`, as condition bits.
    #[inline(always)]
    pub fn quick_order(&self, other: Float) -> Option<u16> {
        let order = self.peek(0)?.quick_compare(other)?;
        Some(u16::from(order == Ordering::Less) * C0 + u16::from(order == Ordering::Equal) * C3)
    }

    /// As [`Self::operate`].
    #[inline(always)]
    pub fn quick_operate(&mut self, operation: u8, other: Float, into: u8) -> Option<()> {
        let top = self.peek(0)?;
        let result = match operation {
            operation::ADD => self.math.quick_add(top, other)?,
            operation::MULTIPLY => self.math.quick_multiply(top, other)?,
            operation::COMPARE | operation::COMPARE_AND_POP => {
                self.conditions = self.quick_order(other)?;
                if operation == operation::COMPARE_AND_POP {
                    self.pop();
                }
                return Some(());
            }
            operation::SUBTRACT => self.math.quick_add(top, other.negated())?,
            operation::SUBTRACT_FROM => self.math.quick_add(other, top.negated())?,
            operation::DIVIDE => self.math.quick_divide(top, other)?,
            _ => self.math.quick_divide(other, top)?,
        };
        self.replace(into, result);
        Some(())
    }

    /// As [`Self::encode`].
    #[inline(always)]
    pub fn quick_encode(&mut self, form: Stored) -> Option<u64> {
        let (value, mut math) = (self.peek(0)?, self.math);
        let bits = match form {
            Stored::Single => math.quick_ieee(value, Format::SINGLE)?,
            Stored::Double => math.quick_ieee(value, Format::DOUBLE)?,
            Stored::Integer(length) => {
                let least = i64::MIN >> (64 - 8 * length);
                math.quick_integer(value).filter(|integer| (least..=!least).contains(integer))? as u64
            }
            Stored::Extended | Stored::Decimal => return None,
        };
        self.math.raised = math.raised;
        Some(bits)
    }
}
