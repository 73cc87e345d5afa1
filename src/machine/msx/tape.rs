//! The MSX's use of the [`Deck`], and the BIOS's tape routines done in no time. The recording is a .cas file.

use std::collections::HashMap;

use super::CLOCK_HZ;
use super::bus::Bus;
use super::recorder::{Heard, Recorder};
use crate::machine::deck::{Deck, Recorded, Unheard, signal};
use crate::media::Kind;
use crate::media::cas::{self, Header, MARKER, Reader};
use crate::media::shelf::Shelf;
use crate::state::{State, Stream, state_enum, sync_fields};

/// The recorded tape's file in the pool.
const RECORDING: u32 = u32::from_be_bytes(*b"MSXT");

/// Ten bytes for the type, and the name.
const HEADER_SIZE: usize = 16;
const TYPE_SIZE: usize = 10;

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
        let (time, cassette) = (self.tape_time(), &mut self.cassette);
        cassette.deck.tidy(&mut self.shelf.pool, recorded_files);
        let signal = signal(&self.shelf);
        self.report.activity = Some(Kind::Tape);
        cassette.deck.listen(time);
        if let Some(reader) = Reader::find_block(signal, cassette.deck.position(signal)) {
            cassette.deck.seek(reader.position);
            cassette.source = Source::Inserted(reader);
            return true;
        }
        let recording = cassette.deck.recording(&self.shelf.pool);
        if let Some((start, block)) = cas::blocks(&recording).find(|&(start, _)| start > cassette.deck.read_back) {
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

    /// The guest has ended a block.
    pub fn tape_end_block(&mut self) {
        self.cassette.deck.tidy(&mut self.shelf.pool, |recording| {
            // The file at the end may be only begun.
            let mut files = recorded_files(recording);
            if let Some(last) = files.last_mut().filter(|last| !last.is_whole) {
                last.name.clear();
            }
            files
        });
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

/// Games that save by themselves use headers of their own types, and data that no rule shows to be whole. So a file
/// also counts as whole if it is as long as its namesake before it. Blocks that follow no header all stay.
fn recorded_files(recording: &[u8]) -> Vec<Recorded> {
    let is_header =
        |block: &[u8]| block.len() == HEADER_SIZE && block[..TYPE_SIZE].iter().all(|&byte| byte == block[0]);
    let blocks: Vec<_> = cas::blocks(recording).collect();
    let (mut files, mut sizes) = (Vec::new(), HashMap::new());
    for file in blocks.chunk_by(|_, (_, next)| !is_header(next)) {
        let (start, name) = file[0];
        if is_header(name) {
            let data: Vec<_> = file[1..].iter().map(|&(_, block)| block).collect();
            let size: usize = data.iter().map(|block| block.len().next_multiple_of(MARKER.len())).sum();
            let longest = sizes.entry(name).or_insert(size);
            let is_whole = (size > 0 && size >= *longest)
                || Header::of(name).is_some_and(|header| header.first_short_block(&data).is_none());
            *longest = size.max(*longest);
            files.push(Recorded { start: start - MARKER.len(), name: name.into(), is_whole });
        }
    }
    files
}
