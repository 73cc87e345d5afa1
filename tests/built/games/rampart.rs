//! Looks ahead to where the ball comes down, and meets it with the part of the bat that breaks most bricks.

use super::Game;
use super::pilot::{B, LEFT, NOTHING, Pilot, RIGHT};

pub const GAME: Game = Game { file: ("msx", "game.rom"), win, best };

const BAT_X: usize = 0xC000;
const BALL_X: usize = 0xC002;
const BALL_Y: usize = 0xC004;
const STEP_Y: usize = 0xC007;
const BRICKS: usize = 0xC009;
const BEST: usize = 0xC00E;
const JUST_ABOVE_THE_BAT: u8 = 168;
const BELOW_THE_BAT: u8 = 182;
const BAT_SPEED: i32 = 4;

fn byte(pilot: &mut Pilot, address: usize) -> u8 {
    pilot.core.ram()[address]
}

fn is_falling(pilot: &mut Pilot) -> bool {
    pilot.word(STEP_Y) as i16 > 0
}

/// Waits for the ball to come down, and returns where it then is.
fn await_ball(pilot: &mut Pilot) -> i32 {
    while byte(pilot, BRICKS) > 0 && !(is_falling(pilot) && byte(pilot, BALL_Y) >= JUST_ABOVE_THE_BAT) {
        pilot.hold(NOTHING, 1);
    }
    byte(pilot, BALL_X).into()
}

/// False if the ball is missed.
fn strike(pilot: &mut Pilot, place: i32) -> bool {
    let distance = place - i32::from(byte(pilot, BAT_X));
    if distance.abs() >= BAT_SPEED {
        pilot.hold(if distance < 0 { LEFT } else { RIGHT }, (distance / BAT_SPEED).unsigned_abs() as usize);
    }
    await_ball(pilot);
    while byte(pilot, BRICKS) > 0 && is_falling(pilot) {
        if byte(pilot, BALL_Y) > BELOW_THE_BAT {
            return false;
        }
        pilot.hold(NOTHING, 1);
    }
    true
}

/// The place for the bat that leaves the fewest bricks when the ball next comes down.
fn best_stroke(pilot: &mut Pilot) -> i32 {
    let landing = pilot.foresee(await_ball);
    let mut strokes = Vec::new();
    // A capsule that the bat catches on its way can send the ball elsewhere.
    let mut places: Vec<i32> = (24..=232).step_by(5).collect();
    places.sort_by_key(|place| place.abs_diff(landing));
    for place in places {
        if place.abs_diff(landing) > 20 && !strokes.is_empty() {
            break;
        }
        let left = pilot.foresee(|pilot| {
            strike(pilot, place).then(|| {
                await_ball(pilot);
                byte(pilot, BRICKS)
            })
        });
        strokes.extend(left.map(|left| (left, pilot.roll(100), place)));
    }
    strokes.into_iter().min().expect("the ball can be reached").2
}

fn win(pilot: &mut Pilot) {
    pilot.until("PRESS FIRE OR SPACE");
    pilot.hold(NOTHING, 10);
    pilot.tap(B, 2);
    for _ in 0..5 {
        pilot.until("TO SERVE");
        pilot.hold(NOTHING, 10);
        pilot.tap(B, 2);
        while byte(pilot, BRICKS) > 0 {
            let place = best_stroke(pilot);
            assert!(strike(pilot, place));
        }
        pilot.until("THE WALL IS DOWN");
    }
    pilot.until("THE CASTLE IS YOURS!");
}

fn best(pilot: &mut Pilot) -> u32 {
    pilot.until("PRESS FIRE OR SPACE");
    pilot.word(BEST).into()
}
