//! Building the machine from its config.

use super::autostart::{Autostart, Boot};
use super::bus::{BOOT_ROM, Bus};
use super::config::Config;
use super::firmware::rom::{KEY_HOOK, SOFT_VECTORS, TIMER_HOOK, VECTORS};
use super::sub::Sub;
use super::{Fm7, MILLISECOND, Software, firmware, kanji};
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
    let kanji = match config.kanji {
        Some(rom) => roms.read(rom)?,
        None => kanji::built_in_rom(),
    };
    let mut bus = Bus::new(rom, config.dos_mode, kanji, sub, shelf);
    bus.listener.transcribes = config.originals.is_some();
    leave_vectors(&mut bus.ram);
    let cpu = Mc6809::new(BOOT_ROM, bus.tune(&config));
    Ok(Fm7 { config, cpu, bus, software, autostart: Autostart::default(), frame_start: 0, typing_from: BOOT_TIME })
}

/// A reset keeps RAM, and no boot ROM sets the interrupt vectors. Some disks count on what F-BASIC has left of them, so
/// the machine starts as if it had been reset from there.
fn leave_vectors(ram: &mut [u8; 0x10000]) {
    const JMP: u8 = 0x7E;
    const RTS: u8 = 0x39;
    let stubs = [0, 3, 15, 12, 6, 9].map(|offset| (SOFT_VECTORS + offset).to_be_bytes());
    ram[VECTORS.into()..][..12].copy_from_slice(stubs.as_flattened());
    let [high, low] = KEY_HOOK.to_be_bytes();
    ram[TIMER_HOOK.into()..][..4].copy_from_slice(&[JMP, high, low, RTS]);
}

/// The original Disk BASIC is not in ROM, so a disk without it cannot be read with the original ROMs.
pub fn needs_built_in_disk_basic(shelf: &Shelf) -> bool {
    let Some(disk) = shelf.in_drive(Drive::A) else { return false };
    let floppy = d77::layout(disk.format, disk.bytes());
    let files = FileSystem { floppy: &floppy, shelf: &mut shelf.clone(), drive: Drive::A };
    matches!(Boot::of(&files), Boot::Files | Boot::Nothing)
}
