//! What a machine has to tell the player and the log. The session decides what is shown, and drops what came from a
//! frame that was run ahead and undone.

use std::fmt::Arguments;

use arrayvec::{ArrayString, ArrayVec};

use super::debug::{DebugDevice, Watcher};
use super::progress::{Dialogue, Progress};
use crate::media::Kind;
use crate::state::{State, Stream, sync_fields};

/// A longer console line is logged in pieces.
const LONGEST_LINE: usize = 1024;
/// Bounds the memory and log space that a runaway program can take.
const MOST_EVENTS_A_FRAME: usize = 20_000;
const MOST_UNSUPPORTED: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Console(String),
    /// The lines that follow are the program's own.
    Start,
    Exit(u32),
    Crash(String),
    /// A script's check has failed.
    Check(String),
    /// A script has ended the run with this code.
    Quit(u32),
    Unsupported(String),
    Note(String),
    Message(String),
    Midi(u8),
}

#[derive(Default)]
pub struct Report {
    /// Whether the console log is on.
    pub console: bool,
    /// Whether the session wants the printed lines although it is off. Unwanted lines cost no allocation.
    pub is_overheard: bool,
    /// Whether the frontend has a synthesiser of its own for the MIDI bytes.
    pub midi_is_taken: bool,
    pub events: Vec<Event>,
    /// The kind of drive that worked in this frame.
    pub activity: Option<Kind>,
    /// In this frame the guest did nothing but wait for a loader that takes real time.
    pub busy_loading: bool,
    /// The machine's, which the session gives it.
    pub dialogue: Option<&'static Dialogue>,
    pub progress: Progress,
    pub watcher: Option<Box<dyn Watcher>>,
    pub(super) debug_device: DebugDevice,
    has_crashed: bool,
    line: ArrayVec<char, LONGEST_LINE>,
    unsupported_count: usize,
    note_count: usize,
}

impl Report {
    /// The guest printed a character through its firmware. `\n` ends the line, `\r` is dropped and backspace takes a
    /// character back. Leave out codes that only steer the screen.
    pub fn print(&mut self, character: char) {
        match character {
            '\n' => self.emit_line(),
            '\r' => {}
            '\x08' => drop(self.line.pop()),
            _ => {
                if self.line.is_full() {
                    self.emit_line();
                }
                self.line.push(character);
            }
        }
    }

    /// Ends the line if anything is on it: the cursor was moved away, the screen cleared, or the guest awaits input.
    pub fn end_line(&mut self) {
        if !self.line.is_empty() {
            self.emit_line();
        }
    }

    /// The started program ended with this exit code or BASIC error number.
    pub fn exit(&mut self, code: u32) {
        self.end_line();
        self.exit_before_line(code);
    }

    /// The same, where the unfinished line is already the next prompt.
    pub fn exit_before_line(&mut self, code: u32) {
        self.progress.end(code, &mut self.events);
        self.has_crashed = false;
    }

    /// The guest has jammed, faulted with no handler, or run into nothing. It is said once for each program.
    pub fn crash(&mut self, what: Arguments) {
        if !std::mem::replace(&mut self.has_crashed, true) {
            self.flush();
            self.events.push(Event::Crash(what.to_string()));
        }
    }

    /// Hands over all that was printed, since no more may follow.
    pub fn flush(&mut self) {
        self.end_line();
        self.progress.release(&mut self.events);
    }

    pub fn unfinished_line(&self) -> String {
        self.line.iter().collect()
    }

    fn dialogue(&self) -> &'static Dialogue {
        self.dialogue.unwrap_or(&Dialogue::NONE)
    }

    /// The program needs something that is not emulated. Repeats are logged once.
    pub fn unsupported(&mut self, what: Arguments) {
        if self.unsupported_count < MOST_UNSUPPORTED {
            self.unsupported_count += 1;
            self.push(Event::Unsupported(what.to_string()));
        }
    }

    /// The program asked for something that is not known and was let go on, as when it looks for an optional driver.
    /// Repeats are logged once, at debug level.
    pub fn note(&mut self, what: Arguments) {
        if self.note_count < MOST_UNSUPPORTED {
            self.note_count += 1;
            self.push(Event::Note(what.to_string()));
        }
    }

    /// Shown on screen and logged.
    pub fn message(&mut self, text: Arguments) {
        self.push(Event::Message(text.to_string()));
    }

    /// A byte for the frontend's MIDI output.
    pub fn midi(&mut self, byte: u8) {
        self.push(Event::Midi(byte));
    }

    /// Called by the session after each frame.
    pub fn clear(&mut self) {
        self.events.clear();
        self.progress.end_frame(&mut self.events);
        self.activity = None;
        self.busy_loading = false;
        self.unsupported_count = 0;
        self.note_count = 0;
    }

    fn emit_line(&mut self) {
        let mut line = ArrayString::<{ LONGEST_LINE * size_of::<char>() }>::new();
        for &character in &self.line {
            line.push(character);
        }
        if self.events.len() < MOST_EVENTS_A_FRAME
            && self.progress.add_line(&line, self.dialogue(), &mut self.events)
            && (self.console || self.is_overheard)
        {
            self.events.push(Event::Console(line.as_str().into()));
        }
        self.line.clear();
    }

    fn push(&mut self, event: Event) {
        if self.events.len() < MOST_EVENTS_A_FRAME {
            self.events.push(event);
        }
    }
}

impl State for Report {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"RPRT", 2, |s| {
            sync_fields!(self, s; line, progress @ 2, debug_device @ 2, has_crashed @ 2;
                skip: console, is_overheard, midi_is_taken, events, activity, busy_loading, dialogue, watcher, unsupported_count, note_count);
        });
    }
}
