use std::hash::Hash;

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::testkit::{seeded, sound};

struct Ram(Vec<u8>);

impl Memory for Ram {
    fn block(&self, address: u16, _: bool) -> &[u8; 0x2000] {
        &self.0.as_chunks().0[usize::from(address >> 13)]
    }
}

/// A TED with a CPU that only reads, except when it is told to write.
struct Rig {
    ted: Ted,
    ram: Ram,
    now: u64,
    sound: Vec<Sample>,
    /// Hashes of the pictures, what was read, and when IRQ fell.
    seen: Vec<u64>,
}

impl Rig {
    fn new(standard: Standard, shortcuts: bool) -> Self {
        let ram = Ram((0..0x10000u32).map(|at| (at.wrapping_mul(0x9E37_79B9) >> 19) as u8).collect());
        let mut rig = Self { ted: Ted::new(standard, 0xFFFF), ram, now: 0, sound: Vec::new(), seen: Vec::new() };
        rig.ted.shortcuts = shortcuts;
        rig.ted.plan();
        let ntsc = rig.ted.registers[CONTROL_2];
        for (register, value) in
            [(0x06, 0x1B), (0x07, 0x08 | ntsc), (0x13, 0x20), (0x14, 0x08), (0x15, 0x71), (0x19, 0x6E)]
        {
            rig.write(0xFF00 + register, value);
        }
        rig
    }

    fn write(&mut self, address: u16, value: u8) {
        if address >= 0xFF00 || self.ted.notices(address, self.now) {
            self.ted.before_write(address, self.now, &self.ram);
        }
        match address.checked_sub(0xFF00) {
            Some(register) => self.ted.write(register.into(), value, self.now, &self.ram),
            None => self.ram.0[usize::from(address)] = value,
        }
        self.now += 1;
    }

    fn read(&mut self, register: usize) -> u8 {
        self.now += 1;
        self.ted.read(register, self.now - 1, &self.ram)
    }

    /// Returns whether a picture was finished.
    fn wait(&mut self, cycles: u64) -> bool {
        let (end, mut finished) = (self.now + cycles, false);
        loop {
            self.ted.settle(self.now, &self.ram);
            if self.ted.television.complete {
                let mut hasher = crc32fast::Hasher::new();
                self.ted.television.pixels.hash(&mut hasher);
                self.seen.push(hasher.finalize().into());
                self.ted.end_frame(&mut self.sound);
                finished = true;
            }
            if self.now == end {
                return finished;
            }
            self.now = self.ted.deadline().min(end);
        }
    }

    /// The CPU's cycles from here to the end of the picture.
    fn frame(&mut self) -> u64 {
        let start = self.now;
        self.ted.settle(self.now, &self.ram);
        while !self.wait(self.ted.deadline() - self.now) {}
        self.now - start
    }

    fn pixel(&self, x: usize, y: usize) -> u32 {
        let television = &self.ted.television;
        television.pixels[(television.standard.top_border() + y) * television.width() + 32 + x]
    }

    fn colour(&self, code: u8) -> u32 {
        self.ted.television.palette()[usize::from(code)]
    }

    fn tone(&mut self, writes: &[(u16, u8)]) -> Vec<Sample> {
        writes.iter().for_each(|&(register, value)| self.write(0xFF00 + register, value));
        self.wait(10 * 22_882);
        self.sound.clear();
        self.wait(25 * 22_882);
        self.sound.clone()
    }
}

#[test]
fn the_cpu_gets_the_measured_number_of_cycles() {
    let cycles = |standard, control: u8, font: u8| {
        let mut rig = Rig::new(standard, true);
        rig.write(0xFF06, control);
        rig.write(0xFF13, font);
        rig.frame();
        rig.frame()
    };
    let all =
        |standard| [(0x1B, 0), (0x0B, 0), (0x1B, 2), (0x0B, 2)].map(|(control, font)| cycles(standard, control, font));
    assert_eq!(all(Standard::Pal), [22_882, 34_008, 15_634, 17_784]);
    assert_eq!(all(Standard::Ntsc), [17_432, 28_558, 12_784, 14_934]);
}

#[test]
fn up_to_three_writes_get_through_at_the_start_of_dma() {
    let gained = |writes| {
        let mut rig = Rig::new(Standard::Pal, true);
        rig.frame();
        let start = rig.now;
        while rig.ted.stall_cycle == NEVER {
            rig.wait(1);
        }
        rig.wait(rig.ted.stall_cycle - rig.now - 1);
        rig.now += 1;
        (0..writes).for_each(|_| rig.write(0x5000, 0));
        rig.frame();
        rig.now - start - 22_882
    };
    assert_eq!([0, 1, 2, 3].map(gained), [0, 1, 2, 3]);
}

#[test]
fn each_mode_takes_its_colours_from_the_documented_places() {
    let dots = |first: u8, second: u8, attribute: u8, name: u8| {
        let mut rig = Rig::new(Standard::Pal, true);
        rig.ram.0[0x2000..0x4000].fill(0b0001_1011);
        (rig.ram.0[0x800], rig.ram.0[0xC00]) = (attribute, name);
        let registers = [
            (0x06, first),
            (0x07, second),
            (0x0C, 3),
            (0x0D, 0xFF),
            (0x12, 8),
            (0x16, 0x22),
            (0x17, 0x33),
            (0x18, 0x44),
        ];
        registers.into_iter().for_each(|(register, value)| rig.write(0xFF00 + register, value));
        rig.frame();
        let code = |x| (0..0x80).find(|&code| rig.colour(code) == rig.pixel(x, 0)).unwrap();
        [0, 2, 4, 6].map(code)
    };
    assert_eq!(dots(0x1B, 0x08, 0x55, 0x01), [0x71, 0x71, 0x55, 0x55]);
    assert_eq!(dots(0x1B, 0x08, 0x55, 0x81), [0x55, 0x55, 0x71, 0x71]);
    assert_eq!(dots(0x1B, 0x88, 0x55, 0x81), [0x71, 0x71, 0x55, 0x55]);
    assert_eq!(dots(0x5B, 0x08, 0x55, 0xC1), [0x44, 0x44, 0x55, 0x55]);
    assert_eq!(dots(0x1B, 0x18, 0x5D, 0x01), [0x71, 0x22, 0x33, 0x55]);
    assert_eq!(dots(0x3B, 0x08, 0x25, 0x9C), [0x2C, 0x2C, 0x59, 0x59]);
    assert_eq!(dots(0x3B, 0x18, 0x25, 0x9C), [0x71, 0x59, 0x2C, 0x22]);
    assert_eq!(dots(0x7B, 0x08, 0x25, 0x9C), [0; 4]);
}

#[test]
fn scrolling_moves_the_picture_and_the_small_window_hides_its_edges() {
    let picture = |first, second| {
        let mut rig = Rig::new(Standard::Pal, true);
        rig.write(0xFF06, first);
        rig.write(0xFF07, second);
        rig.frame();
        rig
    };
    let (plain, moved, small) = (picture(0x1B, 0x08), picture(0x1D, 0x0B), picture(0x13, 0x00));
    assert!((0..198).all(|y| (0..317).all(|x| plain.pixel(x, y) == moved.pixel(x + 3, y + 2))));
    let inside = |x, y| (8..312).contains(&x) && (4..196).contains(&y);
    let expected = |x, y| if inside(x, y) { plain.pixel(x, y) } else { plain.colour(0x6E) };
    assert!((0..200).all(|y| (0..320).all(|x| small.pixel(x, y) == expected(x, y))));
}

#[test]
fn only_timer_1_reloads() {
    for (timer, flag, second_turn) in [(0, 0x08, 1000), (2, 0x10, 0x10000), (4, 0x40, 0x10000)] {
        let mut rig = Rig::new(Standard::Pal, true);
        [(0x06, 0x0B), (0x13, 2), (0x0A, flag)]
            .into_iter()
            .for_each(|(register, value)| rig.write(0xFF00 + register, value));
        rig.wait(10);
        rig.write(0xFF00 + timer, 0xE8);
        rig.write(0xFF01 + timer, 0x03);
        let start = rig.now;
        rig.wait(1500);
        assert_eq!(rig.ted.irq_since(), start + 1000);
        rig.write(0xFF09, flag);
        rig.wait(0x10000);
        assert_eq!(rig.ted.irq_since(), start + 1000 + second_turn);
    }
}

#[test]
fn a_square_wave_has_the_documented_pitch_and_noise_repeats_after_255_steps() {
    let tone = Rig::new(Standard::Pal, true).tone(&[(0x0E, 0x02), (0x12, 3), (0x11, 0x18)]);
    assert!((sound::pitch(&tone) - 110_840.47 / 253.0).abs() < 0.5, "{}", sound::pitch(&tone));
    let ntsc = Rig::new(Standard::Ntsc, true).tone(&[(0x0F, 0x00), (0x10, 2), (0x11, 0x28)]);
    assert!((sound::pitch(&ntsc) - 111_860.78 / 511.0).abs() < 0.5);
    assert!(sound::peak(&Rig::new(Standard::Pal, true).tone(&[(0x0E, 0xFE), (0x12, 3), (0x11, 0x18)])) < 50);

    let noise = Rig::new(Standard::Pal, true).tone(&[(0x0F, 0xF5), (0x10, 3), (0x11, 0x48)]);
    let repeat = 2.0 * 110_840.47 / 10.0 / 255.0;
    assert!(sound::amplitude_at(&noise, 3.0 * repeat) > 20.0 * sound::amplitude_at(&noise, 3.5 * repeat));
}

#[test]
fn in_dac_mode_the_volume_is_the_output() {
    let mut rig = Rig::new(Standard::Pal, true);
    rig.write(0xFF06, 0x0B);
    rig.write(0xFF13, 2);
    for step in 0..1000 {
        rig.write(0xFF11, 0xB0 | (step % 2 * 8) as u8);
        rig.wait(442);
    }
    assert!(sound::amplitude_at(&rig.sound, 886_724.0 / 886.0) > 8000.0);
}

/// Mostly the registers that matter to timing, and the memory on show.
fn access() -> impl Strategy<Value = (u64, u16, u8)> {
    let address = prop_oneof![
        3 => 0xFF00..0xFF1Cu16, 2 => 0xFF06..0xFF08u16, 1 => 0xFF1C..0xFF20u16, 2 => 0x800..0x1000u16, 2 => 0x2000..0x2400u16,
        6 => 0xFF15..0xFF1Au16
    ];
    (prop_oneof![0..8u64, 0..40u64, 0..3000u64], address, any::<u8>())
}

proptest! {
    #![proptest_config(seeded(200))]
    #[test]
    fn the_shortcuts_change_nothing(accesses in vec(access(), 20..160)) {
        let [fast, slow] = [true, false].map(|shortcuts| {
            let mut rig = Rig::new(Standard::Pal, shortcuts);
            for (index, &(delay, address, value)) in accesses.iter().enumerate() {
                rig.wait(delay);
                rig.seen.push(rig.ted.irq_since());
                // An instruction begins with a read.
                rig.now += 1;
                // The display is mostly left on and running, or there would be little to compare.
                let usual = index % 8 != 0;
                rig.write(address, match address { 0xFF06 if usual => value | 0x10, 0xFF07 if usual => value & 0x9F, _ => value });
                if index % 3 == 0 {
                    let value = rig.read(usize::from(value) % REGISTER_COUNT);
                    rig.seen.push(value.into());
                }
            }
            rig.frame();
            rig
        });
        prop_assert_eq!(fast.seen, slow.seen);
        // Without a sync pulse, the two may notice the end of the picture a few columns apart.
        prop_assert!(fast.now.abs_diff(slow.now) < 114);
        prop_assert!(fast.sound.iter().zip(&slow.sound).all(|(fast, slow)| fast == slow));
    }
}

#[test]
fn the_pins_time_is_the_same_in_a_whole_line_as_column_by_column() {
    for (control, font) in [(0x1B, 0x20), (0x0B, 0x20), (0x1B, 0x22), (0x0B, 0x22)] {
        let [fast, slow] = [true, false].map(|shortcuts| {
            let mut rig = Rig::new(Standard::Pal, shortcuts);
            rig.write(0xFF06, control);
            rig.write(0xFF13, font);
            (rig.now..60_000).map(|cycle| rig.ted.pin_time(cycle, &rig.ram)).collect::<Vec<_>>()
        });
        assert!(fast == slow && fast.is_sorted_by(|a, b| a < b), "{control:02X} {font:02X}");
    }
}
