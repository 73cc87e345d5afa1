//! The mouse for a joystick socket, which the MSX and the FM-7 share. Each change of its strobe pin brings a nibble.

use crate::state::state_struct;

#[derive(Default)]
pub struct Mouse {
    /// Movement that has not yet been reported; left and up are positive.
    motion: [i16; 2],
    /// The report being sent: X's nibbles and then Y's, the current one on top.
    report: u16,
    nibbles_left: u8,
    last_strobe: u64,
}
state_struct!(Mouse { motion, report, nibbles_left, last_strobe });

impl Mouse {
    /// Right and down are positive.
    pub fn roll(&mut self, motion: [i16; 2]) {
        for (total, moved) in self.motion.iter_mut().zip(motion) {
            *total = total.saturating_sub(moved).clamp(-256, 256);
        }
    }

    pub fn nibble(&self) -> u8 {
        (self.report >> 12) as u8
    }

    /// The pin has changed. After a pause of `timeout`, the mouse starts over with its first nibble.
    pub fn strobe(&mut self, high: bool, time: u64, timeout: u64) {
        if time.wrapping_sub(std::mem::replace(&mut self.last_strobe, time)) > timeout {
            self.nibbles_left = 0;
        }
        if self.nibbles_left > 0 {
            self.report <<= 4;
            self.nibbles_left -= 1;
        } else if high {
            self.report = u16::from_be_bytes(self.take_motion().map(i8::cast_unsigned));
            self.nibbles_left = 3;
        }
    }

    /// As much of the movement as one report holds.
    pub fn take_motion(&mut self) -> [i8; 2] {
        self.motion.each_mut().map(|total| {
            let sent = (*total).clamp(-127, 127);
            *total -= sent;
            sent as i8
        })
    }
}
