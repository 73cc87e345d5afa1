//! The machine as a firmware service sees it: real-mode registers, memory by address, and the caller's stack frame.

use super::rom::Entry;
use crate::cpu::x86::memory::{PAGE_SIZE, Page};
use crate::cpu::x86::{Bus as _, Cpu, Eflags, Reg, Seg, Size};
use crate::machine::pc::bus::{Bus, MICROSECOND};

pub type Guest = Cpu<Bus>;

/// A real-mode pointer as it lies in memory.
pub const fn far(segment: u16, offset: u16) -> u32 {
    (segment as u32) << 16 | offset as u32
}

pub const fn address(segment: u16, offset: u16) -> u32 {
    segment as u32 * 16 + offset as u32
}

/// The address that a [`far`] pointer leads to.
pub const fn follow(pointer: u32) -> u32 {
    address((pointer >> 16) as u16, pointer as u16)
}

macro_rules! registers {
    ($($get:ident $set:ident: $number:ty = $size:ident $reg:ident,)*) => {$(
        pub fn $get(&self) -> $number {
            self.regs.get(Size::$size, Reg::$reg) as $number
        }

        pub fn $set(&mut self, value: $number) {
            self.regs.set(Size::$size, Reg::$reg, value.into());
        }
    )*};
}

impl Guest {
    registers! {
        al set_al: u8 = Byte Ax, cl set_cl: u8 = Byte Cx, dl set_dl: u8 = Byte Dx, bl set_bl: u8 = Byte Bx,
        ah set_ah: u8 = Byte Sp, ch set_ch: u8 = Byte Bp, dh set_dh: u8 = Byte Si, bh set_bh: u8 = Byte Di,
        ax set_ax: u16 = Word Ax, cx set_cx: u16 = Word Cx, dx set_dx: u16 = Word Dx, bx set_bx: u16 = Word Bx,
        sp set_sp: u16 = Word Sp, si set_si: u16 = Word Si,
    }

    pub fn seg(&self, seg: Seg) -> u16 {
        self.segment(seg).selector
    }

    /// The pointer in a pair of registers, such as DS:DX.
    pub fn pointer(&self, seg: Seg, reg: Reg) -> u32 {
        far(self.seg(seg), self.regs[reg] as u16)
    }

    pub fn set_pointer(&mut self, seg: Seg, reg: Reg, pointer: u32) {
        self.load_real(seg, (pointer >> 16) as u16);
        self.regs.set(Size::Word, reg, pointer);
    }

    /// The address that a pair of registers points to.
    pub fn at(&self, seg: Seg, reg: Reg) -> u32 {
        follow(self.pointer(seg, reg))
    }

    pub fn byte(&self, address: u32) -> u8 {
        self.memory.peek(address)
    }

    pub fn array<const N: usize>(&self, address: u32) -> [u8; N] {
        std::array::from_fn(|n| self.byte(address.wrapping_add(n as u32)))
    }

    pub fn word(&self, address: u32) -> u16 {
        u16::from_le_bytes(self.array(address))
    }

    pub fn dword(&self, address: u32) -> u32 {
        u32::from_le_bytes(self.array(address))
    }

    /// The bytes before `end`, and at most `most`.
    pub fn text(&self, address: u32, end: u8, most: u32) -> Vec<u8> {
        (address..address + most).map(|at| self.byte(at)).take_while(|&byte| byte != end).collect()
    }

    /// Reads as the processor would, video memory included.
    pub fn fetch(&mut self, address: u32, length: usize) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(length);
        for (at, count) in pages(address, length) {
            match self.memory.locate(at) {
                Page::Ram(place) | Page::Rom(place) => bytes.extend(&self.memory.bytes()[place..place + count]),
                Page::Device => bytes.extend((0..count as u32).map(|n| self.bus.read(&mut self.memory, at + n))),
            }
        }
        bytes
    }

    /// Writes as the processor would: to video memory too, and not to ROM.
    pub fn store(&mut self, address: u32, mut bytes: &[u8]) {
        for (at, count) in pages(address, bytes.len()) {
            let (part, rest) = bytes.split_at(count);
            match self.memory.locate(at) {
                Page::Ram(place) => self.memory.bytes_mut(place..place + count).copy_from_slice(part),
                Page::Rom(_) => {}
                Page::Device => self.bus.write(&mut self.memory, at, part),
            }
            bytes = rest;
        }
    }

    pub fn set_byte(&mut self, address: u32, value: u8) {
        self.store(address, &[value]);
    }

    pub fn set_word(&mut self, address: u32, value: u16) {
        self.store(address, &value.to_le_bytes());
    }

    pub fn set_words(&mut self, address: u32, values: &[u16]) {
        for (at, &value) in (address..).step_by(2).zip(values) {
            self.set_word(at, value);
        }
    }

    pub fn set_dword(&mut self, address: u32, value: u32) {
        self.store(address, &value.to_le_bytes());
    }

    pub fn vector(&self, number: u8) -> u32 {
        self.dword(u32::from(number) * 4)
    }

    pub fn set_vector(&mut self, number: u8, pointer: u32) {
        self.set_dword(u32::from(number) * 4, pointer);
    }

    /// The address of the word that is `depth` words down the stack.
    pub fn stacked(&self, depth: u16) -> u32 {
        address(self.seg(Seg::Ss), self.sp().wrapping_add(2 * depth))
    }

    pub fn push_word(&mut self, value: u16) {
        self.set_sp(self.sp().wrapping_sub(2));
        self.set_word(self.stacked(0), value);
    }

    pub fn pop_word(&mut self) -> u16 {
        let value = self.word(self.stacked(0));
        self.set_sp(self.sp().wrapping_add(2));
        value
    }

    /// Sets a flag for the caller of an interrupt, which gets its flags back from the stack.
    pub fn return_flag(&mut self, flag: Eflags, on: bool) {
        let (at, bit) = (self.stacked(2), flag.bits() as u16);
        self.set_word(at, self.word(at) & !bit | (u16::from(on) * bit));
    }

    pub fn return_carry(&mut self, on: bool) {
        self.return_flag(Eflags::CF, on);
    }

    pub fn jump_to(&mut self, pointer: u32) {
        self.load_real(Seg::Cs, (pointer >> 16) as u16);
        self.eip = pointer & 0xFFFF;
    }

    /// Goes on at an entry of the ROM.
    pub fn resume_at(&mut self, entry: Entry) {
        self.jump_to(self.entry(entry));
    }

    /// Runs a routine of the ROM that ends with IRET, and then goes on from here.
    pub fn detour(&mut self, offset: u16) {
        self.push_word(self.flags.bits() as u16);
        self.push_word(self.seg(Seg::Cs));
        self.push_word(self.eip as u16);
        self.jump_to(far(super::rom::SEGMENT, offset));
    }

    /// Points a vector at an entry of the ROM.
    pub fn connect(&mut self, number: u8, entry: Entry) {
        self.set_vector(number, self.entry(entry));
    }

    /// Whether a vector leads somewhere other than to the ROM's own entry.
    pub fn is_hooked(&self, number: u8, entry: Entry) -> bool {
        self.vector(number) != self.entry(entry)
    }

    pub fn out(&mut self, port: u16, byte: u8) {
        let now = self.now();
        self.bus.write_port(&mut self.memory, now, port, byte);
    }

    pub fn microseconds(&self) -> u64 {
        self.now() / MICROSECOND
    }

    pub fn set_a20(&mut self, enabled: bool) {
        self.bus.keyboard.a20 = enabled;
        self.memory.set_a20(enabled);
    }

    /// Runs `work` with all of memory in reach.
    pub fn with_a20<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.memory.set_a20(true);
        let result = work(self);
        self.memory.set_a20(self.bus.keyboard.a20);
        result
    }

    /// Takes the time that moving so many bytes would, which also bounds the host's work in a frame.
    pub fn charge(&mut self, bytes: usize) {
        self.stall((bytes / 8) as u32);
    }

    /// Notes a call that is ignored or declined, which programs make to see what there is.
    pub fn unanswered(&mut self, vector: u8) {
        let (ax, bx) = (self.ax(), self.bx());
        self.bus.report.note(format_args!("INT {vector:02X}h with AX={ax:04X}h, BX={bx:04X}h is not served"));
    }

    pub fn unsupported(&mut self, vector: u8) {
        let function = self.ax();
        self.bus.report.unsupported(format_args!("INT {vector:02X}h with AX={function:04X}h"));
    }
}

/// Cuts a range of addresses at page borders.
fn pages(mut address: u32, mut length: usize) -> impl Iterator<Item = (u32, usize)> {
    std::iter::from_fn(move || {
        let (start, count) = (address, length.min(PAGE_SIZE - address as usize % PAGE_SIZE));
        (address, length) = (address.wrapping_add(count as u32), length - count);
        (count > 0).then_some((start, count))
    })
}
