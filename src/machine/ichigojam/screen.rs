//! The cursor, and what printing, scrolling and drawing do to the screen's cells. An empty cell holds 0.

use super::keyboard::{DOWN, LEFT, RIGHT, UP};
use crate::state::{State, Stream, state_enum, sync_fields};

const BACKSPACE: u8 = 8;
const CLEAR_TO_END: u8 = 12;
const HOME: u8 = 18;
const PAGE_UP: u8 = 19;
const PAGE_DOWN: u8 = 20;
/// The column and the row follow, each with 32 added.
const MOVE_TO: u8 = 21;
const DELETE: u8 = 127;
/// The sixteen characters of two dots by two.
const QUARTERS: u8 = 0x80;
const LARGEST_ZOOM: u8 = 3;

#[derive(Clone, Copy, Default)]
enum Awaited {
    #[default]
    Character,
    Column,
    Row(u8),
}
state_enum!(Awaited { 0 => Character, 1 => Column, 2 => Row(column) });

#[derive(Default)]
pub struct Screen {
    pub column: u8,
    pub row: u8,
    /// Row -1: what is printed goes only to the serial port.
    pub is_parked: bool,
    pub shows_cursor: bool,
    /// Each step doubles the characters' size.
    pub zoom: u8,
    pub is_inverse: bool,
    pub is_off: bool,
    awaited: Awaited,
}

impl Screen {
    pub fn columns(&self) -> usize {
        32 >> self.zoom
    }

    pub fn rows(&self) -> usize {
        24 >> self.zoom
    }

    fn size(&self) -> usize {
        self.columns() * self.rows()
    }

    pub fn cursor(&self) -> usize {
        usize::from(self.row) * self.columns() + usize::from(self.column)
    }

    /// The index of a cell that is on the screen.
    pub fn cell(&self, column: i32, row: i32) -> Option<usize> {
        let (column, row) = (usize::try_from(column).ok()?, usize::try_from(row).ok()?);
        (column < self.columns() && row < self.rows()).then(|| row * self.columns() + column)
    }

    /// VIDEO's number: 0 is off, an even one is black on white, and each pair is twice as large as the last.
    pub fn set_mode(&mut self, mode: u8, cells: &mut [u8]) {
        self.is_off = mode == 0;
        if self.is_off {
            return;
        }
        self.is_inverse = mode.is_multiple_of(2);
        let zoom = ((mode - 1) / 2).min(LARGEST_ZOOM);
        if zoom != self.zoom {
            self.zoom = zoom;
            self.clear(cells);
        }
    }

    pub fn clear(&mut self, cells: &mut [u8]) {
        cells[..self.size()].fill(0);
        self.locate(0, 0);
    }

    pub fn locate(&mut self, column: i32, row: i32) {
        self.column = column.clamp(0, self.columns() as i32 - 1) as u8;
        self.row = row.clamp(0, self.rows() as i32 - 1) as u8;
        self.is_parked = row < 0;
    }

    /// Returns whether it was a character, and no control code.
    pub fn print(&mut self, code: u8, cells: &mut [u8]) -> bool {
        let is_character = !(BACKSPACE..b' ').contains(&code) && code != DELETE;
        match std::mem::take(&mut self.awaited) {
            Awaited::Column => self.awaited = Awaited::Row(code),
            Awaited::Row(column) => self.locate(i32::from(column) - 32, i32::from(code) - 32),
            Awaited::Character if code == b'\t' => return self.print(b' ', cells),
            Awaited::Character if self.is_parked => return is_character,
            Awaited::Character if is_character => {
                cells[self.cursor()] = code;
                self.column += 1;
                if usize::from(self.column) == self.columns() {
                    self.new_line(cells);
                }
                return true;
            }
            Awaited::Character => self.obey(code, cells),
        }
        false
    }

    fn obey(&mut self, code: u8, cells: &mut [u8]) {
        let (cursor, columns, size) = (self.cursor(), self.columns(), self.size());
        match code {
            b'\n' => self.new_line(cells),
            BACKSPACE if cursor > 0 => {
                self.move_to(cursor - 1);
                self.delete(cells);
            }
            DELETE => self.delete(cells),
            CLEAR_TO_END => cells[cursor..size].fill(0),
            HOME => self.column = 0,
            PAGE_UP => self.move_to(0),
            PAGE_DOWN => self.move_to(size - columns),
            MOVE_TO => self.awaited = Awaited::Column,
            LEFT if cursor > 0 => self.move_to(cursor - 1),
            RIGHT if cursor + 1 < size => self.move_to(cursor + 1),
            UP if cursor >= columns => self.move_to(cursor - columns),
            DOWN if cursor + columns < size => self.move_to(cursor + columns),
            _ => {}
        }
    }

    fn move_to(&mut self, cell: usize) {
        self.column = (cell % self.columns()) as u8;
        self.row = (cell / self.columns()) as u8;
    }

    /// The text after the cursor closes the gap.
    fn delete(&mut self, cells: &mut [u8]) {
        let rest = &mut cells[self.cursor()..self.size()];
        let length = rest.iter().take_while(|&&code| code != 0).count();
        if length > 0 {
            rest.copy_within(1..length, 0);
            rest[length - 1] = 0;
        }
    }

    fn new_line(&mut self, cells: &mut [u8]) {
        self.column = 0;
        if usize::from(self.row) + 1 < self.rows() {
            self.row += 1;
        } else {
            self.scroll(UP, cells);
        }
    }

    /// The direction is a cursor key's code.
    pub fn scroll(&self, direction: u8, cells: &mut [u8]) {
        let cells = &mut cells[..self.size()];
        let (length, distance) =
            if matches!(direction, UP | DOWN) { (self.size(), self.columns()) } else { (self.columns(), 1) };
        for part in cells.chunks_mut(length) {
            if matches!(direction, UP | LEFT) {
                part.copy_within(distance.., 0);
                part[length - distance..].fill(0);
            } else {
                part.copy_within(..length - distance, distance);
                part[..distance].fill(0);
            }
        }
    }

    /// A dot's cell, and its bit there.
    fn dot(&self, x: i32, y: i32) -> Option<(usize, u8)> {
        Some((self.cell(x >> 1, y >> 1)?, 1 << ((x & 1) + 2 * (y & 1))))
    }

    /// Any other character than the quarters counts as four dots.
    pub fn point(&self, x: i32, y: i32, cells: &[u8]) -> bool {
        match self.dot(x, y) {
            Some((cell, bit)) if cells[cell] & 0xF0 == QUARTERS => cells[cell] & bit != 0,
            Some((cell, _)) => cells[cell] != 0,
            None => false,
        }
    }

    /// Pen 0 erases, 1 draws and 2 inverts.
    pub fn plot(&self, x: i32, y: i32, pen: i32, cells: &mut [u8]) {
        let Some((cell, bit)) = self.dot(x, y) else { return };
        let dots = if cells[cell] & 0xF0 == QUARTERS { cells[cell] } else { QUARTERS };
        cells[cell] = match pen {
            0 => dots & !bit,
            2 => dots ^ bit,
            _ => dots | bit,
        };
    }
}

impl State for Screen {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; column, row, is_parked, shows_cursor, zoom, is_inverse, is_off, awaited);
        s.require(self.zoom <= LARGEST_ZOOM && self.cell(self.column.into(), self.row.into()).is_some(), "cursor");
    }
}
