//! The keyboard's encoder, which sends one 9-bit character code for each press and nothing for a release.

use arrayvec::ArrayVec;

use super::config::Config;
use super::layout::*;
use super::{MILLISECOND, charset};
use crate::machine::input::Joystick;
use crate::state::{State, Stream, sync_fields};

const REPEAT_DELAY: u64 = 700 * MILLISECOND;
const REPEAT_PERIOD: u64 = 70 * MILLISECOND;
pub const FIRST_PF_CODE: u16 = 0x101;
/// Stands for the keypad key that the directions press.
const STEERING: u8 = 0x7F;

#[derive(Default)]
pub struct Encoder {
    cursor_keys_steer: bool,
    stop_code: Option<u8>,
    /// A bit for each key.
    held: u128,
    caps_lock: bool,
    kana_lock: bool,
    repeat_off: bool,
    /// The key last pressed, its code, and when that is next sent again.
    repeating: Option<((u8, u16), u64)>,
    direction: Option<u8>,
    /// Keys that go down within one frame are sent a frame apart.
    queue: ArrayVec<u16, 16>,
}

impl Encoder {
    pub fn tune(&mut self, config: &Config) {
        self.cursor_keys_steer = config.cursor_keys_steer;
        self.stop_code = config.stop_code;
    }

    pub fn is_down(&self, key: u8) -> bool {
        self.held >> (key & 0x7F) & 1 != 0
    }

    pub fn is_idle(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn key(&mut self, key: u8, down: bool, now: u64) {
        let was_down = self.is_down(key);
        self.held = self.held & !(1 << (key & 0x7F)) | u128::from(down) << (key & 0x7F);
        if !down {
            return self.release(key);
        }
        let shift = self.is_down(SHIFT) || self.is_down(RIGHT_SHIFT);
        match key {
            _ if was_down => {}
            CAP => self.caps_lock ^= true,
            KANA => self.kana_lock ^= true,
            ZERO | ONE if shift && self.is_down(CTRL) => self.repeat_off = key == ZERO,
            UP | DOWN | LEFT | RIGHT if self.cursor_keys_steer => {}
            _ => self.code(key, shift).into_iter().for_each(|code| self.press(key, code, now)),
        }
    }

    /// Turns a joystick, and by option the cursor keys, into presses of the keypad.
    pub fn steer(&mut self, joystick: Joystick, now: u64) {
        let way = |switch, key| i8::from(joystick.contains(switch) || self.cursor_keys_steer && self.is_down(key));
        let x = way(Joystick::RIGHT, RIGHT) - way(Joystick::LEFT, LEFT);
        let y = way(Joystick::UP, UP) - way(Joystick::DOWN, DOWN);
        let direction = ((x, y) != (0, 0)).then(|| b'5'.wrapping_add_signed(x + 3 * y));
        if direction != std::mem::replace(&mut self.direction, direction) {
            self.release(STEERING);
            match direction {
                Some(code) => self.press(STEERING, code.into(), now),
                None => self.stop_code.into_iter().for_each(|code| self.send(code.into())),
            }
        }
    }

    /// Called once a frame.
    pub fn next_code(&mut self, now: u64) -> Option<u16> {
        self.queue.pop_at(0).or_else(|| {
            let ((_, code), due) = self.repeating.as_mut().filter(|(_, due)| *due <= now && !self.repeat_off)?;
            *due = (*due + REPEAT_PERIOD).max(now);
            Some(*code)
        })
    }

    pub fn send(&mut self, code: u16) {
        self.queue.try_push(code).ok();
    }

    fn press(&mut self, key: u8, code: u16, now: u64) {
        self.send(code);
        self.repeating = (code < FIRST_PF_CODE).then_some(((key, code), now + REPEAT_DELAY));
    }

    fn release(&mut self, key: u8) {
        self.repeating.take_if(|((repeating, _), _)| *repeating == key);
    }

    fn code(&self, key: u8, shift: bool) -> Option<u16> {
        if (PF1..=PF10).contains(&key) {
            return (!shift).then(|| FIRST_PF_CODE + u16::from(key - PF1));
        }
        let control = CONTROL_KEYS.iter().find(|(known, _)| *known == key);
        if let Some((_, codes)) = control.filter(|_| !self.is_down(CTRL)) {
            return Some(codes[usize::from(shift)].into());
        }
        let cap = LAYOUT.caps().find(|cap| cap.code == key)?;
        let in_layer = |layer| charset::code(cap.character(layer)?);
        let code = if self.is_down(CTRL) {
            let code = [in_layer(PLAIN_LAYER)?, in_layer(PLAIN_LAYER + 1)?].into_iter().find(|&code| code >= b'@')?;
            code & 0x1F
        } else if self.is_down(GRAPH) {
            in_layer(GRAPH_LAYER)?
        } else if self.kana_lock {
            in_layer(KANA_LAYER + usize::from(shift))?
        } else {
            let swapped = self.caps_lock && in_layer(PLAIN_LAYER)?.is_ascii_alphabetic();
            in_layer(PLAIN_LAYER + usize::from(shift != swapped))?
        };
        Some(code.into())
    }
}

impl State for Encoder {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"KEYS", 1, |s| {
            sync_fields!(self, s; held, caps_lock, kana_lock, repeat_off, repeating, direction, queue;
                skip: cursor_keys_steer, stop_code);
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const A: u8 = 0x1E;

    fn codes(keys: &[u8]) -> Vec<u16> {
        let mut encoder = Encoder::default();
        keys.iter().for_each(|&key| encoder.key(key, true, 0));
        encoder.queue.to_vec()
    }

    #[test]
    fn modifiers_and_locks_choose_the_code() {
        let modified = [&[][..], &[SHIFT], &[CAP], &[CAP, SHIFT], &[CTRL], &[KANA], &[GRAPH]];
        assert_eq!(modified.map(|held| codes(&[held, &[A]].concat())[0]), [0x61, 0x41, 0x41, 0x61, 1, 0xC1, 0x95]);
        assert_eq!(codes(&[PF10, UP, SHIFT, LEFT, ZERO, PF1, BREAK]), [0x10A, 0x1E, 0x02]);
    }

    #[test]
    fn a_held_key_repeats_until_that_is_turned_off() {
        let count = |encoder: &mut Encoder| (0..1400).filter_map(|ms| encoder.next_code(ms * MILLISECOND)).count();
        let mut encoder = Encoder::default();
        encoder.key(A, true, 0);
        assert_eq!(count(&mut encoder), 1 + 10);
        [CTRL, SHIFT, ZERO, 0x1F].into_iter().for_each(|key| encoder.key(key, true, 0));
        assert_eq!(count(&mut encoder), 1);
    }

    #[test]
    fn directions_become_the_keypad_and_a_release_the_stop_key() {
        let mut encoder = Encoder::default();
        encoder.tune(&Config { cursor_keys_steer: true, stop_code: Some(b'5'), ..Config::default() });
        encoder.steer(Joystick::UP, 0);
        encoder.key(LEFT, true, 0);
        encoder.steer(Joystick::UP, 0);
        encoder.key(LEFT, false, 0);
        encoder.steer(Joystick::empty(), 0);
        assert_eq!(encoder.queue[..], b"875".map(u16::from));
        assert!(encoder.repeating.is_none());
    }
}
