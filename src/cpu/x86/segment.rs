//! Segment registers, descriptors, and the rules for loading one from the other.

use super::{Cpu, Fault, Outcome, Size};
use crate::state::{State, Stream, sync_fields};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Seg {
    Es,
    Cs,
    Ss,
    #[default]
    Ds,
    Fs,
    Gs,
}

impl Seg {
    pub const ALL: [Self; 6] = [Self::Es, Self::Cs, Self::Ss, Self::Ds, Self::Fs, Self::Gs];
    pub const DATA: [Self; 4] = [Self::Es, Self::Ds, Self::Fs, Self::Gs];
}

// Bits 40 to 55 of a descriptor.
const ACCESSED: u16 = 1;
/// Writable data, or readable code.
const OPEN: u16 = 1 << 1;
/// Data that expands down, or conforming code.
const SPECIAL: u16 = 1 << 2;
const CODE: u16 = 1 << 3;
const NOT_SYSTEM: u16 = 1 << 4;
const PRESENT: u16 = 1 << 7;
const BIG: u16 = 1 << 14;
const GRANULAR: u16 = 1 << 15;
const REAL_RIGHTS: u16 = PRESENT | NOT_SYSTEM | OPEN | ACCESSED;

/// The types of system descriptors, in their 286 form. [`kind::WIDE`] makes the 386's of each.
pub mod kind {
    pub const TSS: u8 = 1;
    pub const LDT: u8 = 2;
    pub const BUSY_TSS: u8 = 3;
    pub const CALL_GATE: u8 = 4;
    pub const TASK_GATE: u8 = 5;
    pub const INTERRUPT_GATE: u8 = 6;
    pub const WIDE: u8 = 8;
}

/// The selector's bit that chooses the LDT.
pub const LOCAL: u16 = 4;

pub fn rpl(selector: u16) -> u8 {
    selector as u8 & 3
}

pub fn is_null(selector: u16) -> bool {
    selector & !3 == 0
}

/// A selector with its hidden descriptor. The default is the null selector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Segment {
    pub selector: u16,
    rights: u16,
    pub base: u32,
    pub(super) limit: u32,
    /// The offset at which reading and writing must end; 0 where the full check is needed.
    ends: [u64; 2],
    /// The default operand size of code, or the size of a stack's pointer.
    size: Size,
}

impl Segment {
    pub(super) fn real(selector: u16) -> Self {
        Self::new(selector, u32::from(selector) << 4, 0xFFFF, REAL_RIGHTS)
    }

    fn new(selector: u16, base: u32, limit: u32, rights: u16) -> Self {
        let size = if rights & BIG != 0 { Size::Dword } else { Size::Word };
        let mut segment = Self { selector, rights, base, limit, ends: [0; 2], size };
        if !segment.expands_down() {
            let end = u64::from(limit) + 1;
            segment.ends = [segment.is_readable(), segment.is_writable()].map(|open| u64::from(open) * end);
        }
        segment
    }

    /// From the two halves of a descriptor.
    #[inline]
    fn described(selector: u16, low: u32, high: u32) -> Self {
        let (rights, limit) = ((high >> 8) as u16 & 0xF0FF, low & 0xFFFF | high & 0xF_0000);
        let limit = if rights & GRANULAR != 0 { limit << 12 | 0xFFF } else { limit };
        Self::new(selector, low >> 16 | (high & 0xFF) << 16 | high & 0xFF00_0000, limit, rights)
    }

    /// Whether a data segment register may hold it at privilege level `cpl`.
    fn is_data_for(&self, cpl: u8) -> bool {
        self.is_readable() && (self.is_conforming() || self.dpl() >= cpl.max(rpl(self.selector)))
    }

    pub(super) fn null(selector: u16) -> Self {
        Self { selector, ..Self::default() }
    }

    pub(super) fn dpl(&self) -> u8 {
        (self.rights >> 5 & 3) as u8
    }

    pub(super) fn is_present(&self) -> bool {
        self.rights & PRESENT != 0
    }

    pub(super) fn is_code(&self) -> bool {
        self.rights & (NOT_SYSTEM | CODE) == NOT_SYSTEM | CODE
    }

    pub(super) fn is_conforming(&self) -> bool {
        self.is_code() && self.rights & SPECIAL != 0
    }

    pub(super) fn is_readable(&self) -> bool {
        self.rights & NOT_SYSTEM != 0 && self.rights & (CODE | OPEN) != CODE
    }

    pub(super) fn is_writable(&self) -> bool {
        self.rights & (NOT_SYSTEM | CODE | OPEN) == NOT_SYSTEM | OPEN
    }

    fn expands_down(&self) -> bool {
        self.rights & (NOT_SYSTEM | CODE | SPECIAL) == NOT_SYSTEM | SPECIAL
    }

    #[inline(always)]
    pub fn size(&self) -> Size {
        self.size
    }

    /// A system descriptor's [`kind`], and whether it is the 286's or the 386's.
    pub(super) fn system(&self) -> Option<(u8, Size)> {
        let (plain, wide) = (self.rights as u8 & 7, self.rights as u8 & kind::WIDE != 0);
        let exists = plain != 0 && !(wide && matches!(plain, kind::LDT | kind::TASK_GATE));
        (self.rights & NOT_SYSTEM == 0 && exists).then_some((plain, if wide { Size::Dword } else { Size::Word }))
    }

    pub(super) fn is(&self, kind: u8) -> bool {
        self.system().is_some_and(|(ours, _)| ours == kind)
    }

    /// Whether every offset is its own linear address, and can be written to.
    #[inline(always)]
    pub(super) fn spans_all(&self) -> bool {
        self.base == 0 && self.ends[1] == 1 << 32
    }

    /// The linear address of an access that plainly lies within the segment.
    #[inline(always)]
    pub(super) fn linear(&self, offset: u32, bytes: u32, write: bool) -> Option<u32> {
        (u64::from(offset) + u64::from(bytes) <= self.ends[usize::from(write)])
            .then_some(self.base.wrapping_add(offset))
    }

    pub(super) fn allows(&self, offset: u32, bytes: u32, write: bool) -> bool {
        let last = u64::from(offset) + u64::from(bytes) - 1;
        let inside = match self.expands_down() {
            true => offset > self.limit && last <= self.size().mask().into(),
            false => last <= self.limit.into(),
        };
        inside && if write { self.is_writable() } else { self.is_readable() }
    }
}

impl State for Segment {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; selector, rights, base, limit; skip: ends, size);
        *self = Self::new(self.selector, self.base, self.limit, self.rights);
    }
}

/// An entry of a descriptor table.
#[derive(Clone, Copy)]
pub struct Descriptor {
    pub segment: Segment,
    pub raw: u64,
    address: u32,
}

impl Descriptor {
    pub fn gate_selector(&self) -> u16 {
        (self.raw >> 16) as u16
    }

    pub fn gate_offset(&self, size: Size) -> u32 {
        (self.raw as u32 & 0xFFFF | (self.raw >> 32) as u32 & !0xFFFF) & size.mask()
    }

    pub fn gate_parameters(&self) -> u32 {
        (self.raw >> 32) as u32 & 31
    }
}

impl<B: ?Sized> Cpu<B> {
    /// Loads a segment register as real mode does, which keeps a limit that protected mode has raised.
    #[inline(always)]
    pub fn load_real(&mut self, seg: Seg, selector: u16) {
        let segment = &mut self.segments[seg as usize];
        if segment.rights as u8 != REAL_RIGHTS as u8 || segment.limit < 0xFFFF {
            *segment = Segment::new(0, 0, segment.limit.max(0xFFFF), segment.rights & BIG | REAL_RIGHTS);
        }
        (segment.selector, segment.base) = (selector, u32::from(selector) << 4);
    }

    /// Gives the data segments a limit of 4 GiB, as a visit to protected mode can. Returns whether any had less.
    pub fn lift_limits(&mut self) -> bool {
        let mut lifted = false;
        for seg in Seg::DATA.into_iter().chain([Seg::Ss]) {
            let old = &mut self.segments[seg as usize];
            lifted |= old.limit != u32::MAX;
            *old = Segment::new(old.selector, old.base, u32::MAX, old.rights & BIG | REAL_RIGHTS);
        }
        lifted
    }

    pub(super) fn set_segment(&mut self, seg: Seg, segment: Segment) {
        self.segments[seg as usize] = segment;
        self.stack_mask = self.segment(Seg::Ss).size().mask();
    }
}

impl Cpu {
    pub(super) fn descriptor_at(&mut self, address: u32, selector: u16) -> Outcome<Descriptor> {
        let low = self.read_system(address, Size::Dword)?;
        let high = self.read_system(address.wrapping_add(4), Size::Dword)?;
        let raw = u64::from(high) << 32 | u64::from(low);
        Ok(Descriptor { segment: Segment::described(selector, low, high), raw, address })
    }

    /// `None` for the null selector and for one beyond its table.
    #[inline]
    fn descriptor_address(&self, selector: u16) -> Option<u32> {
        let (base, limit) = match selector & LOCAL {
            0 => (self.gdt.base, self.gdt.limit.into()),
            _ => (self.ldt.base, self.ldt.limit),
        };
        (!is_null(selector) && u32::from(selector | 7) <= limit).then(|| base.wrapping_add((selector & !7).into()))
    }

    pub(super) fn find_descriptor(&mut self, selector: u16) -> Outcome<Option<Descriptor>> {
        self.descriptor_address(selector).map(|address| self.descriptor_at(address, selector)).transpose()
    }

    /// Loads a data segment register in protected mode, if that takes no fault, no page walk and no write.
    /// Watcom's library saves and restores ES and DS in nearly every function.
    #[inline(never)]
    pub(super) fn load_plain_descriptor(&mut self, seg: Seg, selector: u16) -> Option<()> {
        self.segments[seg as usize] = if is_null(selector) {
            Segment::null(selector)
        } else {
            let address = self.descriptor_address(selector)?;
            let low = self.memory.read(address, Size::Dword)?;
            let segment = Segment::described(selector, low, self.memory.read(address.wrapping_add(4), Size::Dword)?);
            let is_ready = segment.rights & (PRESENT | ACCESSED) == PRESENT | ACCESSED;
            (is_ready && segment.is_data_for(self.cpl)).then_some(segment)?
        };
        Some(())
    }

    /// The descriptor of `selector`, which must be `valid` or else raises `vector`, and must be present.
    pub(super) fn descriptor(
        &mut self,
        selector: u16,
        vector: u8,
        valid: impl FnOnce(&Segment) -> bool,
    ) -> Outcome<Descriptor> {
        match self.find_descriptor(selector)?.filter(|descriptor| valid(&descriptor.segment)) {
            Some(descriptor) if descriptor.segment.is_present() => Ok(descriptor),
            Some(_) => Err(Fault::about(Fault::NOT_PRESENT, selector)),
            None => Err(Fault::about(vector, selector)),
        }
    }

    /// Sets the descriptor's accessed bit, and returns its segment.
    pub(super) fn touch(&mut self, descriptor: Descriptor) -> Outcome<Segment> {
        if descriptor.segment.rights & ACCESSED == 0 {
            self.write_rights(&descriptor, descriptor.segment.rights | ACCESSED)?;
        }
        Ok(descriptor.segment)
    }

    pub(super) fn set_busy(&mut self, tss: &Descriptor, busy: bool) -> Outcome {
        const BUSY: u16 = (kind::BUSY_TSS ^ kind::TSS) as u16;
        self.write_rights(tss, tss.segment.rights & !BUSY | (u16::from(busy) * BUSY))
    }

    fn write_rights(&mut self, descriptor: &Descriptor, rights: u16) -> Outcome {
        self.write_system(descriptor.address.wrapping_add(5), Size::Byte, rights.into())
    }

    /// A segment that may be the stack at privilege `level`.
    pub(super) fn stack_segment(&mut self, selector: u16, level: u8, vector: u8) -> Outcome<Segment> {
        let valid = |segment: &Segment| segment.is_writable() && segment.dpl() == level && rpl(selector) == level;
        let descriptor = self.descriptor(selector, vector, valid).map_err(|fault| match fault.vector {
            Fault::NOT_PRESENT => Fault::about(Fault::STACK, selector),
            _ => fault,
        })?;
        self.touch(descriptor)
    }

    /// Loads any segment register but CS.
    pub(super) fn load_segment(&mut self, seg: Seg, selector: u16) -> Outcome {
        if self.is_protected() {
            return self.load_protected(seg, selector, Fault::PROTECTION);
        }
        self.load_real(seg, selector);
        Ok(())
    }

    pub(super) fn load_protected(&mut self, seg: Seg, selector: u16, vector: u8) -> Outcome {
        let segment = if seg == Seg::Ss {
            self.stack_segment(selector, self.cpl, vector)?
        } else if is_null(selector) {
            Segment::null(selector)
        } else {
            let cpl = self.cpl;
            let descriptor = self.descriptor(selector, vector, |segment| segment.is_data_for(cpl))?;
            self.touch(descriptor)?
        };
        self.set_segment(seg, segment);
        Ok(())
    }

    /// The TLB holds what the current level may do, so it is emptied between user and supervisor.
    pub(super) fn set_cpl(&mut self, level: u8) {
        if (std::mem::replace(&mut self.cpl, level) == 3) != (level == 3) {
            self.forget_translations();
        }
    }

    /// Continues at `offset` of a code segment that has passed its checks, at the current level.
    pub(super) fn enter_code(&mut self, mut code: Segment, offset: u32) {
        code.selector = code.selector & !3 | u16::from(self.cpl);
        self.segments[Seg::Cs as usize] = code;
        self.eip = offset;
    }
}
