//! A tape as the cassette port sees it: a level that flips, and the time between flips.
//!
//! Recordings and every machine's tape images come down to this, so a game's own loader works with any of them. The
//! stored form is a byte for each half wave, in units of 4 microseconds; a zero byte announces a 24-bit length. The
//! level starts low.

use crate::state::state_struct;

/// The [`super::Medium::format`] of a tape whose bytes are a signal.
pub const FORMAT: &str = "signal";

const UNIT_MICROS: u32 = 4;
const LONGEST_UNITS: u64 = (1 << 24) - 1;

/// Builds a signal. Rounding errors do not add up, so a long tape keeps its speed.
#[derive(Default)]
pub struct Writer {
    bytes: Vec<u8>,
    nanos: u64,
    /// Where the last stored half wave ends.
    units: u64,
    level: bool,
}

impl Writer {
    /// Holds `level` for a time. Holding the same level again lengthens the half wave.
    pub fn hold(&mut self, level: bool, nanos: u64) {
        if level != self.level {
            self.flip();
        }
        self.nanos += nanos;
    }

    /// The opposite level to the last, for a time.
    pub fn half_wave(&mut self, nanos: u64) {
        self.hold(!self.level, nanos);
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.flip();
        self.bytes.shrink_to_fit();
        self.bytes
    }

    /// A silence of over a minute is shortened to that.
    fn flip(&mut self) {
        let end = (self.nanos / u64::from(UNIT_MICROS * 1000)).max(self.units + 1);
        match u8::try_from(end - self.units) {
            Ok(short) => self.bytes.push(short),
            Err(_) => self.bytes.extend((((end - self.units).min(LONGEST_UNITS) as u32) << 8).to_le_bytes()),
        }
        (self.units, self.level) = (end, !self.level);
    }
}

/// A place between two half waves. The default is the start of the tape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    offset: usize,
    /// From the start of the tape.
    pub micros: u64,
    /// Of the half wave that follows.
    pub level: bool,
}
state_struct!(Position { offset, micros, level });

impl Position {
    /// Steps over the next half wave and returns its length in microseconds.
    #[inline]
    pub fn next(&mut self, signal: &[u8]) -> Option<u32> {
        let (units, size) = match *signal.get(self.offset..)? {
            [0, low, middle, high, ..] => (u32::from_le_bytes([low, middle, high, 0]).max(1), 4),
            [] | [0, ..] => return None,
            [short, ..] => (short.into(), 1),
        };
        let micros = units * UNIT_MICROS;
        *self =
            Self { offset: self.offset + size, micros: self.micros.wrapping_add(micros.into()), level: !self.level };
        Some(micros)
    }

    /// Minutes and seconds, for messages.
    pub fn clock(&self) -> String {
        let seconds = self.micros / 1_000_000;
        format!("{}:{:02}", seconds / 60, seconds % 60)
    }
}

/// The length of each half wave, in microseconds.
pub fn half_waves(signal: &[u8]) -> impl Iterator<Item = u32> {
    let mut position = Position::default();
    std::iter::from_fn(move || position.next(signal))
}

/// What moves a tape past the head. Times are the machine's, in microseconds.
#[derive(Clone, Debug, Default)]
pub struct Transport {
    /// The start of the half wave under the head.
    position: Position,
    /// How far into that half wave the head is.
    micros_in: u64,
    motor: bool,
    time: u64,
}
state_struct!(Transport { position, micros_in, motor, time });

impl Transport {
    pub fn set_motor(&mut self, signal: &[u8], now: u64, on: bool) {
        self.run_until(signal, now);
        self.motor = on;
    }

    pub fn motor(&self) -> bool {
        self.motor
    }

    pub fn level(&mut self, signal: &[u8], now: u64) -> bool {
        self.run_until(signal, now);
        self.position.level
    }

    /// Where an instant load reads from.
    pub fn position(&mut self, signal: &[u8], now: u64) -> Position {
        self.run_until(signal, now);
        self.position
    }

    /// Winds the tape in no time: to the start, or past what an instant load has read.
    pub fn seek(&mut self, position: Position, now: u64) {
        (self.position, self.micros_in, self.time) = (position, 0, now);
    }

    fn run_until(&mut self, signal: &[u8], now: u64) {
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.time, now));
        if self.motor {
            self.micros_in = self.micros_in.saturating_add(elapsed);
            let mut next = self.position;
            while let Some(length) = next.next(signal).filter(|&length| u64::from(length) <= self.micros_in) {
                (self.position, self.micros_in) = (next, self.micros_in - u64::from(length));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn signal() -> Vec<u8> {
        let mut writer = Writer::default();
        for (level, micros) in [(false, 1_000), (false, 1_999_000), (true, 400), (false, 200)] {
            writer.hold(level, micros * 1000);
        }
        writer.finish()
    }

    #[test]
    fn lengths_come_back_and_do_not_drift() {
        assert_eq!(half_waves(&signal()).collect::<Vec<_>>(), [2_000_000, 400, 200]);
        let mut writer = Writer::default();
        (0..4800).for_each(|_| writer.half_wave(208_334));
        assert_eq!(half_waves(&writer.finish()).sum::<u32>(), 1_000_000);
    }

    #[test]
    fn the_tape_moves_only_while_the_motor_runs() {
        let (signal, mut deck) = (signal(), Transport::default());
        assert!(!deck.level(&signal, 2_000_100));
        deck.set_motor(&signal, 3_000_000, true);
        assert_eq!([4_999_999, 5_000_000, 5_000_399].map(|now| deck.level(&signal, now)), [false, true, true]);
        deck.set_motor(&signal, 5_000_399, false);
        assert!(deck.level(&signal, 9_000_000));
        assert_eq!(deck.position(&signal, 9_000_000).clock(), "0:02");
    }
}
