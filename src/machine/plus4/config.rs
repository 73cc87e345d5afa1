//! The Plus/4's options, and the machine that they describe.

use super::boot;
use super::originals::RomSet;
use super::unit::Model;
use crate::chip::ted::Standard;
use crate::machine::Machine;
use crate::machine::config::Hardware;
use crate::machine::input::Port;
use crate::machine::originals::{self, Original, Roms};
use crate::machine::settings::{AUTO, FIRMWARE, Setting, Settings};
use crate::media::Refusal;
use crate::media::shelf::Shelf;
use crate::state::{state_enum, state_struct};

pub const MODEL: &str = "quartet_plus4_model";
pub const JOYSTICK: &str = "quartet_plus4_joystick";
pub const MENU: &str = "quartet_plus4_menu";
const DRIVE: &str = "quartet_plus4_drive";
const SID: &str = "quartet_plus4_sid";
const RAM_EXPANSION: &str = "quartet_plus4_ram_expansion";
const BLENDING: &str = "quartet_plus4_blending";
/// The [`crate::media::Medium::format`] of a ROM that goes into the KERNAL's socket.
pub const KERNAL_FORMAT: &str = "kernal";

pub const SETTINGS: &[Setting] = &[
    Setting {
        key: MODEL,
        name: "Plus/4 model",
        about: "The Plus/4 has 64K of RAM, and runs what was written for the C16's 16K too.",
        values: &[(AUTO, "Automatic"), ("plus4", "Plus/4"), ("c16", "C16")],
        needs_restart: true,
    },
    Setting {
        key: JOYSTICK,
        name: "Plus/4 joystick port",
        about: "Where the first pad is plugged in. Automatic is both ports, until the second pad is used.",
        values: &[(AUTO, "Automatic"), ("port1", "Port 1"), ("port2", "Port 2")],
        needs_restart: false,
    },
    Setting {
        key: MENU,
        name: "Plus/4 program menu",
        about: "Offers every program on a disk or tape, instead of starting the first.",
        values: &[("disabled", "Start the first"), ("enabled", "Show a menu")],
        needs_restart: true,
    },
    Setting {
        key: DRIVE,
        name: "Plus/4 disk drive",
        about: "Automatic is a 1541 or a 1581, as the disk needs, and a 1551 for a program that looks for one.",
        values: &[(AUTO, "Automatic"), ("serial", "1541 or 1581"), ("1551", "1551")],
        needs_restart: true,
    },
    Setting {
        key: SID,
        name: "Plus/4 SID card",
        about: "A program that looks for the card finds it. Without it, such a program plays its music on TED.",
        values: &[(AUTO, "Automatic"), ("disabled", "Off")],
        needs_restart: true,
    },
    Setting {
        key: RAM_EXPANSION,
        name: "Plus/4 256K expansion",
        about: "A program that looks for the Hannes expansion finds it, except on the C16.",
        values: &[(AUTO, "Automatic"), ("disabled", "Off")],
        needs_restart: true,
    },
    Setting {
        key: BLENDING,
        name: "Plus/4 PAL colour blending",
        about: "Mixes each line's hues with those of the line above, as a PAL television does.",
        values: &[("disabled", "Off"), ("enabled", "On")],
        needs_restart: false,
    },
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DriveChoice {
    #[default]
    Automatic,
    Serial,
    Parallel,
}
state_enum!(DriveChoice { 0 => Automatic, 1 => Serial, 2 => Parallel });

#[derive(Clone, Debug, Default)]
pub struct Partial {
    pub ntsc: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Config {
    pub c16: bool,
    pub ntsc: bool,
    /// `None` for the built-in firmware.
    pub originals: Option<RomSet>,
    /// The port of the first pad, if the player has chosen one.
    pub joystick_port: Option<Port>,
    pub drive: DriveChoice,
    /// The player's ROM for each of the drives.
    pub drive_roms: [Option<Original>; 3],
    pub sid_card: bool,
    pub ram_expansion: bool,
    pub blending: bool,
}
state_struct!(Config, b"P4CF", 2, {
    c16, ntsc, originals, joystick_port, drive @ 2, drive_roms @ 2, sid_card @ 2, ram_expansion @ 2, blending @ 2
});

impl Config {
    pub fn standard(self) -> Standard {
        if self.ntsc { Standard::Ntsc } else { Standard::Pal }
    }

    /// The address lines that reach the RAM.
    pub fn ram_mask(self) -> u16 {
        if self.c16 { 0x3FFF } else { 0xFFFF }
    }
}

impl Hardware for Config {
    type Partial = Partial;

    fn settle(found: &Partial, options: &Settings, _: &Shelf, roms: &dyn Roms) -> Result<Self, Refusal> {
        let c16 = options.get(MODEL) == "c16";
        let ntsc = options.is_pal().map_or(found.ntsc, |pal| !pal);
        let wanted = "the original BASIC 3.5 and KERNAL for this region";
        let originals = originals::choose(options, wanted, || RomSet::find(roms, ntsc, c16))?;
        let drive = options.choice(DRIVE, &[("serial", DriveChoice::Serial), ("1551", DriveChoice::Parallel)]);
        let built_in = options.get(FIRMWARE) == "builtin";
        let drive_roms = Model::ALL.map(|model| if built_in { None } else { model.find_original(roms) });
        let config = Self {
            c16,
            ntsc,
            originals,
            drive: drive.unwrap_or_default(),
            drive_roms,
            sid_card: options.get(SID) == AUTO,
            ram_expansion: options.get(RAM_EXPANSION) == AUTO && !c16,
            ..Self::default()
        };
        Ok(config.tuned(found, options))
    }

    fn tuned(self, _: &Partial, options: &Settings) -> Self {
        Self { joystick_port: options.choice(JOYSTICK, &Port::VALUES), blending: options.enabled(BLENDING), ..self }
    }

    fn largest(self, _: &Shelf) -> Self {
        Self { c16: false, originals: None, drive_roms: [None; 3], sid_card: true, ram_expansion: true, ..self }
    }

    fn boot(self, shelf: Shelf, roms: &dyn Roms) -> Result<Box<dyn Machine>, Refusal> {
        Ok(Box::new(boot::build(self, shelf, roms)?))
    }

    fn model_name(&self) -> &'static str {
        if self.c16 { "c16" } else { "plus4" }
    }

    fn runs_originals(&self) -> bool {
        self.originals.is_some()
    }
}
