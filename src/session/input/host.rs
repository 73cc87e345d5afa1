//! One frame of the player's input, and the sorting out of how frontends report keys.

use arrayvec::ArrayVec;

use super::{Buttons, KeySet};
use crate::machine::input::{Button, MouseButtons};
use crate::machine::keyboard::host_key;

/// RetroArch's default keys for the first pad.
const PAD_KEYS: [(&str, Button); 12] = [
    ("z", Button::B),
    ("a", Button::Y),
    ("rshift", Button::Select),
    ("return", Button::Start),
    ("up", Button::Up),
    ("down", Button::Down),
    ("left", Button::Left),
    ("right", Button::Right),
    ("x", Button::A),
    ("s", Button::X),
    ("q", Button::L),
    ("w", Button::R),
];

/// The keys that steer a menu.
const MENU_KEYS: [(&str, Button); 10] = [
    ("up", Button::Up),
    ("down", Button::Down),
    ("left", Button::Left),
    ("right", Button::Right),
    ("pageup", Button::Left),
    ("pagedown", Button::Right),
    ("return", Button::B),
    ("kpenter", Button::B),
    ("space", Button::B),
    ("tab", Button::R),
];

pub type KeyEvents = ArrayVec<KeyEvent, 128>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KeyEvent {
    /// A libretro key code; 0 for a character that came without a key.
    pub key: u16,
    pub down: bool,
    pub character: Option<char>,
}
crate::state::state_struct!(KeyEvent { key, down, character });

#[derive(Clone, Default)]
pub struct HostInput {
    pub pads: [Buttons; 2],
    /// Each pad's left and right stick.
    pub sticks: [[[i16; 2]; 2]; 2],
    pub mouse_motion: [i16; 2],
    pub mouse_buttons: MouseButtons,
    /// Where the mouse or the last touch is, from -32767 to 32767 across the picture.
    pub pointer: [i16; 2],
    pub is_touching: bool,
    /// Since the last frame, in order.
    pub key_events: KeyEvents,
    /// What is down after them.
    pub keys: KeySet,
    /// A key was pressed that netplay does not carry.
    pub typed_in_vain: bool,
}

impl HostInput {
    /// The pad's buttons, with those that the keyboard stands in for in a menu.
    pub fn with_menu_keys(&self, mut buttons: Buttons) -> Buttons {
        for (name, button) in MENU_KEYS {
            let key = host_key(name).unwrap_or(0);
            if self.keys.contains(key) || self.key_events.iter().any(|event| event.down && event.key == key) {
                buttons.0 |= 1 << button as u16;
            }
        }
        buttons
    }
}

/// Decides which keys count, so that none acts both as a key and as a pad button.
///
/// The keyboard callback is the authority: it has the characters, and the frontend keeps keys that are bound to the
/// pad or to hotkeys out of it. Polling stands in where the callback never speaks, and catches lost releases.
#[derive(Default)]
pub struct KeyFilter {
    down: KeySet,
    polled: KeySet,
    pad: u16,
    /// Buttons that are only the echo of a key.
    echoes: u16,
    callback_heard: bool,
    /// Some key has come with another character than its own, so the frontend knows about layouts and Shift.
    knows_characters: bool,
    /// Polling saw a key go down that the callback did not report.
    pub missed: bool,
}

impl KeyFilter {
    /// Fills in `input`'s keys, and takes the echoes out of its first pad.
    pub fn apply(&mut self, reported: &[KeyEvent], polled: KeySet, input: &mut HostInput) {
        let new_buttons = input.pads[0].0 & !self.pad;
        self.pad = input.pads[0].0;
        self.callback_heard |= !reported.is_empty();
        input.key_events.clear();
        for &event in reported {
            let event = self.shifted(event);
            self.accept(event, &mut input.key_events);
        }
        for key in self.polled.differences(polled) {
            let event = KeyEvent { key, down: polled.contains(key), character: None };
            let unreported = event.down && !reported.iter().any(|other| other.key == key);
            self.missed |= unreported && new_buttons == 0;
            if !event.down || (unreported && !self.callback_heard && new_buttons == 0) {
                self.accept(event, &mut input.key_events);
            }
        }
        for event in input.key_events.iter().filter(|event| event.down) {
            let bound = PAD_KEYS.iter().find(|(name, _)| host_key(name) == Some(event.key));
            self.echoes |= bound.map_or(0, |&(_, button)| new_buttons & 1 << button as u16);
        }
        self.echoes &= self.pad;
        input.pads[0].0 &= !self.echoes;
        input.keys = self.down;
        self.polled = polled;
    }

    /// RetroArch's SDL driver reports a key's unshifted character, so Shift is applied here as on a US keyboard.
    fn shifted(&mut self, event: KeyEvent) -> KeyEvent {
        const PLAIN: &str = "`1234567890-=[]\\;',./";
        const SHIFTED: &str = "~!@#$%^&*()_+{}|:\"<>?";
        let Some(character) = event.character.filter(|c| !c.is_control() && event.key < 128) else { return event };
        self.knows_characters |= u32::from(character) != u32::from(event.key);
        let shift = ["lshift", "rshift"].into_iter().filter_map(host_key).any(|key| self.down.contains(key));
        if self.knows_characters || !shift {
            return event;
        }
        let symbol = PLAIN.find(character).and_then(|place| SHIFTED.chars().nth(place));
        KeyEvent { character: symbol.or(Some(character.to_ascii_uppercase())), ..event }
    }

    fn accept(&mut self, event: KeyEvent, events: &mut KeyEvents) {
        if event.key == 0 {
            match events.last_mut() {
                _ if !event.down || event.character.is_none() => {}
                // Windows sends the key and then its character.
                Some(last) if last.down && last.character.is_none() => last.character = event.character,
                // The host's own repeat of a key that is still held.
                _ if self.down.differences(KeySet::default()).any(|key| key < 128) => {}
                _ => [true, false].into_iter().for_each(|down| _ = events.try_push(KeyEvent { down, ..event })),
            }
        } else if self.down.contains(event.key) != event.down {
            self.down.set(event.key, event.down);
            events.try_push(event).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const X: u16 = b'x' as u16;
    const A: Buttons = Buttons(1 << Button::A as u16);

    /// Whether the key and the button count.
    fn press_x(reported: bool, pad: Buttons) -> (bool, bool) {
        let (mut polled, mut input) = (KeySet::default(), HostInput { pads: [pad, pad], ..HostInput::default() });
        polled.set(X, true);
        let events = [KeyEvent { key: X, down: true, character: Some('x') }];
        KeyFilter::default().apply(&events[..usize::from(reported)], polled, &mut input);
        (input.keys.contains(X), input.pads[0] == A)
    }

    #[test]
    fn a_key_acts_once_however_the_frontend_reports_it() {
        assert_eq!(press_x(true, Buttons(0)), (true, false), "with Game Focus");
        assert_eq!(press_x(false, A), (false, true), "without Game Focus");
        assert_eq!(press_x(true, A), (true, false), "a driver that sends both");
        assert_eq!(press_x(false, Buttons(0)), (true, false), "a frontend with no callback");
    }

    #[test]
    fn shift_is_applied_only_for_a_frontend_that_does_not() {
        let typed = |before: char| {
            let event = |key: u16, character| KeyEvent { key, down: true, character };
            let events = [event(X, Some(before)), event(304, None), event(b'2'.into(), Some('2'))];
            let mut input = HostInput::default();
            KeyFilter::default().apply(&events, KeySet::default(), &mut input);
            input.key_events[2].character
        };
        assert_eq!([typed('x'), typed('ч')], [Some('@'), Some('2')]);
    }

    #[test]
    fn a_character_that_follows_its_key_is_joined_to_it() {
        let mut input = HostInput::default();
        let key = KeyEvent { key: X, down: true, character: None };
        let character = KeyEvent { key: 0, down: true, character: Some('é') };
        KeyFilter::default().apply(&[key, character], KeySet::default(), &mut input);
        assert_eq!(input.key_events[..], [KeyEvent { character: Some('é'), ..key }]);
    }
}
