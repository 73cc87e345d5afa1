//! MAME's compressed images, of a CD or of a hard disk.

use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use chd::Chd;
use chd::header::Header;

use super::{Disc, MOST_SECTORS, MOST_TRACKS, Mode, RAW_WITH_SUBCODE, Track};
use crate::media::Refusal;
use crate::media::source::{Reader, Source};

/// Each track begins on a multiple of so many sectors of the file.
const PADDING: u32 = 4;
const LARGEST_HUNK: u32 = 1 << 20;
const MOST_HUNKS: u32 = 1 << 19;
const LARGEST_NOTE: usize = 1024;
/// Data and music are read in turns.
const KEPT_HUNKS: usize = 4;

pub enum Contents {
    Disc(Disc),
    HardDisk(Arc<dyn Source>),
}

pub fn has_signature(head: &[u8]) -> bool {
    head.starts_with(b"MComprHD")
}

struct Unpacking {
    chd: Chd<Reader>,
    hunks: Vec<(u32, Vec<u8>)>,
}

struct Unpacked {
    size: u64,
    hunk_size: u64,
    unpacking: Mutex<Unpacking>,
}

impl Source for Unpacked {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, mut offset: u64, mut out: &mut [u8]) -> io::Result<()> {
        let Unpacking { chd, hunks } = &mut *self.unpacking.lock().unwrap_or_else(PoisonError::into_inner);
        while !out.is_empty() {
            let number = u32::try_from(offset / self.hunk_size).or(Err(io::ErrorKind::UnexpectedEof))?;
            let hunk = match hunks.iter().position(|(known, _)| *known == number) {
                Some(index) => hunks.remove(index),
                None => {
                    let mut bytes = chd.get_hunksized_buffer();
                    let read = chd.hunk(number).and_then(|mut hunk| hunk.read_hunk_in(&mut Vec::new(), &mut bytes));
                    read.map_err(io::Error::other)?;
                    (number, bytes)
                }
            };
            hunks.truncate(KEPT_HUNKS - 1);
            hunks.insert(0, hunk);
            let there = &hunks[0].1[(offset % self.hunk_size) as usize..];
            let (part, rest) = out.split_at_mut(there.len().min(out.len()));
            part.copy_from_slice(&there[..part.len()]);
            offset += part.len() as u64;
            out = rest;
        }
        Ok(())
    }
}

/// The texts that describe the tracks. Each note has a tag, flags, a length and the place of the next.
fn track_notes(file: &dyn Source, mut place: u64) -> io::Result<Vec<String>> {
    let mut notes = Vec::new();
    for _ in 0..2 * MOST_TRACKS {
        if place == 0 {
            break;
        }
        let mut heading = [0; 16];
        file.read_at(place, &mut heading)?;
        let [tag @ .., _, high, middle, low] = heading.as_chunks::<8>().0[0];
        if matches!(&tag, b"CHT2" | b"CHTR") {
            let mut text = vec![0; (u32::from_be_bytes([0, high, middle, low]) as usize).min(LARGEST_NOTE)];
            file.read_at(place + 16, &mut text)?;
            notes.push(String::from_utf8_lossy(&text).trim_end_matches('\0').into());
        }
        place = u64::from_be_bytes(heading.as_chunks().0[1]);
    }
    Ok(notes)
}

fn tracks(notes: &[String], source: &Arc<dyn Source>) -> Option<Vec<Track>> {
    let (mut tracks, mut next_start, mut stored) = (Vec::new(), 0, 0_u32);
    for note in notes {
        let field = |name: &str| note.split(' ').find_map(|word| word.strip_prefix(name));
        let number = |name: &str| field(name).and_then(|text| text.parse().ok()).filter(|&n: &u32| n <= MOST_SECTORS);
        let mode = match field("TYPE:")? {
            "AUDIO" => Mode::BigEndianAudio,
            "MODE1" | "MODE2_FORM1" => Mode::Cooked,
            "MODE1_RAW" => Mode::RawMode1,
            "MODE2_RAW" => Mode::RawMode2,
            "MODE2" | "MODE2_FORM_MIX" => Mode::BareMode2,
            _ => return None,
        };
        let (frames, pregap) = (number("FRAMES:")?, number("PREGAP:").unwrap_or(0));
        let stored_gap = if field("PGTYPE:V").is_some() { pregap } else { 0 };
        if !tracks.is_empty() {
            next_start += pregap;
        }
        let (sectors, stride) = (frames.checked_sub(stored_gap)?, RAW_WITH_SUBCODE);
        let offset = u64::from(stored + stored_gap) * stride as u64;
        tracks.push(Track { start: next_start, sectors, mode, source: source.clone(), offset, stride });
        next_start += sectors + number("POSTGAP:").unwrap_or(0);
        stored += frames.next_multiple_of(PADDING);
    }
    Some(tracks)
}

pub fn open(file: &Arc<dyn Source>) -> Result<Contents, Refusal> {
    let corrupt =
        |error: &dyn std::fmt::Display| Refusal::damaged(format!("the CHD is corrupt or cut short ({error})"));
    let header = Header::try_read_header(&mut Reader::new(file.clone())).map_err(|error| corrupt(&error))?;
    if header.has_parent() {
        return Err(Refusal::new("it holds only the differences from another CHD", "merge the two with chdman copy"));
    }
    if !(1..=LARGEST_HUNK).contains(&header.hunk_size()) || header.hunk_count() > MOST_HUNKS {
        return Err(Refusal::new("it is larger than any CD or DOS disk", "check that this is the game's file"));
    }
    let notes = track_notes(file.as_ref(), header.meta_offset().unwrap_or(0)).map_err(|error| corrupt(&error))?;
    let chd = Chd::open(Reader::new(file.clone()), None).map_err(|error| corrupt(&error))?;
    let source: Arc<dyn Source> = Arc::new(Unpacked {
        size: header.logical_bytes(),
        hunk_size: header.hunk_size().into(),
        unpacking: Mutex::new(Unpacking { chd, hunks: Vec::new() }),
    });
    if notes.is_empty() {
        return Ok(Disc::bare(&source).transpose()?.map_or(Contents::HardDisk(source), Contents::Disc));
    }
    let tracks = tracks(&notes, &source).ok_or_else(|| corrupt(&"a track is of no known kind"))?;
    Disc::new(tracks).map(Contents::Disc)
}
