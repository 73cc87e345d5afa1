//! DRAW, BOX, CIRCLE and PAINT. The long ones are a [`Figure`] that is drawn a slice at a time.

use super::tokens::{BOX, CIRCLE, DRAW, GSHAPE, LOCATE, MINUS, PAINT, PLUS, TO};
use super::{Interpreter, Stage, cost};
use crate::basic::{Dialect, Error, Evaluate, Result, Scan};
use crate::machine::plus4::firmware::rom::*;
use crate::state::state_enum;

pub type Point = (i16, i16);

/// The original's sines, as measured: in 65536ths at every tenth degree, and what each degree after that adds.
const SINES: [(u32, u32); 10] = [
    (0, 1138),
    (11377, 1104),
    (22413, 1035),
    (32768, 936),
    (42127, 808),
    (50201, 656),
    (56754, 483),
    (61584, 296),
    (64540, 99),
    (65535, 0),
];

#[derive(Clone, Copy, Default)]
pub enum Figure {
    #[default]
    Done,
    /// The ends of the turned axes, and the angles still to go through.
    Arc { centre: Point, across: Point, up: Point, angle: u32, end: u32, step: u8 },
    /// Lines of `stroke`'s extent are drawn side by side, from `from` along an edge of this length and angle.
    Sweep { from: Point, edge: (i16, i16), stroke: Point, done: u16, thick: bool },
    /// The seeds of unfilled runs lie in free memory, from the end of the arrays up to `top`.
    Fill { top: u16, any_colour: bool },
}
state_enum!(Figure {
    0 => Done, 1 => Arc { centre, across, up, angle, end, step }, 2 => Sweep { from, edge, stroke, done, thick },
    3 => Fill { top, any_colour },
});

/// In 65536ths, of an angle up to 90 degrees.
fn sine(degrees: u32) -> u32 {
    let (base, step) = SINES[degrees as usize / 10];
    base + step * (degrees % 10)
}

fn times_sine(length: i16, degrees: u32) -> i16 {
    let acute = (degrees % 180).min(180 - degrees % 180);
    let sine = Some(sine(acute)).filter(|&sine| sine < 0xFF00).unwrap_or(0x10000);
    let size = ((u32::from(length.unsigned_abs()) * sine + 0x8000) >> 16) as i16;
    if (length < 0) == (degrees % 360 < 180) { size.wrapping_neg() } else { size }
}

fn times_cosine(length: i16, degrees: u32) -> i16 {
    times_sine(length, degrees % 360 + 90)
}

fn sum(a: Point, b: Point) -> Point {
    (a.0.wrapping_add(b.0), a.1.wrapping_add(b.1))
}

fn difference(a: Point, b: Point) -> Point {
    (a.0.wrapping_sub(b.0), a.1.wrapping_sub(b.1))
}

/// Bresenham's line, both ends included.
fn line_points(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let (x, y) = difference(to, from);
    let steps = u32::from(x.unsigned_abs().max(y.unsigned_abs()));
    let along = move |extent: i16, step: u32| {
        (((2 * step * u32::from(extent.unsigned_abs()) + steps) / (2 * steps).max(1)) as i16)
            .wrapping_mul(extent.signum())
    };
    (0..=steps).map(move |step| sum(from, (along(x, step), along(y, step))))
}

impl Interpreter<'_> {
    pub(super) fn drawing_statement(&mut self, token: u8) -> Result<()> {
        self.require_bitmap()?;
        if !matches!(token, DRAW | BOX | CIRCLE | PAINT) {
            return match token {
                LOCATE => self.point().map(|point| self.move_pen(point)),
                GSHAPE => self.gshape(),
                _ => self.sshape(),
            };
        }
        let source = if self.token() == TO { 1 } else { self.source()? };
        self.poke(COLOUR_SOURCE, source);
        self.basic.figure = match token {
            DRAW => return self.draw(),
            BOX => self.r#box()?,
            CIRCLE => self.circle()?,
            _ => self.paint()?,
        };
        self.draw_figure()
    }

    pub(super) fn pen(&self) -> Point {
        (self.word(PEN_X) as i16, self.word(PEN_Y) as i16)
    }

    pub(super) fn move_pen(&mut self, (x, y): Point) {
        self.set_word(PEN_X, x as u16);
        self.set_word(PEN_Y, y as u16);
    }

    /// With SCALE on, 1024 is the screen's width or height.
    fn scaled(&self, length: i16, upright: bool) -> i16 {
        let size = if upright {
            200
        } else if self.is_multicolour() {
            160
        } else {
            320
        };
        if self.peek(SCALING) == 0 {
            length
        } else {
            ((i32::from(length).abs() * size + 512) >> 10) as i16 * length.signum()
        }
    }

    fn length(&mut self) -> Result<i16> {
        self.address().map(|length| length as i16)
    }

    /// A sign makes a coordinate relative. Returns it unscaled, and whether it is.
    fn coordinate(&mut self) -> Result<(i16, bool)> {
        let is_relative = matches!(self.token(), PLUS | MINUS);
        self.int().map(|value| (value, is_relative))
    }

    /// `x,y`, or `distance;angle` from the pen.
    pub(super) fn point(&mut self) -> Result<Point> {
        let (origin, first) = (self.pen(), self.coordinate()?);
        self.spend(cost::POINT);
        if self.accept(b';') {
            let angle = self.address()?.into();
            self.spend(cost::POLAR_POINT);
            let (across, up) =
                (times_sine(self.scaled(first.0, false), angle), times_cosine(self.scaled(first.0, true), angle));
            return Ok(sum(origin, (across, up.wrapping_neg())));
        }
        let second = self.comma()?.coordinate()?;
        let base = (origin.0 * i16::from(first.1), origin.1 * i16::from(second.1));
        Ok(sum(base, (self.scaled(first.0, false), self.scaled(second.0, true))))
    }

    /// A comma and a point. Left out, it is the pen's place.
    pub(super) fn further_point(&mut self) -> Result<Point> {
        Ok(self.further(|basic| basic.point())?.unwrap_or(self.pen()))
    }

    fn line(&mut self, from: Point, to: Point) {
        self.stroke(from, to, self.peek(DOUBLE_WIDTH) != 0);
        self.move_pen(to);
    }

    /// A pixel off the screen is soon given up.
    pub(super) fn plotting_cycles(&self, point: Point) -> u32 {
        if self.pixel(point).is_some() { cost::PIXEL_SET[usize::from(self.is_multicolour())] } else { 0 }
    }

    fn stroke(&mut self, from: Point, to: Point, thick: bool) {
        let source = self.peek(COLOUR_SOURCE);
        for point in line_points(from, to) {
            self.plot(point, source);
            if thick {
                self.plot(sum(point, (1, 0)), source);
                self.spend(cost::THICK_STEP + self.plotting_cycles(point));
            }
            self.spend(cost::LINE_STEP + self.plotting_cycles(point));
        }
        let (across, down) = difference(to, from);
        self.spend(cost::LINE + cost::DIAGONAL_STEP * u32::from(across.unsigned_abs().min(down.unsigned_abs())));
    }

    pub(super) fn draw(&mut self) -> Result<()> {
        while matches!(self.token(), b',' | TO) {
            self.pause_at(Stage::Draw)?;
            let joined = self.next_token() == TO;
            if !joined && self.token() == TO {
                continue;
            }
            let point = self.point()?;
            if joined || self.token() != TO {
                self.line(if joined { self.pen() } else { point }, point);
            }
            self.move_pen(point);
        }
        Ok(())
    }

    fn r#box(&mut self) -> Result<Figure> {
        let first = self.comma()?.point()?;
        let second = self.further_point()?;
        let angle = u32::from(self.further(Self::address)?.unwrap_or(0));
        let filled = self.further(|basic| basic.byte_to(1))? == Some(1);
        let (size, middle) = (difference(second, first), sum(sum(first, second), (1, 1)));
        let corners = [(-1, -1), (-1, 1), (1, 1), (1, -1)].map(|(side, end): Point| {
            let (u, v) = (size.0.wrapping_abs().wrapping_mul(side), size.1.wrapping_abs().wrapping_mul(end));
            let turned = sum(
                (times_cosine(u, angle), times_sine(u, angle)),
                (times_sine(v, angle + 180), times_cosine(v, angle)),
            );
            let (x, y) = sum(middle, turned);
            (x >> 1, y >> 1)
        });
        if !filled {
            (0..4).for_each(|index| self.line(corners[index], corners[(index + 1) % 4]));
        }
        self.move_pen(second);
        if !filled {
            return Ok(Figure::Done);
        }
        // The sweep starts at the top corner, and runs along the edge to the right of that.
        let quarter = angle as usize / 90;
        let (from, below) = (corners[quarter % 4], corners[(quarter + 1) % 4]);
        let length = if quarter.is_multiple_of(2) { size.0 } else { size.1 }.wrapping_abs();
        Ok(Figure::Sweep {
            from,
            edge: (length, (angle % 90) as i16),
            stroke: difference(below, from),
            done: 0,
            thick: true,
        })
    }

    fn circle(&mut self) -> Result<Figure> {
        let centre = self.further_point()?;
        let width = self.further(Self::length)?.map_or(0, |radius| self.scaled(radius, false));
        let round = width.wrapping_mul(1 + i16::from(self.is_multicolour()));
        let height = self.further(Self::length)?.map_or(round, |radius| self.scaled(radius, true));
        let [start, end, turn] =
            [self.further(Self::address)?, self.further(Self::address)?, self.further(Self::address)?]
                .map(|angle| u32::from(angle.unwrap_or(0)));
        let step =
            Some(self.further(Self::byte)?.unwrap_or(2)).filter(|&step| step != 0).ok_or(Error::IllegalFunctionCall)?;
        let (across, up) = (
            (times_cosine(width, turn), times_sine(width, turn)),
            (times_sine(height, turn), times_cosine(height, turn + 180)),
        );
        self.move_pen(arc_point(centre, across, up, start));
        // An arc that starts beyond its end all the same is one straight line.
        let end = if end > start { end } else { end + 360 };
        Ok(Figure::Arc { centre, across, up, angle: start.min(end - 1), end, step })
    }

    fn paint(&mut self) -> Result<Figure> {
        let seed = self.further_point()?;
        let any_colour = self.further(|basic| basic.byte_to(1));
        if any_colour != Err(Error::Pending) {
            self.move_pen(seed);
        }
        let any_colour = any_colour? == Some(1);
        self.collect_garbage();
        let mut top = self.word(ARRAYS_END);
        self.push_seed(&mut top, seed)?;
        Ok(Figure::Fill { top, any_colour })
    }

    fn push_seed(&mut self, top: &mut u16, (x, y): Point) -> Result<()> {
        let next = top.checked_add(4).filter(|&next| next <= self.word(STRINGS)).ok_or(Error::OutOfMemory)?;
        self.g.store(*top, [x, y].map(i16::to_le_bytes).as_flattened());
        *top = next;
        Ok(())
    }

    /// Fills the run of one row that holds `seed`, and notes the runs that touch it.
    fn fill_run(&mut self, (x, y): Point, top: &mut u16, any_colour: bool) -> Result<()> {
        let source = self.peek(COLOUR_SOURCE).min(if self.is_multicolour() { 3 } else { 1 });
        let is_open = |basic: &Self, point| {
            basic.pixel(point).is_some_and(|found| found != source && (found == 0 || !any_colour || source == 0))
        };
        self.spend(cost::PAINTED_RUN);
        let Some(left) = (0..=x).rev().take_while(|&x| is_open(self, (x, y))).last() else { return Ok(()) };
        self.spend(cost::PAINT_SOUGHT * (x - left) as u32);
        let mut was_open = [false; 2];
        for x in left.. {
            if !is_open(self, (x, y)) {
                break;
            }
            self.plot((x, y), source);
            for (was_open, neighbour) in was_open.iter_mut().zip([(x, y - 1), (x, y + 1)]) {
                let open = is_open(self, neighbour);
                if !std::mem::replace(was_open, open) && open {
                    self.push_seed(top, neighbour)?;
                }
            }
            self.spend(cost::PAINTED_PIXEL);
        }
        Ok(())
    }

    pub(super) fn draw_figure(&mut self) -> Result<()> {
        loop {
            self.pause_at(Stage::Figure)?;
            self.basic.figure = match self.basic.figure {
                Figure::Arc { centre, across, up, angle, end, step } if angle < end => {
                    let angle = angle.saturating_add(step.max(1).into()).min(end);
                    self.line(self.pen(), arc_point(centre, across, up, angle));
                    self.spend(cost::CIRCLE_POINT);
                    Figure::Arc { centre, across, up, angle, end, step }
                }
                Figure::Sweep { from, edge: edge @ (length, angle), stroke, done, thick }
                    if done <= length.unsigned_abs() =>
                {
                    let angle = u32::from(angle.unsigned_abs()) % 90;
                    let part = |steps: u16, degrees| ((u32::from(steps) * sine(degrees)) >> 16) as i16;
                    let [start, last] = [done, done.saturating_sub(1)]
                        .map(|steps| sum(from, (part(steps, 90 - angle), part(steps, angle))));
                    if done == 0 || start != last {
                        self.stroke(start, sum(start, stroke), thick);
                    }
                    self.spend(cost::FILLED_STROKE);
                    Figure::Sweep { from, edge, stroke, done: done + 1, thick }
                }
                Figure::Fill { mut top, any_colour } if top >= self.word(ARRAYS_END).saturating_add(4) => {
                    top -= 4;
                    self.fill_run((self.word(top) as i16, self.word(top + 2) as i16), &mut top, any_colour)?;
                    Figure::Fill { top, any_colour }
                }
                _ => return Ok(()),
            };
        }
    }
}

/// Angles run clockwise from the top.
fn arc_point(centre: Point, across: Point, up: Point, angle: u32) -> Point {
    let part = |(x, y): Point, times: fn(i16, u32) -> i16| (times(x, angle), times(y, angle));
    sum(centre, sum(part(across, times_sine), part(up, times_cosine)))
}
