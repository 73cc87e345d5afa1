//! The drives: a floppy as A:, the game's files as C:, and the shell on Z:.

use std::io;
use std::sync::Arc;

use super::overlay::{Layered, Overlay};
use crate::dos::drive::{Drive, Info};
use crate::dos::path::{Error, Outcome, Path};
use crate::machine::pc::firmware::{image, rom};
use crate::machine::pc::floppy;
use crate::media::fat::Shelved;
use crate::media::pool::Pool;
use crate::media::shelf::{self, Shelf};
use crate::media::source::{Entry, Source, Volume};

pub const FLOPPY: u8 = 0;
pub const HARD_DISK: u8 = 2;
/// Holds the shell.
pub const BUILT_IN: u8 = 25;

/// A volume of one file, or none.
struct Lone(Option<(String, Arc<dyn Source>)>);

impl Volume for Lone {
    fn list(&self, folder: &str) -> Vec<Entry> {
        let files = self.0.iter().filter(|_| folder.is_empty());
        files.map(|(name, file)| Entry { name: name.clone(), is_folder: false, size: file.size() }).collect()
    }

    fn open(&self, _: &str) -> io::Result<Arc<dyn Source>> {
        self.0.as_ref().map(|(_, file)| file.clone()).ok_or(io::ErrorKind::NotFound.into())
    }
}

pub struct Drives {
    pub hard_disk: Overlay,
    built_in: Overlay,
    /// Has no room, which makes Z: read-only.
    no_pool: Pool,
}

impl Drives {
    pub fn new(shelf: &Shelf) -> Self {
        let program = || Arc::new(Lone(shelf.program.clone().map(|program| (program.label, program.source)))) as _;
        Self {
            hard_disk: Overlay::new(shelf.volume.clone().unwrap_or_else(program)),
            built_in: Overlay::new(Arc::new(Lone(Some(("COMMAND.COM".into(), Arc::new(shell())))))),
            no_pool: Pool::default(),
        }
    }

    pub fn get<'a>(&'a mut self, shelf: &'a mut Shelf, drive: u8) -> Outcome<Box<dyn Drive + 'a>> {
        Ok(match drive {
            FLOPPY => Box::new(floppy::file_system(Shelved { shelf, drive: shelf::Drive::A }).ok_or(Error::NotReady)?),
            HARD_DISK => Box::new(Layered::new(&mut self.hard_disk, &mut shelf.pool)),
            BUILT_IN => Box::new(Layered::new(&mut self.built_in, &mut self.no_pool)),
            _ => return Err(Error::Drive),
        })
    }

    pub fn info(&mut self, shelf: &mut Shelf, path: &Path) -> Outcome<Info> {
        let mut drive = self.get(shelf, path.drive)?;
        if path.names.is_empty() { Ok(Info::folder(path.name())) } else { drive.info(&path.names) }
    }
}

/// COMMAND.COM: `push SEGMENT`, `pop es`, `push es`, `push word [es:place]` and `retf`.
fn shell() -> Vec<u8> {
    let [segment, place] = [rom::SEGMENT, image::table_place(rom::Entry::ShellStart)].map(u16::to_le_bytes);
    [&[0x68][..], &segment, &[0x07, 0x06, 0x26, 0xFF, 0x36], &place, &[0xCB]].concat()
}
