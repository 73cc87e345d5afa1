//! Numbers as text. Both directions scale by ten in the number's own precision, as the original does.

use std::io::Write;

use super::code::OVERFLOW;
use super::float::{DOUBLE, Float, SINGLE};
use super::number::{self, Number};
use crate::basic::using::Digits;
use crate::basic::{Bytes, Result};

/// A constant with more digits than this is a double.
const SINGLE_DIGITS: u32 = 7;

/// Reads text in which blanks and case do not count.
struct Reader<'a> {
    text: &'a [u8],
    /// Just after the last byte that was taken.
    used: usize,
}

impl Reader<'_> {
    fn take<T>(&mut self, accept: impl Fn(u8) -> Option<T>) -> Option<T> {
        let at = self.used + self.text[self.used..].iter().position(|&byte| byte != b' ')?;
        accept(self.text[at].to_ascii_uppercase()).inspect(|_| self.used = at + 1)
    }

    fn one_of(&mut self, bytes: &[u8]) -> Option<u8> {
        self.take(|byte| bytes.contains(&byte).then_some(byte))
    }

    fn digit(&mut self, radix: u32) -> Option<u32> {
        self.take(|byte| char::from(byte).to_digit(radix))
    }
}

/// The number that `text` begins with, and how many bytes that is.
pub fn parse(text: &[u8]) -> Result<(Number, usize)> {
    let mut reader = Reader { text, used: 0 };
    let negative = reader.one_of(b"+-") == Some(b'-');
    let number = if !negative && reader.one_of(b"&").is_some() {
        parse_radix(&mut reader)?
    } else {
        parse_decimal(&mut reader)?
    };
    Ok((if negative { number.map(Float::negated) } else { number }, reader.used))
}

fn parse_radix(reader: &mut Reader) -> Result<Number> {
    let radix = if reader.one_of(b"HO") == Some(b'H') { 16 } else { 8 };
    let mut value = 0;
    while let Some(digit) = reader.digit(radix) {
        value = Some(value * radix + digit).filter(|&value| value <= 0xFFFF).ok_or(OVERFLOW)?;
    }
    Ok(Number::whole(value.into()))
}

fn parse_decimal(reader: &mut Reader) -> Result<Number> {
    let ten = Float::from_integer(10);
    let (mut value, mut digits, mut power, mut has_point) = (Float::ZERO, 0, 0, false);
    loop {
        if let Some(digit) = reader.digit(10) {
            value = value.multiply(ten, DOUBLE)?.add(Float::from_integer(digit.into()), DOUBLE)?;
            digits += u32::from(!value.is_zero());
            power -= i32::from(has_point);
        } else if has_point || reader.one_of(b".").is_none() {
            break;
        } else {
            has_point = true;
        }
    }
    let rest = reader.text[reader.used..].trim_ascii_start();
    let is_keyword = rest.get(..2).is_some_and(|two| [b"EL", b"EQ"].iter().any(|word| two.eq_ignore_ascii_case(*word)));
    let mark = if is_keyword { None } else { reader.one_of(b"ED!#%") };
    if matches!(mark, Some(b'E' | b'D')) {
        let sign = if reader.one_of(b"+-") == Some(b'-') { -1 } else { 1 };
        power += sign * std::iter::from_fn(|| reader.digit(10)).fold(0, |n, digit| (n * 10 + digit as i32).min(400));
    }
    let kind = match mark {
        Some(b'D' | b'#') => number::DOUBLE,
        Some(b'E' | b'!') => number::SINGLE,
        _ if digits > SINGLE_DIGITS => number::DOUBLE,
        None | Some(b'%') if !has_point => return Ok(Number::whole(value.fixed(0))),
        _ => number::SINGLE,
    };
    let width = if kind == number::DOUBLE || digits > SINGLE_DIGITS { DOUBLE } else { SINGLE };
    for _ in 0..power.unsigned_abs() {
        value = if power < 0 { value.divide(ten, width) } else { value.multiply(ten, width) }?;
    }
    Number::Double(value).converted(kind)
}

/// How many digits are printed, and how many bits there are.
pub fn precision(number: Number) -> (i32, u32) {
    if number.kind() == number::DOUBLE { (16, DOUBLE) } else { (6, SINGLE) }
}

/// Its six or sixteen digits, without zeros at the end.
pub fn digits(number: Number) -> Digits {
    let ((count, width), mut value) = (precision(number), number.float().magnitude());
    let mut digits = Digits { negative: number.float().is_negative(), exponent: count, ..Digits::default() };
    if value.is_zero() {
        return Digits::default();
    }
    let (ten, limit) = (Float::from_integer(10), 10_i64.pow(count as u32));
    let rounded = |value: Float| (value.fixed(1) / 2).saturating_add(value.fixed(1) % 2);
    while value.fixed(0) == 0
        && let Ok(larger) = value.multiply(Float::from_integer(limit), width)
    {
        (value, digits.exponent) = (larger, digits.exponent - count);
    }
    while rounded(value) >= limit {
        (value, digits.exponent) = (value.divide(ten, width).unwrap_or(value), digits.exponent + 1);
    }
    while let Some(larger) = value.multiply(ten, width).ok().filter(|&larger| rounded(larger) < limit) {
        (value, digits.exponent) = (larger, digits.exponent - 1);
    }
    write!(digits.digits, "{}", rounded(value)).ok();
    while digits.digits.last() == Some(&b'0') {
        digits.digits.pop();
    }
    digits
}

pub fn exponent_letter(number: Number) -> u8 {
    if number.kind() == number::DOUBLE { b'D' } else { b'E' }
}

/// As STR$ gives it, with a blank or a minus sign in front.
pub fn format(number: Number) -> Bytes {
    let (digits, most) = (digits(number), precision(number).0);
    let (count, exponent) = (digits.digits.len() as i32, digits.exponent);
    let mut text = Bytes::from_iter([if digits.negative { b'-' } else { b' ' }]);
    let is_plain = exponent <= most && count - exponent <= most;
    let point = if is_plain { exponent } else { 1 };
    text.extend((0..point).map(|n| digits.digit(n)).chain((count == 0).then_some(b'0')));
    text.extend((count > point).then_some(b'.').into_iter().chain((point..count).map(|n| digits.digit(n))));
    if !is_plain {
        write!(text, "{}{:+03}", char::from(exponent_letter(number)), exponent - 1).ok();
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constants_print_as_on_the_original() {
        for (text, printed) in [
            ("0", " 0"),
            ("- 1 2", "-12"),
            ("9999999", " 1E+07"),
            ("12345678", " 12345678"),
            ("999999.5!", " 1E+06"),
            (".000001", " .000001"),
            (".0123456", " 1.23456E-02"),
            ("1D16", " 1D+16"),
            ("1.5d-10", " .00000000015"),
            ("1.23456789012345678", " 1.234567890123457"),
            ("&HFFFF", " 65535"),
            ("&17", " 15"),
            ("1E", " 1"),
        ] {
            assert_eq!(str::from_utf8(&format(parse(text.as_bytes()).unwrap().0)).unwrap(), printed);
        }
        assert_eq!(parse(b"1ELSE"), Ok((Number::Integer(1), 1)));
        assert_eq!((parse(b"1E50"), parse(b"&H10000")), (Err(OVERFLOW), Err(OVERFLOW)));
    }
}
