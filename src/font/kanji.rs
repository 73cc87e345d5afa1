//! The 16-line Japanese font. Its glyphs are GNU Unifont's, under the SIL Open Font License 1.1.

static SHEET: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/kanji.bin"));

const HALF_WIDTH_SIZE: usize = 256 * 16;
const FIRST: u8 = 0x21;
const CELLS: usize = 94;

/// A character of JIS X 0201, top line first, leftmost dot in bit 7.
pub fn half_width(code: u8) -> [u8; 16] {
    SHEET.as_chunks().0[usize::from(code)]
}

/// A character of JIS X 0208 by the two bytes of its code, each line as its left and right half. Other codes are blank.
pub fn full_width(row: u8, cell: u8) -> [[u8; 2]; 16] {
    let [row, cell] = [row, cell].map(|part| usize::from(part.wrapping_sub(FIRST)));
    let glyphs = SHEET[HALF_WIDTH_SIZE..].as_chunks().0.as_chunks().0;
    match glyphs.get(row * CELLS + cell) {
        Some(glyph) if cell < CELLS => *glyph,
        _ => [[0; 2]; 16],
    }
}

#[cfg(test)]
#[test]
fn every_kanji_of_both_levels_has_a_glyph_of_its_own() {
    let codes = (0x30..=0x74).flat_map(|row| (0x21..=0x7E).map(move |cell| (row, cell)));
    let mut glyphs: std::collections::HashSet<_> = codes.map(|(row, cell)| full_width(row, cell)).collect();
    glyphs.remove(&[[0; 2]; 16]);
    assert!((6350..=6355).contains(&glyphs.len()), "{}", glyphs.len());
    // The kanji for "one" is a single stroke.
    assert_eq!(full_width(0x30, 0x6C).iter().filter(|line| line[0] != 0).count(), 1);
}
