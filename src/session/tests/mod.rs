//! What every machine gets from the session, tried through whole machines.

mod content;
mod disks;
mod dos_saves;
mod golden;
mod imports;
mod input;
mod manual;
mod originals;
mod overlay;
mod saves;
mod scenes;
mod schema;
mod states;

use crate::machine::SYSTEMS;
use crate::media::Kind;
use crate::testkit::test_rom;

fn cartridge() -> &'static [u8] {
    test_rom("msx/game.rom")
}

/// A formatted MSX disk with `mark` in its last byte.
fn disk(mark: u8) -> Vec<u8> {
    let msx = SYSTEMS.iter().find(|system| system.id == "msx").unwrap();
    let mut image = (msx.blank)(Kind::Disk).unwrap().bytes().to_vec();
    *image.last_mut().unwrap() = mark;
    image
}
