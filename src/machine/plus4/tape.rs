//! The tape deck. PLAY is down whenever a tape is in it.

use std::sync::Arc;

use crate::machine::deck::{Deck, Recorded, Unheard};
use crate::machine::report::Report;
use crate::media::cbm::{program, tape};
use crate::media::pool::Full;
use crate::media::shelf::{Drive, Shelf};
use crate::media::{Kind, Medium};
use crate::state::{State, Stream, sync_fields};

/// The tape waits for a program that has not looked at it for this long, as if the player were minding the keys.
const PATIENCE_MICROS: u64 = 5000;
/// The pool's file of what the guest has saved: blocks, each after its 16-bit length.
const RECORDING: u32 = 1;

/// A medium as a signal and as the blocks in it.
struct Tape {
    id: u32,
    signal: Arc<[u8]>,
    blocks: Vec<tape::Block>,
}

impl Tape {
    fn of(medium: &Medium) -> Self {
        let (signal, blocks) = match program::unwrap_t64(medium.bytes()).ok().filter(|_| medium.format == "t64") {
            Some(programs) => {
                let (silence, blocks) = tape::blocks_of_programs(&programs);
                (silence.into(), blocks)
            }
            None => (medium.bytes().into(), tape::read_blocks(medium.bytes())),
        };
        Self { id: medium.id, signal, blocks }
    }
}

pub struct Cassette {
    /// Its clock counts microseconds.
    pub deck: Deck,
    tapes: Vec<Tape>,
}

impl Cassette {
    pub fn new(shelf: &Shelf) -> Self {
        let tapes = shelf.removable.iter().filter(|medium| medium.kind == Kind::Tape).map(Tape::of).collect();
        let mut deck = Deck::new(1_000_000, Unheard::WaitsFrom(PATIENCE_MICROS), RECORDING);
        deck.set_motor(&[], true);
        Self { deck, tapes }
    }

    pub fn is_playing(shelf: &Shelf) -> bool {
        shelf.in_drive(Drive::Tape).is_some()
    }

    /// The read line, with the motor on.
    pub fn level(&mut self, shelf: &Shelf, micros: u64, report: &mut Report) -> bool {
        if self.deck.listen(micros) {
            report.activity = Some(Kind::Tape);
        }
        self.current(shelf).is_some_and(|index| self.deck.level(&self.tapes[index].signal))
    }

    /// Winds past the next block and hands it to `take`, with whether it was read without error.
    pub fn next_block<T>(&mut self, shelf: &Shelf, take: impl FnOnce(&[u8], bool) -> T) -> Option<T> {
        if let Some(index) = self.current(shelf) {
            let Tape { signal, blocks, .. } = &self.tapes[index];
            let here = self.deck.position(signal).micros;
            if let Some(block) = blocks.iter().find(|block| block.end.micros > here) {
                self.deck.seek(block.end);
                return Some(take(&block.bytes, block.intact));
            }
        }
        let recorded = self.deck.recording(&shelf.pool);
        let block = recorded_blocks(recorded.get(self.deck.read_back..)?).next()?;
        self.deck.read_back += 2 + block.len();
        Some(take(block, true))
    }

    /// The standard blocks of the tape in the deck.
    pub fn blocks(&mut self, shelf: &Shelf) -> &[tape::Block] {
        self.current(shelf).map_or(&[], |index| &self.tapes[index].blocks)
    }

    /// A tape that the player has added since the start is read now.
    fn current(&mut self, shelf: &Shelf) -> Option<usize> {
        let medium = shelf.in_drive(Drive::Tape)?;
        self.tapes.iter().position(|tape| tape.id == medium.id).or_else(|| {
            self.tapes.push(Tape::of(medium));
            Some(self.tapes.len() - 1)
        })
    }

    /// Adds blocks to what the guest has saved, all or none.
    pub fn record(&mut self, shelf: &mut Shelf, blocks: &[&[u8]]) -> Result<(), Full> {
        let mut framed = Vec::new();
        for block in blocks {
            framed.extend((block.len() as u16).to_le_bytes());
            framed.extend(*block);
        }
        self.deck.record(&mut shelf.pool, &framed)?;
        self.deck.tidy(&mut shelf.pool, recorded_files);
        Ok(())
    }

    /// What the guest has saved, as a .tap image.
    pub fn export(&self, shelf: &Shelf) -> Option<Vec<u8>> {
        let recording = self.deck.recording(&shelf.pool);
        (!recording.is_empty()).then(|| tape::write_tap(recorded_blocks(&recording)))
    }
}

/// A program is recorded at once with its header. A data file is whole once a block has the zero that ends it, and
/// until then it has no name, so that it neither replaces its namesake nor is dropped.
fn recorded_files(recording: &[u8]) -> Vec<Recorded> {
    let (mut files, mut start, mut is_program_data) = (Vec::<Recorded>::new(), 0, false);
    for block in recorded_blocks(recording) {
        let header = if is_program_data { None } else { tape::Header::parse(block) };
        is_program_data = header.is_some_and(|header| header.is_program());
        match (header, files.last_mut()) {
            (Some(header), _) if is_program_data || header.kind() == tape::FILE_HEADER => {
                let name = [&[u8::from(is_program_data)], header.name()].concat();
                files.push(Recorded { start, name, is_whole: is_program_data });
            }
            (_, Some(file)) if block.first() == Some(&tape::FILE_DATA) => file.is_whole |= block.contains(&0),
            _ => {}
        }
        start += 2 + block.len();
    }
    if let Some(last) = files.last_mut().filter(|last| !last.is_whole) {
        last.name.clear();
    }
    files
}

fn recorded_blocks(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (length, tail) = rest.split_first_chunk()?;
        let block;
        (block, rest) = tail.split_at_checked(u16::from_le_bytes(*length).into())?;
        Some(block)
    })
}

impl State for Cassette {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; deck; skip: tapes);
    }
}
