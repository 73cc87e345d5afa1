//! The speed that a program wants, as far as its own doings show it. Nothing here depends on the host.
//!
//! A program that asks for the CGA's graphics without asking what card there is was written for the first PC, and
//! counts on its slowness. One that has 256 colours, a timer of its own and more than 640K or a Sound Blaster keeps
//! time by that timer, and only gains from a 486. One that dies of a division as it starts has timed a loop and found
//! it too quick.

use super::bios::CONVENTIONAL_KIB;
use super::config::{Config, LATE_SPEED, USUAL_SPEED};
use super::firmware::guest::Guest;
use crate::state::{state_enum, state_struct};

const EARLY_SPEED: u32 = 300;
/// A program is tried at a quarter of the speed, and at a quarter of that.
const MOST_RETRIES: u8 = 2;
/// In microseconds: how long after its start a program may be timing a loop, and how soon it ends if that fails.
const TIMING: std::ops::Range<u64> = 50_000..20_000_000;
const DYING: u64 = 1_000_000;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Era {
    #[default]
    Unknown,
    Early,
    /// It knows of the EGA, so it is not early.
    Middle,
    Late,
    /// It has measured the speed, which therefore stays.
    Measured,
}
state_enum!(Era { 0 => Unknown, 1 => Early, 2 => Middle, 3 => Late, 4 => Measured });

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Pace {
    era: Era,
    retries: u8,
    /// When the program began, and when a division of its last faulted.
    started: u64,
    misdivided: Option<u64>,
}
state_struct!(Pace { era, retries, started, misdivided });

impl Pace {
    pub fn speed(&self, config: &Config) -> u32 {
        match self.era {
            _ if !config.adapts => config.speed,
            _ if self.retries > 0 => (config.speed >> (2 * self.retries.min(MOST_RETRIES))).max(EARLY_SPEED),
            Era::Early if config.speed == USUAL_SPEED => EARLY_SPEED,
            Era::Late if config.speed >= USUAL_SPEED => config.speed.max(LATE_SPEED),
            _ => config.speed,
        }
    }

    pub fn begin_program(&mut self, now: u64) {
        *self = Self { started: now, retries: self.retries, ..Self::default() };
    }

    pub fn note_misdivision(&mut self, now: u64) {
        self.misdivided = Some(now);
    }

    /// The program has failed. Returns whether to start it again, which will be at a lower speed.
    pub fn wants_retry(&mut self, now: u64, config: &Config) -> bool {
        let was_timing =
            |time: u64| TIMING.contains(&time.wrapping_sub(self.started)) && now.wrapping_sub(time) < DYING;
        let can_slow = config.adapts && self.retries < MOST_RETRIES && self.speed(config) > 4 * EARLY_SPEED;
        let wants_retry = can_slow && self.misdivided.is_some_and(was_timing);
        self.retries += u8::from(wants_retry);
        wants_retry
    }

    pub fn end_program(&mut self) {
        *self = Self::default();
    }

    pub fn knows_later_cards(&self) -> bool {
        matches!(self.era, Era::Middle | Era::Late)
    }

    /// The program has used or asked for something that came with the EGA or later.
    pub fn note_later_card(&mut self) {
        if matches!(self.era, Era::Unknown | Era::Early) {
            self.era = Era::Middle;
        }
    }
}

fn holds(g: &Guest, text: &[u8]) -> bool {
    let memory = &g.memory.bytes()[..usize::from(CONVENTIONAL_KIB) << 10];
    memory.windows(text.len()).any(|window| window[0] == text[0] && window.eq_ignore_ascii_case(text))
}

/// Turbo Pascal times its delay loop as a program starts.
fn has_timed_its_delays(g: &Guest) -> bool {
    holds(g, b"Runtime error ") || holds(g, b"BORLAND Inc")
}

pub fn note_cga_graphics(g: &mut Guest) {
    if g.bus.pace.era == Era::Unknown {
        // Borland's compilers came when the AT had.
        let is_later = has_timed_its_delays(g) || holds(g, b"Borland");
        g.bus.pace.era = if is_later { Era::Measured } else { Era::Early };
    }
}

/// Call it once a frame.
pub fn watch(g: &mut Guest, uses_more_memory: impl FnOnce() -> bool) {
    let is_open = matches!(g.bus.pace.era, Era::Unknown | Era::Middle) && g.bus.config.speed < LATE_SPEED;
    if is_open
        && g.bus.vga.has_256_colours()
        && g.bus.has_quick_timer(g.now())
        && (g.bus.sound.dsp.has_been_used() || uses_more_memory())
    {
        g.bus.pace.era = if has_timed_its_delays(g) { Era::Measured } else { Era::Late };
    }
}
