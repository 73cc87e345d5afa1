//! The beeper, the PSG, and the FM card with its two joystick sockets.

use super::controllers::Controllers;
use super::{CLOCK_HZ, MILLISECOND};
use crate::audio::{Sample, Synth};
use crate::chip::psg::{self, Psg};
use crate::chip::ym2203::Ym2203;
use crate::state::{State, Stream, state_struct, sync_fields};

/// Both chips run at 1.2288 MHz: this many clocks in this many dots.
const CHIP_CLOCK: (u64, u64) = (8, 105);
const PSG_CHANNEL_LEVEL: i32 = 5000;

const BEEP_HALF_PERIOD: u64 = CLOCK_HZ / 2400;
const BEEP_LENGTH: u64 = 205 * MILLISECOND;
const BEEP_LEVEL: i32 = 5000;
const SPEAKER: u8 = 0x01;
const SINGLE_BEEP: u8 = 0x40;
const STEADY_BEEP: u8 = 0x80;

const READ: u8 = 1;
const WRITE: u8 = 2;
const SELECT: u8 = 3;
const READ_STATUS: u8 = 4;
const READ_JOYSTICK: u8 = 9;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Chip {
    Psg,
    Fm,
}

/// The latches that drive a chip's control pins and its data bus.
#[derive(Default)]
struct Port {
    command: u8,
    data: u8,
}
state_struct!(Port { command, data });

#[derive(Default)]
struct Beeper {
    speaker: bool,
    end: u64,
    time: u64,
    high: bool,
}
state_struct!(Beeper { speaker, end, time, high });

impl Beeper {
    fn run_until(&mut self, time: u64, synth: &mut Synth) {
        while self.time < time {
            let sounding = self.speaker && self.time < self.end;
            let half_waves = self.time / BEEP_HALF_PERIOD;
            if self.high != (sounding && half_waves % 2 == 1) {
                self.high ^= true;
                synth.step(self.time, if self.high { BEEP_LEVEL } else { -BEEP_LEVEL });
            }
            self.time = if sounding { time.min((half_waves + 1) * BEEP_HALF_PERIOD) } else { time };
        }
    }
}

pub struct Sound {
    pub controllers: Controllers,
    beeper: Beeper,
    ports: [Port; 2],
    psg_register: u8,
    psg: Psg,
    fm: Ym2203,
    synth: Synth,
}

impl Sound {
    pub fn new() -> Self {
        Self {
            controllers: Controllers::default(),
            beeper: Beeper::default(),
            ports: Default::default(),
            psg_register: 0,
            psg: Psg::new(CHIP_CLOCK.0, CHIP_CLOCK.1, PSG_CHANNEL_LEVEL),
            fm: Ym2203::new(CHIP_CLOCK.0, CHIP_CLOCK.1, PSG_CHANNEL_LEVEL),
            synth: Synth::new(CLOCK_HZ),
        }
    }

    pub fn control_beeper(&mut self, value: u8, now: u64) {
        self.beeper.run_until(now, &mut self.synth);
        self.beeper.speaker = value & SPEAKER != 0;
        self.beeper.end = match value {
            _ if value & SINGLE_BEEP != 0 => now + BEEP_LENGTH,
            _ if value & STEADY_BEEP != 0 => u64::MAX,
            _ => 0,
        };
    }

    /// The sub CPU's single beep.
    pub fn beep(&mut self, now: u64) {
        self.beeper.run_until(now, &mut self.synth);
        self.beeper.end = self.beeper.end.max(now.saturating_add(BEEP_LENGTH));
    }

    pub fn command(&mut self, chip: Chip, value: u8, now: u64) {
        self.ports[chip as usize].command = value & if chip == Chip::Psg { 0x03 } else { 0x0F };
        self.drive(chip, now);
    }

    pub fn write(&mut self, chip: Chip, value: u8, now: u64) {
        self.ports[chip as usize].data = value;
        self.drive(chip, now);
    }

    /// The chip follows its data bus for as long as a command lasts.
    fn drive(&mut self, chip: Chip, now: u64) {
        let Port { command, data } = self.ports[chip as usize];
        match (chip, command) {
            (Chip::Psg, SELECT) => self.psg_register = data,
            (Chip::Psg, WRITE) if self.psg_register < 0x10 => {
                self.psg.write(self.psg_register.into(), data, now, &mut self.synth);
            }
            (Chip::Fm, SELECT) => self.fm.select(data, now, &mut self.synth),
            (Chip::Fm, WRITE) => {
                self.fm.write(data, now, &mut self.synth);
                if usize::from(self.fm.address()) == psg::PORT_B {
                    self.controllers.write_sockets(data, now);
                }
            }
            _ => {}
        }
    }

    pub fn read(&mut self, chip: Chip, now: u64) -> u8 {
        let Port { command, data } = self.ports[chip as usize];
        match (chip, command) {
            (Chip::Psg, READ) => self.psg.read(self.psg_register.into()),
            (Chip::Fm, READ | READ_JOYSTICK) if usize::from(self.fm.address()) == psg::PORT_A => {
                self.controllers.read_socket(self.fm.read(psg::PORT_B as u8), now)
            }
            (Chip::Fm, READ | READ_JOYSTICK) => self.fm.read(self.fm.address()),
            (Chip::Fm, READ_STATUS) => self.timer_flags(now),
            _ => data,
        }
    }

    /// Either asserts the card's interrupt.
    pub fn timer_flags(&mut self, now: u64) -> u8 {
        if now >= self.fm.next_event() {
            self.fm.run_fm_until(now, &mut self.synth);
        }
        self.fm.status()
    }

    pub fn next_event(&self) -> u64 {
        self.fm.next_event()
    }

    pub fn end_frame(&mut self, time: u64, audio: &mut Vec<Sample>) {
        self.beeper.run_until(time, &mut self.synth);
        self.psg.run_until(time, &mut self.synth);
        self.fm.run_until(time, &mut self.synth);
        self.synth.end_frame(time, audio);
    }

    pub fn is_near(&self, time: u64) -> bool {
        self.psg.is_near(time) && self.fm.is_near(time) && self.beeper.time.abs_diff(time) < CLOCK_HZ
    }
}

impl State for Sound {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"SND ", 2, |s| {
            self.controllers.sync(s);
            sync_fields!(self, s; beeper, ports, psg_register, psg, fm, synth; skip: controllers);
        });
    }
}
