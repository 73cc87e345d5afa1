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

pub const CHPUT: [u32; 2] = [1_240, 1_250];
/// For each blank that a tab prints.
pub const TAB_BLANK: u32 = 1_100;
pub const ROW_ERASED: u32 = 2;
pub const CELL_ERASED: u32 = 60;
pub const ROW_COPIED: [u32; 2] = [1_260, 730];
pub const CELL_COPIED: [u32; 2] = [110, 78];
/// Beyond filling the name table.
pub const TEXT_CLEARED: [u32; 2] = [720, 3_590];
pub const CURSOR_DRAWN: u32 = 3_340;
pub const CURSOR_LIFTED: u32 = 2;
pub const LABELS_DRAWN: u32 = 10_900;
pub const KEY_DECODED: u32 = 150;
pub const KEY_EDITED: u32 = 1_540;

/// Numbering the cells of a graphic screen.
pub const NAMES_WRITTEN: ByCanvas = [20_000, 19_600, 170_000, 201_000, 75_000];
pub const REGISTERS_SET: u32 = 5_750;
pub const GLYPH_FETCHED: [u32; 2] = [3_790, 6_330];
pub const CHGCLR: u32 = 1_980;
/// For each row of SCREEN 5 and 6, and of the later ones.
pub const BITMAP_ROW_CLEARED: [u32; 2] = [1_260, 2_330];
pub const SPRITES_HIDDEN: [u32; 2] = [24_600, 33_900];
pub const FILVRM: u32 = 2;
pub const BYTE_FILLED: [u32; 2] = [65, 28];

/// Any entry that works on the current pixel. The times of single entries come on top.
pub const PIXEL_ENTRY: u32 = 2;
pub const SCALXY: u32 = 440;
pub const MAPXYC: u32 = 360;
pub const READC: u32 = 660;
pub const SETC: ByCanvas = [1_000, 670, 1_110, 2_920, 2_130];
/// With finding it.
pub const PIXEL_SET: ByCanvas = [1_180, 960, 1_450, 5_320, 770];
/// Looking at a pixel and stepping on. In a bitmap the VDP searches.
pub const PIXEL_SCANNED: ByCanvas = [970, 500, 1_160, 2, 2];
/// A run of pixels, and each whole byte of patterns or each other pixel in it.
pub const RUN: ByCanvas = [590, 600, 940, 1_880, 74];
pub const RUN_STEP: ByCanvas = [450, 940, 560, 1_990, 20];
pub const WIDE_RUN_STEP: [u32; 3] = [23, 27, 7];
pub const RUN_PART_BYTE: [u32; 2] = [1_190, 1_010];
pub const GRPPRT_CONTROL: u32 = 11_500;
pub const GRPPRT_OFF_THE_SCREEN: u32 = 3_220;
/// Without its pixels.
pub const GRPPRT: ByCanvas = [27_300, 29_300, 24_800, 168_000, 8_070];

/// Any routine that the MSX2 adds.
pub const MSX2_ENTRY: u32 = 300;
pub const SETPLT: u32 = 1_000;
pub const MOUSE_READ: u32 = 2_000;
pub const DOGRPH: u32 = 1_500;
pub const DOGRPH_STEP: u32 = 25;

/// For each pixel of a block: the VDP's copying, plainly and by a logical operation, and the CPU's unpacking and packing.
pub const PIXEL_COPIED: [u32; 2] = [15, 18];
pub const PIXEL_UNPACKED: u32 = 83;
pub const PIXEL_PACKED: u32 = 330;

pub const GICINI: u32 = 6_360;
pub const QUEUE_BYTE_READ: u32 = 200;
/// In each interrupt, for each voice that is playing.
pub const VOICE_COUNTED: u32 = 230;
