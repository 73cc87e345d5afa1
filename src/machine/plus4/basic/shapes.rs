//! SSHAPE and GSHAPE. A shape is its rows of bits, each filled out to whole bytes, and then two words: the offsets of
//! its last pixel in a row, in bits, and of its last row.

use super::{Interpreter, cost};
use crate::basic::{Bytes, Dialect, Error, Evaluate, Result, Scan, strings};

impl Interpreter<'_> {
    fn pixel_bits(&self) -> usize {
        1 + usize::from(self.is_multicolour())
    }

    pub(super) fn sshape(&mut self) -> Result<()> {
        let (place, first, second) = (self.place()?, self.comma()?.point()?, self.further_point()?);
        let (left, top, bits) = (first.0.min(second.0), first.1.min(second.1), self.pixel_bits());
        let (last_x, last_y) = (usize::from(first.0.abs_diff(second.0)), usize::from(first.1.abs_diff(second.1)));
        let row_bytes = last_x * bits / 8 + 1;
        self.spend(cost::SAVED_ROW * (last_y as u32 + 1).min(255));
        if row_bytes * (last_y + 1) > 255 - 4 {
            return Err(Error::StringTooLong);
        }
        let mut shape: Bytes = std::iter::repeat_n(0, row_bytes * (last_y + 1)).collect();
        for (x, y) in (0..=last_y).flat_map(|y| (0..=last_x).map(move |x| (x, y))) {
            let source = self.pixel((left + x as i16, top + y as i16)).unwrap_or(0);
            shape[y * row_bytes + x * bits / 8] |= source << (8 - bits - x * bits % 8);
        }
        shape.extend([last_x * bits, last_y].into_iter().flat_map(|last| (last as u16).to_le_bytes()));
        self.spend(cost::SAVED_BYTE * shape.len() as u32);
        self.move_pen(second);
        strings::new(self, &shape).and_then(|value| self.store(place, value))
    }

    pub(super) fn gshape(&mut self) -> Result<()> {
        let shape = self.string()?;
        let (left, top) = self.further_point()?;
        let mode = self.further(|basic| basic.byte_to(4))?.unwrap_or(0);
        let Some((rows, &[x_low, x_high, y_low, y_high])) = shape.split_last_chunk() else { return Ok(()) };
        let (last_bit, last_y) =
            (usize::from(u16::from_le_bytes([x_low, x_high])), u16::from_le_bytes([y_low, y_high]));
        let (bits, mask) = (self.pixel_bits(), if self.is_multicolour() { 3 } else { 1 });
        for (y, row) in (0..=last_y).zip(rows.chunks_exact(last_bit / 8 + 1)) {
            self.spend(cost::PLACED_ROW);
            for x in 0..=last_bit / bits {
                let point = (left.wrapping_add(x as i16), top.wrapping_add(y as i16));
                let (new, old) =
                    (row[x * bits / 8] >> (8 - bits - x * bits % 8) & mask, self.pixel(point).unwrap_or(0));
                self.plot(point, [new, new ^ mask, new | old, new & old, new ^ old][usize::from(mode)]);
                self.spend(cost::PLACED_PIXEL + self.plotting_cycles(point));
            }
        }
        self.move_pen((left, top.wrapping_add(last_y as i16).wrapping_add(1)));
        Ok(())
    }
}
