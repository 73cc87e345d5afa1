//! File control blocks: a program's own record of an open file, in its own memory.

use super::Folder;
use super::driver::BYTE_TIME;
use crate::machine::msx::firmware::guest::Guest;
use crate::media::fat::{Attributes, Entry, Name, ROOT};

/// The fields, by their offsets.
const NAME: u16 = 1;
const EXTENT: u16 = 12;
const ATTRIBUTES: u16 = 13;
const RECORD_SIZE: u16 = 14;
const FILE_SIZE: u16 = 16;
const NEW_NAME: u16 = 17;
const DATE: u16 = 20;
const DEVICE: u16 = 24;
const ENTRY_NUMBER: u16 = 25;
/// Ours, under MSX-DOS 2.
const FOLDER: u16 = 30;
const RECORD: u16 = 32;
const RANDOM_RECORD: u16 = 33;

/// CP/M's record, and how many of them make an extent.
pub const RECORD_LENGTH: u32 = 128;
const DRIVE_A: u8 = 0x40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Device {
    Console = 0xFF,
    /// AUX, NUL, LST and PRN: nothing comes, and what is sent is lost.
    Other = 0xFD,
}

impl Device {
    pub fn named(name: &Name) -> Option<Self> {
        match name.stem() {
            b"CON" => Some(Self::Console),
            b"AUX" | b"NUL" | b"LST" | b"PRN" => Some(Self::Other),
            _ => None,
        }
    }
}

/// The files that programs see.
pub fn is_visible(entry: &Entry) -> bool {
    entry.is_file() && !entry.attributes.intersects(Attributes::HIDDEN | Attributes::SYSTEM)
}

/// Every file has its first extent, even an empty one.
pub fn has_extent(file: &Entry, extent: u8) -> bool {
    extent == 0 || file.size > u32::from(extent) * RECORD_LENGTH * RECORD_LENGTH
}

/// The records that a file has in an extent.
pub fn record_count(file: &Entry, extent: u8) -> u8 {
    file.size.div_ceil(RECORD_LENGTH).saturating_sub(u32::from(extent) * RECORD_LENGTH).min(RECORD_LENGTH) as u8
}

/// The address of a block.
#[derive(Clone, Copy)]
pub struct Fcb(pub u16);

impl Fcb {
    fn at(self, field: u16) -> u16 {
        self.0.wrapping_add(field)
    }

    /// The current folder of the drive that the block names, if there is such a drive.
    pub fn folder(self, g: &mut Guest) -> Option<Folder> {
        let drive = g.bus.drive_named(g.peek(self.0))?;
        Some(g.bus.current_folder(drive))
    }

    pub fn name(self, g: &Guest) -> Name {
        Name(g.bytes(self.at(NAME)).map(|byte: u8| byte.to_ascii_uppercase()))
    }

    pub fn extent(self, g: &Guest) -> u8 {
        g.peek(self.at(EXTENT))
    }

    pub fn new_name(self, g: &Guest) -> Name {
        Name(g.bytes(self.at(NEW_NAME)))
    }

    pub fn device(self, g: &Guest) -> Option<Device> {
        Device::named(&self.name(g))
    }

    pub fn find(self, g: &mut Guest, folder: Folder) -> Option<Entry> {
        let pattern = self.name(g);
        let fat = g.bus.drive(folder.drive).ok()?;
        fat.entries(folder.cluster).find(|entry| entry.is_file() && entry.name.fits(&pattern))
    }

    /// The file that the block was opened on. Its name may since have been changed, or have been a pattern.
    pub fn file(self, g: &mut Guest) -> Option<(Folder, Entry)> {
        let (number, cluster) = (g.peek(self.at(ENTRY_NUMBER)), g.word(self.at(ENTRY_NUMBER + 1)));
        let drive = g.peek(self.at(DEVICE)).wrapping_sub(DRIVE_A);
        let folder = if g.bus.is_drive(drive) {
            Folder { drive, cluster: if g.config().dos_2 { g.word(self.at(FOLDER)) } else { ROOT } }
        } else {
            self.folder(g)?
        };
        let noted = g.bus.drive(folder.drive).ok()?.root_entry(number.into());
        let noted = noted.filter(|entry| entry.is_file() && cluster != 0 && entry.cluster == cluster);
        Some((folder, noted.or_else(|| self.find(g, folder))?))
    }

    /// The file as the block itself describes it. MSX-DOS 1 reads by that, even after the file has been deleted.
    pub fn remembered_file(self, g: &mut Guest) -> Option<(Folder, Entry)> {
        let (size, cluster) = (u32::from_le_bytes(g.bytes(self.at(FILE_SIZE))), g.word(self.at(ENTRY_NUMBER + 1)));
        let folder = self.folder(g).filter(|_| !g.config().dos_2)?;
        Some((folder, Entry { size, cluster, ..Entry::default() }))
    }

    pub fn open(self, g: &mut Guest, folder: Folder, file: &Entry) {
        g.set_bytes(self.at(NAME), &file.name.0);
        let attributes = if g.config().dos_2 { file.attributes.bits() } else { 0 };
        // As in CP/M, the record size's second byte tells how many records the current extent has.
        g.set_bytes(self.at(ATTRIBUTES), &[attributes, 0, record_count(file, self.extent(g))]);
        self.update(g, folder, file);
    }

    pub fn open_device(self, g: &mut Guest, device: Device) {
        g.fill(self.at(ATTRIBUTES), RECORD - ATTRIBUTES, 0);
        g.poke(self.at(DEVICE), device as u8);
    }

    pub fn update(self, g: &mut Guest, folder: Folder, file: &Entry) {
        g.set_bytes(self.at(FILE_SIZE), &file.size.to_le_bytes());
        let place = u16::from_le_bytes([DRIVE_A + folder.drive, file.index as u8]);
        let words = [file.stamp.date, file.stamp.time, place, file.cluster, file.cluster, folder.cluster];
        g.set_bytes(self.at(DATE), words.map(u16::to_le_bytes).as_flattened());
    }

    /// The record that sequential access has reached.
    pub fn position(self, g: &Guest) -> u32 {
        u32::from(self.extent(g)) * RECORD_LENGTH + u32::from(g.peek(self.at(RECORD)))
    }

    pub fn set_position(self, g: &mut Guest, record: u32) {
        g.poke(self.at(EXTENT), (record / RECORD_LENGTH) as u8);
        g.poke(self.at(RECORD), (record % RECORD_LENGTH) as u8);
    }

    /// MSX-DOS 2 keeps the count of the extent's records true as a file is read or written in sequence.
    pub fn count_records(self, g: &mut Guest) {
        if g.config().dos_2 {
            let file = Entry { size: u32::from_le_bytes(g.bytes(self.at(FILE_SIZE))), ..Entry::default() };
            g.poke(self.at(RECORD_SIZE + 1), record_count(&file, self.extent(g)));
        }
    }

    pub fn record_size(self, g: &Guest) -> u32 {
        Some(g.word(self.at(RECORD_SIZE)).into()).filter(|&size| size != 0).unwrap_or(RECORD_LENGTH)
    }

    /// The fourth byte of the number counts only for records of under 64 bytes.
    pub fn random_record(self, g: &Guest, record_size: u32) -> u32 {
        u32::from_le_bytes(g.bytes(self.at(RANDOM_RECORD))) & if record_size < 64 { u32::MAX } else { 0xFF_FFFF }
    }

    pub fn set_random_record(self, g: &mut Guest, record_size: u32, record: u32) {
        g.set_bytes(self.at(RANDOM_RECORD), &record.to_le_bytes()[..if record_size < 64 { 4 } else { 3 }]);
    }
}

/// Bytes that pass between the disk and guest memory at a time.
const PIECE: usize = 4096;

/// Reads up to `count` bytes to `address`, and returns how many there were.
pub fn read(g: &mut Guest, drive: u8, file: &Entry, offset: u32, address: u16, count: u32) -> u32 {
    let (mut piece, mut done) = ([0; PIECE], 0);
    while done < count {
        let wanted = &mut piece[..PIECE.min((count - done) as usize)];
        let read = g.bus.drive(drive).ok().and_then(|fat| fat.read(file, offset.checked_add(done)?, wanted).ok());
        let Some(read @ 1..) = read else { break };
        g.set_bytes(address.wrapping_add(done as u16), &piece[..read]);
        done += read as u32;
    }
    g.take(done * BYTE_TIME);
    done
}

/// Writes `count` bytes from `address`. Writing none sets the file's size.
pub fn write(g: &mut Guest, drive: u8, file: &mut Entry, offset: u32, address: u16, count: u32) -> Option<()> {
    file.stamp = g.bus.file_stamp();
    file.attributes.set(Attributes::ARCHIVE, file.attributes.contains(Attributes::ARCHIVE) || g.config().dos_2);
    g.take(count * BYTE_TIME);
    let bytes: Vec<u8> = (0..count).map(|at| g.peek(address.wrapping_add(at as u16))).collect();
    let mut fat = g.bus.drive(drive).ok()?;
    if count == 0 { fat.set_size(file, offset).ok() } else { fat.write(file, offset, &bytes).ok() }
}
