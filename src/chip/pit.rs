//! The 8254 interval timer. Times are in its own clocks, and a count is worked out only when it is asked for.

use crate::state::{State, Stream, sync_fields};

pub const CLOCK_HZ: u64 = 1_193_182;

const LOW_BYTE: u8 = 1;
const HIGH_BYTE: u8 = 2;

#[derive(Clone, Copy, Default)]
pub struct Counter {
    /// The low six bits of the control word: access, mode and BCD.
    control: u8,
    /// What it counts from. 0 stands for the greatest.
    initial: u16,
    /// A new count that a periodic mode takes over at the end of its cycle, and when that is.
    next: Option<(u16, u64)>,
    /// When counting began, if it has.
    start: Option<u64>,
    /// When the gate fell, if it is low.
    closed: Option<u64>,
    /// Where it stopped, while it does not count.
    held: u16,
    loaded: bool,
    low_written: Option<u8>,
    low_read: bool,
    latch: Option<u16>,
    status: Option<u8>,
}

impl Counter {
    fn mode(&self) -> u8 {
        let mode = self.control >> 1 & 7;
        if mode > 5 { mode - 4 } else { mode }
    }

    fn access(&self) -> u8 {
        self.control >> 4 & 3
    }

    fn modulus(&self) -> u64 {
        if self.control & 1 != 0 { 10_000 } else { 0x1_0000 }
    }

    fn is_triggered(&self) -> bool {
        matches!(self.mode(), 1 | 5)
    }

    pub fn is_periodic(&self) -> bool {
        matches!(self.mode(), 2 | 3)
    }

    /// The clocks since counting began and the length of the count, as they are at `now`.
    fn progress(&self, now: u64) -> Option<(u64, u64)> {
        let (initial, start) =
            self.next.filter(|&(_, from)| from <= now).or(self.start.map(|at| (self.initial, at)))?;
        let now = match self.closed {
            Some(_) if self.is_periodic() => return None,
            Some(closed) if !self.is_triggered() => closed,
            _ => now,
        };
        Some((now.saturating_sub(start), if initial == 0 { self.modulus() } else { initial.into() }))
    }

    /// The length of a cycle, while it makes a square wave.
    pub fn square_wave(&self, now: u64) -> Option<u64> {
        self.progress(now).filter(|_| self.mode() == 3).map(|(_, length)| length)
    }

    pub fn output(&self, now: u64) -> bool {
        let Some((elapsed, length)) = self.progress(now) else { return self.mode() != 0 };
        match self.mode() {
            0 | 1 => elapsed >= length,
            2 => elapsed % length != length - 1,
            3 => elapsed % length < length.div_ceil(2),
            _ => elapsed != length,
        }
    }

    /// The first time after `now` at which the output rises.
    pub fn next_rise(&self, now: u64) -> Option<u64> {
        let (elapsed, length) = self.progress(now).filter(|_| self.closed.is_none() || self.is_triggered())?;
        let wait = match self.mode() {
            0 | 1 => length.checked_sub(elapsed)?,
            2 | 3 => length - elapsed % length,
            _ => (length + 1).checked_sub(elapsed)?,
        };
        (wait > 0).then_some(now + wait)
    }

    /// The first time after `now` at which the output changes.
    pub fn next_change(&self, now: u64) -> Option<u64> {
        let rise = self.next_rise(now)?;
        let low_for = match self.mode() {
            0 | 1 => return Some(rise),
            3 => self.progress(now)?.1 / 2,
            _ => 1,
        };
        Some(rise.checked_sub(low_for).filter(|&fall| fall > now).unwrap_or(rise))
    }

    fn count(&self, now: u64) -> u16 {
        let count = match (self.progress(now), self.mode()) {
            (None, _) => return self.held,
            (Some((elapsed, length)), 2) => length - elapsed % length,
            (Some((elapsed, length)), 3) => (length - 2 * (elapsed % length % length.div_ceil(2))) & !1,
            (Some((elapsed, length)), _) => length + self.modulus() - elapsed % self.modulus(),
        } % self.modulus();
        let digits = || (0..4).map(|n| (count / 10_u64.pow(n) % 10) << (4 * n)).sum();
        (if self.control & 1 != 0 { digits() } else { count }) as u16
    }

    pub fn set_gate(&mut self, now: u64, open: bool) {
        match (self.closed, open) {
            (None, false) => (self.held, self.closed) = (self.count(now), Some(now)),
            (Some(closed), true) => {
                self.closed = None;
                if self.is_periodic() || self.is_triggered() {
                    self.initial = self.next.take().map_or(self.initial, |(next, _)| next);
                    self.start = self.loaded.then_some(now);
                } else {
                    self.start = self.start.map(|start| now.saturating_sub(closed.saturating_sub(start)));
                }
            }
            _ => {}
        }
    }

    pub fn read(&mut self, now: u64) -> u8 {
        if let Some(status) = self.status.take() {
            return status;
        }
        let [low, high] = self.latch.unwrap_or_else(|| self.count(now)).to_le_bytes();
        self.low_read = !self.low_read && self.access() == LOW_BYTE | HIGH_BYTE;
        if !self.low_read {
            self.latch = None;
        }
        if self.low_read || self.access() == LOW_BYTE { low } else { high }
    }

    pub fn write(&mut self, now: u64, byte: u8) {
        let bytes = match (self.access(), self.low_written.take()) {
            (LOW_BYTE, _) => [byte, 0],
            (HIGH_BYTE, _) => [0, byte],
            (_, Some(low)) => [low, byte],
            (_, None) => {
                (self.low_written, self.held) = (Some(byte), self.count(now));
                self.start = self.start.filter(|_| self.mode() != 0);
                return;
            }
        };
        let mut count = u16::from_le_bytes(bytes);
        if self.control & 1 != 0 {
            count = (0..4).map(|n| (count >> (4 * n) & 15) * 10_u16.pow(n)).sum();
        }
        if let Some((initial, from)) = self.next.take_if(|&mut (_, from)| from <= now) {
            (self.initial, self.start) = (initial, Some(from));
        }
        (self.loaded, self.held) = (true, u16::from_le_bytes(bytes));
        match self.next_rise(now) {
            Some(end) if self.is_periodic() => self.next = Some((count, end)),
            _ if self.is_triggered() => (self.initial, self.start) = (count, None),
            _ => (self.initial, self.start, self.next) = (count, Some(now), None),
        }
    }

    fn latch(&mut self, now: u64) {
        self.latch = self.latch.or(Some(self.count(now)));
    }
}

impl State for Counter {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"PIT ", 1, |s| {
            sync_fields!(self, s; control, initial, next, start, closed, held, loaded, low_written, low_read, latch,
                status);
        });
    }
}

/// A write to the control register.
pub fn command(counters: &mut [Counter; 3], now: u64, byte: u8) {
    match counters.get_mut(usize::from(byte >> 6)) {
        Some(counter) if byte & 0x30 == 0 => counter.latch(now),
        Some(counter) => {
            *counter =
                Counter { control: byte & 0x3F, held: counter.count(now), closed: counter.closed, ..Counter::default() }
        }
        // The read-back command.
        None => {
            for (_, counter) in counters.iter_mut().enumerate().filter(|(n, _)| byte >> n & 2 != 0) {
                if byte & 0x20 == 0 {
                    counter.latch(now);
                }
                if byte & 0x10 == 0 {
                    counter.status =
                        Some(u8::from(counter.output(now)) << 7 | u8::from(!counter.loaded) << 6 | counter.control);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counter(mode: u8, count: u16) -> Counter {
        let mut counters = [Counter::default(); 3];
        command(&mut counters, 0, 0x30 | mode << 1);
        count.to_le_bytes().into_iter().for_each(|byte| counters[0].write(0, byte));
        counters[0]
    }

    #[test]
    fn the_predicted_changes_are_the_outputs_own() {
        for (mode, count) in [(0, 9), (2, 7), (3, 8), (3, 5), (4, 6)] {
            let counter = counter(mode, count);
            let seen: Vec<_> = (1..40).filter(|&now| counter.output(now) != counter.output(now - 1)).collect();
            let predicted = std::iter::successors(counter.next_change(0), |&now| counter.next_change(now));
            assert_eq!(predicted.take_while(|&now| now < 40).collect::<Vec<_>>(), seen, "mode {mode}");
        }
    }

    #[test]
    fn a_new_rate_waits_for_the_end_of_the_cycle() {
        let mut counter = counter(2, 100);
        [10, 0].into_iter().for_each(|byte| counter.write(130, byte));
        assert_eq!((counter.next_rise(130), counter.next_rise(200), counter.count(203)), (Some(200), Some(210), 7));
    }

    #[test]
    fn a_control_word_or_a_low_gate_stops_the_count_where_it_is() {
        let mut counters = [counter(2, 100); 3];
        command(&mut counters, 30, 0x36);
        counters[1].set_gate(40, false);
        assert_eq!(counters.map(|counter| counter.count(75)), [70, 60, 25]);
    }

    #[test]
    fn a_square_wave_counts_in_twos() {
        assert_eq!([1, 49, 51].map(|now| counter(3, 100).count(now)), [98, 2, 98]);
    }
}
