//! The BDOS functions from 0Ch on: files, sectors and the clock. The console's are in the ROM itself.

use super::dos2::error::Error;
use super::fcb::{self, Device, Fcb, RECORD_LENGTH};
use super::rom::*;
use super::startup::DEFAULT_DTA;
use super::{DiskRom, DriveError, Folder, SECTOR_SIZE, driver};
use crate::machine::msx::firmware::guest::Guest;
use crate::media::fat::{Attributes, Entry, Name};

const VERSION: u8 = 0x0C;
const RESET_DISKS: u8 = 0x0D;
const SELECT_DRIVE: u8 = 0x0E;
const OPEN: u8 = 0x0F;
const CLOSE: u8 = 0x10;
const SEARCH_FIRST: u8 = 0x11;
const SEARCH_NEXT: u8 = 0x12;
const DELETE: u8 = 0x13;
const READ_NEXT: u8 = 0x14;
const WRITE_NEXT: u8 = 0x15;
const CREATE: u8 = 0x16;
const RENAME: u8 = 0x17;
const LOGIN_VECTOR: u8 = 0x18;
const CURRENT_DRIVE: u8 = 0x19;
const SET_DTA: u8 = 0x1A;
const DISK_INFO: u8 = 0x1B;
const READ_RANDOM: u8 = 0x21;
const WRITE_RANDOM: u8 = 0x22;
const FILE_SIZE: u8 = 0x23;
const SET_RANDOM_RECORD: u8 = 0x24;
const WRITE_BLOCK: u8 = 0x26;
const READ_BLOCK: u8 = 0x27;
const WRITE_RANDOM_ZEROED: u8 = 0x28;
const GET_DATE: u8 = 0x2A;
const SET_DATE: u8 = 0x2B;
const GET_TIME: u8 = 0x2C;
const SET_TIME: u8 = 0x2D;
const READ_SECTORS: u8 = 0x2F;
const WRITE_SECTORS: u8 = 0x30;
/// MSX-DOS 2's functions for finding and opening files. Programs that run under both versions try its others freely.
const DOS_2_FUNCTIONS: std::ops::Range<u8> = 0x40..0x45;

const CP_M_VERSION: u8 = 0x22;
const FAILED: u8 = 0xFF;
/// From reads and writes: the end of the file, or a full disk.
const SHORT: u8 = 1;
pub const FIRST_YEAR: u16 = 1980;

/// Why a call cannot reach its disk.
pub struct Fault {
    pub drive: u8,
    pub error: DriveError,
    pub writing: bool,
}

/// What would stop the call in C, if it is one that needs a disk.
pub fn fault(g: &mut Guest) -> Option<Fault> {
    let (function, fcb) = (g.cpu.c(), Fcb(g.cpu.de));
    let writing = matches!(function, WRITE_NEXT | WRITE_RANDOM | WRITE_BLOCK | WRITE_RANDOM_ZEROED | WRITE_SECTORS);
    let drive = match function {
        DISK_INFO => g.bus.drive_named(g.cpu.e())?,
        READ_SECTORS | WRITE_SECTORS => {
            let drive = sector_drive(g);
            return g.bus.sectors(drive).err().map(|error| Fault { drive, error, writing });
        }
        OPEN | SEARCH_FIRST | DELETE..=RENAME | READ_RANDOM..=FILE_SIZE | WRITE_BLOCK..=WRITE_RANDOM_ZEROED
            if fcb.device(g).is_none() =>
        {
            fcb.folder(g)?.drive
        }
        _ => return None,
    };
    g.bus.drive(drive).err().map(|error| Fault { drive, error, writing })
}

/// MSX-DOS 2's error code for a call that has returned `status`.
pub fn reason(function: u8, status: u8) -> Option<Error> {
    Some(match function {
        0x1C..=0x20 | 0x25 | 0x29 => Error::InvalidCall,
        _ if status == 0 => return None,
        OPEN | CLOSE | SEARCH_FIRST | SEARCH_NEXT | DELETE | RENAME | FILE_SIZE => Error::NoFile,
        READ_NEXT | READ_RANDOM | READ_BLOCK => Error::EndOfFile,
        WRITE_NEXT | WRITE_RANDOM | WRITE_BLOCK | WRITE_RANDOM_ZEROED => Error::DiskFull,
        CREATE => Error::InvalidName,
        SET_DATE => Error::InvalidDate,
        SET_TIME => Error::InvalidTime,
        READ_SECTORS | WRITE_SECTORS => Error::NoSector,
        _ => return None,
    })
}

/// The drive in L. Callers leave anything there when the machine has only one.
fn sector_drive(g: &Guest) -> u8 {
    if g.bus.is_drive(g.cpu.l()) { g.cpu.l() } else { 0 }
}

fn reaches_past_the_disk(g: &mut Guest) -> bool {
    let (drive, end) = (sector_drive(g), usize::from(g.cpu.de) + usize::from(g.cpu.h()));
    matches!(g.cpu.c(), READ_SECTORS | WRITE_SECTORS)
        && g.bus.sectors(drive).is_ok_and(|image| end * SECTOR_SIZE > image.size())
}

/// Sends the call to the program's error handler, if there is a fault and a handler.
fn is_handed_over(g: &mut Guest) -> bool {
    const NOT_READY: u8 = 0x02;
    const RECORD_NOT_FOUND: u8 = 0x08;
    const BAD_FAT: u8 = 0x80;
    if g.peek(DISK_FAULT) == FAULT_IGNORED as u8 {
        g.poke(DISK_FAULT, 0);
        return false;
    }
    let has_handler = g.word(DISKVE) != 0 && g.word(g.word(DISKVE)) != 0;
    let (code, writing, drive) = match fault(g) {
        _ if !has_handler => return false,
        Some(Fault { drive, error: DriveError::Offline, writing }) => (NOT_READY, writing, drive),
        Some(Fault { drive, writing, .. }) => (BAD_FAT, writing, drive),
        // Copy protections ask for such a sector, and go on in their handler.
        None if reaches_past_the_disk(g) => (RECORD_NOT_FOUND, g.cpu.c() == WRITE_SECTORS, sector_drive(g)),
        None => return false,
    };
    g.set_bytes(DISK_FAULT, &[code | u8::from(writing), drive]);
    g.cpu.pc = DISK_ERROR;
    true
}

impl DiskRom {
    pub(super) fn bdos(&mut self, g: &mut Guest) {
        if !is_handed_over(g) {
            self.serve(g);
        }
    }

    /// MSX-DOS 2 has these calls too.
    pub(super) fn serve(&mut self, g: &mut Guest) {
        let (function, fcb) = (g.cpu.c(), Fcb(g.cpu.de));
        let status = |result: Option<()>| result.map_or(FAILED, |()| 0);
        g.cpu.a = match function {
            // MSX-DOS's own functions return registers of their own.
            DISK_INFO => return disk_info(g),
            WRITE_BLOCK | READ_BLOCK => return self.block(g, fcb, function == WRITE_BLOCK),
            GET_DATE => {
                let [year, month, day] = g.bus.clock.date();
                (g.cpu.hl, g.cpu.de) = (FIRST_YEAR + u16::from(year), u16::from_be_bytes([month, day]));
                return g.cpu.a = g.bus.clock.weekday();
            }
            GET_TIME => {
                let [hour, minute, second] = g.bus.clock.time();
                (g.cpu.hl, g.cpu.de) = (u16::from_be_bytes([hour, minute]), u16::from_be_bytes([second, 0]));
                return g.cpu.a = 0;
            }
            SET_DATE => {
                let year = g.cpu.hl.checked_sub(FIRST_YEAR).and_then(|year| u8::try_from(year).ok());
                status(year.and_then(|year| g.bus.clock.set_date([year, g.cpu.d(), g.cpu.e()])))
            }
            SET_TIME => status(g.bus.clock.set_time([g.cpu.h(), g.cpu.l(), g.cpu.d()])),
            VERSION => CP_M_VERSION,
            RESET_DISKS | SET_DTA => {
                g.set_word(DTA, if function == SET_DTA { g.cpu.de } else { DEFAULT_DTA });
                0
            }
            SELECT_DRIVE => {
                if g.bus.is_drive(g.cpu.e()) {
                    g.poke(DEFAULT_DRIVE, g.cpu.e());
                }
                g.bus.floppy_count()
            }
            LOGIN_VECTOR => (0..8).map(|drive| u8::from(g.bus.is_drive(drive)) << drive).sum(),
            CURRENT_DRIVE => g.peek(DEFAULT_DRIVE),
            OPEN | CREATE => status(open(g, fcb, function == CREATE)),
            CLOSE => status(fcb.device(g).map(drop).or_else(|| fcb.file(g).map(drop))),
            SEARCH_FIRST => {
                let folder = fcb.folder(g);
                self.search = (fcb.name(g), if folder.is_some() { 0 } else { u16::MAX });
                self.search_folder = folder.unwrap_or_default();
                self.search_extent = if g.config().dos_2 { fcb.extent(g) } else { 0 };
                status(self.search(g))
            }
            SEARCH_NEXT => status(self.search(g)),
            DELETE => status(fcb.folder(g).and_then(|folder| delete(g, folder, &fcb.name(g)))),
            RENAME => status(fcb.folder(g).and_then(|folder| rename(g, folder, &fcb.name(g), &fcb.new_name(g)))),
            READ_NEXT | WRITE_NEXT => {
                let record = fcb.position(g);
                let moved = self.transfer(g, fcb, record, RECORD_LENGTH, 1, function == WRITE_NEXT).unwrap_or(0);
                fcb.set_position(g, record + moved);
                fcb.count_records(g);
                if moved == 1 { 0 } else { SHORT }
            }
            READ_RANDOM | WRITE_RANDOM | WRITE_RANDOM_ZEROED => {
                let record = fcb.random_record(g, RECORD_LENGTH);
                fcb.set_position(g, record);
                if self.transfer(g, fcb, record, RECORD_LENGTH, 1, function != READ_RANDOM) == Some(1) {
                    0
                } else {
                    SHORT
                }
            }
            FILE_SIZE => {
                let file = fcb.folder(g).and_then(|folder| fcb.find(g, folder));
                status(file.map(|file| fcb.set_random_record(g, RECORD_LENGTH, file.size.div_ceil(RECORD_LENGTH))))
            }
            SET_RANDOM_RECORD => {
                fcb.set_random_record(g, RECORD_LENGTH, fcb.position(g));
                0
            }
            READ_SECTORS | WRITE_SECTORS => {
                let result = (0..u16::from(g.cpu.h())).try_for_each(|count| {
                    let address = g.word(DTA).wrapping_add(count.wrapping_mul(SECTOR_SIZE as u16));
                    driver::transfer(
                        g,
                        sector_drive(g),
                        g.cpu.de.wrapping_add(count),
                        address,
                        function == WRITE_SECTORS,
                    )
                });
                status(result.ok())
            }
            _ => {
                if DOS_2_FUNCTIONS.contains(&function) {
                    g.report().unsupported(format_args!("MSX-DOS 2 function {function:02X}h"));
                    g.report().message(format_args!("This program needs MSX-DOS 2. Set the MSX-DOS version to 2."));
                }
                0
            }
        };
        g.cpu.set_b(0);
        g.cpu.hl = g.cpu.a.into();
    }

    /// Leaves an unopened block for the next file at the transfer address, with the rest of its directory entry.
    fn search(&mut self, g: &mut Guest) -> Option<()> {
        let ((pattern, first), folder, extent) = (self.search, self.search_folder, self.search_extent);
        let is_wanted =
            |entry: &Entry| fcb::is_visible(entry) && entry.name.fits(&pattern) && fcb::has_extent(entry, extent);
        let file = g
            .bus
            .drive(folder.drive)
            .ok()?
            .entries(folder.cluster)
            .find(|entry| entry.index >= first && is_wanted(entry))?;
        self.search.1 = file.index.saturating_add(1);
        let dta = g.word(DTA);
        g.poke(dta, folder.drive.wrapping_add(1));
        g.set_bytes(dta.wrapping_add(1), &file.bytes());
        // The attributes move up a place, since a block has its position where the entry has them.
        g.set_bytes(dta.wrapping_add(12), &[extent, file.attributes.bits(), 0, fcb::record_count(&file, extent)]);
        Some(())
    }

    /// HL records of the block's own size, from its random record.
    fn block(&mut self, g: &mut Guest, fcb: Fcb, write: bool) {
        let (size, count) = (fcb.record_size(g), u32::from(g.cpu.hl));
        let record = fcb.random_record(g, size);
        let moved = self.transfer(g, fcb, record, size, count, write);
        fcb.set_random_record(g, size, record.wrapping_add(moved.unwrap_or(0)));
        g.cpu.a = if moved == Some(count) { 0 } else { SHORT };
        g.cpu.hl = moved.unwrap_or(0) as u16;
    }

    /// Returns the number of records moved. A last record that the file only begins is filled up with zeros.
    fn transfer(&mut self, g: &mut Guest, fcb: Fcb, record: u32, size: u32, count: u32, write: bool) -> Option<u32> {
        let (address, offset, length) = (g.word(DTA), record.checked_mul(size)?, (size * count).min(0x10000));
        if let Some(device) = fcb.device(g) {
            if write && device == Device::Console {
                let text = (0..length).map(|at| g.peek(address.wrapping_add(at as u16)));
                self.output.put(text.take_while(|&byte| byte != super::shell::END_OF_TEXT));
            }
            return write.then_some(count);
        }
        let (folder, mut file) = fcb.file(g).or_else(|| fcb.remembered_file(g).filter(|_| !write))?;
        if write {
            if is_protected(g, &file) {
                return None;
            }
            let written = fcb::write(g, folder.drive, &mut file, offset, address, length);
            fcb.update(g, folder, &file);
            return written.map(|()| count);
        }
        let read = fcb::read(g, folder.drive, &file, offset, address, length);
        g.fill(address.wrapping_add(read as u16), (read.next_multiple_of(size) - read) as u16, 0);
        Some(read.div_ceil(size))
    }
}

fn open(g: &mut Guest, fcb: Fcb, create: bool) -> Option<()> {
    if let Some(device) = fcb.device(g) {
        fcb.open_device(g, device);
        return Some(());
    }
    let (folder, extent) = (fcb.folder(g)?, fcb.extent(g));
    let file = match fcb.find(g, folder) {
        // Early CP/M programs create each extent of a file in turn.
        Some(file) if create && extent != 0 => file,
        _ if create => self::create(g, folder, fcb.name(g))?,
        found => found.filter(|file| fcb::has_extent(file, extent))?,
    };
    fcb.open(g, folder, &file);
    Some(())
}

/// MSX-DOS 1 knows no read-only files.
pub fn is_protected(g: &Guest, file: &Entry) -> bool {
    g.config().dos_2 && file.attributes.contains(Attributes::READ_ONLY)
}

/// Makes an empty file, in the place of any that has the name.
pub fn create(g: &mut Guest, folder: Folder, name: Name) -> Option<Entry> {
    let attributes = if g.config().dos_2 { Attributes::ARCHIVE } else { Attributes::empty() };
    let (stamp, old) = (g.bus.file_stamp(), g.bus.drive(folder.drive).ok()?.find(folder.cluster, &name));
    if name.is_pattern() || name.0[0] <= b' ' || old.is_some_and(|old| !old.is_file() || is_protected(g, &old)) {
        return None;
    }
    let mut fat = g.bus.drive(folder.drive).ok()?;
    match old {
        Some(old) => {
            let mut file = Entry { stamp, ..old };
            fat.set_size(&mut file, 0).ok().map(|()| file)
        }
        None => fat.create(folder.cluster, name, attributes, stamp).ok(),
    }
}

/// The first visible file from entry number `first` on whose name fits.
pub fn next_file(g: &mut Guest, folder: Folder, pattern: &Name, first: u16) -> Option<Entry> {
    let fat = g.bus.drive(folder.drive).ok()?;
    fat.entries(folder.cluster).find(|entry| entry.index >= first && fcb::is_visible(entry) && entry.name.fits(pattern))
}

/// Fails if no file fits, or at the first on which `act` fails.
pub fn each_file(
    g: &mut Guest,
    folder: Folder,
    pattern: &Name,
    mut act: impl FnMut(&mut Guest, Entry) -> Option<()>,
) -> Option<()> {
    let mut next = Some(next_file(g, folder, pattern, 0)?);
    while let Some(file) = next {
        act(g, file)?;
        next = file.index.checked_add(1).and_then(|index| next_file(g, folder, pattern, index));
    }
    Some(())
}

pub fn delete(g: &mut Guest, folder: Folder, pattern: &Name) -> Option<()> {
    let mut deleted = None;
    each_file(g, folder, pattern, |g, file| {
        if !is_protected(g, &file) {
            deleted = Some(g.bus.drive(folder.drive).ok()?.remove(&file).ok()?);
        }
        Some(())
    })?;
    deleted
}

pub fn rename(g: &mut Guest, folder: Folder, pattern: &Name, new: &Name) -> Option<()> {
    each_file(g, folder, pattern, |g, file| {
        let (name, mut fat) = (file.name.renamed(new), g.bus.drive(folder.drive).ok()?);
        if fat.find(folder.cluster, &name).is_some() || name.0[0] <= b' ' {
            None
        } else {
            fat.store(&Entry { name, ..file }).ok()
        }
    })
}

fn disk_info(g: &mut Guest) {
    let Some(drive) = g.bus.drive_named(g.cpu.e()) else { return g.cpu.a = FAILED };
    let Ok((geometry, free)) = g.bus.drive(drive).map(|fat| (fat.geometry, fat.free_clusters())) else {
        return g.cpu.a = FAILED;
    };
    let block = if drive == 0 { DRIVE_BLOCK } else { DRIVE_BLOCK_B };
    let buffered = if g.config().dos_2 { 1 } else { (DIR_BUFFER - FAT_BUFFER) / SECTOR_SIZE as u16 };
    g.take(geometry.clusters().len() as u32);
    driver::describe(g, block, geometry);
    for sector in 0..geometry.table_sectors.min(buffered) {
        _ = driver::transfer(
            g,
            drive,
            geometry.reserved_sectors + sector,
            FAT_BUFFER + sector * SECTOR_SIZE as u16,
            false,
        );
    }
    (g.cpu.a, g.cpu.bc, g.cpu.de, g.cpu.hl) =
        (geometry.cluster_sectors, geometry.sector_size, geometry.clusters().len() as u16, free as u16);
    (g.cpu.ix, g.cpu.iy) = (block, FAT_BUFFER);
}
