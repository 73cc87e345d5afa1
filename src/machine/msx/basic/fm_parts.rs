//! `PLAY #2`: turns each part's string, in MSX-MUSIC's longer macro language, into the sequencer's steps.

use arrayvec::ArrayVec;

use super::fm_music::Instrument;
use super::sequencer::{PARTS, SUBTICKS, Step};
use super::{Interpreter, Stage, pace, play};
use crate::basic::{Bytes, Error, Evaluate, Result, Scan};
use crate::chip::ym2413::{CONTROL, KEY, PITCH, RHYTHM, RHYTHM_MODE, VOICE};
use crate::state::state_struct;

/// In the order of their bits: hi-hat, cymbal, tom-tom, snare and bass drum.
const DRUMS: &[u8; 5] = b"HCMSB";
const DRUM_VOLUMES: u8 = 0x36;
/// The most steps that one command makes: a note on nine channels.
const LONGEST_COMMAND: usize = 48;
const ENVELOPE: u8 = 0x10;

/// What a part's commands have set so far.
#[derive(Clone, Copy)]
pub struct Settings {
    octave: u8,
    length: u8,
    /// Between braces, the length that stands in for that.
    tuplet: Option<u16>,
    tempo: u8,
    /// With [`ENVELOPE`] set, the PSG envelope's shape.
    volume: u8,
    /// `@V`, from 0 to 127, which takes away from that.
    fine_volume: u8,
    accent: u8,
    /// The eighths of a note for which it sounds.
    gate: u8,
    /// The note that a tie has left sounding.
    held: Option<u8>,
}

state_struct!(Settings { octave, length, tuplet, tempo, volume, fine_volume, accent, gate, held });

impl Default for Settings {
    fn default() -> Self {
        let (tuplet, held) = (None, None);
        Self { octave: 4, length: 4, tuplet, tempo: 120, volume: 8, fine_volume: 127, accent: 15, gate: 8, held }
    }
}

impl Settings {
    fn attenuation(self) -> u8 {
        15_u8.saturating_sub(self.volume) / 2 + 127_u8.saturating_sub(self.fine_volume) / 17
    }

    fn note_length(self) -> u16 {
        self.tuplet.unwrap_or(self.length.into())
    }
}

impl Interpreter<'_> {
    /// After `PLAY #2,`.
    pub(super) fn play_parts(&mut self) -> Result<()> {
        let mut texts = ArrayVec::<Bytes, PARTS>::new();
        while texts.is_empty() || self.accept(b',') {
            texts.try_push(self.optional(Self::string)?.unwrap_or_default()).map_err(|_| Error::Syntax)?;
        }
        for part in 0..PARTS {
            self.begin_part(part, texts.get(part).map_or(&[], |text| text))?;
        }
        self.queue_parts(false)
    }

    pub(super) fn queue_parts(&mut self, started: bool) -> Result<()> {
        let has_room = |this: &Self, part: usize| {
            this.basic.music.sequencer.parts[part].steps.remaining_capacity() >= LONGEST_COMMAND
        };
        loop {
            self.basic.engine.checkpoint(Stage::Parts { started });
            self.pause_if_overdue()?;
            let Some(part) = (0..PARTS).find(|&part| !self.basic.macros[part].is_empty() && has_room(self, part))
            else {
                break;
            };
            self.part_command(part).inspect_err(|_| self.stop_music())?;
        }
        let music = &mut self.basic.music;
        music.sequencer.waiting = music.sequencer.waiting.saturating_add((!started).into());
        let waits = music.in_foreground && music.sequencer.is_playing();
        self.basic.engine.checkpoint(Stage::Parts { started: true });
        if waits || self.basic.macros.iter().any(|text| !text.is_empty()) { self.idle() } else { Ok(()) }
    }

    fn add_steps(&mut self, part: usize, steps: impl IntoIterator<Item = Step>) {
        let queue = &mut self.basic.music.sequencer.parts[part].steps;
        queue.extend(steps.into_iter().take(queue.remaining_capacity()));
    }

    /// Reads a length and its dots, and returns it in subticks.
    fn duration(&mut self, part: usize, default: u16) -> Result<u16> {
        let length = Some(self.macro_setting(part, 0..=192, 0)?).filter(|&length| length != 0);
        let length = length.map_or(default, u16::from);
        let whole_note = SUBTICKS * 4 * 60 * if self.g.config().hz50 { 50 } else { 60 };
        let mut share = whole_note / (u32::from(self.basic.music.settings[part].tempo) * u32::from(length)).max(1);
        let mut total = share;
        while self.macro_byte(part, |byte| byte == b'.').is_some() {
            share /= 2;
            total += share;
        }
        Ok(total.try_into().unwrap_or(u16::MAX))
    }

    fn rest(&mut self, part: usize, default: u16) -> Result<()> {
        self.duration(part, default).map(|duration| self.add_steps(part, [Step::Wait(duration)]))
    }

    /// The notes up to the closing brace share the length after it.
    fn tuplet_length(&self, part: usize) -> u16 {
        let mut ahead = self.basic.macros[part].iter().rev();
        let notes = ahead.by_ref().take_while(|&&byte| byte != b'}').filter(|byte| b"ABCDEFGNR".contains(byte)).count();
        let digits = ahead.take_while(|byte| byte.is_ascii_digit()).take(2);
        let length = digits.fold(0, |length, digit| length * 10 + u16::from(digit - b'0'));
        if length == 0 { self.basic.music.settings[part].length.into() } else { length }.saturating_mul(notes as u16)
    }

    fn part_command(&mut self, part: usize) -> Result<()> {
        let (mut settings, instrument) = (self.basic.music.settings[part], self.basic.music.instrument(part));
        match (self.macro_command(part)?.unwrap_or(play::LAST), instrument) {
            (play::LAST, _) => self.add_steps(part, [Step::End]),
            // A tie is dealt with at the note before it.
            (b';' | b'&' | super::macros::CALLED_END, _) => {}
            (b'{', _) => settings.tuplet = Some(self.tuplet_length(part)),
            (b'}', _) => settings.tuplet = self.macro_number(part).map(|_| None)?,
            (b'Z', _) => self.macro_number(part).map(drop)?,
            (b'T', _) => settings.tempo = self.macro_setting(part, 32..=255, 120)?,
            (b'V', _) => settings.volume = self.macro_setting(part, 0..=15, 8)?,
            (b'R', _) => {
                if settings.held.take().is_some() {
                    self.release(part);
                }
                self.rest(part, 4)?;
            }
            (b'Y', instrument) => {
                let register = self.macro_setting(part, 0..=255, 0)?;
                self.macro_byte(part, |byte| byte == b',');
                let write = if matches!(instrument, Instrument::Psg(_)) { Step::Psg } else { Step::Fm };
                let step = write(register, self.macro_setting(part, 0..=255, 0)?);
                self.add_steps(part, [step]);
            }
            (b'@', instrument) => match self.macro_byte(part, |byte| b"VAW".contains(&byte)) {
                Some(b'V') => settings.fine_volume = self.macro_setting(part, 0..=127, 127)?,
                Some(b'A') => settings.accent = self.macro_setting(part, 0..=15, 15)?,
                Some(_) => self.rest(part, settings.note_length())?,
                None => {
                    let number = self.macro_setting(part, 0..=63, 0)?;
                    if let Instrument::Channels(channels) = instrument {
                        let steps = self.basic.music.choose(channels, self.basic.music.voice(number));
                        self.add_steps(part, steps);
                    }
                }
            },
            (letter, Instrument::Drums) => self.strike(part, letter)?,
            (b'O', _) => settings.octave = self.macro_setting(part, 1..=8, 4)?,
            (b'>', _) => settings.octave = settings.octave.saturating_add(1).min(8),
            (b'<', _) => settings.octave = settings.octave.saturating_sub(1).max(1),
            (b'L', _) => settings.length = self.macro_setting(part, 1..=64, 4)?,
            (b'Q', _) => settings.gate = self.macro_setting(part, 1..=8, 8)?,
            (b'S', _) => settings.volume = ENVELOPE | self.macro_setting(part, 0..=15, 1)?,
            (b'M', _) => {
                let [low, high] = self.macro_number(part)?.unwrap_or(255).to_le_bytes();
                self.add_steps(part, [Step::Psg(11, low), Step::Psg(12, high)]);
            }
            (b'N', _) => return self.macro_setting(part, 0..=96, 0).and_then(|note| self.sound_note(part, note)),
            (letter @ b'A'..=b'G', _) => {
                let note = 12 * (settings.octave.clamp(1, 8) - 1) + self.semitone(part, letter);
                return self.sound_note(part, note);
            }
            _ => return Err(Error::IllegalFunctionCall),
        }
        self.basic.music.settings[part] = settings;
        Ok(())
    }

    fn sound_note(&mut self, part: usize, note: u8) -> Result<()> {
        let settings = self.basic.music.settings[part];
        let duration = self.duration(part, settings.note_length())?;
        let is_tied = self.macro_byte(part, |byte| byte == b'&').is_some();
        self.basic.music.settings[part].held = is_tied.then_some(note);
        if settings.held.is_some_and(|held| held != note) {
            self.release(part);
        }
        match self.basic.music.instrument(part) {
            Instrument::Psg(voice) if settings.held != Some(note) => {
                let [low, high] = play::period(note).to_le_bytes();
                let registers = [(2 * voice, low), (2 * voice + 1, high), (8 + voice, settings.volume)];
                let shape = (settings.volume & ENVELOPE != 0).then_some((13, settings.volume & 15));
                self.add_steps(part, registers.into_iter().chain(shape).map(|(at, value)| Step::Psg(at, value)));
            }
            Instrument::Channels(channels) => {
                for channel in channels {
                    let [low, high] = self.basic.music.pitch(channel, note).to_le_bytes();
                    let volume = Step::FmBits(VOICE + channel, 0x0F, settings.attenuation());
                    self.add_steps(
                        part,
                        [volume, Step::Fm(PITCH + channel, low), Step::Fm(CONTROL + channel, high | KEY)],
                    );
                }
            }
            _ => {}
        }
        let sounding = if is_tied { duration } else { duration / 8 * u16::from(settings.gate.min(8)) + duration % 8 };
        self.add_steps(part, [Step::Wait(sounding)]);
        if !is_tied {
            self.release(part);
            self.add_steps(part, [Step::Wait(duration - sounding)]);
        }
        self.take(pace::NOTE / 2);
        Ok(())
    }

    fn release(&mut self, part: usize) {
        match self.basic.music.instrument(part) {
            Instrument::Psg(voice) => self.add_steps(part, [Step::Psg(8 + voice, 0)]),
            Instrument::Channels(channels) => {
                self.add_steps(part, channels.map(|channel| Step::FmBits(CONTROL + channel, KEY, 0)))
            }
            Instrument::Drums => {}
        }
    }

    /// Drums that sound together, each with `!` if it is accented, and then the time until the next. The others ring on.
    fn strike(&mut self, part: usize, first: u8) -> Result<()> {
        let settings = self.basic.music.settings[part];
        let attenuation = |volume: u8| 15_u8.saturating_sub(volume) / 4;
        let (mut keys, mut levels, mut next) = (0, [attenuation(settings.volume); 5], Some(first));
        while let Some(letter) = next {
            let drum = DRUMS.iter().position(|&known| known == letter).ok_or(Error::IllegalFunctionCall)?;
            keys |= 1 << drum;
            if self.macro_byte(part, |byte| byte == b'!').is_some() {
                levels[drum] = attenuation(settings.accent);
            }
            next = self.macro_byte(part, |byte| DRUMS.contains(&byte));
        }
        let [hat, cymbal, tom, snare, bass] = levels;
        let volumes = (DRUM_VOLUMES..).zip([bass, hat << 4 | snare, tom << 4 | cymbal]);
        self.add_steps(part, volumes.map(|(at, value)| Step::Fm(at, value)));
        self.add_steps(part, [0, keys].map(|down| Step::FmBits(RHYTHM, RHYTHM_MODE | keys, RHYTHM_MODE | down)));
        self.rest(part, 4)
    }
}
