//! How the overlay's pages, the menus, the wheel of commands and the drive lamp look.

use super::canvas::{Canvas, Face};
use crate::session::input::roguelike::Wheel;
use crate::session::menu::{Menu, VISIBLE_ROWS};
use crate::session::overlay::{Item, Look, Page, Rect, SIZE};

pub const BACKGROUND: u32 = 0x121828;
const ITEM: u32 = 0x3A4766;
const DARK_ITEM: u32 = 0x252F48;
const CURSOR: u32 = 0xF4B63C;
const ON: u32 = 0x24875A;
const TEXT: u32 = 0xF4F4F4;
const FAINT_TEXT: u32 = 0xA4B4D4;

/// Between the edge of a line and its text.
const PADDING: usize = 8;
pub const PREVIEW: Rect = Rect::new(232, 76, 384, 288);

/// The face in which a label is whole.
pub fn face_for(label: &str, room: usize) -> Face {
    if Face::Text.width(label) <= room { Face::Text } else { Face::Condensed }
}

/// The end of a long path is the part that tells.
fn ending(text: &str, room: usize) -> &str {
    let mut width = 0;
    for (at, character) in text.char_indices().rev() {
        width += Face::Text.width(&text[at..at + character.len_utf8()]);
        if width > room {
            return &text[at + character.len_utf8()..];
        }
    }
    text
}

impl Canvas {
    pub fn draw_page(&mut self, page: &Page, cursor: (u8, u8)) {
        self.tint(page.panel, BACKGROUND);
        for (index, item) in page.items() {
            self.draw_item(item, index == cursor);
        }
        for item in &page.bar {
            self.draw_item(item, false);
        }
        for (place, note) in &page.notes {
            self.text(*place, note, Face::Text, FAINT_TEXT);
        }
        let (place, lines) = page.help;
        for (index, line) in lines.into_iter().enumerate() {
            self.text(Rect { y: place.y + 2 + 9 * index, height: 8, ..place }, line, Face::Small, FAINT_TEXT);
        }
    }

    fn draw_item(&mut self, item: &Item, has_cursor: bool) {
        let place = item.place.inset(1);
        let (colour, ink) = match (has_cursor, item.is_on) {
            (_, true) => (ON, TEXT),
            (true, false) => (CURSOR, BACKGROUND),
            (false, false) => (if item.look == Look::Plain { ITEM } else { DARK_ITEM }, TEXT),
        };
        self.rounded(place, if has_cursor { CURSOR } else { colour });
        self.fill(place.inset(2), colour);
        if item.look != Look::Line {
            return self.centre(place, &item.label, ink);
        }
        let inner = Rect { x: place.x + PADDING, width: place.width - 2 * PADDING, ..place };
        let label = ending(&item.label, inner.width - Face::Text.width(&item.detail).min(inner.width / 2));
        self.text(inner, label, Face::Text, ink);
        let room = inner.width.saturating_sub(Face::Text.width(label) + PADDING);
        let face = face_for(&item.detail, room);
        let width = face.width(&item.detail).min(room);
        let detail_ink = if has_cursor || item.is_on { ink } else { FAINT_TEXT };
        self.text(Rect { x: inner.x + inner.width - width, width, ..inner }, &item.detail, face, detail_ink);
    }

    fn centre(&mut self, place: Rect, label: &str, ink: u32) {
        let face = face_for(label, place.width);
        let width = face.width(label).min(place.width);
        self.text(Rect { x: place.x + (place.width - width) / 2, width, ..place }, label, face, ink);
    }

    pub fn draw_menu(&mut self, menu: &Menu) {
        self.clear(SIZE, BACKGROUND);
        self.text(Rect::new(24, 24, 592, 32), &menu.title, Face::Title, CURSOR);
        for (index, place) in menu.places() {
            let (colour, ink) = if index == menu.cursor { (CURSOR, BACKGROUND) } else { (DARK_ITEM, TEXT) };
            self.rounded(place.inset(1), colour);
            let inner = Rect { x: place.x + PADDING, width: place.width - 2 * PADDING, ..place };
            self.text(inner, ending(&menu.items[index], inner.width), Face::Text, ink);
        }
        let help = match menu.countdown {
            Some(_) => "Starting your last choice. Move to pick another.",
            None if menu.items.len() > VISIBLE_ROWS => "B or Return starts. Left and right turn pages.",
            None => "B or Return starts. In a game, Select opens the keyboard and controls.",
        };
        self.text(Rect::new(24, 448, 592, 16), help, Face::Text, FAINT_TEXT);
    }

    /// Under the start screen's picture.
    pub fn draw_about(&mut self, [machine, about]: [&str; 2]) {
        let line = |index: usize| Rect { y: PREVIEW.y + PREVIEW.height + 8 + 20 * index, height: 16, ..PREVIEW };
        self.text(line(0), machine, Face::Text, CURSOR);
        let mut spaces = about.match_indices(' ').map(|(at, _)| at).chain([about.len()]);
        let end = spaces.rfind(|&end| Face::Text.width(&about[..end]) <= PREVIEW.width).unwrap_or(0);
        self.text(line(1), &about[..end], Face::Text, TEXT);
        self.text(line(2), about[end..].trim_start(), Face::Text, TEXT);
    }

    pub fn draw_wheel(&mut self, wheel: &Wheel, picked: Option<usize>) {
        const SPOKES: [(isize, isize); 8] =
            [(0, -88), (88, -46), (124, 0), (88, 46), (0, 88), (-88, 46), (-124, 0), (-88, -46)];
        for (index, (&(key, name), (x, y))) in wheel.iter().zip(SPOKES).enumerate() {
            let place =
                Rect::new((SIZE.0 / 2 - 52).wrapping_add_signed(x), (SIZE.1 / 2 - 16).wrapping_add_signed(y), 104, 32);
            let (colour, ink) = if picked == Some(index) { (CURSOR, BACKGROUND) } else { (ITEM, TEXT) };
            self.rounded(place, BACKGROUND);
            self.rounded(place.inset(2), colour);
            self.centre(place, format!("{key} {name}").trim_end(), ink);
        }
    }

    pub fn draw_arrow(&mut self, (x, y): (usize, usize)) {
        for row in 0..12 {
            let width = if row < 9 { row + 1 } else { 3 * (12 - row) - 1 };
            self.fill(Rect::new(x, y + row, width + 1, 2), BACKGROUND);
            self.fill(Rect::new(x + 1, y + row, width - 1, 1), TEXT);
        }
    }

    pub fn draw_lamp(&mut self, word: &str) {
        let face = if self.height > 320 { Face::Text } else { Face::Small };
        let (width, height) = (face.width(word) + 3, face.height() + 3);
        let place =
            Rect::new(self.width.saturating_sub(width + 2), self.height.saturating_sub(height + 2), width, height);
        self.fill(place, 0x30A060);
        self.text(Rect { x: place.x + 2, y: place.y + 1, ..place }, word, face, 0xF0F0F0);
    }
}
