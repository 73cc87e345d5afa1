//! MSX-DOS 2's error codes, and their explanations.

use crate::machine::msx::disk::DriveError;
use crate::media::fat;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// No error: the call is to be made again, once what it has printed so far is on the screen.
    Again = 1,
    /// No error: the call is to be made again with a key.
    NeedsKey = 2,
    CopyOntoItself = 0x82,
    MissingParameter = 0x89,
    InvalidParameter = 0x8B,
    UnknownCommand = 0x8E,
    StandardInput = 0x9B,
    Aborted = 0x9D,
    ControlC = 0x9E,
    ControlStop = 0x9F,
    SubFunction = 0xB8,
    DeadHandle = 0xBA,
    RamDiskExists = 0xBC,
    InvalidTime = 0xBD,
    InvalidDate = 0xBE,
    VariableTooLong = 0xBF,
    InvalidVariable = 0xC0,
    Device = 0xC1,
    NotOpen = 0xC2,
    InvalidHandle = 0xC3,
    NoHandles = 0xC4,
    Process = 0xC5,
    Access = 0xC6,
    EndOfFile = 0xC7,
    Allocation = 0xC8,
    Above64K = 0xC9,
    InUse = 0xCA,
    FileExists = 0xCB,
    FolderExists = 0xCC,
    SystemFileExists = 0xCD,
    Dot = 0xCE,
    Attributes = 0xCF,
    NotEmpty = 0xD0,
    ReadOnly = 0xD1,
    FolderMove = 0xD2,
    Duplicate = 0xD3,
    DiskFull = 0xD4,
    RootFull = 0xD5,
    NoFolder = 0xD6,
    NoFile = 0xD7,
    PathTooLong = 0xD8,
    InvalidPath = 0xD9,
    InvalidName = 0xDA,
    InvalidDrive = 0xDB,
    InvalidCall = 0xDC,
    NoMemory = 0xDE,
    CannotFormat = 0xF0,
    WrongDiskForFile = 0xF4,
    NotADosDisk = 0xF6,
    NoSector = 0xF9,
    NotReady = 0xFC,
}

pub type Outcome<T = ()> = Result<T, Error>;

impl Error {
    /// These go to an error routine, not back to the caller.
    pub fn is_of_disk(self) -> bool {
        self as u8 > Self::CannotFormat as u8
    }
}

impl From<fat::Error> for Error {
    fn from(error: fat::Error) -> Self {
        match error {
            fat::Error::DiskFull => Self::DiskFull,
            fat::Error::FolderFull => Self::RootFull,
            fat::Error::BadChain => Self::Allocation,
        }
    }
}

impl From<DriveError> for Error {
    fn from(error: DriveError) -> Self {
        if error == DriveError::Offline { Self::NotReady } else { Self::NotADosDisk }
    }
}

/// The names that the interface specification gives the codes. Each row counts down from its first.
#[rustfmt::skip]
const NAMES: [(u8, &[&str]); 5] = [
    (0xFF, &[
        "Incompatible disk", "Write error", "Disk error", "Not ready", "Verify error", "Data error", "Sector not found",
        "Write protected disk", "Unformatted disk", "Not a DOS disk", "Wrong disk", "Wrong disk for file", "Seek error",
        "Bad file allocation table", "", "Cannot format this drive",
    ]),
    (0xDF, &[
        "Internal error", "Not enough memory", "", "Invalid MSX-DOS call", "Invalid drive", "Invalid filename",
        "Invalid pathname", "Pathname too long", "File not found", "Directory not found", "Root directory full",
        "Disk full", "Duplicate filename", "Invalid directory move", "Read only file", "Directory not empty",
        "Invalid attributes", "Invalid . or .. operation", "System file exists", "Directory exists", "File exists",
        "File already in use", "Cannot transfer above 64K", "File allocation error", "End of file",
        "File access violation", "Invalid process id", "No spare file handles", "Invalid file handle",
        "File handle not open", "Invalid device operation", "Invalid environment string", "Environment string too long",
    ]),
    (0xBE, &[
        "Invalid date", "Invalid time", "RAM disk (drive H:) already exists", "RAM disk does not exist",
        "File handle has been deleted", "", "Invalid sub-function number",
    ]),
    (0x9F, &[
        "Ctrl-STOP pressed", "Ctrl-C pressed", "Disk operation aborted", "Error on standard output",
        "Error on standard input",
    ]),
    (0x8F, &[
        "Wrong version of COMMAND", "Unrecognized command", "Command too long", "", "Invalid parameter",
        "Too many parameters", "Missing parameter", "Invalid option", "Invalid number", "File for HELP not found",
        "Wrong version of MSX-DOS", "Cannot concatenate destination file", "Cannot create destination file",
        "File cannot be copied onto itself", "Cannot overwrite previous destination file",
    ]),
];

pub fn name(code: u8) -> Option<&'static str> {
    let listed = NAMES.iter().find_map(|(first, names)| names.get(usize::from(first.checked_sub(code)?)));
    listed.copied().filter(|name| !name.is_empty())
}

pub fn explanation(code: u8) -> String {
    const FIRST_OF_SYSTEM: u8 = 0x40;
    match name(code) {
        Some(name) => name.into(),
        None => format!("{} error {code}", if code < FIRST_OF_SYSTEM { "User" } else { "System" }),
    }
}
