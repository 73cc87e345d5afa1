//! Files and folders that are read on demand, wherever they really are.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

/// A read-only file.
pub trait Source: Send + Sync {
    fn size(&self) -> u64;

    /// Fills all of `out`.
    fn read_at(&self, offset: u64, out: &mut [u8]) -> io::Result<()>;

    /// All of it, if that takes no reading.
    fn in_memory(&self) -> Option<&[u8]> {
        None
    }

    /// Its tracks, if it is a CD.
    fn disc(&self) -> Option<&super::cd::Disc> {
        None
    }

    /// The first `most` bytes, or all if there are fewer.
    fn head(&self, most: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.size().min(most as u64) as usize];
        self.read_at(0, &mut bytes)?;
        Ok(bytes)
    }
}

impl Source for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, out: &mut [u8]) -> io::Result<()> {
        self.get(offset as usize..).unwrap_or(&[]).read_exact(out)
    }

    fn in_memory(&self) -> Option<&[u8]> {
        Some(self)
    }
}

/// A read-only tree of files: a host folder or an archive. Nothing outside it can be reached.
///
/// A path is the names from the root down, as [`Volume::list`] gave them, with `/` between. The root is `""`.
pub trait Volume: Send + Sync {
    /// A folder's entries, sorted by name. One that does not exist has none.
    fn list(&self, folder: &str) -> Vec<Entry>;

    fn open(&self, path: &str) -> io::Result<Arc<dyn Source>>;

    /// The volume's own spelling of a path that may be in the wrong case.
    fn locate(&self, path: &str) -> Option<String> {
        let mut found = String::new();
        for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
            let alike = self.list(&found).into_iter().filter(|entry| entry.name.eq_ignore_ascii_case(part));
            found = join(&found, &alike.min_by_key(|entry| entry.name != part)?.name);
        }
        Some(found)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub name: String,
    pub is_folder: bool,
    pub size: u64,
}

/// A few files, each with its path, as a volume.
pub struct Loose(pub Vec<(String, Arc<dyn Source>)>);

impl Volume for Loose {
    fn list(&self, folder: &str) -> Vec<Entry> {
        let (prefix, mut entries) = (join(folder, ""), Vec::new());
        for (path, file) in &self.0 {
            match path.strip_prefix(&prefix).map(|rest| (rest, rest.split_once('/'))) {
                Some((_, Some((name, _)))) => entries.push(Entry { name: name.into(), is_folder: true, size: 0 }),
                Some((name, None)) => entries.push(Entry { name: name.into(), is_folder: false, size: file.size() }),
                None => {}
            }
        }
        entries.sort();
        entries.dedup();
        entries
    }

    fn open(&self, path: &str) -> io::Result<Arc<dyn Source>> {
        let file = self.0.iter().find(|(known, _)| known == path);
        file.map(|(_, file)| file.clone()).ok_or(io::ErrorKind::NotFound.into())
    }
}

/// The path of `name` in `folder`.
pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.into() } else { format!("{folder}/{name}") }
}

/// A [`Source`] as a stream.
#[derive(Clone)]
pub struct Reader {
    source: Arc<dyn Source>,
    position: u64,
}

impl Reader {
    pub fn new(source: Arc<dyn Source>) -> Self {
        Self { source, position: 0 }
    }
}

impl Read for Reader {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.source.size().saturating_sub(self.position).min(out.len() as u64) as usize;
        if count > 0 {
            self.source.read_at(self.position, &mut out[..count])?;
        }
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.source.size().checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
