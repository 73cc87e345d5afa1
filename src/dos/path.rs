//! Paths in their canonical form, and DOS's errors.

use arrayvec::ArrayVec;

use crate::media::fat::{self, Name};
use crate::media::pool::Full;
use crate::state::state_struct;

/// The most names in a path.
pub const DEEPEST: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    Function = 1,
    NoFile = 2,
    NoPath = 3,
    NoHandles = 4,
    Denied = 5,
    Handle = 6,
    Arena = 7,
    Memory = 8,
    Block = 9,
    Format = 11,
    Access = 12,
    Drive = 15,
    CurrentFolder = 16,
    OtherDrive = 17,
    NoMoreFiles = 18,
    NotReady = 21,
    ReadFault = 30,
    DiskFull = 39,
    Exists = 80,
    /// No error: the call needs a key, and is to be made again.
    Waiting = 0x100,
    /// No error: Ctrl-C was typed.
    Break,
}

pub type Outcome<T = ()> = Result<T, Error>;

impl From<Full> for Error {
    fn from(_: Full) -> Self {
        Self::DiskFull
    }
}

impl From<fat::Error> for Error {
    fn from(error: fat::Error) -> Self {
        if error == fat::Error::BadChain { Self::ReadFault } else { Self::DiskFull }
    }
}

/// It holds only plain names, so it cannot lead out of its drive.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Path {
    pub drive: u8,
    pub names: ArrayVec<Name, DEEPEST>,
}
state_struct!(Path { drive, names });

impl Path {
    pub fn root(drive: u8) -> Self {
        Self { drive, names: ArrayVec::new() }
    }

    /// `current` gives a drive's current folder, and for `None` the current drive's.
    pub fn parse(text: &[u8], current: impl FnOnce(Option<u8>) -> Outcome<Self>) -> Outcome<Self> {
        let (mut path, rest) = match text.trim_ascii() {
            [letter, b':', rest @ ..] => (current(Some(letter.to_ascii_uppercase().wrapping_sub(b'A')))?, rest),
            rest => (current(None)?, rest),
        };
        if let [b'\\' | b'/', ..] = rest {
            path.names.clear();
        }
        let mut parts = rest.split(|byte| b"\\/".contains(byte)).filter(|part| !part.is_empty()).peekable();
        while let Some(part) = parts.next() {
            let invalid = if parts.peek().is_some() { Error::NoPath } else { Error::NoFile };
            match part {
                b"." => {}
                b".." => _ = path.names.pop().ok_or(Error::NoPath)?,
                _ => path = path.join(Name::parse(part.strip_suffix(b":").unwrap_or(part)).ok_or(invalid)?)?,
            }
        }
        Ok(path)
    }

    pub fn join(&self, name: Name) -> Outcome<Self> {
        let mut path = self.clone();
        path.names.try_push(name).or(Err(Error::NoPath))?;
        Ok(path)
    }

    /// Its folder and its own name. The root has neither.
    pub fn split(&self) -> Outcome<(Self, Name)> {
        let mut folder = self.clone();
        let name = folder.names.pop().ok_or(Error::NoPath)?;
        Ok((folder, name))
    }

    pub fn name(&self) -> Name {
        self.names.last().copied().unwrap_or(Name([b' '; 11]))
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.drive == other.drive && other.names.starts_with(&self.names)
    }

    /// `C:\GAME\DATA.BIN`.
    pub fn text(&self) -> Vec<u8> {
        let names: Vec<Vec<u8>> = self.names.iter().map(|name| name.text().collect()).collect();
        [&[b'A'.wrapping_add(self.drive), b':', b'\\'][..], &names.join(&b'\\')].concat()
    }
}
