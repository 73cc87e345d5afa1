//! The text terminal behind CHPUT: control codes, VT-52 sequences, the cursor and the function key labels.
//!
//! Rows and columns count from 1. A row whose LINTTB byte is zero runs on into the next, which is how the editor
//! finds a long line again.

use std::ops::RangeInclusive;

use super::guest::Guest;
use super::rom::*;
use super::{screen, timing};
use crate::basic::screen_line;
use crate::machine::msx::charset::{Charset, GRAPHIC_HEADER, GRAPHIC_OFFSET};

pub const BELL: u8 = 0x07;
pub const BACKSPACE: u8 = 0x08;
pub const TAB: u8 = 0x09;
pub const LINE_FEED: u8 = 0x0A;
pub const HOME: u8 = 0x0B;
pub const CLEAR: u8 = 0x0C;
pub const RETURN: u8 = 0x0D;
pub const ESCAPE: u8 = 0x1B;
pub const RIGHT: u8 = 0x1C;
pub const LEFT: u8 = 0x1D;
pub const UP: u8 = 0x1E;
pub const DOWN: u8 = 0x1F;
pub const DELETE: u8 = 0x7F;

/// The character whose pattern is redrawn to be the cursor.
const CURSOR: u8 = 0xFF;
const SHIFT_ROW: u16 = NEWKEY + MODIFIER_ROW;

/// What ESCCNT says that the next byte is.
mod awaiting {
    pub const TEXT: u8 = 0;
    pub const RESET_OPTION: u8 = 1;
    pub const SET_OPTION: u8 = 2;
    pub const COLUMN: u8 = 3;
    pub const ROW: u8 = 4;
    pub const COMMAND: u8 = 0xFF;
}

/// The shape of the text screen. A narrow one is centred.
#[derive(Clone, Copy)]
pub struct Page {
    names: u32,
    stride: u32,
    margin: u32,
    pub width: u8,
    /// The last row that scrolls: the function key labels stay below it.
    pub bottom: u8,
}

impl Page {
    pub fn current(g: &Guest) -> Self {
        let width = g.peek(LINLEN).clamp(1, 80);
        let stride: u32 = if screen::mode(g) == 0 { 40 << u8::from(screen::has_80_columns(g)) } else { 32 };
        let bottom = g.peek(CRTCNT).wrapping_add(g.peek(CNSDFG)).clamp(1, 64);
        let margin = (stride + 1).saturating_sub(width.into()) / 2;
        Self { names: g.word(NAMBAS).into(), stride, margin, width, bottom }
    }

    pub fn address(self, column: u8, row: u8) -> u32 {
        self.names + u32::from(row.wrapping_sub(1)) * self.stride + self.margin + u32::from(column.wrapping_sub(1))
    }

    pub fn erase(self, g: &mut Guest, column: u8, row: u8) {
        let length = u32::from((self.width + 1).saturating_sub(column));
        g.vfill(self.address(column, row), length, b' ');
        set_continued(g, row, false);
        g.take(timing::ROW_ERASED + timing::CELL_ERASED * length);
    }

    /// Moves the rows below `row` up over it.
    pub fn delete_row(self, g: &mut Guest, row: u8) {
        for row in row..self.bottom {
            self.copy_row(g, row + 1, row);
        }
        self.erase(g, 1, self.bottom);
        let [first_row, first_column] = g.bytes(FSTPOS);
        if first_row >= row {
            g.set_bytes(FSTPOS, &[first_row.saturating_sub(1), first_column]);
        }
    }

    pub fn insert_row(self, g: &mut Guest, row: u8) {
        for row in (row..self.bottom).rev() {
            self.copy_row(g, row, row + 1);
        }
        self.erase(g, 1, row);
    }

    fn copy_row(self, g: &mut Guest, from: u8, to: u8) {
        for column in 1..=self.width {
            let code = g.vpeek(self.address(column, from));
            g.vpoke(self.address(column, to), code);
        }
        set_continued(g, to, is_continued(g, from));
        g.take(timing::on_model(g, timing::ROW_COPIED) * u32::from(self.width.div_ceil(40)));
        g.take(timing::on_model(g, timing::CELL_COPIED) * u32::from(self.width));
    }

    /// The rows of the line of which `row` is one.
    pub fn line(self, g: &Guest, row: u8) -> RangeInclusive<u8> {
        screen_line::rows(row, 1..=self.bottom, |row| is_continued(g, row))
    }
}

fn is_continued(g: &Guest, row: u8) -> bool {
    (1..=24).contains(&row) && !g.is_set(LINTTB + u16::from(row) - 1)
}

pub fn set_continued(g: &mut Guest, row: u8, continued: bool) {
    if (1..=24).contains(&row) {
        g.poke(LINTTB + u16::from(row) - 1, u8::from(!continued));
    }
}

/// The cursor's column and row.
pub fn cursor(g: &Guest) -> (u8, u8) {
    (g.peek(CSRX), g.peek(CSRY))
}

pub fn set_cursor(g: &mut Guest, column: u8, row: u8) {
    g.poke(CSRX, column);
    g.poke(CSRY, row);
}

/// What CNVCHR makes of a byte of text.
pub enum Symbol {
    Header,
    Control(u8),
    Printable(u8),
}

pub fn convert(g: &mut Guest, byte: u8) -> Symbol {
    let after_header = g.is_set(GRPHED);
    g.poke(GRPHED, u8::from(!after_header && byte == GRAPHIC_HEADER));
    match byte {
        0x40..0x60 if after_header => Symbol::Printable(byte - GRAPHIC_OFFSET),
        GRAPHIC_HEADER if !after_header => Symbol::Header,
        0x00..0x20 | DELETE => Symbol::Control(byte),
        _ => Symbol::Printable(byte),
    }
}

/// Shows or obeys one byte. Returns whether it was the bell, which is the caller's to ring.
pub fn put(g: &mut Guest, byte: u8) -> bool {
    if !screen::is_text(g) {
        super::kanji::put(g, byte);
        return false;
    }
    g.take(timing::on_model(g, timing::CHPUT));
    if super::msx2::is_present(g) {
        // A program that goes on with OUTs finds the first 16K of video RAM chosen.
        g.write_vdp(14, 0);
    }
    without_cursor(g, |g| {
        let page = Page::current(g);
        let mut bell = false;
        match (convert(g, byte), g.peek(ESCCNT)) {
            (Symbol::Header, _) => {}
            (Symbol::Control(BELL), awaiting::TEXT) => bell = true,
            (Symbol::Control(code), awaiting::TEXT) => control(g, page, code),
            (Symbol::Printable(code), awaiting::TEXT) => {
                log(g, code);
                print(g, page, code);
            }
            (_, state) => escape(g, page, state, byte),
        }
        g.poke(TTYPOS, g.peek(CSRX).wrapping_sub(1));
        bell
    })
}

/// Runs `change` with the cursor lifted, if it is one that always shows.
pub fn without_cursor<T>(g: &mut Guest, change: impl FnOnce(&mut Guest) -> T) -> T {
    if g.is_set(CSRSW) {
        lift_cursor(g);
    }
    let result = change(g);
    if g.is_set(CSRSW) {
        draw_cursor(g);
    }
    result
}

pub fn log(g: &mut Guest, code: u8) {
    if super::kanji::log(g, code) {
        return;
    }
    let character = Charset::of(g.config()).character(code);
    g.report().print(character);
}

pub fn print(g: &mut Guest, page: Page, code: u8) {
    let (column, row) = cursor(g);
    g.vpoke(page.address(column, row), code);
    if column < page.width {
        g.poke(CSRX, column + 1);
    } else {
        set_continued(g, row, true);
        g.poke(CSRX, 1);
        line_feed(g, page);
    }
}

pub fn line_feed(g: &mut Guest, page: Page) {
    if g.peek(CSRY) < page.bottom {
        g.poke(CSRY, g.peek(CSRY) + 1);
    } else {
        g.poke(CSRY, page.bottom);
        page.delete_row(g, 1);
    }
}

pub fn control(g: &mut Guest, page: Page, code: u8) {
    let (column, row) = cursor(g);
    match code {
        TAB => loop {
            log(g, b' ');
            print(g, page, b' ');
            g.take(timing::TAB_BLANK);
            if g.peek(CSRX) % 8 == 1 {
                break;
            }
        },
        LINE_FEED => {
            g.report().print('\n');
            line_feed(g, page);
        }
        HOME => {
            g.report().end_line();
            set_cursor(g, 1, 1);
        }
        CLEAR => wipe(g),
        RETURN => g.poke(CSRX, 1),
        ESCAPE => g.poke(ESCCNT, awaiting::COMMAND),
        RIGHT if column < page.width => g.poke(CSRX, column + 1),
        RIGHT if row < page.bottom => set_cursor(g, 1, row + 1),
        LEFT | BACKSPACE if column > 1 => g.poke(CSRX, column - 1),
        LEFT | BACKSPACE if row > 1 => set_cursor(g, page.width, row - 1),
        UP if row > 1 => g.poke(CSRY, row - 1),
        DOWN if row < page.bottom => g.poke(CSRY, row + 1),
        DELETE if (column, row) != (1, 1) => {
            control(g, page, LEFT);
            let (column, row) = cursor(g);
            g.vpoke(page.address(column, row), b' ');
            g.report().print('\x08');
        }
        // The cursor is at the screen's edge. NUL is padding.
        0 | RIGHT | LEFT | BACKSPACE | UP | DOWN | DELETE => {}
        _ => g.report().note(format_args!("MSX console: control code {code:02X} does nothing")),
    }
}

fn escape(g: &mut Guest, page: Page, state: u8, byte: u8) {
    let (column, row) = cursor(g);
    let coordinate = byte.wrapping_sub(b' ').saturating_add(1);
    let mut next = awaiting::TEXT;
    match (state, byte) {
        (awaiting::RESET_OPTION | awaiting::SET_OPTION, b'4') => g.poke(CSTYLE, state - awaiting::RESET_OPTION),
        (awaiting::RESET_OPTION | awaiting::SET_OPTION, b'5') => g.poke(CSRSW, state - awaiting::RESET_OPTION),
        (awaiting::ROW, _) => {
            g.report().end_line();
            g.poke(CSRY, coordinate.min(page.bottom));
            next = awaiting::COLUMN;
        }
        (awaiting::COLUMN, _) => g.poke(CSRX, coordinate.min(page.width)),
        (awaiting::COMMAND, _) => match byte {
            b'A' => control(g, page, UP),
            b'B' => control(g, page, DOWN),
            b'C' if column < page.width => control(g, page, RIGHT),
            b'D' if column > 1 => control(g, page, LEFT),
            b'H' => control(g, page, HOME),
            b'E' | b'j' => wipe(g),
            b'K' => page.erase(g, column, row),
            b'J' => {
                for at in row..=page.bottom {
                    page.erase(g, if at == row { column } else { 1 }, at);
                }
            }
            b'l' => page.erase(g, 1, row),
            b'L' | b'M' => {
                g.poke(CSRX, 1);
                if byte == b'L' { page.insert_row(g, row) } else { page.delete_row(g, row) }
            }
            b'Y' => next = awaiting::ROW,
            b'x' => next = awaiting::RESET_OPTION,
            b'y' => next = awaiting::SET_OPTION,
            // The cursor is at the row's end.
            b'C' | b'D' => {}
            _ => g.report().note(format_args!("MSX console: escape sequence {byte:02X} does nothing")),
        },
        _ => g.report().note(format_args!("MSX console: cursor option {byte:02X} does nothing")),
    }
    g.poke(ESCCNT, next);
}

pub fn clear(g: &mut Guest) {
    wipe(g);
    if g.is_set(CSRSW) {
        draw_cursor(g);
    }
}

fn wipe(g: &mut Guest) {
    let page = Page::current(g);
    g.report().end_line();
    screen::fill(g, page.names, page.stride * 24, b' ');
    g.take(timing::on_model(g, timing::TEXT_CLEARED));
    for row in 0..24 {
        g.poke(LINTTB + row, 24 - row as u8);
    }
    set_cursor(g, 1, 1);
    if g.is_set(CNSDFG) {
        draw_labels(g);
    }
}

/// Shows the cursor for a wait, unless it always shows.
pub fn await_key(g: &mut Guest) {
    if !g.is_set(CSRSW) {
        draw_cursor(g);
    }
}

pub fn resume(g: &mut Guest) {
    if !g.is_set(CSRSW) {
        lift_cursor(g);
    }
}

fn draw_cursor(g: &mut Guest) {
    if screen::is_text(g) {
        let (column, row) = cursor(g);
        let address = Page::current(g).address(column, row);
        let code = g.vpeek(address);
        g.poke(CODSAV, code);
        let patterns = u32::from(g.word(CGPBAS));
        let first_inverted = if g.is_set(CSTYLE) { 5 } else { 0 };
        for line in 0..8 {
            let dots = g.vpeek(patterns + u32::from(code) * 8 + line);
            g.vpoke(patterns + u32::from(CURSOR) * 8 + line, if line >= first_inverted { !dots } else { dots });
        }
        g.vpoke(address, CURSOR);
        g.take(timing::CURSOR_DRAWN);
    }
}

fn lift_cursor(g: &mut Guest) {
    if screen::is_text(g) {
        let (column, row) = cursor(g);
        g.vpoke(Page::current(g).address(column, row), g.peek(CODSAV));
        g.take(timing::CURSOR_LIFTED);
    }
}

pub fn show_labels(g: &mut Guest) {
    let covers_cursor = !g.is_set(CNSDFG) && g.peek(CSRY) == g.peek(CRTCNT) && screen::is_text(g);
    g.poke(CNSDFG, 0xFF);
    // Only the rows above the labels scroll, so what the last row held is lost.
    if covers_cursor {
        without_cursor(g, |g| {
            Page::current(g).delete_row(g, 1);
            g.poke(CSRY, g.peek(CSRY).saturating_sub(1).max(1));
        });
    }
    if screen::is_text(g) {
        draw_labels(g);
    }
}

pub fn hide_labels(g: &mut Guest) {
    g.poke(CNSDFG, 0);
    if screen::is_text(g) {
        Page::current(g).erase(g, 1, g.peek(CRTCNT));
    }
}

/// Shows F6 to F10 for as long as SHIFT is held.
pub fn follow_shift(g: &mut Guest) {
    if screen::is_text(g) && g.peek(SHIFT_ROW) & 1 != g.peek(FNKSWI) {
        draw_labels(g);
    }
}

fn draw_labels(g: &mut Guest) {
    let (page, row) = (Page::current(g), g.peek(CRTCNT));
    let unshifted = g.peek(SHIFT_ROW) & 1;
    g.poke(FNKSWI, unshifted);
    page.erase(g, 1, row);
    let room = page.width.saturating_sub(4) / 5;
    for key in 0..5 {
        let text: [u8; 16] = g.bytes(FNKSTR + 16 * u16::from(key + if unshifted == 1 { 0 } else { 5 }));
        let mut bytes = text.into_iter().take_while(|&byte| byte != 0);
        for offset in 0..room {
            let code = match bytes.next() {
                Some(GRAPHIC_HEADER) => bytes.next().map_or(b' ', |code| code.wrapping_sub(GRAPHIC_OFFSET)),
                Some(code @ b' '..) => code,
                _ => b' ',
            };
            g.vpoke(page.address(1 + key * (room + 1) + offset, row), code);
        }
    }
    g.take(timing::LABELS_DRAWN);
}
