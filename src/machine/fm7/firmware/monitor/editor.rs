//! The screen editor. Typing marks a field as modified, and RETURN sends every modified field, one to a reply.

use super::blocks::Transfer;
use super::console::{attribute, order};
use super::{Outcome, Running, Waiting, cycles, rom};
use crate::basic::screen_line::{self, Cells};
use crate::machine::fm7::charset;
use crate::state::state_struct;

/// How the input was ended.
pub const BY_RETURN: u8 = 0;
const BY_CTRL_C: u8 = 1;
const BY_CTRL_X: u8 = 2;

const PREVIOUS_WORD: u8 = 0x02;
const CTRL_C: u8 = 0x03;
const NEXT_WORD: u8 = 0x06;
const DUPLICATE: u8 = 0x11;
const INSERT: u8 = 0x12;
const CTRL_X: u8 = 0x18;
const PREVIOUS_FIELD: u8 = 0x19;
const NEXT_FIELD: u8 = 0x1A;

#[derive(Default)]
pub struct Editor {
    inserting: bool,
    /// The cell at which a field was begun and nothing is printed yet.
    pub fresh_field: Option<usize>,
    /// Where the cursor was when the editing began.
    pub began_at: usize,
}
state_struct!(Editor { inserting, fresh_field, began_at @ 2 });

/// A cell that nothing was typed or printed in has the code 0.
impl Cells for Running<'_> {
    type Cell = u8;

    fn cell_at(&mut self, cell: usize) -> u8 {
        *self.character(cell)
    }

    fn set_cell_at(&mut self, cell: usize, code: u8) {
        if std::mem::replace(self.character(cell), code) != code {
            self.paint_cell(cell);
        }
    }

    fn is_blank(code: u8) -> bool {
        code == 0
    }
}

impl Running<'_> {
    pub(super) fn begin_line(&mut self, prompt: &[u8]) -> Outcome {
        self.put(prompt)?;
        self.report.end_line();
        if *self.variable(rom::TYPE_AHEAD) == 0 {
            self.empty_keys();
        }
        (0..self.monitor.console.text_cells()).for_each(|cell| *self.attribute(cell) &= !attribute::MODIFIED);
        self.monitor.editor.began_at = self.monitor.console.cursor;
        (self.monitor.editor.inserting, self.monitor.waiting) = (false, Waiting::Line);
        Ok(())
    }

    pub(super) fn edit(&mut self, key: u8) {
        let (cursor, columns) = (self.monitor.console.cursor, self.monitor.console.columns);
        let (start, bounds) = (self.field_start(cursor), self.monitor.console.bounds(cursor));
        self.charge(if key == order::RETURN { cycles::LINE_ENTERED } else { cycles::KEY_EDITED });
        match key {
            order::RETURN => return self.end_editing(BY_RETURN),
            CTRL_C => return self.end_editing(BY_CTRL_C),
            CTRL_X => return self.end_editing(BY_CTRL_X),
            INSERT => self.monitor.editor.inserting ^= true,
            order::HOME | order::CLEAR | order::RIGHT..=order::DOWN => self.follow(key),
            PREVIOUS_FIELD => self.monitor.console.cursor = self.field_start(cursor.max(bounds.start + 1) - 1),
            NEXT_FIELD => {
                self.monitor.console.cursor =
                    Some(self.field_end(cursor)).filter(|&end| end < bounds.end).unwrap_or(cursor)
            }
            PREVIOUS_WORD | NEXT_WORD => {
                let word = screen_line::word(self, bounds.clone(), cursor, key == NEXT_WORD, |code| {
                    code.is_ascii_alphanumeric()
                });
                self.monitor.console.cursor = word.unwrap_or(bounds.start);
            }
            _ if *self.attribute(cursor) & attribute::PROTECTED != 0 => {}
            order::BACKSPACE if cursor > start => {
                self.monitor.console.cursor -= 1;
                self.delete();
            }
            order::DELETE => self.delete(),
            order::ERASE_FIELD => {
                self.follow(key);
                self.mark_modified();
            }
            order::TAB => (cursor % 8..8).for_each(|_| self.type_character(b' ')),
            DUPLICATE if cursor >= bounds.start + columns => {
                let above = *self.character(cursor - columns);
                self.type_character(above.max(b' '));
            }
            b' '.. => self.type_character(key),
            _ => {}
        }
        self.monitor.waiting = Waiting::Line;
    }

    fn field_start(&mut self, cell: usize) -> usize {
        let first = self.monitor.console.bounds(cell).start;
        (first..=cell).rfind(|&cell| *self.attribute(cell) & attribute::FIELD_START != 0).unwrap_or(first)
    }

    fn mark_modified(&mut self) {
        let start = self.field_start(self.monitor.console.cursor);
        *self.attribute(start) |= attribute::MODIFIED;
    }

    /// Inserting moves the text only as far as the first empty cell.
    fn type_character(&mut self, code: u8) {
        let cursor = self.monitor.console.cursor;
        let end = if self.monitor.editor.inserting { self.field_end(cursor) } else { cursor + 1 };
        let gap = (cursor..end).find(|&cell| *self.character(cell) == 0);
        screen_line::insert(self, cursor..gap.map_or(end, |gap| gap + 1), code);
        self.mark_modified();
        self.advance(1);
    }

    fn delete(&mut self) {
        let cursor = self.monitor.console.cursor;
        let end = self.field_end(cursor);
        screen_line::remove(self, cursor..end, 0);
        self.mark_modified();
    }

    /// The cursor goes back to where it began, or after the last changed text if that is further on.
    fn end_editing(&mut self, ended_by: u8) {
        let cells = self.monitor.console.text_cells();
        let mut place = self.monitor.editor.began_at;
        if let Some(start) = (0..cells).rfind(|&cell| *self.attribute(cell) & attribute::MODIFIED != 0) {
            let end = self.field_end(start);
            place = place.max(screen_line::end_of_text(self, start..end));
        }
        self.monitor.console.cursor = place.min(cells - 1);
        self.send_changed_field(ended_by);
        if self.monitor.console.cursor_position()[0] == 0 {
            self.report.end_line();
        }
    }

    /// The reply is the ending key, a count, and if a field is left, its place as a LOCATE order and its text.
    pub(super) fn send_changed_field(&mut self, ended_by: u8) {
        let mut cells = 0..self.monitor.console.text_cells();
        let Some(start) = cells.find(|&cell| *self.attribute(cell) & attribute::MODIFIED != 0) else {
            return self.reply(&[ended_by, 0]);
        };
        *self.attribute(start) &= !attribute::MODIFIED;
        let end = self.field_end(start);
        for cell in start..end {
            match *self.character(cell) {
                0 => {}
                code => self.report.print(charset::character(code)),
            }
        }
        let [x, y] = self.monitor.console.position(start);
        self.reply(&[ended_by, 3, order::LOCATE, x, y]);
        self.send_field(start, end, 1);
    }

    /// Adds a field's characters to the count at `count_at` of the reply, as many as fit.
    pub(super) fn send_field(&mut self, start: usize, end: usize, count_at: usize) {
        self.monitor.transfer = Transfer::None;
        for cell in start..end.min(self.monitor.console.text_cells()) {
            let code = *self.character(cell);
            if code != 0 && !self.append(count_at, code) {
                self.monitor.transfer = Transfer::Field { start: cell, end };
                return;
            }
        }
    }
}
