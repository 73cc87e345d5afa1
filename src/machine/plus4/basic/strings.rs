//! String space, which grows down from the top of memory. After each string come two bytes: the address of its
//! descriptor, or once it is garbage, its length and $FF.

use super::{Interpreter, cost};
use crate::basic::{Dialect, Error, Home, Result, Text, Work, descriptor, program};
use crate::machine::plus4::firmware::rom::*;

const TRAILER: u16 = 2;
const GARBAGE: u8 = 0xFF;

impl Interpreter<'_> {
    pub(super) fn free_bytes(&self) -> u16 {
        self.word(STRINGS).saturating_sub(self.word(ARRAYS_END))
    }

    pub(super) fn make_room(&mut self, bytes: u16) -> Result<()> {
        if self.free_bytes() <= bytes {
            self.collect_garbage();
        }
        if self.free_bytes() > bytes { Ok(()) } else { Err(Error::OutOfMemory) }
    }

    pub(super) fn note_temporary(&mut self, length: u8) {
        if length != 0 {
            self.basic.temporaries = self.basic.temporaries.saturating_add(u16::from(length) + TRAILER);
        }
    }

    /// The address of the trailer of a descriptor's string, if that lies in string space.
    fn trailer(&self, descriptor: u16) -> Option<u16> {
        let (length, start) = descriptor::get(self, descriptor);
        let fits =
            |&end: &u16| length != 0 && start >= self.word(STRINGS) && end < self.word(STRINGS_TOP).saturating_sub(1);
        start.checked_add(length.into()).filter(fits)
    }

    pub(super) fn store_string(&mut self, descriptor: u16, text: Text) -> Result<()> {
        let (bytes, size) = (self.basic.engine.copy(text), u16::from(text.length) + TRAILER);
        let mut start = 0;
        if !bytes.is_empty() {
            self.make_room(size)?;
            // The original made its intermediate strings first, and they stay behind as garbage.
            let wasted = std::mem::take(&mut self.basic.temporaries).saturating_sub(size).min(255);
            if wasted > TRAILER && self.free_bytes() > size + wasted {
                let above = self.word(STRINGS);
                self.g.store(above - TRAILER, &[(wasted - TRAILER) as u8, GARBAGE]);
                self.set_word(STRINGS, above - wasted);
            }
            start = self.word(STRINGS) - size;
        }
        if let Some(trailer) = self.trailer(descriptor) {
            self.g.store(trailer, &[self.peek(descriptor), GARBAGE]);
        }
        if !bytes.is_empty() {
            self.g.store(start, &bytes);
            self.set_word(start + size - TRAILER, descriptor);
            self.set_word(STRINGS, start);
        }
        descriptor::set(self, descriptor, text.length, start);
        self.spend(cost::STRING_STORED);
        if matches!(text.home, Home::Variable(_)) {
            self.charge(Work::Text(text.length));
        }
        Ok(())
    }

    /// Room for a string of machine code's, which lasts until the next collection of garbage.
    pub(super) fn lend_string(&mut self, length: u8) -> Result<u16> {
        let size = u16::from(length) + TRAILER;
        self.make_room(size)?;
        let above = self.word(STRINGS);
        self.g.store(above - TRAILER, &[length, GARBAGE]);
        self.set_word(STRINGS, above - size);
        Ok(above - size)
    }

    pub(super) fn collect_garbage(&mut self) {
        // Arrays move whenever a variable is made, so the trailers are brought up to date only here.
        self.each_descriptor(|basic, descriptor| {
            if let Some(trailer) = basic.trailer(descriptor) {
                basic.set_word(trailer, descriptor);
            }
        });
        let (bottom, top) = (self.word(STRINGS), self.word(STRINGS_TOP));
        let (mut from, mut to) = (top, top);
        while from > bottom {
            let descriptor = self.word(from.wrapping_sub(TRAILER));
            let is_live = descriptor >> 8 != u16::from(GARBAGE);
            let size = TRAILER + if is_live { self.peek(descriptor).into() } else { descriptor & 0xFF };
            if from - bottom < size || is_live && self.trailer(descriptor) != Some(from - TRAILER) {
                // The program has written over its strings. What lies below stays where it is.
                if to - from > TRAILER {
                    self.mark_garbage(from, to);
                }
                return;
            }
            from -= size;
            if is_live {
                to -= size;
                program::move_bytes(self, from, to, size);
                self.set_word(descriptor.wrapping_add(1), to);
                self.spend(if from == to { 0 } else { u32::from(size) * cost::BYTE_COLLECTED });
            }
            self.spend(cost::STRING_COLLECTED);
        }
        self.set_word(STRINGS, to);
    }

    fn mark_garbage(&mut self, start: u16, mut end: u16) {
        while end - start >= TRAILER {
            let size = if end - start > 255 { 128 } else { end - start };
            self.g.store(end - TRAILER, &[(size - TRAILER) as u8, GARBAGE]);
            end -= size;
        }
    }

    /// Moves string space so that it ends at `top`.
    pub(super) fn move_strings(&mut self, top: u16) -> Result<()> {
        self.collect_garbage();
        let (old_bottom, old_top) = (self.word(STRINGS), self.word(STRINGS_TOP));
        let length = old_top.saturating_sub(old_bottom);
        let bottom =
            top.checked_sub(length).filter(|&bottom| bottom > self.word(ARRAYS_END)).ok_or(Error::OutOfMemory)?;
        self.each_descriptor(|basic, descriptor| {
            if basic.trailer(descriptor).is_some() {
                let pointer = descriptor.wrapping_add(1);
                basic.set_word(pointer, (basic.word(pointer) - old_bottom).wrapping_add(bottom));
            }
        });
        program::move_bytes(self, old_bottom, bottom, length);
        self.set_word(STRINGS, bottom);
        self.set_word(STRINGS_TOP, top);
        Ok(())
    }
}
