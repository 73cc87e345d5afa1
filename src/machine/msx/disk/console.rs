//! Text on its way to the screen, and the BDOS's line editor.

use std::fmt;

use arrayvec::ArrayVec;

use crate::machine::msx::firmware::guest::Guest;
use crate::state::state_struct;

/// A trap never calls the guest, so what it prints waits here until the ROM passes it to the BIOS.
#[derive(Default)]
pub struct Output {
    bytes: ArrayVec<u8, 512>,
}
state_struct!(Output { bytes });

impl Output {
    pub fn put(&mut self, bytes: impl IntoIterator<Item = u8>) {
        let room = self.bytes.remaining_capacity();
        self.bytes.extend(bytes.into_iter().take(room));
    }

    /// A whole line.
    pub fn say(&mut self, text: fmt::Arguments) {
        _ = fmt::write(self, format_args!("{text}\r\n"));
    }

    pub fn room(&self) -> usize {
        self.bytes.remaining_capacity()
    }

    pub fn next(&mut self) -> Option<u8> {
        self.bytes.pop_at(0)
    }
}

impl fmt::Write for Output {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.put(text.bytes());
        Ok(())
    }
}

/// Takes a key into a buffer: its capacity, its length and the text. Returns whether the line is whole.
pub fn edit_line(g: &mut Guest, output: &mut Output, buffer: u16, key: u8) -> bool {
    const BELL: u8 = 0x07;
    const BACKSPACE: u8 = 0x08;
    const CONTROL_U: u8 = 0x15;
    const ESCAPE: u8 = 0x1B;
    const LEFT: u8 = 0x1D;
    let [capacity, length] = g.bytes(buffer);
    if length < capacity {
        g.poke(buffer.wrapping_add(2 + u16::from(length)), key);
    }
    let kept = match key {
        b'\r' => length,
        BACKSPACE | LEFT => length.saturating_sub(1),
        CONTROL_U | ESCAPE => 0,
        ..b' ' => return false,
        _ if length < capacity => length + 1,
        _ => {
            output.put([BELL]);
            return false;
        }
    };
    g.poke(buffer.wrapping_add(1), kept);
    if kept < length {
        (kept..length).for_each(|_| output.put(*b"\x08 \x08"));
    } else if kept > length || key == b'\r' {
        output.put([key]);
    }
    key == b'\r'
}
