//! A printer on the parallel port, never busy. Its paper is a file in the pool, begun afresh in each session.

use super::bus::Bus;
use super::charset::Charset;
use crate::state::state_struct;

const PAPER: u32 = u32::from_be_bytes(*b"MSXP");
/// The pool is for saved games too.
const LONGEST: usize = 32 << 10;

#[derive(Default)]
pub struct Printer {
    pub data: u8,
    strobe_is_high: bool,
    printed: usize,
}

state_struct!(Printer { data, strobe_is_high, printed });

impl Bus {
    pub fn strobe_printer(&mut self, is_high: bool) {
        if std::mem::replace(&mut self.printer.strobe_is_high, is_high) && !is_high {
            self.print(self.printer.data);
        }
    }

    pub fn print(&mut self, byte: u8) {
        let offset = self.printer.printed;
        if offset < LONGEST && self.shelf.pool.set_tail(PAPER, offset, &[byte]).is_ok() {
            self.printer.printed += 1;
            if self.printer.printed == LONGEST {
                self.report.message(format_args!("The printer is out of paper"));
            }
        }
    }

    /// What was printed, as UTF-8.
    pub fn printout(&self) -> Option<Vec<u8>> {
        let character = |byte: u8| if byte < b' ' { byte.into() } else { Charset::of(self.config).character(byte) };
        let text: String = self.shelf.pool.contents(PAPER).into_iter().map(character).collect();
        (!text.is_empty()).then(|| text.into_bytes())
    }
}
