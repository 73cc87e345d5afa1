//! INPUT and GET.

use super::tokens::KEY;
use super::variables::STRING;
use super::{Interpreter, Stage, Value, code};
use crate::basic::input::{self, Fit};
use crate::basic::{Dialect, Error, Evaluate, Home, Result, Scan};
use crate::machine::plus4::firmware::files;
use crate::machine::plus4::firmware::rom::*;

impl Interpreter<'_> {
    fn select_input(&mut self) -> Result<()> {
        let file = self.byte()?;
        self.comma()?.release_channel();
        // After an error BASIC goes on as if the file had been selected.
        self.poke(CHANNEL, file);
        Ok(files::select_input(self.g, file)?)
    }

    fn reads_file(&self) -> bool {
        self.peek(CHANNEL) != 0
    }

    fn end_input(&mut self) -> Result<()> {
        if self.reads_file() {
            self.release_channel();
        }
        Ok(())
    }

    pub(super) fn input(&mut self, from_file: bool) -> Result<()> {
        let restart = self.basic.engine.at;
        self.require_program()?;
        if from_file {
            self.select_input()?;
        }
        if let Some(prompt) = input::prompt(self)? {
            self.expect(b';')?;
            self.put(&prompt);
        }
        self.ask(restart, false)
    }

    fn ask(&mut self, restart: u16, more: bool) -> Result<()> {
        if !self.reads_file() {
            self.put(if more { b"?? " } else { b"? " });
        }
        self.basic.engine.checkpoint(Stage::InputLine { restart, more });
        Err(Error::Pending)
    }

    /// An empty answer leaves the variables as they are, and an empty record is passed over.
    pub(super) fn input_line(&mut self, restart: u16, more: bool) -> Result<()> {
        self.call_guest(READ_LINE)?;
        if self.g.cpu.carry {
            return Err(Error::StringTooLong);
        }
        let is_empty = self.peek(INPUT_BUFFER) == 0 && !more;
        if !self.reads_file() {
            self.new_line();
        } else if is_empty && self.peek(STATUS) == 0 {
            return Err(Error::Pending);
        }
        if is_empty {
            self.skip_statement();
            return self.end_input();
        }
        self.input_items(restart, INPUT_BUFFER)
    }

    pub(super) fn input_items(&mut self, restart: u16, at: u16) -> Result<()> {
        match input::assign(self, at, |at| Stage::InputItems { restart, at })? {
            Fit::Malformed if self.reads_file() => Err(code::FILE_DATA),
            Fit::Malformed => {
                self.put(b"?REDO FROM START\r");
                self.basic.engine.at = restart;
                self.input(false)
            }
            Fit::TooFewItems => self.ask(restart, true),
            Fit::TooManyItems if !self.reads_file() => {
                self.put(b"?EXTRA IGNORED\r");
                Ok(())
            }
            Fit::Exact | Fit::TooManyItems => self.end_input(),
        }
    }

    pub(super) fn begin_get(&mut self) -> Result<()> {
        self.require_program()?;
        let waits = self.accept(KEY);
        if self.accept(b'#') {
            self.select_input()?;
        }
        self.basic.engine.checkpoint(Stage::Get { waits });
        self.get_keys(waits)
    }

    pub(super) fn get_keys(&mut self, waits: bool) -> Result<()> {
        loop {
            let cycles = self.cycles;
            let place = self.place()?;
            if self.basic.returned {
                self.cycles = cycles;
            }
            self.call_guest(GETIN)?;
            let key = [self.g.cpu.a];
            if waits && key == [0] {
                self.g.bus.report.end_line();
                return self.check_stop().and(Err(Error::Pending));
            }
            let value = match key[0] {
                _ if place.kind == STRING => {
                    Value::Text(self.basic.engine.text(&key[..usize::from(key != [0])], Home::Computed)?)
                }
                b',' | b':' => {
                    if !self.reads_file() && self.at_end() {
                        self.put(b"?EXTRA IGNORED\r");
                    }
                    Value::default()
                }
                b'0'..=b'9' | b' ' | b'.' | b'+' | b'-' | b'E' | 0 => Value::Number(self.parse_number(&key)?.0),
                _ => {
                    self.store(place, Value::default())?;
                    return Err(if self.reads_file() { code::FILE_DATA } else { Error::TypeMismatch });
                }
            };
            self.store(place, value)?;
            if !self.accept(b',') {
                return self.end_input();
            }
            self.basic.engine.checkpoint(Stage::Get { waits });
        }
    }
}
