//! Coverage-guided fuzzing of the whole core through its C API. docs/building.md says how to run it.
//!
//! An input is a file of any format, and so also the guest code in it. `QUARTET_FUZZ_NAME` is the name that it is
//! loaded under. With `QUARTET_FUZZ_STATE` naming a game, an input is instead a list of changes to that game's state.
#![no_main]

#[path = "../tests/common/frontend.rs"]
pub mod frontend;

use std::path::PathBuf;
use std::sync::OnceLock;
use std::{env, fs};

use frontend::{Api, Frontend, shared};
use quartet_libretro as _;

const HEADER_SIZE: usize = 20;

fn frames() -> usize {
    env::var("QUARTET_FUZZ_FRAMES").map_or(20, |frames| frames.parse().unwrap())
}

fn load_file(frontend: &Frontend, folder: PathBuf, bytes: &[u8]) {
    let path = folder.join(env::var("QUARTET_FUZZ_NAME").unwrap_or("game".into()));
    fs::write(&path, bytes).unwrap();
    if frontend.load(Some(&path)) {
        frontend.run(frames());
        let mut state = Vec::new();
        frontend.save(&mut state);
        assert!(frontend.restore(&state), "{:?}", shared().messages);
    }
}

/// Each change is a 24-bit place and a byte.
fn load_state(frontend: &Frontend, game: PathBuf, changes: &[u8]) {
    static STATE: OnceLock<Vec<u8>> = OnceLock::new();
    assert!(frontend.load(Some(&game)));
    let made = STATE.get_or_init(|| {
        let mut state = Vec::new();
        frontend.run(frames());
        frontend.save(&mut state);
        state
    });
    let mut state = made.clone();
    let length = u32::from_le_bytes(state[12..16].try_into().unwrap()) as usize;
    let body = &mut state[HEADER_SIZE..][..length];
    for &[low, middle, high, value] in changes.as_chunks().0 {
        body[u32::from_le_bytes([low, middle, high, 0]) as usize % length] = value;
    }
    let crc32 = crc32fast::hash(body);
    state[16..HEADER_SIZE].copy_from_slice(&crc32.to_le_bytes());
    frontend.restore(&state);
    frontend.run(2);
}

// The fuzzer's panic hook aborts before the core can catch the panic.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = env::temp_dir().join(format!("quartet-fuzz-{}", std::process::id()));
    fs::create_dir_all(&folder).unwrap();
    let frontend = Frontend::new(Api::linked(), &folder, &[], 2);
    shared().timing = true;
    match env::var_os("QUARTET_FUZZ_STATE") {
        Some(game) => load_state(&frontend, game.into(), bytes),
        None => load_file(&frontend, folder.clone(), bytes),
    }
    drop(frontend);
    fs::remove_dir_all(folder).unwrap();
});
