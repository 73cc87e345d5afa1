//! The libretro API, called as a frontend calls it.
#![allow(unsafe_code)]

use std::ffi::CString;
use std::fs;
use std::path::Path;

use libretro_rs::sys::*;
use tempfile::{TempDir, tempdir};

use crate::common::frontend::{Api, Frontend, shared, text};
use crate::common::{GAMES, bundled, core, root};

fn shipped(content: &Path) -> (Frontend, TempDir) {
    let folder = tempdir().unwrap();
    let frontend = Frontend::new(Api::open(&core()), folder.path(), &[], 2);
    assert!(frontend.load(Some(content)), "{:?}", shared().messages);
    (frontend, folder)
}

#[test]
fn the_info_file_agrees_with_the_core() {
    let (frontend, _folder) = shipped(&bundled(GAMES[0]));
    let info = fs::read_to_string(root().join("info/quartet_libretro.info")).unwrap();
    // SAFETY: The structure is plain data, and the core fills it with static C strings.
    unsafe {
        let mut system = std::mem::zeroed::<retro_system_info>();
        (frontend.api.get_system_info)(&raw mut system);
        assert_eq!((frontend.api.api_version)(), RETRO_API_VERSION);
        for (key, value) in [
            ("corename", text(system.library_name)),
            ("display_version", text(system.library_version)),
            ("supported_extensions", text(system.valid_extensions)),
            ("needs_fullpath", system.need_fullpath.to_string()),
            ("savestate_features", "deterministic".into()),
        ] {
            assert!(info.lines().any(|line| line == format!("{key} = \"{value}\"")), "{key} should be {value}");
        }
    }
}

#[test]
fn older_frontends_get_the_same_options() {
    let declared = [0, 1, 2].map(|version| {
        let _frontend = Frontend::new(Api::open(&core()), Path::new("."), &[], version);
        shared().declared.clone()
    });
    assert!(declared[0] == declared[2] && declared[1] == declared[2]);
    for (key, values) in [
        ("quartet_machine", "auto plus4 msx fm7 pc ichigojam"),
        ("quartet_firmware", "auto builtin original"),
        ("quartet_region", "auto pal ntsc"),
        ("quartet_plus4_model", "auto plus4 c16"),
        (
            "quartet_pc_speed",
            "auto 300 500 750 1000 1500 2000 3000 4500 6000 8000 12000 18000 25000 35000 50000 75000 100000 150000 200000",
        ),
        ("quartet_msx_model", "auto msx1 msx2 msx2plus"),
        ("quartet_msx_locale", "auto international japanese"),
        ("quartet_console_log", "disabled enabled"),
        ("quartet_quit_on_exit", "disabled enabled"),
    ] {
        assert_eq!(declared[2].iter().find(|option| option.0 == key).unwrap().1.join(" "), values);
    }
}

#[test]
fn every_machine_keeps_sound_in_step_and_its_memory_in_place() {
    for game in GAMES {
        let (mut frontend, _folder) = shipped(&bundled(game));
        let (ram, size) = (frontend.ram().as_ptr().addr(), frontend.state_size());
        let whole = ram..ram + frontend.ram().len();
        let mapped = shared().memory_map.iter().filter(|piece| whole.contains(&piece.0)).map(|piece| piece.1).sum();
        assert_eq!(whole.len(), mapped, "{game:?}");
        let mut state = Vec::new();
        frontend.save(&mut state);
        frontend.run(200);
        shared().samples = 0;
        frontend.run(1000);
        let expected = 1000.0 * 48_000.0 / shared().rate;
        assert!((shared().samples as f64 - expected).abs() <= 1.0, "{game:?}");
        assert!(frontend.restore(&state));
        // SAFETY: A game is loaded.
        unsafe { (frontend.api.reset)() };
        assert_eq!((frontend.ram().as_ptr().addr(), frontend.state_size()), (ram, size), "{game:?}");
    }
}

#[test]
fn a_refusal_is_logged_and_shown() {
    let folder = tempdir().unwrap();
    let frontend = Frontend::new(Api::open(&core()), folder.path(), &[], 2);
    assert!(!frontend.load(Some(&folder.path().join("100%s.rom"))));
    assert_eq!(shared().messages, ["100%s.rom: there is no such file; check its path"]);
    assert!(shared().log.iter().all(|line| line == "refused: 100%s.rom: there is no such file; check its path"));
    frontend.run(1);
    assert_eq!(frontend.state_size(), 0);
}

#[test]
fn a_changed_option_renames_its_button_at_once() {
    let (frontend, _folder) = shipped(&bundled(GAMES[0]));
    assert!(shared().descriptors.contains(&"0 1 0: Fire 1 / Space".into()), "{:?}", shared().descriptors);
    shared().options.insert("quartet_pad_b".into(), CString::new("key_f6").unwrap());
    shared().options_changed = true;
    frontend.run(1);
    assert!(shared().descriptors.iter().any(|line| line.eq_ignore_ascii_case("0 1 0: Shift+F1")));
}

#[test]
fn only_the_running_machines_options_show() {
    for game in GAMES {
        let _running = shipped(&bundled(game));
        let shared = shared();
        for (key, _) in &shared.declared {
            let is_foreign =
                GAMES.iter().any(|other| other.0 != game.0 && key.starts_with(&format!("quartet_{}_", other.0)));
            assert_eq!(shared.hidden.contains(key), is_foreign, "{key} with {game:?}");
        }
    }
}

#[test]
fn disks_are_listed_and_swapped_through_the_disk_control_interface() {
    let folder = tempdir().unwrap();
    let list = folder.path().join("two.m3u");
    let disk = bundled(("fm7", "painter.2d"));
    fs::write(&list, format!("{0}|Side A\n{0}|Side B\n", disk.display())).unwrap();
    let frontend = Frontend::new(Api::open(&core()), folder.path(), &[], 2);
    let disks = shared().disks.unwrap();
    // SAFETY: The path is a C string, and the label has the length that is passed.
    unsafe {
        assert!(disks.set_initial_image.unwrap()(1, c"".as_ptr()) && frontend.load(Some(&list)));
        assert_eq!((disks.get_num_images.unwrap()(), disks.get_image_index.unwrap()()), (2, 1));
        let mut label = [1; 6];
        assert!(disks.get_image_label.unwrap()(0, label.as_mut_ptr(), label.len()));
        assert_eq!(text(label.as_ptr()), "Side ", "it is cut to fit");
        assert!(disks.set_eject_state.unwrap()(true) && disks.get_eject_state.unwrap()());
        assert!(disks.set_image_index.unwrap()(0) && disks.set_eject_state.unwrap()(false));
        assert_eq!(disks.get_image_index.unwrap()(), 0);
    }
}

#[test]
fn a_cheat_holds_its_byte() {
    let (mut frontend, _folder) = shipped(&bundled(GAMES[0]));
    // SAFETY: The code is a C string.
    unsafe { (frontend.api.cheat_set)(0, true, c"POKE &HD123,77".as_ptr()) };
    frontend.run(100);
    assert_eq!(frontend.ram()[0xD123], 77);
    // SAFETY: A game is loaded.
    unsafe { (frontend.api.cheat_reset)() };
    frontend.ram()[0xD123] = 1;
    frontend.run(1);
    assert_eq!(frontend.ram()[0xD123], 1);
}
