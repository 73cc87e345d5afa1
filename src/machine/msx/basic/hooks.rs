//! The hooks through which machine code extends BASIC. One that holds a plain RET costs nothing but the look at it.

use super::{Interpreter, Stage, token};
use crate::basic::{Error, Result};
use crate::cpu::z80::flag;
use crate::machine::msx::firmware::console;
use crate::machine::msx::firmware::rom::*;

const RET: u8 = 0xC9;

/// Text on its way to a hooked CHPUT.
pub type Output = arrayvec::ArrayVec<u8, 600>;

fn hook_of(statement: u8) -> Option<u16> {
    Some(match statement {
        token::DSKO => H_DSKO,
        token::SET => H_SETS,
        token::NAME => H_NAME,
        token::KILL => H_KILL,
        token::IPL => H_IPL,
        token::COPY => H_COPY,
        token::CMD => H_CMD,
        token::LSET => H_LSET,
        token::RSET => H_RSET,
        token::FIELD => H_FIEL,
        token::FILES => H_FILE,
        token::LIST => H_LIST,
        token::SCREEN => H_SCRE,
        token::PLAY => H_PLAY,
        _ => return None,
    })
}

impl Interpreter<'_> {
    #[inline]
    fn is_hooked(&self, hook: u16) -> bool {
        self.g.peek(hook) != RET
    }

    pub(super) fn hooked_statement(&mut self, token: u8) -> Result<()> {
        if self.is_hooked(H_GONE) && !self.is_compiled() {
            return self.proceed(Stage::Offer { token, hook: H_GONE });
        }
        match hook_of(token).filter(|&hook| self.is_hooked(hook)) {
            Some(hook) => self.proceed(Stage::Offer { token, hook }),
            None => self.run_statement(token),
        }
    }

    /// H.GONE finds HL at the statement's token and the others after it. One that takes the statement leaves HL at
    /// its end.
    pub(super) fn offer(&mut self, token: u8, hook: u16) -> Result<()> {
        let start = self.basic.engine.at.wrapping_sub((hook == H_GONE).into());
        let at = (start..u16::MAX).find(|&at| self.g.peek(at) != b' ').unwrap_or(u16::MAX);
        let next = self.g.peek(at);
        self.call_guest(OFFER, |cpu| {
            (cpu.a, cpu.hl, cpu.ix) = (next, at, hook);
            cpu.f = if matches!(next, 0 | b':') { flag::ZERO } else { 0 };
        })?;
        if self.g.cpu.flag(flag::CARRY) {
            self.basic.engine.at = self.g.cpu.hl;
            return Ok(());
        }
        let own = hook_of(token).filter(|&own| own != hook && self.is_hooked(own));
        self.proceed(own.map_or(Stage::Called(token), |hook| Stage::Offer { token, hook }))
    }

    /// Leaves by way of H.NEWS, once between any two statements. True if it does so now.
    #[inline]
    pub(super) fn pass_statement_end(&mut self) -> bool {
        self.basic.between_hooked = !self.basic.between_hooked && self.is_hooked(H_NEWS) && !self.is_compiled();
        if self.basic.between_hooked {
            (self.g.cpu.hl, self.detour) = (self.basic.engine.at, Some(H_NEWS));
        }
        self.basic.between_hooked
    }

    pub(super) fn fail(&mut self, error: Error) {
        let number = crate::basic::extended::raise(self, error);
        if self.is_hooked(H_ERRO) { self.divert(Stage::Error(number)) } else { self.handle_error(number) }
    }

    /// H.ERRO may change the number in E, or go back to the program by itself.
    pub(super) fn pass_error(&mut self, number: u8) -> Result<()> {
        self.call_guest(H_ERRO, |cpu| cpu.set_e(number))?;
        self.handle_error(self.g.cpu.e());
        Ok(())
    }

    /// Writes to the screen: at once, or if machine code wants to see it, by way of OUTDO when the trap ends.
    pub(super) fn put(&mut self, byte: u8) {
        if !(self.is_hooked(H_CHPU) || self.is_hooked(H_OUTD)) || self.basic.output.try_push(byte).is_err() {
            self.basic.bell |= console::put(&mut self.g, byte);
        }
    }

    pub(super) fn next_output(&mut self) {
        let next = self.basic.output.pop_at(0);
        self.g.cpu.a = next.unwrap_or(0);
        self.g.cpu.set_flag(flag::CARRY, next.is_none());
    }
}
