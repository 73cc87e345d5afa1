//! Takes the Japanese characters out of GNU Unifont, so that the core carries a seventh of it. `src/font/kanji.rs` reads
//! the result.

use unifont::{Glyph, get_glyph};

/// JIS X 0208 has no characters after this row.
const LAST_ROW: u8 = 0x74;

/// The 256 half-width glyphs of JIS X 0201, of 16 bytes each, and then 94 full-width ones of 32 bytes for each row.
pub fn sheet() -> Vec<u8> {
    let mut sheet = Vec::new();
    for code in 0..=u8::MAX {
        match half_width_character(code).and_then(get_glyph) {
            Some(Glyph::Halfwidth(lines)) => sheet.extend(lines),
            _ => sheet.extend([0; 16]),
        }
    }
    for row in 0x21..=LAST_ROW {
        for cell in 0x21..=0x7E {
            let lines = match full_width_character(row, cell).and_then(get_glyph) {
                Some(Glyph::Fullwidth(lines)) => *lines,
                Some(Glyph::Halfwidth(lines)) => lines.map(doubled),
                None => [0; 16],
            };
            sheet.extend(lines.map(u16::to_be_bytes).as_flattened());
        }
    }
    sheet
}

fn half_width_character(code: u8) -> Option<char> {
    match code {
        b'\\' => Some('¥'),
        b'~' => Some('‾'),
        b' '..=b'}' => Some(code.into()),
        0xA1..=0xDF => char::from_u32(u32::from('｡') + u32::from(code - 0xA1)),
        _ => None,
    }
}

fn full_width_character(row: u8, cell: u8) -> Option<char> {
    let bytes = [row | 0x80, cell | 0x80];
    encoding_rs::EUC_JP.decode_without_bom_handling_and_without_replacement(&bytes)?.chars().next()
}

/// Unifont has Greek, Cyrillic and box drawing at half the width that JIS gives them.
fn doubled(line: u8) -> u16 {
    (0..8).map(|dot| (u16::from(line >> dot & 1) * 3) << (2 * dot)).sum()
}
