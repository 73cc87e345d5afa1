//! Images of hard disks, with a partition table or without, and the files on any FAT disk as a volume.

use std::cell::RefCell;
use std::io;
use std::sync::Arc;

use super::fat::{self, Fat, Geometry, Image, Name, ROOT};
use super::source::{Entry, Source, Volume};

pub const SECTOR_SIZE: usize = 512;
/// FAT16 goes no further.
pub const LARGEST: u64 = (2 << 30) - 1;

const BOOT_MARK: [u8; 2] = [0x55, 0xAA];
const PARTITION_TABLE: usize = 0x1BE;
const ACTIVE: u8 = 0x80;
const FAT32_KINDS: [u8; 2] = [0x0B, 0x0C];

/// The used entries of the partition table.
fn partitions(image: &impl Image) -> Vec<[u8; 16]> {
    let mut sector = [0; SECTOR_SIZE];
    image.read_at(0, &mut sector);
    let table = sector[PARTITION_TABLE..].as_chunks::<16>().0;
    if sector[510..] != BOOT_MARK || table.iter().any(|entry| entry[0] & !ACTIVE != 0) {
        return Vec::new();
    }
    table.iter().copied().filter(|entry| entry[4] != 0 && entry[8..12] != [0; 4]).collect()
}

pub fn is_partitioned(image: &impl Image) -> bool {
    !partitions(image).is_empty()
}

pub fn has_fat32(image: &impl Image) -> bool {
    partitions(image).iter().any(|entry| FAT32_KINDS.contains(&entry[4]))
}

/// Where the first FAT12 or FAT16 file system begins.
pub fn file_system_start(image: &impl Image) -> Option<usize> {
    let first_sector = |entry: [u8; 16]| u32::from_le_bytes(entry.as_chunks().0[2]);
    let sectors = partitions(image).into_iter().map(first_sector).chain([0]);
    sectors.filter(|&sector| u64::from(sector) < LARGEST / 512).map(|sector| sector as usize * SECTOR_SIZE).find(
        |&at| {
            let mut sector = [0; SECTOR_SIZE];
            image.read_at(at, &mut sector);
            Geometry::from_boot_sector(&sector).is_some()
        },
    )
}

/// Heads, and sectors on a track, as they were when the disk was formatted. A partition ends with a cylinder.
pub fn shape(image: &impl Image) -> (u16, u16) {
    let mut sector = [0; SECTOR_SIZE];
    image.read_at(file_system_start(image).unwrap_or(0), &mut sector);
    let formatted = Geometry::from_boot_sector(&sector).map(|geometry| (geometry.sides, geometry.track_sectors));
    let parted = partitions(image).first().map(|entry| (u16::from(entry[5]) + 1, u16::from(entry[6] & 63)));
    let is_sound = |(heads, sectors): &(u16, u16)| (1..=255).contains(heads) && (1..=63).contains(sectors);
    formatted.into_iter().chain(parted).find(is_sound).unwrap_or((16, 63))
}

/// The piece of an image that was read last. A file system reads its table two bytes at a time.
#[derive(Default)]
pub struct LastBlock(RefCell<Option<(usize, Vec<u8>)>>);

impl LastBlock {
    const SIZE: usize = 4096;

    /// `read` reads the image itself.
    pub fn read(&self, offset: usize, out: &mut [u8], read: impl FnOnce(usize, &mut [u8])) {
        let start = offset - offset % Self::SIZE;
        if out.len() >= SECTOR_SIZE || offset + out.len() > start + Self::SIZE {
            return read(offset, out);
        }
        let mut last = self.0.borrow_mut();
        last.take_if(|(known, _)| *known != start);
        let (_, block) = last.get_or_insert_with(|| {
            let mut block = vec![0; Self::SIZE];
            read(start, &mut block);
            (start, block)
        });
        out.copy_from_slice(&block[offset - start..][..out.len()]);
    }
}

/// A source as an image, from some place on.
pub struct Streamed<'a> {
    source: &'a dyn Source,
    start: usize,
    last: LastBlock,
}

impl<'a> Streamed<'a> {
    pub fn new(source: &'a dyn Source) -> Self {
        Self { source, start: 0, last: LastBlock::default() }
    }
}

impl Image for Streamed<'_> {
    fn read_at(&self, offset: usize, out: &mut [u8]) {
        self.last.read(self.start + offset, out, |offset, out| {
            let count = self.source.size().saturating_sub(offset as u64).min(out.len() as u64) as usize;
            out.fill(0);
            self.source.read_at(offset as u64, &mut out[..count]).ok();
        });
    }
}

/// The files of a FAT disk.
#[derive(Clone)]
pub struct Files {
    source: Arc<dyn Source>,
    start: usize,
    pub geometry: Geometry,
}

impl Files {
    pub fn new(source: Arc<dyn Source>, start: usize, geometry: Geometry) -> Self {
        Self { source, start, geometry }
    }

    /// Those of a hard disk's first file system.
    pub fn of_hard_disk(source: &Arc<dyn Source>) -> Option<Self> {
        let start = file_system_start(&Streamed::new(source.as_ref()))?;
        let geometry = Fat::open(Streamed { start, ..Streamed::new(source.as_ref()) }, |_| None)?.geometry;
        Some(Self::new(source.clone(), start, geometry))
    }

    fn fat(&self) -> Fat<Streamed<'_>> {
        Fat { image: Streamed { start: self.start, ..Streamed::new(self.source.as_ref()) }, geometry: self.geometry }
    }

    fn find(&self, path: &str) -> Option<fat::Entry> {
        let (fat, mut found) = (self.fat(), None::<fat::Entry>);
        for part in path.split('/') {
            found = Some(fat.find(found.map_or(ROOT, |folder| folder.cluster), &Name::parse(part.as_bytes())?)?);
        }
        found
    }

    /// Whether the image holds all of a file.
    pub fn is_whole(&self, path: &str) -> bool {
        let fat = self.fat();
        self.find(path).is_some_and(|file| (self.start + fat.extent(&file)) as u64 <= self.source.size())
    }
}

impl Volume for Files {
    fn list(&self, folder: &str) -> Vec<Entry> {
        let cluster = if folder.is_empty() { Some(ROOT) } else { self.find(folder).map(|entry| entry.cluster) };
        let (fat, mut entries) = (self.fat(), Vec::new());
        for entry in cluster.into_iter().flat_map(|cluster| fat.entries(cluster)) {
            if let Ok(name) = String::from_utf8(entry.name.text().collect())
                && !name.starts_with('.')
                && !entry.attributes.contains(fat::Attributes::LABEL)
            {
                entries.push(Entry { name, is_folder: !entry.is_file(), size: entry.size.into() });
            }
        }
        entries.sort();
        entries
    }

    fn open(&self, path: &str) -> io::Result<Arc<dyn Source>> {
        Ok(Arc::new(File { entry: self.find(path).ok_or(io::ErrorKind::NotFound)?, files: self.clone() }))
    }
}

struct File {
    files: Files,
    entry: fat::Entry,
}

impl Source for File {
    fn size(&self) -> u64 {
        self.entry.size.into()
    }

    fn read_at(&self, offset: u64, out: &mut [u8]) -> io::Result<()> {
        self.files.fat().read(&self.entry, offset as u32, out).map(drop).map_err(io::Error::other)
    }
}
