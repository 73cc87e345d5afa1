//! Bus cycles, addressing modes, the stacks and the registers by number.

use super::{Bus, Mc6809};

/// Postbytes of PSH and PUL.
pub const ALL: u8 = 0xFF;
pub const PC_AND_CC: u8 = 0x81;
pub const CC: u8 = 0x01;
pub const PC: u8 = 0x80;

/// Bits 5 and 4 of the opcodes from $80.
pub const IMMEDIATE: u8 = 0;
pub const DIRECT: u8 = 1;
pub const INDEXED: u8 = 2;
pub const EXTENDED: u8 = 3;

const INDIRECT: u8 = 0x10;

impl Mc6809 {
    #[inline(always)]
    pub(super) fn idle(&mut self, cycles: u64) {
        self.now += cycles * self.cycle;
    }

    #[inline(always)]
    pub(super) fn read<B: Bus>(&mut self, bus: &mut B, address: u16) -> u8 {
        self.idle(1);
        bus.read(address, self.now)
    }

    #[inline(always)]
    pub(super) fn write<B: Bus>(&mut self, bus: &mut B, address: u16, value: u8) {
        self.idle(1);
        bus.write(address, value, self.now);
    }

    #[inline(always)]
    pub(super) fn read_word<B: Bus>(&mut self, bus: &mut B, address: u16) -> u16 {
        u16::from_be_bytes([self.read(bus, address), self.read(bus, address.wrapping_add(1))])
    }

    #[inline(always)]
    pub(super) fn fetch<B: Bus>(&mut self, bus: &mut B) -> u8 {
        let address = self.skip(1);
        self.read(bus, address)
    }

    #[inline(always)]
    pub(super) fn fetch_word<B: Bus>(&mut self, bus: &mut B) -> u16 {
        let address = self.skip(2);
        self.read_word(bus, address)
    }

    #[inline(always)]
    pub(super) fn fetch_offset<B: Bus>(&mut self, bus: &mut B) -> u16 {
        self.fetch(bus) as i8 as u16
    }

    #[inline(always)]
    fn skip(&mut self, bytes: u16) -> u16 {
        let address = self.pc;
        self.pc = address.wrapping_add(bytes);
        address
    }

    /// Where an operand of `size` bytes is.
    #[inline(always)]
    pub(super) fn address<B: Bus>(&mut self, bus: &mut B, mode: u8, size: u16) -> u16 {
        let address = match mode {
            IMMEDIATE => return self.skip(size),
            INDEXED => return self.indexed(bus),
            DIRECT => u16::from_be_bytes([self.dp, self.fetch(bus)]),
            _ => self.fetch_word(bus),
        };
        self.idle(1);
        address
    }

    #[inline(always)]
    pub(super) fn operand<B: Bus>(&mut self, bus: &mut B, mode: u8) -> u8 {
        let address = self.address(bus, mode, 1);
        self.read(bus, address)
    }

    #[inline(always)]
    pub(super) fn word_operand<B: Bus>(&mut self, bus: &mut B, mode: u8) -> u16 {
        let address = self.address(bus, mode, 2);
        self.read_word(bus, address)
    }

    /// Shared by some sixty opcodes, so kept out of line: the dispatch loop then fits the instruction cache.
    #[inline(never)]
    fn indexed<B: Bus>(&mut self, bus: &mut B) -> u16 {
        let postbyte = self.fetch(bus);
        let base = *self.index_register(postbyte);
        if postbyte & 0x80 == 0 {
            self.idle(2);
            return base.wrapping_add(((postbyte << 3) as i8 >> 3) as u16);
        }
        let (address, cycles) = match postbyte & 0x0F {
            step @ (0x0 | 0x1) => {
                *self.index_register(postbyte) = base.wrapping_add(u16::from(step) + 1);
                (base, 3 + step)
            }
            step @ (0x2 | 0x3) => {
                let address = base.wrapping_sub(u16::from(step) - 1);
                *self.index_register(postbyte) = address;
                (address, 1 + step)
            }
            0x4 => (base, 1),
            0x5 => (base.wrapping_add(self.b as i8 as u16), 2),
            0x6 => (base.wrapping_add(self.a as i8 as u16), 2),
            0x8 => (base.wrapping_add(self.fetch_offset(bus)), 1),
            0x9 => (base.wrapping_add(self.fetch_word(bus)), 3),
            0xB => (base.wrapping_add(self.d()), 5),
            0xC => (self.fetch_offset(bus).wrapping_add(self.pc), 1),
            0xD => (self.fetch_word(bus).wrapping_add(self.pc), 4),
            0xF => (self.fetch_word(bus), 1),
            _ => (0, 0),
        };
        self.idle(cycles.into());
        if postbyte & INDIRECT == 0 {
            return address;
        }
        let address = self.read_word(bus, address);
        self.idle(1);
        address
    }

    #[inline(always)]
    fn index_register(&mut self, postbyte: u8) -> &mut u16 {
        match postbyte >> 5 & 3 {
            0 => &mut self.x,
            1 => &mut self.y,
            2 => &mut self.u,
            _ => &mut self.s,
        }
    }

    /// A register as TFR and EXG see it. An accumulator has ones above it, CC and DP are in both halves, and a number
    /// that names no register is all ones.
    pub(super) fn register(&self, number: u8) -> u16 {
        let byte = |value: u8| u16::from_be_bytes([0xFF, value]);
        match number {
            0x0 => self.d(),
            0x1 => self.x,
            0x2 => self.y,
            0x3 => self.u,
            0x4 => self.s,
            0x5 => self.pc,
            0x8 => byte(self.a),
            0x9 => byte(self.b),
            0xA => u16::from_be_bytes([self.cc; 2]),
            0xB => u16::from_be_bytes([self.dp; 2]),
            _ => 0xFFFF,
        }
    }

    /// EXG with a 16-bit register first takes every byte by way of the accumulators' path.
    pub(super) fn exchanged(&self, number: u8, first: u8) -> u16 {
        if first < 0x8 && number >= 0x8 { self.register(number) | 0xFF00 } else { self.register(number) }
    }

    pub(super) fn set_register(&mut self, number: u8, value: u16) {
        match number {
            0x0 => self.set_d(value),
            0x1 => self.x = value,
            0x2 => self.y = value,
            0x3 => self.u = value,
            0x4 => self.load_s(value),
            0x5 => self.pc = value,
            0x8 => self.a = value as u8,
            0x9 => self.b = value as u8,
            0xA => self.cc = value as u8,
            0xB => self.dp = value as u8,
            _ => {}
        }
    }

    pub(super) fn load_s(&mut self, value: u16) {
        (self.s, self.nmi_armed) = (value, true);
    }

    #[inline(always)]
    fn stack<const USER: bool>(&mut self) -> &mut u16 {
        if USER { &mut self.u } else { &mut self.s }
    }

    #[inline(always)]
    fn push<B: Bus, const USER: bool>(&mut self, bus: &mut B, value: u8) {
        let address = self.stack::<USER>().wrapping_sub(1);
        *self.stack::<USER>() = address;
        self.write(bus, address, value);
    }

    #[inline(always)]
    pub(super) fn push_word<B: Bus, const USER: bool>(&mut self, bus: &mut B, value: u16) {
        self.push::<B, USER>(bus, value as u8);
        self.push::<B, USER>(bus, (value >> 8) as u8);
    }

    #[inline(always)]
    fn pull<B: Bus, const USER: bool>(&mut self, bus: &mut B) -> u8 {
        let address = *self.stack::<USER>();
        *self.stack::<USER>() = address.wrapping_add(1);
        self.read(bus, address)
    }

    #[inline(always)]
    pub(super) fn pull_word<B: Bus, const USER: bool>(&mut self, bus: &mut B) -> u16 {
        u16::from_be_bytes([self.pull::<B, USER>(bus), self.pull::<B, USER>(bus)])
    }

    pub(super) fn push_registers<B: Bus, const USER: bool>(&mut self, bus: &mut B, postbyte: u8) {
        let other = if USER { self.s } else { self.u };
        for (bit, value) in [(0x80, self.pc), (0x40, other), (0x20, self.y), (0x10, self.x)] {
            if postbyte & bit != 0 {
                self.push_word::<B, USER>(bus, value);
            }
        }
        for (bit, value) in [(0x08, self.dp), (0x04, self.b), (0x02, self.a), (0x01, self.cc)] {
            if postbyte & bit != 0 {
                self.push::<B, USER>(bus, value);
            }
        }
    }

    pub(super) fn pull_registers<B: Bus, const USER: bool>(&mut self, bus: &mut B, postbyte: u8) {
        for (bit, number) in [(0x01, 0xA), (0x02, 0x8), (0x04, 0x9), (0x08, 0xB)] {
            if postbyte & bit != 0 {
                let value = self.pull::<B, USER>(bus);
                self.set_register(number, value.into());
            }
        }
        for (bit, number) in [(0x10, 0x1), (0x20, 0x2), (0x40, if USER { 0x4 } else { 0x3 }), (0x80, 0x5)] {
            if postbyte & bit != 0 {
                let value = self.pull_word::<B, USER>(bus);
                self.set_register(number, value);
            }
        }
    }
}
