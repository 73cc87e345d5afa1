//! MSX-BASIC as the shared engine sees it.

use std::cmp::Ordering;

use super::number::{Number, kind};
use super::variables::{ARRAY_HEADER, FUNCTION_MARK, Name};
use super::{Interpreter, SLICE, Stage, crunch, error, functions, pace, token, turbo_pace};
use crate::basic::extended::Extended;
use crate::basic::{
    Colon, Dialect, Engine, Error, Operand, Operator, Place, Register, Result, Scan, Tokens, Value, Waiting, Work,
    descriptor, flow, strings,
};
use crate::machine::msx::firmware::rom::*;

/// What is kept free under the stack for interrupts, the BIOS and USR routines.
const STACK_MARGIN: u16 = 120;

fn address(register: Register) -> u16 {
    match register {
        Register::Program => TXTTAB,
        Register::Line => CURLIN,
        Register::Statement => SAVTXT,
        Register::Stack => SAVSTK,
        Register::StackBase => STKTOP,
        Register::Data => DATPTR,
        Register::DataLine => DATLIN,
        Register::ErrorStatement => ERRTXT,
        Register::ErrorLine => ERRLIN,
        Register::InHandler => ONEFLG,
    }
}

impl Dialect for Interpreter<'_> {
    type Number = Number;
    type Name = Name;
    type Stage = Stage;

    const TOKENS: Tokens = Tokens {
        equals: token::EQUALS,
        to: token::TO,
        step: token::STEP,
        then: token::THEN,
        r#if: token::IF,
        r#else: token::ELSE,
        next: token::NEXT,
        data: token::DATA,
        rem: token::REM,
        minus: token::MINUS,
        tab: token::TAB,
        spc: token::SPC,
        using: token::USING,
    };
    const FOR_FRAME: u16 = 25;
    const GOSUB_FRAME: u16 = 7;
    const TRIMS_ITEMS: bool = false;
    const ZERO_STEP_ENDS: bool = false;
    const SQUARE_SUBSCRIPTS: bool = true;
    const MID_OVERLAPS: bool = true;
    const COLON: Colon = Colon::Text;
    const BAD_SUBSCRIPT: Error = error::SUBSCRIPT_OUT_OF_RANGE;
    const DUPLICATE_DEFINITION: Error = error::REDIMENSIONED_ARRAY;

    fn engine(&self) -> &Engine<Number, Name, Stage> {
        &self.basic.engine
    }

    fn engine_mut(&mut self) -> &mut Engine<Number, Name, Stage> {
        &mut self.basic.engine
    }

    #[inline]
    fn peek(&self, address: u16) -> u8 {
        self.g.peek(address)
    }

    fn poke(&mut self, address: u16, value: u8) {
        self.g.poke(address, value);
    }

    #[inline]
    fn word(&self, address: u16) -> u16 {
        self.g.word(address)
    }

    fn set_word(&mut self, address: u16, value: u16) {
        self.g.set_word(address, value);
    }

    #[inline]
    fn get(&self, register: Register) -> u16 {
        match register {
            Register::InHandler => self.g.peek(ONEFLG).into(),
            Register::StackBase => self.g.word(STKTOP).wrapping_sub(2),
            _ => self.g.word(address(register)),
        }
    }

    #[inline]
    fn set(&mut self, register: Register, value: u16) {
        match register {
            Register::InHandler => self.g.poke(ONEFLG, value as u8),
            _ => self.g.set_word(address(register), value),
        }
    }

    fn stack_limit(&self) -> u16 {
        self.g.word(STREND).saturating_add(STACK_MARGIN)
    }

    fn stacked(waiting: Waiting<Number>) -> i16 {
        match waiting {
            Waiting::Assignment => 4,
            Waiting::Bracket | Waiting::Prefix => 6,
            Waiting::Operator(operator, Value::Number(left)) if !operator.is_integral() => 8 + i16::from(left.kind()),
            Waiting::Operator(Operator::Add, _) => 2,
            Waiting::Operator(..) => 8,
            Waiting::Function => 10,
            Waiting::Element => 18,
            Waiting::UserFunction => 16,
        }
    }

    #[inline]
    fn charge(&mut self, work: Work) {
        self.g.take(match self.is_compiled() {
            true => turbo_pace::of(work),
            false => pace::of(work, self.running, self.g.peek(self.basic.engine.at.wrapping_sub(1))),
        });
    }

    fn is_overdue(&self) -> bool {
        self.g.owed > 32 * SLICE
    }

    fn token_length(&self, address: u16) -> u16 {
        token::length(self.g.peek(address))
    }

    fn operator(token: u8) -> Option<Operator> {
        use Operator::*;
        const IN_ORDER: [Operator; 15] = [
            Greater,
            Equal,
            Less,
            Add,
            Subtract,
            Multiply,
            Divide,
            Power,
            And,
            Or,
            Xor,
            Eqv,
            Imp,
            Modulo,
            IntegerDivide,
        ];
        IN_ORDER.get(usize::from(token.wrapping_sub(token::GREATER))).copied()
    }

    fn operand(&mut self) -> Result<Operand<Number, Name>> {
        self.read_operand()
    }

    fn name(&mut self) -> Result<Name> {
        self.read_name()
    }

    fn line_number(&mut self) -> Result<Option<u16>> {
        let (first, at) = (self.token(), self.basic.engine.at);
        let operand = self.g.word(at.wrapping_add(1));
        let (number, length) = match first {
            token::LINE_NUMBER => (operand, 3),
            token::LINE_POINTER => (self.g.word(operand.wrapping_add(3)), 3),
            b'.' => (self.g.word(DOT), 1),
            b'0'..=b'9' => {
                let text = self.text_until(at, |byte| !byte.is_ascii_digit());
                crunch::line_number(&text).map_or((0, 0), |(number, rest)| (number, (text.len() - rest.len()) as u16))
            }
            _ => return Ok(None),
        };
        self.skip(length);
        Ok(Some(number))
    }

    fn accept_goto(&mut self) -> bool {
        // A comma may stand between IF's condition and what follows.
        self.accept(b',');
        self.accept(token::GOTO)
    }

    fn takes_file_number(function: u16) -> bool {
        matches!(function.to_be_bytes(), [0, token::INPUT | token::VARPTR])
    }

    fn integer(value: i16) -> Number {
        Number::Integer(value)
    }

    fn checks_ranges(&self) -> bool {
        !self.is_compiled()
    }

    fn whole(&mut self, number: Number) -> Result<i16> {
        self.take(pace::ARGUMENT);
        self.truncate(number)
    }

    fn check_left(&self, operator: Operator, left: Value<Number>) -> Result<()> {
        if operator.is_integral() && !self.is_compiled() {
            left.number()?.to_i16()?;
        }
        Ok(())
    }

    fn check_argument(&self, code: u16, index: usize, argument: Value<Number>) -> Result<()> {
        match functions::string_function(code) {
            Some(function) if !self.is_compiled() => strings::check_argument(function, index, argument, Number::to_i16),
            _ => Ok(()),
        }
    }

    fn binary(&mut self, operator: Operator, left: Number, right: Number) -> Result<Number> {
        if self.is_compiled() {
            self.compiled_operation(operator, left, right)
        } else {
            self.operate(operator, left, right)
        }
    }

    fn negate(&mut self, number: Number) -> Result<Number> {
        Ok(self.negated(number))
    }

    fn not(&mut self, number: Number) -> Result<Number> {
        self.take(pace::NOT);
        self.truncate(number).map(|value| Number::Integer(!value))
    }

    fn compare(&mut self, left: Number, right: Number) -> Ordering {
        self.ordering(left, right)
    }

    fn sign(number: Number) -> Ordering {
        match number {
            Number::Integer(value) => value.cmp(&0),
            _ => number.real().sign(),
        }
    }

    fn parse_number(&mut self, text: &[u8]) -> Result<(Number, usize)> {
        Number::parse(text).inspect(|&(_, length)| self.take(pace::parsing(&text[..length])))
    }

    fn kind(name: Name) -> u8 {
        name[0]
    }

    fn number_size(kind: u8) -> Option<u16> {
        (!kind::is_string(kind)).then_some(kind.into())
    }

    fn value_size(kind: u8) -> u16 {
        kind.into()
    }

    fn convert(&mut self, kind: u8, number: Number) -> Result<Number> {
        if self.is_compiled() && self.is_counting() { Ok(number) } else { self.converted(kind, number) }
    }

    fn find(&mut self, name: Name) -> Result<Option<Place>> {
        Ok(self.find_variable(name))
    }

    fn find_or_create(&mut self, name: Name) -> Result<Place> {
        self.find_variable(name).map_or_else(|| self.create_variable(name), Ok)
    }

    fn array_shape(&mut self, name: Name) -> Option<u16> {
        self.find_array(name).map(|array| array.wrapping_add(ARRAY_HEADER))
    }

    fn allocate_array(&mut self, name: Name, size: u32) -> Result<u16> {
        self.add_array(name, size)
    }

    fn element(&mut self, name: Name, subscripts: &[u16]) -> Result<Place> {
        self.find_element(name, subscripts)
    }

    fn load(&mut self, place: Place) -> Result<Value<Number>> {
        match place.kind {
            kind::STRING => descriptor::load(self, place.address),
            kind::FIXED_STRING => self.load_fixed_string(place.address).map(Value::Text),
            kind => {
                self.take_either(pace::COPIED * u32::from(kind), turbo_pace::ACCESS);
                Ok(Value::Number(Number::from_bytes(kind, self.g.bytes(place.address))))
            }
        }
    }

    fn store(&mut self, place: Place, value: Value<Number>) -> Result<()> {
        match place.kind {
            kind::STRING => self.store_string(place.address, value.text()?)?,
            kind::FIXED_STRING => self.store_fixed_string(place.address, &self.basic.engine.copy(value.text()?)),
            kind => {
                let number = self.converted(kind, value.number()?)?;
                self.take_either(pace::COPIED * u32::from(kind), turbo_pace::ACCESS);
                self.g.set_bytes(place.address, &number.to_bytes());
            }
        }
        Ok(())
    }

    fn require_string_room(&mut self, length: u8) -> Result<()> {
        if self.is_compiled() { Ok(()) } else { self.make_string_room(length) }
    }

    fn define_function(&mut self, [kind, first, second]: Name, definition: u16) -> Result<()> {
        let place = self.find_or_create([kind, first | FUNCTION_MARK, second])?;
        self.g.set_word(place.address, definition);
        flow::create_parameters(self)
    }

    fn function_definition(&mut self, [kind, first, second]: Name) -> Result<Option<u16>> {
        let place = self.find_or_create([kind, first | FUNCTION_MARK, second])?;
        Ok(Some(self.g.word(place.address)).filter(|&definition| definition != 0))
    }

    fn statement(&mut self, token: u8) -> Result<()> {
        self.hooked_statement(token)
    }

    fn resume(&mut self, stage: Stage) -> Result<()> {
        self.run_stage(stage)
    }

    fn call(&mut self, function: u16, arguments: &[Value<Number>]) -> Result<Value<Number>> {
        let result = self.call_function(function, arguments);
        result.inspect(|_| self.take_either(pace::function(function), turbo_pace::function(function)))
    }

    fn between_statements(&mut self) -> Result<bool> {
        self.attend()
    }

    fn entered_line(&mut self, number: u16) {
        self.take(pace::LINE);
        if self.g.is_set(TRCFLG) {
            self.show(b"[");
            self.show_number(number);
            self.show(b"]");
        }
    }

    fn ran_off_the_end(&mut self) -> Result<()> {
        self.finish()
    }
}

impl Extended for Interpreter<'_> {
    const DEFAULT_KINDS: u16 = DEFTBL;
    const RESUME_WITHOUT_ERROR: u8 = 22;

    fn arrays_start(&self) -> u16 {
        self.g.word(ARYTAB)
    }

    fn remove_array(&mut self, name: Name) -> bool {
        let Some(array) = self.find_array(name) else { return false };
        self.close_up_array(array);
        true
    }
}
