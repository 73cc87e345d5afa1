//! The Math-Pack: arithmetic on DAC and ARG, for machine code. Its plain moves are assembly.

use std::cmp::Ordering;

use super::bcd::Bcd;
use super::machine_code::DAC_WORD;
use super::number::{Number, in_radix, kind};
use super::token::function;
use super::{Interpreter, pace, print};
use crate::basic::using::NumberField;
use crate::basic::{Dialect, Error, Operator, Result, Scan};
use crate::cpu::z80::flag;
use crate::machine::msx::firmware::rom::*;

impl Interpreter<'_> {
    pub(super) fn math_pack(&mut self, entry: u16) -> Result<()> {
        let double = |address| Number::from_bytes(kind::DOUBLE, self.g.bytes(address));
        let (dac, arg, value) = (double(DAC), double(ARG), self.accumulated_number());
        let [de, hl] = [self.g.cpu.de, self.g.cpu.hl].map(|word| Number::Integer(word as i16));
        let single = |number: Number| Number::from_bytes(kind::SINGLE, number.real().to_bytes());
        let result = match entry {
            DECSUB => self.operate(Operator::Subtract, dac, arg)?,
            DECADD => self.operate(Operator::Add, dac, arg)?,
            DECMUL => self.operate(Operator::Multiply, dac, arg)?,
            DECDIV => self.operate(Operator::Divide, dac, arg)?,
            DBLEXP => self.operate(Operator::Power, dac, arg)?,
            SGNEXP => self.operate(Operator::Power, single(dac), single(arg))?,
            DECNRM => dac,
            DECROU => {
                let (real, guard) = (dac.real(), self.g.peek(DAC + 8) >> 4);
                Number::Double(Bcd::new(
                    real.negative,
                    (real.mantissa * 10 + u64::from(guard)).into(),
                    i32::from(real.exponent) - 15,
                )?)
            }
            ISUB => self.operate(Operator::Subtract, de, hl)?,
            IADD => self.operate(Operator::Add, de, hl)?,
            IMULT => self.operate(Operator::Multiply, de, hl)?,
            IDIV => self.operate(Operator::IntegerDivide, de, hl)?,
            INTEXP => self.operate(Operator::Power, de, hl)?,
            IMOD => {
                self.g.cpu.de = self.operate(Operator::IntegerDivide, de, hl)?.to_u16()?;
                Number::whole(de.to_i32()? % hl.to_i32()?)
            }
            NEG => self.negated(value),
            FIN => {
                let (number, length) = self.parse_number(&self.text_until(self.g.cpu.hl, |_| false))?;
                self.g.cpu.hl = self.g.cpu.hl.wrapping_add(length as u16);
                self.accumulate(number);
                return Ok(());
            }
            _ => return self.math_pack_function(entry, dac, arg, value),
        };
        // The routines for double precision leave VALTYP as they found it.
        if (DECSUB..=DECDIV).contains(&entry) {
            self.g.set_bytes(DAC, &result.real().to_bytes());
        } else {
            self.deliver(result);
        }
        Ok(())
    }

    fn deliver(&mut self, result: Number) {
        self.accumulate(result);
        if let Number::Integer(value) = result {
            self.g.cpu.hl = value as u16;
        }
    }

    fn math_pack_function(&mut self, entry: u16, dac: Number, arg: Number, value: Number) -> Result<()> {
        let (token, argument) = match entry {
            COS => (function::COS, dac),
            SIN => (function::SIN, dac),
            TAN => (function::TAN, dac),
            ATN => (function::ATN, dac),
            LOG => (function::LOG, dac),
            SQR => (function::SQR, dac),
            EXP => (function::EXP, dac),
            RND => (function::RND, dac),
            ABSFN => (function::ABS, value),
            SGN => (function::SGN, value),
            FRCINT => (function::CINT, value),
            FRCSNG => (function::CSNG, value),
            FRCDBL => (function::CDBL, value),
            FIXER => (function::FIX, value),
            INT => (function::INT, value),
            _ => return self.math_pack_service(entry, dac, arg, value),
        };
        self.mathematical(token, argument).unwrap_or(Err(Error::Syntax)).map(|result| self.deliver(result))
    }

    fn math_pack_service(&mut self, entry: u16, dac: Number, arg: Number, value: Number) -> Result<()> {
        let cpu = &*self.g.cpu;
        let ordering: Ordering = match entry {
            SIGN => dac.real().sign(),
            XDCOMP => dac.real().compare(arg.real()),
            ICOMP => (cpu.hl as i16).cmp(&(cpu.de as i16)),
            FCOMP => {
                Bcd::from_bytes(&self.g.bytes::<4>(DAC)).compare(Bcd::from_bytes(&[cpu.c(), cpu.b(), cpu.e(), cpu.d()]))
            }
            UMULT => {
                self.g.cpu.de = cpu.bc.checked_mul(cpu.de).ok_or(super::error::SUBSCRIPT_OUT_OF_RANGE)?;
                self.take(pace::INTEGER_PRODUCT);
                return Ok(());
            }
            _ => return self.write_numeral(entry, value),
        };
        self.take(pace::REAL_COMPARISON);
        let cpu = &mut *self.g.cpu;
        cpu.a = ordering as u8;
        cpu.set_flag(flag::ZERO, ordering.is_eq());
        cpu.set_flag(flag::SIGN | flag::CARRY, ordering.is_lt());
        Ok(())
    }

    fn write_numeral(&mut self, entry: u16, value: Number) -> Result<()> {
        let (format, word) = (self.g.cpu.a, self.g.word(DAC_WORD));
        let bit = |number: u8| format >> number & 1 != 0;
        let text = match entry {
            FOUTB => in_radix(word, 2).into_iter().collect(),
            FOUTO => in_radix(word, 8).into_iter().collect(),
            FOUTH => in_radix(word, 16).into_iter().collect(),
            _ if !bit(7) => value.numeral().into_iter().collect(),
            _ => {
                let field = NumberField {
                    rounds_last: false,
                    before: self.g.cpu.b().into(),
                    after: usize::from(self.g.cpu.c()).checked_sub(1),
                    commas: bit(6),
                    asterisks: bit(5),
                    currency: bit(4).then_some(if self.g.config().japanese { b'\\' } else { b'$' }),
                    plus: bit(3),
                    sign_follows: bit(2),
                    exponent: bit(0),
                };
                print::formatted(field, value)?
            }
        };
        self.take(pace::numeral(value));
        self.g.cpu.hl = FBUFFR + 1;
        self.g.set_bytes(FBUFFR + 1, &text);
        self.g.poke(FBUFFR + 1 + text.len() as u16, 0);
        Ok(())
    }
}
