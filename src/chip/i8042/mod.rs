//! The AT's keyboard controller, with the keyboard and a mouse behind it. Scan codes are set 1, and times are in microseconds.

pub mod mouse;

use arrayvec::ArrayVec;

use crate::state::{State, Stream, sync_fields};
use mouse::Mouse;

/// In a key's code, stands for the prefix E0h.
pub const EXTENDED: u8 = 0x80;
const RELEASED: u8 = 0x80;
const ACKNOWLEDGE: u8 = 0xFA;

/// A byte takes this long on the wire, so a handler that reads the port and then chains sees the same code twice.
const BYTE_TIME: u64 = 1000;

// The command byte.
const INTERRUPTS: u8 = 0x01;
const MOUSE_INTERRUPTS: u8 = 0x02;
const DISABLED: u8 = 0x10;
const MOUSE_DISABLED: u8 = 0x20;
// The output port.
const RUNNING: u8 = 0x01;
const A20: u8 = 0x02;

pub struct Controller {
    queue: ArrayVec<u8, 64>,
    output: u8,
    full: bool,
    /// When the next byte can have arrived.
    ready: u64,
    command_byte: u8,
    /// The command, the controller's or the keyboard's, that waits for its data.
    command: u8,
    typematic: u8,
    /// The key that is held, and when it repeats.
    repeat: Option<(u8, u64)>,
    pub a20: bool,
    pub reset: bool,
    pub mouse: Mouse,
}

impl State for Controller {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"8042", 2, |s| {
            sync_fields!(self, s; queue, output, full, ready, command_byte, command, typematic, repeat, a20, reset,
                mouse @ 2);
        });
    }
}

impl Default for Controller {
    fn default() -> Self {
        let queue = ArrayVec::new();
        Self {
            queue,
            output: 0,
            full: false,
            ready: 0,
            command_byte: 0x45,
            command: 0,
            typematic: 0x20,
            repeat: None,
            a20: false,
            reset: false,
            mouse: Mouse::default(),
        }
    }
}

impl Controller {
    pub fn key(&mut self, now: u64, code: u8, down: bool) {
        if down {
            self.repeat = Some((code, now + 250_000 * u64::from(1 + (self.typematic >> 5 & 3))));
        } else {
            self.repeat.take_if(|(held, _)| *held == code);
        }
        self.send_key(code, down);
    }

    fn send_key(&mut self, code: u8, down: bool) {
        let bytes = [0xE0, code & !EXTENDED | (u8::from(!down) * RELEASED)];
        self.send(&bytes[usize::from(code & EXTENDED == 0)..]);
    }

    /// A full queue drops what comes, as the keyboard's own does.
    fn send(&mut self, bytes: &[u8]) {
        self.queue.try_extend_from_slice(bytes).ok();
    }

    pub fn is_idle(&self) -> bool {
        self.queue.is_empty() && !self.full
    }

    /// IRQ 1.
    pub fn interrupt(&self) -> bool {
        self.full && !self.mouse.in_output && self.command_byte & INTERRUPTS != 0
    }

    /// IRQ 12.
    pub fn mouse_interrupt(&self) -> bool {
        self.full && self.mouse.in_output && self.command_byte & MOUSE_INTERRUPTS != 0
    }

    /// Turns the mouse's port, its interrupt and its reports on or off together.
    pub fn enable_mouse(&mut self, on: bool) {
        self.command_byte =
            self.command_byte & !(MOUSE_INTERRUPTS | MOUSE_DISABLED) | (u8::from(on) * MOUSE_INTERRUPTS);
        self.mouse.set_reporting(on);
    }

    fn key_waits(&self) -> bool {
        !self.queue.is_empty() && self.command_byte & DISABLED == 0
    }

    fn next_byte(&self) -> Option<u64> {
        let mouse_waits = !self.mouse.queue.is_empty() && self.command_byte & MOUSE_DISABLED == 0;
        (!self.full && (self.key_waits() || mouse_waits)).then_some(self.ready)
    }

    pub fn next_event(&self) -> Option<u64> {
        self.next_byte().into_iter().chain(self.repeat.map(|(_, time)| time)).min()
    }

    pub fn run_until(&mut self, now: u64) {
        if let Some((code, _)) = self.repeat.filter(|&(_, time)| time <= now) {
            let period = (4167 * u64::from(8 + (self.typematic & 7))) << (self.typematic >> 3 & 3);
            self.repeat = Some((code, now + period));
            if self.is_idle() {
                self.send_key(code, true);
            }
        }
        if self.next_byte().is_some_and(|time| time <= now) {
            self.mouse.in_output = !self.key_waits();
            self.output = if self.mouse.in_output { self.mouse.queue.remove(0) } else { self.queue.remove(0) };
            self.full = true;
        }
    }

    pub fn read_data(&mut self, now: u64) -> u8 {
        if std::mem::take(&mut self.full) {
            self.ready = now + BYTE_TIME;
        }
        self.output
    }

    pub fn read_status(&self) -> u8 {
        0x1C | u8::from(self.full) | u8::from(self.full && self.mouse.in_output) << 5
    }

    pub fn write_data(&mut self, byte: u8) {
        match (std::mem::take(&mut self.command), byte) {
            (0x60, _) => self.command_byte = byte,
            (0xD1, _) => (self.a20, self.reset) = (byte & A20 != 0, byte & RUNNING == 0),
            (0xD2, _) => self.send(&[byte]),
            (0xD3, _) => (self.output, self.full, self.mouse.in_output) = (byte, true, true),
            (0xD4, _) => self.mouse.write(byte),
            (0xF3, _) => {
                self.typematic = byte;
                self.send(&[ACKNOWLEDGE]);
            }
            (0, 0xEE) => self.send(&[0xEE]),
            (0, 0xF2) => self.send(&[ACKNOWLEDGE, 0xAB, 0x41]),
            (0, 0xFF) => self.send(&[ACKNOWLEDGE, 0xAA]),
            (0, 0xED | 0xF0 | 0xF3) => {
                self.command = byte;
                self.send(&[ACKNOWLEDGE]);
            }
            _ => self.send(&[ACKNOWLEDGE]),
        }
    }

    pub fn write_command(&mut self, byte: u8) {
        let mut reply = None;
        match byte {
            0x20 => reply = Some(self.command_byte),
            0x60 | 0xD1..=0xD4 => self.command = byte,
            0xA7 => self.command_byte |= MOUSE_DISABLED,
            0xA8 => self.command_byte &= !MOUSE_DISABLED,
            0xA9 | 0xAB => reply = Some(0),
            0xAA => reply = Some(0x55),
            0xAD => self.command_byte |= DISABLED,
            0xAE => self.command_byte &= !DISABLED,
            0xC0 => reply = Some(0xBF),
            0xD0 => reply = Some(0xCC | RUNNING | (u8::from(self.a20) * A20)),
            0xDD | 0xDF => self.a20 = byte == 0xDF,
            0xF0.. => self.reset = byte & RUNNING == 0,
            _ => {}
        }
        if let Some(reply) = reply {
            (self.output, self.full, self.mouse.in_output) = (reply, true, false);
        }
    }
}
