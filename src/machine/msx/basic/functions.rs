//! Operands, and which code computes each function.

use super::error::MISSING_OPERAND;
use super::number::{Number, in_radix};
use super::token::{self, function};
use super::variables::Name;
use super::{Interpreter, crunch, pace, turbo_pace};
use crate::basic::strings::{self, Function};
use crate::basic::{Dialect, Error, Evaluate, Operand, Result, Scan, Value, stack_in_use};
use crate::machine::msx::firmware::rom::*;

/// The high byte of a function's code, beside [`token::FUNCTION`]: USR with its digit, and POINT STEP.
const NUMBERED_USR: u8 = 1;
const STEPPED: u8 = 2;
/// What the original's own stack holds for a statement, beside its expression.
const STATEMENT_STACK: i32 = 2;

pub(super) fn integer(value: impl Into<i32>) -> Result<Value<Number>> {
    Ok(Value::Number(Number::whole(value.into())))
}

pub(super) fn string_function(code: u16) -> Option<Function> {
    Some(match code.to_be_bytes() {
        [0, token::STRING] => Function::String,
        [0, token::INSTR] => Function::Instr,
        [token::FUNCTION, function::LEFT] => Function::Left,
        [token::FUNCTION, function::RIGHT] => Function::Right,
        [token::FUNCTION, function::MID] => Function::Mid,
        [token::FUNCTION, function::LEN] => Function::Len,
        [token::FUNCTION, function::ASC] => Function::Asc,
        [token::FUNCTION, function::CHR] => Function::Chr,
        [token::FUNCTION, function::VAL] => Function::Val,
        [token::FUNCTION, function::SPACE] => Function::Space,
        _ => return None,
    })
}

impl Interpreter<'_> {
    pub(super) fn read_operand(&mut self) -> Result<Operand<Number, Name>> {
        let (first, at) = (self.token(), self.basic.engine.at);
        match first {
            b'A'..=b'Z' => {
                self.take(pace::VARIABLE_READ);
                return self.read_name().map(Operand::Variable);
            }
            0 | b':' => return Err(MISSING_OPERAND),
            // Binary constants stay as text, and macro strings and machine code give all their numbers so.
            b'0'..=b'9' | b'.' | b'&' => {
                let (number, length) = self.parse_number(&self.text_until(at, |byte| byte >= 0x80))?;
                self.skip(length as u16);
                return Ok(Operand::Value(Value::Number(number)));
            }
            ..b' ' => {
                let number = crunch::constant_value(first, self.g.bytes(at.wrapping_add(1))).ok_or(Error::Syntax)?;
                self.skip(token::length(first));
                self.take(pace::constant(first));
                return Ok(Operand::Value(Value::Number(number)));
            }
            _ => self.skip(1),
        }
        let code = |high, low| Ok(Operand::Function(u16::from_be_bytes([high, low])));
        let value = match first {
            token::FUNCTION => return code(first, self.next_token()),
            token::NOT => return Ok(Operand::Not),
            token::FN => return self.read_name().map(Operand::UserFunction),
            token::USR => return code(NUMBERED_USR, self.usr_number()),
            token::POINT if self.accept(token::STEP) => return code(STEPPED, first),
            token::SPRITE | token::INPUT => return self.expect(b'$').and_then(|()| code(0, first)),
            token::VARPTR => {
                let bracket = self.basic.engine.at;
                self.expect(b'(')?;
                if self.token() != b'#' {
                    return self.read_name().map(Operand::Address);
                }
                self.basic.engine.at = bracket;
                return code(0, first);
            }
            token::POINT | token::STRING | token::INSTR | token::VDP | token::BASE | token::PLAY | token::DSKI => {
                return code(0, first);
            }
            token::TIME => integer(self.g.word(JIFFY)),
            token::ERR => integer(self.g.peek(ERRFLG)),
            token::ERL => integer(self.g.word(ERRLIN)),
            token::CSRLIN => integer(self.g.peek(CSRY).wrapping_sub(1)),
            token::INKEY => self.inkey(),
            token::ATTR => Err(Error::IllegalFunctionCall),
            _ => Err(Error::Syntax),
        };
        self.take_either(pace::function(first.into()), turbo_pace::function(first.into()));
        value.map(Operand::Value)
    }

    pub(super) fn call_function(&mut self, code: u16, arguments: &[Value<Number>]) -> Result<Value<Number>> {
        match string_function(code) {
            Some(function) => {
                if matches!(function, Function::String) {
                    self.basic.engine.release_last_argument();
                }
                strings::call(self, function, arguments)
            }
            None => self.call_own_function(code.to_be_bytes(), arguments),
        }
    }

    fn call_own_function(&mut self, code: [u8; 2], arguments: &[Value<Number>]) -> Result<Value<Number>> {
        match (code, arguments) {
            ([token::FUNCTION, token], &[argument]) => self.call_simple_function(token, argument),
            ([NUMBERED_USR, number], &[argument]) => self.usr(number, argument),
            ([high, token::POINT], &[x, y]) => self.point(x.number()?, y.number()?, high == STEPPED),
            ([0, token::INPUT], &[count]) => self.input_string(count, None),
            ([0, token::INPUT], &[count, channel]) => self.input_string(count, Some(channel)),
            ([0, token::DSKI], &[drive, sector]) => self.read_sector(drive, sector),
            ([0, token::VDP], &[number]) => {
                self.whole(number.number()?).and_then(|number| self.read_vdp(number)).and_then(integer)
            }
            ([0, token @ (token::SPRITE | token::BASE | token::PLAY | token::VARPTR)], &[argument]) => {
                let number = self.byte_of(argument)?;
                match token {
                    token::SPRITE => self.sprite_pattern(number),
                    token::BASE => integer(self.base(number)?),
                    token::VARPTR => integer(self.control_block(number)? as i16),
                    _ if self.is_part_playing(number) => integer(-1),
                    _ if number > 3 && self.basic.music.is_on() => integer(0),
                    _ if number > 3 => Err(Error::IllegalFunctionCall),
                    _ => integer(-i32::from(self.g.peek(MUSICF) & [7, 1, 2, 4][usize::from(number)] != 0)),
                }
            }
            _ => Err(Error::Syntax),
        }
    }

    /// The functions of one argument whose tokens have a prefix.
    fn call_simple_function(&mut self, token: u8, argument: Value<Number>) -> Result<Value<Number>> {
        use function::*;
        match (token, argument) {
            (FRE, Value::Text(_)) => {
                self.collect_garbage();
                return integer(self.free_string_space());
            }
            (FRE, _) => return integer(self.free_memory()),
            (POS, _) => return integer(self.g.peek(TTYPOS)),
            (LPOS, _) => return integer(self.g.peek(LPTPOS)),
            (STICK | STRIG | PDL | PAD, _) => return self.controller(token, argument),
            (EOF | LOC | LOF | FPOS, _) => return self.file_function(token, argument),
            (DSKF | CVI..=CVD | MKI..=MKD, _) => return self.disk_function(token, argument),
            _ => {}
        }
        let number = argument.number()?;
        if let Some(result) = self.mathematical(token, number) {
            return result.map(Value::Number);
        } else if token == STR {
            self.take(pace::numeral(number));
            return strings::new(self, &self.numeral(number));
        }
        self.take(pace::address(number));
        let word = number.to_u16()?;
        match token {
            PEEK => integer(self.g.peek(word)),
            INP => integer(self.g.input(word)),
            VPEEK => integer(self.vpeek(word)?),
            HEX => strings::new(self, &in_radix(word, 16)),
            OCT => strings::new(self, &in_radix(word, 8)),
            BIN => strings::new(self, &in_radix(word, 2)),
            _ => Err(Error::Syntax),
        }
    }

    fn free_memory(&self) -> i32 {
        i32::from(self.g.word(SAVSTK))
            - i32::from(self.g.word(STREND))
            - STATEMENT_STACK
            - i32::from(stack_in_use(self))
    }

    fn controller(&mut self, token: u8, argument: Value<Number>) -> Result<Value<Number>> {
        let (routine, numbers) = match token {
            function::STICK => (GTSTCK, 0..=2),
            function::STRIG => (GTTRIG, 0..=4),
            function::PDL => (GTPDL, 1..=12),
            _ => (GTPAD, 0..=if self.is_msx2() { 19 } else { 7 }),
        };
        let number = argument.number()?.to_i16()?;
        let Some(number) = u8::try_from(number).ok().filter(|number| numbers.contains(number)) else {
            return if self.is_compiled() { integer(0) } else { Err(Error::IllegalFunctionCall) };
        };
        self.call_guest(routine, |cpu| cpu.a = number)?;
        self.take(pace::truncation(argument.number()?));
        // Switches read -1, and a mouse's movements have a sign.
        let is_signed = routine == GTTRIG || routine == GTPAD && (matches!(number % 4, 0 | 3) || number >= 12);
        if is_signed { integer(self.g.cpu.a as i8) } else { integer(self.g.cpu.a) }
    }
}
