//! The copy-on-write store for everything that a guest writes to its media.
//!
//! The pool holds changed blocks of numbered files. It is part of the save state, so rewinding undoes a disk write like
//! anything else, and the session keeps a copy in the save directory. Only the recent blocks take room in a state: when
//! they fill the pool's capacity they settle, which no guest can tell.

mod settled;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use crate::state::{State, Stream, sync_fields};
use settled::Settled;
pub use settled::{Segment, Store};

pub const BLOCK_SIZE: usize = 512;
/// A gibibyte, which holds any CD's installation.
const MOST_BLOCKS: usize = (1 << 30) / BLOCK_SIZE;
const MOST_CUTS: usize = 64;

/// A file's number and a block's.
type Key = (u32, u32);

/// The block of a [`Pool::contents`] file that holds its length.
const LENGTH_BLOCK: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the space for the game's writes is full")]
pub struct Full;

#[derive(Clone)]
struct Block {
    key: Key,
    bytes: [u8; BLOCK_SIZE],
}

impl Default for Block {
    fn default() -> Self {
        Self { key: (0, 0), bytes: [0; BLOCK_SIZE] }
    }
}
crate::state::state_struct!(Block { key, bytes });

#[derive(Clone, Default)]
pub struct Pool {
    capacity: usize,
    /// The recent blocks.
    blocks: Vec<Block>,
    /// Each of these files has lost its settled blocks from this number on.
    cuts: Vec<Key>,
    settled: Arc<Settled>,
    /// A hash of the history of changes.
    stamp: u64,
    places: HashMap<Key, usize>,
    store: Option<Arc<dyn Store>>,
}

impl Pool {
    /// With room in a state for `bytes` of recent writes. The default pool takes no writes.
    pub fn new(bytes: usize) -> Self {
        Self { capacity: bytes.div_ceil(BLOCK_SIZE), ..Self::default() }
    }

    pub fn set_store(&mut self, store: Arc<dyn Store>) {
        self.store = Some(store);
    }

    /// The segments that a state of this pool needs, oldest first.
    pub fn segments(&self) -> &[Arc<Segment>] {
        &self.settled.chain
    }

    /// Differs after every change, and is restored with the contents.
    pub fn stamp(&self) -> u64 {
        self.stamp
    }

    /// A hash of the contents, whatever order they were written in.
    pub fn digest(&self) -> u64 {
        let hashes =
            self.blocks.iter().map(|block| mix(mix(block.key.0.into(), block.key.1), crc32fast::hash(&block.bytes)));
        let cuts = self.cuts.iter().map(|cut| mix(cut.0.into(), !cut.1));
        hashes.chain(cuts).fold(self.settled.head().unwrap_or(0), u64::wrapping_add)
    }

    /// The numbers of the blocks of `file` that were written, in order.
    pub fn numbers(&self, file: u32) -> Vec<u32> {
        let mut keys = self.keys();
        keys.retain(|key| key.0 == file);
        keys.into_iter().map(|key| key.1).collect()
    }

    /// Whether so much of what has settled was replaced or deleted that [`Self::compacted`] is worth its time.
    pub fn is_wasteful(&self) -> bool {
        const TOLERATED: usize = (16 << 20) / BLOCK_SIZE;
        self.settled.block_count > 2 * self.settled.places.len() + TOLERATED
    }

    /// The same contents in new segments.
    pub fn compacted(&self) -> Self {
        let mut copy = Self { capacity: self.capacity, store: self.store.clone(), ..Self::default() };
        for key in self.keys() {
            let mut bytes = [0; BLOCK_SIZE];
            self.read_block(key, 0, &mut bytes);
            copy.put(key, 0, &bytes, |_| {});
        }
        copy
    }

    fn keys(&self) -> Vec<Key> {
        let settled = self.settled.places.keys().filter(|key| self.cut(key.0).is_none_or(|cut| key.1 < cut));
        let mut keys: Vec<_> = settled.chain(self.places.keys()).copied().collect();
        keys.sort();
        keys.dedup();
        keys
    }

    /// Leaves `out` alone if the block was never written.
    fn read_block(&self, key: Key, offset: usize, out: &mut [u8]) {
        match self.places.get(&key) {
            Some(&place) => out.copy_from_slice(&self.blocks[place].bytes[offset..][..out.len()]),
            None => _ = self.read_settled(key, offset, out),
        }
    }

    pub fn free_bytes(&self) -> usize {
        let most = if self.capacity == 0 { 0 } else { MOST_BLOCKS };
        most.saturating_sub(self.settled.block_count + self.blocks.len()) * BLOCK_SIZE
    }

    /// Whether anything was written to `file`.
    pub fn holds(&self, file: u32) -> bool {
        self.blocks.iter().any(|block| block.key.0 == file) || self.has_settled(file, 0)
    }

    /// Reads `file`, whose unchanged contents are `base` and then zeros.
    pub fn read(&self, file: u32, base: &[u8], offset: usize, out: &mut [u8]) {
        read_padded(base, offset, out);
        self.patch(file, offset, out);
    }

    /// Writes all of `data` or none.
    pub fn write(&mut self, file: u32, base: &[u8], offset: usize, data: &[u8]) -> Result<(), Full> {
        self.write_over(file, offset, data, |at, block| read_padded(base, at, block))
    }

    /// Lays what was written to `file` over `out`, which holds its unchanged contents from `offset`.
    pub fn patch(&self, file: u32, offset: usize, out: &mut [u8]) {
        for (number, inside, outside) in pieces(offset, out.len()) {
            self.read_block((file, number), inside.start, &mut out[outside]);
        }
    }

    /// As [`Self::write`], for a base that is read on demand: `base` fills a zeroed block from the given offset.
    pub fn write_over(
        &mut self,
        file: u32,
        offset: usize,
        data: &[u8],
        mut base: impl FnMut(usize, &mut [u8]),
    ) -> Result<(), Full> {
        self.reserve(data.len())?;
        for (number, inside, outside) in pieces(offset, data.len()) {
            self.put((file, number), inside.start, &data[outside], |block| base(number as usize * BLOCK_SIZE, block));
        }
        Ok(())
    }

    /// Frees the blocks of `file` that lie wholly at or after `offset`.
    pub fn discard(&mut self, file: u32, offset: usize) {
        let (first, before) = (offset.div_ceil(BLOCK_SIZE) as u32, self.blocks.len());
        let mut place = 0;
        while let Some(&Block { key, .. }) = self.blocks.get(place) {
            if key.0 == file && key.1 >= first {
                self.places.remove(&key);
                self.blocks.swap_remove(place);
                if let Some(moved) = self.blocks.get(place) {
                    self.places.insert(moved.key, place);
                }
            } else {
                place += 1;
            }
        }
        let cuts_settled = self.has_settled(file, first);
        if cuts_settled {
            self.cuts.retain(|cut| cut.0 != file);
            self.cuts.push((file, first));
            if self.cuts.len() == MOST_CUTS {
                self.settle();
            }
        }
        if cuts_settled || self.blocks.len() != before {
            self.record((file, first), 0);
        }
    }

    /// A file that lives in the pool alone and knows its length, such as a tape that the guest records.
    pub fn contents(&self, file: u32) -> Vec<u8> {
        let mut contents = vec![0; self.length(file)];
        self.patch(file, 0, &mut contents);
        contents
    }

    /// The length of [`Self::contents`].
    pub fn length(&self, file: u32) -> usize {
        let mut length = [0; 4];
        self.read_block((file, LENGTH_BLOCK), 0, &mut length);
        (u32::from_le_bytes(length) as usize).min((self.blocks.len() + self.settled.places.len()) * BLOCK_SIZE)
    }

    /// Makes `data` the end of [`Self::contents`], from `offset`: 0 replaces the file, its length appends to it.
    pub fn set_tail(&mut self, file: u32, offset: usize, data: &[u8]) -> Result<(), Full> {
        self.reserve(data.len() + BLOCK_SIZE)?;
        let length = offset + data.len();
        self.write(file, &[], offset, data)?;
        if length < self.length(file) {
            self.discard(file, length);
        }
        self.put((file, LENGTH_BLOCK), 0, &(length as u32).to_le_bytes(), |_| {});
        Ok(())
    }

    /// Whether `length` bytes fit wherever they begin.
    fn reserve(&self, length: usize) -> Result<(), Full> {
        if length + 2 * BLOCK_SIZE <= self.free_bytes() { Ok(()) } else { Err(Full) }
    }

    /// The number from which a file's settled blocks no longer count.
    fn cut(&self, file: u32) -> Option<u32> {
        self.cuts.iter().find(|cut| cut.0 == file).map(|cut| cut.1)
    }

    fn has_settled(&self, file: u32, first: u32) -> bool {
        let next = self.settled.places.range((file, first)..=(file, u32::MAX)).next();
        next.is_some_and(|(&(_, number), _)| self.cut(file).is_none_or(|cut| number < cut))
    }

    fn read_settled(&self, key: Key, offset: usize, out: &mut [u8]) -> bool {
        self.cut(key.0).is_none_or(|cut| key.1 < cut) && self.settled.read(key, offset, out, self.store.as_deref())
    }

    fn settle(&mut self) {
        Arc::make_mut(&mut self.settled).add(std::mem::take(&mut self.cuts), &self.blocks);
        self.blocks.clear();
        self.places.clear();
    }

    fn put(&mut self, key: Key, at: usize, data: &[u8], base: impl FnOnce(&mut [u8])) {
        let inside = at..at + data.len();
        if let Some(&place) = self.places.get(&key) {
            let bytes = &mut self.blocks[place].bytes[inside];
            if bytes == data {
                return;
            }
            bytes.copy_from_slice(data);
        } else {
            let mut block = Block { key, ..Block::default() };
            if !self.read_settled(key, 0, &mut block.bytes) {
                base(&mut block.bytes);
            } else if block.bytes[inside.clone()] == *data {
                return;
            }
            block.bytes[inside].copy_from_slice(data);
            if self.blocks.len() >= self.capacity {
                self.settle();
            }
            self.places.insert(key, self.blocks.len());
            self.blocks.push(block);
        }
        self.record(key, crc32fast::hash(data) ^ at as u32);
    }

    fn record(&mut self, (file, number): (u32, u32), change: u32) {
        for word in [file, number, change] {
            self.stamp = mix(self.stamp, word);
        }
    }
}

impl State for Pool {
    fn sync(&mut self, s: &mut Stream) {
        let mut head = self.settled.head();
        s.chunk(b"POOL", 2, |s| {
            sync_fields!(self, s; stamp; skip: capacity, blocks, cuts, settled, places, store);
            // A pool that was saved with more room than this one has is taken whole, and settles.
            let most = if s.loading() { MOST_BLOCKS / 8 } else { self.capacity };
            s.list(&mut self.blocks, most);
            if s.version() >= 2 {
                s.list(&mut self.cuts, MOST_CUTS - 1);
                head.sync(s);
            } else {
                self.cuts.clear();
                head = None;
            }
        });
        if s.loading() && head != self.settled.head() {
            match self.settled.ending_in(head, self.store.as_deref()) {
                Ok(settled) => self.settled = Arc::new(settled),
                Err(damage) => s.fail(damage),
            }
        }
        if s.loading() {
            self.places.clear();
            self.places.extend(self.blocks.iter().enumerate().map(|(place, block)| (block.key, place)));
            s.require(self.places.len() == self.blocks.len(), "pair of blocks");
            if self.blocks.len() > self.capacity {
                self.settle();
            }
        }
    }
}

fn mix(hash: u64, word: u32) -> u64 {
    const ODD_MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;
    (hash.rotate_left(29) ^ u64::from(word)).wrapping_add(1).wrapping_mul(ODD_MULTIPLIER)
}

fn read_padded(base: &[u8], offset: usize, out: &mut [u8]) {
    let available = base.get(offset..).unwrap_or(&[]);
    let (present, beyond) = out.split_at_mut(available.len().min(out.len()));
    present.copy_from_slice(&available[..present.len()]);
    beyond.fill(0);
}

/// Cuts a byte range at block borders: each block's number, the range within it, and the range within the whole.
fn pieces(offset: usize, length: usize) -> impl Iterator<Item = (u32, Range<usize>, Range<usize>)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let at = offset.checked_add(done).filter(|_| done < length)?;
        let (start, inside) = (done, at % BLOCK_SIZE);
        let size = (BLOCK_SIZE - inside).min(length - done);
        done += size;
        Some(((at / BLOCK_SIZE) as u32, inside..inside + size, start..done))
    })
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testkit::seeded(64))]
        #[test]
        fn it_reads_like_a_plain_copy_however_often_it_settles(
            steps in vec((0..3000usize, vec(any::<u8>(), 0..1000), proptest::bool::weighted(0.2)), 0..24),
        ) {
            let mut base: Vec<u8> = (0..2500).map(|n| n as u8).collect();
            base.resize(4000, 0);
            let (mut pool, mut plain) = (Pool::new(1024), base.clone());
            for (offset, data, discards) in steps {
                if discards {
                    pool.discard(7, offset);
                    let first = offset.next_multiple_of(BLOCK_SIZE);
                    plain[first..].copy_from_slice(&base[first..]);
                } else {
                    pool.write(7, &base, offset, &data).unwrap();
                    plain[offset..offset + data.len()].copy_from_slice(&data);
                }
                let mut read = vec![0xAA; 4000];
                pool.read(7, &base, 0, &mut read);
                prop_assert_eq!(&read, &plain);
            }
        }
    }

    #[test]
    fn a_state_goes_back_across_a_settling_and_keeps_its_size() {
        let mut pool = Pool::new(1024);
        pool.set_tail(1, 0, &[1; 5000]).unwrap();
        let mut state = vec![0; Stream::measure(|s| Pool::new(1024).sync(s))];
        Stream::save(&mut state, |s| pool.sync(s)).unwrap();
        pool.set_tail(1, 0, &[2; 9000]).unwrap();
        Stream::load(&state, |s| pool.sync(s)).unwrap();
        assert_eq!(pool.contents(1), [1; 5000]);
        assert_eq!(Stream::load(&state, |s| Pool::new(1024).sync(s)), Err(crate::state::Damage::LacksBlocks));
    }

    #[test]
    fn the_default_pool_takes_no_writes() {
        assert_eq!(Pool::default().write(1, &[], 0, &[1]), Err(Full));
    }

    #[test]
    fn a_file_of_its_own_grows_and_shrinks() {
        let mut pool = Pool::new(4096);
        pool.set_tail(3, 0, &[1; 600]).unwrap();
        pool.set_tail(3, 600, &[2; 600]).unwrap();
        assert_eq!(pool.contents(3), [[1; 600], [2; 600]].concat());
        pool.set_tail(3, 0, b"short").unwrap();
        assert_eq!((pool.contents(3), pool.blocks.len()), (b"short".to_vec(), 2));
    }
}
