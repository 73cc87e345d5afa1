//! Disk BASIC's own statements and functions. Without a drive each is an illegal function call.

use super::Interpreter;
use super::error::*;
use super::files::{BLANK_NAME, BLOCK_SIZE, Channel, Device, END_OF_TEXT, Mode, Path, Sink};
use super::functions::integer;
use super::number::{Number, kind};
use super::token::{self, function};
use crate::basic::{Error, Evaluate, Result, Scan, Value, channels, strings};
use crate::machine::msx::disk::{DriveError, Sectors, is_protected};
use crate::machine::msx::firmware::rom::LINLEN;
use crate::media::fat::{Attributes, Entry, Fat, Image, ImageMut, Name};

/// Holds the address of the buffer that DSKI$ and DSKO$ use.
const SECTOR_BUFFER: u16 = 0xF351;
const SECTOR_SIZE: usize = 512;

/// The original finds a blank inside a name only when it comes to use the disk.
fn check_name(name: Name) -> Result<Name> {
    let has_gap = name.stem().contains(&b' ') || name.extension().contains(&b' ');
    if has_gap { Err(BAD_FILE_NAME) } else { Ok(name) }
}

impl Interpreter<'_> {
    pub(super) fn disk(&mut self) -> Result<Fat<Sectors<'_>>> {
        self.g.bus.drive(self.folder().drive).map_err(|error| match error {
            DriveError::Offline => DISK_OFFLINE,
            DriveError::Unformatted => DISK_IO,
        })
    }

    fn require_drive(&self) -> Result<()> {
        self.g.bus.has_drive().then_some(()).ok_or(Error::IllegalFunctionCall)
    }

    pub(super) fn disk_name(&mut self) -> Result<Name> {
        self.require_drive()?;
        match self.path()? {
            Path::Disk(name) if name != BLANK_NAME => check_name(name),
            Path::Disk(_) => Err(BAD_FILE_NAME),
            _ => Err(BAD_DRIVE_NAME),
        }
    }

    /// The same where a drive alone stands for all of its files.
    pub(super) fn disk_pattern(&mut self) -> Result<Name> {
        self.require_drive()?;
        match self.path()? {
            Path::Disk(name) => check_name(if name == BLANK_NAME { Name::ANY } else { name }),
            _ => Err(BAD_DRIVE_NAME),
        }
    }

    /// The first file from number `from` of the directory on that fits, and has none of the attributes `unwanted`.
    fn next_file(&mut self, pattern: Name, from: u16, unwanted: Attributes) -> Result<Option<Entry>> {
        let folder = self.folder().cluster;
        let is_wanted = |entry: &Entry| entry.is_file() && !entry.attributes.intersects(unwanted);
        Ok(self
            .disk()?
            .entries(folder)
            .find(|entry| entry.index >= from && is_wanted(entry) && entry.name.fits(&pattern)))
    }

    fn named_file(&mut self, name: Name) -> Result<Option<Entry>> {
        self.next_file(name, 0, Attributes::empty())
    }

    /// Disk BASIC 2 opens a hidden file, but the statements that take a pattern do not see it.
    fn listed_file(&mut self, pattern: Name, from: u16) -> Result<Option<Entry>> {
        let hidden = if self.g.config().dos_2 { Attributes::HIDDEN | Attributes::SYSTEM } else { Attributes::empty() };
        self.next_file(pattern, from, hidden)
    }

    fn for_each_file(&mut self, pattern: Name, mut act: impl FnMut(&mut Self, Entry) -> Result<()>) -> Result<()> {
        let mut next = Some(self.listed_file(check_name(pattern)?, 0)?.ok_or(FILE_NOT_FOUND)?);
        while let Some(file) = next {
            act(self, file)?;
            next = self.listed_file(pattern, file.index + 1)?;
        }
        Ok(())
    }

    fn is_folder(&mut self, name: Name) -> Result<bool> {
        let folder = self.folder().cluster;
        Ok(self.disk()?.find(folder, &name).is_some_and(|entry| entry.is_folder()))
    }

    pub(super) fn refuse_folder(&mut self, name: Name) -> Result<()> {
        if self.g.config().dos_2 && self.is_folder(name)? { Err(FOLDER_EXISTS) } else { Ok(()) }
    }

    pub(super) fn check_writable(&self, file: &Entry) -> Result<()> {
        if is_protected(&self.g, file) { Err(FILE_WRITE_PROTECTED) } else { Ok(()) }
    }

    pub(super) fn find_file(&mut self, name: Name) -> Result<Entry> {
        self.named_file(check_name(name)?)?.ok_or(FILE_NOT_FOUND)
    }

    fn is_open(&self, name: Name) -> bool {
        self.basic.channels.iter().filter_map(|channel| channel.device.entry()).any(|entry| entry.name.fits(&name))
    }

    /// An empty file, in place of any with that name.
    pub(super) fn create_file(&mut self, name: Name) -> Result<Entry> {
        if name.is_pattern() || name == BLANK_NAME {
            return Err(BAD_FILE_NAME);
        } else if self.is_open(name) {
            return Err(FILE_STILL_OPEN);
        } else if self.is_folder(name)? {
            return Err(if self.g.config().dos_2 { FOLDER_EXISTS } else { FILE_ALREADY_EXISTS });
        } else if let Some(old) = self.named_file(name)? {
            self.check_writable(&old)?;
            if self.g.config().dos_2 && old.attributes.contains(Attributes::SYSTEM) {
                return Err(FILE_ALREADY_EXISTS);
            }
            self.disk()?.remove(&old).map_err(of_disk)?;
        }
        let (stamp, folder) = (self.g.bus.file_stamp(), self.folder().cluster);
        self.disk()?.create(folder, name, Attributes::empty(), stamp).map_err(of_disk)
    }

    /// The device, and the position to start at.
    pub(super) fn open_disk_file(&mut self, name: Name, mode: Mode, record: u16) -> Result<(Device, u32)> {
        check_name(name)?;
        let is_shared = |channel: &Channel| match channel.device {
            Device::DiskInput(_) if mode == Mode::Input && self.g.config().dos_2 => false,
            device => device.entry().is_some_and(|entry| entry.name == name),
        };
        if name.is_pattern() || name == BLANK_NAME {
            return Err(BAD_FILE_NAME);
        } else if self.basic.channels.iter().any(is_shared) {
            return Err(FILE_ALREADY_OPEN);
        }
        self.refuse_folder(name)?;
        Ok(match (mode, self.named_file(name)?) {
            (Mode::Output, _) => (Device::DiskOutput(self.create_file(name)?), 0),
            (Mode::Random, file) => (Device::Random(file.map_or_else(|| self.create_file(name), Ok)?, record), 0),
            (_, None) => return Err(FILE_NOT_FOUND),
            (Mode::Input, Some(file)) => (Device::DiskInput(file), 0),
            (Mode::Append, Some(file)) => (Device::DiskOutput(file), self.end_of_text(&file)?),
        })
    }

    fn end_of_text(&mut self, file: &Entry) -> Result<u32> {
        let mut sector = [0; SECTOR_SIZE];
        for offset in (0..file.size).step_by(SECTOR_SIZE) {
            let count = self.read_bytes(file, offset, &mut sector)?;
            if let Some(at) = sector[..count].iter().position(|&byte| byte == END_OF_TEXT) {
                return Ok(offset + at as u32);
            }
        }
        Ok(file.size)
    }

    pub(super) fn disk_statement(&mut self, statement: u8) -> Result<()> {
        if matches!(statement, token::GET | token::PUT) {
            return self.transfer_record(statement == token::PUT);
        }
        self.require_drive()?;
        match statement {
            token::FILES => self.files(Sink::Screen),
            token::LFILES => self.files(Sink::Printer),
            token::KILL => self.kill(),
            token::NAME => self.rename(),
            token::COPY => {
                let from = self.disk_pattern()?;
                let to = if self.accept(token::TO) { Some(self.disk_pattern()?) } else { None };
                self.copy_files(from, to)
            }
            token::DSKO => self.write_sector(),
            token::FIELD => self.field(),
            token::LSET | token::RSET => self.justify(statement == token::RSET),
            _ => Err(Error::IllegalFunctionCall),
        }
    }

    fn files(&mut self, sink: Sink) -> Result<()> {
        const WIDTH: u8 = 12;
        self.select_drive(0)?;
        let pattern = self.optional(Self::disk_pattern)?.unwrap_or(Name::ANY);
        self.listed_file(pattern, 0)?.ok_or(FILE_NOT_FOUND)?;
        if sink == Sink::Screen {
            self.fresh_line();
        }
        self.for_each_file(pattern, |this, file| {
            if sink != Sink::Screen && this.column(sink) != 0 {
                this.write(sink, b"\r\n")?;
            }
            let dot = if file.name.extension().is_empty() { b" " } else { b"." };
            for part in [&file.name.0[..8], dot, &file.name.0[8..]] {
                this.write(sink, part)?;
            }
            let column = this.column(sink);
            if sink != Sink::Screen || column == 0 {
                return Ok(());
            }
            let has_room = column.saturating_add(WIDTH) < this.g.peek(LINLEN);
            this.write(sink, if has_room { b" " } else { b"\r\n" })
        })
    }

    fn kill(&mut self) -> Result<()> {
        let pattern = self.disk_name()?;
        if self.is_open(pattern) {
            return Err(FILE_STILL_OPEN);
        }
        self.for_each_file(pattern, |this, file| {
            this.check_writable(&file)?;
            this.disk()?.remove(&file).map_err(of_disk)
        })
    }

    fn rename(&mut self) -> Result<()> {
        let old = self.disk_name()?;
        self.find_file(old)?;
        channels::expect_as(self)?;
        let new = self.disk_name()?;
        self.select_folder(self.earlier_folder());
        if self.is_open(old) {
            return Err(FILE_STILL_OPEN);
        }
        self.for_each_file(old, |this, mut file| {
            file.name = file.name.renamed(&new);
            if this.named_file(file.name)?.is_some() || this.is_folder(file.name)? {
                return Err(FILE_ALREADY_EXISTS);
            }
            this.disk()?.store(&file).map_err(of_disk)
        })
    }

    pub(super) fn copy_files(&mut self, from: Name, to: Option<Name>) -> Result<()> {
        if to.is_none() {
            self.select_drive(0)?;
        }
        let (source_folder, folder) = (self.earlier_folder(), self.folder());
        self.select_folder(source_folder);
        self.for_each_file(from, |this, source| {
            let name = source.name.renamed(&to.unwrap_or(Name::ANY));
            if name == source.name && folder == source_folder {
                // MSX-DOS 1 compares the names as they were typed, so in small letters a file is copied onto itself.
                return match (to.is_some() && this.has_small_letters, this.g.config().dos_2) {
                    (false, _) => Err(Error::IllegalFunctionCall),
                    (true, false) => Ok(()),
                    (true, true) => Err(FILE_STILL_OPEN),
                };
            }
            let bytes = this.disk()?.read_all(&source).map_err(of_disk)?;
            this.fetch_sector(&source, source.size)?;
            this.select_folder(folder);
            let mut copy = this.create_file(name)?;
            this.write_bytes(&mut copy, 0, &bytes)?;
            this.select_folder(source_folder);
            Ok(())
        })
    }

    fn field(&mut self) -> Result<()> {
        let number = channels::number(self)?;
        let record = channels::record_of(self, number)?;
        channels::field(self, record)
    }

    /// GET and PUT.
    fn transfer_record(&mut self, writes: bool) -> Result<()> {
        let number = channels::number(self)?;
        let record = self.further(|this| match this.number()? {
            Number::Integer(record) => Ok(u32::from(record as u16)),
            real if real.real().negative => Err(OVERFLOW),
            real => real.to_i32().map(|record| record as u32),
        })?;
        self.select_file(number);
        let (mut file, length) = match self.device(number)? {
            Device::Random(file, length) => (file, u32::from(length).min(BLOCK_SIZE)),
            Device::DiskInput(_) | Device::DiskOutput(_) => return Err(BAD_FILE_MODE),
            _ => return Err(SEQUENTIAL_ONLY),
        };
        let record = record.unwrap_or(self.channel(number).position.saturating_add(1));
        let offset = record.checked_sub(1).and_then(|before| before.checked_mul(length));
        let (offset, buffer) = (offset.ok_or(Error::IllegalFunctionCall)?, self.buffer(number));
        self.channel(number).position = record - 1;
        if writes {
            let bytes = self.g.bytes::<{ BLOCK_SIZE as usize }>(buffer);
            self.write_bytes(&mut file, offset, &bytes[..length as usize])?;
        } else if offset < file.size {
            self.g.fill(buffer, length as u16, 0);
            self.read_range(&file, offset, buffer.into(), length, false)?;
        } else {
            return Err(INPUT_PAST_END);
        }
        let channel = self.channel(number);
        (channel.device, channel.position) = (Device::Random(file, length as u16), record);
        Ok(())
    }

    /// The offset of a sector in the disk's image.
    fn sector(&mut self, drive: Value<Number>, sector: Value<Number>) -> Result<usize> {
        self.check_drive(drive)?;
        let sector = sector.number()?.to_u16()?;
        (u32::from(sector) < self.disk()?.geometry.sectors).then_some(usize::from(sector) * SECTOR_SIZE).ok_or(DISK_IO)
    }

    fn check_drive(&mut self, drive: Value<Number>) -> Result<()> {
        self.require_drive()?;
        let number = self.byte_of(drive)?;
        self.select_drive(number)
    }

    pub(super) fn read_sector(&mut self, drive: Value<Number>, sector: Value<Number>) -> Result<Value<Number>> {
        let (offset, mut bytes) = (self.sector(drive, sector)?, [0; SECTOR_SIZE]);
        self.disk()?.image.read_at(offset, &mut bytes);
        self.g.set_bytes(self.g.word(SECTOR_BUFFER), &bytes);
        strings::new(self, &[])
    }

    fn write_sector(&mut self) -> Result<()> {
        let (drive, sector) = (self.expression()?, self.then(Self::expression)?);
        let (offset, bytes) = (self.sector(drive, sector)?, self.g.bytes::<SECTOR_SIZE>(self.g.word(SECTOR_BUFFER)));
        self.disk()?.image.write_at(offset, &bytes).map_err(of_disk)
    }

    /// DSKF, and the conversions between numbers and their bytes.
    pub(super) fn disk_function(&mut self, token: u8, argument: Value<Number>) -> Result<Value<Number>> {
        self.require_drive()?;
        let kind_of = |first: u8| kind::INTEGER << (token - first);
        match token {
            function::DSKF => {
                self.check_drive(argument)?;
                integer(self.disk()?.free_clusters() as i32)
            }
            function::MKI.. => strings::new(self, &argument.number()?.converted(kind_of(function::MKI))?.to_bytes()),
            _ => {
                let (kind, mut bytes) = (kind_of(function::CVI), [0; 8]);
                let given = self.basic.engine.bytes(argument.text()?).get(..kind.into());
                bytes[..kind.into()].copy_from_slice(given.ok_or(Error::IllegalFunctionCall)?);
                Ok(Value::Number(Number::from_bytes(kind, bytes)))
            }
        }
    }
}
