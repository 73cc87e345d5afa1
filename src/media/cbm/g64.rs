//! .g64 images, which hold each half track of a 1541's disk as its bits.

use std::ops::Range;

use crate::media::Refusal;

pub const SIGNATURE: &[u8] = b"GCR-1541";
pub const HALF_TRACKS: u8 = 84;
/// More than a turn holds at any density.
pub const LONGEST_TRACK: usize = 10_240;
const COUNT: usize = 9;
const OFFSETS: usize = 12;

/// Where a half track lies in the image, counting from 0. One that was never written is empty, and one that the image
/// has no room for is `None`.
pub fn locate(image: &[u8], half_track: u8) -> Option<Range<usize>> {
    if half_track >= *image.get(COUNT)? {
        return Some(0..0);
    }
    let offset = u32::from_le_bytes(*image.get(OFFSETS + 4 * usize::from(half_track)..)?.first_chunk()?) as usize;
    if offset == 0 {
        return Some(0..0);
    }
    let (length, bits) = image.get(offset..)?.split_first_chunk()?;
    let length = usize::from(u16::from_le_bytes(*length));
    (length <= bits.len().min(LONGEST_TRACK)).then(|| offset + 2..offset + 2 + length)
}

pub fn check(image: &[u8]) -> Result<(), Refusal> {
    let mut total = 0;
    for half_track in 0..HALF_TRACKS {
        let Some(bytes) = locate(image, half_track) else {
            return Err(Refusal::damaged(format!(
                "the disk image is cut short or garbled at track {}",
                half_track / 2 + 1
            )));
        };
        total += bytes.len();
    }
    if total == 0 { Err(Refusal::damaged("the disk image holds no tracks")) } else { Ok(()) }
}
