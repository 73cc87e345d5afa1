//! The members of a zip. Stored and deflated ones are unpacked only as far as they are read.

use std::io::{self, BufReader, Read, Seek, SeekFrom, Take};
use std::sync::{Arc, Mutex, PoisonError};

use flate2::read::DeflateDecoder;
use zip::{CompressionMethod, ZipArchive};

use super::inflate::Inflated;
use super::{Budget, Content, Listing};
use crate::media::Refusal;
use crate::media::source::{Reader, Source};
use crate::media::text::{Encoding, Text, file_name};

/// An archive that unpacks to no more than this has every member checked when it is opened.
pub const CHECKED_AT_ONCE: u64 = 2 << 20;
/// Deflate cannot seek, so an open member keeps this much of what it last unpacked.
pub const WINDOW: usize = 8 << 20;
const END_MARK: &[u8] = b"PK\x05\x06";
const END_SIZE: usize = 22;
const LONGEST_COMMENT: usize = 0xFFFF;

#[derive(Clone, Copy)]
pub struct Member {
    start: u64,
    packed: u64,
    pub size: u64,
    crc32: u32,
    deflated: bool,
}

/// Whether a file ends as a zip does, whatever it begins with.
pub fn has_end(source: &dyn Source) -> bool {
    let mut tail = vec![0; source.size().min((END_SIZE + LONGEST_COMMENT) as u64) as usize];
    source.read_at(source.size() - tail.len() as u64, &mut tail).is_ok()
        && tail.windows(END_SIZE).any(|record| record.starts_with(END_MARK))
}

/// Bulletin boards put their own comment on a zip, and often left a length that reaches beyond the file. So the directory
/// is read with room for the longest comment after it.
struct WithRoom(Arc<dyn Source>);

impl Source for WithRoom {
    fn size(&self) -> u64 {
        self.0.size() + LONGEST_COMMENT as u64
    }

    fn read_at(&self, offset: u64, out: &mut [u8]) -> io::Result<()> {
        let (real, room) = out.split_at_mut(self.0.size().saturating_sub(offset).min(out.len() as u64) as usize);
        room.fill(0);
        if real.is_empty() { Ok(()) } else { self.0.read_at(offset, real) }
    }
}

pub fn list(source: &Arc<dyn Source>, budget: &mut Budget) -> Result<Listing, Refusal> {
    let reader = BufReader::with_capacity(512, Reader::new(Arc::new(WithRoom(source.clone()))));
    let mut archive = ZipArchive::new(reader).map_err(super::corrupt)?;
    let mut listing = Listing::new();
    for index in 0..archive.len() {
        let file = match archive.by_index_raw(index) {
            Ok(file) => file,
            Err(error) => {
                budget.admit(0)?;
                listing.push((format!("member {}", index + 1), Content::Unreadable(error.to_string())));
                continue;
            }
        };
        let name = member_name(file.name_raw(), file.name());
        let (start, packed, size) = (file.data_start().unwrap_or(u64::MAX), file.compressed_size(), file.size());
        let (method, crc32) = (file.compression(), file.crc32());
        let (is_link, is_encrypted) = (file.is_symlink(), file.encrypted());
        drop(file);
        budget.admit(size)?;
        let content = match method {
            _ if is_link => continue,
            _ if name.ends_with('/') => Content::Folder,
            _ if is_encrypted => Content::Unreadable("it is encrypted".into()),
            _ if start.saturating_add(packed) > source.size()
                || (method == CompressionMethod::STORE && packed != size) =>
            {
                Content::Unreadable("it does not fit in the zip".into())
            }
            CompressionMethod::STORE | CompressionMethod::DEFLATE => {
                Content::Zipped(Member { start, packed, size, crc32, deflated: method == CompressionMethod::DEFLATE })
            }
            _ => match archive.by_index(index) {
                Ok(mut file) => budget.unpack(&mut file, size)?,
                Err(error) => Content::Unreadable(error.to_string()),
            },
        };
        listing.push((name, content));
    }
    Ok(listing)
}

/// Old archives name their members in the code page of the computer that made them.
fn member_name(raw: &[u8], as_cp437: &str) -> String {
    let text = Text::decode(raw);
    let name = match text.encoding {
        Encoding::Bytes => as_cp437.into(),
        Encoding::Unicode => file_name(raw),
        Encoding::ShiftJis => text.string,
    };
    name.replace('\\', "/")
}

impl Member {
    pub fn open(self, archive: Arc<dyn Source>) -> Arc<dyn Source> {
        if self.deflated && self.size > WINDOW as u64 {
            return Arc::new(Inflated::new(archive, self.start..self.start + self.packed, self.size, self.crc32));
        }
        Arc::new(OpenMember { archive, member: self, unpacker: Mutex::new(None) })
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
