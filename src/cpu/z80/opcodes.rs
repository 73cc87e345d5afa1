//! The unprefixed opcodes, which `DD` and `FD` reuse with IX or IY for HL.
//!
//! Each opcode has an arm of its own with its operands spelled out, so that one indirect jump does all the decoding.

use std::mem::{replace, swap};

use super::cycles::Operand::{self, A, B, C, D, E, H, L, M};
use super::cycles::{Core, HL, IX, IY};
use super::flag::{CARRY, HALF, PARITY, SIGN, ZERO};
use super::{Bus, Stop, Z80};

const PREFIX_IX: u8 = 0xDD;
const PREFIX_IY: u8 = 0xFD;

impl<T: Bus> Core<'_, T> {
    #[inline(never)]
    pub(super) fn run_to_deadline(&mut self) {
        while self.cpu.now < self.deadline {
            let Some(opcode) = self.bus.fetch(self.cpu.pc, self.cpu.now) else {
                return self.stop = Some(Stop::Breakpoint);
            };
            self.finish_fetch();
            self.execute::<HL>(opcode);
        }
    }

    #[inline(never)]
    fn indexed<const P: u8>(&mut self) {
        match self.fetch_opcode() {
            // Only the last of a row of prefixes counts. The others end here, so that a row of any length is bounded.
            PREFIX_IX | PREFIX_IY => {
                self.unfetch_opcode();
                self.shield();
            }
            opcode => self.execute::<P>(opcode),
        }
    }

    #[rustfmt::skip]
    #[inline(always)]
    fn execute<const P: u8>(&mut self, opcode: u8) {
        macro_rules! ld {
            ($to:ident, n) => { self.ld_immediate::<P>($to) };
            ($to:ident, $from:ident) => { self.ld::<P>($to, $from) };
        }
        macro_rules! alu {
            ($operation:ident, n) => {{ let value = self.immediate(); self.cpu.$operation(value) }};
            ($operation:ident, $operand:ident) => {{ let value = self.get::<P>($operand); self.cpu.$operation(value) }};
        }
        macro_rules! inc { ($operand:ident) => { self.modify::<P>($operand, Z80::inc) }; }
        macro_rules! dec { ($operand:ident) => { self.modify::<P>($operand, Z80::dec) }; }
        macro_rules! hl { () => { *self.pointer::<P>() }; }
        macro_rules! step { ($pair:expr, $by:literal) => {{ self.idle(2); $pair = $pair.wrapping_add_signed($by) }}; }
        macro_rules! add { ($pair:expr) => {{
            let (left, right) = (hl!(), $pair);
            self.idle(7);
            hl!() = self.cpu.add_words(left, right)
        }}; }
        macro_rules! push { ($pair:expr) => {{ let value = $pair; self.idle(1); self.push(value) }}; }
        let f = self.cpu.f;
        let length = if P == HL { 1 } else { 2 };

        match opcode {
            0x00 => {}
            0x08 => { let af = self.cpu.af(); let af = replace(&mut self.cpu.alternate[0], af); self.cpu.set_af(af) }
            0x10 => self.djnz(),
            0x18 => self.jr(true),
            0x20 => self.jr(f & ZERO == 0),  0x28 => self.jr(f & ZERO != 0),
            0x30 => self.jr(f & CARRY == 0), 0x38 => self.jr(f & CARRY != 0),

            0x01 => self.cpu.bc = self.immediate_word(), 0x11 => self.cpu.de = self.immediate_word(),
            0x21 => hl!() = self.immediate_word(),       0x31 => self.cpu.sp = self.immediate_word(),
            0x09 => add!(self.cpu.bc), 0x19 => add!(self.cpu.de), 0x29 => add!(hl!()), 0x39 => add!(self.cpu.sp),
            0x03 => step!(self.cpu.bc, 1), 0x0B => step!(self.cpu.bc, -1),
            0x13 => step!(self.cpu.de, 1), 0x1B => step!(self.cpu.de, -1),
            0x23 => step!(hl!(), 1),       0x2B => step!(hl!(), -1),
            0x33 => step!(self.cpu.sp, 1), 0x3B => step!(self.cpu.sp, -1),

            0x02 => self.store_a(self.cpu.bc), 0x0A => self.load_a(self.cpu.bc),
            0x12 => self.store_a(self.cpu.de), 0x1A => self.load_a(self.cpu.de),
            0x22 => { let value = hl!(); self.store_word(value) }
            0x2A => hl!() = self.load_word(),
            0x32 => { let address = self.immediate_word(); self.store_a(address) }
            0x3A => { let address = self.immediate_word(); self.load_a(address) }

            0x04 => inc!(B), 0x0C => inc!(C), 0x14 => inc!(D), 0x1C => inc!(E),
            0x24 => inc!(H), 0x2C => inc!(L), 0x34 => inc!(M), 0x3C => inc!(A),
            0x05 => dec!(B), 0x0D => dec!(C), 0x15 => dec!(D), 0x1D => dec!(E),
            0x25 => dec!(H), 0x2D => dec!(L), 0x35 => dec!(M), 0x3D => dec!(A),
            0x06 => ld!(B, n), 0x0E => ld!(C, n), 0x16 => ld!(D, n), 0x1E => ld!(E, n),
            0x26 => ld!(H, n), 0x2E => ld!(L, n), 0x36 => ld!(M, n), 0x3E => ld!(A, n),

            0x07 => self.cpu.rotate_a(0), 0x0F => self.cpu.rotate_a(1),
            0x17 => self.cpu.rotate_a(2), 0x1F => self.cpu.rotate_a(3),
            0x27 => self.cpu.daa(),
            0x2F => self.cpu.cpl(),
            0x37 => self.cpu.set_carry(CARRY, length),
            0x3F => self.cpu.set_carry(if f & CARRY == 0 { CARRY } else { HALF }, length),

            0x40 => ld!(B, B), 0x41 => ld!(B, C), 0x42 => ld!(B, D), 0x43 => ld!(B, E),
            0x44 => ld!(B, H), 0x45 => ld!(B, L), 0x46 => ld!(B, M), 0x47 => ld!(B, A),
            0x48 => ld!(C, B), 0x49 => ld!(C, C), 0x4A => ld!(C, D), 0x4B => ld!(C, E),
            0x4C => ld!(C, H), 0x4D => ld!(C, L), 0x4E => ld!(C, M), 0x4F => ld!(C, A),
            0x50 => ld!(D, B), 0x51 => ld!(D, C), 0x52 => ld!(D, D), 0x53 => ld!(D, E),
            0x54 => ld!(D, H), 0x55 => ld!(D, L), 0x56 => ld!(D, M), 0x57 => ld!(D, A),
            0x58 => ld!(E, B), 0x59 => ld!(E, C), 0x5A => ld!(E, D), 0x5B => ld!(E, E),
            0x5C => ld!(E, H), 0x5D => ld!(E, L), 0x5E => ld!(E, M), 0x5F => ld!(E, A),
            0x60 => ld!(H, B), 0x61 => ld!(H, C), 0x62 => ld!(H, D), 0x63 => ld!(H, E),
            0x64 => ld!(H, H), 0x65 => ld!(H, L), 0x66 => ld!(H, M), 0x67 => ld!(H, A),
            0x68 => ld!(L, B), 0x69 => ld!(L, C), 0x6A => ld!(L, D), 0x6B => ld!(L, E),
            0x6C => ld!(L, H), 0x6D => ld!(L, L), 0x6E => ld!(L, M), 0x6F => ld!(L, A),
            0x70 => ld!(M, B), 0x71 => ld!(M, C), 0x72 => ld!(M, D), 0x73 => ld!(M, E),
            0x74 => ld!(M, H), 0x75 => ld!(M, L), 0x76 => self.halt(), 0x77 => ld!(M, A),
            0x78 => ld!(A, B), 0x79 => ld!(A, C), 0x7A => ld!(A, D), 0x7B => ld!(A, E),
            0x7C => ld!(A, H), 0x7D => ld!(A, L), 0x7E => ld!(A, M), 0x7F => ld!(A, A),

            0x80 => alu!(add, B), 0x81 => alu!(add, C), 0x82 => alu!(add, D), 0x83 => alu!(add, E),
            0x84 => alu!(add, H), 0x85 => alu!(add, L), 0x86 => alu!(add, M), 0x87 => alu!(add, A),
            0x88 => alu!(adc, B), 0x89 => alu!(adc, C), 0x8A => alu!(adc, D), 0x8B => alu!(adc, E),
            0x8C => alu!(adc, H), 0x8D => alu!(adc, L), 0x8E => alu!(adc, M), 0x8F => alu!(adc, A),
            0x90 => alu!(sub, B), 0x91 => alu!(sub, C), 0x92 => alu!(sub, D), 0x93 => alu!(sub, E),
            0x94 => alu!(sub, H), 0x95 => alu!(sub, L), 0x96 => alu!(sub, M), 0x97 => alu!(sub, A),
            0x98 => alu!(sbc, B), 0x99 => alu!(sbc, C), 0x9A => alu!(sbc, D), 0x9B => alu!(sbc, E),
            0x9C => alu!(sbc, H), 0x9D => alu!(sbc, L), 0x9E => alu!(sbc, M), 0x9F => alu!(sbc, A),
            0xA0 => alu!(and, B), 0xA1 => alu!(and, C), 0xA2 => alu!(and, D), 0xA3 => alu!(and, E),
            0xA4 => alu!(and, H), 0xA5 => alu!(and, L), 0xA6 => alu!(and, M), 0xA7 => alu!(and, A),
            0xA8 => alu!(xor, B), 0xA9 => alu!(xor, C), 0xAA => alu!(xor, D), 0xAB => alu!(xor, E),
            0xAC => alu!(xor, H), 0xAD => alu!(xor, L), 0xAE => alu!(xor, M), 0xAF => alu!(xor, A),
            0xB0 => alu!(or, B),  0xB1 => alu!(or, C),  0xB2 => alu!(or, D),  0xB3 => alu!(or, E),
            0xB4 => alu!(or, H),  0xB5 => alu!(or, L),  0xB6 => alu!(or, M),  0xB7 => alu!(or, A),
            0xB8 => alu!(cp, B),  0xB9 => alu!(cp, C),  0xBA => alu!(cp, D),  0xBB => alu!(cp, E),
            0xBC => alu!(cp, H),  0xBD => alu!(cp, L),  0xBE => alu!(cp, M),  0xBF => alu!(cp, A),
            0xC6 => alu!(add, n), 0xCE => alu!(adc, n), 0xD6 => alu!(sub, n), 0xDE => alu!(sbc, n),
            0xE6 => alu!(and, n), 0xEE => alu!(xor, n), 0xF6 => alu!(or, n), 0xFE => alu!(cp, n),

            0xC0 => self.ret(f & ZERO == 0),   0xC2 => self.jp(f & ZERO == 0),   0xC4 => self.call(f & ZERO == 0),
            0xC8 => self.ret(f & ZERO != 0),   0xCA => self.jp(f & ZERO != 0),   0xCC => self.call(f & ZERO != 0),
            0xD0 => self.ret(f & CARRY == 0),  0xD2 => self.jp(f & CARRY == 0),  0xD4 => self.call(f & CARRY == 0),
            0xD8 => self.ret(f & CARRY != 0),  0xDA => self.jp(f & CARRY != 0),  0xDC => self.call(f & CARRY != 0),
            0xE0 => self.ret(f & PARITY == 0), 0xE2 => self.jp(f & PARITY == 0), 0xE4 => self.call(f & PARITY == 0),
            0xE8 => self.ret(f & PARITY != 0), 0xEA => self.jp(f & PARITY != 0), 0xEC => self.call(f & PARITY != 0),
            0xF0 => self.ret(f & SIGN == 0),   0xF2 => self.jp(f & SIGN == 0),   0xF4 => self.call(f & SIGN == 0),
            0xF8 => self.ret(f & SIGN != 0),   0xFA => self.jp(f & SIGN != 0),   0xFC => self.call(f & SIGN != 0),
            0xC9 => self.return_to_caller(),   0xC3 => self.jp(true),            0xCD => self.call(true),
            0xC7 | 0xCF | 0xD7 | 0xDF | 0xE7 | 0xEF | 0xF7 | 0xFF => self.enter(u16::from(opcode & 0x38)), // RST

            0xC1 => self.cpu.bc = self.pop(), 0xC5 => push!(self.cpu.bc),
            0xD1 => self.cpu.de = self.pop(), 0xD5 => push!(self.cpu.de),
            0xE1 => hl!() = self.pop(),       0xE5 => push!(hl!()),
            0xF1 => { let af = self.pop(); self.cpu.set_af(af) }
            0xF5 => push!(self.cpu.af()),

            0xD3 => self.out_immediate(),
            0xDB => self.in_immediate(),
            0xD9 => self.exx(),
            0xE3 => self.exchange_with_stack::<P>(),
            0xE9 => { let target = hl!(); self.leap(target) }
            0xEB => swap(&mut self.cpu.de, &mut self.cpu.hl),
            0xF3 => self.enable_interrupts(false),
            0xF9 => { self.idle(2); self.cpu.sp = hl!() }
            0xFB => self.enable_interrupts(true),

            0xCB => if P == HL { self.bitwise() } else { self.bitwise_indexed::<P>() },
            0xED => self.extended(),
            PREFIX_IX => self.indexed::<IX>(),
            PREFIX_IY => self.indexed::<IY>(),
        }
    }

    /// Beside `(IX+d)`, H and L are themselves and not the index register's halves.
    #[inline(always)]
    fn ld<const P: u8>(&mut self, to: Operand, from: Operand) {
        let value = if to == M { self.get::<HL>(from) } else { self.get::<P>(from) };
        if from == M { self.set::<HL>(to, value) } else { self.set::<P>(to, value) }
    }

    #[inline(always)]
    fn ld_immediate<const P: u8>(&mut self, to: Operand) {
        if to == M {
            let address = self.address::<P>(5);
            let value = self.immediate();
            self.idle(if P == HL { 0 } else { 2 });
            self.write(address, value);
        } else {
            let value = self.immediate();
            self.set::<P>(to, value);
        }
    }

    #[inline(always)]
    fn modify<const P: u8>(&mut self, operand: Operand, operation: impl Fn(&mut Z80, u8) -> u8) {
        if operand == M {
            let address = self.address::<P>(0);
            let value = self.read(address);
            let result = operation(&mut self.cpu, value);
            self.idle(1);
            self.write(address, result);
        } else {
            let value = self.get::<P>(operand);
            let result = operation(&mut self.cpu, value);
            self.set::<P>(operand, result);
        }
    }

    #[inline(always)]
    fn load_a(&mut self, address: u16) {
        self.cpu.memptr = address.wrapping_add(1);
        self.cpu.a = self.read(address);
    }

    #[inline(always)]
    fn store_a(&mut self, address: u16) {
        self.cpu.memptr = u16::from_be_bytes([self.cpu.a, address.wrapping_add(1) as u8]);
        self.write(address, self.cpu.a);
    }

    #[inline(always)]
    fn jr(&mut self, taken: bool) {
        let displacement = self.immediate() as i8;
        if taken {
            self.idle(5);
            self.jump(self.cpu.pc.wrapping_add_signed(displacement.into()));
        }
    }

    #[inline(always)]
    fn djnz(&mut self) {
        self.idle(1);
        self.cpu.bc = self.cpu.bc.wrapping_sub(0x100);
        self.jr(self.cpu.b() != 0);
    }

    #[inline(always)]
    fn jp(&mut self, taken: bool) {
        self.cpu.memptr = self.immediate_word();
        if taken {
            self.leap(self.cpu.memptr);
        }
    }

    #[inline(always)]
    fn leap(&mut self, target: u16) {
        self.bus.leap(self.cpu.pc, target);
        self.cpu.pc = target;
    }

    #[inline]
    fn call(&mut self, taken: bool) {
        self.cpu.memptr = self.immediate_word();
        if taken {
            self.bus.leap(self.cpu.pc, self.cpu.memptr);
            self.enter(self.cpu.memptr);
        }
    }

    #[inline]
    fn enter(&mut self, routine: u16) {
        self.idle(1);
        self.push(self.cpu.pc);
        self.jump(routine);
    }

    #[inline(always)]
    fn ret(&mut self, taken: bool) {
        self.idle(1);
        if taken {
            self.return_to_caller();
        }
    }

    #[inline]
    pub(super) fn return_to_caller(&mut self) {
        let address = self.pop();
        self.jump(address);
    }

    fn halt(&mut self) {
        self.cpu.halted = true;
        self.deadline = 0;
    }

    fn enable_interrupts(&mut self, enabled: bool) {
        self.cpu.iff1 = enabled;
        self.cpu.iff2 = enabled;
        if enabled { self.shield() } else { self.plan() }
    }

    fn exx(&mut self) {
        let [_, bc, de, hl] = &mut self.cpu.alternate;
        swap(bc, &mut self.cpu.bc);
        swap(de, &mut self.cpu.de);
        swap(hl, &mut self.cpu.hl);
    }

    fn exchange_with_stack<const P: u8>(&mut self) {
        self.cpu.memptr = self.pop();
        let top = self.cpu.memptr;
        let value = replace(self.pointer::<P>(), top);
        self.idle(1);
        self.push(value);
        self.idle(2);
    }

    fn in_immediate(&mut self) {
        let port = u16::from_le_bytes([self.immediate(), self.cpu.a]);
        self.cpu.memptr = port.wrapping_add(1);
        self.cpu.a = self.input(port);
    }

    fn out_immediate(&mut self) {
        let low = self.immediate();
        self.cpu.memptr = u16::from_le_bytes([low.wrapping_add(1), self.cpu.a]);
        self.output(u16::from_le_bytes([low, self.cpu.a]), self.cpu.a);
    }
}
