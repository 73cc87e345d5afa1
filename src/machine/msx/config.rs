//! The MSX's options, and the machine that they describe.

use super::boot;
use super::cartridge::Mapper;
use super::originals::{self as known, RomSet};
use crate::chip::vdp;
use crate::machine::Machine;
use crate::machine::config::Hardware;
use crate::machine::input::Port;
use crate::machine::originals::{self, Original, Roms};
use crate::machine::settings::{AUTO, FIRMWARE, Setting, Settings};
use crate::media::shelf::Shelf;
use crate::media::{Kind, Refusal};
use crate::state::{state_enum, state_struct};

pub const MODEL: &str = "quartet_msx_model";
pub const LOCALE: &str = "quartet_msx_locale";
pub const MAPPER: &str = "quartet_msx_mapper";
pub const TAPE_SPEED: &str = "quartet_msx_tape_speed";
pub const MOUSE: &str = "quartet_msx_mouse";
/// No options: only states of format 1 have these keys.
const MUSIC: &str = "msx_music";
const TWO_DRIVES: &str = "msx_two_drives";

pub const SETTINGS: &[Setting] = &[
    Setting {
        key: MODEL,
        name: "MSX model",
        about: "Automatic picks the plainest model that runs the content.",
        values: &[(AUTO, "Automatic"), ("msx1", "MSX"), ("msx2", "MSX2"), ("msx2plus", "MSX2+")],
        needs_restart: true,
    },
    Setting {
        key: LOCALE,
        name: "MSX language",
        about: "The keyboard and the character set. Some games choose their language by it.",
        values: &[(AUTO, "Automatic"), ("international", "International"), ("japanese", "Japanese")],
        needs_restart: true,
    },
    Setting {
        key: MAPPER,
        name: "MSX cartridge type",
        about: "How the cartridge's ROM is wired. Automatic reads that from its code.",
        values: &[
            (AUTO, "Automatic"),
            ("rom0000", "Plain, at 0000h"),
            ("rom4000", "Plain, at 4000h"),
            ("rom8000", "Plain, at 8000h"),
            ("konami", "Konami"),
            ("konami_scc", "Konami SCC"),
            ("ascii8", "ASCII8"),
            ("ascii16", "ASCII16"),
            ("ascii16x", "ASCII16-X"),
            ("neo8", "NEO-8"),
            ("neo16", "NEO-16"),
            ("rtype", "Irem (R-Type)"),
        ],
        needs_restart: true,
    },
    Setting {
        key: TAPE_SPEED,
        name: "MSX tape loading",
        about: "Whether the original ROMs read a tape's signal themselves, in real time. The built-in firmware is always instant.",
        values: &[("instant", "Instant"), ("real", "Real time")],
        needs_restart: true,
    },
    Setting {
        key: MOUSE,
        name: "MSX mouse",
        about: "Plugs a mouse into a joystick port.",
        values: &[("disabled", "None"), ("port1", "Port 1"), ("port2", "Port 2")],
        needs_restart: false,
    },
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Model {
    #[default]
    Msx1,
    Msx2,
    Msx2Plus,
}
state_enum!(Model { 0 => Msx1, 1 => Msx2, 2 => Msx2Plus });

impl Model {
    pub const ALL: [Self; 3] = [Self::Msx1, Self::Msx2, Self::Msx2Plus];

    pub fn name(self) -> &'static str {
        match self {
            Self::Msx1 => "msx1",
            Self::Msx2 => "msx2",
            Self::Msx2Plus => "msx2plus",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|model| model.name() == name)
    }

    pub fn vdp(self) -> vdp::Model {
        match self {
            Self::Msx1 => vdp::Model::Tms9918,
            Self::Msx2 => vdp::Model::V9938,
            Self::Msx2Plus => vdp::Model::V9958,
        }
    }

    pub fn ram_size(self) -> usize {
        if self == Self::Msx1 { 0x10000 } else { 0x40000 }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Partial {
    /// The plainest model that the content needs.
    pub model: Model,
    /// A trial run may show that a plainer model will do, down to this one.
    pub least_model: Option<Model>,
    pub japanese: Option<bool>,
    /// Each cartridge's.
    pub mappers: [Option<Mapper>; 2],
    /// The content looks for MSX-MUSIC, which an MSX1 then gets in its second slot.
    pub music: bool,
    /// Memory is to be laid out as for two drives, which leaves BASIC less of it.
    pub two_drives: bool,
    /// The disk needs MSX-DOS and lacks its files, which only the built-in firmware makes up for.
    pub lacks_dos: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Config {
    pub model: Model,
    pub japanese: bool,
    pub hz50: bool,
    /// What is in the first slot, and in the second.
    pub mapper: Mapper,
    pub second_mapper: Option<Mapper>,
    pub drive: bool,
    pub two_drives: bool,
    pub music: bool,
    /// `None` for the built-in firmware.
    pub originals: Option<RomSet>,
    pub kanji: Option<Original>,
    pub real_tape_speed: bool,
    pub mouse_port: Option<Port>,
}
state_struct!(Config, b"MXCF", 1, {
    model, japanese, hz50, mapper, second_mapper, drive, two_drives, music, originals, kanji, real_tape_speed, mouse_port
});

impl Config {
    /// Whether slot 3 has subslots. An MSX1 has none, unless a cartridge takes the slot that its add-on would.
    pub fn is_expanded(&self) -> bool {
        self.model != Model::Msx1 || (self.second_mapper.is_some() && (self.drive || self.music))
    }
}

impl Hardware for Config {
    type Partial = Partial;

    fn settle(found: &Partial, options: &Settings, shelf: &Shelf, roms: &dyn Roms) -> Result<Self, Refusal> {
        let model = Model::named(options.get(MODEL)).unwrap_or(found.model);
        let locale = options.choice(LOCALE, &[("international", false), ("japanese", true)]).or(found.japanese);
        let drive = shelf.has(Kind::Disk);
        let music = model != Model::Msx1 || ((found.music || options.enabled(MUSIC)) && !drive);
        let [has_game, has_second] = shelf.cartridges.each_ref().map(Option::is_some);

        let wanted = format!("a whole set of original ROMs for this {}", model.name());
        let wanted = if drive { wanted + " and its drive" } else { wanted };
        let set = if found.lacks_dos && options.get(FIRMWARE) == AUTO {
            None
        } else {
            originals::choose(options, &wanted, || known::find(roms, model, locale, drive, music))?
        };
        let japanese = set.map_or(locale == Some(true), |set| set.japanese);
        // Most cartridges were written for Japan's 60 Hz, and most other international software for Europe's 50.
        let hz50 = options.is_pal().unwrap_or(set.map_or(!japanese && !has_game, |set| set.hz50));
        // With no game in the slot, the later models have the cartridge that disk games look for there.
        let mapper = if has_game || model == Model::Msx1 {
            Mapper::named(options.get(MAPPER)).or(found.mappers[0]).unwrap_or_default()
        } else {
            Mapper::SoundCartridge
        };
        // The kanji ROM is only data, so it serves the built-in firmware's games as well.
        let wants_kanji = model != Model::Msx1 && options.get(FIRMWARE) != "builtin";
        let config = Self {
            model,
            japanese,
            hz50,
            mapper,
            second_mapper: has_second.then(|| found.mappers[1].unwrap_or_default()),
            drive,
            two_drives: found.two_drives || options.enabled(TWO_DRIVES),
            music,
            originals: set.map(|set| set.roms),
            kanji: if wants_kanji { known::kanji(roms) } else { None },
            real_tape_speed: options.get(TAPE_SPEED) == "real",
            mouse_port: None,
        };
        Ok(config.tuned(found, options))
    }

    fn tuned(self, _: &Partial, options: &Settings) -> Self {
        Self { mouse_port: options.choice(MOUSE, &Port::VALUES), ..self }
    }

    fn largest(self, _: &Shelf) -> Self {
        let mapper = Mapper::SoundCartridge;
        let fullest = Self { model: Model::Msx2Plus, drive: true, music: true, originals: None, kanji: None, ..self };
        Self { mapper, second_mapper: Some(mapper), ..fullest }
    }

    fn boot(self, shelf: Shelf, roms: &dyn Roms) -> Result<Box<dyn Machine>, Refusal> {
        Ok(Box::new(boot::build(self, shelf, roms)?))
    }

    fn model_name(&self) -> &'static str {
        self.model.name()
    }

    fn runs_originals(&self) -> bool {
        self.originals.is_some()
    }
}
