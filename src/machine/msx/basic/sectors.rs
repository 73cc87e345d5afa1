//! Reading and writing disk files through MSX-DOS 1's one sector buffer.
//!
//! Part of a sector passes through that buffer, and a new sector is not cleared first. So the records of a random
//! file that were never written hold what the last file left there.

use super::Interpreter;
use super::error::of_disk;
use crate::basic::Result;
use crate::machine::msx::disk::SECTOR_SIZE;
use crate::media::fat::Entry;
use crate::state::state_struct;

const SECTOR: u32 = SECTOR_SIZE as u32;

/// It is no part of guest memory, where programs load over the disk system's.
pub struct Buffer {
    bytes: [u8; SECTOR_SIZE],
}
state_struct!(Buffer { bytes });

impl Default for Buffer {
    fn default() -> Self {
        Self { bytes: [0xFF; SECTOR_SIZE] }
    }
}

/// The file with all of its last sector.
fn in_whole_sectors(file: &Entry) -> Entry {
    Entry { size: file.size.checked_next_multiple_of(SECTOR).unwrap_or(file.size), ..*file }
}

impl Interpreter<'_> {
    /// Leaves the buffer as it is if the file does not reach that sector.
    pub(super) fn fetch_sector(&mut self, file: &Entry, offset: u32) -> Result<()> {
        let mut bytes = self.basic.sector.bytes;
        self.disk()?.read(&in_whole_sectors(file), offset - offset % SECTOR, &mut bytes).map_err(of_disk)?;
        self.basic.sector.bytes = bytes;
        Ok(())
    }

    /// Returns the number of bytes read, which is short only at the end of the file.
    pub(super) fn read_bytes(&mut self, file: &Entry, offset: u32, out: &mut [u8]) -> Result<usize> {
        let count = self.disk()?.read(file, offset, out).map_err(of_disk)?;
        let in_part = [offset + count as u32, offset].into_iter().find(|edge| count > 0 && edge % SECTOR != 0);
        if let Some(edge) = in_part {
            self.fetch_sector(file, edge)?;
        }
        Ok(count)
    }

    pub(super) fn write_bytes(&mut self, file: &mut Entry, mut offset: u32, mut data: &[u8]) -> Result<()> {
        if self.g.config().dos_2 {
            self.check_writable(file)?;
            return self.disk()?.write(file, offset, data).map_err(of_disk);
        }
        while !data.is_empty() {
            let within = (offset % SECTOR) as usize;
            let (piece, rest) = data.split_at(data.len().min(SECTOR_SIZE - within));
            let sector = if let Ok(whole) = piece.try_into() {
                whole
            } else {
                self.fetch_sector(file, offset)?;
                self.basic.sector.bytes[within..][..piece.len()].copy_from_slice(piece);
                self.basic.sector.bytes
            };
            let (mut disk, mut padded) = (self.disk()?, in_whole_sectors(file));
            disk.write(&mut padded, offset - within as u32, &sector).map_err(of_disk)?;
            (offset, data) = (offset + piece.len() as u32, rest);
            *file = Entry { size: file.size.max(offset), ..padded };
            disk.store(file).map_err(of_disk)?;
        }
        Ok(())
    }
}
