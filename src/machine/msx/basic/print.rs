//! PRINT, LPRINT and their USING.

use super::files::Sink;
use super::number::{Number, Numeral, in_radix};
use super::{Interpreter, Stage, pace, token};
use crate::basic::using::{self, Field, NumberField, Signs};
use crate::basic::{Bytes, Error, Evaluate, Result, Scan, Value};
use crate::machine::msx::firmware::console::TAB;
use crate::machine::msx::firmware::rom::*;

const ZONE_WIDTH: u8 = 14;
const NEW_LINE: &[u8] = b"\r\n";

/// CLMLST: from this column on, a comma starts a new line.
pub fn last_zone(width: u8) -> u8 {
    (width - width % ZONE_WIDTH).wrapping_sub(ZONE_WIDTH)
}

/// A number in a field of PRINT USING.
pub fn formatted(field: NumberField, number: Number) -> Result<Bytes> {
    let digits = number.real().digits();
    if !field.exponent && digits.exponent > super::bcd::DIGITS as i32 {
        return Ok(std::iter::once(b'%').chain(number.numeral()).collect());
    }
    field.format(digits, b'E')
}

impl Interpreter<'_> {
    /// Writes to the text screen.
    pub(super) fn show(&mut self, text: &[u8]) {
        for &byte in text {
            self.take(pace::CHARACTER_PRINTED);
            self.put(byte);
        }
    }

    pub(super) fn show_number(&mut self, number: u16) {
        self.show(&in_radix(number, 10));
    }

    pub(super) fn print(&mut self) -> Result<()> {
        let mut sink = Sink::Screen;
        if self.token() == b'#' {
            sink = self.output_channel()?;
            if !self.at_end() {
                self.expect(b',')?;
            }
        }
        self.print_items(sink, true)
    }

    pub(super) fn print_items(&mut self, sink: Sink, mut ends_line: bool) -> Result<()> {
        loop {
            self.basic.engine.checkpoint(Stage::Print { sink, ends_line });
            // The next item's place depends on where the last one left the cursor.
            if !self.basic.output.is_empty() {
                return Err(Error::Pending);
            }
            let first = self.token();
            match first {
                0 | b':' => return self.write(sink, if ends_line { NEW_LINE } else { &[] }),
                token::USING => return self.print_using(sink),
                b';' => self.skip(1),
                b',' => {
                    self.skip(1);
                    self.next_zone(sink)?;
                }
                token::TAB | token::SPC => {
                    self.skip(1);
                    let count = self.byte()?;
                    self.expect(b')')?;
                    let passed = if first == token::TAB { self.column(sink) } else { 0 };
                    self.blanks(sink, count.saturating_sub(passed))?;
                }
                _ => match self.expression().inspect(|_| self.take(pace::ITEM_PRINTED))? {
                    Value::Text(text) => self.write(sink, &self.basic.engine.copy(text))?,
                    Value::Number(number) => self.print_number(sink, number)?,
                },
            }
            ends_line = !matches!(first, b';' | b',' | token::TAB | token::SPC);
        }
    }

    fn blanks(&mut self, sink: Sink, count: u8) -> Result<()> {
        self.write(sink, &[b' '; 255][..count.into()])
    }

    fn next_zone(&mut self, sink: Sink) -> Result<()> {
        let column = self.column(sink);
        if self.is_compiled() {
            return self.write(sink, &[TAB]);
        } else if sink == Sink::Screen && column >= self.g.peek(CLMLST) {
            return self.write(sink, NEW_LINE);
        }
        self.blanks(sink, ZONE_WIDTH - column % ZONE_WIDTH)
    }

    pub(super) fn numeral(&self, number: Number) -> Numeral {
        let is_short = self.is_compiled() && !matches!(number, Number::Integer(_));
        if is_short { number.numeral_of(super::turbo::DIGITS) } else { number.numeral() }
    }

    /// On the screen a number is not broken over two lines.
    fn print_number(&mut self, sink: Sink, number: Number) -> Result<()> {
        let numeral = self.numeral(number);
        self.take(pace::numeral(number));
        if sink == Sink::Screen
            && !self.is_compiled()
            && usize::from(self.column(sink)) + numeral.len() > self.g.peek(LINLEN).into()
        {
            self.fresh_text_line();
        }
        self.write(sink, &numeral)?;
        self.write(sink, b" ")
    }

    fn fresh_text_line(&mut self) {
        if self.g.is_set(TTYPOS) {
            self.show(NEW_LINE);
        }
    }

    fn print_using(&mut self, sink: Sink) -> Result<()> {
        self.skip(1);
        self.basic.buffer = self.string()?;
        self.expect(b';')?;
        self.print_fields(sink, 0)
    }

    /// Goes on at `at` in the format, which starts again for as long as there are values.
    pub(super) fn print_fields(&mut self, sink: Sink, at: u8) -> Result<()> {
        let format = self.basic.buffer.clone();
        let signs = if self.g.config().japanese { Signs::JAPANESE } else { Signs::INTERNATIONAL };
        let (mut at, mut has_values, mut ends_line) = (format.len().min(at.into()), true, true);
        loop {
            let (plain, field) = using::next_field(&format[at..], signs);
            self.write(sink, &format[at..at + plain])?;
            let (field, length) = match field {
                _ if !has_values => return self.write(sink, if ends_line { NEW_LINE } else { &[] }),
                Some(field) => field,
                None if at == 0 => return Err(Error::IllegalFunctionCall),
                None => {
                    at = 0;
                    continue;
                }
            };
            self.basic.engine.checkpoint(Stage::Using { sink, at: (at + plain) as u8 });
            let text = match field {
                Field::Text(width) => using::text(width, &self.string()?),
                Field::Number(field) => {
                    let number = self.number()?;
                    self.take(pace::numeral(number) + pace::FIELD_PRINTED);
                    formatted(field, number)?
                }
            };
            self.basic.buffer.clone_from(&format);
            self.write(sink, &text)?;
            at += plain + length;
            ends_line = !(self.accept(b';') || self.accept(b','));
            has_values = !self.at_end();
            if ends_line && has_values {
                return Err(Error::Syntax);
            }
        }
    }
}
