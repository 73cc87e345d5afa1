//! PUT KANJI, and the statements of kanji BASIC that choose its screen.

use super::Interpreter;
use crate::basic::{Error, Evaluate, Result, Scan};
use crate::machine::msx::firmware::rom::{BAKCLR, FORCLR, OLDSCR};
use crate::machine::msx::firmware::{console, kanji, screen};

const GLYPH_SIZE: i16 = 16;
const GLYPH_TIME: u32 = 12_000;

impl Interpreter<'_> {
    /// `PUT KANJI [(x, y)], code [, colour [, operation [, lines]]]`. Lines 1 and 2 are a field's of an interlaced screen.
    pub(super) fn put_kanji(&mut self) -> Result<()> {
        let cursor = self.graphic_cursor();
        let corner = if self.token() == b',' { cursor } else { self.coordinates(cursor)? };
        let [row, cell] = self.then(Self::address)?.to_be_bytes();
        let colours = [self.g.peek(BAKCLR), self.ink(FORCLR)?];
        let operation = self.logical_operation()?;
        let (first, step) = match self.further(Self::byte)? {
            None | Some(0) => (0, 1),
            Some(field @ 1..=2) => (usize::from(field - 1), 2),
            Some(_) => return Err(Error::IllegalFunctionCall),
        };
        if screen::mode(&self.g) < 5 {
            return Err(Error::IllegalFunctionCall);
        }
        let (canvas, glyph) = (self.canvas()?, kanji::glyph(&mut self.g, row, cell));
        self.set_ink(colours[1], operation);
        for (y, line) in (0..).zip(glyph.into_iter().skip(first).step_by(step)) {
            for x in 0..GLYPH_SIZE {
                let colour = colours[usize::from(line << x >> 15)];
                if let ((x, y), true) = canvas.clip(corner.0.wrapping_add(x), corner.1.wrapping_add(y)) {
                    canvas.plot(&mut self.g, x, y, colour);
                }
            }
        }
        self.g.take(GLYPH_TIME);
        self.set_graphic_cursor((corner.0.wrapping_add(GLYPH_SIZE), corner.1));
        Ok(())
    }

    /// `None` if the name is not one of kanji BASIC's.
    pub(super) fn kanji_statement(&mut self, name: &[u8]) -> Option<Result<()>> {
        if !self.g.config().kanji_driver {
            return None;
        }
        let mode = match name {
            b"KANJI" => Some(0),
            [b'K', b'A', b'N', b'J', b'I', digit @ b'0'..=b'3'] => Some(digit - b'0'),
            b"ANK" => None,
            b"CLS" => {
                self.put(console::CLEAR);
                return Some(Ok(()));
            }
            _ => return None,
        };
        kanji::set_driver_mode(&mut self.g, mode);
        self.change_screen(self.g.peek(OLDSCR) & 1);
        Some(Ok(()))
    }
}
