//! The cards that are built round a 6845: the CGA, its successors in the PCjr and the Tandy 1000, and the Hercules.
//!
//! The controller starts at its first line with each frame, so a place in the frame is all that a program can see of
//! it. Places are in 256ths of a line. Its memory is plain RAM, which is lent to the calls that draw.

mod colours;
mod draw;

use super::vga::Frame;
use crate::state::{State, Stream, state_enum, sync_fields};
pub use draw::Fonts;
use draw::Raster;

/// The most memory that a card can show.
pub const MEMORY_SIZE: usize = 128 << 10;
const PAGE_SIZE: usize = 16 << 10;

/// The 6845's registers.
pub mod crtc {
    pub const HORIZONTAL_TOTAL: usize = 0;
    pub const COLUMNS: usize = 1;
    pub const VERTICAL_TOTAL: usize = 4;
    pub const ADJUST: usize = 5;
    pub const ROWS: usize = 6;
    pub const RETRACE_ROW: usize = 7;
    pub const MAX_SCAN_LINE: usize = 9;
    pub const CURSOR_START: usize = 10;
    pub const CURSOR_END: usize = 11;
    pub const START: usize = 12;
    pub const CURSOR: usize = 14;
}

/// Bits of the mode register.
pub mod mode {
    pub const FAST: u8 = 0x01;
    pub const GRAPHICS: u8 = 0x02;
    pub const NO_BURST: u8 = 0x04;
    pub const SHOWN: u8 = 0x08;
    pub const FINE: u8 = 0x10;
    pub const BLINK: u8 = 0x20;
    /// The Hercules'.
    pub const SECOND_PAGE: u8 = 0x80;
}

/// The registers of the Tandy's and the PCjr's gate array.
pub mod array {
    /// The PCjr has its mode here, in place of a register of its own.
    pub const MODE: usize = 0x00;
    pub const MASK: usize = 0x01;
    pub const MORE_MODE: usize = 0x03;
    pub const PALETTE: usize = 0x10;
}

// Ports, by their last digit.
const MODE_PORT: u16 = 0x8;
const COLOUR_PORT: u16 = 0x9;
const STATUS_PORT: u16 = 0xA;
const ARRAY_PORT: u16 = 0xE;
const PAGE_PORT: u16 = 0xF;

const RETRACE_LINES: u64 = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Cga,
    Tandy,
    Pcjr,
    Hercules,
}
state_enum!(Kind { 0 => Cga, 1 => Tandy, 2 => Pcjr, 3 => Hercules });

pub struct Cga {
    pub kind: Kind,
    /// It is plugged into a television, which makes colours of fine patterns.
    pub is_composite: bool,
    /// Whoever changes these directly calls [`Self::draw_until`] first.
    pub crtc: [u8; 18],
    pub mode: u8,
    pub colour: u8,
    pub array: [u8; 32],
    /// The page that is shown, the one that the processor reaches, and at the top whether they are of 32 KiB.
    pub pages: u8,
    crtc_index: u8,
    array_index: u8,
    array_data_next: bool,
    /// Counts frames, for blinking.
    frames: u8,
    raster: Raster,
    frame: Frame,
}

impl Default for Cga {
    fn default() -> Self {
        Self::new(Kind::Cga, false)
    }
}

impl State for Cga {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"6845", 1, |s| {
            sync_fields!(self, s; kind, is_composite, crtc, mode, colour, array, pages, crtc_index, array_index,
                array_data_next, frames; skip: raster, frame);
        });
    }
}

impl Cga {
    pub fn new(kind: Kind, is_composite: bool) -> Self {
        Self {
            kind,
            is_composite,
            crtc: [0; 18],
            mode: 0,
            colour: 0,
            array: std::array::from_fn(|n| if n == array::MASK { 15 } else { n.saturating_sub(array::PALETTE) as u8 }),
            pages: 0,
            crtc_index: 0,
            array_index: 0,
            array_data_next: false,
            frames: 0,
            raster: Raster::default(),
            frame: Frame { pixels: vec![0; 640 * 200], width: 640, height: 200 },
        }
    }

    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// In a frame, as its monitor wants them.
    pub fn lines(&self) -> u64 {
        if self.kind == Kind::Hercules { 370 } else { 262 }
    }

    /// The first of its 16 ports.
    pub fn base(&self) -> u16 {
        if self.kind == Kind::Hercules { 0x3B0 } else { 0x3D0 }
    }

    /// Where in its memory the processor's window begins, and how much there is before that repeats.
    pub fn window(&self) -> (usize, usize) {
        let page = usize::from(self.pages >> 3 & 7);
        match self.kind {
            Kind::Cga => (0, PAGE_SIZE),
            Kind::Hercules => (0, 4 * PAGE_SIZE),
            Kind::Tandy if self.pages & 0x80 != 0 || page % 2 == 0 => (page / 2 * 2 * PAGE_SIZE, 2 * PAGE_SIZE),
            Kind::Tandy | Kind::Pcjr => (page * PAGE_SIZE, PAGE_SIZE),
        }
    }

    fn row_height(&self) -> u64 {
        u64::from(self.crtc[crtc::MAX_SCAN_LINE] & 31) + 1
    }

    fn status(&self, place: u64) -> u8 {
        let rows = |register: usize| u64::from(self.crtc[register] & 127) * self.row_height();
        let total = rows(crtc::VERTICAL_TOTAL) + self.row_height() + u64::from(self.crtc[crtc::ADJUST] & 31);
        let (line, lines) = (place / 256 % self.lines(), self.lines());
        let shown_share =
            (u64::from(self.crtc[crtc::COLUMNS]) * 256 / (u64::from(self.crtc[crtc::HORIZONTAL_TOTAL]) + 1)).min(240);
        let is_shown = line % total < rows(crtc::ROWS) && place % 256 < shown_share;
        // A program that cuts the frame into several has the retrace in the last of them.
        let retrace = if total > lines / 2 { rows(crtc::RETRACE_ROW).min(lines - RETRACE_LINES) } else { lines - 38 };
        let is_retracing = (retrace..retrace + RETRACE_LINES).contains(&line);
        if self.kind == Kind::Hercules {
            let is_flying_back = place % 256 >= 216;
            return u8::from(!is_retracing) << 7 | u8::from(is_shown) << 3 | u8::from(is_flying_back);
        }
        // The PCjr's lowest bit is set while the picture is shown, and the others' while it is not.
        0xF4 | u8::from(is_retracing) << 3 | u8::from((is_shown && !is_retracing) == (self.kind == Kind::Pcjr))
    }

    pub fn input(&mut self, place: u64, port: u16) -> u8 {
        match port.wrapping_sub(self.base()) {
            1 | 3 | 5 | 7 => {
                let index = usize::from(self.crtc_index & 31);
                self.crtc.get(index).copied().filter(|_| index >= crtc::START).unwrap_or(0)
            }
            STATUS_PORT => {
                self.array_data_next = false;
                self.status(place)
            }
            _ => 0xFF,
        }
    }

    pub fn output(&mut self, port: u16, byte: u8) {
        match (port.wrapping_sub(self.base()), self.kind) {
            (0 | 2 | 4 | 6, _) => self.crtc_index = byte,
            (1 | 3 | 5 | 7, _) => {
                if let Some(register) = self.crtc[..16].get_mut(usize::from(self.crtc_index & 31)) {
                    *register = byte;
                }
            }
            (MODE_PORT, Kind::Cga | Kind::Tandy | Kind::Hercules) => self.mode = byte,
            (COLOUR_PORT, Kind::Cga | Kind::Tandy) => self.colour = byte,
            (STATUS_PORT, Kind::Tandy) => self.array_index = byte,
            (ARRAY_PORT, Kind::Tandy) => self.array[usize::from(self.array_index & 31)] = byte,
            (STATUS_PORT, Kind::Pcjr) => {
                self.array_data_next ^= true;
                if self.array_data_next {
                    self.array_index = byte;
                } else {
                    self.array[usize::from(self.array_index & 31)] = byte;
                }
            }
            (PAGE_PORT, Kind::Tandy | Kind::Pcjr) => self.pages = byte,
            _ => {}
        }
    }
}
