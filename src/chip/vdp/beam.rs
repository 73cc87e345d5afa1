//! Where the beam is: the layout of a frame in time, the interrupts, and catching up.
//!
//! A frame begins with vertical sync and a line with horizontal sync.

use super::picture::{BORDER, HEIGHT, WIDTH};
use super::registers::{BL, BLINK_PERIODS, IE0, IE1, IL, INTERRUPT_LINE, LN, NT, Registers, VERTICAL_SCROLL};
use super::slots::Load;
use super::{TICKS, Vdp};
use crate::state::{State, Stream, sync_fields};

pub const LINE_TICKS: u64 = 1368;
const DOT_TICKS: u64 = 4;
/// Ticks into a line at which the left border, the display and the right border begin.
const LEFT_BORDER: u64 = 202;
const DISPLAY: u64 = 258;
const RIGHT_BORDER: u64 = DISPLAY + 256 * DOT_TICKS;
/// Ticks into a line at which it counts as finished.
const LINE_DONE: u64 = RIGHT_BORDER + BORDER as u64 * DOT_TICKS;

/// In status register 0.
pub const FRAME_FLAG: u8 = 0x80;

const NEVER: u64 = u64::MAX;

pub struct Beam {
    /// The tick at which this frame began.
    pub start: u64,
    hz50: bool,
    pub odd_field: bool,
    /// The first line that is not finished.
    line: usize,
    /// The line on which the display begins, in this frame and the one before, counted from this frame's first.
    top: usize,
    previous_top: i32,
    /// The display goes on until the line counter *equals* its height. A program that moves the height past the
    /// counter keeps it going through the borders: overscan.
    displaying: bool,
    /// The tick up to which interrupt flags were raised.
    flagged: u64,
    /// Whether the blink colours, or the other page, are showing, and for how many more frames (0: for ever).
    pub blinking: bool,
    blink_frames: u8,
}

impl Beam {
    pub fn new(registers: &Registers) -> Self {
        let hz50 = registers.has(NT);
        let (start, line, top, previous_top, flagged, blink_frames) = (0, 0, 0, -1000, 0, 0);
        let (odd_field, displaying, blinking) = (false, false, false);
        let mut beam =
            Self { start, hz50, odd_field, line, top, previous_top, displaying, flagged, blinking, blink_frames };
        beam.top = beam.top_for(registers);
        beam
    }

    fn lines(&self) -> usize {
        if self.hz50 { 313 } else { 262 }
    }

    /// The line at the top of the picture.
    fn first_shown(&self) -> usize {
        if self.hz50 { 38 } else { 11 }
    }

    fn top_for(&self, registers: &Registers) -> usize {
        (self.first_shown() + (HEIGHT - height(registers)) / 2).wrapping_add_signed(registers.adjustment().1)
    }

    fn tick(&self, line: usize, offset: u64) -> u64 {
        self.start + line as u64 * LINE_TICKS + offset
    }

    /// Until the display has begun, its place follows the registers.
    pub fn follow(&mut self, registers: &Registers, now: u64) {
        if now < self.tick(self.top, 0) {
            self.top = self.top_for(registers).max(self.line);
        }
    }

    /// The line counter, which runs on from the last frame until the display begins.
    fn counter(&self, line: usize) -> u8 {
        line.wrapping_sub(self.top) as u8
    }

    fn frame_flag_tick(&self, registers: &Registers) -> u64 {
        self.tick(self.top + height(registers), LEFT_BORDER)
    }

    /// The ticks in this frame at which the interrupt line ends. The counter is reset early in the top border, so
    /// only the first few lines can match the last frame's count.
    fn line_flag_ticks(&self, registers: &Registers) -> [u64; 2] {
        let wanted = usize::from(registers[INTERRUPT_LINE].wrapping_sub(registers[VERTICAL_SCROLL]));
        let carried = usize::try_from(self.previous_top + wanted as i32).ok();
        let reset = 15usize.wrapping_add_signed(registers.adjustment().1);
        [carried.filter(|&line| line < reset), Some(self.top + wanted).filter(|&line| line < self.lines())]
            .map(|line| line.map_or(NEVER, |line| self.tick(line, right_border(registers))))
    }

    pub fn restart_blinking(&mut self, periods: u8) {
        let (on, off) = (periods >> 4, periods & 15);
        self.blinking = on != 0;
        self.blink_frames = if off == 0 { 0 } else { on * 10 };
    }

    /// The beam's part of status register 2.
    pub fn status(&self, registers: &Registers, now: u64) -> u8 {
        const VERTICAL_RETRACE: u8 = 0x40;
        const HORIZONTAL_RETRACE: u8 = 0x20;
        const ALWAYS_SET: u8 = 0x0C;
        const ODD_FIELD: u8 = 0x02;
        let vertical = now + LINE_TICKS < self.tick(self.top, LEFT_BORDER) || now >= self.frame_flag_tick(registers);
        let blank_ticks = if registers.mode().is_text() { 404 } else { 312 };
        let horizontal = (now + LINE_TICKS - right_border(registers)) % LINE_TICKS < blank_ticks;
        let bits = [(vertical, VERTICAL_RETRACE), (horizontal, HORIZONTAL_RETRACE), (self.odd_field, ODD_FIELD)];
        bits.iter().filter(|(on, _)| *on).fold(ALWAYS_SET, |status, (_, bit)| status | bit)
    }
}

fn height(registers: &Registers) -> usize {
    if registers.has(LN) { 212 } else { 192 }
}

fn right_border(registers: &Registers) -> u64 {
    let end = if registers.mode().is_text() { RIGHT_BORDER - 7 * DOT_TICKS } else { RIGHT_BORDER };
    end.wrapping_add_signed(registers.adjustment().0 as i64 * DOT_TICKS as i64)
}

impl Vdp {
    /// The T-states that this frame spans.
    pub fn frame_times(&self) -> std::ops::Range<u64> {
        self.beam.start / TICKS..self.beam.tick(self.beam.lines(), 0) / TICKS
    }

    /// Without `draw` the frame has all its effects on the status but leaves no picture.
    pub fn begin_frame(&mut self, draw: bool) {
        // Between frames a state may have been loaded, and a frontend writes through a pointer of its own.
        self.sources.note_writes_anywhere();
        self.frame.begin(draw, self.registers.has(IL), self.beam.hz50);
    }

    pub fn end_frame(&mut self) {
        let end = self.beam.tick(self.beam.lines(), 0);
        self.run_until(end);
        self.raise_flags(end);
        let beam = &mut self.beam;
        beam.previous_top = beam.top as i32 - beam.lines() as i32;
        (beam.start, beam.line, beam.flagged) = (end, 0, end);
        beam.hz50 = self.registers.has(NT);
        beam.odd_field = !beam.odd_field;
        beam.top = beam.top_for(&self.registers);
        if beam.blink_frames > 0 {
            beam.blink_frames -= 1;
            if beam.blink_frames == 0 {
                beam.blinking = !beam.blinking;
                beam.blink_frames = (self.registers[BLINK_PERIODS] >> (4 * u8::from(beam.blinking)) & 15) * 10;
            }
        }
        self.plan_interrupt();
    }

    /// Raises the interrupt flags that came due since the last call.
    pub(super) fn raise_flags(&mut self, now: u64) {
        let due = self.beam.flagged + 1..=now;
        if due.contains(&self.beam.frame_flag_tick(&self.registers)) {
            self.status |= FRAME_FLAG;
        }
        if self.registers.has(IE1) {
            self.line_flag |= self.beam.line_flag_ticks(&self.registers).iter().any(|tick| due.contains(tick));
        }
        self.beam.flagged = self.beam.flagged.max(now);
    }

    pub(super) fn plan_interrupt(&mut self) {
        let ahead = |tick: u64| if tick > self.beam.flagged { tick } else { NEVER };
        let mut tick = NEVER;
        if self.registers.has(IE0) {
            tick = if self.status & FRAME_FLAG != 0 { 0 } else { ahead(self.beam.frame_flag_tick(&self.registers)) };
        }
        if self.registers.has(IE1) {
            let [early, late] = self.beam.line_flag_ticks(&self.registers).map(ahead);
            tick = if self.line_flag { 0 } else { tick.min(early).min(late) };
        }
        self.interrupt_time = tick.div_ceil(TICKS);
    }

    /// With line interrupts off the flag is not held, but is up until the next line's left border.
    pub(super) fn take_line_flag(&mut self, now: u64) -> bool {
        if self.registers.has(IE1) {
            return std::mem::take(&mut self.line_flag);
        }
        let length = LINE_TICKS + LEFT_BORDER - right_border(&self.registers);
        self.beam.line_flag_ticks(&self.registers).iter().any(|&tick| now >= tick && now - tick < length)
    }

    /// Finishes the lines that the beam has left, and lets a command work until `now`.
    #[inline]
    pub(super) fn run_until(&mut self, now: u64) {
        if now >= self.beam.tick(self.beam.line, LINE_DONE) || self.engine.is_working() {
            self.catch_up(now);
        }
    }

    fn catch_up(&mut self, now: u64) {
        let passed = (now + LINE_TICKS - LINE_DONE).saturating_sub(self.beam.start) / LINE_TICKS;
        let passed = (passed as usize).min(self.beam.lines());
        // A command changes VRAM under the beam, so the two take turns by the line.
        while self.engine.is_working() && self.beam.line < passed {
            self.run_command(self.beam.tick(self.beam.line, LINE_DONE));
            self.finish_lines(self.beam.line + 1);
        }
        self.finish_lines(passed);
        self.run_command(now);
    }

    fn run_command(&mut self, until: u64) {
        if self.engine.is_working() {
            let load =
                match (self.is_displayed(self.beam.line) && self.registers.has(BL), self.registers.shows_sprites()) {
                    (false, _) => Load::Blank,
                    (true, false) => Load::Picture,
                    (true, true) => Load::PictureAndSprites,
                };
            self.engine.run(&mut self.vram, &self.registers, load, until);
        }
    }

    /// Whether a line belongs to the display. It must not lie beyond the next edge of the display or the border.
    fn is_displayed(&self, line: usize) -> bool {
        let beam = &self.beam;
        line == beam.top || (beam.displaying && line != beam.top + height(&self.registers))
    }

    /// Sprites are fetched during the line before the one that shows them.
    fn finish_lines(&mut self, end: usize) {
        while self.beam.line < end {
            let first = self.beam.line;
            self.beam.displaying = self.is_displayed(first);
            let edges = [self.beam.top, self.beam.top + height(&self.registers)];
            let stop = edges.into_iter().filter(|&edge| edge > first).fold(end, usize::min);
            let shown = self.beam.displaying && self.registers.has(BL);
            let has_sprites = self.registers.shows_sprites() && (shown || stop == self.beam.top);
            if has_sprites {
                self.find_sprites();
            }
            for line in first..stop {
                self.scan_line(
                    line.wrapping_sub(self.beam.first_shown()),
                    shown.then(|| self.beam.counter(line)),
                    None,
                );
                self.sprites.clear();
                if has_sprites && self.is_displayed(line + 1) {
                    self.fetch_sprites(self.beam.counter(line + 1));
                }
            }
            self.beam.line = stop;
        }
    }

    /// For a change that shows at once: fixes the current line up to the beam.
    pub(super) fn draw_to_dot(&mut self, now: u64) {
        self.run_until(now);
        let left = self.beam.tick(self.beam.line, DISPLAY - BORDER as u64 * DOT_TICKS);
        if now > left {
            self.draw_part(((now - left) / DOT_TICKS) as usize);
        }
    }

    /// For a change that the chip takes up at the start of a line: fixes all of the current one if it has begun.
    pub(super) fn draw_begun_line(&mut self, now: u64) {
        self.run_until(now);
        if now >= self.beam.tick(self.beam.line, LEFT_BORDER) {
            self.draw_part(WIDTH);
        }
    }

    fn draw_part(&mut self, dots: usize) {
        let line = self.beam.line;
        let counter = (self.is_displayed(line) && self.registers.has(BL)).then(|| self.beam.counter(line));
        self.scan_line(line.wrapping_sub(self.beam.first_shown()), counter, Some(dots.min(WIDTH)));
    }
}

impl State for Beam {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; start, hz50, odd_field, line, top, previous_top, displaying, flagged, blinking, blink_frames);
        let in_frame = self.line <= self.lines() && self.top < self.lines() && (-1000..0).contains(&self.previous_top);
        s.require(in_frame && self.start.max(self.flagged) < 1 << 60, "VDP beam");
    }
}
