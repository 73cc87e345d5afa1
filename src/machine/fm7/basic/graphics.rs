//! The drawing statements.

use arrayvec::ArrayVec;

use super::super::bus::port;
use super::super::display::{HEIGHT, PLANES, WIDTH};
use super::super::firmware::monitor::{Function, command};
use super::functions::whole;
use super::keywords::token;
use super::{Interpreter, Stage, Value, cost};
use crate::basic::{Dialect, Error, Evaluate, Result, Scan};
use crate::state::state_struct;

type Dot = [u16; 2];

const MOST_CONNECTED: usize = 30;
const MOST_POINTED: u8 = 10;
const LONGEST_SYMBOL: usize = 80;
/// A circle is a polygon with this many sides.
const SIDES: u8 = 64;
/// The ratio at which circles look round.
const ROUND: u16 = 115;

const LINE: u8 = 0;
const BOX: u8 = 1;
const FILLED_BOX: u8 = 2;

/// What is left to draw of a CIRCLE.
#[derive(Clone, Copy, Default)]
pub struct Arc {
    centre: Dot,
    radius: u16,
    /// Height over width, in 256ths.
    ratio: u16,
    /// The colour and the function.
    pen: [u8; 2],
    filled: bool,
    corner: u8,
    sides_left: u8,
    /// A filled one is a fan of lines from its centre, and this many of this side's are drawn.
    rays: u16,
}
state_struct!(Arc { centre, radius, ratio, pen, filled, corner, sides_left, rays });

impl Arc {
    /// Corners run clockwise from the right. Each step drops its fraction.
    fn corner(&self, number: u8) -> Dot {
        let part = |number: u8| {
            let sine = libm::sin(f64::from(number % SIDES) * std::f64::consts::TAU / f64::from(SIDES));
            (f64::from(self.radius) * sine * (1.0 + f64::EPSILON * 4.0)) as i64
        };
        let down = part(number) * i64::from(self.ratio) / 256;
        let place = |centre: u16, offset: i64, size: usize| {
            offset.saturating_add(centre.into()).clamp(0, size as i64 - 1) as u16
        };
        [place(self.centre[0], part(number % SIDES + SIDES / 4), WIDTH), place(self.centre[1], down, HEIGHT)]
    }
}

fn words(dot: Dot) -> [u8; 4] {
    let [[a, b], [c, d]] = dot.map(u16::to_be_bytes);
    [a, b, c, d]
}

impl Interpreter<'_> {
    /// A place beyond the screen is taken as its edge. The original drops x's fraction and rounds y's.
    pub(super) fn dot_of(&mut self, x: Value, y: Value) -> Result<Dot> {
        self.spend(cost::DOT);
        let x = self.convert_address(x.number()?)?;
        Ok([x.min(WIDTH as u16 - 1), u16::from(self.byte_of(y)?).min(HEIGHT as u16 - 1)])
    }

    /// Up to the closing bracket.
    fn open_dot(&mut self) -> Result<Dot> {
        self.expect(b'(')?;
        let (x, y) = (self.expression()?, self.then(Self::expression)?);
        self.dot_of(x, y)
    }

    fn dot(&mut self) -> Result<Dot> {
        let dot = self.open_dot()?;
        self.expect(b')').map(|()| dot)
    }

    fn next_dot(&mut self) -> Result<Dot> {
        self.expect(token::MINUS).and_then(|()| self.dot())
    }

    fn palette_code(&mut self) -> Result<u8> {
        self.byte_to(15)
    }

    /// As [`Scan::further`], but the comma may also be the last thing in the statement or its brackets.
    pub(super) fn further_or_nothing<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        if self.accept(b',') && self.token() != b')' { self.optional(read) } else { Ok(None) }
    }

    /// A comma and a colour, or else the text's.
    fn further_colour(&mut self) -> Result<u8> {
        Ok(self.further_or_nothing(Self::palette_code)?.unwrap_or(self.foreground() & 7))
    }

    fn is_function_next(&mut self) -> bool {
        [token::PSET, token::PRESET, token::OR, token::AND, token::XOR, token::NOT].contains(&self.token())
    }

    /// Only patterns can be drawn with NOT.
    fn function(&mut self, for_pattern: bool) -> Result<u8> {
        Ok(match self.next_token() {
            token::PSET => Function::Set,
            token::PRESET => Function::Reset,
            token::OR => Function::Or,
            token::AND => Function::And,
            token::XOR => Function::Xor,
            token::NOT if for_pattern => Function::Not,
            token::NOT => return Err(Error::IllegalFunctionCall),
            _ => return Err(Error::Syntax),
        } as u8)
    }

    fn further_function(&mut self, for_pattern: bool) -> Result<u8> {
        if !for_pattern && self.accept_all(&[b',', token::NOT]) {
            return Err(Error::Syntax);
        }
        Ok(self.further(|this| this.function(for_pattern))?.unwrap_or(Function::Set as u8))
    }

    fn further_colours(&mut self) -> Result<ArrayVec<u8, 8>> {
        let mut colours = ArrayVec::new();
        while self.accept(b',') {
            colours.try_push(self.palette_code()?).map_err(|_| Error::Syntax)?;
        }
        Ok(colours)
    }

    fn foreground_colours(&self) -> ArrayVec<u8, 8> {
        (0..8).filter(|&colour| colour != self.background()).collect()
    }

    pub(super) fn pset(&mut self, erases: bool) -> Result<()> {
        let dot = self.open_dot()?;
        let (mut colour, mut function) = (self.background(), Function::Set as u8);
        if !erases {
            colour = self.further_or_nothing(Self::palette_code)?.unwrap_or(self.foreground());
            if self.accept(b',') {
                if ![token::OR, token::AND, token::XOR].contains(&self.token()) {
                    return Err(Error::IllegalFunctionCall);
                }
                function = self.function(false)?;
            }
        }
        self.send(&[&[command::POINT, 1], &words(dot), &[colour, function]]);
        self.expect(b')')
    }

    pub(super) fn point(&mut self, x: Value, y: Value) -> Result<Value> {
        let (dot, background) = (words(self.dot_of(x, y)?), self.background());
        let [_, matches, ..] = self.ask(&[&[command::GET_DOTS], &dot, &dot, &[1, background]])?;
        // The bits after the first are padding.
        Ok(whole(-i16::from(matches & 0x80 == 0)))
    }

    pub(super) fn line(&mut self) -> Result<()> {
        self.accept(b'@');
        let from = if self.token() == b'(' { self.dot()? } else { self.basic.screen.last_point };
        let to = self.next_dot()?;
        let result = self.line_between(from, to);
        // A statement that has to wait will start from the old point again.
        if result != Err(Error::Pending) {
            self.basic.screen.last_point = to;
        }
        result
    }

    fn line_between(&mut self, from: Dot, to: Dot) -> Result<()> {
        self.expect(b',')?;
        let (code, how) = if self.is_function_next() {
            (command::LINE, self.function(false)?)
        } else {
            (command::CHARACTER_LINE, self.string()?.first().copied().unwrap_or(0))
        };
        let colour = self.further_or_nothing(Self::palette_code)?;
        let shape =
            self.further(|this| this.expect(b'B').map(|()| if this.accept(b'F') { FILLED_BOX } else { BOX }))?;
        let [from, to] = [from, to]
            .map(|dot| words(if code == command::LINE { dot } else { self.on_text_screen(dot).map(u16::from) }));
        self.send(&[&[code, colour.unwrap_or(self.foreground()), how], &from, &to, &[shape.unwrap_or(LINE)]]);
        Ok(())
    }

    pub(super) fn connect(&mut self) -> Result<()> {
        let mut dots = ArrayVec::<_, MOST_CONNECTED>::from_iter([words(self.dot()?), words(self.next_dot()?)]);
        while self.token() == token::MINUS {
            let dot = words(self.next_dot()?);
            dots.truncate(MOST_CONNECTED - 1);
            dots.push(dot);
        }
        let (colour, function) = (self.further_colour()?, self.further_function(false)?);
        self.send(&[&[command::CHAIN, colour, function, dots.len() as u8], dots.as_flattened()]);
        Ok(())
    }

    pub(super) fn paint(&mut self) -> Result<()> {
        let (dot, colour, borders) = (self.dot()?, self.further_colour()?, self.further_colours()?);
        self.send(&[&[command::PAINT], &words(dot), &[colour, borders.len() as u8], &borders]);
        Ok(())
    }

    pub(super) fn symbol(&mut self) -> Result<()> {
        let (dot, text) = (self.dot()?, self.then(Self::string)?);
        let (width, height, colour) = (self.then(Self::byte)?, self.then(Self::byte)?, self.further_colour()?);
        let (turns, function) = (self.further(|this| this.byte_to(3))?.unwrap_or(0), self.further_function(true)?);
        let text = &text[..text.len().min(LONGEST_SYMBOL)];
        self.send(&[
            &[command::SYMBOL, colour, function, turns, width, height],
            &words(dot),
            &[text.len() as u8],
            text,
        ]);
        Ok(())
    }

    /// A part of a turn, as the number of a corner.
    fn corner_number(&mut self) -> Result<u8> {
        let halves = self.number()?.float().fixed(7);
        let halves = u64::try_from(halves).map_err(|_| Error::IllegalFunctionCall)?;
        Ok((halves.div_ceil(2) % u64::from(SIDES)) as u8)
    }

    pub(super) fn circle(&mut self) -> Result<()> {
        self.accept(b'@');
        let (centre, radius, colour) = (self.dot()?, self.then(Self::address)?, self.further_colour()?);
        let ratio = self
            .further_or_nothing(Self::number)?
            .map_or(ROUND, |ratio| ratio.float().magnitude().fixed(8).min(0xFFFF) as u16);
        let (first, last) =
            (self.further_or_nothing(Self::corner_number)?.unwrap_or(0), self.further_or_nothing(Self::corner_number)?);
        let filled = self.further(|this| Ok(this.accept(b'F') || this.expect(b'N').map(|()| false)?))?.unwrap_or(false);
        let pen = [colour, self.further_function(false)?];
        let sides_left = (last.unwrap_or(SIDES) + 2 * SIDES - first - 1) % SIDES + 1;
        self.draw_arc(Arc { centre, radius, ratio, pen, filled, corner: first, sides_left, rays: 0 })
    }

    pub(super) fn draw_arc(&mut self, mut arc: Arc) -> Result<()> {
        let (mut from, mut to) = (arc.corner(arc.corner), arc.corner(arc.corner.wrapping_add(1)));
        let steps = from[0].abs_diff(to[0]).max(from[1].abs_diff(to[1]));
        if arc.filled {
            // On a steep side the original rounds the other way.
            let is_steep = u32::from(from[1].abs_diff(to[1]) > from[0].abs_diff(to[0]));
            let along = |from: u16, to: u16| {
                let (span, ray) = (u32::from(from.abs_diff(to)) + 1, u32::from(arc.rays.min(steps)));
                let moved = ((span * (ray + is_steep) - is_steep) / (u32::from(steps) + 1)) as u16;
                if to < from { from - moved } else { from + moved }
            };
            (from, to) = (arc.centre, [along(from[0], to[0]), along(from[1], to[1])]);
        }
        self.send(&[&[command::LINE], &arc.pen, &words(from), &words(to), &[LINE]]);
        self.spend(if arc.filled { cost::CIRCLE_RAY } else { 0 });
        arc.rays = arc.rays.saturating_add(1);
        if !arc.filled || arc.rays > steps {
            self.spend(cost::CIRCLE_POINT);
            (arc.corner, arc.sides_left, arc.rays) = (arc.corner.wrapping_add(1), arc.sides_left.saturating_sub(1), 0);
        }
        if arc.sides_left == 0 { Ok(()) } else { self.pause(Stage::Circle(arc)) }
    }

    /// GET@ and PUT@. With an A they carry colours. A G or a function makes them dots rather than text.
    pub(super) fn transfer_block(&mut self, puts: bool) -> Result<()> {
        let in_colour = self.accept(b'A');
        let (a, b, array) = (self.dot()?, self.next_dot()?, self.then(Self::whole_array)?);
        let has_more = self.accept(b',');
        let is_dots = has_more && if puts { self.is_function_next() } else { self.expect(b'G').map(|()| true)? };
        let [a, b] = [a, b].map(|dot| if is_dots { dot } else { self.on_text_screen(dot).map(u16::from) });
        // Where the corners are reversed, the original puts the block's width or height in the first one's place.
        let a = [0, 1].map(|axis| if a[axis] > b[axis] { a[axis] - b[axis] + 1 } else { a[axis] });
        let area = (usize::from(a[0].abs_diff(b[0])) + 1) * (usize::from(a[1].abs_diff(b[1])) + 1);
        let dots = [words(a), words(b)];
        let (first, size, corners): (_, _, &[u8]) = if is_dots {
            (command::GET_DOTS, area.div_ceil(8) * if in_colour { PLANES } else { 1 }, dots.as_flattened())
        } else {
            (command::GET_CHARACTERS, area << u8::from(in_colour), &[a[0], a[1], b[0], b[1]].map(|n| n as u8))
        };
        let code = [first + 2 * u8::from(in_colour) + u8::from(puts)];
        let end = (size <= array.len()).then(|| array.start + size as u16).ok_or(Error::IllegalFunctionCall)?;
        if !puts {
            let colours =
                Some(self.further_colours()?).filter(|given| !given.is_empty()).unwrap_or(self.foreground_colours());
            return self.receive(&[&code, corners, &[colours.len() as u8], &colours], array.start, end).map(drop);
        }
        let how: &[u8] = if is_dots {
            let function = self.function(true)?;
            if in_colour && function == Function::Reset as u8 {
                return Err(Error::IllegalFunctionCall);
            }
            &[self.further(Self::palette_code)?.unwrap_or(self.foreground() & 7), function]
        } else {
            &[if has_more { self.palette_code()? } else { self.foreground() }]
        };
        self.send_with_data(&[&code, corners, how], array.start, end);
        Ok(())
    }

    /// PRINT@, with JIS codes.
    pub(super) fn print_kanji(&mut self) -> Result<()> {
        let mut dot = self.basic.screen.last_point;
        if self.token() == b'(' {
            dot = self.dot()?;
            self.expect(b',')?;
        }
        let mut codes = ArrayVec::<u16, 40>::new();
        while !self.at_end() {
            codes.try_push(self.address()?).map_err(|_| Error::Syntax)?;
            let _ = self.accept(b',') || self.accept(b';');
        }
        for [row, cell] in codes.into_iter().map(u16::to_be_bytes) {
            if usize::from(dot[0]) + 16 > WIDTH {
                dot = [0, dot[1].saturating_add(20)];
            }
            let bases =
                [[0x00, 0x20, 0x10], [0x40, 0x60, 0x80], [0xA0, 0xC0, 0xE0]][usize::from((row >> 4).clamp(2, 4) - 2)];
            let first = (bases[usize::from((cell >> 5).clamp(1, 3) - 1)] << 8)
                + u16::from(row & 15) * 512
                + u16::from(cell & 31) * 16;
            let glyph: [[u8; 2]; 16] = std::array::from_fn(|line| {
                let [high, low] = first.wrapping_add(line as u16).to_be_bytes();
                self.bus.write_port(port::KANJI_HIGH, high, self.cpu.now);
                self.bus.write_port(port::KANJI_LOW, low, self.cpu.now);
                [port::KANJI_LEFT, port::KANJI_RIGHT].map(|port| self.bus.read_port(port, self.cpu.now))
            });
            let corners = [words(dot), words(dot.map(|n| n.saturating_add(15)))];
            self.send(&[
                &[command::PUT_DOTS],
                corners.as_flattened(),
                &[self.foreground(), 0, 32],
                glyph.as_flattened(),
            ]);
            dot[0] += 16;
        }
        self.basic.screen.last_point = dot;
        Ok(())
    }

    /// Reads the pairs of variables once to count them, and again when the points have come.
    pub(super) fn gcursor(&mut self) -> Result<()> {
        let (dot, pairs, mut count) = (self.dot()?, self.basic.engine.at, 0);
        while self.accept_all(b",(") {
            self.place().and_then(|_| self.then(Self::place)).and_then(|_| self.expect(b')'))?;
            count += 1;
        }
        let colour = self.further_colour()?;
        if !(1..=MOST_POINTED).contains(&count) {
            return Err(Error::Syntax);
        }
        self.basic.screen.keys =
            self.ask(&[&[command::GRAPHIC_CURSOR, colour, count], &words(dot)])?.into_iter().collect();
        self.basic.engine.at = pairs;
        self.pause(Stage::AssignPoints(0))
    }

    pub(super) fn assign_points(&mut self, index: u8) -> Result<()> {
        if !self.accept_all(if index.is_multiple_of(2) { b",(" } else { b"," }) {
            self.skip_statement();
            return Ok(());
        }
        let place = self.place()?;
        let word = self.basic.screen.keys.as_chunks().0.get(usize::from(index)).copied().unwrap_or_default();
        self.store(place, whole(u16::from_be_bytes(word)))?;
        self.accept(b')');
        self.pause(Stage::AssignPoints(index.wrapping_add(1)))
    }
}
