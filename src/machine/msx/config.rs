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
pub const DOS: &str = "quartet_msx_dos";
pub const DRIVES: &str = "quartet_msx_drives";
pub const SECOND_SLOT: &str = "quartet_msx_second_slot";
pub const AUDIO: &str = "quartet_msx_audio";
pub const SPRITE_LIMIT: &str = "quartet_msx_sprite_limit";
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
            ("generic8", "Generic 8K"),
            ("generic16", "Generic 16K"),
            ("cross_blaim", "Cross Blaim"),
            ("harry_fox", "Harry Fox"),
            ("super_lode_runner", "Super Lode Runner"),
            ("super_swangi", "Super Swangi"),
            ("korean80", "Korean 80-in-1"),
            ("korean90", "Korean 90-in-1"),
            ("korean126", "Korean 126-in-1"),
            ("dooly", "Baby Dinosaur Dooly"),
            ("ink", "Ink"),
            ("game_master2", "Game Master 2"),
            ("majutsushi", "Hai no Majutsushi"),
            ("synthesizer", "Konami's Synthesizer"),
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
    Setting {
        key: DOS,
        name: "MSX-DOS version",
        about: "Automatic gives MSX-DOS 2 to a disk that has its files or folders, and to programs that call it.",
        values: &[(AUTO, "Automatic"), ("1", "MSX-DOS 1"), ("2", "MSX-DOS 2")],
        needs_restart: true,
    },
    Setting {
        key: DRIVES,
        name: "MSX disk drives",
        about: "Drive B holds the disk after drive A's. Automatic gives the built-in firmware two for a set of disks.",
        values: &[(AUTO, "Automatic"), ("1", "One"), ("2", "Two")],
        needs_restart: true,
    },
    Setting {
        key: SECOND_SLOT,
        name: "MSX second cartridge",
        about: "Automatic takes a playlist's second cartridge, or an SCC or FM-PAC if the game looks for one.",
        values: &[
            (AUTO, "Automatic"),
            ("none", "None"),
            ("scc", "Konami Sound Cartridge (SCC)"),
            ("fmpac", "FM-PAC"),
            ("file", "slot2.rom beside the game"),
        ],
        needs_restart: true,
    },
    Setting {
        key: AUDIO,
        name: "MSX-AUDIO",
        about: "A Y8950 with 32K for samples. Automatic fits it if the content's code uses its ports.",
        values: &[(AUTO, "Automatic"), ("enabled", "On"), ("disabled", "Off")],
        needs_restart: true,
    },
    Setting {
        key: SPRITE_LIMIT,
        name: "MSX sprite limit",
        about: "The VDP shows four or eight sprites on a line, so games make them flicker. Off draws them all.",
        values: &[("enabled", "On"), ("disabled", "Off")],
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
    /// Those to try, likeliest first, if the first cartridge crashes with its own.
    pub rival_mappers: Vec<Mapper>,
    /// The content looks for MSX-MUSIC, which an MSX1 then gets in its second slot.
    pub music: bool,
    /// Memory is to be laid out as for two drives, which leaves BASIC less of it.
    pub two_drives: bool,
    /// The disk needs MSX-DOS and lacks its files, which only the built-in firmware makes up for.
    pub lacks_dos: bool,
    /// The disk was prepared on a PC, in a way that the original ROMs cannot start.
    pub is_from_a_pc: bool,
    pub add_ons: AddOns,
}

/// What the content uses beyond a bare machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AddOns {
    pub dos_2: bool,
    /// The disk has MSXDOS2.SYS and COMMAND2.COM, which the original cartridge needs.
    pub dos_2_files: bool,
    pub scc: bool,
    pub fm_pac: bool,
    pub audio: bool,
    pub kanji: bool,
    /// Kanji BASIC, which the original ROMs that are known lack.
    pub kanji_basic: bool,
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
    /// Memory is laid out as for two drives.
    pub two_drives: bool,
    pub music: bool,
    /// `None` for the built-in firmware.
    pub originals: Option<RomSet>,
    pub kanji: Option<Original>,
    pub real_tape_speed: bool,
    pub mouse_port: Option<Port>,
    /// The kanji ROM is made from our own font.
    pub built_in_kanji: bool,
    /// The built-in firmware has kanji BASIC.
    pub kanji_driver: bool,
    /// The music ROM says that it is the FM-PAC's.
    pub fm_pac: bool,
    pub audio: bool,
    pub second_drive: bool,
    /// The built-in disk ROM is MSX-DOS 2's.
    pub dos_2: bool,
    /// The cartridge that brings it to the original ROMs.
    pub original_dos_2: Option<Original>,
    pub all_sprites: bool,
}
state_struct!(Config, b"MXCF", 3, {
    model, japanese, hz50, mapper, second_mapper, drive, two_drives, music, originals, kanji, real_tape_speed, mouse_port,
    built_in_kanji @ 2, kanji_driver @ 2, fm_pac @ 2, audio @ 2, second_drive @ 2, dos_2 @ 2, original_dos_2 @ 2, all_sprites @ 2
});

impl Config {
    /// Whether slot 3 has subslots. An MSX1 has none, unless a cartridge takes the slot that its add-on would.
    pub fn is_expanded(&self) -> bool {
        self.model != Model::Msx1 || (self.second_mapper.is_some() && (self.drive || self.music))
    }

    /// The built-in disk ROM needs no memory for a second drive, and the original does.
    pub fn has_room_for_two_drives(&self) -> bool {
        self.two_drives || (self.second_drive && self.originals.is_some())
    }
}

impl Hardware for Config {
    type Partial = Partial;

    fn settle(found: &Partial, options: &Settings, shelf: &Shelf, roms: &dyn Roms) -> Result<Self, Refusal> {
        let (add_ons, drive) = (found.add_ons, shelf.has(Kind::Disk));
        let dos_2 = drive && options.choice(DOS, &[("1", false), ("2", true)]).unwrap_or(add_ons.dos_2);
        let plainest = if dos_2 || add_ons.kanji { found.model.max(Model::Msx2) } else { found.model };
        let model = Model::named(options.get(MODEL)).unwrap_or(plainest);
        // It needs a memory mapper.
        let dos_2 = dos_2 && model != Model::Msx1;
        let second_slot = options.get(SECOND_SLOT);
        let fm_pac = second_slot == "fmpac" || (second_slot == AUTO && add_ons.fm_pac);
        let scc = second_slot == "scc" || (second_slot == AUTO && add_ons.scc);
        let locale = options.choice(LOCALE, &[("international", false), ("japanese", true)]).or(found.japanese);
        let music = model != Model::Msx1 || ((found.music || fm_pac || options.enabled(MUSIC)) && !drive);
        let [has_game, has_second] = shelf.cartridges.each_ref().map(Option::is_some);
        let has_second = has_second && second_slot != "none";

        let wanted = format!("a whole set of original ROMs for this {}", model.name());
        let wanted = if drive { wanted + " and its drive" } else { wanted };
        let original_dos_2 = if dos_2 && !has_second { known::dos_2(roms) } else { None };
        let lacks_dos = if dos_2 { original_dos_2.is_none() || !add_ons.dos_2_files } else { found.lacks_dos };
        let set = if (lacks_dos || found.is_from_a_pc || add_ons.kanji_basic) && options.get(FIRMWARE) == AUTO {
            None
        } else {
            // A cartridge gets Japan's set for its 60 Hz, if that is there.
            let preferred = locale.or((has_game && options.is_pal() != Some(true)).then_some(true));
            let find = |locale| known::find(roms, model, locale, drive, music);
            originals::choose(options, &wanted, || find(preferred).or_else(|| find(locale)))?
        };
        let japanese = set.map_or(locale == Some(true), |set| set.japanese);
        // Most cartridges were written for Japan's 60 Hz, and most other international software for Europe's 50.
        // The later models' ROMs set the rate themselves.
        let roms_rate = set.filter(|_| !has_game || model != Model::Msx1).map(|set| set.hz50);
        let hz50 = options.is_pal().or(roms_rate).unwrap_or(!japanese && !has_game);
        // With no game in the slot, the later models have the cartridge that disk games look for there.
        let mapper = if has_game || (model == Model::Msx1 && !scc) {
            Mapper::named(options.get(MAPPER)).or(found.mappers[0]).unwrap_or_default()
        } else {
            Mapper::SoundCartridge
        };
        let second_mapper = if has_second {
            Some(found.mappers[1].unwrap_or_default())
        } else {
            (scc && !mapper.has_scc()).then_some(Mapper::SoundCartridge)
        };
        let is_set_of_disks = shelf.removable.iter().filter(|medium| medium.kind == Kind::Disk).count() > 1;
        let second_drive = options.choice(DRIVES, &[("1", false), ("2", true)]);
        // The kanji ROM is only data, so it serves the built-in firmware's games as well.
        let wants_kanji = model != Model::Msx1 && options.get(FIRMWARE) != "builtin";
        let config = Self {
            model,
            japanese,
            hz50,
            mapper,
            second_mapper,
            drive,
            two_drives: found.two_drives || options.enabled(TWO_DRIVES),
            music,
            originals: set.map(|set| set.roms),
            kanji: if wants_kanji { known::kanji(roms) } else { None },
            real_tape_speed: options.get(TAPE_SPEED) == "real",
            mouse_port: None,
            built_in_kanji: model != Model::Msx1 || japanese,
            kanji_driver: model != Model::Msx1 && set.is_none() && (japanese || add_ons.kanji_basic),
            fm_pac: fm_pac && music,
            audio: options.choice(AUDIO, &[("enabled", true), ("disabled", false)]).unwrap_or(add_ons.audio),
            second_drive: drive && second_drive.unwrap_or(is_set_of_disks && set.is_none()),
            dos_2: dos_2 && set.is_none(),
            original_dos_2: original_dos_2.filter(|_| set.is_some() && second_mapper.is_none()),
            all_sprites: false,
        };
        Ok(config.tuned(found, options))
    }

    fn tuned(self, _: &Partial, options: &Settings) -> Self {
        let all_sprites = options.get(SPRITE_LIMIT) == "disabled";
        Self { mouse_port: options.choice(MOUSE, &Port::VALUES), all_sprites, ..self }
    }

    fn largest(self, _: &Shelf) -> Self {
        let mapper = Mapper::SoundCartridge;
        let fullest = Self { model: Model::Msx2Plus, drive: true, music: true, originals: None, kanji: None, ..self };
        Self { mapper, second_mapper: Some(mapper), built_in_kanji: true, audio: true, dos_2: true, ..fullest }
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
