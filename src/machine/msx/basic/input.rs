//! INPUT, LINE INPUT, INPUT$ and INKEY$.

use super::number::{Number, kind};
use super::{Interpreter, Stage};
use crate::basic::channels::{self, Access};
use crate::basic::input::{self, Fit};
use crate::basic::{Dialect, Error, Evaluate, Home, Result, Scan, Value, strings, text_file};
use crate::cpu::z80::flag;
use crate::machine::msx::firmware::rom::*;
use crate::machine::msx::firmware::{console, keyboard};

impl Interpreter<'_> {
    fn show_prompt(&mut self) -> Result<()> {
        self.leave_graphics();
        if let Some(prompt) = input::prompt(self)? {
            self.expect(b';')?;
            self.show(&prompt);
        }
        Ok(())
    }

    /// Has the editor read a line into BUF. After CTRL+STOP the statement is left, to be run again later.
    fn read_line(&mut self, routine: u16) -> Result<bool> {
        self.call_guest(routine, |_| ())?;
        let stopped = self.g.cpu.flag(flag::CARRY);
        if stopped {
            self.g.poke(INTFLG, CTRL_STOP as u8);
            self.basic.engine.jump(self.g.word(SAVTXT));
        }
        Ok(!stopped)
    }

    pub(super) fn input(&mut self) -> Result<()> {
        if let Some(channel) = channels::source(self)? {
            return text_file::input(self, channel, Stage::FileInput { channel });
        }
        let start = self.basic.engine.at;
        self.show_prompt()?;
        self.proceed(Stage::Answer { start })
    }

    /// An empty answer leaves the variables as they are.
    pub(super) fn await_answer(&mut self, start: u16) -> Result<()> {
        if !self.read_line(QINLIN)? {
            return Ok(());
        } else if !self.g.is_set(BUF) {
            self.skip_statement();
            return Ok(());
        }
        self.input_items(start, BUF)
    }

    pub(super) fn input_items(&mut self, start: u16, item: u16) -> Result<()> {
        match input::assign(self, item, |item| Stage::Input { start, item })? {
            Fit::Exact => {}
            Fit::Malformed => {
                self.show(b"?Redo from start\r\n");
                self.basic.engine.at = start;
                return self.input();
            }
            Fit::TooFewItems => {
                self.show(b"?");
                return self.proceed(Stage::Answer { start });
            }
            Fit::TooManyItems => self.show(b"?Extra ignored\r\n"),
        }
        Ok(())
    }

    pub(super) fn line_input(&mut self) -> Result<()> {
        if let Some(channel) = channels::source(self)? {
            return text_file::line_input(self, channel);
        }
        self.show_prompt()?;
        self.proceed(Stage::LineInput)
    }

    pub(super) fn await_line(&mut self) -> Result<()> {
        let place = self.place()?;
        if !kind::is_string(place.kind) {
            return Err(Error::TypeMismatch);
        } else if !self.read_line(INLIN)? {
            return Ok(());
        }
        let text = self.basic.engine.text(&self.text_until(BUF, |_| false), Home::Computed)?;
        self.store(place, Value::Text(text))
    }

    pub(super) fn inkey(&mut self) -> Result<Value<Number>> {
        if self.g.is_set(CNSDFG) {
            console::follow_shift(&mut self.g);
        }
        match keyboard::take(&mut self.g) {
            Some(key) => strings::new(self, &[key]),
            None => self.basic.engine.text(&[], Home::Computed).map(Value::Text),
        }
    }

    pub(super) fn input_string(
        &mut self,
        count: Value<Number>,
        channel: Option<Value<Number>>,
    ) -> Result<Value<Number>> {
        let count = self.byte_of(count)?;
        let channel = channel.map(|channel| self.byte_of(channel)).transpose()?;
        if let Some(channel) = channel {
            channels::require(self, channel, Access::Input)?;
        }
        if count == 0 {
            return Err(Error::IllegalFunctionCall);
        } else if let Some(channel) = channel {
            self.require_string_room(count)?;
            return text_file::characters(self, channel, count);
        }
        if !self.basic.called {
            self.basic.buffer.clear();
        }
        while self.basic.buffer.len() < count.into() {
            self.call_guest(READ_KEY, |_| ())?;
            self.basic.buffer.push(self.g.cpu.a);
        }
        strings::new(self, &self.basic.buffer.clone())
    }
}
