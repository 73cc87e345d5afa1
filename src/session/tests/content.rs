use std::fs::File;

use super::{cartridge, disk};
use crate::testkit::{Home, Player, assert_survives_damage, zipped};

fn media(player: &Player) -> String {
    let line = &player.log("content: ")[0];
    line.split(' ')
        .filter(|part| part.starts_with("machine=") || part.starts_with("media="))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn the_content_line_says_what_was_chosen_and_why() {
    let player = Player::start("my game.rom", cartridge(), &[]);
    let crc32 = crc32fast::hash(cartridge());
    let start = format!(
        "machine=msx model=msx1 media=cartridge firmware=builtin crc32={crc32:08x} file=\"my game.rom\" reason=\""
    );
    assert!(player.log("content: ")[0].starts_with(&start), "{:?}", player.log(""));
}

#[test]
fn any_name_will_do() {
    for name in
        ["GAME.ROM", "two words.Rom", "ゲーム.rom", "no extension", "wrong.d64", "wrong.com", "a.zip#b.rom", ".rom"]
    {
        assert_eq!(media(&Player::start(name, cartridge(), &[])), "machine=msx media=cartridge", "{name}");
    }
}

#[test]
fn a_program_without_a_header_is_known_by_its_code() {
    let prints_a = b"\xB2A\xB4\x02\xCD\x21\xC3";
    for name in ["no extension", "wrong.rom"] {
        let mut player = Player::start(name, prints_a, &[]);
        player.run_until_logged("exit: code=0", 20);
        assert_eq!(player.console()[0], "A", "{name}");
        let wrong_link = b"\x01\x10\x40\x10\x0A\x00\x9E4109\0\0\0\x60";
        assert_eq!(media(&Player::start(name, wrong_link, &[])), "machine=plus4 media=program");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_need_not_be_utf8() {
    let name = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(b"\x83\x51\xFF.rom");
    let player = Home::new().with(std::path::Path::new("games").join(name), cartridge()).load(name, &[]).unwrap();
    assert!(player.log("content: ")[0].contains("file=\"%83Q%FF.rom\""));
}

#[test]
fn bad_files_are_refused_with_the_cause_and_a_remedy() {
    let home = Home::new().with("games/empty.rom", "").with("games/notes.txt", "Hello.").with("games/huge.rom", "AB");
    File::options().write(true).open(home.path("games/huge.rom")).unwrap().set_len(100 << 20).unwrap();
    let home =
        home.with("games/docs.zip", zipped(&[("a.txt", b"a"), ("b.txt", b"b")])).with("games/list.m3u", "gone.dsk");
    let home = home.with("games/notes.bas", "Hello.");
    for (name, start) in [
        ("absent.rom", "there is no such file; check its path"),
        ("empty.rom", "the file is empty; get a good copy"),
        ("huge.rom", "it is 100 MiB, and the limit is 64 MiB; check"),
        ("notes.txt", "its format is unknown; load one of ."),
        ("notes.bas", "it does not hold what a .bas file should; check"),
        ("docs.zip", "it holds no game that Quartet knows; check"),
        ("docs.zip#c.rom", "the archive holds no c.rom; load the archive itself"),
        ("list.m3u", "gone.dsk: there is no such file; check its path"),
    ] {
        let refusal = home.load(name, &[]).err().unwrap();
        assert!(refusal.starts_with(&format!("{name}: {start}")), "{refusal}");
    }
}

#[test]
fn a_game_is_found_in_a_zip_or_named_in_one() {
    let zip =
        zipped(&[("readme.txt", b"Hello"), ("build.bat", b"make"), ("v1/Game.ROM", cartridge()), ("x.dsk", &disk(0))]);
    let home = Home::new().with("games/a.zip", &zip).with("games/no extension", zip);
    for (name, kind) in [
        ("a.zip", "cartridge"),
        ("no extension", "cartridge"),
        ("a.zip#v1/game.rom", "cartridge"),
        ("a.zip#x.dsk", "disk"),
    ] {
        assert_eq!(media(&home.load(name, &[]).unwrap()), format!("machine=msx media={kind}"), "{name}");
    }
}

#[test]
fn a_game_is_found_among_ten_thousand_files() {
    let names: Vec<_> = (0..10_000).map(|number| format!("notes/{number}.txt")).collect();
    let files: Vec<_> = names.iter().map(|name| (&name[..], &b""[..])).chain([("z.rom", cartridge())]).collect();
    assert_eq!(media(&Player::start("big.zip", zipped(&files), &[])), "machine=msx media=cartridge");
}

#[test]
fn the_players_table_overrules_detection_and_options_overrule_the_table() {
    let table = format!("{:08X}\tregion=pal\tRampart, slower\n", crc32fast::hash(cartridge()));
    let home = Home::new().with("games/a.rom", cartridge());
    let rate = |home: &Home, options| home.load("a.rom", options).unwrap().run(60).session.frame_rate().round();
    assert_eq!(rate(&home, &[]), 60.0);
    let home = home.with("system/quartet/content.tsv", table);
    assert_eq!([rate(&home, &[]), rate(&home, &[("quartet_region", "ntsc")])], [50.0, 60.0]);
}

#[test]
fn asking_for_original_roms_that_are_not_there_is_refused() {
    let refusal = Home::new().with("games/a.rom", cartridge()).load("a.rom", &[("quartet_firmware", "original")]).err();
    assert!(refusal.unwrap().contains("original"));
}

#[test]
fn damaged_archives_and_lists_do_no_harm() {
    assert_survives_damage("a.zip", &zipped(&[("a.rom", cartridge()), ("b/c.m3u", b"../a.rom")]), 2);
    assert_survives_damage("a.m3u", "\u{FEFF}#EXTINF:0,x\r\na.m3u\r\n..\\b.zip#c|d\r\n".as_bytes(), 2);
}
