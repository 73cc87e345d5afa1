//! The statements, but for PRINT and INPUT.

use super::keywords::Word;
use super::program::ARRAY;
use super::{BREAK, FILE_ERROR, INDEX_OUT_OF_RANGE, Interpreter};
use crate::basic::stack::Kind;
use crate::basic::{Dialect, Error, Evaluate, Result, Scan, Work, flow, program};
use crate::machine::ichigojam::keyboard::{DOWN, LEFT, RIGHT, UP};
use crate::machine::ichigojam::memory::{self, KEY_BUFFER, OWN_PATTERNS, SCREEN, VARIABLES};
use crate::machine::ichigojam::screen::Screen;
use crate::machine::ichigojam::{FRAME, LINE};

/// BEEP's half period in lines, and its length in frames.
const PLAIN_BEEP: (u16, u16) = (10, 3);

impl Interpreter<'_> {
    pub(super) fn run_statement(&mut self, token: u8) -> Result<()> {
        if matches!(token, b'A'..=b'Z' | ARRAY) {
            self.engine_mut().at -= 1;
            return flow::assign(self).map(drop);
        }
        match Word::of(token).ok_or(Error::Syntax)? {
            Word::Let => self.r#let(),
            Word::If => self.r#if(),
            Word::Else => {
                self.skip_line();
                Ok(())
            }
            Word::For => flow::r#for(self),
            Word::Next => flow::next(self),
            Word::Return => flow::r#return(self).map(drop),
            Word::Print => self.print_statement(),
            Word::Input => self.input(),
            word => {
                let arguments = if self.at_end() { Vec::new() } else { self.numbers()? };
                self.expect_end()?;
                self.command(word, &arguments)
            }
        }
    }

    /// Reads one or more, with commas between.
    pub(super) fn numbers(&mut self) -> Result<Vec<i16>> {
        let mut numbers = vec![self.int()?];
        while self.accept(b',') {
            numbers.push(self.int()?);
        }
        Ok(numbers)
    }

    /// Further values go to the array's further elements.
    fn r#let(&mut self) -> Result<()> {
        let first = self.place()?.address;
        if !self.accept(Word::Equal.token()) {
            self.expect(b',')?;
        }
        let values = self.numbers()?;
        for (address, value) in (first..).step_by(2).zip(values) {
            if address > first && address >= VARIABLES {
                return Err(if first < VARIABLES { INDEX_OUT_OF_RANGE } else { Error::Syntax });
            }
            self.set_word(address, value as u16);
        }
        Ok(())
    }

    /// THEN may be left out.
    fn r#if(&mut self) -> Result<()> {
        let condition = self.int()?;
        self.charge(Work::If);
        self.accept(Word::Then.token());
        if condition != 0 || flow::reach_else(self) {
            self.engine_mut().chain();
        }
        Ok(())
    }

    /// A statement whose arguments are all numbers.
    fn command(&mut self, word: Word, arguments: &[i16]) -> Result<()> {
        use Word::*;
        let bus = &mut *self.bus;
        match (word, arguments) {
            (Goto, &[line]) => return flow::go_to_line(self, line as u16),
            (Cont, []) => return flow::go_to_line(self, self.basic.line),
            (Gosub, &[line]) => {
                let line = program::find(self, line as u16)?;
                return flow::call(self, line.entry(), Kind::Gosub);
            }
            (Run, []) => self.restart(),
            (End | New | Sleep, []) => self.end(0),
            (Stop, []) => return Err(BREAK),
            (Reset, []) => self.reset(),
            (Wait, &[time] | &[time, _]) if time < 0 => bus.now += u64::from(time.unsigned_abs()) * LINE,
            (Wait, &[time] | &[time, _]) => bus.now = bus.now.max((bus.now / FRAME + time as u64) * FRAME),
            (Clt, []) => self.basic.tick_start = bus.now,
            (Clv, []) => bus.memory.public()[memory::ARRAY.into()..SCREEN.into()].fill(0),
            (Clk, []) => bus.memory.write(KEY_BUFFER, 0),
            (Clp, []) => bus.memory.draw_patterns(OWN_PATTERNS),
            (Srnd, &[seed]) => {
                self.basic.seed(seed as u32);
                self.basic.is_seeded = true;
            }
            (Poke, &[address, ref values @ ..]) => {
                for (offset, &value) in (0..).zip(values) {
                    bus.memory.poke(address.wrapping_add(offset) as u16, value as u8);
                }
            }
            (Copy, &[to, from, length]) => self.copy(to, from, length),
            (Beep, []) => bus.buzzer.beep(PLAIN_BEEP.0, PLAIN_BEEP.1),
            (Beep, &[lines]) => bus.buzzer.beep(lines.max(0) as u16, PLAIN_BEEP.1),
            (Beep, &[lines, frames]) => bus.buzzer.beep(lines.max(0) as u16, frames.max(0) as u16),
            (Play, []) => bus.buzzer.play(None),
            (Play, &[address]) => bus.buzzer.play(Some(address as u16)),
            (Tempo, &[tempo]) => bus.buzzer.set_tempo(tempo as u16),
            (Led, &[value]) => bus.is_led_on = value != 0,
            (Pins, _) => {}
            (List, []) => self.list(0, u16::MAX),
            (List, &[last]) if last < 0 => self.list(0, last.unsigned_abs()),
            (List, &[only]) => self.list(only as u16, only as u16),
            (List, &[first, last]) => self.list(first as u16, if last == 0 { u16::MAX } else { last as u16 }),
            (Load | Save, _) => {
                bus.report.unsupported(format_args!("the IchigoJam's files (LOAD, LRUN, SAVE and FILES)"));
                return if word == Save { Ok(()) } else { Err(FILE_ERROR) };
            }
            _ => return self.screen_command(word, arguments),
        }
        Ok(())
    }

    fn screen_command(&mut self, word: Word, arguments: &[i16]) -> Result<()> {
        let (screen, cells) = (&mut self.bus.screen, self.bus.memory.screen_mut());
        let arguments: Vec<i32> = arguments.iter().map(|&argument| argument.into()).collect();
        match (word, &arguments[..]) {
            (Word::Cls, []) => screen.clear(cells),
            (Word::Video, &[mode] | &[mode, _]) => screen.set_mode(mode.clamp(0, 8) as u8, cells),
            (Word::Locate, &[cell]) => {
                let columns = screen.columns() as i32;
                screen.locate(cell % columns, cell / columns);
            }
            (Word::Locate, &[x, y] | &[x, y, _]) => {
                screen.locate(x, y);
                screen.shows_cursor = arguments.get(2).is_some_and(|&shown| shown != 0);
            }
            (Word::Scroll, &[way]) => {
                for (number, key) in (0..).zip([UP, RIGHT, DOWN, LEFT]) {
                    if way == number || way == i32::from(key) {
                        screen.scroll(key, cells);
                    }
                }
            }
            (Word::Draw, &[x, y]) => screen.plot(x, y, 1, cells),
            (Word::Draw, &[x, y, pen]) => screen.plot(x, y, pen, cells),
            (Word::Draw, &[x, y, to_x, to_y]) => self.draw_line([x, y], [to_x, to_y], 1),
            (Word::Draw, &[x, y, to_x, to_y, pen]) => self.draw_line([x, y], [to_x, to_y], pen),
            _ => return Err(Error::Syntax),
        }
        self.bus.report.end_line();
        Ok(())
    }

    fn draw_line(&mut self, from: [i32; 2], to: [i32; 2], pen: i32) {
        let spans = [0, 1].map(|axis| i64::from(to[axis] - from[axis]));
        let steps = spans[0].abs().max(spans[1].abs());
        self.cost += steps as u64 / 4;
        for step in 0..=steps {
            let [x, y] =
                [0, 1].map(|axis| from[axis] + (2 * spans[axis] * step + steps).div_euclid(2 * steps.max(1)) as i32);
            self.bus.screen.plot(x, y, pen, self.bus.memory.screen_mut());
        }
    }

    /// Byte by byte, so a copy that overlaps can fill. With a negative length it goes downwards.
    fn copy(&mut self, to: i16, from: i16, length: i16) {
        self.cost += u64::from(length.unsigned_abs()) / 16;
        for count in 0..length.unsigned_abs() {
            let offset = (count as i16).wrapping_mul(length.signum());
            let byte = self.bus.memory.peek(from.wrapping_add(offset) as u16);
            self.bus.memory.poke(to.wrapping_add(offset) as u16, byte);
        }
    }

    /// The program starts again, as the first file does on a board that is set to run it.
    fn reset(&mut self) {
        self.bus.memory.public()[memory::ARRAY.into()..memory::PROGRAM.into()].fill(0);
        self.bus.memory.draw_patterns(OWN_PATTERNS);
        self.bus.screen = Screen::default();
        self.bus.buzzer.play(None);
        self.bus.is_led_on = false;
        self.restart();
    }
}
