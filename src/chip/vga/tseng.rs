//! What an ET4000 has beyond a VGA: banks for reading and for writing, and more registers.

use super::{Vga, crtc};
use crate::state::state_struct;

const FIRST_EXTRA: u8 = 0x30;
const EXTENDED_START: usize = 0x03;
const CONFIGURATION: usize = 0x07;
/// Its configuration with a megabyte.
const FULL_MEMORY: u8 = 0x0F;
pub const EXTRA_ATTRIBUTE: u8 = 0x16;

#[derive(Clone, Copy)]
pub struct Tseng {
    /// The bank for reading, in the upper half, and for writing.
    pub banks: u8,
    /// The CRT controller's registers 30h to 3Fh.
    crtc: [u8; 16],
    pub attribute: u8,
}
state_struct!(Tseng { banks, crtc, attribute });

impl Default for Tseng {
    fn default() -> Self {
        let mut crtc = [0; 16];
        crtc[CONFIGURATION] = FULL_MEMORY;
        Self { banks: 0, crtc, attribute: 0 }
    }
}

impl Vga {
    pub(super) fn read_extra_crtc(&self) -> Option<u8> {
        self.tseng.crtc.get(usize::from(self.crtc_index.wrapping_sub(FIRST_EXTRA))).copied().filter(|_| self.is_tseng)
    }

    /// Follows a write to the CRT controller, whose start and pitch count in a large mode too.
    pub(super) fn write_extra_crtc(&mut self, byte: u8) {
        let extra = usize::from(self.crtc_index.wrapping_sub(FIRST_EXTRA));
        if let Some(register) = self.tseng.crtc.get_mut(extra) {
            *register = if extra == EXTENDED_START { byte & 15 } else { byte };
        }
        let Some(buffer) = &mut self.frame_buffer else { return };
        let (registers, unit) = (&self.registers.crtc, if buffer.is_planar() { 1 } else { 4 });
        if usize::from(self.crtc_index) == crtc::OFFSET {
            buffer.pitch = u16::from(byte) * 2 * unit;
        } else if extra == EXTENDED_START || usize::from(self.crtc_index & !1) == crtc::START {
            let start = [0, self.tseng.crtc[EXTENDED_START] & 3, registers[crtc::START], registers[crtc::START + 1]];
            buffer.start = u32::from_be_bytes(start) * u32::from(unit);
        }
    }

    pub(super) fn choose_banks(&mut self, banks: u8) {
        self.tseng.banks = banks;
        if let Some(buffer) = &mut self.frame_buffer {
            buffer.bank = banks & 15;
        }
    }

    /// The bank that the processor reads, if it is not the one that it writes.
    pub(super) fn other_read_bank(&self) -> Option<usize> {
        let (read, written) = (self.tseng.banks >> 4, self.tseng.banks & 15);
        (read != written && self.frame_buffer.is_some_and(|buffer| buffer.bank == written)).then_some(read.into())
    }
}
