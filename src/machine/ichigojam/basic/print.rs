//! PRINT and INPUT. The words that end in `$` are parts of PRINT, since no value is a string.

use super::keywords::Word;
use super::program::{self, Line, STRING};
use super::{Interpreter, Stage};
use crate::basic::{Dialect, Error, Evaluate, Result, Scan};
use crate::machine::ichigojam::keyboard::{self, BACKSPACE, ENTER};
use crate::machine::ichigojam::memory::{ANSWER, LINE_BUFFER};

const LONGEST_ANSWER: u8 = 199;

impl Interpreter<'_> {
    pub(super) fn print(&mut self, text: &[u8]) {
        self.cost += text.len() as u64;
        for &code in text {
            self.bus.print(code);
        }
    }

    pub(super) fn print_statement(&mut self) -> Result<()> {
        let mut ends_line = true;
        while !self.at_end() {
            ends_line = false;
            if self.accept(b',') {
                self.print(b" ");
            } else if !self.accept(b';') {
                let text = self.print_item()?;
                self.print(&text);
                ends_line = true;
            }
        }
        if ends_line {
            self.print(b"\n");
        }
        Ok(())
    }

    fn print_item(&mut self) -> Result<Vec<u8>> {
        if let Some(text) = self.literal_text() {
            return Ok(text);
        }
        let Some(word @ (Word::Chr | Word::Str | Word::Dec | Word::Hex | Word::Bin)) = Word::of(self.token()) else {
            return Ok(self.int()?.to_string().into_bytes());
        };
        self.skip(1);
        self.expect(b'(')?;
        let arguments = self.numbers()?;
        self.expect(b')')?;
        let (value, width) = match arguments[..] {
            _ if word == Word::Chr => return Ok(arguments.iter().map(|&code| code as u8).collect()),
            [value] => (value, None),
            [value, width] => (value, usize::try_from(width).ok()),
            _ => return Err(Error::Syntax),
        };
        Ok(match word {
            Word::Dec => fit(value.to_string(), width, b' '),
            Word::Hex => fit(format!("{value:X}"), width, b'0'),
            Word::Bin => fit(format!("{value:b}"), width, b'0'),
            _ => self.bus.memory.string(value as u16).iter().copied().take(width.unwrap_or(usize::MAX)).collect(),
        })
    }

    /// Reads a string in quotes, if one is next.
    fn literal_text(&mut self) -> Option<Vec<u8>> {
        if !self.accept(STRING) {
            return None;
        }
        let address = self.inline_word();
        Some(self.bus.memory.string(address).to_vec())
    }

    pub(super) fn input(&mut self) -> Result<()> {
        let prompt = self.literal_text();
        if prompt.is_some() && !self.accept(b';') {
            self.expect(b',')?;
        }
        let place = self.place()?;
        self.expect_end()?;
        self.print(prompt.as_deref().unwrap_or(b"?"));
        self.bus.screen.shows_cursor = true;
        self.read_answer(place.address, 0)
    }

    pub(super) fn read_answer(&mut self, address: u16, mut length: u8) -> Result<()> {
        while let Some(key) = keyboard::take_key(&mut self.bus.memory) {
            match key {
                ENTER => {
                    self.print(b"\n");
                    self.bus.screen.shows_cursor = false;
                    let value = self.value_of_answer(length);
                    self.set_word(address, value as u16);
                    return Ok(());
                }
                BACKSPACE if length > 0 => length -= 1,
                b' '.. if length < LONGEST_ANSWER => {
                    self.poke(LINE_BUFFER + u16::from(length), key);
                    length += 1;
                }
                _ => continue,
            }
            self.print(&[key]);
        }
        self.engine_mut().checkpoint(Stage::Answer { address, length });
        Err(Error::Pending)
    }

    /// An answer is an expression. What is none gives 0.
    fn value_of_answer(&mut self, length: u8) -> i16 {
        self.poke(LINE_BUFFER + u16::from(length), 0);
        let text = &self.bus.memory.from(LINE_BUFFER)[..length.into()];
        let tokens = program::tokens(&Line { number: 0, address: LINE_BUFFER, text }, &[]);
        self.bus.memory.copy_in(ANSWER, &tokens);
        let statement_end = std::mem::replace(&mut self.engine_mut().at, ANSWER);
        let value = self.expression_aside().and_then(|value| value.number());
        self.engine_mut().at = statement_end;
        value.unwrap_or(0)
    }
}

/// The last `width` characters, with `filler` before them if they are fewer.
fn fit(digits: String, width: Option<usize>, filler: u8) -> Vec<u8> {
    let width = width.filter(|&width| width > 0).unwrap_or(digits.len());
    let mut text = vec![filler; width.saturating_sub(digits.len())];
    text.extend(&digits.as_bytes()[digits.len().saturating_sub(width)..]);
    text
}
