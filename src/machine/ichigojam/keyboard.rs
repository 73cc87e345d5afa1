//! The keyboard and the board's own button. A key's code is the character that it gives without Shift.

use super::memory::{KEY_BUFFER, KEYS_DOWN, LINE_BUFFER, Memory};
use crate::machine::input::{Action, Button};
use crate::machine::keyboard::{Cap, Layer, Layout};
use crate::state::state_struct;

pub const BACKSPACE: u8 = 8;
pub const ENTER: u8 = 10;
const ESCAPE: u8 = 27;
pub const LEFT: u8 = 28;
pub const RIGHT: u8 = 29;
pub const UP: u8 = 30;
pub const DOWN: u8 = 31;
const SHIFT: u8 = 1;
const BOARD_BUTTON: u8 = 2;

/// The keys that BTN knows, in the order of their bits.
pub const BUTTON_KEYS: [u8; 6] = [LEFT, RIGHT, UP, DOWN, b' ', b'X'];
const BUFFER_SIZE: u8 = (LINE_BUFFER - KEY_BUFFER - 1) as u8;
/// In frames.
const REPEAT_DELAY: u8 = 18;
const REPEAT_PERIOD: u8 = 5;

const fn key(host: &'static str, types: &'static str) -> Cap {
    Cap::typing(types.as_bytes()[0], host, types)
}

/// Letters are capitals, as programs expect them.
#[rustfmt::skip]
pub static LAYOUT: Layout = Layout {
    rows: &[
        &[
            Cap::named(ESCAPE, "escape", "Esc", 4), key("1 kp1", "1!"), key("2 kp2", "2@"), key("3 kp3", "3#"),
            key("4 kp4", "4$"), key("5 kp5", "5%"), key("6 kp6", "6^"), key("7 kp7", "7&"), key("8 kp8", "8*"),
            key("9 kp9", "9("), key("0 kp0", "0)"), key("- kp-", "-_"), key("=", "=+"),
            Cap::named(BACKSPACE, "backspace", "BS", 4),
        ],
        &[
            key("`", "`~"), key("q", "Q"), key("w", "W"), key("e", "E"), key("r", "R"), key("t", "T"), key("y", "Y"),
            key("u", "U"), key("i", "I"), key("o", "O"), key("p", "P"), key("[", "[{"), key("]", "]}"), key("\\", "\\|"),
        ],
        &[
            Cap::named(BOARD_BUTTON, "lctrl rctrl", "BTN", 4), key("a", "A"), key("s", "S"), key("d", "D"), key("f", "F"),
            key("g", "G"), key("h", "H"), key("j", "J"), key("k", "K"), key("l", "L"), key(";", ";:"), key("'", "'\""),
            Cap::named(ENTER, "return kpenter", "Enter", 8).types("\n"),
        ],
        &[
            Cap::named(SHIFT, "lshift rshift", "Shift", 8), key("z", "Z"), key("x", "X"), key("c", "C"), key("v", "V"),
            key("b", "B"), key("n", "N"), key("m", "M"), key(",", ",<"), key(".", ".>"), Cap::named(UP, "up", "↑", 4),
            key("/", "/?"),
        ],
        &[
            Cap::named(b' ', "space", "Space", 44).types(" "), Cap::named(LEFT, "left", "←", 4),
            Cap::named(DOWN, "down", "↓", 4), Cap::named(RIGHT, "right", "→", 4),
        ],
    ],
    layers: &[Layer::held(&[]), Layer::held(&[SHIFT])],
    modifiers: &[SHIFT],
    chords: &[],
};

pub const PAD: &[(Button, Action)] = &[
    (Button::Up, Action::key("up")),
    (Button::Down, Action::key("down")),
    (Button::Left, Action::key("left")),
    (Button::Right, Action::key("right")),
    (Button::B, Action::key("space")),
    (Button::A, Action::key("lctrl")),
    (Button::Y, Action::key("z")),
    (Button::X, Action::key("x")),
    (Button::Start, Action::key("return")),
    (Button::L, Action::key("1")),
    (Button::R, Action::key("2")),
];

#[derive(Default)]
pub struct Keyboard {
    pub is_button_down: bool,
    /// Esc has been pressed, and BASIC is yet to stop.
    pub wants_break: bool,
    is_shifted: bool,
    /// The key that repeats, and the frames until it next does.
    held: Option<(u8, u8)>,
}
state_struct!(Keyboard { is_button_down, wants_break, is_shifted, held });

impl Keyboard {
    pub fn key(&mut self, code: u8, down: bool, memory: &mut Memory) {
        if let Some(bit) = BUTTON_KEYS.iter().position(|&key| key == code) {
            memory.write(KEYS_DOWN, memory.read(KEYS_DOWN) & !(1 << bit) | u8::from(down) << bit);
        }
        match code {
            SHIFT => self.is_shifted = down,
            BOARD_BUTTON => self.is_button_down = down,
            ESCAPE => self.wants_break |= down,
            _ if down => {
                self.held = Some((code, REPEAT_DELAY));
                self.add_to_buffer(code, memory);
            }
            _ => self.held = self.held.filter(|&(key, _)| key != code),
        }
    }

    /// Called once a frame. A repeat waits for the buffer to empty, so that a slow game stops when the key is let go.
    pub fn repeat(&mut self, memory: &mut Memory) {
        match self.held {
            Some((code, 0)) if is_buffer_empty(memory) => {
                self.held = Some((code, REPEAT_PERIOD - 1));
                self.add_to_buffer(code, memory);
            }
            Some((code, frames)) => self.held = Some((code, frames.saturating_sub(1))),
            None => {}
        }
    }

    fn add_to_buffer(&self, code: u8, memory: &mut Memory) {
        let cap = LAYOUT.caps().find(|cap| cap.code == code);
        let shifted = cap.and_then(|cap| cap.character(1)).filter(|_| self.is_shifted);
        let count = memory.read(KEY_BUFFER);
        if count < BUFFER_SIZE {
            memory.write(KEY_BUFFER + 1 + u16::from(count), shifted.map_or(code, |character| character as u8));
            memory.write(KEY_BUFFER, count + 1);
        }
    }
}

pub fn is_buffer_empty(memory: &Memory) -> bool {
    memory.read(KEY_BUFFER) == 0
}

pub fn take_key(memory: &mut Memory) -> Option<u8> {
    let left = memory.read(KEY_BUFFER).min(BUFFER_SIZE).checked_sub(1)?;
    let first = usize::from(KEY_BUFFER + 1);
    let key = memory.public()[first];
    memory.public().copy_within(first + 1..first + 1 + usize::from(left), first);
    memory.write(KEY_BUFFER, left);
    Some(key)
}
