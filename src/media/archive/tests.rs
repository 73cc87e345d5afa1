use std::io::Write;

use proptest::prelude::*;

use super::zip::WINDOW;
use super::*;
use crate::testkit::zipped;

fn open(bytes: Vec<u8>) -> Result<Archive, Refusal> {
    Archive::new(Arc::new(bytes))
}

#[test]
fn names_cannot_leave_the_archive() {
    let zip = open(zipped(&[("../../up.txt", b"1"), ("/abs/x", b"2"), ("a\\b.c", b"3"), ("__MACOSX/._a", b"4")]));
    let zip = zip.unwrap();
    assert_eq!(zip.paths(), ["a/b.c", "abs/x", "up.txt"]);
    assert_eq!(zip.list("a"), [Entry { name: "b.c".into(), is_folder: false, size: 1 }]);
}

#[test]
fn a_member_larger_than_the_window_reads_in_any_order() {
    let data: Vec<u8> = (0..WINDOW + 300_000).map(|n| (n >> 12) as u8).collect();
    let file = open(zipped(&[("big", &data)])).unwrap().open("big").unwrap();
    for offset in [WINDOW + 200_000, 5, WINDOW / 2 - 7, data.len() - 9000] {
        let mut piece = [0; 9000];
        file.read_at(offset as u64, &mut piece).unwrap();
        assert_eq!(piece, data[offset..offset + 9000]);
    }
}

#[test]
fn bad_archives_are_refused_by_name() {
    let good = zipped(&[("game.com", &[7; 5000])]);
    let directory = good.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    let changed = |at: usize, byte: u8| [&good[..at], &[byte], &good[at + 1..]].concat();
    for (bytes, word) in [
        (good[..good.len() / 2].to_vec(), "cut short"),
        (changed(directory + 8, 1), "encrypted"),
        (changed(directory + 16, 1), "checksum"),
        (changed(directory + 27, 0x70), "bomb"),
    ] {
        let cause = open(bytes).err().unwrap().cause;
        assert!(cause.contains(word), "{cause}");
    }
}

#[test]
fn one_bad_member_leaves_the_rest() {
    let mut bytes = zipped(&[("bad", &[7; 500]), ("good", b"1")]);
    let directory = bytes.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    bytes[directory + 16] ^= 1;
    let archive = open(bytes).unwrap();
    assert_eq!(archive.paths(), ["good"]);
    assert_eq!(archive.damage.as_deref(), Some("bad in the archive cannot be read: its checksum is wrong"));
}

#[test]
fn a_zip_may_follow_a_program_and_have_a_cut_comment() {
    let zip = zipped(&[("a", b"1")]);
    let bytes = [&b"MZ and so on"[..], &zip[..zip.len() - 2], b"\x40\0from a board"].concat();
    assert_eq!(open(bytes).unwrap().open("a").unwrap().head(9).unwrap(), b"1");
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// `A`, which holds `1`, stored in each format.
const LZH: &[u8] = b"\x17\x57-lh0-\x01\0\0\0\x01\0\0\0\0\0\0\0\x20\0\x01A\xC1\xD41\0";
const SEVEN_ZIP: &[u8] =
    b"\x37\x7A\xBC\xAF\x27\x1C\x00\x04\x92\x08\x4B\x08\x01\x00\x00\x00\x00\x00\x00\x00\x2E\x00\x00\x00\
    \x00\x00\x00\x00\xFC\x47\x12\xB3\x31\x01\x04\x06\x00\x01\x09\x01\x00\x07\x0B\x01\x00\x01\x01\x00\
    \x0C\x01\x00\x08\x0A\x01\xB7\xEF\xDC\x83\x00\x00\x05\x01\x11\x05\x00\x41\x00\x00\x00\x15\x06\x01\
    \x00\x20\x80\xA4\x81\x00\x00";

#[test]
fn the_other_formats_open() {
    for bytes in [LZH, SEVEN_ZIP, &gzipped(b"1")] {
        let archive = Archive::named(Arc::new(bytes.to_vec()), "A.gz").unwrap();
        assert_eq!(archive.open("A").unwrap().head(9).unwrap(), b"1");
    }
}

#[test]
fn a_gzip_bomb_is_refused_by_the_size_that_it_states() {
    let mut bytes = gzipped(b"1");
    *bytes.last_mut().unwrap() = 0x70;
    assert!(open(bytes).err().unwrap().cause.contains("bomb"));
}

proptest! {
    #![proptest_config(crate::testkit::seeded(200))]

    #[test]
    fn damage_to_any_format_is_refused_or_survived(format in 0..4usize, at: usize, byte: u8, cut in 0..40usize) {
        let mut bytes = [LZH.to_vec(), SEVEN_ZIP.to_vec(), gzipped(b"1"), zipped(&[("A", b"1")])][format].clone();
        let at = at % bytes.len();
        bytes[at] = byte;
        bytes.truncate(bytes.len().saturating_sub(cut.saturating_sub(30)));
        if let Ok(archive) = open(bytes) {
            for path in archive.paths() {
                prop_assert!(archive.open(&path).is_ok());
            }
        }
    }
}
