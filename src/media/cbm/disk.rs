//! The file system of the 1541, 1571 and 1581, in .d64, .g64, .d71 and .d81 images.

use super::gcr::error;
use super::{g64, matches};
use crate::media::pool::Pool;
use crate::state::state_struct;

pub const SECTOR_SIZE: usize = 256;
pub const NAME_LENGTH: usize = 16;
const ENTRY_SIZE: usize = 32;
const PADDING: u8 = 0xA0;
const CLOSED: u8 = 0x80;
const LOCKED: u8 = 0x40;
/// More than any directory track holds, so a looping directory ends.
const MOST_DIRECTORY_SECTORS: usize = 80;

pub const SEQ: u8 = 1;
pub const PRG: u8 = 2;
pub const USR: u8 = 3;
pub const REL: u8 = 4;

pub type Sector = [u8; SECTOR_SIZE];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub track: u8,
    pub sector: u8,
}
state_struct!(Place { track, sector });

impl Place {
    pub fn new(track: u8, sector: u8) -> Self {
        Self { track, sector }
    }

    /// Track 0 ends a chain, and the sector is then the index of the last byte.
    pub fn linked_from(sector: &[u8]) -> Self {
        Self::new(sector[0], sector[1])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    NoSuchSector(Place),
    /// The sector gives this one of the DOS's errors.
    Unreadable(u8, Place),
    Full,
}

impl Fault {
    /// From one of [`error`].
    pub fn unreadable(fault: u8, place: Place) -> Self {
        Self::Unreadable(18 + fault, place)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    D64 { tracks: u8 },
    G64,
    D71,
    D81,
}

impl Format {
    pub fn of(image: &[u8]) -> Option<Self> {
        if image.starts_with(g64::SIGNATURE) { Some(Self::G64) } else { Self::of_size(image.len()) }
    }

    /// The size of the .d64 that a file of this size is, once the padding that a transfer gave it is cut off.
    pub fn unpadded_d64_size(size: usize) -> Option<usize> {
        const MOST_PADDING: usize = 4096;
        let is_d64 = |size: &usize| matches!(Self::of_size(*size), Some(Self::D64 { .. }));
        (size.saturating_sub(MOST_PADDING)..=size).rev().find(is_d64)
    }

    /// By size, with or without a table of errors.
    pub fn of_size(size: usize) -> Option<Self> {
        let all = (35..=42).map(|tracks| Self::D64 { tracks }).chain([Self::D71, Self::D81]);
        all.into_iter().find(|format| [SECTOR_SIZE, SECTOR_SIZE + 1].map(|each| each * format.size()).contains(&size))
    }

    pub fn extension(self) -> &'static str {
        if self == Self::G64 { "g64" } else { self.pick("d64", "d71", "d81") }
    }

    fn pick<T>(self, d64: T, d71: T, d81: T) -> T {
        match self {
            Self::D64 { .. } | Self::G64 => d64,
            Self::D71 => d71,
            Self::D81 => d81,
        }
    }

    /// In sectors.
    pub fn size(self) -> usize {
        self.before(self.tracks() + 1)
    }

    pub fn tracks(self) -> u8 {
        if let Self::D64 { tracks } = self { tracks } else { self.pick(g64::HALF_TRACKS / 2, 70, 80) }
    }

    pub fn sectors(self, track: u8) -> u8 {
        (self.before(track + 1) - self.before(track)) as u8
    }

    /// The sectors on the tracks below `track`. A 1541's outer zones hold more than the 17 of its innermost.
    fn before(self, track: u8) -> usize {
        let side = |tracks: usize| 17 * tracks + 2 * tracks.min(17) + tracks.min(24) + tracks.min(30);
        let tracks = usize::from(track) - 1;
        self.pick(side(tracks), side(tracks.min(35)) + side(tracks.saturating_sub(35)), 40 * tracks)
    }

    pub(super) fn index(self, place: Place) -> Result<usize, Fault> {
        let exists = (1..=self.tracks()).contains(&place.track) && place.sector < self.sectors(place.track);
        exists.then(|| self.before(place.track) + usize::from(place.sector)).ok_or(Fault::NoSuchSector(place))
    }

    pub fn header(self) -> Place {
        Place::new(self.pick(18, 18, 40), 0)
    }

    fn directory(self) -> Place {
        Place::new(self.header().track, self.pick(1, 1, 3))
    }

    pub(super) fn label_offset(self) -> usize {
        self.pick(0x90, 0x90, 4)
    }

    /// Where the map has a track's count of free sectors, and where their bits.
    fn map_of(self, track: u8) -> [(Place, usize); 2] {
        let number = usize::from(track) - 1;
        let together = |place, at| [(place, at), (place, at + 1)];
        match self {
            Self::D81 => together(Place::new(40, 1 + (track - 1) / 40), 0x10 + 6 * (number % 40)),
            _ if track <= 35 => together(self.header(), 4 + 4 * number),
            _ => [(self.header(), 0xDD + number - 35), (Place::new(53, 0), 3 * (number - 35))],
        }
    }

    fn mapped_tracks(self) -> std::ops::RangeInclusive<u8> {
        1..=self.pick(35, 70, 80)
    }
}

/// A file's place in the directory, and what is there.
#[derive(Clone, Copy, Default)]
pub struct Entry {
    place: Place,
    slot: u8,
    bytes: [u8; ENTRY_SIZE],
}
state_struct!(Entry { place, slot, bytes });

impl Entry {
    pub fn kind(&self) -> u8 {
        self.bytes[2] & 7
    }

    pub fn is_used(&self) -> bool {
        self.bytes[2] != 0
    }

    pub fn is_closed(&self) -> bool {
        self.bytes[2] & CLOSED != 0
    }

    pub fn is_locked(&self) -> bool {
        self.bytes[2] & LOCKED != 0
    }

    pub fn start(&self) -> Place {
        Place::linked_from(&self.bytes[3..])
    }

    pub fn padded_name(&self) -> &[u8] {
        &self.bytes[5..5 + NAME_LENGTH]
    }

    pub fn name(&self) -> &[u8] {
        self.padded_name().split(|&byte| byte == PADDING).next().unwrap_or_default()
    }

    /// A relative file's index of its sectors.
    pub fn side_sectors(&self) -> Place {
        if self.kind() == REL { Place::linked_from(&self.bytes[21..]) } else { Place::default() }
    }

    pub fn record_length(&self) -> u8 {
        self.bytes[23]
    }

    pub fn set_records(&mut self, side_sectors: Place, length: u8) {
        self.bytes[21..24].copy_from_slice(&[side_sectors.track, side_sectors.sector, length]);
    }

    pub fn blocks(&self) -> u16 {
        super::word(&self.bytes, 30)
    }

    pub fn rename(&mut self, name: &[u8]) {
        pad(&mut self.bytes[5..5 + NAME_LENGTH], name);
    }

    pub fn set_contents(&mut self, kind: u8, start: Place) {
        self.bytes[2..5].copy_from_slice(&[kind, start.track, start.sector]);
    }

    pub fn set_blocks(&mut self, blocks: u16) {
        self.bytes[30..].copy_from_slice(&blocks.to_le_bytes());
    }

    pub fn close(&mut self) {
        self.bytes[2] |= CLOSED;
    }
}

fn pad(field: &mut [u8], text: &[u8]) {
    field.fill(PADDING);
    field.iter_mut().zip(text).for_each(|(place, &byte)| *place = byte);
}

/// An image with the guest's writes over it.
pub struct Disk<'a> {
    pub format: Format,
    pub image: &'a [u8],
    pub id: u32,
    pub pool: &'a mut Pool,
}

impl Disk<'_> {
    /// A newly formatted image.
    pub fn blank(format: Format, name: &[u8]) -> Vec<u8> {
        let (mut pool, mut image) = (Pool::new(16 * SECTOR_SIZE), vec![0; format.size() * SECTOR_SIZE]);
        let formatted = Disk { format, image: &[], id: 0, pool: &mut pool }.erase(name, Some(*b"Q4"));
        formatted.expect("the map and the directory fit the pool");
        pool.patch(0, 0, &mut image);
        image
    }

    pub fn read(&self, place: Place) -> Result<Sector, Fault> {
        match self.read_raw(place)? {
            (sector, error::NONE) => Ok(sector),
            (_, fault) => Err(Fault::unreadable(fault, place)),
        }
    }

    pub fn write(&mut self, place: Place, sector: &Sector) -> Result<(), Fault> {
        self.patch(place, 0, sector)
    }

    /// The sectors of a chain. One that is longer than the disk has a loop, and ends with a fault.
    pub fn chain(&self, start: Place) -> impl Iterator<Item = Result<(Place, Sector), Fault>> {
        let (mut next, mut left) = (Some(start), self.format.size());
        std::iter::from_fn(move || {
            let place = next.take().filter(|place| place.track != 0)?;
            let sector = if left == 0 { Err(Fault::NoSuchSector(place)) } else { self.read(place) };
            (next, left) = (sector.as_ref().ok().map(|sector| Place::linked_from(sector)), left.saturating_sub(1));
            Some(sector.map(|sector| (place, sector)))
        })
    }

    pub fn contents(&self, entry: &Entry) -> Result<Vec<u8>, Fault> {
        self.chain(entry.start()).try_fold(Vec::new(), |mut file, link| {
            let (_, sector) = link?;
            file.extend(&sector[2..used_bytes(&sector)]);
            Ok(file)
        })
    }

    /// Every slot of the directory, used or not.
    pub fn slots(&self) -> impl Iterator<Item = Entry> {
        let sectors = self.chain(self.format.directory()).take(MOST_DIRECTORY_SECTORS).flatten();
        sectors.flat_map(|(place, sector)| {
            (0..8).map(move |slot| Entry { place, slot, bytes: sector.as_chunks().0[usize::from(slot)] })
        })
    }

    pub fn find(&self, pattern: &[u8]) -> Option<Entry> {
        self.slots().find(|entry| entry.is_used() && entry.kind() != 0 && matches(pattern, entry.name()))
    }

    /// The disk's name, two blanks, its ID and its format's.
    pub fn label(&self) -> Result<[u8; 23], Fault> {
        let header = self.read(self.format.header())?;
        Ok(std::array::from_fn(|index| header[self.format.label_offset() + index]))
    }

    pub fn store(&mut self, entry: &Entry) -> Result<(), Fault> {
        self.patch(entry.place, usize::from(entry.slot % 8) * ENTRY_SIZE + 2, &entry.bytes[2..])
    }

    /// An empty slot. The directory grows if it has none.
    pub fn new_entry(&mut self) -> Result<Entry, Fault> {
        if let Some(free) = self.slots().find(|entry| !entry.is_used()) {
            return Ok(Entry { bytes: [0; ENTRY_SIZE], ..free });
        }
        let last = self.slots().last().ok_or(Fault::Full)?.place;
        let place = self.take_on(self.format.header().track)?.ok_or(Fault::Full)?;
        self.write(place, &empty_directory())?;
        self.patch(last, 0, &[place.track, place.sector])?;
        Ok(Entry { place, ..Entry::default() })
    }

    pub fn remove(&mut self, mut entry: Entry) -> Result<(), Fault> {
        self.mark_chain(entry.side_sectors(), true)?;
        entry.bytes[2] = 0;
        self.store(&entry)?;
        self.mark_chain(entry.start(), true)
    }

    /// Stops at a sector that is marked so already, and so at a loop or where two files cross.
    pub fn mark_chain(&mut self, mut place: Place, free: bool) -> Result<(), Fault> {
        while let Ok(sector) = self.read(place) {
            if !self.mark(place, free)? {
                break;
            }
            place = Place::linked_from(&sector);
        }
        Ok(())
    }

    pub fn free_blocks(&self) -> u16 {
        self.data_tracks().map(|track| u16::from(self.free_on(track))).sum()
    }

    /// Takes a free sector, as near to the directory as there is one.
    pub fn allocate(&mut self) -> Result<Place, Fault> {
        let middle = self.format.header().track;
        let nearest =
            self.data_tracks().filter(|&track| self.free_on(track) > 0).min_by_key(|track| track.abs_diff(middle));
        self.take_on(nearest.ok_or(Fault::Full)?)?.ok_or(Fault::Full)
    }

    /// Returns whether that changed anything.
    pub fn mark(&mut self, place: Place, free: bool) -> Result<bool, Fault> {
        self.format.index(place)?;
        if !self.format.mapped_tracks().contains(&place.track) || self.is_free(place) == free {
            return Ok(false);
        }
        let [(counts, count_at), (map, bits_at)] = self.format.map_of(place.track);
        let at = bits_at + usize::from(place.sector / 8);
        self.patch(map, at, &[self.read(map)?[at] ^ 1 << (place.sector % 8)])?;
        let count = self.free_on(place.track).saturating_add_signed(if free { 1 } else { -1 });
        self.patch(counts, count_at, &[count]).map(|()| true)
    }

    /// The first free sector from `place` on.
    pub fn next_free(&self, place: Place) -> Option<Place> {
        let all =
            self.data_tracks().flat_map(|track| (0..self.format.sectors(track)).map(move |s| Place::new(track, s)));
        all.filter(|other| (other.track, other.sector) >= (place.track, place.sector))
            .find(|&other| self.is_free(other))
    }

    /// Empties the directory. Without an ID the disk keeps its own.
    pub fn erase(&mut self, name: &[u8], id: Option<[u8; 2]>) -> Result<(), Fault> {
        let (format, old) = (self.format, self.label().unwrap_or_default());
        let (id, version) = (id.unwrap_or([old[18], old[19]]), format.pick(*b"2A", *b"2A", *b"3D"));
        let (mut header, directory) = ([0; SECTOR_SIZE], format.directory());
        header[..4].copy_from_slice(&[directory.track, directory.sector, version[1], format.pick(0, 0x80, 0)]);
        let label = &mut header[format.label_offset()..][..format.pick(27, 27, 25)];
        pad(label, &name[..name.len().min(NAME_LENGTH)]);
        label[18..23].copy_from_slice(&[id[0], id[1], PADDING, version[0], version[1]]);
        self.write(format.header(), &header)?;
        if format == Format::D81 {
            for (sector, link) in [(1, [40, 2]), (2, [0, 0xFF])] {
                self.patch(Place::new(40, sector), 0, &[link[0], link[1], b'D', !b'D', id[0], id[1], 0xC0, 0])?;
            }
        }
        self.write(directory, &empty_directory())?;
        self.validate()
    }

    /// Drops the files that were never closed, and rebuilds the map from the rest.
    pub fn validate(&mut self) -> Result<(), Fault> {
        let format = self.format;
        for track in format.mapped_tracks() {
            let count = if format == Format::D71 && track == 53 { 0 } else { format.sectors(track) };
            let [(counts, count_at), (map, bits_at)] = format.map_of(track);
            self.patch(counts, count_at, &[count])?;
            self.patch(map, bits_at, &((1u64 << count) - 1).to_le_bytes()[..format.pick(3, 3, 5)])?;
        }
        for sector in 0..format.directory().sector {
            self.mark(Place::new(format.header().track, sector), false)?;
        }
        self.mark_chain(format.directory(), false)?;
        let entries: Vec<_> = self.slots().filter(Entry::is_used).collect();
        for mut entry in entries {
            if entry.is_closed() {
                self.mark_chain(entry.start(), false)?;
                self.mark_chain(Place::linked_from(&entry.bytes[21..]), false)?;
            } else {
                entry.bytes[2] = 0;
                self.store(&entry)?;
            }
        }
        Ok(())
    }

    fn data_tracks(&self) -> impl Iterator<Item = u8> {
        self.format.mapped_tracks().filter(|&track| track != self.format.header().track)
    }

    fn map_byte(&self, (place, at): (Place, usize)) -> u8 {
        self.read_raw(place).map_or(0, |(sector, _)| sector[at])
    }

    fn free_on(&self, track: u8) -> u8 {
        self.map_byte(self.format.map_of(track)[0])
    }

    fn is_free(&self, place: Place) -> bool {
        let (map, at) = self.format.map_of(place.track)[1];
        self.map_byte((map, at + usize::from(place.sector / 8))) >> (place.sector % 8) & 1 != 0
    }

    fn take_on(&mut self, track: u8) -> Result<Option<Place>, Fault> {
        let mut places = (0..self.format.sectors(track)).map(|sector| Place::new(track, sector));
        let Some(place) = places.find(|&place| self.is_free(place)) else { return Ok(None) };
        self.mark(place, false).map(|_| Some(place))
    }
}

/// The index after a sector's last byte of data.
pub fn used_bytes(sector: &Sector) -> usize {
    if sector[0] == 0 { usize::from(sector[1].max(1)) + 1 } else { SECTOR_SIZE }
}

fn empty_directory() -> Sector {
    std::array::from_fn(|index| if index == 1 { 0xFF } else { 0 })
}
