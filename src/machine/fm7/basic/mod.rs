//! F-BASIC 3.0, with Disk BASIC, on the shared engine.
//!
//! The interpreter runs inside one trap. It does a statement, owes the time that the original takes, and pays that up
//! to each interrupt. Like the original, it has no screen of its own: it prints, draws and reads keys by sending
//! commands to the sub-system ([`link`]).

mod channels;
mod code;
pub use code::message as error_message;
mod commands;
mod cost;
mod decimal;
mod dialect;
mod disk;
mod events;
mod float;
mod functions;
mod graphics;
mod input;
pub mod keywords;
mod link;
mod machine_code;
mod maths;
mod music;
mod number;
mod print;
mod prompt;
mod protection;
mod screen;
mod statements;
mod storage;
#[cfg(test)]
mod tests;
pub mod text;
mod variables;

use dialect::Stage;
use number::Number;
use prompt::Prompt;
use variables::Name;

use super::bus::{Bus, CYCLE};
use super::firmware::rom::{self, BasicTrap};
use crate::basic::{self, Dialect, Engine, Error, Register, extended, recovery};
use crate::cpu::mc6809::{Bus as _, Mc6809, cc};
use crate::state::{State, Stream, state_struct, sync_fields};

type Value = basic::Value<Number>;

/// A statement that works in slices pauses when it owes this many cycles.
const SLICE_CYCLES: u32 = 4000;

/// The interpreter's variables that no program looks for in RAM.
#[derive(Default)]
struct Registers {
    statement: u16,
    stack: u16,
    data_line: u16,
    /// The entry of ON ERROR's line.
    handler: Option<u16>,
    in_handler: u16,
    error: u8,
    error_statement: u16,
    error_line: u16,
    /// Where CONT goes on, and in which line.
    stopped_at: Option<(u16, u16)>,
    /// The line that a full stop stands for.
    last_line: u16,
    exec_address: u16,
    tracing: bool,
    /// The length of the newest string in string space, if no variable owns it.
    temporary: Option<u8>,
}
state_struct!(Registers {
    statement,
    stack,
    data_line,
    handler,
    in_handler,
    error,
    error_statement,
    error_line,
    stopped_at,
    last_line,
    exec_address,
    tracing,
    temporary
});

/// What BASIC keeps outside guest memory.
#[derive(Default)]
pub struct Basic {
    engine: Engine<Number, Name, Stage>,
    registers: Registers,
    /// What is going on when no statement is running.
    prompt: Option<Prompt>,
    /// Whether Disk BASIC is there.
    disks: bool,
    link: link::Link,
    screen: screen::Screen,
    events: events::Events,
    music: music::Music,
    files: channels::Files,
    /// Set while machine code runs for EXEC or USR, and until the interpreter has taken its result.
    in_routine: bool,
    break_pressed: bool,
    /// Cycles that the work done so far has yet to take.
    owed: u32,
    /// Room for garbage collection: each string's address and its descriptor's.
    live_strings: Vec<(u16, u16)>,
}

/// BASIC at work, for the length of one trap.
struct Interpreter<'a> {
    basic: &'a mut Basic,
    cpu: &'a mut Mc6809,
    bus: &'a mut Bus,
    /// NEXT's arithmetic has a price of its own.
    in_next: bool,
    /// STR$ has been called since PRINT USING began a field.
    made_text: bool,
}

impl<'a> Interpreter<'a> {
    fn new(basic: &'a mut Basic, cpu: &'a mut Mc6809, bus: &'a mut Bus) -> Self {
        Self { basic, cpu, bus, in_next: false, made_text: false }
    }
}

impl Basic {
    pub fn trap(&mut self, trap: BasicTrap, cpu: &mut Mc6809, bus: &mut Bus) {
        let mut interpreter = Interpreter::new(self, cpu, bus);
        match trap {
            BasicTrap::ColdStart => interpreter.cold_start(),
            BasicTrap::WarmStart => interpreter.warm_start(),
            BasicTrap::Basic => interpreter.run(),
            BasicTrap::Print => {
                let sent = interpreter.print_directly(interpreter.cpu.a);
                cpu.set_flag(cc::C, !sent);
            }
            BasicTrap::Error => {
                interpreter.fail(Error::Code(interpreter.cpu.b));
                (cpu.pc, cpu.s) = (rom::INTERPRET, self.registers.stack);
            }
            BasicTrap::Attention => interpreter.attend(),
            BasicTrap::Music => interpreter.music_tick(),
            BasicTrap::Quiet => interpreter.silence(),
        }
    }
}

impl Interpreter<'_> {
    fn spend(&mut self, cycles: u32) {
        self.basic.owed = self.basic.owed.saturating_add(cycles);
    }

    fn run(&mut self) {
        let here = self.cpu.pc;
        while self.cpu.pc == here && self.bus.lines() & !self.cpu.cc == 0 {
            let cycle = self.bus.at_set_speed(CYCLE);
            let paid = self.bus.deadline().saturating_sub(self.cpu.now).div_ceil(cycle).min(self.basic.owed.into());
            self.cpu.now += paid * cycle;
            self.basic.owed -= paid as u32;
            if self.cpu.now >= self.bus.deadline() {
                break;
            }
            self.spend(1);
            if self.serve_link() {
                self.step();
            }
        }
        self.cpu.s = self.basic.registers.stack;
    }

    fn step(&mut self) {
        let result = match self.basic.prompt {
            Some(prompt) => self.converse(prompt),
            None if self.basic.break_pressed && self.basic.engine.is_waiting() && !self.basic.in_routine => {
                self.stop(self.get(Register::Statement), true);
                Ok(())
            }
            None => basic::step(self),
        };
        match result {
            Ok(()) => {}
            Err(Error::Pending) => self.spend(cost::POLL),
            Err(error) => self.fail(error),
        }
    }

    fn fail(&mut self, error: Error) {
        self.abandon_statement();
        // The original lends each parameter the variable of its name, and an error leaves the value there.
        while let Some((name, value)) = self.basic.engine.take_parameter() {
            if let Some(place) = self.find_variable(name) {
                _ = self.store(place, value);
            }
        }
        self.basic.registers.error = extended::raise(self, error);
        self.spend(cost::ERROR_RAISED);
        if !self.is_direct() {
            self.basic.registers.last_line = self.get(Register::Line);
        }
        let handler = self.basic.registers.handler.filter(|_| !self.is_direct());
        if !recovery::enter_handler(self, handler) {
            self.report_error();
        }
    }

    fn abandon_statement(&mut self) {
        self.basic.link.forget_answer();
        self.basic.in_routine = false;
        self.basic.files.abandon_program_file();
        self.restore_variables();
    }
}

impl State for Basic {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"FBAS", 1, |s| {
            sync_fields!(self, s; engine, registers, prompt, disks, link, screen, events, music, files, in_routine,
                break_pressed, owed; skip: live_strings);
        });
    }
}
