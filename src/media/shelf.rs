//! A game's media, which of them is in each drive and slot, and what was written to them.

use std::sync::Arc;

use super::pool::{Full, Pool};
use super::source::Volume;
use super::{Kind, Medium};
use crate::state::{State, Stream, sync_fields};

/// Where a removable medium goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drive {
    Tape,
    A,
    /// Holds the disk that follows drive A's in the list.
    B,
    Cd,
}

impl Drive {
    const COUNT: usize = 4;

    fn taking(kind: Kind) -> Self {
        match kind {
            Kind::Tape => Self::Tape,
            Kind::Cd => Self::Cd,
            _ => Self::A,
        }
    }
}

#[derive(Clone, Default)]
pub struct Shelf {
    /// A program or listing that is the content itself.
    pub program: Option<Medium>,
    /// The first slot's and the second's.
    pub cartridges: [Option<Medium>; 2],
    /// The folder or archive that serves as a drive.
    pub volume: Option<Arc<dyn Volume>>,
    /// Disks, tapes and CDs. The drives know them by their ids, so the list may change under a state.
    pub removable: Vec<Medium>,
    drives: [Option<u32>; Drive::COUNT],
    /// The medium that was put in last. The frontend's tray shows it, and a machine starts from it.
    leading: Option<u32>,
    pub pool: Pool,
}

impl Shelf {
    /// Adds a removable medium and returns its id. Equal images still get separate places in the pool.
    pub fn add(&mut self, mut medium: Medium) -> u32 {
        while self.find(medium.id).is_some() {
            medium.id = medium.id.wrapping_add(1);
        }
        let id = medium.id;
        self.removable.push(medium);
        id
    }

    pub fn has_content(&self) -> bool {
        self.program.is_some() || self.cartridges[0].is_some() || self.volume.is_some() || self.leading.is_some()
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.removable.iter().any(|medium| medium.kind == kind)
    }

    pub fn in_drive(&self, drive: Drive) -> Option<&Medium> {
        self.find(self.drives[drive as usize]?)
    }

    pub fn leading(&self) -> Option<&Medium> {
        self.find(self.leading?)
    }

    /// The leading medium's place in the list.
    pub fn leading_index(&self) -> Option<usize> {
        self.removable.iter().position(|medium| Some(medium.id) == self.leading)
    }

    /// Puts the medium at `index` of the list into its kind of drive. The other drives keep what they hold.
    pub fn insert(&mut self, index: usize) {
        let Some(medium) = self.removable.get(index) else { return };
        self.leading = Some(medium.id);
        self.drives[Drive::taking(medium.kind) as usize] = self.leading;
        if medium.kind == Kind::Disk {
            let next = self.removable.get(index + 1).filter(|next| next.kind == Kind::Disk);
            self.drives[Drive::B as usize] = next.map(|next| next.id);
        }
    }

    /// Starts afresh from the medium at `index`, with the first of each other kind in its own drive. A disk stays out
    /// beside a tape, since the machine would boot from it.
    pub fn begin_with(&mut self, index: usize) {
        self.drives = Default::default();
        let from_tape = self.removable.get(index).is_some_and(|medium| medium.kind == Kind::Tape);
        for other in (0..self.removable.len()).rev() {
            if !(from_tape && self.removable[other].kind == Kind::Disk) {
                self.insert(other);
            }
        }
        self.insert(index);
    }

    /// Empties the leading medium's drive.
    pub fn eject(&mut self) {
        match self.leading().map(|medium| Drive::taking(medium.kind)) {
            Some(Drive::A) => self.drives[Drive::A as usize..=Drive::B as usize].fill(None),
            Some(drive) => self.drives[drive as usize] = None,
            None => {}
        }
        self.leading = None;
    }

    /// Reads a drive's medium as the guest has left it. What lies beyond the image reads as zeros.
    pub fn read(&self, drive: Drive, offset: usize, out: &mut [u8]) {
        match self.in_drive(drive) {
            Some(medium) => {
                medium.read(offset, out);
                self.pool.patch(medium.id, offset, out);
            }
            None => out.fill(0),
        }
    }

    pub fn write(&mut self, drive: Drive, offset: usize, data: &[u8]) -> Result<(), Full> {
        let id = self.drives[drive as usize];
        let medium = self.removable.iter().find(|medium| Some(medium.id) == id).ok_or(Full)?;
        self.pool.write_over(medium.id, offset, data, |at, block| medium.read(at, block))
    }

    /// Each disk that the guest has written to, as its format and its whole image.
    pub fn written_images(&self) -> Vec<(&'static str, Vec<u8>)> {
        let mut images = Vec::new();
        for medium in self.removable.iter().filter(|medium| self.pool.holds(medium.id)) {
            let mut image = vec![0; medium.size()];
            medium.read(0, &mut image);
            self.pool.patch(medium.id, 0, &mut image);
            images.push((medium.format, image));
        }
        images
    }

    /// Whether a state has put a medium in a drive that is not on the list, as one that the player added by hand is not
    /// in the next run. That drive is empty.
    pub fn misses_a_medium(&self) -> bool {
        self.leading.is_some() && self.leading().is_none()
    }

    fn find(&self, id: u32) -> Option<&Medium> {
        self.removable.iter().find(|medium| medium.id == id)
    }

    /// Version 1 has one medium inserted, by its place in the list.
    fn sync_inserted(&mut self, s: &mut Stream) {
        const UNKNOWN: u32 = u32::MAX;
        let mut inserted = None::<usize>;
        inserted.sync(s);
        self.drives = Default::default();
        self.leading = inserted.map(|_| UNKNOWN);
        if let Some(index) = inserted {
            self.insert(index);
        }
    }
}

impl State for Shelf {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"SHLF", 2, |s| {
            if s.version() == 1 {
                self.sync_inserted(s);
                return self.pool.sync(s);
            }
            sync_fields!(self, s; drives, leading, pool; skip: program, cartridges, volume, removable);
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn held(shelf: &Shelf) -> [Option<&str>; 4] {
        [Drive::Tape, Drive::A, Drive::B, Drive::Cd].map(|drive| shelf.in_drive(drive).map(|medium| &medium.label[..]))
    }

    #[test]
    fn each_kind_of_medium_has_its_own_drive() {
        let mut shelf = Shelf::default();
        for (kind, label) in [(Kind::Disk, "one"), (Kind::Disk, "two"), (Kind::Tape, "tape"), (Kind::Cd, "cd")] {
            shelf.add(Medium::new(kind, "", label, [0]));
        }
        shelf.begin_with(0);
        assert_eq!(held(&shelf), [Some("tape"), Some("one"), Some("two"), Some("cd")]);
        shelf.eject();
        assert_eq!(held(&shelf), [Some("tape"), None, None, Some("cd")]);
        shelf.insert(1);
        assert_eq!(held(&shelf), [Some("tape"), Some("two"), None, Some("cd")]);
        shelf.begin_with(2);
        assert_eq!(held(&shelf), [Some("tape"), None, None, Some("cd")]);
    }
}
