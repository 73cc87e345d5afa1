//! The opcode map.
//!
//! The map is regular, so instructions are decoded by their bit fields as in the data sheet. The decoder is
//! instantiated once for each opcode, which folds those fields away and leaves a single jump table.

use super::operands::Place::{self, Direct, Immediate};
use super::operands::{ALL, CC, PC};
use super::{Bus, Flow, Mc6809, Mode, TRAP, cc, vector};

const PAGE_2: u8 = 0x10;
const PAGE_3: u8 = 0x11;
/// Set in the opcodes from $80 that work on B, D or U.
const SIDE_B: u8 = 0x40;
const BMI: u8 = 0x2B;

static IS_INDEXED: [bool; 256] = {
    let mut table = [false; 256];
    let mut opcode = 0;
    while opcode < 256 {
        table[opcode] = matches!(opcode, 0x30..=0x33 | 0x60..=0x6F | 0xA0..=0xAF | 0xE0..=0xEF);
        opcode += 1;
    }
    table
};

/// Lets a row and a column of the map stand in a pattern.
struct Opcode<const ROW: u8, const COLUMN: u8>;

impl<const ROW: u8, const COLUMN: u8> Opcode<ROW, COLUMN> {
    const VALUE: u8 = ROW + COLUMN;
}

macro_rules! dispatch {
    ($cpu:ident, $bus:ident, $opcode:ident, $indexed:ident; $($row:literal)*) => {
        dispatch!(@rows $cpu, $bus, $opcode, $indexed; $($row [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15])*)
    };
    (@rows $cpu:ident, $bus:ident, $opcode:ident, $indexed:ident; $($row:literal [$($column:literal)*])*) => {
        match $opcode {
            $($(Opcode::<$row, $column>::VALUE => {
                $cpu.instruction::<B, { Opcode::<$row, $column>::VALUE }>($bus, $indexed)
            })*)*
        }
    };
}

impl Mc6809 {
    /// Indexed addressing is done first, so that its fifty opcodes share one copy and the loop fits the host's cache.
    #[inline(always)]
    pub(super) fn execute<B: Bus>(&mut self, bus: &mut B, opcode: u8) -> Flow {
        let indexed = if IS_INDEXED[usize::from(opcode)] { self.indexed(bus) } else { 0 };
        dispatch!(self, bus, opcode, indexed;
            0x00 0x10 0x20 0x30 0x40 0x50 0x60 0x70 0x80 0x90 0xA0 0xB0 0xC0 0xD0 0xE0 0xF0)
    }

    #[inline(always)]
    fn instruction<B: Bus, const OPCODE: u8>(&mut self, bus: &mut B, indexed: u16) -> Flow {
        let (operation, place) = (OPCODE & 0x0F, Place::of(OPCODE, indexed));
        match OPCODE {
            TRAP => return Flow::Trap,
            0x00..=0x0F => self.modify_memory(bus, operation, Direct),
            0x10..=0x1F | 0x30..=0x3F => return self.miscellaneous::<B, OPCODE>(bus, indexed),
            0x20..=0x2F => {
                let offset = self.fetch_offset(bus);
                self.idle(1);
                if self.holds(operation) {
                    self.pc = self.pc.wrapping_add(offset);
                    if OPCODE == BMI && matches!(offset as i16, -5 | -4) && bus.lines() & !self.cc == 0 {
                        self.now = bus.wait(self.pc, offset.wrapping_neg() - 2, self.dp, self.now);
                    }
                }
            }
            0x40..=0x4F => {
                self.idle(1);
                self.a = self.modify(operation, self.a);
            }
            0x50..=0x5F => {
                self.idle(1);
                self.b = self.modify(operation, self.b);
            }
            0x60..=0x7F => self.modify_memory(bus, operation, place),
            _ if operation == 0x3 || operation >= 0xC => self.word_operation(bus, OPCODE & 0x4F, place),
            _ if OPCODE & SIDE_B == 0 => self.a = self.byte_operation(bus, operation, place, self.a),
            _ => self.b = self.byte_operation(bus, operation, place, self.b),
        }
        Flow::Next
    }

    #[inline(always)]
    fn modify_memory<B: Bus>(&mut self, bus: &mut B, operation: u8, place: Place) {
        const TST: u8 = 0xD;
        const JMP: u8 = 0xE;
        let address = self.address(bus, place, 1);
        if operation == JMP {
            self.pc = address;
            return;
        }
        // Even CLR reads first, which matters where a read has an effect.
        let value = self.read(bus, address);
        let result = self.modify(operation, value);
        self.idle(1);
        if operation == TST { self.idle(1) } else { self.write(bus, address, result) }
    }

    /// Returns the accumulator's new value.
    #[inline(always)]
    fn byte_operation<B: Bus>(&mut self, bus: &mut B, operation: u8, place: Place, accumulator: u8) -> u8 {
        const ST: u8 = 0x7;
        if operation == ST && place != Immediate {
            let address = self.address(bus, place, 1);
            self.write(bus, address, accumulator);
            return self.test(accumulator);
        }
        let (operand, carry) = (self.operand(bus, place), self.cc & cc::C);
        match operation {
            0x0 => self.subtract(accumulator, operand, 0), // SUB
            0x1 => {
                self.subtract(accumulator, operand, 0); // CMP
                accumulator
            }
            0x2 => self.subtract(accumulator, operand, carry), // SBC
            0x4 => self.test(accumulator & operand),           // AND
            0x5 => {
                self.test(accumulator & operand); // BIT
                accumulator
            }
            0x6 => self.test(operand),                    // LD
            ST => self.test(accumulator),                 // ST immediate stores nothing
            0x8 => self.test(accumulator ^ operand),      // EOR
            0x9 => self.add(accumulator, operand, carry), // ADC
            0xA => self.test(accumulator | operand),      // OR
            _ => self.add(accumulator, operand, 0),       // ADD
        }
    }

    /// `operation` is the opcode without its mode and top bit.
    #[inline(always)]
    fn word_operation<B: Bus>(&mut self, bus: &mut B, operation: u8, place: Place) {
        match operation {
            0x03 => {
                let difference = self.compare(bus, place, Self::d); // SUBD
                self.set_d(difference);
            }
            0x0C => drop(self.compare(bus, place, |cpu| cpu.x)), // CMPX
            0x0D if place == Immediate => {
                let offset = self.fetch_offset(bus); // BSR
                self.call(bus, self.pc.wrapping_add(offset), 3);
            }
            0x0D => {
                let address = self.address(bus, place, 2); // JSR
                self.call(bus, address, 2);
            }
            0x0E => self.x = self.load(bus, place),      // LDX
            0x0F => self.store(bus, place, |cpu| cpu.x), // STX
            0x43 => {
                let sum = self.sum(bus, place, Self::d); // ADDD
                self.set_d(sum);
            }
            0x4C => {
                let value = self.load(bus, place); // LDD
                self.set_d(value);
            }
            0x4D => self.store(bus, place, Self::d),  // STD
            0x4E => self.u = self.load(bus, place),   // LDU
            _ => self.store(bus, place, |cpu| cpu.u), // STU
        }
    }

    /// The register is read after the operand, whose addressing may have stepped it.
    #[inline(always)]
    fn compare<B: Bus>(&mut self, bus: &mut B, place: Place, register: impl Fn(&Self) -> u16) -> u16 {
        let operand = self.word_operand(bus, place);
        self.idle(1);
        self.subtract_16(register(self), operand)
    }

    #[inline(always)]
    fn sum<B: Bus>(&mut self, bus: &mut B, place: Place, register: impl Fn(&Self) -> u16) -> u16 {
        let operand = self.word_operand(bus, place);
        self.idle(1);
        self.add_16(register(self), operand)
    }

    #[inline(always)]
    fn load<B: Bus>(&mut self, bus: &mut B, place: Place) -> u16 {
        let value = self.word_operand(bus, place);
        self.test_16(value)
    }

    /// The undocumented immediate form writes the low byte alone, into the instruction.
    #[inline(always)]
    fn store<B: Bus>(&mut self, bus: &mut B, place: Place, register: impl Fn(&Self) -> u16) {
        let address = self.address(bus, place, 2);
        let [high, low] = self.test_16(register(self)).to_be_bytes();
        if place == Immediate {
            self.idle(1)
        } else {
            self.write(bus, address, high)
        }
        self.write(bus, address.wrapping_add(1), low);
    }

    #[inline(always)]
    fn call<B: Bus>(&mut self, bus: &mut B, address: u16, dead_cycles: u64) {
        self.idle(dead_cycles);
        self.push_word::<B, false>(bus, self.pc);
        self.pc = address;
    }

    #[inline(always)]
    fn miscellaneous<B: Bus, const OPCODE: u8>(&mut self, bus: &mut B, indexed: u16) -> Flow {
        let dead_cycles = match OPCODE {
            PAGE_2 | PAGE_3 => return self.aside(|cpu| cpu.prefixed(bus, OPCODE)),
            0x12 | 0x1B => 1, // NOP
            0x13 => {
                self.idle(1); // SYNC
                self.mode = Mode::Sync;
                return Flow::Stopped;
            }
            0x14 | 0x15 => {
                self.lock_up();
                return Flow::Stopped;
            }
            0x16 => {
                self.pc = self.fetch_word(bus).wrapping_add(self.pc); // LBRA
                2
            }
            0x17 => {
                let offset = self.fetch_word(bus); // LBSR
                self.call(bus, self.pc.wrapping_add(offset), 4);
                0
            }
            0x18 => {
                let kept = self.cc & self.read(bus, self.pc); // X18
                self.cc = kept << 1 | (self.cc & cc::Z) >> 1;
                0
            }
            0x19 => {
                self.decimal_adjust();
                1
            }
            0x1A => {
                self.cc |= self.fetch(bus); // ORCC
                1
            }
            0x1C | 0x38 => {
                self.cc &= self.fetch(bus); // ANDCC
                if OPCODE == 0x38 { 2 } else { 1 }
            }
            0x1D => {
                self.sign_extend();
                1
            }
            0x1E => {
                let postbyte = self.fetch(bus); // EXG
                let (first, second) = (self.register(postbyte >> 4), self.exchanged(postbyte & 15, postbyte >> 4));
                self.set_register(postbyte & 15, first);
                self.set_register(postbyte >> 4, second);
                6
            }
            0x1F => {
                let postbyte = self.fetch(bus); // TFR
                self.set_register(postbyte & 15, self.register(postbyte >> 4));
                4
            }
            0x30..=0x33 => {
                match OPCODE {
                    0x30 => self.x = indexed, // LEA
                    0x31 => self.y = indexed,
                    0x32 => self.load_s(indexed),
                    _ => self.u = indexed,
                }
                if OPCODE < 0x32 {
                    self.set_flag(cc::Z, indexed == 0);
                }
                1
            }
            0x34..=0x37 => {
                let postbyte = self.fetch(bus);
                self.idle(3);
                match OPCODE {
                    0x34 => self.push_registers::<B, false>(bus, postbyte), // PSHS
                    0x35 => self.pull_registers::<B, false>(bus, postbyte), // PULS
                    0x36 => self.push_registers::<B, true>(bus, postbyte),  // PSHU
                    _ => self.pull_registers::<B, true>(bus, postbyte),     // PULU
                }
                0
            }
            0x39 => {
                self.pc = self.pull_word::<B, false>(bus); // RTS
                2
            }
            0x3A => {
                self.x = self.x.wrapping_add(self.b.into()); // ABX
                2
            }
            0x3B => self.aside(|cpu| cpu.return_from_interrupt(bus)),
            0x3C => {
                self.cc = self.cc & self.fetch(bus) | cc::E; // CWAI
                self.idle(2);
                self.aside(|cpu| cpu.stack_state(bus, ALL));
                self.mode = Mode::Waiting;
                return Flow::Stopped;
            }
            0x3D => {
                self.multiply();
                10
            }
            0x3E => self.aside(|cpu| cpu.software_interrupt(bus, vector::RESET, 0, 0)), // XRES
            _ => self.aside(|cpu| cpu.software_interrupt(bus, vector::SWI, cc::E, cc::I | cc::F)),
        };
        self.idle(dead_cycles);
        Flow::Next
    }

    /// Returns the dead cycles that are left.
    #[inline(never)]
    fn return_from_interrupt<B: Bus>(&mut self, bus: &mut B) -> u64 {
        self.pull_registers::<B, false>(bus, CC);
        self.pull_registers::<B, false>(bus, if self.cc & cc::E != 0 { ALL & !CC } else { PC });
        2
    }

    /// Returns the dead cycles that are left.
    #[inline(never)]
    fn software_interrupt<B: Bus>(&mut self, bus: &mut B, vector: u16, entire: u8, masks: u8) -> u64 {
        self.cc |= entire;
        self.stack_state(bus, ALL);
        self.cc |= masks;
        self.take_vector(bus, vector);
        2
    }

    #[inline(never)]
    fn prefixed<B: Bus>(&mut self, bus: &mut B, page: u8) -> Flow {
        let opcode = self.fetch(bus);
        let operation = (page, if opcode < 0x80 { opcode } else { opcode & 0xCF });
        let has_operand = matches!(
            operation,
            (PAGE_2, 0x83 | 0x8C | 0x8E | 0x8F | 0xC3 | 0xCE | 0xCF) | (PAGE_3, 0x83 | 0x8C | 0xC3)
        );
        let indexed = if has_operand && IS_INDEXED[usize::from(opcode)] { self.indexed(bus) } else { 0 };
        let place = Place::of(opcode, indexed);
        let mut dead_cycles = 0;
        match operation {
            // A run of prefixes could fill the whole of memory, so each further one counts as an instruction.
            (_, PAGE_2 | PAGE_3) => {
                self.pc = self.pc.wrapping_sub(1);
                self.now -= self.cycle;
            }
            (PAGE_2, 0x20..=0x2F) => {
                let offset = self.fetch_word(bus);
                dead_cycles = 1;
                if self.holds(opcode) {
                    self.pc = self.pc.wrapping_add(offset);
                    dead_cycles = 2;
                }
            }
            (PAGE_2, 0x3E) => dead_cycles = self.software_interrupt(bus, vector::SWI2, 0, 0), // XSWI2
            (PAGE_2, 0x3F) => dead_cycles = self.software_interrupt(bus, vector::SWI2, cc::E, 0),
            (PAGE_2, 0x83) => drop(self.compare(bus, place, Self::d)), // CMPD
            (PAGE_2, 0x8C) => drop(self.compare(bus, place, |cpu| cpu.y)), // CMPY
            (PAGE_2, 0x8E) => self.y = self.load(bus, place),          // LDY
            (PAGE_2, 0x8F) => self.store(bus, place, |cpu| cpu.y),     // STY
            (PAGE_2, 0xC3) => drop(self.sum(bus, place, Self::d)),     // XADDD
            (PAGE_2, 0xCE) => {
                let value = self.load(bus, place); // LDS
                self.load_s(value);
            }
            (PAGE_2, 0xCF) => self.store(bus, place, |cpu| cpu.s), // STS
            (PAGE_3, 0x3E) => dead_cycles = self.software_interrupt(bus, vector::FIRQ, 0, 0), // XFIRQ
            (PAGE_3, 0x3F) => dead_cycles = self.software_interrupt(bus, vector::SWI3, cc::E, 0),
            (PAGE_3, 0x83) => drop(self.compare(bus, place, |cpu| cpu.u)), // CMPU
            (PAGE_3, 0x8C) => drop(self.compare(bus, place, |cpu| cpu.s)), // CMPS
            (PAGE_3, 0xC3) => drop(self.sum(bus, place, |cpu| cpu.u)),     // XADDU
            // Elsewhere the prefix only takes time.
            _ => return self.run_from(bus, opcode, true),
        }
        self.idle(dead_cycles);
        Flow::Next
    }
}
