//! Hardware that is not emulated. A program that only looks for it is left alone; one that goes on using it, or waits
//! for it, would leave the player with a still screen, who is therefore told why.

use crate::machine::report::Report;
use crate::state::state_struct;

/// No search for a device takes this many accesses.
const IN_EARNEST: u16 = 2000;
const NAMES: [&str; 3] = ["a V9990 video card", "a MoonSound", "an MSX turbo R"];

#[derive(Default)]
pub struct Absent {
    accesses: [u16; NAMES.len()],
}
state_struct!(Absent { accesses });

impl Absent {
    pub fn access(&mut self, port: u8, report: &mut Report) {
        let device = match port {
            0x60..=0x67 => 0,
            0x7E | 0x7F | 0xC4..=0xC7 => 1,
            // The PCM voice, the S1990 and its timer.
            0xA4 | 0xA5 | 0xE4..=0xE7 => 2,
            _ => return,
        };
        self.accesses[device] = self.accesses[device].saturating_add(1);
        if self.accesses[device] == IN_EARNEST {
            let name = NAMES[device];
            report.unsupported(format_args!("{name}"));
            report.message(format_args!("This program needs {name}, which Quartet does not have."));
        }
    }
}
