//! MSX-BASIC, on the engine in [`crate::basic`].
//!
//! The ROM's `INTERPRET` loop is one trap, over and over. Each time, statements run until they have charged a
//! [`SLICE`], and the guest then spends that time with its interrupts running. To wait for a key, ring the bell or run
//! machine code, BASIC leaves by a *detour*: a guest routine that returns to `INTERPRET`. The Z80's stack is BASIC's
//! own, so between statements SP is just below the FOR and GOSUB frames. The prompt is a statement that waits.

mod bcd;
mod circle;
mod commands;
mod copy;
pub mod crunch;
mod dialect;
mod disk;
mod display;
mod draw;
mod entries;
mod error;
mod events;
mod files;
mod fm_music;
mod fm_parts;
mod folders;
mod functions;
mod graphics;
mod hooks;
pub mod image;
mod inline_code;
mod input;
mod kanji;
mod keywords;
mod machine_code;
mod macros;
mod math_pack;
mod maths;
mod number;
mod pace;
mod paint;
mod play;
mod print;
mod prompt;
mod sectors;
mod sequencer;
mod series;
mod services;
mod settings;
mod statements;
mod storage;
mod string_space;
#[cfg(test)]
mod tests;
pub mod token;
mod turbo;
mod turbo_pace;
mod variables;

pub use entries::STATEMENT_ENTRIES;
use number::Number;
use statements::Stage;

use super::firmware::guest::{Guest, TRAP_LENGTH};
use super::firmware::rom::*;
use crate::basic::{self, Bytes, Engine, Error, Result};
use crate::cpu::z80::Z80;
use crate::state::{State, Stream, sync_fields};

/// T-states. Long enough to make traps rare, short enough that events are not late.
const SLICE: u32 = 1_500;
/// The most that one `DELAY` is asked to spend.
const LONGEST_DELAY: u32 = 1_000_000;
/// A descriptor takes three bytes of the 32K.
const MOST_STRINGS: usize = 0x8000 / 3;

/// What BASIC keeps outside guest memory.
pub struct Basic {
    engine: Engine<Number, variables::Name, Stage>,
    /// The waiting statement whose machine code has itself called a statement.
    outer: Box<Engine<Number, variables::Name, Stage>>,
    /// Time that was charged and is yet to be spent.
    debt: u32,
    /// The waiting statement has made its call to the guest, whose results are now in the registers.
    called: bool,
    bell: bool,
    /// The last statement switched an event, so none is taken before the next: `SPRITE ON:RETURN` must return.
    defers_events: bool,
    /// H.NEWS has been called since the last statement.
    between_hooked: bool,
    /// The stack pointer of machine code that has called a statement.
    caller: Option<u16>,
    /// `called`, for the outer statement.
    outer_called: bool,
    /// Between `_TURBO ON` and `_TURBO OFF`.
    turbo: Option<turbo::Block>,
    /// What INPUT$ has read so far, or PRINT USING's format.
    buffer: Bytes,
    output: hooks::Output,
    channels: [files::Channel; files::CHANNELS],
    macros: [macros::Macro; sequencer::PARTS],
    music: fm_music::FmMusic,
    seeds: paint::Seeds,
    sector: sectors::Buffer,
    /// For the garbage collector, so that it need not allocate.
    scratch: Vec<(u16, u16)>,
}

impl Default for Basic {
    fn default() -> Self {
        Self {
            engine: Engine::default(),
            outer: Box::default(),
            outer_called: false,
            between_hooked: false,
            output: hooks::Output::new(),
            debt: 0,
            called: false,
            bell: false,
            defers_events: false,
            caller: None,
            turbo: None,
            buffer: Bytes::new(),
            channels: Default::default(),
            macros: Default::default(),
            music: Default::default(),
            seeds: paint::Seeds::new(),
            sector: Default::default(),
            scratch: Vec::with_capacity(MOST_STRINGS),
        }
    }
}

impl State for Basic {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"MSXB", 2, |s| {
            sync_fields!(self, s; engine, debt, called, bell, defers_events, between_hooked, caller, outer_called, turbo,
                buffer, output, channels, macros, music, seeds, sector @ 2; skip: outer, scratch);
            self.outer.sync(s);
        });
    }
}

/// BASIC at work, for the length of one trap.
struct Interpreter<'a> {
    g: Guest<'a>,
    basic: &'a mut Basic,
    detour: Option<u16>,
    /// What the original would have on the stack above the detour's return address, in bytes.
    stacked: u16,
    /// The text pointer, if the detour is to find it under its return address.
    stacked_text: Option<u16>,
    /// The next trap is to follow at once, with interrupts off and the stack untouched.
    holds_interrupts: bool,
    /// The first token of the statement that began last. It only decides how long things take.
    running: u8,
    /// Whether the file name that was read last has small letters.
    has_small_letters: bool,
}

/// Serves one of BASIC's traps.
pub fn trap(g: Guest, basic: &mut Basic, trap: BasicTrap) {
    let mut interpreter = Interpreter {
        g,
        basic,
        detour: None,
        stacked: 0,
        stacked_text: None,
        holds_interrupts: false,
        running: 0,
        has_small_letters: false,
    };
    match trap {
        BasicTrap::Interpret => interpreter.interpret(),
        BasicTrap::Entry => interpreter.serve_entry(),
    }
    interpreter.g.finish();
}

impl Interpreter<'_> {
    fn interpret(&mut self) {
        self.g.owed = std::mem::take(&mut self.basic.debt);
        while self.g.owed < SLICE && self.detour.is_none() && self.basic.output.is_empty() {
            match basic::step(self) {
                Ok(()) if self.basic.caller.is_some() && !self.basic.engine.is_waiting() => {
                    return self.return_to_caller();
                }
                Ok(()) => {}
                Err(Error::Pending) => break,
                Err(error) => self.fail(error),
            }
            self.g.take(pace::LEAST_STEP);
        }
        if self.holds_interrupts {
            (self.g.cpu.iff1, self.g.cpu.iff2, self.g.owed) = (false, false, 0);
            self.g.cpu.pc = self.g.cpu.pc.wrapping_sub(TRAP_LENGTH);
        } else {
            self.leave();
        }
    }

    /// Goes back to the guest, and by way of any detour to `INTERPRET`.
    fn leave(&mut self) {
        self.basic.debt = self.g.owed.saturating_sub(LONGEST_DELAY);
        self.g.owed -= self.basic.debt;
        (self.g.cpu.sp, self.g.cpu.pc) = (self.basic.caller.unwrap_or(self.g.word(SAVSTK)), INTERPRET);
        if let Some(routine) = self.detour {
            self.push_way_back();
            self.g.cpu.pc = routine;
            self.g.bus.note_entry(routine);
        }
        self.flush_output();
    }

    fn push_way_back(&mut self) {
        self.g.cpu.sp = self.g.cpu.sp.wrapping_sub(self.stacked);
        if let Some(text) = self.stacked_text {
            self.g.cpu.sp = self.g.cpu.sp.wrapping_add(machine_code::USR_FRAME);
            for word in [INTERPRET, text, USR_RETURN] {
                self.g.push(word);
            }
        } else {
            self.g.push(INTERPRET);
        }
    }

    /// Has the guest print what is waiting for its hooks, before it does anything else.
    fn flush_output(&mut self) {
        if !self.basic.output.is_empty() {
            self.g.push(self.g.cpu.pc);
            self.g.cpu.pc = FLUSH;
        }
    }

    /// Charges time that the interpreter takes, and compiled code saves.
    #[inline]
    fn take(&mut self, time: u32) {
        self.take_either(time, 0);
    }

    #[inline]
    fn take_either(&mut self, interpreted: u32, compiled: u32) {
        self.g.take(if self.is_compiled() { compiled } else { interpreted });
    }

    /// Calls a guest routine with the registers that `prepare` sets. The first time this waits; when the statement is
    /// run again it succeeds, with the routine's results in the registers.
    fn call_guest(&mut self, routine: u16, prepare: impl FnOnce(&mut Z80)) -> Result<()> {
        if std::mem::take(&mut self.basic.called) {
            // The statement has paid once already for coming this far.
            self.g.owed = 0;
            return Ok(());
        }
        prepare(self.g.cpu);
        (self.basic.called, self.detour) = (true, Some(routine));
        Err(Error::Pending)
    }

    /// The same for a program's own code. That may keep variables close to the stack, so it finds the stack as deep as
    /// the original leaves it.
    fn call_program(&mut self, routine: u16, stacked: u16, prepare: impl FnOnce(&mut Z80)) -> Result<()> {
        self.call_guest(routine, prepare).inspect_err(|_| self.stacked = stacked)
    }

    /// Waits for an interrupt, in which time the program can be stopped, and then runs the statement again.
    fn idle<T>(&mut self) -> Result<T> {
        self.detour = Some(IDLE);
        Err(Error::Pending)
    }

    /// Lets a long job's time be spent, so that it is seen to progress.
    fn pause_if_overdue(&self) -> Result<()> {
        if basic::Dialect::is_overdue(self) { Err(Error::Pending) } else { Ok(()) }
    }
}
