//! The keyboards. A key's code is its place in the matrix: eight times its row, plus its bit.

use crate::machine::keyboard::{Cap, Layer, Layout};

pub const SHIFT: u8 = 0x30;
pub const CTRL: u8 = 0x31;
const GRAPH: u8 = 0x32;
/// CODE is held like Shift. In Japan the same key is KANA, which locks.
const CODE: u8 = 0x34;

pub static INTERNATIONAL: Layout = Layout {
    rows: INTERNATIONAL_ROWS,
    layers: &[Layer::held(&[]), Layer::held(&[SHIFT]), Layer::held(&[GRAPH]), Layer::held(&[GRAPH, SHIFT])],
    modifiers: &[SHIFT, CTRL, GRAPH, CODE],
    chords: CHORDS,
};

pub static JAPANESE: Layout = Layout {
    rows: JAPANESE_ROWS,
    layers: &[
        Layer::held(&[]),
        Layer::held(&[SHIFT]),
        Layer { hold: &[], lock: Some(CODE) },
        Layer { hold: &[SHIFT], lock: Some(CODE) },
        Layer::held(&[GRAPH]),
    ],
    modifiers: &[SHIFT, CTRL, GRAPH],
    chords: CHORDS,
};

const CHORDS: &[(&str, &[u8])] = &[
    ("f6", &[SHIFT, 0x35]),
    ("f7", &[SHIFT, 0x36]),
    ("f8", &[SHIFT, 0x37]),
    ("f9", &[SHIFT, 0x38]),
    ("f10", &[SHIFT, 0x39]),
];

const fn key(code: u8, host: &'static str, types: &'static str) -> Cap {
    Cap::typing(code, host, types)
}

const ESC: Cap = Cap::named(0x3A, "escape", "ESC", 4);
const BACKSPACE: Cap = Cap::named(0x3D, "backspace", "BS", 8);
const TAB: Cap = Cap::named(0x3B, "tab", "TAB", 6).types("\t");
const RETURN: Cap = Cap::named(0x3F, "return kpenter", "RETURN", 10).types("\n");
const CTRL_CAP: Cap = Cap::named(CTRL, "lctrl", "CTRL", 8);
const SHIFT_CAP: Cap = Cap::named(SHIFT, "lshift rshift", "SHIFT", 12);
const CAPS: Cap = Cap::named(0x33, "capslock", "CAPS", 6);
const GRAPH_CAP: Cap = Cap::named(GRAPH, "lalt", "GRAPH", 8);
const SPACE: Cap = Cap::named(0x40, "space", "SPACE", 32).types(" ");
const INSERT: Cap = Cap::named(0x42, "insert", "INS", 8);
const DELETE: Cap = Cap::named(0x43, "delete", "DEL", 4);
const LEFT: Cap = Cap::named(0x44, "left", "←", 4);
const UP: Cap = Cap::named(0x45, "up", "↑", 4);
const DOWN: Cap = Cap::named(0x46, "down", "↓", 4);
const RIGHT: Cap = Cap::named(0x47, "right", "→", 4);

const FUNCTION_ROW: &[Cap] = &[
    Cap::named(0x35, "f1", "F1", 8),
    Cap::named(0x36, "f2", "F2", 8),
    Cap::named(0x37, "f3", "F3", 8),
    Cap::named(0x38, "f4", "F4", 8),
    Cap::named(0x39, "f5", "F5", 8),
    Cap::named(0x3C, "pause end f12", "STOP", 8),
    Cap::named(0x3E, "pageup f11", "SELECT", 8),
    Cap::named(0x41, "home", "HOME", 8),
];

#[rustfmt::skip]
const KEYPAD: &[Cap] = &[
    key(0x48, "kp*", "*"), key(0x49, "kp+", "+"), key(0x4A, "kp/", "/"), key(0x4B, "kp0", "0"),
    key(0x4C, "kp1", "1"), key(0x4D, "kp2", "2"), key(0x4E, "kp3", "3"), key(0x4F, "kp4", "4"),
    key(0x50, "kp5", "5"), key(0x51, "kp6", "6"), key(0x52, "kp7", "7"), key(0x53, "kp8", "8"),
    key(0x54, "kp9", "9"), key(0x55, "kp-", "-"), key(0x56, "kp=", ","), key(0x57, "kp.", "."),
];

#[rustfmt::skip]
const INTERNATIONAL_ROWS: &[&[Cap]] = &[
    FUNCTION_ROW,
    &[
        ESC, key(0x01, "1", "1!¼"), key(0x02, "2", "2@½²"), key(0x03, "3", "3#¾ⁿ"), key(0x04, "4", "4$∩"),
        key(0x05, "5", "5%‰"), key(0x06, "6", "6^⌠⌡"), key(0x07, "7", "7&√"), key(0x08, "8", "8*∞"),
        key(0x09, "9", "9(•◘"), key(0x00, "0", "0)○◙"), key(0x0A, "-", "-_─🮯"), key(0x0B, "=", "=+±≡"),
        key(0x0C, "\\", "\\|╲│"), BACKSPACE,
    ],
    &[
        TAB, key(0x26, "q", "qQ🮘🮙"), key(0x2C, "w", "wW🭬🭮"), key(0x1A, "e", "eE🭭🭯"), key(0x27, "r", "rR┌⌐"),
        key(0x29, "t", "tT┬"), key(0x2E, "y", "yY┐¬"), key(0x2A, "u", "uU▂🮅"), key(0x1E, "i", "iI▄▀"),
        key(0x24, "o", "oO▆🮂"), key(0x25, "p", "pP█🮖"), key(0x0D, "[", "[{☺☻"), key(0x0E, "]", "]}♪♫"), RETURN,
    ],
    &[
        CTRL_CAP, key(0x16, "a", "aA▬■"), key(0x28, "s", "sS🮛🮚"), key(0x19, "d", "dD▞▚"), key(0x1B, "f", "fF├▗"),
        key(0x1C, "g", "gG┼┼"), key(0x1D, "h", "hH┤▖"), key(0x1F, "j", "jJ▎🮊"), key(0x20, "k", "kK▐▌"),
        key(0x21, "l", "lL█🮇"), key(0x0F, ";", ";:♠♦"), key(0x10, "'", "'\"♣♥"), key(0x11, "`", "`~∽≈"), INSERT,
    ],
    &[
        SHIFT_CAP, key(0x2F, "z", "zZ☼°"), key(0x2D, "x", "xX╳∙"), key(0x18, "c", "cC◇·"),
        key(0x2B, "v", "vV└▝"), key(0x17, "b", "bB┴"), key(0x23, "n", "nN┘▘"), key(0x22, "m", "mM♂♀"),
        key(0x12, ",", ",<≤«"), key(0x13, ".", ".>≥»"), key(0x14, "/", "/?╱÷"),
        Cap::named(0x15, "rctrl oem102", "ACC", 4), UP, DELETE,
    ],
    &[CAPS, GRAPH_CAP, SPACE, Cap::named(CODE, "ralt", "CODE", 6), LEFT, DOWN, RIGHT],
    KEYPAD,
];

/// The yen sign has the backslash's code, and is typed by it.
#[rustfmt::skip]
const JAPANESE_ROWS: &[&[Cap]] = &[
    FUNCTION_ROW,
    &[
        ESC, key(0x01, "1", "1!ぬ\0日"), key(0x02, "2", "2\"ふ\0月"), key(0x03, "3", "3#あぁ火"),
        key(0x04, "4", "4$うぅ水"), key(0x05, "5", "5%えぇ木"), key(0x06, "6", "6&おぉ金"), key(0x07, "7", "7'やゃ土"),
        key(0x08, "8", "8(ゆゅ百"), key(0x09, "9", "9)よょ千"), key(0x00, "0", "0\0わを万"), key(0x0A, "-", "-=ほ\0─"),
        key(0x0B, "=", "^~へ"), key(0x0C, "\\", "\\|ー\0円"), BACKSPACE,
    ],
    &[
        TAB, key(0x26, "q", "qQた"), key(0x2C, "w", "wWて"), key(0x1A, "e", "eEいぃ┌"), key(0x27, "r", "rRす\0┬"),
        key(0x29, "t", "tTか\0┐"), key(0x2E, "y", "yYん\0年"), key(0x2A, "u", "uUな"), key(0x1E, "i", "iIに\0│"),
        key(0x24, "o", "oOら"), key(0x25, "p", "pPせ\0π"), key(0x0D, "[", "@`゛"), key(0x0E, "]", "[{゜「○"), RETURN,
    ],
    &[
        CTRL_CAP, key(0x16, "a", "aAち"), key(0x28, "s", "sSと\0秒"), key(0x19, "d", "dDし\0├"),
        key(0x1B, "f", "fFは\0┼"), key(0x1C, "g", "gGき\0┤"), key(0x1D, "h", "hHく\0時"), key(0x1F, "j", "jJま"),
        key(0x20, "k", "kKの"), key(0x21, "l", "lLり\0中"), key(0x0F, ";", ";+れ\0♣"), key(0x10, "'", ":*け\0♥"),
        key(0x11, "`", "]}む」●"), INSERT,
    ],
    &[
        SHIFT_CAP, key(0x2F, "z", "zZつっ"), key(0x2D, "x", "xXさ\0╳"), key(0x18, "c", "cCそ\0└"),
        key(0x2B, "v", "vVひ\0┴"), key(0x17, "b", "bBこ\0┘"), key(0x23, "n", "nNみ"), key(0x22, "m", "mMも\0分"),
        key(0x12, ",", ",<ね、小"), key(0x13, ".", ".>る。大"), key(0x14, "/", "/?め・♠"),
        key(0x15, "rctrl oem102", "\0_ろ\0♦"), UP, DELETE,
    ],
    &[CAPS, GRAPH_CAP, SPACE, Cap::named(CODE, "ralt", "KANA", 6), LEFT, DOWN, RIGHT],
    KEYPAD,
];

#[cfg(test)]
#[test]
fn each_layout_has_the_whole_matrix_and_types_all_of_ascii() {
    for layout in [&INTERNATIONAL, &JAPANESE] {
        let mut codes: Vec<_> = layout.caps().map(|cap| cap.code).collect();
        codes.sort();
        assert_eq!(codes, Vec::from_iter(0..11 * 8));
        assert!((' '..='~').all(|character| layout.stroke(character).is_some()));
    }
    assert_eq!(['"', ':'].map(|c| INTERNATIONAL.stroke(c)), [Some((0x10, 1)), Some((0x0F, 1))]);
    assert_eq!(['"', ':'].map(|c| JAPANESE.stroke(c)), [Some((0x02, 1)), Some((0x10, 0))]);
}
