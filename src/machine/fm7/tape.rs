//! The cassette deck.
//!
//! A tape can be read in two ways from the one position: a byte at a time and at once, for the BIOS, or as a level in
//! real time, for a game's own loader. It moves in real time only while such a loader listens, so whatever a program
//! does between two instant reads, it misses nothing.
//!
//! What the guest saves is kept as bytes in the pool, and follows the end of the tape.

use std::sync::Arc;

use super::{MILLISECOND, micros};
use crate::media::Kind;
use crate::media::fm7::tape::{self, BlockReader, Reading};
use crate::media::fm7::{Label, t77};
use crate::media::pool::Full;
use crate::media::shelf::Shelf;
use crate::media::signal::{Deck, Position};
use crate::state::{State, Stream, sync_fields};

/// The longest that the tape runs on unheard.
const RUN_ON: u64 = 100 * MILLISECOND;
/// The pool's file for what the guest saves.
const SAVED: u32 = u32::from_be_bytes(*b"CAS0");

#[derive(Default)]
pub struct Cassette {
    /// A listing as F-BASIC would have saved it, which is in the deck if no real tape is.
    listing: Arc<[u8]>,
    deck: Deck,
    /// The deck's own clock, which stands still while nothing listens.
    played: u64,
    last_heard: u64,
    /// How much of what was saved has been read.
    read_back: usize,
    /// Watches what is written for the header of a file.
    written: BlockReader,
}

fn tape<'a>(listing: &'a [u8], shelf: &'a Shelf) -> &'a [u8] {
    shelf.current().filter(|medium| medium.kind == Kind::Tape).map_or(listing, |medium| &medium.bytes)
}

impl Cassette {
    pub fn new(shelf: &Shelf) -> Self {
        let text = shelf.fixed.as_ref().map(|listing| [b"\r\n", &listing.bytes[..]].concat());
        let file = text.map(|text| tape::file(Label::new(b"LISTING", Label::BASIC, true), &text));
        Self { listing: file.map(|file| tape::modulate(&file)).unwrap_or_default().into(), ..Self::default() }
    }

    /// The first program on the tape.
    pub fn first_program(&self, shelf: &Shelf) -> Option<Label> {
        let labels = tape::blocks(tape::bytes(tape(&self.listing, shelf))).filter_map(|block| block.label());
        labels.into_iter().find(|label| label.kind != Label::DATA)
    }

    pub fn rewind(&mut self) {
        self.deck.seek(Position::default(), micros(self.played));
        self.read_back = 0;
    }

    pub fn motor(&self) -> bool {
        self.deck.motor()
    }

    pub fn set_motor(&mut self, on: bool, shelf: &Shelf) {
        self.deck.set_motor(tape(&self.listing, shelf), micros(self.played), on);
    }

    pub fn level(&mut self, shelf: &Shelf, now: u64) -> bool {
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.last_heard, now));
        self.played = self.played.saturating_add(elapsed.min(RUN_ON));
        self.deck.level(tape(&self.listing, shelf), micros(self.played)) || !self.motor()
    }

    pub fn read_byte(&mut self, shelf: &Shelf, now: u64) -> Reading {
        let signal = tape(&self.listing, shelf);
        let mut position = self.deck.position(signal, micros(self.played));
        let reading = tape::read_byte(signal, &mut position);
        self.deck.seek(position, micros(self.played));
        self.last_heard = now;
        if !matches!(reading, Reading::End) || self.read_back >= shelf.pool.length(SAVED) {
            return reading;
        }
        let mut byte = [0];
        shelf.pool.patch(SAVED, self.read_back, &mut byte);
        self.read_back += 1;
        Reading::Byte(byte[0])
    }

    pub fn write_byte(&mut self, byte: u8, shelf: &mut Shelf) -> Result<(), Full> {
        shelf.pool.set_tail(SAVED, shelf.pool.length(SAVED), &[byte])?;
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
            self.read_back = 0;
            shelf.pool.set_tail(SAVED, 0, &saved)?;
        }
        Ok(())
    }

    pub fn export(shelf: &Shelf) -> Option<Vec<u8>> {
        let saved = shelf.pool.contents(SAVED);
        (!saved.is_empty()).then(|| t77::encode(&tape::modulate(&saved)))
    }
}

impl State for Cassette {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; deck, played, last_heard, read_back, written; skip: listing);
    }
}
