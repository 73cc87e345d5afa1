//! What each drive letter stands for, and the kinds of drive that are views of another.

use std::cell::RefCell;

use arrayvec::ArrayVec;

use super::overlay::Layered;
use crate::dos::drive::{Drive, Info};
use crate::dos::path::{DEEPEST, Error, Outcome};
use crate::media::cd::iso::{FileSystem, Record};
use crate::media::fat::{self, Attributes, Image, ImageMut, Name};
use crate::media::hard_disk::LastBlock;
use crate::media::source::Source;
use crate::state::{state_enum, state_struct};

/// A path among the game's files.
pub type Names = ArrayVec<Name, DEEPEST>;

/// What a CD drive says of its size: its cluster, and its free and total clusters.
const CD_SPACE: (u16, u16, u16) = (2048, 0, 0xFFFF);

#[derive(Clone, Default, PartialEq, Eq)]
pub enum Backing {
    #[default]
    Absent,
    Floppy,
    Cd,
    /// Holds the shell.
    BuiltIn,
    Folder(Names),
    /// A folder that stands in for a CD.
    CdFolder(Names),
    /// A file that is the image of a disk. What is written to it goes the way of any other file's changes.
    Image(Names),
}
state_enum!(Backing {
    0 => Absent, 1 => Floppy, 2 => Cd, 3 => BuiltIn, 4 => Folder(names), 5 => CdFolder(names), 6 => Image(names)
});

#[derive(Clone, Default)]
pub struct Mount {
    pub backing: Backing,
    /// The name that a folder goes by as a disk.
    pub label: Option<Name>,
}
state_struct!(Mount { backing, label });

impl From<Backing> for Mount {
    fn from(backing: Backing) -> Self {
        Self { backing, label: None }
    }
}

impl Mount {
    pub fn is_cd(&self) -> bool {
        matches!(self.backing, Backing::Cd | Backing::CdFolder(_))
    }
}

fn label_info(name: Name) -> Info {
    Info { attributes: Attributes::LABEL, ..Info::folder(name) }
}

pub fn label_of(text: &[u8]) -> Name {
    Name(std::array::from_fn(|at| text.get(at).map_or(b' ', u8::to_ascii_uppercase)))
}

/// A folder as a drive.
pub struct Within<'a> {
    pub files: Layered<'a>,
    pub root: Names,
    pub label: Option<Name>,
    pub is_cd: bool,
}

impl Within<'_> {
    fn whole(&self, path: &[Name]) -> Vec<Name> {
        [&self.root[..], path].concat()
    }

    fn writable(&self, path: &[Name]) -> Outcome<Vec<Name>> {
        if self.is_cd { Err(Error::Denied) } else { Ok(self.whole(path)) }
    }
}

impl Drive for Within<'_> {
    fn list(&mut self, folder: &[Name]) -> Outcome<Vec<Info>> {
        let mut entries = self.files.list(&self.whole(folder))?;
        if folder.is_empty() {
            entries.extend(self.label.map(label_info));
        }
        Ok(entries)
    }

    fn info(&mut self, path: &[Name]) -> Outcome<Info> {
        self.files.info(&self.whole(path))
    }

    fn read(&mut self, path: &[Name], offset: u32, out: &mut [u8]) -> Outcome<usize> {
        self.files.read(&self.whole(path), offset, out)
    }

    fn write(&mut self, path: &[Name], offset: u32, data: &[u8]) -> Outcome {
        self.files.write(&self.writable(path)?, offset, data)
    }

    fn update(&mut self, path: &[Name], info: Info) -> Outcome {
        self.files.update(&self.writable(path)?, info)
    }

    fn create(&mut self, folder: &[Name], info: Info) -> Outcome {
        self.files.create(&self.writable(folder)?, info)
    }

    fn remove(&mut self, path: &[Name]) -> Outcome {
        self.files.remove(&self.writable(path)?)
    }

    fn rename(&mut self, from: &[Name], to: &[Name]) -> Outcome {
        self.files.rename(&self.writable(from)?, &self.whole(to))
    }

    fn space(&mut self) -> (u16, u16, u16) {
        if self.is_cd { CD_SPACE } else { self.files.space() }
    }
}

/// One of the game's files as the sectors of a disk, from `start` on.
pub struct ImageFile<'a> {
    files: RefCell<Layered<'a>>,
    path: Names,
    pub start: usize,
    pub size: usize,
    last: LastBlock,
}

impl<'a> ImageFile<'a> {
    pub fn new(mut files: Layered<'a>, path: &Names) -> Outcome<Self> {
        let size = files.info(path)?.size as usize;
        Ok(Self { files: RefCell::new(files), path: path.clone(), start: 0, size, last: LastBlock::default() })
    }
}

impl Image for ImageFile<'_> {
    fn read_at(&self, offset: usize, out: &mut [u8]) {
        self.last.read(self.start + offset, out, |offset, out| {
            out.fill(0);
            if offset < self.size {
                self.files.borrow_mut().read(&self.path, offset as u32, out).ok();
            }
        });
    }
}

impl ImageMut for ImageFile<'_> {
    fn write_at(&mut self, offset: usize, data: &[u8]) -> Result<(), fat::Error> {
        self.last = LastBlock::default();
        let offset = u32::try_from(self.start + offset).or(Err(fat::Error::DiskFull))?;
        self.files.get_mut().write(&self.path, offset, data).or(Err(fat::Error::DiskFull))
    }
}

/// A name that is too long for DOS is cut, as MSCDEX cuts it.
fn described(record: &Record) -> Option<Info> {
    let mut attributes = if record.is_folder { Attributes::FOLDER } else { Attributes::READ_ONLY };
    attributes.set(Attributes::HIDDEN, record.is_hidden);
    let size = if record.is_folder { 0 } else { record.size };
    Some(Info { name: Name::parse(&record.name)?, attributes, stamp: record.stamp, size })
}

pub fn record(files: &FileSystem, path: &[Name]) -> Outcome<Record> {
    let find = |path: &[Name]| files.find(path, |text, name| Name::parse(text) == Some(**name));
    let has_folder = || find(&path[..path.len() - 1]).is_some_and(|folder| folder.is_folder);
    find(path).ok_or_else(|| if has_folder() { Error::NoFile } else { Error::NoPath })
}

impl Drive for FileSystem<'_> {
    fn list(&mut self, folder: &[Name]) -> Outcome<Vec<Info>> {
        let Ok(record @ Record { is_folder: true, .. }) = record(self, folder) else { return Err(Error::NoPath) };
        let mut entries: Vec<_> = FileSystem::list(self, &record).iter().filter_map(described).collect();
        if folder.is_empty() && !self.label.is_empty() {
            entries.push(label_info(label_of(&self.label)));
        }
        Ok(entries)
    }

    fn info(&mut self, path: &[Name]) -> Outcome<Info> {
        described(&record(self, path)?).ok_or(Error::NoFile)
    }

    fn read(&mut self, path: &[Name], offset: u32, out: &mut [u8]) -> Outcome<usize> {
        let record = record(self, path)?;
        let count = out.len().min(record.size.saturating_sub(offset) as usize);
        self.disc.read_at(record.offset() + u64::from(offset), &mut out[..count]).or(Err(Error::ReadFault))?;
        Ok(count)
    }

    fn write(&mut self, _: &[Name], _: u32, _: &[u8]) -> Outcome {
        Err(Error::Denied)
    }

    fn update(&mut self, _: &[Name], _: Info) -> Outcome {
        Err(Error::Denied)
    }

    fn create(&mut self, _: &[Name], _: Info) -> Outcome {
        Err(Error::Denied)
    }

    fn remove(&mut self, _: &[Name]) -> Outcome {
        Err(Error::Denied)
    }

    fn rename(&mut self, _: &[Name], _: &[Name]) -> Outcome {
        Err(Error::Denied)
    }

    fn space(&mut self) -> (u16, u16, u16) {
        CD_SPACE
    }
}
