//! Open files and devices, and the handles that lead to them.

use super::process::{HANDLE_COUNT, HANDLES, USUAL_HANDLES};
use super::{Kernel, MOST_FILES, memory};
use crate::dos::drive::Info;
use crate::dos::path::{Error, Outcome, Path};
use crate::machine::pc::firmware::guest::{far, follow};
use crate::media::Kind;
use crate::media::fat::{Attributes, Name};
use crate::state::{state_enum, state_struct};

const CLOSED: u8 = 0xFF;
pub const INPUT: u16 = 0;
pub const OUTPUT: u16 = 1;

// The mode that a file is opened in.
pub const READING: u8 = 0;
pub const WRITING: u8 = 1;
pub const UPDATING: u8 = 2;
const PRIVATE: u8 = 0x80;

/// What to do about a file that exists, and about one that does not. The numbers are function 6Ch's.
pub const OPEN: u8 = 0x01;
pub const REPLACE: u8 = 0x02;
pub const CREATE: u8 = 0x10;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Device {
    /// Also stands for the serial and parallel ports, with nothing connected.
    #[default]
    Null,
    Console,
    /// The name of a memory driver, which is opened only to see that it is there.
    Driver,
    Cd,
}
state_enum!(Device { 0 => Null, 1 => Console, 2 => Driver, 3 => Cd });

impl Device {
    /// A device has its name in every folder, and with any extension.
    pub fn named(name: Name) -> Option<Self> {
        match name.stem() {
            b"CON" => Some(Self::Console),
            b"NUL"
            | b"AUX"
            | b"PRN"
            | b"CLOCK$"
            | [b'C', b'O', b'M', b'1'..=b'4']
            | [b'L', b'P', b'T', b'1'..=b'3'] => Some(Self::Null),
            b"EMMXXXX0" | b"XMSXXXX0" => Some(Self::Driver),
            b"MSCD001" => Some(Self::Cd),
            _ => None,
        }
    }
}

#[derive(Clone, Default)]
pub struct File {
    pub device: Option<Device>,
    pub path: Path,
    pub position: u32,
    mode: u8,
    users: u16,
    pub written: bool,
    /// Its stamp was set by the program, and writes leave it alone.
    pub stamped: bool,
    /// A device passes bytes as they are.
    pub raw: bool,
}
state_struct!(File { device, path, position, mode, users, written, stamped, raw });

impl Kernel<'_> {
    pub(super) fn open_standard_files(&mut self) {
        let device = |device, users| Some(File { device: Some(device), mode: UPDATING, users, ..File::default() });
        self.dos.files = vec![device(Device::Null, 1), device(Device::Console, 3), device(Device::Null, 1)];
        self.g.store(follow(self.g.dword(self.in_psp(HANDLES))), &[1, 1, 1, 0, 2]);
    }

    /// Where a handle is in the current process's table.
    fn slot(&self, handle: u16) -> Outcome<u32> {
        if handle >= self.g.word(self.in_psp(HANDLE_COUNT)) {
            return Err(Error::Handle);
        }
        Ok(follow(self.g.dword(self.in_psp(HANDLES))) + u32::from(handle))
    }

    fn number(&self, handle: u16) -> Outcome<u8> {
        self.slot(handle).map(|slot| self.g.byte(slot))
    }

    pub(super) fn file(&mut self, handle: u16) -> Outcome<&mut File> {
        let number = usize::from(self.number(handle)?);
        self.dos.files.get_mut(number).and_then(Option::as_mut).ok_or(Error::Handle)
    }

    fn free_handle(&self) -> Outcome<u16> {
        (0..256).find(|&handle| self.number(handle) == Ok(CLOSED)).ok_or(Error::NoHandles)
    }

    /// What a child's table has for this handle.
    pub(super) fn bequeath(&mut self, handle: u16, count: bool) -> u8 {
        match self.file(handle) {
            Ok(file) if file.mode & PRIVATE == 0 => file.users = file.users.saturating_add(count.into()),
            _ => return CLOSED,
        }
        self.number(handle).unwrap_or(CLOSED)
    }

    /// Makes a file ready as `action` says. Returns what was done: 1 opened, 2 created, 3 replaced.
    pub(super) fn prepare(&mut self, path: &Path, writes: bool, action: u8, attributes: Attributes) -> Outcome<u16> {
        let (folder, name) = path.split()?;
        if name.stem() == b"EMMXXXX0" && self.g.bus.config.lacks_ems {
            return Err(Error::NoFile);
        }
        if Device::named(name).is_some() {
            return self.require_folder(&folder).map(|()| 1);
        }
        let attributes =
            attributes & (Attributes::READ_ONLY | Attributes::HIDDEN | Attributes::SYSTEM) | Attributes::ARCHIVE;
        // Programs open a CD's files for writing too, and MSCDEX lets them until they write.
        let is_cd = self.dos.mount_of(path.drive).is_cd();
        let new = Info { name, attributes, stamp: self.stamp(), size: 0 };
        match self.info(path) {
            Ok(_) if action & (OPEN | REPLACE) == 0 => Err(Error::Exists),
            Ok(old) if old.is_folder() || (writes && old.attributes.contains(Attributes::READ_ONLY) && !is_cd) => {
                Err(Error::Denied)
            }
            Ok(_) if action & REPLACE != 0 => self.drive(path.drive)?.update(&path.names, new).map(|()| 3),
            Ok(_) => Ok(1),
            Err(Error::NoFile) if action & CREATE != 0 && !name.is_pattern() => {
                self.drive(path.drive)?.create(&folder.names, new).map(|()| 2)
            }
            Err(error) => Err(error),
        }
    }

    /// Returns the handle, and what [`Self::prepare`] did.
    pub(super) fn open(&mut self, path: Path, mode: u8, action: u8, attributes: Attributes) -> Outcome<(u16, u16)> {
        if mode & 7 > UPDATING {
            return Err(Error::Access);
        }
        let number = self.dos.files.iter().position(Option::is_none).unwrap_or(self.dos.files.len());
        if number >= MOST_FILES {
            return Err(Error::NoHandles);
        }
        let handle = self.free_handle()?;
        let path = if action == OPEN { self.relocated(path) } else { path };
        let done = self.prepare(&path, mode & 7 != READING, action, attributes)?;
        self.dos.files.resize(self.dos.files.len().max(number + 1), None);
        self.dos.files[number] =
            Some(File { device: Device::named(path.name()), path, mode, users: 1, ..File::default() });
        self.g.set_byte(self.slot(handle)?, number as u8);
        Ok((handle, done))
    }

    pub(super) fn close(&mut self, handle: u16) -> Outcome {
        let (number, file) = (self.number(handle)?, self.file(handle)?);
        file.users = file.users.saturating_sub(1);
        self.dos.files[usize::from(number)].take_if(|file| file.users == 0);
        self.g.set_byte(self.slot(handle)?, CLOSED);
        Ok(())
    }

    /// Makes `onto`, or else a free handle, lead to the same file.
    pub(super) fn duplicate(&mut self, handle: u16, onto: Option<u16>) -> Outcome<u16> {
        let onto = onto.map_or_else(|| self.free_handle(), Ok)?;
        let (number, slot, file) = (self.number(handle)?, self.slot(onto)?, self.file(handle)?);
        file.users = file.users.saturating_add(1);
        self.close(onto).ok();
        self.g.set_byte(slot, number);
        Ok(onto)
    }

    pub(super) fn set_handle_count(&mut self, count: u16) -> Outcome {
        if count > self.g.word(self.in_psp(HANDLE_COUNT)).max(USUAL_HANDLES) {
            let table = memory::allocate(self.g, count.div_ceil(16), self.dos.psp, self.dos.strategy)?;
            let handles: Vec<u8> = (0..count).map(|handle| self.number(handle).unwrap_or(CLOSED)).collect();
            self.g.store(follow(far(table, 0)), &handles);
            self.g.set_words(self.in_psp(HANDLE_COUNT), &[count, 0, table]);
        }
        Ok(())
    }

    pub(super) fn read_at(&mut self, path: &Path, offset: u32, length: usize) -> Outcome<Vec<u8>> {
        let mut bytes = vec![0; length];
        let count = self.drive(path.drive)?.read(&path.names, offset, &mut bytes)?;
        bytes.truncate(count);
        self.g.bus.report.activity = Some(if self.dos.mount_of(path.drive).is_cd() { Kind::Cd } else { Kind::Disk });
        self.g.charge(count);
        Ok(bytes)
    }

    pub(super) fn read(&mut self, handle: u16, length: usize) -> Outcome<Vec<u8>> {
        let File { device, path, position, mode, raw, .. } = self.file(handle)?.clone();
        match device {
            Some(Device::Console) => self.read_console(length, raw),
            Some(_) => Ok(Vec::new()),
            None if mode & 7 == WRITING => Err(Error::Denied),
            None => {
                let bytes = self.read_at(&path, position, length)?;
                self.file(handle)?.position = position.wrapping_add(bytes.len() as u32);
                Ok(bytes)
            }
        }
    }

    /// Writing nothing makes `offset` the file's end.
    pub(super) fn write_at(&mut self, path: &Path, offset: u32, bytes: &[u8], restamp: bool) -> Outcome {
        let now = self.stamp();
        self.g.bus.report.activity = Some(Kind::Disk);
        self.g.charge(bytes.len());
        let mut drive = self.drive(path.drive)?;
        if !bytes.is_empty() {
            drive.write(&path.names, offset, bytes)?;
        }
        let old = drive.info(&path.names)?;
        let (size, stamp) = (if bytes.is_empty() { offset } else { old.size }, if restamp { now } else { old.stamp });
        drive.update(&path.names, Info { size, stamp, attributes: old.attributes | Attributes::ARCHIVE, ..old })
    }

    /// Returns the number of bytes written, which is how a full disk shows.
    pub(super) fn write(&mut self, handle: u16, bytes: &[u8]) -> Outcome<usize> {
        let File { device, path, position, mode, stamped, .. } = self.file(handle)?.clone();
        match device {
            Some(Device::Console) => self.show(bytes),
            Some(_) => {}
            None if mode & 7 == READING => return Err(Error::Denied),
            None => {
                match self.write_at(&path, position, bytes, !stamped) {
                    Err(Error::DiskFull) => {
                        self.g.bus.report.message(format_args!(
                            "The disk is full. PC space for writes can be raised in the core's options."
                        ));
                        return Ok(0);
                    }
                    outcome => outcome?,
                }
                let file = self.file(handle)?;
                (file.position, file.written) = (position.wrapping_add(bytes.len() as u32), true);
            }
        }
        Ok(bytes.len())
    }

    pub(super) fn seek(&mut self, handle: u16, from: u8, distance: u32) -> Outcome<u32> {
        let File { device, path, position, .. } = self.file(handle)?.clone();
        let origin = match from {
            3.. => return Err(Error::Function),
            _ if device.is_some() => return Ok(0),
            0 => 0,
            1 => position,
            _ => self.info(&path)?.size,
        };
        self.file(handle)?.position = origin.wrapping_add(distance);
        Ok(origin.wrapping_add(distance))
    }

    /// Whether a read would get a byte at once.
    pub(super) fn has_input(&mut self, handle: u16) -> Outcome<bool> {
        let File { device, path, position, .. } = self.file(handle)?.clone();
        Ok(match device {
            Some(Device::Console) => self.has_key()?,
            Some(_) => false,
            None => position < self.info(&path)?.size,
        })
    }
}
