//! What the original monitor takes over each thing, in cycles of the sub CPU and with its waits for video RAM. The
//! figures are a least-squares fit to commands that were timed with the original ROMs.

use super::command;

/// A command's own share.
pub fn command(code: u8) -> u32 {
    use command::*;
    match code {
        PUT => 220,
        GET | GET_MORE => 164_000,
        GET_CURSOR => 2,
        INIT | ERASE | ERASE_2 => 2_000,
        GET_CHARACTERS..=PUT_CELLS => 570,
        GET_DOTS => 2_240,
        PUT_DOTS => 2_200,
        GET_PLANES => 2,
        PUT_PLANES => 1_900,
        LINE | CHAIN => 760,
        POINT => 2,
        PAINT => 910,
        SYMBOL => 2,
        SET_TIMER => 1_000,
        _ => 2,
    }
}

/// Of a pair that has a fixed part, and one for each plane that the pen changes.
pub fn for_planes([fixed, each]: [u32; 2], planes: u32) -> u32 {
    fixed + each * planes
}

/// A character in 80 and in 40 columns.
pub const CHARACTER: [u32; 2] = [1_640, 4_020];
pub const ORDER: u32 = 1_560;
/// A cell whose attribute changes, one that scrolls, and one that is passed in search of a field's end.
pub const CELL_CHANGED: u32 = 12;
pub const CELL_CLEARED: u32 = 11;
pub const CELL_SCROLLED: u32 = 12;
pub const CELL_SEARCHED: u32 = 230;
/// Eight dots.
pub const CLEARED: u32 = 19;
pub const MOVED: u32 = 57;
/// The whole screen scrolls by its offset, beyond the row that is cleared.
pub const OFFSET_CHANGED: u32 = 5_130;
pub const KEY_EDITED: u32 = 5_700;
/// RETURN, and the search for what was changed.
pub const LINE_ENTERED: u32 = 71_400;

pub const LINE: u32 = 260;
pub const UPRIGHT_DOT: [u32; 2] = [99, 66];
pub const SLANTING_LINE: u32 = 450;
pub const SLANTING_DOT: [u32; 2] = [300, 56];
pub const SLANTING_ROW: u32 = 2;
pub const POINT: u32 = 2;
/// A row of a filled box, each byte that it covers in part, its run of whole bytes, and each of those.
pub const BOX_ROW: u32 = 300;
pub const BOX_EDGE: [u32; 2] = [79, 120];
pub const BOX_RUN: [u32; 2] = [370, 3];
/// In each plane, where it replaces the old dots and where those count.
pub const BOX_BYTE: [u32; 2] = [19, 25];
pub const PAINT_SPAN: u32 = 1_620;
/// For each colour of the border.
pub const PAINT_SPAN_COMPARED: u32 = 1_310;
pub const PAINT_DOT: u32 = 32;
pub const PAINT_DOT_COMPARED: u32 = 4;
pub const RECOLOURED_DOT: u32 = 580;
pub const UNCHANGED_DOT: u32 = 660;
pub const SYMBOL_CHARACTER: u32 = 6_710;
/// Each dot of the enlarged text, and each that is drawn.
pub const SYMBOL_ROW: u32 = 190;
pub const SYMBOL_PLACE: u32 = 2;
pub const SYMBOL_DOT: [u32; 2] = [300, 66];

// Blocks. Rows and bytes are paid for once in each plane.
pub const CELL_READ: u32 = 200;
pub const CELL_WRITTEN: u32 = 290;
pub const ROW_READ: u32 = 250;
pub const ROW_DRAWN: u32 = 135;
pub const ROW_DRAWN_IN_PLANE: u32 = 45;
pub const ROW_REPLACED: u32 = 380;
pub const ROW_WRITTEN: u32 = 300;
/// A row that is put is first shifted into place: each step of that, and each of its bytes in a step.
pub const ROW_SHIFTED: u32 = 21;
pub const BYTE_SHIFTED: u32 = 17;
/// A row that is fetched is shifted the shorter way round, in slower steps.
pub const ROW_SHIFTED_BACK: u32 = 55;
/// Each byte of the screen that a row touches.
pub const BYTE_READ: u32 = 45;
pub const BYTE_MATCHED: u32 = 111;
pub const BYTE_MATCHED_TO_COLOUR: u32 = 57;
pub const BYTE_DRAWN: u32 = 48;
pub const BYTE_DRAWN_IN_PLANE: u32 = 43;
/// A packed byte that goes to the main CPU.
pub const BYTE_GIVEN: u32 = 115;
/// A byte of a pattern that comes from the main CPU, beyond drawing it.
pub const BYTE_TAKEN: u32 = 35;
pub const BYTE_WRITTEN: u32 = 110;
