//! The MOS 7360/8360 TED: video, sound, timers, the key latch, and the CPU's clock.
//!
//! # Time
//!
//! A line is 57 *columns* of eight dots, each one cycle of the single clock. A column gives the CPU two cycles in the
//! border, one while TED fetches, and none during DMA. Rather than have each bus access look that up, the CPU just counts
//! its cycles, and TED works out afterwards where they fell: [`Ted::deadline`] is how far the CPU may count before it
//! could notice that TED has not moved.
//!
//! [`column`] is the whole chip, one column at a time. A line in which the CPU writes neither the memory being shown nor
//! a register, other than a colour's, is done in one go by [`line`]; the tests hold the two to the same result.

mod column;
mod line;
mod pixels;
mod registers;
mod sound;
mod stripes;
mod television;
#[cfg(test)]
mod tests;
mod timers;

use column::{Counters, Latched, Windows};
use pixels::{Cell, Colours};
use registers::*;
pub use registers::{KEY_LATCH, REGISTER_COUNT};
use sound::Sound;
pub use television::{Standard, Television};
use timers::Timers;

use crate::audio::{Sample, Synth};
use crate::state::{State, Stream, sync_fields};

const NEVER: u64 = u64::MAX;
const COLUMNS: u8 = 57;
const CELLS: usize = 40;
/// No machine runs this long, and no sum of times below it overflows.
const LONGEST_RUN: u64 = 1 << 56;

/// What TED fetches from.
pub trait Memory {
    /// The aligned 8K that holds `address`, with ROM selected or not.
    fn block(&self, address: u16, rom: bool) -> &[u8; 0x2000];

    /// The same for the font or bitmap, which have a ROM select of their own.
    fn dots_block(&self, address: u16, rom: bool) -> &[u8; 0x2000] {
        self.block(address, rom)
    }

    fn fetch(&self, address: u16, rom: bool) -> u8 {
        self.block(address, rom)[usize::from(address) & 0x1FFF]
    }
}

/// The addresses that equal `bits` under `mask`.
#[derive(Clone, Copy)]
struct Watch {
    mask: u16,
    bits: u16,
}

impl Watch {
    const NOTHING: Self = Self { mask: 0, bits: 1 };
}

pub struct Ted {
    /// The first CPU cycle in or after the current column.
    cycle: u64,
    /// Columns since power-on.
    clock: u64,
    registers: [u8; REGISTER_COUNT],
    rom: bool,
    irq_since: u64,
    raster_matched: bool,
    counters: Counters,
    windows: Windows,
    latched: Latched,
    /// The current row of the video matrix.
    attributes: [u8; CELLS],
    names: [u8; CELLS],
    /// From just fetched to being shifted out.
    pipeline: [Cell; 4],
    /// The colour registers in the first half of this column, if one was written half way.
    early_colours: Option<[u8; 5]>,
    /// A write has gone through in this column although the CPU was asked to stop.
    granted: bool,
    timers: Timers,
    sound: Sound,
    pub television: Television,

    // The rest follows from the above.
    /// Up to this cycle, TED does nothing that the CPU could see.
    horizon: u64,
    /// The earliest horizon since [`Self::settle`]: passing one may have raised IRQ or finished the picture.
    deadline: u64,
    /// The cycle in which a write would put off a DMA stall.
    stall_cycle: u64,
    watches: [Watch; 2],
    /// The CPU cycles of the line that is just beginning, if [`line`] can do it.
    whole_line: Option<u64>,
    /// As they are where TED stands, which is before any of the stripes.
    colours: Colours,
    stripes: stripes::Stripes,
    /// The address lines that reach the RAM.
    ram_mask: u16,
    /// The tests turn the shortcuts off, to have something to compare them with.
    shortcuts: bool,
}

impl Ted {
    pub fn new(standard: Standard, ram_mask: u16) -> Self {
        let mut registers = [0; REGISTER_COUNT];
        if standard == Standard::Ntsc {
            registers[CONTROL_2] = Control2::NTSC.bits();
        }
        let television = Television::new(standard);
        let mut ted = Self {
            cycle: 0,
            clock: 0,
            registers,
            rom: true,
            irq_since: NEVER,
            raster_matched: false,
            counters: Counters::at_line(standard.sync_line()),
            windows: Windows::empty(),
            latched: Latched::default(),
            attributes: [0; CELLS],
            names: [0; CELLS],
            pipeline: Default::default(),
            early_colours: None,
            granted: false,
            timers: Timers::default(),
            sound: Sound::new(standard),
            colours: Colours::default(),
            stripes: Default::default(),
            television,
            horizon: 0,
            deadline: 0,
            stall_cycle: NEVER,
            watches: [Watch::NOTHING; 2],
            whole_line: None,
            ram_mask,
            shortcuts: true,
        };
        ted.latched = ted.latch();
        ted.colours = ted.resolve_colours(ted.colour_registers());
        ted.plan();
        ted
    }

    /// Until this CPU cycle, nothing changes that the CPU can see without asking.
    #[inline(always)]
    pub fn deadline(&self) -> u64 {
        self.deadline
    }

    /// The first CPU cycle in which IRQ was low, or `u64::MAX` while it is high.
    pub fn irq_since(&self) -> u64 {
        self.irq_since
    }

    /// Whether ROM is selected above $8000.
    pub fn rom(&self) -> bool {
        self.rom
    }

    /// The next CPU cycle that TED has not accounted for.
    pub fn cycle(&self) -> u64 {
        self.cycle
    }

    /// Moves the deadline past `cycle`, in which the CPU starts an instruction.
    #[inline]
    pub fn settle(&mut self, cycle: u64, memory: &impl Memory) {
        self.pass_horizons(cycle, memory);
        self.deadline = self.horizon;
    }

    #[inline]
    fn pass_horizons(&mut self, cycle: u64, memory: &impl Memory) {
        while self.horizon <= cycle {
            self.advance(self.horizon, false, memory);
        }
    }

    /// Whether [`Self::before_write`] has to be called for this write.
    #[inline(always)]
    pub fn notices(&self, address: u16, cycle: u64) -> bool {
        let [matrix, dots] = self.watches;
        (cycle >= self.horizon)
            | (cycle == self.stall_cycle)
            | (address & matrix.mask == matrix.bits)
            | (address & dots.mask == dots.bits)
    }

    /// Does everything that comes before the CPU's write in `cycle` and would come out differently after it.
    pub fn before_write(&mut self, address: u16, cycle: u64, memory: &impl Memory) {
        while self.horizon <= cycle {
            self.advance(self.horizon, self.horizon == cycle, memory);
        }
        if self.notices(address, cycle) {
            self.advance(cycle, true, memory);
        }
    }

    /// Crystal periods from power-on to the column of the CPU's read, or of the write just announced, in `cycle`.
    pub fn time(&mut self, cycle: u64, memory: &impl Memory) -> u64 {
        self.advance(cycle, false, memory);
        self.sound.time_of(self.clock)
    }

    /// As [`Self::time`], but to the end of the cycle itself, which is when the CPU's port pins change and are read.
    pub fn pin_time(&mut self, cycle: u64, memory: &impl Memory) -> u64 {
        // Loaders look at the port all the time, which must not cost them the whole lines.
        self.pass_horizons(cycle, memory);
        let halves = if self.whole_line.is_some() {
            self.halves_into_line(cycle.saturating_sub(self.cycle))
        } else {
            self.advance(cycle, false, memory);
            1 + u64::from(self.is_second_half(cycle))
        };
        self.sound.time_of(self.clock + halves / 2).midpoint(self.sound.time_of(self.clock + halves.div_ceil(2)))
    }

    /// Crystal periods from power-on to where TED stands.
    pub fn now(&self) -> u64 {
        self.sound.time_of(self.clock)
    }

    /// What an address that nothing answers reads as: TED's fetch in the other half of a single clock, if there was one.
    pub fn floating_byte(&mut self, cycle: u64, memory: &impl Memory) -> Option<u8> {
        self.advance(cycle, false, memory);
        let fetching = self.windows.contains(Windows::DOTS);
        self.latched.single.then(|| if fetching { self.pipeline[0].dots } else { self.idle_byte(memory) })
    }

    /// The computer's sound output, which the expansion port also feeds. Its times are crystal periods.
    pub fn audio_input(&mut self) -> &mut Synth {
        &mut self.sound.synth
    }

    /// Appends the sound so far, and starts on the next picture.
    pub fn end_frame(&mut self, audio: &mut Vec<Sample>) {
        self.sound.end_frame(self.clock, audio);
        self.television.complete = false;
    }

    /// Runs up to the column in which the CPU has cycle number `target`. The cycles before it are taken for reads.
    fn advance(&mut self, target: u64, write: bool, memory: &impl Memory) {
        loop {
            if let Some(cycles) = self.whole_line.take().filter(|cycles| self.cycle + cycles <= target) {
                self.cycle += cycles;
                self.run_line(memory);
                self.plan();
                if self.cycle == target {
                    return;
                }
                continue;
            }
            if !self.stripes.is_empty() {
                self.make_put_off_writes(memory);
            }
            self.granted |= write && self.cycle == target && self.may_still_write();
            if self.cycle + self.slots() > target {
                return self.plan();
            }
            self.run_columns(target, memory);
            if self.counters.column == column::LINE_START {
                self.plan();
            }
        }
    }

    /// Works out the horizon, and what must be noticed before it.
    fn plan(&mut self) {
        self.whole_line = self.whole_line_cycles();
        self.stall_cycle = NEVER;
        let dma = self.is_dma_line();
        let row = match self.whole_line {
            Some(cycles) => {
                self.horizon = self.cycle + cycles;
                if dma {
                    self.stall_cycle = self.cycle + self.slots() * u64::from(column::DMA_START - column::LINE_START);
                }
                Some(self.next_row())
            }
            None => {
                self.horizon = self.cycle + self.sure_cycles();
                None
            }
        };
        self.deadline = self.deadline.min(self.horizon);
        let watch = |base: u16, mask: u16| Watch { mask: mask & self.ram_mask, bits: base & mask & self.ram_mask };
        let (base, size) = self.dots_area();
        self.watches = [
            if dma || row.is_none() { watch(self.matrix_base(), 0xF800) } else { Watch::NOTHING },
            match row {
                _ if !self.counters.enabled => Watch::NOTHING,
                Some(_) if !self.counters.fetching => watch(0xFFFF, 0xFFFF),
                Some(row) => watch(base | u16::from(row), !(size - 1) | 7),
                None => watch(base, !(size - 1)),
            },
        ];
    }
}

impl State for Ted {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"TED ", 1, |s| {
            sync_fields!(self, s;
                cycle, clock, registers, rom, irq_since, raster_matched, counters, windows, latched, attributes, names,
                pipeline, early_colours, granted, timers, sound, television;
                skip: horizon, deadline, stall_cycle, watches, whole_line, colours, stripes, ram_mask, shortcuts);
        });
        s.require(self.cycle < LONGEST_RUN && self.clock < LONGEST_RUN, "TED's time");
        s.require(self.counters.is_valid(), "TED's counters");
        s.require(self.timers.is_valid(self.clock) && self.sound.is_valid(self.clock), "TED's timers");
        if s.loading() {
            self.stripes.clear();
            self.colours = self.resolve_colours(self.colour_registers());
            self.plan();
        }
    }
}
