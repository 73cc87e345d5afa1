//! Flies at random, and keeps each flight that ends in a kill.

use super::Game;
use super::pilot::{B, LEFT, NOTHING, Pilot, RIGHT, number};

pub const GAME: Game = Game { file: ("msx", "bounder.bas"), win, best: |pilot| number(&pilot.until("BEST")) };

const VARTAB: usize = 0xF6C2;
const KILLS: u8 = b'K';
const FIGHTERS: u8 = b'N';
/// It counts the turns since the last kill, and changes just after the pad has been read.
const TURNS: u8 = b'W';
/// A turn takes five frames, and a kill twenty-five.
const LONGEST_TURN: usize = 40;

/// An integer with a name of one letter.
fn variable(pilot: &mut Pilot, letter: u8) -> u16 {
    let mut at = usize::from(pilot.word(VARTAB));
    while pilot.core.ram()[at..at + 3] != [2, letter, 0] {
        at += 3 + usize::from(pilot.core.ram()[at]);
    }
    pilot.word(at + 3)
}

/// False if the fighter is lost.
fn turn(pilot: &mut Pilot, buttons: u16) -> bool {
    let turns = variable(pilot, TURNS);
    for _ in 0..LONGEST_TURN {
        pilot.hold(buttons, 1);
        if variable(pilot, TURNS) != turns {
            return true;
        }
    }
    false
}

fn hunt(pilot: &mut Pilot) -> bool {
    let kills = variable(pilot, KILLS);
    for _ in 0..8 {
        let buttons = [NOTHING, LEFT, RIGHT][pilot.roll(3)] | [NOTHING, B][pilot.roll(2)];
        for _ in 0..2 + pilot.roll(6) {
            if !turn(pilot, buttons) {
                return false;
            } else if variable(pilot, KILLS) != kills {
                return true;
            }
        }
    }
    false
}

fn win(pilot: &mut Pilot) {
    pilot.until("PRESS FIRE OR SPACE");
    pilot.hold(NOTHING, 20);
    pilot.hold(B, 6);
    for scene in 1..=3 {
        pilot.until(&format!("SCENE {scene}"));
        pilot.until("PRESS FIRE");
        pilot.hold(NOTHING, 40);
        pilot.tap(B, 6);
        while variable(pilot, KILLS) < 10 {
            pilot.persist(|pilot, _| hunt(pilot));
        }
    }
    pilot.until("THE EARTH IS SAVED!");
    assert_eq!(variable(pilot, FIGHTERS), 5);
}
