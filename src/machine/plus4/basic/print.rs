//! PRINT, PRINT# and CMD.

use std::io::Write;

use super::tokens::{CMD, PRINT, USING};
use super::variables::DESCRIPTOR_SIZE;
use super::{Interpreter, Stage, Value, cost, decimal, using};
use crate::basic::print::{self, Printer};
use crate::basic::{Bytes, Dialect, Error, Evaluate, Result, Scan};
use crate::machine::plus4::firmware::files;
use crate::machine::plus4::firmware::rom::*;
use crate::machine::plus4::services::SCREEN;

const ZONE: u8 = 10;
const CURSOR_RIGHT: u8 = 29;

impl Interpreter<'_> {
    pub(super) fn put(&mut self, bytes: &[u8]) {
        self.spend(cost::PRINTED_CHARACTER * bytes.len() as u32);
        self.pass_to_kernal(bytes);
    }

    fn pass_to_kernal(&mut self, bytes: &[u8]) {
        let is_hooked = self.word(CHROUT_VECTOR) != DEFAULT_CHROUT && self.peek(OUTPUT_DEVICE) == SCREEN;
        for &byte in bytes {
            if !is_hooked || self.basic.output.try_insert(0, byte).is_err() {
                let cycles = files::put(self.g, byte);
                self.spend(cycles);
            }
        }
    }

    pub(super) fn say(&mut self, text: std::fmt::Arguments) {
        let mut bytes = Bytes::new();
        bytes.write_fmt(text).ok();
        self.put(&bytes);
    }

    /// Files numbered from 128 get a line feed too.
    pub(super) fn new_line(&mut self) {
        self.put(if self.peek(CHANNEL) >= 128 { b"\r\n" } else { b"\r" });
    }

    /// On the screen, gaps leave what is there.
    fn gap(&mut self, width: u8) {
        let code = if self.peek(CHANNEL) == 0 { CURSOR_RIGHT } else { b' ' };
        self.spend(cost::GAP_CHARACTER * u32::from(width));
        self.pass_to_kernal(&[code; 255][..width.into()]);
    }

    pub(super) fn release_channel(&mut self) {
        files::deselect(self.g);
        self.poke(CHANNEL, 0);
    }

    pub(super) fn begin_print(&mut self, token: u8) -> Result<()> {
        if token != PRINT {
            let file = self.byte()?;
            if !self.at_end() {
                self.comma()?;
            }
            self.release_channel();
            self.poke(CHANNEL, file);
            files::select_output(self.g, file)?;
        }
        self.basic.prints_to_file = token != PRINT && token != CMD;
        if self.accept(USING) {
            let format = self.expression()?.text()?;
            self.basic.text = self.basic.engine.copy(format);
            self.poke(DESCRIPTOR_POINTER, (DESCRIPTORS + DESCRIPTOR_SIZE * u16::from(format.is_temporary())) as u8);
            self.expect(b';')?;
            return self.print_using(0);
        }
        self.print_items()
    }

    pub(super) fn print_items(&mut self) -> Result<()> {
        print::items(self, (), true)?;
        self.end_print();
        Ok(())
    }

    fn end_print(&mut self) {
        if std::mem::take(&mut self.basic.prints_to_file) {
            self.release_channel();
        }
    }

    /// `at` is how much of the format is used up. The text before a field waits until its value has been found.
    pub(super) fn print_using(&mut self, mut at: u8) -> Result<()> {
        let (format, signs) = (self.basic.text.clone(), self.g.bytes(PUDEF_CHARACTERS, 4));
        let signs = [signs[0], signs[1], signs[2], signs[3]];
        loop {
            self.pause_at(Stage::PrintUsing { at })?;
            let value = self.expression()?;
            let mut start = format.len().min(at.into());
            if start != 0 && using::find_field(&format, start).is_none() {
                self.put(&format[start..using::text_end(&format, start)]);
                start = 0;
            }
            let field = using::find_field(&format, start).ok_or(Error::Syntax)?;
            self.put(&format[start..field.start]);
            using::check(&format[field.clone()])?;
            let text = match value {
                Value::Text(text) => using::text(&format[field.clone()], self.basic.engine.bytes(text)),
                Value::Number(number) => {
                    self.spend(cost::format(number) + cost::USING_NUMBER);
                    using::number(&format[field.clone()], number, signs)?
                }
            };
            self.put(&text);
            self.spend(cost::USING_FIELD + cost::USING_PLACE * field.len() as u32);
            at = field.end as u8;
            if !self.accept(b',') {
                break;
            }
        }
        let (at, next) = (usize::from(at), using::find_field(&format, at.into()));
        self.put(&format[at..next.map_or_else(|| using::text_end(&format, at), |next| next.start)]);
        self.poke(DESCRIPTOR_POINTER, DESCRIPTORS as u8);
        if !self.accept(b';') {
            self.new_line();
        }
        self.end_print();
        Ok(())
    }
}

/// The KERNAL knows where the text goes.
impl Printer for Interpreter<'_> {
    type Sink = ();

    fn before_item(&mut self, (): (), _: bool) -> Result<()> {
        self.pause_at(Stage::Print)
    }

    fn next_zone(&mut self, (): ()) -> Result<()> {
        self.gap(ZONE - self.peek(COLUMN) % ZONE);
        Ok(())
    }

    fn print_gap(&mut self, (): (), is_tab: bool) -> Result<()> {
        let count = self.byte()?;
        self.expect(b')')?;
        self.gap(if is_tab { count.saturating_sub(self.peek(COLUMN)) } else { count });
        Ok(())
    }

    fn print_value(&mut self, (): ()) -> Result<()> {
        match self.expression()? {
            Value::Text(text) => {
                self.spend(cost::PRINTED_STRING);
                self.put(&self.basic.engine.copy(text));
            }
            Value::Number(number) => {
                self.spend(cost::format(number) + cost::PRINTED_NUMBER);
                self.put(&decimal::format(number)?);
                self.gap(1);
            }
        }
        Ok(())
    }

    fn end_line(&mut self, (): ()) -> Result<()> {
        self.new_line();
        Ok(())
    }
}
