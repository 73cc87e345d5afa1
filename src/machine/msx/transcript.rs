//! The console log of the original ROMs, taken from the bytes that they are asked to print.

use super::bus::Bus;
use super::charset::Charset;
use crate::state::state_enum;

const GRAPHIC_PREFIX: u8 = 0x01;
const ESCAPE: u8 = 0x1B;

/// What the next byte is.
#[derive(Clone, Copy, Default)]
pub enum Transcript {
    #[default]
    Text,
    Graphic,
    Command,
    /// One of this many arguments of an escape sequence, or with none left the byte after it.
    Argument(u8),
}
state_enum!(Transcript { 0 => Text, 1 => Graphic, 2 => Command, 3 => Argument(left) });

impl Transcript {
    pub fn put(&mut self, byte: u8, bus: &mut Bus) {
        let (charset, report) = (Charset::of(bus.config), &mut bus.report);
        match (std::mem::take(self), byte) {
            (Self::Text, GRAPHIC_PREFIX) => *self = Self::Graphic,
            (Self::Text, ESCAPE) => *self = Self::Command,
            (Self::Text, b'\n' | 0x08) => report.print(byte.into()),
            // Home, and clear the screen.
            (Self::Text, 0x0B | 0x0C) => report.end_line(),
            (Self::Text, b' '..) => report.print(charset.character(byte)),
            (Self::Graphic, _) => report.print(charset.character(byte & 0x1F)),
            (Self::Command, b'Y') => {
                report.end_line();
                *self = Self::Argument(2);
            }
            (Self::Command, b'x' | b'y') | (Self::Argument(2), _) => *self = Self::Argument(1),
            (Self::Argument(1), _) => *self = Self::Argument(0),
            // The screen editor places the cursor before its line feed, and that ends one line only.
            (Self::Argument(_), b'\n') => {}
            (Self::Argument(_), _) => self.put(byte, bus),
            _ => {}
        }
    }
}
