//! The D77 or D88 disk image: a table of tracks, each a run of sectors with their ID fields. A file may hold several.

use crate::media::Refusal;
use crate::media::floppy::{Floppy, Sector};

/// The [`crate::media::Medium::format`] of one such disk, and of a plain dump of 2D sectors.
pub const FORMAT: &str = "d77";
pub const PLAIN_FORMAT: &str = "2d";

pub const SECTOR_SIZE: usize = 256;
pub const SECTORS: u8 = 16;
pub const PLAIN_SIZE: usize = 40 * 2 * SECTORS as usize * SECTOR_SIZE;

const PROTECTED: usize = 0x1A;
const DENSITY: usize = 0x1B;
const SIZE: usize = 0x1C;
const TRACKS: usize = 0x20;
/// Older images have 160 entries in the table, newer ones 164.
const HEADER_SIZES: [usize; 2] = [0x2A0, 0x2B0];
const ID_SIZE: usize = 16;
const MOST_DISKS: usize = 32;

const DELETED: u8 = 0x10;
const BAD_ID_CRC: u8 = 0xA0;
const BAD_DATA_CRC: u8 = 0xB0;
const NO_MARK: u8 = 0xE0;

fn number(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

fn offsets(image: &[u8]) -> impl Iterator<Item = usize> {
    let first = (TRACKS..HEADER_SIZES[0]).step_by(4).filter_map(|at| number(image, at)).find(|&offset| offset != 0);
    let end = if first == Some(HEADER_SIZES[0]) { HEADER_SIZES[0] } else { HEADER_SIZES[1] };
    (TRACKS..end).step_by(4).filter_map(|at| number(image, at))
}

/// The format has no signature, but its first track follows the table.
pub fn has_header(file: &[u8]) -> bool {
    offsets(file).find(|&offset| offset != 0).is_some_and(|offset| HEADER_SIZES.contains(&offset))
        && file[DENSITY] & 0x8F == 0
}

/// Whether it is a double-sided, double-density disk of 40 cylinders, the only kind that the FM-7's drives take.
pub fn is_2d(image: &[u8]) -> bool {
    image.get(DENSITY) == Some(&0)
}

pub fn title(image: &[u8]) -> &[u8] {
    image[..image.len().min(17)].split(|&byte| byte == 0).next().unwrap_or(&[]).trim_ascii()
}

/// The disks in a file. Padding after the last is ignored.
pub fn split(mut file: &[u8]) -> Result<Vec<&[u8]>, Refusal> {
    let mut disks = Vec::new();
    while disks.len() < MOST_DISKS && (disks.is_empty() || has_header(file)) {
        let size = number(file, SIZE).filter(|&size| size >= HEADER_SIZES[0]);
        let size = size.ok_or_else(|| Refusal::damaged("it has no disk image's header"))?;
        let (disk, rest) = file.split_at_checked(size).ok_or_else(|| {
            Refusal::damaged(format!("disk {} is cut short: {} of {size} bytes", disks.len() + 1, file.len()))
        })?;
        // Unused entries are zero, or by some tools the size. Beyond a 2D disk's tracks they may hold anything.
        let is_stray = |offset| offset != 0 && !(HEADER_SIZES[0]..=size).contains(&offset);
        if let Some(track) = offsets(disk).take(80).position(is_stray) {
            return Err(Refusal::damaged(format!("the offset of track {track} lies outside the image")));
        }
        disks.push(disk);
        file = rest;
    }
    Ok(disks)
}

/// The layout of one disk in either format. A track ends at the first sector that makes no sense.
pub fn layout(format: &str, image: &[u8]) -> Floppy {
    if format == PLAIN_FORMAT {
        return Floppy::plain(image.len(), 2, SECTORS, SECTOR_SIZE);
    }
    let track = |mut offset: usize| {
        let id = |offset: usize| image.get(offset..).filter(|_| offset != 0)?.first_chunk::<ID_SIZE>();
        let count = id(offset).map_or(0, |id| id[4].min(64));
        let sectors = (0..count).map_while(|_| {
            let &[cylinder, side, number, size_code, _, _, _, mark, status, .., low, high] = id(offset)?;
            let sector = Sector {
                id: [cylinder, side, number, size_code],
                offset: offset + ID_SIZE,
                size: u16::from_le_bytes([low, high]).into(),
                deleted: mark == DELETED || status == DELETED,
                bad_id_crc: status == BAD_ID_CRC,
                bad_data_crc: status == BAD_DATA_CRC,
            };
            offset = sector.offset + sector.size;
            (offset <= image.len()).then_some((status < NO_MARK).then_some(sector))
        });
        sectors.flatten().collect()
    };
    Floppy { tracks: offsets(image).map(track).collect(), write_protected: image.get(PROTECTED) > Some(&0) }
}

/// An image of the disk that `plain` is a dump of.
pub fn from_plain(plain: &[u8]) -> Vec<u8> {
    let mut image = vec![0; HEADER_SIZES[1]];
    for (track, sectors) in (0..160).zip(plain.chunks(usize::from(SECTORS) * SECTOR_SIZE)) {
        let offset = image.len() as u32;
        image[TRACKS + 4 * usize::from(track)..][..4].copy_from_slice(&offset.to_le_bytes());
        for (number, data) in (1..).zip(sectors.chunks_exact(SECTOR_SIZE)) {
            image.extend([track / 2, track % 2, number, 1, SECTORS, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]);
            image.extend(data);
        }
    }
    let size = image.len() as u32;
    image[SIZE..TRACKS].copy_from_slice(&size.to_le_bytes());
    image
}

#[cfg(test)]
mod tests {
    use super::*;

    fn image() -> Vec<u8> {
        from_plain(&(0..PLAIN_SIZE).map(|at| (at / SECTOR_SIZE) as u8).collect::<Vec<_>>())
    }

    #[test]
    fn sectors_keep_their_sizes_and_error_flags() {
        let mut image = image();
        assert_eq!(image.len(), 348_848);
        let last = HEADER_SIZES[1] + 15 * (ID_SIZE + SECTOR_SIZE);
        image[last + 3] = 0;
        image[last + 7..][..2].copy_from_slice(&[DELETED, BAD_DATA_CRC]);
        image[last + 14..][..2].copy_from_slice(&[128, 0]);
        let floppy = layout(FORMAT, &image);
        let odd = floppy.track(0, 0)[15];
        assert_eq!((odd.id, odd.size, odd.deleted, odd.bad_data_crc), ([0, 0, 16, 0], 128, true, true));
        assert_eq!(image[floppy.track(2, 1)[3].offset], 5 * 16 + 3);
    }

    #[test]
    fn a_file_may_hold_several_disks() {
        assert_eq!(split(&[image(), image(), vec![0x1A; 900]].concat()).unwrap().len(), 2);
    }

    #[test]
    fn damage_is_named() {
        assert_eq!(split(&image()[..9000]).unwrap_err().cause, "disk 1 is cut short: 9000 of 348848 bytes");
        let mut image = image();
        image[TRACKS + 4 * 7 + 3] = 0x40;
        assert_eq!(split(&image).unwrap_err().cause, "the offset of track 7 lies outside the image");
    }
}
