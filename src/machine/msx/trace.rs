//! Traces what a real program asks of each firmware, so that the first wrong answer can be found by comparing the two
//! files. It watches only the program's own instructions: the calls that it makes into a ROM, the registers that come
//! back and the cycles that this took, and the bytes of ROM that it reads. Each instruction is reported once, and a second file has the registers
//! and the time at the first visit to every instruction.

use std::collections::HashSet;
use std::fmt::Write;
use std::{env, fs};

use super::config::{MODEL, Model, Partial};
use super::memory::Slot;
use super::{Msx, SYSTEM, disk};
use crate::machine::Machine;
use crate::machine::input::Controls;
use crate::machine::settings::FIRMWARE;
use crate::media::pool::Pool;
use crate::media::shelf::Shelf;
use crate::media::{Kind, Medium};
use crate::testkit::differential::{LentFont, Subject};

/// The code from here up is the firmware's hooks and slot calls.
const WORK_AREA: u16 = 0xF100;
const INTERRUPT: u16 = 0x38;
const KEY_FRAMES: u32 = 12;
/// Once the game has had time to load, Space and 1 in turns take it past its title and menus.
const SPACE: u8 = 0x40;
const ONE: u8 = 0x01;
const LOADING_FRAMES: u32 = 1500;
const KEY_PERIOD: u32 = 300;

#[derive(Default)]
struct Trace {
    text: String,
    visits: String,
    seen: HashSet<(u16, u16)>,
    /// Where the last call that was reported will come back to, and when it was made.
    awaited: Option<(u16, u64)>,
}

fn is_rom(msx: &Msx, address: u16) -> bool {
    address < 0x8000 && matches!(msx.bus.memory.slot_at(address), Slot::Main | Slot::Sub | Slot::Disk)
}

fn word(msx: &Msx, address: u16) -> u16 {
    u16::from_le_bytes([msx.bus.peek(address), msx.bus.peek(address.wrapping_add(1))])
}

/// The address from which the next instruction reads data, if it does.
fn source(msx: &Msx) -> Option<u16> {
    let cpu = &msx.cpu;
    let [first, second, third] = [0, 1, 2].map(|offset| msx.bus.peek(cpu.pc.wrapping_add(offset)));
    let reads_hl = |opcode: u8| matches!(opcode, 0x40..0x70 | 0x78..0xC0) && opcode & 7 == 6;
    match (first, second) {
        (0x0A, _) => Some(cpu.bc),
        (0x1A, _) => Some(cpu.de),
        (0x2A | 0x3A, _) => Some(word(msx, cpu.pc.wrapping_add(1))),
        (0xED, 0x4B | 0x5B) => Some(word(msx, cpu.pc.wrapping_add(2))),
        (0xED, 0xA0..=0xBB) => Some(cpu.hl),
        (0xDD, _) if reads_hl(second) => Some(cpu.ix.wrapping_add_signed((third as i8).into())),
        (0xFD, _) if reads_hl(second) => Some(cpu.iy.wrapping_add_signed((third as i8).into())),
        _ => reads_hl(first).then_some(cpu.hl),
    }
}

fn registers(msx: &Msx) -> String {
    let cpu = &msx.cpu;
    let interrupts = if cpu.iff1 { "EI" } else { "DI" };
    format!("A {:02X} BC {:04X} DE {:04X} HL {:04X} SP {:04X} {interrupts}", cpu.a, cpu.bc, cpu.de, cpu.hl, cpu.sp)
}

impl Trace {
    fn step(&mut self, msx: &mut Msx) {
        let from = msx.cpu.pc;
        let is_program = !is_rom(msx, from) && from < WORK_AREA;
        if is_program && self.seen.insert((from, INTERRUPT)) {
            writeln!(self.visits, "{from:04X} {} F {:02X} at {}", registers(msx), msx.cpu.af() as u8, msx.cpu.now)
                .unwrap();
        }
        if let Some((_, called)) = self.awaited.take_if(|(address, _)| *address == from) {
            writeln!(self.text, "     back      {} after {}", registers(msx), msx.cpu.now - called).unwrap();
        }
        if let Some(address) = source(msx)
            && is_program
            && is_rom(msx, address)
            && self.seen.insert((from, from))
        {
            let value = msx.bus.peek(address);
            writeln!(self.text, "{from:04X} read {address:04X} {value:02X} {}", registers(msx)).unwrap();
        }
        msx.run_until(msx.cpu.now + 1);
        let to = msx.cpu.pc;
        // An interrupt comes anywhere, so one is reported for each page of the program.
        let caller = if to == INTERRUPT { from & 0xFF00 } else { from };
        if is_program && is_rom(msx, to) && self.seen.insert((caller, to.wrapping_add(1))) {
            self.awaited = Some((word(msx, msx.cpu.sp), msx.cpu.now));
            writeln!(self.text, "{from:04X} call {to:04X} {}", registers(msx)).unwrap();
        }
    }
}

/// `QUARTET_TRACE` is a disk, the frame at which to begin, a key of the matrix to press then, and the frame at which
/// to end, with commas between. The traces and the RAM are written beside the disk.
#[test]
#[ignore = "needs the original ROMs and a disk"]
fn a_disk_on_both_firmwares() {
    let wish = env::var("QUARTET_TRACE").expect("QUARTET_TRACE should be like game.dsk,400,1,2000");
    let (path, numbers) = wish.split_once(',').unwrap();
    let numbers: Vec<u32> = numbers.split(',').map(|number| number.parse().unwrap()).collect();
    let &[first, key, last] = &numbers[..] else { panic!("{wish} should have three numbers") };
    let roms = LentFont::read(Msx::lend_font);
    let model = env::var("QUARTET_MODEL").ok().and_then(|name| Model::named(&name)).unwrap_or_default();
    for firmware in ["builtin", "original"] {
        let options = [(MODEL, model.name()), (FIRMWARE, firmware)].into_iter().collect();
        let mut shelf = Shelf::default();
        shelf.pool = Pool::new((SYSTEM.pool_size)(&options));
        shelf.add(Medium::new(Kind::Disk, disk::blank().format, path, fs::read(path).unwrap()));
        shelf.begin_with(0);
        let found = Partial { two_drives: env::var_os("QUARTET_TWO_DRIVES").is_some(), ..Partial::default() };
        let config = crate::machine::config::Partial::from(found).settle(&options, &shelf, &roms).unwrap();
        let mut msx = Msx::build(config, shelf, &roms);
        msx.start(None, "");
        for _ in 0..first {
            msx.run_frame(&Controls::default(), false, &mut Vec::new());
        }
        let mut trace = Trace::default();
        for frame in first..last {
            msx.key(key as u8, frame < first + KEY_FRAMES);
            if frame >= first + LOADING_FRAMES {
                msx.key(SPACE, frame % KEY_PERIOD < KEY_FRAMES);
                msx.key(ONE, (frame + KEY_PERIOD / 2) % KEY_PERIOD < KEY_FRAMES);
            }
            let end = msx.bus.vdp.frame_times().end;
            while msx.cpu.now < end {
                trace.step(&mut msx);
            }
            msx.bus.end_frame(end, &mut Vec::new());
        }
        writeln!(trace.text, "{:04X} end       {}", msx.cpu.pc, registers(&msx)).unwrap();
        fs::write(format!("{path}.{firmware}.txt"), trace.text).unwrap();
        fs::write(format!("{path}.{firmware}.visits"), trace.visits).unwrap();
        fs::write(format!("{path}.{firmware}.ram"), msx.bus.memory.ram()).unwrap();
    }
}
