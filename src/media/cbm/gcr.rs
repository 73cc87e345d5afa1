//! Group coded recording: a 1541's track as the bits that pass its head.
//!
//! Each nibble becomes five bits, so that data never has more than two zeros or eight ones in a row. Ten ones are a
//! sync mark, and a sector is a header and a data block, each behind one.

use super::disk::{Place, SECTOR_SIZE, Sector};

pub const CODES: [u8; 16] =
    [0x0A, 0x0B, 0x12, 0x13, 0x0E, 0x0F, 0x16, 0x17, 0x09, 0x19, 0x1A, 0x1B, 0x0D, 0x1D, 0x1E, 0x15];
pub const HEADER_MARK: u8 = 0x08;
pub const DATA_MARK: u8 = 0x07;
const GAP: u8 = 0x55;
const SYNC: [u8; 5] = [0xFF; 5];
const SYNC_BITS: usize = 10;
const HEADER_GAP: usize = 9;
/// The mark, the sector, its checksum and two bytes of padding.
pub const BLOCK_SIZE: usize = SECTOR_SIZE + 4;

/// The drive's errors, as an image's table and the job queue number them. The DOS reports each as 18 more.
pub mod error {
    pub const NONE: u8 = 1;
    pub const NO_HEADER: u8 = 2;
    pub const NO_SYNC: u8 = 3;
    pub const NO_DATA: u8 = 4;
    pub const DATA_CHECKSUM: u8 = 5;
    pub const VERIFY: u8 = 7;
    pub const WRITE_PROTECTED: u8 = 8;
    pub const HEADER_CHECKSUM: u8 = 9;
    pub const WRONG_ID: u8 = 11;
}

/// The density that a track is written at: 3 for the outermost tracks, down to 0.
pub fn zone(track: u8) -> u8 {
    u8::from(track < 18) + u8::from(track < 25) + u8::from(track < 31)
}

/// The bytes that pass in one turn, a fifth of a second.
pub fn track_size(track: u8) -> usize {
    100_000 / usize::from(16 - zone(track))
}

/// Four bytes become five.
pub fn encode(bytes: &[u8]) -> Vec<u8> {
    let mut coded = Vec::with_capacity(bytes.len() / 4 * 5);
    for group in bytes.as_chunks::<4>().0 {
        let mut bits = 0_u64;
        for &byte in group {
            bits =
                bits << 10 | u64::from(CODES[usize::from(byte >> 4)]) << 5 | u64::from(CODES[usize::from(byte & 15)]);
        }
        coded.extend(&bits.to_be_bytes()[3..]);
    }
    coded
}

/// Five bytes become four. A code that stands for no nibble gives 15.
pub fn decode(coded: &[u8]) -> Vec<u8> {
    const NIBBLES: [u8; 32] = {
        let (mut nibbles, mut nibble) = ([15; 32], 0);
        while nibble < 16 {
            nibbles[CODES[nibble] as usize] = nibble as u8;
            nibble += 1;
        }
        nibbles
    };
    let mut bytes = Vec::with_capacity(coded.len() / 5 * 4);
    for group in coded.as_chunks::<5>().0 {
        let bits = group.iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let nibble = |shift: u32| NIBBLES[(bits >> shift) as usize & 31];
        bytes.extend([30, 20, 10, 0].map(|shift| nibble(shift + 5) << 4 | nibble(shift)));
    }
    bytes
}

pub fn checksum(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, byte| sum ^ byte)
}

fn data_block(sector: &Sector) -> Vec<u8> {
    [&[DATA_MARK][..], sector, &[checksum(sector), 0, 0]].concat()
}

/// A track as the drive formats it. Each sector comes with the error that reading it is to give.
pub fn lay_out(track: u8, id: [u8; 2], sectors: &[(Sector, u8)]) -> Vec<u8> {
    let mut coded = Vec::with_capacity(track_size(track));
    for (number, (sector, fault)) in sectors.iter().enumerate() {
        let mut header = [HEADER_MARK, 0, number as u8, track, id[1], id[0], 0x0F, 0x0F];
        let (mut block, mut sync) = (data_block(sector), SYNC);
        match *fault {
            error::NO_HEADER => header[0] = 0,
            error::NO_SYNC => sync.fill(GAP),
            error::NO_DATA => block[0] = 0,
            error::DATA_CHECKSUM => block[1 + SECTOR_SIZE] ^= 0xFF,
            error::HEADER_CHECKSUM => header[1] = 0xFF,
            error::WRONG_ID => header[5] ^= 0xFF,
            _ => {}
        }
        header[1] ^= checksum(&header[2..6]);
        for part in [&sync[..], &encode(&header), &[GAP; HEADER_GAP], &sync, &encode(&block)] {
            coded.extend(part);
        }
        coded.resize(track_size(track) * (number + 1) / sectors.len(), GAP);
    }
    coded
}

/// A track's bits, which run in a circle and need not lie on byte boundaries.
#[derive(Clone, Copy)]
pub struct Track<'a>(pub &'a [u8]);

impl Track<'_> {
    /// The bit after each sync mark.
    fn fields(self) -> impl Iterator<Item = usize> {
        let mut ones =
            self.0.iter().rev().take(2).rev().fold(0_u16, |bits, &byte| bits << 8 | u16::from(byte)).trailing_ones();
        self.0.iter().enumerate().filter_map(move |(index, &byte)| {
            let marked = byte != 0xFF && (ones + byte.leading_ones()) as usize >= SYNC_BITS;
            ones = if byte == 0xFF { ones + 8 } else { byte.trailing_ones() };
            marked.then_some(8 * index + byte.leading_ones() as usize)
        })
    }

    /// Decodes `size` bytes from `bit` on.
    fn field(self, bit: usize, size: usize) -> Vec<u8> {
        let byte = |index: usize| self.0[index % self.0.len()];
        let shifted = |index| (u16::from_be_bytes([byte(index), byte(index + 1)]) << (bit % 8) >> 8) as u8;
        decode(&(bit / 8..).take(size / 4 * 5).map(shifted).collect::<Vec<_>>())
    }

    /// The ID in the first header.
    pub fn id(self) -> Option<[u8; 2]> {
        let header = self.fields().map(|bit| self.field(bit, 8)).find(|header| header[0] == HEADER_MARK)?;
        Some([header[5], header[4]])
    }

    /// Where a sector's data block begins, or the error that the search ends with.
    fn find(self, place: Place) -> Result<usize, u8> {
        let first = self.fields().next().ok_or(error::NO_SYNC)?;
        let mut fields = self.fields();
        while let Some(bit) = fields.next() {
            let header = self.field(bit, 8);
            if [header[0], header[2], header[3]] == [HEADER_MARK, place.sector, place.track] {
                let is_sound = checksum(&header[1..6]) == 0;
                return if is_sound { Ok(fields.next().unwrap_or(first)) } else { Err(error::HEADER_CHECKSUM) };
            }
        }
        Err(error::NO_HEADER)
    }

    /// What can be read of a sector, and the error that comes with it.
    pub fn read(self, place: Place) -> (Sector, u8) {
        let block = match self.find(place) {
            Ok(bit) => self.field(bit, BLOCK_SIZE),
            Err(fault) => return ([0; SECTOR_SIZE], fault),
        };
        let fault = if block[0] != DATA_MARK {
            error::NO_DATA
        } else if checksum(&block[1..SECTOR_SIZE + 2]) != 0 {
            error::DATA_CHECKSUM
        } else {
            error::NONE
        };
        (std::array::from_fn(|index| block[1 + index]), fault)
    }
}

/// Writes a sector's data block anew, behind its header.
pub fn rewrite(track: &mut [u8], place: Place, sector: &Sector) -> Result<(), u8> {
    let start = Track(track).find(place)?;
    for (index, byte) in encode(&data_block(sector)).into_iter().enumerate() {
        for bit in 0..8 {
            set_bit(track, (start + 8 * index + bit) % (8 * track.len()), byte << bit & 0x80 != 0);
        }
    }
    Ok(())
}

pub fn set_bit(track: &mut [u8], position: usize, one: bool) {
    let (byte, mask) = (&mut track[position / 8], 0x80 >> (position % 8));
    *byte = if one { *byte | mask } else { *byte & !mask };
}
