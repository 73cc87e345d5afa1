//! Writes that have outgrown the pool.
//!
//! They lie in a chain of segments. A segment never changes and is named by its hash, which covers the name of the one
//! before it. So a state needs only the newest name, however much a game has installed.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{BLOCK_SIZE, Block, Key, MOST_BLOCKS, MOST_CUTS};
use crate::media::source::Source;
use crate::state::{Damage, Envelope, HEADER_SIZE, State, Stream, sync_fields};

/// Where segments are kept once the session has filed them.
pub trait Store: Send + Sync {
    fn open(&self, name: u64) -> io::Result<Arc<dyn Source>>;
}

/// What a segment's file says before its blocks.
#[derive(Default)]
struct Index {
    parent: Option<u64>,
    /// Before the blocks were written, each of these files lost its blocks from this number on.
    cuts: Vec<Key>,
    keys: Vec<Key>,
    blocks_crc32: u32,
}

impl State for Index {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"SEGM", 1, |s| {
            sync_fields!(self, s; parent, blocks_crc32; skip: cuts, keys);
            s.list(&mut self.cuts, MOST_CUTS);
            let most = if s.loading() { MOST_BLOCKS } else { self.keys.len() };
            s.list(&mut self.keys, most);
        });
    }
}

pub struct Segment {
    pub name: u64,
    index: Index,
    /// Where the blocks begin in the file.
    start: usize,
    /// The whole file, until it is in the store.
    unfiled: Mutex<Option<Arc<Vec<u8>>>>,
}

impl Segment {
    fn new(parent: Option<u64>, cuts: Vec<Key>, blocks: &[Block]) -> Self {
        let bytes: Vec<u8> = blocks.iter().map(|block| &block.bytes[..]).collect::<Vec<_>>().concat();
        let keys = blocks.iter().map(|block| block.key).collect();
        let mut index = Index { parent, cuts, keys, blocks_crc32: crc32fast::hash(&bytes) };
        let mut file = Envelope::BLOCKS.pack(|s| index.sync(s));
        let (name, start) = (name_of(&file, &index), file.len());
        file.extend(bytes);
        Self { name, index, start, unfiled: Mutex::new(Some(Arc::new(file))) }
    }

    /// `None` unless the store has it whole.
    fn open(store: &dyn Store, name: u64) -> Option<Self> {
        let file = store.open(name).ok()?;
        let header: [u8; HEADER_SIZE] = file.head(HEADER_SIZE).ok()?.try_into().ok()?;
        let head = file.head(Envelope::size(&header)).ok()?;
        let mut index = Index::default();
        Envelope::BLOCKS.open(&head).and_then(|body| body.load(|s| index.sync(s))).ok()?;
        let is_whole = file.size() == (head.len() + index.keys.len() * BLOCK_SIZE) as u64;
        (is_whole && name_of(&head, &index) == name).then(|| Self {
            name,
            index,
            start: head.len(),
            unfiled: Mutex::default(),
        })
    }

    /// The file that is yet to be put in the store, if it is.
    pub fn unfiled(&self) -> Option<Arc<Vec<u8>>> {
        self.lock().clone()
    }

    /// It is in the store now, and need not take memory.
    pub fn forget_bytes(&self) {
        *self.lock() = None;
    }

    fn lock(&self) -> MutexGuard<'_, Option<Arc<Vec<u8>>>> {
        self.unfiled.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn name_of(head: &[u8], index: &Index) -> u64 {
    u64::from(crc32fast::hash(&head[HEADER_SIZE..])) << 32 | u64::from(index.blocks_crc32)
}

#[derive(Clone, Default)]
pub struct Settled {
    /// Oldest first.
    pub chain: Vec<Arc<Segment>>,
    /// Each block that still counts: its segment's place in the chain, and its own in that segment.
    pub places: BTreeMap<Key, (u32, u32)>,
    /// In all segments, those that later ones replace included.
    pub block_count: usize,
}

impl Settled {
    pub fn head(&self) -> Option<u64> {
        self.chain.last().map(|segment| segment.name)
    }

    pub(super) fn add(&mut self, cuts: Vec<Key>, blocks: &[Block]) {
        self.push(Arc::new(Segment::new(self.head(), cuts, blocks)));
    }

    /// The chain that ends in `head`, from what this one shares with it and from the store.
    pub fn ending_in(&self, head: Option<u64>, store: Option<&dyn Store>) -> Result<Self, Damage> {
        let (mut later, mut wanted, mut shared) = (Vec::new(), head, &self.chain[..0]);
        while let Some(name) = wanted {
            if let Some(place) = self.chain.iter().rposition(|segment| segment.name == name) {
                shared = &self.chain[..=place];
                break;
            }
            let segment = store.and_then(|store| Segment::open(store, name)).ok_or(Damage::LacksBlocks)?;
            if later.len() >= MOST_BLOCKS / MOST_CUTS {
                return Err(Damage::Invalid("chain of writes"));
            }
            wanted = segment.index.parent;
            later.push(Arc::new(segment));
        }
        let mut settled = Self::default();
        for segment in shared.iter().cloned().chain(later.into_iter().rev()) {
            settled.push(segment);
        }
        Ok(settled)
    }

    /// Reads from `offset` in a block. Returns whether there is one. A file that has gone from the store reads as zeros.
    pub fn read(&self, key: Key, offset: usize, out: &mut [u8], store: Option<&dyn Store>) -> bool {
        let Some(&(number, place)) = self.places.get(&key) else { return false };
        let segment = &self.chain[number as usize];
        let file = match segment.unfiled() {
            Some(bytes) => Some(bytes as Arc<dyn Source>),
            None => store.and_then(|store| store.open(segment.name).ok()),
        };
        let at = segment.start + place as usize * BLOCK_SIZE + offset;
        if file.is_none_or(|file| file.read_at(at as u64, out).is_err()) {
            out.fill(0);
        }
        true
    }

    fn push(&mut self, segment: Arc<Segment>) {
        for &(file, first) in &segment.index.cuts {
            self.places.extract_if((file, first)..=(file, u32::MAX), |_, _| true).for_each(drop);
        }
        for (place, &key) in (0..).zip(&segment.index.keys) {
            self.places.insert(key, (self.chain.len() as u32, place));
        }
        self.block_count += segment.index.keys.len();
        self.chain.push(segment);
    }
}
