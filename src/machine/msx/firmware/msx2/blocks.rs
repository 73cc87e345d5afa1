//! Copying rectangles of a bitmap screen, within video RAM or to and from an array. Y counts through all the pages.
//!
//! An array holds a rectangle's width and height as words, and then its pixels packed as the screen packs them.

use crate::machine::msx::firmware::guest::Guest;
use crate::machine::msx::firmware::pixels::Bitmap;
use crate::machine::msx::firmware::rom::*;
use crate::machine::msx::firmware::timing;

/// Bits of the VDP's argument register.
pub const LEFTWARDS: u8 = 0x04;
pub const UPWARDS: u8 = 0x08;

/// The VDP copies while the program goes on, for about this long before it is needed again.
const COPY_OVERLAP: u32 = 32_000;

#[derive(Clone, Copy)]
pub struct Block {
    pub width: u16,
    pub height: u16,
    /// The directions in which it extends from its first corner, as the VDP's argument register has them.
    pub argument: u8,
}

impl Block {
    /// Its pixels from the corner at `(x, y)`, row by row. Those beyond the screen's side are `None`.
    pub fn pixels(self, bitmap: Bitmap, (x, y): (u16, u16)) -> impl Iterator<Item = Option<(i32, i32)>> {
        let step = |bit: u8| if self.argument & bit != 0 { -1 } else { 1 };
        let (across, down) = (step(LEFTWARDS), step(UPWARDS));
        // The VDP stops at the top of video RAM, but goes round from its bottom.
        let height = self.height.min(if down < 0 { (y & 0x3FF) + 1 } else { bitmap.rows() });
        let rows = (0..height).map(move |row| (i32::from(y) + down * i32::from(row)) & 0x3FF);
        rows.flat_map(move |y| {
            let xs = (0..self.width.min(bitmap.width())).map(move |column| i32::from(x) + across * i32::from(column));
            xs.map(move |x| (0..bitmap.width().into()).contains(&x).then_some((x, y)))
        })
    }

    /// The bytes that an array needs to hold it.
    pub fn array_size(self, bitmap: Bitmap) -> u32 {
        4 + (u32::from(self.width) * u32::from(self.height)).div_ceil(8 / u32::from(bitmap.bits))
    }

    pub fn copy(self, g: &mut Guest, bitmap: Bitmap, from: (u16, u16), to: (u16, u16), operation: u8) {
        let mut count = 0;
        for pair in self.pixels(bitmap, from).zip(self.pixels(bitmap, to)) {
            if let (Some(from), Some(to)) = pair {
                let colour = bitmap.read(g, from);
                bitmap.write(g, to, colour, operation);
                count += 1;
            }
        }
        g.take((count * timing::PIXEL_COPIED).saturating_sub(COPY_OVERLAP));
    }

    pub fn save(self, g: &mut Guest, bitmap: Bitmap, from: (u16, u16), array: u16) {
        g.set_bytes(array, [self.width, self.height].map(u16::to_le_bytes).as_flattened());
        for (number, pixel) in (0..).zip(self.pixels(bitmap, from)) {
            let (address, shift) = array_place(bitmap, array, number);
            let earlier = if shift + bitmap.bits == 8 { 0 } else { g.peek(address) };
            let colour = pixel.map_or(0, |pixel| bitmap.read(g, pixel));
            g.poke(address, earlier | colour << shift);
            g.take(timing::PIXEL_PACKED);
        }
    }

    pub fn of_array(g: &Guest, array: u16, argument: u8) -> Self {
        Self { width: g.word(array), height: g.word(array.wrapping_add(2)), argument }
    }

    pub fn load(self, g: &mut Guest, bitmap: Bitmap, array: u16, to: (u16, u16), operation: u8) {
        for (number, pixel) in (0..).zip(self.pixels(bitmap, to)) {
            let (address, shift) = array_place(bitmap, array, number);
            if let Some(pixel) = pixel {
                // The original shifts the first byte by one pixel only, which in SCREEN 6 leaves the third.
                let shift = if number == 0 { shift.min(bitmap.bits) } else { shift };
                bitmap.write(g, pixel, g.peek(address) >> shift, operation);
            }
            g.take(timing::PIXEL_UNPACKED);
        }
    }
}

fn array_place(bitmap: Bitmap, array: u16, pixel: u32) -> (u16, u8) {
    let bit = pixel * u32::from(bitmap.bits);
    (array.wrapping_add(4).wrapping_add((bit / 8) as u16), 8 - bitmap.bits - (bit % 8) as u8)
}

/// HL points to the values of the VDP's command registers, with an array's address in the place of a corner.
pub fn serve(g: &mut Guest, trap: BlockTrap) {
    let Some(bitmap) = Bitmap::current(g) else {
        return g.report().note(format_args!("MSX block copy outside a bitmap screen does nothing"));
    };
    let [sx, sy, dx, dy, width, height] = [0, 2, 4, 6, 8, 10].map(|offset| g.word(g.cpu.hl.wrapping_add(offset)));
    let [argument, operation] = g.bytes(g.cpu.hl.wrapping_add(13));
    let block = Block { width, height, argument };
    match trap {
        BlockTrap::Bltvv => block.copy(g, bitmap, (sx, sy), (dx, dy), operation),
        BlockTrap::Bltvm => Block::of_array(g, sx, argument).load(g, bitmap, sx, (dx, dy), operation),
        BlockTrap::Bltmv => block.save(g, bitmap, (sx, sy), dx),
    }
}
