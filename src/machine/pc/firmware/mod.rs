//! The built-in BIOS, DOS and drivers together, and starting them.

pub mod guest;
pub mod image;
mod traps;

/// What Rust may see of `bios.rom.asm`.
#[expect(clippy::enum_variant_names, reason = "the names are the assembly's")]
pub mod rom {
    include!(concat!(env!("OUT_DIR"), "/pc/bios.rs"));
}

use guest::Guest;

use super::bios::{self, Bios};
use super::dos::Dos;
use super::dos::shell::{Boot, Shell};
use super::dpmi::Dpmi;
use super::drivers::Drivers;
use super::floppy;
use crate::machine::input::Controls;
use crate::media::shelf::{Drive, Shelf};
use crate::state::{State, Stream, sync_fields};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Off,
    /// A disk's own code has the machine.
    Booted,
    Dos,
    BootedHardDisk,
}
crate::state::state_enum!(Stage { 0 => Off, 1 => Booted, 2 => Dos, 3 => BootedHardDisk });

pub struct Firmware {
    pub bios: Bios,
    drivers: Drivers,
    pub dos: Dos,
    dpmi: Dpmi,
    shell: Shell,
    stage: Stage,
}

impl Firmware {
    pub fn new(shelf: &Shelf) -> Self {
        Self {
            bios: Bios::default(),
            drivers: Drivers::default(),
            dos: Dos::new(shelf),
            dpmi: Dpmi::default(),
            shell: Shell::default(),
            stage: Stage::Off,
        }
    }

    pub fn has_started(&self) -> bool {
        matches!(self.stage, Stage::Booted | Stage::BootedHardDisk) || self.shell.has_started()
    }

    /// Starts `program` under DOS. With none, a disk that boots is booted, and otherwise DOS shows its prompt.
    pub fn power_on(&mut self, g: &mut Guest, program: Option<&str>, arguments: &str) {
        g.reset();
        (self.bios, self.drivers, self.dpmi, self.shell) = Default::default();
        self.bios.power_on(g);
        if program.is_none() && self.stage == Stage::BootedHardDisk {
            return self.boot(g, Boot::HardDisk);
        }
        if program.is_none() && g.bus.shelf.in_drive(Drive::A).is_some_and(|disk| floppy::is_booter(disk.bytes())) {
            return self.boot(g, Boot::Floppy);
        }
        self.stage = Stage::Dos;
        self.drivers.install(g);
        self.dos.install(g);
        self.shell.start(&mut self.dos.on(&mut self.bios.video, g), program, arguments);
    }

    fn boot(&mut self, g: &mut Guest, from: Boot) {
        let has_hard_disk = self.dos.hard_disk_image(&mut g.bus.shelf).is_some();
        g.set_byte(bios::data::HARD_DISKS, has_hard_disk.into());
        if from == Boot::HardDisk && bios::hard_disk::boot(g, &mut self.dos) {
            self.stage = Stage::BootedHardDisk;
        } else {
            self.stage = Stage::Booted;
            bios::disk::boot(g);
        }
    }

    pub fn begin_frame(&mut self, g: &mut Guest, controls: &Controls) {
        self.bios.video.begin_frame(g);
        self.drivers.mouse.begin_frame(g, controls);
        super::pace::watch(g, || self.drivers.has_lent_memory());
    }
}

impl State for Firmware {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"FIRM", 4, |s| sync_fields!(self, s; bios, drivers, dos, shell, stage, dpmi @ 4));
    }
}
