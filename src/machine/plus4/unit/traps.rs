//! What each trap of the drives' built-in ROMs does.

use super::board::{CPU_DIRECTION, CPU_PORT, DISK_VIA, PORTS, ROM_START, SERIAL_VIA};
use super::model::c1541::{self, IDLE, LAST_BYTE, LISTENER, NOTHING_TO_SEND, TALKER, Trap};
use super::model::{Model, c1581};
use super::{Connected, Lines, Power, wire};
use crate::chip::tpi6523::PORT_A;
use crate::chip::{cia8520 as cia, via6522 as via};
use crate::machine::plus4::drive::Drive;
use crate::media::cbm::disk::Format;
use crate::media::cbm::gcr;

const STACK: u16 = 0x0100;
const TRAP_CYCLES: u64 = 12;
/// About what the originals take from the end of a command to the first instruction of the code that it starts.
const PARSING_CYCLES: u64 = 500;
/// The 1551's interrupt is a pulse, which has to be over before the handler is.
const CONTROLLER_CYCLES: u64 = 60;
const GAP_CYCLES: u64 = 500;
/// The 1541's buffer for the disk's map.
const MAP_BUFFER: u8 = 4;

#[rustfmt::skip]
const SETUP_1541: &[(u16, u8)] = &[
    (SERIAL_VIA + via::PORT_B, 0), (SERIAL_VIA + via::DIRECTION_B, 0x1A), (SERIAL_VIA + via::DIRECTION_A, 0xFF),
    (SERIAL_VIA + via::PERIPHERAL, 0x01), (SERIAL_VIA + via::AUXILIARY, 0),
    (SERIAL_VIA + via::ENABLE, 0x7F), (SERIAL_VIA + via::ENABLE, 0x82),
    (DISK_VIA + via::DIRECTION_B, 0x6F), (DISK_VIA + via::PORT_B, 0x60), (DISK_VIA + via::DIRECTION_A, 0),
    (DISK_VIA + via::PERIPHERAL, 0xEC), (DISK_VIA + via::AUXILIARY, 0x41),
    (DISK_VIA + via::T1_LATCH_LOW, 0), (DISK_VIA + via::T1_HIGH, 0x3A),
    (DISK_VIA + via::ENABLE, 0x7F), (DISK_VIA + via::ENABLE, 0xC0),
    (c1541::HEADER_MARK, gcr::HEADER_MARK), (c1541::DATA_MARK, gcr::DATA_MARK), (c1541::UNDER_ATN, 0),
    (c1541::INTERLEAVE, 10), (c1541::RETRIES, 5), (c1541::BUS_ADDRESSES, 0x28), (c1541::BUS_ADDRESSES + 1, 0x48),
    (c1541::BUFFER_TABLE + 1, 3), (c1541::BUFFER_TABLE + 3, 4), (c1541::BUFFER_TABLE + 5, 5),
    (c1541::BUFFER_TABLE + 7, 6), (c1541::BUFFER_TABLE + 9, 7),
];

#[rustfmt::skip]
const SETUP_1551: &[(u16, u8)] = &[
    (CPU_DIRECTION, 0x6F), (CPU_PORT, 0x68), (PORTS + 2, 0x1C), (PORTS + 3, 0), (PORTS + 4, 0), (PORTS + 5, 0x1F),
];

#[rustfmt::skip]
const SETUP_1581: &[(u16, u8)] = &[
    (PORTS + cia::PORT_A, 0x9E), (PORTS + cia::DIRECTION_A, 0x65), (PORTS + cia::PORT_B, 0xD5), (PORTS + cia::DIRECTION_B, 0x3A),
    (PORTS + cia::TIMER_B_LOW, 0x20), (PORTS + cia::TIMER_B_HIGH, 0x4E), (PORTS + cia::CONTROL_B, 0x11),
    (PORTS + cia::INTERRUPTS, 0x7F), (PORTS + cia::INTERRUPTS, 0x9A),
    (c1581::IRQ_VECTOR, c1581::INTERRUPT as u8), (c1581::IRQ_VECTOR + 1, (c1581::INTERRUPT >> 8) as u8),
    (c1581::DIRECTORY_TRACK, 40), (c1581::UNDER_ATN, 0),
];

impl Connected<'_> {
    /// The CPU has stopped at a JAM opcode, which is also how traps are marked.
    #[cold]
    pub(super) fn stopped(&mut self) {
        let at = self.unit.cpu.pc;
        if self.unit.runs_original || at < ROM_START {
            self.slot.report.message(format_args!("The disk drive's program has crashed at ${at:04X}."));
            self.unit.power = Power::Jammed;
            return;
        }
        let number = self.peek(at.wrapping_add(1));
        self.unit.cpu.pc = at.wrapping_add(2);
        self.unit.cpu.now += TRAP_CYCLES;
        let a = self.unit.cpu.a;
        match Trap::numbered(number).unwrap_or(Trap::Unsupported) {
            Trap::Unsupported => self.report_gap(at),
            Trap::Reset => {
                self.unit.board.ram.fill(0);
                self.restart();
            }
            Trap::Restart => self.restart(),
            Trap::Idle => self.idle(at),
            Trap::Role => self.unit.cpu.a = self.role(),
            Trap::Command => self.obey(a),
            Trap::Receive => self.dos.receive(a, self.slot.disk()),
            Trap::Send => self.next_to_send(),
            Trap::Controller => {
                self.unit.cpu.now += CONTROLLER_CYCLES;
                self.run_controller();
            }
            Trap::JobDone => self.finish_job(a),
            Trap::ReadJob => self.unit.cpu.a = self.read_for_job(),
            Trap::Initialise => self.initialise(),
            Trap::Report => self.dos.set_status(10 * (a >> 4) + (a & 15)),
            Trap::DecodeGroup => self.decode_group(),
            Trap::EncodeGroup => self.encode_group(),
            Trap::DecodeBlock => self.decode_block(true),
            Trap::EncodeBlock => self.encode_buffer(true),
            Trap::EncodeBuffer => self.encode_buffer(false),
            Trap::RestoreBlock => self.decode_block(false),
            Trap::HeaderByte => self.unit.cpu.a = self.header_byte(),
            Trap::DecodeHeader => self.decode_header(),
            Trap::EncodeHeader => self.encode_header(),
        }
    }

    /// Gives the chips and the variables what they hold after a reset.
    pub(super) fn set_up(&mut self) {
        let model = self.unit.board.model;
        let track = self.unit.board.head.half_track() / 2 + 1;
        let values = match model {
            Model::C1541 => SETUP_1541,
            Model::C1551 => SETUP_1551,
            Model::C1581 => SETUP_1581,
        };
        for &(address, value) in values {
            self.poke(address, value);
        }
        let firmware = model.firmware();
        self.store(firmware.jobs, &vec![0; firmware.job_count.into()]);
        self.seek(track);
    }

    fn restart(&mut self) {
        self.set_up();
        *self.dos = Drive::new(self.dos.version);
        *self.addressed = false;
        self.unit.start = None;
    }

    fn initialise(&mut self) {
        let place = self.slot.format().unwrap_or(Format::G64).header();
        self.note_disk();
        self.seek(place.track);
        self.note_header(place);
        if let Some(map) = self.slot.disk().and_then(|disk| disk.read(place).ok()) {
            self.store(self.buffer_address(MAP_BUFFER), &map);
        }
    }

    fn role(&self) -> u8 {
        match (*self.addressed, self.unit.talking) {
            (false, _) => 0,
            (true, false) => LISTENER as u8,
            (true, true) => TALKER as u8,
        }
    }

    /// `at` is the trap's own address, from which a sleeping drive goes on.
    fn idle(&mut self, at: u16) {
        if let Some(start) = self.unit.start.take() {
            let cpu = &mut self.unit.cpu;
            let stacked = STACK | u16::from(cpu.s.wrapping_sub(1));
            cpu.s = cpu.s.wrapping_sub(2);
            cpu.pc = start;
            cpu.now += PARSING_CYCLES;
            return self.store(stacked, &(IDLE - 1).to_le_bytes());
        }
        self.unit.cpu.a = self.role();
        let is_wanted = if self.unit.is_parallel() {
            matches!(self.plug().pins(PORT_A), wire::COMMAND..=wire::RECEIVING)
        } else {
            *self.addressed || self.unit.pulled().contains(Lines::ATN)
        };
        if !is_wanted && self.next_job().is_none() {
            self.unit.cpu.pc = at;
            self.fall_asleep();
        }
    }

    fn next_to_send(&mut self) {
        let (byte, state) = match self.dos.send(self.slot.disk().as_ref()) {
            Some((byte, false)) => (byte, 0),
            Some((byte, true)) => (byte, LAST_BYTE),
            None => (b'\r', NOTHING_TO_SEND),
        };
        *self.addressed &= state == 0 || self.unit.is_parallel();
        self.unit.board.worked = true;
        (self.unit.cpu.a, self.unit.cpu.x) = (byte, state as u8);
    }

    /// Returns to the caller.
    fn report_gap(&mut self, address: u16) {
        if std::mem::replace(&mut self.unit.missed, address) != address {
            let report = &mut self.slot.report;
            report.unsupported(format_args!("drive ROM routine at ${address:04X}"));
            report.message(format_args!("The built-in drive ROM has no routine at ${address:04X}; try the original."));
        }
        let stack = self.unit.cpu.s;
        let caller = [1, 2].map(|offset| self.peek(STACK | u16::from(stack.wrapping_add(offset))));
        let cpu = &mut self.unit.cpu;
        cpu.pc = u16::from_le_bytes(caller).wrapping_add(1);
        cpu.s = stack.wrapping_add(2);
        cpu.now += GAP_CYCLES;
    }
}
