//! Our own fonts, keyed by Unicode character. Each machine maps its character codes to these.

mod accents;
pub mod kanji;
mod shapes;
pub mod sheet;

use std::sync::LazyLock;

pub use accents::precomposed;
use sheet::Sheet;

static NARROW: LazyLock<Sheet<8>> = LazyLock::new(|| Sheet::parse(include_str!("narrow.txt")));

static TALL: LazyLock<Sheet<12>> = LazyLock::new(|| Sheet::parse(include_str!("tall.txt")));

static TINY: LazyLock<Sheet<5>> = LazyLock::new(|| Sheet::parse(include_str!("tiny.txt")));

/// What stands for a character that has no glyph: a hollow box.
pub const MISSING: [u8; 8] = [0xF8, 0x88, 0x88, 0x88, 0x88, 0x88, 0xF8, 0x00];

/// The 8x8 glyph of `c`, top row first, leftmost dot in bit 7.
///
/// Letters and half-width katakana use the five left columns, hiragana six, kanji and pictures seven, and box and
/// block graphics all eight.
pub fn narrow(c: char) -> [u8; 8] {
    let drawn = |c| NARROW.glyph(c);
    drawn(c).or_else(|| shapes::draw(c)).or_else(|| accents::compose(c, drawn)).unwrap_or(MISSING)
}

/// The bold glyph of `c` that is 8 dots wide: ten rows for a capital, and two below the line.
pub fn tall(c: char) -> Option<[u8; 12]> {
    TALL.glyph(c)
}

/// Any character for our own menus: its width of 8 or 16, and its rows with the leftmost dot in bit 15.
pub fn sixteen_lines(c: char) -> (usize, [u16; 16]) {
    let from_rows = |row: &dyn Fn(usize) -> u8| (8, std::array::from_fn(|y| u16::from(row(y)) << 8));
    if let Some(rows) = tall(c).or((c == ' ').then_some([0; 12])) {
        return from_rows(&|y| rows.get(y.wrapping_sub(3)).copied().unwrap_or(0));
    }
    if ('\u{3000}'..='\u{FFFF}').contains(&c) {
        match *encoding_rs::EUC_JP.encode(c.encode_utf8(&mut [0; 4])).0 {
            [0x8E, code] => return from_rows(&|y| kanji::half_width(code)[y]),
            [row, cell] => return (16, kanji::full_width(row & 0x7F, cell & 0x7F).map(u16::from_be_bytes)),
            _ => {}
        }
    }
    let rows = narrow(c);
    if c.is_alphabetic() || c < '\u{2000}' {
        return from_rows(&|y| rows[y / 2] >> 1);
    }
    (16, std::array::from_fn(|y| (0..8).map(|x| u16::from(rows[y / 2] >> x & 1) * (3 << (2 * x))).sum()))
}

/// Two small capitals or figures in one 8x8 glyph, the second lower than the first, as control codes are shown.
pub fn pair(first: char, second: char) -> [u8; 8] {
    let mut rows = [0; 8];
    for (c, top, left) in [(first, 0, 0), (second, 2, 4)] {
        for (row, dots) in rows[top..].iter_mut().zip(TINY.glyph(c).unwrap_or_default()) {
            *row |= dots >> left;
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn ascii_is_complete_distinct_and_fits_a_six_dot_cell() {
        let glyphs: HashSet<_> = (' '..='~').map(narrow).collect();
        assert_eq!(glyphs.len(), 95);
        assert!(!glyphs.contains(&MISSING));
        assert!(glyphs.iter().flatten().all(|row| row & 0x07 == 0));
    }

    #[test]
    fn no_letter_or_sign_touches_the_next_line() {
        for c in (' '..='~').chain(['ç', 'Ç', 'ÿ']) {
            assert_eq!(narrow(c)[7], 0, "{c}");
        }
    }

    #[test]
    fn an_accent_sits_above_its_letter() {
        assert_eq!(narrow('ö')[2..], narrow('o')[2..]);
        assert_eq!(narrow('ö')[..2], [0x50, 0x00]);
        assert_eq!(narrow('Ü'), [0x50, 0x00, 0x88, 0x88, 0x88, 0x88, 0x70, 0x00]);
    }

    #[test]
    fn blocks_grow_by_eighths() {
        assert_eq!(narrow('▂'), [0, 0, 0, 0, 0, 0, 0xFF, 0xFF]);
        assert_eq!(narrow('▊'), [0xFC; 8]);
        assert_eq!(narrow('█'), [0xFF; 8]);
    }

    #[test]
    fn a_sheet_may_have_any_height() {
        let sheet = Sheet::<2>::parse("; a remark\n\nb U+3B\n#. ########\n.# .\n");
        assert_eq!(sheet.glyph('b'), Some([0x80, 0x40]));
        assert_eq!(sheet.glyph(';'), Some([0xFF, 0x00]));
        assert_eq!(sheet.glyph('c'), None);
    }
}
