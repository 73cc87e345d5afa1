//! The KERNAL's serial bus calls, answered by the one drive.

use super::{IoError, status};
use crate::machine::plus4::drive::{CLOSE, OPEN};
use crate::machine::plus4::firmware::guest::Guest;
use crate::machine::plus4::firmware::rom::*;
use crate::machine::plus4::unit::Connected;

pub const DRIVE: u8 = 8;

#[derive(Clone, Copy)]
pub enum Call {
    Listen,
    Talk,
    /// SECOND or TKSA.
    Secondary,
    Send,
    Receive,
    Unlisten,
    Untalk,
}

impl Call {
    /// Each with its entry in the jump table, and the one that leaves a 1551 out.
    pub const ALL: [(u16, u16, Self); 8] = [
        (LISTEN, WIRE_LISTEN, Self::Listen),
        (TALK, WIRE_TALK, Self::Talk),
        (SECOND, WIRE_SECOND, Self::Secondary),
        (TKSA, WIRE_TKSA, Self::Secondary),
        (CIOUT, WIRE_CIOUT, Self::Send),
        (ACPTR, WIRE_ACPTR, Self::Receive),
        (UNLSN, WIRE_UNLSN, Self::Unlisten),
        (UNTLK, WIRE_UNTLK, Self::Untalk),
    ];
}

/// Takes its argument from A, and leaves any result there.
pub fn serve(g: &mut Guest, call: Call) {
    let argument = g.cpu.a;
    match call {
        Call::Listen => drop(expect_answer(g, |drive| drive.address(argument, false))),
        Call::Talk => drop(expect_answer(g, |drive| drive.address(argument, true))),
        Call::Secondary => drop(expect_answer(g, |drive| drive.secondary(argument))),
        Call::Send => send(g, argument),
        Call::Receive => {
            let byte = receive(g);
            g.cpu.a = g.cpu.test(byte);
        }
        Call::Unlisten => unlisten(g),
        Call::Untalk => untalk(g),
    }
    (g.cpu.carry, g.cpu.masked) = (false, false);
}

/// Clears the carry if the current device is a 1551. Asking the KERNAL does not make it one, as a look at its port does.
pub fn is_serial(g: &mut Guest) {
    g.cpu.carry = !(g.peek(DEVICE) == DRIVE && g.bus.unit.is_parallel());
}

pub fn call<T>(g: &mut Guest, call: impl FnOnce(&mut Connected) -> T) -> T {
    g.bus.call_drive(g.cpu.now, call)
}

fn expect_answer(g: &mut Guest, exchange: impl FnOnce(&mut Connected) -> bool) -> Result<(), IoError> {
    if call(g, exchange) {
        return Ok(());
    }
    g.add_status(status::NO_DEVICE);
    Err(IoError::DeviceNotPresent)
}

pub fn send(g: &mut Guest, byte: u8) {
    expect_answer(g, |drive| drive.send(byte)).ok();
}

pub fn receive(g: &mut Guest) -> u8 {
    let (byte, bits) = match call(g, |drive| drive.receive()) {
        Some((byte, false)) => return byte,
        Some((byte, true)) => (byte, status::END_OF_FILE),
        None => (b'\r', status::END_OF_FILE | status::READ_TIMEOUT),
    };
    g.add_status(bits);
    byte
}

pub fn unlisten(g: &mut Guest) {
    call(g, |drive| drive.release(false));
}

pub fn untalk(g: &mut Guest) {
    call(g, |drive| drive.release(true));
}

/// Addresses a device and one of its channels.
pub fn select(g: &mut Guest, device: u8, channel: u8, talk: bool) -> Result<(), IoError> {
    expect_answer(g, |drive| drive.address(device, talk) && drive.secondary(channel))
}

pub fn open(g: &mut Guest, device: u8, channel: u8, name: &[u8]) -> Result<(), IoError> {
    select(g, device, OPEN | channel, false)?;
    name.iter().for_each(|&byte| send(g, byte));
    unlisten(g);
    Ok(())
}

pub fn close(g: &mut Guest, device: u8, channel: u8) {
    if select(g, device, CLOSE | channel & 15, false).is_ok() {
        unlisten(g);
    }
}
