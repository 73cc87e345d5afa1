//! Which drive and folder Disk BASIC works in, and the statements that Disk BASIC 2 adds.
//!
//! Reading a file's name selects its folder, and using an open file selects its drive. The statements that follow then
//! work there, as they would on the one disk of a plain machine.

use super::Interpreter;
use super::error::*;
use crate::basic::{Dialect, Error, Evaluate, Result, Scan};
use crate::dos::tree;
use crate::machine::msx::disk::rom::{BOOT_TOP, DATA_BUFFER, DEFAULT_DRIVE, EARLIER_FOLDER, HIMSAV, SELECTED_FOLDER};
use crate::machine::msx::disk::{Folder, fcb::Fcb, ram_disk};
use crate::media::fat::{Attributes, Entry, Name, ROOT};

/// In a file's control block: the address of its FCB, and its drive from 1.
const FCB_POINTER: u16 = 1;
const DRIVE: u16 = 4;
const FCB_SIZE: u16 = 37;
/// So many FCBs lie just below the disk system's memory, as the original's do.
const USUAL_FCBS: u16 = 7;

impl Interpreter<'_> {
    fn folder_at(&self, variable: u16) -> Folder {
        let config = self.g.config();
        let drive = self.g.peek(variable);
        if (config.dos_2 || config.second_drive) && self.g.bus.is_drive(drive) {
            Folder { drive, cluster: if config.dos_2 { self.g.word(variable + 1) } else { ROOT } }
        } else {
            Folder::default()
        }
    }

    pub(super) fn folder(&self) -> Folder {
        self.folder_at(SELECTED_FOLDER)
    }

    /// The one that was selected before: the first of two names'.
    pub(super) fn earlier_folder(&self) -> Folder {
        self.folder_at(EARLIER_FOLDER)
    }

    pub(super) fn select_folder(&mut self, folder: Folder) {
        if self.g.config().dos_2 || self.g.config().second_drive {
            self.g.set_bytes(EARLIER_FOLDER, &self.g.bytes::<3>(SELECTED_FOLDER));
            self.g.poke(SELECTED_FOLDER, folder.drive);
            self.g.set_word(SELECTED_FOLDER + 1, folder.cluster);
        }
    }

    /// The drive is numbered from 1, with 0 for the default. A machine with one drive also calls it B.
    pub(super) fn select_drive(&mut self, number: u8) -> Result<()> {
        let drive = self.g.bus.drive_named(number).or((number == 2).then_some(0)).ok_or(BAD_DRIVE_NAME)?;
        let folder = self.g.bus.current_folder(drive);
        self.select_folder(folder);
        Ok(())
    }

    /// Selects the folder that a name is in, and returns the name without its path.
    pub(super) fn select_path<'t>(&mut self, letter: u8, mut text: &'t [u8]) -> Result<&'t [u8]> {
        self.select_drive(letter & 0x1F)?;
        let mut folder = self.folder();
        if !self.g.config().dos_2 {
            return Ok(text);
        }
        if let Some(rest) = text.strip_prefix(b"\\") {
            (folder.cluster, text) = (ROOT, rest);
        }
        while let Some(at) = text.iter().position(|&byte| byte == b'\\') {
            folder.cluster = self.inner_folder(folder, &text[..at])?.cluster;
            text = &text[at + 1..];
        }
        self.g.set_word(SELECTED_FOLDER + 1, folder.cluster);
        Ok(text)
    }

    fn inner_folder(&mut self, folder: Folder, text: &[u8]) -> Result<Entry> {
        let name = match text {
            b"." => tree::SELF,
            b".." => tree::PARENT,
            _ => Name::parse(text).filter(|name| !name.is_pattern()).ok_or(BAD_FILE_NAME)?,
        };
        self.disk()?.find(folder.cluster, &name).filter(|entry| !entry.is_file()).ok_or(FOLDER_NOT_FOUND)
    }

    /// Gives a file that was just opened its FCB, which machine code may look at.
    pub(super) fn note_open_file(&mut self, number: u8, block: u16, file: &Entry) {
        let top = Some(self.g.word(HIMSAV)).filter(|top| (0xC000..BOOT_TOP).contains(top)).unwrap_or(BOOT_TOP);
        let address = match u16::from(number) {
            0 => None,
            number @ ..USUAL_FCBS => Some(top - (USUAL_FCBS - number) * FCB_SIZE),
            number => Some(DATA_BUFFER + (number - USUAL_FCBS) * FCB_SIZE),
        };
        let folder = self.folder();
        self.g.poke(block.wrapping_add(DRIVE), folder.drive + 1);
        if let Some(address) = address {
            self.g.set_word(block.wrapping_add(FCB_POINTER), address);
            self.g.fill(address, FCB_SIZE, 0);
            self.g.poke(address, folder.drive + 1);
            Fcb(address).open(&mut self.g, folder, file);
        }
    }

    pub(super) fn select_file(&mut self, number: u8) {
        if let Ok(block) = self.control_block(number) {
            let drive = self.g.peek(block.wrapping_add(DRIVE)).wrapping_sub(1);
            self.select_folder(Folder { drive, cluster: ROOT });
        }
    }

    /// `None` if the name is not one of Disk BASIC 2's.
    pub(super) fn folder_statement(&mut self, name: &[u8]) -> Option<Result<()>> {
        match name {
            _ if !self.g.config().dos_2 => None,
            b"CHDRV" | b"CHDIR" | b"MKDIR" | b"RMDIR" => Some(self.path_statement(name)),
            b"RAMDISK" => Some(self.ram_disk_statement()),
            _ => None,
        }
    }

    fn path_statement(&mut self, statement: &[u8]) -> Result<()> {
        let text = self.bracketed(Self::string)?;
        let last = match &text[..] {
            [letter, b':', rest @ ..] => self.select_path(*letter, rest)?,
            rest => self.select_path(b' ', rest)?,
        };
        let folder = self.folder();
        match statement {
            b"CHDRV" => self.g.poke(DEFAULT_DRIVE, folder.drive),
            b"CHDIR" if last.is_empty() => self.g.bus.set_current_folder(folder),
            b"CHDIR" => {
                let cluster = self.inner_folder(folder, last)?.cluster;
                self.g.bus.set_current_folder(Folder { cluster, ..folder });
            }
            b"MKDIR" => {
                let name = Name::parse(last).filter(|name| !name.is_pattern()).ok_or(BAD_FILE_NAME)?;
                let stamp = self.g.bus.file_stamp();
                if let Some(old) = self.disk()?.find(folder.cluster, &name) {
                    return Err(if old.is_file() { FILE_ALREADY_EXISTS } else { FOLDER_EXISTS });
                }
                self.disk()?.create(folder.cluster, name, Attributes::FOLDER, stamp).map_err(of_disk)?;
            }
            _ => {
                if let Some(name) = Name::parse(last)
                    && self.disk()?.find(folder.cluster, &name).is_none()
                {
                    return Err(FILE_NOT_FOUND);
                }
                let doomed = self.inner_folder(folder, last)?;
                let is_dots = |entry: &Entry| entry.name.0[0] == b'.';
                if is_dots(&doomed) || !self.disk()?.entries(doomed.cluster).all(|entry| is_dots(&entry)) {
                    return Err(FILE_ALREADY_EXISTS);
                }
                self.disk()?.remove(&doomed).map_err(of_disk)?;
            }
        }
        Ok(())
    }

    /// `CALL RAMDISK([kilobytes] [, variable])`. The variable gets the size that it has.
    fn ram_disk_statement(&mut self) -> Result<()> {
        const KILOBYTES: u16 = 16;
        self.expect(b'(')?;
        if let Some(size) = self.optional(Self::address)? {
            let segments = size.div_ceil(KILOBYTES).min(0xFE) as u8;
            let exists = !self.g.bus.ram_disk_segments().is_empty();
            ram_disk(&mut self.g, segments).or(Err(if exists { RAM_DISK_EXISTS } else { Error::OutOfMemory }))?;
        }
        if self.accept(b',') {
            let size = self.g.bus.ram_disk_segments().len() as i32 * i32::from(KILOBYTES);
            let place = self.place()?;
            self.store(place, super::functions::integer(size)?)?;
        }
        self.expect(b')')
    }
}
