//! The system ROM's image, and the table in it that says where its entries are.
//!
//! The table is a count and then an offset for each [`Entry`]. Rust reads every address from there, because the image in
//! a loaded state may be laid out unlike today's.

use super::guest::{Guest, far};
use super::rom::{CGA_FONT, ENTRIES, ENTRY_TABLE, Entry, IMAGE, SEGMENT};
use crate::machine::pc::bus::SYSTEM_ROM;
use crate::machine::pc::config::Video;
use crate::machine::pc::{bios, charset};

const COUNT: usize = ENTRY_TABLE as usize;

/// Where in the ROM the table has an entry's offset.
pub const fn table_place(entry: Entry) -> u16 {
    place(entry as usize) as u16
}

const fn place(index: usize) -> usize {
    COUNT + 2 + 2 * index
}

fn word(rom: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([rom[at], rom[at + 1]])
}

fn set_word(rom: &mut [u8], at: usize, value: usize) {
    rom[at..at + 2].copy_from_slice(&(value as u16).to_le_bytes());
}

pub fn install(g: &mut Guest) {
    /// Where programs read which computer this is. A Tandy passes for a PC, and has a mark of its own.
    const MODEL: usize = 0xFFFE;
    const TANDY_MARK: usize = 0xC000;
    let video = g.bus.config.video;
    let rom = g.memory.bytes_mut(SYSTEM_ROM);
    rom.copy_from_slice(IMAGE.bytes);
    match video {
        Video::Tandy => (rom[MODEL], rom[TANDY_MARK]) = (0xFF, 0x21),
        Video::Pcjr => rom[MODEL] = 0xFD,
        _ => {}
    }
    rom[CGA_FONT.into()..][..128 * 8].copy_from_slice(&charset::font(8)[..128 * 8]);
    set_word(rom, COUNT, ENTRIES.len());
    for (index, (routine, _)) in ENTRIES.iter().enumerate() {
        set_word(rom, place(index), routine.start);
    }
    bios::video::rom::install(g);
}

/// Gives the image of a loaded state the entries that it lacks, and a table if it has none.
pub fn complete(g: &mut Guest) {
    let rom = &g.memory.bytes()[SYSTEM_ROM];
    let has_table = !IMAGE.is_filler(&rom[COUNT..COUNT + 3]);
    let known = if has_table { word(rom, COUNT).into() } else { 0 };
    if known >= ENTRIES.len() {
        return;
    }
    let rom = g.memory.bytes_mut(SYSTEM_ROM);
    set_word(rom, COUNT, ENTRIES.len());
    for (index, (routine, before_tables)) in ENTRIES.iter().enumerate().skip(known) {
        if let Some(offset) = *before_tables {
            set_word(rom, place(index), offset.into());
        } else {
            IMAGE.graft(rom, routine);
            set_word(rom, place(index), routine.start);
        }
    }
}

impl Guest {
    /// An entry's offset in the ROM that this machine has.
    pub fn offset_of(&self, entry: Entry) -> u16 {
        word(&self.memory.bytes()[SYSTEM_ROM], table_place(entry).into())
    }

    /// The same as a [`far`] pointer.
    pub fn entry(&self, entry: Entry) -> u32 {
        far(SEGMENT, self.offset_of(entry))
    }
}
