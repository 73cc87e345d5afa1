//! The Plus/4 as scripts and the `quartet` command see it, and the ways in which its programs end and crash.

use super::Plus4;
use super::firmware::guest::Guest;
use super::firmware::rom::{BASIC_START, MONITOR_REGISTERS, STATUS};
use crate::machine::debug::{Inspect, Processor, Snapshot};
use crate::machine::progress::{Dialogue, STOPPED};
use crate::machine::report::Event;
use crate::media::cbm::petscii;

pub const DIALOGUE: Dialogue = Dialogue {
    prompt: "READY.",
    blank_line_before_prompt: true,
    echo_is_blank: true,
    chatter: &["COMMODORE BASIC", "BYTES FREE", "3-PLUS-1", "QUARTET"],
};

const TED: std::ops::Range<u16> = 0xFF00..0xFF20;
const CONTROL_1: usize = 0x06;
const MATRIX_BASE: usize = 0x14;
const BITMAP_MODE: u8 = 0x20;

impl Inspect for Plus4 {
    fn snapshot(&self) -> Snapshot {
        let (cpu, bus) = (&self.guest.cpu, &self.guest.bus);
        let registers = [("A", cpu.a), ("X", cpu.x), ("Y", cpu.y), ("S", cpu.s), ("P", cpu.status().bits())];
        Snapshot {
            processor: Processor::Mos6502,
            pc: cpu.pc.into(),
            base: 0,
            cycles: cpu.now,
            is_halted: self.jammed,
            is_in_firmware: cpu.pc >= 0x8000 && bus.ted.rom() && (bus.memory.banks() == 0 || cpu.pc >= 0xFC00),
            registers: registers.into_iter().map(|(name, value)| (name, value.into(), 2)).collect(),
        }
    }

    /// RAM, as PEEK has it, and TED.
    fn peek(&mut self, address: u32) -> u8 {
        match address as u16 {
            register if TED.contains(&register) => self.guest.bus.ted.stored((register - TED.start).into()),
            address => self.guest.peek(address),
        }
    }

    fn code(&mut self, address: u32) -> u8 {
        self.guest.bus.memory.fetch_opcode(address as u16)
    }

    /// A program's own font may have either case, so each row is given in both.
    fn text_screen(&mut self) -> Vec<String> {
        let (g, mut rows) = (&self.guest, Vec::new());
        if g.bus.ted.stored(CONTROL_1) & BITMAP_MODE == 0 {
            let names = u16::from_be_bytes([g.bus.ted.stored(MATRIX_BASE) & 0xF8 | 0x04, 0]);
            for (row, lower_case) in (0..25).flat_map(|row| [(row, false), (row, true)]) {
                let glyph = |column| petscii::glyph(g.peek(names + 40 * row + column) & 0x7F, lower_case);
                rows.push((0..40).map(glyph).collect());
            }
        }
        rows
    }
}

/// The code of a program that has come back to the prompt with no error.
pub fn exit_code(g: &Guest) -> u32 {
    // cc65's start-up code saves its part of the zero page first, and leaves the value of `main` in ST.
    let is_cc65 = g.bytes(BASIC_START, 32).windows(5).any(|code| matches!(code, [0xA2, _, 0xB5, 0x02, 0x9D]));
    if g.bus.report.progress.was_stopped() {
        STOPPED
    } else if is_cc65 {
        g.peek(STATUS).into()
    } else {
        0
    }
}

impl Plus4 {
    #[cold]
    pub(super) fn run_watched(&mut self) {
        crate::machine::debug::watch(self);
        if self.guest.cpu.step(&mut self.guest.bus) == crate::cpu::Stop::Jam {
            self.stopped();
        }
    }

    /// A BRK leads to the monitor, which says so and shows the registers under a heading.
    pub(super) fn check_for_crash(&mut self) {
        let report = &mut self.guest.bus.report;
        let shows = |event: &Event| matches!(event, Event::Console(line) if line.trim_start().starts_with("PC  SR AC"));
        if report.events.iter().any(shows) && report.progress.is_launched() {
            let r = self.guest.bytes(MONITOR_REGISTERS, 7);
            let at = u16::from_be_bytes([r[0], r[1]]).wrapping_sub(2);
            let registers = format!("A={:02X} X={:02X} Y={:02X} S={:02X} P={:02X}", r[3], r[4], r[5], r[6], r[2]);
            self.guest.bus.report.crash(format_args!("BRK into the monitor at ${at:04X}; {registers}"));
        }
    }
}
