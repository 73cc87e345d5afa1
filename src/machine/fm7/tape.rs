//! The FM-7's use of the [`Deck`]. The BIOS reads a byte at a time, and the recording holds the bytes that it wrote.
//!
//! The tape moves in real time only while a loader listens, so whatever a program does between two instant reads, it
//! misses nothing.

use std::ops::Range;
use std::sync::Arc;

use super::{CLOCK_HZ, MILLISECOND};
use crate::machine::deck::{self, Deck, Unheard};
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
    /// Watches what is written for the header of a file.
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
        match self.written.push(byte).and_then(|block| block.label()) {
            Some(label) => self.forget_older(label, shelf),
            None => Ok(()),
        }
    }

    /// A file that is saved again replaces its older self, as if the tape had been wound back to it.
    fn forget_older(&mut self, label: Label, shelf: &mut Shelf) -> Result<(), Full> {
        let (mut saved, mut reader) = (shelf.pool.contents(SAVED), BlockReader::default());
        let mut header_ends = (1..).zip(&saved).filter_map(|(end, &byte)| Some((end, reader.push(byte)?.label()?)));
        let older = header_ends.find(|(_, older)| older.name == label.name);
        if let (Some((older_end, _)), Some((next_end, _))) = (older, header_ends.next()) {
            // Headers are all as long, and the gap before the older one serves the next.
            let header_size = tape::block(tape::HEADER, &tape::header(label), false).count().min(older_end);
            saved.drain(older_end - header_size..next_end - header_size);
            self.deck.read_back = 0;
            shelf.pool.set_tail(SAVED, 0, &saved)?;
        }
        Ok(())
    }

    pub fn export(&self, shelf: &Shelf) -> Option<Vec<u8>> {
        let saved = self.deck.recording(&shelf.pool);
        (!saved.is_empty()).then(|| t77::encode(&tape::modulate(&saved)))
    }
}

impl State for Cassette {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; deck, written; skip: listing);
    }
}
