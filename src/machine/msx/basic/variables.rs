//! Variables and arrays, laid out as the original has them.
//!
//! A simple variable is its kind, two letters and its value. An array is its kind, two letters, the size of the rest,
//! the number of dimensions, their lengths from last to first, and then the elements.

use super::error::{REDIMENSIONED_ARRAY, SUBSCRIPT_OUT_OF_RANGE};
use super::number::kind;
use super::{Interpreter, Stage, pace, token, turbo_pace};
use crate::basic::{Arguments, Dialect, Error, Evaluate, Place, Result, Scan, program};
use crate::machine::msx::firmware::rom::*;

/// A kind and the two significant characters, as they stand in memory.
pub type Name = [u8; 3];

/// Set in the first letter of a user function's name.
pub const FUNCTION_MARK: u8 = 0x80;
const HEADER: u16 = 3;
const ARRAY_HEADER: u16 = 5;
const DEFAULT_BOUND: u16 = 10;

impl Interpreter<'_> {
    pub(super) fn read_name(&mut self) -> Result<Name> {
        self.spelt_name().map(|name| self.scoped(name))
    }

    fn spelt_name(&mut self) -> Result<Name> {
        let first = self.token();
        if !first.is_ascii_uppercase() {
            return Err(Error::Syntax);
        }
        self.skip(1);
        self.take(pace::NAME);
        let mut second = 0;
        let kind = loop {
            match self.token() {
                next @ (b'A'..=b'Z' | b'0'..=b'9') if second == 0 => second = next,
                b'A'..=b'Z' | b'0'..=b'9' => {}
                b'%' => break kind::INTEGER,
                b'$' => break kind::STRING,
                b'!' => break kind::SINGLE,
                b'#' => break kind::DOUBLE,
                _ => {
                    let default = self.g.peek(DEFTBL + u16::from(first - b'A'));
                    return Ok([if matches!(default, 2..=4) { default } else { kind::DOUBLE }, first, second]);
                }
            }
            self.take(pace::NAME_LETTER);
            self.skip(1);
        };
        self.skip(1);
        Ok([kind, first, second])
    }

    /// The addresses of the simple variables' headers.
    pub(super) fn simple_variables(&self) -> impl Iterator<Item = u16> {
        let next = |&at: &u16| at.checked_add(HEADER + u16::from(self.g.peek(at)));
        let end = self.g.word(ARYTAB);
        std::iter::successors(Some(self.g.word(VARTAB)), next).take_while(move |&at| at < end)
    }

    pub(super) fn arrays(&self) -> impl Iterator<Item = u16> {
        let end = self.g.word(STREND);
        std::iter::successors(Some(self.g.word(ARYTAB)), |&at| self.array_end(at)).take_while(move |&at| at < end)
    }

    fn array_end(&self, array: u16) -> Option<u16> {
        array.checked_add(ARRAY_HEADER)?.checked_add(self.g.word(array + HEADER))
    }

    pub(super) fn elements(&self, array: u16) -> std::ops::Range<u16> {
        let dimensions = u16::from(self.g.peek(array.wrapping_add(ARRAY_HEADER)));
        array.saturating_add(ARRAY_HEADER + 1 + 2 * dimensions)..self.array_end(array).unwrap_or(0)
    }

    pub(super) fn find_variable(&mut self, name: Name) -> Option<Place> {
        let mut passed = 0;
        let is_it = |&at: &u16| self.g.peek(at.wrapping_add(1)) == name[1] && self.g.bytes(at) == name;
        let found = self.simple_variables().inspect(|_| passed += 1).find(is_it);
        self.take_either(passed * pace::VARIABLE_PASSED, turbo_pace::search(passed));
        found.map(|at| Place { address: at.wrapping_add(HEADER), kind: name[0] })
    }

    /// The arrays move up to make room.
    pub(super) fn create_variable(&mut self, name: Name) -> Result<Place> {
        let (at, size) = (self.g.word(ARYTAB), HEADER + u16::from(name[0]));
        let end = self.grow_variables(size.into())?;
        let moved = end.saturating_sub(at);
        program::move_bytes(self, at, at.wrapping_add(size), moved);
        self.take(pace::CONSTANT + pace::BYTE_MOVED * u32::from(moved));
        self.g.set_word(ARYTAB, at.wrapping_add(size));
        self.g.fill(at, size, 0);
        self.g.set_bytes(at, &name);
        Ok(Place { address: at.wrapping_add(HEADER), kind: name[0] })
    }

    /// Moves the end of the arrays, and returns where it was.
    fn grow_variables(&mut self, size: u32) -> Result<u16> {
        let end = self.g.word(STREND);
        if u32::from(self.stack_limit()) + size > self.g.word(SAVSTK).into() {
            return Err(Error::OutOfMemory);
        }
        self.g.set_word(STREND, end + size as u16);
        Ok(end)
    }

    pub(super) fn find_array(&mut self, name: Name) -> Option<u16> {
        let mut passed = 0;
        let found = self.arrays().inspect(|_| passed += 1).find(|&at| self.g.bytes(at) == name);
        self.take_either(passed * pace::ARRAY_PASSED, turbo_pace::search(passed));
        found
    }

    fn create_array(&mut self, name: Name, bounds: &[u16]) -> Result<u16> {
        let data = bounds.iter().try_fold(u16::from(name[0]), |size, bound| size.checked_mul(bound.checked_add(1)?));
        let size = u32::from(data.ok_or(SUBSCRIPT_OUT_OF_RANGE)?) + 1 + 2 * bounds.len() as u32;
        let at = self.grow_variables(size + u32::from(ARRAY_HEADER))?;
        self.g.fill(at + ARRAY_HEADER, size as u16, 0);
        self.take_either(50 * size, turbo_pace::BYTE * size);
        self.g.set_bytes(at, &name);
        self.g.set_word(at + HEADER, size as u16);
        self.g.poke(at + ARRAY_HEADER, bounds.len() as u8);
        for (index, bound) in (0..).zip(bounds.iter().rev()) {
            self.g.set_word(at + ARRAY_HEADER + 1 + 2 * index, bound + 1);
        }
        Ok(at)
    }

    pub(super) fn find_element(&mut self, name: Name, subscripts: &[u16]) -> Result<Place> {
        let array = match self.find_array(name) {
            Some(array) => array,
            None => self.create_array(name, &subscripts.iter().map(|_| DEFAULT_BOUND).collect::<Arguments>())?,
        };
        let mut at = array.wrapping_add(ARRAY_HEADER);
        if usize::from(self.g.peek(at)) != subscripts.len() {
            return Err(SUBSCRIPT_OUT_OF_RANGE);
        }
        at = at.wrapping_add(1);
        let mut index = 0_u16;
        for &subscript in subscripts.iter().rev() {
            let length = self.g.word(at);
            if subscript >= length && !self.is_compiled() {
                return Err(SUBSCRIPT_OUT_OF_RANGE);
            }
            (index, at) = (index.wrapping_mul(length).wrapping_add(subscript), at.wrapping_add(2));
        }
        let further = subscripts.len().saturating_sub(1) as u32;
        self.take_either(pace::SUBSCRIPT * further, turbo_pace::SUBSCRIPT * further);
        let mut address = at.wrapping_add(index.wrapping_mul(name[0].into()));
        // Compiled code would reach some other variable. Here that might be a header, so a blank stands in for it.
        if self.is_compiled() && !self.elements(array).contains(&address) {
            address = BUF;
            self.g.fill(address, kind::DOUBLE.into(), 0);
        }
        Ok(Place { address, kind: name[0] })
    }

    pub(super) fn dim(&mut self) -> Result<()> {
        loop {
            self.basic.engine.checkpoint(Stage::Dim);
            let name = self.read_name()?;
            if self.at_subscripts() {
                let bounds = self.subscripts()?;
                if self.find_array(name).is_some() {
                    return Err(REDIMENSIONED_ARRAY);
                }
                self.create_array(name, &bounds)?;
            } else {
                self.find_or_create(name)?;
            }
            if !self.accept(b',') {
                return Ok(());
            }
        }
    }

    pub(super) fn erase(&mut self) -> Result<()> {
        loop {
            let name = self.read_name()?;
            let array = self.find_array(name).ok_or(Error::IllegalFunctionCall)?;
            let end = self.g.word(STREND);
            let rest = self.array_end(array).unwrap_or(end).min(end);
            program::move_bytes(self, rest, array, end - rest);
            self.g.set_word(STREND, array + (end - rest));
            if !self.accept(b',') {
                return Ok(());
            }
        }
    }

    pub(super) fn swap(&mut self) -> Result<()> {
        let first = self.place()?;
        self.expect(b',')?;
        let arrays = self.g.word(ARYTAB);
        let second = self.place()?;
        if first.kind != second.kind {
            return Err(Error::TypeMismatch);
        } else if self.g.word(ARYTAB) != arrays {
            // A new variable has moved the arrays, and perhaps the first place with them.
            return Err(Error::IllegalFunctionCall);
        }
        self.take_either(0, turbo_pace::BYTE * u32::from(first.kind));
        for offset in 0..first.kind.into() {
            let [one, other] = [first, second].map(|place| place.address.wrapping_add(offset));
            let bytes = (self.g.peek(one), self.g.peek(other));
            self.g.poke(one, bytes.1);
            self.g.poke(other, bytes.0);
        }
        Ok(())
    }

    /// DEFINT and its kind.
    pub(super) fn define_kind(&mut self, kind: u8) -> Result<()> {
        let letter = |this: &mut Self| Some(this.next_token()).filter(u8::is_ascii_uppercase).ok_or(Error::Syntax);
        loop {
            let first = letter(self)?;
            let last = if self.accept(token::MINUS) { letter(self)? } else { first };
            let count = last.checked_sub(first).ok_or(Error::Syntax)? + 1;
            self.g.fill(DEFTBL + u16::from(first - b'A'), count.into(), kind);
            if !self.accept(b',') {
                return Ok(());
            }
        }
    }
}
