//! The board around the Z80: what answers at each address and port.

use arrayvec::ArrayVec;

use super::CLOCK_HZ;
use super::absent::Absent;
use super::cartridge::{KOREAN_PORT, Mapper};
use super::config::{Config, Model};
use super::disk::controller::{self, Controller};
use super::joystick::Ports;
use super::kanji::Kanji;
use super::memory::{Memory, SUBSLOT_REGISTER, Slot};
use super::pac::{self, Pac};
use super::printer::Printer;
use super::tape::Cassette;
use crate::audio::{Sample, Synth};
use crate::chip::psg::{self, Psg};
use crate::chip::rp5c01::Rp5c01;
use crate::chip::scc::{Map, Scc};
use crate::chip::vdp::Vdp;
use crate::chip::y8950::Y8950;
use crate::chip::ym2413::Ym2413;
use crate::cpu::z80;
use crate::machine::report::Report;
use crate::media::Kind;
use crate::media::shelf::{Drive, Shelf};
use crate::state::{State, Stream, sync_fields};

const DEBUG_EXIT: u8 = 0x2D;
const DEBUG_MODE: u8 = 0x2E;
const DEBUG_VALUE: u8 = 0x2F;
const OPLL_ADDRESS: u8 = 0x7C;
const OPLL_DATA: u8 = 0x7D;
/// Its status when read, and its strobe when written.
const PRINTER_CONTROL: u8 = 0x90;
const PRINTER_DATA: u8 = 0x91;
const VDP_FIRST: u8 = 0x98;
const VDP_LAST: u8 = 0x9B;
const PSG_ADDRESS: u8 = 0xA0;
const PSG_WRITE: u8 = 0xA1;
const PSG_READ: u8 = 0xA2;
const PPI_SLOTS: u8 = 0xA8;
const PPI_KEYS: u8 = 0xA9;
const PPI_OUTPUTS: u8 = 0xAA;
const PPI_CONTROL: u8 = 0xAB;
const CLOCK_ADDRESS: u8 = 0xB4;
const CLOCK_DATA: u8 = 0xB5;
/// Its status when read.
const AUDIO_ADDRESS: u8 = 0xC0;
const AUDIO_DATA: u8 = 0xC1;
const KANJI_FIRST: u8 = 0xD8;
const KANJI_LAST: u8 = 0xDB;
const RESET_FLAG: u8 = 0xF4;
const MAPPER_FIRST: u8 = 0xFC;

/// Bits of the PPI's port C, above the keyboard row.
const MOTOR_OFF: u8 = 0x10;
const TAPE_OUTPUT: u8 = 0x20;
const CLICK: u8 = 0x80;
const PRINTER_BUSY: u8 = 0x02;
/// In the PSG's port A: the kana keys are in JIS order.
const JIS_KEYBOARD: u8 = 0x40;
const TAPE_INPUT: u8 = 0x80;

/// Makers of the MSX-DOS 2 cartridge put its bank register at one of these.
const DOS_2_BANK: [u16; 3] = [0x6000, 0x7FF0, 0x7FFE];
/// The PSG answers to no higher address.
const PSG_REGISTERS: u8 = 16;

const MOST_ENTRIES: usize = 64;

/// An I/O access takes effect this many T-states into its cycle, when the strobe falls.
const STROBE_DELAY: u64 = 2;
const PSG_LOUDEST: i32 = 5600;
const CLICK_LEVEL: i32 = 3000;
/// Of a cartridge's 256 levels.
const DAC_STEP: i32 = 64;

pub struct Bus {
    pub memory: Memory,
    pub vdp: Vdp,
    pub ports: Ports,
    pub report: Report,
    pub shelf: Shelf,
    /// A set bit for each key that is down.
    pub keys: [u8; 16],
    pub config: Config,
    pub clock: Rp5c01,
    opll: Option<Ym2413>,
    pac: Pac,
    audio: Option<Y8950>,
    /// When MSX-AUDIO pulls /INT low.
    audio_interrupt: u64,
    absent: Absent,
    pub cassette: Cassette,
    pub printer: Printer,
    pub kanji: Option<Kanji>,
    controller: Option<Controller>,
    psg: Psg,
    psg_address: u8,
    /// The first cartridge's and the second's.
    scc: Option<Scc>,
    second_scc: Option<Scc>,
    opll_address: u8,
    synth: Synth,
    ppi_outputs: u8,
    clock_address: u8,
    /// The MSX2+'s latch that tells a warm start from a cold one.
    reset_flag: u8,
    /// The addresses at which the CPU stops for the machine. It can only where [`Memory`] leaves a fetch to the bus.
    pub breakpoints: Vec<u16>,
    /// Where programs have entered the built-in main ROM in this frame.
    pub entries: ArrayVec<u16, MOST_ENTRIES>,
    /// When the CPU last stopped at a breakpoint, so that it gets past it.
    stopped_at: u64,
    controller_was_read: bool,
}

impl Bus {
    pub fn new(config: Config, memory: Memory, shelf: Shelf) -> Self {
        Self {
            memory,
            vdp: Vdp::new(config.model.vdp(), config.hz50),
            ports: Ports::default(),
            report: Report::default(),
            shelf,
            keys: [0; 16],
            config,
            psg: Psg::new(1, 2, PSG_LOUDEST),
            psg_address: 0,
            scc: config.mapper.has_scc().then(Scc::default),
            second_scc: config.second_mapper.is_some_and(Mapper::has_scc).then(Scc::default),
            opll: config.music.then(Ym2413::default),
            opll_address: 0,
            pac: Pac::default(),
            audio: config.audio.then(Y8950::default),
            audio_interrupt: u64::MAX,
            absent: Absent::default(),
            synth: Synth::new(CLOCK_HZ),
            ppi_outputs: MOTOR_OFF,
            clock: Rp5c01::default(),
            cassette: Cassette::default(),
            printer: Printer::default(),
            kanji: None,
            controller: config.drive.then(|| Controller::new(config.second_drive)),
            clock_address: 0,
            reset_flag: 0xFF,
            breakpoints: Vec::new(),
            entries: ArrayVec::new(),
            stopped_at: 0,
            controller_was_read: false,
        }
    }

    /// Reads memory through the current slots, without touching a device.
    #[inline]
    pub fn peek(&self, address: u16) -> u8 {
        self.memory.read(address).unwrap_or_else(|| self.peek_device(address))
    }

    fn peek_device(&self, address: u16) -> u8 {
        if address == SUBSLOT_REGISTER
            && let Some(subslots) = self.memory.secondary()
        {
            return !subslots;
        }
        if let Some((number, map)) = self.scc_at(address)
            && let Some(scc) = [&self.scc, &self.second_scc][number]
        {
            return scc.read(map, address as u8);
        }
        if self.has_pac_at(address)
            && let Some(byte) = self.pac.read(address, &self.shelf.pool)
        {
            return byte;
        }
        self.memory.read_beside_device(address)
    }

    fn has_pac_at(&self, address: u16) -> bool {
        self.config.music && self.memory.slot_at(address) == Slot::Music
    }

    fn write_pac(&mut self, address: u16, value: u8, time: u64) {
        match address {
            pac::OPLL_ADDRESS => self.output_other(OPLL_ADDRESS, value, time),
            pac::OPLL_DATA => self.output_other(OPLL_DATA, value, time),
            _ => self.pac.write(address, value, &mut self.shelf.pool),
        }
        self.memory.cover_music_rom(self.pac.is_open());
    }

    /// Without the module, nothing answers.
    fn read_audio(&mut self, port: u8, time: u64) -> u8 {
        let Some(audio) = &mut self.audio else { return 0xFF };
        let value = if port == AUDIO_ADDRESS { audio.status(time, &mut self.synth) } else { audio.read() };
        self.audio_interrupt = audio.interrupt_time();
        value
    }

    fn write_audio(&mut self, port: u8, value: u8, time: u64) {
        let Some(audio) = &mut self.audio else { return };
        if port == AUDIO_ADDRESS {
            audio.select(value);
        } else {
            audio.write(value, time, &mut self.synth);
            self.audio_interrupt = audio.interrupt_time();
        }
    }

    /// Writes as the CPU would, as early in this frame as each device allows.
    #[inline]
    pub fn poke(&mut self, address: u16, value: u8) {
        z80::Bus::write(self, address, value, 0);
    }

    /// Video RAM in the order of its chips, with the picture drawn up to `time`.
    #[inline]
    pub fn vram(&mut self, time: u64) -> &mut [u8] {
        self.vdp.vram(time)
    }

    #[inline(never)]
    pub fn note_entry(&mut self, address: u16) {
        if self.memory.has_built_in_bios_at(address) && !self.entries.contains(&address) && !self.entries.is_full() {
            self.entries.push(address);
        }
    }

    fn controller_at(&self, address: u16) -> Option<u16> {
        controller::register_at(address).filter(|_| self.memory.slot_at(address) == Slot::Disk)
    }

    /// The cartridge whose SCC is at `address`, and the layout of its registers.
    fn scc_at(&self, address: u16) -> Option<(usize, Map)> {
        let Slot::Cartridge(number) = self.memory.slot_at(address) else { return None };
        let (start, map) = self.memory.cartridge(number).scc()?;
        (address & 0xF800 == start).then_some((number, map))
    }

    #[cold]
    fn fetch_slowly(&mut self, address: u16, time: u64) -> Option<u8> {
        if self.breakpoints.contains(&address) && self.stopped_at != time {
            self.stopped_at = time;
            return None;
        }
        Some(self.read_device(address, time))
    }

    #[cold]
    fn read_device(&mut self, address: u16, time: u64) -> u8 {
        match (self.controller_at(address), &mut self.controller) {
            (Some(register), Some(controller)) => {
                self.controller_was_read = true;
                controller.read(register, time, &mut self.shelf)
            }
            _ => self.peek(address),
        }
    }

    #[cold]
    fn write_device(&mut self, address: u16, value: u8, time: u64) {
        if address == 0 {
            self.memory.overhear(Mapper::SuperLodeRunner, value);
        }
        if address == SUBSLOT_REGISTER && self.memory.secondary().is_some() {
            return self.memory.select_secondary(value);
        }
        if let (Some(register), Some(controller)) = (self.controller_at(address), &mut self.controller) {
            if controller::is_activity(register) {
                self.report.activity = Some(Kind::Disk);
            }
            return controller.write(register, value, time, &mut self.shelf);
        }
        match (self.memory.slot_at(address), self.scc_at(address)) {
            (_, Some((number, map))) if address < 0xBFFE => {
                if let Some(scc) = if number == 0 { &mut self.scc } else { &mut self.second_scc } {
                    scc.write(map, address as u8, value, time, &mut self.synth);
                }
            }
            (Slot::Cartridge(number), _) if self.memory.cartridge(number).mapper.has_dac_at(address) => {
                self.synth.step(time, DAC_STEP * self.memory.write_dac(number, value))
            }
            (Slot::Cartridge(number), _) => self.memory.write_cartridge(number, address, value),
            (Slot::Dos2, _) if DOS_2_BANK.contains(&address) => self.memory.select_dos_2_bank(value),
            _ if self.has_pac_at(address) => self.write_pac(address, value, time),
            _ => self.memory.write_beside_device(address, value),
        }
    }

    fn read_psg(&mut self, time: u64) -> u8 {
        match usize::from(self.psg_address) {
            psg::PORT_A => {
                let tape = if self.cassette.level(&self.shelf, time) { TAPE_INPUT } else { 0 };
                tape | self.ports.read() | if self.config.japanese { JIS_KEYBOARD } else { 0 }
            }
            register => self.psg.read(register),
        }
    }

    fn write_psg(&mut self, value: u8, time: u64) {
        let register = usize::from(self.psg_address);
        // The board fixes the ports' directions: A in, B out.
        let value = if register == psg::MIXER { value & 0x3F | 0x80 } else { value };
        self.psg.write(register, value, time, &mut self.synth);
        if register == psg::PORT_B {
            self.ports.write(value, time);
        }
    }

    /// What was last written to a register of the MSX-MUSIC chip.
    pub fn opll_register(&self, register: u8) -> u8 {
        self.opll.as_ref().map_or(0, |opll| opll.read(register))
    }

    pub fn switch_motor(&mut self, on: bool, time: u64) {
        self.set_ppi_outputs(if on { self.ppi_outputs & !MOTOR_OFF } else { self.ppi_outputs | MOTOR_OFF }, time);
    }

    fn set_ppi_outputs(&mut self, value: u8, time: u64) {
        let changed = std::mem::replace(&mut self.ppi_outputs, value) ^ value;
        if changed & MOTOR_OFF != 0 {
            self.cassette.set_motor(&self.shelf, value & MOTOR_OFF == 0, time);
        }
        if changed & TAPE_OUTPUT != 0 && value & MOTOR_OFF == 0 {
            self.tape_output(value & TAPE_OUTPUT != 0, time);
        }
        if changed & CLICK != 0 {
            self.synth.step(time, if value & CLICK != 0 { CLICK_LEVEL } else { -CLICK_LEVEL });
        }
    }

    #[inline(never)]
    fn output_other(&mut self, port: u8, value: u8, time: u64) {
        match port {
            KOREAN_PORT => self.memory.overhear(Mapper::Korean90, value),
            DEBUG_EXIT => self.report.debug_exit(value),
            DEBUG_MODE => self.report.debug_mode(value),
            DEBUG_VALUE => self.report.debug_value(value),
            OPLL_ADDRESS => self.opll_address = value,
            OPLL_DATA => {
                if let Some(opll) = &mut self.opll {
                    opll.write(self.opll_address, value, time, &mut self.synth);
                }
            }
            PRINTER_CONTROL => self.strobe_printer(value & 1 != 0),
            PRINTER_DATA => self.printer.data = value,
            PSG_ADDRESS => self.psg_address = value,
            PSG_WRITE if self.psg_address < PSG_REGISTERS => self.write_psg(value, time),
            PPI_SLOTS => self.memory.select_primary(value),
            PPI_OUTPUTS => self.set_ppi_outputs(value, time),
            // Sets or clears one bit of port C. The other kind of control word sets the mode, which never changes.
            PPI_CONTROL if value & 0x80 == 0 => {
                let bit = value >> 1;
                self.set_ppi_outputs(self.ppi_outputs & !(1 << (bit & 7)) | (value & 1) << (bit & 7), time);
            }
            CLOCK_ADDRESS => self.clock_address = value & 15,
            CLOCK_DATA => self.clock.write(self.clock_address.into(), value),
            KANJI_FIRST..=KANJI_LAST => {
                if let Some(kanji) = &mut self.kanji {
                    kanji.write(port, value);
                }
            }
            AUDIO_ADDRESS | AUDIO_DATA => self.write_audio(port, value, time),
            RESET_FLAG => self.reset_flag = value | 0x7F,
            MAPPER_FIRST.. => self.memory.select_segment(usize::from(port - MAPPER_FIRST), value),
            _ => self.absent.access(port, &mut self.report),
        }
    }

    pub fn end_frame(&mut self, time: u64, audio: &mut Vec<Sample>) {
        self.vdp.end_frame();
        self.psg.run_until(time, &mut self.synth);
        for scc in [&mut self.scc, &mut self.second_scc].into_iter().flatten() {
            scc.run_until(time, &mut self.synth);
        }
        if let Some(opll) = &mut self.opll {
            opll.run_until(time, &mut self.synth);
        }
        if let Some(module) = &mut self.audio {
            module.run_until(time, &mut self.synth);
            self.audio_interrupt = module.interrupt_time();
        }
        self.synth.end_frame(time, audio);
        if self.cassette.deck.motor() && self.shelf.in_drive(Drive::Tape).is_some() {
            self.report.activity = Some(Kind::Tape);
        }
        self.clock.run_until(time / CLOCK_HZ);
    }
}

impl z80::Bus for Bus {
    const M1_WAIT: u64 = 1;

    #[inline(always)]
    fn fetch(&mut self, address: u16, time: u64) -> Option<u8> {
        self.memory.read(address).or_else(|| self.fetch_slowly(address, time))
    }

    #[inline(always)]
    fn read(&mut self, address: u16, time: u64) -> u8 {
        self.memory.read(address).unwrap_or_else(|| self.read_device(address, time))
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8, time: u64) {
        if !self.memory.write(address, value) {
            self.write_device(address, value, time);
        }
    }

    #[inline(never)]
    fn input(&mut self, port: u16, time: u64) -> u8 {
        let (port, time) = (port as u8, time + STROBE_DELAY);
        match port {
            VDP_FIRST..=VDP_LAST => self.vdp.read(port, time),
            PSG_READ if self.psg_address < PSG_REGISTERS => self.read_psg(time),
            PPI_SLOTS => self.memory.primary(),
            PPI_KEYS => !self.keys[usize::from(self.ppi_outputs & 15)],
            PPI_OUTPUTS => self.ppi_outputs,
            PRINTER_CONTROL => !PRINTER_BUSY,
            // Without a clock the original disk ROM would stop to ask for the date.
            CLOCK_DATA if self.config.model != Model::Msx1 || self.has_drive() => {
                0xF0 | self.clock.read(self.clock_address.into())
            }
            KANJI_FIRST..=KANJI_LAST if port & 1 != 0 => self.kanji.as_mut().map_or(0xFF, |kanji| kanji.read(port)),
            RESET_FLAG if self.config.model == Model::Msx2Plus => self.reset_flag,
            AUDIO_ADDRESS | AUDIO_DATA => self.read_audio(port, time),
            MAPPER_FIRST.. => self.memory.segment(usize::from(port - MAPPER_FIRST)),
            _ => {
                self.absent.access(port, &mut self.report);
                0xFF
            }
        }
    }

    #[inline(never)]
    fn output(&mut self, port: u16, value: u8, time: u64) {
        let (port, time) = (port as u8, time + STROBE_DELAY);
        match port {
            VDP_FIRST..=VDP_LAST => self.vdp.write(port, value, time),
            _ => self.output_other(port, value, time),
        }
    }

    #[inline(always)]
    fn leap(&mut self, from: u16, to: u16) {
        if self.memory.has_built_in_bios_at(to) && !self.memory.has_built_in_bios_at(from) {
            self.note_entry(to);
        }
    }

    #[inline(always)]
    fn interrupt_time(&self) -> u64 {
        self.vdp.interrupt_time().min(self.audio_interrupt)
    }

    fn take_device_read(&mut self) -> bool {
        std::mem::take(&mut self.controller_was_read)
    }

    fn is_trap(&self, address: u16) -> bool {
        self.memory.rom_at(address).is_some_and(|(_, built_in)| built_in) || self.memory.has_copy_of_bios_at(address)
    }
}

impl State for Bus {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"BORD", 3, |s| {
            sync_fields!(self, s; memory, vdp, ports, keys, psg, psg_address, scc @ card_of_format_1, synth,
                ppi_outputs, clock, clock_address, reset_flag, cassette, controller @ card_of_format_1,
                opll @ card_of_format_1, opll_address, printer, second_scc @ card, audio @ card, pac @ 3, absent @ 3;
                skip: audio_interrupt, kanji, report, shelf, config, breakpoints, entries, stopped_at,
                controller_was_read);
            if s.version() >= 2 {
                s.card_of_format_1(&mut self.kanji);
            }
        });
        let now = self.vdp.frame_times().start;
        s.require(self.psg.is_near(now), "PSG time");
        s.require(self.scc.iter().chain(&self.second_scc).all(|scc| scc.is_near(now)), "SCC time");
        s.require(self.opll.iter().all(|opll| opll.is_near(now)), "OPLL time");
        s.require(self.audio.iter().all(|audio| audio.is_near(now)), "MSX-AUDIO time");
        self.audio_interrupt = self.audio.as_ref().map_or(u64::MAX, Y8950::interrupt_time);
        self.memory.cover_music_rom(self.pac.is_open());
        self.stopped_at = 0;
    }
}
