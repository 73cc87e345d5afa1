//! A machine that runs unseen, and what detection may ask of it.

use super::config::{Config, Model};
use super::{Msx, boot};
use crate::machine::Machine;
use crate::machine::input::{Controls, Joystick};
use crate::machine::originals::NoRoms;
use crate::machine::report::Event;
use crate::media::shelf::Shelf;

const SPACE: u8 = 0x40;
/// A trial is too short to wait for the machine to call a run through empty memory a crash.
const MOST_FRAMES_ASTRAY: u8 = 4;

pub struct Probe(Msx);

impl Probe {
    /// It runs the built-in firmware.
    pub fn new(config: Config, shelf: &Shelf) -> Self {
        let config = Config { originals: None, kanji: None, ..config };
        Self(boot::build(config, shelf.clone(), &NoRoms).expect("the built-in firmware needs no files"))
    }

    /// Runs a frame with Space and the first trigger up or down. Returns whether the firmware had all that was asked.
    pub fn run_frame(&mut self, fire: bool) -> bool {
        let joysticks = [if fire { Joystick::FIRE1 } else { Joystick::empty() }, Joystick::empty()];
        self.0.key(SPACE, fire);
        self.0.run_frame(&Controls { joysticks, ..Controls::default() }, false, &mut Vec::new());
        let mut events = self.0.bus.report.events.drain(..);
        let has_failed = events.any(|event| matches!(event, Event::Unsupported(_) | Event::Crash(..)));
        !has_failed && self.0.frames_astray <= MOST_FRAMES_ASTRAY
    }

    pub fn crashes_within(&mut self, frames: usize) -> bool {
        !(0..frames).all(|_| self.run_frame(false))
    }

    /// The start of each 2K of the cartridge that was written to since the last call.
    pub fn take_writes(&mut self) -> Vec<usize> {
        let written = self.0.bus.memory.take_cartridge_writes();
        (0..32).filter(|bit| written >> bit & 1 == 1).map(|bit| bit << 11).collect()
    }

    /// The model whose features the program is using.
    pub fn model_in_use(&self) -> Model {
        Model::ALL[self.0.bus.vdp.model_in_use() as usize]
    }

    pub fn is_showing(&self) -> bool {
        self.0.bus.vdp.is_showing()
    }

    /// Whether both have the same screen mode and tables.
    pub fn shows_as(&self, other: &Self) -> bool {
        self.0.bus.vdp.shows_as(&other.0.bus.vdp)
    }

    pub fn vram(&mut self) -> &[u8] {
        self.0.bus.vram(0)
    }
}
