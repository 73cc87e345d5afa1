//! Joysticks, the mouse, and what a pad button can stand for.

use bitflags::bitflags;

use crate::state::{state_enum, state_flags};

bitflags! {
    /// The closed switches of a joystick.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Joystick: u8 {
        const UP = 1;
        const DOWN = 1 << 1;
        const LEFT = 1 << 2;
        const RIGHT = 1 << 3;
        const FIRE1 = 1 << 4;
        const FIRE2 = 1 << 5;
    }

    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct MouseButtons: u8 {
        const LEFT = 1;
        const RIGHT = 1 << 1;
        const MIDDLE = 1 << 2;
    }
}
state_flags!(Joystick, MouseButtons);

/// One of a machine's two joystick ports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Port {
    #[default]
    First,
    Second,
}
state_enum!(Port { 0 => First, 1 => Second });

impl Port {
    /// As options name them.
    pub const VALUES: [(&str, Self); 2] = [("port1", Self::First), ("port2", Self::Second)];
}

/// Everything but the keyboard, for one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    /// Opposite directions are never closed together.
    pub joysticks: [Joystick; 2],
    /// The same joysticks' positions, for an analog port: x and y, from -32767 (left, up) to 32767.
    pub axes: [[i16; 2]; 2],
    /// Movement since the last frame; right and down are positive.
    pub mouse_motion: [i16; 2],
    pub mouse_buttons: MouseButtons,
}

/// The RetroPad's buttons, numbered as libretro numbers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    B,
    Y,
    Select,
    Start,
    Up,
    Down,
    Left,
    Right,
    A,
    X,
    L,
    R,
    L2,
    R2,
    L3,
    R3,
}

/// What a pad button does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Action {
    pub joystick: Joystick,
    /// A host key's name (see [`super::keyboard::HOST_KEYS`]); the button presses the machine's key in that place.
    pub key: Option<&'static str>,
    pub mouse: MouseButtons,
}

impl Action {
    pub const fn joystick(joystick: Joystick) -> Self {
        Self { joystick, key: None, mouse: MouseButtons::empty() }
    }

    pub const fn key(name: &'static str) -> Self {
        Self::joystick(Joystick::empty()).or_key(name)
    }

    pub const fn mouse(mouse: MouseButtons) -> Self {
        Self { joystick: Joystick::empty(), key: None, mouse }
    }

    /// Also presses a key, for programs that do not read the joystick.
    pub const fn or_key(self, name: &'static str) -> Self {
        Self { key: Some(name), ..self }
    }
}
