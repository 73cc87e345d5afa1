//! What a pad button does, and the words for that in options and in a game's `.controls` file.

use arrayvec::ArrayVec;
use bitflags::bitflags;

use crate::machine::input::{Action, Joystick, MouseButtons};
use crate::machine::keyboard::{Layout, host_key};
use crate::state::{state_flags, state_struct};

bitflags! {
    /// All but the keys. Each group of four directions is in the order up, down, left, right.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Acts: u32 {
        const JOYSTICK = 0x3F;
        const CLICKS = 7 << 6;
        const OVERLAY = 1 << 9;
        const NEXT_MEDIUM = 1 << 10;
        const REWIND_TAPE = 1 << 11;
        const POINTER = 15 << 12;
        const WALK = 15 << 16;
        const WHEELS = 7 << 20;
        const AUTOFIRE = 1 << 23;
        /// The key would stop a BASIC program, so only machine code gets it.
        const GUARDED = 1 << 24;
    }
}
state_flags!(Acts);

/// The value and the label of each bit of [`Acts`].
pub const WORDS: [(&str, &str); 24] = [
    ("joystick_up", "Joystick up"),
    ("joystick_down", "Joystick down"),
    ("joystick_left", "Joystick left"),
    ("joystick_right", "Joystick right"),
    ("fire_1", "Fire 1"),
    ("fire_2", "Fire 2"),
    ("mouse_left", "Left click"),
    ("mouse_right", "Right click"),
    ("mouse_middle", "Middle click"),
    ("keyboard", "Overlay"),
    ("next_disk", "Next disk or tape"),
    ("rewind_tape", "Rewind tape"),
    ("pointer_up", "Mouse up"),
    ("pointer_down", "Mouse down"),
    ("pointer_left", "Mouse left"),
    ("pointer_right", "Mouse right"),
    ("walk_up", "Walk up"),
    ("walk_down", "Walk down"),
    ("walk_left", "Walk left"),
    ("walk_right", "Walk right"),
    ("wheel_1", "Wheel of things"),
    ("wheel_2", "Wheel of deeds"),
    ("wheel_3", "Wheel of letters"),
    ("autofire", "Autofire"),
];

/// `(value, label)`. A key's value is `key_` and its name. Punctuation is spelt out, since frontends keep values in
/// configuration files, and its label is its name.
macro_rules! assignments {
    ($($word:literal)*; $($key:literal)*; $($spelt:literal $mark:literal)*) => {
        &[
            ("auto", "The machine's default"),
            ("none", "Nothing"),
            $(WORDS[$word],)*
            $((concat!("key_", $key), concat!("Key ", $key)),)*
            $((concat!("key_", $spelt), concat!("Key ", $mark)),)*
        ]
    };
}

/// What the options offer for a button.
pub const ASSIGNMENTS: &[(&str, &str)] = assignments!(
    0 1 2 3 4 5 6 7 8 9 10 11;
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

/// The host keys in whose places the machines have BREAK and STOP.
const STOPPING_KEYS: [&str; 2] = ["pause", "escape"];

impl Acts {
    /// The one that [`WORDS`] has at this index.
    pub fn of_word(index: usize) -> Self {
        Self::from_bits_retain(1 << index)
    }

    /// The bits of one group, from bit 0.
    pub fn part(self, group: Self) -> u8 {
        ((self & group).bits() >> group.bits().trailing_zeros()) as u8
    }

    pub fn joystick(self) -> Joystick {
        Joystick::from_bits_truncate(self.part(Self::JOYSTICK))
    }

    pub fn clicks(self) -> MouseButtons {
        MouseButtons::from_bits_truncate(self.part(Self::CLICKS))
    }

    fn words(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        (0..WORDS.len()).filter(move |&index| self.contains(Self::of_word(index))).map(|index| WORDS[index])
    }
}

/// The machine's keys that are held together, modifiers first.
pub type Chord = ArrayVec<u8, 4>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Binding {
    pub acts: Acts,
    pub keys: Chord,
}
state_struct!(Binding { acts, keys });

impl Binding {
    pub fn of_acts(acts: Acts) -> Self {
        Self { acts, keys: Chord::new() }
    }

    /// One of a machine's defaults.
    pub fn of_default(action: Action, layout: &Layout) -> Self {
        let mut acts = Acts::from_bits_retain(u32::from(action.joystick.bits()) | u32::from(action.mouse.bits()) << 6);
        acts.set(Acts::GUARDED, action.key.is_some_and(|name| STOPPING_KEYS.contains(&name)));
        let keys = action.key.and_then(host_key).map_or(&[][..], |key| layout.keys_at(key));
        Self { acts, keys: keys.iter().copied().collect() }
    }

    /// From words with spaces between. The error is the first word that means nothing.
    pub fn parse<'a>(text: &'a str, layout: &Layout) -> Result<Self, &'a str> {
        let mut binding = Self::default();
        for word in text.split_whitespace().filter(|&word| word != "none") {
            if let Some(index) = WORDS.iter().position(|known| known.0 == word) {
                binding.acts |= Acts::of_word(index);
                continue;
            }
            let name = match ASSIGNMENTS.iter().find(|known| known.0 == word) {
                Some((_, label)) => label.strip_prefix("Key "),
                None => word.strip_prefix("key_"),
            };
            for &key in layout.keys_at(name.and_then(host_key).ok_or(word)?) {
                binding.keys.try_push(key).map_err(|_| word)?;
            }
        }
        Ok(binding)
    }

    pub fn spell(&self, layout: &Layout) -> String {
        let mut words: Vec<String> = self.acts.words().map(|(value, _)| value.into()).collect();
        for cap in self.keys.iter().filter_map(|&key| layout.cap(key)) {
            words.extend(cap.host.split(' ').next().map(|name| format!("key_{name}")));
        }
        if words.is_empty() { "none".into() } else { words.join(" ") }
    }

    /// For the player. It is empty if the button does nothing.
    pub fn describe(&self, layout: &Layout) -> String {
        let mut parts: Vec<String> = (self.acts - Acts::AUTOFIRE).words().map(|(_, label)| label.into()).collect();
        let keys: Vec<_> = self.keys.iter().filter_map(|&key| layout.cap(key)).map(|cap| cap.name()).collect();
        if !keys.is_empty() {
            parts.push(keys.join("+"));
        }
        parts.join(" / ") + if self.acts.contains(Acts::AUTOFIRE) { ", autofire" } else { "" }
    }
}
