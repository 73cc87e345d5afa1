//! The TMS9918/9929 video display processor and its successors, the V9938 and V9958.
//!
//! The later chips are supersets of the first, so there is one implementation, and a TMS9918 is one whose added
//! register bits cannot be set. Times are in the Z80's T-states outside and in ticks of the 21.48 MHz clock inside.
//!
//! Nothing is drawn as time passes. An access that could change the picture or read the status first lets the beam
//! catch up, so a frame that is left alone is drawn in one batch.

mod beam;
mod bitmap;
mod command;
mod palette;
mod picture;
mod ports;
mod registers;
mod slots;
mod sources;
mod sprites;
#[cfg(test)]
mod tests;
mod tiles;

use beam::Beam;
use command::Engine;
use palette::Palette;
pub use picture::Frame;
use registers::{BL, IE1, MODE_0, MODE_4, Registers, VERTICAL_SCROLL};
use sources::Sources;
use sprites::{Finder, Sprites};

use crate::state::{State, Stream, sync_fields};

/// Ticks in a T-state.
const TICKS: u64 = 6;
/// The V9938's. A TMS9918 addresses the first 16K.
const VRAM_SIZE: usize = 0x20000;

type Vram = [u8; VRAM_SIZE];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Model {
    Tms9918,
    V9938,
    V9958,
}

impl Model {
    fn vram_size(self) -> usize {
        if self == Self::Tms9918 { 0x4000 } else { VRAM_SIZE }
    }
}

pub struct Vdp {
    model: Model,
    registers: Registers,
    vram: Box<Vram>,
    palette: Palette,
    beam: Beam,
    engine: Engine,
    frame: Frame,
    sources: Sources,
    /// Those of the current line.
    sprites: Sprites,
    finder: Finder,
    /// Every sprite of a line is drawn. Programs still see the chip's limit in its status.
    pub draws_all_sprites: bool,
    /// The low 14 bits of the CPU's place in VRAM.
    address: u16,
    /// The byte fetched ahead for the CPU's next read.
    read_ahead: u8,
    /// The first byte of a pair sent to the control port, and to the palette port.
    control_latch: Option<u8>,
    palette_latch: Option<u8>,
    /// Status register 0.
    status: u8,
    /// The line interrupt's flag in status register 1.
    line_flag: bool,
    /// Where sprites last collided: status registers 3 to 6.
    collision: [u16; 2],
    /// When /INT falls, in T-states.
    interrupt_time: u64,
}

impl Vdp {
    /// A V9938 starts with `hz50` in register 9, where programs may change it.
    pub fn new(model: Model, hz50: bool) -> Self {
        let registers = Registers::new(hz50);
        let mut vdp = Self {
            model,
            beam: Beam::new(&registers),
            registers,
            vram: Box::new([0; VRAM_SIZE]),
            palette: Palette::new(model),
            engine: Engine::default(),
            frame: Frame::new(model),
            sources: Sources::new(),
            sprites: Sprites::new(),
            finder: Finder::default(),
            draws_all_sprites: false,
            address: 0,
            read_ahead: 0,
            control_latch: None,
            palette_latch: None,
            status: 0,
            line_flag: false,
            collision: [0; 2],
            interrupt_time: u64::MAX,
        };
        vdp.refresh_pens();
        vdp
    }

    /// The time from which /INT is low, unless a port access changes that first.
    #[inline]
    pub fn interrupt_time(&self) -> u64 {
        self.interrupt_time
    }

    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// The earliest chip that has what the registers now ask for, or any command that was ever given.
    pub fn model_in_use(&self) -> Model {
        let registers = &self.registers;
        let later_mode = registers[MODE_0] & 0x0C != 0 || registers.has(IE1) || registers[VERTICAL_SCROLL] != 0;
        if registers[MODE_4] != 0 || registers.horizontal_scroll() != (0, 0) {
            Model::V9958
        } else if later_mode || self.engine.was_used() {
            Model::V9938
        } else {
            Model::Tms9918
        }
    }

    pub fn is_showing(&self) -> bool {
        self.registers.has(BL)
    }

    /// Whether both chips are in the same mode with their names and patterns in the same places.
    pub fn shows_as(&self, other: &Self) -> bool {
        let view =
            |vdp: &Self| (vdp.registers.mode(), vdp.registers.names(10).at(0), vdp.registers.patterns(vdp.model).at(0));
        view(self) == view(other)
    }

    /// The rows of the name table, in the modes in which names can be characters.
    pub fn name_rows(&self) -> Vec<Vec<u8>> {
        use registers::Mode;
        let mode = self.registers.mode();
        let (columns, index_bits) = match mode {
            Mode::Text1 => (40, 10),
            Mode::Text2 => (80, 12),
            Mode::Graphic1 | Mode::Graphic2 | Mode::Graphic3 => (32, 10),
            _ => return Vec::new(),
        };
        let start = self.registers.names(index_bits).at(0);
        let name = |index: usize| self.vram[(start + index) & (self.model.vram_size() - 1)];
        (0..24).map(|row| (0..columns).map(|column| name(row * columns + column)).collect()).collect()
    }

    /// The byte that a program would reach at `address` in the current mode.
    #[inline]
    pub fn byte(&mut self, address: usize, time: u64) -> &mut u8 {
        self.run_until(time * TICKS);
        let address = self.locate(address & (self.model.vram_size() - 1));
        self.sources.note_write(address);
        &mut self.vram[address]
    }

    /// All of VRAM, in the order of its chips, with the picture drawn up to `time`.
    pub fn vram(&mut self, time: u64) -> &mut [u8] {
        self.run_until(time * TICKS);
        self.sources.note_writes_anywhere();
        &mut self.vram[..self.model.vram_size()]
    }
}

impl State for Vdp {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"VDP ", 1, |s| {
            sync_fields!(self, s; registers, palette, beam, engine, address, read_ahead, control_latch, palette_latch,
                status, line_flag, collision; skip: model, vram, frame, sources, sprites, finder, draws_all_sprites,
                interrupt_time);
            self.vram[..self.model.vram_size()].sync(s);
        });
        s.require(self.engine.is_near(self.beam.start), "VDP command time");
        if s.loading() {
            self.refresh_pens();
            self.plan_interrupt();
        }
    }
}
