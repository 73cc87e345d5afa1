//! What the MSX2's BIOS and sub-ROM add: the palette, pages, block copies, the clock and the mouse.

pub mod blocks;
pub mod palette;
#[cfg(test)]
mod tests;

use super::console::Page;
use super::guest::Guest;
use super::pixels::Canvas;
use super::rom::*;
use super::{screen, timing};
use crate::machine::msx::config::Model;

pub mod sub_rom {
    include!(concat!(env!("OUT_DIR"), "/msx/sub.rs"));
}

const SUB_ROM_SLOT: u8 = 0x87;
const CLOCK_ADDRESS: u16 = 0xB4;
const CLOCK_DATA: u16 = 0xB5;
const CLOCK_MODE: u8 = 13;
/// In MODE: there are 128K of video RAM.
const FULL_VRAM: u8 = 0x04;
/// In register 8: the video RAM is of 64K-bit chips.
const LARGE_CHIPS: u8 = 0x08;
const FIFTY_HERTZ: u8 = 0x02;

pub fn is_present(g: &Guest) -> bool {
    g.config().model != Model::Msx1
}

pub fn power_on(g: &mut Guest) {
    g.poke(EXBRSA, SUB_ROM_SLOT);
    g.poke(MODE, FULL_VRAM);
    g.write_vdp(8, LARGE_CHIPS);
    g.write_vdp(9, if g.config().hz50 { FIFTY_HERTZ } else { 0 });
    // The clock's RAM holds the start-up screen: a mark, the adjustment, the mode and width, the colours, and more.
    let ([ink, paper, border], width) = (g.bytes(FORCLR), g.peek(if g.config().japanese { LINL32 } else { LINL40 }));
    let settings = [10, 0, 0, g.config().japanese.into(), width & 15, width >> 4, ink, paper, border, 3];
    for (address, nibble) in (0x20..).zip(settings) {
        write_clock(g, address, nibble);
    }
}

pub fn serve(g: &mut Guest, trap: Msx2Trap) {
    let corners = |g: &Guest| ((g.cpu.bc as i16, g.cpu.de as i16), (g.word(GXPOS) as i16, g.word(GYPOS) as i16));
    g.take(timing::MSX2_ENTRY);
    match trap {
        Msx2Trap::Wrtvdp => g.write_vdp(g.cpu.c() & 0x3F, g.cpu.b()),
        Msx2Trap::Vdpsta => g.cpu.a = status(g, g.cpu.a),
        Msx2Trap::Setpag => screen::show_page(g),
        Msx2Trap::Iniplt => palette::reset(g),
        Msx2Trap::Rstplt => palette::restore(g),
        Msx2Trap::Getplt => g.cpu.bc = u16::from_be_bytes(palette::get(g, g.cpu.a)),
        Msx2Trap::Setplt => palette::set(g, g.cpu.d(), [g.cpu.a, g.cpu.e()]),
        Msx2Trap::Getpat => {
            let glyph = screen::glyph(g, g.cpu.a);
            g.set_bytes(PATWRK, &glyph);
        }
        Msx2Trap::Dogrph => line(g, corners(g)),
        Msx2Trap::Nvbxln | Msx2Trap::Nvbxfl => rectangle(g, corners(g), trap == Msx2Trap::Nvbxfl),
        Msx2Trap::Newpad => g.cpu.a = pad(g, g.cpu.a),
        Msx2Trap::Eol => Page::current(g).erase(g, g.cpu.h(), g.cpu.l()),
        Msx2Trap::Redclk => g.cpu.a = read_clock(g, g.cpu.c()),
        Msx2Trap::Wrtclk => write_clock(g, g.cpu.c(), g.cpu.a),
    }
}

/// Register 0 is selected again afterwards, since the interrupt handler counts on that.
pub fn status(g: &mut Guest, register: u8) -> u8 {
    g.write_vdp(15, register);
    let value = g.input(VDP_CONTROL);
    g.write_vdp(15, 0);
    value
}

/// `address` is a block's number times 16, plus a register's.
fn select_clock(g: &mut Guest, address: u8) {
    g.output(CLOCK_ADDRESS, CLOCK_MODE);
    let mode = g.input(CLOCK_DATA);
    g.output(CLOCK_DATA, mode & 0x0C | address >> 4 & 3);
    g.output(CLOCK_ADDRESS, address & 15);
}

pub fn read_clock(g: &mut Guest, address: u8) -> u8 {
    select_clock(g, address);
    g.input(CLOCK_DATA) & 15
}

pub fn write_clock(g: &mut Guest, address: u8, nibble: u8) {
    select_clock(g, address);
    g.output(CLOCK_DATA, nibble);
}

/// `PAD(8)` and up: four numbers for the light pen, which there is not, and four for a mouse in each port. The first
/// of the four reads the mouse, and the next two give how far it had moved.
pub fn pad(g: &mut Guest, number: u8) -> u8 {
    const PORT_B: u8 = 15;
    match number {
        12 | 16 => {
            let (select, strobe) = if number == 12 { (0x8F, 0x10) } else { (0xCF, 0x20) };
            let mut report = 0;
            for level in [strobe, 0, strobe, 0] {
                g.write_psg(PORT_B, select | level);
                g.output(PSG_ADDRESS, PORT_B - 1);
                report = report << 4 | u16::from(g.input(PSG_READ) & 15);
            }
            for (place, distance) in [XSAVE, YSAVE].into_iter().zip(report.to_be_bytes()) {
                g.poke(place, distance.wrapping_neg());
            }
            g.take(timing::MOUSE_READ);
            0xFF
        }
        13 | 17 => g.peek(XSAVE),
        14 | 18 => g.peek(YSAVE),
        8..=11 | 15 | 19 => 0,
        _ => {
            g.report().note(format_args!("MSX NEWPAD: there is no device {number}"));
            0
        }
    }
}

type Corners = ((i16, i16), (i16, i16));

fn line(g: &mut Guest, (from, to): Corners) {
    let (canvas, ink) = (Canvas::current(g), g.peek(ATRBYT));
    let ((x, y), (last_x, last_y)) = (canvas.clip(from.0, from.1).0, canvas.clip(to.0, to.1).0);
    let steps = (last_x - x).abs().max((last_y - y).abs());
    let along = |distance: i32, step: i32| distance.signum() * ((distance.abs() * step + steps / 2) / steps.max(1));
    for step in 0..=steps {
        canvas.plot(g, x + along(last_x - x, step), y + along(last_y - y, step), ink);
    }
    g.take(timing::DOGRPH + timing::DOGRPH_STEP * steps as u32);
}

fn rectangle(g: &mut Guest, (from, to): Corners, filled: bool) {
    let (canvas, ink) = (Canvas::current(g), g.peek(ATRBYT));
    let ((x, y), (other_x, other_y)) = (canvas.clip(from.0, from.1).0, canvas.clip(to.0, to.1).0);
    let (left, right, top, bottom) = (x.min(other_x), x.max(other_x), y.min(other_y), y.max(other_y));
    for y in top..=bottom {
        if filled || y == top || y == bottom {
            canvas.run(g, left, y, right - left + 1, ink);
        } else {
            for x in (left..=right).step_by((right - left).max(1) as usize) {
                canvas.plot(g, x, y, ink);
            }
        }
    }
}
