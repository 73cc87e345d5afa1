//! What the engine asks of a dialect. There are no string values, user functions or declared arrays, so the tokens
//! never lead it to those.

use std::cmp::Ordering;

use super::keywords::Word;
use super::program::{ARRAY, LOST_LABEL, NUMBER, STRING};
use super::{DIVIDE_BY_ZERO, INDEX_OUT_OF_RANGE, Interpreter, Stage};
use crate::basic::{Dialect, Engine, Error, Operand, Operator, Place, Register, Result, Scan, Tokens, Value, Work};
use crate::machine::ichigojam::keyboard::{DOWN, LEFT, RIGHT, UP};
use crate::machine::ichigojam::memory::{self, CODE, STACK_END, VARIABLES};

/// For the engine's tokens that this dialect lacks.
const NEVER: u8 = 0xFF;
/// The manual's limits.
const DEEPEST_GOSUB: u16 = 30;
const DEEPEST_FOR: u16 = 6;

fn own(word: Word, precedence: u8) -> Operator {
    Operator::Own { token: word.token(), precedence }
}

impl Dialect for Interpreter<'_> {
    type Number = i16;
    /// A letter, or [`ARRAY`].
    type Name = u8;
    type Stage = Stage;

    const TOKENS: Tokens = Tokens {
        equals: Word::Equal.token(),
        to: Word::To.token(),
        step: Word::Step.token(),
        then: Word::Then.token(),
        r#if: Word::If.token(),
        r#else: Word::Else.token(),
        next: Word::Next.token(),
        minus: Word::Minus.token(),
        data: NEVER,
        rem: NEVER,
        tab: NEVER,
        spc: NEVER,
        using: NEVER,
    };
    const FOR_FRAME: u16 = 12;
    const GOSUB_FRAME: u16 = 5;
    const STOPS_AT_LIMIT: bool = true;
    const ZERO_STEP_ENDS: bool = false;
    const SQUARE_SUBSCRIPTS: bool = true;
    const NEGATIVE_SUBSCRIPT: Option<Error> = Some(INDEX_OUT_OF_RANGE);
    const BAD_SUBSCRIPT: Error = INDEX_OUT_OF_RANGE;
    const DUPLICATE_DEFINITION: Error = Error::Syntax;
    const TOO_DEEP: Error = Error::FormulaTooComplex;

    fn engine(&self) -> &Engine<i16, u8, Stage> {
        &self.basic.engine
    }

    fn engine_mut(&mut self) -> &mut Engine<i16, u8, Stage> {
        &mut self.basic.engine
    }

    fn peek(&self, address: u16) -> u8 {
        self.bus.memory.read(address)
    }

    fn poke(&mut self, address: u16, value: u8) {
        self.bus.memory.write(address, value);
    }

    fn word(&self, address: u16) -> u16 {
        u16::from_le_bytes([self.peek(address), self.peek(address.wrapping_add(1))])
    }

    fn set_word(&mut self, address: u16, value: u16) {
        self.bus.memory.copy_in(address, &value.to_le_bytes());
    }

    fn get(&self, register: Register) -> u16 {
        match register {
            Register::Program => CODE,
            Register::Line => self.basic.line,
            Register::Stack => self.basic.stack,
            Register::StackBase => STACK_END,
            _ => 0,
        }
    }

    fn set(&mut self, register: Register, value: u16) {
        match register {
            Register::Line => self.basic.line = value,
            Register::Stack => self.basic.stack = value,
            _ => {}
        }
    }

    fn stack_limit(&self) -> u16 {
        STACK_END - DEEPEST_GOSUB * Self::GOSUB_FRAME - DEEPEST_FOR * Self::FOR_FRAME
    }

    /// With the prices of operands and functions, these fit two published timings of version 1.3: see the tests.
    fn charge(&mut self, work: Work) {
        self.cost += match work {
            Work::Statement | Work::If | Work::Next | Work::For => 11,
            Work::Operator => 3,
            Work::Goto | Work::Gosub | Work::Return => 2,
            Work::Skipped(bytes) => u64::from(bytes) / 2,
            Work::Literal(bytes) => u64::from(bytes) / 2,
            Work::Searched(lines) => u64::from(lines) / 8,
            _ => 0,
        };
    }

    fn is_overdue(&self) -> bool {
        false
    }

    fn token_length(&self, address: u16) -> u16 {
        if matches!(self.peek(address), NUMBER | STRING) { 3 } else { 1 }
    }

    /// The engine's own sums have precedence 8, and its minus sign 12.
    fn operator(token: u8) -> Option<Operator> {
        use Word::*;
        let word = Word::of(token)?;
        Some(match word {
            Times | Divide | Modulo | ShiftLeft | ShiftRight | BitAnd | BitXor => own(word, 11),
            Plus => Operator::Add,
            Minus => Operator::Subtract,
            BitOr => own(word, 8),
            Equal | Unequal | Less | AtMost | Greater | AtLeast => own(word, 7),
            And => own(word, 5),
            Or => own(word, 4),
            _ => return None,
        })
    }

    fn operand(&mut self) -> Result<Operand<i16, u8>> {
        self.cost += 2;
        let token = self.next_token();
        let value = match (token, Word::of(token)) {
            (NUMBER | STRING, _) => self.inline_word() as i16,
            (b'A'..=b'Z' | ARRAY, _) => return Ok(Operand::Variable(token)),
            (LOST_LABEL, _) => return Err(Error::UndefinedLine),
            (_, Some(word @ (Word::Not | Word::BitNot))) => return Ok(Operand::Prefix(own(word, 12))),
            (_, Some(Word::Left)) => LEFT.into(),
            (_, Some(Word::Right)) => RIGHT.into(),
            (_, Some(Word::Up)) => UP.into(),
            (_, Some(Word::Down)) => DOWN.into(),
            (_, Some(Word::Space)) => b' '.into(),
            (_, Some(word)) if word.is_function() && self.accept_all(b"()") => self.function(word, &[])?,
            (_, Some(word)) if word.is_function() => return Ok(Operand::Function(token.into())),
            _ => return Err(Error::Syntax),
        };
        Ok(Operand::Value(Value::Number(value)))
    }

    fn name(&mut self) -> Result<u8> {
        match self.next_token() {
            name @ (b'A'..=b'Z' | ARRAY) => Ok(name),
            _ => Err(Error::Syntax),
        }
    }

    /// A jump takes any expression, and nothing else names a line.
    fn line_number(&mut self) -> Result<Option<u16>> {
        Ok(None)
    }

    fn accept_goto(&mut self) -> bool {
        self.accept(Word::Goto.token())
    }

    fn integer(value: i16) -> i16 {
        value
    }

    fn checks_ranges(&self) -> bool {
        false
    }

    fn whole(&mut self, number: i16) -> Result<i16> {
        Ok(number)
    }

    fn binary(&mut self, operator: Operator, left: i16, right: i16) -> Result<i16> {
        use Word::*;
        let word = match operator {
            Operator::Add => Plus,
            Operator::Subtract => Minus,
            Operator::Own { token, .. } => Word::of(token).ok_or(Error::Syntax)?,
            _ => return Err(Error::Syntax),
        };
        Ok(match word {
            Divide | Modulo if right == 0 => return Err(DIVIDE_BY_ZERO),
            Plus => left.wrapping_add(right),
            Minus => left.wrapping_sub(right),
            Times => left.wrapping_mul(right),
            Divide => left.wrapping_div(right),
            Modulo => left.wrapping_rem(right),
            ShiftLeft => shift(left, right.into()),
            ShiftRight => shift(left, -i32::from(right)),
            BitAnd => left & right,
            BitXor => left ^ right,
            BitOr => left | right,
            BitNot => !right,
            Equal => (left == right).into(),
            Unequal => (left != right).into(),
            Less => (left < right).into(),
            AtMost => (left <= right).into(),
            Greater => (left > right).into(),
            AtLeast => (left >= right).into(),
            And => (left != 0 && right != 0).into(),
            Or => (left != 0 || right != 0).into(),
            Not => (right == 0).into(),
            _ => return Err(Error::Syntax),
        })
    }

    fn negate(&mut self, number: i16) -> Result<i16> {
        Ok(number.wrapping_neg())
    }

    fn not(&mut self, number: i16) -> Result<i16> {
        Ok((number == 0).into())
    }

    fn compare(&mut self, left: i16, right: i16) -> Ordering {
        left.cmp(&right)
    }

    fn sign(number: i16) -> Ordering {
        number.cmp(&0)
    }

    fn parse_number(&mut self, _: &[u8]) -> Result<(i16, usize)> {
        Err(Error::Syntax)
    }

    fn kind(_: u8) -> u8 {
        0
    }

    fn number_size(_: u8) -> Option<u16> {
        Some(2)
    }

    fn convert(&mut self, _: u8, number: i16) -> Result<i16> {
        Ok(number)
    }

    fn find(&mut self, name: u8) -> Result<Option<Place>> {
        self.find_or_create(name).map(Some)
    }

    fn find_or_create(&mut self, name: u8) -> Result<Place> {
        match name {
            b'A'..=b'Z' => Ok(Place { address: VARIABLES + 2 * u16::from(name - b'A'), kind: 0 }),
            _ => Err(Error::Syntax),
        }
    }

    fn array_shape(&mut self, _: u8) -> Option<u16> {
        None
    }

    fn allocate_array(&mut self, _: u8, _: u32) -> Result<u16> {
        Err(Error::Syntax)
    }

    fn element(&mut self, name: u8, subscripts: &[u16]) -> Result<Place> {
        match (name, subscripts) {
            (ARRAY, &[index]) if index < (VARIABLES - memory::ARRAY) / 2 => {
                Ok(Place { address: memory::ARRAY + 2 * index, kind: 0 })
            }
            (ARRAY, [_]) => Err(INDEX_OUT_OF_RANGE),
            _ => Err(Error::Syntax),
        }
    }

    fn load(&mut self, place: Place) -> Result<Value<i16>> {
        Ok(Value::Number(self.word(place.address) as i16))
    }

    fn store(&mut self, place: Place, value: Value<i16>) -> Result<()> {
        self.set_word(place.address, value.number()? as u16);
        Ok(())
    }

    fn require_string_room(&mut self, _: u8) -> Result<()> {
        Err(Error::Syntax)
    }

    fn define_function(&mut self, _: u8, _: u16) -> Result<()> {
        Err(Error::Syntax)
    }

    fn function_definition(&mut self, _: u8) -> Result<Option<u16>> {
        Ok(None)
    }

    fn statement(&mut self, token: u8) -> Result<()> {
        self.run_statement(token)
    }

    fn resume(&mut self, stage: Stage) -> Result<()> {
        match stage {
            Stage::Answer { address, length } => self.read_answer(address, length),
            Stage::Unused => Ok(()),
        }
    }

    fn call(&mut self, function: u16, arguments: &[Value<i16>]) -> Result<Value<i16>> {
        let word = Word::of(function as u8).ok_or(Error::Syntax)?;
        let numbers = arguments.iter().map(|argument| argument.number()).collect::<Result<Vec<_>>>()?;
        self.function(word, &numbers).map(Value::Number)
    }

    fn between_statements(&mut self) -> Result<bool> {
        Ok(false)
    }

    fn entered_line(&mut self, _: u16) {}

    fn ran_off_the_end(&mut self) -> Result<()> {
        self.end(0);
        Ok(())
    }
}

impl Interpreter<'_> {
    /// Reads the word that follows [`NUMBER`] or [`STRING`].
    pub(super) fn inline_word(&mut self) -> u16 {
        let word = self.word(self.engine().at);
        self.skip(2);
        word
    }
}

/// To the left, or by a negative count to the right. Zeros come in at either end.
fn shift(value: i16, count: i32) -> i16 {
    let bits = value as u16;
    (if count < 0 { bits.unbounded_shr(count.unsigned_abs()) } else { bits.unbounded_shl(count as u32) }) as i16
}
