//! A 486 with its floating-point unit: real, protected and virtual-8086 mode, paging and tasks.
//!
//! There are two ways to run an instruction. [`execute`] is the whole architecture, written plainly. [`fast`] has
//! specialised handlers for the common instructions, which cover only the case in which nothing unusual happens and
//! otherwise hand over to the first before they have changed anything. [`cache`] strings handlers together in blocks.
//!
//! Every instruction, and every element of a repeated one, takes the same time. Interrupts and the clock are looked at
//! only at *checkpoints*: after a jump, after an instruction that may have let an interrupt in, and on entering another
//! 128-byte line of code. Those follow from the program alone, so what the cache holds never shows in the timing.

mod access;
mod alu;
mod cache;
mod context;
mod cursor;
mod decode;
mod execute;
mod extended;
mod fast;
mod flags;
mod fpu;
mod interrupt;
pub mod memory;
mod run;
mod segment;
mod strings;
mod system;
mod task;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod tests_of_the_cache;
mod touched;
mod transfer;

pub use context::{Context, Tables};
pub use flags::{Eflags, Flags};
pub use memory::Memory;
pub use segment::{Seg, Segment};

use super::Stop;
use crate::state::{State, Stream, state_struct, sync_fields};
use cache::Blocks;
use cursor::Ops;
use fpu::Fpu;
use system::Cr0;

/// What is wired to the processor besides plain memory. Times are in the units of [`Cpu::now`].
pub trait Bus {
    fn input(&mut self, memory: &mut Memory, now: u64, port: u16, size: Size) -> u32;
    fn output(&mut self, memory: &mut Memory, now: u64, port: u16, size: Size, value: u32);
    /// Accesses to a [`memory::Page::Device`], by physical address. They never cross a page.
    fn read(&mut self, memory: &mut Memory, address: u32) -> u8;
    fn write(&mut self, memory: &mut Memory, address: u32, bytes: &[u8]);
    /// REP MOVSB from one device's page to another's.
    fn copy(&mut self, memory: &mut Memory, from: u32, to: u32, length: u32);
    /// When the devices next need attention, and whether INTR is high.
    fn poll(&self) -> (u64, bool);
    /// The interrupt acknowledge cycle: returns the vector.
    fn acknowledge(&mut self) -> u8;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Size {
    Byte = 1,
    #[default]
    Word = 2,
    Dword = 4,
}

impl Size {
    const fn of(bytes: u8) -> Self {
        match bytes {
            1 => Self::Byte,
            2 => Self::Word,
            _ => Self::Dword,
        }
    }

    pub const fn bytes(self) -> u32 {
        self as u32
    }

    const fn bits(self) -> u32 {
        self.bytes() * 8
    }

    const fn mask(self) -> u32 {
        u32::MAX >> (32 - self.bits())
    }

    const fn signed(self, value: u32) -> i32 {
        (value << (32 - self.bits())) as i32 >> (32 - self.bits())
    }

    const fn is_negative(self, value: u32) -> bool {
        value >> (self.bits() - 1) & 1 != 0
    }
}

/// A general register by its number in an instruction. As a byte register, `Sp` to `Di` are AH, CH, DH and BH.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reg {
    Ax,
    Cx,
    Dx,
    Bx,
    Sp,
    Bp,
    Si,
    Di,
    /// Always 0: the missing base or index of an address.
    #[default]
    Zero,
}

impl Reg {
    const AH: Self = Self::Sp;
    pub const ALL: [Self; 8] = [Self::Ax, Self::Cx, Self::Dx, Self::Bx, Self::Sp, Self::Bp, Self::Si, Self::Di];

    const fn numbered(number: u8) -> Self {
        Self::ALL[number as usize & 7]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Registers {
    values: [u32; 9],
    /// The bits that a write of a byte, and of a word, keeps. If the compiler knew them it would store only that part of a register, and the
    /// host stalls when it next reads the whole: that took a quarter of a real-mode program's time.
    kept: [u32; 2],
}

impl Default for Registers {
    fn default() -> Self {
        Self { values: [0; 9], kept: [!Size::Byte.mask(), !Size::Word.mask()] }
    }
}

impl Registers {
    #[inline(always)]
    pub fn get(&self, size: Size, reg: Reg) -> u32 {
        match size {
            Size::Byte => self.values[reg as usize & 3] >> ((reg as u32 & 4) * 2) & 0xFF,
            _ => self[reg] & size.mask(),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, size: Size, reg: Reg, value: u32) {
        match size {
            Size::Byte => {
                let (whole, shift) = (&mut self.values[reg as usize & 3], (reg as u32 & 4) * 2);
                *whole = *whole & self.kept[0].rotate_left(shift) | (value & 0xFF) << shift;
            }
            Size::Word => self[reg] = self[reg] & self.kept[1] | value & 0xFFFF,
            Size::Dword => self[reg] = value,
        }
    }

    /// For one of AL to BL.
    #[inline(always)]
    fn set_low(&mut self, reg: Reg, value: u32) {
        self[reg] = self[reg] & self.kept[0] | value & 0xFF;
    }

    /// Replaces the bits of `mask`.
    #[inline(always)]
    fn merge(&mut self, reg: Reg, mask: u32, value: u32) {
        self[reg] ^= (self[reg] ^ value) & mask;
    }
}

impl std::ops::Index<Reg> for Registers {
    type Output = u32;

    #[inline(always)]
    fn index(&self, reg: Reg) -> &u32 {
        &self.values[reg as usize]
    }
}

impl std::ops::IndexMut<Reg> for Registers {
    #[inline(always)]
    fn index_mut(&mut self, reg: Reg) -> &mut u32 {
        &mut self.values[reg as usize]
    }
}

impl State for Registers {
    fn sync(&mut self, s: &mut Stream) {
        self.values[..8].sync(s);
    }
}

/// GDTR or IDTR.
#[derive(Clone, Copy, Debug, Default)]
struct Table {
    base: u32,
    limit: u16,
}
state_struct!(Table { base, limit });

/// An exception, with the error code that it pushes if it is of a kind that has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Fault {
    vector: u8,
    code: u16,
}

type Outcome<T = ()> = Result<T, Fault>;

/// What follows an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Flow {
    Next,
    Checkpoint,
    /// The next instruction runs before any interrupt.
    Shadow,
    /// A software interrupt was taken, so no single-step trap follows.
    Interrupted,
    Stop(Stop),
}

/// What a fault puts back. An instruction changes every other register only after its last access.
#[derive(Clone, Copy, Default)]
struct Restart {
    eip: u32,
    esp: u32,
    flags: Flags,
}

/// The processor, with the memory and the bus that it drives. The bus comes last so that `Cpu<Board>` coerces to
/// `Cpu<dyn Bus>`, and the handlers are compiled once. What they use most comes first, where the host's offsets are short.
#[repr(C)]
pub struct Cpu<B: ?Sized = dyn Bus> {
    pub regs: Registers,
    /// The bits of ESP that count: SS's B bit, as a mask.
    stack_mask: u32,
    pub flags: Flags,
    pub memory: Memory,
    segments: [Segment; 6],
    pub eip: u32,
    cpl: u8,
    cr0: Cr0,
    cr2: u32,
    cr3: u32,
    debug: [u32; 8],
    gdt: Table,
    idt: Table,
    ldt: Segment,
    task: Segment,
    fpu: Fpu,
    halted: bool,
    /// Set by a division that faults, for the board to take when the run ends.
    pub has_misdivided: bool,
    shadowed: bool,
    restart: Restart,
    clock: run::Clock,
    blocks: Blocks,
    /// Lent to the handlers while they run.
    ops: Option<Box<Ops>>,
    pub bus: B,
}

impl<B> Cpu<B> {
    /// A processor just after reset.
    pub fn new(memory: Memory, bus: B) -> Self {
        let mut cpu = Self {
            regs: Registers::default(),
            eip: 0,
            flags: Flags::default(),
            segments: Default::default(),
            stack_mask: 0,
            cpl: 0,
            cr0: Cr0::empty(),
            cr2: 0,
            cr3: 0,
            debug: [0; 8],
            gdt: Table::default(),
            idt: Table::default(),
            ldt: Segment::default(),
            task: Segment::default(),
            fpu: Fpu::default(),
            halted: false,
            has_misdivided: false,
            shadowed: false,
            restart: Restart::default(),
            clock: run::Clock::default(),
            blocks: Blocks::new(memory.bytes().len()),
            ops: None,
            memory,
            bus,
        };
        cpu.reset();
        cpu
    }
}

impl<B: ?Sized> Cpu<B> {
    pub fn reset(&mut self) {
        self.regs = Registers::default();
        self.regs[Reg::Dx] = system::SIGNATURE;
        self.flags = Flags::default();
        self.segments = [Segment::real(0); 6];
        self.segments[Seg::Cs as usize] = Segment::real(0xF000);
        (self.eip, self.stack_mask, self.cpl) = (0xFFF0, 0xFFFF, 0);
        (self.cr0, self.cr2, self.cr3, self.debug) = (Cr0::ET, 0, 0, [0; 8]);
        (self.gdt, self.idt) = (Table { base: 0, limit: 0xFFFF }, Table { base: 0, limit: 0x3FF });
        (self.ldt, self.task) = Default::default();
        (self.halted, self.shadowed) = (false, false);
        self.memory.flush_tlb();
    }

    #[inline(always)]
    pub fn segment(&self, seg: Seg) -> &Segment {
        &self.segments[seg as usize]
    }

    /// Protected mode proper, in which selectors name descriptors.
    #[inline(always)]
    pub fn is_protected(&self) -> bool {
        self.cr0.contains(Cr0::PE) && !self.is_virtual()
    }

    #[inline(always)]
    fn is_virtual(&self) -> bool {
        self.flags.has(Eflags::VM)
    }

    /// Catches what a frontend has written through its pointer to RAM, which no tracking sees. Call it once a frame.
    pub fn notice_outside_writes(&mut self) {
        self.memory.check_decoded_pages();
        self.memory.note_frame();
    }

    /// The TLB is no part of a state, yet a program can tell what it holds. Call this wherever a state may be taken.
    pub fn forget_translations(&mut self) {
        if self.cr0.contains(Cr0::PG) {
            self.memory.flush_tlb();
        }
    }
}

impl<B: State> State for Cpu<B> {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"X86 ", 1, |s| {
            sync_fields!(self, s; regs, eip, flags, segments, cpl, cr0, cr2, cr3, debug, gdt, idt, ldt, task, fpu,
                halted, shadowed, clock, memory, bus; skip: stack_mask, has_misdivided, restart, blocks, ops);
        });
        s.require(self.cpl <= 3, "privilege level");
        self.stack_mask = self.segment(Seg::Ss).size().mask();
    }
}
