//! Finding, making and changing the entries of folders.

use super::Kernel;
use super::error::{Error, Outcome};
use super::handles::Device;
use super::names::{self, BLANK};
use crate::dos::tree;
use crate::machine::msx::disk::{Folder, Sectors};
use crate::media::fat::{Attributes, Entry, Fat, Name, ROOT, Stamp};

pub const LONGEST_PATH: usize = 63;
/// Entries that hold parts of long names have these attributes.
const LONG_NAME: Attributes = Attributes::from_bits_retain(0x0F);
/// A search finds an entry with one of these only if it asks for that.
pub const UNUSUAL: Attributes = Attributes::HIDDEN.union(Attributes::SYSTEM).union(Attributes::FOLDER);
/// What looking at one entry costs, in T-states. It bounds the work in a frame.
const ENTRY_TIME: u32 = 20;

/// What a path or a file info block stands for.
#[derive(Clone, Copy)]
pub enum Object {
    Device(Device),
    Entry(Folder, Entry),
}

fn is_dots(entry: &Entry) -> bool {
    entry.name.0[0] == b'.'
}

impl Kernel<'_, '_> {
    pub fn fat(&mut self, drive: u8) -> Outcome<Fat<Sectors<'_>>> {
        if !self.g.bus.is_drive(drive) {
            return Err(Error::InvalidDrive);
        }
        self.dos.last_drive = drive;
        Ok(self.g.bus.drive(drive)?)
    }

    /// The current folder of a drive that is numbered from 1, with 0 for the default.
    pub fn current_folder(&mut self, number: u8) -> Outcome<Folder> {
        let drive = self.g.bus.drive_named(number).ok_or(Error::InvalidDrive)?;
        self.fat(drive)?;
        Ok(self.g.bus.current_folder(drive))
    }

    /// The first entry from number `first` on that a search with these attributes finds.
    pub fn search(&mut self, folder: Folder, pattern: &Name, wanted: Attributes, first: u16) -> Outcome<Entry> {
        let is_wanted = |entry: &Entry| match (wanted.contains(Attributes::LABEL), entry.attributes) {
            (wants_label, found) if found.contains(Attributes::LABEL) => wants_label && !found.contains(LONG_NAME),
            (wants_label, found) => !wants_label && wanted.contains(found & UNUSUAL) && entry.name.fits(pattern),
        };
        let mut passed = 0;
        let found = self.fat(folder.drive)?.entries(folder.cluster).find(|entry| {
            passed += 1;
            entry.index >= first && is_wanted(entry)
        });
        self.g.take(passed * ENTRY_TIME);
        found.ok_or(Error::NoFile)
    }

    /// The folder that a path leads into, and its last item, which is blank if it has none.
    pub fn resolve(&mut self, text: &[u8]) -> Outcome<(Folder, Name)> {
        let (folder, name) = self.walk(text)?;
        if folder.cluster == ROOT && name == tree::PARENT {
            return Err(Error::InvalidPath);
        }
        Ok((folder, name))
    }

    fn walk(&mut self, text: &[u8]) -> Outcome<(Folder, Name)> {
        let parsed = names::path(text);
        let mut folder = self.current_folder(parsed.drive)?;
        if parsed.from_root {
            folder.cluster = ROOT;
        }
        for name in &parsed.folders {
            if name.is_pattern() || *name == BLANK {
                return Err(Error::InvalidPath);
            }
            folder = self.enter(folder, name)?;
        }
        if parsed.end < text.len() {
            return Err(Error::InvalidPath);
        }
        if self.whole_path(folder, &parsed.last)?.len() > LONGEST_PATH {
            return Err(Error::PathTooLong);
        }
        Ok((folder, parsed.last))
    }

    pub fn enter(&mut self, folder: Folder, name: &Name) -> Outcome<Folder> {
        match self.search(folder, name, UNUSUAL, 0) {
            Ok(entry) if entry.is_folder() => Ok(Folder { cluster: entry.cluster, ..folder }),
            Ok(_) | Err(Error::NoFile) => Err(Error::NoFolder),
            Err(error) => Err(error),
        }
    }

    /// A path whose last item, if it has one, is a folder too.
    pub fn resolve_folder(&mut self, text: &[u8]) -> Outcome<Folder> {
        match self.walk(text)? {
            (folder, BLANK) => Ok(folder),
            (_, name) if name.is_pattern() => Err(Error::InvalidPath),
            (folder, name) => self.enter(folder, &name),
        }
    }

    pub fn object(&mut self, text: &[u8]) -> Outcome<Object> {
        let parsed = names::path(text);
        // A device is there even if the disk is not.
        if let Some(device) = Device::named(&parsed.last).filter(|_| parsed.end == text.len()) {
            if !parsed.folders.is_empty() {
                self.resolve(text)?;
            }
            return Ok(Object::Device(device));
        }
        let (folder, name) = self.resolve(text)?;
        if name.is_pattern() {
            return Err(Error::InvalidName);
        }
        Ok(Object::Entry(folder, self.search(folder, &name, UNUSUAL, 0)?))
    }

    /// From the root, without a drive or a leading backslash.
    pub fn whole_path(&mut self, folder: Folder, last: &Name) -> Outcome<Vec<u8>> {
        let mut text = tree::path_of(&self.fat(folder.drive)?, folder.drive, folder.cluster).text().split_off(3);
        if !text.is_empty() && *last != BLANK {
            text.push(b'\\');
        }
        text.extend(last.text());
        Ok(text)
    }

    /// Why an entry cannot give way to a new one, if it cannot.
    pub fn obstacle(&self, folder: Folder, old: &Entry, attributes: Attributes, must_be_new: bool) -> Outcome {
        Err(match old.attributes {
            _ if must_be_new => Error::FileExists,
            found if found.contains(Attributes::FOLDER) => Error::FolderExists,
            found if found.contains(Attributes::SYSTEM) => Error::SystemFileExists,
            _ if attributes.contains(Attributes::FOLDER) => Error::FileExists,
            found if found.contains(Attributes::READ_ONLY) => Error::ReadOnly,
            _ if self.dos.handles.is_open(folder, old, None) => Error::InUse,
            _ => return Ok(()),
        })
    }

    /// The entry that a new one would take the place of.
    pub fn namesake(&mut self, folder: Folder, name: &Name, attributes: Attributes) -> Outcome<Option<Entry>> {
        match self.search(folder, name, UNUSUAL | attributes, 0) {
            Err(Error::NoFile) => Ok(None),
            found => found.map(Some),
        }
    }

    pub fn create(&mut self, folder: Folder, name: Name, attributes: Attributes, must_be_new: bool) -> Outcome<Entry> {
        let attributes = match attributes {
            _ if attributes.contains(Attributes::LABEL) => Attributes::LABEL | Attributes::ARCHIVE,
            _ if folder.cluster != ROOT && [tree::SELF, tree::PARENT].contains(&name) => {
                return Err(Error::FolderExists);
            }
            _ if !names::is_legal(&name) => return Err(Error::InvalidName),
            _ if attributes.contains(Attributes::FOLDER) => attributes & (Attributes::FOLDER | Attributes::HIDDEN),
            _ => attributes & (UNUSUAL | Attributes::READ_ONLY) | Attributes::ARCHIVE,
        };
        let stamp = self.g.bus.file_stamp();
        let Some(old) = self.namesake(folder, &name, attributes)? else {
            return Ok(self.fat(folder.drive)?.create(folder.cluster, name, attributes, stamp)?);
        };
        self.obstacle(folder, &old, attributes, must_be_new)?;
        let mut entry = Entry { name, attributes, stamp, ..old };
        self.fat(folder.drive)?.set_size(&mut entry, 0)?;
        Ok(entry)
    }

    /// `through` is the open file by whose handle a change is asked for.
    fn check_free(&self, folder: Folder, entry: &Entry, through: Option<usize>) -> Outcome {
        if self.dos.handles.is_open(folder, entry, through) { Err(Error::InUse) } else { Ok(()) }
    }

    pub fn delete(&mut self, folder: Folder, entry: Entry, through: Option<usize>) -> Outcome {
        if is_dots(&entry) {
            return Err(Error::Dot);
        }
        self.check_free(folder, &entry, through)?;
        let mut fat = self.fat(folder.drive)?;
        if entry.is_folder() && fat.entries(entry.cluster).any(|inner| !is_dots(&inner)) {
            return Err(Error::NotEmpty);
        }
        if entry.is_file() && entry.attributes.contains(Attributes::READ_ONLY) {
            return Err(Error::ReadOnly);
        }
        Ok(fat.remove(&entry)?)
    }

    pub fn rename(&mut self, folder: Folder, entry: Entry, text: &[u8], through: Option<usize>) -> Outcome<Entry> {
        if is_dots(&entry) {
            return Err(Error::Dot);
        }
        self.check_free(folder, &entry, through)?;
        let mut name = names::label(text).last;
        if !entry.attributes.contains(Attributes::LABEL) {
            let (pattern, _, length) = names::item(text);
            if [tree::SELF, tree::PARENT].contains(&pattern) {
                return Err(Error::Dot);
            }
            name = entry.name.renamed(&pattern);
            if length < text.len() || !names::is_legal(&name) {
                return Err(Error::InvalidName);
            }
            if Device::named(&name).is_some() {
                return Err(Error::Device);
            }
            if self.namesake(folder, &name, UNUSUAL)?.is_some() {
                return Err(Error::Duplicate);
            }
        }
        self.store(folder, Entry { name, ..entry })
    }

    /// The new place is on the same drive, from its current folder.
    pub fn relocate(
        &mut self,
        from: Folder,
        entry: Entry,
        text: &[u8],
        through: Option<usize>,
    ) -> Outcome<(Folder, Entry)> {
        if is_dots(&entry) {
            return Err(Error::Dot);
        }
        self.check_free(from, &entry, through)?;
        let text = if names::path(text).drive == 0 { text } else { &text[2..] };
        let to = self.resolve_folder(&[&[b'A' + from.drive, b':'], text].concat())?;
        let above = tree::ancestors(&self.fat(to.drive)?, to.cluster);
        if entry.is_folder() && above.iter().any(|ancestor| ancestor.cluster == entry.cluster) {
            return Err(Error::FolderMove);
        }
        if self.namesake(to, &entry.name, UNUSUAL)?.is_some() {
            return Err(Error::Duplicate);
        }
        Ok((to, tree::move_entry(&mut self.fat(to.drive)?, entry, to.cluster, entry.name)?))
    }

    pub fn set_attributes(&mut self, folder: Folder, entry: Entry, new: Attributes, through: Option<usize>) -> Outcome {
        self.check_free(folder, &entry, through)?;
        let of_files = Attributes::READ_ONLY | Attributes::HIDDEN | Attributes::SYSTEM | Attributes::ARCHIVE;
        let changeable = if entry.is_file() { of_files } else { Attributes::HIDDEN };
        if !changeable.contains(new ^ entry.attributes) {
            return Err(Error::Attributes);
        }
        self.store(folder, Entry { attributes: new, ..entry }).map(drop)
    }

    pub fn set_stamp(&mut self, folder: Folder, entry: Entry, stamp: Stamp, through: Option<usize>) -> Outcome {
        self.check_free(folder, &entry, through)?;
        self.store(folder, Entry { stamp, ..entry }).map(drop)
    }

    fn store(&mut self, folder: Folder, entry: Entry) -> Outcome<Entry> {
        self.fat(folder.drive)?.store(&entry)?;
        Ok(entry)
    }
}
