//! Accented Latin letters, put together from a letter and a mark.

/// Each combining mark, the letters that carry it, and the same letters bare.
const ACCENTED: [(char, &str, &str); 7] = [
    ('\u{300}', "àèìòùÀÈÌÒÙ", "aeıouAEIOU"),
    ('\u{301}', "áéíóúýÁÉÍÓÚÝ", "aeıouyAEIOUY"),
    ('\u{302}', "âêîôûÂÊÎÔÛ", "aeıouAEIOU"),
    ('\u{303}', "ãĩñõũÃĨÑÕŨ", "aınouAINOU"),
    ('\u{308}', "äëïöüÿÄËÏÖÜ", "aeıouyAEIOU"),
    ('\u{30A}', "åÅ", "aA"),
    (CEDILLA, "çÇ", "cC"),
];
const CEDILLA: char = '\u{327}';

/// The one character for `letter` followed by the combining `mark`.
pub fn precomposed(letter: char, mark: char) -> Option<char> {
    let (_, accented, bare) = ACCENTED.iter().find(|(known, ..)| *known == mark)?;
    bare.chars()
        .zip(accented.chars())
        .find(|&(bare, _)| bare == if letter == 'i' { 'ı' } else { letter })
        .map(|pair| pair.1)
}

/// `c` from the eight-row glyphs of its parts.
pub fn compose(c: char, glyph: impl Fn(char) -> Option<[u8; 8]>) -> Option<[u8; 8]> {
    let (mark, letter) = ACCENTED.iter().find_map(|(mark, accented, bare)| {
        accented.chars().zip(bare.chars()).find(|&(accented, _)| accented == c).map(|(_, bare)| (*mark, bare))
    })?;
    let mut rows = glyph(letter)?;
    if letter.is_uppercase() && mark != CEDILLA {
        // A capital gives up two of its rows to make room above it.
        rows = [0, 0, rows[0], rows[2], rows[3], rows[4], rows[6], 0];
    }
    if mark == CEDILLA {
        // A letter gives up one row to make room below it.
        rows = [rows[0], rows[1], rows[2], rows[3], rows[5], rows[6], 0, 0];
    }
    if mark != CEDILLA && letter == 'y' {
        // Its arms stand a row higher than other small letters, to leave room for its tail.
        rows[1] = 0;
    }
    let mark = glyph(mark)?;
    Some(std::array::from_fn(|y| rows[y] | mark[y]))
}
