//! The display sub-system: a second 6809, which alone can reach video RAM.
//!
//! It never runs ahead of the main CPU by more than an instruction. It catches up whenever the main CPU touches
//! something that they share, and at the end of each of the main CPU's slices.

use super::MILLISECOND;
use super::config::Config;
use super::display::{Display, PLANE_SIZE, PLANES};
use super::firmware::monitor::Monitor;
use super::firmware::sub_rom;
use crate::cpu::Stop;
use crate::cpu::mc6809::{self, FIRQ, IRQ, Mc6809};
use crate::machine::report::Report;
use crate::state::{State, Stream, sync_fields};

pub const VRAM_SIZE: usize = PLANES * PLANE_SIZE;
pub const SHARED_RAM: usize = 0xD380;
pub const SHARED_SIZE: usize = 0x80;
const IO: u16 = 0xD400;
pub const ROM: usize = 0xD800;
pub const ROM_SIZE: usize = 0x2800;

const KEY_HIGH: u16 = 0x0;
const KEY_LOW: u16 = 0x1;
const CANCEL_ACKNOWLEDGE: u16 = 0x2;
const BEEP: u16 = 0x3;
const ATTENTION: u16 = 0x4;
const DISPLAY: u16 = 0x8;
const VRAM_ACCESS: u16 = 0x9;
const BUSY: u16 = 0xA;
const OFFSET_HIGH: u16 = 0xE;
const OFFSET_LOW: u16 = 0xF;

/// In dots: 2 MHz, and the FM-8's 1 MHz.
const CYCLE: u64 = 8;
const SLOW_CYCLE: u64 = 16;
const TICK: u64 = 20 * MILLISECOND;
const NEVER: u64 = u64::MAX;

/// The latch between the keyboard and both CPUs.
#[derive(Default)]
pub struct KeyLatch {
    pub code: u16,
    pub full: bool,
    /// Whether a key interrupts the main CPU instead.
    pub to_main: bool,
}
crate::state::state_struct!(KeyLatch { code, full, to_main });

impl KeyLatch {
    /// Bit 8 of the code, as both CPUs read it.
    pub fn high(&self) -> u8 {
        (self.code >> 1) as u8 | 0x7F
    }

    pub fn take(&mut self) -> u8 {
        self.full = false;
        self.code as u8
    }
}

pub struct SubBus {
    /// Video RAM from 0, then RAM and ROM at their addresses.
    pub memory: Box<[u8; 0x10000]>,
    pub display: Display,
    pub key: KeyLatch,
    /// A bit for each plane that the CPU is barred from.
    pub barred: u8,
    pub cancel: bool,
    pub attention: bool,
    /// When a beep was asked for that has not reached the speaker.
    pub beep: Option<u64>,
    /// BUSY is on from this time. A time rather than a flag, so that the main CPU can see it drop during `CLR`.
    busy_from: u64,
    vram_access: bool,
    tolerant: bool,
    /// The length of the CPU's cycle.
    pub cycle: u64,
    lines: u8,
    deadline: u64,
}

impl SubBus {
    pub fn draw_until(&mut self, time: u64) {
        self.display.draw_until(time, &self.memory[..VRAM_SIZE]);
    }

    pub fn shared(&mut self) -> &mut [u8] {
        &mut self.memory[SHARED_RAM..][..SHARED_SIZE]
    }

    /// What reaches the main CPU while it looks at nothing but BUSY.
    fn signals(&self) -> (u64, bool, Option<u64>) {
        (self.busy_from, self.attention, self.beep)
    }

    fn update_lines(&mut self) {
        self.lines = if self.cancel { IRQ } else { 0 } | if self.key.full && !self.key.to_main { FIRQ } else { 0 };
    }

    /// Without the access flag, a real FM-7's CPU loses to the beam on every plane that is being shown.
    #[inline]
    fn vram_index(&self, address: u16, now: u64) -> Option<usize> {
        let plane = 1 << (address >> 14);
        let contended = || self.display.on && self.display.hidden & plane == 0 && Display::beam(now).0;
        (self.barred & plane == 0 && (self.vram_access || self.tolerant || !contended()))
            .then(|| usize::from(address & 0xC000 | address.wrapping_add(self.display.offset) & 0x3FFF))
    }

    #[cold]
    #[inline(never)]
    fn read_vram_or_io(&mut self, address: u16, now: u64) -> u8 {
        if usize::from(address) < VRAM_SIZE {
            return self.vram_index(address, now).map_or(0xFF, |index| self.memory[index]);
        }
        let (mut value, signals) = (0xFF, self.signals());
        match address & 0xF {
            KEY_HIGH => value = self.key.high(),
            KEY_LOW => value = self.key.take(),
            CANCEL_ACKNOWLEDGE => self.cancel = false,
            BEEP => self.beep = Some(now),
            ATTENTION => self.attention = true,
            DISPLAY => self.change_display(now, |display| display.on = true),
            VRAM_ACCESS if !self.vram_access => (self.vram_access, self.deadline) = (true, 0),
            BUSY => self.busy_from = NEVER,
            _ => {}
        }
        if self.signals() != signals {
            self.deadline = 0;
        }
        self.update_lines();
        value
    }

    #[cold]
    #[inline(never)]
    fn write_elsewhere(&mut self, address: u16, value: u8, now: u64) {
        if usize::from(address) < VRAM_SIZE {
            return self.vram_index(address, now).into_iter().for_each(|index| self.memory[index] = value);
        }
        let [high, low] = self.display.offset.to_be_bytes();
        match address & 0xF {
            _ if usize::from(address) >= ROM => {}
            DISPLAY => self.change_display(now, |display| display.on = false),
            VRAM_ACCESS => self.vram_access = false,
            BUSY => self.busy_from = self.busy_from.min(now),
            OFFSET_HIGH => self.change_display(now, |display| display.offset = u16::from_be_bytes([value & 0x3F, low])),
            OFFSET_LOW => self.change_display(now, |display| display.offset = u16::from_be_bytes([high, value & 0xE0])),
            _ => {}
        }
    }

    pub fn change_display(&mut self, now: u64, change: impl FnOnce(&mut Display)) {
        self.draw_until(now);
        change(&mut self.display);
    }
}

impl mc6809::Bus for SubBus {
    #[inline(always)]
    fn read(&mut self, address: u16, now: u64) -> u8 {
        if usize::from(address) >= VRAM_SIZE && !(IO..ROM as u16).contains(&address) {
            self.memory[usize::from(address)]
        } else {
            self.read_vram_or_io(address, now)
        }
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8, now: u64) {
        if (VRAM_SIZE as u16..IO).contains(&address) {
            self.memory[usize::from(address)] = value;
        } else {
            self.write_elsewhere(address, value, now);
        }
    }

    #[inline(always)]
    fn lines(&self) -> u8 {
        self.lines
    }

    #[inline(always)]
    fn deadline(&self) -> u64 {
        self.deadline
    }
}

pub struct Sub {
    pub cpu: Mc6809,
    pub bus: SubBus,
    halted: bool,
    next_tick: u64,
    /// `None` with the original ROM.
    monitor: Option<Monitor>,
}

impl Sub {
    pub fn new(rom: &[u8], monitor: Option<Monitor>) -> Self {
        let mut memory = Box::new([0; 0x10000]);
        memory[ROM..].copy_from_slice(rom);
        let cpu = Mc6809::new(u16::from_be_bytes([memory[0xFFFE], memory[0xFFFF]]), CYCLE);
        let bus = SubBus {
            memory,
            display: Display::new(),
            key: KeyLatch::default(),
            barred: 0,
            cancel: false,
            attention: false,
            beep: None,
            busy_from: 0,
            vram_access: false,
            tolerant: false,
            cycle: CYCLE,
            lines: 0,
            deadline: 0,
        };
        Self { cpu, bus, halted: false, next_tick: TICK, monitor }
    }

    pub fn tune(&mut self, config: &Config) {
        self.bus.tolerant = config.tolerant_video_ram;
        self.bus.cycle = if config.slow { SLOW_CYCLE } else { CYCLE };
        self.cpu.cycle = self.bus.cycle;
    }

    pub fn is_halted(&self) -> bool {
        self.halted
    }

    pub fn is_busy(&self, now: u64) -> bool {
        self.halted || now >= self.bus.busy_from
    }

    /// Halting sets BUSY, which then stays on until the sub CPU turns it off.
    pub fn set_halted(&mut self, halted: bool) {
        self.halted = halted;
        if halted {
            self.bus.busy_from = 0;
        }
    }

    pub fn run_until(&mut self, time: u64, report: &mut Report) {
        self.bus.update_lines();
        while self.cpu.now < time {
            self.run_stretch(time, report);
        }
    }

    /// As [`Self::run_until`], but ends after an instruction that changes the signals. Returns when that began, or `time`.
    pub fn run_unnoticed(&mut self, time: u64, report: &mut Report) -> u64 {
        self.bus.update_lines();
        let signals = self.bus.signals();
        while self.cpu.now < time {
            self.run_stretch(time, report);
            if self.bus.signals() != signals {
                return self.cpu.began;
            }
        }
        time
    }

    fn run_stretch(&mut self, limit: u64, report: &mut Report) {
        if self.cpu.now >= self.next_tick {
            self.next_tick += TICK;
            self.cpu.nmi();
        }
        self.bus.deadline = limit.min(self.next_tick);
        let mut stopped = self.halted;
        // With the access flag set, the CPU waits whenever the beam needs video RAM.
        if self.bus.vram_access && !stopped {
            let (showing, change) = Display::beam(self.cpu.now);
            (stopped, self.bus.deadline) = (showing, self.bus.deadline.min(change));
        }
        if stopped {
            self.cpu.now = self.cpu.now.max(self.bus.deadline);
        } else if self.cpu.run(&mut self.bus) == Stop::Jam {
            match &mut self.monitor {
                Some(monitor) => monitor.trap(&mut self.cpu, &mut self.bus, report),
                None => self.cpu.lock_up(),
            }
        }
    }

    pub fn is_near(&self, time: u64) -> bool {
        self.cpu.now.abs_diff(time) < 50 * TICK && self.next_tick.abs_diff(time) < 50 * TICK
    }
}

impl State for Sub {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"SUB ", 1, |s| {
            sync_fields!(self, s; cpu, bus, halted, next_tick; skip: monitor);
            if let Some(monitor) = &mut self.monitor {
                self.bus.memory[ROM..].sync(s);
                monitor.sync(s);
                if s.loading() {
                    sub_rom::IMAGE.complete(&mut self.bus.memory[ROM..]);
                }
            }
        });
    }
}

impl State for SubBus {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; display, key, barred, cancel, attention, beep, busy_from, vram_access;
            skip: memory, tolerant, cycle, lines, deadline);
        self.memory[..IO.into()].sync(s);
    }
}
