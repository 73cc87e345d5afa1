//! The kanji ROM: 4096 glyphs of 32 bytes for each JIS level, behind a pair of ports for each.

use crate::state::{State, Stream, sync_fields};

const LEVEL_SIZE: usize = 0x2_0000;
const GLYPH_SIZE: usize = 32;

#[derive(Default)]
pub struct Kanji {
    rom: Vec<u8>,
    /// For each level, the glyph and the next of its bytes.
    glyphs: [u16; 2],
    bytes: [u8; 2],
}

impl Kanji {
    pub fn new(rom: Vec<u8>) -> Self {
        Self { rom, ..Self::default() }
    }

    /// The even port takes the low six bits of a glyph's number, and the odd one the high six.
    pub fn write(&mut self, port: u8, value: u8) {
        let level = usize::from(port >> 1 & 1);
        let (glyph, byte) = (&mut self.glyphs[level], &mut self.bytes[level]);
        let shift = 6 * (port & 1);
        (*glyph, *byte) = (*glyph & !(0x3F << shift) | u16::from(value & 0x3F) << shift, 0);
    }

    pub fn read(&mut self, port: u8) -> u8 {
        let level = usize::from(port >> 1 & 1);
        let (glyph, byte) = (self.glyphs[level], &mut self.bytes[level]);
        let offset = usize::from(std::mem::replace(byte, byte.wrapping_add(1))) % GLYPH_SIZE;
        self.rom.get(level * LEVEL_SIZE + usize::from(glyph) * GLYPH_SIZE + offset).copied().unwrap_or(0xFF)
    }
}

impl State for Kanji {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"KNJI", 1, |s| sync_fields!(self, s; glyphs, bytes; skip: rom));
    }
}

#[cfg(test)]
#[test]
fn a_glyph_is_read_round_and_round() {
    let mut kanji = Kanji::new((0..LEVEL_SIZE).map(|at| (at % 251) as u8).collect());
    [(0xD9, 2), (0xD8, 1)].into_iter().for_each(|(port, value)| kanji.write(port, value));
    let bytes: Vec<_> = (0..33).map(|_| kanji.read(0xD9)).collect();
    assert_eq!([bytes[0], bytes[31], bytes[32], kanji.read(0xDB)], [112, 143, 112, 0xFF]);
}
