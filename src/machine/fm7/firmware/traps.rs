//! What each trap of the main CPU's ROM does. The sub CPU's are in [`super::monitor`].

use super::Firmware;
use super::bios::{self, Outcome};
use super::rom::Trap;
use crate::cpu::mc6809::{Mc6809, cc};
use crate::machine::fm7::autostart::Boot;
use crate::machine::fm7::bus::{Bus, ROM};
use crate::machine::report::Report;

/// Bounds the calls into gaps that a frame can hold.
const GAP_TIME: u64 = 2000;

impl Firmware {
    pub fn trap(&mut self, cpu: &mut Mc6809, bus: &mut Bus) {
        if cpu.pc <= ROM {
            return cpu.lock_up();
        }
        let number = bus.peek(cpu.pc);
        cpu.pc = cpu.pc.wrapping_add(1);
        match Trap::numbered(number).unwrap_or(Trap::Unsupported) {
            Trap::TapeByte => {
                let outcome = bios::transfer_tape_byte(cpu, bus);
                cpu.set_flag(cc::V, !matches!(outcome, Outcome::Done));
            }
            Trap::DiskBasic => {
                let boot = bus.drives.file_system(0, &mut bus.shelf).map(|disk| Boot::of(&disk));
                cpu.set_flag(cc::C, matches!(boot, Some(Boot::DiskBasic | Boot::Files | Boot::Nothing)));
            }
            Trap::NoDisk => {
                bus.report
                    .message(format_args!("DOS mode needs a system disk. Insert one, or set the FM-7 boot mode."));
            }
            Trap::Basic(trap) => self.basic.trap(trap, cpu, bus),
            Trap::Unsupported => {
                let caller = [cpu.s, cpu.s.wrapping_add(1)].map(|address| bus.peek(address));
                unsupported(cpu, "F-BASIC", caller, &mut bus.report);
            }
        }
    }
}

/// A call into the ROM where we have no routine. It is reported, and returns if it can.
pub fn unsupported(cpu: &mut Mc6809, rom: &str, caller: [u8; 2], report: &mut Report) {
    report.unsupported(format_args!("{rom} ROM routine at ${:04X}", cpu.pc.wrapping_sub(2)));
    cpu.pc = u16::from_be_bytes(caller);
    cpu.s = cpu.s.wrapping_add(2);
    cpu.now += GAP_TIME;
}
