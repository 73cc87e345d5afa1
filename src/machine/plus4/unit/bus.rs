//! The board as its CPU sees it, for one stretch of instructions.

use super::Slot;
use super::board::{Board, CPU_PORT, RAM_SIZE, ROM_SIZE, ROM_START, SERIAL_VIA};
use super::model::Model;
use crate::cpu::mos6502::{self, NEVER};

/// Reading anything below this changes nothing, on any of the drives.
const LOWEST_CHIP: u16 = SERIAL_VIA;

pub struct Bus<'a, 'b> {
    pub board: &'a mut Board,
    slot: &'a mut Slot<'b>,
    deadline: u64,
    /// Plain RAM begins at this address, and has this size.
    ram: (u16, u16),
    /// Nothing has been written, and nothing read that could change before the computer's next move.
    pub is_steady: bool,
}

impl<'a, 'b> Bus<'a, 'b> {
    pub fn new(board: &'a mut Board, slot: &'a mut Slot<'b>, deadline: u64) -> Self {
        let start = if board.model == Model::C1551 { CPU_PORT + 1 } else { 0 };
        Self { ram: (start, board.ram_size() - start), board, slot, deadline, is_steady: true }
    }

    #[inline(always)]
    fn is_ram(&self, address: u16) -> bool {
        address.wrapping_sub(self.ram.0) < self.ram.1
    }

    /// RAM or ROM.
    #[inline(always)]
    pub fn plain_byte(&self, address: u16) -> Option<u8> {
        if self.is_ram(address) {
            Some(self.board.ram[usize::from(address) % RAM_SIZE])
        } else {
            (address >= ROM_START).then(|| self.board.rom[usize::from(address) % ROM_SIZE])
        }
    }

    /// Any register above the ports may end an interrupt.
    #[cold]
    #[inline(never)]
    fn read_chip(&mut self, address: u16, cycle: u64) -> u8 {
        if let Some(value) = self.board.read_serial_port(address) {
            return value;
        }
        if address & 15 != 0 && self.board.irq_since != NEVER {
            self.deadline = 0;
        }
        self.is_steady &= self.board.shows_only_the_plug(address);
        self.board.read(address, cycle, self.slot)
    }

    /// The stretch ends, since a timer may have been set, and since the KERNAL may be waiting for a line to change.
    #[cold]
    #[inline(never)]
    fn write_chip(&mut self, address: u16, value: u8, cycle: u64) {
        self.deadline = 0;
        self.board.write(address, value, cycle, self.slot);
    }
}

impl mos6502::Bus for Bus<'_, '_> {
    #[inline(always)]
    fn read(&mut self, address: u16, cycle: u64) -> u8 {
        match self.plain_byte(address) {
            Some(byte) => byte,
            None => self.read_chip(address, cycle),
        }
    }

    #[inline(always)]
    fn touch(&mut self, address: u16, cycle: u64) {
        if (LOWEST_CHIP..ROM_START).contains(&address) {
            self.read(address, cycle);
        }
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8, cycle: u64) {
        self.is_steady = false;
        if self.is_ram(address) {
            self.board.ram[usize::from(address) % RAM_SIZE] = value;
        } else {
            self.write_chip(address, value, cycle);
        }
    }

    #[inline(always)]
    fn deadline(&self) -> u64 {
        self.deadline
    }

    fn irq_since(&self) -> u64 {
        self.board.irq_since
    }
}
