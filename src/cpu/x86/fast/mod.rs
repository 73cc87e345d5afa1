//! Handlers for the common instructions, one for each operation, size and kind of operand.
//!
//! Each ends by calling the next op's handler, which the optimiser turns into a jump: threaded code, in safe Rust.
//! Few call anything else, so few need a stack frame. Whatever is out of the ordinary (a TLB miss, a limit, a
//! device, a write to code) makes the body give up *before it has changed anything*, and [`general`] runs the
//! instruction instead. EIP and the clock are brought up to date only when a block is left.
//!
//! [`select`] picks a handler for each instruction alone, and [`peephole`] a better one where its neighbours allow.
//!
//! [`general`]: super::cache::general

/// Defines handlers from bodies that may give up with `?`. The body's value goes to `$then`; if it gives up, `$otherwise` runs.
macro_rules! handlers {
    ($then:ident else $otherwise:expr; $($(#[$doc:meta])* fn $name:ident$(<$($constant:ident),*>)?($cpu:ident, $op:ident) $body:block)*) => {$(
        $(#[$doc])*
        pub fn $name$(<$(const $constant: u8),*>)?(cpu: &mut Cpu, ops: &Ops, at: u16) -> Exit {
            #[inline(always)]
            fn body$(<$(const $constant: u8),*>)?($cpu: &mut Cpu, $op: &Op) -> Option<$then::Value> {
                Some($body)
            }
            match body$(::<$($constant),*>)?(cpu, &ops[usize::from(at)]) {
                Some(value) => $then::run(cpu, ops, at, value),
                None => $otherwise(cpu, ops, at),
            }
        }
    )*};
}

mod arithmetic;
mod control;
mod floating;
mod movement;
mod operands;
pub mod patched;
pub mod peephole;
pub mod select;

use super::cache::{Exit, NONE, Op, Ops};
use super::{Cpu, Seg};

#[inline(always)]
fn dispatch(cpu: &mut Cpu, ops: &Ops, at: u16) -> Exit {
    (ops[usize::from(at)].run)(cpu, ops, at)
}

/// Goes on `distance` ops further. The array is a little longer than a `u16` counts, so this needs no check.
#[inline(always)]
fn skip(cpu: &mut Cpu, ops: &Ops, at: u16, distance: u16) -> Exit {
    (ops[usize::from(at) + usize::from(distance)].run)(cpu, ops, at.wrapping_add(distance))
}

#[inline(always)]
pub fn next(cpu: &mut Cpu, ops: &Ops, at: u16) -> Exit {
    skip(cpu, ops, at, 1)
}

/// Goes on with the next instruction.
mod onward {
    use super::*;

    pub type Value = ();

    #[inline(always)]
    pub fn run(cpu: &mut Cpu, ops: &Ops, at: u16, (): Value) -> Exit {
        next(cpu, ops, at)
    }
}

/// Jumps to the op's own target if the value is true.
mod branch {
    use super::*;

    pub type Value = bool;

    #[inline(always)]
    pub fn run(cpu: &mut Cpu, ops: &Ops, at: u16, taken: Value) -> Exit {
        if taken { jump(cpu, ops, at) } else { next(cpu, ops, at) }
    }
}

/// Does the work of the next op too, which is a conditional jump, given whether it is taken.
mod branch_next {
    use super::*;

    pub type Value = bool;

    #[inline(always)]
    pub fn run(cpu: &mut Cpu, ops: &Ops, at: u16, taken: Value) -> Exit {
        if taken { take(cpu, ops, at, 1) } else { skip(cpu, ops, at, 2) }
    }
}

/// Jumps to a block that the body has looked up.
mod enter {
    use super::*;

    pub type Value = u16;

    #[inline(always)]
    pub fn run(cpu: &mut Cpu, ops: &Ops, at: u16, block: Value) -> Exit {
        cpu.clock.spend(ops[usize::from(at)].count.into());
        if cpu.clock.is_spent() {
            cpu.eip = ops[usize::from(block)].ip;
            return Exit::Checkpoint;
        }
        dispatch(cpu, ops, block)
    }
}

/// A direct jump, and the step from the end of one line into the next.
#[inline(always)]
pub fn jump(cpu: &mut Cpu, ops: &Ops, at: u16) -> Exit {
    take(cpu, ops, at, 0)
}

/// Takes the direct jump that is `distance` ops further.
#[inline(always)]
fn take(cpu: &mut Cpu, ops: &Ops, at: u16, distance: u16) -> Exit {
    let &Op { count, link, .. } = &ops[usize::from(at) + usize::from(distance)];
    cpu.clock.spend(count.into());
    if cpu.clock.is_spent() {
        return stop_at_target(cpu, ops, at.wrapping_add(distance));
    }
    if link == NONE {
        return jump_unlinked(cpu, ops, at.wrapping_add(distance));
    }
    dispatch(cpu, ops, link)
}

#[cold]
#[inline(never)]
fn stop_at_target(cpu: &mut Cpu, ops: &Ops, at: u16) -> Exit {
    cpu.eip = ops[usize::from(at)].immediate;
    Exit::Checkpoint
}

#[inline(never)]
fn jump_unlinked(cpu: &mut Cpu, ops: &Ops, at: u16) -> Exit {
    let op = &ops[usize::from(at)];
    cpu.eip = op.immediate;
    // The op that ends a line has the next line's address, which at the start of a page is another page's.
    let from = op.ip.wrapping_sub(u32::from(op.address_mask == 0) * 16);
    if cpu.share_page(from, op.immediate) {
        cpu.blocks.unlinked = at;
        return Exit::Link;
    }
    match cpu.recent_block(cpu.segment(Seg::Cs).base, op.immediate) {
        Some(block) => dispatch(cpu, ops, block),
        None => Exit::Resume,
    }
}
