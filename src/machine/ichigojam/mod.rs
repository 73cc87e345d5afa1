//! The IchigoJam, as far as a BASIC listing can tell: 32 by 24 characters, a keyboard and a buzzer.
//!
//! Its processor is not emulated, so there is no firmware image and no trap: a frame runs statements until their price
//! has used up its time. There is no prompt either. `docs/ichigojam.md` describes the machine for its users.

mod basic;
mod bus;
mod buzzer;
pub mod charset;
pub mod config;
mod debug;
mod display;
mod keyboard;
mod memory;
mod screen;
#[cfg(test)]
mod tests;

use basic::Basic;
pub use basic::{keywords, program};
use bus::Bus;
use display::Display;

use super::config::Config;
use super::input::{Action, Button, Controls};
use super::keyboard::Layout;
use super::progress::Dialogue;
use super::report::Report;
use super::{Machine, Picture, Region, System};
use crate::audio::Sample;
use crate::media::Kind;
use crate::media::shelf::Shelf;
use crate::state::{State, Stream, sync_fields};

/// It is not among [`super::SYSTEMS`], since it has nothing to show without a listing.
pub static SYSTEM: System = System {
    id: "ichigojam",
    name: "IchigoJam",
    settings: &[],
    dialogue: &Dialogue::NONE,
    is_overheard: false,
    has_moving_map: false,
    nothing_found: || config::Partial.into(),
    pool_size: |_| super::SMALL_POOL,
    blank: |_| None,
};

/// Time is counted in 64ths of a line of the picture, which are nearly microseconds.
const LINE: u64 = 64;
const FRAME: u64 = 262 * LINE;
const CLOCK_HZ: u64 = 60 * FRAME;

struct IchigoJam {
    bus: Bus,
    basic: Basic,
    display: Display,
    frame_start: u64,
}

impl IchigoJam {
    fn new(shelf: Shelf) -> Self {
        Self { bus: Bus::new(shelf), basic: Basic::default(), display: Display::new(), frame_start: 0 }
    }
}

impl Machine for IchigoJam {
    fn config(&self) -> Config {
        Config::IchigoJam(config::Config)
    }

    fn tune(&mut self, _: Config) {}

    fn start(&mut self, _: Option<&str>, _: &str) {
        self.basic.load(&mut self.bus);
    }

    fn run_frame(&mut self, _: &Controls, draw: bool, audio: &mut Vec<Sample>) {
        let end = self.frame_start + FRAME;
        self.bus.keyboard.repeat(&mut self.bus.memory);
        self.basic.run(&mut self.bus, self.frame_start, end);
        self.bus.buzzer.end_frame(end, &self.bus.memory, audio);
        self.frame_start = end;
        if draw {
            self.display.draw(&self.bus, end / FRAME);
        }
    }

    fn picture(&self) -> Picture<'_> {
        self.display.picture()
    }

    fn frame_rate(&self) -> f64 {
        CLOCK_HZ as f64 / FRAME as f64
    }

    fn layout(&self) -> &'static Layout {
        &keyboard::LAYOUT
    }

    fn key(&mut self, code: u8, down: bool) {
        self.bus.keyboard.key(code, down, &mut self.bus.memory);
        self.basic.stir(self.frame_start);
    }

    fn ready_for_key(&self) -> bool {
        keyboard::is_buffer_empty(&self.bus.memory)
    }

    fn pad(&self) -> &'static [(Button, Action)] {
        keyboard::PAD
    }

    fn reads_joystick(&self) -> bool {
        false
    }

    fn memory(&mut self, region: Region) -> Option<&mut [u8]> {
        (region == Region::Ram).then(|| self.bus.memory.public())
    }

    fn poke(&mut self, address: u32, value: u8) {
        if let Ok(address) = u16::try_from(address) {
            self.bus.memory.poke(address, value);
        }
    }

    fn report(&mut self) -> &mut Report {
        &mut self.bus.report
    }

    fn shelf(&mut self) -> &mut Shelf {
        &mut self.bus.shelf
    }

    fn medium_changed(&mut self, _: Kind) {}
}

impl State for IchigoJam {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"ICHI", 1, |s| sync_fields!(self, s; bus, basic, frame_start; skip: display));
        let start = self.frame_start;
        s.require(start < 1 << 56 && start.is_multiple_of(FRAME), "frame time");
        s.require((start..1 << 57).contains(&self.bus.now), "interpreter time");
        s.require(self.bus.buzzer.has_reached(start), "sound time");
    }
}
