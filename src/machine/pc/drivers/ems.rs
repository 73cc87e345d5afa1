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

// Functions, in AH.
const GET_STATUS: u8 = 0x40;
const GET_FRAME: u8 = 0x41;
const COUNT_PAGES: u8 = 0x42;
const ALLOCATE: u8 = 0x43;
const MAP: u8 = 0x44;
const DEALLOCATE: u8 = 0x45;
const GET_VERSION: u8 = 0x46;
const SAVE_MAP: u8 = 0x47;
const RESTORE_MAP: u8 = 0x48;
const COUNT_HANDLES: u8 = 0x4B;
const COUNT_HANDLE_PAGES: u8 = 0x4C;
const LIST_HANDLE_PAGES: u8 = 0x4D;
const WHOLE_MAP: u8 = 0x4E;
const PARTIAL_MAP: u8 = 0x4F;
const MAP_MULTIPLE: u8 = 0x50;
const REALLOCATE: u8 = 0x51;
const HANDLE_ATTRIBUTE: u8 = 0x52;
const HANDLE_NAME: u8 = 0x53;
const HANDLE_DIRECTORY: u8 = 0x54;
const MAP_AND_JUMP: u8 = 0x55;
const MAP_AND_CALL: u8 = 0x56;
const MOVE_REGION: u8 = 0x57;
const MAPPABLE_PAGES: u8 = 0x58;
const HARDWARE_INFO: u8 = 0x59;
const ALLOCATE_RAW: u8 = 0x5A;
const ALTERNATE_MAPS: u8 = 0x5B;
const PREPARE_FOR_BOOT: u8 = 0x5C;
const SYSTEM_ACCESS: u8 = 0x5D;

// Subfunctions, in AL.
const GET: u8 = 0x00;
const SET: u8 = 0x01;
const GET_AND_SET: u8 = 0x02;
const WHOLE_SIZE: u8 = 0x03;
const PARTIAL_SIZE: u8 = 0x02;
const SEARCH: u8 = 0x01;
const TOTAL: u8 = 0x02;
const COUNT_RAW_PAGES: u8 = 0x01;
const CAPABILITY: u8 = 0x02;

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
            (GET_STATUS | PREPARE_FOR_BOOT, _) => {}
            (GET_FRAME, _) => g.set_bx(frame_segment(0)),
            (COUNT_PAGES, _) | (HARDWARE_INFO, COUNT_RAW_PAGES) => {
                g.set_bx(self.free_pages(g).len() as u16);
                g.set_dx(all_pages(g).len() as u16);
            }
            (ALLOCATE, _) if g.bx() == 0 => return Err(ZERO_PAGES),
            (ALLOCATE | ALLOCATE_RAW, _) => {
                let handle = self.handles.iter().position(Option::is_none).ok_or(NO_HANDLE)?;
                self.resize(g, handle as u16, g.bx())?;
                self.handles[handle] = Some(Handle::default());
                g.set_dx(handle as u16);
            }
            (MAP, quarter) => self.map(g, quarter.into(), g.bx())?,
            (DEALLOCATE, _) if self.handle(handle)?.saved.is_some() => return Err(MAP_IS_SAVED),
            (DEALLOCATE, _) => {
                self.resize(g, handle, 0)?;
                self.handles[usize::from(handle)] = (handle == 0).then(Handle::default);
            }
            (GET_VERSION, _) => g.set_al(0x40),
            (SAVE_MAP, _) if self.handle(handle)?.saved.is_some() => return Err(ALREADY_SAVED),
            (SAVE_MAP, _) => self.handle(handle)?.saved = Some(g.bus.page_frame),
            (RESTORE_MAP, _) => g.bus.page_frame = self.handle(handle)?.saved.take().ok_or(NOT_SAVED)?,
            (COUNT_HANDLES, _) => g.set_bx(self.open_handles().count() as u16),
            (COUNT_HANDLE_PAGES, _) => {
                self.handle(handle)?;
                g.set_bx(self.owned(g, handle).len() as u16);
            }
            (LIST_HANDLE_PAGES, _) => {
                let list: Vec<_> =
                    self.open_handles().map(|(number, _)| [number, self.owned(g, number).len() as u16]).collect();
                g.set_words(table, list.as_flattened());
                g.set_bx(list.len() as u16);
            }
            (WHOLE_MAP, WHOLE_SIZE) | (PARTIAL_MAP, PARTIAL_SIZE) => g.set_al(MAP_SIZE),
            (WHOLE_MAP, GET) => save_map(g, table, [true; 4]),
            (WHOLE_MAP | PARTIAL_MAP, SET) => restore_map(g, source),
            (WHOLE_MAP, GET_AND_SET) => {
                save_map(g, table, [true; 4]);
                restore_map(g, source);
            }
            (PARTIAL_MAP, GET) => {
                let mut wanted = [false; 4];
                for n in 1..=u32::from(g.word(source).min(5)) {
                    wanted[quarter_at(g.word(source + 2 * n))?] = true;
                }
                save_map(g, table, wanted);
            }
            (MAP_MULTIPLE, by_segment @ 0..2) => self.map_list(g, source, g.cx(), by_segment == 1)?,
            (REALLOCATE, _) => {
                self.handle(handle)?;
                self.resize(g, handle, g.bx())?;
            }
            (HANDLE_ATTRIBUTE, GET | CAPABILITY) => g.set_al(0),
            (HANDLE_NAME, GET) => g.store(table, &self.handle(handle)?.name),
            (HANDLE_NAME, SET) => {
                let name = g.array(source);
                if name != [0; 8] && self.open_handles().any(|(number, other)| number != handle && other.name == name) {
                    return Err(NAME_TAKEN);
                }
                self.handle(handle)?.name = name;
            }
            (HANDLE_DIRECTORY, GET) => {
                for (at, (number, handle)) in (table..).step_by(10).zip(self.open_handles()) {
                    g.set_word(at, number);
                    g.store(at + 2, &handle.name);
                }
                g.set_al(self.open_handles().count() as u8);
            }
            (HANDLE_DIRECTORY, SEARCH) => {
                g.set_dx(self.open_handles().find(|(_, handle)| handle.name == g.array(source)).ok_or(NO_SUCH_NAME)?.0)
            }
            (HANDLE_DIRECTORY, TOTAL) => g.set_bx(HANDLES as u16),
            (MAP_AND_JUMP, by_segment @ 0..2) => {
                let list = address(g.word(source + 7), g.word(source + 5));
                self.map_list(g, list, g.byte(source + 4).into(), by_segment == 1)?;
                g.set_dword(g.stacked(0), g.dword(source));
            }
            (MAP_AND_CALL, _) => {
                g.unsupported(0x67);
                return Err(BAD_FUNCTION);
            }
            (MOVE_REGION, exchange @ 0..2) => self.move_region(g, source, exchange == 1)?,
            (MAPPABLE_PAGES, only_count @ 0..2) => {
                if only_count == 0 {
                    g.set_words(
                        table,
                        [0, 1, 2, 3].map(|quarter| [frame_segment(quarter), quarter as u16]).as_flattened(),
                    );
                }
                g.set_cx(4);
            }
            (HARDWARE_INFO, GET) => g.set_words(table, &[(EXPANDED_PAGE / 16) as u16, 0, MAP_SIZE.into(), 0, 0]),
            (ALTERNATE_MAPS | SYSTEM_ACCESS, _) => return Err(DENIED),
            (function, _) => {
                g.unanswered(0x67);
                return Err(if matches!(function, WHOLE_MAP..=HARDWARE_INFO) { BAD_SUBFUNCTION } else { BAD_FUNCTION });
            }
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
        let page = if number == UNMAPPED { None } else { Some(self.find_page(handle, number)? as u16) };
        *g.bus.page_frame.get_mut(quarter).ok_or(BAD_PHYSICAL_PAGE)? = page;
        Ok(())
    }

    fn map_list(&mut self, g: &mut Guest, list: u32, count: u16, by_segment: bool) -> Status {
        for entry in (list..).step_by(4).take(count.min(64).into()) {
            let quarter = if by_segment { quarter_at(g.word(entry + 2))? } else { g.word(entry + 2).into() };
            self.map(g, quarter, g.word(entry))?;
        }
        Ok(())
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
        let length = g.dword(request) as usize;
        if length > 1 << 20 {
            return Err(TOO_LONG);
        }
        let regions = [self.region(g, request + 4, length)?, self.region(g, request + 11, length)?];
        g.charge(length);
        g.with_a20(|g| {
            let contents = regions
                .each_ref()
                .map(|pieces| pieces.iter().flat_map(|&(at, count)| g.fetch(at, count)).collect::<Vec<_>>());
            for from in 0..=usize::from(exchange) {
                let mut done = 0;
                for &(at, count) in &regions[1 - from] {
                    g.store(at, &contents[from][done..done + count]);
                    done += count;
                }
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
            UNMAPPED => g.bus.page_frame[quarter] = None,
            page => g.bus.page_frame[quarter] = Some(page),
        }
    }
}
