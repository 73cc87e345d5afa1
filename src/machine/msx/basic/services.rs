//! The interpreter's small routines that loaders and extensions call: text, lines and strings. Each is done at once.

use super::error::LINE_BUFFER_OVERFLOW;
use super::machine_code::DAC_WORD;
use super::number::kind;
use super::{Interpreter, crunch};
use crate::basic::{Dialect, Error, Evaluate, Result, Scan, Value, descriptor, program};
use crate::cpu::z80::flag;
use crate::machine::msx::firmware::rom::*;

impl Interpreter<'_> {
    /// False if `entry` is none of these.
    pub(super) fn service(&mut self, entry: u16) -> Result<bool> {
        let hl = self.g.cpu.hl;
        match entry {
            LINPRT => self.show_number(hl),
            STROUT => self.show(&self.text_until(hl, |byte| byte == b'"')),
            CRDO => self.show(b"\r\n"),
            CRDONZ => self.fresh_line(),
            CRUNCH => {
                self.store_command(&self.text_until(hl, |_| false))?;
                self.g.cpu.hl = KBFMIN;
            }
            LINKER => self.g.cpu.hl = program::relink(self, self.program_limit()).wrapping_sub(2),
            FNDLIN => self.find_line_for_guest(),
            LINGET => {
                self.basic.engine.at = hl;
                (self.g.cpu.de, self.g.cpu.hl) = (self.line_number()?.unwrap_or(0), self.basic.engine.at);
            }
            CONINT => {
                self.g.cpu.a = self.byte_of(Value::Number(self.accumulated_number()))?;
                self.g.cpu.de = self.g.cpu.a.into();
            }
            STRINI => {
                let length = self.g.cpu.a;
                self.g.cpu.de = self.allocate(&[0; 255][..length.into()])?;
                descriptor::set(self, DSCTMP, length, self.g.cpu.de);
                self.g.cpu.hl = DSCTMP;
            }
            FRESTR if self.g.peek(VALTYP) != kind::STRING => return Err(Error::TypeMismatch),
            FRESTR | FREFAC => self.g.cpu.hl = self.g.word(DAC_WORD),
            CLSALL => self.close_all(),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Tokenises a command into KBUF.
    pub(super) fn store_command(&mut self, text: &[u8]) -> Result<()> {
        const LONGEST: usize = (BUFMIN - KBUF) as usize - 3;
        let tokens =
            Some(crunch::crunch(text)?).filter(|tokens| tokens.len() <= LONGEST).ok_or(LINE_BUFFER_OVERFLOW)?;
        self.g.set_bytes(KBUF, &tokens);
        self.g.fill(KBUF + tokens.len() as u16, 3, 0);
        self.g.poke(KBFMIN, b':');
        Ok(())
    }

    /// BC gets the first line from number DE on, and HL the next. Carry is set if it has that number.
    fn find_line_for_guest(&mut self) {
        let (number, end) = (self.g.cpu.de, self.g.word(VARTAB).wrapping_sub(2));
        let line = program::at_or_after(self, number);
        let found = line.is_some_and(|line| line.number == number);
        (self.g.cpu.bc, self.g.cpu.hl) = line.map_or((end, end), |line| (line.address, line.link));
        self.g.cpu.set_flag(flag::CARRY, found);
        self.g.cpu.set_flag(flag::ZERO, found || line.is_none());
    }
}
