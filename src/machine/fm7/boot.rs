//! Building the machine from its config.

use super::autostart::{Autostart, Boot};
use super::bus::{BOOT_ROM, Bus};
use super::config::Config;
use super::sub::Sub;
use super::{Fm7, MILLISECOND, Software, firmware};
use crate::cpu::mc6809::Mc6809;
use crate::machine::originals::Roms;
use crate::media::fm7::d77;
use crate::media::fm7::file_system::{self, FileSystem};
use crate::media::shelf::{Drive, Shelf};
use crate::media::{Kind, Medium, Refusal};

/// Both firmwares take keys by then.
const BOOT_TIME: u64 = 1500 * MILLISECOND;

pub fn blank(kind: Kind) -> Option<Medium> {
    let image = || d77::from_plain(&file_system::blank());
    (kind == Kind::Disk).then(|| Medium::new(kind, d77::FORMAT, "Blank disk", image()))
}

pub(super) fn build(config: Config, shelf: Shelf, roms: &dyn Roms) -> Result<Fm7, Refusal> {
    let (rom, sub, software) = if let Some(set) = config.originals {
        let (main, patch) = set.main_image(roms, config.dos_mode)?;
        (main, Sub::new(&set.sub_image(roms)?, None), Software::Original(patch))
    } else {
        let sub = Sub::new(&firmware::sub_image(), Some(Default::default()));
        (firmware::main_image(config.dos_mode), sub, Software::BuiltIn(Box::default()))
    };
    let kanji = config.kanji.map(|rom| roms.read(rom)).transpose()?;
    let mut bus = Bus::new(rom, config.dos_mode, kanji, sub, shelf);
    bus.listener.transcribes = config.originals.is_some();
    bus.keyboard.tune(&config);
    let cpu = Mc6809::new(BOOT_ROM);
    Ok(Fm7 { config, cpu, bus, software, autostart: Autostart::default(), frame_start: 0, typing_from: BOOT_TIME })
}

/// The original Disk BASIC is not in ROM, so a disk without it cannot be read with the original ROMs.
pub fn needs_built_in_disk_basic(shelf: &Shelf) -> bool {
    let Some(disk) = shelf.in_drive(Drive::A) else { return false };
    let floppy = d77::layout(disk.format, disk.bytes());
    let files = FileSystem { floppy: &floppy, shelf: &mut shelf.clone(), drive: Drive::A };
    matches!(Boot::of(&files), Boot::Files | Boot::Nothing)
}
