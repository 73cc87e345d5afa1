//! The FM-7's options, and the machine that they describe.

use super::boot;
use super::originals::{self as known, RomSet};
use crate::machine::Machine;
use crate::machine::config::Hardware;
use crate::machine::originals::{self, Original, Roms};
use crate::machine::settings::{AUTO, Setting, Settings};
use crate::media::Refusal;
use crate::media::shelf::Shelf;
use crate::state::state_struct;

pub const BOOT: &str = "quartet_fm7_boot";
pub const CURSOR_KEYS: &str = "quartet_fm7_cursor_keys";
pub const STOP_KEY: &str = "quartet_fm7_stop_key";

pub const SETTINGS: &[Setting] = &[
    Setting {
        key: BOOT,
        name: "FM-7 boot mode",
        about: "The switch on the back. Automatic reads from a disk's boot sector where it expects to be loaded.",
        values: &[(AUTO, "Automatic"), ("basic", "BASIC"), ("dos", "DOS")],
        needs_restart: true,
    },
    Setting {
        key: CURSOR_KEYS,
        name: "FM-7 cursor keys",
        about: "Most games steer with the keypad. The cursor keys can stand for it, as the pad does.",
        values: &[("cursor", "Cursor keys"), ("keypad", "Keypad directions")],
        needs_restart: false,
    },
    Setting {
        key: STOP_KEY,
        name: "FM-7 stop key",
        about: "The keyboard never reports a release, so games move on until another key comes. This one is sent when \
            the pad, or the cursor keys as a keypad, are let go.",
        values: &[("5", "Keypad 5"), ("0", "Keypad 0"), ("none", "None")],
        needs_restart: false,
    },
];

#[derive(Clone, Debug, Default)]
pub struct Partial {
    pub dos_mode: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Config {
    /// The boot switch.
    pub dos_mode: bool,
    /// `None` for the built-in firmware.
    pub originals: Option<RomSet>,
    pub kanji: Option<Original>,
    /// The cursor keys stand for the keypad.
    pub cursor_keys_steer: bool,
    /// The code that is sent when steering ends.
    pub stop_code: Option<u8>,
}
state_struct!(Config, b"F7CF", 1, { dos_mode, originals, kanji, cursor_keys_steer, stop_code });

impl Hardware for Config {
    type Partial = Partial;

    fn settle(found: &Partial, options: &Settings, shelf: &Shelf, roms: &dyn Roms) -> Result<Self, Refusal> {
        let dos_mode = options.choice(BOOT, &[("basic", false), ("dos", true)]).unwrap_or(found.dos_mode);
        let originals = if boot::needs_built_in_disk_basic(shelf) {
            None
        } else {
            originals::choose(options, "the FM-7's BASIC, sub-system or boot ROM", || RomSet::find(roms, dos_mode))?
        };
        Ok(Self { dos_mode, originals, kanji: known::kanji(roms), ..Self::default() }.tuned(found, options))
    }

    fn tuned(self, _: &Partial, options: &Settings) -> Self {
        let stop_code = options.choice(STOP_KEY, &[("none", None), ("0", Some(b'0'))]).unwrap_or(Some(b'5'));
        Self { cursor_keys_steer: options.get(CURSOR_KEYS) == "keypad", stop_code, ..self }
    }

    fn largest(self, _: &Shelf) -> Self {
        Self { originals: None, kanji: None, ..self }
    }

    fn boot(self, shelf: Shelf, roms: &dyn Roms) -> Result<Box<dyn Machine>, Refusal> {
        Ok(Box::new(boot::build(self, shelf, roms)?))
    }

    fn model_name(&self) -> &'static str {
        "fm7"
    }

    fn runs_originals(&self) -> bool {
        self.originals.is_some()
    }
}
