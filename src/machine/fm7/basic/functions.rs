//! The functions.

use std::io::Write;

use super::super::firmware::monitor::command;
use super::float::Float;
use super::keywords::function::*;
use super::number::{self, Number};
use super::{Interpreter, Stage, Value, channels, code, cost, decimal, maths, rom};
use crate::basic::channels::{Access, require_open};
use crate::basic::strings::{self, Function};
use crate::basic::{Bytes, Dialect, Error, Evaluate, Home, Register, Result, Scan, Waiting, stack_in_use};
use crate::cpu::mc6809::Bus as _;

/// What the analogue port reads without its card.
const NO_VOLTAGE: i64 = 255;

pub fn whole(value: impl Into<i64>) -> Value {
    Value::Number(Number::whole(value.into()))
}

pub fn string_function(token: u8) -> Option<Function> {
    Some(match token {
        LEN => Function::Len,
        ASC => Function::Asc,
        VAL => Function::Val,
        INSTR => Function::Instr,
        LEFT => Function::Left,
        RIGHT => Function::Right,
        MID => Function::Mid,
        CHR => Function::Chr,
        STRING => Function::String,
        SPACE => Function::Space,
        _ => return None,
    })
}

impl Interpreter<'_> {
    pub(super) fn call_function(&mut self, token: u8, arguments: &[Value]) -> Result<Value> {
        if let Some(function) = string_function(token) {
            let is_computed = |value: &Value| value.text().is_ok_and(|text| text.home == Home::Computed);
            if matches!(token, LEN | ASC | VAL | INSTR | STRING) && arguments.iter().any(is_computed) {
                self.release_temporary();
            }
            let result = strings::call(self, function, arguments)?;
            self.spend(cost::function(token));
            return Ok(result);
        }
        let result = match (token, arguments) {
            (FRE, [Value::Text(_)]) => {
                self.collect_garbage();
                Ok(whole(self.free_string_space()))
            }
            (POINT, &[x, y]) => self.point(x, y),
            (SCREEN, &[x, y, ref which @ ..]) if which.len() < 2 => self.screen_cell(x, y, which.first().copied()),
            (ANPORT, [_, _]) => Ok(whole(NO_VOLTAGE)),
            (INPUT, &[count, ref channel @ ..]) if channel.len() < 2 => {
                self.input_characters(count, channel.first().copied())
            }
            (CVI | CVS | CVD, &[text]) => {
                let (kind, bytes) = (2 << (token - CVI), self.basic.engine.copy(text.text()?));
                let bytes = bytes.get(..kind.into()).ok_or(Error::IllegalFunctionCall)?;
                Ok(Value::Number(Number::from_bytes(kind, std::array::from_fn(|n| bytes[n % bytes.len()]))))
            }
            (DSKI, &[drive, track, sector]) => self.read_sector([drive, track, sector]),
            (_, &[argument]) => self.numeric_function(token, argument.number()?),
            _ => Err(Error::Syntax),
        };
        result.inspect(|_| self.spend(cost::function(token)))
    }

    fn numeric_function(&mut self, token: u8, x: Number) -> Result<Value> {
        let single = |function: fn(Float) -> Result<Float>| function(x.single()?).map(Number::Single);
        let mut text = Bytes::new();
        self.spend(cost::argument(token, x));
        let number = match token {
            SGN => Number::Integer(Self::sign(x) as i16),
            INT => x.map(Float::floor),
            FIX => x.map(Float::truncated),
            ABS => x.map(Float::magnitude),
            SQR => single(maths::square_root)?,
            LOG => single(maths::logarithm)?,
            EXP => single(maths::exponential)?,
            SIN => single(maths::sine)?,
            COS => single(maths::cosine)?,
            TAN => single(maths::tangent)?,
            ATN => single(maths::arctangent)?,
            CINT | CSNG | CDBL => self.convert(2 << (token - CINT), x)?,
            RND => self.random(x)?,
            FRE => {
                let in_use = stack_in_use(self) - Self::stacked(Waiting::Function);
                let room = i64::from(self.get(Register::Stack)) - i64::from(self.word(rom::ARRAYS_END));
                Number::whole(room - i64::from(in_use))
            }
            PEEK => Number::Integer(self.bus.read(x.address()?, self.cpu.now).into()),
            POS | LPOS => {
                let channel = match self.byte_of(Value::Number(x))? {
                    _ if token == LPOS => channels::PRINTER,
                    channels::SCREEN => channels::SCREEN,
                    number if require_open(self, number)? == Access::Input => return Err(code::BAD_FILE_MODE),
                    number => number,
                };
                Number::Integer(self.column(channel)?.into())
            }
            EOF | LOF | LOC => {
                return self.byte_of(Value::Number(x)).and_then(|channel| self.file_function(token, channel));
            }
            DSKF => return self.byte_of(Value::Number(x)).and_then(|drive| self.free_clusters(drive)),
            PEN => return Err(code::DEVICE_UNAVAILABLE),
            _ => {
                match token {
                    STR => (text, self.made_text) = (self.format(x), true),
                    HEX => write!(text, "{:X}", x.address()?).unwrap_or(()),
                    OCT => write!(text, "{:o}", x.address()?).unwrap_or(()),
                    MKI | MKS | MKD => text.extend(x.converted(2 << (token - MKI))?.bytes()),
                    _ => return Err(Error::Syntax),
                }
                return strings::new(self, &text);
            }
        };
        Ok(Value::Number(number))
    }

    pub(super) fn format(&mut self, number: Number) -> Bytes {
        self.spend(cost::format(number));
        decimal::format(number)
    }

    /// The functions that take no arguments.
    pub(super) fn variable_function(&mut self, token: u8) -> Result<Value> {
        match token {
            INKEY => {
                let [key, count, ..] = self.ask(&[&[command::INKEY, 0]])?;
                self.spend(cost::function(INKEY));
                strings::new(self, &[key][..count.min(1).into()])
            }
            CSRLIN => {
                let [_, row] = self.cursor()?;
                self.spend(cost::function(CSRLIN));
                Ok(whole(row))
            }
            RND => self.call_function(RND, &[whole(1)]),
            _ => self.clock_function(token == DATE),
        }
    }

    /// A negative argument is the new seed, and zero repeats the last number.
    fn random(&mut self, x: Number) -> Result<Number> {
        let (x, mut seed) = (x.single()?, u32::from_be_bytes(self.bytes_at(rom::RANDOM_SEED)));
        if !x.is_zero() {
            seed = maths::next_random(if x.is_negative() { (x.mantissa() >> 32) as u32 } else { seed });
            self.poke_all(rom::RANDOM_SEED, seed.to_be_bytes());
        }
        maths::random_value(seed).map(Number::Single)
    }

    pub(super) fn randomize(&mut self) -> Result<()> {
        match self.optional(Self::number)? {
            Some(seed) => self.seed(seed),
            None => self.ask_for_seed(),
        }
    }

    fn ask_for_seed(&mut self) -> Result<()> {
        self.say(b"Random Number Seed (-32768 to 32767)? ");
        self.pause(Stage::AwaitSeed)
    }

    pub(super) fn await_seed(&mut self) -> Result<()> {
        let Some(line) = self.read_line_for_program()? else { return Ok(()) };
        match decimal::parse(&line).and_then(|(seed, used)| Ok((seed.converted(number::INTEGER)?, used))) {
            Ok((seed, used)) if used == line.len() => self.seed(seed),
            _ => self.ask_for_seed(),
        }
    }

    /// The seed's last byte stays, so the same number does not give the same series twice.
    fn seed(&mut self, seed: Number) -> Result<()> {
        self.set_word(rom::RANDOM_SEED + 1, seed.rounded()? as u16);
        self.random(Number::Integer(1)).map(drop)
    }
}
