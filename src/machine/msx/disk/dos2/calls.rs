//! The functions that MSX-DOS 2 adds, from their registers to the kernel and back.

use super::blocks::MUST_BE_NEW;
use super::entries::{LONGEST_PATH, Object};
use super::error::{self, Error, Outcome};
use super::handles::{Device, Target};
use super::names::{self, BLANK};
use super::{Kernel, VERSION, segments};
use crate::machine::msx::disk::driver;
use crate::machine::msx::disk::drives::RAM_DISK;
use crate::machine::msx::disk::rom::*;
use crate::machine::msx::firmware::rom::{CRTCNT, LINLEN};
use crate::media::fat::{Attributes, Image, Stamp};

const DISK_PARAMETERS: u8 = 0x31;
const FIND_FIRST: u8 = 0x40;
const FIND_NEXT: u8 = 0x41;
const FIND_NEW: u8 = 0x42;
const OPEN: u8 = 0x43;
const CREATE: u8 = 0x44;
const CLOSE: u8 = 0x45;
const ENSURE: u8 = 0x46;
const DUPLICATE: u8 = 0x47;
const READ: u8 = 0x48;
const WRITE: u8 = 0x49;
const SEEK: u8 = 0x4A;
const CONTROL: u8 = 0x4B;
const TEST_HANDLE: u8 = 0x4C;
const DELETE: u8 = 0x4D;
const RENAME: u8 = 0x4E;
const MOVE: u8 = 0x4F;
const ATTRIBUTES: u8 = 0x50;
const STAMP: u8 = 0x51;
/// The five before, for a handle.
const DELETE_BY_HANDLE: u8 = 0x52;
const STAMP_BY_HANDLE: u8 = 0x56;
const GET_DTA: u8 = 0x57;
const GET_VERIFY: u8 = 0x58;
const GET_FOLDER: u8 = 0x59;
const CHANGE_FOLDER: u8 = 0x5A;
const PARSE_PATH: u8 = 0x5B;
const PARSE_NAME: u8 = 0x5C;
const CHECK_CHARACTER: u8 = 0x5D;
const WHOLE_PATH: u8 = 0x5E;
const FLUSH: u8 = 0x5F;
const FORK: u8 = 0x60;
const JOIN: u8 = 0x61;
const DEFINE_ABORT: u8 = 0x63;
const DEFINE_ERROR: u8 = 0x64;
const LAST_ERROR: u8 = 0x65;
const EXPLAIN: u8 = 0x66;
const FORMAT: u8 = 0x67;
const MAKE_RAM_DISK: u8 = 0x68;
const BUFFERS: u8 = 0x69;
const ASSIGN: u8 = 0x6A;
const GET_VARIABLE: u8 = 0x6B;
const SET_VARIABLE: u8 = 0x6C;
const FIND_VARIABLE: u8 = 0x6D;
const DISK_CHECK: u8 = 0x6E;
const GET_VERSION: u8 = 0x6F;
const REDIRECTION: u8 = 0x70;

/// As an argument: only tell what is set.
const ASK: u8 = 0xFF;

fn flag(on: bool) -> u8 {
    if on { 0xFF } else { 0 }
}

impl Kernel<'_, '_> {
    pub(super) fn call(&mut self, function: u8) -> Outcome {
        let (a, b, de, hl) = (self.g.cpu.a, self.g.cpu.b(), self.g.cpu.de, self.g.cpu.hl);
        match function {
            DISK_PARAMETERS => self.disk_parameters()?,
            FIND_FIRST => self.find_first()?,
            FIND_NEXT => self.find_next()?,
            FIND_NEW => self.find_new()?,
            OPEN => {
                let object = self.object_argument()?;
                let handle = self.open(object, a)?;
                self.g.cpu.set_b(handle);
            }
            CREATE => {
                let handle = self.create_and_open(&self.text(de), a, b)?;
                self.g.cpu.set_b(handle);
            }
            CLOSE => self.dos.handles.close(b)?,
            ENSURE => _ = self.dos.handles.file(b)?,
            DUPLICATE => self.g.cpu.set_b(self.dos.handles.duplicate(b)?),
            READ | WRITE => {
                let moved = if function == READ { self.read_to_memory() } else { self.write_from_memory() };
                if !moved.is_err_and(|error| error.is_of_disk() || matches!(error, Error::Again | Error::NeedsKey)) {
                    self.g.cpu.hl = moved.unwrap_or(0);
                }
                moved?;
            }
            SEEK => {
                let position = self.seek(b, a, u32::from(de) << 16 | u32::from(hl))?;
                (self.g.cpu.de, self.g.cpu.hl) = ((position >> 16) as u16, position as u16);
            }
            CONTROL => self.control()?,
            TEST_HANDLE => {
                let objects = (self.opened(b)?, self.object_argument()?);
                let same =
                    matches!(objects, (Object::Entry(one, a), Object::Entry(other, b)) if one == other && a == b);
                self.g.cpu.set_b(flag(same));
            }
            DELETE..=STAMP => {
                let object = self.object_argument()?;
                self.change(function, object, None)?;
            }
            DELETE_BY_HANDLE..=STAMP_BY_HANDLE => self.change_by_handle(function - DELETE_BY_HANDLE + DELETE)?,
            GET_DTA => self.g.cpu.de = self.g.word(DTA),
            GET_VERIFY => self.g.cpu.set_b(flag(self.dos.verifies)),
            GET_FOLDER => {
                let folder = self.current_folder(b)?;
                let path = self.whole_path(folder, &BLANK)?;
                self.put_text(de, &path[..path.len().min(LONGEST_PATH)]);
            }
            CHANGE_FOLDER => {
                let folder = self.resolve_folder(&self.text(de))?;
                self.g.bus.set_current_folder(folder);
            }
            PARSE_PATH => self.parse_path(),
            PARSE_NAME => {
                let (name, parts, length) = names::item(&self.text(de));
                self.g.set_bytes(hl, &name.0);
                self.g.cpu.de = de.wrapping_add(length as u16);
                self.g.cpu.set_b(parts.bits());
            }
            CHECK_CHARACTER => self.check_character(),
            WHOLE_PATH => {
                let (folder, name) = self.dos.last_found;
                let path = self.whole_path(folder, &name)?;
                self.put_text(de, &path[..path.len().min(LONGEST_PATH)]);
                self.g.cpu.hl = de.wrapping_add((path.len() - name.text().count()) as u16);
            }
            FLUSH => {}
            FORK => {
                let parent = self.fork()?;
                self.g.cpu.set_b(parent);
            }
            JOIN => {
                self.join(b)?;
                self.g.cpu.bc = u16::from_be_bytes(self.g.bytes(EXIT_CODES));
                self.g.set_word(EXIT_CODES, 0);
            }
            DEFINE_ABORT => self.g.set_word(ABORT_ROUTINE, de),
            DEFINE_ERROR => self.g.set_word(ERROR_ROUTINE, de),
            LAST_ERROR => self.g.cpu.set_b(self.dos.last_error),
            EXPLAIN if b == 0 => {}
            EXPLAIN => {
                self.put_text(de, error::explanation(b).as_bytes());
                self.g.cpu.set_b(if error::name(b).is_some() { 0 } else { b });
            }
            FORMAT => self.format()?,
            MAKE_RAM_DISK => {
                let made = if b == ASK { Ok(()) } else { segments::make_ram_disk(self.g, b) };
                self.g.cpu.set_b(self.ram_disk_size());
                made?;
            }
            BUFFERS => {
                self.set_buffers(b);
                self.g.cpu.set_b(self.dos.buffers);
            }
            ASSIGN => {
                let drive = self.assign(b, self.g.cpu.d())?;
                self.g.cpu.set_d(drive);
            }
            GET_VARIABLE => self.put_text_within(de, &self.dos.environment.get(&self.text(hl))?, b)?,
            SET_VARIABLE => {
                let (name, value) = (self.text(hl), self.text(de));
                self.dos.environment.set(&name, &value)?;
            }
            FIND_VARIABLE => {
                let items = self.dos.environment.items();
                let name = items.get(usize::from(de.wrapping_sub(1))).map_or(Vec::new(), |(name, _)| name.to_vec());
                self.put_text_within(hl, &name, b)?;
            }
            DISK_CHECK => {
                if a != 0 {
                    self.dos.skips_disk_check = b != 0;
                }
                self.g.cpu.set_b(flag(self.dos.skips_disk_check));
            }
            GET_VERSION => (self.g.cpu.bc, self.g.cpu.de) = (VERSION, VERSION),
            REDIRECTION => {
                let before = self.redirection();
                if a != 0 {
                    self.dos.console.lifted = !b;
                }
                self.g.cpu.set_b(before);
            }
            _ => return Err(Error::InvalidCall),
        }
        if matches!(function, OPEN..=DUPLICATE | FORK | JOIN) {
            self.dos.console.lifted = 0;
        }
        Ok(())
    }

    fn put_text(&mut self, address: u16, text: &[u8]) {
        self.g.set_bytes(address, &[text, &[0]].concat());
    }

    fn put_text_within(&mut self, address: u16, text: &[u8], room: u8) -> Outcome {
        let whole = [text, &[0]].concat();
        self.g.set_bytes(address, &whole[..whole.len().min(room.into())]);
        if whole.len() > room.into() { Err(Error::VariableTooLong) } else { Ok(()) }
    }

    /// A folder is not opened, and gets a number that no handle has.
    pub fn create_and_open(&mut self, path: &[u8], mode: u8, attributes: u8) -> Outcome<u8> {
        const NO_HANDLE: u8 = 0xFF;
        let (must_be_new, attributes) = (attributes & MUST_BE_NEW != 0, Attributes::from_bits_truncate(attributes));
        if attributes.contains(Attributes::LABEL) {
            return Err(Error::Attributes);
        }
        let (folder, name) = self.resolve(path)?;
        let object = match Device::named(&name) {
            Some(_) if attributes.contains(Attributes::FOLDER) => return Err(Error::Device),
            Some(device) => Object::Device(device),
            None => Object::Entry(folder, self.create(folder, name, attributes, must_be_new)?),
        };
        if attributes.contains(Attributes::FOLDER) { Ok(NO_HANDLE) } else { self.open(object, mode) }
    }

    /// Files go to and from RAM, whatever slots the program has selected.
    fn in_ram<T>(&mut self, transfer: impl FnOnce(&mut Self, u16, u16) -> T) -> Outcome<T> {
        let (address, count) = (self.g.cpu.de, self.g.cpu.hl);
        if usize::from(address) + usize::from(count) > 0x1_0000 {
            return Err(Error::Above64K);
        }
        let shown = self.g.bus.memory.show_only_ram();
        let result = transfer(self, address, count);
        self.g.bus.memory.restore_slots(shown);
        Ok(result)
    }

    fn read_to_memory(&mut self) -> Outcome<u16> {
        self.in_ram(|kernel, address, count| {
            let handle = kernel.g.cpu.b();
            let before = kernel.dos.console.done.min(count);
            let bytes = kernel.read(handle, usize::from(count - before))?;
            kernel.g.set_bytes(address.wrapping_add(before), &bytes);
            let done = before + bytes.len() as u16;
            // In binary mode the keyboard is read until there are as many bytes as were asked for.
            if done < count && kernel.dos.handles.file(handle)?.is_binary {
                kernel.dos.console.done = done;
                return Err(Error::NeedsKey);
            }
            Ok(done)
        })?
    }

    fn write_from_memory(&mut self) -> Outcome<u16> {
        self.in_ram(|kernel, address, count| {
            let bytes: Vec<u8> = (0..count).map(|at| kernel.g.peek(address + at)).collect();
            kernel.g.take(count.into());
            kernel.write(kernel.g.cpu.b(), &bytes).map(|()| count)
        })?
    }

    fn control(&mut self) -> Outcome {
        const STATUS: u8 = 0;
        const SET_MODE: u8 = 1;
        const INPUT_READY: u8 = 2;
        const OUTPUT_READY: u8 = 3;
        const SCREEN_SIZE: u8 = 4;
        const IS_CONSOLE: u8 = 0x03;
        const IS_TEXT: u8 = 0x20;
        const AT_END: u8 = 0x40;
        const IS_DEVICE: u8 = 0x80;
        let (handle, request) = (self.g.cpu.b(), self.g.cpu.a);
        let (object, has_key) = (self.opened(handle)?, self.has_key());
        let is_console = matches!(object, Object::Device(Device::Console));
        let file = self.dos.handles.file(handle)?;
        if request == SET_MODE {
            let Object::Device(_) = object else { return Err(Error::Device) };
            file.is_binary = self.g.cpu.e() & IS_TEXT == 0;
        }
        let status = match object {
            Object::Device(_) => {
                IS_DEVICE
                    | flag(is_console) & IS_CONSOLE
                    | flag(!file.is_binary) & IS_TEXT
                    | flag(file.has_ended) & AT_END
            }
            Object::Entry(folder, entry) => folder.drive | flag(file.position >= entry.size) & AT_END,
        };
        self.g.cpu.de = match request {
            STATUS | SET_MODE => status.into(),
            INPUT_READY => flag(if is_console { has_key } else { status & AT_END == 0 }).into(),
            OUTPUT_READY => flag(true).into(),
            SCREEN_SIZE if is_console => u16::from_be_bytes([self.g.peek(CRTCNT), self.g.peek(LINLEN)]),
            SCREEN_SIZE => 0,
            _ => return Err(Error::SubFunction),
        };
        Ok(())
    }

    /// Returns what an open file has become.
    fn change(&mut self, function: u8, object: Object, through: Option<usize>) -> Outcome<Target> {
        let (sets, hl) = (self.g.cpu.a != 0, self.g.cpu.hl);
        let (folder, mut entry) = match object {
            Object::Entry(folder, entry) => (folder, entry),
            Object::Device(device) => {
                (self.g.cpu.de, self.g.cpu.hl) = (0, if function == ATTRIBUTES { 0x80 } else { 0 });
                return Ok(Target::Device(device));
            }
        };
        match function {
            DELETE => return self.delete(folder, entry, through).map(|()| Target::Deleted(folder, entry)),
            RENAME => entry = self.rename(folder, entry, &self.text(hl), through)?,
            MOVE => {
                return self.relocate(folder, entry, &self.text(hl), through).map(|(to, new)| Target::File(to, new));
            }
            ATTRIBUTES if sets => {
                self.set_attributes(folder, entry, Attributes::from_bits_retain(hl as u8), through)?
            }
            ATTRIBUTES => self.g.cpu.set_l(entry.attributes.bits()),
            _ => {
                if sets {
                    entry.stamp = Stamp { date: hl, time: self.g.word(CALLERS_IX) };
                    self.set_stamp(folder, entry, entry.stamp, through)?;
                }
                (self.g.cpu.de, self.g.cpu.hl) = (entry.stamp.time, entry.stamp.date);
            }
        }
        Ok(Target::File(folder, entry))
    }

    fn change_by_handle(&mut self, function: u8) -> Outcome {
        let handle = self.g.cpu.b();
        let number = self.dos.handles.number(handle)?;
        let changed = self.opened(handle).and_then(|object| self.change(function, object, Some(number)));
        if let Ok(target) = changed {
            self.dos.handles.file(handle)?.target = target;
        }
        if function == DELETE && !changed.is_err_and(Error::is_of_disk) {
            self.dos.handles.close(handle)?;
        }
        changed.map(drop)
    }

    fn parse_path(&mut self) {
        let (start, text) = (self.g.cpu.de, self.text(self.g.cpu.de));
        let parsed =
            if self.g.cpu.b() & Attributes::LABEL.bits() != 0 { names::label(&text) } else { names::path(&text) };
        let drive = if parsed.drive == 0 { self.g.bus.default_drive() + 1 } else { parsed.drive };
        self.g.cpu.bc = u16::from_be_bytes([parsed.parts.bits(), drive]);
        [self.g.cpu.de, self.g.cpu.hl] = [parsed.end, parsed.last_at].map(|at| start.wrapping_add(at as u16));
    }

    fn check_character(&mut self) {
        const KEEP_CASE: u8 = 0x01;
        const OF_LABEL: u8 = 0x08;
        const ENDS_NAME: u8 = 0x10;
        let (flags, byte) = (self.g.cpu.d() & (KEEP_CASE | OF_LABEL), self.g.cpu.e());
        let ends = if flags & OF_LABEL != 0 { names::ends_label(byte) } else { names::ends_name(byte) };
        let byte = if flags & KEEP_CASE != 0 { byte } else { byte.to_ascii_uppercase() };
        self.g.cpu.de = u16::from_be_bytes([flags | flag(ends) & ENDS_NAME, byte]);
    }

    fn disk_parameters(&mut self) -> Outcome {
        const VOLUME_MARK: usize = 0x20;
        let drive = self.g.bus.drive_named(self.g.cpu.l()).ok_or(Error::InvalidDrive)?;
        let (physical, mut volume) = (self.g.bus.assigned(drive), [0; 11]);
        let fat = self.fat(drive)?;
        fat.image.read_at(VOLUME_MARK, &mut volume);
        let geometry = fat.geometry;
        let sector = |offset: usize| ((offset / usize::from(geometry.sector_size)) as u16).to_le_bytes();
        let fields: [&[u8]; 13] = [
            &[physical + 1],
            &geometry.sector_size.to_le_bytes(),
            &[geometry.cluster_sectors],
            &geometry.reserved_sectors.to_le_bytes(),
            &[geometry.tables],
            &geometry.root_entries.to_le_bytes(),
            &sector(geometry.size()),
            &[geometry.media, geometry.table_sectors as u8],
            &sector(geometry.root_offset()),
            &sector(geometry.data_offset()),
            // The original gives one more than the last cluster's number.
            &geometry.clusters().end.to_le_bytes(),
            volume.strip_prefix(b"VOL_ID").unwrap_or(&[0, 0xFF, 0xFF, 0xFF, 0xFF]),
            &[0; 8],
        ];
        self.g.set_bytes(self.g.cpu.de, &fields.concat());
        Ok(())
    }

    /// There is one format to choose from, and a boot sector has nothing that we would change.
    fn format(&mut self) -> Outcome {
        let drive = self.g.bus.drive_named(self.g.cpu.b()).ok_or(Error::InvalidDrive)?;
        self.dos.last_drive = drive;
        match self.g.cpu.a {
            _ if self.g.bus.assigned(drive) == RAM_DISK => return Err(Error::CannotFormat),
            0 => {
                self.g.cpu.set_b(self.g.peek(MASTER));
                self.g.cpu.hl = 0;
            }
            1..=9 => driver::format(self.g, drive).or(Err(Error::NotReady))?,
            _ => {}
        }
        Ok(())
    }

    /// Nothing is buffered, so the number is only kept.
    pub fn set_buffers(&mut self, wanted: u8) {
        if wanted > 1 {
            self.dos.buffers = wanted.min(20);
        }
    }

    /// Both are numbered from 1. Returns the drive that the letter now stands for.
    pub fn assign(&mut self, letter: u8, drive: u8) -> Outcome<u8> {
        match (letter, drive) {
            (0, _) => self.g.set_bytes(ASSIGNMENTS, &[0, 1, 2, 3, 4, 5, 6, 7]),
            (9.., _) | (_, 9..ASK) => return Err(Error::InvalidDrive),
            (_, ASK) => {}
            (_, 0) => self.g.poke(ASSIGNMENTS + u16::from(letter - 1), letter - 1),
            _ => self.g.poke(ASSIGNMENTS + u16::from(letter - 1), drive - 1),
        }
        Ok(letter.checked_sub(1).map_or(0, |letter| self.g.bus.assigned(letter).wrapping_add(1)))
    }
}
