//! The array of ops, and a handler's place in it.
//!
//! A handler is given a pointer, since working out an op's address from its index would be a sixth of its work.
//!
//! # Safety
//!
//! An [`At`] is made only to be given to the handler of the op that it points at, and can look and go [`AHEAD`] ops
//! further. The last so many ops of the array cannot be written, and their handler does neither. So every `At` that
//! is used lies at least that far from the end.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use super::Cpu;
use super::cache::{Exit, Op};

/// As many as a `u16` counts, so that such an index needs no check.
pub const CAPACITY: usize = 1 << u16::BITS;
const AHEAD: usize = 2;

#[repr(transparent)]
pub struct Ops([Op; CAPACITY + AHEAD]);

#[derive(Clone, Copy)]
pub struct At<'a>(*const Op, PhantomData<&'a Ops>);

fn beyond_the_end(_: &mut Cpu, _: &Ops, _: At) -> Exit {
    Exit::Resume
}

impl Ops {
    pub fn new() -> Box<Self> {
        let ops: Box<[Op; CAPACITY + AHEAD]> =
            vec![Op::bare(beyond_the_end, 0, 0); CAPACITY + AHEAD].try_into().ok().expect("the length is the array's");
        // SAFETY: `Ops` is transparent. Wrapping the array by value would put its two megabytes on the stack.
        unsafe { Box::from_raw(Box::into_raw(ops).cast()) }
    }

    #[inline(always)]
    pub fn run(&self, cpu: &mut Cpu, index: u16) -> Exit {
        let at = At(self.0.as_ptr().wrapping_add(index.into()), PhantomData);
        (at.op().run)(cpu, self, at)
    }

    /// Of one of these ops.
    #[inline(always)]
    pub fn index(&self, op: &Op) -> usize {
        (std::ptr::from_ref(op).addr() - self.0.as_ptr().addr()) / size_of::<Op>()
    }
}

impl Deref for Ops {
    type Target = [Op; CAPACITY];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        self.0.first_chunk().expect("the array is longer")
    }
}

impl DerefMut for Ops {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.0.first_chunk_mut().expect("the array is longer")
    }
}

impl<'a> At<'a> {
    #[inline(always)]
    pub fn op(self) -> &'a Op {
        self.ahead::<0>()
    }

    #[inline(always)]
    pub fn ahead<const DISTANCE: usize>(self) -> &'a Op {
        const { assert!(DISTANCE <= AHEAD) };
        // SAFETY: See the top of the file. The pointer was made from the whole array, which is borrowed for `'a`.
        unsafe { &*self.0.add(DISTANCE) }
    }

    /// Goes on so many ops further.
    #[inline(always)]
    pub fn skip<const DISTANCE: usize>(self, cpu: &mut Cpu, ops: &Ops) -> Exit {
        (self.ahead::<DISTANCE>().run)(cpu, ops, At(self.0.wrapping_add(DISTANCE), PhantomData))
    }
}
