//! What the shared engine needs to know about BASIC 3.5.

use std::cmp::Ordering;

use super::float::Float;
use super::tokens::{self, *};
use super::variables::{INTEGER, Name, STRING};
use super::{Interpreter, SLICE, Stage, Value, code, cost, decimal, maths};
use crate::basic::{
    Dialect, Engine, Error, Evaluate, Operand, Operator, Place, Register, Result, Scan, Tokens, Waiting, Work,
};
use crate::machine::plus4::firmware::rom;

impl Interpreter<'_> {
    pub(super) fn address(&mut self) -> Result<u16> {
        let number = self.number()?;
        self.address_of(number)
    }

    pub(super) fn address_of(&mut self, number: Float) -> Result<u16> {
        self.spend(cost::to_address(number));
        if number.compare(Float::from_integer(0x10000)).is_gt() {
            return Err(Error::IllegalFunctionCall);
        }
        let address = u16::try_from(number.floor()).map_err(|_| Error::IllegalFunctionCall)?;
        self.set_word(rom::LINE_NUMBER, address);
        Ok(address)
    }

    pub(super) fn comma(&mut self) -> Result<&mut Self> {
        self.expect(b',').map(|()| self)
    }

    fn parsed(&mut self, parsed: decimal::Parsed) -> (Float, usize) {
        self.spend(cost::parse(&parsed));
        (parsed.number, parsed.length)
    }

    fn register_address(register: Register) -> u16 {
        match register {
            Register::Program => rom::PROGRAM,
            Register::Line => rom::CURRENT_LINE,
            Register::Stack => rom::STACK_POINTER,
            Register::Data => rom::DATA_POINTER,
            Register::DataLine => rom::DATA_LINE,
            Register::ErrorStatement => rom::ERROR_TEXT,
            _ => rom::ERROR_LINE,
        }
    }
}

/// The range check is the wrong way round: it lets everything through but -32768.
fn to_whole(number: Float) -> Result<i16> {
    if number.compare(Float::from_integer(i16::MIN.into())).is_eq() {
        return Err(Error::IllegalFunctionCall);
    }
    // Of a number beyond 32 bits the original keeps only the sign.
    Ok(i32::try_from(number.floor()).map_or(-i16::from(number.sign().is_lt()), |whole| whole as i16))
}

impl Dialect for Interpreter<'_> {
    type Number = Float;
    type Name = Name;
    type Stage = Stage;

    const TOKENS: Tokens = Tokens {
        equals: EQUALS,
        to: TO,
        step: STEP,
        then: THEN,
        r#if: IF,
        r#else: ELSE,
        next: NEXT,
        data: DATA,
        rem: REM,
        minus: MINUS,
        tab: TAB,
        spc: SPC,
        using: USING,
    };
    const FOR_FRAME: u16 = 18;
    const GOSUB_FRAME: u16 = 5;
    const STRAY_RETURN_ENDS_LOOPS: bool = false;
    const LOOPS_SHARE_VARIABLES: bool = false;
    const INHERITED_PARAMETERS: bool = true;
    const CONVERTS_RESULTS: bool = false;
    const TRIMS_ITEMS: bool = false;
    const NEGATIVE_SUBSCRIPT: Option<Error> = None;
    const BAD_SUBSCRIPT: Error = code::BAD_SUBSCRIPT;
    const DUPLICATE_DEFINITION: Error = code::REDIMENSIONED;
    const ARRAY_TOO_LARGE: Error = Error::OutOfMemory;
    const SWAPPED_LENGTHS: bool = true;
    const BAD_DATA: Option<Error> = Some(Error::TypeMismatch);
    const TOO_DEEP: Error = Error::FormulaTooComplex;
    const MOST_STACKED: Option<i16> = Some(207);

    fn engine(&self) -> &Engine<Float, Name, Stage> {
        &self.basic.engine
    }

    fn engine_mut(&mut self) -> &mut Engine<Float, Name, Stage> {
        &mut self.basic.engine
    }

    fn peek(&self, address: u16) -> u8 {
        self.g.peek(address)
    }

    fn poke(&mut self, address: u16, value: u8) {
        self.g.poke(address, value);
    }

    fn word(&self, address: u16) -> u16 {
        self.g.word(address)
    }

    fn set_word(&mut self, address: u16, value: u16) {
        self.g.set_word(address, value);
    }

    fn get(&self, register: Register) -> u16 {
        let word = self.word(Self::register_address(register));
        match register {
            Register::Statement => self.basic.statement,
            Register::StackBase => rom::STACK_TOP,
            Register::InHandler => !word,
            // Only the high byte marks a typed command.
            Register::Line if word >= 0xFF00 => crate::basic::DIRECT,
            _ => word,
        }
    }

    fn set(&mut self, register: Register, value: u16) {
        match register {
            Register::Statement => self.basic.statement = value,
            Register::InHandler if value == 0 => {
                self.g.store(rom::ERROR_NUMBER, &[0xFF; 3]);
                self.poke(rom::HANDLER_LINE + 1, self.peek(rom::HELD_TRAP));
            }
            Register::StackBase | Register::InHandler => {}
            _ => self.set_word(Self::register_address(register), value),
        }
    }

    fn stack_limit(&self) -> u16 {
        rom::STACK_BOTTOM
    }

    fn stacked(waiting: Waiting<Float>) -> i16 {
        match waiting {
            Waiting::Assignment => 4,
            Waiting::Bracket => 5,
            Waiting::Function => 8,
            Waiting::UserFunction => 10,
            Waiting::Prefix | Waiting::Operator(..) => 12,
            Waiting::Element => 14,
        }
    }

    fn charge(&mut self, work: Work) {
        self.spend(cost::of(work));
    }

    fn is_overdue(&self) -> bool {
        self.cycles > SLICE
    }

    fn token_length(&self, _: u16) -> u16 {
        1
    }

    fn operator(token: u8) -> Option<Operator> {
        use Operator::*;
        [Add, Subtract, Multiply, Divide, Power, And, Or, Greater, Equal, Less]
            .get(usize::from(token.wrapping_sub(PLUS)))
            .copied()
    }

    fn operand(&mut self) -> Result<Operand<Float, Name>> {
        if let Some(value) = self.hooked_operand()? {
            return Ok(Operand::Value(value));
        }
        let token = self.token();
        if token.is_ascii_digit() || token == b'.' {
            let at = self.basic.engine.at;
            let parsed =
                decimal::parse(|index| if index < 255 { self.text_at(at.saturating_add(index as u16)) } else { 0 })?;
            let (number, length) = self.parsed(parsed);
            self.skip(length as u16);
            return Ok(Operand::Value(Value::Number(number)));
        }
        if token.is_ascii_uppercase() {
            let name = self.name()?;
            return Ok(if self.is_reserved(name) {
                Operand::Value(self.reserved(name)?)
            } else {
                Operand::Variable(name)
            });
        }
        Ok(match self.next_token() {
            tokens::PI => Operand::Value(Value::Number(maths::PI)),
            NOT => Operand::Not,
            FN => Operand::UserFunction(self.name()?),
            function @ (SGN..=MID | RGR..=INSTR) => Operand::Function(function.into()),
            _ => return Err(Error::Syntax),
        })
    }

    fn name(&mut self) -> Result<Name> {
        self.read_name()
    }

    fn line_number(&mut self) -> Result<Option<u16>> {
        let mut number = None;
        while self.token().is_ascii_digit() {
            let longer = u32::from(number.unwrap_or(0)) * 10 + u32::from(self.next_token() & 15);
            number = Some(u16::try_from(longer).ok().filter(|&longer| longer <= HIGHEST_LINE).ok_or(Error::Syntax)?);
            self.spend(cost::LINE_DIGIT);
        }
        Ok(number)
    }

    fn accept_goto(&mut self) -> bool {
        self.accept(GOTO)
    }

    fn integer(value: i16) -> Float {
        Float::from_integer(value.into())
    }

    fn whole(&mut self, number: Float) -> Result<i16> {
        self.spend(cost::to_integer(number));
        to_whole(number)
    }

    fn check_argument(&self, function: u16, index: usize, argument: Value) -> Result<()> {
        match (function as u8, index) {
            (LEFT | RIGHT | MID, 0) | (INSTR, 0 | 1) => argument.text().map(drop),
            (MID, 1) => u8::try_from(to_whole(argument.number()?)?).map(drop).or(Err(Error::IllegalFunctionCall)),
            _ => Ok(()),
        }
    }

    fn binary(&mut self, operator: Operator, left: Float, right: Float) -> Result<Float> {
        let (cycles, result) = match operator {
            Operator::Add => (cost::add(left, right), right.plus(left)),
            Operator::Subtract => (cost::add(left, right.negated()), right.taken_from(left)),
            Operator::Multiply => (cost::multiply(left, right), right.times(left)),
            Operator::Divide => (cost::divide(left, right), left.over(right)),
            Operator::Power => (cost::power(left, right), maths::power(left, right)),
            _ => {
                let (left, right) = (self.whole(left.rounded()?)?, self.whole(right)?);
                (cost::LOGIC, Ok(Self::integer(if operator == Operator::And { left & right } else { left | right })))
            }
        };
        self.spend(cycles);
        result
    }

    fn negate(&mut self, number: Float) -> Result<Float> {
        self.spend(cost::SIGN);
        Ok(number.negated())
    }

    fn not(&mut self, number: Float) -> Result<Float> {
        self.spend(cost::NOT);
        self.whole(number).map(|whole| Self::integer(!whole))
    }

    fn compare(&mut self, left: Float, right: Float) -> Ordering {
        self.spend(if self.is_counting { cost::COMPARE_WITH_LIMIT } else { cost::COMPARE });
        left.rounded().unwrap_or(left).compare(right.rounded().unwrap_or(right))
    }

    fn sign(number: Float) -> Ordering {
        number.sign()
    }

    fn parse_number(&mut self, text: &[u8]) -> Result<(Float, usize)> {
        decimal::parse(|index| text.get(index).copied().unwrap_or(0)).map(|parsed| self.parsed(parsed))
    }

    fn is_true(&mut self, value: Value) -> Result<bool> {
        Ok(match value {
            Value::Number(number) => !number.is_zero(),
            Value::Text(text) => text.length != 0,
        })
    }

    fn kind(name: Name) -> u8 {
        name.kind()
    }

    fn number_size(kind: u8) -> Option<u16> {
        (kind != STRING).then_some(if kind == INTEGER { 2 } else { 5 })
    }

    fn convert(&mut self, kind: u8, number: Float) -> Result<Float> {
        let rounded = number.rounded()?;
        if kind == INTEGER { self.whole(rounded).map(Self::integer) } else { Ok(rounded) }
    }

    fn find(&mut self, name: Name) -> Result<Option<Place>> {
        Ok(self.find_variable(name))
    }

    fn find_or_create(&mut self, name: Name) -> Result<Place> {
        if self.is_reserved(name) { Err(Error::Syntax) } else { self.variable(name) }
    }

    fn array_shape(&mut self, name: Name) -> Option<u16> {
        self.find_array(name)
    }

    fn allocate_array(&mut self, name: Name, size: u32) -> Result<u16> {
        self.add_array(name, size)
    }

    fn element(&mut self, name: Name, subscripts: &[u16]) -> Result<Place> {
        let (place, _) = crate::basic::arrays::element(self, name, subscripts)?;
        Ok(self.note_place(name, place.address))
    }

    fn load(&mut self, place: Place) -> Result<Value> {
        self.load_value(place)
    }

    fn store(&mut self, place: Place, value: Value) -> Result<()> {
        self.store_value(place, value)
    }

    fn require_string_room(&mut self, length: u8) -> Result<()> {
        self.note_temporary(length);
        self.make_room(u16::from(length) + 2)
    }

    /// There are three descriptors for them, and PRINT USING's format may hold one.
    fn temporary_strings(&self) -> usize {
        let is_formatting = matches!(self.basic.engine.stage(), Some(Stage::PrintUsing { .. }));
        3 - usize::from(is_formatting && self.peek(rom::DESCRIPTOR_POINTER) != rom::DESCRIPTORS as u8)
    }

    fn read_literal(&mut self, length: u8) {
        self.note_temporary(length);
    }

    fn define_function(&mut self, name: Name, _: u16) -> Result<()> {
        self.store_function(name)
    }

    fn function_definition(&mut self, name: Name) -> Result<Option<u16>> {
        self.find_function(name)
    }

    /// This makes its entry. The search is paid for when the function is entered.
    fn seek_function(&mut self, name: Name) -> Result<()> {
        let cycles = self.cycles;
        if self.find_variable(name.of_function()).is_none() {
            self.find_function(name)?;
        } else {
            self.cycles = cycles;
        }
        Ok(())
    }

    fn statement(&mut self, token: u8) -> Result<()> {
        self.run_statement(token)
    }

    fn resume(&mut self, stage: Stage) -> Result<()> {
        self.resume_statement(stage)
    }

    fn call(&mut self, function: u16, arguments: &[Value]) -> Result<Value> {
        self.function(function as u8, arguments)
    }

    fn between_statements(&mut self) -> Result<bool> {
        self.basic.temporaries = 0;
        if std::mem::take(&mut self.basic.returns_to_code) {
            self.g.leave();
            return Ok(true);
        }
        self.check_stop()?;
        // Only the high byte of a link ends the program.
        let at = self.basic.engine.at;
        if self.text_at(at) == 0 && self.text_at(at.saturating_add(2)) == 0 {
            self.finish(false);
            return Ok(true);
        }
        if self.get(Register::Line) != crate::basic::DIRECT {
            self.set_word(rom::CONTINUE_TEXT, at);
        }
        Ok(self.hooked_statement())
    }

    fn entered_line(&mut self, _: u16) {
        self.poke(rom::RUNNING, 0x80);
        self.spend(cost::NEW_LINE);
    }

    fn ran_off_the_end(&mut self) -> Result<()> {
        self.finish(false);
        Ok(())
    }
}
