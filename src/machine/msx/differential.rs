//! The MSX under the differential tester.

use super::basic::{crunch, image, token};
use super::charset::Charset;
use super::firmware::guest::Guest;
use super::firmware::rom::*;
use super::firmware::{console, keyboard};
use super::{Msx, boot, disk};
use crate::machine::System;
use crate::machine::config::Config;
use crate::machine::originals::{Original, Roms};
use crate::media::shelf::Shelf;
use crate::testkit::differential::{self, Subject, Target};

const MSX1: &[(&str, &str)] =
    &[("quartet_msx_model", "msx1"), ("quartet_msx_locale", "international"), ("quartet_region", "pal")];
const MSX2: &[(&str, &str)] =
    &[("quartet_msx_model", "msx2"), ("quartet_msx_locale", "japanese"), ("quartet_region", "ntsc")];
const DOS_2: &[(&str, &str)] = &[MSX2[0], MSX2[1], MSX2[2], ("quartet_msx_dos", "2")];
const MAIN_ROM_SIZE: usize = 0x8000;
const CURSOR: u8 = 0xFF;
const KEYS_AT_ONCE: usize = 38;

impl Subject for Msx {
    const SYSTEM: &'static System = &super::SYSTEM;
    const TARGETS: &'static [Target] = &[
        Target { name: "msx", options: MSX1, disk: None },
        Target { name: "msx2", options: MSX2, disk: None },
        Target { name: "msx-disk", options: MSX1, disk: Some(disk::blank) },
        Target { name: "msx-dos2", options: DOS_2, disk: Some(disk::blank) },
    ];
    const PROMPT: &'static str = "Ok";
    const CLEAR_SCREEN: &'static str = "KEYOFF:SCREEN0";
    const SCRATCH: u16 = 0xC000;

    /// The built-in drive answers at once.
    fn keeps_pace(target: &Target) -> bool {
        target.disk.is_none()
    }

    fn keywords() -> Vec<&'static str> {
        token::KEYWORDS.iter().chain(token::function::KEYWORDS).map(|&(_, word)| word).collect()
    }

    fn build(config: Config, shelf: Shelf, roms: &dyn Roms) -> Self {
        let Config::Msx(config) = config else { unreachable!() };
        boot::build(config, shelf, roms).unwrap()
    }

    fn lend_font(rom: Original, bytes: &mut [u8]) {
        if rom.size == MAIN_ROM_SIZE {
            let is_japanese = bytes[usize::from(ID_BYTES)] & 15 == 0;
            let charset = if is_japanese { Charset::Japanese } else { Charset::International };
            for (code, glyph) in (0..=u8::MAX).zip(bytes[FONT.into()..].as_chunks_mut().0) {
                *glyph = super::firmware::image::glyph(charset, code);
            }
        }
    }

    fn store_program(&mut self, lines: &[(u16, String)]) {
        let crunch = |text: &str| crunch::crunch(text.as_bytes()).or_else(|_| crunch::crunch(b"REM")).unwrap();
        let lines: Vec<_> = lines.iter().map(|(number, text)| (*number, crunch(text))).collect();
        let program = image::link(lines.iter().map(|(number, tokens)| (*number, &tokens[..])));
        // The originals took longer to reach their prompt.
        self.bus.clock.set_time([0; 3]);
        let g = &mut Guest::new(&mut self.cpu, &mut self.bus);
        let start = g.word(TXTTAB);
        g.set_bytes(start, &program);
        g.set_word(VARTAB, start + program.len() as u16);
    }

    /// Only while the cursor shows, or INKEY$ would take what is meant for a later INPUT. The bench clears video RAM,
    /// cursor and all, so a zero there does as well.
    fn wants_keys(&mut self) -> bool {
        let g = &mut Guest::new(&mut self.cpu, &mut self.bus);
        let (column, row) = console::cursor(g);
        let code = g.vpeek(console::Page::current(g).address(column, row));
        g.peek(GETPNT) == g.peek(PUTPNT) && matches!(code, CURSOR | 0)
    }

    fn type_keys(&mut self, keys: &[u8]) -> usize {
        let g = &mut Guest::new(&mut self.cpu, &mut self.bus);
        for &key in keys.iter().take(KEYS_AT_ONCE) {
            keyboard::put(g, key);
        }
        keys.len().min(KEYS_AT_ONCE)
    }

    fn byte_at(&mut self, address: u16) -> u8 {
        self.bus.peek(address)
    }

    fn screen(&mut self) -> Vec<u8> {
        let registers: Vec<_> = (RG0SAV..RG0SAV + 8).map(|copy| self.bus.peek(copy)).collect();
        [self.bus.vram(0), &registers[..]].concat()
    }
}

#[test]
fn does_what_the_originals_did() {
    differential::replay::<Msx>();
}

#[test]
#[ignore = "needs the original ROMs"]
fn beside_the_originals() {
    differential::compare::<Msx>();
}

#[test]
fn the_grammars_have_every_keyword() {
    differential::assert_grammars_have_every_keyword::<Msx>();
}
