//! The processor's way into video memory: windows, latches, and the read and write modes.

use std::ops::Range;

use super::graphics::*;
use super::sequencer::{MAP_MASK, MEMORY_MODE};
use super::{MEMORY_SIZE, Registers, Vga};

const BANK_SIZE: usize = 0x1_0000;
const GRAPHICS_WINDOW: Range<usize> = 0xA_0000..0xB_0000;
const WRITE_MODE: u8 = 0x03;
const SEQUENTIAL: u8 = 0x04;
const CHAIN_4: u8 = 0x08;
const CHAIN_2: u8 = 0x02;
const ODD_EVEN: u8 = 0x10;
const COMPARING: u8 = 0x08;

/// FFh in the byte of each plane whose bit is set.
fn spread(planes: u8) -> u32 {
    (u32::from(planes & 15).wrapping_mul(0x0020_4081) & 0x0101_0101) * 0xFF
}

fn repeat(byte: u8) -> u32 {
    u32::from(byte) * 0x0101_0101
}

impl Vga {
    fn window(&self) -> Range<usize> {
        match self.registers.graphics[MISCELLANEOUS] >> 2 & 3 {
            0 => 0xA_0000..0xC_0000,
            1 => GRAPHICS_WINDOW,
            2 => 0xB_0000..0xB_8000,
            _ => 0xB_8000..0xC_0000,
        }
    }

    /// The first address of the planes that the window leads to, in a large mode whose bank is given.
    fn bank_start(&self, bank: Option<usize>) -> usize {
        let Some(buffer) = self.frame_buffer else { return 0 };
        let size = if buffer.is_planar() { BANK_SIZE } else { BANK_SIZE / 4 };
        (bank.unwrap_or(buffer.bank.into()) * size).min(MEMORY_SIZE / 4 - BANK_SIZE)
    }

    fn is_chained(&self) -> bool {
        self.registers.sequencer[MEMORY_MODE] & CHAIN_4 != 0
    }

    /// Whether each address has a byte of all four planes, whichever of them are enabled.
    pub fn is_planar(&self) -> bool {
        self.registers.sequencer[MEMORY_MODE] & (CHAIN_4 | SEQUENTIAL) == SEQUENTIAL
    }

    pub fn is_at_map_mask(&self) -> bool {
        usize::from(self.sequencer_index) == MAP_MASK
    }

    /// A write of the map mask's index and value.
    pub fn choose_planes(&mut self, planes: u8) {
        (self.sequencer_index, self.registers.sequencer[MAP_MASK]) = (MAP_MASK as u8, planes);
    }

    /// Whether the processor's data reaches the planes unchanged.
    fn writes_plainly(&self) -> bool {
        let graphics = &self.registers.graphics;
        graphics[ENABLE_SET_RESET] & 15 | graphics[ROTATE] & 0x1F | graphics[MODE] & WRITE_MODE | !graphics[BIT_MASK]
            == 0
    }

    /// The addresses at which video memory is plain RAM just now, and from where in it.
    pub fn plain_window(&self) -> Option<(Range<usize>, usize)> {
        let graphics = &self.registers.graphics;
        if let Some(buffer) = self.frame_buffer {
            let is_plain = !buffer.is_planar() && self.other_read_bank().is_none();
            return is_plain.then(|| (GRAPHICS_WINDOW, usize::from(buffer.bank) * BANK_SIZE % MEMORY_SIZE));
        }
        let plain = self.is_chained()
            && self.registers.sequencer[MAP_MASK] & 15 == 15
            && graphics[MODE] & COMPARING == 0
            && self.writes_plainly();
        plain.then(|| (self.window(), 0))
    }

    pub fn read(&mut self, memory: &[u8], address: usize) -> u8 {
        let (window, graphics) = (self.window(), &self.registers.graphics);
        if !window.contains(&address) {
            return 0xFF;
        }
        let at = address - window.start;
        let (offset, plane) = match usize::from(graphics[READ_MAP] & 3) {
            _ if self.is_chained() => (at / 4, at % 4),
            // The lowest bit picks the plane, but leaves the address only while the planes are chained in pairs.
            plane if graphics[MODE] & ODD_EVEN != 0 => {
                (if graphics[MISCELLANEOUS] & CHAIN_2 != 0 { at & !1 } else { at }, plane & 2 | at & 1)
            }
            plane => (at, plane),
        };
        let planes = memory.as_chunks::<4>().0[self.bank_start(self.other_read_bank()) + offset % BANK_SIZE];
        self.latches = u32::from_le_bytes(planes);
        if graphics[MODE] & COMPARING == 0 {
            return planes[plane];
        }
        let differing = (self.latches ^ spread(graphics[COLOUR_COMPARE])) & spread(graphics[COLOUR_CARE]);
        !differing.to_le_bytes().into_iter().fold(0, |any, plane| any | plane)
    }

    /// In Mode X, the addresses at which a byte goes unchanged to some planes, and FFh in the byte of each of those.
    #[inline]
    pub fn plain_planes(&self) -> Option<(Range<usize>, u32)> {
        let is_mode_x = self.is_planar()
            && self.frame_buffer.is_none()
            && self.writes_plainly()
            && self.window() == GRAPHICS_WINDOW;
        is_mode_x.then(|| (GRAPHICS_WINDOW, spread(self.registers.sequencer[MAP_MASK])))
    }

    #[inline]
    pub fn write(&mut self, memory: &mut [u8], address: usize, bytes: &[u8]) {
        let Some((window, planes)) = self.plain_planes().filter(|(window, _)| window.contains(&address)) else {
            return self.write_through_logic(memory, address, bytes);
        };
        for (old, &byte) in memory.as_chunks_mut::<4>().0[address - window.start..BANK_SIZE].iter_mut().zip(bytes) {
            *old = (u32::from_le_bytes(*old) & !planes | repeat(byte) & planes).to_le_bytes();
        }
    }

    /// Reads and writes bytes in turn.
    pub fn copy(&mut self, memory: &mut [u8], from: usize, to: usize, length: usize) {
        let Registers { graphics, sequencer, .. } = &self.registers;
        let is_latched = self.is_planar()
            && self.frame_buffer.is_none()
            && graphics[MISCELLANEOUS] & CHAIN_2 == 0
            && graphics[MODE] & WRITE_MODE == 1
            && sequencer[MAP_MASK] & 15 == 15;
        let is_inside =
            self.window() == GRAPHICS_WINDOW && GRAPHICS_WINDOW.contains(&from) && GRAPHICS_WINDOW.contains(&to);
        // The last byte always goes the long way, which leaves it in the latches.
        let mut done = 0;
        if is_latched && is_inside && !(from..from + length).contains(&to) {
            let [from, to] = [from, to].map(|address| address - GRAPHICS_WINDOW.start);
            done = length.saturating_sub(1);
            memory.as_chunks_mut::<4>().0.copy_within(from..from + done, to);
        }
        for n in done..length {
            let byte = self.read(memory, from + n);
            self.write_through_logic(memory, to + n, &[byte]);
        }
    }

    #[inline(never)]
    fn write_through_logic(&mut self, memory: &mut [u8], address: usize, bytes: &[u8]) {
        let (window, graphics, latches) = (self.window(), &self.registers.graphics, self.latches);
        if !window.contains(&address) {
            return;
        }
        let (chained, sequential) = (self.is_chained(), self.registers.sequencer[MEMORY_MODE] & SEQUENTIAL != 0);
        let (enabled, set_reset) = (spread(self.registers.sequencer[MAP_MASK]), spread(graphics[SET_RESET]));
        let (forced, bit_mask) = (spread(graphics[ENABLE_SET_RESET]), repeat(graphics[BIT_MASK]));
        let memory = &mut memory.as_chunks_mut::<4>().0[self.bank_start(None)..][..BANK_SIZE];
        for (at, &byte) in (address - window.start..).zip(bytes) {
            let rotated = repeat(byte.rotate_right((graphics[ROTATE] & 7).into()));
            let (data, mask) = match graphics[MODE] & WRITE_MODE {
                0 => (rotated & !forced | set_reset & forced, bit_mask),
                1 => (0, 0),
                2 => (spread(byte), bit_mask),
                _ => (set_reset, bit_mask & rotated),
            };
            let data = match graphics[ROTATE] >> 3 & 3 {
                0 => data,
                1 => data & latches,
                2 => data | latches,
                _ => data ^ latches,
            };
            let (offset, planes) = match () {
                () if chained => (at / 4, enabled & 0xFF << (at % 4 * 8)),
                () if sequential => (at, enabled),
                () => (at & !1, enabled & 0x00FF_00FF << (at % 2 * 8)),
            };
            let old = &mut memory[offset % BANK_SIZE];
            *old = (u32::from_le_bytes(*old) & !planes | (data & mask | latches & !mask) & planes).to_le_bytes();
        }
    }
}
