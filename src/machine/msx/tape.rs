//! The MSX's use of the [`Deck`], and the BIOS's tape routines done in no time. The recording is a .cas file.

use super::CLOCK_HZ;
use super::bus::Bus;
use super::recorder::{Heard, Recorder};
use crate::machine::deck::{Deck, Unheard, signal};
use crate::media::Kind;
use crate::media::cas::{self, Header, MARKER, Reader};
use crate::media::shelf::Shelf;
use crate::state::{State, Stream, state_enum, sync_fields};

/// The recorded tape's file in the pool.
const RECORDING: u32 = u32::from_be_bytes(*b"MSXT");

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

pub struct Cassette {
    pub deck: Deck,
    source: Source,
    recorder: Recorder,
}

impl Default for Cassette {
    fn default() -> Self {
        let deck = Deck::new(CLOCK_HZ, Unheard::RunsOn, RECORDING);
        Self { deck, source: Source::Nowhere, recorder: Recorder::default() }
    }
}

impl State for Cassette {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"TAPE", 2, |s| {
            if s.version() == 1 {
                self.deck.sync_around(s, &mut self.source);
                return self.recorder.sync(s);
            }
            sync_fields!(self, s; deck, source, recorder);
        });
    }
}

impl Cassette {
    pub fn set_motor(&mut self, shelf: &Shelf, on: bool, time: u64) {
        self.deck.listen(time);
        self.deck.set_motor(signal(shelf), on);
    }

    pub fn level(&mut self, shelf: &Shelf, time: u64) -> bool {
        if !self.deck.motor() {
            return false;
        }
        self.deck.listen(time);
        self.deck.level(signal(shelf))
    }

    /// A tape that is read in no time does not run on from where the reading has come to.
    pub fn hold_at_reader(&mut self, time: u64) {
        if let Source::Inserted(reader) = self.source {
            self.deck.listen(time);
            self.deck.seek(reader.position);
        }
    }

    pub fn rewind(&mut self, time: u64) {
        self.deck.listen(time);
        self.deck.rewind();
        self.source = Source::Nowhere;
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
        cassette.deck.listen(time);
        if let Some(reader) = Reader::find_block(signal, cassette.deck.position(signal)) {
            cassette.deck.seek(reader.position);
            cassette.source = Source::Inserted(reader);
            return true;
        }
        let recording = cassette.deck.recording(&self.shelf.pool);
        if let Some((start, block)) = current_blocks(&recording).find(|&(start, _)| start > cassette.deck.read_back) {
            cassette.deck.read_back = start;
            cassette.source = Source::Recorded(start + block.len());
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
        let (time, cassette) = (self.tape_time(), &mut self.cassette);
        cassette.deck.listen(time);
        self.report.activity = Some(Kind::Tape);
        match &mut cassette.source {
            Source::Inserted(reader) => {
                let before = reader.position;
                let byte = reader.read_byte(signal(&self.shelf));
                cassette.deck.seek(if byte.is_some() { reader.position } else { before });
                if byte.is_none() {
                    cassette.source = Source::Nowhere;
                    self.report.message(format_args!("The tape's block breaks off at {}", before.clock()));
                }
                byte
            }
            Source::Recorded(end) if cassette.deck.read_back < *end => {
                cassette.deck.next_recorded_byte(&self.shelf.pool)
            }
            _ => None,
        }
    }

    pub fn tape_begin_block(&mut self) -> bool {
        let length = self.cassette.deck.recorded_length(&self.shelf.pool);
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
        let recorded = self.cassette.deck.record(&mut self.shelf.pool, bytes).is_ok();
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
