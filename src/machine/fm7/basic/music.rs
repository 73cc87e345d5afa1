//! BEEP, SOUND and PLAY. PLAY turns its strings into notes, and the 2 ms timer's interrupt plays them.

use arrayvec::ArrayVec;

use super::super::bus::port;
use super::{Interpreter, Stage, Value, cost};
use crate::basic::{Bytes, Dialect, Error, Evaluate, Result, Scan};
use crate::state::state_struct;

const MIXER: u8 = 7;
const VOLUME: u8 = 8;
const ENVELOPE_PERIOD: u8 = 11;
const ENVELOPE_SHAPE: u8 = 13;
const TONES_ONLY: u8 = 0xF8;
const USE_ENVELOPE: u8 = 0x10;

/// For $FD02 and $FD03.
const IRQS: u8 = 0x40;
const TIMER_IRQ: u8 = 0x04;
const SPEAKER: u8 = 0x01;
const SINGLE_BEEP: u8 = 0x40;
const STEADY_BEEP: u8 = 0x80;

/// The ticks of a whole note at a tempo of 1. A tick is 2.03 ms, so the original plays a little slow.
const WHOLE_NOTE: u32 = 120_000;
/// The periods of the lowest octave, from C.
const PERIODS: [u16; 12] = [2348, 2216, 2092, 1974, 1863, 1759, 1660, 1567, 1479, 1396, 1317, 1243];
const NOTES: u32 = 96;
const QUEUED_NOTES: usize = 15;

#[derive(Clone, Copy, Default)]
struct Note {
    /// A rest has none.
    period: Option<u16>,
    /// With [`USE_ENVELOPE`], the rest is the envelope's shape.
    volume: u8,
    envelope_period: u16,
    ticks: u16,
}
state_struct!(Note { period, volume, envelope_period, ticks });

struct Voice {
    /// What PLAY has yet to read.
    text: Bytes,
    tempo: u8,
    octave: u8,
    length: u8,
    volume: u8,
    envelope_period: u16,
    queue: ArrayVec<Note, QUEUED_NOTES>,
    /// Until the sounding note ends.
    ticks: u16,
}
state_struct!(Voice { text, tempo, octave, length, volume, envelope_period, queue, ticks });

impl Default for Voice {
    fn default() -> Self {
        let (text, queue) = Default::default();
        Self { text, tempo: 120, octave: 4, length: 4, volume: 8, envelope_period: 1000, queue, ticks: 0 }
    }
}

#[derive(Default)]
pub struct Music {
    voices: [Voice; 3],
    playing: bool,
}
state_struct!(Music { voices, playing });

impl Interpreter<'_> {
    fn write_psg(&mut self, register: u8, value: u8) {
        for (data, command) in [(register, 3), (value, 2)] {
            self.bus.write_port(port::PSG_DATA, data, self.cpu.now);
            self.bus.write_port(port::PSG_COMMAND, command, self.cpu.now);
            self.bus.write_port(port::PSG_COMMAND, 0, self.cpu.now);
        }
    }

    fn reset_psg(&mut self) {
        (0..=ENVELOPE_SHAPE)
            .rev()
            .for_each(|register| self.write_psg(register, if register == MIXER { TONES_ONLY } else { 0 }));
    }

    /// Stops the music, and puts PLAY's settings back.
    pub(super) fn silence(&mut self) {
        self.basic.music = Music::default();
        self.stop_playing();
    }

    fn stop_playing(&mut self) {
        self.basic.music.playing = false;
        self.reset_psg();
        self.bus.write_port(port::IRQ_CAUSE_OR_BEEPER, SPEAKER, self.cpu.now);
        self.bus.write_port(port::TAPE_OR_IRQ_MASK, IRQS, self.cpu.now);
    }

    pub(super) fn beep(&mut self) -> Result<()> {
        let switch = self.optional(|this| this.byte_to(1))?;
        let beep = switch.map_or(SINGLE_BEEP, |on| if on == 0 { 0 } else { STEADY_BEEP });
        self.bus.write_port(port::IRQ_CAUSE_OR_BEEPER, SPEAKER | beep, self.cpu.now);
        Ok(())
    }

    pub(super) fn sound(&mut self) -> Result<()> {
        let (register, value) = (self.byte_to(ENVELOPE_SHAPE)?, self.then(Self::byte)?);
        self.write_psg(register, value);
        Ok(())
    }

    pub(super) fn play(&mut self) -> Result<()> {
        let texts = [self.optional(Self::string)?, self.further(Self::string)?, self.further(Self::string)?];
        for (voice, text) in self.basic.music.voices.iter_mut().zip(texts) {
            voice.text =
                text.into_iter().flatten().filter(|&byte| byte != b' ').map(|byte| byte.to_ascii_uppercase()).collect();
        }
        self.queue_notes()
    }

    /// The statement lasts until all its notes are in the queues.
    pub(super) fn queue_notes(&mut self) -> Result<()> {
        for number in 0..3 {
            while let Voice { text, queue, .. } = &self.basic.music.voices[number]
                && !text.is_empty()
                && !queue.is_full()
            {
                let text = text.clone();
                let mut rest = &text[..];
                self.read_command(number, &mut rest)?;
                self.basic.music.voices[number].text = rest.iter().copied().collect();
                self.spend(cost::MUSIC_COMMAND);
            }
        }
        let music = &mut self.basic.music;
        if music.voices.iter().any(|voice| !voice.queue.is_empty()) {
            if !std::mem::replace(&mut music.playing, true) {
                self.reset_psg();
            }
            self.bus.write_port(port::TAPE_OR_IRQ_MASK, IRQS | TIMER_IRQ, self.cpu.now);
        }
        if self.basic.music.voices.iter().all(|voice| voice.text.is_empty()) { Ok(()) } else { self.pause(Stage::Play) }
    }

    /// Digits, or `=`, a variable and a semicolon.
    fn music_number(&mut self, text: &mut &[u8]) -> Result<Option<u32>> {
        if let Some(rest) = text.strip_prefix(b"=") {
            let (name, used) = self.name_in(rest.iter().copied());
            *text = rest[used.into()..].strip_prefix(b";").filter(|_| used > 0).ok_or(Error::IllegalFunctionCall)?;
            let value = self.find_variable(name).map_or(Ok(Value::default()), |place| self.load(place))?;
            return Ok(Some(value.number()?.address()?.into()));
        }
        let digits = text.split_off(..text.iter().take_while(|byte| byte.is_ascii_digit()).count()).unwrap_or_default();
        Ok((!digits.is_empty())
            .then(|| digits.iter().fold(0, |n: u32, digit| (n * 10 + u32::from(digit - b'0')).min(1 << 20))))
    }

    fn read_command(&mut self, number: usize, text: &mut &[u8]) -> Result<()> {
        let letter = text.split_off_first().copied().unwrap_or(b';');
        let accept = |text: &mut &[u8], marks: &[u8]| {
            text.first().is_some_and(|byte| marks.contains(byte)) && text.split_off_first().is_some()
        };
        let accidental = if accept(text, b"#+") { 1 } else { -i32::from(accept(text, b"-")) };
        let argument = self.music_number(text)?;
        if letter == b'N' {
            accept(text, b";");
        }
        let dots = std::iter::from_fn(|| accept(text, b".").then_some(())).count() as u32;
        let voice = &mut self.basic.music.voices[number];
        let within = |range: std::ops::RangeInclusive<u32>, default: Option<u8>| {
            argument.or(default.map(u32::from)).filter(|n| range.contains(n)).ok_or(Error::IllegalFunctionCall)
        };
        let (note, length) = match letter {
            b'A'..=b'G' => {
                let note = (i32::from(voice.octave) - 1) * 12
                    + [9, 11, 0, 2, 4, 5, 7][usize::from(letter - b'A')]
                    + accidental;
                (Some(note.clamp(0, NOTES as i32 - 1) as u32), within(1..=64, Some(voice.length))?)
            }
            b'N' => (within(0..=NOTES, Some(0))?.checked_sub(1), voice.length.max(1).into()),
            b'R' | b'P' => (None, within(1..=64, Some(4))?),
            _ => {
                match letter {
                    b'T' => voice.tempo = within(32..=255, Some(120))? as u8,
                    b'O' => voice.octave = within(1..=8, Some(4))? as u8,
                    b'L' => voice.length = within(1..=64, Some(4))? as u8,
                    b'V' => voice.volume = within(0..=15, Some(8))? as u8,
                    b'S' => voice.volume = USE_ENVELOPE | within(0..=15, Some(0))? as u8,
                    b'M' => voice.envelope_period = argument.unwrap_or(1000) as u16,
                    _ => return Err(Error::IllegalFunctionCall),
                }
                return Ok(());
            }
        };
        let plain = WHOLE_NOTE / (u32::from(voice.tempo.max(1)) * length);
        let ticks = (0..dots.min(12)).fold(plain, |ticks, _| ticks + ticks / 2).clamp(1, 0xFFFF) as u16;
        let period = note.map(|note| PERIODS[note as usize % 12] >> (note / 12));
        voice.queue.push(Note { period, volume: voice.volume, envelope_period: voice.envelope_period, ticks });
        Ok(())
    }

    pub(super) fn music_tick(&mut self) {
        if !self.basic.music.playing {
            return;
        }
        self.cpu.now += u64::from(cost::MUSIC_TICK) * super::CYCLE;
        for number in 0..3 {
            let voice = &mut self.basic.music.voices[usize::from(number)];
            let was_sounding = voice.ticks > 0;
            voice.ticks = voice.ticks.saturating_sub(1);
            if voice.ticks > 0 {
                continue;
            }
            let note = voice.queue.pop_at(0).inspect(|note| voice.ticks = note.ticks);
            match note.and_then(|note| Some((note, note.period?))) {
                Some((note, period)) => self.start_note(number, note, period),
                None if was_sounding => self.write_psg(VOLUME + number, 0),
                None => {}
            }
        }
        if self.basic.music.voices.iter().all(|voice| voice.ticks == 0) {
            self.stop_playing();
        }
    }

    fn start_note(&mut self, voice: u8, note: Note, period: u16) {
        (2 * voice..).zip(period.to_le_bytes()).for_each(|(register, value)| self.write_psg(register, value));
        self.write_psg(VOLUME + voice, note.volume.min(USE_ENVELOPE));
        if note.volume & USE_ENVELOPE != 0 {
            self.write_psg(ENVELOPE_SHAPE, note.volume);
            (ENVELOPE_PERIOD..)
                .zip(note.envelope_period.to_le_bytes())
                .for_each(|(register, value)| self.write_psg(register, value));
        }
    }
}
