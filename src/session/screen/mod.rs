//! What the player sees: the machine's picture, cropped if wished, under the drive lamp and the overlay. With neither
//! showing, the machine's own pixels go to the frontend uncopied.

mod canvas;
mod widgets;

use std::collections::HashMap;

use super::input::Input;
use super::menu::Menu;
use super::options::{BORDER, INDICATOR};
use super::overlay::{Page, Rect, SIZE};
use crate::machine::settings::Settings;
use crate::machine::{Machine, Picture};
use crate::media::Kind;
use crate::state::{State, Stream, sync_fields};
use canvas::Canvas;
#[cfg(test)]
pub use widgets::face_for;
use widgets::{BACKGROUND, PREVIEW};

const LAMP_FRAMES: u8 = 15;

#[derive(Default)]
pub struct Screen {
    canvas: Canvas,
    /// The start screen's pictures, by item.
    previews: HashMap<usize, Canvas>,
    cropped: bool,
    lamp_wanted: bool,
    lamp_frames: u8,
    lamp_is_tape: bool,
}

fn without_border(mut picture: Picture) -> Picture {
    let [left, top, right, bottom] = picture.border;
    picture.pixels = &picture.pixels[top * picture.pitch + left..];
    picture.width -= left + right;
    picture.height -= top + bottom;
    picture
}

impl Screen {
    pub fn configure(&mut self, settings: &Settings) {
        self.cropped = settings.get(BORDER) == "cropped";
        self.lamp_wanted = settings.enabled(INDICATOR);
    }

    pub fn end_frame(&mut self, activity: Option<Kind>) {
        self.lamp_frames = self.lamp_frames.saturating_sub(1);
        if let Some(kind) = activity {
            (self.lamp_frames, self.lamp_is_tape) = (LAMP_FRAMES, kind == Kind::Tape);
        }
    }

    /// `page` is the overlay's, if that shows.
    pub fn show<'a>(&'a mut self, machine: &'a dyn Machine, input: &Input, page: Option<Page>) -> Picture<'a> {
        let picture = if self.cropped { without_border(machine.picture()) } else { machine.picture() };
        let (canvas, wheel) = (&mut self.canvas, input.pad.compass.wheel());
        let has_lamp = self.lamp_wanted && self.lamp_frames > 0;
        match &page {
            // A machine that stands still has no picture after a state was loaded.
            Some(page) if page.panel == Rect::WHOLE => {
                canvas.clear(SIZE, BACKGROUND);
                canvas.take_shape_of(&picture);
            }
            None if wheel.is_none() && !has_lamp => return picture,
            None if wheel.is_none() => canvas.copy(&picture),
            _ => canvas.scale(&picture, SIZE),
        }
        if let Some(page) = page {
            canvas.draw_page(&page, input.overlay.cursor);
            input.overlay.pointer.arrow().into_iter().for_each(|point| canvas.draw_arrow(point));
        } else if let Some((wheel, picked)) = wheel {
            canvas.draw_wheel(wheel, picked);
        } else {
            canvas.draw_lamp(if self.lamp_is_tape { "TAPE" } else { "DISK" });
        }
        canvas.picture()
    }

    pub fn show_menu(&mut self, menu: &Menu) -> Picture<'_> {
        self.canvas.draw_menu(menu);
        self.finish_menu(menu)
    }

    pub fn show_start_screen(&mut self, menu: &Menu, about: [&str; 2]) -> Picture<'_> {
        self.canvas.draw_menu(menu);
        if let Some(preview) = self.previews.get(&menu.cursor) {
            self.canvas.paste(&preview.picture(), (PREVIEW.x, PREVIEW.y));
        }
        self.canvas.draw_about(about);
        self.finish_menu(menu)
    }

    fn finish_menu(&mut self, menu: &Menu) -> Picture<'_> {
        if let Some(point) = menu.pointer.as_ref().and_then(|pointer| pointer.arrow()) {
            self.canvas.draw_arrow(point);
        }
        self.canvas.picture()
    }

    pub fn has_preview(&self, item: usize) -> bool {
        self.previews.contains_key(&item)
    }

    pub fn keep_preview(&mut self, item: usize, picture: &Picture) {
        self.previews.entry(item).or_default().scale(picture, (PREVIEW.width, PREVIEW.height));
    }
}

impl State for Screen {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"SCRN", 1, |s| {
            sync_fields!(self, s; lamp_frames, lamp_is_tape; skip: canvas, previews, cropped, lamp_wanted);
        });
    }
}
