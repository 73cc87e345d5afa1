//! One of the GF1's 32 voices: an address that runs through the card's memory, and a volume that ramps.

use crate::state::state_struct;

// Registers. They are read at these numbers plus 80h.
const CONTROL: u8 = 0x00;
const FREQUENCY: u8 = 0x01;
const START_HIGH: u8 = 0x02;
const START_LOW: u8 = 0x03;
const END_HIGH: u8 = 0x04;
const END_LOW: u8 = 0x05;
const RAMP_RATE: u8 = 0x06;
const RAMP_START: u8 = 0x07;
const RAMP_END: u8 = 0x08;
const VOLUME: u8 = 0x09;
const ADDRESS_HIGH: u8 = 0x0A;
const ADDRESS_LOW: u8 = 0x0B;
const PAN: u8 = 0x0C;
const RAMP_CONTROL: u8 = 0x0D;

// Bits of both controls.
const STOPPED: u8 = 0x01;
const STOP: u8 = 0x02;
/// In the ramp's control this is "roll over": the address interrupts at its end, and runs on.
const WIDE: u8 = 0x04;
const LOOPS: u8 = 0x08;
const TURNS: u8 = 0x10;
const INTERRUPTS: u8 = 0x20;
const BACKWARD: u8 = 0x40;
const PENDING: u8 = 0x80;

/// Addresses and volumes have so many bits of fraction.
const FRACTION: u32 = 9;
const ADDRESS_MASK: u32 = (1 << 29) - 1;
const LOUDEST: u32 = (1 << (12 + FRACTION)) - 1;

/// The gain of the right side at each pan position, in 256ths, at constant power. The left's is the mirror.
const PAN_GAINS: [i32; 16] = [0, 29, 57, 85, 111, 136, 160, 181, 198, 213, 226, 237, 245, 251, 255, 256];
const LEFT_GAINS: [i32; 16] = [256, 254, 250, 242, 231, 217, 200, 181, 162, 142, 121, 98, 74, 50, 25, 0];

/// A value that moves between two bounds.
#[derive(Clone, Copy)]
pub struct Sweep {
    control: u8,
    value: u32,
    start: u32,
    end: u32,
}
state_struct!(Sweep { control, value, start, end });

impl Default for Sweep {
    fn default() -> Self {
        Self { control: STOPPED | STOP, value: 0, start: 0, end: 0 }
    }
}

impl Sweep {
    fn is_running(&self) -> bool {
        self.control & (STOPPED | STOP) == 0
    }

    pub fn may_interrupt(&self) -> bool {
        self.is_running() && self.control & INTERRUPTS != 0
    }

    pub fn is_pending(&self) -> bool {
        self.control & PENDING != 0
    }

    pub fn acknowledge(&mut self) {
        self.control &= !PENDING;
    }

    fn set_control(&mut self, byte: u8) {
        self.control = if byte & INTERRUPTS != 0 { byte } else { byte & !PENDING };
    }

    #[inline]
    fn advance(&mut self, step: u32, rolls_over: bool) {
        let (before, start, end) = (i64::from(self.value), i64::from(self.start), i64::from(self.end));
        let is_backward = self.control & BACKWARD != 0;
        let mut value = if is_backward { before - i64::from(step) } else { before + i64::from(step) };
        let beyond = if is_backward { start - value } else { value - end };
        if beyond >= 0 && !(rolls_over && beyond >= i64::from(step)) {
            if self.control & INTERRUPTS != 0 {
                self.control |= PENDING;
            }
            if rolls_over {
                // It runs on.
            } else if self.control & LOOPS == 0 {
                self.control |= STOPPED;
                value = if is_backward { start } else { end };
            } else {
                if self.control & TURNS != 0 {
                    self.control ^= BACKWARD;
                }
                value = if self.control & BACKWARD != 0 { end - beyond } else { start + beyond };
            }
        }
        self.value = value as u32 & ADDRESS_MASK;
    }
}

#[derive(Clone, Copy)]
pub struct Voice {
    pub wave: Sweep,
    pub ramp: Sweep,
    frequency: u16,
    ramp_rate: u8,
    pan: u8,
}
state_struct!(Voice { wave, ramp, frequency, ramp_rate, pan });

impl Default for Voice {
    fn default() -> Self {
        Self { wave: Sweep::default(), ramp: Sweep::default(), frequency: 0x400, ramp_rate: 0, pan: 7 }
    }
}

/// The byte at which a 16-bit sample lies. Such samples cannot leave their bank of 256 KiB.
pub fn wide_address(address: usize) -> usize {
    address & 0xC_0000 | (address & 0x1_FFFF) << 1
}

impl Voice {
    /// Registers of 8 bits are in the upper half.
    pub fn read(&self, register: u8) -> u16 {
        let byte = |byte: u8| u16::from(byte) << 8;
        match register {
            CONTROL => byte(self.wave.control),
            FREQUENCY => self.frequency,
            START_HIGH => (self.wave.start >> 16) as u16,
            START_LOW => self.wave.start as u16,
            END_HIGH => (self.wave.end >> 16) as u16,
            END_LOW => self.wave.end as u16,
            RAMP_RATE => byte(self.ramp_rate),
            RAMP_START => byte((self.ramp.start >> (4 + FRACTION)) as u8),
            RAMP_END => byte((self.ramp.end >> (4 + FRACTION)) as u8),
            VOLUME => ((self.ramp.value >> FRACTION) << 4) as u16,
            ADDRESS_HIGH => (self.wave.value >> 16) as u16,
            ADDRESS_LOW => self.wave.value as u16,
            PAN => byte(self.pan),
            RAMP_CONTROL => byte(self.ramp.control),
            _ => 0,
        }
    }

    pub fn write(&mut self, register: u8, word: u16) {
        let (byte, wave) = ((word >> 8) as u8, &mut self.wave);
        let high = |address: &mut u32| *address = (u32::from(word) << 16 | *address & 0xFFFF) & ADDRESS_MASK;
        let low = |address: &mut u32| *address = *address & !0xFFFF | u32::from(word);
        match register {
            CONTROL => wave.set_control(byte),
            FREQUENCY => self.frequency = word,
            START_HIGH => high(&mut wave.start),
            START_LOW => low(&mut wave.start),
            END_HIGH => high(&mut wave.end),
            END_LOW => low(&mut wave.end),
            RAMP_RATE => self.ramp_rate = byte,
            RAMP_START => self.ramp.start = u32::from(byte) << (4 + FRACTION),
            RAMP_END => self.ramp.end = u32::from(byte) << (4 + FRACTION),
            VOLUME => self.ramp.value = u32::from(word >> 4) << FRACTION,
            ADDRESS_HIGH => high(&mut wave.value),
            ADDRESS_LOW => low(&mut wave.value),
            PAN => self.pan = byte & 15,
            RAMP_CONTROL => self.ramp.set_control(byte),
            _ => {}
        }
    }

    /// Whether it neither moves nor sounds. A voice that has stopped still gives the sample that it stands on.
    pub fn is_idle(&self) -> bool {
        !self.wave.is_running() && !self.ramp.is_running() && self.ramp.value >> FRACTION < 0x100
    }

    /// Moves on by a sample, and returns its left and right output.
    #[inline]
    pub fn run(&mut self, memory: &[u8; super::MEMORY_SIZE]) -> [i32; 2] {
        let sample = |address: usize| {
            if self.wave.control & WIDE == 0 {
                return i32::from(memory[address % super::MEMORY_SIZE] as i8) << 8;
            }
            let at = wide_address(address);
            i32::from(i16::from_le_bytes([memory[at], memory[at + 1]]))
        };
        let (address, fraction) = ((self.wave.value >> FRACTION) as usize, self.wave.value as i32 & 511);
        let first = sample(address);
        let level = first + (((sample(address + 1) - first) * fraction) >> FRACTION);
        // Four bits of exponent, and eight of mantissa.
        let volume = self.ramp.value.min(LOUDEST) >> FRACTION;
        let level = (level * ((256 + (volume as i32 & 255)) << (volume >> 8) >> 9)) >> 15;
        if self.wave.is_running() {
            let rolls_over = self.ramp.control & WIDE != 0 && self.wave.control & LOOPS == 0;
            self.wave.advance(u32::from(self.frequency >> 1), rolls_over);
        }
        if self.ramp.is_running() {
            self.ramp.advance(u32::from(self.ramp_rate & 63) << (FRACTION - 3 * u32::from(self.ramp_rate >> 6)), false);
        }
        let pan = usize::from(self.pan & 15);
        [(level * LEFT_GAINS[pan]) >> 8, (level * PAN_GAINS[pan]) >> 8]
    }
}
