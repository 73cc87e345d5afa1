//! Programs spend much of their time in a loop of two instructions that waits for the sub CPU's BUSY flag. The sub CPU
//! is run on by itself until it does something that the loop could see, and the rounds until then are left out, with the
//! same result.

use super::bus::{Bus, CYCLE, IO, port};
use crate::cpu::mc6809::Bus as _;

const BRANCH_CYCLES: u64 = 3;

/// An instruction that sets N by a byte of memory, and changes nothing that another round of it would not.
struct Look {
    address: u16,
    cycles: u64,
    /// The cycles until it has read the byte.
    reads_after: u64,
}

impl Bus {
    fn look_at(&self, start: u16, size: u16, direct_page: u8) -> Option<Look> {
        let [opcode, first, second] = [0, 1, 2].map(|index| self.peek(start.wrapping_add(index)));
        let (address, reads_after, cycles) = match (opcode, size) {
            (0x96 | 0xD6, 2) => ([direct_page, first], 4, 4), // LDA, LDB
            (0xB6 | 0xF6, 3) => ([first, second], 5, 5),
            (0x0D, 2) => ([direct_page, first], 4, 6), // TST
            (0x7D, 3) => ([first, second], 5, 7),
            _ => return None,
        };
        Some(Look { address: u16::from_be_bytes(address), cycles, reads_after })
    }

    /// See [`crate::cpu::mc6809::Bus::wait`].
    #[cold]
    pub(super) fn wait_for_sub(&mut self, start: u16, size: u16, direct_page: u8, now: u64) -> u64 {
        let Some(look) = self.look_at(start, size, direct_page) else { return now };
        let is_waiting = look.address == IO + u16::from(port::SUB) && self.sub.is_busy(now);
        if !is_waiting || self.firq_causes() != 0 || now >= self.deadline() || self.report.watcher.is_some() {
            return now;
        }
        let (cycle, deadline) = (self.at_set_speed(CYCLE), self.deadline());
        let round = (look.cycles + BRANCH_CYCLES) * cycle;
        let unchanged_until = self.sub.run_unnoticed(deadline, &mut self.report);
        let idle_rounds = (unchanged_until + round).saturating_sub(now + look.reads_after * cycle) / round;
        // One round is always left to begin before the deadline, so that the registers come out right.
        now + round * idle_rounds.min((deadline - 1 - now) / round)
    }
}
