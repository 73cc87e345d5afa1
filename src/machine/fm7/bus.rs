//! The main CPU's memory map and I/O page: the board's wiring diagram.

use bitflags::bitflags;

use super::config::Config;
use super::drives::Drives;
use super::keyboard::Encoder;
use super::listener::Listener;
use super::sound::{Chip, Sound};
use super::sub::Sub;
use super::tape::Cassette;
use super::{LINE, layout};
use crate::cpu::mc6809::{self, FIRQ, IRQ};
use crate::machine::report::Report;
use crate::media::Kind;
use crate::media::shelf::Shelf;
use crate::state::{State, Stream, state_flags, sync_fields};

pub const ROM: u16 = 0x8000;
pub const ROM_SIZE: usize = 0x8000;
const UPPER_RAM: u16 = 0xFC00;
pub const SHARED_RAM: u16 = 0xFC80;
pub const IO: u16 = 0xFD00;
pub const BOOT_ROM: u16 = 0xFE00;
pub const VECTOR_RAM: u16 = 0xFFE0;
const RESET_VECTOR: u16 = 0xFFFE;

/// The sub CPU's news reaches a main CPU that does not ask for it, and lines are drawn, at least this often.
const SLICE: u64 = 16 * LINE;
/// The timer divides 4.9152 MHz by 10,000, which makes two ticks a whole number of dots.
const TWO_TICKS: u64 = 65_625;

/// In dots. The clock is 2 MHz, or 1.2 at the FM-8's speed, but refreshing the RAM takes one cycle in nine.
pub const CYCLE: u64 = 9;
const SLOW_CYCLE: u64 = 15;

/// Registers, by the low byte of their address. Reading and writing often reach different things.
pub mod port {
    pub const KEY_HIGH_OR_TAPE: u8 = 0x00;
    pub const KEY_LOW_OR_PRINTER: u8 = 0x01;
    pub const TAPE_OR_IRQ_MASK: u8 = 0x02;
    pub const IRQ_CAUSE_OR_BEEPER: u8 = 0x03;
    pub const FIRQ_CAUSE: u8 = 0x04;
    pub const SUB: u8 = 0x05;
    pub const PSG_COMMAND: u8 = 0x0D;
    pub const PSG_DATA: u8 = 0x0E;
    pub const ROM_SWITCH: u8 = 0x0F;
    pub const FM_COMMAND: u8 = 0x15;
    pub const FM_DATA: u8 = 0x16;
    pub const FM_CAUSE: u8 = 0x17;
    pub const FLOPPY: u8 = 0x18;
    pub const FLOPPY_DATA: u8 = 0x1B;
    pub const FLOPPY_LAST: u8 = 0x1F;
    pub const KANJI_HIGH: u8 = 0x20;
    pub const KANJI_LOW: u8 = 0x21;
    pub const KANJI_LEFT: u8 = 0x22;
    pub const KANJI_RIGHT: u8 = 0x23;
    pub const PLANES: u8 = 0x37;
    pub const PALETTE: u8 = 0x38;
    pub const PALETTE_LAST: u8 = 0x3F;
    pub const MOUSE: u8 = 0xE8;
    /// No real FM-7 has anything here.
    pub const DEBUG_TEXT: u8 = 0xCE;
    pub const DEBUG_EXIT: u8 = 0xCF;
    /// The FM77AV's.
    pub const AV_MODE: u8 = 0x12;
    pub const AV_SUB_ROM: u8 = 0x13;
    pub const AV_PALETTE_GREEN: u8 = 0x34;
    pub const AV_MEMORY_MODE: u8 = 0x93;
}

const TAPE_MOTOR: u8 = 0x02;
const PRINTER_STROBE: u8 = 0x40;
/// Not busy, and no error. What is printed goes nowhere.
const PRINTER_READY: u8 = 0x76;
const PAPER_OUT: u8 = 0x08;
const FAST_CLOCK: u8 = 0x01;
pub const HALT: u8 = 0x80;
pub const CANCEL: u8 = 0x40;

bitflags! {
    /// The bits of $FD02 and $FD03.
    #[derive(Clone, Copy, Default)]
    struct Irq: u8 {
        const KEY = 1;
        const PRINTER = 1 << 1;
        const TIMER = 1 << 2;
        const EXPANSION = 1 << 3;
        const FLOPPY = 1 << 4;
    }
}
state_flags!(Irq);

pub struct Bus {
    pub ram: Box<[u8; 0x10000]>,
    /// The BASIC ROM and the boot ROM, as they lie from [`ROM`].
    pub rom: Box<[u8; ROM_SIZE]>,
    kanji: Vec<u8>,
    pub sub: Sub,
    pub keyboard: Encoder,
    pub sound: Sound,
    pub cassette: Cassette,
    pub drives: Drives,
    pub listener: Listener,
    pub shelf: Shelf,
    pub report: Report,
    /// Reads below this go to RAM, which makes the ROM's switch cost nothing.
    ram_end: u16,
    enabled: Irq,
    latched: Irq,
    next_tick: u64,
    strobe: bool,
    kanji_address: [u8; 2],
    warned_of_av: bool,
    slow: bool,
    lines: u8,
    deadline: u64,
}

impl Bus {
    pub fn new(rom: Box<[u8; ROM_SIZE]>, dos_mode: bool, kanji: Vec<u8>, sub: Sub, shelf: Shelf) -> Self {
        let mut drives = Drives::default();
        drives.survey(&shelf);
        Self {
            ram: Box::new([0; 0x10000]),
            rom,
            kanji,
            sub,
            keyboard: Encoder::default(),
            sound: Sound::new(),
            cassette: Cassette::new(&shelf),
            drives,
            listener: Listener::default(),
            shelf,
            report: Report::default(),
            ram_end: if dos_mode { SHARED_RAM } else { ROM },
            enabled: Irq::empty(),
            latched: Irq::empty(),
            next_tick: TWO_TICKS / 2,
            strobe: false,
            kanji_address: [0; 2],
            warned_of_av: false,
            slow: false,
            lines: 0,
            deadline: 0,
        }
    }

    /// Sets what the player may change at any time, and returns the length of the main CPU's cycle.
    pub fn tune(&mut self, config: &Config) -> u64 {
        self.keyboard.tune(config);
        self.sub.tune(config);
        self.sound.controllers.mouse_place = config.mouse;
        self.slow = config.slow;
        self.at_set_speed(CYCLE)
    }

    /// The time that the main CPU takes for what takes `time` at full speed.
    pub fn at_set_speed(&self, time: u64) -> u64 {
        if self.slow { time * SLOW_CYCLE / CYCLE } else { time }
    }

    /// Brings everything up to `now`, and lets the CPU run until something next happens by itself, or `limit`.
    pub fn begin_slice(&mut self, now: u64, limit: u64) {
        self.catch_up(now);
        self.sub.bus.draw_until(now);
        if now >= self.next_tick {
            self.latched.set(Irq::TIMER, self.enabled.contains(Irq::TIMER));
            self.next_tick = ((2 * now + 1) / TWO_TICKS + 1) * TWO_TICKS / 2;
        }
        self.deadline = limit.min(now + SLICE).min(self.next_tick);
        self.update_lines(now);
    }

    pub fn catch_up(&mut self, now: u64) {
        self.sub.run_until(now, &mut self.report);
        if let Some(time) = self.sub.bus.beep.take() {
            self.sound.beep(time.min(now));
        }
    }

    pub fn shows_rom_at(&self, address: u16) -> bool {
        (self.ram_end..UPPER_RAM).contains(&address) || address >= BOOT_ROM
    }

    /// Memory as the CPU would read it, without touching any device.
    #[inline]
    pub fn peek(&self, address: u16) -> u8 {
        match address {
            _ if address < self.ram_end => self.ram[usize::from(address)],
            UPPER_RAM..SHARED_RAM | VECTOR_RAM..RESET_VECTOR => self.ram[usize::from(address)],
            SHARED_RAM..BOOT_ROM => 0xFF,
            RESET_VECTOR.. => BOOT_ROM.to_be_bytes()[usize::from(address & 1)],
            _ => self.rom[usize::from(address) % ROM_SIZE],
        }
    }

    fn irq_causes(&mut self, now: u64) -> Irq {
        let mut causes = self.latched;
        causes.set(Irq::KEY, self.sub.bus.key.full && self.sub.bus.key.to_main);
        let floppy = self.enabled.contains(Irq::FLOPPY) && self.drives.interrupts(now, &mut self.shelf);
        causes.set(Irq::EXPANSION, floppy || self.sound.timer_flags(now) != 0);
        causes
    }

    fn busy(&self, now: u64) -> u8 {
        u8::from(self.sub.is_busy(now)) << 7 | 0x7F
    }

    pub(super) fn firq_causes(&self) -> u8 {
        u8::from(self.sub.bus.attention) | u8::from(self.keyboard.is_down(layout::BREAK)) << 1
    }

    fn update_lines(&mut self, now: u64) {
        self.lines = if self.irq_causes(now).is_empty() { 0 } else { IRQ };
        self.update_firq();
        let floppy = if self.enabled.contains(Irq::FLOPPY) { self.drives.next_event() } else { u64::MAX };
        self.deadline = self.deadline.min(self.sound.next_event().min(floppy).max(now + 1));
    }

    fn update_firq(&mut self) {
        self.lines = self.lines & !FIRQ | if self.firq_causes() == 0 { 0 } else { FIRQ };
    }

    #[cold]
    #[inline(never)]
    fn read_top(&mut self, address: u16, now: u64) -> u8 {
        match address {
            SHARED_RAM..IO if self.sub.is_halted() => self.sub.bus.shared()[usize::from(address - SHARED_RAM)],
            IO..BOOT_ROM => self.read_port(address as u8, now),
            _ => self.peek(address),
        }
    }

    #[cold]
    #[inline(never)]
    fn write_top(&mut self, address: u16, value: u8, now: u64) {
        match address {
            SHARED_RAM..IO if self.sub.is_halted() => self.sub.bus.shared()[usize::from(address - SHARED_RAM)] = value,
            IO..BOOT_ROM => self.write_port(address as u8, value, now),
            VECTOR_RAM..RESET_VECTOR => self.ram[usize::from(address)] = value,
            _ => {}
        }
    }

    pub fn read_port(&mut self, port: u8, now: u64) -> u8 {
        use port::*;
        if port <= SUB && port != TAPE_OR_IRQ_MASK {
            self.catch_up(now);
        }
        let value = match port {
            KEY_HIGH_OR_TAPE if self.slow => self.sub.bus.key.high() & !FAST_CLOCK,
            KEY_HIGH_OR_TAPE => self.sub.bus.key.high(),
            KEY_LOW_OR_PRINTER => self.sub.bus.key.take(),
            TAPE_OR_IRQ_MASK => {
                self.report.activity = self.report.activity.or(self.cassette.motor().then_some(Kind::Tape));
                let paper = if self.sound.controllers.paper_out(now, self.cassette.motor()) { PAPER_OUT } else { 0 };
                return u8::from(self.cassette.level(&self.shelf, now)) << 7 | paper | PRINTER_READY;
            }
            IRQ_CAUSE_OR_BEEPER => {
                let causes = self.irq_causes(now);
                self.latched = Irq::empty();
                !causes.bits()
            }
            FIRQ_CAUSE => {
                let causes = self.firq_causes();
                self.sub.bus.attention = false;
                !causes & self.busy(now)
            }
            // Bit 0 is low if the floppy interface is fitted. Without a disk it is not, which shortens the boot.
            SUB => {
                self.update_firq();
                return self.busy(now) & !u8::from(self.drives.are_fitted());
            }
            PSG_DATA => self.sound.read(Chip::Psg, now),
            ROM_SWITCH => {
                self.ram_end = ROM;
                0xFF
            }
            FM_DATA => self.sound.read(Chip::Fm, now),
            FM_CAUSE => !(u8::from(self.sound.timer_flags(now) != 0) << 3),
            FLOPPY..=FLOPPY_LAST => {
                self.report.activity = self.report.activity.or((port == FLOPPY_DATA).then_some(Kind::Disk));
                self.drives.read(port - FLOPPY, now, &mut self.shelf)
            }
            KANJI_LEFT | KANJI_RIGHT => {
                let offset = usize::from(u16::from_be_bytes(self.kanji_address)) * 2 + usize::from(port & 1);
                self.kanji.get(offset).copied().unwrap_or(0xFF)
            }
            MOUSE => self.sound.controllers.read_mouse_card(),
            PALETTE..=PALETTE_LAST => 0xF0 | self.sub.bus.display.palette[usize::from(port - PALETTE)],
            _ => 0xFF,
        };
        self.update_lines(now);
        value
    }

    pub fn write_port(&mut self, port: u8, value: u8, now: u64) {
        use port::*;
        if matches!(port, TAPE_OR_IRQ_MASK | IRQ_CAUSE_OR_BEEPER | SUB | PLANES..=PALETTE_LAST) {
            self.catch_up(now);
        }
        match port {
            KEY_HIGH_OR_TAPE => {
                self.cassette.set_motor(value & TAPE_MOTOR != 0, &self.shelf);
                let strobe = value & PRINTER_STROBE != 0;
                if std::mem::replace(&mut self.strobe, strobe) && !strobe {
                    self.latched |= self.enabled & Irq::PRINTER;
                    self.sound.controllers.printer_lines = None;
                }
            }
            KEY_LOW_OR_PRINTER => self.sound.controllers.printer_lines = Some(value),
            MOUSE => self.sound.controllers.write_mouse_card(value),
            TAPE_OR_IRQ_MASK => {
                self.enabled = Irq::from_bits_retain(value);
                self.sub.bus.key.to_main = self.enabled.contains(Irq::KEY);
            }
            IRQ_CAUSE_OR_BEEPER => self.sound.control_beeper(value, now),
            SUB => {
                if self.sub.is_halted() && value & HALT == 0 {
                    self.listener.overhear(self.sub.bus.shared(), &mut self.report);
                }
                self.sub.set_halted(value & HALT != 0);
                self.sub.bus.cancel |= value & CANCEL != 0;
            }
            PSG_COMMAND => self.sound.command(Chip::Psg, value, now),
            PSG_DATA => self.sound.write(Chip::Psg, value, now),
            ROM_SWITCH => self.ram_end = SHARED_RAM,
            DEBUG_TEXT => self.report.debug_text(value),
            DEBUG_EXIT => self.report.debug_exit(value),
            FM_COMMAND => self.sound.command(Chip::Fm, value, now),
            FM_DATA => self.sound.write(Chip::Fm, value, now),
            FLOPPY..=FLOPPY_LAST => self.drives.write(port - FLOPPY, value, now, &mut self.shelf),
            KANJI_HIGH | KANJI_LOW => self.kanji_address[usize::from(port & 1)] = value,
            PLANES => {
                self.sub.bus.barred = value & 7;
                self.sub.bus.change_display(now, |display| display.hidden = value >> 4 & 7);
            }
            PALETTE..=PALETTE_LAST => {
                self.sub.bus.change_display(now, |display| display.palette[usize::from(port - PALETTE)] = value & 15);
            }
            // Programs for both machines write zeros here, to put an FM77AV into the FM-7's modes.
            AV_MODE if value & 0x40 != 0 => self.needs_av("4096 colours"),
            AV_SUB_ROM if value & 3 != 0 => self.needs_av("sub-system ROMs"),
            AV_PALETTE_GREEN if value != 0 => self.needs_av("analogue palette"),
            AV_MEMORY_MODE if value & 0xC0 != 0 => self.needs_av("memory mapper"),
            _ => {}
        }
        self.update_lines(now);
    }

    fn needs_av(&mut self, what: &str) {
        if !std::mem::replace(&mut self.warned_of_av, true) {
            self.report.unsupported(format_args!("the FM77AV's {what}"));
            self.report
                .message(format_args!("This program needs an FM77AV (for its {what}). Quartet has the FM-7 only."));
        }
    }
}

impl mc6809::Bus for Bus {
    #[inline(always)]
    fn read(&mut self, address: u16, now: u64) -> u8 {
        if address < self.ram_end {
            self.ram[usize::from(address)]
        } else if address < UPPER_RAM {
            self.rom[usize::from(address) % ROM_SIZE]
        } else {
            self.read_top(address, now)
        }
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8, now: u64) {
        if address < SHARED_RAM {
            self.ram[usize::from(address)] = value;
        } else {
            self.write_top(address, value, now);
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

    #[inline(always)]
    fn wait(&mut self, start: u16, size: u16, direct_page: u8, now: u64) -> u64 {
        self.wait_for_sub(start, size, direct_page, now)
    }
}

impl State for Bus {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"MAIN", 1, |s| {
            sync_fields!(self, s; ram, sub, keyboard, sound, cassette, drives, listener, ram_end, enabled, latched,
                next_tick, strobe, kanji_address, warned_of_av; skip: rom, kanji, slow, shelf, report, lines, deadline);
        });
    }
}
