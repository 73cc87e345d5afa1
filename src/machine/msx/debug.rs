//! The MSX as scripts and the `quartet` command see it, and the ways in which its programs end and crash.

use super::Msx;
use super::charset::Charset;
use super::firmware::rom::{ERRFLG, GETPNT, PUTPNT};
use crate::machine::debug::{self, Inspect, Processor, Snapshot};
use crate::machine::progress::{Dialogue, STOPPED};

pub const DIALOGUE: Dialogue = Dialogue {
    prompt: "Ok",
    blank_line_before_prompt: false,
    echo_is_blank: false,
    chatter: &[
        "MSX  system",
        "MSX BASIC",
        "MSX-DOS",
        "Disk BASIC",
        "version ",
        "Copyright 19",
        "Bytes free",
        "Found:",
        "Skip :",
        "Quartet",
    ],
};

/// `RST 38h`, which is also what an empty slot and unused RAM hold.
const EMPTY: u8 = 0xFF;
const INTERRUPT_ENTRY: u16 = 0x38;
/// The ten registers that the handler has pushed when it calls its first hook, and that call's return address.
const INTERRUPT_FRAME: u16 = 22;
/// So many calls of the interrupt handler in one frame, with no interrupt, are no program's intention.
const MOST_FALSE_INTERRUPTS: u8 = 8;
/// Some loaders run through a picture's bytes by mistake, and come back from that within a second or two.
const MOST_FRAMES_ASTRAY: u8 = 120;

impl Inspect for Msx {
    fn snapshot(&self) -> Snapshot {
        let cpu = &self.cpu;
        let af = u16::from_be_bytes([cpu.a, cpu.f]);
        let pairs = [
            ("AF", af),
            ("BC", cpu.bc),
            ("DE", cpu.de),
            ("HL", cpu.hl),
            ("IX", cpu.ix),
            ("IY", cpu.iy),
            ("SP", cpu.sp),
        ];
        let slots = ("slots", self.bus.memory.primary().into(), 2);
        Snapshot {
            processor: Processor::Z80,
            pc: cpu.pc.into(),
            base: 0,
            cycles: cpu.now,
            is_halted: cpu.is_halted(),
            is_in_firmware: self.bus.memory.rom_at(cpu.pc).is_some() || cpu.pc >= super::firmware::rom::RDPRIM,
            registers: pairs.into_iter().map(|(name, value)| (name, value.into(), 4)).chain([slots]).collect(),
        }
    }

    fn peek(&mut self, address: u32) -> u8 {
        self.bus.peek(address as u16)
    }

    fn text_screen(&mut self) -> Vec<String> {
        let charset = Charset::of(self.bus.config);
        let rows = self.bus.vdp.name_rows();
        rows.iter().map(|row| row.iter().map(|&code| charset.character(code)).collect()).collect()
    }
}

impl Msx {
    /// BASIC is about to read a command.
    pub(super) fn at_prompt(&mut self) {
        // A loader that has typed a command for itself has not ended.
        let has_typed = self.bus.peek(PUTPNT) != self.bus.peek(GETPNT);
        let (error, report) = (self.bus.peek(ERRFLG), &mut self.bus.report);
        if report.progress.is_at_prompt() && !has_typed {
            let is_error = report.progress.complaint().is_some() || report.progress.last_line().ends_with("error");
            let code = if is_error { error.into() } else { 0 };
            report.exit(if report.progress.was_stopped() { STOPPED } else { code });
        }
    }

    /// A key is awaited, which at the original MSX-DOS's prompt means that its program has ended.
    pub(super) fn at_key_wait(&mut self) {
        let report = &mut self.bus.report;
        if self.firmware.is_none() && report.progress.is_launched() && self.autostart.hook().is_none() {
            let line = report.unfinished_line();
            if matches!(line.as_bytes(), [b'A'..=b'H', b'>'] | [b'A'..=b'H', b':', b'\\', b'>']) {
                report.exit_before_line(0);
            }
        }
    }

    /// The BIOS's interrupt handler has been entered.
    pub(super) fn at_interrupt(&mut self) {
        // Some games call the handler on purpose, and then what follows the call is no second one.
        let stacked = [0, 1].map(|byte| self.bus.peek(self.cpu.sp.wrapping_add(INTERRUPT_FRAME + byte)));
        if self.bus.vdp.interrupt_time() > self.cpu.now && self.bus.peek(u16::from_le_bytes(stacked)) == EMPTY {
            self.false_interrupts = self.false_interrupts.saturating_add(1);
        }
    }

    /// Called after each frame.
    pub(super) fn check_for_crash(&mut self) {
        let is_astray = std::mem::take(&mut self.false_interrupts) > MOST_FALSE_INTERRUPTS;
        self.frames_astray = if is_astray { self.frames_astray.saturating_add(1) } else { 0 };
        if self.cpu.is_halted() && !self.cpu.iff1 {
            debug::crash(self, format_args!("halted with interrupts off"));
        } else if self.cpu.pc == INTERRUPT_ENTRY && self.bus.peek(INTERRUPT_ENTRY) == EMPTY {
            debug::crash(self, format_args!("an interrupt or RST 38h has no handler"));
        } else if self.frames_astray > MOST_FRAMES_ASTRAY {
            debug::crash(self, format_args!("running through empty memory, whose bytes are RST 38h; now"));
        }
    }
}
