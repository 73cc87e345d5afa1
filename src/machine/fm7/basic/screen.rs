//! The statements that set up the text screen, the colours and the PF keys.

use std::io::Write;

use super::super::bus::port;
use super::super::firmware::monitor::{command, control, order};
use super::functions::whole;
use super::keywords::token;
use super::{Interpreter, Stage, Value, cost, rom};
use crate::basic::{Bytes, Dialect, Error, Evaluate, Result, Scan};
use crate::state::state_struct;

const PF_ROWS: u8 = 2;
const PF_KEYS: [&[u8]; 10] = [
    b"AUTO ",
    b"LIST\r",
    b"RUN\r",
    b"CONT\r",
    b"LLIST\r",
    b"LOAD\r",
    b"SAVE\"",
    b"?DATE$,TIME$\r",
    b"SCREEN7,7\r",
    b"HARDC\r",
];
const LONGEST_PF_STRING: usize = 15;
/// Orders are obeyed, and the cursor is hidden while a program runs.
const CONSOLE_FLAGS: u8 = 0x16;

#[derive(Default)]
pub struct Screen {
    pub columns: u8,
    pub rows: u8,
    scroll_top: u8,
    scroll_rows: u8,
    shows_pf: bool,
    green_only: bool,
    /// What was last written to the plane masks, which cannot be read.
    planes: u8,
    /// Where LINE goes on from.
    pub last_point: [u16; 2],
    /// PRINT USING's.
    pub format: Bytes,
    /// What INPUT$ or GCURSOR has read so far.
    pub keys: Bytes,
}
state_struct!(Screen {
    columns,
    rows,
    scroll_top,
    scroll_rows,
    shows_pf,
    green_only,
    planes,
    last_point,
    format,
    keys
});

impl Interpreter<'_> {
    pub(super) fn set_up_screen(&mut self) {
        for (number, text) in (1..).zip(PF_KEYS) {
            self.send(&[&[command::DEFINE_PF, number, text.len() as u8], text]);
        }
        self.poke_all(rom::FOREGROUND, [7, 0]);
        self.poke(rom::CONSOLE_FLAGS, CONSOLE_FLAGS);
        self.send(&[&[command::TAB_SET], &[0x80; 10]]);
        self.send(&[&[command::CONSOLE_CONTROL, CONSOLE_FLAGS]]);
        self.set_size(40, 20);
        self.put(&[order::ESCAPE, b'h']);
    }

    pub(super) fn foreground(&self) -> u8 {
        self.peek(rom::FOREGROUND)
    }

    pub(super) fn background(&self) -> u8 {
        self.peek(rom::BACKGROUND) & 7
    }

    fn set_size(&mut self, columns: u8, rows: u8) {
        let screen = &mut self.basic.screen;
        (screen.columns, screen.rows, screen.shows_pf) = (columns, rows, false);
        (screen.scroll_top, screen.scroll_rows) = (0, rows);
        self.send_layout();
    }

    fn send_layout(&mut self) {
        let Screen { columns, rows, scroll_top, scroll_rows, shows_pf, green_only, .. } = self.basic.screen;
        let layout = [columns, rows, scroll_top, scroll_rows, shows_pf.into(), 1, green_only.into()];
        self.send(&[&[command::INIT, self.background()], &layout]);
        let scroll_bottom = scroll_top.wrapping_add(scroll_rows).wrapping_sub(1);
        self.poke_all(rom::SCREEN_ROWS, [rows, scroll_top, scroll_bottom, if shows_pf { PF_ROWS } else { 0 }]);
        self.poke(rom::COLUMNS, columns);
    }

    pub(super) fn width(&mut self) -> Result<()> {
        let columns = self.optional(Self::byte)?.unwrap_or(self.basic.screen.columns);
        let rows = self.further(Self::byte)?.unwrap_or(self.basic.screen.rows);
        matches!((columns, rows), (40 | 80, 20 | 25))
            .then(|| self.set_size(columns, rows))
            .ok_or(Error::IllegalFunctionCall)
    }

    pub(super) fn console(&mut self) -> Result<()> {
        let (top, count) = (self.optional(Self::byte)?, self.further_or_nothing(Self::byte)?);
        let (shows_pf, green_only) = (self.further_or_nothing(Self::byte)?, self.further_or_nothing(Self::byte)?);
        let screen = &mut self.basic.screen;
        let (top, count) = (top.unwrap_or(screen.scroll_top), count.unwrap_or(screen.scroll_rows));
        let shows_pf = shows_pf.map_or(screen.shows_pf, |flag| flag != 0);
        let text_rows = screen.rows.saturating_sub(if shows_pf { PF_ROWS } else { 0 });
        if top >= text_rows || count > text_rows - top {
            return Err(Error::IllegalFunctionCall);
        }
        (screen.scroll_top, screen.scroll_rows, screen.shows_pf) = (top, count, shows_pf);
        screen.green_only = green_only.map_or(screen.green_only, |flag| flag != 0);
        self.send_layout();
        Ok(())
    }

    pub(super) fn locate(&mut self) -> Result<()> {
        let (x, y) = (self.expression()?, self.then(Self::expression)?);
        let [x, y] = self.dot_of(x, y).map(|dot| self.on_text_screen(dot))?;
        if let Some(shown) = self.further(|this| this.byte_to(1))? {
            let flags = self.peek(rom::CONSOLE_FLAGS) & !control::CURSOR | shown;
            self.poke(rom::CONSOLE_FLAGS, flags);
            self.send(&[&[command::CONSOLE_CONTROL, flags]]);
        }
        self.put(&[order::LOCATE, x, y]);
        self.poke_all(rom::CURSOR_PLACE, [x, y]);
        Ok(())
    }

    /// Column and row. Programs read the last answer from the work area.
    pub(super) fn cursor(&mut self) -> Result<[u8; 2]> {
        let [x, y, ..] = self.ask(&[&[command::GET_CURSOR]])?;
        self.poke_all(rom::CURSOR_PLACE, [x, y]);
        Ok([x, y])
    }

    pub(super) fn cls(&mut self) -> Result<()> {
        self.optional(|this| this.byte_to(3)).map(|area| self.clear_screen(area.unwrap_or(0)))
    }

    pub(super) fn clear_screen(&mut self, area: u8) {
        self.send(&[&[command::ERASE_2, area, self.background(), self.foreground()]]);
    }

    /// The background shows from the next CLS on.
    pub(super) fn color(&mut self) -> Result<()> {
        if self.accept(token::EQUALS) {
            self.expect(b'(')?;
            let (entry, colour) = (self.byte_to(7)?, self.then(Self::byte)?);
            // The original leaves the first entry black.
            if entry != 0 {
                self.bus.write_port(port::PALETTE + entry, colour & 7, self.cpu.now);
            }
            return self.expect(b')');
        }
        let foreground = self.optional(|this| this.byte_to(15))?.unwrap_or(self.foreground());
        let background = self.further(|this| this.byte_to(7))?.unwrap_or(self.background());
        self.poke_all(rom::FOREGROUND, [foreground, background]);
        Ok(())
    }

    /// The planes that are drawn on, and those that are shown.
    pub(super) fn screen(&mut self) -> Result<()> {
        let (active, shown) = (self.optional(|this| this.byte_to(7))?, self.further(|this| this.byte_to(7))?);
        let old = self.basic.screen.planes;
        let planes = active.map_or(old & 0x07, |mask| mask ^ 7) | shown.map_or(old & 0x70, |mask| (mask ^ 7) << 4);
        // What is still being drawn belongs to the old planes.
        self.ask(&[&[command::GET_CURSOR]])?;
        self.basic.screen.planes = planes;
        self.bus.write_port(port::PLANES, planes, self.cpu.now);
        Ok(())
    }

    /// A place on the text screen. One beyond it is taken as its edge.
    pub(super) fn on_text_screen(&self, [x, y]: [u16; 2]) -> [u8; 2] {
        let Screen { columns, rows, .. } = self.basic.screen;
        [x.min(columns.saturating_sub(1).into()) as u8, y.min(rows.saturating_sub(1).into()) as u8]
    }

    pub(super) fn screen_cell(&mut self, x: Value, y: Value, which: Option<Value>) -> Result<Value> {
        let place = self.dot_of(x, y).map(|dot| self.on_text_screen(dot))?;
        let which = Some(which.map_or(Ok(0), |which| self.byte_of(which))?).filter(|&which| which < 2);
        let which = which.ok_or(Error::IllegalFunctionCall)?;
        let [_, attribute, code, ..] = self.ask(&[&[command::GET_CELLS], &place, &place])?;
        Ok(whole(if which == 0 || code == 0 { code } else { attribute & 15 }))
    }

    pub(super) fn key(&mut self) -> Result<()> {
        if self.accept(token::LIST) {
            self.put(b"\r\n");
            return self.pause(Stage::KeyList(1));
        }
        let in_brackets = self.token() == b'(';
        let number = self.pf_number()?;
        if in_brackets && self.token() != b',' {
            return self.switch_event(number - 1);
        }
        let text = self.then(Self::string)?;
        let text = &text[..text.len().min(LONGEST_PF_STRING)];
        self.send(&[&[command::DEFINE_PF, number, text.len() as u8], text]);
        Ok(())
    }

    pub(super) fn pf_number(&mut self) -> Result<u8> {
        Some(self.byte_to(PF_KEYS.len() as u8)?).filter(|&number| number > 0).ok_or(Error::IllegalFunctionCall)
    }

    pub(super) fn list_keys(&mut self, number: u8) -> Result<()> {
        let [_, length, text @ ..] = self.ask(&[&[command::GET_PF, number]])?;
        let mut line = Bytes::new();
        write!(line, "PF{number:<7}").ok();
        self.spend(cost::KEY_LISTED);
        self.say(&line);
        // Control codes are shown, not obeyed.
        let flags = self.peek(rom::CONSOLE_FLAGS);
        self.send(&[&[command::CONSOLE_CONTROL, flags & !control::ORDERS]]);
        self.put(&text[..text.len().min(length.into())]);
        self.send(&[&[command::CONSOLE_CONTROL, flags]]);
        self.put(b"\r\n");
        if usize::from(number) < PF_KEYS.len() { self.pause(Stage::KeyList(number + 1)) } else { Ok(()) }
    }
}
