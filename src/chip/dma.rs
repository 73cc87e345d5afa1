//! The AT's two 8237 DMA controllers and their page registers. Channels 4 to 7 count in words.

use crate::state::state_struct;

const AUTO_INITIALISE: u8 = 0x10;
const DECREMENT: u8 = 0x20;
/// Each channel's page register, from port 80h.
const PAGES: [usize; 8] = [7, 3, 1, 2, 15, 11, 9, 10];

#[derive(Clone, Copy, Default)]
struct Channel {
    /// The address and the count.
    base: [u16; 2],
    current: [u16; 2],
    mode: u8,
    enabled: bool,
    finished: bool,
}
state_struct!(Channel { base, current, mode, enabled, finished });

#[derive(Default)]
pub struct Dma {
    channels: [Channel; 8],
    high_byte: [bool; 2],
    pages: [u8; 16],
}
state_struct!(Dma, b"DMA ", 1, { channels, high_byte, pages });

impl Dma {
    /// Steps a channel, and returns the physical address of its byte or word. `None` while it is masked.
    pub fn transfer(&mut self, number: usize) -> Option<u32> {
        let channel = Some(&mut self.channels[number]).filter(|channel| channel.enabled)?;
        let ([address, count], page) = (channel.current, u32::from(self.pages[PAGES[number]]) << 16);
        channel.current =
            [address.wrapping_add_signed(if channel.mode & DECREMENT != 0 { -1 } else { 1 }), count.wrapping_sub(1)];
        if count == 0 {
            channel.finished = true;
            channel.enabled = channel.mode & AUTO_INITIALISE != 0;
            if channel.enabled {
                channel.current = channel.base;
            }
        }
        Some(if number < 4 { page | u32::from(address) } else { page & !0x1_0000 | u32::from(address) << 1 })
    }

    /// Whether a channel's next transfer is its last.
    pub fn is_at_end(&self, number: usize) -> bool {
        self.channels[number].current[1] == 0
    }

    /// A controller's channels and flip-flop, and the register that a port names.
    fn decode(&mut self, port: u16) -> (&mut [Channel], &mut bool, usize) {
        let second = usize::from(port >= 0xC0);
        (&mut self.channels[4 * second..][..4], &mut self.high_byte[second], usize::from(port) >> second & 15)
    }

    /// Ports 00h to 0Fh, 80h to 8Fh and C0h to DFh.
    pub fn read(&mut self, port: u16) -> u8 {
        if port & 0xF0 == 0x80 {
            return self.pages[usize::from(port & 15)];
        }
        match self.decode(port) {
            (channels, high, register @ 0..8) => {
                channels[register / 2].current[register % 2].to_le_bytes()[usize::from(std::mem::replace(high, !*high))]
            }
            (channels, _, 8) => {
                (0..).zip(channels).map(|(n, channel)| u8::from(std::mem::take(&mut channel.finished)) << n).sum()
            }
            _ => 0xFF,
        }
    }

    pub fn write(&mut self, port: u16, byte: u8) {
        if port & 0xF0 == 0x80 {
            return self.pages[usize::from(port & 15)] = byte;
        }
        let (channels, high, register) = self.decode(port);
        match register {
            0..8 => {
                let (channel, shift) = (&mut channels[register / 2], 8 * u16::from(std::mem::replace(high, !*high)));
                for word in [&mut channel.base[register % 2], &mut channel.current[register % 2]] {
                    *word = *word & !(0xFF << shift) | u16::from(byte) << shift;
                }
            }
            10 => channels[usize::from(byte & 3)].enabled = byte & 4 == 0,
            11 => channels[usize::from(byte & 3)].mode = byte,
            12 => *high = false,
            13 => {
                *high = false;
                channels.iter_mut().for_each(|channel| (channel.enabled, channel.finished) = (false, false));
            }
            14 | 15 => {
                (0..).zip(channels).for_each(|(n, channel)| channel.enabled = register == 14 || byte >> n & 1 == 0)
            }
            _ => {}
        }
    }
}
