//! The window, the cursor in it, and rows that are linked into logical lines.

use std::ops::RangeInclusive;

use crate::basic::screen_line::{self, Cells};
use crate::machine::plus4::firmware::guest::Guest;
use crate::machine::plus4::firmware::rom::*;

pub const COLUMNS: u8 = 40;
pub const ROWS: u8 = 25;
const BLANK: u8 = b' ';

/// What the original takes over each cell.
const CLEAR_CYCLES: u32 = 29;
const MOVE_CYCLES: u32 = 36;
const INSERT_CYCLES: u32 = 80;
const ROOM_CYCLES: u32 = 3_290;
const DELETE_CYCLES: u32 = 200;
/// And over each row that it clears or moves.
const ROW_CYCLES: u32 = 99;

/// The editor's variables for the length of one call. Values that a program has set out of range are brought into it.
pub struct Screen<'a> {
    pub g: &'a mut Guest,
    pub row: u8,
    pub column: u8,
    pub top: u8,
    pub bottom: u8,
    pub left: u8,
    pub right: u8,
    pub cycles: u32,
    /// The row that the row pointers were last set for. A program that pokes only the row prints where they still point.
    pointed_row: Option<u8>,
}

impl<'a> Screen<'a> {
    pub fn with<T>(g: &'a mut Guest, work: impl FnOnce(&mut Self) -> T) -> (T, u32) {
        let (bottom, right) = (g.peek(WINDOW_BOTTOM).min(ROWS - 1), g.peek(WINDOW_RIGHT).min(COLUMNS - 1));
        let (top, left) = (g.peek(WINDOW_TOP).min(bottom), g.peek(WINDOW_LEFT).min(right));
        let (row, column) = (g.peek(ROW).min(ROWS - 1), g.peek(COLUMN));
        let mut screen = Self { g, row, column, top, bottom, left, right, cycles: 0, pointed_row: Some(row) };
        let result = work(&mut screen);
        let Self { g, row, column, pointed_row, cycles, .. } = screen;
        if pointed_row != Some(row) {
            super::point_at_row(g, row);
        }
        g.poke(ROW, row);
        g.poke(COLUMN, column);
        (result, cycles)
    }

    pub fn go(&mut self, row: u8, column: u8) {
        (self.row, self.column, self.pointed_row) = (row, column, None);
    }

    pub fn set_window(&mut self, top: u8, left: u8, bottom: u8, right: u8) {
        (self.top, self.left, self.bottom, self.right) = (top.min(bottom), left.min(right), bottom, right);
        self.g.store(WINDOW_BOTTOM, &[self.bottom, self.top, self.left, self.right]);
        self.g.fill(LINE_LINKS, 4, 0);
    }

    /// The addresses of the code and the attribute at the cursor.
    fn addresses(&self) -> [u16; 2] {
        if self.pointed_row == Some(self.row) {
            [ROW_POINTER, COLOUR_POINTER].map(|pointer| self.g.word(pointer).wrapping_add(self.column.into()))
        } else {
            [SCREEN_CODES, ATTRIBUTES].map(|base| base + offset(self.row, self.column))
        }
    }

    pub fn cell(&self) -> [u8; 2] {
        self.addresses().map(|address| self.g.peek(address))
    }

    pub fn set_cell(&mut self, cell: [u8; 2]) {
        self.addresses().into_iter().zip(cell).for_each(|(address, byte)| self.g.poke(address, byte));
    }

    pub fn blank(&self) -> [u8; 2] {
        [BLANK, self.g.peek(COLOUR) | self.g.peek(FLASH)]
    }

    /// Whether `row` continues the one above.
    pub fn is_linked(&self, row: u8) -> bool {
        self.g.peek(LINE_LINKS + u16::from(row / 8)) & 0x80 >> (row % 8) != 0
    }

    pub fn link(&mut self, row: u8, linked: bool) {
        let (address, bit) = (LINE_LINKS + u16::from(row / 8), 0x80 >> (row % 8));
        self.g.poke(address, self.g.peek(address) & !bit | if linked { bit } else { 0 });
    }

    /// The rows of the cursor's logical line.
    fn line(&self) -> RangeInclusive<u8> {
        screen_line::rows(self.row, self.top..=self.bottom, |row| self.is_linked(row + 1))
    }

    pub fn first_row(&self) -> u8 {
        *self.line().start()
    }

    pub fn last_row(&self) -> u8 {
        *self.line().end()
    }

    fn width(&self) -> usize {
        usize::from(self.right - self.left) + 1
    }

    /// The number of a row's and a column's cell, where only the window's columns count.
    fn index(&self, (row, column): (u8, u8)) -> usize {
        usize::from(row) * self.width() + usize::from(column.clamp(self.left, self.right) - self.left)
    }

    fn place(&self, index: usize) -> (u8, u8) {
        ((index / self.width()) as u8, self.left + (index % self.width()) as u8)
    }

    /// The logical line's last cell that is not blank, or else its first.
    pub fn line_end(&mut self) -> (u8, u8) {
        let (first, last) = (self.index((self.first_row(), self.left)), self.index((self.last_row(), self.right)));
        let end = screen_line::end_of_text(self, first..last + 1);
        self.place(end.max(first + 1) - 1)
    }

    pub fn clear_from(&mut self, row: u8, column: u8) {
        let width = (self.right + 1).saturating_sub(column);
        for (base, byte) in [SCREEN_CODES, ATTRIBUTES].into_iter().zip([BLANK, self.g.peek(COLOUR)]) {
            self.g.fill(base + offset(row, column), width.into(), byte);
        }
        self.cycles += CLEAR_CYCLES * u32::from(width) + ROW_CYCLES;
    }

    pub fn clear_row(&mut self, row: u8) {
        self.clear_from(row, self.left);
        self.link(row, false);
    }

    fn copy_row(&mut self, from: u8, to: u8) {
        for column in self.left..=self.right {
            for base in [SCREEN_CODES, ATTRIBUTES] {
                self.g.poke(base + offset(to, column), self.g.peek(base + offset(from, column)));
            }
        }
        self.link(to, self.is_linked(from));
        self.cycles += MOVE_CYCLES * u32::from(self.right - self.left + 1) + ROW_CYCLES;
    }

    /// Takes `row` out, and moves those below it up.
    pub fn remove_row(&mut self, row: u8) {
        (row..self.bottom).for_each(|row| self.copy_row(row + 1, row));
        self.clear_row(self.bottom);
    }

    /// Makes room at `row`.
    pub fn insert_row(&mut self, row: u8) {
        (row..self.bottom).rev().for_each(|row| self.copy_row(row, row + 1));
        self.clear_row(row);
        let input_row = self.g.peek(INPUT_ROW);
        if (row..ROWS).contains(&input_row) {
            self.g.poke(INPUT_ROW, input_row + 1);
        }
    }

    pub fn scroll_up(&mut self) {
        self.remove_row(self.top);
        self.link(self.top, false);
        let input_row = self.g.peek(INPUT_ROW);
        self.g.poke(INPUT_ROW, input_row.wrapping_sub((input_row < 0x80).into()));
    }

    /// Returns whether the window scrolled.
    pub fn next_row(&mut self) -> bool {
        let scrolls = self.row >= self.bottom && self.g.peek(NO_SCROLL) < 0x80;
        if scrolls {
            self.scroll_up();
        }
        let row = if self.row < self.bottom {
            self.row + 1
        } else if scrolls {
            self.row
        } else {
            self.top
        };
        self.go(row, self.column);
        scrolls
    }

    /// Returns whether that led to another row.
    pub fn forward(&mut self) -> bool {
        let wraps = self.column >= self.right;
        if wraps && self.row >= self.bottom && self.g.peek(NO_SCROLL) >= 0x80 {
            return false;
        }
        self.column = if wraps { self.left } else { self.column + 1 };
        if wraps {
            self.next_row();
        }
        wraps
    }

    /// Returns false at the window's first cell.
    pub fn back(&mut self) -> bool {
        if self.column > self.left {
            self.column -= 1;
        } else if self.row > self.top {
            self.go(self.row - 1, self.right);
        } else {
            return false;
        }
        true
    }

    /// Moves on after a character. Beyond the end of the logical line, that grows by a row.
    pub fn advance(&mut self) {
        if self.forward() && !self.is_linked(self.row) && self.row > self.top {
            if self.g.peek(NO_SCROLL) & 0x40 == 0 && self.row < self.bottom {
                self.insert_row(self.row);
            } else {
                self.clear_row(self.row);
            }
            self.link(self.row, true);
        }
    }

    /// Opens a blank cell at the cursor, unless the rest of the line is blank anyway.
    pub fn insert_cell(&mut self) {
        let (mut here, end) = ((self.row, self.column), self.line_end());
        self.cycles += ROOM_CYCLES;
        if end < here {
            return;
        }
        self.go(end.0, end.1);
        self.advance();
        if end.1 == self.right && self.row <= end.0 {
            let Some(row) = here.0.checked_sub(1).filter(|&row| row >= self.top && self.row == end.0) else {
                return self.go(here.0, here.1);
            };
            here.0 = row;
        }
        let (moved, blank) = (self.index(here)..self.index((self.row, self.column)), self.blank());
        self.cycles += INSERT_CYCLES * moved.len() as u32;
        screen_line::insert(self, moved.start..moved.end + 1, blank);
        self.go(here.0, here.1);
    }

    /// Takes the cell at the cursor out of its logical line.
    pub fn remove_cell(&mut self) {
        let (here, blank) = ((self.row, self.column), self.blank());
        let moved = self.index(here)..self.index((self.last_row(), self.right));
        self.cycles += DELETE_CYCLES * moved.len() as u32;
        screen_line::remove(self, moved.start..moved.end + 1, blank);
        self.go(here.0, here.1);
    }
}

impl Cells for Screen<'_> {
    /// The code and the attribute.
    type Cell = [u8; 2];

    fn cell_at(&mut self, index: usize) -> [u8; 2] {
        let (row, column) = self.place(index);
        [SCREEN_CODES, ATTRIBUTES].map(|base| self.g.peek(base + offset(row, column)))
    }

    fn set_cell_at(&mut self, index: usize, [code, attribute]: [u8; 2]) {
        let (row, column) = self.place(index);
        self.g.poke(SCREEN_CODES + offset(row, column), code);
        self.g.poke(ATTRIBUTES + offset(row, column), attribute);
    }

    fn is_blank([code, _]: [u8; 2]) -> bool {
        code == BLANK
    }
}

pub fn offset(row: u8, column: u8) -> u16 {
    u16::from(row) * u16::from(COLUMNS) + u16::from(column)
}
