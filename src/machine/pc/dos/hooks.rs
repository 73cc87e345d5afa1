//! The console's traffic while a program has hooked INT 10h, 16h or 29h, and so expects to see it.
//!
//! A trap cannot call the guest. Output therefore waits until the service is over, and a service that needs a key
//! leaves a question for the ROM to ask, and starts again with the answer.

use arrayvec::ArrayVec;

use super::Kernel;
use crate::cpu::x86::Eflags;
use crate::dos::path::{Error, Outcome};
use crate::machine::pc::bios::keyboard;
use crate::machine::pc::firmware::rom::{DosTrap, Entry};
use crate::state::state_struct;

#[derive(Default)]
pub struct Hooks {
    output: ArrayVec<u8, 2048>,
    /// The offset of the ROM's routine that is to ask INT 16h.
    question: Option<u16>,
    /// Its answers: whether there is a key, and the key.
    peeked: Option<bool>,
    taken: Option<u16>,
}
state_struct!(Hooks { output, question, peeked, taken });

impl Kernel<'_> {
    pub(super) fn show(&mut self, text: &[u8]) {
        let is_watched = self.g.is_hooked(0x29, Entry::FastConsole) || self.g.is_hooked(0x10, Entry::Video);
        if !is_watched || self.dos.hooks.output.try_extend_from_slice(text).is_err() {
            let earlier = self.dos.hooks.output.take();
            for &byte in earlier.iter().chain(text) {
                self.display(byte);
            }
        }
    }

    /// INT 29h. The carry asks the ROM to pass the character to INT 10h.
    pub(super) fn fast_console(&mut self) {
        let byte = self.g.al();
        self.g.flags.carry = self.g.is_hooked(0x10, Entry::Video) && self.dos.console.is_plain(byte);
        if !self.g.flags.carry {
            self.display(byte);
        }
    }

    /// Hands the ROM the next byte of output, with the carry set if there is one.
    pub(super) fn next_deferred(&mut self) {
        let byte = self.dos.hooks.output.pop_at(0);
        self.g.flags.carry = byte.is_some();
        self.g.set_al(byte.unwrap_or(0));
    }

    fn ask<T>(&mut self, routine: Entry) -> Outcome<T> {
        self.dos.hooks.question = Some(self.g.offset_of(routine));
        Err(Error::Waiting)
    }

    pub(super) fn is_asking(&self) -> bool {
        self.dos.hooks.question.is_some()
    }

    pub(super) fn note_answer(&mut self, trap: DosTrap) {
        match trap {
            DosTrap::Peeked => self.dos.hooks.peeked = Some(self.g.flags.bits() & Eflags::ZF.bits() == 0),
            _ => self.dos.hooks.taken = Some(self.g.ax()),
        }
    }

    pub(super) fn has_keystroke(&mut self) -> Outcome<bool> {
        match self.dos.hooks {
            Hooks { taken: Some(_), .. } => Ok(true),
            _ if !self.g.is_hooked(0x16, Entry::Keyboard) => Ok(keyboard::peek(self.g).is_some()),
            Hooks { peeked: Some(answer), .. } => Ok(answer),
            _ => self.ask(Entry::ConsolePeek),
        }
    }

    pub(super) fn keystroke(&mut self) -> Outcome<u16> {
        match (self.has_keystroke()?, self.dos.hooks.taken.take()) {
            (_, Some(key)) => Ok(key),
            (true, _) if self.g.is_hooked(0x16, Entry::Keyboard) => self.ask(Entry::ConsoleTake),
            (true, _) => keyboard::take(self.g).ok_or(Error::Waiting),
            (false, _) => Err(Error::Waiting),
        }
    }

    /// Starts a service again at `retry` once its question is answered, or else at `wait`, which halts first.
    pub(super) fn start_again(&mut self, retry: Entry, wait: Entry) {
        self.g.resume_at(if self.is_asking() { retry } else { wait });
    }

    /// Ends a service.
    pub(super) fn call_hooks(&mut self) {
        self.dos.hooks.peeked = None;
        if let Some(routine) = self.dos.hooks.question.take() {
            self.g.detour(routine);
        }
        if !self.dos.hooks.output.is_empty() {
            self.g.detour(self.g.offset_of(Entry::ConsoleOutput));
        }
    }
}
