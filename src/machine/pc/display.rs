//! Which video card has the screen, and its ports and memory.
//!
//! The VGA always keeps the frame's time. An older card has the screen if the config says so, or from the moment that
//! a program does what only that card would understand until the BIOS next sets a mode.

use std::sync::LazyLock;

use super::bios::video::old_cards;
use super::bus::{Bus, CLOCK_HZ, TIMER_CLOCK, VIDEO_WINDOW};
use super::config::Video;
use super::{charset, port};
use crate::chip::cga::{self, Cga, Fonts, Kind, crtc, mode};
use crate::chip::vga::Frame;
use crate::cpu::x86::Memory;
use crate::cpu::x86::memory::{Page, Planes};

const MONO_MEMORY: usize = 0xB_0000;
const COLOUR_MEMORY: usize = 0xB_8000;
/// Where in the VGA's memory an older card's lies: beyond the planes.
const OLD_MEMORY: usize = 1 << 20;
/// The BIOS's video mode.
const MODE_ADDRESS: u32 = 0x449;
/// 262 lines of 76 clocks of the timer.
const COLOUR_FRAME: u64 = 262 * 76 * TIMER_CLOCK;

static FONTS: LazyLock<Fonts> = LazyLock::new(|| Fonts { colour: charset::font(8), mono: charset::font(14) });

/// The place of a card's memory. The PCjr shows the first 128 KiB of RAM.
pub fn memory_of(card: &Cga, memory: &Memory) -> usize {
    if card.kind == Kind::Pcjr { 0 } else { memory.ram_size() + OLD_MEMORY }
}

impl Bus {
    pub fn picture(&self) -> &Frame {
        self.old_card.as_ref().map_or(self.vga.frame(), Cga::frame)
    }

    /// Call it after anything that may have changed how the VGA takes writes.
    #[inline]
    pub(super) fn map_planes(&self, memory: &mut Memory) {
        let (window, enabled) = self.vga.plain_planes().filter(|_| self.old_card.is_none()).unwrap_or_default();
        memory.set_planes(Planes { start: window.start, length: window.len(), enabled });
    }

    pub(super) fn map_video(&mut self, memory: &mut Memory) {
        self.map_planes(memory);
        if let Some(card) = &self.old_card {
            let (first, (offset, size)) =
                (if card.kind == Kind::Hercules { MONO_MEMORY } else { COLOUR_MEMORY }, card.window());
            memory.map(VIDEO_WINDOW.start..first, Page::Device);
            for start in (first..VIDEO_WINDOW.end).step_by(size) {
                memory.map(start..start + size, Page::Ram(memory_of(card, memory) + offset));
            }
            return;
        }
        self.plain_window = self.vga.plain_window();
        let (window, offset) = self.plain_window.clone().unwrap_or((VIDEO_WINDOW.start..VIDEO_WINDOW.start, 0));
        memory.map(VIDEO_WINDOW.start..window.start, Page::Device);
        memory.map(window.end..VIDEO_WINDOW.end, Page::Device);
        memory.map(window, Page::Ram(memory.ram_size() + offset));
    }

    /// The card that takes over draws its picture from the top.
    pub fn give_screen_to(&mut self, memory: &mut Memory, card: Option<Cga>) {
        if self.old_card.is_some() || card.is_some() {
            self.old_card = card;
            self.begin_picture(self.is_drawn);
        }
        self.map_video(memory);
    }

    pub(super) fn begin_picture(&mut self, draw: bool) {
        self.is_drawn = draw;
        self.vga.begin_frame(draw && self.old_card.is_none());
        if let Some(card) = &mut self.old_card {
            card.begin_frame();
        }
    }

    /// In 256ths of a line.
    fn beam(&self, now: u64, lines: u64) -> u64 {
        let (start, end) = self.vga.frame_times();
        now.saturating_sub(start).min(4 * (end - start)) * 256 * lines / (end - start)
    }

    pub fn draw_until(&mut self, memory: &mut Memory, now: u64) {
        let place = self.old_card.as_ref().map_or(0, |card| self.beam(now, card.lines()));
        match &mut self.old_card {
            Some(card) if self.is_drawn => {
                card.draw_until(place, &memory.bytes()[memory_of(card, memory)..][..cga::MEMORY_SIZE], &FONTS);
            }
            Some(_) => {}
            None => self.vga.run_until(memory.split_mut().1, now),
        }
    }

    pub(super) fn end_picture(&mut self, memory: &mut Memory) {
        self.draw_until(memory, self.vga.frame_times().1);
        self.vga.end_frame(memory.split_mut().1);
        if let Some(card) = &mut self.old_card {
            card.end_frame();
            self.vga.set_frame_length(if card.kind == Kind::Hercules { CLOCK_HZ / 50 } else { COLOUR_FRAME });
        }
    }

    pub(super) fn read_video(&mut self, now: u64, port: u16) -> u8 {
        let Some(lines) = self.old_card.as_ref().map(Cga::lines) else { return self.vga.input(now, port) };
        let place = self.beam(now, lines);
        self.old_card.as_mut().map_or(0xFF, |card| card.input(place, port))
    }

    pub(super) fn write_video(&mut self, memory: &mut Memory, now: u64, port: u16, byte: u8) {
        if self.config.video == Video::Any && !matches!(port, port::VGA..=port::GRAPHICS_DATA) {
            self.notice_older_card(memory, port, byte);
        }
        if self.old_card.is_none() {
            self.vga.output(memory.split_mut().1, now, port, byte);
            self.map_planes(memory);
            if matches!(port, port::SEQUENCER_DATA | port::VIDEO_BANK | port::GRAPHICS_DATA)
                && self.vga.plain_window() != self.plain_window
            {
                self.map_video(memory);
            }
            return;
        }
        self.draw_until(memory, now);
        if let Some(card) = &mut self.old_card {
            card.output(port, byte);
        }
        if port == port::TANDY_PAGES {
            self.map_video(memory);
        }
    }

    fn notice_older_card(&mut self, memory: &mut Memory, port: u16, byte: u8) {
        const SHAPING: u8 = mode::FAST | mode::GRAPHICS | mode::FINE;
        /// Two colours with the burst on make sense only on a television.
        const FOR_TELEVISION: u8 = mode::GRAPHICS | mode::SHOWN | mode::FINE;
        let wants_television =
            port == port::CGA_MODE && byte & (SHAPING | mode::NO_BURST | mode::SHOWN) == FOR_TELEVISION;
        if let Some(card) = &mut self.old_card {
            card.is_composite |= wants_television && card.kind == Kind::Cga;
            return;
        }
        let number = memory.peek(MODE_ADDRESS);
        if port == port::HERCULES_MODE && byte & mode::GRAPHICS != 0 && number <= 7 {
            let mut card = Cga::new(Kind::Hercules, false);
            card.crtc[..12].copy_from_slice(&old_cards::HERCULES_GRAPHICS);
            return self.give_screen_to(memory, Some(card));
        }
        let ([old_mode, colour], index) = (self.vga.cga(), self.vga.crtc_index());
        let is_cgas = match port {
            port::CGA_MODE => wants_television || (byte & mode::SHOWN != 0 && (byte ^ old_mode) & SHAPING != 0),
            port::COLOUR_CRTC_DATA => {
                self.vga.is_protected() && matches!(index.into(), crtc::COLUMNS | crtc::VERTICAL_TOTAL | crtc::ROWS)
            }
            _ => false,
        };
        if !is_cgas || number > 6 || self.pace.knows_later_cards() {
            return;
        }
        let mut card = Cga::new(Kind::Cga, wants_television);
        old_cards::program(&mut card, number);
        (card.mode, card.colour) = (old_mode, colour);
        card.output(port::COLOUR_CRTC, index);
        let shown: Vec<u8> = (0..16 << 10).map(|n| self.vga.read(memory.split_mut().1, COLOUR_MEMORY + n)).collect();
        let place = memory_of(&card, memory);
        memory.bytes_mut(place..place + shown.len()).copy_from_slice(&shown);
        self.give_screen_to(memory, Some(card));
    }
}
