//! Starting up, the prompt, and the ways back to it: END, STOP and errors.

use super::crunch::{self, HIGHEST_LINE};
use super::error::{self, NO_RESUME};
use super::{Interpreter, Stage};
use crate::basic::{DIRECT, Error, Result, Scan, program, recovery};
use crate::cpu::z80::flag;
use crate::machine::msx::firmware::rom::*;
use crate::machine::msx::firmware::{console, music, screen};

const DEFAULT_STRING_SPACE: u16 = 200;
/// The greeting gives the free bytes as `PRINT FRE(0)` would.
const GREETING_STACK: u16 = 12;
/// The original's Disk BASIC starts with its beep's pitch in the PSG.
const BEEP_PERIOD: u8 = 0x55;

/// Where a ROM's header gives the address of its BASIC text.
const TEXT_POINTER: u16 = 0x8008;

impl Interpreter<'_> {
    /// Lays out memory for an empty program.
    pub(super) fn cold_start(&mut self) {
        self.basic.music = Default::default();
        let bottom = self.g.word(BOTTOM);
        self.g.poke(bottom, 0);
        self.g.set_word(TXTTAB, bottom.wrapping_add(1));
        self.g.set_word(CURLIN, DIRECT);
        self.g.set_word(AUTINC, 10);
        self.lay_out(self.g.word(HIMEM), 1, DEFAULT_STRING_SPACE);
        self.new_program();
    }

    /// After the cartridges have had their turn: runs one's BASIC text, or greets the user.
    pub(super) fn boot(&mut self) -> Result<()> {
        self.call_guest(H_STKE, |_| ())?;
        if let Some(page) = (2..64).step_by(4).find(|&page| self.g.peek(SLTATR + page) & HAS_TEXT as u8 != 0) {
            let slot = self.slot_of(page as u8);
            self.g.select_slot(slot, TEXT_POINTER);
            self.g.set_word(TXTTAB, self.g.word(TEXT_POINTER).wrapping_add(1));
            self.g.set_word(VARTAB, self.g.word(BOTTOM).max(0xC000).wrapping_add(3));
            self.g.poke(BASROM, 0xFF);
            self.run_from_start();
            return Ok(());
        }
        self.g.poke(CNSDFG, 0xFF);
        self.change_screen(self.g.config().japanese.into());
        self.show(b"Quartet BASIC for the MSX\r\n");
        self.show_number(self.g.word(SAVSTK).wrapping_sub(self.g.word(STREND)).wrapping_sub(GREETING_STACK));
        self.show(b" Bytes free\r\n");
        if self.g.bus.has_drive() {
            self.show(b"Disk BASIC\r\n");
            self.g.write_psg(0, BEEP_PERIOD);
        }
        self.g.owed = 0;
        self.go_to_prompt();
        Ok(())
    }

    /// Abandons whatever is in hand, and goes on at `stage`.
    pub(super) fn divert(&mut self, stage: Stage) {
        (self.basic.called, self.basic.caller) = (false, None);
        self.basic.engine.take_up(stage);
    }

    pub(super) fn go_to_prompt(&mut self) {
        self.turbo_off();
        self.divert(Stage::Ready);
    }

    pub(super) fn leave_graphics(&mut self) {
        if !screen::is_text(&self.g) {
            self.change_screen(self.g.peek(OLDSCR) & 1);
        }
    }

    pub(super) fn fresh_line(&mut self) {
        self.leave_graphics();
        if self.g.is_set(TTYPOS) {
            self.show(b"\r\n");
        }
    }

    pub(super) fn ready(&mut self) -> Result<()> {
        self.leave_graphics();
        self.call_guest(READY, |_| ())?;
        self.g.set_word(CURLIN, DIRECT);
        self.fresh_line();
        let prompt = self.prompt_text();
        self.show(&prompt);
        self.show(b"\r\n");
        self.proceed(Stage::Prompt)
    }

    pub(super) fn prompt(&mut self) -> Result<()> {
        self.g.set_word(CURLIN, DIRECT);
        if self.g.is_set(AUTFLG) {
            let number = self.g.word(AUTLIN);
            let exists = program::at_or_after(self, number).is_some_and(|line| line.number == number);
            self.show_number(number);
            self.show(if exists { b"*" } else { b" " });
        }
        self.proceed(Stage::Command)
    }

    pub(super) fn command(&mut self) -> Result<()> {
        self.call_guest(READ_COMMAND, |_| ())?;
        let is_automatic = self.g.is_set(AUTFLG);
        self.divert(Stage::Prompt);
        if self.g.cpu.flag(flag::CARRY) {
            self.g.poke(INTFLG, 0);
            self.g.poke(AUTFLG, 0);
            music::silence(&mut self.g);
            return Ok(());
        }
        let mut text = self.text_until(BUF, |_| false);
        if is_automatic {
            let (number, rest) = crunch::line_number(&text).unwrap_or((self.g.word(AUTLIN), &text));
            let (start, is_blank) = (text.len() - rest.len(), rest.iter().all(|byte| b" *".contains(byte)));
            if text.get(start) == Some(&b'*') {
                text[start] = b' ';
            }
            match number.checked_add(self.g.word(AUTINC)).filter(|&next| next <= HIGHEST_LINE) {
                Some(next) => self.g.set_word(AUTLIN, next),
                None => self.g.poke(AUTFLG, 0),
            }
            if is_blank {
                return Ok(());
            }
        }
        // An error handler's RESUME NEXT then finds nothing more to do.
        self.g.set_word(SAVTXT, ENDPRG);
        self.take(super::pace::typing(&text));
        // In a file, a number that is too large is cut short instead.
        if crunch::line_number(&text)
            .is_some_and(|(_, rest)| rest.trim_ascii_start().first().is_some_and(u8::is_ascii_digit))
        {
            return Err(Error::Syntax);
        } else if self.enter_line(&text)? {
            // Unlike a file's lines, this one takes the original's time.
            let size = self.g.word(VARTAB).saturating_sub(self.g.word(TXTTAB));
            self.take(super::pace::typing(&text) + super::pace::BYTE_RELINKED * u32::from(size));
            return Ok(());
        } else if text.trim_ascii().is_empty() {
            return Ok(());
        }
        self.store_command(text.trim_ascii_start())?;
        self.basic.engine.jump(KBFMIN);
        Ok(())
    }

    /// Stores or deletes a numbered line. False if `text` has no number.
    pub(super) fn enter_line(&mut self, text: &[u8]) -> Result<bool> {
        let Some((number, rest)) = crunch::line_number(text) else { return Ok(false) };

        let rest = if rest.trim_ascii().is_empty() { &[] } else { rest.strip_prefix(b" ").unwrap_or(rest) };
        self.g.set_word(DOT, number);
        if rest.is_empty() {
            program::find(self, number)?;
        }
        self.edit((number, number), &crunch::crunch(rest)?).map(|()| true)
    }

    /// Notes where CONT goes on. Returns whether a program was running.
    fn note_position(&mut self, at: u16) -> bool {
        let line = self.g.word(CURLIN);
        if line != DIRECT {
            self.g.set_word(OLDLIN, line);
            self.g.set_word(OLDTXT, at);
        }
        line != DIRECT
    }

    /// The program or the command has no more lines.
    pub(super) fn finish(&mut self) -> Result<()> {
        if self.g.word(CURLIN) == DIRECT {
            self.go_to_prompt();
        } else if self.g.is_set(ONEFLG) {
            return Err(NO_RESUME);
        } else {
            self.end();
        }
        Ok(())
    }

    pub(super) fn end(&mut self) {
        self.close_all();
        self.g.poke(ONEFLG, 0);
        if self.note_position(self.basic.engine.at) {
            self.g.report().exit(0);
        }
        self.go_to_prompt();
    }

    pub(super) fn stop(&mut self) -> Result<()> {
        let was_running = self.note_position(self.basic.engine.at);
        self.announce("Break");
        if was_running {
            self.g.report().exit(crate::machine::progress::STOPPED);
        }
        Ok(())
    }

    /// CTRL+STOP. A statement that was waiting is run again by CONT.
    pub(super) fn interrupted(&mut self) {
        self.note_position(if self.basic.engine.is_waiting() { self.g.word(SAVTXT) } else { self.basic.engine.at });
        if self.basic.music.is_on() {
            self.stop_music();
        }
        self.announce("Break");
    }

    pub(super) fn handle_error(&mut self, number: u8) {
        let line = self.g.word(CURLIN);
        self.g.poke(ERRFLG, number);
        if line != DIRECT {
            self.g.set_word(DOT, line);
        }
        (self.basic.called, self.basic.caller) = (false, None);
        self.g.take(super::pace::ERROR_RAISED);
        let handler = Some(self.g.word(ONELIN)).filter(|&line| line != 0).map(|line| line - 1);
        if !recovery::enter_handler(self, handler) {
            self.report_error();
        }
    }

    pub(super) fn report_error(&mut self) {
        let number = self.g.peek(ERRFLG);
        self.g.poke(ONEFLG, 0);
        self.g.poke(AUTFLG, 0);
        let was_running = self.note_position(self.g.word(SAVTXT));
        self.announce(error::message(number, self.g.bus.has_drive(), self.g.config().dos_2));
        if was_running {
            self.g.report().exit(number.into());
        }
    }

    fn announce(&mut self, message: &str) {
        self.g.poke(ESCCNT, 0);
        self.g.poke(GRPHED, 0);
        self.fresh_line();
        self.show(message.as_bytes());
        if self.g.word(CURLIN) != DIRECT {
            self.show(b" in ");
            self.show_number(self.g.word(CURLIN));
        }
        self.show(&[console::RETURN, console::LINE_FEED]);
        self.go_to_prompt();
        (self.basic.bell, self.detour) = (false, Some(BEEP));
    }
}
