//! The SID card: an 8580 on the single clock, an 8-bit converter in one of its spare registers, and a joystick port.

use crate::audio::Synth;
use crate::chip::sid::Sid;
use crate::chip::ted::Standard;
use crate::machine::input::Joystick;
use crate::state::state_struct;

const CONVERTER: u8 = 0x1E;
const CONVERTER_STEP: i32 = 64;
const DIRECTIONS: u8 = 0x0F;
const FIRE: u8 = 0x10;

pub struct SidCard {
    pub sid: Sid,
    sample: u8,
}
state_struct!(SidCard, b"SIDC", 1, { sid, sample });

impl SidCard {
    pub fn new(standard: Standard) -> Self {
        Self { sid: Sid::new(standard.divider()), sample: 0 }
    }

    pub fn write(&mut self, address: u16, value: u8, time: u64, synth: &mut Synth) {
        if address as u8 & 31 == CONVERTER {
            synth.step(time, CONVERTER_STEP * (i32::from(value) - i32::from(self.sample)));
            self.sample = value;
        } else {
            self.sid.write(address as u8, value, time, synth);
        }
    }

    pub fn joystick_lines(joystick: Joystick) -> u8 {
        !(joystick.bits() & DIRECTIONS | if joystick.contains(Joystick::FIRE1) { FIRE } else { 0 })
    }
}
