//! The machine as a trap sees it: the CPU, its stack, and memory.

use arrayvec::ArrayVec;

use super::rom::SPEND;
use crate::cpu::mos6502::{Bus as _, JAM, Mos6502, NEVER};
use crate::machine::plus4::bus::Bus;
use crate::state::state_struct;

const STACK: u16 = 0x0100;
const ROM_START: u16 = 0x8000;
/// A shorter time is not worth a visit to the waiting loop.
const SHORTEST_WAIT: u32 = 64;
const LONGEST_WAIT: u32 = (1 << 24) - 1;

pub struct Guest {
    pub cpu: Mos6502,
    pub bus: Bus,
}
state_struct!(Guest { cpu, bus });

impl Guest {
    /// RAM, whatever lies over it.
    #[inline]
    pub fn peek(&self, address: u16) -> u8 {
        self.bus.memory.peek(address)
    }

    #[inline]
    pub fn poke(&mut self, address: u16, value: u8) {
        self.bus.memory.poke(address, value);
    }

    #[inline]
    pub fn word(&self, address: u16) -> u16 {
        u16::from_le_bytes([self.peek(address), self.peek(address.wrapping_add(1))])
    }

    #[inline]
    pub fn set_word(&mut self, address: u16, value: u16) {
        self.store(address, &value.to_le_bytes());
    }

    #[inline]
    pub fn store(&mut self, address: u16, bytes: &[u8]) {
        (0..).zip(bytes).for_each(|(offset, &byte)| self.poke(address.wrapping_add(offset), byte));
    }

    pub fn bytes(&self, address: u16, length: u8) -> ArrayVec<u8, 255> {
        (0..length).map(|offset| self.peek(address.wrapping_add(offset.into()))).collect()
    }

    pub fn fill(&mut self, address: u16, length: u16, value: u8) {
        (0..length).for_each(|offset| self.poke(address.wrapping_add(offset), value));
    }

    /// A read by the CPU, which takes a cycle.
    pub fn read(&mut self, address: u16) -> u8 {
        self.cpu.now += 1;
        self.bus.read(address, self.cpu.now - 1)
    }

    pub fn write(&mut self, address: u16, value: u8) {
        self.cpu.now += 1;
        self.bus.write(address, value, self.cpu.now - 1);
    }

    /// Changes the bits of an I/O register that are in `mask`.
    pub fn write_bits(&mut self, address: u16, mask: u8, bits: u8) {
        let old = self.read(address);
        self.write(address, old & !mask | bits & mask);
    }

    pub fn push(&mut self, value: u8) {
        self.poke(STACK | u16::from(self.cpu.s), value);
        self.cpu.s = self.cpu.s.wrapping_sub(1);
    }

    pub fn pull(&mut self) -> u8 {
        self.cpu.s = self.cpu.s.wrapping_add(1);
        self.peek(STACK | u16::from(self.cpu.s))
    }

    /// JSR, to a routine that is to return to `next`.
    pub fn call(&mut self, routine: u16, next: u16) {
        next.wrapping_sub(1).to_be_bytes().into_iter().for_each(|byte| self.push(byte));
        self.cpu.pc = routine;
    }

    /// RTS.
    pub fn leave(&mut self) {
        self.cpu.pc = u16::from_le_bytes([self.pull(), self.pull()]).wrapping_add(1);
        self.cpu.now += 6;
    }

    /// Whether the CPU is at a marked place in the system ROMs, or in a copy of them in the RAM beneath.
    pub fn is_at_mark(&mut self) -> bool {
        let at = self.cpu.pc;
        (ROM_START..u16::MAX).contains(&at)
            && [JAM, self.bus.memory.system_rom(at + 1)]
                == [at, at + 1].map(|at| self.bus.fetch_opcode(at, self.cpu.now))
            && self.bus.memory.system_rom(at) == JAM
    }

    /// The byte that follows some traps' numbers.
    pub fn trap_operand(&self) -> u8 {
        self.bus.memory.system_rom(self.cpu.pc)
    }

    /// The built-in firmware's trap that the CPU has stopped at, which it then passes.
    pub fn trap_number(&mut self) -> Option<u8> {
        self.is_at_mark().then(|| {
            (self.cpu.pc, self.cpu.now) = (self.cpu.pc.wrapping_add(2), self.cpu.now + 2);
            self.bus.memory.system_rom(self.cpu.pc.wrapping_sub(1))
        })
    }

    /// Lets `cycles` pass before the next instruction. What is left to wait lies on the stack, so that an interrupt
    /// handler can call a trap of its own meanwhile.
    pub fn wait(&mut self, cycles: u32) {
        if cycles < SHORTEST_WAIT {
            self.cpu.now += u64::from(cycles);
            return;
        }
        self.call(SPEND, self.cpu.pc);
        self.push_wait(cycles.min(LONGEST_WAIT));
    }

    fn push_wait(&mut self, cycles: u32) {
        cycles.to_le_bytes()[..3].iter().rev().for_each(|&byte| self.push(byte));
    }

    pub fn go_on_waiting(&mut self) {
        let left = u32::from_le_bytes([self.pull(), self.pull(), self.pull(), 0]);
        // An interrupt that has just come is taken after this instruction, which must not last a whole line.
        let is_interrupted = self.bus.ted.irq_since() != NEVER && !self.cpu.masked;
        let room = if is_interrupted { 0 } else { self.bus.ted.deadline().saturating_sub(self.cpu.now) };
        let passed = room.clamp(1, left.max(1).into()) as u32;
        self.cpu.now += u64::from(passed);
        match left.checked_sub(passed + 2).filter(|&left| left > 0) {
            Some(left) => {
                self.push_wait(left);
                self.cpu.pc = SPEND;
            }
            None => self.leave(),
        }
    }
}
