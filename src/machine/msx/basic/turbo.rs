//! BASIC-kun's blocks. Nothing is compiled: what lies between `_TURBO ON` and `_TURBO OFF` is interpreted at the
//! compiled code's pace, with variables of its own, and as carelessly. Integers wrap round, no range is checked, and
//! programs that were only ever run compiled rely on both.

use arrayvec::ArrayVec;

use super::number::{Number, kind};
use super::variables::Name;
use super::{Interpreter, turbo_pace};
use crate::basic::{Bytes, Dialect, Error, Home, Operator, Result, Scan, Text, program};
use crate::machine::msx::firmware::rom::*;
use crate::state::state_struct;

/// Set in the second letter of a name that belongs to a block.
const LOCAL_MARK: u8 = 0x80;
/// The digits that the compiler's three-byte numbers are printed with.
pub const DIGITS: u32 = 4;

#[derive(Default)]
pub struct Block {
    /// The variables that it shares with the rest of the program.
    shared: ArrayVec<Name, 48>,
    /// After the remark `#C-`, drawing reaches the rows below the picture.
    pub unclipped: bool,
}

state_struct!(Block { shared, unclipped });

/// The low sixteen bits of a number's whole part.
pub fn wrapped(number: Number) -> i16 {
    number.to_i32().unwrap_or(0) as i16
}

impl Interpreter<'_> {
    #[inline]
    pub(super) fn is_compiled(&self) -> bool {
        self.basic.turbo.is_some()
    }

    pub(super) fn turbo_on(&mut self) -> Result<()> {
        self.turbo_off();
        let mut block = Block::default();
        while self.accept(if block.shared.is_empty() { b'(' } else { b',' }) {
            let name = self.read_name()?;
            if !self.accept_all(b"()") {
                self.find_or_create(name)?;
            }
            block.shared.try_push(name).map_err(|_| Error::OutOfMemory)?;
        }
        if !block.shared.is_empty() {
            self.expect(b')')?;
        }
        self.basic.turbo = Some(block);
        Ok(())
    }

    /// The block's own variables were made last, so they are at the end of each table.
    pub(super) fn turbo_off(&mut self) {
        if self.basic.turbo.take().is_none() {
            return;
        }
        let is_local = |&at: &u16| self.g.peek(at.wrapping_add(2)) & LOCAL_MARK != 0;
        let arrays = self.g.word(ARYTAB);
        let simple_end = self.simple_variables().find(is_local).unwrap_or(arrays);
        let length = self.arrays().find(is_local).unwrap_or(self.g.word(STREND)).saturating_sub(arrays);
        program::move_bytes(self, arrays, simple_end, length);
        self.g.set_word(ARYTAB, simple_end);
        self.g.set_word(STREND, simple_end + length);
    }

    pub(super) fn scoped(&self, name @ [kind, first, second]: Name) -> Name {
        match &self.basic.turbo {
            Some(block) if !block.shared.contains(&name) => {
                [if kind == kind::STRING { kind::FIXED_STRING } else { kind }, first, second | LOCAL_MARK]
            }
            _ => name,
        }
    }

    pub(super) fn load_fixed_string(&mut self, address: u16) -> Result<Text> {
        let bytes: Bytes =
            (0..self.g.peek(address).into()).map(|at| self.g.peek(address.wrapping_add(1 + at))).collect();
        self.g.take(bytes.len() as u32);
        self.basic.engine.text(&bytes, Home::Computed)
    }

    pub(super) fn store_fixed_string(&mut self, address: u16, bytes: &[u8]) {
        let length = (bytes.len() as u8).min(kind::FIXED_STRING - 1);
        self.g.take(turbo_pace::BYTE * u32::from(length));
        self.g.poke(address, length);
        self.g.set_bytes(address.wrapping_add(1), &bytes[..length.into()]);
    }

    pub(super) fn compiled_operation(&mut self, operator: Operator, left: Number, right: Number) -> Result<Number> {
        self.g.take(turbo_pace::operation(operator, left, right));
        let in_integers = left.kind() == kind::INTEGER && right.kind() == kind::INTEGER;
        match (operator, self.operate(operator, left, right)) {
            // The compiler's own loops pass their limit only with its `#N+`, but none is written to go on for ever.
            (Operator::Add | Operator::Subtract | Operator::Multiply, Ok(result))
                if in_integers && !self.is_counting() =>
            {
                Ok(Number::Integer(wrapped(result)))
            }
            (Operator::Modulo, Err(_)) => Ok(left),
            (Operator::Divide | Operator::Multiply, Err(_)) => Ok(Number::Integer(i16::MAX)),
            (_, result) => Ok(result.unwrap_or_default()),
        }
    }
}
