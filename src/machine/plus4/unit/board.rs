//! The drives' wiring.
//!
//! | | 1541 | 1551 | 1581 |
//! |---|---|---|---|
//! | RAM | 2K | 2K | 8K |
//! | The computer | a VIA at $1800 | a triple port at $4000 | a CIA at $4000 |
//! | The disk | a VIA at $1C00 | the CPU's port, and the triple port's B | a WD1772 at $6000 |
//! | IRQ | both VIAs | a pulse every 10 ms | the CIA |
//! | ROM | 16K, from $8000 twice | 16K, from $8000 twice | 32K |

use std::sync::LazyLock;

use bitflags::bitflags;

use super::Slot;
use super::head::{Controls, Head};
use super::model::Model;
use crate::chip::cia8520::{self as cia, Cia};
use crate::chip::fdc::{self, Fdc};
use crate::chip::tpi6523::{self as tpi, Tpi};
use crate::chip::via6522::{self as via, Via};
use crate::cpu::mos6502::NEVER;
use crate::media::cbm::disk::{Format, SECTOR_SIZE};
use crate::media::floppy::Floppy;
use crate::media::shelf::Drive;
use crate::state::{State, Stream, state_flags, sync_fields};

pub const ROM_START: u16 = 0x8000;
pub const ROM_SIZE: usize = 0x8000;
pub const RAM_SIZE: usize = 0x2000;

pub const SERIAL_VIA: u16 = 0x1800;
pub const DISK_VIA: u16 = 0x1C00;
pub const PORTS: u16 = 0x4000;
const SERIAL_PORT_1541: u16 = SERIAL_VIA + via::PORT_B;
const SERIAL_PORT_1581: u16 = PORTS + cia::PORT_B;
const CONTROLLER: u16 = 0x6000;
pub const CPU_DIRECTION: u16 = 0;
pub const CPU_PORT: u16 = 1;

/// The bits of the port that runs the mechanism, which the 1541 and the 1551 have alike.
pub mod mechanism {
    pub const PHASE: u8 = 0x03;
    pub const MOTOR: u8 = 0x04;
    pub const LIGHT: u8 = 0x10;
    pub const ZONE: u8 = 0x60;
    pub const ZONE_SHIFT: u8 = 5;
    /// No sync mark on the 1541; on the 1551, a byte has been ready since the triple port was last selected.
    pub const HEAD: u8 = 0x80;
}

/// The bits of the serial port, which the 1541 and the 1581 have alike.
mod serial {
    pub const DATA_IN: u8 = 0x01;
    pub const DATA_OUT: u8 = 0x02;
    pub const CLOCK_IN: u8 = 0x04;
    pub const CLOCK_OUT: u8 = 0x08;
    pub const ATN_GATE: u8 = 0x10;
    /// On the 1541 this is one of the jumpers that make it unit 8.
    pub const WRITABLE: u8 = 0x40;
    pub const ATN_IN: u8 = 0x80;
}

/// The bits of port C at each end of the 1551's cable.
pub mod parallel {
    pub const STATUS: u8 = 0x03;
    pub const DRIVE_ACK: u8 = 0x08;
    pub const READING: u8 = 0x10;
    pub const NO_SYNC: u8 = 0x40;
    pub const DRIVE_DAV: u8 = 0x80;
    pub const COMPUTER_DAV: u8 = 0x40;
    pub const COMPUTER_ACK: u8 = 0x80;
}

/// The bits of the 1581's port A.
const SIDE: u8 = 0x01;
const NOT_READY: u8 = 0x02;
const MOTOR_OFF: u8 = 0x04;
const SAME_DISK: u8 = 0x80;
const FIRST_READ_COMMAND: u8 = 0x80;

/// The 1551's timer, in cycles.
const PULSE_PERIOD: u64 = 20_000;
const PULSE_LENGTH: u64 = 50;

static D81: LazyLock<Floppy> = LazyLock::new(|| Floppy::plain(Format::D81.size() * SECTOR_SIZE, 2, 10, 512));

bitflags! {
    /// The lines of the serial bus that are pulled low.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Lines: u8 {
        const DATA = 1;
        const CLOCK = 1 << 1;
        const ATN = 1 << 2;
    }
}
state_flags!(Lines);

/// The computer's ends of both cables.
#[derive(Clone, Copy)]
pub struct Cables {
    pub pulled: Lines,
    /// The chip in the 1551's plug.
    pub plug: Tpi,
}

impl Default for Cables {
    /// As the KERNAL sets them up.
    fn default() -> Self {
        let dav = parallel::COMPUTER_DAV;
        Self { pulled: Lines::empty(), plug: Tpi { latches: [0, 0, dav], directions: [0xFF, 0, dav] } }
    }
}

pub struct Board {
    pub model: Model,
    pub ram: [u8; RAM_SIZE],
    pub rom: [u8; ROM_SIZE],
    pub cables: Cables,
    pub head: Head,
    serial_via: Via,
    disk_via: Via,
    cpu_port: [u8; 2],
    tpi: Tpi,
    cia: Cia,
    fdc: Fdc,
    /// The 1581's latch, which a step of the head clears.
    disk_changed: bool,
    pub irq_since: u64,
    /// The CPU has moved the head, or taken a byte from the disk or given it one.
    pub worked: bool,
    /// The 1541's head has completed a byte, which sets the CPU's V flag.
    byte_signal: bool,
    /// What [`Self::settle`] last gave as the next event, unless something has happened since that could move it.
    next_event: u64,
    /// [`super::bus::Bus::is_steady`] for the last stretch, which is only a hint of whether the CPU waits.
    pub was_steady: bool,
}

impl Board {
    /// A shorter ROM repeats.
    pub fn new(model: Model, rom: &[u8], cables: Cables) -> Self {
        Self {
            model,
            ram: [0; RAM_SIZE],
            rom: rom
                .repeat(ROM_SIZE / rom.len())
                .try_into()
                .expect("the size of a drive's ROM is checked with its hash"),
            cables,
            head: Head::default(),
            serial_via: Via::default(),
            disk_via: Via::default(),
            cpu_port: [0; 2],
            tpi: Tpi::default(),
            cia: Cia::default(),
            fdc: Fdc::default(),
            disk_changed: true,
            irq_since: NEVER,
            worked: false,
            byte_signal: false,
            next_event: 0,
            was_steady: false,
        }
    }

    pub fn ram_size(&self) -> u16 {
        if self.model == Model::C1581 { 0x2000 } else { 0x0800 }
    }

    /// The head's time.
    pub fn quarters(&self, cycle: u64) -> u64 {
        if self.model == Model::C1541 { 4 * cycle } else { 2 * cycle }
    }

    /// The serial lines that are low. A gate pulls DATA as soon as ATN falls, until the drive's program takes over.
    #[inline]
    pub fn lines(&self) -> Lines {
        let mut lines = self.cables.pulled;
        let atn = lines.contains(Lines::ATN);
        let (port, gate) = match self.model {
            Model::C1541 => {
                let port = self.serial_via.pins(via::PORT_B);
                (port, atn != (port & serial::ATN_GATE != 0))
            }
            Model::C1581 => {
                let port = self.cia.pins(cia::PORT_B);
                (port, atn && port & serial::ATN_GATE != 0)
            }
            Model::C1551 => return lines,
        };
        if gate || port & serial::DATA_OUT != 0 {
            lines |= Lines::DATA;
        }
        if port & serial::CLOCK_OUT != 0 {
            lines |= Lines::CLOCK;
        }
        lines
    }

    pub fn pull(&mut self, pulled: Lines) {
        let atn = pulled.contains(Lines::ATN);
        if atn != self.cables.pulled.contains(Lines::ATN) {
            self.unsettle();
            self.serial_via.ca1_edge(atn);
            if atn {
                self.cia.flag();
            }
        }
        self.cables.pulled = pulled;
    }

    /// A register of the chip in the 1551's plug.
    pub fn read_plug(&self, register: u16) -> u8 {
        let control = self.tpi.pins(tpi::PORT_C);
        let handshake = control << 4 & parallel::COMPUTER_ACK | control >> 1 & parallel::COMPUTER_DAV;
        self.cables.plug.read(register, [self.tpi.pins(tpi::PORT_A), control & parallel::STATUS, handshake])
    }

    pub fn motor_is_on(&self) -> bool {
        if self.model == Model::C1581 { self.cia.pins(cia::PORT_A) & MOTOR_OFF == 0 } else { self.head.is_turning() }
    }

    pub fn swap_disk(&mut self, cycle: u64) {
        self.disk_changed = true;
        self.head.swap_disk(self.quarters(cycle));
    }

    /// Makes the next [`Self::settle`] look at the chips afresh.
    pub fn unsettle(&mut self) {
        (self.next_event, self.was_steady) = (0, false);
    }

    /// Brings the chips up to `cycle`. Returns the next cycle at which they could change what the CPU does, and
    /// whether its V flag is to be set.
    #[inline]
    pub fn settle(&mut self, cycle: u64, slot: &mut Slot) -> (u64, bool) {
        if cycle < self.next_event { (self.next_event, false) } else { self.run_chips(cycle, slot) }
    }

    #[inline(never)]
    fn run_chips(&mut self, cycle: u64, slot: &mut Slot) -> (u64, bool) {
        let (irq, next) = match self.model {
            Model::C1541 => {
                self.serial_via.ring(cycle);
                self.disk_via.ring(cycle);
                let mut next = self.serial_via.next_event().min(self.disk_via.next_event());
                if self.head.is_turning() && self.disk_via.ca2() {
                    self.complete_bytes(cycle, slot);
                    next = next.min(self.head.next_byte().div_ceil(4));
                }
                (self.serial_via.irq() || self.disk_via.irq(), next)
            }
            Model::C1551 => {
                let phase = cycle % PULSE_PERIOD;
                (phase < PULSE_LENGTH, cycle - phase + if phase < PULSE_LENGTH { PULSE_LENGTH } else { PULSE_PERIOD })
            }
            Model::C1581 => {
                self.cia.run_until(cycle);
                (self.cia.irq(), self.cia.next_event())
            }
        };
        self.irq_since = if irq { self.irq_since.min(cycle) } else { NEVER };
        self.next_event = next;
        (next, std::mem::take(&mut self.byte_signal))
    }

    /// The next event, but for bytes from the disk that only set V.
    pub fn next_interrupt(&self) -> u64 {
        if self.model == Model::C1541 && !self.disk_via.ca1_interrupts() {
            self.serial_via.next_event().min(self.disk_via.next_event())
        } else {
            self.next_event
        }
    }

    #[inline]
    fn turn(&mut self, cycle: u64, slot: &mut Slot) {
        self.complete_bytes(cycle, slot);
        self.head.begin_byte(self.quarters(cycle), slot);
    }

    #[inline]
    fn complete_bytes(&mut self, cycle: u64, slot: &mut Slot) {
        if self.head.complete_bytes(self.quarters(cycle), slot) && self.model == Model::C1541 && self.disk_via.ca2() {
            self.byte_signal = true;
            self.disk_via.ca1_edge(false);
        }
    }

    #[inline]
    fn serial_inputs(&self) -> u8 {
        let lines = self.lines();
        let bit = |line, bit: u8| if lines.contains(line) { bit } else { 0 };
        let high = if self.model == Model::C1541 {
            serial::DATA_OUT | serial::CLOCK_OUT | serial::ATN_GATE
        } else {
            serial::WRITABLE
        };
        high | bit(Lines::DATA, serial::DATA_IN) | bit(Lines::CLOCK, serial::CLOCK_IN) | bit(Lines::ATN, serial::ATN_IN)
    }

    fn mechanism_inputs(&self, head: bool, cycle: u64) -> u8 {
        let dark = self.head.sensor_is_dark(self.quarters(cycle));
        !(u8::from(dark) * mechanism::LIGHT) & !(u8::from(!head) * mechanism::HEAD)
    }

    fn control_head(&mut self, slot: &mut Slot) {
        let (port, writing, byte) = if self.model == Model::C1541 {
            (self.disk_via.pins(via::PORT_B), !self.disk_via.cb2(), self.disk_via.pins(via::PORT_A))
        } else {
            let [direction, port] = self.cpu_port;
            (port | !direction, self.tpi.pins(tpi::PORT_C) & parallel::READING == 0, self.tpi.pins(tpi::PORT_B))
        };
        let (phase, zone) = (port & mechanism::PHASE, (port & mechanism::ZONE) >> mechanism::ZONE_SHIFT);
        let controls = Controls { phase, motor: port & mechanism::MOTOR != 0, zone, writing, byte };
        self.worked |= self.head.control(controls, slot);
    }

    fn read_1541(&mut self, address: u16, cycle: u64, slot: &mut Slot) -> u8 {
        let is_port_b = address & 15 == via::PORT_B;
        match address & 0x1C00 {
            ..0x0800 => self.ram[usize::from(address & 0x07FF)],
            SERIAL_VIA if is_port_b => self.serial_via.read(address, self.serial_inputs(), cycle),
            SERIAL_VIA => self.serial_via.read(address, 0xFF, cycle),
            DISK_VIA => {
                if is_port_b {
                    self.turn(cycle, slot)
                } else {
                    self.complete_bytes(cycle, slot)
                }
                self.worked |= address & 15 == via::PORT_A;
                let input =
                    if is_port_b { self.mechanism_inputs(!self.head.is_in_sync(), cycle) } else { self.head.byte_read };
                self.disk_via.read(address, input, cycle)
            }
            _ => (address >> 8) as u8,
        }
    }

    fn read_1551(&mut self, address: u16, cycle: u64, slot: &mut Slot) -> u8 {
        let [direction, port] = self.cpu_port;
        match address {
            CPU_DIRECTION => direction,
            CPU_PORT => {
                self.turn(cycle, slot);
                port & direction | self.mechanism_inputs(self.head.ready, cycle) & !direction
            }
            _ if address < PORTS => self.ram[usize::from(address & 0x07FF)],
            _ => {
                self.turn(cycle, slot);
                let (plug, register) = (self.cables.plug, usize::from(address & 7));
                self.head.ready = false;
                self.worked |= register == tpi::PORT_B;
                let handshake = plug.pins(tpi::PORT_C);
                let mut control = plug.pins(tpi::PORT_B) & parallel::STATUS | parallel::READING;
                control |= handshake << 1 & parallel::DRIVE_DAV | handshake >> 4 & parallel::DRIVE_ACK;
                control |= u8::from(!self.head.is_in_sync()) * parallel::NO_SYNC;
                self.tpi.read(address, [plug.pins(tpi::PORT_A), self.head.byte_read, control])
            }
        }
    }

    fn read_1581(&mut self, address: u16, cycle: u64, slot: &mut Slot) -> u8 {
        match address {
            ..PORTS => self.ram[usize::from(address) % RAM_SIZE],
            PORTS..CONTROLLER if address & 15 == cia::PORT_A => {
                let ready = self.motor_is_on() && self.disk_1581(cycle, slot).is_some();
                let input = u8::from(!ready) * NOT_READY + u8::from(!self.disk_changed) * SAME_DISK;
                self.cia.read(address, input, cycle)
            }
            PORTS..CONTROLLER => self.cia.read(address, self.serial_inputs(), cycle),
            _ => {
                self.worked = true;
                self.fdc.read(address as u8, cycle / 2, self.disk_1581(cycle, slot))
            }
        }
    }

    fn disk_1581<'a>(&self, cycle: u64, slot: &'a mut Slot) -> Option<fdc::Disk<'a>> {
        let present = slot.format() == Some(Format::D81) && !self.head.is_swapping(self.quarters(cycle));
        present.then(|| fdc::Disk { floppy: &D81, shelf: slot.shelf, drive: Drive::A })
    }

    /// The 1551's triple port also shows the head.
    pub fn shows_only_the_plug(&self, address: u16) -> bool {
        self.model == Model::C1551 && address >= PORTS && !self.head.is_turning()
    }

    /// The short way to what loaders read most, and which changes nothing.
    #[inline]
    pub fn read_serial_port(&self, address: u16) -> Option<u8> {
        match (self.model, address) {
            (Model::C1541, SERIAL_PORT_1541) => Some(self.serial_via.port(via::PORT_B, self.serial_inputs())),
            (Model::C1581, SERIAL_PORT_1581) => Some(self.cia.port(cia::PORT_B, self.serial_inputs())),
            _ => None,
        }
    }

    #[inline]
    pub fn read(&mut self, address: u16, cycle: u64, slot: &mut Slot) -> u8 {
        if self.irq_since != NEVER || address & 15 > cia::PORT_B {
            self.unsettle();
        }
        match self.model {
            _ if address >= ROM_START => self.rom[usize::from(address) % ROM_SIZE],
            Model::C1541 => self.read_1541(address, cycle, slot),
            Model::C1551 => self.read_1551(address, cycle, slot),
            Model::C1581 => self.read_1581(address, cycle, slot),
        }
    }

    pub fn write(&mut self, address: u16, value: u8, cycle: u64, slot: &mut Slot) {
        self.unsettle();
        match (self.model, address) {
            (_, ROM_START..) => {}
            (Model::C1541, _) => match address & 0x1C00 {
                ..0x0800 => self.ram[usize::from(address & 0x07FF)] = value,
                SERIAL_VIA => self.serial_via.write(address, value, cycle),
                DISK_VIA => {
                    self.turn(cycle, slot);
                    self.disk_via.write(address, value, cycle);
                    self.control_head(slot);
                }
                _ => {}
            },
            (Model::C1551, CPU_DIRECTION | CPU_PORT) => {
                self.turn(cycle, slot);
                self.cpu_port[usize::from(address)] = value;
                self.control_head(slot);
            }
            (Model::C1551, PORTS..) => {
                self.turn(cycle, slot);
                self.head.ready = false;
                self.tpi.write(address, value);
                self.control_head(slot);
            }
            (_, ..PORTS) => self.ram[usize::from(address % self.ram_size())] = value,
            (Model::C1581, ..CONTROLLER) => {
                self.cia.write(address, value, cycle);
                self.fdc.side = self.cia.pins(cia::PORT_A) & SIDE;
            }
            (Model::C1581, _) => {
                let disk = self.disk_1581(cycle, slot);
                let is_command = address & 3 == 0;
                self.disk_changed &= !(is_command && value < FIRST_READ_COMMAND && disk.is_some());
                // The WD1772 has no side to compare, and uses that bit of a sector command for precompensation.
                let value = if is_command && (0x80..0xC0).contains(&value) { value & !0x02 } else { value };
                self.fdc.write(address as u8, value, cycle / 2, disk);
            }
        }
    }
}

impl State for Board {
    fn sync(&mut self, s: &mut Stream) {
        self.cables.pulled.sync(s);
        self.cables.plug.sync(s);
        sync_fields!(self, s; model, ram, head, serial_via, disk_via, cpu_port, tpi, cia, fdc, disk_changed, irq_since,
            byte_signal; skip: rom, cables, worked, next_event, was_steady);
        if s.loading() {
            self.unsettle();
        }
    }
}
