//! The machine as a trap sees it: registers, memory through the current slots, ports, video RAM and time.

use super::rom::*;
use crate::cpu::z80::{Bus as _, Z80};
use crate::machine::msx::bus::Bus;
use crate::machine::msx::config::Config;
use crate::machine::msx::memory::Slot;
use crate::machine::report::Report;

pub const TRAP_LENGTH: u16 = 3;
/// The T-states that one count of the `DELAY` routine's BC stands for.
const DELAY_UNIT: u32 = 32;
/// What entering and leaving `DELAY` takes. Anything not much longer is simply added to the clock.
const DELAY_OVERHEAD: u32 = 35;
const SHORTEST_DELAY: u32 = 200;
/// Bounds how far a delay can run over the end of a frame.
const LONGEST_STEP: u64 = 32;

pub struct Guest<'a> {
    pub cpu: &'a mut Z80,
    pub bus: &'a mut Bus,
    /// The T-states that the original would have taken over what this trap has done so far.
    pub owed: u32,
}

impl<'a> Guest<'a> {
    pub fn new(cpu: &'a mut Z80, bus: &'a mut Bus) -> Self {
        Self { cpu, bus, owed: 0 }
    }

    pub fn config(&self) -> Config {
        self.bus.config
    }

    pub fn report(&mut self) -> &mut Report {
        &mut self.bus.report
    }

    #[inline]
    pub fn peek(&self, address: u16) -> u8 {
        self.bus.peek(address)
    }

    #[inline]
    pub fn poke(&mut self, address: u16, value: u8) {
        self.bus.poke(address, value);
    }

    #[inline]
    pub fn word(&self, address: u16) -> u16 {
        u16::from_le_bytes(self.bytes(address))
    }

    #[inline]
    pub fn set_word(&mut self, address: u16, value: u16) {
        self.set_bytes(address, &value.to_le_bytes());
    }

    #[inline]
    pub fn bytes<const N: usize>(&self, address: u16) -> [u8; N] {
        std::array::from_fn(|offset| self.peek(address.wrapping_add(offset as u16)))
    }

    #[inline]
    pub fn set_bytes(&mut self, address: u16, bytes: &[u8]) {
        for (offset, &byte) in bytes.iter().enumerate() {
            self.poke(address.wrapping_add(offset as u16), byte);
        }
    }

    pub fn fill(&mut self, address: u16, length: u16, value: u8) {
        for offset in 0..length {
            self.poke(address.wrapping_add(offset), value);
        }
    }

    pub fn is_set(&self, flag: u16) -> bool {
        self.peek(flag) != 0
    }

    pub fn push(&mut self, value: u16) {
        self.cpu.sp = self.cpu.sp.wrapping_sub(2);
        self.set_word(self.cpu.sp, value);
    }

    pub fn pop(&mut self) -> u16 {
        self.cpu.sp = self.cpu.sp.wrapping_add(2);
        self.word(self.cpu.sp.wrapping_sub(2))
    }

    pub fn input(&mut self, port: u16) -> u8 {
        self.bus.input(port, self.cpu.now)
    }

    pub fn output(&mut self, port: u16, value: u8) {
        self.bus.output(port, value, self.cpu.now);
    }

    /// Runs `access` with the slot whose ID is `slot` in the page of `address`.
    pub fn in_slot<T>(&mut self, slot: u8, address: u16, access: impl FnOnce(&mut Self) -> T) -> T {
        let shift = address >> 14 << 1;
        let place = |register: u8, bits: u8| register & !(3 << shift) | (bits & 3) << shift;
        let primaries = self.input(PPI_SLOTS);
        let expanded = slot & 0x80 != 0;
        let showing_subslots = primaries & 0x3F | slot << 6;
        let mut subslots = 0;
        if expanded {
            self.output(PPI_SLOTS, showing_subslots);
            subslots = !self.peek(SUBSLOT);
            self.poke(SUBSLOT, place(subslots, slot >> 2));
        }
        self.output(PPI_SLOTS, place(primaries, slot));
        let result = access(self);
        if expanded {
            self.output(PPI_SLOTS, showing_subslots);
            self.poke(SUBSLOT, subslots);
        }
        self.output(PPI_SLOTS, primaries);
        result
    }

    /// ENASLT, for a page that the stack is not in.
    pub fn select_slot(&mut self, slot: u8, address: u16) {
        let shift = address >> 14 << 1;
        let place = |register: u8, bits: u8| register & !(3 << shift) | (bits & 3) << shift;
        let primaries = self.input(PPI_SLOTS);
        if slot & 0x80 != 0 {
            self.output(PPI_SLOTS, primaries & 0x3F | slot << 6);
            let subslots = place(!self.peek(SUBSLOT), slot >> 2);
            self.poke(SUBSLOT, subslots);
            self.output(PPI_SLOTS, primaries);
            self.poke(SLTTBL + u16::from(slot & 3), subslots);
        }
        self.output(PPI_SLOTS, place(primaries, slot));
    }

    pub fn write_psg(&mut self, register: u8, value: u8) {
        self.output(PSG_ADDRESS, register);
        self.output(PSG_WRITE, value);
    }

    /// Writes a VDP register and its copy in the work area.
    pub fn write_vdp(&mut self, register: u8, value: u8) {
        self.output(VDP_CONTROL, value);
        self.output(VDP_CONTROL, register | VDP_REGISTER as u8);
        if let Some(copy) = vdp_copy(register) {
            self.poke(copy, value);
        }
    }

    #[inline]
    pub fn vpeek(&mut self, address: u32) -> u8 {
        *self.bus.vdp.byte(address as usize, self.cpu.now)
    }

    #[inline]
    pub fn vpoke(&mut self, address: u32, value: u8) {
        *self.bus.vdp.byte(address as usize, self.cpu.now) = value;
    }

    pub fn vfill(&mut self, address: u32, length: u32, value: u8) {
        for address in address..address + length {
            self.vpoke(address, value);
        }
    }

    /// Notes that the original takes this many T-states over what was just done.
    #[inline]
    pub fn take(&mut self, time: u32) {
        self.owed = self.owed.saturating_add(time);
    }

    /// Ends a trap by spending what it owes. A long time is counted down in BC by the `DELAY` routine, so interrupts
    /// are served on time, and a handler that itself calls the BIOS has a count of its own.
    pub fn finish(&mut self) {
        let owed = std::mem::take(&mut self.owed);
        // A program's own copy of the ROM may well end before `DELAY`, so there a long time is not spent.
        if owed >= SHORTEST_DELAY && self.bus.memory.slot_at(DELAY) == Slot::Ram && self.cpu.pc < 0x4000 {
            return;
        }
        if owed < SHORTEST_DELAY {
            self.cpu.now += u64::from(owed);
            return;
        }
        self.push(self.cpu.pc);
        self.push(self.cpu.bc);
        self.cpu.bc = u16::try_from((owed - DELAY_OVERHEAD) / DELAY_UNIT).unwrap_or(u16::MAX);
        self.cpu.now += u64::from((owed - DELAY_OVERHEAD) % DELAY_UNIT);
        self.cpu.pc = DELAY;
    }

    /// One step of `DELAY`: as far as the next interrupt at most.
    pub fn continue_delay(&mut self) {
        const TRAP_TIME: u64 = 13;
        let unit = u64::from(DELAY_UNIT);
        let interrupt = if self.cpu.iff1 { self.bus.interrupt_time() } else { u64::MAX };
        let units = (interrupt.saturating_sub(self.cpu.now) / unit).clamp(1, LONGEST_STEP).min(self.cpu.bc.into());
        self.cpu.bc -= units as u16;
        self.cpu.now += units * unit;
        if self.cpu.bc != 0 {
            self.cpu.now -= TRAP_TIME;
            self.cpu.pc = DELAY;
        }
    }
}

/// Where the work area keeps its copy of a write-only VDP register.
pub fn vdp_copy(register: u8) -> Option<u16> {
    let register = u16::from(register);
    match register {
        0..=7 => Some(RG0SAV + register),
        8..=23 => Some(RG8SAV + (register - 8)),
        25..=27 => Some(RG25SAV + (register - 25)),
        _ => None,
    }
}
