//! What DOS tells of its drives: their parameter blocks, and the table of their current folders.

use super::drive::HARD_DISK;
use super::mounts::Backing;
use super::{Kernel, LETTERS, tables};
use crate::dos::path::{Error, Outcome, Path};
use crate::machine::pc::firmware::guest::follow;
use crate::media::fat::{Attributes, Geometry, Name};

const BLOCK_SIZE: u32 = 0x21;
/// There is room for so many blocks in the chain.
const MOST_BLOCKS: usize = 12;
const MEDIA: u32 = 0x17;
const NEXT_BLOCK: u32 = 0x19;
const FOLDER_SIZE: u32 = 0x58;

// A drive's flags in the table of folders.
const PHYSICAL: u16 = 0x4000;
const REDIRECTED_CD: u16 = 0xC080;

impl Kernel<'_> {
    /// Only the drives with a FAT have parameter blocks.
    fn block_drives(&self) -> Vec<u8> {
        let has_block = |&drive: &u8| {
            matches!(self.dos.mount_of(drive).backing, Backing::Floppy | Backing::Folder(_) | Backing::Image(_))
        };
        (0..LETTERS as u8).filter(has_block).take(MOST_BLOCKS).collect()
    }

    /// Where a drive's block is. One that is not in the chain gets a block that serves each such drive in turn.
    fn block_of(&self, drive: u8) -> u32 {
        match self.block_drives().iter().position(|&listed| listed == drive) {
            Some(index) => tables::DRIVE_BLOCKS + index as u32 * BLOCK_SIZE,
            None => tables::DRIVE_PARAMETERS,
        }
    }

    fn write_block(&mut self, drive: u8, (cluster, free, total): (u16, u16, u16)) {
        const ROOT_ENTRIES: u16 = 512;
        let (block, sectors) = (follow(self.block_of(drive)), (cluster / 512).max(1));
        let table_sectors = total.div_ceil(256);
        let root = 1 + 2 * table_sectors;
        self.g.store(block, &[drive, drive, 0, 2, (sectors - 1) as u8, sectors.ilog2() as u8, 1, 0, 2]);
        self.g.set_words(
            block + 9,
            &[ROOT_ENTRIES, root + ROOT_ENTRIES / 16, total.saturating_add(1), table_sectors, root],
        );
        self.g.set_dword(block + 0x13, tables::CONSOLE_DRIVER);
        self.g.store(block + MEDIA, &[if drive < HARD_DISK { 0xF0 } else { 0xF8 }, 0]);
        self.g.set_words(block + 0x1D, &[2, free]);
    }

    /// Brings a drive's block up to date. Returns it, and its media byte.
    pub(super) fn drive_block(&mut self, drive: u8) -> Outcome<(u32, u32)> {
        let space = self.drive(drive)?.space();
        self.write_block(drive, space);
        Ok((self.block_of(drive), self.block_of(drive) + MEDIA))
    }

    /// Fills in a driver's own block from the parameters of its disk.
    pub(super) fn build_block(&mut self, parameters: u32, block: u32) {
        let sector = [&[0; 11][..], &self.g.array::<25>(parameters)].concat();
        let Some(geometry) = Geometry::from_boot_sector(&sector) else { return };
        let in_sectors = |offset: usize| (offset / usize::from(geometry.sector_size)) as u16;
        let (root, data) = (in_sectors(geometry.root_offset()), in_sectors(geometry.data_offset()));
        self.g.set_word(block + 2, geometry.sector_size);
        self.g.store(block + 4, &[geometry.cluster_sectors - 1, geometry.cluster_sectors.ilog2() as u8]);
        self.g.set_word(block + 6, geometry.reserved_sectors);
        self.g.set_byte(block + 8, geometry.tables);
        self.g.set_words(
            block + 9,
            &[geometry.root_entries, data, geometry.clusters().end - 1, geometry.table_sectors, root],
        );
        self.g.set_byte(block + MEDIA, geometry.media);
        self.g.set_words(block + 0x1D, &[0, 0xFFFF]);
    }

    pub(super) fn label(&mut self, drive: u8) -> Outcome<Option<Name>> {
        let entries = self.drive(drive)?.list(&[])?;
        Ok(entries.into_iter().find(|info| info.attributes.contains(Attributes::LABEL)).map(|info| info.name))
    }

    /// Its serial number, its label and its kind of FAT.
    pub(super) fn describe_volume(&mut self, drive: u8, buffer: u32) -> Outcome {
        let label = self.label(drive)?.unwrap_or(Name(*b"NO NAME    "));
        let kind = if drive < HARD_DISK { b"FAT12   " } else { b"FAT16   " };
        self.g.store(buffer, &[&b"\0\0\x95\x19\x01\x01"[..], &label.0, kind].concat());
        Ok(())
    }

    /// The generic request of function 44h, for a drive's parameters or its volume's name.
    pub(super) fn describe_device(&mut self, drive: u8, request: u8, buffer: u32) -> Outcome {
        const GET_PARAMETERS: u8 = 0x60;
        const GET_VOLUME: u8 = 0x66;
        if self.dos.mount_of(drive).is_cd() || !matches!(request, GET_PARAMETERS | GET_VOLUME) {
            self.g.unanswered(0x21);
            return Err(Error::Function);
        }
        if request == GET_VOLUME {
            return self.describe_volume(drive, buffer);
        }
        // The kind of drive, whether it is fixed, its cylinders, and then the parameters of its usual disk.
        let description: &[u8] = if drive < HARD_DISK {
            b"\x07\x02\0\x50\0\0\0\x02\x01\x01\0\x02\xE0\0\x40\x0B\xF0\x09\0\x12\0\x02\0\0\0\0\0\0\0\0\0"
        } else {
            b"\x05\x01\0\xFF\x03\0\0\x02\x20\x01\0\x02\0\x02\0\0\xF8\x80\0\x3F\0\x10\0\x3F\0\0\0\xC1\xFF\x0F\0"
        };
        self.g.store(buffer + 1, description);
        Ok(())
    }

    /// Call it when a mount or a current folder has changed.
    pub(super) fn describe_drives(&mut self) {
        let (list, drives) = (follow(tables::LIST_OF_LISTS), self.block_drives());
        let mut link = list;
        for &drive in &drives {
            // As DOS has it before the drive is first used.
            self.write_block(drive, if drive < HARD_DISK { (512, 0xFFFF, 2847) } else { (16 << 10, 0xFFFF, 32_765) });
            self.g.set_dword(link, self.block_of(drive));
            link = follow(self.block_of(drive)) + NEXT_BLOCK;
        }
        self.g.set_dword(link, u32::MAX);
        self.g.set_dword(list + 0x16, tables::CURRENT_FOLDERS);
        self.g.set_byte(list + 0x20, drives.last().map_or(0, |last| last + 1));
        for drive in 0..LETTERS as u8 {
            let entry = follow(tables::CURRENT_FOLDERS) + u32::from(drive) * FOLDER_SIZE;
            let mut text = self.current(Some(drive)).unwrap_or(Path::root(drive)).text();
            text.resize(0x42, 0);
            self.g.store(entry, &text);
            let (flags, block) = match self.dos.mount_of(drive) {
                mount if mount.is_cd() => (REDIRECTED_CD, 0),
                mount if mount.backing == Backing::Absent => (0, 0),
                _ => (PHYSICAL, self.block_of(drive)),
            };
            self.g.set_word(entry + 0x43, flags);
            self.g.set_dword(entry + 0x45, block);
            self.g.set_words(entry + 0x49, &[0xFFFF, 0xFFFF, 0xFFFF, 2]);
        }
        self.install_cd_driver();
    }
}
