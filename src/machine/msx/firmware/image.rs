//! The ROM image of one model: the assembled code, with its font and country filled in.

use super::guest::TRAP_LENGTH;
use super::keyboard;
use super::rom::*;
use crate::font;
use crate::machine::msx::basic::STATEMENT_ENTRIES;
use crate::machine::msx::charset::Charset;
use crate::machine::msx::config::{Config, Model};

const JP: u8 = 0xC3;
const ENTRY: [u8; 3] = [0xED, 0xFE, TRAP_ENTRY as u8];
/// From END to LOCATE.
const STATEMENT_COUNT: u16 = 88;
const FIFTY_HERTZ: u8 = 0x80;
/// The low nibble names the character set or keyboard, the high one the date format or PRINT USING's signs.
const INTERNATIONAL: u8 = 0x11;

/// Games find the font by searching the ROM for this capital A.
const POINTED_A: [u8; 8] = [0x20, 0x50, 0x88, 0x88, 0xF8, 0x88, 0x88, 0x00];

pub fn glyph(charset: Charset, code: u8) -> [u8; 8] {
    if code == b'A' { POINTED_A } else { font::narrow(charset.character(code)) }
}

pub fn main_rom(config: Config) -> Vec<u8> {
    let mut rom = IMAGE.bytes.to_vec();
    let msx2_entries = rom[MSX2_ENTRIES.into()..MSX2_ENTRIES_END.into()].to_vec();
    let mut patch = |address: u16, bytes: &[u8]| rom[address.into()..][..bytes.len()].copy_from_slice(bytes);
    let country = if config.japanese { 0 } else { INTERNATIONAL };
    patch(ID_BYTES, &[country | if config.hz50 { FIFTY_HERTZ } else { 0 }, country]);
    patch(
        KEY_PACE,
        match (config.model, config.hz50) {
            (Model::Msx1, true) => &[1, 39, 3],
            (Model::Msx1, false) => &[3, 13, 1],
            (_, true) => &[1, 32, 2],
            (_, false) => &[2, 20, 1],
        },
    );
    patch(KEY_TABLE, &keyboard::table(config));
    patch(ID_BYTES + 2, &[config.model as u8]);
    if config.model != Model::Msx1 {
        for &[low, high, target_low, target_high] in msx2_entries.as_chunks().0 {
            patch(u16::from_le_bytes([low, high]), &[JP, target_low, target_high]);
        }
    }
    for index in 0..STATEMENT_COUNT {
        let entry = STATEMENTS + TRAP_LENGTH * index;
        patch(entry, &ENTRY);
        patch(STATEMENT_TABLE + 2 * index, &entry.to_le_bytes());
    }
    for (entry, _) in STATEMENT_ENTRIES {
        patch(entry, &ENTRY);
    }
    for code in 0..=u8::MAX {
        patch(FONT + u16::from(code) * 8, &glyph(Charset::of(config), code));
    }
    rom
}
