//! The Gravis Ultrasound, with 1 MiB.
//!
//! Its GF1 serves its voices in turn, so the more of them are active, the lower the sample rate. Times are counted in
//! those turns.

mod voice;

use crate::state::{State, Stream, state_struct, sync_fields};
use voice::Voice;

/// 44,100 samples a second of 14 voices.
pub const CLOCK_HZ: u64 = 617_400;
const MEMORY_SIZE: usize = 1 << 20;
const FEWEST_VOICES: u8 = 14;

// Ports, from the card's base.
const MIX_CONTROL: u16 = 0x000;
const IRQ_STATUS: u16 = 0x006;
const TIMER_STATUS: u16 = 0x008;
const TIMER_DATA: u16 = 0x009;
const ADLIB_INDEX: u16 = 0x00A;
const LATCHES: u16 = 0x00B;
const MIDI_STATUS: u16 = 0x100;
const VOICE_SELECT: u16 = 0x102;
const REGISTER_SELECT: u16 = 0x103;
const DATA_LOW: u16 = 0x104;
const DATA_HIGH: u16 = 0x105;
const MEMORY_DATA: u16 = 0x107;

// Registers.
const ACTIVE_VOICES: u8 = 0x0E;
const IRQ_SOURCE: u8 = 0x0F;
const DMA_CONTROL: u8 = 0x41;
const DMA_ADDRESS: u8 = 0x42;
const ADDRESS_LOW: u8 = 0x43;
const ADDRESS_HIGH: u8 = 0x44;
const TIMER_CONTROL: u8 = 0x45;
const FIRST_COUNT: u8 = 0x46;
const SECOND_COUNT: u8 = 0x47;
const SAMPLING_CONTROL: u8 = 0x49;
const RESET: u8 = 0x4C;

// Bits of the mix control, of the DMA control, and of the reset register.
const IRQ_LATCH: u8 = 0x40;
const DMA_ON: u8 = 0x01;
const DMA_READS: u8 = 0x02;
const WIDE_CHANNEL: u8 = 0x04;
const DMA_INTERRUPTS: u8 = 0x20;
const WIDE_DATA: u8 = 0x40;
const INVERTS: u8 = 0x80;
const RUNS: u8 = 0x01;

/// What the latches' numbers stand for. The AT has IRQ 2 of the bus on line 9.
const IRQS: [u8; 8] = [0, 9, 5, 3, 7, 11, 12, 15];
const CHANNELS: [u8; 8] = [0, 1, 3, 5, 6, 7, 0, 0];

/// The timers count in 80 and in 320 microseconds. These are in 1024ths of a turn.
const TIMER_STEPS: [u64; 2] = [50_578, 202_310];
/// DMA moves about a byte in each turn, and is looked at after so many.
const DMA_BURST: u64 = 64;
/// A voice's interrupt is late by at most so many turns, which is 0.2 ms.
const LONGEST_LAG: u64 = 128;

/// The card's surroundings.
pub trait Host {
    /// A byte or word by DMA, after storing `given` there if there is one, and whether it was the last. `None` while
    /// the channel is masked.
    fn transfer_to_end(&mut self, channel: usize, given: Option<u16>) -> Option<(u16, bool)>;
    fn output(&mut self, time: u64, level: [i32; 2]);
}

#[derive(Clone, Copy, Default)]
struct Timer {
    count: u8,
    is_masked: bool,
    /// In 1024ths of a turn.
    due: Option<u64>,
    has_expired: bool,
    is_pending: bool,
}
state_struct!(Timer { count, is_masked, due, has_expired, is_pending });

pub struct Gus {
    memory: Box<[u8; MEMORY_SIZE]>,
    voices: [Voice; 32],
    active: u8,
    selected: u8,
    register: u8,
    data: u16,
    address: u32,
    mix_control: u8,
    adlib_index: u8,
    timer_control: u8,
    sampling_control: u8,
    reset: u8,
    timers: [Timer; 2],
    dma_control: u8,
    /// The next byte of the card's memory, and when it is to be moved.
    dma_address: u32,
    dma_time: u64,
    dma_has_ended: bool,
    pub irq: u8,
    channel: u8,
    /// When the next sample is due.
    time: u64,
}

impl State for Gus {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"GUS ", 1, |s| {
            sync_fields!(self, s; memory, voices, active, selected, register, data, address, mix_control, adlib_index,
                timer_control, sampling_control, reset, timers, dma_control, dma_address, dma_time, dma_has_ended, irq,
                channel, time);
        });
        let are_timers_sound = self.timers.iter().all(|timer| timer.due < Some(1 << 62));
        let is_wired = self.irq < 16 && self.channel < 8 && (FEWEST_VOICES..=32).contains(&self.active);
        s.require(is_wired && are_timers_sound && self.time.max(self.dma_time) < 1 << 52, "Ultrasound");
    }
}

impl Gus {
    /// As its set-up program leaves it.
    pub fn new(irq: u8, channel: u8) -> Self {
        Self {
            memory: vec![0; MEMORY_SIZE].try_into().expect("the length is the array's"),
            voices: Default::default(),
            active: FEWEST_VOICES,
            selected: 0,
            register: 0,
            data: 0,
            address: 0,
            mix_control: 0x08,
            adlib_index: 0,
            timer_control: 0,
            sampling_control: 0,
            reset: 0x07,
            timers: Default::default(),
            dma_control: 0,
            dma_address: 0,
            dma_time: 0,
            dma_has_ended: false,
            irq,
            channel,
            time: 0,
        }
    }

    fn active_voices(&self) -> &[Voice] {
        &self.voices[..self.active.into()]
    }

    fn irq_status(&self) -> u8 {
        let waves = self.active_voices().iter().any(|voice| voice.wave.is_pending());
        let ramps = self.active_voices().iter().any(|voice| voice.ramp.is_pending());
        let [first, second] = self.timers.map(|timer| u8::from(timer.is_pending));
        first << 2 | second << 3 | u8::from(waves) << 5 | u8::from(ramps) << 6 | u8::from(self.dma_has_ended) << 7
    }

    pub fn interrupt(&self) -> bool {
        let dma = if self.dma_control & DMA_INTERRUPTS != 0 { 0x80 } else { 0 };
        self.irq_status() & (0x7F | dma) != 0
    }

    pub fn next_event(&self) -> Option<u64> {
        let may_interrupt = |voice: &Voice| voice.wave.may_interrupt() || voice.ramp.may_interrupt();
        let events = [
            self.timers[0].due.map(|due| due.div_ceil(1024)),
            self.timers[1].due.map(|due| due.div_ceil(1024)),
            (self.dma_control & DMA_ON != 0).then_some(self.dma_time + DMA_BURST),
            self.active_voices().iter().any(may_interrupt).then_some(self.time + LONGEST_LAG),
        ];
        events.into_iter().flatten().min()
    }

    pub fn run_until(&mut self, now: u64, host: &mut impl Host) {
        for (n, timer) in self.timers.iter_mut().enumerate() {
            if let Some(due) = timer.due.filter(|&due| due <= now * 1024) {
                let period = (256 - u64::from(timer.count)) * TIMER_STEPS[n];
                timer.due = Some(now * 1024 + period - (now * 1024 - due) % period);
                timer.has_expired |= !timer.is_masked;
                timer.is_pending |= self.timer_control & 4 << n != 0;
            }
        }
        self.run_dma(now, host);
        // Only a damaged state lags by more.
        self.time = self.time.max(now.saturating_sub(CLOCK_HZ));
        let period = u64::from(self.active);
        while self.time <= now {
            let (mut level, mut is_silent) = ([0; 2], true);
            for voice in self.voices[..self.active.into()].iter_mut().filter(|voice| !voice.is_idle()) {
                let [left, right] = voice.run(&self.memory);
                level = [level[0] + left, level[1] + right];
                is_silent = false;
            }
            host.output(self.time, level);
            self.time += if is_silent { (now + 1 - self.time).next_multiple_of(period) } else { period };
        }
    }

    fn run_dma(&mut self, now: u64, host: &mut impl Host) {
        let size = if self.channel < 4 { 1 } else { 2 };
        while self.dma_control & DMA_ON != 0 && self.dma_time < now {
            let places = [0, 1].map(|n| self.dma_address.wrapping_add(n) as usize % MEMORY_SIZE);
            let given =
                (self.dma_control & DMA_READS != 0).then(|| u16::from_le_bytes(places.map(|at| self.memory[at])));
            let Some((word, is_last)) = host.transfer_to_end(self.channel.into(), given) else {
                return self.dma_time = now;
            };
            for (at, byte) in places.into_iter().zip(word.to_le_bytes()).take(size).filter(|_| given.is_none()) {
                let is_top = self.dma_control & WIDE_DATA == 0 || at % 2 == 1;
                self.memory[at] = if is_top { byte ^ self.dma_control & INVERTS } else { byte };
            }
            self.dma_address = self.dma_address.wrapping_add(size as u32);
            self.dma_time += 1;
            if is_last {
                self.dma_control &= !DMA_ON;
                self.dma_has_ended = true;
            }
        }
    }

    /// By the port's offset from the card's base. The card must have been run up to now.
    pub fn read(&mut self, offset: u16) -> u8 {
        match offset {
            IRQ_STATUS => self.irq_status(),
            TIMER_STATUS => {
                let [first, second] = self.timers.map(|timer| u8::from(timer.has_expired));
                let [first_pending, second_pending] = self.timers.map(|timer| u8::from(timer.is_pending));
                (first | second) << 7 | first << 6 | second << 5 | first_pending << 2 | second_pending << 1
            }
            ADLIB_INDEX => self.adlib_index,
            // It is always ready to send.
            MIDI_STATUS => 0x02,
            VOICE_SELECT => self.selected,
            REGISTER_SELECT => self.register,
            DATA_LOW => self.peek_register() as u8,
            DATA_HIGH => {
                let word = self.peek_register();
                self.acknowledge(word);
                (word >> 8) as u8
            }
            MEMORY_DATA => self.memory[self.address as usize % MEMORY_SIZE],
            _ => 0xFF,
        }
    }

    fn peek_register(&self) -> u16 {
        let byte = match self.register {
            DMA_CONTROL => self.dma_control & !WIDE_DATA | u8::from(self.dma_has_ended) << 6,
            DMA_ADDRESS => return (self.dma_address >> 4) as u16,
            ADDRESS_LOW => return self.address as u16,
            ADDRESS_HIGH => (self.address >> 16) as u8,
            TIMER_CONTROL => self.timer_control,
            SAMPLING_CONTROL => self.sampling_control,
            RESET => self.reset,
            register if register == 0x80 | ACTIVE_VOICES => 0xC0 | (self.active - 1),
            // The first voice that has interrupted. A bit is 0 for each of its two causes.
            register if register == 0x80 | IRQ_SOURCE => {
                let mut voices = (0..).zip(self.active_voices());
                match voices.find(|(_, voice)| voice.wave.is_pending() || voice.ramp.is_pending()) {
                    Some((number, voice)) => {
                        u8::from(!voice.wave.is_pending()) << 7
                            | u8::from(!voice.ramp.is_pending()) << 6
                            | 0x20
                            | number
                    }
                    None => 0xE0,
                }
            }
            register @ 0x80.. => return self.voices[usize::from(self.selected & 31)].read(register - 0x80),
            _ => return self.data,
        };
        u16::from(byte) << 8
    }

    fn acknowledge(&mut self, read: u16) {
        if self.register == DMA_CONTROL {
            self.dma_has_ended = false;
        } else if self.register == 0x80 | IRQ_SOURCE {
            let voice = &mut self.voices[usize::from(read >> 8 & 31)];
            voice.wave.acknowledge();
            voice.ramp.acknowledge();
        }
    }

    pub fn write(&mut self, now: u64, offset: u16, byte: u8) {
        let choice = usize::from(byte & 7);
        match offset {
            MIX_CONTROL => self.mix_control = byte,
            TIMER_STATUS => self.adlib_index = byte,
            TIMER_DATA => self.control_timers(now, byte),
            LATCHES if self.mix_control & IRQ_LATCH != 0 && IRQS[choice] != 0 => self.irq = IRQS[choice],
            LATCHES if self.mix_control & IRQ_LATCH == 0 && CHANNELS[choice] != 0 => self.channel = CHANNELS[choice],
            VOICE_SELECT => self.selected = byte,
            REGISTER_SELECT => (self.register, self.data) = (byte, 0),
            DATA_LOW => self.data = self.data & 0xFF00 | u16::from(byte),
            DATA_HIGH => {
                self.data = u16::from(byte) << 8 | self.data & 0xFF;
                self.write_register(now, byte);
            }
            MEMORY_DATA => self.memory[self.address as usize % MEMORY_SIZE] = byte,
            _ => {}
        }
    }

    fn control_timers(&mut self, now: u64, byte: u8) {
        for (n, timer) in self.timers.iter_mut().enumerate() {
            if byte & 0x80 != 0 {
                timer.has_expired = false;
                continue;
            }
            timer.is_masked = byte << n & 0x40 != 0;
            let due = timer.due.unwrap_or(now * 1024 + (256 - u64::from(timer.count)) * TIMER_STEPS[n]);
            timer.due = (byte >> n & 1 != 0).then_some(due);
        }
    }

    fn write_register(&mut self, now: u64, byte: u8) {
        match self.register {
            ..ACTIVE_VOICES => self.voices[usize::from(self.selected & 31)].write(self.register, self.data),
            ACTIVE_VOICES => self.active = ((byte & 31) + 1).max(FEWEST_VOICES),
            DMA_CONTROL => {
                let is_wide = byte & WIDE_CHANNEL != 0 && self.channel >= 4;
                if is_wide && byte & !self.dma_control & DMA_ON != 0 {
                    self.dma_address = voice::wide_address(self.dma_address as usize) as u32;
                }
                self.dma_control = byte;
                self.dma_time = now;
            }
            DMA_ADDRESS => self.dma_address = u32::from(self.data) << 4,
            ADDRESS_LOW => self.address = self.address & !0xFFFF | u32::from(self.data),
            ADDRESS_HIGH => self.address = u32::from(byte) << 16 | self.address & 0xFFFF,
            TIMER_CONTROL => {
                self.timer_control = byte;
                self.timers[0].is_pending &= byte & 4 != 0;
                self.timers[1].is_pending &= byte & 8 != 0;
            }
            FIRST_COUNT => self.timers[0].count = byte,
            SECOND_COUNT => self.timers[1].count = byte,
            SAMPLING_CONTROL => self.sampling_control = byte,
            RESET => {
                self.reset = byte & 7;
                if byte & RUNS == 0 {
                    self.voices = Default::default();
                    self.timers = Default::default();
                    self.active = FEWEST_VOICES;
                    (self.dma_control, self.timer_control, self.dma_has_ended) = (0, 0, false);
                }
            }
            _ => {}
        }
    }
}
