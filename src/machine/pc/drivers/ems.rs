//! Expanded memory: LIM EMS 4.0, with a page frame of four pages at E0000h.

use super::{Drivers, Owner, all_pages};
use crate::cpu::x86::{Reg, Seg};
use crate::machine::pc::bus::{EXPANDED_PAGE, PAGE_FRAME};
use crate::machine::pc::firmware::guest::{Guest, address};
use crate::state::state_struct;

pub const HANDLES: usize = 128;
const UNMAPPED: u16 = 0xFFFF;
/// A saved map, whole or partial, has a word for each quarter of the frame.
const MAP_SIZE: u8 = 8;
/// In a partial map: a quarter that was not saved.
const UNSAVED: u16 = 0xFFFE;

const BAD_HANDLE: u8 = 0x83;
const BAD_FUNCTION: u8 = 0x84;
const NO_HANDLE: u8 = 0x85;
const MAP_IS_SAVED: u8 = 0x86;
const MORE_THAN_EXIST: u8 = 0x87;
const MORE_THAN_FREE: u8 = 0x88;
const ZERO_PAGES: u8 = 0x89;
const BAD_LOGICAL_PAGE: u8 = 0x8A;
const BAD_PHYSICAL_PAGE: u8 = 0x8B;
const ALREADY_SAVED: u8 = 0x8D;
const NOT_SAVED: u8 = 0x8E;
const BAD_SUBFUNCTION: u8 = 0x8F;
const BEYOND_HANDLE: u8 = 0x93;
const TOO_LONG: u8 = 0x96;
const NO_SUCH_NAME: u8 = 0xA0;
const NAME_TAKEN: u8 = 0xA1;
const DENIED: u8 = 0xA4;

type Status<T = ()> = Result<T, u8>;

#[derive(Clone, Copy, Default)]
pub struct Handle {
    name: [u8; 8],
    saved: Option<[Option<u16>; 4]>,
}
state_struct!(Handle { name, saved });

fn frame_segment(quarter: usize) -> u16 {
    ((PAGE_FRAME + quarter * EXPANDED_PAGE) / 16) as u16
}

fn quarter_at(segment: u16) -> Status<usize> {
    (0..4).find(|&quarter| frame_segment(quarter) == segment).ok_or(BAD_PHYSICAL_PAGE)
}

impl Drivers {
    pub fn ems(&mut self, g: &mut Guest) {
        let status = self.ems_function(g).err().unwrap_or(0);
        g.set_ah(status);
        g.bus.map(&mut g.memory);
    }

    fn handle(&mut self, number: u16) -> Status<&mut Handle> {
        self.handles.get_mut(usize::from(number)).and_then(Option::as_mut).ok_or(BAD_HANDLE)
    }

    fn open_handles(&self) -> impl Iterator<Item = (u16, &Handle)> {
        (0..).zip(&self.handles).filter_map(|(number, handle)| Some((number, handle.as_ref()?)))
    }

    fn owned(&self, g: &Guest, handle: u16) -> Vec<usize> {
        self.pages_of(g, |owner| matches!(owner, Owner::Expanded(own, _) if u16::from(own) == handle))
    }

    fn find_page(&self, handle: u16, number: u16) -> Status<usize> {
        self.owners.iter().position(|&owner| owner == Owner::Expanded(handle as u8, number)).ok_or(BAD_LOGICAL_PAGE)
    }

    fn ems_function(&mut self, g: &mut Guest) -> Status {
        let (handle, source, table) = (g.dx(), g.at(Seg::Ds, Reg::Si), g.at(Seg::Es, Reg::Di));
        match (g.ah(), g.al()) {
            (0x40 | 0x5C, _) => {}
            (0x41, _) => g.set_bx(frame_segment(0)),
            (0x42, _) | (0x59, 1) => {
                g.set_bx(self.free_pages(g).len() as u16);
                g.set_dx(all_pages(g).len() as u16);
            }
            (0x43, _) if g.bx() == 0 => return Err(ZERO_PAGES),
            (0x43 | 0x5A, _) => {
                let handle = self.handles.iter().position(Option::is_none).ok_or(NO_HANDLE)?;
                self.resize(g, handle as u16, g.bx())?;
                self.handles[handle] = Some(Handle::default());
                g.set_dx(handle as u16);
            }
            (0x44, quarter) => self.map(g, quarter.into(), g.bx())?,
            (0x45, _) if self.handle(handle)?.saved.is_some() => return Err(MAP_IS_SAVED),
            (0x45, _) => {
                self.resize(g, handle, 0)?;
                self.handles[usize::from(handle)] = (handle == 0).then(Handle::default);
            }
            (0x46, _) => g.set_al(0x40),
            (0x47, _) if self.handle(handle)?.saved.is_some() => return Err(ALREADY_SAVED),
            (0x47, _) => self.handle(handle)?.saved = Some(g.bus.page_frame),
            (0x48, _) => g.bus.page_frame = self.handle(handle)?.saved.take().ok_or(NOT_SAVED)?,
            (0x4B, _) => g.set_bx(self.open_handles().count() as u16),
            (0x4C, _) => {
                self.handle(handle)?;
                g.set_bx(self.owned(g, handle).len() as u16);
            }
            (0x4D, _) => {
                let list: Vec<_> =
                    self.open_handles().map(|(number, _)| [number, self.owned(g, number).len() as u16]).collect();
                g.set_words(table, list.as_flattened());
                g.set_bx(list.len() as u16);
            }
            (0x4E, 3) | (0x4F, 2) => g.set_al(MAP_SIZE),
            (0x4E, 0) => save_map(g, table, [true; 4]),
            (0x4E | 0x4F, 1) => restore_map(g, source),
            (0x4E, 2) => {
                save_map(g, table, [true; 4]);
                restore_map(g, source);
            }
            (0x4F, 0) => {
                let mut wanted = [false; 4];
                for n in 1..=u32::from(g.word(source).min(5)) {
                    wanted[quarter_at(g.word(source + 2 * n))?] = true;
                }
                save_map(g, table, wanted);
            }
            (0x50, by_segment @ 0..2) => self.map_list(g, source, g.cx(), by_segment == 1)?,
            (0x51, _) => {
                self.handle(handle)?;
                self.resize(g, handle, g.bx())?;
            }
            (0x52, 0 | 2) => g.set_al(0),
            (0x53, 0) => g.store(table, &self.handle(handle)?.name),
            (0x53, 1) => {
                let name = g.array(source);
                if name != [0; 8] && self.open_handles().any(|(number, other)| number != handle && other.name == name) {
                    return Err(NAME_TAKEN);
                }
                self.handle(handle)?.name = name;
            }
            (0x54, 0) => {
                g.store(
                    table,
                    &self
                        .open_handles()
                        .flat_map(|(n, handle)| n.to_le_bytes().into_iter().chain(handle.name))
                        .collect::<Vec<_>>(),
                );
                g.set_al(self.open_handles().count() as u8);
            }
            (0x54, 1) => {
                g.set_dx(self.open_handles().find(|(_, handle)| handle.name == g.array(source)).ok_or(NO_SUCH_NAME)?.0)
            }
            (0x54, 2) => g.set_bx(HANDLES as u16),
            (0x55, by_segment @ 0..2) => {
                let list = address(g.word(source + 7), g.word(source + 5));
                self.map_list(g, list, g.byte(source + 4).into(), by_segment == 1)?;
                g.set_dword(g.stacked(0), g.dword(source));
            }
            (0x56, _) => {
                g.unsupported(0x67);
                return Err(BAD_FUNCTION);
            }
            (0x57, exchange @ 0..2) => self.move_region(g, source, exchange == 1)?,
            (0x58, only_count @ 0..2) => {
                if only_count == 0 {
                    g.set_words(
                        table,
                        [0, 1, 2, 3].map(|quarter| [frame_segment(quarter), quarter as u16]).as_flattened(),
                    );
                }
                g.set_cx(4);
            }
            (0x59, 0) => g.set_words(table, &[(EXPANDED_PAGE / 16) as u16, 0, MAP_SIZE.into(), 0, 0]),
            (0x5B | 0x5D, _) => return Err(DENIED),
            (0x4E..=0x59, _) => return Err(BAD_SUBFUNCTION),
            _ => return Err(BAD_FUNCTION),
        }
        Ok(())
    }

    /// Pages are taken from the top, which keeps the bottom in one piece for extended memory.
    fn resize(&mut self, g: &Guest, handle: u16, count: u16) -> Status {
        let (owned, free) = (self.owned(g, handle), self.free_pages(g));
        if usize::from(count) > owned.len() + free.len() {
            return Err(if usize::from(count) > all_pages(g).len() { MORE_THAN_EXIST } else { MORE_THAN_FREE });
        }
        for (number, page) in (owned.len() as u16..count).zip(free.into_iter().rev()) {
            self.owners[page] = Owner::Expanded(handle as u8, number);
        }
        for page in owned {
            if matches!(self.owners[page], Owner::Expanded(_, number) if number >= count) {
                self.owners[page] = Owner::Free;
            }
        }
        Ok(())
    }

    fn map(&mut self, g: &mut Guest, quarter: usize, number: u16) -> Status {
        let handle = g.dx();
        self.handle(handle)?;
        let page = (number != UNMAPPED).then(|| self.find_page(handle, number)).transpose()?;
        *g.bus.page_frame.get_mut(quarter).ok_or(BAD_PHYSICAL_PAGE)? = page.map(|page| page as u16);
        Ok(())
    }

    fn map_list(&mut self, g: &mut Guest, list: u32, count: u16, by_segment: bool) -> Status {
        (list..).step_by(4).take(count.min(64).into()).try_for_each(|entry| {
            let quarter = if by_segment { quarter_at(g.word(entry + 2))? } else { g.word(entry + 2).into() };
            self.map(g, quarter, g.word(entry))
        })
    }

    /// The physical pieces of the region that seven bytes describe.
    fn region(&mut self, g: &Guest, at: u32, length: usize) -> Status<Vec<(u32, usize)>> {
        let (handle, offset, page) = (g.word(at + 1), g.word(at + 3), g.word(at + 5));
        if g.byte(at) == 0 {
            return Ok(vec![(address(page, offset), length)]);
        }
        self.handle(handle)?;
        let start = usize::from(page) * EXPANDED_PAGE + usize::from(offset);
        let piece = |number: usize| {
            let (from, to) = (start.max(number * EXPANDED_PAGE), (start + length).min((number + 1) * EXPANDED_PAGE));
            let page = self.find_page(handle, number as u16).or(Err(BEYOND_HANDLE))?;
            Ok(((page * EXPANDED_PAGE + from % EXPANDED_PAGE) as u32, to - from))
        };
        (start / EXPANDED_PAGE..(start + length).div_ceil(EXPANDED_PAGE)).map(piece).collect()
    }

    fn move_region(&mut self, g: &mut Guest, request: u32, exchange: bool) -> Status {
        let length = Some(g.dword(request) as usize).filter(|&length| length <= 1 << 20).ok_or(TOO_LONG)?;
        let regions = [self.region(g, request + 4, length)?, self.region(g, request + 11, length)?];
        g.charge(length);
        g.with_a20(|g| {
            let contents = regions
                .each_ref()
                .map(|pieces| pieces.iter().flat_map(|&(at, count)| g.fetch(at, count)).collect::<Vec<_>>());
            for from in 0..=usize::from(exchange) {
                regions[1 - from].iter().fold(0, |done, &(at, count)| {
                    g.store(at, &contents[from][done..done + count]);
                    done + count
                });
            }
        });
        Ok(())
    }
}

fn save_map(g: &mut Guest, to: u32, wanted: [bool; 4]) {
    let saved = [0, 1, 2, 3].map(|n| if wanted[n] { g.bus.page_frame[n].unwrap_or(UNMAPPED) } else { UNSAVED });
    g.set_words(to, &saved);
}

fn restore_map(g: &mut Guest, from: u32) {
    for quarter in 0..4 {
        match g.word(from + 2 * quarter as u32) {
            UNSAVED => {}
            page => g.bus.page_frame[quarter] = Some(page).filter(|&page| page != UNMAPPED),
        }
    }
}
