//! Building the machine: which firmware, and what goes into the ROM sockets.

use super::autostart::Autostart;
use super::bus::Bus;
use super::config::{Config, KERNAL_FORMAT};
use super::firmware::guest::Guest;
use super::firmware::{self, Firmware};
use super::memory::{BASIC, FUNCTION_HIGH, FUNCTION_LOW, KERNAL, Memory};
use super::originals::Breakpoints;
use super::{Plus4, drive};
use crate::chip::ted::Standard;
use crate::cpu::mos6502::Mos6502;
use crate::machine::settings::{AUTO, FIRMWARE};
use crate::machine::{Launch, Machine, Roms};
use crate::media::cbm::cartridge::{Cartridge, ROM_SIZE};
use crate::media::pool::Pool;
use crate::media::{Kind, Medium, Refusal, signal};

const BASIC_CRC32: u32 = 0x74EA_AE87;
const PAL_KERNAL_CRC32: u32 = 0x71C0_7BD4;
const NTSC_KERNAL_CRC32: u32 = 0x7029_5038;
const THREE_PLUS_ONE: [(usize, u32); 2] = [(FUNCTION_LOW, 0x4FD1_D8CB), (FUNCTION_HIGH, 0x109D_E2FC)];

/// Room for the guest's writes: a whole 1541 disk, or without a disk a copy of the RAM.
const DISK_POOL: usize = 192 << 10;
const SMALL_POOL: usize = 64 << 10;

pub fn boot(launch: Launch) -> Result<Box<dyn Machine>, Refusal> {
    Ok(Box::new(build(launch)?))
}

pub fn blank(kind: Kind) -> Option<Medium> {
    match kind {
        Kind::Disk => Some(Medium::new(kind, "d64", "Blank disk", drive::blank_disk())),
        Kind::Tape => Some(Medium::new(kind, signal::FORMAT, "Blank tape", signal::Writer::default().finish())),
        _ => None,
    }
}

pub(super) fn build(Launch { mut shelf, settings, roms }: Launch) -> Result<Plus4, Refusal> {
    let config = Config::of(settings);
    let originals = match settings.get(FIRMWARE) {
        "builtin" => None,
        AUTO => find_originals(roms, config),
        _ => Some(find_originals(roms, config).ok_or_else(|| {
            Refusal::new(
                "the system directory has no original BASIC 3.5 and KERNAL for this region",
                "put them there, or set the firmware option to automatic",
            )
        })?),
    };
    let firmware = originals.is_none().then(Firmware::default);
    let mut memory = Memory::new(config.ram_mask(), firmware.is_some());
    for (socket, rom) in originals.unwrap_or_else(|| firmware::roms(config.standard)) {
        memory.fit(socket, &rom);
    }
    let inserted = shelf.fixed.as_ref().filter(|medium| medium.kind == Kind::Cartridge);
    let own_kernal = inserted.filter(|medium| medium.format == KERNAL_FORMAT);
    if let Some(kernal) = own_kernal {
        memory.fit(KERNAL, &kernal.bytes);
    } else if let Some(medium) = inserted {
        memory.insert(Cartridge::parse(&medium.bytes)?, medium.bytes.clone());
    }
    let known = firmware.is_none() && own_kernal.is_none();
    let breakpoints = if known { Breakpoints::plant(&mut memory) } else { Breakpoints::default() };

    let has_disk = shelf.removable.iter().any(|medium| medium.kind == Kind::Disk);
    shelf.pool = Pool::new(if has_disk { DISK_POOL } else { SMALL_POOL });
    let mut g = Guest { cpu: Mos6502::default(), bus: Bus::new(config, memory, shelf) };
    g.cpu.reset(&mut g.bus);
    let mut plus4 = Plus4 { guest: g, autostart: Autostart::default(), breakpoints, firmware, jammed: false };
    plus4.apply(settings);
    Ok(plus4)
}

/// Each ROM with its socket. The Plus/4's applications are fitted if they are there.
fn find_originals(roms: &dyn Roms, config: Config) -> Option<Vec<(usize, Vec<u8>)>> {
    let find = |(socket, crc32)| Some((socket, roms.find(ROM_SIZE, &[crc32])?));
    let kernal = if config.standard == Standard::Pal { PAL_KERNAL_CRC32 } else { NTSC_KERNAL_CRC32 };
    let mut set = vec![find((BASIC, BASIC_CRC32))?, find((KERNAL, kernal))?];
    if !config.c16 {
        set.extend(THREE_PLUS_ONE.into_iter().map(find).collect::<Option<Vec<_>>>().unwrap_or_default());
    }
    Some(set)
}
