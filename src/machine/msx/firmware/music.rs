//! The three queues that PLAY fills and the interrupt plays.
//!
//! A queue holds packets: a count of further bytes in the top three bits of a big-endian 13-bit duration in
//! interrupts, then any of a tone period, an amplitude and an envelope period. [`END`] closes one PLAY statement, and
//! the next begins when all three voices have reached theirs.

use super::guest::Guest;
use super::rom::*;
use super::timing;

pub const END: u8 = 0xFF;
/// The first byte of a packet's part: with neither bit it is a tone period's high byte.
pub const AMPLITUDE: u8 = 0x80;
pub const ENVELOPE_PERIOD: u8 = 0x40;
/// In an amplitude: the low nibble is an envelope shape, not a volume.
pub const USES_ENVELOPE: u8 = 0x10;

/// Offsets in a voice's block of the work area.
pub mod field {
    pub const COUNTDOWN: u16 = 0;
    pub const TEXT_LEFT: u16 = 2;
    pub const OCTAVE: u16 = 15;
    pub const LENGTH: u16 = 16;
    pub const TEMPO: u16 = 17;
    pub const VOLUME: u16 = 18;
    pub const ENVELOPE_PERIOD: u16 = 19;
}

const QUEUE_SIZE: u16 = 128;

mod psg {
    pub const MIXER: u8 = 7;
    pub const AMPLITUDE: u8 = 8;
    pub const ENVELOPE_PERIOD: u8 = 11;
    pub const ENVELOPE_SHAPE: u8 = 13;
    pub const TONES_ONLY: u8 = 0xB8;
}

pub fn voice_block(voice: u8) -> u16 {
    VCBA + VOICE_SIZE * u16::from(voice)
}

/// The address of a ring buffer's QUETAB entry: where to put, where to get, a spare byte, its size less one, its data.
#[derive(Clone, Copy)]
pub struct Queue(u16);

impl Queue {
    pub fn new(g: &Guest, number: u8) -> Self {
        Self(g.word(QUEUES).wrapping_add(6 * u16::from(number)))
    }

    pub fn room(self, g: &Guest) -> u8 {
        let [put, get, _, mask] = g.bytes(self.0);
        get.wrapping_sub(put).wrapping_sub(1) & mask
    }

    pub fn put(self, g: &mut Guest, byte: u8) -> bool {
        let has_room = self.room(g) != 0;
        if has_room {
            let address = self.advance(g, 0);
            g.poke(address, byte);
        }
        has_room
    }

    fn get(self, g: &mut Guest) -> Option<u8> {
        let [put, get] = g.bytes(self.0);
        if put == get {
            return None;
        }
        let address = self.advance(g, 1);
        g.take(timing::QUEUE_BYTE_READ);
        Some(g.peek(address))
    }

    fn advance(self, g: &mut Guest, which: usize) -> u16 {
        let entry: [u8; 6] = g.bytes(self.0);
        let position = entry[which].wrapping_add(1) & entry[3];
        g.poke(self.0.wrapping_add(which as u16), position);
        u16::from_le_bytes([entry[4], entry[5]]).wrapping_add(position.into())
    }
}

/// GICINI: empties the queues, and gives the PSG and each voice their first settings.
pub fn silence(g: &mut Guest) {
    g.fill(MUSICF, voice_block(3) - MUSICF, 0);
    for voice in 0..3 {
        let [low, high] = (VOICAQ + QUEUE_SIZE * u16::from(voice)).to_le_bytes();
        g.set_bytes(QUETAB + 6 * u16::from(voice), &[0, 0, 0, QUEUE_SIZE as u8 - 1, low, high]);
        // O4 L4 T120 V8 M255
        g.set_bytes(voice_block(voice) + field::OCTAVE, &[4, 4, 120, AMPLITUDE | 8, 255, 0]);
        g.write_psg(psg::AMPLITUDE + voice, 0);
    }
    g.write_psg(psg::MIXER, psg::TONES_ONLY);
    g.take(timing::GICINI);
}

/// One interrupt's worth of playing.
pub fn tick(g: &mut Guest) {
    let playing = g.peek(MUSICF);
    for voice in (0..3).filter(|voice| playing >> voice & 1 != 0) {
        let countdown = voice_block(voice) + field::COUNTDOWN;
        g.set_word(countdown, g.word(countdown).wrapping_sub(1));
        g.take(timing::VOICE_COUNTED);
        if g.word(countdown) == 0 {
            next_note(g, voice);
        }
    }
}

fn next_note(g: &mut Guest, voice: u8) {
    let queue = Queue::new(g, voice);
    // Notes of no length are passed over, but never more than a queue can hold.
    for _ in 0..QUEUE_SIZE {
        let header = queue.get(g).unwrap_or(END);
        if header == END {
            break;
        }
        let duration = u16::from_be_bytes([header & 0x1F, queue.get(g).unwrap_or(0)]);
        let mut packet = [0; 10];
        let length = usize::from(header >> 5);
        packet[..length].fill_with(|| queue.get(g).unwrap_or(0));
        sound(g, voice, &packet, length);
        if duration != 0 {
            return g.set_word(voice_block(voice) + field::COUNTDOWN, duration);
        }
    }
    g.write_psg(psg::AMPLITUDE + voice, 0);
    g.poke(MUSICF, g.peek(MUSICF) & !(1 << voice));
    start(g);
}

fn sound(g: &mut Guest, voice: u8, packet: &[u8; 10], length: usize) {
    let mut at = 0;
    while at < length {
        let part = packet[at];
        at += 1;
        if part & (AMPLITUDE | ENVELOPE_PERIOD) == 0 {
            g.write_psg(2 * voice, packet[at]);
            g.write_psg(2 * voice + 1, part);
            at += 1;
        }
        if part & AMPLITUDE != 0 {
            g.write_psg(psg::AMPLITUDE + voice, part & 0x1F);
            if part & USES_ENVELOPE != 0 {
                g.write_psg(psg::ENVELOPE_SHAPE, part & 0x0F);
            }
        }
        if part & ENVELOPE_PERIOD != 0 {
            g.write_psg(psg::ENVELOPE_PERIOD, packet[at + 1]);
            g.write_psg(psg::ENVELOPE_PERIOD + 1, packet[at]);
            at += 2;
        }
    }
}

/// STRTMS: begins the next queued PLAY statement, if nothing is playing.
pub fn start(g: &mut Guest) {
    if !g.is_set(MUSICF) && g.is_set(PLYCNT) {
        g.poke(PLYCNT, g.peek(PLYCNT) - 1);
        for voice in 0..3 {
            g.set_word(voice_block(voice) + field::COUNTDOWN, 1);
        }
        g.poke(MUSICF, 0b111);
    }
}
