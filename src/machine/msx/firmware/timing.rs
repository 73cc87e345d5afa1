//! What the original BIOS takes over the work that our traps do, in T-states. A pair is for the MSX1 and for the later
//! models, whose routines differ.

use super::guest::Guest;
use super::msx2;

/// The half of a pair that is this machine's.
pub fn on_model<T: Copy>(g: &Guest, pair: [T; 2]) -> T {
    pair[usize::from(msx2::is_present(g))]
}

pub const CHPUT: u32 = 960;
/// For each blank that a tab prints.
pub const TAB_BLANK: u32 = 1_100;
pub const ROW_ERASED: u32 = 400;
pub const CELL_ERASED: u32 = 65;
pub const ROW_COPIED: [u32; 2] = [1_190, 750];
pub const CELL_COPIED: [u32; 2] = [114, 98];
/// Beyond filling the name table.
pub const TEXT_CLEARED: [u32; 2] = [900, 4_500];
pub const CURSOR_DRAWN: u32 = 2_600;
pub const CURSOR_LIFTED: u32 = 450;
pub const LABELS_DRAWN: u32 = 5_000;
pub const KEY_DECODED: u32 = 150;
pub const KEY_EDITED: u32 = 1_500;

/// Numbering the cells of a graphic screen.
pub const NAMES_WRITTEN: u32 = 24_000;
pub const REGISTERS_SET: u32 = 2_900;
pub const GLYPH_FETCHED: [u32; 2] = [3_800, 6_300];
pub const CHGCLR: u32 = 220;
pub const BITMAP_BYTE_CLEARED: u32 = 10;
pub const SPRITES_HIDDEN: u32 = 21_900;
pub const FILVRM: u32 = 190;
pub const BYTE_FILLED: [u32; 2] = [65, 28];

/// Any entry that works on the current pixel. The times of single entries come on top.
pub const PIXEL_ENTRY: u32 = 170;
pub const SCALXY: u32 = 180;
pub const MAPXYC: u32 = 85;
pub const READC: u32 = 400;
/// The part of a plot that finds the pixel, which SETC's caller has done.
pub const PIXEL_FOUND: u32 = 200;
pub const PATTERN_PIXEL_SET: u32 = 1_050;
pub const OTHER_PIXEL_SET: u32 = 620;
pub const PATTERN_PIXEL_SCANNED: u32 = 970;
pub const BLOCK_SCANNED: u32 = 700;
/// The VDP searches.
pub const BITMAP_PIXEL_SCANNED: u32 = 20;
pub const BITMAP_RUN: u32 = 100;
pub const BITMAP_RUN_PIXEL: u32 = 18;
pub const RUN_BLOCK: u32 = 936;
pub const PATTERN_RUN: u32 = 450;
pub const RUN_WHOLE_BYTE: u32 = 460;
pub const RUN_PART_BYTE: u32 = 1_140;
pub const GRPPRT_CONTROL: u32 = 300;
pub const GRPPRT_BITMAP: u32 = 9_400;
/// Without its pixels.
pub const GRPPRT_PATTERNS: u32 = 25_800;

/// Any routine that the MSX2 adds.
pub const MSX2_ENTRY: u32 = 300;
pub const SETPLT: u32 = 1_400;
pub const MOUSE_READ: u32 = 2_000;
pub const DOGRPH: u32 = 1_500;
pub const DOGRPH_STEP: u32 = 25;

pub const GICINI: u32 = 5_900;
pub const QUEUE_BYTE_READ: u32 = 200;
/// In each interrupt, for each voice that is playing.
pub const VOICE_COUNTED: u32 = 230;
