//! Variables, arrays and string space, laid out in RAM as the original has them.
//!
//! After the program come the variables, each a byte of kind and name length, the name and the value. An array has,
//! after its name, its size from there on, the number of dimensions and their extents, last first. Strings grow down
//! from the top of memory, each followed by two spare bytes.

use super::number::{DOUBLE, INTEGER, SINGLE, STRING};
use super::{Interpreter, code, cost, rom};
use crate::basic::{
    Dialect, Error, Home, Place, Register, Result, Scan, Text, arrays, data, descriptor, program, strings,
};
use crate::state::state_struct;

const LONGEST_NAME: usize = 16;
/// An array's size comes between its name and its shape.
const SIZE_BYTES: u16 = 2;
const STRING_OVERHEAD: u16 = 2;
/// Between string space and the first FOR or GOSUB frame.
const STACK_GAP: u16 = 12;
const FIRST_RANDOM_SEED: [u8; 4] = [0x80, 0x4F, 0xC7, 0x52];

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Name {
    letters: [u8; LONGEST_NAME],
    length: u8,
    pub kind: u8,
}
state_struct!(Name { letters, length, kind });

impl Name {
    /// A user function is kept as a variable whose name no program can write.
    pub fn of_function(mut self) -> Self {
        self.letters[0] |= 0x80;
        self
    }

    fn stored(&self) -> impl Iterator<Item = u8> {
        let last = self.length.wrapping_sub(1) & 15;
        std::iter::once(self.kind << 4 | last).chain(self.letters.into_iter().take(usize::from(last) + 1))
    }
}

/// A variable or an array in RAM.
#[derive(Clone, Copy)]
pub struct Record {
    pub start: u16,
    /// Just after the name.
    body: u16,
    pub end: u16,
    kind: u8,
}

impl Record {
    pub fn shape(self) -> u16 {
        self.body.saturating_add(SIZE_BYTES)
    }
}

impl Interpreter<'_> {
    pub(super) fn read_name(&mut self) -> Result<Name> {
        if !self.token().is_ascii_uppercase() {
            return Err(Error::Syntax);
        }
        let at = self.basic.engine.at;
        let (name, used) = self.name_in((at..u16::MAX).map(|at| self.peek(at)));
        self.skip(used);
        self.spend(cost::NAME + u32::from(name.length) * cost::NAME_LETTER);
        Ok(name)
    }

    /// The name that `text` begins with, and its length there.
    pub(super) fn name_in(&self, text: impl Iterator<Item = u8>) -> (Name, u16) {
        let (mut name, mut used, mut text) = (Name::default(), 0, text.take(255).peekable());
        while let Some(letter) = text.next_if(u8::is_ascii_alphanumeric) {
            if let Some(slot) = name.letters.get_mut(usize::from(used)) {
                (*slot, name.length) = (letter.to_ascii_uppercase(), name.length + 1);
            }
            used += 1;
        }
        let marked = [(b'%', INTEGER), (b'$', STRING), (b'!', SINGLE), (b'#', DOUBLE)];
        let marked = marked.into_iter().find(|(mark, _)| text.peek() == Some(mark)).map(|(_, kind)| kind);
        let default = self.peek(rom::DEFAULT_TYPES + u16::from(name.letters[0].wrapping_sub(b'A')));
        name.kind = marked.unwrap_or(if [INTEGER, STRING, DOUBLE].contains(&default) { default } else { SINGLE });
        (name, used + u16::from(marked.is_some()))
    }

    /// Damage ends the list.
    pub(super) fn records(&self, arrays: bool) -> impl Iterator<Item = Record> {
        let [first, limit] = if arrays { [rom::ARRAYS, rom::ARRAYS_END] } else { [rom::VARIABLES, rom::ARRAYS] };
        let limit = self.word(limit);
        let at = move |start: u16| {
            let (kind, body) = (self.peek(start) >> 4, start.checked_add(2 + u16::from(self.peek(start) & 15))?);
            let end = body.checked_add(if arrays { self.word(body) } else { kind.into() })?;
            (end <= limit).then_some(Record { start, body, end, kind })
        };
        std::iter::successors(at(self.word(first)), move |record| at(record.end))
    }

    pub(super) fn is_named(&self, record: Record, name: Name) -> bool {
        name.stored().zip(record.start..).all(|(byte, address)| self.peek(address) == byte)
    }

    pub(super) fn find_record(&mut self, name: Name, arrays: bool) -> Option<Record> {
        let mut passed = 0;
        let found = self.records(arrays).inspect(|_| passed += 1).find(|&record| self.is_named(record, name));
        self.spend(passed * cost::VARIABLE_PASSED);
        found
    }

    pub(super) fn find_variable(&mut self, name: Name) -> Option<Place> {
        self.find_record(name, false).map(|record| Place { address: record.body, kind: name.kind })
    }

    /// Opens a gap of zeros at `at`, which starts with `name`, and returns the address after that.
    fn insert(&mut self, at: u16, name: Name, size: u32) -> Result<u16> {
        let (end, header) = (self.word(rom::ARRAYS_END), name.stored().count() as u16);
        let size = size.saturating_add(header.into());
        if u32::from(self.stack_limit()).saturating_add(size) > self.get(Register::Stack).into() || at > end {
            return Err(Error::OutOfMemory);
        }
        program::move_bytes(self, at, at + size as u16, end - at);
        self.poke_all(at, name.stored().chain(std::iter::repeat(0)).take(size as usize));
        self.set_word(rom::ARRAYS_END, end + size as u16);
        self.spend(cost::VARIABLE_MADE + u32::from(end - at) * cost::BYTE_MOVED + size * cost::BYTE_CLEARED);
        Ok(at + header)
    }

    pub(super) fn create_variable(&mut self, name: Name) -> Result<Place> {
        let strings = self.records(true).filter(|array| array.kind == STRING);
        let descriptors: usize = strings.map(|array| self.elements(array).len() / usize::from(STRING)).sum();
        self.spend(descriptors as u32 * cost::DESCRIPTOR_MOVED);
        let address = self.insert(self.word(rom::ARRAYS), name, name.kind.into())?;
        self.set_word(rom::ARRAYS, address + u16::from(name.kind));
        Ok(Place { address, kind: name.kind })
    }

    pub(super) fn remove(&mut self, record: Record) {
        let (end, size) = (self.word(rom::ARRAYS_END), record.end - record.start);
        program::move_bytes(self, record.end, record.start, end.saturating_sub(record.end));
        self.spend(u32::from(end.saturating_sub(record.end)) * cost::BYTE_MOVED);
        self.set_word(rom::ARRAYS_END, end.saturating_sub(size));
        if record.start < self.word(rom::ARRAYS) {
            self.set_word(rom::ARRAYS, self.word(rom::ARRAYS).saturating_sub(size));
        }
    }

    /// Returns the address of its shape.
    pub(super) fn add_array(&mut self, name: Name, size: u32) -> Result<u16> {
        let size = size + u32::from(SIZE_BYTES);
        let body = self.insert(self.word(rom::ARRAYS_END), name, size)?;
        self.set_word(body, size as u16);
        Ok(body + SIZE_BYTES)
    }

    fn elements(&self, array: Record) -> std::ops::Range<u16> {
        arrays::first_element(self, array.shape())..array.end
    }

    /// Reads the name of a numeric array that exists, and returns where its elements are.
    pub(super) fn whole_array(&mut self) -> Result<std::ops::Range<u16>> {
        let name = self.name()?;
        let array = self.find_record(name, true).filter(|_| name.kind != STRING).ok_or(Error::IllegalFunctionCall)?;
        Ok(self.elements(array))
    }

    /// Forgets all variables and whatever else a program has set up.
    pub(super) fn clear_variables(&mut self) {
        let end = self.word(rom::VARIABLES);
        self.set_word(rom::ARRAYS, end);
        self.set_word(rom::ARRAYS_END, end);
        self.set_word(rom::STRINGS_FREE, self.word(rom::MEMORY_TOP));
        self.poke_all(rom::DEFAULT_TYPES, [SINGLE; 26]);
        self.poke_all(rom::RANDOM_SEED, FIRST_RANDOM_SEED);
        self.basic.registers.temporary = None;
        self.forget_places();
    }

    /// Forgets every place in the program's text.
    pub(super) fn forget_places(&mut self) {
        let base = self.word(rom::STRINGS_BOTTOM).saturating_sub(STACK_GAP);
        self.set(Register::StackBase, base);
        let registers = &mut self.basic.registers;
        (registers.stack, registers.handler, registers.in_handler, registers.stopped_at) = (base, None, 0, None);
        data::rewind(self);
        self.reset_events();
    }

    // Strings

    fn is_in_program(&self, address: u16) -> bool {
        (self.word(rom::PROGRAM)..self.word(rom::VARIABLES)).contains(&address)
    }

    /// A string that stands in the program is not copied.
    pub(super) fn store_string(&mut self, descriptor: u16, text: Text) -> Result<()> {
        let source = descriptor::source(self, text.home).unwrap_or(0);
        self.spend(cost::STRING_STORED);
        if self.is_in_program(source) {
            descriptor::set(self, descriptor, text.length, source);
            return Ok(());
        }
        if text.home == Home::Computed {
            self.release_temporary();
        } else {
            self.spend(cost::work(crate::basic::Work::Text(text.length)));
        }
        self.own_string(descriptor, &self.basic.engine.copy(text))
    }

    /// Gives a variable these bytes in string space.
    pub(super) fn own_string(&mut self, descriptor: u16, bytes: &[u8]) -> Result<()> {
        let address = self.allocate_string(bytes.len() as u8)?;
        self.basic.registers.temporary = None;
        self.poke_all(address, bytes.iter().copied());
        descriptor::set(self, descriptor, bytes.len() as u8, address);
        Ok(())
    }

    /// MID$ as a statement changes a string where it is, so one that stands in the program is first copied.
    pub(super) fn assign_mid(&mut self) -> Result<()> {
        let (place, bytes) = strings::read_mid_assignment(self, |this, place| {
            let (length, address) = descriptor::get(this, place.address);
            if place.kind != STRING || !this.is_in_program(address) {
                return Ok(());
            }
            this.own_string(place.address, &this.bytes_at::<255>(address)[..length.into()])
        })?;
        self.poke_all(descriptor::get(self, place.address).1, bytes);
        Ok(())
    }

    pub(super) fn free_string_space(&self) -> u16 {
        self.word(rom::STRINGS_FREE).saturating_sub(self.word(rom::STRINGS_BOTTOM))
    }

    /// Intermediate results take room too, so that string space fills and is collected when the original's is.
    pub(super) fn allocate_string(&mut self, length: u8) -> Result<u16> {
        let size = if length == 0 { 0 } else { u16::from(length) + STRING_OVERHEAD };
        if self.free_string_space() < size {
            self.collect_garbage();
            let held: u16 = self.basic.engine.held_strings().map(|length| u16::from(length) + STRING_OVERHEAD).sum();
            if self.free_string_space() < held + size {
                return Err(code::OUT_OF_STRING_SPACE);
            }
            self.set_word(rom::STRINGS_FREE, self.word(rom::STRINGS_FREE) - held);
        }
        let free = self.word(rom::STRINGS_FREE) - size;
        let address = free.wrapping_add(1);
        self.set_word(rom::STRINGS_FREE, free);
        self.set_word(rom::LAST_STRING, address.wrapping_add(length.into()));
        self.basic.registers.temporary = (length > 0).then_some(length);
        Ok(address)
    }

    /// A result that has been used up gives its room back if it is the newest string.
    pub(super) fn release_temporary(&mut self) {
        if let Some(length) = self.basic.registers.temporary.take() {
            self.set_word(
                rom::STRINGS_FREE,
                self.word(rom::STRINGS_FREE).wrapping_add(u16::from(length) + STRING_OVERHEAD),
            );
        }
    }

    /// Runs `work` on the address and the descriptor of each string in `space`.
    fn with_strings<T>(
        &mut self,
        space: std::ops::RangeInclusive<u16>,
        work: impl FnOnce(&mut Self, &mut [(u16, u16)]) -> T,
    ) -> T {
        let mut strings = std::mem::take(&mut self.basic.live_strings);
        let is_string = |record: &Record| record.kind == STRING;
        let elements = self.records(true).filter(is_string).flat_map(|array| self.elements(array).step_by(3));
        let descriptors = self.records(false).filter(is_string).map(|variable| variable.body).chain(elements);
        let mut passed = 0;
        strings.clear();
        for at in descriptors {
            let (length, address) = descriptor::get(self, at);
            if length > 0 && space.contains(&address) {
                strings.push((address, at));
            }
            passed += 1;
        }
        let variables = self.records(false).count() as u32;
        self.spend(passed * cost::STRING_PASSED + variables * cost::VARIABLE_SWEPT);
        let result = work(self, &mut strings);
        self.basic.live_strings = strings;
        result
    }

    pub(super) fn collect_garbage(&mut self) {
        let (bottom, top) = (self.word(rom::STRINGS_BOTTOM), self.word(rom::MEMORY_TOP));
        let free = self.with_strings(bottom..=top, |this, strings| {
            this.spend(strings.len() as u32 * cost::STRING_COLLECTED);
            descriptor::pack(this, strings, bottom, top, STRING_OVERHEAD)
        });
        self.spend(u32::from(top - free) * cost::BYTE_COLLECTED);
        self.set_word(rom::STRINGS_FREE, free);
        self.basic.registers.temporary = None;
    }

    /// Before the program goes, copies the strings that stand in it to string space.
    pub(super) fn detach_strings(&mut self) -> Result<()> {
        self.collect_garbage();
        self.with_strings(self.word(rom::PROGRAM)..=self.word(rom::VARIABLES), |this, strings| {
            for &(address, descriptor) in &*strings {
                let bytes = this.bytes_at::<255>(address);
                this.own_string(descriptor, &bytes[..this.peek(descriptor).into()])?;
            }
            Ok(())
        })
    }
}
