use std::collections::HashSet;

use crate::content::bundled::GAMES;
use crate::machine::SYSTEMS;
use crate::machine::input::Button;
use crate::machine::keyboard::{Layout, host_key};
use crate::session::input::pad::BUTTON_SETTINGS;
use crate::testkit::{Home, Player};

/// A machine at its prompt, picked from the start screen with the pad.
pub fn prompt(id: &'static str, options: &[(&str, &str)]) -> Player {
    let mut player = Home::new().load("", options).unwrap();
    let size = player.session.state_size();
    for _ in 0..GAMES.len() + SYSTEMS.iter().position(|system| system.id == id).unwrap() {
        player.press(&[Button::Down], 2);
    }
    player.press(&[Button::B], 2);
    assert!((0..600).any(|_| player.run(1).session.rig.machine.ready_for_key()), "{id} is never ready");
    assert_eq!((player.session.machine_id(), player.session.state_size()), (Some(id), size));
    player.run(10);
    player
}

/// A command that prints `text`.
pub fn echo(id: &str, text: &str) -> String {
    if id == "pc" { format!("echo {text}\n") } else { format!("print\"{text}\"\n") }
}

pub fn printed(player: &mut Player, text: &str) -> bool {
    player.run(20).console().iter().any(|line| line.trim().eq_ignore_ascii_case(text))
}

pub fn layout(player: &Player) -> &'static Layout {
    player.session.rig.machine.layout()
}

#[test]
fn every_layout_is_whole_and_every_default_button_leads_somewhere() {
    for (system, locale) in SYSTEMS.iter().flat_map(|system| [(system, "international"), (system, "japanese")]) {
        let player = Home::new().load("", &[("quartet_machine", system.id), ("quartet_msx_locale", locale)]).unwrap();
        let (layout, mut hosts) = (layout(&player), HashSet::new());
        for name in layout.caps().flat_map(|cap| cap.host.split_whitespace()) {
            assert!(host_key(name).is_some() && hosts.insert(name), "{}: {name}", system.id);
        }
        for character in ('!'..='Z').chain([' ', '\n', 'a']) {
            assert!(layout.stroke(character).is_some(), "{} cannot type {character:?}", system.id);
        }
        for key in player.session.rig.machine.pad().iter().filter_map(|(_, action)| action.key) {
            assert!(!layout.keys_at(host_key(key).unwrap()).is_empty(), "{}: {key}", system.id);
        }
        assert!(layout.rows.len() <= 7);
        let described: Vec<_> = player.session.pad().descriptions().map(|(.., text)| text.to_uppercase()).collect();
        assert!(["SPACE", "F1"].iter().all(|key| described.iter().any(|text| text.contains(key))), "{described:?}");
    }
}

#[test]
fn every_key_can_be_given_to_a_button() {
    let offered: Vec<_> =
        BUTTON_SETTINGS[0].values.iter().filter_map(|(_, label)| label.strip_prefix("Key ")).collect();
    assert!(BUTTON_SETTINGS[0].values.len() < 128, "libretro allows no more");
    for system in SYSTEMS {
        let layout = layout(&Home::new().load("", &[("quartet_machine", system.id)]).unwrap());
        let reached: HashSet<_> = offered.iter().flat_map(|name| layout.keys_at(host_key(name).unwrap())).collect();
        let missed: Vec<_> = layout.caps().filter(|cap| !reached.contains(&cap.code)).map(|cap| cap.name()).collect();
        assert_eq!(missed, [""; 0], "{}", system.id);
    }
}

#[test]
fn characters_arrive_as_themselves_whichever_key_made_them() {
    const TEXT: &str = "AZ09 (+*:;=?@#$&')";
    for system in SYSTEMS {
        let mut player = prompt(system.id, &[]);
        assert!(printed(player.type_text(&echo(system.id, TEXT)), TEXT), "{:?}", player.console());
    }
    let mut player = prompt("msx", &[("quartet_msx_locale", "japanese")]);
    assert!(printed(player.type_text(&echo("msx", TEXT)), TEXT), "{:?}", player.console());
}

#[test]
fn keys_that_come_faster_than_frames_are_all_typed_in_order() {
    for system in SYSTEMS {
        let mut player = prompt(system.id, &[]);
        for character in echo(system.id, "aabba 1!1").chars() {
            let (name, shift) = match character {
                '\n' => ("return".into(), false),
                '"' => ("'".into(), true),
                '!' => ("1".into(), true),
                plain => (plain.to_string(), false),
            };
            if shift {
                player.set_key("lshift", true, None);
            }
            player.set_key(&name, true, Some(character)).set_key(&name, false, None);
            if shift {
                player.set_key("lshift", false, None);
            }
        }
        assert!(printed(player.run(150), "aabba 1!1"), "{:?}", player.console());
    }
}

#[test]
fn by_position_the_character_does_not_count() {
    let mut player = prompt("pc", &[("quartet_keyboard", "position")]);
    player.type_text("xyz\n").run(20);
    assert!(player.console().iter().any(|line| line.ends_with("aaa")), "{:?}", player.console());
}

#[test]
fn a_button_can_be_any_key() {
    let mut player = prompt("msx", &[("quartet_pad_b", "key_7"), ("quartet_pad_a", "key_return")]);
    player.type_text("print 6*").press(&[Button::B], 4).press(&[Button::A], 4);
    assert!(printed(&mut player, "42"), "{:?}", player.console());
}

#[test]
fn a_state_from_the_start_screen_or_another_machine_brings_that_back() {
    let mut player = prompt("plus4", &[]);
    let menu = Home::new().load("", &[]).unwrap().save_state();
    prompt("pc", &[]).type_text("ec").assert_replays_in(&mut player, 10);
    assert!(printed(player.type_text("ho half typed\n"), "half typed"));
    assert_eq!(player.load_state(&menu).session.machine_id(), None);
}

#[test]
fn a_script_types_text_and_keys_and_survives_a_state() {
    let program = "10 INPUT A$:PRINT \"GOT \";A$\n20 GOTO 10";
    let script = "\u{FEFF}ONE\r\n{wait 30}\r\nTWX{backspace}O{{\r\n";
    let home = Home::new().with("games/msx/a.bas", program).with("games/msx/A.KEYS", script);
    let (mut player, mut other) = (home.load("msx/a.bas", &[]).unwrap(), home.load("msx/a.bas", &[]).unwrap());
    player.run_until_logged("GOT ONE", 600);
    other.load_state(&player.run(45).save_state()).run_until_logged("GOT TWO{", 200);

    let player = home.with("games/msx/A.KEYS", "\n{f99}").load("msx/a.bas", &[]).unwrap();
    assert_eq!(player.log("refused: "), ["A.KEYS: line 2, column 1: {f99} is no key; see docs/automation.md"]);
}
