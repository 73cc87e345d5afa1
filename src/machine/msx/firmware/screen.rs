//! Screen modes: their tables, registers, colours and sprites.

use super::guest::Guest;
use super::pixels::{Bitmap, Canvas};
use super::rom::*;
use super::{console, msx2, timing};
use crate::cpu::z80::Bus as _;
use crate::machine::msx::config::Model;

/// The name, colour, pattern, sprite attribute and sprite pattern tables of SCREEN 0 to 3, as BASE numbers them.
pub const DEFAULT_TABLES: [[u16; 5]; 4] = [
    [0x0000, 0x0000, 0x0800, 0x0000, 0x0000],
    [0x1800, 0x2000, 0x0000, 0x1B00, 0x3800],
    [0x1800, 0x2000, 0x0000, 0x1B00, 0x3800],
    [0x0800, 0x0000, 0x0000, 0x1B00, 0x3800],
];

/// An MSX2's SCREEN 0 begins with this colour table. In 80 columns, programs cannot move its patterns.
pub const BLINK_TABLE: u16 = 0x0800;
const WIDE_TEXT_PATTERNS: u32 = 0x1000;
/// The tables of SCREEN 4, SCREEN 5 and 6, and SCREEN 7 and up, which programs cannot move.
const LATER_TABLES: [[u16; 5]; 3] =
    [[0x1800, 0x2000, 0x0000, 0x1E00, 0x3800], [0, 0, 0, 0x7600, 0x7800], [0, 0, 0, 0xFA00, 0xF000]];

const R9_212_LINES: u8 = 0x80;
const R25_YJK: u8 = 0x08;
const R25_ATTRIBUTES: u8 = 0x10;
/// In MODE: BASIC's colours are whole bytes of a YJK screen, not palette numbers.
const MODE_SCREEN_11: u8 = 0x20;
const R0_MODE: u8 = 0x0E;
const R1_MODE: u8 = 0x18;
const R1_LARGE_SPRITES: u8 = 0x02;
/// The Y coordinate that keeps a sprite off the screen without ending the list, before SCREEN 4 and from it on.
const SPRITE_HIDDEN: [u8; 2] = [209, 217];
/// From SCREEN 4 on, each line of a sprite has a colour, in a table just before the attributes.
pub const SPRITE_COLOURS_SIZE: u32 = 0x200;
const BITMAP_SIZE: u32 = 0x1800;

#[derive(Clone, Copy)]
pub struct Tables {
    pub names: u32,
    pub colours: u32,
    pub patterns: u32,
    pub sprite_attributes: u32,
    pub sprite_patterns: u32,
}

impl Tables {
    pub fn of(g: &Guest, mode: u8) -> Self {
        let base = |index: u16| g.word(TXTNAM + 10 * u16::from(mode & 3) + 2 * index).into();
        let [names, colours, patterns, sprite_attributes, sprite_patterns] = match mode {
            0 if has_80_columns(g) => [base(0), base(1), WIDE_TEXT_PATTERNS, base(3), base(4)],
            0..4 => [0, 1, 2, 3, 4].map(base),
            _ => LATER_TABLES[usize::from(mode.min(8) - 3) / 2].map(u32::from),
        };
        Self { names, colours, patterns, sprite_attributes, sprite_patterns }
    }
}

pub fn mode(g: &Guest) -> u8 {
    g.peek(SCRMOD)
}

pub fn is_text(g: &Guest) -> bool {
    mode(g) < 2
}

/// Whether SCREEN 0 has 80 columns.
pub fn has_80_columns(g: &Guest) -> bool {
    msx2::is_present(g) && g.peek(LINLEN) > 40
}

/// SCREEN 10 to 12 are SCREEN 8 with other colours, and SCRMOD holds 8 for them.
pub fn exists(g: &Guest, mode: u8) -> bool {
    match g.config().model {
        Model::Msx1 => mode <= 3,
        Model::Msx2 => mode <= 8,
        Model::Msx2Plus => matches!(mode, 0..=8 | 10..=12),
    }
}

/// Whether a colour is a palette number in the upper half of a YJK pixel.
pub fn is_screen_10(g: &Guest) -> bool {
    mode(g) == 8 && g.peek(RG25SAV) & R25_ATTRIBUTES != 0 && g.peek(MODE) & MODE_SCREEN_11 == 0
}

/// The address of the page that is drawn on.
pub fn active_page(g: &Guest) -> u32 {
    Bitmap::current(g).map_or(0, |bitmap| bitmap.page_size() * u32::from(g.peek(ACPAGE) & 3))
}

/// All of CHGMOD but its hook.
pub fn change_mode(g: &mut Guest, mode: u8) {
    initialise(g, mode);
    if is_text(g) {
        load_font(g);
    }
    g.write_vdp(1, g.peek(RG1SAV) | DISPLAY_ON as u8);
}

/// Sets up a mode, leaving the display off and the font to be loaded.
pub fn initialise(g: &mut Guest, mode: u8) {
    g.write_vdp(1, g.peek(RG1SAV) & !(DISPLAY_ON as u8));
    if msx2::is_present(g) {
        initialise_later_registers(g, mode);
    }
    let mode = mode.min(8);
    g.poke(SCRMOD, mode);
    if mode < 2 {
        g.poke(OLDSCR, mode);
        g.poke(LINLEN, g.peek(if mode == 0 { LINL40 } else { LINL32 }));
    }
    // The mode decides where in video RAM an address lies, so it is set before anything is written.
    set_registers(g, mode);
    let tables = Tables::of(g, mode);
    if mode < 2 || msx2::is_present(g) {
        g.set_word(NAMBAS, tables.names as u16);
    }
    if mode < 2 {
        g.set_word(CGPBAS, tables.patterns as u16);
    }
    if mode != 0 {
        g.set_word(ATRBAS, tables.sprite_attributes as u16);
        g.set_word(PATBAS, tables.sprite_patterns as u16);
        hide_sprites(g);
    }
    match mode {
        0 | 1 => apply_colours(g),
        5.. => {}
        2 | 4 => {
            for cell in 0..768 {
                g.vpoke(tables.names + cell, cell as u8);
            }
        }
        // Four rows of cells share 32 patterns, each taking two of their bytes.
        _ => {
            for cell in 0..768 {
                g.vpoke(tables.names + cell, (cell / 128 * 32 + cell % 32) as u8);
            }
        }
    }
    if mode >= 2 {
        g.take(Canvas::current(g).time(timing::NAMES_WRITTEN));
    }
    clear(g);
}

fn initialise_later_registers(g: &mut Guest, mode: u8) {
    g.set_bytes(DPPAGE, &[0, 0]);
    if mode == 0 {
        g.set_word(TXTNAM + 2, BLINK_TABLE);
    }
    g.write_vdp(9, g.peek(RG8SAV + 1) & !R9_212_LINES | if mode >= 5 { R9_212_LINES } else { 0 });
    // CIRCLE's aspect ratio and its inverse, in 256ths.
    let aspect = if matches!(mode, 6 | 7) { [0x200, 0x80] } else { [0x100; 2] };
    g.set_bytes(ASPCT1, aspect.map(u16::to_le_bytes).as_flattened());
    if g.config().model == Model::Msx2Plus {
        let colours = match mode {
            10 | 11 => R25_YJK | R25_ATTRIBUTES,
            12 => R25_YJK,
            _ => 0,
        };
        g.write_vdp(25, g.peek(RG25SAV) & !(R25_YJK | R25_ATTRIBUTES) | colours);
        g.poke(MODE, g.peek(MODE) & !MODE_SCREEN_11 | if mode == 11 { MODE_SCREEN_11 } else { 0 });
    }
}

/// Points the VDP at a mode's tables.
pub fn set_registers(g: &mut Guest, mode: u8) {
    let tables = Tables::of(g, mode);
    let wide = mode == 0 && has_80_columns(g);
    let r0 = if wide { 4 } else { [0, 0, 2, 0, 4, 6, 8, 10, 14][usize::from(mode.min(8))] };
    let r1 = [0x10, 0, 0, 0x08, 0][usize::from(mode.min(4))];
    g.write_vdp(0, g.peek(RG0SAV) & !R0_MODE | r0);
    g.write_vdp(1, g.peek(RG1SAV) & !R1_MODE | r1);
    g.take(timing::REGISTERS_SET);
    if mode >= 5 {
        return show_page(g);
    }
    // Where a table is larger than the step of its register, the low bits mask its address and must all be set.
    let (name_mask, colour_mask, pattern_mask) = match mode {
        2 | 4 => (0, 0x7F, 0x03),
        _ if wide => (0x03, 0x07, 0),
        _ => (0, 0, 0),
    };
    g.write_vdp(2, (tables.names >> 10) as u8 | name_mask);
    if !matches!(mode, 0 | 3) || wide || !msx2::is_present(g) {
        g.write_vdp(3, (tables.colours >> 6) as u8 | colour_mask);
    }
    g.write_vdp(4, (tables.patterns >> 11) as u8 | pattern_mask);
    if msx2::is_present(g) {
        g.write_vdp(10, 0);
    }
    if mode != 0 || !msx2::is_present(g) {
        set_sprite_registers(g, mode, 0);
    }
}

fn set_sprite_registers(g: &mut Guest, mode: u8, page: u32) {
    let tables = Tables::of(g, mode);
    let attributes = (page + tables.sprite_attributes) >> 7;
    g.write_vdp(5, attributes as u8 | if mode >= 4 { 0x03 } else { 0 });
    g.write_vdp(6, ((page + tables.sprite_patterns) >> 11) as u8);
    if msx2::is_present(g) {
        g.write_vdp(11, (attributes >> 8) as u8);
    }
}

/// SETPAG: shows the bitmap and the sprites of page DPPAGE.
pub fn show_page(g: &mut Guest) {
    if let Some(bitmap) = Bitmap::current(g) {
        let page = g.peek(DPPAGE) % (bitmap.rows() / 256) as u8;
        g.write_vdp(2, page << 5 | 0x1F);
        set_sprite_registers(g, mode(g), bitmap.page_size() * u32::from(page));
    }
}

/// The pattern of a character in the font that CGPNT names.
pub fn glyph(g: &mut Guest, code: u8) -> [u8; 8] {
    let address = g.word(CGPNT + 1).wrapping_add(u16::from(code) * 8);
    g.take(timing::on_model(g, timing::GLYPH_FETCHED));
    g.in_slot(g.peek(CGPNT), address, |g| g.bytes(address))
}

pub fn load_font(g: &mut Guest) {
    let patterns = u32::from(g.word(CGPBAS));
    for code in 0..=u8::MAX {
        for (row, dots) in (0..).zip(glyph(g, code)) {
            g.vpoke(patterns + u32::from(code) * 8 + row, dots);
        }
    }
}

pub fn apply_colours(g: &mut Guest) {
    let pair = g.peek(FORCLR) << 4 | g.peek(BAKCLR) & 0x0F;
    g.write_vdp(7, if mode(g) == 0 { pair } else { border(g) });
    g.take(timing::CHGCLR);
    if mode(g) == 1 {
        fill(g, g.word(T32COL).into(), 32, pair);
    }
}

pub fn clear(g: &mut Guest) {
    let (tables, paper) = (Tables::of(g, mode(g)), g.peek(BAKCLR) & 0x0F);
    match mode(g) {
        0 | 1 => return console::clear(g),
        5.. => {
            let Some(bitmap) = Bitmap::current(g) else { return g.write_vdp(7, border(g)) };
            let (paper, size) = (Canvas::current(g).pixel_of(g.peek(BAKCLR)), bitmap.page_size() / 256 * 212);
            // The MSX2 folds a colour's four bits into SCREEN 6's two. The MSX2+ drops the upper ones.
            let paper = if mode(g) == 6 && g.config().model == Model::Msx2 { paper | paper >> 2 } else { paper };
            g.vfill(active_page(g), size, bitmap.solid(paper));
            g.take(212 * timing::BITMAP_ROW_CLEARED[usize::from(mode(g) > 6)]);
        }
        2 | 4 => {
            fill(g, tables.colours, BITMAP_SIZE, paper);
            fill(g, tables.patterns, BITMAP_SIZE, 0);
        }
        _ => fill(g, tables.patterns, BITMAP_SIZE / 4, paper * 0x11),
    }
    g.write_vdp(7, border(g));
}

/// SCREEN 6 stripes its border with two colours, which a plain one must both be.
fn border(g: &Guest) -> u8 {
    match (mode(g), g.peek(BDRCLR)) {
        (6, plain @ 0..4) => plain << 2 | plain,
        (6, stripes) => stripes & 15,
        (_, colour) => colour,
    }
}

pub fn sprite_patterns(g: &Guest) -> u32 {
    active_page(g) + u32::from(g.word(PATBAS))
}

pub fn sprite_attributes(g: &Guest) -> u32 {
    active_page(g) + u32::from(g.word(ATRBAS))
}

pub fn clear_sprites(g: &mut Guest) {
    if mode(g) != 0 || !msx2::is_present(g) {
        reset_sprites(g);
    }
}

/// In SCREEN 0 this clears the tables of the last mode that had sprites.
pub fn reset_sprites(g: &mut Guest) {
    g.write_vdp(1, g.peek(RG1SAV));
    fill(g, sprite_patterns(g), 0x800, 0);
    hide_sprites(g);
}

pub fn patterns_in_sprite(g: &Guest) -> u8 {
    if g.peek(RG1SAV) & R1_LARGE_SPRITES != 0 { 4 } else { 1 }
}

/// Moves every sprite off the screen, in the text colour and with the pattern of its own number.
fn hide_sprites(g: &mut Guest) {
    let step = patterns_in_sprite(g);
    for sprite in 0..32 {
        let attributes = sprite_attributes(g) + 4 * u32::from(sprite);
        g.vpoke(attributes, SPRITE_HIDDEN[usize::from(mode(g) >= 4)]);
        g.vpoke(attributes + 2, sprite * step);
        g.vpoke(attributes + 3, g.peek(FORCLR));
    }
    if mode(g) >= 4 {
        fill(g, sprite_attributes(g).saturating_sub(SPRITE_COLOURS_SIZE), SPRITE_COLOURS_SIZE, g.peek(FORCLR) & 15);
    }
    g.take(timing::on_model(g, timing::SPRITES_HIDDEN));
}

pub fn fill(g: &mut Guest, address: u32, length: u32, value: u8) {
    g.vfill(address, length, value);
    g.take(timing::FILVRM + length * timing::on_model(g, timing::BYTE_FILLED));
}

/// Runs LDIRVM's loop up to its last round or the next interrupt, each byte at its own time, and itself takes none.
/// Many games send their whole screen through that loop in every frame, and it is most of what their CPU does.
pub fn write_block(g: &mut Guest) {
    const TRAP: (i64, i64) = (-13, -2);
    /// T-states from the start of a round to its OUT's strobe, and the T-states and opcode fetches of a round.
    const TO_OUTPUT: u64 = 18;
    const ROUND: (i64, i64) = (57, 7);
    g.cpu.pass(TRAP.0, TRAP.1);
    let interrupt = if g.cpu.iff1 { g.bus.interrupt_time() } else { u64::MAX };
    let time = interrupt.min(g.bus.vdp.frame_times().end).saturating_sub(g.cpu.now);
    // The round after these is run as code, and leaves A and the flags as they should be.
    let rounds = (time.saturating_sub(1) / ROUND.0 as u64).min(g.cpu.bc.wrapping_sub(1).into()) as u16;
    let (source, first_output) = (g.cpu.de, g.cpu.now + TO_OUTPUT);
    for round in 0..rounds {
        let byte = g.peek(source.wrapping_add(round));
        g.bus.vdp.write_data(byte, first_output + u64::from(round) * ROUND.0 as u64);
    }
    (g.cpu.bc, g.cpu.de) = (g.cpu.bc.wrapping_sub(rounds), source.wrapping_add(rounds));
    g.cpu.pass(ROUND.0 * i64::from(rounds), ROUND.1 * i64::from(rounds));
}
