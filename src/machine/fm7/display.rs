//! The picture: three planes of 640 x 200 bits, through an eight-entry palette.
//!
//! Lines are drawn as the beam passes them. Each remembers the bytes and colours that it was last drawn from, so only
//! the pieces that have changed are drawn again, and video RAM needs no write tracking.

use super::{FRAME, LINE};
use crate::state::{State, Stream, sync_fields};

pub const WIDTH: usize = 640;
pub const HEIGHT: usize = 200;
pub const LINE_BYTES: usize = WIDTH / 8;
/// Blue, red, green.
pub const PLANES: usize = 3;
pub const PLANE_SIZE: usize = 0x4000;
/// The bytes of a plane that are compared at once. A line and the offset are multiples of it, so no piece wraps round.
const PIECE: usize = 16;

/// A byte's eight bits, two to a byte, the leftmost dot lowest.
static SPREAD: [u32; 256] = {
    let mut table = [0; 256];
    let mut n = 0;
    while n < 256 * 8 {
        table[n / 8] |= ((n as u32 / 8) >> (7 - n % 8) & 1) << (8 * (n % 8 / 2) + n % 2);
        n += 1;
    }
    table
};

type Piece = [[u8; PIECE]; PLANES];

#[derive(Clone, Copy, Default)]
struct Source {
    pieces: [Piece; LINE_BYTES / PIECE],
    colours: [u8; 8],
}

pub struct Display {
    pub palette: [u8; 8],
    /// A bit for each plane that is shown as zeros.
    pub hidden: u8,
    pub on: bool,
    /// Added to the addresses of both the beam and the sub CPU.
    pub offset: u16,
    frame_start: u64,
    /// Lines drawn in this frame; all of them, if no picture is wanted.
    drawn: usize,
    sources: Box<[Source]>,
    pixels: Box<[u32]>,
    pens: Pens,
}

/// The pixels of two dots, by their two bits from each plane.
struct Pens {
    colours: [u8; 8],
    pairs: [[u32; 2]; 64],
}

impl Pens {
    fn new(colours: [u8; 8]) -> Self {
        let rgb = colours.map(u32::from).map(|colour| 0xFF * ((colour & 2) << 15 | (colour & 4) << 6 | colour & 1));
        let dot = |bits: usize| rgb[bits & 1 | bits >> 1 & 2 | bits >> 2 & 4];
        Self { colours, pairs: std::array::from_fn(|bits| [dot(bits), dot(bits >> 1)]) }
    }
}

impl Display {
    pub fn new() -> Self {
        Self {
            palette: [0, 1, 2, 3, 4, 5, 6, 7],
            hidden: 0,
            on: false,
            offset: 0,
            frame_start: 0,
            drawn: 0,
            sources: vec![Source::default(); HEIGHT].into(),
            pixels: vec![0; WIDTH * HEIGHT].into(),
            pens: Pens::new([0; 8]),
        }
    }

    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    pub fn begin_frame(&mut self, start: u64, draw: bool) {
        (self.frame_start, self.drawn) = (start, if draw { 0 } else { HEIGHT });
    }

    /// Whether the beam is reading video RAM at `time`, and when that next changes.
    #[inline]
    pub fn beam(time: u64) -> (bool, u64) {
        let (in_frame, dot) = (time % FRAME, time % LINE);
        if in_frame >= HEIGHT as u64 * LINE {
            (false, time - in_frame + FRAME)
        } else if dot < WIDTH as u64 {
            (true, time - dot + WIDTH as u64)
        } else {
            (false, time - dot + LINE)
        }
    }

    pub fn draw_until(&mut self, time: u64, vram: &[u8]) {
        let passed = ((time.saturating_sub(self.frame_start) / LINE) as usize).min(HEIGHT);
        if passed <= self.drawn {
            return;
        }
        let colours =
            std::array::from_fn(|n| if self.on { self.palette[n & !usize::from(self.hidden)] & 7 } else { 0 });
        if self.pens.colours != colours {
            self.pens = Pens::new(colours);
        }
        let vram = &vram.as_chunks::<PIECE>().0[..PLANES * PLANE_SIZE / PIECE];
        for line in self.drawn..passed {
            let source = &mut self.sources[line];
            let is_recoloured = std::mem::replace(&mut source.colours, colours) != colours;
            let pixels = self.pixels[line * WIDTH..][..WIDTH].as_chunks_mut().0;
            let mut address = line * LINE_BYTES + usize::from(self.offset);
            for (shown, pixels) in source.pieces.iter_mut().zip(pixels) {
                let at = address % PLANE_SIZE / PIECE;
                let piece = [vram[at], vram[at + PLANE_SIZE / PIECE], vram[at + 2 * PLANE_SIZE / PIECE]];
                if is_recoloured | (piece[0] != shown[0]) | (piece[1] != shown[1]) | (piece[2] != shown[2]) {
                    *shown = piece;
                    draw(&piece, &self.pens, pixels);
                }
                address += PIECE;
            }
        }
        self.drawn = passed;
    }
}

fn draw([blue, red, green]: &Piece, pens: &Pens, pixels: &mut [u32; 8 * PIECE]) {
    for (n, eight) in pixels.as_chunks_mut::<2>().0.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        let [blue, red, green] = [blue[n], red[n], green[n]].map(|byte| SPREAD[usize::from(byte)]);
        *eight = (blue | red << 2 | green << 4).to_le_bytes().map(|bits| pens.pairs[usize::from(bits & 63)]);
    }
}

impl State for Display {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"CRT ", 1, |s| {
            sync_fields!(self, s; palette, hidden, on, offset; skip: frame_start, drawn, sources, pixels, pens);
        });
    }
}
