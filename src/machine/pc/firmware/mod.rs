//! The built-in BIOS, DOS and drivers together, and starting them.

pub mod guest;
pub mod image;
mod traps;

/// What Rust may see of `bios.rom.asm`.
pub mod rom {
    include!(concat!(env!("OUT_DIR"), "/pc/bios.rs"));
}

use guest::Guest;

use super::bios::{self, Bios};
use super::dos::Dos;
use super::dos::shell::Shell;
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
}
crate::state::state_enum!(Stage { 0 => Off, 1 => Booted, 2 => Dos });

pub struct Firmware {
    pub bios: Bios,
    drivers: Drivers,
    pub dos: Dos,
    shell: Shell,
    stage: Stage,
}

impl Firmware {
    pub fn new(shelf: &Shelf) -> Self {
        Self {
            bios: Bios::default(),
            drivers: Drivers::default(),
            dos: Dos::new(shelf),
            shell: Shell::default(),
            stage: Stage::Off,
        }
    }

    pub fn has_started(&self) -> bool {
        self.stage == Stage::Booted || self.shell.has_started()
    }

    /// Starts `program` under DOS. With none, a disk that boots is booted, and otherwise DOS shows its prompt.
    pub fn power_on(&mut self, g: &mut Guest, program: Option<&str>) {
        g.reset();
        (self.bios, self.drivers, self.shell) = Default::default();
        self.bios.power_on(g);
        if program.is_none() && g.bus.shelf.in_drive(Drive::A).is_some_and(|disk| floppy::is_booter(disk.bytes())) {
            return self.boot(g);
        }
        self.stage = Stage::Dos;
        self.drivers.install(g);
        self.dos.install(g);
        self.shell.start(&mut self.dos.on(&mut self.bios.video, g), program);
    }

    fn boot(&mut self, g: &mut Guest) {
        self.stage = Stage::Booted;
        bios::disk::boot(g);
    }

    pub fn begin_frame(&mut self, g: &mut Guest, controls: &Controls) {
        self.bios.video.begin_frame(g);
        self.drivers.mouse.begin_frame(g, controls);
    }
}

impl State for Firmware {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"FIRM", 2, |s| sync_fields!(self, s; bios, drivers, dos, shell, stage));
    }
}
