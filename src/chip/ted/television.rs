//! The set that TED's signal goes to. It follows the sync pulses, not TED's counters, so a program that rewrites those
//! moves its picture as it would on a real one.

use std::ops::Range;

use super::COLUMNS;
use super::column::LINE_START;
use super::pixels::Recipe;
use crate::state::{State, Stream, sync_fields};

pub const WIDTH: usize = 384;
/// On either side of the 40 columns.
pub const BORDER: usize = 32;

/// The beam's position, in columns since the line sync.
const VISIBLE: Range<u8> = 8..56;
const WINDOW: u8 = VISIBLE.start + BORDER as u8 / 8;
/// A field sync sooner than this after the last is ignored, and the set waits only so many extra lines for a late one.
const FEWEST_LINES: u16 = 200;
const PATIENCE: u16 = 32;

/// A pixel for each colour code. Bit 7 is ignored.
pub type Palette = [u32; 256];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standard {
    Pal,
    Ntsc,
}

impl Standard {
    fn pick<T>(self, pal: T, ntsc: T) -> T {
        if self == Self::Pal { pal } else { ntsc }
    }

    pub const fn crystal_hz(self) -> u64 {
        if matches!(self, Self::Pal) { 17_734_475 } else { 14_318_180 }
    }

    /// Crystal periods in a single clock.
    pub fn divider(self) -> u8 {
        self.pick(20, 16)
    }

    pub fn frame_rate(self) -> f64 {
        self.crystal_hz() as f64 / (f64::from(self.divider()) * f64::from(COLUMNS) * f64::from(self.last_line() + 1))
    }

    /// The dot clock against the square-pixel rates of 625-line and 525-line television.
    pub fn pixel_aspect(self) -> f32 {
        self.pick(7.375 / 7.093_79, 6.136_36 / 7.159_09)
    }

    pub(super) fn last_line(self) -> u16 {
        self.pick(311, 261)
    }

    pub(super) fn sync_line(self) -> u16 {
        self.pick(254, 229)
    }

    pub(super) fn blank_lines(self) -> Range<u16> {
        self.pick(252..269, 228..244)
    }

    /// The lines after the field sync that are in the picture.
    fn visible_rows(self) -> Range<u16> {
        self.pick(22..310, 19..261)
    }

    pub fn height(self) -> usize {
        self.visible_rows().len()
    }

    /// The picture's first row of the 25-row window.
    pub fn top_border(self) -> usize {
        usize::from(self.last_line() + 1 + 4 - self.sync_line() - self.visible_rows().start)
    }
}

pub struct Television {
    pub standard: Standard,
    pub pixels: Vec<u32>,
    /// Whether the picture is wanted.
    pub draw: bool,
    /// The beam has flown back.
    pub complete: bool,
    beam: u8,
    row: u16,
    palette: Palette,
    /// What each row was painted from, if that was in one go. Most are the same from one picture to the next.
    recipes: Vec<Option<Recipe>>,
}

impl Television {
    pub(super) fn new(standard: Standard) -> Self {
        let (pixels, palette) = (vec![0; WIDTH * standard.height()], std::array::from_fn(|code| colour(code as u8)));
        let recipes = vec![None; standard.height()];
        Self { standard, pixels, draw: true, complete: false, beam: beam_at(LINE_START), row: 0, palette, recipes }
    }

    pub fn width(&self) -> usize {
        WIDTH
    }

    pub(super) fn palette(&self) -> &Palette {
        &self.palette
    }

    pub(super) fn is_at_line_start(&self) -> bool {
        self.is_at_column(LINE_START)
    }

    /// Whether the beam is where it belongs in this one of TED's columns.
    pub(super) fn is_at_column(&self, column: u8) -> bool {
        self.beam == beam_at(column)
    }

    /// The row of the picture that is being drawn.
    pub(super) fn row(&self) -> Option<usize> {
        let rows = self.standard.visible_rows();
        (self.draw && !self.complete && rows.contains(&self.row)).then(|| usize::from(self.row - rows.start))
    }

    pub(super) fn canvas(&mut self) -> Option<(&mut [u32; WIDTH], &Palette)> {
        self.forget_recipe();
        self.canvas_beside_recipe()
    }

    pub(super) fn forget_recipe(&mut self) {
        if let Some(row) = self.row() {
            self.recipes[row] = None;
        }
    }

    /// The row, for all of it to be painted from `recipe`, unless it shows just that already.
    #[inline]
    pub(super) fn canvas_for(&mut self, recipe: Recipe) -> Option<(&mut [u32; WIDTH], &Palette)> {
        let row = self.row().filter(|&row| self.recipes[row].as_ref() != Some(&recipe))?;
        self.recipes[row] = Some(recipe);
        Some((&mut self.pixels.as_chunks_mut().0[row], &self.palette))
    }

    /// The row, for painting what its recipe leaves out.
    pub(super) fn canvas_beside_recipe(&mut self) -> Option<(&mut [u32; WIDTH], &Palette)> {
        let row = self.row()?;
        Some((&mut self.pixels.as_chunks_mut().0[row], &self.palette))
    }

    pub(super) fn is_showing_column(&self) -> bool {
        VISIBLE.contains(&self.beam) && self.row().is_some()
    }

    pub(super) fn show_column(&mut self, dots: [u32; 8]) {
        let column = usize::from(self.beam - VISIBLE.start);
        if let Some((row, _)) = self.canvas() {
            row.as_chunks_mut().0[column] = dots;
        }
    }

    pub(super) fn skip_columns(&mut self, count: u8) {
        self.beam += count;
    }

    /// The line oscillator runs freely between pulses.
    pub(super) fn next_column(&mut self) {
        self.beam += 1;
        if self.beam == COLUMNS {
            self.beam = 0;
            self.next_row();
        }
    }

    pub(super) fn next_row(&mut self) {
        self.row += 1;
        if self.row > self.standard.last_line() + PATIENCE {
            self.field_sync();
        }
    }

    /// A pulse near its time is locked to at once, and one in mid-line only pulls the picture a column its way.
    pub(super) fn line_sync(&mut self) {
        match self.beam {
            ..20 => self.beam = 0,
            20..44 => self.beam -= 1,
            _ => {
                let drawn = 8 * usize::from(self.beam - VISIBLE.start);
                if let Some((row, _)) = self.canvas() {
                    row[drawn.min(WIDTH)..].fill(0);
                }
                self.beam = 0;
                self.next_row();
            }
        }
    }

    pub(super) fn field_sync(&mut self) {
        if self.row >= FEWEST_LINES {
            if let Some(row) = self.row() {
                self.pixels[row * WIDTH..].fill(0);
                self.recipes[row..].fill(None);
            }
            (self.row, self.complete) = (0, true);
        }
    }
}

fn beam_at(column: u8) -> u8 {
    (column + WINDOW) % COLUMNS
}

/// From the luminance voltages and colour phases of the data sheet.
fn colour(code: u8) -> u32 {
    const VOLTS: [f64; 8] = [2.4, 2.55, 2.7, 2.9, 3.3, 3.6, 4.1, 4.8];
    const BLACK_VOLTS: f64 = 2.0;
    const DEGREES: [u16; 14] = [103, 283, 53, 241, 347, 167, 129, 148, 195, 83, 265, 323, 3, 213];
    const SATURATION: f64 = 0.17;
    let (u, v) = match usize::from(code & 15) {
        0 => return 0,
        1 => (0.0, 0.0),
        hue => {
            let (sin, cos) = libm::sincos(f64::from(DEGREES[hue - 2]).to_radians());
            (SATURATION * cos, SATURATION * sin)
        }
    };
    let y = (VOLTS[usize::from(code >> 4 & 7)] - BLACK_VOLTS) / (VOLTS[7] - BLACK_VOLTS);
    let channels = [y + 1.140 * v, y - 0.395 * u - 0.581 * v, y + 2.032 * u];
    channels.iter().fold(0, |pixel, channel| pixel << 8 | (channel.clamp(0.0, 1.0) * 255.0 + 0.5) as u32)
}

impl State for Television {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; beam, row; skip: standard, pixels, draw, complete, palette, recipes);
        s.require(self.beam < COLUMNS && self.row < 512, "beam position");
    }
}
