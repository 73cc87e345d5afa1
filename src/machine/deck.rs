//! The tape deck of the three machines that have one.
//!
//! A tape is read in two ways from the one position: at once, for the firmware's routines, or as a level in real time,
//! for a game's own loader. What the guest saves goes to a recording in the pool, at which reading arrives after the end
//! of the tape. Each machine's `tape.rs` knows the format of both.

use std::collections::HashMap;

use crate::media::pool::{Full, Pool};
use crate::media::shelf::{Drive, Shelf};
use crate::media::signal::{Position, Transport};
use crate::state::{State, Stream, sync_fields};

/// What a tape does while its motor is on and no program listens. Times are the machine's.
#[derive(Clone, Copy)]
pub enum Unheard {
    RunsOn,
    /// It runs on for this long at most.
    StopsAfter(u64),
    /// A pause of this length or more does not count at all, as if the player were minding the keys.
    WaitsFrom(u64),
}

/// A file in the recording. It ends where the next begins.
pub struct Recorded {
    pub start: usize,
    pub name: Vec<u8>,
    pub is_whole: bool,
}

pub struct Deck {
    clock_hz: u64,
    unheard: Unheard,
    /// The recording's file in the pool.
    recording: u32,
    transport: Transport,
    /// The deck's own clock, and the machine's time when that last moved.
    played: u64,
    last_heard: u64,
    /// How much of the recording has been read.
    pub read_back: usize,
}

/// The tape in the drive as a signal. With none, that is empty.
pub fn signal(shelf: &Shelf) -> &[u8] {
    shelf.in_drive(Drive::Tape).map_or(&[], |tape| tape.bytes())
}

/// A time of a clock in microseconds, without overflow.
pub fn micros(time: u64, clock_hz: u64) -> u64 {
    time / clock_hz * 1_000_000 + time % clock_hz * 1_000_000 / clock_hz
}

impl Deck {
    pub fn new(clock_hz: u64, unheard: Unheard, recording: u32) -> Self {
        Self { clock_hz, unheard, recording, transport: Transport::default(), played: 0, last_heard: 0, read_back: 0 }
    }

    /// Moves the deck's clock on to `now`. Returns whether the whole time since it was last heard has counted.
    pub fn listen(&mut self, now: u64) -> bool {
        let pause = now.saturating_sub(self.last_heard);
        self.last_heard = now;
        let counted = match self.unheard {
            Unheard::RunsOn => {
                self.played = now;
                return true;
            }
            Unheard::StopsAfter(longest) => pause.min(longest),
            Unheard::WaitsFrom(long) if pause >= long => 0,
            Unheard::WaitsFrom(_) => pause,
        };
        self.played = self.played.saturating_add(counted);
        counted == pause
    }

    /// An instant read has taken until `now`, in which the tape has not moved on.
    pub fn skip_to(&mut self, now: u64) {
        self.last_heard = now;
    }

    pub fn motor(&self) -> bool {
        self.transport.motor()
    }

    pub fn set_motor(&mut self, signal: &[u8], on: bool) {
        self.transport.set_motor(signal, self.micros(), on);
    }

    pub fn level(&mut self, signal: &[u8]) -> bool {
        self.transport.level(signal, self.micros())
    }

    /// Where an instant read goes on from.
    pub fn position(&mut self, signal: &[u8]) -> Position {
        self.transport.position(signal, self.micros())
    }

    /// Winds the tape in no time.
    pub fn seek(&mut self, position: Position) {
        self.transport.seek(position, self.micros());
    }

    pub fn rewind(&mut self) {
        self.seek(Position::default());
        self.read_back = 0;
    }

    pub fn recording(&self, pool: &Pool) -> Vec<u8> {
        pool.contents(self.recording)
    }

    pub fn recorded_length(&self, pool: &Pool) -> usize {
        pool.length(self.recording)
    }

    /// Adds to the recording, all or nothing.
    pub fn record(&self, pool: &mut Pool, bytes: &[u8]) -> Result<(), Full> {
        pool.set_tail(self.recording, self.recorded_length(pool), bytes)
    }

    /// Takes out of the recording each file that was saved again since, and each that broke off if it has a whole
    /// namesake. So a game that saves again and again loads its last good save.
    pub fn tidy(&mut self, pool: &mut Pool, find_files: impl FnOnce(&[u8]) -> Vec<Recorded>) {
        let recording = self.recording(pool);
        let files = find_files(&recording);
        let last_whole: HashMap<_, _> =
            files.iter().filter(|file| file.is_whole).map(|file| (&file.name, file.start)).collect();
        let mut kept = recording[..files.first().map_or(recording.len(), |first| first.start)].to_vec();
        for (index, file) in files.iter().enumerate() {
            if last_whole.get(&file.name).is_none_or(|&start| start == file.start) {
                kept.extend(&recording[file.start..files.get(index + 1).map_or(recording.len(), |next| next.start)]);
            }
        }
        if kept.len() < recording.len() && pool.set_tail(self.recording, 0, &kept).is_ok() {
            self.read_back = 0;
        }
    }

    pub fn next_recorded_byte(&mut self, pool: &Pool) -> Option<u8> {
        if self.read_back >= self.recorded_length(pool) {
            return None;
        }
        let mut byte = [0];
        pool.patch(self.recording, self.read_back, &mut byte);
        self.read_back += 1;
        Some(byte[0])
    }

    /// The MSX's first version kept its own field between these two.
    pub fn sync_around(&mut self, s: &mut Stream, between: &mut impl State) {
        self.transport.sync(s);
        between.sync(s);
        self.read_back.sync(s);
    }

    fn micros(&self) -> u64 {
        micros(self.played, self.clock_hz)
    }
}

impl State for Deck {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"DECK", 1, |s| {
            sync_fields!(self, s; transport, played, last_heard, read_back; skip: clock_hz, unheard, recording);
        });
    }
}
