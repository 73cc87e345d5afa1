//! The 256 characters. Listings spell the pictures as their bytes, or as the emoji that IchigoJam's makers chose.

use std::sync::LazyLock;

use crate::font::{self, sheet::Sheet};

static PICTURES: LazyLock<Sheet<8>> = LazyLock::new(|| Sheet::parse(include_str!("pictures.txt")));

const FILLS: &str = " █▓▒░▤▥▦";
const SHAPES: &str = "\u{3000}▘▝▀▖▌▞▛▗▚▐▜▄▙▟█・━┃╋┫┣┻┳┏┓┗┛◤◥◣◢¥";
const FIRST_SHAPE: u8 = 0x80;
const FIRST_KANA: u8 = 0xA1;
const FIGURES: &str = "←→↑↓♠♥♣♦⚫⚪🔟🍙🐱👾♪🌀🚀🛸⌇🚁💥💰🧰📶🚪🕴🕺💃🏌🏃🚶🍓";
const FIRST_FIGURE: u8 = 0xE0;

pub fn character(code: u8) -> char {
    let listed = match code {
        ..b' ' => FILLS.chars().nth(code.into()),
        b' '..=b'~' => Some(code.into()),
        0x7F => None,
        FIRST_SHAPE..FIRST_KANA => SHAPES.chars().nth((code - FIRST_SHAPE).into()),
        FIRST_KANA..FIRST_FIGURE => char::from_u32(u32::from('｡') + u32::from(code - FIRST_KANA)),
        FIRST_FIGURE.. => FIGURES.chars().nth((code - FIRST_FIGURE).into()),
    };
    listed.unwrap_or(' ')
}

/// A character below U+100 is the byte of its number, as in a file that came from the machine, and some tools add
/// 100h to those from 80h on. One that the machine lacks is a question mark.
pub fn encode(text: &str) -> Vec<u8> {
    const EMOJI_SELECTOR: char = '\u{FE0F}';
    let mut codes = Vec::new();
    for wanted in text.chars().filter(|&c| c != EMOJI_SELECTOR) {
        let listed = || (FIRST_SHAPE..=u8::MAX).find(|&code| character(code) == wanted);
        codes.push(match wanted {
            ..='\u{FF}' | '\u{180}'..='\u{1FF}' => wanted as u8,
            _ => listed().unwrap_or(b'?'),
        });
    }
    codes
}

pub fn pattern(code: u8) -> [u8; 8] {
    let character = character(code);
    match PICTURES.glyph(character) {
        Some(picture) => picture,
        None if code == FIRST_SHAPE => [0; 8],
        // Letters are narrow, and go in the middle of the cell.
        None if matches!(code, b' '..FIRST_SHAPE | 0xA0..FIRST_FIGURE) => font::narrow(character).map(|row| row >> 1),
        None => font::narrow(character),
    }
}
