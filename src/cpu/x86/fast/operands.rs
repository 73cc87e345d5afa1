//! Where an op's operands are, and the short ways to them. `None` means that the long way is needed.

use crate::cpu::x86::cache::Op;
use crate::cpu::x86::memory::{number, put};
use crate::cpu::x86::{Cpu, Flags, Seg, Size};

/// In the register [`Op::reg`].
pub const REG: u8 = 0;
/// In the register [`Op::base`].
pub const RM: u8 = 1;
/// In memory, at an address without an index.
pub const BASED: u8 = 2;
pub const INDEXED: u8 = 3;
pub const IMMEDIATE: u8 = 4;
/// The constant 1, as a count.
pub const ONE: u8 = 5;
/// In the segment register whose number is the immediate.
pub const SEGMENT: u8 = 6;
/// As [`REG`], and known not to be one of AH to BH, so that no shift is needed.
pub const LOW: u8 = 7;
/// An immediate that lies in the code, at the place that the op's immediate gives.
pub const LIVE: u8 = 8;
/// As [`INDEXED`], with a displacement that lies in the code in the same way.
pub const LIVE_ADDRESS: u8 = 9;

/// As [`BASED`] and [`INDEXED`], for [`super::flat`]. No constant of a handler that is not a kind has these values.
pub const FLAT: u8 = 0x40;
pub const FLAT_INDEXED: u8 = 0x41;

pub const fn is_flat(kind: u8) -> bool {
    kind == FLAT || kind == FLAT_INDEXED
}

impl Cpu {
    #[inline(always)]
    pub(super) fn effective<const KIND: u8>(&self, op: &Op) -> u32 {
        let index = if KIND == BASED || KIND == FLAT { 0 } else { self.regs[op.index].wrapping_mul(op.factor.into()) };
        // The mask drops what follows a displacement of 16 bits. No code lies at the very end of the arena.
        let displacement = match KIND {
            LIVE_ADDRESS => number(self.memory.bytes(), op.displacement as usize, Size::Dword).unwrap_or(0),
            _ => op.displacement,
        };
        let sum = self.regs[op.base].wrapping_add(displacement).wrapping_add(index);
        if is_flat(KIND) { sum } else { sum & op.address_mask }
    }

    #[inline(always)]
    pub(super) fn quick_read(&self, seg: Seg, offset: u32, size: Size) -> Option<u32> {
        self.memory.read(self.segment(seg).linear(offset, size.bytes(), false)?, size)
    }

    #[inline(always)]
    pub(super) fn quick_write(&mut self, seg: Seg, offset: u32, size: Size, value: u32) -> Option<()> {
        let linear = self.segment(seg).linear(offset, size.bytes(), true)?;
        self.memory.writable(linear, size).map(|bytes| put(bytes, size, value))
    }

    /// As [`Self::quick_write`], for the instructions that programs draw with.
    #[inline(always)]
    pub(super) fn quick_draw(&mut self, seg: Seg, offset: u32, size: Size, value: u32) -> Option<()> {
        self.memory.write(self.segment(seg).linear(offset, size.bytes(), true)?, size, value)
    }

    /// As [`Self::quick_draw`], to an operand in memory.
    #[inline(always)]
    pub(super) fn store<const KIND: u8>(&mut self, op: &Op, size: Size, value: u32) -> Option<()> {
        let offset = self.effective::<KIND>(op);
        if is_flat(KIND) {
            return self.memory.flat_write(offset, size, value);
        }
        self.quick_draw(op.seg, offset, size, value)
    }

    #[inline(always)]
    pub(super) fn quick_push(&mut self, size: Size, value: u32) -> Option<()> {
        let offset = self.stack_offset(size.bytes().wrapping_neg());
        self.quick_write(Seg::Ss, offset, size, value)?;
        self.set_stack_pointer(offset);
        Some(())
    }

    #[inline(always)]
    pub(super) fn top_of_stack(&self, size: Size) -> Option<u32> {
        self.quick_read(Seg::Ss, self.stack_offset(0), size)
    }

    #[inline(always)]
    pub(super) fn load<const KIND: u8>(&self, op: &Op, size: Size) -> Option<u32> {
        match KIND {
            REG => Some(self.regs.get(size, op.reg)),
            RM => Some(self.regs.get(size, op.base)),
            LOW => Some(self.regs[op.reg] & size.mask()),
            IMMEDIATE => Some(op.immediate & size.mask()),
            LIVE => number(self.memory.bytes(), op.immediate as usize, size),
            ONE => Some(1),
            SEGMENT => Some(self.segments.get(op.immediate as usize)?.selector.into()),
            FLAT | FLAT_INDEXED => self.memory.flat_read(self.effective::<KIND>(op), size),
            _ => self.quick_read(op.seg, self.effective::<KIND>(op), size),
        }
    }

    /// Replaces an operand with what `change` makes of it.
    #[inline(always)]
    pub(super) fn modify<const KIND: u8>(
        &mut self,
        op: &Op,
        size: Size,
        change: impl FnOnce(&mut Flags, u32) -> u32,
    ) -> Option<()> {
        if KIND == REG || KIND == RM {
            let reg = if KIND == REG { op.reg } else { op.base };
            self.regs.set(size, reg, change(&mut self.flags, self.regs.get(size, reg)));
        } else {
            let offset = self.effective::<KIND>(op);
            let bytes = match is_flat(KIND) {
                true => self.memory.flat_writable(offset, size)?,
                false => self.memory.writable(self.segment(op.seg).linear(offset, size.bytes(), true)?, size)?,
            };
            put(bytes, size, change(&mut self.flags, number(bytes, 0, size)?));
        }
        Some(())
    }
}
