//! F-BASIC's disk format. Nothing is cached, so a disk may be swapped or rewound between any two calls.
//!
//! Sectors are numbered through the disk from 0, 32 to a cylinder. Files lie in clusters of eight, from cylinder 2.

use super::Label;
use super::d77::{PLAIN_SIZE, SECTOR_SIZE, SECTORS};
use crate::media::floppy::{self, Floppy};
use crate::media::reformat;
use crate::media::shelf::{Drive, Shelf};

pub type Sector = [u8; SECTOR_SIZE];

pub const SECTORS_A_CYLINDER: usize = 2 * SECTORS as usize;
const ID: usize = 2;
const FAT: usize = SECTORS_A_CYLINDER;
const DIRECTORY: usize = FAT + 3;
const FIRST_DATA: usize = 2 * SECTORS_A_CYLINDER;

const CLUSTERS: usize = 152;
pub const CLUSTER_SECTORS: usize = 8;
/// Where cluster 0 is in the FAT's sector.
const FIRST_LINK: usize = 5;
const ENTRY_SIZE: usize = 32;
const ENTRIES_A_SECTOR: usize = SECTOR_SIZE / ENTRY_SIZE;
const ENTRIES: usize = (FIRST_DATA - DIRECTORY) * ENTRIES_A_SECTOR;

/// In the FAT: the last cluster of a file, plus the number of its last sector.
const LAST: u8 = 0xC0;
const LAST_AND_EMPTY: u8 = 0xFD;
const FREE: u8 = 0xFF;
/// As an entry's first byte.
const DELETED: u8 = 0x00;
const UNUSED: u8 = 0xFF;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Unreadable,
    WriteProtected,
    BadStructure,
    DiskFull,
    DirectoryFull,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    pub label: Label,
    pub random_access: bool,
    first_cluster: u8,
    place: usize,
}
crate::state::state_struct!(Entry { label, random_access, first_cluster, place });

pub struct FileSystem<'a> {
    pub floppy: &'a Floppy,
    pub shelf: &'a mut Shelf,
    pub drive: Drive,
}

/// A dump of a newly formatted disk.
pub fn blank() -> Vec<u8> {
    (0..PLAIN_SIZE / SECTOR_SIZE).flat_map(formatted).collect()
}

fn formatted(number: usize) -> Sector {
    let mut sector = [0xFF; SECTOR_SIZE];
    match number {
        ID => sector[..4].copy_from_slice(b"S  \0"),
        FAT => sector[0] = 0,
        _ => {}
    }
    sector
}

impl FileSystem<'_> {
    fn locate(&self, number: usize) -> Result<floppy::Sector, Fault> {
        let (track, number) = (number / usize::from(SECTORS), (number % usize::from(SECTORS)) as u8 + 1);
        let track = u8::try_from(track).or(Err(Fault::Unreadable))?;
        let sectors = reformat::track(self.floppy, self.shelf, self.drive, track / 2, track % 2);
        let found = sectors.iter().find(|sector| sector.id[2] == number && sector.size >= SECTOR_SIZE);
        found.copied().ok_or(Fault::Unreadable)
    }

    pub fn read_sector(&self, number: usize) -> Result<Sector, Fault> {
        let (sector, mut data) = (self.locate(number)?, [0; SECTOR_SIZE]);
        self.shelf.read(self.drive, sector.offset, &mut data);
        if sector.bad_id_crc || sector.bad_data_crc { Err(Fault::Unreadable) } else { Ok(data) }
    }

    pub fn write_sector(&mut self, number: usize, data: &Sector) -> Result<(), Fault> {
        if self.floppy.write_protected {
            return Err(Fault::WriteProtected);
        }
        self.shelf.write(self.drive, self.locate(number)?.offset, data).map_err(|_| Fault::DiskFull)
    }

    pub fn is_formatted(&self) -> bool {
        let is_link = |&link: &u8| usize::from(link) < CLUSTERS || (LAST..LAST + 8).contains(&link) || link >= 0xFD;
        self.read_sector(ID).is_ok_and(|id| id[0] == b'S')
            && self.read_sector(FAT).is_ok_and(|fat| fat[FIRST_LINK..][..CLUSTERS].iter().all(is_link))
    }

    /// Empties the directory and the FAT.
    pub fn format(&mut self) -> Result<(), Fault> {
        [ID].into_iter().chain(FAT..FIRST_DATA).try_for_each(|number| self.write_sector(number, &formatted(number)))
    }

    fn slot(&self, place: usize) -> Result<[u8; ENTRY_SIZE], Fault> {
        Ok(self.read_sector(DIRECTORY + place / ENTRIES_A_SECTOR)?.as_chunks().0[place % ENTRIES_A_SECTOR])
    }

    /// The files in the order of the directory, as far as it can be read.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        let slots = (0..ENTRIES).map_while(|place| Some((place, self.slot(place).ok().filter(|s| s[0] != UNUSED)?)));
        slots.filter(|(_, slot)| slot[0] != DELETED).map(|(place, slot)| Entry {
            label: Label::new(&slot[..8], slot[11], slot[12] != 0),
            random_access: slot[13] != 0,
            first_cluster: slot[14],
            place,
        })
    }

    pub fn find(&self, name: &[u8; 8]) -> Option<Entry> {
        self.entries().find(|entry| entry.label.name == *name)
    }

    pub fn free_clusters(&self) -> Result<usize, Fault> {
        Ok(self.read_sector(FAT)?[FIRST_LINK..][..CLUSTERS].iter().filter(|&&link| link == FREE).count())
    }

    /// A file's clusters in order, and its number of sectors.
    fn chain(&self, entry: &Entry) -> Result<(arrayvec::ArrayVec<u8, CLUSTERS>, usize), Fault> {
        let (fat, mut chain, mut link) = (self.read_sector(FAT)?, arrayvec::ArrayVec::new(), entry.first_cluster);
        while usize::from(link) < CLUSTERS {
            chain.try_push(link).map_err(|_| Fault::BadStructure)?;
            link = fat[FIRST_LINK + usize::from(link)];
        }
        let whole = chain.len().checked_sub(1).ok_or(Fault::BadStructure)? * CLUSTER_SECTORS;
        match link {
            LAST_AND_EMPTY => Ok((chain, whole)),
            LAST..=0xC7 => Ok((chain, whole + usize::from(link - LAST) + 1)),
            _ => Err(Fault::BadStructure),
        }
    }

    pub fn sectors(&self, entry: &Entry) -> Result<usize, Fault> {
        Ok(self.chain(entry)?.1)
    }

    /// Sector `n` of a file, or `None` beyond its end.
    pub fn read(&self, entry: &Entry, n: usize) -> Result<Option<Sector>, Fault> {
        let (chain, sectors) = self.chain(entry)?;
        (n < sectors).then(|| self.read_sector(place_of(&chain, n))).transpose()
    }

    /// Writes sector `n` of a file, which grows as far as it must.
    pub fn write(&mut self, entry: &Entry, n: usize, data: &Sector) -> Result<(), Fault> {
        let ((mut chain, sectors), mut fat) = (self.chain(entry)?, self.read_sector(FAT)?);
        while chain.len() <= n / CLUSTER_SECTORS {
            let cluster = allocate(&mut fat)?;
            fat[FIRST_LINK + usize::from(chain[chain.len() - 1])] = cluster;
            chain.push(cluster);
        }
        if n >= sectors {
            fat[FIRST_LINK + usize::from(chain[chain.len() - 1])] = LAST + (n % CLUSTER_SECTORS) as u8;
        }
        self.write_sector(place_of(&chain, n), data)?;
        self.write_sector(FAT, &fat)
    }

    pub fn create(&mut self, label: Label, random_access: bool) -> Result<Entry, Fault> {
        let is_free = |&place: &usize| self.slot(place).is_ok_and(|slot| matches!(slot[0], DELETED | UNUSED));
        let place = (0..ENTRIES).find(is_free).ok_or(Fault::DirectoryFull)?;
        let mut fat = self.read_sector(FAT)?;
        let entry = Entry { label, random_access, first_cluster: allocate(&mut fat)?, place };
        self.write_sector(FAT, &fat)?;
        self.store(&entry).map(|()| entry)
    }

    /// Writes an entry back, as after a change of name.
    pub fn store(&mut self, entry: &Entry) -> Result<(), Fault> {
        let number = DIRECTORY + entry.place % ENTRIES / ENTRIES_A_SECTOR;
        let mut sector = self.read_sector(number)?;
        let slot = &mut sector.as_chunks_mut::<ENTRY_SIZE>().0[entry.place % ENTRIES_A_SECTOR];
        let [ascii, random_access] = [entry.label.ascii, entry.random_access].map(|set| if set { 0xFF } else { 0 });
        slot.fill(0);
        slot[..8].copy_from_slice(&entry.label.name);
        slot[11..15].copy_from_slice(&[entry.label.kind, ascii, random_access, entry.first_cluster]);
        self.write_sector(number, &sector)
    }

    pub fn remove(&mut self, mut entry: Entry) -> Result<(), Fault> {
        let mut fat = self.read_sector(FAT)?;
        self.chain(&entry)?.0.iter().for_each(|&cluster| fat[FIRST_LINK + usize::from(cluster)] = FREE);
        entry.label.name[0] = DELETED;
        self.store(&entry)?;
        self.write_sector(FAT, &fat)
    }
}

fn place_of(chain: &[u8], n: usize) -> usize {
    FIRST_DATA + usize::from(chain[n / CLUSTER_SECTORS]) * CLUSTER_SECTORS + n % CLUSTER_SECTORS
}

fn allocate(fat: &mut Sector) -> Result<u8, Fault> {
    let cluster = fat[FIRST_LINK..][..CLUSTERS].iter().position(|&link| link == FREE).ok_or(Fault::DiskFull)?;
    fat[FIRST_LINK + cluster] = LAST_AND_EMPTY;
    Ok(cluster as u8)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::media::fm7::d77;
    use crate::media::pool::Pool;
    use crate::media::{Kind, Medium};

    fn with_disk(test: impl FnOnce(&mut FileSystem)) {
        let mut shelf = Shelf::default();
        shelf.pool = Pool::new(PLAIN_SIZE);
        shelf.add(Medium::new(Kind::Disk, d77::PLAIN_FORMAT, "", blank()));
        shelf.insert(0);
        test(&mut FileSystem { floppy: &d77::layout(d77::PLAIN_FORMAT, &blank()), shelf: &mut shelf, drive: Drive::A });
    }

    #[test]
    fn files_grow_across_clusters_and_give_them_back() {
        with_disk(|disk| {
            assert!(disk.is_formatted());
            let [one, two] = [b"ONE", b"TWO"].map(|name| disk.create(Label::new(name, 1, true), false).unwrap());
            (0..11).for_each(|n| disk.write(&one, n, &[n as u8; SECTOR_SIZE]).unwrap());
            assert_eq!(disk.read_sector(FAT).unwrap()[FIRST_LINK..][..4], [2, LAST_AND_EMPTY, LAST + 2, FREE]);
            assert_eq!((disk.read(&one, 10), disk.read(&one, 11)), (Ok(Some([10; SECTOR_SIZE])), Ok(None)));
            disk.remove(one).unwrap();
            assert_eq!((disk.entries().collect::<Vec<_>>(), disk.free_clusters()), (vec![two], Ok(151)));
        });
    }

    #[test]
    fn a_full_disk_and_a_looping_chain_are_errors() {
        with_disk(|disk| {
            let entry = disk.create(Label::new(b"BIG", 1, false), true).unwrap();
            assert_eq!(disk.write(&entry, CLUSTERS * CLUSTER_SECTORS, &[0; SECTOR_SIZE]), Err(Fault::DiskFull));
            assert_eq!(disk.free_clusters(), Ok(151));
            disk.write_sector(FAT, &[0; SECTOR_SIZE]).unwrap();
            assert_eq!(disk.read(&entry, 0), Err(Fault::BadStructure));
        });
    }
}
