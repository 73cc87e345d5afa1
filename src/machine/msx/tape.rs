//! The cassette deck, and the BIOS's tape routines done in no time.
//!
//! The inserted tape is always a signal. It plays into the PSG's port while the motor runs, for games that read it
//! themselves, and the routines here read on from the same place. What the guest saves goes to a second tape, kept in
//! the pool as a .cas file, at which reading arrives after the end of the first.

use super::CLOCK_HZ;
use super::bus::Bus;
use super::recorder::{Heard, Recorder};
use crate::media::Kind;
use crate::media::cas::{self, Header, MARKER, Reader};
use crate::media::shelf::Shelf;
use crate::media::signal::{Deck, Position};
use crate::state::{state_enum, state_struct};

/// The recorded tape's file in the pool.
pub const RECORDING: u32 = u32::from_be_bytes(*b"MSXT");

/// Where the next byte comes from.
#[derive(Default)]
enum Source {
    #[default]
    Nowhere,
    Inserted(Reader),
    /// The recorded tape, up to this offset.
    Recorded(usize),
}
state_enum!(Source { 0 => Nowhere, 1 => Inserted(reader), 2 => Recorded(end) });

#[derive(Default)]
pub struct Cassette {
    deck: Deck,
    source: Source,
    /// How far the recorded tape was read.
    recorded_offset: usize,
    recorder: Recorder,
}
state_struct!(Cassette { deck, source, recorded_offset, recorder });

/// The inserted tape, or none as an empty one.
pub fn signal(shelf: &Shelf) -> &[u8] {
    shelf.current().filter(|medium| medium.kind == Kind::Tape).map_or(&[], |tape| &tape.bytes)
}

pub fn micros(time: u64) -> u64 {
    time / CLOCK_HZ * 1_000_000 + time % CLOCK_HZ * 1_000_000 / CLOCK_HZ
}

impl Cassette {
    pub fn set_motor(&mut self, shelf: &Shelf, on: bool, time: u64) {
        self.deck.set_motor(signal(shelf), micros(time), on);
    }

    pub fn is_turning(&self) -> bool {
        self.deck.motor()
    }

    pub fn level(&mut self, shelf: &Shelf, time: u64) -> bool {
        self.deck.motor() && self.deck.level(signal(shelf), micros(time))
    }

    /// A tape that is read in no time does not run on from where the reading has come to.
    pub fn hold_at_reader(&mut self, time: u64) {
        if let Source::Inserted(reader) = self.source {
            self.deck.seek(reader.position, micros(time));
        }
    }

    pub fn rewind(&mut self, time: u64) {
        self.deck.seek(Position::default(), micros(time));
        (self.source, self.recorded_offset) = (Source::Nowhere, 0);
    }
}

impl Bus {
    /// The start of the frame is near enough for a tape that is wound in no time.
    fn tape_time(&self) -> u64 {
        self.vdp.frame_times().start
    }

    /// Winds to the next block. At the end of both tapes it fails, and rewinds them for another try.
    pub fn tape_find_block(&mut self) -> bool {
        let (time, signal, cassette) = (self.tape_time(), signal(&self.shelf), &mut self.cassette);
        self.report.activity = Some(Kind::Tape);
        if let Some(reader) = Reader::find_block(signal, cassette.deck.position(signal, micros(time))) {
            cassette.deck.seek(reader.position, micros(time));
            cassette.source = Source::Inserted(reader);
            return true;
        }
        let recording = self.shelf.pool.contents(RECORDING);
        if let Some((start, block)) = current_blocks(&recording).find(|&(start, _)| start > cassette.recorded_offset) {
            (cassette.recorded_offset, cassette.source) = (start, Source::Recorded(start + block.len()));
            return true;
        }
        cassette.rewind(time);
        let message = if signal.is_empty() && recording.is_empty() {
            "There is no tape"
        } else {
            "The tape ran out, and was rewound"
        };
        self.report.message(format_args!("{message}"));
        false
    }

    pub fn tape_read(&mut self) -> Option<u8> {
        let (time, cassette) = (micros(self.tape_time()), &mut self.cassette);
        self.report.activity = Some(Kind::Tape);
        match &mut cassette.source {
            Source::Inserted(reader) => {
                let before = reader.position;
                let byte = reader.read_byte(signal(&self.shelf));
                cassette.deck.seek(if byte.is_some() { reader.position } else { before }, time);
                if byte.is_none() {
                    cassette.source = Source::Nowhere;
                    self.report.message(format_args!("The tape's block breaks off at {}", before.clock()));
                }
                byte
            }
            Source::Recorded(end) if cassette.recorded_offset < *end => {
                let mut byte = [0];
                self.shelf.pool.read(RECORDING, &[], cassette.recorded_offset, &mut byte);
                cassette.recorded_offset += 1;
                Some(byte[0])
            }
            _ => None,
        }
    }

    pub fn tape_begin_block(&mut self) -> bool {
        let length = self.shelf.pool.length(RECORDING);
        self.record(&[0; 8][..length.next_multiple_of(MARKER.len()) - length]) && self.record(&MARKER)
    }

    pub fn tape_write(&mut self, byte: u8) -> bool {
        self.record(&[byte])
    }

    /// The cassette port's output has changed.
    pub fn tape_output(&mut self, is_high: bool, time: u64) {
        match self.cassette.recorder.follow(is_high, time) {
            Some(Heard::Header) => self.tape_begin_block(),
            Some(Heard::Byte(byte)) => self.tape_write(byte),
            None => return,
        };
    }

    fn record(&mut self, bytes: &[u8]) -> bool {
        self.report.activity = Some(Kind::Tape);
        let recorded = self.shelf.pool.set_tail(RECORDING, self.shelf.pool.length(RECORDING), bytes).is_ok();
        if !recorded {
            self.report.message(format_args!("The tape for saves is full"));
        }
        recorded
    }
}

/// The recorded tape's blocks, without the files that were saved again later under the same name.
fn current_blocks(recording: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut replaced = false;
    cas::blocks(recording).filter(move |&(start, block)| {
        if let Some(header) = Header::of(block) {
            replaced = cas::blocks(&recording[start..]).any(|(_, later)| Header::of(later) == Some(header));
        }
        !replaced
    })
}
