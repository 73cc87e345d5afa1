//! The core options, by category. Each machine brings its own.

use super::input::pad::BUTTON_SETTINGS;
use crate::machine::SYSTEMS;
use crate::machine::settings::{FIRMWARE, MACHINE, REGION, Setting, Settings};

pub const BLANK_MEDIUM: &str = "quartet_blank_medium";
pub const BORDER: &str = "quartet_border";
pub const INDICATOR: &str = "quartet_drive_indicator";
pub const KEYBOARD: &str = "quartet_keyboard";
pub const LEFT_STICK: &str = "quartet_left_stick";
pub const RIGHT_STICK: &str = "quartet_right_stick";
pub const AUTOFIRE: &str = "quartet_autofire";
pub const GAME_SPEED: &str = "quartet_game_speed";
pub const MOUSE_SPEED: &str = "quartet_mouse_speed";
pub const SWAP_JOYSTICKS: &str = "quartet_swap_joysticks";
pub const MEMORY_MAP: &str = "quartet_memory_map";
pub const CONSOLE_LOG: &str = "quartet_console_log";
pub const FAST_FORWARD: &str = "quartet_fast_forward";
pub const QUIT_ON_EXIT: &str = "quartet_quit_on_exit";

const OFF_OR_ON: &[(&str, &str)] = &[("disabled", "Off"), ("enabled", "On")];

const SYSTEM: &[Setting] = &[
    Setting {
        key: MACHINE,
        name: "Machine",
        about: "Which computer a file is for. Needed only when its contents fit several. Load the file again after a change.",
        values: &[
            ("auto", "Automatic"),
            ("plus4", "Plus/4"),
            ("msx", "MSX"),
            ("fm7", "FM-7"),
            ("pc", "DOS PC"),
            ("ichigojam", "IchigoJam"),
        ],
        needs_restart: true,
    },
    Setting {
        key: FIRMWARE,
        name: "Firmware",
        about: "Automatic runs the original ROMs if a whole known set is in the system directory, and else the built-in firmware.",
        values: &[("auto", "Automatic"), ("builtin", "Built-in"), ("original", "Original ROMs")],
        needs_restart: true,
    },
    Setting {
        key: REGION,
        name: "Region",
        about: "50 or 60 pictures a second. A machine that has only one rate ignores this.",
        values: &[("auto", "Automatic"), ("pal", "PAL (50 Hz)"), ("ntsc", "NTSC (60 Hz)")],
        needs_restart: true,
    },
    Setting {
        key: crate::content::CATALOGUE,
        name: "Catalogue",
        about: "Takes a known file's title and hardware from its hash. Load the file again after a change.",
        values: &[("enabled", "On"), ("disabled", "Off")],
        needs_restart: true,
    },
    Setting {
        key: BLANK_MEDIUM,
        name: "Blank tape or disk",
        about: "Adds an empty one to the end of the disk list, for games that save to their own.",
        values: &[("none", "None"), ("disk", "Disk"), ("tape", "Tape")],
        needs_restart: true,
    },
    Setting {
        key: GAME_SPEED,
        name: "Game speed",
        about: "Runs the whole machine faster, its sound too. It helps with slow BASIC games.",
        values: &[("100", "100%"), ("200", "200%"), ("400", "400%")],
        needs_restart: false,
    },
    Setting {
        key: MEMORY_MAP,
        name: "Memory map",
        about: "Where the frontend's cheats and achievements find RAM on the MSX and the PC. Published ones need the \
                layout of the other cores; those made with Quartet 0.1 need RAM from address 0.",
        values: &[("published", "As in other cores"), ("flat", "From address 0")],
        needs_restart: false,
    },
];

const VIDEO: &[Setting] = &[
    Setting {
        key: BORDER,
        name: "Border",
        about: "Whether the border around the picture is shown.",
        values: &[("shown", "Shown"), ("cropped", "Cropped")],
        needs_restart: false,
    },
    Setting {
        key: INDICATOR,
        name: "Drive indicator",
        about: "A small lamp in the corner while a disk or tape is at work.",
        values: &[("enabled", "On"), ("disabled", "Off")],
        needs_restart: false,
    },
];

const INPUT: &[Setting] = &[
    Setting {
        key: KEYBOARD,
        name: "Keyboard mapping",
        about: "By character, what you type arrives as itself on any layout. By position, a key presses the machine's key in the same place.",
        values: &[("character", "By character"), ("position", "By position")],
        needs_restart: false,
    },
    Setting {
        key: LEFT_STICK,
        name: "Left stick",
        about: "What the first pad's left stick moves.",
        values: &[("joystick", "Joystick"), ("mouse", "Mouse"), ("none", "Nothing")],
        needs_restart: false,
    },
    Setting {
        key: RIGHT_STICK,
        name: "Right stick",
        about: "What the first pad's right stick moves.",
        values: &[("mouse", "Mouse"), ("joystick", "Joystick"), ("none", "Nothing")],
        needs_restart: false,
    },
    Setting {
        key: MOUSE_SPEED,
        name: "Mouse speed",
        about: "For a real mouse and for a stick that acts as one.",
        values: &[
            ("100", "100%"),
            ("150", "150%"),
            ("200", "200%"),
            ("400", "400%"),
            ("25", "25%"),
            ("50", "50%"),
            ("75", "75%"),
        ],
        needs_restart: false,
    },
    Setting {
        key: AUTOFIRE,
        name: "Autofire",
        about: "How fast a button repeats that was given autofire in the overlay.",
        values: &[("normal", "Normal"), ("fast", "Fast"), ("slow", "Slow")],
        needs_restart: false,
    },
    Setting {
        key: SWAP_JOYSTICKS,
        name: "Swap joysticks",
        about: "Plugs the first pad into the second joystick port, and the second into the first.",
        values: OFF_OR_ON,
        needs_restart: false,
    },
];

const SCRIPTS: &[Setting] = &[
    Setting {
        key: FAST_FORWARD,
        name: "Fast-forward while loading",
        about: "Asks the frontend to run fast while a silent program waits for a fast loader or a turbo tape.",
        values: &[("enabled", "On"), ("disabled", "Off")],
        needs_restart: false,
    },
    Setting {
        key: CONSOLE_LOG,
        name: "Console log",
        about: "Writes each line that a program prints through the firmware or DOS to the frontend's log.",
        values: OFF_OR_ON,
        needs_restart: false,
    },
    Setting {
        key: QUIT_ON_EXIT,
        name: "Quit on exit",
        about: "Shuts the core down when the started DOS or BASIC program ends.",
        values: OFF_OR_ON,
        needs_restart: false,
    },
];

pub struct Category {
    /// For a machine's own options, that machine's id.
    pub key: &'static str,
    pub name: &'static str,
    pub settings: &'static [Setting],
}

impl Category {
    /// A machine's options are hidden while another machine runs.
    pub fn shows_for(&self, running: Option<&str>) -> bool {
        running.is_none_or(|id| id == self.key || SYSTEMS.iter().all(|system| system.id != self.key))
    }
}

pub fn categories() -> Vec<Category> {
    let shared = [
        ("video", "Video", VIDEO),
        ("input", "Input", INPUT),
        ("pad", "Pad buttons", &BUTTON_SETTINGS[..]),
        ("scripts", "Scripts", SCRIPTS),
    ];
    let machines = SYSTEMS.iter().map(|system| (system.id, system.name, system.settings));
    let all = [("system", "System", SYSTEM)].into_iter().chain(machines).chain(shared);
    all.map(|(key, name, settings)| Category { key, name, settings }).collect()
}

pub fn all() -> Vec<Setting> {
    categories().iter().flat_map(|category| category.settings).copied().collect()
}

/// Every option's value. One that is missing or unknown gets its default.
pub fn read(value_of: impl Fn(&str) -> Option<String>) -> Settings {
    let mut settings = Settings::default();
    for setting in all() {
        let (given, default) = (value_of(setting.key), setting.values[0].0);
        match given.as_deref().filter(|&given| given != default) {
            Some(given) if setting.values.iter().any(|value| value.0 == given) => settings.set(setting.key, given),
            Some(given) => {
                log::warn!("warning: {} cannot be {given}; using {default}", setting.key);
                settings.set_default(setting.key, default);
            }
            None => settings.set_default(setting.key, default),
        }
    }
    settings
}
