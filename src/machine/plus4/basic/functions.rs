//! Functions, and the reserved variables.

use std::io::Write;

use super::float::Float;
use super::tokens::*;
use super::variables::Name;
use super::{Interpreter, Value, code, cost, decimal, maths};
use crate::basic::strings::{self, Function};
use crate::basic::{Bytes, Dialect, Error, Evaluate, Result, Scan};
use crate::machine::plus4::firmware::rom;

pub const CLOCK_TEXT: [u8; 2] = [b'T', b'I' | 0x80];
const DISK_TEXT: [u8; 2] = [b'D', b'S' | 0x80];
const RESERVED: [[u8; 2]; 7] = [*b"TI", *b"ST", *b"DS", *b"ER", *b"EL", CLOCK_TEXT, DISK_TEXT];
const JIFFIES_A_SECOND: u32 = 60;

fn whole(value: impl Into<i64>) -> Value {
    Value::Number(Float::from_integer(value.into()))
}

impl Interpreter<'_> {
    pub(super) fn is_reserved(&mut self, name: Name) -> bool {
        RESERVED.contains(&name.bytes) && self.token() != b'('
    }

    pub(super) fn reserved(&mut self, name: Name) -> Result<Value> {
        let jiffies = (0..3).fold(0, |sum, index| sum << 8 | u32::from(self.peek(rom::JIFFIES + index)));
        Ok(match &name.bytes {
            b"TI" => {
                self.spend(cost::CLOCK);
                whole(jiffies)
            }
            b"ST" => whole(self.peek(rom::STATUS) as i8),
            b"ER" => whole(self.peek(rom::ERROR_NUMBER) as i8),
            b"EL" => whole(self.word(rom::ERROR_LINE)),
            b"DS" => whole(self.disk_status()?.iter().take(2).fold(0, |number, digit| number * 10 + (digit & 15))),
            &DISK_TEXT => self.disk_status().and_then(|text| strings::new(self, &text))?,
            _ => {
                let seconds = jiffies / JIFFIES_A_SECOND;
                self.spend(cost::CLOCK_TEXT);
                self.formatted(format_args!("{:02}{:02}{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60))?
            }
        })
    }

    /// An assignment to TI$.
    pub(super) fn set_clock(&mut self) -> Result<()> {
        let text = self.assigned(Self::string)?;
        self.spend(cost::CLOCK_SET);
        if text.len() != 6 || !text.iter().all(u8::is_ascii_digit) {
            return Err(Error::IllegalFunctionCall);
        }
        let seconds = text.chunks(2).fold(0, |sum, pair| sum * 60 + u32::from((pair[0] & 15) * 10 + (pair[1] & 15)));
        self.g.store(rom::JIFFIES, &(seconds * JIFFIES_A_SECOND).to_be_bytes()[1..]);
        Ok(())
    }

    fn formatted(&mut self, text: std::fmt::Arguments) -> Result<Value> {
        let mut bytes = Bytes::new();
        bytes.write_fmt(text).ok();
        strings::new(self, &bytes)
    }

    pub(super) fn function(&mut self, token: u8, arguments: &[Value]) -> Result<Value> {
        self.spend(cost::function(token));
        match (token, arguments) {
            (LEFT, _) => strings::call(self, Function::Left, arguments),
            (RIGHT, _) => strings::call(self, Function::Right, arguments),
            (MID, _) => strings::call(self, Function::Mid, arguments),
            (LEN, _) => strings::call(self, Function::Len, arguments),
            (CHR, _) => strings::call(self, Function::Chr, arguments),
            (VAL, _) => strings::call(self, Function::Val, arguments),
            (ASC, &[text]) => Ok(whole(*self.basic.engine.bytes(text.text()?).first().unwrap_or(&0))),
            (INSTR, &[_, _, start]) if self.byte_of(start)? == 0 => Err(Error::IllegalFunctionCall),
            (INSTR, &[_, wanted, ..]) if wanted.text()?.length == 0 => Ok(whole(0)),
            (INSTR, &[text, wanted]) => strings::call(self, Function::Instr, &[text, wanted]),
            (INSTR, &[_, _, Value::Text(_)]) => Err(Error::TypeMismatch),
            (INSTR, &[text, wanted, start]) => strings::call(self, Function::Instr, &[start, text, wanted]),
            (DEC, &[text]) => {
                let digits = self.basic.engine.bytes(text.text()?).iter().filter(|&&code| code != b' ');
                let number = digits.enumerate().try_fold(0, |number, (index, &code)| {
                    Some(number * 16 + char::from(code).to_digit(16).filter(|_| index < 4)?)
                });
                number.map(whole).ok_or(Error::IllegalFunctionCall)
            }
            (FRE, [_]) => {
                self.collect_garbage();
                Ok(whole(self.free_bytes()))
            }
            (POS, [_]) => Ok(whole(self.peek(rom::COLUMN))),
            (RGR, [_]) => Ok(whole(self.graphic_mode())),
            (USR, &[argument]) => {
                if !self.basic.returned {
                    self.set_result(argument)?;
                }
                self.call_guest(rom::USR_JUMP).and_then(|()| self.result())
            }
            (INSTR, _) => Err(Error::Syntax),
            (_, &[argument]) => self.function_of_number(token, argument),
            _ => Err(Error::Syntax),
        }
    }

    fn function_of_number(&mut self, token: u8, argument: Value) -> Result<Value> {
        let x = argument.number()?;
        let result = match token {
            SGN => Float::from_integer(x.sign() as i64),
            ABS => x.magnitude(),
            INT => x.whole_part(),
            SQR => maths::power(x, Float::HALF)?,
            LOG => maths::log(x)?,
            EXP => maths::exp(x)?,
            SIN => maths::sin(x)?,
            COS => maths::cos(x)?,
            TAN => maths::tan(x)?,
            ATN => maths::atn(x)?,
            RND => self.random(x)?,
            STR => {
                self.spend(cost::format(x));
                return strings::new(self, &decimal::format(x)?);
            }
            PEEK => {
                self.set_word(rom::TEXT_POINTER, self.basic.engine.at);
                return self.address_of(x).map(|address| whole(self.read_memory(address)));
            }
            HEX => return self.address_of(x).and_then(|number| self.formatted(format_args!("{number:04X}"))),
            _ => return self.byte_of(argument).and_then(|byte| self.function_of_byte(token, byte)),
        };
        self.spend(cost::mathematics(token, x));
        Ok(Value::Number(result))
    }

    fn function_of_byte(&mut self, token: u8, byte: u8) -> Result<Value> {
        match (token, byte) {
            (ERR, _) => strings::new(self, code::words(byte).ok_or(Error::IllegalFunctionCall)?.as_bytes()),
            // Colour 16 reads as 0.
            (RCLR, ..5) => Ok(whole(self.colour_of(byte).wrapping_add(1) & 15)),
            (RLUM, ..5) => Ok(whole(self.colour_of(byte) >> 4 & 7)),
            (RDOT, 0) => Ok(whole(self.pen().0)),
            (RDOT, 1) => Ok(whole(self.pen().1)),
            (RDOT, 2) => Ok(whole(self.pixel(self.pen()).unwrap_or(0))),
            (JOY, 1 | 2) => Ok(whole(self.joystick(byte))),
            _ => Err(Error::IllegalFunctionCall),
        }
    }

    /// As PEEK sees it: RAM under the ROMs, but the port and the chips as they are. To copy the font, programs
    /// spoil the instruction in RAM that turns the ROMs off.
    pub(super) fn read_memory(&mut self, address: u16) -> u8 {
        const ROM_IS_ON: u8 = 1;
        const STA: u8 = 0x8D;
        let hides_rom = self.peek(rom::PEEK_SWITCH) == STA && self.word(rom::PEEK_SWITCH + 1) == rom::ROM_OFF;
        match address {
            _ if !hides_rom => self.g.read(address),
            rom::TED_FONT => self.g.read(address) & !ROM_IS_ON,
            ..2 | 0xFD00..0xFF40 => self.g.read(address),
            _ => self.peek(address),
        }
    }

    fn random(&mut self, argument: Float) -> Result<Float> {
        let last = Float::unpack(std::array::from_fn(|index| self.peek(rom::RND_SEED + index as u16)));
        let seed = match argument.sign() {
            std::cmp::Ordering::Less => maths::scramble(argument)?,
            std::cmp::Ordering::Equal => {
                // The timers' low bytes become the number's high ones.
                let timers = u32::from_le_bytes([0, 2, 1, 3].map(|register| self.g.read(rom::TED + register)));
                // A statement's time passes only after it, so two calls in one would find the timers unmoved. On the
                // original TED's changing clock makes the low byte move by an amount that is as good as random.
                let moved = maths::next_seed(last)?.mantissa >> 8 & 0xFF;
                maths::scramble(Float { mantissa: timers ^ moved, ..Float::ZERO })?
            }
            _ => maths::next_seed(last)?,
        };
        self.g.store(rom::RND_SEED, &seed.pack()?);
        Ok(seed)
    }

    /// 1 is up and the rest follow clockwise; fire adds 128.
    fn joystick(&mut self, port: u8) -> u8 {
        const DIRECTIONS: [u8; 16] = [0, 1, 5, 0, 7, 8, 6, 0, 3, 2, 4, 0, 0, 0, 0, 0];
        self.g.write(rom::KEY_ROWS, 0xFF);
        self.g.write(rom::TED_KEYS, if port == 1 { 0xFA } else { 0xFD });
        let closed = !self.g.read(rom::TED_KEYS);
        DIRECTIONS[usize::from(closed & 15)] + if closed >= 0x40 { 128 } else { 0 }
    }
}
