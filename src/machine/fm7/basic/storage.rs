//! Loading and saving programs and machine code.
//!
//! A tokenised program is $FF, the first unlisted line and the text, or $FE and the same with the text enciphered. Machine code is a run of records, each a mark, a
//! length, an address and the data, of which the last has the mark $FF and the entry address.

use std::io::Write;

use super::channels::{Device, FileName, PROGRAM};
use super::keywords::token;
use super::{Interpreter, Stage, code, cost, protection, rom};
use crate::basic::channels::{self, Channels};
use crate::basic::program::{self, Line};
use crate::basic::{Bytes, Dialect, Error, Result, Scan};
use crate::cpu::mc6809::Bus as _;
use crate::media::fm7::Label;
use crate::media::fm7::file_system::CLUSTER_SECTORS;
use crate::state::{state_enum, state_struct};

const TOKENISED: u8 = 0xFF;
const PROTECTED: u8 = 0xFE;
/// Not zero while the program in memory came from a protected file.
pub const PROTECTION_FLAG: u16 = 0x00D1;
const RECORD: u8 = 0x00;
const LAST_RECORD: u8 = 0xFF;
/// Bytes moved between two looks at the clock.
const PIECE: u16 = 256;

#[derive(Clone, Copy, Default)]
pub struct Listing {
    pub channel: u8,
    pub next: u16,
    pub last: u16,
    /// Whether BASIC goes back to its prompt afterwards.
    pub ends: bool,
}
state_struct!(Listing { channel, next, last, ends });

/// What is being read from the program's channel. `start` says whether it then runs, and if so from which line.
#[derive(Clone, Copy, Default)]
pub enum Loading {
    /// Nothing is kept.
    #[default]
    Checking,
    Tokens {
        at: u16,
        start: Start,
    },
    Text {
        start: Start,
    },
    MachineCode {
        at: u16,
        left: u16,
        offset: u16,
        runs: bool,
    },
}
state_enum!(Loading { 0 => Checking, 1 => Tokens { at, start }, 2 => Text { start }, 3 => MachineCode { at, left, offset, runs } });

type Start = Option<Option<u16>>;

impl Interpreter<'_> {
    fn further_letter(&mut self, letter: u8) -> Result<bool> {
        Ok(self.further(|this| this.expect(letter))?.is_some())
    }

    pub(super) fn load_statement(&mut self) -> Result<()> {
        if self.accept(token::PRINT) {
            return self.skip_file();
        }
        let is_machine_code = self.accept(b'M');
        let file = self.file_name()?;
        if !is_machine_code {
            let runs = self.further_letter(b'R')?;
            let label = self.open_program(file)?;
            return self.load_program(label, runs.then_some(None), runs);
        }
        let (offset, runs) = (self.further(Self::address)?.unwrap_or(0), self.further_letter(b'R')?);
        if self.open_input(PROGRAM, file)?.kind != Label::MACHINE_CODE {
            return Err(code::BAD_FILE_MODE);
        }
        self.pause(Stage::Load(Loading::MachineCode { at: 0, left: 0, offset, runs }))
    }

    pub(super) fn run_file(&mut self) -> Result<()> {
        let (file, keeps_files) = (self.file_name()?, self.further_letter(b'R')?);
        let label = self.open_program(file)?;
        self.silence();
        self.load_program(label, Some(None), keeps_files)
    }

    pub(super) fn skip_file(&mut self) -> Result<()> {
        let file = self.file_name()?;
        self.open_input(PROGRAM, FileName { device: Device::Tape, ..file })?;
        self.pause(Stage::Load(Loading::Checking))
    }

    fn open_program(&mut self, file: FileName) -> Result<Label> {
        let label = self.open_input(PROGRAM, file)?;
        if label.kind == Label::BASIC || label.ascii { Ok(label) } else { Err(code::BAD_FILE_MODE) }
    }

    fn read_word(&mut self) -> Result<u16> {
        let mut byte = || self.read_byte(PROGRAM)?.ok_or(code::BAD_DATA_IN_FILE);
        Ok(u16::from_be_bytes([byte()?, byte()?]))
    }

    fn load_program(&mut self, label: Label, start: Start, keeps_files: bool) -> Result<()> {
        let mark = if label.ascii { Some(TOKENISED) } else { self.read_byte(PROGRAM)? };
        if !matches!(mark, Some(TOKENISED | PROTECTED)) {
            return Err(code::BAD_DATA_IN_FILE);
        }
        if !keeps_files {
            channels::close_all(self)?;
        }
        let unlisted = if label.ascii { u16::MAX } else { self.read_word()? };
        self.new_program();
        self.set_word(rom::UNLISTED_LINE, unlisted);
        self.poke(PROTECTION_FLAG, if mark == Some(PROTECTED) { 0xFF } else { 0 });
        let at = self.word(rom::PROGRAM);
        self.pause(Stage::Load(if label.ascii { Loading::Text { start } } else { Loading::Tokens { at, start } }))
    }

    pub(super) fn merge(&mut self) -> Result<()> {
        let (file, runs) = (self.file_name()?, self.further_letter(b'R')?);
        if !self.open_program(file)?.ascii {
            return Err(code::BAD_FILE_MODE);
        }
        self.pause(Stage::Load(Loading::Text { start: runs.then_some(None) }))
    }

    /// CHAIN [MERGE] file [,line] [,ALL] [,DELETE lines]
    pub(super) fn chain(&mut self) -> Result<()> {
        let (merges, file, line) = (self.accept(token::MERGE), self.file_name()?, self.further(Self::address)?);
        let keeps_all = self.accept_all(b",ALL");
        let deleted = self.accept_all(&[b',', token::DELETE]).then(|| self.line_range()).transpose()?;
        let label = self.open_program(file)?;
        if merges && !label.ascii {
            return Err(code::BAD_FILE_MODE);
        }
        self.set_variables_aside(keeps_all)?;
        deleted.map(|lines| self.replace_lines(lines, &[])).transpose()?;
        if merges {
            self.pause(Stage::Load(Loading::Text { start: Some(line) }))
        } else {
            self.load_program(label, Some(line), true)
        }
    }

    /// Every name in the program's COMMON statements, and whether it is an array's.
    fn common_names(&mut self) -> Result<arrayvec::ArrayVec<(super::Name, bool), 128>> {
        let (mut names, mut next) = (arrayvec::ArrayVec::new(), Line::first(self));
        while let Some(line) = next {
            self.basic.engine.at = line.text();
            while self.token() != 0 {
                let mut listed = self.accept_all(&[token::COM, token::MON]);
                while listed {
                    names.try_push((self.name()?, self.accept_all(b"()"))).map_err(|_| Error::OutOfMemory)?;
                    listed = self.accept(b',');
                }
                self.skip_statement();
                self.accept(b':');
            }
            next = line.next(self);
        }
        Ok(names)
    }

    fn set_variables_aside(&mut self, keeps_all: bool) -> Result<()> {
        let common = self.common_names()?;
        for arrays in [false, true] {
            let mut index = 0;
            while let Some(record) = { self.records(arrays).nth(index) } {
                let is_common =
                    common.iter().any(|&(name, is_array)| is_array == arrays && self.is_named(record, name));
                let is_function = self.peek(record.start + 1) >= 0x80;
                if (keeps_all || is_common) && !is_function { index += 1 } else { self.remove(record) }
            }
        }
        self.detach_strings()?;
        let [variables, arrays, end] = [rom::VARIABLES, rom::ARRAYS, rom::ARRAYS_END].map(|pointer| self.word(pointer));
        self.forget_places();
        self.basic.files.kept = [arrays.saturating_sub(variables), end.saturating_sub(arrays)];
        program::move_bytes(self, variables, self.program_limit(), self.basic.files.kept_size());
        Ok(())
    }

    /// Brings back what CHAIN has kept.
    pub(super) fn restore_variables(&mut self) {
        let (from, size, start) = (self.program_limit(), self.basic.files.kept_size(), self.word(rom::VARIABLES));
        if size > 0 {
            let [variables, _] = std::mem::take(&mut self.basic.files.kept);
            program::move_bytes(self, from, start, size);
            self.set_word(rom::ARRAYS, start.wrapping_add(variables));
            self.set_word(rom::ARRAYS_END, start.wrapping_add(size));
        }
    }

    pub(super) fn go_on_loading(&mut self, mut loading: Loading) -> Result<()> {
        let ended = match &mut loading {
            Loading::Checking => {
                (0..PIECE).try_fold(false, |_, _| self.read_byte(PROGRAM).map(|byte| byte.is_none()))?
            }
            Loading::Tokens { at, .. } => self.load_tokens(at).inspect_err(|_| self.new_program())?,
            Loading::Text { .. } => match crate::basic::text_file::line(self, PROGRAM)? {
                Some(line) if line.trim_ascii().is_empty() => false,
                Some(line) => self.enter_line(&line)?.map(|_| false).ok_or(code::DIRECT_STATEMENT_IN_FILE)?,
                None => true,
            },
            Loading::MachineCode { at, left, offset, .. } => self.load_memory(at, left, *offset)?,
        };
        if !ended {
            return self.pause(Stage::Load(loading));
        }
        self.close_file(PROGRAM)?;
        match loading {
            Loading::Tokens { start, .. } | Loading::Text { start } => {
                self.restore_variables();
                start.map_or(Ok(()), |line| self.start_at(line))?;
                if start.is_none() { self.end(false) } else { Ok(()) }
            }
            Loading::MachineCode { runs: true, .. } => self.exec_at(self.basic.registers.exec_address),
            _ => Ok(()),
        }
    }

    /// Returns whether the file has ended. A disk's padding may lie beyond the limit, but not the program.
    fn load_tokens(&mut self, at: &mut u16) -> Result<bool> {
        let limit = self.program_limit();
        for _ in 0..PIECE {
            let Some(byte) = self.read_byte(PROGRAM)? else {
                let end = program::relink(self, (*at).min(limit));
                if *at > limit.saturating_add(PIECE) {
                    return Err(Error::OutOfMemory);
                }
                self.set_program_end(end);
                return Ok(true);
            };
            if *at < limit {
                let offset = at.wrapping_sub(self.word(rom::PROGRAM));
                self.poke(*at, if self.is_protected() { protection::decipher(byte, offset) } else { byte });
            }
            *at = at.saturating_add(1);
        }
        Ok(false)
    }

    fn load_memory(&mut self, at: &mut u16, left: &mut u16, offset: u16) -> Result<bool> {
        if *left == 0 {
            let mark = self.read_byte(PROGRAM)?.ok_or(code::BAD_DATA_IN_FILE)?;
            (*left, *at) = (self.read_word()?, self.read_word()?.wrapping_add(offset));
            if mark != RECORD {
                self.basic.registers.exec_address = *at;
                // The tape is left after the file's end block, where a loader of its own will start to listen.
                self.upcoming_text(PROGRAM).ok();
                return Ok(true);
            }
        }
        for _ in 0..PIECE.min(*left) {
            let byte = self.read_byte(PROGRAM)?.ok_or(code::BAD_DATA_IN_FILE)?;
            self.bus.write(*at, byte, self.cpu.now);
            (*at, *left) = (at.wrapping_add(1), *left - 1);
        }
        Ok(false)
    }

    pub(super) fn save(&mut self) -> Result<()> {
        let (is_machine_code, file) = (self.accept(b'M'), self.file_name()?);
        if is_machine_code {
            let [first, last, entry] =
                [self.then(Self::address)?, self.then(Self::address)?, self.then(Self::address)?];
            let length =
                last.checked_sub(first).and_then(|length| length.checked_add(1)).ok_or(Error::IllegalFunctionCall)?;
            self.open_output(PROGRAM, file, Label::MACHINE_CODE, false)?;
            [&[RECORD][..], &length.to_be_bytes(), &first.to_be_bytes()]
                .iter()
                .try_for_each(|part| self.write(PROGRAM, part))?;
            return self.save_memory(first, length, Some(entry));
        }
        let protects = self.accept_all(b",P");
        if !protects {
            self.require_unprotected()?;
        }
        let ascii = !protects && self.further_letter(b'A')?;
        self.open_output(PROGRAM, file, Label::BASIC, ascii)?;
        if ascii {
            self.write(PROGRAM, b"\r\n")?;
            return self.list_lines(Listing { channel: PROGRAM, next: 0, last: u16::MAX, ends: false });
        }
        let ([high, low], start) = (self.bytes_at(rom::UNLISTED_LINE), self.word(rom::PROGRAM));
        let length = self.word(rom::VARIABLES).saturating_sub(start);
        self.write(PROGRAM, &[if protects { PROTECTED } else { TOKENISED }, high, low])?;
        if !protects {
            return self.save_memory(start, length, None);
        }
        for offset in 0..length {
            self.write(PROGRAM, &[protection::encipher(self.peek(start + offset), offset)])?;
        }
        self.close_file(PROGRAM)
    }

    fn is_protected(&self) -> bool {
        self.peek(PROTECTION_FLAG) != 0
    }

    pub(super) fn require_unprotected(&self) -> Result<()> {
        if self.is_protected() { Err(code::PROTECTED_PROGRAM) } else { Ok(()) }
    }

    pub(super) fn save_memory(&mut self, at: u16, left: u16, entry: Option<u16>) -> Result<()> {
        let count = left.min(PIECE);
        self.write(PROGRAM, &self.bytes_at::<{ PIECE as usize }>(at)[..count.into()])?;
        if count < left {
            return self.pause(Stage::SaveMemory { at: at.wrapping_add(count), left: left - count, entry });
        }
        if let Some([high, low]) = entry.map(u16::to_be_bytes) {
            self.write(PROGRAM, &[LAST_RECORD, 0, 0, high, low])?;
        }
        self.close_file(PROGRAM)
    }

    pub(super) fn files(&mut self) -> Result<()> {
        let drive = match self.file_name()?.device {
            Device::Disk(drive) => Some(drive),
            Device::Tape => None,
            _ => return Err(Error::IllegalFunctionCall),
        };
        self.further_letter(b'L')?;
        self.put(b"\r\n");
        self.list_files(drive, 0)
    }

    pub(super) fn list_files(&mut self, drive: Option<u8>, index: u8) -> Result<()> {
        let (mut line, mut details) = (Bytes::new(), Bytes::new());
        let label = match drive {
            None => match self.next_block() {
                Ok(block) => block.and_then(|block| block.label()),
                Err(_) => return Ok(()),
            },
            Some(drive) => {
                let disk = self.disk(drive)?;
                let Some(entry) = disk.entries().nth(index.into()) else {
                    write!(line, "\r\n{} Clusters Free\r\n", disk.free_clusters().map_err(code::of_disk)?).ok();
                    return self.write(super::channels::SCREEN, &line);
                };
                let clusters = disk.sectors(&entry).map_err(code::of_disk)?.div_ceil(CLUSTER_SECTORS).max(1);
                write!(details, " {} {clusters}", if entry.random_access { 'R' } else { 'S' }).ok();
                Some(entry.label)
            }
        };
        if let Some(label) = label {
            line.extend(label.name);
            write!(line, " {} {}", label.kind, if label.ascii { 'A' } else { 'B' }).ok();
            line.extend(details.into_iter().chain(*b"\r\n"));
            self.say(&line);
        }
        self.spend(cost::SECTOR);
        self.pause(Stage::Files { drive, index: index.wrapping_add(1) })
    }
}
