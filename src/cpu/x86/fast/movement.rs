//! Handlers that move data.

use super::{next, onward};
use crate::cpu::x86::cache::{Exit, Op, general};
use crate::cpu::x86::cursor::{At, Ops};
use crate::cpu::x86::memory::{number, put};
use crate::cpu::x86::{Cpu, Eflags, Reg, Seg, Size, strings};

impl Cpu {
    #[inline(always)]
    fn advance_index(&mut self, op: &Op, reg: Reg, size: Size) {
        let distance = if self.flags.has(Eflags::DF) { size.bytes().wrapping_neg() } else { size.bytes() };
        self.regs.merge(reg, op.address_mask, self.regs[reg].wrapping_add(distance));
    }

    /// Loads the data segment register that the op's immediate names.
    #[inline(always)]
    fn quick_segment(&mut self, op: &Op, selector: u32) -> Option<()> {
        let seg = *Seg::ALL.get(op.immediate as usize)?;
        if self.is_protected() {
            self.load_plain_descriptor(seg, selector as u16)?;
            self.note_flatness();
            return Some(());
        }
        self.load_real(seg, selector as u16);
        Some(())
    }
}

handlers! { onward else general;
    /// MOV from memory to one of AL to BL.
    fn load_low<FROM>(cpu, op) {
        cpu.regs.set_low(op.reg, cpu.load::<FROM>(op, Size::Byte)?)
    }

    fn exchange<S, WITH>(cpu, op) {
        let size = Size::of(S);
        let mut value = cpu.regs.get(size, op.reg);
        cpu.modify::<WITH>(op, size, |_, old| std::mem::replace(&mut value, old))?;
        cpu.regs.set(size, op.reg, value);
    }

    /// MOVZX, MOVSX and CBW.
    fn extend<S, SOURCE, SIGNED, FROM>(cpu, op) {
        let value = cpu.load::<FROM>(op, Size::of(SOURCE))?;
        cpu.regs.set(Size::of(S), op.reg, if SIGNED != 0 { Size::of(SOURCE).signed(value) as u32 } else { value });
    }

    fn extend_into_dx<S>(cpu, _op) {
        cpu.regs.set(Size::of(S), Reg::Dx, (Size::of(S).signed(cpu.regs[Reg::Ax]) >> 31) as u32)
    }

    fn load_address<S, KIND>(cpu, op) {
        cpu.regs.set(Size::of(S), op.reg, cpu.effective::<KIND>(op))
    }

    fn set_direction(cpu, op) {
        cpu.flags.set(Eflags::DF, op.immediate != 0)
    }

    fn push<S, FROM>(cpu, op) {
        cpu.quick_push(Size::of(S), cpu.load::<FROM>(op, Size::of(S))?)?
    }

    fn pop<S>(cpu, op) {
        let value = cpu.top_of_stack(Size::of(S))?;
        cpu.release(S.into());
        cpu.regs.set(Size::of(S), op.reg, value);
    }

    /// PUSHA.
    fn push_all<S>(cpu, _op) {
        let (size, length) = (Size::of(S), 8 * u32::from(S));
        let offset = cpu.stack_offset(0).checked_sub(length)?;
        let bytes = cpu.memory.writable_bytes(cpu.segment(Seg::Ss).linear(offset, length, true)?, length)?;
        for (bytes, reg) in bytes.rchunks_exact_mut(S.into()).zip(Reg::ALL) {
            put(bytes, size, cpu.regs[reg]);
        }
        cpu.set_stack_pointer(offset);
    }

    /// POPA.
    fn pop_all<S>(cpu, _op) {
        let (size, length, offset) = (Size::of(S), 8 * u32::from(S), cpu.stack_offset(0));
        (offset <= cpu.stack_mask - length).then_some(())?;
        let bytes = cpu.memory.readable(cpu.segment(Seg::Ss).linear(offset, length, false)?, length)?;
        for (bytes, reg) in bytes.rchunks_exact(S.into()).zip(Reg::ALL) {
            if reg != Reg::Sp {
                cpu.regs.set(size, reg, number(bytes, 0, size)?);
            }
        }
        cpu.release(length);
    }

    fn leave<S>(cpu, _op) {
        let frame = cpu.regs[Reg::Bp];
        let outer = cpu.quick_read(Seg::Ss, frame & cpu.stack_mask, Size::of(S))?;
        cpu.set_stack_pointer(frame.wrapping_add(S.into()));
        cpu.regs.set(Size::of(S), Reg::Bp, outer);
    }

    fn disable_interrupts(cpu, _op) {
        (cpu.cpl <= cpu.flags.iopl()).then(|| cpu.flags.set(Eflags::IF, false))?
    }

    fn load_segment<FROM>(cpu, op) {
        cpu.quick_segment(op, cpu.load::<FROM>(op, Size::Word)?)?
    }

    fn pop_segment<S>(cpu, op) {
        cpu.quick_segment(op, cpu.top_of_stack(Size::of(S))?)?;
        cpu.release(S.into());
    }

    fn load_far_pointer<FROM>(cpu, op) {
        let pointer = cpu.load::<FROM>(op, Size::Dword).filter(|_| cpu.effective::<FROM>(op) < 0xFFFD)?;
        cpu.quick_segment(op, pointer >> 16)?;
        cpu.regs.set(Size::Word, op.reg, pointer);
    }

    fn translate(cpu, op) {
        let offset = cpu.regs[Reg::Bx].wrapping_add(cpu.regs.get(Size::Byte, Reg::Ax)) & op.address_mask;
        cpu.regs.set(Size::Byte, Reg::Ax, cpu.quick_read(op.seg, offset, Size::Byte)?);
    }

    /// MOVS, LODS or STOS, once.
    fn string<S, OPCODE>(cpu, op) {
        let (size, opcode) = (Size::of(S), u16::from(OPCODE));
        let value = match opcode {
            strings::STOS => cpu.regs[Reg::Ax],
            _ => cpu.quick_read(op.seg, cpu.regs[Reg::Si] & op.address_mask, size)?,
        };
        if opcode == strings::LODS {
            cpu.regs.set(size, Reg::Ax, value);
        } else {
            cpu.quick_draw(Seg::Es, cpu.regs[Reg::Di] & op.address_mask, size, value)?;
            cpu.advance_index(op, Reg::Di, size);
        }
        if opcode != strings::STOS {
            cpu.advance_index(op, Reg::Si, size);
        }
    }
}

handlers! { onward else store_to_device::<S, TO, FROM>;
    /// MOV to memory, which is how planar video memory is written.
    fn store<S, TO, FROM>(cpu, op) {
        cpu.store::<TO>(op, Size::of(S), cpu.load::<FROM>(op, Size::of(S))?)?
    }
}

#[inline(never)]
fn store_to_device<const S: u8, const TO: u8, const FROM: u8>(cpu: &mut Cpu, ops: &Ops, at: At) -> Exit {
    let (op, size) = (at.op(), Size::of(S));
    let access =
        cpu.segment(op.seg).linear(cpu.effective::<TO>(op), size.bytes(), true).zip(cpu.load::<FROM>(op, size));
    match access.is_some_and(|(linear, value)| cpu.write_to_device(linear, size, value)) {
        true => next(cpu, ops, at),
        false => general(cpu, ops, at),
    }
}
