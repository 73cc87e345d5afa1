//! What DOS tells of its drives: their parameter blocks, and the table of their current folders.

use super::drive::HARD_DISK;
use super::mounts::Backing;
use super::{Kernel, LETTERS, tables};
use crate::dos::path::{Outcome, Path};
use crate::machine::pc::firmware::guest::follow;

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
