//! Digs the shortest way to each jewel and back that leads under no rock, shooting as he goes. When he dies, he
//! goes back a stretch and pauses there.

use super::Game;
use super::pilot::{B, NOTHING, Pilot, route, ways};

pub const GAME: Game = Game { file: ("plus4", "game.prg"), win, best };

const SCREEN: usize = 0xC00;
const BEST: usize = 0x3C02;
const JEWELS: usize = 0x3C06;
const FATE: usize = 0x3C07;
const PLACE_LOW: usize = 0x3C0C;
const PLACE_HIGH: usize = 0x3C11;
const BOARDED: u8 = 1;
const STRETCH: usize = 5;

const EMPTY: u8 = 0x20;
const EARTH: u8 = 0x40;
const GEM: u8 = 0x42;
const JEWEL: u8 = 0x43;
const JAWS: u8 = 0x46;
const BULLET: u8 = 0x47;
const ROCK: u8 = 0x50;
const CHUTE: u8 = 0x55;
const BOMB: u8 = 0x56;
const BLAST: u8 = 0x59;
const LADDER: u8 = 0x64;
const MINER: u8 = 0x70;
const ROBOT: u8 = 0x72;

fn until(pilot: &mut Pilot, text: &str) {
    let codes: Vec<u8> = text.bytes().map(|letter| letter & 0x3F).collect();
    pilot.until_shown(text, |core| core.ram()[SCREEN..][..1000].windows(codes.len()).any(|cells| cells == codes));
}

fn miner(pilot: &mut Pilot) -> usize {
    let ram = pilot.core.ram();
    u16::from_le_bytes([ram[PLACE_LOW], ram[PLACE_HIGH]]).into()
}

fn is_open(cell: u8) -> bool {
    matches!(cell, EMPTY | EARTH | GEM | JAWS | BULLET | BOMB..=BLAST | MINER..)
}

fn step(pilot: &mut Pilot) -> bool {
    let (start, first) = (miner(pilot), pilot.roll(4));
    let ram = pilot.core.ram();
    let goal = if ram[JEWELS] > 0 { JEWEL } else { LADDER };
    let mut order = ways(40);
    order.rotate_left(first);
    let moves = |at: usize| {
        let mut moves = order.map(|(button, step)| (button, at.wrapping_add_signed(step))).to_vec();
        moves.retain(|&(_, next)| ram[next] == goal || is_open(ram[next]) && !(ROCK..CHUTE).contains(&ram[next - 40]));
        moves
    };
    let Some((buttons, _)) = route(start, moves, |at| ram[at] == goal) else { return false };
    let (button, offset) = *order.iter().find(|way| way.0 == buttons[0]).unwrap();
    let sees_robot = (1..6).any(|cells| ram[start.wrapping_add_signed(cells * offset)] >= ROBOT);
    for frame in 0..60 {
        pilot.hold(if sees_robot && frame == 1 { button | B } else { button }, 1);
        if miner(pilot) != start || pilot.core.ram()[FATE] != 0 {
            return true;
        }
    }
    false
}

fn raid(pilot: &mut Pilot) -> bool {
    for _ in 0..STRETCH {
        if pilot.core.ram()[FATE] != 0 {
            return pilot.core.ram()[FATE] == BOARDED;
        } else if !step(pilot) {
            return false;
        }
    }
    [0, 12, 30].into_iter().any(|pause| {
        pilot.attempt(|pilot| {
            pilot.hold(NOTHING, pause);
            raid(pilot)
        })
    })
}

fn win(pilot: &mut Pilot) {
    until(pilot, "PRESS FIRE OR SPACE");
    pilot.hold(NOTHING, 10);
    pilot.tap(B, 2);
    for _ in 0..3 {
        until(pilot, "PRESS FIRE TO GO DOWN");
        pilot.hold(NOTHING, 10);
        pilot.tap(B, 2);
        pilot.persist(|pilot, _| raid(pilot));
        until(pilot, "LIFT OFF!");
    }
    until(pilot, "ALL NINE JEWELS ARE YOURS");
}

fn best(pilot: &mut Pilot) -> u32 {
    until(pilot, "PRESS FIRE OR SPACE");
    pilot.word(BEST).into()
}
