//! The opcodes that begin with 0F. Besides the 486's there are the few later ones that DOS compilers emit without
//! asking: RDTSC, CMPXCHG8B, CMOVcc and the long NOP.

use super::alu::binary;
use super::decode::{EXTENDED, Instruction, TRAP};
use super::memory::Page;
use super::system::Cr0;
use super::{Cpu, Eflags, Fault, Flow, Outcome, Reg, Seg, Size, Stop};

impl Cpu {
    pub(super) fn execute_extended(&mut self, i: &Instruction) -> Outcome<Flow> {
        let (size, width) = (i.size, i.width());
        let opcode = u8::try_from(i.opcode - EXTENDED).map_err(|_| Fault::INVALID)?;
        match opcode {
            0x00 => self.selector_group(i)?,
            0x01 => return self.table_group(i),
            0x02 | 0x03 => self.load_rights_or_limit(i, opcode == 0x03)?,
            0x06 => {
                self.check_privileged()?;
                self.cr0 -= Cr0::TS;
            }
            0x08 | 0x09 => self.check_privileged()?,
            0x1F => {}
            0x20..=0x24 | 0x26 => return self.move_special(i),
            0x31 => {
                let count = self.clock.instructions();
                (self.regs[Reg::Ax], self.regs[Reg::Dx]) = (count as u32, (count >> 32) as u32);
            }
            0x40..=0x4F => {
                let value = self.rm(i, size)?;
                if self.flags.holds(opcode) {
                    self.regs.set(size, i.reg(), value);
                }
            }
            0x80..=0x8F => return self.jump_if(i, self.flags.holds(opcode)),
            0x90..=0x9F => self.set_rm(i, Size::Byte, self.flags.holds(opcode).into())?,
            0xA0 => self.push(size, self.selector(Seg::Fs))?,
            0xA1 => return self.pop_segment(Seg::Fs, size),
            0xA2 => self.identify(),
            0xA3 | 0xAB | 0xB3 | 0xBB => self.test_bit_by_register(i, opcode >> 3 & 3)?,
            0xA4 | 0xA5 | 0xAC | 0xAD => {
                let count = if opcode & 1 == 0 { i.immediate } else { self.regs[Reg::Cx] };
                let old = self.rm_to_modify(i, size)?;
                let new = self.flags.shift_double(opcode < 0xAC, size, old, self.regs.get(size, i.reg()), count);
                self.set_rm(i, size, new)?;
            }
            0xA8 => self.push(size, self.selector(Seg::Gs))?,
            0xA9 => return self.pop_segment(Seg::Gs, size),
            0xAF => self.multiply_into_reg(i, self.regs.get(size, i.reg()))?,
            0xB0 | 0xB1 => {
                let old = self.rm_to_modify(i, width)?;
                self.flags.binary(binary::CMP, width, self.regs.get(width, Reg::Ax), old);
                self.set_rm(i, width, if self.flags.zero() { self.regs.get(width, i.reg()) } else { old })?;
                if !self.flags.zero() {
                    self.regs.set(width, Reg::Ax, old);
                }
            }
            0xB2 => self.load_far_pointer(i, Seg::Ss)?,
            0xB4 => self.load_far_pointer(i, Seg::Fs)?,
            0xB5 => self.load_far_pointer(i, Seg::Gs)?,
            0xB6 | 0xB7 | 0xBE | 0xBF => {
                let from = if opcode & 1 == 0 { Size::Byte } else { Size::Word };
                let value = self.rm(i, from)?;
                self.regs.set(size, i.reg(), if opcode < 0xBE { value } else { from.signed(value) as u32 });
            }
            0xBA if i.field >= 4 => self.test_bit(i, i.field & 3, i.immediate)?,
            0xBC | 0xBD => {
                let value = self.rm(i, size)?;
                self.flags.set(Eflags::ZF, value == 0);
                if value != 0 {
                    self.regs.set(size, i.reg(), if opcode == 0xBC { value.trailing_zeros() } else { value.ilog2() });
                }
            }
            0xC0 | 0xC1 => {
                let old = self.rm_to_modify(i, width)?;
                let sum = self.flags.binary(binary::ADD, width, old, self.regs.get(width, i.reg()));
                self.set_rm(i, width, sum)?;
                if i.in_memory || i.address.base != i.reg() {
                    self.regs.set(width, i.reg(), old);
                }
            }
            0xC7 if i.field == 1 => self.compare_and_exchange_pair(i)?,
            0xC8..=0xCF => {
                let reg = Reg::numbered(opcode);
                self.regs.set(size, reg, self.regs.get(size, reg).swap_bytes());
            }
            _ if i.opcode == TRAP && self.runs_from_rom() => return Ok(Flow::Stop(Stop::Trap(i.immediate as u8))),
            _ => return Err(Fault::INVALID),
        }
        Ok(Flow::Next)
    }

    fn runs_from_rom(&self) -> bool {
        let address = self.segment(Seg::Cs).base.wrapping_add(self.restart.eip);
        // A virtual-8086 monitor maps the ROM where it lies, but other paging may put anything at that address.
        !(self.is_protected() && self.is_paging()) && matches!(self.memory.locate(address), Page::Rom(_))
    }

    /// A bit number in a register reaches beyond a memory operand, in both directions.
    fn test_bit_by_register(&mut self, i: &Instruction, operation: u8) -> Outcome {
        let (number, mut moved) = (i.size.signed(self.regs[i.reg()]), *i);
        let distance = number.div_euclid(i.size.bits() as i32) * i.size.bytes() as i32;
        moved.address.displacement = i.address.displacement.wrapping_add_signed(distance);
        self.test_bit(&moved, operation, number as u32)
    }

    /// BT, BTS, BTR and BTC, in that order.
    fn test_bit(&mut self, i: &Instruction, operation: u8, number: u32) -> Outcome {
        let old = if operation == 0 { self.rm(i, i.size)? } else { self.rm_to_modify(i, i.size)? };
        let bit = 1 << (number % i.size.bits());
        self.flags.carry = old & bit != 0;
        match operation {
            0 => Ok(()),
            1 => self.set_rm(i, i.size, old | bit),
            2 => self.set_rm(i, i.size, old & !bit),
            _ => self.set_rm(i, i.size, old ^ bit),
        }
    }

    fn compare_and_exchange_pair(&mut self, i: &Instruction) -> Outcome {
        let old = self.read_pair(i, Size::Dword, Size::Dword)?;
        let equal = old == (self.regs[Reg::Ax], self.regs[Reg::Dx]);
        let (low, high) = if equal { (self.regs[Reg::Bx], self.regs[Reg::Cx]) } else { old };
        self.write_operand(i, &(u64::from(high) << 32 | u64::from(low)).to_le_bytes())?;
        (self.regs[Reg::Ax], self.regs[Reg::Dx]) = old;
        self.flags.set(Eflags::ZF, equal);
        Ok(())
    }
}
