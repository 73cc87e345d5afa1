//! INT 09h, which turns scan codes into keystrokes, and INT 16h, which hands them out.

use super::data::*;

use crate::cpu::x86::Eflags;
use crate::machine::pc::firmware::guest::Guest;
use crate::machine::pc::firmware::rom::Entry;

const DATA_AREA: u32 = 0x400;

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
        0x2A | 0x36 if !extended => set_bits(g, SHIFT_STATE, if code == 0x2A { LEFT_SHIFT } else { RIGHT_SHIFT }, down),
        0x1D | 0x38 => {
            let bit = if code == 0x1D { CTRL } else { ALT };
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
        0x46 if down && state & CTRL != 0 => {
            flush(g);
            put(g, 0);
            g.set_byte(BREAK, 0x80);
            g.flags.carry = true;
        }
        0x3A | 0x45 | 0x46 => {
            let bit = if code == 0x3A {
                CAPS_LOCK
            } else if code == 0x45 {
                NUM_LOCK
            } else {
                SCROLL_LOCK
            };
            if down && g.byte(KEYS_HELD) & bit == 0 {
                g.set_byte(SHIFT_STATE, state ^ bit);
            }
            set_bits(g, KEYS_HELD, bit, down);
        }
        0x47..=0x52 if down && !extended && state & ALT != 0 && KEYPAD[usize::from(code - 0x47)].is_ascii_digit() => {
            g.set_byte(
                ALT_NUMBER,
                g.byte(ALT_NUMBER).wrapping_mul(10).wrapping_add(KEYPAD[usize::from(code - 0x47)] - b'0'),
            );
        }
        _ if down => {
            if let Some((scan, character)) = keystroke(code, extended, state) {
                if scan == 0x52 && !character.is_ascii_digit() {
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
        0x39 => (code, b' '),
        0x02..=0x0D if alt => (code + 0x76, 0),
        0x0F if alt || ctrl => (if alt { 0xA5 } else { 0x94 }, 0),
        0x01..=0x37 => {
            let plain = Some(PLAIN[usize::from(code)]).filter(|&plain| plain != 0)?;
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
        0x3B..=0x44 => (code + [0, 0x19, 0x23, 0x2D][layer], 0),
        0x57 | 0x58 => (code + 0x2E + 2 * layer as u8, 0),
        0x47..=0x53 if alt => (if extended { code + 0x50 } else { code }, 0),
        0x47..=0x53 if ctrl => (KEYPAD_CTRL[usize::from(code - 0x47)], grey),
        0x47..=0x53 => {
            let types = matches!(code, 0x4A | 0x4E) || (!extended && shift != (state & NUM_LOCK != 0));
            (code, if types { KEYPAD[usize::from(code - 0x47)] } else { grey })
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
    let is_old = function < 0x10;
    if function < 2 && peek(g).is_some_and(|key| key >> 8 > 0x84) {
        take(g);
        return g.resume_at(Entry::Keyboard);
    }
    match function {
        0x00 | 0x10 => match take(g) {
            Some(key) => g.set_ax(if is_old { plain(key) } else { key }),
            None => {
                g.bus.report.end_line();
                g.resume_at(Entry::KeyboardWait);
            }
        },
        0x01 | 0x11 => {
            let key = peek(g);
            g.set_ax(key.map_or(g.ax(), |key| if is_old { plain(key) } else { key }));
            g.return_flag(Eflags::ZF, key.is_none());
        }
        0x02 => g.set_al(g.byte(SHIFT_STATE)),
        0x03 if g.al() == 5 => {
            g.out(0x60, 0xF3);
            g.out(0x60, (g.bh() & 3) << 5 | g.bl() & 31);
        }
        0x05 => {
            let full = !put(g, g.cx());
            g.set_al(full.into());
        }
        0x12 => {
            g.set_ax(u16::from_le_bytes([g.byte(SHIFT_STATE), g.byte(KEYS_HELD) & 0x73 | g.byte(KEYBOARD_MODE) & 0x0C]))
        }
        _ => {}
    }
}
