//! Seeded property tests that any format and any machine must pass.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, TestRunner};

use super::{Home, Player, seeded};
use crate::session::Purpose;
use crate::state::HEADER_SIZE;

/// Shrinking would run whole machines thousands of times. `QUARTET_EFFORT` multiplies the number of cases.
fn runner(cases: u32) -> TestRunner {
    let effort = std::env::var("QUARTET_EFFORT").map_or(1, |effort| effort.parse().unwrap());
    TestRunner::new(Config { max_shrink_iters: 0, ..seeded(cases * effort) })
}

fn telling_byte() -> impl Strategy<Value = u8> {
    prop_oneof![Just(0), Just(0xFF), Just(0x80), 1..42u8, any::<u8>()]
}

/// The places where a file's structure lies: not in the middle of a long run of one byte.
fn lively_places(bytes: &[u8]) -> Vec<usize> {
    (0..bytes.len())
        .filter(|&at| bytes[at.saturating_sub(8)..=at].iter().any(|&byte| byte != bytes[at]) || at < 8)
        .collect()
}

/// Copies of a good file that are cut or have bytes changed are refused with a reason, or run for `frames`.
pub fn assert_survives_damage(name: &str, good: &[u8], frames: usize) {
    let (home, places) = (Home::new(), lively_places(good));
    let changes = vec((any::<Index>(), any::<bool>(), telling_byte()), 1..12);
    let outcome = runner(24).run(&(changes, proptest::option::weighted(0.2, any::<Index>())), |(changes, cut)| {
        let mut bytes = good.to_vec();
        for (place, in_header, value) in changes {
            bytes[*place.get(if in_header { &places[..places.len().min(64)] } else { &places })] = value;
        }
        bytes.truncate(cut.map_or(good.len(), |cut| cut.index(good.len())));
        match home.clone().with(format!("games/{name}"), bytes).load(name, &[]) {
            Ok(mut player) => drop(player.run(frames).save_state()),
            Err(refusal) => prop_assert!(refusal.starts_with(name) && refusal.contains("; "), "{refusal}"),
        }
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{name}: {failure}"));
}

/// States with a right checksum but wrong contents either are refused and change nothing, or run.
pub fn assert_survives_forged_states(player: &mut Player) {
    let good = player.save_state();
    let length = u32::from_le_bytes(good[12..16].try_into().unwrap()) as usize;
    // Registers and counters follow their chunk's tag, version and length; the bulk after them is plain memory.
    let is_tag = |bytes: &[u8]| bytes[..4].iter().all(|&b| b.is_ascii_uppercase() || b.is_ascii_digit() || b == b' ');
    let body = &good[HEADER_SIZE..][..length];
    let chunks: Vec<_> =
        (0..length - 6).filter(|&at| body[at + 5] == 0 && body[at + 4] < 9 && is_tag(&body[at..])).collect();
    let place = (any::<Index>(), prop_oneof![-40..0isize, 10..44isize, 10..400isize]);
    let player = std::cell::RefCell::new(player);
    let outcome = runner(120).run(&vec((place, telling_byte()), 1..4), |changes| {
        let (mut forged, player) = (good.clone(), &mut *player.borrow_mut());
        for ((chunk, offset), value) in changes {
            forged[HEADER_SIZE + chunk.get(&chunks).saturating_add_signed(offset).min(length - 1)] = value;
        }
        let crc32 = crc32fast::hash(&forged[HEADER_SIZE..][..length]);
        forged[16..20].copy_from_slice(&crc32.to_le_bytes());
        if player.session.load_state(&forged, Purpose::Keep) {
            player.run(2).picture();
            player.load_state(&good);
        }
        prop_assert!(player.save_state() == good);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

/// Random bytes as a program, wrapped by `file`, run without a panic, and their state loads again.
pub fn assert_survives_random_code(name: &str, frames: usize, file: impl Fn(&[u8]) -> Vec<u8>) {
    let outcome = runner(8).run(&vec(any::<u8>(), 2048), |code| {
        let mut player = Player::start(name, file(&code), &[]);
        player.output(frames);
        let state = player.save_state();
        player.run(1).load_state(&state);
        prop_assert!(player.save_state() == state);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{name}: {}", failure.to_string().lines().next().unwrap_or("")));
}
