//! Characters and pixels in the mode that the data area names. It works on the planes directly, and so leaves the
//! card's registers and latches as the program has them.

use std::ops::Range;

use super::modes::{Layout, Mode};
use super::rom;
use crate::chip::vga::MEMORY_SIZE;
use crate::machine::pc::bios::data;
use crate::machine::pc::display;
use crate::machine::pc::firmware::guest::{Guest, follow};

/// With this bit a colour is combined with what is there, in the modes of up to 16 colours.
const XOR: u8 = 0x80;

/// A column and a row.
pub type Place = [u8; 2];

#[derive(Clone, Copy)]
pub struct Screen {
    pub layout: Layout,
    pub columns: usize,
    pub rows: usize,
    font_height: usize,
    /// The page's offset within a plane.
    start: usize,
    /// Bytes in a row of packed pixels.
    pitch: usize,
    /// Where their addresses wrap.
    reach: usize,
    /// The place of the card's memory, and the bytes there for each address: the VGA has four planes.
    origin: usize,
    planes: usize,
}

impl Screen {
    pub fn page(g: &Guest, page: u8) -> Self {
        let (layout, pitch, reach) = match g.bus.vga.frame_buffer.filter(|_| g.bus.old_card.is_none()) {
            Some(buffer) if buffer.is_planar() => (Layout::Planar, 0, MEMORY_SIZE / 4),
            Some(buffer) => (Layout::Packed, buffer.pitch.into(), MEMORY_SIZE),
            None => (Mode::numbered(g.byte(data::MODE)).map_or(Layout::Text, |mode| mode.layout), 320, 0x1_0000),
        };
        let has_pages = matches!(layout, Layout::Text | Layout::Planar);
        let screen = Self {
            origin: g.memory.ram_size(),
            planes: 4,
            layout,
            columns: usize::from(g.word(data::COLUMNS)).clamp(1, 255),
            rows: usize::from(g.byte(data::LAST_ROW)).min(127) + 1,
            font_height: usize::from(g.byte(data::FONT_HEIGHT)).clamp(1, 32),
            start: usize::from(has_pages) * usize::from(page & 7) * usize::from(g.word(data::PAGE_SIZE)),
            pitch,
            reach,
        };
        let Some(card) = &g.bus.old_card else { return screen };
        let origin = display::memory_of(card, &g.memory) + card.window().0;
        let layout = if matches!(layout, Layout::Planar | Layout::Packed) { Layout::Text } else { layout };
        Self { layout, rows: 25, font_height: 8, reach: 0x8000, origin, planes: 1, ..screen }
    }

    pub fn is_text(&self) -> bool {
        matches!(self.layout, Layout::Text)
    }

    pub fn shown(g: &Guest) -> Self {
        Self::page(g, g.byte(data::PAGE))
    }

    /// The places of the eight pixels of a column in one line, or in text of a row's character.
    fn span(&self, column: usize, line: usize) -> Range<usize> {
        let interleaved = line % 2 * 0x2000 + line / 2 * 80;
        let (offset, length) = match self.layout {
            Layout::Text => (self.start + (line * self.columns + column) * 2, 2),
            Layout::CgaColour => (interleaved + column * 2, 2),
            Layout::CgaMono => (interleaved + column, 1),
            Layout::Sixteen if self.columns == 20 => (interleaved + column * 4, 4),
            Layout::Sixteen => (line % 4 * 0x2000 + line / 4 * 160 + column * 4, 4),
            Layout::Paired => (line % 4 * 0x2000 + line / 4 * 160 + column * 2, 2),
            Layout::Planar => (self.start + line * self.columns + column, 4),
            Layout::Packed => {
                let start = self.origin + ((line * self.pitch + column * 8) % self.reach).min(MEMORY_SIZE - 8);
                return start..start + 8;
            }
        };
        let start = self.origin + offset % self.reach * self.planes;
        start..start + length
    }

    pub fn pixel(&self, g: &Guest, x: usize, y: usize) -> u8 {
        let (bytes, x) = (&g.memory.bytes()[self.span(x / 8, y)], x % 8);
        match self.layout {
            Layout::Text => 0,
            Layout::CgaColour => bytes[x / 4] >> (6 - x % 4 * 2) & 3,
            Layout::Sixteen => bytes[x / 2] >> (4 - x % 2 * 4) & 15,
            Layout::Packed => bytes[x],
            _ => (0..).zip(bytes).map(|(plane, byte)| (byte >> (7 - x) & 1) << plane).sum(),
        }
    }

    pub fn set_pixel(&self, g: &mut Guest, x: usize, y: usize, colour: u8) {
        let colour =
            if colour & XOR != 0 && self.layout != Layout::Packed { colour ^ self.pixel(g, x, y) } else { colour };
        let (bytes, x) = (g.memory.bytes_mut(self.span(x / 8, y)), x % 8);
        let put = |byte: &mut u8, mask: u8, shift: usize, value: u8| {
            *byte = *byte & !(mask << shift) | (value & mask) << shift
        };
        match self.layout {
            Layout::Text => {}
            Layout::CgaColour => put(&mut bytes[x / 4], 3, 6 - x % 4 * 2, colour),
            Layout::Sixteen => put(&mut bytes[x / 2], 15, 4 - x % 2 * 4, colour),
            Layout::Packed => bytes[x] = colour,
            _ => {
                for (plane, byte) in bytes.iter_mut().enumerate() {
                    put(byte, 1, 7 - x, colour >> plane);
                }
            }
        }
    }

    fn glyph_row(&self, g: &Guest, code: u8, y: usize) -> u8 {
        let (font, code) = match (self.layout, code) {
            (Layout::Text | Layout::Planar | Layout::Packed, _) => (g.vector(0x43), code),
            (_, 0x80..) => (g.vector(0x1F), code - 0x80),
            _ => (rom::FONT_8, code),
        };
        g.byte(follow(font) + (usize::from(code) * self.font_height + y) as u32)
    }

    /// The code and the attribute. In graphics the code is found by its shape.
    pub fn character(&self, g: &Guest, place: Place) -> [u8; 2] {
        let [column, row] = place.map(usize::from);
        if self.layout == Layout::Text {
            return g.memory.bytes()[self.span(column, row)].as_chunks().0[0];
        }
        let lit = |y| {
            (0..8)
                .fold(0, |dots, x| dots << 1 | u8::from(self.pixel(g, column * 8 + x, row * self.font_height + y) != 0))
        };
        let shape: Vec<u8> = (0..self.font_height).map(lit).collect();
        [
            (0..=0xFF)
                .find(|&code| (0..).zip(&shape).all(|(y, &dots)| self.glyph_row(g, code, y) == dots))
                .unwrap_or(0),
            0,
        ]
    }

    /// `colour` is the attribute in text, where `keep` leaves the old one, and the ink in graphics.
    pub fn set_character(&self, g: &mut Guest, place: Place, code: u8, colour: u8, keep: bool) {
        let [column, row] = place.map(usize::from);
        if self.layout == Layout::Text {
            let cell = g.memory.bytes_mut(self.span(column, row));
            return cell.copy_from_slice(&[code, if keep { cell[1] } else { colour }]);
        }
        let paper = if self.layout == Layout::Packed { 0 } else { colour & XOR };
        for y in 0..self.font_height {
            let dots = self.glyph_row(g, code, y);
            if self.layout == Layout::Planar && paper == 0 {
                let planes = [0, 1, 2, 3].map(|plane| (colour >> plane & 1) * dots);
                g.memory.bytes_mut(self.span(column, row * self.font_height + y)).copy_from_slice(&planes);
                continue;
            }
            for x in 0..8 {
                self.set_pixel(
                    g,
                    column * 8 + x,
                    row * self.font_height + y,
                    if dots << x & 0x80 != 0 { colour } else { paper },
                );
            }
        }
        g.stall(8 * self.font_height as u32);
    }

    /// Moves a window's contents up by `distance` rows, or down if that is negative. 0 clears it.
    pub fn scroll(&self, g: &mut Guest, [left, top]: Place, [right, bottom]: Place, distance: isize, colour: u8) {
        let height = if self.layout == Layout::Text { 1 } else { self.font_height };
        let columns = usize::from(left)..self.columns.min(usize::from(right) + 1);
        let lines = usize::from(top) * height..self.rows.min(usize::from(bottom) + 1) * height;
        let blank = match self.layout {
            Layout::Text => [b' ', colour, 0, 0, 0, 0, 0, 0],
            Layout::Planar => std::array::from_fn(|plane| (colour >> plane & 1) * 0xFF),
            _ => [colour; 8],
        };
        g.stall((columns.len() * lines.len() / 4) as u32);
        if columns.is_empty() {
            return;
        }
        // Most layouts have a line's columns side by side, and so move it at once.
        let whole = |line: usize| {
            let (first, last) = (self.span(columns.start, line), self.span(columns.end - 1, line));
            (last.end.checked_sub(first.start) == Some(first.len() * columns.len())).then_some(first.start..last.end)
        };
        for n in 0..lines.len() {
            let line = if distance < 0 { lines.end - 1 - n } else { lines.start + n };
            let source = line
                .checked_add_signed(distance * height as isize)
                .filter(|source| distance != 0 && lines.contains(source));
            if let (Some(from), Some(to)) = (source.and_then(whole), whole(line)) {
                g.memory.copy_within(from, to.start);
                continue;
            }
            for column in columns.clone() {
                let to = self.span(column, line);
                match source {
                    Some(source) => g.memory.copy_within(self.span(column, source), to.start),
                    None => g.memory.bytes_mut(to.clone()).copy_from_slice(&blank[..to.len()]),
                }
            }
        }
    }
}
