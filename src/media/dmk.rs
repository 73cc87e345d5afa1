//! DMK images, which hold whole tracks, as the plain sectors that an MSX disk is.

const HEADER_SIZE: usize = 16;
/// Each track begins with the places of its sectors' ID fields.
const TABLE_SIZE: usize = 128;
const SINGLE_SIDED: u8 = 0x10;
const SECTORS: usize = 9;
const SECTOR_SIZE: usize = 512;
const CYLINDERS: usize = 80;
const ID_SIZE: usize = 7;
/// The controller gives up on a sector's data after so many bytes.
const LONGEST_GAP: usize = 50;

pub struct Plain {
    pub image: Vec<u8>,
    /// Some sector has a number or a size that a plain image has no place for.
    pub is_irregular: bool,
}

/// `None` if it is no such image.
pub fn decode(file: &[u8]) -> Option<Plain> {
    let &[0 | 0xFF, cylinders @ 1..=90, low, high, flags, ..] = file.first_chunk::<HEADER_SIZE>()? else { return None };
    let (length, sides) = (usize::from(u16::from_le_bytes([low, high])), if flags & SINGLE_SIDED == 0 { 2 } else { 1 });
    if length <= TABLE_SIZE || file.len() != HEADER_SIZE + usize::from(cylinders) * sides * length {
        return None;
    }
    let tracks: Vec<Vec<_>> = file[HEADER_SIZE..].chunks(length).map(|track| sectors(track).collect()).collect();
    // A single-sided disk is often read with both heads.
    let step = if tracks.iter().skip(1).step_by(2).all(Vec::is_empty) { sides } else { 1 };
    let mut plain = Plain { image: vec![0; CYLINDERS * sides / step * SECTORS * SECTOR_SIZE], is_irregular: false };
    for (track, place) in tracks.iter().step_by(step).zip(plain.image.chunks_mut(SECTORS * SECTOR_SIZE)) {
        for &(number, data) in track {
            match place.chunks_mut(SECTOR_SIZE).nth(usize::from(number).wrapping_sub(1)) {
                Some(sector) if data.len() == SECTOR_SIZE => sector.copy_from_slice(data),
                _ => plain.is_irregular = true,
            }
        }
    }
    Some(plain)
}

fn sectors(track: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    let places = track[..TABLE_SIZE].as_chunks().0.iter().map(|&place| usize::from(u16::from_le_bytes(place) & 0x3FFF));
    places.take_while(|&place| place != 0).filter_map(|place| {
        let (&[0xFE, _, _, number, size, ..], rest) = track.get(place..)?.split_first_chunk::<ID_SIZE>()? else {
            return None;
        };
        let mark = rest.windows(2).take(LONGEST_GAP).position(|pair| matches!(pair, [0xA1, 0xF8..=0xFB]))?;
        Some((number, rest[mark + 2..].get(..128 << (size & 3))?))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// One track with one sector.
    fn image(number: u8) -> Vec<u8> {
        let header = [&[0, 1, 0, 4, SINGLE_SIDED][..], &[0; 11], &[0x80, 0x80], &[0; 126]].concat();
        let sector =
            [&[0xFE, 0, 0, number, 2, 0, 0][..], &[0x4E; 22], &[0; 12], b"\xA1\xA1\xA1\xFB", &[7; 512]].concat();
        let mut image = [header, sector].concat();
        image.resize(HEADER_SIZE + 0x400, 0x4E);
        image
    }

    #[test]
    fn a_sector_goes_to_the_place_that_its_number_gives() {
        let plain = decode(&image(2)).unwrap();
        assert_eq!((plain.image.len(), &plain.image[511..513], plain.is_irregular), (360 << 10, &[0, 7][..], false));
        assert!(decode(&image(10)).unwrap().is_irregular);
    }

    proptest! {
        #![proptest_config(crate::testkit::seeded(200))]

        #[test]
        fn a_damaged_image_gives_a_whole_disk_or_none(at in 0..200usize, byte: u8) {
            let mut image = image(1);
            image[at] = byte;
            prop_assert!(decode(&image).is_none_or(|plain| plain.image.len() == 360 << 10));
        }
    }
}
