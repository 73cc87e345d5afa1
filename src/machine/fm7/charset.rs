//! The FM-7's character codes: JIS X 0201, with graphics in the gaps.

use crate::font;
use crate::media::text::Encoding;

const LOW_GRAPHICS: &str = "▁▂▃▄▅▆▇█▏▎▍▌▋▊▉┼┴┬┤├▔─│▕┌┐└┘╭╮╰╯";
const HIGH_GRAPHICS: &str = "═╞╪╡◢◣◥◤♠♥♦♣●○╱╲╳円年月日時分秒〒市区町村人▒ ";
const FULL_WIDTH_KANA: &str = "。「」、・ヲァィゥェォャュョッーアイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワン゛゜";
/// What the codes from 1 show when they are not obeyed. The last four are arrows.
const CONTROL_NAMES: &[u8; 54] = b"SHSXEXETEQAKBLBSHTLFHMCLCRSOSIDED1D2D3D4NKSNEBCNEMSBEC";
const ARROWS: [[u8; 8]; 4] = [
    [0x00, 0x08, 0x04, 0xFE, 0x04, 0x08, 0x00, 0x00],
    [0x00, 0x20, 0x40, 0xFE, 0x40, 0x20, 0x00, 0x00],
    [0x10, 0x38, 0x54, 0x10, 0x10, 0x10, 0x10, 0x00],
    [0x10, 0x10, 0x10, 0x10, 0x54, 0x38, 0x10, 0x00],
];
const FIRST_ARROW: u8 = 0x1C;
/// A dot in the middle is lost at 80 columns, so this zero has a stroke from corner to corner.
const ZERO: [u8; 8] = [0x7C, 0x86, 0x8A, 0x92, 0xA2, 0xC2, 0x7C, 0x00];
const FIRST_KANA: u8 = 0xA1;
const VOICED: u8 = 0xDE;
const HALF_VOICED: u8 = 0xDF;

/// What a code looks like. Control codes are blank.
pub fn character(code: u8) -> char {
    match code {
        b'\\' => '¥',
        0x20..=0x7E => code.into(),
        0x80..=0x9F => LOW_GRAPHICS.chars().nth(usize::from(code - 0x80)).unwrap_or(' '),
        0xA1..=0xDF => char::from_u32(0xFF61 + u32::from(code - FIRST_KANA)).unwrap_or(' '),
        0xE0.. => HIGH_GRAPHICS.chars().nth(usize::from(code - 0xE0)).unwrap_or(' '),
        _ => ' ',
    }
}

/// Letters are stretched from five dots to seven, since the FM-7's dots are less than half as wide as they are tall.
pub fn glyph(code: u8) -> [u8; 8] {
    let rows = match code {
        1..FIRST_ARROW => {
            let [first, second] = CONTROL_NAMES.as_chunks().0[usize::from(code - 1)];
            return font::pair(first.into(), second.into());
        }
        FIRST_ARROW..b' ' => return ARROWS[usize::from(code - FIRST_ARROW)],
        b'0' => return ZERO,
        _ => font::narrow(character(code)),
    };
    let stretch = |row: u8| [7, 6, 6, 5, 4, 4, 3].iter().fold(0, |wide, bit| wide << 1 | row >> bit & 1) << 1;
    if matches!(code, ..0x80 | 0xA0..0xE0) { rows.map(stretch) } else { rows }
}

pub fn code(wanted: char) -> Option<u8> {
    match wanted {
        '\0'..='\x7F' => Some(wanted as u8),
        '！'..='～' => Some((u32::from(wanted) - 0xFEE0) as u8),
        '￥' => Some(b'\\'),
        '\u{3000}' => Some(b' '),
        _ => (0..=u8::MAX).find(|&code| character(code) == wanted),
    }
}

pub fn decode(codes: &[u8]) -> String {
    codes.iter().copied().map(character).collect()
}

/// Kana of any width become half-width katakana, and what the machine lacks a question mark.
pub fn encode(text: &str, encoding: Encoding) -> Vec<u8> {
    let mut codes = Vec::new();
    for c in text.chars() {
        match code(c) {
            _ if encoding == Encoding::Bytes => codes.push(c as u8),
            Some(code) => codes.push(code),
            None => codes.extend(kana(c).unwrap_or([b'?', 0]).into_iter().filter(|&code| code != 0)),
        }
    }
    codes
}

/// The plain kana's code, and its voicing mark or 0. Unicode has the voiced forms just after the plain one.
fn kana(c: char) -> Option<[u8; 2]> {
    let katakana = u32::from(c) + if ('ぁ'..='ん').contains(&c) { 0x60 } else { 0 };
    (0..).zip([0, VOICED, HALF_VOICED]).find_map(|(back, mark)| {
        let place = FULL_WIDTH_KANA.chars().position(|plain| u32::from(plain) + back == katakana)?;
        Some([FIRST_KANA + place as u8, mark])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_codes_show_and_zero_is_no_letter() {
        let glyphs: std::collections::HashSet<_> = (1..=b'~').map(glyph).collect();
        assert_eq!(glyphs.len(), 126);
        let unlike: u32 = glyph(b'0').iter().zip(glyph(b'O')).map(|(zero, letter)| (zero ^ letter).count_ones()).sum();
        assert!(unlike >= 5);
    }

    #[test]
    fn every_visible_character_has_one_code_and_a_glyph() {
        for number in (0x21..=0xFE).filter(|number| ![0x7F, 0xA0].contains(number)) {
            assert_eq!(code(character(number)), Some(number));
            assert_ne!(font::narrow(character(number)), font::MISSING, "{number:02X}");
        }
    }

    #[test]
    fn wide_text_is_narrowed() {
        assert_eq!(decode(&encode("ゲームおパＡ\\漢", Encoding::Unicode)), "ｹﾞｰﾑｵﾊﾟA¥?");
    }
}
