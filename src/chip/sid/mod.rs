//! The MOS 8580 SID: three voices and a filter.
//!
//! It is computed four cycles at a time, in whole numbers, and each pair of those steps gives the synthesiser a level.
//! Times are periods of a crystal that is divided down to the chip's clock.

#[cfg(test)]
mod tests;
mod voice;

use voice::{Control, Voice};

use crate::audio::Synth;
use crate::state::{State, Stream, sync_fields};

/// Cycles that are taken at once.
const STEP: u16 = 4;
const STEPS_IN_A_LEVEL: u64 = 2;
/// More levels than any frame has.
const MOST_LEVELS: u64 = 1 << 14;

const VOICE_REGISTERS: u8 = 7;
const CUTOFF_LOW: u8 = 0x15;
const CUTOFF_HIGH: u8 = 0x16;
const RESONANCE_AND_ROUTES: u8 = 0x17;
const MODE_AND_VOLUME: u8 = 0x18;
const PADDLE_X: u8 = 0x19;
const PADDLE_Y: u8 = 0x1A;
const OSCILLATOR_3: u8 = 0x1B;
const ENVELOPE_3: u8 = 0x1C;

const LOW_PASS: u8 = 0x10;
const BAND_PASS: u8 = 0x20;
const HIGH_PASS: u8 = 0x40;
const VOICE_3_OFF: u8 = 0x80;

/// The 8580's cutoff rises evenly to 12.5 kHz. This is the angle that one unit of it turns in a step, in 2^-20.
const CUTOFF_UNIT: i64 = 182;
/// 1/Q for each resonance, in 1024ths: it halves over eight settings.
const DAMPING: [i64; 16] = [1448, 1328, 1218, 1117, 1024, 939, 861, 790, 724, 664, 609, 558, 512, 470, 431, 395];
/// The mixer's small offset, by which a change of volume is heard as a click.
const OFFSET: i32 = 60_000;
/// Brings three voices at full volume to 12,000 either way.
const SCALE: i32 = 15 * 128;
/// A register that cannot be read gives what was last on the chip's bus, for this many cycles.
const BUS_MEMORY: u64 = 660_000;

pub struct Sid {
    voices: [Voice; 3],
    cutoff: u16,
    resonance_and_routes: u8,
    mode_and_volume: u8,
    band: i32,
    low: i32,
    level: i32,
    bus: u8,
    bus_time: u64,
    time: u64,
    divider: u64,
}

impl Sid {
    pub fn new(divider: u8) -> Self {
        Self {
            voices: Default::default(),
            cutoff: 0,
            resonance_and_routes: 0,
            mode_and_volume: 0,
            band: 0,
            low: 0,
            level: 0,
            bus: 0,
            bus_time: 0,
            time: 0,
            divider: divider.into(),
        }
    }

    pub fn read(&mut self, register: u8, time: u64, synth: &mut Synth) -> u8 {
        self.run_until(time, synth);
        match register & 31 {
            PADDLE_X | PADDLE_Y => 0xFF,
            OSCILLATOR_3 => (self.voices[2].wave >> 4) as u8,
            ENVELOPE_3 => self.voices[2].envelope,
            _ if time.saturating_sub(self.bus_time) < BUS_MEMORY * self.divider => self.bus,
            _ => 0,
        }
    }

    pub fn write(&mut self, register: u8, value: u8, time: u64, synth: &mut Synth) {
        self.run_until(time, synth);
        (self.bus, self.bus_time) = (value, time);
        match register & 31 {
            register @ ..CUTOFF_LOW => {
                self.voices[usize::from(register / VOICE_REGISTERS)].write(register % VOICE_REGISTERS, value);
            }
            CUTOFF_LOW => self.cutoff = self.cutoff & 0x7F8 | u16::from(value & 7),
            CUTOFF_HIGH => self.cutoff = self.cutoff & 7 | u16::from(value) << 3,
            RESONANCE_AND_ROUTES => self.resonance_and_routes = value,
            MODE_AND_VOLUME => self.mode_and_volume = value,
            _ => {}
        }
    }

    pub fn run_until(&mut self, time: u64, synth: &mut Synth) {
        let period = self.divider * u64::from(STEP) * STEPS_IN_A_LEVEL;
        let levels = time.saturating_sub(self.time) / period;
        let start = self.time;
        self.time += levels * period;
        for index in 0..levels.min(MOST_LEVELS) {
            let before = (self.band, self.low);
            let sum: i32 = (0..STEPS_IN_A_LEVEL).map(|_| self.step()).sum();
            let level = sum / STEPS_IN_A_LEVEL as i32 * i32::from(self.mode_and_volume & 15) / SCALE;
            if level != self.level {
                synth.step(start + index * period, level.wrapping_sub(self.level));
                self.level = level;
            } else if before == (self.band, self.low) && self.voices.iter().all(Voice::is_still) {
                break;
            }
        }
    }

    /// Returns what reaches the volume control.
    #[inline]
    fn step(&mut self) -> i32 {
        // Each voice is synchronised and ring modulated by the one before it.
        let source = |index: usize| (index + 2) % 3;
        let risen = self.voices.each_mut().map(Voice::step_oscillator);
        let (mut direct, mut filtered) = (OFFSET, 0);
        for index in 0..3 {
            let ring = self.voices[source(index)].is_in_upper_half();
            let voice = &mut self.voices[index];
            if risen[source(index)] && voice.control.contains(Control::SYNC) {
                voice.restart_phase();
            }
            voice.step_envelope();
            let output = voice.output(ring);
            if self.resonance_and_routes >> index & 1 != 0 {
                filtered += output;
            } else if index != 2 || self.mode_and_volume & VOICE_3_OFF == 0 {
                direct += output;
            }
        }
        direct + self.filter(filtered)
    }

    /// Two integrators in a loop. The filter inverts.
    #[inline]
    fn filter(&mut self, input: i32) -> i32 {
        const LIMIT: i64 = 1 << 23;
        let angle = CUTOFF_UNIT * (i64::from(self.cutoff) + 1);
        let damping = DAMPING[usize::from(self.resonance_and_routes >> 4)];
        let low = (i64::from(self.low) + angle * i64::from(self.band) / (1 << 20)).clamp(-LIMIT, LIMIT);
        let high = (-i64::from(input) - low - damping * i64::from(self.band) / 1024).clamp(-LIMIT, LIMIT);
        let band = (i64::from(self.band) + angle * high / (1 << 20)).clamp(-LIMIT, LIMIT);
        (self.low, self.band) = (low as i32, band as i32);
        let chosen = |mode: u8, output: i64| if self.mode_and_volume & mode != 0 { output as i32 } else { 0 };
        chosen(LOW_PASS, low) + chosen(BAND_PASS, band) + chosen(HIGH_PASS, high)
    }
}

impl State for Sid {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"SID ", 1, |s| {
            sync_fields!(self, s; voices, cutoff, resonance_and_routes, mode_and_volume, band, low, level, bus, bus_time,
                time; skip: divider);
        });
    }
}
