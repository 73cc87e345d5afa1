//! A long deflated stream that is read in any order, as a CD's image in a zip is.
//!
//! Deflate cannot seek. So the decoder is copied now and then on its first way through, and starts again from the
//! nearest copy.

use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZFlush};

use crate::media::source::Source;

const BLOCK: u64 = 128 << 10;
const KEPT_BLOCKS: usize = 16;
/// A copy takes 43 KiB, so these come to 7 MiB for the longest stream.
const MOST_MARKS: u64 = 160;

/// The decoder at the start of a block.
#[derive(Clone)]
struct Mark {
    block: u64,
    packed_offset: u64,
    state: Box<InflateState>,
    crc32: crc32fast::Hasher,
}

struct Progress {
    marks: Vec<Mark>,
    /// The latest first, each with the decoder as it was at its end.
    blocks: Vec<(Vec<u8>, Mark)>,
}

pub struct Inflated {
    archive: Arc<dyn Source>,
    packed_end: u64,
    size: u64,
    crc32: u32,
    progress: Mutex<Progress>,
}

impl Inflated {
    pub fn new(archive: Arc<dyn Source>, packed: std::ops::Range<u64>, size: u64, crc32: u32) -> Self {
        let state = InflateState::new_boxed(DataFormat::Raw);
        let first = Mark { block: 0, packed_offset: packed.start, state, crc32: crc32fast::Hasher::new() };
        let progress = Mutex::new(Progress { marks: vec![first], blocks: Vec::new() });
        Self { archive, packed_end: packed.end, size, crc32, progress }
    }

    /// Unpacks the block at `mark`, and moves that on.
    fn unpack(&self, mark: &mut Mark) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; BLOCK.min(self.size - mark.block * BLOCK) as usize];
        let (mut packed, mut done) = ([0; 32 << 10], 0);
        while done < bytes.len() {
            let length = (self.packed_end - mark.packed_offset).min(packed.len() as u64) as usize;
            self.archive.read_at(mark.packed_offset, &mut packed[..length])?;
            let result = inflate(&mut mark.state, &packed[..length], &mut bytes[done..], MZFlush::None);
            if result.bytes_consumed + result.bytes_written == 0 {
                return Err(io::Error::other("its packed data is corrupt"));
            }
            mark.packed_offset += result.bytes_consumed as u64;
            done += result.bytes_written;
        }
        mark.block += 1;
        mark.crc32.update(&bytes);
        if mark.block * BLOCK >= self.size && mark.crc32.clone().finalize() != self.crc32 {
            return Err(io::Error::other("its checksum is wrong"));
        }
        Ok(bytes)
    }

    fn find(&self, Progress { marks, blocks }: &mut Progress, block: u64) -> io::Result<(Vec<u8>, Mark)> {
        if let Some(index) = blocks.iter().position(|(_, end)| end.block == block + 1) {
            return Ok(blocks.remove(index));
        }
        let starts = marks.iter().chain(blocks.iter().map(|(_, end)| end)).filter(|mark| mark.block <= block);
        let mut mark = starts.max_by_key(|mark| mark.block).expect("the first mark is at 0").clone();
        let spacing = self.size.div_ceil(BLOCK * MOST_MARKS).max(8);
        loop {
            let bytes = self.unpack(&mut mark)?;
            if mark.block == marks.len() as u64 * spacing {
                marks.push(mark.clone());
            }
            if mark.block > block {
                return Ok((bytes, mark));
            }
        }
    }
}

impl Source for Inflated {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, mut offset: u64, mut out: &mut [u8]) -> io::Result<()> {
        if offset.saturating_add(out.len() as u64) > self.size {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let progress = &mut *self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        while !out.is_empty() {
            let found = self.find(progress, offset / BLOCK)?;
            progress.blocks.truncate(KEPT_BLOCKS - 1);
            progress.blocks.insert(0, found);
            let there = &progress.blocks[0].0[(offset % BLOCK) as usize..];
            let (part, rest) = out.split_at_mut(there.len().min(out.len()));
            part.copy_from_slice(&there[..part.len()]);
            offset += part.len() as u64;
            out = rest;
        }
        Ok(())
    }
}
