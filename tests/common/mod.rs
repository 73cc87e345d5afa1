//! What the tests of the built core and the benchmarks share. They use what `make` left in `target/dist`.

pub mod frontend;

use std::path::{Path, PathBuf};

/// A bundled game for each machine.
pub const GAMES: [(&str, &str); 4] =
    [("msx", "game.rom"), ("plus4", "game.prg"), ("fm7", "game.bas"), ("pc", "boxes.com")];

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn built(name: &str) -> PathBuf {
    let path = root().join("target/dist").join(name);
    assert!(path.exists(), "{} is missing: run make first", path.display());
    path
}

pub fn core() -> PathBuf {
    built(&format!("quartet_libretro.{}", std::env::consts::DLL_EXTENSION))
}

pub fn command() -> PathBuf {
    root().join("target/dist/quartet").with_extension(std::env::consts::EXE_EXTENSION)
}

pub fn bundled((machine, name): (&str, &str)) -> PathBuf {
    built(&format!("test_roms/{machine}/{name}"))
}
