//! Building the machine: which model, which firmware, and what goes into the slots.

use super::bus::Bus;
use super::cartridge::Mapper;
use super::config::{
    Config, LOCALE, MAPPER, MODEL, MUSIC, Model, NEEDS, NEEDS_AT_LEAST, NEEDS_DOS, TAPE_SPEED, TWO_DRIVES,
};
use super::firmware::{self, Firmware};
use super::kanji::Kanji;
use super::memory::{Memory, Rom, SystemRoms};
use super::originals::{self, RomSet};
use super::{Msx, breakpoints, disk, fm_bios, trial};
use crate::cpu::z80::Z80;
use crate::machine::settings::{AUTO, FIRMWARE, REGION, Settings};
use crate::machine::{Launch, Machine, Roms};
use crate::media::pool::Pool;
use crate::media::shelf::Shelf;
use crate::media::{Kind, Refusal};

/// Room for what the guest writes: a whole disk, or some programs on tape.
const DISK_POOL: usize = 768 << 10;
const TAPE_POOL: usize = 128 << 10;

pub fn boot(launch: Launch) -> Result<Box<dyn Machine>, Refusal> {
    Ok(Box::new(build(launch)?))
}

pub(super) fn build(Launch { mut shelf, settings, roms }: Launch) -> Result<Msx, Refusal> {
    let has_disk = shelf.removable.iter().any(|medium| medium.kind == Kind::Disk);
    let has_cartridge = cartridge(&shelf).is_some();
    if !has_cartridge {
        shelf.pool = Pool::new(if has_disk { DISK_POOL } else { TAPE_POOL });
    }
    let configure = |model: Model, originals: Option<&RomSet>| {
        let japanese = originals.map_or(settings.get(LOCALE) == "japanese", |set| set.japanese);
        // Most cartridges were written for Japan's 60 Hz, and most other international software for Europe's 50.
        let hz50 = match settings.get(REGION) {
            AUTO => originals.map_or(!japanese && !has_cartridge, RomSet::is_50_hz),
            region => region == "pal",
        };
        let mapper = Mapper::named(settings.get(MAPPER)).unwrap_or(Mapper::Plain { page: 1 });
        let music = model != Model::Msx1 || (settings.enabled(MUSIC) && !has_disk);
        Config {
            model,
            japanese,
            hz50,
            mapper,
            music,
            two_drives: settings.enabled(TWO_DRIVES),
            real_tape_speed: settings.get(TAPE_SPEED) == "real",
        }
    };

    let model = Model::named(settings.get(MODEL)).unwrap_or_else(|| {
        let [most, least] = [NEEDS, NEEDS_AT_LEAST].map(|key| Model::named(settings.get(key)));
        let most = most.unwrap_or(Model::Msx1);
        least.map_or(most, |least| trial::plainest_model(configure(most, None), &shelf, least))
    });
    let originals = find_originals(settings, roms, model, has_disk)?;
    let config = configure(model, originals.as_ref());

    let mut system = built_in_roms(config, has_disk);
    if let Some(set) = originals {
        let original = |bytes| Rom { bytes, built_in: false };
        (system.main, system.sub, system.disk) =
            (Some(original(set.main)), set.sub.map(original), set.disk.map(original));
        // The original BASIC's CALL MUSIC lies in this ROM, but games do as well with ours.
        system.music = system.music.map(|ours| originals::music(roms).map_or(ours, original));
    }
    let mut msx = assemble(config, system, shelf);
    // It is only data, so it serves the built-in firmware's games as well.
    if model != Model::Msx1 && settings.get(FIRMWARE) != "builtin" {
        msx.bus.kanji = originals::kanji(roms).map(Kanji::new).unwrap_or_default();
    }
    msx.apply(settings);
    Ok(msx)
}

fn cartridge(shelf: &Shelf) -> Option<&[u8]> {
    shelf.fixed.as_ref().filter(|medium| medium.kind == Kind::Cartridge).map(|medium| &*medium.bytes)
}

pub(super) fn built_in_roms(config: Config, has_disk: bool) -> SystemRoms {
    let built_in = |bytes| Rom { bytes, built_in: true };
    SystemRoms {
        main: Some(built_in(firmware::image::main_rom(config))),
        sub: (config.model != Model::Msx1).then(|| built_in(firmware::msx2::sub_rom::IMAGE.bytes.to_vec())),
        disk: has_disk.then(|| built_in(disk::rom::IMAGE.bytes.to_vec())),
        music: config.music.then(|| built_in(fm_bios::rom::IMAGE.bytes.to_vec())),
    }
}

pub(super) fn assemble(config: Config, system: SystemRoms, shelf: Shelf) -> Msx {
    let firmware = system.main.as_ref().filter(|rom| rom.built_in).map(|_| Firmware::default());
    let memory = Memory::new(&config, system, cartridge(&shelf));
    let mut bus = Bus::new(config, memory, shelf);
    bus.breakpoints = breakpoints::addresses();
    Msx {
        cpu: Z80::default(),
        bus,
        firmware,
        disk_rom: Default::default(),
        fm_bios: Default::default(),
        autostart: Default::default(),
        transcript: Default::default(),
        holding_ctrl: false,
    }
}

fn find_originals(
    settings: &Settings,
    roms: &dyn Roms,
    model: Model,
    has_disk: bool,
) -> Result<Option<RomSet>, Refusal> {
    let japanese = match settings.get(LOCALE) {
        AUTO => None,
        locale => Some(locale == "japanese"),
    };
    match settings.get(FIRMWARE) {
        "builtin" => Ok(None),
        AUTO if settings.enabled(NEEDS_DOS) => Ok(None),
        AUTO => Ok(originals::find(roms, model, japanese, has_disk)),
        _ => originals::find(roms, model, japanese, has_disk).map(Some).ok_or_else(|| {
            Refusal::new(
                format!(
                    "the system directory has no whole set of original ROMs for this {}{}",
                    model.name(),
                    if has_disk { " and its drive" } else { "" }
                ),
                "put them there, or set the firmware option to automatic",
            )
        }),
    }
}
