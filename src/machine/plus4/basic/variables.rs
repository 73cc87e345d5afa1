//! Simple variables, of seven bytes each, and after them the arrays.

use super::float::Float;
use super::{Interpreter, Value, cost, tokens};
use crate::basic::{Dialect, Error, Place, Result, Scan, arrays, descriptor, program};
use crate::machine::plus4::firmware::rom::*;
use crate::state::state_struct;

/// Kinds, from the top bits of a name's two characters.
pub const REAL: u8 = 0;
pub const STRING: u8 = 1;
const FUNCTION: u8 = 2;
pub const INTEGER: u8 = 3;

const MARK: u8 = 0x80;
const ENTRY_SIZE: u16 = 7;
pub const DESCRIPTOR_SIZE: u16 = 3;
/// An array's name and size, which come before its shape.
const ARRAY_HEADER: u16 = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Name {
    pub bytes: [u8; 2],
}
state_struct!(Name { bytes });

impl Name {
    pub fn kind(self) -> u8 {
        self.bytes[0] >> 7 << 1 | self.bytes[1] >> 7
    }

    /// A function and its parameter are of no other kind.
    fn real(self) -> Result<Self> {
        match self.kind() {
            REAL => Ok(self),
            STRING => Err(Error::TypeMismatch),
            _ => Err(Error::Syntax),
        }
    }

    pub fn of_function(self) -> Self {
        Self { bytes: [self.bytes[0] | MARK, self.bytes[1]] }
    }
}

impl Interpreter<'_> {
    /// Only a name's first two characters count.
    pub(super) fn read_name(&mut self) -> Result<Name> {
        if !self.token().is_ascii_uppercase() {
            return Err(Error::Syntax);
        }
        let mut bytes = [self.next_token(), 0];
        while matches!(self.token(), b'A'..=b'Z' | b'0'..=b'9') {
            let next = self.next_token();
            bytes[1] = if bytes[1] == 0 { next } else { bytes[1] };
            self.spend(cost::NAME_LETTER);
        }
        if self.accept(b'$') {
            bytes[1] |= MARK;
        } else if self.accept(b'%') {
            bytes = bytes.map(|byte| byte | MARK);
        }
        self.spend(cost::NAME);
        Ok(Name { bytes })
    }

    /// The name at the text pointer, which stays unread.
    pub(super) fn name_ahead(&mut self) -> Result<Name> {
        let (at, cycles) = (self.basic.engine.at, self.cycles);
        let name = self.read_name();
        (self.basic.engine.at, self.cycles) = (at, cycles);
        name
    }

    /// Programs find a variable's address by naming it and then looking here.
    pub(super) fn note_place(&mut self, name: Name, address: u16) -> Place {
        self.g.store(VARIABLE_NAME, &name.bytes);
        self.set_word(VARIABLE_POINTER, address);
        Place { address, kind: name.kind() }
    }

    fn name_at(&self, address: u16) -> Name {
        Name { bytes: self.word(address).to_le_bytes() }
    }

    fn entries(&self) -> impl Iterator<Item = u16> + use<> {
        (self.word(VARIABLES)..self.word(ARRAYS).saturating_sub(ENTRY_SIZE - 1)).step_by(ENTRY_SIZE.into())
    }

    pub(super) fn find_variable(&mut self, name: Name) -> Option<Place> {
        let mut passed = 0;
        let found = self.entries().inspect(|_| passed += 1).find(|&entry| self.name_at(entry) == name);
        self.spend(passed * cost::VARIABLE_PASSED);
        found.map(|entry| self.note_place(name, entry + 2))
    }

    pub(super) fn variable(&mut self, name: Name) -> Result<Place> {
        if let Some(place) = self.find_variable(name) {
            return Ok(place);
        }
        self.make_room(ENTRY_SIZE)?;
        let (entry, end) = (self.word(ARRAYS), self.word(ARRAYS_END));
        let (arrays, length) = (entry.wrapping_add(ENTRY_SIZE), end.saturating_sub(entry));
        // The strings of arrays that move are told where their descriptors now are.
        let text_arrays = self.arrays().filter(|&(start, _)| self.name_at(start).kind() == STRING);
        let descriptors: u32 = text_arrays.map(|(start, end)| u32::from((end - start) / DESCRIPTOR_SIZE)).sum();
        self.spend(cost::VARIABLE_MADE + u32::from(length) * cost::BYTE_MOVED + descriptors * cost::DESCRIPTOR_MOVED);
        program::move_bytes(self, entry, arrays, length);
        self.set_word(ARRAYS, arrays);
        self.set_word(ARRAYS_END, end + ENTRY_SIZE);
        self.g.store(entry, &[name.bytes[0], name.bytes[1], 0, 0, 0, 0, 0]);
        Ok(self.note_place(name, entry.wrapping_add(2)))
    }

    /// Each array's address and the address after it.
    fn arrays(&self) -> impl Iterator<Item = (u16, u16)> {
        let end = self.word(ARRAYS_END);
        let at = move |start: u16| {
            let size = self.word(start.wrapping_add(2));
            start.checked_add(size).filter(|&next| size > ARRAY_HEADER && next <= end).map(|next| (start, next))
        };
        std::iter::successors(at(self.word(ARRAYS)), move |&(_, next)| at(next))
    }

    /// The address of its shape.
    pub(super) fn find_array(&self, name: Name) -> Option<u16> {
        let (start, _) = self.arrays().find(|&(start, _)| self.name_at(start) == name)?;
        Some(start + ARRAY_HEADER)
    }

    pub(super) fn add_array(&mut self, name: Name, size: u32) -> Result<u16> {
        let size = u16::try_from(size + u32::from(ARRAY_HEADER)).map_err(|_| Error::OutOfMemory)?;
        self.make_room(size)?;
        let start = self.word(ARRAYS_END);
        self.g.fill(start, size, 0);
        self.g.store(start, &name.bytes);
        self.set_word(start + 2, size);
        self.set_word(ARRAYS_END, start + size);
        self.spend(cost::ARRAY_MADE + cost::BYTE_CLEARED * u32::from(size));
        Ok(start + ARRAY_HEADER)
    }

    /// Calls `visit` with the address of every string's descriptor.
    pub(super) fn each_descriptor(&mut self, mut visit: impl FnMut(&mut Self, u16)) {
        visit(self, DISK_STATUS);
        for entry in self.entries() {
            if self.name_at(entry).kind() == STRING {
                visit(self, entry + 2);
            }
        }
        let (mut start, last) = (self.word(ARRAYS), self.arrays().last().map_or(0, |(_, end)| end));
        while start < last {
            let end = start.saturating_add(self.word(start.wrapping_add(2)).max(1));
            if self.name_at(start).kind() == STRING {
                let first = arrays::first_element(self, start.saturating_add(ARRAY_HEADER));
                (first..end).step_by(DESCRIPTOR_SIZE.into()).for_each(|descriptor| visit(self, descriptor));
            }
            start = end;
        }
    }

    pub(super) fn load_value(&mut self, Place { address, kind }: Place) -> Result<Value> {
        self.spend(cost::fetch(kind));
        Ok(Value::Number(match kind {
            STRING => return descriptor::load(self, address),
            INTEGER => Self::integer(self.word(address).swap_bytes() as i16),
            _ => Float::unpack(std::array::from_fn(|index| self.peek(address.wrapping_add(index as u16)))),
        }))
    }

    pub(super) fn store_value(&mut self, Place { address, kind }: Place, value: Value) -> Result<()> {
        match kind {
            STRING => return self.store_string(address, value.text()?),
            INTEGER => {
                let whole = self.whole(value.number()?.rounded()?)?;
                self.g.store(address, &whole.to_be_bytes());
            }
            _ => self.g.store(address, &value.number()?.pack()?),
        }
        Ok(())
    }

    /// A function's entry has the addresses of its formula and of its parameter.
    pub(super) fn store_function(&mut self, name: Name) -> Result<()> {
        if name.kind() == STRING {
            // The original makes the entry before it looks at the name.
            self.variable(name.of_function())?;
        }
        let entry = self.variable(name.real()?.of_function())?;
        self.expect(b'(')?;
        let parameter = self.name().and_then(|name| self.find_or_create(name.real()?))?;
        self.expect(b')')?;
        self.expect(tokens::EQUALS)?;
        self.token();
        self.set_word(entry.address, self.basic.engine.at);
        self.set_word(entry.address.wrapping_add(2), parameter.address);
        Ok(())
    }

    /// The bracket before the parameter's name. Looking for a function creates its entry.
    pub(super) fn find_function(&mut self, name: Name) -> Result<Option<u16>> {
        let entry = self.variable(name.of_function())?;
        let formula = self.word(entry.address);
        Ok((formula.saturating_sub(255)..formula).rfind(|&at| self.peek(at) == b'('))
    }

    /// The program and the variables have moved.
    pub(super) fn move_functions(&mut self, distance: u16) {
        for entry in self.entries() {
            if self.name_at(entry).kind() == FUNCTION {
                [entry + 2, entry + 4]
                    .into_iter()
                    .for_each(|at| self.set_word(at, self.word(at).wrapping_add(distance)));
            }
        }
    }
}
