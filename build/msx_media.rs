//! Puts our MSX-BASIC game on the media that type-ins were kept on. It shares only the keywords with the core, so the
//! tests that load these also check the core's tokeniser and readers against a second opinion.

#[path = "../src/machine/msx/basic/keywords.rs"]
mod keywords;

use keywords::{ELSE, FUNCTION, GOSUB, GOTO, KEYWORDS, REM, RESTORE, RESUME, THEN, function};

const TAPE_MARKER: [u8; 8] = [0x1F, 0xA6, 0xDE, 0xBA, 0xCC, 0x13, 0x7D, 0x74];
/// Sixteen samples to a bit.
const SAMPLE_RATE: u32 = 19_200;
const SECTOR: usize = 512;

/// Each medium's extension and contents.
pub fn all(listing: &str) -> [(&'static str, Vec<u8>); 3] {
    let program = program(listing);
    let blocks = [[&[0xD3; 10][..], b"BOUND "].concat(), [&program[..], &[0; 7]].concat()];
    let tape = blocks.iter().flat_map(|block| [&TAPE_MARKER, &block[..]].concat()).collect();
    [("cas", tape), ("wav", recording(&blocks)), ("dsk", disk(&[&[0xFF], &program[..]].concat()))]
}

fn program(listing: &str) -> Vec<u8> {
    let mut program = Vec::new();
    for line in listing.lines() {
        let (number, text) = line.split_once(' ').expect("each line has a number");
        let tokens = tokenise(text);
        let next = 0x8001 + (program.len() + tokens.len()) as u16 + 5;
        program.extend([next, number.parse().expect("each line has a number")].map(u16::to_le_bytes).as_flattened());
        program.extend(tokens.into_iter().chain([0]));
    }
    program.extend([0, 0]);
    program
}

/// Knows capitals, strings and whole numbers, and no name with a digit. DATA and REM must end their lines.
fn tokenise(mut text: &str) -> Vec<u8> {
    let (mut tokens, mut names_lines) = (Vec::new(), false);
    while let Some(first) = text.chars().next() {
        let plain =
            KEYWORDS.iter().map(|&(token, word)| (word, if token == ELSE { vec![b':', token] } else { vec![token] }));
        let words = plain.chain(function::KEYWORDS.iter().map(|&(token, word)| (word, vec![FUNCTION, token])));
        let digits = text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len());
        let (length, bytes) = match words.filter(|(word, _)| text.starts_with(word)).max_by_key(|(word, _)| word.len())
        {
            Some((word, token)) if matches!(token[0], REM | keywords::DATA) => {
                (text.len(), [&token, &text.as_bytes()[word.len()..]].concat())
            }
            Some((word, token)) => {
                names_lines = matches!(token[..], [GOTO | GOSUB | THEN | RESTORE | RESUME] | [_, ELSE]);
                (word.len(), token)
            }
            None if digits > 0 => match text[..digits].parse::<u16>().expect("numbers are integers").to_le_bytes() {
                [low, high] if names_lines => (digits, vec![0x0E, low, high]),
                [digit @ 0..10, 0] => (digits, vec![0x11 + digit]),
                [low, 0] => (digits, vec![0x0F, low]),
                [low, high] => (digits, vec![0x1C, low, high]),
            },
            None => {
                names_lines &= matches!(first, ' ' | ',');
                let length = if first == '"' { text[1..].find('"').expect("strings are closed") + 2 } else { 1 };
                (length, text.as_bytes()[..length].to_vec())
            }
        };
        tokens.extend(bytes);
        text = &text[length..];
    }
    tokens
}

/// At 1200 baud: a zero is one cycle of 1200 Hz and a one is two of 2400 Hz.
fn recording(blocks: &[Vec<u8>]) -> Vec<u8> {
    const BIT: usize = SAMPLE_RATE as usize / 1200;
    let mut samples = Vec::new();
    for (block, leader) in blocks.iter().zip([4000, 2000]) {
        samples.extend([0x80; SAMPLE_RATE as usize]);
        let framed = block.iter().flat_map(|&byte| (0..11).map(move |bit| (0x600 | u16::from(byte) << 1) >> bit & 1));
        for bit in std::iter::repeat_n(1, leader).chain(framed) {
            samples.extend((0..BIT).map(|at| if at << bit & (BIT / 2) == 0 { 0xD0 } else { 0x30 }));
        }
    }
    samples.extend([0x80; SAMPLE_RATE as usize]);
    let size = samples.len() as u32;
    // One channel of PCM, a byte a sample.
    let format = [16, 0x0001_0001, SAMPLE_RATE, SAMPLE_RATE, 0x0008_0001].map(u32::to_le_bytes);
    [
        &b"RIFF"[..],
        &(size + 36).to_le_bytes(),
        b"WAVEfmt ",
        format.as_flattened(),
        b"data",
        &size.to_le_bytes(),
        &samples,
    ]
    .concat()
}

/// A 360K disk with `file` as its AUTOEXEC.BAS.
fn disk(file: &[u8]) -> Vec<u8> {
    const RET: u8 = 0xC9;
    let mut image = vec![0; 720 * SECTOR];
    let mut put = |offset: usize, bytes: &[u8]| image[offset..][..bytes.len()].copy_from_slice(bytes);
    put(0, b"\xEB\xFE\x90QUARTET \x00\x02\x02\x01\x00\x02\x70\x00\xD0\x02\xF8\x02\x00\x09\x00\x01\x00\x00\x00");
    put(0x1E, &[RET]);
    let clusters = file.len().div_ceil(2 * SECTOR) as u32;
    let chain: Vec<_> = [0xFF8, 0xFFF].into_iter().chain(3..clusters + 2).chain([0xFFF, 0]).collect();
    let table: Vec<_> =
        chain.chunks_exact(2).flat_map(|pair| (pair[0] | pair[1] << 12).to_le_bytes().into_iter().take(3)).collect();
    put(SECTOR, &table);
    put(3 * SECTOR, &table);
    put(5 * SECTOR, &[&b"AUTOEXECBAS"[..], &[0; 15], &[2, 0], &(file.len() as u32).to_le_bytes()].concat());
    put(12 * SECTOR, file);
    image
}
