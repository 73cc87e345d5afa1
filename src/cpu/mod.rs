//! Processors. Each knows only its own bus trait.

pub mod mc6809;
pub mod mos6502;
pub mod x86;
pub mod z80;

/// Why a processor's `run` returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It has run as far as it may before the machine has its turn.
    Time,
    /// It met an instruction of our own that calls the built-in firmware, and stands just after that.
    Trap(u8),
    /// It is about to run an instruction that the bus watches.
    Breakpoint,
    /// It cannot go on by itself: an opcode that halts the chip, or a fault within a double fault. The 6502 and the
    /// 6809 have no opcodes to spare, so their firmware makes its traps of these.
    Jam,
}
