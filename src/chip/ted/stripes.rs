//! Colours that change within a line, as in raster bars and a loader's flashing border.
//!
//! They change nothing but the picture, so the line can still be done in one go. The writes are noted, and the line is
//! painted in stripes. If something else disturbs it after all, they are made again, column by column.

use arrayvec::ArrayVec;

use super::pixels::Cell;
use super::registers::{BACKGROUND, Control2};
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
        let mut stripes = ArrayVec::<_, { MOST + 1 }>::new();
        let mut start = 0;
        let ends = self.stripes.iter().map(|write| (write.dot, write.before));
        for (end, codes) in ends.chain([(WIDTH, self.colour_registers())]) {
            let colours = self.resolve_colours(codes);
            let inside = margin.clamp(start, end)..(WIDTH - margin).clamp(start, end);
            stripes.push((start..end, inside, self.shader(colours), colours.border));
            start = end;
        }
        let x_scroll = self.latched.x_scroll & 7;
        let Some((row, palette)) = self.television.canvas() else { return };
        // Each shader paints the whole window, of which the part before its stripe is then put back.
        let mut painted_with = None;
        for (_, inside, shader, _) in stripes.iter().filter(|(_, inside, ..)| !inside.is_empty()) {
            let Some(cells) = cells.filter(|_| painted_with != Some(shader)) else { continue };
            let earlier = painted_with.replace(shader).map(|_| *row);
            shader.paint_window(palette, cells, x_scroll, row);
            if let Some(earlier) = &earlier {
                row[..inside.start].copy_from_slice(&earlier[..inside.start]);
            }
        }
        for (whole, inside, _, border) in stripes {
            row[whole.start..inside.start].fill(border);
            row[inside.end..whole.end].fill(border);
        }
    }
}
