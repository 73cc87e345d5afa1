//! The commands that run and edit the program.

use std::io::Write;

use super::super::firmware::monitor::order;
use super::channels::{PRINTER, PROGRAM, SCREEN};
use super::keywords::token;
use super::prompt::Prompt;
use super::storage::Listing;
use super::{Interpreter, Stage, code, cost, rom, text};
use crate::basic::channels::{self, Channels};
use crate::basic::program::{self, Line, Renumbering};
use crate::basic::{Bytes, Dialect, Error, Register, Result, Scan, flow};

/// What a program leaves free below the stack.
const LEAST_FREE: u16 = 0x70;

impl Interpreter<'_> {
    /// While CHAIN loads, the variables wait at the top of free memory.
    pub(super) fn program_limit(&self) -> u16 {
        self.get(Register::StackBase).saturating_sub(LEAST_FREE).saturating_sub(self.basic.files.kept_size())
    }

    pub(super) fn set_program_end(&mut self, end: u16) {
        self.set_word(rom::VARIABLES, end);
        if self.basic.files.kept_size() == 0 {
            self.clear_variables();
        }
    }

    pub(super) fn new_program(&mut self) {
        let start = self.word(rom::PROGRAM);
        self.poke_all(start.wrapping_sub(1), [0; 3]);
        self.set_word(rom::UNLISTED_LINE, u16::MAX);
        self.poke(super::storage::PROTECTION_FLAG, 0);
        self.set_program_end(start.saturating_add(2));
    }

    pub(super) fn new_command(&mut self) -> Result<()> {
        self.expect_end()?;
        self.new_program();
        self.basic.registers.tracing = false;
        self.end(true)
    }

    pub(super) fn run_command(&mut self) -> Result<()> {
        let line = self.line_number()?;
        if line.is_none() && !self.at_end() {
            return self.run_file();
        }
        channels::close_all(self)?;
        self.clear_variables();
        self.send_key_mask();
        self.silence();
        self.start_at(line)
    }

    pub(super) fn start_at(&mut self, line: Option<u16>) -> Result<()> {
        if let Some(number) = line {
            return flow::go_to_line(self, number);
        }
        self.basic.engine.jump(self.word(rom::PROGRAM).wrapping_sub(1));
        Ok(())
    }

    /// A program can be hidden only once.
    pub(super) fn unlist(&mut self) -> Result<()> {
        let line = flow::required_line(self)?;
        if self.word(rom::UNLISTED_LINE) != u16::MAX {
            return Err(Error::IllegalFunctionCall);
        }
        self.set_word(rom::UNLISTED_LINE, line);
        Ok(())
    }

    pub(super) fn cont(&mut self) -> Result<()> {
        let (at, line) = self.basic.registers.stopped_at.take().ok_or(code::CANNOT_CONTINUE)?;
        self.set(Register::Line, line);
        self.basic.engine.jump(at);
        Ok(())
    }

    fn line_or_last(&mut self) -> Result<Option<u16>> {
        if self.accept(b'.') { Ok(Some(self.basic.registers.last_line)) } else { self.line_number() }
    }

    pub(super) fn line_range(&mut self) -> Result<(u16, u16)> {
        program::range(self, Self::line_or_last)
    }

    pub(super) fn delete(&mut self) -> Result<()> {
        let range = self.line_range()?;
        self.replace_lines(range, &[])?;
        self.end(false)
    }

    pub(super) fn list(&mut self, to_printer: bool) -> Result<()> {
        self.require_unprotected()?;
        let mut channel = if to_printer { PRINTER } else { SCREEN };
        let file = (self.token() == b'"').then(|| self.file_name()).transpose()?;
        let _ = file.is_some() && self.accept(b',');
        let (next, last) = self.line_range()?;
        if let Some(file) = file {
            channel = self.open_output(PROGRAM, file, crate::media::fm7::Label::BASIC, true).map(|()| PROGRAM)?;
        }
        self.write(channel, b"\r\n")?;
        self.list_lines(Listing { channel, next, last, ends: true })
    }

    fn line_text(&mut self, line: Line) -> text::Line {
        let tokens: text::Line = line.tokens(self);
        self.spend(cost::listing(&tokens));
        text::list(line.number, &tokens)
    }

    pub(super) fn list_lines(&mut self, listing: Listing) -> Result<()> {
        let is_listed = |line: &Line| line.number <= listing.last && line.number < self.word(rom::UNLISTED_LINE);
        let Some(line) = program::at_or_after(self, listing.next).filter(is_listed) else {
            self.close_file(PROGRAM)?;
            return if listing.ends { self.end(false) } else { Ok(()) };
        };
        if self.is_screen(listing.channel) {
            self.begin_field();
        }
        let text = self.line_text(line);
        self.write(listing.channel, &text).and_then(|()| self.write(listing.channel, b"\r\n"))?;
        self.basic.registers.last_line = line.number;
        self.pause(Stage::List(Listing { next: line.number + 1, ..listing }))
    }

    pub(super) fn edit(&mut self) -> Result<()> {
        self.require_unprotected()?;
        let number = self.line_or_last()?.ok_or(Error::Syntax)?;
        let text = program::find(self, number).map(|line| self.line_text(line))?;
        self.clear_screen(0);
        self.say(&text);
        self.put(&[order::HOME]);
        self.put(&[order::RIGHT; 6][..number.max(1).ilog10() as usize + 2]);
        self.go_to_prompt(Prompt::Edit);
        Ok(())
    }

    pub(super) fn auto(&mut self) -> Result<()> {
        let (first, step) = (self.line_or_last()?.unwrap_or(10), self.further_line()?.unwrap_or(10));
        if step == 0 {
            return Err(Error::IllegalFunctionCall);
        }
        let prompt = self.offer_line(first, step);
        self.go_to_prompt(prompt);
        Ok(())
    }

    fn further_line(&mut self) -> Result<Option<u16>> {
        if self.accept(b',') { self.line_or_last() } else { Ok(None) }
    }

    pub(super) fn renumber(&mut self) -> Result<()> {
        if self.word(rom::UNLISTED_LINE) != u16::MAX {
            return Err(code::PROTECTED_PROGRAM);
        }
        let plan = Renumbering::read(self, Self::line_or_last)?;
        plan.check(self, text::HIGHEST_LINE)?;
        self.renumber_from(self.word(rom::PROGRAM), [plan.first, plan.from, plan.step])
    }

    /// Changes the references in the line at `at`. After the last line, changes the numbers themselves.
    pub(super) fn renumber_from(&mut self, at: u16, plan @ [first, from, step]: [u16; 3]) -> Result<()> {
        let renumbering = Renumbering { first, from, step };
        let Some(line) = Line::at(self, at) else {
            renumbering.apply(self);
            self.clear_variables();
            return self.end(false);
        };
        let (mark, on_error) = ([token::CONSTANT, token::LINE_NUMBER], [token::ERROR, token::GO, token::TO]);
        renumbering.change_references(self, line, &mark, &on_error, |this, target| {
            let (mut text, here) = (Bytes::new(), renumbering.new_number(this, line.number).unwrap_or(0));
            write!(text, "Undefined Line Number {target} In {here}\r\n").ok();
            this.say(&text);
        });
        self.spend(cost::LINE_RENUMBERED);
        let end = self.find_token(line.text(), |_| false);
        self.pause(Stage::Renumber { at: end.saturating_add(1), plan })
    }
}
