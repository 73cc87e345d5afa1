//! From bytes to an [`Instruction`]: prefixes, opcode, ModR/M, SIB, displacement and immediates.

use super::{Reg, Registers, Seg, Size};

pub const LONGEST: usize = 15;

/// Added to the second byte of an opcode that begins with 0F.
pub const EXTENDED: u16 = 0x100;
/// Stands for an instruction with a LOCK prefix that it cannot have.
pub const BADLY_LOCKED: u16 = 0x200;
/// The firmware's way into the emulator.
pub const TRAP: u16 = EXTENDED + 0xFF;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Address {
    pub displacement: u32,
    pub base: Reg,
    pub index: Reg,
    pub scale: u8,
    pub seg: Seg,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Repeat {
    #[default]
    Once,
    WhileEqual,
    WhileUnequal,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Instruction {
    pub opcode: u16,
    pub length: u8,
    /// The operand size, whether or not the opcode works on bytes.
    pub size: Size,
    pub address_size: Size,
    pub repeat: Repeat,
    /// The `reg` field: a register, or more of the opcode.
    pub field: u8,
    /// The `r/m` operand is `address`. Otherwise it is the register `address.base`.
    pub in_memory: bool,
    /// Without a ModR/M byte, only its segment means anything: DS or an override.
    pub address: Address,
    /// Sign-extended where the instruction extends it.
    pub immediate: u32,
    /// The selector of a far pointer, or ENTER's level.
    pub second: u16,
    /// How many bytes the displacement has, and the immediate that follows it.
    pub constant_lengths: [u8; 2],
    /// For the cache: the place to decode it from again, since one of those two may have changed unnoticed.
    pub live: Option<u32>,
}

impl Instruction {
    pub fn reg(&self) -> Reg {
        Reg::numbered(self.field)
    }

    /// The size for the opcodes whose lowest bit chooses between a byte and a full operand.
    pub fn width(&self) -> Size {
        if self.opcode & 1 == 0 { Size::Byte } else { self.size }
    }

    #[inline]
    pub fn offset(&self, regs: &Registers) -> u32 {
        let Address { displacement, base, index, scale, .. } = self.address;
        regs[base].wrapping_add(regs[index] << scale).wrapping_add(displacement) & self.address_size.mask()
    }

    /// Where a relative jump leads, given the address of the next instruction.
    pub fn target(&self, next: u32) -> u32 {
        next.wrapping_add(self.immediate) & self.size.mask()
    }

    fn may_be_locked(&self) -> bool {
        self.in_memory
            && match self.opcode {
                0x00..=0x37 => self.opcode & 6 == 0,
                0x80..=0x83 => self.field != 7,
                0xF6 | 0xF7 => matches!(self.field, 2 | 3),
                0xFE | 0xFF => self.field < 2,
                0x1BA => self.field > 4,
                0x86 | 0x87 | 0x1AB | 0x1B3 | 0x1BB | 0x1B0 | 0x1B1 | 0x1C0 | 0x1C1 | 0x1C7 => true,
                _ => false,
            }
    }
}

/// What follows each opcode, sixteen to a row.
///
/// | | | | |
/// |---|---|---|---|
/// | `.` nothing | `b` byte | `s` signed byte | `v` value of the operand size |
/// | `m` ModR/M | `B` ModR/M and `b` | `S` ModR/M and `s` | `V` ModR/M and `v` |
/// | `w` word | `e` word and byte | `p` far pointer | `a` address |
/// | `t` ModR/M, and a value if it is TEST | `r` ModR/M that always names a register | | |
const OPERANDS: &[u8; 0x200] = b"\
    mmmmbv..mmmmbv..\
    mmmmbv..mmmmbv..\
    mmmmbv..mmmmbv..\
    mmmmbv..mmmmbv..\
    ................\
    ................\
    ..mm....vVsS....\
    ssssssssssssssss\
    BVBSmmmmmmmmmmmm\
    ..........p.....\
    aaaa....bv......\
    bbbbbbbbvvvvvvvv\
    BBw.mmBVe.w..b..\
    mmmmbb..mmmmmmmm\
    ssssbbbbvvps....\
    ......tt......mm\
    mmmm............\
    ...............m\
    rrrrr.r.........\
    ................\
    mmmmmmmmmmmmmmmm\
    ................\
    ................\
    ................\
    vvvvvvvvvvvvvvvv\
    mmmmmmmmmmmmmmmm\
    ...mBm.....mBm.m\
    mmmmmmmm..Bmmmmm\
    mm.....m........\
    ................\
    ................\
    ...............b";

struct Reader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl Reader<'_> {
    fn byte(&mut self) -> Option<u8> {
        self.value(Size::Byte).map(|value| value as u8)
    }

    #[inline]
    fn value(&mut self, size: Size) -> Option<u32> {
        let value = super::memory::number(self.bytes, self.position, size)?;
        self.position += size as usize;
        Some(value)
    }

    fn signed_byte(&mut self) -> Option<u32> {
        self.byte().map(|byte| byte as i8 as u32)
    }

    fn modrm(&mut self, instruction: &mut Instruction, always_register: bool) -> Option<()> {
        use Reg::*;
        let modrm = self.byte()?;
        let (mode, rm, size) = (modrm >> 6, usize::from(modrm & 7), instruction.address_size);
        instruction.field = modrm >> 3 & 7;
        let address = &mut instruction.address;
        address.base = Reg::numbered(modrm);
        if mode == 3 || always_register {
            return Some(());
        }
        if size == Size::Word {
            (address.base, address.index) =
                [(Bx, Si), (Bx, Di), (Bp, Si), (Bp, Di), (Si, Zero), (Di, Zero), (Bp, Zero), (Bx, Zero)][rm];
        } else if address.base == Sp {
            let sib = self.byte()?;
            address.base = Reg::numbered(sib);
            if Reg::numbered(sib >> 3) != Sp {
                (address.index, address.scale) = (Reg::numbered(sib >> 3), sib >> 6);
            }
        }
        let absolute = mode == 0 && if size == Size::Word { rm == 6 } else { address.base == Bp };
        if absolute {
            address.base = Zero;
        }
        let start = self.position;
        if mode == 1 {
            address.displacement = self.signed_byte()?;
        } else if mode == 2 || absolute {
            address.displacement = self.value(size)?;
        }
        instruction.constant_lengths[0] = (self.position - start) as u8;
        if matches!(address.base, Sp | Bp) {
            address.seg = Seg::Ss;
        }
        instruction.in_memory = true;
        Some(())
    }
}

/// `None` if `bytes` end before the instruction does, or it is too long. `default` is the code segment's size.
pub fn decode(bytes: &[u8], default: Size) -> Option<Instruction> {
    let mut reader = Reader { bytes: &bytes[..bytes.len().min(LONGEST)], position: 0 };
    let mut i = Instruction { size: default, address_size: default, ..Instruction::default() };
    let other = if default == Size::Word { Size::Dword } else { Size::Word };
    let (mut segment, mut locked) = (None, false);
    i.opcode = loop {
        match reader.byte()? {
            prefix @ (0x26 | 0x2E | 0x36 | 0x3E) => segment = Some(Seg::ALL[usize::from(prefix >> 3 & 3)]),
            0x64 => segment = Some(Seg::Fs),
            0x65 => segment = Some(Seg::Gs),
            0x66 => i.size = other,
            0x67 => i.address_size = other,
            0xF0 => locked = true,
            0xF2 => i.repeat = Repeat::WhileUnequal,
            0xF3 => i.repeat = Repeat::WhileEqual,
            0x0F => break EXTENDED + u16::from(reader.byte()?),
            opcode => break opcode.into(),
        }
    };
    let operands = OPERANDS[usize::from(i.opcode)];
    if matches!(operands, b'm' | b'B' | b'S' | b'V' | b't' | b'r') {
        reader.modrm(&mut i, operands == b'r')?;
    }
    let start = reader.position;
    match operands {
        b'b' | b'B' => i.immediate = reader.value(Size::Byte)?,
        b's' | b'S' => i.immediate = reader.signed_byte()?,
        b'v' | b'V' => i.immediate = reader.value(i.size)?,
        b'w' => i.immediate = reader.value(Size::Word)?,
        b'e' => (i.immediate, i.second) = (reader.value(Size::Word)?, reader.byte()?.into()),
        b'p' => (i.immediate, i.second) = (reader.value(i.size)?, reader.value(Size::Word)? as u16),
        b'a' => (i.address.displacement, i.in_memory) = (reader.value(i.address_size)?, true),
        b't' if i.field < 2 => i.immediate = reader.value(i.width())?,
        _ => {}
    }
    i.constant_lengths[usize::from(operands != b'a')] = (reader.position - start) as u8;
    i.address.seg = segment.unwrap_or(i.address.seg);
    i.length = reader.position as u8;
    if locked && !i.may_be_locked() {
        i.opcode = BADLY_LOCKED;
    }
    Some(i)
}
