//! INPUT's prompt, and sharing out a typed line among its variables.

use super::data::{self, Item};
use super::{Bytes, Colon, Dialect, Evaluate, Place, Result, Scan};

/// The string in quotes that may come first.
pub fn prompt<D: Dialect>(d: &mut D) -> Result<Option<Bytes>> {
    if !d.accept(b'"') {
        return Ok(None);
    }
    let text = d.literal()?;
    Ok(Some(d.engine().copy(text)))
}

/// How well the line fitted the variables. What to say about it is the dialect's affair.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    Exact,
    Malformed,
    TooFewItems,
    TooManyItems,
}

/// Reads a variable and its item, and tells how the line fitted if there is no more to read.
fn next_item<D: Dialect>(d: &mut D, at: u16) -> Result<(Place, Item<D::Number>, Option<Fit>)> {
    let place = d.place()?;
    let is_text = D::number_size(place.kind).is_none();
    let item = data::item(d, at, place, is_text && D::COLON == Colon::Text)?;
    let wants_more = d.accept(b',');
    let fit = match d.text_at(item.end) {
        _ if !item.is_well_formed => Some(Fit::Malformed),
        b',' if wants_more => None,
        b':' if wants_more && D::COLON == Colon::Separator => None,
        _ if wants_more => Some(Fit::TooFewItems),
        0 => Some(Fit::Exact),
        _ => Some(Fit::TooManyItems),
    };
    Ok((place, item, fit))
}

/// Tells what [`assign`] would make of the line, and assigns nothing. F-BASIC does this first.
pub fn rehearse<D: Dialect>(d: &mut D, mut at: u16) -> Result<Fit> {
    let start = d.engine().at;
    loop {
        let (place, item, fit) = next_item(d, at)?;
        if let (Ok(number), true) = (item.value.number(), item.is_well_formed) {
            d.convert(place.kind, number)?;
        }
        if let Some(fit) = fit {
            d.engine_mut().at = start;
            return Ok(fit);
        }
        at = item.end.saturating_add(1);
    }
}

/// Assigns the items from `at` on. `stage` gives the stage at which the dialect calls this again with an address.
pub fn assign<D: Dialect>(d: &mut D, mut at: u16, stage: impl Fn(u16) -> D::Stage) -> Result<Fit> {
    loop {
        d.engine_mut().checkpoint(stage(at));
        let (place, item, fit) = next_item(d, at)?;
        d.store(place, item.value)?;
        match fit {
            Some(fit) => return Ok(fit),
            None => at = item.end.saturating_add(1),
        }
    }
}
