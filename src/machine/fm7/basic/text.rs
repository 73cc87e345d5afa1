//! A line as it is typed, and as it is stored.

use std::io::Write;

use arrayvec::ArrayVec;

use super::decimal;
use super::keywords::function;
use super::keywords::token::{self, *};
use super::number::{self, Number};
use crate::basic::{Error, Result};

/// Room for any typed line's tokens, and for the text of any sensible line of tokens.
pub type Line = ArrayVec<u8, 1400>;

pub const HIGHEST_LINE: u16 = 63_999;

#[rustfmt::skip]
const ABBREVIATIONS: &[(&str, &[u8])] = &[
    ("C.", &[CONT]), ("ME.", &[MERGE]), ("RNDM.", &[RANDOMIZE]), ("R.", &[RUN]), ("LO.", &[LOAD]), ("GO.", &[GO, TO]),
    ("LOC.", &[LOCATE]), ("L.", &[LIST]), ("SA.", &[SAVE]), ("GOS.", &[GO, SUB]), ("COL.", &[COLOR]),
    ("CONS.", &[CONSOLE]), ("SK.", &[SKIPF]), ("RET.", &[RETURN]), ("M.", &[MOTOR]), ("W.", &[WIDTH]), ("?", &[PRINT]),
];

/// The longest keyword that `text` begins with: its length and its tokens. Without disks, the disk words are names.
fn keyword(text: &[u8], disks: bool) -> Option<(usize, ArrayVec<u8, 2>)> {
    let begins = |word: &str| text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()));
    let matching = |words: &'static [&str], for_disks: std::ops::RangeInclusive<u8>| {
        let known = (0x80..=0xFF).zip(words).filter(move |(code, _)| disks || !for_disks.contains(code));
        known.filter(|(_, word)| begins(word)).map(|(code, word)| (word.len(), code))
    };
    let statements = matching(token::WORDS, DSKINI..=RSET).map(|(n, code)| (n, ArrayVec::from_iter([code])));
    let functions =
        matching(function::WORDS, function::DSKF..=function::DSKI).map(|(n, code)| (n, [FUNCTION, code].into()));
    let short = ABBREVIATIONS.iter().filter(|(word, _)| begins(word));
    statements.chain(functions).chain(short.map(|(word, tokens)| (word.len(), tokens.iter().copied().collect()))).max()
}

/// The line number that `text` begins with, if any, and the text after its digits.
pub fn split_number(text: &[u8]) -> Result<(Option<u16>, &[u8])> {
    let (digits, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let number = digits.iter().fold(0_u16, |n, digit| n.saturating_mul(10).saturating_add((digit - b'0').into()));
    if number > HIGHEST_LINE { Err(Error::Syntax) } else { Ok(((!digits.is_empty()).then_some(number), rest)) }
}

pub fn tokenise(mut text: &[u8], disks: bool) -> Result<Line> {
    let (mut line, mut names_lines, mut previous) = (Line::new(), false, 0);
    let run = |text: &[u8], skip: usize, test: &dyn Fn(u8) -> bool| {
        skip + text[skip..].iter().take_while(|&&b| test(b)).count()
    };
    while let Some(&first) = text.first() {
        let mut add = |bytes: &[u8]| line.try_extend_from_slice(bytes).map_err(|_| Error::OutOfMemory);
        let mut keeps_naming = matches!(first, b' ' | b',');
        let used = if let Some((length, tokens)) = keyword(text, disks) {
            add(if matches!(tokens[0], ELSE | APOSTROPHE) { b":" } else { b"" })?;
            add(&tokens)?;
            let end = match tokens[0] {
                REM | APOSTROPHE => text.len(),
                DATA => length + data_length(&text[length..]),
                _ => length,
            };
            add(&text[length..end])?;
            keeps_naming = true;
            names_lines = match tokens[..] {
                [TO | SUB] => previous == GO,
                [MINUS | GREATER | EQUALS | LESS] => names_lines,
                [word, ..] => {
                    [GO, THEN, ELSE, RESTORE, RESUME, RUN, RETURN, ERL].contains(&word)
                        || [LIST, LLIST, UNLIST, DELETE, EDIT, RENUM, AUTO].contains(&word)
                }
                [] => false,
            };
            previous = tokens[0];
            end
        } else if first.is_ascii_digit() && names_lines {
            let (number, rest) = split_number(text)?;
            add(&[CONSTANT, LINE_NUMBER])?;
            add(&number.unwrap_or(0).to_be_bytes())?;
            keeps_naming = true;
            text.len() - rest.len()
        } else if first.is_ascii_digit() || (first == b'.' && !names_lines) {
            let (number, used) = decimal::parse(text)?;
            match number {
                Number::Integer(value @ 0..=255) => add(&[CONSTANT, 1, value as u8])?,
                _ => [CONSTANT, number.kind()].into_iter().chain(number.bytes()).try_for_each(|byte| add(&[byte]))?,
            }
            used
        } else if first == b'"' {
            let end = (run(text, 1, &|byte| byte != b'"') + 1).min(text.len());
            add(&text[..end])?;
            end
        } else {
            let end = match text {
                [b'&', b'H' | b'h', ..] => run(text, 2, &|byte| byte.is_ascii_hexdigit()),
                [b'&', b'O' | b'o', ..] => run(text, 2, &|byte| byte.is_ascii_digit()),
                [b'&', ..] => run(text, 1, &|byte| byte.is_ascii_digit()),
                _ => run(text, 1, &|byte| first.is_ascii_alphabetic() && byte.is_ascii_alphanumeric()),
            };
            // Outside quotes and remarks, a graphic character would be taken for a token.
            text[..end].iter().filter(|byte| byte.is_ascii()).try_for_each(|byte| add(&[byte.to_ascii_uppercase()]))?;
            end
        };
        names_lines &= keeps_naming;
        text = &text[used..];
    }
    Ok(line)
}

/// Up to the first colon outside quotes.
fn data_length(text: &[u8]) -> usize {
    let mut quoted = false;
    let ends = |&byte: &u8| {
        quoted ^= byte == b'"';
        byte == b':' && !quoted
    };
    text.iter().position(ends).unwrap_or(text.len())
}

/// The bytes that follow [`CONSTANT`] and this one.
pub fn constant_size(kind: u8) -> u8 {
    if kind == LINE_NUMBER { 2 } else { kind.min(8) }
}

pub(super) fn constant(kind: u8, bytes: [u8; 8]) -> Number {
    match kind {
        1 => Number::Integer(bytes[0].into()),
        LINE_NUMBER => Number::whole(u16::from_be_bytes([bytes[0], bytes[1]]).into()),
        _ => Number::from_bytes(kind, bytes),
    }
}

/// `tokens` is the line without its closing zero.
pub fn list(number: u16, mut tokens: &[u8]) -> Line {
    let mut text = Line::new();
    write!(text, "{number} ").ok();
    let spelling = |words: &[&'static str], code: u8| words.get(usize::from(code ^ 0x80)).unwrap_or(&"?").as_bytes();
    while let [first, ref rest @ ..] = *tokens {
        let mut add = |bytes: &[u8]| text.write_all(bytes).unwrap_or(());
        let (used, verbatim) = match (first, rest) {
            (b':', [ELSE | APOSTROPHE, ..]) => (1, 0),
            (b'"', _) => (0, rest.iter().position(|&byte| byte == b'"').map_or(tokens.len(), |end| end + 2)),
            (FUNCTION, &[code, ..]) => {
                add(spelling(function::WORDS, code));
                (2, 0)
            }
            (CONSTANT, &[kind, ref bytes @ ..]) => {
                let number = constant(kind, std::array::from_fn(|n| bytes.get(n).copied().unwrap_or(0)));
                let digits = decimal::format(number);
                add(digits.trim_ascii_start());
                let has = |marks: &[u8]| digits.iter().any(|byte| marks.contains(byte));
                match kind {
                    number::SINGLE if !has(b".E") => add(b"!"),
                    number::DOUBLE if !has(b"D") => add(b"#"),
                    _ => {}
                }
                (tokens.len().min(2 + usize::from(constant_size(kind))), 0)
            }
            (0x80.., _) => {
                add(spelling(token::WORDS, first));
                match first {
                    REM | APOSTROPHE => (1, rest.len()),
                    DATA => (1, data_length(rest)),
                    _ => (1, 0),
                }
            }
            _ => (0, 1),
        };
        add(&tokens[used..used + verbatim]);
        tokens = &tokens[used + verbatim..];
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_stored_as_the_original_stores_them() {
        let cases: [(&str, &[u8]); 4] = [
            (
                "go to 20:?\"a\";.5;256;&hff",
                b"\x87 \xCD \xFE\xF2\x00\x14:\xB9\"a\";\xFE\x04\x80\0\0\0;\xFE\x02\x01\0;&HFF",
            ),
            ("if a then 30 else 40 'hi", b"\x89 A \xD6 \xFE\xF2\x00\x1E :\x8F \xFE\xF2\x00( :\x8Dhi"),
            ("data a,1:if erl=10 then l.", b"\x83 a,1:\x89 \xD3\xE6\xFE\xF2\x00\n \xD6 \xBB"),
            ("ab1to=toto:name$=sgn(7)", b"AB1TO\xE6\xCD\xCD:NAME$\xE6\xFF\x80(\xFE\x01\x07)"),
        ];
        for (text, tokens) in cases {
            assert_eq!(&tokenise(text.as_bytes(), false).unwrap()[..], tokens, "{text}");
        }
        assert_eq!(tokenise(b"NAME", true).unwrap()[..], [0xEA]);
    }

    #[test]
    fn listing_gives_the_line_back() {
        let text = b"IF A$=\"\x95:\" THEN 10 ELSE PRINT 1.5;100000!;2#;LEFT$(A$,1):DATA \xB1,\":\":REM \xFE\xB2";
        assert_eq!(list(5, &tokenise(text, false).unwrap())[..], [b"5 ", &text[..]].concat());
    }
}
