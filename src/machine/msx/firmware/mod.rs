//! The built-in firmware: a main ROM of our own, and the Rust behind its traps.
//!
//! The assembly in `asm/` owns control flow: reset, slot calls, the interrupt, key scanning, hooks and every wait. A
//! trap is a leaf that does one bounded job on guest memory and the devices, and says how long the original takes
//! over it. That time is then spent in the guest, with interrupts running (see [`guest::Guest::finish`]). Everything that a
//! program can see lives in the work area at its documented address, so the BIOS has no state of its own.

pub mod console;
mod editor;
pub mod guest;
pub mod image;
pub mod kanji;
pub mod keyboard;
pub mod msx2;
pub mod music;
pub mod pixels;
pub mod power_on;
#[cfg(test)]
pub mod rig;
pub mod screen;
pub mod strays;
pub mod tape;
#[cfg(test)]
mod tests;
pub mod timing;
mod traps;

/// What Rust may see of the main ROM: its traps, its fixed labels, the work area and the ports.
pub mod rom {
    include!(concat!(env!("OUT_DIR"), "/msx/main.rs"));
}

use super::basic::Basic;
use crate::state::{State, Stream, sync_fields};

#[derive(Default)]
pub struct Firmware {
    basic: Basic,
}

impl State for Firmware {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"MSXF", 1, |s| sync_fields!(self, s; basic));
    }
}
