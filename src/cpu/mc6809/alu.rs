//! Arithmetic and its condition codes.

use super::Mc6809;
use super::cc::{C, H, N, V, Z};

#[inline(always)]
fn sign_and_zero(value: u8) -> u8 {
    value >> 4 & N | if value == 0 { Z } else { 0 }
}

#[inline(always)]
fn sign_and_zero_16(value: u16) -> u8 {
    (value >> 12) as u8 & N | if value == 0 { Z } else { 0 }
}

impl Mc6809 {
    #[inline(always)]
    fn flags(&mut self, changed: u8, set: u8) {
        self.cc = self.cc & !changed | set;
    }

    /// The flags of a load, a store or a logical operation.
    #[inline(always)]
    pub(super) fn test(&mut self, value: u8) -> u8 {
        self.flags(N | Z | V, sign_and_zero(value));
        value
    }

    #[inline(always)]
    pub(super) fn test_16(&mut self, value: u16) -> u16 {
        self.flags(N | Z | V, sign_and_zero_16(value));
        value
    }

    #[inline(always)]
    pub(super) fn add(&mut self, left: u8, right: u8, carry: u8) -> u8 {
        let wide = u16::from(left) + u16::from(right) + u16::from(carry);
        let sum = wide as u8;
        let (half, overflow) = ((left ^ right ^ sum) << 1 & H, ((left ^ sum) & (right ^ sum)) >> 6 & V);
        self.flags(H | N | Z | V | C, half | sign_and_zero(sum) | overflow | (wide >> 8) as u8);
        sum
    }

    #[inline(always)]
    pub(super) fn subtract(&mut self, left: u8, right: u8, borrow: u8) -> u8 {
        let wide = u16::from(left).wrapping_sub(right.into()).wrapping_sub(borrow.into());
        let difference = wide as u8;
        let overflow = ((left ^ right) & (left ^ difference)) >> 6 & V;
        self.flags(N | Z | V | C, sign_and_zero(difference) | overflow | (wide >> 8) as u8 & C);
        difference
    }

    #[inline(always)]
    pub(super) fn add_16(&mut self, left: u16, right: u16) -> u16 {
        let (sum, carry) = left.overflowing_add(right);
        let overflow = (((left ^ sum) & (right ^ sum)) >> 14) as u8 & V;
        self.flags(N | Z | V | C, sign_and_zero_16(sum) | overflow | u8::from(carry));
        sum
    }

    #[inline(always)]
    pub(super) fn subtract_16(&mut self, left: u16, right: u16) -> u16 {
        let (difference, borrow) = left.overflowing_sub(right);
        let overflow = (((left ^ right) & (left ^ difference)) >> 14) as u8 & V;
        self.flags(N | Z | V | C, sign_and_zero_16(difference) | overflow | u8::from(borrow));
        difference
    }

    /// The operations on one operand, by the opcode's low digit. Undocumented digits act as a neighbour does.
    #[inline(always)]
    pub(super) fn modify(&mut self, operation: u8, value: u8) -> u8 {
        let carry = self.cc & C;
        match operation {
            0x0 | 0x1 => self.subtract(0, value, 0),         // NEG
            0x2 if carry == 0 => self.subtract(0, value, 0), // XNC: NEG or COM
            0x2 | 0x3 => {
                self.cc |= C; // COM
                self.test(!value)
            }
            0x4 | 0x5 => self.shift_right(value, 0),        // LSR
            0x6 => self.shift_right(value, carry << 7),     // ROR
            0x7 => self.shift_right(value, value & 0x80),   // ASR
            0x8 => self.shift_left(value, 0),               // ASL
            0x9 => self.shift_left(value, carry),           // ROL
            0xA => self.count(value.wrapping_sub(1), 0x7F), // DEC
            0xB => {
                self.set_flag(C, value != 0); // XDEC
                self.count(value.wrapping_sub(1), 0x7F)
            }
            0xC => self.count(value.wrapping_add(1), 0x80), // INC
            0xD => self.test(value),                        // TST
            0xE => self.test(0),                            // XCLR
            _ => {
                self.cc &= !C; // CLR
                self.test(0)
            }
        }
    }

    #[inline(always)]
    fn shift_right(&mut self, value: u8, top: u8) -> u8 {
        let result = value >> 1 | top;
        self.flags(N | Z | C, sign_and_zero(result) | value & C);
        result
    }

    #[inline(always)]
    fn shift_left(&mut self, value: u8, bottom: u8) -> u8 {
        let result = value << 1 | bottom;
        self.flags(N | Z | V | C, sign_and_zero(result) | (value ^ result) >> 6 & V | value >> 7);
        result
    }

    #[inline(always)]
    fn count(&mut self, result: u8, overflowed: u8) -> u8 {
        self.flags(N | Z | V, sign_and_zero(result) | if result == overflowed { V } else { 0 });
        result
    }

    #[inline(always)]
    pub(super) fn decimal_adjust(&mut self) {
        let low = if self.a & 0x0F > 9 || self.cc & H != 0 { 0x06 } else { 0 };
        let high = if self.a > 0x99 || self.cc & C != 0 { 0x60 } else { 0 };
        let (sum, carry) = self.a.overflowing_add(low | high);
        self.a = self.test(sum);
        self.cc |= u8::from(carry);
    }

    #[inline(always)]
    pub(super) fn sign_extend(&mut self) {
        self.a = (self.b as i8 >> 7) as u8;
        self.flags(N | Z, sign_and_zero(self.b));
    }

    #[inline(always)]
    pub(super) fn multiply(&mut self) {
        let product = u16::from(self.a) * u16::from(self.b);
        self.set_d(product);
        self.flags(Z | C, if product == 0 { Z } else { 0 } | self.b >> 7);
    }

    /// Whether the branch with this low digit is taken. Each odd one is the opposite of the one before.
    #[inline(always)]
    pub(super) fn holds(&self, condition: u8) -> bool {
        let less = (self.cc ^ self.cc << 2) & N != 0;
        let fails = match condition >> 1 & 7 {
            0 => false,                    // BRA
            1 => self.cc & (C | Z) != 0,   // BHI
            2 => self.cc & C != 0,         // BCC
            3 => self.cc & Z != 0,         // BNE
            4 => self.cc & V != 0,         // BVC
            5 => self.cc & N != 0,         // BPL
            6 => less,                     // BGE
            _ => less || self.cc & Z != 0, // BGT
        };
        fails == (condition & 1 != 0)
    }
}
