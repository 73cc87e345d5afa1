//! The CRT controller: the timing of a frame, and which memory each scan line shows.

use super::crtc::*;
use super::sequencer::CLOCKING;
use super::{Vga, attribute};
use crate::state::state_struct;

pub const WIDEST: usize = 1024;
const TALLEST: usize = 768;

/// The dots in a frame of 400 lines and of 480, at the first of these dot clocks.
const STANDARD_FRAMES: [u64; 2] = [800 * 449, 800 * 525];
const DOT_CLOCKS: [u64; 2] = [25_175_000, 28_322_000];

/// Fixed at the start of each frame. Lines count from the end of the last picture.
#[derive(Clone, Copy)]
pub struct Timing {
    start: u64,
    length: u64,
    lines: u16,
    first_shown: u16,
    retrace: [u16; 2],
    /// The share of a line that is shown, in 256ths.
    shown_share: u8,
}
state_struct!(Timing { start, length, lines, first_shown, retrace, shown_share });

impl Timing {
    pub fn at_power_on(clock_hz: u64) -> Self {
        Self::standard(0, clock_hz * STANDARD_FRAMES[0] / DOT_CLOCKS[0], 400)
    }

    fn standard(start: u64, length: u64, shown: u16) -> Self {
        let first_shown = shown / 8;
        Self {
            start,
            length,
            lines: shown + first_shown,
            first_shown,
            retrace: [first_shown / 4, first_shown / 4 + 2],
            shown_share: 205,
        }
    }

    pub fn is_valid(&self, clock_hz: u64) -> bool {
        (clock_hz / 130..clock_hz / 35).contains(&self.length) && self.first_shown < self.lines && self.start < 1 << 62
    }

    /// The beam's position in 256ths of a line. It goes on counting beyond the frame.
    fn position(&self, now: u64) -> u64 {
        now.saturating_sub(self.start).min(4 * self.length) * 256 * u64::from(self.lines) / self.length
    }

    /// Input status register 1.
    pub fn status(&self, now: u64) -> u8 {
        let position = self.position(now);
        let line = (position / 256 % u64::from(self.lines)) as u16;
        let retracing = (self.retrace[0]..self.retrace[1]).contains(&line);
        u8::from(retracing) << 3 | u8::from(retracing || line < self.first_shown || position as u8 >= self.shown_share)
    }
}

/// The controller's counters within a frame.
#[derive(Clone, Copy, Default)]
pub struct Raster {
    drawing: bool,
    /// The start address, once the retrace has latched it.
    latched: Option<usize>,
    /// The next scan line of the picture.
    line: usize,
    /// Scan lines to a row of the picture.
    repeat: usize,
    pub address: usize,
    /// The scan line within a row of characters.
    pub scan: usize,
    second_of_pair: bool,
    pub panning: u8,
}

pub struct Frame {
    pub pixels: Vec<u32>,
    pub width: usize,
    pub height: usize,
}

impl Default for Frame {
    fn default() -> Self {
        Self { pixels: vec![0; 720 * 400], width: 720, height: 400 }
    }
}

impl Vga {
    /// A ten-bit line number: its low register, and where bits 8 and 9 are.
    fn line_number(&self, low: usize, bit_8: u8, (register, bit_9): (usize, u8)) -> u16 {
        let crtc = &self.registers.crtc;
        u16::from(crtc[low]) | u16::from(crtc[OVERFLOW] >> bit_8 & 1) << 8 | u16::from(crtc[register] >> bit_9 & 1) << 9
    }

    pub(super) fn character_width(&self) -> usize {
        9 - usize::from(self.registers.sequencer[CLOCKING] & 1)
    }

    fn measure(&self, start: u64) -> Timing {
        let standard = STANDARD_FRAMES.map(|dots| self.clock_hz * dots / DOT_CLOCKS[0]);
        if let Some(buffer) = self.frame_buffer {
            return Timing::standard(
                start,
                standard[usize::from(buffer.height % 240 == 0 || buffer.height > 400)],
                buffer.height.clamp(200, TALLEST as u16),
            );
        }
        let crtc = &self.registers.crtc;
        let lines = self.line_number(VERTICAL_TOTAL, 0, (OVERFLOW, 5)) + 2;
        let shown = (self.line_number(VERTICAL_END, 1, (OVERFLOW, 6)) + 1).min(lines - 1);
        let shown = shown.min(self.line_number(BLANK_START, 3, (MAX_SCAN_LINE, 5)) + 1);
        let characters = u64::from(crtc[HORIZONTAL_TOTAL]) + 5;
        let dots = (characters * self.character_width() as u64 * u64::from(lines))
            << (self.registers.sequencer[CLOCKING] >> 3 & 1);
        let exact = self.clock_hz * dots / DOT_CLOCKS[usize::from(self.registers.miscellaneous >> 2 & 1)];
        // Frontends restart their drivers for each new rate, so tweaked modes get a standard rate or a whole one.
        let hertz = (self.clock_hz + exact / 2) / exact;
        let length = match standard.into_iter().find(|length| length.abs_diff(exact) < exact / 40) {
            Some(length) => length,
            None if (40..=120).contains(&hertz) => self.clock_hz / hertz,
            None => return Timing { start, ..self.timing },
        };
        let retrace_line = self.line_number(RETRACE_START, 2, (OVERFLOW, 7));
        let retrace = retrace_line.saturating_sub(shown).min(lines - shown - 1);
        let retrace_length = (u16::from(crtc[RETRACE_END]).wrapping_sub(retrace_line + 1) & 15) + 1;
        let shown_share = ((u64::from(crtc[DISPLAY_END]) + 1) * 256 / characters).min(250) as u8;
        Timing {
            start,
            length,
            lines,
            first_shown: lines - shown,
            retrace: [retrace, retrace + retrace_length],
            shown_share,
        }
    }

    /// The start and the end of the frame.
    pub fn frame_times(&self) -> (u64, u64) {
        (self.timing.start, self.timing.start + self.timing.length)
    }

    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    pub fn begin_frame(&mut self, draw: bool) {
        self.raster = Raster { drawing: draw, ..Raster::default() };
    }

    pub fn end_frame(&mut self, memory: &[u8]) {
        let (_, end) = self.frame_times();
        self.run_until(memory, end);
        self.timing = self.measure(end);
        self.frames = self.frames.wrapping_add(1);
    }

    /// For the frame that is about to begin, while another card has the screen.
    pub fn set_frame_length(&mut self, length: u64) {
        self.timing.length = length;
    }

    /// Draws the lines that the beam has begun by `now`.
    pub fn run_until(&mut self, memory: &[u8], now: u64) {
        if !self.raster.drawing {
            return;
        }
        let Timing { lines, first_shown, retrace, .. } = self.timing;
        let (position, crtc) = (self.timing.position(now), &self.registers.crtc);
        if self.raster.latched.is_none() && position >= u64::from(retrace[0].min(first_shown)) * 256 {
            let start = usize::from(u16::from_be_bytes([crtc[START], crtc[START + 1]]))
                + usize::from(crtc[PRESET_ROW] >> 5 & 3);
            self.raster.latched =
                Some(self.frame_buffer.map_or(start, |buffer| buffer.start as usize % super::MEMORY_SIZE));
        }
        let end = position.div_ceil(256).min(lines.into()).saturating_sub(first_shown.into()) as usize;
        if self.raster.line >= end {
            return;
        }
        if self.raster.line == 0 {
            self.begin_picture(usize::from(lines - first_shown));
        }
        let palette = self.palette();
        while self.raster.line < end {
            let (row, is_first) =
                (self.raster.line / self.raster.repeat, self.raster.line.is_multiple_of(self.raster.repeat));
            if is_first && row < self.frame.height {
                self.draw_row(memory, &palette, row);
            }
            self.next_line();
        }
    }

    fn begin_picture(&mut self, lines: usize) {
        let (crtc, mode) = (&self.registers.crtc, self.registers.attribute[attribute::MODE]);
        let dots = (usize::from(crtc[DISPLAY_END]) + 1) * self.character_width();
        // Scan lines differ within a row of text, and of the CGA's interleaved graphics.
        let rows_repeat = mode & attribute::GRAPHICS != 0 && crtc[MODE] & 1 != 0;
        let repeat =
            (if rows_repeat { usize::from(crtc[MAX_SCAN_LINE] & 31) + 1 } else { 1 }) << (crtc[MAX_SCAN_LINE] >> 7);
        let (width, repeat) = match self.frame_buffer {
            Some(buffer) => (buffer.width.into(), 1),
            None => (dots >> u8::from(mode & attribute::EIGHT_BIT != 0), if repeat % 2 == 0 { 2 } else { 1 }),
        };
        (self.frame.width, self.frame.height) = (width.clamp(16, WIDEST), (lines / repeat).clamp(1, TALLEST));
        self.frame.pixels.resize(self.frame.width * self.frame.height, 0);
        let (address, panning) = (self.raster.latched.unwrap_or(0), self.registers.attribute[attribute::PANNING] & 15);
        self.raster = Raster { repeat, address, panning, scan: usize::from(crtc[PRESET_ROW] & 31), ..self.raster };
    }

    fn next_line(&mut self) {
        let split = self.line_number(LINE_COMPARE, 4, (MAX_SCAN_LINE, 6));
        let (raster, crtc) = (&mut self.raster, &self.registers.crtc);
        raster.second_of_pair = !raster.second_of_pair && crtc[MAX_SCAN_LINE] & 0x80 != 0;
        if let Some(buffer) = self.frame_buffer {
            raster.address += usize::from(buffer.pitch);
        } else if raster.line == usize::from(split) {
            (raster.address, raster.scan, raster.second_of_pair) = (0, 0, false);
            if self.registers.attribute[attribute::MODE] & attribute::SPLIT_STAYS != 0 {
                raster.panning = 8;
            }
        } else if !raster.second_of_pair && raster.scan == usize::from(crtc[MAX_SCAN_LINE] & 31) {
            (raster.address, raster.scan) = (raster.address + 2 * usize::from(crtc[OFFSET]), 0);
        } else if !raster.second_of_pair {
            raster.scan = (raster.scan + 1) & 31;
        }
        raster.line += 1;
    }
}
