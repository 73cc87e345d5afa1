//! The text screen, which is painted into the planes and remembered as characters and attributes in RAM.
//!
//! The screen is a run of fields. Each begins at a cell that is marked so, and hands its attribute on to the cells up
//! to the next. Its rows are up to three areas: one that scrolls, and a page above and below that do not.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::planes::solid;
use super::{Fault, Outcome, Running, cycles, keys, rom};
use crate::machine::fm7::display::{HEIGHT, LINE_BYTES, PLANE_SIZE};
use crate::machine::fm7::{MILLISECOND, charset};
use crate::state::{State, Stream, sync_fields};

/// The codes in printed text that are not characters.
pub mod order {
    pub const ERASE_FIELD: u8 = 0x05;
    pub const BELL: u8 = 0x07;
    pub const BACKSPACE: u8 = 0x08;
    pub const TAB: u8 = 0x09;
    pub const LINE_FEED: u8 = 0x0A;
    pub const HOME: u8 = 0x0B;
    pub const CLEAR: u8 = 0x0C;
    pub const RETURN: u8 = 0x0D;
    pub const FIELD: u8 = 0x11;
    pub const LOCATE: u8 = 0x12;
    pub const REPEAT: u8 = 0x13;
    pub const ESCAPE: u8 = 0x1B;
    pub const RIGHT: u8 = 0x1C;
    pub const LEFT: u8 = 0x1D;
    pub const UP: u8 = 0x1E;
    pub const DOWN: u8 = 0x1F;
    pub const DELETE: u8 = 0x7F;
}

pub mod attribute {
    pub const COLOUR: u8 = 0x07;
    pub const REVERSE: u8 = 0x08;
    pub const PROTECTED: u8 = 0x10;
    pub const MODIFIED: u8 = 0x40;
    pub const FIELD_START: u8 = 0x80;
}

/// The bits of CONSOLE CONTROL.
pub mod control {
    pub const CURSOR: u8 = 0x01;
    pub const ORDERS: u8 = 0x02;
    pub const AUTO_LINE_FEED: u8 = 0x20;
}

const WHITE: u8 = 7;
const MAGENTA: u8 = 3;
const CYAN: u8 = 5;
const GREEN: u8 = 4;
const PF_ROWS: usize = 2;
const BLINK: u64 = 320 * MILLISECOND;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Area {
    Screen,
    Scrolling,
    Above,
    Below,
}

pub struct Console {
    pub columns: usize,
    pub rows: usize,
    scroll_top: usize,
    scroll_rows: usize,
    shows_pf: bool,
    green_only: bool,
    pub background: u8,
    /// For what is printed next.
    pub attribute: u8,
    pub cursor: usize,
    cursor_shown: bool,
    pub control: u8,
    pub tabs: [u8; 10],
    /// An order whose parameters have not all come.
    order: ArrayVec<u8, 3>,
}

impl Default for Console {
    fn default() -> Self {
        Self {
            columns: 80,
            rows: 25,
            scroll_top: 0,
            scroll_rows: 25,
            shows_pf: false,
            green_only: false,
            background: 0,
            attribute: WHITE,
            cursor: 0,
            cursor_shown: false,
            control: control::CURSOR | control::ORDERS | control::AUTO_LINE_FEED,
            tabs: [0; 10],
            order: ArrayVec::new(),
        }
    }
}

impl Console {
    pub fn cursor_position(&self) -> [u8; 2] {
        self.position(self.cursor)
    }

    pub fn position(&self, cell: usize) -> [u8; 2] {
        [cell % self.columns, cell / self.columns].map(|n| n as u8)
    }

    fn ink(&self, attribute: u8) -> u8 {
        if self.green_only { GREEN } else { attribute & attribute::COLOUR }
    }

    fn text_rows(&self) -> usize {
        self.rows - if self.shows_pf { PF_ROWS } else { 0 }
    }

    fn is_valid(&self) -> bool {
        matches!((self.columns, self.rows), (40 | 80, 20 | 25))
            && self.scroll_top + self.scroll_rows <= self.text_rows()
    }

    fn cells(&self, area: Area) -> Range<usize> {
        let scroll_end = self.scroll_top + self.scroll_rows;
        let rows = match area {
            Area::Screen => 0..self.text_rows(),
            Area::Scrolling => self.scroll_top..scroll_end,
            Area::Above => 0..self.scroll_top,
            Area::Below => scroll_end..self.text_rows(),
        };
        rows.start * self.columns..rows.end * self.columns
    }

    fn area_of(&self, cell: usize) -> Area {
        let holds = |&area: &Area| self.cells(area).contains(&cell);
        [Area::Scrolling, Area::Above, Area::Below].into_iter().find(holds).unwrap_or(Area::Screen)
    }

    /// The cells of the area that a cell is in.
    pub fn bounds(&self, cell: usize) -> Range<usize> {
        self.cells(self.area_of(cell))
    }

    pub fn text_cells(&self) -> usize {
        self.cells(Area::Screen).end
    }
}

impl Running<'_> {
    pub(super) fn character(&mut self, cell: usize) -> &mut u8 {
        self.variable(rom::CHARACTERS + cell as u16)
    }

    pub(super) fn attribute(&mut self, cell: usize) -> &mut u8 {
        self.variable(rom::ATTRIBUTES + cell as u16)
    }

    pub(super) fn init(&mut self, [background, columns, rows, top, scroll_rows, pf, erase, green]: [u8; 8]) -> Outcome {
        let old = &self.monitor.console;
        let mut new = Console {
            columns: columns.into(),
            rows: rows.into(),
            scroll_top: top.into(),
            scroll_rows: scroll_rows.into(),
            shows_pf: pf != 0,
            green_only: green != 0,
            background: if erase != 0 { background & 7 } else { old.background },
            attribute: old.attribute,
            control: old.control,
            tabs: old.tabs,
            ..Console::default()
        };
        if !new.is_valid() {
            return Err(Fault::Init);
        }
        new.cursor = new.cells(Area::Scrolling).start.min(new.text_cells() - 1);
        self.monitor.console = new;
        if erase != 0 {
            self.erase(Area::Screen);
        } else {
            self.forget(0..usize::from(columns) * usize::from(rows));
            self.draw_pf_rows();
        }
        Ok(())
    }

    pub(super) fn erase_with(&mut self, area: u8, background: u8, foreground: Option<u8>) -> Outcome {
        let area = *[Area::Screen, Area::Scrolling, Area::Above, Area::Below]
            .get(usize::from(area))
            .ok_or(Fault::Parameter)?;
        if area == Area::Screen {
            self.monitor.console.background = background & 7;
        }
        self.monitor.console.attribute = foreground.unwrap_or(WHITE) & (attribute::COLOUR | attribute::REVERSE);
        self.erase(area);
        Ok(())
    }

    pub(super) fn erase(&mut self, area: Area) {
        let console = &mut self.monitor.console;
        let mut cells = console.cells(area);
        if cells.is_empty() {
            return;
        }
        let home = console.cells(if area == Area::Screen && console.scroll_rows > 0 { Area::Scrolling } else { area });
        console.cursor = home.start;
        self.monitor.editor.began_at = home.start;
        self.report.end_line();
        if area == Area::Screen {
            cells.end = console.columns * console.rows;
            self.set_offset(0);
        }
        self.blank_rows(cells.clone());
        self.forget(cells);
        *self.attribute(home.start) |= attribute::FIELD_START;
        if area == Area::Screen {
            self.draw_pf_rows();
        }
    }

    /// Makes cells one empty field.
    fn forget(&mut self, cells: Range<usize>) {
        let attribute = self.monitor.console.attribute;
        self.cell_bytes(rom::CHARACTERS, cells.clone()).fill(0);
        self.cell_bytes(rom::ATTRIBUTES, cells.clone()).fill(attribute);
        *self.attribute(cells.start) |= attribute::FIELD_START;
        self.charge(cells.len() as u32 * cycles::CELL_CLEARED);
    }

    fn cell_bytes(&mut self, table: u16, cells: Range<usize>) -> &mut [u8] {
        &mut self.bus.memory[usize::from(table)..][cells]
    }

    fn lines(&self, cells: Range<usize>) -> Range<usize> {
        let Console { columns, rows, .. } = self.monitor.console;
        cells.start / columns * (HEIGHT / rows)..cells.end / columns * (HEIGHT / rows)
    }

    /// Empty cells in reverse show their ink.
    fn blank_rows(&mut self, cells: Range<usize>) {
        let (lines, console) = (self.lines(cells), &self.monitor.console);
        let is_reverse = console.attribute & attribute::REVERSE != 0;
        let colour = if is_reverse { console.ink(console.attribute) } else { console.background };
        self.charge((lines.len() * LINE_BYTES) as u32 * cycles::CLEARED);
        for y in lines {
            self.bus.replace_line(y, y, |plane, _| [solid(colour, plane); LINE_BYTES]);
        }
    }

    fn set_offset(&mut self, offset: u16) {
        *self.variables(rom::VRAM_OFFSET) = offset.to_be_bytes();
        self.bus.change_display(self.now, |display| display.offset = offset);
    }

    pub(super) fn draw_pf_rows(&mut self) {
        let Console { columns, shows_pf, .. } = self.monitor.console;
        let (first, width) = (self.monitor.console.text_cells(), columns / 5);
        for n in (0..keys::PF_KEYS * width).filter(|_| shows_pf) {
            // PF6 to PF10 are above PF1 to PF5.
            let key = (n / width + keys::PF_KEYS / PF_ROWS) % keys::PF_KEYS;
            let code = self.pf_string(key).get(n % width).copied().filter(|_| n % width + 1 < width);
            let colour = if self.monitor.interrupting_keys >> key & 1 == 0 { CYAN } else { MAGENTA };
            let attribute = if n % width + 1 < width { colour | attribute::REVERSE } else { colour };
            self.set_cell(first + n, code.unwrap_or(0), attribute | attribute::PROTECTED);
        }
    }

    pub(super) fn set_cell(&mut self, cell: usize, code: u8, attribute: u8) {
        (*self.character(cell), *self.attribute(cell)) = (code, attribute);
        self.paint_cell(cell);
    }

    /// The bytes of the screen that a cell covers: their columns and lines.
    fn extent(&self, cell: usize) -> (Range<usize>, Range<usize>) {
        let Console { columns, rows, .. } = self.monitor.console;
        let (width, height) = (LINE_BYTES / columns, HEIGHT / rows);
        let (left, top) = (cell % columns * width, cell / columns * height);
        (left..left + width, top..top + height)
    }

    pub(super) fn glyph(&self, code: u8) -> [u8; 8] {
        self.bus.memory[usize::from(rom::FONT)..].as_chunks().0[usize::from(code)]
    }

    pub(super) fn paint_cell(&mut self, cell: usize) {
        self.charge(cycles::CHARACTER[self.extent(cell).0.len() - 1]);
        self.draw_cell(cell);
    }

    fn draw_cell(&mut self, cell: usize) {
        let (code, attribute) = (*self.character(cell), *self.attribute(cell));
        let (glyph, (columns, lines)) = (self.glyph(code), self.extent(cell));
        let console = &self.monitor.console;
        // The function keys' labels are always on black.
        let (ink, background) =
            (console.ink(attribute), if cell < console.text_cells() { console.background } else { 0 });
        for (y, row) in lines.zip(glyph.into_iter().chain([0, 0])) {
            let row = if attribute & attribute::REVERSE == 0 { row } else { !row };
            let halves = if columns.len() == 1 { [row, 0] } else { [doubled(row >> 4), doubled(row & 15)] };
            for (column, dots) in columns.clone().zip(halves) {
                self.bus
                    .change_bytes(column, y, |plane, _| solid(ink, plane) & dots | solid(background, plane) & !dots);
            }
        }
    }

    pub(super) fn blink(&mut self) {
        self.show_cursor(self.monitor.console.control & control::CURSOR != 0 && (self.now / BLINK).is_multiple_of(2));
    }

    /// While a line is edited, the cursor's cell is painted afresh. Whatever was drawn there is lost.
    pub(super) fn clear_under_cursor(&mut self) {
        if self.monitor.console.control & control::CURSOR != 0 {
            self.monitor.console.cursor_shown = false;
            self.draw_cell(self.monitor.console.cursor);
        }
    }

    pub(super) fn show_cursor(&mut self, shown: bool) {
        if std::mem::replace(&mut self.monitor.console.cursor_shown, shown) != shown {
            let (columns, lines) = self.extent(self.monitor.console.cursor);
            for y in lines.take(8) {
                columns.clone().for_each(|column| self.bus.change_bytes(column, y, |_, byte| !byte));
            }
        }
    }

    pub(super) fn put(&mut self, text: &[u8]) -> Outcome {
        for &byte in text {
            let console = &mut self.monitor.console;
            if console.order.is_empty()
                && (byte >= b' ' && byte != order::DELETE || console.control & control::ORDERS == 0)
            {
                self.print(byte);
                continue;
            }
            let mut pending = console.order.take();
            pending.try_push(byte).ok();
            match pending[..] {
                [order::FIELD | order::LOCATE | order::REPEAT | order::ESCAPE] | [order::LOCATE | order::REPEAT, _] => {
                    console.order = pending;
                    continue;
                }
                [order::FIELD, attribute] => self.start_field(attribute),
                [order::LOCATE, x, y] if usize::from(x) < console.columns && usize::from(y) < console.rows => {
                    console.cursor = (usize::from(y) * console.columns + usize::from(x)).min(console.text_cells() - 1);
                    self.report.end_line();
                }
                [order::LOCATE, ..] => return Err(Fault::Order),
                [order::REPEAT, count, code] => (0..count).for_each(|_| self.print(code)),
                [order::ESCAPE, letter] => self.control_keyboard(letter),
                _ => self.follow(byte),
            }
            self.charge(cycles::ORDER);
        }
        Ok(())
    }

    /// An order without parameters.
    pub(super) fn follow(&mut self, code: u8) {
        let starts_field = *self.attribute(self.monitor.console.cursor) & attribute::FIELD_START != 0;
        let console = &mut self.monitor.console;
        let (cursor, columns, bounds) = (console.cursor, console.columns, console.bounds(console.cursor));
        let mut shift = |cells: usize| console.cursor = bounds.start + (cursor - bounds.start + cells) % bounds.len();
        match code {
            order::RIGHT => console.cursor = cursor - cursor % columns + (cursor + 1) % columns,
            order::LEFT => console.cursor = cursor - cursor % columns + (cursor + columns - 1) % columns,
            order::BACKSPACE if !starts_field => shift(bounds.len() - 1),
            order::DOWN => shift(columns),
            order::UP => shift(bounds.len() - columns),
            order::HOME => console.cursor = bounds.start,
            order::CLEAR => {
                let area = console.area_of(cursor);
                self.erase(area);
            }
            order::RETURN => {
                console.cursor -= cursor % columns;
                if console.control & control::AUTO_LINE_FEED != 0 {
                    self.follow(order::LINE_FEED);
                }
            }
            order::LINE_FEED => {
                self.report.print('\n');
                self.advance(columns);
            }
            order::TAB => {
                let is_stop = |x: &usize| console.tabs[x / 8] << (x % 8) & 0x80 != 0;
                let stop = (cursor % columns + 1..columns).find(is_stop).unwrap_or(columns);
                (cursor % columns..stop).for_each(|_| self.print(b' '));
            }
            order::ERASE_FIELD => {
                let field = cursor..self.field_end(cursor);
                self.charge(field.len() as u32 * cycles::CELL_SEARCHED);
                for cell in field {
                    if std::mem::take(self.character(cell)) != 0 {
                        self.paint_cell(cell);
                    }
                }
            }
            order::BELL => self.bus.beep = Some(self.now),
            _ => {}
        }
        match code {
            order::BACKSPACE if !starts_field => self.report.print('\x08'),
            order::HOME | order::UP | order::DOWN => self.report.end_line(),
            _ => {}
        }
    }

    /// The first cell after `cell` that is not of its field.
    pub(super) fn field_end(&mut self, cell: usize) -> usize {
        let rest = cell + 1..self.monitor.console.bounds(cell).end.max(cell + 1);
        let attributes = self.cell_bytes(rom::ATTRIBUTES, rest.clone());
        rest.start
            + attributes.iter().position(|attribute| attribute & attribute::FIELD_START != 0).unwrap_or(rest.len())
    }

    fn start_field(&mut self, attribute: u8) {
        let (attribute, cursor) = (attribute & !attribute::FIELD_START, self.monitor.console.cursor);
        self.monitor.console.attribute = attribute;
        self.hand_on_attribute(cursor);
        *self.attribute(cursor) |= attribute::FIELD_START;
        self.monitor.editor.fresh_field = Some(cursor);
    }

    /// Gives the rest of a cell's field the current attribute. What it shows stays as it is.
    fn hand_on_attribute(&mut self, cell: usize) {
        let attribute = self.monitor.console.attribute;
        if *self.attribute(cell) & !attribute::FIELD_START != attribute {
            let field = cell..self.field_end(cell);
            self.charge(field.len() as u32 * cycles::CELL_CHANGED);
            self.cell_bytes(rom::ATTRIBUTES, field).fill(attribute);
        }
    }

    fn print(&mut self, code: u8) {
        let Console { cursor, attribute, .. } = self.monitor.console;
        let begins_area = cursor == self.monitor.console.bounds(cursor).start;
        let starts = self.monitor.editor.fresh_field.take() == Some(cursor) || begins_area;
        if *self.attribute(cursor) & attribute::FIELD_START != 0 {
            self.hand_on_attribute(cursor);
        }
        self.set_cell(cursor, code, attribute | if starts { attribute::FIELD_START } else { 0 });
        if code >= b' ' {
            self.report.print(charset::character(code));
        }
        self.advance(1);
    }

    /// Beyond the end of its area the cursor scrolls it, or starts a page afresh.
    pub(super) fn advance(&mut self, cells: usize) {
        let console = &mut self.monitor.console;
        let (area, bounds) = (console.area_of(console.cursor), console.bounds(console.cursor));
        console.cursor += cells;
        if console.cursor >= bounds.end && area == Area::Scrolling {
            console.cursor -= console.columns;
            self.scroll(bounds);
        } else if console.cursor >= bounds.end {
            self.erase(area);
        }
    }

    fn scroll(&mut self, cells: Range<usize>) {
        let Console { columns, rows, attribute, .. } = self.monitor.console;
        let (lines, height) = (self.lines(cells.clone()), HEIGHT / rows);
        if lines.len() == HEIGHT {
            let offset = usize::from(self.bus.display.offset) + height * LINE_BYTES;
            self.set_offset((offset % PLANE_SIZE) as u16);
            self.charge(cycles::OFFSET_CHANGED);
        } else {
            self.charge(((lines.len() - height) * LINE_BYTES) as u32 * cycles::MOVED);
            (lines.start..lines.end - height).for_each(|y| self.bus.replace_line(y, y + height, |_, below| below));
        }
        let last_row = cells.end - columns..cells.end;
        self.blank_rows(last_row.clone());
        for (table, blank) in [(rom::CHARACTERS, 0), (rom::ATTRIBUTES, attribute)] {
            self.cell_bytes(table, cells.clone()).copy_within(columns.., 0);
            self.cell_bytes(table, last_row.clone()).fill(blank);
        }
        *self.attribute(cells.start) |= attribute::FIELD_START;
        let editor = &mut self.monitor.editor;
        editor.fresh_field = None;
        if cells.contains(&editor.began_at) {
            editor.began_at = editor.began_at.saturating_sub(columns).max(cells.start);
        }
        self.charge(cells.len() as u32 * cycles::CELL_SCROLLED);
    }
}

/// Four dots, each twice as wide.
fn doubled(dots: u8) -> u8 {
    (0..4).fold(0, |wide, n| wide | ((dots >> n & 1) * 3) << (2 * n))
}

impl State for Console {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; columns, rows, scroll_top, scroll_rows, shows_pf, green_only, background, attribute,
            cursor, cursor_shown, control, tabs, order);
        s.require(
            self.scroll_top.max(self.scroll_rows) <= 25 && self.is_valid() && self.cursor < self.text_cells(),
            "console",
        );
    }
}
