//! The way to the sub-system. Statements queue commands, and no statement runs until the queue has been handed over.

use arrayvec::ArrayVec;

use super::super::bus::{CANCEL, HALT, port};
use super::super::firmware::monitor::{DATA, MORE, command, order};
use super::super::sub::SHARED_SIZE;
use super::{Interpreter, cost, rom};
use crate::basic::{Dialect, Error, Result};
use crate::state::{state_enum, state_struct};

const BUSY: u8 = 0x80;
/// The most text in a command that has nothing else.
const MOST_TEXT: usize = SHARED_SIZE - DATA - 1;
/// How often to look whether a line has been typed, in cycles.
const LINE_POLL: u32 = 2000;

/// The start of a reply.
pub type Answer = [u8; 40];

/// What is left to do after the last command in the queue.
#[derive(Clone, Copy, Default)]
enum Sequel {
    #[default]
    None,
    Answer,
    /// The counted data of the replies goes to RAM. The first reply of a line has a byte before its count.
    Receive {
        at: u16,
        end: u16,
        is_line: bool,
    },
    Send {
        at: u16,
        end: u16,
    },
}
state_enum!(Sequel { 0 => None, 1 => Answer, 2 => Receive { at, end, is_line }, 3 => Send { at, end } });

#[derive(Default)]
pub struct Link {
    /// Each command after its length. An empty one is [`Interpreter::leave_row`]'s.
    queue: ArrayVec<u8, 2048>,
    sequel: Sequel,
    answer: Option<ArrayVec<u8, 40>>,
    /// Where the last reception ended.
    received_to: u16,
}
state_struct!(Link { queue, sequel, answer, received_to });

impl Link {
    pub fn forget_answer(&mut self) {
        self.answer = None;
    }

    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }
}

impl Interpreter<'_> {
    /// Queues a command, given in parts.
    pub(super) fn send(&mut self, parts: &[&[u8]]) {
        let (queue, length) = (&mut self.basic.link.queue, parts.iter().map(|part| part.len()).sum::<usize>());
        if length <= SHARED_SIZE - 2 && length < queue.remaining_capacity() {
            queue.push(length as u8);
            queue.extend(parts.iter().copied().flatten().copied());
        }
    }

    pub(super) fn put(&mut self, text: &[u8]) {
        text.chunks(MOST_TEXT).for_each(|piece| self.send(&[&[command::PUT, piece.len() as u8], piece]));
    }

    /// Goes to the next row, unless the cursor is at the start of one.
    pub(super) fn leave_row(&mut self) {
        self.send(&[&[command::GET_CURSOR]]);
        self.send(&[]);
    }

    /// Starts a field in the current colour.
    pub(super) fn begin_field(&mut self) {
        self.put(&[order::FIELD, self.peek(rom::FOREGROUND) & 15]);
    }

    /// Sends a command and waits for its reply. A statement may ask only once between two checkpoints, and last.
    pub(super) fn ask(&mut self, parts: &[&[u8]]) -> Result<Answer> {
        self.ask_with(parts, Sequel::Answer)
    }

    /// As [`Self::ask`], for a long reply, which goes to RAM. Also returns where that ended.
    pub(super) fn receive(&mut self, parts: &[&[u8]], at: u16, end: u16) -> Result<(Answer, u16)> {
        let is_line = matches!(parts, [[command::GET | command::GET_MORE, ..], ..]);
        Ok((self.ask_with(parts, Sequel::Receive { at, end, is_line })?, self.basic.link.received_to))
    }

    pub(super) fn has_answer(&self) -> bool {
        self.basic.link.answer.is_some()
    }

    fn ask_with(&mut self, parts: &[&[u8]], sequel: Sequel) -> Result<Answer> {
        let Some(answer) = self.basic.link.answer.take() else {
            self.send(parts);
            self.basic.link.sequel = sequel;
            return Err(Error::Pending);
        };
        Ok(std::array::from_fn(|n| answer.get(n).copied().unwrap_or(0)))
    }

    /// Sends a command whose data, from RAM, follows in as many pieces as it takes.
    pub(super) fn send_with_data(&mut self, parts: &[&[u8]], at: u16, end: u16) {
        let header: ArrayVec<u8, 16> = parts.iter().copied().flatten().copied().collect();
        let count = end.saturating_sub(at).min((MOST_TEXT + 1 - header.len()) as u16);
        let data: ArrayVec<u8, MOST_TEXT> = (at..at + count).map(|address| self.peek(address)).collect();
        self.send(&[&header, &[count as u8], &data]);
        self.basic.link.sequel = if at + count < end { Sequel::Send { at: at + count, end } } else { Sequel::None };
    }

    fn sub_is_ready(&mut self) -> bool {
        let ready = self.bus.read_port(port::SUB, self.cpu.now) & BUSY == 0;
        if self.bus.sub.bus.attention {
            self.attend();
        }
        ready
    }

    fn hand_over(&mut self, command: &[u8]) {
        self.bus.write_port(port::SUB, HALT, self.cpu.now);
        let shared = self.bus.sub.bus.shared();
        let has_more = self.basic.link.is_empty() && matches!(self.basic.link.sequel, Sequel::Send { .. });
        (shared[0], shared[1]) = (0, if has_more { MORE } else { 0 });
        shared[2..].iter_mut().zip(command).for_each(|(byte, &value)| *byte = value);
        self.bus.write_port(port::SUB, 0, self.cpu.now);
    }

    /// For machine code. False if it must try again.
    pub(super) fn print_directly(&mut self, character: u8) -> bool {
        self.cpu.now += u64::from(cost::POLL) * super::CYCLE;
        self.sub_is_ready().then(|| self.hand_over(&[command::PUT, 1, character])).is_some()
    }

    /// Does the next thing that the link has to do. True if there was none.
    pub(super) fn serve_link(&mut self) -> bool {
        let link = &self.basic.link;
        let awaits_line = link.is_empty() && matches!(link.sequel, Sequel::Receive { is_line: true, .. });
        if link.is_empty() && matches!(link.sequel, Sequel::None) {
            return true;
        }
        if !self.sub_is_ready() {
            if self.basic.break_pressed && self.basic.link.is_empty() {
                self.bus.write_port(port::SUB, CANCEL, self.cpu.now);
            }
            self.spend(if awaits_line { LINE_POLL } else { cost::POLL });
            return false;
        }
        let queue = &mut self.basic.link.queue;
        if let Some(&length) = queue.first() {
            let end = queue.len().min(1 + usize::from(length));
            let command: ArrayVec<u8, 256> = queue.drain(..end).skip(1).collect();
            if !command.is_empty() {
                self.hand_over(&command);
            } else if self.bus.sub.bus.shared()[DATA] != 0 {
                self.hand_over(&[command::PUT, 2, order::RETURN, order::LINE_FEED]);
            }
            self.spend(cost::COMMAND + u32::from(length) * cost::COMMAND_BYTE);
        } else {
            self.follow_up();
        }
        false
    }

    fn follow_up(&mut self) {
        let shared: [u8; SHARED_SIZE] = std::array::from_fn(|n| self.bus.sub.bus.shared()[n]);
        let sequel = std::mem::take(&mut self.basic.link.sequel);
        if let Sequel::Send { at, end } = sequel {
            return self.send_with_data(&[&[command::CONTINUE]], at, end);
        }
        self.spend(cost::REPLY);
        self.basic
            .link
            .answer
            .get_or_insert_with(|| shared[DATA..].iter().copied().take(size_of::<Answer>()).collect());
        if let Sequel::Receive { mut at, end, is_line } = sequel {
            let [count, ref data @ ..] = shared[DATA + usize::from(is_line)..] else { return };
            for &byte in data.iter().take(count.into()).take(end.saturating_sub(at).into()) {
                self.poke(at, byte);
                at += 1;
            }
            self.spend(u32::from(count) * cost::COMMAND_BYTE);
            self.basic.link.received_to = at;
            if shared[1] & MORE != 0 && at < end {
                self.send(&[&[command::CONTINUE]]);
                self.basic.link.sequel = Sequel::Receive { at, end, is_line: false };
            }
        }
    }
}
