//! The host's file system, as the frontend lets us see it.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::media::source::{Entry, Source, Volume};
use crate::media::text;

#[derive(Clone)]
pub struct Host {
    pub files: Arc<dyn Files>,
    pub system_folder: Option<PathBuf>,
    pub save_folder: Option<PathBuf>,
}

/// File access through the frontend's VFS, or else through [`NativeFiles`].
pub trait Files: Send + Sync {
    fn open(&self, path: &Path) -> io::Result<Arc<dyn Source>>;
    fn stat(&self, path: &Path) -> Option<Stat>;
    fn list(&self, folder: &Path) -> Vec<PathBuf>;
    /// Returns once the bytes are on the disk.
    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;
    fn remove(&self, path: &Path) -> io::Result<()>;
    fn create_folder(&self, path: &Path) -> io::Result<()>;

    /// The first `most` bytes of a file.
    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        self.open(path)?.head(most)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.stat(path).is_some_and(|stat| stat.is_folder)
    }

    /// Follows a relative path whose names may be in the wrong case, as they are in files written on Windows.
    fn locate(&self, folder: &Path, path: &str) -> PathBuf {
        let exact = folder.join(path);
        if self.stat(&exact).is_some() || Path::new(path).is_absolute() {
            return exact;
        }
        path.split('/').fold(folder.to_owned(), |folder, part| {
            let part_in_lower_case = part.to_lowercase();
            let found =
                self.list(&folder).into_iter().find(|entry| name_of(entry).to_lowercase() == part_in_lower_case);
            found.unwrap_or_else(|| folder.join(part))
        })
    }
}

#[derive(Clone, Copy)]
pub struct Stat {
    pub is_folder: bool,
    pub size: u64,
}

/// A path's last name as text.
pub fn name_of(path: &Path) -> String {
    text::file_name(path.file_name().unwrap_or(path.as_os_str()).as_encoded_bytes())
}

/// The same without its extension.
pub fn stem(path: &Path) -> String {
    let name = name_of(path);
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).map_or(&name[..], |(stem, _)| stem).to_owned()
}

/// The folder that a file is in.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub struct NativeFiles;

impl NativeFiles {
    /// Opening a pipe or a device could block for ever.
    pub fn check_plain(path: &Path) -> io::Result<()> {
        match fs::metadata(path) {
            Ok(metadata) if !metadata.is_file() => Err(io::Error::other("it is not a plain file")),
            _ => Ok(()),
        }
    }
}

impl Files for NativeFiles {
    fn open(&self, path: &Path) -> io::Result<Arc<dyn Source>> {
        Self::check_plain(path)?;
        let file = File::open(path)?;
        Ok(Arc::new(NativeFile { size: file.metadata()?.len(), file: Mutex::new(file) }))
    }

    fn stat(&self, path: &Path) -> Option<Stat> {
        fs::metadata(path).ok().map(|metadata| Stat { is_folder: metadata.is_dir(), size: metadata.len() })
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut file = File::create(path)?;
        file.write_all(bytes)?;
        file.sync_all()
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        fs::create_dir_all(path)
    }
}

struct NativeFile {
    file: Mutex<File>,
    size: u64,
}

impl Source for NativeFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, out: &mut [u8]) -> io::Result<()> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(out)
    }
}

type Listing = Arc<Vec<(Entry, PathBuf)>>;

/// A host folder as a [`Volume`].
///
/// A path is never handed to the host: each of its names is looked up in a listing, so `..` and absolute paths lead
/// nowhere. A folder is listed once, and the guest's view of it stays the same while it runs.
pub struct Folder {
    files: Arc<dyn Files>,
    root: PathBuf,
    listings: Mutex<HashMap<String, Listing>>,
}

impl Folder {
    pub fn volume(files: &Arc<dyn Files>, root: &Path) -> Arc<dyn Volume> {
        Arc::new(Self { files: files.clone(), root: root.into(), listings: Mutex::default() })
    }

    fn listing(&self, folder: &str) -> Listing {
        let listings = || self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(listing) = listings().get(folder) {
            return listing.clone();
        }
        let Some(path) = self.resolve(folder, true) else { return Listing::default() };
        let described = |path: PathBuf| {
            let Stat { is_folder, size } = self.files.stat(&path).filter(|_| self.stays_inside(&path))?;
            Some((Entry { name: name_of(&path), is_folder, size: if is_folder { 0 } else { size } }, path))
        };
        let mut entries: Vec<_> = self.files.list(&path).into_iter().filter_map(described).collect();
        entries.sort();
        listings().entry(folder.into()).or_insert(Arc::new(entries)).clone()
    }

    fn resolve(&self, path: &str, is_folder: bool) -> Option<PathBuf> {
        if path.is_empty() {
            return is_folder.then(|| self.root.clone());
        }
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let listing = self.listing(folder);
        let (entry, path) = &listing[listing.binary_search_by(|(entry, _)| entry.name.as_str().cmp(name)).ok()?];
        (entry.is_folder == is_folder).then(|| path.clone())
    }

    /// A symbolic link counts only if it leads to a file within the root. The VFS knows nothing of links, so this asks
    /// the host itself; a path that only the VFS can see has none.
    fn stays_inside(&self, path: &Path) -> bool {
        let inside =
            |target: PathBuf| target.is_file() && self.root.canonicalize().is_ok_and(|r| target.starts_with(r));
        !path.is_symlink() || path.canonicalize().is_ok_and(inside)
    }
}

impl Volume for Folder {
    fn list(&self, folder: &str) -> Vec<Entry> {
        self.listing(folder).iter().map(|(entry, _)| entry.clone()).collect()
    }

    fn open(&self, path: &str) -> io::Result<Arc<dyn Source>> {
        self.files.open(&self.resolve(path, false).ok_or(io::ErrorKind::NotFound)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(unix)]
    #[test]
    fn nothing_outside_a_folder_can_be_reached() {
        let outer = tempfile::tempdir().unwrap();
        let (root, secret) = (outer.path().join("game"), outer.path().join("secret"));
        fs::create_dir_all(root.join("sub")).unwrap();
        fs::write(&secret, "secret").unwrap();
        fs::write(root.join("sub/data"), "data").unwrap();
        for (link, target) in [("out", secret.as_path()), ("up", outer.path()), ("in", Path::new("sub/data"))] {
            std::os::unix::fs::symlink(target, root.join(link)).unwrap();
        }
        let volume = Folder::volume(&(Arc::new(NativeFiles) as Arc<dyn Files>), &root);
        assert_eq!(volume.list("").iter().map(|entry| &entry.name[..]).collect::<Vec<_>>(), ["in", "sub"]);
        assert_eq!(volume.open("in").unwrap().head(9).unwrap(), b"data");
        for path in ["out", "up/secret", "../secret", "sub/../../secret", secret.to_str().unwrap()] {
            assert!(volume.open(path).is_err(), "{path}");
        }
    }
}
