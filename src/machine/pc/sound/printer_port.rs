//! A converter on the printer port: the Covox, which is only that, or the Disney Sound Source, which has a queue.

use arrayvec::ArrayVec;

use super::output::{Held, Output};
use crate::chip::pit;
use crate::machine::pc::port;
use crate::state::state_struct;

/// The Disney's queue empties at 7 kHz. Times are in the timer's clocks.
const PERIOD: u64 = pit::CLOCK_HZ / 7000;
/// In the control register, the line whose rise puts a byte in the queue. In the status, the queue is full.
const SELECT: u8 = 0x08;
const FULL: u8 = 0x40;
const LOUDNESS: i32 = 160;

#[derive(Default)]
pub struct PrinterPort {
    data: u8,
    control: u8,
    queue: ArrayVec<u8, 16>,
    /// When the queue's first byte is due. The Disney takes over from the Covox once it has been given one.
    due: Option<u64>,
    level: Held,
}
state_struct!(PrinterPort { data, control, queue, due, level });

impl PrinterPort {
    fn convert(&mut self, clocks: u64, byte: u8, output: &mut Output) {
        self.level.set(output, clocks, [(i32::from(byte) - 0x80) * LOUDNESS; 2]);
    }

    pub fn run_until(&mut self, clocks: u64, output: &mut Output) {
        while let Some(due) = self.due.filter(|&due| due <= clocks)
            && let Some(byte) = self.queue.pop_at(0)
        {
            self.convert(due, byte, output);
            self.due = Some(due + PERIOD);
        }
    }

    pub fn read(&mut self, clocks: u64, port: u16, is_disney: bool, output: &mut Output) -> u8 {
        self.run_until(clocks, output);
        match port {
            port::PRINTER_DATA => self.data,
            // The Disney's last data line comes back, inverted, as the busy line.
            port::PRINTER_STATUS if is_disney => 0x07 | !self.data & 0x80 | if self.queue.is_full() { FULL } else { 0 },
            port::PRINTER_STATUS => 0x7F,
            _ => self.control,
        }
    }

    pub fn write(&mut self, clocks: u64, port: u16, byte: u8, is_disney: bool, output: &mut Output) {
        self.run_until(clocks, output);
        if port == port::PRINTER_DATA {
            if std::mem::replace(&mut self.data, byte) != byte
                && self.due.is_none_or(|due| due.saturating_add(pit::CLOCK_HZ) < clocks)
            {
                self.convert(clocks, byte, output);
            }
        } else if port == port::PRINTER_CONTROL {
            if is_disney && byte & !self.control & SELECT != 0 {
                self.due = self.due.max(Some(clocks));
                self.queue.try_push(self.data).ok();
            }
            self.control = byte;
        }
    }
}
