//! The speaker and the sound card, at 220h with its FM chip also at 388h and its MIDI port at 330h, mixed together.

use super::bus::{MICROSECOND, TIMER_CLOCK};
use super::cd_player::CdPlayer;
use super::port;
use crate::audio::{Sample, Synth};
use crate::chip::dma::Dma;
use crate::chip::opl::{Opl, TIMER_CLOCKS_A_SAMPLE};
use crate::chip::pic::Pic;
use crate::chip::pit;
use crate::chip::sb::{self, Dsp};
use crate::cpu::x86::Memory;
use crate::media::cd::Disc;
use crate::state::{State, Stream, sync_fields};

const DSP_CLOCK: u64 = MICROSECOND / (sb::CLOCK_HZ / 1_000_000);
const FM_SAMPLE: u64 = TIMER_CLOCK * TIMER_CLOCKS_A_SAMPLE;

const SPEAKER_LEVEL: i32 = 9000;
const SPEAKER_ON: u8 = 2;
/// A square wave that is shorter, above 24 kHz, is heard only as its mean.
const SHORTEST_TONE: u64 = 50;

const MIDI_RESET: u8 = 0xFF;
const MIDI_ACKNOWLEDGE: u8 = 0xFE;

/// The left and right channel, timed in the timer's clocks.
pub struct Output([Synth; 2]);

impl Output {
    fn step(&mut self, clocks: u64, change: [i32; 2]) {
        for (side, change) in self.0.iter_mut().zip(change) {
            side.step(clocks, change);
        }
    }
}

/// A source that holds each of its samples until the next.
#[derive(Default)]
pub struct Held([i16; 2]);

impl Held {
    pub fn set(&mut self, output: &mut Output, clocks: u64, level: [i32; 2]) {
        let level = level.map(|side| side.clamp(i16::MIN.into(), i16::MAX.into()) as i16);
        if level != self.0 {
            output.step(clocks, [0, 1].map(|side| i32::from(level[side]) - i32::from(self.0[side])));
            self.0 = level;
        }
    }
}

impl State for Held {
    fn sync(&mut self, s: &mut Stream) {
        self.0.sync(s);
    }
}

struct Wiring<'a> {
    dma: &'a mut Dma,
    memory: &'a mut Memory,
    output: &'a mut Output,
}

impl sb::Host for Wiring<'_> {
    fn transfer(&mut self, channel: usize, recorded: Option<u16>) -> Option<u16> {
        let (address, mut bytes) = (self.dma.transfer(channel)?, [0; 2]);
        for (n, byte) in bytes[..1 + channel / 4].iter_mut().enumerate() {
            if let Some(recorded) = recorded {
                self.memory.poke(address + n as u32, recorded.to_le_bytes()[n]);
            }
            *byte = self.memory.peek(address + n as u32);
        }
        Some(u16::from_le_bytes(bytes))
    }

    fn step(&mut self, time: u64, change: [i32; 2]) {
        self.output.step(time * DSP_CLOCK / TIMER_CLOCK, change.map(|change| change * 5 / 8));
    }
}

pub struct Sound {
    output: Output,
    /// The low bits of port 61h.
    speaker_control: u8,
    speaker_level: i32,
    speaker_time: u64,
    opl: Opl,
    pub dsp: Dsp,
    irq_is_settled: bool,
    /// The MPU-401 is in UART mode, and has an acknowledgement to be read.
    midi_uart: bool,
    midi_reply: bool,
    pub cd: CdPlayer,
}

impl Default for Sound {
    fn default() -> Self {
        Self {
            output: Output([(); 2].map(|()| Synth::new(pit::CLOCK_HZ))),
            speaker_control: 0,
            speaker_level: 0,
            speaker_time: 0,
            opl: Opl::default(),
            dsp: Dsp::default(),
            irq_is_settled: false,
            midi_uart: false,
            midi_reply: false,
            cd: CdPlayer::default(),
        }
    }
}

impl Sound {
    pub fn speaker_control(&self) -> u8 {
        self.speaker_control
    }

    pub fn set_speaker_control(&mut self, byte: u8) {
        self.speaker_control = byte & 0x0F;
    }

    /// Follows the timer's output up to `clocks`. Call it before and after each change to either.
    pub fn run_speaker(&mut self, clocks: u64, timer: &pit::Counter) {
        let on = self.speaker_control & SPEAKER_ON != 0;
        loop {
            let time = self.speaker_time;
            let inaudible = timer.square_wave(time).is_some_and(|length| length < SHORTEST_TONE);
            let level = i32::from(on)
                * if inaudible { SPEAKER_LEVEL / 2 } else { i32::from(timer.output(time)) * SPEAKER_LEVEL };
            self.output.step(time, [level - std::mem::replace(&mut self.speaker_level, level); 2]);
            let next = if inaudible { Some(time + 4 * SHORTEST_TONE) } else { timer.next_change(time) };
            match next.filter(|&next| on && next <= clocks) {
                Some(next) => self.speaker_time = next,
                None => return self.speaker_time = time.max(clocks),
            }
        }
    }

    pub fn run_dsp(&mut self, now: u64, dma: &mut Dma, memory: &mut Memory) {
        self.dsp.run_until(now / DSP_CLOCK, &mut Wiring { dma, memory, output: &mut self.output });
    }

    fn run_fm(&mut self, now: u64) {
        let gain = self.dsp.mixer.gain(sb::mixer::MUSIC);
        self.opl.run_until(now / FM_SAMPLE, |time, change| {
            self.output.step(time * TIMER_CLOCKS_A_SAMPLE, [0, 1].map(|side| change[side] * gain[side] / 256));
        });
    }

    /// The card's interrupt line. Games come set up for IRQ 5 as often as for 7, so the card takes whichever of the
    /// two a program listens to, up to its first interrupt after a reset.
    pub fn irq(&mut self, pic: &Pic) -> u8 {
        let line = self.dsp.mixer.irq();
        if self.dsp.interrupt() && !std::mem::replace(&mut self.irq_is_settled, true) {
            let other = if line == 5 { 7 } else { 5 };
            if matches!(line, 5 | 7) && pic.is_masked(line) && !pic.is_masked(other) {
                self.dsp.mixer.set_irq(other);
            }
        }
        self.irq_is_settled &= !self.dsp.is_resetting();
        self.dsp.mixer.irq()
    }

    pub fn next_event(&self) -> Option<u64> {
        self.dsp.next_event().map(|time| time.saturating_mul(DSP_CLOCK))
    }

    pub fn read(&mut self, now: u64, port: u16, dma: &mut Dma, memory: &mut Memory) -> u8 {
        match port {
            port::BLASTER | port::BLASTER_FM_SECOND | port::BLASTER_ADLIB | port::FM | port::FM_SECOND => {
                self.opl.status(now / FM_SAMPLE)
            }
            port::MIDI_DATA => {
                self.midi_reply = false;
                MIDI_ACKNOWLEDGE
            }
            port::MIDI_CONTROL => 0x3F | u8::from(!self.midi_reply) << 7,
            port::BLASTER_MIXER..=port::BLASTER_LAST => {
                self.run_dsp(now, dma, memory);
                self.dsp.read(port & 15)
            }
            _ => 0xFF,
        }
    }

    /// Returns a byte for the MIDI output, if this was one.
    pub fn write(&mut self, now: u64, port: u16, byte: u8, dma: &mut Dma, memory: &mut Memory) -> Option<u8> {
        match port {
            port::BLASTER | port::BLASTER_ADLIB | port::FM => self.opl.address = byte.into(),
            port::BLASTER_FM_SECOND | port::FM_SECOND => self.opl.address = 0x100 | u16::from(byte),
            port::BLASTER_FM_DATA
            | port::BLASTER_FM_SECOND_DATA
            | port::BLASTER_ADLIB_DATA
            | port::FM_DATA
            | port::FM_SECOND_DATA => {
                self.run_fm(now);
                self.opl.write(byte);
            }
            port::MIDI_DATA => return self.midi_uart.then_some(byte),
            port::MIDI_CONTROL => {
                self.midi_reply = !self.midi_uart || byte == MIDI_RESET;
                self.midi_uart = byte == 0x3F || (self.midi_uart && byte != MIDI_RESET);
            }
            _ => {
                self.run_fm(now);
                self.run_dsp(now, dma, memory);
                return self.dsp.write(
                    now / DSP_CLOCK,
                    port & 15,
                    byte,
                    &mut Wiring { dma, memory, output: &mut self.output },
                );
            }
        }
        None
    }

    pub fn run_cd(&mut self, disc: Option<&Disc>, frame: [u64; 2]) {
        let gain = self.dsp.mixer.cd_gain().map(|gain| gain * 5 / 8);
        self.cd.run(disc, frame.map(|time| time / TIMER_CLOCK), gain, &mut self.output);
    }

    pub fn end_frame(
        &mut self,
        end: u64,
        timer: &pit::Counter,
        dma: &mut Dma,
        memory: &mut Memory,
        audio: &mut Vec<Sample>,
    ) {
        self.run_speaker(end / TIMER_CLOCK, timer);
        self.run_fm(end);
        self.run_dsp(end, dma, memory);
        let [left, right] = &mut self.output.0;
        left.end_stereo_frame(right, end / TIMER_CLOCK, audio);
    }

    /// Whether the chips have been run to about `time`, as they have in any sound state.
    pub fn has_reached(&self, time: u64) -> bool {
        let near = |clocks: u64| clocks.abs_diff(time / TIMER_CLOCK) < 60 * pit::CLOCK_HZ;
        near(self.speaker_time) && near(self.opl.time().saturating_mul(TIMER_CLOCKS_A_SAMPLE))
    }
}

impl State for Sound {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"SND ", 2, |s| {
            self.output.0.sync(s);
            sync_fields!(self, s; speaker_control, speaker_level, speaker_time, opl, dsp, irq_is_settled, midi_uart,
                midi_reply, cd @ 2; skip: output);
        });
        s.require((0..=SPEAKER_LEVEL).contains(&self.speaker_level), "speaker level");
    }
}
