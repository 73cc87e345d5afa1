//! Open files and devices, and each process's handles on them.
//!
//! An open file is only the place of its entry. Everything else is read from the disk each time, so nothing needs flushing.

use arrayvec::ArrayVec;

use super::Kernel;
use super::entries::Object;
use super::error::{Error, Outcome};
use crate::machine::msx::disk::Folder;
use crate::machine::msx::disk::driver::BYTE_TIME;
use crate::media::fat::{Attributes, Entry, Name};
use crate::state::{state_enum, state_struct};

pub const STANDARD_INPUT: u8 = 0;
pub const STANDARD_OUTPUT: u8 = 1;
pub const AUXILIARY: u8 = 3;
pub const PRINTER: u8 = 4;

/// Bits of the mode that a file is opened in.
pub const NO_WRITE: u8 = 0x01;
pub const NO_READ: u8 = 0x02;
pub const INHERITED: u8 = 0x04;

const HANDLES: usize = 63;
const MOST_FILES: usize = 96;
const MOST_PROCESSES: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    #[default]
    Console,
    Printer,
    /// AUX and NUL: nothing comes, and what is sent is lost.
    Null,
}
state_enum!(Device { 0 => Console, 1 => Printer, 2 => Null });

impl Device {
    pub fn named(name: &Name) -> Option<Self> {
        match name.stem() {
            b"CON" => Some(Self::Console),
            b"PRN" | b"LST" => Some(Self::Printer),
            b"AUX" | b"NUL" => Some(Self::Null),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Target {
    /// Until its last handle is closed, whatever takes its place in the folder counts as open.
    Deleted(Folder, Entry),
    Device(Device),
    File(Folder, Entry),
}
state_enum!(Target { 0 => Deleted(folder, entry), 1 => Device(device), 2 => File(folder, entry) });

impl Default for Target {
    fn default() -> Self {
        Self::Device(Device::Null)
    }
}

#[derive(Clone, Copy, Default)]
pub struct File {
    pub target: Target,
    pub mode: u8,
    pub position: u32,
    /// A device's: Ctrl-Z is a byte like any other; its last read found its end.
    pub is_binary: bool,
    pub has_ended: bool,
}
state_struct!(File { target, mode, position, is_binary, has_ended });

/// For each handle, the number of its file plus one, or zero.
#[derive(Clone, Copy)]
struct Table {
    files: [u8; HANDLES],
}
state_struct!(Table { files });

impl Default for Table {
    fn default() -> Self {
        Self { files: [0; HANDLES] }
    }
}

#[derive(Default)]
pub struct Handles {
    /// One that no table names is free.
    files: ArrayVec<File, MOST_FILES>,
    own: Table,
    parents: ArrayVec<Table, MOST_PROCESSES>,
}
state_struct!(Handles { files, own, parents });

impl Handles {
    pub fn standard() -> Self {
        let mut handles = Self::default();
        for device in [Device::Console, Device::Console, Device::Console, Device::Null, Device::Printer] {
            _ = handles.add(Target::Device(device), INHERITED);
        }
        handles
    }

    fn is_used(&self, number: usize) -> bool {
        self.parents.iter().chain([&self.own]).any(|table| table.files.contains(&(number as u8 + 1)))
    }

    /// Whether an entry is open, other than as file number `except`.
    pub fn is_open(&self, folder: Folder, entry: &Entry, except: Option<usize>) -> bool {
        self.files.iter().enumerate().any(|(number, file)| {
            let (Target::File(own, open) | Target::Deleted(own, open)) = file.target else { return false };
            own == folder && open.place == entry.place && Some(number) != except && self.is_used(number)
        })
    }

    pub fn free_handle(&self) -> Outcome<usize> {
        self.own.files.iter().position(|&file| file == 0).ok_or(Error::NoHandles)
    }

    pub fn add(&mut self, target: Target, mode: u8) -> Outcome<u8> {
        let (handle, file) = (self.free_handle()?, File { target, mode, ..File::default() });
        let number = (0..self.files.len()).find(|&number| !self.is_used(number)).unwrap_or(self.files.len());
        match self.files.get_mut(number) {
            Some(free) => *free = file,
            None => self.files.try_push(file).or(Err(Error::NoMemory))?,
        }
        self.own.files[handle] = number as u8 + 1;
        Ok(handle as u8)
    }

    /// The number of a handle's file.
    pub fn number(&self, handle: u8) -> Outcome<usize> {
        let listed = usize::from(*self.own.files.get(usize::from(handle)).ok_or(Error::InvalidHandle)?);
        listed.checked_sub(1).filter(|&number| number < self.files.len()).ok_or(Error::NotOpen)
    }

    pub fn file(&mut self, handle: u8) -> Outcome<&mut File> {
        let number = self.number(handle)?;
        Ok(&mut self.files[number])
    }

    pub fn close(&mut self, handle: u8) -> Outcome {
        self.number(handle)?;
        self.own.files[usize::from(handle)] = 0;
        Ok(())
    }

    pub fn duplicate(&mut self, handle: u8) -> Outcome<u8> {
        let (number, copy) = (self.number(handle)?, self.free_handle()?);
        self.own.files[copy] = number as u8 + 1;
        Ok(copy as u8)
    }

    /// The first process is number 1.
    pub fn process(&self) -> u8 {
        self.parents.len() as u8 + 1
    }

    pub fn fork(&mut self) -> Outcome {
        self.parents.try_push(self.own).or(Err(Error::NoMemory))?;
        for listed in &mut self.own.files {
            let file = self.files.get(usize::from(listed.wrapping_sub(1)));
            if file.is_none_or(|file| file.mode & INHERITED == 0) {
                *listed = 0;
            }
        }
        Ok(())
    }

    /// Process 0 starts afresh.
    pub fn join(&mut self, process: u8) -> Outcome {
        let Some(depth) = usize::from(process).checked_sub(1) else {
            *self = Self::standard();
            return Ok(());
        };
        self.own = *self.parents.get(depth).ok_or(Error::Process)?;
        self.parents.truncate(depth);
        Ok(())
    }
}

impl Kernel<'_, '_> {
    pub fn open(&mut self, object: Object, mode: u8) -> Outcome<u8> {
        let target = match object {
            Object::Device(device) => Target::Device(device),
            Object::Entry(_, entry) if entry.attributes.contains(Attributes::LABEL) => return Err(Error::Attributes),
            Object::Entry(_, entry) if entry.is_folder() => return Err(Error::FolderExists),
            Object::Entry(folder, entry) => Target::File(folder, entry),
        };
        self.dos.handles.add(target, mode)
    }

    /// What a handle is open on, as it is now.
    pub fn opened(&mut self, handle: u8) -> Outcome<Object> {
        match self.dos.handles.file(handle)?.target {
            Target::Deleted(..) => Err(Error::DeadHandle),
            Target::Device(device) => Ok(Object::Device(device)),
            Target::File(folder, entry) => {
                let now = self.fat(folder.drive)?.entry_at(entry.place as usize, entry.index);
                if now.name == entry.name { Ok(Object::Entry(folder, now)) } else { Err(Error::WrongDiskForFile) }
            }
        }
    }

    /// Up to `count` bytes, and at least one.
    pub fn read(&mut self, handle: u8, count: usize) -> Outcome<Vec<u8>> {
        let (object, file) = (self.opened(handle)?, *self.dos.handles.file(handle)?);
        if file.mode & NO_READ != 0 {
            return Err(Error::Access);
        }
        let bytes = match object {
            _ if count == 0 => return Ok(Vec::new()),
            Object::Device(Device::Console) if file.is_binary => vec![self.next_key()?],
            Object::Device(Device::Console) => self.read_typed(count)?,
            Object::Device(_) => Vec::new(),
            Object::Entry(folder, entry) => {
                let mut bytes = vec![0; count];
                let length = self.fat(folder.drive)?.read(&entry, file.position, &mut bytes)?;
                self.g.take(length as u32 * BYTE_TIME + file.position / 1024);
                bytes.truncate(length);
                bytes
            }
        };
        let file = self.dos.handles.file(handle)?;
        file.position = file.position.wrapping_add(bytes.len() as u32);
        file.has_ended = bytes.is_empty();
        if file.has_ended { Err(Error::EndOfFile) } else { Ok(bytes) }
    }

    pub fn write(&mut self, handle: u8, bytes: &[u8]) -> Outcome {
        let (object, file) = (self.opened(handle)?, *self.dos.handles.file(handle)?);
        if file.mode & NO_WRITE != 0 {
            return Err(Error::Access);
        }
        match object {
            Object::Device(device) => self.write_device(device, bytes, file.is_binary)?,
            Object::Entry(_, entry) if entry.attributes.contains(Attributes::READ_ONLY) => return Err(Error::ReadOnly),
            Object::Entry(..) if bytes.is_empty() => {}
            Object::Entry(folder, mut entry) => {
                entry.stamp = self.g.bus.file_stamp();
                entry.attributes |= Attributes::ARCHIVE;
                self.g.take(bytes.len() as u32 * BYTE_TIME + entry.size / 1024);
                self.fat(folder.drive)?.write(&mut entry, file.position, bytes)?;
            }
        }
        self.dos.handles.file(handle)?.position = file.position.wrapping_add(bytes.len() as u32);
        Ok(())
    }

    /// `origin` is 0 for the start, 1 for the position, and 2 for the end.
    pub fn seek(&mut self, handle: u8, origin: u8, offset: u32) -> Outcome<u32> {
        let size = match self.opened(handle)? {
            Object::Device(_) => 0,
            Object::Entry(_, entry) => entry.size,
        };
        let file = self.dos.handles.file(handle)?;
        let base = match origin {
            0 => 0,
            1 => file.position,
            _ => size,
        };
        file.position = base.wrapping_add(offset);
        Ok(file.position)
    }
}
