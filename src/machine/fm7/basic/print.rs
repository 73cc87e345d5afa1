//! PRINT and PRINT USING, to the screen or a file.

use std::io::Write;

use super::channels::SCREEN;
use super::keywords::token;
use super::{Interpreter, Stage, Value, cost, decimal};
use crate::basic::print::{self, Formatter, Printer};
use crate::basic::using::{NumberField, Signs};
use crate::basic::{Bytes, Error, Evaluate, Result, Scan, channels};
use crate::state::state_struct;

const ZONE: u8 = 14;
/// PRINT USING gives up on a number with more digits than this before the point.
const MOST_WHOLE_DIGITS: i32 = 16;

#[derive(Clone, Copy, Default)]
pub struct Printing {
    channel: u8,
    /// Whether a separator came last, so that the line stays open. With USING, whether only the line's end is left.
    open: bool,
    /// With USING, the place in the format.
    format_at: Option<u8>,
}
state_struct!(Printing { channel, open, format_at });

impl Interpreter<'_> {
    /// Text of BASIC's own, in a field of its own.
    pub(super) fn say(&mut self, text: &[u8]) {
        self.begin_field();
        self.put(text);
    }

    pub(super) fn trace(&mut self, line: u16) {
        let mut text = Bytes::new();
        write!(text, "[{line}]").ok();
        self.say(&text);
    }

    pub(super) fn print(&mut self) -> Result<()> {
        if self.accept(b'@') {
            return self.print_kanji();
        }
        let channel = channels::destination(self)?;
        self.print_to(channel.unwrap_or(SCREEN))
    }

    pub(super) fn print_to(&mut self, channel: u8) -> Result<()> {
        let formats = self.accept(token::USING);
        if formats {
            self.basic.screen.format = self.string()?;
            self.expect(b';')?;
            if self.at_end() {
                print::plain_part(self, channel, &self.basic.screen.format.clone(), &mut 0)?;
                return self.end_fields(channel);
            }
        }
        self.print_items(Printing { channel, open: false, format_at: formats.then_some(0) })
    }

    /// On the screen, this asks the sub-system.
    pub(super) fn column(&mut self, channel: u8) -> Result<u8> {
        if self.is_screen(channel) { Ok(self.cursor()?[0]) } else { Ok(self.channel(channel).column) }
    }

    pub(super) fn print_items(&mut self, Printing { channel, open, format_at }: Printing) -> Result<()> {
        match format_at {
            Some(_) if open => self.end_fields(channel),
            Some(at) => print::fields(self, channel, self.basic.screen.format.clone(), at),
            None => print::items(self, channel, !open),
        }
    }

    /// Only the screen has one.
    fn line_width(&mut self, channel: u8) -> Option<u8> {
        self.is_screen(channel).then_some(self.basic.screen.columns.max(ZONE))
    }

    fn write_blanks(&mut self, channel: u8, count: u8) -> Result<()> {
        self.spend(cost::GAP + u32::from(count) * cost::GAP_BLANK);
        self.write_item(channel, &[b' '; 255][..count.into()])
    }

    fn write_item(&mut self, channel: u8, text: &[u8]) -> Result<()> {
        if self.is_screen(channel) && !text.is_empty() {
            self.begin_field();
        }
        self.spend(cost::PRINT_ITEM + text.len() as u32 * cost::PRINT_CHARACTER);
        self.write(channel, text)
    }
}

impl Printer for Interpreter<'_> {
    /// A channel.
    type Sink = u8;

    fn before_item(&mut self, channel: u8, ends_line: bool) -> Result<()> {
        self.basic.engine.checkpoint(Stage::Print(Printing { channel, open: !ends_line, format_at: None }));
        Ok(())
    }

    fn next_zone(&mut self, channel: u8) -> Result<()> {
        let column = self.column(channel)?;
        match self.line_width(channel) {
            Some(width) if column >= (width / ZONE - 1) * ZONE => self.end_line(channel),
            _ => self.write_blanks(channel, ZONE - column % ZONE),
        }
    }

    fn end_line(&mut self, channel: u8) -> Result<()> {
        self.spend(cost::LINE_ENDED);
        self.write(channel, b"\r\n")
    }

    fn print_gap(&mut self, channel: u8, is_tab: bool) -> Result<()> {
        let width = self.line_width(channel);
        let count = u16::try_from(self.int()?).ok().filter(|&count| is_tab || count < 256);
        let count = count.ok_or(Error::IllegalFunctionCall)?;
        let count = (count % width.filter(|_| is_tab).map_or(256, u16::from)) as u8;
        self.expect(b')')?;
        let mut column = if is_tab { self.column(channel)? } else { 0 };
        if count < column {
            self.write(channel, b"\r\n")?;
            column = 0;
        }
        self.write_blanks(channel, count - column)
    }

    /// An item that would fit a line, but not the rest of this one, goes on the next.
    fn print_value(&mut self, channel: u8) -> Result<()> {
        let width = self.line_width(channel);
        let value = self.expression()?;
        let column = self.column(channel)?;
        let (text, gap): (_, &[u8]) = match value {
            Value::Number(number) => (self.format(number), b" "),
            Value::Text(text) => (self.basic.engine.copy(text), b""),
        };
        self.release_temporary();
        self.spend(cost::PRINTED_VALUE);
        if width.map(usize::from).is_some_and(|width| text.len() <= width && usize::from(column) + text.len() > width) {
            self.write(channel, b"\r\n")?;
        }
        self.write_item(channel, &text)?;
        self.write(channel, gap)
    }
}

impl Formatter for Interpreter<'_> {
    const LITERAL: Option<u8> = Some(b'_');
    const ENDS_AT_SPARE_FIELD: bool = true;

    fn signs(&self) -> Signs {
        Signs::JAPANESE
    }

    fn before_field(&mut self, channel: u8, _: &Bytes, at: u8) {
        self.made_text = false;
        self.basic.engine.checkpoint(Stage::Print(Printing { channel, open: false, format_at: Some(at) }));
    }

    fn print_piece(&mut self, channel: u8, text: &[u8]) -> Result<()> {
        self.release_temporary();
        self.write_item(channel, text)
    }

    /// An empty line is not ended.
    fn end_fields(&mut self, channel: u8) -> Result<()> {
        self.basic.engine.checkpoint(Stage::Print(Printing { channel, open: true, format_at: Some(0) }));
        if self.column(channel)? == 0 { Ok(()) } else { self.end_line(channel) }
    }

    fn fill_field(&mut self, field: NumberField, number: super::Number) -> Result<Bytes> {
        // The original's STR$ wipes all that it knows of the field but its size.
        let bare = NumberField { before: field.before, after: field.after, ..NumberField::default() };
        let field = NumberField { rounds_last: true, ..if self.made_text { bare } else { field } };
        let (digits, plain) = (decimal::digits(number), self.format(number));
        self.spend(cost::field(number) + (field.before + field.after.unwrap_or(0)) as u32 * cost::USING_PLACE);
        if digits.exponent > MOST_WHOLE_DIGITS && !field.exponent {
            // The original loses the sign.
            return Ok(b"% ".iter().chain(&plain[1..]).copied().collect());
        }
        let mut text = field.format(digits, decimal::exponent_letter(number))?;
        if field.exponent
            && field.after.unwrap_or(0) == 0
            && field.places_before_exponent() > decimal::precision(number).0
        {
            // With more places than digits and no fraction, the original loses the last zero or the point, and says that the rest does not fit.
            let letter = text.iter().rposition(u8::is_ascii_alphabetic).unwrap_or(1);
            if !number.float().is_zero() || field.after.is_some() {
                text.remove(letter - 1);
            }
            let start = text.iter().position(|byte| !b" *%".contains(byte)).unwrap_or(0);
            text = [b'%'].iter().chain(&text[start..]).copied().collect();
        }
        // The place of a sign that is not shown is filled like the others.
        if let Some(sign @ b' ') = text.last_mut()
            && field.asterisks
        {
            *sign = b'*';
        }
        Ok(text)
    }
}
