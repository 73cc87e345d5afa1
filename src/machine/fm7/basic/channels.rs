//! Files as streams of bytes: their names and devices, OPEN and CLOSE.

use arrayvec::ArrayVec;

use super::functions::whole;
use super::keywords::{function, token};
use super::{Interpreter, Value, code, cost, disk};
use crate::basic::channels::{self, Access, Channels};
use crate::basic::{Error, Evaluate, Result, Scan};
use crate::media::Kind;
use crate::media::fm7::Label;
use crate::media::fm7::d77::SECTOR_SIZE;
use crate::media::fm7::file_system::{Entry, FileSystem};
use crate::media::fm7::tape::{self, Block, BlockReader, Reading};
use crate::state::{state_enum, state_struct};

/// Programs use channels 1 to 16. These are BASIC's own.
pub const SCREEN: u8 = 0;
pub const PROGRAM: u8 = 17;
pub const PRINTER: u8 = 18;
const HIGHEST_NUMBER: u8 = 16;

pub const END_OF_TEXT: u8 = 0x1A;
/// How many times one call reads the tape, which is enough for the longest gap between two blocks.
const TAPE_READS: usize = 1500;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Device {
    #[default]
    Screen,
    Keyboard,
    Printer,
    Tape,
    Disk(u8),
}
state_enum!(Device { 0 => Screen, 1 => Keyboard, 2 => Printer, 3 => Tape, 4 => Disk(drive) });

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Closed,
    Input,
    Output,
    /// With the number of its record buffer.
    Random(u8),
}
state_enum!(Mode { 0 => Closed, 1 => Input, 2 => Output, 3 => Random(buffer) });

#[derive(Clone, Copy)]
pub struct FileName {
    pub device: Device,
    /// All blanks for whichever file comes first.
    pub name: [u8; 8],
}

#[derive(Default)]
pub struct Channel {
    pub mode: Mode,
    pub device: Device,
    pub entry: Entry,
    /// Sectors or blocks passed so far.
    pub passed: u16,
    buffer: ArrayVec<u8, SECTOR_SIZE>,
    read: u16,
    ended: bool,
    pub column: u8,
}
state_struct!(Channel { mode, device, entry, passed, buffer, read, ended, column });

#[derive(Default)]
pub struct Files {
    channels: [Channel; PRINTER as usize + 1],
    blocks: BlockReader,
    /// While the tape is searched for a file: whether it has been wound back already.
    searching: Option<bool>,
    /// While CHAIN loads: the sizes of the variables and the arrays that it keeps.
    pub kept: [u16; 2],
}
state_struct!(Files { channels, blocks, searching, kept });

impl Files {
    pub fn abandon_program_file(&mut self) {
        (self.channels[usize::from(PROGRAM)].mode, self.searching) = (Mode::Closed, None);
    }

    pub fn kept_size(&self) -> u16 {
        self.kept[0].saturating_add(self.kept[1])
    }

    pub fn open(&self) -> impl Iterator<Item = &Channel> {
        self.channels.iter().filter(|channel| channel.mode != Mode::Closed)
    }
}

impl Channels for Interpreter<'_> {
    const NUMBERS: std::ops::RangeInclusive<u8> = 1..=HIGHEST_NUMBER;
    const ZERO_IS_SCREEN: bool = true;
    const NOT_OPEN: Error = code::FILE_NOT_OPEN;
    const ALREADY_OPEN: Error = code::FILE_ALREADY_OPEN;
    const WRONG_DIRECTION: Error = code::BAD_FILE_MODE;
    const WRONG_MODE: Error = code::BAD_FILE_MODE;
    const INPUT_PAST_END: Error = code::INPUT_PAST_END;
    const FIELD_OVERFLOW: Error = code::FIELD_OVERFLOW;

    fn access(&mut self, number: u8) -> Result<Option<Access>> {
        if !Self::NUMBERS.contains(&number) {
            return Err(code::BAD_FILE_NUMBER);
        }
        Ok(match self.channel(number).mode {
            Mode::Closed => None,
            Mode::Input => Some(Access::Input),
            Mode::Output => Some(Access::Output),
            Mode::Random(_) => Some(Access::Random),
        })
    }

    fn record(&mut self, number: u8) -> (u16, u16) {
        let buffer = if let Mode::Random(buffer) = self.channel(number).mode { buffer } else { 0 };
        (disk::buffer_address(buffer), disk::RECORD_SIZE)
    }

    fn upcoming_text(&mut self, number: u8) -> Result<Option<u8>> {
        Ok(self.peek_byte(number)?.filter(|&byte| byte != END_OF_TEXT))
    }

    fn read_byte(&mut self, number: u8) -> Result<Option<u8>> {
        Ok(self.peek_byte(number)?.inspect(|_| self.channel(number).read += 1))
    }

    fn close_file(&mut self, number: u8) -> Result<()> {
        let channel = self.channel(number);
        match (std::mem::take(&mut channel.mode), channel.device) {
            (Mode::Output, Device::Tape) => self.flush(number).and_then(|()| self.write_block(tape::END, &[], false)),
            (Mode::Output, Device::Disk(_)) => self.write(number, &[END_OF_TEXT]).and_then(|()| self.flush(number)),
            _ => Ok(()),
        }
    }
}

impl Interpreter<'_> {
    pub(super) fn channel(&mut self, number: u8) -> &mut Channel {
        &mut self.basic.files.channels[usize::from(number.min(PRINTER))]
    }

    pub(super) fn is_screen(&mut self, number: u8) -> bool {
        number != PRINTER && self.channel(number).device == Device::Screen
    }

    pub(super) fn is_keyboard(&mut self, number: u8) -> bool {
        self.channel(number).device == Device::Keyboard
    }

    pub(super) fn disk(&mut self, drive: u8) -> Result<FileSystem<'_>> {
        self.spend(cost::SECTOR);
        self.bus.report.activity = Some(Kind::Disk);
        self.bus.drives.file_system(drive, &mut self.bus.shelf).ok_or(code::DRIVE_NOT_READY)
    }

    /// Reads `DEVICE:NAME`, either of which may be missing, as may the whole argument.
    pub(super) fn file_name(&mut self) -> Result<FileName> {
        let text = self.optional(Self::string)?.unwrap_or_default();
        let (device, name) = match text.iter().position(|&byte| byte == b':') {
            None => (if self.basic.disks { Device::Disk(0) } else { Device::Tape }, &text[..]),
            Some(colon) => {
                let is = |name: &str| text[..colon].eq_ignore_ascii_case(name.as_bytes());
                let known = [
                    ("CAS0", Device::Tape),
                    ("SCRN", Device::Screen),
                    ("KYBD", Device::Keyboard),
                    ("LPT0", Device::Printer),
                ];
                let device = match (&text[..colon], known.into_iter().find(|(name, _)| is(name))) {
                    (_, Some((_, device))) => device,
                    (&[drive @ b'0'..=b'3'], _) if self.basic.disks => Device::Disk(drive - b'0'),
                    ([_] | [_, _, _, _], _) => return Err(code::DEVICE_UNAVAILABLE),
                    _ => return Err(code::BAD_DESCRIPTOR),
                };
                (device, &text[colon + 1..])
            }
        };
        (name.len() <= 8)
            .then(|| FileName { device, name: Label::new(name, 0, false).name })
            .ok_or(code::BAD_DESCRIPTOR)
    }

    /// With or without its `#`.
    pub(super) fn file_number(&mut self) -> Result<u8> {
        let number = channels::number(self)?;
        self.access(number).map(|_| number)
    }

    pub(super) fn open(&mut self) -> Result<()> {
        let (mode, number, file) = (self.string()?, self.then(Self::file_number)?, self.then(Self::file_name)?);
        channels::require_closed(self, number)?;
        match (mode.first().map(u8::to_ascii_uppercase), file.device) {
            (Some(b'I'), _) => self.open_input(number, file).map(drop),
            (Some(b'O'), _) => self.open_output(number, file, Label::DATA, true),
            (Some(b'A'), Device::Disk(drive)) => self.open_to_append(number, drive, file),
            (Some(b'R'), Device::Disk(drive)) => self.open_random(number, drive, file),
            _ => Err(code::BAD_FILE_MODE),
        }
    }

    pub(super) fn begin(&mut self, number: u8, mode: Mode, device: Device, entry: Entry) {
        *self.channel(number) = Channel { mode, device, entry, ..Channel::default() };
    }

    fn claim_tape(&self) -> Result<()> {
        if self.basic.files.open().any(|channel| channel.device == Device::Tape) {
            Err(code::DEVICE_IN_USE)
        } else {
            Ok(())
        }
    }

    /// May have to wait, for the tape to be searched.
    pub(super) fn open_input(&mut self, number: u8, file: FileName) -> Result<Label> {
        let mut entry = Entry::default();
        match file.device {
            Device::Tape => entry.label = self.claim_tape().and_then(|()| self.find_on_tape(file.name))?,
            Device::Disk(drive) => entry = self.disk(drive)?.find(&file.name).ok_or(code::FILE_NOT_FOUND)?,
            Device::Keyboard if number != PROGRAM => {}
            _ => return Err(code::BAD_FILE_MODE),
        }
        self.begin(number, Mode::Input, file.device, entry);
        Ok(entry.label)
    }

    /// On a disk, a program of that name is replaced without the original's question.
    pub(super) fn open_output(&mut self, number: u8, file: FileName, kind: u8, ascii: bool) -> Result<()> {
        let mut entry = Entry::default();
        entry.label = Label { name: file.name, kind, ascii };
        match file.device {
            Device::Tape => {
                self.claim_tape().and_then(|()| self.write_block(tape::HEADER, &tape::header(entry.label), true))?
            }
            Device::Disk(drive) => {
                let replaces = kind != Label::DATA || self.is_direct();
                let mut disk = self.named_disk(drive, file)?;
                match disk.find(&file.name) {
                    Some(old) if replaces => disk.remove(old).map_err(code::of_disk)?,
                    Some(_) => return Err(code::FILE_EXISTS),
                    None => {}
                }
                entry = disk.create(entry.label, false).map_err(code::of_disk)?;
            }
            Device::Keyboard => return Err(code::BAD_FILE_MODE),
            Device::Screen | Device::Printer => {}
        }
        self.begin(number, Mode::Output, file.device, entry);
        Ok(())
    }

    /// The disk on which a file is to be made, if it may have that name and is not open.
    pub(super) fn named_disk(&mut self, drive: u8, file: FileName) -> Result<FileSystem<'_>> {
        if matches!(file.name[0], 0 | b' ' | 0xFF) {
            return Err(code::BAD_DESCRIPTOR);
        }
        if self.basic.files.open().any(|channel| channel.device == file.device && channel.entry.label.name == file.name)
        {
            return Err(code::FILE_ALREADY_OPEN);
        }
        self.disk(drive)
    }

    fn open_to_append(&mut self, number: u8, drive: u8, file: FileName) -> Result<()> {
        let disk = self.named_disk(drive, file)?;
        let entry = disk.find(&file.name).ok_or(code::FILE_NOT_FOUND)?;
        let last = disk.sectors(&entry).map_err(code::of_disk)?.saturating_sub(1);
        let buffer = disk
            .read(&entry, last)
            .map_err(code::of_disk)?
            .into_iter()
            .flatten()
            .take_while(|&byte| byte != END_OF_TEXT)
            .collect();
        *self.channel(number) = Channel {
            mode: Mode::Output,
            device: file.device,
            entry,
            passed: last as u16,
            buffer,
            ..Channel::default()
        };
        Ok(())
    }

    pub(super) fn write(&mut self, number: u8, bytes: &[u8]) -> Result<()> {
        if self.is_screen(number) {
            self.put(bytes);
            return Ok(());
        }
        self.spend(bytes.len() as u32 * cost::FILE_BYTE);
        for &byte in bytes {
            let channel = self.channel(number);
            channel.column = if byte == b'\r' || byte == b'\n' { 0 } else { channel.column.wrapping_add(1) };
            let size = match channel.device {
                Device::Tape => tape::LARGEST_BLOCK,
                Device::Disk(_) => SECTOR_SIZE,
                _ => continue,
            };
            if channel.buffer.len() >= size {
                self.flush(number)?;
            }
            self.channel(number).buffer.push(byte);
        }
        Ok(())
    }

    fn flush(&mut self, number: u8) -> Result<()> {
        let channel = self.channel(number);
        let (buffer, entry, passed) = (channel.buffer.take(), channel.entry, channel.passed);
        channel.passed = passed.wrapping_add(1);
        match channel.device {
            _ if buffer.is_empty() => Ok(()),
            Device::Disk(drive) => {
                let sector = std::array::from_fn(|n| buffer.get(n).copied().unwrap_or(0));
                self.disk(drive)?.write(&entry, passed.into(), &sector).map_err(code::of_disk)
            }
            _ => self.write_block(
                tape::DATA,
                &buffer[..buffer.len().min(tape::LARGEST_BLOCK)],
                passed == 0 || entry.label.ascii,
            ),
        }
    }

    fn write_block(&mut self, kind: u8, data: &[u8], long_gap: bool) -> Result<()> {
        self.bus.report.activity = Some(Kind::Tape);
        self.spend(cost::SECTOR);
        let bus = &mut *self.bus;
        tape::block(kind, data, long_gap)
            .try_for_each(|byte| bus.cassette.write_byte(byte, &mut bus.shelf))
            .map_err(|_| code::DEVICE_ERROR)
    }

    /// The next block, if one comes soon. The end of the tape is `FILE_NOT_FOUND`.
    pub(super) fn next_block(&mut self) -> Result<Option<Block>> {
        self.bus.report.activity = Some(Kind::Tape);
        for _ in 0..TAPE_READS {
            self.spend(cost::FILE_BYTE);
            match self.bus.cassette.read_byte(&self.bus.shelf, self.cpu.now) {
                Reading::Byte(byte) => {
                    if let Some(block) = self.basic.files.blocks.push(byte) {
                        return Ok(Some(block));
                    }
                }
                Reading::Nothing => {}
                Reading::End => {
                    self.basic.files.blocks = BlockReader::default();
                    return Err(code::FILE_NOT_FOUND);
                }
            }
        }
        Ok(None)
    }

    /// Where the original would wait at the end of the tape for ever, this winds back once and then gives up.
    fn find_on_tape(&mut self, name: [u8; 8]) -> Result<Label> {
        if self.basic.files.searching.is_none() && self.is_direct() {
            self.put(b"\r\nSearching\r\n");
        }
        let wound_back = *self.basic.files.searching.get_or_insert(false);
        let block = match self.next_block() {
            Err(_) if !wound_back => {
                self.bus.cassette.deck.rewind();
                self.basic.files.searching = Some(true);
                None
            }
            block => block?,
        };
        let label = block.and_then(|block| block.label()).ok_or(Error::Pending)?;
        let found = name == [b' '; 8] || name == label.name;
        if self.is_direct() {
            [if found { b"Found: " } else { b"Skip:  " }, &label.name[..], b"\r\n"]
                .into_iter()
                .for_each(|text| self.put(text));
        }
        self.basic.files.searching.take_if(|_| found).map(|_| label).ok_or(Error::Pending)
    }

    fn peek_byte(&mut self, number: u8) -> Result<Option<u8>> {
        while let channel @ Channel { ended: false, .. } = self.channel(number)
            && usize::from(channel.read) >= channel.buffer.len()
        {
            let (entry, passed) = (channel.entry, channel.passed);
            let data: Option<ArrayVec<u8, SECTOR_SIZE>> = match channel.device {
                Device::Disk(drive) => {
                    self.disk(drive)?.read(&entry, passed.into()).map_err(code::of_disk)?.map(ArrayVec::from)
                }
                _ => {
                    match self.next_block().ok().flatten().filter(|block| block.intact && block.kind != tape::HEADER) {
                        Some(block) => (block.kind == tape::DATA).then(|| block.data.into_iter().collect()),
                        None => return Err(code::DEVICE_ERROR),
                    }
                }
            };
            let channel = self.channel(number);
            (channel.ended, channel.read, channel.passed) = (data.is_none(), 0, passed.wrapping_add(1));
            channel.buffer = data.unwrap_or_default();
        }
        let channel = self.channel(number);
        Ok(channel.buffer.get(usize::from(channel.read)).copied())
    }

    /// EOF, LOF and LOC.
    pub(super) fn file_function(&mut self, token: u8, number: u8) -> Result<Value> {
        let access = channels::require_open(self, number)?;
        let Channel { device, entry, passed, .. } = *self.channel(number);
        match (token, device) {
            (_, Device::Keyboard) | (function::LOF, Device::Screen | Device::Printer) => Err(code::BAD_FILE_MODE),
            (function::EOF, _) => channels::end_of_file(self, number).map(Value::Number),
            (function::LOF, Device::Disk(drive)) => {
                Ok(whole(self.disk(drive)?.sectors(&entry).map_err(code::of_disk)? as u16))
            }
            (function::LOC, _) => Ok(whole(passed.saturating_add((access == Access::Random).into()))),
            _ => Ok(whole(0)),
        }
    }

    pub(super) fn motor(&mut self) -> Result<()> {
        let on = self.accept(token::ON) || !self.accept(token::OFF) && !self.bus.cassette.motor();
        self.bus.cassette.set_motor(on, &self.bus.shelf);
        Ok(())
    }
}
