//! Looking into a machine: for scripts, crash reports and the `quartet` command.

use std::fmt::{self, Arguments, Display};

use arrayvec::ArrayVec;

use super::Machine;
use super::report::Report;
use crate::state::state_struct;

/// What each machine's `debug.rs` implements.
pub trait Inspect {
    /// The main CPU.
    fn snapshot(&self) -> Snapshot;

    /// A byte at an address as the program sees it.
    fn peek(&mut self, address: u32) -> u8;

    /// The same for a byte of code.
    fn code(&mut self, address: u32) -> u8 {
        self.peek(address)
    }

    /// The rows of the text screen, if one is shown.
    fn text_screen(&mut self) -> Vec<String>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Processor {
    Mos6502,
    Z80,
    Mc6809,
    X86 {
        bits: u32,
        segment: u16,
    },
    /// The machine is an interpreter alone, and its program counter is a line's number.
    Basic,
}

/// A CPU between two instructions.
#[derive(Clone)]
pub struct Snapshot {
    pub processor: Processor,
    /// The program counter, and the base of its segment.
    pub pc: u32,
    pub base: u32,
    /// Since power-on. The PC counts instructions.
    pub cycles: u64,
    pub is_halted: bool,
    pub is_in_firmware: bool,
    /// Each with its name and its number of hexadecimal digits.
    pub registers: ArrayVec<(&'static str, u32, usize), 16>,
}

impl Snapshot {
    /// The program counter as this processor's programmers write it.
    pub fn place(&self) -> String {
        match self.processor {
            Processor::Mos6502 | Processor::Mc6809 => format!("${:04X}", self.pc),
            Processor::Basic => format!("line {}", self.pc),
            Processor::Z80 => format!("{:04X}h", self.pc),
            Processor::X86 { segment, .. } => format!("{segment:04X}:{:04X}", self.pc),
        }
    }
}

/// The registers.
impl Display for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, &(name, value, digits)) in self.registers.iter().enumerate() {
            write!(f, "{}{name}={value:0digits$X}", if index == 0 { "" } else { " " })?;
        }
        Ok(())
    }
}

/// While a machine's [`Report`] has one, the machine runs an instruction at a time and calls [`watch`] before each.
pub trait Watcher: Send {
    fn before_instruction(&mut self, machine: &mut dyn Machine);
}

#[cold]
pub fn watch(machine: &mut dyn Machine) {
    if let Some(mut watcher) = machine.report().watcher.take() {
        watcher.before_instruction(machine);
        machine.report().watcher = Some(watcher);
    }
}

/// The guest cannot go on from where its CPU is.
pub fn crash(machine: &mut dyn Machine, cause: Arguments) {
    let snapshot = machine.snapshot();
    machine.report().crash(format_args!("{cause} at {}; {snapshot}", snapshot.place()));
}

/// The one register of a machine's debug ports: the mode of openMSX's debug device, or a serial port's line control.
#[derive(Clone, Copy, Default)]
pub struct DebugDevice {
    pub mode: u8,
}
state_struct!(DebugDevice { mode });

impl DebugDevice {
    const KIND: u8 = 0x30;
    /// Each byte gets a line, in each of the forms whose bit is set.
    const SINGLE: u8 = 0x10;
    /// Bytes follow each other, in the form that the low bits number.
    const STREAM: u8 = 0x20;
    const KEEP_LINE: u8 = 0x40;
}

/// The debug ports, which are live only while the console log is on.
impl Report {
    pub fn debug_text(&mut self, byte: u8) {
        if self.console {
            self.print(byte.into());
        }
    }

    pub fn debug_exit(&mut self, code: u8) {
        if self.console {
            self.exit(code.into());
        }
    }

    pub fn debug_mode(&mut self, mode: u8) {
        if self.console {
            self.debug_device.mode = mode;
            if mode & DebugDevice::KEEP_LINE == 0 {
                self.end_line();
            }
        }
    }

    pub fn debug_value(&mut self, byte: u8) {
        let (mode, character) = (self.debug_device.mode, char::from(byte));
        let forms = [format!("{byte:02x}h "), format!("{byte:08b}b "), format!("{byte:03} "), character.into()];
        let text = match mode & DebugDevice::KIND {
            DebugDevice::STREAM => forms[usize::from(mode & 3)].clone(),
            DebugDevice::SINGLE => {
                (0..4).filter(|bit| mode >> bit & 1 != 0).map(|bit| &forms[bit][..]).chain(["\n"]).collect()
            }
            _ => return,
        };
        for character in text.chars().filter(|_| self.console).collect::<Vec<_>>() {
            self.print(character);
        }
    }
}
