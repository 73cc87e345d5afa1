//! One of the SID's voices: an oscillator with four waveforms, and an envelope.

use bitflags::bitflags;

use super::STEP;
use crate::state::{state_enum, state_flags, state_struct};

const PHASE_MASK: u32 = 0xFF_FFFF;
const PHASE_TOP: u32 = 0x80_0000;
/// The noise register shifts when this bit of the phase rises.
const NOISE_CLOCK: u32 = 0x08_0000;
const NOISE_SEED: u32 = 0x7F_FFFF;
/// The bits of the noise register that are heard, from the highest.
const NOISE_OUTPUTS: [u32; 8] = [20, 18, 14, 11, 9, 5, 2, 0];
const FULL_WAVE: u32 = 0xFFF;

/// Cycles from one step of the envelope to the next.
const RATES: [u16; 16] = [9, 32, 63, 95, 149, 220, 267, 313, 392, 977, 1954, 3126, 3907, 11720, 19532, 31251];
/// The rate counter is compared for equality, so one that has passed a new, shorter period goes all the way round.
const RATE_TURN: u16 = 0x7FFF;

bitflags! {
    #[derive(Clone, Copy, Default)]
    pub struct Control: u8 {
        const GATE = 1;
        const SYNC = 1 << 1;
        const RING = 1 << 2;
        const TEST = 1 << 3;
        const TRIANGLE = 1 << 4;
        const SAWTOOTH = 1 << 5;
        const PULSE = 1 << 6;
        const NOISE = 1 << 7;
    }
}
state_flags!(Control);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    Attack,
    Decay,
    #[default]
    Release,
}
state_enum!(Stage { 0 => Attack, 1 => Decay, 2 => Release });

#[derive(Clone, Copy, Default)]
pub struct Voice {
    frequency: [u8; 2],
    pulse_width: [u8; 2],
    pub control: Control,
    attack_decay: u8,
    sustain_release: u8,
    phase: u32,
    /// Inverted, so that it starts from all ones.
    noise: u32,
    /// With no waveform chosen, the output holds its last value.
    pub wave: u16,
    stage: Stage,
    rate_count: u16,
    slowing: u8,
    pub envelope: u8,
}
state_struct!(Voice {
    frequency,
    pulse_width,
    control,
    attack_decay,
    sustain_release,
    phase,
    noise,
    wave,
    stage,
    rate_count,
    slowing,
    envelope
});

impl Voice {
    pub fn write(&mut self, register: u8, value: u8) {
        match register {
            0 | 1 => self.frequency[usize::from(register)] = value,
            2 | 3 => self.pulse_width[usize::from(register - 2)] = value,
            4 => {
                let control = Control::from_bits_retain(value);
                if (control ^ self.control).contains(Control::GATE) {
                    self.stage = if control.contains(Control::GATE) { Stage::Attack } else { Stage::Release };
                }
                if control.contains(Control::TEST) {
                    self.phase = 0;
                    self.noise = 0;
                }
                self.control = control;
            }
            5 => self.attack_decay = value,
            _ => self.sustain_release = value,
        }
    }

    /// Whether time changes nothing that can be heard or read.
    pub fn is_still(&self) -> bool {
        self.envelope == 0 && self.stage != Stage::Attack && self.frequency == [0, 0]
    }

    pub fn is_in_upper_half(&self) -> bool {
        self.phase & PHASE_TOP != 0
    }

    pub fn restart_phase(&mut self) {
        self.phase = 0;
    }

    /// Returns whether the phase has entered its upper half, which is what synchronises the next voice.
    #[inline]
    pub fn step_oscillator(&mut self) -> bool {
        if self.control.contains(Control::TEST) {
            return false;
        }
        let old = self.phase;
        self.phase = old.wrapping_add(u32::from(STEP) * u32::from(u16::from_le_bytes(self.frequency))) & PHASE_MASK;
        let risen = self.phase & !old;
        if risen & NOISE_CLOCK != 0 {
            let bits = !self.noise;
            self.noise = !(bits << 1 | (bits >> 22 ^ bits >> 17) & 1) & NOISE_SEED;
        }
        risen & PHASE_TOP != 0
    }

    #[inline]
    pub fn step_envelope(&mut self) {
        let rate = match self.stage {
            Stage::Attack => self.attack_decay >> 4,
            Stage::Decay => self.attack_decay & 15,
            Stage::Release => self.sustain_release & 15,
        };
        let (period, before) = (RATES[usize::from(rate)], self.rate_count & RATE_TURN);
        self.rate_count = before + STEP;
        if before >= period || self.rate_count < period {
            return;
        }
        self.rate_count -= period;
        if self.stage == Stage::Attack {
            self.slowing = 0;
            self.envelope = self.envelope.saturating_add(1);
            if self.envelope == u8::MAX {
                self.stage = Stage::Decay;
            }
            return;
        }
        // The fall is made to look exponential by taking ever fewer of its steps.
        let every = match self.envelope {
            94.. => 1,
            55.. => 2,
            27.. => 4,
            15.. => 8,
            7.. => 16,
            _ => 30,
        };
        self.slowing = self.slowing.saturating_add(1);
        if self.slowing >= every {
            self.slowing = 0;
            let sustains = self.stage == Stage::Decay && self.envelope == 0x11 * (self.sustain_release >> 4);
            self.envelope = self.envelope.saturating_sub(u8::from(!sustains));
        }
    }

    /// Several waveforms pull each other's bits down. `ring` is the top bit of the voice before this one.
    #[inline]
    pub fn output(&mut self, ring: bool) -> i32 {
        let control = self.control;
        if control.bits() >= Control::TRIANGLE.bits() {
            let (ramp, mut wave) = (self.phase >> 12, FULL_WAVE);
            if control.contains(Control::TRIANGLE) {
                let falling = self.is_in_upper_half() != (control.contains(Control::RING) && !ring);
                wave &= (if falling { !self.phase } else { self.phase }) >> 11;
            }
            if control.contains(Control::SAWTOOTH) {
                wave &= ramp;
            }
            let width = u32::from(u16::from_le_bytes(self.pulse_width)) & FULL_WAVE;
            if control.contains(Control::PULSE) && ramp < width && !control.contains(Control::TEST) {
                wave = 0;
            }
            if control.contains(Control::NOISE) {
                wave &= NOISE_OUTPUTS.iter().fold(0, |bits, tap| bits << 1 | !self.noise >> tap & 1) << 4;
            }
            self.wave = wave as u16;
        }
        (i32::from(self.wave & 0xFFF) - 0x800) * i32::from(self.envelope)
    }
}
