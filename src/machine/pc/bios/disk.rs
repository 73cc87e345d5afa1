//! INT 13h, for the one floppy drive, and booting from it.

use super::{Bios, data};
use crate::cpu::x86::{Eflags, Reg, Seg};
use crate::machine::pc::firmware::guest::{Guest, far, follow};
use crate::machine::pc::firmware::rom::Entry;
use crate::machine::pc::floppy::{self, SECTOR_SIZE};
use crate::media::Kind;

const BAD_COMMAND: u8 = 0x01;
const WRITE_PROTECTED: u8 = 0x03;
const NO_SUCH_SECTOR: u8 = 0x04;
const CHANGED: u8 = 0x06;
const NOT_READY: u8 = 0x80;

const HARD_DISK: u8 = 0x80;
const HARD_DISK_FORMAT: (u16, u16, u16) = (6, 16, 63);

const BOOT_ADDRESS: u16 = 0x7C00;

pub fn boot(g: &mut Guest) {
    let Some(disk) = g.bus.shelf.inserted else { return g.resume_at(Entry::Stopped) };
    let mut sector = [0; SECTOR_SIZE];
    g.bus.shelf.read(disk, 0, &mut sector);
    g.store(BOOT_ADDRESS.into(), &sector);
    Reg::ALL.into_iter().for_each(|reg| g.regs[reg] = 0);
    Seg::ALL.into_iter().for_each(|seg| g.load_real(seg, 0));
    g.set_pointer(Seg::Ss, Reg::Sp, far(0x30, 0x100));
    g.set_bx(BOOT_ADDRESS);
    g.flags.load(Eflags::all(), Eflags::IF.bits());
    g.jump_to(far(0, BOOT_ADDRESS));
}

impl Bios {
    pub fn disk(&mut self, g: &mut Guest) {
        let format = g.bus.shelf.current().map(|disk| floppy::format(&disk.bytes));
        let inserted = g.bus.shelf.inserted;
        let is_odd = g.bus.shelf.current().is_some_and(|disk| !floppy::is_standard_size(disk.bytes.len()));
        let status = match (g.ah(), g.dl()) {
            (0x00, ..0x80) => 0,
            (0x01, _) => g.byte(data::DISK_STATUS),
            (0x02..=0x05, ..0x80) => match inserted.zip(format).filter(|_| g.dl() == 0) {
                Some((disk, format)) => transfer(g, disk, format),
                None => NOT_READY,
            },
            // A booter of no floppy's size was made for an emulator's hard disk, and may count on that.
            (0x00, HARD_DISK) if is_odd => 0,
            (0x02..=0x04, HARD_DISK) if is_odd => {
                inserted.map_or(NOT_READY, |disk| transfer(g, disk, HARD_DISK_FORMAT))
            }
            (0x41, 0 | HARD_DISK) if is_odd => {
                g.set_ah(0x21);
                g.set_bx(0xAA55);
                g.set_cx(1);
                return g.return_carry(false);
            }
            (0x42 | 0x43, 0 | HARD_DISK) if is_odd => inserted.map_or(NOT_READY, |disk| transfer_by_number(g, disk)),
            (0x08, 0) => {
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
            (0x15, drive) => {
                g.set_ah(if drive == 0 { 2 } else { 0 });
                return g.return_carry(false);
            }
            (0x16, 0) => u8::from(std::mem::take(&mut self.disk_changed)) * CHANGED,
            (0x17 | 0x18, 0) => 0,
            _ => BAD_COMMAND,
        };
        g.set_byte(data::DISK_STATUS, status);
        g.set_ah(status);
        g.return_carry(status != 0);
    }
}

/// Reads, writes, verifies or formats, and returns the status. A transfer may run on into the next tracks.
fn transfer(g: &mut Guest, disk: usize, (tracks, sides, sectors): (u16, u16, u16)) -> u8 {
    let (track, side) = (u16::from(g.ch()), u16::from(g.dh()));
    let (sector, count) = if g.ah() == 0x05 { (1, sectors) } else { (u16::from(g.cl() & 0x3F), g.al().into()) };
    if track >= tracks + 4 || side >= sides || !(1..=sectors).contains(&sector) {
        g.set_al(0);
        return NO_SUCH_SECTOR;
    }
    let first = (track * sides + side) * sectors + sector - 1;
    move_sectors(g, disk, g.ah(), first, count, g.at(Seg::Es, Reg::Bx))
}

/// Functions 42h and 43h, which take a packet with the number of the first sector.
fn transfer_by_number(g: &mut Guest, disk: usize) -> u8 {
    let packet = g.at(Seg::Ds, Reg::Si);
    match u16::try_from(g.dword(packet + 8)) {
        Ok(first) => move_sectors(g, disk, g.ah() & 3, first, g.word(packet + 2).min(255), follow(g.dword(packet + 4))),
        Err(_) => NO_SUCH_SECTOR,
    }
}

fn move_sectors(g: &mut Guest, disk: usize, function: u8, first: u16, count: u16, buffer: u32) -> u8 {
    const FILLER: u8 = 0xF6;
    let (offset, mut bytes) = (usize::from(first) * SECTOR_SIZE, vec![FILLER; usize::from(count) * SECTOR_SIZE]);
    g.bus.report.activity = Some(Kind::Disk);
    g.charge(bytes.len());
    match function {
        0x02 => {
            g.bus.shelf.read(disk, offset, &mut bytes);
            g.store(buffer, &bytes);
            return 0;
        }
        0x03 => bytes = g.fetch(buffer, bytes.len()),
        0x04 => return 0,
        _ => {}
    }
    g.bus.shelf.write(disk, offset, &bytes).map_or(WRITE_PROTECTED, |()| 0)
}
