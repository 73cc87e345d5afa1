//! The built-in KERNAL: the assembly in `asm/`, and the traps behind it.
//!
//! A trap does its work at once and says how long the original takes over it. That time then passes in the guest, with
//! interrupts served.

pub mod editor;
pub mod files;
mod glyphs;
pub mod guest;
mod monitor;
mod setup;
mod traps;

/// What Rust may see of the assembly.
pub mod rom {
    include!(concat!(env!("OUT_DIR"), "/plus4/system.rs"));
}

pub use glyphs::font;
use rom::*;
pub use setup::define_key;

use super::basic::Basic;
use super::memory::{BASIC, KERNAL};
use crate::chip::ted::Standard;
use crate::media::cbm::cartridge::ROM_SIZE;
use crate::state::{State, Stream, sync_fields};

/// Each ROM with its socket.
pub fn roms(standard: Standard) -> Vec<(usize, Vec<u8>)> {
    let mut image = IMAGE.bytes.to_vec();
    let version = image[usize::from(VERSION - BASIC_COLD)];
    let mut patch =
        |address: u16, bytes: &[u8]| image[usize::from(address - BASIC_COLD)..][..bytes.len()].copy_from_slice(bytes);
    patch(FONTS, font().as_flattened());
    if standard == Standard::Ntsc {
        patch(PAL_PERIOD, &[0]);
        patch(VERSION, &[version & 0x7F]);
    }
    vec![(KERNAL, image.split_off(ROM_SIZE)), (BASIC, image)]
}

#[derive(Default)]
pub struct Firmware {
    basic: Box<Basic>,
    /// The gap that was last jumped into. A program that has gone astray is not reported again and again.
    missed: u16,
}

impl State for Firmware {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"P4FW", 1, |s| sync_fields!(self, s; basic, missed));
    }
}
