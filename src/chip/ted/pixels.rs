//! From fetched bytes to coloured dots.

use bitflags::bitflags;

use super::column::Windows;
use super::registers::{Control1, Control2};
use super::television::{BORDER, Palette, WIDTH};
use super::{CELLS, Ted};
use crate::state::{state_flags, state_struct};

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Mode: u8 {
        const MULTICOLOUR = 1;
        const BITMAP = 1 << 1;
        const EXTENDED = 1 << 2;
        /// 256 glyphs rather than 128 and their inverses.
        const ALL_GLYPHS = 1 << 3;
    }
}
state_flags!(Mode);

impl Mode {
    pub fn of(first: Control1, second: Control2) -> Self {
        let mut mode = Self::empty();
        mode.set(Self::MULTICOLOUR, second.contains(Control2::MULTICOLOUR));
        mode.set(Self::BITMAP, first.contains(Control1::BITMAP));
        mode.set(Self::EXTENDED, first.contains(Control1::EXTENDED));
        mode.set(Self::ALL_GLYPHS, second.contains(Control2::ALL_GLYPHS));
        mode
    }
}

const FLASHING: u8 = 0x80;
const INVERSE: u8 = 0x80;
const MULTICOLOUR_CELL: u8 = 0x08;
const FLASH_PHASE: u8 = 0x10;

/// Eight dots. In the bitmap modes the attribute holds two luminances and the name two hues.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Cell {
    pub attribute: u8,
    pub name: u8,
    pub dots: u8,
    pub cursor: bool,
}
state_struct!(Cell { attribute, name, dots, cursor });

impl Cell {
    /// For comparing many at once.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        u32::from_le_bytes([self.attribute, self.name, self.dots, self.cursor.into()])
    }
}

/// $FF15 to $FF19 as pixels.
#[derive(Clone, Copy, Default)]
pub struct Colours {
    backgrounds: [u32; 4],
    pub border: u32,
}

/// All that decides how a cell looks.
#[derive(Clone, Copy, PartialEq)]
pub struct Shader {
    mode: Mode,
    backgrounds: [u32; 4],
    /// The half of the flash period in which the cursor and flashing characters show.
    lit: bool,
}

/// All that decides how a whole line looks.
#[derive(Clone, PartialEq)]
pub enum Recipe {
    Border(u32),
    /// Without a colour, the border is painted apart.
    Window {
        cells: [u32; CELLS],
        shader: Shader,
        border: Option<u32>,
        x_scroll: u8,
        narrow: bool,
    },
}

/// Each byte's bits as masks, so that two colours are mixed eight dots at a time.
static MASKS: [[u32; 8]; 256] = {
    let mut masks = [[0; 8]; 256];
    let mut bit = 0;
    while bit < 256 * 8 {
        masks[bit / 8][bit % 8] = if (bit / 8) & (0x80 >> (bit % 8)) != 0 { u32::MAX } else { 0 };
        bit += 1;
    }
    masks
};

#[inline(always)]
fn two_colours(dots: u8, paper: u32, ink: u32) -> [u32; 8] {
    MASKS[usize::from(dots)].map(|mask| paper ^ (paper ^ ink) & mask)
}

#[inline(always)]
fn four_colours(dots: u8, colours: [u32; 4]) -> [u32; 8] {
    let [a, b, c, d] = [6, 4, 2, 0].map(|shift| colours[usize::from(dots >> shift & 3)]);
    [a, a, b, b, c, c, d, d]
}

impl Shader {
    /// Paints the cells of a line, and what scrolling uncovers before them, at their place in a row of the picture.
    pub fn paint_window(&self, palette: &Palette, cells: &[Cell; CELLS], x_scroll: u8, row: &mut [u32; WIDTH]) {
        let (left, window) = row.split_at_mut(BORDER + usize::from(x_scroll));
        if x_scroll != 0 {
            self.paint(palette, &[Cell::default()], &mut left[usize::from(x_scroll) + BORDER - 8..]);
        }
        self.paint(palette, cells, window);
    }

    /// The mode is decided once for all the cells.
    pub fn paint(&self, palette: &Palette, cells: &[Cell], out: &mut [u32]) {
        #[inline(always)]
        fn each(cells: &[Cell], out: &mut [u32], paint: impl Fn(Cell) -> [u32; 8]) {
            out.as_chunks_mut().0.iter_mut().zip(cells).for_each(|(out, &cell)| *out = paint(cell));
        }
        let colour = |code: u8| palette[usize::from(code)];
        let clear = |cell: Cell| colour(cell.attribute & 0x70 | cell.name & 15);
        let set = |cell: Cell| colour(cell.attribute << 4 | cell.name >> 4);
        let [paper, second, third, _] = self.backgrounds;
        let has = |mode| self.mode.contains(mode);
        match (has(Mode::EXTENDED), has(Mode::BITMAP), has(Mode::MULTICOLOUR)) {
            (false, false, false) => {
                let inverse = if has(Mode::ALL_GLYPHS) { 0 } else { INVERSE };
                let hidden = if self.lit { 0 } else { FLASHING };
                each(cells, out, |cell| {
                    let spread = |top_bit: u8| (top_bit as i8 >> 7) as u8;
                    let dots = cell.dots & !spread(cell.attribute & hidden);
                    let flipped = cell.name & inverse ^ u8::from(cell.cursor & self.lit) << 7;
                    two_colours(dots ^ spread(flipped), paper, colour(cell.attribute))
                })
            }
            (false, false, true) => each(cells, out, |cell| {
                let ink = colour(cell.attribute & !MULTICOLOUR_CELL);
                if cell.attribute & MULTICOLOUR_CELL == 0 {
                    two_colours(cell.dots, paper, ink)
                } else {
                    four_colours(cell.dots, [paper, second, third, ink])
                }
            }),
            (false, true, false) => each(cells, out, |cell| two_colours(cell.dots, clear(cell), set(cell))),
            (false, true, true) => {
                each(cells, out, |cell| four_colours(cell.dots, [paper, set(cell), clear(cell), second]))
            }
            (true, false, false) => each(cells, out, |cell| {
                two_colours(cell.dots, self.backgrounds[usize::from(cell.name >> 6)], colour(cell.attribute))
            }),
            _ => each(cells, out, |_| [0; 8]),
        }
    }
}

impl Ted {
    pub(super) fn resolve_colours(&self, codes: [u8; 5]) -> Colours {
        let [backgrounds @ .., border] = codes.map(|code| self.television.palette()[usize::from(code)]);
        Colours { backgrounds, border }
    }

    pub(super) fn shader(&self, colours: Colours) -> Shader {
        Shader {
            mode: self.latched.mode,
            backgrounds: colours.backgrounds,
            lit: self.counters.flash & FLASH_PHASE == 0,
        }
    }

    /// Shifts out the dots of the column that is ending.
    pub(super) fn paint_column(&mut self) {
        let early = self.early_colours.take();
        if self.television.is_showing_column() {
            let mut dots = self.column_dots(self.colours);
            if let Some(codes) = early {
                dots[..4].copy_from_slice(&self.column_dots(self.resolve_colours(codes))[..4]);
            }
            self.television.show_column(dots);
        }
        if self.windows.intersects(Windows::SHIFT | Windows::WIDE) {
            (self.pipeline[3], self.counters.shifted) = (self.pipeline[2], 8 - (self.latched.x_scroll & 7));
        }
    }

    #[inline(always)]
    fn column_dots(&self, colours: Colours) -> [u32; 8] {
        let window = if self.control_2().contains(Control2::COLUMNS_40) { Windows::WIDE } else { Windows::NARROW };
        if self.counters.blanked || !self.windows.contains(Windows::UNBLANKED) {
            return [0; 8];
        }
        if !self.windows.contains(window) || !self.counters.enabled {
            return [colours.border; 8];
        }
        let (shader, palette) = (self.shader(colours), self.television.palette());
        let (mut dots, scroll) = ([0; 8], usize::from(self.latched.x_scroll & 7));
        if scroll == 0 {
            shader.paint(palette, &self.pipeline[2..3], &mut dots);
            return dots;
        }
        // The shift register is reloaded `scroll` dots into the column. Until then it gives what is left, then zeros.
        let mut stream = [0; 32];
        let [.., next, current] = self.pipeline;
        shader.paint(palette, &[current, Cell { dots: 0, ..current }, Cell { dots: 0, ..current }, next], &mut stream);
        dots[..scroll].copy_from_slice(&stream[usize::from(self.counters.shifted)..][..scroll]);
        dots[scroll..].copy_from_slice(&stream[24..32 - scroll]);
        dots
    }
}
