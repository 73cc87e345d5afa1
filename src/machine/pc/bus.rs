//! The board: which chip answers at each port and address, and which interrupt line it drives.

use std::ops::Range;

use super::config::{Config, USUAL_YEAR, Video};
use super::debug_port;
use super::game_port::GamePort;
use super::pace::Pace;
use super::port;
use super::sound::{Board, Sound};
use crate::audio::Sample;
use crate::chip::cga::Cga;
use crate::chip::dma::Dma;
use crate::chip::mc146818::{self, DAY, Date};
use crate::chip::pic::Pic;
use crate::chip::vga::{Vga, sequencer};
use crate::chip::{i8042, pit};
use crate::cpu::x86::memory::Page;
use crate::cpu::x86::{self, Memory, Size};
use crate::machine::input::Controls;
use crate::machine::report::Report;
use crate::media::shelf::{Drive, Shelf};
use crate::state::{State, Stream, sync_fields};

// Time is counted in a unit that the timer's clock and, to 7 parts in a million, the microsecond are multiples of.
pub const TIMER_CLOCK: u64 = 50_634;
pub const MICROSECOND: u64 = 60_416;
pub const CLOCK_HZ: u64 = TIMER_CLOCK * pit::CLOCK_HZ;

pub const VIDEO_WINDOW: Range<usize> = 0xA_0000..0xC_0000;
pub const VIDEO_ROM: Range<usize> = 0xC_0000..0xC_8000;
pub const UPPER_MEMORY: Range<usize> = VIDEO_ROM.end..PAGE_FRAME;
pub const PAGE_FRAME: usize = 0xE_0000;
pub const EXPANDED_PAGE: usize = 0x4000;
pub const SYSTEM_ROM: Range<usize> = 0xF_0000..0x10_0000;
pub const FRAME_BUFFER: u32 = 0xE000_0000;

const TIMER_IRQ: u8 = 0;
const KEYBOARD_IRQ: u8 = 1;
const CLOCK_IRQ: u8 = 8;
pub const MOUSE_IRQ: u8 = 12;

/// Noon on 1 January, in seconds since 1980.
fn first_moment(year: u16) -> u64 {
    Date { year, month: 1, day: 1 }.days().unwrap_or(0) * DAY + DAY / 2
}

pub struct Bus {
    pub config: Config,
    pub pace: Pace,
    pub pic: Pic,
    dma: Dma,
    /// The system tick, the memory refresh and the speaker.
    timers: [pit::Counter; 3],
    /// When the first timer next interrupts, in its clocks.
    next_tick: Option<u64>,
    pub keyboard: i8042::Controller,
    pub clock: mc146818::Clock,
    pub vga: Vga,
    /// The card that has the screen in place of the VGA.
    pub old_card: Option<Cga>,
    pub sound: Sound,
    pub game_port: GamePort,
    /// The 16 KiB of RAM, by number, in each quarter of the expanded memory's page frame.
    pub page_frame: [Option<u16>; 4],
    /// The levels of the interrupt lines that chips hold, a bit each.
    lines: u16,
    next_event: u64,
    pub(super) plain_window: Option<(Range<usize>, usize)>,
    /// This frame's picture is wanted.
    pub(super) is_drawn: bool,
    pub shelf: Shelf,
    pub report: Report,
}

impl Bus {
    pub fn new(shelf: Shelf, config: Config) -> Self {
        Self {
            config,
            pace: Pace::default(),
            pic: Pic::default(),
            dma: Dma::default(),
            timers: Default::default(),
            next_tick: None,
            keyboard: i8042::Controller::default(),
            clock: mc146818::Clock::new(first_moment(config.year.unwrap_or(USUAL_YEAR))),
            vga: Vga::new(CLOCK_HZ, config.video == Video::Et4000),
            old_card: None,
            is_drawn: false,
            sound: Sound::new(&config),
            game_port: GamePort::default(),
            page_frame: [None; 4],
            lines: 0,
            next_event: 0,
            plain_window: None,
            shelf,
            report: Report::default(),
        }
    }

    /// Lays out the upper memory area. The ROMs' images lie in the RAM that they hide.
    pub fn map(&mut self, memory: &mut Memory) {
        memory.set_a20(self.keyboard.a20);
        self.map_video(memory);
        memory.map(VIDEO_ROM, Page::Rom(VIDEO_ROM.start));
        memory
            .map(UPPER_MEMORY, if self.config.has_upper_memory { Page::Ram(UPPER_MEMORY.start) } else { Page::Device });
        for (start, page) in (PAGE_FRAME..).step_by(EXPANDED_PAGE).zip(self.page_frame) {
            let place = page.map(|page| usize::from(page) * EXPANDED_PAGE).filter(|&place| place < memory.ram_size());
            memory.map(start..start + EXPANDED_PAGE, Page::Ram(place.unwrap_or(start)));
        }
        memory.map(SYSTEM_ROM, Page::Rom(SYSTEM_ROM.start));
    }

    /// Whether the timer interrupts at least twice as often as the BIOS has it.
    pub fn has_quick_timer(&self, now: u64) -> bool {
        let next = self.timers[0].next_rise(now / TIMER_CLOCK);
        next.is_some_and(|next| self.timers[0].next_rise(next).is_some_and(|after| after - next <= 0x8000))
    }

    fn run_cards(&mut self, memory: &mut Memory, now: u64) {
        self.sound.run_cards(now, &mut Board { dma: &mut self.dma, memory, report: &mut self.report });
    }

    pub fn begin_frame(&mut self, memory: &Memory, controls: &Controls, draw: bool) {
        self.game_port.begin_frame(controls);
        self.keyboard.mouse.update(controls.mouse_motion, controls.mouse_buttons.bits());
        self.begin_picture(draw);
        self.schedule(memory, self.vga.frame_times().0);
    }

    pub fn end_frame(&mut self, memory: &mut Memory, end: u64, audio: &mut Vec<Sample>) {
        let disc = self.shelf.in_drive(Drive::Cd).and_then(|medium| medium.source.disc());
        self.sound.run_cd(disc, [self.vga.frame_times().0, end]);
        let mut board = Board { dma: &mut self.dma, memory, report: &mut self.report };
        self.sound.end_frame(end, &self.timers[2], &mut board, audio);
        self.end_picture(memory);
    }

    /// Does what has become due.
    pub fn service(&mut self, memory: &mut Memory, now: u64) {
        if now >= self.next_event {
            self.run_timer(now);
            self.keyboard.run_until(now / MICROSECOND);
            self.run_cards(memory, now);
            self.schedule(memory, now);
        }
    }

    fn run_timer(&mut self, now: u64) {
        if self.next_tick.is_some_and(|tick| tick <= now / TIMER_CLOCK) {
            self.pic.raise(TIMER_IRQ);
            self.next_tick = self.timers[0].next_rise(now / TIMER_CLOCK);
        }
    }

    /// Passes on the chips' interrupt lines, and finds the next time that one may change.
    fn schedule(&mut self, memory: &Memory, now: u64) {
        let alarm = self.clock.interrupt_time().map(|time| time.saturating_mul(MICROSECOND));
        let lines = u16::from(self.keyboard.interrupt()) << KEYBOARD_IRQ
            | u16::from(self.keyboard.mouse_interrupt()) << MOUSE_IRQ
            | u16::from(alarm.is_some_and(|time| time <= now)) << CLOCK_IRQ
            | self.sound.lines(&self.pic, memory);
        while self.lines != lines {
            let line = (self.lines ^ lines).trailing_zeros() as u8;
            self.lines ^= 1 << line;
            if lines >> line & 1 != 0 { self.pic.raise(line) } else { self.pic.lower(line) }
        }
        let events = [
            self.next_tick.map(|time| time.saturating_mul(TIMER_CLOCK)),
            self.keyboard.next_event().map(|time| time.saturating_mul(MICROSECOND)),
            self.sound.next_event(),
            alarm.filter(|&time| time > now),
            self.keyboard.reset.then_some(0),
        ];
        self.next_event = events.into_iter().flatten().min().unwrap_or(u64::MAX);
    }

    fn read_port(&mut self, memory: &mut Memory, now: u64, port: u16) -> u8 {
        let byte = match port {
            port::VIDEO..=port::VIDEO_LAST => return self.read_video(now, port),
            port::PIC | port::PIC_MASK | port::SECOND_PIC | port::SECOND_PIC_MASK => {
                return self.pic.read(port, u16::from(!self.timers[0].output(now / TIMER_CLOCK)) << TIMER_IRQ);
            }
            port::TIMER_0..=port::TIMER_2 => return self.timers[usize::from(port & 3)].read(now / TIMER_CLOCK),
            port::SPEAKER => {
                let refresh = (now / TIMER_CLOCK / 18) as u8 & 1;
                return self.sound.speaker_control()
                    | refresh << 4
                    | u8::from(self.timers[2].output(now / TIMER_CLOCK)) << 5;
            }
            port::KEYBOARD_CONTROL => return self.keyboard.read_status(),
            debug_port::TEXT | debug_port::COM1..=debug_port::COM1_LAST => return debug_port::read(&self.report, port),
            port::FAST_GATE => return u8::from(self.keyboard.a20) << 1,
            port::GAME..=port::GAME_LAST => return self.game_port.read(now / MICROSECOND),
            port::DMA..=port::DMA_LAST
            | port::DMA_PAGES..=port::DMA_PAGES_LAST
            | port::SECOND_DMA..=port::SECOND_DMA_LAST => {
                self.run_cards(memory, now);
                self.dma.read(port)
            }
            port::KEYBOARD_DATA => self.keyboard.read_data(now / MICROSECOND),
            port::CLOCK_DATA => self.clock.read(now / MICROSECOND),
            _ => {
                match self.sound.read(now, port, &mut Board { dma: &mut self.dma, memory, report: &mut self.report }) {
                    Some(byte) => byte,
                    None => return 0xFF,
                }
            }
        };
        self.schedule(memory, now);
        byte
    }

    pub fn write_port(&mut self, memory: &mut Memory, now: u64, port: u16, byte: u8) {
        match port {
            // No card uses the second controller's first channel, so the Tandy's voices can always be there.
            port::TANDY_SOUND..=port::TANDY_SOUND_LAST | port::LATER_TANDY_SOUND if self.has_tandy_sound() => {
                return self.sound.write_tandy(now, byte);
            }
            port::VIDEO..=port::VIDEO_LAST => return self.write_video(memory, now, port, byte),
            port::PIC | port::PIC_MASK | port::SECOND_PIC | port::SECOND_PIC_MASK => return self.pic.write(port, byte),
            port::DMA..=port::DMA_LAST
            | port::DMA_PAGES..=port::DMA_PAGES_LAST
            | port::SECOND_DMA..=port::SECOND_DMA_LAST => {
                self.run_cards(memory, now);
                self.dma.write(port, byte);
            }
            port::TIMER_0..=port::TIMER_CONTROL | port::SPEAKER => self.write_timers(now, port, byte),
            port::KEYBOARD_DATA => self.keyboard.write_data(byte),
            port::KEYBOARD_CONTROL => self.keyboard.write_command(byte),
            port::CLOCK_INDEX => self.clock.index = byte,
            port::CLOCK_DATA => self.clock.write(now / MICROSECOND, byte),
            port::FAST_GATE => (self.keyboard.a20, self.keyboard.reset) = (byte & 2 != 0, byte & 1 != 0),
            port::GAME..=port::GAME_LAST => self.game_port.trigger(now / MICROSECOND),
            debug_port::TEXT | debug_port::EXIT | debug_port::COM1..=debug_port::COM1_LAST => {
                return debug_port::write(&mut self.report, port, byte);
            }
            _ => self.sound.write(now, port, byte, &mut Board { dma: &mut self.dma, memory, report: &mut self.report }),
        }
        memory.set_a20(self.keyboard.a20);
        self.schedule(memory, now);
    }

    fn has_tandy_sound(&self) -> bool {
        self.config.has_tandy_sound || self.config.video == Video::Any
    }

    fn write_timers(&mut self, now: u64, port: u16, byte: u8) {
        let clocks = now / TIMER_CLOCK;
        self.run_timer(now);
        self.sound.run_speaker(clocks, &self.timers[2]);
        match port {
            port::TIMER_CONTROL => pit::command(&mut self.timers, clocks, byte),
            port::SPEAKER => {
                self.timers[2].set_gate(clocks, byte & 1 != 0);
                self.sound.set_speaker_control(byte);
            }
            _ => self.timers[usize::from(port & 3)].write(clocks, byte),
        }
        self.sound.run_speaker(clocks, &self.timers[2]);
        self.next_tick = self.timers[0].next_rise(clocks);
    }
}

impl x86::Bus for Bus {
    fn input(&mut self, memory: &mut Memory, now: u64, port: u16, size: Size) -> u32 {
        if size == Size::Byte {
            return self.read_port(memory, now, port).into();
        }
        let mut value = 0;
        for n in 0..size as u16 {
            value |= u32::from(self.read_port(memory, now, port.wrapping_add(n))) << (8 * n);
        }
        value
    }

    fn output(&mut self, memory: &mut Memory, now: u64, port: u16, size: Size, value: u32) {
        // Planar graphics choose their planes with one of these two instructions, up to once for each pixel.
        let planes = match (port, size) {
            (port::SEQUENCER, Size::Word) if value as u8 == sequencer::MAP_MASK as u8 => Some(value >> 8),
            (port::SEQUENCER_DATA, Size::Byte) if self.vga.is_at_map_mask() && self.old_card.is_none() => Some(value),
            _ => None,
        };
        if let Some(planes) = planes.filter(|_| self.vga.is_planar()) {
            self.vga.choose_planes(planes as u8);
            return self.map_planes(memory);
        }
        for n in 0..size as u16 {
            self.write_port(memory, now, port.wrapping_add(n), (value >> (8 * n)) as u8);
        }
    }

    fn read(&mut self, memory: &mut Memory, address: u32) -> u8 {
        if self.old_card.is_some() { 0xFF } else { self.vga.read(memory.split_mut().1, address as usize) }
    }

    fn write(&mut self, memory: &mut Memory, address: u32, bytes: &[u8]) {
        self.vga.write(memory.split_mut().1, address as usize, bytes);
    }

    fn copy(&mut self, memory: &mut Memory, from: u32, to: u32, length: u32) {
        self.vga.copy(memory.split_mut().1, from as usize, to as usize, length as usize);
    }

    fn poll(&self) -> (u64, bool) {
        (self.next_event, self.pic.is_pending())
    }

    fn acknowledge(&mut self) -> u8 {
        self.pic.acknowledge()
    }
}

impl State for Bus {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"BORD", 3, |s| {
            sync_fields!(self, s; pic, dma, timers, next_tick, keyboard, clock, vga, sound, game_port, page_frame, lines, pace @ 3, old_card @ 3;
                skip: config, is_drawn, next_event, plain_window, shelf, report);
        });
        s.require(self.sound.has_reached(self.vga.frame_times().0), "sound time");
    }
}
