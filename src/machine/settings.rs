//! Core options as the frontend has them: keys and values. Each machine's `config.rs` reads its own into typed form.

use std::collections::{BTreeMap, BTreeSet};

/// The value that leaves a choice to detection, and failing that to the machine.
pub const AUTO: &str = "auto";

pub const MACHINE: &str = "quartet_machine";
pub const FIRMWARE: &str = "quartet_firmware";
pub const REGION: &str = "quartet_region";

/// A core option.
#[derive(Clone, Copy)]
pub struct Setting {
    pub key: &'static str,
    pub name: &'static str,
    /// A sentence or two, shown by the frontend and in docs/options.md.
    pub about: &'static str,
    /// Each value with its label. The first is the default.
    pub values: &'static [(&'static str, &'static str)],
    /// Whether a change waits for the next restart of the game.
    pub needs_restart: bool,
}

/// The values of options, from the frontend or from a line of the player's table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    values: BTreeMap<String, String>,
    /// The keys that the player has left as they were.
    untouched: BTreeSet<String>,
}

impl Settings {
    /// A key that was never set is [`AUTO`].
    pub fn get(&self, key: &str) -> &str {
        self.values.get(key).map_or(AUTO, String::as_str)
    }

    pub fn enabled(&self, key: &str) -> bool {
        self.get(key) == "enabled"
    }

    /// What the option's value stands for, if it is one of `values`.
    pub fn choice<T: Copy>(&self, key: &str, values: &[(&str, T)]) -> Option<T> {
        values.iter().find(|(value, _)| *value == self.get(key)).map(|&(_, meaning)| meaning)
    }

    /// Whether the region option asks for 50 Hz.
    pub fn is_pal(&self) -> Option<bool> {
        self.choice(REGION, &[("pal", true), ("ntsc", false)])
    }

    pub fn set(&mut self, key: &str, value: &str) {
        self.values.insert(key.into(), value.into());
        self.untouched.remove(key);
    }

    /// For an option that has its first value, which overrules nothing.
    pub fn set_default(&mut self, key: &str, value: &str) {
        self.set(key, value);
        self.untouched.insert(key.into());
    }

    /// These settings, overruled by each of `stronger` that is neither [`AUTO`] nor a default.
    pub fn under(&self, stronger: &Self) -> Self {
        let mut merged = self.clone();
        for (key, value) in stronger.values.iter().filter(|(_, value)| *value != AUTO) {
            if !stronger.untouched.contains(key) {
                merged.set(key, value);
            } else if !merged.values.contains_key(key) {
                merged.set_default(key, value);
            }
        }
        merged
    }
}

impl<'a> FromIterator<(&'a str, &'a str)> for Settings {
    fn from_iter<I: IntoIterator<Item = (&'a str, &'a str)>>(pairs: I) -> Self {
        let mut settings = Self::default();
        for (key, value) in pairs {
            settings.set(key, value);
        }
        settings
    }
}
