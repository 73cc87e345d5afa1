//! The MOS 8520 CIA as the 1581 uses it: two ports, two timers and the FLAG input. Times are cycles of its clock.
//!
//! The Plus/4 has no fast serial line, so a byte that is shifted out goes nowhere, and none comes in.

use crate::state::{State, Stream, state_struct, sync_fields};

pub const PORT_A: u16 = 0;
pub const PORT_B: u16 = 1;
pub const DIRECTION_A: u16 = 2;
pub const DIRECTION_B: u16 = 3;
const TIMER_A_LOW: u16 = 4;
pub const TIMER_B_LOW: u16 = 6;
pub const TIMER_B_HIGH: u16 = 7;
const SERIAL: u16 = 12;
pub const INTERRUPTS: u16 = 13;
const CONTROL_A: u16 = 14;
pub const CONTROL_B: u16 = 15;

const TIMER_FLAGS: [u8; 2] = [0x01, 0x02];
const SERIAL_FLAG: u8 = 0x08;
const PIN_FLAG: u8 = 0x10;
const ANY_FLAG: u8 = 0x80;

const START: u8 = 0x01;
const ONE_SHOT: u8 = 0x08;
const LOAD: u8 = 0x10;
const COUNTS_PULSES: u8 = 0x20;
/// In control register A.
const SHIFTS_OUT: u8 = 0x40;
/// In control register B.
const COUNTS_TIMER_A: u8 = 0x40;

const NEVER: u64 = u64::MAX;

#[derive(Clone, Copy, Default)]
struct Timer {
    latch: u16,
    count: u16,
    control: u8,
}
state_struct!(Timer { latch, count, control });

impl Timer {
    fn is_running(&self) -> bool {
        self.control & (START | COUNTS_PULSES) == START
    }

    /// Returns how often it ran out.
    #[inline]
    fn pass(&mut self, ticks: u64) -> u64 {
        if !self.is_running() {
            return 0;
        }
        let Some(beyond) = ticks.checked_sub(u64::from(self.count) + 1) else {
            self.count -= ticks as u16;
            return 0;
        };
        if self.control & ONE_SHOT != 0 {
            self.control &= !START;
            self.count = self.latch;
            return 1;
        }
        let period = u64::from(self.latch) + 1;
        self.count = self.latch - (beyond % period) as u16;
        1 + beyond / period
    }
}

#[derive(Clone, Default)]
pub struct Cia {
    latches: [u8; 2],
    directions: [u8; 2],
    timers: [Timer; 2],
    /// The event counter, which nothing clocks, and the serial register.
    spare: [u8; 5],
    flags: u8,
    enabled: u8,
    /// The cycle up to which the timers have counted.
    time: u64,
}

impl Cia {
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

    /// The FLAG pin falls.
    pub fn flag(&mut self) {
        self.flags |= PIN_FLAG;
    }

    pub fn irq(&self) -> bool {
        self.flags & self.enabled != 0
    }

    /// No timer raises IRQ before this.
    #[inline]
    pub fn next_event(&self) -> u64 {
        let mut next = NEVER;
        for (timer, flag) in self.timers.iter().zip(TIMER_FLAGS) {
            if timer.is_running() && self.enabled & !self.flags & flag != 0 {
                next = next.min(self.time + u64::from(timer.count) + 1);
            }
        }
        next
    }

    #[inline]
    pub fn run_until(&mut self, now: u64) {
        let ticks = now.saturating_sub(self.time);
        self.time += ticks;
        let [a, b] = &mut self.timers;
        let first = a.pass(ticks);
        let second = b.pass(if b.control & COUNTS_TIMER_A != 0 { first } else { ticks });
        self.flags |= u8::from(first > 0) * TIMER_FLAGS[0] + u8::from(second > 0) * TIMER_FLAGS[1];
    }

    /// `input` is what the outside gives the port that is read, if one is.
    #[inline]
    pub fn read(&mut self, register: u16, input: u8, now: u64) -> u8 {
        let (register, index) = (register & 15, usize::from(register & 1));
        if register <= PORT_B {
            return self.port(register, input);
        }
        self.run_until(now);
        match register {
            DIRECTION_A | DIRECTION_B => self.directions[index],
            TIMER_A_LOW..=TIMER_B_HIGH => self.timers[usize::from(register >= TIMER_B_LOW)].count.to_le_bytes()[index],
            INTERRUPTS => {
                let any = if self.irq() { ANY_FLAG } else { 0 };
                std::mem::take(&mut self.flags) | any
            }
            CONTROL_A | CONTROL_B => self.timers[index].control,
            _ => self.spare[usize::from(register - 8)],
        }
    }

    pub fn write(&mut self, register: u16, value: u8, now: u64) {
        let (register, index) = (register & 15, usize::from(register & 1));
        self.run_until(now);
        match register {
            PORT_A | PORT_B => self.latches[index] = value,
            DIRECTION_A | DIRECTION_B => self.directions[index] = value,
            TIMER_A_LOW..=TIMER_B_HIGH => {
                let timer = &mut self.timers[usize::from(register >= TIMER_B_LOW)];
                let mut latch = timer.latch.to_le_bytes();
                latch[index] = value;
                timer.latch = u16::from_le_bytes(latch);
                // Unlike the 6526, the 8520 starts a one-shot timer when its high byte is written.
                let starts = timer.control & ONE_SHOT != 0;
                if index == 1 && (starts || timer.control & START == 0) {
                    timer.count = timer.latch;
                    timer.control |= u8::from(starts) * START;
                }
            }
            INTERRUPTS if value & ANY_FLAG != 0 => self.enabled |= value & !ANY_FLAG,
            INTERRUPTS => self.enabled &= !value,
            CONTROL_A | CONTROL_B => {
                let timer = &mut self.timers[index];
                timer.control = value & !LOAD;
                if value & LOAD != 0 {
                    timer.count = timer.latch;
                }
            }
            _ => {
                self.spare[usize::from(register - 8)] = value;
                if register == SERIAL && self.timers[0].control & SHIFTS_OUT != 0 {
                    self.flags |= SERIAL_FLAG;
                }
            }
        }
    }
}

impl State for Cia {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"8520", 1, |s| sync_fields!(self, s; latches, directions, timers, spare, flags, enabled, time));
        s.require(self.time < 1 << 57, "a CIA's time");
    }
}

#[cfg(test)]
#[test]
fn timer_b_interrupts_every_latch_plus_one_cycles() {
    let mut cia = Cia::default();
    for (register, value) in [(TIMER_B_LOW, 99), (TIMER_B_HIGH, 0), (INTERRUPTS, 0x82), (CONTROL_B, START)] {
        cia.write(register, value, 1000);
    }
    assert_eq!(cia.next_event(), 1100);
    assert_eq!(cia.read(INTERRUPTS, 0, 1099), 0);
    assert_eq!(cia.read(INTERRUPTS, 0, 1310), 0x82);
    assert_eq!((cia.irq(), cia.next_event()), (false, 1400));
}
