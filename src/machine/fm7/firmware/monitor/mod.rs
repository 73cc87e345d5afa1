//! The built-in sub-system monitor: the commands that the main CPU leaves in shared RAM.
//!
//! A command takes effect at once and then owes the time that the original takes, which the guest's loop pays between
//! interrupts. Variables that programs look at are in the sub CPU's RAM; the rest is here.

mod blocks;
mod console;
mod cycles;
mod editor;
mod graphics;
mod keys;
mod planes;
mod timer;

use blocks::Transfer;
use console::Console;
pub use console::{control, order};
pub use graphics::Function;
pub use timer::{event, timer_control};

use super::sub_rom::{self as rom, Trap};
use crate::cpu::mc6809::{Bus as _, Mc6809, cc};
use crate::machine::fm7::sub::{SHARED_SIZE, SubBus};
use crate::machine::report::Report;
use crate::state::{State, Stream, state_enum, sync_fields};

pub mod command {
    pub const INIT: u8 = 0x01;
    pub const ERASE: u8 = 0x02;
    pub const PUT: u8 = 0x03;
    pub const GET: u8 = 0x04;
    pub const GET_MORE: u8 = 0x05;
    pub const GET_CHARACTERS: u8 = 0x06;
    pub const PUT_CHARACTERS: u8 = 0x07;
    pub const GET_CELLS: u8 = 0x08;
    pub const PUT_CELLS: u8 = 0x09;
    pub const GET_CURSOR: u8 = 0x0A;
    pub const TAB_SET: u8 = 0x0B;
    pub const CONSOLE_CONTROL: u8 = 0x0C;
    pub const ERASE_2: u8 = 0x0D;
    pub const LINE: u8 = 0x15;
    pub const CHAIN: u8 = 0x16;
    pub const POINT: u8 = 0x17;
    pub const PAINT: u8 = 0x18;
    pub const SYMBOL: u8 = 0x19;
    pub const CHANGE_COLOUR: u8 = 0x1A;
    pub const GET_DOTS: u8 = 0x1B;
    pub const PUT_DOTS: u8 = 0x1C;
    pub const GET_PLANES: u8 = 0x1D;
    pub const PUT_PLANES: u8 = 0x1E;
    pub const GRAPHIC_CURSOR: u8 = 0x1F;
    pub const CHARACTER_LINE: u8 = 0x20;
    pub const INKEY: u8 = 0x29;
    pub const DEFINE_PF: u8 = 0x2A;
    pub const GET_PF: u8 = 0x2B;
    pub const INTERRUPT_CONTROL: u8 = 0x2C;
    pub const SET_TIMER: u8 = 0x3D;
    pub const READ_TIMER: u8 = 0x3E;
    pub const TEST: u8 = 0x3F;
    pub const CONTINUE: u8 = 0x64;
}

const TRAP_LENGTH: u16 = 2;
const TRAP_CYCLES: u32 = 1;

/// In the second byte of shared RAM: the data goes on in a CONTINUE command.
pub const MORE: u8 = 0x80;
/// Parameters and replies start here.
pub const DATA: usize = rom::SHARED_DATA as usize;

/// The codes that a command leaves in the first byte of shared RAM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fault {
    Init = 0x3C,
    TextPosition,
    Order,
    GraphicPosition,
    Function,
    PointCount,
    TextLength,
    ColourCount,
    PfNumber,
    Parameter,
    Command,
}

type Outcome = Result<(), Fault>;

/// A command that is waiting for keys.
#[derive(Clone, Copy, Default)]
enum Waiting {
    #[default]
    No,
    Key,
    Line,
    Points(graphics::Pointer),
}
state_enum!(Waiting { 0 => No, 1 => Key, 2 => Line, 3 => Points(pointer) });

#[derive(Default)]
pub struct Monitor {
    console: Console,
    editor: editor::Editor,
    waiting: Waiting,
    /// What CONTINUE goes on with.
    transfer: Transfer,
    /// A bit for each PF key that interrupts the main CPU instead of typing.
    interrupting_keys: u16,
    /// Cycles that the last command has yet to take.
    owed: u32,
}

/// A command's parameters, read in order.
struct Parameters<'a>(&'a [u8]);

impl<'a> Parameters<'a> {
    fn bytes<const N: usize>(&mut self) -> [u8; N] {
        let (bytes, rest) = self.0.split_first_chunk().unwrap_or((&[0; N], &[]));
        self.0 = rest;
        *bytes
    }

    fn byte(&mut self) -> u8 {
        self.bytes::<1>()[0]
    }

    fn word(&mut self) -> u16 {
        u16::from_be_bytes(self.bytes())
    }

    /// A count, and that many bytes.
    fn counted(&mut self) -> Result<&'a [u8], Fault> {
        let count = self.byte().into();
        self.0.get(..count).ok_or(Fault::TextLength)
    }
}

/// The monitor at work on its board.
struct Running<'a> {
    monitor: &'a mut Monitor,
    bus: &'a mut SubBus,
    report: &'a mut Report,
    now: u64,
    /// The main CPU has said that the command's data goes on in another.
    has_more: bool,
}

impl Monitor {
    pub fn trap(&mut self, cpu: &mut Mc6809, bus: &mut SubBus, report: &mut Report) {
        let number = bus.memory[usize::from(cpu.pc)];
        cpu.pc = cpu.pc.wrapping_add(1);
        let mut running = Running { monitor: self, bus, report, now: cpu.now, has_more: false };
        match Trap::numbered(number).unwrap_or(Trap::Unsupported) {
            Trap::Reset => running.reset(),
            Trap::Idle => running.idle(),
            Trap::Command => {
                let code = *running.variable(rom::SHARED + rom::SHARED_COMMAND);
                running.command(code)
            }
            Trap::Routine => running.command(cpu.a),
            Trap::Work => {
                let done = running.work();
                cpu.set_flag(cc::Z, done);
                // Without the guest's loop, the time is the same however often the main CPU makes this one catch up.
                if running.monitor.owed > 0 {
                    cpu.pc = cpu.pc.wrapping_sub(TRAP_LENGTH);
                }
            }
            Trap::Tick => {
                running.tick();
                // A program that has taken the CPU over never comes back to the idle loop, and still gets its events.
                let interrupted = [10, 11].map(|depth| running.bus.memory[usize::from(cpu.s.wrapping_add(depth))]);
                if u16::from_be_bytes(interrupted) < rom::FONT {
                    running.report_events();
                }
            }
            Trap::Key => running.take_key(),
            Trap::Unsupported if cpu.pc <= rom::FONT => return cpu.lock_up(),
            Trap::Unsupported => {
                let caller = [cpu.s, cpu.s.wrapping_add(1)].map(|address| bus.memory[usize::from(address)]);
                return super::traps::unsupported(cpu, "sub-system", caller, report);
            }
        }
        cpu.now = running.now;
    }
}

impl Running<'_> {
    fn variable(&mut self, address: u16) -> &mut u8 {
        &mut self.bus.memory[usize::from(address)]
    }

    fn variables<const N: usize>(&mut self, address: u16) -> &mut [u8; N] {
        self.bus.memory[usize::from(address)..].first_chunk_mut().expect("the monitor's variables are in RAM")
    }

    fn charge(&mut self, cycles: u32) {
        self.monitor.owed = self.monitor.owed.saturating_add(cycles);
    }

    fn reply(&mut self, bytes: &[u8]) {
        self.bus.shared()[DATA..][..bytes.len()].copy_from_slice(bytes);
    }

    /// Nothing can change before the deadline, since the main CPU lets this one catch up before each of its moves.
    fn sleep(&mut self) {
        self.now = self.now.max(self.bus.deadline());
    }

    fn reset(&mut self) {
        *self.monitor = Monitor::default();
        self.bus.memory[..usize::from(rom::SHARED)].fill(0);
        self.empty_keys();
        *self.variable(rom::TYPE_AHEAD) = 0xFF;
        self.erase(console::Area::Screen);
        self.monitor.owed = 0;
    }

    fn idle(&mut self) {
        let [status, _, command] = *self.variables(rom::SHARED);
        if command == 0 && status & rom::READY_REQUEST as u8 == 0 {
            self.blink();
            self.report_events();
            self.sleep();
        }
    }

    fn command(&mut self, code: u8) {
        self.show_cursor(false);
        let shared: [u8; SHARED_SIZE] = *self.variables(rom::SHARED);
        let parameters = &shared[DATA..];
        self.charge(cycles::command(code));
        if code != command::CONTINUE {
            self.monitor.transfer = Transfer::None;
        }
        self.has_more = shared[usize::from(rom::SHARED_MORE)] & MORE != 0;
        self.bus.shared()[usize::from(rom::SHARED_MORE)] = 0;
        if let Err(fault) = self.obey(code, &mut Parameters(parameters)) {
            self.bus.shared()[usize::from(rom::SHARED_STATUS)] = fault as u8;
        }
    }

    fn obey(&mut self, code: u8, p: &mut Parameters) -> Outcome {
        use command::*;
        match code {
            INIT => self.init(p.bytes())?,
            ERASE => self.erase_with(p.byte(), p.byte(), None)?,
            ERASE_2 => self.erase_with(p.byte(), p.byte(), Some(p.byte()))?,
            PUT => {
                self.monitor.transfer = Transfer::Text;
                self.put(p.counted()?)?;
            }
            GET => self.begin_line(p.counted()?)?,
            GET_MORE => self.send_changed_field(editor::BY_RETURN),
            GET_CURSOR => self.reply(&self.monitor.console.cursor_position()),
            TAB_SET => self.monitor.console.tabs = p.bytes(),
            CONSOLE_CONTROL => self.monitor.console.control = p.byte(),
            GET_CHARACTERS..=PUT_CELLS | GET_DOTS | PUT_DOTS | GET_PLANES | PUT_PLANES => self.begin_block(code, p)?,
            CONTINUE => self.go_on(p)?,
            LINE => self.line(p)?,
            CHAIN => self.chain(p)?,
            POINT => self.points(p)?,
            PAINT => self.paint(p)?,
            SYMBOL => self.symbol(p)?,
            CHANGE_COLOUR => self.change_colour(p)?,
            GRAPHIC_CURSOR => self.begin_pointing(p)?,
            CHARACTER_LINE => self.character_line(p)?,
            INKEY => self.inkey(p.byte()),
            DEFINE_PF => self.define_pf(p.byte(), p.counted()?)?,
            GET_PF => self.get_pf(p.byte())?,
            INTERRUPT_CONTROL => {
                self.monitor.interrupting_keys = p.word();
                self.draw_pf_rows();
            }
            SET_TIMER => self.set_timer(p),
            READ_TIMER => self.read_timer(),
            // The assembly runs the steps.
            TEST => self.monitor.owed = 0,
            _ => return Err(Fault::Command),
        }
        Ok(())
    }

    /// Returns whether the command is over.
    fn work(&mut self) -> bool {
        let room = self.bus.deadline().saturating_sub(self.now).div_ceil(self.bus.cycle);
        // Coming back here takes time too, and happens often while the main CPU polls.
        self.monitor.owed = self.monitor.owed.saturating_sub(TRAP_CYCLES);
        let paid = u64::from(self.monitor.owed).min(room);
        self.now += paid * self.bus.cycle;
        self.monitor.owed -= paid as u32;
        if self.monitor.owed > 0 || matches!(self.monitor.waiting, Waiting::No) {
            return self.monitor.owed == 0;
        }
        if *self.variable(rom::ABORT) != 0 {
            self.abandon();
        } else if let Some(key) = self.next_key() {
            self.show_cursor(false);
            match std::mem::take(&mut self.monitor.waiting) {
                Waiting::Line => self.edit(key),
                Waiting::Points(pointer) => self.point(pointer, key),
                _ => self.reply(&[key, 1]),
            }
        } else {
            if matches!(self.monitor.waiting, Waiting::Line) {
                self.clear_under_cursor();
            }
            self.blink();
            self.sleep();
        }
        false
    }

    /// The main CPU has cancelled a command that waits.
    fn abandon(&mut self) {
        if let Waiting::Points(pointer) = std::mem::take(&mut self.monitor.waiting) {
            self.toggle_pointer(pointer);
        }
        self.reply(&[0, 0]);
    }
}

impl State for Monitor {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"MNTR", 2, |s| {
            sync_fields!(self, s; console, editor, waiting, transfer, interrupting_keys, owed);
            if s.version() < 2 {
                self.editor.began_at = self.console.cursor;
            }
        });
    }
}
