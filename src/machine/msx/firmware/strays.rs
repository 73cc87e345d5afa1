//! Notices a program that enters the main ROM in the middle of our code, which is not the code that it expects there.
//! The gaps between the routines report themselves, since they are filled with traps.

use std::ops::Range;

use super::rom::{FONT, IMAGE};
use crate::machine::msx::bus::Bus;
use crate::machine::msx::memory::Slot;

const JP: u8 = 0xC3;
const CALL: u8 = 0xCD;
const JUMP_LENGTH: usize = 3;
/// With the MSX2's part.
const JUMP_TABLE: Range<usize> = 0..0x180;
const GLYPHS: Range<u16> = FONT..FONT + 0x800;

/// Goes through the entries of the frame that has just ended.
pub fn report(bus: &mut Bus) {
    let Some(rom) = bus.memory.built_in_rom(Slot::Main) else { return };
    for address in bus.entries.drain(..) {
        if is_stray(rom, address) {
            bus.report.unsupported(format_args!("MSX main ROM routine at {address:04X}"));
        }
    }
}

fn is_stray(rom: &[u8], address: u16) -> bool {
    let place = usize::from(address);
    // A state may have brought an older image, with other code in that place.
    let is_interior = IMAGE.is_interior(place) && rom[place] == IMAGE.bytes[place];
    GLYPHS.contains(&address) || is_interior && !was_read_from(rom, address)
}

/// Programs take addresses from the jump table, and return addresses from the stack.
fn was_read_from(rom: &[u8], address: u16) -> bool {
    let [low, high] = address.to_le_bytes();
    let follows_a_call = matches!(rom[..address.into()], [.., CALL, _, _]);
    follows_a_call || rom[JUMP_TABLE].windows(JUMP_LENGTH).any(|entry| entry == [JP, low, high])
}
