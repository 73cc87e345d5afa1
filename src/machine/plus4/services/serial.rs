//! The KERNAL's serial bus calls, answered by the one drive.

use super::{IoError, status};
use crate::machine::plus4::drive::{CLOSE, OPEN};
use crate::machine::plus4::firmware::guest::Guest;
use crate::machine::plus4::firmware::rom::*;
use crate::media::Kind;

pub const DRIVE: u8 = 8;

#[derive(Clone, Copy)]
pub enum Call {
    /// LISTEN or TALK.
    Address,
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
        (LISTEN, WIRE_LISTEN, Self::Address),
        (TALK, WIRE_TALK, Self::Address),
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
        Call::Address => address(g, argument),
        Call::Secondary => secondary(g, argument),
        Call::Send => send(g, argument),
        Call::Receive => {
            let byte = receive(g);
            g.cpu.a = g.cpu.test(byte);
        }
        Call::Unlisten => unlisten(g),
        Call::Untalk => g.bus.drive_addressed = false,
    }
    (g.cpu.carry, g.cpu.masked) = (false, false);
}

pub fn address(g: &mut Guest, device: u8) {
    g.bus.drive_addressed = device & 31 == DRIVE;
    if g.bus.drive_addressed {
        g.bus.report.activity = Some(Kind::Disk);
    } else {
        g.add_status(status::NO_DEVICE);
    }
}

pub fn secondary(g: &mut Guest, secondary: u8) {
    if g.bus.drive_addressed {
        let (drive, disk) = g.bus.drive_and_disk();
        drive.select(secondary, disk);
    } else {
        g.add_status(status::NO_DEVICE);
    }
}

pub fn send(g: &mut Guest, byte: u8) {
    if g.bus.drive_addressed {
        let (drive, disk) = g.bus.drive_and_disk();
        drive.receive(byte, disk);
    } else {
        g.add_status(status::NO_DEVICE);
    }
}

pub fn receive(g: &mut Guest) -> u8 {
    let addressed = g.bus.drive_addressed;
    let (drive, disk) = g.bus.drive_and_disk();
    let (byte, bits) = match addressed.then(|| drive.send(disk.as_ref())).flatten() {
        Some((byte, false)) => return byte,
        Some((byte, true)) => (byte, status::END_OF_FILE),
        None => (b'\r', status::END_OF_FILE | status::READ_TIMEOUT),
    };
    g.add_status(bits);
    byte
}

pub fn unlisten(g: &mut Guest) {
    if std::mem::take(&mut g.bus.drive_addressed) {
        let (drive, disk) = g.bus.drive_and_disk();
        drive.release(disk);
        if let Some(what) = drive.unsupported.take() {
            g.bus.report.unsupported(format_args!("{what}"));
            g.bus.report.message(format_args!("This program needs {what}, which is not emulated."));
        }
    }
}

/// Addresses a device and one of its channels.
pub fn select(g: &mut Guest, device: u8, channel: u8) -> Result<(), IoError> {
    address(g, device);
    secondary(g, channel);
    if g.bus.drive_addressed { Ok(()) } else { Err(IoError::DeviceNotPresent) }
}

pub fn open(g: &mut Guest, device: u8, channel: u8, name: &[u8]) -> Result<(), IoError> {
    select(g, device, OPEN | channel)?;
    name.iter().for_each(|&byte| send(g, byte));
    unlisten(g);
    Ok(())
}

pub fn close(g: &mut Guest, device: u8, channel: u8) {
    if select(g, device, CLOSE | channel & 15).is_ok() {
        unlisten(g);
    }
}
