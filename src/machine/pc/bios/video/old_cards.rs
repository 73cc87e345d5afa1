//! INT 10h's work on the cards before the EGA.

use super::modes::{Layout, Mode};
use super::{GREY_ON_BLACK, KEEP_MEMORY, USUAL_CURSOR, rom};
use crate::chip::cga::{self, Cga, Kind, array};
use crate::cpu::x86::{Reg, Seg};
use crate::machine::pc::bios::data;
use crate::machine::pc::config::Video;
use crate::machine::pc::display::memory_of;
use crate::machine::pc::firmware::guest::Guest;
use crate::machine::pc::port;

/// The 6845's first twelve registers.
const NARROW_TEXT: [u8; 12] = [0x38, 0x28, 0x2D, 0x0A, 0x1F, 0x06, 0x19, 0x1C, 0x02, 0x07, 0x06, 0x07];
const WIDE_TEXT: [u8; 12] = [0x71, 0x50, 0x5A, 0x0A, 0x1F, 0x06, 0x19, 0x1C, 0x02, 0x07, 0x06, 0x07];
const GRAPHICS: [u8; 12] = [0x38, 0x28, 0x2D, 0x0A, 0x7F, 0x06, 0x64, 0x70, 0x02, 0x01, 0x26, 0x07];
const LARGE_GRAPHICS: [u8; 12] = [0x71, 0x50, 0x5A, 0x0A, 0x3F, 0x06, 0x32, 0x38, 0x02, 0x03, 0x26, 0x07];
const MONO_TEXT: [u8; 12] = [0x61, 0x50, 0x52, 0x0F, 0x19, 0x06, 0x19, 0x19, 0x02, 0x0D, 0x0B, 0x0C];
pub const HERCULES_GRAPHICS: [u8; 12] = [0x35, 0x2D, 0x2E, 0x07, 0x5B, 0x02, 0x57, 0x57, 0x02, 0x03, 0x00, 0x00];

/// For each mode: the CGA's mode register, the Tandy's second one, and the PCjr's two.
#[rustfmt::skip]
const MODE_REGISTERS: [[u8; 4]; 11] = [
    [0x2C, 0x00, 0x0C, 0x02], [0x28, 0x00, 0x08, 0x02], [0x2D, 0x00, 0x0D, 0x02], [0x29, 0x00, 0x09, 0x02],
    [0x2A, 0x00, 0x0A, 0x00], [0x2E, 0x00, 0x0E, 0x00], [0x1E, 0x00, 0x0E, 0x08], [0x29, 0x00, 0x09, 0x02],
    [0x2A, 0x14, 0x1A, 0x00], [0x2B, 0x14, 0x1B, 0x00], [0x3B, 0x0C, 0x0B, 0x00],
];

// What SHOW_PAGE does with the pages of a Tandy or a PCjr, in AL.
pub const GET_PAGES: u8 = 0x80;
const SETS_WINDOW: u8 = 0x01;
const SETS_SHOWN: u8 = 0x02;

// The subfunctions of PALETTE that they have.
const SET_REGISTER: u8 = 0x00;
const SET_REGISTERS: u8 = 0x02;

/// The card that a machine has in place of a VGA.
pub fn fitted(video: Video) -> Option<Kind> {
    match video {
        Video::Any | Video::Vga | Video::Et4000 | Video::Ega => None,
        Video::Cga | Video::Composite => Some(Kind::Cga),
        Video::Tandy => Some(Kind::Tandy),
        Video::Pcjr => Some(Kind::Pcjr),
        Video::Hercules => Some(Kind::Hercules),
    }
}

/// Sets the registers for a mode of at most 0Ah.
pub fn program(card: &mut Cga, number: u8) {
    card.crtc[..12].copy_from_slice(match number {
        0 | 1 => &NARROW_TEXT,
        2 | 3 => &WIDE_TEXT,
        7 => &MONO_TEXT,
        9 | 10 => &LARGE_GRAPHICS,
        _ => &GRAPHICS,
    });
    let [mode, tandy, pcjr, more_pcjr] = MODE_REGISTERS[usize::from(number)];
    card.mode = mode;
    card.colour = if number == 6 { 0x3F } else { 0x30 };
    card.array[array::MODE] = pcjr;
    card.array[array::MORE_MODE] = if card.kind == Kind::Pcjr { more_pcjr } else { tandy };
    card.pages = match number {
        0..=3 => 0x3F,
        9 | 10 => 0xF6,
        _ => 0x7F,
    };
    let inks: &[u8] = match (number, card.kind) {
        (6, Kind::Pcjr) => &[0, 15],
        (4 | 5, Kind::Pcjr) | (10, _) => &[0, 3, 5, 15],
        _ => &[],
    };
    card.array[array::PALETTE..][..inks.len()].copy_from_slice(inks);
}

/// Returns false if the mode is the VGA's to set.
pub fn set_mode(g: &mut Guest, request: u8) -> bool {
    let (mut number, video) = (request & !KEEP_MEMORY, g.bus.config.video);
    let kind = match fitted(video) {
        Some(kind) => kind,
        None if video == Video::Any && matches!(number, 8..=10) => Kind::Tandy,
        None => return false,
    };
    match (kind, number) {
        (Kind::Hercules, _) => number = 7,
        (_, 7) => number = 3,
        (Kind::Cga, 8..) | (_, 11..) => return true,
        _ => {}
    }
    let Some(mode) = Mode::numbered(number) else { return true };
    let mut card = Cga::new(kind, video == Video::Composite);
    program(&mut card, number);
    if request & KEEP_MEMORY == 0 {
        let start = memory_of(&card, &g.memory) + card.window().0;
        let size = card.window().1.max(if mode.page_size > 0x4000 { 0x8000 } else { 0 });
        let blank = if mode.layout == Layout::Text { [b' ', GREY_ON_BLACK] } else { [0; 2] };
        g.memory.bytes_mut(start..start + size).as_chunks_mut().0.fill(blank);
        g.charge(size);
    }
    g.set_byte(data::MODE, number);
    g.set_words(data::COLUMNS, &[mode.columns.into(), mode.page_size, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    g.set_word(data::CURSOR_SHAPE, if kind == Kind::Hercules { 0x0B0C } else { USUAL_CURSOR });
    g.set_byte(data::PAGE, 0);
    g.set_word(data::CRTC_PORT, if kind == Kind::Hercules { port::MONO_CRTC } else { port::COLOUR_CRTC });
    g.store(data::CGA_MODE, &[card.mode, card.colour]);
    if matches!(kind, Kind::Tandy | Kind::Pcjr) {
        g.set_byte(data::TANDY_PAGES, card.pages);
        g.set_vector(0x44, rom::FONT_8);
    }
    g.bus.give_screen_to(&mut g.memory, Some(card));
    true
}

fn gate_array(g: &mut Guest) -> Option<&mut Cga> {
    g.bus.old_card.as_mut().filter(|card| matches!(card.kind, Kind::Tandy | Kind::Pcjr))
}

/// BH is the page that is shown, and BL the one in the processor's window.
pub fn pages(g: &mut Guest) {
    let (choice, shown, window) = (g.al(), g.bh() & 7, g.bl() & 7);
    let Some(card) = gate_array(g) else { return };
    if choice & SETS_WINDOW != 0 {
        card.pages = card.pages & !0x38 | window << 3;
    }
    if choice & SETS_SHOWN != 0 {
        card.pages = card.pages & !7 | shown;
    }
    let pages = card.pages;
    g.set_byte(data::TANDY_PAGES, pages);
    g.set_bx(u16::from_be_bytes([pages & 7, pages >> 3 & 7]));
    g.bus.map(&mut g.memory);
}

pub fn palette(g: &mut Guest) {
    let (function, [register, colour], all) = (g.al(), g.bx().to_le_bytes(), g.array::<16>(g.at(Seg::Es, Reg::Dx)));
    let Some(card) = gate_array(g) else { return };
    // In four colours the Tandy goes through the registers of the colours that a CGA would show.
    let is_four =
        card.kind == Kind::Tandy && card.mode & 0x13 == cga::mode::GRAPHICS && card.array[array::MORE_MODE] == 0;
    let first = card.colour >> 1 & 8 | card.colour >> 5 & 1;
    match function {
        SET_REGISTER if is_four && matches!(register, 1..=3) => {
            card.array[array::PALETTE + usize::from(2 * register + first)] = colour;
        }
        SET_REGISTER => card.array[array::PALETTE + usize::from(register & 15)] = colour,
        SET_REGISTERS => card.array[array::PALETTE..].copy_from_slice(&all),
        _ => {}
    }
}

/// The PCjr has no colour register, and its BIOS sets the palette as the CGA's would choose.
pub fn set_colour(card: &mut Cga, colour: u8, layout: Layout) {
    card.colour = colour;
    if matches!((card.kind, layout), (Kind::Pcjr, Layout::CgaColour) | (_, Layout::Sixteen)) {
        card.array[array::PALETTE] = colour & 15;
    }
    if (card.kind, layout) == (Kind::Pcjr, Layout::CgaColour) {
        card.array[array::PALETTE + 1..][..3].copy_from_slice(if colour & 0x20 != 0 {
            &[3, 5, 15]
        } else {
            &[2, 4, 6]
        });
    }
}
