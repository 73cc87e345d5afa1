//! Exceptions and interrupts, and the return from them.

use super::segment::{Segment, kind};
use super::system::Cr0;
use super::task::Switch;
use super::{Cpu, Eflags, Fault, Flow, Outcome, Reg, Restart, Seg, Size, Stop};

impl Fault {
    pub const DIVIDE: Self = Self::about(0, 0);
    pub const DEBUG: Self = Self::about(1, 0);
    pub const BOUND: Self = Self::about(5, 0);
    pub const INVALID: Self = Self::about(6, 0);
    pub const NO_FPU: Self = Self::about(7, 0);
    pub const DOUBLE: Self = Self::about(8, 0);
    pub const GENERAL: Self = Self::about(Self::PROTECTION, 0);
    pub const FLOAT: Self = Self::about(16, 0);

    pub const BAD_TSS: u8 = 10;
    pub const NOT_PRESENT: u8 = 11;
    pub const STACK: u8 = 12;
    pub const PROTECTION: u8 = 13;
    pub const PAGE: u8 = 14;

    pub const fn about(vector: u8, selector: u16) -> Self {
        Self { vector, code: selector & !3 }
    }

    fn error_code(self) -> Option<u32> {
        matches!(self.vector, 8 | Self::BAD_TSS..=Self::PAGE).then_some(self.code.into())
    }

    fn is_contributory(self) -> bool {
        matches!(self.vector, 0 | Self::BAD_TSS..=Self::PROTECTION)
    }

    /// Marks the error code of a fault that arose from something other than the program's own instruction.
    fn external(self) -> Self {
        Self { code: self.code | u16::from(self.vector != Self::PAGE), ..self }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Software,
    /// A device, or an exception with its error code.
    Hardware(Option<u32>),
}

impl Cpu {
    #[inline]
    pub(super) fn set_restart(&mut self) {
        self.restart = Restart { eip: self.eip, esp: self.regs[Reg::Sp], flags: self.flags };
    }

    /// Undoes the instruction and starts the fault's handler.
    #[cold]
    pub(super) fn raise(&mut self, mut fault: Fault) -> Flow {
        self.has_misdivided |= fault == Fault::DIVIDE;
        loop {
            (self.eip, self.regs[Reg::Sp], self.flags) = (self.restart.eip, self.restart.esp, self.restart.flags);
            let Err(second) = self.interrupt(fault.vector, Source::Hardware(fault.error_code())) else {
                return Flow::Interrupted;
            };
            if fault == Fault::DOUBLE {
                return Flow::Stop(Stop::Jam);
            }
            let doubles = fault.vector == Fault::PAGE || (fault.is_contributory() && second.is_contributory());
            fault = if doubles { Fault::DOUBLE } else { second.external() };
        }
    }

    /// An interrupt between two instructions.
    pub(super) fn accept(&mut self, vector: u8) -> Flow {
        self.set_restart();
        self.halted = false;
        match self.interrupt(vector, Source::Hardware(None)) {
            Ok(()) => Flow::Interrupted,
            Err(fault) => self.raise(fault.external()),
        }
    }

    pub(super) fn interrupt(&mut self, vector: u8, source: Source) -> Outcome {
        if self.cr0.contains(Cr0::PE) {
            return self.interrupt_through_gate(vector, source);
        }
        let entry = u32::from(vector) * 4;
        if entry + 3 > self.idt.limit.into() {
            return Err(Fault::GENERAL);
        }
        let handler = self.read_system(self.idt.base.wrapping_add(entry), Size::Dword)?;
        self.push_all(Size::Word, &[self.flags.bits(), self.selector(Seg::Cs), self.eip])?;
        self.flags.set(Eflags::IF | Eflags::TF | Eflags::AC, false);
        self.load_real(Seg::Cs, (handler >> 16) as u16);
        self.eip = handler & 0xFFFF;
        Ok(())
    }

    fn interrupt_through_gate(&mut self, vector: u8, source: Source) -> Outcome {
        const IN_IDT: u16 = 2;
        let entry = u16::from(vector) * 8;
        let refusal = Fault { vector: Fault::PROTECTION, code: entry | IN_IDT };
        if entry + 7 > self.idt.limit {
            return Err(refusal);
        }
        let gate = self.descriptor_at(self.idt.base.wrapping_add(entry.into()), 0)?;
        let (gate_kind, size) = gate.segment.system().filter(|(found, _)| *found >= kind::TASK_GATE).ok_or(refusal)?;
        let error_code = match source {
            Source::Software if gate.segment.dpl() < self.cpl => return Err(refusal),
            Source::Software => None,
            Source::Hardware(code) => code,
        };
        if !gate.segment.is_present() {
            return Err(Fault { vector: Fault::NOT_PRESENT, ..refusal });
        }
        if gate_kind == kind::TASK_GATE {
            let size = self.switch_task(gate.gate_selector(), Switch::Call)?;
            return self.push_all(size, error_code.as_slice());
        }

        let (cpl, selector, offset) = (self.cpl, gate.gate_selector(), gate.gate_offset(size));
        let code = self.descriptor(selector, Fault::PROTECTION, |code| code.is_code() && code.dpl() <= cpl)?;
        let code = self.touch(code)?;
        let level = if code.is_conforming() { cpl } else { code.dpl() };
        let from_virtual = self.is_virtual();
        if from_virtual && level != 0 {
            return Err(Fault::about(Fault::PROTECTION, selector));
        }
        if offset > code.limit {
            return Err(Fault::GENERAL);
        }
        let mut frame = arrayvec::ArrayVec::<u32, 10>::new();
        if from_virtual {
            frame.extend([Seg::Gs, Seg::Fs, Seg::Ds, Seg::Es].map(|seg| self.selector(seg)));
        }
        if level < cpl {
            frame.extend([self.selector(Seg::Ss), self.regs[Reg::Sp]]);
        }
        frame.extend([self.flags.bits(), self.selector(Seg::Cs), self.eip].into_iter().chain(error_code));
        self.push_at_level(level, size, &frame)?;
        if from_virtual {
            Seg::DATA.into_iter().for_each(|seg| self.set_segment(seg, Segment::null(0)));
        }
        self.flags.set(Eflags::TF | Eflags::NT | Eflags::RF | Eflags::VM, false);
        if gate_kind == kind::INTERRUPT_GATE {
            self.flags.set(Eflags::IF, false);
        }
        self.enter_code(code, offset);
        Ok(())
    }

    /// The flags that POPF and IRET may change at the current level.
    pub(super) fn changeable_flags(&self, size: Size) -> Eflags {
        let mut which = Eflags::from_bits_truncate(size.mask()) - Eflags::VM - Eflags::RF;
        which.set(Eflags::IOPL, self.cpl == 0);
        which.set(Eflags::IF, self.cpl <= self.flags.iopl());
        which
    }

    /// INT n, PUSHF, POPF and IRET are left to the monitor of a virtual-8086 task whose IOPL is below 3.
    pub(super) fn check_virtual_iopl(&self) -> Outcome {
        if self.is_virtual() && self.flags.iopl() < 3 { Err(Fault::GENERAL) } else { Ok(()) }
    }

    pub(super) fn return_from_interrupt(&mut self, size: Size) -> Outcome {
        self.check_virtual_iopl()?;
        if self.is_protected() && self.flags.has(Eflags::NT) {
            let previous = self.read_system(self.task.base, Size::Word)?;
            return self.switch_task(previous as u16, Switch::Return).map(drop);
        }
        let (offset, selector, flags) = (self.pop(size)?, self.pop(size)? as u16, self.pop(size)?);
        let which = self.changeable_flags(size);
        if self.is_protected() && self.cpl == 0 && flags & Eflags::VM.bits() != 0 {
            return self.return_to_virtual(selector, offset, flags);
        }
        self.return_to(selector, offset, size, 0)?;
        self.flags.load(which, flags);
        Ok(())
    }

    fn return_to_virtual(&mut self, selector: u16, offset: u32, flags: u32) -> Outcome {
        let esp = self.pop(Size::Dword)?;
        let mut selectors = [Seg::Ss, Seg::Es, Seg::Ds, Seg::Fs, Seg::Gs, Seg::Cs].map(|seg| (seg, selector));
        for (_, selector) in &mut selectors[..5] {
            *selector = self.pop(Size::Dword)? as u16;
        }
        selectors.into_iter().for_each(|(seg, selector)| self.set_segment(seg, Segment::real(selector)));
        self.flags.load(Eflags::all() - Eflags::RF, flags);
        (self.eip, self.regs[Reg::Sp]) = (offset & 0xFFFF, esp);
        self.set_cpl(3);
        Ok(())
    }
}
