//! The MOS 6523 triple port: three latches and their directions. One is at each end of the 1551's cable.

use crate::state::state_struct;

pub const PORT_A: usize = 0;
pub const PORT_B: usize = 1;
pub const PORT_C: usize = 2;

#[derive(Clone, Copy, Default)]
pub struct Tpi {
    pub latches: [u8; 3],
    /// A set bit makes its pin an output.
    pub directions: [u8; 3],
}
state_struct!(Tpi, b"6523", 1, { latches, directions });

impl Tpi {
    /// The levels that a port gives its pins. An input is pulled up.
    pub fn pins(&self, port: usize) -> u8 {
        self.latches[port] | !self.directions[port]
    }

    /// `inputs` is what the outside gives each port.
    pub fn read(&self, register: u16, inputs: [u8; 3]) -> u8 {
        match usize::from(register & 7) {
            port @ 0..3 => self.latches[port] & self.directions[port] | inputs[port] & !self.directions[port],
            register @ 3..6 => self.directions[register - 3],
            _ => 0xFF,
        }
    }

    pub fn write(&mut self, register: u16, value: u8) {
        match usize::from(register & 7) {
            port @ 0..3 => self.latches[port] = value,
            register @ 3..6 => self.directions[register - 3] = value,
            _ => {}
        }
    }
}
