//! IOINIT, RAMTAS and CINT: what the hardware and the system variables hold after a reset.

use arrayvec::ArrayVec;

use super::editor;
use super::rom::*;
use crate::machine::plus4::firmware::guest::Guest;
use crate::machine::plus4::services::SCREEN;

const FUNCTION_KEYS: [&[u8]; 8] =
    [b"GRAPHIC", b"DLOAD\"", b"DIRECTORY\r", b"SCNCLR\r", b"DSAVE\"", b"RUN\r", b"LIST\r", b"HELP\r"];
const MACRO_ROOM: usize = 128;
/// The luminance that goes with each colour key.
const LUMINANCES: [u8; 16] = [0, 7, 3, 6, 4, 3, 4, 7, 4, 2, 5, 6, 5, 6, 2, 5];

/// What a colour key gives until a program changes it.
pub fn key_colour(hue: u16) -> u8 {
    LUMINANCES[usize::from(hue)] << 4 | hue as u8
}

pub fn init_io(g: &mut Guest) {
    let ntsc = if g.bus.config.ntsc { 0x40 } else { 0 };
    #[rustfmt::skip]
    let registers = [
        (PORT_DIRECTION, 0x0F), (PORT, 0x08), (USER_PORT, 0xFF),
        (TED_CONTROL_1, 0x1B), (TED_CONTROL_2, 0x08 | ntsc), (TED_MASK, RASTER_FLAG as u8), (TED_COMPARE, TICK_LINE as u8),
        (TED_CURSOR, 0), (TED_CURSOR + 1, 0), (TED_VOICE_1, 0), (TED_VOICE_2, 0), (TED_VOICE_2_HIGH, 0), (TED_SOUND, 0),
        (TED_BITMAP, 0x04), (TED_FONT, 0xD0), (TED_MATRIX, 0x08),
        (TED_BACKGROUND, 0x71), (TED_COLOUR_1, 0x5B), (TED_COLOUR_1 + 1, 0x75), (TED_COLOUR_1 + 2, 0x77), (TED_BORDER, 0x6E),
    ];
    registers.into_iter().for_each(|(address, value)| g.write(address, value));
}

pub fn init_ram(g: &mut Guest) {
    let modules = g.bytes(MODULES, 4);
    for (start, length) in [(0x0002, 0xFE), (0x0200, 0x300), (0x0700, 0x100)] {
        g.fill(start, length, 0);
    }
    g.store(MODULES, &modules);
    g.set_word(MEMORY_BOTTOM, BASIC_START - 1);
    g.set_word(MEMORY_TOP, if g.bus.config.c16 { RESET & 0x3FFF } else { 0xFD00 });
    (0..16).for_each(|hue| g.poke(COLOUR_KEYS + hue, key_colour(hue)));
    reset_function_keys(g);
}

pub fn reset_function_keys(g: &mut Guest) {
    g.store(MACRO_LENGTHS, &FUNCTION_KEYS.map(|text| text.len() as u8));
    FUNCTION_KEYS.into_iter().flatten().zip(MACRO_TEXTS..).for_each(|(&code, address)| g.poke(address, code));
}

pub fn init_editor(g: &mut Guest) {
    #[rustfmt::skip]
    let variables = [
        (SCREEN_PAGE, 0x0C), (OUTPUT_DEVICE, SCREEN), (INPUT_DEVICE, 0), (FONT_LOCKED, 0), (GRAPHIC_MODE, 0), (KEY_COUNT, 0),
        (MACRO_COUNT, 0), (PAUSED, 0), (QUEUE_SIZE, 10), (REPEAT_MODE, 0x80), (REPEAT_COUNT, 4), (REPEAT_DELAY, 10),
        (COLOUR, 0x10), (FLASH, 0), (LAST_KEY, NO_KEY as u8),
    ];
    variables.into_iter().for_each(|(address, value)| g.poke(address, value));
    g.set_word(DECODER, DEFAULT_DECODER);
    editor::reset(g);
}

/// Gives function key `number`, from 0, a new text. False if there is no room for it.
pub fn define_key(g: &mut Guest, number: u8, text: &[u8]) -> bool {
    let (lengths, old) = (g.bytes(MACRO_LENGTHS, 8), g.bytes(MACRO_TEXTS, MACRO_ROOM as u8));
    let before =
        |count: u8| lengths[..count.into()].iter().map(|&length| usize::from(length)).sum::<usize>().min(MACRO_ROOM);
    let mut new = ArrayVec::<u8, MACRO_ROOM>::new();
    let parts = [&old[..before(number & 7)], text, &old[before((number & 7) + 1)..before(8)]];
    let fits = parts.iter().all(|part| new.try_extend_from_slice(part).is_ok());
    if fits {
        g.store(MACRO_TEXTS, &new);
        g.poke(MACRO_LENGTHS + u16::from(number & 7), text.len() as u8);
    }
    fits
}
