//! Between programs: the cold start, typed lines, errors, and stopping.

use std::io::Write;

use super::control::NO_TRAP;
use super::tokens;
use super::{Interpreter, code, cost};
use crate::basic::{Bytes, DIRECT, Dialect, Error, Register, Result, Scan, data, program};
use crate::machine::plus4::firmware::files;
use crate::machine::plus4::firmware::rom::*;

const JMP: u8 = 0x4C;
const STOP_PRESSED: u8 = 0x7F;

impl Interpreter<'_> {
    pub(super) fn cold_start(&mut self) {
        self.set_word(CONVERSION_VECTORS, TO_INTEGER);
        self.set_word(CONVERSION_VECTORS + 2, FROM_INTEGER);
        self.poke(USR_JUMP, JMP);
        self.set_word(USR_JUMP + 1, ILLEGAL_QUANTITY);
        self.set_word(PROGRAM, self.word(MEMORY_BOTTOM).wrapping_add(1));
        self.poke(self.word(MEMORY_BOTTOM), 0);
        self.set_word(STRINGS_TOP, self.word(MEMORY_TOP));
        self.g.fill(RND_SEED, 5, 0);
        [CHANNEL, BITMAP_RESERVED, AUTO_STEP, AUTO_STEP + 1, SCALING, DOUBLE_WIDTH]
            .into_iter()
            .for_each(|flag| self.poke(flag, 0));
        self.g.store(MULTICOLOUR, &[0x36, 0x10]);
        self.g.store(SCREEN_SIZE, &[40, 25]);
        self.poke(CHAR_FONT_PAGE, (FONTS >> 8) as u8);
        self.erase_program();
    }

    /// NEW.
    pub(super) fn erase_program(&mut self) {
        let start = self.word(PROGRAM);
        self.set_word(start, 0);
        self.set_word(VARIABLES, start.wrapping_add(2));
        self.poke(TRACING, 0);
        self.clear();
    }

    /// CLR.
    pub(super) fn clear(&mut self) {
        self.poke(FILE_COUNT, 0);
        files::deselect(self.g);
        self.set_word(STRINGS, self.word(STRINGS_TOP));
        [ARRAYS, ARRAYS_END].into_iter().for_each(|pointer| self.set_word(pointer, self.word(VARIABLES)));
        self.g.store(PUDEF_CHARACTERS, b" ,.$");
        self.g.fill(ERROR_NUMBER, 6, 0xFF);
        self.poke(DESCRIPTOR_POINTER, DESCRIPTORS as u8);
        self.basic.disk_status.clear();
        self.poke(DISK_STATUS, 0);
        self.forget_place();
    }

    /// Nothing that was running can go on.
    pub(super) fn forget_place(&mut self) {
        data::rewind(self);
        self.set(Register::Stack, STACK_TOP);
        self.set_word(CONTINUE_TEXT, 0);
    }

    /// Sets each line's link, and returns the address of the closing one.
    pub(super) fn relink(&mut self) -> u16 {
        let mut line = self.word(PROGRAM);
        while self.peek(line.wrapping_add(1)) != 0 {
            let end = (line.saturating_add(5)..line.saturating_add(256)).find(|&at| self.peek(at) == 0);
            let Some(end) = end else { break };
            self.set_word(line, end + 1);
            line = end + 1;
        }
        self.set_word(INDEX, line);
        line
    }

    pub(super) fn prompt(&mut self) {
        self.set(Register::Line, DIRECT);
        self.poke(RUNNING, 0);
        self.forget_calls();
        self.autostart.at_prompt(self.g);
    }

    /// The input buffer holds a line, unless the carry says that it was too long. Reads its number, and leaves the
    /// text pointer after that.
    pub(super) fn number_line(&mut self) -> Result<()> {
        if self.g.cpu.carry {
            return Err(Error::StringTooLong);
        }
        if self.peek(CHANNEL) == 0 {
            self.new_line();
        }
        self.basic.engine.jump(INPUT_BUFFER);
        if self.token() == 0 {
            self.g.cpu.pc = NEXT_COMMAND;
        }
        let number = self.line_number()?;
        self.set_word(LINE_NUMBER, number.unwrap_or(DIRECT));
        self.set_word(TEXT_POINTER, self.basic.engine.at);
        Ok(())
    }

    /// In place, from the text pointer on. Y is the length with the zero at its end.
    pub(super) fn tokenise_line(&mut self) {
        let (start, mut text) = (self.word(TEXT_POINTER), Bytes::new());
        tokens::tokenise(&self.text_until(start, |_| false), |byte| text.push(byte));
        self.g.store(start, &text);
        self.spend(cost::tokenising(&text));
        self.poke(start.wrapping_add(text.len() as u16), 0);
        self.g.cpu.y = (text.len() as u8).wrapping_add(1);
    }

    /// Stores or runs the tokenised line at the text pointer.
    pub(super) fn take_command(&mut self) -> Result<()> {
        let (number, start) = (self.word(LINE_NUMBER), self.word(TEXT_POINTER));
        let text = self.text_until(start, |_| false);
        if number == DIRECT {
            self.g.fill(start.wrapping_add(text.len() as u16), 3, 0);
            self.set_word(TEXT_POINTER, start.wrapping_sub(1));
            self.g.cpu.pc = DEFAULT_STATEMENT;
            return Ok(());
        }
        self.g.cpu.pc = NEXT_COMMAND;
        self.replace_lines((number, number), &text)?;
        self.spend(cost::BYTE_RELINKED * u32::from(self.word(VARIABLES).saturating_sub(self.word(PROGRAM))));
        self.offer_next_number(number, text.is_empty());
        Ok(())
    }

    pub(super) fn replace_lines(&mut self, lines: (u16, u16), text: &[u8]) -> Result<()> {
        let (closing, limit) = (self.relink(), self.word(STRINGS_TOP));
        // Machine code that was loaded behind the program moves with it.
        let (end, tail) = (closing.saturating_add(2), self.word(VARIABLES).saturating_sub(closing.saturating_add(2)));
        let growth = (text.len() as u16 + 5).min(limit.saturating_sub(end + tail));
        program::move_bytes(self, end, end + growth, tail);
        let outcome = program::replace(self, lines, text, end, end + growth);
        let new_end = outcome.unwrap_or(end);
        program::move_bytes(self, end + growth, new_end, tail);
        self.set_word(VARIABLES, new_end + tail);
        self.clear();
        outcome.map(drop)
    }

    /// AUTO.
    fn offer_next_number(&mut self, number: u16, was_empty: bool) {
        let next = number.saturating_add(self.word(AUTO_STEP));
        if next != number && next <= tokens::HIGHEST_LINE && !was_empty {
            let mut keys = Bytes::new();
            write!(keys, "{next}\x1D").ok();
            self.g.store(KEY_QUEUE, &keys);
            self.poke(KEY_COUNT, keys.len() as u8);
        }
    }

    pub(super) fn check_stop(&mut self) -> Result<()> {
        // A program turns the key off by pointing the vector elsewhere.
        if self.peek(STOP_KEY) != STOP_PRESSED || self.word(STOP_VECTOR) != DEFAULT_STOP {
            return Ok(());
        }
        self.poke(KEY_COUNT, 0);
        self.poke(STOP_KEY, 0xFF);
        if self.peek(HANDLER_LINE + 1) != NO_TRAP && self.get(Register::Line) != DIRECT {
            return Err(code::BREAK);
        }
        if !self.at_end() || self.basic.engine.is_waiting() {
            self.basic.engine.jump(self.basic.statement);
        }
        self.release_channel();
        self.finish(true);
        Err(Error::Pending)
    }

    /// END, or with `broken`, STOP.
    pub(super) fn finish(&mut self, broken: bool) {
        let line = self.get(Register::Line);
        if line != DIRECT {
            self.set_word(CONTINUE_LINE, line);
            self.set_word(CONTINUE_TEXT, self.basic.engine.at);
        }
        if broken {
            self.put(b"\rBREAK");
            self.say_where();
        }
        self.g.cpu.pc = NO_ERROR;
    }

    fn say_where(&mut self) {
        let line = self.get(Register::Line);
        if line != DIRECT {
            self.say(format_args!(" IN {line}"));
        }
    }

    /// Goes to the program's handler, or to the prompt. A number from $80 up is no error.
    pub(super) fn handle_error(&mut self, number: u8) {
        self.forget_calls();
        self.poke(DESCRIPTOR_POINTER, DESCRIPTORS as u8);
        self.g.cpu.pc = READY;
        if number < 0x80 {
            self.spend(cost::ERROR_RAISED);
            let Err(number) = self.enter_handler(number) else { return self.g.cpu.pc = STEP };
            self.autostart.note_error(number);
            self.release_channel();
            self.set_graphic_mode(0);
            self.say(format_args!("\r?{} ERROR", code::words(number).unwrap_or("UNKNOWN")));
            self.say_where();
            self.set(Register::Stack, STACK_TOP);
            self.set_word(CONTINUE_TEXT, 0);
        }
        while let Some(byte) = self.basic.output.pop() {
            files::put(self.g, byte);
        }
    }

    /// Fails with the error to stop on. A missing line cannot be trapped, or a missing handler would be looked for
    /// without end.
    fn enter_handler(&mut self, number: u8) -> std::result::Result<(), u8> {
        let (line, handler) = (self.get(Register::Line), self.word(HANDLER_LINE));
        self.poke(ERROR_NUMBER, number);
        if line == DIRECT {
            return Err(number);
        }
        self.set(Register::ErrorLine, line);
        self.set(Register::ErrorStatement, self.basic.statement);
        if self.peek(HANDLER_LINE + 1) == NO_TRAP || number == code::number(Error::UndefinedLine) {
            return Err(number);
        }
        let handler = program::find(self, handler).map_err(code::number)?;
        self.poke(HELD_TRAP, self.peek(HANDLER_LINE + 1));
        self.poke(HANDLER_LINE + 1, NO_TRAP);
        // A file that the statement had selected stays so, and gets what the handler prints.
        self.basic.engine.jump(handler.entry());
        Ok(())
    }
}
