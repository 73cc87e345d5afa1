//! A drive of named files and folders, and a FAT disk as one.
//!
//! Everything is asked for by path and nothing is held open, so a state, a disk swap or a guest's own sector writes
//! can never leave a stale handle behind.

use super::path::{Error, Outcome};
use crate::media::fat::{self, Attributes, Fat, ImageMut, Name, ROOT, Stamp};

#[derive(Clone, Copy, Default)]
pub struct Info {
    pub name: Name,
    pub attributes: Attributes,
    pub stamp: Stamp,
    pub size: u32,
}

impl Info {
    pub fn is_folder(&self) -> bool {
        self.attributes.contains(Attributes::FOLDER)
    }

    pub fn folder(name: Name) -> Self {
        Self { name, attributes: Attributes::FOLDER, stamp: Stamp { date: 0x1E21, time: 0 }, size: 0 }
    }
}

/// The caller has checked that what is to be changed exists, and that what is to be made does not.
pub trait Drive {
    /// Without `.` and `..`.
    fn list(&mut self, folder: &[Name]) -> Outcome<Vec<Info>>;
    fn info(&mut self, path: &[Name]) -> Outcome<Info>;
    /// Returns the number of bytes read.
    fn read(&mut self, path: &[Name], offset: u32, out: &mut [u8]) -> Outcome<usize>;
    fn write(&mut self, path: &[Name], offset: u32, data: &[u8]) -> Outcome;
    /// Gives a file or folder another size, stamp and attributes.
    fn update(&mut self, path: &[Name], info: Info) -> Outcome;
    fn create(&mut self, folder: &[Name], info: Info) -> Outcome;
    fn remove(&mut self, path: &[Name]) -> Outcome;
    fn rename(&mut self, from: &[Name], to: &[Name]) -> Outcome;
    /// The size of a cluster, and the free and the total number of them.
    fn space(&mut self) -> (u16, u16, u16);
}

fn described(entry: fat::Entry) -> Info {
    Info { name: entry.name, attributes: entry.attributes, stamp: entry.stamp, size: entry.size }
}

fn folder_cluster(fat: &Fat<impl ImageMut>, folder: &[Name]) -> Outcome<u16> {
    folder.iter().try_fold(ROOT, |cluster, name| {
        fat.find(cluster, name)
            .filter(|entry| !entry.is_file() && !name.is_pattern())
            .map(|entry| entry.cluster)
            .ok_or(Error::NoPath)
    })
}

fn entry(fat: &Fat<impl ImageMut>, path: &[Name]) -> Outcome<fat::Entry> {
    let (name, folder) = path.split_last().ok_or(Error::NoPath)?;
    fat.find(folder_cluster(fat, folder)?, name).filter(|_| !name.is_pattern()).ok_or(Error::NoFile)
}

impl<D: ImageMut> Drive for Fat<D> {
    fn list(&mut self, folder: &[Name]) -> Outcome<Vec<Info>> {
        const LONG_NAME: u8 = 0x0F;
        let entries = self.entries(folder_cluster(self, folder)?);
        Ok(entries
            .filter(|entry| entry.name.0[0] != b'.' && entry.attributes.bits() != LONG_NAME)
            .map(described)
            .collect())
    }

    fn info(&mut self, path: &[Name]) -> Outcome<Info> {
        entry(self, path).map(described)
    }

    fn read(&mut self, path: &[Name], offset: u32, out: &mut [u8]) -> Outcome<usize> {
        Ok(Fat::read(self, &entry(self, path)?, offset, out)?)
    }

    fn write(&mut self, path: &[Name], offset: u32, data: &[u8]) -> Outcome {
        Ok(Fat::write(self, &mut entry(self, path)?, offset, data)?)
    }

    fn update(&mut self, path: &[Name], info: Info) -> Outcome {
        let mut entry = entry(self, path)?;
        (entry.attributes, entry.stamp) = (info.attributes, info.stamp);
        Ok(if entry.size == info.size { self.store(&entry) } else { self.set_size(&mut entry, info.size) }?)
    }

    fn create(&mut self, folder: &[Name], info: Info) -> Outcome {
        Ok(Fat::create(self, folder_cluster(self, folder)?, info.name, info.attributes, info.stamp).map(drop)?)
    }

    fn remove(&mut self, path: &[Name]) -> Outcome {
        Ok(Fat::remove(self, &entry(self, path)?)?)
    }

    fn rename(&mut self, from: &[Name], to: &[Name]) -> Outcome {
        let (mut old, (&name, folder)) = (entry(self, from)?, to.split_last().ok_or(Error::NoPath)?);
        if from[..from.len() - 1] == *folder {
            old.name = name;
            return Ok(self.store(&old)?);
        }
        Ok(super::tree::move_entry(self, old, folder_cluster(self, folder)?, name).map(drop)?)
    }

    fn space(&mut self) -> (u16, u16, u16) {
        (self.geometry.cluster_size() as u16, self.free_clusters() as u16, self.geometry.clusters().len() as u16)
    }
}
