//! The statements that steer a program, where BASIC 3.5 parts from the other Microsoft BASICs.

use super::tokens::*;
use super::variables::INTEGER;
use super::{Interpreter, code, cost};
use crate::basic::stack::{self, Frame, Kind};
use crate::basic::{DIRECT, Dialect, Error, Evaluate, Register, Result, Scan, Work, data, flow, program, recovery};
use crate::machine::plus4::firmware::rom;

/// The high byte of the handler's line, while no error is to be trapped.
pub const NO_TRAP: u8 = 0xFF;

impl Interpreter<'_> {
    pub(super) fn require_program(&self) -> Result<()> {
        if self.get(Register::Line) == DIRECT { Err(Error::IllegalDirect) } else { Ok(()) }
    }

    pub(super) fn line_or_zero(&mut self) -> Result<u16> {
        Ok(self.line_number()?.unwrap_or(0))
    }

    pub(super) fn goto(&mut self) -> Result<()> {
        let line = self.line_or_zero()?;
        self.look_ahead_for(line);
        flow::go_to_line(self, line)
    }

    pub(super) fn gosub(&mut self, number: u16) -> Result<()> {
        let line = program::find(self, number)?;
        self.skip_statement();
        self.look_ahead_for(number);
        flow::call(self, line.entry(), Kind::Gosub)
    }

    /// The search for a later line starts by finding the end of this one.
    fn look_ahead_for(&mut self, line: u16) {
        if line > self.get(Register::Line) {
            let rest = self.text_until(self.basic.engine.at, |_| false).len();
            self.spend(cost::BYTE_BEFORE_NEXT_LINE * rest as u32);
        }
    }

    pub(super) fn on(&mut self) -> Result<()> {
        let (choice, verb) = (self.byte()?, self.next_token());
        if verb != GOTO && verb != GOSUB {
            return Err(Error::Syntax);
        }
        for index in 1_u16.. {
            let line = self.line_or_zero()?;
            if index == u16::from(choice) {
                return if verb == GOSUB { self.gosub(line) } else { flow::go_to_line(self, line) };
            }
            if !self.accept(b',') {
                break;
            }
        }
        Ok(())
    }

    /// A false IF goes on at the line's first statement that begins with ELSE, whichever IF that was meant for.
    pub(super) fn r#if(&mut self) -> Result<()> {
        let condition = self.expression()?;
        self.charge(Work::If);
        if self.token() != GOTO {
            self.expect(THEN)?;
        }
        if !self.is_true(condition)? {
            loop {
                self.skip_statement();
                if !self.accept(b':') {
                    return Ok(());
                }
                if self.accept(ELSE) {
                    break;
                }
            }
        }
        if self.token().is_ascii_digit() {
            return self.goto();
        }
        self.basic.engine.chain();
        Ok(())
    }

    pub(super) fn r#for(&mut self) -> Result<()> {
        if self.name_ahead()?.kind() == INTEGER { Err(Error::Syntax) } else { flow::r#for(self) }
    }

    /// The line may be any expression.
    pub(super) fn restore(&mut self) -> Result<()> {
        match self.optional(Self::address)? {
            Some(number) => program::find(self, number).map(|line| self.set(Register::Data, line.entry()))?,
            None => data::rewind(self),
        }
        Ok(())
    }

    pub(super) fn trap(&mut self) -> Result<()> {
        self.require_program()?;
        match self.optional(Self::address)? {
            Some(line) => self.set_word(rom::HANDLER_LINE, line),
            None => self.poke(rom::HANDLER_LINE + 1, NO_TRAP),
        }
        Ok(())
    }

    pub(super) fn resume_program(&mut self) -> Result<()> {
        self.require_program()?;
        if !self.token().is_ascii_digit() || self.get(Register::InHandler) == 0 {
            return recovery::resume(self);
        }
        let line = self.line_or_zero()?;
        self.set(Register::InHandler, 0);
        flow::go_to_line(self, line)
    }

    /// Whether a loop goes on, by the WHILE or UNTIL that may follow.
    fn goes_on(&mut self) -> Result<bool> {
        let word = self.token();
        if !self.accept(WHILE) && !self.accept(UNTIL) {
            return Ok(true);
        }
        self.expression().and_then(|value| self.is_true(value)).map(|holds| holds == (word == WHILE))
    }

    /// Its frame leads back to the DO itself, which so tests its condition each time round.
    pub(super) fn r#do(&mut self) -> Result<()> {
        let keyword = self.basic.engine.at.wrapping_sub(1);
        if !self.goes_on()? {
            return self.skip_loop();
        }
        let body = std::mem::replace(&mut self.basic.engine.at, keyword);
        stack::push(self, Kind::Loop)?;
        self.basic.engine.at = body;
        Ok(())
    }

    /// LOOP and EXIT leave any subroutines that were called since the DO.
    fn innermost_loop(&self) -> Result<Frame> {
        stack::frames(self).find(|frame| frame.kind == Kind::Loop).ok_or(code::LOOP_WITHOUT_DO)
    }

    pub(super) fn r#loop(&mut self) -> Result<()> {
        let (goes_on, frame) = (self.goes_on()?, self.innermost_loop()?);
        if goes_on {
            frame.go_back(self);
            self.basic.engine.chain();
        }
        frame.discard(self);
        Ok(())
    }

    pub(super) fn exit(&mut self) -> Result<()> {
        self.innermost_loop()?.discard(self);
        self.expect_end().and_then(|()| self.skip_loop())
    }

    /// Goes on after the LOOP that closes the loop it is in.
    fn skip_loop(&mut self) -> Result<()> {
        if !flow::leave_loop(self, DO, LOOP) {
            return Err(code::LOOP_NOT_FOUND);
        }
        self.skip_statement();
        Ok(())
    }
}
