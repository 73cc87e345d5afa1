//! The Y8950's ADPCM voice, with the 32K of sample RAM that most modules have.

use std::ops::Range;

use crate::state::{State, Stream, sync_fields};

const RAM_SIZE: usize = 0x8000;

const CONTROL: u8 = 0x07;
const MEMORY_KIND: u8 = 0x08;
const START_LOW: u8 = 0x09;
const STOP_LOW: u8 = 0x0B;
const DATA: u8 = 0x0F;
const RATE_LOW: u8 = 0x10;
const VOLUME: u8 = 0x12;

/// Bits of the control register.
const START: u8 = 0x80;
const RECORD: u8 = 0x40;
const FROM_MEMORY: u8 = 0x20;
const REPEAT: u8 = 0x10;
const SPEAKER_OFF: u8 = 0x08;
const RESET: u8 = 0x01;
const MODE: u8 = START | RECORD | FROM_MEMORY;
/// In the register of the memory's kind: a ROM, which is not fitted.
const ROM: u8 = 0x01;

const SMALLEST_STEP: u16 = 127;
const LARGEST_STEP: u32 = 24_576;
/// What each size of nibble does to the step, in 64ths.
const STEP_FACTORS: [u32; 8] = [57, 57, 57, 57, 77, 102, 128, 153];
const ONE_NIBBLE: u32 = 0x1_0000;

pub struct Adpcm {
    ram: Box<[u8; RAM_SIZE]>,
    registers: [u8; VOLUME as usize + 1],
    /// In nibbles.
    place: u32,
    /// The first two reads of memory only fill the chip's buffer.
    early_reads: u8,
    /// When the CPU feeds the voice: it has yet to play the byte in the data register.
    holds_byte: bool,
    phase: u16,
    step: u16,
    /// The last two values, between which the output glides.
    values: [i16; 2],
    level: i16,
    pub has_ended: bool,
}

impl Default for Adpcm {
    fn default() -> Self {
        Self {
            ram: Box::new([0; RAM_SIZE]),
            registers: Default::default(),
            place: 0,
            early_reads: 0,
            holds_byte: false,
            phase: 0,
            step: SMALLEST_STEP,
            values: [0; 2],
            level: 0,
            has_ended: false,
        }
    }
}

impl Adpcm {
    fn register(&self, number: u8) -> u8 {
        self.registers[usize::from(number)]
    }

    fn word(&self, low: u8) -> u32 {
        u16::from_le_bytes([self.register(low), self.register(low + 1)]).into()
    }

    fn mode(&self) -> u8 {
        self.register(CONTROL) & MODE
    }

    /// Addresses count in fours of bytes, and the stop address is the last that is played.
    fn end(&self) -> u32 {
        (self.word(STOP_LOW) + 1) * 8
    }

    fn rewind(&mut self) {
        self.place = self.word(START_LOW) * 8;
        self.step = SMALLEST_STEP;
        self.values = [0; 2];
    }

    pub fn is_playing(&self) -> bool {
        self.mode() & (START | RECORD) == START
    }

    /// Whether the CPU may move a byte through the data register.
    pub fn is_ready(&self) -> bool {
        if self.mode() == START { !self.holds_byte } else { self.mode() & (START | FROM_MEMORY) == FROM_MEMORY }
    }

    /// Until the end of what is being played from memory.
    pub fn samples_left(&self) -> Option<u64> {
        let nibbles = u64::from(self.end().saturating_sub(self.place).max(1));
        let (distance, rate) = (nibbles * u64::from(ONE_NIBBLE) - u64::from(self.phase), self.word(RATE_LOW));
        (self.mode() == START | FROM_MEMORY && rate > 0).then(|| distance.div_ceil(rate.into()))
    }

    pub fn write(&mut self, register: u8, value: u8) {
        let Some(stored) = self.registers.get_mut(usize::from(register)) else { return };
        *stored = if register == CONTROL && value & RESET != 0 { 0 } else { value };
        match register {
            CONTROL => {
                self.rewind();
                self.phase = 0;
                self.early_reads = 2;
                self.holds_byte = false;
            }
            DATA if self.mode() == RECORD | FROM_MEMORY => {
                if let Some(byte) = self.byte() {
                    *byte = value;
                }
                self.pass_byte();
            }
            DATA => self.holds_byte = true,
            // Programs set the addresses after the mode as often as before it.
            _ if register.wrapping_sub(START_LOW) < 2 && !self.is_playing() => self.rewind(),
            _ => {}
        }
    }

    pub fn read_memory(&mut self) -> u8 {
        if self.mode() != FROM_MEMORY {
            return 0;
        }
        if self.early_reads > 0 {
            self.early_reads -= 1;
            return 0;
        }
        let byte = self.byte().map_or(0, |byte| *byte);
        self.pass_byte();
        byte
    }

    fn byte(&mut self) -> Option<&mut u8> {
        let is_ram = self.register(MEMORY_KIND) & ROM == 0;
        self.ram.get_mut(self.place as usize / 2).filter(|_| is_ram)
    }

    fn pass_byte(&mut self) {
        self.place = self.place.saturating_add(2);
        if self.place >= self.end() {
            self.has_ended = true;
            self.rewind();
        }
    }

    /// Tells `step` the time and size of each change of the output.
    pub fn run(&mut self, samples: Range<u64>, step: &mut impl FnMut(u64, i32)) {
        for sample in samples {
            if !self.is_playing() && self.level == 0 {
                return;
            }
            let level = if self.is_playing() { self.sample() } else { 0 };
            step(sample, i32::from(level) - i32::from(self.level));
            self.level = level;
        }
    }

    fn sample(&mut self) -> i16 {
        let phase = u32::from(self.phase) + self.word(RATE_LOW);
        self.phase = phase as u16;
        if phase >= ONE_NIBBLE {
            self.decode_nibble();
        }
        if self.register(CONTROL) & SPEAKER_OFF != 0 {
            return 0;
        }
        let [from, to] = self.values.map(i32::from);
        let value = from + (to - from) * i32::from(self.phase >> 8) / 256;
        // At full volume it is as loud as two FM voices.
        (value * i32::from(self.register(VOLUME)) / 1024) as i16
    }

    fn decode_nibble(&mut self) {
        let from_memory = self.mode() & FROM_MEMORY != 0;
        let byte = if from_memory { self.byte().map_or(0, |byte| *byte) } else { self.register(DATA) };
        let is_second = self.place % 2 == 1;
        let nibble = if is_second { byte & 15 } else { byte >> 4 };
        let size = i32::from(self.step) * i32::from(2 * (nibble & 7) + 1) / 8;
        let value = i32::from(self.values[1]) + if nibble & 8 == 0 { size } else { -size };
        self.values = [self.values[1], value.clamp(i16::MIN.into(), i16::MAX.into()) as i16];
        let step = u32::from(self.step) * STEP_FACTORS[usize::from(nibble & 7)] / 64;
        self.step = step.clamp(SMALLEST_STEP.into(), LARGEST_STEP) as u16;
        self.holds_byte &= !is_second;
        self.place = self.place.wrapping_add(1);
        if from_memory && self.place >= self.end() {
            self.has_ended = true;
            self.rewind();
            if self.register(CONTROL) & REPEAT == 0 {
                self.registers[usize::from(CONTROL)] = 0;
            }
        }
    }
}

impl State for Adpcm {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; ram, registers, place, early_reads, holds_byte, phase, step, values, level, has_ended);
    }
}
