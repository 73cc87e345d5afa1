//! Solves each room in the fewest moves, which the game must agree is par.

use super::Game;
use super::pilot::{B, NOTHING, Pilot, number, route, ways};

pub const GAME: Game = Game { file: ("pc", "boxes.com"), win, best };

const ROOMS: &str = include_str!("../../../test_roms/pc/games/rooms.asm");
const WIDTH: usize = 16;

fn plans() -> Vec<Vec<u8>> {
    let mut plans = Vec::new();
    for room in ROOMS.split("\n.room_").skip(1) {
        let rows = room.split('"').skip(1).step_by(2);
        plans.push(rows.flat_map(|row| format!("{row:WIDTH$}").into_bytes()).collect());
    }
    plans
}

fn solve(plan: &[u8]) -> Vec<u16> {
    let cells = |signs: &[u8]| (0..plan.len()).filter(|&at| signs.contains(&plan[at])).map(|at| 1 << at).sum::<u128>();
    let (hero, marks) = (cells(b"@").trailing_zeros() as usize, cells(b".*"));
    let moves = |(hero, boxes): (usize, u128)| {
        let mut moves = Vec::new();
        for (button, step) in ways(WIDTH as isize) {
            let (next, beyond) = (hero.wrapping_add_signed(step), hero.wrapping_add_signed(2 * step));
            if boxes >> next & 1 == 0 && plan[next] != b'#' {
                moves.push((button, (next, boxes)));
            } else if plan[next] != b'#' && plan[beyond] != b'#' && boxes >> beyond & 1 == 0 {
                moves.push((button, (next, boxes ^ 1 << next ^ 1 << beyond)));
            }
        }
        moves
    };
    route((hero, cells(b"$*")), moves, |(_, boxes)| boxes == marks).expect("the room can be solved").0
}

fn win(pilot: &mut Pilot) {
    pilot.until("Pick a room");
    for plan in plans() {
        pilot.hold(NOTHING, 10);
        pilot.tap(B, 2);
        pilot.until("Moves");
        pilot.hold(NOTHING, 10);
        let solution = solve(&plan);
        // Moves that are undone do not count.
        for &button in solution[..7].iter().chain(&[B; 7]).chain(&solution) {
            pilot.tap(button, 2);
        }
        // The log has no line that is unfinished, so only the script can see this.
        pilot.hold(NOTHING, 10);
        pilot.until_shown("Solved at par!", |_| true);
    }
    pilot.tap(B, 2);
    pilot.until("All the boxes are in place.");
}

/// The fewest moves for the first room.
fn best(pilot: &mut Pilot) -> u32 {
    pilot.until("Pick a room");
    pilot.hold(NOTHING, 10);
    pilot.tap(B, 2);
    for label in ["B undo", "console: ", "console: "] {
        pilot.until(label);
    }
    number(&pilot.until("console: "))
}
