use proptest::prelude::*;

use super::picture::BORDER;
use super::*;
use crate::testkit::seeded;

const LINE: u64 = 228;
/// The line of a 60 Hz frame on which 192 lines of display begin, and their row in the picture.
const TOP_LINE: u64 = 35;
const TOP_ROW: usize = 24;

const GRAPHIC_2: &[(u8, u8)] = &[(0, 2), (1, 0x40), (2, 6), (3, 0xFF), (4, 3), (5, 0x36), (6, 7), (7, 4)];
const GRAPHIC_4: &[(u8, u8)] = &[(0, 6), (1, 0x40), (2, 0x1F), (5, 0xEF), (6, 0x0F), (7, 4)];
const SPRITES: usize = 0x1B00;

struct Bench {
    vdp: Vdp,
    now: u64,
}

impl Bench {
    fn new(model: Model, registers: &[(u8, u8)]) -> Self {
        let mut bench = Self { vdp: Vdp::new(model, false), now: 0 };
        bench.vdp.begin_frame(true);
        bench.set(registers);
        bench
    }

    fn set(&mut self, registers: &[(u8, u8)]) {
        for &(register, value) in registers {
            self.vdp.write(1, value, self.now);
            self.vdp.write(1, 0x80 | register, self.now);
        }
    }

    fn put(&mut self, address: usize, bytes: &[u8]) {
        self.vdp.vram(self.now)[address..][..bytes.len()].copy_from_slice(bytes);
    }

    fn status(&mut self, register: u8) -> u8 {
        if self.vdp.model != Model::Tms9918 {
            self.set(&[(15, register)]);
        }
        self.vdp.read(1, self.now)
    }

    fn finish(&mut self) {
        self.vdp.end_frame();
        self.now = self.vdp.frame_times().start;
    }

    /// The colour numbers of display dots.
    fn dots(&self, x: usize, y: usize, count: usize) -> Vec<usize> {
        let frame = self.vdp.frame();
        let row = &frame.pixels[(TOP_ROW + y) * frame.pitch + (BORDER << usize::from(frame.wide))..];
        row[x..x + count]
            .iter()
            .map(|dot| self.vdp.palette.colours.iter().rposition(|colour| colour == dot).unwrap())
            .collect()
    }

    /// Gives a command its SX, SY, DX, DY, NX and NY, and its colour, argument and code.
    fn command(&mut self, words: [u16; 6], bytes: [u8; 3]) {
        let values = words.into_iter().flat_map(u16::to_le_bytes).chain(bytes);
        self.set(&Vec::from_iter((32..).zip(values)));
    }

    /// The T-states until the command ends.
    fn wait(&mut self) -> u64 {
        let start = self.now;
        while self.status(2) & 1 != 0 {
            self.now += 4;
            if self.now >= self.vdp.frame_times().end {
                self.vdp.end_frame();
            }
        }
        self.now - start
    }
}

fn with_sprites(attributes: &[u8]) -> Bench {
    let mut bench = Bench::new(Model::Tms9918, GRAPHIC_2);
    bench.put(0x3800, &[0xF0; 8]);
    bench.put(SPRITES, &[attributes, &[208]].concat());
    bench.finish();
    bench
}

#[test]
fn the_data_port_reads_ahead() {
    let mut vdp = Vdp::new(Model::Tms9918, false);
    [(1, 0xFF), (1, 0x7F), (0, 1), (0, 2), (1, 0xFF), (1, 0x3F)]
        .into_iter()
        .for_each(|(port, value)| vdp.write(port, value, 0));
    vdp.vram(0)[0x3FFF] = 9;
    assert_eq!([vdp.read(0, 0), vdp.read(0, 0)], [1, 2]);
}

#[test]
fn the_frame_interrupt_comes_below_the_display_and_stays_until_the_status_is_read() {
    let mut bench = Bench::new(Model::Tms9918, &[(1, 0x20)]);
    let due = (TOP_LINE + 192) * LINE + 34;
    assert_eq!(bench.vdp.interrupt_time(), due);
    bench.finish();
    assert_eq!((bench.vdp.interrupt_time(), bench.status(0) & 0x80, bench.status(0) & 0x80), (0, 0x80, 0));
    assert_eq!(bench.vdp.interrupt_time(), 262 * LINE + due);
    assert_eq!(Vdp::new(Model::Tms9918, true).frame_times(), 0..313 * LINE);
}

#[test]
fn each_third_of_graphic_2_has_its_own_patterns_unless_the_registers_mask_them() {
    for (patterns, expected) in [(3, [2, 4, 2, 4]), (0, [4; 4])] {
        let mut bench = Bench::new(Model::Tms9918, GRAPHIC_2);
        bench.set(&[(4, patterns)]);
        bench.put(0x0800, &[0xAA]);
        bench.put(0x2800, &[0x20]);
        bench.put(SPRITES, &[208]);
        bench.finish();
        assert_eq!(bench.dots(0, 64, 4), expected);
    }
}

#[test]
fn text_has_six_dots_to_a_character_and_multicolour_four_to_a_block() {
    for (mode, x, expected) in [(0x50, 6, [15, 4, 4, 4, 4, 4, 15, 4]), (0x48, 0, [8, 8, 8, 8, 3, 3, 3, 3])] {
        let mut bench = Bench::new(Model::Tms9918, &[(1, mode), (2, 2), (5, 0x36), (7, 0xF4)]);
        bench.put(0, &[0x83]);
        bench.put(SPRITES, &[208]);
        bench.finish();
        assert_eq!(bench.dots(x, 0, 8), expected);
    }
}

#[test]
fn a_change_of_colour_shows_from_the_beams_place() {
    let mut bench = Bench::new(Model::Tms9918, &[(7, 2)]);
    bench.now = (TOP_LINE + 10) * LINE + 43 + 66;
    bench.set(&[(7, 9)]);
    bench.finish();
    assert_eq!([bench.dots(255, 9, 1), bench.dots(98, 10, 2), bench.dots(0, 11, 1)].concat(), [2, 2, 9, 9]);
}

#[test]
fn a_fifth_sprite_on_a_line_is_hidden_and_named() {
    let mut bench = with_sprites(
        &[[9, 0, 0, 2], [9, 8, 0, 3], [50, 0, 0, 2], [9, 16, 0, 0], [9, 24, 0, 6], [9, 32, 0, 7]].concat(),
    );
    assert_eq!([0, 8, 16, 24, 32].map(|x| bench.dots(x, 10, 1)[0]), [2, 3, 4, 6, 4]);
    assert_eq!(bench.status(0), 0x80 | 0x40 | 5);
}

#[test]
fn sprites_collide_by_their_dots_and_only_on_the_display() {
    let collide = |first: [u8; 4], second: [u8; 4]| with_sprites(&[first, second].concat()).status(0) & 0x20 != 0;
    assert!(collide([9, 10, 0, 2], [16, 13, 0, 0]));
    assert!(!collide([9, 10, 0, 2], [9, 14, 0, 3]));
    assert!(!collide([9, 10, 0, 0x82], [9, 10, 0, 0x83]));
    assert!(!collide([200, 10, 0, 2], [200, 10, 0, 3]));
}

#[test]
fn a_sprite_slides_in_from_the_top_and_the_left_with_the_first_in_front() {
    let bench = with_sprites(&[[253, 30, 0, 0x82], [255, 1, 0, 3]].concat());
    assert_eq!((bench.dots(0, 5, 6), bench.dots(0, 6, 2)), (vec![2, 2, 3, 3, 3, 4], vec![4, 3]));
}

#[test]
fn sprite_mode_2_ors_the_colours_of_combined_sprites() {
    let mut bench = Bench::new(Model::V9938, GRAPHIC_4);
    bench.put(0x7800, &[0xF0; 8]);
    bench.put(0x7400, &[[2; 16], [0x48; 16]].concat());
    bench.put(0x7600, &[255, 0, 0, 0, 255, 2, 0, 0, 216]);
    bench.finish();
    assert_eq!((bench.dots(0, 0, 7), bench.status(0) & 0x20), (vec![2, 2, 10, 10, 8, 8, 4], 0));
}

#[test]
fn the_line_interrupt_follows_the_scroll() {
    let mut bench = Bench::new(Model::V9938, &[(19, 50), (23, 10), (0, 0x10)]);
    let due = (TOP_LINE + 40) * LINE + 214;
    assert_eq!(bench.vdp.interrupt_time(), due);
    bench.now = due;
    assert_eq!([bench.status(1), bench.status(1)], [1, 0]);
}

#[test]
fn moving_the_bottom_edge_past_the_beam_opens_the_borders() {
    let mut bench = Bench::new(Model::V9938, GRAPHIC_4);
    bench.set(&[(8, 2), (9, 0x80)]);
    bench.put(0, &[0x99; 0x8000]);
    bench.now = (TOP_LINE + 190) * LINE;
    bench.set(&[(9, 0)]);
    bench.finish();
    assert_eq!(bench.dots(0, 215, 1), [9]);
}

#[test]
fn wide_lines_and_interlace_double_the_picture() {
    let mut bench = Bench::new(Model::V9938, &[(0, 0x08), (1, 0x40), (2, 0x3F), (8, 0x22), (9, 0x0C)]);
    bench.put(0, &[0x1B]);
    bench.put(0x8000, &[0xFA]);
    bench.vdp.begin_frame(true);
    bench.finish();
    assert_eq!((bench.vdp.frame().width(), bench.vdp.frame().height()), (544, 480));
    assert_eq!((bench.dots(2, TOP_ROW, 2), bench.dots(0, TOP_ROW + 1, 4)), (vec![2, 3], vec![3, 3, 2, 2]));
}

#[test]
fn the_v9958_scrolls_sideways_and_decodes_yjk() {
    let mut bench = Bench::new(Model::V9958, GRAPHIC_4);
    bench.set(&[(8, 2), (26, 1), (27, 3)]);
    bench.put(4, &[0x23]);
    bench.finish();
    assert_eq!(bench.dots(2, 0, 3), [4, 2, 3]);

    let mut bench = Bench::new(Model::V9958, &[(0, 0x0E), (1, 0x40), (2, 0x1F), (8, 2), (25, 0x08)]);
    // Y is 16, K is -16 and J is 15.
    bench.put(0, &[0x80, 0x87]);
    bench.put(0x10000, &[0x86, 0x81]);
    bench.finish();
    assert_eq!(bench.vdp.frame().pixels[TOP_ROW * bench.vdp.frame().pitch + BORDER + 4], 0xFF_00_8C);
}

#[test]
fn commands_fill_copy_draw_and_search() {
    let mut bench = Bench::new(Model::V9938, GRAPHIC_4);
    let mut run = |words, bytes| {
        bench.command(words, bytes);
        bench.wait();
        [0, 128, 256].map(|row| u32::from_be_bytes(*bench.vdp.vram[row..].first_chunk().unwrap()))
    };
    assert_eq!(run([0, 0, 3, 0, 4, 1], [0x12, 0, 0xC0]), [0x0012_1200, 0, 0], "HMMV");
    assert_eq!(run([0, 0, 0, 1, 7, 1], [0x0F, 0, 0x80]), [0x0012_1200, 0xFFFF_FFF0, 0], "LMMV");
    assert_eq!(run([1, 0, 0, 1, 4, 1], [0, 0, 0x98]), [0x0012_1200, 0xF121_FFF0, 0], "LMMM, transparent");
    assert_eq!(run([0, 1, 2, 2, 0, 1], [0, 4, 0xE0]), [0x0012_1200, 0xF121_FFF0, 0xF121_0000], "YMMM, leftwards");
    assert_eq!(run([0, 0, 7, 2, 4, 2], [8, 0x0C, 0x73]), [0x001A_9200, 0xF121_F770, 0xF121_0008], "LINE, by EOR");
    bench.command([0; 6], [10, 0, 0x60]);
    bench.wait();
    assert_eq!((bench.status(2) & 0x10, bench.status(8)), (0x10, 3), "SRCH");
}

#[test]
fn transfers_wait_for_the_cpu() {
    let mut bench = Bench::new(Model::V9938, GRAPHIC_4);
    bench.command([0, 0, 1, 0, 3, 1], [5, 0, 0xB0]);
    for colour in [6, 7] {
        bench.now += 30;
        assert_eq!(bench.status(2) & 0x81, 0x81);
        bench.set(&[(44, colour)]);
    }
    bench.wait();
    bench.command([0, 0, 0, 0, 4, 1], [0, 0, 0xA0]);
    let read = [(); 4].map(|()| {
        bench.now += 30;
        bench.status(7)
    });
    assert_eq!((read, bench.status(2) & 1), ([0, 5, 6, 7], 0));
}

#[test]
fn a_command_is_slowed_by_what_else_uses_vram() {
    let time = |mode_1, mode_2| {
        let mut bench = Bench::new(Model::V9938, GRAPHIC_4);
        bench.set(&[(1, mode_1), (8, mode_2)]);
        bench.now = (TOP_LINE + 1) * LINE;
        bench.command([0, 0, 0, 300, 256, 10], [0, 0, 0xD0]);
        bench.wait() * TICKS / 1280
    };
    // Ticks for each byte that HMMM copies.
    assert_eq!([time(0, 0), time(0x40, 2), time(0x40, 0)], [91, 98, 136]);
}

proptest! {
    #![proptest_config(seeded(40))]

    /// Whatever a program does, nothing overflows, and a frame that is not drawn ends in the same state.
    #[test]
    fn drawing_leaves_no_trace_in_the_state(
        model in prop::sample::select(&[Model::Tms9918, Model::V9938, Model::V9958][..]),
        accesses in prop::collection::vec((0..12u8, 0..47u8, any::<u8>(), 0..900u64), 600),
    ) {
        let [drawn, undrawn] = [true, false].map(|draw| {
            let mut bench = Bench::new(model, GRAPHIC_4);
            (0..).zip(bench.vdp.vram.iter_mut()).for_each(|(at, byte): (u32, _)| *byte = (at.wrapping_mul(2_654_435_761) >> 13) as u8);
            bench.vdp.begin_frame(draw);
            for &(kind, register, value, wait) in &accesses {
                bench.now += wait;
                if bench.now >= bench.vdp.frame_times().end {
                    bench.vdp.end_frame();
                    bench.vdp.begin_frame(draw);
                }
                match kind {
                    0..4 => bench.vdp.write(kind, value, bench.now),
                    4..6 => _ = bench.vdp.read(kind, bench.now),
                    6 => bench.set(&[(0, value), (1, 0x40 | register & 3)]),
                    _ => bench.set(&[(register, value)]),
                }
            }
            bench.finish();
            let mut state = vec![0; Stream::measure(|s| bench.vdp.sync(s))];
            Stream::save(&mut state, |s| bench.vdp.sync(s)).unwrap();
            assert!(Stream::load(&state, |s| Vdp::new(model, false).sync(s)).is_ok());
            state
        });
        prop_assert!(drawn == undrawn);
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    /// Most rows of most frames are left as they are, so each frame changes only a few things.
    #[test]
    fn rows_that_are_not_drawn_again_show_what_they_would(
        frames in prop::collection::vec(prop::collection::vec((0..9u8, 0..0x3800u16, any::<u8>(), 0..19_000u64), 0..4), 30),
    ) {
        let mut benches = [(); 2].map(|()| Bench::new(Model::Tms9918, GRAPHIC_2));
        for bench in &mut benches {
            bench.put(0, &Vec::from_iter((0..0x4000u32).map(|at| (at.wrapping_mul(2_654_435_761) >> 13) as u8)));
            bench.put(SPRITES + 8, &[208]);
        }
        for changes in frames {
            benches[1].vdp.sources = Sources::new();
            benches[1].vdp.frame = Frame::new(Model::Tms9918);
            for bench in &mut benches {
                // A frontend writes between frames, unannounced.
                for &(_, address, value, _) in changes.iter().filter(|change| change.0 == 0) {
                    bench.vdp.vram[usize::from(address)] = value;
                }
                bench.vdp.begin_frame(true);
                for &(kind, address, value, wait) in &changes {
                    bench.now += wait;
                    match kind {
                        0 => {}
                        1 => bench.set(&[([0, 2, 3, 4, 7][usize::from(address % 5)], value)]),
                        2 => *bench.vdp.byte(address.into(), bench.now) = value,
                        3 => bench.put(address.into(), &[value]),
                        _ => {
                            let [low, high] = address.to_le_bytes();
                            for (port, byte) in [(1, low), (1, high | 0x40), (0, value)] {
                                bench.vdp.write(port, byte, bench.now);
                            }
                        }
                    }
                }
                bench.finish();
            }
            prop_assert!(benches[0].vdp.frame.pixels == benches[1].vdp.frame.pixels);
        }
    }
}
