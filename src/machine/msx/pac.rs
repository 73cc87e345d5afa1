//! The FM-PAC's battery RAM, and its registers in memory. The music ROM's slot has them.
//!
//! The RAM is a file in the pool, so it costs nothing until a game saves, and is then kept with the game's other saves.

use crate::media::pool::Pool;
use crate::state::state_struct;

const RAM: u32 = u32::from_be_bytes(*b"PAC2");
const FIRST: u16 = 0x4000;
/// The RAM covers the ROM while these two bytes hold the key.
const LOCK: u16 = 0x5FFE;
const LOCK_END: u16 = 0x5FFF;
const KEY: [u8; 2] = *b"Mi";
pub const OPLL_ADDRESS: u16 = 0x7FF4;
pub const OPLL_DATA: u16 = 0x7FF5;
const CONTROL: u16 = 0x7FF6;
const CONTROL_BITS: u8 = 0x11;

/// Where a music ROM names its kind, and the FM-PAC's name.
pub const MARK_OFFSET: usize = 0x18;
pub const MARK: &[u8; 4] = b"PAC2";

#[derive(Default)]
pub struct Pac {
    lock: [u8; 2],
    control: u8,
}
state_struct!(Pac { lock, control });

impl Pac {
    pub fn is_open(&self) -> bool {
        self.lock == KEY
    }

    /// `None` where the ROM answers.
    pub fn read(&self, address: u16, pool: &Pool) -> Option<u8> {
        match address {
            FIRST..LOCK if self.is_open() => {
                let mut byte = [0];
                pool.read(RAM, &[], usize::from(address - FIRST), &mut byte);
                Some(byte[0])
            }
            LOCK..=LOCK_END if self.is_open() => Some(self.lock[usize::from(address - LOCK)]),
            CONTROL => Some(self.control),
            _ => None,
        }
    }

    pub fn write(&mut self, address: u16, value: u8, pool: &mut Pool) {
        match address {
            // A full pool is reported by the session.
            FIRST..LOCK if self.is_open() => _ = pool.write(RAM, &[], usize::from(address - FIRST), &[value]),
            LOCK..=LOCK_END => self.lock[usize::from(address - LOCK)] = value,
            CONTROL => self.control = value & CONTROL_BITS,
            _ => {}
        }
    }
}
