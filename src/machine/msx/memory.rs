//! Slots, and what is in them.
//!
//! | Slot | MSX1     | MSX2 and MSX2+                                            |
//! |------|----------|-----------------------------------------------------------|
//! | 0    | main ROM | main ROM                                                  |
//! | 1    | game     | game                                                      |
//! | 2    | add-on   | a second cartridge, or the original MSX-DOS 2             |
//! | 3    | 64K RAM  | expanded: mapped RAM, sub-ROM, disk ROM and the music ROM |
//!
//! The MSX1's add-on is the disk ROM or the music ROM, if the content wants one. A second cartridge takes its place,
//! and slot 3 is then expanded to hold it.
//!
//! All memory lies in one arena. Two tables say what to add to an address, by its high byte, to get its place there.
//! Where a device answers, the sum is beyond the arena, so the bounds check is also the only test on the fast path.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::cartridge::{Cartridge, Mapper, WINDOW, Window};
use super::config::{Config, Model};
use crate::state::{State, Stream, sync_fields};

const PAGE: usize = 0x4000;
/// A table entry that sends its accesses to [`super::bus::Bus`]'s devices.
const DEVICE: u32 = 0x8000_0000;
/// In an expanded slot, this address selects the subslots.
pub const SUBSLOT_REGISTER: u16 = 0xFFFF;
/// The disk controller's registers are the last bytes of its ROM's page.
const DISK_REGISTERS: usize = 0x7F;
const ENTRIES: usize = 0x00;
const HOOKS: usize = 0xFD;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Empty,
    Main,
    /// The first or the second.
    Cartridge(usize),
    Ram,
    Sub,
    Disk,
    Music,
    /// The original cartridge, whose ROM is four banks of a page.
    Dos2,
}

/// A ROM of the machine itself.
#[derive(Clone)]
pub struct Rom {
    pub bytes: Vec<u8>,
    /// A built-in ROM travels in states, since return addresses on the stack point into it.
    pub built_in: bool,
}

#[derive(Default)]
pub struct SystemRoms {
    pub main: Option<Rom>,
    pub sub: Option<Rom>,
    pub disk: Option<Rom>,
    pub music: Option<Rom>,
    pub dos_2: Option<Rom>,
}

/// A system ROM's place in the arena.
#[derive(Clone, Default)]
struct Placed {
    range: Range<usize>,
    built_in: bool,
}

/// A cartridge, and where its RAM and its ROM begin in the arena.
struct Plugged {
    cartridge: Cartridge,
    ram: usize,
    rom: usize,
}

pub struct Memory {
    reads: [u32; 256],
    writes: [u32; 256],
    /// RAM, the cartridges' RAM, the system ROMs and the cartridges' ROM.
    arena: Box<[u8]>,
    ram_size: usize,
    /// Main, sub, disk, music and MSX-DOS 2.
    roms: [Placed; 5],
    dos_2_bank: u8,
    /// The FM-PAC's RAM is in the music ROM's place.
    music_is_covered: bool,
    /// The first slot always has one, which may be empty of ROM.
    plugged: ArrayVec<Plugged, 2>,
    /// Where the cartridges' RAM ends in the arena.
    all_ram_size: usize,
    expanded: bool,
    has_mapper: bool,
    /// Two bits for each page: its slot, and its subslot in slot 3.
    primary: u8,
    secondary: u8,
    /// The memory mapper's 16K segment for each page.
    segments: [u8; 4],
}

impl Memory {
    pub fn new(config: &Config, system: SystemRoms, games: [&[u8]; 2]) -> Self {
        let ram_size = config.model.ram_size();
        let mut arena = vec![0xFF; ram_size];
        let mut plugged = ArrayVec::new();
        for (mapper, game) in [Some(config.mapper), config.second_mapper].into_iter().flatten().zip(games) {
            plugged.push(Plugged { cartridge: Cartridge::new(mapper, game), ram: arena.len(), rom: 0 });
            arena.resize(arena.len() + mapper.ram_size(), 0xFF);
        }
        let all_ram_size = arena.len();
        let roms = [system.main, system.sub, system.disk, system.music, system.dos_2].map(|rom| {
            let Some(rom) = rom else { return Placed::default() };
            let start = arena.len();
            arena.extend(&rom.bytes);
            arena.resize(arena.len().next_multiple_of(WINDOW), 0xFF);
            Placed { range: start..arena.len(), built_in: rom.built_in }
        });
        for (plugged, game) in plugged.iter_mut().zip(games) {
            plugged.rom = arena.len();
            arena.extend_from_slice(&plugged.cartridge.mapper.image(game));
            arena.resize(arena.len().next_multiple_of(WINDOW), 0xFF);
        }
        let mut memory = Self {
            reads: [DEVICE; 256],
            writes: [DEVICE; 256],
            arena: arena.into(),
            ram_size,
            roms,
            dos_2_bank: 0,
            music_is_covered: false,
            plugged,
            all_ram_size,
            expanded: config.is_expanded(),
            has_mapper: config.model != Model::Msx1,
            primary: 0,
            secondary: 0,
            segments: [3, 2, 1, 0],
        };
        memory.map_all();
        memory
    }

    /// `None` where a device answers, or nothing does.
    #[inline(always)]
    pub fn read(&self, address: u16) -> Option<u8> {
        self.arena.get(place(&self.reads, address)).copied()
    }

    /// Returns whether RAM took the byte.
    #[inline(always)]
    pub fn write(&mut self, address: u16, value: u8) -> bool {
        self.arena.get_mut(place(&self.writes, address)).map(|byte| *byte = value).is_some()
    }

    /// Reads what shares its 256 bytes with a device's registers.
    pub fn read_beside_device(&self, address: u16) -> u8 {
        let offset = usize::from(address) % WINDOW;
        self.window(usize::from(address) / WINDOW).map_or(0xFF, |(start, _)| self.arena[start + offset])
    }

    pub fn write_beside_device(&mut self, address: u16, value: u8) {
        if let Some((start, true)) = self.window(usize::from(address) / WINDOW) {
            self.arena[start + usize::from(address) % WINDOW] = value;
        }
    }

    pub fn slot_at(&self, address: u16) -> Slot {
        let shift = address >> 14 << 1;
        match (self.primary >> shift & 3, self.expanded) {
            (0, _) => Slot::Main,
            (1, _) => Slot::Cartridge(0),
            (2, _) if self.plugged.len() > 1 => Slot::Cartridge(1),
            (2, false) if self.has_disk_rom() => Slot::Disk,
            (2, false) => Slot::Music,
            (2, true) if !self.roms[4].range.is_empty() => Slot::Dos2,
            (2, true) => Slot::Empty,
            (_, false) => Slot::Ram,
            (_, true) => [Slot::Ram, Slot::Sub, Slot::Disk, Slot::Music][usize::from(self.secondary >> shift & 3)],
        }
    }

    /// The system ROM that is at `address`, and whether it is built in.
    pub fn rom_at(&self, address: u16) -> Option<(Slot, bool)> {
        let slot = self.slot_at(address);
        let (rom, start) = self.rom(slot)?;
        (usize::from(address).checked_sub(start)? < rom.range.len()).then_some((slot, rom.built_in))
    }

    #[inline(always)]
    pub fn has_built_in_bios_at(&self, address: u16) -> bool {
        let Placed { range, built_in } = &self.roms[0];
        place(&self.reads, address).wrapping_sub(range.start) < 2 * PAGE && *built_in
    }

    /// Whether the RAM at an address of page 0 holds what the built-in main ROM does there.
    pub fn has_copy_of_bios_at(&self, address: u16) -> bool {
        const COMPARED: u16 = 4;
        let Placed { range, built_in } = &self.roms[0];
        let is_alike = |at: u16| self.read(at) == Some(self.arena[range.start + usize::from(at)]);
        *built_in && usize::from(address) < PAGE && (address..address + COMPARED).all(is_alike)
    }

    /// The image in a slot, if that is one of our own.
    pub fn built_in_rom(&mut self, slot: Slot) -> Option<&mut [u8]> {
        let (Placed { range, built_in }, _) = self.rom(slot)?;
        let (range, built_in) = (range.clone(), *built_in);
        built_in.then(|| &mut self.arena[range])
    }

    /// A slot's system ROM, and the address at which it begins.
    fn rom(&self, slot: Slot) -> Option<(&Placed, usize)> {
        match slot {
            Slot::Main => Some((&self.roms[0], 0)),
            Slot::Sub => Some((&self.roms[1], 0)),
            Slot::Disk => Some((&self.roms[2], PAGE)),
            Slot::Music => Some((&self.roms[3], PAGE)),
            Slot::Empty | Slot::Cartridge(_) | Slot::Ram | Slot::Dos2 => None,
        }
    }

    pub fn primary(&self) -> u8 {
        self.primary
    }

    pub fn select_primary(&mut self, slots: u8) {
        let changed = std::mem::replace(&mut self.primary, slots) ^ slots;
        self.map_pages(changed);
    }

    /// The subslot register, if the slot in the top page has one.
    pub fn secondary(&self) -> Option<u8> {
        (self.expanded && self.primary >> 6 == 3).then_some(self.secondary)
    }

    pub fn select_secondary(&mut self, subslots: u8) {
        let changed = std::mem::replace(&mut self.secondary, subslots) ^ subslots;
        self.map_pages(changed);
    }

    /// Bits that the mapper does not have read as ones.
    pub fn segment(&self, page: usize) -> u8 {
        if self.has_mapper { self.segments[page] | !((self.ram_size / PAGE - 1) as u8) } else { 0xFF }
    }

    pub fn select_segment(&mut self, page: usize, segment: u8) {
        if self.has_mapper {
            self.segments[page] = segment;
            self.map_pages(1 << (2 * page));
        }
    }

    pub fn select_dos_2_bank(&mut self, bank: u8) {
        self.dos_2_bank = bank;
        self.map_pages(0x0C);
    }

    pub fn cover_music_rom(&mut self, covered: bool) {
        if std::mem::replace(&mut self.music_is_covered, covered) != covered {
            self.map_pages(0x0C);
        }
    }

    pub fn cartridge(&self, number: usize) -> &Cartridge {
        &self.plugged[number].cartridge
    }

    pub fn take_cartridge_writes(&mut self) -> u32 {
        self.plugged.first_mut().map_or(0, |plugged| std::mem::take(&mut plugged.cartridge.written))
    }

    /// For the first cartridge, if it has this mapper.
    pub fn overhear(&mut self, mapper: Mapper, value: u8) {
        if let Some(plugged) = self.plugged.first_mut().filter(|plugged| plugged.cartridge.mapper == mapper) {
            plugged.cartridge.overhear(value);
            self.map_pages(0xFF);
        }
    }

    /// See [`Cartridge::convert`].
    pub fn write_dac(&mut self, number: usize, level: u8) -> i32 {
        self.plugged[number].cartridge.convert(level)
    }

    pub fn write_cartridge(&mut self, number: usize, address: u16, value: u8) {
        let Plugged { cartridge, ram, .. } = &mut self.plugged[number];
        for offset in cartridge.mirrored_ram_at(address).into_iter().flatten() {
            self.arena[*ram + offset] = value;
        }
        let has_switched = cartridge.write(address, value);
        // The write that shows that there is battery RAM belongs in it.
        let is_data = !has_switched || cartridge.mapper.has_battery();
        if has_switched {
            let (own, other) =
                if number == 0 { (self.primary, self.primary >> 1) } else { (self.primary >> 1, self.primary) };
            self.map_pages(own & !other & 0b0101_0101);
        }
        if is_data {
            self.write_beside_device(address, value);
        }
    }

    pub fn has_disk_rom(&self) -> bool {
        !self.roms[2].range.is_empty()
    }

    /// Their IDs, as the BIOS takes them.
    pub fn ram_and_disk_slots(&self) -> (u8, u8) {
        if self.expanded { (0x83, 0x8B) } else { (3, 2) }
    }

    pub fn show_ram_in_page_0(&mut self) {
        self.restore_slots([self.primary | 0x03, self.secondary & !0x03]);
    }

    /// Returns what [`Self::restore_slots`] needs to undo it.
    pub fn show_ram_in_page_1(&mut self) -> [u8; 2] {
        let before = [self.primary, self.secondary];
        self.restore_slots([self.primary | 0x0C, self.secondary & !0x0C]);
        before
    }

    /// As [`Self::show_ram_in_page_1`], for every page.
    pub fn show_only_ram(&mut self) -> [u8; 2] {
        let before = [self.primary, self.secondary];
        self.restore_slots([0xFF, 0]);
        before
    }

    /// The main ROM below, and RAM above.
    pub fn show_basic(&mut self) {
        self.restore_slots([0xF0, 0]);
    }

    pub fn restore_slots(&mut self, [primary, secondary]: [u8; 2]) {
        let changed = (self.primary ^ primary) | (self.secondary ^ secondary);
        (self.primary, self.secondary) = (primary, secondary);
        self.map_pages(changed);
    }

    /// The first 64K are those that the mapper shows after a reset.
    pub fn ram(&mut self) -> &mut [u8] {
        &mut self.arena[..self.ram_size]
    }

    /// That of each cartridge which has it, in a row.
    pub fn battery_ram(&mut self) -> Option<&mut [u8]> {
        let mut batteries = self.plugged.iter().filter(|plugged| plugged.cartridge.mapper.has_battery());
        let first = batteries.next()?;
        let last = batteries.next().unwrap_or(first);
        Some(&mut self.arena[first.ram..last.ram + last.cartridge.mapper.ram_size()])
    }

    /// To be called once the frontend has filled the battery RAM from its file.
    pub fn notice_saved_game(&mut self) {
        for Plugged { cartridge, ram, .. } in &mut self.plugged {
            let ram = &self.arena[*ram..][..cartridge.mapper.ram_size()];
            cartridge.has_saved |= cartridge.mapper.has_battery() && ram.iter().any(|&byte| byte != 0xFF);
        }
        self.map_all();
    }

    /// Where in the arena an 8K window begins, and whether it is RAM.
    fn window(&self, window: usize) -> Option<(usize, bool)> {
        let address = window * WINDOW;
        match self.slot_at(address as u16) {
            Slot::Ram => {
                let segment = usize::from(self.segments[address / PAGE] ^ 3);
                Some(((segment * PAGE + address % PAGE) & (self.ram_size - 1), true))
            }
            Slot::Cartridge(number) => {
                let Plugged { cartridge, ram, rom } = &self.plugged[number];
                match cartridge.window(window) {
                    Window::Nothing => None,
                    Window::Rom(offset) => Some((rom + offset, false)),
                    Window::Ram { offset, writable } => Some((ram + offset, writable)),
                }
            }
            Slot::Music if self.music_is_covered => None,
            Slot::Dos2 => {
                let offset = usize::from(self.dos_2_bank & 3) * PAGE + address % PAGE;
                (address / PAGE == 1).then_some((self.roms[4].range.start + offset, false))
            }
            slot => {
                let (rom, start) = self.rom(slot)?;
                let offset = address.checked_sub(start).filter(|&offset| offset < rom.range.len())?;
                Some((rom.range.start + offset, false))
            }
        }
    }

    fn map_all(&mut self) {
        self.map_pages(0xFF);
    }

    /// Rebuilds the tables for each page that has one of its two bits set.
    fn map_pages(&mut self, pages: u8) {
        for window in (0..8).filter(|window| pages >> (window / 2 * 2) & 3 != 0) {
            let (read, write) = self.window(window).map_or((DEVICE, DEVICE), |(start, writable)| {
                let bias = start.wrapping_sub(window * WINDOW) as u32;
                (bias, if writable { bias } else { DEVICE })
            });
            self.reads[window * 32..][..32].fill(read);
            self.writes[window * 32..][..32].fill(write);
        }
        if self.slot_at(0x4000) == Slot::Disk {
            self.reads[DISK_REGISTERS] = DEVICE;
        }
        if let Slot::Cartridge(number) = self.slot_at(0x8000)
            && self.cartridge(number).mapper.has_scc()
        {
            self.writes[0xBF] = DEVICE;
            if let Some((start, _)) = self.cartridge(number).scc() {
                self.reads[usize::from(start >> 8)..][..8].fill(DEVICE);
            }
        }
        // The bus can stop the CPU only on its slow path. It does at some hooks, and at the original BIOS's entries.
        self.reads[HOOKS] = DEVICE;
        if self.rom_at(0) == Some((Slot::Main, false)) {
            self.reads[ENTRIES] = DEVICE;
        }
        if self.secondary().is_some() {
            (self.reads[0xFF], self.writes[0xFF]) = (DEVICE, DEVICE);
        }
    }
}

#[inline(always)]
fn place(table: &[u32; 256], address: u16) -> usize {
    table[usize::from(address >> 8)].wrapping_add(address.into()) as usize
}

impl State for Memory {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"SLOT", 2, |s| {
            for plugged in &mut self.plugged {
                plugged.cartridge.sync(s);
            }
            sync_fields!(self, s; primary, secondary, segments, dos_2_bank @ 2;
                skip: music_is_covered, reads, writes, arena, ram_size, roms, plugged, all_ram_size, expanded, has_mapper);
            self.arena[..self.all_ram_size].sync(s);
            for rom in self.roms.iter().filter(|rom| rom.built_in) {
                self.arena[rom.range.clone()].sync(s);
            }
        });
        if s.loading() {
            self.map_all();
        }
    }
}
