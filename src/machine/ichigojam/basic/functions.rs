//! The functions. Nothing is connected to the pins.

use super::keywords::Word;
use super::{Interpreter, NO_MACHINE_CODE, program};
use crate::basic::{Error, Result};
use crate::machine::ichigojam::keyboard::{self, BUTTON_KEYS};
use crate::machine::ichigojam::memory::KEYS_DOWN;
use crate::machine::ichigojam::{FRAME, LINE};

const VERSION: i16 = 14_300;
/// IN1, IN2 and IN4 have pull-up resistors. IN9 is the board's button, which pulls it down.
const PULLED_UP: i16 = 0b1011;
const BUTTON_PIN: i16 = 9;
/// What I2CR and I2CW give when no device answers.
const NO_ANSWER: i16 = 1;

impl Interpreter<'_> {
    pub(super) fn function(&mut self, word: Word, arguments: &[i16]) -> Result<i16> {
        use Word::*;
        self.cost += 28;
        let (memory, screen) = (&self.bus.memory, &self.bus.screen);
        let is_button_up = !self.bus.keyboard.is_button_down;
        let pins = PULLED_UP | i16::from(is_button_up) << (BUTTON_PIN - 1);
        Ok(match (word, arguments) {
            (Abs, &[value]) => value.wrapping_abs(),
            (Sin, &[degrees]) => sine(degrees.into()),
            (Cos, &[degrees]) => sine(i32::from(degrees) + 90),
            (Rnd, &[limit]) => self.random(limit),
            (Peek | Asc, &[address]) => memory.peek(address as u16).into(),
            (Len, &[address]) => memory.string(address as u16).len() as i16,
            (Scr, []) => memory.screen()[screen.cursor()].into(),
            (Scr, &[x, y]) => screen.cell(x.into(), y.into()).map_or(0, |cell| memory.screen()[cell].into()),
            (Point, &[x, y]) => screen.point(x.into(), y.into(), memory.screen()).into(),
            (Pos, [1]) => screen.column.into(),
            (Pos, [2]) => screen.row.into(),
            (Pos, [3]) => screen.columns() as i16,
            (Pos, [4]) => screen.rows() as i16,
            (Pos, [] | [_]) => screen.cursor() as i16,
            (Inkey, []) => keyboard::take_key(&mut self.bus.memory).unwrap_or(0).into(),
            (Btn, [] | [0]) => (!is_button_up).into(),
            (Btn, [-1]) => memory.peek(KEYS_DOWN).into(),
            (Btn, &[code]) => match BUTTON_KEYS.iter().position(|&key| i16::from(key) == code) {
                Some(bit) => (memory.peek(KEYS_DOWN) >> bit & 1).into(),
                None => 0,
            },
            (Tick, [1]) => self.ticks(LINE),
            (Tick, [] | [_]) => self.ticks(FRAME),
            (Sound, []) => self.bus.buzzer.is_sounding().into(),
            (Line, []) => self.basic.line as i16,
            (Free, []) => program::ROOM.saturating_sub(program::lines(memory, self.basic.text).1) as i16,
            (Ver, [] | [0]) => VERSION,
            (Ver, [4]) => 60,
            (Lang, []) => 1,
            (Ver, [_]) | (File | IotIn, []) => 0,
            (In, [] | [0]) => pins,
            (In, &[pin]) => (pins as u16).unbounded_shr((i32::from(pin) - 1) as u32) as i16 & 1,
            (Ana, [] | [0 | BUTTON_PIN]) => 1023 * i16::from(is_button_up),
            (Ana, [_]) => 0,
            (I2c, [_, _, _, ..]) => NO_ANSWER,
            (Usr, [_, ..]) => {
                self.bus.report.unsupported(format_args!("the IchigoJam's machine code (USR)"));
                return Err(NO_MACHINE_CODE);
            }
            _ => return Err(Error::Syntax),
        })
    }

    fn ticks(&self, unit: u64) -> i16 {
        (self.bus.now / unit).wrapping_sub(self.basic.tick_start / unit) as i16 & i16::MAX
    }

    /// Marsaglia's xorshift of 128 bits. A program that sets its seed gets the levels that it has on the real machine.
    fn random(&mut self, limit: i16) -> i16 {
        let [x, y, z, w] = self.basic.random;
        let mixed = x ^ x << 11;
        let next = w ^ w >> 19 ^ mixed ^ mixed >> 8;
        self.basic.random = [y, z, w, next];
        (next >> 1).checked_rem(limit.max(0) as u32).unwrap_or(0) as i16
    }
}

/// Times 256.
fn sine(degrees: i32) -> i16 {
    libm::round(256.0 * libm::sin(f64::from(degrees).to_radians())) as i16
}
