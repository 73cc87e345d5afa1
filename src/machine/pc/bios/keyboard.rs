//! INT 09h, which turns scan codes into keystrokes, and INT 16h, which hands them out.

use super::data::*;

use crate::cpu::x86::Eflags;
use crate::machine::pc::firmware::guest::Guest;
use crate::machine::pc::firmware::rom::Entry;
use crate::machine::pc::port;

const DATA_AREA: u32 = 0x400;

// INT 16h's functions, in AH.
const READ: u8 = 0x00;
const PEEK: u8 = 0x01;
const GET_SHIFTS: u8 = 0x02;
const SET_REPEAT: u8 = 0x03;
const STORE: u8 = 0x05;
const EXTENDED_READ: u8 = 0x10;
const EXTENDED_PEEK: u8 = 0x11;
const EXTENDED_SHIFTS: u8 = 0x12;

// Scan codes.
const ESCAPE_KEY: u8 = 0x01;
const KEY_1: u8 = 0x02;
const EQUALS_KEY: u8 = 0x0D;
const TAB_KEY: u8 = 0x0F;
const CTRL_KEY: u8 = 0x1D;
const LEFT_SHIFT_KEY: u8 = 0x2A;
const RIGHT_SHIFT_KEY: u8 = 0x36;
const STAR_KEY: u8 = 0x37;
const ALT_KEY: u8 = 0x38;
const SPACE_KEY: u8 = 0x39;
const CAPS_LOCK_KEY: u8 = 0x3A;
const F1: u8 = 0x3B;
const F10: u8 = 0x44;
const NUM_LOCK_KEY: u8 = 0x45;
const SCROLL_LOCK_KEY: u8 = 0x46;
const KEYPAD_7: u8 = 0x47;
const KEYPAD_MINUS: u8 = 0x4A;
const KEYPAD_PLUS: u8 = 0x4E;
const KEYPAD_0: u8 = 0x52;
const KEYPAD_DOT: u8 = 0x53;
const F11: u8 = 0x57;
const F12: u8 = 0x58;

// The shift state.
const RIGHT_SHIFT: u8 = 0x01;
const LEFT_SHIFT: u8 = 0x02;
const CTRL: u8 = 0x04;
const ALT: u8 = 0x08;
const SCROLL_LOCK: u8 = 0x10;
const NUM_LOCK: u8 = 0x20;
const CAPS_LOCK: u8 = 0x40;
const INSERT: u8 = 0x80;

// The keyboard's mode.
const AFTER_E0: u8 = 0x02;
const ENHANCED: u8 = 0x10;

/// By scan code, up to the space bar.
const PLAIN: &[u8; 58] = b"\0\x1B1234567890-=\x08\tqwertyuiop[]\r\0asdfghjkl;'`\0\\zxcvbnm,./\0*\0 ";
const SHIFTED: &[u8; 58] = b"\0\x1B!@#$%^&*()_+\x08\0QWERTYUIOP{}\r\0ASDFGHJKL:\"~\0|ZXCVBNM<>?\0*\0 ";
/// From scan code 47h: the characters, and the codes with Ctrl.
const KEYPAD: &[u8; 13] = b"789-456+1230.";
const KEYPAD_CTRL: [u8; 13] = [0x77, 0x8D, 0x84, 0x8E, 0x73, 0x8F, 0x74, 0x90, 0x75, 0x91, 0x76, 0x92, 0x93];

pub fn power_on(g: &mut Guest) {
    g.set_words(KEY_HEAD, &[0x1E, 0x1E]);
    g.set_words(KEY_BUFFER, &[0x1E, 0x3E]);
    g.set_byte(KEYBOARD_MODE, ENHANCED);
}

fn after(g: &Guest, slot: u16) -> u16 {
    if slot.wrapping_add(2) >= g.word(KEY_BUFFER + 2) { g.word(KEY_BUFFER) } else { slot.wrapping_add(2) }
}

/// Returns whether there was room.
fn put(g: &mut Guest, key: u16) -> bool {
    let tail = g.word(KEY_TAIL);
    let has_room = after(g, tail) != g.word(KEY_HEAD);
    if has_room {
        g.set_word(DATA_AREA + u32::from(tail), key);
        g.set_word(KEY_TAIL, after(g, tail));
    }
    has_room
}

pub fn peek(g: &Guest) -> Option<u16> {
    (g.word(KEY_HEAD) != g.word(KEY_TAIL)).then(|| g.word(DATA_AREA + u32::from(g.word(KEY_HEAD))))
}

pub fn take(g: &mut Guest) -> Option<u16> {
    let key = peek(g)?;
    g.set_word(KEY_HEAD, after(g, g.word(KEY_HEAD)));
    Some(key)
}

pub fn flush(g: &mut Guest) {
    g.set_word(KEY_HEAD, g.word(KEY_TAIL));
}

fn set_bits(g: &mut Guest, address: u32, bits: u8, on: bool) {
    g.set_byte(address, g.byte(address) & !bits | (u8::from(on) * bits));
}

/// Takes the scan code in AL, and sets the carry for Ctrl-Break.
pub fn interrupt(g: &mut Guest) {
    let (code, down, state) = (g.al() & 0x7F, g.al() < 0x80, g.byte(SHIFT_STATE));
    let extended = g.byte(KEYBOARD_MODE) & AFTER_E0 != 0;
    set_bits(g, KEYBOARD_MODE, AFTER_E0, g.al() == 0xE0);
    g.flags.carry = false;
    match code {
        LEFT_SHIFT_KEY | RIGHT_SHIFT_KEY if !extended => {
            set_bits(g, SHIFT_STATE, if code == LEFT_SHIFT_KEY { LEFT_SHIFT } else { RIGHT_SHIFT }, down)
        }
        CTRL_KEY | ALT_KEY => {
            let bit = if code == CTRL_KEY { CTRL } else { ALT };
            if extended {
                set_bits(g, KEYBOARD_MODE, bit, down)
            } else {
                set_bits(g, KEYS_HELD, bit >> 2, down)
            }
            set_bits(g, SHIFT_STATE, bit, (g.byte(KEYBOARD_MODE) | g.byte(KEYS_HELD) << 2) & bit != 0);
            if bit == ALT && !down && g.byte(ALT_NUMBER) != 0 {
                put(g, g.byte(ALT_NUMBER).into());
                g.set_byte(ALT_NUMBER, 0);
            }
        }
        SCROLL_LOCK_KEY if down && state & CTRL != 0 => {
            flush(g);
            put(g, 0);
            g.set_byte(BREAK, 0x80);
            g.flags.carry = true;
        }
        CAPS_LOCK_KEY | NUM_LOCK_KEY | SCROLL_LOCK_KEY => {
            let bit = if code == CAPS_LOCK_KEY {
                CAPS_LOCK
            } else if code == NUM_LOCK_KEY {
                NUM_LOCK
            } else {
                SCROLL_LOCK
            };
            if down && g.byte(KEYS_HELD) & bit == 0 {
                g.set_byte(SHIFT_STATE, state ^ bit);
            }
            set_bits(g, KEYS_HELD, bit, down);
        }
        KEYPAD_7..=KEYPAD_0
            if down && !extended && state & ALT != 0 && KEYPAD[usize::from(code - KEYPAD_7)].is_ascii_digit() =>
        {
            g.set_byte(
                ALT_NUMBER,
                g.byte(ALT_NUMBER).wrapping_mul(10).wrapping_add(KEYPAD[usize::from(code - KEYPAD_7)] - b'0'),
            );
        }
        _ if down => {
            if let Some((scan, character)) = keystroke(code, extended, state) {
                if scan == KEYPAD_0 && !character.is_ascii_digit() {
                    g.set_byte(SHIFT_STATE, state ^ INSERT);
                }
                put(g, u16::from_le_bytes([character, scan]));
            }
        }
        _ => {}
    }
}

/// The scan code and the character that a key puts in the buffer.
fn keystroke(code: u8, extended: bool, state: u8) -> Option<(u8, u8)> {
    let (shift, ctrl, alt) = (state & (LEFT_SHIFT | RIGHT_SHIFT) != 0, state & CTRL != 0, state & ALT != 0);
    let layer = if alt {
        3
    } else if ctrl {
        2
    } else {
        usize::from(shift)
    };
    let grey = u8::from(extended) * 0xE0;
    Some(match code {
        SPACE_KEY => (code, b' '),
        KEY_1..=EQUALS_KEY if alt => (code + 0x76, 0),
        TAB_KEY if alt || ctrl => (if alt { 0xA5 } else { 0x94 }, 0),
        ESCAPE_KEY..=STAR_KEY => {
            let plain = PLAIN[usize::from(code)];
            if plain == 0 {
                return None;
            }
            let capital = shift != (state & CAPS_LOCK != 0 && plain.is_ascii_lowercase());
            let character = match plain {
                _ if alt => 0,
                _ if !ctrl => {
                    if capital && !extended {
                        SHIFTED[usize::from(code)]
                    } else {
                        plain
                    }
                }
                b'a'..=b'z' | b'['..=b']' | 0x1B => plain & 0x1F,
                b'2' | b'6' | b'-' => SHIFTED[usize::from(code)] & 0x1F,
                0x08 => 0x7F,
                b'\r' => b'\n',
                _ => return None,
            };
            (code, character)
        }
        F1..=F10 => (code + [0, 0x19, 0x23, 0x2D][layer], 0),
        F11 | F12 => (code + 0x2E + 2 * layer as u8, 0),
        KEYPAD_7..=KEYPAD_DOT if alt => (if extended { code + 0x50 } else { code }, 0),
        KEYPAD_7..=KEYPAD_DOT if ctrl => (KEYPAD_CTRL[usize::from(code - KEYPAD_7)], grey),
        KEYPAD_7..=KEYPAD_DOT => {
            let types = matches!(code, KEYPAD_MINUS | KEYPAD_PLUS) || (!extended && shift != (state & NUM_LOCK != 0));
            (code, if types { KEYPAD[usize::from(code - KEYPAD_7)] } else { grey })
        }
        _ => return None,
    })
}

/// A keystroke as the 83-key keyboard would have made it.
pub fn plain(key: u16) -> u16 {
    if key & 0xFF == 0xE0 && key > 0xFF { key & 0xFF00 } else { key }
}

pub fn service(g: &mut Guest) {
    let function = g.ah();
    let is_old = function < EXTENDED_READ;
    if function < GET_SHIFTS && peek(g).is_some_and(|key| key >> 8 > 0x84) {
        take(g);
        return g.resume_at(Entry::Keyboard);
    }
    match function {
        READ | EXTENDED_READ => match take(g) {
            Some(key) => g.set_ax(if is_old { plain(key) } else { key }),
            None => {
                g.bus.report.end_line();
                g.resume_at(Entry::KeyboardWait);
            }
        },
        PEEK | EXTENDED_PEEK => {
            let key = peek(g);
            g.set_ax(key.map_or(g.ax(), |key| if is_old { plain(key) } else { key }));
            g.return_flag(Eflags::ZF, key.is_none());
        }
        GET_SHIFTS => g.set_al(g.byte(SHIFT_STATE)),
        SET_REPEAT if g.al() == 5 => {
            g.out(port::KEYBOARD_DATA, 0xF3);
            g.out(port::KEYBOARD_DATA, (g.bh() & 3) << 5 | g.bl() & 31);
        }
        STORE => {
            let full = !put(g, g.cx());
            g.set_al(full.into());
        }
        EXTENDED_SHIFTS => {
            g.set_ax(u16::from_le_bytes([g.byte(SHIFT_STATE), g.byte(KEYS_HELD) & 0x73 | g.byte(KEYBOARD_MODE) & 0x0C]))
        }
        _ => g.unanswered(0x16),
    }
}
