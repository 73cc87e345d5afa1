//! Reading and drawing the pixels of the graphic screens.

pub mod bitmap;
pub mod entries;

pub use bitmap::Bitmap;

use super::console::{self, Symbol};
use super::guest::Guest;
use super::rom::*;
use super::screen::{self, Tables};
use super::timing;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// SCREEN 2 and 4: each run of eight pixels has two colours between them.
    Patterns,
    /// SCREEN 3: blocks of four by four dots, a nibble each.
    Blocks,
    /// SCREEN 5 and up, where drawing follows ACPAGE and LOGOPR.
    Bitmap(Bitmap),
}

/// The graphic screen that is showing. Its coordinates count pixels, so in SCREEN 3 they are a quarter of BASIC's.
#[derive(Clone, Copy)]
pub struct Canvas {
    pub format: Format,
    pub width: i32,
    pub height: i32,
    tables: Tables,
    /// In a bitmap: the active page's first row, and whether colours are SCREEN 10's.
    top: i32,
    attributes: bool,
    /// The VDP's logical operation.
    operation: u8,
    is_msx2: bool,
}

impl Canvas {
    pub fn current(g: &Guest) -> Self {
        let (mode, format, width, height) = match (screen::mode(g), Bitmap::current(g)) {
            (mode, Some(bitmap)) => (mode, Format::Bitmap(bitmap), bitmap.width().into(), 212),
            (3, _) => (3, Format::Blocks, 64, 48),
            (4, _) => (4, Format::Patterns, 256, 192),
            _ => (2, Format::Patterns, 256, 192),
        };
        Self {
            format,
            width,
            height,
            tables: Tables::of(g, mode),
            top: 256 * i32::from(g.peek(ACPAGE) & 3),
            attributes: screen::is_screen_10(g),
            operation: g.peek(LOGOPR),
            is_msx2: super::msx2::is_present(g),
        }
    }

    /// On this one a new colour simply takes the old one's place.
    pub fn without_operation(self) -> Self {
        Self { operation: 0, ..self }
    }

    pub fn time(self, times: timing::ByCanvas) -> u32 {
        match self.format {
            Format::Bitmap(_) => times[4],
            format => times[2 * usize::from(self.is_msx2) + usize::from(format == Format::Blocks)],
        }
    }

    /// The same, where `bitmaps` has the times of SCREEN 6, 7 and 8.
    pub fn by_size(self, times: timing::ByCanvas, bitmaps: [u32; 3]) -> u32 {
        match self.format {
            Format::Bitmap(Bitmap { bits: 2, .. }) => bitmaps[0],
            Format::Bitmap(Bitmap { bits: 8, .. }) => bitmaps[2],
            _ if self.width > 256 => bitmaps[1],
            _ => self.time(times),
        }
    }

    /// What is stored for one of BASIC's colours.
    pub fn pixel_of(self, colour: u8) -> u8 {
        const FROM_PALETTE: u8 = 0x08;
        if self.attributes { colour << 4 | FROM_PALETTE } else { colour }
    }

    /// What a pixel that was drawn in a colour reads back as. SCREEN 6 keeps only two of its bits.
    pub fn as_shown(self, colour: u8) -> u8 {
        if matches!(self.format, Format::Bitmap(Bitmap { bits: 2, .. })) { colour & 3 } else { colour }
    }

    /// SCALXY: the pixel nearest to a point in BASIC's coordinates, and whether the point is on the screen.
    pub fn clip(self, x: i16, y: i16) -> ((i32, i32), bool) {
        let shift = if self.format == Format::Blocks { 2 } else { 0 };
        let (x, y) = (i32::from(x) >> shift, i32::from(y) >> shift);
        let nearest = (x.clamp(0, self.width - 1), y.clamp(0, self.height - 1));
        (nearest, nearest == (x, y))
    }

    /// A pixel's offset in the pattern table and its bits there.
    pub fn locate(self, x: i32, y: i32) -> (u32, u8) {
        let (x, y) = (x as u32, y as u32);
        let row = y / 8 * 256 + y % 8;
        match self.format {
            Format::Patterns | Format::Bitmap(_) => (row + x / 8 * 8, 0x80 >> (x % 8)),
            Format::Blocks => (row + x / 2 * 8, 0xF0 >> (x % 2 * 4)),
        }
    }

    pub fn point(self, g: &mut Guest, x: i32, y: i32) -> u8 {
        if let Format::Bitmap(bitmap) = self.format {
            return bitmap.read(g, (x, self.top + y)) >> if self.attributes { 4 } else { 0 };
        }
        let (offset, mask) = self.locate(x, y);
        let pattern = g.vpeek(self.tables.patterns + offset);
        let (pair, high) = match self.format {
            Format::Patterns => (g.vpeek(self.tables.colours + offset), pattern & mask != 0),
            _ => (pattern, mask == 0xF0),
        };
        if high { pair >> 4 } else { pair & 0x0F }
    }

    pub fn plot(self, g: &mut Guest, x: i32, y: i32, colour: u8) {
        if let Format::Bitmap(bitmap) = self.format {
            // In SCREEN 10 the pixel's low bits belong to its neighbours' colour, and are kept.
            let kept = if self.attributes { bitmap.read(g, (x, self.top + y)) & 7 } else { 0 };
            return bitmap.write(g, (x, self.top + y), self.pixel_of(colour) | kept, self.operation);
        }
        let (offset, mask) = self.locate(x, y);
        self.paint(g, offset, mask, colour & 0x0F);
    }

    /// NSETCX: colours `count` pixels from `x` rightwards.
    pub fn run(self, g: &mut Guest, x: i32, y: i32, count: i32, colour: u8) {
        let end = x + count;
        g.take(self.time(timing::RUN));
        if self.format != Format::Patterns {
            for x in x..end {
                self.plot(g, x, y, colour);
            }
            return g.take(self.by_size(timing::RUN_STEP, timing::WIDE_RUN_STEP) * count as u32);
        }
        let colour = colour & 0x0F;
        let mut x = x;
        while x < end {
            let (offset, _) = self.locate(x, y);
            let next = end.min((x | 7) + 1);
            let mask = (0xFF00_u16 >> (next - x)) as u8 >> (x % 8);
            if mask == 0xFF {
                g.vpoke(self.tables.patterns + offset, 0);
                g.vpoke(self.tables.colours + offset, colour);
                g.take(self.time(timing::RUN_STEP));
            } else {
                self.paint(g, offset, mask, colour);
                g.take(timing::on_model(g, timing::RUN_PART_BYTE));
            }
            x = next;
        }
    }

    fn paint(self, g: &mut Guest, offset: u32, mask: u8, colour: u8) {
        let pattern = g.vpeek(self.tables.patterns + offset);
        if self.format == Format::Blocks {
            return g.vpoke(self.tables.patterns + offset, pattern & !mask | (colour * 0x11) & mask);
        }
        let pair = g.vpeek(self.tables.colours + offset);
        let (pattern, pair) = if colour == pair & 0x0F {
            (pattern & !mask, pair)
        } else if colour != pair >> 4 && pattern | mask == 0xFF {
            // No paper would be left, so the paper can take the new colour and the ink need not.
            (!mask, pair & 0xF0 | colour)
        } else {
            (pattern | mask, colour << 4 | pair & 0x0F)
        };
        g.vpoke(self.tables.patterns + offset, pattern);
        g.vpoke(self.tables.colours + offset, pair);
    }
}

/// GRPPRT: draws a character at the graphic cursor and moves that on.
pub fn print(g: &mut Guest, byte: u8) {
    let canvas = Canvas::current(g);
    let (x, y) = (g.word(GRPACX) as i16, g.word(GRPACY) as i16);
    let cell = if canvas.format == Format::Blocks { 32 } else { 8 };
    let code = match console::convert(g, byte) {
        Symbol::Printable(code) | Symbol::Control(code @ console::DELETE) => code,
        Symbol::Control(console::RETURN) => return new_line(g, canvas, cell),
        _ => return g.take(timing::GRPPRT_CONTROL),
    };
    console::log(g, code);
    let (glyph, colour) = (screen::glyph(g, code), g.peek(FORCLR));
    g.set_bytes(PATWRK, &glyph);
    g.poke(ATRBYT, colour);
    let ((left, top), visible) = canvas.clip(x, y);
    if !visible {
        return g.take(canvas.time(timing::GRPPRT_OFF_THE_SCREEN));
    }
    g.take(canvas.time(timing::GRPPRT));
    // In a bitmap the VDP draws the whole cell, paper and all. Over the right edge it takes the dots in narrower rows.
    let is_opaque = matches!(canvas.format, Format::Bitmap(_));
    let (width, dots) = ((canvas.width - left).min(8), u64::from_be_bytes(glyph));
    for row in 0..(canvas.height - top).min(8) {
        g.take(canvas.time(timing::GRPPRT_ROW));
        for column in 0..width {
            let is_inked = dots << (row * if is_opaque { width } else { 8 } + column) >> 63 != 0;
            if is_opaque {
                canvas.plot(g, left + column, top + row, if is_inked { colour } else { g.peek(BAKCLR) });
            } else if is_inked {
                canvas.plot(g, left + column, top + row, colour);
                g.take(canvas.time(timing::GRPPRT_DOT));
            }
        }
    }
    if canvas.clip(x + cell, y).1 { g.set_word(GRPACX, (x + cell) as u16) } else { new_line(g, canvas, cell) }
}

/// The original changes only the low bytes of the cursor's coordinates.
fn new_line(g: &mut Guest, canvas: Canvas, cell: i16) {
    let y = g.peek(GRPACY).wrapping_add(cell as u8);
    if matches!(canvas.format, Format::Bitmap(_)) {
        g.poke(GRPACX + 1, 0);
    }
    g.poke(GRPACX, 0);
    g.poke(GRPACY, if canvas.clip(0, y.into()).1 { y } else { 0 });
    g.report().end_line();
}
