//! The Commodore Plus/4 and C16: a 7501, a TED, and little else.
//!
//! [`bus`] is the wiring diagram and [`memory`] the banking. [`services`] are what the emulator does for either firmware:
//! the KERNAL's calls to the tape and to the disk drive, which is [`unit`] with the DOS in [`drive`].
//! [`firmware`] and [`basic`] are the built-in ROMs.
//! `docs/plus4.md` describes the machine for its users.

mod autostart;
pub mod basic;
mod blending;
mod boot;
mod bus;
pub mod config;
mod debug;
#[cfg(test)]
mod differential;
mod drive;
pub mod firmware;
mod keyboard;
mod memory;
mod originals;
mod services;
mod sid_card;
mod tape;
#[cfg(test)]
mod tests;
mod unit;

use autostart::Autostart;
use firmware::guest::Guest;
use firmware::{Firmware, rom};
use originals::Breakpoints;

use super::config::Config;
use super::input::{Action, Button, Controls, Joystick};
use super::keyboard::Layout;
use super::report::Report;
use super::{Machine, Picture, Region, System};
use crate::audio::Sample;
use crate::cpu::Stop;
use crate::media::Kind;
use crate::media::shelf::Shelf;
use crate::state::{State, Stream, sync_fields};

pub static SYSTEM: System = System {
    id: "plus4",
    name: "Commodore Plus/4",
    settings: config::SETTINGS,
    dialogue: &debug::DIALOGUE,
    is_overheard: true,
    has_moving_map: false,
    nothing_found: || config::Partial::default().into(),
    pool_size: |_| super::SMALL_POOL,
    blank: boot::blank,
};

const PAD: &[(Button, Action)] = &[
    (Button::Up, Action::joystick(Joystick::UP).or_key("up")),
    (Button::Down, Action::joystick(Joystick::DOWN).or_key("down")),
    (Button::Left, Action::joystick(Joystick::LEFT).or_key("left")),
    (Button::Right, Action::joystick(Joystick::RIGHT).or_key("right")),
    (Button::B, Action::joystick(Joystick::FIRE1)),
    (Button::A, Action::key("space")),
    (Button::Y, Action::key("y")),
    (Button::X, Action::key("return")),
    (Button::Start, Action::key("space")),
    (Button::L, Action::key("f1")),
    (Button::R, Action::key("f2")),
    (Button::L2, Action::key("escape")),
    (Button::R2, Action::key("f3")),
    (Button::L3, Action::key("1")),
    (Button::R3, Action::key("n")),
];

/// No trap lets the CPU get further ahead of TED than this many cycles.
const LONGEST_LEAD: u64 = 1 << 12;

struct Plus4 {
    guest: Guest,
    autostart: Autostart,
    breakpoints: Breakpoints,
    /// `None` with the original ROMs.
    firmware: Option<Firmware>,
    /// The CPU has met an opcode that stops it until the next reset.
    jammed: bool,
    /// The picture with its colours blended. It is empty while that is not wanted.
    blended: Vec<u32>,
}

impl Plus4 {
    fn blend(&mut self, drawn: bool) {
        let (config, television) = (self.guest.bus.config, &self.guest.bus.ted.television);
        if !config.blending || config.ntsc {
            self.blended.clear();
        } else if drawn {
            blending::blend(&television.pixels, television.width(), &mut self.blended);
        }
    }

    /// The CPU has stopped at a JAM opcode, which is also how traps and breakpoints are marked.
    #[cold]
    fn stopped(&mut self) {
        let g = &mut self.guest;
        if let Some(firmware) = &mut self.firmware
            && let Some(number) = g.trap_number()
        {
            firmware.trap(number, g, &mut self.autostart);
        } else if !self.breakpoints.serve(g, &mut self.autostart) {
            let (at, report) = (g.cpu.pc, &mut g.bus.report);
            report.message(format_args!("The program has crashed at ${at:04X}. It may need another model."));
            self.jammed = true;
            super::debug::crash(self, format_args!("an opcode that jams the CPU"));
        }
    }
}

impl Machine for Plus4 {
    fn config(&self) -> Config {
        Config::Plus4(self.guest.bus.config)
    }

    fn tune(&mut self, config: Config) {
        if let Config::Plus4(config) = config {
            self.guest.bus.config = config;
        }
    }

    fn start(&mut self, program: Option<&str>, _: &str) {
        self.autostart = Autostart::new(&mut self.guest, program);
        if self.guest.bus.shelf.cartridges[0].is_some() {
            self.guest.bus.report.progress.launch("");
        }
    }

    fn run_frame(&mut self, controls: &Controls, draw: bool, audio: &mut Vec<Sample>) {
        self.guest.bus.begin_frame(controls, draw);
        self.autostart.type_ahead(&mut self.guest);
        let is_watched = self.guest.bus.report.watcher.is_some();
        loop {
            let Guest { cpu, bus } = &mut self.guest;
            bus.ted.settle(cpu.now, &bus.memory);
            if bus.ted.television.complete {
                self.check_for_crash();
                self.guest.bus.end_frame(audio);
                return self.blend(draw);
            }
            if self.jammed {
                cpu.now = bus.ted.deadline();
            } else if is_watched {
                self.run_watched();
            } else if cpu.run(bus) == Stop::Jam {
                self.stopped();
            }
        }
    }

    fn picture(&self) -> Picture<'_> {
        let television = &self.guest.bus.ted.television;
        let (width, height, top) = (television.width(), television.standard.height(), television.standard.top_border());
        let side = (width - 320) / 2;
        Picture {
            pixels: if self.blended.is_empty() { &television.pixels } else { &self.blended },
            width,
            height,
            pitch: width,
            pixel_aspect: television.standard.pixel_aspect(),
            border: [side, top, side, height - 200 - top],
        }
    }

    fn frame_rate(&self) -> f64 {
        self.guest.bus.config.standard().frame_rate()
    }

    fn layout(&self) -> &'static Layout {
        &keyboard::LAYOUT
    }

    fn key(&mut self, code: u8, down: bool) {
        self.guest.bus.keys.set(code, down);
    }

    fn ready_for_key(&self) -> bool {
        self.autostart.is_over() && self.guest.peek(rom::KEY_COUNT) == 0
    }

    fn pad(&self) -> &'static [(Button, Action)] {
        PAD
    }

    fn reads_joystick(&self) -> bool {
        self.guest.bus.keys.joystick_is_in_use()
    }

    fn memory(&mut self, region: Region) -> Option<&mut [u8]> {
        (region == Region::Ram).then(|| self.guest.bus.memory.ram())
    }

    fn poke(&mut self, address: u32, value: u8) {
        if let Ok(address) = u16::try_from(address) {
            self.guest.poke(address, value);
        }
    }

    fn report(&mut self) -> &mut Report {
        &mut self.guest.bus.report
    }

    fn shelf(&mut self) -> &mut Shelf {
        &mut self.guest.bus.shelf
    }

    fn medium_changed(&mut self, kind: Kind) {
        match kind {
            Kind::Tape => self.guest.bus.cassette.deck.rewind(),
            _ => {
                let time = self.guest.bus.ted.now();
                self.guest.bus.connected().swap_disk(time);
            }
        }
    }

    fn exports(&self) -> Vec<(&'static str, Vec<u8>)> {
        let bus = &self.guest.bus;
        let disk = bus.written_blank().map(|image| ("d64", image));
        disk.into_iter().chain(bus.cassette.export(&bus.shelf).map(|tap| ("tap", tap))).collect()
    }
}

impl State for Plus4 {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"PLS4", 1, |s| {
            sync_fields!(self, s; guest, autostart, jammed; skip: breakpoints, firmware, blended);
            if let Some(firmware) = &mut self.firmware {
                firmware.sync(s);
                if s.loading() {
                    self.guest.bus.memory.change_system_roms(|loaded| rom::IMAGE.complete(loaded));
                }
            }
        });
        s.require(self.guest.cpu.now.abs_diff(self.guest.bus.ted.cycle()) < LONGEST_LEAD, "CPU time");
    }
}
