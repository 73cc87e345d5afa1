//! The computer's side of the two bus protocols, as the KERNAL speaks them.
//!
//! Only the drive's time passes here. Where the real KERNAL would wait for ever, this gives up after longer than any
//! command takes, and from then on soon, until the drive has answered again.

use super::board::parallel::{COMPUTER_ACK, COMPUTER_DAV, STATUS};
use super::model::c1541::{LAST_BYTE, NOTHING_TO_SEND};
use super::{Connected, Lines, Power};
use crate::chip::tpi6523::{PORT_A, PORT_B, PORT_C};
use crate::state::{State, Stream, sync_fields};

pub const LISTEN: u8 = 0x20;
pub const UNLISTEN: u8 = 0x3F;
pub const TALK: u8 = 0x40;
pub const UNTALK: u8 = 0x5F;

/// The codes that begin a transfer on the 1551's cable.
pub const COMMAND: u8 = 0x81;
const SECONDARY: u8 = 0x82;
const SENDING: u8 = 0x83;
pub const RECEIVING: u8 = 0x84;

/// Times in microseconds. Formatting a disk is the longest that a drive takes.
const PATIENCE: u64 = 100_000_000;
const SHORT_PATIENCE: u64 = 2_000;
/// Bounds the work that a program can ask for in one frame. It is enough to save all of memory.
const MOST_IN_A_FRAME: u64 = 240_000_000;
const ATN_RESPONSE: u64 = 1_000;
const BYTE_ACKNOWLEDGE: u64 = 1_000;
const BETWEEN_BYTES: u64 = 100;
const BIT_SETUP: u64 = 40;
const BIT_VALID: u64 = 30;
/// A talker that keeps the listener waiting for this long has come to its last byte.
const LAST_BYTE_DELAY: u64 = 256;
const LAST_BYTE_ANSWER: u64 = 80;
const WARMING_UP: u64 = 5_000_000;

#[derive(Default)]
pub struct Caller {
    /// A byte waits for the next, or for UNLISTEN, which shows that it was the last.
    held: Option<u8>,
    gave_up: bool,
    /// See [`Connected::begin_load`].
    pub bypassing: bool,
    /// Microseconds in this frame.
    spent: u64,
}

impl Caller {
    pub fn end_frame(&mut self) {
        self.spent = 0;
    }
}

impl State for Caller {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; held, gave_up, bypassing; skip: spent);
    }
}

impl Connected<'_> {
    /// Runs the drive until `is_over`, or for `micros`. Returns which.
    pub(super) fn wait(&mut self, micros: u64, is_over: impl Fn(&Self) -> bool) -> bool {
        // The idle loop of an original ROM writes to no chip, so it is looked for at short intervals.
        const GLANCE: u64 = 251;
        let (start, megahertz) = (self.unit.cpu.now, self.unit.board.model.megahertz());
        let limit = start + megahertz * micros.min(MOST_IN_A_FRAME.saturating_sub(self.unit.caller.spent));
        while !is_over(self) && self.unit.is_awake() && self.unit.cpu.now < limit {
            self.run(limit.min(self.unit.cpu.now + GLANCE));
        }
        self.unit.caller.spent += (self.unit.cpu.now - start) / megahertz;
        is_over(self)
    }

    fn pause(&mut self, micros: u64) {
        self.wait(micros, |_| false);
    }

    fn wait_for_drive(&mut self, is_over: impl Fn(&Self) -> bool) -> Option<()> {
        let answered = self.wait(if self.unit.caller.gave_up { SHORT_PATIENCE } else { PATIENCE }, is_over);
        self.unit.caller.gave_up = !answered;
        answered.then_some(())
    }

    /// Lets an original ROM test itself. Its DOS then reads the disk, if the built-in one has done so in its place.
    pub(super) fn warm_up_original(&mut self) {
        let cables = std::mem::take(&mut self.unit.board.cables);
        self.unit.power = Power::Awake;
        self.wait(WARMING_UP, Self::original_is_idle);
        if !self.dos.is_fresh() {
            let talking = std::mem::take(&mut self.unit.talking);
            if self.send_command(LISTEN | 8) && self.send_secondary(0x6F) && self.send_data(b'I') {
                self.send_release(UNLISTEN);
                self.pause(ATN_RESPONSE);
                self.wait(WARMING_UP, Self::original_is_idle);
            }
            self.unit.talking = talking;
        }
        self.unit.board.pull(cables.pulled);
        self.unit.board.cables = cables;
    }

    pub(super) fn send_command(&mut self, command: u8) -> bool {
        if self.unit.is_parallel() {
            return self.send_parallel(COMMAND, if command & 31 == 31 { command } else { command & !31 }).is_some();
        }
        if let Some(byte) = self.unit.caller.held.take() {
            self.send_serial(byte, true);
        }
        self.set(Lines::ATN | Lines::CLOCK);
        self.pause(ATN_RESPONSE);
        self.send_serial(command, false).or_else(|| self.let_go()).is_some()
    }

    pub(super) fn send_secondary(&mut self, secondary: u8) -> bool {
        if self.unit.is_parallel() {
            return self.send_parallel(SECONDARY, secondary).is_some();
        }
        let sent = self.send_serial(secondary, false).and_then(|()| {
            if self.unit.talking {
                self.set(Lines::DATA);
                self.wait_for_drive(|this| this.is_low(Lines::CLOCK))
            } else {
                self.set(Lines::CLOCK);
                self.pause(BETWEEN_BYTES);
                Some(())
            }
        });
        sent.or_else(|| self.let_go()).is_some()
    }

    pub(super) fn send_data(&mut self, byte: u8) -> bool {
        if self.unit.is_parallel() {
            return self.send_parallel(SENDING, byte).is_some();
        }
        let Some(earlier) = self.unit.caller.held.replace(byte) else { return true };
        self.send_serial(earlier, false).or_else(|| self.let_go()).is_some()
    }

    pub(super) fn send_release(&mut self, command: u8) {
        if self.send_command(command) && !self.unit.is_parallel() {
            self.set(Lines::CLOCK);
            self.pause(BIT_SETUP);
            self.let_go();
        }
    }

    pub(super) fn receive_data(&mut self) -> Option<(u8, bool)> {
        if self.unit.is_parallel() { self.receive_parallel() } else { self.receive_serial() }
    }

    fn set(&mut self, pulled: Lines) {
        self.unit.board.pull(pulled);
        self.unit.undisturbed = 0;
    }

    fn is_low(&self, line: Lines) -> bool {
        self.unit.board.lines().contains(line)
    }

    /// Ends an exchange, as one that has failed.
    fn let_go(&mut self) -> Option<()> {
        self.unit.caller.held = None;
        self.set(Lines::empty());
        None
    }

    fn send_serial(&mut self, byte: u8, last: bool) -> Option<()> {
        let atn = self.unit.pulled() & Lines::ATN;
        self.set(atn | Lines::CLOCK);
        self.is_low(Lines::DATA).then_some(())?;
        self.set(atn);
        self.wait_for_drive(|this| !this.is_low(Lines::DATA))?;
        if last {
            self.wait_for_drive(|this| this.is_low(Lines::DATA))?;
            self.wait_for_drive(|this| !this.is_low(Lines::DATA))?;
        }
        self.pause(BIT_VALID);
        for bit in 0..8 {
            let data = if byte >> bit & 1 == 0 { Lines::DATA } else { Lines::empty() };
            for (pulled, micros) in [(Lines::CLOCK, BIT_SETUP), (Lines::CLOCK | data, BIT_SETUP), (data, BIT_VALID)] {
                self.set(atn | pulled);
                self.pause(micros);
            }
        }
        self.set(atn | Lines::CLOCK);
        self.wait(BYTE_ACKNOWLEDGE, |this| this.is_low(Lines::DATA)).then_some(())?;
        self.pause(BETWEEN_BYTES);
        Some(())
    }

    fn receive_serial(&mut self) -> Option<(u8, bool)> {
        let clock_is_low = |this: &Self| this.is_low(Lines::CLOCK);
        let clock_is_high = |this: &Self| !this.is_low(Lines::CLOCK);
        self.set(Lines::DATA);
        self.wait_for_drive(clock_is_high)?;
        self.pause(BIT_VALID);
        self.set(Lines::empty());
        let last = !self.wait(LAST_BYTE_DELAY, clock_is_low);
        if last {
            self.set(Lines::DATA);
            self.pause(LAST_BYTE_ANSWER);
            self.set(Lines::empty());
            self.wait(LAST_BYTE_DELAY, clock_is_low).then_some(())?;
        }
        let mut byte = 0;
        for bit in 0..8 {
            self.wait_for_drive(clock_is_high)?;
            byte |= u8::from(!self.is_low(Lines::DATA)) << bit;
            self.wait_for_drive(clock_is_low)?;
        }
        self.pause(BIT_VALID);
        self.set(Lines::DATA);
        self.pause(BIT_SETUP);
        Some((byte, last))
    }

    /// Sets DAV, and waits for the drive's ACK to be the opposite.
    fn handshake(&mut self, dav: bool) -> Option<()> {
        self.plug().latches[PORT_C] = if dav { COMPUTER_DAV } else { 0 };
        self.wake();
        self.wait_for_drive(|this| (this.unit.board.read_plug(PORT_C as u16) & COMPUTER_ACK == 0) == dav)
    }

    fn begin_parallel(&mut self, code: u8) -> Option<()> {
        let plug = self.plug();
        plug.directions = [0xFF, 0, COMPUTER_DAV];
        plug.latches[PORT_A] = code;
        self.handshake(true)
    }

    fn end_parallel<T>(&mut self, outcome: Option<T>) -> Option<T> {
        let plug = self.plug();
        plug.directions[PORT_A] = 0xFF;
        plug.latches = [0, 0, COMPUTER_DAV];
        self.pause(BIT_VALID);
        outcome
    }

    fn send_parallel(&mut self, code: u8, byte: u8) -> Option<()> {
        let sent = self.begin_parallel(code).and_then(|()| {
            self.plug().latches[PORT_A] = byte;
            self.handshake(false)
        });
        self.end_parallel(sent)
    }

    fn receive_parallel(&mut self) -> Option<(u8, bool)> {
        let received = self.begin_parallel(RECEIVING).and_then(|()| {
            self.plug().directions[PORT_A] = 0;
            self.handshake(false)?;
            let [byte, status] = [PORT_A, PORT_B].map(|port| self.unit.board.read_plug(port as u16));
            self.handshake(true)?;
            self.plug().directions[PORT_A] = 0xFF;
            self.plug().latches[PORT_A] = 0;
            self.handshake(false)?;
            let status = u16::from(status & STATUS);
            (status != NOTHING_TO_SEND).then_some((byte, status == LAST_BYTE))
        });
        self.end_parallel(received)
    }
}
