//! The frame buffer, and how a line is put together from border, background and sprites.

use super::palette::Palette;
use super::registers::{BLINK_PERIODS, EO, MSK, Mode, Registers};
use super::sprites::Sprites;
use super::tiles::Tiles;
use super::{Model, Vdp, Vram};

/// Dots of border on each side.
pub const BORDER: usize = 8;
pub const WIDTH: usize = 256 + 2 * BORDER;
pub const HEIGHT: usize = 240;

/// Room to the right of each row, into which a picture that is moved and scrolled right may spill.
const SPILL: usize = 16;

/// XRGB8888 pixels. A frame with any 512-dot line is doubled in width, and an interlaced one in height.
pub struct Frame {
    pub pixels: Vec<u32>,
    pub pitch: usize,
    pub wide: bool,
    pub interlaced: bool,
    pub hz50: bool,
    /// The most display lines that this frame had.
    pub display_lines: usize,
    draw: bool,
    /// Dots of the current line that were drawn before a register changed.
    fixed: usize,
    /// What each row shows, where that is known. Most are the same from one picture to the next.
    recipes: Vec<Option<Recipe>>,
}

/// All that decides a TMS9918's row of border, or of tiles without sprites.
#[derive(Clone, Copy, PartialEq)]
struct Recipe {
    tiles: Option<Tiles>,
    backdrop: u32,
}

impl Frame {
    pub(super) fn new(model: Model) -> Self {
        let scale = if model == Model::Tms9918 { 1 } else { 2 };
        let pitch = (WIDTH + SPILL) * scale;
        Self {
            pixels: vec![0; pitch * HEIGHT * scale],
            pitch,
            wide: false,
            interlaced: false,
            hz50: false,
            display_lines: 192,
            draw: false,
            fixed: 0,
            recipes: vec![None; HEIGHT],
        }
    }

    pub fn width(&self) -> usize {
        WIDTH << usize::from(self.wide)
    }

    pub fn height(&self) -> usize {
        HEIGHT << usize::from(self.interlaced)
    }

    /// Left, top, right and bottom.
    pub fn border(&self) -> [usize; 4] {
        let across = BORDER << usize::from(self.wide);
        let down = ((HEIGHT - self.display_lines) / 2) << usize::from(self.interlaced);
        [across, down, across, down]
    }

    pub(super) fn begin(&mut self, draw: bool, interlaced: bool, hz50: bool) {
        (self.draw, self.fixed) = (draw, 0);
        if draw {
            (self.wide, self.hz50, self.display_lines) = (false, hz50, 192);
            self.interlaced = interlaced && self.can_double();
        }
    }

    fn can_double(&self) -> bool {
        self.pitch > 2 * WIDTH
    }

    pub(super) fn wants(&self, row: usize) -> bool {
        self.draw && row < HEIGHT
    }

    /// Doubles what was drawn up to and including `row`.
    fn widen(&mut self, row: usize) {
        self.wide = true;
        self.pixels.chunks_exact_mut(self.pitch).take((row + 1) << usize::from(self.interlaced)).for_each(double);
    }
}

fn double(row: &mut [u32]) {
    let mut narrow = [0; WIDTH];
    narrow.copy_from_slice(&row[..WIDTH]);
    row.as_chunks_mut().0.iter_mut().zip(narrow).for_each(|(pair, dot)| *pair = [dot; 2]);
}

/// What the background of one line is drawn from.
pub(super) struct Line<'a> {
    pub model: Model,
    pub vram: &'a Vram,
    pub registers: &'a Registers,
    pub palette: &'a Palette,
    /// The line counter, before scrolling.
    pub counter: u8,
    pub blinking: bool,
    /// Whether an odd bitmap page gives way to the even one before it.
    pub even_page: bool,
}

impl Vdp {
    /// Draws `row` of the picture, as display line `counter` or else as border. With `part`, the line is not over:
    /// only that many dots are final.
    #[inline]
    pub(super) fn scan_line(&mut self, row: usize, counter: Option<u8>, part: Option<usize>) {
        let is_due = self.frame.wants(row) && self.frame.fixed < WIDTH;
        if is_due && !(self.model == Model::Tms9918 && self.row_is_unchanged(row, counter, self.frame.fixed == 0)) {
            self.draw_row(row, counter);
        }
        self.frame.fixed = part.map_or(0, |dots| dots.max(self.frame.fixed));
    }

    #[inline(never)]
    fn draw_row(&mut self, row: usize, counter: Option<u8>) {
        let (frame, registers) = (&mut self.frame, &self.registers);
        let wide = registers.is_wide();
        if wide && !frame.can_double() {
            return;
        }
        if wide && !frame.wide {
            frame.widen(row);
        }
        if counter.is_some_and(|counter| counter >= 192) {
            frame.display_lines = 212;
        }
        // Both fields of an interlaced picture are drawn in every frame, which keeps it whole and free of flicker.
        let fields = 1 + usize::from(frame.interlaced);
        for field in 0..fields {
            let odd_field = if frame.interlaced { field == 1 } else { self.beam.odd_field };
            let blinking = self.beam.blinking && registers[BLINK_PERIODS] != 0;
            let line = counter.map(|counter| Line {
                model: self.model,
                vram: &self.vram,
                registers,
                palette: &self.palette,
                counter,
                blinking,
                even_page: blinking || (registers.has(EO) && !odd_field),
            });
            let tiles = line.as_ref().and_then(Line::tiles);
            if self.model == Model::Tms9918 {
                let is_plain = frame.fixed == 0 && (line.is_none() || tiles.is_some() && self.sprites.is_empty());
                let recipe = is_plain.then_some(Recipe { tiles, backdrop: self.palette.backdrop[0] });
                if is_plain && frame.recipes[row] == recipe {
                    return;
                }
                frame.recipes[row] = recipe;
            }
            let draw = |out: &mut [u32]| {
                match &line {
                    Some(line) => line.draw(tiles.as_ref(), &self.sprites, out),
                    None => fill(&mut out[..WIDTH << usize::from(wide)], self.palette.backdrop),
                }
                if frame.wide && !wide {
                    double(out);
                }
            };
            let (width, fixed) = (frame.width(), frame.fixed << usize::from(frame.wide));
            let out = &mut frame.pixels[(row * fields + field) * frame.pitch..][..frame.pitch];
            if fixed == 0 {
                draw(out);
            } else {
                let mut whole = [0; 2 * (WIDTH + SPILL)];
                draw(&mut whole);
                out[fixed..width].copy_from_slice(&whole[fixed..width]);
            }
        }
    }
}

#[inline]
fn fill(dots: &mut [u32], [even, odd]: [u32; 2]) {
    if even == odd { dots.fill(even) } else { dots.as_chunks_mut().0.fill([even, odd]) }
}

impl Line<'_> {
    fn draw(&self, tiles: Option<&Tiles>, sprites: &Sprites, row: &mut [u32]) {
        let (registers, mode) = (self.registers, self.registers.mode());
        let scale = 1 + usize::from(registers.is_wide());
        // Decoding YJK takes four dots.
        let left = BORDER.wrapping_add_signed(registers.adjustment().0) + if registers.has_yjk() { 4 } else { 0 };
        let shown = if mode.is_text() || mode == Mode::Invalid {
            // The TMS9918's text is three dots further left than the V9938's.
            let start = left + if self.model == Model::Tms9918 { 6 } else { 9 };
            self.draw_text(&mut row[start * scale..][..240 * scale]);
            start..start + 240
        } else {
            let fine_scroll = registers.horizontal_scroll().1;
            let background = &mut row[(left + fine_scroll) * scale..][..256 * scale];
            match tiles {
                Some(tiles) => self.draw_tiles(tiles, background),
                None => self.draw_bitmap(background),
            }
            self.draw_sprites(sprites, &mut row[left * scale..][..256 * scale]);
            left + if registers.has(MSK) { 8 } else { fine_scroll }..left + 256
        };
        fill(&mut row[..shown.start * scale], self.palette.backdrop);
        fill(&mut row[shown.end.min(WIDTH) * scale..WIDTH * scale], self.palette.backdrop);
    }
}
