//! What BASIC 2.0 and 3.0 add to COLOR, and their SET and GET.
//!
//! The new words are no keywords, so they arrive as letters with whatever tokens happen to be inside them.

use super::display::EARLY_CLOCK;
use super::{Interpreter, token};
use crate::basic::{Bytes, Dialect, Error, Evaluate, Result, Scan, strings};
use crate::machine::msx::config::Model;
use crate::machine::msx::firmware::msx2::{self, palette};
use crate::machine::msx::firmware::rom::*;
use crate::machine::msx::firmware::{guest::vdp_copy, screen};

/// The clock counts its years from 1980.
const FIRST_YEAR: u8 = 80;
/// In the clock's RAM: the picture's adjustment, and then a mark for what the last block holds and its text.
const KEPT_ADJUSTMENT: u8 = 0x21;
const KEPT_TEXT: u8 = 0x30;
const PROMPT_MARK: u8 = 2;
const R9_INTERLACE: u8 = 0x0C;
const R25_SCROLLING: u8 = 0x03;

impl Interpreter<'_> {
    /// The VDP's code for the logical operation after a comma. Without one, pixels are simply set.
    pub(super) fn logical_operation(&mut self) -> Result<u8> {
        const TRANSPARENT: u8 = 8;
        const WORDS: [&[u8]; 10] = [
            &[token::PSET],
            &[token::AND],
            &[token::OR],
            &[token::XOR],
            &[token::PRESET],
            &[b'T', token::PSET],
            &[token::FUNCTION, token::function::TAN, b'D'],
            &[token::TO, b'R'],
            &[b'T', token::XOR],
            &[b'T', token::PRESET],
        ];
        let has_operations = screen::mode(&self.g) >= 5 || self.is_msx2() && self.is_compiled();
        if !has_operations || !self.accept(b',') {
            return Ok(0);
        }
        let index = WORDS.iter().position(|word| self.accept_all(word)).ok_or(Error::Syntax)? as u8;
        Ok(index % 5 + index / 5 * TRANSPARENT)
    }

    /// The forms of COLOR that begin with no colour. `None` for the old one.
    pub(super) fn later_color(&mut self) -> Option<Result<()>> {
        if self.accept(token::SPRITE) {
            return Some(self.color_sprite());
        } else if !self.at_end() && !self.accept(token::EQUALS) {
            return None;
        }
        if self.at_end() || self.accept(token::NEW) {
            palette::reset(&mut self.g);
        } else if self.accept(token::RESTORE) {
            palette::restore(&mut self.g);
        } else {
            return Some(self.bracketed(Self::set_palette));
        }
        Some(Ok(()))
    }

    /// The palette and the page change between two pictures, which also sets many a game's pace.
    fn await_frame(&mut self) -> Result<()> {
        const R1_FRAME_INTERRUPT: u8 = 0x20;
        let waits = !self.is_compiled() && self.g.peek(RG1SAV) & R1_FRAME_INTERRUPT != 0;
        if waits { self.call_guest(IDLE, |_| ()) } else { Ok(()) }
    }

    fn set_palette(&mut self) -> Result<()> {
        let entry = self.byte_to(15)?;
        let [red_and_blue, green] = palette::get(&mut self.g, entry);
        let mut level = |old: u8| {
            let is_given = self.accept(b',') && !matches!(self.token(), b',' | b')');
            if is_given { self.byte_to(7) } else { Ok(old & 7) }
        };
        let (red, green, blue) = (level(red_and_blue >> 4)?, level(green)?, level(red_and_blue)?);
        self.await_frame()?;
        palette::set(&mut self.g, entry, [red << 4 | blue, green]);
        Ok(())
    }

    /// The addresses of the colours of a sprite's lines.
    pub(super) fn line_colours(&self, plane: u8) -> std::ops::Range<u32> {
        let start =
            screen::sprite_attributes(&self.g).saturating_sub(screen::SPRITE_COLOURS_SIZE) + 16 * u32::from(plane);
        start..start + 16
    }

    fn color_sprite(&mut self) -> Result<()> {
        if screen::mode(&self.g) < 4 {
            return Err(Error::IllegalFunctionCall);
        }
        let is_by_line = self.accept(b'$');
        let plane = self.bracketed(|this| this.byte_to(31))?;
        let colours = match is_by_line {
            true => self.assigned(Self::string)?,
            false => std::iter::repeat_n(self.assigned(|this| this.byte_to(!EARLY_CLOCK))?, 16).collect(),
        };
        for (address, colour) in self.line_colours(plane).zip(colours) {
            self.g.vpoke(address, colour);
        }
        self.g.take(super::pace::SPRITE_COLOURS);
        Ok(())
    }

    fn change_register(&mut self, register: u8, mask: u8, bits: u8) {
        let old = vdp_copy(register).map_or(0, |copy| self.g.peek(copy));
        self.g.write_vdp(register, old & !mask | bits & mask);
    }

    /// SCREEN's last argument: 1 interlaces, and 2 shows two pages in turn.
    pub(super) fn set_interlace(&mut self, mode: u8) {
        self.change_register(9, R9_INTERLACE, (mode & 1) << 3 | (mode & 2) << 1);
    }

    pub(super) fn set_statement(&mut self) -> Result<()> {
        if !self.is_msx2() {
            Err(Error::IllegalFunctionCall)
        } else if self.accept_all(b"PAGE") {
            self.set_page()
        } else if self.g.config().model == Model::Msx2Plus && self.accept_all(b"SCROLL") {
            self.set_scroll()
        } else if self.accept_all(b"ADJUST") {
            self.bracketed(Self::set_adjustment)
        } else if self.accept_all(b"DATE") {
            self.set_clock(true)
        } else if self.accept(token::TIME) {
            self.set_clock(false)
        } else if self.accept_all(b"PROMPT") {
            let (text, g) = (self.string()?, &mut self.g);
            let nibbles =
                (0..6).map(|index| text.get(index).copied().unwrap_or(0)).flat_map(|byte| [byte & 15, byte >> 4]);
            (KEPT_TEXT..)
                .zip([PROMPT_MARK].into_iter().chain(nibbles))
                .for_each(|(at, nibble)| msx2::write_clock(g, at, nibble));
            Ok(())
        } else {
            // These choose how the next start-up looks and sounds, or work video hardware that there is not.
            let words: [&[u8]; 5] = [
                &[token::SCREEN],
                &[token::BEEP],
                b"TITLE",
                b"VIDEO",
                &[b'P', b'A', b'S', b'S', b'W', token::OR, b'D'],
            ];
            words.iter().any(|word| self.accept_all(word)).then(|| self.skip_statement()).ok_or(Error::Syntax)
        }
    }

    /// What SET PROMPT has put in the place of "Ok".
    pub(super) fn prompt_text(&mut self) -> Bytes {
        if !self.is_msx2() || msx2::read_clock(&mut self.g, KEPT_TEXT) != PROMPT_MARK {
            return b"Ok".iter().copied().collect();
        }
        let mut nibble = |at| msx2::read_clock(&mut self.g, at);
        (KEPT_TEXT + 1..)
            .step_by(2)
            .take(6)
            .map(|at| nibble(at) | nibble(at + 1) << 4)
            .take_while(|&byte| byte != 0)
            .collect()
    }

    fn set_page(&mut self) -> Result<()> {
        let pages = [(DPPAGE, self.optional(Self::page)?), (ACPAGE, self.further(Self::page)?)];
        self.await_frame()?;
        for (address, page) in pages {
            self.g.poke(address, page.unwrap_or(self.g.peek(address)));
        }
        screen::show_page(&mut self.g);
        Ok(())
    }

    fn set_scroll(&mut self) -> Result<()> {
        let (across, down) = (self.optional(Self::int)?, self.further(Self::byte)?);
        let (masked, two_pages) = (self.further(|this| this.byte_to(1))?, self.further(|this| this.byte_to(1))?);
        if let Some(across) = across {
            let across = u16::try_from(across).ok().filter(|&across| across < 512).ok_or(Error::IllegalFunctionCall)?;
            // One register moves the picture left by eights, and the other back by single dots.
            self.g.write_vdp(26, across.div_ceil(8) as u8 & 0x3F);
            self.g.write_vdp(27, across.wrapping_neg() as u8 & 7);
        }
        if let Some(down) = down {
            self.g.write_vdp(23, down);
        }
        if let Some(masked) = masked {
            self.change_register(25, R25_SCROLLING & 2, masked << 1);
        }
        if let Some(two) = two_pages {
            self.change_register(25, R25_SCROLLING & 1, two);
        }
        Ok(())
    }

    fn set_adjustment(&mut self) -> Result<()> {
        let nibble = |this: &mut Self| {
            Some(this.int()?)
                .filter(|shift| (-7..=8).contains(shift))
                .map(|shift| -shift as u8 & 15)
                .ok_or(Error::IllegalFunctionCall)
        };
        let (across, down) = (nibble(self)?, self.then(nibble)?);
        self.g.write_vdp(18, down << 4 | across);
        msx2::write_clock(&mut self.g, KEPT_ADJUSTMENT, across);
        msx2::write_clock(&mut self.g, KEPT_ADJUSTMENT + 1, down);
        Ok(())
    }

    /// Where the year, the month and the day stand in a date.
    fn date_order(&self) -> [usize; 3] {
        if self.g.config().japanese { [0, 1, 2] } else { [2, 0, 1] }
    }

    /// With `,A` it would be the alarm, which is wired to nothing.
    fn set_clock(&mut self, is_date: bool) -> Result<()> {
        let (text, is_alarm) = (self.string()?, self.accept_all(b",A"));
        let field =
            |at: usize| text.get(at..at + 2).and_then(|digits| std::str::from_utf8(digits).ok()?.parse::<u8>().ok());
        let (Some(first), Some(second), Some(third), 8) = (field(0), field(3), field(6), text.len()) else {
            return Err(Error::IllegalFunctionCall);
        };
        let fields = [first, second, third];
        let [year, month, day] = self.date_order().map(|index| fields[index]);
        let accepted = match (is_alarm, is_date) {
            (true, _) => Some(()),
            (_, true) => self.g.bus.clock.set_date([(year + 100 - FIRST_YEAR) % 100, month, day]),
            _ => self.g.bus.clock.set_time(fields),
        };
        accepted.ok_or(Error::IllegalFunctionCall)
    }

    pub(super) fn get_statement(&mut self) -> Result<()> {
        let is_date = self.is_msx2() && self.accept_all(b"DATE");
        if !(is_date || self.is_msx2() && self.accept(token::TIME)) {
            return self.disk_statement(token::GET);
        }
        let place = self.place()?;
        self.accept_all(b",A");
        let mut fields = self.g.bus.clock.time();
        if is_date {
            let [year, month, day] = self.g.bus.clock.date();
            self.date_order()
                .into_iter()
                .zip([year % 100 + FIRST_YEAR, month, day])
                .for_each(|(index, value)| fields[index] = value);
        }
        let text = fields.map(|value| [if is_date { b'/' } else { b':' }, b'0' + value / 10 % 10, b'0' + value % 10]);
        let value = strings::new(self, &text.as_flattened()[1..])?;
        self.store(place, value)
    }
}
