//! The game port: two analog joysticks, each axis a one-shot whose length follows the stick. Times are in microseconds.
//!
//! Games that find a joystick when they start ask to calibrate it, or stop listening to the keyboard. So a stick is
//! plugged in only once its player touches it, or a program has kept on looking for one.

use crate::machine::input::{Controls, Joystick};
use crate::state::{State, Stream, sync_fields};

/// A program is taken to be using the joystick once it has measured it in this many frames of the last 32. Looking for
/// one at start-up takes fewer.
const FRAMES_IN_USE: u32 = 6;
/// It insists on one once it has tried in each of so many timer ticks, of four frames each. A search that gives up after
/// 65,536 reads of each stick takes fewer.
const TICKS_SOUGHT: u32 = 6;

/// The end of a one-shot without a stick.
const NEVER: u64 = u64::MAX;

pub struct GamePort {
    controls: Controls,
    /// When each one-shot ends.
    ends: [u64; 4],
    /// A bit for each of the last frames, set if the sticks were measured in it.
    history: u32,
}

impl Default for GamePort {
    fn default() -> Self {
        Self { controls: Controls::default(), ends: [NEVER; 4], history: 0 }
    }
}

impl GamePort {
    pub fn begin_frame(&mut self, controls: &Controls) {
        let is_sought = (0..TICKS_SOUGHT).all(|tick| self.history >> (4 * tick) & 15 != 0);
        for (axis, end) in self.ends.iter_mut().enumerate() {
            if *end == NEVER && (is_sought || !controls.joysticks[axis / 2].is_empty()) {
                *end = 0;
            }
        }
        (self.controls, self.history) = (*controls, self.history << 1);
    }

    pub fn is_in_use(&self) -> bool {
        self.ends[0] != NEVER && self.history.count_ones() >= FRAMES_IN_USE
    }

    /// 24 microseconds, and 11 for each of the stick's 100 kilohms.
    pub fn lengths(&self) -> [Option<u64>; 4] {
        std::array::from_fn(|axis| {
            let position = (i64::from(self.controls.axes[axis / 2][axis % 2]) + 0x8000) as u64;
            (self.ends[axis] != NEVER).then_some(24 + 1100 * position / 0x1_0000)
        })
    }

    pub fn trigger(&mut self, now: u64) {
        self.ends = self.lengths().map(|length| length.map_or(NEVER, |length| now + length));
        self.history |= 1;
    }

    pub fn read(&mut self, now: u64) -> u8 {
        // A program without a time limit is still in the measurement that it began.
        self.history |= u32::from(self.ends[0] == NEVER && self.history & 2 != 0);
        let buttons =
            self.controls.joysticks.map(|stick| [Joystick::FIRE1, Joystick::FIRE2].map(|fire| !stick.contains(fire)));
        let bits = self.ends.map(|end| now < end).into_iter().chain(buttons.into_iter().flatten());
        (0..).zip(bits).map(|(n, high)| u8::from(high) << n).sum()
    }
}

impl State for GamePort {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"JOY ", 1, |s| sync_fields!(self, s; ends, history; skip: controls));
    }
}
