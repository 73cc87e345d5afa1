//! One square wave, and the music that plays on it while the program goes on. The music is read from memory note by
//! note, so a program may change it meanwhile.

use super::memory::Memory;
use super::{CLOCK_HZ, FRAME, LINE};
use crate::audio::{Sample, Synth};
use crate::state::{State, Stream, state_struct, sync_fields};

const LEVEL: i32 = 7000;
/// In hundredths of a hertz, from the C of the first octave.
const PITCHES: [u64; 12] = [3270, 3465, 3671, 3889, 4120, 4365, 4625, 4900, 5191, 5500, 5827, 6174];
/// For A to G.
const SEMITONES: [i32; 7] = [9, 11, 0, 2, 4, 5, 7];
const HIGHEST_OCTAVE: u8 = 9;
/// Music that has this many commands in a row and no note is over.
const MOST_COMMANDS: usize = 256;
/// Times are kept this much finer, so that high notes are in tune.
const FINE: u64 = 256;

#[derive(Clone, Copy, Default)]
struct Music {
    at: u16,
    /// Where `$` was.
    again: Option<u16>,
    octave: u8,
    length: u16,
    tempo: u16,
}
state_struct!(Music { at, again, octave, length, tempo });

pub struct Buzzer {
    synth: Synth,
    time: u64,
    /// In fine time. 0 is a rest.
    half_period: u32,
    /// The fine time from `time` to the next edge.
    to_edge: u32,
    is_high: bool,
    note_end: u64,
    music: Option<Music>,
}

impl Buzzer {
    pub fn new() -> Self {
        let synth = Synth::new(CLOCK_HZ);
        Self { synth, time: 0, half_period: 0, to_edge: 0, is_high: false, note_end: 0, music: None }
    }

    pub fn has_reached(&self, time: u64) -> bool {
        self.time == time
    }

    pub fn is_sounding(&self) -> bool {
        self.note_end > self.time || self.music.is_some()
    }

    /// The wave changes sides every `lines` of the picture.
    pub fn beep(&mut self, lines: u16, frames: u16) {
        self.music = None;
        self.sound((u64::from(lines) * LINE * FINE) as u32, u64::from(frames) * FRAME);
    }

    /// Starts the music at this address, or stops it.
    pub fn play(&mut self, address: Option<u16>) {
        self.music = address.map(|at| Music { at, again: None, octave: 3, length: 4, tempo: 120 });
        self.sound(0, 0);
    }

    pub fn set_tempo(&mut self, tempo: u16) {
        if let Some(music) = &mut self.music {
            music.tempo = tempo;
        }
    }

    fn sound(&mut self, half_period: u32, duration: u64) {
        self.half_period = half_period;
        self.to_edge = self.to_edge.min(half_period);
        self.note_end = self.time + duration;
    }

    pub fn run_until(&mut self, end: u64, memory: &Memory) {
        while self.time < end {
            if self.note_end <= self.time {
                let note = self.music.as_mut().and_then(|music| music.next_note(memory));
                let Some((half_period, duration)) = note else { break };
                self.sound(half_period, duration);
            }
            self.oscillate(self.note_end.min(end));
        }
        if self.time < end {
            self.music = None;
            self.time = end;
        }
    }

    fn oscillate(&mut self, end: u64) {
        if self.half_period != 0 {
            let (mut edge, span) = (u64::from(self.to_edge), (end - self.time) * FINE);
            while edge < span {
                self.is_high = !self.is_high;
                self.synth.step(self.time + edge / FINE, if self.is_high { LEVEL } else { -LEVEL });
                edge += u64::from(self.half_period).max(FINE);
            }
            self.to_edge = (edge - span) as u32;
        }
        self.time = end;
    }

    pub fn end_frame(&mut self, end: u64, memory: &Memory, audio: &mut Vec<Sample>) {
        self.run_until(end, memory);
        self.synth.end_frame(end, audio);
    }
}

impl Music {
    /// Its half period and its duration.
    fn next_note(&mut self, memory: &Memory) -> Option<(u32, u64)> {
        for _ in 0..MOST_COMMANDS {
            let command = memory.peek(self.at).to_ascii_uppercase();
            self.at = self.at.saturating_add(1);
            match command {
                0 | b'"' | b'\'' => self.at = self.again?,
                b'$' => self.again = Some(self.at),
                b'<' => self.octave = self.octave.saturating_add(1).min(HIGHEST_OCTAVE),
                b'>' => self.octave = self.octave.saturating_sub(1).max(1),
                b'O' => self.octave = self.number(memory).clamp(1, HIGHEST_OCTAVE.into()) as u8,
                b'L' => self.length = self.number(memory),
                b'T' => self.tempo = self.number(memory),
                b'R' => return Some((0, self.duration(memory))),
                b'N' => {
                    let lines = u64::from(self.number(memory));
                    return Some(((lines * LINE * FINE) as u32, self.duration(memory)));
                }
                b'A'..=b'G' => {
                    let half_period = self.pitch(SEMITONES[usize::from(command - b'A')], memory);
                    return Some((half_period, self.duration(memory)));
                }
                _ => {}
            }
        }
        None
    }

    fn accept(&mut self, wanted: &[u8], memory: &Memory) -> bool {
        let found = wanted.contains(&memory.peek(self.at));
        self.at += u16::from(found);
        found
    }

    fn number(&mut self, memory: &Memory) -> u16 {
        let mut number = 0_u16;
        while let digit @ b'0'..=b'9' = memory.peek(self.at) {
            number = number.saturating_mul(10).saturating_add((digit - b'0').into());
            self.at += 1;
        }
        number
    }

    fn pitch(&mut self, semitone: i32, memory: &Memory) -> u32 {
        let sharp = i32::from(self.accept(b"+#", memory)) - i32::from(self.accept(b"-", memory));
        let note = (12 * (i32::from(self.octave.min(HIGHEST_OCTAVE)) - 1) + semitone + sharp).max(0) as usize;
        (CLOCK_HZ * FINE * 100 / 2 / (PITCHES[note % 12] << (note / 12))) as u32
    }

    fn duration(&mut self, memory: &Memory) -> u64 {
        const WHOLE_NOTE_AT_TEMPO_1: u64 = 4 * 60 * CLOCK_HZ;
        let length = match self.number(memory) {
            0 => self.length,
            given => given,
        };
        let plain = WHOLE_NOTE_AT_TEMPO_1 / u64::from(self.tempo.max(1)) / u64::from(length.max(1));
        let duration = if self.accept(b".", memory) { plain * 3 / 2 } else { plain };
        duration.max(FRAME)
    }
}

impl State for Buzzer {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; synth, time, half_period, to_edge, is_high, note_end, music);
    }
}
