//! BASIC's calls into machine code: USR, CALL and the hooked statements.

use super::number::{Number, kind};
use super::{Interpreter, Stage, token};
use crate::basic::{Bytes, Error, Home, Result, Scan, Value, descriptor};
use crate::cpu::z80::flag;
use crate::machine::msx::disk::{
    self,
    survey::{self, Boot},
};
use crate::machine::msx::firmware::rom::*;

/// Where DAC holds an integer, or a string's descriptor's address.
pub const DAC_WORD: u16 = DAC + 2;
/// What the original has on the stack when it calls code for `BLOAD` with `R`.
pub const BLOAD_STACK: u16 = 4;
/// What lies under a USR routine's return address: the text pointer, and the way back to the interpreter.
pub const USR_FRAME: u16 = 4;
const LONGEST_NAME: usize = 15;
/// The offset of the CALL handler's address in a ROM's header.
const STATEMENT_HANDLER: u16 = 4;

impl Interpreter<'_> {
    pub(super) fn usr_number(&mut self) -> u8 {
        let digit = self.token().wrapping_sub(token::ZERO);
        self.skip((digit < 10).into());
        if digit < 10 { digit } else { 0 }
    }

    pub(super) fn define_usr(&mut self) -> Result<()> {
        let entry = USRTAB + 2 * u16::from(self.usr_number());
        self.assigned(Self::address).map(|address| self.g.set_word(entry, address))
    }

    pub(super) fn usr(&mut self, number: u8, argument: Value<Number>) -> Result<Value<Number>> {
        if !self.basic.called {
            self.set_accumulator(argument)?;
            self.stacked_text = Some(self.basic.engine.at);
        }
        // With a number, BC and DE are as the original is seen to leave them. Programs that call data by mistake return
        // only because of that.
        let (kind, entry) = (self.g.peek(VALTYP), USRTAB + 2 * u16::from(number % 10));
        let (bc, de) = if kind == kind::STRING { (TEMPST, self.g.word(DAC_WORD)) } else { (entry & 0xFF, USR_RETURN) };
        let (routine, stacked) = (self.g.word(entry), crate::basic::stack_in_use(self) as u16);
        self.call_program(routine, stacked, |cpu| {
            (cpu.a, cpu.bc, cpu.de, cpu.hl) = (kind, bc, de, DAC);
            // The flags are those that the original is seen to leave.
            cpu.f = flag::ZERO | flag::PARITY;
        })?;
        // The routine may have read further arguments, and moved the text pointer on the stack past them.
        if self.g.cpu.sp == self.g.word(SAVSTK).wrapping_sub(stacked).wrapping_add(USR_FRAME) {
            self.basic.engine.at = self.g.cpu.hl;
        }
        self.accumulator()
    }

    pub(super) fn accumulated_number(&self) -> Number {
        let kind = self.g.peek(VALTYP);
        Number::from_bytes(kind, self.g.bytes(if kind == kind::INTEGER { DAC_WORD } else { DAC }))
    }

    pub(super) fn accumulate(&mut self, number: Number) {
        self.g.poke(VALTYP, number.kind());
        self.g.set_bytes(if number.kind() == kind::INTEGER { DAC_WORD } else { DAC }, &number.to_bytes());
    }

    /// The value that VALTYP and DAC describe.
    fn accumulator(&mut self) -> Result<Value<Number>> {
        if self.g.peek(VALTYP) != kind::STRING {
            return Ok(Value::Number(self.accumulated_number()));
        }
        descriptor::load(self, self.g.word(DAC_WORD))
    }

    /// A string variable is passed as itself, so that machine code can change it.
    pub(super) fn set_accumulator(&mut self, value: Value<Number>) -> Result<()> {
        match value {
            Value::Number(number) => self.accumulate(number),
            Value::Text(text) => {
                let descriptor = match text.home {
                    Home::Variable(descriptor) => descriptor,
                    _ => self.store_string(TEMPST, text).map(|()| TEMPST)?,
                };
                self.g.poke(VALTYP, kind::STRING);
                self.g.set_word(DAC_WORD, descriptor);
            }
        }
        Ok(())
    }

    /// The ID of the slot that an entry of SLTATR describes.
    pub(super) fn slot_of(&self, page: u8) -> u8 {
        let primary = page >> 4 & 3;
        self.g.peek(EXPTBL + u16::from(primary)) & 0x80 | page & 0x0C | primary
    }

    pub(super) fn call_statement(&mut self) -> Result<()> {
        self.token();
        let text = self.text_until(self.basic.engine.at, |byte| b":(".contains(&byte));
        self.skip(text.len() as u16);
        let name = &text.trim_ascii_end()[..text.trim_ascii_end().len().min(LONGEST_NAME)];
        self.g.set_bytes(PROCNM, name);
        self.g.poke(PROCNM + name.len() as u16, 0);
        self.call_built_in(name).unwrap_or_else(|| self.proceed(Stage::Call { page: 0 }))
    }

    fn call_built_in(&mut self, name: &[u8]) -> Option<Result<()>> {
        match &name.iter().copied().filter(|&byte| byte != b' ').collect::<Bytes>()[..] {
            b"TURBOON" => return Some(self.turbo_on()),
            b"TURBOOFF" => self.turbo_off(),
            b"RUN" => {
                self.run_from_start();
                self.basic.turbo = Some(Default::default());
            }
            // Switches the compiler on in machines that have it built in.
            b"BC" => {}
            b"SYSTEM" if self.g.bus.has_drive() => return Some(self.leave_for_dos()),
            name => {
                return self
                    .kanji_statement(name)
                    .or_else(|| self.folder_statement(name))
                    .or_else(|| self.music_statement(name));
            }
        }
        Some(Ok(()))
    }

    fn leave_for_dos(&mut self) -> Result<()> {
        if !self.g.bus.disk().is_ok_and(|fat| survey::boot(&fat) == Boot::Dos) {
            return Err(Error::IllegalFunctionCall);
        }
        self.close_all();
        let slot = self.g.bus.memory.ram_and_disk_slots().1;
        self.call_guest(CALSLT, |cpu| (cpu.ix, cpu.iy) = (disk::RETURN_TO_DOS, u16::from(slot) << 8))
    }

    /// Asks each ROM with a CALL handler in turn. One that knows the statement clears carry.
    pub(super) fn offer_statement(&mut self, mut page: u8) -> Result<()> {
        loop {
            let has_handler = |&page: &u8| self.g.peek(SLTATR + u16::from(page)) & HAS_STATEMENT as u8 != 0;
            page = (page..64).find(has_handler).ok_or(Error::Syntax)?;
            self.basic.engine.checkpoint(Stage::Call { page });
            let (slot, header, at) = (self.slot_of(page), u16::from(page & 3) << 14, self.basic.engine.at);
            let handler = self.g.in_slot(slot, header, |g| g.word(header + STATEMENT_HANDLER));
            let next = self.g.peek(at);
            // Handlers count on finding B clear.
            self.call_guest(CALSLT, |cpu| {
                (cpu.bc, cpu.de, cpu.hl, cpu.ix, cpu.iy) = (slot.into(), handler, at, handler, u16::from(slot) << 8);
                (cpu.a, cpu.f) = (next, if matches!(next, 0 | b':') { flag::ZERO } else { 0 });
            })?;
            if !self.g.cpu.flag(flag::CARRY) {
                self.basic.engine.at = self.g.cpu.hl;
                return Ok(());
            }
            page += 1;
        }
    }
}
