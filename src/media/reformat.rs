//! Tracks that a guest has formatted with other sectors than the image has.
//!
//! An image's layout is fixed, so each track has a spare place far beyond the image's end, which is only ever in the
//! pool. It holds a table of the sectors and then their data. So a new layout is saved and rewound as any write is.

use std::borrow::Cow;

use super::floppy::{Floppy, Sector};
use super::pool::Full;
use super::shelf::{Drive, Shelf};

const FIRST_PLACE: usize = 0x100_0000;
const PLACE_SIZE: usize = 0x2000;
const MOST_SECTORS: usize = 64;
/// The ID field, and whether the data is marked as deleted.
const ROW_SIZE: usize = 5;
/// Whether the place is in use, the number of sectors, and their rows.
const TABLE_SIZE: usize = 2 + MOST_SECTORS * ROW_SIZE;

/// A sector as it is formatted.
pub struct NewSector<'a> {
    pub id: [u8; 4],
    pub deleted: bool,
    pub data: &'a [u8],
}

pub fn sector_size(id: [u8; 4]) -> usize {
    128 << (id[3] & 3)
}

fn place(cylinder: u8, side: u8) -> usize {
    FIRST_PLACE + (usize::from(cylinder) * 2 + usize::from(side & 1)) * PLACE_SIZE
}

/// The sectors that a track has now.
pub fn track<'a>(floppy: &'a Floppy, shelf: &Shelf, drive: Drive, cylinder: u8, side: u8) -> Cow<'a, [Sector]> {
    let (start, mut table) = (place(cylinder, side), [0; TABLE_SIZE]);
    shelf.read(drive, start, &mut table);
    let [in_use, count, rows @ ..] = table;
    if in_use == 0 {
        return floppy.track(cylinder, side).into();
    }
    let (mut sectors, mut offset) = (Vec::new(), start + TABLE_SIZE);
    for &[id @ .., deleted] in rows.as_chunks::<ROW_SIZE>().0.iter().take(count.into()) {
        let size = sector_size(id);
        if offset + size > start + PLACE_SIZE {
            break;
        }
        sectors.push(Sector { id, offset, size, deleted: deleted != 0, ..Sector::default() });
        offset += size;
    }
    sectors.into()
}

/// Gives a track these sectors. If they are the image's own, in any order, they are written in the image's places.
pub fn format(
    floppy: &Floppy,
    shelf: &mut Shelf,
    drive: Drive,
    (cylinder, side): (u8, u8),
    sectors: &[NewSector],
) -> Result<(), Full> {
    let (own, sectors) = (floppy.track(cylinder, side), &sectors[..sectors.len().min(MOST_SECTORS)]);
    let is_sound = |old: &Sector| !old.bad_id_crc && !old.bad_data_crc && old.size == sector_size(old.id);
    let is_kept = |old: &Sector| sectors.iter().any(|new| new.id == old.id && new.deleted == old.deleted);
    let is_as_image = own.len() == sectors.len() && own.iter().all(|old| is_sound(old) && is_kept(old));
    if !is_as_image {
        let mut table = vec![1, sectors.len() as u8];
        for sector in sectors {
            table.extend(sector.id);
            table.push(sector.deleted.into());
        }
        shelf.write(drive, place(cylinder, side), &table)?;
    } else if matches!(track(floppy, shelf, drive, cylinder, side), Cow::Owned(_)) {
        shelf.write(drive, place(cylinder, side), &[0])?;
    }
    for (number, sector) in track(floppy, shelf, drive, cylinder, side).iter().enumerate() {
        let new = if is_as_image { sectors.iter().find(|new| new.id == sector.id) } else { sectors.get(number) };
        if let Some(new) = new {
            shelf.write(drive, sector.offset, &new.data[..new.data.len().min(sector.size)])?;
        }
    }
    Ok(())
}
