//! The PC as scripts and the `quartet` command see it, and the ways in which its programs crash.

use super::bios::video::screen::Screen;
use super::bus::{SYSTEM_ROM, VIDEO_ROM};
use super::firmware::guest::Guest;
use super::{Pc, charset};
use crate::cpu::x86::{Eflags, Reg, Seg, Size};
use crate::machine::debug::{self, Inspect, Processor, Snapshot};

/// `ADD [BX+SI],AL`, which is what unused RAM holds.
const EMPTY: [u8; 16] = [0; 16];

pub fn snapshot(g: &Guest) -> Snapshot {
    let code = g.segment(Seg::Cs);
    let is_wide = code.size() == Size::Dword;
    let general = [
        ("EAX", Reg::Ax),
        ("EBX", Reg::Bx),
        ("ECX", Reg::Cx),
        ("EDX", Reg::Dx),
        ("ESI", Reg::Si),
        ("EDI", Reg::Di),
        ("EBP", Reg::Bp),
        ("ESP", Reg::Sp),
    ];
    let general = general.map(|(name, reg)| match g.regs[reg] {
        value @ ..0x1_0000 if !is_wide => (&name[1..], value, 4),
        value => (name, value, 8),
    });
    let segments = [("DS", Seg::Ds), ("ES", Seg::Es), ("SS", Seg::Ss)];
    let segments = segments.map(|(name, seg)| (name, g.segment(seg).selector.into(), 4));
    Snapshot {
        processor: Processor::X86 { bits: if is_wide { 32 } else { 16 }, segment: code.selector },
        pc: g.eip,
        base: code.base,
        cycles: g.instructions(),
        is_halted: g.is_halted(),
        is_in_firmware: (VIDEO_ROM.start..SYSTEM_ROM.end).contains(&(code.base.wrapping_add(g.eip) as usize)),
        registers: general.into_iter().chain(segments).chain([("FLAGS", g.flags.bits(), 4)]).collect(),
    }
}

/// The program has no handler for the fault whose frame is on the stack.
pub fn unhandled(g: &mut Guest, fault: &str) {
    let (offset, segment, registers) = (g.word(g.stacked(0)), g.word(g.stacked(1)), snapshot(g));
    g.bus.report.crash(format_args!("{fault} at {segment:04X}:{offset:04X}; {registers}"));
}

impl Inspect for Pc {
    fn snapshot(&self) -> Snapshot {
        snapshot(&self.cpu)
    }

    fn peek(&mut self, address: u32) -> u8 {
        self.cpu.fetch(address, 1).first().copied().unwrap_or(0xFF)
    }

    fn code(&mut self, address: u32) -> u8 {
        self.cpu.byte(address)
    }

    fn text_screen(&mut self) -> Vec<String> {
        let screen = Screen::shown(&self.cpu);
        let character = |column: usize, row: usize| match screen.character(&self.cpu, [column as u8, row as u8]) {
            [0, _] => ' ',
            [code, _] => charset::character(code),
        };
        let rows = if screen.is_text() { screen.rows } else { 0 };
        (0..rows).map(|row| (0..screen.columns).map(|column| character(column, row)).collect()).collect()
    }
}

impl Pc {
    /// A fault within a double fault resets the processor. Programs for the 286 leave protected mode that way, and
    /// tell the BIOS beforehand.
    pub(super) fn shut_down(&mut self) {
        const SHUTDOWN_STATUS: usize = 0x0F;
        if self.cpu.bus.clock.ram[SHUTDOWN_STATUS] == 0 {
            debug::crash(self, format_args!("a triple fault"));
        }
        self.cpu.reset();
    }

    /// Called after each frame.
    pub(super) fn check_for_crash(&mut self) {
        let g = &self.cpu;
        if g.is_halted() && !g.flags.has(Eflags::IF) {
            debug::crash(self, format_args!("halted with interrupts off"));
        } else if !g.is_halted() && !g.is_paging() && g.array(g.segment(Seg::Cs).base.wrapping_add(g.eip)) == EMPTY {
            debug::crash(self, format_args!("running through empty memory"));
        }
    }
}
