//! The V9938's command engine, which fills, copies and draws in VRAM while the CPU does other things.
//!
//! It works a dot or a byte at a time, each at the tick at which the chip would reach VRAM, so a command can be
//! watched, stopped or saved half done.

use super::registers::{CMD, Mode, Registers, interleave};
use super::slots::{Clock, Load};
use super::{VRAM_SIZE, Vram};
use crate::state::{State, Stream, sync_fields};

const STOP: u8 = 0;
const POINT: u8 = 4;
const PSET: u8 = 5;
const SRCH: u8 = 6;
const LINE: u8 = 7;
const LMMV: u8 = 8;
const LMMM: u8 = 9;
const LMCM: u8 = 10;
const LMMC: u8 = 11;
const HMMV: u8 = 12;
const HMMM: u8 = 13;
const YMMM: u8 = 14;
const HMMC: u8 = 15;

/// Bits of the argument register: Y is a line's long side; a search stops at another colour; left; up; and the
/// source or destination is in expansion RAM, which is not fitted.
const MAJ: u8 = 0x01;
const EQ: u8 = 0x02;
const DIX: u8 = 0x04;
const DIY: u8 = 0x08;
const MXS: u8 = 0x10;
const MXD: u8 = 0x20;

const X_MASK: u16 = 0x1FF;
const Y_MASK: u16 = 0x3FF;

/// How a mode packs dots into VRAM.
#[derive(Clone, Copy)]
struct Format {
    width: u16,
    /// The logarithm of the dots in a byte.
    packing: u16,
    line_bytes: usize,
    interleaved: bool,
}

impl Format {
    fn of(registers: &Registers) -> Option<Self> {
        let (width, packing) = match registers.mode() {
            Mode::Graphic4 => (256, 1),
            Mode::Graphic5 => (512, 2),
            Mode::Graphic6 => (512, 1),
            Mode::Graphic7 => (256, 0),
            _ if registers.has(CMD) => (256, 0),
            _ => return None,
        };
        Some(Self {
            width,
            packing,
            line_bytes: usize::from(width >> packing),
            interleaved: registers.mode().is_interleaved(),
        })
    }

    #[inline(always)]
    fn address(self, x: u16, y: u16) -> usize {
        let address = usize::from(y) * self.line_bytes + usize::from((x & (self.width - 1)) >> self.packing);
        (if self.interleaved { interleave(address) } else { address }) % VRAM_SIZE
    }

    /// Where a dot lies in its byte, and the bits that a colour has.
    #[inline(always)]
    fn field(self, x: u16) -> (u16, u8) {
        let bits = 8 >> self.packing;
        ((!x & ((1 << self.packing) - 1)) * bits, 0xFF >> (8 - bits))
    }
}

#[derive(Default)]
pub struct Engine {
    sx: u16,
    sy: u16,
    dx: u16,
    dy: u16,
    nx: u16,
    ny: u16,
    colour: u8,
    argument: u8,
    /// The running command, and its logical operation.
    command: u8,
    operation: u8,
    /// Working copies of the X registers, which themselves never change. A line keeps its error term in the first.
    source_x: u16,
    destination_x: u16,
    /// Steps left in this row, or dots drawn of this line.
    count: u16,
    /// The CPU may give or take the next byte.
    transfer_ready: bool,
    found: bool,
    /// The tick of the next step.
    time: u64,
}

impl Engine {
    #[inline]
    pub fn is_working(&self) -> bool {
        self.command != STOP && !(self.transfer_ready && matches!(self.command, LMCM | LMMC | HMMC))
    }

    /// Whether a loaded state has caught up to about `tick`.
    pub fn is_near(&self, tick: u64) -> bool {
        self.time < tick + (1 << 20) && (!self.is_working() || self.time + (1 << 20) > tick)
    }

    /// The TR, BD and CE bits of status register 2.
    pub fn status(&self) -> u8 {
        u8::from(self.transfer_ready) << 7 | u8::from(self.found) << 4 | u8::from(self.command != STOP)
    }

    /// A block command leaves its working X registers moved on.
    pub fn was_used(&self) -> bool {
        self.source_x | self.destination_x != 0
    }

    /// Reading the last of a search's results takes its flag down.
    pub fn forget_found(&mut self) {
        self.found = false;
    }

    pub fn found_x(&self) -> u16 {
        self.source_x
    }

    pub fn take_colour(&mut self, now: u64) -> u8 {
        self.resume(now);
        self.colour
    }

    fn resume(&mut self, now: u64) {
        if !self.is_working() {
            self.time = now;
        }
        self.transfer_ready = false;
    }

    /// `register` counts from R#32.
    pub fn write(&mut self, register: usize, value: u8, registers: &Registers, now: u64) {
        let (word, mask) = match register {
            0 | 1 => (&mut self.sx, X_MASK),
            2 | 3 => (&mut self.sy, Y_MASK),
            4 | 5 => (&mut self.dx, X_MASK),
            6 | 7 => (&mut self.dy, Y_MASK),
            8 | 9 => (&mut self.nx, Y_MASK),
            10 | 11 => (&mut self.ny, Y_MASK),
            12 => {
                self.colour = value;
                return self.resume(now);
            }
            13 => return self.argument = value,
            14 => return self.start(value, registers, now),
            _ => return,
        };
        let mut bytes = word.to_le_bytes();
        bytes[register % 2] = value;
        *word = u16::from_le_bytes(bytes) & mask;
    }

    fn start(&mut self, value: u8, registers: &Registers, now: u64) {
        (self.command, self.operation, self.time) = (value >> 4, value & 15, now);
        let Some(format) = Format::of(registers).filter(|_| self.command >= POINT) else {
            return self.command = STOP;
        };
        match self.command {
            LINE => {
                (self.source_x, self.destination_x, self.count) = (self.nx.wrapping_sub(1) >> 1 & Y_MASK, self.dx, 0)
            }
            SRCH => (self.source_x, self.found) = (self.sx, false),
            POINT | PSET => {}
            _ => self.begin_row(format),
        }
        if matches!(self.command, LMCM | LMMC | HMMC) {
            self.transfer_ready = false;
        }
    }

    fn has(&self, bit: u8) -> bool {
        self.argument & bit != 0
    }

    /// Dots that one step of a block command covers, as a logarithm.
    fn stride(&self, format: Format) -> u16 {
        if self.command >= HMMV { format.packing } else { 0 }
    }

    fn has_source(&self) -> bool {
        matches!(self.command, LMMM | LMCM | HMMM | YMMM)
    }

    /// A row ends where the source or the destination meets the side of the screen.
    fn begin_row(&mut self, format: Format) {
        let stride = self.stride(format);
        let width = format.width >> stride;
        (self.source_x, self.destination_x) = (if self.command == YMMM { self.dx } else { self.sx }, self.dx);
        let room = |x: u16| match x >> stride {
            x if x >= width => 1,
            x if self.has(DIX) => x + 1,
            x => width - x,
        };
        let wanted = if self.command == YMMM || self.nx >> stride == 0 { width } else { self.nx >> stride };
        let source_room = if self.has_source() { room(self.source_x) } else { width };
        self.count = wanted.min(source_room).min(if self.command == LMCM { width } else { room(self.dx) });
    }

    /// Going up, a command also ends at line 0.
    fn end_row(&mut self, format: Format) {
        let mut at_top = false;
        let step = if self.has(DIY) { Y_MASK } else { 1 };
        for (moves, y) in [(self.has_source(), &mut self.sy), (self.command != LMCM, &mut self.dy)] {
            if moves {
                at_top |= *y == 0 && step != 1;
                *y = y.wrapping_add(step) & Y_MASK;
            }
        }
        self.ny = self.ny.wrapping_sub(1) & Y_MASK;
        if self.ny == 0 || at_top { self.command = STOP } else { self.begin_row(format) }
    }

    pub fn run(&mut self, vram: &mut Vram, registers: &Registers, load: Load, until: u64) {
        if self.time >= until {
            return;
        }
        let Some(format) = Format::of(registers) else { return self.command = STOP };
        let mut job = Job { clock: Clock::new(load, self.time), engine: self, vram, format, until };
        job.run();
        self.time = job.clock.now();
    }
}

/// An engine at work for a stretch of time.
struct Job<'a> {
    engine: &'a mut Engine,
    vram: &'a mut Vram,
    format: Format,
    clock: Clock,
    until: u64,
}

impl Job<'_> {
    /// The numbers are the least ticks from each VRAM access of a step to the next access, and the extra ticks that
    /// the end of a row takes.
    fn run(&mut self) {
        match self.engine.command {
            HMMV => self.block([48], 56, |job| job.put_byte(job.engine.colour)),
            HMMM => self.block([24, 64], 64, |job| job.put_byte(job.source_byte())),
            YMMM => self.block([24, 40], 0, |job| job.put_byte(job.source_byte())),
            LMMV => self.block([24, 72], 64, |job| job.put_dot(job.engine.colour)),
            LMMM => self.block([32, 24, 64], 64, |job| job.put_dot(job.source_dot())),
            HMMC | LMMC | LMCM => self.transfer(),
            LINE => self.repeat(Self::line_step),
            SRCH => self.repeat(Self::search_step),
            POINT => {
                self.engine.colour = self.dot(self.engine.sx);
                self.engine.command = STOP;
            }
            _ => {
                self.engine.destination_x = self.engine.dx;
                self.put_dot(self.engine.colour);
                self.engine.command = STOP;
            }
        }
    }

    #[inline(always)]
    fn repeat(&mut self, step: impl Fn(&mut Self)) {
        while self.clock.now() < self.until && self.engine.command != STOP {
            step(self);
        }
    }

    #[inline(always)]
    fn block<const N: usize>(&mut self, gaps: [u8; N], row_gap: u8, step: impl Fn(&mut Self)) {
        let stride = self.x_step() << self.engine.stride(self.format);
        self.repeat(|job| {
            step(job);
            let extra = if job.advance(stride) { row_gap } else { 0 };
            gaps[..N - 1].iter().for_each(|&gap| job.clock.access_after(gap));
            job.clock.access_after(gaps[N - 1] + extra);
        });
    }

    /// The engine is quicker than any CPU loop, so a transfer's steps take no time of their own.
    fn transfer(&mut self) {
        match self.engine.command {
            HMMC => self.put_byte(self.engine.colour),
            LMMC => self.put_dot(self.engine.colour),
            _ => self.engine.colour = self.source_dot(),
        }
        self.advance(self.x_step() << self.engine.stride(self.format));
        self.engine.transfer_ready = true;
    }

    fn x_step(&self) -> u16 {
        if self.engine.has(DIX) { u16::MAX } else { 1 }
    }

    /// Returns whether that ended a row.
    #[inline(always)]
    fn advance(&mut self, stride: u16) -> bool {
        let engine = &mut *self.engine;
        engine.source_x = engine.source_x.wrapping_add(stride);
        engine.destination_x = engine.destination_x.wrapping_add(stride);
        engine.count = engine.count.saturating_sub(1);
        let ended = engine.count == 0;
        if ended {
            engine.end_row(self.format);
        }
        ended
    }

    fn line_step(&mut self) {
        self.put_dot(self.engine.colour);
        let x_step = self.x_step();
        let engine = &mut *self.engine;
        let sideways = engine.source_x < engine.ny;
        let error = if sideways { engine.source_x.wrapping_add(engine.nx) } else { engine.source_x };
        engine.source_x = error.wrapping_sub(engine.ny) & Y_MASK;
        if sideways || !engine.has(MAJ) {
            engine.destination_x = engine.destination_x.wrapping_add(x_step);
        }
        if sideways || engine.has(MAJ) {
            engine.dy = engine.dy.wrapping_add(if engine.has(DIY) { Y_MASK } else { 1 }) & Y_MASK;
        }
        if engine.count >= engine.nx || engine.destination_x & self.format.width != 0 {
            engine.command = STOP;
        }
        engine.count = engine.count.wrapping_add(1);
        self.clock.access_after(24);
        self.clock.access_after(if sideways { 120 } else { 88 });
    }

    fn search_step(&mut self) {
        let matches = self.source_dot() == self.engine.colour & self.format.field(0).1;
        self.engine.found = matches != self.engine.has(EQ);
        if !self.engine.found {
            self.engine.source_x = self.engine.source_x.wrapping_add(self.x_step());
        }
        if self.engine.found || self.engine.source_x & self.format.width != 0 {
            self.engine.command = STOP;
        }
        self.clock.access_after(88);
    }

    #[inline(always)]
    fn byte(&self, x: u16) -> u8 {
        if self.engine.has(MXS) { 0xFF } else { self.vram[self.format.address(x, self.engine.sy)] }
    }

    #[inline(always)]
    fn dot(&self, x: u16) -> u8 {
        let (shift, mask) = self.format.field(x);
        self.byte(x) >> shift & mask
    }

    #[inline(always)]
    fn source_byte(&self) -> u8 {
        self.byte(self.engine.source_x)
    }

    #[inline(always)]
    fn source_dot(&self) -> u8 {
        self.dot(self.engine.source_x)
    }

    #[inline(always)]
    fn put_byte(&mut self, value: u8) {
        if !self.engine.has(MXD) {
            self.vram[self.format.address(self.engine.destination_x, self.engine.dy)] = value;
        }
    }

    #[inline(always)]
    fn put_dot(&mut self, colour: u8) {
        /// Added to an operation, this leaves the destination alone where the source is colour 0.
        const TRANSPARENT: u8 = 8;
        let (shift, mask) = self.format.field(self.engine.destination_x);
        let (colour, mask) = ((colour & mask) << shift, mask << shift);
        if colour == 0 && self.engine.operation & TRANSPARENT != 0 {
            return;
        }
        let old = self.vram[self.format.address(self.engine.destination_x, self.engine.dy)];
        self.put_byte(match self.engine.operation & 7 {
            0 => old & !mask | colour,   // IMP
            1 => old & (colour | !mask), // AND
            2 => old | colour,           // OR
            3 => old ^ colour,           // EOR
            4 => (old | mask) ^ colour,  // NOT
            _ => old,
        });
    }
}

impl State for Engine {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; sx, sy, dx, dy, nx, ny, colour, argument, command, operation, source_x, destination_x,
            count, transfer_ready, found, time);
        s.require(self.nx.max(self.ny) <= Y_MASK && self.time < 1 << 60, "VDP command");
    }
}
