//! Sharing out a typed line among INPUT's variables.

use super::{Colon, Dialect, Evaluate, Result, Scan, data};

/// How well the line fitted the variables. What to say about it is the dialect's affair.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    Exact,
    Malformed,
    TooFewItems,
    TooManyItems,
}

/// Assigns the items from `at` on. `stage` gives the stage at which the dialect calls this again with an address.
pub fn assign<D: Dialect>(d: &mut D, mut at: u16, stage: impl Fn(u16) -> D::Stage) -> Result<Fit> {
    loop {
        d.engine_mut().checkpoint(stage(at));
        let place = d.place()?;
        let is_text = D::number_size(place.kind).is_none();
        let item = data::item(d, at, place, is_text && D::COLON == Colon::Text)?;
        let (wants_more, next) = (d.accept(b','), d.text_at(item.end));
        let fit = match next {
            _ if !item.is_well_formed => Some(Fit::Malformed),
            b',' if wants_more => None,
            b':' if wants_more && D::COLON == Colon::Separator => None,
            _ if wants_more => Some(Fit::TooFewItems),
            0 => Some(Fit::Exact),
            _ => Some(Fit::TooManyItems),
        };
        if D::STORES_BAD_ITEMS || matches!(fit, None | Some(Fit::Exact)) {
            d.store(place, item.value)?;
        }
        match fit {
            Some(fit) => return Ok(fit),
            None => at = item.end.saturating_add(1),
        }
    }
}
