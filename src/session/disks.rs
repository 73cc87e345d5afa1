//! Swapping disks and tapes, as libretro's disk control interface sees it: a tray that opens, and a numbered list.

use std::path::Path;

use super::{Session, name_of, open};
use crate::content::Wishes;
use crate::machine::report::Event;
use crate::machine::settings::MACHINE;
use crate::media::shelf::{Drive, Shelf};
use crate::media::{Kind, Medium, Refusal};

#[derive(Default)]
pub struct Tray {
    open: bool,
    /// What goes in when the tray closes. Past the end of the list it is no medium.
    selected: usize,
    /// What came out when it opened.
    ejected: Option<usize>,
}
crate::state::state_struct!(Tray { open, selected, ejected @ 2 });

impl Session {
    pub fn media(&mut self) -> &[Medium] {
        &self.rig.machine.shelf().removable
    }

    pub fn tray_is_open(&self) -> bool {
        self.tray.open
    }

    pub fn selected_medium(&mut self) -> usize {
        let shelf = self.rig.machine.shelf();
        if self.tray.open { self.tray.selected } else { shelf.leading_index().unwrap_or(shelf.removable.len()) }
    }

    /// By this the frontend knows a medium again when it asks for it to be the first.
    pub fn medium_path(&mut self, index: usize) -> Option<String> {
        let (path, count) = (self.path.as_ref()?.to_string_lossy().into_owned(), self.media().len());
        // RetroArch reports an error unless the first has a path, even when the game is a cartridge.
        if index == 0 && count <= 1 {
            return Some(path);
        }
        self.media().get(index).map(|medium| format!("{path}#{}", medium.label))
    }

    pub fn set_tray_open(&mut self, open: bool) {
        if open == self.tray.open {
            return;
        }
        if open {
            let (selected, shelf) = (self.selected_medium(), self.rig.machine.shelf());
            self.tray = Tray { open, selected, ejected: shelf.leading_index() };
            self.eject();
        } else {
            let Tray { selected, ejected, .. } = std::mem::take(&mut self.tray);
            // A disk stays in its drive when the player goes on to a tape.
            let kind_at = |session: &mut Self, index: usize| session.media().get(index).map(|medium| medium.kind);
            if let (Some(ejected), Some(kind)) = (ejected, kind_at(self, selected))
                && kind_at(self, ejected) != Some(kind)
            {
                self.rig.machine.shelf().insert(ejected);
            }
            self.insert(selected);
        }
    }

    /// Only while the tray is open.
    pub fn select_medium(&mut self, index: usize) -> bool {
        if self.tray.open {
            self.tray.selected = index;
        }
        self.tray.open
    }

    /// Adds an empty place, which [`Self::replace_medium`] is about to fill.
    pub fn add_medium(&mut self) {
        self.change_list(|shelf| _ = shelf.add(Medium::new(Kind::Disk, "", "", [])));
    }

    /// With no path, takes the medium off the list.
    pub fn replace_medium(&mut self, index: usize, path: Option<&Path>) -> bool {
        if index >= self.media().len() {
            return false;
        }
        let media = match path.map(|path| self.open_media(path)) {
            Some(Err(refusal)) => {
                self.outbox.refuse(&path.map_or_else(String::new, name_of), &refusal);
                return false;
            }
            Some(Ok(media)) => media,
            None => Vec::new(),
        };
        let was_leading = self.rig.machine.shelf().leading_index() == Some(index);
        let replaced = self.media()[index].id;
        self.change_list(|shelf| {
            let Some(index) = shelf.removable.iter().position(|medium| medium.id == replaced) else { return };
            let later = shelf.removable.split_off(index);
            for medium in media.iter().chain(&later[1..]) {
                shelf.add(medium.clone());
            }
        });
        if was_leading {
            self.insert(index);
        }
        true
    }

    pub(super) fn next_medium(&mut self) {
        let count = self.media().len();
        if count > 0 {
            let next = (self.selected_medium() + 1) % count;
            self.change_medium(next);
        }
    }

    pub(super) fn change_medium(&mut self, index: usize) {
        self.tray = Tray::default();
        self.insert(index);
        let message = format!("Inserted {} of {}: {}", index + 1, self.media().len(), self.media()[index].label);
        self.rig.machine.report().events.push(Event::Message(message));
    }

    pub(super) fn eject(&mut self) {
        let shelf = self.rig.machine.shelf();
        let kind = shelf.leading().map(|medium| medium.kind);
        shelf.eject();
        if let Some(kind) = kind {
            self.rig.machine.medium_changed(kind);
        }
    }

    pub(super) fn rewind_tape(&mut self) {
        if self.rig.machine.shelf().in_drive(Drive::Tape).is_some() {
            self.rig.machine.medium_changed(Kind::Tape);
            self.rig.machine.report().message(format_args!("The tape is rewound."));
        }
    }

    fn insert(&mut self, index: usize) {
        if let Some(kind) = self.media().get(index).filter(|medium| medium.size() > 0).map(|medium| medium.kind) {
            self.rig.machine.shelf().insert(index);
            self.rig.machine.medium_changed(kind);
        }
    }

    /// The plan's list changes too, so that the change outlasts a reset.
    fn change_list(&mut self, change: impl Fn(&mut Shelf)) {
        change(self.rig.machine.shelf());
        change(&mut self.content.plan.shelf);
    }

    fn open_media(&self, path: &Path) -> Result<Vec<Medium>, Refusal> {
        let mut options = self.options.clone();
        options.set(MACHINE, self.content.system.id);
        let wishes = Wishes { options: &options, exceptions: &self.exceptions, first_medium: 0 };
        let media = open::open(&self.host, path, wishes)?.0.plan.shelf.removable;
        if media.is_empty() { Err(Refusal::new("it is no disk or tape", "load it as content")) } else { Ok(media) }
    }
}
