use super::{cartridge, disk};
use crate::session::Purpose;
use crate::testkit::{Player, assert_survives_forged_states, settings};

fn game(options: &[(&str, &str)]) -> Player {
    Player::start("a.rom", cartridge(), options)
}

#[test]
fn a_bad_state_is_refused_by_name_and_changes_nothing() {
    let mut player = game(&[]);
    let old = player.run(50).save_state();
    let now = player.run(10).save_state();
    let changed = |at: usize| [&old[..at], &[old[at] ^ 2], &old[at + 1..]].concat();
    for (state, cause) in [
        (old[..100].to_vec(), "it is cut short"),
        (changed(5000), "its checksum is wrong"),
        ([&old[..8], &[3], &old[9..]].concat(), "it was written by a newer Quartet; update the core"),
        (vec![0; old.len()], "it was not written by Quartet"),
        (Player::start("a.dsk", disk(0), &[]).save_state(), "it is from other content"),
    ] {
        assert!(!player.session.load_state(&state, Purpose::Keep));
        assert!(player.log("refused: save state: ").last().unwrap().starts_with(cause), "{:?}", player.log("refused"));
        assert!(player.save_state() == now);
    }
}

#[test]
fn a_state_brings_its_own_hardware_whatever_the_options_say_now() {
    let mut then = game(&[("quartet_region", "pal"), ("quartet_msx_locale", "japanese")]);
    let mut now = game(&[]);
    then.run(80).assert_replays_in(&mut now, 10);
    assert_eq!(now.session.frame_rate().round(), 50.0);
    now.session.reset(settings(&[]));
    assert!(now.run(50).save_state() == game(&[]).run(50).save_state());
}

#[test]
fn a_state_loads_after_the_blank_medium_was_taken_away_and_its_size_follows_no_option() {
    let mut then = game(&[("quartet_blank_medium", "disk"), ("quartet_msx_model", "msx2plus")]);
    let mut now = game(&[]);
    assert_eq!(then.session.state_size(), now.session.state_size());
    then.run(80).assert_replays_in(&mut now, 10);
    assert_eq!(then.session.state_size(), now.session.state_size());
}

#[test]
fn a_restart_that_needs_larger_states_waits_for_the_next_load() {
    let mut player = Player::start("a.com", b"\xEB\xFE\xCD\x21", &[]);
    let size = player.session.state_size();
    player.session.reset(settings(&[("quartet_pc_memory", "16")]));
    assert_eq!((player.session.state_size(), player.ram().len()), (size, 4 << 20));
    assert!(player.log("message: ")[0].contains("loaded again"));
}

#[test]
fn a_write_through_the_frontends_pointer_reaches_code_that_has_run() {
    // Waits for its own operand to change: MOV AL,0, OR AL,AL, JZ back, and exits with AL.
    let code = b"\xB0\x00\x08\xC0\x74\xFA\xB4\x4C\xCD\x21";
    let mut player = Player::start("a.com", code, &[]);
    let start = player.run(20).ram().windows(code.len()).position(|bytes| bytes == code).unwrap();
    player.ram()[start + 1] = 7;
    player.run_until_logged("exit: code=7", 5);
}

#[test]
fn a_reset_is_a_cold_start() {
    let mut player = game(&[]);
    let cold = player.output(60);
    player.run(7).session.reset(settings(&[]));
    assert_eq!(player.output(60), cold);
}

#[test]
fn run_ahead_logs_each_line_once() {
    let expected = game(&[]).run(100).console();
    let mut player = game(&[]);
    let mut state = vec![0; player.session.state_size()];
    for _ in 0..100 {
        assert!(player.run(1).session.save_state(&mut state, Purpose::RunAhead));
        assert!(player.run(2).session.load_state(&state, Purpose::RunAhead));
    }
    assert!(!expected.is_empty());
    assert_eq!(player.console(), expected);
}

#[test]
fn preemptive_frames_log_each_line_once() {
    let expected = game(&[]).run(100).console();
    let mut player = game(&[]);
    let mut states = vec![vec![0; player.session.state_size()]; 100];
    for frame in 0..100_usize {
        // Input has changed in every frame, so the last three are run again.
        if frame >= 3 {
            assert!(player.session.load_state(&states[frame - 3], Purpose::RunAhead));
        }
        for state in &mut states[if frame >= 3 { frame - 3 } else { frame }..=frame] {
            assert!(player.session.save_state(state, Purpose::RunAhead));
            player.run(1);
        }
    }
    assert_eq!(player.console(), expected);
}

#[test]
fn published_msx_cheats_find_the_top_page_first() {
    let map = game(&[]).session.memory_map();
    assert_eq!((map[0].address, map[0].places.start + 0x2123, map.len()), (0x1_0000, 0xE123, 4));
}

#[test]
fn forged_states_do_no_harm() {
    assert_survives_forged_states(game(&[]).run(60));
    assert_survives_forged_states(Player::start("a.dsk", disk(0), &[]).run(60));
}
