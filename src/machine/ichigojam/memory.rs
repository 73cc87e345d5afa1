//! The addresses that PEEK and POKE know, and above them the interpreter's own.

use super::charset;
use crate::state::state_struct;

/// The last 32 of the 256 patterns, which a program may redraw.
pub const OWN_PATTERNS: u16 = 0x700;
/// The array's 102 words, and then A to Z.
pub const ARRAY: u16 = 0x800;
pub const VARIABLES: u16 = 0x8CC;
pub const SCREEN: u16 = 0x900;
pub const PROGRAM: u16 = 0xC00;
/// A bit for each key that BTN knows.
pub const KEYS_DOWN: u16 = 0x1002;
/// A count, and then the characters.
pub const KEY_BUFFER: u16 = 0x1003;
pub const LINE_BUFFER: u16 = 0x1082;
/// Where a program lies that is too large for the real machine.
pub const LARGE_PROGRAM: u16 = 0x1200;
/// From here on, programs see nothing.
pub const PRIVATE: u16 = 0x2210;
/// The tokens of an answer to INPUT.
pub const ANSWER: u16 = PRIVATE;
pub const STACK_END: u16 = 0x2800;
/// The program's tokens, which take at most three times the room of its text.
pub const CODE: u16 = STACK_END + 1;
const SIZE: usize = 0x5900;

pub struct Memory {
    bytes: Box<[u8; SIZE]>,
}
state_struct!(Memory { bytes });

impl Memory {
    pub fn new() -> Self {
        let mut memory = Self { bytes: Box::new([0; SIZE]) };
        memory.draw_patterns(0);
        memory
    }

    /// Gives the patterns from this address on their first shapes.
    pub fn draw_patterns(&mut self, first: u16) {
        for address in (first..ARRAY).step_by(8) {
            self.copy_in(address, &charset::pattern((address / 8) as u8));
        }
    }

    pub fn peek(&self, address: u16) -> u8 {
        if address < PRIVATE { self.read(address) } else { 0 }
    }

    pub fn poke(&mut self, address: u16, value: u8) {
        if (OWN_PATTERNS..PRIVATE).contains(&address) {
            self.write(address, value);
        }
    }

    pub fn read(&self, address: u16) -> u8 {
        self.bytes.get(usize::from(address)).copied().unwrap_or(0)
    }

    pub fn write(&mut self, address: u16, value: u8) {
        if let Some(byte) = self.bytes.get_mut(usize::from(address)) {
            *byte = value;
        }
    }

    pub fn copy_in(&mut self, address: u16, bytes: &[u8]) {
        for (address, &byte) in (address..u16::MAX).zip(bytes) {
            self.write(address, byte);
        }
    }

    /// What a program can see from `address` on.
    pub fn from(&self, address: u16) -> &[u8] {
        &self.bytes[address.min(PRIVATE).into()..PRIVATE.into()]
    }

    /// A string is known by its address, and ends at a quote or a zero.
    pub fn string(&self, address: u16) -> &[u8] {
        self.from(address).split(|&byte| byte == b'"' || byte == 0).next().unwrap_or(&[])
    }

    pub fn public(&mut self) -> &mut [u8] {
        &mut self.bytes[..PRIVATE.into()]
    }

    pub fn screen(&self) -> &[u8] {
        &self.bytes[SCREEN.into()..PROGRAM.into()]
    }

    pub fn screen_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[SCREEN.into()..PROGRAM.into()]
    }
}
