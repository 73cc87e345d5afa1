//! The MOS 6522 VIA as the 1541 uses it: two ports, two timers, and the control lines. Times are cycles of its clock.
//!
//! The shift register holds its value but does not shift, and timer 2 does not count pulses: nothing is wired to them.

use crate::state::{State, Stream, state_struct, sync_fields};

pub const PORT_B: u16 = 0;
pub const PORT_A: u16 = 1;
pub const DIRECTION_B: u16 = 2;
pub const DIRECTION_A: u16 = 3;
const T1_LOW: u16 = 4;
pub const T1_HIGH: u16 = 5;
pub const T1_LATCH_LOW: u16 = 6;
const T1_LATCH_HIGH: u16 = 7;
const T2_LOW: u16 = 8;
const T2_HIGH: u16 = 9;
const SHIFT: u16 = 10;
pub const AUXILIARY: u16 = 11;
pub const PERIPHERAL: u16 = 12;
const FLAGS: u16 = 13;
pub const ENABLE: u16 = 14;

const CA2_FLAG: u8 = 0x01;
const CA1_FLAG: u8 = 0x02;
const CB_FLAGS: u8 = 0x18;
const T2_FLAG: u8 = 0x20;
const T1_FLAG: u8 = 0x40;
const ANY_FLAG: u8 = 0x80;
const T1_CONTINUOUS: u8 = 0x40;
const CA1_RISING: u8 = 0x01;

const NEVER: u64 = u64::MAX;
const LONGEST_RUN: u64 = 1 << 57;

#[derive(Clone, Copy, Default)]
struct Timer {
    latch: u16,
    /// The cycle in which it next reads $FFFF.
    runs_out: u64,
    /// Running out will set its flag.
    armed: bool,
}
state_struct!(Timer { latch, runs_out, armed });

impl Timer {
    fn start(&mut self, high: u8, now: u64) {
        self.latch = u16::from_le_bytes([self.latch as u8, high]);
        self.runs_out = now + u64::from(self.latch) + 2;
        self.armed = true;
    }

    fn count(&self, now: u64) -> [u8; 2] {
        (self.runs_out.wrapping_sub(now + 1) as u16).to_le_bytes()
    }
}

#[derive(Clone, Default)]
pub struct Via {
    /// Port B's, then port A's.
    latches: [u8; 2],
    directions: [u8; 2],
    timers: [Timer; 2],
    shift: u8,
    auxiliary: u8,
    peripheral: u8,
    flags: u8,
    enabled: u8,
}

impl Via {
    /// The levels that a port gives its pins. An input is pulled up.
    #[inline]
    pub fn pins(&self, port: u16) -> u8 {
        self.latches[usize::from(port)] | !self.directions[usize::from(port)]
    }

    /// What a port reads as, when the outside gives it `input`.
    #[inline]
    pub fn port(&self, port: u16, input: u8) -> u8 {
        let (latch, direction) = (self.latches[usize::from(port)], self.directions[usize::from(port)]);
        latch & direction | input & !direction
    }

    pub fn ca2(&self) -> bool {
        self.peripheral & 0x0E != 0x0C
    }

    pub fn cb2(&self) -> bool {
        self.peripheral & 0xE0 != 0xC0
    }

    pub fn ca1_edge(&mut self, rising: bool) {
        if rising == (self.peripheral & CA1_RISING != 0) {
            self.flags |= CA1_FLAG;
        }
    }

    pub fn ca1_interrupts(&self) -> bool {
        self.enabled & CA1_FLAG != 0
    }

    pub fn irq(&self) -> bool {
        self.flags & self.enabled != 0
    }

    /// Raises IRQ if a timer has done so by `now`. Otherwise the timers can wait until they are looked at.
    #[inline]
    pub fn ring(&mut self, now: u64) {
        if now >= self.next_event() {
            self.run_until(now);
        }
    }

    /// When a timer will next raise IRQ.
    #[inline]
    pub fn next_event(&self) -> u64 {
        let mut next = NEVER;
        if self.enabled & (T1_FLAG | T2_FLAG) == 0 {
            return next;
        }
        for (timer, flag) in self.timers.iter().zip([T1_FLAG, T2_FLAG]) {
            if timer.armed && self.enabled & !self.flags & flag != 0 {
                next = next.min(timer.runs_out);
            }
        }
        next
    }

    #[inline]
    fn run_until(&mut self, now: u64) {
        let [first, second] = &mut self.timers;
        if now >= first.runs_out {
            if first.armed {
                self.flags |= T1_FLAG;
            }
            first.armed &= self.auxiliary & T1_CONTINUOUS != 0;
            let period = u64::from(first.latch) + 2;
            first.runs_out += ((now - first.runs_out) / period + 1) * period;
        }
        if second.armed && now >= second.runs_out {
            self.flags |= T2_FLAG;
            second.armed = false;
        }
    }

    /// `input` is what the outside gives the port that is read, if one is.
    #[inline]
    pub fn read(&mut self, register: u16, input: u8, now: u64) -> u8 {
        if register & 15 > PORT_A {
            self.run_until(now);
        }
        let (value, cleared) = match register & 15 {
            PORT_B => (self.port(PORT_B, input), CB_FLAGS),
            PORT_A => (self.port(PORT_A, input), CA1_FLAG | CA2_FLAG),
            DIRECTION_B => (self.directions[0], 0),
            DIRECTION_A => (self.directions[1], 0),
            T1_LOW => (self.timers[0].count(now)[0], T1_FLAG),
            T1_HIGH => (self.timers[0].count(now)[1], 0),
            T1_LATCH_LOW => (self.timers[0].latch as u8, 0),
            T1_LATCH_HIGH => ((self.timers[0].latch >> 8) as u8, 0),
            T2_LOW => (self.timers[1].count(now)[0], T2_FLAG),
            T2_HIGH => (self.timers[1].count(now)[1], 0),
            SHIFT => (self.shift, 0),
            AUXILIARY => (self.auxiliary, 0),
            PERIPHERAL => (self.peripheral, 0),
            FLAGS => (self.flags | if self.irq() { ANY_FLAG } else { 0 }, 0),
            ENABLE => (self.enabled | ANY_FLAG, 0),
            _ => (self.port(PORT_A, input), 0),
        };
        self.flags &= !cleared;
        value
    }

    pub fn write(&mut self, register: u16, value: u8, now: u64) {
        self.run_until(now);
        let [first, second] = &mut self.timers;
        match register & 15 {
            PORT_B => {
                self.latches[0] = value;
                self.flags &= !CB_FLAGS;
            }
            PORT_A => {
                self.latches[1] = value;
                self.flags &= !(CA1_FLAG | CA2_FLAG);
            }
            DIRECTION_B => self.directions[0] = value,
            DIRECTION_A => self.directions[1] = value,
            T1_LOW | T1_LATCH_LOW => first.latch = first.latch & 0xFF00 | u16::from(value),
            T1_HIGH => {
                first.start(value, now);
                self.flags &= !T1_FLAG;
            }
            T1_LATCH_HIGH => {
                first.latch = u16::from_le_bytes([first.latch as u8, value]);
                self.flags &= !T1_FLAG;
            }
            T2_LOW => second.latch = value.into(),
            T2_HIGH => {
                second.start(value, now);
                self.flags &= !T2_FLAG;
            }
            SHIFT => self.shift = value,
            AUXILIARY => self.auxiliary = value,
            PERIPHERAL => self.peripheral = value,
            FLAGS => self.flags &= !value,
            ENABLE if value & ANY_FLAG != 0 => self.enabled |= value & !ANY_FLAG,
            ENABLE => self.enabled &= !value,
            _ => self.latches[1] = value,
        }
    }
}

impl State for Via {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"6522", 1, |s| {
            sync_fields!(self, s; latches, directions, timers, shift, auxiliary, peripheral, flags, enabled);
        });
        s.require(self.timers.iter().all(|timer| timer.runs_out < LONGEST_RUN), "a VIA's timers");
    }
}

#[cfg(test)]
#[test]
fn timer_1_runs_out_every_latch_plus_two_cycles() {
    let mut via = Via::default();
    for (register, value) in [(AUXILIARY, T1_CONTINUOUS), (ENABLE, ANY_FLAG | T1_FLAG), (T1_LOW, 100), (T1_HIGH, 0)] {
        via.write(register, value, 1000);
    }
    assert_eq!(via.read(T1_LOW, 0, 1001), 100);
    assert_eq!(via.next_event(), 1102);
    assert_eq!(via.read(FLAGS, 0, 1101), 0);
    assert_eq!(via.read(FLAGS, 0, 1102), ANY_FLAG | T1_FLAG);
    assert_eq!(via.read(T1_LOW, 0, 1103), 100);
    assert_eq!((via.irq(), via.next_event()), (false, 1204));
}
