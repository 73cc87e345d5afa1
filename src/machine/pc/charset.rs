//! Code page 437, and its fonts in the three heights of the video BIOS.

use std::sync::LazyLock;

use crate::font;
use crate::font::sheet::Sheet;

const CONTROLS: &str = " ☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼";
const UPPER_HALF: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀\
                          αßΓπΣσµτΦΘΩδ∞∅∈∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{A0}";

/// The lines that leave each of the characters B3h to DAh upward, downward, left and right: 1 single, 2 double.
const BOXES: &str = "1100 1110 1120 2210 0210 0120 2220 2200 0220 2020 2010 1020 0110 1001 1011 0111 1101 0011 1111 1102 \
                     2201 2002 0202 2022 0222 2202 0022 2222 1022 2011 0122 0211 2001 1002 0102 0201 2211 1122 1010 0101";

/// Letters with a mark above, and the same letters bare.
const MARKED: (&str, &str) = ("üéâäàåêëèïîìÄÅÉôöòûùÿÖÜáíóúñÑ", "ueaaaaeeeıııAAEooouuyOUaıounN");

static SMALL: LazyLock<Sheet<8>> = LazyLock::new(|| Sheet::parse(include_str!("font8.txt")));

pub fn character(code: u8) -> char {
    match code {
        0..0x20 => CONTROLS.chars().nth(code.into()),
        0x7F => Some('⌂'),
        0x80.. => UPPER_HALF.chars().nth(usize::from(code - 0x80)),
        _ => None,
    }
    .unwrap_or(code.into())
}

/// The code of a character that a file name may hold.
pub fn code(c: char) -> Option<u8> {
    if c.is_ascii() { Some(c as u8) } else { (0x80..=0xFF).find(|&code| character(code) == c) }
}

/// All 256 glyphs, of 8, 14 or 16 rows.
pub fn font(height: usize) -> Vec<u8> {
    (0..=u8::MAX).flat_map(|code| glyph(code, height)).collect()
}

fn glyph(code: u8, height: usize) -> Vec<u8> {
    let (c, rows) = (character(code), 0..height);
    match code {
        0xB0..=0xB2 => {
            rows.map(|y| [[0x22, 0x88], [0x55, 0xAA], [0xDD, 0x77]][usize::from(code - 0xB0)][y % 2]).collect()
        }
        0xB3..=0xDA => {
            let arms = &BOXES.as_bytes()[usize::from(code - 0xB3) * 5..];
            rows.map(|y| box_row(std::array::from_fn(|n| arms[n] - b'0'), y as i32 - (height as i32 - 1) / 2)).collect()
        }
        0xDB..=0xDF => {
            let halves = [[0xFF, 0xFF], [0, 0xFF], [0xF0, 0xF0], [0x0F, 0x0F], [0xFF, 0]][usize::from(code - 0xDB)];
            rows.map(|y| halves[2 * y / height]).collect()
        }
        _ if height == 8 => small(c).into(),
        _ => tall(c)[(16 - height) / 2..][..height].into(),
    }
}

/// The shared narrow letters, made bold by doubling their outer columns.
fn small(c: char) -> [u8; 8] {
    SMALL.glyph(c).unwrap_or_else(|| {
        let rows = font::narrow(c);
        if rows.iter().any(|row| row & 7 != 0) {
            return rows;
        }
        rows.map(|row| {
            let (left, inner, right) = (row >> 7, row >> 1 & 0x38, row >> 3 & 1);
            // A lone inner dot is part of a stem, unless it stands between two others.
            let lone = inner & !(row << 1 >> 1) & !(row >> 2) & if left + right == 2 { 0 } else { 0xFF };
            (left * 0xC0)
                | inner
                | if inner == 0x28 {
                    lone << 1 & 0x40 | lone >> 1 & 0x04
                } else if inner == 0x20 {
                    lone << 1
                } else {
                    lone >> 1
                }
                | (right * 0x06)
        })
    })
}

fn tall(c: char) -> [u8; 16] {
    let bare = MARKED.0.chars().zip(MARKED.1.chars()).find_map(|(marked, bare)| (marked == c).then_some(bare));
    let Some(drawn) = font::tall(bare.unwrap_or(c)) else {
        let rows = small(c);
        // Pictures that fill their cell still do.
        let edge = if rows[0] == 0xFF { 0xFF } else { 0 };
        return [8, 8, 0, 1, 1, 2, 3, 3, 4, 5, 5, 6, 7, 8, 8, 8].map(|y| rows.get(y).copied().unwrap_or(edge));
    };
    let mut rows = [0; 16];
    rows[2..14].copy_from_slice(&drawn);
    if let Some(bare) = bare {
        if bare.is_uppercase() {
            rows.copy_within(2..4, 4);
            rows[3] = 0;
        }
        rows[if bare.is_uppercase() { 1 } else { 2 }..][..2].copy_from_slice(&small(c)[..2]);
    }
    rows
}

/// The row `y` rows below the axis. A double line is the outline of a wide one, which is how its corners come to meet.
fn box_row([up, down, left, right]: [u8; 4], y: i32) -> u8 {
    let wide = |x: i32, y: i32| {
        let vertical = (3..=4).contains(&x) && ((up == 2 && y <= 0) || (down == 2 && y >= 0));
        vertical || (y == 0 && ((left == 2 && x <= 4) || (right == 2 && x >= 3)))
    };
    let ink = |x: i32| {
        // A single line crosses a double one only if it goes on beyond it.
        let vertical = (3..=4).contains(&x) && ((up == 1 && y <= 0) || (down == 1 && y >= 0));
        let horizontal = y == 0 && ((left == 1 && x <= 4) || (right == 1 && x >= 3));
        let outline = (-2..=2).any(|dx| (-1..=1).any(|dy| wide(x + dx, y + dy)));
        if wide(x, y) {
            (vertical && up + down == 2) || (horizontal && left + right == 2)
        } else {
            vertical || horizontal || outline
        }
    };
    (0..8).fold(0, |row, x| row << 1 | u8::from(ink(x)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_has_a_glyph_of_its_own() {
        for height in [8, 14, 16] {
            let font = font(height);
            let mut glyphs: Vec<_> = font.chunks(height).take(255).skip(1).collect();
            glyphs.sort();
            glyphs.dedup();
            assert!(glyphs.len() >= 252, "{} of height {height}", glyphs.len());
        }
        assert!((0..255).all(|code| small(character(code)) != small('\u{FFFD}') || (0xB0..0xE0).contains(&code)));
        assert_eq!((character(0xE1), code('é')), ('ß', Some(0x82)));
    }
}
