//! The disk drive, and the built-in disk ROM with its BDOS and MSX-DOS.
//!
//! The built-in ROM works on the image directly, through [`crate::media::fat`], so it loads at once. Its assembly
//! owns the boot sequence and all that waits for the console; the traps here do the rest.

mod bdos;
mod console;
pub mod controller;
mod driver;
mod fcb;
mod shell;
mod startup;
pub mod survey;
#[cfg(test)]
mod tests;

/// The ROM's traps, and the addresses of the system area.
pub mod rom {
    include!(concat!(env!("OUT_DIR"), "/msx/disk.rs"));
}

use console::Output;
pub use rom::RETURN_TO_DOS;
use rom::*;
use shell::Shell;

use super::autostart::Autostart;
use super::bus::Bus;
use super::firmware::guest::{Guest, TRAP_LENGTH};
use crate::cpu::z80::{Z80, flag};
use crate::media::fat::{Fat, Geometry, Image, Name, Shelved, Stamp};
use crate::media::shelf::Drive;
use crate::media::{Kind, Medium};
use crate::state::{State, Stream, sync_fields};

pub const SECTOR_SIZE: usize = 512;
pub const DOUBLE_SIDED: Geometry = Geometry::floppy(0xF9, 80, 2, 9);

/// The formats that a media byte stands for.
pub fn geometry_of(media: u8) -> Option<Geometry> {
    let has = |bit: u8| media & bit != 0;
    let (tracks, sides, sectors) =
        (if has(4) { 40 } else { 80 }, if has(1) { 2 } else { 1 }, if has(2) { 8 } else { 9 });
    (media >= 0xF8).then(|| Geometry::floppy(media, tracks, sides, sectors))
}

pub fn open<D: Image>(image: D) -> Option<Fat<D>> {
    Fat::open(image, geometry_of)
}

/// A formatted disk, whose boot code only returns.
pub fn blank_image(geometry: Geometry) -> Vec<u8> {
    const RET: u8 = 0xC9;
    let mut image = geometry.blank_image();
    image[usize::from(BOOT_CODE - BOOT_SECTOR)] = RET;
    image
}

pub fn blank() -> Medium {
    Medium::new(Kind::Disk, "dsk", "Blank disk", blank_image(DOUBLE_SIDED))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DriveError {
    /// No disk is in the drive.
    Offline,
    Unformatted,
}

impl Bus {
    /// Whether the machine has a drive, and so Disk BASIC.
    pub fn has_drive(&self) -> bool {
        self.memory.has_disk_rom()
    }

    /// The sectors of the disk in the drive.
    pub fn disk_image(&mut self) -> Result<Shelved<'_>, DriveError> {
        self.shelf.in_drive(Drive::A).ok_or(DriveError::Offline)?;
        self.report.activity = Some(Kind::Disk);
        Ok(Shelved { shelf: &mut self.shelf, drive: Drive::A })
    }

    /// Its files.
    pub fn disk(&mut self) -> Result<Fat<Shelved<'_>>, DriveError> {
        open(self.disk_image()?).ok_or(DriveError::Unformatted)
    }

    /// The time to give a file that is written now.
    pub fn file_stamp(&self) -> Stamp {
        let ([year, month, day], [hour, minute, second]) =
            (self.clock.date().map(u16::from), self.clock.time().map(u16::from));
        Stamp { date: year << 9 | month << 5 | day, time: hour << 11 | minute << 5 | (second / 2) }
    }
}

/// What the built-in disk ROM keeps outside guest memory.
#[derive(Default)]
pub struct DiskRom {
    output: Output,
    shell: Shell,
    /// The BDOS's search: its pattern, and the number of the next entry to look at.
    search: (Name, u16),
}

impl DiskRom {
    /// Serves `ED FE number`, with RAM in the ROM's own page so that a program's data there can be reached.
    pub fn trap(&mut self, number: u8, cpu: &mut Z80, bus: &mut Bus, autostart: &mut Autostart) {
        let g = &mut Guest::new(cpu, bus);
        let trap = Trap::numbered(number).unwrap_or(Trap::Unsupported);
        let shown = g.bus.memory.show_ram_in_page_1();
        match trap {
            Trap::Basic => {
                g.bus.memory.restore_slots(shown);
                return startup::enter_basic(g, autostart);
            }
            Trap::Dskio => driver::dskio(g),
            Trap::Getdpb => driver::getdpb(g),
            Trap::Dskfmt => driver::dskfmt(g),
            Trap::Install => startup::install(g),
            Trap::LoadBoot => startup::load_boot_sector(g),
            Trap::PageInRam => {}
            Trap::Bdos => self.bdos(g),
            Trap::Peek => g.cpu.a = g.peek(g.cpu.de),
            Trap::LineBegin => g.poke(g.cpu.de.wrapping_add(1), 0),
            Trap::LineKey => {
                let finished = console::edit_line(g, &mut self.output);
                g.cpu.set_flag(flag::CARRY, finished);
            }
            Trap::NextOutput => {
                let next = self.output.next();
                g.cpu.a = next.unwrap_or(0);
                g.cpu.set_flag(flag::CARRY, next.is_some());
            }
            Trap::DosBegin => {
                self.shell.begin(g);
                startup::install_dos(g);
            }
            Trap::ShellStep => g.cpu.a = self.shell.step(g, &mut self.output, autostart) as u8,
            Trap::Unsupported => {
                let address = g.cpu.pc.wrapping_sub(TRAP_LENGTH);
                g.report().unsupported(format_args!("MSX disk ROM routine at or just before {address:04X}"));
                g.cpu.pc = g.pop();
            }
        }
        g.bus.memory.restore_slots(shown);
        if trap == Trap::PageInRam {
            startup::page_in_ram(g);
        }
        g.cpu.now += u64::from(g.owed);
    }
}

impl State for DiskRom {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"DROM", 1, |s| sync_fields!(self, s; output, shell, search));
    }
}
