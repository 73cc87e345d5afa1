//! MSX-MUSIC's BASIC: CALL MUSIC and its companions. `PLAY #2` is in [`super::fm_parts`].

use std::ops::Range;

use arrayvec::ArrayVec;

use super::Interpreter;
use super::fm_parts::Settings;
use super::number::Number;
use super::sequencer::{PARTS, Sequencer, Step};
use crate::basic::{Dialect, Error, Evaluate, Result, Scan, Value};
use crate::chip::ym2413::{CONTROL, INSTRUMENTS, RHYTHM, RHYTHM_MODE, VOICE};
use crate::machine::msx::firmware::rom::*;
use crate::machine::msx::fm_bios::LIBRARY;
use crate::state::state_struct;

const CHANNELS: u8 = 9;
const DRUM_PITCHES: [(u8, u8); 6] = [(0x16, 0x20), (0x17, 0x50), (0x18, 0xC0), (0x26, 5), (0x27, 5), (0x28, 1)];
const JP: u8 = 0xC3;
/// What the original takes from the top of BASIC's memory.
const WORK_AREA_SIZE: u16 = 807;
/// The voice of the library that programs can replace.
const USER_VOICE: u8 = 63;
const CONCERT_PITCH: i16 = 440;

/// A voice as programs keep it in an array: a name, its tuning, its feedback, and eight bytes for each operator.
type VoiceData = [u8; 32];
/// In 256ths of a semitone.
const TUNING: usize = 8;
const FEEDBACK: usize = 10;
/// Where each of the chip's registers 0 to 7 is in that. Register 3 takes only the top two bits.
const REGISTER_PLACES: [usize; 8] = [16, 24, 17, 25, 18, 26, 19, 27];

#[derive(Clone, Copy)]
pub enum Voice {
    /// One of the chip's own instruments.
    Fixed(u8),
    Own(VoiceData),
}

#[derive(Default)]
pub struct FmMusic {
    pub sequencer: Sequencer,
    /// How many channels play each FM string. Empty until CALL MUSIC.
    channels: ArrayVec<u8, 9>,
    has_drums: bool,
    pub settings: [Settings; PARTS],
    /// After `CALL BGM(0)`, PLAY waits for its music to end.
    pub in_foreground: bool,
    /// Hertz above concert pitch, cents from CALL TRANSPOSE, and cents from each channel's voice.
    sharpness: i16,
    transposition: i16,
    tunings: [i16; CHANNELS as usize],
    user_voice: Option<VoiceData>,
}

state_struct!(FmMusic {
    sequencer,
    channels,
    has_drums,
    settings,
    in_foreground,
    sharpness,
    transposition,
    tunings,
    user_voice
});

pub enum Instrument {
    Channels(Range<u8>),
    Drums,
    Psg(u8),
}

impl FmMusic {
    pub fn is_on(&self) -> bool {
        self.has_drums || !self.channels.is_empty()
    }

    pub fn instrument(&self, part: usize) -> Instrument {
        let before = |part: usize| {
            self.channels.iter().take(part).fold(0, |sum: u8, &count| sum.saturating_add(count)).min(CHANNELS)
        };
        match part.checked_sub(self.channels.len()) {
            None => Instrument::Channels(before(part)..before(part + 1)),
            Some(0) if self.has_drums => Instrument::Drums,
            Some(index) => Instrument::Psg((index as u8 - u8::from(self.has_drums)).min(2)),
        }
    }

    pub fn voice(&self, number: u8) -> Voice {
        let own = self.user_voice.filter(|_| number == USER_VOICE);
        own.map_or(Voice::Fixed(LIBRARY[usize::from(number)]), Voice::Own)
    }

    /// The steps that give `channels` a voice. The chip has room for only one that is not its own.
    pub fn choose(&mut self, channels: Range<u8>, voice: Voice) -> ArrayVec<Step, 17> {
        let mut steps = ArrayVec::new();
        let (instrument, tuning) = match voice {
            Voice::Fixed(instrument) => (instrument, 0),
            Voice::Own(data) => {
                let mut registers = REGISTER_PLACES.map(|place| data[place]);
                registers[3] = registers[3] & 0xC0 | data[FEEDBACK] >> 1 & 7;
                steps.extend((0..).zip(registers).map(|(register, value)| Step::Fm(register, value)));
                (0, i32::from(i16::from_le_bytes([data[TUNING], data[TUNING + 1]])) * 100 / 256)
            }
        };
        for channel in channels {
            self.tunings[usize::from(channel)] = tuning as i16;
            steps.push(Step::FmBits(VOICE + channel, 0xF0, instrument << 4));
        }
        steps
    }

    /// The chip's nine-bit number and its octave, above that, for a note in semitones from octave 1's C.
    pub fn pitch(&self, channel: u8, note: u8) -> u16 {
        /// The chip's number for octave 1's A at concert pitch.
        const FIRST_A: (i32, f64) = (9, 290.0);
        let tuning = i32::from(self.transposition) + i32::from(self.tunings[usize::from(channel)]);
        let octaves = f64::from((i32::from(note) - FIRST_A.0) * 100 + tuning) / 1200.0;
        let number = FIRST_A.1 * libm::exp2(octaves) * (1.0 + f64::from(self.sharpness) / f64::from(CONCERT_PITCH));
        let octave = (number as u32).max(1).ilog2().saturating_sub(8).min(7);
        ((number / f64::from(1 << octave) + 0.5) as u16).min(0x1FF) | (octave as u16) << 9
    }
}

impl Interpreter<'_> {
    /// `None` for a name that is not MSX-MUSIC's.
    pub(super) fn music_statement(&mut self, name: &[u8]) -> Option<Result<()>> {
        Some(match name {
            _ if !self.g.config().music => return None,
            b"MUSIC" => self.call_music(),
            b"PLAY" => self.bracketed(Self::ask_playing),
            b"STOPM" => {
                self.stop_music();
                Ok(())
            }
            b"AUDREG" => self.bracketed(Self::write_register),
            b"VOICE" => self.bracketed(Self::choose_voices),
            b"VOICECOPY" => self.bracketed(Self::copy_voice),
            b"BGM" => self.setting(0..=1).map(|background| self.basic.music.in_foreground = background == 0),
            b"PITCH" => self.setting(410..=459).map(|hertz| self.basic.music.sharpness = hertz - CONCERT_PITCH),
            b"TRANSPOSE" => self.setting(-12_799..=12_799).map(|cents| self.basic.music.transposition = cents),
            // Every temperament is played as the equal one.
            b"TEMPER" => self.setting(0..=21).map(drop),
            _ => return None,
        })
    }

    fn setting(&mut self, range: std::ops::RangeInclusive<i16>) -> Result<i16> {
        Some(self.bracketed(Self::int)?).filter(|value| range.contains(value)).ok_or(Error::IllegalFunctionCall)
    }

    fn write_register(&mut self) -> Result<()> {
        let step = Step::Fm(self.byte()?, self.then(Self::byte)?);
        self.further(Self::byte).map(|_| step.write(&mut self.g))
    }

    /// The first time, this takes memory and so clears the variables.
    fn call_music(&mut self) -> Result<()> {
        let (mut has_drums, mut channels) = (true, ArrayVec::from_iter([1, 1, 1]));
        if self.accept(b'(') {
            has_drums = self.optional(|this| this.byte_to(1))? == Some(1);
            self.further(Self::byte)?;
            channels.clear();
            while self.accept(b',') {
                channels.try_push(self.byte_to(CHANNELS)?).map_err(|_| Error::IllegalFunctionCall)?;
            }
            self.expect(b')')?;
        }
        let melodic = if has_drums { 6 } else { CHANNELS };
        if channels.iter().map(|&count| count.max(1)).sum::<u8>() > melodic {
            return Err(Error::IllegalFunctionCall);
        } else if self.g.word(H_TIMI + 1) != MUSIC_TICK && !self.basic.music.is_on() {
            self.lower_top(WORK_AREA_SIZE)?;
            self.g.set_bytes(DISPLACED_HOOK, &self.g.bytes::<5>(H_TIMI));
            self.g.poke(H_TIMI, JP);
            self.g.set_word(H_TIMI + 1, MUSIC_TICK);
        }
        self.basic.music = FmMusic { channels, has_drums, ..FmMusic::default() };
        self.stop_music();
        let pitches = DRUM_PITCHES.into_iter().filter(|_| has_drums).map(|(register, value)| Step::Fm(register, value));
        let voices = self.basic.music.choose(0..melodic, self.basic.music.voice(0));
        for step in pitches.chain(voices) {
            step.write(&mut self.g);
        }
        Ok(())
    }

    pub(super) fn stop_music(&mut self) {
        self.basic.music.sequencer = Sequencer::default();
        let melodic = if self.basic.music.has_drums { 6 } else { CHANNELS };
        let silence =
            (0..melodic).map(|channel| Step::Fm(CONTROL + channel, 0)).chain((8..11).map(|at| Step::Psg(at, 0)));
        for step in silence {
            step.write(&mut self.g);
        }
        Step::Fm(RHYTHM, if self.basic.music.has_drums { RHYTHM_MODE } else { 0 }).write(&mut self.g);
    }

    /// Part 0 is any of them. One that is about to begin counts as playing.
    pub(super) fn is_part_playing(&self, part: u8) -> bool {
        let Sequencer { parts, waiting } = &self.basic.music.sequencer;
        match usize::from(part).checked_sub(1).map(|part| parts.get(part)) {
            None => self.basic.music.sequencer.is_playing(),
            Some(part) => part.is_some_and(|part| part.is_playing || *waiting > 0 && part.steps.len() > 1),
        }
    }

    fn ask_playing(&mut self) -> Result<()> {
        let (part, place) = (self.byte_to(PARTS as u8)?, self.then(Self::place)?);
        self.store(place, Value::Number(Number::Integer(-i16::from(self.is_part_playing(part)))))
    }

    fn voice_array(&mut self) -> Result<u16> {
        let name = self.read_name()?;
        let elements = self.find_array(name).map(|array| self.elements(array));
        let whole = elements.filter(|elements| elements.len() >= size_of::<VoiceData>());
        whole.map(|elements| elements.start).ok_or(Error::IllegalFunctionCall)
    }

    /// `@` and a number, or an array's name.
    fn read_voice(&mut self) -> Result<Voice> {
        if self.accept(b'@') || !self.token().is_ascii_uppercase() {
            return self.byte_to(USER_VOICE).map(|number| self.basic.music.voice(number));
        }
        self.voice_array().map(|address| Voice::Own(self.g.bytes(address)))
    }

    fn choose_voices(&mut self) -> Result<()> {
        for channel in 0..CHANNELS {
            if !matches!(self.token(), b',' | b')') {
                let voice = self.read_voice()?;
                self.basic
                    .music
                    .choose(channel..channel + 1, voice)
                    .into_iter()
                    .for_each(|step| step.write(&mut self.g));
            }
            if !self.accept(b',') {
                break;
            }
        }
        Ok(())
    }

    fn copy_voice(&mut self) -> Result<()> {
        let data = match self.read_voice()? {
            Voice::Own(data) => data,
            Voice::Fixed(instrument) => {
                let (mut data, registers) = (VoiceData::default(), INSTRUMENTS[usize::from(instrument) - 1]);
                for (place, value) in REGISTER_PLACES.into_iter().zip(registers) {
                    data[place] = value;
                }
                (data[FEEDBACK], data[REGISTER_PLACES[3]]) = ((registers[3] & 7) << 1, registers[3] & 0xC0);
                data
            }
        };
        self.expect(b',')?;
        if !self.accept(b'@') {
            return self.voice_array().map(|address| self.g.set_bytes(address, &data));
        }
        (self.byte()? == USER_VOICE).then(|| self.basic.music.user_voice = Some(data)).ok_or(Error::IllegalFunctionCall)
    }
}
