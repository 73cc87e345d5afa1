//! Walks to the nearest thing worth taking, and tries another gait when a monster bites.

use super::Game;
use super::pilot::{B, NOTHING, Pilot, RIGHT, number, route, segment_of, ways};
use crate::common::bundled;

pub const GAME: Game = Game { file: ("pc", "maze.com"), win, best };

const HERO: usize = 0xC000;
const HEARTS: usize = 0xC002;
const DIAMONDS: usize = 0xC004;
const FLOOR_NUMBER: usize = 0xC006;
const KEYS: usize = 0xC008;
const MAP: usize = 0xC009;
const MAP_SIZE: usize = 48 * 64;

const WALL: u8 = 2;
const DOORWAY: u8 = 3;
const DIAMOND: u8 = 4;
const STAIRS: u8 = 5;
const DOOR: u8 = 6;
const KEY: u8 = 10;
const POTION: u8 = 14;

struct Floor {
    map: Vec<u8>,
    hero: usize,
    keys: u8,
}

impl Floor {
    fn read(pilot: &mut Pilot, segment: usize) -> Self {
        let hero = pilot.word(segment + HERO).into();
        let ram = &pilot.core.ram()[segment..];
        Self { map: ram[MAP..][..MAP_SIZE].to_vec(), hero, keys: ram[KEYS] }
    }

    /// To a diamond, a key or a potion, and when none is left to the stairs. `first` is the direction that is preferred.
    fn next_route(&self, first: usize) -> Option<(Vec<u16>, usize)> {
        let is_prize = |cell: u8| cell == DIAMOND || cell >= KEY;
        let is_done = !self.map.iter().any(|&cell| is_prize(cell));
        let is_open = |at: usize| match self.map[at] {
            WALL => false,
            STAIRS => is_done,
            door @ DOOR..KEY => self.keys >> (door - DOOR) & 1 != 0,
            _ => true,
        };
        let mut order = ways(64);
        order.rotate_left(first);
        let moves = |at: usize| {
            let mut moves = order.map(|(button, step)| (button, at.wrapping_add_signed(step))).to_vec();
            moves.retain(|&(_, next)| is_open(next));
            moves
        };
        route(self.hero, moves, |at| self.map[at] == STAIRS || is_prize(self.map[at]))
    }

    fn count(&self, cells: std::ops::Range<u8>) -> usize {
        self.map.iter().filter(|cell| cells.contains(cell)).count()
    }
}

fn reach_title(pilot: &mut Pilot) -> usize {
    pilot.until("Press B or Space.");
    pilot.hold(NOTHING, 10);
    segment_of(&bundled(GAME.file), pilot.core.ram())
}

fn win(pilot: &mut Pilot) {
    let segment = reach_title(pilot);
    pilot.tap(B, 2);
    for floor in 0..3 {
        pilot.until("Find every diamond");
        pilot.hold(NOTHING, 10);
        while pilot.word(segment + FLOOR_NUMBER) == floor {
            pilot.persist(|pilot, failures| fetch(pilot, segment, failures));
        }
    }
    pilot.until("You climb out with every diamond.");
}

/// The more attempts have failed, the more he sidesteps, and the more hearts he will pay.
fn fetch(pilot: &mut Pilot, segment: usize, failures: usize) -> bool {
    let least_hearts = pilot.word(segment + HEARTS).saturating_sub(failures as u16 / 25).max(1);
    loop {
        let (buttons, _) = Floor::read(pilot, segment).next_route(pilot.roll(4)).expect("something can be reached");
        let sidesteps = buttons.len() > 1 && pilot.roll(100) < (3 * failures).min(40);
        let button = if sidesteps { ways(0)[pilot.roll(4)].0 } else { buttons[0] };
        pilot.tap(button, 3);
        if pilot.word(segment + HEARTS) < least_hearts {
            return false;
        } else if buttons.len() == 1 {
            return true;
        }
    }
}

fn best(pilot: &mut Pilot) -> u32 {
    pilot.until("Q goes to DOS.");
    number(&pilot.until("console: "))
}

#[test]
fn each_floor_is_a_tree_of_rooms_in_which_all_can_be_taken() {
    let saves = tempfile::tempdir().unwrap();
    let pilot = &mut Pilot::new(&bundled(GAME.file), saves.path());
    let segment = reach_title(pilot);
    let (effort, mut maps) = (std::env::var("QUARTET_EFFORT").map_or(1, |effort| effort.parse().unwrap()), Vec::new());
    for _ in 0..(20 * effort).min(1000) {
        pilot.foresee(|pilot| {
            pilot.tap(B, 4);
            for rooms in [15, 20, 30] {
                let mut floor = Floor::read(pilot, segment);
                assert!(!maps.contains(&floor.map));
                maps.push(floor.map.clone());
                assert_eq!(floor.count(DOORWAY..DIAMOND) + floor.count(DOOR..KEY), rooms - 1);
                assert!((DOOR..POTION + 4).all(|cell| floor.map.contains(&cell)));
                assert_eq!(floor.count(DIAMOND..STAIRS), pilot.word(segment + DIAMONDS).into());
                while floor.map[floor.hero] != STAIRS {
                    floor.hero = floor.next_route(0).expect("something can be reached").1;
                    match floor.map[floor.hero] {
                        STAIRS => {}
                        key @ KEY..POTION => {
                            (floor.keys, floor.map[floor.hero]) = (floor.keys | 1 << (key - KEY), DOORWAY)
                        }
                        _ => floor.map[floor.hero] = DOORWAY,
                    }
                }
                // The stairs come to the hero, to save the walk.
                let hero = usize::from(pilot.word(segment + HERO));
                pilot.core.ram()[segment + MAP + hero + 1] = STAIRS;
                pilot.core.ram()[segment + DIAMONDS] = 0;
                pilot.tap(RIGHT, 4);
            }
        });
        pilot.tap(RIGHT, 2);
    }
}
