//! F-BASIC as the shared engine sees it.

use std::cmp::Ordering;

use super::super::bus::SHARED_RAM;
use super::keywords::{function, token};
use super::number::{self, Number};
use super::variables::Name;
use super::{Interpreter, SLICE_CYCLES, Value, code, cost, decimal, graphics, print, rom, storage, text};
use crate::basic::extended::Extended;
use crate::basic::{
    Colon, DIRECT, Dialect, Engine, Error, Operand, Operator, Place, Register, Result, Scan, Tokens, Waiting, Work,
    arrays, data, descriptor, flow, strings,
};
use crate::state::state_enum;

/// The room that interrupts and the BIOS have below the FOR and GOSUB frames.
const STACK_MARGIN: u16 = 0x60;

/// The points at which statements are taken up again.
#[derive(Clone, Copy, Default)]
pub enum Stage {
    #[default]
    Read,
    Print(print::Printing),
    /// The variables of INPUT or LINE INPUT follow. Their prompt is at `prompt` in the text.
    AwaitLine {
        prompt: u16,
        whole_line: bool,
    },
    /// `at` is the end of the last item in the input buffer.
    AssignItems {
        prompt: u16,
        at: u16,
    },
    InputFromFile {
        channel: u8,
        whole_line: bool,
    },
    AwaitSeed,
    Exec,
    Dim,
    Circle(graphics::Arc),
    /// The variables of GCURSOR follow.
    AssignPoints(u8),
    Play,
    KeyList(u8),
    List(storage::Listing),
    Load(storage::Loading),
    SaveMemory {
        at: u16,
        left: u16,
        entry: Option<u16>,
    },
    Files {
        drive: Option<u8>,
        index: u8,
    },
    Renumber {
        at: u16,
        plan: [u16; 3],
    },
}
state_enum!(Stage {
    0 => Read, 1 => Print(printing), 2 => AwaitLine { prompt, whole_line }, 3 => AssignItems { prompt, at },
    4 => InputFromFile { channel, whole_line }, 5 => AwaitSeed, 6 => Exec, 7 => Dim, 8 => Circle(arc),
    9 => AssignPoints(index), 10 => Play, 11 => KeyList(key), 12 => List(listing), 13 => Load(loading),
    14 => SaveMemory { at, left, entry }, 15 => Files { drive, index }, 16 => Renumber { at, plan },
});

impl Interpreter<'_> {
    /// Lets the guest run and the sub-system catch up, and goes on at `stage`.
    pub(super) fn pause<T>(&mut self, stage: Stage) -> Result<T> {
        self.basic.engine.checkpoint(stage);
        Err(Error::Pending)
    }

    pub(super) fn bytes_at<const N: usize>(&self, address: u16) -> [u8; N] {
        std::array::from_fn(|n| self.peek(address.wrapping_add(n as u16)))
    }

    pub(super) fn poke_all(&mut self, address: u16, bytes: impl IntoIterator<Item = u8>) {
        bytes.into_iter().enumerate().for_each(|(n, byte)| self.poke(address.wrapping_add(n as u16), byte));
    }

    pub(super) fn is_direct(&self) -> bool {
        self.get(Register::Line) == DIRECT
    }

    fn constant(&mut self) -> Number {
        let at = self.basic.engine.at;
        self.skip(self.token_length(at));
        let number = text::constant(self.peek(at.wrapping_add(1)), self.bytes_at(at.wrapping_add(2)));
        self.spend(cost::constant(number.kind()));
        number
    }

    /// Where a user function's variable has the address of its definition, or zero. Looking creates the variable.
    fn function_pointer(&mut self, name: Name) -> Result<u16> {
        let place = self.find_or_create(name.of_function())?;
        Ok(place.address.wrapping_add(u16::from(name.kind == number::STRING)))
    }

    /// The digit after USR.
    pub(super) fn routine_number(&mut self) -> Result<u8> {
        match self.token() {
            digit @ b'0'..=b'9' => {
                self.skip(1);
                Ok(digit - b'0')
            }
            token::CONSTANT => {
                self.constant().rounded().ok().filter(|n| (0..10).contains(n)).map(|n| n as u8).ok_or(Error::Syntax)
            }
            _ => Ok(0),
        }
    }

    /// A function's token has been read.
    fn function_operand(&mut self, code: u8) -> Result<Operand<Number, Name>> {
        let has_arguments = match code {
            function::VARPTR => {
                self.expect(b'(')?;
                return self.name().map(Operand::Address);
            }
            function::INPUT => self.expect(b'$').map(|()| true)?,
            function::RND => self.token() == b'(',
            _ => !matches!(code, function::INKEY | function::CSRLIN | function::TIME | function::DATE),
        };
        if has_arguments {
            Ok(Operand::Function(code.into()))
        } else {
            self.variable_function(code).map(Operand::Value)
        }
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
    const FOR_FRAME: u16 = 17;
    const GOSUB_FRAME: u16 = 9;
    const LOOP_FRAME: u16 = 7;
    const LIMIT_SEES_START: bool = false;
    const STORES_BAD_ITEMS: bool = false;
    const COLON: Colon = Colon::Separator;
    const ALLOWS_GAPS: bool = false;
    const COMMA_IN_RANGES: bool = true;
    const VARPTR_CREATES: bool = true;
    const NEGATES_STRINGS: bool = true;
    const RESUMES_AT_ZERO: bool = true;
    const BAD_SUBSCRIPT: Error = code::BAD_SUBSCRIPT;
    const DUPLICATE_DEFINITION: Error = code::DUPLICATE_DEFINITION;

    fn engine(&self) -> &Engine<Number, Name, Stage> {
        &self.basic.engine
    }

    fn engine_mut(&mut self) -> &mut Engine<Number, Name, Stage> {
        &mut self.basic.engine
    }

    #[inline]
    fn peek(&self, address: u16) -> u8 {
        self.bus.peek(address)
    }

    #[inline]
    fn poke(&mut self, address: u16, value: u8) {
        if address < SHARED_RAM {
            self.bus.ram[usize::from(address)] = value;
        }
    }

    fn word(&self, address: u16) -> u16 {
        u16::from_be_bytes(self.bytes_at(address))
    }

    fn set_word(&mut self, address: u16, value: u16) {
        self.poke_all(address, value.to_be_bytes());
    }

    fn get(&self, register: Register) -> u16 {
        let registers = &self.basic.registers;
        match register {
            Register::Program => self.word(rom::PROGRAM),
            Register::Line => self.word(rom::CURRENT_LINE),
            Register::StackBase => self.word(rom::STACK_BASE),
            Register::Data => self.word(rom::DATA_POINTER),
            Register::Statement => registers.statement,
            Register::Stack => registers.stack,
            Register::DataLine => registers.data_line,
            Register::ErrorStatement => registers.error_statement,
            Register::ErrorLine => registers.error_line,
            Register::InHandler => registers.in_handler,
        }
    }

    fn set(&mut self, register: Register, value: u16) {
        let registers = &mut self.basic.registers;
        match register {
            Register::Program => self.set_word(rom::PROGRAM, value),
            Register::Line => self.set_word(rom::CURRENT_LINE, value),
            Register::StackBase => self.set_word(rom::STACK_BASE, value),
            Register::Data => self.set_word(rom::DATA_POINTER, value),
            Register::Statement => registers.statement = value,
            Register::Stack => registers.stack = value,
            Register::DataLine => registers.data_line = value,
            Register::ErrorStatement => registers.error_statement = value,
            Register::ErrorLine => registers.error_line = value,
            Register::InHandler => registers.in_handler = value,
        }
    }

    fn stack_limit(&self) -> u16 {
        self.word(rom::ARRAYS_END).saturating_add(STACK_MARGIN)
    }

    fn stacked(waiting: Waiting<Number>) -> i16 {
        match waiting {
            Waiting::Assignment => -1,
            Waiting::Bracket | Waiting::Prefix => 5,
            Waiting::Function => 8,
            Waiting::Operator(operator, _) if operator.is_integral() => 12,
            Waiting::Operator(_, Value::Number(left)) if left.kind() != number::INTEGER => 9 + i16::from(left.kind()),
            Waiting::Operator(Operator::Add, Value::Text(_)) => 2,
            Waiting::Operator(..) => 10,
            Waiting::Element => 16,
            Waiting::UserFunction => 12,
        }
    }

    fn charge(&mut self, work: Work) {
        match work {
            Work::Compared(_) => self.release_temporary(),
            // The search for a line starts by finding the end of this one.
            Work::Goto | Work::Gosub => drop(self.find_token(self.basic.engine.at, |_| false)),
            _ => {}
        }
        self.spend(cost::work(work));
    }

    fn is_overdue(&self) -> bool {
        self.basic.owed > SLICE_CYCLES
    }

    fn token_length(&self, address: u16) -> u16 {
        match self.peek(address) {
            token::FUNCTION => 2,
            token::CONSTANT => 2 + u16::from(text::constant_size(self.peek(address.wrapping_add(1)))),
            token::APOSTROPHE => (address..u16::MAX).take_while(|&at| self.peek(at) != 0).count() as u16,
            _ => 1,
        }
    }

    fn operator(token: u8) -> Option<Operator> {
        Some(match token {
            token::PLUS => Operator::Add,
            token::MINUS => Operator::Subtract,
            token::TIMES => Operator::Multiply,
            token::SLASH => Operator::Divide,
            token::CARET => Operator::Power,
            token::AND => Operator::And,
            token::OR => Operator::Or,
            token::XOR => Operator::Xor,
            token::EQV => Operator::Eqv,
            token::IMP => Operator::Imp,
            token::MOD => Operator::Modulo,
            token::BACKSLASH => Operator::IntegerDivide,
            token::GREATER => Operator::Greater,
            token::EQUALS => Operator::Equal,
            token::LESS => Operator::Less,
            _ => return None,
        })
    }

    fn operand(&mut self) -> Result<Operand<Number, Name>> {
        let number = |number| Ok(Operand::Value(Value::Number(number)));
        let start = match self.token() {
            b'A'..=b'Z' => return self.name().map(Operand::Variable),
            token::CONSTANT => return number(self.constant()),
            b'&' | b'.' | b'0'..=b'9' => {
                let (value, used) = decimal::parse(&self.text_until(self.basic.engine.at, |byte| !byte.is_ascii()))?;
                self.spend(cost::RADIX_CONSTANT + used as u32 * cost::RADIX_CHARACTER);
                self.skip(used as u16);
                return number(value);
            }
            0 | b':' => return Err(code::MISSING_OPERAND),
            _ => self.basic.engine.at,
        };
        match self.next_token() {
            token::FUNCTION => {
                let code = self.next_token();
                // A function without arguments that has to wait is read again.
                self.function_operand(code).inspect_err(|_| self.basic.engine.at = start)
            }
            token::NOT => Ok(Operand::Not),
            token::FN => self.name().map(Operand::UserFunction),
            token::USR => self.routine_number().map(|number| Operand::Function(number.into())),
            token::ERR => number(Number::Integer(self.basic.registers.error.into())),
            token::ERL => number(Number::whole(self.basic.registers.error_line.into())),
            _ => Err(Error::Syntax),
        }
    }

    fn name(&mut self) -> Result<Name> {
        self.read_name()
    }

    fn line_number(&mut self) -> Result<Option<u16>> {
        let is_next = self.token() == token::CONSTANT;
        is_next.then(|| self.constant().address()).transpose()
    }

    fn accept_goto(&mut self) -> bool {
        self.accept_all(&[token::GO, token::TO])
    }

    fn is_at_remark(&self) -> bool {
        self.bytes_at(self.basic.engine.at) == [b':', token::APOSTROPHE]
    }

    fn takes_file_number(code: u16) -> bool {
        [function::INPUT, function::EOF, function::LOF, function::LOC].contains(&(code as u8))
    }

    fn integer(value: i16) -> Number {
        Number::Integer(value)
    }

    fn whole(&mut self, number: Number) -> Result<i16> {
        self.convert(number::INTEGER, number)?.rounded()
    }

    fn check_left(&self, operator: Operator, left: Value) -> Result<()> {
        if operator.is_integral() {
            left.number()?.rounded()?;
        }
        Ok(())
    }

    fn check_argument(&self, code: u16, index: usize, argument: Value) -> Result<()> {
        match super::functions::string_function(code as u8) {
            // A start of zero is refused only after the length has been read.
            Some(strings::Function::Mid) if index == 1 && argument.number()?.rounded()? == 0 => Ok(()),
            Some(function) => strings::check_argument(function, index, argument, Number::rounded),
            None => Ok(()),
        }
    }

    fn binary(&mut self, operator: Operator, left: Number, right: Number) -> Result<Number> {
        let result = left.apply(operator, right)?;
        self.spend(if self.in_next { cost::loop_step(left.kind()) } else { cost::operation(operator, left, right) });
        Ok(result)
    }

    fn negate(&mut self, number: Number) -> Result<Number> {
        self.spend(cost::SIGN);
        Ok(number.map(super::float::Float::negated))
    }

    fn not(&mut self, number: Number) -> Result<Number> {
        self.spend(cost::SIGN);
        Ok(Number::Integer(!self.whole(number)?))
    }

    fn compare(&mut self, left: Number, right: Number) -> Ordering {
        if !self.in_next {
            self.spend(cost::operation(Operator::Equal, left, right));
        }
        left.compare(right)
    }

    fn sign(number: Number) -> Ordering {
        number.compare(Number::default())
    }

    fn parse_number(&mut self, text: &[u8]) -> Result<(Number, usize)> {
        let (number, used) = decimal::parse(text)?;
        let places = text[..used].iter().skip_while(|&&byte| byte != b'.').skip(1).count();
        self.spend(used as u32 * cost::PARSE_DIGIT + places as u32 * cost::PARSE_DECIMAL_PLACE);
        Ok((number, used))
    }

    fn kind(name: Name) -> u8 {
        name.kind
    }

    fn number_size(kind: u8) -> Option<u16> {
        (kind != number::STRING).then_some(kind.into())
    }

    fn convert(&mut self, kind: u8, number: Number) -> Result<Number> {
        self.spend(cost::conversion(number, kind));
        number.converted(kind)
    }

    fn find(&mut self, name: Name) -> Result<Option<Place>> {
        self.spend(cost::fetch(name.kind));
        Ok(self.find_variable(name))
    }

    fn find_or_create(&mut self, name: Name) -> Result<Place> {
        self.find_variable(name).map_or_else(|| self.create_variable(name), Ok)
    }

    fn array_shape(&mut self, name: Name) -> Option<u16> {
        self.find_record(name, true).map(|array| array.shape())
    }

    fn allocate_array(&mut self, name: Name, size: u32) -> Result<u16> {
        self.add_array(name, size)
    }

    fn element(&mut self, name: Name, subscripts: &[u16]) -> Result<Place> {
        arrays::element(self, name, subscripts).map(|(place, _)| place)
    }

    fn load(&mut self, place: Place) -> Result<Value> {
        match place.kind {
            number::STRING => descriptor::load(self, place.address),
            kind => Ok(Value::Number(Number::from_bytes(kind, self.bytes_at(place.address)))),
        }
    }

    fn store(&mut self, place: Place, value: Value) -> Result<()> {
        if place.kind == number::STRING {
            return self.store_string(place.address, value.text()?);
        }
        let number = self.convert(place.kind, value.number()?)?;
        self.poke_all(place.address, number.bytes());
        Ok(())
    }

    fn require_string_room(&mut self, length: u8) -> Result<()> {
        self.allocate_string(length).map(drop)
    }

    fn define_function(&mut self, name: Name, definition: u16) -> Result<()> {
        let pointer = self.function_pointer(name)?;
        if self.word(pointer) != 0 {
            return Err(code::DUPLICATE_DEFINITION);
        }
        self.set_word(pointer, definition);
        flow::create_parameters(self)
    }

    fn function_definition(&mut self, name: Name) -> Result<Option<u16>> {
        // The original also looks for a parameter, to save it and to restore it.
        self.spend(self.records(false).count() as u32 * cost::PARAMETER_SOUGHT);
        let pointer = self.function_pointer(name)?;
        Ok(Some(self.word(pointer)).filter(|&definition| definition != 0))
    }

    fn statement(&mut self, token: u8) -> Result<()> {
        self.run_statement(token)
    }

    fn resume(&mut self, stage: Stage) -> Result<()> {
        match stage {
            Stage::Read => data::read(self, Stage::Read),
            Stage::Print(printing) => self.print_items(printing),
            Stage::AwaitLine { prompt, whole_line } => self.await_line(prompt, whole_line),
            Stage::AssignItems { prompt, at } => self.assign_items(prompt, at),
            Stage::InputFromFile { channel, whole_line } => self.input_from_file(channel, whole_line),
            Stage::AwaitSeed => self.await_seed(),
            Stage::Exec => self.return_from_exec(),
            Stage::Dim => arrays::dim(self, stage),
            Stage::Circle(arc) => self.draw_arc(arc),
            Stage::AssignPoints(index) => self.assign_points(index),
            Stage::Play => self.queue_notes(),
            Stage::KeyList(key) => self.list_keys(key),
            Stage::List(listing) => self.list_lines(listing),
            Stage::Load(loading) => self.go_on_loading(loading),
            Stage::SaveMemory { at, left, entry } => self.save_memory(at, left, entry),
            Stage::Files { drive, index } => self.list_files(drive, index),
            Stage::Renumber { at, plan } => self.renumber_from(at, plan),
        }
    }

    fn call(&mut self, function: u16, arguments: &[Value]) -> Result<Value> {
        match function as u8 {
            routine @ 0..10 => self.usr(routine, arguments),
            token => self.call_function(token, arguments),
        }
    }

    fn between_statements(&mut self) -> Result<bool> {
        if self.basic.break_pressed {
            self.stop(self.basic.engine.at, true);
            return Ok(true);
        }
        self.dispatch_event()
    }

    fn entered_line(&mut self, number: u16) {
        self.spend(cost::NEW_LINE);
        if self.basic.registers.tracing {
            self.trace(number);
        }
    }

    fn ran_off_the_end(&mut self) -> Result<()> {
        if !self.is_direct() && self.basic.registers.in_handler != 0 {
            return Err(code::NO_RESUME);
        }
        self.end(!self.is_direct())
    }
}

impl Extended for Interpreter<'_> {
    const DEFAULT_KINDS: u16 = rom::DEFAULT_TYPES;
    const RESUME_WITHOUT_ERROR: u8 = 20;

    fn arrays_start(&self) -> u16 {
        self.word(rom::ARRAYS)
    }

    fn remove_array(&mut self, name: Name) -> bool {
        let Some(array) = self.find_record(name, true) else { return false };
        self.remove(array);
        true
    }
}
