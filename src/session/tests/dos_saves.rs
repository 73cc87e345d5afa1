//! A DOS game's saves follow the game, and are the player's to take out and bring in.

use std::fs;
use std::sync::Arc;

use crate::media::archive::Archive;
use crate::media::source::Volume;
use crate::session::host::name_of;
use crate::session::{Files, NativeFiles, Purpose};
use crate::testkit::{Home, Player, zipped};

const GAME: &[u8] =
    b"@if exist saved.txt type saved.txt\r\n@if not exist saved.txt echo FRESH\r\n@echo FOUND>saved.txt\r\n";
const LEVELS: &[u8] = &[7; 5000];

/// The first line that the game prints.
fn play(home: &Home, name: &str) -> String {
    let mut player = home.load(name, &[]).unwrap();
    player.run_until_logged("exit:", 600);
    player.run(20).session.close();
    player.console()[0].clone()
}

fn folder(home: Home, name: &str, game: &[u8], levels: &[u8]) -> Home {
    home.with(format!("games/{name}/GAME.BAT"), game).with(format!("games/{name}/LEVELS.DAT"), levels)
}

fn exported(home: &Home, member: &str) -> Vec<u8> {
    let files = NativeFiles.list(&home.path("saves"));
    let path = files.iter().find(|path| name_of(path).matches('.').count() == 1 && name_of(path).ends_with(".zip"));
    Archive::new(Arc::new(fs::read(path.unwrap()).unwrap())).unwrap().open(member).unwrap().head(usize::MAX).unwrap()
}

#[test]
fn every_form_of_a_game_shares_its_saves_and_its_states() {
    let patched = [GAME, b"@rem 1.1\r\n"].concat();
    let home = folder(folder(Home::new(), "game", GAME, LEVELS), "patched", &patched, LEVELS)
        .with("games/patched/MAP.DAT", "added")
        .with("games/flat.zip", zipped(&[("game.bat", GAME), ("levels.dat", LEVELS)]))
        .with("games/deep.zip", zipped(&[("GAME/GAME.BAT", GAME), ("GAME/LEVELS.DAT", LEVELS), ("info.nfo", b"")]));
    let forms = ["deep.zip", "game", "game/GAME.BAT", "flat.zip", "deep.zip#GAME/GAME.BAT", "patched"];
    for first in [0, 1] {
        fs::remove_dir_all(home.path("saves")).ok();
        assert_eq!(play(&home, forms[first]), "FRESH");
        let state = home.load(forms[first], &[]).unwrap().run(20).save_state();
        for form in forms {
            assert_eq!(play(&home, form), "FOUND", "{form}");
        }
        fs::remove_dir_all(home.path("saves")).unwrap();
        for form in forms {
            let mut player = home.load(form, &[]).unwrap();
            player.load_state(&state).type_text("game\n").run_until_logged("console: FOUND", 60);
        }
    }
}

#[test]
fn games_on_one_engine_have_saves_of_their_own() {
    let home = folder(folder(Home::new(), "one/game", GAME, LEVELS), "two/game", GAME, &[8; 5000]);
    assert_eq!([play(&home, "one/game"), play(&home, "two/game")], ["FRESH"; 2]);
    let state = home.load("one/game", &[]).unwrap().save_state();
    let mut other = home.load("two/game/GAME.BAT", &[]).unwrap();
    assert!(!other.session.load_state(&state, Purpose::Keep));
}

#[test]
fn files_come_out_as_a_zip_and_dosbox_pures_go_in_once() {
    let pure = zipped(&[("SAVED.TXT", b"PURE\r\n"), ("FILEMODS.DBP", b"DELETE|LEVELS.DAT\r\n")]);
    let game = zipped(&[("GAME/GAME.BAT", GAME), ("GAME/LEVELS.DAT", LEVELS)]);
    let home = Home::new().with("games/hero.zip", game).with("saves/hero.pure.zip", pure);
    assert_eq!([play(&home, "hero.zip"), play(&home, "hero.zip")], ["PURE", "FOUND"]);
    assert_eq!(exported(&home, "GAME/SAVED.TXT"), b"FOUND\r\n");
}

#[test]
fn an_installed_game_starts_from_files_that_no_state_could_hold() {
    let packed: Vec<u8> = (0..3_000_000_u32).map(|n| (n % 251) as u8).collect();
    let installer = b"@md HERO\r\n@copy PACKED.1 HERO\\HERO.WAD\r\n@copy PACKED.2 HERO\\HERO.COM\r\n";
    let exits_with_7 = b"\xB8\x07\x4C\xCD\x21";
    let home = Home::new()
        .with("games/a.zip", zipped(&[("INSTALL.BAT", installer), ("PACKED.1", &packed), ("PACKED.2", exits_with_7)]));
    let mut player = home.load("a.zip", &[]).unwrap();
    let size = player.session.state_size();
    player.run_until_logged("exit:", 2000);
    let state = player.run(40).save_state();
    assert_eq!(state.len(), size);
    player.close();
    assert!(exported(&home, "HERO/HERO.WAD") == packed);

    let mut player = home.load("a.zip", &[]).unwrap();
    player.run_until_logged("exit: code=7", 300);
    fs::remove_file(NativeFiles.list(&home.path("saves")).iter().find(|path| name_of(path).ends_with(".sav")).unwrap())
        .unwrap();
    home.load("a.zip", &[]).unwrap().load_state(&state).run(60).session.close();
    assert!(exported(&home, "HERO/HERO.WAD") == packed);
}

#[test]
fn a_file_that_changes_under_the_games_writes_is_wholly_new() {
    let appends = b"@type DATA.DAT\r\n@echo more>>DATA.DAT\r\n";
    let home = Home::new().with("games/g/GAME.BAT", appends).with("games/g/DATA.DAT", "old\r\n");
    assert_eq!(play(&home, "g"), "old");
    let home = home.with("games/g/DATA.DAT", "the new one\r\n");
    let mut player = home.load("g", &[]).unwrap();
    player.run_until_logged("exit:", 100);
    assert_eq!(player.console()[0], "the new one");
    assert!(player.log("message: ").iter().any(|message| message.starts_with("The new DATA.DAT is used")));
}

#[test]
fn a_game_that_asks_for_memory_is_restarted_with_it() {
    let code = b"\xBA\x08\x01\xB4\x09\xCD\x21\xC3Not enough memory\r\n$DOS/4G";
    let mut player = Player::start("a.com", code, &[]);
    let size = player.session.state_size();
    assert!(size <= 12 << 20);
    assert_eq!((player.run(60).ram().len(), player.session.state_size()), (32 << 20, size));
    assert_eq!(player.close().load("a.com", &[]).unwrap().ram().len(), 32 << 20);
}

#[test]
fn achievements_find_a_dos_game_at_address_0() {
    let code = b"\xEB\xFE\xCD\x21";
    let mut player = Player::start("a.com", code, &[]);
    let game = player.run(10).session.memory_map()[0].clone();
    assert_eq!((game.address, &player.ram()[game.places.start + 0x1B0..][..4]), (0, &code[..]));
    let mut flat = Player::start("a.com", code, &[("quartet_memory_map", "flat")]);
    assert_eq!(flat.run(10).session.memory_map()[0].places, 0..4 << 20);
}
