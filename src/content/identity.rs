//! Knowing a game again, so that its saves and states stay with it.
//!
//! A game is known by marks: hashes of its media, or of the largest programs and data files on its drive. Names of
//! archives and folders play no part, so a game may be renamed, moved, packed or unpacked. It may also gain files or be
//! patched, as long as most of it stays the same.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use super::mount::Mount;
use super::{Content, folder, pc};
use crate::machine::config::Partial;
use crate::media::source::Volume;
use crate::media::{Kind, text};
use crate::state::{State, Stream, sync_fields};

const MOST_PROGRAMS: usize = 12;
const MOST_MARKS: usize = 32;
const LONGEST_PATH: usize = 96;
/// A file's mark covers its size and this much of its start.
const HASHED: usize = 64 << 10;
/// What people add to a game, or take out of it, without making it another.
const DOCUMENTS: [&str; 16] =
    ["txt", "doc", "nfo", "diz", "me", "1st", "md", "pdf", "htm", "html", "png", "jpg", "keys", "conf", "state", "zip"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Mark {
    /// Empty for a medium.
    path: String,
    size: u64,
    crc32: u32,
}

impl State for Mark {
    fn sync(&mut self, s: &mut Stream) {
        s.text(&mut self.path, LONGEST_PATH);
        sync_fields!(self, s; size, crc32; skip: path);
    }
}

impl Mark {
    fn is_program(&self) -> bool {
        self.path.is_empty() || is_program(&self.path)
    }

    fn has_contents_of(&self, other: &Self) -> bool {
        (self.size, self.crc32) == (other.size, other.crc32)
    }
}

/// What a save or a state keeps of the game that it is from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Identity(Vec<Mark>);

impl State for Identity {
    fn sync(&mut self, s: &mut Stream) {
        s.list(&mut self.0, MOST_MARKS);
    }
}

impl Identity {
    /// For the name of a new set of saves.
    pub fn hash(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for mark in &self.0 {
            hasher.update(&mark.crc32.to_le_bytes());
        }
        hasher.finalize()
    }

    /// The paths of the programs on the game's drive.
    pub fn programs(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|mark| &mark.path[..]).filter(|path| is_program(path))
    }
}

/// How well an identity fits the loaded game. The better of two compares greater.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Match {
    pub is_sure: bool,
    unchanged_bytes: u64,
    /// What makes the game's drive look as it did then.
    pub mount: Mount,
}

/// The loaded game.
#[derive(Default)]
pub struct Game {
    pub identity: Identity,
    volume: Option<Arc<dyn Volume>>,
    /// The path and size of each file, by its last name in lower case.
    files: HashMap<String, Vec<(String, u64)>>,
}

/// The bytes of some marks, and of those among them that are unchanged.
#[derive(Clone, Copy, Default)]
struct Tally {
    all: u64,
    unchanged: u64,
}

impl Tally {
    fn is_mostly_unchanged(self) -> bool {
        self.unchanged > self.all / 2
    }
}

impl Game {
    pub fn of(content: &Content) -> Self {
        let shelf = &content.plan.shelf;
        let is_drive = matches!(content.plan.found, Partial::Pc(_)) || content.kind() == Some(Kind::Folder);
        let mut game = Self { volume: shelf.volume.clone().filter(|_| is_drive), ..Self::default() };
        let mut media: Vec<_> = shelf.cartridges.iter().flatten().collect();
        match &shelf.program {
            Some(program) if game.volume.is_none() => media.push(program),
            _ => media.extend(&shelf.removable),
        }
        for medium in media.into_iter().take(MOST_MARKS) {
            game.identity.0.push(Mark { path: String::new(), size: medium.size() as u64, crc32: medium.id });
        }
        game.mark_files(content.plan.programs.first());
        game
    }

    fn mark_files(&mut self, started: Option<&String>) {
        let Some(volume) = self.volume.clone() else { return };
        let mut files = folder::files(volume.as_ref());
        files.retain(|(path, _)| !DOCUMENTS.contains(&&text::extension(path)[..]));
        for (path, size) in &files {
            self.files.entry(last_name(path)).or_default().push((path.clone(), *size));
        }
        // Many games share an extender or a driver, which so says nothing of which this is.
        files.retain(|(path, size)| {
            *size > 0 && path.len() <= LONGEST_PATH && (Some(path) == started || !pc::is_shared(path))
        });
        files.sort_by_key(|(path, size)| (Some(path) != started, Reverse(*size), path.clone()));
        let (programs, data): (Vec<_>, Vec<_>) = files.into_iter().partition(|(path, _)| is_program(path));
        let room = MOST_MARKS - self.identity.0.len();
        for (path, size) in programs.into_iter().take(MOST_PROGRAMS).chain(data).take(room) {
            if let Some(crc32) = self.hash(&path) {
                self.identity.0.push(Mark { path, size, crc32 });
            }
        }
    }

    fn hash(&self, path: &str) -> Option<u32> {
        if let Some(mark) = self.identity.0.iter().find(|mark| mark.path == path) {
            return Some(mark.crc32);
        }
        Some(crc32fast::hash(&self.volume.as_ref()?.open(path).ok()?.head(HASHED).ok()?))
    }

    /// Whether `known` is this game. `same_place` says that it was loaded from the same path.
    pub fn recognises(&self, known: &Identity, same_place: bool) -> Option<Match> {
        let (mut programs, mut data) = (Tally::default(), Tally::default());
        let (mut any_changed, mut any_missing, mut program_missing) = (false, false, false);
        let mut anchor = None;
        for mark in &known.0 {
            let (unchanged, named) = self.look_for(mark);
            let tally = if mark.is_program() { &mut programs } else { &mut data };
            tally.all = tally.all.saturating_add(mark.size);
            if let Some(path) = unchanged {
                tally.unchanged = tally.unchanged.saturating_add(mark.size);
                anchor = anchor.or((!path.is_empty()).then_some((&mark.path, path)));
            }
            any_changed |= unchanged.is_none() && named;
            any_missing |= !named;
            program_missing |= !named && is_program(&mark.path);
        }
        let whole = Tally {
            all: programs.all.saturating_add(data.all),
            unchanged: programs.unchanged.saturating_add(data.unchanged),
        };
        let is_known = |mark: &Mark| known.0.iter().any(|other| other.has_contents_of(mark));
        let is_part = !any_changed && programs.unchanged > 0 && self.identity.0.iter().all(is_known);
        let is_sure = (whole.all > 0 && whole.unchanged == whole.all) || is_part;
        // Games on one engine differ in their data, and a patch mostly changes the programs.
        let is_patched = match data.all {
            0 => programs.is_mostly_unchanged(),
            _ => data.is_mostly_unchanged() && (whole.is_mostly_unchanged() || !any_missing),
        };
        let is_replaced = same_place && (programs.unchanged > 0 || !program_missing);
        let mount = anchor.map_or_else(Mount::default, |(then, now)| Mount::between(then, now));
        let hides_files = self.files.values().flatten().any(|(path, _)| mount.place_of(path).is_none());
        ((is_sure || is_patched || is_replaced) && !hides_files).then_some(Match {
            is_sure,
            unchanged_bytes: whole.unchanged,
            mount,
        })
    }

    /// Where the marked thing is if it is unchanged, and whether anything has its name.
    fn look_for(&self, mark: &Mark) -> (Option<&str>, bool) {
        if mark.path.is_empty() {
            let is_here = self.identity.0.iter().any(|own| own.path.is_empty() && own.has_contents_of(mark));
            return (is_here.then_some(""), is_here);
        }
        let Some(named) = self.files.get(&last_name(&mark.path)) else { return (None, false) };
        let unchanged = named.iter().filter(|(path, size)| *size == mark.size && self.hash(path) == Some(mark.crc32));
        let best = unchanged.min_by_key(|(path, _)| !path.eq_ignore_ascii_case(&mark.path));
        (best.map(|(path, _)| &path[..]), true)
    }
}

pub fn is_program(path: &str) -> bool {
    matches!(&text::extension(path)[..], "exe" | "com" | "bat")
}

fn last_name(path: &str) -> String {
    path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase()
}
