//! Which pages of RAM may have changed since each of run-ahead's states, so that loading one need not look at the rest.
//!
//! Saving still copies everything, because a frontend's cheats write to RAM unseen.

use std::ops::Range;

use super::memory::PAGE_SIZE;

pub struct Touched {
    /// For each page, the latest state that had been saved when it was last touched.
    pages: Box<[u32]>,
    /// The serial numbers of the states that this memory has been saved in without a gap.
    first: Option<u32>,
    latest: u32,
    frames_since_save: u8,
}

/// Run-ahead saves in every frame. After so many without, it has stopped, or the state was only a load's backup.
const PATIENCE: u8 = 8;

impl Touched {
    pub fn new(ram_size: usize) -> Self {
        Self { pages: vec![0; ram_size / PAGE_SIZE].into(), first: None, latest: 0, frames_since_save: 0 }
    }

    pub fn note(&mut self, places: Range<usize>) {
        let end = places.end.div_ceil(PAGE_SIZE).min(self.pages.len());
        if let Some(pages) = self.pages.get_mut(places.start / PAGE_SIZE..end) {
            pages.fill(self.latest);
        }
    }

    /// Otherwise nothing need be noted.
    #[inline]
    pub fn is_in_use(&self) -> bool {
        self.first.is_some()
    }

    pub fn note_frame(&mut self) {
        self.frames_since_save = self.frames_since_save.saturating_add(1);
        if self.frames_since_save > PATIENCE {
            self.first = None;
        }
    }

    pub fn note_save(&mut self, serial: u32) {
        self.frames_since_save = 0;
        if self.first.is_none() || self.latest.checked_add(1) != Some(serial) {
            self.first = Some(serial);
        }
        self.latest = serial;
    }

    /// Whether a place is sure to hold what it did in a state. Video memory is written unseen, so it never is.
    pub fn is_as_in(&self, serial: u32, place: usize) -> bool {
        let is_known = self.first.is_some_and(|first| (first..=self.latest).contains(&serial));
        is_known && self.pages.get(place / PAGE_SIZE).is_some_and(|&page| page < serial)
    }
}
