//! Conventional memory, as a chain of blocks with a control paragraph in front of each.

use super::tables::{FIRST_BLOCK, FIRST_UPPER_BLOCK, UPPER_IS_LINKED};
use crate::dos::path::{Error, Outcome};
use crate::machine::pc::bios::CONVENTIONAL_KIB;
use crate::machine::pc::bus::UPPER_MEMORY;
use crate::machine::pc::firmware::guest::{Guest, address, follow};

const FREE: u16 = 0;
/// The owner of what belongs to no program.
pub const SYSTEM: u16 = 8;

/// The control paragraph of the block that spans the video memory and the ROM, and so links upper memory in.
pub const BRIDGE: u16 = CONVENTIONAL_KIB * 64 - 1;

// A strategy says where to look, and which block to take there.
const UPPER_ONLY: u8 = 0x40;
pub const UPPER_FIRST: u8 = 0x80;
const BEST_FIT: u8 = 1;
const LAST_FIT: u8 = 2;

#[derive(Clone, Copy)]
struct Block {
    /// The control paragraph's segment.
    at: u16,
    is_last: bool,
    owner: u16,
    size: u16,
}

impl Block {
    fn read(g: &Guest, at: u16) -> Option<Self> {
        let (start, mark) = (address(at, 0), g.byte(address(at, 0)));
        let block = Self { at, is_last: mark == b'Z', owner: g.word(start + 1), size: g.word(start + 3) };
        (matches!(mark, b'M' | b'Z') && at.checked_add(block.size).is_some_and(|end| end < 0xFFFF)).then_some(block)
    }

    fn write(self, g: &mut Guest) {
        g.set_byte(address(self.at, 0), if self.is_last { b'Z' } else { b'M' });
        g.set_words(address(self.at, 1), &[self.owner, self.size]);
    }

    /// Takes in the free blocks that follow.
    fn grown(mut self, g: &Guest) -> Self {
        while let Some(next) = Self::read(g, self.at + self.size + 1).filter(|next| !self.is_last && next.owner == FREE)
        {
            (self.size, self.is_last) = (self.size + next.size + 1, next.is_last);
        }
        self
    }

    /// Writes the block with only `size` paragraphs, and the rest as a block of `rest_owner`.
    fn split(self, g: &mut Guest, size: u16, rest_owner: u16) {
        if size < self.size {
            Self { at: self.at + size + 1, owner: rest_owner, size: self.size - size - 1, ..self }.write(g);
            Self { size, is_last: false, ..self }.write(g);
        } else {
            self.write(g);
        }
    }
}

pub fn install(g: &mut Guest) {
    Block { at: FIRST_BLOCK, is_last: true, owner: FREE, size: CONVENTIONAL_KIB * 64 - FIRST_BLOCK - 2 }.write(g);
    if g.bus.config.has_upper_memory {
        let [start, end] = [UPPER_MEMORY.start, UPPER_MEMORY.end].map(|address| (address / 16) as u16);
        Block { at: BRIDGE, is_last: false, owner: SYSTEM, size: start - BRIDGE - 1 }.write(g);
        g.store(address(BRIDGE, 8), b"SC\0");
        Block { at: start, is_last: true, owner: FREE, size: end - start - 1 }.write(g);
        g.set_word(follow(FIRST_UPPER_BLOCK), BRIDGE);
    }
}

fn has_upper(g: &Guest) -> bool {
    g.word(follow(FIRST_UPPER_BLOCK)) == BRIDGE
}

pub fn is_linked(g: &mut Guest) -> bool {
    chain(g).is_ok_and(|blocks| blocks.iter().any(|block| block.at == BRIDGE))
}

/// Makes upper memory a part of the chain, or cuts it off.
pub fn link(g: &mut Guest, is_linked: bool) -> Outcome {
    if !has_upper(g) {
        return Err(Error::Function);
    }
    let last = chain(g)?.into_iter().find(|block| block.at + block.size + 1 == BRIDGE).ok_or(Error::Arena)?;
    Block { is_last: !is_linked, ..last }.write(g);
    g.set_byte(follow(UPPER_IS_LINKED), is_linked.into());
    Ok(())
}

/// All blocks, with neighbouring free ones joined.
fn chain(g: &mut Guest) -> Outcome<Vec<Block>> {
    chain_from(g, FIRST_BLOCK)
}

fn chain_from(g: &mut Guest, mut at: u16) -> Outcome<Vec<Block>> {
    let mut blocks = Vec::new();
    loop {
        let mut block = Block::read(g, at).ok_or(Error::Arena)?;
        if block.owner == FREE {
            block = block.grown(g);
            block.write(g);
        }
        blocks.push(block);
        g.stall(10);
        if block.is_last {
            return Ok(blocks);
        }
        at += block.size + 1;
    }
}

pub fn largest(g: &mut Guest) -> u16 {
    chain(g).into_iter().flatten().filter(|block| block.owner == FREE).map(|block| block.size).max().unwrap_or(0)
}

/// Of the upper memory, if that is linked in.
pub fn largest_upper(g: &mut Guest) -> u16 {
    let upper = chain(g).into_iter().flatten().filter(|block| block.owner == FREE && block.at > BRIDGE);
    upper.map(|block| block.size).max().unwrap_or(0)
}

/// Returns the new block's segment.
pub fn allocate(g: &mut Guest, size: u16, owner: u16, strategy: u8) -> Outcome<u16> {
    let mut blocks = chain(g)?;
    let is_linked = blocks.iter().any(|block| block.at == BRIDGE);
    blocks.retain(|block| block.owner == FREE && block.size >= size);
    let fits_above = blocks.iter().any(|block| block.at > BRIDGE);
    if (strategy & UPPER_FIRST != 0 && fits_above) || (strategy & UPPER_ONLY != 0 && is_linked) {
        blocks.retain(|block| block.at > BRIDGE);
    }
    let mut fitting = blocks.into_iter();
    let block = match strategy & 3 {
        BEST_FIT => fitting.min_by_key(|block| block.size),
        LAST_FIT => fitting.next_back(),
        _ => fitting.next(),
    };
    let block = block.ok_or(Error::Memory)?;
    if strategy & 3 == LAST_FIT && size < block.size {
        block.split(g, block.size - size - 1, owner);
        return Ok(block.at + block.size - size + 1);
    }
    Block { owner, ..block }.split(g, size, FREE);
    Ok(block.at + 1)
}

/// Takes the free memory below a segment out of use, and returns the block that holds it.
pub fn fill_up_to(g: &mut Guest, segment: u16) -> Option<u16> {
    let block = chain(g).ok()?.into_iter().find(|block| block.owner == FREE && block.at + block.size > segment)?;
    Block { owner: SYSTEM, ..block }.split(g, segment.checked_sub(block.at + 1)?, FREE);
    Some(block.at + 1)
}

pub fn size(g: &Guest, segment: u16) -> u16 {
    Block::read(g, segment.wrapping_sub(1)).map_or(0, |block| block.size)
}

/// A block that cannot have `size` gets all that it can.
pub fn resize(g: &mut Guest, segment: u16, size: u16) -> Outcome {
    let block = Block::read(g, segment.wrapping_sub(1)).ok_or(Error::Block)?.grown(g);
    block.split(g, size, FREE);
    if size <= block.size { Ok(()) } else { Err(Error::Memory) }
}

pub fn set_owner(g: &mut Guest, segment: u16, owner: u16) -> Outcome {
    Block { owner, ..Block::read(g, segment.wrapping_sub(1)).ok_or(Error::Block)? }.write(g);
    Ok(())
}

pub fn free(g: &mut Guest, segment: u16) -> Outcome {
    set_owner(g, segment, FREE)
}

pub fn free_all(g: &mut Guest, owner: u16) {
    let upper = if has_upper(g) { chain_from(g, BRIDGE).unwrap_or_default() } else { Vec::new() };
    for block in chain(g).into_iter().flatten().chain(upper).filter(|block| block.owner == owner) {
        Block { owner: FREE, ..block }.write(g);
    }
}
