//! The commands that work on the program and its memory as a whole.

use super::crunch::{self, HIGHEST_LINE};
use super::error::CANNOT_CONTINUE;
use super::files::{CHANNELS, CONTROL_BLOCK_SIZE, Sink};
use super::number::{in_radix, kind};
use super::{Interpreter, Stage, pace, token};
use crate::basic::program::{self, Line, Renumbering};
use crate::basic::{Dialect, Error, Evaluate, Register, Result, Scan, data, flow};
use crate::machine::msx::firmware::rom::*;

const EVENT_TABLE_SIZE: u16 = 26 * 3;
/// The least that CLEAR and MAXFILES must leave between the program and the strings.
const LEAST_ROOM: u32 = 160;

impl Interpreter<'_> {
    /// Puts the file buffers under `top`, and the string space under those.
    pub(super) fn lay_out(&mut self, top: u16, files: u8, string_space: u16) {
        let count = u16::from(files) + 1;
        let table = top.wrapping_sub(count * (CONTROL_BLOCK_SIZE + 2));
        self.g.set_word(HIMEM, top);
        self.g.poke(MAXFIL, files);
        self.g.set_word(FILTAB, table);
        for file in 0..count {
            let block = table.wrapping_add(2 * count + file * CONTROL_BLOCK_SIZE);
            self.g.set_word(table.wrapping_add(2 * file), block);
            self.g.poke(block, 0);
        }
        self.g.set_word(NULBUF, self.buffer(0));
        self.g.set_word(MEMSIZ, table.wrapping_sub(2));
        self.g.set_word(STKTOP, table.wrapping_sub(2).wrapping_sub(string_space));
    }

    fn rearrange(&mut self, top: u16, files: u8, string_space: u16) -> Result<()> {
        let buffers = (u32::from(files) + 1) * u32::from(CONTROL_BLOCK_SIZE + 2);
        if u32::from(self.g.word(VARTAB)) + LEAST_ROOM + u32::from(string_space) + buffers > top.into() {
            return Err(Error::OutOfMemory);
        }
        self.close_all();
        self.lay_out(top, files, string_space);
        self.clear_variables();
        Ok(())
    }

    /// Takes memory from under HIMEM, as an extension ROM does.
    pub(super) fn lower_top(&mut self, size: u16) -> Result<()> {
        self.rearrange(self.g.word(HIMEM).saturating_sub(size), self.g.peek(MAXFIL) & 15, self.string_space())
    }

    fn string_space(&self) -> u16 {
        self.g.word(MEMSIZ).wrapping_sub(self.g.word(STKTOP))
    }

    pub(super) fn clear(&mut self) -> Result<()> {
        let size = self.optional(Self::int)?.map(u16::try_from).transpose().map_err(|_| Error::IllegalFunctionCall)?;
        let top = self.further(Self::address)?;
        if top.is_some_and(|top| !(0x8000..=RDPRIM).contains(&top)) {
            return Err(Error::IllegalFunctionCall);
        }
        self.expect_end()?;
        self.rearrange(top.unwrap_or(self.g.word(HIMEM)), self.g.peek(MAXFIL) & 15, size.unwrap_or(self.string_space()))
    }

    pub(super) fn max_files(&mut self) -> Result<()> {
        self.expect(token::FILES)?;
        let files = self.assigned(|this| this.byte_to(CHANNELS as u8 - 1))?;
        self.rearrange(self.g.word(HIMEM), files, self.string_space())
    }

    /// Forgets everything but the program and the open files.
    pub(super) fn clear_variables(&mut self) {
        self.basic.turbo = None;
        let end = self.g.word(VARTAB);
        for pointer in [ARYTAB, STREND] {
            self.g.set_word(pointer, end);
        }
        for pointer in [ONELIN, OLDTXT] {
            self.g.set_word(pointer, 0);
        }
        self.g.set_word(FRETOP, self.g.word(MEMSIZ));
        self.g.set_word(TEMPPT, TEMPST);
        self.g.set_word(SAVSTK, self.get(Register::StackBase));
        self.g.fill(DEFTBL, 26, kind::DOUBLE);
        self.g.fill(TRPTBL, EVENT_TABLE_SIZE, 0);
        self.g.fill(FNKFLG, ONGSBF + 1 - FNKFLG, 0);
        self.g.poke(ONEFLG, 0);
        self.reset_random();
        data::rewind(self);
        self.g.take(pace::VARIABLES_CLEARED);
    }

    pub(super) fn new_program(&mut self) {
        let start = self.g.word(TXTTAB);
        self.g.set_word(start, 0);
        self.g.set_word(VARTAB, start.wrapping_add(2));
        for flag in [TRCFLG, AUTFLG] {
            self.g.poke(flag, 0);
        }
        self.clear_variables();
    }

    pub(super) fn new_and_ready(&mut self) {
        self.close_all();
        self.new_program();
        self.go_to_prompt();
    }

    /// The address that the program may grow to.
    pub(super) fn program_limit(&self) -> u16 {
        self.g.word(STKTOP).saturating_sub(LEAST_ROOM as u16)
    }

    pub(super) fn edit(&mut self, numbers: (u16, u16), tokens: &[u8]) -> Result<()> {
        let end = self.g.word(VARTAB).max(self.g.word(TXTTAB).saturating_add(2));
        let end = program::replace(self, numbers, tokens, end, self.program_limit().max(end))?;
        self.g.set_word(VARTAB, end);
        self.clear_variables();
        self.g.owed = 0;
        Ok(())
    }

    pub(super) fn run_from_start(&mut self) {
        // Machine code that starts a program is not returned to.
        self.basic.caller = None;
        self.clear_variables();
        self.basic.engine.jump(self.g.word(TXTTAB).wrapping_sub(1));
    }

    pub(super) fn run(&mut self) -> Result<()> {
        let line = self.line_number()?;
        if line.is_none() && !self.at_end() {
            return self.run_file();
        }
        self.close_all();
        self.run_from_start();
        line.map_or(Ok(()), |number| flow::go_to_line(self, number))
    }

    pub(super) fn cont(&mut self) -> Result<()> {
        let at = Some(self.g.word(OLDTXT)).filter(|&at| at != 0).ok_or(CANNOT_CONTINUE)?;
        self.g.set_word(CURLIN, self.g.word(OLDLIN));
        self.basic.engine.jump(at);
        Ok(())
    }

    fn line_range(&mut self) -> Result<(u16, u16)> {
        let (first, last) = program::range(self, Self::line_number)?;
        Ok((first, last.min(HIGHEST_LINE)))
    }

    pub(super) fn list(&mut self, sink: Sink) -> Result<()> {
        let (from, to) = self.line_range()?;
        self.proceed(Stage::List { from, to, sink })
    }

    /// One line at a time, so that STOP can be pressed.
    pub(super) fn list_lines(&mut self, from: u16, to: u16, sink: Sink) -> Result<()> {
        let Some(line) = program::at_or_after(self, from).filter(|line| line.number <= to.min(HIGHEST_LINE)) else {
            self.go_to_prompt();
            return Ok(());
        };
        self.g.set_word(DOT, line.number);
        self.list_line(line, sink)?;
        self.basic.engine.checkpoint(Stage::List { from: line.number + 1, to, sink });
        self.detour = Some(ISCNTC);
        Err(Error::Pending)
    }

    pub(super) fn list_line(&mut self, line: Line, sink: Sink) -> Result<()> {
        let tokens: crunch::Line = line.tokens(self);
        self.take(pace::listing(&tokens));
        for text in [&in_radix(line.number, 10)[..], b" ", &crunch::list(&tokens), b"\r\n"] {
            self.write(sink, text)?;
        }
        Ok(())
    }

    pub(super) fn delete(&mut self) -> Result<()> {
        let (first, last) = self.line_range()?;
        if first > last || program::find(self, last).is_err() {
            return Err(Error::IllegalFunctionCall);
        }
        self.edit((first, last), &[])?;
        self.go_to_prompt();
        Ok(())
    }

    pub(super) fn auto(&mut self) -> Result<()> {
        let first = self.line_number()?;
        let step = if self.accept(b',') { self.line_number()?.unwrap_or(self.g.word(AUTINC)) } else { 10 };
        self.expect_end()?;
        if step == 0 {
            return Err(Error::IllegalFunctionCall);
        }
        self.g.set_word(AUTLIN, first.unwrap_or(10));
        self.g.set_word(AUTINC, step);
        self.g.poke(AUTFLG, 1);
        self.divert(Stage::Prompt);
        Ok(())
    }

    pub(super) fn renum(&mut self) -> Result<()> {
        let plan = Renumbering::read(self, Self::line_number)?;
        plan.check(self, HIGHEST_LINE)?;
        let mut next = Line::first(self);
        while let Some(line) = next {
            plan.change_references(self, line, &[token::LINE_NUMBER], &[token::ERROR, token::GOTO], |this, old| {
                this.show(b"Undefined line ");
                this.show_number(old);
                this.show(b" in ");
                this.show_number(line.number);
                this.show(b"\r\n");
            });
            self.take(pace::LINE_RENUMBERED);
            next = line.next(self);
        }
        plan.apply(self);
        self.go_to_prompt();
        Ok(())
    }
}
