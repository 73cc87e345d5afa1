//! The file system of a CD: ISO 9660, and High Sierra before it.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use super::{DATA_SIZE, Disc};
use crate::media::Refusal;
use crate::media::fat::Stamp;
use crate::media::source::{Entry, Source, Volume};

pub const FIRST_DESCRIPTOR: u32 = 16;
const PRIMARY: u8 = 1;
const MOST_DESCRIPTORS: u32 = 8;

// A record's flags.
const HIDDEN: u8 = 0x01;
const FOLDER: u8 = 0x02;
/// A Macintosh's resource fork, under the same name as its file.
const ASSOCIATED: u8 = 0x04;

/// Room for some 20,000 files.
const LARGEST_FOLDER: usize = 1 << 20;
const MOST_CACHED_RECORDS: usize = 40_000;
/// So many folders are searched for a file that a cut image has lost.
const MOST_CHECKED_FOLDERS: usize = 500;

/// Folders by their first sector.
pub(super) type Cache = Mutex<HashMap<u32, Arc<[Record]>>>;

#[derive(Clone, Debug, Default)]
pub struct Record {
    /// Without its version.
    pub name: Vec<u8>,
    pub sector: u32,
    pub size: u32,
    pub is_folder: bool,
    pub is_hidden: bool,
    pub stamp: Stamp,
    /// Where on the disc the record itself is.
    pub place: u64,
}

impl Record {
    /// `None` for one that is too short.
    fn parse(bytes: &[u8], place: u64, is_high_sierra: bool) -> Option<(Self, u8)> {
        let name = bytes.get(33..33 + usize::from(*bytes.get(32)?))?;
        let name = name.split(|&byte| byte == b';').next()?;
        let number = |at: usize| u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]]);
        let [year, month, day, hour, minute, second] = std::array::from_fn(|n| u16::from(bytes[18 + n]));
        let flags = bytes[if is_high_sierra { 24 } else { 25 }];
        let record = Self {
            name: name.strip_suffix(b".").unwrap_or(name).into(),
            sector: number(2).saturating_add(bytes[1].into()),
            size: number(10),
            is_folder: flags & FOLDER != 0,
            is_hidden: flags & HIDDEN != 0,
            stamp: Stamp {
                date: year.saturating_sub(80) << 9 | (month & 15) << 5 | day & 31,
                time: hour << 11 | (minute & 63) << 5 | (second / 2) & 31,
            },
            place,
        };
        Some((record, flags))
    }

    pub fn offset(&self) -> u64 {
        u64::from(self.sector) * DATA_SIZE as u64
    }
}

fn is_high_sierra(descriptor: &[u8]) -> bool {
    descriptor[9..14] == *b"CDROM"
}

impl Disc {
    /// The primary volume descriptor.
    pub fn descriptor(&self) -> Option<[u8; DATA_SIZE]> {
        let mut data = [0; DATA_SIZE];
        let first = self.tracks.iter().find(|track| !track.is_audio())?.start + FIRST_DESCRIPTOR;
        for sector in first..first + MOST_DESCRIPTORS {
            self.read_data(sector, &mut data).ok()?;
            let kind = match &data[1..6] {
                b"CD001" => data[0],
                _ if is_high_sierra(&data) => data[8],
                _ => return None,
            };
            if kind == PRIMARY {
                return Some(data);
            }
        }
        None
    }

    pub fn file_system(&self) -> Option<FileSystem<'_>> {
        let descriptor = self.descriptor()?;
        let is_high_sierra = is_high_sierra(&descriptor);
        let (label, root) = if is_high_sierra { (48, 180) } else { (40, 156) };
        Some(FileSystem {
            disc: self,
            label: descriptor[label..label + 32].split(|&byte| byte == 0).next()?.trim_ascii_end().into(),
            root: Record::parse(&descriptor[root..], 0, is_high_sierra)?.0,
            is_high_sierra,
        })
    }

    /// Refuses an image that ends before its files do.
    pub fn check(&self) -> Result<(), Refusal> {
        let Some(files) = self.file_system() else { return Ok(()) };
        let mut records = vec![files.root.clone()];
        let mut folders = 0;
        while let Some(record) = records.pop() {
            if record.size > 0 && record.offset() + u64::from(record.size) > self.size() {
                let name = if record.is_folder { "a folder".into() } else { String::from_utf8_lossy(&record.name) };
                return Err(Refusal::damaged(format!("the CD's image is cut short: it ends before {name} does")));
            }
            if record.is_folder && folders < MOST_CHECKED_FOLDERS && records.len() < MOST_CACHED_RECORDS {
                folders += 1;
                records.extend_from_slice(&files.list(&record));
            }
        }
        Ok(())
    }
}

pub struct FileSystem<'a> {
    pub disc: &'a Disc,
    pub label: Vec<u8>,
    pub root: Record,
    pub is_high_sierra: bool,
}

impl FileSystem<'_> {
    /// A folder's records, without itself and its parent, as far as they can be read.
    pub fn list(&self, folder: &Record) -> Arc<[Record]> {
        let mut cache = self.disc.folders.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(records) = cache.get(&folder.sector) {
            return records.clone();
        }
        if cache.values().map(|records| records.len() + 16).sum::<usize>() > MOST_CACHED_RECORDS {
            cache.clear();
        }
        cache.entry(folder.sector).or_insert(self.read_folder(folder.sector).into()).clone()
    }

    /// The folder's own first record gives its size.
    fn read_folder(&self, first: u32) -> Vec<Record> {
        let (mut records, mut data) = (Vec::new(), [0; DATA_SIZE]);
        let (mut sector, mut end) = (first, first.saturating_add(1));
        while sector < end && self.disc.read_data(sector, &mut data).is_ok() {
            let mut at = 0;
            while let Some(bytes) = data.get(at).and_then(|&length| data.get(at..at + usize::from(length))) {
                let place = u64::from(sector) * DATA_SIZE as u64 + at as u64;
                let Some((record, flags)) = Record::parse(bytes, place, self.is_high_sierra) else { break };
                if (sector, at) == (first, 0) {
                    end = first + (record.size as usize).min(LARGEST_FOLDER).div_ceil(DATA_SIZE) as u32;
                }
                if !matches!(record.name[..], [] | [0] | [1]) && flags & ASSOCIATED == 0 {
                    records.push(record);
                }
                at += bytes.len();
            }
            sector += 1;
        }
        records
    }

    /// Follows a path, each of whose parts `is_named` compares with the names of a folder.
    pub fn find<T>(&self, path: impl IntoIterator<Item = T>, is_named: impl Fn(&[u8], &T) -> bool) -> Option<Record> {
        let mut record = self.root.clone();
        for part in path {
            if !record.is_folder {
                return None;
            }
            record = self.list(&record).iter().find(|record| is_named(&record.name, &part))?.clone();
        }
        Some(record)
    }
}

/// The files of the source, if that is a disc.
pub struct Files(pub Arc<dyn Source>);

impl Files {
    fn find(&self, path: &str) -> Option<(FileSystem<'_>, Record)> {
        let files = self.0.disc()?.file_system()?;
        let record =
            files.find(path.split('/').filter(|part| !part.is_empty()), |name, part| name == part.as_bytes())?;
        Some((files, record))
    }
}

impl Volume for Files {
    fn list(&self, folder: &str) -> Vec<Entry> {
        let mut entries = Vec::new();
        if let Some((files, folder)) = self.find(folder) {
            for record in files.list(&folder).iter() {
                if let Ok(name) = String::from_utf8(record.name.clone()) {
                    entries.push(Entry { name, is_folder: record.is_folder, size: record.size.into() });
                }
            }
        }
        entries.sort();
        entries
    }

    fn open(&self, path: &str) -> io::Result<Arc<dyn Source>> {
        let (_, record) = self.find(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(Arc::new(File { disc: self.0.clone(), record }))
    }
}

struct File {
    disc: Arc<dyn Source>,
    record: Record,
}

impl Source for File {
    fn size(&self) -> u64 {
        self.record.size.into()
    }

    fn read_at(&self, offset: u64, out: &mut [u8]) -> io::Result<()> {
        self.disc.read_at(self.record.offset() + offset, out)
    }
}
