//! The Fujitsu FM-7: two 6809s, one for programs and one for the 640 x 200 display, that talk through shared RAM.
//!
//! [`bus`] is the main CPU's wiring diagram and [`sub`] the other's. Time is counted in dots of the 16.128 MHz video
//! clock. `docs/fm7.md` describes the machine for its users.

pub mod autostart;
mod basic;
mod boot;
mod bus;
pub mod charset;
pub mod config;
mod controllers;
mod debug;
#[cfg(test)]
mod differential;
mod display;
mod drives;
mod firmware;
mod kanji;
mod keyboard;
mod layout;
mod listener;
mod originals;
mod sound;
mod sub;
mod tape;
#[cfg(test)]
mod tests;
mod waiting;

use autostart::Autostart;
use bus::Bus;
use firmware::Firmware;

use super::config::Config;
use super::input::{Action, Button, Controls, Joystick};
use super::keyboard::Layout;
use super::report::Report;
use super::{Machine, Picture, Region, System, deck};
use crate::audio::Sample;
use crate::cpu::Stop;
use crate::cpu::mc6809::Mc6809;
use crate::media::Kind;
use crate::media::shelf::Shelf;
use crate::state::{State, Stream, sync_fields};

pub static SYSTEM: System = System {
    id: "fm7",
    name: "Fujitsu FM-7",
    settings: config::SETTINGS,
    dialogue: &debug::DIALOGUE,
    is_overheard: false,
    has_moving_map: false,
    nothing_found: || config::Partial::default().into(),
    pool_size: |_| super::SMALL_POOL,
    blank: boot::blank,
};

const CLOCK_HZ: u64 = 16_128_000;
const MILLISECOND: u64 = CLOCK_HZ / 1000;
const LINE: u64 = 1024;
const FRAME: u64 = 262 * LINE;

/// BASIC keeps no keys while it is busy with the line before.
const LINE_TIME: u64 = 500 * MILLISECOND;

fn micros(time: u64) -> u64 {
    deck::micros(time, CLOCK_HZ)
}

enum Software {
    BuiltIn(Box<Firmware>),
    Original(originals::Patch),
}

struct Fm7 {
    config: config::Config,
    cpu: Mc6809,
    bus: Bus,
    software: Software,
    autostart: Autostart,
    frame_start: u64,
    /// No key is typed for a script before this time, unless a line is asked for.
    typing_from: u64,
}

impl Fm7 {
    fn deliver_key(&mut self, controls: &Controls) {
        let (bus, now) = (&mut self.bus, self.frame_start);
        bus.keyboard.steer(
            if bus.sound.controllers.joystick_is_read(now) { Joystick::empty() } else { controls.joysticks[0] },
            now,
        );
        if let Some(command) = self.autostart.last_command().filter(|_| !bus.report.progress.is_launched()) {
            bus.report.progress.launch(&command);
        }
        let typed = self.autostart.next_key(&mut bus.listener.line_wanted).map(u16::from);
        if let Some(code) = typed.or_else(|| bus.keyboard.next_code(now)) {
            (bus.sub.bus.key.code, bus.sub.bus.key.full) = (code, true);
            if code == u16::from(b'\r') {
                (self.typing_from, bus.listener.line_wanted) = (now + LINE_TIME, false);
            }
        }
    }
}

impl Machine for Fm7 {
    fn config(&self) -> Config {
        Config::Fm7(self.config)
    }

    fn tune(&mut self, config: Config) {
        if let Config::Fm7(config) = config {
            self.config = config;
            self.cpu.cycle = self.bus.tune(&config);
        }
    }

    fn start(&mut self, program: Option<&str>, _: &str) {
        self.bus.drives.survey(&self.bus.shelf);
        self.autostart = Autostart::new(&mut self.bus, program, matches!(self.software, Software::Original(_)));
        if self.autostart.is_done() && self.bus.shelf.has_content() {
            self.bus.report.progress.launch("");
        }
    }

    fn run_frame(&mut self, controls: &Controls, draw: bool, audio: &mut Vec<Sample>) {
        let end = self.frame_start + FRAME;
        self.bus.drives.survey(&self.bus.shelf);
        self.bus.sound.controllers.begin_frame(controls);
        self.bus.sub.bus.display.begin_frame(self.frame_start, draw);
        self.deliver_key(controls);
        while self.cpu.now < end {
            self.bus.begin_slice(self.cpu.now, end);
            while self.run_cpu() == Stop::Jam {
                match &mut self.software {
                    Software::BuiltIn(firmware) => firmware.trap(&mut self.cpu, &mut self.bus),
                    Software::Original(patch) => patch.trap(&mut self.cpu, &mut self.bus),
                }
            }
        }
        self.bus.catch_up(end);
        self.bus.sub.bus.draw_until(end);
        self.bus.sound.end_frame(end, audio);
        self.frame_start = end;
        self.check_for_ending();
    }

    fn picture(&self) -> Picture<'_> {
        let (width, height) = (display::WIDTH, display::HEIGHT);
        // The picture fills a 4:3 monitor but for thin margins, and F-BASIC's circles are round at this ratio.
        let pixel_aspect = 0.4495;
        Picture { pixels: self.bus.sub.bus.display.pixels(), width, height, pitch: width, pixel_aspect, border: [0; 4] }
    }

    fn frame_rate(&self) -> f64 {
        CLOCK_HZ as f64 / FRAME as f64
    }

    fn layout(&self) -> &'static Layout {
        &layout::LAYOUT
    }

    fn key(&mut self, code: u8, down: bool) {
        self.bus.keyboard.key(code, down, self.frame_start);
    }

    fn ready_for_key(&self) -> bool {
        let listening = self.bus.listener.line_wanted || self.frame_start >= self.typing_from;
        listening && self.autostart.is_done() && self.bus.keyboard.is_idle()
    }

    fn pad(&self) -> &'static [(Button, Action)] {
        layout::PAD
    }

    fn reads_joystick(&self) -> bool {
        self.bus.sound.controllers.joystick_is_read(self.frame_start)
    }

    fn memory(&mut self, region: Region) -> Option<&mut [u8]> {
        match region {
            Region::Ram => Some(&mut self.bus.ram[..]),
            Region::Video => Some(&mut self.bus.sub.bus.memory[..sub::VRAM_SIZE]),
            Region::Battery => None,
        }
    }

    fn poke(&mut self, address: u32, value: u8) {
        if let Some(byte) = self.bus.ram[..bus::SHARED_RAM.into()].get_mut(address as usize) {
            *byte = value;
        }
    }

    fn report(&mut self) -> &mut Report {
        &mut self.bus.report
    }

    fn shelf(&mut self) -> &mut Shelf {
        &mut self.bus.shelf
    }

    fn medium_changed(&mut self, kind: Kind) {
        if kind == Kind::Tape {
            self.bus.cassette.deck.rewind();
        }
    }

    fn exports(&self) -> Vec<(&'static str, Vec<u8>)> {
        self.bus.cassette.export(&self.bus.shelf).map(|image| ("t77", image)).into_iter().collect()
    }
}

impl State for Fm7 {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"FM-7", 1, |s| {
            sync_fields!(self, s; cpu, bus, autostart, frame_start, typing_from; skip: config, software);
            if let Software::BuiltIn(firmware) = &mut self.software {
                self.bus.rom.sync(s);
                firmware.sync(s);
                if s.loading() {
                    firmware::rom::IMAGE.complete(&mut self.bus.rom[..]);
                }
            }
        });
        let start = self.frame_start;
        s.require(start < 1 << 56 && start.is_multiple_of(FRAME), "frame time");
        s.require(self.cpu.now.wrapping_sub(start) < FRAME && self.bus.sub.is_near(start), "CPU time");
        s.require(self.bus.sound.is_near(start), "sound time");
    }
}
