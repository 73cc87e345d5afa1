//! The Sound Blaster 16's signal processor, which can also pass for an earlier card's.
//!
//! Times are in 256ths of a microsecond. A sample is held until the next, as the card's converter holds it.

mod commands;
pub mod mixer;

use arrayvec::ArrayVec;

use crate::state::{State, Stream, state_struct, sync_fields};
use commands::*;
use mixer::Mixer;

pub const CLOCK_HZ: u64 = 256_000_000;
/// The processor takes this long over a command that only interrupts, and programs get ready meanwhile.
const INTERRUPT_DELAY: u64 = CLOCK_HZ / 40_000;

// Ports, from the card's base. Reading `WRITE_DATA` and `ACKNOWLEDGE_8` tells whether a byte can be written and read.
const MIXER_INDEX: u16 = 0x4;
const MIXER_DATA: u16 = 0x5;
const RESET: u16 = 0x6;
const READ_DATA: u16 = 0xA;
const WRITE_DATA: u16 = 0xC;
const ACKNOWLEDGE_8: u16 = 0xE;
const ACKNOWLEDGE_16: u16 = 0xF;

/// Memory is read no later than this after it was due, so a program may refill what it believes has been played.
const LONGEST_LAG: u64 = CLOCK_HZ / 500;
const SHORTEST_PERIOD: u32 = (CLOCK_HZ / 100_000) as u32;

/// The card's surroundings.
pub trait Host {
    /// A byte or word by DMA, after storing `recorded` there if it is given. `None` while the channel is masked.
    fn transfer(&mut self, channel: usize, recorded: Option<u16>) -> Option<u16>;
    /// The left and right output change by so much.
    fn step(&mut self, time: u64, change: [i32; 2]);
}

#[derive(Clone, Copy, Default)]
struct Transfer {
    /// Bytes or words until the interrupt.
    left: u32,
    /// The length of the blocks that follow by themselves, if any do.
    repeat: u32,
    /// Bits in a sample: 16, 8, an ADPCM's 4, 3 or 2, or 0 for a pause that reads nothing.
    bits: u8,
    signed: bool,
    stereo: bool,
    recording: bool,
    paused: bool,
    /// The next byte of ADPCM is a plain sample to start from.
    reference: bool,
    /// The next sample is the right one's.
    right: bool,
    due: u64,
    period: u32,
}
state_struct!(Transfer { left, repeat, bits, signed, stereo, recording, paused, reference, right, due, period });

/// What a card is, and what its jumpers are set to.
#[derive(Clone, Copy, Default)]
pub struct Jumpers {
    pub version: [u8; 2],
    /// For 8 and for 16 bits.
    pub channels: [u8; 2],
}

#[derive(Default)]
pub struct Dsp {
    jumpers: Jumpers,
    /// When the interrupts that were asked for come, and which.
    requested: Option<(u64, u8)>,
    pub mixer: Mixer,
    /// The command and those of its parameters that have come.
    command: ArrayVec<u8, 4>,
    replies: ArrayVec<u8, 64>,
    last_reply: u8,
    resetting: bool,
    speaker: bool,
    test: u8,
    /// The time of one sample.
    period: u32,
    /// That time is of both sides together, as the SB16's own commands have it. The Pro's count each side.
    period_is_frame: bool,
    block: u16,
    transfer: Transfer,
    /// A bit each for the 8-bit and the 16-bit interrupt.
    interrupts: u8,
    polls: u8,
    adpcm: (u8, u8),
    identity: (u8, u8),
    samples: [i16; 2],
    levels: [i16; 2],
}

impl State for Dsp {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"SB16", 2, |s| {
            sync_fields!(self, s; mixer, command, replies, last_reply, resetting, speaker, test, period, period_is_frame,
                block, transfer, interrupts, polls, adpcm, identity, samples, levels, requested @ 2; skip: jumpers);
        });
        let Transfer { left, repeat, period, due, bits, .. } = self.transfer;
        let known = matches!(bits, 0 | 2..=4 | 8 | 16) && left.max(repeat) <= 0x1_0000 && due < 1 << 60;
        s.require(known && (left == 0 || period >= SHORTEST_PERIOD) && !self.command.is_full(), "sound transfer");
    }
}

impl Dsp {
    pub fn new(jumpers: Jumpers) -> Self {
        Self { jumpers, ..Self::default() }
    }

    /// Whether it has ever been given a sample rate.
    pub fn has_been_used(&self) -> bool {
        self.period != 0
    }

    pub fn is_resetting(&self) -> bool {
        self.resetting
    }

    pub fn interrupt(&self) -> bool {
        self.interrupts != 0
    }

    pub fn next_event(&self) -> Option<u64> {
        let Transfer { left, paused, due, period, .. } = self.transfer;
        let read = (left > 0 && !paused).then(|| due + (u64::from(left - 1) * u64::from(period)).min(LONGEST_LAG));
        read.into_iter().chain(self.requested.map(|(time, _)| time)).min()
    }

    pub fn run_until(&mut self, time: u64, host: &mut impl Host) {
        if let Some((_, interrupts)) = self.requested.take_if(|(due, _)| *due <= time) {
            self.interrupts |= interrupts & 3;
        }
        // Only a damaged state lags by more.
        self.transfer.due = self.transfer.due.max(time.saturating_sub(CLOCK_HZ));
        while self.transfer.left > 0 && !self.transfer.paused && self.transfer.due <= time {
            let Transfer { bits, signed, recording, due, period, .. } = self.transfer;
            let (wide, silence) = (bits == 16, if signed { 0 } else { 0x8000 });
            let recorded = recording.then_some(if wide { silence } else { silence >> 8 });
            let data = if bits == 0 {
                Some(0)
            } else {
                host.transfer(self.jumpers.channels[usize::from(wide)].into(), recorded)
            };
            self.transfer.due += u64::from(period);
            let Some(data) = data else { continue };
            match bits {
                16 => self.play(due, (data ^ silence) as i16, host),
                8 => self.play(due, (data << 8 ^ silence) as i16, host),
                0 => {}
                _ => self.play_adpcm(due, data as u8, host),
            }
            self.transfer.left -= 1;
            if self.transfer.left == 0 {
                self.interrupts |= 1 << u8::from(wide);
                self.transfer.left = self.transfer.repeat;
            }
        }
    }

    fn play(&mut self, time: u64, sample: i16, host: &mut impl Host) {
        if self.transfer.stereo {
            self.samples[usize::from(self.transfer.right)] = sample;
            self.transfer.right ^= true;
        } else {
            self.samples = [sample; 2];
        }
        if !(self.transfer.stereo && self.transfer.right) {
            let gain = self.mixer.gain(mixer::VOICE);
            let levels = [0, 1].map(|side| ((i32::from(self.samples[side]) * gain[side]) >> 8) as i16);
            host.step(time, [0, 1].map(|side| i32::from(levels[side]) - i32::from(self.levels[side])));
            self.levels = levels;
        }
    }

    /// Creative's ADPCM: each code is a sign and a magnitude, scaled by a step that large codes double and 0 halves.
    fn play_adpcm(&mut self, time: u64, byte: u8, host: &mut impl Host) {
        if std::mem::take(&mut self.transfer.reference) {
            return self.adpcm = (byte, 0);
        }
        let (codes, grows_at, greatest_step): (&[u8], u8, u8) = match self.transfer.bits {
            4 => (&[byte >> 4, byte & 15], 5, 3),
            3 => (&[byte >> 5, byte >> 2 & 7, (byte & 3) << 1], 3, 4),
            _ => (&[byte >> 6, byte >> 4 & 3, byte >> 2 & 3, byte & 3], 1, 5),
        };
        let sign = 1 << (self.transfer.bits - 1);
        for (n, &code) in (0..).zip(codes) {
            let ((sample, step), magnitude) = (self.adpcm, code & (sign - 1));
            let step = step.min(greatest_step);
            // The 3-bit form's last step is 10, not 16.
            let size = if (self.transfer.bits, step) == (3, 4) { 10 } else { 1 << step };
            let change = (2 * magnitude + 1) * size / 2;
            let sample = if code & sign != 0 { sample.saturating_sub(change) } else { sample.saturating_add(change) };
            self.adpcm = (sample, (step + u8::from(magnitude >= grows_at)).saturating_sub((magnitude == 0).into()));
            self.play(time + n * u64::from(self.transfer.period) / codes.len() as u64, unsigned(sample), host);
        }
    }

    /// By the port's offset from the card's base. The card must have been run up to now.
    pub fn read(&mut self, offset: u16) -> u8 {
        match offset {
            MIXER_INDEX => self.mixer.index,
            MIXER_DATA => match self.mixer.index {
                mixer::DMA_SELECT => 1 << self.jumpers.channels[0] | 1 << self.jumpers.channels[1],
                mixer::INTERRUPT_STATUS => 0x20 | self.interrupts,
                _ => self.mixer.read(),
            },
            READ_DATA => {
                self.last_reply = self.replies.pop_at(0).unwrap_or(self.last_reply);
                self.last_reply
            }
            // Some drivers wait for the processor to be busy before they wait for it to be ready.
            WRITE_DATA => {
                self.polls = self.polls.wrapping_add(1);
                0x7F | u8::from(self.transfer.left > 0 && self.polls & 7 == 7) << 7
            }
            ACKNOWLEDGE_8 => {
                self.interrupts &= !1;
                0x7F | u8::from(!self.replies.is_empty()) << 7
            }
            ACKNOWLEDGE_16 => {
                self.interrupts &= !2;
                0xFF
            }
            _ => 0xFF,
        }
    }

    /// Returns a byte for the MIDI output, if this was one.
    pub fn write(&mut self, now: u64, offset: u16, byte: u8, host: &mut impl Host) -> Option<u8> {
        match offset {
            MIXER_INDEX => self.mixer.index = byte,
            MIXER_DATA => self.mixer.write(byte),
            RESET if byte & 1 != 0 => (self.resetting, self.interrupts, self.transfer) = (true, 0, Transfer::default()),
            RESET if self.resetting => {
                let mixer = std::mem::take(&mut self.mixer);
                *self = Self { mixer, levels: self.levels, period: self.period, ..Self::new(self.jumpers) };
                self.reply(&[0xAA]);
            }
            WRITE_DATA => {
                self.command.push(byte);
                if self.command.len() > parameters(self.command[0]) {
                    let command = self.command.take();
                    self.obey(now, &command, host);
                    return (command[0] == MIDI_OUTPUT).then_some(byte);
                }
            }
            _ => {}
        }
        None
    }

    fn reply(&mut self, bytes: &[u8]) {
        self.replies.try_extend_from_slice(bytes).ok();
    }

    fn obey(&mut self, now: u64, command: &[u8], host: &mut impl Host) {
        let byte = |n: usize| command.get(n).copied().unwrap_or(0);
        let length = |n: usize| u32::from(u16::from_le_bytes([byte(n), byte(n + 1)])) + 1;
        let (code, block) = (byte(0), u32::from(self.block) + 1);
        let once = |left, bits| Transfer { left, bits, reference: code & 1 != 0, ..Transfer::default() };
        let endless = |bits| Transfer { repeat: block, ..once(block, bits) };
        let stereo = self.mixer.is_stereo();
        match code {
            DIRECT_OUTPUT => {
                self.transfer.stereo = false;
                self.play(now, unsigned(byte(1)), host);
            }
            PLAY | PLAY_TOO => self.start(now, code, Transfer { stereo, ..once(length(1), 8) }),
            PLAY_FAST => self.start(now, code, Transfer { stereo, ..once(block, 8) }),
            PLAY_ENDLESSLY | PLAY_FAST_ENDLESSLY => self.start(now, code, Transfer { stereo, ..endless(8) }),
            PLAY_ADPCM_2 | START_ADPCM_2 => self.start(now, code, once(length(1), 2)),
            PLAY_ADPCM_4 | START_ADPCM_4 => self.start(now, code, once(length(1), 4)),
            PLAY_ADPCM_3 | START_ADPCM_3 => self.start(now, code, once(length(1), 3)),
            ENDLESS_ADPCM_2 => self.start(now, code, endless(2)),
            ENDLESS_ADPCM_4 => self.start(now, code, endless(4)),
            ENDLESS_ADPCM_3 => self.start(now, code, endless(3)),
            SILENCE => self.start(now, code, once(length(1), 0)),
            DIRECT_INPUT => self.reply(&[0x80]),
            RECORD => self.start(now, code, Transfer { recording: true, ..once(length(1), 8) }),
            RECORD_FAST => self.start(now, code, Transfer { recording: true, ..once(block, 8) }),
            RECORD_ENDLESSLY | RECORD_FAST_ENDLESSLY => {
                self.start(now, code, Transfer { recording: true, ..endless(8) })
            }
            SET_TIME_CONSTANT => self.set_period((256 - u32::from(byte(1))) * 256),
            SET_OUTPUT_RATE | SET_INPUT_RATE => {
                self.set_period(CLOCK_HZ as u32 / u32::from(u16::from_be_bytes([byte(1), byte(2)]).max(1000)))
            }
            SET_BLOCK_SIZE => self.block = (length(1) - 1) as u16,
            FIRST_16_BIT..=LAST_8_BIT => {
                // There is one register for the length, so the older commands go on with this one.
                self.block = (length(2) - 1) as u16;
                let (repeat, recording) = (if code & 4 != 0 { length(2) } else { 0 }, code & 8 != 0);
                let (signed, stereo) = (byte(1) & 0x10 != 0, byte(1) & 0x20 != 0);
                self.start(
                    now,
                    code,
                    Transfer {
                        repeat,
                        recording,
                        signed,
                        stereo,
                        ..once(length(2), if code < FIRST_8_BIT { 16 } else { 8 })
                    },
                );
            }
            PAUSE_8 | PAUSE_16 => self.transfer.paused = true,
            CONTINUE_8 | CONTINUE_16 => (self.transfer.paused, self.transfer.due) = (false, self.transfer.due.max(now)),
            // On this card the speaker's switch only reports itself.
            SPEAKER_ON | SPEAKER_OFF => self.speaker = code == SPEAKER_ON,
            SPEAKER_STATUS => self.reply(&[u8::from(self.speaker) * 0xFF]),
            LAST_BLOCK_16 | LAST_BLOCK_8 => self.transfer.repeat = 0,
            INVERT => self.reply(&[!byte(1)]),
            GET_VERSION => self.reply(&{ self.jumpers.version }),
            IDENTIFY => self.identify(byte(1), host),
            GET_COPYRIGHT => self.reply(b"QUARTET\0"),
            WRITE_TEST => self.test = byte(1),
            READ_TEST => self.reply(&[self.test]),
            INTERRUPT_8 | INTERRUPT_16 => self.requested = Some((now + INTERRUPT_DELAY, 1 << (code & 1))),
            READ_ZERO => self.reply(&[0]),
            _ => {}
        }
    }

    /// Creative's drivers check the card by this sum, which it delivers by DMA. Its two bytes are kept as offsets from
    /// their values after a reset.
    fn identify(&mut self, challenge: u8, host: &mut impl Host) {
        let (sum, key) = (self.identity.0 ^ 0xAA, self.identity.1 ^ 0x96);
        let sum = sum.wrapping_add(challenge ^ key);
        self.identity = (sum ^ 0xAA, key.rotate_right(2) ^ 0x96);
        host.transfer(self.jumpers.channels[0].into(), Some(sum.into()));
    }

    fn set_period(&mut self, period: u32) {
        self.period = period;
        self.transfer.period = self.unit_period(&self.transfer);
    }

    /// The time of one byte or word.
    fn unit_period(&self, transfer: &Transfer) -> u32 {
        let samples = [1, 1, 4, 3, 2].get(usize::from(transfer.bits)).unwrap_or(&1);
        (self.period.saturating_mul(*samples) >> u32::from(transfer.stereo && self.period_is_frame))
            .max(SHORTEST_PERIOD)
    }

    fn start(&mut self, now: u64, command: u8, transfer: Transfer) {
        self.period_is_frame = command >= FIRST_16_BIT;
        let period = self.unit_period(&transfer);
        self.transfer = Transfer { period, due: now + u64::from(period), ..transfer };
    }
}

fn unsigned(sample: u8) -> i16 {
    (i16::from(sample) - 0x80) << 8
}

fn parameters(command: u8) -> usize {
    match command {
        ASP_MODE | ASP_GET | DIRECT_OUTPUT | MIDI_OUTPUT | SET_TIME_CONSTANT | INVERT | IDENTIFY | WRITE_TEST
        | READ_RAM => 1,
        ASP_PARAMETER
        | ASP_SET
        | PLAY..=START_ADPCM_2
        | RECORD
        | SET_OUTPUT_RATE
        | SET_INPUT_RATE
        | SET_BLOCK_SIZE
        | PLAY_ADPCM_4..=START_ADPCM_3
        | SILENCE => 2,
        FIRST_16_BIT..=LAST_8_BIT => 3,
        _ => 0,
    }
}
