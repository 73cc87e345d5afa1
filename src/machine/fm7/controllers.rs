//! The joysticks and the mouse. The FM card has two sockets, one stick plugs into the printer port, and the mouse set
//! has a card of its own.

use super::MILLISECOND;
use super::config::MousePlace;
use crate::chip::mouse::Mouse;
use crate::machine::input::{Controls, Joystick, MouseButtons};
use crate::state::{State, Stream, sync_fields};

/// A program that has not read the joystick for this long is taken to want the keyboard.
const JOYSTICK_INTEREST: u64 = 2000 * MILLISECOND;
const MOUSE_TIMEOUT: u64 = 2 * MILLISECOND;

/// In the YM2203's port B: the first socket's strobe pin. The next bit is the second's.
const STROBE: u8 = 0x10;
const BUTTONS: u8 = 0x30;

/// The switch of the printer port's stick on each data line.
const PRINTER_SWITCHES: [Joystick; 6] =
    [Joystick::RIGHT, Joystick::LEFT, Joystick::UP, Joystick::DOWN, Joystick::FIRE2, Joystick::FIRE1];

#[derive(Default)]
pub struct Controllers {
    pub mouse_place: Option<MousePlace>,
    joysticks: [Joystick; 2],
    buttons: u8,
    pub joystick_wanted_until: u64,
    /// What is on the printer's data lines, until a strobe shows that it is for a printer.
    pub printer_lines: Option<u8>,
    socket_outputs: u8,
    mouse: Mouse,
    /// The mouse card's latched movement, the next nibble lowest.
    card_report: u16,
}

impl Controllers {
    pub fn begin_frame(&mut self, controls: &Controls) {
        self.joysticks = controls.joysticks;
        if self.mouse_place.is_some() {
            self.buttons = (controls.mouse_buttons & (MouseButtons::LEFT | MouseButtons::RIGHT)).bits() << 4;
            self.mouse.roll(controls.mouse_motion);
        }
    }

    pub fn joystick_is_read(&self, now: u64) -> bool {
        now < self.joystick_wanted_until
    }

    /// The paper-out line, which a closed switch ties to its data line. A printer has paper, and holds it low.
    pub fn paper_out(&mut self, now: u64, tape_is_running: bool) -> bool {
        let Some(lines) = self.printer_lines else { return false };
        let mut asked = Joystick::empty();
        for (line, switch) in PRINTER_SWITCHES.into_iter().enumerate() {
            asked.set(switch, lines >> line & 1 == 0);
        }
        // A tape loader reads the same register.
        if !asked.is_empty() && !tape_is_running {
            self.joystick_wanted_until = now + JOYSTICK_INTEREST;
        }
        !self.joysticks[0].intersects(asked)
    }

    fn mouse_socket(&self) -> Option<u8> {
        match self.mouse_place? {
            MousePlace::FirstSocket => Some(0),
            MousePlace::SecondSocket => Some(1),
            MousePlace::Card => None,
        }
    }

    /// The top two bits of `outputs`, the YM2203's port B, choose the socket.
    pub fn read_socket(&mut self, outputs: u8, now: u64) -> u8 {
        match outputs >> 6 {
            socket if Some(socket) == self.mouse_socket() => !self.buttons & BUTTONS | 0xC0 | self.mouse.nibble(),
            0 => {
                self.joystick_wanted_until = now + JOYSTICK_INTEREST;
                !self.joysticks[0].bits()
            }
            1 => !self.joysticks[1].bits(),
            _ => 0xFF,
        }
    }

    pub fn write_sockets(&mut self, outputs: u8, now: u64) {
        let changed = std::mem::replace(&mut self.socket_outputs, outputs) ^ outputs;
        if let Some(socket) = self.mouse_socket()
            && changed & STROBE << socket != 0
        {
            self.mouse.strobe(outputs & STROBE << socket != 0, now, MOUSE_TIMEOUT);
        }
    }

    /// The card counts right and down as positive, and sends X and then Y, each with its low nibble first.
    pub fn write_mouse_card(&mut self, value: u8) {
        if self.mouse_place == Some(MousePlace::Card) && value & 3 != 0 {
            self.card_report = u16::from_le_bytes(self.mouse.take_motion().map(|moved| (-moved).cast_unsigned()));
        }
    }

    pub fn read_mouse_card(&mut self) -> u8 {
        if self.mouse_place != Some(MousePlace::Card) {
            return 0xFF;
        }
        let nibble = self.card_report as u8 & 0x0F;
        self.card_report = self.card_report.rotate_right(4);
        0x80 | self.buttons | nibble
    }
}

impl State for Controllers {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; joystick_wanted_until, printer_lines @ 2, socket_outputs @ 2, mouse @ 2, card_report @ 2;
            skip: mouse_place, joysticks, buttons);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_mouse(place: MousePlace) -> Controllers {
        let mut controllers = Controllers { mouse_place: Some(place), ..Controllers::default() };
        let controls = Controls { mouse_motion: [0x12, -3], mouse_buttons: MouseButtons::LEFT, ..Controls::default() };
        controllers.begin_frame(&controls);
        controllers
    }

    #[test]
    fn the_mouse_in_a_socket_sends_its_movement_negated() {
        let mut controllers = with_mouse(MousePlace::SecondSocket);
        let read = [0x6C, 0x4C, 0x6C, 0x4C].map(|outputs| {
            controllers.write_sockets(outputs, 0);
            controllers.read_socket(outputs, 0)
        });
        assert_eq!(read, [0xEE, 0xEE, 0xE0, 0xE3]);
    }

    #[test]
    fn the_mouse_card_latches_its_movement() {
        let mut controllers = with_mouse(MousePlace::Card);
        controllers.write_mouse_card(1);
        assert_eq!([(); 4].map(|()| controllers.read_mouse_card()), [0x92, 0x91, 0x9D, 0x9F]);
        assert_eq!(Controllers::default().read_mouse_card(), 0xFF);
    }
}
