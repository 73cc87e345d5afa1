//! The keyboard. A key's code is the scan code that later models give it; the FM-7 itself shows only characters.

use crate::machine::input::{Action, Button, Joystick};
use crate::machine::keyboard::{Cap, Layer, Layout};

pub const UP: u8 = 0x4D;
pub const LEFT: u8 = 0x4F;
pub const DOWN: u8 = 0x50;
pub const RIGHT: u8 = 0x51;
pub const CTRL: u8 = 0x52;
pub const SHIFT: u8 = 0x53;
pub const RIGHT_SHIFT: u8 = 0x54;
pub const CAP: u8 = 0x55;
pub const GRAPH: u8 = 0x56;
pub const KANA: u8 = 0x5A;
pub const BREAK: u8 = 0x5C;
pub const PF1: u8 = 0x5D;
pub const PF10: u8 = 0x66;
pub const ONE: u8 = 0x02;
pub const ZERO: u8 = 0x0B;

pub const PLAIN_LAYER: usize = 0;
pub const KANA_LAYER: usize = 2;
pub const GRAPH_LAYER: usize = 4;

/// The keys that give control codes, plain and shifted.
#[rustfmt::skip]
pub const CONTROL_KEYS: &[(u8, [u8; 2])] = &[
    (0x01, [0x1B; 2]), (0x0F, [0x08; 2]), (0x10, [0x09; 2]), (0x1D, [0x0D; 2]), (0x45, [0x0D; 2]), (0x35, [0x20; 2]),
    (0x48, [0x12; 2]), (0x49, [0x05; 2]), (0x4A, [0x0C; 2]), (0x4B, [0x7F; 2]), (0x4C, [0x11; 2]), (0x4E, [0x0B; 2]),
    (UP, [0x1E, 0x19]), (LEFT, [0x1D, 0x02]), (DOWN, [0x1F, 0x1A]), (RIGHT, [0x1C, 0x06]),
];

const fn key(code: u8, host: &'static str, types: &'static str) -> Cap {
    Cap::typing(code, host, types)
}

const fn named(code: u8, host: &'static str, label: &'static str) -> Cap {
    Cap::named(code, host, label, 4)
}

#[rustfmt::skip]
pub static LAYOUT: Layout = Layout {
    rows: &[
        &[
            named(BREAK, "pause f12", "BREAK"), named(PF1, "f1", "PF1"), named(0x5E, "f2", "PF2"),
            named(0x5F, "f3", "PF3"), named(0x60, "f4", "PF4"), named(0x61, "f5", "PF5"), named(0x62, "f6", "PF6"),
            named(0x63, "f7", "PF7"), named(0x64, "f8", "PF8"), named(0x65, "f9", "PF9"), named(PF10, "f10", "PF10"),
            named(0x49, "end", "EL"), named(0x4A, "pageup", "CLS"), named(0x4C, "pagedown", "DUP"),
            named(0x4E, "home", "HOME"), named(0x48, "insert", "INS"),
        ],
        &[
            named(0x01, "escape", "ESC"), key(ONE, "1", "1!ﾇ\0市"), key(0x03, "2", "2\"ﾌ\0区"),
            key(0x04, "3", "3#ｱｧ町"), key(0x05, "4", "4$ｳｩ村"), key(0x06, "5", "5%ｴｪ年"), key(0x07, "6", "6&ｵｫ月"),
            key(0x08, "7", "7'ﾔｬ日"), key(0x09, "8", "8(ﾕｭ時"), key(0x0A, "9", "9)ﾖｮ分"), key(ZERO, "0", "0\0ﾜｦ秒"),
            key(0x0C, "-", "-=ﾎ\0▋"), key(0x0D, "=", "^~ﾍ\0▌"), key(0x0E, "`", "\\|ｰ\0円"),
            named(0x0F, "backspace", "BS"), named(0x4B, "delete", "DEL"),
        ],
        &[
            Cap::named(0x10, "tab", "TAB", 6).types("\t"), key(0x11, "q", "qQﾀ\0人"), key(0x12, "w", "wWﾃ\0〒"),
            key(0x13, "e", "eEｲｨ◢"), key(0x14, "r", "rRｽ\0◣"), key(0x15, "t", "tTｶ\0╭"), key(0x16, "y", "yYﾝ\0╮"),
            key(0x17, "u", "uUﾅ\0╳"), key(0x18, "i", "iIﾆ\0♠"), key(0x19, "o", "oOﾗ\0♥"), key(0x1A, "p", "pPｾ\0▊"),
            key(0x1B, "[", "@`ﾞ\0▍"), key(0x1C, "]", "[{ﾟ｢○"), Cap::named(0x1D, "return", "RETURN", 10).types("\n"),
        ],
        &[
            Cap::named(CTRL, "lctrl rctrl", "CTRL", 7), key(0x1E, "a", "aAﾁ\0─"), key(0x1F, "s", "sSﾄ\0│"),
            key(0x20, "d", "dDｼ\0◥"), key(0x21, "f", "fFﾊ\0◤"), key(0x22, "g", "gGｷ\0╰"), key(0x23, "h", "hHｸ\0╯"),
            key(0x24, "j", "jJﾏ\0♦"), key(0x25, "k", "kKﾉ\0♣"), key(0x26, "l", "lLﾘ\0▉"), key(0x27, ";", ";+ﾚ\0▎"),
            key(0x28, "'", ":*ｹ\0▔"), key(0x29, "\\", "]}ﾑ｣●"), Cap::named(KANA, "ralt f11", "KANA", 9),
        ],
        &[
            Cap::named(SHIFT, "lshift", "SHIFT", 8), key(0x2A, "z", "zZﾂｯ▁"), key(0x2B, "x", "xXｻ\0▂"),
            key(0x2C, "c", "cCｿ\0▃"), key(0x2D, "v", "vVﾋ\0▄"), key(0x2E, "b", "bBｺ\0▅"), key(0x2F, "n", "nNﾐ\0▆"),
            key(0x30, "m", "mMﾓ\0▇"), key(0x31, ",", ",<ﾈ､█"), key(0x32, ".", ".>ﾙ｡▏"), key(0x33, "/", "/?ﾒ･▕"),
            key(0x34, "oem102 menu", "\"_ﾛ\0═"), named(RIGHT_SHIFT, "rshift", "SHIFT"), named(UP, "up", "↑"),
            key(0x3D, "kp=", "====╲"),
        ],
        &[
            named(CAP, "capslock", "CAP"), Cap::named(GRAPH, "lalt", "GRAPH", 8),
            Cap::named(0x35, "space", "SPACE", 24).types(" "), key(0x36, "kp*", "****┌"), key(0x37, "kp/", "////┬"),
            key(0x38, "kp+", "++++┐"), key(0x39, "kp-", "----╱"), named(LEFT, "left", "←"), named(DOWN, "down", "↓"),
            named(RIGHT, "right", "→"),
        ],
        &[
            key(0x46, "kp0", "0000"), key(0x42, "kp1", "1111└"), key(0x43, "kp2", "2222┴"), key(0x44, "kp3", "3333┘"),
            key(0x3E, "kp4", "4444├"), key(0x3F, "kp5", "5555┼"), key(0x40, "kp6", "6666┤"), key(0x3A, "kp7", "7777╞"),
            key(0x3B, "kp8", "8888╪"), key(0x3C, "kp9", "9999╡"), key(0x47, "kp.", "...."), key(0x41, "numlock", ",,,,"),
            Cap::named(0x45, "kpenter", "ENTER", 16),
        ],
    ],
    layers: &[
        Layer::held(&[]),
        Layer::held(&[SHIFT]),
        Layer { hold: &[], lock: Some(KANA) },
        Layer { hold: &[SHIFT], lock: Some(KANA) },
        Layer::held(&[GRAPH]),
    ],
    modifiers: &[SHIFT, RIGHT_SHIFT, CTRL, GRAPH],
    chords: &[],
};

/// The directions reach the keypad by way of the joystick. BREAK is the usual fire button, being the only key whose
/// release a program can see; it stops a BASIC program, so the session lets only machine code have it.
pub const PAD: &[(Button, Action)] = &[
    (Button::Up, Action::joystick(Joystick::UP)),
    (Button::Down, Action::joystick(Joystick::DOWN)),
    (Button::Left, Action::joystick(Joystick::LEFT)),
    (Button::Right, Action::joystick(Joystick::RIGHT)),
    (Button::B, Action::joystick(Joystick::FIRE1).or_key("space")),
    (Button::A, Action::joystick(Joystick::FIRE2).or_key("return")),
    (Button::Y, Action::key("pause")),
    (Button::X, Action::key("r")),
    (Button::Start, Action::key("space")),
    (Button::L, Action::key("f1")),
    (Button::R, Action::key("f2")),
    (Button::L2, Action::key("n")),
    (Button::R2, Action::key("return")),
    (Button::L3, Action::key("1")),
    (Button::R3, Action::key("y")),
];
