//! Where all sources of sound meet.

use crate::audio::{Sample, Synth};
use crate::chip::pit;
use crate::state::{State, Stream};

/// The left and right channel, timed in the timer's clocks.
pub struct Output([Synth; 2]);

impl Default for Output {
    fn default() -> Self {
        Self([(); 2].map(|()| Synth::new(pit::CLOCK_HZ)))
    }
}

impl Output {
    pub fn step(&mut self, clocks: u64, change: [i32; 2]) {
        for (side, change) in self.0.iter_mut().zip(change) {
            side.step(clocks, change);
        }
    }

    pub fn end_frame(&mut self, clocks: u64, audio: &mut Vec<Sample>) {
        let [left, right] = &mut self.0;
        left.end_stereo_frame(right, clocks, audio);
    }
}

impl State for Output {
    fn sync(&mut self, s: &mut Stream) {
        self.0.sync(s);
    }
}

/// A source that holds each of its samples until the next.
#[derive(Default)]
pub struct Held([i16; 2]);

impl Held {
    pub fn set(&mut self, output: &mut Output, clocks: u64, level: [i32; 2]) {
        let level = level.map(|side| side.clamp(i16::MIN.into(), i16::MAX.into()) as i16);
        if level != self.0 {
            output.step(clocks, [0, 1].map(|side| i32::from(level[side]) - i32::from(self.0[side])));
            self.0 = level;
        }
    }
}

impl State for Held {
    fn sync(&mut self, s: &mut Stream) {
        self.0.sync(s);
    }
}
