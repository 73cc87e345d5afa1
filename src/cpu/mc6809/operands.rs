//! Bus cycles, addressing modes, the stacks and the registers by number.

use super::{Bus, Mc6809};

/// Postbytes of PSH and PUL.
pub const ALL: u8 = 0xFF;
pub const PC_AND_CC: u8 = 0x81;
pub const CC: u8 = 0x01;
pub const PC: u8 = 0x80;

const INDIRECT: u8 = 0x10;

/// Where an instruction finds its operand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Immediate,
    Direct,
    /// At this address, which [`Mc6809::indexed`] has worked out.
    Indexed(u16),
    Extended,
}

impl Place {
    /// By bits 5 and 4 of an opcode from $60.
    #[inline(always)]
    pub fn of(opcode: u8, indexed: u16) -> Self {
        match opcode >> 4 & 3 {
            0 => Self::Immediate,
            1 => Self::Direct,
            2 => Self::Indexed(indexed),
            _ => Self::Extended,
        }
    }
}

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
    pub(super) fn address<B: Bus>(&mut self, bus: &mut B, place: Place, size: u16) -> u16 {
        let address = match place {
            Place::Immediate => return self.skip(size),
            Place::Indexed(address) => return address,
            Place::Direct => u16::from_be_bytes([self.dp, self.fetch(bus)]),
            Place::Extended => self.fetch_word(bus),
        };
        self.idle(1);
        address
    }

    #[inline(always)]
    pub(super) fn operand<B: Bus>(&mut self, bus: &mut B, place: Place) -> u8 {
        let address = self.address(bus, place, 1);
        self.read(bus, address)
    }

    #[inline(always)]
    pub(super) fn word_operand<B: Bus>(&mut self, bus: &mut B, place: Place) -> u16 {
        let address = self.address(bus, place, 2);
        self.read_word(bus, address)
    }

    #[inline(always)]
    pub(super) fn indexed<B: Bus>(&mut self, bus: &mut B) -> u16 {
        let postbyte = self.fetch(bus);
        let base = [self.x, self.y, self.u, self.s][usize::from(postbyte >> 5 & 3)];
        if postbyte & 0x80 == 0 {
            self.idle(2);
            return base.wrapping_add(((postbyte << 3) as i8 >> 3) as u16);
        }
        let (address, cycles) = match postbyte & 0x0F {
            step @ (0x0 | 0x1) => {
                self.set_index_register(postbyte, base.wrapping_add(u16::from(step) + 1));
                (base, 3 + step)
            }
            step @ (0x2 | 0x3) => {
                let address = base.wrapping_sub(u16::from(step) - 1);
                self.set_index_register(postbyte, address);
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
    fn set_index_register(&mut self, postbyte: u8, value: u16) {
        match postbyte >> 5 & 3 {
            0 => self.x = value,
            1 => self.y = value,
            2 => self.u = value,
            _ => self.s = value,
        }
    }

    /// A register as TFR and EXG see it. An accumulator has ones above it, CC and DP are in both halves, and a number
    /// that names no register is all ones.
    #[inline(always)]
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
    #[inline(always)]
    pub(super) fn exchanged(&self, number: u8, first: u8) -> u16 {
        if first < 0x8 && number >= 0x8 { self.register(number) | 0xFF00 } else { self.register(number) }
    }

    #[inline(always)]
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

    #[inline(always)]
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

    #[inline(always)]
    pub(super) fn push_registers<B: Bus, const USER: bool>(&mut self, bus: &mut B, postbyte: u8) {
        let other = if USER { self.s } else { self.u };
        if postbyte >= 0x10 {
            self.push_word_if::<B, USER>(bus, postbyte & 0x80, self.pc);
            self.push_word_if::<B, USER>(bus, postbyte & 0x40, other);
            self.push_word_if::<B, USER>(bus, postbyte & 0x20, self.y);
            self.push_word_if::<B, USER>(bus, postbyte & 0x10, self.x);
        }
        for (bit, value) in [(0x08, self.dp), (0x04, self.b), (0x02, self.a), (0x01, self.cc)] {
            if postbyte & bit != 0 {
                self.push::<B, USER>(bus, value);
            }
        }
    }

    #[inline(always)]
    fn push_word_if<B: Bus, const USER: bool>(&mut self, bus: &mut B, bit: u8, value: u16) {
        if bit != 0 {
            self.push_word::<B, USER>(bus, value);
        }
    }

    #[inline(always)]
    pub(super) fn pull_registers<B: Bus, const USER: bool>(&mut self, bus: &mut B, postbyte: u8) {
        if postbyte & CC != 0 {
            self.cc = self.pull::<B, USER>(bus);
        }
        if postbyte & 0x02 != 0 {
            self.a = self.pull::<B, USER>(bus);
        }
        if postbyte & 0x04 != 0 {
            self.b = self.pull::<B, USER>(bus);
        }
        if postbyte & 0x08 != 0 {
            self.dp = self.pull::<B, USER>(bus);
        }
        if postbyte & 0x10 != 0 {
            self.x = self.pull_word::<B, USER>(bus);
        }
        if postbyte & 0x20 != 0 {
            self.y = self.pull_word::<B, USER>(bus);
        }
        if postbyte & 0x40 != 0 {
            let other = self.pull_word::<B, USER>(bus);
            if USER { self.load_s(other) } else { self.u = other }
        }
        if postbyte & PC != 0 {
            self.pc = self.pull_word::<B, USER>(bus);
        }
    }
}
