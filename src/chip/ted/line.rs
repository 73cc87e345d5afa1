//! Shortcuts through [`super::column`]: a whole undisturbed line, and a run of columns in which no window opens or closes.

use super::column::{LINE_START, POSITION_MASK, Windows};
use super::pixels::{Cell, Mode, Recipe};
use super::registers::Control2;
use super::television::{BORDER, WIDTH};
use super::{CELLS, COLUMNS, Memory, Ted};

/// The columns on the single clock, with the display off and on.
const REFRESH_COLUMNS: u64 = 5;
const DISPLAY_COLUMNS: u64 = 49;
const STALLED_COLUMNS: u64 = 43;

/// Between these, the pipeline is full and the horizontal counter passes nothing of note.
const QUIET: std::ops::Range<u8> = 1..36;

impl Ted {
    /// Half columns from the start of a whole line to the end of the CPU's cycle that has this number in it.
    pub(super) fn halves_into_line(&self, mut cycle: u64) -> u64 {
        const BEFORE_FETCH: u64 = (super::column::DMA_START - LINE_START) as u64;
        let free = 2 - u64::from(self.latched.single);
        let fetching = if self.counters.enabled { 1 } else { free };
        // Each stretch of columns, with the cycles that the CPU gets in one of them.
        let stretches = [
            (BEFORE_FETCH, free),
            (STALLED_COLUMNS, if self.is_dma_line() { 0 } else { fetching }),
            (DISPLAY_COLUMNS - STALLED_COLUMNS - REFRESH_COLUMNS, fetching),
            (REFRESH_COLUMNS, 1),
        ];
        let (mut halves, mut last) = (0, free);
        for (columns, slots) in stretches {
            if cycle < columns * slots {
                last = slots;
                break;
            }
            cycle -= columns * slots;
            halves += 2 * columns;
        }
        halves + (cycle + 1) * if last == 1 { 2 } else { 1 }
    }

    /// The CPU's cycles in the line that starts now, if nothing about it is unusual.
    pub(super) fn whole_line_cycles(&self) -> Option<u64> {
        let (c, columns) = (&self.counters, u64::from(COLUMNS));
        let plain = (c.column, c.entered) == (LINE_START, LINE_START)
            && self.shortcuts
            && self.windows.is_empty()
            && self.early_colours.is_none()
            && self.television.is_at_line_start()
            && self.timers.next_alarm() > self.clock + columns
            && self.latched == self.latch()
            && !self.latched.frozen
            && (c.enabled || !c.name_line)
            && c.slot == 0;
        let single = match (self.latched.single, c.enabled) {
            (true, _) => columns,
            (false, true) => DISPLAY_COLUMNS,
            (false, false) => REFRESH_COLUMNS,
        };
        plain.then(|| 2 * columns - single - if self.is_dma_line() { STALLED_COLUMNS } else { 0 })
    }

    /// The column in which the CPU writes in `cycle`. Sampled sound asks on every other line, so that a plain line is
    /// not broken up for it.
    pub(super) fn clock_of(&mut self, cycle: u64, memory: &impl Memory) -> u64 {
        if self.whole_line.is_none() {
            self.advance(cycle, true, memory);
            return self.clock;
        }
        let fast = 2 - u64::from(self.latched.single);
        let fetching = if self.is_dma_line() {
            0
        } else if self.counters.enabled {
            1
        } else {
            fast
        };
        let last_fetch = if self.counters.enabled { 1 } else { fast };
        let stretches = [(2, fast), (STALLED_COLUMNS, fetching), (1, last_fetch), (REFRESH_COLUMNS, 1), (6, fast)];
        let (mut clock, mut left) = (self.clock, cycle.saturating_sub(self.cycle));
        for (columns, rate) in stretches {
            if left < columns * rate {
                return clock + left / rate;
            }
            (clock, left) = (clock + columns, left - columns * rate);
        }
        clock
    }

    pub(super) fn run_line(&mut self, memory: &impl Memory) {
        self.clock += u64::from(COLUMNS);
        self.counters.row = self.next_row();
        let c = &mut self.counters;
        if c.counting_rows {
            c.dots_position = c.dots_reload;
        }
        if c.enabled {
            c.matrix_position = c.matrix_reload;
        }
        let showing = c.enabled && c.in_window && !c.blanked;
        let mut cells = [Cell::default(); CELLS];
        if c.enabled {
            let wanted = showing && self.television.row().is_some();
            self.fetch_cells(&mut cells, wanted, memory);
        }
        if self.stripes.is_empty() {
            self.paint_line(showing.then_some(&cells));
        } else {
            self.paint_stripes(showing.then_some(&cells));
        }
        self.latch_positions();
        self.count_flash();
        self.counters.counting_rows |= self.is_attribute_line();
        self.television.next_row();
        self.count_line();
        self.start_line();
    }

    /// Moves the counters and row buffers on by `cells.len()` columns, and fills in `cells` if they are `wanted`.
    #[inline(always)]
    fn fetch_cells(&mut self, cells: &mut [Cell], wanted: bool, memory: &impl Memory) {
        let (first, attribute_line) = (usize::from(self.counters.slot), self.is_attribute_line());
        let slots = first..first + cells.len();
        let old_names = self.names;
        if wanted {
            cells.iter_mut().zip(&self.attributes[slots.clone()]).for_each(|(cell, &byte)| cell.attribute = byte);
        }
        if self.is_dma_line() {
            let base = self.matrix_base() | u16::from(!attribute_line) << 10;
            let matrix = &memory.block(base, self.rom)[usize::from(base) & 0x1C00..][..0x400];
            let positions = usize::from(self.counters.matrix_position)..;
            self.names[slots.clone()].iter_mut().zip(positions).for_each(|(name, at)| *name = matrix[at & 0x3FF]);
            if attribute_line {
                self.attributes[slots.clone()].copy_from_slice(&self.names[slots.clone()]);
            }
        }
        if wanted {
            let names = if attribute_line { &old_names } else { &self.names };
            cells.iter_mut().zip(&names[slots.clone()]).for_each(|(cell, &name)| cell.name = name);
            let glyphs = if self.counters.name_line { &self.names } else { &old_names };
            self.fetch_dots(cells, &glyphs[slots.clone()], memory);
        }
        let c = &mut self.counters;
        c.slot = (slots.end % CELLS) as u8;
        c.matrix_position = (c.matrix_position + cells.len() as u16) & POSITION_MASK;
        c.dots_position = (c.dots_position + cells.len() as u16) & POSITION_MASK;
    }

    #[inline(always)]
    fn fetch_dots(&self, cells: &mut [Cell], glyphs: &[u8], memory: &impl Memory) {
        let c = &self.counters;
        let (base, size) = self.dots_area();
        let block = memory.dots_block(base, self.dots_in_rom());
        let (start, mask) = (usize::from(base | u16::from(c.row)), usize::from(size - 1));
        let dots = |index: usize| block[(start | index << 3 & mask) & 0x1FFF];
        if !c.fetching {
            cells.iter_mut().for_each(|cell| cell.dots = self.idle_byte(memory));
        } else if self.latched.mode.contains(Mode::BITMAP) {
            cells
                .iter_mut()
                .zip(usize::from(c.dots_position)..)
                .for_each(|(cell, position)| cell.dots = dots(position));
        } else {
            cells.iter_mut().zip(glyphs).for_each(|(cell, &glyph)| cell.dots = dots(glyph.into()));
        }
        if let Some(cell) = cells.get_mut(usize::from(self.cursor().wrapping_sub(c.dots_position) & POSITION_MASK)) {
            cell.cursor = c.counting_rows;
        }
    }

    pub(super) fn paint_line(&mut self, cells: Option<&[Cell; CELLS]>) {
        let border = if self.counters.blanked { 0 } else { self.colours.border };
        if let Some(cells) = cells {
            self.paint_window(cells, Some(border));
        } else if let Some((row, _)) = self.television.canvas_for(Recipe::Border(border)) {
            row.fill(border);
        }
    }

    pub(super) fn paint_window(&mut self, cells: &[Cell; CELLS], border: Option<u32>) {
        let (shader, narrow) = (self.shader(self.colours), !self.control_2().contains(Control2::COLUMNS_40));
        let x_scroll = self.latched.x_scroll & 7;
        let recipe = Recipe::Window { cells: cells.map(Cell::bits), shader, border, x_scroll, narrow };
        let Some((row, palette)) = self.television.canvas_for(recipe) else { return };
        shader.paint_window(palette, cells, x_scroll, row);
        let Some(border) = border else { return };
        row[..BORDER].fill(border);
        row[WIDTH - BORDER..].fill(border);
        if narrow {
            row[BORDER..][..8].fill(border);
            row[WIDTH - BORDER - 8..][..8].fill(border);
        }
    }

    /// How many columns from this one on can be run together without passing `target`.
    pub(super) fn quiet_columns(&self, target: u64) -> u8 {
        let c = &self.counters;
        let open = Windows::FETCH | Windows::DMA | Windows::COUNT_DOTS | Windows::UNBLANKED;
        let fetching = open | Windows::COUNT_MATRIX | Windows::DOTS | Windows::SHIFT;
        let windows = match (c.enabled, c.in_window) {
            (false, _) => open,
            (true, false) => fetching,
            (true, true) => fetching | Windows::WIDE | Windows::NARROW,
        };
        let quiet = QUIET.contains(&c.column)
            && self.shortcuts
            && self.windows == windows
            && c.entered == c.column
            && self.early_colours.is_none()
            && self.television.is_at_column(c.column)
            && self.latched == self.latch()
            && !self.latched.frozen
            && !self.may_still_write()
            && !self.granted
            && (!c.enabled || c.slot == c.column + 3 && c.shifted + self.latched.x_scroll == 8);
        if !quiet {
            return 0;
        }
        let affordable = (target - self.cycle).checked_div(self.slots()).unwrap_or(u64::MAX);
        let before_alarm = self.timers.next_alarm().saturating_sub(self.clock + 1);
        affordable.min(before_alarm).min((QUIET.end - c.column).into()) as u8
    }

    pub(super) fn run_quiet_columns(&mut self, count: u8, memory: &impl Memory) {
        let (length, slots) = (usize::from(count), self.slots());
        self.cycle += slots * u64::from(count);
        self.clock += u64::from(count);
        let mut cells = [Cell::default(); 4 + CELLS];
        cells[..4].iter_mut().zip(self.pipeline.iter().rev()).for_each(|(cell, staged)| *cell = *staged);
        if self.counters.enabled {
            self.fetch_cells(&mut cells[4..4 + length], true, memory);
            self.pipeline.iter_mut().rev().zip(&cells[length..]).for_each(|(staged, cell)| *staged = *cell);
        } else {
            self.counters.dots_position = (self.counters.dots_position + u16::from(count)) & POSITION_MASK;
        }

        let (shader, start) = (self.shader(self.colours), BORDER + 8 * usize::from(self.counters.column));
        if let Some((row, palette)) = self.television.canvas() {
            let out = &mut row[start..][..8 * length];
            if self.counters.blanked {
                out.fill(0);
            } else if self.windows.contains(Windows::WIDE) {
                let mut dots = [0; 8 * CELLS];
                shader.paint(palette, &cells[..=length], &mut dots);
                out.copy_from_slice(&dots[usize::from(self.counters.shifted)..][..8 * length]);
            } else {
                out.fill(self.colours.border);
            }
        }
        self.television.skip_columns(count);
        self.counters.column += count;
        self.counters.entered = self.counters.column;
        self.counters.halted = if slots == 0 { self.counters.halted.saturating_add(count) } else { 0 };
    }
}
