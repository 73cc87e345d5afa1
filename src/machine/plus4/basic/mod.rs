//! BASIC 3.5, on the shared engine. The program, its variables and its stack lie in RAM as the original has them.
//!
//! Each trap runs one statement, or a slice of a long one, and then lets the original's time for it pass.

mod code;
mod commands;
mod control;
mod cost;
mod decimal;
mod dialect;
mod float;
mod functions;
mod graphics;
mod hooks;
mod input;
mod maths;
mod print;
mod prompt;
mod routines;
mod screen;
mod shapes;
mod statements;
mod storage;
mod strings;
#[cfg(test)]
mod tests;
pub mod tokens;
mod using;
mod variables;

use arrayvec::ArrayVec;
use float::Float;
use variables::Name;

use super::autostart::Autostart;
use super::firmware::guest::Guest;
use super::firmware::rom::*;
use crate::basic::{self, Bytes, DIRECT, Dialect, Engine, Error, Register, Result};
use crate::state::{state_enum, state_struct};

/// The machine's stack pointer between statements. With the second, a typed LOAD has its return address where files
/// that start themselves by loading over the stack expect it.
const PROGRAM_STACK: u8 = 0xFA;
const COMMAND_STACK: u8 = 0xF9;
/// A statement that has taken this many cycles lets the guest run before it goes on.
const SLICE: u32 = 20_000;

type Value = basic::Value<Float>;

/// Where a statement goes on after a wait.
#[derive(Clone, Copy, Default)]
enum Stage {
    #[default]
    Print,
    PrintUsing {
        at: u8,
    },
    Read,
    Dim,
    Get {
        waits: bool,
    },
    /// `restart` is where the statement starts, for when the answer is no good.
    InputLine {
        restart: u16,
        more: bool,
    },
    InputItems {
        restart: u16,
        at: u16,
    },
    Transfer {
        verb: u8,
    },
    Confirm {
        verb: u8,
    },
    Directory,
    List {
        from: u16,
        to: u16,
    },
    Draw,
    Figure,
    Wait {
        address: u16,
        mask: u8,
        flip: u8,
    },
    /// These two are for machine code, and return to it.
    Perform {
        token: u8,
    },
    Evaluate,
}
state_enum!(Stage {
    0 => Print, 1 => PrintUsing { at }, 2 => Read, 3 => Dim, 4 => Get { waits }, 5 => InputLine { restart, more },
    6 => InputItems { restart, at }, 7 => Transfer { verb }, 8 => Confirm { verb }, 9 => Directory, 10 => List { from, to },
    11 => Draw, 12 => Figure, 13 => Wait { address, mask, flip }, 14 => Perform { token }, 15 => Evaluate,
});

/// What BASIC keeps outside guest memory.
#[derive(Default)]
pub struct Basic {
    engine: Engine<Float, Name, Stage>,
    /// The separator before the running statement.
    statement: u16,
    /// A routine that the statement in hand called has returned.
    returned: bool,
    /// Machine code has called the statement in hand.
    returns_to_code: bool,
    operand_hook: hooks::OperandHook,
    /// What is still to be printed through a CHROUT vector that the program has hooked, last byte first.
    output: ArrayVec<u8, 1024>,
    /// The string space that the original would have used for this statement's intermediate strings.
    temporaries: u16,
    /// PRINT USING's format, or a command for the drive.
    text: Bytes,
    /// The drive's last message, until the next disk command.
    disk_status: ArrayVec<u8, 40>,
    /// The running PRINT lets its channel go when it ends.
    prints_to_file: bool,
    figure: graphics::Figure,
}
state_struct!(Basic {
    engine,
    statement,
    returned,
    returns_to_code,
    operand_hook,
    output,
    temporaries,
    text,
    disk_status,
    prints_to_file,
    figure
});

/// BASIC at work, for the length of one trap.
struct Interpreter<'a> {
    basic: &'a mut Basic,
    g: &'a mut Guest,
    autostart: &'a mut Autostart,
    cycles: u32,
    /// NEXT compares faster than an expression does.
    is_counting: bool,
}

/// Serves a trap of the interpreter's own loop. Returns the cycles that it takes.
pub fn trap(trap: BasicTrap, basic: &mut Basic, g: &mut Guest, autostart: &mut Autostart) -> u32 {
    Interpreter { basic, g, autostart, cycles: 0, is_counting: false }.attempt(|interpreter| interpreter.serve(trap))
}

/// The same for a routine that machine code calls.
pub fn routine(trap: RoutineTrap, basic: &mut Basic, g: &mut Guest, autostart: &mut Autostart) -> u32 {
    Interpreter { basic, g, autostart, cycles: 0, is_counting: false }.attempt(|interpreter| interpreter.routine(trap))
}

impl Interpreter<'_> {
    fn attempt(mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> u32 {
        match work(&mut self) {
            Ok(()) | Err(Error::Pending) => {}
            Err(error) => (self.g.cpu.x, self.g.cpu.pc) = (code::number(error), RAISE),
        }
        self.cycles
    }

    fn serve(&mut self, trap: BasicTrap) -> Result<()> {
        match trap {
            BasicTrap::Step => return self.step(),
            BasicTrap::Cold => self.cold_start(),
            BasicTrap::Error => self.handle_error(self.g.cpu.x),
            BasicTrap::Prompt => self.prompt(),
            BasicTrap::NumberLine => return self.number_line(),
            BasicTrap::Tokenise => self.tokenise_line(),
            BasicTrap::Command => return self.take_command(),
            BasicTrap::Interpret => self.interpret(),
            BasicTrap::Execute => {
                self.interpret();
                self.basic.engine.chain();
            }
            BasicTrap::Returned => self.basic.returned = true,
        }
        Ok(())
    }

    /// Goes on at the text pointer, wherever machine code has left that.
    fn interpret(&mut self) {
        self.basic.engine.jump(self.g.word(TEXT_POINTER));
        self.forget_calls();
    }

    fn forget_calls(&mut self) {
        self.g.cpu.s = if self.get(Register::Line) == DIRECT { COMMAND_STACK } else { PROGRAM_STACK };
        (self.basic.returned, self.basic.returns_to_code) = (false, false);
        self.basic.operand_hook = Default::default();
    }

    fn step(&mut self) -> Result<()> {
        if let Some(byte) = self.basic.output.pop() {
            self.g.cpu.a = byte;
            self.g.call(CHROUT, STEP);
            return Ok(());
        }
        self.g.cpu.masked = false;
        let outcome = basic::step(self);
        self.g.set_word(TEXT_POINTER, self.basic.engine.at);
        outcome
    }

    fn spend(&mut self, cycles: u32) {
        self.cycles = self.cycles.saturating_add(cycles);
    }

    /// Has the guest run a routine. The statement waits, and succeeds here when it is run again.
    fn call_guest(&mut self, routine: u16) -> Result<()> {
        if std::mem::take(&mut self.basic.returned) {
            return Ok(());
        }
        if self.basic.output.is_empty() {
            self.g.call(routine, RETURNED);
        }
        Err(Error::Pending)
    }

    /// Goes on at `stage`, after a wait if this trap has done enough.
    fn pause_at(&mut self, stage: Stage) -> Result<()> {
        self.basic.engine.checkpoint(stage);
        if self.is_overdue() || !self.basic.output.is_empty() { Err(Error::Pending) } else { Ok(()) }
    }
}
