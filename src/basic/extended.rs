//! The error numbers, and the statements on variables and records, that MSX-BASIC and F-BASIC have, and Commodore's BASIC lacks.

use super::{Bytes, Dialect, Error, Evaluate, Place, Register, Result, Scan};

/// In both, a variable's kind is the size of its value, and a string's value is a length and an address.
const STRING: u8 = 3;

pub trait Extended: Dialect {
    /// The address of the table that gives each letter the kind of its variables.
    const DEFAULT_KINDS: u16;
    /// The one of the engine's errors that the two number differently.
    const RESUME_WITHOUT_ERROR: u8;

    /// The address after the simple variables.
    fn arrays_start(&self) -> u16;
    /// False if there is no such array.
    fn remove_array(&mut self, name: Self::Name) -> bool;
}

/// Begins on an error, and returns what ERR is to give. Running out of memory ends every FOR and GOSUB.
pub fn raise<D: Extended>(d: &mut D, error: Error) -> u8 {
    if error == Error::OutOfMemory {
        d.set(Register::Stack, d.get(Register::StackBase));
    }
    match error {
        Error::NextWithoutFor => 1,
        Error::Syntax => 2,
        Error::ReturnWithoutGosub => 3,
        Error::OutOfData => 4,
        Error::IllegalFunctionCall | Error::Pending => 5,
        Error::OutOfMemory => 7,
        Error::UndefinedLine => 8,
        Error::IllegalDirect => 12,
        Error::TypeMismatch => 13,
        Error::StringTooLong => 15,
        Error::FormulaTooComplex => 16,
        Error::UndefinedFunction => 18,
        Error::ResumeOutsideHandler => D::RESUME_WITHOUT_ERROR,
        Error::Code(number) => number,
    }
}

pub fn erase<D: Extended>(d: &mut D) -> Result<()> {
    loop {
        let name = d.name()?;
        if !d.remove_array(name) {
            return Err(Error::IllegalFunctionCall);
        }
        if !d.accept(b',') {
            return Ok(());
        }
    }
}

/// Returns the size of the values.
pub fn swap<D: Extended>(d: &mut D) -> Result<u16> {
    let first = d.place()?;
    d.expect(b',')?;
    let arrays = d.arrays_start();
    let second = d.place()?;
    if first.kind != second.kind {
        return Err(Error::TypeMismatch);
    }
    // A new variable has moved the arrays, and perhaps the first place with them.
    if d.arrays_start() != arrays {
        return Err(Error::IllegalFunctionCall);
    }
    let size = D::value_size(first.kind);
    for offset in 0..size {
        let [one, other] = [first, second].map(|place| place.address.wrapping_add(offset));
        let held = d.peek(one);
        d.poke(one, d.peek(other));
        d.poke(other, held);
    }
    Ok(size)
}

/// DEFINT and its like.
pub fn define_kind<D: Extended>(d: &mut D, kind: u8) -> Result<()> {
    loop {
        let first = d.next_token();
        let last = if d.accept(D::TOKENS.minus) { d.next_token() } else { first };
        if !(first.is_ascii_uppercase() && last.is_ascii_uppercase() && first <= last) {
            return Err(Error::Syntax);
        }
        for letter in first..=last {
            d.poke(D::DEFAULT_KINDS + u16::from(letter - b'A'), kind);
        }
        if !d.accept(b',') {
            return Ok(());
        }
    }
}

pub(super) fn string_place(d: &mut impl Dialect) -> Result<Place> {
    let place = d.place()?;
    if place.kind == STRING { Ok(place) } else { Err(Error::TypeMismatch) }
}

/// Reads LSET or RSET. Returns the variable's address and its new contents, which are as long as the old.
pub fn justified<D: Extended>(d: &mut D, to_the_right: bool) -> Result<(u16, Bytes)> {
    let place = string_place(d)?;
    d.expect(D::TOKENS.equals)?;
    let text = d.string()?;
    let width = usize::from(d.peek(place.address));
    let margin = if to_the_right { width.saturating_sub(text.len()) } else { 0 };
    let padded = std::iter::repeat_n(b' ', margin).chain(text).chain(std::iter::repeat(b' '));
    Ok((place.address, padded.take(width).collect()))
}
