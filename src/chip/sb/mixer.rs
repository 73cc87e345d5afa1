//! The Sound Blaster 16's mixer, which also answers to the registers of the Pro's.

use crate::state::state_struct;

pub const MASTER: usize = 0x30;
pub const VOICE: usize = 0x32;
pub const MUSIC: usize = 0x34;
const CD: usize = 0x36;

const IRQ_SELECT: u8 = 0x80;
pub const DMA_SELECT: u8 = 0x81;
pub const INTERRUPT_STATUS: u8 = 0x82;
/// The lines that the card can drive. The AT has IRQ 2 of the bus on line 9.
const IRQS: [u8; 4] = [9, 5, 7, 10];

pub struct Mixer {
    pub index: u8,
    registers: [u8; 0x48],
    /// Register 80h: a bit for each of [`IRQS`].
    irq: u8,
}
state_struct!(Mixer { index, registers, irq });

impl Default for Mixer {
    fn default() -> Self {
        let mut registers = [0; 0x48];
        registers[MASTER..CD + 2].fill(0xF8);
        Self { index: 0, registers, irq: 1 << 2 }
    }
}

impl Mixer {
    pub fn irq(&self) -> u8 {
        IRQS[self.irq.trailing_zeros() as usize % IRQS.len()]
    }

    pub fn set_irq(&mut self, line: u8) {
        self.irq = IRQS.iter().position(|&known| known == line).map_or(self.irq, |bit| 1 << bit);
    }

    /// The Pro's stereo switch, for the commands that do not say themselves.
    pub fn is_stereo(&self) -> bool {
        self.registers[0x0E] & 2 != 0
    }

    /// The left and right gain of a source, in 256ths.
    pub fn gain(&self, source: usize) -> [i32; 2] {
        // Steps of 2 dB, three to a halving.
        let gain = |register: usize| {
            let steps = 31 - usize::from(self.registers[register] >> 3);
            [256, 203, 161][steps % 3] >> (steps / 3)
        };
        [0, 1].map(|side| (gain(MASTER + side) * gain(source + side)) >> 8)
    }

    pub fn cd_gain(&self) -> [i32; 2] {
        self.gain(CD)
    }

    /// The pair of registers behind one of the Pro's, which has both sides in one byte.
    fn pair(&self) -> Option<usize> {
        [(0x22, MASTER), (0x04, VOICE), (0x26, MUSIC), (0x28, CD), (0x2E, 0x38)]
            .into_iter()
            .find_map(|(index, pair)| (index == self.index).then_some(pair))
    }

    pub fn read(&self) -> u8 {
        match self.pair() {
            Some(pair) => self.registers[pair] & 0xF0 | self.registers[pair + 1] >> 4,
            None if self.index == IRQ_SELECT => self.irq,
            None => self.registers.get(usize::from(self.index)).copied().unwrap_or(0xFF),
        }
    }

    pub fn write(&mut self, byte: u8) {
        if let Some(pair) = self.pair() {
            (self.registers[pair], self.registers[pair + 1]) = (byte & 0xF0 | 8, byte << 4 | 8);
        } else if self.index == 0 {
            *self = Self { irq: self.irq, ..Self::default() };
        } else if self.index == IRQ_SELECT && byte & 15 != 0 {
            self.irq = byte & 15;
        } else if let Some(register) = self.registers.get_mut(usize::from(self.index)) {
            *register = byte;
        }
    }
}
