//! The 101-key US keyboard. A key's code is its scan code in set 1.

use crate::chip::i8042::EXTENDED;
use crate::machine::keyboard::{Cap, Layer, Layout};

#[rustfmt::skip]
pub static LAYOUT: Layout = Layout {
    rows: &[
        &[
            Cap::named(0x01, "escape", "Esc", 4), Cap::named(0x3B, "f1", "F1", 4), Cap::named(0x3C, "f2", "F2", 4),
            Cap::named(0x3D, "f3", "F3", 4), Cap::named(0x3E, "f4", "F4", 4), Cap::named(0x3F, "f5", "F5", 4),
            Cap::named(0x40, "f6", "F6", 4), Cap::named(0x41, "f7", "F7", 4), Cap::named(0x42, "f8", "F8", 4),
            Cap::named(0x43, "f9", "F9", 4), Cap::named(0x44, "f10", "F10", 4), Cap::named(0x57, "f11", "F11", 4),
            Cap::named(0x58, "f12", "F12", 4), Cap::named(EXTENDED | 0x52, "insert", "Ins", 4),
            Cap::named(EXTENDED | 0x53, "delete", "Del", 4), Cap::named(0x46, "scrolllock pause", "Scroll", 4),
        ],
        &[
            Cap::typing(0x29, "`", "`~"), Cap::typing(0x02, "1", "1!"), Cap::typing(0x03, "2", "2@"),
            Cap::typing(0x04, "3", "3#"), Cap::typing(0x05, "4", "4$"), Cap::typing(0x06, "5", "5%"),
            Cap::typing(0x07, "6", "6^"), Cap::typing(0x08, "7", "7&"), Cap::typing(0x09, "8", "8*"),
            Cap::typing(0x0A, "9", "9("), Cap::typing(0x0B, "0", "0)"), Cap::typing(0x0C, "-", "-_"),
            Cap::typing(0x0D, "=", "=+"), Cap::named(0x0E, "backspace", "Back", 8),
            Cap::named(EXTENDED | 0x47, "home", "Home", 4),
        ],
        &[
            Cap::named(0x0F, "tab", "Tab", 6).types("\t"), Cap::typing(0x10, "q", "qQ"), Cap::typing(0x11, "w", "wW"),
            Cap::typing(0x12, "e", "eE"), Cap::typing(0x13, "r", "rR"), Cap::typing(0x14, "t", "tT"),
            Cap::typing(0x15, "y", "yY"), Cap::typing(0x16, "u", "uU"), Cap::typing(0x17, "i", "iI"),
            Cap::typing(0x18, "o", "oO"), Cap::typing(0x19, "p", "pP"), Cap::typing(0x1A, "[", "[{"),
            Cap::typing(0x1B, "]", "]}"), Cap::typing(0x2B, "\\ oem102", "\\|"),
            Cap::named(EXTENDED | 0x49, "pageup", "PgUp", 6),
        ],
        &[
            Cap::named(0x3A, "capslock", "Caps", 7), Cap::typing(0x1E, "a", "aA"), Cap::typing(0x1F, "s", "sS"),
            Cap::typing(0x20, "d", "dD"), Cap::typing(0x21, "f", "fF"), Cap::typing(0x22, "g", "gG"),
            Cap::typing(0x23, "h", "hH"), Cap::typing(0x24, "j", "jJ"), Cap::typing(0x25, "k", "kK"),
            Cap::typing(0x26, "l", "lL"), Cap::typing(0x27, ";", ";:"), Cap::typing(0x28, "'", "'\""),
            Cap::named(0x1C, "return kpenter", "Enter", 7).types("\n"),
            Cap::named(EXTENDED | 0x51, "pagedown", "PgDn", 6),
        ],
        &[
            Cap::named(0x2A, "lshift", "Shift", 9), Cap::typing(0x2C, "z", "zZ"), Cap::typing(0x2D, "x", "xX"),
            Cap::typing(0x2E, "c", "cC"), Cap::typing(0x2F, "v", "vV"), Cap::typing(0x30, "b", "bB"),
            Cap::typing(0x31, "n", "nN"), Cap::typing(0x32, "m", "mM"), Cap::typing(0x33, ",", ",<"),
            Cap::typing(0x34, ".", ".>"), Cap::typing(0x35, "/", "/?"), Cap::named(0x36, "rshift", "Shift", 7),
            Cap::named(EXTENDED | 0x48, "up", "↑", 4), Cap::named(EXTENDED | 0x4F, "end", "End", 4),
        ],
        &[
            Cap::named(0x1D, "lctrl", "Ctrl", 7), Cap::named(0x38, "lalt", "Alt", 6),
            Cap::named(0x39, "space", "Space", 26).types("  "), Cap::named(EXTENDED | 0x38, "ralt", "Alt", 6),
            Cap::named(EXTENDED | 0x1D, "rctrl", "Ctrl", 7), Cap::named(EXTENDED | 0x4B, "left", "←", 4),
            Cap::named(EXTENDED | 0x50, "down", "↓", 4), Cap::named(EXTENDED | 0x4D, "right", "→", 4),
        ],
        &[
            Cap::named(0x45, "numlock", "Num", 4), Cap::named(0x52, "kp0", "0", 4), Cap::named(0x4F, "kp1", "1", 4),
            Cap::named(0x50, "kp2", "2", 4), Cap::named(0x51, "kp3", "3", 4), Cap::named(0x4B, "kp4", "4", 4),
            Cap::named(0x4C, "kp5", "5", 4), Cap::named(0x4D, "kp6", "6", 4), Cap::named(0x47, "kp7", "7", 4),
            Cap::named(0x48, "kp8", "8", 4), Cap::named(0x49, "kp9", "9", 4), Cap::named(0x53, "kp.", ".", 4),
            Cap::named(EXTENDED | 0x35, "kp/", "/", 4), Cap::named(0x37, "kp*", "*", 4),
            Cap::named(0x4A, "kp-", "-", 4), Cap::named(0x4E, "kp+", "+", 4),
        ],
    ],
    layers: &[Layer::held(&[]), Layer::held(&[0x2A])],
    modifiers: &[0x2A, 0x36, 0x1D, 0x38, EXTENDED | 0x1D, EXTENDED | 0x38],
    chords: &[],
};
