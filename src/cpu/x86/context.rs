//! A program's registers as a value, for firmware that moves programs between real and protected mode.

use super::segment::Segment;
use super::system::Cr0;
use super::{Cpu, Eflags, Fault, Reg, Seg, Table};
use crate::state::state_struct;

#[derive(Clone, Copy, Default)]
pub struct Context {
    /// In the order of [`Reg::ALL`] and of [`Seg::ALL`].
    pub regs: [u32; 8],
    pub segments: [u16; 6],
    pub eip: u32,
    pub flags: u32,
}
state_struct!(Context { regs, segments, eip, flags });

impl std::ops::Index<Reg> for Context {
    type Output = u32;

    fn index(&self, reg: Reg) -> &u32 {
        &self.regs[reg as usize]
    }
}

impl std::ops::IndexMut<Reg> for Context {
    fn index_mut(&mut self, reg: Reg) -> &mut u32 {
        &mut self.regs[reg as usize]
    }
}

impl std::ops::Index<Seg> for Context {
    type Output = u16;

    fn index(&self, seg: Seg) -> &u16 {
        &self.segments[seg as usize]
    }
}

impl std::ops::IndexMut<Seg> for Context {
    fn index_mut(&mut self, seg: Seg) -> &mut u16 {
        &mut self.segments[seg as usize]
    }
}

/// Where the descriptor tables are, each with its limit, and the selectors of the LDT and the task.
pub struct Tables {
    pub gdt: (u32, u16),
    pub idt: (u32, u16),
    pub ldt: u16,
    pub task: u16,
}

impl Cpu {
    pub fn context(&self) -> Context {
        Context {
            regs: Reg::ALL.map(|reg| self.regs[reg]),
            segments: Seg::ALL.map(|seg| self.segment(seg).selector),
            eip: self.eip,
            flags: self.flags.bits(),
        }
    }

    /// `None` in real mode.
    pub fn privilege(&self) -> Option<u8> {
        self.cr0.contains(Cr0::PE).then_some(self.cpl)
    }

    fn take_registers(&mut self, context: &Context) {
        for reg in Reg::ALL {
            self.regs[reg] = context[reg];
        }
        self.eip = context.eip;
        self.flags.load(Eflags::all(), context.flags & !(Eflags::VM | Eflags::NT | Eflags::RF).bits());
    }

    fn leave_paging(&mut self) {
        self.forget_translations();
        self.cr0.remove(Cr0::PG);
    }

    pub fn enter_real(&mut self, context: &Context) {
        self.leave_paging();
        self.cr0.remove(Cr0::PE);
        self.cpl = 0;
        self.idt = Table { base: 0, limit: 0x3FF };
        for seg in Seg::ALL {
            self.set_segment(seg, Segment::real(context[seg]));
        }
        self.take_registers(context);
        self.eip &= 0xFFFF;
    }

    /// Goes on at the lowest privilege, with the right to use ports. A data segment register whose selector is not valid
    /// is made null. `None` if the code or the stack is not valid, which leaves the processor in no state to run.
    pub fn enter_protected(&mut self, tables: &Tables, context: &Context) -> Option<()> {
        self.leave_paging();
        self.cr0.insert(Cr0::PE);
        self.cpl = 3;
        self.gdt = Table { base: tables.gdt.0, limit: tables.gdt.1 };
        self.idt = Table { base: tables.idt.0, limit: tables.idt.1 };
        self.ldt = self.find_descriptor(tables.ldt).ok()??.segment;
        self.task = self.find_descriptor(tables.task).ok()??.segment;
        self.take_registers(&Context { flags: context.flags | Eflags::IOPL.bits(), ..*context });
        for seg in Seg::DATA {
            if self.load_protected(seg, context[seg], Fault::PROTECTION).is_err() {
                self.set_segment(seg, Segment::null(0));
            }
        }
        self.load_protected(Seg::Ss, context[Seg::Ss], Fault::PROTECTION).ok()?;
        let code = self.descriptor(context[Seg::Cs], Fault::PROTECTION, Segment::is_code).ok()?.segment;
        self.enter_code(code, context.eip & code.size().mask());
        Some(())
    }
}
