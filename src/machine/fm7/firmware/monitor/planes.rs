//! Video RAM as the sub CPU would see it: behind the offset, and without the planes that it is barred from.

use crate::machine::fm7::display::{LINE_BYTES, PLANE_SIZE, PLANES};
use crate::machine::fm7::sub::SubBus;

/// A dot on the screen: x, y.
pub type Dot = (usize, usize);
type Line = [u8; LINE_BYTES];

/// The line that begins at `start`, and may wrap round the plane's end.
#[inline]
fn line_at(plane: &[u8; PLANE_SIZE], start: usize) -> Line {
    plane[start..].first_chunk().copied().unwrap_or_else(|| std::array::from_fn(|n| plane[(start + n) % PLANE_SIZE]))
}

impl SubBus {
    #[inline]
    fn place(&self, column: usize, y: usize) -> usize {
        (y * LINE_BYTES + column + usize::from(self.display.offset)) % PLANE_SIZE
    }

    /// Eight dots of each plane.
    #[inline]
    pub(super) fn bytes(&self, column: usize, y: usize) -> [u8; PLANES] {
        let place = self.place(column, y);
        std::array::from_fn(|n| if self.barred >> n & 1 == 0 { self.memory[n * PLANE_SIZE + place] } else { 0xFF })
    }

    /// `change` gets each plane's number and byte.
    #[inline]
    pub(super) fn change_bytes(&mut self, column: usize, y: usize, change: impl Fn(usize, u8) -> u8) {
        let place = self.place(column, y);
        for plane in (0..PLANES).filter(|plane| self.barred >> plane & 1 == 0) {
            let byte = &mut self.memory[plane * PLANE_SIZE + place];
            *byte = change(plane, *byte);
        }
    }

    /// Replaces a whole line of each plane with what `source` makes of the plane's number and its line `from`.
    pub(super) fn replace_line(&mut self, y: usize, from: usize, source: impl Fn(usize, Line) -> Line) {
        let (to, from, barred) = (self.place(0, y), self.place(0, from), self.barred);
        let planes = self.memory.as_chunks_mut::<PLANE_SIZE>().0.iter_mut().take(PLANES);
        for (number, plane) in planes.enumerate().filter(|(number, _)| barred >> number & 1 == 0) {
            let line = source(number, line_at(plane, from));
            let (before_the_wrap, after) = line.split_at(LINE_BYTES.min(PLANE_SIZE - to));
            plane[to..][..before_the_wrap.len()].copy_from_slice(before_the_wrap);
            plane[..after.len()].copy_from_slice(after);
        }
    }

    #[inline]
    pub(super) fn colour(&self, (x, y): Dot) -> u8 {
        self.bytes(x / 8, y).iter().rfold(0, |colour, byte| colour << 1 | byte >> (7 - x % 8) & 1)
    }
}

/// Eight dots of `colour` in one plane.
#[inline]
pub fn solid(colour: u8, plane: usize) -> u8 {
    (colour >> plane & 1) * 0xFF
}
