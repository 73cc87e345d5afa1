//! The keys that the overlay's keyboard holds.
//!
//! A modifier stays down for the next key; pressed again it stays down for good, and a third press lets it go.

use arrayvec::ArrayVec;

use super::KeySet;
use crate::machine::keyboard::Layout;
use crate::state::state_struct;

/// Even the shortest tap lasts long enough to be scanned.
const SHORTEST_FRAMES: u8 = 4;

#[derive(Default)]
pub struct OnScreen {
    /// The modifiers that are down, and whether each stays down.
    sticky: ArrayVec<(u8, bool), 8>,
    /// The locking keys that have been pressed an odd number of times.
    locks: KeySet,
    /// The key that is down, and for how many frames.
    pressed: Option<(u8, u8)>,
}
state_struct!(OnScreen { sticky, locks, pressed });

impl OnScreen {
    pub fn release_modifiers(&mut self) {
        self.sticky.clear();
    }

    pub fn is_down(&self, key: u8) -> bool {
        self.held().any(|held| held == key) || self.locks.contains(key)
    }

    pub fn held(&self) -> impl Iterator<Item = u8> {
        self.sticky.iter().map(|sticky| sticky.0).chain(self.pressed.map(|pressed| pressed.0))
    }

    /// The layer that the keys now type in.
    pub fn layer(&self, layout: &Layout) -> usize {
        layout.layer(&self.held().collect::<Vec<_>>(), |lock| self.locks.contains(lock))
    }

    /// A key stays down while the button or the finger that pressed it does.
    pub fn age(&mut self, is_held: bool) {
        if let Some((key, frames)) = self.pressed {
            let stays = frames < SHORTEST_FRAMES || is_held;
            self.pressed = stays.then_some((key, frames.saturating_add(1)));
            self.sticky.retain(|&mut (_, for_good)| stays || for_good);
        }
    }

    pub fn press(&mut self, key: u8, layout: &Layout) {
        if layout.layers.iter().any(|layer| layer.lock == Some(key)) {
            self.locks.set(key, !self.locks.contains(key));
        } else if layout.modifiers.contains(&key) {
            match self.sticky.iter().position(|sticky| sticky.0 == key) {
                None => drop(self.sticky.try_push((key, false))),
                Some(index) if self.sticky[index].1 => drop(self.sticky.remove(index)),
                Some(index) => self.sticky[index].1 = true,
            }
            return;
        }
        self.pressed = Some((key, 1));
    }
}
