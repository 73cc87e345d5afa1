//! A string variable's value is a descriptor: a byte of length, and the address of the text.

use super::{Bytes, Dialect, Home, Result, Value, program};

/// The length and the address.
pub fn get(d: &impl Dialect, descriptor: u16) -> (u8, u16) {
    (d.peek(descriptor), d.word(descriptor.wrapping_add(1)))
}

pub fn set(d: &mut impl Dialect, descriptor: u16, length: u8, address: u16) {
    d.poke(descriptor, length);
    d.set_word(descriptor.wrapping_add(1), address);
}

pub fn load<D: Dialect>(d: &mut D, descriptor: u16) -> Result<Value<D::Number>> {
    let (length, address) = get(d, descriptor);
    let bytes: Bytes = (0..length.into()).map(|offset| d.peek(address.wrapping_add(offset))).collect();
    d.engine_mut().text(&bytes, Home::Variable(descriptor)).map(Value::Text)
}

/// Where a string's text lies, unless it was computed.
pub fn source(d: &impl Dialect, home: Home) -> Option<u16> {
    match home {
        Home::Literal(address) => Some(address),
        Home::Variable(descriptor) => Some(get(d, descriptor).1),
        Home::Computed => None,
    }
}

/// Collects garbage: moves `strings`, which are addresses and descriptors, up against `top`, with `spare` bytes after
/// each. Returns the highest address that is then free.
pub fn pack(d: &mut impl Dialect, strings: &mut [(u16, u16)], floor: u16, mut top: u16, spare: u16) -> u16 {
    strings.sort_unstable();
    for &(address, descriptor) in strings.iter().rev() {
        let length = d.peek(descriptor);
        // Strings overlap only where a program has poked their descriptors.
        if let Some(lower) = top.checked_sub(u16::from(length) + spare).filter(|&lower| lower >= floor) {
            top = lower;
            program::move_bytes(d, address, top.wrapping_add(1), length.into());
            set(d, descriptor, length, top.wrapping_add(1));
        }
    }
    top
}
