//! What machine code calls in BASIC: statements, the evaluator, strings and floating point. `routines.asm` has the
//! addresses and the contracts.

use super::float::Float;
use super::tokens::{LOAD, VERIFY};
use super::variables::{DESCRIPTOR_SIZE, INTEGER, STRING};
use super::{Interpreter, Stage, Value, cost, decimal};
use crate::basic::{Dialect, Error, Evaluate, Result, Scan, descriptor, program};
use crate::machine::plus4::firmware::rom::*;

/// The parts of an unpacked number, after its exponent and mantissa.
const SIGN: u16 = 5;
/// Where the accumulator has a whole number, high byte first, or the address of a string's descriptor.
const LOW_WORD: u16 = FAC + 3;
const TEXT_TYPE: u8 = 0xFF;
const INTEGER_TYPE: u8 = 0x80;

impl Interpreter<'_> {
    pub(super) fn routine(&mut self, trap: RoutineTrap) -> Result<()> {
        let cpu = self.g.cpu;
        let pointer = u16::from_le_bytes([cpu.a, cpu.y]);
        match trap {
            RoutineTrap::Statement => {
                let token = self.g.trap_operand();
                self.begin_for_code(Stage::Perform { token });
                self.basic.returns_to_code = true;
            }
            RoutineTrap::Evaluate if !self.basic.engine.is_waiting() => self.begin_for_code(Stage::Evaluate),
            RoutineTrap::Evaluate => self.aside(Self::expression_aside).and_then(|value| self.return_value(value))?,
            RoutineTrap::Operand => self.g.cpu.carry = self.hook_declines(),
            RoutineTrap::Function => {
                let (token, argument) = (self.g.trap_operand(), Value::Number(self.accumulator()));
                self.function(token, &[argument]).and_then(|value| self.return_value(value))?;
            }
            RoutineTrap::Operator => {
                let operator = Self::operator(self.g.trap_operand()).ok_or(Error::Syntax)?;
                let result = self.binary(operator, self.unpacked(ARG), self.accumulator())?;
                self.return_value(Value::Number(result))?;
            }
            RoutineTrap::FileArguments => self.aside(Self::file_arguments)?,
            RoutineTrap::Loaded => {
                self.g.cpu.carry = false;
                self.g.leave();
                self.basic.engine.at = self.word(TEXT_POINTER);
                self.end_transfer(if self.peek(CHECKING) == 0 { LOAD } else { VERIFY })?;
                self.set_word(TEXT_POINTER, self.basic.engine.at);
            }
            RoutineTrap::MoveUp => self.move_up(),
            RoutineTrap::Relink => drop(self.relink()),
            RoutineTrap::Clr => self.clear(),
            RoutineTrap::New => self.erase_program(),
            RoutineTrap::Scnclr => self.clear_screen(),
            RoutineTrap::Collect => self.collect_garbage(),
            RoutineTrap::ReserveBitmap => {
                self.aside(|basic| basic.reserve_bitmap(true))?;
            }
            RoutineTrap::LineNumber => self.aside(Self::line_or_zero).map(|line| self.set_word(LINE_NUMBER, line))?,
            RoutineTrap::FindLine => self.find_line(),
            RoutineTrap::SkipStatement => self.aside(|basic| {
                basic.skip_statement();
                Ok(())
            })?,
            RoutineTrap::FindVariable => {
                let place = self.aside(Self::place)?;
                let types = [(STRING, TEXT_TYPE), (INTEGER, INTEGER_TYPE)];
                self.g.store(VALUE_TYPE, &types.map(|(kind, mark)| if place.kind == kind { mark } else { 0 }));
                [self.g.cpu.a, self.g.cpu.y] = place.address.to_le_bytes();
            }
            RoutineTrap::StringSpace => {
                let [low, high] = self.lend_string(cpu.a)?.to_le_bytes();
                self.g.store(FAC, &[cpu.a, low, high]);
                (self.g.cpu.x, self.g.cpu.y) = (low, high);
            }
            RoutineTrap::HoldString => self.hold_string(),
            RoutineTrap::FreeString => self.free_string(),
            RoutineTrap::Unpack => {
                self.set_word(INDEX, pointer);
                let number = self.packed(pointer, cpu.carry);
                self.set_unpacked(cpu.x.into(), number);
                self.g.cpu.a = self.g.cpu.test(self.peek(FAC));
            }
            RoutineTrap::Pack => {
                let number = self.accumulator().rounded()?;
                self.g.store(u16::from_le_bytes([cpu.x, cpu.y]), &number.pack()?);
                self.set_accumulator(number);
            }
            RoutineTrap::Round => self.accumulator().rounded().map(|number| self.set_accumulator(number))?,
            RoutineTrap::Compare => {
                let order = self.compare(self.accumulator(), self.packed(pointer, true));
                self.g.cpu.a = self.g.cpu.test(order as u8);
            }
            RoutineTrap::ToWhole => self.g.store(FAC + 1, &(self.accumulator().floor() as u32).to_be_bytes()),
            RoutineTrap::ToAddress => drop(self.address_of(self.accumulator())?),
            RoutineTrap::Normalise => {
                let whole = i64::from(self.word(FAC + 1).swap_bytes()) - if cpu.carry { 0 } else { 0x10000 };
                self.set_result(Value::Number(Float::from_integer(whole).scaled(i32::from(cpu.x) - 0x90)?))?;
            }
            RoutineTrap::Parse => {
                let start = self.word(TEXT_POINTER);
                let (number, length) = self.parse_number(&self.text_until(start, |_| false))?;
                self.set_word(TEXT_POINTER, start.wrapping_add(length as u16));
                self.set_accumulator(number);
            }
            RoutineTrap::Format => {
                let mut text = decimal::format(self.accumulator())?;
                text.push(0);
                self.g.store(NUMBER_TEXT - 1 + u16::from(cpu.y), &text);
                self.spend(cost::format(self.accumulator()));
            }
        }
        Ok(())
    }

    /// The interpreter takes over from the text pointer, and so can wait for the guest as it always does.
    fn begin_for_code(&mut self, stage: Stage) {
        self.basic.engine.at = self.word(TEXT_POINTER);
        self.basic.engine.take_up(stage);
        self.g.cpu.pc = STEP;
    }

    /// Reads from machine code's text pointer, and leaves any statement that waits for that code as it is.
    fn aside<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let at = self.basic.engine.at;
        if !self.basic.engine.is_waiting() {
            // No statement has ended since the last call, so its expressions are still in the journal.
            self.basic.engine.take_up(Stage::Evaluate);
            self.basic.engine.jump(at);
        }
        self.basic.engine.at = self.word(TEXT_POINTER);
        let result = read(self);
        self.g.set_word(TEXT_POINTER, std::mem::replace(&mut self.basic.engine.at, at));
        result
    }

    pub(super) fn return_value(&mut self, value: Value) -> Result<()> {
        self.set_result(value)?;
        self.g.leave();
        Ok(())
    }

    /// What machine code has left in the accumulator.
    pub(super) fn result(&mut self) -> Result<Value> {
        if self.peek(VALUE_TYPE) != TEXT_TYPE {
            return Ok(Value::Number(self.accumulator()));
        }
        self.free_string();
        descriptor::load(self, self.word(LOW_WORD))
    }

    pub(super) fn set_result(&mut self, value: Value) -> Result<()> {
        match value {
            Value::Number(number) => {
                self.g.store(VALUE_TYPE, &[0, 0]);
                self.set_accumulator(number);
            }
            Value::Text(text) => {
                let (bytes, start) = (self.basic.engine.copy(text), self.lend_string(text.length)?);
                self.g.store(start, &bytes);
                self.poke(FAC, text.length);
                self.set_word(FAC + 1, start);
                self.hold_string();
            }
        }
        Ok(())
    }

    /// Makes a descriptor of the length and address in the accumulator. There is room for three, which are used in turn.
    fn hold_string(&mut self) {
        let free = u16::from(self.peek(DESCRIPTOR_POINTER));
        let descriptor =
            if (DESCRIPTORS..DESCRIPTORS + 3 * DESCRIPTOR_SIZE).contains(&free) { free } else { DESCRIPTORS };
        self.g.store(descriptor, &self.g.bytes(FAC, DESCRIPTOR_SIZE as u8));
        self.poke(DESCRIPTOR_POINTER, (descriptor + DESCRIPTOR_SIZE) as u8);
        self.set_word(LOW_WORD, descriptor);
        self.poke(VALUE_TYPE, TEXT_TYPE);
    }

    fn free_string(&mut self) {
        let descriptor = self.word(LOW_WORD);
        if descriptor.wrapping_add(DESCRIPTOR_SIZE) == u16::from(self.peek(DESCRIPTOR_POINTER)) {
            self.poke(DESCRIPTOR_POINTER, descriptor as u8);
        }
        let (length, start) = (self.peek(descriptor), self.word(descriptor.wrapping_add(1)));
        self.set_word(INDEX, start);
        let cpu = &mut self.g.cpu;
        ([cpu.x, cpu.y], cpu.a) = (start.to_le_bytes(), cpu.test(length));
    }

    /// As in the original, the target's pointer is left a page below where the bytes now begin.
    fn move_up(&mut self) {
        let [start, end, target] = [LINE_POINTER, MOVE_END, MOVE_TARGET].map(|pointer| self.word(pointer));
        let length = end.wrapping_sub(start);
        for back in 1..=length {
            self.poke(target.wrapping_sub(back), self.peek(end.wrapping_sub(back)));
        }
        self.set_word(MOVE_TARGET, target.wrapping_sub(length).wrapping_sub(0x100));
        self.set_word(MOVE_END, start.wrapping_sub(0x100));
        (self.g.cpu.x, self.g.cpu.y) = (0, self.g.cpu.test(0));
        self.spend(u32::from(length) * cost::BYTE_MOVED);
    }

    fn find_line(&mut self) {
        let number = self.word(LINE_NUMBER);
        let found = program::at_or_after(self, number);
        let end = || program::lines(self).last().map_or(self.word(PROGRAM), |last| last.link);
        self.set_word(LINE_POINTER, found.map_or_else(end, |line| line.address));
        self.g.cpu.carry = found.is_some_and(|line| line.number == number);
    }

    fn packed(&self, address: u16, in_rom: bool) -> Float {
        let byte = |at| if in_rom { self.g.bus.memory.read(at) } else { self.peek(at) };
        Float::unpack(std::array::from_fn(|index| byte(address.wrapping_add(index as u16))))
    }

    fn unpacked(&self, register: u16) -> Float {
        let [exponent, a, b, c, d, sign] = std::array::from_fn(|index| self.peek(register + index as u16));
        Float::unpack([exponent, a & 0x7F | sign & 0x80, b, c, d])
    }

    fn set_unpacked(&mut self, register: u16, Float { exponent, mantissa, guard, negative }: Float) {
        self.poke(register, exponent);
        self.g.store(register + 1, &mantissa.to_be_bytes());
        self.poke(register + SIGN, if negative { 0xFF } else { 0 });
        if register == FAC {
            self.poke(FAC_GUARD, guard);
        }
    }

    fn accumulator(&self) -> Float {
        let number = self.unpacked(FAC);
        if number.is_zero() { number } else { Float { guard: self.peek(FAC_GUARD), ..number } }
    }

    fn set_accumulator(&mut self, number: Float) {
        self.set_unpacked(FAC, number);
    }
}
