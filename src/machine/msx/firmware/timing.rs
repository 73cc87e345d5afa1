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

pub const CHPUT: [u32; 2] = [1_010, 1_010];
/// For each blank that a tab prints.
pub const TAB_BLANK: u32 = 1_100;
pub const ROW_ERASED: u32 = 2;
pub const CELL_ERASED: u32 = 39;
/// A row of more than 40 columns is copied in two halves, and takes this twice.
pub const ROW_COPIED: [u32; 2] = [1_300, 1_860];
pub const CELL_COPIED: [u32; 2] = [110, 49];
/// Beyond filling the name table.
pub const TEXT_CLEARED: [u32; 2] = [1_090, 3_230];
pub const CURSOR_DRAWN: u32 = 3_560;
pub const CURSOR_LIFTED: u32 = 2;
pub const LABELS_DRAWN: u32 = 8_420;
pub const KEY_DECODED: u32 = 150;
pub const KEY_EDITED: u32 = 1_160;
/// For each cell that makes way for a character, and each that is passed on the way to a word.
pub const CELL_INSERTED: u32 = 800;
pub const CELL_SEARCHED: u32 = 900;

/// Numbering the cells of a graphic screen.
pub const NAMES_WRITTEN: ByCanvas = [23_000, 20_600, 168_000, 196_000, 73_300];
pub const REGISTERS_SET: u32 = 7_220;
pub const GLYPH_FETCHED: [u32; 2] = [3_790, 6_320];
pub const CHGCLR: u32 = 2_200;
/// For each row of SCREEN 5 and 6, and of the later ones.
pub const BITMAP_ROW_CLEARED: [u32; 2] = [1_250, 2_320];
pub const SPRITES_HIDDEN: [u32; 2] = [22_500, 34_600];
pub const FILVRM: u32 = 2;
pub const BYTE_FILLED: [u32; 2] = [65, 28];

/// Any entry that works on the current pixel. The times of single entries come on top.
pub const PIXEL_ENTRY: u32 = 2;
pub const SCALXY: u32 = 2;
pub const MAPXYC: u32 = 260;
pub const READC: u32 = 140;
pub const SETC: ByCanvas = [1_100, 1_140, 1_170, 2_920, 3_250];
/// With finding it.
pub const PIXEL_SET: ByCanvas = [1_180, 1_030, 1_480, 5_330, 740];
/// Looking at a pixel and stepping on. In a bitmap the VDP searches.
pub const PIXEL_SCANNED: ByCanvas = [970, 510, 1_160, 9, 2];
/// A run of pixels, and each whole byte of patterns or each other pixel in it.
pub const RUN: ByCanvas = [1_260, 640, 1_540, 2_030, 2];
pub const RUN_STEP: ByCanvas = [420, 940, 560, 1_980, 20];
pub const WIDE_RUN_STEP: [u32; 3] = [23, 28, 15];
pub const RUN_PART_BYTE: [u32; 2] = [920, 670];
pub const GRPPRT_CONTROL: u32 = 11_500;
pub const GRPPRT_OFF_THE_SCREEN: ByCanvas = [2_500, 2_500, 60, 60, 4_200];
/// A character, each of its rows that is on the screen, and each of its dots.
pub const GRPPRT: ByCanvas = [25_900, 2_500, 24_800, 5_500, 8_270];
pub const GRPPRT_ROW: ByCanvas = [0, 3_200, 0, 21_300, 0];
pub const GRPPRT_DOT: ByCanvas = [1_100, 750, 1_170, 2_920, 0];

/// Any routine that the MSX2 adds.
pub const MSX2_ENTRY: u32 = 300;
pub const SETPLT: u32 = 960;
pub const MOUSE_READ: u32 = 2_000;
pub const DOGRPH: u32 = 1_500;
pub const DOGRPH_STEP: u32 = 25;

/// For each pixel of a block: the VDP's copying, and the CPU's unpacking and packing.
pub const PIXEL_COPIED: u32 = 23;
pub const PIXEL_UNPACKED: u32 = 85;
pub const PIXEL_PACKED: u32 = 330;

pub const GICINI: u32 = 6_730;
pub const QUEUE_BYTE_READ: u32 = 200;
/// In each interrupt, for each voice that is playing.
pub const VOICE_COUNTED: u32 = 230;
