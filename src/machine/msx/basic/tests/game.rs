//! Bounder, our own type-in, started from each medium.

use super::*;
use crate::machine::input::Button;
use crate::machine::msx::firmware::rom::{CTRL_STOP, INTFLG, VARTAB};
use crate::testkit::test_rom;

fn reach_first_scene(player: &mut Player) {
    player.run_until_logged("PRESS FIRE OR SPACE", 900);
    player.run(20).press(&[Button::B], 6).run_until_logged("SCENE 1", 900);
}

#[test]
fn it_starts_by_itself_from_every_medium() {
    let programs = ["bas", "cas", "wav", "dsk"].map(|extension| {
        let name = format!("bounder.{extension}");
        let mut player = Player::start(&name, test_rom(&format!("msx/{name}")), &[]);
        reach_first_scene(&mut player);
        let ram = player.ram();
        ram[0x8000..usize::from(u16::from_le_bytes([ram[usize::from(VARTAB)], ram[usize::from(VARTAB) + 1]]))].to_vec()
    });
    assert!(programs.iter().all(|program| *program == programs[0]));
}

#[test]
fn it_is_loaded_by_typing() {
    let mut player = Player::start("bounder.wav", test_rom("msx/bounder.wav"), &[]);
    player.run(150).ram()[usize::from(INTFLG)] = CTRL_STOP as u8;
    player.run(60).type_text("NEW\nCLOAD\n").run(10).type_text("RUN\n");
    assert_eq!(player.console().iter().filter(|line| line.starts_with("Found:BOUND")).count(), 2);
    reach_first_scene(&mut player);
}
