//! Editing a line on the screen.
//!
//! None of the three editors has a buffer: a line is the cells that show it. Each numbers its cells row by row, and
//! says which of them make the line. What the keys mean, and how a line gets another row, is the machine's own affair.

use std::ops::{Range, RangeInclusive};

pub trait Cells {
    /// What moves when a character does.
    type Cell: Copy;

    fn cell_at(&mut self, index: usize) -> Self::Cell;
    fn set_cell_at(&mut self, index: usize, cell: Self::Cell);
    fn is_blank(cell: Self::Cell) -> bool;
}

/// The rows of the line of which `row` is one, on a screen of these `rows`. `runs_on` tells if a row continues in the
/// next.
pub fn rows(row: u8, rows: RangeInclusive<u8>, runs_on: impl Fn(u8) -> bool) -> RangeInclusive<u8> {
    let (mut first, mut last) = (row, row);
    while first > *rows.start() && runs_on(first - 1) {
        first -= 1;
    }
    while last < *rows.end() && runs_on(last) {
        last += 1;
    }
    first..=last
}

/// Puts `cell` first in `range`, and moves the others on. The last is lost.
pub fn insert<C: Cells>(cells: &mut C, range: Range<usize>, cell: C::Cell) {
    pass_along(cells, range, cell);
}

/// Takes the first cell out of `range`, and fills its end with `blank`.
pub fn remove<C: Cells>(cells: &mut C, range: Range<usize>, blank: C::Cell) {
    pass_along(cells, range.rev(), blank);
}

fn pass_along<C: Cells>(cells: &mut C, indices: impl Iterator<Item = usize>, mut carried: C::Cell) {
    for index in indices {
        let next = cells.cell_at(index);
        cells.set_cell_at(index, carried);
        carried = next;
    }
}

/// The index after the last cell that is not blank, or else the start of `range`.
pub fn end_of_text<C: Cells>(cells: &mut C, range: Range<usize>) -> usize {
    range.clone().rfind(|&index| !C::is_blank(cells.cell_at(index))).map_or(range.start, |last| last + 1)
}

/// The start of the next word from `here` in `range`, or of the one before.
pub fn word<C: Cells>(
    cells: &mut C,
    range: Range<usize>,
    here: usize,
    forwards: bool,
    is_letter: fn(C::Cell) -> bool,
) -> Option<usize> {
    let mut in_word = |index| is_letter(cells.cell_at(index));
    let starts_word = |&index: &usize| in_word(index) && (index == 0 || !in_word(index - 1));
    if forwards { (here + 1..range.end).find(starts_word) } else { (range.start..here).rfind(starts_word) }
}
