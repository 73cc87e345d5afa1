//! INT 31h.

use super::Fatal;
use super::client::{Callback, Client, Errand, FIRST_CALLBACK, in_host, push_real, read_structure};
use super::descriptors::{DATA, Descriptor, Pointer, stub};
use crate::cpu::x86::{Context, Eflags, Reg, Seg};
use crate::machine::pc::dos::memory;
use crate::machine::pc::drivers::Drivers;
use crate::machine::pc::firmware::guest::{Guest, far};
use crate::machine::pc::firmware::rom::{self, Entry};

pub const VERSION: u16 = 90;

// Functions, in AX.
const ALLOCATE_DESCRIPTORS: u16 = 0x0000;
const FREE_DESCRIPTOR: u16 = 0x0001;
const SEGMENT_TO_DESCRIPTOR: u16 = 0x0002;
const SELECTOR_STEP: u16 = 0x0003;
const LOCK_SELECTOR: u16 = 0x0004;
const UNLOCK_SELECTOR: u16 = 0x0005;
const GET_BASE: u16 = 0x0006;
const SET_BASE: u16 = 0x0007;
const SET_LIMIT: u16 = 0x0008;
const SET_RIGHTS: u16 = 0x0009;
const CREATE_ALIAS: u16 = 0x000A;
const GET_DESCRIPTOR: u16 = 0x000B;
const SET_DESCRIPTOR: u16 = 0x000C;
const ALLOCATE_SPECIFIC: u16 = 0x000D;
const ALLOCATE_DOS: u16 = 0x0100;
const FREE_DOS: u16 = 0x0101;
const RESIZE_DOS: u16 = 0x0102;
const GET_REAL_VECTOR: u16 = 0x0200;
const SET_REAL_VECTOR: u16 = 0x0201;
const GET_EXCEPTION: u16 = 0x0202;
const SET_EXCEPTION: u16 = 0x0203;
const GET_VECTOR: u16 = 0x0204;
const SET_VECTOR: u16 = 0x0205;
const REAL_INTERRUPT: u16 = 0x0300;
const REAL_CALL: u16 = 0x0301;
const REAL_CALL_WITH_FLAGS: u16 = 0x0302;
const ALLOCATE_CALLBACK: u16 = 0x0303;
const FREE_CALLBACK: u16 = 0x0304;
const GET_STATE_ROUTINES: u16 = 0x0305;
const GET_RAW_SWITCH: u16 = 0x0306;
const GET_VERSION: u16 = 0x0400;
const MEMORY_INFO: u16 = 0x0500;
const ALLOCATE: u16 = 0x0501;
const FREE: u16 = 0x0502;
const RESIZE: u16 = 0x0503;
const LOCK: u16 = 0x0600;
const RELOCK_REAL: u16 = 0x0603;
const PAGE_SIZE: u16 = 0x0604;
const MARK_FOR_PAGING: u16 = 0x0702;
const DISCARD: u16 = 0x0703;
const MAP_PHYSICAL: u16 = 0x0800;
const UNMAP_PHYSICAL: u16 = 0x0801;
const DISABLE_INTERRUPTS: u16 = 0x0900;
const ENABLE_INTERRUPTS: u16 = 0x0901;
const GET_INTERRUPTS: u16 = 0x0902;
const GET_COPROCESSOR: u16 = 0x0E00;
const SET_COPROCESSOR: u16 = 0x0E01;

const UNSUPPORTED: u16 = 0x8001;
const NO_DESCRIPTOR: u16 = 0x8011;
const NO_MEMORY: u16 = 0x8013;
const NO_CALLBACK: u16 = 0x8015;
const BAD_VALUE: u16 = 0x8021;
const BAD_SELECTOR: u16 = 0x8022;
const BAD_HANDLE: u16 = 0x8023;
const BAD_CALLBACK: u16 = 0x8024;

const EMPTY: Descriptor = Descriptor { base: 0, limit: 0, rights: DATA };
/// The most words of a client's stack that a call of real mode is given.
const MOST_ARGUMENTS: u16 = 128;

type Status = Result<(), u16>;

fn set_word(context: &mut Context, reg: Reg, word: u16) {
    context[reg] = context[reg] & !0xFFFF | u32::from(word);
}

/// A number in two registers, such as CX:DX.
fn pair(context: &Context, high: Reg, low: Reg) -> u32 {
    far(context[high] as u16, context[low] as u16)
}

fn set_pair(context: &mut Context, high: Reg, low: Reg, number: u32) {
    set_word(context, high, (number >> 16) as u16);
    set_word(context, low, number as u16);
}

impl Client {
    pub(super) fn service(&mut self, g: &mut Guest, drivers: &mut Drivers, mut context: Context) -> Result<(), Fatal> {
        let function = context[Reg::Ax] as u16;
        context.flags &= !Eflags::CF.bits();
        let status = match function {
            REAL_INTERRUPT..=REAL_CALL_WITH_FLAGS => return self.call_real(g, function, context),
            ..ALLOCATE_DOS => self.descriptor_service(g, function, &mut context),
            ALLOCATE_DOS..=RESIZE_DOS => self.dos_service(g, function, &mut context),
            GET_REAL_VECTOR..=GET_RAW_SWITCH => self.vector_service(g, function, &mut context),
            MEMORY_INFO..=RESIZE => self.memory_service(g, drivers, function, &mut context),
            _ => other_service(function, &mut context),
        };
        if let Err(error) = status {
            if error == UNSUPPORTED {
                g.bus.report.note(format_args!("DPMI function {function:04X}h is not served"));
            }
            set_word(&mut context, Reg::Ax, error);
            context.flags |= Eflags::CF.bits();
        }
        self.resume(g, &context)
    }

    /// What ES:EDI points to.
    fn buffer(&self, g: &Guest, context: &Context) -> u32 {
        self.linear(g, context[Seg::Es], self.offset(context[Reg::Di]))
    }

    fn call_real(&mut self, g: &mut Guest, function: u16, context: Context) -> Result<(), Fatal> {
        let structure = self.buffer(g, &context);
        let mut real = read_structure(g, structure);
        real.flags &= !Eflags::TF.bits();
        if (real[Seg::Ss], real[Reg::Sp]) == (0, 0) {
            self.lend_stack(&mut real);
        }
        if function == REAL_INTERRUPT {
            let handler = self.real_vector(g, context[Reg::Bx] as u8);
            let handler = if handler == 0 { g.entry(Entry::Return) } else { handler };
            (real[Seg::Cs], real.eip) = ((handler >> 16) as u16, handler & 0xFFFF);
        }
        let arguments = self.move_stack(g, &mut { context }, 0);
        for n in (0..(context[Reg::Cx] as u16).min(MOST_ARGUMENTS)).rev() {
            push_real(g, &mut real, g.word(arguments + 2 * u32::from(n)));
        }
        self.go_down(g, Errand::Call(structure), context, real, function != REAL_CALL)
    }

    fn descriptor_service(&mut self, g: &mut Guest, function: u16, context: &mut Context) -> Status {
        let (tables, selector, number) = (self.tables, context[Reg::Bx] as u16, pair(context, Reg::Cx, Reg::Dx));
        let old = tables.owned(g, selector).ok_or(BAD_SELECTOR);
        let new = match function {
            ALLOCATE_DESCRIPTORS => {
                let first = tables.allocate(g, context[Reg::Cx] as u16, EMPTY).ok_or(NO_DESCRIPTOR)?;
                set_word(context, Reg::Ax, first);
                return Ok(());
            }
            FREE_DESCRIPTOR => return old.map(|_| tables.free(g, selector)),
            SEGMENT_TO_DESCRIPTOR => {
                let known = self.segments.iter().find(|(_, segment)| *segment == selector).map(|&(known, _)| known);
                let given = known.or_else(|| tables.allocate(g, 1, Descriptor::of_segment(selector, DATA)));
                if known.is_none() {
                    self.segments.try_push((given.ok_or(NO_DESCRIPTOR)?, selector)).ok();
                }
                set_word(context, Reg::Ax, given.ok_or(NO_DESCRIPTOR)?);
                return Ok(());
            }
            SELECTOR_STEP => {
                set_word(context, Reg::Ax, 8);
                return Ok(());
            }
            LOCK_SELECTOR | UNLOCK_SELECTOR => return Ok(()),
            GET_BASE => {
                set_pair(context, Reg::Cx, Reg::Dx, old?.base);
                return Ok(());
            }
            CREATE_ALIAS => {
                let alias = if old?.is_code() { old?.as_data() } else { old? };
                set_word(context, Reg::Ax, tables.allocate(g, 1, alias).ok_or(NO_DESCRIPTOR)?);
                return Ok(());
            }
            GET_DESCRIPTOR => {
                g.store(self.buffer(g, context), &old?.bytes());
                return Ok(());
            }
            SET_BASE => Descriptor { base: number, ..old? },
            SET_LIMIT => old?.with_limit(number),
            SET_RIGHTS => Descriptor { rights: context[Reg::Cx] as u16, ..old? },
            SET_DESCRIPTOR => old.map(|_| Descriptor::parse(g.array(self.buffer(g, context))))?,
            ALLOCATE_SPECIFIC if tables.can_claim(g, selector) => EMPTY,
            ALLOCATE_SPECIFIC => return Err(NO_DESCRIPTOR),
            _ => return Err(UNSUPPORTED),
        };
        if !new.is_allowed() {
            return Err(BAD_VALUE);
        }
        tables.set(g, selector, new);
        Ok(())
    }

    fn dos_service(&mut self, g: &mut Guest, function: u16, context: &mut Context) -> Status {
        let (paragraphs, mut selector) = (context[Reg::Bx] as u16, context[Reg::Dx] as u16);
        let owned = self.tables.owned(g, selector).map(|old| (old.base >> 4) as u16).ok_or(BAD_SELECTOR);
        let outcome = match function {
            ALLOCATE_DOS => memory::allocate(g, paragraphs, self.psp, 0).map_err(|error| (error, memory::largest(g))),
            FREE_DOS => {
                memory::free(g, owned?).map_err(|error| error as u16)?;
                self.tables.free(g, selector);
                return Ok(());
            }
            _ => {
                let segment = owned?;
                memory::resize(g, segment, paragraphs)
                    .map(|()| segment)
                    .map_err(|error| (error, memory::size(g, segment)))
            }
        };
        let segment = outcome.map_err(|(error, largest)| {
            set_word(context, Reg::Bx, largest);
            error as u16
        })?;
        if function == ALLOCATE_DOS {
            // A 16-bit client has a selector for each 64 KiB.
            let count = if self.is_32_bit { 1 } else { paragraphs.div_ceil(0x1000).max(1) };
            selector = self.tables.allocate(g, count, EMPTY).ok_or(NO_DESCRIPTOR)?;
            for n in 1..count {
                self.tables.set(g, selector + 8 * n, Descriptor::of_segment(segment.wrapping_add(0x1000 * n), DATA));
            }
            set_word(context, Reg::Ax, segment);
            set_word(context, Reg::Dx, selector);
        }
        let limit = (u32::from(paragraphs) << 4).saturating_sub(1);
        self.tables.set(g, selector, Descriptor::of_segment(segment, DATA).with_limit(limit));
        Ok(())
    }

    fn give_pointer(&self, context: &mut Context, high: Reg, low: Reg, pointer: Pointer) {
        set_word(context, high, pointer.selector);
        if self.is_32_bit { context[low] = pointer.offset } else { set_word(context, low, pointer.offset as u16) }
    }

    fn vector_service(&mut self, g: &mut Guest, function: u16, context: &mut Context) -> Status {
        let (vector, real) = (context[Reg::Bx] as u8, pair(context, Reg::Cx, Reg::Dx));
        let given = Pointer { selector: context[Reg::Cx] as u16, offset: self.offset(context[Reg::Dx]) };
        let callback_address = |g: &Guest, index: usize| far(rom::SEGMENT, stub(g, FIRST_CALLBACK + index as u8));
        match function {
            GET_REAL_VECTOR => set_pair(context, Reg::Cx, Reg::Dx, self.real_vector(g, vector)),
            SET_REAL_VECTOR => match self.diverted.iter_mut().find(|(known, _)| *known == vector) {
                Some((_, before)) => *before = real,
                None => g.set_vector(vector, real),
            },
            GET_EXCEPTION => {
                let handler = *self.exceptions.get(usize::from(vector)).ok_or(BAD_VALUE)?;
                self.give_pointer(context, Reg::Cx, Reg::Dx, handler);
            }
            SET_EXCEPTION => *self.exceptions.get_mut(usize::from(vector)).ok_or(BAD_VALUE)? = given,
            GET_VECTOR => self.give_pointer(context, Reg::Cx, Reg::Dx, self.vectors[usize::from(vector)]),
            SET_VECTOR => self.set_vector(g, vector, given),
            ALLOCATE_CALLBACK => {
                let index = self.callbacks.iter().position(Option::is_none).ok_or(NO_CALLBACK)?;
                self.callbacks[index] = Some(Callback {
                    procedure: Pointer { selector: context[Seg::Ds], offset: self.offset(context[Reg::Si]) },
                    structure: Pointer { selector: context[Seg::Es], offset: self.offset(context[Reg::Di]) },
                    stack: self.tables.allocate(g, 1, EMPTY).ok_or(NO_DESCRIPTOR)?,
                });
                set_pair(context, Reg::Cx, Reg::Dx, callback_address(g, index));
            }
            FREE_CALLBACK => {
                let index = (0..self.callbacks.len()).find(|&index| callback_address(g, index) == real);
                let callback = index.and_then(|index| self.callbacks[index].take()).ok_or(BAD_CALLBACK)?;
                self.tables.free(g, callback.stack);
            }
            // There is no state that a raw switch would have to save.
            GET_STATE_ROUTINES | GET_RAW_SWITCH => {
                let entry = if function == GET_RAW_SWITCH { Entry::DpmiSwitch } else { Entry::FarReturn };
                set_word(context, Reg::Ax, 0);
                set_pair(context, Reg::Bx, Reg::Cx, g.entry(entry));
                self.give_pointer(context, Reg::Si, Reg::Di, in_host(g, entry));
            }
            _ => return Err(UNSUPPORTED),
        }
        Ok(())
    }

    /// A block's handle is its address.
    fn memory_service(&mut self, g: &mut Guest, drivers: &mut Drivers, function: u16, context: &mut Context) -> Status {
        let (size, handle) = (pair(context, Reg::Bx, Reg::Cx) as usize, pair(context, Reg::Si, Reg::Di));
        if function == MEMORY_INFO {
            let ([largest, free, all], buffer) = (drivers.room(g).map(|bytes| bytes as u32), self.buffer(g, context));
            let [most, free, all] = [largest, free, all].map(|bytes| bytes >> 12);
            let fields = [largest, most, most, all, free, free, all, free, 0, u32::MAX, u32::MAX, u32::MAX];
            g.store(buffer, fields.map(u32::to_le_bytes).as_flattened());
            return Ok(());
        }
        if function != FREE && size == 0 {
            return Err(BAD_VALUE);
        }
        if function != ALLOCATE && (handle == self.tables.0 || !drivers.has_lent(self.number, handle)) {
            return Err(BAD_HANDLE);
        }
        let block = match function {
            ALLOCATE => drivers.lend(g, self.number, size),
            FREE => {
                drivers.take_back(self.number, handle);
                return Ok(());
            }
            _ => drivers.lend_anew(g, self.number, handle, size),
        };
        set_pair(context, Reg::Bx, Reg::Cx, block.ok_or(NO_MEMORY)?);
        set_pair(context, Reg::Si, Reg::Di, block.ok_or(NO_MEMORY)?);
        Ok(())
    }
}

fn other_service(function: u16, context: &mut Context) -> Status {
    match function {
        GET_VERSION => {
            /// A host of 32 bits, which goes back to real mode for interrupts.
            const ABILITIES: u16 = 3;
            set_word(context, Reg::Ax, VERSION);
            set_word(context, Reg::Bx, ABILITIES);
            context[Reg::Cx] = context[Reg::Cx] & !0xFF | 4;
            set_word(context, Reg::Dx, 0x0870);
        }
        // Nothing is ever paged out, and each linear address is the physical one.
        LOCK..=RELOCK_REAL | MARK_FOR_PAGING | DISCARD | MAP_PHYSICAL | UNMAP_PHYSICAL | SET_COPROCESSOR => {}
        PAGE_SIZE => set_pair(context, Reg::Bx, Reg::Cx, 0x1000),
        DISABLE_INTERRUPTS..=GET_INTERRUPTS => {
            let flag = Eflags::IF.bits();
            context[Reg::Ax] = context[Reg::Ax] & !0xFF | u32::from(context.flags & flag != 0);
            match function {
                DISABLE_INTERRUPTS => context.flags &= !flag,
                ENABLE_INTERRUPTS => context.flags |= flag,
                _ => {}
            }
        }
        // A 486's, which the client may use.
        GET_COPROCESSOR => set_word(context, Reg::Ax, 0x45),
        _ => return Err(UNSUPPORTED),
    }
    Ok(())
}
