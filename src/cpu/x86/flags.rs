//! EFLAGS, kept in the form that is cheapest to write.
//!
//! Most arithmetic flags are overwritten before anything reads them. ZF, SF, PF and AF are therefore left implicit in
//! the last result, and CF and OF, which the host computes anyway, get a byte each. Reading one never needs to know
//! which operation set it.

use bitflags::bitflags;

use super::Size;
use crate::state::{State, Stream};

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Eflags: u32 {
        const CF = 1;
        const PF = 1 << 2;
        const AF = 1 << 4;
        const ZF = 1 << 6;
        const SF = 1 << 7;
        const TF = 1 << 8;
        const IF = 1 << 9;
        const DF = 1 << 10;
        const OF = 1 << 11;
        const IOPL = 3 << 12;
        const NT = 1 << 14;
        const RF = 1 << 16;
        const VM = 1 << 17;
        const AC = 1 << 18;
        const ID = 1 << 21;
        /// What LAHF and SAHF move.
        const LOW = 0xD5;
        const ARITHMETIC = 0x8D5;
    }
}

const ALWAYS_SET: u32 = 1 << 1;

#[derive(Clone, Copy, Debug)]
pub struct Flags {
    /// The last result, sign-extended. ZF is "the low half is 0", SF is the top bit, and PF is the parity of the low
    /// bytes of both halves, so that POPF can set any combination.
    result: u64,
    /// Bit 4 of this and the result differ if AF is set.
    operands: u32,
    pub carry: bool,
    pub(super) overflow: bool,
    control: Eflags,
}

impl Default for Flags {
    fn default() -> Self {
        Self { result: 1, operands: 0, carry: false, overflow: false, control: Eflags::empty() }
    }
}

impl Flags {
    /// Sets ZF, SF and PF from `result`, and AF from it and the exclusive-or of the operands.
    #[inline(always)]
    pub(super) fn set_result(&mut self, size: Size, result: u32, operands: u32) {
        self.result = i64::from(size.signed(result)) as u64;
        self.operands = operands;
    }

    #[inline(always)]
    pub(super) fn zero(&self) -> bool {
        self.result as u32 == 0
    }

    #[inline(always)]
    fn sign(&self) -> bool {
        (self.result as i64) < 0
    }

    #[inline(always)]
    fn parity(&self) -> bool {
        ((self.result ^ self.result >> 32) as u8).count_ones().is_multiple_of(2)
    }

    pub(super) fn adjust(&self) -> bool {
        (self.operands ^ self.result as u32) & Eflags::AF.bits() != 0
    }

    /// For the flags that are not arithmetic.
    #[inline(always)]
    pub fn has(&self, flag: Eflags) -> bool {
        self.control.contains(flag)
    }

    pub(super) fn iopl(&self) -> u8 {
        (self.control.bits() >> 12 & 3) as u8
    }

    /// The condition in the low four bits of a Jcc or SETcc opcode.
    #[inline(always)]
    pub(super) fn holds(&self, condition: u8) -> bool {
        let plain = match condition >> 1 & 7 {
            0 => self.overflow,
            1 => self.carry,
            2 => self.zero(),
            3 => self.carry | self.zero(),
            4 => self.sign(),
            5 => self.parity(),
            6 => self.sign() != self.overflow,
            _ => self.zero() | (self.sign() != self.overflow),
        };
        plain != (condition & 1 != 0)
    }

    pub fn bits(&self) -> u32 {
        let bit = |set: bool, flag: Eflags| u32::from(set) * flag.bits();
        self.control.bits()
            | ALWAYS_SET
            | bit(self.carry, Eflags::CF)
            | bit(self.parity(), Eflags::PF)
            | bit(self.adjust(), Eflags::AF)
            | bit(self.zero(), Eflags::ZF)
            | bit(self.sign(), Eflags::SF)
            | bit(self.overflow, Eflags::OF)
    }

    /// Takes the flags of `which` from `bits`.
    pub fn load(&mut self, which: Eflags, bits: u32) {
        let new = Eflags::from_bits_truncate(self.bits() & !which.bits() | bits & which.bits());
        self.load_low(new.bits());
        self.overflow = new.contains(Eflags::OF);
        self.control = new - Eflags::ARITHMETIC;
    }

    /// Takes the flags of [`Eflags::LOW`] from `bits`.
    #[inline(always)]
    pub(super) fn load_low(&mut self, bits: u32) {
        let bit = |flag: Eflags| u64::from(bits & flag.bits() != 0);
        self.result = (bit(Eflags::ZF) ^ 1) << 8 | (bit(Eflags::PF) ^ 1) << 32 | bit(Eflags::SF) << 63;
        self.operands = bits & Eflags::AF.bits();
        self.carry = bit(Eflags::CF) != 0;
    }

    #[inline(always)]
    pub fn set(&mut self, which: Eflags, on: bool) {
        if which.intersects(Eflags::ARITHMETIC) {
            self.load(which, if on { u32::MAX } else { 0 });
        } else {
            self.control.set(which, on);
        }
    }
}

impl State for Flags {
    fn sync(&mut self, s: &mut Stream) {
        let mut bits = self.bits();
        bits.sync(s);
        self.load(Eflags::all(), bits);
    }
}
