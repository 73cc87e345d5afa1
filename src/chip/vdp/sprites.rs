//! Sprites: mode 1, with four to a line, and the V9938's mode 2, with eight and a colour for each of their lines.

use arrayvec::ArrayVec;

use super::picture::Line;
use super::registers::{MAG, Mode, Registers, SI, TP, Table, VERTICAL_SCROLL};
use super::{Model, Vdp};

/// In status register 0, whose low bits hold the number of the sprite that was one too many.
pub const OVERFLOW_FLAG: u8 = 0x40;
pub const COLLISION_FLAG: u8 = 0x20;
const NUMBER_BITS: u8 = 0x1F;

/// In a sprite's colour byte: it is moved 32 dots left; its colour is ORed into the sprite before; it never collides.
const EARLY_CLOCK: u8 = 0x80;
const COMBINE: u8 = 0x40;
const NO_COLLISION: u8 = 0x20;

const COUNT: usize = 32;

/// One line of one sprite.
#[derive(Clone, Copy)]
pub struct Sprite {
    x: i16,
    /// The leftmost dot is the top bit. Dots beyond the display's sides are clear.
    dots: u32,
    colour: u8,
}

pub type Sprites = ArrayVec<Sprite, COUNT>;

impl Sprite {
    /// Its dots in a window that starts at `x`.
    fn dots_from(&self, x: i16) -> u32 {
        let distance = u32::from(self.x.abs_diff(x));
        if self.x >= x { self.dots.unbounded_shr(distance) } else { self.dots.unbounded_shl(distance) }
    }

    #[inline(always)]
    fn each_dot(&self, mut plot: impl FnMut(usize)) {
        let mut dots = self.dots;
        while dots != 0 {
            plot(usize::from((self.x + 31 - dots.trailing_zeros() as i16) as u8));
            dots &= dots - 1;
        }
    }
}

/// A cache, worked out from `places`: each sprite's Y, their height, and whether they are of mode 2.
pub struct Finder {
    places: ([u32; COUNT], u8, bool),
    /// For each line, a bit for each sprite that crosses it.
    crossing: [u32; 256],
    /// The number of sprites before the one that ends the list.
    listed: u8,
}

impl Default for Finder {
    fn default() -> Self {
        Self { places: ([0; COUNT], 0, false), crossing: [0; 256], listed: 0 }
    }
}

/// Where and how big the sprites are.
struct Layout {
    mode: Mode,
    second_mode: bool,
    attributes: Table,
    height: u8,
}

impl Layout {
    #[inline]
    fn new(registers: &Registers) -> Self {
        let mode = registers.mode();
        let second_mode = mode == Mode::Graphic3 || mode.is_bitmap();
        let attributes = registers.sprite_attributes(if second_mode { 10 } else { 7 });
        Self { mode, second_mode, attributes, height: 8 << u8::from(registers.has(SI)) << u8::from(registers.has(MAG)) }
    }

    /// In mode 2 the attributes follow 512 bytes of colours.
    #[inline]
    fn attribute(&self, sprite: usize, byte: usize) -> usize {
        self.mode.locate(self.attributes.at(usize::from(self.second_mode) * 512 + sprite * 4 + byte))
    }
}

/// Each of the top 16 bits twice.
fn magnify(dots: u32) -> u32 {
    let mut spread = dots >> 16;
    for (shift, mask) in [(8, 0x00FF_00FF), (4, 0x0F0F_0F0F), (2, 0x3333_3333), (1, 0x5555_5555)] {
        spread = (spread | spread << shift) & mask;
    }
    spread * 3
}

impl Vdp {
    /// Brings the table of which sprites cross each line up to date. Sprites seldom move while the display is drawn,
    /// so this mostly just finds that their places are the same.
    pub(super) fn find_sprites(&mut self) {
        let layout = Layout::new(&self.registers);
        let table = &self.vram[layout.attribute(0, 0)..];
        let ys = match layout.mode.is_interleaved() {
            true => std::array::from_fn(|sprite| table[..2 * COUNT][2 * sprite].into()),
            // Whole entries, of which the host masks four at a time.
            false => std::array::from_fn(|sprite| u32::from_le_bytes(table[..4 * COUNT].as_chunks().0[sprite]) & 0xFF),
        };
        let places = (ys, layout.height, layout.second_mode);
        let finder = &mut self.finder;
        if finder.places == places {
            return;
        }
        finder.places = places;
        let end_of_list = if layout.second_mode { 216 } else { 208 };
        finder.listed = ys.iter().position(|&y| y == end_of_list).unwrap_or(COUNT) as u8;
        finder.crossing.fill(0);
        for (sprite, &y) in ys[..finder.listed.into()].iter().enumerate() {
            (1..layout.height + 1)
                .for_each(|row| finder.crossing[usize::from(row.wrapping_add(y as u8))] |= 1 << sprite);
        }
    }

    /// Fetches the sprites of a line, after [`Self::find_sprites`], and reports on them in the status.
    #[inline]
    pub(super) fn fetch_sprites(&mut self, counter: u8) {
        let mut crossing = self.finder.crossing[usize::from(counter.wrapping_add(self.registers[VERTICAL_SCROLL]))];
        if crossing != 0 {
            let layout = Layout::new(&self.registers);
            while crossing != 0 && self.sprites.len() < if layout.second_mode { 8 } else { 4 } {
                self.sprites.push(self.fetch_sprite(&layout, crossing.trailing_zeros() as usize, counter));
                crossing &= crossing - 1;
            }
        }
        // Overflow is noted only while the frame flag is down too.
        if self.status & OVERFLOW_FLAG == 0 {
            self.status &= !NUMBER_BITS;
            self.status |= match crossing != 0 && self.status & super::beam::FRAME_FLAG == 0 {
                true => OVERFLOW_FLAG | crossing.trailing_zeros() as u8,
                false => self.finder.listed.min(NUMBER_BITS),
            };
        }
        if self.sprites.len() > 1 && self.status & COLLISION_FLAG == 0 {
            self.detect_collision(counter);
        }
        if crossing != 0 && self.draws_all_sprites {
            self.fetch_surplus(crossing, counter);
        }
    }

    /// Games hide sprites on purpose, behind a line's worth of transparent ones. Such a line keeps its limit.
    #[cold]
    fn fetch_surplus(&mut self, mut crossing: u32, counter: u8) {
        if self.sprites.iter().all(|sprite| sprite.colour & 15 == 0) {
            return;
        }
        let layout = Layout::new(&self.registers);
        while crossing != 0 && !self.sprites.is_full() {
            self.sprites.push(self.fetch_sprite(&layout, crossing.trailing_zeros() as usize, counter));
            crossing &= crossing - 1;
        }
    }

    #[inline]
    fn fetch_sprite(&self, layout: &Layout, number: usize, counter: u8) -> Sprite {
        let (registers, vram) = (&self.registers, &self.vram);
        let attribute = |byte| vram[layout.attribute(number, byte)];
        let row = counter.wrapping_add(registers[VERTICAL_SCROLL]).wrapping_sub(attribute(0)).wrapping_sub(1);
        let row = usize::from(row >> u8::from(registers.has(MAG)) & 15);
        let pattern = |index| u32::from(vram[layout.mode.locate(registers.sprite_patterns().at(index + row))]);
        let name = usize::from(attribute(2));
        let mut dots = match registers.has(SI) {
            true => pattern(name / 4 * 32) << 24 | pattern(name / 4 * 32 + 16) << 16,
            false => pattern(name * 8) << 24,
        };
        if registers.has(MAG) {
            dots = magnify(dots);
        }
        let colour = match layout.second_mode {
            true => vram[layout.mode.locate(layout.attributes.at(number * 16 + row))],
            false => attribute(3) & !(COMBINE | NO_COLLISION),
        };
        let x = i16::from(attribute(1)) - if colour & EARLY_CLOCK != 0 { 32 } else { 0 };
        let on_display = u32::MAX.unbounded_shr((-x).max(0) as u32) & u32::MAX << (x + 32 - 256).max(0);
        Sprite { x, dots: dots & on_display, colour }
    }

    /// Transparent sprites collide on the TMS9918 only.
    fn detect_collision(&mut self, counter: u8) {
        let sprites = &self.sprites;
        let solid_zero = self.model == Model::Tms9918 || self.registers.has(TP);
        let collides =
            |sprite: &Sprite| sprite.colour & (COMBINE | NO_COLLISION) == 0 && (solid_zero || sprite.colour & 15 != 0);
        let mut leftmost = i16::MAX;
        for (index, first) in sprites.iter().enumerate().filter(|(_, sprite)| collides(sprite)) {
            for second in sprites[index + 1..].iter().filter(|sprite| collides(sprite)) {
                let shared = first.dots & second.dots_from(first.x);
                if shared != 0 {
                    leftmost = leftmost.min(first.x + shared.leading_zeros() as i16);
                }
            }
        }
        if leftmost != i16::MAX {
            self.status |= COLLISION_FLAG;
            // The chip's counters are ahead of the display by this much.
            self.collision = [leftmost as u16 + 12, u16::from(counter) + 7];
        }
    }
}

impl Line<'_> {
    #[inline]
    pub(super) fn draw_sprites(&self, sprites: &[Sprite], out: &mut [u32]) {
        let pens = &self.palette.sprite_pens;
        if let Ok(out) = <&mut [u32; 256]>::try_from(&mut *out) {
            return self.each_sprite_dot(sprites, |x, colour| out[x] = pens[colour]);
        }
        let pairs = out.as_chunks_mut().0;
        match self.registers.mode() {
            Mode::Graphic5 => {
                self.each_sprite_dot(sprites, |x, colour| pairs[x] = [pens[colour / 4], pens[colour % 4]])
            }
            _ => self.each_sprite_dot(sprites, |x, colour| pairs[x] = [pens[colour]; 2]),
        }
    }

    /// From back to front. A sprite and the combining ones that follow it form a group, in which colours are ORed.
    #[inline(always)]
    fn each_sprite_dot(&self, sprites: &[Sprite], mut plot: impl FnMut(usize, usize)) {
        let shows = |colour: u8| colour & 15 != 0 || self.registers.has(TP);
        for group in sprites.chunk_by(|_, next| next.colour & COMBINE != 0).rev() {
            match group {
                [first, ..] if first.colour & COMBINE != 0 => {}
                [only] if shows(only.colour) => only.each_dot(|x| plot(x, usize::from(only.colour & 15))),
                _ => {
                    let mut colours = [0; 256];
                    for sprite in group.iter().filter(|sprite| shows(sprite.colour)) {
                        sprite.each_dot(|x| {
                            colours[x] |= sprite.colour;
                            plot(x, usize::from(colours[x] & 15));
                        });
                    }
                }
            }
        }
    }
}
