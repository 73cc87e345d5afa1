//! Roland's MPU-401. In UART mode it passes bytes on. In its intelligent mode it is a sequencer of eight tracks and a
//! conductor, which asks the program for each track's next event when the last has been played.
//!
//! Times are in microseconds. Nothing is ever recorded.

use arrayvec::ArrayVec;

use super::midi::message_length;
use crate::state::{State, Stream, state_enum, state_struct, sync_fields};

// Commands. Those up to 2Fh start and stop playing and recording.
const LAST_MODE: u8 = 0x2F;
const UART_MODE: u8 = 0x3F;
const CONDUCTOR_OFF: u8 = 0x8E;
const CONDUCTOR_ON: u8 = 0x8F;
const CLOCK_TO_HOST_OFF: u8 = 0x94;
const CLOCK_TO_HOST_ON: u8 = 0x95;
const FIRST_PLAY_COUNTER: u8 = 0xA0;
const LAST_PLAY_COUNTER: u8 = 0xA7;
const RECORD_COUNTER: u8 = 0xAB;
const VERSION: u8 = 0xAC;
const REVISION: u8 = 0xAD;
const GET_TEMPO: u8 = 0xAF;
const RESET_RELATIVE_TEMPO: u8 = 0xB1;
const CLEAR_PLAY_COUNTERS: u8 = 0xB8;
const CLEAR_PLAY_MAP: u8 = 0xB9;
const COARSEST_TIMEBASE: u8 = 0xC2;
const FINEST_TIMEBASE: u8 = 0xC8;
const SEND_ON_FIRST_TRACK: u8 = 0xD0;
const SEND_ON_LAST_TRACK: u8 = 0xD7;
const SEND_SYSTEM: u8 = 0xDF;
const SET_TEMPO: u8 = 0xE0;
const SET_RELATIVE_TEMPO: u8 = 0xE1;
const SET_HOST_CLOCK: u8 = 0xE7;
const SET_ACTIVE_TRACKS: u8 = 0xEC;
const LAST_SETTING: u8 = 0xEF;
const RESET: u8 = 0xFF;

// What it tells the program, and the marks in a track.
const FIRST_REQUEST: u8 = 0xF0;
const OVERFLOW: u8 = 0xF8;
const CONDUCTOR_REQUEST: u8 = 0xF9;
const END: u8 = 0xFC;
const CLOCK: u8 = 0xFD;
const ACKNOWLEDGE: u8 = 0xFE;

const CONDUCTOR: u8 = 8;
const OVERFLOW_TICKS: i16 = 240;
const USUAL_RELATIVE_TEMPO: u8 = 0x40;
const END_OF_EXCLUSIVE: u8 = 0xF7;

/// What the next byte at the data port is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Expected {
    #[default]
    Nothing,
    Setting(u8),
    /// Of a message that goes out at once, with this track's running status.
    Direct(u8),
    System,
    Timing(u8),
    Event(u8),
}
state_enum!(Expected {
    0 => Nothing, 1 => Setting(command), 2 => Direct(track), 3 => System, 4 => Timing(track), 5 => Event(track)
});

#[derive(Clone, Default)]
struct Track {
    /// Ticks until its event is due. They go below 0 while the program is late, so that no time is lost.
    wait: i16,
    status: u8,
    /// The event, once the program has given it.
    event: ArrayVec<u8, 3>,
    is_given: bool,
}
state_struct!(Track { wait, status, event, is_given });

pub struct Mpu {
    is_uart: bool,
    replies: ArrayVec<u8, 32>,
    expected: Expected,
    /// What was expected when a command came in between.
    interrupted: Expected,
    message: ArrayVec<u8, 3>,
    tracks: [Track; 9],
    /// A bit for each track: those that are to play, that do, and that have a request out.
    chosen: u16,
    active: u16,
    asked: u16,
    is_playing: bool,
    timebase: u8,
    tempo: u8,
    relative_tempo: u8,
    /// The program hears of every so many quarter ticks, if it wants to. The second number counts them.
    host_clock: (u8, u16),
    tells_clock: bool,
    /// In nanoseconds.
    next_tick: u64,
    /// A program has used it as more than a UART, as only those for the MT-32 do.
    pub has_sequenced: bool,
}

impl Default for Mpu {
    fn default() -> Self {
        Self {
            is_uart: false,
            replies: ArrayVec::new(),
            expected: Expected::Nothing,
            interrupted: Expected::Nothing,
            message: ArrayVec::new(),
            tracks: Default::default(),
            chosen: 0,
            active: 0,
            asked: 0,
            is_playing: false,
            timebase: 120,
            tempo: 100,
            relative_tempo: USUAL_RELATIVE_TEMPO,
            host_clock: (240, 0),
            tells_clock: false,
            next_tick: 0,
            has_sequenced: false,
        }
    }
}

impl State for Mpu {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"MPU ", 1, |s| {
            sync_fields!(self, s; is_uart, replies, expected, interrupted, message, tracks, chosen, active, asked,
                is_playing, timebase, tempo, relative_tempo, host_clock, tells_clock, next_tick, has_sequenced);
        });
        s.require(self.next_tick < 1 << 62, "MIDI time");
    }
}

impl Mpu {
    /// One that knew no other mode.
    pub fn as_uart(is_uart: bool, has_reply: bool) -> Self {
        Self { is_uart, replies: has_reply.then_some(ACKNOWLEDGE).into_iter().collect(), ..Self::default() }
    }

    pub fn interrupt(&self) -> bool {
        !self.is_uart && !self.replies.is_empty()
    }

    pub fn next_event(&self) -> Option<u64> {
        (self.is_playing || self.tells_clock).then(|| self.next_tick.div_ceil(1000))
    }

    fn tick_length(&self) -> u64 {
        let tempo = (u64::from(self.tempo) * u64::from(self.relative_tempo) / 64).clamp(8, 250);
        60_000_000_000 / (tempo * u64::from(self.timebase.max(48)))
    }

    pub fn run_until(&mut self, now: u64, send: &mut impl FnMut(u8)) {
        // Only a damaged state lags by more.
        self.next_tick = self.next_tick.max(now.saturating_sub(1_000_000) * 1000);
        while self.next_event().is_some_and(|time| time <= now) {
            self.next_tick += self.tick_length();
            if self.is_playing {
                for track in &mut self.tracks {
                    track.wait = track.wait.saturating_sub(1).max(-OVERFLOW_TICKS);
                }
                self.play_what_is_due(now, send);
            }
            if self.tells_clock {
                self.host_clock.1 = self.host_clock.1.saturating_add(4);
                if self.host_clock.1 >= self.host_clock.0.into() {
                    self.host_clock.1 = 0;
                    self.reply(CLOCK);
                }
            }
        }
    }

    fn reply(&mut self, byte: u8) {
        self.replies.try_push(byte).ok();
    }

    fn play_what_is_due(&mut self, now: u64, send: &mut impl FnMut(u8)) {
        for number in 0..=CONDUCTOR {
            let track = &mut self.tracks[usize::from(number)];
            if !self.is_playing || self.active >> number & 1 == 0 || !track.is_given || track.wait > 0 {
                continue;
            }
            track.is_given = false;
            match track.event.take()[..] {
                [END] => {
                    self.active &= !(1 << number);
                    if self.active == 0 {
                        self.reply(END);
                    }
                }
                [] | [OVERFLOW..=0xFF] => {}
                [command @ SET_TEMPO..=LAST_SETTING, value] if number == CONDUCTOR => self.set(command, value),
                [command] if number == CONDUCTOR => self.obey(now, command, send),
                ref message => {
                    for &byte in message {
                        send(byte);
                    }
                }
            }
        }
        // It asks for one event at a time.
        let lacking = |&n: &u8| self.active >> n & 1 != 0 && !self.tracks[usize::from(n)].is_given;
        if self.is_playing
            && self.asked == 0
            && let Some(number) = (0..=CONDUCTOR).find(lacking)
        {
            self.asked = 1 << number;
            self.reply(if number == CONDUCTOR { CONDUCTOR_REQUEST } else { FIRST_REQUEST + number });
        }
    }

    pub fn read_status(&self) -> u8 {
        0x3F | u8::from(self.replies.is_empty()) << 7
    }

    pub fn read_data(&mut self) -> u8 {
        let byte = self.replies.pop_at(0).unwrap_or(ACKNOWLEDGE);
        let number = if byte == CONDUCTOR_REQUEST { CONDUCTOR } else { byte.wrapping_sub(FIRST_REQUEST) };
        if number <= CONDUCTOR && self.asked >> number & 1 != 0 {
            self.expected = Expected::Timing(number);
        }
        byte
    }

    /// It must have been run up to now, as for [`Self::write_data`].
    pub fn write_command(&mut self, now: u64, command: u8, send: &mut impl FnMut(u8)) {
        if command == RESET {
            if self.is_playing {
                all_notes_off(send);
            }
            *self = Self { has_sequenced: self.has_sequenced, ..Self::default() };
            self.reply(ACKNOWLEDGE);
        } else if !self.is_uart {
            self.reply(ACKNOWLEDGE);
            self.obey(now, command, send);
            self.play_what_is_due(now, send);
        }
    }

    fn obey(&mut self, now: u64, command: u8, send: &mut impl FnMut(u8)) {
        const STOP: u8 = 1;
        const START: u8 = 2;
        if self.next_event().is_none() {
            self.next_tick = now * 1000 + self.tick_length();
        }
        match command {
            ..=LAST_MODE if command >> 2 & 3 == STOP => {
                self.is_playing = false;
                all_notes_off(send);
            }
            ..=LAST_MODE if command >> 2 & 3 == START => (self.is_playing, self.has_sequenced) = (true, true),
            UART_MODE => (self.is_uart, self.is_playing, self.tells_clock) = (true, false, false),
            CONDUCTOR_OFF => self.chosen &= !(1 << CONDUCTOR),
            CONDUCTOR_ON => self.chosen |= 1 << CONDUCTOR,
            CLOCK_TO_HOST_OFF | CLOCK_TO_HOST_ON => self.tells_clock = command == CLOCK_TO_HOST_ON,
            FIRST_PLAY_COUNTER..=LAST_PLAY_COUNTER => {
                self.reply(self.tracks[usize::from(command & 7)].wait.clamp(0, OVERFLOW_TICKS - 1) as u8);
            }
            RECORD_COUNTER => self.reply(0),
            VERSION => self.reply(0x15),
            REVISION => self.reply(0x01),
            GET_TEMPO => self.reply(self.tempo),
            RESET_RELATIVE_TEMPO => self.relative_tempo = USUAL_RELATIVE_TEMPO,
            CLEAR_PLAY_COUNTERS => {
                self.tracks = Default::default();
                self.active = self.chosen;
                self.asked = 0;
            }
            CLEAR_PLAY_MAP => all_notes_off(send),
            COARSEST_TIMEBASE..=FINEST_TIMEBASE => self.timebase = 24 * (command & 15),
            SEND_ON_FIRST_TRACK..=SEND_ON_LAST_TRACK => {
                self.has_sequenced = true;
                self.expect(Expected::Direct(command & 7));
            }
            SEND_SYSTEM => self.expect(Expected::System),
            SET_TEMPO..=LAST_SETTING => self.expect(Expected::Setting(command)),
            _ => {}
        }
    }

    fn expect(&mut self, expected: Expected) {
        if matches!(self.expected, Expected::Timing(_)) {
            self.interrupted = self.expected;
        }
        self.expected = expected;
        self.message.clear();
    }

    fn set(&mut self, command: u8, value: u8) {
        match command {
            SET_TEMPO => self.tempo = value,
            SET_RELATIVE_TEMPO => self.relative_tempo = value,
            SET_HOST_CLOCK => self.host_clock.0 = value,
            SET_ACTIVE_TRACKS => self.chosen = self.chosen & 1 << CONDUCTOR | u16::from(value),
            _ => {}
        }
    }

    /// Adds a byte to a track's message. Returns whether that is whole.
    fn gather(&mut self, track: u8, byte: u8) -> bool {
        let status = &mut self.tracks[usize::from(track.min(CONDUCTOR))].status;
        if self.message.is_empty() {
            match byte {
                0x80..0xF0 => *status = byte,
                ..0x80 => self.message.push(*status),
                _ => {}
            }
        }
        self.message.try_push(byte).is_err() || self.message.len() >= message_length(self.message[0])
    }

    pub fn write_data(&mut self, now: u64, byte: u8, send: &mut impl FnMut(u8)) {
        if self.is_uart {
            return send(byte);
        }
        match self.expected {
            Expected::Nothing => return,
            Expected::Setting(command) => self.set(command, byte),
            Expected::Direct(track) => {
                if !self.gather(track, byte) {
                    return;
                }
                for byte in self.message.take() {
                    send(byte);
                }
            }
            Expected::System => {
                send(byte);
                self.message.try_push(byte).ok();
                let is_exclusive = self.message[0] == 0xF0;
                if if is_exclusive {
                    byte != END_OF_EXCLUSIVE
                } else {
                    self.message.len() < message_length(self.message[0])
                } {
                    return;
                }
            }
            Expected::Timing(number) => {
                let track = &mut self.tracks[usize::from(number.min(CONDUCTOR))];
                track.wait = track.wait.saturating_add(i16::from(byte).min(OVERFLOW_TICKS));
                self.message.clear();
                if i16::from(byte) < OVERFLOW_TICKS {
                    return self.expected = Expected::Event(number);
                }
                self.accept_event(number);
            }
            Expected::Event(CONDUCTOR..) => {
                self.message.try_push(byte).ok();
                if let [SET_TEMPO..=LAST_SETTING] = self.message[..] {
                    return;
                }
                self.accept_event(CONDUCTOR);
            }
            Expected::Event(number) => {
                if !self.gather(number, byte) {
                    return;
                }
                self.accept_event(number);
            }
        }
        self.expected = std::mem::take(&mut self.interrupted);
        self.play_what_is_due(now, send);
    }

    fn accept_event(&mut self, number: u8) {
        let track = &mut self.tracks[usize::from(number.min(CONDUCTOR))];
        track.event = self.message.take();
        track.is_given = true;
        self.asked = 0;
    }
}

fn all_notes_off(send: &mut impl FnMut(u8)) {
    for channel in 0..16 {
        for byte in [0xB0 | channel, 0x7B, 0] {
            send(byte);
        }
    }
}
