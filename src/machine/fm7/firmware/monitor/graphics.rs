//! Points, lines, boxes, painting, large text and the graphic cursor.

use arrayvec::ArrayVec;

use super::console::{attribute, order};
use super::planes::{Dot, solid};
use super::{DATA, Fault, Outcome, Parameters, Running, Waiting, cycles};
use crate::machine::fm7::display::{HEIGHT, LINE_BYTES, WIDTH};
use crate::state::{state_enum, state_struct};

const MOST_CHAINED: u8 = 30;
const MOST_POINTS: u8 = 20;
const MOST_POINTED: u8 = 10;

/// How a dot's new colour combines with its old one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Function {
    #[default]
    Set,
    Reset,
    Or,
    And,
    Xor,
    /// Draws where a pattern is blank.
    Not,
}
state_enum!(Function { 0 => Set, 1 => Reset, 2 => Or, 3 => And, 4 => Xor, 5 => Not });

#[derive(Clone, Copy, Default)]
pub struct Pen {
    pub colour: u8,
    pub function: Function,
}
state_struct!(Pen { colour, function });

impl Pen {
    /// How many planes it can change. The original leaves the others alone, which saves time.
    pub(super) fn planes(self) -> u32 {
        match self.function {
            Function::Or | Function::Xor => (self.colour & 7).count_ones(),
            Function::And => (!self.colour & 7).count_ones(),
            _ => 3,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Pointer {
    at: Dot,
    colour: u8,
    step: u8,
    wanted: u8,
    taken: u8,
}
state_struct!(Pointer { at, colour, step, wanted, taken });

impl Parameters<'_> {
    pub(super) fn dot(&mut self) -> Result<Dot, Fault> {
        Some((self.word().into(), self.word().into()))
            .filter(|&(x, y)| x < WIDTH && y < HEIGHT)
            .ok_or(Fault::GraphicPosition)
    }

    /// Only patterns can be drawn with NOT.
    pub(super) fn pen(&mut self, for_pattern: bool) -> Result<Pen, Fault> {
        use Function::*;
        let [colour, function] = self.bytes();
        let function = *[Set, Reset, Or, And, Xor, Not].get(usize::from(function)).ok_or(Fault::Function)?;
        (for_pattern || function != Not).then_some(Pen { colour: colour & 7, function }).ok_or(Fault::Function)
    }

    /// A count and that many colours, as a bit for each colour.
    pub(super) fn colours(&mut self) -> Result<u8, Fault> {
        let colours = self.counted().ok().filter(|colours| colours.len() <= 8).ok_or(Fault::ColourCount)?;
        Ok(colours.iter().fold(0, |set, colour| set | 1 << (colour & 7)))
    }
}

/// The top left and bottom right corners.
pub fn ordered(a: Dot, b: Dot) -> (Dot, Dot) {
    ((a.0.min(b.0), a.1.min(b.1)), (a.0.max(b.0), a.1.max(b.1)))
}

/// Every dot that the diagonal of the two ends' bounding box passes through, so lines have no diagonal gaps.
fn line(from: Dot, to: Dot) -> impl Iterator<Item = Dot> {
    let (width, height) = (from.0.abs_diff(to.0) + 1, from.1.abs_diff(to.1) + 1);
    let towards = |from: usize, to: usize, steps: usize| if to < from { from - steps } else { from + steps };
    (0..height).flat_map(move |row| {
        let columns = width * row / height..=(width * (row + 1) - 1) / height;
        columns.map(move |column| (towards(from.0, to.0, column), towards(from.1, to.1, row)))
    })
}

fn sides(a: Dot, b: Dot) -> [(Dot, Dot); 4] {
    [(a, (b.0, a.1)), ((b.0, a.1), b), (b, (a.0, b.1)), ((a.0, b.1), a)]
}

impl Running<'_> {
    /// Draws the dots of a byte that `mask` has.
    #[inline]
    fn draw_byte(&mut self, column: usize, y: usize, mask: u8, pen: Pen) {
        let colour = if pen.function == Function::Reset { self.monitor.console.background } else { pen.colour };
        self.bus.change_bytes(column, y, |plane, byte| {
            let ink = solid(colour, plane) & mask;
            match pen.function {
                Function::Or => byte | ink,
                Function::And => byte & (ink | !mask),
                Function::Xor => byte ^ ink,
                _ => byte & !mask | ink,
            }
        });
    }

    #[inline]
    pub(super) fn plot(&mut self, (x, y): Dot, pen: Pen) {
        self.draw_byte(x / 8, y, 0x80 >> (x % 8), pen);
    }

    fn draw_span(&mut self, left: usize, right: usize, y: usize, pen: Pen) {
        for column in left / 8..=right / 8 {
            let mask = 0xFF >> left.saturating_sub(column * 8) & 0xFF << (column * 8 + 7).saturating_sub(right);
            self.draw_byte(column, y, mask, pen);
        }
    }

    fn fill(&mut self, a: Dot, b: Dot, pen: Pen) {
        let ((left, top), (right, bottom)) = ordered(a, b);
        (top..=bottom).for_each(|y| self.draw_span(left, right, y, pen));
        let (touched, whole) = (right / 8 - left / 8 + 1, ((right + 1) / 8).saturating_sub(left.div_ceil(8)));
        let (rows, planes) = ((bottom - top + 1) as u32, pen.planes());
        self.charge(rows * (cycles::BOX_ROW + (touched - whole) as u32 * cycles::for_planes(cycles::BOX_EDGE, planes)));
        if whole > 0 {
            let is_combined = !matches!(pen.function, Function::Set | Function::Reset);
            self.charge(rows * cycles::for_planes(cycles::BOX_RUN, planes));
            self.charge(rows * whole as u32 * planes * cycles::BOX_BYTE[usize::from(is_combined)]);
        }
    }

    fn draw_line(&mut self, from: Dot, to: Dot, pen: Pen) {
        self.charge(cycles::LINE);
        if from.1 == to.1 {
            return self.fill(from, to, pen);
        }
        let dots = line(from, to).map(|dot| self.plot(dot, pen)).count() as u32;
        let rows = from.1.abs_diff(to.1) as u32;
        self.charge(if from.0 == to.0 {
            dots * cycles::for_planes(cycles::UPRIGHT_DOT, pen.planes())
        } else {
            cycles::SLANTING_LINE
                + dots * cycles::for_planes(cycles::SLANTING_DOT, pen.planes())
                + rows * cycles::SLANTING_ROW
        });
    }

    pub(super) fn line(&mut self, p: &mut Parameters) -> Outcome {
        let (pen, from, to) = (p.pen(false)?, p.dot()?, p.dot()?);
        match p.byte() {
            0 => self.draw_line(from, to, pen),
            1 => sides(from, to).into_iter().for_each(|(from, to)| self.draw_line(from, to, pen)),
            _ => self.fill(from, to, pen),
        }
        Ok(())
    }

    pub(super) fn chain(&mut self, p: &mut Parameters) -> Outcome {
        let pen = p.pen(false)?;
        let count = Some(p.byte()).filter(|count| (2..=MOST_CHAINED).contains(count)).ok_or(Fault::PointCount)?;
        let mut from = p.dot()?;
        for _ in 1..count {
            let to = p.dot()?;
            self.draw_line(std::mem::replace(&mut from, to), to, pen);
        }
        Ok(())
    }

    pub(super) fn points(&mut self, p: &mut Parameters) -> Outcome {
        for _ in 0..Some(p.byte()).filter(|&count| count <= MOST_POINTS).ok_or(Fault::PointCount)? {
            self.plot(p.dot()?, p.pen(false)?);
            self.charge(cycles::POINT);
        }
        Ok(())
    }

    pub(super) fn character_line(&mut self, p: &mut Parameters) -> Outcome {
        let ([colour, code], columns, rows) = (p.bytes(), self.monitor.console.columns, self.monitor.console.rows);
        let mut cell = || p.dot().ok().filter(|&(x, y)| x < columns && y < rows).ok_or(Fault::TextPosition);
        let (from, to) = (cell()?, cell()?);
        let mut draw = |(from, to)| {
            for (x, y) in line(from, to) {
                let start = *self.attribute(y * columns + x) & attribute::FIELD_START;
                self.set_cell(y * columns + x, code, start | colour & (attribute::COLOUR | attribute::REVERSE));
            }
        };
        match p.byte() {
            0 => draw((from, to)),
            1 => sides(from, to).into_iter().for_each(draw),
            _ => (from.1.min(to.1)..=from.1.max(to.1)).for_each(|y| draw(((from.0, y), (to.0, y)))),
        }
        Ok(())
    }

    /// The paint's own colour is a border too.
    pub(super) fn paint(&mut self, p: &mut Parameters) -> Outcome {
        let (seed, pen) = (p.dot()?, Pen { colour: p.byte() & 7, function: Function::Set });
        // Each is compared, even one that is given twice.
        let colours = 1 + u32::from(p.0.first().copied().unwrap_or(0));
        let borders = p.colours()? | 1 << pen.colour;
        // A bit for each dot that is still to be painted. Barred planes cannot keep the fill going round.
        let mut open = [[0_u8; LINE_BYTES]; HEIGHT];
        for (y, column) in (0..HEIGHT).flat_map(|y| (0..LINE_BYTES).map(move |column| (y, column))) {
            let planes = self.bus.bytes(column, y);
            let having = |colour| (0..3).fold(0xFF, |dots, plane| dots & !(planes[plane] ^ solid(colour, plane)));
            open[y][column] = !(0..8).filter(|colour| borders >> colour & 1 != 0).fold(0, |dots, c| dots | having(c));
        }
        let is_open = |row: &[u8; LINE_BYTES], x: usize| row[x / 8] << (x % 8) & 0x80 != 0;
        let mut seeds = ArrayVec::<(u16, u8), 8192>::new();
        seeds.push((seed.0 as u16, seed.1 as u8));
        while let Some((x, y)) = seeds.pop().map(|(x, y)| (usize::from(x), usize::from(y))) {
            let Some(left) = (0..=x).rev().take_while(|&x| is_open(&open[y], x)).last() else { continue };
            let right = (x..WIDTH).take_while(|&x| is_open(&open[y], x)).last().unwrap_or(x);
            (left..=right).for_each(|x| open[y][x / 8] &= !(0x80 >> (x % 8)));
            self.draw_span(left, right, y, pen);
            let dots = (right - left) as u32;
            self.charge(cycles::PAINT_SPAN + colours * cycles::PAINT_SPAN_COMPARED);
            self.charge(dots * (cycles::PAINT_DOT + colours * cycles::PAINT_DOT_COMPARED));
            for (y, row) in open.iter().enumerate().take(y + 2).skip(y.saturating_sub(1)).filter(|row| row.0 != y) {
                for x in (left..=right).filter(|&x| is_open(row, x) && (x == left || !is_open(row, x - 1))) {
                    seeds.try_push((x as u16, y as u8)).ok();
                }
            }
        }
        Ok(())
    }

    pub(super) fn change_colour(&mut self, p: &mut Parameters) -> Outcome {
        let ((left, top), (right, bottom)) = ordered(p.dot()?, p.dot()?);
        let mut new = [None; 8];
        for _ in 0..Some(p.byte()).filter(|count| (1..=8).contains(count)).ok_or(Fault::ColourCount)? {
            let [from, to] = p.bytes();
            new[usize::from(from & 7)].get_or_insert(to & 7);
        }
        for dot in (top..=bottom).flat_map(|y| (left..=right).map(move |x| (x, y))) {
            if let Some(colour) = new[usize::from(self.bus.colour(dot))] {
                self.plot(dot, Pen { colour, function: Function::Set });
                self.charge(cycles::RECOLOURED_DOT);
            } else {
                self.charge(cycles::UNCHANGED_DOT);
            }
        }
        Ok(())
    }

    /// The text runs from its top left corner, turned anticlockwise by quarters, and is cut at the screen's edges.
    pub(super) fn symbol(&mut self, p: &mut Parameters) -> Outcome {
        let (pen, [turns, width, height]) = (p.pen(true)?, p.bytes().map(i32::from));
        let (origin, text) = (p.dot(), p.counted()?);
        let Ok(origin) = origin else { return Ok(()) };
        let place = |along: i32, down: i32| {
            let (x, y) = [(along, down), (down, -along), (-along, -down), (-down, along)][turns as usize & 3];
            (origin.0 as i32 + x, origin.1 as i32 + y)
        };
        for (first, &code) in (0..).step_by(8).zip(text).filter(|_| width > 0 && height > 0) {
            let is_shown = |(x, y)| (0..WIDTH as i32).contains(&x) && (0..HEIGHT as i32).contains(&y);
            if !is_shown(place(first * width, 0)) {
                break;
            }
            self.charge(cycles::SYMBOL_CHARACTER);
            for (row, dots) in (0..).zip(self.glyph(code)).filter(|(row, _)| is_shown(place(0, row * height))) {
                self.charge(height as u32 * (cycles::SYMBOL_ROW + 8 * width as u32 * cycles::SYMBOL_PLACE));
                for column in (0..8).filter(|column| (dots << column & 0x80 != 0) != (pen.function == Function::Not)) {
                    let (along, down) = ((first + column) * width, row * height);
                    let (a, b) = (place(along, down), place(along + width - 1, down + height - 1));
                    let (left, right) = (a.0.min(b.0).max(0), a.0.max(b.0).min(WIDTH as i32 - 1));
                    for y in (a.1.min(b.1).max(0)..=a.1.max(b.1).min(HEIGHT as i32 - 1)).filter(|_| left <= right) {
                        self.draw_span(left as usize, right as usize, y as usize, pen);
                        self.charge((right - left + 1) as u32 * cycles::for_planes(cycles::SYMBOL_DOT, pen.planes()));
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn begin_pointing(&mut self, p: &mut Parameters) -> Outcome {
        let [colour, wanted] = p.bytes();
        let pointer = Pointer { at: p.dot()?, colour: colour & 7, step: 1, wanted, taken: 0 };
        if !(1..=MOST_POINTED).contains(&wanted) {
            return Err(Fault::PointCount);
        }
        self.toggle_pointer(pointer);
        self.monitor.waiting = Waiting::Points(pointer);
        Ok(())
    }

    pub(super) fn toggle_pointer(&mut self, Pointer { at: (x, y), colour, .. }: Pointer) {
        let (x, y, pen) = (x % WIDTH, y % HEIGHT, Pen { colour, function: Function::Xor });
        self.draw_span(x.saturating_sub(6), (x + 6).min(WIDTH - 1), y, pen);
        (y.saturating_sub(3)..HEIGHT.min(y + 4)).for_each(|y| self.plot((x, y), pen));
    }

    /// Cursor keys move the pointer, by 20 dots if shifted. A digit sets the step, and RETURN takes a point.
    pub(super) fn point(&mut self, mut pointer: Pointer, key: u8) {
        self.toggle_pointer(pointer);
        let ((x, y), step) = (&mut pointer.at, if key >= order::RIGHT { pointer.step.into() } else { 20 });
        match key {
            order::RIGHT | 0x06 => *x = x.saturating_add(step).min(WIDTH - 1),
            order::LEFT | 0x02 => *x = x.saturating_sub(step),
            order::DOWN | 0x1A => *y = y.saturating_add(step).min(HEIGHT - 1),
            order::UP | 0x19 => *y = y.saturating_sub(step),
            b'0'..=b'9' => pointer.step = (key - b'0' + 9) % 10 + 1,
            order::RETURN => {
                let words = [*x, *y].map(|n| (n as u16).to_be_bytes());
                let place = DATA + 4 * usize::from(pointer.taken % MOST_POINTED);
                self.bus.shared()[place..][..4].copy_from_slice(words.as_flattened());
                pointer.taken = pointer.taken.saturating_add(1);
            }
            _ => {}
        }
        if pointer.taken < pointer.wanted {
            self.toggle_pointer(pointer);
            self.monitor.waiting = Waiting::Points(pointer);
        }
    }
}
