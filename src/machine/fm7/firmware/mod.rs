//! The built-in firmware: assembly in `asm/` that owns the flow of control, and the traps that it calls.

pub mod bios;
pub mod monitor;
mod traps;

use super::basic::Basic;
use super::bus::{ROM, ROM_SIZE};
use super::{charset, sub};
use crate::state::{State, Stream, sync_fields};

/// What Rust may see of each CPU's ROM.
pub mod rom {
    include!(concat!(env!("OUT_DIR"), "/fm7/main.rs"));
}
pub mod sub_rom {
    include!(concat!(env!("OUT_DIR"), "/fm7/sub.rs"));
}

pub fn main_image(dos_mode: bool) -> Box<[u8; ROM_SIZE]> {
    let mut image: Box<[u8; ROM_SIZE]> = rom::IMAGE.bytes.to_vec().try_into().expect("its bank has that size");
    image[usize::from(rom::DOS_MODE - ROM)] = dos_mode.into();
    image
}

pub fn sub_image() -> Vec<u8> {
    let mut image = sub_rom::IMAGE.bytes.to_vec();
    let font = &mut image[usize::from(sub_rom::FONT) - sub::ROM..];
    for (code, glyph) in (0..=u8::MAX).zip(font.as_chunks_mut().0) {
        *glyph = charset::glyph(code);
    }
    image
}

#[derive(Default)]
pub struct Firmware {
    basic: Basic,
}

impl State for Firmware {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; basic);
    }
}
