//! The FM-7 as scripts and the `quartet` command see it, and the ways in which its programs end and crash.

use super::firmware::sub_rom::CHARACTERS;
use super::{Fm7, basic, charset};
use crate::cpu::Stop;
use crate::cpu::mc6809::Bus;
use crate::machine::debug::{self, Inspect, Processor, Snapshot};
use crate::machine::progress::{Dialogue, STOPPED};

pub const DIALOGUE: Dialogue = Dialogue {
    prompt: "Ready",
    blank_line_before_prompt: true,
    echo_is_blank: false,
    chatter: &[
        "F-BASIC",
        "FUJITSU",
        "Bytes Free",
        "DISK VERSION",
        "How many",
        "Searching",
        "Found:",
        "Skip:",
        "Quartet",
    ],
};

const CELLS: usize = 80 * 25;
/// `NEG <$00`, which is what unused RAM holds.
const EMPTY: [u8; 16] = [0; 16];

impl Inspect for Fm7 {
    fn snapshot(&self) -> Snapshot {
        let cpu = &self.cpu;
        let bytes =
            [("A", cpu.a), ("B", cpu.b), ("DP", cpu.dp), ("CC", cpu.cc)].map(|(name, value)| (name, value.into(), 2));
        let words =
            [("X", cpu.x), ("Y", cpu.y), ("U", cpu.u), ("S", cpu.s)].map(|(name, value)| (name, value.into(), 4));
        Snapshot {
            processor: Processor::Mc6809,
            pc: cpu.pc.into(),
            base: 0,
            cycles: cpu.now / super::bus::CYCLE,
            is_halted: !cpu.is_running(),
            is_in_firmware: self.bus.shows_rom_at(cpu.pc),
            registers: bytes.into_iter().chain(words).collect(),
        }
    }

    fn peek(&mut self, address: u32) -> u8 {
        self.bus.peek(address as u16)
    }

    /// The rows follow each other whether they have 40 characters or 80, so they are given as one.
    fn text_screen(&mut self) -> Vec<String> {
        let cells = &self.bus.sub.bus.memory[usize::from(CHARACTERS)..][..CELLS];
        vec![cells.iter().map(|&code| if code == 0 { ' ' } else { charset::character(code) }).collect()]
    }
}

impl Fm7 {
    /// Runs the main CPU to the bus's deadline or to a trap.
    #[inline]
    pub(super) fn run_cpu(&mut self) -> Stop {
        while self.bus.report.watcher.is_some() && self.cpu.now < self.bus.deadline() {
            debug::watch(self);
            if self.cpu.step(&mut self.bus) == Stop::Jam {
                return Stop::Jam;
            }
        }
        self.cpu.run(&mut self.bus)
    }

    /// Called after each frame.
    pub(super) fn check_for_ending(&mut self) {
        let report = &mut self.bus.report;
        if report.progress.is_at_prompt() && self.bus.listener.line_wanted {
            let words = report.progress.complaint().unwrap_or_else(|| report.progress.last_line());
            let is_meant = |&number: &u8| basic::error_message(number, true).eq_ignore_ascii_case(words.trim());
            let code = (1..=u8::MAX).find(is_meant).map_or(0, u32::from);
            report.exit(if report.progress.was_stopped() { STOPPED } else { code });
        }
        if self.cpu.is_locked_up() {
            debug::crash(self, format_args!("locked up by the opcode before that"));
        } else if self.bus.sub.cpu.is_locked_up() {
            let at = self.bus.sub.cpu.pc.wrapping_sub(1);
            debug::crash(self, format_args!("an opcode at ${at:04X} has locked up the sub CPU; the main CPU is"));
        } else if self.cpu.is_running()
            && std::array::from_fn(|n| self.bus.peek(self.cpu.pc.wrapping_add(n as u16))) == EMPTY
        {
            debug::crash(self, format_args!("running through empty memory"));
        }
    }
}
