//! From the card's memory to lines of pixels.

use super::{Cga, Kind, MEMORY_SIZE, PAGE_SIZE, array, colours, crtc, mode};

const WIDEST: usize = 720;
const BANK_SIZE: usize = 8 << 10;

/// The character generator: 256 glyphs of 8 rows, and of 14.
pub struct Fonts {
    pub colour: Vec<u8>,
    pub mono: Vec<u8>,
}

/// The controller's counters within a frame.
#[derive(Default)]
pub struct Raster {
    line: usize,
    row: u8,
    scan: u8,
    /// Of the row's first character.
    address: usize,
    /// The lines that are left of the adjustment after the last row.
    adjusting: Option<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Look {
    Text,
    /// With the bits of a pixel.
    Packed(usize),
    /// Four colours, with one bit of eight pixels in each of two bytes.
    Paired,
}

impl Cga {
    pub fn begin_frame(&mut self) {
        self.raster = Raster::default();
    }

    pub fn end_frame(&mut self) {
        self.frames = self.frames.wrapping_add(1);
    }

    /// The mode as the CGA's register would have it.
    fn settings(&self) -> u8 {
        if self.kind != Kind::Pcjr {
            return self.mode;
        }
        let more = self.array[array::MORE_MODE];
        self.array[array::MODE] & 15 | (more & 8) << 1 | (more & 2) << 4
    }

    fn look(&self) -> Look {
        let (settings, more) = (self.settings(), self.array[array::MORE_MODE]);
        match self.kind {
            _ if settings & mode::GRAPHICS == 0 => Look::Text,
            Kind::Hercules => Look::Packed(1),
            Kind::Tandy if more & 0x10 != 0 => Look::Packed(4),
            Kind::Tandy if more & 0x08 != 0 => Look::Paired,
            Kind::Pcjr if self.array[array::MODE] & 0x10 != 0 => Look::Packed(4),
            Kind::Pcjr if settings & (mode::FAST | mode::FINE) == mode::FAST => Look::Paired,
            _ if settings & mode::FINE != 0 => Look::Packed(1),
            _ => Look::Packed(2),
        }
    }

    /// The dots of a character of the controller's, which is two bytes.
    fn character_width(&self) -> usize {
        match self.kind {
            Kind::Hercules if self.look() == Look::Text => 9,
            Kind::Hercules => 16,
            _ if self.settings() & mode::FAST != 0 => 8,
            _ => 16,
        }
    }

    fn begin_picture(&mut self) {
        let is_coarse = match self.look() {
            Look::Text => self.character_width() == 16,
            Look::Packed(bits) => self.character_width() * bits > 16,
            Look::Paired => false,
        };
        let shown = usize::from(self.crtc[crtc::ROWS] & 127) * self.row_height() as usize;
        (self.frame.width, self.frame.height) = match self.kind {
            Kind::Hercules => (WIDEST, if self.look() == Look::Text { 350 } else { 348 }),
            _ => (if is_coarse && !self.is_composite { 320 } else { 640 }, shown.clamp(200, 240)),
        };
        self.frame.pixels.resize(self.frame.width * self.frame.height, 0);
        self.restart();
    }

    fn restart(&mut self) {
        let address = usize::from(u16::from_be_bytes([self.crtc[crtc::START], self.crtc[crtc::START + 1]]));
        self.raster = Raster { line: self.raster.line, address, ..Raster::default() };
    }

    /// Draws the lines that the beam has begun by a place in the frame. `memory` is the card's.
    pub fn draw_until(&mut self, place: u64, memory: &[u8], fonts: &Fonts) {
        while (self.raster.line as u64) < place.div_ceil(256).min(self.lines()) {
            if self.raster.line == 0 {
                self.begin_picture();
            }
            if self.raster.line < self.frame.height {
                self.draw_line(memory, fonts);
            }
            self.next_line();
        }
    }

    fn next_line(&mut self) {
        let (raster, crtc) = (&mut self.raster, &self.crtc);
        raster.line += 1;
        if let Some(left) = &mut raster.adjusting {
            *left -= 1;
        } else if raster.scan != crtc[crtc::MAX_SCAN_LINE] & 31 {
            raster.scan = (raster.scan + 1) & 31;
        } else {
            if raster.row == crtc[crtc::VERTICAL_TOTAL] & 127 {
                raster.adjusting = Some(crtc[crtc::ADJUST] & 31);
            }
            raster.scan = 0;
            raster.row = (raster.row + 1) & 127;
            raster.address += usize::from(crtc[crtc::COLUMNS]);
        }
        if raster.adjusting == Some(0) {
            self.restart();
        }
    }

    /// The two bytes of a character on the current line.
    fn fetch(&self, memory: &[u8], address: usize) -> [u8; 2] {
        let (scan, page) = (usize::from(self.raster.scan), usize::from(self.pages & 7));
        let banked = |banks: usize| 2 * address % BANK_SIZE + scan % banks * BANK_SIZE;
        let offset = match (self.kind, self.look() == Look::Text) {
            (Kind::Hercules, true) => 2 * address % PAGE_SIZE,
            (Kind::Hercules, false) => usize::from(self.mode & mode::SECOND_PAGE != 0) * 2 * PAGE_SIZE + banked(4),
            (Kind::Cga, true) => 2 * address % PAGE_SIZE,
            (Kind::Cga, false) => banked(2),
            (_, true) => page * PAGE_SIZE + 2 * address % PAGE_SIZE,
            (_, false) if self.pages & 0x80 != 0 => page / 2 * 2 * PAGE_SIZE + banked(4),
            (_, false) => page * PAGE_SIZE + banked(2),
        };
        [memory[offset % MEMORY_SIZE], memory[(offset + 1) % MEMORY_SIZE]]
    }

    /// The colour of each value of a pixel, before the gate array's palette.
    fn inks(&self, look: Look) -> [u8; 16] {
        let (mut inks, bright) = (std::array::from_fn(|value| value as u8), self.colour >> 1 & 8);
        match (self.kind, look) {
            (Kind::Hercules, _) => inks[1] = 7,
            (Kind::Tandy, Look::Packed(1)) => inks[1] = 15,
            (Kind::Cga, Look::Packed(1)) => inks[1] = self.colour & 15,
            (Kind::Cga | Kind::Tandy, Look::Packed(2)) => {
                let three = if self.mode & mode::NO_BURST != 0 {
                    [3, 4, 7]
                } else if self.colour & 0x20 != 0 {
                    [3, 5, 7]
                } else {
                    [2, 4, 6]
                };
                inks[0] = self.colour & 15;
                inks[1..4].copy_from_slice(&three.map(|ink| ink | bright));
            }
            _ => {}
        }
        inks
    }

    /// The dots of a character on the current line, from the top bit down, and its paper and ink.
    fn cell(&self, [code, colours]: [u8; 2], address: usize, fonts: &Fonts) -> (u16, [u8; 2]) {
        let (scan, is_mono) = (self.raster.scan, self.kind == Kind::Hercules);
        let blinks = colours & 0x80 != 0 && self.settings() & mode::BLINK != 0;
        let mut pair = [colours >> 4 & if blinks { 7 } else { 15 }, colours & 15];
        let glyph = match is_mono {
            true if scan < 14 => fonts.mono[usize::from(code) * 14 + usize::from(scan)],
            true => 0,
            false => fonts.colour[usize::from(code) * 8 + usize::from(scan & 7)],
        };
        let mut dots = u16::from(glyph) << 8 | u16::from(code & 0xE0 == 0xC0 && glyph & 1 != 0) << 7;
        if is_mono {
            pair = match colours & 0x77 {
                0x00 => [0, 0],
                0x70 => [7, 0],
                _ => [0, 7 | colours & 8],
            };
            if colours & 7 == 1 && scan == 12 {
                dots = u16::MAX;
            }
        }
        if blinks && self.frames & 16 != 0 {
            dots = 0;
        }
        let cursor = usize::from(u16::from_be_bytes([self.crtc[crtc::CURSOR], self.crtc[crtc::CURSOR + 1]]));
        let cursor_lines = self.crtc[crtc::CURSOR_START] & 0x3F..=self.crtc[crtc::CURSOR_END] & 31;
        if (address ^ cursor).is_multiple_of(PAGE_SIZE) && cursor_lines.contains(&scan) && self.frames & 8 == 0 {
            dots = u16::MAX;
        }
        (dots, pair)
    }

    fn draw_line(&mut self, memory: &[u8], fonts: &Fonts) {
        let (look, width) = (self.look(), self.character_width());
        let has_border = matches!(self.kind, Kind::Cga | Kind::Tandy) && look != Look::Packed(1);
        let is_on = self.settings() & mode::SHOWN != 0;
        let mut dots = [if has_border && is_on { self.colour & 15 } else { 0 }; WIDEST];
        let is_shown = is_on && self.raster.row < self.crtc[crtc::ROWS] & 127 && self.raster.adjusting.is_none();
        let (inks, columns) = (self.inks(look), if is_shown { self.crtc[crtc::COLUMNS].into() } else { 0 });
        for (address, out) in (self.raster.address..).zip(dots.chunks_exact_mut(width)).take(columns) {
            let bytes = self.fetch(memory, address);
            let word = usize::from(u16::from_be_bytes(bytes));
            let (glyph, pair) = if look == Look::Text { self.cell(bytes, address, fonts) } else { (0, [0; 2]) };
            for (x, dot) in out.iter_mut().enumerate() {
                *dot = match look {
                    Look::Text => pair[usize::from(glyph << (if width == 16 { x / 2 } else { x }) >> 15)],
                    Look::Packed(bits) => inks[word >> (16 - bits - x * 16 / width / bits * bits) & ((1 << bits) - 1)],
                    Look::Paired => (bytes[0] << (x * 8 / width) >> 7) | (bytes[1] << (x * 8 / width) >> 7) << 1,
                };
            }
        }
        if matches!(self.kind, Kind::Tandy | Kind::Pcjr) && is_on {
            dots = dots.map(|dot| self.array[array::PALETTE + usize::from(dot & self.array[array::MASK] & 15)]);
        }
        let has_burst = self.settings() & mode::NO_BURST == 0;
        let out = &mut self.frame.pixels[self.raster.line * self.frame.width..][..self.frame.width];
        if self.is_composite {
            return colours::television(&dots, has_burst, out);
        }
        let step = if out.len() == 320 { 2 } else { 1 };
        for (pixel, dot) in out.iter_mut().zip(dots.into_iter().step_by(step)) {
            *pixel = colours::MONITOR[usize::from(dot & 15)];
        }
    }
}
