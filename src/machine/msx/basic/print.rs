//! PRINT, LPRINT and their USING.

use super::files::Sink;
use super::number::{Number, Numeral, in_radix};
use super::{Interpreter, Stage, pace};
use crate::basic::print::{self, Formatter, Printer};
use crate::basic::using::{NumberField, Signs};
use crate::basic::{Bytes, Error, Evaluate, Result, Scan, Value, channels};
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
        // The original loses the sign.
        return Ok(b"% ".iter().copied().chain(number.numeral().into_iter().skip(1)).collect());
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
        let sink = channels::destination(self)?.map_or(Sink::Screen, Sink::File);
        print::items(self, sink, true)
    }

    fn blanks(&mut self, sink: Sink, count: u8) -> Result<()> {
        self.write(sink, &[b' '; 255][..count.into()])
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
            self.show(NEW_LINE);
        }
        self.write(sink, &numeral)?;
        self.write(sink, b" ")
    }
}

impl Printer for Interpreter<'_> {
    type Sink = Sink;

    fn before_item(&mut self, sink: Sink, ends_line: bool) -> Result<()> {
        self.basic.engine.checkpoint(Stage::Print { sink, ends_line });
        // The next item's place depends on where the last one left the cursor.
        if self.basic.output.is_empty() { Ok(()) } else { Err(Error::Pending) }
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

    fn print_gap(&mut self, sink: Sink, is_tab: bool) -> Result<()> {
        let count = self.byte()?;
        self.expect(b')')?;
        let passed = if is_tab { self.column(sink) } else { 0 };
        self.blanks(sink, count.saturating_sub(passed))
    }

    fn print_value(&mut self, sink: Sink) -> Result<()> {
        let value = self.expression()?;
        self.take(pace::ITEM_PRINTED);
        match value {
            Value::Text(text) => self.write(sink, &self.basic.engine.copy(text)),
            Value::Number(number) => self.print_number(sink, number),
        }
    }

    fn end_line(&mut self, sink: Sink) -> Result<()> {
        self.write(sink, NEW_LINE)
    }

    fn print_late_using(&mut self, sink: Sink) -> Result<()> {
        let format = self.string()?;
        self.expect(b';')?;
        print::fields(self, sink, format, 0)
    }
}

impl Formatter for Interpreter<'_> {
    fn signs(&self) -> Signs {
        if self.g.config().japanese { Signs::JAPANESE } else { Signs::INTERNATIONAL }
    }

    fn before_field(&mut self, sink: Sink, format: &Bytes, at: u8) {
        // While INPUT$ waits for its keys, the buffer is theirs.
        if !self.basic.called {
            self.basic.buffer.clone_from(format);
        }
        self.basic.engine.checkpoint(Stage::Using { sink, at });
    }

    fn fill_field(&mut self, field: NumberField, number: Number) -> Result<Bytes> {
        self.take(
            pace::numeral(number)
                + pace::FIELD_PRINTED
                + pace::FIELD_PLACE * (field.before + field.after.unwrap_or(0)) as u32,
        );
        formatted(field, number)
    }

    fn print_piece(&mut self, sink: Sink, text: &[u8]) -> Result<()> {
        self.write(sink, text)
    }
}
