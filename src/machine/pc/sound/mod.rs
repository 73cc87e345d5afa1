//! All that makes sound: the speaker, the Sound Blaster with its FM chip, the MIDI port, the CD, the printer port, and
//! where they are fitted the Ultrasound and the Tandy's three voices.

pub mod cd_player;
mod music;
mod output;
mod printer_port;

use super::bus::{CLOCK_HZ, MICROSECOND, TIMER_CLOCK};
use super::config::{Blaster, Config, Midi, Model};
use super::port;
use crate::audio::Sample;
use crate::chip::dma::Dma;
use crate::chip::gus::{self, Gus};
use crate::chip::mpu401::Mpu;
use crate::chip::opl::{Opl, TIMER_CLOCKS_A_SAMPLE};
use crate::chip::pic::Pic;
use crate::chip::pit;
use crate::chip::sb::{self, Dsp, Jumpers};
use crate::chip::sn76496::{self, Sn76496};
use crate::cpu::x86::Memory;
use crate::machine::report::Report;
use crate::media::cd::Disc;
use crate::state::{State, Stream, state_struct, sync_fields};
use cd_player::CdPlayer;
use music::{Cable, Music};
use output::{Held, Output};
use printer_port::PrinterPort;

const DSP_CLOCK: u64 = MICROSECOND / (sb::CLOCK_HZ / 1_000_000);
const FM_SAMPLE: u64 = TIMER_CLOCK * TIMER_CLOCKS_A_SAMPLE;
const GUS_CLOCK: u64 = CLOCK_HZ / gus::CLOCK_HZ;
const TANDY_TICK: u64 = TIMER_CLOCK / 3 * sn76496::CYCLES_A_TICK;

/// The AT has IRQ 2 of the bus on line 9.
const MIDI_IRQ: u8 = 9;

const SPEAKER_LEVEL: i32 = 9000;
const SPEAKER_ON: u8 = 2;
/// A square wave that is shorter, above 24 kHz, is heard only as its mean.
const SHORTEST_TONE: u64 = 50;

/// Samples leave room for the music that plays with them.
fn mixed(level: i32) -> i32 {
    level * 5 / 8
}

/// What the cards reach outside themselves.
pub struct Board<'a> {
    pub dma: &'a mut Dma,
    pub memory: &'a mut Memory,
    pub report: &'a mut Report,
}

struct Wiring<'a, 'b> {
    board: &'a mut Board<'b>,
    output: &'a mut Output,
}

impl sb::Host for Wiring<'_, '_> {
    fn transfer(&mut self, channel: usize, recorded: Option<u16>) -> Option<u16> {
        let (address, mut bytes) = (self.board.dma.transfer(channel)?, [0; 2]);
        for (n, byte) in bytes[..1 + channel / 4].iter_mut().enumerate() {
            if let Some(recorded) = recorded {
                self.board.memory.poke(address + n as u32, recorded.to_le_bytes()[n]);
            }
            *byte = self.board.memory.peek(address + n as u32);
        }
        Some(u16::from_le_bytes(bytes))
    }

    fn step(&mut self, time: u64, change: [i32; 2]) {
        self.output.step(time * DSP_CLOCK / TIMER_CLOCK, change.map(mixed));
    }
}

impl gus::Host for (Wiring<'_, '_>, &mut Held) {
    fn transfer_to_end(&mut self, channel: usize, given: Option<u16>) -> Option<(u16, bool)> {
        let is_last = self.0.board.dma.is_at_end(channel);
        Some((sb::Host::transfer(&mut self.0, channel, given)?, is_last))
    }

    fn output(&mut self, time: u64, level: [i32; 2]) {
        self.1.set(self.0.output, time.saturating_mul(GUS_CLOCK) / TIMER_CLOCK, level.map(mixed));
    }
}

struct Ultrasound {
    chip: Gus,
    level: Held,
}
state_struct!(Ultrasound, b"ULTR", 1, { chip, level });

pub struct Sound {
    blaster: Blaster,
    ultrasound_base: Option<u16>,
    has_disney: bool,
    midi: Midi,
    output: Output,
    /// The low bits of port 61h.
    speaker_control: u8,
    speaker_level: i32,
    speaker_time: u64,
    opl: Opl,
    pub dsp: Dsp,
    irq_is_settled: bool,
    pub cd: CdPlayer,
    pub music: Music,
    printer_port: PrinterPort,
    tandy: Sn76496,
    ultrasound: Option<Ultrasound>,
}

impl Sound {
    pub fn new(config: &Config) -> Self {
        let version = match config.blaster.model {
            Model::Sixteen => [4, 5],
            Model::Pro => [3, 2],
            Model::Two => [2, 1],
            Model::One | Model::AdLib => [1, 5],
        };
        let mut dsp = Dsp::new(Jumpers { version, channels: config.blaster.channels });
        dsp.mixer.set_irq(config.blaster.irq.unwrap_or(7));
        Self {
            blaster: config.blaster,
            ultrasound_base: config.ultrasound.map(|card| card.base),
            has_disney: config.has_disney,
            midi: config.midi,
            output: Output::default(),
            speaker_control: 0,
            speaker_level: 0,
            speaker_time: 0,
            opl: Opl::default(),
            dsp,
            irq_is_settled: false,
            cd: CdPlayer::default(),
            music: Music::default(),
            printer_port: PrinterPort::default(),
            tandy: Sn76496::default(),
            ultrasound: config
                .ultrasound
                .map(|card| Ultrasound { chip: Gus::new(card.irq, card.channel), level: Held::default() }),
        }
    }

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

    /// Runs the cards that use DMA or interrupt.
    pub fn run_cards(&mut self, now: u64, board: &mut Board) {
        self.dsp.run_until(now / DSP_CLOCK, &mut Wiring { board, output: &mut self.output });
        if let Some(Ultrasound { chip, level }) = &mut self.ultrasound {
            chip.run_until(now / GUS_CLOCK, &mut (Wiring { board, output: &mut self.output }, level));
        }
        if self.music.mpu.next_event().is_some() {
            let mut cable = Cable { choice: self.midi, output: &mut self.output, report: board.report };
            self.music.with_port(now, &mut cable, |_, _, _| {});
        }
    }

    fn run_fm(&mut self, now: u64) {
        let gain = self.dsp.mixer.gain(sb::mixer::MUSIC);
        self.opl.run_until(now / FM_SAMPLE, |time, change| {
            self.output.step(time * TIMER_CLOCKS_A_SAMPLE, [0, 1].map(|side| change[side] * gain[side] / 256));
        });
    }

    fn run_tandy(&mut self, now: u64) {
        self.tandy.run_until(now / TANDY_TICK, |time, change| {
            self.output.step(time.saturating_mul(TANDY_TICK) / TIMER_CLOCK, [change; 2]);
        });
    }

    pub fn write_tandy(&mut self, now: u64, byte: u8) {
        self.run_tandy(now);
        self.tandy.write(byte);
    }

    /// Games come set up for IRQ 5 as often as for 7. So a card without a setting takes whichever of the two a program
    /// listens to, up to its first interrupt after a reset.
    fn settle_irq(&mut self, pic: &Pic, memory: &Memory) {
        let line = self.dsp.mixer.irq();
        if self.dsp.interrupt() && !std::mem::replace(&mut self.irq_is_settled, true) && self.blaster.irq.is_none() {
            let other = if line == 5 { 7 } else { 5 };
            // A vector that still leads into the ROM has not been hooked.
            let is_hooked = |line: u8| memory.peek((8 + u32::from(line)) * 4 + 3) < 0xF0;
            let interest = |line: u8| (!pic.is_masked(line), is_hooked(line));
            if matches!(line, 5 | 7) && !pic.is_masked(other) && interest(other) > interest(line) {
                self.dsp.mixer.set_irq(other);
            }
        }
        self.irq_is_settled &= !self.dsp.is_resetting();
    }

    /// A bit for each interrupt line that a card holds high.
    pub fn lines(&mut self, pic: &Pic, memory: &Memory) -> u16 {
        self.settle_irq(pic, memory);
        let gravis = self.ultrasound.as_ref().map_or(0, |card| u16::from(card.chip.interrupt()) << card.chip.irq);
        u16::from(self.dsp.interrupt()) << self.dsp.mixer.irq()
            | u16::from(self.music.mpu.interrupt()) << MIDI_IRQ
            | gravis
    }

    pub fn next_event(&self) -> Option<u64> {
        let events = [
            self.dsp.next_event().map(|time| time.saturating_mul(DSP_CLOCK)),
            self.music.mpu.next_event().map(|time| time.saturating_mul(MICROSECOND)),
            self.ultrasound.as_ref().and_then(|card| card.chip.next_event()).map(|time| time.saturating_mul(GUS_CLOCK)),
        ];
        events.into_iter().flatten().min()
    }

    /// The port that this one would be if the Sound Blaster were at 220h, or none for one of those that is not its.
    fn usual_port(&self, port: u16) -> u16 {
        match port & !15 {
            base if base == self.blaster.base && self.blaster.model != Model::AdLib => port::BLASTER | port & 15,
            port::BLASTER => 0,
            _ => port,
        }
    }

    /// The Ultrasound has a second group of ports 100h above its first.
    fn ultrasound_at(&mut self, now: u64, port: u16, board: &mut Board) -> Option<(&mut Gus, u16)> {
        let offset = port.wrapping_sub(self.ultrasound_base?);
        if !matches!(offset, 0..0x10 | 0x100..0x108) {
            return None;
        }
        self.run_cards(now, board);
        Some((&mut self.ultrasound.as_mut()?.chip, offset))
    }

    /// `None` for a port that is no card's.
    pub fn read(&mut self, now: u64, port: u16, board: &mut Board) -> Option<u8> {
        Some(match self.usual_port(port) {
            port::BLASTER | port::BLASTER_FM_SECOND | port::BLASTER_ADLIB | port::FM | port::FM_SECOND => {
                self.opl.status(now / FM_SAMPLE)
            }
            port::MIDI_DATA => self.music.mpu.read_data(),
            port::MIDI_CONTROL => self.music.mpu.read_status(),
            port::BLASTER_MIXER..=port::BLASTER_LAST => {
                self.run_cards(now, board);
                self.dsp.read(port & 15)
            }
            port::PRINTER_DATA..=port::PRINTER_CONTROL => {
                self.printer_port.read(now / TIMER_CLOCK, port, self.has_disney, &mut self.output)
            }
            _ => {
                let (chip, offset) = self.ultrasound_at(now, port, board)?;
                chip.read(offset)
            }
        })
    }

    pub fn write(&mut self, now: u64, port: u16, byte: u8, board: &mut Board) {
        match self.usual_port(port) {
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
            port::MIDI_DATA | port::MIDI_CONTROL => {
                let mut cable = Cable { choice: self.midi, output: &mut self.output, report: board.report };
                self.music.with_port(now, &mut cable, |mpu, now, sent| match port {
                    port::MIDI_DATA => mpu.write_data(now, byte, &mut |byte| sent.push(byte)),
                    _ => mpu.write_command(now, byte, &mut |byte| sent.push(byte)),
                });
            }
            port::BLASTER_MIXER..=port::BLASTER_LAST => {
                self.run_fm(now);
                self.run_cards(now, board);
                let mut wiring = Wiring { board, output: &mut self.output };
                if let Some(byte) = self.dsp.write(now / DSP_CLOCK, port & 15, byte, &mut wiring) {
                    let mut cable = Cable { choice: self.midi, output: &mut self.output, report: board.report };
                    self.music.send(now, byte, &mut cable);
                }
            }
            port::PRINTER_DATA..=port::PRINTER_CONTROL => {
                self.printer_port.write(now / TIMER_CLOCK, port, byte, self.has_disney, &mut self.output);
            }
            _ => {
                if let Some((chip, offset)) = self.ultrasound_at(now, port, board) {
                    chip.write(now / GUS_CLOCK, offset, byte);
                }
            }
        }
    }

    pub fn run_cd(&mut self, disc: Option<&Disc>, frame: [u64; 2]) {
        let gain = self.dsp.mixer.cd_gain().map(mixed);
        self.cd.run(disc, frame.map(|time| time / TIMER_CLOCK), gain, &mut self.output);
    }

    pub fn end_frame(&mut self, end: u64, timer: &pit::Counter, board: &mut Board, audio: &mut Vec<Sample>) {
        self.run_speaker(end / TIMER_CLOCK, timer);
        self.run_fm(end);
        self.run_cards(end, board);
        self.run_tandy(end);
        self.printer_port.run_until(end / TIMER_CLOCK, &mut self.output);
        self.music.run_module(end, &mut Cable { choice: self.midi, output: &mut self.output, report: board.report });
        self.output.end_frame(end / TIMER_CLOCK, audio);
    }

    /// Whether the chips have been run to about `time`, as they have in any sound state.
    pub fn has_reached(&self, time: u64) -> bool {
        let near = |clocks: u64| clocks.abs_diff(time / TIMER_CLOCK) < 60 * pit::CLOCK_HZ;
        near(self.speaker_time) && near(self.opl.time().saturating_mul(TIMER_CLOCKS_A_SAMPLE))
    }
}

impl State for Sound {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"SND ", 3, |s| {
            sync_fields!(self, s; output, speaker_control, speaker_level, speaker_time, opl, dsp, irq_is_settled;
                skip: blaster, ultrasound_base, has_disney, midi, cd, music, printer_port, tandy, ultrasound);
            if s.version() < 3 {
                // The MIDI port had only its mode, and whether it had a byte to be read.
                let mut flags = [false; 2];
                flags.sync(s);
                self.music.forget(Mpu::as_uart(flags[0], flags[1]));
            } else {
                self.music.sync(s);
            }
            sync_fields!(self, s; cd @ 2, printer_port @ 3, tandy @ 3, ultrasound @ card; skip: blaster, ultrasound_base,
                has_disney, midi, output, speaker_control, speaker_level, speaker_time, opl, dsp, irq_is_settled, music);
        });
        s.require((0..=SPEAKER_LEVEL).contains(&self.speaker_level), "speaker level");
    }
}
