//! What the player has set in the overlay for one game, and the text of the `.controls` file that keeps it.

use std::fmt::Write;

use arrayvec::ArrayVec;

use super::binding::Binding;
use super::pad::BUTTON_SETTINGS;
use super::sets::Set;
use crate::machine::keyboard::Layout;
use crate::machine::settings::{Setting, Settings};
use crate::session::options::{self, AUTOFIRE, FAST_FORWARD, GAME_SPEED, MOUSE_SPEED};
use crate::state::state_struct;

/// The buttons of both pads, the first pad's first.
pub const SLOTS: usize = 32;

/// The options that the overlay sets for each game.
pub const PACED: [&str; 6] = [
    crate::machine::pc::config::SPEED,
    crate::machine::fm7::config::SPEED,
    GAME_SPEED,
    AUTOFIRE,
    MOUSE_SPEED,
    FAST_FORWARD,
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    pub set: Set,
    /// Sorted by slot.
    buttons: ArrayVec<(u8, Binding), SLOTS>,
    /// For each of [`PACED`], the index of its value.
    pub paces: [Option<u8>; PACED.len()],
}
state_struct!(Profile { set, buttons, paces });

pub fn paced_setting(index: usize) -> Setting {
    options::all().into_iter().find(|setting| setting.key == PACED[index]).expect("each is an option")
}

/// `1 b` for the first pad's B.
fn slot_name(slot: usize) -> String {
    format!("{} {}", slot / 16 + 1, BUTTON_SETTINGS[slot % 16].name.to_lowercase())
}

impl Profile {
    pub fn button(&self, slot: usize) -> Option<&Binding> {
        self.buttons.iter().find(|button| usize::from(button.0) == slot).map(|button| &button.1)
    }

    /// With no binding, the button goes back to what the set or the machine gives it.
    pub fn bind(&mut self, slot: usize, binding: Option<Binding>) {
        self.buttons.retain(|button| usize::from(button.0) != slot);
        if let Some(binding) = binding
            && self.buttons.try_push((slot as u8, binding)).is_ok()
        {
            self.buttons.sort_by_key(|button| button.0);
        }
    }

    /// The options, with this game's own values in their places.
    pub fn over(&self, options: &Settings) -> Settings {
        let mut options = options.clone();
        for (key, value) in self.paced_values() {
            options.set(key, value);
        }
        options
    }

    fn paced_values(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        (0..PACED.len()).filter_map(|index| {
            let chosen = usize::from(self.paces[index]?);
            Some((PACED[index], paced_setting(index).values.get(chosen)?.0))
        })
    }

    pub fn spell(&self, layout: &Layout) -> String {
        let mut text = format!("set = {}\n", self.set.name().to_lowercase());
        for (slot, binding) in &self.buttons {
            writeln!(text, "pad {} = {}", slot_name(usize::from(*slot) % SLOTS), binding.spell(layout)).ok();
        }
        for (key, value) in self.paced_values() {
            writeln!(text, "{key} = {value}").ok();
        }
        text
    }

    /// Also returns the number of each line that was left out.
    pub fn parse(text: &str, layout: &Layout) -> (Self, Vec<usize>) {
        let (mut profile, mut bad_lines) = (Self::default(), Vec::new());
        for (number, line) in (1..).zip(text.to_lowercase().lines().map(str::trim)) {
            if !line.is_empty() && !line.starts_with('#') && profile.take(line, layout).is_none() {
                bad_lines.push(number);
            }
        }
        (profile, bad_lines)
    }

    fn take(&mut self, line: &str, layout: &Layout) -> Option<()> {
        let (key, value) = line.split_once('=')?;
        let value = value.trim();
        match key.split_whitespace().collect::<Vec<_>>()[..] {
            ["set"] => self.set = Set::ALL.into_iter().find(|set| set.name().eq_ignore_ascii_case(value))?,
            ["pad", pad, button] => {
                let slot = (0..SLOTS).find(|&slot| slot_name(slot) == format!("{pad} {button}"))?;
                self.bind(slot, Some(Binding::parse(value, layout).ok()?));
            }
            [key] => {
                let index = PACED.iter().position(|&known| known == key)?;
                self.paces[index] = Some(paced_setting(index).values.iter().position(|known| known.0 == value)? as u8);
            }
            _ => return None,
        }
        Some(())
    }
}
