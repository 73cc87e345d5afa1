//! Which keys a game asks for.
//!
//! A program gets its keys from a few well-known routines, and then compares what it got with the keys that it wants.
//! So the comparisons that follow such a call, those with one-letter strings in a BASIC program, and the keys that the
//! screen names are what the player most likely needs on the pad.

use arrayvec::ArrayVec;

use crate::machine::config::Config;
use crate::media::shelf::Shelf;

pub const MOST: usize = 16;
/// How far after a call its comparisons are looked for, and how far apart they may lie.
const REACH: usize = 24;
/// Above this the PC has only video memory and ROMs.
const CONVENTIONAL_MEMORY: usize = 0xA_0000;

/// How one machine's programs read keys.
struct Habits {
    /// The code that fetches a character.
    calls: &'static [&'static [u8]],
    /// The opcode that compares it with a constant.
    compare: u8,
    /// BASIC's token for `=`.
    equals: u8,
    /// Its tokens for THEN and ELSE, after which a statement begins.
    branches: [u8; 2],
}

/// KERNAL's GETIN; `CMP #`.
const PLUS4: Habits = Habits { calls: &[&[0x20, 0xE4, 0xFF]], compare: 0xC9, equals: 0xB2, branches: [0xA7, 0xD5] };
/// The BIOS's CHGET; `CP n`.
const MSX: Habits = Habits { calls: &[&[0xCD, 0x9F, 0x00]], compare: 0xFE, equals: 0xEF, branches: [0xDA, 0xA1] };
/// `LDA $FD01`, also by way of the direct page; `CMPA #`.
const FM7: Habits = Habits { calls: &[&[0xB6, 0xFD, 0x01]], compare: 0x81, equals: 0xE6, branches: [0xD6, 0x8F] };
/// The BIOS's INT 16h, and DOS's calls 1, 7 and 8; `CMP AL,n`.
const PC: Habits = Habits {
    calls: &[&[0xCD, 0x16], &[0xB4, 1, 0xCD, 0x21], &[0xB4, 7, 0xCD, 0x21], &[0xB4, 8, 0xCD, 0x21]],
    compare: 0x3C,
    equals: 0xE7,
    branches: [0xCD, 0xA1],
};

/// What types one of the characters that [`characters`] returns.
pub fn typed(character: u8) -> char {
    if character == b'\r' { '\n' } else { character.into() }
}

/// The characters that a listing spells as `ASC("Z")`.
fn ichigojam(shelf: &Shelf) -> ArrayVec<u8, MOST> {
    let text = shelf.program.as_ref().map_or(&[][..], |listing| listing.bytes()).to_ascii_lowercase();
    let mut characters = ArrayVec::new();
    for found in text.windows(7) {
        if let [b'a', b's', b'c', b'(', b'"', character @ b' '..=b'~', b'"'] = *found
            && !characters.contains(&character)
        {
            characters.try_push(character).ok();
        }
    }
    characters
}

/// ASCII characters, letters in lower case, in the order in which they were found.
pub fn characters(config: Config, ram: &[u8], shelf: &Shelf, screen: &[String]) -> ArrayVec<u8, MOST> {
    let habits = match config {
        Config::Plus4(_) => PLUS4,
        Config::Msx(_) => MSX,
        Config::Fm7(_) => FM7,
        Config::Pc(_) => PC,
        // Its programs are plain text, which no habit of machine code or tokens would match.
        Config::IchigoJam(_) => return ichigojam(shelf),
    };
    let mut found: Vec<u8> = screen.iter().flat_map(|row| named_in(row)).collect();
    let cartridges = shelf.cartridges.iter().flatten().map(|cartridge| cartridge.bytes());
    for code in cartridges.chain([&ram[..ram.len().min(CONVENTIONAL_MEMORY)]]) {
        habits.search(code, &mut found);
    }
    let mut characters = ArrayVec::new();
    for character in found.into_iter().map(|character| character.to_ascii_lowercase()) {
        if (character.is_ascii_graphic() || matches!(character, b' ' | b'\r')) && !characters.contains(&character) {
            characters.try_push(character).ok();
        }
    }
    characters
}

impl Habits {
    fn search(&self, code: &[u8], found: &mut Vec<u8>) {
        for (at, window) in code.windows(5).enumerate() {
            if let &[b'$', equals, b'"', character, b'"'] = window
                && equals == self.equals
                && !self.is_assignment(&code[..at])
            {
                found.push(character);
            }
            if self.calls.iter().any(|call| window.starts_with(call)) {
                let mut rest = &code[at + 2..];
                while let Some(next) = rest.iter().take(REACH).position(|&byte| byte == self.compare) {
                    found.extend(rest.get(next + 1));
                    rest = rest.get(next + 2..).unwrap_or_default();
                    if code.len() - rest.len() > at + MOST * REACH {
                        break;
                    }
                }
            }
        }
    }

    /// Whether the variable at the end of `code` begins a statement, where a comparison follows IF, AND or OR.
    fn is_assignment(&self, code: &[u8]) -> bool {
        let before = code.iter().rev().take(REACH).find(|&&byte| !byte.is_ascii_alphanumeric() && byte != b' ');
        before.is_none_or(|byte| self.branches.contains(byte) || (byte.is_ascii() && *byte != b'('))
    }
}

/// As in "Press S to start" and "(Y/N)".
fn named_in(row: &str) -> Vec<u8> {
    let row = row.to_ascii_lowercase();
    let mut found = if row.contains("y/n") { b"yn".to_vec() } else { Vec::new() };
    let words: Vec<_> = row.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    for words in words.windows(2) {
        match (words[0], words[1].as_bytes()) {
            ("press" | "hit" | "push", b"space" | b"spacebar") => found.push(b' '),
            ("press" | "hit" | "push", b"return" | b"enter") => found.push(b'\r'),
            ("press" | "hit" | "push", &[key]) if !row.contains(" a key") => found.push(key),
            _ => {}
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comparisons_after_a_call_count_and_others_do_not() {
        let mut code = b"\x3Cx".to_vec();
        code.extend(b"\xB4\0\xCD\x16\x3CW\x74\x10\x3C\x1B\x74\x20\x3Cs\x74\x30");
        code.extend([0x90; REACH]);
        code.extend(b"\x3Cy....");
        let screen = ["Press any key, or press Q to quit".into()];
        assert_eq!(&characters(Config::Pc(Default::default()), &code, &Shelf::default(), &screen)[..], b"qws");
    }
}
