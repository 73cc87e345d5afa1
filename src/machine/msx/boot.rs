//! Building the machine from its config.

use super::bus::Bus;
use super::config::{Config, Model};
use super::firmware::{self, Firmware};
use super::kanji::{self, Kanji};
use super::memory::{Memory, Rom, SystemRoms};
use super::{Msx, breakpoints, disk, fm_bios, pac};
use crate::cpu::z80::Z80;
use crate::machine::originals::{Original, Roms};
use crate::media::Refusal;
use crate::media::shelf::Shelf;

pub(super) fn build(config: Config, shelf: Shelf, roms: &dyn Roms) -> Result<Msx, Refusal> {
    let games = shelf.cartridges.each_ref().map(|cartridge| cartridge.as_ref().map_or(&[][..], |game| game.bytes()));
    let memory = Memory::new(&config, system_roms(config, roms)?, games);
    let mut bus = Bus::new(config, memory, shelf);
    bus.breakpoints = breakpoints::addresses();
    if let Some(rom) = config.kanji {
        bus.kanji = Some(Kanji::new(roms.read(rom)?));
    } else if config.built_in_kanji {
        bus.kanji = Some(Kanji::new(kanji::built_in_rom()));
    }
    Ok(Msx {
        cpu: Z80::default(),
        bus,
        firmware: config.originals.is_none().then(Firmware::default),
        disk_rom: disk::DiskRom::new(config.dos_2),
        fm_bios: Default::default(),
        autostart: Default::default(),
        transcript: Default::default(),
        holding_ctrl: false,
        false_interrupts: 0,
        frames_astray: 0,
    })
}

fn system_roms(config: Config, roms: &dyn Roms) -> Result<SystemRoms, Refusal> {
    let built_in = |bytes: &[u8]| Rom { bytes: bytes.to_vec(), built_in: true };
    let mut music = config.music.then(|| built_in(fm_bios::rom::IMAGE.bytes));
    if let Some(rom) = music.as_mut().filter(|_| config.fm_pac) {
        rom.bytes[pac::MARK_OFFSET..][..pac::MARK.len()].copy_from_slice(pac::MARK);
    }
    let Some(set) = config.originals else {
        return Ok(SystemRoms {
            main: Some(built_in(&firmware::image::main_rom(config))),
            sub: (config.model != Model::Msx1).then(|| built_in(firmware::msx2::sub_rom::IMAGE.bytes)),
            disk: config.drive.then(|| built_in(disk::rom::IMAGE.bytes)),
            music,
            dos_2: None,
        });
    };
    let original = |rom: Option<Original>| match rom {
        Some(rom) => roms.read(rom).map(|bytes| Some(Rom { bytes, built_in: false })),
        None => Ok(None),
    };
    Ok(SystemRoms {
        main: original(Some(set.main))?,
        sub: original(set.sub)?,
        disk: original(set.disk)?,
        music: original(set.music.filter(|_| !config.fm_pac))?.or(music),
        dos_2: original(config.original_dos_2)?,
    })
}
