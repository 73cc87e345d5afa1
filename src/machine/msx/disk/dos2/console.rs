//! The console as a device, and the character calls, which go through the standard handles.

use super::Kernel;
use super::error::{Error, Outcome};
use super::handles::{AUXILIARY, Device, PRINTER, STANDARD_INPUT, STANDARD_OUTPUT, Target};
use crate::machine::msx::disk::console::edit_line;
use crate::machine::msx::disk::rom::COMMAND_LINE;
use crate::machine::msx::disk::shell::END_OF_TEXT;
use crate::machine::msx::firmware::rom::{GETPNT, INTFLG, PUTPNT};
use crate::state::state_struct;

const CONSOLE_INPUT: u8 = 0x01;
const CONSOLE_OUTPUT: u8 = 0x02;
const AUXILIARY_INPUT: u8 = 0x03;
const AUXILIARY_OUTPUT: u8 = 0x04;
const PRINTER_OUTPUT: u8 = 0x05;
const DIRECT_IO: u8 = 0x06;
const DIRECT_INPUT: u8 = 0x07;
const INPUT_WITHOUT_ECHO: u8 = 0x08;
const STRING_OUTPUT: u8 = 0x09;
const LINE_INPUT: u8 = 0x0A;

const CONTROL_C: u8 = 0x03;
/// In INTFLG.
const CONTROL_STOP: u8 = 3;
/// Bits of the state of redirection.
const INPUT: u8 = 0x01;
const OUTPUT: u8 = 0x02;

#[derive(Default)]
pub struct Console {
    /// A key that the ROM has fetched for the call.
    pub key: Option<u8>,
    /// How many bytes the call has moved in its earlier rounds.
    pub done: u16,
    /// The call has begun a line.
    pub is_editing: bool,
    /// How much of the line that was typed, with its ending, has not yet been read.
    unread: u16,
    /// The redirections that a program has lifted for a while.
    pub lifted: u8,
}
state_struct!(Console { key, done, is_editing, unread, lifted });

impl Kernel<'_, '_> {
    pub fn has_key(&self) -> bool {
        self.dos.console.key.is_some() || self.g.word(GETPNT) != self.g.word(PUTPNT)
    }

    pub fn next_key(&mut self) -> Outcome<u8> {
        self.dos.console.key.take().ok_or(Error::NeedsKey)
    }

    fn next_key_or_break(&mut self) -> Outcome<u8> {
        self.check_break()?;
        self.next_key()
    }

    pub fn check_break(&mut self) -> Outcome {
        if self.g.peek(INTFLG) == CONTROL_STOP {
            self.g.poke(INTFLG, 0);
            return Err(Error::ControlStop);
        }
        let next = self.g.word(GETPNT);
        if self.dos.console.key.take_if(|key| *key == CONTROL_C).is_some() {
            return Err(Error::ControlC);
        }
        if next != self.g.word(PUTPNT) && self.g.peek(next) == CONTROL_C {
            self.g.set_word(GETPNT, self.g.word(PUTPNT));
            return Err(Error::ControlC);
        }
        Ok(())
    }

    /// Ends when the line in the buffer is whole.
    fn edit(&mut self, buffer: u16) -> Outcome {
        if !std::mem::replace(&mut self.dos.console.is_editing, true) {
            self.g.poke(buffer.wrapping_add(1), 0);
        }
        let key = self.next_key_or_break()?;
        if key == END_OF_TEXT && self.g.peek(buffer.wrapping_add(1)) == 0 {
            self.g.set_bytes(buffer.wrapping_add(1), &[1, key]);
            self.output.put(*b"^Z");
            return Err(Error::NeedsKey);
        }
        if edit_line(self.g, self.output, buffer, key) { Ok(()) } else { Err(Error::NeedsKey) }
    }

    /// Part of a line, and nothing for one that begins with Ctrl-Z.
    pub fn read_typed(&mut self, count: usize) -> Outcome<Vec<u8>> {
        if self.dos.console.unread == 0 {
            self.g.poke(COMMAND_LINE, u8::MAX);
            self.edit(COMMAND_LINE)?;
            self.output.put(*b"\n");
            if self.g.peek(COMMAND_LINE + 2) == END_OF_TEXT {
                return Ok(Vec::new());
            }
            self.dos.console.unread = u16::from(self.g.peek(COMMAND_LINE + 1)) + 2;
        }
        let mut line: Vec<u8> =
            (0..self.g.peek(COMMAND_LINE + 1).into()).map(|at| self.g.peek(COMMAND_LINE + 2 + at)).collect();
        line.extend(b"\r\n");
        let mut rest = line.split_off(line.len().saturating_sub(self.dos.console.unread.into()));
        self.dos.console.unread = rest.len().saturating_sub(count) as u16;
        rest.truncate(count);
        Ok(rest)
    }

    pub fn write_device(&mut self, device: Device, bytes: &[u8], is_binary: bool) -> Outcome {
        let length = bytes.iter().position(|&byte| byte == END_OF_TEXT && !is_binary).unwrap_or(bytes.len());
        match device {
            Device::Console => {
                let rest = bytes[..length].get(self.dos.console.done.into()..).unwrap_or_default();
                let now = rest.len().min(self.output.room());
                self.output.put(rest[..now].iter().copied());
                if now < rest.len() {
                    self.dos.console.done = self.dos.console.done.saturating_add(now as u16);
                    return Err(Error::Again);
                }
            }
            Device::Printer => bytes[..length].iter().for_each(|&byte| self.g.bus.print(byte)),
            Device::Null => {}
        }
        Ok(())
    }

    /// A bit each for the standard input and output, if it is not the console.
    pub fn redirection(&mut self) -> u8 {
        let mut redirected = 0;
        for (handle, bit) in [(STANDARD_INPUT, INPUT), (STANDARD_OUTPUT, OUTPUT)] {
            if self.dos.handles.file(handle).is_ok_and(|file| !matches!(file.target, Target::Device(Device::Console))) {
                redirected |= bit;
            }
        }
        redirected & !self.dos.console.lifted
    }

    pub fn print(&mut self, bytes: &[u8]) -> Outcome {
        if self.redirection() & OUTPUT == 0 {
            return self.write_device(Device::Console, bytes, true);
        }
        self.write(STANDARD_OUTPUT, bytes)
    }

    fn input(&mut self, breaks: bool) -> Outcome<u8> {
        match self.redirection() & INPUT {
            0 if breaks => self.next_key_or_break(),
            0 => self.next_key(),
            _ => self.read(STANDARD_INPUT, 1).map(|bytes| bytes[0]).or(Err(Error::StandardInput)),
        }
    }

    fn has_input(&mut self) -> bool {
        self.redirection() & INPUT != 0 || self.has_key()
    }

    fn input_line(&mut self, buffer: u16) -> Outcome {
        if self.redirection() & INPUT == 0 {
            return self.edit(buffer);
        }
        self.g.poke(buffer.wrapping_add(1), 0);
        for _ in 0..=u8::MAX {
            let byte = self.input(false)?;
            if edit_line(self.g, self.output, buffer, byte) {
                break;
            }
        }
        Ok(())
    }

    /// Functions 01h to 0Bh. Returns what they leave in A and L.
    pub fn character_call(&mut self, function: u8) -> Outcome<u8> {
        const WANTS_INPUT: u8 = 0xFF;
        let byte = self.g.cpu.e();
        match function {
            CONSOLE_INPUT => {
                let key = self.input(true)?;
                self.print(&[key])?;
                return Ok(key);
            }
            CONSOLE_OUTPUT => {
                self.check_break()?;
                self.print(&[byte])?;
            }
            AUXILIARY_INPUT => return Ok(self.read(AUXILIARY, 1).map_or(END_OF_TEXT, |bytes| bytes[0])),
            AUXILIARY_OUTPUT => _ = self.write(AUXILIARY, &[byte]),
            PRINTER_OUTPUT => _ = self.write(PRINTER, &[byte]),
            DIRECT_IO if byte != WANTS_INPUT => self.print(&[byte])?,
            DIRECT_IO if !self.has_input() => {}
            DIRECT_IO | DIRECT_INPUT => return self.input(false),
            INPUT_WITHOUT_ECHO => return self.input(true),
            STRING_OUTPUT => {
                self.check_break()?;
                let text = self.text_until(self.g.cpu.de, b'$', u16::MAX);
                self.g.take(text.len() as u32);
                self.print(&text)?;
            }
            LINE_INPUT => self.input_line(self.g.cpu.de)?,
            _ => {
                self.check_break()?;
                return Ok(if self.has_input() { 0xFF } else { 0 });
            }
        }
        Ok(0)
    }
}
