//! IchigoJam BASIC on the shared engine: 16-bit integers, 26 variables and one array.

mod dialect;
mod functions;
pub mod keywords;
mod print;
pub mod program;
mod statements;

use super::bus::Bus;
use super::keyboard::{self, ENTER};
use super::memory::{CODE, KEY_BUFFER, LARGE_PROGRAM, PROGRAM, STACK_END};
use super::{FRAME, LINE};
use crate::basic::{self, Engine, Error};
use crate::machine::progress::STOPPED;
use crate::state::{state_enum, state_struct};

const DIVIDE_BY_ZERO: Error = Error::Code(2);
const INDEX_OUT_OF_RANGE: Error = Error::Code(3);
const FILE_ERROR: Error = Error::Code(4);
const NO_MACHINE_CODE: Error = Error::Code(9);
const BREAK: Error = Error::Code(STOPPED as u8);

/// The exit code and the words.
fn describe(error: Error) -> (u8, &'static str) {
    match error {
        DIVIDE_BY_ZERO => (2, "Divide by 0"),
        INDEX_OUT_OF_RANGE => (3, "Index out of range"),
        FILE_ERROR => (4, "File error"),
        Error::UndefinedLine => (5, "Line error"),
        Error::NextWithoutFor | Error::ReturnWithoutGosub => (6, "Not match"),
        Error::OutOfMemory => (7, "Stack overflow"),
        Error::FormulaTooComplex => (8, "Complex expression"),
        NO_MACHINE_CODE => (9, "No machine code"),
        BREAK => (STOPPED as u8, "Break"),
        _ => (1, "Syntax error"),
    }
}

/// INPUT waits for the answer that goes to `address`, of which `length` characters have been typed.
#[derive(Clone, Copy, Default)]
enum Stage {
    #[default]
    Unused,
    Answer {
        address: u16,
        length: u8,
    },
}
state_enum!(Stage { 0 => Unused, 1 => Answer { address, length } });

#[derive(Default)]
pub struct Basic {
    engine: Engine<i16, u8, Stage>,
    is_running: bool,
    /// Where the program's text is.
    text: u16,
    line: u16,
    stack: u16,
    random: [u32; 4],
    /// SRND has asked for a sequence that can be repeated.
    is_seeded: bool,
    /// When CLT last ran.
    tick_start: u64,
}
state_struct!(Basic, b"IJBA", 1, { engine, is_running, text, line, stack, random, is_seeded, tick_start });

impl Basic {
    /// Puts the shelf's listing in memory, and runs it.
    pub fn load(&mut self, bus: &mut Bus) {
        let text = bus.shelf.program.as_ref().map_or(&[][..], |listing| listing.bytes());
        self.text = if text.len() <= program::ROOM { PROGRAM } else { LARGE_PROGRAM };
        bus.memory.copy_in(self.text, text);
        bus.report.progress.launch("");
        self.seed(123_456_789);
        Interpreter { basic: self, bus, cost: 0 }.restart();
    }

    pub fn line(&self) -> u16 {
        self.line
    }

    fn seed(&mut self, seed: u32) {
        self.random = [seed, 362_436_069, 521_288_629, 88_675_123];
    }

    /// Lets the moment of a key press change what RND gives, so that no two games are alike.
    pub fn stir(&mut self, time: u64) {
        if !self.is_seeded {
            self.random[0] ^= (time / FRAME) as u32;
        }
    }

    pub fn run(&mut self, bus: &mut Bus, start: u64, end: u64) {
        let mut interpreter = Interpreter { basic: self, bus, cost: 0 };
        if std::mem::take(&mut interpreter.bus.keyboard.wants_break) && interpreter.basic.is_running {
            interpreter.bus.now = start;
            interpreter.fail(BREAK);
        }
        while interpreter.bus.now < end {
            if interpreter.basic.is_running {
                interpreter.step(end);
            } else {
                interpreter.idle(end);
            }
        }
    }
}

struct Interpreter<'a> {
    basic: &'a mut Basic,
    bus: &'a mut Bus,
    /// The price of the statement in hand, in lines of the picture.
    cost: u64,
}

impl Interpreter<'_> {
    fn step(&mut self, frame_end: u64) {
        self.bus.buzzer.run_until(self.bus.now, &self.bus.memory);
        match basic::step(self) {
            Ok(()) => {}
            Err(Error::Pending) => self.bus.now = frame_end,
            Err(error) => self.fail(error),
        }
        // The processor makes the picture too, which leaves it three eighths of its time.
        let line_time = if self.bus.screen.is_off { LINE * 3 / 8 } else { LINE };
        self.bus.now += std::mem::take(&mut self.cost) * line_time;
    }

    /// There is no prompt to type RUN at, so Enter does that.
    fn idle(&mut self, frame_end: u64) {
        self.bus.now = frame_end;
        if keyboard::take_key(&mut self.bus.memory) == Some(ENTER) {
            self.bus.report.progress.launch("");
            self.restart();
        }
    }

    /// RUN, which keeps the variables.
    fn restart(&mut self) {
        let code = program::crunch(&program::lines(&self.bus.memory, self.basic.text).0);
        self.cost += code.len() as u64 / 8;
        self.bus.memory.copy_in(CODE, &code);
        self.bus.screen.shows_cursor = false;
        self.basic.engine.jump(CODE - 1);
        self.basic.stack = STACK_END;
        self.basic.is_running = true;
    }

    fn end(&mut self, code: u8) {
        self.basic.is_running = false;
        self.bus.memory.write(KEY_BUFFER, 0);
        self.bus.report.exit(code.into());
        self.bus.report.message(format_args!("The program has ended. Start or Enter runs it again."));
    }

    fn fail(&mut self, error: Error) {
        let (code, words) = describe(error);
        let number = self.basic.line;
        self.bus.screen.is_off = false;
        self.bus.screen.is_parked = false;
        if self.bus.screen.column != 0 {
            self.print(b"\n");
        }
        self.bus.report.end_line();
        self.print(format!("{words} in {number}\n").as_bytes());
        self.list(number, number);
        self.end(code);
    }

    fn list(&mut self, first: u16, last: u16) {
        let mut listed = Vec::new();
        for line in program::lines(&self.bus.memory, self.basic.text).0 {
            if (first..=last).contains(&line.number) {
                listed.extend([format!("{} ", line.number).as_bytes(), line.text, b"\n"].concat());
            }
        }
        self.print(&listed);
    }
}
