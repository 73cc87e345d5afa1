//! Where strings are kept: from MEMSIZ down to STKTOP. A variable holds a descriptor, which is a length and an address.

use super::error::OUT_OF_STRING_SPACE;
use super::number::kind;
use super::variables::FUNCTION_MARK;
use super::{Interpreter, pace};
use crate::basic::{Result, Text, descriptor, extended, strings};
use crate::machine::msx::firmware::rom::*;

const DESCRIPTOR_SIZE: usize = 3;

impl Interpreter<'_> {
    /// A string that is part of the program is not copied.
    pub(super) fn store_string(&mut self, descriptor: u16, text: Text) -> Result<()> {
        let source = descriptor::source(self, text.home);
        self.take(pace::STRING_STORED);
        let address = match source.filter(|&address| address < self.g.word(STREND)) {
            Some(address) => address,
            None => {
                self.take(if source.is_some() { pace::text(text.length) } else { 0 });
                self.allocate(&self.basic.engine.copy(text))?
            }
        };
        descriptor::set(self, descriptor, text.length, address);
        Ok(())
    }

    pub(super) fn allocate(&mut self, bytes: &[u8]) -> Result<u16> {
        self.make_string_room(bytes.len() as u8)?;
        let top = self.g.word(FRETOP).wrapping_sub(bytes.len() as u16);
        self.g.set_word(FRETOP, top);
        self.g.set_bytes(top.wrapping_add(1), bytes);
        Ok(top.wrapping_add(1))
    }

    pub(super) fn free_string_space(&self) -> u16 {
        self.g.word(FRETOP).saturating_sub(self.g.word(STKTOP))
    }

    /// The expression's other strings are kept elsewhere, but on the original they need room here too.
    pub(super) fn make_string_room(&mut self, length: u8) -> Result<()> {
        let needed = u16::from(length) + self.basic.engine.held_strings().map(u16::from).sum::<u16>();
        if self.free_string_space() < needed {
            self.collect_garbage();
        }
        if self.free_string_space() < needed { Err(OUT_OF_STRING_SPACE) } else { Ok(()) }
    }

    fn descriptors(&self) -> impl Iterator<Item = u16> {
        let is_string = |&at: &u16| self.g.peek(at) == kind::STRING && self.g.peek(at.wrapping_add(1)) < FUNCTION_MARK;
        let simple = self.simple_variables().filter(is_string).map(|at| at.wrapping_add(3));
        simple.chain(self.arrays().filter(is_string).flat_map(|at| self.elements(at).step_by(DESCRIPTOR_SIZE)))
    }

    /// Packs the strings in use against the top, highest first.
    pub(super) fn collect_garbage(&mut self) {
        let (floor, top) = (self.g.word(STKTOP), self.g.word(MEMSIZ));
        let mut order = std::mem::take(&mut self.basic.scratch);
        let (mut count, in_use) =
            (0, |at: u16| Some(descriptor::get(self, at)).filter(|it| it.0 > 0 && it.1 > floor && it.1 <= top));
        order.extend(self.descriptors().inspect(|_| count += 1).filter_map(|at| Some((in_use(at)?.1, at))));
        let moved = order.len() as u32;
        let variables = self.simple_variables().chain(self.arrays()).count() as u32;
        self.take((moved + 1).saturating_mul((count + moved) * pace::STRING_PASSED + variables * pace::VARIABLE_SWEPT));
        let free = descriptor::pack(self, &mut order, floor, top, 0);
        self.take(pace::BYTE_COLLECTED * u32::from(top - free));
        self.g.set_word(FRETOP, free);
        order.clear();
        self.basic.scratch = order;
    }

    /// Overwrites a string with another of the same length, in place unless it is part of the program.
    fn overwrite(&mut self, descriptor: u16, bytes: &[u8]) -> Result<()> {
        let mut address = descriptor::get(self, descriptor).1;
        if address < self.g.word(STREND) {
            address = self.allocate(bytes)?;
            descriptor::set(self, descriptor, bytes.len() as u8, address);
        }
        self.g.set_bytes(address, bytes);
        Ok(())
    }

    pub(super) fn assign_mid(&mut self) -> Result<()> {
        let (place, bytes) = strings::read_mid_assignment(self, |this, place| {
            if place.kind != kind::STRING {
                return Ok(());
            }
            // A string that is part of the program is copied even if the statement then fails.
            let (length, address) = descriptor::get(this, place.address);
            this.overwrite(place.address, &this.g.bytes::<255>(address)[..length.into()])
        })?;
        if place.kind == kind::FIXED_STRING {
            self.store_fixed_string(place.address, &bytes);
            return Ok(());
        }
        self.overwrite(place.address, &bytes)
    }

    /// LSET and RSET.
    pub(super) fn justify(&mut self, to_the_right: bool) -> Result<()> {
        let (descriptor, bytes) = extended::justified(self, to_the_right)?;
        self.overwrite(descriptor, &bytes)
    }
}
