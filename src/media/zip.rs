//! A zip archive as a [`Volume`]. Members are unpacked only as far as they are read.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Take};
use std::sync::{Arc, Mutex, PoisonError};

use flate2::read::DeflateDecoder;
use zip::{CompressionMethod, ZipArchive};

use super::Refusal;
use super::source::{Entry, Reader, Source, Volume, join};
use super::text::{Text, file_name};

const MOST_MEMBERS: usize = 100_000;
const DEEPEST_PATH: usize = 32;
/// Above a CD's worth.
const MOST_UNPACKED: u64 = 2 << 30;
/// Deflate cannot do much better than 1000 to 1, and only a blank image gets near that.
const BOMB_RATIO: u64 = 200;
const BOMB_SIZE: u64 = 64 << 20;
/// An archive that unpacks to no more than this has every member checked when it is opened.
const CHECKED_AT_ONCE: u64 = 2 << 20;
/// Deflate cannot seek, so an open member keeps this much of what it last unpacked.
const WINDOW: usize = 8 << 20;

#[derive(Clone, Copy)]
struct Member {
    start: u64,
    packed: u64,
    size: u64,
    crc32: u32,
    deflated: bool,
}

pub struct Zip {
    source: Arc<dyn Source>,
    members: HashMap<String, Member>,
    folders: HashMap<String, BTreeMap<String, Entry>>,
}

impl Zip {
    pub fn has_signature(head: &[u8]) -> bool {
        head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
    }

    pub fn new(source: Arc<dyn Source>) -> Result<Self, Refusal> {
        let corrupt = |error| Refusal::damaged(format!("the zip is corrupt or cut short ({error})"));
        let reader = BufReader::with_capacity(512, Reader::new(source.clone()));
        let mut archive = ZipArchive::new(reader).map_err(corrupt)?;
        if archive.len() > MOST_MEMBERS {
            return Err(Refusal::new(format!("the zip has over {MOST_MEMBERS} files"), "zip the game alone"));
        }
        let mut zip = Self { source, members: HashMap::new(), folders: HashMap::new() };
        let mut unpacked = 0u64;
        for index in 0..archive.len() {
            let file = archive.by_index_raw(index).map_err(corrupt)?;
            let name = member_name(file.name_raw(), file.name());
            if file.encrypted() {
                return Err(Refusal::new("the zip is encrypted", "unpack it with its password and load the files"));
            }
            let deflated = match file.compression() {
                CompressionMethod::STORE => false,
                CompressionMethod::DEFLATE => true,
                _ => return Err(Refusal::new(format!("{name} in the zip is not deflated"), "unpack the zip")),
            };
            let (start, packed, size) = (file.data_start(), file.compressed_size(), file.size());
            if start.saturating_add(packed) > zip.source.size() || (!deflated && packed != size) {
                return Err(Refusal::damaged(format!("the zip is corrupt: {name} does not fit in it")));
            }
            unpacked = unpacked.saturating_add(size);
            if !file.is_symlink() {
                let member = Member { start, packed, size, crc32: file.crc32(), deflated };
                zip.add(&name, (!name.ends_with('/')).then_some(member));
            }
        }
        if unpacked > MOST_UNPACKED || (unpacked > BOMB_SIZE && unpacked / BOMB_RATIO > zip.source.size()) {
            let cause = format!("it looks like a zip bomb: it would unpack to {} MiB", unpacked >> 20);
            return Err(Refusal::new(cause, "if it is a real game, unpack it and load the folder"));
        }
        if unpacked <= CHECKED_AT_ONCE {
            zip.paths().iter().try_for_each(|path| zip.check(path))?;
        }
        Ok(zip)
    }

    /// Every file, sorted.
    pub fn paths(&self) -> Vec<String> {
        let mut paths: Vec<_> = self.members.keys().cloned().collect();
        paths.sort();
        paths
    }

    /// Unpacks a member to see that it is whole.
    fn check(&self, path: &str) -> Result<(), Refusal> {
        let read = self.open(path).and_then(|file| io::copy(&mut Reader::new(file), &mut io::sink()));
        read.map(drop).map_err(|error| Refusal::damaged(format!("the zip is corrupt: {path}: {error}")))
    }

    /// Names that climb out of the archive stay inside it. What a Mac adds is left out.
    fn add(&mut self, name: &str, member: Option<Member>) {
        let parts: Vec<_> = name.split('/').filter(|part| !matches!(*part, "" | "." | "..")).collect();
        if parts.len() > DEEPEST_PATH || parts.iter().any(|part| *part == "__MACOSX" || part.starts_with("._")) {
            return;
        }
        let mut folder = String::new();
        for (depth, &part) in parts.iter().enumerate() {
            let file = member.filter(|_| depth + 1 == parts.len());
            let entry = Entry { name: part.into(), is_folder: file.is_none(), size: file.map_or(0, |file| file.size) };
            self.folders.entry(folder.clone()).or_default().insert(part.into(), entry);
            folder = join(&folder, part);
        }
        self.members.extend(member.filter(|_| !parts.is_empty()).map(|member| (folder, member)));
    }
}

/// Old archives name their members in the code page of the computer that made them.
fn member_name(raw: &[u8], as_cp437: &str) -> String {
    let text = Text::decode(raw);
    let name = match text.encoding {
        super::text::Encoding::Bytes => as_cp437.into(),
        super::text::Encoding::Unicode => file_name(raw),
        super::text::Encoding::ShiftJis => text.string,
    };
    name.replace('\\', "/")
}

impl Volume for Zip {
    fn list(&self, folder: &str) -> Vec<Entry> {
        self.folders.get(folder).map_or_else(Vec::new, |entries| entries.values().cloned().collect())
    }

    fn open(&self, path: &str) -> io::Result<Arc<dyn Source>> {
        let member = *self.members.get(path).ok_or(io::ErrorKind::NotFound)?;
        if member.deflated && member.size > WINDOW as u64 {
            let packed = member.start..member.start + member.packed;
            return Ok(Arc::new(super::inflate::Inflated::new(self.source.clone(), packed, member.size, member.crc32)));
        }
        Ok(Arc::new(OpenMember { archive: self.source.clone(), member, unpacker: Mutex::new(None) }))
    }
}

struct OpenMember {
    archive: Arc<dyn Source>,
    member: Member,
    unpacker: Mutex<Option<Unpacker>>,
}

impl Source for OpenMember {
    fn size(&self) -> u64 {
        self.member.size
    }

    fn read_at(&self, offset: u64, out: &mut [u8]) -> io::Result<()> {
        if offset.saturating_add(out.len() as u64) > self.member.size {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        if !self.member.deflated && self.member.size > CHECKED_AT_ONCE {
            return self.archive.read_at(self.member.start + offset, out);
        }
        let mut slot = self.unpacker.lock().unwrap_or_else(PoisonError::into_inner);
        let mut unpacker = match slot.take() {
            Some(unpacker) if unpacker.window_start <= offset => unpacker,
            _ => Unpacker::new(self)?,
        };
        for (number, piece) in out.chunks_mut(WINDOW / 4).enumerate() {
            unpacker.read(&self.member, offset + (number * (WINDOW / 4)) as u64, piece)?;
        }
        *slot = Some(unpacker);
        Ok(())
    }
}

struct Unpacker {
    stream: Box<dyn Read + Send>,
    window: Vec<u8>,
    window_start: u64,
    crc32: crc32fast::Hasher,
}

impl Unpacker {
    fn new(open: &OpenMember) -> io::Result<Self> {
        let mut reader = Reader::new(open.archive.clone());
        reader.seek(SeekFrom::Start(open.member.start))?;
        let packed: Take<_> = reader.take(open.member.packed);
        let stream: Box<dyn Read + Send> =
            if open.member.deflated { Box::new(DeflateDecoder::new(packed)) } else { Box::new(packed) };
        Ok(Self { stream, window: Vec::new(), window_start: 0, crc32: crc32fast::Hasher::new() })
    }

    fn read(&mut self, member: &Member, offset: u64, out: &mut [u8]) -> io::Result<()> {
        const STEP: u64 = 32 << 10;
        while self.end() < offset + out.len() as u64 {
            if self.window.len() >= WINDOW {
                self.window.drain(..WINDOW / 2);
                self.window_start += WINDOW as u64 / 2;
            }
            let (old, more) = (self.window.len(), STEP.min(member.size - self.end()) as usize);
            self.window.resize(old + more, 0);
            self.stream.read_exact(&mut self.window[old..])?;
            self.crc32.update(&self.window[old..]);
            if self.end() == member.size && self.crc32.clone().finalize() != member.crc32 {
                return Err(io::Error::other("its checksum is wrong"));
            }
        }
        out.copy_from_slice(&self.window[(offset - self.window_start) as usize..][..out.len()]);
        Ok(())
    }

    fn end(&self) -> u64 {
        self.window_start + self.window.len() as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testkit::zipped;

    fn open(bytes: Vec<u8>) -> Result<Zip, Refusal> {
        Zip::new(Arc::new(bytes))
    }

    #[test]
    fn names_cannot_leave_the_archive() {
        let zip = open(zipped(&[("../../up.txt", b"1"), ("/abs/x", b"2"), ("a\\b.c", b"3"), ("__MACOSX/._a", b"4")]));
        let zip = zip.unwrap();
        assert_eq!(zip.paths(), ["a/b.c", "abs/x", "up.txt"]);
        assert_eq!(zip.list("a"), [Entry { name: "b.c".into(), is_folder: false, size: 1 }]);
    }

    #[test]
    fn a_member_larger_than_the_window_reads_in_any_order() {
        let data: Vec<u8> = (0..WINDOW + 300_000).map(|n| (n >> 12) as u8).collect();
        let file = open(zipped(&[("big", &data)])).unwrap().open("big").unwrap();
        for offset in [WINDOW + 200_000, 5, WINDOW / 2 - 7, data.len() - 9000] {
            let mut piece = [0; 9000];
            file.read_at(offset as u64, &mut piece).unwrap();
            assert_eq!(piece, data[offset..offset + 9000]);
        }
    }

    #[test]
    fn bad_archives_are_refused_by_name() {
        let good = zipped(&[("game.com", &[7; 5000])]);
        let directory = good.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
        let changed = |at: usize, byte: u8| [&good[..at], &[byte], &good[at + 1..]].concat();
        for (bytes, word) in [
            (good[..good.len() / 2].to_vec(), "cut short"),
            (changed(directory + 8, 1), "encrypted"),
            (changed(directory + 16, 1), "checksum"),
            (changed(directory + 27, 0x70), "zip bomb"),
        ] {
            let cause = open(bytes).err().unwrap().cause;
            assert!(cause.contains(word), "{cause}");
        }
    }
}
