//! The video card's ROM at C0000h: fonts, and the tables that services point to.

use super::vesa;
use crate::machine::pc::bus::VIDEO_ROM;
use crate::machine::pc::charset;
use crate::machine::pc::config::Video;
use crate::machine::pc::firmware::guest::{Guest, far};

const SEGMENT: u16 = (VIDEO_ROM.start / 16) as u16;

pub const NAME: u32 = far(SEGMENT, 0x0030);
pub const CAPABILITIES: u32 = far(SEGMENT, 0x0080);
/// The lists of extra glyphs for nine-dot cells, of which there are none.
pub const EMPTY_LIST: u32 = far(SEGMENT, 0x00A0);
pub const VESA_MODES: u32 = far(SEGMENT, 0x0100);
pub const FONT_8: u32 = far(SEGMENT, 0x1000);
pub const FONT_8_UPPER: u32 = FONT_8 + 128 * 8;
pub const FONT_14: u32 = far(SEGMENT, 0x2000);
pub const FONT_16: u32 = far(SEGMENT, 0x3000);

pub fn font(height: u8) -> u32 {
    match height {
        ..=8 => FONT_8,
        9..=14 => FONT_14,
        _ => FONT_16,
    }
}

pub fn install(g: &mut Guest) {
    let video = g.bus.config.video;
    let rom = g.memory.bytes_mut(VIDEO_ROM);
    let mut put = |pointer: u32, bytes: &[u8]| rom[pointer as u16 as usize..][..bytes.len()].copy_from_slice(bytes);
    for height in [8, 14, 16] {
        put(font(height), &charset::font(height.into()));
    }
    if super::old_cards::fitted(video).is_some() {
        return;
    }
    put(0, &[0x55, 0xAA, (VIDEO_ROM.len() / 512) as u8, 0xCB]);
    // Programs look for these letters here to tell that there is an EGA or better, and for the maker's name.
    put(0x1E, b"IBM compatible");
    put(NAME, if video == Video::Et4000 { b"Quartet VGA, as a Tseng ET4000" } else { b"Quartet VGA" });
    put(CAPABILITIES, &[0xFF, 0xE0, 0x0F, 0, 0, 0, 0, 0x07, 0x08, 0x02, 0xFF, 0x0C]);
    put(VESA_MODES, &vesa::numbers().chain([0xFFFF]).flat_map(u16::to_le_bytes).collect::<Vec<_>>());
}
