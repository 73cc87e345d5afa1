//! PLAY: turns each voice's string into the packets that the interrupt plays.

use arrayvec::ArrayVec;

use super::{Interpreter, Stage, pace};
use crate::basic::{Bytes, Error, Evaluate, Result, Scan};
use crate::machine::msx::firmware::music::{self, AMPLITUDE, ENVELOPE_PERIOD, Queue, USES_ENVELOPE, field};
use crate::machine::msx::firmware::rom::*;

/// The PSG's periods for octave 1, from C.
const PERIODS: [u16; 12] = [3421, 3228, 3047, 2876, 2715, 2562, 2419, 2283, 2155, 2034, 1920, 1812];
/// The semitones from C to each of A to G.
const SEMITONES: [u8; 7] = [9, 11, 0, 2, 4, 5, 7];
/// In interrupts. No note is shorter, whatever its tempo and length.
const SHORTEST_NOTE: u16 = 5;
const LONGEST_PACKET: u8 = 8;
/// Closes each voice's string. No string can hold it, as lower case is made upper.
pub const LAST: u8 = b'z';

const NO_COMMAND: &[u8] = b"?";

/// The PSG's period for a note, counted in semitones from octave 1's C.
pub fn period(note: u8) -> u16 {
    ((2 * PERIODS[usize::from(note % 12)]) >> (note / 12)).div_ceil(2)
}

impl Interpreter<'_> {
    pub(super) fn play(&mut self) -> Result<()> {
        if self.basic.music.is_on() && self.accept(b'#') {
            let device = self.byte_to(3)?;
            self.expect(b',')?;
            if device >= 2 {
                return self.play_parts();
            }
        }
        let mut voices = ArrayVec::<Bytes, 3>::new();
        while voices.is_empty() || self.accept(b',') {
            voices.try_push(self.string()?).map_err(|_| Error::Syntax)?;
        }
        for voice in 0..3 {
            // A string that failed is tried again by each PLAY that gives its voice no other.
            let unplayed = music::voice_block(voice as u8) + field::TEXT_LEFT;
            let left_over: &[u8] = if self.g.is_set(unplayed) { NO_COMMAND } else { &[] };
            self.g.poke(unplayed, 0);
            self.begin_part(voice, voices.get(voice).map_or(left_over, |text| text))?;
        }
        self.queue_music(false)
    }

    pub(super) fn begin_part(&mut self, part: usize, text: &[u8]) -> Result<()> {
        self.basic.macros[part].clear();
        self.basic.macros[part].push(LAST);
        self.insert_macro(part, text)
    }

    /// Reads any accidental after a note's letter. The octave stays, so C flat is the B above.
    pub(super) fn semitone(&mut self, part: usize, letter: u8) -> u8 {
        let shift =
            self.macro_byte(part, |byte| b"#+-".contains(&byte)).map_or(0, |sign| if sign == b'-' { 11 } else { 1 });
        (SEMITONES[usize::from(letter - b'A')] + shift) % 12
    }

    /// The music starts when it is all queued, or when a queue is full and the rest must wait for it.
    pub(super) fn queue_music(&mut self, mut started: bool) -> Result<()> {
        loop {
            self.basic.engine.checkpoint(Stage::Play { started });
            self.pause_if_overdue()?;
            let (mut progressed, mut blocked) = (false, false);
            for voice in 0..3 {
                if self.basic.macros[usize::from(voice)].is_empty() {
                    continue;
                } else if Queue::new(&self.g, voice).room(&self.g) < LONGEST_PACKET {
                    blocked = true;
                } else {
                    self.music_command(voice).inspect_err(|_| {
                        music::silence(&mut self.g);
                        self.g.poke(music::voice_block(voice) + field::TEXT_LEFT, 1);
                    })?;
                    progressed = true;
                }
            }
            if progressed {
                continue;
            } else if self.g.owed > super::SLICE {
                return Err(Error::Pending);
            } else if !std::mem::replace(&mut started, true) {
                self.g.poke(PLYCNT, self.g.peek(PLYCNT).wrapping_add(1));
            }
            music::start(&mut self.g);
            self.basic.engine.checkpoint(Stage::Play { started });
            return if blocked { self.idle() } else { Ok(()) };
        }
    }

    fn music_command(&mut self, voice: u8) -> Result<()> {
        let (which, block) = (usize::from(voice), music::voice_block(voice));
        let volume = self.g.peek(block + field::VOLUME);
        let (setting, value) = match self.macro_command(which)?.unwrap_or(LAST) {
            super::macros::CALLED_END => return Ok(()),
            LAST => {
                Queue::new(&self.g, voice).put(&mut self.g, music::END);
                return Ok(());
            }
            b'O' => (field::OCTAVE, self.macro_setting(which, 1..=8, 4)?),
            b'L' => (field::LENGTH, self.macro_setting(which, 1..=64, 4)?),
            b'T' => (field::TEMPO, self.macro_setting(which, 32..=255, 120)?),
            b'V' => (field::VOLUME, volume & (AMPLITUDE | ENVELOPE_PERIOD) | self.macro_setting(which, 0..=15, 8)?),
            b'S' => (
                field::VOLUME,
                volume & (AMPLITUDE | ENVELOPE_PERIOD) | USES_ENVELOPE | self.macro_setting(which, 0..=15, 1)?,
            ),
            b'M' => {
                let period = Some(self.macro_number(which)?.unwrap_or(255) as u16).filter(|&period| period != 0);
                let period = period.ok_or(Error::IllegalFunctionCall)?;
                let is_new = period != self.g.word(block + field::ENVELOPE_PERIOD);
                self.g.set_word(block + field::ENVELOPE_PERIOD, period);
                (field::VOLUME, if is_new { volume | ENVELOPE_PERIOD } else { volume })
            }
            b'R' => {
                let length = self.macro_setting(which, 1..=64, 4)?;
                return self.queue_note(voice, None, length);
            }
            b'N' => {
                let note = Some(self.macro_setting(which, 0..=96, u8::MAX)?).filter(|&note| note != 0);
                // The original's N0 is a rest of the least length, whatever L says.
                let length = if note.is_some() { self.note_length(which, block)? } else { 96 };
                return self.queue_note(voice, note, length);
            }
            letter @ b'A'..=b'G' => {
                let semitone = self.semitone(which, letter);
                let octave = self.g.peek(block + field::OCTAVE).clamp(1, 8);
                let length = self.note_length(which, block)?;
                return self.queue_note(voice, Some(12 * (octave - 1) + semitone), length);
            }
            _ => return Err(Error::IllegalFunctionCall),
        };
        self.g.poke(block + setting, value);
        self.take(pace::MUSIC_SETTING);
        Ok(())
    }

    /// Unlike the number of a command, it cannot be a variable or have a sign.
    fn note_length(&mut self, which: usize, block: u16) -> Result<u8> {
        if self.macro_byte(which, |byte| b"=+-".contains(&byte)).is_some() {
            return Err(Error::IllegalFunctionCall);
        }
        let length = self.macro_setting(which, 0..=64, 0)?;
        Ok(if length == 0 { self.g.peek(block + field::LENGTH) } else { length })
    }

    /// `note` counts semitones from octave 1's C, and is `None` for a rest.
    fn queue_note(&mut self, voice: u8, note: Option<u8>, length: u8) -> Result<()> {
        let block = music::voice_block(voice);
        let whole_note: u16 = 4 * 60 * if self.g.config().hz50 { 50 } else { 60 };
        let mut duration = whole_note / (u16::from(self.g.peek(block + field::TEMPO)) * u16::from(length)).max(1);
        let plain = duration;
        for halvings in 1.. {
            if self.macro_byte(voice.into(), |byte| byte == b'.').is_none() {
                break;
            }
            duration += (2 * plain).checked_shr(halvings).unwrap_or(0).div_ceil(2);
        }
        duration = duration.max(SHORTEST_NOTE);
        if duration >= 0x2000 {
            return Err(Error::IllegalFunctionCall);
        }
        let mut packet = ArrayVec::<u8, 7>::from_iter(duration.to_be_bytes());
        if let Some(note) = note {
            let volume = self.g.peek(block + field::VOLUME);
            packet.push(volume | AMPLITUDE);
            if volume & ENVELOPE_PERIOD != 0 {
                packet.extend(self.g.word(block + field::ENVELOPE_PERIOD).to_be_bytes());
                self.g.poke(block + field::VOLUME, volume & !ENVELOPE_PERIOD);
            }
            packet.extend(period(note).to_be_bytes());
        } else {
            packet.push(AMPLITUDE);
        }
        packet[0] |= (packet.len() as u8 - 2) << 5;
        let queue = Queue::new(&self.g, voice);
        for byte in packet {
            queue.put(&mut self.g, byte);
        }
        self.g.take(pace::NOTE + pace::NOTE_LENGTH * u32::from(length));
        Ok(())
    }
}
