//! Pads, sticks and the mouse.
//!
//! A button does what the player gave it in the overlay for this game. Failing that it follows the game's ready set,
//! then its option, and then the machine's default.

use super::binding::{ASSIGNMENTS, Acts, Binding};
use super::host::HostInput;
use super::profile::{Profile, SLOTS};
use super::roguelike::Compass;
use super::{Buttons, KeySet};
use crate::machine::Machine;
use crate::machine::config::Config;
use crate::machine::input::{Action, Button, Controls, Joystick};
use crate::machine::settings::{Setting, Settings};
use crate::session::options::{AUTOFIRE, GAME_SPEED, KEYBOARD, LEFT_STICK, MOUSE_SPEED, RIGHT_STICK, SWAP_JOYSTICKS};
use crate::state::{State, Stream, state_enum, state_struct, sync_fields};

/// How far a stick must lean to close a switch.
const THRESHOLD: i16 = 16_384;
/// A stick at rest wanders within this.
const DEAD_ZONE: i32 = 4_096;
/// Mouse steps a frame with the stick fully over.
const STICK_MOUSE_SPEED: i32 = 8;
/// A program counts as machine code once it has been outside the firmware in this many more frames than inside.
const MACHINE_CODE_FRAMES: u8 = 15;

/// The second pad is a plain joystick. These are its buttons, in the order of [`Joystick`]'s bits.
const SWITCHES: [Button; 6] = [Button::Up, Button::Down, Button::Left, Button::Right, Button::B, Button::A];

macro_rules! button_settings {
    ($($key:literal $name:literal)*) => {
        [$(Setting {
            key: concat!("quartet_pad_", $key),
            name: $name,
            about: "What this button of the first pad does in games for which the overlay has not set it. A key is named \
                    by its place on a US keyboard.",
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
    /// From one shot of autofire to the next.
    autofire_frames: u8,
    /// How many of the machine's frames are run in each of the frontend's.
    pub haste: u8,
}
state_struct!(Preferences { buttons, sticks, mouse_percent, swapped, keys_by_position, autofire_frames, haste });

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
            autofire_frames: settings.choice(AUTOFIRE, &[("slow", 16), ("fast", 4)]).unwrap_or(8),
            haste: settings.choice(GAME_SPEED, &[("200", 2), ("400", 4)]).unwrap_or(1),
        }
    }

    fn binding(&self, slot: usize, profile: &Profile, machine: &dyn Machine) -> Binding {
        let layout = machine.layout();
        if let Some(binding) = profile.button(slot) {
            return binding.clone();
        }
        if let Some(button) = slot.checked_sub(16) {
            let switch = SWITCHES.iter().position(|&switch| switch as usize == button);
            return Binding::of_acts(switch.map_or(Acts::empty(), Acts::of_word));
        }
        let (option, _) = *ASSIGNMENTS.get(usize::from(self.buttons[slot])).unwrap_or(&ASSIGNMENTS[0]);
        let from_set = profile.set.words(slot, matches!(machine.config(), Config::Pc(_)));
        // No set takes away the way to the overlay.
        match from_set.filter(|_| option != "keyboard").unwrap_or(option) {
            "auto" if slot == Button::Select as usize => Binding::of_acts(Acts::OVERLAY),
            "auto" => {
                let default = machine.pad().iter().find(|(button, _)| *button as usize == slot);
                Binding::of_default(default.map_or(Action::default(), |default| default.1), layout)
            }
            words => Binding::parse(words, layout).unwrap_or_default(),
        }
    }
}

pub struct Reading {
    pub controls: Controls,
    /// What the buttons do that went down in this frame.
    pub pressed: Acts,
}

#[derive(Default)]
pub struct Pad {
    pub bindings: [Binding; SLOTS],
    descriptions: [String; SLOTS],
    preferences: Preferences,
    held: u16,
    /// Buttons that were pressed for a menu or the overlay, and mean nothing to the game until released.
    spent: u16,
    /// Hundredths of a mouse step that are yet to be passed on.
    mouse_rest: [i8; 2],
    second_held: u16,
    /// For how many frames a button has been firing by itself, and one has been moving the mouse.
    autofire_frames: u8,
    pointer_frames: u8,
    machine_code_frames: u8,
    pub compass: Compass,
}

impl Pad {
    pub fn forget_machine(&mut self) {
        self.compass = Compass::default();
        self.machine_code_frames = 0;
    }

    pub fn configure(&mut self, preferences: &Preferences, profile: &Profile, machine: &dyn Machine) {
        self.bindings = std::array::from_fn(|slot| preferences.binding(slot, profile, machine));
        self.descriptions = self.bindings.each_ref().map(|binding| binding.describe(machine.layout()));
        self.preferences = *preferences;
    }

    /// What each button does: its port, its number, and a few words.
    pub fn descriptions(&self) -> impl Iterator<Item = (usize, usize, &str)> {
        let all = self.descriptions.iter().enumerate().map(|(slot, text)| (slot / 16, slot % 16, &text[..]));
        all.filter(|(.., text)| !text.is_empty())
    }

    /// What the first pad's left and right stick move.
    pub fn stick_descriptions(&self) -> [Option<&'static str>; 2] {
        self.preferences.sticks.map(|stick| match stick {
            Stick::Joystick => Some("Joystick"),
            Stick::Mouse => Some("Mouse"),
            Stick::Unused => None,
        })
    }

    /// The buttons of the first pad that open the overlay.
    pub fn overlay_buttons(&self) -> impl Iterator<Item = usize> {
        (0..16).filter(|&button| self.bindings[button].acts.contains(Acts::OVERLAY))
    }

    /// What is held on each pad, with its stick as a direction pad.
    pub fn buttons(&self, host: &HostInput, scripted: u16) -> [Buttons; 2] {
        let first = host.pads[0].0 | directions(self.stick(host, Stick::Joystick)) | scripted;
        [Buttons(first), Buttons(host.pads[1].0 | directions(host.sticks[1][0]))]
    }

    /// The first pad's buttons for a menu. The game will not see these presses.
    pub fn for_menu(&mut self, host: &HostInput) -> Buttons {
        self.held = self.buttons(host, 0)[0].0;
        self.spent = self.held;
        Buttons(self.held)
    }

    /// Adds the keys that buttons hold to `keys`. While the first pad is `busy` with the overlay, it does nothing.
    pub fn update(
        &mut self,
        host: &HostInput,
        scripted: u16,
        busy: bool,
        machine: &dyn Machine,
        keys: &mut KeySet,
    ) -> Reading {
        let [first, second] = self.buttons(host, scripted).map(|buttons| buttons.0);
        self.spent = if busy { first } else { self.spent & first };
        let mut live = [first & !self.spent, second];
        let before = [std::mem::replace(&mut self.held, first), std::mem::replace(&mut self.second_held, second)];
        let pressed = self.acts(0, live[0] & !before[0]) | self.acts(1, live[1] & !before[1]);
        let all = self.acts(0, live[0]) | self.acts(1, live[1]);

        let way = Joystick::from_bits_truncate((live[0] >> Button::Up as u16 & 15) as u8);
        self.compass.update(all, way, machine.layout(), keys);
        if self.compass.wheel().is_some() {
            live[0] = 0;
        }
        let mut controls = self.work_buttons(live, all.contains(Acts::AUTOFIRE), machine, keys);
        let pointing = Joystick::from_bits_truncate(all.part(Acts::POINTER));
        controls.mouse_motion = self.mouse_motion(host, pointing, busy);
        let mut leans = [[0; 2], host.sticks[1][0]];
        if !busy {
            controls.mouse_buttons |= host.mouse_buttons;
            leans[0] = self.stick(host, Stick::Joystick);
        }
        controls.axes = [0, 1].map(|port| axes(controls.joysticks[port], leans[port]));
        if self.preferences.swapped {
            controls.joysticks.reverse();
            controls.axes.reverse();
        }
        Reading { controls, pressed }
    }

    fn held_bindings(&self, pad: usize, held: u16) -> impl Iterator<Item = &Binding> {
        (0..16).filter(move |button| held >> button & 1 != 0).map(move |button| &self.bindings[16 * pad + button])
    }

    fn acts(&self, pad: usize, held: u16) -> Acts {
        self.held_bindings(pad, held).map(|binding| binding.acts).collect()
    }

    fn work_buttons(&mut self, held: [u16; 2], autofires: bool, machine: &dyn Machine, keys: &mut KeySet) -> Controls {
        let period = self.preferences.autofire_frames.max(2);
        let is_between_shots = self.autofire_frames >= period / 2;
        self.autofire_frames = if autofires { self.autofire_frames.wrapping_add(1) % period } else { 0 };
        let step = if machine.snapshot().is_in_firmware { -1 } else { 1 };
        self.machine_code_frames = self.machine_code_frames.saturating_add_signed(step).min(2 * MACHINE_CODE_FRAMES);
        let mut resting = Acts::empty();
        resting.set(Acts::AUTOFIRE, is_between_shots);
        resting.set(Acts::GUARDED, self.machine_code_frames < MACHINE_CODE_FRAMES);

        let mut controls = Controls::default();
        for (pad, held) in held.into_iter().enumerate() {
            for binding in self.held_bindings(pad, held).filter(|binding| !binding.acts.intersects(resting)) {
                controls.joysticks[pad] |= binding.acts.joystick();
                controls.mouse_buttons |= binding.acts.clicks();
                if binding.acts.joystick().is_empty() || !(machine.reads_joystick() || self.preferences.swapped) {
                    keys.add(&binding.keys);
                }
            }
        }
        controls.joysticks = controls.joysticks.map(without_opposites);
        controls
    }

    fn stick(&self, host: &HostInput, role: Stick) -> [i16; 2] {
        for (side, lean) in host.sticks[0].into_iter().enumerate() {
            if self.preferences.sticks[side] == role && lean.iter().any(|&axis| i32::from(axis).abs() > DEAD_ZONE) {
                return lean;
            }
        }
        [0; 2]
    }

    /// Buttons move the mouse slowly at first, and then faster.
    fn mouse_motion(&mut self, host: &HostInput, pointing: Joystick, busy: bool) -> [i16; 2] {
        self.pointer_frames = if pointing.is_empty() { 0 } else { self.pointer_frames.min(40) + 1 };
        let strength = 40 + 2 * i32::from(self.pointer_frames);
        let by_buttons = axes(pointing, [0; 2]).map(|axis| i32::from(axis.signum()) * strength);
        let stick = self.stick(host, Stick::Mouse);
        let moved = if busy { [0; 2] } else { host.mouse_motion };
        let percent = i32::from(self.preferences.mouse_percent.min(400));
        [0, 1].map(|axis| {
            // Squaring the lean gives fine control near the centre.
            let lean = if pointing.is_empty() { i32::from(stick[axis]) / 256 } else { by_buttons[axis] };
            let by_stick = lean * lean.abs() * STICK_MOUSE_SPEED * percent / (128 * 128);
            let total = i32::from(moved[axis]) * percent + by_stick + i32::from(self.mouse_rest[axis]);
            self.mouse_rest[axis] = (total % 100) as i8;
            (total / 100).clamp(-1000, 1000) as i16
        })
    }
}

/// A leaning stick as direction buttons.
fn directions([x, y]: [i16; 2]) -> u16 {
    let closed = [y < -THRESHOLD, y > THRESHOLD, x < -THRESHOLD, x > THRESHOLD];
    SWITCHES.iter().zip(closed).map(|(&switch, closed)| u16::from(closed) << switch as u16).sum()
}

fn without_opposites(mut joystick: Joystick) -> Joystick {
    for pair in [Joystick::UP | Joystick::DOWN, Joystick::LEFT | Joystick::RIGHT] {
        if joystick.contains(pair) {
            joystick -= pair;
        }
    }
    joystick
}

/// A stick's own position, or else the switches as a stick that is fully over.
fn axes(joystick: Joystick, lean: [i16; 2]) -> [i16; 2] {
    let closed = |switch| i16::from(joystick.contains(switch)) * i16::MAX;
    let digital = [closed(Joystick::RIGHT) - closed(Joystick::LEFT), closed(Joystick::DOWN) - closed(Joystick::UP)];
    [0, 1].map(|axis| if i32::from(lean[axis]).abs() > DEAD_ZONE { lean[axis].max(-i16::MAX) } else { digital[axis] })
}

impl State for Pad {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; held, spent, mouse_rest, second_held @ 2, autofire_frames @ 2, pointer_frames @ 2,
            machine_code_frames @ 2, compass @ 2; skip: bindings, descriptions, preferences);
    }
}
