//! The debug ports of Bochs and QEMU, and as much of the first serial port as sends text. They are there only while
//! the console log is on.

use crate::machine::report::Report;

pub const TEXT: u16 = 0xE9;
pub const EXIT: u16 = 0xF4;
pub const COM1: u16 = 0x3F8;
const LINE_CONTROL: u16 = COM1 + 3;
const LINE_STATUS: u16 = COM1 + 5;
pub const COM1_LAST: u16 = COM1 + 7;

/// In the line control: the data port sets the baud rate.
const DIVISOR_LATCH: u8 = 0x80;
const TRANSMITTER_EMPTY: u8 = 0x60;

pub fn read(report: &Report, port: u16) -> u8 {
    match port {
        _ if !report.console => 0xFF,
        // By this a program knows that the port is there.
        TEXT => TEXT as u8,
        LINE_CONTROL => report.debug_device.mode,
        LINE_STATUS => TRANSMITTER_EMPTY,
        _ => 0,
    }
}

pub fn write(report: &mut Report, port: u16, byte: u8) {
    match port {
        TEXT => report.debug_text(byte),
        EXIT => report.debug_exit(byte),
        COM1 if report.debug_device.mode & DIVISOR_LATCH == 0 => report.debug_text(byte),
        LINE_CONTROL if report.console => report.debug_device.mode = byte,
        _ => {}
    }
}
