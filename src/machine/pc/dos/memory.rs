//! Conventional memory, as a chain of blocks with a control paragraph in front of each.

use super::tables::FIRST_BLOCK;
use crate::dos::path::{Error, Outcome};
use crate::machine::pc::bios::CONVENTIONAL_KIB;
use crate::machine::pc::firmware::guest::{Guest, address};

const FREE: u16 = 0;
/// The owner of what belongs to no program.
pub const SYSTEM: u16 = 8;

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
}

/// All blocks, with neighbouring free ones joined.
fn chain(g: &mut Guest) -> Outcome<Vec<Block>> {
    let (mut blocks, mut at) = (Vec::new(), FIRST_BLOCK);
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

/// Returns the new block's segment.
pub fn allocate(g: &mut Guest, size: u16, owner: u16, strategy: u8) -> Outcome<u16> {
    let mut fitting = chain(g)?.into_iter().filter(|block| block.owner == FREE && block.size >= size);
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
    for block in chain(g).into_iter().flatten().filter(|block| block.owner == owner) {
        Block { owner: FREE, ..block }.write(g);
    }
}
