//! INT 13h, for the one floppy drive, and booting from it.

use super::{Bios, data};
use crate::cpu::x86::{Eflags, Reg, Seg};
use crate::machine::pc::firmware::guest::{Guest, far, follow};
use crate::machine::pc::firmware::rom::Entry;
use crate::machine::pc::floppy::{self, SECTOR_SIZE};
use crate::media::Kind;
use crate::media::shelf::Drive;

/// Functions, in AH.
pub(super) const RESET: u8 = 0x00;
pub(super) const GET_STATUS: u8 = 0x01;
pub(super) const READ: u8 = 0x02;
pub(super) const WRITE: u8 = 0x03;
pub(super) const VERIFY: u8 = 0x04;
pub(super) const FORMAT_TRACK: u8 = 0x05;
pub(super) const GET_PARAMETERS: u8 = 0x08;
pub(super) const GET_TYPE: u8 = 0x15;
const DETECT_CHANGE: u8 = 0x16;
const SET_DISK_TYPE: u8 = 0x17;
const SET_MEDIA_TYPE: u8 = 0x18;
pub(super) const CHECK_EXTENSIONS: u8 = 0x41;
pub(super) const EXTENDED_READ: u8 = 0x42;
const EXTENDED_WRITE: u8 = 0x43;

pub(super) const BAD_COMMAND: u8 = 0x01;
pub(super) const WRITE_PROTECTED: u8 = 0x03;
pub(super) const NO_SUCH_SECTOR: u8 = 0x04;
const CHANGED: u8 = 0x06;
pub(super) const NOT_READY: u8 = 0x80;

pub(super) const HARD_DISK: u8 = 0x80;
const HARD_DISK_FORMAT: (u16, u16, u16) = (6, 16, 63);

const BOOT_ADDRESS: u16 = 0x7C00;

pub fn boot(g: &mut Guest) {
    if g.bus.shelf.in_drive(Drive::A).is_none() {
        return g.resume_at(Entry::Stopped);
    }
    let mut sector = [0; SECTOR_SIZE];
    g.bus.shelf.read(Drive::A, 0, &mut sector);
    enter(g, &sector, 0);
}

/// Runs the boot sector of the drive with this number.
pub(super) fn enter(g: &mut Guest, sector: &[u8], drive: u8) {
    g.store(BOOT_ADDRESS.into(), sector);
    for reg in Reg::ALL {
        g.regs[reg] = 0;
    }
    for seg in Seg::ALL {
        g.load_real(seg, 0);
    }
    g.set_pointer(Seg::Ss, Reg::Sp, far(0x30, 0x100));
    g.set_bx(BOOT_ADDRESS);
    g.set_dl(drive);
    g.flags.load(Eflags::all(), Eflags::IF.bits());
    g.jump_to(far(0, BOOT_ADDRESS));
}

impl Bios {
    pub fn disk(&mut self, g: &mut Guest) {
        let disk = g.bus.shelf.in_drive(Drive::A);
        let format = disk.map(|disk| floppy::format(disk.bytes()));
        let is_odd = disk.is_some_and(|disk| !floppy::is_standard_size(disk.size()));
        let status = match (g.ah(), g.dl()) {
            (RESET, ..HARD_DISK) => 0,
            (GET_STATUS, _) => g.byte(data::DISK_STATUS),
            (READ..=FORMAT_TRACK, 0) => format.map_or(NOT_READY, |format| transfer(g, format)),
            (READ..=FORMAT_TRACK, ..HARD_DISK) => NOT_READY,
            // A booter of no floppy's size was made for an emulator's hard disk, and may count on that.
            (RESET, HARD_DISK) if is_odd => 0,
            (READ..=VERIFY, HARD_DISK) if is_odd => transfer(g, HARD_DISK_FORMAT),
            (CHECK_EXTENSIONS, 0 | HARD_DISK) if is_odd => {
                g.set_ah(0x21);
                g.set_bx(0xAA55);
                g.set_cx(1);
                return g.return_carry(false);
            }
            (EXTENDED_READ | EXTENDED_WRITE, 0 | HARD_DISK) if is_odd => transfer_by_number(g),
            (GET_PARAMETERS, 0) => {
                let (tracks, sides, sectors) = format.unwrap_or((80, 2, 18));
                g.set_al(0);
                g.set_bx(if tracks == 40 {
                    1
                } else if sectors == 15 {
                    2
                } else {
                    4
                });
                g.set_ch(tracks as u8 - 1);
                g.set_cl(sectors as u8);
                g.set_dh(sides as u8 - 1);
                g.set_dl(1);
                g.set_pointer(Seg::Es, Reg::Di, g.entry(Entry::DisketteTable));
                0
            }
            (GET_TYPE, drive) => {
                g.set_ah(if drive == 0 { 2 } else { 0 });
                return g.return_carry(false);
            }
            (DETECT_CHANGE, 0) => u8::from(std::mem::take(&mut self.disk_changed)) * CHANGED,
            (SET_DISK_TYPE | SET_MEDIA_TYPE, 0) => 0,
            _ => {
                g.unanswered(0x13);
                BAD_COMMAND
            }
        };
        g.set_byte(data::DISK_STATUS, status);
        g.set_ah(status);
        g.return_carry(status != 0);
    }
}

/// Reads, writes, verifies or formats, and returns the status. A transfer may run on into the next tracks.
fn transfer(g: &mut Guest, (tracks, sides, sectors): (u16, u16, u16)) -> u8 {
    let (track, side) = (u16::from(g.ch()), u16::from(g.dh()));
    let (sector, count) = if g.ah() == FORMAT_TRACK { (1, sectors) } else { (u16::from(g.cl() & 0x3F), g.al().into()) };
    if track >= tracks + 4 || side >= sides || !(1..=sectors).contains(&sector) {
        g.set_al(0);
        return NO_SUCH_SECTOR;
    }
    let first = (track * sides + side) * sectors + sector - 1;
    move_sectors(g, g.ah(), first, count, g.at(Seg::Es, Reg::Bx))
}

/// Functions 42h and 43h, which take a packet with the number of the first sector.
fn transfer_by_number(g: &mut Guest) -> u8 {
    let packet = g.at(Seg::Ds, Reg::Si);
    match u16::try_from(g.dword(packet + 8)) {
        Ok(first) => move_sectors(g, g.ah() & 3, first, g.word(packet + 2).min(255), follow(g.dword(packet + 4))),
        Err(_) => NO_SUCH_SECTOR,
    }
}

fn move_sectors(g: &mut Guest, function: u8, first: u16, count: u16, buffer: u32) -> u8 {
    const FILLER: u8 = 0xF6;
    let (offset, mut bytes) = (usize::from(first) * SECTOR_SIZE, vec![FILLER; usize::from(count) * SECTOR_SIZE]);
    g.bus.report.activity = Some(Kind::Disk);
    g.charge(bytes.len());
    match function {
        READ => {
            g.bus.shelf.read(Drive::A, offset, &mut bytes);
            g.store(buffer, &bytes);
            return 0;
        }
        WRITE => bytes = g.fetch(buffer, bytes.len()),
        VERIFY => return 0,
        _ => {}
    }
    g.bus.shelf.write(Drive::A, offset, &bytes).map_or(WRITE_PROTECTED, |()| 0)
}
