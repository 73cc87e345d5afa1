//! The bundled games are won by the scripts in `tests/games`, with the pad alone, and keep their scores.
//!
//! The scripts are recorded by pilots, who can read the game's memory and take moves back. After a change to a game or
//! to its machine's timing, `cargo test --test built -- --ignored record` records them again.

mod binary_room;
mod bounder;
mod boxes;
mod delve;
mod maze;
mod pilot;
mod rampart;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use libretro_rs::sys::RETRO_MEMORY_SAVE_RAM;

use crate::common::frontend::shared;
use crate::common::{bundled, command, root};
use pilot::Pilot;

/// Far more than any script takes.
const MOST_FRAMES: usize = 60_000;

struct Game {
    file: (&'static str, &'static str),
    /// Plays from the title to the ending.
    win: fn(&mut Pilot),
    /// Waits for the title, and returns the best score that the game has there.
    best: fn(&mut Pilot) -> u32,
}

impl Game {
    fn script(&self) -> PathBuf {
        root().join(format!("tests/games/{}/{}.keys", self.file.0, self.file.1))
    }

    fn record(&self) {
        let saves = tempfile::tempdir().unwrap();
        let mut pilot = Pilot::new(&bundled(self.file), saves.path());
        (self.win)(&mut pilot);
        fs::write(self.script(), pilot.script()).unwrap();
    }

    fn is_won_under_the_command(&self) {
        let mut run = Command::new(command());
        run.arg("run").arg(bundled(self.file)).arg("--keys").arg(self.script());
        let ran = run.args(["--frames", &MOST_FRAMES.to_string()]).output().unwrap();
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    }

    fn keeps_its_score(&self) {
        let home = tempfile::tempdir().unwrap();
        let (game, script) = (home.path().join(self.file.1), Path::new(self.file.1).with_extension("keys"));
        fs::copy(bundled(self.file), &game).unwrap();
        assert_eq!((self.best)(&mut Pilot::new(&game, home.path())), 0);

        fs::copy(self.script(), home.path().join(&script)).unwrap();
        let mut pilot = Pilot::new(&game, home.path());
        for _ in 0..MOST_FRAMES {
            pilot.core.run(1);
            if shared().shut_down {
                break;
            }
        }
        assert!(
            shared().shut_down && !shared().log.iter().any(|line| line.starts_with("check:")),
            "{:?}",
            shared().log
        );
        // Battery RAM is the frontend's to keep.
        let battery = pilot.core.memory(RETRO_MEMORY_SAVE_RAM).to_vec();
        drop(pilot);

        fs::remove_file(home.path().join(&script)).unwrap();
        let mut pilot = Pilot::new(&game, home.path());
        pilot.core.memory(RETRO_MEMORY_SAVE_RAM).copy_from_slice(&battery);
        assert!((self.best)(&mut pilot) > 0);
    }
}

macro_rules! games {
    ($($name:ident: $game:expr,)*) => {$(
        mod $name {
            use super::*;

            #[test]
            fn is_won_under_the_command() {
                $game.is_won_under_the_command();
            }

            #[test]
            fn keeps_its_score() {
                $game.keeps_its_score();
            }

            #[test]
            #[ignore = "it rewrites the script"]
            fn record() {
                $game.record();
            }
        }
    )*};
}

games! {
    plus4_delve: delve::GAME,
    msx_bounder: bounder::GAME,
    msx_rampart: rampart::GAME,
    msx_binary_room: binary_room::ON_MSX,
    fm7_binary_room: binary_room::ON_FM7,
    pc_maze: maze::GAME,
    pc_boxes: boxes::GAME,
}
