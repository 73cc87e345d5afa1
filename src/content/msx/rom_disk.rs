//! Cartridges made by DSK2ROM, which hold a disk and a disk ROM to read it with. That ROM needs the original BASIC's
//! insides, so the disk is taken out and played as one.
//!
//! After the 16K of disk ROM come the sectors, either plain or behind an index. An index entry is an 8K bank, an
//! address from 4000h and a size, and a sector of less than the full size is packed by Pletter.

use super::{Claim, disk};
use crate::content::claim::{Evidence, File};
use crate::machine::msx::disk::SECTOR_SIZE;
use crate::media::Refusal;

const MARK: (usize, &[u8]) = (0x3FE0, b"DSK2ROM");
const DRIVER_SIZE: usize = 0x4000;
const BANK_SIZE: usize = 0x2000;
const BANK_ADDRESS: usize = 0x4000;
/// In the driver's settings: whether there is an index, where a bank's data begin, and the number of sectors.
const IS_INDEXED: usize = 0x3F00;
const DATA_ADDRESS: usize = 0x3F08;
const SECTOR_COUNT: usize = 0x3F0A;
const MOST_SECTORS: usize = 1640;

pub fn examine(file: &File) -> Option<Claim> {
    if !file.bytes.starts_with(b"AB") || !file.bytes.get(MARK.0..DRIVER_SIZE)?.starts_with(MARK.1) {
        return None;
    }
    let Some(image) = unpack(file.bytes) else {
        return Evidence::Signature.refuse(Refusal::damaged("the disk inside this cartridge cannot be read whole"));
    };
    let claim = disk::examine(&File { bytes: &image, extension: "dsk", ..*file })?;
    Some(Claim { evidence: Evidence::Signature, ..claim })
}

fn unpack(rom: &[u8]) -> Option<Vec<u8>> {
    let word = |at: usize| Some(usize::from(u16::from_le_bytes(*rom.get(at..)?.first_chunk()?)));
    if rom[IS_INDEXED] == 0 {
        let sectors = &rom[DRIVER_SIZE..];
        let count = word(SECTOR_COUNT).filter(|&count| count > 0).unwrap_or(MOST_SECTORS);
        return Some(sectors[..sectors.len().min(count * SECTOR_SIZE)].to_vec());
    }
    // Each bank may begin with a copy of the driver's entries.
    let skipped = word(DATA_ADDRESS)?.checked_sub(BANK_ADDRESS).filter(|&skipped| skipped < BANK_SIZE)?;
    let mut image = Vec::new();
    for entry in (DRIVER_SIZE + skipped..).step_by(5).take(word(SECTOR_COUNT)?.min(MOST_SECTORS)) {
        let start = usize::from(*rom.get(entry)?) * BANK_SIZE + word(entry + 1)? % BANK_SIZE;
        let bytes = (start..rom.len()).filter(|at| at % BANK_SIZE >= skipped).map(|at| rom[at]);
        let sector = match word(entry + 3)? {
            SECTOR_SIZE => bytes.take(SECTOR_SIZE).collect(),
            _ => Pletter { bytes, flags: 0 }.sector()?,
        };
        image.extend(sector.get(..SECTOR_SIZE)?);
    }
    Some(image)
}

/// Bytes and copies of earlier ones, told apart by flag bits that are fetched eight at a time between them.
struct Pletter<I> {
    bytes: I,
    /// The unread flags, from the top, and a 1 after them.
    flags: u16,
}

impl<I: Iterator<Item = u8>> Pletter<I> {
    fn bit(&mut self) -> Option<usize> {
        if self.flags << 1 == 0 {
            self.flags = u16::from_be_bytes([self.bytes.next()?, 0x80]);
        }
        let bit = self.flags >> 15;
        self.flags <<= 1;
        Some(bit.into())
    }

    fn sector(mut self) -> Option<Vec<u8>> {
        let mut out = vec![self.bytes.next()?];
        while out.len() < SECTOR_SIZE {
            if self.bit()? == 0 {
                out.push(self.bytes.next()?);
                continue;
            }
            let mut length = 1;
            while self.bit()? == 1 {
                length = Some(length << 1 | self.bit()?).filter(|&length| length < SECTOR_SIZE)?;
            }
            let mut distance = usize::from(self.bytes.next()?);
            if distance >= 0x80 {
                distance += (self.bit()? << 8) + (self.bit()? << 7);
            }
            let from = out.len().checked_sub(distance + 1)?;
            (from..=from + length).for_each(|at| out.push(out[at]));
        }
        Some(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testkit::{Player, test_rom};

    fn driver(is_indexed: bool, sectors: u16) -> Vec<u8> {
        let mut rom = vec![0; DRIVER_SIZE];
        rom[..4].copy_from_slice(b"AB\x10\x40");
        rom[MARK.0..][..MARK.1.len()].copy_from_slice(MARK.1);
        rom[IS_INDEXED] = is_indexed.into();
        rom[DATA_ADDRESS..][..4].copy_from_slice([0x4000, sectors].map(u16::to_le_bytes).as_flattened());
        rom
    }

    #[test]
    fn the_disk_inside_is_played() {
        let disk = test_rom("msx/bounder.dsk");
        let player = Player::start("x.rom", [&driver(false, (disk.len() / SECTOR_SIZE) as u16), disk].concat(), &[]);
        assert!(player.log("content: ")[0].contains("media=disk"));
    }

    #[test]
    fn packed_sectors_are_unpacked_and_cut_ones_refused() {
        // A, B, and then 510 bytes from two back.
        let packed = [b'A', 0b0111_1111, b'B', 0b1111_1110, 0b1100_0000, 1];
        let rom = [&driver(true, 1), &[2, 5, 0x40, 6, 0][..], &packed].concat();
        assert_eq!(unpack(&rom), Some(b"AB".repeat(256)));
        assert!(Player::refusal("x.rom", &rom[..rom.len() - 1]).contains("the disk inside"));
    }
}
