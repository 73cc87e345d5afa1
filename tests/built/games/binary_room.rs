//! Finds the fewest moves to each number.

use libretro_rs::sys::RETRO_MEMORY_VIDEO_RAM;

use super::Game;
use super::pilot::{B, NOTHING, Pilot, number, route, ways};

pub const ON_MSX: Game = Game {
    file: ("msx", "binary_room.bas"),
    win: |pilot| win(pilot, "PRESS FIRE OR SPACE", room_on_msx),
    best: |pilot| number(&pilot.until("BEST")),
};
pub const ON_FM7: Game = Game {
    file: ("fm7", "game.bas"),
    win: |pilot| win(pilot, "Press B or SPACE", room_on_fm7),
    best: |pilot| number(&pilot.until("Best")),
};

/// Sixteen cells by sixteen. A number's cell holds that number.
type Room = Vec<u8>;
const FREE: u8 = 0;
const FRIEND: u8 = 10;
const BLOCK: u8 = 11;

fn room_on_msx(pilot: &mut Pilot) -> Room {
    const CORNER: usize = 6274;
    let names = &pilot.core.memory(RETRO_MEMORY_VIDEO_RAM)[CORNER..];
    let cell = |at: usize| match names[at / 16 * 32 + at % 16] {
        b' ' | b'a' | b'h' => FREE,
        b'x' => 1,
        digit @ b'2'..=b'9' => digit - b'0',
        _ => BLOCK,
    };
    (0..256).map(cell).collect()
}

/// The array of integers that begins with the top wall.
fn room_on_fm7(pilot: &mut Pilot) -> Room {
    let (ram, wall) = (pilot.core.ram(), [0, BLOCK].repeat(17));
    let start = ram.windows(wall.len()).position(|bytes| bytes == wall).unwrap();
    ram[start + 1..].iter().step_by(2).take(256).map(|&cell| if cell == FRIEND { FREE } else { cell }).collect()
}

fn win(pilot: &mut Pilot, invitation: &str, read_room: fn(&mut Pilot) -> Room) {
    pilot.until(invitation);
    pilot.hold(NOTHING, 20);
    pilot.hold(B, 6);
    for stage in 1..=9 {
        pilot.until(&format!("STAGE {stage}"));
        pilot.hold(NOTHING, 30);
        let (mut room, mut pair) = (read_room(pilot), [231, 232]);
        for number in 1..=stage {
            let place = room.iter().position(|&cell| cell == number).unwrap();
            let is_around = |[a, b]: [usize; 2]| a + b == 2 * place && matches!(a.abs_diff(b), 2 | 32);
            let buttons;
            (buttons, pair) = route(pair, |pair| moves(&room, pair), is_around).expect("the number can be reached");
            for button in buttons {
                pilot.hold(button, 7);
                pilot.hold(NOTHING, 11);
            }
            room[place] = FREE;
            pilot.hold(NOTHING, 30);
        }
    }
    pilot.until("ALL CLEAR!");
}

fn moves(room: &Room, [a, b]: [usize; 2]) -> Vec<(u16, [usize; 2])> {
    let moved = |from: usize, step: isize, other: usize| {
        let to = from.wrapping_add_signed(step);
        if room[to] == FREE && to != other { to } else { from }
    };
    let mut moves = Vec::new();
    for (button, step) in ways(16) {
        let a = moved(a, step, b);
        moves.push((button, [a, moved(b, if step.abs() == 1 { -step } else { step }, a)]));
    }
    moves
}
