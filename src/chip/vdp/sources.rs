//! Tells that a TMS9918's row would be drawn as it was last time, without fetching its tiles.
//!
//! One changed pattern fails this test for every row of its block. Their tiles are then fetched, and the frame's recipes
//! still spare those that come out the same.

use super::picture::HEIGHT;
use super::registers::Mode;
use super::{VRAM_SIZE, Vdp, Vram};

/// The patterns of a line lie in one block, and so do its colours.
const BLOCK_SIZE: usize = 0x800;
const BLOCKS: usize = VRAM_SIZE / BLOCK_SIZE;

/// What a row without sprites is drawn from. A row of border has only the registers.
#[derive(Clone, Copy, Default, PartialEq)]
struct Source {
    names: [u64; 4],
    registers: [u8; 8],
    /// Of its blocks of patterns and of colours.
    editions: [u32; 2],
    counter: Option<u8>,
}

/// A cache, which no state holds.
pub struct Sources {
    rows: [Option<Source>; HEIGHT],
    /// Each block as it was last seen, and how often it has been found changed.
    seen: Vec<([u8; BLOCK_SIZE], u32)>,
    /// A bit for each block that may have been written since.
    written: u64,
}

impl Sources {
    pub fn new() -> Self {
        Self { rows: [None; HEIGHT], seen: vec![([0; BLOCK_SIZE], 0); BLOCKS], written: 0 }
    }

    #[inline]
    pub fn note_write(&mut self, address: usize) {
        self.written |= 1 << (address / BLOCK_SIZE);
    }

    pub fn note_writes_anywhere(&mut self) {
        self.written = u64::MAX;
    }

    #[inline]
    fn edition(&mut self, vram: &Vram, address: usize) -> u32 {
        let block = address / BLOCK_SIZE;
        if self.written & 1 << block != 0 {
            self.look_again(vram, block);
        }
        self.seen[block].1
    }

    #[cold]
    fn look_again(&mut self, vram: &Vram, block: usize) {
        self.written &= !(1 << block);
        let (bytes, (seen, edition)) = (&vram.as_chunks().0[block], &mut self.seen[block]);
        if bytes != seen {
            (*seen, *edition) = (*bytes, edition.wrapping_add(1));
        }
    }
}

impl Vdp {
    /// Otherwise the row must now be drawn, since it will be taken to show this source.
    #[inline]
    pub(super) fn row_is_unchanged(&mut self, row: usize, counter: Option<u8>, is_whole: bool) -> bool {
        let source = if is_whole { self.source(counter) } else { None };
        let known = &mut self.sources.rows[row];
        if source.is_some() && *known == source {
            return true;
        }
        *known = source;
        false
    }

    #[inline]
    fn source(&mut self, counter: Option<u8>) -> Option<Source> {
        let registers = &self.registers;
        let border = Source { registers: std::array::from_fn(|register| registers[register]), ..Source::default() };
        let Some(y) = counter.map(usize::from) else { return Some(border) };
        let third = if registers.has_thirds() { y / 64 * BLOCK_SIZE } else { 0 };
        let colours = match registers.mode() {
            _ if !self.sprites.is_empty() => return None,
            Mode::Graphic1 => registers.colours(6).at(0),
            Mode::Graphic2 => registers.colours(13).at(third),
            _ => return None,
        };
        let tables = [registers.patterns(self.model).at(third), colours];
        let names = &self.vram.as_chunks::<8>().0.as_chunks::<4>().0[registers.names(10).at(y / 8 * 32) / 32];
        Some(Source {
            names: names.map(u64::from_ne_bytes),
            editions: tables.map(|address| self.sources.edition(&self.vram, address)),
            counter,
            ..border
        })
    }
}
