//! INPUT, LINE INPUT and INPUT$, from the keyboard or a file.

use super::super::firmware::monitor::{command, control, order};
use super::{Interpreter, Stage, Value, cost, number, rom};
use crate::basic::channels::{self, Access};
use crate::basic::input::{self, Fit};
use crate::basic::{Bytes, Dialect, Error, Evaluate, Place, Register, Result, Scan, strings, text_file};

/// A field comes with a LOCATE order before its text.
const FIELD_HEADER: u16 = 3;

pub struct Typed {
    /// Without blanks at its end. `None` if nothing on the screen was changed.
    pub line: Option<Bytes>,
    /// By Ctrl-C, Ctrl-X or BREAK.
    pub cancelled: bool,
}

impl Interpreter<'_> {
    /// Lets the player edit the screen, and waits for the first changed field; with `more`, fetches the next one.
    /// With `fresh`, a new and empty field is begun at the cursor.
    pub(super) fn read_field(&mut self, fresh: bool, more: bool) -> Result<Typed> {
        let flags = self.peek(rom::CONSOLE_FLAGS);
        if !self.has_answer() && !more {
            if fresh {
                self.say(&[order::ERASE_FIELD]);
            }
            self.send(&[&[command::CONSOLE_CONTROL, flags | control::CURSOR]]);
        }
        let command = [if more { command::GET_MORE } else { command::GET }, 0];
        let (answer, end) = self.receive(&[&command], rom::INPUT_BUFFER - FIELD_HEADER, rom::INPUT_BUFFER + 255)?;
        if !more {
            self.send(&[&[command::CONSOLE_CONTROL, flags]]);
            self.leave_row();
        }
        let text = &self.bytes_at::<255>(rom::INPUT_BUFFER)[..end.saturating_sub(rom::INPUT_BUFFER).min(255).into()];
        let line: Bytes = text.trim_ascii_end().iter().copied().collect();
        self.poke(rom::INPUT_BUFFER + line.len() as u16, 0);
        self.spend(cost::LINE_READ);
        let cancelled = answer[0] != 0 || std::mem::take(&mut self.basic.break_pressed);
        Ok(Typed { line: (answer[1] > 0).then_some(line), cancelled })
    }

    /// `None` if the player stopped the program instead.
    pub(super) fn read_line_for_program(&mut self) -> Result<Option<Bytes>> {
        let typed = self.read_field(true, false)?;
        if typed.cancelled {
            self.stop(self.get(Register::Statement), true);
        }
        Ok((!typed.cancelled).then(|| typed.line.unwrap_or_default()))
    }

    pub(super) fn input(&mut self, whole_line: bool) -> Result<()> {
        if self.is_direct() {
            return Err(Error::IllegalDirect);
        }
        let Some(channel) = channels::source(self)? else { return self.show_prompt(whole_line) };
        if self.is_keyboard(channel) {
            return self.pause(Stage::AwaitLine { prompt: self.basic.engine.at, whole_line });
        }
        self.input_from_file(channel, whole_line)
    }

    fn show_prompt(&mut self, whole_line: bool) -> Result<()> {
        let (prompt, mut asks) = (self.basic.engine.at, !whole_line);
        self.accept(b';');
        if let Some(text) = input::prompt(self)? {
            asks &= !self.accept(b',');
            if asks || whole_line && !self.accept(b',') {
                self.expect(b';')?;
            }
            self.say(&text);
        }
        if asks {
            self.say(b"? ");
        }
        self.pause(Stage::AwaitLine { prompt, whole_line })
    }

    pub(super) fn await_line(&mut self, prompt: u16, whole_line: bool) -> Result<()> {
        if self.read_line_for_program()?.is_none() {
            return Ok(());
        }
        self.pause(Stage::AssignItems { prompt, at: if whole_line { 0 } else { rom::INPUT_BUFFER - 1 } })
    }

    /// An `at` of zero stands for the whole line.
    pub(super) fn assign_items(&mut self, prompt: u16, at: u16) -> Result<()> {
        if at == 0 {
            let place = self.place()?;
            return self.assign_text(place, &self.text_until(rom::INPUT_BUFFER, |_| false));
        }
        let first = at.saturating_add(1);
        if first != rom::INPUT_BUFFER || input::rehearse(self, first)? == Fit::Exact {
            return input::assign(self, first, |item| Stage::AssignItems { prompt, at: item - 1 }).map(drop);
        }
        self.say(b"?Redo From Start\r\n");
        self.basic.engine.at = prompt;
        self.show_prompt(false)
    }

    fn assign_text(&mut self, place: Place, text: &[u8]) -> Result<()> {
        if place.kind == number::STRING { self.own_string(place.address, text) } else { Err(Error::TypeMismatch) }
    }

    pub(super) fn input_from_file(&mut self, channel: u8, whole_line: bool) -> Result<()> {
        if whole_line {
            text_file::line_input(self, channel)
        } else {
            text_file::input(self, channel, Stage::InputFromFile { channel, whole_line })
        }
    }

    /// INPUT$.
    pub(super) fn input_characters(&mut self, count: Value, channel: Option<Value>) -> Result<Value> {
        let count = self.byte_of(count)?;
        if let Some(channel) = channel {
            let channel = self.byte_of(channel)?;
            channels::require(self, channel, Access::Input)?;
            if !self.is_keyboard(channel) {
                return text_file::characters(self, channel, count);
            }
        }
        if !self.has_answer() {
            self.basic.screen.keys.clear();
        }
        while self.basic.screen.keys.len() < count.into() {
            let [key, pressed, ..] = self.ask(&[&[command::INKEY, 0]])?;
            self.basic.screen.keys.extend((pressed != 0).then_some(key));
        }
        let keys = self.basic.screen.keys.take();
        strings::new(self, &keys)
    }
}
