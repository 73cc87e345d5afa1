//! DOS's own data in low memory, as far as programs look at it.

use super::memory;

use crate::machine::pc::firmware::guest::{Guest, far, follow};
use crate::machine::pc::firmware::rom::Entry;

const SEGMENT: u16 = 0x0080;
/// What function 52h points to.
pub const LIST_OF_LISTS: u32 = far(SEGMENT, 0x0026);
pub const UPPER_IS_LINKED: u32 = LIST_OF_LISTS + 0x63;
pub const FIRST_UPPER_BLOCK: u32 = LIST_OF_LISTS + 0x66;
pub const CONSOLE_DRIVER: u32 = far(SEGMENT, 0x00A0);
const FILE_TABLE: u32 = far(SEGMENT, 0x00CC);
/// The critical error flag, and behind it the "in DOS" flag. Only a call that waits is ever interrupted.
pub const SWAPPABLE_AREA: u32 = far(SEGMENT, 0x0320);
pub const IN_DOS: u32 = SWAPPABLE_AREA + 1;
pub const CURRENT_PSP: u32 = SWAPPABLE_AREA + 0x10;
pub const DRIVE_PARAMETERS: u32 = far(SEGMENT, 0x0380);
pub const DRIVE_BLOCKS: u32 = far(SEGMENT, 0x0180);
/// A driver begins a segment of its own.
pub const CD_DRIVER: u32 = far(SEGMENT + 0x58, 0);
pub const CURRENT_FOLDERS: u32 = far(SEGMENT, 0x0600);
/// An empty table: a length of 0, and an end mark.
pub const DOUBLE_BYTE_TABLE: u32 = far(SEGMENT, 0x03B0);
pub const UPPER_CASE_TABLE: u32 = far(SEGMENT, 0x03C0);
pub const FILE_NAME_TABLE: u32 = far(SEGMENT, 0x0450);
pub const COLLATING_TABLE: u32 = far(SEGMENT, 0x0470);

pub const FIRST_BLOCK: u16 = 0x016F;
pub const LAST_DRIVE: u8 = 26;

pub fn install(g: &mut Guest) {
    const END_OF_LIST: u32 = u32::MAX;
    let list = follow(LIST_OF_LISTS);
    g.store(list - 0x26, &[0; 0x600]);
    g.set_word(list - 2, FIRST_BLOCK);
    let pointers = [
        (0x00, END_OF_LIST),
        (0x04, FILE_TABLE),
        (0x08, CONSOLE_DRIVER),
        (0x0C, CONSOLE_DRIVER),
        (0x22, CONSOLE_DRIVER),
    ];
    for (field, pointer) in pointers {
        g.set_dword(list + field, pointer);
    }
    g.set_word(list + 0x10, 512);
    g.store(list + 0x20, &[3, LAST_DRIVE]);
    g.store(list + 0x26, b"\x04\x80\0\0\0\0NUL     ");
    g.set_word(follow(FIRST_UPPER_BLOCK), 0xFFFF);
    g.store(follow(CONSOLE_DRIVER), b"\xFF\xFF\xFF\xFF\x13\x80\0\0\0\0CON     ");
    // Programs add up the sizes of the tables to learn how many files they may open.
    g.set_words(follow(FILE_TABLE), &[0xFFFF, 0xFFFF, super::MOST_FILES as u16]);

    g.set_word(follow(UPPER_CASE_TABLE), 128);
    g.store(follow(UPPER_CASE_TABLE) + 2, &(0x80..=0xFF).collect::<Vec<u8>>());
    g.store(follow(FILE_NAME_TABLE), b"\x16\0\x01\0\xFF\0\0\x20\x02\x0E.\"/\\[]:|<>+=;,");
    g.set_word(follow(COLLATING_TABLE), 256);
    g.store(follow(COLLATING_TABLE) + 2, &(0..=0xFF).map(|code: u8| code.to_ascii_uppercase()).collect::<Vec<_>>());

    // With A20 off, the address that every PSP has for CP/M's entry wraps round to this far jump.
    g.set_byte(0xC0, 0xEA);
    g.set_dword(0xC1, g.entry(Entry::Cpm));
    memory::install(g);
}

/// The conventions of the United States.
pub fn country(g: &Guest) -> Vec<u8> {
    [&b"\0\0$\0\0\0\0,\0.\0-\0:\0\0\x02\0"[..], &g.entry(Entry::FarReturn).to_le_bytes(), b",\0"].concat()
}
