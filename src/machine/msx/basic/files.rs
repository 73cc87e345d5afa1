//! Numbered files on the screen, the printer, tape and disk.
//!
//! Each has a control block in guest memory, whose 256-byte buffer holds a tape's block or a random file's record.

use super::error::*;
use super::functions::integer;
use super::number::Number;
use super::token::{self, function};
use super::{Interpreter, pace};
use crate::basic::channels::{self, Access, Channels};
use crate::basic::{Bytes, Error, Evaluate, Result, Scan, Value};
use crate::machine::msx::firmware::rom::*;
use crate::machine::msx::firmware::{pixels, screen};
use crate::media::fat::{self, Entry};
use crate::state::{state_enum, state_struct};

/// File 0 is the one that LOAD and SAVE use.
pub const CHANNELS: usize = 16;
pub const CONTROL_BLOCK_SIZE: u16 = 9 + BLOCK_SIZE as u16;
pub const BLOCK_SIZE: u32 = 256;
pub const END_OF_TEXT: u8 = 0x1A;
/// What a path with only a drive has for a name.
pub const BLANK_NAME: fat::Name = fat::Name([b' '; 11]);

/// What a tape file's header block repeats ten times before its name.
pub mod mark {
    pub const TOKENISED: u8 = 0xD3;
    pub const TEXT: u8 = 0xEA;
    pub const BINARY: u8 = 0xD0;
}

/// Where PRINT's text goes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Sink {
    #[default]
    Screen,
    Printer,
    File(u8),
}

state_enum!(Sink { 0 => Screen, 1 => Printer, 2 => File(channel) });

/// A file's name, with the device that it is on.
#[derive(Clone, Copy)]
pub enum Path {
    Screen,
    Graphics,
    Printer,
    /// A blank name fits any file.
    Tape([u8; 6]),
    Disk(fat::Name),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Input = 1,
    Output = 2,
    Random = 4,
    Append = 8,
}

#[derive(Clone, Copy, Default)]
pub enum Device {
    #[default]
    Closed,
    Screen,
    Graphics,
    Printer,
    TapeInput,
    TapeOutput,
    DiskInput(Entry),
    DiskOutput(Entry),
    /// With the length of its records.
    Random(Entry, u16),
}

state_enum!(Device {
    0 => Closed, 1 => Screen, 2 => Graphics, 3 => Printer, 4 => TapeInput, 5 => TapeOutput, 6 => DiskInput(entry),
    7 => DiskOutput(entry), 8 => Random(entry, length),
});

#[derive(Clone, Copy, Default)]
pub struct Channel {
    pub device: Device,
    /// In bytes, or for a random file the number of the last record.
    pub position: u32,
    /// How far the file has been read into the buffer, or for a file that is written its size when it was opened.
    buffered: u32,
}

state_struct!(Channel { device, position, buffered });

impl Device {
    pub fn entry(self) -> Option<Entry> {
        match self {
            Self::DiskInput(entry) | Self::DiskOutput(entry) | Self::Random(entry, _) => Some(entry),
            _ => None,
        }
    }
}

impl Interpreter<'_> {
    pub(super) fn channel(&mut self, number: u8) -> &mut Channel {
        &mut self.basic.channels[usize::from(number) % CHANNELS]
    }

    pub(super) fn control_block(&self, number: u8) -> Result<u16> {
        let exists = number <= self.g.peek(MAXFIL) && usize::from(number) < CHANNELS;
        exists.then(|| self.g.word(self.g.word(FILTAB).wrapping_add(2 * u16::from(number)))).ok_or(BAD_FILE_NUMBER)
    }

    pub(super) fn buffer(&self, number: u8) -> u16 {
        self.control_block(number).unwrap_or(0).wrapping_add(CONTROL_BLOCK_SIZE - BLOCK_SIZE as u16)
    }

    pub(super) fn device(&mut self, number: u8) -> Result<Device> {
        channels::require_open(self, number).map(|_| self.channel(number).device)
    }

    /// Without a device's name, a file is on the disk if there is a drive and otherwise on tape.
    pub(super) fn path(&mut self) -> Result<Path> {
        let text = self.string()?;
        let (mut device, mut name) = ([b' '; 3], &text[..]);
        if let Some(colon) = text.iter().position(|&byte| byte == b':') {
            device.get_mut(..colon).ok_or(BAD_FILE_NAME)?.copy_from_slice(&text[..colon]);
            device.make_ascii_uppercase();
            name = &text[colon + 1..];
        }
        self.has_small_letters = name.iter().any(u8::is_ascii_lowercase);
        match (&device, self.g.bus.has_drive()) {
            (_, true) if text.is_empty() => Err(BAD_FILE_NAME),
            (b"CRT", _) => Ok(Path::Screen),
            (b"GRP", _) => Ok(Path::Graphics),
            (b"LPT", _) => Ok(Path::Printer),
            (b"   ", true) if name.eq_ignore_ascii_case(b"CON") => Ok(Path::Screen),
            (b"   ", true) if name.eq_ignore_ascii_case(b"PRN") || name.eq_ignore_ascii_case(b"LST") => {
                Ok(Path::Printer)
            }
            (b"CAS", _) | (b"   ", false) => Ok(Path::Tape(tape_name(name))),
            ([letter @ (b' ' | b'A'..=b'H'), b' ', b' '], true) => match self.select_path(*letter, name)? {
                [] => Ok(Path::Disk(BLANK_NAME)),
                name => disk_name(name.trim_ascii_end()).map(Path::Disk).ok_or(BAD_FILE_NAME),
            },
            _ => Err(BAD_FILE_NAME),
        }
    }

    pub(super) fn open(&mut self) -> Result<()> {
        let path = self.path()?;
        let mode = if !self.accept(token::FOR) {
            Mode::Random
        } else if self.accept(token::INPUT) {
            Mode::Input
        } else if self.accept_all(&[token::OUT, token::PUT]) {
            Mode::Output
        } else {
            self.accept_all(&[b'A', b'P', b'P', token::END]).then_some(Mode::Append).ok_or(Error::Syntax)?
        };
        channels::expect_as(self)?;
        let number = Some(channels::number(self)?).filter(|&number| number != 0).ok_or(BAD_FILE_NUMBER)?;
        let record = if self.accept_all(&[token::FUNCTION, function::LEN]) { self.assigned(Self::int)? } else { 256 };
        if !(1..=256).contains(&record) {
            return Err(Error::IllegalFunctionCall);
        }
        self.open_channel(number, path, mode, record as u16)
    }

    pub(super) fn open_channel(&mut self, number: u8, path: Path, mode: Mode, record: u16) -> Result<()> {
        channels::require_closed(self, number)?;
        let block = self.control_block(number)?;
        let (device, position) = match (path, mode) {
            (Path::Disk(name), _) => self.open_disk_file(name, mode, record)?,
            (Path::Tape(name), Mode::Input) => self.find_on_tape(mark::TEXT, name).map(|()| (Device::TapeInput, 0))?,
            (Path::Tape(name), Mode::Output) => {
                self.begin_on_tape(mark::TEXT, name).map(|()| (Device::TapeOutput, 0))?
            }
            (Path::Tape(_), Mode::Random) => return Err(SEQUENTIAL_ONLY),
            (_, Mode::Input | Mode::Append) => return Err(BAD_FILE_NAME),
            (Path::Screen, _) => (Device::Screen, 0),
            (Path::Graphics, _) => (Device::Graphics, 0),
            (Path::Printer, _) => (Device::Printer, 0),
        };
        let buffered = if let Device::DiskOutput(file) = device { file.size } else { 0 };
        *self.channel(number) = Channel { device, position, buffered };
        self.g.poke(block, mode as u8);
        if let Some(file) = device.entry() {
            self.note_open_file(number, block, &file);
        }
        if let Device::DiskInput(_) = device {
            // The original fills the buffer at once.
            self.upcoming_text(number).inspect_err(|_| self.channel(number).device = Device::Closed)?;
        }
        Ok(())
    }

    /// A file whose end cannot be marked is closed all the same.
    pub(super) fn close_all(&mut self) {
        _ = channels::close_all(self);
    }

    /// The original keeps no column for a file, so there TAB writes nothing and a comma eleven blanks.
    pub(super) fn column(&self, sink: Sink) -> u8 {
        match sink {
            Sink::Screen => self.g.peek(TTYPOS),
            Sink::Printer => self.g.peek(LPTPOS),
            Sink::File(_) => u8::MAX,
        }
    }

    fn print_on_paper(&mut self, text: &[u8]) {
        for &byte in text {
            let column = self.g.peek(LPTPOS).wrapping_add((byte >= b' ').into());
            self.g.poke(LPTPOS, if byte == b'\r' { 0 } else { column });
            self.g.bus.print(byte);
            self.take(pace::CHARACTER_PRINTED);
        }
    }

    pub(super) fn write(&mut self, sink: Sink, text: &[u8]) -> Result<()> {
        let Sink::File(number) = sink else {
            if sink == Sink::Screen {
                self.show(text)
            } else {
                self.print_on_paper(text)
            }
            return Ok(());
        };
        let device = self.channel(number).device;
        match device {
            Device::Screen => self.show(text),
            Device::Printer => self.print_on_paper(text),
            Device::Graphics if screen::is_text(&self.g) && !text.is_empty() => return Err(Error::IllegalFunctionCall),
            Device::Graphics => {
                for &byte in text.iter() {
                    pixels::print(&mut self.g, byte);
                }
            }
            Device::TapeOutput => return text.iter().try_for_each(|&byte| self.record_byte(number, byte)),
            Device::DiskOutput(mut entry) => {
                let position = self.channel(number).position;
                self.select_file(number);
                self.write_bytes(&mut entry, position, text)?;
                // The original writes through the buffer, where a FIELD finds the bytes later.
                let buffer = self.buffer(number);
                for (place, &byte) in (position..).zip(text) {
                    self.g.poke(buffer.wrapping_add((place % BLOCK_SIZE) as u16), byte);
                }
                let channel = self.channel(number);
                (channel.device, channel.position) = (Device::DiskOutput(entry), position + text.len() as u32);
            }
            _ => {}
        }
        Ok(())
    }

    fn record_byte(&mut self, number: u8, byte: u8) -> Result<()> {
        let (buffer, offset) = (self.buffer(number), self.channel(number).position % BLOCK_SIZE);
        self.g.poke(buffer.wrapping_add(offset as u16), byte);
        self.channel(number).position = offset + 1;
        if offset + 1 == BLOCK_SIZE {
            let block = self.g.bytes::<{ BLOCK_SIZE as usize }>(buffer);
            self.write_tape_block(block)?;
        }
        Ok(())
    }

    /// Reads the block of an input file that begins at its position.
    fn fill_buffer(&mut self, number: u8) -> Result<()> {
        let Channel { device, position, .. } = *self.channel(number);
        let (mut block, mut length) = ([END_OF_TEXT; BLOCK_SIZE as usize], BLOCK_SIZE as usize);
        if let Device::DiskInput(entry) = device {
            self.select_file(number);
            length = length.min(self.read_bytes(&entry, position, &mut block)? + 1);
        } else {
            self.find_tape_block()?;
            for byte in &mut block {
                *byte = self.tape_byte()?;
            }
        }
        self.g.set_bytes(self.buffer(number), &block[..length]);
        self.channel(number).buffered = position.saturating_add(BLOCK_SIZE);
        Ok(())
    }

    /// EOF, LOC, LOF and FPOS.
    pub(super) fn file_function(&mut self, token: u8, argument: Value<Number>) -> Result<Value<Number>> {
        let number = self.byte_of(argument)?;
        let Channel { position, buffered, .. } = *self.channel(number);
        let has_no_driver =
            self.device(number).map_or_else(|error| error == FILE_NOT_OPEN, |device| device.entry().is_some());
        if token == function::FPOS && has_no_driver {
            return Err(INTERNAL_ERROR);
        }
        // The original counts what has left its buffer.
        let written = position - position % BLOCK_SIZE;
        match (token, self.device(number)?) {
            (function::LOF, Device::DiskOutput(_)) => integer(written.max(buffered) as i32),
            (function::LOC, Device::DiskOutput(_)) => integer(written as i32),
            (function::EOF, Device::Screen | Device::Graphics | Device::Printer | Device::TapeOutput) => {
                Err(Error::IllegalFunctionCall)
            }
            (function::EOF, _) => channels::end_of_file(self, number).map(Value::Number),
            (function::LOF, device) => integer(device.entry().ok_or(Error::IllegalFunctionCall)?.size as i32),
            (function::LOC, Device::DiskInput(entry)) => integer(buffered.max(BLOCK_SIZE).min(entry.size) as i32),
            (function::LOC, Device::Random(..)) => integer(position as i32),
            _ => Err(Error::IllegalFunctionCall),
        }
    }
}

impl Channels for Interpreter<'_> {
    const NUMBERS: std::ops::RangeInclusive<u8> = 0..=CHANNELS as u8 - 1;
    const NOT_OPEN: Error = FILE_NOT_OPEN;
    const ALREADY_OPEN: Error = FILE_ALREADY_OPEN;
    const WRONG_DIRECTION: Error = BAD_FILE_NUMBER;
    const WRONG_MODE: Error = BAD_FILE_MODE;
    const INPUT_PAST_END: Error = INPUT_PAST_END;
    const FIELD_OVERFLOW: Error = FIELD_OVERFLOW;

    fn access(&mut self, number: u8) -> Result<Option<Access>> {
        self.control_block(number)?;
        Ok(match self.channel(number).device {
            Device::Closed => None,
            Device::TapeInput | Device::DiskInput(_) => Some(Access::Input),
            Device::Random(..) => Some(Access::Random),
            _ => Some(Access::Output),
        })
    }

    fn record(&mut self, number: u8) -> (u16, u16) {
        (self.buffer(number), if let Device::Random(_, length) = self.channel(number).device { length } else { 0 })
    }

    fn upcoming_text(&mut self, number: u8) -> Result<Option<u8>> {
        let Channel { device, position, buffered } = *self.channel(number);
        if matches!(device, Device::DiskInput(entry) if position >= entry.size) {
            return Ok(None);
        } else if position >= buffered {
            self.fill_buffer(number)?;
        }
        let byte = self.g.peek(self.buffer(number).wrapping_add((position % BLOCK_SIZE) as u16));
        Ok(Some(byte).filter(|&byte| byte != END_OF_TEXT))
    }

    fn read_byte(&mut self, number: u8) -> Result<Option<u8>> {
        let byte = self.upcoming_text(number)?;
        self.channel(number).position = self.channel(number).position.saturating_add(byte.is_some().into());
        self.take(pace::FILE_BYTE_READ);
        Ok(byte)
    }

    fn close_file(&mut self, number: u8) -> Result<()> {
        let Channel { device, position, .. } = *self.channel(number);
        let padding = match device {
            Device::Closed => return Ok(()),
            Device::TapeOutput => BLOCK_SIZE - position % BLOCK_SIZE,
            Device::DiskOutput(_) => 1,
            _ => 0,
        };
        let result = self.write(Sink::File(number), &[END_OF_TEXT; BLOCK_SIZE as usize][..padding as usize]);
        self.channel(number).device = Device::Closed;
        if let Ok(block) = self.control_block(number) {
            self.g.poke(block, 0);
        }
        result
    }
}

/// A name of more than eight characters runs on into the extension, and what comes after that is dropped.
fn disk_name(text: &[u8]) -> Option<fat::Name> {
    match text.split_at_checked(8) {
        _ if text.starts_with(b" ") => None,
        Some((_, [_, b'.', ..] | [_, _, b'.', ..])) if !text[..9].contains(&b'.') => None,
        Some((stem, extension @ [_, ..])) if !text[..9].contains(&b'.') => {
            fat::Name::parse(&stem.iter().chain(b".").chain(extension).take(12).copied().collect::<Bytes>())
        }
        _ => fat::Name::parse(text),
    }
}

pub fn tape_name(text: &[u8]) -> [u8; 6] {
    std::array::from_fn(|index| text.get(index).copied().unwrap_or(b' '))
}
