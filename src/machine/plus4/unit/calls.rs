//! The KERNAL's bus calls. A sleeping drive's DOS answers them at once, and any other drive gets them over the wire.

use super::wire::{LISTEN, TALK, UNLISTEN, UNTALK};
use super::{Connected, Lines, Power};
use crate::media::Kind;

const UNIT_NUMBER: u8 = 8;
/// Long enough for the drive to get back to its idle loop, and for its controller to have had a turn.
const SETTLING_MICROS: u64 = 40_000;

impl Connected<'_> {
    /// Lets the drive finish what takes no more than a moment. Returns whether it is then idle.
    pub(super) fn comes_to_rest(&mut self) -> bool {
        self.wait(SETTLING_MICROS, |this| !this.unit.is_awake() || this.original_is_idle());
        matches!(self.unit.power, Power::Off | Power::Asleep) || self.original_is_idle()
    }

    /// Has the built-in DOS answer the calls until [`Self::end_load`], even for an original ROM, if that is idle. A
    /// whole file that is read changes nothing that the ROM knows.
    pub fn begin_load(&mut self) {
        if self.comes_to_rest() && self.unit.is_awake() {
            self.unit.board.head.leave_track(&mut self.slot);
        }
        self.unit.caller.bypassing = !self.unit.is_awake() || self.original_is_idle();
    }

    /// Returns whether an original ROM was passed over.
    pub fn end_load(&mut self) -> bool {
        std::mem::take(&mut self.unit.caller.bypassing) && self.unit.runs_original
    }

    /// Whether the DOS is called directly.
    pub fn answers_at_once(&self) -> bool {
        let unit = &*self.unit;
        unit.power != Power::Jammed && (unit.caller.bypassing || !unit.runs_original && !unit.is_awake())
    }

    /// LISTEN or TALK. Like those that follow, it returns whether the drive answered.
    pub fn address(&mut self, device: u8, talk: bool) -> bool {
        if device & 31 != UNIT_NUMBER {
            *self.addressed = false;
            return false;
        }
        self.slot.report.activity = Some(Kind::Disk);
        self.choose_model(self.unit.is_parallel());
        if !self.unit.runs_original {
            self.comes_to_rest();
        }
        let command = UNIT_NUMBER | if talk { TALK } else { LISTEN };
        if self.answers_at_once() {
            self.obey(command);
            self.leave_lines(Lines::CLOCK);
            return true;
        }
        self.wake();
        self.unit.talking = talk;
        *self.addressed = self.send_command(command);
        *self.addressed
    }

    pub fn secondary(&mut self, secondary: u8) -> bool {
        if *self.addressed && self.answers_at_once() {
            self.obey(secondary | 0x60);
            self.leave_lines(if self.unit.talking { Lines::DATA } else { Lines::CLOCK });
        } else if *self.addressed {
            *self.addressed = self.send_secondary(secondary);
        }
        *self.addressed
    }

    pub fn send(&mut self, byte: u8) -> bool {
        if *self.addressed && self.answers_at_once() {
            self.dos.receive(byte, self.slot.disk());
        } else if *self.addressed {
            *self.addressed = self.send_data(byte);
        }
        *self.addressed
    }

    /// The next byte and whether it is the last.
    pub fn receive(&mut self) -> Option<(u8, bool)> {
        if !*self.addressed {
            None
        } else if self.answers_at_once() {
            self.dos.send(self.slot.disk().as_ref())
        } else {
            self.receive_data()
        }
    }

    /// UNLISTEN or UNTALK.
    pub fn release(&mut self, talk: bool) {
        let command = if talk { UNTALK } else { UNLISTEN };
        if self.answers_at_once() {
            self.leave_lines(Lines::empty());
            self.obey(command);
            // A file that has taken over in mid-load has read the rest by itself.
            self.unit.caller.bypassing &= !talk;
        } else if *self.addressed || !self.unit.pulled().is_empty() || self.unit.talking {
            self.wake();
            self.send_release(command);
        }
        *self.addressed = false;
        self.unit.talking = false;
    }

    /// The lines are left as the real exchange would leave them, since a program may go on from there by itself.
    fn leave_lines(&mut self, pulled: Lines) {
        if !self.unit.is_parallel() {
            self.unit.board.pull(pulled);
        }
    }

    /// The built-in DOS takes a command byte of the bus.
    pub(super) fn obey(&mut self, command: u8) {
        match command {
            UNLISTEN | UNTALK => {
                let was_addressed = std::mem::take(self.addressed);
                if was_addressed && !self.unit.talking {
                    self.finish_listening();
                }
            }
            LISTEN..UNTALK => {
                // On the 1551's cable there is one drive, and no number.
                *self.addressed = command & 31 == UNIT_NUMBER || self.unit.is_parallel();
                self.unit.talking = command >= TALK;
            }
            _ if *self.addressed => self.select(command),
            _ => {}
        }
    }
}
