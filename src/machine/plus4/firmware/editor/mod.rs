//! The screen editor: printing, control codes and ESC sequences. All its state is in the system variables.

pub mod input;
mod window;

use window::{COLUMNS, ROWS, Screen};

use super::rom::*;
use crate::machine::plus4::firmware::guest::Guest;
use crate::media::cbm::petscii;

const RETURN: u8 = 13;
const SHIFT_RETURN: u8 = 141;
const HOME: u8 = 19;
const DELETE: u8 = 20;
const ESCAPE: u8 = 27;
const INSERT: u8 = 148;
/// The codes of the colour keys, by hue.
const COLOURS: [u8; 16] = [144, 5, 28, 159, 156, 30, 31, 158, 129, 149, 150, 151, 152, 153, 154, 155];
const LOWER_CASE_FONT: u8 = 0x04;
const ON: u8 = 0x80;

/// What the original takes over any code, and beyond that over a character, a RETURN and another control code.
const PRINT_CYCLES: u32 = 200;
const SHOW_CYCLES: u32 = 250;
const RETURN_CYCLES: u32 = 700;
const CONTROL_CYCLES: u32 = 26;
/// RETURN looks for the line's end from the right.
const SEARCH_CYCLES: u32 = 67;

/// These return the cycles that the original takes.
pub fn print_and_log(g: &mut Guest, code: u8) -> u32 {
    g.log_character(code);
    print(g, code)
}

pub fn print(g: &mut Guest, code: u8) -> u32 {
    g.poke(INPUT_PENDING, 0);
    g.poke(CHARACTER, code);
    let cycles = Screen::with(g, |screen| screen.print(code)).1;
    g.poke(LAST_CHARACTER, g.peek(CHARACTER));
    if g.peek(INSERTS) != 0 {
        g.poke(QUOTED, 0);
    }
    PRINT_CYCLES + cycles
}

pub fn clear(g: &mut Guest) -> u32 {
    g.bus.report.end_line();
    Screen::with(g, Screen::clear).1
}

/// Also gives up the window.
pub fn plot(g: &mut Guest, row: u8, column: u8) {
    if row != g.peek(ROW) {
        g.bus.report.end_line();
    }
    g.poke(INPUT_ROW, row);
    g.poke(INPUT_COLUMN, column);
    Screen::with(g, |screen| {
        screen.open_window();
        screen.go(row.min(ROWS - 1), column);
    });
}

/// The cursor stays where it is.
pub fn point_at_row(g: &mut Guest, row: u8) {
    g.set_word(ROW_POINTER, SCREEN_CODES + window::offset(row, 0));
    g.set_word(COLOUR_POINTER, ATTRIBUTES + window::offset(row, 0));
}

pub fn clear_row(g: &mut Guest, row: u8) -> u32 {
    point_at_row(g, row);
    Screen::with(g, |screen| screen.clear_row(row.min(ROWS - 1))).1
}

/// What ESC and then `code` do.
pub fn escape(g: &mut Guest, code: u8) -> u32 {
    Screen::with(g, |screen| if u16::from(code) == WHOLE_WINDOW { screen.open_window() } else { screen.escape(code) }).1
}

pub fn reset(g: &mut Guest) {
    Screen::with(g, |screen| {
        screen.open_window();
        screen.clear();
    });
}

impl Screen<'_> {
    fn print(&mut self, code: u8) {
        let (inserting, quoted) = (self.g.peek(INSERTS) != 0, self.g.peek(QUOTED) != 0);
        match code {
            RETURN | SHIFT_RETURN => self.new_line(),
            b' '..0x80 if self.g.peek(LAST_CHARACTER) == ESCAPE => self.escape(code),
            _ if code & 0x60 != 0 => {
                self.g.poke(QUOTED, self.g.peek(QUOTED) ^ u8::from(code == b'"'));
                self.show(petscii::screen_code(code) | if self.g.peek(REVERSE) != 0 { ON } else { 0 });
            }
            ESCAPE => {}
            DELETE if !inserting => {
                if self.back() {
                    self.remove_cell();
                }
            }
            INSERT if !quoted => {
                self.insert_cell();
                self.g.poke(INSERTS, self.g.peek(INSERTS).saturating_add(1));
            }
            _ if inserting || quoted => {
                self.show(petscii::screen_code(code));
                self.g.poke(CHARACTER, 0);
            }
            _ => self.control(code),
        }
    }

    fn show(&mut self, screen_code: u8) {
        self.g.poke(INSERTS, self.g.peek(INSERTS).saturating_sub(1));
        if self.g.peek(AUTO_INSERT) >= ON {
            self.insert_cell();
            self.g.poke(INSERTS, 0);
        }
        self.set_cell([screen_code, self.g.peek(COLOUR) | self.g.peek(FLASH)]);
        self.advance();
        self.cycles += SHOW_CYCLES;
    }

    fn new_line(&mut self) {
        let (row, column) = self.line_end();
        let blanks =
            u32::from(self.last_row().saturating_sub(row)) * u32::from(COLUMNS) + u32::from(self.right - column);
        self.go(row, self.left);
        self.link(self.row + 1, false);
        self.next_row();
        self.cancel_modes();
        self.cycles += RETURN_CYCLES + SEARCH_CYCLES * blanks;
    }

    fn cancel_modes(&mut self) {
        [INSERTS, QUOTED, REVERSE, FLASH].into_iter().for_each(|mode| self.g.poke(mode, 0));
    }

    fn control(&mut self, code: u8) {
        self.cycles += CONTROL_CYCLES;
        match code {
            8 | 9 => self.g.poke(FONT_LOCKED, if code == 8 { ON } else { 0 }),
            14 | 142 => self.g.write_bits(TED_FONT, LOWER_CASE_FONT, if code == 14 { LOWER_CASE_FONT } else { 0 }),
            18 | 146 => self.g.poke(REVERSE, if code == 18 { code } else { 0 }),
            130 | 132 => self.g.poke(FLASH, if code == 130 { ON } else { 0 }),
            17 => {
                self.next_row();
                self.left_line();
            }
            145 if self.row > self.top => {
                self.left_line();
                self.go(self.row - 1, self.column);
            }
            29 => {
                if self.forward() {
                    self.left_line();
                }
            }
            157 => {
                if self.column <= self.left {
                    self.left_line();
                }
                self.back();
            }
            HOME => {
                if self.g.peek(LAST_CHARACTER) == HOME {
                    self.open_window();
                }
                self.home();
            }
            147 => self.clear(),
            _ => {
                if let Some(hue) = (0..).zip(COLOURS).find_map(|(hue, colour)| (colour == code).then_some(hue)) {
                    let from_rom = self.g.peek(COLOURS_FROM_ROM) & 0x80 != 0;
                    let colour = if from_rom { super::setup::key_colour(hue) } else { self.g.peek(COLOUR_KEYS + hue) };
                    self.g.poke(COLOUR, colour);
                }
            }
        }
    }

    /// The cursor crosses this row's top edge. Out of its logical line, input no longer starts at the prompt.
    fn left_line(&mut self) {
        if !self.is_linked(self.row) {
            self.g.poke(INPUT_ROW, self.g.peek(INPUT_ROW) | ON);
        }
    }

    fn escape(&mut self, code: u8) {
        let (row, column) = (self.row, self.column);
        match code {
            b'A' | b'C' => self.g.poke(AUTO_INSERT, if code == b'A' { 0xFF } else { 0 }),
            b'L' | b'M' => self.g.poke(NO_SCROLL, if code == b'M' { ON } else { 0 }),
            b'T' => self.set_window(row, column, self.bottom, self.right),
            b'B' => self.set_window(self.top, self.left, row, column.min(COLUMNS - 1)),
            b'N' => {
                self.open_window();
                self.clear();
            }
            b'R' => {
                self.open_window();
                self.clear();
                self.set_window(1, 1, ROWS - 2, COLUMNS - 2);
                self.home();
            }
            b'D' => {
                let first = self.first_row();
                (first..=self.last_row()).for_each(|_| self.remove_row(first));
                self.go(first, self.left);
            }
            b'I' => {
                self.insert_row(row);
                self.link(row, self.is_linked(row + 1));
                self.go(row, self.left);
            }
            b'J' => self.go(self.first_row(), self.left),
            b'K' => {
                let (row, column) = self.line_end();
                self.go(row, column);
            }
            b'O' => self.cancel_modes(),
            b'P' => {
                (self.first_row()..row).for_each(|row| self.clear_from(row, self.left));
                for column in self.left..=column.min(self.right) {
                    self.column = column;
                    self.set_cell(self.blank());
                }
                self.column = column;
            }
            b'Q' => (row..=self.last_row())
                .for_each(|each| self.clear_from(each, if each == row { column } else { self.left })),
            b'V' => self.scroll_up(),
            b'W' => {
                self.insert_row(self.top);
                self.link(self.top + 1, false);
            }
            _ => {}
        }
    }

    fn open_window(&mut self) {
        self.set_window(0, 0, ROWS - 1, COLUMNS - 1);
    }

    fn home(&mut self) {
        self.go(self.top, self.left);
        self.g.poke(INPUT_ROW, self.top);
        self.g.poke(INPUT_COLUMN, self.left);
    }

    fn clear(&mut self) {
        (self.top..=self.bottom).for_each(|row| self.clear_row(row));
        self.home();
    }
}
