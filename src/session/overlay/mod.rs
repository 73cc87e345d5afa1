//! The overlay that Select opens: its tabs, and how the pad and the pointer move about in it.
//!
//! Nothing is kept of what it shows. In each frame [`pages`] lays out a [`Page`] of items from the session as it is,
//! and that one page serves the pad, the pointer and the drawing. So all that a state needs is the tab and the cursor.

mod actions;
mod controls;
mod pages;

use arrayvec::ArrayVec;

use super::input::binding::{Acts, Chord};
use super::input::host::HostInput;
use super::input::onscreen::OnScreen;
use super::input::sets::Set;
use super::input::{Buttons, Presses};
use crate::content::asked;
use crate::machine::input::Button;
use crate::state::{state_enum, state_struct};

/// The overlay and the menus are drawn at this size on every machine.
pub const SIZE: (usize, usize) = (640, 480);
/// The mouse's arrow shows for this many frames after it has moved.
const ARROW_FRAMES: u8 = 180;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

impl Rect {
    pub const WHOLE: Self = Self::new(0, 0, SIZE.0, SIZE.1);

    pub const fn new(x: usize, y: usize, width: usize, height: usize) -> Self {
        Self { x, y, width, height }
    }

    pub fn contains(self, (x, y): (usize, usize)) -> bool {
        (self.x..self.x + self.width).contains(&x) && (self.y..self.y + self.height).contains(&y)
    }

    pub fn inset(self, by: usize) -> Self {
        Self::new(self.x + by, self.y + by, self.width.saturating_sub(2 * by), self.height.saturating_sub(2 * by))
    }

    /// The part from `start` to `end` of `whole` equal columns.
    pub fn columns(self, start: usize, end: usize, whole: usize) -> Self {
        let [left, right] = [start, end].map(|edge| self.width * edge / whole);
        Self { x: self.x + left, width: right - left, ..self }
    }
}

/// The mouse or a finger.
#[derive(Default)]
pub struct Pointer {
    place: [i16; 2],
    arrow_frames: u8,
}
state_struct!(Pointer { place, arrow_frames });

impl Pointer {
    pub fn resting(host: &HostInput) -> Self {
        Self { place: host.pointer, arrow_frames: 0 }
    }

    /// Returns whether it has moved.
    pub fn follow(&mut self, host: &HostInput) -> bool {
        let has_moved = std::mem::replace(&mut self.place, host.pointer) != host.pointer;
        self.arrow_frames = if has_moved { ARROW_FRAMES } else { self.arrow_frames.saturating_sub(1) };
        has_moved
    }

    pub fn point(&self) -> (usize, usize) {
        let [x, y] = self.place.map(|axis| usize::from(axis.abs_diff(i16::MIN)));
        ((x * SIZE.0) >> 16, (y * SIZE.1) >> 16)
    }

    pub fn arrow(&self) -> Option<(usize, usize)> {
        (self.arrow_frames > 0).then(|| self.point())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Keyboard,
    Controls,
    Media,
    Programs,
    Speed,
}
state_enum!(Tab { 0 => Keyboard, 1 => Controls, 2 => Media, 3 => Programs, 4 => Speed });

impl Tab {
    const ALL: [Self; 5] = [Self::Keyboard, Self::Controls, Self::Media, Self::Programs, Self::Speed];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Step {
    #[default]
    Browsing,
    /// The next button that is pressed is the one to change.
    Listening,
    /// What the button in this slot is to do.
    Picking(u8),
    /// The item under the cursor would end the game, and must be pressed again.
    Confirming,
}
state_enum!(Step { 0 => Browsing, 1 => Listening, 2 => Picking(slot), 3 => Confirming });

/// What an item does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Act {
    Show(Tab),
    /// Leaves the step, or else the overlay.
    Back,
    Key(u8),
    ShowPad(u8),
    UseSet(Set),
    Listen,
    Change(u8),
    /// Gives the button that is being changed these acts, these keys, or its default.
    Give(Acts),
    GiveKeys(Chord),
    GiveDefault,
    ToggleAutofire,
    Insert(usize),
    Eject,
    RewindTape,
    TurnPage(isize),
    Run(String),
    Restart,
    /// Steps one of the options that each game keeps for itself.
    Pace(usize, isize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// A label in the middle.
    Plain,
    /// The same in a darker colour: named keys, the keypad and the tabs.
    Dark,
    /// A label at the left, and a detail after it.
    Line,
}

pub struct Item {
    pub place: Rect,
    pub label: String,
    pub detail: String,
    pub look: Look,
    /// It is the current choice, or a key that is down.
    pub is_on: bool,
    pub act: Act,
}

impl Item {
    fn new(place: Rect, label: impl Into<String>, act: Act) -> Self {
        Self { place, label: label.into(), detail: String::new(), look: Look::Plain, is_on: false, act }
    }

    fn on(self, is_on: bool) -> Self {
        Self { is_on, ..self }
    }

    fn line(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), look: Look::Line, ..self }
    }
}

#[derive(Default)]
pub struct Page {
    /// What the overlay covers.
    pub panel: Rect,
    /// The items that the cursor can reach. No row is empty.
    pub rows: Vec<Vec<Item>>,
    /// The tabs, which only the pointer reaches.
    pub bar: Vec<Item>,
    pub notes: Vec<(Rect, String)>,
    /// What the buttons do, in two short lines.
    pub help: (Rect, [&'static str; 2]),
}

impl Page {
    pub fn items(&self) -> impl Iterator<Item = ((u8, u8), &Item)> {
        (0..).zip(&self.rows).flat_map(|(row, items)| (0..).zip(items).map(move |(column, item)| ((row, column), item)))
    }

    fn at(&self, (row, column): (u8, u8)) -> Option<&Item> {
        self.rows.get(usize::from(row))?.get(usize::from(column))
    }
}

#[derive(Default)]
pub struct Overlay {
    pub shown: bool,
    /// A row, and a place in it.
    pub cursor: (u8, u8),
    at_top: bool,
    presses: Presses,
    touching: bool,
    pub keyboard: OnScreen,
    tab: Tab,
    step: Step,
    pub pointer: Pointer,
    second_held: u16,
    /// The pad whose buttons are listed, and the page of a long list.
    pad: u8,
    page: u16,
    /// The modifiers and the autofire that go with the key that is picked next.
    chord: Chord,
    autofire: bool,
    /// The characters that the game looks for.
    asked: ArrayVec<u8, { asked::MOST }>,
}
state_struct!(Overlay {
    shown, cursor, at_top, presses, touching, keyboard, tab @ 2, step @ 2, pointer @ 2, second_held @ 2, pad @ 2,
    page @ 2, chord @ 2, autofire @ 2, asked @ 2
});

impl Overlay {
    /// The game stands still behind the tabs that hide it.
    pub fn pauses(&self) -> bool {
        self.shown && !matches!(self.tab, Tab::Keyboard | Tab::Speed)
    }

    /// Moves to the next item in the row, or to the nearest in the next row.
    fn steer(&mut self, page: &Page, presses: Buttons) {
        let step = |back, forth| isize::from(presses.has(forth)) - isize::from(presses.has(back));
        let (across, down) = (step(Button::Left, Button::Right), step(Button::Up, Button::Down));
        let wrapped = |index: u8, step: isize, count: usize| (isize::from(index) + step).rem_euclid(count as isize);
        let Some(here) = page.at(self.cursor) else {
            self.cursor = (0, 0);
            return;
        };
        if down == 0 {
            self.cursor.1 = wrapped(self.cursor.1, across, page.rows[usize::from(self.cursor.0)].len()) as u8;
            return;
        }
        let row = wrapped(self.cursor.0, down, page.rows.len()) as u8;
        let middle = here.place.x + here.place.width / 2;
        let distance = |place: Rect| middle.abs_diff(middle.clamp(place.x, place.x + place.width));
        let nearest = page.items().filter(|(index, _)| index.0 == row).min_by_key(|(_, item)| distance(item.place));
        self.cursor = nearest.map_or(self.cursor, |(index, _)| index);
    }

    /// Moves the cursor to what the pointer is on. Returns what was touched or clicked.
    fn point(&mut self, page: &Page, host: &HostInput) -> Option<Act> {
        let has_moved = self.pointer.follow(host);
        let is_touched = !std::mem::replace(&mut self.touching, host.is_touching) && host.is_touching;
        let point = self.pointer.point();
        let under = page.items().find(|(_, item)| item.place.contains(point));
        if let Some((index, _)) = under.filter(|_| has_moved || is_touched) {
            self.cursor = index;
        }
        let item = under.map(|(_, item)| item).or(page.bar.iter().find(|item| item.place.contains(point)));
        item.filter(|_| is_touched).map(|item| item.act.clone())
    }
}
