//! The YMF262 (OPL3), which starts out as the AdLib's YM3812 (OPL2). Times are in its samples.

mod operator;

use crate::state::{State, Stream, state_struct, sync_fields};
use operator::{Beat, Operator, Pitch};

/// A sample is 288 cycles of 14.318 MHz, which is 24 clocks of the PC's timer.
pub const TIMER_CLOCKS_A_SAMPLE: u64 = 24;

const KEY_ON: u8 = 0x20;
const RHYTHM: u8 = 0x20;
/// The samples in a count of each timer: 80 and 320 microseconds.
const TIMER_STEPS: [u64; 2] = [4, 16];

#[derive(Clone, Copy, Default)]
struct Channel {
    /// Registers A0h, B0h and C0h.
    registers: [u8; 3],
    operators: [Operator; 2],
}
state_struct!(Channel { registers, operators });

impl Channel {
    fn pitch(&self, note_select: bool) -> Pitch {
        let [low, high, _] = self.registers;
        let key_code = (high >> 1 & 14) | (high >> u8::from(!note_select) & 1);
        Pitch { number: u32::from(high & 3) << 8 | u32::from(low), block: u32::from(high >> 2 & 7), key_code }
    }

    fn is_silent(&self) -> bool {
        self.operators.iter().all(Operator::is_silent)
    }

    fn is_additive(&self) -> bool {
        self.registers[2] & 1 != 0
    }

    #[inline]
    fn run(&mut self, operator: usize, modulation: i32, pitch: Pitch, beat: Beat) -> i32 {
        let phase = self.operators[operator].advance(pitch, beat);
        self.operators[operator].output(phase.wrapping_add_signed(modulation), pitch, beat)
    }

    /// The first operator, which modulates itself.
    #[inline]
    fn run_first(&mut self, pitch: Pitch, beat: Beat) -> i32 {
        let (feedback, [last, earlier]) = (self.registers[2] >> 1 & 7, self.operators[0].outputs.map(i32::from));
        self.run(0, if feedback == 0 { 0 } else { (last + earlier) >> (9 - feedback) }, pitch, beat)
    }
}

#[derive(Clone, Copy, Default)]
struct Timer {
    preset: u8,
    masked: bool,
    /// When it next overflows, if it runs.
    due: Option<u64>,
    overflowed: bool,
}
state_struct!(Timer { preset, masked, due, overflowed });

#[derive(Default)]
pub struct Opl {
    channels: [Channel; 18],
    timers: [Timer; 2],
    pub address: u16,
    /// Register BDh: depths, rhythm mode and the drums' keys.
    drums: u8,
    /// Register 104h: which pairs of channels form one of four operators.
    pairs: u8,
    note_select: bool,
    opl3: bool,
    noise: u32,
    time: u64,
    level: [i32; 2],
}

impl State for Opl {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(
            b"OPL3",
            1,
            |s| sync_fields!(self, s; channels, timers, address, drums, pairs, note_select, opl3, noise, time, level),
        );
        s.require(self.level.iter().all(|level| level.unsigned_abs() < 1 << 20), "FM level");
    }
}

impl Opl {
    pub fn time(&self) -> u64 {
        self.time
    }

    /// Leaves out the samples before `time`.
    pub fn skip_to(&mut self, time: u64) {
        self.time = self.time.max(time);
    }

    pub fn status(&mut self, now: u64) -> u8 {
        for (timer, step) in self.timers.iter_mut().zip(TIMER_STEPS) {
            if let Some(due) = timer.due.filter(|&due| due <= now) {
                let period = (256 - u64::from(timer.preset)) * step;
                timer.due = Some(now + period - (now - due) % period);
                timer.overflowed |= !timer.masked;
            }
        }
        let [first, second] = self.timers.map(|timer| u8::from(timer.overflowed));
        (first | second) << 7 | first << 6 | second << 5
    }

    /// When the status first shows a timer's flag.
    pub fn next_overflow(&self) -> u64 {
        let times =
            self.timers.map(|timer| if timer.overflowed { Some(0) } else { timer.due.filter(|_| !timer.masked) });
        times.into_iter().flatten().min().unwrap_or(u64::MAX)
    }

    /// Writes the register at [`Self::address`]. The chip must have been run up to now.
    pub fn write(&mut self, byte: u8) {
        let (second_set, register) = (self.address & 0x100 != 0, self.address as u8);
        let first_channel = 9 * usize::from(second_set && self.opl3);
        match register {
            0x04 if second_set => self.pairs = byte,
            0x05 if second_set => self.opl3 = byte & 1 != 0,
            0x02 | 0x03 => self.timers[usize::from(register & 1)].preset = byte,
            0x04 => self.control_timers(byte),
            0x08 if !second_set => self.note_select = byte & 0x40 != 0,
            0xBD if !second_set => self.drums = byte,
            0x20..=0x95 | 0xE0..=0xF5 if register & 0x1F < 0x16 && register & 7 < 6 => {
                let (group, slot) = (usize::from(register >> 3 & 3), usize::from(register & 7));
                let operator = &mut self.channels[first_channel + group * 3 + slot % 3].operators[slot / 3];
                operator.registers[usize::from((register >> 5) - 1).min(4)] = byte;
            }
            0xA0..=0xC8 if register & 15 < 9 => {
                self.channels[first_channel + usize::from(register & 15)].registers[usize::from(register >> 4) - 10] =
                    byte;
            }
            _ => {}
        }
        if register & 0xF0 == 0xB0 {
            self.update_keys();
        }
    }

    fn control_timers(&mut self, byte: u8) {
        self.status(self.time);
        for (n, (timer, step)) in self.timers.iter_mut().zip(TIMER_STEPS).enumerate() {
            if byte & 0x80 != 0 {
                timer.overflowed = false;
                continue;
            }
            timer.masked = byte << n & 0x40 != 0;
            timer.overflowed &= !timer.masked;
            let due = timer.due.unwrap_or(self.time + (256 - u64::from(timer.preset)) * step);
            timer.due = (byte >> n & 1 != 0).then_some(due);
        }
    }

    /// Whether a channel is the first of a pair that makes one voice.
    fn leads(&self, channel: usize) -> bool {
        self.opl3 && channel % 9 < 3 && self.pairs >> (channel / 9 * 3 + channel % 9) & 1 != 0
    }

    fn follows(&self, channel: usize) -> bool {
        channel >= 3 && self.leads(channel - 3)
    }

    fn update_keys(&mut self) {
        /// Each operator's bit in register BDh, for channels 6 to 8.
        const DRUM_KEYS: [[u8; 2]; 3] = [[0x10, 0x10], [0x01, 0x08], [0x04, 0x02]];
        let drums = if self.drums & RHYTHM != 0 { self.drums } else { 0 };
        for n in 0..self.channels.len() {
            let keyed = self.channels[if self.follows(n) { n - 3 } else { n }].registers[1] & KEY_ON != 0;
            let bits = DRUM_KEYS.get(n.wrapping_sub(6)).unwrap_or(&[0; 2]);
            self.channels[n]
                .operators
                .iter_mut()
                .zip(bits)
                .for_each(|(operator, bit)| operator.key(keyed || drums & bit != 0));
        }
    }

    /// Tells `step` the time and size of each change of the left and right output.
    pub fn run_until(&mut self, time: u64, mut step: impl FnMut(u64, [i32; 2])) {
        while self.time < time {
            if self.level == [0; 2] && self.channels.iter().all(Channel::is_silent) {
                return self.time = time;
            }
            let level = self.sample();
            step(self.time, [level[0] - self.level[0], level[1] - self.level[1]]);
            (self.level, self.time) = (level, self.time + 1);
        }
    }

    fn sample(&mut self) -> [i32; 2] {
        let triangle = (self.time / 64 % 210) as u32;
        let beat = Beat {
            counter: self.time as u32,
            tremolo: triangle.min(210 - triangle) >> if self.drums & 0x80 != 0 { 2 } else { 4 },
            deep_vibrato: self.drums & 0x40 != 0,
            waveform_mask: if self.opl3 { 7 } else { 3 },
        };
        let (mut sum, rhythm) = ([0; 2], self.drums & RHYTHM != 0);
        let drums = if rhythm { self.drum_sample(beat) } else { [0; 3] };
        for n in 0..if self.opl3 { 18 } else { 9 } {
            let output = match n {
                6..9 if rhythm => 2 * drums[n - 6],
                _ if self.leads(n) => self.four_operators(n, beat),
                _ if self.follows(n) || self.channels[n].is_silent() => continue,
                _ => {
                    let channel = &mut self.channels[n];
                    let pitch = channel.pitch(self.note_select);
                    let first = channel.run_first(pitch, beat);
                    if channel.is_additive() {
                        first + channel.run(1, 0, pitch, beat)
                    } else {
                        channel.run(1, first, pitch, beat)
                    }
                }
            };
            let sides = if self.opl3 { self.channels[n].registers[2] >> 4 } else { 3 };
            sum[0] += output * i32::from(sides & 1);
            sum[1] += output * i32::from(sides >> 1 & 1);
        }
        sum
    }

    fn four_operators(&mut self, first: usize, beat: Beat) -> i32 {
        let [lead, _, _, follower] = &mut self.channels[first..first + 4] else { return 0 };
        let pitch = lead.pitch(self.note_select);
        let a = lead.run_first(pitch, beat);
        let b = lead.run(1, if lead.is_additive() { 0 } else { a }, pitch, beat);
        let (two_pairs, three_parts) =
            (follower.is_additive() && !lead.is_additive(), follower.is_additive() && lead.is_additive());
        let c = follower.run(0, if two_pairs { 0 } else { b }, pitch, beat);
        let d = follower.run(1, if three_parts { 0 } else { c }, pitch, beat);
        a * i32::from(lead.is_additive()) + b * i32::from(two_pairs) + c * i32::from(three_parts) + d
    }

    /// Channels 6 to 8 in rhythm mode: the bass drum; hi-hat and snare; tom-tom and cymbal.
    fn drum_sample(&mut self, beat: Beat) -> [i32; 3] {
        let [bass, high, low] = &mut self.channels[6..9] else { return [0; 3] };
        let [bass_pitch, high_pitch, low_pitch] = [&bass, &high, &low].map(|channel| channel.pitch(self.note_select));
        let first = bass.run_first(bass_pitch, beat);
        let bass = bass.run(1, if bass.is_additive() { 0 } else { first }, bass_pitch, beat);

        self.noise = self.noise >> 1 | (!(self.noise ^ self.noise >> 14) & 1) << 22;
        let (noise, [hat, snare], cymbal) = (self.noise & 1, &mut high.operators, &mut low.operators[1]);
        let (h, c) = (hat.advance(high_pitch, beat), cymbal.advance(low_pitch, beat));
        snare.advance(high_pitch, beat);
        // The metallic sound is a mix of bits of two phases.
        let ring = ((h >> 2 ^ h >> 7) | (h >> 3 ^ c >> 5) | (c >> 3 ^ c >> 5)) & 1;
        let hat = hat.output(ring << 9 | if ring == noise { 0x34 } else { 0xD0 }, high_pitch, beat);
        let snare = snare.output((h >> 8 & 1) << 9 | (h >> 8 & 1 ^ noise) << 8, high_pitch, beat);
        let cymbal = cymbal.output(ring << 9 | 0x80, low_pitch, beat);
        [bass, hat + snare, low.run(0, 0, low_pitch, beat) + cymbal]
    }
}
