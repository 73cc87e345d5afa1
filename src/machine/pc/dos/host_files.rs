//! A host folder or archive under short names. It is listed a folder at a time, as the guest gets there.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::dos::path::{Error, Outcome};
use crate::machine::pc::charset;
use crate::media::fat::Name;
use crate::media::source::{Entry, Source, Volume, join};

/// So many files are kept open, since a zip member is costly to open again.
const OPEN_FILES: usize = 16;

#[derive(Default)]
struct Folder {
    host_path: String,
    entries: BTreeMap<Name, Entry>,
    /// What DOS makes of a long name that a program asks for, and the short name that the file is listed under.
    aliases: BTreeMap<Name, Name>,
}

pub struct HostFiles {
    volume: Arc<dyn Volume>,
    folders: BTreeMap<Vec<Name>, Folder>,
    open: Vec<(Vec<Name>, Arc<dyn Source>)>,
}

impl Folder {
    fn new(host_path: String, listing: Vec<Entry>) -> Self {
        let (mut folder, mut long) = (Self { host_path, ..Self::default() }, Vec::new());
        for entry in listing {
            let bytes: Vec<u8> = entry.name.chars().map(|c| charset::code(c).unwrap_or(b'_')).collect();
            let cut = Name::parse(&bytes).filter(|name| !name.is_pattern());
            match cut.filter(|name| name.text().count() == bytes.len() && !folder.entries.contains_key(name)) {
                Some(name) => _ = folder.entries.insert(name, entry),
                None => long.push((bytes, cut, entry)),
            }
        }
        let mut counts = BTreeMap::new();
        for (bytes, cut, entry) in long {
            let dot = bytes.iter().rposition(|&byte| byte == b'.').filter(|&dot| dot > 0).unwrap_or(bytes.len());
            let [stem, extension] = [&bytes[..dot], &bytes[dot..]].map(|part| {
                let kept = part.iter().filter(|byte| !b" .".contains(byte));
                kept.map(|&byte| if byte < b' ' || b"\"*+,:;=?[\\]".contains(&byte) { b'_' } else { byte })
                    .take(6)
                    .collect::<Vec<_>>()
            });
            let count: &mut u32 =
                counts.entry((stem.to_ascii_uppercase(), extension.to_ascii_uppercase())).or_default();
            let name = loop {
                *count += 1;
                let tail = format!("~{count}.");
                let text =
                    [&stem[..stem.len().min(9_usize.saturating_sub(tail.len()))], tail.as_bytes(), &extension].concat();
                if let Some(name) = Name::parse(&text).filter(|name| !folder.entries.contains_key(name)) {
                    break name;
                }
            };
            folder.entries.insert(name, entry);
            folder.aliases.extend(cut.map(|cut| (cut, name)));
        }
        folder
    }

    fn get(&self, name: &Name) -> Option<&Entry> {
        self.entries.get(name).or_else(|| self.entries.get(self.aliases.get(name)?))
    }
}

impl HostFiles {
    pub fn new(volume: Arc<dyn Volume>) -> Self {
        Self { volume, folders: BTreeMap::new(), open: Vec::new() }
    }

    fn folder(&mut self, path: &[Name]) -> Option<&Folder> {
        if !self.folders.contains_key(path) {
            let host_path = if path.is_empty() { String::new() } else { self.host_path(path, true)? };
            let listing = self.volume.list(&host_path);
            self.folders.insert(path.into(), Folder::new(host_path, listing));
        }
        self.folders.get(path)
    }

    fn host_path(&mut self, path: &[Name], is_folder: bool) -> Option<String> {
        let (name, parent) = path.split_last()?;
        let parent = self.folder(parent)?;
        parent.get(name).filter(|entry| entry.is_folder == is_folder).map(|entry| join(&parent.host_path, &entry.name))
    }

    pub fn entry(&mut self, folder: &[Name], name: &Name) -> Option<&Entry> {
        self.folder(folder)?.get(name)
    }

    pub fn list(&mut self, folder: &[Name]) -> impl Iterator<Item = (&Name, &Entry)> + use<'_> {
        self.folder(folder).into_iter().flat_map(|folder| &folder.entries)
    }

    /// The short names of a path as the volume spells it, or failing that in any case.
    pub fn short_path(&mut self, host_path: &str) -> Option<Vec<Name>> {
        host_path.split('/').try_fold(Vec::new(), |mut path, part| {
            let alike = self.list(&path).filter(|(_, entry)| entry.name.eq_ignore_ascii_case(part));
            path.push(*alike.min_by_key(|(_, entry)| entry.name != part)?.0);
            Some(path)
        })
    }

    /// Of a file's size and its first 32 MiB.
    pub fn hash(&mut self, path: &[Name]) -> Option<u32> {
        let host_path = self.host_path(path, false)?;
        let file = self.volume.open(&host_path).ok()?;
        Some(crc32fast::hash(&file.head(32 << 20).ok()?) ^ file.size() as u32)
    }

    pub fn read(&mut self, path: &[Name], offset: u32, out: &mut [u8]) -> Outcome {
        if out.is_empty() {
            return Ok(());
        }
        let file = match self.open.iter().position(|(open, _)| open == path) {
            Some(index) => self.open.remove(index),
            None => {
                let host_path = self.host_path(path, false).ok_or(Error::ReadFault)?;
                (path.into(), self.volume.open(&host_path).or(Err(Error::ReadFault))?)
            }
        };
        self.open.truncate(OPEN_FILES - 1);
        self.open.insert(0, file);
        self.open[0].1.read_at(offset.into(), out).or(Err(Error::ReadFault))
    }
}
