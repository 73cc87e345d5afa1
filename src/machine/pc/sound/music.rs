//! The MIDI port, and the module that is plugged into it.

use super::FM_SAMPLE;
use super::output::{Held, Output};
use crate::chip::midi::Module;
use crate::chip::mpu401::Mpu;
use crate::chip::opl::TIMER_CLOCKS_A_SAMPLE;
use crate::machine::pc::bus::MICROSECOND;
use crate::machine::pc::config::Midi;
use crate::machine::report::Report;
use crate::state::state_struct;

#[derive(Default)]
pub struct Music {
    pub mpu: Mpu,
    pub module: Module,
    level: Held,
    /// The module has been told that the port is used as only the MT-32's programs use it.
    is_mt32: bool,
}
state_struct!(Music { mpu, module, level, is_mt32 });

/// Games set their music's volume against their samples', and players know that balance from DOSBox.
fn balanced(level: i32) -> i32 {
    level.saturating_add(level / 2)
}

/// What the port's bytes go to.
pub struct Cable<'a> {
    pub choice: Midi,
    pub output: &'a mut Output,
    pub report: &'a mut Report,
}

impl Music {
    /// Starts afresh with this port.
    pub fn forget(&mut self, mpu: Mpu) {
        self.mpu = mpu;
        self.module.reset();
        self.level = Held::default();
        self.is_mt32 = false;
    }

    pub fn run_module(&mut self, now: u64, cable: &mut Cable) {
        let is_heard = cable.choice != Midi::Best || !cable.report.midi_is_taken;
        self.module.run_until(now / FM_SAMPLE, |time, level| {
            let level = if is_heard { level.map(balanced) } else { [0; 2] };
            self.level.set(cable.output, time * TIMER_CLOCKS_A_SAMPLE, level);
        });
        if let Some(cause) = self.module.complaint.take() {
            cable
                .report
                .message(format_args!("The SoundFont cannot be read ({cause}), so FM voices play. Replace it."));
        }
    }

    pub fn send(&mut self, now: u64, byte: u8, cable: &mut Cable) {
        cable.report.midi(byte);
        if cable.choice == Midi::Frontend {
            return;
        }
        self.run_module(now, cable);
        if cable.choice == Midi::Mt32 || (self.mpu.has_sequenced && !self.is_mt32) {
            self.is_mt32 = true;
            self.module.become_mt32();
        }
        self.module.write(byte);
    }

    /// Runs the port up to now and then does `work` on it, which is given the time in microseconds and the way out.
    pub fn with_port(&mut self, now: u64, cable: &mut Cable, work: impl FnOnce(&mut Mpu, u64, &mut Vec<u8>)) {
        let mut sent = Vec::new();
        self.mpu.run_until(now / MICROSECOND, &mut |byte| sent.push(byte));
        work(&mut self.mpu, now / MICROSECOND, &mut sent);
        for byte in sent {
            self.send(now, byte, cable);
        }
    }
}
