//! The modes that are made of characters: text, multicolour and Graphic 1 to 3.

use super::picture::Line;
use super::registers::{BLINK_COLOURS, COLOURS, Mode, SP2, VERTICAL_SCROLL};
use super::{Model, VRAM_SIZE};

/// Each pattern byte as eight whole-pixel masks, so that a cell is two vector operations and no branch.
static MASKS: [[u32; 8]; 256] = {
    let mut masks = [[0; 8]; 256];
    let mut dot = 0;
    while dot < 256 * 8 {
        masks[dot / 8][dot % 8] = if (dot / 8) << (dot % 8) & 0x80 != 0 { !0 } else { 0 };
        dot += 1;
    }
    masks
};

/// A multicolour cell is four dots of one colour and four of another.
const HALVES: u8 = 0xF0;

/// The pattern and the colours of each of a line's cells.
pub(super) type Tiles = [[u8; 2]; 32];

impl Line<'_> {
    pub(super) fn y(&self) -> usize {
        self.counter.wrapping_add(self.registers[VERTICAL_SCROLL]).into()
    }

    /// `colours` has the colour of the set dots in its high half.
    #[inline(always)]
    fn cell<const N: usize>(&self, pattern: u8, colours: u8) -> [u32; N] {
        let pens = &self.palette.broad_pens;
        let (set, clear) = (&pens[usize::from(colours >> 4)], &pens[usize::from(colours & 15)]);
        let masks = &MASKS[usize::from(pattern)];
        std::array::from_fn(|dot| clear[dot % 4] ^ (set[dot % 4] ^ clear[dot % 4]) & masks[dot])
    }

    pub(super) fn draw_tiles(&self, tiles: &Tiles, out: &mut [u32]) {
        for (out, &[pattern, colours]) in out.as_chunks_mut::<8>().0.iter_mut().zip(tiles) {
            *out = self.cell(pattern, colours);
        }
    }

    /// `None` in the text and bitmap modes.
    #[inline]
    pub(super) fn tiles(&self) -> Option<Tiles> {
        let (registers, vram, y) = (self.registers, self.vram, self.y());
        let third = if registers.has_thirds() { y / 64 } else { 0 };
        let patterns = |line| registers.patterns(self.model).rows(vram, third, line);
        Some(match registers.mode() {
            mode if mode.is_text() || mode.is_bitmap() || mode == Mode::Invalid => return None,
            Mode::Graphic1 => {
                let (pattern, colours) = (patterns(y), &vram.as_chunks::<32>().0[registers.colours(6).at(0) / 32]);
                self.each_name(|name| [pattern(name), colours[usize::from(name / 8)]])
            }
            Mode::Multicolour => {
                let colours = patterns(y / 4);
                self.each_name(|name| [HALVES, colours(name)])
            }
            _ => {
                let (pattern, colours) = (patterns(y), registers.colours(13).rows(vram, third, y));
                self.each_name(|name| [pattern(name), colours(name)])
            }
        })
    }

    #[inline(always)]
    fn each_name(&self, cell: impl Fn(u8) -> [u8; 2]) -> Tiles {
        /// The bit of the name table's address that picks one of two pages.
        const PAGE: usize = 0x8000;
        let mut tiles = [[0; 2]; 32];
        let row = self.registers.names(10).at(self.y() / 8 * 32);
        let first = self.registers.horizontal_scroll().0;
        let page = |second: bool| if self.registers.has(SP2) && !second { row & !PAGE } else { row };
        let (left, right) = tiles.split_at_mut(32 - first % 32);
        for (cells, start) in [(left, page(first >= 32) + first % 32), (right, page(first < 32))] {
            for (out, &name) in cells.iter_mut().zip(&self.vram[start % VRAM_SIZE..]) {
                *out = cell(name);
            }
        }
        tiles
    }

    /// Scrolling moves the lines within each row of text, but not the rows.
    pub(super) fn draw_text(&self, out: &mut [u32]) {
        let (registers, vram) = (self.registers, self.vram);
        let row = usize::from(self.counter / 8);
        let patterns = registers.patterns(self.model);
        let line = self.y() % 8 + if registers.has_thirds() { row / 8 * 0x800 } else { 0 };
        let pattern = |name_address: usize| vram[patterns.at(usize::from(vram[name_address]) * 8 + line)];
        let (names, colours) = (registers.names(12), registers[COLOURS]);
        let cells = out.as_chunks_mut::<6>().0.iter_mut().zip(0..);
        match registers.mode() {
            // The name counter starts at C00h, which makes the register's low bits act as plain address bits.
            Mode::Text1 => {
                cells.for_each(|(out, x)| *out = self.cell(pattern(names.at(0xC00 + row * 40 + x)), colours))
            }
            Mode::Text2 => {
                let attributes = registers.colours(9);
                for (out, x) in cells {
                    let blinks = self.blinking && vram[attributes.at(row * 10 + x / 8)] << (x % 8) & 0x80 != 0;
                    let colours = if blinks { registers[BLINK_COLOURS] } else { colours };
                    *out = self.cell(pattern(names.at(row * 80 + x)), colours);
                }
            }
            _ if self.model == Model::Tms9918 => cells.for_each(|(out, _)| *out = self.cell(HALVES, colours)),
            _ => out.fill(self.palette.backdrop[0]),
        }
    }
}
