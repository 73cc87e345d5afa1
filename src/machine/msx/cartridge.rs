//! What is in a cartridge slot: a ROM, the mapper that shows it through 8K windows, and perhaps RAM and an SCC.

use std::borrow::Cow;

use crate::chip::scc::Map;
use crate::state::{State, Stream, state_enum, sync_fields};

pub const WINDOW: usize = 0x2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mapper {
    /// No mapper: the ROM begins at this 16K page.
    Plain {
        page: u8,
    },
    Konami,
    KonamiScc,
    Ascii8,
    Ascii16,
    /// ASCII16 with twelve-bit bank numbers, the high bits of which come from the address written to.
    Ascii16X,
    Neo8,
    Neo16,
    RType,
    /// Konami's Sound Cartridge: an SCC+, and RAM in place of a ROM.
    SoundCartridge,
    /// A write anywhere in a window switches it.
    Generic8,
    Generic16,
    CrossBlaim,
    HarryFox,
    /// It listens to address 0, in whichever slot that is written.
    SuperLodeRunner,
    SuperSwangi,
    Korean80,
    /// It listens to [`KOREAN_PORT`].
    Korean90,
    Korean126,
    /// 32K, whose data lines a register exchanges.
    Dooly,
    /// A flash chip that the game asks for its maker, and cannot write to.
    Ink,
    /// Konami's mapper with two 4K pages of battery RAM.
    GameMaster2,
    /// Konami's mapper with a DAC.
    Majutsushi,
    /// 32K with a DAC.
    Synthesizer,
}

pub const KOREAN_PORT: u8 = 0x77;

state_enum!(Mapper {
    0 => Plain { page }, 1 => Konami, 2 => KonamiScc, 3 => Ascii8, 4 => Ascii16, 5 => Ascii16X, 6 => Neo8, 7 => Neo16,
    8 => RType, 9 => SoundCartridge, 10 => Generic8, 11 => Generic16, 12 => CrossBlaim, 13 => HarryFox,
    14 => SuperLodeRunner, 15 => SuperSwangi, 16 => Korean80, 17 => Korean90, 18 => Korean126,
    19 => Dooly, 20 => Ink, 21 => GameMaster2, 22 => Majutsushi, 23 => Synthesizer,
});

impl Default for Mapper {
    fn default() -> Self {
        Self::Plain { page: 1 }
    }
}

const NAMES: [(&str, Mapper); 25] = [
    ("rom0000", Mapper::Plain { page: 0 }),
    ("rom4000", Mapper::Plain { page: 1 }),
    ("rom8000", Mapper::Plain { page: 2 }),
    ("konami", Mapper::Konami),
    ("konami_scc", Mapper::KonamiScc),
    ("ascii8", Mapper::Ascii8),
    ("ascii16", Mapper::Ascii16),
    ("ascii16x", Mapper::Ascii16X),
    ("neo8", Mapper::Neo8),
    ("neo16", Mapper::Neo16),
    ("rtype", Mapper::RType),
    ("generic8", Mapper::Generic8),
    ("generic16", Mapper::Generic16),
    ("cross_blaim", Mapper::CrossBlaim),
    ("harry_fox", Mapper::HarryFox),
    ("super_lode_runner", Mapper::SuperLodeRunner),
    ("super_swangi", Mapper::SuperSwangi),
    ("korean80", Mapper::Korean80),
    ("korean90", Mapper::Korean90),
    ("korean126", Mapper::Korean126),
    ("dooly", Mapper::Dooly),
    ("ink", Mapper::Ink),
    ("game_master2", Mapper::GameMaster2),
    ("majutsushi", Mapper::Majutsushi),
    ("synthesizer", Mapper::Synthesizer),
];

impl Mapper {
    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|(known, _)| *known == name).map(|&(_, mapper)| mapper)
    }

    pub fn name(self) -> &'static str {
        NAMES.iter().find(|(_, known)| *known == self).map_or("rom4000", |(name, _)| name)
    }

    pub fn ram_size(self) -> usize {
        match self {
            Self::Ascii8 => 4 * WINDOW,
            Self::Ascii16 => WINDOW,
            Self::GameMaster2 => 2 * WINDOW,
            Self::SoundCartridge => 16 * WINDOW,
            _ => 0,
        }
    }

    pub fn has_battery(self) -> bool {
        matches!(self, Self::Ascii8 | Self::Ascii16 | Self::GameMaster2)
    }

    pub fn has_scc(self) -> bool {
        matches!(self, Self::KonamiScc | Self::SoundCartridge)
    }

    pub fn has_dac_at(self, address: u16) -> bool {
        match self {
            Self::Majutsushi => (0x5000..0x6000).contains(&address),
            Self::Synthesizer => address & 0xC010 == 0x4000,
            _ => false,
        }
    }

    /// All that the windows can show: the ROM, and after its last window what a protection answers in its place.
    pub fn image(self, rom: &[u8]) -> Cow<'_, [u8]> {
        let answers: Vec<u8> = match self {
            Self::Dooly => rom.iter().map(|byte| byte & 0xF8 | byte << 1 & 6 | byte >> 2 & 1).collect(),
            Self::Ink => FLASH_IDENTITY.repeat(WINDOW / FLASH_IDENTITY.len()),
            _ => return rom.into(),
        };
        let mut image = rom.to_vec();
        image.resize(rom.len().next_multiple_of(WINDOW), 0xFF);
        image.extend(answers);
        image.into()
    }
}

/// What a window shows, as an offset into the ROM or the RAM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Window {
    Nothing,
    Rom(usize),
    Ram { offset: usize, writable: bool },
}

/// Bits of the Sound Cartridge's mode register. Bits 0 to 2 each make one window writable.
const ALL_WRITABLE: u8 = 0x10;
const PLUS_MODE: u8 = 0x20;

/// The one value of Dooly's register, besides 0, that the game is known to use.
const EXCHANGED_LINES: u8 = 4;

/// The writes that make an Am29F040 show its maker, its type and that its sectors are not protected.
const FLASH_AUTOSELECT: [(u16, u8); 3] = [(0x555, 0xAA), (0x2AA, 0x55), (0x555, 0x90)];
const FLASH_IDENTITY: [u8; 4] = [0x01, 0xA4, 0x00, 0x00];
const FLASH_RESET: u8 = 0xF0;

/// Bits of Game Master 2's bank numbers.
const SHOWS_RAM: u16 = 0x10;
const SECOND_RAM_PAGE: u16 = 0x20;

pub struct Cartridge {
    pub mapper: Mapper,
    /// The ROM's size in windows.
    size: usize,
    /// Whether the ROM repeats through the slot because its header would otherwise be out of the BIOS's sight.
    mirrored: bool,
    /// Bank registers, by the window or 16K page that they serve.
    banks: [u16; 8],
    /// The one register that some mappers have besides: a mode, a DAC's level, or the steps of a command so far.
    mode: u8,
    /// ASCII cartridges with battery RAM select it with a bank number beyond the ROM, where those without show the
    /// ROM again. Nothing in an image says which it is, so RAM is taken to be fitted once something was saved in it.
    pub has_saved: bool,
    /// A bit for each 2K that was written to, by which detection tells the mapper that the game expects.
    pub written: u32,
}

impl Cartridge {
    pub fn new(mapper: Mapper, rom: &[u8]) -> Self {
        let banks = match mapper {
            Mapper::Konami | Mapper::KonamiScc | Mapper::SoundCartridge => [0, 0, 0, 1, 2, 3, 0, 0],
            Mapper::Generic8 | Mapper::Korean80 | Mapper::GameMaster2 | Mapper::Majutsushi => [0, 0, 0, 1, 2, 3, 0, 0],
            Mapper::Generic16 | Mapper::HarryFox | Mapper::Korean126 | Mapper::CrossBlaim => [0, 0, 1, 0, 0, 0, 0, 0],
            _ => [0; 8],
        };
        let mirrored = mapper == Mapper::Plain { page: 0 } && rom.len() <= 0x4000;
        // A DAC rests in the middle of its range.
        let mode = if matches!(mapper, Mapper::Majutsushi | Mapper::Synthesizer) { 0x80 } else { 0 };
        Self { mapper, size: rom.len().div_ceil(WINDOW), mirrored, banks, mode, has_saved: false, written: 0 }
    }

    /// Address lines that the ROM lacks are not decoded.
    fn rom(&self, bank: usize) -> Window {
        let bank = bank & (self.size.next_power_of_two() - 1);
        if bank < self.size { Window::Rom(bank * WINDOW) } else { Window::Nothing }
    }

    /// Where in the battery RAM a window would be, if its bank number is beyond the ROM.
    fn battery_offset(&self, window: usize) -> Option<usize> {
        let beyond = |bank: usize| bank >= self.size.next_power_of_two();
        match self.mapper {
            Mapper::Ascii8 => {
                Some(usize::from(self.banks[window])).filter(|&bank| beyond(bank)).map(|bank| bank % 4 * WINDOW)
            }
            Mapper::Ascii16 => beyond(2 * usize::from(self.banks[window / 2])).then_some(0),
            _ => None,
        }
    }

    /// What is at `window` times 8K.
    pub fn window(&self, window: usize) -> Window {
        let narrow = |window: usize| self.rom(self.banks[window].into());
        let broad = |bank: u16| self.rom(2 * usize::from(bank) + window % 2);
        let inside = (2..6).contains(&window);
        if let Some(offset) = self.battery_offset(window).filter(|_| inside && self.has_saved) {
            return Window::Ram { offset, writable: window >= 4 };
        }
        match self.mapper {
            Mapper::Plain { .. } if self.mirrored && window < 4 => self.rom(window),
            Mapper::Plain { page } => match window.checked_sub(2 * usize::from(page)) {
                Some(bank) if bank < self.size.next_multiple_of(2) => self.rom(bank),
                _ => Window::Nothing,
            },
            Mapper::Konami | Mapper::Majutsushi => narrow([2, 3, 2, 3, 4, 5, 4, 5][window]),
            Mapper::Dooly if inside && self.mode == EXCHANGED_LINES => match self.rom(window - 2) {
                Window::Rom(offset) => Window::Rom(self.size * WINDOW + offset),
                nothing => nothing,
            },
            Mapper::Dooly | Mapper::Synthesizer if inside => self.rom(window - 2),
            Mapper::Ink if usize::from(self.mode) >= FLASH_AUTOSELECT.len() => Window::Rom(self.size * WINDOW),
            Mapper::Ink if window < self.size => self.rom(window),
            Mapper::GameMaster2 if inside => match self.ram_page(window) {
                Some(offset) => Window::Ram { offset, writable: false },
                None => self.rom(usize::from(self.banks[window] & 0x0F)),
            },
            Mapper::KonamiScc => narrow([4, 5, 2, 3, 4, 5, 2, 3][window]),
            Mapper::Ascii8 | Mapper::Generic8 | Mapper::Korean80 if inside => narrow(window),
            Mapper::Ascii16
            | Mapper::Generic16
            | Mapper::HarryFox
            | Mapper::Korean126
            | Mapper::SuperSwangi
            | Mapper::CrossBlaim
                if inside =>
            {
                broad(self.banks[window / 2])
            }
            Mapper::CrossBlaim if self.banks[2] == 1 => broad(1),
            Mapper::SuperLodeRunner if window / 2 == 2 => broad(self.banks[2]),
            // The top bits choose one 16K bank shown twice, 32K, or 16K with its halves exchanged the second time.
            Mapper::Korean90 if inside => match (self.mode >> 6, usize::from(self.mode & 0x3F)) {
                (2, bank) => self.rom(2 * (bank & !1) + window - 2),
                (3, bank) if window >= 4 => self.rom(2 * bank + 1 - window % 2),
                (_, bank) => self.rom(2 * bank + window % 2),
            },
            Mapper::Ascii16X => broad(self.banks[2 - window / 2 % 2]),
            Mapper::Neo8 if window < 6 => narrow(window),
            Mapper::Neo16 if window < 6 => broad(self.banks[window / 2]),
            // The first page is wired to the last bank of the second, smaller chip.
            Mapper::RType if inside => broad(if window < 4 { 0x17 } else { self.banks[2] }),
            Mapper::SoundCartridge if inside => Window::Ram {
                offset: usize::from(self.banks[window] % 16) * WINDOW,
                writable: self.is_writable(window),
            },
            _ => Window::Nothing,
        }
    }

    /// The page of Game Master 2's RAM that a window shows. Each is kept twice over, as the window shows it.
    fn ram_page(&self, window: usize) -> Option<usize> {
        let bank = self.banks[window];
        (bank & SHOWS_RAM != 0).then_some(if bank & SECOND_RAM_PAGE != 0 { WINDOW } else { 0 })
    }

    /// Both places of the byte in Game Master 2's RAM that a write changes. It takes writes only from B000h.
    pub fn mirrored_ram_at(&self, address: u16) -> Option<[usize; 2]> {
        if self.mapper != Mapper::GameMaster2 || !(0xB000..0xC000).contains(&address) {
            return None;
        }
        let first = self.ram_page(5)? + usize::from(address - 0xB000);
        Some([first, first + WINDOW / 2])
    }

    /// Sets the DAC, and returns by how much its level rises.
    pub fn convert(&mut self, level: u8) -> i32 {
        i32::from(level) - i32::from(std::mem::replace(&mut self.mode, level))
    }

    fn command_flash(&mut self, address: u16, value: u8) {
        match FLASH_AUTOSELECT.get(usize::from(self.mode)) {
            Some(&step) if step == (address & 0x7FF, value) => self.mode += 1,
            None if value != FLASH_RESET => {}
            _ => self.mode = 0,
        }
    }

    fn is_writable(&self, window: usize) -> bool {
        let own_bit = [0x01, 0x02, 0x04 | PLUS_MODE, 0xFF][window - 2];
        self.mode & ALL_WRITABLE != 0 || (window < 5 && self.mode & own_bit == own_bit)
    }

    /// The 2K in which the SCC's registers repeat, if they are switched in.
    pub fn scc(&self) -> Option<(u16, Map)> {
        match self.mode & PLUS_MODE {
            _ if !self.mapper.has_scc() => None,
            0 => (self.banks[4] & 0x3F == 0x3F).then_some((0x9800, Map::Scc)),
            _ => (self.banks[5] & 0x80 != 0).then_some((0xB800, Map::Plus)),
        }
    }

    /// A write that was not meant for this slot: to address 0, or to [`KOREAN_PORT`].
    pub fn overhear(&mut self, value: u8) {
        match self.mapper {
            Mapper::SuperLodeRunner => self.banks[2] = value.into(),
            _ => self.mode = value,
        }
    }

    /// A write that no RAM took. Returns whether the windows may have changed.
    pub fn write(&mut self, address: u16, value: u8) -> bool {
        let before = (self.banks, self.mode, self.has_saved);
        self.written |= 1 << (address >> 11);
        let (window, bank) = (usize::from(address) / WINDOW, u16::from(value));
        let half = |old: u16| if address & 1 == 0 { old & 0x0F00 | bank } else { old & 0x00FF | bank << 8 & 0x0F00 };
        let eighth = usize::from(address >> 11 & 7);
        match (self.mapper, address) {
            (Mapper::Konami | Mapper::Majutsushi, 0x6000..0xC000) => self.banks[window] = bank,
            (Mapper::GameMaster2, 0x6000..0xC000) if address & 0x1000 == 0 => self.banks[window] = bank,
            (Mapper::Dooly, 0x4000..0xC000) => self.mode = value & 7,
            (Mapper::Ink, _) => self.command_flash(address, value),
            (Mapper::SoundCartridge, 0xBFFE | 0xBFFF) => self.mode = value,
            (Mapper::KonamiScc | Mapper::SoundCartridge, 0x4000..0xC000) if eighth % 4 == 2 => {
                self.banks[window] = bank
            }
            (Mapper::Ascii8, 0x6000..0x8000) => self.banks[eighth - 2] = bank,
            (Mapper::Ascii16, 0x6000..0x6800 | 0x7000..0x7800) => self.banks[eighth / 2 - 1] = bank,
            (Mapper::Ascii8 | Mapper::Ascii16, 0x8000..0xC000) => {
                self.has_saved |= self.battery_offset(window).is_some()
            }
            (Mapper::Ascii16X, _) if eighth >= 4 => self.banks[eighth / 2 - 1] = address & 0x0F00 | bank,
            (Mapper::Neo8, _) if eighth >= 2 => self.banks[eighth - 2] = half(self.banks[eighth - 2]),
            (Mapper::Neo16, _) if matches!(eighth, 2 | 4 | 6) => {
                self.banks[eighth / 2 - 1] = half(self.banks[eighth / 2 - 1])
            }
            (Mapper::Generic8, 0x4000..0xC000) => self.banks[window] = bank,
            (Mapper::Generic16, 0x4000..0xC000) => self.banks[window / 2] = bank,
            (Mapper::CrossBlaim, _) => self.banks[2] = (bank & 3).max(1),
            (Mapper::HarryFox, 0x6000..0x7000) => self.banks[1] = 2 * (bank & 1),
            (Mapper::HarryFox, 0x7000..0x8000) => self.banks[2] = 2 * (bank & 1) + 1,
            (Mapper::SuperSwangi, 0x8000) => self.banks[2] = bank >> 1,
            (Mapper::Korean80, 0x4000..0x4004) => self.banks[2 + usize::from(address & 3)] = bank,
            (Mapper::Korean126, 0x4000 | 0x4001) => self.banks[1 + usize::from(address & 1)] = bank,
            (Mapper::RType, 0x4000..0x8000) => self.banks[2] = bank & if bank & 0x10 != 0 { 0x17 } else { 0x1F },
            _ => {}
        }
        before != (self.banks, self.mode, self.has_saved)
    }
}

impl State for Cartridge {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"CART", 1, |s| sync_fields!(self, s; banks, mode, has_saved; skip: mapper, size, mirrored, written));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The 8K banks at 4000h to BFFFh after a write. One to address 0 is overheard.
    fn banks_after(name: &str, address: u16, value: u8) -> [Option<usize>; 4] {
        let mut cartridge = Cartridge::new(Mapper::named(name).unwrap(), &[0; 16 * WINDOW]);
        if address == 0 {
            cartridge.overhear(value);
        } else {
            cartridge.write(address, value);
        }
        [2, 3, 4, 5].map(|window| if let Window::Rom(at) = cartridge.window(window) { Some(at / WINDOW) } else { None })
    }

    #[test]
    fn the_rarer_mappers_switch_at_their_own_addresses() {
        for (name, address, value, expected) in [
            ("generic8", 0xA123, 9, [0, 1, 2, 9]),
            ("generic16", 0x5123, 3, [6, 7, 2, 3]),
            ("cross_blaim", 0x4045, 3, [0, 1, 6, 7]),
            ("harry_fox", 0x6FFF, 1, [4, 5, 2, 3]),
            ("super_swangi", 0x8000, 6, [0, 1, 6, 7]),
            ("korean80", 0x4002, 9, [0, 1, 9, 3]),
            ("korean126", 0x4001, 4, [0, 1, 8, 9]),
            ("korean90", 0, 0x83, [4, 5, 6, 7]),
            ("korean90", 0, 0xC3, [6, 7, 7, 6]),
        ] {
            assert_eq!(banks_after(name, address, value), expected.map(Some), "{name}");
        }
        assert_eq!(banks_after("super_lode_runner", 0, 5), [None, None, Some(10), Some(11)]);
    }
}
