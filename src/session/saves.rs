//! Keeping the guest's writes in the save directory.
//!
//! The pool goes to `NAME.sav` half a second after the last write, by way of a temporary file, so a killed process or
//! a full disk leaves the last good copy. A state carries its own pool; if the game saves after such a state was
//! loaded, the file that would be lost is kept under another name first.

use std::io;
use std::path::PathBuf;

use super::host::{Host, name_of};
use super::outbox::Outbox;
use crate::machine::Machine;
use crate::media::pool::Pool;
use crate::state::{Damage, Envelope, State};

/// Longer than any run-ahead, so a write that has lasted this long really happened.
const QUIET_FRAMES: u32 = 30;
/// A game that never stops writing is saved this often, and a save that failed is tried again.
const PATIENCE_FRAMES: u32 = 600;
const MOST_KEPT: usize = 20;
const LARGEST_SAVE: usize = 1 << 30;

pub struct Saves {
    host: Host,
    /// The start of each file's name.
    name: String,
    /// The stamp of the pool in the file, if there is one.
    on_disk: Option<u64>,
    /// The stamp at which there is nothing to write.
    settled: u64,
    /// The file holds something that the running game does not descend from.
    diverged: bool,
    last_stamp: u64,
    quiet_frames: u32,
    unsaved_frames: u32,
    failing: bool,
}

impl Saves {
    /// Uses the first of `names` under which there is a save, or else the first, and loads that save into `pool`.
    pub fn open(host: &Host, names: &[String], pool: &mut Pool, outbox: &mut Outbox) -> Self {
        let named = |name: &String| Self {
            host: host.clone(),
            name: name.clone(),
            on_disk: None,
            settled: 0,
            diverged: false,
            last_stamp: 0,
            quiet_frames: 0,
            unsaved_frames: 0,
            failing: false,
        };
        let mut saves = names.iter().map(named).find(|saves| saves.exists("sav")).unwrap_or_else(|| named(&names[0]));
        // `old` is there alone if the process died between the two renames of `replace`.
        if let Some(suffix) = ["sav", "sav.old"].into_iter().find(|suffix| saves.exists(suffix)) {
            match saves.read(suffix, pool) {
                Ok(()) => saves.on_disk = Some(pool.stamp()),
                Err(fault) => {
                    saves.diverged = true;
                    outbox.warn(format!("The save {}.sav cannot be used: {fault}. It is kept.", saves.name));
                }
            }
        }
        saves.settled = pool.stamp();
        saves
    }

    pub fn end_frame(&mut self, machine: &mut dyn Machine, outbox: &mut Outbox) {
        let stamp = machine.shelf().pool.stamp();
        self.quiet_frames = if stamp == self.last_stamp { self.quiet_frames.saturating_add(1) } else { 0 };
        self.last_stamp = stamp;
        self.unsaved_frames = if stamp == self.settled { 0 } else { self.unsaved_frames + 1 };
        let overdue = self.unsaved_frames >= PATIENCE_FRAMES && !outbox.guessing();
        if overdue || (self.quiet_frames == QUIET_FRAMES && !self.failing) {
            self.flush(machine, outbox);
        }
    }

    /// Writes whatever is unsaved.
    pub fn flush(&mut self, machine: &mut dyn Machine, outbox: &mut Outbox) {
        let stamp = machine.shelf().pool.stamp();
        if stamp == self.settled {
            return;
        }
        self.unsaved_frames = 0;
        match self.write(machine, outbox) {
            Ok(()) => {
                (self.on_disk, self.settled) = (Some(stamp), stamp);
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

    /// The player loaded a state or rewound, and the pool is now as it was then.
    pub fn state_loaded(&mut self, pool: &Pool) {
        if let Some(on_disk) = self.on_disk {
            self.diverged = pool.stamp() != on_disk;
            self.settled = pool.stamp();
        }
    }

    /// Keeps battery RAM that a state is about to take back.
    pub fn keep_battery(&self, battery: &[u8], outbox: &mut Outbox) {
        match self.make_room("srm").and_then(|kept| self.replace(&kept, battery).map(|()| kept)) {
            Ok(kept) => outbox.tell(format!("The newer in-game save is kept as {}.{kept}", self.name)),
            Err(error) => outbox.warn(format!("This state replaces an in-game save that could not be kept ({error}).")),
        }
    }

    /// The program that was last picked from the menu.
    pub fn choice(&self) -> Option<String> {
        String::from_utf8(self.host.files.read(&self.path("start").ok()?, 1024).ok()?).ok()
    }

    pub fn remember_choice(&self, program: &str, outbox: &mut Outbox) {
        if self.choice().as_deref() != Some(program)
            && let Err(error) = self.replace("start", program.as_bytes())
        {
            outbox.warn(format!("The choice cannot be remembered ({error}). Check the save directory."));
        }
    }

    fn read(&self, suffix: &str, pool: &mut Pool) -> Result<(), Box<dyn std::error::Error>> {
        Ok(restore(pool, &self.host.files.read(&self.path(suffix)?, LARGEST_SAVE)?)?)
    }

    fn write(&mut self, machine: &mut dyn Machine, outbox: &mut Outbox) -> io::Result<()> {
        if self.diverged && self.exists("sav") {
            let older = self.host.files.read(&self.path("sav")?, LARGEST_SAVE)?;
            let kept = self.make_room("sav")?;
            self.replace(&kept, &older)?;
            outbox.tell(format!("The game saved over a different save, which is kept as {}.{kept}", self.name));
        }
        self.diverged = false;
        self.replace("sav", &pack(&mut machine.shelf().pool))?;
        let mut exports = machine.shelf().written_images();
        exports.extend(machine.exports());
        exports.iter().enumerate().try_for_each(|(index, (extension, bytes))| {
            match exports[..index].iter().filter(|(other, _)| other == extension).count() {
                0 => self.replace(extension, bytes),
                earlier => self.replace(&format!("{}.{extension}", earlier + 1), bytes),
            }
        })
    }

    /// Moves the kept copies up by one, and returns the suffix that is now free.
    fn make_room(&self, extension: &str) -> io::Result<String> {
        let suffix = |number: usize| format!("kept-{number}.{extension}");
        let free = (1..MOST_KEPT).find(|&number| !self.exists(&suffix(number))).unwrap_or(MOST_KEPT);
        self.host.files.remove(&self.path(&suffix(free))?).ok();
        for number in (1..free).rev() {
            self.host.files.rename(&self.path(&suffix(number))?, &self.path(&suffix(number + 1))?)?;
        }
        Ok(suffix(1))
    }

    fn replace(&self, suffix: &str, bytes: &[u8]) -> io::Result<()> {
        let files = &self.host.files;
        let (target, new, old) =
            (self.path(suffix)?, self.path(&format!("{suffix}.new"))?, self.path(&format!("{suffix}.old"))?);
        target.parent().map_or(Ok(()), |folder| files.create_folder(folder))?;
        let result = files.write(&new, bytes).and_then(|()| {
            // On Windows the frontend's rename does not replace a file.
            files.rename(&new, &target).or_else(|_| {
                files.remove(&old).ok();
                files.rename(&target, &old)?;
                files.rename(&new, &target)
            })
        });
        files.remove(if result.is_ok() { &old } else { &new }).ok();
        result.map_err(|error| io::Error::other(format!("{}: {error}", name_of(&target))))
    }

    fn exists(&self, suffix: &str) -> bool {
        self.path(suffix).is_ok_and(|path| self.host.files.stat(&path).is_some())
    }

    fn path(&self, suffix: &str) -> io::Result<PathBuf> {
        let folder = self.host.save_folder.as_ref().ok_or_else(|| io::Error::other("there is no save directory"))?;
        Ok(folder.join(format!("{}.{suffix}", self.name)))
    }
}

/// A pool as a save file.
pub fn pack(pool: &mut Pool) -> Vec<u8> {
    Envelope::SAVE.pack(|s| pool.sync(s))
}

/// Fills a pool from a save file, or leaves it alone.
pub fn restore(pool: &mut Pool, file: &[u8]) -> Result<(), Damage> {
    let mut loaded = pool.clone();
    Envelope::SAVE.open(file)?.load(|s| loaded.sync(s))?;
    *pool = loaded;
    Ok(())
}
