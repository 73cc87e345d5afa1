//! Loading and saving programs and memory.

use super::error::*;
use super::files::{BLANK_NAME, Mode, Path, Sink, mark, tape_name};
use super::image::TOKENISED_FILE;
use super::{Interpreter, Stage, token};
use crate::basic::channels::Channels;
use crate::basic::program::{self, Line};
use crate::basic::{DIRECT, Error, Evaluate, Result, Scan};
use crate::machine::msx::firmware::rom::*;
use crate::media::fat::{Entry, Name};

/// The first byte of the disk file that BSAVE writes.
const BINARY_FILE: u8 = 0xFE;
const MARK_LENGTH: usize = 10;
/// A tokenised program on tape ends with this many zeros, three of which are its own.
const CLOSING_ZEROS: u16 = 10;
const CHUNK: usize = 1024;
/// A tape is read this many bytes at a time, in this many T-states: some 4K in a frame.
const TAPE_SLICE: u16 = 256;
const TAPE_SLICE_TIME: u64 = 4_000;

impl Interpreter<'_> {
    pub(super) fn find_tape_block(&mut self) -> Result<()> {
        self.g.bus.tape_find_block().then_some(()).ok_or(DEVICE_IO)
    }

    pub(super) fn tape_byte(&mut self) -> Result<u8> {
        self.g.bus.tape_read().ok_or(DEVICE_IO)
    }

    pub(super) fn write_tape_block(&mut self, bytes: impl IntoIterator<Item = u8>) -> Result<()> {
        let written = self.g.bus.tape_begin_block() && bytes.into_iter().all(|byte| self.g.bus.tape_write(byte));
        written.then_some(()).ok_or(DEVICE_IO)
    }

    fn append_to_tape_block(&mut self, addresses: impl IntoIterator<Item = u16>) -> Result<()> {
        addresses.into_iter().all(|at| self.g.bus.tape_write(self.g.peek(at))).then_some(()).ok_or(DEVICE_IO)
    }

    pub(super) fn begin_on_tape(&mut self, mark: u8, name: [u8; 6]) -> Result<()> {
        self.write_tape_block([mark; MARK_LENGTH].into_iter().chain(name))
    }

    /// Winds to just after the header of a file of this kind and name.
    pub(super) fn find_on_tape(&mut self, mark: u8, wanted: [u8; 6]) -> Result<()> {
        let mut has_rewound = false;
        loop {
            // The deck rewinds at the tape's end, so a file that was passed already is found on the second time round.
            if !self.g.bus.tape_find_block() {
                if std::mem::replace(&mut has_rewound, true) {
                    return Err(DEVICE_IO);
                }
                continue;
            }
            if !(0..MARK_LENGTH).all(|_| self.g.bus.tape_read() == Some(mark)) {
                continue;
            }
            let name = [(); 6].map(|()| self.g.bus.tape_read().unwrap_or(b' '));
            let fits = wanted == tape_name(&[]) || wanted == name;
            if self.g.word(CURLIN) == DIRECT {
                [if fits { b"Found:" } else { b"Skip :" }, &name[..], b"\r\n"]
                    .into_iter()
                    .for_each(|text| self.show(text));
            }
            if fits {
                return Ok(());
            }
        }
    }

    pub(super) fn csave(&mut self) -> Result<()> {
        let name = Some(tape_name(&self.string()?)).filter(|name| name[0] != b' ').ok_or(Error::IllegalFunctionCall)?;
        self.further(|this| this.byte_to(2))?;
        self.begin_on_tape(mark::TOKENISED, name)?;
        self.write_tape_block([])?;
        self.append_to_tape_block(self.g.word(TXTTAB)..self.g.word(VARTAB))?;
        (3..CLOSING_ZEROS).all(|_| self.g.bus.tape_write(0)).then_some(()).ok_or(DEVICE_IO)
    }

    pub(super) fn cload(&mut self) -> Result<()> {
        let verifies = self.accept(token::PRINT);
        let name = tape_name(&self.optional(Self::string)?.unwrap_or_default());
        self.find_on_tape(mark::TOKENISED, name)?;
        if verifies {
            self.find_tape_block()?;
            for at in self.g.word(TXTTAB)..self.g.word(VARTAB) {
                if self.tape_byte()? != self.g.peek(at) {
                    return Err(VERIFY);
                }
            }
            self.go_to_prompt();
            return Ok(());
        }
        self.find_tape_block()?;
        self.new_program();
        self.proceed(Stage::TapeProgram { at: self.g.word(TXTTAB), zeros: 0 })
    }

    /// Lets the frame go on before the next slice of a tape's block. As with the original, no interrupt is served, since
    /// the block may be overwriting its hooks or the stack.
    fn wind_on(&mut self, stage: Stage) -> Result<()> {
        self.basic.engine.checkpoint(stage);
        self.g.cpu.now += TAPE_SLICE_TIME;
        self.holds_interrupts = true;
        Err(Error::Pending)
    }

    /// `zeros` is how many have come in a row.
    pub(super) fn read_program_from_tape(&mut self, from: u16, mut zeros: u16) -> Result<()> {
        let end = from.saturating_add(TAPE_SLICE).min(self.program_limit());
        for at in from..end {
            // Some recordings stop soon after the program's own zeros.
            let byte = match self.g.bus.tape_read() {
                Some(byte) => byte,
                None if zeros >= 3 => 0,
                None => return self.abandon_load(DEVICE_IO),
            };
            self.g.poke(at, byte);
            zeros = if byte == 0 { zeros.saturating_add(1) } else { 0 };
            if zeros == CLOSING_ZEROS {
                self.adopt_program(at.wrapping_sub(CLOSING_ZEROS - 4));
                self.go_to_prompt();
                return Ok(());
            }
        }
        if from < end {
            self.wind_on(Stage::TapeProgram { at: end, zeros })
        } else {
            self.abandon_load(Error::OutOfMemory)
        }
    }

    pub(super) fn read_binary_from_tape(&mut self, from: u16, last: u16, runs: bool) -> Result<()> {
        for at in (0..TAPE_SLICE).map(|index| from.wrapping_add(index)) {
            self.tape_byte().map(|byte| self.g.poke(at, byte))?;
            if at == last {
                return self.end_binary(runs);
            }
        }
        self.wind_on(Stage::TapeBinary { at: from.wrapping_add(TAPE_SLICE), last, runs })
    }

    fn abandon_load(&mut self, error: Error) -> Result<()> {
        self.new_program();
        Err(error)
    }

    /// Makes a program of the bytes loaded up to `end`. Machine code that was saved after its last line is kept.
    fn adopt_program(&mut self, end: u16) {
        self.g.fill(end, 3, 0);
        let linked = program::relink(self, end.saturating_add(2));
        self.g.set_word(VARTAB, linked.max(end));
        self.clear_variables();
        self.g.owed = 0;
    }

    /// Reads `,LETTER` if that is next.
    fn option(&mut self, letter: u8) -> bool {
        self.accept_all(&[b',', letter])
    }

    pub(super) fn load_statement(&mut self, merges: bool) -> Result<()> {
        let path = self.path()?;
        let runs = !merges && self.option(b'R');
        self.load_program(path, merges, runs, runs)
    }

    pub(super) fn run_file(&mut self) -> Result<()> {
        let path = self.path()?;
        let keeps_files = self.option(b'R');
        self.load_program(path, false, true, keeps_files)
    }

    fn load_program(&mut self, path: Path, merges: bool, runs: bool, keeps_files: bool) -> Result<()> {
        self.expect_end()?;
        if keeps_files {
            self.close_file(0)?
        } else {
            self.close_all()
        }
        self.open_channel(0, path, Mode::Input, 0)?;
        match self.load_tokenised(merges) {
            Ok(false) => {
                if !merges {
                    self.new_program();
                }
                self.proceed(Stage::Load { runs })
            }
            result => self.end_loading(result.map(drop), runs),
        }
    }

    fn end_loading(&mut self, result: Result<()>, runs: bool) -> Result<()> {
        self.close_file(0).and(result)?;
        if runs {
            self.run_from_start()
        } else {
            self.go_to_prompt()
        }
        Ok(())
    }

    /// False if file 0 is text.
    fn load_tokenised(&mut self, merges: bool) -> Result<bool> {
        let (Some(TOKENISED_FILE), Some(entry)) = (self.upcoming_text(0)?, self.device(0)?.entry()) else {
            self.g.set_word(CURLIN, DIRECT);
            return Ok(false);
        };
        let start = self.g.word(TXTTAB);
        if merges {
            return Err(BAD_FILE_MODE);
        } else if u32::from(start) + entry.size > self.program_limit().into() {
            return Err(Error::OutOfMemory);
        }
        self.g.set_word(CURLIN, DIRECT);
        if let Err(error) = self.read_range(&entry, 1, start.into(), entry.size - 1, false) {
            self.abandon_load(error)?;
        }
        self.adopt_program(start + (entry.size - 1) as u16);
        Ok(true)
    }

    /// A line a step, each in a moment, so that no one frame has the work of a whole file.
    pub(super) fn load_line(&mut self, runs: bool) -> Result<()> {
        const LINE_TIME: u32 = 3_000;
        let entered = crate::basic::text_file::line(self, 0).and_then(|line| match line {
            Some(line) if self.enter_line(&line)? || line.trim_ascii().is_empty() => Ok(true),
            Some(_) => Err(DIRECT_STATEMENT_IN_FILE),
            None => Ok(false),
        });
        self.g.owed = LINE_TIME;
        if entered == Ok(true) { Err(Error::Pending) } else { self.end_loading(entered.map(drop), runs) }
    }

    pub(super) fn save(&mut self) -> Result<()> {
        let (path, as_text) = (self.path()?, self.option(b'A'));
        self.expect_end()?;
        if let (Path::Disk(name), false) = (path, as_text) {
            let (start, end) = (self.g.word(TXTTAB), self.g.word(VARTAB));
            return self.write_file(name, &[TOKENISED_FILE], start.into(), end.saturating_sub(start).into(), false);
        }
        self.close_file(0)?;
        self.open_channel(0, path, Mode::Output, 0)?;
        let (mut next, mut result) = (Line::first(self), Ok(()));
        while let (Some(line), Ok(())) = (next, result) {
            (next, result) = (line.next(self), self.list_line(line, Sink::File(0)));
        }
        self.close_file(0).and(result).map(|()| self.go_to_prompt())
    }

    pub(super) fn bload(&mut self) -> Result<()> {
        let path = self.path()?;
        let runs = self.option(b'R');
        let to_vram = !runs && self.option(b'S');
        let offset = self.further(Self::address)?.unwrap_or(0);
        let addresses =
            |header: [u8; 6]| [0, 2, 4].map(|at| u16::from_le_bytes([header[at], header[at + 1]]).wrapping_add(offset));
        match path {
            Path::Tape(name) if !to_vram => {
                self.find_on_tape(mark::BINARY, name)?;
                self.find_tape_block()?;
                let mut header = [0; 6];
                header.iter_mut().try_for_each(|byte| self.tape_byte().map(|read| *byte = read))?;
                let [first, last, entry_point] = addresses(header);
                self.g.set_word(SAVENT, entry_point);
                self.proceed(Stage::TapeBinary { at: first, last, runs })
            }
            Path::Disk(name) if !name.is_pattern() && name != BLANK_NAME => {
                self.refuse_folder(name)?;
                let (file, mut header) = (self.find_file(name)?, [0; 7]);
                self.read_bytes(&file, 0, &mut header)?;
                let [BINARY_FILE, header @ ..] = header else { return Err(BAD_FILE_MODE) };
                let [first, last, entry_point] = addresses(header);
                let (base, length) =
                    (if to_vram { self.vram_base() } else { 0 }, u32::from(last.wrapping_sub(first)) + 1);
                self.read_range(&file, 7, base + u32::from(first), length, to_vram)?;
                self.g.set_word(SAVENT, entry_point);
                self.end_binary(runs)
            }
            _ => Err(BAD_FILE_NAME),
        }
    }

    fn end_binary(&mut self, runs: bool) -> Result<()> {
        let entry_point = self.g.word(SAVENT);
        match (runs, self.basic.caller) {
            (false, _) => Ok(()),
            (true, None) => self.proceed(Stage::Execute(entry_point)),
            // The new code takes the place of the call, so that it can load a further part in the same way.
            (true, Some(stack)) => {
                self.basic.caller = Some(stack.wrapping_sub(2));
                self.g.set_word(stack.wrapping_sub(2), entry_point);
                Ok(())
            }
        }
    }

    pub(super) fn bsave(&mut self) -> Result<()> {
        let (path, first, last) = (self.path()?, self.then(Self::address)?, self.then(Self::address)?);
        let from_vram = self.g.bus.has_drive() && self.option(b'S');
        let entry_point = self.further(Self::address)?.unwrap_or(first);
        let length = u32::from(last.checked_sub(first).ok_or(Error::IllegalFunctionCall)?) + 1;
        let mut header = [BINARY_FILE; 7];
        header[1..].copy_from_slice([first, last, entry_point].map(u16::to_le_bytes).as_flattened());
        match path {
            Path::Tape(name) if !from_vram => {
                self.begin_on_tape(mark::BINARY, name)?;
                self.write_tape_block(header[1..].iter().copied())?;
                self.append_to_tape_block(first..=last)
            }
            Path::Disk(name) => {
                let base = if from_vram { self.vram_base() } else { 0 };
                self.write_file(name, &header, base + u32::from(first), length, from_vram)
            }
            _ => Err(BAD_FILE_NAME),
        }
    }

    /// Copies as much of `length` bytes as the file has.
    pub(super) fn read_range(
        &mut self,
        file: &Entry,
        offset: u32,
        address: u32,
        length: u32,
        to_vram: bool,
    ) -> Result<()> {
        for done in (0..length).step_by(CHUNK) {
            let chunk = &mut [0; CHUNK][..CHUNK.min((length - done) as usize)];
            let count = self.read_bytes(file, offset.saturating_add(done), chunk)?;
            for (address, &byte) in (address + done..).zip(&chunk[..count]) {
                if to_vram { self.g.vpoke(address, byte) } else { self.g.poke(address as u16, byte) }
            }
        }
        Ok(())
    }

    pub(super) fn write_file(
        &mut self,
        name: Name,
        header: &[u8],
        address: u32,
        length: u32,
        from_vram: bool,
    ) -> Result<()> {
        let mut file = self.create_file(name)?;
        self.write_bytes(&mut file, 0, header)?;
        for done in (0..length).step_by(CHUNK) {
            let chunk = &mut [0; CHUNK][..CHUNK.min((length - done) as usize)];
            for (address, byte) in (address + done..).zip(chunk.iter_mut()) {
                *byte = if from_vram { self.g.vpeek(address) } else { self.g.peek(address as u16) };
            }
            self.write_bytes(&mut file, header.len() as u32 + done, chunk)?;
        }
        Ok(())
    }
}
