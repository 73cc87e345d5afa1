//! One program in protected mode: its handlers, and its ways down to real mode and up again.

use arrayvec::ArrayVec;

use super::descriptors::{
    BIG, DATA, Descriptor, Descriptors, HOST_CODE, LOCKED_STACK, Pointer, STACK_SIZE, STACKS, is_irq, stub,
};
use super::{Fatal, cpu};
use crate::cpu::x86::{Context, Eflags, Reg, Seg};
use crate::machine::pc::drivers::Drivers;
use crate::machine::pc::firmware::guest::{Guest, address, far};
use crate::machine::pc::firmware::rom::{self, Entry};
use crate::state::{state_enum, state_struct};

/// Each stay in real mode has a kilobyte of stack, in memory that the client gives.
const DEEPEST: usize = 8;
const REAL_STACK_SIZE: u32 = 0x400;
pub const REAL_STACK_PARAGRAPHS: u16 = (DEEPEST as u32 * REAL_STACK_SIZE / 16) as u16;

const GENERAL_PROTECTION: u8 = 13;
const TIMER_HOOK: u8 = 0x1C;
const DOS: u8 = 0x21;
const MULTIPLEX: u8 = 0x2F;
const SERVICES: u8 = 0x31;
const ASK_MODE: u32 = 0x1686;
/// In real mode, the traps of the vectors from this one on are the callbacks.
pub const FIRST_CALLBACK: u8 = 0xE0;

/// Carry, parity, half carry, zero, sign and overflow.
const RESULT_FLAGS: u32 = 0x08D5;
const QUIET: u32 = !(Eflags::IF.bits() | Eflags::TF.bits());
/// The order of the registers in the structure of a real-mode call. ESP's place is not used.
const STRUCTURE: [Reg; 8] = [Reg::Di, Reg::Si, Reg::Bp, Reg::Zero, Reg::Bx, Reg::Dx, Reg::Cx, Reg::Ax];

/// Why a context was left, which says how it is taken up again.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Errand {
    /// A device's interrupt, which changes no register.
    #[default]
    Irq,
    Interrupt,
    /// With the address of its registers.
    Call(u32),
    /// Real mode was left, for the client's handler of an interrupt or for a callback.
    PassedUp,
    Callback,
}
state_enum!(Errand { 0 => Irq, 1 => Interrupt, 2 => Call(structure), 3 => PassedUp, 4 => Callback });

#[derive(Clone, Copy, Default)]
pub struct Callback {
    pub procedure: Pointer,
    pub structure: Pointer,
    /// The selector by which it sees the stack of real mode.
    pub stack: u16,
}
state_struct!(Callback { procedure, structure, stack });

pub struct Client {
    pub number: u8,
    pub tables: Descriptors,
    pub is_32_bit: bool,
    pub psp: u16,
    real_stack: u16,
    pub vectors: [Pointer; 256],
    pub exceptions: [Pointer; 32],
    pub callbacks: [Option<Callback>; 16],
    /// The vectors of real mode that lead up to the client, each with where it led before.
    pub diverted: ArrayVec<(u8, u32), 17>,
    /// The selectors that stand for segments of real mode, each with its segment.
    pub segments: ArrayVec<(u16, u16), 64>,
    waiting: ArrayVec<(Errand, Context), DEEPEST>,
    /// How many of the locked stacks are in use.
    locked: u8,
}
state_struct!(Client {
    number,
    tables,
    is_32_bit,
    psp,
    real_stack,
    vectors,
    exceptions,
    callbacks,
    diverted,
    segments,
    waiting,
    locked
});

impl Default for Client {
    fn default() -> Self {
        Self {
            number: 0,
            tables: Descriptors::default(),
            is_32_bit: false,
            psp: 0,
            real_stack: 0,
            vectors: [Pointer::default(); 256],
            exceptions: Default::default(),
            callbacks: Default::default(),
            diverted: ArrayVec::new(),
            segments: ArrayVec::new(),
            waiting: ArrayVec::new(),
            locked: 0,
        }
    }
}

pub fn in_host(g: &Guest, entry: Entry) -> Pointer {
    Pointer { selector: HOST_CODE, offset: g.offset_of(entry).into() }
}

fn default_handler(g: &Guest, vector: u8) -> Pointer {
    Pointer { selector: HOST_CODE, offset: stub(g, vector).into() }
}

pub fn read_structure(g: &Guest, at: u32) -> Context {
    let mut context = Context::default();
    for (place, reg) in (at..).step_by(4).zip(STRUCTURE).filter(|(_, reg)| *reg != Reg::Zero) {
        context[reg] = g.dword(place);
    }
    let [flags, es, ds, fs, gs, ip, cs, sp, ss] = std::array::from_fn(|n| g.word(at + 0x20 + 2 * n as u32));
    context[Reg::Sp] = sp.into();
    Context { segments: [es, cs, ss, ds, fs, gs], eip: ip.into(), flags: flags.into(), ..context }
}

/// All but the code and the stack.
fn write_structure(g: &mut Guest, at: u32, context: &Context) {
    for (place, reg) in (at..).step_by(4).zip(STRUCTURE).filter(|(_, reg)| *reg != Reg::Zero) {
        g.set_dword(place, context[reg]);
    }
    g.set_words(
        at + 0x20,
        &[context.flags as u16, context[Seg::Es], context[Seg::Ds], context[Seg::Fs], context[Seg::Gs]],
    );
}

pub fn push_real(g: &mut Guest, context: &mut Context, word: u16) {
    context[Reg::Sp] = (context[Reg::Sp] as u16).wrapping_sub(2).into();
    g.set_word(address(context[Seg::Ss], context[Reg::Sp] as u16), word);
}

impl Client {
    pub fn new(g: &Guest, number: u8, tables: Descriptors, is_32_bit: bool, psp: u16, real_stack: u16) -> Self {
        let vectors = std::array::from_fn(|vector| default_handler(g, vector as u8));
        let exceptions = [in_host(g, Entry::DpmiUnhandled); 32];
        Self { number, tables, is_32_bit, psp, real_stack, vectors, exceptions, ..Self::default() }
    }

    pub fn resume(&self, g: &mut Guest, context: &Context) -> Result<(), Fatal> {
        g.set_a20(true);
        let (code, eip, stack) = (context[Seg::Cs], context.eip, context[Seg::Ss]);
        let entered = cpu(g).enter_protected(&self.tables.tables(), context);
        entered.ok_or_else(|| format!("a return to {code:04X}:{eip:08X} with stack {stack:04X}, which is not valid"))
    }

    /// As much of a register as the client has.
    pub fn offset(&self, value: u32) -> u32 {
        if self.is_32_bit { value } else { value & 0xFFFF }
    }

    /// Kept low enough for fields to be added to it.
    pub fn linear(&self, g: &Guest, selector: u16, offset: u32) -> u32 {
        self.tables.get(g, selector).base.wrapping_add(offset).min(u32::MAX - 0x1_0000)
    }

    /// Moves the stack pointer, and returns the address that it then has.
    pub fn move_stack(&self, g: &Guest, context: &mut Context, bytes: i32) -> u32 {
        let mask = if self.tables.get(g, context[Seg::Ss]).rights & BIG != 0 { u32::MAX } else { 0xFFFF };
        let moved = context[Reg::Sp].wrapping_add_signed(bytes) & mask;
        context[Reg::Sp] = context[Reg::Sp] & !mask | moved;
        self.linear(g, context[Seg::Ss], moved)
    }

    fn item_size(&self) -> usize {
        if self.is_32_bit { 4 } else { 2 }
    }

    fn push(&self, g: &mut Guest, context: &mut Context, values: &[u32]) {
        for value in values {
            let at = self.move_stack(g, context, -(self.item_size() as i32));
            g.store(at, &value.to_le_bytes()[..self.item_size()]);
        }
    }

    fn pop<const N: usize>(&self, g: &Guest, context: &mut Context) -> [u32; N] {
        std::array::from_fn(|_| {
            let value = g.dword(self.move_stack(g, context, 0));
            self.move_stack(g, context, self.item_size() as i32);
            self.offset(value)
        })
    }

    /// `context` on a stack of the host's, which holds where it was.
    fn on_locked_stack(&self, g: &mut Guest, context: &Context) -> Context {
        let mut handler = Context { flags: context.flags & QUIET, ..*context };
        if context[Seg::Ss] != LOCKED_STACK {
            handler[Seg::Ss] = LOCKED_STACK;
            handler[Reg::Sp] = (STACKS - u32::from(self.locked) % STACKS) * STACK_SIZE;
        }
        self.push(
            g,
            &mut handler,
            &[context[Seg::Ss].into(), context[Reg::Sp], context.flags, context[Seg::Cs].into(), context.eip],
        );
        handler
    }

    /// The other way round.
    fn off_locked_stack(&self, g: &Guest, mut context: Context) -> Context {
        let [eip, cs, flags, esp, ss] = self.pop(g, &mut context);
        (context[Seg::Cs], context[Seg::Ss], context[Reg::Sp]) = (cs as u16, ss as u16, esp);
        Context { eip, flags, ..context }
    }

    fn jump(&self, g: &mut Guest, mut context: Context, to: Pointer) -> Result<(), Fatal> {
        (context[Seg::Cs], context.eip) = (to.selector, to.offset);
        self.resume(g, &context)
    }

    /// Runs a handler that ends with IRET, on a locked stack.
    fn start_handler(&mut self, g: &mut Guest, from: &Context, handler: Pointer) -> Result<(), Fatal> {
        let mut context = self.on_locked_stack(g, from);
        self.locked = self.locked.wrapping_add(1);
        let frame = [context.flags, HOST_CODE.into(), in_host(g, Entry::DpmiReturn).offset];
        self.push(g, &mut context, &frame);
        self.jump(g, context, handler)
    }

    pub fn end_handler(&mut self, g: &mut Guest, context: Context) -> Result<(), Fatal> {
        self.locked = self.locked.saturating_sub(1);
        let interrupted = self.off_locked_stack(g, context);
        // One that was started from real mode has no selector to go back to.
        if interrupted[Seg::Cs] != 0 {
            return self.resume(g, &interrupted);
        }
        let real = match self.waiting.pop() {
            Some((Errand::PassedUp, real)) => real,
            Some((Errand::Callback, _)) => {
                read_structure(g, self.linear(g, context[Seg::Es], self.offset(context[Reg::Di])))
            }
            _ => return Err("a return to real mode from no handler".into()),
        };
        cpu(g).enter_real(&real);
        Ok(())
    }

    fn raise(&mut self, g: &mut Guest, vector: u8, code: u32, from: &Context) -> Result<(), Fatal> {
        let handler = self.exceptions[usize::from(vector & 31)];
        if handler == in_host(g, Entry::DpmiUnhandled) {
            return Err(format!("exception {vector:02X}h at {:04X}:{:08X}", from[Seg::Cs], from.eip));
        }
        let mut context = self.on_locked_stack(g, from);
        self.push(g, &mut context, &[code, HOST_CODE.into(), in_host(g, Entry::DpmiRecover).offset]);
        self.jump(g, context, handler)
    }

    /// The handler may have changed where the program is to go on.
    pub fn end_exception(&mut self, g: &mut Guest, mut context: Context) -> Result<(), Fatal> {
        let [_code] = self.pop(g, &mut context);
        self.resume(g, &self.off_locked_stack(g, context))
    }

    /// Something has come through a gate.
    pub fn take_interrupt(
        &mut self,
        g: &mut Guest,
        drivers: &mut Drivers,
        mut vector: u8,
        inner: Context,
    ) -> Result<(), Fatal> {
        const INT: u8 = 0xCD;
        let frame = self.tables.inner_frame(g, inner[Reg::Sp]);
        let (code, &[eip, cs, flags, esp, ss]) = frame.split_last_chunk().ok_or("a fault within the DPMI host")?;
        let mut context = Context { eip, flags, ..inner };
        (context[Seg::Cs], context[Seg::Ss], context[Reg::Sp]) = (cs as u16, ss as u16, esp);
        match *code {
            [code] if vector == GENERAL_PROTECTION && code & 7 == 2 => {
                let is_int = g.byte(self.linear(g, cs as u16, eip)) == INT;
                context.eip = eip.wrapping_add(1 + u32::from(is_int));
                vector = (code >> 3) as u8;
                // A breakpoint and an overflow are exceptions.
                if !is_int || vector == 3 {
                    return self.raise(g, vector, 0, &context);
                }
            }
            [code, ..] => return self.raise(g, vector, code, &context),
            [] if vector < 8 => return self.raise(g, vector, 0, &context),
            [] if is_irq(vector) && self.vectors[usize::from(vector)] == default_handler(g, vector) => {
                return self.reflect(g, vector, Errand::Irq, context);
            }
            [] if is_irq(vector) => return self.start_handler(g, &context, self.vectors[usize::from(vector)]),
            [] => {}
        }
        let handler = self.vectors[usize::from(vector)];
        if handler == default_handler(g, vector) {
            return self.serve(g, drivers, vector, context);
        }
        let frame = [context.flags, cs & 0xFFFF, context.eip];
        self.push(g, &mut context, &frame);
        context.flags &= if vector < 8 { QUIET } else { !Eflags::TF.bits() };
        self.jump(g, context, handler)
    }

    /// A handler has passed an interrupt on to the one that was there before it.
    pub fn take_chained(
        &mut self,
        g: &mut Guest,
        drivers: &mut Drivers,
        vector: u8,
        mut context: Context,
    ) -> Result<(), Fatal> {
        let [eip, cs, flags] = self.pop(g, &mut context);
        context[Seg::Cs] = cs as u16;
        self.serve(g, drivers, vector, Context { eip, flags, ..context })
    }

    fn serve(&mut self, g: &mut Guest, drivers: &mut Drivers, vector: u8, mut context: Context) -> Result<(), Fatal> {
        match vector {
            SERVICES => self.service(g, drivers, context),
            MULTIPLEX if context[Reg::Ax] & 0xFFFF == ASK_MODE => {
                context[Reg::Ax] &= !0xFFFF;
                self.resume(g, &context)
            }
            // A program may end however deep it is.
            DOS if context[Reg::Ax] >> 8 & 0xFF == 0x4C => {
                self.waiting.clear();
                self.reflect(g, vector, Errand::Interrupt, context)
            }
            _ => self.reflect(g, vector, if is_irq(vector) { Errand::Irq } else { Errand::Interrupt }, context),
        }
    }

    /// Where a vector of real mode leads, if not up to the client.
    pub fn real_vector(&self, g: &Guest, vector: u8) -> u32 {
        let diverted = self.diverted.iter().find(|(known, _)| *known == vector);
        diverted.map_or(g.vector(vector), |&(_, before)| before)
    }

    pub fn set_vector(&mut self, g: &mut Guest, vector: u8, handler: Pointer) {
        self.vectors[usize::from(vector)] = handler;
        if is_irq(vector) || vector == TIMER_HOOK {
            let before = self.real_vector(g, vector);
            self.diverted.retain(|(known, _)| *known != vector);
            let is_diverted = handler != default_handler(g, vector) && self.diverted.try_push((vector, before)).is_ok();
            g.set_vector(vector, if is_diverted { far(rom::SEGMENT, stub(g, vector)) } else { before });
        }
    }

    pub fn restore_vectors(&self, g: &mut Guest) {
        for &(vector, before) in &self.diverted {
            g.set_vector(vector, before);
        }
    }

    /// Gives a context of real mode a stack of the host's.
    pub fn lend_stack(&self, real: &mut Context) {
        real[Seg::Ss] = self.real_stack;
        real[Reg::Sp] = (DEEPEST - self.waiting.len().min(DEEPEST - 1)) as u32 * REAL_STACK_SIZE;
    }

    fn leave(&mut self, errand: Errand, context: Context) -> Result<(), Fatal> {
        self.waiting.try_push((errand, context)).or(Err("changes of mode that are nested too deeply".into()))
    }

    /// Runs a routine of real mode, which ends with IRET if it `takes_flags` and else with a far return.
    pub fn go_down(
        &mut self,
        g: &mut Guest,
        errand: Errand,
        from: Context,
        mut real: Context,
        takes_flags: bool,
    ) -> Result<(), Fatal> {
        self.leave(errand, from)?;
        if takes_flags {
            // The way back is taken before any interrupt, which could come up again and again.
            let flags = if errand == Errand::Irq { real.flags & QUIET } else { real.flags };
            push_real(g, &mut real, flags as u16);
            real.flags &= QUIET;
        }
        push_real(g, &mut real, rom::SEGMENT);
        push_real(g, &mut real, g.offset_of(Entry::DpmiBack));
        cpu(g).enter_real(&real);
        Ok(())
    }

    fn reflect(&mut self, g: &mut Guest, vector: u8, errand: Errand, context: Context) -> Result<(), Fatal> {
        let handler = self.real_vector(g, vector);
        if handler == 0 {
            return self.resume(g, &context);
        }
        let mut real = Context { segments: [self.real_stack; 6], eip: handler & 0xFFFF, ..context };
        real[Seg::Cs] = (handler >> 16) as u16;
        self.lend_stack(&mut real);
        self.go_down(g, errand, context, real, true)
    }

    pub fn come_back(&mut self, g: &mut Guest, real: Context) -> Result<(), Fatal> {
        let (errand, mut context) = self.waiting.pop().ok_or("a return to protected mode from no call")?;
        match errand {
            Errand::Interrupt => {
                let esp = context[Reg::Sp];
                context.regs = real.regs;
                context[Reg::Sp] = esp;
                context.flags = context.flags & !RESULT_FLAGS | real.flags & RESULT_FLAGS;
            }
            Errand::Call(structure) => write_structure(g, structure.min(u32::MAX - 0x100), &real),
            Errand::Irq | Errand::PassedUp | Errand::Callback => {}
        }
        self.resume(g, &context)
    }

    /// Real mode has reached a vector that was diverted, or a callback.
    pub fn come_up(&mut self, g: &mut Guest, vector: u8, mut real: Context) -> Result<(), Fatal> {
        let mut context = Context { segments: [0; 6], ..real };
        let Some(index) = vector.checked_sub(FIRST_CALLBACK) else {
            let [ip, cs, flags] = [0, 1, 2].map(|depth| g.word(g.stacked(depth)));
            (real.eip, real[Seg::Cs], real.flags) = (ip.into(), cs, flags.into());
            real[Reg::Sp] = real[Reg::Sp] & !0xFFFF | u32::from(g.sp().wrapping_add(6));
            self.leave(Errand::PassedUp, real)?;
            return self.start_handler(g, &context, self.vectors[usize::from(vector)]);
        };
        let callback = self.callbacks.get(usize::from(index)).copied().flatten().ok_or("a callback that was freed")?;
        let structure = self.linear(g, callback.structure.selector, callback.structure.offset);
        write_structure(g, structure, &real);
        g.set_words(structure + 0x2A, &[real.eip as u16, real[Seg::Cs], real[Reg::Sp] as u16, real[Seg::Ss]]);
        self.tables.set(g, callback.stack, Descriptor::of_segment(real[Seg::Ss], DATA));
        (context[Seg::Ds], context[Reg::Si]) = (callback.stack, real[Reg::Sp] & 0xFFFF);
        (context[Seg::Es], context[Reg::Di]) = (callback.structure.selector, callback.structure.offset);
        self.leave(Errand::Callback, real)?;
        self.start_handler(g, &context, callback.procedure)
    }

    /// The raw switch, which takes all that it needs from registers.
    pub fn switch(&mut self, g: &mut Guest, is_protected: bool, from: Context) -> Result<(), Fatal> {
        let [ds, es, ss, cs] = [Reg::Ax, Reg::Cx, Reg::Dx, Reg::Si].map(|reg| from[reg] as u16);
        let mut context = Context { segments: [es, cs, ss, ds, 0, 0], eip: self.offset(from[Reg::Di]), ..from };
        context[Reg::Sp] = self.offset(from[Reg::Bx]);
        if is_protected {
            cpu(g).enter_real(&context);
            return Ok(());
        }
        self.resume(g, &context)
    }
}
