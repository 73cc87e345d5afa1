//! Standard tape blocks, read and written in no time.

use super::IoError;
use crate::machine::plus4::firmware::guest::Guest;
use crate::machine::plus4::firmware::rom::*;
use crate::media::Kind;
use crate::media::cbm::tape::{BUFFER_BLOCK, END_OF_TAPE, Header};

pub type Buffered = [u8; BUFFER_BLOCK];

/// What the original measures on a leader of the nominal speed, in single clocks. Some turbo loaders scale theirs by it.
const THRESHOLDS: [u16; 3] = [0x140, 0x280, 0x280];

/// Reads the next block to where `TAPE_RANGE` says, and goes on at `TAPE_DONE`, with the carry set if that failed.
pub fn read_block(g: &mut Guest) {
    let (start, length) = (g.word(TAPE_RANGE), usize::from(g.word(TAPE_RANGE + 2).wrapping_neg()));
    let typed = usize::from(g.peek(TAPE_HAS_TYPE) >= 0x80);
    let block = g.bus.cassette.next_block(&g.bus.shelf, |bytes, intact| (bytes.to_vec(), intact));
    let (bytes, intact) = block.unwrap_or_default();
    let (kind, data) = bytes.split_at(typed.min(bytes.len()));
    g.store(TAPE_BLOCK_TYPE, kind);
    g.store(start, &data[..length.min(data.len())]);
    g.bus.report.activity = Some(Kind::Tape);
    (g.cpu.carry, g.cpu.pc) = (!intact || data.len() < length, TAPE_DONE);
}

/// Reads on to a header that is `wanted` and whose name begins with `name`, and leaves it in the tape buffer. At
/// the end of the tape the search goes on once from its start, as a player would rewind.
pub fn find_header(g: &mut Guest, name: &[u8], wanted: fn(Header) -> bool) -> Result<Buffered, IoError> {
    g.bus.report.activity = Some(Kind::Tape);
    for _ in 0..2 {
        while let Some(block) = next_buffered(g) {
            match block.as_ref().and_then(|block| Header::parse(block)) {
                Some(header) if header.kind() == END_OF_TAPE => break,
                Some(header) if wanted(header) && header.0[5..].starts_with(name) => {
                    fill_buffer(g, header.0);
                    return Ok(*header.0);
                }
                _ => {}
            }
        }
        g.bus.cassette.deck.rewind();
    }
    Err(IoError::FileNotFound)
}

/// `None` at the end of the tape, and `Some(None)` for a block that is not of the buffer's size.
pub fn next_buffered(g: &mut Guest) -> Option<Option<Buffered>> {
    g.bus.cassette.next_block(&g.bus.shelf, |bytes, _| bytes.try_into().ok())
}

pub fn fill_buffer(g: &mut Guest, block: &Buffered) {
    (TAPE_TIMES..).step_by(2).zip(THRESHOLDS).for_each(|(at, time)| g.set_word(at, time));
    g.poke(TAPE_BLOCK_TYPE, block[0]);
    g.store(TAPE_BUFFER, &block[1..]);
}

pub fn record(g: &mut Guest, blocks: &[&[u8]]) -> Result<(), IoError> {
    g.bus.report.activity = Some(Kind::Tape);
    g.bus.cassette.record(&mut g.bus.shelf, blocks).map_err(|full| {
        g.bus.report.message(format_args!("Nothing was saved: {full}."));
        IoError::DeviceNotPresent
    })
}
