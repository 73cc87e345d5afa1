//! A list to pick from before a machine starts: the programs of a disk or an archive, or what the start screen offers.

use super::input::host::HostInput;
use super::input::{Buttons, Presses};
use super::overlay::{Pointer, Rect};
use crate::machine::input::Button;
use crate::state::{State, Stream, sync_fields};

pub const VISIBLE_ROWS: usize = 14;
/// A remembered choice starts by itself after three seconds.
const COUNTDOWN_FRAMES: u16 = 180;

#[derive(Default)]
pub struct Menu {
    pub title: String,
    pub items: Vec<String>,
    /// The start screen's list leaves room for a picture.
    pub is_narrow: bool,
    pub cursor: usize,
    pub countdown: Option<u16>,
    presses: Presses,
    touching: bool,
    pub pointer: Option<Pointer>,
}

impl Menu {
    pub fn new(title: &str, items: Vec<String>, remembered: Option<String>) -> Self {
        let cursor = items.iter().position(|item| Some(item) == remembered.as_ref());
        let countdown = cursor.map(|_| COUNTDOWN_FRAMES);
        Self { title: title.into(), items, cursor: cursor.unwrap_or(0), countdown, ..Self::default() }
    }

    /// The items on the cursor's page, each with its place.
    pub fn places(&self) -> impl Iterator<Item = (usize, Rect)> {
        let (first, width) = (self.cursor - self.cursor % VISIBLE_ROWS, if self.is_narrow { 196 } else { 592 });
        (first..self.items.len())
            .zip(0..VISIBLE_ROWS)
            .map(move |(item, row)| (item, Rect::new(24, 76 + 26 * row, width, 26)))
    }

    /// Returns the item once it is picked.
    pub fn update(&mut self, pad: Buttons, host: &HostInput) -> Option<usize> {
        let presses = self.presses.update(host.with_menu_keys(pad));
        let (count, page) = (self.items.len().max(1), VISIBLE_ROWS);
        for (button, cursor) in [
            (Button::Up, (self.cursor + count - 1) % count),
            (Button::Down, (self.cursor + 1) % count),
            (Button::Left, self.cursor.saturating_sub(page)),
            (Button::Right, (self.cursor + page).min(count - 1)),
        ] {
            if presses.has(button) {
                self.cursor = cursor;
            }
        }
        let pointer = self.pointer.get_or_insert_with(|| Pointer::resting(host));
        let (has_moved, point) = (pointer.follow(host), pointer.point());
        let is_touched = !std::mem::replace(&mut self.touching, host.is_touching) && host.is_touching;
        let under = self.places().find(|(_, place)| place.contains(point)).filter(|_| has_moved || is_touched);
        if let Some((item, _)) = under {
            self.cursor = item;
        }
        self.countdown =
            self.countdown.filter(|_| presses.0 == 0 && under.is_none()).map(|left| left.saturating_sub(1));
        let is_picked = presses.has_any(&[Button::A, Button::B, Button::Start]) || (is_touched && under.is_some());
        (is_picked || self.countdown == Some(0)).then_some(self.cursor)
    }
}

impl State for Menu {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"MENU", 2, |s| {
            sync_fields!(self, s; cursor, countdown, presses, touching, pointer @ 2; skip: title, items, is_narrow);
        });
        // A later detection may list other programs than the one that wrote the state.
        self.cursor = self.cursor.min(self.items.len().saturating_sub(1));
    }
}
