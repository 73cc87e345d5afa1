//! Numbered files in MSX-BASIC and F-BASIC: which statement may use which file, and the errors when it may not.
//!
//! Each dialect keeps its own table of open files, since that is laid out for its devices. BASIC 3.5 has none of this,
//! because its files are the KERNAL's.

use std::ops::RangeInclusive;

use super::{Dialect, Error, Evaluate, Result, Scan, extended};

/// What a file is open for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Input,
    Output,
    Random,
}

pub trait Channels: Dialect {
    /// The files that a plain CLOSE closes.
    const NUMBERS: RangeInclusive<u8>;
    /// Whether `PRINT #0` prints on the screen.
    const ZERO_IS_SCREEN: bool = false;
    const NOT_OPEN: Error;
    const ALREADY_OPEN: Error;
    /// For reading a file that is open for writing, or the reverse.
    const WRONG_DIRECTION: Error;
    /// For using a random file as a sequential one, or the reverse.
    const WRONG_MODE: Error;
    const INPUT_PAST_END: Error;
    const FIELD_OVERFLOW: Error;

    /// `None` for a closed file. Fails if no file can have this number.
    fn access(&mut self, number: u8) -> Result<Option<Access>>;
    /// The address and the size of a random file's record.
    fn record(&mut self, number: u8) -> (u16, u16);
    /// The next byte of a file's text, which stays unread.
    fn upcoming_text(&mut self, number: u8) -> Result<Option<u8>>;
    fn read_byte(&mut self, number: u8) -> Result<Option<u8>>;
    /// Does nothing to a closed file.
    fn close_file(&mut self, number: u8) -> Result<()>;
}

/// With or without its `#`.
pub fn number(d: &mut impl Dialect) -> Result<u8> {
    d.accept(b'#');
    d.byte()
}

pub fn require_open<D: Channels>(d: &mut D, number: u8) -> Result<Access> {
    d.access(number)?.ok_or(D::NOT_OPEN)
}

pub fn require_closed<D: Channels>(d: &mut D, number: u8) -> Result<()> {
    if d.access(number)?.is_none() { Ok(()) } else { Err(D::ALREADY_OPEN) }
}

pub fn require<D: Channels>(d: &mut D, number: u8, wanted: Access) -> Result<()> {
    match (require_open(d, number)?, wanted) {
        (access, _) if access == wanted => Ok(()),
        (Access::Random, _) | (_, Access::Random) => Err(D::WRONG_MODE),
        _ => Err(D::WRONG_DIRECTION),
    }
}

/// Reads the `#number,` that may follow INPUT.
pub fn source(d: &mut impl Channels) -> Result<Option<u8>> {
    if !d.accept(b'#') {
        return Ok(None);
    }
    let number = d.byte()?;
    require(d, number, Access::Input)?;
    d.expect(b',')?;
    Ok(Some(number))
}

/// The same after PRINT, where the comma is needed only before items.
pub fn destination<D: Channels>(d: &mut D) -> Result<Option<u8>> {
    if !d.accept(b'#') {
        return Ok(None);
    }
    let number = d.byte()?;
    let is_screen = number == 0 && D::ZERO_IS_SCREEN;
    if !is_screen {
        require(d, number, Access::Output)?;
    }
    if !d.at_end() {
        d.expect(b',')?;
    }
    Ok((!is_screen).then_some(number))
}

/// EOF: -1 if there is no more text, and otherwise 0.
pub fn end_of_file<D: Channels>(d: &mut D, number: u8) -> Result<D::Number> {
    if require_open(d, number)? != Access::Input {
        return Err(D::WRONG_MODE);
    }
    Ok(D::integer(-i16::from(d.upcoming_text(number)?.is_none())))
}

/// CLOSE.
pub fn close(d: &mut impl Channels) -> Result<()> {
    if d.at_end() {
        return close_all(d);
    }
    loop {
        let number = number(d)?;
        d.access(number)?;
        d.close_file(number)?;
        if !d.accept(b',') {
            return Ok(());
        }
    }
}

/// The first error is reported after every file has been closed.
pub fn close_all<D: Channels>(d: &mut D) -> Result<()> {
    let mut result = Ok(());
    for number in D::NUMBERS {
        result = result.and(d.close_file(number));
    }
    result
}

/// The address and the size of the record of a file that must be a random one.
pub fn record_of(d: &mut impl Channels, number: u8) -> Result<(u16, u16)> {
    require(d, number, Access::Random)?;
    Ok(d.record(number))
}

/// FIELD's list, for the record of `size` bytes at `buffer`.
pub fn field<D: Channels>(d: &mut D, (buffer, size): (u16, u16)) -> Result<()> {
    let mut offset = 0;
    while d.accept(b',') {
        let width = d.byte()?;
        expect_as(d)?;
        let place = extended::string_place(d)?;
        if offset + u16::from(width) > size {
            return Err(D::FIELD_OVERFLOW);
        }
        super::descriptor::set(d, place.address, width, buffer.wrapping_add(offset));
        offset += u16::from(width);
    }
    Ok(())
}

/// AS is no keyword.
pub fn expect_as(d: &mut impl Dialect) -> Result<()> {
    d.expect(b'A')?;
    d.expect(b'S')
}
