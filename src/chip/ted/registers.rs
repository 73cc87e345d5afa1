//! $FF00 to $FF1F, and the ROM switch.

use bitflags::bitflags;

use super::column::LINE_START;
use super::pixels::Mode;
use super::{Memory, NEVER, Standard, Ted};

pub const REGISTER_COUNT: usize = 0x20;

const LAST_TIMER: usize = 0x05;
pub const CONTROL_1: usize = 0x06;
pub const CONTROL_2: usize = 0x07;
pub const KEY_LATCH: usize = 0x08;
const IRQ_FLAGS: usize = 0x09;
const IRQ_MASK: usize = 0x0A;
const RASTER_COMPARE: usize = 0x0B;
const CURSOR_HIGH: usize = 0x0C;
const CURSOR_LOW: usize = 0x0D;
const VOICE_1: usize = 0x0E;
const VOICE_2: usize = 0x0F;
const VOICE_2_HIGH: usize = 0x10;
const SOUND_CONTROL: usize = 0x11;
/// Also has voice 1's high bits.
const BITMAP_BASE: usize = 0x12;
const FONT_BASE: usize = 0x13;
const MATRIX_BASE: usize = 0x14;
pub const BACKGROUND: usize = 0x15;
pub(super) const BORDER: usize = 0x19;
const POSITION_HIGH: usize = 0x1A;
const POSITION_LOW: usize = 0x1B;
const RASTER_HIGH: usize = 0x1C;
const RASTER_LOW: usize = 0x1D;
const COLUMN: usize = 0x1E;
const FLASH_AND_ROW: usize = 0x1F;

const DOTS_IN_ROM: u8 = 0x04;
const SINGLE_CLOCK: u8 = 0x02;
const RASTER_FLAG: u8 = 0x02;
const TIMER_FLAGS: u8 = 0x58;
const IRQ_LINE: u8 = 0x80;

/// The bits that read as 1 whatever was written.
#[rustfmt::skip]
const UNUSED_BITS: [u8; REGISTER_COUNT] = [
    0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x25, 0xA0, 0x00, 0xFC, 0x00, 0x00, 0x00,
    0x7C, 0x00, 0xC0, 0x00, 0x00, 0x80, 0x80, 0x80, 0x80, 0x80, 0xFC, 0x00, 0xFE, 0x00, 0x00, 0x80,
];

bitflags! {
    #[derive(Clone, Copy)]
    pub struct Control1: u8 {
        const ROWS_25 = 1 << 3;
        const DISPLAY = 1 << 4;
        const BITMAP = 1 << 5;
        const EXTENDED = 1 << 6;
    }

    #[derive(Clone, Copy)]
    pub struct Control2: u8 {
        const COLUMNS_40 = 1 << 3;
        const MULTICOLOUR = 1 << 4;
        const FREEZE = 1 << 5;
        const NTSC = 1 << 6;
        const ALL_GLYPHS = 1 << 7;
    }
}

impl Ted {
    pub fn read(&mut self, register: usize, cycle: u64, memory: &impl Memory) -> u8 {
        let register = register % REGISTER_COUNT;
        // Raster loops poll without ever disturbing a line, since the line number changes only at a horizon.
        if matches!(register, 0..=LAST_TIMER | POSITION_HIGH | POSITION_LOW | COLUMN | FLASH_AND_ROW) {
            self.advance(cycle, false, memory);
        } else {
            self.pass_horizons(cycle, memory);
        }
        let (c, late) = (&self.counters, self.is_second_half(cycle));
        let stored = self.registers[register];
        UNUSED_BITS[register]
            | match register {
                ..=LAST_TIMER => self.timers.read(register, self.clock, late),
                IRQ_FLAGS => stored | if self.irq_since == NEVER { 0 } else { IRQ_LINE },
                VOICE_2_HIGH => stored & 3,
                FONT_BASE => stored & !1 | u8::from(self.rom),
                POSITION_HIGH => (c.dots_reload >> 8) as u8,
                POSITION_LOW => c.dots_reload as u8,
                RASTER_HIGH => (c.raster >> 8) as u8,
                RASTER_LOW => c.raster as u8,
                COLUMN => c.column << 2 | u8::from(late) << 1,
                FLASH_AND_ROW => c.flash << 3 | c.row,
                _ => stored,
            }
    }

    /// For the key latch, `value` is what is on the key lines. [`Self::before_write`] comes first.
    pub fn write(&mut self, register: usize, value: u8, cycle: u64, memory: &impl Memory) {
        let register = register % REGISTER_COUNT;
        let changed = self.registers[register] ^ value;
        match register {
            KEY_LATCH => self.registers[KEY_LATCH] = value,
            IRQ_FLAGS if value & self.registers[IRQ_FLAGS] & TIMER_FLAGS == 0 => {
                self.registers[IRQ_FLAGS] &= !value;
                self.drive_irq(cycle + 1);
            }
            IRQ_MASK | RASTER_COMPARE => {
                self.registers[register] = value;
                self.compare_raster_at(cycle + 1);
                self.deadline = 0;
            }
            CONTROL_1 | CONTROL_2 | CURSOR_HIGH..=BORDER if changed == 0 => {}
            BACKGROUND..=BORDER if self.can_put_off_colour(cycle) => self.put_off_colour(register, value, cycle),
            VOICE_1..=BITMAP_BASE if register != BITMAP_BASE || changed <= 3 => {
                let clock = self.clock_of(cycle, memory);
                self.registers[register] = value;
                self.update_sound(clock);
            }
            _ => {
                let late = self.reach_write(cycle, memory);
                self.write_now(register, value, late);
                self.compare_raster_at(cycle + 1);
                self.replan(cycle);
            }
        }
    }

    /// A write to $FF3E or $FF3F.
    pub fn select_rom(&mut self, rom: bool, cycle: u64, memory: &impl Memory) {
        let c = &self.counters;
        let seen = self.matrix_base() >= 0x8000 || c.in_window && !c.fetching || self.whole_line.is_none();
        if rom != self.rom && c.enabled && seen {
            self.reach_write(cycle, memory);
            self.replan(cycle);
        }
        self.rom = rom;
    }

    /// Fetches what is due before the memory map changes in `cycle`.
    pub fn before_bank_switch(&mut self, cycle: u64, memory: &impl Memory) {
        if self.counters.enabled {
            self.advance(cycle, true, memory);
        }
    }

    /// A write lands at the end of its cycle. Returns whether that is the end of a column too.
    pub(super) fn reach_write(&mut self, cycle: u64, memory: &impl Memory) -> bool {
        self.advance(cycle, true, memory);
        let late = self.is_second_half(cycle);
        if late {
            self.run_column(memory);
        }
        late
    }

    fn replan(&mut self, cycle: u64) {
        self.plan();
        self.horizon = self.horizon.max(cycle + 1);
        self.deadline = 0;
    }

    pub(super) fn is_second_half(&self, cycle: u64) -> bool {
        self.latched.single || cycle > self.cycle
    }

    pub(super) fn write_now(&mut self, register: usize, value: u8, late: bool) {
        if (BACKGROUND..=BORDER).contains(&register) && !late {
            self.early_colours = Some(self.colour_registers());
        }
        let old = std::mem::replace(&mut self.registers[register], value);
        let c = &mut self.counters;
        match register {
            ..=LAST_TIMER => self.timers.write(register, value, self.clock, late),
            CONTROL_1 => self.follow_line(),
            CONTROL_2 => self.sound.set_divider(self.clock, self.standard().divider()),
            IRQ_FLAGS => {
                self.registers[IRQ_FLAGS] = old & !value;
                self.timers.acknowledge(value, self.clock);
            }
            BITMAP_BASE => self.update_sound(self.clock),
            BACKGROUND..=BORDER => self.colours = self.resolve_colours(self.colour_registers()),
            POSITION_HIGH => c.dots_reload = c.dots_reload & 0xFF | u16::from(value & 3) << 8,
            POSITION_LOW => c.dots_reload = c.dots_reload & 0x300 | u16::from(value),
            RASTER_HIGH | RASTER_LOW => {
                c.raster = match register {
                    RASTER_HIGH => c.raster & 0xFF | u16::from(value & 1) << 8,
                    _ => c.raster & 0x100 | u16::from(value),
                };
                if late && c.entered == LINE_START {
                    c.line = c.raster;
                    self.follow_line();
                }
            }
            // The counter is stored inverted, and its bits within a column cannot be written.
            COLUMN => c.column = !value >> 2,
            FLASH_AND_ROW => (c.flash, c.row) = (c.flash & 0x10 | value >> 3 & 15, value & 7),
            _ => {}
        }
    }

    fn update_sound(&mut self, clock: u64) {
        let r = &self.registers;
        let pitch = |low: usize, high: usize| u16::from_le_bytes([r[low], r[high] & 3]);
        self.sound.set(clock, [pitch(VOICE_1, BITMAP_BASE), pitch(VOICE_2, VOICE_2_HIGH)], r[SOUND_CONTROL]);
    }

    pub(super) fn compare_raster(&mut self) {
        self.compare_raster_at(self.cycle);
    }

    /// The flag is set when line and compare value become equal, whichever of them changed.
    fn compare_raster_at(&mut self, cycle: u64) {
        let compare = u16::from_le_bytes([self.registers[RASTER_COMPARE], self.registers[IRQ_MASK] & 1]);
        let matched = self.counters.raster == compare;
        if matched && !self.raster_matched {
            self.registers[IRQ_FLAGS] |= RASTER_FLAG;
        }
        self.raster_matched = matched;
        self.drive_irq(cycle);
    }

    pub(super) fn raise(&mut self, flags: u8) {
        self.registers[IRQ_FLAGS] |= flags;
        self.drive_irq(self.cycle);
    }

    fn drive_irq(&mut self, cycle: u64) {
        let active = self.registers[IRQ_FLAGS] & self.registers[IRQ_MASK] != 0;
        self.irq_since = if active { self.irq_since.min(cycle) } else { NEVER };
    }

    pub(super) fn control_1(&self) -> Control1 {
        Control1::from_bits_retain(self.registers[CONTROL_1])
    }

    pub(super) fn control_2(&self) -> Control2 {
        Control2::from_bits_retain(self.registers[CONTROL_2])
    }

    /// The standard that TED is told to produce, which need not be its crystal's.
    pub(super) fn standard(&self) -> Standard {
        if self.control_2().contains(Control2::NTSC) { Standard::Ntsc } else { Standard::Pal }
    }

    pub(super) fn single_clock_forced(&self) -> bool {
        self.registers[FONT_BASE] & SINGLE_CLOCK != 0
    }

    pub(super) fn cursor(&self) -> u16 {
        u16::from_le_bytes([self.registers[CURSOR_LOW], self.registers[CURSOR_HIGH] & 3])
    }

    pub(super) fn colour_registers(&self) -> [u8; 5] {
        std::array::from_fn(|index| self.registers[BACKGROUND + index])
    }

    pub(super) fn matrix_base(&self) -> u16 {
        u16::from(self.registers[MATRIX_BASE] & 0xF8) << 8
    }

    pub(super) fn dots_in_rom(&self) -> bool {
        self.registers[BITMAP_BASE] & DOTS_IN_ROM != 0
    }

    /// The address and size of the bitmap or font.
    pub(super) fn dots_area(&self) -> (u16, u16) {
        let (mode, font) = (self.latched.mode, u16::from(self.registers[FONT_BASE]) << 8);
        if mode.contains(Mode::BITMAP) {
            (u16::from(self.registers[BITMAP_BASE] & 0x38) << 10, 0x2000)
        } else if mode.contains(Mode::EXTENDED) {
            (font & 0xF800, 0x200)
        } else if mode.contains(Mode::ALL_GLYPHS) {
            (font & 0xF800, 0x800)
        } else {
            (font & 0xFC00, 0x400)
        }
    }

    /// A register as it reads, as far as that needs no clock: for firmware that changes some of its bits.
    pub fn stored(&self, register: usize) -> u8 {
        self.registers[register % REGISTER_COUNT] | UNUSED_BITS[register % REGISTER_COUNT]
    }
}
