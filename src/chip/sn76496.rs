//! The SN76496 of the PCjr and the Tandy 1000: three square waves and a noise. Times are in 16ths of its clock.

use crate::state::{State, Stream, sync_fields};

/// Its clock is the colour burst's, three times the PC's timer's.
pub const CYCLES_A_TICK: u64 = 16;

const NOISE: usize = 3;
const WHITE: u16 = 4;
const FIRST_NOISE: u16 = 0x4000;
/// At each attenuation, in steps of 2 dB.
const LEVELS: [i32; 16] = [4096, 3254, 2584, 2053, 1631, 1295, 1029, 817, 649, 516, 410, 325, 258, 205, 163, 0];
/// A tone with a shorter half-wave, above 22 kHz, is heard only as its mean. Programs play samples by its volume.
const SHORTEST_TONE: u16 = 5;

pub struct Sn76496 {
    /// A period and an attenuation for each voice.
    registers: [[u16; 2]; 4],
    latched: u8,
    /// When each voice next flips.
    due: [u64; 4],
    is_high: [bool; 4],
    noise: u16,
    levels: [i16; 4],
    time: u64,
}

impl Default for Sn76496 {
    fn default() -> Self {
        let registers = [[0, 15]; 4];
        Self { registers, latched: 0, due: [0; 4], is_high: [false; 4], noise: FIRST_NOISE, levels: [0; 4], time: 0 }
    }
}

impl State for Sn76496 {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"SN76", 1, |s| sync_fields!(self, s; registers, latched, due, is_high, noise, levels, time));
        s.require(self.due.iter().chain([&self.time]).all(|&time| time < 1 << 52), "tone time");
    }
}

impl Sn76496 {
    /// The chip must have been run up to now.
    pub fn write(&mut self, byte: u8) {
        if byte & 0x80 != 0 {
            self.latched = byte >> 4 & 7;
        }
        let (voice, is_volume) = (usize::from(self.latched >> 1 & 3), self.latched & 1 != 0);
        let register = &mut self.registers[voice][usize::from(is_volume)];
        if byte & 0x80 == 0 && !is_volume && voice != NOISE {
            *register = u16::from(byte & 0x3F) << 4 | *register & 15;
        } else {
            *register = *register & !15 | u16::from(byte & 15);
        }
        if voice == NOISE && !is_volume {
            self.noise = FIRST_NOISE;
        }
    }

    /// From one flip to the next.
    fn period(&self, voice: usize) -> u16 {
        let tone = |voice: usize| (self.registers[voice][0].wrapping_sub(1) & 0x3FF) + 1;
        match (voice, self.registers[NOISE][0] & 3) {
            (NOISE, 3) => 2 * tone(2),
            (NOISE, rate) => 32 << rate,
            _ => tone(voice),
        }
    }

    /// Tells `step` the time and the size of each change of the output.
    pub fn run_until(&mut self, now: u64, mut step: impl FnMut(u64, i32)) {
        // Only a damaged state lags by more.
        let start = self.time.clamp(now.saturating_sub(1 << 18), now.max(self.time));
        for voice in 0..4 {
            let (period, loud) = (self.period(voice), LEVELS[usize::from(self.registers[voice][1] & 15)]);
            let is_steady = loud == 0 || (voice != NOISE && period < SHORTEST_TONE);
            let mut time = start;
            loop {
                let level = if is_steady { loud / 2 } else { loud * i32::from(self.is_high[voice]) };
                step(time, level - i32::from(self.levels[voice]));
                self.levels[voice] = level as i16;
                time = self.due[voice].max(start);
                if is_steady || time >= now {
                    break;
                }
                self.due[voice] = time + u64::from(period);
                self.is_high[voice] ^= true;
                if voice == NOISE {
                    let is_white = self.registers[NOISE][0] & WHITE != 0;
                    let fed_back = (self.noise ^ if is_white { self.noise >> 4 } else { 0 }) & 1;
                    self.noise = self.noise >> 1 & 0x3FFF | fed_back << 14;
                    self.is_high[NOISE] = self.noise & 1 != 0;
                }
            }
        }
        self.time = start.max(now);
    }
}
