//! Discs in each of their forms, and small ones for other tests.

use std::f64::consts::TAU;

use super::*;
use crate::media::archive::Archive;
use crate::media::source::Volume;
use crate::testkit::zipped;

/// A disc called TESTDISC with these files in its root, each written on 2 March 1994.
pub fn iso(files: &[(&str, &[u8])]) -> Vec<u8> {
    let record = |name: &[u8], sector: usize, size: usize, flags: u8| {
        let both = |number: usize| [(number as u32).to_le_bytes(), (number as u32).to_be_bytes()].concat();
        let length = (33 + name.len()).next_multiple_of(2);
        let rest = [94, 3, 2, 0, 0, 0, 0, flags, 0, 0, 1, 0, 0, 1, name.len() as u8];
        let mut bytes = [&[length as u8, 0][..], &both(sector), &both(size), &rest, name].concat();
        bytes.resize(length, 0);
        bytes
    };
    let mut image = vec![0; 19 * DATA_SIZE];
    let mut root = [record(&[0], 18, DATA_SIZE, 2), record(&[1], 18, DATA_SIZE, 2)].concat();
    for (name, bytes) in files {
        root.extend(record(format!("{name};1").as_bytes(), image.len() / DATA_SIZE, bytes.len(), 0));
        image.extend(*bytes);
        image.resize(image.len().next_multiple_of(DATA_SIZE), 0);
    }
    let mut put = |at: usize, bytes: &[u8]| image[16 * DATA_SIZE + at..][..bytes.len()].copy_from_slice(bytes);
    put(0, b"\x01CD001\x01");
    put(40, b"TESTDISC");
    put(156, &root[..34]);
    put(DATA_SIZE, b"\xFFCD001\x01");
    put(2 * DATA_SIZE, &root);
    image
}

pub fn raw(iso: &[u8]) -> Vec<u8> {
    iso.chunks(DATA_SIZE).flat_map(|data| [&SYNC[..], &[0, 2, 0, 1], data, &[0; 288]].concat()).collect()
}

/// A sine on both sides, as a CD holds it.
pub fn tone(hertz: f64, rate: u32, pairs: u32) -> Vec<u8> {
    let sample = |n: u32| ((TAU * hertz * f64::from(n) / f64::from(rate)).sin() * 16_000.0) as i16;
    (0..pairs).flat_map(|n| [sample(n).to_le_bytes(); 2].concat()).collect()
}

pub fn wav(samples: &[u8], sample_rate: u32) -> Vec<u8> {
    let mut file = io::Cursor::new(Vec::new());
    let spec =
        hound::WavSpec { channels: 2, sample_rate, bits_per_sample: 16, sample_format: hound::SampleFormat::Int };
    let mut writer = hound::WavWriter::new(&mut file, spec).unwrap();
    for &sample in samples.as_chunks().0 {
        writer.write_sample(i16::from_le_bytes(sample)).unwrap();
    }
    writer.finalize().unwrap();
    file.into_inner()
}

fn open(sheet: &str, files: &[(&str, &[u8])]) -> Result<Disc, Refusal> {
    let folder: Arc<dyn Volume> = Arc::new(Archive::new(Arc::new(zipped(files))).unwrap());
    cue::open(sheet.as_bytes(), &folder)
}

fn layout(disc: &Disc) -> Vec<(u32, u32)> {
    disc.tracks().iter().map(|track| (track.start, track.sectors)).collect()
}

#[test]
fn a_disc_is_the_same_cooked_raw_or_in_mode_2() {
    let cooked = iso(&[("A.TXT", &[7; 3000])]);
    let mode_2: Vec<u8> = cooked.chunks(DATA_SIZE).flat_map(|data| [&[0; 24][..], data, &[0; 280]].concat()).collect();
    for image in [raw(&cooked), mode_2, cooked.clone()] {
        let medium = Disc::bare(&(Arc::new(image) as _)).unwrap().unwrap().into_medium("");
        assert_eq!(medium.source.head(1 << 20).unwrap(), cooked);
        assert_eq!(iso::Files(medium.source).open("A.TXT").unwrap().head(9000).unwrap(), [7; 3000]);
    }
}

#[test]
fn gaps_in_a_file_and_outside_it_move_the_tracks_after_them() {
    let music: Vec<u8> = (0..100).flat_map(|sector| [sector; RAW_SIZE]).collect();
    let bin = [raw(&iso(&[])), music.clone()].concat();
    let sheet = "\u{FEFF}REM a note\r\nfile \"C:\\rips\\GAME.BIN\" binary\r\n TRACK 01 MODE1/2352\r\n INDEX 01 00:00:00\r\n\
        TRACK 02 AUDIO\r\n PREGAP 00:02:00\r\n INDEX 01 00:00:19\r\n TRACK 03 AUDIO\r\n INDEX 00 00:00:49\r\n INDEX 01 00:00:59\r\n\
        FILE more music.bin BINARY\r\n TRACK 04 AUDIO\r\n INDEX 00 00:00:00\r\n INDEX 01 00:01:00";
    let disc = open(sheet, &[("game.bin", &bin), ("More Music.bin", &music)]).unwrap();
    assert_eq!(layout(&disc), [(0, 19), (169, 30), (209, 60), (344, 25)]);
    let mut sound = [0; RAW_SIZE];
    for (sector, byte) in [(5, 0), (170, 1), (209, 40), (344, 75), (369, 0)] {
        disc.read_sound(sector, &mut sound);
        assert_eq!(sound, [byte; RAW_SIZE], "sector {sector}");
    }
}

#[test]
fn a_sound_file_at_any_rate_plays_at_the_cds() {
    for rate in [44_100, 22_050, 48_000] {
        let file = wav(&tone(100.0, rate, 2 * rate), rate);
        let disc =
            open("FILE \"music\\02.ogg\" MP3\nTRACK 01 AUDIO\nINDEX 01 00:00:00", &[("Music/02.wav", &file)]).unwrap();
        assert_eq!(layout(&disc), [(0, 150)]);
        let (wanted, mut sound) = (tone(100.0, 44_100, 88_200), [0; RAW_SIZE]);
        for sector in [80, 3, 74, 75] {
            disc.read_sound(sector, &mut sound);
            for (ours, exact) in sound.as_chunks().0.iter().zip(wanted[sector as usize * RAW_SIZE..].as_chunks().0) {
                assert!(i16::from_le_bytes(*ours).abs_diff(i16::from_le_bytes(*exact)) < 5, "{rate}, sector {sector}");
            }
        }
    }
}

#[test]
fn what_is_wrong_with_a_sheet_or_an_image_is_named() {
    let bin = raw(&iso(&[("LAST.DAT", &[1; 9000])]));
    let cause =
        |sheet: &str, bytes: &[u8]| open(sheet, &[("a.bin", bytes)]).and_then(|disc| disc.check()).unwrap_err().cause;
    let data = "FILE a.bin BINARY\nTRACK 01 MODE1/2352\nINDEX 01 00:00:00\n";
    assert!(cause(&data.replace("a.bin", "b.bin"), &bin).contains("b.bin, which is missing"));
    assert!(cause(data, &bin[..21 * RAW_SIZE]).contains("ends before LAST.DAT"));
    assert!(cause(&format!("{data}TRACK 02 AUDIO\nINDEX 01 09:00:00"), &bin).contains("before track 2"));
    assert!(cause(&format!("{data}TRACK 02 VIDEO"), &bin).contains("line 4"));
}
