//! Memory as the processor sees it: one arena of bytes, a map of physical pages into it, and the TLB.
//!
//! An offset into the arena is called a *place*. RAM comes first, so its places are its physical addresses; the board
//! keeps what it likes behind it, and maps it in.

mod flat;

use std::collections::BTreeMap;
use std::ops::Range;

use super::Size;
use super::touched::Touched;
use crate::state::{State, Stream};

pub const PAGE_SIZE: usize = 0x1000;
const PAGE_MASK: u32 = PAGE_SIZE as u32 - 1;
const MEGABYTE: u32 = 1 << 20;
const LINEAR_PAGES: usize = 1 << 20;

/// In the TLB, a device in the first megabyte has this place plus its address. No arena reaches so far.
const DEVICES: usize = 1 << 31;

/// Any more pending changes are merged into one.
const MOST_CHANGES: usize = 256;

/// What answers at a physical address, with the place of its first byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    Ram(usize),
    Rom(usize),
    Device,
}

impl Page {
    fn advanced(self, bytes: usize) -> Self {
        match self {
            Self::Ram(place) => Self::Ram(place + bytes),
            Self::Rom(place) => Self::Rom(place + bytes),
            Self::Device => Self::Device,
        }
    }
}

/// A window of a device in which each address stands for four bytes of the arena behind RAM, as in a VGA's planes.
/// Handlers write there without the bus, so the board says so only while the bus would do nothing else.
#[derive(Clone, Copy, Default)]
pub struct Planes {
    /// Whole pages of the first megabyte.
    pub start: usize,
    pub length: usize,
    /// All ones in each of the four bytes that takes what is written.
    pub enabled: u32,
}

type DecodedPage = [u8; PAGE_SIZE];

/// The map is the board's wiring and is not saved: the board sets it again after a load.
#[repr(C)]
pub struct Memory {
    bytes: Box<[u8]>,
    /// All ones for each byte that a cached block was decoded from.
    marks: Box<[u8]>,
    /// For each linear page, the place of its *end* for reading and for writing. An empty entry is 0, which leads to a
    /// place outside the arena, so that the bounds check is also the test for a miss. Untouched parts of the table
    /// take no host memory.
    tlb: Box<[[u32; 2]; LINEAR_PAGES]>,
    flat: flat::Reach,
    planes: Planes,
    filled: Vec<u32>,
    /// The number of each page that has had marks, and its marked bytes as they were decoded.
    decoded: BTreeMap<usize, Box<DecodedPage>>,
    /// Marked places that were written since the cache last looked.
    changes: Vec<Range<usize>>,
    /// A page counts as touched when the TLB learns of it, since the handlers' writes go unseen from then on.
    touched: Touched,
    ram_size: usize,
    first_megabyte: Box<[Page; MEGABYTE as usize / PAGE_SIZE]>,
    /// Where the rest of the arena appears above RAM.
    aperture: u32,
    a20: bool,
}

impl Memory {
    /// `ram_size` bytes of RAM, at least a megabyte, and `extra` bytes that appear at physical address `aperture`.
    pub fn new(ram_size: usize, extra: usize, aperture: u32) -> Self {
        Self {
            bytes: vec![0; ram_size + extra].into(),
            marks: vec![0; ram_size + extra].into(),
            decoded: BTreeMap::new(),
            changes: Vec::new(),
            touched: Touched::new(ram_size),
            ram_size,
            first_megabyte: Box::new(std::array::from_fn(|page| Page::Ram(page * PAGE_SIZE))),
            aperture,
            a20: true,
            tlb: vec![[0; 2]; LINEAR_PAGES].try_into().expect("the length is the array's"),
            flat: flat::Reach::NONE,
            planes: Planes::default(),
            filled: Vec::new(),
        }
    }

    pub fn ram_size(&self) -> usize {
        self.ram_size
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Places to write to. Code that was decoded from them is forgotten.
    pub fn bytes_mut(&mut self, places: Range<usize>) -> &mut [u8] {
        self.will_change(places.clone());
        &mut self.bytes[places]
    }

    /// RAM and the rest, for writers that leave code alone.
    pub fn split_mut(&mut self) -> (&mut [u8], &mut [u8]) {
        self.bytes.split_at_mut(self.ram_size)
    }

    pub fn copy_within(&mut self, from: Range<usize>, to: usize) {
        self.will_change(to..to + from.len());
        self.bytes.copy_within(from, to);
    }

    /// Maps whole pages of the first megabyte.
    pub fn map(&mut self, addresses: Range<usize>, first: Page) {
        let pages = &mut self.first_megabyte[addresses.start / PAGE_SIZE..addresses.end / PAGE_SIZE];
        let mut changed = false;
        for (number, page) in pages.iter_mut().enumerate() {
            let new = first.advanced(number * PAGE_SIZE);
            changed |= std::mem::replace(page, new) != new;
        }
        if changed {
            self.flush_tlb();
        }
    }

    pub fn set_planes(&mut self, planes: Planes) {
        self.planes = planes;
    }

    pub fn set_a20(&mut self, enabled: bool) {
        if std::mem::replace(&mut self.a20, enabled) != enabled {
            self.flush_tlb();
        }
    }

    /// What is at a physical address, with the place of that very byte.
    pub fn locate(&self, address: u32) -> Page {
        // The gate does not reach the aperture, so a program that never opens it still gets the whole frame buffer.
        let in_aperture = address.wrapping_sub(self.aperture) as usize;
        let address = if self.a20 { address } else { address & !MEGABYTE };
        if address < MEGABYTE {
            self.first_megabyte[address as usize / PAGE_SIZE].advanced((address & PAGE_MASK) as usize)
        } else if (address as usize) < self.ram_size {
            Page::Ram(address as usize)
        } else if in_aperture < self.bytes.len() - self.ram_size {
            Page::Ram(self.ram_size + in_aperture)
        } else {
            Page::Device
        }
    }

    /// Reads by physical address, as a bus master does. Devices do not answer.
    pub fn peek(&self, address: u32) -> u8 {
        match self.locate(address) {
            Page::Ram(place) | Page::Rom(place) => self.bytes[place],
            Page::Device => 0xFF,
        }
    }

    pub fn poke(&mut self, address: u32, value: u8) {
        if let Page::Ram(place) = self.locate(address) {
            self.store(place, value);
        }
    }

    /// Self-modifying code often writes what is there already, which costs no decoding.
    pub(super) fn store(&mut self, place: usize, value: u8) {
        if self.bytes[place] != value {
            self.bytes_mut(place..place + 1)[0] = value;
        }
    }

    pub(super) fn flush_tlb(&mut self) {
        self.flat = flat::Reach::NONE;
        for page in self.filled.drain(..) {
            self.tlb[page as usize] = [0; 2];
        }
    }

    pub(super) fn remember(&mut self, linear: u32, place: usize, writable: bool) {
        let (page, end) = (linear / PAGE_SIZE as u32, (place as u32 | PAGE_MASK) + 1);
        if self.tlb[page as usize] == [0; 2] {
            self.filled.push(page);
        }
        self.touched.note(place..place + 1);
        self.tlb[page as usize] = [end, if writable { end } else { 0 }];
    }

    pub(super) fn remember_device(&mut self, linear: u32, address: u32, writable: bool) {
        if address < MEGABYTE {
            self.remember(linear, DEVICES + address as usize, writable);
        }
    }

    /// The physical address, if the TLB knows of a device there.
    #[inline(always)]
    pub(super) fn device(&self, linear: u32, write: bool) -> Option<u32> {
        Some(self.translate(linear, write).wrapping_sub(DEVICES) as u32).filter(|&address| address < MEGABYTE)
    }

    /// The place of a linear address according to the TLB. After a miss it lies beyond the arena.
    #[inline(always)]
    pub(super) fn translate(&self, linear: u32, write: bool) -> usize {
        self.tlb[linear as usize / PAGE_SIZE][usize::from(write)].wrapping_add(linear | !PAGE_MASK) as usize
    }

    /// `None` if the TLB misses or the bytes cross a page.
    #[inline(always)]
    pub(super) fn readable(&self, linear: u32, length: u32) -> Option<&[u8]> {
        within_page(linear, length)?;
        let place = self.translate(linear, false);
        self.bytes.get(place..place.checked_add(length as usize)?)
    }

    #[inline(always)]
    pub(super) fn read(&self, linear: u32, size: Size) -> Option<u32> {
        number(self.readable(linear, size.bytes())?, 0, size)
    }

    /// The bytes of a value that is to be written. `None` as for [`Self::readable`], and also if they hold code.
    #[inline(always)]
    pub(super) fn writable(&mut self, linear: u32, size: Size) -> Option<&mut [u8]> {
        within_page(linear, size.bytes())?;
        let place = self.translate(linear, true);
        if number(&self.marks, place, size)? != 0 {
            return None;
        }
        self.bytes.get_mut(place..place.checked_add(size as usize)?)
    }

    /// Writes to plain data or to the planes. `None` if it is neither, and then nothing has changed.
    #[inline(always)]
    pub(super) fn write(&mut self, linear: u32, size: Size, value: u32) -> Option<()> {
        within_page(linear, size.bytes())?;
        let place = self.translate(linear, true);
        match number(&self.marks, place, size) {
            Some(0) => put(self.bytes.get_mut(place..place.checked_add(size as usize)?)?, size, value),
            Some(_) => return None,
            None => self.write_planes(place.wrapping_sub(DEVICES) as u32, size, value)?,
        }
        Some(())
    }

    #[inline(always)]
    fn write_planes(&mut self, address: u32, size: Size, value: u32) -> Option<()> {
        let Planes { start, length, enabled } = self.planes;
        let offset = address.wrapping_sub(start as u32);
        (offset as usize + size as usize <= length).then_some(())?;
        let first = (self.ram_size as u32).wrapping_add(offset.wrapping_mul(4)) as usize;
        let bytes = self.bytes.get_mut(first..first.checked_add(4 * size as usize)?)?;
        for (old, byte) in bytes.as_chunks_mut().0.iter_mut().zip(value.to_le_bytes()) {
            *old = (u32::from_le_bytes(*old) & !enabled | u32::from_le_bytes([byte; 4]) & enabled).to_le_bytes();
        }
        Some(())
    }

    /// As [`Self::writable`], for the x87's longer values.
    #[inline(always)]
    pub(super) fn writable_bytes(&mut self, linear: u32, length: u32) -> Option<&mut [u8]> {
        within_page(linear, length)?;
        let place = self.translate(linear, true);
        let places = place..place.checked_add(length as usize)?;
        let is_code = self.marks.get(places.clone())?.iter().fold(0, |any, mark| any | mark) != 0;
        self.bytes.get_mut(places).filter(|_| !is_code)
    }

    pub(super) fn mark(&mut self, places: Range<usize>, is_code: bool) {
        self.marks[places.clone()].fill(if is_code { u8::MAX } else { 0 });
        let mut start = places.start;
        while is_code && start < places.end {
            let end = places.end.min((start / PAGE_SIZE + 1) * PAGE_SIZE);
            let page = self.decoded.entry(start / PAGE_SIZE).or_insert_with(|| Box::new([0; PAGE_SIZE]));
            page[start % PAGE_SIZE..][..end - start].copy_from_slice(&self.bytes[start..end]);
            start = end;
        }
    }

    /// Notes a change for each page whose code is no longer what was decoded.
    pub(super) fn check_decoded_pages(&mut self) {
        for (&number, decoded) in &mut self.decoded {
            let places = number * PAGE_SIZE..(number + 1) * PAGE_SIZE;
            let (bytes, marks) = (&self.bytes[places.clone()], &self.marks[places.clone()]);
            if *bytes == decoded[..] {
                continue;
            }
            let mut differences = 0;
            for at in 0..PAGE_SIZE {
                differences |= (bytes[at] ^ decoded[at]) & marks[at];
            }
            // With its data too, the page can next be compared as a whole, which is quicker.
            decoded.copy_from_slice(bytes);
            if differences != 0 {
                note_change(&mut self.changes, &self.marks, places);
            }
        }
    }

    pub(super) fn note_frame(&mut self) {
        self.touched.note_frame();
    }

    pub(super) fn code_changed(&self) -> bool {
        !self.changes.is_empty()
    }

    pub(super) fn take_change(&mut self) -> Option<Range<usize>> {
        self.changes.pop()
    }

    fn will_change(&mut self, places: Range<usize>) {
        self.touched.note(places.clone());
        note_change(&mut self.changes, &self.marks, places);
    }
}

fn note_change(changes: &mut Vec<Range<usize>>, marks: &[u8], places: Range<usize>) {
    if marks[places.clone()].iter().fold(0, |any, mark| any | mark) == 0 {
        return;
    }
    let crowded = changes.len() >= MOST_CHANGES;
    match changes.last_mut() {
        Some(last) if crowded || last.end == places.start => {
            *last = last.start.min(places.start)..last.end.max(places.end)
        }
        _ => changes.push(places),
    }
}

#[inline(always)]
pub(super) fn within_page(linear: u32, length: u32) -> Option<()> {
    (linear | !PAGE_MASK <= length.wrapping_neg()).then_some(())
}

#[inline(always)]
pub(super) fn number(bytes: &[u8], at: usize, size: Size) -> Option<u32> {
    let bytes = bytes.get(at..at.checked_add(size as usize)?)?;
    Some(match size {
        Size::Byte => bytes[0].into(),
        Size::Word => u16::from_le_bytes(bytes.try_into().ok()?).into(),
        Size::Dword => u32::from_le_bytes(bytes.try_into().ok()?),
    })
}

#[inline(always)]
pub(super) fn put(bytes: &mut [u8], size: Size, value: u32) {
    match size {
        Size::Byte => bytes[0] = value as u8,
        Size::Word => bytes[..2].copy_from_slice(&(value as u16).to_le_bytes()),
        Size::Dword => bytes[..4].copy_from_slice(&value.to_le_bytes()),
    }
}

impl State for Memory {
    fn sync(&mut self, s: &mut Stream) {
        // Small pieces, so that a load keeps the blocks that merely share a page with a variable.
        const PIECE: usize = 1024;
        let (Self { bytes, marks, changes, touched, .. }, serial) = (&mut *self, s.serial);
        let is_known = |piece| serial.is_some_and(|serial| touched.is_as_in(serial, piece * PIECE));
        let mut loaded = Vec::new();
        s.pages(bytes, PIECE, is_known, |piece| loaded.push(piece * PIECE));
        for start in loaded {
            touched.note(start..start + PIECE);
            note_change(changes, marks, start..start + PIECE);
        }
        if let Some(serial) = serial.filter(|_| !s.loading()) {
            touched.note_save(serial);
        }
        if s.loading() || serial.is_some() {
            self.flush_tlb();
        }
    }
}
