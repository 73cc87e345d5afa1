//! Arrays, and DIM.
//!
//! Each dialect puts a header of its own before an array. What follows is the same in all, and is called its *shape*
//! here: the number of dimensions, their lengths from last to first, and then the elements.

use super::{Arguments, Dialect, Error, Evaluate, Place, Result, Scan, Work};

/// The highest subscript of an array that was never dimensioned.
const DEFAULT_BOUND: u16 = 10;

/// The address of the first element.
pub fn first_element(d: &impl Dialect, shape: u16) -> u16 {
    shape.saturating_add(1 + 2 * u16::from(d.peek(shape)))
}

fn in_memory_order<D: Dialect>(length: u16) -> u16 {
    if D::SWAPPED_LENGTHS { length.swap_bytes() } else { length }
}

fn create<D: Dialect>(d: &mut D, name: D::Name, bounds: &[u16]) -> Result<u16> {
    let mut size = D::value_size(D::kind(name));
    for bound in bounds.iter().rev() {
        size = size.checked_mul(bound.wrapping_add(1)).ok_or(D::ARRAY_TOO_LARGE)?;
    }
    let shape = d.allocate_array(name, u32::from(size) + 1 + 2 * bounds.len() as u32)?;
    d.poke(shape, bounds.len() as u8);
    for (index, bound) in (0..).zip(bounds.iter().rev()) {
        d.set_word(shape + 1 + 2 * index, in_memory_order::<D>(bound.wrapping_add(1)));
    }
    Ok(shape)
}

/// An array's element, and the array's shape. An array that was never dimensioned is created.
pub fn element<D: Dialect>(d: &mut D, name: D::Name, subscripts: &[u16]) -> Result<(Place, u16)> {
    let shape = match d.array_shape(name) {
        Some(shape) => shape,
        None => create(d, name, &subscripts.iter().map(|_| DEFAULT_BOUND).collect::<Arguments>())?,
    };
    if usize::from(d.peek(shape)) != subscripts.len() {
        return Err(D::BAD_SUBSCRIPT);
    }
    let (mut at, mut index) = (shape.wrapping_add(1), 0_u16);
    for &subscript in subscripts.iter().rev() {
        let length = in_memory_order::<D>(d.word(at));
        if subscript >= length && d.checks_ranges() {
            return Err(D::BAD_SUBSCRIPT);
        }
        index = index.wrapping_mul(length).wrapping_add(subscript);
        at = at.wrapping_add(2);
    }
    d.charge(Work::Subscripts(subscripts.len() as u8));
    let kind = D::kind(name);
    Ok((Place { address: at.wrapping_add(index.wrapping_mul(D::value_size(kind))), kind }, shape))
}

/// `stage` is the one at which the dialect calls this again.
pub fn dim<D: Dialect>(d: &mut D, stage: D::Stage) -> Result<()> {
    loop {
        d.engine_mut().checkpoint(stage);
        if d.is_overdue() {
            return Err(Error::Pending);
        }
        let name = d.name()?;
        if d.at_subscripts() {
            let bounds = d.subscripts()?;
            if d.array_shape(name).is_some() {
                return Err(D::DUPLICATE_DEFINITION);
            }
            create(d, name, &bounds)?;
        } else {
            d.find_or_create(name)?;
        }
        if !d.accept(b',') {
            return Ok(());
        }
    }
}
