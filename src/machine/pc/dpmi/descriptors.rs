//! A client's descriptor tables, which lie in extended memory with its task's state and the host's stacks.

use crate::cpu::x86::Tables;
use crate::machine::pc::bus::SYSTEM_ROM;
use crate::machine::pc::firmware::guest::Guest;
use crate::machine::pc::firmware::rom::Entry;
use crate::state::state_struct;

// Where each part is.
const GDT: u32 = 0x0000;
const TASK_STATE: u32 = 0x0080;
const IDT: u32 = 0x0100;
const INNER_STACK_TOP: u32 = 0x0A00;
const LDT: u32 = 0x1000;
const LOCKED_STACKS: u32 = LDT + ENTRIES as u32 * 8;
pub const SIZE: usize = (LOCKED_STACKS + STACKS * STACK_SIZE) as usize;

const ENTRIES: u16 = 3584;
/// A client may ask for any of the first by its number.
const FIRST_FREE: u16 = 16;
pub const STACKS: u32 = 8;
pub const STACK_SIZE: u32 = 0x1000;
/// Each vector has a trap of its own.
pub const STUB_SIZE: u16 = 3;

// Selectors of the GDT.
const INNER_CODE: u16 = 0x08;
const INNER_STACK: u16 = 0x10;
const LOCAL_TABLE: u16 = 0x18;
const TASK: u16 = 0x20;
/// The ROM, at the client's privilege.
pub const HOST_CODE: u16 = 0x2B;
pub const LOCKED_STACK: u16 = 0x33;
/// Programs expect the BIOS's data here, as in real mode.
const BIOS_DATA: u16 = 0x40;

// A descriptor's rights, with its size in the upper byte.
pub const DATA: u16 = 0x00F3;
pub const CODE: u16 = 0x00FB;
pub const BIG: u16 = 0x4000;
const GRANULAR: u16 = 0x8000;
const ANY_PRIVILEGE: u16 = 0x0060;
const IS_CODE: u16 = 0x0008;
const NOT_SYSTEM: u16 = 0x0010;

#[derive(Clone, Copy)]
pub struct Descriptor {
    pub base: u32,
    pub limit: u32,
    pub rights: u16,
}

impl Descriptor {
    pub fn of_segment(segment: u16, rights: u16) -> Self {
        Self { base: u32::from(segment) << 4, limit: 0xFFFF, rights }
    }

    pub fn parse([a, b, c, d, e, access, more, f]: [u8; 8]) -> Self {
        let (limit, rights) = (u32::from_le_bytes([a, b, more & 15, 0]), u16::from_le_bytes([access, more & 0xF0]));
        Self { base: u32::from_le_bytes([c, d, e, f]), limit, rights }
    }

    pub fn bytes(self) -> [u8; 8] {
        let ([a, b, top, _], [c, d, e, f]) = (self.limit.to_le_bytes(), self.base.to_le_bytes());
        let [access, more] = self.rights.to_le_bytes();
        [a, b, c, d, e, access, more & 0xF0 | top & 15, f]
    }

    /// One of over a megabyte counts in pages.
    pub fn with_limit(self, limit: u32) -> Self {
        match limit {
            ..0x10_0000 => Self { limit, rights: self.rights & !GRANULAR, ..self },
            _ => Self { limit: limit >> 12, rights: self.rights | GRANULAR, ..self },
        }
    }

    pub fn as_data(self) -> Self {
        Self { rights: self.rights & 0xFF00 | DATA, ..self }
    }

    /// A client may have only code and data of its own privilege.
    pub fn is_allowed(self) -> bool {
        self.rights & (ANY_PRIVILEGE | NOT_SYSTEM) == ANY_PRIVILEGE | NOT_SYSTEM
    }

    pub fn is_code(self) -> bool {
        self.rights & IS_CODE != 0
    }
}

/// By their address.
#[derive(Clone, Copy, Default)]
pub struct Descriptors(pub u32);

impl crate::state::State for Descriptors {
    fn sync(&mut self, s: &mut crate::state::Stream) {
        self.0.sync(s);
        s.require(self.0 < 1 << 30, "descriptor tables");
    }
}

/// Whether a vector is one that devices raise.
pub fn is_irq(vector: u8) -> bool {
    matches!(vector, 0x08..0x10 | 0x70..0x78)
}

impl Descriptors {
    pub fn install(self, g: &mut Guest, is_32_bit: bool) {
        const INTERRUPT_GATE: u16 = 0x8E00;
        let (start, rom, size) = (self.0, SYSTEM_ROM.start as u32, if is_32_bit { BIG } else { 0 });
        g.store(start, &[0; LOCKED_STACKS as usize]);
        let own = [
            (INNER_CODE, rom, 0xFFFF, CODE & !ANY_PRIVILEGE | BIG),
            (INNER_STACK, start, INNER_STACK_TOP, DATA & !ANY_PRIVILEGE | BIG),
            (LOCAL_TABLE, start + LDT, u32::from(ENTRIES) * 8 - 1, 0x0082),
            (TASK, start + TASK_STATE, 0x67, 0x008B),
            (HOST_CODE, rom, 0xFFFF, CODE | size),
            (LOCKED_STACK, start + LOCKED_STACKS, STACKS * STACK_SIZE - 1, DATA | size),
            (BIOS_DATA, 0x400, 0xFFFF, DATA),
        ];
        for (selector, base, limit, rights) in own {
            self.set(g, selector, Descriptor { base, limit, rights });
        }
        g.set_dword(start + TASK_STATE + 4, INNER_STACK_TOP);
        g.set_word(start + TASK_STATE + 8, INNER_STACK);
        // An INT of a vector that faults and devices have too is made to fault, and so told from them.
        for vector in 0..=u8::MAX {
            let privilege = if vector < 8 || is_irq(vector) { 0 } else { ANY_PRIVILEGE << 8 };
            g.set_words(
                start + IDT + u32::from(vector) * 8,
                &[stub(g, vector), INNER_CODE, INTERRUPT_GATE | privilege, 0],
            );
        }
    }

    pub fn tables(self) -> Tables {
        Tables { gdt: (self.0 + GDT, BIOS_DATA + 7), idt: (self.0 + IDT, 0x7FF), ldt: LOCAL_TABLE, task: TASK }
    }

    /// What an interrupt has left on the host's own stack, whose pointer is given.
    pub fn inner_frame(self, g: &Guest, esp: u32) -> Vec<u32> {
        (esp..INNER_STACK_TOP).step_by(4).take(7).map(|offset| g.dword(self.0 + offset)).collect()
    }

    fn address(self, selector: u16) -> u32 {
        self.0 + if selector & 4 != 0 { LDT } else { GDT } + u32::from(selector & !7)
    }

    pub fn get(self, g: &Guest, selector: u16) -> Descriptor {
        Descriptor::parse(g.array(self.address(selector)))
    }

    pub fn set(self, g: &mut Guest, selector: u16, descriptor: Descriptor) {
        g.store(self.address(selector), &descriptor.bytes());
    }

    fn is_free(self, g: &Guest, index: u16) -> bool {
        g.byte(self.address(index << 3 | 7) + 5) == 0
    }

    /// `None` unless the selector is one that the client was given.
    pub fn owned(self, g: &Guest, selector: u16) -> Option<Descriptor> {
        (selector & 4 != 0 && selector >> 3 < ENTRIES && !self.is_free(g, selector >> 3)).then(|| self.get(g, selector))
    }

    pub fn can_claim(self, g: &Guest, selector: u16) -> bool {
        selector & 4 != 0 && selector >> 3 < ENTRIES && self.is_free(g, selector >> 3)
    }

    /// Returns the first selector of `count` in a row, each of which is `descriptor`.
    pub fn allocate(self, g: &mut Guest, count: u16, descriptor: Descriptor) -> Option<u16> {
        let mut run = 0;
        let last = (FIRST_FREE..ENTRIES).find(|&index| {
            run = if self.is_free(g, index) { run + 1 } else { 0 };
            run == count
        })?;
        g.stall(last.into());
        for index in last + 1 - count..=last {
            self.set(g, index << 3 | 7, descriptor);
        }
        (count > 0).then_some((last + 1 - count) << 3 | 7)
    }

    pub fn free(self, g: &mut Guest, selector: u16) {
        self.set(g, selector, Descriptor { base: 0, limit: 0, rights: 0 });
    }
}

/// The offset in the ROM of a vector's trap.
pub fn stub(g: &Guest, vector: u8) -> u16 {
    g.offset_of(Entry::DpmiStubs).wrapping_add(u16::from(vector) * STUB_SIZE)
}

/// A selector and an offset.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Pointer {
    pub selector: u16,
    pub offset: u32,
}
state_struct!(Pointer { selector, offset });
