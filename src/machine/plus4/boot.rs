//! Building the machine from its config.

use super::autostart::Autostart;
use super::bus::Bus;
use super::config::{Config, KERNAL_FORMAT};
use super::firmware::guest::Guest;
use super::firmware::{self, Firmware};
use super::memory::{KERNAL, Memory};
use super::originals::Breakpoints;
use super::unit::Unit;
use super::{Plus4, drive};
use crate::cpu::mos6502::Mos6502;
use crate::machine::originals::Roms;
use crate::media::cbm::cartridge::Cartridge;
use crate::media::shelf::Shelf;
use crate::media::{Kind, Medium, Refusal, signal};

pub fn blank(kind: Kind) -> Option<Medium> {
    match kind {
        Kind::Disk => Some(Medium::new(kind, "d64", "Blank disk", drive::blank_disk())),
        Kind::Tape => Some(Medium::new(kind, signal::FORMAT, "Blank tape", signal::Writer::default().finish())),
        _ => None,
    }
}

pub(super) fn build(config: Config, shelf: Shelf, roms: &dyn Roms) -> Result<Plus4, Refusal> {
    let firmware = config.originals.is_none().then(Firmware::default);
    let mut memory = Memory::new(config.ram_mask(), firmware.is_some());
    if config.ram_expansion {
        memory.expand();
    }
    if let Some(set) = config.originals {
        for (socket, rom) in set.sockets() {
            memory.fit(socket, &roms.read(rom)?);
        }
    } else {
        for (socket, rom) in firmware::roms(config.standard()) {
            memory.fit(socket, &rom);
        }
    }
    let mut runs_original_kernal = config.originals.is_some();
    match &shelf.cartridges[0] {
        Some(kernal) if kernal.format == KERNAL_FORMAT => {
            memory.fit(KERNAL, kernal.bytes());
            runs_original_kernal = false;
        }
        Some(cartridge) => memory.insert(Cartridge::parse(cartridge.bytes())?, cartridge.bytes().into()),
        None => {}
    }
    let breakpoints = if runs_original_kernal { Breakpoints::plant(&mut memory) } else { Breakpoints::default() };
    let [c1541, c1551, c1581] = config.drive_roms.map(|rom| rom.map(|rom| roms.read(rom)).transpose());
    let unit = Unit::new([c1541?, c1551?, c1581?]);
    let mut g = Guest { cpu: Mos6502::default(), bus: Bus::new(config, memory, unit, shelf) };
    g.cpu.reset(&mut g.bus);
    Ok(Plus4 { guest: g, autostart: Autostart::default(), breakpoints, firmware, jammed: false, blended: Vec::new() })
}
