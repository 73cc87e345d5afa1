//! INT 10h, function 11h: the character generator.

use super::{USUAL_CURSOR, rom, set_cursor_shape};
use crate::chip::vga::{crtc, sequencer};
use crate::cpu::x86::{Reg, Seg};
use crate::machine::pc::bios::data;
use crate::machine::pc::firmware::guest::{Guest, follow};

// Subfunctions, in AL. Those between the ends of a range take the fonts of 14 and 8 lines.
const LOAD_OWN: u8 = 0x00;
const SELECT_BLOCKS: u8 = 0x03;
const LOAD_16: u8 = 0x04;
const FIT_OWN: u8 = 0x10;
const FIT_8: u8 = 0x12;
const FIT_16: u8 = 0x14;
const GRAPHICS_UPPER_HALF: u8 = 0x20;
const GRAPHICS_OWN: u8 = 0x21;
const GRAPHICS_16: u8 = 0x24;
const GET_FONT: u8 = 0x30;

/// Copies glyphs to one of the eight fonts in plane 2.
fn load(g: &mut Guest, from: u32, codes: std::ops::Range<usize>, height: u8, block: u8) {
    let (font, height) =
        (usize::from(block & 3) * 0x4000 + usize::from(block & 4) * 0x800, usize::from(height).clamp(1, 32));
    let glyphs = g.fetch(from, codes.len() * height);
    g.charge(glyphs.len());
    let planes = g.memory.split_mut().1.as_chunks_mut::<4>().0;
    for (code, glyph) in codes.zip(glyphs.chunks(height)) {
        for (planes, &row) in planes[font + code * 32..].iter_mut().zip(glyph) {
            planes[2] = row;
        }
    }
}

pub fn load_built_in(g: &mut Guest, height: u8, block: u8) {
    load(g, follow(rom::font(height)), 0..256, height, block);
}

/// Fits as many rows of a new height on the screen as there is room for.
fn refit(g: &mut Guest, height: u8) {
    let (crtc, height) = (&mut g.bus.vga.registers.crtc, height.clamp(2, 32));
    crtc[crtc::MAX_SCAN_LINE] = crtc[crtc::MAX_SCAN_LINE] & 0xE0 | (height - 1);
    let lines = (u16::from(crtc[crtc::OVERFLOW] & 2) << 7) + u16::from(crtc[crtc::VERTICAL_END]) + 1;
    let rows = ((lines >> (crtc[crtc::MAX_SCAN_LINE] >> 7)) / u16::from(height)).max(1);
    g.store(data::LAST_ROW, &[(rows - 1) as u8, height, 0]);
    g.set_word(data::PAGE_SIZE, (rows * 2).wrapping_mul(g.word(data::COLUMNS)).wrapping_add(0x100));
    set_cursor_shape(g, USUAL_CURSOR);
}

pub fn service(g: &mut Guest) {
    let (function, pointer) = (g.al(), g.pointer(Seg::Es, Reg::Bp));
    match function {
        SELECT_BLOCKS => g.bus.vga.registers.sequencer[sequencer::CHARACTER_MAP] = g.bl(),
        LOAD_OWN..=LOAD_16 | FIT_OWN..=FIT_8 | FIT_16 => {
            let height = [g.bh(), 14, 8, 0, 16][usize::from(function & 7)];
            if function & 7 == 0 {
                let first = usize::from(g.dx());
                load(g, follow(pointer), first..256.min(first + usize::from(g.cx())), height, g.bl());
            } else {
                load_built_in(g, height, g.bl());
            }
            if function >= FIT_OWN {
                refit(g, height);
            }
        }
        GRAPHICS_UPPER_HALF => g.set_vector(0x1F, pointer),
        GRAPHICS_OWN..=GRAPHICS_16 => {
            let height = [g.cl(), 14, 8, 16][usize::from(function - GRAPHICS_OWN)];
            let rows = [g.dl(), 14, 25, 43][usize::from(g.bl() & 3)];
            g.set_vector(0x43, if function == GRAPHICS_OWN { pointer } else { rom::font(height) });
            g.store(data::LAST_ROW, &[rows.wrapping_sub(1), height, 0]);
        }
        GET_FONT => {
            let fonts = [
                g.vector(0x1F),
                g.vector(0x43),
                rom::FONT_14,
                rom::FONT_8,
                rom::FONT_8_UPPER,
                rom::EMPTY_LIST,
                rom::FONT_16,
            ];
            g.set_pointer(Seg::Es, Reg::Bp, *fonts.get(usize::from(g.bh())).unwrap_or(&rom::EMPTY_LIST));
            g.set_cx(g.word(data::FONT_HEIGHT));
            g.set_dl(g.byte(data::LAST_ROW));
        }
        _ => g.unanswered(0x10),
    }
}
