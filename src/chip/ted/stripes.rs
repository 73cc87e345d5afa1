//! Colours that change within a line, as in raster bars and a loader's flashing border.
//!
//! They change nothing but the picture, so the line can still be done in one go. The writes are noted, and the line is
//! painted in stripes. If something else disturbs it after all, they are made again, column by column.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::pixels::Cell;
use super::registers::{BACKGROUND, BORDER as BORDER_COLOUR, Control2};
use super::television::{BORDER, WIDTH};
use super::{CELLS, Memory, Ted};

/// The dots from the start of a line to the picture's left edge.
const UNSEEN_DOTS: usize = 32;

pub struct Write {
    cycle: u64,
    register: usize,
    value: u8,
    /// The first dot of the picture's row that it changes.
    dot: usize,
    /// The colour registers until then.
    before: [u8; 5],
}

/// No instruction changes a register in less than four cycles, so a line has no more.
const MOST: usize = 28;

pub type Stripes = ArrayVec<Write, MOST>;

impl Ted {
    pub(super) fn can_put_off_colour(&self, cycle: u64) -> bool {
        // A state may be taken once the picture is complete, and has no room for stripes.
        self.whole_line.is_some()
            && !self.television.complete
            && !self.stripes.is_full()
            && self.stripes.last().map_or(self.cycle, |last| last.cycle + 1) <= cycle
    }

    pub(super) fn put_off_colour(&mut self, register: usize, value: u8, cycle: u64) {
        let dot = (4 * self.halves_into_line(cycle - self.cycle) as usize).saturating_sub(UNSEEN_DOTS).min(WIDTH);
        self.stripes.push(Write { cycle, register, value, dot, before: self.colour_registers() });
        self.registers[register] = value;
    }

    #[cold]
    pub(super) fn make_put_off_writes(&mut self, memory: &impl Memory) {
        let stripes = self.stripes.take();
        self.registers[BACKGROUND..][..5].copy_from_slice(&stripes[0].before);
        for Write { cycle, register, value, .. } in stripes {
            let late = self.reach_write(cycle, memory);
            self.write_now(register, value, late);
        }
        self.whole_line = None;
    }

    pub(super) fn paint_stripes(&mut self, cells: Option<&[Cell; CELLS]>) {
        if self.counters.blanked {
            self.paint_line(None);
        } else if self.television.row().is_some() {
            self.paint_visible_stripes(cells);
        }
        self.stripes.clear();
        self.colours = self.resolve_colours(self.colour_registers());
    }

    fn paint_visible_stripes(&mut self, cells: Option<&[Cell; CELLS]>) {
        let margin = match cells {
            Some(_) if self.control_2().contains(Control2::COLUMNS_40) => BORDER,
            Some(_) => BORDER + 8,
            None => WIDTH / 2,
        };
        match cells {
            Some(cells) if self.stripes.iter().all(|write| write.register == BORDER_COLOUR) => {
                self.paint_window(cells, None);
            }
            Some(cells) => self.paint_striped_window(cells, margin),
            None => self.television.forget_recipe(),
        }
        let last = self.colour_registers();
        let Some((row, palette)) = self.television.canvas_beside_recipe() else { return };
        for (dots, [.., code]) in stripes(&self.stripes, last) {
            let colour = palette[usize::from(code)];
            row[dots.start..margin.clamp(dots.start, dots.end)].fill(colour);
            row[(WIDTH - margin).clamp(dots.start, dots.end)..dots.end].fill(colour);
        }
    }

    fn paint_striped_window(&mut self, cells: &[Cell; CELLS], margin: usize) {
        // Scrolling uncovers a part of an empty cell before the first.
        let mut all = [Cell::default(); 1 + CELLS];
        all[1..].copy_from_slice(cells);
        let origin = BORDER - 8 + usize::from(self.latched.x_scroll & 7);
        for (dots, codes) in stripes(&self.stripes, self.colour_registers()) {
            let (start, end) = (dots.start.max(margin), dots.end.min(WIDTH - margin));
            if start >= end {
                continue;
            }
            let shader = self.shader(self.resolve_colours(codes));
            let Some((row, palette)) = self.television.canvas() else { return };
            // Whole cells are painted, and the dots before the stripe are then put back.
            let (first, last) = ((start - origin) / 8, (end - 1 - origin) / 8);
            let earlier: [u32; 8] = std::array::from_fn(|dot| row[start - 8 + dot]);
            shader.paint(palette, &all[first..=last], &mut row[origin + 8 * first..]);
            row[start - 8..start].copy_from_slice(&earlier);
        }
    }
}

/// The dots of each stripe, and the colour registers in it.
fn stripes(writes: &Stripes, last: [u8; 5]) -> impl Iterator<Item = (Range<usize>, [u8; 5])> {
    let mut start = 0;
    let ends = writes.iter().map(|write| (write.dot, write.before)).chain([(WIDTH, last)]);
    ends.map(move |(end, codes)| (std::mem::replace(&mut start, end)..end, codes))
}
