//! Ready sets of controls for the first pad. A button that a set leaves out does what it did.

use crate::machine::input::Button::{self, *};
use crate::state::state_enum;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Set {
    #[default]
    Standard,
    Action,
    Platform,
    Roguelike,
    Mouse,
}
state_enum!(Set { 0 => Standard, 1 => Action, 2 => Platform, 3 => Roguelike, 4 => Mouse });

type Table = &'static [(Button, &'static str)];

/// The keys of Wolfenstein and Doom, which most others took over.
const PC_ACTION: Table = &[
    (B, "fire_1 key_lctrl"),
    (A, "fire_2 key_space"),
    (Y, "key_lshift"),
    (X, "key_lalt"),
    (L, "key_lalt key_left"),
    (R, "key_lalt key_right"),
    (L2, "key_escape"),
    (R2, "key_tab"),
    (L3, "key_n"),
    (R3, "key_y"),
];

/// The keys of Commander Keen and Duke Nukem.
const PC_PLATFORM: Table = &[
    (B, "fire_1 key_lctrl"),
    (A, "fire_2 key_lalt"),
    (Y, "key_space"),
    (X, "key_lctrl key_lalt"),
    (L, "key_n"),
    (R, "key_y"),
    (L2, "key_escape"),
    (R2, "key_f1"),
];

const ACTION: Table = &[(R, "fire_1 key_space autofire"), (L, "fire_2 key_return autofire")];
/// Most of these games jump when the joystick is pushed up.
const PLATFORM: Table = &[(A, "joystick_up key_up"), (X, "fire_2 key_return")];

const ROGUELIKE: Table = &[
    (Up, "walk_up"),
    (Down, "walk_down"),
    (Left, "walk_left"),
    (Right, "walk_right"),
    (B, "key_space"),
    (A, "key_s"),
    (Y, "key_i"),
    (X, "wheel_3"),
    (L, "wheel_1"),
    (R, "wheel_2"),
    (Start, "key_return"),
    (L2, "key_escape"),
    (R2, "key_lshift"),
];

const MOUSE: Table = &[
    (Up, "pointer_up"),
    (Down, "pointer_down"),
    (Left, "pointer_left"),
    (Right, "pointer_right"),
    (B, "mouse_left"),
    (A, "mouse_right"),
    (Y, "key_space"),
    (X, "key_return"),
    (L, "mouse_right"),
    (R, "mouse_left"),
];

impl Set {
    pub const ALL: [Self; 5] = [Self::Standard, Self::Action, Self::Platform, Self::Roguelike, Self::Mouse];

    pub fn name(self) -> &'static str {
        ["Standard", "Action", "Platform", "Roguelike", "Mouse"][self as usize]
    }

    /// The words of a button's binding.
    pub fn words(self, button: usize, is_pc: bool) -> Option<&'static str> {
        let table = match self {
            Self::Standard => &[],
            Self::Action if is_pc => PC_ACTION,
            Self::Action => ACTION,
            Self::Platform if is_pc => PC_PLATFORM,
            Self::Platform => PLATFORM,
            Self::Roguelike => ROGUELIKE,
            Self::Mouse => MOUSE,
        };
        table.iter().find(|row| row.0 as usize == button).map(|row| row.1)
    }
}
