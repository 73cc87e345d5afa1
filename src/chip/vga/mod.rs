//! The VGA, with a frame-buffer extension for the VESA modes and the two CGA registers that old games still write.
//!
//! Video memory is lent to each call, since the processor also reaches it directly. Its four planes are interleaved:
//! byte `4 * offset + plane`. In chain-4 mode that makes it linear, as on Tseng's cards.
//!
//! A frame runs from the end of one picture to the end of the next. Lines are drawn when a register that shapes them
//! is about to change, and whenever the board asks in between.

mod beam;
mod draw;
mod planes;
mod tseng;

pub use beam::Frame;

use crate::state::{State, Stream, state_struct, sync_fields};
use beam::{Raster, Timing};
use tseng::Tseng;

/// Enough for 640x480 in 32 bits and 1024x768 in 16.
pub const MEMORY_SIZE: usize = 3 << 19;

const CGA_ROWS: usize = 0x06;
/// In the maximum scan line register.
const DOUBLE_SCAN: u8 = 0x80;

/// The CRT controller's registers.
pub mod crtc {
    pub const HORIZONTAL_TOTAL: usize = 0x00;
    pub const DISPLAY_END: usize = 0x01;
    pub const VERTICAL_TOTAL: usize = 0x06;
    pub const OVERFLOW: usize = 0x07;
    pub const PRESET_ROW: usize = 0x08;
    pub const MAX_SCAN_LINE: usize = 0x09;
    pub const CURSOR_START: usize = 0x0A;
    pub const CURSOR_END: usize = 0x0B;
    pub const START: usize = 0x0C;
    pub const CURSOR: usize = 0x0E;
    pub const RETRACE_START: usize = 0x10;
    pub const RETRACE_END: usize = 0x11;
    pub const VERTICAL_END: usize = 0x12;
    pub const OFFSET: usize = 0x13;
    pub const UNDERLINE: usize = 0x14;
    pub const BLANK_START: usize = 0x15;
    pub const MODE: usize = 0x17;
    pub const LINE_COMPARE: usize = 0x18;
}

pub mod sequencer {
    pub const CLOCKING: usize = 1;
    pub const MAP_MASK: usize = 2;
    pub const CHARACTER_MAP: usize = 3;
    pub const MEMORY_MODE: usize = 4;
}

pub mod graphics {
    pub const SET_RESET: usize = 0;
    pub const ENABLE_SET_RESET: usize = 1;
    pub const COLOUR_COMPARE: usize = 2;
    pub const ROTATE: usize = 3;
    pub const READ_MAP: usize = 4;
    pub const MODE: usize = 5;
    pub const MISCELLANEOUS: usize = 6;
    pub const COLOUR_CARE: usize = 7;
    pub const BIT_MASK: usize = 8;
}

pub mod attribute {
    pub const MODE: usize = 0x10;
    pub const OVERSCAN: usize = 0x11;
    pub const PLANE_ENABLE: usize = 0x12;
    pub const PANNING: usize = 0x13;
    pub const COLOUR_SELECT: usize = 0x14;

    // Bits of the mode.
    pub const GRAPHICS: u8 = 0x01;
    pub const LINE_GRAPHICS: u8 = 0x04;
    pub const BLINK: u8 = 0x08;
    pub const SPLIT_STAYS: u8 = 0x20;
    pub const EIGHT_BIT: u8 = 0x40;
    pub const PAGES_OF_16: u8 = 0x80;

    /// In the index: the palette is the picture's, not the processor's.
    pub const SHOWN: u8 = 0x20;
}

/// What a video mode consists of.
#[derive(Clone, Copy, Default)]
pub struct Registers {
    pub miscellaneous: u8,
    pub sequencer: [u8; 5],
    pub crtc: [u8; 25],
    pub graphics: [u8; 9],
    pub attribute: [u8; 21],
}
state_struct!(Registers { miscellaneous, sequencer, crtc, graphics, attribute });

/// A large mode, which takes the place of the CRT controller's.
#[derive(Clone, Copy, Default)]
pub struct FrameBuffer {
    pub width: u16,
    pub height: u16,
    /// 8, 15, 16, 24 or 32 for packed pixels, and 4 for the planes.
    pub depth: u8,
    /// Bytes from row to row.
    pub pitch: u16,
    pub start: u32,
    /// The 64 KiB that appear at A0000h.
    pub bank: u8,
}
state_struct!(FrameBuffer { width, height, depth, pitch, start, bank });

impl FrameBuffer {
    pub fn is_planar(&self) -> bool {
        self.depth == 4
    }

    /// That a pixel takes of a row's bytes.
    pub fn bits(&self) -> usize {
        if self.is_planar() { 1 } else { usize::from(self.depth).next_multiple_of(8).max(8) }
    }
}

pub struct Dac {
    /// Each part of a colour has 8 bits, not 6.
    pub is_wide: bool,
    pub colours: [[u8; 3]; 256],
    pub mask: u8,
    /// The colour, and which of its parts comes next.
    position: (u8, u8),
    reading: bool,
    written: [u8; 3],
}
state_struct!(Dac { colours, mask, position, reading, written, is_wide @ 2 });

pub struct Vga {
    /// Whoever changes these directly calls [`Self::run_until`] first.
    pub registers: Registers,
    pub frame_buffer: Option<FrameBuffer>,
    pub dac: Dac,
    sequencer_index: u8,
    crtc_index: u8,
    graphics_index: u8,
    pub attribute_index: u8,
    attribute_data_next: bool,
    latches: u32,
    /// What was last written to the CGA's mode and colour registers.
    cga: [u8; 2],
    /// Counts frames, for blinking.
    frames: u8,
    is_tseng: bool,
    tseng: Tseng,
    clock_hz: u64,
    timing: Timing,
    raster: Raster,
    frame: Frame,
}

impl Vga {
    /// `clock_hz` is the rate of the clock in which times are given.
    pub fn new(clock_hz: u64, is_tseng: bool) -> Self {
        Self {
            is_tseng,
            tseng: Tseng::default(),
            registers: Registers::default(),
            frame_buffer: None,
            dac: Dac {
                is_wide: false,
                colours: [[0; 3]; 256],
                mask: 0xFF,
                position: (0, 0),
                reading: false,
                written: [0; 3],
            },
            sequencer_index: 0,
            crtc_index: 0,
            graphics_index: 0,
            attribute_index: attribute::SHOWN,
            attribute_data_next: false,
            latches: 0,
            cga: [0; 2],
            frames: 0,
            clock_hz,
            timing: Timing::at_power_on(clock_hz),
            raster: Raster::default(),
            frame: Frame::default(),
        }
    }

    /// A mode is being set.
    pub fn leave_extensions(&mut self) {
        self.dac.is_wide = false;
        self.tseng = Tseng::default();
    }

    pub fn cga(&self) -> [u8; 2] {
        self.cga
    }

    pub fn crtc_index(&self) -> u8 {
        self.crtc_index
    }

    /// Whether the CRT controller ignores writes to its first registers.
    pub fn is_protected(&self) -> bool {
        self.registers.crtc[crtc::RETRACE_END] & 0x80 != 0
    }

    pub fn has_256_colours(&self) -> bool {
        self.registers.attribute[attribute::MODE] & attribute::EIGHT_BIT != 0
    }

    /// Folds the monochrome ports onto the colour ones. Only one of the two sets answers.
    fn decode(&self, port: u16) -> u16 {
        match (port & 0xFF0, self.registers.miscellaneous & 1) {
            (0x3B0, 0) => port + 0x20,
            (0x3B0, _) | (0x3D0, 0) => 0,
            _ => port,
        }
    }

    /// Ports 3B0h to 3DFh.
    pub fn input(&mut self, now: u64, port: u16) -> u8 {
        let at = |registers: &[u8], index: u8| registers.get(usize::from(index)).copied().unwrap_or(0);
        match self.decode(port) {
            0x3C0 => self.attribute_index,
            0x3C1 if self.is_tseng && self.attribute_index & 0x1F == tseng::EXTRA_ATTRIBUTE => self.tseng.attribute,
            0x3CD if self.is_tseng => self.tseng.banks,
            0x3C1 => at(&self.registers.attribute, self.attribute_index & 0x1F),
            0x3C2 => 0x10,
            0x3C4 => self.sequencer_index,
            0x3C5 => at(&self.registers.sequencer, self.sequencer_index),
            0x3C6 => self.dac.mask,
            0x3C7 => u8::from(self.dac.reading) * 3,
            0x3C8 => self.dac.position.0.wrapping_add(self.dac.reading.into()),
            0x3C9 => {
                let (colour, part) = self.dac.advance();
                self.dac.colours[colour][part]
            }
            0x3CC => self.registers.miscellaneous,
            0x3CE => self.graphics_index,
            0x3CF => at(&self.registers.graphics, self.graphics_index),
            0x3D4 => self.crtc_index,
            0x3D5 => self.read_extra_crtc().unwrap_or(at(&self.registers.crtc, self.crtc_index)),
            0x3DA => {
                self.attribute_data_next = false;
                self.timing.status(now)
            }
            _ => 0xFF,
        }
    }

    pub fn output(&mut self, memory: &[u8], now: u64, port: u16, byte: u8) {
        let set = |registers: &mut [u8], index: u8| registers.get_mut(usize::from(index)).map_or((), |old| *old = byte);
        // What only concerns the processor's access, and is written thousands of times in a frame.
        match self.decode(port) {
            0x3C4 => return self.sequencer_index = byte,
            0x3C5 if usize::from(self.sequencer_index) == sequencer::MAP_MASK => {
                return self.registers.sequencer[sequencer::MAP_MASK] = byte;
            }
            0x3CE => return self.graphics_index = byte,
            0x3CF => return set(&mut self.registers.graphics, self.graphics_index),
            _ => self.run_until(memory, now),
        }
        match self.decode(port) {
            0x3C0 => {
                self.attribute_data_next ^= true;
                if self.attribute_data_next {
                    self.attribute_index = byte & 0x3F;
                } else if self.attribute_index & 0x1F == tseng::EXTRA_ATTRIBUTE {
                    self.tseng.attribute = byte;
                } else {
                    set(&mut self.registers.attribute, self.attribute_index & 0x1F);
                }
            }
            0x3C2 => self.registers.miscellaneous = byte,
            0x3C5 => set(&mut self.registers.sequencer, self.sequencer_index),
            0x3C6 => self.dac.mask = byte,
            0x3C7 | 0x3C8 => (self.dac.position, self.dac.reading) = ((byte, 0), port == 0x3C7),
            0x3C9 => {
                let (colour, part) = self.dac.advance();
                self.dac.written[part] = byte;
                if part == 2 {
                    self.dac.colours[colour] = self.dac.fit(self.dac.written);
                }
            }
            0x3D0 | 0x3D2 | 0x3D4 | 0x3D6 => self.crtc_index = byte,
            0x3D1 | 0x3D3 | 0x3D5 | 0x3D7 => {
                let Registers { crtc, attribute, .. } = &mut self.registers;
                let is_text = attribute[attribute::MODE] & attribute::GRAPHICS == 0;
                match (usize::from(self.crtc_index), crtc[crtc::RETRACE_END] & 0x80 != 0) {
                    // The CGA's count of rows. Games set it to 100 to make 160x100 pixels of half characters.
                    (CGA_ROWS, true) if byte == 100 && is_text => crtc[crtc::MAX_SCAN_LINE] |= DOUBLE_SCAN,
                    (crtc::MAX_SCAN_LINE, true)
                        if byte == 1 && is_text && crtc[crtc::MAX_SCAN_LINE] & DOUBLE_SCAN != 0 =>
                    {
                        crtc[crtc::MAX_SCAN_LINE] = DOUBLE_SCAN | byte;
                    }
                    (..crtc::OVERFLOW, true) => {}
                    (crtc::OVERFLOW, true) => crtc[crtc::OVERFLOW] = crtc[crtc::OVERFLOW] & !0x10 | byte & 0x10,
                    _ => set(crtc, self.crtc_index),
                }
                if self.is_tseng {
                    self.write_extra_crtc(byte);
                }
            }
            0x3CD if self.is_tseng => self.choose_banks(byte),
            // The extension's own two registers, which cannot be read: the top of the start address, and the bank.
            0x3CB | 0x3CD => {
                let (Some(buffer), crtc) = (&mut self.frame_buffer, &self.registers.crtc) else { return };
                match port {
                    0x3CB => buffer.start = u32::from_be_bytes([0, byte, crtc[crtc::START], crtc[crtc::START + 1]]) * 4,
                    _ => buffer.bank = byte,
                }
            }
            0x3D8 => self.set_cga(byte, self.cga[1]),
            0x3D9 => self.set_cga(self.cga[0], byte),
            _ => {}
        }
    }

    /// The CGA's mode and colour registers. They choose blinking in text, and the colours of the CGA's graphics modes.
    pub fn set_cga(&mut self, mode: u8, colour: u8) {
        let (changed, Registers { attribute, crtc, graphics, .. }) = (self.cga[0] ^ mode, &mut self.registers);
        self.cga = [mode, colour];
        // In the 200-line palette, brightness is bit 4.
        let entry = |colour: u8| colour & 7 | (colour & 8) << 1;
        if attribute[attribute::MODE] & attribute::GRAPHICS == 0 {
            let blink = (changed & 0x20) >> 2;
            attribute[attribute::MODE] = attribute[attribute::MODE] & !blink | mode >> 2 & blink;
        } else if crtc[crtc::MODE] & 1 == 0 && graphics[graphics::MODE] & 0x20 == 0 {
            attribute[1] = entry(colour);
        } else if crtc[crtc::MODE] & 1 == 0 {
            let inks = if mode & 4 != 0 {
                [3, 4, 7]
            } else if colour & 0x20 != 0 {
                [3, 5, 7]
            } else {
                [2, 4, 6]
            };
            attribute[0] = entry(colour);
            attribute[1..4].copy_from_slice(&inks.map(|ink| ink | colour & 0x10));
        }
    }
}

impl Dac {
    /// As much of a colour as it holds.
    pub fn fit(&self, colour: [u8; 3]) -> [u8; 3] {
        if self.is_wide { colour } else { colour.map(|part| part & 0x3F) }
    }

    fn advance(&mut self) -> (usize, usize) {
        let (colour, part) = (self.position.0, self.position.1 % 3);
        self.position = (colour.wrapping_add((part == 2).into()), part + 1);
        (colour.into(), part.into())
    }
}

impl State for Vga {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"VGA ", 2, |s| {
            sync_fields!(self, s; registers, frame_buffer, dac, sequencer_index, crtc_index, graphics_index,
                attribute_index, attribute_data_next, latches, cga, frames, timing, tseng @ 2; skip: is_tseng, clock_hz, raster, frame);
        });
        s.require(self.timing.is_valid(self.clock_hz), "video timing");
    }
}
