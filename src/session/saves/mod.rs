//! Keeping the guest's writes in the save directory.
//!
//! The pool goes to `NAME.sav` half a second after the last write. The one rule is that a file which the running game
//! does not descend from is kept under another name before it is replaced. That happens after a state was loaded or
//! rewound to, and when a second instance has saved.

mod exchange;
mod file;
mod folder;
mod search;

use std::io;
use std::sync::Arc;

use super::LONGEST_GUESS;
use super::host::Host;
use super::outbox::Outbox;
use crate::content::Identity;
use crate::machine::Machine;
use crate::media::pool::{Pool, Store};
use crate::media::text::Text;
use crate::state::Damage;
use file::{HEADING_SIZE, Heading};
use folder::Folder;
pub use search::Set;

/// Longer than any run-ahead, so a write that has lasted this long really happened.
const QUIET_FRAMES: u32 = 30;
/// A game that never stops writing is saved this often, and a save that failed is tried again.
const PATIENCE_FRAMES: u32 = 600;
/// Exporting more segments than this takes too long to do while the game runs.
const MOST_EXPORTED_AT_ONCE: usize = 8;

pub struct Saves {
    folder: Folder,
    title: String,
    heading: Heading,
    /// The game as the save knew it, which differs after a patch.
    pub former: Identity,
    /// The stamp of the pool in the file, if there is one.
    on_disk: Option<u64>,
    /// The stamp at which there is nothing to write.
    settled: u64,
    /// The file holds something that the running game does not descend from.
    diverged: bool,
    /// The pool came from the host of a netplay game, so it is saved apart from the player's own.
    is_guest: bool,
    exports_are_due: bool,
    last_stamp: u64,
    quiet_frames: u32,
    unsaved_frames: u32,
    frames_since_load: u32,
    failing: bool,
}

impl Saves {
    /// Loads the set's save into `pool`.
    pub fn open(host: &Host, set: &Set, identity: &Identity, pool: &mut Pool, outbox: &mut Outbox) -> Self {
        let folder = Folder { host: host.clone(), name: set.name.clone() };
        pool.set_store(folder.store());
        let mut saves = Self {
            folder,
            title: set.title.clone(),
            heading: Heading::default(),
            former: Identity::default(),
            on_disk: None,
            settled: 0,
            diverged: false,
            is_guest: false,
            exports_are_due: false,
            last_stamp: 0,
            quiet_frames: 0,
            unsaved_frames: 0,
            frames_since_load: u32::MAX,
            failing: false,
        };
        saves.read(set, pool, outbox);
        saves.former = std::mem::replace(&mut saves.heading.identity, identity.clone());
        saves.heading.place = set.place;
        let is_carried_over = saves.on_disk.is_some() && !saves.folder.exists("sav");
        saves.settled = if is_carried_over { !pool.stamp() } else { pool.stamp() };
        saves
    }

    fn read(&mut self, set: &Set, pool: &mut Pool, outbox: &mut Outbox) {
        let older = Folder { name: set.first_format.clone().unwrap_or_default(), ..self.folder.clone() };
        // A whole `new` is there only if the process ended before it had replaced the file.
        let mut places = vec![(&self.folder, "sav.new"), (&self.folder, "sav")];
        if set.first_format.is_some() && !self.folder.exists("sav") {
            places.extend([(&older, "sav"), (&older, "sav.old")]);
        }
        for (folder, suffix) in places.into_iter().filter(|(folder, suffix)| folder.exists(suffix)) {
            let bytes = folder.read(suffix).unwrap_or_default();
            match file::unpack(&bytes, pool) {
                Ok(heading) => {
                    if suffix == "sav.new" {
                        folder.host.files.write(&folder.path("sav").unwrap_or_default(), &bytes).ok();
                    }
                    self.heading = heading;
                    self.on_disk = Some(pool.stamp());
                    if set.found.as_ref().is_some_and(|found| !found.is_sure) {
                        outbox.tell(format!(
                            "The game's files have changed. It goes on with the saves in {}.sav.",
                            set.name
                        ));
                    }
                    return;
                }
                Err(_) if suffix == "sav.new" => {}
                Err(fault) => {
                    self.diverged = true;
                    let remedy = if fault == Damage::Newer { " Update the core." } else { "" };
                    outbox.warn(format!("The save {}.sav cannot be used: {fault}. It is kept.{remedy}", folder.name));
                    return;
                }
            }
        }
    }

    /// The game's files lie in other folders from now on.
    pub fn rename_files(&mut self, identity: &Identity) {
        self.heading.identity = identity.clone();
    }

    pub fn store(&self) -> Arc<dyn Store> {
        self.folder.store()
    }

    /// Fits the saves to the game's files as they are now, and brings in what the player has put out for it.
    pub fn adopt(&mut self, machine: &mut dyn Machine, outbox: &mut Outbox) {
        if self.former != self.heading.identity && self.heading.follow_patches(machine.shelf()) {
            outbox.tell(
                "A disk that the game wrote to is changed or missing. What is here starts as new; the old \
                disk gets its saves back when it returns."
                    .into(),
            );
        }
        self.diverged |= renew_changed_files(machine, outbox);
        self.import(machine, outbox);
        let is_wasteful = machine.shelf().pool.is_wasteful();
        if is_wasteful {
            machine.shelf().pool = machine.shelf().pool.compacted();
        }
        self.flush(machine, outbox);
        if is_wasteful && !self.failing {
            self.folder.sweep_segments(&machine.shelf().pool).ok();
        }
    }

    /// `stands` is false for a frame that the frontend may yet undo.
    pub fn end_frame(&mut self, machine: &mut dyn Machine, stands: bool, outbox: &mut Outbox) {
        let stamp = machine.shelf().pool.stamp();
        self.frames_since_load = self.frames_since_load.saturating_add(1);
        self.quiet_frames = if stamp == self.last_stamp { self.quiet_frames.saturating_add(1) } else { 0 };
        self.last_stamp = stamp;
        self.unsaved_frames = if stamp == self.settled { 0 } else { self.unsaved_frames + 1 };
        // With preemptive frames none is ever known to stand.
        let overdue = self.unsaved_frames >= if stands { PATIENCE_FRAMES } else { 2 * PATIENCE_FRAMES };
        if overdue || (self.quiet_frames == QUIET_FRAMES && !self.failing) {
            self.flush(machine, outbox);
        }
    }

    /// Writes whatever is unsaved. Rewinding runs a frame or two after each state that it loads, and what those write
    /// is only the past over again.
    pub fn flush(&mut self, machine: &mut dyn Machine, outbox: &mut Outbox) {
        let stamp = machine.shelf().pool.stamp();
        if stamp == self.settled || self.frames_since_load <= LONGEST_GUESS {
            return;
        }
        self.unsaved_frames = 0;
        match self.write(machine, outbox) {
            Ok(()) => {
                self.on_disk = Some(stamp);
                self.settled = stamp;
                if std::mem::take(&mut self.failing) {
                    outbox.tell("The game's save has now been written.".into());
                }
            }
            Err(error) if !std::mem::replace(&mut self.failing, true) => outbox.warn(format!(
                "The game's save cannot be written ({error}); the last good one stays. Check the save directory."
            )),
            Err(_) => {}
        }
    }

    pub fn close(&mut self, machine: &mut dyn Machine, outbox: &mut Outbox) {
        self.flush(machine, outbox);
        if self.exports_are_due
            && self.on_disk == Some(machine.shelf().pool.stamp())
            && let Err(error) = self.export(machine)
        {
            outbox.warn(format!("The game's files cannot be exported ({error}). Its save is safe."));
        }
    }

    /// A state is leaving the process, so the segments that it names must be in the save directory. One that the player
    /// may keep needs them for good.
    pub fn state_saved(&mut self, pool: &Pool, is_kept: bool, outbox: &mut Outbox) {
        if pool.segments().is_empty() {
            return;
        }
        let result = self
            .folder
            .file_segments(pool)
            .and_then(|()| if is_kept { self.folder.protect_segments() } else { Ok(()) });
        if let Err(error) = result
            && !std::mem::replace(&mut self.failing, true)
        {
            outbox
                .warn(format!("The game's larger writes cannot be kept ({error}), so this state will not load later."));
        }
    }

    /// The player loaded a state or rewound, and the pool is now as it was then.
    pub fn state_loaded(&mut self, pool: &Pool) {
        self.frames_since_load = 0;
        self.quiet_frames = 0;
        if let Some(on_disk) = self.on_disk {
            self.diverged = pool.stamp() != on_disk;
            self.settled = pool.stamp();
        }
    }

    /// A restart goes on from the save file, if a state has taken the pool back and the game has not written since.
    pub fn take_newest(&mut self, pool: &mut Pool) {
        if self.diverged
            && (pool.stamp() == self.settled || self.frames_since_load <= LONGEST_GUESS)
            && let Ok(heading) = file::unpack(&self.folder.read("sav").unwrap_or_default(), pool)
        {
            self.heading.digest = heading.digest;
            self.on_disk = Some(pool.stamp());
            self.settled = pool.stamp();
            self.diverged = false;
        }
    }

    /// The pool is now that of the other side of a netplay game.
    pub fn become_guest(&mut self, pool: &Pool) {
        if !self.is_guest && pool.digest() != self.heading.digest {
            self.is_guest = true;
            self.settled = pool.stamp();
        }
    }

    /// Keeps battery RAM that a state is about to take back.
    pub fn keep_battery(&self, battery: &[u8], outbox: &mut Outbox) {
        match self.folder.keep("srm", battery, |kept| kept == battery) {
            Ok(kept) => outbox.tell(format!("The newer in-game save is kept as {kept}")),
            Err(error) => outbox.warn(format!("This state replaces an in-game save that could not be kept ({error}).")),
        }
    }

    /// A line of text that the set keeps for the next time, such as the program that was picked from the menu.
    pub fn recall(host: &Host, set: &Set, suffix: &str) -> Option<String> {
        let read = |name: &String| Folder { host: host.clone(), name: name.clone() }.read(suffix).ok();
        Some(Text::decode(&read(&set.name).or_else(|| read(set.first_format.as_ref()?))?).string)
    }

    pub fn remember(&self, suffix: &str, text: &str, outbox: &mut Outbox) {
        if self.folder.read(suffix).ok().as_deref() != Some(text.as_bytes())
            && let Err(error) = self.folder.replace(suffix, text.as_bytes())
        {
            outbox.warn(format!("The choice cannot be remembered ({error}). Check the save directory."));
        }
    }

    fn write(&mut self, machine: &mut dyn Machine, outbox: &mut Outbox) -> io::Result<()> {
        let shelf = machine.shelf();
        self.folder.file_segments(&shelf.pool)?;
        let mut heading = self.heading.clone();
        let bytes = heading.pack(shelf);
        if self.is_guest {
            self.folder.protect_segments()?;
            return self.folder.replace("netplay.sav", &bytes);
        }
        self.keep_what_would_be_lost(heading.digest, outbox)?;
        self.folder.replace("sav", &bytes)?;
        self.heading = heading;
        self.diverged = false;
        self.exports_are_due = shelf.pool.segments().len() > MOST_EXPORTED_AT_ONCE;
        if self.exports_are_due { Ok(()) } else { self.export(machine) }
    }

    fn keep_what_would_be_lost(&mut self, new_digest: u64, outbox: &mut Outbox) -> io::Result<()> {
        if !self.folder.exists("sav") {
            return Ok(());
        }
        let digest_of = |file: &[u8]| Heading::of(file).map(|heading| heading.digest);
        let digest = digest_of(&self.folder.host.files.read(&self.folder.path("sav")?, HEADING_SIZE)?);
        let is_anothers = digest != Some(self.heading.digest) && !self.failing;
        if digest == Some(new_digest) || !(self.diverged || is_anothers) {
            return Ok(());
        }
        let older = self.folder.read("sav")?;
        self.folder.protect_segments()?;
        let kept =
            self.folder.keep("sav", &older, |kept| kept == older || (digest.is_some() && digest_of(kept) == digest))?;
        outbox.tell(if self.diverged {
            format!("The game saved over a different save, which is kept as {kept}")
        } else {
            format!("Another running copy of this game has saved. Its save is kept as {kept}")
        });
        Ok(())
    }
}

/// Makes each file that has changed under the game's writes wholly new. Returns whether there were any.
pub fn renew_changed_files(machine: &mut dyn Machine, outbox: &mut Outbox) -> bool {
    let renewed = machine.hard_disk().map(|mut disk| disk.renew_changed()).unwrap_or_default();
    if !renewed.is_empty() {
        outbox.tell(format!("The new {} is used, without what the game had written to the old.", renewed.join(", ")));
    }
    !renewed.is_empty()
}
