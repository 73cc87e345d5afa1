//! The kanji ROM: 4096 glyphs of 32 bytes for each JIS level, behind a pair of ports for each.

use crate::font::kanji as font;
use crate::state::{State, Stream, sync_fields};

const LEVEL_SIZE: usize = 0x2_0000;
const GLYPH_SIZE: usize = 32;

/// The rows of JIS whose places hold the half-width characters: those below 80h, and those from A0h.
pub const ROMAN_ROW: u8 = 0x20;
pub const KANA_ROW: u8 = 0x29;

/// Where a character is in the ROM, in glyphs. The second level follows the first.
pub fn glyph_number(row: u8, cell: u8) -> Option<usize> {
    let place = |first_row: u8| usize::from(row - first_row) * 96 + usize::from(cell - 0x20);
    match (row, cell) {
        (_, ..0x20 | 0x80..) => None,
        (0x20..=0x29, _) => Some(place(0x20)),
        (0x30..=0x4F, _) => Some(1024 + place(0x30)),
        (0x50..=0x79, _) => Some(4096 + place(0x50)),
        _ => None,
    }
}

/// Both levels, from the built-in font. A glyph is its four quarters, from the top left to the bottom right.
pub fn built_in_rom() -> Vec<u8> {
    let mut rom = vec![0; 2 * LEVEL_SIZE];
    let glyphs = rom.as_chunks_mut::<GLYPH_SIZE>().0;
    for row in 0x20..=0x74 {
        for cell in 0x20..=0x7F {
            let lines = match row {
                ROMAN_ROW => half_width(cell),
                KANA_ROW => half_width(cell | 0x80),
                _ => font::full_width(row, cell),
            };
            if let Some(number) = glyph_number(row, cell) {
                glyphs[number] = std::array::from_fn(|at| lines[at / 16 * 8 + at % 8][at / 8 % 2]);
            }
        }
    }
    pass_checks(glyphs);
    rom
}

/// At the left is the glyph, and at the right the same in twelve lines.
fn half_width(code: u8) -> [[u8; 2]; 16] {
    let glyph = font::half_width(code);
    std::array::from_fn(|line| [glyph[line], if line < 12 { glyph[line + 3] } else { 0 }])
}

/// Programs know that a level is fitted by the first quarter of one glyph: the reverse solidus must be a plain diagonal,
/// and that of 737Eh must add up to 95h.
fn pass_checks(glyphs: &mut [[u8; GLYPH_SIZE]]) {
    const REVERSE_SOLIDUS: usize = 0x80;
    const SUMMED: usize = 0x1D7E;
    glyphs[REVERSE_SOLIDUS] = [0; GLYPH_SIZE];
    for line in 1..8 {
        glyphs[REVERSE_SOLIDUS][line] = 0x80 >> line;
        glyphs[REVERSE_SOLIDUS][23 + line] = 0x80 >> (line - 1);
    }
    let glyph = &mut glyphs[SUMMED];
    glyph[0] = glyph[1..8].iter().fold(0x95, |rest: u8, &line| rest.wrapping_sub(line));
}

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
fn the_built_in_rom_passes_the_checks_for_both_levels() {
    let mut kanji = Kanji::new(built_in_rom());
    let mut quarter = |port: u8, low: u8, high: u8| {
        kanji.write(port, low);
        kanji.write(port + 1, high);
        [(); 8].map(|()| kanji.read(port + 1))
    };
    assert_eq!(quarter(0xD8, 0, 2), [0x00, 0x40, 0x20, 0x10, 0x08, 0x04, 0x02, 0x01]);
    assert_eq!(quarter(0xDA, 0x3E, 0x35).into_iter().fold(0, u8::wrapping_add), 0x95);
    assert_eq!(quarter(0xD8, 1, 16), std::array::from_fn(|line| font::full_width(0x30, 0x21)[line][0]));
}

#[cfg(test)]
#[test]
fn a_glyph_is_read_round_and_round() {
    let mut kanji = Kanji::new((0..LEVEL_SIZE).map(|at| (at % 251) as u8).collect());
    [(0xD9, 2), (0xD8, 1)].into_iter().for_each(|(port, value)| kanji.write(port, value));
    let bytes: Vec<_> = (0..33).map(|_| kanji.read(0xD9)).collect();
    assert_eq!([bytes[0], bytes[31], bytes[32], kanji.read(0xDB)], [112, 143, 112, 0xFF]);
}
