//! Handlers that jump, and those for ports, which end a block as a jump does.

use super::{branch, enter};
use crate::cpu::x86::cache::{Exit, Op, general};
use crate::cpu::x86::cursor::{At, Ops};
use crate::cpu::x86::{Cpu, Reg, Seg, Size};

impl Cpu {
    /// The block at a real-mode address, if loading CS would change no more than its base.
    #[inline(always)]
    fn far_block(&self, selector: u16, ip: u32) -> Option<u16> {
        (!self.is_protected() && self.segment(Seg::Cs).limit >= 0xFFFF).then_some(())?;
        self.recent_block(u32::from(selector) << 4, ip)
    }

    #[inline(always)]
    pub(super) fn near_block(&self, ip: u32) -> Option<u16> {
        self.recent_block(self.segment(Seg::Cs).base, ip)
    }
}

handlers! { branch else general;
    fn jump_if<CONDITION>(cpu, _op) {
        cpu.flags.holds(CONDITION)
    }

    /// LOOP.
    fn count_down(cpu, op) {
        let count = cpu.regs[Reg::Cx].wrapping_sub(1);
        cpu.regs.merge(Reg::Cx, op.address_mask, count);
        count & op.address_mask != 0
    }

    fn jump_if_no_count(cpu, op) {
        cpu.regs[Reg::Cx] & op.address_mask == 0
    }

    fn call<S>(cpu, op) {
        cpu.quick_push(Size::of(S), op.displacement)?;
        true
    }
}

handlers! { enter else general;
    fn return_near<S>(cpu, op) {
        let block = cpu.near_block(cpu.top_of_stack(Size::of(S))?)?;
        cpu.release(op.immediate + u32::from(S));
        block
    }

    fn jump_indirect<S, FROM>(cpu, op) {
        cpu.near_block(cpu.load::<FROM>(op, Size::of(S))?)?
    }

    /// The return address is the op's immediate.
    fn call_indirect<S, FROM>(cpu, op) {
        let block = cpu.near_block(cpu.load::<FROM>(op, Size::of(S))?)?;
        cpu.quick_push(Size::of(S), op.immediate)?;
        block
    }

    /// The op's immediate is the whole pointer.
    fn call_far(cpu, op) {
        let selector = (op.immediate >> 16) as u16;
        let block = cpu.far_block(selector, op.immediate & 0xFFFF).filter(|_| cpu.stack_offset(0) >= 4)?;
        cpu.quick_push(Size::Dword, cpu.selector(Seg::Cs) << 16 | op.displacement)?;
        cpu.load_real(Seg::Cs, selector);
        block
    }

    fn return_far(cpu, op) {
        let pointer = cpu.top_of_stack(Size::Dword).filter(|_| cpu.stack_offset(0) < 0xFFFD)?;
        let block = cpu.far_block((pointer >> 16) as u16, pointer & 0xFFFF)?;
        cpu.release(op.immediate + 4);
        cpu.load_real(Seg::Cs, (pointer >> 16) as u16);
        block
    }
}

/// IN or OUT. The port is the op's base register plus its immediate, and the displacement is the next address.
/// Most accesses change nothing that the outer loop looks at, and then the chain goes on.
pub fn port<const S: u8, const WRITES: u8>(cpu: &mut Cpu, ops: &Ops, at: At) -> Exit {
    let (op, size) = (at.op(), Size::of(S));
    if cpu.is_virtual() || cpu.cpl > cpu.flags.iopl() {
        return general(cpu, ops, at);
    }
    let port = cpu.regs[op.base].wrapping_add(op.immediate) as u16;
    cpu.eip = op.displacement;
    cpu.clock.spend(op.count.into());
    if WRITES != 0 {
        cpu.output(port, size, cpu.regs.get(size, Reg::Ax));
    } else {
        let value = cpu.input(port, size);
        cpu.regs.set(size, Reg::Ax, value);
    }
    match cpu.near_block(cpu.eip).filter(|_| cpu.is_undisturbed()) {
        Some(block) => ops.run(cpu, block),
        None => Exit::Checkpoint,
    }
}
