//! The KERNAL's LOAD and SAVE, done in no time.

use arrayvec::ArrayVec;

use super::{IoError, SCREEN, TAPE, serial, status, tape};
use crate::machine::plus4::autostart::Autostart;
use crate::machine::plus4::drive::{DATA, without_drive};
use crate::machine::plus4::firmware::editor;
use crate::machine::plus4::firmware::guest::Guest;
use crate::machine::plus4::firmware::rom::*;
use crate::machine::plus4::memory::Memory;
use crate::media::cbm::program::Program;
use crate::media::cbm::tape::{ABSOLUTE, END_OF_TAPE, Header, RELOCATABLE};
use crate::media::{cbm, source};

const LOAD_CHANNEL: u8 = 0;
const SAVE_CHANNEL: u8 = 1;
/// What a file has for these addresses is dropped.
const IO_AREA: std::ops::Range<u16> = 0xFD00..0xFF40;

/// Where the bytes of a file go.
struct Target {
    at: u16,
    verifying: bool,
    differs: bool,
}

impl Target {
    fn at(g: &Guest, pointer: u16) -> Self {
        Self { at: g.word(pointer), verifying: g.peek(VERIFYING) != 0, differs: false }
    }

    fn put(&mut self, memory: &mut Memory, byte: u8) {
        if self.verifying {
            self.differs |= memory.peek(self.at) != byte;
        } else if !IO_AREA.contains(&self.at) {
            memory.poke(self.at, byte);
        }
        self.at = self.at.wrapping_add(1);
    }
}

/// LOAD, or VERIFY if `VERIFYING` is not 0. Returns to the caller, with the end address in X and Y.
///
/// The original looks at the STOP key before each byte from a drive, so a file that overwrites that vector takes over
/// with the rest of it unread. Should the new routine return, it does so to `resume`, where [`load_more`] is due.
pub fn load(g: &mut Guest, autostart: &mut Autostart, resume: u16) {
    g.poke(STATUS, 0);
    let mut target = Target::at(g, LOAD_ADDRESS);
    let outcome = match g.peek(DEVICE) {
        TAPE => load_tape(g, &mut target),
        ..=SCREEN => Err(IoError::IllegalDevice),
        _ if g.peek(NAME_LENGTH) == 0 => Err(IoError::MissingFileName),
        _ if autostart.takes_own_program() => load_own_program(g, &mut target),
        device => match open_serial(g, device, &mut target) {
            Ok(()) => return receive_file(g, target, resume),
            Err(IoError::FileNotFound) => {
                file_beside(g).ok_or(IoError::FileNotFound).and_then(|file| load_file(g, &file, &mut target))
            }
            Err(error) => Err(error),
        },
    };
    finish(g, &target, outcome);
}

pub fn load_more(g: &mut Guest, resume: u16) {
    receive_file(g, Target::at(g, END_ADDRESS), resume);
}

fn finish(g: &mut Guest, target: &Target, outcome: Result<(), IoError>) {
    if outcome.is_ok() {
        g.add_status(if target.differs { status::MISMATCH } else { 0 });
        g.set_word(END_ADDRESS, target.at);
        [g.cpu.x, g.cpu.y] = target.at.to_le_bytes();
    }
    g.answer(outcome);
    g.cpu.masked = false;
    g.leave();
}

/// Prints the parts if the KERNAL's messages are on.
fn announce(g: &mut Guest, parts: &[&[u8]]) {
    if g.peek(MESSAGES) & 0x80 != 0 {
        for &code in parts.iter().copied().flatten() {
            editor::print(g, code);
        }
    }
}

pub fn announce_search(g: &mut Guest) {
    let name = g.file_name();
    announce(g, &[b"\rSEARCHING ", if name.is_empty() { b"" } else { b"FOR " }, &name]);
}

pub fn announce_load(g: &mut Guest) {
    announce(g, &[if g.peek(VERIFYING) != 0 { b"\rVERIFYING" } else { b"\rLOADING" }]);
}

pub fn announce_save(g: &mut Guest) {
    announce(g, &[b"\rSAVING ", &g.file_name()]);
}

/// The file was found, and says that it belongs at `address`.
fn begin(g: &mut Guest, target: &mut Target, address: u16, absolute: bool) {
    announce_load(g);
    if absolute || g.peek(SECONDARY) & 15 != 0 {
        target.at = address;
    }
    g.set_word(START_ADDRESS, target.at);
}

fn load_own_program(g: &mut Guest, target: &mut Target) -> Result<(), IoError> {
    let file = g.bus.shelf.program.clone().ok_or(IoError::FileNotFound)?;
    announce_search(g);
    load_file(g, file.bytes(), target)
}

/// A program file that comes in parts finds the others in its folder or archive, with or without `.prg`.
fn file_beside(g: &Guest) -> Option<Vec<u8>> {
    let (volume, own) = g.bus.shelf.volume.as_ref().zip(g.bus.shelf.program.as_ref())?;
    let (folder, wanted) = (own.label.rsplit_once('/').map_or("", |(folder, _)| folder), g.file_name());
    let entry = volume.list(folder).into_iter().find(|entry| {
        let name = entry.name.to_ascii_uppercase();
        let is_wanted = |name: &str| cbm::matches(without_drive(&wanted), name.as_bytes());
        !entry.is_folder && (is_wanted(&name) || name.strip_suffix(".PRG").is_some_and(is_wanted))
    })?;
    volume.open(&source::join(folder, &entry.name)).and_then(|file| file.head(0x10002)).ok()
}

fn load_file(g: &mut Guest, file: &[u8], target: &mut Target) -> Result<(), IoError> {
    let program = Program::parse(file).ok_or(IoError::FileNotFound)?;
    begin(g, target, program.address, false);
    g.poke(STATUS, status::END_OF_FILE);
    program.bytes.iter().for_each(|&byte| target.put(&mut g.bus.memory, byte));
    Ok(())
}

fn open_serial(g: &mut Guest, device: u8, target: &mut Target) -> Result<(), IoError> {
    announce_search(g);
    serial::call(g, |drive| drive.begin_load());
    let mut found = load_address(g, device);
    // An original drive ROM has to see the failure for itself, to report it.
    if found.is_err() && serial::call(g, |drive| drive.end_load()) {
        g.poke(STATUS, 0);
        found = load_address(g, device);
    }
    if let Ok(address) = found {
        begin(g, target, address, false);
    }
    if found != Err(IoError::DeviceNotPresent) {
        g.poke(SECONDARY, DATA);
    }
    found.map(drop)
}

/// Opens the file and reads its first two bytes.
fn load_address(g: &mut Guest, device: u8) -> Result<u16, IoError> {
    serial::open(g, device, LOAD_CHANNEL, &g.file_name())?;
    serial::select(g, device, DATA | LOAD_CHANNEL, true)?;
    let address = u16::from_le_bytes([serial::receive(g), serial::receive(g)]);
    if g.peek(STATUS) & status::READ_TIMEOUT == 0 {
        return Ok(address);
    }
    close_loaded_file(g, device);
    Err(IoError::FileNotFound)
}

fn close_loaded_file(g: &mut Guest, device: u8) {
    if !serial::call(g, |drive| drive.answers_at_once()) {
        serial::untalk(g);
    }
    serial::close(g, device, LOAD_CHANNEL);
}

fn receive_file(g: &mut Guest, mut target: Target, resume: u16) {
    let (device, stop) = (g.peek(DEVICE), g.word(STOP_VECTOR));
    let mut ended = g.peek(STATUS) & status::END_OF_FILE != 0;
    // A file that is longer than memory has a loop in it.
    let mut room = 0x10000 - usize::from(target.at);
    let mut cut = false;
    while !ended && room > 0 {
        let mut piece = ArrayVec::<u8, 256>::new();
        let most = room.min(piece.capacity()).min(usize::from((STOP_VECTOR + 1).wrapping_sub(target.at)) + 1);
        serial::call(g, |drive| {
            while !ended && piece.len() < most {
                let sent = drive.receive();
                piece.extend(sent.map(|(byte, _)| byte));
                ended = sent.is_none_or(|(_, last)| last);
                cut = sent.is_none();
            }
        });
        room -= piece.len();
        piece.into_iter().for_each(|byte| target.put(&mut g.bus.memory, byte));
        if !ended && g.word(STOP_VECTOR) != stop {
            g.set_word(END_ADDRESS, target.at);
            return g.call(KSTOP, resume);
        }
    }
    let failed = !ended || serial::call(g, |drive| if drive.answers_at_once() { drive.dos.has_failed() } else { cut });
    g.add_status(status::END_OF_FILE | if failed { status::READ_TIMEOUT } else { 0 });
    close_loaded_file(g, device);
    serial::call(g, |drive| drive.end_load());
    finish(g, &target, Ok(()));
}

/// Reads on to the next header on the tape, or if `named` to the next with the file's name. Its type is left in A.
pub fn find_header(g: &mut Guest, named: bool) {
    let name = if named { g.file_name() } else { ArrayVec::new() };
    let found = tape::find_header(g, &name, |_| true);
    if let Ok(block) = &found {
        announce(g, &[b"\rFOUND ", Header(block).name()]);
        g.cpu.a = g.cpu.test(Header(block).kind());
    }
    g.answer(found.map(drop));
}

fn load_tape(g: &mut Guest, target: &mut Target) -> Result<(), IoError> {
    announce_search(g);
    let block = tape::find_header(g, &g.file_name(), |header| header.is_program())?;
    let header = Header(&block);
    announce(g, &[b"\rFOUND ", header.name()]);
    begin(g, target, header.start(), header.kind() == ABSOLUTE);
    g.poke(TAPE_HAS_TYPE, 0);
    let bus = &mut g.bus;
    let intact = bus.cassette.next_block(&bus.shelf, |bytes, intact| {
        bytes.iter().for_each(|&byte| target.put(&mut bus.memory, byte));
        intact
    });
    target.differs |= intact != Some(true);
    Ok(())
}

/// From the start address up to the end address.
pub fn save(g: &mut Guest) {
    let (range, name) = (g.word(START_ADDRESS)..g.word(END_ADDRESS), g.file_name());
    let (device, secondary) = (g.peek(DEVICE), g.peek(SECONDARY));
    g.poke(STATUS, 0);
    let outcome = match device {
        TAPE => {
            announce_save(g);
            let header = |kind| Header::build(kind, range.start, range.end, &name);
            let bytes: Vec<u8> = range.clone().map(|address| g.peek(address)).collect();
            let blocks =
                [&header(if secondary & 1 == 0 { RELOCATABLE } else { ABSOLUTE }), &bytes[..], &header(END_OF_TAPE)];
            tape::record(g, &blocks[..if secondary & 2 == 0 { 2 } else { 3 }])
        }
        ..=SCREEN => Err(IoError::IllegalDevice),
        _ if name.is_empty() => Err(IoError::MissingFileName),
        _ => serial::open(g, device, SAVE_CHANNEL, &name).and_then(|()| {
            announce_save(g);
            serial::select(g, device, DATA | SAVE_CHANNEL, false)?;
            range.start.to_le_bytes().into_iter().for_each(|byte| serial::send(g, byte));
            range.for_each(|address| serial::send(g, g.peek(address)));
            serial::unlisten(g);
            serial::close(g, device, SAVE_CHANNEL);
            Ok(())
        }),
    };
    g.answer(outcome);
    g.cpu.masked = false;
}
