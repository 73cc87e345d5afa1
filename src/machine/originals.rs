//! The player's original ROMs, which a config names by their hashes.

use super::settings::{AUTO, FIRMWARE, Settings};
use crate::media::Refusal;
use crate::state::state_struct;

/// The ROM files that the player has.
pub trait Roms {
    fn get(&self, rom: Original) -> Option<Vec<u8>>;

    /// A SoundFont for General MIDI, of at most so many bytes.
    fn sound_font(&self, _largest: u64) -> Option<std::sync::Arc<dyn crate::media::source::Source>> {
        None
    }

    /// The first of these CRC32s that a file of this size has.
    fn find(&self, size: usize, crc32s: &[u32]) -> Option<Original> {
        crc32s.iter().map(|&crc32| Original { size, crc32 }).find(|&rom| self.get(rom).is_some())
    }

    /// A ROM that a config names. It can be missing only if that config came from a state.
    fn read(&self, rom: Original) -> Result<Vec<u8>, Refusal> {
        self.get(rom).ok_or_else(|| {
            Refusal::new(
                format!("it needs the original ROM with CRC32 {:08x}", rom.crc32),
                "put that in the system directory; for netplay, set Firmware to Built-in on both sides",
            )
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Original {
    pub size: usize,
    pub crc32: u32,
}
state_struct!(Original { size, crc32 });

/// For a machine that runs on its built-in firmware alone.
pub struct NoRoms;

impl Roms for NoRoms {
    fn get(&self, _: Original) -> Option<Vec<u8>> {
        None
    }
}

/// The set of ROMs to run, as the firmware option has it. `wanted` says what `find` looks for.
pub fn choose<T>(options: &Settings, wanted: &str, find: impl FnOnce() -> Option<T>) -> Result<Option<T>, Refusal> {
    match options.get(FIRMWARE) {
        "builtin" => Ok(None),
        AUTO => Ok(find()),
        _ => find().map(Some).ok_or_else(|| {
            Refusal::new(
                format!("the system directory lacks {wanted}"),
                "put them there, or set the firmware option to automatic",
            )
        }),
    }
}
