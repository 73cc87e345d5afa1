//! TZX tapes, which MSX users name .tsx: blocks of pulses, timed by a 3.5 MHz clock.

use super::Refusal;
use super::signal::Writer;

const SIGNATURE: &[u8] = b"ZXTape!\x1A";
const HEADER_SIZE: usize = 10;
/// About three hours of tape. A few bytes can ask for 65,535, so the file's size is no bound.
const MOST_PULSES: u32 = 48 << 20;

pub fn has_signature(head: &[u8]) -> bool {
    head.starts_with(SIGNATURE)
}

struct Player<'a> {
    rest: &'a [u8],
    writer: Writer,
    pulses: u32,
}

/// The tape as a [`signal`](super::signal).
pub fn decode(file: &[u8]) -> Result<Vec<u8>, Refusal> {
    let mut player = Player { rest: file.get(HEADER_SIZE..).unwrap_or_default(), writer: Writer::default(), pulses: 0 };
    let (mut loop_start, mut repeats) = (player.rest, 0);
    while let Some(id) = player.number(1) {
        let at = file.len() - player.rest.len() - 1;
        let played = match id {
            LOOP => player.number(2).map(|count| (loop_start, repeats) = (player.rest, count)),
            LOOP_END if repeats > 1 => {
                repeats -= 1;
                let length = loop_start.len() - player.rest.len();
                player.rest = loop_start;
                player.spend(length as u32)
            }
            LOOP_END => Some(()),
            _ => player.block(id),
        };
        if played.is_none() {
            let fault = if player.pulses > MOST_PULSES { "makes the tape too long" } else { "is cut short" };
            return Err(Refusal::damaged(format!("the block at byte {at} {fault}")));
        }
    }
    Ok(player.writer.finish())
}

const STANDARD: u32 = 0x10;
const TURBO: u32 = 0x11;
const TONE: u32 = 0x12;
const PULSES: u32 = 0x13;
const PURE_DATA: u32 = 0x14;
const RECORDING: u32 = 0x15;
const PAUSE: u32 = 0x20;
const LOOP: u32 = 0x24;
const LOOP_END: u32 = 0x25;
const KANSAS_CITY: u32 = 0x4B;

impl<'a> Player<'a> {
    fn take(&mut self, count: u32) -> Option<&'a [u8]> {
        self.rest.split_off(..count as usize)
    }

    fn number(&mut self, size: u32) -> Option<u32> {
        Some(self.take(size)?.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte)))
    }

    fn numbers<const N: usize>(&mut self, sizes: [u32; N]) -> Option<[u32; N]> {
        sizes.into_iter().map(|size| self.number(size)).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    fn spend(&mut self, pulses: u32) -> Option<()> {
        self.pulses = self.pulses.saturating_add(pulses);
        (self.pulses <= MOST_PULSES).then_some(())
    }

    fn tone(&mut self, cycles: u32, count: u32) -> Option<()> {
        self.spend(count)?;
        (0..count).for_each(|_| self.writer.half_wave(nanos(cycles)));
        Some(())
    }

    fn pause(&mut self, milliseconds: u32) -> Option<()> {
        if milliseconds > 0 {
            // The last pulse needs an edge to end it.
            self.writer.half_wave(1_000_000);
            self.writer.hold(false, u64::from(milliseconds) * 1_000_000);
        }
        self.spend(1)
    }

    /// The highest bit comes first, and the last byte may be partly used.
    fn bits(&mut self, length: u32, in_last: u32) -> Option<impl Iterator<Item = bool> + use<'a>> {
        let bits = self.take(length)?.iter().flat_map(|byte| (0..8).map(move |bit| byte << bit & 0x80 != 0));
        Some(bits.take((8 * length + in_last.min(8)).saturating_sub(8) as usize))
    }

    fn data(&mut self, [zero, one, in_last, pause, length]: [u32; 5]) -> Option<()> {
        self.bits(length, in_last)?.try_for_each(|bit| self.tone(if bit { one } else { zero }, 2))?;
        self.pause(pause)
    }

    fn leader(&mut self, pilot: u32, count: u32, syncs: [u32; 2]) -> Option<()> {
        self.tone(pilot, count)?;
        syncs.into_iter().try_for_each(|sync| self.tone(sync, 1))
    }

    fn block(&mut self, id: u32) -> Option<()> {
        match id {
            STANDARD => {
                let [pause, length] = self.numbers([2, 2])?;
                let is_header = self.rest.first().is_some_and(|&flag| flag < 0x80);
                self.leader(2168, if is_header { 8063 } else { 3223 }, [667, 735])?;
                self.data([855, 1710, 8, pause, length])
            }
            TURBO => {
                let [pilot, first, second, zero, one, count, in_last, pause, length] =
                    self.numbers([2, 2, 2, 2, 2, 2, 1, 2, 3])?;
                self.leader(pilot, count, [first, second])?;
                self.data([zero, one, in_last, pause, length])
            }
            TONE => self.numbers([2, 2]).and_then(|[cycles, count]| self.tone(cycles, count)),
            PULSES => (0..self.number(1)?).try_for_each(|_| self.number(2).and_then(|cycles| self.tone(cycles, 1))),
            PURE_DATA => self.numbers([2, 2, 1, 2, 3]).and_then(|fields| self.data(fields)),
            RECORDING => {
                let [cycles, pause, in_last, length] = self.numbers([2, 2, 1, 3])?;
                self.spend(length)?;
                self.bits(length, in_last)?.for_each(|level| self.writer.hold(level, nanos(cycles)));
                self.pause(pause)
            }
            PAUSE => self.number(2).and_then(|pause| self.pause(pause)),
            KANSAS_CITY => self.kansas_city(),
            _ => self.pass_over(id),
        }
    }

    fn kansas_city(&mut self) -> Option<()> {
        let [length, pause, pilot, count, zero, one, pulses, frame] = self.numbers([4, 2, 2, 2, 2, 2, 1, 1])?;
        let [zeros, ones] = [pulses >> 4, pulses & 15].map(|count| if count == 0 { 16 } else { count });
        self.tone(pilot, count)?;
        for &byte in self.take(length.checked_sub(12)?)? {
            let byte = if frame & 1 != 0 { byte.reverse_bits() } else { byte };
            let start = std::iter::repeat_n(frame & 0x20 != 0, frame as usize >> 6);
            let stop = std::iter::repeat_n(frame & 0x04 != 0, frame as usize >> 3 & 3);
            for bit in start.chain((0..8).map(|bit| byte >> bit & 1 != 0)).chain(stop) {
                if bit { self.tone(one, ones)? } else { self.tone(zero, zeros)? }
            }
        }
        self.pause(pause)
    }

    /// A block that makes no sound: groups, texts, jumps and lists of hardware.
    fn pass_over(&mut self, id: u32) -> Option<()> {
        // What comes before its length, the size of that, and the size of what it counts.
        let (fixed, length, unit) = match id {
            0x21 | 0x30 => (0, 1, 1),
            0x22 | 0x27 => (0, 0, 0),
            0x23 => (2, 0, 0),
            0x26 => (0, 2, 2),
            0x28 | 0x32 => (0, 2, 1),
            0x31 => (1, 1, 1),
            0x33 => (0, 1, 3),
            0x35 => (16, 4, 1),
            0x5A => (9, 0, 0),
            _ => (0, 4, 1),
        };
        self.take(fixed)?;
        self.number(length).and_then(|count| self.take(count * unit)).map(drop)
    }
}

fn nanos(cycles: u32) -> u64 {
    u64::from(cycles) * 2000 / 7
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::media::cas;

    fn tape(blocks: &[u8]) -> Result<Vec<u8>, Refusal> {
        decode(&[SIGNATURE, &[1, 21], blocks].concat())
    }

    #[test]
    fn an_msx_block_reads_as_its_bytes() {
        let blocks = b"\x30\x02hi\x4B\x0F\0\0\0\xE8\x03\xD9\x02\x00\x1E\xB2\x05\xD9\x02\x24\x54\x01\x80\xA5";
        let read: Vec<_> = cas::demodulate(&tape(blocks).unwrap()).map(|(_, bytes)| bytes).collect();
        assert_eq!(read, [[0x01, 0x80, 0xA5]]);
        assert_eq!(tape(&blocks[..22]).unwrap_err().cause, "the block at byte 14 is cut short");
    }

    proptest! {
        #![proptest_config(crate::testkit::seeded(100))]

        #[test]
        fn any_block_is_played_or_refused_by_its_place(id in 0x10..0x60u8, body in prop::collection::vec(0..4u8, 0..40)) {
            let outcome = tape(&[&[id], &body[..]].concat());
            prop_assert!(outcome.is_ok() || outcome.unwrap_err().cause.starts_with("the block at byte"));
        }
    }
}
