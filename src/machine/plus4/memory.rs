//! RAM, its expansion and the eight ROM sockets in one arena, and which of them each 4K of the address space shows.
//!
//! The gaps in the built-in ROMs are traps, which are all alike, but games read the ROMs for random numbers and noise.
//! So data comes from a second copy of those two, whose gaps are full of noise, and only opcodes from the sockets.

use std::ops::Range;
use std::sync::Arc;

use crate::chip::ted;
use crate::cpu::mos6502::JAM;
use crate::media::cbm::cartridge::{Cartridge, ROM_SIZE};
use crate::state::{State, Stream, state_struct, sync_fields};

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
const ARENA_SIZE: usize = 0x80000;
/// Where the expansion's three further banks lie.
const EXTRA_RAM: usize = 0x40000;
const PAGE_SIZE: usize = 0x1000;
const PAGES: usize = 16;
/// What an address reads as when nothing drives the bus.
const FLOATING: u8 = 0xFF;

/// For each page, what to add to an address to get its place in the arena.
type Map = [usize; PAGES];

/// The Hannes expansion to 256K.
struct Expansion {
    register: u8,
    /// One of its banks has been chosen. Until then they are empty, and left out of states.
    used: bool,
}
state_struct!(Expansion, b"256K", 1, { register, used });

impl Expansion {
    const FRESH: Self = Self { register: 0xFF, used: false };
    const BANK: u8 = 0x03;
    const OWN_BANK: u8 = 3;
    const UNUSED_BITS: u8 = 0x3C;
    /// TED sees the CPU's bank, rather than the computer's own.
    const TED_FOLLOWS: u8 = 0x40;
    /// The first 16K stay the computer's own, rather than the first 4K.
    const KEEPS_16K: u8 = 0x80;

    /// Where the RAM at `address` lies in the arena.
    fn locate(&self, address: usize) -> usize {
        let bank = self.register & Self::BANK;
        let kept = if self.register & Self::KEEPS_16K != 0 { 0x4000 } else { 0x1000 };
        if bank == Self::OWN_BANK || address < kept {
            address
        } else {
            EXTRA_RAM + usize::from(bank) * RAM_SIZE + address
        }
    }
}

pub struct Memory {
    arena: Box<[u8; ARENA_SIZE]>,
    ram_mask: u16,
    /// The last write to $FDD0-$FDDF: the low ROM's bank, and above it the high ROM's.
    banks: u8,
    expansion: Option<Expansion>,
    /// As the CPU sees it now, and with ROM off and on.
    map: Map,
    maps: [Map; 2],
    /// The same for opcodes, and for TED.
    code_map: Map,
    code_maps: [Map; 2],
    ted_maps: [Map; 2],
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
        let (cartridge, cartridge_file, map) = (Cartridge::default(), Arc::default(), [0; PAGES]);
        let mut memory = Self {
            arena,
            ram_mask,
            banks: 0,
            map,
            maps: [map; 2],
            code_map: map,
            code_maps: [map; 2],
            ted_maps: [map; 2],
            expansion: None,
            cartridge,
            cartridge_file,
            cartridge_bank: 0,
            built_in: built_in.then(Box::default),
        };
        memory.select_banks(0, true);
        memory
    }

    pub fn expand(&mut self) {
        self.expansion = Some(Expansion::FRESH);
    }

    pub fn ram_banks(&self) -> u8 {
        self.expansion.as_ref().map_or(FLOATING, |expansion| expansion.register | Expansion::UNUSED_BITS)
    }

    pub fn select_ram_banks(&mut self, register: u8, rom: bool) {
        if let Some(expansion) = &mut self.expansion {
            expansion.register = register;
            expansion.used |= register & Expansion::BANK != Expansion::OWN_BANK;
        }
        self.select_banks(self.banks, rom);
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
        let own: Map = std::array::from_fn(|page| (page * PAGE_SIZE) & usize::from(self.ram_mask));
        let ram = self.expansion.as_ref().map_or(own, |expansion| own.map(|address| expansion.locate(address)));
        let sockets = [2 * (banks & 3), 2 * (banks >> 2 & 3) + 1].map(usize::from);
        let copies = sockets.map(|socket| if socket <= KERNAL { DATA_COPY + socket } else { socket });
        self.code_maps = maps(ram, sockets);
        self.maps = maps(ram, copies);
        self.ted_maps = if self.ram_banks() & Expansion::TED_FOLLOWS != 0 { self.maps } else { maps(own, copies) };
        self.show_rom(rom);
    }

    pub fn show_rom(&mut self, rom: bool) {
        (self.map, self.code_map) = (self.maps[usize::from(rom)], self.code_maps[usize::from(rom)]);
    }

    #[inline(always)]
    pub fn fetch_opcode(&self, address: u16) -> u8 {
        self.arena[self.code_map[usize::from(address >> 12)].wrapping_add(address.into()) % ARENA_SIZE]
    }

    #[inline(always)]
    pub fn read(&self, address: u16) -> u8 {
        self.arena[self.map[usize::from(address >> 12)].wrapping_add(address.into()) % ARENA_SIZE]
    }

    /// RAM, whatever lies over it.
    #[inline(always)]
    pub fn peek(&self, address: u16) -> u8 {
        self.arena[self.ram_offset(address)]
    }

    #[inline(always)]
    pub fn poke(&mut self, address: u16, value: u8) {
        self.arena[self.ram_offset(address)] = value;
    }

    #[inline(always)]
    fn ram_offset(&self, address: u16) -> usize {
        self.maps[0][usize::from(address >> 12)].wrapping_add(address.into()) % ARENA_SIZE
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

/// With ROM off and on, from where each page of RAM lies, and the low and the high ROM's sockets.
fn maps(ram: Map, sockets: [usize; 2]) -> [Map; 2] {
    let mut with_rom = ram;
    for (page, offset) in with_rom[PAGES / 2..].iter_mut().enumerate() {
        *offset = socket_offset(sockets[page * PAGE_SIZE / ROM_SIZE]) + page * PAGE_SIZE % ROM_SIZE;
    }
    [ram, with_rom].map(|offsets| std::array::from_fn(|page| offsets[page].wrapping_sub(page * PAGE_SIZE)))
}

impl ted::Memory for Memory {
    #[inline(always)]
    fn block(&self, address: u16, rom: bool) -> &[u8; 0x2000] {
        let offset = self.ted_maps[usize::from(rom)][usize::from(address >> 12)].wrapping_add(address.into());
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
        sync_fields!(self, s; banks, cartridge_bank; skip: arena, ram_mask, expansion, map, maps, code_map, code_maps,
            ted_maps, cartridge, cartridge_file, built_in);
        self.ram().sync(s);
        if let Some(expansion) = &mut self.expansion {
            let was_used = expansion.used;
            if s.version() >= 2 {
                expansion.sync(s);
            } else {
                *expansion = Expansion::FRESH;
            }
            let extra = &mut self.arena[EXTRA_RAM..][..usize::from(Expansion::OWN_BANK) * RAM_SIZE];
            if expansion.used || s.measuring() {
                extra.sync(s);
            } else if was_used {
                extra.fill(0);
            }
        }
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
