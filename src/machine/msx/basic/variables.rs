//! Variables and arrays, laid out as the original has them.
//!
//! A simple variable is its kind, two letters and its value. An array is its kind, two letters, the size of the rest,
//! the number of dimensions, their lengths from last to first, and then the elements.

use super::number::kind;
use super::{Interpreter, pace, turbo_pace};
use crate::basic::{Dialect, Error, Place, Result, Scan, arrays, program};
use crate::machine::msx::firmware::rom::*;

/// A kind and the two significant characters, as they stand in memory.
pub type Name = [u8; 3];

/// Set in the first letter of a user function's name.
pub const FUNCTION_MARK: u8 = 0x80;
const HEADER: u16 = 3;
pub const ARRAY_HEADER: u16 = 5;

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
        arrays::first_element(self, array.saturating_add(ARRAY_HEADER))..self.array_end(array).unwrap_or(0)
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
        self.take(pace::VARIABLE_MADE + pace::BYTE_MOVED * u32::from(moved));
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

    /// Returns the address of its shape.
    pub(super) fn add_array(&mut self, name: Name, size: u32) -> Result<u16> {
        let at = self.grow_variables(size + u32::from(ARRAY_HEADER))?;
        self.g.fill(at + ARRAY_HEADER, size as u16, 0);
        self.take_either(pace::ARRAY_MADE + pace::BYTE_CLEARED * size, turbo_pace::BYTE * size);
        self.g.set_bytes(at, &name);
        self.g.set_word(at + HEADER, size as u16);
        Ok(at + ARRAY_HEADER)
    }

    pub(super) fn find_element(&mut self, name: Name, subscripts: &[u16]) -> Result<Place> {
        let (mut place, shape) = arrays::element(self, name, subscripts)?;
        // Compiled code would reach some other variable. Here that might be a header, so a blank stands in for it.
        if self.is_compiled() && !self.elements(shape.wrapping_sub(ARRAY_HEADER)).contains(&place.address) {
            place.address = BUF;
            self.g.fill(BUF, kind::DOUBLE.into(), 0);
        }
        Ok(place)
    }

    /// Moves the later arrays down over one.
    pub(super) fn close_up_array(&mut self, array: u16) {
        let end = self.g.word(STREND);
        let rest = self.array_end(array).unwrap_or(end).min(end);
        program::move_bytes(self, rest, array, end - rest);
        self.g.set_word(STREND, array + (end - rest));
    }
}
