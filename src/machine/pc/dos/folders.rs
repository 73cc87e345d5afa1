//! Folders and names: the current folder, making, removing and renaming, and searches.

use super::drive::HARD_DISK;
use super::files::Device;
use super::mounts::Backing;
use super::{Kernel, MOST_SEARCHES};
use crate::chip::mc146818::{DAY, Date};
use crate::dos::drive::Info;
use crate::dos::path::{Error, Outcome, Path};
use crate::machine::pc::bios::time;
use crate::media::fat::{Attributes, Name, Stamp};

/// The attribute that a search reports for a device.
const DEVICE: Attributes = Attributes::from_bits_retain(0x40);

/// How far a search has come. Its seven bytes are kept in the program's memory.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub folder: u8,
    next: u16,
    /// A hash of the last name found, by which the place is found again after files have come or gone.
    last: u32,
}

impl Cursor {
    pub fn bytes(self) -> [u8; 7] {
        let ([a, b], [c, d, e, f]) = (self.next.to_le_bytes(), self.last.to_le_bytes());
        [self.folder, a, b, c, d, e, f]
    }

    pub fn from_bytes([folder, a, b, c, d, e, f]: [u8; 7]) -> Self {
        Self { folder, next: u16::from_le_bytes([a, b]), last: u32::from_le_bytes([c, d, e, f]) }
    }
}

impl Kernel<'_> {
    /// The current folder of a drive, or of the current one.
    pub(super) fn current(&self, drive: Option<u8>) -> Outcome<Path> {
        let drive = drive.unwrap_or(self.dos.drive);
        match self.dos.folders.get(usize::from(drive)) {
            Some(names) if self.dos.mount_of(drive).backing != Backing::Absent => {
                Ok(Path { drive, names: names.clone() })
            }
            _ => Err(Error::Drive),
        }
    }

    pub(super) fn parse(&self, text: &[u8]) -> Outcome<Path> {
        if text.trim_ascii().is_empty() {
            return Err(Error::NoFile);
        }
        Path::parse(text, |drive| self.current(drive).or(Err(Error::NoPath)))
    }

    pub(super) fn info(&mut self, path: &Path) -> Outcome<Info> {
        let mut drive = self.drive(path.drive)?;
        if path.names.is_empty() { Ok(Info::folder(path.name())) } else { drive.info(&path.names) }
    }

    /// Games name their files by the folder that their author had them in, such as `C:\TC\BGI`. If there is no such
    /// folder, a file that is to be opened or run is looked for by the end of its path.
    pub(super) fn relocated(&mut self, path: Path) -> Path {
        if path.drive != HARD_DISK || self.info(&path).err() != Some(Error::NoPath) {
            return path;
        }
        let bases = [self.current(Some(HARD_DISK)).unwrap_or_default(), Path::root(HARD_DISK)];
        let endings = (1..path.names.len()).flat_map(|start| bases.iter().map(move |base| (base, start)));
        let found = endings
            .filter_map(|(base, start)| {
                path.names[start..].iter().try_fold(base.clone(), |path, &name| path.join(name)).ok()
            })
            .find(|path| self.info(path).is_ok_and(|info| !info.is_folder()));
        found.unwrap_or(path)
    }

    pub(super) fn require_folder(&mut self, path: &Path) -> Outcome {
        if self.info(path).is_ok_and(|info| info.is_folder()) { Ok(()) } else { Err(Error::NoPath) }
    }

    pub(super) fn stamp(&self) -> Stamp {
        let now = time::seconds(self.g);
        let Date { year, month, day } = Date::from_days(now / DAY);
        let time = (now / 3600 % 24) << 11 | (now / 60 % 60) << 5 | (now % 60 / 2);
        Stamp { date: (year - 1980) << 9 | u16::from(month) << 5 | u16::from(day), time: time as u16 }
    }

    pub(super) fn change_folder(&mut self, path: &Path) -> Outcome {
        self.require_folder(path)?;
        *self.dos.folders.get_mut(usize::from(path.drive)).ok_or(Error::Drive)? = path.names.clone();
        self.describe_drives();
        Ok(())
    }

    /// The folder and the name of something that is about to exist.
    fn vacancy(&mut self, path: &Path) -> Outcome<(Path, Name)> {
        let (folder, name) = path.split()?;
        self.require_folder(&folder)?;
        let taken = self.info(path).is_ok() || name.is_pattern() || Device::named(name).is_some();
        if taken { Err(Error::Denied) } else { Ok((folder, name)) }
    }

    pub(super) fn make_folder(&mut self, path: &Path) -> Outcome {
        let ((folder, name), stamp) = (self.vacancy(path)?, self.stamp());
        self.drive(path.drive)?.create(&folder.names, Info { stamp, ..Info::folder(name) })
    }

    pub(super) fn remove_folder(&mut self, path: &Path) -> Outcome {
        if path.contains(&self.current(Some(path.drive))?) {
            return Err(Error::CurrentFolder);
        }
        let mut drive = self.drive(path.drive)?;
        if drive.list(&path.names)?.is_empty() { drive.remove(&path.names) } else { Err(Error::Denied) }
    }

    pub(super) fn delete(&mut self, path: &Path) -> Outcome {
        if self.info(path)?.attributes.intersects(Attributes::FOLDER | Attributes::READ_ONLY) {
            return Err(Error::Denied);
        }
        self.drive(path.drive)?.remove(&path.names)
    }

    /// A folder may get a new name, but not a new place.
    pub(super) fn rename(&mut self, from: &Path, to: &Path) -> Outcome {
        if from.drive != to.drive {
            return Err(Error::OtherDrive);
        }
        let (info, (folder, _)) = (self.info(from)?, self.vacancy(to)?);
        if info.is_folder() && (from.split()?.0 != folder || from.contains(&self.current(Some(from.drive))?)) {
            return Err(Error::Denied);
        }
        self.drive(from.drive)?.rename(&from.names, &to.names)?;
        for file in self.dos.files.iter_mut().flatten() {
            if file.path == *from {
                file.path = to.clone();
            }
        }
        Ok(())
    }

    /// A folder's entries as a search sees them.
    pub(super) fn entries(&mut self, folder: &Path) -> Outcome<Vec<Info>> {
        let dots = [*b".          ", *b"..         "].into_iter().filter(|_| !folder.names.is_empty());
        let entries: Vec<_> =
            dots.map(|name| Info::folder(Name(name))).chain(self.drive(folder.drive)?.list(&folder.names)?).collect();
        self.g.charge(entries.len() * 32);
        Ok(entries)
    }

    /// The plain files that a path with wildcards stands for.
    pub(super) fn matching(&mut self, pattern: &Path) -> Outcome<Vec<Path>> {
        let (folder, name) = pattern.split()?;
        let found = self.entries(&folder)?.into_iter().filter(|info| is_found(info, &name, Attributes::empty()));
        found.map(|info| folder.join(info.name)).collect()
    }

    /// Starts a search of a folder. Programs never say that one is over, so the oldest number is used again in time.
    pub(super) fn begin_search(&mut self, folder: Path) -> Cursor {
        let dos = &mut *self.dos;
        let number = dos.searched.iter().position(|known| *known == folder).unwrap_or_else(|| {
            let number = usize::from(dos.next_search).min(dos.searched.len());
            dos.next_search = ((number + 1) % MOST_SEARCHES) as u8;
            if number == dos.searched.len() {
                dos.searched.push(folder)
            } else {
                dos.searched[number] = folder
            }
            number
        });
        Cursor { folder: number as u8, next: 0, last: 0 }
    }

    pub(super) fn searched(&self, number: u8) -> Outcome<Path> {
        self.dos.searched.get(usize::from(number)).cloned().ok_or(Error::NoMoreFiles)
    }

    pub(super) fn search(&mut self, cursor: &mut Cursor, pattern: Name, wanted: Attributes) -> Outcome<Info> {
        let (mut entries, hash) =
            (self.entries(&self.searched(cursor.folder)?)?, |info: &Info| crc32fast::hash(&info.name.0));
        if Device::named(pattern).is_some() {
            entries = vec![Info { attributes: DEVICE, ..Info::folder(pattern) }];
        }
        let after_last = entries.iter().position(|info| hash(info) == cursor.last).map(|index| index + 1);
        let start = if cursor.next == 0 { 0 } else { after_last.unwrap_or(usize::from(cursor.next) - 1) };
        let mut rest = (1..=u16::MAX).zip(entries).skip(start);
        let (next, info) = rest.find(|(_, info)| is_found(info, &pattern, wanted)).ok_or(Error::NoMoreFiles)?;
        (cursor.next, cursor.last) = (next, hash(&info));
        Ok(info)
    }
}

pub fn is_found(info: &Info, pattern: &Name, wanted: Attributes) -> bool {
    let special = info.attributes & (Attributes::HIDDEN | Attributes::SYSTEM | Attributes::FOLDER | Attributes::LABEL);
    info.name.fits(pattern) && wanted.contains(special) && (wanted != Attributes::LABEL || special == wanted)
}
