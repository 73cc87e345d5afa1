//! The commands that work on the program itself.

use std::io::Write;

use super::tokens::{self, *};
use super::{Interpreter, PROGRAM_STACK, Stage, code, cost};
use crate::basic::program::{self, Line, Renumbering};
use crate::basic::{Bytes, DIRECT, Dialect, Error, Evaluate, Register, Result, Scan, flow};
use crate::machine::plus4::firmware::{self, rom};

const FLASH_ON: u8 = 130;

impl Interpreter<'_> {
    pub(super) fn command(&mut self, token: u8) -> Result<()> {
        if matches!(token, AUTO | DELETE | RENUMBER) && self.get(Register::Line) != DIRECT {
            return Err(code::DIRECT_ONLY);
        }
        match token {
            RUN => {
                let line = self.optional(Self::line_or_zero)?;
                self.clear();
                self.g.poke(rom::MESSAGES, 0);
                self.poke(rom::RUNNING, 0x80);
                (self.g.cpu.s, self.basic.returns_to_code) = (PROGRAM_STACK, false);
                self.set_word(rom::AUTO_STEP, 0);
                self.basic.engine.jump(self.word(rom::PROGRAM).wrapping_sub(1));
                return line.map_or(Ok(()), |line| flow::go_to_line(self, line));
            }
            CONT if self.get(Register::Line) != DIRECT => {}
            CONT if self.peek(rom::CONTINUE_TEXT + 1) == 0 => return Err(code::CANNOT_CONTINUE),
            CONT => {
                self.set(Register::Line, self.word(rom::CONTINUE_LINE));
                self.basic.engine.jump(self.word(rom::CONTINUE_TEXT));
            }
            CLR => self.expect_end().map(|()| self.clear())?,
            NEW => {
                self.expect_end().map(|()| self.erase_program())?;
                self.g.cpu.pc = rom::NO_ERROR;
            }
            LIST => return self.range().and_then(|(from, to)| self.list(from, to)),
            DELETE if self.at_end() => return Err(Error::Syntax),
            DELETE => self.range().and_then(|lines| self.replace_lines(lines, &[]))?,
            AUTO => self.line_number().map(|step| self.set_word(rom::AUTO_STEP, step.unwrap_or(0)))?,
            RENUMBER => self.renumber()?,
            HELP => self.help(),
            KEY => self.key()?,
            MONITOR => {
                self.set_word(rom::CONTINUE_TEXT, 0);
                self.g.cpu.pc = rom::MONITOR_ENTRY;
            }
            _ => return Err(Error::Syntax),
        }
        Ok(())
    }

    fn range(&mut self) -> Result<(u16, u16)> {
        program::range(self, Self::line_number)
    }

    pub(super) fn list(&mut self, mut from: u16, to: u16) -> Result<()> {
        while let Some(line) = program::at_or_after(self, from) {
            if line.number > to {
                self.new_line();
                break;
            }
            self.pause_at(Stage::List { from, to })?;
            self.check_stop()?;
            self.list_line(line, 0);
            let Some(next) = line.number.checked_add(1) else { break };
            from = next;
        }
        self.new_line();
        Ok(())
    }

    /// What follows the separator at `flashing` flashes.
    fn list_line(&mut self, line: Line, flashing: u16) {
        self.new_line();
        self.say(format_args!("{} ", line.number));
        self.spend(cost::LINE_LISTED);
        let mut quoted = false;
        for (at, byte) in (line.text()..=u16::MAX).zip(self.text_until(line.text(), |_| false)) {
            if at == flashing.wrapping_add(1) || at == line.text() && line.entry() == flashing {
                self.put(&[FLASH_ON]);
            }
            quoted ^= byte == b'"';
            match tokens::keyword(byte).filter(|_| !quoted) {
                Some(keyword) => {
                    self.spend(cost::KEYWORD_PASSED * u32::from(byte - FIRST));
                    self.put(keyword.as_bytes());
                }
                None => self.put(&[byte]),
            }
        }
    }

    fn help(&mut self) {
        let number = self.get(Register::ErrorLine);
        if let Some(line) = program::at_or_after(self, number).filter(|line| line.number == number) {
            self.list_line(line, self.get(Register::ErrorStatement));
        }
        self.new_line();
    }

    fn key(&mut self) -> Result<()> {
        if !self.at_end() {
            let number = self.byte_to(8)?.checked_sub(1).ok_or(Error::IllegalFunctionCall)?;
            let text = self.comma()?.string()?;
            return if firmware::define_key(self.g, number, &text) { Ok(()) } else { Err(Error::OutOfMemory) };
        }
        let mut at = rom::MACRO_TEXTS;
        for (number, length) in (1..).zip(self.g.bytes(rom::MACRO_LENGTHS, 8)).filter(|&(_, length)| length != 0) {
            self.spend(cost::KEY_LISTED);
            self.say(format_args!("KEY {number},"));
            let is_spelt = |code: u8| [13, 27, 34, 141].contains(&code);
            let text = self.g.bytes(at, length);
            for (index, run) in text.chunk_by(|&a, &b| !is_spelt(a) && !is_spelt(b)).enumerate() {
                self.put(if index == 0 { b"" } else { b"+" });
                if is_spelt(run[0]) {
                    self.say(format_args!("CHR$({})", run[0]));
                } else {
                    [b"\"", run, b"\""].into_iter().for_each(|part| self.put(part));
                }
            }
            self.new_line();
            at += u16::from(length);
        }
        Ok(())
    }

    /// The new program is built aside, so that a fault leaves the old one as it was.
    fn renumber(&mut self) -> Result<()> {
        let mut arguments = [10, 10, 0];
        for argument in &mut arguments {
            *argument = self.line_number()?.unwrap_or(*argument);
            self.accept(b',');
        }
        let [first, step, from] = arguments;
        let plan = Renumbering { first, from, step };
        plan.check(self, HIGHEST_LINE)?;
        let translate = |old: u16| plan.new_number(self, old);
        let mut image = Vec::new();
        for line in program::lines(self) {
            image.extend([1, 1].into_iter().chain(translate(line.number).unwrap_or(0).to_le_bytes()));
            image.extend(with_new_numbers(&self.text_until(line.text(), |_| false), translate)?.into_iter().chain([0]));
        }
        image.extend([0, 0]);
        let start = self.word(rom::PROGRAM);
        let end =
            u16::try_from(usize::from(start) + image.len()).ok().filter(|&end| end <= self.word(rom::STRINGS_TOP));
        self.set_word(rom::VARIABLES, end.ok_or(Error::OutOfMemory)?);
        self.g.store(start, &image);
        self.spend(cost::BYTE_RENUMBERED * image.len() as u32);
        self.relink();
        self.clear();
        Ok(())
    }
}

/// A number that is no line's becomes 65535.
fn with_new_numbers(mut text: &[u8], translate: impl Fn(u16) -> Option<u16>) -> Result<Bytes> {
    let (mut new, mut quoted, mut expected, mut previous) = (Bytes::new(), false, false, 0);
    while let Some(&byte) = text.first() {
        let digits = if expected { text.iter().take_while(|code| code.is_ascii_digit()).count() } else { 0 };
        let written = if digits == 0 {
            new.write_all(&[byte])
        } else {
            let old = text[..digits]
                .iter()
                .fold(0u16, |number, digit| number.saturating_mul(10).saturating_add((digit & 15).into()));
            write!(new, "{}", translate(old).unwrap_or(0xFFFF))
        };
        written.ok().filter(|()| new.len() <= 250).ok_or(Error::StringTooLong)?;
        quoted ^= byte == b'"';
        let refers =
            matches!(byte, GOTO | GOSUB | THEN | ELSE | RUN | RESTORE | RESUME | TRAP) || [previous, byte] == [GO, TO];
        // An empty place ends ON's list.
        let goes_on = digits > 0 || byte == b' ' || byte == b',' && previous.is_ascii_digit();
        expected = !quoted && (refers || expected && goes_on);
        previous = if byte == b' ' { previous } else { byte };
        text = &text[digits.max(1)..];
    }
    Ok(new)
}
