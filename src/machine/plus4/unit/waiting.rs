//! A loader's code waits for the computer in a short loop for as long as the game is played. The computer cannot change
//! the cable within one of the drive's stretches, so the rounds of such a loop are left out, with the same result.

use super::board::Bus;
use crate::cpu::Stop;
use crate::cpu::mos6502::{Bus as _, Mos6502};

/// A shorter stretch, in cycles, is not worth looking at.
const LONG_STRETCH: u64 = 200;
/// In instructions.
const LONGEST_LOOP: usize = 8;

/// As [`Mos6502::run`].
#[inline]
pub fn run(cpu: &mut Mos6502, bus: &mut Bus) -> Stop {
    if bus.deadline() < cpu.now + LONG_STRETCH { cpu.run(bus) } else { run_long(cpu, bus) }
}

#[inline(never)]
fn run_long(cpu: &mut Mos6502, bus: &mut Bus) -> Stop {
    // The first round may still have the registers from before the cable last changed.
    for _ in 0..2 {
        let start = *cpu;
        for _ in 0..LONGEST_LOOP {
            let stop = cpu.step(bus);
            if stop == Stop::Jam || cpu.now >= bus.deadline() {
                return stop;
            }
            if cpu.pc == start.pc {
                break;
            }
        }
        if bus.is_steady && cpu.repeats(&start) {
            let (round, left) = (cpu.now - start.now, bus.deadline() - cpu.now);
            cpu.skip((left - 1) / round * round);
            break;
        }
    }
    cpu.run(bus)
}

#[cfg(test)]
mod tests {
    use super::super::board::{Board, Cables, Lines};
    use super::super::{Model, Slot};
    use super::*;
    use crate::machine::report::Report;
    use crate::media::shelf::Shelf;

    /// Where a program at $0300 is after each of some stretches, with ATN pulled from the third on.
    fn history(code: &[u8], run: fn(&mut Mos6502, &mut Bus) -> Stop) -> Vec<(u64, u16, u8, u8)> {
        let mut board = Board::new(Model::C1541, &Model::C1541.built_in_rom(), Cables::default());
        board.ram[0x300..][..code.len()].copy_from_slice(code);
        let (mut shelf, mut report, mut cpu) = (Shelf::default(), Report::default(), Mos6502::default());
        let mut slot = Slot { shelf: &mut shelf, blank: None, report: &mut report };
        cpu.pc = 0x300;
        let mut history = Vec::new();
        for (index, deadline) in [1000, 2003, 2500, 9001].into_iter().enumerate() {
            board.pull(if index < 2 { Lines::empty() } else { Lines::ATN });
            while cpu.now < deadline {
                run(&mut cpu, &mut Bus::new(&mut board, &mut slot, deadline));
            }
            history.push((cpu.now, cpu.pc, cpu.x, board.ram[0x10]));
        }
        history
    }

    #[test]
    fn leaving_rounds_out_changes_nothing() {
        let waits_for_atn: &[u8] = b"\x2C\x00\x18\x10\xFB\xE8\x4C\x05\x03";
        let counts_in_memory: &[u8] = b"\xE6\x10\xA9\x00\x4C\x00\x03";
        let watches_a_timer: &[u8] = b"\xAD\x05\x18\x29\x04\xD0\xF9\xE8\x4C\x07\x03";
        for code in [waits_for_atn, counts_in_memory, watches_a_timer] {
            assert_eq!(history(code, run), history(code, |cpu, bus| cpu.run(bus)));
        }
    }
}
