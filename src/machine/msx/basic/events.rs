//! ON and the events that interrupt a program. The interrupt handler notes them in TRPTBL, and they are taken between
//! statements.

use super::Interpreter;
use super::token::{self, function};
use crate::basic::stack::Kind;
use crate::basic::{DIRECT, Dialect, Error, Evaluate, Result, Scan, flow, program};
use crate::machine::msx::firmware::rom::*;

const ON: u8 = EVENT_ON as u8;
const HELD: u8 = EVENT_HELD as u8;
const PENDING: u8 = EVENT_PENDING as u8;
const EVENTS: u8 = 18;

fn entry(event: u8) -> u16 {
    TRPTBL + 3 * u16::from(event)
}

impl Interpreter<'_> {
    /// Sees to the bell, the STOP key and events. True if that has taken control.
    pub(super) fn attend(&mut self) -> Result<bool> {
        if self.pass_statement_end() {
            return Ok(true);
        } else if std::mem::take(&mut self.basic.defers_events) {
            return Ok(false);
        } else if std::mem::take(&mut self.basic.bell) {
            self.detour = Some(BEEP);
        } else if self.g.is_set(INTFLG) && !self.g.is_set(BASROM) {
            self.detour = Some(ISCNTC);
        } else if self.g.is_set(ONGSBF) && !self.g.is_set(ONEFLG) && self.g.word(CURLIN) != DIRECT {
            self.take_event()?;
        }
        Ok(self.detour.is_some())
    }

    fn take_event(&mut self) -> Result<()> {
        let is_due = |&event: &u8| self.g.peek(entry(event)) == ON | PENDING && self.g.word(entry(event) + 1) != 0;
        if let Some(event) = (0..EVENTS).find(is_due) {
            self.set_event(entry(event), ON | HELD);
            flow::call(self, self.g.word(entry(event) + 1) - 1, Kind::Event(event))?;
        }
        Ok(())
    }

    pub(super) fn event_returned(&mut self, event: u8) {
        let status = self.g.peek(entry(event % EVENTS));
        if status & ON != 0 {
            self.set_event(entry(event % EVENTS), status & !HELD);
        }
    }

    fn set_event(&mut self, address: u16, status: u8) {
        self.g.poke(address, status);
        let due = (0..EVENTS).filter(|&event| self.g.peek(entry(event)) == ON | PENDING).count();
        self.g.poke(ONGSBF, due as u8);
    }

    /// ON, OFF or STOP, for the event whose entry is at `address`.
    pub(super) fn switch_event(&mut self, address: u16) -> Result<()> {
        let status = self.g.peek(address);
        let status = match self.next_token() {
            token::ON => status & PENDING | ON,
            token::OFF => 0,
            token::STOP => status | HELD,
            _ => return Err(Error::Syntax),
        };
        self.set_event(address, status);
        self.basic.defers_events = true;
        Ok(())
    }

    pub(super) fn switch_trigger(&mut self) -> Result<()> {
        let trigger = self.bracketed(|this| this.byte_to(4))?;
        self.switch_event(STRIG_EVENTS + 3 * u16::from(trigger))
    }

    pub(super) fn switch_key(&mut self) -> Result<()> {
        let key = self.bracketed(|this| this.byte_to(10))?.checked_sub(1).ok_or(Error::IllegalFunctionCall)?;
        self.switch_event(entry(key))?;
        self.g.poke(FNKFLG + u16::from(key), self.g.peek(entry(key)) & ON);
        Ok(())
    }

    pub(super) fn on(&mut self) -> Result<()> {
        if self.accept(token::ERROR) {
            return self.on_error();
        }
        let (first, count) = if self.accept(token::KEY) {
            (TRPTBL, 10)
        } else if self.accept(token::STOP) {
            (STOP_EVENT, 1)
        } else if self.accept(token::SPRITE) {
            (SPRITE_EVENT, 1)
        } else if self.accept_all(&[token::FUNCTION, function::STRIG, token::GOSUB]) {
            self.basic.engine.at -= 1;
            (STRIG_EVENTS, 5)
        } else if self.accept_all(token::INTERVAL) {
            let period = Some(self.assigned(Self::address)?).filter(|&period| period != 0);
            let period = period.ok_or(Error::IllegalFunctionCall)?;
            for counter in [INTVAL, INTCNT] {
                self.g.set_word(counter, period);
            }
            (INTERVAL_EVENT, 1)
        } else {
            let choice = self.byte()?;
            let is_call = self.accept(token::GOSUB);
            return if is_call || self.accept(token::GOTO) {
                flow::on(self, choice, is_call)
            } else {
                Err(Error::Syntax)
            };
        };
        self.expect(token::GOSUB)?;
        for index in 0..count {
            if let Some(line) = self.handler()? {
                self.g.set_word(first + 3 * index + 1, line);
            }
            if !self.accept(b',') {
                break;
            }
        }
        Ok(())
    }

    /// The address of the line whose number is next, with zero for line 0, which means none.
    fn handler(&mut self) -> Result<Option<u16>> {
        match self.line_number()? {
            Some(number @ 1..) => program::find(self, number).map(|line| Some(line.address)),
            other => Ok(other),
        }
    }

    fn on_error(&mut self) -> Result<()> {
        self.expect(token::GOTO)?;
        let handler = self.handler()?.unwrap_or(0);
        self.g.set_word(ONELIN, handler);
        if handler == 0 && self.g.is_set(ONEFLG) {
            // The handler gives up, and the error is reported after all.
            self.g.set_word(CURLIN, self.g.word(ERRLIN));
            self.report_error();
        }
        Ok(())
    }
}
