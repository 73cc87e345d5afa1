//! `platforms DIST OUT REFERENCE` plays through the core in DIST, and leaves in OUT what every platform must agree on.
//! It takes over the states in REFERENCE, which is the OUT of another platform. `scripts/platforms.sh` compares the two.

#[path = "../common/frontend.rs"]
pub mod frontend;

use std::fs;
use std::path::{Path, PathBuf};

use frontend::{Api, Frontend, shared};
use libretro_rs::sys::{RETRO_DEVICE_ID_JOYPAD_B, RETRO_DEVICE_ID_JOYPAD_RIGHT};

const GAMES: [&str; 6] = ["plus4/game.prg", "msx/game.rom", "msx/bounder.bas", "fm7/game.bas", "pc/maze.com", "pc/fpu.com"];
/// Prints what it wrote on its first run.
const WRITER: &str = "@echo off\r\nif exist n.txt type n.txt\r\necho KEPT>n.txt\r\n";

fn main() {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [dist, out, reference] = &arguments[..] else { panic!("usage: platforms DIST OUT REFERENCE") };
    let core = std::path::absolute(dist.join("quartet_libretro").with_extension(std::env::consts::DLL_EXTENSION));
    let saves = out.join("saves");
    fs::create_dir_all(saves.join("game")).unwrap();
    let mut frontend = Frontend::new(Api::open(&core.unwrap()), &saves, &[("quartet_console_log", "enabled")], 2);

    for game in GAMES {
        // Alone in a folder, since the files beside a game are part of its states.
        let name = game.replace('/', "-");
        let copy = saves.join(&name).join(Path::new(game).file_name().unwrap());
        fs::create_dir_all(saves.join(&name)).unwrap();
        fs::copy(dist.join("test_roms").join(game), &copy).unwrap();
        assert!(frontend.load(Some(&copy)), "{game}: {:?}", shared().log);
        frontend.run(500);
        play_and_record(&mut frontend, &out.join(format!("{name}.first")));
        frontend.run(77);
        let state = fs::read(reference.join(format!("{name}.first.state"))).unwrap();
        assert!(frontend.restore(&state), "{game}: {:?}", shared().log);
        play_and_record(&mut frontend, &out.join(format!("{name}.second")));
        frontend.unload();
    }

    let writer = saves.join("game/writer.bat");
    fs::write(&writer, WRITER).unwrap();
    for is_second_run in [false, true] {
        shared().log.clear();
        assert!(frontend.load(Some(&writer)));
        frontend.run(200);
        frontend.unload();
        let log = shared().log.clone();
        assert_eq!(log.iter().any(|line| line == "console: KEPT"), is_second_run, "{log:?}");
    }
}

fn play_and_record(frontend: &mut Frontend, path: &Path) {
    shared().sound.reset();
    for buttons in [1 << RETRO_DEVICE_ID_JOYPAD_B, 0, 1 << RETRO_DEVICE_ID_JOYPAD_RIGHT, 0] {
        shared().pad = buttons;
        frontend.run(60);
    }
    let mut state = Vec::new();
    frontend.save(&mut state);
    fs::write(path.with_added_extension("state"), state).unwrap();
    let picture: Vec<u8> = shared().picture.iter().flat_map(|pixel| pixel.to_le_bytes()).collect();
    let hashes = format!("picture {:08x}\nsound {:08x}\n", crc32fast::hash(&picture), shared().sound.clone().finalize());
    fs::write(path.with_added_extension("txt"), hashes).unwrap();
}
