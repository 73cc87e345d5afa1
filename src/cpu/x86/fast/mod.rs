//! Handlers for the common instructions, one for each operation, size and kind of operand.
//!
//! Each ends by calling the next op's handler, which the optimiser turns into a jump: threaded code.
//! Few call anything else, so few need a stack frame. Whatever is out of the ordinary (a TLB miss, a limit, a
//! device, a write to code) makes the body give up *before it has changed anything*, and [`general`] runs the
//! instruction instead. EIP and the clock are brought up to date only when a block is left.
//!
//! [`select`] picks a handler for each instruction alone, and [`peephole`] a better one where its neighbours allow.
//! [`flat`] and [`pairs`] have shorter ones still for 32-bit programs.
//!
//! [`general`]: super::cache::general

/// Defines handlers from bodies that may give up with `?`. The body's value goes to `$then`; if it gives up, `$otherwise` runs,
/// unless one of its constants is a flat kind of operand.
macro_rules! handlers {
    ($then:ident else $otherwise:expr; $($(#[$doc:meta])* fn $name:ident$(<$($constant:ident),*>)?($cpu:ident, $op:ident) $body:block)*) => {$(
        $(#[$doc])*
        pub fn $name$(<$(const $constant: u8),*>)?(cpu: &mut Cpu, ops: &Ops, at: At) -> Exit {
            #[inline(always)]
            fn body$(<$(const $constant: u8),*>)?($cpu: &mut Cpu, $op: &Op) -> Option<$then::Value> {
                Some($body)
            }
            match body$(::<$($constant),*>)?(cpu, at.op()) {
                Some(value) => $then::run(cpu, ops, at, value),
                $(None if $(super::operands::is_flat($constant))||* => crate::cpu::x86::cache::ordinary(cpu, ops, at),)?
                None => $otherwise(cpu, ops, at),
            }
        }
    )*};
}

mod arithmetic;
mod control;
pub mod flat;
mod floating;
mod movement;
mod operands;
mod pairs;
pub mod patched;
pub mod peephole;
pub mod select;

use super::cache::{Exit, NONE, Op};
use super::cursor::{At, Ops};
use super::{Cpu, Seg};

#[inline(always)]
pub fn next(cpu: &mut Cpu, ops: &Ops, at: At) -> Exit {
    at.skip::<1>(cpu, ops)
}

/// Goes on with the next instruction.
mod onward {
    use super::*;

    pub type Value = ();

    #[inline(always)]
    pub fn run(cpu: &mut Cpu, ops: &Ops, at: At, (): Value) -> Exit {
        next(cpu, ops, at)
    }
}

/// Jumps to the op's own target if the value is true.
mod branch {
    use super::*;

    pub type Value = bool;

    #[inline(always)]
    pub fn run(cpu: &mut Cpu, ops: &Ops, at: At, taken: Value) -> Exit {
        if taken { jump(cpu, ops, at) } else { next(cpu, ops, at) }
    }
}

/// Does the work of the next op too, which is a conditional jump, given whether it is taken.
mod branch_next {
    use super::*;

    pub type Value = bool;

    #[inline(always)]
    pub fn run(cpu: &mut Cpu, ops: &Ops, at: At, taken: Value) -> Exit {
        if taken { take(cpu, ops, at.ahead::<1>()) } else { at.skip::<2>(cpu, ops) }
    }
}

/// Jumps to a block that the body has looked up.
mod enter {
    use super::*;

    pub type Value = u16;

    #[inline(always)]
    pub fn run(cpu: &mut Cpu, ops: &Ops, at: At, block: Value) -> Exit {
        cpu.clock.spend(at.op().count.into());
        if cpu.clock.is_spent() {
            cpu.eip = ops[usize::from(block)].ip;
            return Exit::Checkpoint;
        }
        ops.run(cpu, block)
    }
}

/// A direct jump, and the step from the end of one line into the next.
#[inline(always)]
pub fn jump(cpu: &mut Cpu, ops: &Ops, at: At) -> Exit {
    take(cpu, ops, at.op())
}

#[inline(always)]
fn take(cpu: &mut Cpu, ops: &Ops, jump: &Op) -> Exit {
    cpu.clock.spend(jump.count.into());
    if cpu.clock.is_spent() {
        return stop_at_target(cpu, ops, jump);
    }
    if jump.link == NONE {
        return jump_unlinked(cpu, ops, jump);
    }
    ops.run(cpu, jump.link)
}

/// It has a handler's arguments, so that the call is a jump.
#[cold]
#[inline(never)]
fn stop_at_target(cpu: &mut Cpu, _: &Ops, jump: &Op) -> Exit {
    cpu.eip = jump.immediate;
    Exit::Checkpoint
}

#[inline(never)]
fn jump_unlinked(cpu: &mut Cpu, ops: &Ops, op: &Op) -> Exit {
    cpu.eip = op.immediate;
    // The op that ends a line has the next line's address, which at the start of a page is another page's.
    let from = op.ip.wrapping_sub(u32::from(op.address_mask == 0) * 16);
    if cpu.share_page(from, op.immediate) {
        cpu.blocks.unlinked = ops.index(op) as u16;
        return Exit::Link;
    }
    match cpu.recent_block(cpu.segment(Seg::Cs).base, op.immediate) {
        Some(block) => ops.run(cpu, block),
        None => Exit::Resume,
    }
}
