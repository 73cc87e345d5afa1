//! The BIOS's tape routines, for either firmware. The byte is in A, and carry is set on failure.

use super::rom::TapeTrap;
use crate::cpu::z80::{Z80, flag};
use crate::machine::msx::bus::Bus;

/// In the order of the jump table.
pub const ROUTINES: [TapeTrap; 6] =
    [TapeTrap::Tapion, TapeTrap::Tapin, TapeTrap::Tapiof, TapeTrap::Tapoon, TapeTrap::Tapout, TapeTrap::Tapoof];

pub fn serve(routine: TapeTrap, cpu: &mut Z80, bus: &mut Bus) {
    let done = match routine {
        TapeTrap::Tapion => bus.tape_find_block(),
        TapeTrap::Tapin => {
            let byte = bus.tape_read();
            cpu.a = byte.unwrap_or(cpu.a);
            byte.is_some()
        }
        TapeTrap::Tapoon => bus.tape_begin_block(),
        TapeTrap::Tapout => bus.tape_write(cpu.a),
        TapeTrap::Tapiof | TapeTrap::Tapoof => {
            if routine == TapeTrap::Tapoof {
                bus.tape_end_block();
            }
            (cpu.iff1, cpu.iff2) = (true, true);
            return bus.switch_motor(false, cpu.now);
        }
    };
    cpu.set_flag(flag::CARRY, !done);
    // The routines that begin a block leave interrupts off and the motor on. Saving leaves the game's tape alone.
    if matches!(routine, TapeTrap::Tapion | TapeTrap::Tapoon) {
        (cpu.iff1, cpu.iff2) = (false, false);
        bus.switch_motor(routine == TapeTrap::Tapion, cpu.now);
    }
    bus.cassette.hold_at_reader(cpu.now);
}
