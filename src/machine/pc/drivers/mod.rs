//! The drivers that a gaming PC had in its CONFIG.SYS: extended memory, expanded memory and the mouse.
//!
//! Both kinds of memory are handed out from the same RAM above the high memory area, in pages of 16 KiB.

mod ems;
mod loans;
mod mouse;
mod xms;

use std::ops::Range;

use super::bus::EXPANDED_PAGE;
use super::firmware::guest::{Guest, far};
use super::firmware::rom::{Entry, SEGMENT};
use crate::state::{state_enum, state_struct};

const FIRST_PAGE: usize = 0x11_0000 / EXPANDED_PAGE;
const MOST_PAGES: usize = (32 << 20) / EXPANDED_PAGE;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Owner {
    #[default]
    Free,
    Extended(u8),
    /// A handle, and the page's number within it.
    Expanded(u8, u16),
    /// A client of the DPMI host, and the first page of its block.
    Client(u8, u16),
}
state_enum!(Owner { 0 => Free, 1 => Extended(handle), 2 => Expanded(handle, number), 3 => Client(client, first) });

pub struct Drivers {
    pub mouse: mouse::Mouse,
    owners: [Owner; MOST_PAGES],
    blocks: [Option<xms::Block>; xms::HANDLES],
    high_area_taken: bool,
    /// How often the A20 line has been asked for and not given back.
    a20_requests: u16,
    handles: [Option<ems::Handle>; ems::HANDLES],
}
state_struct!(Drivers, b"DRVS", 2, { mouse, owners, blocks, high_area_taken, a20_requests, handles });

impl Default for Drivers {
    fn default() -> Self {
        Self {
            mouse: mouse::Mouse::default(),
            owners: [Owner::Free; MOST_PAGES],
            blocks: [None; xms::HANDLES],
            high_area_taken: false,
            a20_requests: 0,
            handles: std::array::from_fn(|handle| (handle == 0).then(ems::Handle::default)),
        }
    }
}

fn all_pages(g: &Guest) -> Range<usize> {
    FIRST_PAGE..g.memory.ram_size() / EXPANDED_PAGE
}

impl Drivers {
    pub fn install(&mut self, g: &mut Guest) {
        g.connect(0x33, Entry::Mouse);
        if !g.bus.config.lacks_ems {
            let header = g.offset_of(Entry::EmsHeader);
            g.set_vector(0x67, far(SEGMENT + header / 16, g.offset_of(Entry::Ems).wrapping_sub(header)));
        }
        self.mouse.reset(g);
    }

    pub fn has_lent_memory(&self) -> bool {
        self.owners.iter().any(|&owner| owner != Owner::Free)
    }

    fn pages_of(&self, g: &Guest, owns: impl Fn(Owner) -> bool) -> Vec<usize> {
        all_pages(g).filter(|&page| owns(self.owners[page])).collect()
    }

    fn free_pages(&self, g: &Guest) -> Vec<usize> {
        self.pages_of(g, |owner| owner == Owner::Free)
    }
}
