//! Setting up the three worlds that a disk's programs run in: the boot sector's, MSX-DOS's and Disk BASIC's.

use std::ops::Range;

use super::rom::*;
use super::survey::{self, AUTOEXEC_BAS, Boot};
use super::{DOUBLE_SIDED, SECTOR_SIZE, driver};
use crate::cpu::z80::flag;
use crate::machine::msx::autostart::{Autostart, Prompt};
use crate::machine::msx::firmware::guest::Guest;
use crate::machine::msx::firmware::rom::{BASIC_START, HAS_TEXT};
use crate::media::fat::{Image, Name, ROOT};

mod resident {
    include!(concat!(env!("OUT_DIR"), "/msx/resident.rs"));
}
use resident::{
    DOS_ENTRY, DOS_RESTART, RAM_CALLF, RAM_CALSLT, RAM_ENASLT, RAM_INTERRUPT, RAM_RDSLT, RAM_SETRAM, RAM_SETROM,
    RAM_WRSLT, RAM_XFER,
};

mod shifted {
    include!(concat!(env!("OUT_DIR"), "/msx/shifted.rs"));
}

/// Any lower, and MSX-DOS would lie on the boot sector's stack.
const MOST_PAGES_RESERVED: u16 = (DOS_TOP - BOOT_STACK) >> 8;

const JP: u8 = 0xC3;
const RET: u8 = 0xC9;
const IN_A: u8 = 0xDB;
const CALLF: u8 = 0xF7;
const HOOK_LENGTH: u16 = 5;
/// Four in each of sixteen subslots.
const SLOT_PAGES: u16 = 64;
pub const DEFAULT_DTA: u16 = 0x0080;

/// An address of the resident code, when that lies so many pages below its usual place.
pub fn lower(address: u16, pages: u8) -> u16 {
    address.wrapping_sub(u16::from(pages) << 8)
}

/// A resident program claims memory by lowering HIMSAV.
pub fn pages_reserved(g: &Guest) -> u8 {
    let pages = BOOT_TOP.saturating_sub(g.word(HIMSAV)).div_ceil(0x100);
    if pages <= MOST_PAGES_RESERVED { pages as u8 } else { 0 }
}

fn copy_resident(g: &mut Guest, addresses: Range<u16>, pages: u8) {
    for address in addresses {
        let [usual, lowered] =
            [resident::IMAGE.bytes, shifted::IMAGE.bytes].map(|code| code[usize::from(address - DOS_TOP)]);
        g.poke(lower(address, pages), if usual == lowered { usual } else { usual.wrapping_sub(pages) });
    }
}

pub fn set_jump(g: &mut Guest, at: u16, target: u16) {
    g.poke(at, JP);
    g.set_word(at + 1, target);
}

fn set_far_call(g: &mut Guest, at: u16, target: u16) {
    let [low, high] = target.to_le_bytes();
    g.set_bytes(at, &[CALLF, g.peek(MASTER), low, high, RET]);
}

/// Claims the top of RAM and fills in the system area.
pub fn install(g: &mut Guest) {
    let (ram, own) = g.bus.memory.ram_and_disk_slots();
    g.fill(BOOT_TOP, RDPRIM - BOOT_TOP, 0);
    g.set_bytes(RAMAD0, &[ram; 4]);
    g.set_bytes(DRIVE_COUNT, &[g.bus.floppy_count(), own]);
    g.set_bytes(DRVTBL, &[g.bus.floppy_count(), own]);
    forget_error_handler(g);
    let pointers =
        [(HIMEM, BOOT_TOP), (HIMSAV, BOOT_TOP), (DOSHIM, RESIDENT_TOP), (DPBLIST, DRIVE_BLOCK), (DTA, DEFAULT_DTA)];
    let buffers =
        [(SECBUF, SECTOR_BUFFER), (SECBUF + 2, DATA_BUFFER), (SECBUF + 4, DIR_BUFFER), (DRIVE_BLOCK + 19, FAT_BUFFER)];
    pointers.into_iter().chain(buffers).for_each(|(at, value)| g.set_word(at, value));
    // BASIC's own limits move down with HIMEM, by its file buffers and its string space. Loaders place themselves by them.
    g.set_word(MEMSIZ, BOOT_TOP - 536);
    g.set_word(STKTOP, BOOT_TOP - 736);
    let geometry = g.bus.disk().map_or(DOUBLE_SIDED, |fat| fat.geometry);
    driver::describe(g, DRIVE_BLOCK, geometry);
    if g.config().second_drive {
        g.set_word(DPBLIST + 2, DRIVE_BLOCK_B);
        g.poke(DRIVE_BLOCK_B, 1);
        driver::describe(g, DRIVE_BLOCK_B, geometry);
        g.set_word(DRIVE_BLOCK_B + 19, FAT_BUFFER);
    }
    g.fill(DISK_HOOKS, DISK_HOOKS_END - DISK_HOOKS, RET);
    g.set_bytes(READ_SLOTS, &[IN_A, PPI_SLOTS as u8, RET]);
    g.poke(HOKVLD, 1);
    g.fill(SETROM, BDOS - SETROM, RET);
    set_jump(g, BDOS, BDOS_CALL);
    set_far_call(g, BDOS_CALL, ENTER_BDOS);
    set_far_call(g, H_PHYD, ENTER_PHYDIO);
    g.fill(H_RUNC, HOOK_LENGTH, RET);
}

/// Sets carry if a cartridge has asked to go on once Disk BASIC is ready, or has BASIC text. The disk then starts nothing.
pub fn give_way_to_cartridge(g: &mut Guest) {
    let has_text = (SLTATR..SLTATR + SLOT_PAGES).any(|page| g.peek(page) & HAS_TEXT as u8 != 0);
    let is_waiting = has_text || g.peek(H_STKE) != RET;
    if is_waiting {
        g.poke(BOOTED, 0xFF);
    }
    g.cpu.set_flag(flag::CARRY, is_waiting);
}

fn forget_error_handler(g: &mut Guest) {
    g.set_word(DISKVE, DISK_HANDLER);
    g.set_word(DISK_HANDLER, 0);
}

/// Clears Z if the sector has code to call, and sets carry if the disk wants MSX-DOS instead.
pub fn load_boot_sector(g: &mut Guest) {
    let mut sector = [0; SECTOR_SIZE];
    if let Ok(image) = g.bus.sectors(0) {
        image.read_at(0, &mut sector);
    }
    // Only the second call is for the loader, and by then the first may have changed the copy.
    let second_call = g.peek(SETRAM) == JP;
    if !second_call {
        g.set_bytes(BOOT_SECTOR, &sector[..0x100]);
    }
    let wants_dos = second_call && g.bus.disk().is_ok_and(|fat| survey::boot(&fat) == Boot::Dos);
    g.cpu.set_flag(flag::ZERO, !survey::has_boot_code(&sector));
    g.cpu.set_flag(flag::CARRY, wants_dos);
}

/// Switches page 0 to RAM, and gives it the slot routines and the interrupt entry that the BIOS had there.
pub fn page_in_ram(g: &mut Guest, pages: u8) {
    g.bus.memory.show_ram_in_page_0();
    note_subslots(g);
    copy_resident(g, RESIDENT_TOP..BOOT_TOP, pages);
    g.set_word(DOSHIM, lower(RESIDENT_TOP, pages));
    g.fill(0, PROGRAM, 0);
    let page_0 = [(0x0C, RAM_RDSLT), (0x14, RAM_WRSLT), (0x1C, RAM_CALSLT), (0x24, RAM_ENASLT), (0x30, RAM_CALLF)];
    let others = [(0x38, RAM_INTERRUPT), (SETROM, RAM_SETROM), (SETRAM, RAM_SETRAM), (XFER, RAM_XFER)];
    for (at, target) in page_0.into_iter().chain(others) {
        set_jump(g, at, lower(target, pages));
    }
}

pub fn install_dos(g: &mut Guest, pages: u8) {
    copy_resident(g, DOS_TOP..RESIDENT_TOP, pages);
    if g.config().dos_2 {
        set_jump(g, lower(DOS_ENTRY, pages), super::dos2::CALL_FROM_PROGRAM);
    }
    set_dos_entries(g, pages);
    g.poke(BOOTED, 0xFF);
}

pub fn set_dos_entries(g: &mut Guest, pages: u8) {
    set_jump(g, 0, lower(DOS_RESTART, pages));
    set_jump(g, 5, lower(DOS_ENTRY, pages));
    g.set_word(DTA, DEFAULT_DTA);
    forget_error_handler(g);
}

/// After any boot, even one that the guest caused, AUTOEXEC.BAS is run unless something is waiting to be started.
pub fn enter_basic(g: &mut Guest, autostart: &mut Autostart) {
    if !g.is_set(BOOTED)
        && autostart.hook().is_none()
        && g.bus.disk().is_ok_and(|fat| fat.find(ROOT, &AUTOEXEC_BAS).is_some())
    {
        autostart.queue(Prompt::Basic, *b"RUN\"AUTOEXEC.BAS\"\r");
    }
    if g.is_set(BOOTED)
        && autostart.hook().is_none()
        && let Some(program) = named_program(g)
    {
        autostart.queue(Prompt::Basic, b"RUN\"".iter().copied().chain(program.text()).chain(*b"\"\r"));
    }
    g.bus.memory.show_basic();
    note_subslots(g);
    g.fill(SETROM, BDOS - SETROM, RET);
    g.poke(BOOTED, 0xFF);
    forget_error_handler(g);
    g.set_word(HIMEM, lower(if g.config().two_drives { BASIC_TOP_2 } else { BASIC_TOP }, pages_reserved(g)));
    (g.cpu.pc, g.cpu.sp) = (BASIC_START, BOOT_STACK);
}

/// An MSX-DOS program that starts BASIC leaves the name of a program to run where its own arguments were.
fn named_program(g: &mut Guest) -> Option<Name> {
    let length = Some(g.peek(DEFAULT_DTA)).filter(|_| g.peek(0) == JP)?;
    g.poke(DEFAULT_DTA, 0);
    let text: Vec<u8> = (1..=length).map(|at| g.peek(DEFAULT_DTA + u16::from(at))).collect();
    let fat = g.bus.disk().ok()?;
    let file = fat.find(ROOT, &Name::parse(text.rsplit(|&byte| byte == b':').next()?)?)?;
    (survey::kind(&fat, &file) == Some(survey::Program::Basic)).then_some(file.name)
}

/// The BIOS keeps a copy of each subslot register.
fn note_subslots(g: &mut Guest) {
    if let Some(subslots) = g.bus.memory.secondary() {
        g.poke(SLTTBL + 3, subslots);
    }
}
