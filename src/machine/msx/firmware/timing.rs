//! What the original BIOS takes over the work that our traps do, in T-states. A pair is for the MSX1 and for the later
//! models, whose routines differ.

use super::guest::Guest;
use super::msx2;

/// The half of a pair that is this machine's.
pub fn on_model<T: Copy>(g: &Guest, pair: [T; 2]) -> T {
    pair[usize::from(msx2::is_present(g))]
}

/// For patterns and for blocks on the MSX1, for the same on the later models, and for a bitmap.
pub type ByCanvas = [u32; 5];

pub const CHPUT: [u32; 2] = [1_010, 1_020];
/// For each blank that a tab prints.
pub const TAB_BLANK: u32 = 1_100;
pub const ROW_ERASED: u32 = 2;
pub const CELL_ERASED: u32 = 47;
pub const ROW_COPIED: [u32; 2] = [1_280, 730];
pub const CELL_COPIED: [u32; 2] = [110, 79];
/// Beyond filling the name table.
pub const TEXT_CLEARED: [u32; 2] = [1_070, 3_300];
pub const CURSOR_DRAWN: u32 = 3_510;
pub const CURSOR_LIFTED: u32 = 2;
pub const LABELS_DRAWN: u32 = 8_890;
pub const KEY_DECODED: u32 = 150;
pub const KEY_EDITED: u32 = 1_170;

/// Numbering the cells of a graphic screen.
pub const NAMES_WRITTEN: ByCanvas = [23_200, 21_200, 170_000, 197_000, 75_300];
pub const REGISTERS_SET: u32 = 6_680;
pub const GLYPH_FETCHED: [u32; 2] = [3_790, 6_320];
pub const CHGCLR: u32 = 2_160;
/// For each row of SCREEN 5 and 6, and of the later ones.
pub const BITMAP_ROW_CLEARED: [u32; 2] = [1_250, 2_320];
pub const SPRITES_HIDDEN: [u32; 2] = [22_400, 34_100];
pub const FILVRM: u32 = 2;
pub const BYTE_FILLED: [u32; 2] = [65, 28];

/// Any entry that works on the current pixel. The times of single entries come on top.
pub const PIXEL_ENTRY: u32 = 2;
pub const SCALXY: u32 = 170;
pub const MAPXYC: u32 = 260;
pub const READC: u32 = 390;
pub const SETC: ByCanvas = [1_100, 1_090, 1_170, 2_920, 2_800];
/// With finding it.
pub const PIXEL_SET: ByCanvas = [1_170, 1_040, 1_450, 5_340, 740];
/// Looking at a pixel and stepping on. In a bitmap the VDP searches.
pub const PIXEL_SCANNED: ByCanvas = [970, 510, 1_160, 5, 2];
/// A run of pixels, and each whole byte of patterns or each other pixel in it.
pub const RUN: ByCanvas = [1_250, 610, 1_280, 1_970, 2];
pub const RUN_STEP: ByCanvas = [420, 940, 560, 1_990, 20];
pub const WIDE_RUN_STEP: [u32; 3] = [24, 28, 19];
pub const RUN_PART_BYTE: [u32; 2] = [920, 800];
pub const GRPPRT_CONTROL: u32 = 11_500;
pub const GRPPRT_OFF_THE_SCREEN: u32 = 1_050;
/// Without its pixels.
pub const GRPPRT: ByCanvas = [25_900, 23_100, 24_800, 168_000, 8_260];

/// Any routine that the MSX2 adds.
pub const MSX2_ENTRY: u32 = 300;
pub const SETPLT: u32 = 960;
pub const MOUSE_READ: u32 = 2_000;
pub const DOGRPH: u32 = 1_500;
pub const DOGRPH_STEP: u32 = 25;

/// For each pixel of a block: the VDP's copying, plainly and by a logical operation, and the CPU's unpacking and packing.
pub const PIXEL_COPIED: [u32; 2] = [15, 18];
pub const PIXEL_UNPACKED: u32 = 85;
pub const PIXEL_PACKED: u32 = 340;

pub const GICINI: u32 = 6_470;
pub const QUEUE_BYTE_READ: u32 = 200;
/// In each interrupt, for each voice that is playing.
pub const VOICE_COUNTED: u32 = 230;
