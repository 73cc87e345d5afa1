//! Tapes, disks, cartridges and archives: pure parsers and writers, and the place where a guest's writes go.

pub mod archive;
pub mod cas;
pub mod cbm;
pub mod cd;
pub mod contents;
pub mod dmk;
pub mod fat;
pub mod floppy;
pub mod fm7;
pub mod hard_disk;
pub mod listing;
pub mod playlist;
pub mod pool;
pub mod reformat;
pub mod shelf;
pub mod signal;
pub mod source;
pub mod text;
pub mod tzx;
pub mod wav;

use std::sync::Arc;

use crate::state::state_enum;
use source::Source;

/// Why a file cannot be played, in words for the player. The session adds the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}; {remedy}")]
pub struct Refusal {
    pub cause: String,
    pub remedy: String,
}

impl Refusal {
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { cause: cause.into(), remedy: remedy.into() }
    }

    /// For a file that is cut or corrupt.
    pub fn damaged(cause: impl Into<String>) -> Self {
        Self::new(cause, "get a good copy of the file")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    Cartridge,
    /// A program as the machine stores it.
    Program,
    /// A BASIC program as text.
    Listing,
    Tape,
    #[default]
    Disk,
    Cd,
    /// A folder or an archive that serves as a drive.
    Folder,
}
state_enum!(Kind { 0 => Cartridge, 1 => Program, 2 => Listing, 3 => Tape, 4 => Disk, 5 => Cd, 6 => Folder });

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cartridge => "cartridge",
            Self::Program => "program",
            Self::Listing => "listing",
            Self::Tape => "tape",
            Self::Disk => "disk",
            Self::Cd => "cd",
            Self::Folder => "folder",
        }
    }
}

/// An image as detection hands it to a machine. It never changes: writes go to the [`pool::Pool`].
#[derive(Clone)]
pub struct Medium {
    pub kind: Kind,
    /// The usual extension of the format that it is in, whatever the file was called: `"dsk"`, `"cas"`.
    pub format: &'static str,
    /// Shown in the frontend's disk menu.
    pub label: String,
    pub source: Arc<dyn Source>,
    /// Its file number in the pool. It comes from the contents, so saves follow a disk when a playlist is reordered.
    pub id: u32,
}

impl Medium {
    /// An image that is held in memory.
    pub fn new(kind: Kind, format: &'static str, label: &str, bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        Self::streamed(kind, format, label, crc32fast::hash(&bytes), Arc::new(bytes))
    }

    /// An image that is read as it is needed. `id` is a hash of enough of it to tell it from others.
    pub fn streamed(kind: Kind, format: &'static str, label: &str, id: u32, source: Arc<dyn Source>) -> Self {
        Self { kind, format, label: label.into(), id, source }
    }

    pub fn size(&self) -> usize {
        self.source.size() as usize
    }

    /// The whole image, for the formats that are always held in memory. A streamed one has none.
    pub fn bytes(&self) -> &[u8] {
        self.source.in_memory().unwrap_or_default()
    }

    /// What lies beyond the image, or cannot be read, comes as zeros.
    pub fn read(&self, offset: usize, out: &mut [u8]) {
        let (present, beyond) = out.split_at_mut(self.size().saturating_sub(offset).min(out.len()));
        beyond.fill(0);
        if !present.is_empty() && self.source.read_at(offset as u64, present).is_err() {
            present.fill(0);
        }
    }
}
