use super::disk;
use crate::machine::input::Button;
use crate::media::shelf::Drive;
use crate::testkit::{Home, Player, zipped};

fn labels(player: &mut Player) -> Vec<String> {
    player.session.media().iter().map(|medium| medium.label.clone()).collect()
}

fn in_drive(player: &mut Player) -> Option<u8> {
    player.session.rig.machine.shelf().in_drive(Drive::A).and_then(|medium| medium.bytes().last().copied())
}

fn listed() -> Home {
    let list = "\u{FEFF}# two disks\r\nDISKS\\One.dsk|Side A\r\n\r\n./disks/two.dsk\r\n";
    Home::new().with("games/disks/one.dsk", disk(1)).with("games/disks/two.dsk", disk(2)).with("games/a.m3u", list)
}

#[test]
fn a_playlist_swaps_through_the_tray_and_a_state_swaps_back() {
    let mut player = listed().load("a.m3u", &[]).unwrap();
    assert_eq!(labels(&mut player), ["Side A", "two.dsk"]);
    let state = player.run(2).save_state();
    assert!(!player.session.select_medium(1), "the tray is shut");
    player.session.set_tray_open(true);
    assert_eq!(in_drive(player.run(2)), None);
    assert!(player.session.select_medium(1));
    player.session.set_tray_open(false);
    assert_eq!((in_drive(&mut player), player.session.selected_medium()), (Some(2), 1));
    assert_eq!(in_drive(player.load_state(&state)), Some(1));
}

#[test]
fn the_frontend_can_name_the_first_disk() {
    let home = listed();
    for (first, mark) in [(0, 1), (1, 2), (7, 1)] {
        assert_eq!(in_drive(&mut home.load_on(home.host(), "a.m3u", &[], first).unwrap()), Some(mark));
    }
}

#[test]
fn the_disks_of_a_zip_are_in_natural_order_and_a_button_can_step_through_them() {
    let zip = zipped(&[("Disk 10.dsk", &disk(10)), ("disk 2.dsk", &disk(2)), ("Disk 1.dsk", &disk(1))]);
    let mut player = Player::start("a.zip", zip, &[("quartet_pad_r3", "next_disk")]);
    assert_eq!([(); 4].map(|()| in_drive(player.press(&[Button::R3], 3))), [2, 10, 1, 2].map(Some));
    assert_eq!(player.session.outbox.messages.last().unwrap(), "Inserted 2 of 3: disk 2.dsk");
}

#[test]
fn disks_can_be_added_and_taken_away() {
    let home = listed().with("games/three.dsk", disk(3)).with("games/bad.dsk", "x");
    let mut player = home.load("a.m3u", &[("quartet_blank_medium", "disk")]).unwrap();
    player.session.set_tray_open(true);
    player.session.add_medium();
    assert!(!player.session.replace_medium(3, Some(&home.path("games/bad.dsk"))));
    assert!(player.session.replace_medium(3, Some(&home.path("games/three.dsk"))));
    assert!(player.session.replace_medium(1, None));
    assert_eq!(labels(&mut player), ["Side A", "Blank disk", "three.dsk"]);
    player.session.select_medium(2);
    player.session.set_tray_open(false);
    assert_eq!(in_drive(&mut player), Some(3));
}
