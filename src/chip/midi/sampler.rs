//! The voices of a SoundFont.
//!
//! A voice takes all that it needs from the font when it is struck, and then reads only samples. So it can be saved,
//! and a state that is loaded with another font makes a wrong noise at worst.

use rustysynth::{InstrumentRegion, LoopMode, PresetRegion, SoundFont};

use super::channel::Channel;
use super::{DRUMS, Note};
use crate::state::{State, Stream, state_enum, state_struct, sync_fields};

const RATE: f32 = 49_715.9;
/// Envelopes, pitches and gains move once in so many samples.
const BLOCK: u64 = 64;
const BLOCKS_A_SECOND: f32 = RATE / BLOCK as f32;
const DRUM_BANK: i32 = 128;
/// The top of an envelope. A volume's falls by 100 dB on its way to 0.
const FULL: u32 = 1 << 24;
/// A volume's envelope is not heard below this.
const FAINT: u32 = FULL / 4;
/// A voice at full volume, in 65,536ths of its sample.
const LOUDEST: f32 = 30_000.0;
/// In cents above 8.176 Hz. The filter lets everything through from here.
const OPEN_FILTER: i32 = 13_000;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    Delay,
    Attack,
    Hold,
    Decay,
    Release,
    #[default]
    Over,
}
state_enum!(Stage { 0 => Delay, 1 => Attack, 2 => Hold, 3 => Decay, 4 => Release, 5 => Over });

#[derive(Clone, Copy, Default)]
struct Envelope {
    stage: Stage,
    value: u32,
    /// In blocks.
    delay: u32,
    hold: u32,
    /// Steps in each block.
    attack: u32,
    decay: u32,
    release: u32,
    sustain: u32,
}
state_struct!(Envelope { stage, value, delay, hold, attack, decay, release, sustain });

impl Envelope {
    /// The times are in seconds, and `fall` is how far below the top it stays, in hundredths.
    fn new([delay, attack, hold, decay, release]: [f32; 5], fall: f32) -> Self {
        let step = |seconds: f32| ((FULL as f32 / (seconds * BLOCKS_A_SECOND).max(1.0)) as u32).max(1);
        Self {
            stage: Stage::Delay,
            value: 0,
            delay: (delay * BLOCKS_A_SECOND) as u32,
            hold: (hold * BLOCKS_A_SECOND) as u32,
            attack: step(attack),
            decay: step(decay),
            release: step(release.max(0.01)),
            sustain: (FULL as f32 * (1.0 - fall / 100.0).clamp(0.0, 1.0)) as u32,
        }
    }

    fn advance(&mut self) {
        match self.stage {
            Stage::Delay if self.delay > 0 => self.delay -= 1,
            Stage::Delay | Stage::Attack => {
                self.value = self.value.saturating_add(self.attack).min(FULL);
                self.stage = if self.value == FULL { Stage::Hold } else { Stage::Attack };
            }
            Stage::Hold if self.hold > 0 => self.hold -= 1,
            Stage::Hold => self.stage = Stage::Decay,
            Stage::Decay => self.value = self.value.saturating_sub(self.decay).max(self.sustain),
            Stage::Release | Stage::Over => self.value = self.value.saturating_sub(self.release),
        }
    }

    fn share(&self) -> f32 {
        self.value.min(FULL) as f32 / FULL as f32
    }

    /// A volume rises in amplitude, and falls in decibels.
    fn amplitude(&self) -> f32 {
        match self.stage {
            Stage::Delay | Stage::Attack => self.share(),
            _ => libm::exp10f(5.0 * (self.share() - 1.0)),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Voice {
    note: Note,
    /// In the font's samples, with 32 bits of fraction.
    position: u64,
    step: u64,
    end: u32,
    /// Its start and end, which are equal if there is none.
    looped: [u32; 2],
    loops_to_the_end: bool,
    /// The pitch, in cents above a step of 1.
    cents: i32,
    volume: Envelope,
    shaping: Envelope,
    /// In cents: how far the second envelope moves the pitch and the filter, and where the filter is without it.
    pitch_sweep: i32,
    filter_sweep: i32,
    cutoff: i32,
    /// Its depth in cents, its delay in blocks, and its turn in each block in 65,536ths.
    vibrato: [i32; 3],
    age: u32,
    /// In hundredths of a decibel, and in thousandths from the middle.
    attenuation: i32,
    pan: i32,
    /// Striking one of a group, such as the hi-hat's, ends the others.
    group: i32,
    /// In 65,536ths: each side's gain, its change in each sample, and the filter's share of a new sample.
    gains: [i32; 2],
    slopes: [i32; 2],
    passing: i32,
    filtered: [i32; 2],
}
state_struct!(Voice {
    note,
    position,
    step,
    end,
    looped,
    loops_to_the_end,
    cents,
    volume,
    shaping,
    pitch_sweep,
    filter_sweep,
    cutoff,
    vibrato,
    age,
    attenuation,
    pan,
    group,
    gains,
    slopes,
    passing,
    filtered
});

fn cents_of(ratio: f32) -> i32 {
    (1200.0 * libm::log2f(ratio)) as i32
}

impl Voice {
    fn new(font: &SoundFont, note: Note, preset: &PresetRegion, region: &InstrumentRegion) -> Self {
        // A preset's times multiply its instrument's, and its other values add to them.
        macro_rules! product {
            ($($get:ident),*) => { [$(region.$get() * preset.$get()),*] };
        }
        macro_rules! sum {
            ($get:ident) => {
                region.$get() + preset.$get()
            };
        }
        let by_key = |cents: i32| libm::exp2f((cents * (60 - i32::from(note.key))) as f32 / 1200.0);
        let mut volume = product!(
            get_delay_volume_envelope,
            get_attack_volume_envelope,
            get_hold_volume_envelope,
            get_decay_volume_envelope,
            get_release_volume_envelope
        );
        volume[2] *= by_key(sum!(get_key_number_to_volume_envelope_hold));
        volume[3] *= by_key(sum!(get_key_number_to_volume_envelope_decay));
        let shaping = product!(
            get_delay_modulation_envelope,
            get_attack_modulation_envelope,
            get_hold_modulation_envelope,
            get_decay_modulation_envelope,
            get_release_modulation_envelope
        );
        let [cutoff, vibrato_delay, vibrato_rate] =
            product!(get_initial_filter_cutoff_frequency, get_delay_vibrato_lfo, get_frequency_vibrato_lfo);
        let rate = font.get_sample_headers().get(region.get_sample_id()).map_or(1, |sample| sample.get_sample_rate());
        let tuning = sum!(get_coarse_tune) * 100 + sum!(get_fine_tune);
        let looped = [region.get_sample_start_loop(), region.get_sample_end_loop()].map(|place| place as u32);
        Self {
            note,
            position: u64::from(region.get_sample_start() as u32) << 32,
            end: region.get_sample_end() as u32,
            looped: if region.get_sample_modes() == LoopMode::NoLoop { [0; 2] } else { looped },
            loops_to_the_end: region.get_sample_modes() == LoopMode::Continuous,
            cents: (i32::from(note.key) - region.get_root_key()) * sum!(get_scale_tuning)
                + tuning
                + cents_of(rate.max(1) as f32 / RATE),
            volume: Envelope::new(volume, sum!(get_sustain_volume_envelope)),
            shaping: Envelope::new(shaping, sum!(get_sustain_modulation_envelope)),
            pitch_sweep: sum!(get_modulation_envelope_to_pitch),
            filter_sweep: sum!(get_modulation_envelope_to_filter_cutoff_frequency),
            cutoff: cents_of(cutoff / 8.176),
            vibrato: [
                sum!(get_vibrato_lfo_to_pitch),
                (vibrato_delay * BLOCKS_A_SECOND) as i32,
                (vibrato_rate / BLOCKS_A_SECOND * 65_536.0) as i32,
            ],
            // Fonts are made for E-mu's chip, which attenuates by 0.4 of what they state.
            attenuation: (sum!(get_initial_attenuation) * 40.0) as i32,
            pan: (sum!(get_pan) * 10.0) as i32,
            group: region.get_exclusive_class(),
            ..Self::default()
        }
    }

    fn is_sounding(&self) -> bool {
        self.volume.stage != Stage::Over
    }

    fn release(&mut self) {
        if matches!(self.volume.stage, Stage::Delay | Stage::Attack) {
            self.volume.value = (FULL as f32 * (1.0 + libm::log10f(self.volume.share().max(1e-5)) / 5.0)) as u32;
        }
        self.volume.stage = Stage::Release;
        self.shaping.stage = Stage::Release;
        if !self.loops_to_the_end {
            self.looped = [0; 2];
        }
    }

    fn begin_block(&mut self, channels: &[Channel; 16]) {
        // A drum that does not loop rings out, whenever its key is let go.
        if self.note.is_let_go(channels) && !(self.note.channel == DRUMS && self.looped == [0; 2]) {
            self.release();
        }
        self.volume.advance();
        self.shaping.advance();
        if matches!(self.volume.stage, Stage::Decay | Stage::Release) && self.volume.value < FAINT {
            self.volume.stage = Stage::Over;
        }
        self.age = self.age.saturating_add(1);
        let (channel, [depth, delay, turn]) = (self.note.channel(channels), self.vibrato);
        let phase = self.age.saturating_sub(delay as u32).wrapping_mul(turn as u32) as u16;
        let vibrato = libm::sinf(f32::from(phase) / 65_536.0 * std::f32::consts::TAU);
        let cents = self.cents as f32
            + channel.cents() as f32
            + self.pitch_sweep as f32 * self.shaping.share()
            + (depth as f32 + f32::from(channel.modulation) * 50.0 / 127.0) * vibrato;
        self.step = (libm::exp2f(cents.min(7200.0) / 1200.0) * (1_u64 << 32) as f32) as u64;

        let cutoff = self.cutoff as f32 + self.filter_sweep as f32 * self.shaping.share();
        // Two simple filters in a row are 3 dB down at 0.64 of the frequency of each.
        let turn = std::f32::consts::TAU * 8.176 * libm::exp2f(cutoff / 1200.0) / 0.64 / RATE;
        self.passing =
            if cutoff >= OPEN_FILTER as f32 { 65_536 } else { (65_536.0 * (1.0 - libm::expf(-turn))) as i32 };

        let gain = LOUDEST
            * channel.gain(self.note.velocity)
            * self.volume.amplitude()
            * libm::exp10f(self.attenuation.max(0) as f32 / -2000.0);
        let right = (self.pan as f32 / 1000.0 + f32::from(channel.pan) / 128.0).clamp(0.0, 1.0);
        for (side, share) in [1.0 - right, right].into_iter().enumerate() {
            self.slopes[side] = ((gain * libm::sqrtf(share)) as i32).wrapping_sub(self.gains[side]) / BLOCK as i32;
        }
    }

    /// Adds its next samples to `mix`.
    fn run(&mut self, samples: &[i16], mix: &mut [[i32; 2]]) {
        let [loop_start, loop_end] = self.looped.map(|place| u64::from(place) << 32);
        for pair in mix {
            if loop_start < loop_end && self.position >= loop_end {
                self.position = loop_start + (self.position - loop_end) % (loop_end - loop_start);
            }
            let index = (self.position >> 32) as usize;
            let next = if index + 1 == self.looped[1] as usize { self.looped[0] as usize } else { index + 1 };
            let (Some(&first), Some(&second), true) =
                (samples.get(index), samples.get(next), index < self.end as usize)
            else {
                return self.volume.stage = Stage::Over;
            };
            let fraction = (self.position as u32 >> 17) as i32;
            let mut level =
                i64::from(i32::from(first) + (((i32::from(second) - i32::from(first)) * fraction) >> 15)) << 8;
            for stage in &mut self.filtered {
                level = i64::from(*stage) + (((level - i64::from(*stage)) * i64::from(self.passing & 0x1_FFFF)) >> 16);
                *stage = level as i32;
            }
            for (side, sum) in pair.iter_mut().enumerate() {
                self.gains[side] = self.gains[side].wrapping_add(self.slopes[side]);
                *sum = sum.wrapping_add((level.wrapping_mul(self.gains[side].into()) >> 24) as i32);
            }
            self.position = self.position.wrapping_add(self.step);
        }
    }
}

pub struct Sampler {
    voices: [Voice; 48],
    time: u64,
}

impl Default for Sampler {
    fn default() -> Self {
        Self { voices: [Voice::default(); 48], time: 0 }
    }
}

impl State for Sampler {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; voices, time);
    }
}

impl Sampler {
    pub fn notes(&mut self) -> impl Iterator<Item = &mut Note> {
        self.voices.iter_mut().map(|voice| &mut voice.note)
    }

    pub fn is_sounding(&self) -> bool {
        self.voices.iter().any(Voice::is_sounding)
    }

    pub fn strike(&mut self, font: &SoundFont, note: Note, channels: &[Channel; 16]) {
        let (channel, is_drum) = (note.channel(channels), note.channel == DRUMS);
        let (bank, program) = (if is_drum { DRUM_BANK } else { channel.bank.into() }, channel.program.into());
        // What a font lacks is played by its plain instrument or its standard drums.
        let choices = [(bank, program), if is_drum { (DRUM_BANK, 0) } else { (0, program) }, (0, 0)];
        let preset = choices.into_iter().find_map(|choice| {
            font.get_presets().iter().find(|preset| (preset.get_bank_number(), preset.get_patch_number()) == choice)
        });
        let (key, velocity, mut struck) = (note.key.into(), note.velocity.into(), Vec::new());
        for zone in preset.iter().flat_map(|preset| preset.get_regions()).filter(|zone| zone.contains(key, velocity)) {
            let regions =
                font.get_instruments().get(zone.get_instrument_id()).map_or(&[][..], |found| found.get_regions());
            for region in regions.iter().filter(|region| region.contains(key, velocity)).take(8) {
                struck.push(Voice::new(font, note, zone, region));
            }
        }
        for old in self.voices.iter_mut().filter(|old| old.is_sounding() && old.note.channel == note.channel) {
            if struck.iter().any(|new| new.group != 0 && new.group == old.group) {
                old.release();
                old.volume.release = FULL / 8;
            }
        }
        for voice in struck {
            let worth = |old: &&mut Voice| (old.is_sounding(), old.note.is_held, u32::MAX - old.age);
            if let Some(old) = self.voices.iter_mut().min_by_key(worth) {
                *old = voice;
            }
        }
    }

    pub fn run_until(
        &mut self,
        time: u64,
        font: Option<&SoundFont>,
        channels: &[Channel; 16],
        output: &mut impl FnMut(u64, [i32; 2]),
    ) {
        let samples = font.map_or(&[][..], SoundFont::get_wave_data);
        // Only a damaged state lags by more.
        self.time = self.time.max(time.saturating_sub(1 << 16));
        while self.time < time && self.is_sounding() {
            let mut mix = [[0; 2]; BLOCK as usize];
            let mix = &mut mix[..(BLOCK - self.time % BLOCK).min(time - self.time) as usize];
            for voice in self.voices.iter_mut().filter(|voice| voice.is_sounding()) {
                if self.time.is_multiple_of(BLOCK) {
                    voice.begin_block(channels);
                }
                // A voice that was struck within a block waits for the next.
                if voice.age > 0 {
                    voice.run(samples, mix);
                }
            }
            for &level in &*mix {
                output(self.time, level);
                self.time += 1;
            }
            if !self.is_sounding() {
                output(self.time, [0; 2]);
            }
        }
        self.time = self.time.max(time);
    }
}
