//! The text format that fonts are drawn in, for any height and up to eight dots of width.
//!
//! A sheet is a series of blocks. A block's first line names its characters, separated by blanks (`U+3B` for one
//! that cannot stand there as itself). One line follows for each row of dots, with the glyphs side by side: `#` is
//! ink and `.` is paper. Blank lines and lines that begin with `;` may stand between blocks.

/// The glyphs of one sheet. A glyph is one byte a row, with its leftmost dot in bit 7.
pub struct Sheet<const HEIGHT: usize> {
    glyphs: Vec<(char, [u8; HEIGHT])>,
}

impl<const HEIGHT: usize> Sheet<HEIGHT> {
    /// Reads a sheet.
    ///
    /// # Panics
    /// On a malformed one: sheets are part of the program, and each has a test that reads it.
    pub fn parse(text: &str) -> Self {
        let mut glyphs = Vec::new();
        let mut lines = text.lines();
        while let Some(names) = lines.find(|line| !line.is_empty() && !line.starts_with(';')) {
            let first = glyphs.len();
            glyphs.extend(names.split_ascii_whitespace().map(|name| (character(name), [0; HEIGHT])));
            for row in 0..HEIGHT {
                let mut drawings = lines.next().unwrap_or_default().split_ascii_whitespace();
                for (c, glyph) in &mut glyphs[first..] {
                    glyph[row] = dots(drawings.next().unwrap_or_else(|| panic!("{c} has no row {row}")));
                }
                assert!(drawings.next().is_none(), "row {row} has more drawings than {names}");
            }
        }
        glyphs.sort();
        assert!(glyphs.is_sorted_by(|a, b| a.0 < b.0), "a character is drawn twice");
        Self { glyphs }
    }

    pub fn glyph(&self, c: char) -> Option<[u8; HEIGHT]> {
        self.glyphs.binary_search_by_key(&c, |&(c, _)| c).ok().map(|index| self.glyphs[index].1)
    }
}

fn character(name: &str) -> char {
    let named = match name.strip_prefix("U+") {
        Some(hex) => u32::from_str_radix(hex, 16).ok().and_then(char::from_u32),
        None => name.parse().ok(),
    };
    named.unwrap_or_else(|| panic!("{name} is not one character"))
}

fn dots(drawing: &str) -> u8 {
    assert!(drawing.len() <= 8 && drawing.bytes().all(|dot| b"#.".contains(&dot)), "{drawing} is not a row of dots");
    drawing.bytes().enumerate().fold(0, |row, (x, dot)| row | u8::from(dot == b'#') << (7 - x))
}
