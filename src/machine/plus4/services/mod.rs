//! What the emulator does for either firmware. The built-in one asks by its traps; the original ROMs get breakpoints at
//! the addresses that their RAM vectors and jump table lead to.

pub mod serial;
pub mod tape;
pub mod transfer;

use super::firmware::guest::Guest;
use super::firmware::rom::*;
use crate::media::cbm::petscii;

/// The bits of the KERNAL's I/O status.
pub mod status {
    pub const READ_TIMEOUT: u8 = 0x02;
    pub const MISMATCH: u8 = 0x10;
    pub const END_OF_FILE: u8 = 0x40;
    pub const NO_DEVICE: u8 = 0x80;
}

/// What the KERNAL returns in A with the carry set. They are also BASIC's first errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IoError {
    TooManyFiles = 1,
    FileOpen,
    FileNotOpen,
    FileNotFound,
    DeviceNotPresent,
    NotInputFile,
    NotOutputFile,
    MissingFileName,
    IllegalDevice,
}

pub const KEYBOARD: u8 = 0;
pub const TAPE: u8 = 1;
pub const RS232: u8 = 2;
pub const SCREEN: u8 = 3;

impl Guest {
    pub fn add_status(&mut self, bits: u8) {
        self.poke(STATUS, self.peek(STATUS) | bits);
    }

    /// Leaves an outcome in the carry and A, as the KERNAL's file calls do.
    pub fn answer(&mut self, outcome: Result<(), IoError>) {
        self.cpu.carry = outcome.is_err();
        if let Err(error) = outcome {
            self.cpu.a = error as u8;
        }
    }

    pub fn answer_with(&mut self, call: impl FnOnce(&mut Self) -> Result<(), IoError>) {
        let outcome = call(self);
        self.answer(outcome);
    }

    pub fn file_name(&self) -> arrayvec::ArrayVec<u8, 255> {
        self.bytes(self.word(NAME_POINTER), self.peek(NAME_LENGTH))
    }

    /// Tells the console log of a character that goes to the screen.
    pub fn log_character(&mut self, code: u8) {
        const LOWER_CASE_FONT: u8 = 0x04;
        let lower_case = self.bus.ted.stored(usize::from(TED_FONT as u8)) & LOWER_CASE_FONT != 0;
        let report = &mut self.bus.report;
        match (code, petscii::to_char(code, lower_case)) {
            _ if self.bus.memory.peek(LAST_CHARACTER) == 27 => {}
            (_, Some(character)) => report.print(character),
            (13 | 141, _) => report.print('\n'),
            (20, _) => report.print('\x08'),
            (29, _) => report.print(' '),
            (17 | 19 | 145 | 147, _) => report.end_line(),
            _ => {}
        }
    }
}
