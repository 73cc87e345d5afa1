//! Pads, sticks and the mouse. Each button of the first pad can be given any key, switch or command.

use super::host::HostInput;
use super::{Buttons, KeySet};
use crate::machine::Machine;
use crate::machine::input::{Action, Button, Controls, Joystick, MouseButtons};
use crate::machine::keyboard::{Layout, host_key};
use crate::machine::settings::{Setting, Settings};
use crate::session::options::{KEYBOARD, LEFT_STICK, MOUSE_SPEED, RIGHT_STICK, SWAP_JOYSTICKS};
use crate::state::{State, Stream, state_enum, state_struct, sync_fields};

/// How far a stick must lean to close a switch.
const THRESHOLD: i16 = 16_384;
/// A stick at rest wanders within this.
const DEAD_ZONE: i32 = 4_096;
/// Mouse steps a frame with the stick fully over.
const STICK_MOUSE_SPEED: i32 = 8;

const SWITCHES: [(Joystick, Button, &str, &str); 6] = [
    (Joystick::UP, Button::Up, "joystick_up", "Joystick up"),
    (Joystick::DOWN, Button::Down, "joystick_down", "Joystick down"),
    (Joystick::LEFT, Button::Left, "joystick_left", "Joystick left"),
    (Joystick::RIGHT, Button::Right, "joystick_right", "Joystick right"),
    (Joystick::FIRE1, Button::B, "fire_1", "Fire 1"),
    (Joystick::FIRE2, Button::A, "fire_2", "Fire 2"),
];
const CLICKS: [(MouseButtons, &str, &str); 3] = [
    (MouseButtons::LEFT, "mouse_left", "Left mouse button"),
    (MouseButtons::RIGHT, "mouse_right", "Right mouse button"),
    (MouseButtons::MIDDLE, "mouse_middle", "Middle mouse button"),
];
const COMMANDS: [(Command, &str, &str); 3] = [
    (Command::Keyboard, "keyboard", "On-screen keyboard"),
    (Command::NextMedium, "next_disk", "Next disk or tape"),
    (Command::RewindTape, "rewind_tape", "Rewind tape"),
];

/// `(value, label)`. A key's value is `key_` and its name. Punctuation is spelt out, since frontends keep values in
/// configuration files, and its label is its name.
macro_rules! assignments {
    ($($key:literal)*; $($word:literal $mark:literal)*) => {
        &[
            ("auto", "The machine's default"),
            ("none", "Nothing"),
            (SWITCHES[0].2, SWITCHES[0].3), (SWITCHES[1].2, SWITCHES[1].3), (SWITCHES[2].2, SWITCHES[2].3),
            (SWITCHES[3].2, SWITCHES[3].3), (SWITCHES[4].2, SWITCHES[4].3), (SWITCHES[5].2, SWITCHES[5].3),
            (CLICKS[0].1, CLICKS[0].2), (CLICKS[1].1, CLICKS[1].2), (CLICKS[2].1, CLICKS[2].2),
            (COMMANDS[0].1, COMMANDS[0].2), (COMMANDS[1].1, COMMANDS[1].2), (COMMANDS[2].1, COMMANDS[2].2),
            $((concat!("key_", $key), concat!("Key ", $key)),)*
            $((concat!("key_", $word), concat!("Key ", $mark)),)*
        ]
    };
}

const ASSIGNMENTS: &[(&str, &str)] = assignments!(
    "space" "return" "escape" "tab" "backspace" "up" "down" "left" "right"
    "f1" "f2" "f3" "f4" "f5" "f6" "f7" "f8" "f9" "f10" "f11" "f12"
    "a" "b" "c" "d" "e" "f" "g" "h" "i" "j" "k" "l" "m" "n" "o" "p" "q" "r" "s" "t" "u" "v" "w" "x" "y" "z"
    "0" "1" "2" "3" "4" "5" "6" "7" "8" "9"
    "lshift" "rshift" "lctrl" "rctrl" "lalt" "ralt" "capslock" "numlock" "scrolllock" "pause" "print" "menu" "oem102"
    "insert" "delete" "home" "end" "pageup" "pagedown"
    "kp0" "kp1" "kp2" "kp3" "kp4" "kp5" "kp6" "kp7" "kp8" "kp9" "kpenter";
    "kp_period" "kp." "kp_divide" "kp/" "kp_multiply" "kp*" "kp_minus" "kp-" "kp_plus" "kp+" "kp_equals" "kp="
    "minus" "-" "equals" "=" "left_bracket" "[" "right_bracket" "]" "backslash" "\\" "semicolon" ";"
    "quote" "'" "backquote" "`" "comma" "," "period" "." "slash" "/"
);

macro_rules! button_settings {
    ($($key:literal $name:literal)*) => {
        [$(Setting {
            key: concat!("quartet_pad_", $key),
            name: $name,
            about: "What this button of the first pad does. A key is named by its place on a US keyboard.",
            values: ASSIGNMENTS,
            needs_restart: false,
        }),*]
    };
}

/// In the order of [`Button`].
pub static BUTTON_SETTINGS: [Setting; 16] = button_settings!(
    "b" "B" "y" "Y" "select" "Select" "start" "Start" "up" "Up" "down" "Down" "left" "Left" "right" "Right"
    "a" "A" "x" "X" "l" "L" "r" "R" "l2" "L2" "r2" "R2" "l3" "L3" "r3" "R3"
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Keyboard,
    NextMedium,
    RewindTape,
}

#[derive(Clone, Default)]
struct Binding {
    action: Action,
    /// The machine's keys for `action.key`.
    keys: &'static [u8],
    command: Option<Command>,
    description: String,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stick {
    #[default]
    Unused,
    Joystick,
    Mouse,
}

state_enum!(Stick { 0 => Unused, 1 => Joystick, 2 => Mouse });

/// What the options say about input.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Preferences {
    /// For each button, its place in [`ASSIGNMENTS`].
    buttons: [u8; 16],
    sticks: [Stick; 2],
    mouse_percent: u16,
    swapped: bool,
    pub keys_by_position: bool,
}
state_struct!(Preferences { buttons, sticks, mouse_percent, swapped, keys_by_position });

impl Preferences {
    pub fn of(settings: &Settings) -> Self {
        let place = |setting: &Setting| ASSIGNMENTS.iter().position(|(value, _)| *value == settings.get(setting.key));
        let stick = |key| settings.choice(key, &[("joystick", Stick::Joystick), ("mouse", Stick::Mouse)]);
        Self {
            buttons: BUTTON_SETTINGS.each_ref().map(|setting| place(setting).unwrap_or(0) as u8),
            sticks: [LEFT_STICK, RIGHT_STICK].map(|key| stick(key).unwrap_or(Stick::Unused)),
            mouse_percent: settings.get(MOUSE_SPEED).parse().unwrap_or(100),
            swapped: settings.enabled(SWAP_JOYSTICKS),
            keys_by_position: settings.get(KEYBOARD) == "position",
        }
    }
}

pub struct Reading {
    pub controls: Controls,
    pub command: Option<Command>,
    /// The first pad, with its stick as a direction pad.
    pub buttons: Buttons,
}

#[derive(Default)]
pub struct Pad {
    bindings: [Binding; 16],
    sticks: [Stick; 2],
    mouse_percent: i32,
    swapped: bool,
    held: u16,
    /// Buttons that were pressed for a menu or the on-screen keyboard, and mean nothing to the game until released.
    spent: u16,
    /// Hundredths of a mouse step that are yet to be passed on.
    mouse_rest: [i8; 2],
}

impl Pad {
    pub fn configure(&mut self, preferences: &Preferences, machine: &dyn Machine) {
        for (index, &place) in preferences.buttons.iter().enumerate() {
            let (value, _) = ASSIGNMENTS.get(usize::from(place)).unwrap_or(&ASSIGNMENTS[0]);
            let default = machine.pad().iter().find(|(button, _)| *button as usize == index);
            let (action, command) = match (*value, default) {
                ("auto", _) if index == Button::Select as usize => (Action::default(), Some(Command::Keyboard)),
                ("auto", Some(&(_, action))) => (action, None),
                (value, _) => assignment(value),
            };
            self.bindings[index] = Binding::new(action, command, machine.layout());
        }
        self.sticks = preferences.sticks;
        self.mouse_percent = preferences.mouse_percent.min(400).into();
        self.swapped = preferences.swapped;
    }

    /// What each button does: its port, its number, and a few words.
    pub fn descriptions(&self) -> impl Iterator<Item = (usize, usize, &str)> {
        let first = self.bindings.iter().enumerate().map(|(button, binding)| (0, button, &binding.description[..]));
        let second = SWITCHES.iter().map(|&(_, button, _, label)| (1, button as usize, label));
        first.filter(|(.., description)| !description.is_empty()).chain(second)
    }

    /// What the first pad's left and right stick move.
    pub fn stick_descriptions(&self) -> [Option<&'static str>; 2] {
        self.sticks.map(|stick| match stick {
            Stick::Joystick => Some("Joystick"),
            Stick::Mouse => Some("Mouse"),
            Stick::Unused => None,
        })
    }

    /// The first pad's buttons for a menu. The game will not see these presses.
    pub fn for_menu(&mut self, host: &HostInput) -> Buttons {
        self.held = host.pads[0].0 | directions(self.stick(host, Stick::Joystick));
        self.spent = self.held;
        Buttons(self.held)
    }

    /// Adds the keys that buttons hold to `keys`. While the pad is `busy` with the on-screen keyboard, only commands act.
    pub fn update(
        &mut self,
        host: &HostInput,
        scripted: u16,
        busy: bool,
        reads_joystick: bool,
        keys: &mut KeySet,
    ) -> Reading {
        let lean = self.stick(host, Stick::Joystick);
        let held = host.pads[0].0 | directions(lean) | scripted;
        let pressed = held & !std::mem::replace(&mut self.held, held);
        self.spent = if busy { held } else { self.spent & held };
        let mut controls = Controls { mouse_motion: self.mouse_motion(host), ..Controls::default() };
        if !busy {
            controls.mouse_buttons = host.mouse_buttons;
        }
        let mut command = None;
        for (index, binding) in self.bindings.iter().enumerate().filter(|(index, _)| held >> index & 1 != 0) {
            command = command.or(binding.command.filter(|_| pressed >> index & 1 != 0));
            if self.spent >> index & 1 == 0 {
                controls.joysticks[0] |= binding.action.joystick;
                controls.mouse_buttons |= binding.action.mouse;
                if binding.action.joystick.is_empty() || !(reads_joystick || self.swapped) {
                    keys.add(binding.keys);
                }
            }
        }
        let second = Buttons(host.pads[1].0 | directions(host.sticks[1][0]));
        controls.joysticks[1] = SWITCHES.iter().filter(|switch| second.has(switch.1)).map(|switch| switch.0).collect();
        controls.joysticks = controls.joysticks.map(without_opposites);
        let leans = [if busy { [0; 2] } else { lean }, host.sticks[1][0]];
        controls.axes = [0, 1].map(|port| axes(controls.joysticks[port], leans[port]));
        if self.swapped {
            controls.joysticks.reverse();
            controls.axes.reverse();
        }
        Reading { controls, command, buttons: Buttons(held) }
    }

    fn stick(&self, host: &HostInput, role: Stick) -> [i16; 2] {
        let leaning = |lean: &[i16; 2]| lean.iter().any(|&axis| i32::from(axis).abs() > DEAD_ZONE);
        (0..2)
            .filter(|&side| self.sticks[side] == role)
            .map(|side| host.sticks[0][side])
            .find(leaning)
            .unwrap_or([0; 2])
    }

    fn mouse_motion(&mut self, host: &HostInput) -> [i16; 2] {
        let lean = self.stick(host, Stick::Mouse);
        [0, 1].map(|axis| {
            // Squaring the lean gives fine control near the centre.
            let lean = i32::from(lean[axis]) / 256;
            let by_stick = lean * lean.abs() * STICK_MOUSE_SPEED * self.mouse_percent / (128 * 128);
            let total =
                i32::from(host.mouse_motion[axis]) * self.mouse_percent + by_stick + i32::from(self.mouse_rest[axis]);
            self.mouse_rest[axis] = (total % 100) as i8;
            (total / 100).clamp(-1000, 1000) as i16
        })
    }
}

impl Binding {
    fn new(action: Action, command: Option<Command>, layout: &Layout) -> Self {
        let keys = action.key.and_then(host_key).map_or(&[][..], |key| layout.keys_at(key));
        let name_of = |key: &u8| layout.caps().find(|cap| cap.code == *key).map(|cap| cap.name());
        let chord = keys.iter().filter_map(name_of).collect::<Vec<_>>().join("+");
        let switches = SWITCHES.iter().filter(|switch| action.joystick.contains(switch.0)).map(|switch| switch.3);
        let clicks = CLICKS.iter().filter(|click| action.mouse.contains(click.0)).map(|click| click.2);
        let commands = COMMANDS.iter().filter(|known| Some(known.0) == command).map(|known| known.2);
        let parts = switches.chain(clicks).chain(commands).chain([&chord[..]]).filter(|part| !part.is_empty());
        Self { action, keys, command, description: parts.collect::<Vec<_>>().join(" / ") }
    }
}

fn assignment(value: &str) -> (Action, Option<Command>) {
    let key = ASSIGNMENTS.iter().find(|known| known.0 == value).and_then(|(_, label)| label.strip_prefix("Key "));
    let joystick = SWITCHES.iter().filter(|switch| switch.2 == value).map(|switch| switch.0).collect();
    let mouse = CLICKS.iter().filter(|click| click.1 == value).map(|click| click.0).collect();
    (Action { joystick, key, mouse }, COMMANDS.iter().find(|command| command.1 == value).map(|command| command.0))
}

/// A leaning stick as direction buttons.
fn directions([x, y]: [i16; 2]) -> u16 {
    let closed = [y < -THRESHOLD, y > THRESHOLD, x < -THRESHOLD, x > THRESHOLD];
    SWITCHES.iter().zip(closed).map(|(switch, closed)| u16::from(closed) << switch.1 as u16).sum()
}

fn without_opposites(joystick: Joystick) -> Joystick {
    let pairs = [Joystick::UP | Joystick::DOWN, Joystick::LEFT | Joystick::RIGHT];
    pairs.into_iter().filter(|&pair| joystick.contains(pair)).fold(joystick, Joystick::difference)
}

/// A stick's own position, or else the switches as a stick that is fully over.
fn axes(joystick: Joystick, lean: [i16; 2]) -> [i16; 2] {
    let closed = |switch| i16::from(joystick.contains(switch)) * i16::MAX;
    let digital = [closed(Joystick::RIGHT) - closed(Joystick::LEFT), closed(Joystick::DOWN) - closed(Joystick::UP)];
    [0, 1].map(|axis| if i32::from(lean[axis]).abs() > DEAD_ZONE { lean[axis].max(-i16::MAX) } else { digital[axis] })
}

impl State for Pad {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; held, spent, mouse_rest; skip: bindings, sticks, mouse_percent, swapped);
    }
}
