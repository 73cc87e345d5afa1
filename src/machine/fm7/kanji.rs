//! The kanji ROM of JIS level 1, laid out from the built-in font.

use crate::font::kanji;

const SIZE: usize = 0x2_0000;

/// The address of a glyph's first line, in words.
fn address(row: u8, cell: u8) -> usize {
    const BASES: [[usize; 3]; 3] = [[0x0000, 0x2000, 0x1000], [0x4000, 0x6000, 0x8000], [0xA000, 0xC000, 0xE000]];
    BASES[usize::from(row >> 4) - 2][usize::from(cell >> 5) - 1]
        + usize::from(row & 15) * 512
        + usize::from(cell & 31) * 16
}

pub fn built_in_rom() -> Vec<u8> {
    let mut rom = vec![0; SIZE];
    for row in (0x21..=0x27).chain(0x30..=0x4F) {
        for cell in 0x21..=0x7E {
            rom[2 * address(row, cell)..][..32].copy_from_slice(kanji::full_width(row, cell).as_flattened());
        }
    }
    rom
}
