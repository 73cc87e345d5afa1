//! What a key of the matrix types. Keys are numbered by row times eight plus bit.

use bitflags::bitflags;

use super::guest::Guest;
use super::rom::*;
use super::timing;
use crate::cpu::z80::flag;
use crate::machine::msx::charset::{Charset, GRAPHIC_HEADER, GRAPHIC_OFFSET};
use crate::machine::msx::config::Config;

bitflags! {
    /// Row 6 of the matrix.
    #[derive(Clone, Copy)]
    struct Modifiers: u8 {
        const SHIFT = 0x01;
        const CTRL = 0x02;
        const GRAPH = 0x04;
        const CODE = 0x10;
    }
}

const ACCENT: u8 = 21;
const FIRST_LETTER: u8 = 22;
const FIRST_MODIFIER: u8 = 48;
const CAPS: u8 = 51;
const KANA: u8 = 52;
const F1: u8 = 53;
const F5: u8 = 57;
const ESCAPE: u8 = 58;
const STOP: u8 = 60;
const HOME: u8 = 65;

/// From ESC to the end of the numeric keypad.
const FUNCTIONS: &[u8; 30] = b"\x1B\t\0\x08\x18\r \x0B\x12\x7F\x1D\x1E\x1F\x1C*+/0123456789-,.";

/// The first 48 keys, without and with SHIFT. A blank types nothing.
type Layer = [&'static str; 2];

const INTERNATIONAL: Layer =
    ["0123456789-=\\[];'`,./ abcdefghijklmnopqrstuvwxyz", ")!@#$%^&*(_+|{}:\"~<>? ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
const INTERNATIONAL_GRAPH: Layer = [
    "○¼½¾∩‰⌠√∞•─±╲☺♪♠♣∽≤≥╱ ▬┴◇▞\u{1FB6D}├┼┤▄▎▐█♂┘▆█\u{1FB98}┌\u{1FB9B}┬▂└\u{1FB6C}╳┐☼",
    "◙ ²ⁿ  ⌡  ◘\u{1FBAF}≡│☻♫♦♥≈«»÷ ■ ·▚\u{1FB6F}▗┼▖▀\u{1FB8A}▌\u{1FB87}♀▘\u{1FB82}\u{1FB96}\u{1FB99}⌐\u{1FB9A} \u{1FB85}▝\u{1FB6E}∙¬°",
];
const INTERNATIONAL_CODE: Layer =
    ["δƒ‡§¢ÿαßτç∈Θ ∅ωũĳσåªº äùìïîöüãíæĩõµñóúâôëûéòêèáà", "Δ¡₧¶£¥  ΓÇ   ΦΩŨĲΣÅ ¿ Ä    ÖÜÃ ÆĨÕ Ñ π    É     "];
const JAPANESE: Layer =
    ["0123456789-^\\@[;:],./ abcdefghijklmnopqrstuvwxyz", " !\"#$%&'()=~|`{+*}<>?_ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
const JAPANESE_GRAPH: &str = "万日月火水木金土百千─ 円 ○♣♥●小大♠♦ ┘└├┌┼┤時│  中分  π ┬秒┐ ┴ ╳年 ";
const KANA_JIS: Layer = [
    "わぬふあうえおやゆよほへｰﾞﾟれけむねるめろちこそしいはきくにまのりもみらせたすとかなひてさんつ",
    "をぬふぁぅぇぉゃゅょほへｰﾞ｢れけ｣､｡･ろちこそしぃはきくにまのりもみらせたすとかなひてさんっ",
];
const KANA_IN_ORDER: Layer = [
    "のあいうえおなにぬねらりるれろもﾞﾟよわをんさとつすくせそまふみむめゆやへほかけしこひてきちはた",
    "のぁぃぅぇぉなにぬねらりるれ｢もｰ｣ょ､｡･さとっすくせそまふみむめゅゃへほかけしこひてきちはた",
];
/// What the accent key makes of a vowel: alone, with SHIFT, with CODE, and with both.
const ACCENTED: [&str; 4] = ["àèìòù", "áéíóú", "âêîôû", "äëïöüÿ"];

/// The codes that the first 48 keys type, and then those with SHIFT.
pub fn table(config: Config) -> Vec<u8> {
    let layer = if config.japanese { JAPANESE } else { INTERNATIONAL };
    layer.concat().bytes().map(|code| if code == b' ' { 0 } else { code }).collect()
}

/// Serves `Trap::Key` for key C.
pub fn pressed(g: &mut Guest) {
    let key = g.cpu.c();
    let held = Modifiers::from_bits_truncate(!g.peek(NEWKEY + MODIFIER_ROW));
    let shift = held.contains(Modifiers::SHIFT);
    let before = g.word(PUTPNT);
    let mut event = None;
    match key {
        ..FIRST_MODIFIER => character_key(g, key, held),
        CAPS => {
            g.poke(CAPST, if g.is_set(CAPST) { 0 } else { 0xFF });
            g.output(PPI_CONTROL, LAMP_BIT as u8 | u8::from(!g.is_set(CAPST)));
        }
        KANA if g.config().japanese => g.poke(KANAST, if g.is_set(KANAST) { 0 } else { 0xFF }),
        F1..=F5 => {
            let number = u16::from(key - F1) + if shift { 5 } else { 0 };
            if g.is_set(FNKFLG + number) && g.word(CURLIN) != u16::MAX {
                event = Some(TRPTBL + 3 * number);
            } else {
                let text: [u8; 16] = g.bytes(FNKSTR + 16 * number);
                for byte in text.into_iter().take_while(|&byte| byte != 0) {
                    put(g, byte);
                }
            }
        }
        STOP if held.contains(Modifiers::CTRL) => {
            g.poke(INTFLG, CTRL_STOP as u8);
            put(g, CTRL_STOP as u8);
        }
        STOP => g.poke(INTFLG, STOP_ALONE as u8),
        HOME if shift => put(g, super::console::CLEAR),
        ESCAPE.. => match FUNCTIONS.get(usize::from(key - ESCAPE)) {
            Some(&byte) => put(g, byte),
            None => g.report().note(format_args!("MSX keyboard: the matrix has no key {key}")),
        },
        // The modifiers type nothing by themselves.
        _ => {}
    }
    g.cpu.hl = event.unwrap_or_default();
    g.cpu.set_flag(flag::ZERO, event.is_none());
    g.cpu.set_flag(flag::CARRY, g.word(PUTPNT) != before);
    g.take(timing::KEY_DECODED);
}

fn character_key(g: &mut Guest, key: u8, held: Modifiers) {
    let japanese = g.config().japanese;
    let shift = held.contains(Modifiers::SHIFT);
    let on = |layer: Layer| layer[usize::from(shift)].chars().nth(key.into()).filter(|&c| c != ' ');
    let plain = on(if japanese { JAPANESE } else { INTERNATIONAL });
    let caps = g.is_set(CAPST);
    let typed = if held.contains(Modifiers::CTRL) {
        match plain {
            Some(c @ '@'..) => return put(g, c as u8 & 0x1F),
            _ if japanese => plain,
            _ => None,
        }
    } else if held.contains(Modifiers::GRAPH) {
        on(if japanese { [JAPANESE_GRAPH; 2] } else { INTERNATIONAL_GRAPH })
    } else if japanese && g.is_set(KANAST) {
        let kana = on(if g.is_set(KANAMD) { KANA_JIS } else { KANA_IN_ORDER });
        if let Some(code) = kana.and_then(|c| Charset::Japanese.code(c)) {
            put(g, if caps { katakana(code) } else { code });
        }
        return;
    } else if japanese {
        // Here SHIFT undoes CAPS.
        if caps && key >= FIRST_LETTER { on([JAPANESE[1], JAPANESE[0]]) } else { plain }
    } else if key == ACCENT {
        return g.poke(KANAST, 1 + u8::from(shift) + 2 * u8::from(held.contains(Modifiers::CODE)));
    } else {
        let c = if held.contains(Modifiers::CODE) { on(INTERNATIONAL_CODE) } else { plain };
        let c = c.map(|c| with_pending_accent(g, c));
        if caps || shift && key >= FIRST_LETTER && c != Some('π') { c.map(capital) } else { c }
    };
    match typed.and_then(|c| Charset::of(g.config()).code(c)) {
        Some(code @ ..0x20) => {
            put(g, GRAPHIC_HEADER);
            put(g, code + GRAPHIC_OFFSET);
        }
        Some(code) => put(g, code),
        None => {}
    }
}

fn with_pending_accent(g: &mut Guest, c: char) -> char {
    let accented = ACCENTED.get(usize::from(g.peek(KANAST).wrapping_sub(1)));
    g.poke(KANAST, 0);
    match (accented, "aeiouy".find(c.to_ascii_lowercase())) {
        (Some(letters), Some(vowel)) => letters.chars().nth(vowel).unwrap_or(c),
        _ => c,
    }
}

/// A Latin letter's capital, which loses its accent if the character set has no room for it.
fn capital(c: char) -> char {
    let mut bare = "àáâèêëìíîïòóôùúûÿ".chars().zip("AAAEEEIIIIOOOUUUY".chars());
    match bare.find(|&(accented, _)| accented == c) {
        Some((_, capital)) => capital,
        None if c <= 'ũ' && !matches!(c, 'ß' | 'µ') => c.to_uppercase().next().unwrap_or(c),
        None => c,
    }
}

fn katakana(hiragana: u8) -> u8 {
    match hiragana {
        0x86..0xA0 => hiragana + 0x20,
        0xE0.. => hiragana - 0x20,
        _ => hiragana,
    }
}

/// Adds a byte to the keyboard buffer, unless that is full.
pub fn put(g: &mut Guest, byte: u8) {
    let at = g.word(PUTPNT);
    let next = following(at);
    if next != g.word(GETPNT) {
        g.poke(at, byte);
        g.set_word(PUTPNT, next);
    }
}

pub fn take(g: &mut Guest) -> Option<u8> {
    let at = g.word(GETPNT);
    if at == g.word(PUTPNT) {
        return None;
    }
    g.set_word(GETPNT, following(at));
    Some(g.peek(at))
}

fn following(at: u16) -> u16 {
    if at.wrapping_add(1) == KEYBUF_END { KEYBUF } else { at.wrapping_add(1) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_layer_has_48_keys_of_its_character_set() {
        let international =
            [INTERNATIONAL, INTERNATIONAL_GRAPH, INTERNATIONAL_CODE].map(|l| (Charset::International, l));
        let japanese = [JAPANESE, [JAPANESE_GRAPH; 2], KANA_JIS, KANA_IN_ORDER].map(|l| (Charset::Japanese, l));
        for (set, layer) in international.into_iter().chain(japanese) {
            for keys in layer {
                assert_eq!(keys.chars().filter_map(|c| set.code(c)).count(), 48, "{keys}");
            }
        }
    }
}
