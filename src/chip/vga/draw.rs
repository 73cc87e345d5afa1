//! From video memory to one row of pixels.

use super::beam::WIDEST;
use super::{FrameBuffer, MEMORY_SIZE, Vga, attribute, crtc, graphics, sequencer};

/// The colour of each value that the shift registers can deliver.
pub type Palette = [u32; 256];

/// For each byte of a plane, its eight dots in a byte each, leftmost lowest.
static DOTS: [u64; 256] = {
    let mut table = [0; 256];
    let mut n = 0;
    while n < 256 * 8 {
        table[n / 8] |= (((n / 8) >> (7 - n % 8) & 1) as u64) << (n % 8 * 8);
        n += 1;
    }
    table
};

/// For each four dots of a glyph, a mask for each pixel, so that a vector instruction can paint them at once.
static LIT: [[u32; 4]; 16] = {
    let mut table = [[0; 4]; 16];
    let mut n = 0;
    while n < 16 * 4 {
        table[n / 4][n % 4] = ((n / 4) >> (3 - n % 4) & 1) as u32 * u32::MAX;
        n += 1;
    }
    table
};

/// Stretches a part of a colour of so many bits to eight.
fn widen(part: u32, bits: u32) -> u32 {
    let part = (part & ((1 << bits) - 1)) << (8 - bits);
    part | part >> bits
}

impl Vga {
    pub(super) fn palette(&self) -> Palette {
        let registers = &self.registers.attribute;
        let colour = |index: u8| {
            let parts = self.dac.colours[usize::from(index & self.dac.mask)];
            parts
                .into_iter()
                .fold(0, |colour, part| colour << 8 | widen(part.into(), if self.dac.is_wide { 8 } else { 6 }))
        };
        let (mode, select) = (registers[attribute::MODE], registers[attribute::COLOUR_SELECT]);
        let mut palette = [0; 256];
        if self.registers.sequencer[sequencer::CLOCKING] & 0x20 != 0 {
            // The screen is off.
        } else if self.attribute_index & attribute::SHOWN == 0 {
            palette.fill(colour(registers[attribute::OVERSCAN]));
        } else if mode & attribute::EIGHT_BIT != 0 {
            palette = std::array::from_fn(|value| colour(registers[value >> 4] << 4 | registers[value & 15] & 15));
        } else {
            for (value, out) in palette[..16].iter_mut().enumerate() {
                let entry = registers[value & usize::from(registers[attribute::PLANE_ENABLE])] & 0x3F;
                *out = colour(if mode & attribute::PAGES_OF_16 != 0 {
                    select << 4 | entry & 15
                } else {
                    select >> 2 << 6 | entry
                });
            }
        }
        palette
    }

    pub(super) fn draw_row(&mut self, memory: &[u8], palette: &Palette, row: usize) {
        let (width, mode) = (self.frame.width, self.registers.attribute[attribute::MODE]);
        let (panning, place) = (usize::from(self.raster.panning), row * width..(row + 1) * width);
        if let Some(buffer) = self.frame_buffer {
            if buffer.is_planar() {
                return draw_planes(memory, self.raster.address, palette, &mut self.frame.pixels[place]);
            }
            return draw_packed(buffer, memory, self.raster.address, palette, &mut self.frame.pixels[place]);
        }
        if mode & attribute::GRAPHICS == 0 {
            let skipped = if self.character_width() == 9 { (panning + 1) % 9 } else { panning & 7 };
            let mut line = [0; WIDEST + 18];
            self.text(memory, palette, &mut line[..width + 18]);
            return self.frame.pixels[place].copy_from_slice(&line[skipped..][..width]);
        }
        let mut values = [0; WIDEST + 32];
        let skipped = if mode & attribute::EIGHT_BIT != 0 {
            values[..width + 8]
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(self.fetch(memory))
                .for_each(|(out, planes)| *out = planes);
            (panning & 7) / 2
        } else {
            let interleaved = self.registers.graphics[graphics::MODE] & 0x20 != 0;
            for (out, planes) in values[..width + 16].as_chunks_mut().0.iter_mut().zip(self.fetch(memory)) {
                *out = match interleaved {
                    true => std::array::from_fn(|x| {
                        (planes[x / 4] >> (6 - x % 4 * 2) & 3) | (planes[x / 4 + 2] >> (6 - x % 4 * 2) & 3) << 2
                    }),
                    false => (0..4).map(|plane| DOTS[usize::from(planes[plane])] << plane).sum::<u64>().to_le_bytes(),
                };
            }
            panning & 7
        };
        for (pixel, &value) in self.frame.pixels[place].iter_mut().zip(&values[skipped..]) {
            *pixel = palette[usize::from(value)];
        }
    }

    /// The four planes at each address of the current scan line.
    #[inline]
    fn fetch<'a>(&self, memory: &'a [u8]) -> impl Iterator<Item = [u8; 4]> + use<'a> {
        let mode = self.registers.crtc[crtc::MODE];
        let by_words = mode & 0x40 == 0 && self.registers.crtc[crtc::UNDERLINE] & 0x40 == 0;
        // The CGA's and the Hercules' interleave: bits of the scan line stand in for bits 13 and 14.
        let replaced = usize::from(!mode & 3) << 13;
        let (scan, planes) = (self.raster.scan << 13 & replaced, &memory.as_chunks().0[..0x1_0000]);
        (self.raster.address..).map(move |address| planes[(address << u8::from(by_words) & !replaced | scan) & 0xFFFF])
    }

    fn text(&self, memory: &[u8], palette: &Palette, line: &mut [u32]) {
        let (crtc, mode, scan) = (&self.registers.crtc, self.registers.attribute[attribute::MODE], self.raster.scan);
        let maps = self.registers.sequencer[sequencer::CHARACTER_MAP];
        let fonts = [(maps & 3, maps >> 4 & 1), (maps >> 2 & 3, maps >> 5 & 1)];
        let fonts = fonts.map(|(low, high)| usize::from(low) * 0x4000 + usize::from(high) * 0x2000 + scan);
        let cursor_lines = usize::from(crtc[crtc::CURSOR_START] & 0x3F)..=usize::from(crtc[crtc::CURSOR_END] & 31);
        let cursor = usize::from(u16::from_be_bytes([crtc[crtc::CURSOR], crtc[crtc::CURSOR + 1]]));
        let cursor = (cursor_lines.contains(&scan) && self.frames & 8 == 0).then_some(cursor);
        let underlined = scan == usize::from(crtc[crtc::UNDERLINE] & 31);
        let cells = line.chunks_exact_mut(self.character_width()).zip(self.fetch(memory));
        for (address, (out, [code, colours, ..])) in (self.raster.address..).zip(cells) {
            let blinks = colours & 0x80 != 0 && mode & attribute::BLINK != 0;
            let [ink, paper] =
                [colours & 15, colours >> 4 & if blinks { 7 } else { 15 }].map(|colour| palette[usize::from(colour)]);
            let glyph = memory[(fonts[usize::from(colours >> 3 & 1)] + usize::from(code) * 32) * 4 + 2];
            let (dots, ninth) = match () {
                () if cursor == Some(address) => (0xFF, true),
                () if blinks && self.frames & 16 != 0 => (0, false),
                () if underlined && colours & 0x77 == 1 => (0xFF, true),
                () => (glyph, glyph & 1 != 0 && code & 0xE0 == 0xC0 && mode & attribute::LINE_GRAPHICS != 0),
            };
            for (four, half) in out[..8].as_chunks_mut().0.iter_mut().zip([dots >> 4, dots & 15]) {
                *four = LIT[usize::from(half)].map(|lit| paper ^ (paper ^ ink) & lit);
            }
            if let Some(last) = out.get_mut(8) {
                *last = if ninth { ink } else { paper };
            }
        }
    }
}

fn draw_planes(memory: &[u8], address: usize, palette: &Palette, out: &mut [u32]) {
    out.fill(0);
    for (eight, planes) in out.chunks_mut(8).zip(&memory.as_chunks::<4>().0[address % (MEMORY_SIZE / 4)..]) {
        let values = (0..4).map(|plane| DOTS[usize::from(planes[plane])] << plane).sum::<u64>().to_le_bytes();
        for (pixel, value) in eight.iter_mut().zip(values) {
            *pixel = palette[usize::from(value)];
        }
    }
}

fn draw_packed(buffer: FrameBuffer, memory: &[u8], address: usize, palette: &Palette, out: &mut [u32]) {
    let size = usize::from(buffer.depth.div_ceil(8)).clamp(1, 4);
    out.fill(0);
    for (pixel, bytes) in out.iter_mut().zip(memory[address % MEMORY_SIZE..].chunks_exact(size)) {
        *pixel = match *bytes {
            [index] => palette[usize::from(index)],
            [low, high] => {
                let (word, green) = (u32::from(u16::from_le_bytes([low, high])), 5 + u32::from(buffer.depth == 16));
                widen(word >> (5 + green), 5) << 16 | widen(word >> 5, green) << 8 | widen(word, 5)
            }
            _ => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], 0]),
        };
    }
}
