//! Reading names and paths from text. Nothing here looks at a disk.

use bitflags::bitflags;

use crate::dos::tree::{PARENT, SELF};
use crate::media::fat::Name;

pub const BLANK: Name = Name([b' '; 11]);

bitflags! {
    /// What a path was found to have, as the parsing calls tell it.
    #[derive(Clone, Copy, Default)]
    pub struct Parts: u8 {
        const ANY = 0x01;
        const FOLDERS = 0x02;
        const DRIVE = 0x04;
        const STEM = 0x08;
        const EXTENSION = 0x10;
        const AMBIGUOUS = 0x20;
        const DOT = 0x40;
        const TWO_DOTS = 0x80;
    }
}

pub fn ends_name(byte: u8) -> bool {
    ends_label(byte) || b" \"+,.:;<=>[\\]|".contains(&byte)
}

pub fn ends_label(byte: u8) -> bool {
    byte < b' ' || matches!(byte, b'/' | 0x7F | 0xFF)
}

/// Whether a name may be given to a file.
pub fn is_legal(name: &Name) -> bool {
    let is_sound = |part: &[u8]| part.iter().all(|&byte| byte != b'?' && byte != b'*' && !ends_name(byte));
    !name.stem().is_empty() && is_sound(name.stem()) && is_sound(name.extension())
}

/// Fills a field from the start of `text`, and returns how many bytes belong to it.
fn fill(field: &mut [u8], text: &[u8]) -> usize {
    let length = text.iter().position(|&byte| ends_name(byte)).unwrap_or(text.len());
    for (place, byte) in field.iter_mut().zip(&text[..length]) {
        *place = byte.to_ascii_uppercase();
    }
    if let Some(star) = field.iter().position(|&byte| byte == b'*') {
        field[star..].fill(b'?');
    }
    length
}

/// The name at the start of `text`, what it has, and its length there.
pub fn item(text: &[u8]) -> (Name, Parts, usize) {
    let is_over = |rest: &[u8]| rest.first().is_none_or(|&next| next != b'.' && ends_name(next));
    let dots = Parts::ANY | Parts::STEM | Parts::DOT;
    match text {
        [b'.', b'.', rest @ ..] if is_over(rest) => return (PARENT, dots | Parts::TWO_DOTS, 2),
        [b'.', rest @ ..] if is_over(rest) => return (SELF, dots, 1),
        _ => {}
    }
    let (mut name, mut parts) = (BLANK, Parts::empty());
    let mut length = fill(&mut name.0[..8], text);
    parts.set(Parts::STEM, length > 0);
    if text.get(length) == Some(&b'.') {
        parts |= Parts::EXTENSION;
        length += 1 + fill(&mut name.0[8..], &text[length + 1..]);
    }
    parts.set(Parts::ANY, name != BLANK);
    parts.set(Parts::AMBIGUOUS, name.is_pattern());
    (name, parts, length)
}

pub struct Parsed {
    /// From 1 for A, or 0 if none is named.
    pub drive: u8,
    pub from_root: bool,
    pub folders: Vec<Name>,
    pub last: Name,
    pub parts: Parts,
    /// Where in the text the last item begins, and where the path ends.
    pub last_at: usize,
    pub end: usize,
}

fn drive(text: &[u8]) -> Parsed {
    let (drive, parts, end) = match text {
        [letter, b':', ..] if letter.is_ascii_alphabetic() => (letter & 0x1F, Parts::DRIVE, 2),
        _ => (0, Parts::empty(), 0),
    };
    Parsed { drive, from_root: false, folders: Vec::new(), last: BLANK, parts, last_at: end, end }
}

/// As much of `text` as is a path.
pub fn path(text: &[u8]) -> Parsed {
    let mut parsed = drive(text);
    if text.get(parsed.end) == Some(&b'\\') {
        parsed.from_root = true;
        parsed.parts |= Parts::ANY | Parts::FOLDERS;
        parsed.last_at += 1;
    }
    loop {
        let (name, parts, length) = item(&text[parsed.last_at..]);
        parsed.end = parsed.last_at + length;
        if text.get(parsed.end) != Some(&b'\\') {
            parsed.last = name;
            parsed.parts |= parts;
            return parsed;
        }
        parsed.folders.push(name);
        parsed.parts |= Parts::ANY | Parts::FOLDERS;
        parsed.last_at = parsed.end + 1;
    }
}

/// As much of `text` as is a drive and a volume's name, which keeps its case and its blanks.
pub fn label(text: &[u8]) -> Parsed {
    let mut parsed = drive(text);
    let rest = &text[parsed.end..];
    let name = &rest[..rest.iter().position(|&byte| ends_label(byte)).unwrap_or(rest.len())];
    for (place, &byte) in parsed.last.0.iter_mut().zip(name.trim_ascii_start()) {
        *place = byte;
    }
    parsed.parts.set(Parts::ANY | Parts::STEM, !name.is_empty());
    parsed.end += name.len();
    parsed
}
