//! Asking the frontend to run as fast as it can.

use std::ffi::c_uint;

use super::frontend::Frontend;

const SET_FASTFORWARDING_OVERRIDE: c_uint = 64;
/// A negative ratio leaves the speed to the player's own setting.
const PLAYERS_RATIO: f32 = -1.0;

#[repr(C)]
struct Override {
    ratio: f32,
    fast_forward: bool,
    notification: bool,
    inhibit_toggle: bool,
}

/// The frontend hears only of changes, so the player's own fast-forward key keeps working between them.
#[derive(Default)]
pub struct FastForward {
    requested: bool,
}

impl FastForward {
    pub fn request(&mut self, wanted: bool) {
        if std::mem::replace(&mut self.requested, wanted) != wanted {
            let request =
                Override { ratio: PLAYERS_RATIO, fast_forward: wanted, notification: false, inhibit_toggle: false };
            // SAFETY: `Override` is laid out as `retro_fastforwarding_override`.
            unsafe { Frontend::get().tell(SET_FASTFORWARDING_OVERRIDE, request) };
        }
    }
}

impl Drop for FastForward {
    fn drop(&mut self) {
        self.request(false);
    }
}
