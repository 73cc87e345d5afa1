//! The original ROMs, known by their CRC32s, and the one patch that makes their tapes load at once.

use super::bus::{self, BOOT_ROM, Bus, ROM, ROM_SIZE, VECTOR_RAM};
use super::firmware::bios::{self, Outcome};
use super::sub;
use crate::cpu::mc6809::{Mc6809, TRAP};
use crate::machine::originals::{Original, Roms};
use crate::media::Refusal;
use crate::state::state_struct;

const BASIC: &[u32] = &[0x87C9_8494, 0xA96D_19B6];
const BASIC_SIZE: usize = 0x7C00;
const MONITOR: &[u32] = &[0x24CE_C93F];
/// For BASIC mode and DOS mode.
const BOOT: [&[u32]; 2] = [&[0xC70F_0C74], &[0xBF44_1864, 0x1986_14FF]];
const BOOT_SIZE: usize = 0x200;
/// An FM77AV's set has the two boot ROMs inside its initiator.
const INITIATOR: &[u32] = &[0x785C_B06C];
const INITIATOR_SIZE: usize = 0x2000;
const BOOT_IN_INITIATOR: [usize; 2] = [0x1800, 0x1A00];
const KANJI: &[u32] = &[0x6240_2AC9];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RomSet {
    pub basic: Original,
    pub sub: Original,
    /// The boot ROM, or the initiator that holds it.
    pub boot: Original,
}
state_struct!(RomSet { basic, sub, boot });

impl RomSet {
    pub fn find(roms: &dyn Roms, dos_mode: bool) -> Option<Self> {
        let boot =
            roms.find(BOOT_SIZE, BOOT[usize::from(dos_mode)]).or_else(|| roms.find(INITIATOR_SIZE, INITIATOR))?;
        Some(Self { basic: roms.find(BASIC_SIZE, BASIC)?, sub: roms.find(sub::ROM_SIZE, MONITOR)?, boot })
    }

    pub fn main_image(self, roms: &dyn Roms, dos_mode: bool) -> Result<(Box<[u8; ROM_SIZE]>, Patch), Refusal> {
        let mut boot = roms.read(self.boot)?;
        if boot.len() == INITIATOR_SIZE {
            boot.drain(..BOOT_IN_INITIATOR[usize::from(dos_mode)]);
        }
        boot.resize(usize::from(VECTOR_RAM - BOOT_ROM), 0xFF);
        let mut main = Box::new([0xFF; ROM_SIZE]);
        main[..BASIC_SIZE].copy_from_slice(&roms.read(Original { size: BASIC_SIZE, ..self.basic })?);
        main[usize::from(BOOT_ROM - ROM)..][..boot.len()].copy_from_slice(&boot);
        let patch = Patch { opcode: std::mem::replace(&mut main[usize::from(bios::ENTRY - bus::ROM)], TRAP) };
        Ok((main, patch))
    }

    pub fn sub_image(self, roms: &dyn Roms) -> Result<Vec<u8>, Refusal> {
        roms.read(Original { size: sub::ROM_SIZE, ..self.sub })
    }
}

pub fn kanji(roms: &dyn Roms) -> Option<Original> {
    roms.find(0x20000, KANJI)
}

/// A trap over the first byte of the BIOS, which serves the requests for a byte of tape.
pub struct Patch {
    opcode: u8,
}

impl Patch {
    pub fn trap(&self, cpu: &mut Mc6809, bus: &mut Bus) {
        if cpu.pc != bios::ENTRY + 1 {
            return cpu.lock_up();
        }
        match bios::transfer_tape_byte(cpu, bus) {
            Outcome::Done => {
                cpu.pc = u16::from_be_bytes([bus.peek(cpu.s), bus.peek(cpu.s.wrapping_add(1))]);
                cpu.s = cpu.s.wrapping_add(2);
            }
            Outcome::Again => cpu.pc = bios::ENTRY,
            Outcome::Declined => cpu.resume_with(bus, self.opcode),
        }
    }
}
