//! Opcodes D9 E0 to D9 FF: constants, and functions of the top of the stack.

use std::f64::consts::LN_2;

use super::float::{Arithmetic, Class, Float, Format, ZERO_DIVIDE};
use super::{C0, C1, C2, C3, Fpu};

/// 1, log2(10), log2(e), pi, log10(2), ln(2) and 0.
pub const CONSTANTS: [Float; 7] = [
    Float::ONE,
    Float::new(0x4000, 0xD49A_784B_CD1B_8AFE),
    Float::new(0x3FFF, 0xB8AA_3B29_5C17_F0BC),
    Float::new(0x4000, 0xC90F_DAA2_2168_C235),
    Float::new(0x3FFD, 0x9A20_9A84_FBCF_F799),
    Float::new(0x3FFE, 0xB172_17F7_D1CF_79AC),
    Float::ZERO,
];

fn double(value: Float) -> f64 {
    let mut math = Arithmetic::NEAREST;
    f64::from_bits(math.quick_ieee(value, Format::DOUBLE).unwrap_or_else(|| math.ieee(value, Format::DOUBLE)))
}

impl Fpu {
    /// The bits of a NaN differ between hosts, so none is passed on.
    fn result(&mut self, value: f64) -> Float {
        match Float::quick_from_ieee(value.to_bits(), Format::DOUBLE) {
            Some(ordinary) => ordinary,
            None if value.is_nan() => self.math.invalid(),
            None => Float::from_ieee(value.to_bits(), Format::DOUBLE),
        }
    }

    /// `code` is the low six bits of the second byte. `None` if there is no such instruction.
    pub(super) fn function(&mut self, code: u8) -> Option<()> {
        match code | 0xC0 {
            0xE5 => self.examine(),
            constant @ 0xE8..=0xEF => self.push(*CONSTANTS.get(usize::from(constant & 7))?),
            0xF6 => self.turn(7),
            0xF7 => self.turn(1),
            code @ (0xF1 | 0xF3 | 0xF5 | 0xF8 | 0xF9 | 0xFD) => self.of_two(code),
            code @ (0xF2 | 0xFB | 0xFE | 0xFF) => self.circular(code),
            0xE2 | 0xE3 | 0xE6 | 0xE7 => return None,
            code => {
                let x = self.get(0);
                let result = match code {
                    0xE0 => x.negated(),
                    0xE1 => x.with_sign(false),
                    0xE4 => {
                        self.compare(Float::ZERO, false);
                        x
                    }
                    0xF0 => self.result(libm::expm1(double(x) * LN_2)),
                    0xF4 => self.extract(x),
                    0xFA => self.math.square_root(x),
                    _ => self.math.round_to_integer(x),
                };
                self.set(0, result);
            }
        }
        Some(())
    }

    fn examine(&mut self) {
        let value = self.registers[self.physical(0)];
        self.conditions = (u16::from(value.is_negative()) * C1)
            | match value.class() {
                _ if !self.is_used(0) => C3 | C0,
                _ if value.is_denormal() => C3 | C2,
                Class::Zero => C3,
                Class::Finite(..) => C2,
                Class::Infinite => C2 | C0,
                Class::Nan => C0,
            };
    }

    /// FXTRACT: leaves the exponent, makes room above it, and returns the significand.
    fn extract(&mut self, x: Float) -> Float {
        let (exponent, significand) = match x.class() {
            Class::Finite(exponent, mantissa) => {
                (Float::from_integer(exponent.into()), Float::new(Float::ONE.top, mantissa).with_sign(x.is_negative()))
            }
            Class::Zero => {
                self.math.raised |= ZERO_DIVIDE;
                (Float::INFINITY.negated(), x)
            }
            Class::Infinite => (Float::INFINITY, x),
            Class::Nan => (x, x),
        };
        self.set(0, exponent);
        self.push(significand);
        self.get(0)
    }

    /// FYL2X, FPATAN, FPREM1, FPREM, FYL2XP1 and FSCALE.
    fn of_two(&mut self, code: u8) {
        let (x, y) = (self.get(0), self.get(1));
        let result = match code {
            0xF5 | 0xF8 => {
                let (rest, quotient) = self.math.remainder(x, y, code == 0xF5);
                let bits = |quotient: u8| (0..).zip([C1, C3, C0]).map(|(n, c)| u16::from(quotient >> n & 1) * c).sum();
                self.conditions = quotient.map_or(C2, bits);
                rest
            }
            0xFD => self.math.scale(x, y),
            0xF3 => self.result(libm::atan2(double(y), double(x))),
            _ => {
                let logarithm = match x.class() {
                    _ if code == 0xF9 => libm::log1p(double(x)) / LN_2,
                    // Beyond a double's range.
                    Class::Finite(exponent, mantissa) if exponent.abs() > 1000 && !x.is_negative() => {
                        f64::from(exponent) + libm::log2(double(Float::new(Float::ONE.top, mantissa)))
                    }
                    _ => libm::log2(double(x)),
                };
                let logarithm = self.result(logarithm);
                self.math.multiply(y, logarithm)
            }
        };
        if matches!(code, 0xF1 | 0xF3 | 0xF9) {
            self.pop();
        }
        self.set(0, result);
    }

    /// FPTAN, FSINCOS, FSIN and FCOS. An argument of 2^63 or more is left alone, with C2 set.
    fn circular(&mut self, code: u8) {
        let x = self.get(0);
        if matches!(x.class(), Class::Finite(63.., _)) {
            self.conditions |= C2;
            return;
        }
        self.conditions &= !C2;
        let x = double(x);
        let (first, second) = match code {
            0xF2 => (libm::tan(x), Some(1.0)),
            0xFB => {
                let (sine, cosine) = libm::sincos(x);
                (sine, Some(cosine))
            }
            0xFE => (libm::sin(x), None),
            _ => (libm::cos(x), None),
        };
        let first = self.result(first);
        self.set(0, first);
        if let Some(second) = second.map(|second| self.result(second)) {
            self.push(second);
        }
    }
}
