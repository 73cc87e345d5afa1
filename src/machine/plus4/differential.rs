//! The Plus/4 under the differential tester.

use super::basic::tokens;
use super::firmware::rom::*;
use super::{Plus4, boot, firmware};
use crate::machine::System;
use crate::machine::config::Config;
use crate::machine::originals::{Original, Roms};
use crate::media::Kind;
use crate::media::shelf::Shelf;
use crate::testkit::differential::{self, Subject, Target};

const PAL_KERNAL: u32 = 0x71C0_7BD4;
const KERNAL_START: u16 = 0xC000;
const KEYS_AT_ONCE: usize = 10;
const NO_CURSOR: u16 = 0x3FF;
const FLASH: u8 = 0x80;

impl Subject for Plus4 {
    const SYSTEM: &'static System = &super::SYSTEM;
    const TARGETS: &'static [Target] =
        &[Target { name: "plus4", options: &[], disk: Some(|| boot::blank(Kind::Disk).unwrap()) }];
    const PROMPT: &'static str = "READY.";
    const CLEAR_SCREEN: &'static str = "SCNCLR";
    const SCRATCH: u16 = 0x7000;

    fn keywords() -> Vec<&'static str> {
        tokens::KEYWORDS.to_vec()
    }

    fn build(config: Config, shelf: Shelf, roms: &dyn Roms) -> Self {
        let Config::Plus4(config) = config else { unreachable!() };
        boot::build(config, shelf, roms).unwrap()
    }

    fn lend_font(rom: Original, bytes: &mut [u8]) {
        if rom.crc32 == PAL_KERNAL {
            let font = firmware::font();
            let font = font.as_flattened();
            bytes[usize::from(FONTS - KERNAL_START)..][..font.len()].copy_from_slice(font);
        }
    }

    fn store_program(&mut self, lines: &[(u16, String)]) {
        let g = &mut self.guest;
        let mut at = g.word(PROGRAM);
        for (number, text) in lines {
            let mut line = number.to_le_bytes().to_vec();
            tokens::tokenise(text.as_bytes(), |byte| line.push(byte));
            line.push(0);
            let next = at + 2 + line.len() as u16;
            g.set_word(at, next);
            g.store(at + 2, &line);
            at = next;
        }
        g.set_word(at, 0);
        g.set_word(VARIABLES, at + 2);
    }

    /// Only while the cursor shows, or GET would take what is meant for a later INPUT.
    fn wants_keys(&mut self) -> bool {
        let cursor = u16::from_be_bytes([0x0C, 0x0D].map(|register| self.guest.bus.ted.stored(register)));
        self.guest.peek(KEY_COUNT) == 0 && cursor & NO_CURSOR != NO_CURSOR
    }

    fn type_keys(&mut self, keys: &[u8]) -> usize {
        let keys = &keys[..keys.len().min(KEYS_AT_ONCE)];
        self.guest.store(KEY_QUEUE, keys);
        self.guest.poke(KEY_COUNT, keys.len() as u8);
        keys.len()
    }

    fn byte_at(&mut self, address: u16) -> u8 {
        self.guest.peek(address)
    }

    /// Text and its attributes from $800, the colour and sound registers at $1000, and the bitmap where it lies.
    fn screen(&mut self) -> Vec<u8> {
        let g = &self.guest;
        let end = if g.peek(BITMAP_RESERVED) == 0 { 0x1800 } else { 0x3F40 };
        let mut screen = vec![0; end];
        for start in [ATTRIBUTES, 0x0C00, 0x1800, 0x1C00] {
            for at in (usize::from(start)..end).take(1000) {
                screen[at] = g.peek(at as u16);
            }
        }
        for (at, byte) in screen.iter_mut().enumerate().take(end).skip(BITMAP.into()) {
            *byte = g.peek(at as u16);
        }
        for register in [0x0E, 0x0F, 0x10, 0x15, 0x16, 0x17, 0x18, 0x19] {
            screen[0x1000 + register] = g.bus.ted.stored(register) & !FLASH;
        }
        screen
    }
}

#[test]
fn does_what_the_originals_did() {
    differential::replay::<Plus4>();
}

#[test]
#[ignore = "needs the original ROMs"]
fn beside_the_originals() {
    differential::compare::<Plus4>();
}

#[test]
fn the_grammars_have_every_keyword() {
    differential::assert_grammars_have_every_keyword::<Plus4>();
}
