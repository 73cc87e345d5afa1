//! Loading, saving, files and the disk commands.

use arrayvec::ArrayVec;

use super::tokens::*;
use super::{Interpreter, Stage, code};
use crate::basic::{Bytes, DIRECT, Dialect, Error, Evaluate, Home, Register, Result, Scan};
use crate::machine::plus4::drive::DATA as DATA_CHANNEL;
use crate::machine::plus4::firmware::{files, rom};
use crate::machine::plus4::services::serial::{self, DRIVE};
use crate::machine::plus4::services::{IoError, SCREEN, TAPE, status};

const COMMAND_CHANNEL: u8 = 15;
const LONGEST_NAME: usize = 16;

/// The arguments of a disk command, which may come in any order.
#[derive(Default)]
struct DiskArguments {
    names: ArrayVec<Bytes, 2>,
    unit: Option<u8>,
    id: Option<[u8; 2]>,
}

impl Interpreter<'_> {
    pub(super) fn storage_statement(&mut self, token: u8) -> Result<()> {
        match token {
            OPEN => {
                let (file, device) = (self.byte()?, self.further(Self::byte)?.unwrap_or(TAPE));
                let secondary = self.further(Self::byte)?.unwrap_or(if device < SCREEN { 0 } else { 0xFF });
                let name = self.further(Self::string)?.unwrap_or_default();
                self.set_file(file, device, secondary, &name)?;
                Ok(files::open(self.g)?)
            }
            CLOSE => {
                let file = self.byte()?;
                self.forget_disk_status()?;
                Ok(files::close(self.g, file)?)
            }
            LOAD | SAVE | VERIFY => self.file_arguments().and_then(|()| self.transfer(token)),
            _ => self.disk_command(token),
        }
    }

    pub(super) fn file_arguments(&mut self) -> Result<()> {
        let name = self.optional(Self::string)?.unwrap_or_default();
        let (device, secondary) = (self.further(Self::byte)?.unwrap_or(TAPE), self.further(Self::byte)?.unwrap_or(0));
        self.set_file(0, device, secondary, &name)
    }

    /// The name lies just below the strings, as a string that is no longer needed would.
    fn set_file(&mut self, file: u8, device: u8, secondary: u8, name: &[u8]) -> Result<()> {
        let address = self.word(rom::STRINGS).wrapping_sub(name.len() as u16 + 2);
        self.g.store(address, name);
        self.g.store(rom::NAME_LENGTH, &[name.len() as u8, file, secondary, device]);
        self.set_word(rom::NAME_POINTER, address);
        self.forget_disk_status()?;
        self.expect_end()
    }

    /// Goes through the KERNAL's vectors, which loaders hook.
    pub(super) fn transfer(&mut self, verb: u8) -> Result<()> {
        self.basic.engine.checkpoint(Stage::Transfer { verb });
        if !self.basic.returned {
            let address = self.word(if verb == SAVE { rom::VARIABLES } else { rom::PROGRAM });
            let cpu = &mut self.g.cpu;
            [cpu.x, cpu.y] = address.to_le_bytes();
            cpu.a = if verb == SAVE { rom::PROGRAM as u8 } else { (verb == VERIFY).into() };
        }
        self.call_guest(if verb == SAVE { rom::KSAVE } else { rom::KLOAD })?;
        self.end_transfer(verb)
    }

    /// The KERNAL has returned.
    pub(super) fn end_transfer(&mut self, verb: u8) -> Result<()> {
        let (cpu, is_direct) = (self.g.cpu, self.peek(rom::RUNNING) < 0x80);
        let failed = self.peek(rom::STATUS) & !status::END_OF_FILE != 0;
        match verb {
            _ if cpu.carry => return Err(if cpu.a == 0 { code::BREAK } else { Error::Code(cpu.a) }),
            SAVE => {}
            _ if failed => return Err(if verb == VERIFY { code::VERIFY_FAILED } else { code::LOAD_FAILED }),
            VERIFY => self.put(if is_direct { b"\rOK\r" } else { b"" }),
            // A program that loads another keeps its variables, and starts again.
            _ => {
                self.relink();
                self.forget_place();
                self.basic.engine.jump(self.word(rom::PROGRAM).wrapping_sub(1));
                if is_direct {
                    self.g.store(rom::VARIABLES, &[cpu.x, cpu.y]);
                    self.clear();
                    self.g.call(rom::CLALL, rom::READY);
                }
            }
        }
        Ok(())
    }

    fn disk_arguments(&mut self) -> Result<DiskArguments> {
        let mut arguments = DiskArguments::default();
        while !self.at_end() {
            match self.next_token() {
                b',' | TO | ON => {}
                b'D' => drop(self.byte_to(1)?),
                b'U' => {
                    arguments.unit =
                        Some(Some(self.byte_to(31)?).filter(|&unit| unit > SCREEN).ok_or(IoError::IllegalDevice)?)
                }
                b'I' => arguments.id = Some([self.next_token(), self.next_token()]),
                b'"' | b'(' => {
                    self.basic.engine.at -= 1;
                    let name = self.string()?;
                    if name.len() > LONGEST_NAME + usize::from(name.starts_with(b"@")) {
                        return Err(Error::StringTooLong);
                    }
                    arguments.names.try_push(name).map_err(|_| Error::Syntax)?;
                }
                _ => return Err(Error::Syntax),
            }
        }
        Ok(arguments)
    }

    fn disk_command(&mut self, token: u8) -> Result<()> {
        let DiskArguments { names, unit, id } = self.disk_arguments()?;
        let id = id.map(|[a, b]| [b',', a, b]);
        let parts: [&[u8]; 4] = match (token, &names[..]) {
            (DLOAD | DSAVE, [name]) if name.is_empty() => return Err(IoError::MissingFileName.into()),
            (DSAVE, [name]) if name[0] == b'@' => [b"@0:", &name[1..], b"", b""],
            (DLOAD | DSAVE, [name]) => [b"0:", name, b"", b""],
            (DIRECTORY, []) => [b"$0", b"", b"", b""],
            (DIRECTORY, [pattern]) => [b"$0:", pattern, b"", b""],
            (HEADER, [name]) => [b"N0:", name, id.as_ref().map_or(b"", |id| id), b""],
            (SCRATCH, [name]) => [b"S0:", name, b"", b""],
            (COLLECT, []) => [b"V0", b"", b"", b""],
            (COPY, [old, new]) => [b"C0:", new, b"=0:", old],
            (RENAME, [old, new]) => [b"R0:", new, b"=0:", old],
            (COPY | BACKUP, []) => [b"D1=0", b"", b"", b""],
            _ => return Err(Error::Syntax),
        };
        let text: Bytes = parts.into_iter().flatten().copied().collect();
        let unit = unit.unwrap_or(DRIVE);
        self.set_file(0, unit, 0, &text)?;
        self.poke(rom::STATUS, 0);
        match token {
            DLOAD => self.transfer(LOAD),
            DSAVE => self.transfer(SAVE),
            DIRECTORY => {
                serial::open(self.g, unit, 0, &text)?;
                serial::select(self.g, unit, DATA_CHANNEL, true)?;
                self.receive_word();
                self.directory_lines()
            }
            _ => {
                self.basic.text = text;
                if matches!(token, HEADER | SCRATCH | BACKUP) && self.get(Register::Line) == DIRECT {
                    self.put(b"ARE YOU SURE?");
                    return self.confirm(token);
                }
                self.send_command(token)
            }
        }
    }

    pub(super) fn confirm(&mut self, verb: u8) -> Result<()> {
        self.basic.engine.checkpoint(Stage::Confirm { verb });
        self.call_guest(rom::READ_LINE)?;
        if self.peek(rom::INPUT_BUFFER) == b'Y' {
            self.send_command(verb)?;
        }
        // The answer has taken the place of the rest of the command.
        self.g.cpu.pc = rom::NO_ERROR;
        Ok(())
    }

    fn send_command(&mut self, verb: u8) -> Result<()> {
        serial::open(self.g, self.peek(rom::DEVICE), COMMAND_CHANNEL, &self.basic.text)?;
        match verb {
            HEADER if self.get(Register::Line) == DIRECT && self.disk_status()?.first() >= Some(&b'2') => {
                return Err(code::BAD_DISK);
            }
            SCRATCH if self.get(Register::Line) == DIRECT => {
                let message = self.disk_status()?;
                [b"\r", &message[..], b"\r"].into_iter().for_each(|part| self.put(part));
            }
            _ => {}
        }
        Ok(())
    }

    fn receive_word(&mut self) -> u16 {
        u16::from_le_bytes([serial::receive(self.g), serial::receive(self.g)])
    }

    pub(super) fn directory_lines(&mut self) -> Result<()> {
        loop {
            self.pause_at(Stage::Directory)?;
            self.check_stop()?;
            serial::select(self.g, self.peek(rom::DEVICE), DATA_CHANNEL, true)?;
            let _link = self.receive_word();
            if self.peek(rom::STATUS) != 0 {
                serial::close(self.g, self.peek(rom::DEVICE), 0);
                return Ok(());
            }
            let blocks = self.receive_word();
            let line: Bytes = (0..40).map(|_| serial::receive(self.g)).take_while(|&code| code != 0).collect();
            self.say(format_args!("{blocks} "));
            self.put(&line);
            self.new_line();
        }
    }

    /// DS$.
    pub(super) fn disk_status(&mut self) -> Result<ArrayVec<u8, 40>> {
        if self.basic.disk_status.is_empty() {
            let device = self.peek(rom::DEVICE);
            self.poke(rom::STATUS, 0);
            serial::select(self.g, if device > SCREEN { device } else { DRIVE }, DATA_CHANNEL | COMMAND_CHANNEL, true)?;
            self.basic.disk_status =
                (0..40).map(|_| serial::receive(self.g)).take_while(|&code| code != b'\r').collect();
            // It takes the room of the longest message in string space.
            let mut padded = [0; 40];
            padded.iter_mut().zip(&self.basic.disk_status).for_each(|(byte, &code)| *byte = code);
            self.keep_disk_status(&padded)?;
        }
        Ok(self.basic.disk_status.clone())
    }

    fn forget_disk_status(&mut self) -> Result<()> {
        self.basic.disk_status.clear();
        if self.peek(rom::DISK_STATUS) == 0 { Ok(()) } else { self.keep_disk_status(&[]) }
    }

    fn keep_disk_status(&mut self, bytes: &[u8]) -> Result<()> {
        let text = self.basic.engine.text(bytes, Home::Computed)?;
        self.store_string(rom::DISK_STATUS, text)
    }
}
