//! The Y8950 of MSX-AUDIO: an OPL with sine waves only, and an ADPCM voice. Times are in cycles of its 3.58 MHz clock.

mod adpcm;

use super::opl::Opl;
use crate::audio::Synth;
use crate::state::{State, Stream, sync_fields};
use adpcm::Adpcm;

const CYCLES_A_SAMPLE: u64 = 72;

const FLAG_CONTROL: u8 = 0x04;
const ADPCM_DATA: u8 = 0x0F;
/// The OPL2 has its waveforms from here on.
const FIRST_ABSENT: u8 = 0xE0;

/// Bits of the status. The flag control register masks the two of ADPCM in the same places.
const IRQ: u8 = 0x80;
const END_OF_SAMPLE: u8 = 0x10;
const BUFFER_READY: u8 = 0x08;
const ALWAYS_SET: u8 = 0x06;
const PLAYING: u8 = 0x01;
const RESET_FLAGS: u8 = 0x80;

pub struct Y8950 {
    opl: Opl,
    adpcm: Adpcm,
    address: u8,
    masked: u8,
}

impl Default for Y8950 {
    fn default() -> Self {
        Self { opl: Opl::default(), adpcm: Adpcm::default(), address: 0, masked: END_OF_SAMPLE | BUFFER_READY }
    }
}

impl Y8950 {
    pub fn select(&mut self, register: u8) {
        self.address = register;
    }

    pub fn write(&mut self, value: u8, time: u64, synth: &mut Synth) {
        self.run_until(time, synth);
        match self.address {
            FLAG_CONTROL if value & RESET_FLAGS != 0 => self.adpcm.has_ended = false,
            FLAG_CONTROL => self.masked = value & (END_OF_SAMPLE | BUFFER_READY),
            FIRST_ABSENT.. => return,
            register => self.adpcm.write(register, value),
        }
        self.adpcm.has_ended &= self.masked & END_OF_SAMPLE == 0;
        self.opl.address = self.address.into();
        self.opl.write(value);
    }

    pub fn read(&mut self) -> u8 {
        if self.address == ADPCM_DATA { self.adpcm.read_memory() } else { 0xFF }
    }

    pub fn status(&mut self, time: u64, synth: &mut Synth) -> u8 {
        self.run_until(time, synth);
        let flags = self.adpcm_flags();
        let irq = if flags == 0 { 0 } else { IRQ };
        let playing = if self.adpcm.is_playing() { PLAYING } else { 0 };
        self.opl.status(time / CYCLES_A_SAMPLE) | irq | flags | ALWAYS_SET | playing
    }

    fn adpcm_flags(&self) -> u8 {
        let ended = if self.adpcm.has_ended { END_OF_SAMPLE } else { 0 };
        let ready = if self.adpcm.is_ready() { BUFFER_READY } else { 0 };
        (ended | ready) & !self.masked
    }

    /// The time from which the interrupt line is low, unless a port access changes that first.
    pub fn interrupt_time(&self) -> u64 {
        if self.adpcm_flags() != 0 {
            return 0;
        }
        let end = self.adpcm.samples_left().filter(|_| self.masked & END_OF_SAMPLE == 0);
        let end = end.map_or(u64::MAX, |left| self.opl.time().saturating_add(left));
        end.min(self.opl.next_overflow()).saturating_mul(CYCLES_A_SAMPLE)
    }

    pub fn run_until(&mut self, time: u64, synth: &mut Synth) {
        let samples = self.opl.time()..time / CYCLES_A_SAMPLE;
        // A sample's step comes at its end, so none falls into a frame that is over.
        let mut step = |sample: u64, change: i32| synth.step((sample + 1) * CYCLES_A_SAMPLE, change);
        self.adpcm.run(samples.clone(), &mut step);
        self.opl.run_until(samples.end, |sample, [change, _]| step(sample, change));
    }

    pub fn is_near(&self, time: u64) -> bool {
        self.opl.time().abs_diff(time / CYCLES_A_SAMPLE) < 50_000
    }
}

impl State for Y8950 {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"8950", 1, |s| sync_fields!(self, s; opl, adpcm, address, masked));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audio::Sample;
    use crate::testkit::sound::{peak, pitch};

    const CLOCK_HZ: u64 = 3_579_545;

    struct Bench(Y8950, Synth);

    impl Bench {
        fn new(writes: &[(u8, u8)]) -> Self {
            let mut bench = Self(Y8950::default(), Synth::new(CLOCK_HZ));
            bench.write(writes);
            bench
        }

        fn write(&mut self, writes: &[(u8, u8)]) {
            for &(register, value) in writes {
                self.0.select(register);
                self.0.write(value, 0, &mut self.1);
            }
        }

        fn half_a_second(&mut self) -> Vec<Sample> {
            let mut samples = Vec::new();
            for frame in 1..=30 {
                self.0.run_until(frame * CLOCK_HZ / 60, &mut self.1);
                self.1.end_frame(frame * CLOCK_HZ / 60, &mut samples);
            }
            samples
        }
    }

    #[test]
    fn an_fm_voice_has_the_pitch_of_its_number() {
        let mut bench = Bench::new(&[(0x23, 0x21), (0x63, 0xF0), (0xA0, 0x44), (0xB0, 0x32)]);
        // The filter rings at the start of the note.
        let hz = pitch(&bench.half_a_second()[1000..]);
        assert!((hz - 440.0).abs() < 1.0, "{hz}");
    }

    #[test]
    fn a_timer_interrupts_until_its_flag_is_reset() {
        let mut bench = Bench::new(&[(0x02, 0xF6), (0x04, 0x39)]);
        let due = 10 * 4 * CYCLES_A_SAMPLE;
        assert_eq!(bench.0.interrupt_time(), due);
        assert_eq!([due - 1, due].map(|time| bench.0.status(time, &mut bench.1)), [0x06, 0xC6]);
        bench.0.write(RESET_FLAGS, due, &mut bench.1);
        assert_eq!(bench.0.interrupt_time(), 2 * due);
    }

    #[test]
    fn a_sample_is_stored_read_back_and_played() {
        // Eight nibbles up and eight down, at a quarter of 49.7 kHz.
        let wave = [0x44, 0x44, 0x33, 0x33, 0xCC, 0xCC, 0xBB, 0xBB];
        let mut bench = Bench::new(&[(0x04, 0x68), (0x09, 1), (0x0B, 64), (0x07, 0x60)]);
        for byte in wave.into_iter().cycle().take(256) {
            bench.write(&[(ADPCM_DATA, byte)]);
        }
        bench.write(&[(0x07, 0x01), (0x07, 0x20)]);
        bench.0.select(ADPCM_DATA);
        assert_eq!([(); 10].map(|()| bench.0.read())[2..], wave);

        bench.write(&[(0x04, 0x80), (0x11, 0x40), (0x12, 0xFF), (0x07, 0xB0)]);
        assert_eq!(bench.0.interrupt_time(), 512 * 4 * CYCLES_A_SAMPLE);
        let sound = bench.half_a_second();
        let hz = pitch(&sound);
        assert!((hz / (49_716.0 / 64.0) - 1.0).abs() < 0.1 && peak(&sound) > 1000, "{hz}");
        assert_eq!(bench.0.status(CLOCK_HZ / 2, &mut bench.1), 0x97);
    }
}
