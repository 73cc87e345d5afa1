//! The built-in FM BIOS, whose driver plays a game's tunes from the interrupt.
//!
//! A tune begins with a word for each part, its offset from there: the drums and six voices, or nine voices.

#[cfg(test)]
mod tests;

pub mod rom {
    include!(concat!(env!("OUT_DIR"), "/msx/music.rs"));
}

use rom::*;

use super::bus::Bus;
use super::firmware::guest::{Guest, TRAP_LENGTH};
use crate::chip::ym2413::{CONTROL, INSTRUMENTS, KEY, PITCH, RHYTHM, RHYTHM_MODE, SUSTAIN, VOICE};
use crate::cpu::z80::{Z80, flag};
use crate::state::{State, Stream, state_struct, sync_fields};

/// The first offset of a tune with drums, which has seven parts.
const WITH_DRUMS: u16 = 14;
const END: u8 = 0xFF;
/// An octave from C, in the chip's pitch numbers.
const SCALE: [u16; 12] = [171, 181, 192, 204, 216, 229, 242, 257, 272, 288, 305, 323];
/// The pitches that the data sheet gives the three drum channels, and the drums' first volumes.
#[rustfmt::skip]
const DRUM_TUNING: [(u8, u8); 9] =
    [(0x16, 0x20), (0x17, 0x50), (0x18, 0xC0), (0x26, 5), (0x27, 5), (0x28, 1), (0x36, 0x03), (0x37, 0x33), (0x38, 0x33)];
/// For each drum's bit, from the hi-hat's up: the register and the place of its volume.
const DRUM_VOLUMES: [(u8, u8); 5] = [(0x37, 4), (0x38, 0), (0x38, 4), (0x37, 0), (0x36, 0)];
/// A part that has not come to a note after this many commands is no music.
const MOST_COMMANDS: usize = 64;

/// For each of the 64 voices of MSX-MUSIC's library, the chip's own instrument that is most like it.
#[rustfmt::skip]
pub const LIBRARY: [u8; 64] = [
    3, 3, 1, 4, 5, 6, 7, 8, 12, 8, 2, 11, 15, 11, 11, 11, 12, 12, 14, 14, 12, 12, 12, 13, 10, 10, 10, 10, 10, 10, 10, 10,
    10, 14, 8, 8, 11, 11, 11, 10, 12, 12, 8, 8, 8, 8, 8, 8, 9, 12, 10, 10, 10, 13, 13, 13, 10, 10, 10, 10, 10, 10, 10, 10,
];

fn library_voice(number: u8) -> [u8; 8] {
    INSTRUMENTS[usize::from(LIBRARY[usize::from(number % 64)]) - 1]
}

#[derive(Clone, Copy, Default)]
struct Part {
    /// Where its next command is; 0 once it has ended.
    next: u16,
    /// Interrupts until then, and until the key is let go.
    wait: u16,
    gate: u16,
    /// The eighths of a note's length for which its key is up.
    detachment: u8,
    legato: bool,
}
state_struct!(Part { next, wait, gate, detachment, legato });

#[derive(Default)]
pub struct FmBios {
    tune: u16,
    /// How many more times the tune is to play; 0 for ever.
    plays: u8,
    parts: [Part; 9],
}

fn write(g: &mut Guest, register: u8, value: u8) {
    /// The chip must be left alone for this many T-states.
    const WRITE_TIME: u32 = 100;
    g.output(FM_ADDRESS, register);
    g.output(FM_DATA, value);
    g.take(WRITE_TIME);
}

fn change(g: &mut Guest, register: u8, mask: u8, bits: u8) {
    write(g, register, g.bus.opll_register(register) & !mask | bits & mask);
}

fn load_instrument(g: &mut Guest, settings: [u8; 8]) {
    (0..).zip(settings).for_each(|(register, value)| write(g, register, value));
}

impl FmBios {
    pub fn trap(&mut self, number: u8, cpu: &mut Z80, bus: &mut Bus) {
        let g = &mut Guest::new(cpu, bus);
        match Trap::numbered(number).unwrap_or(Trap::Unsupported) {
            Trap::Iniopl => {
                self.stop(g);
                write(g, RHYTHM, 0);
                (VOICE..VOICE + 9).for_each(|register| write(g, register, 0xB3));
            }
            Trap::Mstart => {
                self.stop(g);
                (self.tune, self.plays) = (g.cpu.hl, g.cpu.a);
                self.begin(g);
            }
            Trap::Mstop => self.stop(g),
            Trap::Rddata => g.set_bytes(g.cpu.hl, &library_voice(g.cpu.a)),
            Trap::Opldrv => self.tick(g),
            Trap::Tstbgm => {
                g.cpu.a = self.is_playing().into();
                g.cpu.set_flag(flag::ZERO, !self.is_playing());
            }
            Trap::Unsupported => {
                let address = g.cpu.pc.wrapping_sub(TRAP_LENGTH);
                g.report().unsupported(format_args!("MSX-MUSIC ROM routine at or just before {address:04X}"));
                g.cpu.pc = g.pop();
            }
        }
        g.cpu.now += u64::from(g.owed);
    }

    fn is_playing(&self) -> bool {
        self.parts.iter().any(|part| part.next != 0)
    }

    fn has_drums(&self, g: &Guest) -> bool {
        g.word(self.tune) == WITH_DRUMS
    }

    fn stop(&mut self, g: &mut Guest) {
        self.parts = Default::default();
        (CONTROL..CONTROL + 9).for_each(|register| change(g, register, KEY | SUSTAIN, 0));
    }

    fn begin(&mut self, g: &mut Guest) {
        let drums = self.has_drums(g);
        write(g, RHYTHM, if drums { RHYTHM_MODE } else { 0 });
        DRUM_TUNING.iter().filter(|_| drums).for_each(|&(register, value)| write(g, register, value));
        for (number, part) in (0..if drums { 7 } else { 9 }).zip(&mut self.parts) {
            let offset = g.word(self.tune.wrapping_add(2 * number));
            *part = Part { next: if offset == 0 { 0 } else { self.tune.wrapping_add(offset) }, ..Part::default() };
        }
    }

    fn tick(&mut self, g: &mut Guest) {
        if !self.is_playing() {
            return;
        }
        self.step_parts(g);
        if !self.is_playing() && self.plays != 1 {
            self.plays = self.plays.saturating_sub(1);
            self.begin(g);
            self.step_parts(g);
        }
    }

    fn step_parts(&mut self, g: &mut Guest) {
        let drums = self.has_drums(g);
        for (number, part) in (0u8..).zip(&mut self.parts).filter(|(_, part)| part.next != 0) {
            // The voices take the channels from the highest down.
            part.step(g, if drums { (number > 0).then(|| 6u8.saturating_sub(number)) } else { Some(8 - number) });
        }
    }
}

impl Part {
    fn byte(&mut self, g: &Guest) -> u8 {
        self.next = self.next.wrapping_add(1);
        g.peek(self.next.wrapping_sub(1))
    }

    /// A byte of 255 is followed by more to add.
    fn read_length(&mut self, g: &Guest) {
        for _ in 0..255 {
            let more = self.byte(g);
            self.wait += u16::from(more);
            if more != u8::MAX {
                break;
            }
        }
    }

    /// With no channel, the part is the drums'.
    fn step(&mut self, g: &mut Guest, channel: Option<u8>) {
        (self.wait, self.gate) = (self.wait.saturating_sub(1), self.gate.saturating_sub(1));
        if let Some(channel) = channel.filter(|_| self.gate == 0 && !self.legato) {
            change(g, CONTROL + channel, KEY, 0);
        }
        for _ in 0..MOST_COMMANDS {
            if self.wait > 0 {
                return;
            }
            match (self.byte(g), channel) {
                (END, _) => break,
                (command, Some(channel)) => self.voice_command(g, channel, command),
                (command, None) => self.drum_command(g, command),
            }
        }
        self.next = 0;
        channel.inspect(|channel| change(g, CONTROL + channel, KEY, 0));
    }

    fn voice_command(&mut self, g: &mut Guest, channel: u8, command: u8) {
        match command {
            // A rest, or a note counted from the lowest C.
            0x00..0x60 => {
                self.read_length(g);
                self.gate = (u32::from(self.wait) * u32::from(8 - self.detachment % 8) / 8) as u16;
                let Some(note) = command.checked_sub(1) else { return change(g, CONTROL + channel, KEY, 0) };
                let [low, high] = SCALE[usize::from(note % 12)].to_le_bytes();
                write(g, PITCH + channel, low);
                change(g, CONTROL + channel, !SUSTAIN, KEY | (note / 12) << 1 | high);
            }
            0x60..0x70 => change(g, VOICE + channel, 0x0F, command),
            0x70..0x80 => change(g, VOICE + channel, 0xF0, command << 4),
            0x80 | 0x81 => change(g, CONTROL + channel, SUSTAIN, !command << 5),
            0x82 => {
                let number = self.byte(g);
                load_instrument(g, library_voice(number));
            }
            0x83 => {
                let address = u16::from_le_bytes([self.byte(g), self.byte(g)]);
                load_instrument(g, g.bytes(address));
            }
            0x84 | 0x85 => self.legato = command == 0x85,
            0x86 => self.detachment = 8u8.saturating_sub(self.byte(g)),
            _ => {}
        }
    }

    /// The low five bits are drums, which are struck or, with the top bit, given a volume.
    fn drum_command(&mut self, g: &mut Guest, command: u8) {
        if command & 0x80 == 0 {
            change(g, RHYTHM, command & 0x1F, 0);
            change(g, RHYTHM, command & 0x1F, command);
            return self.read_length(g);
        }
        let volume = self.byte(g) & 15;
        for (_, (register, shift)) in DRUM_VOLUMES.into_iter().enumerate().filter(|(drum, _)| command >> drum & 1 != 0)
        {
            change(g, register, 15 << shift, volume << shift);
        }
    }
}

impl State for FmBios {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"FMBI", 1, |s| sync_fields!(self, s; tune, plays, parts));
    }
}
