//! RAM and the eight ROM sockets in one arena, and which of them the upper half of the address space shows.
//!
//! The gaps in the built-in ROMs are traps, which are all alike, but games read the ROMs for random numbers and noise.
//! So data comes from a second copy of those two, whose gaps are full of noise, and only opcodes from the sockets.

use std::ops::Range;
use std::sync::Arc;

use crate::chip::ted;
use crate::cpu::mos6502::JAM;
use crate::media::cbm::cartridge::{Cartridge, ROM_SIZE};
use crate::state::{State, Stream, sync_fields};

/// Sockets: the low and the high ROM of each of the four banks.
pub const BASIC: usize = 0;
pub const KERNAL: usize = 1;
pub const FUNCTION_LOW: usize = 2;
pub const FUNCTION_HIGH: usize = 3;
const CARTRIDGE: usize = 4;

const RAM_SIZE: usize = 0x10000;
const EMPTY_SOCKET: usize = 8;
/// The copy of BASIC that data is read from. The KERNAL's follows it.
const DATA_COPY: usize = 9;
/// No code or glyph has so many of a trap's bytes in a row.
const SHORTEST_GAP: usize = 16;
/// A power of two, so that a mask does for a bounds check.
const ARENA_SIZE: usize = 0x40000;
/// What an address reads as when nothing drives the bus.
const FLOATING: u8 = 0xFF;

pub struct Memory {
    arena: Box<[u8; ARENA_SIZE]>,
    ram_mask: u16,
    /// The last write to $FDD0-$FDDF: the low ROM's bank, and above it the high ROM's.
    banks: u8,
    /// For each 16K of the address space, what to add to an address: as the CPU sees it now, and with ROM off and on.
    map: [usize; 4],
    maps: [[usize; 4]; 2],
    /// The same for opcodes.
    code_map: [usize; 4],
    code_maps: [[usize; 4]; 2],
    cartridge: Cartridge,
    cartridge_file: Arc<[u8]>,
    cartridge_bank: u8,
    /// BASIC and the KERNAL, if they are our own, and so part of the state.
    built_in: Option<Box<[u8]>>,
}

const fn socket_offset(socket: usize) -> usize {
    RAM_SIZE + socket * ROM_SIZE
}

const SYSTEM_ROMS: Range<usize> = socket_offset(BASIC)..socket_offset(FUNCTION_LOW);

impl Memory {
    pub fn new(ram_mask: u16, built_in: bool) -> Self {
        let mut arena: Box<[u8; ARENA_SIZE]> = vec![0; ARENA_SIZE].try_into().expect("the sizes are equal");
        arena[RAM_SIZE..socket_offset(EMPTY_SOCKET + 1)].fill(FLOATING);
        let (cartridge, cartridge_file, map) = (Cartridge::default(), Arc::default(), [0; 4]);
        let mut memory = Self {
            arena,
            ram_mask,
            banks: 0,
            map,
            maps: [map; 2],
            code_map: map,
            code_maps: [map; 2],
            cartridge,
            cartridge_file,
            cartridge_bank: 0,
            built_in: built_in.then(Box::default),
        };
        memory.select_banks(0, true);
        memory
    }

    /// A smaller ROM repeats.
    pub fn fit(&mut self, socket: usize, rom: &[u8]) {
        for piece in self.socket(socket).chunks_mut(rom.len().next_power_of_two()) {
            let length = piece.len().min(rom.len());
            piece[..length].copy_from_slice(&rom[..length]);
        }
        if socket <= KERNAL {
            self.copy_system_roms();
        }
    }

    fn copy_system_roms(&mut self) {
        self.arena.copy_within(SYSTEM_ROMS, socket_offset(DATA_COPY));
        let Some(image) = &mut self.built_in else { return };
        *image = self.arena[SYSTEM_ROMS].into();
        let runs = self.arena[socket_offset(DATA_COPY)..][..image.len()].chunk_by_mut(|a, b| a == b);
        let mut noise = 1_u32;
        for byte in runs.filter(|run| run[0] == JAM && run.len() >= SHORTEST_GAP).flatten() {
            noise = noise.wrapping_mul(0x0808_8405).wrapping_add(1);
            *byte = (noise >> 24) as u8;
        }
    }

    /// Lets `change` work on BASIC and the KERNAL. It returns whether it did anything.
    pub fn change_system_roms(&mut self, change: impl FnOnce(&mut [u8]) -> bool) {
        if change(&mut self.arena[SYSTEM_ROMS]) {
            self.copy_system_roms();
        }
    }

    pub fn insert(&mut self, cartridge: Cartridge, file: Arc<[u8]>) {
        (self.cartridge, self.cartridge_file) = (cartridge, file);
        self.fit_cartridge();
    }

    fn fit_cartridge(&mut self) {
        let (cartridge, file) = (std::mem::take(&mut self.cartridge), self.cartridge_file.clone());
        let banks = cartridge.chips.iter().map(|chip| u32::from(chip.bank) + 1).max().unwrap_or(1).next_power_of_two();
        let first = u32::from(self.cartridge_bank) % banks;
        let sockets = if cartridge.bank_register.is_some() { 1 } else { 2 };
        for chip in &cartridge.chips {
            if let Some(place) = u32::from(chip.bank).checked_sub(first).filter(|&place| place < sockets) {
                self.fit(CARTRIDGE + 2 * place as usize + usize::from(chip.high), &file[chip.bytes.clone()]);
            }
        }
        self.cartridge = cartridge;
    }

    /// A write that nothing on the board answers.
    pub fn write_expansion(&mut self, address: u16, value: u8) {
        if self.cartridge.bank_register == Some(address) && value != self.cartridge_bank {
            self.cartridge_bank = value;
            self.fit_cartridge();
        }
    }

    pub fn read_expansion(&self, address: u16) -> Option<u8> {
        (self.cartridge.bank_register == Some(address)).then_some(self.cartridge_bank)
    }

    pub fn banks(&self) -> u8 {
        self.banks
    }

    pub fn select_banks(&mut self, banks: u8, rom: bool) {
        self.banks = banks;
        let ram = [0, 1, 2, 3].map(|quarter| (quarter * ROM_SIZE) & usize::from(self.ram_mask));
        let sockets = [2 * (banks & 3), 2 * (banks >> 2 & 3) + 1].map(usize::from);
        let maps = |[low, high]: [usize; 2]| {
            [ram, [ram[0], ram[1], socket_offset(low), socket_offset(high)]]
                .map(|offsets| std::array::from_fn(|quarter| offsets[quarter].wrapping_sub(quarter * ROM_SIZE)))
        };
        self.code_maps = maps(sockets);
        self.maps = maps(sockets.map(|socket| if socket <= KERNAL { DATA_COPY + socket } else { socket }));
        self.show_rom(rom);
    }

    pub fn show_rom(&mut self, rom: bool) {
        (self.map, self.code_map) = (self.maps[usize::from(rom)], self.code_maps[usize::from(rom)]);
    }

    #[inline(always)]
    pub fn fetch_opcode(&self, address: u16) -> u8 {
        self.arena[self.code_map[usize::from(address >> 14)].wrapping_add(address.into()) % ARENA_SIZE]
    }

    #[inline(always)]
    pub fn read(&self, address: u16) -> u8 {
        self.arena[self.map[usize::from(address >> 14)].wrapping_add(address.into()) % ARENA_SIZE]
    }

    /// RAM, whatever lies over it.
    #[inline(always)]
    pub fn peek(&self, address: u16) -> u8 {
        self.arena[usize::from(address & self.ram_mask)]
    }

    #[inline(always)]
    pub fn poke(&mut self, address: u16, value: u8) {
        self.arena[usize::from(address & self.ram_mask)] = value;
    }

    /// A byte of BASIC or the KERNAL, by an address from $8000 up.
    pub fn system_rom(&self, address: u16) -> u8 {
        self.arena[RAM_SIZE + usize::from(address & 0x7FFF)]
    }

    pub fn patch_system_rom(&mut self, address: u16, value: u8) {
        for socket in [BASIC, DATA_COPY] {
            self.arena[socket_offset(socket) + usize::from(address & 0x7FFF)] = value;
        }
    }

    pub fn ram(&mut self) -> &mut [u8] {
        &mut self.arena[..=self.ram_mask.into()]
    }

    fn socket(&mut self, socket: usize) -> &mut [u8] {
        &mut self.arena[socket_offset(socket)..][..ROM_SIZE]
    }
}

impl ted::Memory for Memory {
    #[inline(always)]
    fn block(&self, address: u16, rom: bool) -> &[u8; 0x2000] {
        let offset = self.maps[usize::from(rom)][usize::from(address >> 14)].wrapping_add(address.into());
        &self.arena.as_chunks().0[offset % ARENA_SIZE / 0x2000]
    }

    /// A ROM fetch from below $8000 selects no chip.
    #[inline(always)]
    fn dots_block(&self, address: u16, rom: bool) -> &[u8; 0x2000] {
        if rom && address < 0x8000 {
            &self.arena.as_chunks().0[socket_offset(EMPTY_SOCKET) / 0x2000]
        } else {
            self.block(address, rom)
        }
    }
}

impl State for Memory {
    fn sync(&mut self, s: &mut Stream) {
        let bank = self.cartridge_bank;
        sync_fields!(self, s; banks, cartridge_bank; skip: arena, ram_mask, map, maps, code_map, code_maps, cartridge, cartridge_file, built_in);
        self.ram().sync(s);
        if let Some(image) = &self.built_in {
            self.arena[SYSTEM_ROMS].sync(s);
            if s.loading() && self.arena[SYSTEM_ROMS] != **image {
                self.copy_system_roms();
            }
        }
        if bank != self.cartridge_bank {
            self.fit_cartridge();
        }
        self.select_banks(self.banks, self.map == self.maps[1]);
    }
}
