//! The picture: 256 by 192 dots, and a border in which the board's LED shows.

use super::bus::Bus;
use crate::machine::Picture;

const BORDER: usize = 12;
const WIDTH: usize = 256 + 2 * BORDER;
const HEIGHT: usize = 192 + 2 * BORDER;
const WHITE: u32 = 0xFF_FFFF;
const RED: u32 = 0xFF_3030;
const LED_SIZE: usize = 6;
/// The cursor is the left half of its cell, and blinks at this many frames.
const CURSOR: u8 = 0xF0;
const BLINK: u64 = 16;

pub struct Display {
    pixels: Vec<u32>,
}

impl Display {
    pub fn new() -> Self {
        Self { pixels: vec![0; WIDTH * HEIGHT] }
    }

    pub fn draw(&mut self, bus: &Bus, frame: u64) {
        self.pixels.fill(0);
        if !bus.screen.is_off {
            self.draw_characters(bus, bus.screen.shows_cursor && (frame / BLINK).is_multiple_of(2));
        }
        if bus.is_led_on {
            for row in self.pixels.chunks_mut(WIDTH).skip(HEIGHT - BORDER + 3).take(LED_SIZE) {
                row[WIDTH - BORDER + 3..][..LED_SIZE].fill(RED);
            }
        }
    }

    fn draw_characters(&mut self, bus: &Bus, has_cursor: bool) {
        let (screen, cells) = (&bus.screen, bus.memory.screen());
        for (y, row) in self.pixels.chunks_mut(WIDTH).skip(BORDER).take(192).enumerate() {
            let line = y >> screen.zoom;
            for (column, pixels) in row[BORDER..WIDTH - BORDER].chunks_mut(8 << screen.zoom).enumerate() {
                let cell = line / 8 * screen.columns() + column;
                let mut dots = bus.memory.peek(u16::from(cells[cell]) * 8 + line as u16 % 8);
                if has_cursor && cell == screen.cursor() {
                    dots ^= CURSOR;
                }
                if screen.is_inverse {
                    dots = !dots;
                }
                for (x, pixel) in pixels.iter_mut().enumerate() {
                    *pixel = if dots & 0x80 >> (x >> screen.zoom) != 0 { WHITE } else { 0 };
                }
            }
        }
    }

    pub fn picture(&self) -> Picture<'_> {
        Picture {
            pixels: &self.pixels,
            width: WIDTH,
            height: HEIGHT,
            pitch: WIDTH,
            pixel_aspect: 1.0,
            border: [BORDER; 4],
        }
    }
}
