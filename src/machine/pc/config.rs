//! The PC's options, and the machine that they describe.

use super::boot;
use crate::machine::Machine;
use crate::machine::config::Hardware;
use crate::machine::originals::Roms;
use crate::machine::settings::{AUTO, Setting, Settings};
use crate::media::Refusal;
use crate::media::shelf::Shelf;
use crate::state::{State, Stream, sync_fields};

pub const SPEED: &str = "quartet_pc_speed";
pub const MEMORY: &str = "quartet_pc_memory";
pub const OVERLAY: &str = "quartet_pc_overlay";

pub const SETTINGS: &[Setting] = &[
    Setting {
        key: SPEED,
        name: "PC speed",
        about: "Instructions per millisecond. Lower it for an old game that runs too fast, and raise it for one that \
                stutters.",
        values: &[
            (AUTO, "Auto"),
            ("300", "300 (8088)"),
            ("1500", "1500 (286)"),
            ("6000", "6000 (386)"),
            ("25000", "25000 (486)"),
            ("100000", "100000 (Pentium)"),
            ("200000", "200000 (Pentium II)"),
        ],
        needs_restart: false,
    },
    Setting {
        key: MEMORY,
        name: "PC memory",
        about: "Auto is 4 MiB, or more for a game with a DOS extender. Save states grow with it.",
        values: &[(AUTO, "Auto"), ("4", "4 MiB"), ("8", "8 MiB"), ("16", "16 MiB"), ("32", "32 MiB")],
        needs_restart: true,
    },
    Setting {
        key: OVERLAY,
        name: "PC writes in a state",
        about: "How much of what a game has written travels inside a save state. The rest is kept in the save \
                directory. Auto is 1 MiB. Load the game again after a change.",
        values: &[(AUTO, "Auto"), ("1", "1 MiB"), ("4", "4 MiB"), ("16", "16 MiB"), ("64", "64 MiB")],
        needs_restart: true,
    },
];

/// Instructions per millisecond.
pub const SPEEDS: std::ops::RangeInclusive<u32> = 100..=1_000_000;

/// Where neither the player nor detection has chosen.
const USUAL_SPEED: u32 = 6000;
const USUAL_MEBIBYTES: u8 = 4;

#[derive(Clone, Debug, Default)]
pub struct Partial {
    pub speed: Option<u32>,
    pub mebibytes: Option<u8>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Config {
    /// Of RAM.
    pub mebibytes: u8,
    /// Instructions per millisecond.
    pub speed: u32,
}

impl State for Config {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"PCCF", 1, |s| sync_fields!(self, s; mebibytes, speed));
        s.require((2..=64).contains(&self.mebibytes), "memory size");
        s.require(SPEEDS.contains(&self.speed), "speed");
    }
}

impl Hardware for Config {
    type Partial = Partial;

    fn settle(found: &Partial, options: &Settings, _: &Shelf, _: &dyn Roms) -> Result<Self, Refusal> {
        let mebibytes = options.get(MEMORY).parse().ok().filter(|chosen| (2..=64).contains(chosen));
        let mebibytes = mebibytes.or(found.mebibytes).unwrap_or(USUAL_MEBIBYTES);
        Ok(Self { mebibytes, speed: 0 }.tuned(found, options))
    }

    fn tuned(self, found: &Partial, options: &Settings) -> Self {
        Self { speed: options.get(SPEED).parse().ok().or(found.speed).unwrap_or(USUAL_SPEED), ..self }
    }

    /// The size of the memory is the one exception to the rule: room for the most would rule out rewinding.
    fn largest(self, _: &Shelf) -> Self {
        self
    }

    fn boot(self, shelf: Shelf, _: &dyn Roms) -> Result<Box<dyn Machine>, Refusal> {
        Ok(boot::build(self, shelf))
    }

    fn model_name(&self) -> &'static str {
        "486"
    }

    fn runs_originals(&self) -> bool {
        false
    }
}
