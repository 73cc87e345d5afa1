//! The NMOS Zilog Z80, with its undocumented opcodes and flags and the hidden MEMPTR and Q registers.
//!
//! Instructions run whole. Their timing follows from the machine cycles they make, and every bus access carries
//! the T-state at which its cycle begins, so devices catch up only when they are touched.
//!
//! The inner loop tests one thing, `now < deadline`. Nothing polls the interrupt line: the bus says *when* the line
//! will fall, and the few instructions that can change the answer (I/O, `EI`, `RETN`) move the deadline. What an
//! instruction inherits from the one before it (Q, the `EI` delay) is kept as a stamp that goes stale by itself.

mod alu;
mod cycles;
mod disassemble;
mod extended;
mod opcodes;
mod spin;
#[cfg(test)]
mod tests;

use cycles::Core;

use super::Stop;
use crate::state::{State, Stream, sync_fields};

/// What the Z80's pins are wired to. `time` is the T-state at which the machine cycle begins.
pub trait Bus {
    /// Wait states that the board adds to every opcode fetch.
    const M1_WAIT: u64;

    /// Reads an instruction's first byte. `None` is a breakpoint: the run stops before the instruction.
    fn fetch(&mut self, address: u16, time: u64) -> Option<u8> {
        Some(self.read(address, time))
    }

    fn read(&mut self, address: u16, time: u64) -> u8;
    fn write(&mut self, address: u16, value: u8, time: u64);
    fn input(&mut self, port: u16, time: u64) -> u8;
    fn output(&mut self, port: u16, value: u8, time: u64);

    /// A `JP` or `CALL` that ends at `from` has gone to `to`.
    #[inline(always)]
    fn leap(&mut self, _from: u16, _to: u16) {}

    /// The time from which /INT is low, unless an I/O access changes that first; `u64::MAX` for never.
    fn interrupt_time(&self) -> u64;

    /// Whether, since the last call, a read went to a device whose answer can change with time alone.
    fn take_device_read(&mut self) -> bool;

    /// Whether `ED FE nn` at `address` is a call into the emulator. Elsewhere `ED FE` does nothing, as on the chip.
    fn is_trap(&self, address: u16) -> bool;
}

/// The bits of the F register.
pub mod flag {
    pub const CARRY: u8 = 0x01;
    pub const SUBTRACT: u8 = 0x02;
    /// Parity or overflow.
    pub const PARITY: u8 = 0x04;
    /// Undocumented: usually bit 3 of the result.
    pub const X: u8 = 0x08;
    pub const HALF: u8 = 0x10;
    /// Undocumented: usually bit 5 of the result.
    pub const Y: u8 = 0x20;
    pub const ZERO: u8 = 0x40;
    pub const SIGN: u8 = 0x80;
}

/// With no device driving it, the data bus floats high when an interrupt is acknowledged: `RST 38h` in mode 0.
const IDLE_BUS: u8 = 0xFF;
const MODE_1_HANDLER: u16 = 0x0038;
const NEVER: u64 = u64::MAX;

#[derive(Clone, Debug)]
pub struct Z80 {
    pub a: u8,
    pub f: u8,
    pub bc: u16,
    pub de: u16,
    pub hl: u16,
    pub ix: u16,
    pub iy: u16,
    pub sp: u16,
    pub pc: u16,
    /// AF', BC', DE' and HL'.
    pub alternate: [u16; 4],
    pub i: u8,
    pub iff1: bool,
    pub iff2: bool,
    pub interrupt_mode: u8,
    /// T-states since power-on.
    pub now: u64,
    memptr: u16,
    halted: bool,
    /// Opcode fetches since power-on. R is derived from it.
    fetches: u64,
    /// What R's low seven bits are ahead of `fetches`, and R's top bit.
    r_offset: u8,
    /// `fetches` at the last instruction that computed flags. Q is F while that is the previous instruction.
    flags_stamp: u64,
    /// `fetches` at the last `LD A,I` or `LD A,R`: an interrupt straight after one clears the parity flag.
    iff_read_stamp: u64,
    /// No interrupt is accepted before this time, which `EI` and stray prefixes put just beyond themselves.
    shielded_until: u64,
}

impl Default for Z80 {
    fn default() -> Self {
        Self {
            a: 0xFF,
            f: 0xFF,
            bc: 0xFFFF,
            de: 0xFFFF,
            hl: 0xFFFF,
            ix: 0xFFFF,
            iy: 0xFFFF,
            sp: 0xFFFF,
            pc: 0,
            alternate: [0xFFFF; 4],
            i: 0,
            iff1: false,
            iff2: false,
            interrupt_mode: 0,
            now: 0,
            memptr: 0,
            halted: false,
            fetches: 0,
            r_offset: 0,
            flags_stamp: NEVER,
            iff_read_stamp: NEVER,
            shielded_until: 0,
        }
    }
}

macro_rules! halves {
    ($($pair:ident: $high:ident $set_high:ident $low:ident $set_low:ident;)*) => {$(
        pub fn $high(&self) -> u8 {
            (self.$pair >> 8) as u8
        }

        pub fn $low(&self) -> u8 {
            self.$pair as u8
        }

        pub fn $set_high(&mut self, value: u8) {
            self.$pair = u16::from_be_bytes([value, self.$low()]);
        }

        pub fn $set_low(&mut self, value: u8) {
            self.$pair = u16::from_be_bytes([self.$high(), value]);
        }
    )*};
}

pub use disassemble::disassemble;

impl Z80 {
    pub fn is_halted(&self) -> bool {
        self.halted
    }

    halves! {
        bc: b set_b c set_c;
        de: d set_d e set_e;
        hl: h set_h l set_l;
    }

    pub fn af(&self) -> u16 {
        u16::from_be_bytes([self.a, self.f])
    }

    pub fn set_af(&mut self, value: u16) {
        [self.a, self.f] = value.to_be_bytes();
    }

    /// Sets or clears the bits of F in `mask`.
    pub fn set_flag(&mut self, mask: u8, on: bool) {
        self.f = if on { self.f | mask } else { self.f & !mask };
    }

    pub fn flag(&self, mask: u8) -> bool {
        self.f & mask != 0
    }

    /// The memory refresh register.
    pub fn r(&self) -> u8 {
        (self.fetches as u8).wrapping_add(self.r_offset) & 0x7F | self.r_offset & 0x80
    }

    /// Accounts for instructions whose work was done some other way, or takes back a trap's own.
    pub fn pass(&mut self, states: i64, fetches: i64) {
        self.now = self.now.wrapping_add_signed(states);
        self.fetches = self.fetches.wrapping_add_signed(fetches);
    }

    fn set_r(&mut self, value: u8) {
        self.r_offset = value.wrapping_sub(self.fetches as u8) & 0x7F | value & 0x80;
    }

    /// Runs whole instructions until `now` reaches `until`.
    pub fn run<B: Bus>(&mut self, bus: &mut B, until: u64) -> Stop {
        let mut core = Core::new(self.clone(), bus, until);
        while core.cpu.now < until && core.stop.is_none() {
            core.plan();
            if core.cpu.now >= core.deadline {
                core.accept_interrupt();
            } else if core.cpu.halted {
                core.stay_halted();
            } else {
                core.until = until.min(core.cpu.now + spin::INTERVAL);
                core.plan();
                core.run_to_deadline();
                core.until = until;
                core.skip_spinning();
            }
        }
        *self = core.cpu;
        core.stop.unwrap_or(Stop::Time)
    }
}

impl<B: Bus> Core<'_, B> {
    /// A halted Z80 fetches and ignores opcodes. Any number of them is one sum.
    fn stay_halted(&mut self) {
        let length = 4 + B::M1_WAIT;
        let fetches = (self.deadline - self.cpu.now).div_ceil(length);
        self.cpu.now += fetches * length;
        self.cpu.fetches += fetches;
    }

    fn accept_interrupt(&mut self) {
        if self.cpu.iff_read_stamp == self.cpu.fetches {
            self.cpu.f &= !flag::PARITY;
        }
        self.cpu.halted = false;
        self.cpu.iff1 = false;
        self.cpu.iff2 = false;
        self.cpu.fetches += 1;
        // The acknowledge cycle has two wait states of its own, which hide the board's.
        self.idle(7);
        self.push(self.cpu.pc);
        let handler = match self.cpu.interrupt_mode {
            2 => self.read_word(u16::from_be_bytes([self.cpu.i, IDLE_BUS])),
            _ => MODE_1_HANDLER,
        };
        self.jump(handler);
    }
}

impl State for Z80 {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"Z80 ", 1, |s| {
            sync_fields!(self, s; a, f, bc, de, hl, ix, iy, sp, pc, alternate, i, iff1, iff2, interrupt_mode, now,
                memptr, halted, fetches, r_offset, flags_stamp, iff_read_stamp, shielded_until);
        });
        s.require(self.now < u64::MAX / 2 && self.fetches <= self.now, "Z80 time");
    }
}
