//! DRAW.

use super::graphics::{Point, offset};
use super::{Interpreter, Stage, pace};
use crate::basic::{Error, Evaluate, Result};
use crate::machine::msx::firmware::rom::*;

const MACRO: usize = 0;
/// In DRWFLG, for the next move alone.
const NO_LINE: u8 = 0x80;
const COMES_BACK: u8 = 0x40;

impl Interpreter<'_> {
    pub(super) fn draw(&mut self) -> Result<()> {
        self.canvas()?;
        let text = self.string()?;
        self.begin_drawing(&text)?;
        self.follow_drawing()
    }

    pub(super) fn begin_drawing(&mut self, text: &[u8]) -> Result<()> {
        self.basic.macros[MACRO].clear();
        self.g.poke(DRWFLG, 0);
        self.insert_macro(MACRO, text)
    }

    pub(super) fn follow_drawing(&mut self) -> Result<()> {
        loop {
            self.basic.engine.checkpoint(Stage::Draw);
            self.pause_if_overdue()?;
            let Some(letter) = self.macro_command(MACRO)? else { return Ok(()) };
            let (address, value) = match letter {
                super::macros::CALLED_END => continue,
                b'B' => (DRWFLG, self.g.peek(DRWFLG) | NO_LINE),
                b'N' => (DRWFLG, self.g.peek(DRWFLG) | COMES_BACK),
                b'A' => (DRWANG, self.macro_setting(MACRO, 0..=3, 1)?),
                b'S' => (DRWSCL, self.macro_setting(MACRO, 0..=255, 1)?),
                b'C' => (ATRBYT, self.macro_setting(MACRO, 0..=self.highest_colour(), 1)?),
                _ => {
                    let target = self.target(letter)?;
                    self.move_pen(target).map(|()| (DRWFLG, 0))?
                }
            };
            self.g.poke(address, value);
        }
    }

    fn target(&mut self, letter: u8) -> Result<Point> {
        let (x, y) = if letter == b'M' {
            let is_relative = self.basic.macros[MACRO].last().is_some_and(|byte| b"+-".contains(byte));
            let x = self.macro_number(MACRO)?;
            self.macro_byte(MACRO, |byte| byte == b',').ok_or(Error::IllegalFunctionCall)?;
            let point = x.zip(self.macro_number(MACRO)?).ok_or(Error::IllegalFunctionCall)?;
            if !is_relative {
                return Ok(point);
            }
            point
        } else {
            let index = b"UERFDGLH".iter().position(|&known| known == letter).ok_or(Error::IllegalFunctionCall)?;
            let (right, down) = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)][index];
            let length = self.macro_number(MACRO)?.unwrap_or(1);
            (length.wrapping_mul(right), length.wrapping_mul(down))
        };
        let scale = i16::from(self.g.peek(DRWSCL));
        let [x, y] = [x, y].map(|length| if scale == 0 { length } else { length.wrapping_mul(scale) / 4 });
        let turned = (0..self.g.peek(DRWANG) & 3).fold((x, y), |(x, y), _| (y, x.wrapping_neg()));
        Ok(offset(self.graphic_cursor(), turned))
    }

    fn move_pen(&mut self, target: Point) -> Result<()> {
        let flags = self.g.peek(DRWFLG);
        self.take(self.canvas()?.time(pace::DRAW_STEP));
        if flags & NO_LINE == 0 {
            self.draw_line(self.canvas()?, self.graphic_cursor(), target);
        }
        if flags & COMES_BACK == 0 {
            self.set_graphic_cursor(target);
        }
        Ok(())
    }
}
