//! Logical files and the current input and output channels.

use super::editor;
use super::rom::*;
use crate::machine::plus4::drive::DATA;
use crate::machine::plus4::firmware::guest::Guest;
use crate::machine::plus4::services::{IoError, KEYBOARD, RS232, SCREEN, TAPE, serial, status, tape};
use crate::media::cbm::tape::{BUFFER_BLOCK, END_OF_TAPE, FILE_DATA, FILE_HEADER, Header};

const MOST_FILES: u8 = 10;
const TAPE_BUFFER_SIZE: u8 = BUFFER_BLOCK as u8 - 1;

type Outcome = Result<(), IoError>;

fn find(g: &Guest, number: u8) -> Option<u16> {
    (0..g.peek(FILE_COUNT).min(MOST_FILES).into()).find(|index| g.peek(FILE_NUMBERS + index) == number)
}

/// Makes a file's number, device and secondary address the current ones, and returns the last two.
fn recall(g: &mut Guest, index: u16) -> (u8, u8) {
    for (table, current) in [(FILE_NUMBERS, FILE_NUMBER), (FILE_DEVICES, DEVICE), (FILE_SECONDARIES, SECONDARY)] {
        g.poke(current, g.peek(table + index));
    }
    (g.peek(DEVICE), g.peek(SECONDARY))
}

pub fn open(g: &mut Guest) -> Outcome {
    let (number, count) = (g.peek(FILE_NUMBER), g.peek(FILE_COUNT));
    g.poke(STATUS, 0);
    if find(g, number).is_some() {
        return Err(IoError::FileOpen);
    }
    if count >= MOST_FILES {
        return Err(IoError::TooManyFiles);
    }
    let (device, secondary, name) = (g.peek(DEVICE), g.peek(SECONDARY) | DATA, g.file_name());
    for (table, value) in [(FILE_NUMBERS, number), (FILE_DEVICES, device), (FILE_SECONDARIES, secondary)] {
        g.poke(table + u16::from(count), value);
    }
    g.poke(FILE_COUNT, count + 1);
    g.poke(SECONDARY, secondary);
    match device {
        KEYBOARD | SCREEN => Ok(()),
        RS232 if g.bus.config.c16 => Err(IoError::DeviceNotPresent),
        RS232 => Ok(()),
        TAPE if secondary & 15 == 0 => {
            g.poke(TAPE_INDEX, TAPE_BUFFER_SIZE);
            tape::find_header(g, &name, |header| header.kind() == FILE_HEADER).map(drop)
        }
        TAPE => {
            g.poke(TAPE_INDEX, 0);
            tape::record(g, &[&Header::build(FILE_HEADER, 0, 0, &name)])
        }
        _ => send_name(g),
    }
}

/// Opens the current file's channel on its serial device, if it has both a channel and a name.
pub fn send_name(g: &mut Guest) -> Outcome {
    let (device, secondary, name) = (g.peek(DEVICE), g.peek(SECONDARY), g.file_name());
    if secondary >= 0x80 || name.is_empty() { Ok(()) } else { serial::open(g, device, secondary & 15, &name) }
}

/// Takes a file off the tables, and returns its device and secondary address.
fn forget(g: &mut Guest, index: u16) -> (u8, u8) {
    let recalled = recall(g, index);
    let last = g.peek(FILE_COUNT).min(MOST_FILES) - 1;
    for table in [FILE_NUMBERS, FILE_DEVICES, FILE_SECONDARIES] {
        g.poke(table + index, g.peek(table + u16::from(last)));
    }
    g.poke(FILE_COUNT, last);
    recalled
}

/// CLOSE with the carry set, which does not tell a drive that its command channel is closed. CLRCHN leaves the carry
/// so, and loaders count on that once their code has taken the drive over.
pub fn close_but_for_commands(g: &mut Guest, number: u8) -> Outcome {
    let is_for_commands =
        |&index: &u16| g.peek(FILE_DEVICES + index) >= serial::DRIVE && g.peek(FILE_SECONDARIES + index) & 15 == 15;
    let Some(index) = find(g, number).filter(is_for_commands) else { return close(g, number) };
    forget(g, index);
    Ok(())
}

pub fn close(g: &mut Guest, number: u8) -> Outcome {
    let Some(index) = find(g, number) else { return Ok(()) };
    let (device, secondary) = forget(g, index);
    if device > SCREEN && secondary < 0x80 {
        serial::close(g, device, secondary);
    } else if device == TAPE && secondary & 15 != 0 {
        put_on_tape(g, 0)?;
        write_tape_buffer(g)?;
        if secondary & 15 == 2 {
            tape::record(g, &[&Header::build(END_OF_TAPE, 0, 0, &[])])?;
        }
    }
    Ok(())
}

fn select(g: &mut Guest, number: u8, writing: bool) -> Outcome {
    g.poke(STATUS, 0);
    let index = find(g, number).ok_or(IoError::FileNotOpen)?;
    match recall(g, index) {
        (KEYBOARD, _) | (TAPE, DATA) if writing => return Err(IoError::NotOutputFile),
        (TAPE, secondary) if !writing && secondary != DATA => return Err(IoError::NotInputFile),
        (..=SCREEN, _) => {}
        (device, secondary) => serial::select(g, device, if secondary < 0x80 { secondary } else { DATA }, !writing)?,
    }
    g.poke(if writing { OUTPUT_DEVICE } else { INPUT_DEVICE }, g.peek(DEVICE));
    Ok(())
}

pub fn select_input(g: &mut Guest, number: u8) -> Outcome {
    select(g, number, false).inspect_err(|_| deselect(g))
}

pub fn select_output(g: &mut Guest, number: u8) -> Outcome {
    select(g, number, true).inspect_err(|_| deselect(g))
}

pub fn deselect(g: &mut Guest) {
    if g.peek(OUTPUT_DEVICE) > SCREEN {
        serial::unlisten(g);
    }
    if g.peek(INPUT_DEVICE) > SCREEN {
        serial::untalk(g);
    }
    g.poke(OUTPUT_DEVICE, SCREEN);
    g.poke(INPUT_DEVICE, KEYBOARD);
}

/// CHROUT. Returns the cycles that it takes.
pub fn put(g: &mut Guest, byte: u8) -> u32 {
    match g.peek(OUTPUT_DEVICE) {
        SCREEN => return editor::print_and_log(g, byte),
        KEYBOARD | RS232 => {}
        TAPE => drop(put_on_tape(g, byte)),
        _ => serial::send(g, byte),
    }
    40
}

/// CHRIN, once any editing is over.
pub fn get(g: &mut Guest) -> u8 {
    match g.peek(INPUT_DEVICE) {
        KEYBOARD => editor::input::next(g),
        SCREEN => editor::input::next_on_screen(g),
        TAPE => get_from_tape(g),
        RS232 => 0,
        _ if g.peek(STATUS) != 0 => b'\r',
        _ => serial::receive(g),
    }
}

fn put_on_tape(g: &mut Guest, byte: u8) -> Outcome {
    if g.peek(TAPE_INDEX) >= TAPE_BUFFER_SIZE {
        write_tape_buffer(g)?;
    }
    let index = g.peek(TAPE_INDEX);
    g.poke(TAPE_BUFFER + u16::from(index), byte);
    g.poke(TAPE_INDEX, index + 1);
    Ok(())
}

fn write_tape_buffer(g: &mut Guest) -> Outcome {
    let mut block = [FILE_DATA; BUFFER_BLOCK];
    block[1..].copy_from_slice(&g.bytes(TAPE_BUFFER, TAPE_BUFFER_SIZE));
    g.poke(TAPE_INDEX, 0);
    tape::record(g, &[&block])
}

/// A zero ends the file, and is looked for a byte ahead.
fn get_from_tape(g: &mut Guest) -> u8 {
    let byte = peek_tape(g);
    if byte != 0 {
        g.poke(TAPE_INDEX, g.peek(TAPE_INDEX) + 1);
    }
    if peek_tape(g) == 0 {
        g.add_status(status::END_OF_FILE);
    }
    byte
}

fn peek_tape(g: &mut Guest) -> u8 {
    if g.peek(TAPE_INDEX) >= TAPE_BUFFER_SIZE {
        let block = tape::next_buffered(g).flatten().filter(|block| block[0] == FILE_DATA);
        tape::fill_buffer(g, &block.unwrap_or([0; BUFFER_BLOCK]));
        g.poke(TAPE_INDEX, 0);
    }
    g.peek(TAPE_BUFFER + u16::from(g.peek(TAPE_INDEX)))
}
