//! Walking in eight ways, and the wheels of commands, for games that take one key for each step.

use super::KeySet;
use super::binding::Acts;
use crate::machine::input::Joystick;
use crate::machine::keyboard::Layout;
use crate::state::state_struct;

/// No thumb closes two switches at once, so a direction waits this many frames for its other half.
const GATHERING_FRAMES: u8 = 4;
/// Long enough for any machine to scan a key.
const TAP_FRAMES: u8 = 4;

/// Clockwise from the top, each with the key that Rogue and its heirs walk by.
const WAYS: [(Joystick, char); 8] = [
    (Joystick::UP, 'k'),
    (Joystick::UP.union(Joystick::RIGHT), 'u'),
    (Joystick::RIGHT, 'l'),
    (Joystick::DOWN.union(Joystick::RIGHT), 'n'),
    (Joystick::DOWN, 'j'),
    (Joystick::DOWN.union(Joystick::LEFT), 'b'),
    (Joystick::LEFT, 'h'),
    (Joystick::UP.union(Joystick::LEFT), 'y'),
];

pub type Wheel = [(char, &'static str); 8];

#[rustfmt::skip]
const WHEELS: [Wheel; 3] = [
    [('e', "Eat"), ('q', "Quaff"), ('r', "Read"), ('w', "Wield"), ('d', "Drop"), ('W', "Wear"), ('T', "Take off"), ('P', "Put on")],
    [('<', "Go up"), ('t', "Throw"), ('z', "Zap"), ('.', "Rest"), ('>', "Go down"), (',', "Pick up"), ('R', "Remove"), ('*', "List")],
    [('a', ""), ('b', ""), ('c', ""), ('d', ""), ('e', ""), ('f', ""), ('g', ""), ('h', "")],
];

#[derive(Default)]
pub struct Compass {
    /// The switches that have been closed since the direction began, and for how many frames.
    way: Joystick,
    frames: u8,
    /// The wheel that shows, and the spoke that was picked.
    wheel: Option<(u8, Option<u8>)>,
    /// The character that a wheel is typing, and for how many more frames.
    tap: (char, u8),
}
state_struct!(Compass { way, frames, wheel, tap });

impl Compass {
    pub fn wheel(&self) -> Option<(&'static Wheel, Option<usize>)> {
        let (wheel, spoke) = self.wheel?;
        Some((WHEELS.get(usize::from(wheel))?, spoke.map(usize::from)))
    }

    /// `directions` are those of the pad itself, which turn a wheel whatever they do otherwise.
    pub fn update(&mut self, acts: Acts, directions: Joystick, layout: &Layout, keys: &mut KeySet) {
        let wheels = acts.part(Acts::WHEELS);
        if wheels != 0 {
            let picked = self.settle(directions).map(|spoke| spoke as u8);
            self.wheel = Some((wheels.trailing_zeros() as u8, picked.or(self.wheel.and_then(|wheel| wheel.1))));
        } else if let Some((wheel, spoke)) = self.wheel() {
            if let Some(spoke) = spoke.and_then(|spoke| wheel.get(spoke)) {
                self.tap = (spoke.0, TAP_FRAMES);
            }
            self.wheel = None;
            // A direction that is still held was for the wheel, and is no step.
            self.way = Joystick::all();
            self.frames = u8::MAX;
        } else if let Some(way) = self.settle(Joystick::from_bits_truncate(acts.part(Acts::WALK))) {
            hold(WAYS[way].1, layout, keys);
        }
        if self.tap.1 > 0 {
            self.tap.1 -= 1;
            hold(self.tap.0, layout, keys);
        }
    }

    /// The way that counts in this frame. Letting go of half of a diagonal is no new way.
    fn settle(&mut self, held: Joystick) -> Option<usize> {
        let has_had_its_time = self.frames >= GATHERING_FRAMES + TAP_FRAMES;
        if self.way.is_empty() || (has_had_its_time && (held.is_empty() || !self.way.contains(held))) {
            self.way = held;
            self.frames = 0;
        }
        self.frames = self.frames.saturating_add(1);
        if self.frames <= GATHERING_FRAMES {
            self.way |= held;
            return None;
        }
        WAYS.iter().position(|way| way.0 == self.way && (held == self.way || !has_had_its_time))
    }
}

fn hold(character: char, layout: &Layout, keys: &mut KeySet) {
    if let Some((key, layer)) = layout.stroke(character) {
        keys.add(layout.layers[layer].hold);
        keys.set(key, true);
    }
}
