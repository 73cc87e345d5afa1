//! Two square-wave voices, the second of which can clock a noise generator instead.

use super::{LONGEST_RUN, Standard};
use crate::audio::{Sample, Synth};
use crate::state::{State, Stream, state_struct, sync_fields};

const VOLUME: u8 = 0x0F;
const SQUARE: [u8; 2] = [0x10, 0x20];
const NOISE: u8 = 0x40;
/// Holds both voices high, so that the volume is the output.
const DAC_MODE: u8 = 0x80;

/// The voices count on every fourth single clock.
const PRESCALE: u64 = 4;
/// With this pitch a counter is reloaded with its last value, and so never reaches it anew.
const STILL: u16 = 0x3FE;
/// A tone with a shorter half wave, in columns, is above 22 kHz; only its mean level is heard.
const SHORTEST_HEARD: u64 = 6 * PRESCALE;
/// The volume is a pulse width of up to 15 dots in 32.
const LEVEL_PER_DOT: i32 = 500;
const NOISE_TAPS: u8 = 0b1011_0010;

#[derive(Clone, Copy, Default)]
struct Voice {
    pitch: u16,
    /// The column in which its counter next runs out.
    next: u64,
    low: bool,
    level: i32,
}
state_struct!(Voice { pitch, next, low, level });

impl Voice {
    fn half_wave(&self) -> u64 {
        PRESCALE * (0x400 - u64::from(self.pitch.wrapping_add(1) & 0x3FF))
    }
}

pub struct Sound {
    voices: [Voice; 2],
    control: u8,
    noise: u8,
    /// A column and its time in crystal periods, and the periods in each column since.
    anchor: (u64, u64),
    divider: u8,
    pub synth: Synth,
}

impl Sound {
    pub fn new(standard: Standard) -> Self {
        let (synth, divider) = (Synth::new(standard.crystal_hz()), standard.divider());
        Self { voices: Default::default(), control: 0, noise: 0, anchor: (0, 0), divider, synth }
    }

    pub fn is_valid(&self, clock: u64) -> bool {
        let sound = |voice: &Voice| voice.next.abs_diff(clock) < 1 << 16 && voice.level.unsigned_abs() < 1 << 16;
        self.voices.iter().all(sound) && self.anchor.0 <= clock && self.anchor.1 < LONGEST_RUN && self.divider <= 20
    }

    pub fn time_of(&self, clock: u64) -> u64 {
        self.anchor.1 + clock.saturating_sub(self.anchor.0) * u64::from(self.divider)
    }

    pub fn set_divider(&mut self, clock: u64, divider: u8) {
        if divider != self.divider {
            self.run_until(clock);
            (self.anchor, self.divider) = ((clock, self.time_of(clock)), divider);
        }
    }

    pub fn set(&mut self, clock: u64, pitches: [u16; 2], control: u8) {
        self.run_until(clock);
        let restart = (self.control | control) & DAC_MODE != 0;
        self.control = control;
        if restart {
            self.noise = 0;
        }
        for (index, pitch) in pitches.into_iter().enumerate() {
            let voice = &mut self.voices[index];
            let resumes = voice.pitch == STILL && voice.next <= clock + PRESCALE;
            voice.pitch = pitch;
            if restart || resumes {
                voice.next = clock - clock % PRESCALE + voice.half_wave();
                voice.low &= !restart;
            }
            self.output(index, clock);
        }
    }

    pub fn end_frame(&mut self, clock: u64, audio: &mut Vec<Sample>) {
        self.run_until(clock);
        self.synth.end_frame(self.time_of(clock), audio);
    }

    fn is_noisy(&self, index: usize) -> bool {
        index == 1 && self.control & (SQUARE[1] | NOISE) == NOISE
    }

    fn is_ultrasonic(&self, index: usize) -> bool {
        let voice = &self.voices[index];
        voice.half_wave() < SHORTEST_HEARD && voice.pitch != STILL && self.control & DAC_MODE == 0
    }

    fn run_until(&mut self, clock: u64) {
        for (index, enable) in SQUARE.into_iter().enumerate() {
            let Voice { pitch, next, .. } = self.voices[index];
            if next > clock {
                continue;
            }
            if pitch == STILL || self.control & DAC_MODE != 0 {
                self.voices[index].next = clock + 1;
                continue;
            }
            let half_wave = self.voices[index].half_wave();
            let flips = (clock - next) / half_wave + 1;
            self.voices[index].next += flips * half_wave;
            let square = self.control & enable != 0 && !self.is_ultrasonic(index);
            if self.control & VOLUME != 0 && (square || self.is_noisy(index)) {
                for flip in 0..flips {
                    self.flip(index, 1);
                    self.output(index, next + flip * half_wave);
                }
            } else {
                self.flip(index, flips);
            }
        }
    }

    fn flip(&mut self, index: usize, times: u64) {
        self.voices[index].low ^= times % 2 == 1;
        if index == 1 {
            for _ in 0..times % 255 {
                self.noise = self.noise << 1 | !(self.noise & NOISE_TAPS).count_ones() as u8 & 1;
            }
        }
    }

    fn output(&mut self, index: usize, clock: u64) {
        let full = (2 * i32::from(self.control & VOLUME) - 1).clamp(0, 15) * LEVEL_PER_DOT;
        let level = if self.is_noisy(index) {
            full * i32::from(self.noise & 1)
        } else if self.control & SQUARE[index] == 0 {
            0
        } else if self.is_ultrasonic(index) {
            full / 2
        } else {
            full * i32::from(!self.voices[index].low)
        };
        let step = level - std::mem::replace(&mut self.voices[index].level, level);
        if step != 0 {
            self.synth.step(self.time_of(clock), step);
        }
    }
}

impl State for Sound {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; voices, control, noise, anchor, divider, synth);
    }
}
