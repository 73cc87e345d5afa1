//! Plays MSX-MUSIC's parts from the interrupt: each is a queue of register writes and waits.

use arrayvec::ArrayVec;

use crate::machine::msx::firmware::guest::Guest;
use crate::state::{state_enum, state_struct};

/// Nine for the FM chip, or six and its drums, and then the PSG's three.
pub const PARTS: usize = 12;
/// Waits are counted in fractions of an interrupt, so that parts with different note lengths keep together.
pub const SUBTICKS: u32 = 64;
const OPLL_ADDRESS: u16 = 0x7C;
const OPLL_DATA: u16 = 0x7D;

#[derive(Clone, Copy, Default)]
pub enum Step {
    Fm(u8, u8),
    /// A register, the bits of it that change, and their value.
    FmBits(u8, u8, u8),
    Psg(u8, u8),
    Wait(u16),
    /// Ends the part's share of one PLAY.
    #[default]
    End,
}

state_enum!(Step {
    0 => Fm(register, value), 1 => Psg(register, value), 2 => Wait(subticks), 3 => End,
    4 => FmBits(register, mask, bits),
});

impl Step {
    pub fn write(self, g: &mut Guest) {
        match self {
            Self::Fm(register, value) => {
                [(OPLL_ADDRESS, register), (OPLL_DATA, value)].into_iter().for_each(|(port, byte)| g.output(port, byte))
            }
            Self::FmBits(register, mask, bits) => {
                Self::Fm(register, g.bus.opll_register(register) & !mask | bits).write(g)
            }
            Self::Psg(register, value) => g.write_psg(register, value),
            Self::Wait(_) | Self::End => {}
        }
    }
}

#[derive(Default)]
pub struct Part {
    pub steps: ArrayVec<Step, 192>,
    pub is_playing: bool,
    /// The subticks until the next step.
    remaining: i32,
}

state_struct!(Part { steps, is_playing, remaining });

#[derive(Default)]
pub struct Sequencer {
    pub parts: [Part; PARTS],
    /// PLAY statements that are queued and have not begun.
    pub waiting: u8,
}

state_struct!(Sequencer { parts, waiting });

impl Sequencer {
    pub fn is_playing(&self) -> bool {
        self.waiting > 0 || self.parts.iter().any(|part| part.is_playing)
    }

    pub fn tick(&mut self, g: &mut Guest) {
        if self.waiting > 0 && self.parts.iter().all(|part| !part.is_playing) {
            self.waiting -= 1;
            for part in self.parts.iter_mut() {
                (part.is_playing, part.remaining) = (true, 0);
            }
        }
        for part in &mut self.parts {
            while part.is_playing
                && part.remaining <= 0
                && let Some(step) = part.steps.pop_at(0)
            {
                match step {
                    Step::Wait(subticks) => part.remaining += i32::from(subticks),
                    Step::End => part.is_playing = false,
                    _ => step.write(g),
                }
                g.take(super::pace::FM_STEP);
            }
            part.remaining = part.remaining.max(0) - SUBTICKS as i32;
        }
    }
}
