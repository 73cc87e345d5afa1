//! What the controllers of one MIDI channel are set to.

use crate::state::state_struct;

const BANK: u8 = 0;
const MODULATION: u8 = 1;
const DATA_ENTRY: u8 = 6;
const VOLUME: u8 = 7;
pub const PAN: u8 = 10;
const EXPRESSION: u8 = 11;
const SUSTAIN: u8 = 64;
const UNREGISTERED_LOW: u8 = 98;
const UNREGISTERED_HIGH: u8 = 99;
const REGISTERED_LOW: u8 = 100;
const REGISTERED_HIGH: u8 = 101;
const RESET_CONTROLLERS: u8 = 121;

// Registered parameters.
const BEND_RANGE: [u8; 2] = [0, 0];
const FINE_TUNING: [u8; 2] = [0, 1];
const COARSE_TUNING: [u8; 2] = [0, 2];
const NO_PARAMETER: [u8; 2] = [127, 127];

#[derive(Clone, Copy)]
pub struct Channel {
    pub program: u8,
    pub bank: u8,
    pub modulation: u8,
    volume: u8,
    expression: u8,
    pub pan: u8,
    pub is_sustained: bool,
    pub bend: i16,
    /// In semitones.
    pub bend_range: u8,
    pub shift: i8,
    /// In cents.
    tuning: i8,
    parameter: [u8; 2],
}
state_struct!(Channel {
    program,
    bank,
    modulation,
    volume,
    expression,
    pan,
    is_sustained,
    bend,
    bend_range,
    shift,
    tuning,
    parameter
});

impl Default for Channel {
    fn default() -> Self {
        Self {
            program: 0,
            bank: 0,
            modulation: 0,
            volume: 100,
            expression: 127,
            pan: 64,
            is_sustained: false,
            bend: 0,
            bend_range: 2,
            shift: 0,
            tuning: 0,
            parameter: NO_PARAMETER,
        }
    }
}

impl Channel {
    pub fn control(&mut self, controller: u8, value: u8) {
        match controller {
            BANK => self.bank = value,
            MODULATION => self.modulation = value,
            VOLUME => self.volume = value,
            PAN => self.pan = value,
            EXPRESSION => self.expression = value,
            SUSTAIN => self.is_sustained = value >= 64,
            DATA_ENTRY => match self.parameter {
                BEND_RANGE => self.bend_range = value.min(24),
                FINE_TUNING => self.tuning = ((i16::from(value) - 64) * 100 / 64) as i8,
                COARSE_TUNING => self.shift = value as i8 - 64,
                _ => {}
            },
            UNREGISTERED_LOW | UNREGISTERED_HIGH => self.parameter = NO_PARAMETER,
            REGISTERED_HIGH => self.parameter[0] = value,
            REGISTERED_LOW => self.parameter[1] = value,
            RESET_CONTROLLERS => {
                let Self { program, bank, volume, pan, bend_range, shift, tuning, .. } = *self;
                *self = Self { program, bank, volume, pan, bend_range, shift, tuning, ..Self::default() };
            }
            _ => {}
        }
    }

    /// How far its notes are from their keys.
    pub fn cents(&self) -> i32 {
        i32::from(self.bend) * i32::from(self.bend_range) * 100 / 0x2000
            + i32::from(self.shift) * 100
            + i32::from(self.tuning)
    }

    /// From 0 to 1. General MIDI has the amplitude go with the square of each value.
    pub fn gain(&self, velocity: u8) -> f32 {
        let share = [self.volume, self.expression, velocity].map(|value| f32::from(value & 127) / 127.0);
        let product = share[0] * share[1] * share[2];
        product * product
    }
}
