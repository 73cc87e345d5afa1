//! The disk drive, and the built-in disk ROM with its BDOS and MSX-DOS.
//!
//! The built-in ROM works on the image directly, through [`crate::media::fat`], so it loads at once. Its assembly
//! owns the boot sequence and all that waits for the console; the traps here do the rest.

mod bdos;
mod console;
pub mod controller;
pub mod dos2;
mod driver;
mod drives;
pub mod fcb;
mod shell;
mod startup;
pub mod survey;
#[cfg(test)]
mod tests;

/// The ROM's traps, and the addresses of the system area.
pub mod rom {
    include!(concat!(env!("OUT_DIR"), "/msx/disk.rs"));
}

pub use bdos::is_protected;
use console::Output;
use dos2::Dos2;
pub use dos2::segments::make_ram_disk as ram_disk;
pub use drives::{DriveError, Folder, Sectors};
pub use rom::RETURN_TO_DOS;
use rom::*;
use shell::Shell;

use super::autostart::Autostart;
use super::bus::Bus;
use super::firmware::guest::{Guest, TRAP_LENGTH};
use crate::cpu::z80::{Z80, flag};
use crate::media::fat::{Fat, Geometry, Image, Name};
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

/// What the built-in disk ROM keeps outside guest memory.
#[derive(Default)]
pub struct DiskRom {
    output: Output,
    shell: Shell,
    /// The BDOS's search: its pattern, and the number of the next entry to look at.
    search: (Name, u16),
    search_folder: Folder,
    /// The extent that a file must reach to be found.
    search_extent: u8,
    /// How many pages of 256 bytes MSX-DOS lies below its usual place, to leave a resident program its memory.
    lowered: u8,
    dos_2: Option<Box<Dos2>>,
}

impl DiskRom {
    pub fn new(dos_2: bool) -> Self {
        Self { dos_2: dos_2.then(Box::default), ..Self::default() }
    }

    fn shell_step(&mut self, g: &mut Guest, autostart: &mut Autostart) -> u16 {
        startup::set_dos_entries(g, self.lowered);
        g.cpu.sp = startup::lower(DOS_TOP, self.lowered);
        match &mut self.dos_2 {
            Some(dos) => dos.kernel(g, &mut self.output).shell_step(autostart, startup::lower(DOS_TOP, self.lowered)),
            None => self.shell.step(g, &mut self.output, autostart),
        }
    }

    /// Serves `ED FE number`, with RAM in the ROM's own page so that a program's data there can be reached.
    pub fn trap(&mut self, number: u8, cpu: &mut Z80, bus: &mut Bus, autostart: &mut Autostart) {
        let g = &mut Guest::new(cpu, bus);
        let trap = Trap::numbered(number).unwrap_or(Trap::Unsupported);
        if trap == Trap::ShellStep {
            // A program may end with another slot in page 2.
            g.select_slot(g.bus.memory.ram_and_disk_slots().0, 0x8000);
        }
        let shown = g.bus.memory.show_ram_in_page_1();
        match trap {
            Trap::Basic => {
                g.bus.memory.restore_slots(shown);
                return startup::enter_basic(g, autostart);
            }
            Trap::Dskio => driver::dskio(g),
            Trap::Getdpb => driver::getdpb(g),
            Trap::Dskfmt => driver::dskfmt(g),
            Trap::Install => {
                startup::install(g);
                if let Some(dos) = &mut self.dos_2 {
                    dos.kernel(g, &mut self.output).install();
                }
                startup::give_way_to_cartridge(g);
            }
            Trap::Bdos2 => self.bdos_2(g),
            Trap::Key => {
                if let Some(dos) = &mut self.dos_2 {
                    dos.console.key = Some(g.cpu.a);
                }
            }
            Trap::LoadBoot => startup::load_boot_sector(g),
            Trap::PageInRam => {}
            Trap::Bdos => self.bdos(g),
            Trap::Peek => g.cpu.a = g.peek(g.cpu.de),
            Trap::LineBegin => g.poke(g.cpu.de.wrapping_add(1), 0),
            Trap::LineKey => {
                let finished = console::edit_line(g, &mut self.output, g.cpu.de, g.cpu.a);
                g.cpu.set_flag(flag::CARRY, finished);
            }
            Trap::NextOutput => {
                let next = self.output.next();
                g.cpu.a = next.unwrap_or(0);
                g.cpu.set_flag(flag::CARRY, next.is_some());
            }
            Trap::DosBegin => {
                match &mut self.dos_2 {
                    Some(dos) => dos.kernel(g, &mut self.output).begin_shell(),
                    None => self.shell.begin(g),
                }
                startup::install_dos(g, self.lowered);
            }
            Trap::ShellStep => g.cpu.a = self.shell_step(g, autostart) as u8,
            Trap::Unsupported => {
                let address = g.cpu.pc.wrapping_sub(TRAP_LENGTH);
                g.report().unsupported(format_args!("MSX disk ROM routine at or just before {address:04X}"));
                g.cpu.pc = g.pop();
            }
        }
        g.bus.memory.restore_slots(shown);
        if trap == Trap::PageInRam {
            self.lowered = startup::pages_reserved(g);
            startup::page_in_ram(g, self.lowered);
        }
        g.cpu.now += u64::from(g.owed);
    }
}

impl State for DiskRom {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"DROM", 2, |s| {
            sync_fields!(self, s; output, shell, search, search_folder @ 2, search_extent @ 2, lowered @ 2, dos_2 @ card);
        });
    }
}
