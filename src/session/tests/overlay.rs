use super::disk;
use super::input::{echo, layout, printed, prompt};
use crate::content::bundled::GAMES;
use crate::font::sixteen_lines;
use crate::machine::SYSTEMS;
use crate::machine::input::Button::{self, *};
use crate::session::input::Buttons;
use crate::session::input::binding::Acts;
use crate::session::input::sets::Set;
use crate::session::overlay::{Act, SIZE, Tab};
use crate::session::screen::face_for;
use crate::testkit::{Home, Player, zipped};

/// Prints the code of each key that it gets.
const KEY_PRINTER: &str =
    "10 PRINT\"GO\"\n20 A$=INKEY$:IF A$=\"\" THEN 20\n30 IF A$=\"z\" OR A$=\"/\" THEN B$=\"k\"\n40 PRINT A$:GOTO 20";

impl Player {
    /// Steers the overlay's cursor to an item and presses it.
    fn choose(&mut self, act: Act) -> &mut Self {
        let place = self.session.overlay_page().items().find(|(_, item)| item.act == act).expect("it is offered").0;
        while self.session.input.overlay.cursor.0 != place.0 {
            self.press(&[Down], 1);
        }
        while self.session.input.overlay.cursor.1 != place.1 {
            self.press(&[Right], 1);
        }
        self.press(&[B], 1).run(3)
    }

    fn touch(&mut self, act: Act) -> &mut Self {
        let page = self.session.overlay_page();
        let place = page.rows.iter().flatten().chain(&page.bar).find(|item| item.act == act).unwrap().place;
        let axis = |middle: usize, size: usize| (((middle << 16) / size) as i32 - 0x8000) as i16;
        self.input.pointer = [axis(place.x + place.width / 2, SIZE.0), axis(place.y + place.height / 2, SIZE.1)];
        self.input.is_touching = true;
        self.run(2).input.is_touching = false;
        self.run(8)
    }

    fn open(&mut self, tab: Tab) -> &mut Self {
        self.press(&[Select], 2);
        while !self.session.overlay_page().bar[tab as usize].is_on {
            self.press(&[R], 1);
        }
        self
    }

    fn key(&self, character: char) -> Act {
        Act::Key(layout(self).stroke(character).unwrap().0)
    }

    /// What the key printer has got.
    fn keys_got(&mut self) -> String {
        self.run(30).console().iter().skip_while(|line| *line != "GO").skip(1).map(String::as_str).collect()
    }
}

fn key_printer(home: &Home) -> Player {
    let mut player = home.load("msx/keys.bas", &[("quartet_msx_locale", "international")]).unwrap();
    player.run_until_logged("console: GO", 600);
    player
}

fn home() -> Home {
    Home::new().with("games/msx/keys.bas", KEY_PRINTER)
}

#[test]
fn a_line_can_be_typed_with_the_pad_alone() {
    for system in SYSTEMS {
        let mut player = prompt(system.id, &[]);
        player.open(Tab::Keyboard);
        for character in echo(system.id, "a$1").trim_end().chars() {
            let (key, layer) = layout(&player).stroke(character).unwrap();
            for &key in layout(&player).layers[layer].hold.iter().chain([&key]) {
                player.choose(Act::Key(key));
            }
        }
        assert!(printed(player.press(&[A], 2), "a$1"), "{:?}", player.console());
    }
}

#[test]
fn the_keyboard_is_low_even_and_whole_in_every_layer() {
    for (system, locale) in SYSTEMS.iter().flat_map(|system| [(system, "international"), (system, "japanese")]) {
        let mut player =
            Home::new().load("", &[("quartet_machine", system.id), ("quartet_msx_locale", locale)]).unwrap();
        let page = player.open(Tab::Keyboard).session.overlay_page();
        assert!(3 * page.panel.height <= SIZE.1);
        assert_eq!(
            page.items().find(|item| item.0 == player.session.input.overlay.cursor).unwrap().1.act,
            player.key('g')
        );
        for (_, item) in page.items() {
            let room = item.place.width - 2;
            assert!(face_for(&item.label, room).width(&item.label) <= room, "{}: {}", system.id, item.label);
        }
        for row in layout(&player).rows {
            assert_eq!(row.iter().map(|cap| cap.width).sum::<u8>(), 64, "{}: {}", system.id, row[0].name());
        }
        let typed = layout(&player).caps().flat_map(|cap| cap.types.chars()).filter(|c| !c.is_control());
        let missing: String = typed.filter(|&c| sixteen_lines(c) == sixteen_lines('\u{2FFF}')).collect();
        assert_eq!(missing, "", "{}", system.id);
    }
}

#[test]
fn graph_shows_and_types_its_characters() {
    let mut player = key_printer(&home());
    let graph = layout(&player).layers[2].hold[0];
    player.open(Tab::Keyboard).choose(Act::Key(graph));
    let (key, page) = (player.key('p'), player.session.overlay_page());
    assert_eq!(page.items().find(|item| item.1.act == key).unwrap().1.label, "█");
    assert_eq!(player.choose(key).keys_got(), "█");
}

#[test]
fn a_finger_does_all_that_the_pad_does() {
    let mut player = key_printer(&home());
    let (q, w) = (player.key('q'), player.key('w'));
    player.open(Tab::Keyboard).touch(q).touch(Act::Show(Tab::Controls)).touch(Act::Change(X as u8)).touch(w);
    assert_eq!(player.touch(Act::Back).press(&[X], 4).keys_got(), "qw");
}

#[test]
fn a_button_of_either_pad_gets_a_combination_which_is_kept_for_the_game() {
    let mut player = key_printer(&home());
    let (shift, q, seven) = (Act::Key(layout(&player).modifiers[0]), player.key('q'), player.key('7'));
    player.open(Tab::Controls).press(&[B], 1).press(&[L], 1).choose(shift).choose(q).press(&[B], 1);
    player.input.pads[1] = Buttons(1 << Y as u16);
    player.run(1).input.pads[1] = Buttons(0);
    player.choose(Act::ToggleAutofire).choose(seven).press(&[Select], 1);
    let before = key_printer(&home()).save_state();
    assert_eq!(player.load_state(&before).press(&[L], 4).keys_got(), "Q", "a state takes no controls back");

    let mut player = key_printer(&player.close());
    player.press(&[L], 4).input.pads[1] = Buttons(1 << Y as u16);
    player.run(32).input.pads[1] = Buttons(0);
    assert_eq!(player.keys_got(), "Q7777");
}

#[test]
fn the_keys_that_a_game_asks_for_come_first() {
    let mut player = key_printer(&home());
    let page = player.open(Tab::Controls).choose(Act::Change(X as u8)).session.overlay_page();
    assert_eq!(page.rows[0].iter().map(|item| &item.label[..]).collect::<Vec<_>>(), ["Z", "/"]);
    assert_eq!(player.press(&[B], 1).press(&[Select], 1).press(&[X], 4).keys_got(), "z");
}

#[test]
fn the_last_way_to_the_overlay_cannot_be_given_away() {
    let mut player = key_printer(&home());
    player.open(Tab::Controls).choose(Act::Change(Select as u8)).choose(Act::Give(Acts::empty())).press(&[Select], 1);
    assert!(!player.session.input.overlay.shown);
}

#[test]
fn the_roguelike_set_walks_eight_ways_and_turns_wheels() {
    let mut player = key_printer(&home());
    player.open(Tab::Controls).choose(Act::UseSet(Set::Roguelike)).press(&[Select], 1);
    let mut hold = |steps: &[(&[Button], usize)]| {
        for (buttons, frames) in steps {
            player.input.pads[0] = Buttons(buttons.iter().map(|&button| 1 << button as u16).sum());
            player.run(*frames);
        }
        player.press(&[], 12);
    };
    hold(&[(&[Left], 2)]);
    hold(&[(&[Up], 2), (&[Up, Right], 10), (&[Right], 3)]);
    hold(&[(&[R], 3), (&[R, Down], 8), (&[Down], 10)]);
    hold(&[(&[L], 10)]);
    assert_eq!(player.keys_got(), "hu>");
}

#[test]
fn no_default_button_ends_a_basic_program() {
    for system in SYSTEMS.iter().filter(|system| system.id != "pc") {
        let mut player = Player::start("a.bas", "10 PRINT\"GO\"\n20 GOTO 20", &[("quartet_machine", system.id)]);
        player.run_until_logged("console: GO", 900);
        for button in [B, Y, Start, A, X, L, R, L2, R2, L3, R3] {
            assert_eq!(player.press(&[button], 10).log("exit: "), [""; 0], "{}: {button:?}", system.id);
        }
    }
}

#[test]
fn media_and_programs_are_picked_while_the_game_stands_still() {
    let home =
        Home::new().with("games/1.dsk", disk(1)).with("games/2.dsk", disk(2)).with("games/a.m3u", "1.dsk\n2.dsk");
    let mut player = home.load("a.m3u", &[]).unwrap();
    let cycles = player.open(Tab::Media).session.rig.machine.snapshot().cycles;
    assert_eq!(player.run(9).session.rig.machine.snapshot().cycles, cycles);
    assert_eq!(player.choose(Act::Insert(1)).session.selected_medium(), 1);

    let mut player =
        Player::start("game.zip", zipped(&[("GAME.BAT", b"@echo playing"), ("SETUP.BAT", b"@echo setting")]), &[]);
    player.run(2).press(&[B], 1).run_until_logged("console: playing", 100);
    player.open(Tab::Programs).choose(Act::Run("SETUP.BAT".into())).run(30);
    assert!(!player.console().contains(&"setting".into()));
    player.press(&[B], 1).run_until_logged("console: setting", 100);
}

#[test]
fn the_speed_is_kept_for_the_game_and_the_overlay_is_in_the_state() {
    let home = Home::new().with("games/a.com", [0xEB, 0xFE]);
    let rate = |player: &mut Player| {
        let before = player.session.rig.machine.snapshot().cycles;
        (player.run(10).session.rig.machine.snapshot().cycles - before) as f64
    };
    let mut player = home.load("a.com", &[("quartet_pc_speed", "1000")]).unwrap();
    let slow = rate(player.run(10));
    player.open(Tab::Speed).press(&[Right], 1).press(&[Down], 1).press(&[Right], 1);
    assert!((rate(&mut player) / slow - 3.0).abs() < 0.01, "1500 in place of 1000, at 200%");
    let mut again = player.close().load("a.com", &[("quartet_pc_speed", "1000")]).unwrap();
    assert!((rate(again.run(10)) / slow - 3.0).abs() < 0.01);

    let mut player = key_printer(&self::home());
    player.open(Tab::Controls).choose(Act::Change(3)).assert_replays_in(&mut key_printer(&self::home()), 5);
}

#[test]
fn the_start_screen_plays_each_game_and_takes_its_states() {
    let mut other = Home::new().load("", &[]).unwrap();
    let size = other.session.state_size();
    for (index, game) in GAMES.iter().enumerate() {
        let mut player = Home::new().load("", &[]).unwrap();
        for _ in 0..index {
            player.press(&[Down], 1);
        }
        player.press(&[B], 1).run(400).press(&[B], 5).run(30);
        assert_eq!((player.session.machine_id(), player.session.state_size()), (Some(game.machine), size));
        assert_eq!([player.log("exit: "), player.log("refused: ")].concat(), [""; 0], "{}", game.title);
        player.assert_replays_in(&mut other, 10);
    }
}
