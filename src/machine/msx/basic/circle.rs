//! CIRCLE.
//!
//! One eighth is stepped out at twice the resolution and mirrored. Points are numbered anticlockwise, the same count
//! to each eighth, and an arc is a range of those numbers; so its ends are only near the angles that were asked for.

use super::bcd::Bcd;
use super::graphics::{Point, offset};
use super::{Interpreter, pace};
use crate::basic::{Error, Evaluate, Result, Scan};
use crate::machine::msx::firmware::rom::*;

const ROOT_HALF: Bcd = Bcd { negative: false, exponent: 0, mantissa: 70_710_700_000_000 };
const TURNS_PER_RADIAN: Bcd = Bcd { negative: false, exponent: 0, mantissa: 15_915_500_000_000 };
/// An aspect ratio of one.
const ROUND: i32 = 256;

/// An end of an arc. One given as a negative angle is joined to the centre.
#[derive(Clone, Copy)]
struct End {
    number: i32,
    is_joined: bool,
}

fn scaled(factor: Bcd, by: i32) -> Result<i32> {
    factor.multiply(Bcd::from_int(by))?.to_int().ok_or(super::error::OVERFLOW)
}

impl Interpreter<'_> {
    pub(super) fn circle(&mut self) -> Result<()> {
        let centre = self.coordinates(self.graphic_cursor())?;
        self.arriving_at(centre, |this| this.circle_around(centre))
    }

    pub(super) fn circle_around(&mut self, centre: Point) -> Result<()> {
        let radius = i32::from(self.then(Self::int)?).abs();
        let ink = self.ink(FORCLR)?;
        let eighth = scaled(ROOT_HALF, radius)?;
        let start = self.further(|this| this.arc_end(eighth))?.unwrap_or(End { number: 0, is_joined: false });
        let end = self.further(|this| this.arc_end(eighth))?.unwrap_or(End { number: i32::MAX, is_joined: false });
        let scale = match self.further(Self::number)?.map(|ratio| ratio.real()) {
            Some(ratio) if ratio.sign().is_le() => return Err(Error::IllegalFunctionCall),
            Some(ratio) if ratio.compare(Bcd::ONE).is_gt() => (scaled(Bcd::ONE.divide(ratio)?, ROUND)?, ROUND),
            Some(ratio) => (ROUND, scaled(ratio, ROUND)?),
            None => (i32::from(self.g.word(ASPCT1)).min(ROUND), i32::from(self.g.word(ASPCT2)).min(ROUND)),
        };
        let canvas = self.canvas()?;
        self.set_graphic_cursor(centre);
        self.g.poke(ATRBYT, ink);

        let (mut x, mut y, mut error) = (2 * radius, 0, 0);
        loop {
            if y % 2 == 0 {
                for (number, point) in mirrored(x / 2, y / 2, eighth, scale) {
                    let point = offset(centre, point);
                    let is_inside = match start.number <= end.number {
                        true => (start.number..=end.number).contains(&number),
                        false => number >= start.number || number <= end.number,
                    };
                    // Only the spokes follow the last logical operation.
                    if [start, end].iter().find(|end| end.number == number).is_some_and(|end| end.is_joined) {
                        self.draw_line(canvas, point, centre);
                    } else if is_inside {
                        self.plot(canvas.without_operation(), point);
                        self.g.take(canvas.time(pace::CIRCLE_PIXEL));
                    }
                }
                self.g.take(
                    canvas.time(pace::CIRCLE_STEP) + if scale == (ROUND, ROUND) { 0 } else { pace::ELLIPSE_STEP },
                );
            }
            if y > x {
                return Ok(());
            }
            error += 2 * y + 1;
            if error >= 2 * x - 1 {
                (error, x) = (error - (2 * x - 1), x - 1);
            }
            y += 1;
        }
    }

    fn arc_end(&mut self, eighth: i32) -> Result<End> {
        let angle = self.number()?.real().single()?;
        let turns = angle.abs().multiply(TURNS_PER_RADIAN)?.single()?;
        if turns.compare(Bcd::ONE).is_gt() {
            return Err(Error::IllegalFunctionCall);
        }
        self.take(pace::CIRCLE_ANGLE + pace::product(angle, TURNS_PER_RADIAN));
        Ok(End { number: scaled(turns, 8 * eighth)?, is_joined: angle.negative })
    }
}

/// A point of the first eighth in all eight, each with its number.
fn mirrored(x: i32, y: i32, eighth: i32, (across, down): (i32, i32)) -> impl Iterator<Item = (i32, Point)> {
    let shrink = |length: i32, scale: i32| ((length.abs() * scale + ROUND / 2) / ROUND * length.signum()) as i16;
    let points = [(x, -y), (y, -x), (-y, -x), (-x, -y), (-x, y), (-y, x), (y, x), (x, y)];
    (0..).zip(points).map(move |(index, (right, below))| {
        let number = if index % 2 == 0 { index * eighth + y } else { (index + 1) * eighth - y };
        (number, (shrink(right, across), shrink(below, down)))
    })
}
