//! The control registers, and the modes and table addresses that they spell out.

use super::{Model, VRAM_SIZE, Vram};
use crate::state::{State, Stream};

pub const COUNT: usize = 32;

pub const MODE_0: usize = 0;
pub const MODE_1: usize = 1;
pub const NAME_TABLE: usize = 2;
const COLOUR_TABLE: usize = 3;
const PATTERN_TABLE: usize = 4;
const SPRITE_ATTRIBUTES: usize = 5;
const SPRITE_PATTERNS: usize = 6;
pub const COLOURS: usize = 7;
pub const MODE_2: usize = 8;
pub const MODE_3: usize = 9;
const COLOUR_TABLE_HIGH: usize = 10;
const SPRITE_ATTRIBUTES_HIGH: usize = 11;
pub const BLINK_COLOURS: usize = 12;
pub const BLINK_PERIODS: usize = 13;
pub const VRAM_BANK: usize = 14;
pub const STATUS_POINTER: usize = 15;
pub const PALETTE_POINTER: usize = 16;
pub const REGISTER_POINTER: usize = 17;
pub const ADJUST: usize = 18;
pub const INTERRUPT_LINE: usize = 19;
pub const VERTICAL_SCROLL: usize = 23;
pub const MODE_4: usize = 25;
const COARSE_SCROLL: usize = 26;
const FINE_SCROLL: usize = 27;

/// A register and one of its bits, under the data sheet's name.
#[derive(Clone, Copy)]
pub struct Bit(usize, u8);

/// Line interrupts are on.
pub const IE1: Bit = Bit(MODE_0, 0x10);
/// The display is on.
pub const BL: Bit = Bit(MODE_1, 0x40);
/// Frame interrupts are on.
pub const IE0: Bit = Bit(MODE_1, 0x20);
/// Sprites are 16 dots square.
pub const SI: Bit = Bit(MODE_1, 0x02);
/// Sprites are doubled.
pub const MAG: Bit = Bit(MODE_1, 0x01);
/// Colour 0 is a colour, not a hole.
pub const TP: Bit = Bit(MODE_2, 0x20);
/// The RAM chips are of 64K bits, not 16K.
pub const VR: Bit = Bit(MODE_2, 0x08);
/// Sprites are off.
pub const SPD: Bit = Bit(MODE_2, 0x02);
/// 212 lines.
pub const LN: Bit = Bit(MODE_3, 0x80);
/// Interlace.
pub const IL: Bit = Bit(MODE_3, 0x08);
/// Fields alternate between two pages.
pub const EO: Bit = Bit(MODE_3, 0x04);
/// 50 Hz.
pub const NT: Bit = Bit(MODE_3, 0x02);
/// Commands work in every mode.
pub const CMD: Bit = Bit(MODE_4, 0x40);
/// YJK pixels may be palette colours.
pub const YAE: Bit = Bit(MODE_4, 0x10);
pub const YJK: Bit = Bit(MODE_4, 0x08);
/// The leftmost eight dots are hidden.
pub const MSK: Bit = Bit(MODE_4, 0x02);
/// Scrolling runs over two pages.
pub const SP2: Bit = Bit(MODE_4, 0x01);

/// The bits that each register has.
pub fn writable_bits(model: Model, register: usize) -> u8 {
    const TMS9918: [u8; 8] = [0x03, 0xFB, 0x0F, 0xFF, 0x07, 0x7F, 0x07, 0xFF];
    const V9958: [u8; 28] = [
        0x7E, 0x7F, 0x7F, 0xFF, 0x3F, 0xFF, 0x3F, 0xFF, 0xFB, 0xBF, 0x07, 0x03, 0xFF, 0xFF, 0x07, 0x0F, 0x0F, 0xBF,
        0xFF, 0xFF, 0x3F, 0x3F, 0x3F, 0xFF, 0x00, 0x7F, 0x3F, 0x07,
    ];
    let bits: &[u8] = match model {
        Model::Tms9918 => &TMS9918,
        Model::V9938 => &V9958[..MODE_4],
        Model::V9958 => &V9958,
    };
    bits.get(register).copied().unwrap_or(0)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Text1,
    Text2,
    Multicolour,
    Graphic1,
    Graphic2,
    Graphic3,
    Graphic4,
    Graphic5,
    Graphic6,
    Graphic7,
    /// A mixture of mode bits that the data sheets do not list, and that fetches nothing.
    Invalid,
}

impl Mode {
    pub fn is_bitmap(self) -> bool {
        matches!(self, Self::Graphic4 | Self::Graphic5 | Self::Graphic6 | Self::Graphic7)
    }

    /// These modes need two bytes at once, so even and odd addresses lie in different halves of VRAM.
    pub fn is_interleaved(self) -> bool {
        matches!(self, Self::Graphic6 | Self::Graphic7)
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Text1 | Self::Text2)
    }

    /// Where an address lies in VRAM.
    #[inline]
    pub fn locate(self, address: usize) -> usize {
        (if self.is_interleaved() { interleave(address) } else { address }) % VRAM_SIZE
    }
}

#[inline]
pub fn interleave(address: usize) -> usize {
    (address % VRAM_SIZE) >> 1 | (address & 1) << 16
}

/// A table in VRAM. The chip ANDs the index with the base register rather than adding it, so that zeros in the
/// register's low bits make parts of the table mirror others.
#[derive(Clone, Copy)]
pub struct Table {
    mask: usize,
    above_index: usize,
}

impl Table {
    fn new(base: usize, shift: u32, index_bits: u32) -> Self {
        Self { mask: base << shift | ((1 << shift) - 1), above_index: !0 << index_bits }
    }

    /// A look-up of one line of each character in a third of the screen, by the character's number.
    #[inline]
    pub fn rows(self, vram: &Vram, third: usize, line: usize) -> impl Fn(u8) -> u8 {
        let block = &vram.as_chunks::<8>().0.as_chunks::<256>().0[self.at(third * 0x800) / 0x800];
        let mask = (self.mask / 8) as u8;
        move |name| block[usize::from(name & mask)][line % 8]
    }

    #[inline]
    pub fn at(self, index: usize) -> usize {
        self.mask & (index | self.above_index) & (VRAM_SIZE - 1)
    }
}

pub struct Registers {
    values: [u8; COUNT],
    mode: Mode,
}

impl std::ops::Index<usize> for Registers {
    type Output = u8;

    fn index(&self, register: usize) -> &u8 {
        &self.values[register]
    }
}

impl Registers {
    pub fn new(hz50: bool) -> Self {
        let mut values = [0; COUNT];
        values[NT.0] = if hz50 { NT.1 } else { 0 };
        Self { values, mode: Mode::Graphic1 }
    }

    pub fn set(&mut self, register: usize, value: u8) {
        self.values[register] = value;
        // M5, M4 and M3, then M1 and M2.
        self.mode = match (self[MODE_0] >> 1 & 7, self[MODE_1] >> 3 & 3) {
            (0 | 1, 0b10) => Mode::Text1,
            (2, 0b10) => Mode::Text2,
            (0 | 1, 0b01) => Mode::Multicolour,
            (0, 0) => Mode::Graphic1,
            (1, 0) => Mode::Graphic2,
            (2, 0) => Mode::Graphic3,
            (3, 0) => Mode::Graphic4,
            (4, 0) => Mode::Graphic5,
            (5, 0) => Mode::Graphic6,
            (7, 0) => Mode::Graphic7,
            _ => Mode::Invalid,
        };
    }

    #[inline]
    pub fn mode(&self) -> Mode {
        self.mode
    }

    #[inline]
    pub fn has(&self, Bit(register, bit): Bit) -> bool {
        self[register] & bit != 0
    }

    pub fn has_yjk(&self) -> bool {
        self.has(YJK) && self.mode.is_interleaved()
    }

    /// Whether lines have 512 dots.
    pub fn is_wide(&self) -> bool {
        matches!(self.mode, Mode::Text2 | Mode::Graphic5 | Mode::Graphic6) && !self.has_yjk()
    }

    /// M3 gives each third of the screen patterns of its own, in text and multicolour modes too.
    pub fn has_thirds(&self) -> bool {
        self[MODE_0] & 0x02 != 0 || self.mode == Mode::Graphic3
    }

    pub fn shows_sprites(&self) -> bool {
        self.has(BL) && !self.has(SPD) && !self.mode.is_text() && self.mode != Mode::Invalid
    }

    /// How far the picture is moved right and down, from -7 to 8.
    pub fn adjustment(&self) -> (isize, isize) {
        let signed = |nibble: u8| isize::from(nibble & 15 ^ 7) - 7;
        (signed(self[ADJUST]), signed(self[ADJUST] >> 4))
    }

    /// The first column of eight dots that is shown, of the 64 in two pages, and the dots by which it is moved right.
    pub fn horizontal_scroll(&self) -> (usize, usize) {
        (usize::from(self[COARSE_SCROLL] & 63), usize::from(self[FINE_SCROLL] & 7))
    }

    pub fn names(&self, index_bits: u32) -> Table {
        Table::new(self[NAME_TABLE].into(), 10, index_bits)
    }

    pub fn colours(&self, index_bits: u32) -> Table {
        Table::new(usize::from(self[COLOUR_TABLE_HIGH]) << 8 | usize::from(self[COLOUR_TABLE]), 6, index_bits)
    }

    pub fn patterns(&self, model: Model) -> Table {
        let mut table = Table::new(self[PATTERN_TABLE].into(), 11, if self.has_thirds() { 13 } else { 11 });
        // The TMS9918 masks the character number for its pattern as it does for its colours.
        if model == Model::Tms9918 && self.mode == Mode::Graphic2 {
            table.mask &= self.colours(13).mask | !0x7FF;
        }
        table
    }

    pub fn sprite_attributes(&self, index_bits: u32) -> Table {
        let base = usize::from(self[SPRITE_ATTRIBUTES_HIGH]) << 8 | usize::from(self[SPRITE_ATTRIBUTES]);
        Table::new(base, 7, index_bits)
    }

    pub fn sprite_patterns(&self) -> Table {
        Table::new(self[SPRITE_PATTERNS].into(), 11, 11)
    }
}

impl State for Registers {
    fn sync(&mut self, s: &mut Stream) {
        self.values.sync(s);
        self.set(MODE_0, self[MODE_0]);
    }
}
