//! The two general-purpose ports, which the PSG's I/O pins read, with a joystick or the mouse in each.

use crate::chip::mouse::Mouse;
use crate::machine::input::{Controls, MouseButtons};
use crate::state::{State, Stream, sync_fields};

/// Bits of the PSG's port B: pin 8 of the first port (the next bit is the second's), and which port is read.
const STROBE: u8 = 0x10;
const SECOND_PORT: u8 = 0x40;
const PINS: u8 = 0x3F;

/// After this many T-states without a strobe, the mouse starts over with its first nibble.
const MOUSE_TIMEOUT: u64 = 5400;
/// The first joystick counts as in use for this many frames after it was read.
const READ_MEMORY: u8 = 30;

#[derive(Default)]
pub struct Ports {
    pub mouse_port: Option<usize>,
    /// Closed switches, in the order of the pins.
    switches: [u8; 2],
    outputs: u8,
    recently_read: u8,
    /// The next read of the first port is the BIOS's, for the triggers. A program that steers by the cursor keys may
    /// well accept those too, so it does not show that the joystick is in use.
    pub reads_triggers_only: bool,
    mouse: Mouse,
}

impl Ports {
    pub fn begin_frame(&mut self, controls: &Controls) {
        self.switches = controls.joysticks.map(|joystick| joystick.bits() & PINS);
        self.recently_read = self.recently_read.saturating_sub(1);
        if let Some(port) = self.mouse_port {
            self.switches[port] = (controls.mouse_buttons & (MouseButtons::LEFT | MouseButtons::RIGHT)).bits() << 4;
            self.mouse.roll(controls.mouse_motion);
        }
    }

    pub fn first_is_in_use(&self) -> bool {
        self.recently_read > 0
    }

    pub fn read(&mut self) -> u8 {
        let port = usize::from(self.outputs & SECOND_PORT != 0);
        if self.mouse_port == Some(port) {
            return !self.switches[port] & 0x30 | self.mouse.nibble();
        }
        if port == 0 && !std::mem::take(&mut self.reads_triggers_only) {
            self.recently_read = READ_MEMORY;
        }
        // Pin 8 is the common wire of a joystick's switches, so none shows while it is high.
        if self.outputs & STROBE << port != 0 { PINS } else { !self.switches[port] & PINS }
    }

    pub fn write(&mut self, outputs: u8, time: u64) {
        let changed = std::mem::replace(&mut self.outputs, outputs) ^ outputs;
        let Some(strobe) = self.mouse_port.map(|port| STROBE << port).filter(|strobe| changed & strobe != 0) else {
            return;
        };
        self.mouse.strobe(outputs & strobe != 0, time, MOUSE_TIMEOUT);
    }
}

impl State for Ports {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"JOYP", 1, |s| {
            sync_fields!(self, s; outputs, recently_read, reads_triggers_only; skip: mouse, mouse_port, switches);
            self.mouse.sync(s);
        });
    }
}
