//! The cipher of `SAVE ,P`, as found by comparing a protected file with the program in it.
//!
//! Two counters run through 11 and 13 steps. A byte has what is left of the first taken from it, is combined with a key
//! for each, and has what is left of the second added.

const SHORT_KEY: [u8; 11] = [0x47, 0xA9, 0xFA, 0x84, 0xE8, 0x02, 0xFD, 0xCC, 0x51, 0xBD, 0xFE];
const LONG_KEY: [u8; 13] = [0x00, 0xDE, 0xB2, 0xA5, 0x01, 0xE2, 0xA0, 0x1F, 0x01, 0x3C, 0x51, 0x98, 0x00];

/// What is taken, combined and added at this place in the program.
fn steps(offset: u16) -> (u8, u8, u8) {
    let (short, long) = (usize::from(offset) % SHORT_KEY.len(), usize::from(offset) % LONG_KEY.len());
    ((SHORT_KEY.len() - short) as u8, SHORT_KEY[short] ^ LONG_KEY[long], (LONG_KEY.len() - long) as u8)
}

pub fn encipher(byte: u8, offset: u16) -> u8 {
    let (taken, key, added) = steps(offset);
    (byte.wrapping_sub(taken) ^ key).wrapping_add(added)
}

pub fn decipher(byte: u8, offset: u16) -> u8 {
    let (taken, key, added) = steps(offset);
    (byte.wrapping_sub(added) ^ key).wrapping_add(taken)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_saved_as_the_original_saves_it() {
        let line = b"\x07\xD3\x00\x0A\x8C AAAAAAAAAAAA";
        let saved = b"\xC8\xCA\xCA\x2D\x75\x02\x68\xF4\x73\xC2\xF2\xEB\x9F\xCF\x6F\x6B\xA6\xC9";
        for (offset, (&plain, &hidden)) in (0..).zip(line.iter().zip(saved)) {
            assert_eq!((encipher(plain, offset), decipher(hidden, offset)), (hidden, plain));
        }
    }
}
