//! The keyboard and the joysticks, which share TED's key latch. A key's code is eight times its row, plus its bit.

use crate::machine::input::{Controls, Joystick};
use crate::machine::keyboard::{Cap, Layer, Layout};
use crate::state::{State, Stream, sync_fields};

const SHIFT: u8 = 15;
const CONTROL: u8 = 58;
const COMMODORE: u8 = 61;

/// For each port: the bit of a write to the latch that selects it when low, and the line of its fire button.
const PORTS: [(u8, u8); 2] = [(0x04, 0x40), (0x02, 0x80)];
const DIRECTIONS: u8 = 0x0F;
/// A joystick counts as in use for this many frames after it was read.
const READ_MEMORY: u8 = 30;

#[derive(Default)]
pub struct Keys {
    /// The port that the player has chosen for the first pad.
    pub port: Option<usize>,
    /// The latch at $FD30. A low bit selects a row.
    pub rows: u8,
    down: [u8; 8],
    joysticks: [Joystick; 2],
    two_players: bool,
    recently_read: u8,
}

impl Keys {
    pub fn set(&mut self, code: u8, down: bool) {
        let row = &mut self.down[usize::from(code >> 3 & 7)];
        *row = *row & !(1 << (code & 7)) | u8::from(down) << (code & 7);
    }

    pub fn begin_frame(&mut self, controls: &Controls) {
        let [first, second] = controls.joysticks;
        self.two_players |= !second.is_empty();
        self.joysticks = match self.port {
            Some(1) => [second, first],
            None if !self.two_players => [first; 2],
            _ => [first, second],
        };
        self.recently_read = self.recently_read.saturating_sub(1);
    }

    pub fn joystick_is_in_use(&self) -> bool {
        self.recently_read > 0
    }

    /// The SID card's port has the pad that the second port has.
    pub fn third_joystick(&mut self) -> Joystick {
        self.recently_read = READ_MEMORY;
        self.joysticks[1]
    }

    /// The key lines while `selector` is on the data bus. A key scan selects joysticks too, so they type.
    pub fn sample(&mut self, selector: u8) -> u8 {
        let mut low = (0..8).filter(|row| self.rows >> row & 1 == 0).fold(0, |low, row| low | self.down[row]);
        for (joystick, (_, fire)) in self.joysticks.iter().zip(PORTS).filter(|(_, (select, _))| selector & select == 0)
        {
            low |= joystick.bits() & DIRECTIONS | if joystick.contains(Joystick::FIRE1) { fire } else { 0 };
            if selector != self.rows {
                self.recently_read = READ_MEMORY;
            }
        }
        !low
    }
}

impl State for Keys {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"MTRX", 1, |s| sync_fields!(self, s; rows, down, two_players, recently_read; skip: port, joysticks));
    }
}

pub static LAYOUT: Layout = Layout {
    rows: ROWS,
    layers: &[Layer::held(&[]), Layer::held(&[SHIFT]), Layer::held(&[COMMODORE])],
    modifiers: &[SHIFT, CONTROL, COMMODORE],
    chords: &[
        ("f4", &[SHIFT, 4]),
        ("f5", &[SHIFT, 5]),
        ("f6", &[SHIFT, 6]),
        ("f7", &[SHIFT, 3]),
        ("insert", &[SHIFT, 0]),
        ("end", &[SHIFT, 57]),
    ],
};

const fn key(code: u8, host: &'static str, types: &'static str) -> Cap {
    Cap::typing(code, host, types)
}

#[rustfmt::skip]
const ROWS: &[&[Cap]] = &[
    &[
        Cap::named(4, "f1", "F1", 8), Cap::named(5, "f2", "F2", 8), Cap::named(6, "f3", "F3", 8),
        Cap::named(3, "f8", "Help", 8), Cap::named(48, "left", "←", 4), Cap::named(43, "up", "↑", 4),
        Cap::named(40, "down", "↓", 4), Cap::named(51, "right", "→", 4), Cap::named(57, "home", "Home", 16),
    ],
    &[
        Cap::named(52, "`", "Esc", 4), key(56, "1 kp1", "1!"), key(59, "2 kp2", "2\""), key(8, "3 kp3", "3#"),
        key(11, "4 kp4", "4$"), key(16, "5 kp5", "5%"), key(19, "6 kp6", "6&"), key(24, "7 kp7", "7'"),
        key(27, "8 kp8", "8("), key(32, "9 kp9", "9)"), key(35, "0 kp0", "0^"), key(54, "] kp+", "+"),
        key(46, "- kp-", "-"), key(53, "= kp=", "="), Cap::named(0, "backspace delete", "Del", 8),
    ],
    &[
        Cap::named(CONTROL, "lctrl rctrl", "Ctrl", 12), key(62, "q", "Q●├"), key(9, "w", "W○┤"), key(14, "e", "E🭶┴"),
        key(17, "r", "R🭻┬"), key(22, "t", "T🭰▔"), key(25, "y", "Y🭵🮂"), key(30, "u", "U╭🮃"), key(33, "i", "I╮▄"),
        key(38, "o", "O🭽▃"), key(41, "p", "P🭾▂"), key(7, "[", "@"), key(2, "pageup", "£"), key(49, "\\ kp*", "*"),
    ],
    &[
        Cap::named(63, "escape", "Stop", 10), key(10, "a", "A♠┌"), key(13, "s", "S♥┐"), key(18, "d", "D🭷▗"),
        key(21, "f", "F🭺▖"), key(26, "g", "G🭱▏"), key(29, "h", "H🭴▎"), key(34, "j", "J╰▍"), key(37, "k", "K╯▌"),
        key(42, "l", "L🭼🮈"), key(45, ";", ":["), key(50, "'", ";]"),
        Cap::named(1, "return kpenter", "Return", 10).types("\n"),
    ],
    &[
        Cap::named(COMMODORE, "lalt ralt tab", "C=", 10), Cap::named(SHIFT, "lshift rshift", "Shift", 14),
        key(12, "z", "Z♦└"), key(23, "x", "X♣┘"), key(20, "c", "C🭸▝"), key(31, "v", "V╳▘"), key(28, "b", "B🭲▚"),
        key(39, "n", "N╱🮇"), key(36, "m", "M╲▕"), key(47, ",", ",<"), key(44, ". kp.", ".>"), key(55, "/ kp/", "/?"),
    ],
    &[Cap::named(60, "space", "Space", 64).types(" ")],
];
