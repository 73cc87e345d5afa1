//! Screen modes, colours, the text cursor, function keys, video memory and sprites.

use super::graphics::Point;
use super::number::Number;
use super::print::last_zone;
use super::{Interpreter, pace, token};
use crate::basic::{Bytes, Error, Evaluate, Result, Scan, Value, strings};
use crate::machine::msx::config::Model;
use crate::machine::msx::firmware::guest::vdp_copy;
use crate::machine::msx::firmware::msx2::{self, palette};
use crate::machine::msx::firmware::rom::*;
use crate::machine::msx::firmware::screen::Tables;
use crate::machine::msx::firmware::{console, screen, timing};

const KEY_TEXT_SIZE: u16 = 16;
const R1_SPRITE_SIZE: u8 = 0x03;
/// In a sprite's colour byte: it is shown 32 dots further left.
pub const EARLY_CLOCK: u8 = 0x80;
const COMBINES: u8 = 0x40;

/// SCREEN 6's colours are kept as those of two neighbouring pixels, which differ only from 16 on.
fn stripes(colour: u8) -> u8 {
    if colour < 16 { (colour & 3) * 0b0101 } else { colour & 15 }
}

impl Interpreter<'_> {
    pub(super) fn is_msx2(&self) -> bool {
        self.g.config().model != Model::Msx1
    }

    pub(super) fn cls(&mut self) -> Result<()> {
        self.expect_end().map(|()| screen::clear(&mut self.g))
    }

    fn require_operand(&mut self) -> Result<()> {
        if self.at_end() { Err(super::error::MISSING_OPERAND) } else { Ok(()) }
    }

    pub(super) fn screen(&mut self) -> Result<()> {
        self.require_operand()?;
        let mode = self.optional(Self::byte)?;
        if mode.is_some_and(|mode| !screen::exists(&self.g, mode)) {
            return Err(Error::IllegalFunctionCall);
        }
        if let Some(mode) = mode {
            self.change_screen(mode);
        }
        if let Some(size) = self.further(|this| this.byte_to(3))? {
            self.g.write_vdp(1, self.g.peek(RG1SAV) & !R1_SPRITE_SIZE | size);
            screen::reset_sprites(&mut self.g);
        }
        if let Some(click) = self.further(Self::byte)? {
            self.g.poke(CLIKSW, click);
        }
        if let Some(speed) = self.further(|this| this.byte_to(2))? {
            let timing = [CS1200, CS2400].get(usize::from(speed).wrapping_sub(1)).ok_or(Error::IllegalFunctionCall)?;
            self.g.set_bytes(LOW, &self.g.bytes::<5>(*timing));
        }
        if let Some(printer) = self.further(Self::byte)? {
            self.g.poke(NTMSXP, printer);
        }
        if self.is_msx2()
            && let Some(mode) = self.further(|this| this.byte_to(3))?
        {
            self.set_interlace(mode);
        }
        Ok(())
    }

    pub(super) fn change_screen(&mut self, mode: u8) {
        screen::change_mode(&mut self.g, mode);
        if self.is_msx2() {
            palette::reset(&mut self.g);
        }
    }

    pub(super) fn colour(&mut self) -> Result<u8> {
        self.byte_to(self.highest_colour())
    }

    pub(super) fn highest_colour(&self) -> u8 {
        match screen::mode(&self.g) {
            // From 16 on, these are two colours in stripes.
            6 => 31,
            8.. => u8::MAX,
            _ => 15,
        }
    }

    pub(super) fn color(&mut self) -> Result<()> {
        if let Some(result) = self.is_msx2().then(|| self.later_color()).flatten() {
            return result;
        }
        self.require_operand()?;
        let ink = self.optional(Self::colour)?;
        let paper = if self.accept(b',') {
            if self.is_msx2() {
                self.require_operand()?;
            }
            self.optional(Self::colour)?
        } else {
            None
        };
        let colours = [ink, paper, self.further(Self::colour)?];
        let in_stripes = screen::mode(&self.g) == 6;
        for (address, colour) in (FORCLR..).zip(colours) {
            let colour = if in_stripes { colour.map(stripes) } else { colour };
            self.g.poke(address, colour.unwrap_or(self.g.peek(address)));
        }
        self.g.poke(ATRBYT, self.g.peek(FORCLR));
        screen::apply_colours(&mut self.g);
        Ok(())
    }

    pub(super) fn width(&mut self) -> Result<()> {
        let width = self.byte()?;
        let (kept_at, widest) =
            if self.g.is_set(OLDSCR) { (LINL32, 32) } else { (LINL40, if self.is_msx2() { 80 } else { 40 }) };
        if width == self.g.peek(LINLEN) {
            return Ok(());
        } else if !(1..=widest).contains(&width) {
            return Err(Error::IllegalFunctionCall);
        }
        self.show(&[console::CLEAR]);
        let changes_mode = (width > 40) != screen::has_80_columns(&self.g) && screen::is_text(&self.g);
        self.g.poke(LINLEN, width);
        self.g.poke(kept_at, width);
        self.g.poke(CLMLST, last_zone(width));
        if changes_mode {
            self.change_screen(0);
        }
        self.show(&[console::CLEAR]);
        Ok(())
    }

    pub(super) fn locate(&mut self) -> Result<()> {
        self.require_operand()?;
        let (column, row, cursor) = (self.optional(Self::byte)?, self.further(Self::byte)?, self.further(Self::byte)?);
        let (old_column, old_row) = console::cursor(&self.g);
        let code = |given: Option<u8>, old: u8| given.unwrap_or(old.wrapping_sub(1)).min(0xDF) + b' ';
        let position = [console::ESCAPE, b'Y', code(row, old_row), code(column, old_column)];
        let visibility = cursor.map(|shown| [console::ESCAPE, if shown == 0 { b'x' } else { b'y' }, b'5']);
        for byte in visibility.into_iter().flatten().chain(position) {
            self.put(byte);
        }
        Ok(())
    }

    pub(super) fn key(&mut self) -> Result<()> {
        if self.accept(token::ON) {
            console::show_labels(&mut self.g);
        } else if self.accept(token::OFF) {
            console::hide_labels(&mut self.g);
        } else if self.accept(token::LIST) {
            for key in 0..10 {
                let mut text = self.text_until(FNKSTR + KEY_TEXT_SIZE * key, |_| false);
                text.truncate(KEY_TEXT_SIZE.into());
                for control in text.iter_mut().filter(|byte| (2..b' ').contains(byte)) {
                    *control = b' ';
                }
                while text.len() < usize::from(KEY_TEXT_SIZE) - 1 {
                    text.push(b' ');
                }
                self.show(&text);
                self.show(b"\r\n");
            }
        } else if self.token() == b'(' {
            return self.switch_key();
        } else {
            let key = self.byte_to(10)?.checked_sub(1).ok_or(Error::IllegalFunctionCall)?;
            let (text, address) = (self.then(Self::string)?, FNKSTR + KEY_TEXT_SIZE * u16::from(key));
            self.g.fill(address, KEY_TEXT_SIZE, 0);
            self.g.set_bytes(address, &text[..text.len().min(usize::from(KEY_TEXT_SIZE) - 1)]);
            if self.g.is_set(CNSDFG) {
                console::show_labels(&mut self.g);
            }
        }
        Ok(())
    }

    /// Where address 0 of VPEEK, VPOKE and BLOAD is.
    pub(super) fn vram_base(&self) -> u32 {
        screen::active_page(&self.g)
    }

    fn check_vram(&self, address: u16) -> Result<()> {
        (address < 0x4000 || self.is_msx2() || self.is_compiled()).then_some(()).ok_or(Error::IllegalFunctionCall)
    }

    /// Goes through the ports, since programs follow VPOKE with OUTs of their own.
    fn select_vram(&mut self, address: u16, direction: u16) -> Result<()> {
        if self.is_msx2() {
            self.take(pace::LATER_VIDEO_ACCESS[usize::from(screen::mode(&self.g) >= 5)]);
            // The sum does not carry into the upper 64 KB.
            let base = self.vram_base();
            self.g.write_vdp(14, (base >> 14) as u8 & 4 | ((base as u16).wrapping_add(address) >> 14) as u8);
        }
        self.check_vram(address)?;
        let [low, high] = (address & 0x3FFF).to_le_bytes();
        self.g.output(VDP_CONTROL, low);
        self.g.output(VDP_CONTROL, high | direction as u8);
        Ok(())
    }

    pub(super) fn vpeek(&mut self, address: u16) -> Result<u8> {
        self.select_vram(address, 0).map(|()| self.g.input(VDP_DATA))
    }

    pub(super) fn vpoke(&mut self) -> Result<()> {
        let address = self.address()?;
        self.check_vram(address)?;
        let value = self.then(Self::byte)?;
        self.select_vram(address, VDP_WRITE).map(|()| self.g.output(VDP_DATA, value))
    }

    /// VDP(8) is the status, so the later registers are numbered one too high.
    fn vdp_register(&self, number: u8) -> Result<u8> {
        match number {
            0..=7 => Ok(number),
            9..=24 | 33..=47 if self.is_msx2() => Ok(number - 1),
            26..=28 if self.g.config().model == Model::Msx2Plus => Ok(number - 1),
            _ => Err(Error::IllegalFunctionCall),
        }
    }

    pub(super) fn read_vdp(&mut self, number: i16) -> Result<u8> {
        if self.is_msx2() && (-9..0).contains(&number) {
            return Ok(msx2::status(&mut self.g, -number as u8));
        }
        let number = u8::try_from(number).map_err(|_| Error::IllegalFunctionCall)?;
        let copy = if number == 8 { Some(STATFL) } else { vdp_copy(self.vdp_register(number)?) };
        copy.map(|copy| self.g.peek(copy)).ok_or(Error::IllegalFunctionCall)
    }

    pub(super) fn assign_vdp(&mut self) -> Result<()> {
        let register = self.bracketed(Self::byte).and_then(|number| self.vdp_register(number))?;
        self.assigned(Self::byte).map(|value| self.g.write_vdp(register, value))
    }

    pub(super) fn base(&self, number: u8) -> Result<u16> {
        let mode = Some(number / 5).filter(|&mode| screen::exists(&self.g, mode)).ok_or(Error::IllegalFunctionCall)?;
        let Tables { names, colours, patterns, sprite_attributes, sprite_patterns } = Tables::of(&self.g, mode);
        Ok([names, colours, patterns, sprite_attributes, sprite_patterns][usize::from(number % 5)] as u16)
    }

    pub(super) fn assign_base(&mut self) -> Result<()> {
        let (number, address) = (self.bracketed(|this| this.byte_to(19))?, self.assigned(Self::int)? as u16);
        let (mode, table) = (number / 5, usize::from(number % 5));
        let alignment =
            if mode == 2 { [0x400, 0x2000, 0x2000, 0x80, 0x800] } else { [0x400, 0x40, 0x800, 0x80, 0x800] };
        if address >= 0x4000 || address % alignment[table] != 0 {
            return Err(Error::IllegalFunctionCall);
        }
        self.g.set_word(TXTNAM + 2 * u16::from(number), address);
        if mode == screen::mode(&self.g) {
            // In SCREEN 1 and 2 the MSX1 sets the next mode's registers by mistake, until a SCREEN puts them right.
            let is_mistaken = !self.is_msx2() && matches!(mode, 1 | 2);
            screen::set_registers(&mut self.g, mode + u8::from(is_mistaken));
        }
        Ok(())
    }

    fn sprite_size(&self) -> u32 {
        8 * u32::from(screen::patterns_in_sprite(&self.g))
    }

    /// A large sprite's number can lead past the table's end, and wraps within the first 64K or the second.
    fn sprite_addresses(&self, number: u8) -> std::ops::Range<u32> {
        let table = screen::sprite_patterns(&self.g);
        let start = table & !0xFFFF | (table + u32::from(number) * self.sprite_size()) & 0xFFFF;
        start..start + self.sprite_size()
    }

    /// In the MSX1's modes a pattern wraps within 16K, though the zeros that pad it do not.
    fn within_mode(&self, address: u32) -> u32 {
        if screen::mode(&self.g) < 4 { address & 0x3FFF } else { address }
    }

    pub(super) fn sprite_pattern(&mut self, number: u8) -> Result<Value<Number>> {
        let addresses = self.sprite_addresses(number);
        let pattern: Bytes = addresses.map(|address| self.g.vpeek(self.within_mode(address))).collect();
        strings::new(self, &pattern)
    }

    pub(super) fn require_sprites(&self) -> Result<()> {
        (screen::mode(&self.g) != 0).then_some(()).ok_or(Error::IllegalFunctionCall)
    }

    pub(super) fn assign_sprite(&mut self) -> Result<()> {
        self.require_sprites()?;
        let (number, pattern) = (self.bracketed(Self::byte)?, self.assigned(Self::string)?);
        for (index, address) in self.sprite_addresses(number).enumerate() {
            match pattern.get(index) {
                Some(&dots) => self.g.vpoke(self.within_mode(address), dots),
                None => self.g.vpoke(address, 0),
            }
        }
        self.take_either(
            timing::on_model(&self.g, pace::SPRITE_BYTE) * self.sprite_size(),
            super::turbo_pace::SPRITE_BYTE * self.sprite_size(),
        );
        Ok(())
    }

    pub(super) fn put_sprite(&mut self) -> Result<()> {
        self.require_sprites()?;
        let plane = self.byte_to(31)?;
        self.expect(b',')?;
        let position = self.optional(|this| this.coordinates(this.graphic_cursor()))?;
        self.arriving_at(position.unwrap_or(self.graphic_cursor()), |this| this.place_sprite(plane, position))
    }

    /// Each argument takes effect as it is read, but from SCREEN 4 on the position waits until all are right. There the
    /// colour comes with its flags for combining and collisions.
    fn place_sprite(&mut self, plane: u8, position: Option<Point>) -> Result<()> {
        let has_line_colours = screen::mode(&self.g) >= 4;
        let colour_bits = if has_line_colours { !EARLY_CLOCK } else { 15 };
        let step = screen::patterns_in_sprite(&self.g);
        self.change_look(plane, EARLY_CLOCK, position.map(|(x, _)| if x < 0 { EARLY_CLOCK } else { 0 }));
        if !has_line_colours {
            self.move_sprite(plane, position);
        }
        let colour = self.further(|this| this.byte_to(colour_bits))?;
        self.change_look(plane, colour_bits, colour);
        let pattern = self.further(|this| this.byte_to(u8::MAX / step))?;
        if has_line_colours {
            self.move_sprite(plane, position);
        }
        if let Some(pattern) = pattern {
            self.g.vpoke(self.sprite_attributes(plane) + 2, pattern * step);
        }
        Ok(())
    }

    fn sprite_attributes(&self, plane: u8) -> u32 {
        screen::sprite_attributes(&self.g) + 4 * u32::from(plane)
    }

    /// Changes some bits of a sprite's colour, or of the colours of all its lines.
    fn change_look(&mut self, plane: u8, mask: u8, bits: Option<u8>) {
        let (Some(bits), own) = (bits, self.sprite_attributes(plane) + 3) else { return };
        for address in if screen::mode(&self.g) >= 4 { self.line_colours(plane) } else { own..own + 1 } {
            let look = self.g.vpeek(address);
            self.g.vpoke(address, look & !mask | bits);
            self.take(pace::SPRITE_LOOK);
        }
    }

    fn move_sprite(&mut self, plane: u8, position: Option<Point>) {
        let Some((x, y)) = position else { return };
        let has_line_colours = screen::mode(&self.g) >= 4;
        // The planes after it that only add their colours to it go along.
        for follower in plane..32 {
            if follower > plane
                && (!has_line_colours || self.g.vpeek(self.line_colours(follower).start) & COMBINES == 0)
            {
                break;
            }
            self.g.vpoke(self.sprite_attributes(follower), y as u8);
            self.g.vpoke(self.sprite_attributes(follower) + 1, if x < 0 { x + 32 } else { x } as u8);
        }
        if has_line_colours {
            self.take_either(pace::LINE_COLOURS, super::turbo_pace::LINE_COLOURS);
        }
    }
}
