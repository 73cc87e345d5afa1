//! The short way to extended memory, for a program whose offsets are physical addresses.
//!
//! # Safety
//!
//! One comparison with the [`Reach`] is the only check of an access. Only [`Memory::set_flat`] makes a reach that is not
//! empty, and it ends the longest value within RAM. The arena and its marks both begin with RAM, and never change size.
#![allow(unsafe_code)]

use super::{MEGABYTE, Memory, number, put};
use crate::cpu::x86::Size;

/// How many offsets, from the end of the first megabyte, can be read and written in this way.
#[derive(Clone, Copy)]
pub struct Reach {
    readable: u32,
    writable: u32,
}

impl Reach {
    pub const NONE: Self = Self { readable: 0, writable: 0 };
}

#[inline(always)]
fn places(offset: u32, size: Size, reach: u32) -> Option<std::ops::Range<usize>> {
    (offset.wrapping_sub(MEGABYTE) < reach).then(|| offset as usize..offset as usize + size as usize)
}

impl Memory {
    /// Says whether the processor's offsets are physical addresses. A flush of the TLB takes that back.
    #[inline]
    pub(in crate::cpu::x86) fn set_flat(&mut self, is_flat: bool) {
        let end = if is_flat && self.a20 { self.ram_size as u32 } else { 0 };
        let readable = end.saturating_sub(MEGABYTE + Size::Dword.bytes() - 1);
        // Touched pages are noted by way of the TLB.
        self.flat = Reach { readable, writable: if self.touched.is_in_use() { 0 } else { readable } };
    }

    #[inline(always)]
    pub(in crate::cpu::x86) fn is_flat(&self) -> bool {
        self.flat.readable != 0
    }

    #[inline(always)]
    pub(in crate::cpu::x86) fn flat_read(&self, offset: u32, size: Size) -> Option<u32> {
        let places = places(offset, size, self.flat.readable)?;
        // SAFETY: The places lie within the reach, and so within RAM.
        number(unsafe { self.bytes.get_unchecked(places) }, 0, size)
    }

    /// `None` also if the bytes hold code.
    #[inline(always)]
    pub(in crate::cpu::x86) fn flat_writable(&mut self, offset: u32, size: Size) -> Option<&mut [u8]> {
        let places = places(offset, size, self.flat.writable)?;
        // SAFETY: The places lie within the reach, and so within RAM.
        let (marks, bytes) =
            unsafe { (self.marks.get_unchecked(places.clone()), self.bytes.get_unchecked_mut(places)) };
        (number(marks, 0, size)? == 0).then_some(bytes)
    }

    /// Writes to data in extended memory, or to the planes.
    #[inline(always)]
    pub(in crate::cpu::x86) fn flat_write(&mut self, offset: u32, size: Size, value: u32) -> Option<()> {
        if places(offset, size, self.flat.writable).is_some() {
            return self.flat_writable(offset, size).map(|bytes| put(bytes, size, value));
        }
        self.is_flat().then_some(())?;
        self.write_planes(offset, size, value)
    }
}
