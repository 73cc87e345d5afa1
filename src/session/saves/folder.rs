//! One game's files in the save directory, and how each is replaced so that a whole copy is always there.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::media::pool::{Pool, Store};
use crate::media::source::Source;
use crate::session::host::{Host, name_of};

const LARGEST_FILE: usize = 1 << 30;
/// In the folder of segments: a state or a kept save needs some of them, so none may go.
const NEEDED: &str = "needed-by-states";

/// The files whose names are `name`, a dot and a suffix.
#[derive(Clone)]
pub struct Folder {
    pub host: Host,
    pub name: String,
}

impl Folder {
    pub fn path(&self, suffix: &str) -> io::Result<PathBuf> {
        let folder = self.host.save_folder.as_ref().ok_or_else(|| io::Error::other("there is no save directory"))?;
        Ok(folder.join(format!("{}.{suffix}", self.name)))
    }

    pub fn exists(&self, suffix: &str) -> bool {
        self.path(suffix).is_ok_and(|path| self.host.files.stat(&path).is_some())
    }

    pub fn read(&self, suffix: &str) -> io::Result<Vec<u8>> {
        self.host.files.read(&self.path(suffix)?, LARGEST_FILE)
    }

    pub fn replace(&self, suffix: &str, bytes: &[u8]) -> io::Result<()> {
        self.replace_at(&self.path(suffix)?, bytes)
    }

    /// The bytes go to `NAME.new` first. Where that cannot be renamed, it stays until the file itself is whole.
    fn replace_at(&self, target: &Path, bytes: &[u8]) -> io::Result<()> {
        let (files, new) = (&self.host.files, target.with_added_extension("new"));
        let named = |error: io::Error| io::Error::other(format!("{}: {error}", name_of(target)));
        if let Some(folder) = target.parent() {
            files.create_folder(folder).map_err(named)?;
        }
        if let Err(error) = files.write(&new, bytes) {
            files.remove(&new).ok();
            return Err(named(error));
        }
        if files.rename(&new, target).is_err() {
            files.write(target, bytes).map_err(named)?;
            files.remove(&new).ok();
        }
        Ok(())
    }

    /// Keeps a copy as `kept-N.extension`, unless one that `is_same` is there, and returns the copy's name.
    pub fn keep(&self, extension: &str, bytes: &[u8], is_same: impl Fn(&[u8]) -> bool) -> io::Result<String> {
        let mut number = 1;
        let suffix = loop {
            let suffix = format!("kept-{number}.{extension}");
            if !self.exists(&suffix) {
                self.replace(&suffix, bytes)?;
                break suffix;
            }
            if self.read(&suffix).is_ok_and(|kept| is_same(&kept)) {
                break suffix;
            }
            number += 1;
        };
        Ok(format!("{}.{suffix}", self.name))
    }

    pub fn store(&self) -> Arc<dyn Store> {
        Arc::new(Segments { folder: self.clone(), last: Mutex::default() })
    }

    /// Writes the pool's segments that are only in memory.
    pub fn file_segments(&self, pool: &Pool) -> io::Result<()> {
        for segment in pool.segments() {
            if let Some(bytes) = segment.unfiled() {
                let path = self.segment_path(segment.name)?;
                if self.host.files.stat(&path).is_none_or(|stat| stat.size != bytes.len() as u64) {
                    self.replace_at(&path, &bytes)?;
                }
                segment.forget_bytes();
            }
        }
        Ok(())
    }

    /// From now on no segment is deleted. Nothing tells us when a player throws a state away.
    pub fn protect_segments(&self) -> io::Result<()> {
        let folder = self.path("blocks")?;
        if self.host.files.is_folder(&folder) && self.host.files.stat(&folder.join(NEEDED)).is_none() {
            self.host
                .files
                .write(&folder.join(NEEDED), b"Save states or kept saves use the files in this folder.\n")?;
        }
        Ok(())
    }

    /// Deletes the segments that `pool`, which was just saved, does without.
    pub fn sweep_segments(&self, pool: &Pool) -> io::Result<()> {
        let paths = self.host.files.list(&self.path("blocks")?);
        if paths.iter().any(|path| name_of(path) == NEEDED) {
            return Ok(());
        }
        for path in paths {
            let name = u64::from_str_radix(&name_of(&path), 16);
            if name.is_ok_and(|name| pool.segments().iter().all(|segment| segment.name != name)) {
                self.host.files.remove(&path)?;
            }
        }
        Ok(())
    }

    fn segment_path(&self, name: u64) -> io::Result<PathBuf> {
        Ok(self.path("blocks")?.join(format!("{name:016x}")))
    }
}

struct Segments {
    folder: Folder,
    /// A game reads on where it was, so one open file serves most reads.
    last: Mutex<Option<(u64, Arc<dyn Source>)>>,
}

impl Store for Segments {
    fn open(&self, name: u64) -> io::Result<Arc<dyn Source>> {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((open, file)) = &*last
            && *open == name
        {
            return Ok(file.clone());
        }
        let file = self.folder.host.files.open(&self.folder.segment_path(name)?)?;
        *last = Some((name, file.clone()));
        Ok(file)
    }
}
