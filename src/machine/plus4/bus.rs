//! The board's wiring.
//!
//! | Addresses | What answers |
//! |---|---|
//! | $0000, $0001 | the 7501's port: the serial bus and the tape |
//! | $8000-$FCFF, $FF40-$FFFF | ROM or RAM; with ROM on, $FC00-$FCFF is always the KERNAL |
//! | $FD00, $FD10 | the Plus/4's ACIA and user port, with nothing plugged in; the tape keys |
//! | $FD16 | the RAM expansion's register |
//! | $FD40, $FE80; $FD80 | the SID card; its joystick |
//! | $FD30 | the keyboard's row select |
//! | $FDD0-$FDDF | the ROM bank latch |
//! | $FEE0-$FEFF | the 1551's port, while the drive is one |
//! | $FF00-$FF1F, $FF3E, $FF3F | TED |

use std::sync::Arc;

use bitflags::bitflags;

use super::config::Config;
use super::drive::{self, Drive};
use super::keyboard::Keys;
use super::memory::Memory;
use super::sid_card::SidCard;
use super::tape::Cassette;
use super::unit::{BLANK_DISK, Connected, Lines, Slot, Unit};
use crate::audio::Sample;
use crate::chip::ted::{self, Standard, Ted};
use crate::cpu::mos6502;
use crate::machine::input::Controls;
use crate::machine::report::Report;
use crate::media::Kind;
use crate::media::shelf::Shelf;
use crate::state::{State, Stream, sync_fields};

const PORT_DIRECTION: u16 = 0x0000;
const PORT: u16 = 0x0001;
const KERNAL_PAGE: u16 = 0xFC00;
const IO: u16 = 0xFD00;
const RAM_BANKS: u16 = 0xFD16;
const DRIVE_PORT: u16 = 0xFEE0;
/// VICE's debug cartridge has the second of these.
const DEBUG_TEXT: u16 = 0xFDCE;
const DEBUG_EXIT: u16 = 0xFDCF;
const TED: u16 = 0xFF00;
const ROM_ON: u16 = 0xFF3E;
const ROM_OFF: u16 = 0xFF3F;

const ACIA_STATUS: u16 = 1;
const TRANSMITTER_EMPTY: u8 = 0x10;
const TAPE_KEY: u8 = 0x04;
/// A program that looks at the drive or the tape this often in a frame is doing little else.
const BUSY_POLLS: u32 = 100;
/// Sound that stays within this range is not heard.
const SILENCE: u16 = 64;

/// What the serial bus's drivers and cable add to a signal's way there and back, in crystal periods: half a microsecond.
const CABLE_DELAY: u64 = 8;
/// See [`Connected::period`].
const PAL_PERIOD: u64 = (1_000_000 << 40) / Standard::Pal.crystal_hz();
const NTSC_PERIOD: u64 = (1_000_000 << 40) / Standard::Ntsc.crystal_hz();

bitflags! {
    /// The 7501's port. Its three lowest bits pull the serial [`Lines`].
    #[derive(Clone, Copy)]
    struct Port: u8 {
        const MOTOR_OFF = 1 << 3;
        const TAPE_IN = 1 << 4;
        const NO_PIN = 1 << 5;
        const CLOCK_IN = 1 << 6;
        const DATA_IN = 1 << 7;
    }
}

pub struct Bus {
    pub ted: Ted,
    pub memory: Memory,
    pub keys: Keys,
    port_direction: u8,
    port: u8,
    acia: [u8; 4],
    user_port: u8,
    pub cassette: Cassette,
    drive: Drive,
    /// Whether the drive has been told to listen or talk.
    drive_addressed: bool,
    pub unit: Unit,
    sid_card: Option<SidCard>,
    /// How often the drive's lines or a moving tape were read in this frame.
    polls: u32,
    blank_disk: Option<Arc<[u8]>>,
    pub config: Config,
    pub shelf: Shelf,
    pub report: Report,
}

impl Bus {
    pub fn new(config: Config, memory: Memory, unit: Unit, shelf: Shelf) -> Self {
        Self {
            ted: Ted::new(config.standard(), config.ram_mask()),
            memory,
            keys: Keys::default(),
            port_direction: 0,
            port: 0,
            acia: [0; 4],
            user_port: 0xFF,
            cassette: Cassette::new(&shelf),
            drive: Drive::default(),
            drive_addressed: false,
            unit,
            sid_card: config.sid_card.then(|| SidCard::new(config.standard())),
            polls: 0,
            blank_disk: (!shelf.has(Kind::Disk)).then(|| drive::blank_disk().into()),
            config,
            shelf,
            report: Report::default(),
        }
    }

    pub fn begin_frame(&mut self, controls: &Controls, draw: bool) {
        self.keys.port = self.config.joystick_port.map(|port| port as usize);
        self.keys.begin_frame(controls);
        self.ted.television.draw = draw;
    }

    pub fn end_frame(&mut self, audio: &mut Vec<Sample>) {
        let (first, time) = (audio.len(), self.ted.now());
        if let Some(card) = &mut self.sid_card {
            card.sid.run_until(time, self.ted.audio_input());
        }
        self.ted.end_frame(audio);
        self.connected().end_frame(time);
        let loads = self.unit.is_at_work() || self.report.activity == Some(Kind::Tape);
        if std::mem::take(&mut self.polls) >= BUSY_POLLS && loads {
            let sound = &audio[first..];
            self.report.busy_loading = sound.iter().all(|sample| sample[0].abs_diff(sound[0][0]) < SILENCE);
        }
    }

    #[inline]
    pub fn connected(&mut self) -> Connected<'_> {
        Connected {
            unit: &mut self.unit,
            dos: &mut self.drive,
            addressed: &mut self.drive_addressed,
            slot: Slot { shelf: &mut self.shelf, blank: self.blank_disk.as_deref(), report: &mut self.report },
            choice: self.config.drive,
            period: if self.config.ntsc { NTSC_PERIOD } else { PAL_PERIOD },
        }
    }

    /// One of the KERNAL's calls to the drive, in the CPU's `cycle`. It works the port's serial pins for the guest.
    pub fn call_drive<T>(&mut self, cycle: u64, call: impl FnOnce(&mut Connected) -> T) -> T {
        if self.unit.is_awake() {
            let time = self.ted.pin_time(cycle, &self.memory);
            self.connected().catch_up(time);
        }
        let result = call(&mut self.connected());
        if self.unit.is_awake() {
            let time = self.ted.pin_time(cycle, &self.memory);
            self.connected().keep_time_from(time);
        }
        self.port = self.port & !Lines::all().bits() | self.unit.pulled().bits();
        result
    }

    /// The stand-in disk, if anything was saved to it.
    pub fn written_blank(&self) -> Option<Vec<u8>> {
        let mut image = self.blank_disk.as_ref().filter(|_| self.shelf.pool.holds(BLANK_DISK))?.to_vec();
        self.shelf.pool.patch(BLANK_DISK, 0, &mut image);
        Some(image)
    }

    #[cold]
    #[inline(never)]
    fn read_special(&mut self, address: u16, cycle: u64) -> u8 {
        let has_ports = !self.config.c16;
        match address {
            PORT_DIRECTION => self.port_direction & !Port::NO_PIN.bits(),
            PORT => self.read_port(cycle),
            ..IO if self.ted.rom() => self.memory.system_rom(address),
            TED..0xFF20 => self.ted.read((address - TED).into(), cycle, &self.memory),
            ROM_ON | ROM_OFF => 0,
            ..IO | TED.. => self.memory.fetch_opcode(address),
            0xFD00..0xFD10 if has_ports && address & 3 == ACIA_STATUS => TRANSMITTER_EMPTY,
            0xFD00..0xFD10 if has_ports => self.acia[usize::from(address & 3)],
            RAM_BANKS if self.config.ram_expansion => self.memory.ram_banks(),
            0xFD40..0xFD60 | 0xFE80..0xFEA0 => {
                let Some(card) = &mut self.sid_card else { return self.floating_byte(address, cycle) };
                let time = self.ted.time(cycle, &self.memory);
                card.sid.read(address as u8, time, self.ted.audio_input())
            }
            0xFD80..0xFD90 if self.sid_card.is_some() => SidCard::joystick_lines(self.keys.third_joystick()),
            0xFD10..0xFD20 => self.user_port & !(TAPE_KEY * u8::from(Cassette::is_playing(&self.shelf))),
            0xFD30..0xFD40 => self.keys.rows,
            DRIVE_PORT..TED => {
                let time = self.ted.pin_time(cycle, &self.memory);
                self.polls += 1;
                self.connected().read_plug(address, time).unwrap_or_else(|| self.floating_byte(address, cycle))
            }
            _ => self.memory.read_expansion(address).unwrap_or_else(|| self.floating_byte(address, cycle)),
        }
    }

    /// On the double clock, the last byte on the bus was the instruction's own.
    fn floating_byte(&mut self, address: u16, cycle: u64) -> u8 {
        self.ted.floating_byte(cycle, &self.memory).unwrap_or((address >> 8) as u8)
    }

    #[cold]
    #[inline(never)]
    fn write_special(&mut self, address: u16, value: u8, cycle: u64) {
        self.ted.before_write(address, cycle, &self.memory);
        match address {
            PORT_DIRECTION => self.write_port(value, self.port, cycle),
            PORT => self.write_port(self.port_direction, value, cycle),
            TED..0xFF20 => {
                let register = usize::from(address - TED);
                let value = if register == ted::KEY_LATCH { self.keys.sample(value) } else { value };
                self.ted.write(register, value, cycle, &self.memory);
            }
            ROM_ON | ROM_OFF => {
                self.ted.select_rom(address == ROM_ON, cycle, &self.memory);
                self.memory.show_rom(address == ROM_ON);
            }
            ..IO | TED.. => self.memory.poke(address, value),
            0xFD00..0xFD10 if address & 3 > ACIA_STATUS => self.acia[usize::from(address & 3)] = value,
            RAM_BANKS if self.config.ram_expansion => {
                self.ted.before_bank_switch(cycle, &self.memory);
                self.memory.select_ram_banks(value, self.ted.rom());
            }
            0xFD40..0xFD60 | 0xFE80..0xFEA0 => {
                let Some(card) = &mut self.sid_card else { return };
                let time = self.ted.time(cycle, &self.memory);
                card.write(address, value, time, self.ted.audio_input());
            }
            0xFD10..0xFD20 if !self.config.c16 => self.user_port = value,
            0xFD30..0xFD40 => self.keys.rows = value,
            DEBUG_TEXT => self.report.debug_text(value),
            DEBUG_EXIT => self.report.debug_exit(value),
            0xFDD0..0xFDE0 if address as u8 & 15 != self.memory.banks() => {
                self.ted.before_bank_switch(cycle, &self.memory);
                self.memory.select_banks(address as u8 & 15, self.ted.rom());
            }
            DRIVE_PORT..TED => {
                let time = self.ted.pin_time(cycle, &self.memory);
                self.connected().write_plug(address, value, time);
            }
            _ => self.memory.write_expansion(address, value),
        }
    }

    fn write_port(&mut self, direction: u8, port: u8, cycle: u64) {
        (self.port_direction, self.port) = (direction, port);
        let pulled = Lines::from_bits_truncate(port | !direction);
        if pulled != self.unit.pulled() {
            let time = self.ted.pin_time(cycle, &self.memory);
            self.connected().pull(pulled, time + CABLE_DELAY);
        }
    }

    fn read_port(&mut self, cycle: u64) -> u8 {
        if self.unit.is_awake() {
            let time = self.ted.pin_time(cycle, &self.memory);
            self.connected().catch_up(time);
            self.polls += 1;
        }
        let outputs = Port::from_bits_retain(self.port | !self.port_direction);
        let low = self.unit.lines() | Lines::from_bits_truncate(outputs.bits());
        let mut inputs = Port::empty();
        inputs.set(Port::CLOCK_IN, !low.contains(Lines::CLOCK));
        inputs.set(Port::DATA_IN, !low.contains(Lines::DATA));
        if !outputs.contains(Port::MOTOR_OFF) && Cassette::is_playing(&self.shelf) {
            self.polls += 1;
            let periods = u128::from(self.ted.time(cycle, &self.memory));
            let micros = periods * 1_000_000 / u128::from(self.config.standard().crystal_hz());
            inputs.set(Port::TAPE_IN, self.cassette.level(&self.shelf, micros as u64, &mut self.report));
        }
        (self.port & self.port_direction | inputs.bits() & !self.port_direction) & !Port::NO_PIN.bits()
    }
}

/// One comparison sets apart both the port at the bottom of memory and everything unusual at its top.
#[inline(always)]
fn is_special(address: u16) -> bool {
    address.wrapping_sub(PORT + 1) >= KERNAL_PAGE - (PORT + 1)
}

impl mos6502::Bus for Bus {
    #[inline(always)]
    fn read(&mut self, address: u16, cycle: u64) -> u8 {
        if is_special(address) { self.read_special(address, cycle) } else { self.memory.read(address) }
    }

    #[inline(always)]
    fn fetch_opcode(&mut self, address: u16, cycle: u64) -> u8 {
        if is_special(address) { self.read_special(address, cycle) } else { self.memory.fetch_opcode(address) }
    }

    /// No read changes anything on this board.
    #[inline(always)]
    fn touch(&mut self, _: u16, _: u64) {}

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8, cycle: u64) {
        if is_special(address) | self.ted.notices(address, cycle) {
            self.write_special(address, value, cycle);
        } else {
            self.memory.poke(address, value);
        }
    }

    #[inline(always)]
    fn deadline(&self) -> u64 {
        self.ted.deadline()
    }

    fn irq_since(&self) -> u64 {
        self.ted.irq_since()
    }
}

impl State for Bus {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"P4BD", 2, |s| {
            sync_fields!(self, s; ted, memory, keys, port_direction, port, acia, user_port, cassette, drive,
                drive_addressed; skip: unit, sid_card, polls, blank_disk, config, shelf, report);
            if s.version() >= 2 {
                self.unit.sync(s);
                s.card(&mut self.sid_card);
            } else {
                // A state of format 1 does not record its hardware, so these are fitted, and as yet unused.
                self.unit.switch_off();
                self.sid_card = self.config.sid_card.then(|| SidCard::new(self.config.standard()));
            }
        });
        self.drive.version = self.unit.model().version();
        self.memory.show_rom(self.ted.rom());
    }
}
