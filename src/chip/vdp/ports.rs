//! The four ports through which the CPU reaches the chip.

use super::beam::FRAME_FLAG;
use super::registers::{
    self, ADJUST, BLINK_PERIODS, IE1, INTERRUPT_LINE, MODE_0, MODE_1, MODE_3, PALETTE_POINTER, REGISTER_POINTER,
    STATUS_POINTER, VR, VRAM_BANK,
};
use super::sprites::{COLLISION_FLAG, OVERFLOW_FLAG};
use super::{Model, TICKS, Vdp};

const ADDRESS_MASK: u16 = 0x3FFF;
/// What a V9938 can address while it takes its RAM for chips of 16K bits.
const SMALL_CHIPS_SIZE: usize = 0x8000;
/// In the second byte sent to the control port.
const TO_REGISTER: u8 = 0x80;
const FOR_WRITING: u8 = 0x40;
/// In the register pointer.
const NO_INCREMENT: u8 = 0x80;

impl Vdp {
    pub fn read(&mut self, port: u8, time: u64) -> u8 {
        self.run_until(time * TICKS);
        self.control_latch = None;
        match port & self.port_mask() {
            0 => self.fetch_ahead(),
            1 => self.read_status(time * TICKS),
            _ => 0xFF,
        }
    }

    #[inline]
    pub fn write(&mut self, port: u8, value: u8, time: u64) {
        let now = time * TICKS;
        match port & self.port_mask() {
            0 => self.write_data(value, time),
            1 => self.write_control(value, now),
            2 => self.write_palette(value, now),
            _ => self.write_indirect(value, now),
        }
    }

    #[inline]
    pub fn write_data(&mut self, value: u8, time: u64) {
        self.run_until(time * TICKS);
        self.control_latch = None;
        self.read_ahead = value;
        let address = self.next_address();
        self.sources.note_write(address);
        self.vram[address] = value;
    }

    fn port_mask(&self) -> u8 {
        if self.model == Model::Tms9918 { 1 } else { 3 }
    }

    /// The address carries into the bank register only in the modes that the V9938 added.
    #[inline]
    fn next_address(&mut self) -> usize {
        let bank = self.registers[VRAM_BANK];
        let address = usize::from(bank) << 14 | usize::from(self.address);
        self.address = self.address.wrapping_add(1) & ADDRESS_MASK;
        if self.address == 0 && self.registers[MODE_0] & 0x0C != 0 {
            self.registers.set(VRAM_BANK, bank.wrapping_add(1) & 7);
        }
        self.locate(address)
    }

    #[inline]
    pub(super) fn locate(&self, address: usize) -> usize {
        let place = self.registers.mode().locate(address);
        if self.registers.has(VR) { place } else { place % SMALL_CHIPS_SIZE }
    }

    /// Bit VR decides how an address is split into the chips' rows and columns, so when it changes, each byte turns up
    /// at another address. Moving the bytes once keeps every other access as it is.
    #[cold]
    fn rewire_ram(&mut self) {
        let other_place = |address: usize| 1 | (address & 0x7F) << 1 | (address & 0x7FC0) << 2;
        let to_large_chips = self.registers.has(VR);
        for step in 0..SMALL_CHIPS_SIZE {
            let address = if to_large_chips { SMALL_CHIPS_SIZE - 1 - step } else { step };
            self.vram.swap(address, other_place(address));
        }
    }

    fn fetch_ahead(&mut self) -> u8 {
        let address = self.next_address();
        std::mem::replace(&mut self.read_ahead, self.vram[address])
    }

    fn write_control(&mut self, value: u8, now: u64) {
        let first = self.control_latch.take();
        let is_tms9918 = self.model == Model::Tms9918;
        let low = first.unwrap_or(value);
        // The TMS9918 has no latch but the address itself, which every byte therefore changes.
        match first {
            None => {
                self.control_latch = Some(value);
                if is_tms9918 {
                    self.address = self.address & 0xFF00 | u16::from(low);
                }
            }
            Some(_) if value & TO_REGISTER != 0 => {
                if is_tms9918 {
                    self.address = u16::from_le_bytes([low, value]) & ADDRESS_MASK;
                    self.write_register(value & 7, low, now);
                } else if value & FOR_WRITING == 0 {
                    self.write_register(value & 63, low, now);
                }
            }
            Some(_) => {
                self.address = u16::from_le_bytes([low, value]) & ADDRESS_MASK;
                if value & FOR_WRITING == 0 {
                    self.run_until(now);
                    self.fetch_ahead();
                }
            }
        }
    }

    fn write_palette(&mut self, value: u8, now: u64) {
        let Some(red_blue) = self.palette_latch.take() else {
            self.palette_latch = Some(value);
            return;
        };
        self.draw_to_dot(now);
        let entry = self.registers[PALETTE_POINTER] & 15;
        self.palette.set(entry, red_blue, value);
        self.registers.set(PALETTE_POINTER, (entry + 1) & 15);
        self.refresh_pens();
    }

    fn write_indirect(&mut self, value: u8, now: u64) {
        let pointer = self.registers[REGISTER_POINTER];
        if usize::from(pointer & 63) != REGISTER_POINTER {
            self.write_register(pointer & 63, value, now);
        }
        if pointer & NO_INCREMENT == 0 {
            self.registers.set(REGISTER_POINTER, (pointer + 1) & 63);
        }
    }

    fn write_register(&mut self, register: u8, value: u8, now: u64) {
        let register = usize::from(register);
        if register >= registers::COUNT {
            self.run_until(now);
            self.engine.write(register - registers::COUNT, value, &self.registers, now);
            return;
        }
        let value = value & registers::writable_bits(self.model, register);
        match register {
            VRAM_BANK | STATUS_POINTER | REGISTER_POINTER => return self.registers.set(register, value),
            PALETTE_POINTER => {
                self.palette_latch = None;
                return self.registers.set(register, value);
            }
            BLINK_PERIODS => {
                self.draw_to_dot(now);
                self.beam.restart_blinking(value);
            }
            _ if value == self.registers[register] => return,
            INTERRUPT_LINE => self.run_until(now),
            MODE_0 | MODE_1 | MODE_3 | ADJUST => self.draw_begun_line(now),
            _ => self.draw_to_dot(now),
        }
        self.raise_flags(now);
        let had_large_chips = self.registers.has(VR);
        self.registers.set(register, value);
        if self.registers.has(VR) != had_large_chips {
            self.rewire_ram();
        }
        self.line_flag &= self.registers.has(IE1);
        self.beam.follow(&self.registers, now);
        self.refresh_pens();
        self.plan_interrupt();
    }

    fn read_status(&mut self, now: u64) -> u8 {
        self.raise_flags(now);
        let [x, y] = self.collision;
        let value = match self.registers[STATUS_POINTER] {
            0 => {
                let status = self.status;
                self.status &= !(FRAME_FLAG | OVERFLOW_FLAG | COLLISION_FLAG);
                status
            }
            1 => {
                let identity = if self.model == Model::V9958 { 2 << 1 } else { 0 };
                identity | u8::from(self.take_line_flag(now))
            }
            2 => return self.beam.status(&self.registers, now) | self.engine.status(),
            3 => x as u8,
            4 => (x >> 8) as u8 | 0xFE,
            5 => {
                self.collision = [0; 2];
                y as u8
            }
            6 => (y >> 8) as u8 | 0xFC,
            7 => self.engine.take_colour(now),
            8 => self.engine.found_x() as u8,
            9 => {
                self.engine.forget_found();
                (self.engine.found_x() >> 8) as u8 | 0xFE
            }
            _ => 0xFF,
        };
        self.plan_interrupt();
        value
    }
}
