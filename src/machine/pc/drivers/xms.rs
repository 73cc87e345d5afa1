//! Extended memory: XMS 3.0, without upper memory blocks.

use super::{Drivers, Owner};
use crate::cpu::x86::{Reg, Seg};
use crate::machine::pc::bus::EXPANDED_PAGE;
use crate::machine::pc::firmware::guest::{Guest, follow};
use crate::state::state_struct;

pub const HANDLES: usize = 128;
const PAGE_KIB: usize = EXPANDED_PAGE / 1024;

// Functions, in AH.
const GET_VERSION: u8 = 0x00;
const REQUEST_HIGH_AREA: u8 = 0x01;
const RELEASE_HIGH_AREA: u8 = 0x02;
const GLOBAL_ENABLE_A20: u8 = 0x03;
const LOCAL_DISABLE_A20: u8 = 0x06;
const QUERY_A20: u8 = 0x07;
const QUERY_FREE: u8 = 0x08;
const ALLOCATE: u8 = 0x09;
const FREE: u8 = 0x0A;
const MOVE: u8 = 0x0B;
const LOCK: u8 = 0x0C;
const UNLOCK: u8 = 0x0D;
const HANDLE_INFO: u8 = 0x0E;
const REALLOCATE: u8 = 0x0F;
const REQUEST_UPPER: u8 = 0x10;
const REALLOCATE_UPPER: u8 = 0x12;
const QUERY_ANY_FREE: u8 = 0x88;
const ALLOCATE_ANY: u8 = 0x89;
const EXTENDED_HANDLE_INFO: u8 = 0x8E;
const REALLOCATE_ANY: u8 = 0x8F;

const NOT_IMPLEMENTED: u8 = 0x80;
const HIGH_AREA_TAKEN: u8 = 0x91;
const HIGH_AREA_FREE: u8 = 0x93;
const NO_MEMORY: u8 = 0xA0;
const NO_HANDLE: u8 = 0xA1;
const BAD_HANDLE: u8 = 0xA2;
const BAD_SOURCE: u8 = 0xA3;
const BAD_DESTINATION: u8 = 0xA5;
const BAD_LENGTH: u8 = 0xA7;
const NOT_LOCKED: u8 = 0xAA;
const LOCKED: u8 = 0xAB;
const NO_UPPER_MEMORY: u8 = 0xB1;

#[derive(Clone, Copy, Default)]
pub struct Block {
    page: u16,
    kib: u16,
    locks: u8,
}
state_struct!(Block { page, kib, locks });

impl Block {
    fn address(self) -> u32 {
        u32::from(self.page) * EXPANDED_PAGE as u32
    }
}

impl Drivers {
    pub fn xms(&mut self, g: &mut Guest) {
        let (ax, bl) = match self.xms_function(g) {
            Ok(ax) => (ax, if matches!(g.ah(), GET_VERSION | LOCK | HANDLE_INFO) { g.bl() } else { 0 }),
            Err(code) => (0, code),
        };
        g.set_ax(ax);
        g.set_bl(bl);
    }

    fn xms_function(&mut self, g: &mut Guest) -> Result<u16, u8> {
        let (function, handle) = (g.ah(), usize::from(g.dx()).wrapping_sub(1));
        let size = |reg: Reg| g.regs[reg] as usize & if function < 0x80 { 0xFFFF } else { usize::MAX };
        let block = self.blocks.get(handle).copied().flatten().ok_or(BAD_HANDLE);
        let unlocked = block.and_then(|block| if block.locks == 0 { Ok(block) } else { Err(LOCKED) });
        match function {
            GET_VERSION => {
                g.set_bx(0x0310);
                g.set_dx(1);
                return Ok(0x0300);
            }
            REQUEST_HIGH_AREA if std::mem::replace(&mut self.high_area_taken, true) => return Err(HIGH_AREA_TAKEN),
            RELEASE_HIGH_AREA if !std::mem::take(&mut self.high_area_taken) => return Err(HIGH_AREA_FREE),
            REQUEST_HIGH_AREA | RELEASE_HIGH_AREA => {}
            GLOBAL_ENABLE_A20..=LOCAL_DISABLE_A20 => {
                self.a20_requests = self.a20_requests.saturating_add_signed(if function & 1 != 0 { 1 } else { -1 });
                g.set_a20(self.a20_requests > 0);
            }
            QUERY_A20 => return Ok(g.bus.keyboard.a20.into()),
            QUERY_FREE | QUERY_ANY_FREE => {
                let free = self.free_pages(g);
                let largest = free.chunk_by(|a, b| a + 1 == *b).map(<[_]>::len).max().unwrap_or(0);
                if function == QUERY_ANY_FREE {
                    (g.regs[Reg::Ax], g.regs[Reg::Cx], g.regs[Reg::Dx]) = (0, g.memory.ram_size() as u32 - 1, 0);
                }
                g.set_dx((free.len() * PAGE_KIB) as u16);
                return if largest > 0 { Ok((largest * PAGE_KIB) as u16) } else { Err(NO_MEMORY) };
            }
            ALLOCATE | ALLOCATE_ANY => {
                let handle = self.blocks.iter().position(Option::is_none).ok_or(NO_HANDLE)?;
                self.place(g, handle, size(Reg::Dx))?;
                g.set_dx(handle as u16 + 1);
            }
            FREE => {
                unlocked?;
                self.place(g, handle, 0)?;
                self.blocks[handle] = None;
            }
            MOVE => self.move_extended(g)?,
            LOCK => {
                let block = block?;
                self.blocks[handle] = Some(Block { locks: block.locks.saturating_add(1), ..block });
                g.set_bx(block.address() as u16);
                g.set_dx((block.address() >> 16) as u16);
            }
            UNLOCK => {
                self.blocks[handle] = Some(Block { locks: block?.locks.checked_sub(1).ok_or(NOT_LOCKED)?, ..block? })
            }
            HANDLE_INFO | EXTENDED_HANDLE_INFO => {
                let (block, free) = (block?, self.blocks.iter().filter(|block| block.is_none()).count() as u8);
                g.set_bx(u16::from_be_bytes([block.locks, free]));
                g.set_dx(block.kib);
                if function == EXTENDED_HANDLE_INFO {
                    g.set_cx(free.into());
                    g.regs[Reg::Dx] = block.kib.into();
                }
            }
            REALLOCATE | REALLOCATE_ANY => {
                let (old, new) = (unlocked?, self.place(g, handle, size(Reg::Bx))?);
                copy(g, old.address(), new.address(), usize::from(old.kib.min(new.kib)) * 1024);
            }
            REQUEST_UPPER..=REALLOCATE_UPPER => {
                g.set_dx(0);
                return Err(NO_UPPER_MEMORY);
            }
            _ => {
                g.bus.report.note(format_args!("XMS function {function:02X}h is not served"));
                return Err(NOT_IMPLEMENTED);
            }
        }
        Ok(1)
    }

    /// Gives a handle the lowest run of pages that holds `kib`, in place of those that it has.
    fn place(&mut self, g: &Guest, handle: usize, kib: usize) -> Result<Block, u8> {
        let (own, count) = (Owner::Extended(handle as u8), kib.div_ceil(PAGE_KIB));
        let available = self.pages_of(g, |owner| owner == Owner::Free || owner == own);
        let page = match available.chunk_by(|a, b| a + 1 == *b).find(|run| run.len() >= count) {
            Some(run) => run[0],
            None if count == 0 => 0,
            None => return Err(NO_MEMORY),
        };
        for &page in &available {
            self.owners[page] = Owner::Free;
        }
        self.owners[page..page + count].fill(own);
        Ok(*self.blocks[handle].insert(Block { page: page as u16, kib: kib as u16, locks: 0 }))
    }

    fn move_extended(&mut self, g: &mut Guest) -> Result<(), u8> {
        let request = g.at(Seg::Ds, Reg::Si);
        let length = g.dword(request);
        let locate = |field: u32, bad_handle: u8| {
            let offset = g.dword(field + 2);
            let (start, offset, size) = match usize::from(g.word(field)).checked_sub(1) {
                None => (0, follow(offset), 0x11_0000),
                Some(handle) => {
                    let block = self.blocks.get(handle).copied().flatten().ok_or(bad_handle)?;
                    (block.address(), offset, u32::from(block.kib) * 1024)
                }
            };
            let room = size.checked_sub(offset).ok_or(bad_handle + 1)?;
            if length <= room { Ok(start + offset) } else { Err(BAD_LENGTH) }
        };
        let (from, to) = (locate(request + 4, BAD_SOURCE)?, locate(request + 10, BAD_DESTINATION)?);
        copy(g, from, to, length as usize);
        Ok(())
    }
}

fn copy(g: &mut Guest, from: u32, to: u32, length: usize) {
    g.with_a20(|g| {
        let bytes = g.fetch(from, length);
        g.store(to, &bytes);
    });
    g.charge(length);
}
