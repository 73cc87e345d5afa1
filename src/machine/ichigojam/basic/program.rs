//! A program has two forms. Its text lies where the real machine keeps it, since strings are addresses in it and
//! programs PEEK their own remarks. What runs is tokens in the engine's linked lines, which RUN makes from the text.

use super::keywords::{self, Item, Word};
use crate::machine::ichigojam::memory::{CODE, Memory};

/// What the real machine has room for, and what is taken here.
pub const ROOM: usize = 1024;
pub const LARGEST: usize = 4096;
pub const LONGEST_LINE: usize = 254;
pub const HIGHEST_LINE: u32 = 32_767;
/// A line's number and length.
const HEADER_SIZE: usize = 3;

/// These two have a word after them: the number, or the string's address.
pub const NUMBER: u8 = 1;
pub const STRING: u8 = 2;
/// The array's name, which the engine needs before a subscript.
pub const ARRAY: u8 = 3;
/// A label that no line has.
pub const LOST_LABEL: u8 = 4;
const NONSENSE: u8 = 5;

/// Adds a line to a program's text: its number, its length and its characters, and zeros up to an even address.
pub fn append(program: &mut Vec<u8>, number: u16, text: &[u8]) {
    program.extend(number.to_le_bytes());
    program.push(text.len().next_multiple_of(2) as u8);
    program.extend(text);
    program.resize((program.len() + 1).next_multiple_of(2), 0);
}

pub struct Line<'a> {
    pub number: u16,
    /// Where its text is.
    pub address: u16,
    pub text: &'a [u8],
}

/// The lines of the text at `start`, and how many bytes they take.
pub fn lines(memory: &Memory, start: u16) -> (Vec<Line<'_>>, usize) {
    let (program, mut lines, mut at) = (memory.from(start), Vec::new(), 0);
    while let Some(&[low, high, length]) = program.get(at..at + HEADER_SIZE)
        && let Some(padded) = program.get(at + HEADER_SIZE..at + HEADER_SIZE + usize::from(length))
        && [low, high] != [0, 0]
        && at < LARGEST
    {
        let text = padded.split(|&byte| byte == 0).next().unwrap_or(&[]);
        lines.push(Line { number: u16::from_le_bytes([low, high]), address: start + (at + HEADER_SIZE) as u16, text });
        at += HEADER_SIZE + padded.len() + 1;
    }
    (lines, at)
}

/// The engine's lines, for the address [`CODE`].
pub fn crunch(lines: &[Line]) -> Vec<u8> {
    let mut code = Vec::new();
    for line in lines {
        let tokens = tokens(line, lines);
        let link = CODE + (code.len() + 4 + tokens.len()) as u16;
        code.extend([link, line.number].map(u16::to_le_bytes).as_flattened());
        code.extend(tokens);
    }
    code.extend([0, 0]);
    code
}

/// With a zero at their end. A label is the number of the first of `lines` that begins with it.
pub fn tokens(line: &Line, lines: &[Line]) -> Vec<u8> {
    let with_word = |token: u8, word: u16| [token, word as u8, (word >> 8) as u8];
    let mut tokens = Vec::new();
    for (at, item) in keywords::items(line.text) {
        match item {
            Item::Word(Word::Else) => tokens.extend([b':', Word::Else.token()]),
            Item::Word(word) => tokens.push(word.token()),
            Item::Number(value) => tokens.extend(with_word(NUMBER, value)),
            Item::String => tokens.extend(with_word(STRING, line.address + at as u16 + 1)),
            Item::Label(_) if at == 0 => {}
            Item::Label(label) => match find_label(label, lines) {
                Some(number) => tokens.extend(with_word(NUMBER, number)),
                None => tokens.push(LOST_LABEL),
            },
            Item::Sign(b'[') => tokens.extend([ARRAY, b'[']),
            Item::Variable(byte) | Item::Sign(byte @ (b'(' | b')' | b']' | b',' | b';' | b':')) => tokens.push(byte),
            Item::Sign(_) => tokens.push(NONSENSE),
        }
    }
    tokens.push(0);
    tokens
}

fn find_label(label: &[u8], lines: &[Line]) -> Option<u16> {
    let begins = |line: &&Line| line.text.get(..label.len()).is_some_and(|start| start.eq_ignore_ascii_case(label));
    lines.iter().find(begins).map(|line| line.number)
}
