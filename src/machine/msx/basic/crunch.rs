//! From a line's text to its tokens and back. Neither needs a machine.

use arrayvec::ArrayVec;

use super::error::LINE_BUFFER_OVERFLOW;
use super::number::{Number, in_radix, kind};
use super::token::{self, function};
use crate::basic::{Error, Result};

pub const HIGHEST_LINE: u16 = 65529;

/// A line in either form. A listing's may be longer than any that could be typed.
pub type Line = ArrayVec<u8, 2048>;

/// What a digit means where it stands.
#[derive(Clone, Copy, PartialEq)]
enum Digit {
    Constant,
    LineNumber,
    PartOfName,
}

/// Splits a line into its number and the rest. Blanks may stand between the digits.
pub fn line_number(text: &[u8]) -> Option<(u16, &[u8])> {
    let (mut number, mut end) = (None, 0);
    for (at, &byte) in text.iter().enumerate().filter(|&(_, &byte)| byte != b' ' && byte != b'\t') {
        let longer = u32::from(number.unwrap_or(0)) * 10 + u32::from(byte.wrapping_sub(b'0'));
        if !byte.is_ascii_digit() || longer > HIGHEST_LINE.into() {
            break;
        }
        (number, end) = (Some(longer as u16), at + 1);
    }
    number.map(|number| (number, &text[end..]))
}

/// The longest keyword that `text` begins with: its tokens and its length.
fn keyword(text: &[u8]) -> Option<(ArrayVec<u8, 3>, usize)> {
    let plain = token::KEYWORDS.iter().chain(&[(token::GOTO, "GO TO"), (token::PRINT, "?")]).map(|word| (false, word));
    let words = plain.chain(function::KEYWORDS.iter().map(|word| (true, word)));
    // Most of a listing begins no keyword, and looking through them all for each byte is most of its loading time.
    let initial = match *text {
        [first, second, ..] if first.is_ascii_alphabetic() && second.is_ascii_alphabetic() => {
            first.to_ascii_uppercase()
        }
        [first, ..] if b"'*+-/<=>?\\^".contains(&first) => first,
        _ => return None,
    };
    let fits = |word: &str| {
        word.as_bytes()[0] == initial
            && text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
    };
    let (is_function, &(code, word)) =
        words.filter(|(_, (_, word))| fits(word)).max_by_key(|(_, (_, word))| word.len())?;
    let tokens: &[u8] = match code {
        _ if is_function => &[token::FUNCTION, code],
        token::ELSE => &[b':', code],
        token::APOSTROPHE => &[b':', token::REM, code],
        _ => &[code],
    };
    Some((tokens.iter().copied().collect(), word.len()))
}

/// The length of DATA's items, which end at a colon outside quotes.
pub(super) fn data_length(text: &[u8]) -> usize {
    let mut quoted = false;
    let ends = |&byte: &u8| {
        quoted ^= byte == b'"';
        byte == b':' && !quoted
    };
    text.iter().position(ends).unwrap_or(text.len())
}

/// The length of the string literal that `text` begins with, quotes included.
fn literal_length(text: &[u8]) -> usize {
    text[1..].iter().position(|&byte| byte == b'"').map_or(text.len(), |inner| inner + 2)
}

fn append(line: &mut Line, bytes: impl IntoIterator<Item = u8>) -> Result<()> {
    bytes.into_iter().try_for_each(|byte| line.try_push(byte)).map_err(|_| LINE_BUFFER_OVERFLOW)
}

/// Tokenises the text after a line's number. Keywords are found anywhere, even inside names.
pub fn crunch(mut text: &[u8]) -> Result<Line> {
    let (mut line, mut digit) = (Line::new(), Digit::Constant);
    let name_length = |text: &[u8]| text.iter().position(|byte| b":(".contains(byte)).unwrap_or(text.len());
    while let Some(&first) = text.first() {
        // How much is taken as it stands, after what the match itself takes.
        let (mut verbatim, mut capitals) = (0, 0);
        if let Some((tokens, length)) = keyword(text) {
            append(&mut line, tokens.iter().copied())?;
            text = &text[length..];
            match tokens[..] {
                [token::REM] | [_, token::REM, _] => verbatim = text.len(),
                [token::DATA] => verbatim = data_length(text),
                [token::CALL] => capitals = name_length(text),
                _ => {}
            }
            digit = match tokens[..] {
                [token::GOTO | token::GOSUB | token::THEN | token::RESTORE | token::RESUME | token::RETURN]
                | [token::RUN | token::LIST | token::LLIST | token::DELETE | token::RENUM | token::AUTO | token::ERL]
                | [b':', token::ELSE] => Digit::LineNumber,
                _ if !first.is_ascii_alphabetic() && first != b'?' && digit == Digit::LineNumber => digit,
                _ => Digit::Constant,
            };
        } else {
            match (first, digit) {
                (b'"', _) => verbatim = literal_length(text),
                (b'_', _) => capitals = name_length(text),
                (b'0'..=b'9', Digit::LineNumber) => {
                    let (number, rest) = line_number(text).ok_or(Error::Syntax)?;
                    append(&mut line, [token::LINE_NUMBER].into_iter().chain(number.to_le_bytes()))?;
                    text = rest;
                }
                (b'0'..=b'9' | b'.', Digit::Constant) => text = &text[constant(&mut line, text)?..],
                (b'&', _) if text[1..].trim_ascii_start().first().is_some_and(|letter| b"HOho".contains(letter)) => {
                    text = &text[constant(&mut line, text)?..];
                }
                // Pictures and letters beyond ASCII mean nothing outside quotes, and are dropped.
                (0x01, _) => text = text.get(2..).unwrap_or_default(),
                (0x00..=0x08 | 0x0A..=0x1F | 0x7F.., _) => text = &text[1..],
                _ => capitals = 1,
            }
            digit = match first {
                _ if first.is_ascii_alphabetic() => Digit::PartOfName,
                b'0'..=b'9' | b'.' | b' ' | b'\t' => digit,
                b':' => Digit::Constant,
                _ if digit == Digit::LineNumber => digit,
                _ => Digit::Constant,
            };
        }
        append(&mut line, text[..verbatim].iter().copied().chain(text[..capitals].iter().map(u8::to_ascii_uppercase)))?;
        text = &text[verbatim + capitals..];
    }
    Ok(line)
}

/// Appends the constant that `text` begins with, and returns how long it was.
fn constant(line: &mut Line, text: &[u8]) -> Result<usize> {
    let (number, length) = Number::parse(text)?;
    let bytes = number.to_bytes();
    let (first, rest) = match number {
        _ if text[0] == b'&' => (
            if text[..length].iter().any(|byte| b"Hh".contains(byte)) { token::HEXADECIMAL } else { token::OCTAL },
            &bytes[..],
        ),
        Number::Integer(0..=9) => (token::ZERO + bytes[0], &[][..]),
        Number::Integer(10..=255) => (token::BYTE, &bytes[..1]),
        Number::Integer(_) => (token::INTEGER, &bytes[..]),
        Number::Single(_) => (token::SINGLE, &bytes[..]),
        Number::Double(_) | Number::Malformed(..) => (token::DOUBLE, &bytes[..]),
    };
    append(line, [first].iter().chain(rest).copied()).map(|()| length)
}

/// The value of the constant whose token is `first`, from the bytes that follow it.
pub(super) fn constant_value(first: u8, bytes: [u8; 8]) -> Option<Number> {
    Some(match first {
        token::ZERO..=token::NINE => Number::Integer((first - token::ZERO).into()),
        token::BYTE => Number::Integer(bytes[0].into()),
        token::OCTAL | token::HEXADECIMAL | token::INTEGER => Number::from_bytes(kind::INTEGER, bytes),
        token::LINE_NUMBER | token::LINE_POINTER => Number::whole(u16::from_le_bytes([bytes[0], bytes[1]]).into()),
        token::SINGLE => Number::from_bytes(kind::SINGLE, bytes),
        token::DOUBLE => Number::from_bytes(kind::DOUBLE, bytes),
        _ => return None,
    })
}

/// The text of a tokenised line, as far as it fits.
pub fn list(mut tokens: &[u8]) -> Line {
    let mut line = Line::new();
    let word = |table: &[(u8, &'static str)], code| table.iter().find(|word| word.0 == code).map_or("", |word| word.1);
    while let Some(&first) = tokens.first() {
        let (text, length) = match *tokens {
            [b':', token::REM, token::APOSTROPHE, ..] => ("'", 3),
            [b':', token::ELSE, ..] => ("ELSE", 2),
            [token::FUNCTION, code, ..] => (word(function::KEYWORDS, code), 2),
            [0x80..=0xFF, ..] => (word(token::KEYWORDS, first), 1),
            _ => ("", 0),
        };
        tokens = &tokens[length..];
        let _ = append(&mut line, text.bytes());
        let value = constant_value(first, std::array::from_fn(|index| tokens.get(1 + index).copied().unwrap_or(0)));
        let verbatim = match (text, value) {
            ("'" | "REM", _) => tokens.len(),
            ("DATA", _) => data_length(tokens),
            (_, Some(number)) => {
                list_constant(&mut line, first, number);
                tokens = tokens.get(token::length(first).into()..).unwrap_or_default();
                0
            }
            _ if first == b'"' => literal_length(tokens),
            _ => usize::from(length == 0),
        };
        let _ = append(&mut line, tokens[..verbatim].iter().copied());
        tokens = &tokens[verbatim..];
    }
    line
}

fn list_constant(line: &mut Line, first: u8, number: Number) {
    let bits = number.to_u16().unwrap_or(0);
    let (prefix, mut digits) = match first {
        token::HEXADECIMAL => ("&H", in_radix(bits, 16)),
        token::OCTAL => ("&O", in_radix(bits, 8)),
        _ => ("", number.numeral().into_iter().filter(|&byte| byte != b' ').collect()),
    };
    match first {
        _ if digits.contains(&b'E') => {}
        token::SINGLE if !digits.contains(&b'.') => digits.push(b'!'),
        token::DOUBLE => digits.push(b'#'),
        _ => {}
    }
    let _ = append(line, prefix.bytes().chain(digits));
}
