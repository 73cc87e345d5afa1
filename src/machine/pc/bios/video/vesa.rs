//! INT 10h, function 4Fh: VESA BIOS Extension 2.0, with a 64 KiB window and a linear frame buffer.

use super::{KEEP_MEMORY, catch_up, rom, set_mode, snapshot};
use crate::chip::vga::{FrameBuffer, MEMORY_SIZE};
use crate::cpu::x86::{Reg, Seg};
use crate::machine::pc::bios::data;
use crate::machine::pc::bus::FRAME_BUFFER;
use crate::machine::pc::config::Video;
use crate::machine::pc::firmware::guest::Guest;
use crate::machine::pc::firmware::rom::Entry;

// Subfunctions, in AL.
const DESCRIBE_CARD: u8 = 0x00;
const DESCRIBE_MODE: u8 = 0x01;
const SET_MODE: u8 = 0x02;
const GET_MODE: u8 = 0x03;
const SNAPSHOT: u8 = 0x04;
const WINDOW: u8 = 0x05;
const LINE_LENGTH: u8 = 0x06;
const DISPLAY_START: u8 = 0x07;
const DAC_WIDTH: u8 = 0x08;
const PALETTE: u8 = 0x09;
const PROTECTED_INTERFACE: u8 = 0x0A;

const DONE: u16 = 0x004F;
const FAILED: u16 = 0x014F;
const BANKS: u16 = (MEMORY_SIZE >> 16) as u16;

/// The number, width, height and depth of each mode.
#[rustfmt::skip]
const MODES: [(u16, u16, u16, u8); 22] = [
    (0x102, 800, 600, 4), (0x104, 1024, 768, 4),
    (0x100, 640, 400, 8), (0x101, 640, 480, 8), (0x103, 800, 600, 8), (0x105, 1024, 768, 8),
    (0x10D, 320, 200, 15), (0x10E, 320, 200, 16), (0x10F, 320, 200, 32),
    (0x110, 640, 480, 15), (0x111, 640, 480, 16), (0x112, 640, 480, 32),
    (0x113, 800, 600, 15), (0x114, 800, 600, 16), (0x115, 800, 600, 24), (0x116, 1024, 768, 15), (0x117, 1024, 768, 16),
    (0x150, 320, 200, 8), (0x151, 320, 240, 8), (0x152, 320, 400, 8), (0x153, 320, 240, 16), (0x154, 640, 480, 24),
];

/// The numbers that an ET4000's BIOS has for some of them. 6Ah is the same on all cards.
const TSENG_MODES: [(u8, u16); 7] =
    [(0x6A, 0x102), (0x29, 0x102), (0x2E, 0x101), (0x2F, 0x100), (0x30, 0x103), (0x37, 0x104), (0x38, 0x105)];
const TSENG_350_LINES: u8 = 0x2D;

/// Returns whether the request was for such a mode.
pub fn set_tseng_mode(g: &mut Guest, request: u8) -> bool {
    let (number, video) = (request & !KEEP_MEMORY, g.bus.config.video);
    let known =
        if video == Video::Et4000 { &TSENG_MODES[..] } else { &TSENG_MODES[..usize::from(video != Video::Ega)] };
    let buffer = match known.iter().find(|(own, _)| *own == number) {
        Some(&(_, standard)) => mode(standard),
        None if video == Video::Et4000 && number == TSENG_350_LINES => {
            mode(0x100).map(|tall| FrameBuffer { height: 350, ..tall })
        }
        None => None,
    };
    let Some(buffer) = buffer else { return false };
    show(g, buffer, request & KEEP_MEMORY);
    g.set_byte(data::MODE, number);
    true
}

pub fn numbers() -> impl Iterator<Item = u16> {
    MODES.into_iter().map(|(number, ..)| number)
}

fn mode(number: u16) -> Option<FrameBuffer> {
    let (_, width, height, depth) = MODES.into_iter().find(|mode| mode.0 == number & 0x1FF)?;
    let pitch = if depth == 4 { width / 8 } else { width * u16::from(depth.div_ceil(8)) };
    Some(FrameBuffer { width, height, depth, pitch, start: 0, bank: 0 })
}

pub fn service(g: &mut Guest) {
    catch_up(g);
    let done = match g.al() {
        DESCRIBE_CARD => describe_card(g),
        DESCRIBE_MODE => mode(g.cx()).map(|mode| describe_mode(g, mode)),
        SET_MODE => enter(g),
        GET_MODE => {
            let shape = |buffer: FrameBuffer| (buffer.width, buffer.height, buffer.depth);
            let current = numbers().find(|&number| mode(number).map(shape) == g.bus.vga.frame_buffer.map(shape));
            g.set_bx(current.unwrap_or(g.byte(data::MODE).into()));
            Some(())
        }
        SNAPSHOT => snapshot::service(g, g.dl()),
        WINDOW => window(g),
        LINE_LENGTH => line_length(g),
        DISPLAY_START => display_start(g),
        DAC_WIDTH => {
            if g.bl() == 0 {
                g.bus.vga.dac.is_wide = g.bh() >= 8;
            }
            g.set_bh(if g.bus.vga.dac.is_wide { 8 } else { 6 });
            Some(())
        }
        PALETTE => palette(g),
        // It works through a port that an ET4000 has another use for.
        PROTECTED_INTERFACE if g.bl() == 0 && g.bus.config.video != Video::Et4000 => {
            g.set_pointer(Seg::Es, Reg::Di, g.entry(Entry::VesaTable));
            g.set_cx(g.offset_of(Entry::VesaTableEnd).wrapping_sub(g.offset_of(Entry::VesaTable)));
            Some(())
        }
        _ => {
            g.unanswered(0x10);
            None
        }
    };
    g.set_ax(if done.is_some() { DONE } else { FAILED });
}

fn describe_card(g: &mut Guest) -> Option<()> {
    let block = g.at(Seg::Es, Reg::Di);
    let is_large = g.array(block) == *b"VBE2";
    g.store(block, &[0; 512][..if is_large { 512 } else { 256 }]);
    g.store(block, b"VESA\x00\x02");
    g.set_dword(block + 0x06, rom::NAME);
    // The DAC can be widened.
    g.set_dword(block + 0x0A, 1);
    g.set_dword(block + 0x0E, rom::VESA_MODES);
    g.set_words(block + 0x12, &[BANKS, 0x0100]);
    for field in [0x16, 0x1A, 0x1E] {
        g.set_dword(block + field, rom::NAME);
    }
    Some(())
}

fn describe_mode(g: &mut Guest, FrameBuffer { width, height, depth, pitch, .. }: FrameBuffer) {
    let block = g.at(Seg::Es, Reg::Di);
    let (planes, attributes) = if depth == 4 { (4, 0x001F) } else { (1, 0x009B) };
    let pages =
        MEMORY_SIZE / usize::from(planes) / (usize::from(pitch) * usize::from(height)).next_multiple_of(0x1_0000);
    // The size and position of red, green, blue and the rest.
    let (model, masks) = match depth {
        4 => (3, [0; 8]),
        8 => (4, [0; 8]),
        15 => (6, [5, 10, 5, 5, 5, 0, 1, 15]),
        16 => (6, [5, 11, 6, 5, 5, 0, 0, 0]),
        _ => (6, [8, 16, 8, 8, 8, 0, depth - 24, 24]),
    };
    g.store(block, &[0; 256]);
    g.set_words(block, &[attributes, 0x0007, 64, 64, 0xA000, 0]);
    g.set_dword(block + 0x0C, g.entry(Entry::Window));
    g.set_words(block + 0x10, &[pitch, width, height]);
    g.store(block + 0x16, &[8, 16, planes, depth, 1, model, 0, pages as u8 - 1, 1]);
    g.store(block + 0x1F, &masks);
    g.set_dword(block + 0x28, if depth == 4 { 0 } else { FRAME_BUFFER });
}

fn enter(g: &mut Guest) -> Option<()> {
    let keep = g.bh() & KEEP_MEMORY;
    if g.bx() & 0x1FF < 0x80 {
        set_mode(g, g.bl() | keep);
        return Some(());
    }
    show(g, mode(g.bx())?, keep);
    Some(())
}

fn show(g: &mut Guest, buffer: FrameBuffer, keep: u8) {
    set_mode(g, if buffer.is_planar() { 0x12 } else { 0x13 } | KEEP_MEMORY);
    if keep == 0 {
        g.memory.split_mut().1.fill(0);
        g.charge(MEMORY_SIZE / 4);
    }
    g.set_word(data::COLUMNS, buffer.width / 8);
    g.store(data::LAST_ROW, &[(buffer.height / 16) as u8 - 1, 16, 0, 0x60 | keep]);
    g.set_vector(0x43, rom::FONT_16);
    g.bus.vga.frame_buffer = Some(buffer);
    g.bus.map(&mut g.memory);
}

pub fn window(g: &mut Guest) -> Option<()> {
    let ([window, reading], bank) = (g.bx().to_le_bytes(), g.dx());
    let buffer = g.bus.vga.frame_buffer.as_mut().filter(|_| window == 0 && (reading != 0 || bank < BANKS))?;
    if reading == 0 {
        buffer.bank = bank as u8;
        g.bus.map(&mut g.memory);
    } else {
        let bank = buffer.bank;
        g.set_dx(bank.into());
    }
    Some(())
}

fn line_length(g: &mut Guest) -> Option<()> {
    let mut buffer = g.bus.vga.frame_buffer?;
    let (bits, room) = (buffer.bits(), if buffer.is_planar() { MEMORY_SIZE / 4 } else { MEMORY_SIZE });
    let longest = (room / usize::from(buffer.height).max(200)) & !7;
    let pitch = match g.bl() {
        0 => (usize::from(g.cx()) * bits).div_ceil(8),
        1 => buffer.pitch.into(),
        2 => g.cx().into(),
        3 => longest,
        _ => return None,
    };
    let pitch = pitch.next_multiple_of(4);
    if pitch < (usize::from(buffer.width) * bits / 8).max(1) || pitch > longest {
        return None;
    }
    buffer.pitch = pitch as u16;
    if g.bl() & 1 == 0 {
        g.bus.vga.frame_buffer = Some(buffer);
    }
    g.set_bx(buffer.pitch);
    g.set_cx((pitch * 8 / bits) as u16);
    g.set_dx((room / pitch) as u16);
    Some(())
}

fn display_start(g: &mut Guest) -> Option<()> {
    const AT_RETRACE: u8 = 0x80;
    let mut buffer = g.bus.vga.frame_buffer?;
    let (bits, pitch) = (buffer.bits() as u32, u32::from(buffer.pitch).max(1));
    if g.bl() == 1 {
        g.set_cx((buffer.start % pitch * 8 / bits) as u16);
        g.set_dx((buffer.start / pitch) as u16);
        return Some(());
    }
    let start = (u32::from(g.dx()) * pitch).saturating_add(u32::from(g.cx()) * bits / 8);
    if start.saturating_add(u32::from(buffer.height) * pitch) as usize > MEMORY_SIZE {
        return None;
    }
    buffer.start = start;
    g.bus.vga.frame_buffer = Some(buffer);
    if g.bl() == AT_RETRACE {
        g.resume_at(Entry::RetraceWait);
    }
    Some(())
}

fn palette(g: &mut Guest) -> Option<()> {
    let (first, reading) = (usize::from(g.dx()), g.bl() == 1);
    let end = first + usize::from(g.cx());
    if end > 256 || g.bl() & 0x7E != 0 {
        return None;
    }
    for (at, colour) in (g.at(Seg::Es, Reg::Di)..).step_by(4).zip(first..end) {
        if reading {
            let [red, green, blue] = g.bus.vga.dac.colours[colour];
            g.store(at, &[blue, green, red, 0]);
        } else {
            let [blue, green, red] = g.bus.vga.dac.fit(g.array(at));
            g.bus.vga.dac.colours[colour] = [red, green, blue];
        }
    }
    Some(())
}
