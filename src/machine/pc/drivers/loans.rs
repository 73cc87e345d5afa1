//! Extended memory for the DPMI host's clients. A block is known by its client and its address.

use super::{Drivers, Owner, all_pages};
use crate::machine::pc::bus::EXPANDED_PAGE;
use crate::machine::pc::firmware::guest::Guest;

fn owner(client: u8, address: u32) -> Owner {
    Owner::Client(client, (address as usize / EXPANDED_PAGE) as u16)
}

impl Drivers {
    /// In bytes: the largest block that could be lent, all that is free, and all that there is.
    pub fn room(&self, g: &Guest) -> [usize; 3] {
        let free = self.free_pages(g);
        let largest = free.chunk_by(|a, b| a + 1 == *b).map(<[_]>::len).max().unwrap_or(0);
        [largest, free.len(), all_pages(g).len()].map(|pages| pages * EXPANDED_PAGE)
    }

    pub fn lend(&mut self, g: &Guest, client: u8, bytes: usize) -> Option<u32> {
        let (free, count) = (self.free_pages(g), bytes.div_ceil(EXPANDED_PAGE));
        let first = free.chunk_by(|a, b| a + 1 == *b).find(|run| run.len() >= count)?[0];
        let address = (first * EXPANDED_PAGE) as u32;
        self.owners[first..first + count].fill(owner(client, address));
        Some(address)
    }

    pub fn has_lent(&self, client: u8, address: u32) -> bool {
        self.owners.get(address as usize / EXPANDED_PAGE) == Some(&owner(client, address))
    }

    /// Gives a block another size, with its contents, which may move it.
    pub fn lend_anew(&mut self, g: &mut Guest, client: u8, address: u32, bytes: usize) -> Option<u32> {
        let pages = self.pages_of(g, |known| known == owner(client, address));
        self.take_back(client, address);
        let Some(moved) = self.lend(g, client, bytes) else {
            for page in pages {
                self.owners[page] = owner(client, address);
            }
            return None;
        };
        if moved != address {
            let contents = g.fetch(address, bytes.min(pages.len() * EXPANDED_PAGE));
            g.store(moved, &contents);
            g.charge(contents.len());
        }
        Some(moved)
    }

    pub fn take_back(&mut self, client: u8, address: u32) {
        for page in self.owners.iter_mut().filter(|page| **page == owner(client, address)) {
            *page = Owner::Free;
        }
    }

    pub fn take_back_all(&mut self, client: u8) {
        for page in self.owners.iter_mut().filter(|page| matches!(page, Owner::Client(own, _) if *own == client)) {
            *page = Owner::Free;
        }
    }

    /// Leaves the A20 line as the XMS driver has it.
    pub fn restore_a20(&self, g: &mut Guest) {
        g.set_a20(self.a20_requests > 0);
    }
}
