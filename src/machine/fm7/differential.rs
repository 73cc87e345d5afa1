//! The FM-7 under the differential tester.

use super::basic::keywords::{function, token};
use super::basic::text;
use super::firmware::rom;
use super::{Fm7, boot, charset, sub};
use crate::machine::config::Config;
use crate::machine::input::Controls;
use crate::machine::originals::{Original, Roms};
use crate::machine::{Machine, System};
use crate::media::shelf::Shelf;
use crate::testkit::differential::{self, Subject, Target};

impl Subject for Fm7 {
    const SYSTEM: &'static System = &super::SYSTEM;
    const TARGETS: &'static [Target] = &[Target { name: "fm7", options: &[], disk: None }];
    const PROMPT: &'static str = "Ready";
    const CLEAR_SCREEN: &'static str = "WIDTH80,25";
    const SCRATCH: u16 = 0x6000;
    /// The sub-system first goes through the whole screen. What a key that comes sooner leaves there is a race.
    const FRAMES_BEFORE_A_LINE: u32 = 8;

    /// Without the words of Disk BASIC, of which there is no original to run.
    fn keywords() -> Vec<&'static str> {
        let statements = (0x80..).zip(token::WORDS).filter(|(code, _)| !(token::DSKINI..=token::RSET).contains(code));
        let functions =
            (0x80..).zip(function::WORDS).filter(|(code, _)| !(function::DSKF..=function::DSKI).contains(code));
        statements.chain(functions).map(|(_, &word)| word).collect()
    }

    fn build(config: Config, shelf: Shelf, roms: &dyn Roms) -> Self {
        let Config::Fm7(config) = config else { unreachable!() };
        boot::build(config, shelf, roms).unwrap()
    }

    fn lend_font(rom: Original, bytes: &mut [u8]) {
        if rom.size == sub::ROM_SIZE {
            for (code, glyph) in (0..=u8::MAX).zip(bytes.as_chunks_mut().0) {
                *glyph = charset::glyph(code);
            }
        }
    }

    fn store_program(&mut self, lines: &[(u16, String)]) {
        let ram = &mut self.bus.ram;
        let mut at = usize::from(u16::from_be_bytes([0, 1].map(|byte| ram[usize::from(rom::PROGRAM) + byte])));
        for (number, text) in lines {
            let tokens = text::tokenise(text.as_bytes(), false).or_else(|_| text::tokenise(b"REM", false)).unwrap();
            let next = at + tokens.len() + 5;
            let line = [&(next as u16).to_be_bytes()[..], &number.to_be_bytes(), &tokens, &[0]].concat();
            ram[at..next].copy_from_slice(&line);
            at = next;
        }
        ram[at..at + 2].fill(0);
        ram[rom::VARIABLES.into()..][..2].copy_from_slice(&(at as u16 + 2).to_be_bytes());
    }

    fn wants_keys(&mut self) -> bool {
        self.bus.listener.line_wanted && !self.bus.sub.bus.key.full
    }

    fn type_keys(&mut self, keys: &[u8]) -> usize {
        self.bus.keyboard.send(keys[0].into());
        1
    }

    fn byte_at(&mut self, address: u16) -> u8 {
        self.bus.peek(address)
    }

    /// A byte for each dot, with a bit for each of its three colours.
    fn screen(&mut self) -> Vec<u8> {
        self.run_frame(&Controls::default(), true, &mut Vec::new());
        self.picture().pixels.iter().map(|dot| (dot >> 7 & 1 | dot >> 22 & 2 | dot >> 13 & 4) as u8).collect()
    }
}

#[test]
fn does_what_the_originals_did() {
    differential::replay::<Fm7>();
}

#[test]
#[ignore = "needs the original ROMs"]
fn beside_the_originals() {
    differential::compare::<Fm7>();
}

#[test]
fn the_grammars_have_every_keyword() {
    differential::assert_grammars_have_every_keyword::<Fm7>();
}
