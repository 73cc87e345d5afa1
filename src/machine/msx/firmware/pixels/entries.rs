//! The BIOS entries that work on the current pixel, which CLOC and CMASK hold.

use super::{Canvas, Format};
use crate::cpu::z80::flag;
use crate::machine::msx::firmware::guest::Guest;
use crate::machine::msx::firmware::rom::*;
use crate::machine::msx::firmware::timing;

pub fn serve(g: &mut Guest, trap: PixelTrap) {
    let canvas = Canvas::current(g).without_operation();
    let (x, y) = current(g, canvas);
    let ink = g.peek(ATRBYT);
    g.take(timing::PIXEL_ENTRY);
    match trap {
        PixelTrap::Grpprt => super::print(g, g.cpu.a),
        PixelTrap::Scalxy => {
            let ((x, y), visible) = canvas.clip(g.cpu.bc as i16, g.cpu.de as i16);
            (g.cpu.bc, g.cpu.de) = (x as u16, y as u16);
            g.cpu.set_flag(flag::CARRY, visible);
            g.take(timing::SCALXY);
        }
        PixelTrap::Mapxyc => {
            go_to(g, canvas, i32::from(g.cpu.bc) % canvas.width, g.cpu.e().into());
            g.cpu.hl = g.word(CLOC);
            g.take(timing::MAPXYC);
        }
        PixelTrap::Readc => {
            g.cpu.a = canvas.point(g, x, y);
            g.take(timing::READC);
        }
        PixelTrap::Setc => {
            canvas.plot(g, x, y, ink);
            g.take(canvas.time(timing::SETC));
        }
        PixelTrap::Nsetcx => canvas.run(g, x, y, i32::from(g.cpu.hl).min(canvas.width - x), ink),
        PixelTrap::Scanr => scan_right(g, canvas, x, y),
        PixelTrap::Scanl => {
            let count = extent(g, canvas, (0..x).rev(), y);
            canvas.run(g, x - count, y, count, ink);
            go_to(g, canvas, x - count, y);
            g.cpu.hl = count as u16;
        }
        PixelTrap::Rightc | PixelTrap::Leftc if matches!(canvas.format, Format::Bitmap(_)) => {
            step_as_in_blocks(g, trap == PixelTrap::Rightc);
        }
        // Past an edge the address simply runs on, into the next or the last row of cells.
        PixelTrap::Rightc if x + 1 == canvas.width => go_to(g, canvas, 0, y + 8),
        PixelTrap::Leftc if x == 0 => go_to(g, canvas, canvas.width - 1, y - 8),
        PixelTrap::Rightc => go_to(g, canvas, x + 1, y),
        PixelTrap::Leftc => go_to(g, canvas, x - 1, y),
        PixelTrap::Upc => go_to(g, canvas, x, y - 1),
        PixelTrap::Downc => go_to(g, canvas, x, y + 1),
        PixelTrap::Tupc | PixelTrap::Tdownc => {
            let y = if trap == PixelTrap::Tupc { y - 1 } else { y + 1 };
            let on_screen = (0..canvas.height).contains(&y);
            if on_screen {
                go_to(g, canvas, x, y);
            }
            g.cpu.set_flag(flag::CARRY, !on_screen);
        }
    }
}

/// The main ROM's RIGHTC and LEFTC know no bitmaps, and take the coordinates for a nibble of SCREEN 3.
fn step_as_in_blocks(g: &mut Guest, rightwards: bool) {
    let (stays, step) = if rightwards { (0xF0, 8) } else { (0x0F, -8) };
    if (g.peek(CMASK) >= 0x80) == rightwards {
        g.poke(CMASK, !stays);
    } else {
        g.set_word(CLOC, g.word(CLOC).wrapping_add_signed(step));
        g.poke(CMASK, stays);
    }
}

fn current(g: &Guest, canvas: Canvas) -> (i32, i32) {
    if let Format::Bitmap(_) = canvas.format {
        return (i32::from(g.word(CLOC)) % canvas.width, g.peek(CMASK).into());
    }
    let offset = i32::from(g.word(CLOC).wrapping_sub(canvas.tables.patterns as u16));
    let (cell, bit) = (offset % 256 / 8, g.peek(CMASK).leading_zeros().min(7) as i32);
    let x = if canvas.format == Format::Blocks { cell * 2 + bit / 4 } else { cell * 8 + bit };
    (x, offset / 256 * 8 + offset % 8)
}

pub fn go_to(g: &mut Guest, canvas: Canvas, x: i32, y: i32) {
    // In a bitmap the two variables are plain coordinates.
    if let Format::Bitmap(_) = canvas.format {
        g.set_word(CLOC, x as u16);
        return g.poke(CMASK, y as u8);
    }
    let (offset, mask) = canvas.locate(x, y.rem_euclid(2048));
    g.set_word(CLOC, (canvas.tables.patterns + offset) as u16);
    g.poke(CMASK, mask);
}

/// How many of the pixels `xs` come before the first in the border's colour.
fn extent(g: &mut Guest, canvas: Canvas, xs: impl Iterator<Item = i32>, y: i32) -> i32 {
    let border = g.peek(BDRATR);
    let count = xs.take_while(|&x| canvas.point(g, x, y) != border).count();
    g.take(canvas.time(timing::PIXEL_SCANNED) * count as u32);
    count as i32
}

/// Skips up to DE pixels of border, then measures the gap that follows into HL, and fills it if B says so.
fn scan_right(g: &mut Guest, canvas: Canvas, mut x: i32, y: i32) {
    g.cpu.hl = 0;
    while canvas.point(g, x, y) == g.peek(BDRATR) {
        g.cpu.de = g.cpu.de.saturating_sub(1);
        g.take(canvas.time(timing::PIXEL_SCANNED));
        if g.cpu.de == 0 || x + 1 == canvas.width {
            g.cpu.de = 0;
            return go_to(g, canvas, x, y);
        }
        x += 1;
    }
    go_to(g, canvas, x, y);
    g.set_bytes(CSAVEA, &g.bytes::<3>(CLOC));
    let count = extent(g, canvas, x..canvas.width, y);
    if g.cpu.b() != 0 || canvas.format != Format::Patterns {
        canvas.run(g, x, y, count, g.peek(ATRBYT));
    }
    go_to(g, canvas, (x + count).min(canvas.width - 1), y);
    g.cpu.hl = count as u16;
}
