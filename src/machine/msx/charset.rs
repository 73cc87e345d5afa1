//! The MSX's character sets in Unicode.
//!
//! Codes below 20h are pictures on the screen but control codes in text, where a picture is written as
//! [`GRAPHIC_HEADER`] followed by its code plus 40h.

use arrayvec::ArrayVec;

use crate::machine::msx::config::Config;

pub const GRAPHIC_HEADER: u8 = 0x01;
pub const GRAPHIC_OFFSET: u8 = 0x40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Charset {
    International,
    Japanese,
}

/// Codes 00h to 1Fh, then 7Fh to FFh. No-break spaces stand where the set is blank.
const INTERNATIONAL: [&str; 2] = [
    "\u{A0}☺☻♥♦♣♠•◘○◙♂♀♪♫☼┼┴┬┤├┼│─┌┐└┘╳╱╲\u{1FBAF}",
    "⌂ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»ÃãĨĩÕõŨũĲĳ¾∽◇‰¶§\
     ▂▚▆\u{1FB82}▬\u{1FB85}▎▞▊\u{1FB87}\u{1FB8A}\u{1FB99}\u{1FB98}\u{1FB6D}\u{1FB6F}\u{1FB6C}\
     \u{1FB6E}\u{1FB9A}\u{1FB9B}▘▗▝▖\u{1FB96}Δ‡ω█▄▌▐▀αßΓπΣσµτΦΘΩδ∞∅∈∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{A0}",
];
const JAPANESE: [&str; 2] = [
    "\u{A0}月火水木金土日年円時分秒百千万π┴┬┤├┼│─┌┐└┘╳大中小",
    "\u{A0}♠♥♣♦○●をぁぃぅぇぉゃゅょっ\u{A0}あいうえおかきくけこさしすせそ\
     \u{A0}｡｢｣､･ｦｧｨｩｪｫｬｭｮｯｰｱｲｳｴｵｶｷｸｹｺｻｼｽｾｿﾀﾁﾂﾃﾄﾅﾆﾇﾈﾉﾊﾋﾌﾍﾎﾏﾐﾑﾒﾓﾔﾕﾖﾗﾘﾙﾚﾛﾜﾝﾞﾟ\
     たちつてとなにぬねのはひふへほまみむめもやゆよらりるれろわん\u{A0}\u{A0}",
];

impl Charset {
    pub fn of(config: Config) -> Self {
        if config.japanese { Self::Japanese } else { Self::International }
    }

    fn tables(self) -> [&'static str; 2] {
        match self {
            Self::International => INTERNATIONAL,
            Self::Japanese => JAPANESE,
        }
    }

    /// What the screen shows for `code`.
    pub fn character(self, code: u8) -> char {
        let [low, high] = self.tables();
        match code {
            b'\\' if self == Self::Japanese => Some('¥'),
            0x00..0x20 => low.chars().nth(code.into()),
            0x20..0x7F => Some(code.into()),
            0x7F.. => high.chars().nth(usize::from(code - 0x7F)),
        }
        .unwrap_or(' ')
    }

    /// The bytes that stand for `c` in text. Wide forms become narrow ones, and a voiced kana becomes two characters.
    pub fn text(self, c: char) -> Option<ArrayVec<u8, 2>> {
        let mut bytes = ArrayVec::new();
        for part in narrow_parts(c) {
            match self.code(part)? {
                code @ ..0x20 => bytes.try_extend_from_slice(&[GRAPHIC_HEADER, code + GRAPHIC_OFFSET]).ok()?,
                code => bytes.try_push(code).ok()?,
            }
        }
        Some(bytes)
    }

    /// The screen code that shows `c`.
    pub fn code(self, c: char) -> Option<u8> {
        let [low, high] = self.tables();
        match c {
            ' '..='~' => Some(c as u8),
            '\u{A0}' => Some(b' '),
            '¥' if self == Self::Japanese => Some(b'\\'),
            // Of the two crosses, the second is the one that joins the other box characters.
            '┼' => Some(0x15),
            _ => (0..).zip(low.chars()).chain((0x7F..=0xFF).zip(high.chars())).find(|it| it.1 == c).map(|it| it.0),
        }
    }
}

fn narrow_parts(c: char) -> impl Iterator<Item = char> {
    const WIDE: &str = "。「」、・ヲァィゥェォャュョッーアイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワン゛゜";
    const VOICED: &str = "がぎぐげござじずぜぞだぢづでどばびぶべぼガギグゲゴザジズゼゾダヂヅデドバビブベボ";
    const PLOSIVE: &str = "ぱぴぷぺぽパピプペポ";
    // Unicode puts these straight after the bare kana.
    let before = |steps| char::from_u32(u32::from(c) - steps).unwrap_or(c);
    let (bare, mark) = match c {
        'ヴ' => ('ウ', Some('ﾞ')),
        _ if VOICED.contains(c) => (before(1), Some('ﾞ')),
        _ if PLOSIVE.contains(c) => (before(2), Some('ﾟ')),
        '！'..='～' => (before(u32::from('！') - u32::from('!')), None),
        '\u{3000}' => (' ', None),
        '\u{3099}' => ('ﾞ', None),
        '\u{309A}' => ('ﾟ', None),
        '￥' => ('¥', None),
        '‾' => ('~', None),
        '‘' | '’' => ('\'', None),
        '−' | '–' | '—' => ('-', None),
        '◆' => ('♦', None),
        '〇' | '◯' => ('○', None),
        'β' => ('ß', None),
        _ => (c, None),
    };
    let narrow = WIDE.chars().zip('｡'..).find(|&(wide, _)| wide == bare).map_or(bare, |(_, narrow)| narrow);
    std::iter::once(narrow).chain(mark)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::font;

    #[test]
    fn every_code_has_a_glyph_and_maps_back() {
        for set in [Charset::International, Charset::Japanese] {
            assert_eq!(set.tables().map(|table| table.chars().count()), [32, 129]);
            for code in 0..=u8::MAX {
                let c = set.character(code);
                assert_ne!(font::narrow(c), font::MISSING, "{c}");
                assert!(matches!(c, '\u{A0}' | '┼') || set.code(c) == Some(code), "{c}");
            }
        }
    }
}
