//! General MIDI on an OPL3 of the module's own, a note to each of its 18 channels.

use super::channel::Channel;
use super::patches::{self, Patch};
use super::{DRUMS, Note};
use crate::chip::opl::Opl;
use crate::state::{State, Stream, state_struct, sync_fields};

// The OPL's registers: an operator's five, and a channel's three.
const OPERATOR_REGISTERS: [u16; 5] = [0x20, 0x40, 0x60, 0x80, 0xE0];
const NUMBER: u16 = 0xA0;
const KEY_AND_BLOCK: u16 = 0xB0;
const CONNECTION: u16 = 0xC0;
const OPL3_MODE: u16 = 0x105;

const KEY_ON: u8 = 0x20;
const VIBRATO: u8 = 0x40;
/// The frequency number of the A at 440 Hz, times two to the power of its block.
const CONCERT_A: f32 = 9280.2;

#[derive(Clone, Copy, Default)]
struct Voice {
    note: Note,
    program: u8,
    /// When it was last struck or let go, on a count of such events.
    age: u32,
}
state_struct!(Voice { note, program, age });

impl Voice {
    /// With the key that it sounds at.
    fn patch(&self) -> (Patch, u8) {
        if self.note.channel == DRUMS {
            patches::drum(self.note.key)
        } else {
            (patches::melodic(self.program), self.note.key)
        }
    }
}

#[derive(Default)]
pub struct FmVoices {
    opl: Opl,
    voices: [Voice; 18],
    events: u32,
    level: [i32; 2],
}

impl State for FmVoices {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; opl, voices, events, level);
    }
}

impl FmVoices {
    pub fn notes(&mut self) -> impl Iterator<Item = &mut Note> {
        self.voices.iter_mut().map(|voice| &mut voice.note)
    }

    pub fn run_until(&mut self, time: u64, output: &mut impl FnMut(u64, [i32; 2])) {
        self.opl.skip_to(time.saturating_sub(1 << 16));
        self.opl.run_until(time, |time, change| {
            self.level = [0, 1].map(|side| self.level[side].wrapping_add(change[side]));
            output(time, self.level);
        });
    }

    fn set(&mut self, register: u16, byte: u8) {
        self.opl.address = register;
        self.opl.write(byte);
    }

    pub fn strike(&mut self, note: Note, channels: &[Channel; 16]) {
        // The same key again, else the voice that has been dying away longest, else the oldest.
        let rank = |voice: &Voice| {
            let is_same = (voice.note.channel, voice.note.key) == (note.channel, note.key);
            (!is_same, voice.note.is_held, voice.age)
        };
        let index = (0..self.voices.len()).min_by_key(|&index| rank(&self.voices[index])).unwrap_or(0);
        self.events = self.events.wrapping_add(1);
        self.set(OPL3_MODE, 1);
        self.set(index as u16 / 9 * 0x100 + KEY_AND_BLOCK + index as u16 % 9, 0);
        self.voices[index] = Voice { note, program: note.channel(channels).program, age: self.events };
        self.program(index, channels);
    }

    /// Brings a channel's voices up to date with its keys and controllers.
    pub fn follow(&mut self, channel: u8, channels: &[Channel; 16]) {
        for index in 0..self.voices.len() {
            let voice = &mut self.voices[index];
            if voice.note.channel == channel && voice.note.velocity > 0 {
                if voice.note.is_let_go(channels) {
                    self.events = self.events.wrapping_add(1);
                    voice.age = self.events;
                }
                self.program(index, channels);
            }
        }
    }

    fn program(&mut self, index: usize, channels: &[Channel; 16]) {
        let voice = self.voices[index];
        let ((Patch { mut operators, connection, octave }, key), channel) =
            (voice.patch(), voice.note.channel(channels));
        // Levels are in steps of 3/4 dB. FM has less range than samples, so soft notes lose three quarters as much.
        let attenuation = (-20.0 * libm::log10f(channel.gain(voice.note.velocity).max(1e-5))) as u8;
        let is_additive = connection & 1 != 0;
        for (n, operator) in operators.iter_mut().enumerate() {
            if n == 1 || is_additive {
                operator[1] = operator[1] & 0xC0 | ((operator[1] & 63) + attenuation).min(63);
            }
            if channel.modulation >= 32 {
                operator[0] |= VIBRATO;
            }
        }
        let (set, slot) = (index as u16 / 9 * 0x100, index as u16 % 9);
        for (place, operator) in [0, 3].into_iter().zip(operators) {
            for (register, byte) in OPERATOR_REGISTERS.into_iter().zip(operator) {
                self.set(set + register + slot / 3 * 8 + slot % 3 + place, byte);
            }
        }
        let sides = match channel.pan {
            ..24 => 0x10,
            24..=104 => 0x30,
            _ => 0x20,
        };
        self.set(set + CONNECTION + slot, connection | sides);

        let cents = (i32::from(key) - 69 + 12 * i32::from(octave)) * 100 + channel.cents();
        let frequency = (CONCERT_A * libm::exp2f(cents as f32 / 1200.0)) as u32;
        let block = (frequency.max(512).ilog2() - 9).min(7);
        let number = (frequency >> block).min(1023);
        // A drum rings out by itself, whenever its key is let go.
        let is_on = voice.note.is_held || voice.note.channel == DRUMS;
        self.set(set + NUMBER + slot, number as u8);
        self.set(set + KEY_AND_BLOCK + slot, if is_on { KEY_ON } else { 0 } | (block << 2 | number >> 8) as u8);
    }
}
