//! Decoded blocks, and their upkeep when code changes.
//!
//! A block runs from its entry to an unconditional jump or the end of its 128-byte line; conditional jumps leave it
//! from the side. All blocks lie in one array of [`Op`]s that a `u16` indexes without a bounds check. A block is known
//! by the place of its code, not by its address, so paging, EMS and the A20 gate never invalidate one, and a state
//! load invalidates only those whose bytes it changes.
//!
//! A direct jump within a page is linked to its target's index. A block whose code was overwritten keeps its place in
//! the array: its first op asks for it to be decoded again, over the old ops if they suffice, so links stay good.

use std::ops::Range;

use super::access::{Target, rest_of_page};
use super::cursor::{At, CAPACITY, Ops};
use super::decode::{Instruction, LONGEST, decode};
use super::fast::patched::Patched;
use super::fast::{self, flat, peephole, select};
use super::memory::PAGE_SIZE;
use super::{Cpu, Eflags, Flow, Reg, Seg, Size, Stop};

const LINE: usize = 128;
const RECENT: usize = 1 << 13;

/// No block begins at index 0.
pub const NONE: u16 = 0;

/// Runs an op, and then calls the next one's handler.
pub type Handler = fn(&mut Cpu, &Ops, At) -> Exit;

/// Why a chain of handlers ended. EIP is up to date.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Checkpoint,
    Shadow,
    /// For the reason in [`Blocks::stop`].
    Stop,
    /// The next instruction crosses the segment's limit, or into a page that may not be the one it was decoded from.
    Step,
    /// Only the cache needs attention.
    Resume,
    /// As `Resume`, and the jump at [`Blocks::unlinked`] wants the next block's index.
    Link,
}

/// An instruction as its handler wants it.
#[derive(Clone, Copy)]
pub struct Op {
    pub run: Handler,
    pub ip: u32,
    /// For a direct jump, its target.
    pub immediate: u32,
    /// For a call, the return address.
    pub displacement: u32,
    pub address_mask: u32,
    pub link: u16,
    pub reg: Reg,
    /// The base of an address, or the `r/m` register.
    pub base: Reg,
    pub index: Reg,
    /// What the index is multiplied by.
    pub factor: u8,
    pub seg: Seg,
    /// Instructions from the block's entry to here, this one included.
    pub count: u8,
}

impl Op {
    pub const fn bare(run: Handler, ip: u32, count: u8) -> Self {
        let (reg, base, index, seg) = (Reg::Zero, Reg::Zero, Reg::Zero, Seg::Ds);
        Self {
            run,
            ip,
            immediate: ip,
            displacement: 0,
            address_mask: 0,
            link: NONE,
            reg,
            base,
            index,
            factor: 0,
            seg,
            count,
        }
    }
}

/// All that the decoding of a block depends on, besides its bytes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Key {
    place: u32,
    ip: u32,
    limit: u32,
    size: Size,
}

struct Block {
    key: Key,
    first: u16,
    /// The ops that it has room for.
    room: u16,
    length: u16,
    stale: bool,
    /// The block before it that begins in the same line.
    earlier: Option<u16>,
}

impl Block {
    fn overlaps(&self, places: &Range<usize>) -> bool {
        let start = self.key.place as usize;
        start < places.end && places.start < start + usize::from(self.length)
    }
}

/// The lines in which a block that reaches into `places` may begin.
fn lines_with(places: &Range<usize>) -> Range<usize> {
    places.start.saturating_sub(LONGEST) / LINE..places.end.div_ceil(LINE)
}

pub struct Blocks {
    blocks: Vec<Block>,
    /// For each line of the arena, one more than the number of the latest block that begins in it.
    lines: Box<[u16]>,
    /// By the low bits of the linear address.
    recent: Box<[(Key, u16); RECENT]>,
    /// In step with the ops in use, for the cases that handlers leave to [`Cpu::execute`].
    instructions: Vec<Instruction>,
    /// Likewise, for the cases that [`flat`]'s handlers leave.
    ordinary: Vec<Handler>,
    /// The block that is being decoded.
    draft: Vec<(Op, Instruction)>,
    patched: Patched,
    pub unlinked: u16,
    pub stop: Stop,
}

impl Blocks {
    pub fn new(arena: usize) -> Self {
        Self {
            blocks: Vec::new(),
            lines: vec![0; arena.div_ceil(LINE)].into(),
            recent: vec![NOTHING_RECENT; RECENT].try_into().ok().expect("the length is the array's"),
            instructions: vec![Instruction::default()],
            ordinary: vec![general],
            draft: Vec::new(),
            patched: Patched::default(),
            unlinked: NONE,
            stop: Stop::Time,
        }
    }

    fn in_line(&self, line: usize) -> impl Iterator<Item = usize> {
        let latest = self.lines[line].checked_sub(1);
        std::iter::successors(latest, |&number| self.blocks[usize::from(number)].earlier).map(usize::from)
    }

    /// The constant that a change lies within, if it lies within one of a block that is in use.
    fn rewritten_constant(&mut self, changed: &Range<usize>) -> Option<Range<usize>> {
        if changed.len() > size_of::<u32>() {
            return None;
        }
        let mut numbers = lines_with(changed).flat_map(|line| self.in_line(line));
        let number = numbers.find(|&number| !self.blocks[number].stale && self.blocks[number].overlaps(changed))?;
        drop(numbers);
        let Block { key, first, room, .. } = self.blocks[number];
        self.patched.note(&self.instructions[first.into()..][..room.into()], key.place as usize, changed)
    }
}

/// No instruction is decoded with a default size of a byte.
const NOTHING_RECENT: (Key, u16) = (Key { place: 0, ip: 0, limit: 0, size: Size::Byte }, NONE);

impl Cpu {
    #[inline(always)]
    fn key(&self, place: usize, ip: u32) -> Key {
        let code = self.segment(Seg::Cs);
        Key { place: place as u32, ip, limit: code.limit, size: code.size() }
    }

    /// The block at `ip` of a code segment like the current one that begins at `base`, if it ran lately.
    #[inline(always)]
    pub(super) fn recent_block(&self, base: u32, ip: u32) -> Option<u16> {
        let linear = base.wrapping_add(ip);
        let (key, first) = &self.blocks.recent[linear as usize % RECENT];
        (*key == self.key(self.memory.translate(linear, false), ip)).then_some(*first)
    }

    /// The block at EIP, decoded if need be and linked to from `unlinked`. `None` if that code cannot be cached.
    #[inline]
    pub(super) fn block(&mut self, ops: &mut Ops, unlinked: Option<u16>) -> Option<u16> {
        if self.memory.code_changed() {
            self.invalidate(ops);
        }
        let recent = self.recent_block(self.segment(Seg::Cs).base, self.eip);
        let first = match recent.filter(|&first| ops[usize::from(first)].count != 0) {
            Some(first) => first,
            None if self.blocks.instructions.len() + LINE + 2 >= CAPACITY => {
                self.forget_blocks();
                return self.find_or_decode(ops);
            }
            None => self.find_or_decode(ops)?,
        };
        // Decoding in place may have replaced the very jump that asked.
        if let Some(jump) = unlinked.map(|at| &mut ops[usize::from(at)]).filter(|jump| jump.immediate == self.eip) {
            jump.link = first;
        }
        Some(first)
    }

    fn find_or_decode(&mut self, ops: &mut Ops) -> Option<u16> {
        let code = *self.segment(Seg::Cs);
        let linear = code.base.wrapping_add(self.eip);
        if self.eip > code.limit {
            return None;
        }
        let Ok(Target::Ram(place) | Target::Rom(place)) = self.target(linear, false, false) else { return None };
        // Beyond RAM lies video memory, which the board writes without telling.
        if place >= self.memory.ram_size() {
            return None;
        }
        let (key, line) = (self.key(place, self.eip), place / LINE);
        let found = self.blocks.in_line(line).find(|&number| self.blocks.blocks[number].key == key);
        let number = found.unwrap_or_else(|| {
            let Blocks { blocks, lines, .. } = &mut self.blocks;
            blocks.push(Block {
                key,
                first: NONE,
                room: 0,
                length: 0,
                stale: true,
                earlier: lines[line].checked_sub(1),
            });
            lines[line] = blocks.len() as u16;
            blocks.len() - 1
        });
        if self.blocks.blocks[number].stale {
            self.decode_block(ops, number);
        }
        let first = self.blocks.blocks[number].first;
        self.blocks.recent[linear as usize % RECENT] = (key, first);
        Some(first)
    }

    fn decode_block(&mut self, ops: &mut Ops, number: usize) {
        let Blocks { blocks, instructions, ordinary, draft, patched, .. } = &mut self.blocks;
        let block = &mut blocks[number];
        let Key { place, ip, limit, size } = block.key;
        let (place, in_page) = (place as usize, rest_of_page(place) as usize);
        let readable = (in_page + LONGEST).min(self.memory.ram_size() - place);
        let bytes = &self.memory.bytes()[place..][..readable.min((limit - ip).saturating_add(1) as usize)];
        let (mut length, mut count) = (0, 0);
        draft.clear();
        loop {
            let at = ip.wrapping_add(length as u32);
            if place % LINE + length >= LINE {
                draft.push((Op::bare(fast::jump, at & size.mask(), count), Instruction::default()));
                break;
            }
            let Some(instruction) = decode(&bytes[length..], size) else {
                draft.push((Op::bare(step, at & size.mask(), count), Instruction::default()));
                break;
            };
            if length + usize::from(instruction.length) > in_page {
                let (displacement, immediate) = (ip.wrapping_add(in_page as u32), (place + in_page) as u32);
                draft.push((Op { displacement, immediate, ..Op::bare(cross_page, at, count) }, Instruction::default()));
            }
            draft.push((select::op(&instruction, at, count + 1, limit), instruction));
            length += usize::from(instruction.length);
            count += 1;
            if select::ends_block(&instruction) {
                break;
            }
        }
        // What could not be decoded may become an instruction when its bytes change.
        let length = if draft.last().is_some_and(|(_, last)| last.length == 0) && place % LINE + length < LINE {
            bytes.len().min(length + LONGEST)
        } else {
            length
        };
        let mut unmarked = place;
        if patched.has_any(place..place + length) && place + length + size_of::<u32>() <= self.memory.bytes().len() {
            let mut at = place;
            for (op, instruction) in draft.iter_mut() {
                if let Some(constant) = patched.make_live(instruction, op, at) {
                    self.memory.mark(unmarked..constant.start, true);
                    unmarked = constant.end;
                }
                at += usize::from(instruction.length);
            }
        }
        self.memory.mark(unmarked..place + length, true);
        peephole::improve(draft);
        (block.length, block.stale) = (length as u16, false);

        if draft.len() > block.room.into() {
            (block.first, block.room) = (instructions.len() as u16, draft.len() as u16);
            instructions.resize(instructions.len() + draft.len(), Instruction::default());
            ordinary.resize(instructions.len(), general);
        }
        for (at, &(op, instruction)) in (usize::from(block.first)..).zip(draft.iter()) {
            (ops[at], instructions[at], ordinary[at]) = (op, instruction, op.run);
        }
        if self.memory.is_flat() && size == Size::Dword {
            let range = usize::from(block.first)..usize::from(block.first) + draft.len();
            flat::improve(&mut ops[range.clone()], &instructions[range]);
        }
    }

    #[cold]
    fn invalidate(&mut self, ops: &mut Ops) {
        while let Some(changed) = self.memory.take_change() {
            let changed = self.blocks.rewritten_constant(&changed).unwrap_or(changed);
            for line in lines_with(&changed) {
                let mut next = self.blocks.lines[line].checked_sub(1);
                while let Some(block) = next.map(|number| &mut self.blocks.blocks[usize::from(number)]) {
                    if block.overlaps(&changed) {
                        block.stale = true;
                        ops[usize::from(block.first)] = Op::bare(resume, block.key.ip, 0);
                    }
                    next = block.earlier;
                }
            }
            self.memory.mark(changed, false);
        }
    }

    #[cold]
    fn forget_blocks(&mut self) {
        for block in self.blocks.blocks.drain(..) {
            let start = block.key.place as usize;
            self.blocks.lines[start / LINE] = 0;
            self.memory.mark(start..start + usize::from(block.length), false);
        }
        self.blocks.recent.fill(NOTHING_RECENT);
        self.blocks.instructions.truncate(1);
    }

    /// Whether two offsets of the code segment lie in the same page.
    pub(super) fn share_page(&self, a: u32, b: u32) -> bool {
        self.code_distance(a, b) < PAGE_SIZE
    }

    fn code_distance(&self, a: u32, b: u32) -> usize {
        let base = self.segment(Seg::Cs).base;
        (base.wrapping_add(a) ^ base.wrapping_add(b)) as usize
    }
}

/// Stands at the head of a block whose code has changed.
fn resume(cpu: &mut Cpu, _: &Ops, at: At) -> Exit {
    cpu.eip = at.op().ip;
    Exit::Resume
}

fn step(cpu: &mut Cpu, _: &Ops, at: At) -> Exit {
    let op = at.op();
    cpu.clock.spend(op.count.into());
    cpu.eip = op.ip;
    Exit::Step
}

/// Stands before an instruction that reaches into the next page. That page begins at the op's displacement, and was
/// decoded from the place that is its immediate.
fn cross_page(cpu: &mut Cpu, ops: &Ops, at: At) -> Exit {
    let op = at.op();
    let place = cpu.memory.translate(cpu.segment(Seg::Cs).base.wrapping_add(op.displacement), false);
    if place == op.immediate as usize { fast::next(cpu, ops, at) } else { step(cpu, ops, at) }
}

/// The handler that an op would have had outside a flat program.
#[inline(never)]
pub fn ordinary(cpu: &mut Cpu, ops: &Ops, at: At) -> Exit {
    (cpu.blocks.ordinary[ops.index(at.op())])(cpu, ops, at)
}

/// The handler for every instruction that has no other, and for every case that the others leave alone.
#[inline(never)]
pub fn general(cpu: &mut Cpu, ops: &Ops, at: At) -> Exit {
    match perform(cpu, ops, at) {
        Some(exit) => exit,
        None => fast::next(cpu, ops, at),
    }
}

/// Apart from [`general`], whose call of the next handler would be no tail call beside borrowed locals.
#[inline(never)]
fn perform(cpu: &mut Cpu, ops: &Ops, at: At) -> Option<Exit> {
    let (op, mut instruction) = (at.op(), cpu.blocks.instructions[ops.index(at.op())]);
    if let Some(place) = instruction.live {
        let bytes = &cpu.memory.bytes()[place as usize..];
        instruction = decode(bytes, cpu.segment(Seg::Cs).size()).unwrap_or(instruction);
    }
    cpu.eip = op.ip;
    cpu.clock.spend(op.count.into());
    let stays_in_line = |cpu: &Cpu| cpu.code_distance(op.ip, op.ip.wrapping_add(instruction.length.into())) < LINE;
    let flow = match cpu.perform(&instruction) {
        // No checkpoint comes before the line's next instruction, so only a waiting interrupt needs the shadow.
        Flow::Shadow if stays_in_line(cpu) && !(cpu.flags.has(Eflags::IF) && cpu.bus.poll().1) => Flow::Next,
        flow => flow,
    };
    cpu.note_flatness();
    Some(match flow {
        Flow::Next if !cpu.memory.code_changed() => {
            // The op that leaves the block pays for all of it.
            cpu.clock.fuel += i32::from(op.count);
            return None;
        }
        Flow::Next if stays_in_line(cpu) => Exit::Resume,
        Flow::Shadow => Exit::Shadow,
        Flow::Stop(stop) => {
            cpu.blocks.stop = stop;
            Exit::Stop
        }
        _ => Exit::Checkpoint,
    })
}
