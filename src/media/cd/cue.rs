//! Cue sheets, which GOG calls .ins: the tracks of a disc, and the files that hold them.

use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use super::coded::{self, Coded};
use super::{DATA_SIZE, Disc, MOST_SECTORS, MOST_TRACKS, Mode, RAW_SIZE, RAW_WITH_SUBCODE, Track, sectors_in};
use crate::media::Refusal;
use crate::media::source::{Source, Volume};
use crate::media::text::{self, Text};

/// No more of a sheet than this is read.
pub const LARGEST: usize = 64 << 10;

/// What a track's sound may have been converted to, while its sheet still names the original.
const SOUND_EXTENSIONS: [&str; 4] = ["flac", "ogg", "mp3", "wav"];

struct File {
    name: String,
    is_big_endian: bool,
}

/// A track as the sheet has it. Places and lengths are in sectors.
struct Listed {
    /// The file that its index 1 is in, and where in that.
    file: usize,
    start: Option<u32>,
    /// Where its index 0 is, if in the same file.
    gap_start: Option<u32>,
    /// Silence before and after it that is in no file.
    pregap: u32,
    postgap: u32,
    mode: Mode,
    stride: usize,
}

pub fn is_sheet(bytes: &[u8]) -> bool {
    let text = Text::decode(bytes).string.to_ascii_uppercase();
    ["FILE", "TRACK"].iter().all(|word| text.lines().any(|line| line.split_whitespace().next() == Some(word)))
}

fn time(text: &str) -> Option<u32> {
    let parts: Option<Vec<u8>> = text.split(':').map(|part| part.parse().ok()).collect();
    Some(sectors_in(parts?.try_into().ok()?))
}

fn parse_line(line: &str, files: &mut Vec<File>, tracks: &mut Vec<Listed>) -> Option<()> {
    let upper = line.to_ascii_uppercase();
    match upper.split_whitespace().collect::<Vec<_>>()[..] {
        ["FILE", .., kind] => {
            let rest = line["FILE".len()..].trim_start();
            let name = match rest.strip_prefix('"') {
                Some(quoted) => quoted.rsplit_once('"')?.0,
                None => rest.rsplit_once(char::is_whitespace).map_or(rest, |(name, _)| name.trim_end()),
            };
            files.push(File { name: name.replace('\\', "/"), is_big_endian: kind == "MOTOROLA" });
        }
        ["TRACK", _, kind, ..] => {
            let (mode, stride) = match kind {
                "AUDIO" => (Mode::Audio, RAW_SIZE),
                "CDG" => (Mode::Audio, RAW_WITH_SUBCODE),
                "MODE1/2048" | "MODE2/2048" => (Mode::Cooked, DATA_SIZE),
                "MODE1/2352" => (Mode::RawMode1, RAW_SIZE),
                "MODE2/2352" => (Mode::RawMode2, RAW_SIZE),
                "MODE2/2336" => (Mode::BareMode2, RAW_SIZE - 16),
                _ => return None,
            };
            let file = files.len().checked_sub(1)?;
            tracks.push(Listed { file, start: None, gap_start: None, pregap: 0, postgap: 0, mode, stride });
        }
        ["INDEX", number, place, ..] => {
            let (track, place) = (tracks.last_mut()?, time(place)?);
            match number.parse::<u8>().ok()? {
                0 => track.gap_start = Some(place),
                1 => {
                    if track.file != files.len() - 1 {
                        track.file = files.len() - 1;
                        track.gap_start = None;
                    }
                    track.start = Some(place);
                }
                _ => {}
            }
        }
        ["PREGAP", length, ..] => tracks.last_mut()?.pregap = time(length)?,
        ["POSTGAP", length, ..] => tracks.last_mut()?.postgap = time(length)?,
        ["FILE" | "TRACK" | "INDEX", ..] => return None,
        _ => {}
    }
    Some(())
}

/// Sheets name files in any case, by the path that they had on someone's disk, or as they were before compression.
fn locate(folder: &dyn Volume, name: &str) -> Option<String> {
    let bare = name.rsplit('/').next()?;
    if let Some(path) = folder.locate(name).or_else(|| folder.locate(bare)) {
        return Some(path);
    }
    let (stem, _) = name.rsplit_once('.').filter(|_| SOUND_EXTENSIONS.contains(&&text::extension(name)[..]))?;
    SOUND_EXTENSIONS.iter().find_map(|extension| folder.locate(&format!("{stem}.{extension}")))
}

fn open_file(folder: &dyn Volume, path: &str) -> io::Result<Arc<dyn Source>> {
    let file = folder.open(path)?;
    let is_coded = coded::has_signature(&file.head(12)?) || text::extension(path) == "mp3";
    if is_coded { Ok(Arc::new(Coded::open(file)?)) } else { Ok(file) }
}

/// The one of a disc's sound files that is open. Each takes megabytes while it is, and there may be 98.
type Slot = Arc<Mutex<Option<(String, Arc<dyn Source>)>>>;

struct SoundFile {
    folder: Arc<dyn Volume>,
    path: String,
    size: u64,
    slot: Slot,
}

impl Source for SoundFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, out: &mut [u8]) -> io::Result<()> {
        let mut slot = self.slot.lock().unwrap_or_else(PoisonError::into_inner);
        let file = match slot.take() {
            Some((path, file)) if path == self.path => file,
            _ => open_file(self.folder.as_ref(), &self.path)?,
        };
        slot.insert((self.path.clone(), file)).1.read_at(offset, out)
    }
}

/// `folder` is the one that the sheet is in.
pub fn open(sheet: &[u8], folder: &Arc<dyn Volume>) -> Result<Disc, Refusal> {
    let (mut files, mut listed) = (Vec::new(), Vec::new());
    for (number, line) in (1..).zip(Text::decode(sheet).string.lines().map(str::trim)) {
        if parse_line(line, &mut files, &mut listed).is_none() || listed.len() > MOST_TRACKS {
            return Err(Refusal::new(format!("line {number} of the cue sheet makes no sense: {line}"), "correct it"));
        }
    }
    let (mut tracks, mut next_start, slot) = (Vec::new(), 0, Slot::default());
    for in_file in listed.chunk_by(|a, b| a.file == b.file) {
        let File { name, is_big_endian } = &files[in_file[0].file];
        let path = locate(folder.as_ref(), name).ok_or_else(|| {
            Refusal::new(format!("the cue sheet names {name}, which is missing"), "put that file beside the sheet")
        })?;
        let mut source = open_file(folder.as_ref(), &path)
            .map_err(|error| Refusal::damaged(format!("{name} in the cue sheet cannot be read ({error})")))?;
        if in_file.iter().all(|track| track.mode == Mode::Audio) {
            source = Arc::new(SoundFile { folder: folder.clone(), path, size: source.size(), slot: slot.clone() });
        }
        let mut offset = 0;
        for (index, track) in in_file.iter().enumerate() {
            let number = tracks.len() + 1;
            let misplaced =
                || Refusal::new(format!("track {number} has no INDEX 01 in its order"), "correct the sheet");
            let start = track.start.ok_or_else(misplaced)?;
            let gap_start = if index == 0 { 0 } else { track.gap_start.unwrap_or(start) };
            let gap = start.checked_sub(gap_start).ok_or_else(misplaced)?;
            offset += u64::from(gap) * track.stride as u64;
            if offset >= source.size() {
                return Err(Refusal::damaged(format!("{name} is cut short: it ends before track {number}")));
            }
            let sectors = match in_file.get(index + 1) {
                Some(next) => {
                    next.gap_start.or(next.start).unwrap_or(start).checked_sub(start).ok_or_else(misplaced)?
                }
                None => (source.size() - offset).div_ceil(track.stride as u64).min(u64::from(MOST_SECTORS) + 1) as u32,
            };
            // The gap before the first track is the lead-in.
            if !tracks.is_empty() {
                next_start += track.pregap + gap;
            }
            let mode = if track.mode == Mode::Audio && *is_big_endian { Mode::BigEndianAudio } else { track.mode };
            tracks.push(Track {
                start: next_start,
                sectors,
                mode,
                source: source.clone(),
                offset,
                stride: track.stride,
            });
            next_start += sectors + track.postgap;
            offset += u64::from(sectors) * track.stride as u64;
        }
    }
    Disc::new(tracks)
}
