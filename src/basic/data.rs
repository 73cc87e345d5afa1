//! DATA, READ and RESTORE, and the comma-separated items that INPUT shares with them.

use super::program::{self, Line};
use super::{Dialect, Error, Evaluate, Home, Place, Register, Result, Scan, Value, Work};

/// DATA does nothing when it is run.
pub fn data<D: Dialect>(d: &mut D) {
    d.engine_mut().at -= 1;
    d.skip_statement();
}

pub fn restore<D: Dialect>(d: &mut D) -> Result<()> {
    match d.line_number()? {
        Some(number) => program::find(d, number).map(|line| d.set(Register::Data, line.entry())),
        None => {
            rewind(d);
            Ok(())
        }
    }
}

pub fn rewind<D: Dialect>(d: &mut D) {
    d.set(Register::Data, d.get(Register::Program).wrapping_sub(1));
}

/// Raises any error that READ would meet, and otherwise changes nothing. F-BASIC does this before it assigns.
pub fn rehearse<D: Dialect>(d: &mut D) -> Result<()> {
    let (start, mut at) = (d.engine().at, d.get(Register::Data));
    loop {
        let place = d.place()?;
        let item = next_item(d, at, place)?;
        if !item.is_well_formed {
            return Err(bad_data(d));
        }
        if let Value::Number(number) = item.value {
            d.convert(place.kind, number)?;
        }
        at = item.end;
        if !d.accept(b',') {
            d.engine_mut().at = start;
            return Ok(());
        }
    }
}

/// `stage` is the one at which the dialect calls this again.
pub fn read<D: Dialect>(d: &mut D, stage: D::Stage) -> Result<()> {
    let first = d.get(Register::Data);
    let result = read_items(d, stage);
    // After an error the statement's items are read again.
    if result.is_err_and(|error| error != Error::Pending) {
        d.set(Register::Data, first);
    }
    result
}

fn read_items<D: Dialect>(d: &mut D, stage: D::Stage) -> Result<()> {
    loop {
        d.engine_mut().checkpoint(stage);
        let place = d.place()?;
        let item = next_item(d, d.get(Register::Data), place)?;
        if item.is_well_formed || D::STORES_BAD_ITEMS {
            d.store(place, item.value)?;
        }
        if !item.is_well_formed {
            return Err(bad_data(d));
        }
        d.set(Register::Data, item.end);
        if !d.accept(b',') {
            return Ok(());
        }
    }
}

/// The item after the one that ends at `at`.
fn next_item<D: Dialect>(d: &mut D, at: u16, place: Place) -> Result<Item<D::Number>> {
    let before = if d.text_at(at) == b',' { at } else { next_data(d, at)? };
    item(d, before + 1, place, false)
}

fn bad_data<D: Dialect>(d: &mut D) -> Error {
    D::BAD_DATA.unwrap_or_else(|| {
        // The fault is reported where the DATA is.
        d.set(Register::Line, d.get(Register::DataLine));
        Error::Syntax
    })
}

/// From the end of a statement to the next DATA token that begins one.
fn next_data<D: Dialect>(d: &mut D, mut at: u16) -> Result<u16> {
    loop {
        at = if d.text_at(at) == 0 {
            let line = Line::at(d, at.saturating_add(1)).ok_or(Error::OutOfData)?;
            d.set(Register::DataLine, line.number);
            line.text()
        } else {
            at + 1
        };
        at = after_blanks(d, at);
        if d.text_at(at) == D::TOKENS.data {
            return Ok(at);
        }
        d.charge(Work::DataSought);
        at = d.find_token(at, |token| token == b':');
    }
}

fn after_blanks<D: Dialect>(d: &D, at: u16) -> u16 {
    (at..=u16::MAX).find(|&at| d.text_at(at) != b' ').unwrap_or(u16::MAX)
}

pub struct Item<N> {
    /// As much of it as made sense.
    pub value: Value<N>,
    /// The address after it and any blanks.
    pub end: u16,
    /// Whether a separator or the line's end is there.
    pub is_well_formed: bool,
}

/// Reads the item at `at` for `place`. A comma ends it, and so does a colon unless it `has_colons`.
pub fn item<D: Dialect>(d: &mut D, at: u16, place: Place, has_colons: bool) -> Result<Item<D::Number>> {
    let separators: &[u8] = if has_colons { b"," } else { b",:" };
    let start = after_blanks(d, at);
    let is_text = D::number_size(place.kind).is_none();
    let quoted = is_text && d.text_at(start) == b'"';
    let start = start + u16::from(quoted);
    let bytes = d.text_until(start, |byte| if quoted { byte == b'"' } else { separators.contains(&byte) });
    d.charge(Work::DataItem);
    d.charge(Work::Skipped(bytes.len() as u16));
    let (value, used) = if is_text {
        let blanks = if quoted || !D::TRIMS_ITEMS { 0 } else { bytes.iter().rev().take_while(|&&b| b == b' ').count() };
        (Value::Text(d.engine_mut().text(&bytes[..bytes.len() - blanks], Home::Literal(start))?), bytes.len())
    } else {
        d.parse_number(&bytes).map(|(number, used)| (Value::Number(number), used))?
    };
    let end = start + used as u16;
    let end = after_blanks(d, end + u16::from(quoted && d.text_at(end) == b'"'));
    let is_missing = !is_text && bytes.is_empty() && !D::ALLOWS_GAPS;
    let is_well_formed = !is_missing && (d.text_at(end) == 0 || separators.contains(&d.text_at(end)));
    Ok(Item { value, end, is_well_formed })
}
