//! Music for Roland's MT-32, played by the nearest of General MIDI's instruments.

use super::channel::Channel;
use crate::state::state_struct;

/// The nearest instrument to each of its own 128 timbres.
#[rustfmt::skip]
const NEAREST: [u8; 128] = [
    0, 1, 0, 4, 5, 4, 5, 3,                 16, 17, 18, 16, 19, 19, 20, 21,
    6, 6, 6, 7, 7, 7, 8, 8,                 62, 63, 62, 63, 38, 39, 38, 39,
    88, 89, 52, 98, 97, 99, 14, 54,         102, 96, 68, 95, 81, 87, 112, 80,
    48, 49, 48, 45, 40, 40, 42, 42,         43, 46, 46, 24, 25, 26, 27, 104,
    32, 32, 33, 34, 36, 37, 35, 35,         73, 73, 72, 72, 74, 75, 64, 65,
    66, 67, 71, 71, 68, 69, 70, 22,         56, 56, 57, 57, 60, 60, 58, 61,
    61, 11, 11, 12, 112, 9, 14, 13,         12, 107, 111, 77, 78, 78, 76, 76,
    47, 117, 118, 118, 118, 116, 115, 119,  115, 112, 55, 124, 123, 8, 98, 75,
];

/// Games send timbres of their own, whose names are all there is to go by.
#[rustfmt::skip]
const WORDS: [(&str, u8); 44] = [
    ("pian", 0), ("pno", 0), ("harps", 6), ("clav", 7), ("glock", 9), ("vibe", 11), ("marim", 12), ("xylo", 13),
    ("bell", 14), ("chim", 14), ("org", 19), ("accor", 21), ("harmo", 22), ("guit", 25), ("gtr", 27), ("lute", 24),
    ("banjo", 105), ("basso", 70), ("bass", 33), ("viol", 40), ("cello", 42), ("pizz", 45), ("harp", 46), ("timp", 47),
    ("str", 48), ("choir", 52), ("voi", 53), ("vox", 53), ("hit", 55), ("tr", 56), ("tuba", 58), ("horn", 60), ("hrn", 60),
    ("brass", 61), ("brs", 61), ("sax", 65), ("oboe", 68), ("clar", 71), ("fl", 73), ("pan", 75), ("wind", 122),
    ("drum", 116), ("tom", 117), ("explo", 127),
];
/// A soft pad, which clashes least.
const UNKNOWN: u8 = 89;

// Parts of its memory, by the first byte of their address.
const PATCHES: u8 = 0x05;
const TIMBRES: u8 = 0x08;
const RESET: u8 = 0x7F;

const PATCH_SIZE: usize = 8;
const TIMBRE_SIZE: usize = 256;
const NAME_LENGTH: usize = 10;
const OWN_TIMBRES: u8 = 2;
const UNSHIFTED: u8 = 24;

#[derive(Clone, Copy, Default)]
struct Patch {
    group: u8,
    timbre: u8,
    shift: u8,
    bend_range: u8,
}
state_struct!(Patch { group, timbre, shift, bend_range });

pub struct Mt32 {
    patches: [Patch; 128],
    /// The instrument for each timbre that a game has sent.
    sent: [u8; 64],
}
state_struct!(Mt32 { patches, sent });

impl Default for Mt32 {
    fn default() -> Self {
        let patch = |n: usize| Patch { group: n as u8 / 64, timbre: n as u8 % 64, shift: UNSHIFTED, bend_range: 12 };
        Self { patches: std::array::from_fn(patch), sent: [UNKNOWN; 64] }
    }
}

impl Mt32 {
    /// Its eight parts listen to channels 2 to 9.
    pub fn reset_channels(&self, channels: &mut [Channel; 16]) {
        for (channel, program) in channels[1..].iter_mut().zip([68, 48, 95, 78, 41, 3, 110, 122]) {
            self.choose(channel, program);
        }
    }

    pub fn choose(&self, channel: &mut Channel, program: u8) {
        let Patch { group, timbre, shift, bend_range } = self.patches[usize::from(program & 127)];
        let timbre = usize::from(timbre & 63);
        channel.program =
            if group < OWN_TIMBRES { NEAREST[usize::from(group) * 64 + timbre] } else { self.sent[timbre] };
        // Whole octaves make up for how a timbre was built, which the instrument here is not.
        channel.shift = (shift.min(48) as i8 - UNSHIFTED as i8) % 12;
        channel.bend_range = bend_range.min(24);
    }

    /// An address has seven bits in each byte.
    pub fn store(&mut self, [part, middle, low]: [u8; 3], data: &[u8], channels: &mut [Channel; 16]) {
        let start = usize::from(middle) << 7 | usize::from(low);
        match part {
            PATCHES => {
                for (at, &byte) in (start..128 * PATCH_SIZE).zip(data) {
                    let patch = &mut self.patches[at / PATCH_SIZE];
                    match at % PATCH_SIZE {
                        0 => patch.group = byte,
                        1 => patch.timbre = byte,
                        2 => patch.shift = byte,
                        4 => patch.bend_range = byte,
                        _ => {}
                    }
                }
            }
            TIMBRES if start % TIMBRE_SIZE == 0 && data.len() >= NAME_LENGTH => {
                let name = String::from_utf8_lossy(&data[..NAME_LENGTH]).to_lowercase();
                // A flute is no lute.
                let known = WORDS.iter().find(|(word, _)| name.replace("flute", "fl").contains(word));
                self.sent[start / TIMBRE_SIZE % 64] = known.map_or(UNKNOWN, |&(_, program)| program);
            }
            RESET => {
                *self = Self::default();
                self.reset_channels(channels);
            }
            _ => {}
        }
    }
}
