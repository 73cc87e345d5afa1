//! The drives. To begin with, a floppy is A:, the game's files are C:, a CD is D: and the shell is on Z:.

use std::sync::Arc;

use super::mounts::{Backing, ImageFile, Mount, Names, Within};
use super::overlay::{Layered, Overlay};
use crate::dos::drive::Drive;
use crate::dos::path::{Error, Outcome};
use crate::machine::pc::firmware::{image, rom};
use crate::machine::pc::floppy;
use crate::media::fat::Shelved;
use crate::media::pool::Pool;
use crate::media::shelf::{self, Shelf};
use crate::media::source::Loose;
use crate::media::{Kind, hard_disk};

pub const FLOPPY: u8 = 0;
pub const HARD_DISK: u8 = 2;
const CD: u8 = 3;
pub const BUILT_IN: u8 = 25;
/// All of the game's files, whatever has been mounted. It has no letter, so only the shell can reach it.
pub const PACK: u8 = 26;

pub type Mounts = [Mount; PACK as usize + 1];

/// The drives that there always are.
pub fn plain_mounts() -> Mounts {
    std::array::from_fn(|drive| match drive as u8 {
        FLOPPY => Backing::Floppy.into(),
        HARD_DISK | PACK => Backing::Folder(Names::new()).into(),
        BUILT_IN => Backing::BuiltIn.into(),
        _ => Mount::default(),
    })
}

pub struct Drives {
    pub hard_disk: Overlay,
    built_in: Overlay,
    /// Has no room, which makes Z: read-only.
    no_pool: Pool,
}

impl Drives {
    pub fn new(shelf: &Shelf) -> Self {
        let program =
            || Arc::new(Loose(shelf.program.clone().map(|file| (file.label, file.source)).into_iter().collect())) as _;
        Self {
            hard_disk: Overlay::new(shelf.volume.clone().unwrap_or_else(program)),
            built_in: Overlay::new(Arc::new(Loose(vec![
                ("COMMAND.COM".into(), Arc::new(jump_to(rom::Entry::ShellStart))),
                ("CWSDPMI.EXE".into(), Arc::new(jump_to(rom::Entry::DpmiInstall))),
            ]))),
            no_pool: Pool::default(),
        }
    }

    /// The plain drives, and those for the shelf's CDs and hard disk.
    pub fn mounts(&mut self, shelf: &Shelf) -> Mounts {
        let mut mounts = plain_mounts();
        if shelf.has(Kind::Cd) {
            mounts[usize::from(CD)] = Backing::Cd.into();
        }
        if let Some(image) = shelf.program.as_ref().filter(|program| program.kind == Kind::Disk)
            && let Some(names) = self.hard_disk.host.short_path(&image.label)
        {
            mounts[usize::from(HARD_DISK)] = Backing::Image(names.into_iter().collect()).into();
        }
        mounts
    }

    pub fn image<'a>(&'a mut self, shelf: &'a mut Shelf, path: &Names) -> Outcome<ImageFile<'a>> {
        ImageFile::new(Layered::new(&mut self.hard_disk, &mut shelf.pool), path)
    }

    pub fn get<'a>(&'a mut self, shelf: &'a mut Shelf, mount: &Mount) -> Outcome<Box<dyn Drive + 'a>> {
        Ok(match &mount.backing {
            Backing::Absent => return Err(Error::Drive),
            Backing::Floppy => {
                Box::new(floppy::file_system(Shelved { shelf, drive: shelf::Drive::A }).ok_or(Error::NotReady)?)
            }
            Backing::Cd => {
                let disc = shelf.in_drive(shelf::Drive::Cd).and_then(|medium| medium.source.disc());
                Box::new(disc.and_then(|disc| disc.file_system()).ok_or(Error::NotReady)?)
            }
            Backing::BuiltIn => Box::new(Layered::new(&mut self.built_in, &mut self.no_pool)),
            Backing::Folder(root) | Backing::CdFolder(root) => {
                let files = Layered::new(&mut self.hard_disk, &mut shelf.pool);
                Box::new(Within { files, root: root.clone(), label: mount.label, is_cd: mount.is_cd() })
            }
            Backing::Image(path) => {
                let mut image = self.image(shelf, path).or(Err(Error::NotReady))?;
                image.start = hard_disk::file_system_start(&image).unwrap_or(0);
                Box::new(floppy::file_system(image).ok_or(Error::NotReady)?)
            }
        })
    }
}

/// A program that lives in the ROM: `push SEGMENT`, `pop es`, `push es`, `push word [es:place]` and `retf`.
fn jump_to(entry: rom::Entry) -> Vec<u8> {
    let [segment, place] = [rom::SEGMENT, image::table_place(entry)].map(u16::to_le_bytes);
    [&[0x68][..], &segment, &[0x07, 0x06, 0x26, 0xFF, 0x36], &place, &[0xCB]].concat()
}
