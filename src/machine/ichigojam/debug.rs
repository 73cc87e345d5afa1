//! What scripts can see of the IchigoJam.

use super::{IchigoJam, charset};
use crate::machine::debug::{Inspect, Processor, Snapshot};

impl Inspect for IchigoJam {
    fn snapshot(&self) -> Snapshot {
        Snapshot {
            processor: Processor::Basic,
            pc: self.basic.line().into(),
            base: 0,
            cycles: self.frame_start,
            is_halted: false,
            is_in_firmware: false,
            registers: Default::default(),
        }
    }

    fn peek(&mut self, address: u32) -> u8 {
        self.bus.memory.peek(address as u16)
    }

    fn text_screen(&mut self) -> Vec<String> {
        let screen = &self.bus.screen;
        let mut rows = Vec::new();
        for row in self.bus.memory.screen().chunks(screen.columns()).take(screen.rows()) {
            rows.push(row.iter().map(|&code| charset::character(code)).collect());
        }
        rows
    }
}
