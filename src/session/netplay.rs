//! Keeping two sides in step.
//!
//! The frontend sends the host's state to each guest and then only input. So all that steers the game is in the state,
//! and while netplay lasts no option may change it.

use super::Session;
use super::input::host::HostInput;

/// Netplay saves a state in every frame, so it is over when it has not for this many.
const SILENT_FRAMES: u8 = 30;

#[derive(Default)]
pub struct Netplay {
    frames_left: u8,
    told_of_keyboard: bool,
}

impl Netplay {
    pub fn goes_on(&self) -> bool {
        self.frames_left > 0
    }
}

impl Session {
    pub fn is_in_netplay(&self) -> bool {
        self.netplay.goes_on()
    }

    /// The frontend has saved or loaded a state for netplay.
    pub(super) fn netplay_goes_on(&mut self) {
        if !self.is_in_netplay() && self.rig.machine.config().runs_originals() {
            self.outbox.tell(
                "This game runs on original ROMs. Unless the other side has them too, set Firmware to Built-in on both \
                 sides and restart."
                    .into(),
            );
        }
        self.netplay.frames_left = SILENT_FRAMES;
    }

    pub(super) fn count_netplay_frame(&mut self, host: &HostInput) {
        if !self.is_in_netplay() {
            return;
        }
        if host.typed_in_vain && !std::mem::replace(&mut self.netplay.told_of_keyboard, true) {
            self.outbox.tell(
                "Netplay carries keys only for a port whose device is Keyboard. The host sets that in Controls before \
                 hosting."
                    .into(),
            );
        }
        self.netplay.frames_left -= 1;
        if !self.is_in_netplay() {
            self.input.profile = self.kept_profile.clone();
            self.configure();
        }
    }
}
