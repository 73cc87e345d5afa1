//! A whole MSX on the built-in firmware, for tests.

use super::console::Page;
use super::guest::Guest;
use super::rom::*;
use crate::cpu::z80::Z80;
use crate::machine::Machine;
use crate::machine::config::Hardware;
use crate::machine::input::Controls;
use crate::machine::msx::charset::Charset;
use crate::machine::msx::config::{Config, Partial};
use crate::machine::msx::{Msx, boot::build};
use crate::machine::originals::NoRoms;
use crate::machine::report::Event;
use crate::media::pool::Pool;
use crate::media::shelf::Shelf;
use crate::media::{Kind, Medium};

pub const JAPANESE: (&str, &str) = ("quartet_msx_locale", "japanese");
/// Where [`Rig::call`] puts its `CALL`.
const CALLER: u16 = 0xC000;

pub struct Rig {
    pub(in crate::machine::msx) msx: Msx,
    pub controls: Controls,
    pub events: Vec<Event>,
}

impl Rig {
    pub fn new(settings: &[(&str, &str)], cartridge: Option<&[u8]>) -> Self {
        let mut shelf = Shelf::default();
        shelf.cartridges[0] = cartridge.map(|bytes| Medium::new(Kind::Cartridge, "rom", "test", bytes));
        shelf.pool = Pool::new(128 << 10);
        let region = ("quartet_region", if settings.contains(&JAPANESE) { "ntsc" } else { "pal" });
        let settings = [region].iter().chain(settings).copied().collect();
        let config = Config::settle(&Partial::default(), &settings, &shelf, &NoRoms).unwrap();
        let mut msx = build(config, shelf, &NoRoms).expect("it needs no ROM files");
        msx.report().console = true;
        Self { msx, controls: Controls::default(), events: Vec::new() }
    }

    /// Started up, and idling in a cartridge with interrupts on.
    pub fn idle(settings: &[(&str, &str)]) -> Self {
        let mut cartridge = vec![0; 0x4000];
        cartridge[..4].copy_from_slice(b"AB\x10\x40");
        cartridge[0x10..0x14].copy_from_slice(&[0xFB, 0x76, 0x18, 0xFC]);
        let mut rig = Self::new(settings, Some(&cartridge));
        rig.frames(10);
        rig
    }

    pub fn guest(&mut self) -> Guest<'_> {
        Guest::new(&mut self.msx.cpu, &mut self.msx.bus)
    }

    pub fn frames(&mut self, count: usize) {
        for _ in 0..count {
            self.msx.run_frame(&self.controls, false, &mut Vec::new());
            self.events.append(&mut self.msx.report().events);
            self.msx.report().clear();
        }
    }

    /// Presses and releases keys of the matrix together.
    pub fn press(&mut self, keys: &[u8]) {
        for down in [true, false] {
            for &key in keys.iter() {
                self.msx.key(key, down);
            }
            self.frames(4);
        }
    }

    /// Puts text into the keyboard buffer as fast as it is taken out.
    pub fn type_text(&mut self, text: &str) {
        for byte in text.bytes() {
            super::keyboard::put(&mut self.guest(), byte);
            self.frames(1);
            while self.guest().word(GETPNT) != self.guest().word(PUTPNT) {
                self.frames(1);
            }
        }
        self.frames(5);
    }

    /// Calls a routine with AF, BC, DE and HL set and no interrupts coming. Returns the T-states from its first
    /// instruction to its return.
    pub fn call(&mut self, entry: u16, [af, bc, de, hl]: [u16; 4]) -> u64 {
        const CALL_TIME: u64 = 18;
        let g = &mut self.guest();
        g.write_vdp(1, g.peek(RG1SAV) & !0x20);
        let [low, high] = entry.to_le_bytes();
        g.set_bytes(CALLER, &[0xCD, low, high, 0x18, 0xFE]);
        let mut cpu = Z80::default();
        (cpu.bc, cpu.de, cpu.hl, cpu.pc, cpu.sp, cpu.now) = (bc, de, hl, CALLER, 0xF000, g.cpu.now);
        (cpu.ix, cpu.iy, cpu.interrupt_mode) = (g.cpu.ix, g.cpu.iy, 1);
        cpu.set_af(af);
        *g.cpu = cpu;
        let start = self.msx.cpu.now;
        while self.msx.cpu.pc != CALLER + 3 {
            if self.msx.cpu.now >= self.msx.bus.vdp.frame_times().end {
                self.msx.bus.end_frame(self.msx.bus.vdp.frame_times().end, &mut Vec::new());
            }
            self.msx.run_until(self.msx.cpu.now + 1);
            assert!(self.msx.cpu.now - start < 10_000_000, "{entry:04X} does not return");
        }
        self.msx.cpu.now - start - CALL_TIME
    }

    /// The text screen's rows, without the cursor, trailing blanks and empty rows at the end.
    pub fn screen(&mut self) -> Vec<String> {
        let g = &mut self.guest();
        let (page, charset) = (Page::current(g), Charset::of(g.config()));
        let mut text = |row| -> String {
            (1..=page.width).map(|column| charset.character(g.vpeek(page.address(column, row)))).collect()
        };
        let mut rows: Vec<_> = (1..=page.bottom).map(|row| text(row).trim_end().to_owned()).collect();
        while rows.pop_if(|row| row.is_empty()).is_some() {}
        rows
    }
}
