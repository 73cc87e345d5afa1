//! PRINT's list of items, and the list of values after USING in Microsoft's grammar.

use super::using::{self, Field, NumberField, Signs};
use super::{Bytes, Dialect, Error, Evaluate, Result, Scan};

/// How a dialect prints each kind of item.
pub trait Printer: Dialect {
    /// Where the text goes.
    type Sink: Copy;

    /// Passes a checkpoint from which [`items`] is called again, and may wait.
    fn before_item(&mut self, sink: Self::Sink, ends_line: bool) -> Result<()>;
    /// A comma.
    fn next_zone(&mut self, sink: Self::Sink) -> Result<()>;
    /// Reads the argument of TAB or SPC and its closing bracket, and moves on.
    fn print_gap(&mut self, sink: Self::Sink, is_tab: bool) -> Result<()>;
    /// Reads an expression, and prints it.
    fn print_value(&mut self, sink: Self::Sink) -> Result<()>;
    fn end_line(&mut self, sink: Self::Sink) -> Result<()>;
    /// USING stands among the items, and has been read.
    fn print_late_using(&mut self, _sink: Self::Sink) -> Result<()> {
        Err(Error::Syntax)
    }
}

/// `ends_line` is false if a separator came last.
pub fn items<D: Printer>(d: &mut D, sink: D::Sink, mut ends_line: bool) -> Result<()> {
    while !d.at_end() {
        d.before_item(sink, ends_line)?;
        ends_line = false;
        if d.accept(b',') {
            d.next_zone(sink)?;
        } else if d.accept(D::TOKENS.tab) {
            d.print_gap(sink, true)?;
        } else if d.accept(D::TOKENS.spc) {
            d.print_gap(sink, false)?;
        } else if d.accept(D::TOKENS.using) {
            return d.print_late_using(sink);
        } else if !d.accept(b';') {
            d.print_value(sink)?;
            ends_line = true;
        }
    }
    if ends_line { d.end_line(sink) } else { Ok(()) }
}

/// What [`fields`] needs beyond that.
pub trait Formatter: Printer {
    /// In a format, this makes the next character stand for itself.
    const LITERAL: Option<u8> = None;
    /// Whether a field for which there is no value ends the line, even after a semicolon.
    const ENDS_AT_SPARE_FIELD: bool = false;

    fn signs(&self) -> Signs;
    /// Keeps the format, and passes a checkpoint from which [`fields`] is called again with `at`.
    fn before_field(&mut self, sink: Self::Sink, format: &Bytes, at: u8);
    fn fill_field(&mut self, field: NumberField, number: Self::Number) -> Result<Bytes>;
    fn print_piece(&mut self, sink: Self::Sink, text: &[u8]) -> Result<()>;
    /// Ends the line after the last field.
    fn end_fields(&mut self, sink: Self::Sink) -> Result<()> {
        self.end_line(sink)
    }
}

/// Prints the format from `at` up to its next field, and moves `at` there. Returns that field and its length.
pub fn plain_part<D: Formatter>(
    d: &mut D,
    sink: D::Sink,
    format: &[u8],
    at: &mut usize,
) -> Result<Option<(Field, usize)>> {
    let (mut plain, mut field) = (Bytes::new(), None);
    while *at < format.len() {
        field = using::field(&format[*at..], d.signs());
        if field.is_some() {
            break;
        }
        if Some(format[*at]) == D::LITERAL && *at + 1 < format.len() {
            *at += 1;
        }
        plain.push(format[*at]);
        *at += 1;
    }
    if !plain.is_empty() {
        d.print_piece(sink, &plain)?;
    }
    Ok(field)
}

/// Goes on at `at` in the format, which starts again for as long as there are values.
pub fn fields<D: Formatter>(d: &mut D, sink: D::Sink, format: Bytes, at: u8) -> Result<()> {
    let mut at = usize::from(at);
    loop {
        let is_whole_format = at == 0;
        let Some((field, length)) = plain_part(d, sink, &format, &mut at)? else {
            if is_whole_format {
                return Err(Error::IllegalFunctionCall);
            }
            at = 0;
            continue;
        };
        d.before_field(sink, &format, at as u8);
        let text = match field {
            Field::Text(width) => using::text(width, &d.string()?),
            Field::Number(field) => {
                let number = d.number()?;
                d.fill_field(field, number)?
            }
        };
        d.print_piece(sink, &text)?;
        at += length;
        let is_open = d.accept(b';') || d.accept(b',');
        if d.at_end() {
            let has_spare_field = plain_part(d, sink, &format, &mut at)?.is_some();
            let ends_line = !is_open || has_spare_field && D::ENDS_AT_SPARE_FIELD;
            return if ends_line { d.end_fields(sink) } else { Ok(()) };
        } else if !is_open {
            return Err(Error::Syntax);
        }
    }
}
