//! Text files as people save them.

use std::borrow::Cow;

use encoding_rs::{SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE};

const CTRL_Z: char = '\x1A';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// UTF-8 (ASCII too) or UTF-16.
    Unicode,
    ShiftJis,
    /// An 8-bit set, most likely the machine's own. Each byte became the character with the same number.
    Bytes,
}

pub struct Text {
    /// Lines end in `\n`. There is no byte order mark, and nothing from a Ctrl-Z on.
    pub string: String,
    pub encoding: Encoding,
}

impl Text {
    pub fn decode(bytes: &[u8]) -> Self {
        let (string, encoding) = characters(bytes);
        let string = string.trim_start_matches('\u{FEFF}').split(CTRL_Z).next().unwrap_or("");
        // In UTF-16, a Ctrl-Z or NUL that was added as one byte is half a character.
        let string = string.trim_end_matches(['\0', char::REPLACEMENT_CHARACTER]);
        // A file that went through a line-end conversion twice has CR CR LF.
        Self { string: string.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"), encoding }
    }

    /// False for a binary file.
    pub fn is_readable(&self) -> bool {
        let unreadable = self.string.chars().filter(|&c| c < ' ' && !matches!(c, '\n' | '\t' | '\x01' | '\x0C'));
        unreadable.count() * 20 <= self.string.len()
    }
}

fn characters(bytes: &[u8]) -> (Cow<'_, str>, Encoding) {
    if let Some(unicode) = unicode_form(bytes) {
        return (unicode.decode(bytes).0, Encoding::Unicode);
    }
    let bytes = before_ctrl_z(bytes);
    match shift_jis(bytes) {
        Some(text) if reads_as_japanese(&text) => (text, Encoding::ShiftJis),
        _ => (encoding_rs::mem::decode_latin1(bytes), Encoding::Bytes),
    }
}

/// `None` for text in a machine's own character set, of which Shift-JIS is one.
fn unicode_form(bytes: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let zeros = |first: usize| bytes.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
    let mostly_zero = |first: usize| zeros(first) * 4 > bytes.len() && zeros(1 - first) * 16 < bytes.len();
    match encoding_rs::Encoding::for_bom(bytes) {
        Some((marked, _)) => Some(marked),
        None if mostly_zero(1) => Some(UTF_16LE),
        None if mostly_zero(0) => Some(UTF_16BE),
        None => str::from_utf8(before_ctrl_z(bytes)).is_ok().then_some(UTF_8),
    }
}

/// A disk pads the last sector with whatever was there.
fn before_ctrl_z(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == CTRL_Z as u8).next().unwrap_or(&[])
}

/// `None` unless every byte belongs to a character.
pub fn shift_jis(bytes: &[u8]) -> Option<Cow<'_, str>> {
    SHIFT_JIS.decode_without_bom_handling_and_without_replacement(bytes)
}

/// Most 8-bit text is valid Shift-JIS by accident, but then it comes out as stray kanji and full-width letters.
/// Real Japanese has hiragana, words in katakana, and the common symbols.
fn reads_as_japanese(text: &str) -> bool {
    let is_katakana = |c: char| ('\u{30A1}'..='\u{30FC}').contains(&c);
    let (mut wide, mut telling, mut previous) = (0, 0, ' ');
    for c in text.chars() {
        if !c.is_ascii() && !('\u{FF61}'..='\u{FF9F}').contains(&c) {
            wide += 1;
            let is_symbol = matches!(c, '\u{2190}'..='\u{266F}' | '\u{3000}'..='\u{3096}');
            telling += usize::from(is_symbol || (is_katakana(c) && is_katakana(previous)));
        }
        previous = c;
    }
    telling > 0 && telling * 5 >= wide
}

/// A file name as text. Bytes that are not UTF-8 become `%XX`, so different names stay different.
pub fn file_name(bytes: &[u8]) -> String {
    let escaped = |invalid: &[u8]| invalid.iter().map(|byte| format!("%{byte:02X}")).collect::<String>();
    bytes.utf8_chunks().map(|chunk| chunk.valid().to_owned() + &escaped(chunk.invalid())).collect()
}

/// In lower case, without the dot.
pub fn extension(name: &str) -> String {
    name.rsplit_once('.').map_or("", |(_, extension)| extension).trim_end().to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "10 PRINT \"ひらがな ｶﾅ ●\"\n20 END\n";

    #[test]
    fn every_spelling_gives_the_same_text() {
        let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
        let marked = format!("\u{FEFF}{CLEAN}");
        for bytes in [
            CLEAN.into(),
            marked.clone().into_bytes(),
            CLEAN.replace('\n', "\r\n").into_bytes(),
            CLEAN.replace('\n', "\r").into_bytes(),
            [CLEAN.as_bytes(), b"\x1A\xE5\xE5"].concat(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(CLEAN, u16::to_le_bytes),
            encoding_rs::SHIFT_JIS.encode(CLEAN).0.into(),
        ] {
            assert_eq!(Text::decode(&bytes).string, CLEAN, "{bytes:02x?}");
        }
    }

    #[test]
    fn a_machines_own_characters_are_not_taken_for_shift_jis() {
        for bytes in [&b"10 PRINT \"\x82t\x82s ch\x83teau\""[..], b"10 PRINT \"\x91\x92\x93\x94\xB1\xB2\""] {
            let text = Text::decode(bytes);
            assert_eq!((text.encoding, text.string.chars().count()), (Encoding::Bytes, bytes.len()));
        }
    }

    #[test]
    fn names_that_are_not_utf8_stay_apart() {
        assert_eq!(file_name(b"a\xFF\xFE.rom"), "a%FF%FE.rom");
        assert_eq!(file_name("ゲーム.rom".as_bytes()), "ゲーム.rom");
    }
}
