//! The BIOS's hooks and entries at which the emulator has a part to play. This is how it serves the original ROMs, which
//! have no traps.

use super::Msx;
use super::firmware::guest::Guest;
use super::firmware::power_on::DRIVE_TIMER_HOOK;
use super::firmware::rom::{GTSTCK, GTTRIG, H_CHGE, H_CHPU, H_KEYI, H_PINL, H_TIMI, SCNCNT, TAPION, TAPOOF, TapeTrap};
use super::firmware::tape;
use super::memory::Slot;

const JUMP_LENGTH: u16 = 3;
/// What the real jump and return take, which also bounds the calls in a frame.
const CALL_TIME: u64 = 22;
/// What the original disk ROM's hook takes beyond ours. Loaders call it until the motor stops, and race the next interrupt.
const DRIVE_TIMER_TIME: u64 = 1551;

pub fn addresses() -> Vec<u16> {
    let tape_entries = (TAPION..=TAPOOF).step_by(JUMP_LENGTH.into());
    [H_KEYI, H_TIMI, H_CHPU, H_CHGE, H_PINL, GTSTCK, GTTRIG].into_iter().chain(tape_entries).collect()
}

impl Msx {
    pub(super) fn breakpoint(&mut self) {
        match self.cpu.pc {
            H_TIMI => self.at_timer_hook(),
            GTTRIG => self.bus.ports.reads_triggers_only = true,
            GTSTCK => self.bus.ports.reads_triggers_only = false,
            H_CHPU if self.firmware.is_none() => self.transcript.put(self.cpu.a, &mut self.bus),
            entry @ TAPION..=TAPOOF if self.bus.memory.slot_at(entry) == Slot::Main => {
                self.tape_entry(tape::ROUTINES[usize::from((entry - TAPION) / JUMP_LENGTH)]);
            }
            hook if Some(hook) == self.autostart.hook() => self.autostart.type_command(&mut self.bus),
            H_KEYI => self.at_interrupt(),
            H_PINL => self.at_prompt(),
            H_CHGE => self.at_key_wait(),
            _ => {}
        }
    }

    fn at_timer_hook(&mut self) {
        // The BIOS's interrupt handler goes on to read the triggers whenever its key scan is due.
        self.bus.ports.reads_triggers_only = self.bus.peek(SCNCNT) == 1;
        if Guest::new(&mut self.cpu, &mut self.bus).bytes(H_TIMI) == DRIVE_TIMER_HOOK {
            // A far call leaves interrupts off. The first NOP is passed, or a state taken now would pay the time again.
            (self.cpu.iff1, self.cpu.iff2, self.cpu.pc) = (false, false, H_TIMI + 1);
            self.cpu.now += DRIVE_TIMER_TIME;
        }
    }

    /// Stands in for one of the original BIOS's tape routines, return and all.
    fn tape_entry(&mut self, routine: TapeTrap) {
        let reads = matches!(routine, TapeTrap::Tapion | TapeTrap::Tapin | TapeTrap::Tapiof);
        if reads && self.bus.config.real_tape_speed {
            return;
        }
        tape::serve(routine, &mut self.cpu, &mut self.bus);
        self.cpu.pc = Guest::new(&mut self.cpu, &mut self.bus).pop();
        self.cpu.now += CALL_TIME;
    }
}
