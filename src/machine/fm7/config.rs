//! The FM-7's options, and the machine that they describe.

use super::boot;
use super::originals::{self as known, RomSet};
use crate::machine::Machine;
use crate::machine::config::Hardware;
use crate::machine::originals::{self, Original, Roms};
use crate::machine::settings::{AUTO, Setting, Settings};
use crate::media::Refusal;
use crate::media::shelf::Shelf;
use crate::state::{state_enum, state_struct};

pub const BOOT: &str = "quartet_fm7_boot";
pub const CURSOR_KEYS: &str = "quartet_fm7_cursor_keys";
pub const STOP_KEY: &str = "quartet_fm7_stop_key";

pub const MOUSE: &str = "quartet_fm7_mouse";
pub const SPEED: &str = "quartet_fm7_speed";
pub const VIDEO_RAM: &str = "quartet_fm7_video_ram";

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
    Setting {
        key: MOUSE,
        name: "FM-7 mouse",
        about: "Plugs a mouse into one of the FM card's joystick sockets, or fits the mouse set's own card.",
        values: &[("disabled", "None"), ("port1", "Socket 1"), ("port2", "Socket 2"), ("card", "Mouse card")],
        needs_restart: false,
    },
    Setting {
        key: SPEED,
        name: "FM-7 speed",
        about: "The switch on the back that slows both CPUs down for programs that were written for the FM-8.",
        values: &[("fm7", "FM-7 (2 MHz)"), ("fm8", "FM-8 (1.2 MHz)")],
        needs_restart: false,
    },
    Setting {
        key: VIDEO_RAM,
        name: "FM-7 video RAM",
        about: "A real FM-7 spoils accesses that are made without the access flag while the picture is drawn. Later \
            models do not, and some games count on that.",
        values: &[("tolerant", "As on later models"), ("exact", "As on the FM-7")],
        needs_restart: false,
    },
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MousePlace {
    #[default]
    FirstSocket,
    SecondSocket,
    Card,
}
state_enum!(MousePlace { 0 => FirstSocket, 1 => SecondSocket, 2 => Card });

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
    pub mouse: Option<MousePlace>,
    /// The speed switch is at the FM-8's.
    pub slow: bool,
    /// Video RAM can be reached without the access flag at any time.
    pub tolerant_video_ram: bool,
}
state_struct!(Config, b"F7CF", 2, {
    dos_mode, originals, kanji, cursor_keys_steer, stop_code, mouse @ 2, slow @ 2, tolerant_video_ram @ 2
});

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
        let places =
            [("port1", MousePlace::FirstSocket), ("port2", MousePlace::SecondSocket), ("card", MousePlace::Card)];
        Self {
            cursor_keys_steer: options.get(CURSOR_KEYS) == "keypad",
            stop_code,
            mouse: options.choice(MOUSE, &places),
            slow: options.get(SPEED) == "fm8",
            tolerant_video_ram: options.get(VIDEO_RAM) != "exact",
            ..self
        }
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
