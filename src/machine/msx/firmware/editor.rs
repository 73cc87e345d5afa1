//! The full-screen editor behind PINLIN and INLIN. The screen is its only buffer: RETURN reads back whatever line
//! the cursor is on.

use arrayvec::ArrayVec;

use super::console::{self, Page, Symbol, cursor, set_cursor};
use super::guest::Guest;
use super::rom::*;
use super::{screen, timing};
use crate::basic::screen_line::{self, Cells};
use crate::machine::msx::charset::{GRAPHIC_HEADER, GRAPHIC_OFFSET};

const PREVIOUS_WORD: u8 = 0x02;
const STOP: u8 = 0x03;
const ERASE_TO_END: u8 = 0x05;
const NEXT_WORD: u8 = 0x06;
const LINE_END: u8 = 0x0E;
const INSERT: u8 = 0x12;
const ERASE_LINE: u8 = 0x15;
const LONGEST_LINE: usize = 254;

/// With `after_prompt`, what is left of the cursor is not part of the answer.
pub fn begin(g: &mut Guest, after_prompt: bool) {
    let (column, row) = cursor(g);
    g.set_bytes(FSTPOS, &if after_prompt { [row, column] } else { [0, 0] });
    if after_prompt {
        console::set_continued(g, row.wrapping_sub(1), false);
    }
}

/// Obeys one key, and returns one of the `EDIT_` codes.
pub fn key(g: &mut Guest, byte: u8) -> u16 {
    if !screen::is_text(g) {
        screen::change_mode(g, g.peek(OLDSCR) & 1);
    }
    g.take(timing::KEY_EDITED);
    console::without_cursor(g, |g| {
        let page = Page::current(g);
        let (column, row) = cursor(g);
        set_cursor(g, column.clamp(1, page.width), row.clamp(1, page.bottom));
        let outcome = match console::convert(g, byte) {
            Symbol::Header => EDIT_MORE,
            Symbol::Printable(code) => {
                type_in(g, page, code);
                EDIT_MORE
            }
            Symbol::Control(code) => command(g, page, code),
        };
        g.poke(TTYPOS, g.peek(CSRX).wrapping_sub(1));
        outcome
    })
}

fn command(g: &mut Guest, page: Page, code: u8) -> u16 {
    let line = Line::at_cursor(g, page);
    let here = line.offset(cursor(g));
    if !matches!(code, console::BACKSPACE | console::DELETE | console::TAB | console::ESCAPE) {
        let inserting = code == INSERT && !g.is_set(INSFLG);
        g.poke(INSFLG, if inserting { 0xFF } else { 0 });
        g.poke(CSTYLE, inserting.into());
    }
    match code {
        console::RETURN | STOP => {
            let start = if code == STOP { line.length() } else { line.start_of_input(g) };
            line.read_into_buffer(g, start);
            set_cursor(g, 1, line.last);
            console::set_continued(g, line.last, false);
            console::control(g, page, console::LINE_FEED);
            if code == STOP && g.is_set(BASROM) {
                return EDIT_ENTERED;
            }
            return if code == STOP { EDIT_STOPPED } else { EDIT_ENTERED };
        }
        console::BELL => return EDIT_BELL,
        console::BACKSPACE if here > 0 => {
            console::control(g, page, console::LEFT);
            line.remove(g, here - 1);
        }
        console::BACKSPACE | console::DELETE => line.remove(g, here),
        console::TAB => loop {
            type_in(g, page, b' ');
            if g.peek(CSRX) % 8 == 1 {
                break;
            }
        },
        ERASE_TO_END => line.erase_from(g, here),
        ERASE_LINE => {
            let start = line.start_of_input(g);
            line.erase_from(g, start);
            line.place_cursor(g, start);
        }
        LINE_END => {
            let end = line.end_of_text(g).min(line.length() - 1);
            line.place_cursor(g, end);
        }
        NEXT_WORD | PREVIOUS_WORD => move_to_word(g, page, code == NEXT_WORD),
        console::ESCAPE | INSERT => {}
        _ => console::control(g, page, code),
    }
    EDIT_MORE
}

fn type_in(g: &mut Guest, page: Page, code: u8) {
    if g.is_set(INSFLG) {
        let line = Line::at_cursor(g, page);
        // Text that is about to run over the line's last row gets a fresh one, so that it spares the line below.
        let runs_over = cursor(g) == (page.width, line.last) || line.end_of_text(g) == line.length();
        let line = if runs_over { line.grow(g) } else { line };
        let rest = line.offset(cursor(g))..line.length();
        g.take(timing::CELL_INSERTED * rest.len() as u32);
        screen_line::insert(&mut (line, &mut *g), rest, code);
    }
    console::print(g, page, code);
}

fn move_to_word(g: &mut Guest, page: Page, forwards: bool) {
    let screen = Line { page, first: 1, last: page.bottom };
    let here = screen.offset(cursor(g));
    let is_letter = |code| matches!(code, b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | 0x86..);
    let word = screen_line::word(&mut (screen, &mut *g), 0..screen.length(), here, forwards, is_letter);
    let offset = word.unwrap_or(if forwards { screen.length() - 1 } else { 0 });
    g.take(timing::CELL_SEARCHED * offset.abs_diff(here) as u32);
    screen.place_cursor(g, offset);
}

/// Rows that run on into each other, seen as one string of cells.
#[derive(Clone, Copy)]
struct Line {
    page: Page,
    first: u8,
    last: u8,
}

impl Cells for (Line, &mut Guest<'_>) {
    type Cell = u8;

    fn cell_at(&mut self, offset: usize) -> u8 {
        self.1.vpeek(self.0.address(offset))
    }

    fn set_cell_at(&mut self, offset: usize, code: u8) {
        self.1.vpoke(self.0.address(offset), code);
    }

    fn is_blank(code: u8) -> bool {
        matches!(code, b' ' | 0)
    }
}

impl Line {
    fn at_cursor(g: &Guest, page: Page) -> Self {
        let (first, last) = page.line(g, g.peek(CSRY)).into_inner();
        Self { page, first, last }
    }

    fn length(self) -> usize {
        usize::from(self.last - self.first + 1) * usize::from(self.page.width)
    }

    fn offset(self, (column, row): (u8, u8)) -> usize {
        usize::from(row.saturating_sub(self.first)) * usize::from(self.page.width) + usize::from(column.max(1) - 1)
    }

    fn position(self, offset: usize) -> (u8, u8) {
        let width = usize::from(self.page.width);
        ((offset % width) as u8 + 1, self.first + (offset / width) as u8)
    }

    fn address(self, offset: usize) -> u32 {
        let (column, row) = self.position(offset);
        self.page.address(column, row)
    }

    fn place_cursor(self, g: &mut Guest, offset: usize) {
        let (column, row) = self.position(offset);
        set_cursor(g, column, row);
    }

    fn start_of_input(self, g: &Guest) -> usize {
        let [row, column] = g.bytes(FSTPOS);
        if row == self.first { self.offset((column.min(self.page.width), row)) } else { 0 }
    }

    fn end_of_text(self, g: &mut Guest) -> usize {
        screen_line::end_of_text(&mut (self, g), 0..self.length())
    }

    fn remove(self, g: &mut Guest, offset: usize) {
        screen_line::remove(&mut (self, g), offset..self.length(), b' ');
    }

    fn erase_from(self, g: &mut Guest, offset: usize) {
        let (column, first) = self.position(offset);
        for row in first..=self.last {
            self.page.erase(g, if row == first { column } else { 1 }, row);
        }
    }

    /// Adds a blank row, scrolling if there is none below.
    fn grow(self, g: &mut Guest) -> Self {
        let mut last = self.last;
        if last < self.page.bottom {
            self.page.insert_row(g, last + 1);
        } else if g.peek(CSRY) > 1 {
            self.page.delete_row(g, 1);
            g.poke(CSRY, g.peek(CSRY) - 1);
            last -= 1;
        }
        console::set_continued(g, last, true);
        Self::at_cursor(g, self.page)
    }

    fn read_into_buffer(self, g: &mut Guest, start: usize) {
        let mut text = ArrayVec::<u8, LONGEST_LINE>::new();
        for offset in start..self.end_of_text(g) {
            let code = g.vpeek(self.address(offset));
            let bytes: &[u8] = match code {
                0 => continue,
                0x01..0x20 => &[GRAPHIC_HEADER, code + GRAPHIC_OFFSET],
                _ => &[code],
            };
            if text.try_extend_from_slice(bytes).is_err() {
                break;
            }
            console::log(g, code);
        }
        g.set_bytes(BUF, &text);
        g.poke(BUF + text.len() as u16, 0);
    }
}
