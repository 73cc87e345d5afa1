//! The drives' built-in DOS, as LISTEN and TALK see it: channels, a command channel, and the errors that it reports.
//!
//! It answers at once. What concerns the drive's own memory and CPU it leaves to [`super::unit`], as a [`Request`].

mod commands;
mod directory;
mod files;
mod records;
#[cfg(test)]
mod tests;

use std::io::Write;

use arrayvec::ArrayVec;
use directory::Listing;
use files::{Reader, Writer};
use records::Records;

use super::unit::Model;
use crate::media::cbm::disk::{Disk, Fault, Format, Place, SECTOR_SIZE, Sector};
use crate::state::{State, Stream, state_enum, state_struct, sync_fields};

const COMMAND_CHANNEL: u8 = 15;
const LONGEST_COMMAND: usize = 58;
/// The high nibble of a secondary address.
pub const DATA: u8 = 0x60;
pub const CLOSE: u8 = 0xE0;
pub const OPEN: u8 = 0xF0;

/// What a command asks of the drive's memory or CPU.
#[derive(Debug, PartialEq, Eq)]
pub enum Request {
    /// A reset, after which the status names the model.
    Identify,
    Read {
        address: u16,
        count: usize,
    },
    Write {
        address: u16,
        bytes: Vec<u8>,
    },
    Execute(u16),
    /// From 0 for U3.
    ExecuteUser(u8),
    ExecuteBuffer(u8),
    /// Pieces of code with their addresses. It starts at the first.
    Utility(Vec<(u16, Vec<u8>)>),
}

/// One of the drive's numbered messages, with the track and sector that it gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Status(u8, Place);

impl Status {
    const OK: Self = Self::code(0);
    const SCRATCHED: u8 = 1;
    const SYNTAX: Self = Self::code(30);
    const UNKNOWN_COMMAND: Self = Self::code(31);
    const WILDCARD: Self = Self::code(33);
    const NO_NAME: Self = Self::code(34);
    const NO_RECORD: Self = Self::code(50);
    const RECORD_OVERFLOW: Self = Self::code(51);
    const TOO_LARGE: Self = Self::code(52);
    const STILL_OPEN: Self = Self::code(60);
    const NOT_FOUND: Self = Self::code(62);
    const EXISTS: Self = Self::code(63);
    const WRONG_TYPE: Self = Self::code(64);
    const NO_BLOCK: u8 = 65;
    const NO_CHANNEL: Self = Self::code(70);
    const VERSION: Self = Self::code(73);
    const NOT_READY: Self = Self::code(74);

    const fn code(number: u8) -> Self {
        Self(number, Place { track: 0, sector: 0 })
    }

    fn text(self, version: &'static str) -> &'static str {
        match self.0 {
            0 => " OK",
            1 => " FILES SCRATCHED",
            20..=29 => "READ ERROR",
            30..=39 => "SYNTAX ERROR",
            50 => " RECORD NOT PRESENT",
            51 => "OVERFLOW IN RECORD",
            52 => "FILE TOO LARGE",
            60 => "WRITE FILE OPEN",
            62 => " FILE NOT FOUND",
            63 => "FILE EXISTS",
            64 => "FILE TYPE MISMATCH",
            65 => "NO BLOCK",
            66 => "ILLEGAL TRACK OR SECTOR",
            70 => "NO CHANNEL",
            72 => "DISK FULL",
            73 => version,
            _ => "DRIVE NOT READY",
        }
    }
}

impl From<Fault> for Status {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::NoSuchSector(place) => Self(66, place),
            Fault::Unreadable(code, place) => Self(code, place),
            Fault::Full => Self::code(72),
        }
    }
}

type Outcome<T = ()> = Result<T, Status>;

#[derive(Clone, Default)]
enum Use {
    #[default]
    Closed,
    Reading(Reader),
    Writing(Writer),
    Listing(Listing),
    /// A buffer for the block commands.
    Direct,
    /// What the command channel has to say.
    Reply,
    Records(Records),
}
state_enum!(Use { 0 => Closed, 1 => Reading(reader), 2 => Writing(writer), 3 => Listing(listing), 4 => Direct, 5 => Reply,
 6 => Records(records) });

#[derive(Clone)]
struct Buffer {
    bytes: Sector,
    /// The bytes from `next` up to `end` are still to be read.
    next: u16,
    end: u16,
}
state_struct!(Buffer { bytes, next, end });

impl Default for Buffer {
    fn default() -> Self {
        Self { bytes: [0; SECTOR_SIZE], next: 0, end: 0 }
    }
}

impl Buffer {
    fn push(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.bytes[usize::from(self.end as u8)] = byte;
            self.end = self.end.wrapping_add(1);
        }
    }

    fn clear(&mut self) {
        (self.next, self.end) = (0, 0);
    }
}

#[derive(Clone, Default)]
struct Channel {
    role: Use,
    buffer: Buffer,
}
state_struct!(Channel { role, buffer });

pub struct Drive {
    channels: [Channel; 16],
    /// The last secondary address.
    secondary: u8,
    /// A name or command as it arrives.
    command: ArrayVec<u8, LONGEST_COMMAND>,
    status: Status,
    /// Which of the drive's buffers each channel has, if it is open for the block commands.
    buffers: [u8; 16],
    /// The text of status 73.
    pub version: &'static str,
    /// What the last command has left to be done.
    pub request: Option<Request>,
    /// Where the last command has left the head.
    pub visited: Option<Place>,
}

impl Default for Drive {
    fn default() -> Self {
        Self::new(Model::default().version())
    }
}

impl Drive {
    pub fn new(version: &'static str) -> Self {
        Self {
            channels: Default::default(),
            secondary: DATA,
            command: ArrayVec::new(),
            status: Status::VERSION,
            buffers: [0; 16],
            version,
            request: None,
            visited: None,
        }
    }

    /// Whether it has done nothing since it was reset.
    pub fn is_fresh(&self) -> bool {
        self.status == Status::VERSION
    }

    pub fn set_status(&mut self, number: u8) {
        self.status = Status::code(number);
    }

    /// The name or command that has arrived so far.
    pub fn command(&self) -> &[u8] {
        &self.command
    }

    /// The channels that are open for the block commands, each with its buffer's number.
    pub fn direct_channels(&self) -> ArrayVec<(usize, u8), 16> {
        let numbered = self.buffers.into_iter().enumerate();
        numbered.filter(|&(channel, _)| matches!(self.channels[channel].role, Use::Direct)).collect()
    }

    pub fn direct_buffer(&mut self, channel: usize) -> &mut Sector {
        &mut self.channels[channel].buffer.bytes
    }

    /// Another disk is in the drive.
    pub fn forget_files(&mut self) {
        self.channels = Default::default();
    }

    /// The secondary address after LISTEN or TALK.
    pub fn select(&mut self, secondary: u8, disk: Option<Disk>) {
        self.secondary = secondary;
        self.command.clear();
        if secondary & 0xF0 == CLOSE {
            let all = secondary & 15 == COMMAND_CHANNEL;
            let Some(mut disk) = disk else { return self.forget_files() };
            for number in (0..COMMAND_CHANNEL).filter(|&number| all || number == secondary & 15) {
                let closed = self.close(number, &mut disk);
                self.note(closed);
            }
        }
    }

    pub fn receive(&mut self, byte: u8, disk: Option<Disk>) {
        if self.takes_command() {
            self.command.try_push(byte).ok();
            return;
        }
        let Channel { role, buffer } = &mut self.channels[usize::from(self.secondary & 15)];
        match (role, disk) {
            (Use::Writing(writer), Some(mut disk)) => {
                let written = writer.put(byte, buffer, &mut disk);
                self.note(written);
            }
            (Use::Records(records), _) => {
                let written = records.put(byte, buffer);
                self.note(written);
            }
            (Use::Direct, _) => {
                buffer.bytes[usize::from(buffer.next as u8)] = byte;
                buffer.next = (buffer.next % 256 + 1) % 256;
            }
            _ => {}
        }
    }

    /// UNLISTEN, at which a name or command takes effect.
    pub fn release(&mut self, disk: Option<Disk>) {
        let (text, number) = (std::mem::take(&mut self.command), self.secondary & 15);
        if self.takes_command() && (number != COMMAND_CHANNEL || !text.is_empty()) {
            self.channels[usize::from(COMMAND_CHANNEL)].role = Use::Closed;
            let outcome = match disk {
                _ if number == COMMAND_CHANNEL => self.execute(&text, disk),
                Some(mut disk) => self.open(number, &text, &mut disk),
                None => Err(Status::NOT_READY),
            };
            self.status = outcome.err().unwrap_or(Status::OK);
        } else if let (Channel { role: Use::Records(records), buffer }, Some(mut disk)) =
            (&mut self.channels[usize::from(number)], disk)
        {
            let written = records.flush(buffer, &mut disk);
            self.note(written);
        }
        self.secondary = DATA | number;
    }

    /// The next byte and whether it is the last, or `None` if the channel has nothing.
    pub fn send(&mut self, disk: Option<&Disk>) -> Option<(u8, bool)> {
        let number = self.secondary & 15;
        if number == COMMAND_CHANNEL && !matches!(self.channels[usize::from(number)].role, Use::Reply) {
            let (status, mut text) = (std::mem::take(&mut self.status), ArrayVec::<u8, 48>::new());
            let Status(number, Place { track, sector }) = status;
            write!(text, "{number:02},{},{track:02},{sector:02}\r", status.text(self.version)).ok();
            self.reply(&text);
        }
        let Channel { role, buffer } = &mut self.channels[usize::from(number)];
        if matches!(role, Use::Records(_)) && Records::is_missing(buffer) {
            self.status = Status::NO_RECORD;
            return Some((b'\r', true));
        }
        if matches!(role, Use::Closed | Use::Writing(_)) || buffer.next >= buffer.end {
            return None;
        }
        let byte = buffer.bytes[usize::from(buffer.next as u8)];
        buffer.next += 1;
        if buffer.next < buffer.end {
            return Some((byte, false));
        }
        let more = match (&mut *role, disk) {
            (Use::Reading(reader), Some(disk)) => reader.refill(buffer, disk),
            (Use::Listing(listing), Some(disk)) => Ok(listing.refill(buffer, disk)),
            (Use::Records(records), Some(disk)) => {
                records.advance(buffer, disk);
                Ok(false)
            }
            (Use::Direct, _) => {
                buffer.next = 0;
                Ok(false)
            }
            _ => {
                *role = Use::Closed;
                Ok(false)
            }
        };
        self.note(more.map(drop));
        Some((byte, more != Ok(true)))
    }

    /// Whether the last thing that it did went wrong.
    pub fn has_failed(&self) -> bool {
        self.status.0 >= 20 && self.status != Status::VERSION
    }

    fn takes_command(&self) -> bool {
        self.secondary & 0xF0 == OPEN || self.secondary & 15 == COMMAND_CHANNEL
    }

    fn note(&mut self, outcome: Outcome) {
        if let Err(status) = outcome {
            self.status = status;
        }
    }

    /// Gives the command channel something to say in place of the status.
    pub fn reply(&mut self, bytes: &[u8]) {
        let channel = &mut self.channels[usize::from(COMMAND_CHANNEL)];
        channel.role = Use::Reply;
        channel.buffer.clear();
        channel.buffer.push(bytes);
    }
}

impl State for Status {
    fn sync(&mut self, s: &mut Stream) {
        self.0.sync(s);
        self.1.sync(s);
    }
}

impl State for Drive {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"DRIV", 2, |s| {
            sync_fields!(self, s; channels, secondary, command, status, buffers @ 2; skip: version, request, visited);
        });
    }
}

/// The image that stands in for a disk when the content has none, so that a program can still save.
pub fn blank_disk() -> Vec<u8> {
    Disk::blank(Format::D64 { tracks: 35 }, b"SAVES")
}

/// A name without the drive number that may come before it.
pub fn without_drive(name: &[u8]) -> &[u8] {
    name.iter().position(|&byte| byte == b':').map_or(name, |colon| &name[colon + 1..])
}
