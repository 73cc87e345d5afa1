//! The CD drive as a player of music. It moves on a frame at a time, and its place is all that a state holds of a disc.

use super::output::{Held, Output};
use crate::chip::pit;
use crate::media::cd::{Disc, RAW_SIZE};
use crate::state::{state_enum, state_struct};

const RATE: u64 = 44_100;
const PAIRS_A_SECTOR: u64 = RAW_SIZE as u64 / 4;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Motion {
    #[default]
    Stopped,
    Playing,
    Paused,
}
state_enum!(Motion { 0 => Stopped, 1 => Playing, 2 => Paused });

pub struct CdPlayer {
    pub motion: Motion,
    /// The next pair of samples, counted from sector 0.
    position: u32,
    /// The sectors at which playing last began, and at which it ends.
    pub span: [u32; 2],
    /// For the left and the right output, which of the disc's channels it gets and how loud.
    pub channels: [[u8; 2]; 2],
    /// Another disc has come since a program last asked.
    pub is_changed: bool,
    pub is_locked: bool,
    level: Held,
}
state_struct!(CdPlayer, b"CDDA", 1, { motion, position, span, channels, is_changed, is_locked, level });

impl Default for CdPlayer {
    fn default() -> Self {
        Self {
            motion: Motion::Stopped,
            position: 0,
            span: [0; 2],
            channels: [[0, 0xFF], [1, 0xFF]],
            is_changed: false,
            is_locked: false,
            level: Held::default(),
        }
    }
}

impl CdPlayer {
    /// Where the head is.
    pub fn sector(&self) -> u32 {
        self.position / PAIRS_A_SECTOR as u32
    }

    /// Whatever moves the head ends the music.
    pub fn seek(&mut self, sector: u32) {
        self.motion = Motion::Stopped;
        self.position = sector.saturating_mul(PAIRS_A_SECTOR as u32);
        self.span = [0; 2];
    }

    pub fn play(&mut self, start: u32, end: u32) {
        self.seek(start);
        if start < end {
            self.motion = Motion::Playing;
            self.span = [start, end];
        }
    }

    pub fn change_disc(&mut self) {
        self.seek(0);
        self.is_changed = true;
    }

    /// Plays through a frame, whose start and end are in the timer's clocks. `gain` is in 256ths.
    pub(super) fn run(&mut self, disc: Option<&Disc>, [start, end]: [u64; 2], gain: [i32; 2], output: &mut Output) {
        let pair_at = |clocks: u64| (u128::from(clocks) * u128::from(RATE)).div_ceil(pit::CLOCK_HZ.into()) as u64;
        let (mut bytes, mut loaded) = ([0; RAW_SIZE], None);
        for pair in pair_at(start)..pair_at(end) {
            let clocks = (u128::from(pair) * u128::from(pit::CLOCK_HZ) / u128::from(RATE)) as u64;
            if self.motion == Motion::Playing && (self.sector() >= self.span[1] || disc.is_none()) {
                self.motion = Motion::Stopped;
            }
            let (Motion::Playing, Some(disc)) = (self.motion, disc) else {
                return self.level.set(output, clocks, [0; 2]);
            };
            if loaded.replace(self.sector()) != Some(self.sector()) {
                disc.read_sound(self.sector(), &mut bytes);
            }
            let samples = &bytes.as_chunks().0[(u64::from(self.position) % PAIRS_A_SECTOR) as usize * 2..];
            let level = [0, 1].map(|side| {
                let [channel, volume] = self.channels[side];
                let sample = if channel < 2 { i16::from_le_bytes(samples[usize::from(channel)]) } else { 0 };
                i32::from(sample) * i32::from(volume) / 255 * gain[side] / 256
            });
            self.level.set(output, clocks, level);
            self.position = self.position.wrapping_add(1);
        }
    }
}
