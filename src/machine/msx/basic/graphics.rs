//! Coordinates, PSET, POINT and LINE.

use super::functions::integer;
use super::number::Number;
use super::{Interpreter, Stage, pace, token};
use crate::basic::{Error, Evaluate, Result, Scan, Value};
use crate::machine::msx::firmware::pixels::entries::go_to;
use crate::machine::msx::firmware::pixels::{Canvas, Format};
use crate::machine::msx::firmware::rom::*;
use crate::machine::msx::firmware::{screen, timing};

/// In BASIC's coordinates, which may be off the screen.
pub type Point = (i16, i16);

pub fn offset((x, y): Point, (right, down): Point) -> Point {
    (x.wrapping_add(right), y.wrapping_add(down))
}

impl Interpreter<'_> {
    pub(super) fn canvas(&self) -> Result<Canvas> {
        (!screen::is_text(&self.g)).then(|| self.any_canvas()).ok_or(Error::IllegalFunctionCall)
    }

    fn any_canvas(&self) -> Canvas {
        let mut canvas = Canvas::current(&self.g);
        if matches!(canvas.format, Format::Bitmap(_)) && self.basic.turbo.as_ref().is_some_and(|block| block.unclipped)
        {
            canvas.height = super::copy::PAGE_ROWS.into();
        }
        canvas
    }

    pub(super) fn graphic_cursor(&self) -> Point {
        (self.g.word(GRPACX) as i16, self.g.word(GRPACY) as i16)
    }

    pub(super) fn set_graphic_cursor(&mut self, (x, y): Point) {
        for (address, value) in [(GRPACX, x), (GRPACY, y), (GXPOS, x), (GYPOS, y)] {
            self.g.set_word(address, value as u16);
        }
    }

    /// `(x,y)`, or `STEP(x,y)` from `origin`.
    pub(super) fn coordinates(&mut self, origin: Point) -> Result<Point> {
        self.accept(b'@');
        let origin = if self.accept(token::STEP) { origin } else { (0, 0) };
        self.bracketed(|this| Ok(offset(origin, (this.int()?, this.then(Self::int)?))))
    }

    /// Reads what follows a point, and moves the graphic cursor there, even if that was wrong. Only a statement that has
    /// to wait leaves the cursor alone, since it will take its STEP again.
    pub(super) fn arriving_at<T>(&mut self, point: Point, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let result = read(self);
        if !matches!(result, Err(Error::Pending)) {
            self.set_graphic_cursor(point);
        }
        result
    }

    /// The colour after a comma, or else the one at `default` in the work area.
    pub(super) fn ink(&mut self, default: u16) -> Result<u8> {
        let colour = self.further(Self::colour)?.unwrap_or(self.g.peek(default));
        self.g.poke(ATRBYT, colour);
        Ok(colour)
    }

    pub(super) fn set_ink(&mut self, colour: u8, operation: u8) {
        self.g.poke(ATRBYT, colour);
        if self.is_msx2() {
            self.g.poke(LOGOPR, operation);
        }
    }

    pub(super) fn plot(&mut self, canvas: Canvas, (x, y): Point) {
        if let ((x, y), true) = canvas.clip(x, y) {
            let ink = self.g.peek(ATRBYT);
            canvas.plot(&mut self.g, x, y, ink);
            go_to(&mut self.g, canvas, x, y);
            self.g.take(canvas.time(timing::PIXEL_SET));
        }
    }

    pub(super) fn pset(&mut self, default: u16) -> Result<()> {
        let point = self.coordinates(self.graphic_cursor())?;
        let (ink, operation) = self.arriving_at(point, |this| Ok((this.ink(default)?, this.logical_operation()?)))?;
        self.set_ink(ink, operation);
        self.canvas().map(|canvas| self.plot(canvas, point))
    }

    pub(super) fn point(&mut self, x: Number, y: Number, is_step: bool) -> Result<Value<Number>> {
        let origin = if is_step { self.graphic_cursor() } else { (0, 0) };
        let (x, y) = offset(origin, (self.truncate(x)?, self.truncate(y)?));
        let canvas = self.any_canvas();
        self.take(canvas.time(pace::POINT));
        match canvas.clip(x, y) {
            ((x, y), true) => integer(canvas.point(&mut self.g, x, y)),
            _ => integer(-1),
        }
    }

    pub(super) fn line(&mut self) -> Result<()> {
        let cursor = self.graphic_cursor();
        let from = if self.token() == token::MINUS { cursor } else { self.coordinates(cursor)? };
        let rest = self.expect(token::MINUS).and_then(|()| self.coordinates(from));
        let (to, ink, is_box, is_filled, operation) = self.arriving_at(rest.unwrap_or(from), |this| {
            let (to, ink) = (rest?, this.ink(FORCLR)?);
            let is_box = this.accept_all(b",B");
            let is_filled = is_box && this.accept(b'F');
            if !is_box && this.is_msx2() {
                this.accept(b',');
            }
            let operation = this.logical_operation()?;
            if screen::mode(&this.g) < 5 {
                this.expect_end()?;
            }
            Ok((to, ink, is_box, is_filled, operation))
        })?;
        self.set_ink(ink, operation);
        let canvas = self.canvas()?;
        match (is_box, is_filled) {
            (_, true) => return self.fill_box(canvas, from, to),
            (true, _) => self.draw_box(canvas, from, to),
            _ => self.draw_line(canvas, from, to),
        }
        Ok(())
    }

    pub(super) fn draw_box(&mut self, canvas: Canvas, from: Point, to: Point) {
        if matches!(canvas.format, Format::Bitmap(_)) {
            return self.draw_bitmap_box(canvas, from, to);
        }
        let (top, bottom) = (from.1.min(to.1), from.1.max(to.1));
        for y in [top, bottom] {
            self.draw_line(canvas, (from.0, y), (to.0, y));
        }
        for x in [from.0, to.0] {
            self.draw_line(canvas, (x, top), (x, bottom));
        }
    }

    /// The sides lie between the top and the bottom, so XOR shows no gaps at the corners unless those touch.
    fn draw_bitmap_box(&mut self, canvas: Canvas, from: Point, to: Point) {
        let [from, to] =
            [from, to].map(|(x, y)| (x.clamp(0, canvas.width as i16 - 1), y.clamp(0, canvas.height as i16 - 1)));
        let (top, bottom) = (from.1.min(to.1), from.1.max(to.1));
        self.draw_line(canvas, (from.0, top), (to.0, top));
        if bottom > top {
            self.draw_line(canvas, (from.0, bottom), (to.0, bottom));
            for x in [from.0, to.0].into_iter().take(1 + usize::from(from.0 != to.0)) {
                self.draw_line(canvas, (x, top + 1), (x, bottom - 1));
            }
        }
    }

    pub(super) fn fill_box(&mut self, canvas: Canvas, from: Point, to: Point) -> Result<()> {
        let ((x1, y1), (x2, y2)) = (canvas.clip(from.0, from.1).0, canvas.clip(to.0, to.1).0);
        self.g.take(canvas.time(pace::BOX_FILLED));
        self.proceed(Stage::Fill { left: x1.min(x2), right: x1.max(x2), row: y1.min(y2), bottom: y1.max(y2) })
    }

    pub(super) fn fill_rows(&mut self, left: i32, right: i32, row: i32, bottom: i32) -> Result<()> {
        let (canvas, ink) = (self.canvas()?, self.g.peek(ATRBYT));
        let (left, right) = (left.clamp(0, canvas.width), right.clamp(0, canvas.width - 1));
        for row in row.max(0)..=bottom.min(canvas.height - 1) {
            self.basic.engine.checkpoint(Stage::Fill { left, right, row, bottom });
            self.pause_if_overdue()?;
            let count = (right - left + 1).max(0);
            canvas.run(&mut self.g, left, row, count, ink);
            self.g.take(canvas.time(pace::BOX_PIXEL) * count as u32);
        }
        Ok(())
    }

    /// An end that is off the screen is moved to the nearest point on it, which changes the line's slope.
    pub(super) fn draw_line(&mut self, canvas: Canvas, from: Point, to: Point) {
        let (from, to, ink) = (canvas.clip(from.0, from.1).0, canvas.clip(to.0, to.1).0, self.g.peek(ATRBYT));
        // A level line is drawn backwards, which decides the two colours that a run of eight pixels keeps.
        let ((mut x, mut y), end) = if from.1 < to.1 { (from, to) } else { (to, from) };
        let (width, height, sideways) = ((end.0 - x).abs(), end.1 - y, (end.0 - x).signum());
        let (major, minor) = (width.max(height), width.min(height));
        let mut error = major / 2;
        for _ in 0..=major {
            canvas.plot(&mut self.g, x, y, ink);
            error += minor;
            let is_diagonal = error >= major;
            error -= if is_diagonal { major } else { 0 };
            x += if is_diagonal || width > height { sideways } else { 0 };
            y += i32::from(is_diagonal || width <= height);
        }
        let (pixels, diagonals) = (major as u32 + 1, minor as u32);
        let step = || canvas.time(if width > height { pace::STEP_ACROSS } else { pace::STEP_DOWN });
        self.g.take(canvas.time(pace::LINE_BEGUN) + pixels * step() + diagonals * canvas.time(pace::DIAGONAL_STEP));
    }
}
