//! File info blocks: a search's result and its place, in the program's memory.

use super::Kernel;
use super::entries::{Object, UNUSUAL};
use super::error::{Error, Outcome};
use super::handles::Device;
use super::names::{self, BLANK};
use crate::machine::msx::disk::Folder;
use crate::machine::msx::disk::rom::CALLERS_IX;
use crate::media::fat::{Attributes, Entry, Name, ROOT};

/// The first byte, by which a block is told from a path.
const MARK: u8 = 0xFF;
const NAME: u16 = 1;
const ATTRIBUTES: u16 = 14;
const DRIVE: u16 = 25;
/// From here on the fields are our own.
const FOLDER: u16 = 26;
const INDEX: u16 = 28;
const PATTERN: u16 = 30;
const WANTED: u16 = 41;

const DEVICE: Attributes = Attributes::from_bits_retain(0x80);
/// Beside the attributes for a new entry.
pub const MUST_BE_NEW: u8 = 0x80;

impl Kernel<'_, '_> {
    fn place_in_block(&self, block: u16) -> (Folder, u16) {
        let [cluster, index] = [FOLDER, INDEX].map(|field| self.g.word(block.wrapping_add(field)));
        (Folder { drive: self.g.peek(block.wrapping_add(DRIVE)).wrapping_sub(1), cluster }, index)
    }

    fn name_in_block(&self, block: u16) -> Name {
        names::item(&self.text(block.wrapping_add(NAME))).0
    }

    /// What DE points to: a path, or a block.
    pub fn object_argument(&mut self) -> Outcome<Object> {
        let block = self.g.cpu.de;
        if self.g.peek(block) != MARK {
            return self.object(&self.text(block));
        }
        if self.g.peek(block.wrapping_add(ATTRIBUTES)) & DEVICE.bits() != 0 {
            return Device::named(&self.name_in_block(block)).map(Object::Device).ok_or(Error::Device);
        }
        let (folder, index) = self.place_in_block(block);
        let entry = self.fat(folder.drive)?.entries(folder.cluster).find(|entry| entry.index == index);
        Ok(Object::Entry(folder, entry.ok_or(Error::NoFile)?))
    }

    /// The folder and the pattern of a search: a path at DE, or a folder's block there and a name at HL.
    fn search_arguments(&mut self, wanted: Attributes) -> Outcome<(Folder, Name)> {
        let (is_block, is_label) = (self.g.peek(self.g.cpu.de) == MARK, wanted.contains(Attributes::LABEL));
        let text = self.text(if is_block { self.g.cpu.hl } else { self.g.cpu.de });
        if is_label {
            let label = names::label(&text);
            let number = if is_block { self.g.peek(self.g.cpu.de.wrapping_add(DRIVE)) } else { label.drive };
            return Ok((Folder { cluster: ROOT, ..self.current_folder(number)? }, label.last));
        }
        let (folder, name) = if is_block {
            let Object::Entry(parent, entry) = self.object_argument()? else { return Err(Error::Device) };
            let (name, _, length) = names::item(&text);
            if !entry.is_folder() {
                return Err(Error::Attributes);
            }
            if length < text.len() {
                return Err(Error::InvalidName);
            }
            (Folder { cluster: entry.cluster, ..parent }, name)
        } else {
            self.resolve(&text)?
        };
        Ok((folder, if name == BLANK { Name::ANY } else { name }))
    }

    fn fill_block(&mut self, folder: Folder, entry: &Entry, pattern: Name, wanted: Attributes) {
        let is_label = entry.attributes.contains(Attributes::LABEL);
        let mut block = vec![MARK];
        if is_label {
            block.extend(entry.name.0);
        } else {
            block.extend(entry.name.text());
        }
        block.resize(ATTRIBUTES.into(), 0);
        block.push(entry.attributes.bits());
        block.extend([entry.stamp.time, entry.stamp.date, entry.cluster].map(u16::to_le_bytes).as_flattened());
        block.extend(entry.size.to_le_bytes());
        block.push(folder.drive.wrapping_add(1));
        block.extend([folder.cluster, entry.index].map(u16::to_le_bytes).as_flattened());
        block.extend(pattern.0);
        block.push(wanted.bits());
        self.g.set_bytes(self.g.word(CALLERS_IX), &block);
        self.dos.last_found = (folder, entry.name);
    }

    fn fill_block_for_device(&mut self, folder: Folder, name: Name) {
        let entry =
            Entry { name, attributes: DEVICE, stamp: self.g.bus.file_stamp(), index: u16::MAX, ..Entry::default() };
        self.fill_block(folder, &entry, name, Attributes::empty());
    }

    pub fn find_first(&mut self) -> Outcome {
        let wanted = Attributes::from_bits_truncate(self.g.cpu.b());
        let (folder, pattern) = self.search_arguments(wanted)?;
        self.dos.last_found = (folder, pattern);
        if Device::named(&pattern).is_some() && !wanted.contains(Attributes::LABEL) {
            self.fill_block_for_device(folder, pattern);
            return Ok(());
        }
        let entry = self.search(folder, &pattern, wanted, 0)?;
        self.fill_block(folder, &entry, pattern, wanted);
        Ok(())
    }

    pub fn find_next(&mut self) -> Outcome {
        let block = self.g.word(CALLERS_IX);
        let (folder, index) = self.place_in_block(block);
        let pattern = Name(self.g.bytes(block.wrapping_add(PATTERN)));
        let wanted = Attributes::from_bits_truncate(self.g.peek(block.wrapping_add(WANTED)));
        let entry = self.search(folder, &pattern, wanted, index.checked_add(1).ok_or(Error::NoFile)?)?;
        self.fill_block(folder, &entry, pattern, wanted);
        Ok(())
    }

    /// If an entry is in the way, the block is filled in with that.
    pub fn find_new(&mut self) -> Outcome {
        let (attributes, must_be_new) =
            (Attributes::from_bits_truncate(self.g.cpu.b()), self.g.cpu.b() & MUST_BE_NEW != 0);
        let (folder, mut name) = self.search_arguments(attributes)?;
        if !attributes.contains(Attributes::LABEL) {
            name = self.name_in_block(self.g.word(CALLERS_IX)).renamed(&name);
            if Device::named(&name).is_some() {
                self.fill_block_for_device(folder, name);
                return Ok(());
            }
        }
        let created = self.create(folder, name, attributes, must_be_new);
        if created != Err(Error::InvalidName)
            && let Some(entry) = self.namesake(folder, &name, attributes)?
        {
            self.fill_block(folder, &entry, name, UNUSUAL);
        }
        created.map(drop)
    }
}
