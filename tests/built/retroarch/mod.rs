//! End to end, in the real RetroArch.

pub mod harness;
mod netplay;
mod window;

use std::fs;

use crate::common::frontend::{Api, Frontend, shared};
use crate::common::{GAMES, bundled, core};
use harness::{RetroArch, wait_until};

/// The MSX BIOS counts frames at FC9Eh, and the memory map has the page at C000h first.
const JIFFY: u32 = 0x1_3C9E;
const SECOND_INSTANCE: [(&str, &str); 3] =
    [("run_ahead_enabled", "true"), ("run_ahead_frames", "1"), ("run_ahead_secondary_instance", "true")];

fn own_frontend(retroarch: &RetroArch, game: (&str, &str), frames: usize) -> Frontend {
    let frontend = Frontend::new(Api::open(&core()), &retroarch.path(""), &[], 2);
    assert!(frontend.load(Some(&bundled(game))));
    frontend.run(frames);
    frontend
}

fn auto_state(retroarch: &RetroArch, (_, name): (&str, &str)) -> std::path::PathBuf {
    retroarch.path(name).with_extension("state.auto")
}

fn contains(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

#[test]
fn each_machine_loads_shows_its_picture_and_saves_its_state() {
    for game in GAMES {
        let retroarch = RetroArch::new(&[("savestate_auto_save", "true")]);
        let picture = retroarch.run(&bundled(game), 300);
        assert!(retroarch.lines("content: ")[0].starts_with(&format!("machine={} ", game.0)));
        assert_eq!(retroarch.lines("unsupported: "), [""; 0]);
        assert!(!retroarch.log().contains("Failed to set initial disk"));
        assert!(picture.iter().any(|&pixel| pixel != picture[0]), "{game:?} is blank");

        let (frontend, mut state) = (own_frontend(&retroarch, game, 300), Vec::new());
        assert!(picture == shared().picture, "{game:?} looks different in RetroArch");
        frontend.save(&mut state);
        // The header holds the checksum of the rest.
        assert!(contains(&fs::read(auto_state(&retroarch, game)).unwrap(), &state[..64]), "{game:?}");
    }
}

#[test]
fn each_machine_goes_on_from_a_state() {
    const MARK: &[u8] = b"carried by a state";
    for game in GAMES {
        let retroarch = RetroArch::new(&[("savestate_auto_save", "true"), ("savestate_auto_load", "true")]);
        let (mut frontend, mut state) = (own_frontend(&retroarch, game, 100), Vec::new());
        frontend.ram()[0x3E00..][..MARK.len()].copy_from_slice(MARK);
        frontend.save(&mut state);
        drop(frontend);
        fs::write(auto_state(&retroarch, game), &state).unwrap();
        // RetroArch reads a state at 4 KiB a frame.
        retroarch.run(&bundled(game), state.len() / 4096 + 30);
        let saved = fs::read(auto_state(&retroarch, game)).unwrap();
        assert!(saved.starts_with(b"RASTATE") && contains(&saved, MARK), "{game:?}: {}", retroarch.log());
    }
}

#[test]
fn running_ahead_shows_the_future_and_leaves_the_present_alone() {
    for (game, second_instance) in GAMES.into_iter().flat_map(|game| [(game, "false"), (game, "true")]) {
        let retroarch = RetroArch::new(&[
            ("run_ahead_enabled", "true"),
            ("run_ahead_frames", "2"),
            ("run_ahead_secondary_instance", second_instance),
            ("savestate_auto_save", "true"),
        ]);
        // A PC's states are large, and its game is on screen at once.
        let frames = if game.0 == "pc" { 30 } else { 150 };
        let picture = retroarch.run(&bundled(game), frames);
        assert!(!retroarch.log().contains("Run-Ahead has been disabled"), "{}", retroarch.log());
        assert_eq!(retroarch.lines("content: ").len(), 1, "the second instance says nothing");
        let (frontend, mut state) = (own_frontend(&retroarch, game, frames), Vec::new());
        frontend.save(&mut state);
        assert!(contains(&fs::read(auto_state(&retroarch, game)).unwrap(), &state[..64]), "{game:?} {second_instance}");
        frontend.run(2);
        assert!(picture == shared().picture, "{game:?} {second_instance}");
    }
}

#[test]
fn rewinding_turns_the_guests_clock_back() {
    let retroarch = RetroArch::new(&[("rewind_enable", "true"), ("vrr_runloop_enable", "true")]);
    let mut running = retroarch.start(Some(&bundled(GAMES[0])), &[]);
    let clock = |running: &mut harness::Running| u16::from_le_bytes(running.peek(JIFFY, 2).try_into().unwrap());
    wait_until("a second has passed", || (60..0x8000).contains(&clock(&mut running)));
    let before = clock(&mut running);
    for _ in 0..2000 {
        running.send("REWIND");
        if clock(&mut running) + 20 < before {
            return;
        }
    }
    panic!("the clock never went back: {}", retroarch.log());
}

#[test]
fn a_refused_file_fails_the_run_with_its_reason() {
    let retroarch = RetroArch::new(&[]);
    assert!(!retroarch.start(Some(&retroarch.file("empty.rom", "")), &["--max-frames=5"]).finish());
    assert_eq!(retroarch.lines("refused: "), ["empty.rom: the file is empty; get a good copy of the file"]);
}

#[test]
fn a_published_cheat_and_a_poke_reach_the_real_instance() {
    let cheats = [("cheat_database_path", "~/"), ("apply_cheats_after_load", "true"), ("quartet_machine", "msx")];
    let retroarch = RetroArch::new(&[&SECOND_INSTANCE[..], &cheats].concat());
    // As in RetroArch's database, where E123h is offset 2123h.
    let published = "cheat0_enable = true\ncheat0_handler = 1\ncheat0_address = 8483\ncheat0_value = 77\n\
                     cheat0_cheat_type = 1\ncheat0_memory_search_size = 3\n";
    let poke = "cheat1_enable = true\ncheat1_handler = 0\ncheat1_code = \"&HE124,78\"\n";
    fs::create_dir(retroarch.path("Quartet")).unwrap();
    retroarch.file("Quartet/x.cht", format!("cheats = 2\n{published}{poke}"));
    let program = retroarch.file("x.bas", "10 IF PEEK(&HE123)<>77 OR PEEK(&HE124)<>78 THEN 10\n20 PRINT\"BOTH\"\n");
    retroarch.run(&program, 300);
    assert_eq!(retroarch.lines("console: BOTH").len(), 1, "{}", retroarch.log());
}

#[test]
fn a_swapped_disk_is_the_one_that_dos_reads_and_writes_reach_the_save_directory() {
    swap_disks(&[]);
    swap_disks(&SECOND_INSTANCE);
}

fn swap_disks(settings: &[(&str, &str)]) {
    let retroarch = RetroArch::new(&[settings, &[("vrr_runloop_enable", "true")]].concat());
    for name in ["A", "B"] {
        let mut image = std::io::Cursor::new(vec![0; 720 << 10]);
        fatfs::format_volume(&mut image, fatfs::FormatVolumeOptions::new().media(0xF9)).unwrap();
        let disk = fatfs::FileSystem::new(&mut image, fatfs::FsOptions::new()).unwrap();
        let mut file = disk.root_dir().create_file("NAME.TXT").unwrap();
        std::io::Write::write_all(&mut file, format!("disk {name}\r\n").as_bytes()).unwrap();
        drop(file);
        drop(disk);
        retroarch.file(&format!("{name}.img"), image.into_inner());
    }
    retroarch.file("two.keys", "type a:name.txt\nver>a:v\n".repeat(100));
    let mut running = retroarch.start(Some(&retroarch.file("two.m3u", "a.img\r\nb.img\r\n")), &[]);
    for command in ["DISK_EJECT_TOGGLE", "DISK_NEXT", "DISK_EJECT_TOGGLE"] {
        running.wait_frames(5);
        running.send(command);
    }
    wait_until("the second disk is read", || retroarch.lines("console: disk ").contains(&"B".into()));
    let is_save = |file: fs::DirEntry| file.path().extension().is_some_and(|extension| extension == "sav");
    wait_until("the write is saved", || fs::read_dir(retroarch.path("")).unwrap().flatten().any(is_save));
}
