//! Telling Japanese text from the pictures and the code that use the same bytes.
//!
//! Programs also use the kana's codes for characters of their own, but those come in repeating rows, not in words with
//! voicing marks after the kana that can take them.

use std::collections::HashSet;

const VOICED: u8 = 0xDE;
const PLOSIVE: u8 = 0xDF;
const LONG_VOWEL: u8 = 0xB0;
/// Among code, a shorter or more monotonous run of kana is chance.
const SHORTEST_PHRASE: usize = 8;
const FEWEST_DIFFERENT: usize = 7;
/// So many phrases prove it even among runs that are no Japanese.
const MANY_PHRASES: usize = 5;

fn is_mark(byte: u8) -> bool {
    byte == VOICED || byte == PLOSIVE
}

/// Only the H row takes both marks.
fn takes(kana: u8, mark: u8) -> bool {
    matches!(kana, 0xCA..=0xCE | 0xEA..=0xEE)
        || (mark == VOICED && matches!(kana, 0xB6..=0xC4 | 0x96..=0x9F | 0xE0..=0xE4))
}

/// How many marks follow a kana that takes them, and how many do not.
fn count_marks(text: &[u8]) -> (usize, usize) {
    let sound = text.windows(2).filter(|pair| is_mark(pair[1]) && takes(pair[0], pair[1])).count();
    (sound, text.iter().filter(|&&byte| is_mark(byte)).count() - sound)
}

/// For the strings and remarks of a BASIC program.
pub fn is_in_text(text: &[u8]) -> bool {
    let (sound, odd) = count_marks(text);
    sound >= 2 && sound > 4 * odd
}

/// For machine code with its data.
pub fn is_in_code(code: &[u8]) -> bool {
    let katakana = code.split(|byte| !matches!(byte, b' ' | 0xA6..=PLOSIVE));
    let hiragana = code.split(|byte| !matches!(*byte, b' ' | 0x86..=0x9F | VOICED..=0xFD | LONG_VOWEL));
    let runs: HashSet<&[u8]> = katakana.chain(hiragana).filter(|run| may_be_a_phrase(run)).collect();
    let (mut phrases, mut marks, mut others) = (0, 0, 0);
    for run in runs {
        let (sound, odd) = count_marks(run);
        let stutters = run.windows(3).any(|three| three[0] != b' ' && three == [three[0]; 3]);
        if odd > 0 || (sound > 0 && stutters) {
            others += 1;
        } else if sound > 0 {
            phrases += 1;
            marks += sound;
        }
    }
    (others == 0 && marks >= 2) || (phrases >= MANY_PHRASES && phrases > others)
}

/// Tables count upwards, and words do not.
fn may_be_a_phrase(run: &[u8]) -> bool {
    let counts = |three: &[u8]| three[1].wrapping_sub(three[0]) == 1 && three[2].wrapping_sub(three[1]) == 1;
    run.len() >= SHORTEST_PHRASE
        && run.iter().collect::<HashSet<_>>().len() >= FEWEST_DIFFERENT
        && !run.windows(3).any(counts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_among_code_is_japanese_and_tables_and_calls_are_not() {
        const GAME_OVER: &[u8] = b"\xB9\xDE\xB0\xD1 \xB5\xB0\xCA\xDE\xB0";
        const CALLS: &[u8] = b"\xCD\xDE\xC3\xC5\xD5\xCD\xB7\xDE\xD1\xC1\xDF\xC9";
        assert!(is_in_code(&[b"\x21\x10\x40\xC9\0", GAME_OVER, b"\0"].concat()));
        assert!(!is_in_code(CALLS));
        assert!(!is_in_code(&(0..=0xFF).collect::<Vec<_>>()));
    }
}
