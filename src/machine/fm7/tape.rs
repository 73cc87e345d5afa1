//! The FM-7's use of the [`Deck`]. The BIOS reads a byte at a time, and the recording holds the bytes that it wrote.
//!
//! The tape moves in real time only while a loader listens, so whatever a program does between two instant reads, it
//! misses nothing.

use std::ops::Range;
use std::sync::Arc;

use super::{CLOCK_HZ, MILLISECOND};
use crate::machine::deck::{self, Deck, Recorded, Unheard};
use crate::media::fm7::tape::{self, BlockReader, Reading};
use crate::media::fm7::{Label, t77};
use crate::media::pool::Full;
use crate::media::shelf::{Drive, Shelf};
use crate::state::{State, Stream, sync_fields};

/// The longest that the tape runs on unheard.
const RUN_ON: u64 = 100 * MILLISECOND;
/// The pool's file for what the guest saves.
const SAVED: u32 = u32::from_be_bytes(*b"CAS0");

pub struct Cassette {
    /// A listing as F-BASIC would have saved it, which is in the deck if no real tape is.
    listing: Arc<[u8]>,
    pub deck: Deck,
    /// Watches what is written for the end of a file.
    written: BlockReader,
}

fn tape<'a>(listing: &'a [u8], shelf: &'a Shelf) -> &'a [u8] {
    if shelf.in_drive(Drive::Tape).is_some() { deck::signal(shelf) } else { listing }
}

impl Cassette {
    pub fn new(shelf: &Shelf) -> Self {
        let text = shelf.program.as_ref().map(|listing| [b"\r\n", listing.bytes()].concat());
        let file = text.map(|text| tape::file(Label::new(b"LISTING", Label::BASIC, true), &text));
        Self {
            listing: file.map(|file| tape::modulate(&file)).unwrap_or_default().into(),
            deck: Deck::new(CLOCK_HZ, Unheard::StopsAfter(RUN_ON), SAVED),
            written: BlockReader::default(),
        }
    }

    /// The first program on the tape.
    pub fn first_program(&self, shelf: &Shelf) -> Option<Label> {
        let labels = tape::blocks(tape::bytes(tape(&self.listing, shelf))).filter_map(|block| block.label());
        labels.into_iter().find(|label| label.kind != Label::DATA)
    }

    /// The addresses that the tape's first file fills, if that is machine code.
    pub fn first_code(&self, shelf: &Shelf) -> Option<Range<usize>> {
        let mut blocks = tape::blocks(tape::bytes(tape(&self.listing, shelf)));
        blocks.find_map(|block| block.label()).filter(|label| label.kind == Label::MACHINE_CODE)?;
        let &[_, length_high, length_low, high, low] = blocks.next()?.data.first_chunk()?;
        let start = usize::from(u16::from_be_bytes([high, low]));
        Some(start..start + usize::from(u16::from_be_bytes([length_high, length_low])))
    }

    pub fn motor(&self) -> bool {
        self.deck.motor()
    }

    pub fn set_motor(&mut self, on: bool, shelf: &Shelf) {
        self.deck.set_motor(tape(&self.listing, shelf), on);
    }

    pub fn level(&mut self, shelf: &Shelf, now: u64) -> bool {
        self.deck.listen(now);
        self.deck.level(tape(&self.listing, shelf)) || !self.motor()
    }

    pub fn read_byte(&mut self, shelf: &Shelf, now: u64) -> Reading {
        let signal = tape(&self.listing, shelf);
        let mut position = self.deck.position(signal);
        let reading = tape::read_byte(signal, &mut position);
        self.deck.seek(position);
        self.deck.skip_to(now);
        match reading {
            Reading::End => self.deck.next_recorded_byte(&shelf.pool).map_or(Reading::End, Reading::Byte),
            _ => reading,
        }
    }

    pub fn write_byte(&mut self, byte: u8, shelf: &mut Shelf) -> Result<(), Full> {
        self.deck.record(&mut shelf.pool, &[byte])?;
        if self.written.push(byte).is_some_and(|block| block.kind == tape::END) {
            self.deck.tidy(&mut shelf.pool, recorded_files);
        }
        Ok(())
    }

    pub fn export(&self, shelf: &Shelf) -> Option<Vec<u8>> {
        let saved = self.deck.recording(&shelf.pool);
        (!saved.is_empty()).then(|| t77::encode(&tape::modulate(&saved)))
    }
}

/// The gap before a header counts with the file before, since all such gaps are alike.
fn recorded_files(recording: &[u8]) -> Vec<Recorded> {
    let (mut files, mut reader) = (Vec::<Recorded>::new(), BlockReader::default());
    for (end, &byte) in (1_usize..).zip(recording) {
        let Some(block) = reader.push(byte) else { continue };
        if let Some(label) = block.label() {
            let header_size = tape::block(tape::HEADER, &tape::header(label), false).count();
            let start = end.saturating_sub(header_size).max(files.last().map_or(0, |last| last.start));
            files.push(Recorded { start, name: label.name.into(), is_whole: false });
        } else if let Some(file) = files.last_mut() {
            file.is_whole |= block.kind == tape::END;
        }
    }
    files
}

impl State for Cassette {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; deck, written; skip: listing);
    }
}
