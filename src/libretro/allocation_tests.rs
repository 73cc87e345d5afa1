//! What the core allocates behind its API. Only a core that is linked into the test can be counted.

#[expect(dead_code, reason = "the tests of the built core use the rest")]
#[path = "../../tests/common/frontend.rs"]
mod frontend;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::path::PathBuf;

use frontend::{Api, Frontend, shared};
use libretro_rs::sys::*;

use crate::testkit::{Home, fresh_log, test_rom};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    static BYTES_IN_USE: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static COUNTING: Counting = Counting;

// SAFETY: Every call is passed on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        BYTES_IN_USE.set(BYTES_IN_USE.get() + layout.size() as isize);
        // SAFETY: The caller vouches for `layout`.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        BYTES_IN_USE.set(BYTES_IN_USE.get() - layout.size() as isize);
        // SAFETY: The caller vouches that `alloc` gave this pointer.
        unsafe { System.dealloc(pointer, layout) }
    }
}

const EIGHT_BIT_GAMES: [&str; 3] = ["msx/game.rom", "plus4/game.prg", "fm7/game.bas"];

fn start(home: &Home) -> Frontend {
    fresh_log();
    Frontend::new(Api::linked(), &home.path("saves"), &[], 2)
}

fn installed(home: &Home, game: &str) -> PathBuf {
    home.clone().with(format!("games/{game}"), test_rom(game)).path(format!("games/{game}"))
}

#[test]
fn running_a_frame_of_an_8_bit_machine_allocates_nothing() {
    for game in EIGHT_BIT_GAMES {
        let home = Home::new();
        let frontend = start(&home);
        assert!(frontend.load(Some(&installed(&home, game))));
        // A BASIC game is typed in and makes its score file first.
        frontend.run(600);
        let mut state = Vec::new();
        let mut play = || {
            for frame in 0..200 {
                shared().pad = 1 << [RETRO_DEVICE_ID_JOYPAD_B, RETRO_DEVICE_ID_JOYPAD_LEFT][frame / 20 % 2];
                frontend.run_ahead(&mut state);
            }
        };
        play();
        let before = ALLOCATIONS.get();
        play();
        assert_eq!(ALLOCATIONS.get() - before, 0, "{game}");
    }
}

#[test]
fn loading_one_machine_after_another_leaves_no_memory_behind() {
    let home = Home::new().with("games/loop.com", [0xEB, 0xFE]);
    let mut games = Vec::from(EIGHT_BIT_GAMES.map(|game| installed(&home, game)));
    games.push(home.path("games/loop.com"));
    let frontend = start(&home);
    let round = || {
        for game in &games {
            assert!(frontend.load(Some(game)));
            frontend.run(3);
            frontend.unload();
        }
        fresh_log();
        shared().messages.clear();
        BYTES_IN_USE.get()
    };
    let settled = [round(), round()][1];
    assert_eq!([round(), round(), round()], [settled; 3]);
}
