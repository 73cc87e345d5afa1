//! The remarks that BASIC-kun obeys: `#I` and machine code, and `#C` for clipping.
//!
//! The code of neighbouring `#I` lines is one routine, put together in KBUF each time it is reached. An item is a byte,
//! a variable's address, or after `@` the address of a line, which here is that of a stub that leads back to BASIC.

use super::number::Number;
use super::{Interpreter, Stage, token, turbo};
use crate::basic::program::{self, Line};
use crate::basic::stack::Kind;
use crate::basic::{Error, Result, Scan, flow};
use crate::machine::msx::firmware::rom::*;

const CALL: u8 = 0xCD;
const RET: u8 = 0xC9;
/// A call to [`INLINE_JUMP`] and the line's number.
const STUB_SIZE: u16 = 5;
/// The kind of GOSUB frame that machine code's call to a line makes. Its last two bytes hold the return address.
pub const CALLED_BY_CODE: u8 = 0x80;

impl Interpreter<'_> {
    pub(super) fn remark(&mut self) -> Result<()> {
        let start = self.basic.engine.at;
        match self.basic.turbo.is_some().then(|| self.directive()).flatten() {
            Some(b'I') => return self.run_inline_code(start, KBUF),
            Some(b'C') => {
                let unclipped = self.accept(b'-');
                for block in self.basic.turbo.iter_mut() {
                    block.unclipped = unclipped;
                }
            }
            _ => {}
        }
        flow::remark(self);
        Ok(())
    }

    fn directive(&mut self) -> Option<u8> {
        self.accept(token::APOSTROPHE);
        self.accept(b'#').then(|| self.next_token().to_ascii_uppercase())
    }

    /// Assembles the remark at `start` and those that follow it, and runs that from `entry`.
    fn run_inline_code(&mut self, start: u16, entry: u16) -> Result<()> {
        self.basic.engine.at = start;
        self.directive();
        let mut free = KBUF..BUFMIN;
        loop {
            let mut text = self.text_until(self.basic.engine.at, |_| false);
            text.make_ascii_uppercase();
            flow::remark(self);
            text.split(|&byte| byte == b',').try_for_each(|item| self.assemble(item.trim_ascii(), &mut free))?;
            if !self.reach_more_code() {
                break;
            }
        }
        // The compiled code would have run on without a call, but putting it together is work for the host.
        self.g.take(super::turbo_pace::INLINE_BYTE * u32::from(free.start - KBUF));
        self.g.poke(free.start, RET);
        self.proceed(Stage::Inline { start, entry })
    }

    fn reach_more_code(&mut self) -> bool {
        let end = self.basic.engine.at;
        let found = Line::at(self, end.saturating_add(1)).is_some_and(|line| {
            self.basic.engine.at = line.text();
            self.accept(b':');
            self.accept(token::REM) && self.directive() == Some(b'I')
        });
        if !found {
            self.basic.engine.at = end;
        }
        found
    }

    /// Code takes from the start of what is `free`, and stubs from its end.
    fn assemble(&mut self, item: &[u8], free: &mut std::ops::Range<u16>) -> Result<()> {
        if free.len() < usize::from(STUB_SIZE) + 3 {
            return Err(Error::OutOfMemory);
        }
        let (word, size) = match item {
            [] => return Ok(()),
            [b'@', line @ ..] => {
                free.end -= STUB_SIZE;
                self.g.poke(free.end, CALL);
                self.g.set_word(free.end + 1, INLINE_JUMP);
                self.g.set_word(free.end + 3, Number::parse(line)?.0.to_u16()?);
                (free.end, 2)
            }
            [b'A'..=b'Z', ..] => {
                self.g.set_bytes(BUF, item);
                self.g.poke(BUF + item.len() as u16, 0);
                let at = std::mem::replace(&mut self.basic.engine.at, BUF);
                let address = self.place_aside();
                self.basic.engine.at = at;
                (address?, 2)
            }
            _ => (turbo::wrapped(Number::parse(item)?.0) as u16, 1),
        };
        self.g.set_word(free.start, word);
        free.start += size;
        Ok(())
    }

    /// A stub was reached: by a jump if nothing but the routine's own return address is on the stack.
    pub(super) fn inline_jump(&mut self) -> Result<()> {
        let (stub, return_address) = (self.g.pop(), self.g.pop());
        let line = program::find(self, self.g.word(stub))?;
        self.basic.called = false;
        if let (Some(Stage::Inline { start, .. }), true) = (self.basic.engine.stage(), return_address != INTERPRET) {
            let frame_end = self.g.word(SAVSTK);
            self.basic.engine.at = start;
            flow::call(self, line.entry(), Kind::Event(CALLED_BY_CODE))?;
            self.g.set_word(frame_end.wrapping_sub(2), return_address);
        }
        self.basic.engine.jump(line.entry());
        Ok(())
    }

    /// After RETURN has dropped the frame. Other code may have been put in KBUF meanwhile.
    pub(super) fn return_to_code(&mut self) -> Result<()> {
        self.run_inline_code(self.basic.engine.at, self.g.word(self.g.word(SAVSTK).wrapping_sub(2)))
    }
}
