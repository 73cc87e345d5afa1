//! The standard video modes: their registers, and the colours that they start with.

use crate::chip::vga::{Registers, attribute, crtc};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Text,
    /// Two bits a pixel, even and odd lines apart.
    CgaColour,
    CgaMono,
    /// The Tandy's four bits a pixel, and its two with each in a byte of its own.
    Sixteen,
    Paired,
    Planar,
    Packed,
}

#[derive(Clone, Copy)]
pub struct Mode {
    pub number: u8,
    pub layout: Layout,
    pub columns: u8,
    pub lines: u16,
    pub font_height: u8,
    pub page_size: u16,
}

impl Mode {
    pub fn numbered(number: u8) -> Option<Self> {
        let (layout, columns, lines, font_height, page_size) = match number {
            0 | 1 => (Layout::Text, 40, 400, 16, 0x0800),
            2 | 3 | 7 => (Layout::Text, 80, 400, 16, 0x1000),
            4 | 5 => (Layout::CgaColour, 40, 200, 8, 0x4000),
            6 => (Layout::CgaMono, 80, 200, 8, 0x4000),
            8 => (Layout::Sixteen, 20, 200, 8, 0x4000),
            9 => (Layout::Sixteen, 40, 200, 8, 0x8000),
            0x0A => (Layout::Paired, 80, 200, 8, 0x8000),
            0x0D => (Layout::Planar, 40, 200, 8, 0x2000),
            0x0E => (Layout::Planar, 80, 200, 8, 0x4000),
            0x0F | 0x10 => (Layout::Planar, 80, 350, 14, 0x8000),
            0x11 | 0x12 => (Layout::Planar, 80, 480, 16, 0xA000),
            0x13 => (Layout::Packed, 40, 200, 8, 0xFA00),
            _ => return None,
        };
        Some(Self { number, layout, columns, lines, font_height, page_size })
    }

    pub fn is_mono(self) -> bool {
        matches!(self.number, 7 | 0x0F)
    }

    /// The VGA's.
    pub fn registers(self) -> Registers {
        let (is_text, halved) = (self.layout == Layout::Text, self.columns == 40 && self.layout != Layout::Packed);
        // The map mask and memory mode; the graphics mode and memory map; the address mode; the attribute mode.
        let (access, graphics, address, look) = match self.layout {
            Layout::Text if self.is_mono() => ([0x03, 0x02], [0x10, 0x0A], [0x0F, 0xA3], 0x0E),
            Layout::Text => ([0x03, 0x02], [0x10, 0x0E], [0x1F, 0xA3], 0x0C),
            Layout::CgaColour => ([0x03, 0x02], [0x30, 0x0F], [0x00, 0xA2], 0x01),
            Layout::CgaMono => ([0x01, 0x06], [0x00, 0x0D], [0x00, 0xC2], 0x01),
            Layout::Planar | Layout::Sixteen | Layout::Paired => ([0x0F, 0x06], [0x00, 0x05], [0x00, 0xE3], 0x01),
            Layout::Packed => ([0x0F, 0x0E], [0x40, 0x05], [0x40, 0xA3], 0x41),
        };
        // The sync polarity; the total and overflow; the retrace and the display's end; the blanking.
        let (polarity, total, retrace, blank) = match self.lines {
            350 => (0x80, [0xBF, 0x1F], [0x83, 0x85, 0x5D], [0x63, 0xBA]),
            480 => (0xC0, [0x0B, 0x3E], [0xEA, 0x8C, 0xDF], [0xE7, 0x04]),
            _ => (0x40, [0xBF, 0x1F], [0x9C, 0x8E, 0x8F], [0x96, 0xB9]),
        };
        let mut r = Registers {
            miscellaneous: polarity | 0x22 | u8::from(is_text) << 2 | u8::from(!self.is_mono()),
            sequencer: [3, u8::from(!is_text) | u8::from(halved) << 3, access[0], 0, access[1]],
            graphics: [0, 0, 0, 0, 0, graphics[0], graphics[1], 0x0F, 0xFF],
            ..Registers::default()
        };
        let horizontal =
            if halved { [0x2D, 0x27, 0x28, 0x90, 0x2B, 0x80] } else { [0x5F, 0x4F, 0x50, 0x82, 0x54, 0x80] };
        let max_scan_line = match (self.layout, self.lines) {
            (Layout::Text, _) => 0x4F,
            (Layout::CgaColour | Layout::CgaMono, _) => 0xC1,
            (Layout::Packed, _) => 0x41,
            (_, 200) => 0xC0,
            _ => 0x40,
        };
        let offset = if halved { 0x14 } else { 0x28 };
        r.crtc[..=crtc::MAX_SCAN_LINE].copy_from_slice(&[&horizontal[..], &total, &[0, max_scan_line]].concat());
        r.crtc[crtc::RETRACE_START..]
            .copy_from_slice(&[&retrace[..], &[offset, address[0]], &blank, &[address[1], 0xFF]].concat());
        for (n, entry) in (0..16).zip(&mut r.attribute) {
            *entry = match self.number {
                4 | 5 if n < 4 => [0, 0x13, 0x15, 0x17][usize::from(n)],
                6 => n.min(1) * 0x17,
                7 => {
                    if n & 7 == 0 {
                        0
                    } else if n < 8 {
                        0x07
                    } else {
                        0x3F
                    }
                }
                0x0F => [0, 0x07, 0, 0, 0x3F, 0x3F, 0, 0][usize::from(n & 5)],
                0x11 => (n & 1) * 0x3F,
                0x13 => n,
                _ if self.lines == 200 => n & 7 | (n & 8) << 1,
                _ if n == 6 => 0x14,
                _ => n & 7 | ((n >> 3) * 0x38),
            };
        }
        let planes =
            [(Layout::CgaColour, 3), (Layout::CgaMono, 1)].into_iter().find(|(layout, _)| *layout == self.layout);
        r.attribute[attribute::MODE..].copy_from_slice(&[
            look,
            0,
            planes.map_or(15, |(_, planes)| planes),
            u8::from(is_text) * 8,
            0,
        ]);
        r
    }

    pub fn colours(self) -> [[u8; 3]; 256] {
        std::array::from_fn(|n| match n as u8 {
            n if self.layout == Layout::Packed => spectrum(n),
            64.. => [0; 3],
            n if self.lines == 200 => cga(n & 7 | n >> 1 & 8),
            n => [2, 1, 0].map(|bit| (n >> bit & 1) * 42 + (n >> (bit + 3) & 1) * 21),
        })
    }
}

/// The colour monitor turns dark yellow into brown.
fn cga(n: u8) -> [u8; 3] {
    if n == 6 { [42, 21, 0] } else { [2, 1, 0].map(|bit| (n >> bit & 1) * 42 + (n >> 3) * 21) }
}

/// The CGA's colours, 16 greys, and a circle of 24 hues at three brightnesses and three saturations.
fn spectrum(n: u8) -> [u8; 3] {
    const GREYS: [u8; 16] = [0, 5, 8, 11, 14, 17, 20, 24, 28, 32, 36, 40, 45, 50, 56, 63];
    #[rustfmt::skip]
    const LEVELS: [[u8; 5]; 9] = [
        [0, 16, 31, 47, 63], [31, 39, 47, 55, 63], [45, 49, 54, 58, 63],
        [0, 7, 14, 21, 28], [14, 17, 21, 24, 28], [20, 22, 24, 26, 28],
        [0, 4, 8, 12, 16], [8, 10, 12, 14, 16], [11, 12, 13, 15, 16],
    ];
    match usize::from(n) {
        0..16 => cga(n),
        n @ 16..32 => [GREYS[n - 16]; 3],
        n @ 32..248 => [0, 16, 8].map(|lead| {
            let hue = (n - 32 + lead) % 24;
            LEVELS[(n - 32) / 24][hue.min(16_usize.saturating_sub(hue)).min(4)]
        }),
        _ => [0; 3],
    }
}
