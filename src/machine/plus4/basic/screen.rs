//! Graphic modes, the memory that the bitmap takes, colours, single pixels, and CHAR.

use super::graphics::Point;
use super::tokens::{CHAR, CLR, COLOR, GRAPHIC, SCNCLR};
use super::{Interpreter, code, cost};
use crate::basic::stack::{self, Kind};
use crate::basic::{Dialect, Error, Evaluate, Result, Scan, program};
use crate::machine::plus4::firmware::editor;
use crate::machine::plus4::firmware::rom::*;

const LUMINANCES: u16 = 0x1800;
const HUES: u16 = 0x1C00;
const CELLS: u16 = 1000;
/// How far the program moves to make room.
const DISPLACEMENT: u16 = BASIC_ABOVE_BITMAP - BASIC_START;

/// The bits of `GRAPHIC_MODE`, and its value in each mode.
const SPLIT: u8 = 0x40;
const MULTI: u8 = 0x80;
const MODES: [u8; 5] = [0, 0x20, 0x20 | SPLIT, 0x20 | MULTI, 0x20 | MULTI | SPLIT];
const COLOUR_SOURCES: [u16; 5] = [TED_BACKGROUND, FOREGROUND, MULTICOLOUR, TED_COLOUR_1, TED_BORDER];
const FIRST_TEXT_ROW: u8 = 20;

impl Interpreter<'_> {
    pub(super) fn screen_statement(&mut self, token: u8) -> Result<()> {
        match token {
            GRAPHIC if self.accept(CLR) => {
                self.reserve_bitmap(false)?;
                self.set_graphic_mode(0);
            }
            GRAPHIC => {
                let mode = self.byte_to(4)?;
                if mode != 0 {
                    self.reserve_bitmap(true)?;
                }
                self.set_graphic_mode(mode);
                if self.further(|basic| basic.byte_to(1))? == Some(1) {
                    self.clear_screen();
                }
            }
            COLOR => {
                let source = self.byte_to(4)?;
                let hue = self.comma()?.byte_to(16)?.checked_sub(1).ok_or(Error::IllegalFunctionCall)?;
                let colour = self.further(|basic| basic.byte_to(7))?.unwrap_or(7) << 4 | hue;
                self.g.write(COLOUR_SOURCES[usize::from(source)], colour);
                if source == 1 {
                    self.poke(COLOUR, colour);
                }
            }
            SCNCLR => self.clear_screen(),
            CHAR => self.char()?,
            _ => self.byte_to(1).map(|on| self.poke(SCALING, on))?,
        }
        Ok(())
    }

    pub(super) fn graphic_mode(&self) -> u8 {
        MODES.iter().position(|&bits| bits == self.peek(GRAPHIC_MODE) & 0xE0).unwrap_or(0) as u8
    }

    pub(super) fn is_multicolour(&self) -> bool {
        self.peek(GRAPHIC_MODE) & MULTI != 0
    }

    pub(super) fn set_graphic_mode(&mut self, mode: u8) {
        let bits = MODES[usize::from(mode)];
        self.poke(GRAPHIC_MODE, bits);
        self.g.write_bits(TED_CONTROL_1, 0x20, bits);
        self.g.write_bits(TED_CONTROL_2, 0x10, (bits & MULTI) >> 3);
        if mode == 0 {
            self.g.write_bits(TED_BITMAP, 0x04, 0x04);
        } else {
            self.g.write_bits(TED_BITMAP, 0x3C, (BITMAP >> 10) as u8);
        }
        self.g.write(TED_MATRIX, (if mode == 0 { ATTRIBUTES } else { LUMINANCES } >> 8) as u8);
    }

    /// With 64K the program moves above the bitmap; with 16K, the strings move below it. What counts is BASIC's top of
    /// memory, which programs for the C16 lower to make room for a font.
    pub(super) fn reserve_bitmap(&mut self, reserved: bool) -> Result<()> {
        if reserved == (self.peek(BITMAP_RESERVED) != 0) {
            return Ok(());
        }
        if self.word(STRINGS_TOP) < if reserved { BASIC_ABOVE_BITMAP - 1 } else { BASIC_COLD } {
            self.move_strings(if reserved { LUMINANCES } else { self.word(MEMORY_TOP) })?;
        } else if reserved {
            self.make_room(DISPLACEMENT)?;
            self.move_program(DISPLACEMENT);
        } else if self.word(PROGRAM) >= BASIC_ABOVE_BITMAP {
            self.move_program(DISPLACEMENT.wrapping_neg());
        }
        self.poke(BITMAP_RESERVED, if reserved { 0xFF } else { 0 });
        Ok(())
    }

    /// Moves the program and its variables, and everything that points into them.
    fn move_program(&mut self, distance: u16) {
        let (start, end) = (self.word(PROGRAM).wrapping_sub(1), self.word(ARRAYS_END));
        let moved =
            |address: u16| if (start..=end).contains(&address) { address.wrapping_add(distance) } else { address };
        program::move_bytes(self, start, moved(start), end.saturating_sub(start));
        self.spend(u32::from(end.saturating_sub(start)) * cost::BYTE_MOVED);
        let frames = stack::frames(self).take(40).flat_map(|frame| {
            [Some(frame.address + 1), (frame.kind == Kind::For).then_some(frame.address + 5)].into_iter().flatten()
        });
        let pointers = [PROGRAM, VARIABLES, ARRAYS, ARRAYS_END, DATA_POINTER, CONTINUE_TEXT, ERROR_TEXT];
        for pointer in frames.chain(pointers).collect::<arrayvec::ArrayVec<u16, 88>>() {
            self.set_word(pointer, moved(self.word(pointer)));
        }
        (self.basic.engine.at, self.basic.statement) = (moved(self.basic.engine.at), moved(self.basic.statement));
        self.move_functions(distance);
        self.relink();
    }

    pub(super) fn require_bitmap(&self) -> Result<()> {
        if self.peek(BITMAP_RESERVED) == 0 { Err(code::NO_GRAPHICS_AREA) } else { Ok(()) }
    }

    pub(super) fn clear_screen(&mut self) {
        let mode = self.peek(GRAPHIC_MODE);
        if mode == 0 || mode & SPLIT != 0 {
            self.put(&[147]);
        }
        if mode & SPLIT != 0 {
            editor::plot(self.g, FIRST_TEXT_ROW, 0);
        }
        if mode != 0 {
            let [luminances, hues] = self.cell_colours(1);
            self.g.fill(BITMAP, 8 * CELLS, 0);
            self.g.fill(LUMINANCES, CELLS, luminances);
            self.g.fill(HUES, CELLS, hues);
            self.move_pen((0, 0));
            self.spend(cost::BITMAP_CLEAR);
        }
    }

    pub(super) fn colour_of(&self, source: u8) -> u8 {
        let address = COLOUR_SOURCES[usize::from(source)];
        address.checked_sub(TED).map_or_else(|| self.peek(address), |register| self.g.bus.ted.stored(register.into()))
    }

    /// A pixel's cell, the address of its byte, and the shift and mask of its bits.
    fn locate_pixel(&self, (x, y): Point) -> Option<(u16, u16, u8, u8)> {
        let bits = 1 + i32::from(self.is_multicolour());
        let (x, y) = (
            u16::try_from(i32::from(x) * bits).ok().filter(|&x| x < 320)?,
            u16::try_from(y).ok().filter(|&y| y < 200)?,
        );
        let cell = y / 8 * 40 + x / 8;
        Some((cell, BITMAP + cell * 8 + y % 8, 8 - bits as u8 - x as u8 % 8, (1 << bits) - 1))
    }

    /// Its colour source, if it is on the screen.
    pub(super) fn pixel(&self, point: Point) -> Option<u8> {
        self.locate_pixel(point).map(|(_, address, shift, mask)| self.peek(address) >> shift & mask)
    }

    pub(super) fn plot(&mut self, point: Point, source: u8) {
        if let Some((cell, address, shift, mask)) = self.locate_pixel(point) {
            let bits = if mask == 1 { source.min(1) } else { source & 3 };
            self.poke(address, self.peek(address) & !(mask << shift) | bits << shift);
            self.colour_cell(cell, 1);
        }
    }

    /// A cell has two colours of its own: the ink, and the paper or in multicolour source 2. Whatever is drawn in it,
    /// it takes both anew.
    fn cell_colours(&self, ink_source: u8) -> [u8; 2] {
        let (ink, paper) = (self.colour_of(ink_source), self.colour_of(if self.is_multicolour() { 2 } else { 0 }));
        [paper & 0xF0 | ink >> 4, ink << 4 | paper & 15]
    }

    fn colour_cell(&mut self, cell: u16, ink_source: u8) {
        let [luminances, hues] = self.cell_colours(ink_source);
        self.poke(LUMINANCES + cell, luminances);
        self.poke(HUES + cell, hues);
    }

    /// The colour source that a drawing statement may begin with.
    pub(super) fn source(&mut self) -> Result<u8> {
        let most = if self.is_multicolour() { 3 } else { 1 };
        Ok(self.optional(|basic| basic.byte_to(most))?.unwrap_or(1))
    }

    /// Only the bitmap's characters can be reversed.
    fn char(&mut self) -> Result<()> {
        let source = self.source()?;
        let (column, row) = (self.comma()?.byte_to(39)?, self.comma()?.byte_to(24)?);
        let text = self.comma()?.string()?;
        let reversed = self.further(Self::byte)?.is_some_and(|flag| flag & 1 == 1);
        if self.peek(GRAPHIC_MODE) == 0 {
            self.spend(cost::TEXT_CHAR);
            editor::plot(self.g, row, column);
            self.put(&text);
            return Ok(());
        }
        let font = u16::from(self.peek(CHAR_FONT_PAGE)) << 8;
        // Text runs on into the next row, but not into the last.
        let end = if row < 24 { CELLS - 40 } else { CELLS };
        for (cell, code) in (u16::from(row) * 40 + u16::from(column)..end).zip(text) {
            let glyph = font.wrapping_add(8 * u16::from(code & 0x3F | code >> 7 << 6));
            for line in 0..8 {
                let dots = self.g.bus.memory.read(glyph.wrapping_add(line));
                self.poke(BITMAP + 8 * cell + line, self.character_line(dots, source, reversed));
            }
            self.colour_cell(cell, source.max(self.is_multicolour().into()));
            self.spend(cost::BITMAP_CHARACTER[usize::from(self.is_multicolour())]);
        }
        Ok(())
    }

    /// In multicolour every other dot is dropped, and source 0 is ink on source 2, or reversed on source 3.
    fn character_line(&self, dots: u8, source: u8, reversed: bool) -> u8 {
        let (set, clear) = (dots >> 1 & 0x55, !dots >> 1 & 0x55);
        match (self.is_multicolour(), source, reversed) {
            (false, _, false) => dots,
            (false, _, true) => !dots,
            (true, 0, _) => set + clear * (2 + u8::from(reversed)),
            (true, _, false) => set * source,
            (true, _, true) => clear * source,
        }
    }
}
