//! Input from the screen: the player edits it, and the logical line under the cursor is then read a character at a time.

use super::window::{Screen, offset};
use super::{RETURN, print};
use crate::machine::plus4::firmware::guest::Guest;
use crate::machine::plus4::firmware::rom::*;
use crate::machine::plus4::services::SCREEN;
use crate::media::cbm::petscii;

const RUN_KEY: u8 = 0x83;
const RUN_KEY_TEXT: &[u8] = b"D\xCC\"*\rRUN\r";
/// In `INPUT_PENDING`: the line is out but for its RETURN.
const AT_END: u8 = 0x80;

pub fn begin(g: &mut Guest) {
    g.bus.report.end_line();
    g.poke(INPUT_ROW, g.peek(ROW));
    g.poke(INPUT_COLUMN, g.peek(COLUMN));
}

/// The cursor takes its colour from the cell, so the cell gets the current one until a key comes.
pub fn show_cursor(g: &mut Guest) {
    let cell = g.word(COLOUR_POINTER).wrapping_add(g.peek(COLUMN).into());
    g.poke(COLOUR_UNDER_CURSOR, g.peek(cell));
    g.poke(cell, g.peek(COLOUR));
    set_cursor(g, offset(g.peek(ROW), g.peek(COLUMN)));
}

fn set_cursor(g: &mut Guest, position: u16) {
    (TED_CURSOR..).zip(position.to_be_bytes()).for_each(|(register, byte)| g.write(register, byte));
}

/// Takes a key in A, and sets the carry if it ends the editing. Returns the cycles that it takes.
pub fn key(g: &mut Guest) -> u32 {
    let (code, cell) = (g.cpu.a, g.word(COLOUR_POINTER).wrapping_add(g.peek(COLUMN).into()));
    g.poke(cell, g.peek(COLOUR_UNDER_CURSOR));
    set_cursor(g, u16::MAX);
    g.cpu.carry = code == RETURN;
    match code {
        RETURN => drop(Screen::with(g, start_reading)),
        RUN_KEY => {
            g.store(KEY_QUEUE, RUN_KEY_TEXT);
            g.poke(KEY_COUNT, RUN_KEY_TEXT.len() as u8);
        }
        _ => return print(g, code),
    }
    0
}

fn start_reading(screen: &mut Screen) {
    let prompt = (screen.g.peek(INPUT_ROW), screen.g.peek(INPUT_COLUMN));
    let (first, end) = (screen.first_row(), screen.line_end());
    let start = if (first..=screen.last_row()).contains(&prompt.0) { prompt } else { (first, screen.left) };
    screen.go(start.0, start.1);
    let is_empty = start > end || start == end && start == prompt && screen.cell()[0] == b' ';
    screen.g.poke(INPUT_PENDING, if is_empty { AT_END } else { RETURN });
    screen.g.poke(INPUT_END_ROW, end.0);
    screen.g.poke(INPUT_END, end.1);
    screen.g.poke(QUOTED, 0);
}

/// The next character of the line that was entered.
pub fn next(g: &mut Guest) -> u8 {
    if g.peek(INPUT_PENDING) >= AT_END {
        g.poke(INPUT_PENDING, 0);
        return RETURN;
    }
    let read = |screen: &mut Screen| {
        let code = petscii::from_screen(screen.cell()[0], screen.g.peek(QUOTED) != 0);
        screen.g.poke(QUOTED, screen.g.peek(QUOTED) ^ u8::from(code == b'"'));
        let end = (screen.g.peek(INPUT_END_ROW).min(screen.bottom), screen.g.peek(INPUT_END).min(screen.right));
        let is_last = screen.row >= end.0 && screen.column >= end.1;
        if is_last {
            screen.g.poke(INPUT_PENDING, AT_END);
        }
        if !is_last || screen.g.peek(INPUT_DEVICE) == SCREEN {
            screen.forward();
        }
        code
    };
    Screen::with(g, read).0
}

/// With the screen as the input device, reading goes from the cursor to the end of its row. Above the row in which the
/// last typed line ended, it goes on to the end of that one.
pub fn next_on_screen(g: &mut Guest) -> u8 {
    if g.peek(INPUT_PENDING) == 0 {
        Screen::with(g, |screen| {
            screen.g.poke(INPUT_END, screen.right);
            screen.g.poke(INPUT_PENDING, RETURN);
        });
    }
    next(g)
}
