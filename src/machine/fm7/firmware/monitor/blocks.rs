//! Rectangles of text or dots, to and from the main CPU, in as many pieces as shared RAM needs.
//!
//! Dots are packed eight to a byte without regard to the ends of lines. A block of planes is three such runs.

use super::command::*;
use super::console::attribute;
use super::graphics::{Function, Pen, ordered};
use super::planes::Dot;
use super::{DATA, Fault, MORE, Outcome, Parameters, Running, cycles, rom};
use crate::machine::fm7::display::{HEIGHT, PLANES, WIDTH};
use crate::machine::fm7::sub::SHARED_SIZE;
use crate::state::{State, Stream, state_enum, sync_fields};

#[derive(Clone, Copy, Default)]
pub enum Transfer {
    #[default]
    None,
    Text,
    Field {
        start: usize,
        end: usize,
    },
    Block(Block),
}
state_enum!(Transfer { 0 => None, 1 => Text, 2 => Field { start, end }, 3 => Block(block) });

#[derive(Clone, Copy, Default)]
pub struct Block {
    command: u8,
    corner: Dot,
    last: Dot,
    /// For text, its colour is the attribute. For GET_DOTS it has a bit for each colour that counts.
    pen: Pen,
    /// Bytes transferred.
    done: usize,
}

impl Block {
    fn width(&self) -> usize {
        self.last.0 - self.corner.0 + 1
    }

    fn area(&self) -> usize {
        self.width() * (self.last.1 - self.corner.1 + 1)
    }

    fn size(&self) -> usize {
        match self.command {
            GET_CHARACTERS | PUT_CHARACTERS => self.area(),
            GET_CELLS | PUT_CELLS => self.area() * 2,
            GET_DOTS | PUT_DOTS => self.area().div_ceil(8),
            _ => self.area().div_ceil(8) * PLANES,
        }
    }

    /// How many bits to the right of its place on the screen a row begins in the packed bytes.
    fn misalignment(&self, y: usize) -> i32 {
        ((y - self.corner.1) * self.width() % 8) as i32 - (self.corner.0 % 8) as i32
    }

    /// What its rows of dots take, apart from passing their bytes between the CPUs.
    fn time_for_rows(&self) -> u32 {
        let touched = (self.last.0 / 8 - self.corner.0 / 8 + 1) as u32;
        let (colours, planes) = (self.pen.colour.count_ones(), self.pen.planes());
        let (row, byte) = match self.command {
            GET_DOTS => (cycles::ROW_READ, cycles::BYTE_MATCHED + colours * cycles::BYTE_MATCHED_TO_COLOUR),
            PUT_DOTS => (
                cycles::ROW_DRAWN + planes * cycles::ROW_DRAWN_IN_PLANE,
                cycles::BYTE_DRAWN + planes * cycles::BYTE_DRAWN_IN_PLANE,
            ),
            GET_PLANES => (cycles::ROW_READ, cycles::BYTE_READ),
            PUT_PLANES if self.pen.function == Function::Set => (cycles::ROW_REPLACED, 0),
            PUT_PLANES => (cycles::ROW_WRITTEN, 0),
            _ => return 0,
        };
        let shifting = |y| match (-self.misalignment(y)).rem_euclid(8) as u32 {
            steps if matches!(self.command, GET_DOTS | GET_PLANES) => {
                steps.min(8 - steps) * (cycles::ROW_SHIFTED_BACK + touched * cycles::BYTE_SHIFTED)
            }
            steps => steps * (cycles::ROW_SHIFTED + self.width().div_ceil(8) as u32 * cycles::BYTE_SHIFTED),
        };
        let in_a_plane: u32 = (self.corner.1..=self.last.1).map(|y| row + touched * byte + shifting(y)).sum();
        in_a_plane * if matches!(self.command, GET_PLANES | PUT_PLANES) { PLANES as u32 } else { 1 }
    }

    fn place(&self, n: usize) -> Dot {
        (self.corner.0 + n % self.width(), self.corner.1 + n / self.width())
    }

    /// The plane of the next byte, and each of its dots with its bit.
    fn next_dots(self) -> (usize, impl Iterator<Item = (Dot, u8)>) {
        let run = self.area().div_ceil(8);
        let first = self.done % run * 8;
        (self.done / run, (first..self.area().min(first + 8)).map(move |n| (self.place(n), 0x80 >> (n % 8))))
    }
}

impl Running<'_> {
    pub(super) fn begin_block(&mut self, command: u8, p: &mut Parameters) -> Outcome {
        let (corner, last) = if command <= PUT_CELLS {
            let [left, top, right, bottom] = p.bytes().map(usize::from);
            let corners = ordered((left, top), (right, bottom));
            let fits = corners.1.0 < self.monitor.console.columns && corners.1.1 < self.monitor.console.rows;
            fits.then_some(corners).ok_or(Fault::TextPosition)?
        } else {
            ordered(p.dot()?, p.dot()?)
        };
        let pen = match command {
            PUT_CHARACTERS | PUT_CELLS => Pen { colour: p.byte(), ..Pen::default() },
            GET_DOTS => Pen { colour: p.colours()?, ..Pen::default() },
            PUT_DOTS => p.pen(true)?,
            PUT_PLANES => Some(p.pen(true)?).filter(|pen| pen.function != Function::Reset).ok_or(Fault::Function)?,
            _ => Pen::default(),
        };
        let block = Block { command, corner, last, pen, done: 0 };
        self.charge(block.time_for_rows());
        self.monitor.transfer = Transfer::Block(block);
        self.go_on(p)
    }

    pub(super) fn go_on(&mut self, p: &mut Parameters) -> Outcome {
        match self.monitor.transfer {
            Transfer::None => return Err(Fault::Command),
            Transfer::Text => self.put(p.counted()?)?,
            Transfer::Field { start, end } => {
                self.reply(&[0]);
                self.send_field(start, end, 0);
            }
            Transfer::Block(mut block) => {
                if matches!(block.command, PUT_CHARACTERS | PUT_CELLS | PUT_DOTS | PUT_PLANES) {
                    for &byte in p.counted()?.iter().take(block.size() - block.done) {
                        if block.command == PUT_DOTS {
                            self.charge(cycles::BYTE_TAKEN);
                        }
                        self.put_byte(&mut block, byte);
                        block.done += 1;
                    }
                    // A pattern that is too short is taken to go on with zeros.
                    while block.command == PUT_DOTS && !self.has_more && block.done < block.size() {
                        self.put_byte(&mut block, 0);
                        block.done += 1;
                    }
                } else {
                    self.reply(&[0]);
                    while block.done < block.size() && self.get_byte(block).is_some_and(|byte| self.append(0, byte)) {
                        block.done += 1;
                    }
                }
                self.monitor.transfer = if block.done < block.size() { Transfer::Block(block) } else { Transfer::None };
            }
        }
        Ok(())
    }

    /// Adds a byte to the counted part of the reply, or if that is full, says that more is to come.
    pub(super) fn append(&mut self, count_at: usize, byte: u8) -> bool {
        let shared = self.bus.shared();
        let place = DATA + count_at + 1 + usize::from(shared[DATA + count_at]);
        if place < SHARED_SIZE {
            shared[place] = byte;
            shared[DATA + count_at] += 1;
        } else {
            shared[usize::from(rom::SHARED_MORE)] = MORE;
        }
        place < SHARED_SIZE
    }

    fn cell_at(&self, (x, y): Dot) -> Option<usize> {
        let console = &self.monitor.console;
        (x < console.columns && y < console.rows).then(|| y * console.columns + x)
    }

    fn get_byte(&mut self, block: Block) -> Option<u8> {
        if block.command <= PUT_CELLS {
            self.charge(cycles::CELL_READ);
            let with_attributes = block.command == GET_CELLS;
            let cell = self.cell_at(block.place(block.done >> u8::from(with_attributes)))?;
            return Some(if with_attributes && block.done.is_multiple_of(2) {
                *self.attribute(cell)
            } else {
                *self.character(cell)
            });
        }
        let (plane, dots) = block.next_dots();
        let mut byte = dots.fold(0, |byte, (dot, bit)| byte | (bit * self.bit_of(block, plane, dot)));
        self.charge(cycles::BYTE_GIVEN);
        let (area, is_last) = (block.area(), (block.done + 1).is_multiple_of(block.area().div_ceil(8)));
        if is_last && area % 8 != 0 {
            byte |= self.dots_after(block, plane) >> (area % 8);
        }
        Some(byte)
    }

    fn bit_of(&self, block: Block, plane: usize, dot: Dot) -> u8 {
        let colour = self.bus.colour(dot);
        (if block.command == GET_DOTS { block.pen.colour >> colour } else { colour >> plane }) & 1
    }

    /// What fills up a block's last byte. The original rotates each row into place in a buffer, by the shorter way
    /// round, so after the last dot come the rest of its byte and then what the earlier rows have left beside the buffer.
    fn dots_after(&self, block: Block, plane: usize) -> u8 {
        let (left, right) = (block.corner.0, block.last.0);
        let byte_at =
            |x: usize, y| (x & !7..=x | 7).fold(0, |byte, x| byte << 1 | u16::from(self.bit_of(block, plane, (x, y))));
        let (mut before, mut behind, mut after, mut packed) = (0, 0, 0, 0_u16);
        for y in block.corner.1..=block.last.1 {
            let distance = block.misalignment(y);
            // The byte in which the row begins is joined, where it lies, to the end of the row before.
            let earlier = distance + (left % 8) as i32;
            let joined = |byte: u16| packed << (8 - earlier) & 0xFF | byte & 0xFF >> earlier;
            if matches!(distance, -7..=-5 | 0..=4) {
                after = behind;
                behind = (byte_at(right, y) << 8 | behind) >> distance.rem_euclid(8) & 0xFF;
                if distance < 0 && left / 8 == right / 8 {
                    behind = joined(behind);
                }
            } else {
                after = u16::from(distance > 0) << 7 | before >> 1;
                before = (before << 8 | byte_at(left, y)) << (-distance).rem_euclid(8) >> 8;
                if distance > 0 {
                    before = joined(before);
                }
            }
            for x in left.max(right.saturating_sub(7))..=right {
                packed = packed << 1 | u16::from(self.bit_of(block, plane, (x, y)));
            }
        }
        ((byte_at(right, block.last.1) << 8 | after) >> (7 - right % 8)) as u8
    }

    fn put_byte(&mut self, block: &mut Block, byte: u8) {
        let Pen { colour, function } = block.pen;
        match block.command {
            PUT_CELLS if block.done.is_multiple_of(2) => block.pen.colour = byte,
            PUT_CELLS | PUT_CHARACTERS => {
                let place = block.place(block.done >> u8::from(block.command == PUT_CELLS));
                self.charge(cycles::CELL_WRITTEN);
                if let Some(cell) = self.cell_at(place) {
                    let start = *self.attribute(cell) & attribute::FIELD_START;
                    self.set_cell(cell, byte, start | colour & !attribute::MODIFIED);
                }
            }
            PUT_DOTS => {
                let dots = if function == Function::Not { !byte } else { byte };
                block.next_dots().1.filter(|(_, bit)| dots & bit != 0).for_each(|(dot, _)| self.plot(dot, block.pen));
            }
            _ => {
                let (plane, dots) = block.next_dots();
                for ((x, y), bit) in dots {
                    let mask = 0x80 >> (x % 8);
                    let ink = if byte & bit == 0 { 0 } else { mask };
                    self.bus.change_bytes(x / 8, y, |number, old| match function {
                        _ if number != plane => old,
                        Function::Set => old & !mask | ink,
                        Function::Reset => old & !ink,
                        Function::Or => old | ink,
                        Function::And => old & (ink | !mask),
                        Function::Xor => old ^ ink,
                        Function::Not => old & !mask | ink ^ mask,
                    });
                }
                self.charge(cycles::BYTE_WRITTEN);
            }
        }
    }
}

impl State for Block {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; command, corner, last, pen, done);
        let Self { corner, last, .. } = *self;
        let is_on_screen = corner.0 <= last.0 && corner.1 <= last.1 && last.0 < WIDTH && last.1 < HEIGHT;
        s.require(is_on_screen && self.done <= self.size(), "block transfer");
    }
}
