//! The FAT12 and FAT16 file systems of MSX and PC disks.
//!
//! Nothing is cached: every call works on the image itself, so a guest may mix file and sector access, and a save
//! state needs only the image's overlay. An open file is its directory [`Entry`], a plain value that the caller keeps.
//! Every walk along a cluster chain is bounded by the size of the disk, so a damaged table is an error, never a hang.

mod entry;
mod geometry;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use entry::{Attributes, Entry, Name, Stamp};
pub use geometry::Geometry;

use super::shelf::{Drive, Shelf};
use entry::{DELETED, END_OF_FOLDER, ENTRY_SIZE};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the disk is full")]
    DiskFull,
    #[error("the disk's root folder is full")]
    FolderFull,
    #[error("the disk's file allocation table is damaged")]
    BadChain,
}

/// A disk's sectors, end to end. What lies beyond them reads as zeros.
pub trait Image {
    fn read_at(&self, offset: usize, out: &mut [u8]);
}

pub trait ImageMut: Image {
    fn write_at(&mut self, offset: usize, data: &[u8]) -> Result<(), Error>;
}

impl<T: AsRef<[u8]>> Image for T {
    fn read_at(&self, offset: usize, out: &mut [u8]) {
        let there = self.as_ref().get(offset..).unwrap_or_default();
        let (found, missing) = out.split_at_mut(there.len().min(out.len()));
        found.copy_from_slice(&there[..found.len()]);
        missing.fill(0);
    }
}

impl<T: AsRef<[u8]> + AsMut<[u8]>> ImageMut for T {
    fn write_at(&mut self, offset: usize, data: &[u8]) -> Result<(), Error> {
        self.as_mut().get_mut(offset..offset + data.len()).ok_or(Error::DiskFull)?.copy_from_slice(data);
        Ok(())
    }
}

/// The disk in one of a shelf's drives, with what the guest has written to it.
pub struct Shelved<'a> {
    pub shelf: &'a mut Shelf,
    pub drive: Drive,
}

impl Image for Shelved<'_> {
    fn read_at(&self, offset: usize, out: &mut [u8]) {
        self.shelf.read(self.drive, offset, out);
    }
}

impl ImageMut for Shelved<'_> {
    fn write_at(&mut self, offset: usize, data: &[u8]) -> Result<(), Error> {
        self.shelf.write(self.drive, offset, data).map_err(|_| Error::DiskFull)
    }
}

/// A folder is known by its first cluster. This stands for the root, which has none.
pub const ROOT: u16 = 0;

const FREE: u16 = 0;
const FIRST_CLUSTER: u16 = 2;
const END_OF_CHAIN: u16 = 0xFFFF;

pub struct Fat<D> {
    pub image: D,
    pub geometry: Geometry,
}

impl<D: Image> Fat<D> {
    /// Reads the geometry from the boot sector. Early disks have none there, and are known by the first byte of the
    /// table instead; what that byte means depends on the machine, so `by_media` says.
    pub fn open(image: D, by_media: impl FnOnce(u8) -> Option<Geometry>) -> Option<Self> {
        let mut start = [0; 513];
        image.read_at(0, &mut start);
        let geometry = Geometry::from_boot_sector(&start).or_else(|| by_media(start[512]))?;
        Some(Self { image, geometry })
    }

    /// A folder's entries in order, without the deleted ones. Labels, `.` and `..` are among them.
    pub fn entries(&self, folder: u16) -> impl Iterator<Item = Entry> {
        self.slots(folder).take_while(|slot| slot.name.0[0] != END_OF_FOLDER).filter(|slot| slot.name.0[0] != DELETED)
    }

    /// The first file or folder whose name fits `pattern`.
    pub fn find(&self, folder: u16, pattern: &Name) -> Option<Entry> {
        self.entries(folder).find(|entry| !entry.attributes.contains(Attributes::LABEL) && entry.name.fits(pattern))
    }

    /// Returns the number of bytes read, which is short only at the end of the file.
    pub fn read(&self, file: &Entry, offset: u32, out: &mut [u8]) -> Result<usize, Error> {
        let count = out.len().min(file.size.saturating_sub(offset) as usize);
        for piece in self.pieces(file.cluster, offset as usize, count) {
            let (at, part) = piece?;
            self.image.read_at(at, &mut out[part]);
        }
        Ok(count)
    }

    pub fn read_all(&self, file: &Entry) -> Result<Vec<u8>, Error> {
        if file.size as usize > self.geometry.size() {
            return Err(Error::BadChain);
        }
        let mut bytes = vec![0; file.size as usize];
        self.read(file, 0, &mut bytes)?;
        Ok(bytes)
    }

    pub fn free_clusters(&self) -> usize {
        self.geometry.clusters().filter(|&cluster| self.link(cluster) == FREE).count()
    }

    /// Whether the file has the clusters for its size, and its chain ends.
    pub fn is_sound(&self, file: &Entry) -> bool {
        let length = self.chain(file.cluster).try_fold(0, |length, cluster| cluster.map(|_| length + 1));
        length.is_ok_and(|length: usize| length >= (file.size as usize).div_ceil(self.geometry.cluster_size()))
    }

    /// How much of the image must be there for the file to be whole.
    pub fn extent(&self, file: &Entry) -> usize {
        let pieces = self.pieces(file.cluster, 0, file.size as usize).map_while(Result::ok);
        pieces.map(|(at, part)| at + part.len()).max().unwrap_or(0)
    }

    /// Where a cluster's entry is in the first table, and its bits in the word there.
    fn link_place(&self, cluster: u16) -> (usize, u16, u16) {
        let (table, cluster) = (self.geometry.table_offset(0), usize::from(cluster));
        if self.geometry.is_fat16() {
            (table + cluster * 2, 0, 0xFFFF)
        } else {
            (table + cluster * 3 / 2, cluster as u16 % 2 * 4, 0xFFF)
        }
    }

    fn word(&self, offset: usize) -> u16 {
        let mut bytes = [0; 2];
        self.image.read_at(offset, &mut bytes);
        u16::from_le_bytes(bytes)
    }

    fn link(&self, cluster: u16) -> u16 {
        let (offset, shift, mask) = self.link_place(cluster);
        let link = self.word(offset) >> shift & mask;
        if link >= mask - 7 { END_OF_CHAIN } else { link }
    }

    /// A chain's clusters. One that leaves the disk or outgrows it ends in an error.
    fn chain(&self, first: u16) -> impl Iterator<Item = Result<u16, Error>> {
        let valid = self.geometry.clusters();
        let (mut next, mut left) = (if first == FREE { END_OF_CHAIN } else { first }, valid.len());
        std::iter::from_fn(move || match std::mem::replace(&mut next, END_OF_CHAIN) {
            END_OF_CHAIN => None,
            cluster if left > 0 && valid.contains(&cluster) => {
                (next, left) = (self.link(cluster), left - 1);
                Some(Ok(cluster))
            }
            _ => Some(Err(Error::BadChain)),
        })
    }

    /// Where `count` bytes from `offset` of a chain lie: each run's place in the image, and among those bytes.
    fn pieces(
        &self,
        first: u16,
        offset: usize,
        count: usize,
    ) -> impl Iterator<Item = Result<(usize, Range<usize>), Error>> {
        let size = self.geometry.cluster_size();
        let (mut clusters, mut done) = (self.chain(first).skip(offset / size), 0);
        std::iter::from_fn(move || {
            let within = (offset + done) % size;
            let part = done..count.min(done + size - within);
            done = part.end;
            let cluster = (!part.is_empty()).then(|| clusters.next().unwrap_or(Err(Error::BadChain)))?;
            Some(cluster.map(|cluster| (self.geometry.cluster_offset(cluster) + within, part)))
        })
    }

    /// Every place for an entry in a folder, used or not.
    fn slots(&self, folder: u16) -> impl Iterator<Item = Entry> {
        let geometry = self.geometry;
        let root = (folder == ROOT)
            .then(|| geometry.root_offset()..geometry.root_offset() + usize::from(geometry.root_entries) * ENTRY_SIZE);
        let clusters = self.chain(folder).map_while(Result::ok).map(move |cluster| geometry.cluster_offset(cluster));
        let runs = root.into_iter().chain(clusters.map(move |start| start..start + geometry.cluster_size()));
        runs.flat_map(|run| run.step_by(ENTRY_SIZE)).zip(0..=u16::MAX).map(|(place, index)| self.entry_at(place, index))
    }

    /// An entry of the root folder by its number, used or not.
    pub fn root_entry(&self, index: u16) -> Option<Entry> {
        let place = self.geometry.root_offset() + usize::from(index) * ENTRY_SIZE;
        (index < self.geometry.root_entries).then(|| self.entry_at(place, index))
    }

    /// An entry as it is now, by the place and number that it was found with.
    pub fn entry_at(&self, place: usize, index: u16) -> Entry {
        let mut bytes = [0; ENTRY_SIZE];
        self.image.read_at(place, &mut bytes);
        Entry::parse(&bytes, place as u32, index)
    }
}

impl<D: ImageMut> Fat<D> {
    /// Makes an empty file, or with [`Attributes::FOLDER`] a folder. The caller sees to it that the name is new.
    pub fn create(&mut self, folder: u16, name: Name, attributes: Attributes, stamp: Stamp) -> Result<Entry, Error> {
        let vacant = |fat: &Self| fat.slots(folder).find(|slot| matches!(slot.name.0[0], END_OF_FOLDER | DELETED));
        if vacant(self).is_none() && folder != ROOT {
            let length = self.chain(folder).count() * self.geometry.cluster_size();
            self.grow_folder(&mut { folder }, length)?;
        }
        let mut entry =
            Entry { name, attributes, stamp, cluster: FREE, size: 0, ..vacant(self).ok_or(Error::FolderFull)? };
        if attributes.contains(Attributes::FOLDER) {
            self.grow_folder(&mut entry.cluster, 0)?;
            let start = self.geometry.cluster_offset(entry.cluster) as u32;
            self.store(&Entry { name: Name(*b".          "), place: start, ..entry })?;
            self.store(&Entry {
                name: Name(*b"..         "),
                place: start + ENTRY_SIZE as u32,
                cluster: folder,
                ..entry
            })?;
        }
        self.store(&entry)?;
        Ok(entry)
    }

    /// Writes the entry back after its name, attributes or stamp were changed.
    pub fn store(&mut self, entry: &Entry) -> Result<(), Error> {
        self.image.write_at(entry.place as usize, &entry.bytes())
    }

    /// Writes all of `data` or, if the disk lacks the room, none. A gap before it is filled with zeros.
    pub fn write(&mut self, file: &mut Entry, offset: u32, data: &[u8]) -> Result<(), Error> {
        let end =
            u32::try_from(data.len()).ok().and_then(|length| offset.checked_add(length)).ok_or(Error::DiskFull)?;
        if end > file.size {
            self.reserve(&mut file.cluster, end as usize)?;
            self.zero(file.cluster, file.size as usize..offset as usize)?;
        }
        self.put(file.cluster, offset as usize, data)?;
        file.size = file.size.max(end);
        self.store(file)
    }

    /// Cuts the file, or lengthens it with zeros.
    pub fn set_size(&mut self, file: &mut Entry, size: u32) -> Result<(), Error> {
        if size > file.size {
            return self.write(file, size, &[]);
        }
        let kept = (size as usize).div_ceil(self.geometry.cluster_size());
        let last = kept.checked_sub(1).map(|last| self.chain(file.cluster).nth(last).unwrap_or(Err(Error::BadChain)));
        let mut rest = match last.transpose()? {
            Some(last) => self.relink(last, END_OF_CHAIN)?,
            None => std::mem::take(&mut file.cluster),
        };
        // A chain that loops runs into a cluster that was just freed, and so ends.
        while self.geometry.clusters().contains(&rest) {
            rest = self.relink(rest, FREE)?;
        }
        file.size = size;
        self.store(file)
    }

    /// Deletes a file, or a folder whatever it holds.
    pub fn remove(&mut self, entry: &Entry) -> Result<(), Error> {
        self.set_size(&mut { *entry }, 0)?;
        self.image.write_at(entry.place as usize, &[DELETED])
    }

    /// Returns the link that was there.
    fn relink(&mut self, cluster: u16, link: u16) -> Result<u16, Error> {
        let (old, (offset, shift, mask)) = (self.link(cluster), self.link_place(cluster));
        let word = self.word(offset) & !(mask << shift) | (link & mask) << shift;
        for table in 0..self.geometry.tables {
            let copy = self.geometry.table_offset(table) - self.geometry.table_offset(0);
            self.image.write_at(offset + copy, &word.to_le_bytes())?;
        }
        Ok(old)
    }

    /// Lengthens a chain until it holds `size` bytes.
    fn reserve(&mut self, first: &mut u16, size: usize) -> Result<(), Error> {
        let (length, mut last) =
            self.chain(*first).try_fold((0, None), |(length, _), cluster| Ok((length + 1, Some(cluster?))))?;
        let missing = size.div_ceil(self.geometry.cluster_size()).saturating_sub(length);
        if self.geometry.clusters().filter(|&cluster| self.link(cluster) == FREE).take(missing).count() < missing {
            return Err(Error::DiskFull);
        }
        let mut candidates = self.geometry.clusters();
        for _ in 0..missing {
            let cluster = candidates.find(|&cluster| self.link(cluster) == FREE).ok_or(Error::DiskFull)?;
            self.relink(cluster, END_OF_CHAIN)?;
            match last.replace(cluster) {
                Some(previous) => _ = self.relink(previous, cluster)?,
                None => *first = cluster,
            }
        }
        Ok(())
    }

    fn grow_folder(&mut self, first: &mut u16, length: usize) -> Result<(), Error> {
        let grown = length + self.geometry.cluster_size();
        self.reserve(first, grown)?;
        self.zero(*first, length..grown)
    }

    fn zero(&mut self, first: u16, range: Range<usize>) -> Result<(), Error> {
        const ZEROS: [u8; 4096] = [0; 4096];
        range
            .clone()
            .step_by(ZEROS.len())
            .try_for_each(|at| self.put(first, at, &ZEROS[..ZEROS.len().min(range.end - at)]))
    }

    fn put(&mut self, first: u16, mut offset: usize, mut data: &[u8]) -> Result<(), Error> {
        let size = self.geometry.cluster_size();
        let mut cluster = self.chain(first).nth(offset / size).and_then(Result::ok).unwrap_or(END_OF_CHAIN);
        while !data.is_empty() {
            if !self.geometry.clusters().contains(&cluster) {
                return Err(Error::BadChain);
            }
            let (part, rest) = data.split_at(data.len().min(size - offset % size));
            self.image.write_at(self.geometry.cluster_offset(cluster) + offset % size, part)?;
            (cluster, offset, data) = (self.link(cluster), 0, rest);
        }
        Ok(())
    }
}
