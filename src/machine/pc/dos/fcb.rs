//! The file control blocks of DOS 1. An open one remembers only its folder, so there is nothing to close.

use super::Kernel;
use super::files::{CREATE, Device, OPEN, REPLACE};
use super::folders::Cursor;
use super::functions::*;
use crate::cpu::x86::{Reg, Seg};
use crate::dos::path::{Error, Outcome, Path};
use crate::machine::pc::firmware::guest::follow;
use crate::media::fat::{Attributes, Name};

const NAME: u32 = 0x01;
const BLOCK: u32 = 0x0C;
const RECORD_SIZE: u32 = 0x0E;
const FILE_SIZE: u32 = 0x10;
const NEW_NAME: u32 = 0x11;
const DATE: u32 = 0x14;
const FOLDER: u32 = 0x18;
const RECORD: u32 = 0x20;
const RANDOM: u32 = 0x21;

const EXTENDED: u8 = 0xFF;
const RECORDS_A_BLOCK: u32 = 128;

// The results of a transfer.
const END_OF_FILE: u8 = 1;
const WRAPS: u8 = 2;
const PARTIAL: u8 = 3;

/// Function 29h: fills the drive and name of `fcb` from `text`, and returns how much of the text that took.
pub fn parse_name(text: &[u8], options: u8, fcb: &mut [u8]) -> usize {
    let skipped = if options & 1 != 0 { &b" \t:.;,=+"[..] } else { b" \t" };
    let mut at = text.iter().take_while(|byte| skipped.contains(byte)).count();
    match text[at..] {
        [letter, b':', ..] if letter.is_ascii_alphabetic() => (fcb[0], at) = (letter & 0x1F, at + 2),
        _ if options & 2 == 0 => fcb[0] = 0,
        _ => {}
    }
    for (field, kept) in [(1..9, 4), (9..12, 8)] {
        let has_dot = kept == 8 && text.get(at) == Some(&b'.');
        at += usize::from(has_dot);
        let length = text[at..].iter().take_while(|byte| **byte > b' ' && !b":.;,=+/\"[]<>|\\".contains(byte)).count();
        if length > 0 || has_dot || options & kept == 0 {
            let (part, field) = (&text[at..at + length], &mut fcb[field]);
            let star = part.iter().position(|&byte| byte == b'*').unwrap_or(usize::MAX);
            for (n, byte) in field.iter_mut().enumerate() {
                *byte = if n >= star { b'?' } else { part.get(n).unwrap_or(&b' ').to_ascii_uppercase() };
            }
        }
        at += length;
    }
    at
}

impl Kernel<'_> {
    /// Returns AL.
    pub(super) fn fcb_call(&mut self, function: u8) -> Outcome<u8> {
        let start = self.g.at(Seg::Ds, Reg::Dx);
        let is_extended = self.g.byte(start) == EXTENDED;
        let (fcb, attributes) = if is_extended { (start + 7, self.g.byte(start + 6)) } else { (start, 0) };
        let attributes = Attributes::from_bits_retain(attributes);
        let name = Name(self.g.array(fcb + NAME).map(|byte: u8| byte.to_ascii_uppercase()));
        let name = Name::parse(&name.text().collect::<Vec<_>>()).unwrap_or(name);
        let folder = self.current(self.g.byte(fcb).checked_sub(1))?;
        let path = folder.join(name)?;
        let record_size = match self.g.word(fcb + RECORD_SIZE) {
            0 => 128,
            size => u32::from(size),
        };
        let sequential = u32::from(self.g.word(fcb + BLOCK)) * RECORDS_A_BLOCK + u32::from(self.g.byte(fcb + RECORD));
        let random_bytes = if record_size < 64 { 4 } else { 3 };
        let random = self.g.dword(fcb + RANDOM) & u32::MAX >> (32 - 8 * random_bytes);
        let set_random =
            |this: &mut Self, record: u32| this.g.store(fcb + RANDOM, &record.to_le_bytes()[..random_bytes]);
        match function {
            FCB_OPEN | FCB_CREATE => {
                self.prepare(
                    &path,
                    function == FCB_CREATE,
                    if function == FCB_CREATE { CREATE | REPLACE } else { OPEN },
                    attributes,
                )?;
                let (info, folder) = (self.info(&path).unwrap_or_default(), self.begin_search(folder).folder);
                self.g.set_byte(fcb, path.drive + 1);
                self.g.set_words(fcb + BLOCK, &[0, 128, info.size as u16, (info.size >> 16) as u16]);
                self.g.set_words(fcb + DATE, &[info.stamp.date, info.stamp.time, folder.into()]);
            }
            FCB_CLOSE => {}
            FCB_SEARCH_FIRST | FCB_SEARCH_NEXT => {
                let mut cursor = if function == FCB_SEARCH_FIRST {
                    self.begin_search(folder)
                } else {
                    Cursor::from_bytes(self.g.array(fcb + BLOCK))
                };
                let info = self.search(&mut cursor, name, attributes)?;
                self.g.store(fcb + BLOCK, &cursor.bytes());
                let prefix = &[EXTENDED, 0, 0, 0, 0, 0, attributes.bits()][..usize::from(is_extended) * 7];
                let stamp = [info.stamp.time, info.stamp.date, 0].map(u16::to_le_bytes);
                let entry = [
                    prefix,
                    &[path.drive + 1],
                    &info.name.0,
                    &[info.attributes.bits()],
                    &[0; 10],
                    stamp.as_flattened(),
                    &info.size.to_le_bytes(),
                ];
                self.g.store(follow(self.dos.transfer_area), &entry.concat());
            }
            FCB_DELETE | FCB_RENAME => {
                let new_name = Name(self.g.array(fcb + NEW_NAME));
                let files = self.matching(&path)?;
                if files.is_empty() {
                    return Err(Error::NoFile);
                }
                for file in files {
                    if function == FCB_DELETE {
                        self.delete(&file)?
                    } else {
                        self.rename(&file, &folder.join(file.name().renamed(&new_name))?)?
                    }
                }
            }
            FCB_FILE_SIZE => {
                let records = self.info(&path)?.size.div_ceil(record_size);
                set_random(self, records);
            }
            FCB_SET_RANDOM_RECORD => set_random(self, sequential),
            _ => {
                let (writes, is_block) = (
                    matches!(function, FCB_WRITE_NEXT | FCB_WRITE_RANDOM | FCB_WRITE_BLOCK),
                    function >= FCB_READ_BLOCK,
                );
                let (first, count) = (
                    if matches!(function, FCB_READ_NEXT | FCB_WRITE_NEXT) { sequential } else { random },
                    if is_block { self.g.cx().into() } else { 1 },
                );
                let path = self.searched(self.g.byte(fcb + FOLDER))?.join(name)?;
                let (done, status) = self
                    .transfer(&path, writes, first.wrapping_mul(record_size), count, record_size)
                    .unwrap_or((0, END_OF_FILE));
                let next =
                    first.wrapping_add(if matches!(function, FCB_READ_RANDOM | FCB_WRITE_RANDOM) { 0 } else { done });
                self.g.set_word(fcb + BLOCK, (next / RECORDS_A_BLOCK) as u16);
                self.g.set_byte(fcb + RECORD, (next % RECORDS_A_BLOCK) as u8);
                if is_block {
                    set_random(self, next);
                    self.g.set_cx(done as u16);
                }
                if let (true, Ok(info)) = (writes, self.info(&path)) {
                    self.g.set_dword(fcb + FILE_SIZE, info.size);
                }
                return Ok(status);
            }
        }
        Ok(0)
    }

    /// Returns the records moved, and the status.
    fn transfer(&mut self, path: &Path, writes: bool, offset: u32, count: u32, size: u32) -> Outcome<(u32, u8)> {
        let (buffer, fitting) =
            (follow(self.dos.transfer_area), count.min((0x1_0000 - (self.dos.transfer_area & 0xFFFF)) / size));
        let (length, complete) = ((fitting * size) as usize, if fitting < count { WRAPS } else { 0 });
        if writes {
            let bytes = self.g.fetch(buffer, length);
            match Device::named(path.name()) {
                Some(Device::Console) => self.show(&bytes),
                None if fitting > 0 || count == 0 => self.write_at(path, offset, &bytes, true)?,
                _ => {}
            }
            return Ok((fitting, complete));
        }
        let mut bytes = self.read_at(path, offset, length)?;
        let (read, records) = (bytes.len(), bytes.len().div_ceil(size as usize));
        bytes.resize(records * size as usize, 0);
        self.g.store(buffer, &bytes);
        Ok((
            records as u32,
            if read < bytes.len() {
                PARTIAL
            } else if read < length {
                END_OF_FILE
            } else {
                complete
            },
        ))
    }
}
