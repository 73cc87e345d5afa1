//! A General MIDI module. It plays a SoundFont if it is given one, and otherwise FM voices of its own.
//!
//! Nothing of it can be read by a program. It is a part of states all the same, so that music goes on through a load
//! and through run-ahead. Times are in the OPL's samples.

mod channel;
mod fm;
mod mt32;
mod patches;
mod sampler;
#[cfg(test)]
mod tests;

use std::io::BufReader;
use std::sync::Arc;

use arrayvec::ArrayVec;
use rustysynth::SoundFont;

use crate::media::source::{Reader, Source};
use crate::state::{State, Stream, sync_fields};
use channel::Channel;
use fm::FmVoices;
use mt32::Mt32;
use sampler::Sampler;

const DRUMS: u8 = 9;
/// The MT-32 takes 256 bytes in a message.
const LONGEST_EXCLUSIVE: usize = 272;
/// A SoundFont is held in memory.
pub const LARGEST_SOUND_FONT: u64 = 512 << 20;

// Messages, by the upper half of their first byte.
const NOTE_OFF: u8 = 0x80;
const NOTE_ON: u8 = 0x90;
const CONTROL: u8 = 0xB0;
const PROGRAM: u8 = 0xC0;
const BEND: u8 = 0xE0;
const EXCLUSIVE: u8 = 0xF0;
const TIME_CODE: u8 = 0xF1;
const SONG_POSITION: u8 = 0xF2;
const SONG: u8 = 0xF3;
const END_OF_EXCLUSIVE: u8 = 0xF7;
const FIRST_REAL_TIME: u8 = 0xF8;

// The controllers that end notes.
const ALL_SOUND_OFF: u8 = 120;
const ALL_NOTES_OFF: u8 = 123;

/// The bytes in a message that begins with this one.
pub fn message_length(status: u8) -> usize {
    match status {
        PROGRAM..BEND | TIME_CODE | SONG => 2,
        NOTE_OFF..=0xEF | SONG_POSITION => 3,
        _ => 1,
    }
}

/// A key that was struck.
#[derive(Clone, Copy, Default)]
struct Note {
    channel: u8,
    key: u8,
    velocity: u8,
    is_down: bool,
    /// By its key or by the pedal.
    is_held: bool,
}
crate::state::state_struct!(Note { channel, key, velocity, is_down, is_held });

impl Note {
    fn channel<'a>(&self, channels: &'a [Channel; 16]) -> &'a Channel {
        &channels[usize::from(self.channel & 15)]
    }

    /// Returns whether it has just been let go.
    fn is_let_go(&mut self, channels: &[Channel; 16]) -> bool {
        let is_let_go = self.is_held && !self.is_down && !self.channel(channels).is_sustained;
        self.is_held &= !is_let_go;
        is_let_go
    }
}

#[derive(Default)]
enum Font {
    #[default]
    Absent,
    /// It is read when the first note is played, since most games play none.
    Unread(Arc<dyn Source>),
    Read(Box<SoundFont>),
}

#[derive(Default)]
pub struct Module {
    channels: [Channel; 16],
    message: ArrayVec<u8, LONGEST_EXCLUSIVE>,
    /// Set while the music is taken to be for an MT-32.
    mt32: Option<Mt32>,
    fm: FmVoices,
    sampler: Sampler,
    font: Font,
    /// Why the SoundFont could not be read, until someone takes it.
    pub complaint: Option<String>,
}

impl State for Module {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"MIDI", 1, |s| sync_fields!(self, s; channels, message, mt32, fm, sampler; skip: font, complaint));
    }
}

impl Module {
    pub fn set_sound_font(&mut self, file: Arc<dyn Source>) {
        self.font = Font::Unread(file);
    }

    pub fn reset(&mut self) {
        *self = Self { font: std::mem::take(&mut self.font), ..Self::default() };
    }

    fn read_font(&mut self) {
        if let Font::Unread(file) = &self.font {
            self.font = match SoundFont::new(&mut BufReader::new(Reader::new(file.clone()))) {
                Ok(font) => Font::Read(Box::new(font)),
                Err(error) => {
                    self.complaint = Some(error.to_string());
                    Font::Absent
                }
            };
        }
    }

    /// From now on programs are the MT-32's.
    pub fn become_mt32(&mut self) {
        if self.mt32.is_none() {
            self.mt32.insert(Mt32::default()).reset_channels(&mut self.channels);
        }
    }

    /// Tells `output` the time and the level of each sample that may differ from the last.
    pub fn run_until(&mut self, time: u64, mut output: impl FnMut(u64, [i32; 2])) {
        if self.sampler.is_sounding() {
            self.read_font();
        }
        self.fm.run_until(time, &mut output);
        let font = if let Font::Read(font) = &self.font { Some(&**font) } else { None };
        self.sampler.run_until(time, font, &self.channels, &mut output);
    }

    /// The module must have been run up to now.
    pub fn write(&mut self, byte: u8) {
        match byte {
            FIRST_REAL_TIME.. => return,
            NOTE_OFF.. => {
                if let [EXCLUSIVE, body @ ..] = &self.message.take()[..] {
                    self.exclusive(body);
                }
                if byte == END_OF_EXCLUSIVE {
                    return;
                }
            }
            _ if self.message.is_empty() => return,
            _ => {}
        }
        self.message.try_push(byte).ok();
        let status = self.message[0];
        if status < EXCLUSIVE && self.message.len() >= message_length(status) {
            let data = [1, 2].map(|n| self.message.get(n).map_or(0, |byte| byte & 0x7F));
            // The status stays for the next message.
            self.message.truncate(1);
            self.obey(status & 0xF0, status & 15, data);
        }
    }

    fn notes(&mut self) -> impl Iterator<Item = &mut Note> {
        self.fm.notes().chain(self.sampler.notes())
    }

    fn obey(&mut self, kind: u8, number: u8, [first, second]: [u8; 2]) {
        let channel = &mut self.channels[usize::from(number)];
        match kind {
            NOTE_ON if second > 0 => {
                self.read_font();
                let note = Note { channel: number, key: first, velocity: second, is_down: true, is_held: true };
                return match &self.font {
                    Font::Read(font) => self.sampler.strike(font, note, &self.channels),
                    _ => self.fm.strike(note, &self.channels),
                };
            }
            NOTE_ON | NOTE_OFF => {
                for note in self.notes().filter(|note| (note.channel, note.key) == (number, first)) {
                    note.is_down = false;
                }
            }
            CONTROL if first == ALL_SOUND_OFF || first >= ALL_NOTES_OFF => {
                channel.is_sustained &= first != ALL_SOUND_OFF;
                for note in self.notes().filter(|note| note.channel == number) {
                    note.is_down = false;
                }
            }
            // The MT-32 has its left on the right.
            CONTROL if first == channel::PAN && self.mt32.is_some() => channel.control(first, 127 - second),
            CONTROL => channel.control(first, second),
            PROGRAM => {
                match &self.mt32 {
                    Some(_) if number == DRUMS => {}
                    Some(mt32) => mt32.choose(channel, first),
                    None => channel.program = first,
                }
                return;
            }
            BEND => channel.bend = (i16::from(second) << 7 | i16::from(first)) - 0x2000,
            _ => return,
        }
        self.fm.follow(number, &self.channels);
    }

    fn exclusive(&mut self, body: &[u8]) {
        match body {
            // General MIDI's reset, Roland's and Yamaha's.
            [0x7E, _, 0x09, 0x01, ..]
            | [0x41, _, 0x42, 0x12, 0x40, 0x00, 0x7F, ..]
            | [0x43, _, 0x4C, 0, 0, 0x7E, ..] => {
                self.mt32 = None;
                self.channels = Default::default();
                for number in 0..16 {
                    self.obey(CONTROL, number, [ALL_SOUND_OFF, 0]);
                }
            }
            [0x41, _, 0x16, 0x12, high, middle, low, data @ .., _checksum] => {
                self.become_mt32();
                if let Some(mt32) = &mut self.mt32 {
                    mt32.store([*high, *middle, *low], data, &mut self.channels);
                }
            }
            _ => {}
        }
    }
}
