//! PAINT, a row at a time.

use arrayvec::ArrayVec;

use super::graphics::Point;
use super::{Interpreter, Stage, pace};
use crate::basic::{Error, Evaluate, Result, Scan};
use crate::machine::msx::firmware::pixels::{Canvas, Format};
use crate::machine::msx::firmware::rom::*;
use crate::machine::msx::firmware::timing;
use crate::state::state_struct;

/// A stretch of a row that paint has reached from the row before.
#[derive(Clone, Copy, Default)]
pub struct Seed {
    left: i16,
    right: i16,
    y: i16,
    downwards: bool,
}

state_struct!(Seed { left, right, y, downwards });

pub type Seeds = ArrayVec<Seed, 1024>;

impl Interpreter<'_> {
    pub(super) fn paint(&mut self) -> Result<()> {
        let point = self.coordinates(self.graphic_cursor())?;
        let (ink, canvas, border) = self.arriving_at(point, |this| {
            let (ink, canvas) = (this.ink(FORCLR)?, this.canvas()?);
            let border = this.further(if canvas.format == Format::Patterns { Self::byte } else { Self::border })?;
            Ok((ink, canvas, border))
        })?;
        // Where neighbouring pixels share their colours, only the paint's own can be a border.
        self.g.poke(BDRATR, border.filter(|_| canvas.format != Format::Patterns).unwrap_or(ink));
        self.paint_from(point)
    }

    /// SCREEN 6's stripes can be no border.
    fn border(&mut self) -> Result<u8> {
        self.byte_to(if self.g.peek(SCRMOD) == 6 { 15 } else { self.highest_colour() })
    }

    pub(super) fn paint_from(&mut self, point: Point) -> Result<()> {
        let canvas = self.canvas()?;
        let ((x, y), true) = canvas.clip(point.0, point.1) else { return Err(Error::IllegalFunctionCall) };
        self.basic.seeds.clear();
        if let Some((left, right, _)) = self.fill_span(canvas, x, y) {
            self.sow(canvas, left, right, y, false)?;
            self.sow(canvas, left, right, y, true)?;
        }
        self.proceed(Stage::Paint)
    }

    /// Notes that paint is to spread from this stretch of row `y` to the next row.
    fn sow(&mut self, canvas: Canvas, left: i32, right: i32, y: i32, downwards: bool) -> Result<()> {
        let y = if downwards { y + 1 } else { y - 1 };
        if left > right || !(0..canvas.height).contains(&y) {
            return Ok(());
        }
        let seed = Seed { left: left as i16, right: right as i16, y: y as i16, downwards };
        self.basic.seeds.try_push(seed).map_err(|_| Error::OutOfMemory)
    }

    pub(super) fn spread_paint(&mut self) -> Result<()> {
        let canvas = self.canvas()?;
        loop {
            self.pause_if_overdue()?;
            let Some(Seed { left, right, y, downwards }) = self.basic.seeds.pop() else { return Ok(()) };
            let (left, right, y) =
                (i32::from(left).max(0), i32::from(right).min(canvas.width - 1), i32::from(y.max(0)));
            let mut x = left;
            while x <= right {
                let span = self.fill_span(canvas, x, y);
                if let Some((first, last, true)) = span {
                    // Where it has spread wider than the row it came from, it also turns back.
                    self.sow(canvas, first, left - 2, y, !downwards)?;
                    self.sow(canvas, right + 2, last, y, !downwards)?;
                    self.sow(canvas, first, last, y, downwards)?;
                }
                x = span.map_or(x, |(_, last, _)| last + 1) + 1;
            }
        }
    }

    /// Fills from a pixel to the border on each side. Returns the two ends, and whether any pixel changed.
    fn fill_span(&mut self, canvas: Canvas, x: i32, y: i32) -> Option<(i32, i32, bool)> {
        let [ink, border] = [ATRBYT, BDRATR].map(|address| canvas.as_shown(self.g.peek(address)));
        let mut changed = false;
        let mut is_open = |x: &i32| {
            let colour = canvas.point(&mut self.g, *x, y);
            changed |= colour != ink && colour != border;
            self.g.take(canvas.time(timing::PIXEL_SCANNED));
            colour != border
        };
        let right = (x..canvas.width).take_while(&mut is_open).last()?;
        let left = (0..x).rev().take_while(&mut is_open).last().unwrap_or(x);
        canvas.without_operation().run(&mut self.g, left, y, right - left + 1, ink);
        self.take(canvas.time(pace::SPAN_PAINTED));
        Some((left, right, changed))
    }
}
