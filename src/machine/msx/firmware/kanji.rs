//! Kanji on the screen: single glyphs from the kanji ROM, and the kanji driver's console, which takes Shift-JIS.
//!
//! On a graphic screen the driver draws each character as it comes. On a text screen the ordinary console goes on
//! working, editor and all, in a name table that is out of sight, and that is drawn into SCREEN 7 once a frame.

use super::console::{self, Page};
use super::guest::Guest;
use super::pixels::Canvas;
use super::rom::*;
use super::screen;
use crate::machine::msx::kanji::{KANA_ROW, ROMAN_ROW, glyph_number};

/// In the work area of the sub-ROM's slot, where the original driver is: its mode plus one, and the first byte of a
/// character that is still to be drawn, and of one that is still to be logged.
const DRIVER_MODE: u16 = SLTWRK + 3 * 32 + 8 + 2;
const FIRST_BYTE: u16 = DRIVER_MODE + 1;
const FIRST_LOGGED: u16 = DRIVER_MODE + 2;
/// Bits of the mode.
const NARROW: u8 = 1;
const INTERLACED: u8 = 2;

const KANJI_PORT: u16 = 0xD8;
const CURSOR: u8 = 0xFF;
/// Below the 212 lines of the first page: the names, and a copy of them as they were last drawn, with their colours.
const NAMES: u16 = 0xD400;
const DRAWN: u32 = 0xE000;
const DRAWN_ROW: u32 = 128;
const LINE_BYTES: u32 = 256;
const PAGE_BYTES: u32 = 0x1_0000;
const GRAPHIC_6: u8 = 0x0A;
const GLYPH_TIME: u32 = 4000;

pub type Glyph = [u16; 16];

pub fn glyph(g: &mut Guest, row: u8, cell: u8) -> Glyph {
    let Some(number) = glyph_number(row, cell) else { return [0; 16] };
    let port = KANJI_PORT + 2 * (number >> 12) as u16;
    g.output(port, number as u8);
    g.output(port + 1, (number >> 6) as u8);
    let bytes = [(); 32].map(|()| g.input(port + 1));
    std::array::from_fn(|line| u16::from_be_bytes([0, 8].map(|half| bytes[line / 8 * 16 + half + line % 8])))
}

/// It is in the left half.
fn half_width(g: &mut Guest, code: u8) -> Glyph {
    match code {
        CURSOR => [0xFF00; 16],
        ..0x80 => glyph(g, ROMAN_ROW, code),
        _ => glyph(g, KANA_ROW, code & 0x7F),
    }
}

fn is_first_byte(byte: u8) -> bool {
    matches!(byte, 0x81..=0x9F | 0xE0..=0xFC)
}

/// The row and the cell of a Shift-JIS character.
fn to_jis(first: u8, second: u8) -> (u8, u8) {
    let odd_row = first.wrapping_sub(if first < 0xA0 { 0x81 } else { 0xC1 }) * 2 + 0x21;
    if second >= 0x9F { (odd_row + 1, second - 0x7E) } else { (odd_row, second.wrapping_sub(0x1F + second / 0x80)) }
}

/// Whether a glyph's line has a dot at `x`, when its first `from` dots are squeezed or stretched to `to`.
fn has_dot(line: u16, x: u32, from: u32, to: u32) -> bool {
    let first = x * from / to;
    (first..((x + 1) * from / to).max(first + 1)).any(|dot| line << dot & 0x8000 != 0)
}

fn driver_mode(g: &Guest) -> Option<u8> {
    g.peek(DRIVER_MODE).checked_sub(1).filter(|&mode| mode < 4 && g.config().kanji_driver)
}

fn rows(mode: u8) -> u8 {
    if mode & INTERLACED == 0 { 13 } else { 24 }
}

/// `None` goes back to the ordinary console. The caller sets up the screen again.
pub fn set_driver_mode(g: &mut Guest, mode: Option<u8>) {
    g.set_bytes(DRIVER_MODE, &[mode.map_or(0, |mode| mode + 1), 0, 0]);
    g.poke(CRTCNT, mode.map_or(24, rows));
    g.write_vdp(9, g.peek(RG8SAV + 1) & 0x73);
}

/// Logs a byte of the driver's text. Returns false if the driver is off.
pub fn log(g: &mut Guest, byte: u8) -> bool {
    if driver_mode(g).is_none() {
        return false;
    }
    let first = g.peek(FIRST_LOGGED);
    let is_first = first == 0 && is_first_byte(byte);
    g.poke(FIRST_LOGGED, if is_first { byte } else { 0 });
    if !is_first {
        let bytes = [first, byte];
        let (text, _) = encoding_rs::SHIFT_JIS.decode_without_bom_handling(&bytes[usize::from(first == 0)..]);
        for character in text.chars() {
            g.report().print(character);
        }
    }
    true
}

/// CHPUT on a graphic screen, which does nothing without the driver.
pub fn put(g: &mut Guest, byte: u8) {
    const COLUMN: u8 = 3;
    const ROW: u8 = 4;
    const COMMAND: u8 = 0xFF;
    if driver_mode(g).is_none() {
        return;
    }
    let (state, first) = (g.peek(ESCCNT), g.peek(FIRST_BYTE));
    g.poke(ESCCNT, 0);
    g.poke(FIRST_BYTE, 0);
    match (state, byte) {
        (COMMAND, b'Y') => g.poke(ESCCNT, ROW),
        (COMMAND, b'x' | b'y') => g.poke(ESCCNT, 1),
        (ROW, _) => {
            g.poke(CSRY, byte.wrapping_sub(0x1F));
            g.poke(ESCCNT, COLUMN);
        }
        (COLUMN, _) => g.poke(CSRX, byte.wrapping_sub(0x1F)),
        (1.., _) => {}
        (_, console::ESCAPE) => g.poke(ESCCNT, COMMAND),
        (_, console::RETURN) => g.poke(CSRX, 1),
        (_, console::LINE_FEED) => {
            g.report().print('\n');
            g.poke(CSRY, g.peek(CSRY).saturating_add(1));
        }
        (_, console::HOME) => console::set_cursor(g, 1, 1),
        (_, console::CLEAR) => {
            screen::clear(g);
            console::set_cursor(g, 1, 1);
        }
        (_, ..b' ') => {}
        _ => {
            log(g, byte);
            if is_first_byte(first) {
                let (row, cell) = to_jis(first, byte);
                let glyph = glyph(g, row, cell);
                draw_at_cursor(g, &glyph, 2);
            } else if is_first_byte(byte) {
                g.poke(FIRST_BYTE, byte);
            } else {
                let glyph = half_width(g, byte);
                draw_at_cursor(g, &glyph, 1);
            }
        }
    }
    g.poke(TTYPOS, g.peek(CSRX).wrapping_sub(1));
}

/// A graphic screen does not scroll: text goes on from its top.
fn draw_at_cursor(g: &mut Guest, glyph: &Glyph, cells: u8) {
    let canvas = Canvas::current(g);
    let cell_width = if driver_mode(g).is_some_and(|mode| mode & NARROW != 0) { 6 } else { 8 };
    let (mut column, mut row) = (g.peek(CSRX).max(1), g.peek(CSRY).max(1));
    if (i32::from(column - 1) + i32::from(cells)) * cell_width > canvas.width {
        (column, row) = (1, row.saturating_add(1));
    }
    if i32::from(row) * 16 > canvas.height {
        row = 1;
    }
    let (left, width) = (i32::from(column - 1) * cell_width, u32::from(cells) * cell_width as u32);
    let colours = [g.peek(BAKCLR), g.peek(FORCLR)];
    g.poke(LOGOPR, 0);
    for (y, &line) in (i32::from(row - 1) * 16..canvas.height).zip(glyph) {
        for x in 0..width {
            canvas.plot(g, left + x as i32, y, colours[usize::from(has_dot(line, x, 8 * u32::from(cells), width))]);
        }
    }
    g.take(GLYPH_TIME);
    console::set_cursor(g, column + cells, row);
}

/// Draws what has changed of a text screen. It is called between frames.
pub fn refresh(g: &mut Guest) {
    let Some(mode) = driver_mode(g).filter(|_| screen::is_text(g)) else { return };
    if g.peek(RG0SAV) & 0x0E != GRAPHIC_6 || g.word(NAMBAS) != NAMES {
        take_over(g, mode);
    }
    let (page, colours) = (Page::current(g), [g.peek(BAKCLR) & 15, g.peek(FORCLR) & 15]);
    for row in 0..rows(mode) {
        let mut text: Vec<u8> = (1..=page.width).map(|column| g.vpeek(page.address(column, row + 1))).collect();
        text.extend(colours);
        let mut has_changed = false;
        for (address, &byte) in (DRAWN + u32::from(row) * DRAWN_ROW..).zip(&text) {
            has_changed |= g.vpeek(address) != byte;
            g.vpoke(address, byte);
        }
        if has_changed {
            draw_row(g, mode, row, &text[..page.width.into()], colours);
        }
    }
    if g.peek(RG7SAV) != colours[0] {
        g.write_vdp(7, colours[0]);
    }
}

/// Turns a text screen that was just set up into SCREEN 7, whose addresses are wired otherwise.
fn take_over(g: &mut Guest, mode: u8) {
    const SPRITES_OFF: u8 = 0x02;
    let old = u32::from(g.word(NAMBAS));
    let names: Vec<u8> = (old..old + 24 * 80).map(|address| g.vpeek(address)).collect();
    g.write_vdp(0, g.peek(RG0SAV) & !0x0E | GRAPHIC_6);
    g.write_vdp(1, g.peek(RG1SAV) & !0x18);
    g.write_vdp(2, if mode & INTERLACED == 0 { 0x1F } else { 0x3F });
    g.write_vdp(8, g.peek(RG8SAV) | SPRITES_OFF);
    g.write_vdp(9, g.peek(RG8SAV + 1) & 0x73 | if mode & INTERLACED == 0 { 0x80 } else { 0x8C });
    g.vfill(0, 2 * PAGE_BYTES, 0);
    g.set_word(NAMBAS, NAMES);
    for (address, name) in (NAMES.into()..).zip(names) {
        g.vpoke(address, name);
    }
}

fn draw_row(g: &mut Guest, mode: u8, row: u8, mut text: &[u8], colours: [u8; 2]) {
    let cell_width = [16, 12, 8].into_iter().find(|width| text.len() as u32 * width <= 512).unwrap_or(6);
    let mut left = (512 - text.len() as u32 * cell_width) / 4 * 2;
    while let [first, rest @ ..] = text {
        let (glyph, cells) = match rest.first() {
            Some(&second) if is_first_byte(*first) && second != CURSOR => {
                let (row, cell) = to_jis(*first, second);
                (glyph(g, row, cell), 2)
            }
            _ => (half_width(g, *first), 1),
        };
        let width = cells * cell_width;
        for (y, line) in (u32::from(row) * 16..).zip(glyph) {
            let start = if mode & INTERLACED == 0 { y * LINE_BYTES } else { y % 2 * PAGE_BYTES + y / 2 * LINE_BYTES };
            for x in (0..width).step_by(2) {
                let [high, low] = [x, x + 1].map(|x| colours[usize::from(has_dot(line, x, 8 * cells, width))]);
                g.vpoke(start + (left + x) / 2, high << 4 | low);
            }
        }
        left += width;
        text = &text[cells as usize..];
    }
}
