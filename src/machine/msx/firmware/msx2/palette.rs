//! The palette. The VDP's cannot be read back, so the BIOS keeps a copy in a free corner of each mode's video RAM.
//!
//! An entry is two bytes: red and blue, then green.

use crate::machine::msx::firmware::guest::Guest;
use crate::machine::msx::firmware::rom::*;
use crate::machine::msx::firmware::{screen, timing};

/// The nearest colours to the TMS9918's.
#[rustfmt::skip]
const STANDARD: [[u8; 2]; 16] = [
    [0x00, 0], [0x00, 0], [0x11, 6], [0x33, 7], [0x17, 1], [0x27, 3], [0x51, 1], [0x27, 6],
    [0x71, 1], [0x73, 3], [0x61, 6], [0x64, 6], [0x11, 4], [0x65, 2], [0x55, 5], [0x77, 7],
];

fn place(g: &Guest, entry: u8) -> u32 {
    let table = match screen::mode(g) {
        0 if screen::has_80_columns(g) => 0x0F00,
        0 => 0x0400,
        1 | 3 => 0x2020,
        2 | 4 => 0x1B80,
        5 | 6 => 0x7680,
        _ => 0xFA80,
    };
    screen::active_page(g) + table + 2 * u32::from(entry & 15)
}

pub fn get(g: &mut Guest, entry: u8) -> [u8; 2] {
    [0, 1].map(|byte| g.vpeek(place(g, entry) + byte))
}

pub fn set(g: &mut Guest, entry: u8, colour: [u8; 2]) {
    g.write_vdp(16, entry & 15);
    for (address, byte) in (place(g, entry)..).zip(colour) {
        g.output(VDP_PALETTE, byte);
        g.vpoke(address, byte);
    }
    g.take(timing::SETPLT);
}

pub fn reset(g: &mut Guest) {
    for (entry, colour) in (0..).zip(STANDARD) {
        set(g, entry, colour);
    }
}

/// Sets the palette from its copy, which a picture loaded with `BLOAD` has overwritten.
pub fn restore(g: &mut Guest) {
    for entry in 0..16 {
        let colour = get(g, entry);
        set(g, entry, colour);
    }
}
