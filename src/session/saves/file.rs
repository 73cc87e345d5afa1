//! The save file: a heading that says whose it is, and the pool.

use crate::content::Identity;
use crate::media::Medium;
use crate::media::pool::{BLOCK_SIZE, Pool};
use crate::media::shelf::Shelf;
use crate::state::{Damage, Envelope, State, Stream, sync_fields};

/// More than any heading takes.
pub const HEADING_SIZE: usize = 8 << 10;
const MOST_DISKS: usize = 64;
const MOST_IMPORTS: usize = 32;

#[derive(Clone, Default)]
pub struct Heading {
    /// The pool's.
    pub digest: u64,
    /// A hash of the path that the game was loaded from.
    pub place: u32,
    pub identity: Identity,
    /// For each written disk, its id and a hash of what its written blocks replace.
    bases: Vec<(u32, u32)>,
    /// The hashes of the archives whose files were brought in.
    imports: Vec<u32>,
}

impl State for Heading {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"SAVE", 1, |s| {
            sync_fields!(self, s; digest, place, identity; skip: bases, imports);
            s.list(&mut self.bases, MOST_DISKS);
            s.list(&mut self.imports, MOST_IMPORTS);
        });
    }
}

impl Heading {
    /// From the start of a file. Format 1 has none.
    pub fn of(start: &[u8]) -> Option<Self> {
        let (body, mut heading) = (Envelope::SAVE.open_start(start).ok()?, Self::default());
        (body.format > 1 && body.load(|s| heading.sync(s)).is_ok()).then_some(heading)
    }

    pub fn has_imported(&self, hash: u32) -> bool {
        self.imports.contains(&hash)
    }

    pub fn note_import(&mut self, hash: u32) {
        self.imports.insert(0, hash);
        self.imports.truncate(MOST_IMPORTS);
    }

    pub fn pack(&mut self, shelf: &mut Shelf) -> Vec<u8> {
        self.digest = shelf.pool.digest();
        for medium in shelf.removable.iter().filter(|medium| shelf.pool.holds(medium.id)) {
            self.bases.retain(|&(id, _)| id != medium.id);
            self.bases.insert(0, (medium.id, replaced(medium, &shelf.pool.numbers(medium.id))));
        }
        self.bases.truncate(MOST_DISKS);
        Envelope::SAVE.pack(|s| {
            self.sync(s);
            shelf.pool.sync(s);
        })
    }

    /// Gives a patched disk what was written to its former self, if the patch left those very sectors alone. Returns
    /// whether any written disk is gone whose writes fit none that is here.
    pub fn follow_patches(&self, shelf: &mut Shelf) -> bool {
        let mut any_left_behind = false;
        for &(old, base) in self.bases.iter().filter(|(old, _)| shelf.removable.iter().all(|medium| medium.id != *old))
        {
            let numbers = shelf.pool.numbers(old);
            let fits = |medium: &&Medium| !shelf.pool.holds(medium.id) && replaced(medium, &numbers) == base;
            let Some(new) = shelf.removable.iter().find(fits).map(|medium| medium.id) else {
                any_left_behind = true;
                continue;
            };
            for number in numbers {
                let (offset, mut block) = (number as usize * BLOCK_SIZE, [0; BLOCK_SIZE]);
                shelf.pool.patch(old, offset, &mut block);
                any_left_behind |= shelf.pool.write(new, &[], offset, &block).is_err();
            }
        }
        any_left_behind
    }
}

fn replaced(medium: &Medium, numbers: &[u32]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(medium.size() as u32);
    for &number in numbers {
        let mut block = [0; BLOCK_SIZE];
        medium.read((number as usize).saturating_mul(BLOCK_SIZE), &mut block);
        hasher.update(&block);
    }
    hasher.finalize()
}

/// Fills a pool from a save file, or leaves it alone.
pub fn unpack(file: &[u8], pool: &mut Pool) -> Result<Heading, Damage> {
    let (body, mut heading, mut loaded) = (Envelope::SAVE.open(file)?, Heading::default(), pool.clone());
    body.load(|s| {
        if body.format > 1 {
            heading.sync(s);
        }
        loaded.sync(s);
    })?;
    *pool = loaded;
    Ok(heading)
}
