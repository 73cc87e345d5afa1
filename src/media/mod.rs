//! Tapes, disks, cartridges and archives: pure parsers and writers, and the place where a guest's writes go.

pub mod cas;
pub mod cbm;
pub mod fat;
pub mod floppy;
pub mod fm7;
pub mod listing;
pub mod playlist;
pub mod pool;
pub mod shelf;
pub mod signal;
pub mod source;
pub mod text;
pub mod wav;
pub mod zip;

use std::sync::Arc;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Cartridge,
    /// A program as the machine stores it.
    Program,
    /// A BASIC program as text.
    Listing,
    Tape,
    Disk,
    /// A folder or an archive that serves as a drive.
    Folder,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cartridge => "cartridge",
            Self::Program => "program",
            Self::Listing => "listing",
            Self::Tape => "tape",
            Self::Disk => "disk",
            Self::Folder => "folder",
        }
    }
}

/// An image as detection hands it to a machine. It never changes: writes go to the [`pool::Pool`].
#[derive(Clone)]
pub struct Medium {
    pub kind: Kind,
    /// The usual extension of the format that `bytes` are in, whatever the file was called: `"dsk"`, `"cas"`.
    pub format: &'static str,
    /// Shown in the frontend's disk menu.
    pub label: String,
    pub bytes: Arc<[u8]>,
    /// Its file number in the pool. It comes from the contents, so saves follow a disk when a playlist is reordered.
    pub id: u32,
}

impl Medium {
    pub fn new(kind: Kind, format: &'static str, label: &str, bytes: impl Into<Arc<[u8]>>) -> Self {
        let bytes = bytes.into();
        Self { kind, format, label: label.into(), id: crc32fast::hash(&bytes), bytes }
    }
}
