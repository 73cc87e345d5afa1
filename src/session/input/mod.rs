//! From the player's keyboard, pads and mouse to the machine's keys and [`Controls`].
//!
//! The real keyboard, the pad, the on-screen keyboard and a typed script each say which of the machine's keys they hold.
//! The machine hears of the changes in their union, so one source cannot release a key that another holds.

pub mod binding;
pub mod host;
mod keys;
pub mod onscreen;
pub mod pad;
pub mod profile;
pub mod roguelike;
pub mod script;
pub mod sets;

use super::overlay::Overlay;
use crate::machine::Machine;
use crate::machine::input::Button;
use crate::machine::settings::Settings;
use crate::state::{State, Stream, state_struct, sync_fields};
use host::HostInput;
use keys::Keys;
use pad::{Pad, Preferences, Reading};
use profile::Profile;
pub use script::Script;

/// A set of the machine's key codes, or of the host's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KeySet {
    bits: [u64; 6],
}
state_struct!(KeySet { bits });

impl KeySet {
    pub const CAPACITY: u16 = 6 * 64;

    pub fn contains(&self, key: impl Into<u16>) -> bool {
        let key = key.into();
        self.bits.get(usize::from(key / 64)).is_some_and(|word| word >> (key % 64) & 1 != 0)
    }

    pub fn set(&mut self, key: impl Into<u16>, down: bool) {
        let key = key.into();
        if let Some(word) = self.bits.get_mut(usize::from(key / 64)) {
            *word = *word & !(1 << (key % 64)) | u64::from(down) << (key % 64);
        }
    }

    pub fn add(&mut self, keys: &[u8]) {
        keys.iter().for_each(|&key| self.set(key, true));
    }

    /// The keys that are in one set but not in the other.
    pub fn differences(self, other: Self) -> impl Iterator<Item = u16> {
        let range = if self == other { 0..0 } else { 0..Self::CAPACITY };
        range.filter(move |&key| self.contains(key) != other.contains(key))
    }
}

/// Pad buttons, a bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Buttons(pub u16);

impl Buttons {
    pub fn has_any(self, buttons: &[Button]) -> bool {
        buttons.iter().any(|&button| self.has(button))
    }

    pub fn has(self, button: Button) -> bool {
        self.0 >> button as u16 & 1 != 0
    }
}

/// Turns held buttons into presses, with the directions repeating as keys do.
#[derive(Default)]
pub struct Presses {
    held: u16,
    frames: u8,
}
state_struct!(Presses { held, frames });

impl Presses {
    pub fn update(&mut self, held: Buttons) -> Buttons {
        const DIRECTIONS: u16 = 0xF << Button::Up as u16;
        const DELAY: u8 = 20;
        const INTERVAL: u8 = 5;
        let mut pressed = held.0 & !self.held;
        self.frames = if held.0 == self.held { self.frames.saturating_add(1) } else { 0 };
        if self.frames >= DELAY {
            self.frames = DELAY - INTERVAL;
            pressed |= held.0 & DIRECTIONS;
        }
        self.held = held.0;
        Buttons(pressed)
    }
}

#[derive(Default)]
pub struct Input {
    pub pad: Pad,
    pub overlay: Overlay,
    pub script: Script,
    /// They are saved only so that netplay's host can hand them to its guests.
    pub preferences: Preferences,
    pub profile: Profile,
    keys: Keys,
    /// What the machine has been told is down.
    down: KeySet,
}

impl Input {
    pub fn configure(&mut self, settings: &Settings, machine: &dyn Machine) {
        self.preferences = Preferences::of(settings);
        self.follow_preferences(machine);
    }

    pub fn follow_preferences(&mut self, machine: &dyn Machine) {
        self.keys.by_position = self.preferences.keys_by_position;
        self.pad.configure(&self.preferences, &self.profile, machine);
    }

    /// For a machine that has been switched off and on. What is held on the pad means nothing to it.
    pub fn restarted(&mut self) -> Self {
        let (script, profile, mut pad) = (self.script.restarted(), self.profile.clone(), std::mem::take(&mut self.pad));
        pad.forget_machine();
        Self { script, preferences: self.preferences, profile, pad, ..Self::default() }
    }

    /// The key that picked a menu's item is not also typed into what starts.
    pub fn ignore_held_keys(&mut self, host: &HostInput) {
        self.keys.ignore(host.keys);
    }

    /// Presses and releases the machine's keys for this frame. The first pad may be `busy` with the overlay.
    pub fn update(&mut self, host: &HostInput, busy: bool, machine: &mut dyn Machine) -> Reading {
        let layout = machine.layout();
        let mut down = self.keys.update(host, layout, &mut self.script);
        let reading = self.pad.update(host, self.script.buttons(), busy, machine, &mut down);
        for key in self.overlay.keyboard.held() {
            down.set(key, true);
        }
        self.script.update(layout, machine.ready_for_key(), &mut down);
        // Releases, then modifiers, then the keys that they modify.
        for turn in [(false, false), (false, true), (true, true), (true, false)] {
            for key in self.down.differences(down).filter_map(|key| u8::try_from(key).ok()) {
                if (down.contains(key), layout.modifiers.contains(&key)) == turn {
                    machine.key(key, turn.0);
                }
            }
        }
        self.down = down;
        reading
    }
}

impl State for Input {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"INPT", 2, |s| sync_fields!(self, s; pad, overlay, script, keys, down, preferences @ 2, profile @ 2));
    }
}
