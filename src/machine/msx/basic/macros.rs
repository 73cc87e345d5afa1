//! What DRAW and PLAY share: a string of one-letter commands, with numbers, `=variable;` and `Xstring;`.

use arrayvec::ArrayVec;

use super::number::Number;
use super::{Interpreter, pace};
use crate::basic::{Error, Evaluate, Result, Value};
use crate::machine::msx::firmware::rom::BUF;

/// What is left of a string and of those that it was called from, last byte first.
pub type Macro = ArrayVec<u8, 768>;

const LONGEST_VARIABLE: u16 = 40;
/// What follows a string that X has called, and keeps a number at its end apart from the next command.
pub const CALLED_END: u8 = 0x7F;

impl Interpreter<'_> {
    /// Puts `text` in front of what is left.
    pub(super) fn insert_macro(&mut self, which: usize, text: &[u8]) -> Result<()> {
        let mut bytes = text.iter().rev().filter(|byte| !b" \t".contains(byte)).map(u8::to_ascii_uppercase);
        bytes.try_for_each(|byte| self.basic.macros[which].try_push(byte)).map_err(|_| Error::OutOfMemory)
    }

    pub(super) fn macro_byte(&mut self, which: usize, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        self.basic.macros[which].last().is_some_and(|&byte| wanted(byte)).then(|| self.g.take(pace::MACRO_BYTE))?;
        self.basic.macros[which].pop()
    }

    /// The next command's letter. X is dealt with here, and comes back as [`CALLED_END`].
    pub(super) fn macro_command(&mut self, which: usize) -> Result<Option<u8>> {
        let letter = self.macro_byte(which, |_| true);
        if letter != Some(b'X') {
            return Ok(letter);
        }
        let text = self.macro_variable(which)?.text()?;
        let text = self.basic.engine.copy(text);
        self.insert_macro(which, &[CALLED_END])?;
        self.insert_macro(which, &text)?;
        Ok(Some(CALLED_END))
    }

    /// The original reads the name from BUF too, untokenised.
    fn macro_variable(&mut self, which: usize) -> Result<Value<Number>> {
        let mut length = 0;
        while let Some(byte) = self.macro_byte(which, |byte| byte != b';' && length < LONGEST_VARIABLE) {
            self.g.poke(BUF + length, byte);
            length += 1;
        }
        self.g.poke(BUF + length, 0);
        if self.macro_byte(which, |byte| byte == b';').is_none() || !self.g.peek(BUF).is_ascii_uppercase() {
            return Err(Error::IllegalFunctionCall);
        }
        let at = std::mem::replace(&mut self.basic.engine.at, BUF);
        let value = self.expression_aside();
        self.basic.engine.at = at;
        value
    }

    /// A command's number, if it has one. A semicolon may end it, and may stand nowhere else; alone, it is a zero.
    pub(super) fn macro_number(&mut self, which: usize) -> Result<Option<i16>> {
        let sign = self.macro_byte(which, |byte| b"+-".contains(&byte));
        let size = if self.macro_byte(which, |byte| byte == b'=').is_some() {
            let number = self.macro_variable(which)?.number()?;
            Some(number.to_i16()? as u16)
        } else {
            let mut value = None;
            while let Some(digit) = self.macro_byte(which, |byte| byte.is_ascii_digit()) {
                let longer =
                    value.unwrap_or(0_u16).checked_mul(10).and_then(|tens| tens.checked_add((digit - b'0').into()));
                value = Some(longer.ok_or(Error::IllegalFunctionCall)?);
            }
            let is_ended = self.macro_byte(which, |byte| byte == b';').is_some();
            if sign.is_some() && value.is_none() && !is_ended && self.basic.macros[which].is_empty() {
                return Err(Error::IllegalFunctionCall);
            }
            value.or((is_ended || sign.is_some()).then_some(0))
        };
        Ok(size.map(|size| if sign == Some(b'-') { size.wrapping_neg() } else { size } as i16))
    }

    /// A number within `range`, or `default` if there is none.
    pub(super) fn macro_setting(
        &mut self,
        which: usize,
        range: std::ops::RangeInclusive<u8>,
        default: u8,
    ) -> Result<u8> {
        let number = self.macro_number(which)?.unwrap_or(default.into());
        u8::try_from(number).ok().filter(|number| range.contains(number)).ok_or(Error::IllegalFunctionCall)
    }
}
