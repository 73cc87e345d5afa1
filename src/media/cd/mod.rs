//! Compact discs. Whatever files a disc came in, it is a list of tracks whose sectors are read as they are needed.

pub mod chd;
pub mod coded;
pub mod cue;
pub mod iso;
#[cfg(test)]
pub mod tests;

use std::io;
use std::sync::Arc;

use super::source::Source;
use super::{Kind, Medium, Refusal};

/// The bytes of a sector that hold data, and all of them, which in an audio track are 588 pairs of samples.
pub const DATA_SIZE: usize = 2048;
pub const RAW_SIZE: usize = 2352;
pub const SECTORS_A_SECOND: u32 = 75;
/// Sector 0 lies two seconds into the disc.
pub const LEAD_IN: u32 = 2 * SECTORS_A_SECOND;

const MOST_TRACKS: usize = 99;
/// Addresses end at 100 minutes.
const MOST_SECTORS: u32 = 100 * 60 * SECTORS_A_SECOND - LEAD_IN;
/// How a raw data sector begins.
const SYNC: [u8; 12] = *b"\0\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\0";
const RAW_WITH_SUBCODE: usize = 2448;

/// What a file holds of each sector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    Audio,
    BigEndianAudio,
    /// The data alone.
    Cooked,
    RawMode1,
    RawMode2,
    /// Mode 2 without its sync and header.
    BareMode2,
}

#[derive(Clone)]
pub struct Track {
    /// The number of its first sector on the disc.
    pub start: u32,
    pub sectors: u32,
    mode: Mode,
    source: Arc<dyn Source>,
    /// Where the first sector is in the source, and how far it is to the next.
    offset: u64,
    stride: usize,
}

impl Track {
    pub fn is_audio(&self) -> bool {
        matches!(self.mode, Mode::Audio | Mode::BigEndianAudio)
    }

    fn read(&self, sector: u32, within: usize, out: &mut [u8]) -> io::Result<()> {
        let at = self.offset + u64::from(sector - self.start) * self.stride as u64 + within as u64;
        // The last sector of a sound file is seldom whole.
        let (present, beyond) = out.split_at_mut(self.source.size().saturating_sub(at).min(out.len() as u64) as usize);
        beyond.fill(0);
        self.source.read_at(at, present)
    }
}

/// As a [`Source`] it is the data of its sectors, end to end.
pub struct Disc {
    /// At least one, in order.
    tracks: Vec<Track>,
    folders: iso::Cache,
}

impl Disc {
    fn new(tracks: Vec<Track>) -> Result<Self, Refusal> {
        let disc = Self { tracks, folders: iso::Cache::default() };
        if disc.tracks.is_empty() || disc.tracks.len() > MOST_TRACKS {
            return Err(Refusal::damaged(format!("it has {} tracks, and a CD has 1 to 99", disc.tracks.len())));
        }
        if disc.sectors() > MOST_SECTORS {
            return Err(Refusal::new("it is longer than any CD", "load the game's CD, or its files in a folder"));
        }
        Ok(disc)
    }

    /// A file of one data track with no sheet to describe it. `None` if it holds no CD's file system.
    pub fn bare(source: &Arc<dyn Source>) -> Option<Result<Self, Refusal>> {
        let layouts = [
            (Mode::Cooked, DATA_SIZE),
            (Mode::RawMode1, RAW_SIZE),
            (Mode::RawMode2, RAW_SIZE),
            (Mode::BareMode2, RAW_SIZE - 16),
            (Mode::RawMode1, RAW_WITH_SUBCODE),
            (Mode::RawMode2, RAW_WITH_SUBCODE),
        ];
        for (mode, stride) in layouts {
            let sectors = (source.size() / stride as u64).min(u32::MAX.into()) as u32;
            let track = Track { start: 0, sectors, mode, source: source.clone(), offset: 0, stride };
            let disc = Self { tracks: vec![track], folders: iso::Cache::default() };
            if disc.descriptor().is_some() {
                return Some(Self::new(disc.tracks));
            }
        }
        None
    }

    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// Where the lead-out begins.
    pub fn sectors(&self) -> u32 {
        self.tracks.last().map_or(0, |last| last.start.saturating_add(last.sectors))
    }

    /// The index of the last track that begins at or before a sector.
    pub fn track_at(&self, sector: u32) -> usize {
        self.tracks.partition_point(|track| track.start <= sector).saturating_sub(1)
    }

    fn holding(&self, sector: u32) -> Option<&Track> {
        self.tracks.get(self.track_at(sector)).filter(|track| sector.wrapping_sub(track.start) < track.sectors)
    }

    pub fn read_data(&self, sector: u32, out: &mut [u8; DATA_SIZE]) -> io::Result<()> {
        let track = self.holding(sector).ok_or(io::ErrorKind::UnexpectedEof)?;
        match track.mode {
            Mode::Audio | Mode::BigEndianAudio => Err(io::ErrorKind::InvalidData.into()),
            Mode::Cooked => track.read(sector, 0, out),
            Mode::RawMode1 => track.read(sector, 16, out),
            Mode::RawMode2 => track.read(sector, 24, out),
            Mode::BareMode2 => track.read(sector, 8, out),
        }
    }

    /// A sector whose file lacks its header is given one, but no error correction.
    pub fn read_raw(&self, sector: u32, out: &mut [u8; RAW_SIZE]) -> io::Result<()> {
        let track = self.holding(sector).ok_or(io::ErrorKind::UnexpectedEof)?;
        let (mode, length) = match track.mode {
            Mode::Cooked => (1, DATA_SIZE),
            Mode::BareMode2 => (2, RAW_SIZE - 16),
            _ => {
                track.read(sector, 0, out)?;
                if track.mode == Mode::BigEndianAudio {
                    for sample in out.chunks_exact_mut(2) {
                        sample.swap(0, 1);
                    }
                }
                return Ok(());
            }
        };
        out.fill(0);
        out[..12].copy_from_slice(&SYNC);
        out[12..15].copy_from_slice(&time_of(sector + LEAD_IN).map(|part| part / 10 * 16 + part % 10));
        out[15] = mode;
        track.read(sector, 0, &mut out[16..16 + length])
    }

    /// Gaps, data and what cannot be read are silent.
    pub fn read_sound(&self, sector: u32, out: &mut [u8; RAW_SIZE]) {
        if !self.holding(sector).is_some_and(Track::is_audio) || self.read_raw(sector, out).is_err() {
            out.fill(0);
        }
    }

    /// The same for a disc in any of its forms: it follows from the number of tracks and the volume's descriptor.
    pub fn hash(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(&[self.tracks.len() as u8]);
        match self.descriptor() {
            Some(descriptor) => hasher.update(&descriptor),
            None => hasher.update(&self.sectors().to_le_bytes()),
        }
        hasher.finalize()
    }

    pub fn into_medium(self, label: &str) -> Medium {
        Medium::streamed(Kind::Cd, "iso", label, self.hash(), Arc::new(self))
    }
}

/// Minutes, seconds and sectors.
pub fn time_of(sectors: u32) -> [u8; 3] {
    let seconds = sectors / SECTORS_A_SECOND;
    [(seconds / 60) as u8, (seconds % 60) as u8, (sectors % SECTORS_A_SECOND) as u8]
}

pub fn sectors_in([minutes, seconds, sectors]: [u8; 3]) -> u32 {
    (u32::from(minutes) * 60 + u32::from(seconds)) * SECTORS_A_SECOND + u32::from(sectors)
}

impl Source for Disc {
    fn size(&self) -> u64 {
        u64::from(self.sectors()) * DATA_SIZE as u64
    }

    fn read_at(&self, mut offset: u64, mut out: &mut [u8]) -> io::Result<()> {
        let mut data = [0; DATA_SIZE];
        while !out.is_empty() {
            let sector = u32::try_from(offset / DATA_SIZE as u64).or(Err(io::ErrorKind::UnexpectedEof))?;
            self.read_data(sector, &mut data)?;
            let there = &data[offset as usize % DATA_SIZE..];
            let (part, rest) = out.split_at_mut(there.len().min(out.len()));
            part.copy_from_slice(&there[..part.len()]);
            offset += part.len() as u64;
            out = rest;
        }
        Ok(())
    }

    fn disc(&self) -> Option<&Disc> {
        Some(self)
    }
}
