//! Our own games, which are part of the core so that the start screen needs no file.

use std::sync::Arc;

use super::{Content, Exceptions, Input, Wishes, identify};
use crate::machine::settings::{MACHINE, Settings};
use crate::media::Refusal;
use crate::media::source::Source;

pub struct Bundled {
    pub title: &'static str,
    pub about: &'static str,
    pub machine: &'static str,
    pub file: &'static str,
    bytes: &'static [u8],
}

macro_rules! bundled {
    ($machine:literal $file:literal $title:literal $about:literal) => {
        Bundled {
            title: $title,
            about: $about,
            machine: $machine,
            file: $file,
            bytes: include_bytes!(concat!(env!("OUT_DIR"), "/test_roms/", $machine, "/", $file)),
        }
    };
}

/// States name a game by its place here, so a new one goes at the end.
pub static GAMES: &[Bundled] = &[
    bundled!("plus4" "game.prg" "Delve" "Dig for jewels, and get back to your ship before the tank breaks through."),
    bundled!("msx" "bounder.bas" "Bounder" "Bounce over the invaders, and burn them with your engine's flame."),
    bundled!("msx" "game.rom" "Rampart" "Knock down five walls with a bat and a ball."),
    bundled!("fm7" "game.bas" "Binary Room" "Steer two mirrored friends to both sides of each number."),
    bundled!("pc" "maze.com" "Diamond Maze" "Find keys, drink potions and gather the diamonds of a new maze each time."),
    bundled!("pc" "boxes.com" "Boxes" "Push every box onto a mark, in sixteen rooms."),
];

impl Content {
    pub fn bundled(index: u8) -> Result<Self, Refusal> {
        let game =
            GAMES.get(usize::from(index)).ok_or_else(|| Refusal::new("its game is not built in", "update the core"))?;
        let options: Settings = [(MACHINE, game.machine)].into_iter().collect();
        let wishes = Wishes { options: &options, exceptions: &Exceptions::default(), first_medium: 0 };
        let source: Arc<dyn Source> = Arc::new(game.bytes.to_vec());
        let content = identify(Input { name: game.file, folders: &[], source: &source, beside: None }, wishes)?;
        // All that the start screen offers counts as no content, so each takes the states of the others.
        Ok(Self { crc32: 0, bundled: Some(index), ..content })
    }
}
