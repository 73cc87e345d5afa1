//! The PC's options, and the machine that they describe.

use super::boot;
use crate::machine::Machine;
use crate::machine::config::Hardware;
use crate::machine::originals::Roms;
use crate::machine::settings::{AUTO, Setting, Settings};
use crate::media::Refusal;
use crate::media::shelf::Shelf;
use crate::state::{State, Stream, state_enum, state_struct, sync_fields};

pub const SPEED: &str = "quartet_pc_speed";
pub const MEMORY: &str = "quartet_pc_memory";
pub const OVERLAY: &str = "quartet_pc_overlay";
const VIDEO: &str = "quartet_pc_video";
const BLASTER: &str = "quartet_pc_sound_blaster";
const IRQ: &str = "quartet_pc_sound_irq";
const ULTRASOUND: &str = "quartet_pc_ultrasound";
const PRINTER_PORT: &str = "quartet_pc_printer_port";
const MIDI: &str = "quartet_pc_midi";
const EMS: &str = "quartet_pc_ems";
const UPPER_MEMORY: &str = "quartet_pc_upper_memory";
const DPMI: &str = "quartet_pc_dpmi";
const YEAR: &str = "quartet_pc_year";

const SWITCH: &[(&str, &str)] = &[(AUTO, "Auto"), ("enabled", "On"), ("disabled", "Off")];

pub const SETTINGS: &[Setting] = &[
    Setting {
        key: SPEED,
        name: "PC speed",
        about: "Instructions per millisecond. Lower it for an old game that runs too fast, and raise it for one that \
                stutters.",
        values: &[
            (AUTO, "Auto"),
            ("300", "300 (8088)"),
            ("500", "500"),
            ("750", "750 (Turbo XT)"),
            ("1000", "1000"),
            ("1500", "1500 (286)"),
            ("2000", "2000"),
            ("3000", "3000 (fast 286)"),
            ("4500", "4500"),
            ("6000", "6000 (386)"),
            ("8000", "8000"),
            ("12000", "12000 (fast 386)"),
            ("18000", "18000"),
            ("25000", "25000 (486)"),
            ("35000", "35000"),
            ("50000", "50000 (fast 486)"),
            ("75000", "75000"),
            ("100000", "100000 (Pentium)"),
            ("150000", "150000"),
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
    Setting {
        key: VIDEO,
        name: "PC video card",
        about: "Auto is a VGA, which gives way to an older card while a game programs that one. Choose a card to make a \
                game that knows several use it.",
        values: &[
            (AUTO, "Auto"),
            ("vga", "VGA with VESA"),
            ("et4000", "Tseng ET4000"),
            ("ega", "EGA"),
            ("cga", "CGA"),
            ("composite", "CGA on a television"),
            ("tandy", "Tandy 1000"),
            ("pcjr", "PCjr"),
            ("hercules", "Hercules"),
        ],
        needs_restart: true,
    },
    Setting {
        key: BLASTER,
        name: "PC sound card",
        about: "Auto is a Sound Blaster 16, unless a pack names another.",
        values: &[
            (AUTO, "Auto"),
            ("sb16", "Sound Blaster 16"),
            ("sbpro", "Sound Blaster Pro"),
            ("sb2", "Sound Blaster 2.0"),
            ("sb1", "Sound Blaster 1.5"),
            ("adlib", "AdLib alone"),
        ],
        needs_restart: true,
    },
    Setting {
        key: IRQ,
        name: "PC sound card's IRQ",
        about: "Auto is 7, or 5 for a game that listens there.",
        values: &[(AUTO, "Auto"), ("5", "5"), ("7", "7"), ("10", "10"), ("9", "2")],
        needs_restart: true,
    },
    Setting {
        key: ULTRASOUND,
        name: "PC Gravis Ultrasound",
        about: "At 240h, with IRQ 5 and DMA 3. Auto fits it for demos, and for games that bring its instruments.",
        values: SWITCH,
        needs_restart: true,
    },
    Setting {
        key: PRINTER_PORT,
        name: "PC printer port",
        about: "Auto is a Covox, which no game can detect. Games do detect the Disney Sound Source.",
        values: &[(AUTO, "Auto"), ("covox", "Covox Speech Thing"), ("disney", "Disney Sound Source")],
        needs_restart: true,
    },
    Setting {
        key: MIDI,
        name: "PC MIDI music",
        about: "Auto plays a SoundFont (.sf2) from the system directory, or else FM voices, and is silent while the \
                frontend has a MIDI output. Choose MT-32 if a game that is set up for one has the wrong instruments.",
        values: &[(AUTO, "Auto"), ("fm", "FM voices"), ("mt32", "As an MT-32"), ("frontend", "The frontend's only")],
        needs_restart: true,
    },
    Setting {
        key: EMS,
        name: "PC expanded memory",
        about: "A few games refuse to run with it.",
        values: SWITCH,
        needs_restart: true,
    },
    Setting {
        key: UPPER_MEMORY,
        name: "PC upper memory",
        about: "96 KiB from C800h, for LOADHIGH and for programs that ask DOS for it.",
        values: SWITCH,
        needs_restart: true,
    },
    Setting {
        key: DPMI,
        name: "PC DPMI host",
        about: "Auto offers it to a program that has no other way into protected mode. A program can always start it by \
                running CWSDPMI.",
        values: SWITCH,
        needs_restart: true,
    },
    Setting {
        key: YEAR,
        name: "PC date",
        about: "The clock starts on 1 January of this year. Auto is 1995, or 1999 for a game with a 32-bit extender.",
        values: &[
            (AUTO, "Auto"),
            ("1985", "1985"),
            ("1990", "1990"),
            ("1993", "1993"),
            ("1995", "1995"),
            ("1997", "1997"),
            ("1999", "1999"),
            ("2005", "2005"),
            ("2025", "2025"),
        ],
        needs_restart: true,
    },
];

/// Instructions per millisecond.
pub const SPEEDS: std::ops::RangeInclusive<u32> = 100..=1_000_000;

/// Where neither the player nor detection has chosen.
pub const USUAL_SPEED: u32 = 6000;
/// A 486's.
pub const LATE_SPEED: u32 = 25_000;
const USUAL_MEBIBYTES: u8 = 4;
pub const USUAL_YEAR: u16 = 1995;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Video {
    /// A VGA that gives way to whichever older card a program drives.
    #[default]
    Any,
    Vga,
    Et4000,
    Ega,
    Cga,
    Composite,
    Tandy,
    Pcjr,
    Hercules,
}
state_enum!(Video {
    0 => Any, 1 => Vga, 2 => Et4000, 3 => Ega, 4 => Cga, 5 => Composite, 6 => Tandy, 7 => Pcjr, 8 => Hercules
});

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Model {
    #[default]
    Sixteen,
    Pro,
    Two,
    One,
    AdLib,
}
state_enum!(Model { 0 => Sixteen, 1 => Pro, 2 => Two, 3 => One, 4 => AdLib });

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blaster {
    pub model: Model,
    pub base: u16,
    /// With none, the card finds the line that a game listens to.
    pub irq: Option<u8>,
    /// For 8 and for 16 bits.
    pub channels: [u8; 2],
}
state_struct!(Blaster { model, base, irq, channels });

impl Default for Blaster {
    fn default() -> Self {
        Self { model: Model::Sixteen, base: 0x220, irq: None, channels: [1, 5] }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ultrasound {
    pub base: u16,
    pub irq: u8,
    pub channel: u8,
}
state_struct!(Ultrasound { base, irq, channel });

impl Default for Ultrasound {
    fn default() -> Self {
        Self { base: 0x240, irq: 5, channel: 3 }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Midi {
    #[default]
    Best,
    Fm,
    Mt32,
    Frontend,
}
state_enum!(Midi { 0 => Best, 1 => Fm, 2 => Mt32, 3 => Frontend });

#[derive(Clone, Debug, Default)]
pub struct Partial {
    pub speed: Option<u32>,
    /// The speed was stated by whoever packed the game, or must not fall for a program that looks early.
    pub speed_is_firm: bool,
    pub mebibytes: Option<u8>,
    pub video: Video,
    pub blaster: Blaster,
    pub has_ultrasound: bool,
    pub ultrasound: Ultrasound,
    pub has_disney: bool,
    pub has_tandy_sound: bool,
    pub midi: Midi,
    pub lacks_ems: bool,
    pub lacks_upper_memory: bool,
    pub has_dpmi: bool,
    pub year: Option<u16>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Config {
    /// Of RAM.
    pub mebibytes: u8,
    /// Instructions per millisecond.
    pub speed: u32,
    /// The speed is only where [`super::pace`] starts from.
    pub adapts: bool,
    pub video: Video,
    pub blaster: Blaster,
    pub ultrasound: Option<Ultrasound>,
    pub has_disney: bool,
    pub has_tandy_sound: bool,
    pub midi: Midi,
    pub lacks_ems: bool,
    pub has_upper_memory: bool,
    pub has_dpmi: bool,
    pub year: Option<u16>,
}

impl State for Config {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"PCCF", 2, |s| {
            sync_fields!(self, s; mebibytes, speed, adapts @ 2, video @ 2, blaster @ 2, ultrasound @ 2, has_disney @ 2,
                has_tandy_sound @ 2, midi @ 2, lacks_ems @ 2, has_upper_memory @ 2, has_dpmi @ 2, year @ 2);
        });
        s.require((2..=64).contains(&self.mebibytes), "memory size");
        s.require(SPEEDS.contains(&self.speed), "speed");
        let (Blaster { base, channels, .. }, gravis) = (self.blaster, self.ultrasound.unwrap_or_default());
        s.require(base.max(gravis.base) < 0x400 && channels[0].max(channels[1]).max(gravis.channel) < 8, "jumpers");
        s.require(gravis.irq < 16, "jumpers");
    }
}

impl Hardware for Config {
    type Partial = Partial;

    fn settle(found: &Partial, options: &Settings, _: &Shelf, _: &dyn Roms) -> Result<Self, Refusal> {
        let switch = |key: &str| options.choice(key, &[("enabled", true), ("disabled", false)]);
        let mebibytes = options.get(MEMORY).parse().ok().filter(|chosen| (2..=64).contains(chosen));
        let cards = [
            ("vga", Video::Vga),
            ("et4000", Video::Et4000),
            ("ega", Video::Ega),
            ("cga", Video::Cga),
            ("composite", Video::Composite),
            ("tandy", Video::Tandy),
            ("pcjr", Video::Pcjr),
            ("hercules", Video::Hercules),
        ];
        let models = [
            ("sb16", Model::Sixteen),
            ("sbpro", Model::Pro),
            ("sb2", Model::Two),
            ("sb1", Model::One),
            ("adlib", Model::AdLib),
        ];
        let synthesisers = [("fm", Midi::Fm), ("mt32", Midi::Mt32), ("frontend", Midi::Frontend)];
        let video = options.choice(VIDEO, &cards).unwrap_or(found.video);
        let config = Self {
            mebibytes: mebibytes.or(found.mebibytes).unwrap_or(USUAL_MEBIBYTES),
            speed: 0,
            adapts: false,
            video,
            blaster: Blaster {
                model: options.choice(BLASTER, &models).unwrap_or(found.blaster.model),
                irq: options.get(IRQ).parse().ok().or(found.blaster.irq),
                ..found.blaster
            },
            ultrasound: switch(ULTRASOUND).unwrap_or(found.has_ultrasound).then_some(found.ultrasound),
            has_disney: options.choice(PRINTER_PORT, &[("covox", false), ("disney", true)]).unwrap_or(found.has_disney),
            has_tandy_sound: found.has_tandy_sound || matches!(video, Video::Tandy | Video::Pcjr),
            midi: options.choice(MIDI, &synthesisers).unwrap_or(found.midi),
            lacks_ems: !switch(EMS).unwrap_or(!found.lacks_ems),
            has_upper_memory: switch(UPPER_MEMORY).unwrap_or(!found.lacks_upper_memory),
            has_dpmi: switch(DPMI).unwrap_or(found.has_dpmi),
            year: options.get(YEAR).parse().ok().or(found.year),
        };
        Ok(config.tuned(found, options))
    }

    fn tuned(self, found: &Partial, options: &Settings) -> Self {
        let chosen = options.get(SPEED).parse().ok();
        let mut wanted = found.speed.unwrap_or(USUAL_SPEED);
        // The Ultrasound came with the 486, and what was written for it keeps time by its music.
        if found.has_ultrasound && !found.speed_is_firm {
            wanted = wanted.max(LATE_SPEED);
        }
        let speed = chosen.unwrap_or(wanted);
        Self { speed, adapts: chosen.is_none() && !found.speed_is_firm, ..self }
    }

    /// The size of the memory is the one exception to the rule: room for the most would rule out rewinding.
    fn largest(self, _: &Shelf) -> Self {
        Self { ultrasound: Some(Ultrasound::default()), ..self }
    }

    fn boot(self, shelf: Shelf, roms: &dyn Roms) -> Result<Box<dyn Machine>, Refusal> {
        Ok(boot::build(self, shelf, roms))
    }

    fn model_name(&self) -> &'static str {
        "486"
    }

    fn runs_originals(&self) -> bool {
        false
    }
}
