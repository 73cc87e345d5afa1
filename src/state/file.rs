//! The header and checksum around a state or a save file.

use super::Stream;

/// The format that this build writes.
pub const FORMAT: u32 = 2;

/// Magic (8 bytes), format version, length of the body, CRC32 of the body (4 bytes each).
pub const HEADER_SIZE: usize = 20;

/// Why a state or a save file cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Damage {
    #[error("it was not written by Quartet")]
    Foreign,
    #[error("it was written by a newer Quartet")]
    Newer,
    #[error("it is cut short")]
    Short,
    #[error("its checksum is wrong")]
    Checksum,
    #[error("it needs the game's larger writes, which are not in the save directory")]
    LacksBlocks,
    #[error("it holds an impossible {0}")]
    Invalid(&'static str),
}

/// A kind of file.
pub struct Envelope {
    magic: [u8; 8],
}

/// What an [`Envelope`] holds.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub format: u32,
    bytes: &'a [u8],
    serial: Option<u32>,
}

impl Body<'_> {
    /// After an error the target is half loaded.
    pub fn load(self, sync: impl FnOnce(&mut Stream)) -> Result<(), Damage> {
        let sync = |s: &mut Stream| {
            s.serial = self.serial;
            sync(s);
        };
        Stream::load_format(self.format, self.bytes, sync).map(drop)
    }
}

impl Envelope {
    pub const STATE: Self = Self { magic: *b"QUARTETS" };
    pub const SAVE: Self = Self { magic: *b"QUARTETV" };
    pub const BLOCKS: Self = Self { magic: *b"QUARTETB" };

    /// A whole file.
    pub fn pack(&self, mut sync: impl FnMut(&mut Stream)) -> Vec<u8> {
        let mut file = vec![0; HEADER_SIZE + Stream::measure(&mut sync)];
        let length = self.seal(&mut file, sync).expect("the file was measured to fit");
        file.truncate(length);
        file
    }

    /// The size of the header and the body, by the header.
    pub fn size(header: &[u8; HEADER_SIZE]) -> usize {
        HEADER_SIZE.saturating_add(header_word(header, LENGTH) as usize)
    }

    /// Fills the start of `buffer`, and returns how much of it.
    pub fn seal(&self, buffer: &mut [u8], sync: impl FnOnce(&mut Stream)) -> Result<usize, Damage> {
        self.seal_with(buffer, sync, crc32fast::hash)
    }

    /// As [`Self::seal`], with a number of the caller's in place of the checksum. This is for a state that never leaves
    /// the process, which [`Self::open_unchecked`] then reads.
    pub fn seal_with(
        &self,
        buffer: &mut [u8],
        sync: impl FnOnce(&mut Stream),
        check: impl FnOnce(&[u8]) -> u32,
    ) -> Result<usize, Damage> {
        let (header, body) = buffer.split_at_mut_checked(HEADER_SIZE).ok_or(Damage::Short)?;
        let length = Stream::save(body, sync)?;
        header[..8].copy_from_slice(&self.magic);
        let words = [FORMAT, length as u32, check(&body[..length])];
        header[8..].copy_from_slice(words.map(u32::to_le_bytes).as_flattened());
        Ok(HEADER_SIZE + length)
    }

    /// Returns the checked body. Bytes after it are padding.
    pub fn open<'a>(&self, file: &'a [u8]) -> Result<Body<'a>, Damage> {
        let body = Body { serial: None, ..self.open_unchecked(file)? };
        if crc32fast::hash(body.bytes) == header_word(file, CHECKSUM) { Ok(body) } else { Err(Damage::Checksum) }
    }

    pub fn open_unchecked<'a>(&self, file: &'a [u8]) -> Result<Body<'a>, Damage> {
        let Body { format, bytes, .. } = self.open_start(file)?;
        let bytes = bytes.get(..header_word(file, LENGTH) as usize).ok_or(Damage::Short)?;
        Ok(Body { format, bytes, serial: Some(header_word(file, CHECKSUM)) })
    }

    /// As much of the body as the first bytes of a file have.
    pub fn open_start<'a>(&self, file: &'a [u8]) -> Result<Body<'a>, Damage> {
        let (header, rest) = file.split_at_checked(HEADER_SIZE).ok_or(Damage::Short)?;
        let format = header_word(header, VERSION);
        if header[..8] != self.magic || format == 0 {
            return Err(Damage::Foreign);
        }
        if format > FORMAT {
            return Err(Damage::Newer);
        }
        Ok(Body { format, bytes: rest, serial: None })
    }
}

/// Offsets in the header.
const VERSION: usize = 8;
const LENGTH: usize = 12;
const CHECKSUM: usize = 16;

fn header_word(header: &[u8], offset: usize) -> u32 {
    u32::from_le_bytes(header[offset..].as_chunks().0[0])
}
