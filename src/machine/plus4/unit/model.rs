//! The three drives, and what tells them apart.

use std::ops::Range;

use crate::machine::originals::{Original, Roms};
use crate::media::cbm::disk::Format;
use crate::media::cbm::gcr;
use crate::state::state_enum;

pub mod c1541 {
    include!(concat!(env!("OUT_DIR"), "/plus4/c1541.rs"));
}
pub mod c1551 {
    include!(concat!(env!("OUT_DIR"), "/plus4/c1551.rs"));
}
pub mod c1581 {
    include!(concat!(env!("OUT_DIR"), "/plus4/c1581.rs"));
}

const IMAGE_START: usize = 0xC000;

/// Loaders on the 1551 decode GCR as it comes, with tables in its ROM for the eight ways that a code can lie in a byte.
/// Each has its address, how far the code is rotated, and how far the nibble is shifted. They fit between each other.
const DECODING_TABLES: [(usize, u32, u8); 8] = [
    (0xF6FF, 0, 0),
    (0xF70C, 1, 4),
    (0xF70D, 2, 0),
    (0xF70C, 3, 4),
    (0xF70E, 4, 0),
    (0xF729, 5, 4),
    (0xF70C, 6, 0),
    (0xF71C, 7, 4),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Model {
    #[default]
    C1541,
    C1551,
    C1581,
}
state_enum!(Model { 0 => C1541, 1 => C1551, 2 => C1581 });

/// A built-in ROM, and the variables that every drive has, each in a place of its own.
pub struct Firmware {
    image: &'static [u8],
    pub jobs: u16,
    pub job_count: u16,
    pub headers: u16,
    pub disk_id: u16,
    pub header_id: u16,
    pub command_size: u16,
}

macro_rules! firmware {
    ($rom:ident) => {
        Firmware {
            image: $rom::IMAGE.bytes,
            jobs: $rom::JOBS,
            job_count: $rom::JOB_COUNT,
            headers: $rom::HEADERS,
            disk_id: $rom::DISK_ID,
            header_id: $rom::HEADER_ID,
            command_size: $rom::COMMAND_SIZE,
        }
    };
}

impl Model {
    pub const ALL: [Self; 3] = [Self::C1541, Self::C1551, Self::C1581];

    /// The drive on the serial bus that takes this kind of disk.
    pub fn serial_for(format: Option<Format>) -> Self {
        if format == Some(Format::D81) { Self::C1581 } else { Self::C1541 }
    }

    pub fn megahertz(self) -> u64 {
        if self == Self::C1541 { 1 } else { 2 }
    }

    /// The text of status 73, in which loaders look for the model.
    pub fn version(self) -> &'static str {
        match self {
            Self::C1541 => "CBM DOS V2.6 1541",
            Self::C1551 => "CBM DOS V2.6 TDISK",
            Self::C1581 => "WORKALIKE CBM DOS V10 1581",
        }
    }

    pub fn firmware(self) -> Firmware {
        match self {
            Self::C1541 => firmware!(c1541),
            Self::C1551 => firmware!(c1551),
            Self::C1581 => firmware!(c1581),
        }
    }

    pub fn built_in_rom(self) -> Vec<u8> {
        let mut rom = self.firmware().image.to_vec();
        if self == Self::C1551 {
            for (table, turn, shift) in DECODING_TABLES {
                for (nibble, code) in gcr::CODES.into_iter().enumerate() {
                    rom[table - IMAGE_START + usize::from(code.rotate_left(turn))] = (nibble as u8) << shift;
                }
            }
        }
        rom
    }

    pub fn find_original(self, roms: &dyn Roms) -> Option<Original> {
        match self {
            Self::C1541 => roms.find(0x4000, &[0x899F_A3C5, 0x5722_4CDE]),
            Self::C1551 => roms.find(0x4000, &[0x6D16_D024]),
            Self::C1581 => roms.find(0x8000, &[0xA901_1B84]),
        }
    }

    /// Whether the real drive could read such a disk. The built-in DOS reads them all in any drive.
    pub fn takes(self, format: Format) -> bool {
        format != Format::D71 && (format == Format::D81) == (self == Self::C1581)
    }

    /// Where the original ROM waits when it has nothing to do.
    pub fn idle_loop(self) -> Range<u16> {
        match self {
            Self::C1541 => 0xEBFF..0xEC9E,
            Self::C1551 => 0xEABD..0xEADC,
            Self::C1581 => 0xB105..0xB15B,
        }
    }
}
