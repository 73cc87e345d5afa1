//! A zip, 7z, LHA or gzip file as a [`Volume`].

mod inflate;
#[cfg(test)]
mod tests;
mod whole;
mod zip;

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::io::{self, Read};
use std::sync::Arc;

use super::Refusal;
use super::source::{Entry, Reader, Source, Volume, join};
pub use zip::has_end as ends_as_a_zip;

pub const EXTENSIONS: [&str; 7] = ["zip", "dosz", "jsdos", "7z", "gz", "lzh", "lha"];

const MOST_MEMBERS: usize = 100_000;
const DEEPEST_PATH: usize = 32;
/// Above a CD's worth.
const MOST_UNPACKED: u64 = 2 << 30;
/// Of members that cannot be unpacked piece by piece, and so stay in memory.
const MOST_HELD: u64 = 256 << 20;
/// Only a blank image packs better than this.
const BOMB_RATIO: u64 = 200;
const BOMB_SIZE: u64 = 64 << 20;

enum Content {
    Folder,
    Zipped(zip::Member),
    Held(Arc<Vec<u8>>),
    Unreadable(String),
}

type Listing = Vec<(String, Content)>;
type Lister = fn(&Arc<dyn Source>, &mut Budget) -> Result<Listing, Refusal>;

pub struct Archive {
    source: Arc<dyn Source>,
    members: HashMap<String, Content>,
    folders: HashMap<String, BTreeMap<String, Entry>>,
    /// Names the first member that was left out.
    pub damage: Option<String>,
}

fn lister(head: &[u8]) -> Option<Lister> {
    match head {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] | [b'P', b'K', b'0', b'0', b'P', b'K', ..] => Some(zip::list),
        [b'7', b'z', 0xBC, 0xAF, 0x27, 0x1C, ..] => Some(whole::list_7z),
        [0x1F, 0x8B, 8, ..] => Some(whole::list_gzip),
        [_, _, b'-', b'l', b'h' | b'z', _, b'-', ..] => Some(whole::list_lha),
        _ => None,
    }
}

impl Archive {
    pub fn has_signature(head: &[u8]) -> bool {
        lister(head).is_some()
    }

    pub fn new(source: Arc<dyn Source>) -> Result<Self, Refusal> {
        Self::named(source, "file")
    }

    /// The one member of a gzip file takes its `name`, less the extension.
    pub fn named(source: Arc<dyn Source>, name: &str) -> Result<Self, Refusal> {
        let list = lister(&source.head(8).map_err(corrupt)?).unwrap_or(zip::list);
        let mut budget = Budget { packed: source.size(), members: 0, unpacked: 0, held: 0 };
        let listing = list(&source, &mut budget)?;
        let mut archive = Self { source, members: HashMap::new(), folders: HashMap::new(), damage: None };
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        for (path, content) in listing {
            let path = if path.is_empty() { stem } else { &path };
            match if budget.unpacked <= zip::CHECKED_AT_ONCE { archive.checked(content) } else { content } {
                Content::Unreadable(why) => {
                    archive.damage.get_or_insert(format!("{path} in the archive cannot be read: {why}"));
                }
                content => archive.add(path, content),
            }
        }
        match archive.damage.take_if(|_| archive.members.is_empty()) {
            Some(cause) => Err(Refusal::new(cause, "unpack it with another tool, or get a good copy")),
            None => Ok(archive),
        }
    }

    /// Every file, sorted.
    pub fn paths(&self) -> Vec<String> {
        let mut paths: Vec<_> = self.members.keys().cloned().collect();
        paths.sort();
        paths
    }

    /// Unpacks a member to see that it is whole.
    fn checked(&self, content: Content) -> Content {
        let Content::Zipped(member) = content else { return content };
        let read = io::copy(&mut Reader::new(member.open(self.source.clone())), &mut io::sink());
        read.map_or_else(|error| Content::Unreadable(error.to_string()), |_| content)
    }

    /// Names that climb out of the archive stay inside it. What a Mac adds is left out.
    fn add(&mut self, name: &str, content: Content) {
        let parts: Vec<_> = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | "..")).collect();
        if parts.len() > DEEPEST_PATH || parts.iter().any(|part| *part == "__MACOSX" || part.starts_with("._")) {
            return;
        }
        let size = match &content {
            Content::Zipped(member) => Some(member.size),
            Content::Held(bytes) => Some(bytes.size()),
            Content::Folder | Content::Unreadable(_) => None,
        };
        let mut folder = String::new();
        for (depth, &part) in parts.iter().enumerate() {
            let size = size.filter(|_| depth + 1 == parts.len());
            let entry = Entry { name: part.into(), is_folder: size.is_none(), size: size.unwrap_or(0) };
            self.folders.entry(folder.clone()).or_default().insert(part.into(), entry);
            folder = join(&folder, part);
        }
        if size.is_some() && !parts.is_empty() {
            self.members.insert(folder, content);
        }
    }
}

impl Volume for Archive {
    fn list(&self, folder: &str) -> Vec<Entry> {
        self.folders.get(folder).map_or_else(Vec::new, |entries| entries.values().cloned().collect())
    }

    fn open(&self, path: &str) -> io::Result<Arc<dyn Source>> {
        match self.members.get(path) {
            Some(Content::Zipped(member)) => Ok(member.open(self.source.clone())),
            Some(Content::Held(bytes)) => Ok(bytes.clone()),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

/// What an archive has asked for so far. It is charged before anything is unpacked.
struct Budget {
    packed: u64,
    members: usize,
    unpacked: u64,
    held: u64,
}

impl Budget {
    fn admit(&mut self, size: u64) -> Result<(), Refusal> {
        self.members += 1;
        self.unpacked = self.unpacked.saturating_add(size);
        if self.members > MOST_MEMBERS {
            return Err(Refusal::new(format!("the archive has over {MOST_MEMBERS} files"), "pack the game alone"));
        }
        if self.unpacked > MOST_UNPACKED || (self.unpacked > BOMB_SIZE && self.unpacked / BOMB_RATIO > self.packed) {
            let cause = format!("it looks like a zip bomb: it would unpack to {} MiB", self.unpacked >> 20);
            return Err(Refusal::new(cause, "if it is a real game, unpack it and load the folder"));
        }
        Ok(())
    }

    fn check_room(&self, size: u64) -> Result<(), Refusal> {
        if self.held.saturating_add(size) <= MOST_HELD {
            return Ok(());
        }
        let cause = format!("an archive packed in this way may hold at most {} MiB", MOST_HELD >> 20);
        Err(Refusal::new(cause, "unpack it, or make a zip of it"))
    }

    /// Reads a member that was admitted with this size.
    fn unpack(&mut self, stream: &mut dyn Read, size: u64) -> Result<Content, Refusal> {
        self.check_room(size)?;
        self.held += size;
        let mut bytes = Vec::new();
        // The byte more lets the stream come to its end, where it compares its checksum.
        Ok(match stream.take(size + 1).read_to_end(&mut bytes) {
            Ok(length) if length as u64 == size => Content::Held(Arc::new(bytes)),
            Ok(_) => Content::Unreadable("it has not the size that the archive states".into()),
            Err(error) => Content::Unreadable(error.to_string()),
        })
    }
}

fn corrupt(error: impl Display) -> Refusal {
    Refusal::damaged(format!("the archive is corrupt or cut short ({error})"))
}
