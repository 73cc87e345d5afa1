//! The parts of the BIOS that are not assembly.

use super::super::bus::Bus;
use crate::cpu::mc6809::{Bus as _, Mc6809, cc};
use crate::media::Kind;
use crate::media::fm7::tape::Reading;

/// Called with X at a request block, whose first byte is the request and whose second receives the status.
pub const ENTRY: u16 = 0xF17D;

const WRITE_TAPE: u8 = 2;
const READ_TAPE: u8 = 3;
const TAPE_ERROR: u8 = 52;
/// What a byte of tape costs. It bounds the host's work in a frame.
const TAPE_BYTE_CYCLES: u64 = 20;

pub enum Outcome {
    Done,
    /// The tape has moved on, but no byte has come yet.
    Again,
    /// It is another request, or the tape has run out.
    Declined,
}

pub fn transfer_tape_byte(cpu: &mut Mc6809, bus: &mut Bus) -> Outcome {
    let [status_at, byte_at] = [1, 2].map(|offset| cpu.x.wrapping_add(offset));
    let request = bus.peek(cpu.x);
    if !matches!(request, READ_TAPE | WRITE_TAPE) {
        return Outcome::Declined;
    }
    cpu.now += TAPE_BYTE_CYCLES * cpu.cycle;
    bus.report.activity = Some(Kind::Tape);
    let mut status = 0;
    if request == WRITE_TAPE {
        status = bus.cassette.write_byte(bus.peek(byte_at), &mut bus.shelf).map_or(TAPE_ERROR, |()| 0);
    } else {
        match bus.cassette.read_byte(&bus.shelf, cpu.now) {
            Reading::Byte(byte) => bus.write(byte_at, byte, cpu.now),
            Reading::Nothing => return Outcome::Again,
            Reading::End => return Outcome::Declined,
        }
    }
    bus.write(status_at, status, cpu.now);
    cpu.set_flag(cc::C, status != 0);
    cpu.set_flag(cc::Z, status == 0);
    Outcome::Done
}
