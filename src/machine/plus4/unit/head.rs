//! The mechanism of the 1541 and the 1551: a disk that turns under a head, and the shift register behind that.
//!
//! Times are quarters of a microsecond. The head catches up when it is asked.

use super::Slot;
use crate::media::cbm::{g64, gcr};
use crate::state::{State, Stream, sync_fields};

const TURN: u64 = 800_000;
const SYNC: u16 = 0x3FF;
/// The half track under the head at power-on: the directory's.
const FIRST_HALF_TRACK: u8 = 34;
/// A disk takes this long to come out, to be away, and to go in. The first and the last darken the write-protect sensor.
const SWAP_STEP: u64 = 1_200_000;

/// What the drive's ports ask of the mechanism.
#[derive(Clone, Copy)]
pub struct Controls {
    /// Which of the stepper's four coils is on.
    pub phase: u8,
    pub motor: bool,
    pub zone: u8,
    pub writing: bool,
    pub byte: u8,
}

#[derive(Clone)]
pub struct Head {
    half_track: u8,
    motor: bool,
    zone: u8,
    writing: bool,
    /// The half track's bits, or none until they are needed.
    track: Vec<u8>,
    /// They differ from the disk's.
    written: bool,
    position: usize,
    /// When the last bit passed.
    time: u64,
    /// The last ten bits that were read, and how many of them belong to the next byte.
    shift: u16,
    count: u8,
    pub byte_read: u8,
    byte_to_write: u8,
    shifting_out: u8,
    /// A byte has been completed since this was last cleared.
    pub ready: bool,
    /// Until then a disk is being changed.
    swap_ends: u64,
}

impl Default for Head {
    fn default() -> Self {
        Self {
            half_track: FIRST_HALF_TRACK,
            motor: false,
            zone: 0,
            writing: false,
            track: Vec::new(),
            written: false,
            position: 0,
            time: 0,
            shift: 0,
            count: 0,
            byte_read: 0,
            byte_to_write: 0,
            shifting_out: 0,
            ready: false,
            swap_ends: 0,
        }
    }
}

impl Head {
    pub fn half_track(&self) -> u8 {
        self.half_track
    }

    pub fn is_turning(&self) -> bool {
        self.motor
    }

    pub fn is_in_sync(&self) -> bool {
        self.motor && !self.writing && self.shift == SYNC
    }

    pub fn is_swapping(&self, now: u64) -> bool {
        now < self.swap_ends
    }

    /// No disk has its notch covered, so the sensor is dark only while one slides past.
    pub fn sensor_is_dark(&self, now: u64) -> bool {
        self.is_swapping(now) && (self.swap_ends - now) / SWAP_STEP != 1
    }

    pub fn swap_disk(&mut self, now: u64) {
        self.swap_ends = now + 3 * SWAP_STEP;
        self.written = false;
        self.track.clear();
    }

    /// No byte is complete before this.
    pub fn next_byte(&self) -> u64 {
        self.time + self.bit_time() * u64::from(8 - self.count)
    }

    /// Puts what was written on the disk, and will look at that afresh.
    pub fn leave_track(&mut self, slot: &mut Slot) {
        self.store(slot);
        self.track.clear();
    }

    pub fn move_to(&mut self, half_track: u8, slot: &mut Slot) {
        self.leave_track(slot);
        self.half_track = half_track.min(g64::HALF_TRACKS - 1);
    }

    /// Returns whether the head moved.
    pub fn control(&mut self, controls: Controls, slot: &mut Slot) -> bool {
        if self.writing && !controls.writing {
            self.store(slot);
        }
        self.motor = controls.motor;
        self.zone = controls.zone;
        self.writing = controls.writing;
        self.byte_to_write = controls.byte;
        match controls.phase.wrapping_sub(self.half_track) & 3 {
            1 if self.motor => self.move_to(self.half_track + 1, slot),
            // The opposite coil pulls the rotor either way. This happens after a reset, which forgets the phase.
            2 if self.motor => self.move_to(self.half_track + 2, slot),
            3 if self.motor => self.move_to(self.half_track.saturating_sub(1), slot),
            _ => return false,
        }
        true
    }

    /// Goes on into the unfinished byte after [`Self::complete_bytes`]. Its bits show only as a sync mark.
    #[inline]
    pub fn begin_byte(&mut self, now: u64, slot: &mut Slot) {
        if now >= self.time + self.bit_time() {
            self.pass(((now - self.time) / self.bit_time()) as u8, now, slot);
        }
    }

    /// Returns whether there was one.
    #[inline]
    pub fn complete_bytes(&mut self, now: u64, slot: &mut Slot) -> bool {
        self.time = if self.motor { self.time.max(now.saturating_sub(TURN)) } else { now };
        let mut completed = false;
        while self.next_byte() <= now {
            self.pass(8 - self.count, now, slot);
            if self.count == 8 {
                self.count = 0;
                self.byte_read = self.shift as u8;
                self.shifting_out = self.byte_to_write;
                (self.ready, completed) = (true, true);
            }
        }
        completed
    }

    fn bit_time(&self) -> u64 {
        16 - u64::from(self.zone)
    }

    /// The disk turns by so many bits, which are no more than the byte lacks.
    #[inline]
    fn pass(&mut self, bits: u8, now: u64, slot: &mut Slot) {
        self.time += u64::from(bits) * self.bit_time();
        let present = !self.is_swapping(now);
        if self.writing || !present || !self.read_plain_bits(bits.into()) {
            self.pass_singly(bits, present, slot);
        }
    }

    #[inline(never)]
    fn pass_singly(&mut self, bits: u8, present: bool, slot: &mut Slot) {
        if self.track.is_empty() {
            self.load(slot);
        }
        for _ in 0..bits {
            self.pass_bit(present);
        }
    }

    /// Reads up to eight bits at once, unless a sync mark or the end of the track is among them.
    #[inline]
    fn read_plain_bits(&mut self, bits: u32) -> bool {
        let first = self.position + 1;
        let Some(&[high, low]) = self.track.get(first / 8..first / 8 + 2) else { return false };
        let new = u16::from_be_bytes([high, low]) << (first % 8) >> (16 - bits);
        let stream = u32::from(self.shift) << bits | u32::from(new);
        // Each of these has a bit where a run of so many ones ends.
        let twos = stream & stream >> 1;
        let fours = twos & twos >> 2;
        let tens = fours & fours >> 4 & twos >> 8;
        if tens & ((1 << bits) - 1) != 0 {
            return false;
        }
        self.position += bits as usize;
        self.count += bits as u8;
        self.shift = stream as u16 & SYNC;
        true
    }

    fn pass_bit(&mut self, present: bool) {
        self.position = if self.position + 1 >= 8 * self.track.len() { 0 } else { self.position + 1 };
        self.count += 1;
        if self.writing {
            return self.write_bit(present);
        }
        let one = present && self.track[self.position / 8] << (self.position % 8) & 0x80 != 0;
        self.shift = (self.shift << 1 | u16::from(one)) & SYNC;
        if self.shift == SYNC {
            self.count = 0;
        }
    }

    fn write_bit(&mut self, present: bool) {
        if present {
            gcr::set_bit(&mut self.track, self.position, self.shifting_out & 0x80 != 0);
            self.written = true;
        }
        self.shifting_out <<= 1;
        self.shift = 0;
    }

    fn load(&mut self, slot: &mut Slot) {
        self.track = slot.disk().map(|disk| disk.track(self.half_track)).unwrap_or_default();
        if self.track.is_empty() {
            self.track.resize(gcr::track_size(self.half_track / 2 + 1), 0);
        }
    }

    fn store(&mut self, slot: &mut Slot) {
        if std::mem::take(&mut self.written)
            && let Some(mut disk) = slot.disk()
            && disk.store_track(self.half_track, &self.track).is_err()
        {
            slot.report.message(format_args!("The drive has written more than can be saved."));
        }
    }
}

impl State for Head {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"HEAD", 1, |s| {
            sync_fields!(self, s; half_track, motor, zone, writing, written, position, time, shift, count, byte_read,
                byte_to_write, shifting_out, ready, swap_ends; skip: track);
            s.list(&mut self.track, g64::LONGEST_TRACK);
        });
        s.require(self.half_track < g64::HALF_TRACKS && self.zone < 4 && self.count < 8, "the drive's head");
        s.require(self.time < 1 << 60 && self.position <= 8 * g64::LONGEST_TRACK, "the disk's angle");
    }
}

#[cfg(test)]
#[test]
fn reading_many_bits_at_once_gives_what_bit_by_bit_does() {
    let (mut shelf, mut report) = Default::default();
    let mut slot = Slot { shelf: &mut shelf, blank: None, report: &mut report };
    // Runs of ones of every length from 1 to 24, so that sync marks begin and end at every place in a byte.
    let mut track = vec![0; 43];
    let mut position = 0;
    for length in 1..=24 {
        (position..position + length).for_each(|bit| gcr::set_bit(&mut track, bit, true));
        position += length + 1;
    }
    for step in 1..40 {
        let mut head = Head { motor: true, track: track.clone(), ..Head::default() };
        let mut plain = head.clone();
        for turn in 1..200 {
            let mut completed = false;
            for _ in 0..step {
                plain.pass_bit(true);
                if plain.count == 8 {
                    (plain.count, plain.byte_read, completed) = (0, plain.shift as u8, true);
                }
            }
            assert_eq!(head.complete_bytes(16 * step * turn, &mut slot), completed);
            head.begin_byte(16 * step * turn, &mut slot);
            let seen = |head: &Head| (head.position, head.shift, head.count, head.byte_read);
            assert_eq!(seen(&head), seen(&plain));
        }
    }
}
