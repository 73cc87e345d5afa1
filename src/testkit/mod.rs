//! What the tests share.

mod abuse;
pub mod differential;
mod player;
mod recording;
pub mod sound;
pub mod vectors;

use std::io::{Cursor, Write};

pub use abuse::{assert_survives_damage, assert_survives_forged_states, assert_survives_random_code};
pub use player::{Home, Player, fresh_log, settings};
use proptest::test_runner::{Config, RngSeed};
pub use recording::Recording;

/// One of our own programs as the build script made it, such as `"msx/game.rom"`.
pub fn test_rom(name: &str) -> &'static [u8] {
    const BUILT: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/test_roms.rs"));
    BUILT.iter().find(|(built, _)| *built == name).unwrap_or_else(|| panic!("there is no test ROM {name}")).1
}

/// A zip archive of these files.
pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A property test's configuration: the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(0x5EED), failure_persistence: None, ..Config::default() }
}
