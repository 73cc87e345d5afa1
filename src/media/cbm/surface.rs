//! A disk below its file system: sectors with their errors, and tracks as bits, whichever of the two its image holds.

use super::disk::{Disk, Fault, Format, Place, SECTOR_SIZE, Sector};
use super::g64;
use super::gcr::{self, Track, error};

/// Where a disk's label has its ID.
const LABEL_ID: usize = 18;

impl Disk<'_> {
    fn holds_bits(&self) -> bool {
        self.format == Format::G64
    }

    /// What can be read of a sector, and one of [`gcr::error`].
    pub fn read_raw(&self, place: Place) -> Result<(Sector, u8), Fault> {
        let (index, mut sector) = (self.format.index(place)?, [0; SECTOR_SIZE]);
        if self.holds_bits() {
            return Ok(Track(&self.track(2 * (place.track - 1))).read(place));
        }
        self.pool.read(self.id, self.image, index * SECTOR_SIZE, &mut sector);
        match self.image.get(self.format.size() * SECTOR_SIZE + index) {
            Some(&fault @ (error::NO_HEADER..=error::DATA_CHECKSUM | error::HEADER_CHECKSUM | error::WRONG_ID)) => {
                Ok((sector, fault))
            }
            _ => Ok((sector, error::NONE)),
        }
    }

    /// Changes a part of a sector.
    pub(super) fn patch(&mut self, place: Place, at: usize, bytes: &[u8]) -> Result<(), Fault> {
        let index = self.format.index(place)?;
        if !self.holds_bits() {
            return self.pool.write(self.id, self.image, index * SECTOR_SIZE + at, bytes).map_err(|_| Fault::Full);
        }
        let half_track = 2 * (place.track - 1);
        let mut track = self.track(half_track);
        let mut sector = Track(&track).read(place).0;
        sector[at..][..bytes.len()].copy_from_slice(bytes);
        gcr::rewrite(&mut track, place, &sector).map_err(|fault| Fault::unreadable(fault, place))?;
        self.store_track(half_track, &track)
    }

    /// The ID in a track's headers. An image of sectors has none, and gets its label's.
    pub fn header_id(&self, track: u8) -> Option<[u8; 2]> {
        if !(1..=self.format.tracks()).contains(&track) {
            return None;
        }
        if self.holds_bits() {
            return Track(&self.track(2 * (track - 1))).id();
        }
        let header = self.read_raw(self.format.header()).ok()?.0;
        header[self.format.label_offset() + LABEL_ID..].first_chunk().copied()
    }

    /// The bits of a half track, counting from 0. There are none where nothing was written.
    pub fn track(&self, half_track: u8) -> Vec<u8> {
        if self.holds_bits() {
            let bytes = g64::locate(self.image, half_track).unwrap_or_default();
            let mut track = vec![0; bytes.len()];
            self.pool.read(self.id, self.image, bytes.start, &mut track);
            return track;
        }
        let sectors: Vec<_> = self.places_on(half_track).filter_map(|place| self.read_raw(place).ok()).collect();
        gcr::lay_out(half_track / 2 + 1, self.header_id(1).unwrap_or_default(), &sectors)
    }

    /// Keeps as much of a half track as the image can: all of its bits, or the sectors that can be read from them.
    pub fn store_track(&mut self, half_track: u8, track: &[u8]) -> Result<(), Fault> {
        if self.holds_bits() {
            let bytes = g64::locate(self.image, half_track).unwrap_or_default();
            let kept = &track[..bytes.len().min(track.len())];
            return self.pool.write(self.id, self.image, bytes.start, kept).map_err(|_| Fault::Full);
        }
        for place in self.places_on(half_track) {
            let (mut sector, fault) = Track(track).read(place);
            // A drive that has just formatted the disk must find the new ID in the headers, to write the label at all.
            let is_blank_label = place == self.format.header() && sector[1..].iter().all(|&byte| byte == sector[1]);
            if is_blank_label && let Some(id) = Track(track).id() {
                sector[self.format.label_offset() + LABEL_ID..][..id.len()].copy_from_slice(&id);
            }
            if fault == error::NONE && sector != self.read_raw(place)?.0 {
                self.write(place, &sector)?;
            }
        }
        Ok(())
    }

    /// The sectors that a 1541's head finds on a half track.
    fn places_on(&self, half_track: u8) -> impl Iterator<Item = Place> + use<> {
        let tracks = match self.format {
            Format::D81 => 0,
            Format::D71 => 35,
            format => format.tracks(),
        };
        let track = half_track / 2 + 1;
        let count = if half_track.is_multiple_of(2) && track <= tracks { self.format.sectors(track) } else { 0 };
        (0..count).map(move |sector| Place::new(track, sector))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::media::pool::Pool;

    #[test]
    fn an_image_of_sectors_keeps_the_id_that_it_is_formatted_with() {
        let format = Format::D64 { tracks: 35 };
        let image = Disk::blank(format, b"OLD");
        let mut disk = Disk { format, image: &image, id: 0, pool: &mut Pool::new(32 * SECTOR_SIZE) };
        let formatted = gcr::lay_out(18, *b"XY", &[([1; SECTOR_SIZE], error::NONE); 19]);
        assert!(disk.store_track(34, &formatted).is_ok());
        assert_eq!(Track(&disk.track(0)).id(), Some(*b"XY"));
    }
}
