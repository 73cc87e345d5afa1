//! A loader's code waits for the computer in a short loop for as long as the game is played. The computer cannot change
//! the cable within one of the drive's stretches, so the rounds of such a loop are left out, with the same result.
//!
//! While the disk turns, each of its bytes ends a stretch, to set the V flag. A loop that does not ask for that flag is
//! left out across the bytes too.

use super::Slot;
use super::board::Board;
use super::bus::Bus;
use crate::cpu::Stop;
use crate::cpu::mos6502::{Bus as _, Mos6502};

/// A shorter stretch, in cycles, is not worth looking at.
const LONG_STRETCH: u64 = 200;
/// In instructions.
const LONGEST_LOOP: usize = 8;

const BVC: u8 = 0x50;
const BVS: u8 = 0x70;

/// Runs one stretch: at least one instruction, and at most up to `limit`, a chip's next event or a write to a chip.
#[inline(always)]
pub fn run(cpu: &mut Mos6502, board: &mut Board, slot: &mut Slot, limit: u64) -> Stop {
    let (next_event, byte_ready) = board.settle(cpu.now, slot);
    if byte_ready {
        cpu.set_overflow();
    }
    let (long, was_steady) = (cpu.now + LONG_STRETCH, board.was_steady);
    let mut bus = Bus::new(board, slot, limit.min(next_event));
    let may_wait = limit >= long && (next_event >= long || was_steady);
    let stop = if may_wait { run_long(cpu, &mut bus, limit) } else { cpu.run(&mut bus) };
    board.was_steady = bus.is_steady;
    stop
}

#[inline(never)]
fn run_long(cpu: &mut Mos6502, bus: &mut Bus, limit: u64) -> Stop {
    // The first round may still have the registers from before the cable last changed.
    for _ in 0..2 {
        let (start, mut asks_for_bytes) = (*cpu, false);
        for _ in 0..LONGEST_LOOP {
            asks_for_bytes |= matches!(bus.plain_byte(cpu.pc), Some(BVC | BVS) | None);
            let stop = cpu.step(bus);
            if stop == Stop::Jam || cpu.now >= bus.deadline() {
                return stop;
            }
            if cpu.pc == start.pc || !bus.is_steady {
                break;
            }
        }
        if !bus.is_steady {
            break;
        }
        if cpu.repeats(&start) {
            let round = cpu.now - start.now;
            // A whole round has to follow the bytes that are passed over, since the loop itself may change V.
            let quiet_until = limit.min(bus.board.next_interrupt());
            let past_bytes = if asks_for_bytes { 0 } else { quiet_until.saturating_sub(round) };
            cpu.skip((bus.deadline().max(past_bytes) - 1 - cpu.now) / round * round);
            break;
        }
    }
    if cpu.now < bus.deadline() { cpu.run(bus) } else { Stop::Time }
}

#[cfg(test)]
mod tests {
    use super::super::Model;
    use super::super::board::{Cables, Lines};
    use super::*;
    use crate::machine::report::Report;
    use crate::media::shelf::Shelf;

    /// Turns the motor on, and lets the head's bytes set V.
    const START_DISK: &[u8] = b"\xA9\xEE\x8D\x0C\x1C\xA9\x6F\x8D\x02\x1C\x8D\x00\x1C\x4C\x00\x03";

    /// Where a program at $0300 is after each of some times, with ATN pulled from the third on. It is run in stretches
    /// of at most `longest` cycles.
    fn history(code: &[u8], turning: bool, longest: u64) -> Vec<(u64, u16, u8, u8, u8)> {
        let mut board = Board::new(Model::C1541, &Model::C1541.built_in_rom(), Cables::default());
        board.ram[0x300..][..code.len()].copy_from_slice(code);
        let (mut shelf, mut report, mut cpu) = (Shelf::default(), Report::default(), Mos6502::default());
        let mut slot = Slot { shelf: &mut shelf, blank: None, report: &mut report };
        board.ram[0x200..][..START_DISK.len()].copy_from_slice(START_DISK);
        cpu.pc = if turning { 0x200 } else { 0x300 };
        let mut history = Vec::new();
        for (index, deadline) in [1000, 2003, 2500, 9001].into_iter().chain((9500..30_000).step_by(401)).enumerate() {
            board.pull(if index < 2 { Lines::empty() } else { Lines::ATN });
            while cpu.now < deadline {
                let limit = deadline.min(cpu.now + longest);
                run(&mut cpu, &mut board, &mut slot, limit);
            }
            history.push((cpu.now, cpu.pc, cpu.x, cpu.status().bits(), board.ram[0x10]));
        }
        history
    }

    #[test]
    fn leaving_rounds_out_changes_nothing() {
        let waits_for_atn: &[u8] = b"\x2C\x00\x18\x10\xFB\xE8\x4C\x05\x03";
        let counts_in_memory: &[u8] = b"\xE6\x10\xA9\x00\x4C\x00\x03";
        let watches_a_timer: &[u8] = b"\xAD\x05\x18\x29\x04\xD0\xF9\xE8\x4C\x07\x03";
        let waits_for_ever: &[u8] = b"\x2C\x00\x18\x4C\x00\x03";
        let counts_bytes: &[u8] = b"\x50\xFE\xB8\xE8\x4C\x00\x03";
        for code in [waits_for_atn, counts_in_memory, watches_a_timer, waits_for_ever, counts_bytes] {
            for turning in [false, true] {
                assert_eq!(history(code, turning, 1 << 20), history(code, turning, 1));
            }
        }
        assert_ne!(history(counts_bytes, true, 1)[0].2, 0, "the disk gives bytes");
    }
}
