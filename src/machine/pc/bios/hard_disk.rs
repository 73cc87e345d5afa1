//! INT 13h for a hard disk, which is an image that DOS has mounted.

use super::data;
use super::disk::*;
use crate::cpu::x86::{Reg, Seg};
use crate::machine::pc::dos::Dos;
use crate::machine::pc::firmware::guest::{Guest, follow};
use crate::media::Kind;
use crate::media::fat::{Image, ImageMut};
use crate::media::hard_disk::{self, SECTOR_SIZE};

// The functions that a floppy lacks.
const INITIALISE: u8 = 0x09;
const SEEK: u8 = 0x0C;
const ALTERNATE_RESET: u8 = 0x0D;
const IS_READY: u8 = 0x10;
const RECALIBRATE: u8 = 0x11;
const EXTENDED_VERIFY: u8 = 0x44;
const EXTENDED_SEEK: u8 = 0x47;
const EXTENDED_PARAMETERS: u8 = 0x48;

const MOST_CYLINDERS: u32 = 1024;

/// Returns whether there is such a disk.
pub fn boot(g: &mut Guest, dos: &mut Dos) -> bool {
    let mut sector = [0; SECTOR_SIZE];
    let Some(image) = dos.hard_disk_image(&mut g.bus.shelf) else { return false };
    image.read_at(0, &mut sector);
    drop(image);
    enter(g, &sector, HARD_DISK);
    true
}

/// Returns whether the call was for that disk.
pub fn service(g: &mut Guest, dos: &mut Dos) -> bool {
    if g.dl() != HARD_DISK {
        return false;
    }
    let Some(image) = dos.hard_disk_image(&mut g.bus.shelf) else { return false };
    let ((heads, sectors), total) = (hard_disk::shape(&image), (image.size / SECTOR_SIZE) as u32);
    drop(image);
    let cylinders = (total / u32::from(heads * sectors)).clamp(1, MOST_CYLINDERS);
    let (function, packet) = (g.ah(), g.at(Seg::Ds, Reg::Si));
    let mut answer = 0;
    let status = match function {
        RESET | FORMAT_TRACK | INITIALISE | SEEK | ALTERNATE_RESET | IS_READY | RECALIBRATE | EXTENDED_SEEK => 0,
        GET_STATUS => g.byte(data::HARD_DISK_STATUS),
        READ..=VERIFY if g.cl() & 0x3F == 0 => NO_SUCH_SECTOR,
        READ..=VERIFY => {
            let cylinder = u32::from(g.ch()) | u32::from(g.cl() >> 6) << 8;
            let track = cylinder * u32::from(heads) + u32::from(g.dh());
            let first = track * u32::from(sectors) + u32::from(g.cl() & 0x3F) - 1;
            transfer(g, dos, function, first, g.al(), g.at(Seg::Es, Reg::Bx))
        }
        EXTENDED_READ..=EXTENDED_VERIFY => {
            let (first, count) = (g.dword(packet + 8), g.byte(packet + 2));
            transfer(g, dos, function - EXTENDED_READ + READ, first, count, follow(g.dword(packet + 4)))
        }
        GET_PARAMETERS => {
            let [low, high] = (cylinders as u16 - 1).to_le_bytes();
            g.set_al(0);
            g.set_cx(u16::from_be_bytes([low, high << 6 | sectors as u8]));
            g.set_dx(u16::from_be_bytes([(heads - 1) as u8, 1]));
            0
        }
        GET_TYPE => {
            answer = 3;
            g.set_cx((total >> 16) as u16);
            g.set_dx(total as u16);
            0
        }
        CHECK_EXTENSIONS => {
            answer = 0x21;
            g.set_bx(0xAA55);
            g.set_cx(1);
            0
        }
        EXTENDED_PARAMETERS => {
            let [low, high] = [total as u16, (total >> 16) as u16];
            g.set_words(packet, &[0x1A, 2, cylinders as u16, 0, heads, 0, sectors, 0, low, high, 0, 0, 512]);
            0
        }
        _ => {
            g.unanswered(0x13);
            BAD_COMMAND
        }
    };
    g.set_byte(data::HARD_DISK_STATUS, status);
    g.set_ah(status | answer);
    g.return_carry(status != 0);
    true
}

fn transfer(g: &mut Guest, dos: &mut Dos, function: u8, first: u32, count: u8, buffer: u32) -> u8 {
    let mut bytes = g.fetch(buffer, usize::from(count) * SECTOR_SIZE);
    g.bus.report.activity = Some(Kind::Disk);
    g.charge(bytes.len());
    let Some(mut image) = dos.hard_disk_image(&mut g.bus.shelf) else { return NOT_READY };
    if u64::from(first) + u64::from(count) > (image.size / SECTOR_SIZE) as u64 {
        return NO_SUCH_SECTOR;
    }
    let offset = first as usize * SECTOR_SIZE;
    match function {
        WRITE if image.write_at(offset, &bytes).is_err() => return WRITE_PROTECTED,
        READ => {
            image.read_at(offset, &mut bytes);
            drop(image);
            g.store(buffer, &bytes);
        }
        _ => {}
    }
    0
}
