//! INPUT, LINE INPUT, INPUT$ and INKEY$.

use super::error::INPUT_PAST_END;
use super::files::END_OF_TEXT;
use super::number::{Number, kind};
use super::{Interpreter, Stage};
use crate::basic::{Bytes, Dialect, Error, Evaluate, Home, Result, Scan, Value, data, strings};
use crate::cpu::z80::flag;
use crate::machine::msx::firmware::rom::*;
use crate::machine::msx::firmware::{console, keyboard};

impl Interpreter<'_> {
    fn show_prompt(&mut self) -> Result<()> {
        self.leave_graphics();
        if self.accept(b'"') {
            let prompt = self.literal()?;
            self.expect(b';')?;
            self.show(&self.basic.engine.copy(prompt));
        }
        Ok(())
    }

    /// Has the editor read a line into BUF. After CTRL+STOP the statement is left, to be run again later.
    fn read_line(&mut self, routine: u16) -> Result<bool> {
        self.call_guest(routine, |_| ())?;
        let stopped = self.g.cpu.flag(flag::CARRY);
        if stopped {
            self.g.poke(INTFLG, CTRL_STOP as u8);
            self.basic.engine.jump(self.g.word(SAVTXT));
        }
        Ok(!stopped)
    }

    pub(super) fn input(&mut self) -> Result<()> {
        if self.token() == b'#' {
            let channel = self.input_channel()?;
            return self.then(|this| this.input_from_file(channel));
        }
        let start = self.basic.engine.at;
        self.show_prompt()?;
        self.proceed(Stage::Answer { start })
    }

    /// An empty answer leaves the variables as they are.
    pub(super) fn await_answer(&mut self, start: u16) -> Result<()> {
        if !self.read_line(QINLIN)? {
            return Ok(());
        } else if !self.g.is_set(BUF) {
            self.skip_statement();
            return Ok(());
        }
        self.input_items(start, BUF)
    }

    pub(super) fn input_items(&mut self, start: u16, mut item: u16) -> Result<()> {
        loop {
            self.basic.engine.checkpoint(Stage::Input { start, item });
            let place = self.place()?;
            let Some((value, end)) = data::item(self, item, place, b",")? else {
                self.show(b"?Redo from start\r\n");
                self.basic.engine.at = start;
                return self.input();
            };
            self.store(place, value)?;
            match (self.accept(b','), self.text_at(end) != 0) {
                (true, true) => item = end + 1,
                (true, false) => {
                    self.show(b"?");
                    return self.proceed(Stage::Answer { start });
                }
                (false, has_more) => {
                    self.show(if has_more { b"?Extra ignored\r\n" } else { &[] });
                    return Ok(());
                }
            }
        }
    }

    pub(super) fn line_input(&mut self) -> Result<()> {
        if self.token() != b'#' {
            self.show_prompt()?;
            return self.proceed(Stage::LineInput);
        }
        let channel = self.input_channel()?;
        let place = self.then(Self::place)?;
        let line = self.read_file_line(channel)?.ok_or(INPUT_PAST_END)?;
        let text = self.basic.engine.text(&line, Home::Computed)?;
        self.store(place, Value::Text(text))
    }

    pub(super) fn await_line(&mut self) -> Result<()> {
        let place = self.place()?;
        if !kind::is_string(place.kind) {
            return Err(Error::TypeMismatch);
        } else if !self.read_line(INLIN)? {
            return Ok(());
        }
        let text = self.basic.engine.text(&self.text_until(BUF, |_| false), Home::Computed)?;
        self.store(place, Value::Text(text))
    }

    pub(super) fn input_from_file(&mut self, channel: u8) -> Result<()> {
        loop {
            self.basic.engine.checkpoint(Stage::FileInput { channel });
            let place = self.place()?;
            let item = self.read_file_item(channel, !kind::is_string(place.kind))?;
            let value = match place.kind {
                kind::STRING | kind::FIXED_STRING => Value::Text(self.basic.engine.text(&item, Home::Computed)?),
                _ => Value::Number(self.parse_number(&item)?.0),
            };
            self.store(place, value)?;
            if !self.accept(b',') {
                return Ok(());
            }
        }
    }

    /// Reads the next byte of text if it is `wanted`.
    fn take_if(&mut self, channel: u8, wanted: impl Fn(u8) -> bool) -> Result<Option<u8>> {
        let byte = self.upcoming(channel)?.filter(|&byte| byte != END_OF_TEXT && wanted(byte));
        byte.map_or(Ok(None), |_| self.read_byte(channel))
    }

    fn take_while(&mut self, channel: u8, wanted: impl Fn(u8) -> bool) -> Result<Bytes> {
        let mut bytes = Bytes::new();
        while !bytes.is_full()
            && let Some(byte) = self.take_if(channel, &wanted)?
        {
            bytes.push(byte);
        }
        Ok(bytes)
    }

    fn pass_line_end(&mut self, channel: u8) -> Result<()> {
        self.take_if(channel, |byte| byte == console::RETURN)?;
        self.take_if(channel, |byte| byte == console::LINE_FEED).map(drop)
    }

    /// A line may end in CR, LF or both.
    pub(super) fn read_file_line(&mut self, channel: u8) -> Result<Option<Bytes>> {
        if self.is_at_end(channel)? {
            return Ok(None);
        }
        let line = self.take_while(channel, |byte| !b"\r\n".contains(&byte))?;
        self.pass_line_end(channel).map(|()| Some(line))
    }

    fn read_file_item(&mut self, channel: u8, is_number: bool) -> Result<Bytes> {
        self.take_while(channel, |byte| byte == b' ' || is_number && b"\r\n".contains(&byte))?;
        if self.is_at_end(channel)? {
            return Err(INPUT_PAST_END);
        }
        let quoted = !is_number && self.take_if(channel, |byte| byte == b'"')?.is_some();
        let ends: &[u8] = if quoted { b"\"" } else { &b" ,\r\n"[usize::from(!is_number)..] };
        let item = self.take_while(channel, |byte| !ends.contains(&byte))?;
        if quoted {
            self.take_if(channel, |byte| byte == b'"')?;
        }
        self.take_while(channel, |byte| byte == b' ')?;
        if self.take_if(channel, |byte| byte == b',')?.is_none() {
            self.pass_line_end(channel)?;
        }
        Ok(item)
    }

    pub(super) fn inkey(&mut self) -> Result<Value<Number>> {
        if self.g.is_set(CNSDFG) {
            console::follow_shift(&mut self.g);
        }
        match keyboard::take(&mut self.g) {
            Some(key) => strings::new(self, &[key]),
            None => self.basic.engine.text(&[], Home::Computed).map(Value::Text),
        }
    }

    pub(super) fn input_string(
        &mut self,
        count: Value<Number>,
        channel: Option<Value<Number>>,
    ) -> Result<Value<Number>> {
        let count =
            Some(usize::from(self.byte_of(count)?)).filter(|&count| count > 0).ok_or(Error::IllegalFunctionCall)?;
        if let Some(channel) = channel {
            let channel = self.byte_of(channel).and_then(|channel| self.readable(channel))?;
            let bytes =
                (0..count).map(|_| self.read_byte(channel)?.ok_or(INPUT_PAST_END)).collect::<Result<Bytes>>()?;
            return strings::new(self, &bytes);
        }
        if !self.basic.called {
            self.basic.buffer.clear();
        }
        while self.basic.buffer.len() < count {
            self.call_guest(READ_KEY, |_| ())?;
            self.basic.buffer.push(self.g.cpu.a);
        }
        strings::new(self, &self.basic.buffer.clone())
    }
}
