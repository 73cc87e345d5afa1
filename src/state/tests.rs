use arrayvec::ArrayVec;

use super::*;

#[derive(Clone, Debug, Default, PartialEq)]
enum Task {
    #[default]
    Idle,
    Wait(u64),
    Paint {
        x: i16,
        y: i16,
    },
}
state_enum!(Task { 0 => Idle, 1 => Wait(until), 5 => Paint { x, y } });

#[derive(Clone, Debug, Default, PartialEq)]
struct Sample {
    index: u8,
    words: [u16; 2],
    tasks: ArrayVec<Task, 3>,
    maybe: Option<u32>,
}

impl State for Sample {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"SMPL", 1, |s| sync_fields!(self, s; index, words, tasks, maybe));
        s.require(self.index < 4, "index");
    }
}

fn sample() -> Sample {
    let tasks = [Task::Paint { x: -2, y: 3 }, Task::Idle].into_iter().collect();
    Sample { index: 3, words: [0x1234, 0x5678], tasks, maybe: Some(9) }
}

const SAVED: &[u8] = b"SMPL\x01\0\x14\0\0\0\x03\x34\x12\x78\x56\x02\0\0\0\x05\xfe\xff\x03\0\0\x01\x09\0\0\0";

#[test]
fn the_layout_is_fixed_width_and_little_endian() {
    let mut buffer = [0; 64];
    let length = Stream::save(&mut buffer, |s| sample().sync(s)).unwrap();
    assert_eq!(&buffer[..length], SAVED);
    let mut loaded = Sample { tasks: [const { Task::Wait(1) }; 3].into(), ..Sample::default() };
    assert_eq!(Stream::load(SAVED, |s| loaded.sync(s)), Ok(length));
    assert_eq!(loaded, sample());
}

#[test]
fn measuring_gives_the_largest_size_whatever_the_contents() {
    let largest = 10 + 1 + 4 + (4 + 3 * 9) + 5;
    assert_eq!(Stream::measure(|s| Sample::default().sync(s)), largest);
    assert_eq!(Stream::measure(|s| sample().sync(s)), largest);
}

#[test]
fn each_kind_of_damage_is_named() {
    for (at, byte, damage) in [
        (0, b'X', Damage::Invalid("chunk tag")),
        (4, 2, Damage::Newer),
        (6, 19, Damage::Invalid("chunk length")),
        (10, 4, Damage::Invalid("index")),
        (15, 4, Damage::Invalid("list length")),
        (19, 2, Damage::Invalid("enum tag")),
    ] {
        let mut bytes = SAVED.to_vec();
        bytes[at] = byte;
        assert_eq!(Stream::load(&bytes, |s| Sample::default().sync(s)), Err(damage));
    }
    assert_eq!(Stream::load(&SAVED[..20], |s| Sample::default().sync(s)), Err(Damage::Short));
}

#[test]
fn a_field_that_came_later_gets_its_default_from_an_older_state() {
    struct Later {
        first: u8,
        added: u16,
    }
    state_struct!(Later, b"LATE", 2, { first, added @ 2 });
    let mut later = Later { first: 0, added: 7 };
    Stream::load(b"LATE\x01\0\x01\0\0\0\x05", |s| later.sync(s)).unwrap();
    assert_eq!((later.first, later.added), (5, 0));
    Stream::load(b"LATE\x02\0\x03\0\0\0\x05\x06\0", |s| later.sync(s)).unwrap();
    assert_eq!(later.added, 6);
}

#[test]
fn format_1_has_no_lengths_and_no_headings_for_chunks_that_came_later() {
    let (mut byte, mut absent) = (0_u8, None::<u16>);
    let read = Stream::load_format(1, b"BORD\x02\0\xAA\xAA\x07", |s| {
        s.chunk(b"BORD", 2, |s| {
            s.card_of_format_1(&mut absent);
            s.chunk(b"PIC ", 1, |s| byte.sync(s));
        })
    });
    assert_eq!((read, byte, absent), (Ok(9), 7, None));
}

#[test]
fn the_schema_names_each_field_with_its_size() {
    let schema = Stream::describe(Schema::default(), |s| sample().sync(s));
    let expected = "SMPL v1: index 1 words 4 tasks 4 [ 1 |0 |1 8 |5 2 2 ] maybe 1 4";
    assert_eq!(Vec::from_iter(schema.lines), [expected]);
}

#[test]
fn pages_reports_only_those_that_differ() {
    let (mut memory, mut changed) = ([1, 1, 2, 2, 3], Vec::new());
    Stream::load(&[1, 1, 2, 9, 9], |s| s.pages(&mut memory, 2, |_| false, |page| changed.push(page))).unwrap();
    assert_eq!((memory, changed), ([1, 1, 2, 9, 9], vec![1, 2]));
}

#[test]
fn an_envelope_notices_any_changed_bit_and_ignores_padding() {
    let mut file = [0xAA; 64];
    let length = Envelope::STATE.seal(&mut file, |s| sample().sync(s)).unwrap();
    let mut loaded = Sample::default();
    Envelope::STATE.open(&file).unwrap().load(|s| loaded.sync(s)).unwrap();
    assert_eq!(loaded, sample());
    assert_eq!(Envelope::SAVE.open(&file).err(), Some(Damage::Foreign));
    for at in 0..length {
        let mut damaged = file;
        damaged[at] ^= 2;
        assert!(Envelope::STATE.open(&damaged).is_err(), "byte {at}");
    }
}
