//! Boxes, text and scaled pictures.

use crate::font;
use crate::machine::Picture;
use crate::session::overlay::Rect;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Face {
    /// 6 by 8 dots.
    Small,
    /// 6 by 16, for a label that does not fit otherwise.
    Condensed,
    /// 8 by 16, and 16 by 16 for Japanese and graphics.
    Text,
    /// Twice that.
    Title,
}

impl Face {
    /// Its width, and its rows with the leftmost dot in bit 15.
    fn glyph(self, character: char) -> (usize, [u16; 16]) {
        match self {
            Self::Small | Self::Condensed => {
                let rows = font::narrow(character).map(|row| u16::from(row) << 8);
                let small = |y: usize| rows.get(y).copied().unwrap_or(0);
                (6, std::array::from_fn(|y| if self == Self::Small { small(y) } else { small(y.wrapping_sub(1) / 2) }))
            }
            Self::Text | Self::Title => font::sixteen_lines(character),
        }
    }

    fn scale(self) -> usize {
        if self == Self::Title { 2 } else { 1 }
    }

    pub fn width(self, text: &str) -> usize {
        text.chars().map(|character| self.glyph(character).0 * self.scale()).sum()
    }

    pub fn height(self) -> usize {
        if self == Self::Small { 8 } else { 16 * self.scale() }
    }
}

#[derive(Default)]
pub struct Canvas {
    pixels: Vec<u32>,
    pub width: usize,
    pub height: usize,
    pixel_aspect: f32,
}

/// `share` 256ths of the second colour.
fn mix(first: u32, second: u32, share: u32) -> u32 {
    let part = |mask: u32| ((first & mask) * (256 - share) + (second & mask) * share) >> 8 & mask;
    part(0xFF00FF) | part(0x00FF00)
}

/// For each of `to` pixels, the one of `from` in which it begins, and how many 256ths of it lie beyond that one.
fn coverage(from: usize, to: usize) -> Vec<(usize, u32)> {
    let cover = |pixel: usize| {
        let first = pixel * from / to;
        (first, (((pixel + 1) * from).saturating_sub((first + 1) * to) * 256 / from) as u32)
    };
    (0..to).map(cover).collect()
}

impl Canvas {
    pub fn clear(&mut self, (width, height): (usize, usize), colour: u32) {
        self.width = width;
        self.height = height;
        self.pixel_aspect = 1.0;
        self.pixels.clear();
        self.pixels.resize(width * height, colour);
    }

    pub fn copy(&mut self, picture: &Picture) {
        self.clear((picture.width, picture.height), 0);
        self.paste(picture, (0, 0));
        self.pixel_aspect = picture.pixel_aspect;
    }

    /// Takes a picture at another size and in the same shape. Only the pixels on an edge are mixed, so it stays sharp.
    pub fn scale(&mut self, picture: &Picture, (width, height): (usize, usize)) {
        self.clear((width, height), 0);
        self.take_shape_of(picture);
        let (columns, mut line) = (coverage(picture.width, width), vec![0; picture.width + 1]);
        for (row, (y, share)) in self.pixels.chunks_mut(width).zip(coverage(picture.height, height)) {
            let [upper, lower] =
                [y, y + 1].map(|y| &picture.pixels[y.min(picture.height - 1) * picture.pitch..][..picture.width]);
            for (mixed, (&upper, &lower)) in line.iter_mut().zip(upper.iter().zip(lower)) {
                *mixed = mix(upper, lower, share);
            }
            for (pixel, &(x, share)) in row.iter_mut().zip(&columns) {
                *pixel = mix(line[x], line[x + 1], share);
            }
        }
    }

    pub fn take_shape_of(&mut self, picture: &Picture) {
        self.pixel_aspect =
            picture.pixel_aspect * (picture.width * self.height) as f32 / (picture.height * self.width) as f32;
    }

    pub fn paste(&mut self, picture: &Picture, (x, y): (usize, usize)) {
        for (row, source) in self.pixels.chunks_mut(self.width).skip(y).zip(picture.pixels.chunks(picture.pitch)) {
            row[x..][..picture.width].copy_from_slice(&source[..picture.width]);
        }
    }

    pub fn picture(&self) -> Picture<'_> {
        let Self { width, height, pixel_aspect, .. } = *self;
        Picture { pixels: &self.pixels, width, height, pitch: width, pixel_aspect, border: [0; 4] }
    }

    pub fn fill(&mut self, place: Rect, colour: u32) {
        self.change(place, |_| colour);
    }

    /// Lets a little of what is behind show through.
    pub fn tint(&mut self, place: Rect, colour: u32) {
        self.change(place, |behind| mix(behind, colour, 224));
    }

    /// A box without its four corner dots.
    pub fn rounded(&mut self, place: Rect, colour: u32) {
        let inner = place.inset(1);
        self.fill(Rect { x: inner.x, width: inner.width, ..place }, colour);
        self.fill(Rect { y: inner.y, height: inner.height, ..place }, colour);
    }

    /// From the left of `place` and in the middle of its height, for as far as it fits.
    pub fn text(&mut self, place: Rect, text: &str, face: Face, colour: u32) {
        let (mut left, top, scale) = (place.x, place.y + place.height.saturating_sub(face.height()) / 2, face.scale());
        for (width, rows) in text.chars().map(|character| face.glyph(character)) {
            if left + width * scale > place.x + place.width {
                break;
            }
            for (y, dots) in rows.into_iter().enumerate() {
                for x in (0..16).filter(|x| dots << x & 0x8000 != 0) {
                    self.fill(Rect::new(left + x * scale, top + y * scale, scale, scale), colour);
                }
            }
            left += width * scale;
        }
    }

    fn change(&mut self, place: Rect, new: impl Fn(u32) -> u32) {
        let columns = place.x.min(self.width)..(place.x + place.width).min(self.width);
        for y in place.y..(place.y + place.height).min(self.height) {
            for pixel in &mut self.pixels[y * self.width..][columns.clone()] {
                *pixel = new(*pixel);
            }
        }
    }
}
