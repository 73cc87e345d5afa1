//! PRINT USING in Microsoft's grammar, as MSX-BASIC and F-BASIC have it.

use arrayvec::ArrayVec;

use super::{Bytes, Error, Result};

const MOST_DIGITS: usize = 24;

/// The characters of a format that differ between countries.
#[derive(Clone, Copy)]
pub struct Signs {
    /// Two of these, with blanks between, stand for that much of a string.
    pub fixed_text: u8,
    pub whole_text: u8,
    pub currency: u8,
}

impl Signs {
    pub const INTERNATIONAL: Self = Self { fixed_text: b'\\', whole_text: b'&', currency: b'$' };
    /// The backslash's code shows the yen sign.
    pub const JAPANESE: Self = Self { fixed_text: b'&', whole_text: b'@', currency: b'\\' };
}

#[derive(Clone, Copy)]
pub enum Field {
    /// Of this width, or as wide as the string.
    Text(Option<usize>),
    Number(NumberField),
}

#[derive(Clone, Copy, Default)]
pub struct NumberField {
    /// The places before the point, with those for a leading sign and the currency sign.
    pub before: usize,
    /// The places after the point, if there is one.
    pub after: Option<usize>,
    pub commas: bool,
    pub asterisks: bool,
    pub currency: Option<u8>,
    /// Whether a positive number shows its sign.
    pub plus: bool,
    pub sign_follows: bool,
    pub exponent: bool,
    /// Whether the exponent is chosen before the digits are rounded, so that 9.99 may show as 10.0E+00.
    pub rounds_last: bool,
}

/// A number in decimal: `0.DIGITS` times ten to the `exponent`. The digits are ASCII, and zero has none.
#[derive(Clone, Default)]
pub struct Digits {
    pub negative: bool,
    pub digits: ArrayVec<u8, 24>,
    pub exponent: i32,
}

/// The field that `format` begins with, and its length.
pub fn field(format: &[u8], signs: Signs) -> Option<(Field, usize)> {
    match format[0] {
        b'!' => Some((Field::Text(Some(1)), 1)),
        sign if sign == signs.whole_text => Some((Field::Text(None), 1)),
        sign if sign == signs.fixed_text => {
            let width = format[1..].iter().position(|&byte| byte != b' ')? + 2;
            (format[width - 1] == sign).then_some((Field::Text(Some(width)), width))
        }
        _ => number_field(format, signs.currency).map(|(field, length)| (Field::Number(field), length)),
    }
}

fn number_field(format: &[u8], currency: u8) -> Option<(NumberField, usize)> {
    let mut rest = format;
    let mut take = |prefix: &[u8]| rest.strip_prefix(prefix).map(|after| rest = after).is_some();
    let mut field = NumberField { plus: take(b"+"), asterisks: take(b"**"), ..NumberField::default() };
    let signs = if field.asterisks { 1 } else { 2 };
    field.currency = take(&[currency; 2][..signs]).then_some(currency);
    let mut places = 2 * usize::from(field.asterisks) + field.currency.map_or(0, |_| signs);
    loop {
        if places > 0 && take(b",") {
            field.commas = true;
        } else if !take(b"#") {
            break;
        }
        places += 1;
    }
    if take(b".") {
        field.after = Some(std::iter::from_fn(|| take(b"#").then_some(())).count());
    }
    if places + field.after.unwrap_or(0) == 0 {
        return None;
    }
    field.before = places + usize::from(field.plus);
    field.exponent = take(b"^^^^");
    if !field.plus {
        field.plus = take(b"+");
        field.sign_follows = field.plus || take(b"-");
    }
    Some((field, format.len() - rest.len()))
}

/// A string cut or padded to a field's width.
pub fn text(width: Option<usize>, text: &[u8]) -> Bytes {
    text.iter().copied().chain(std::iter::repeat(b' ')).take(width.unwrap_or(text.len()).min(255)).collect()
}

impl Digits {
    /// Keeps `count` digits, rounding half away from zero.
    pub fn round(&mut self, count: i32) {
        let up = usize::try_from(count).is_ok_and(|count| self.digits.get(count).is_some_and(|&digit| digit >= b'5'));
        self.digits.truncate(count.max(0) as usize);
        if up {
            while self.digits.last() == Some(&b'9') {
                self.digits.pop();
            }
            match self.digits.last_mut() {
                Some(digit) => *digit += 1,
                None => {
                    self.digits.push(b'1');
                    self.exponent += 1;
                }
            }
        }
    }

    /// The digit at `index` from the first, with zeros on either side.
    pub fn digit(&self, index: i32) -> u8 {
        usize::try_from(index).ok().and_then(|index| self.digits.get(index)).copied().unwrap_or(b'0')
    }
}

impl NumberField {
    /// How many digits come before the point when there is an exponent. One place is kept for the sign, even where
    /// there is none to keep.
    pub fn places_before_exponent(self) -> i32 {
        self.before as i32 - i32::from(!self.sign_follows)
    }

    /// The number in this field, after a `%` if it does not fit. `letter` introduces an exponent. The caller deals
    /// with numbers too large to be written without one.
    pub fn format(self, mut number: Digits, letter: u8) -> Result<Bytes> {
        let after = self.after.unwrap_or(0) as i32;
        if self.before + self.after.map_or(0, |after| after + 1) > MOST_DIGITS {
            return Err(Error::IllegalFunctionCall);
        }
        let sign = if number.negative { Some(b'-') } else { self.plus.then_some(b'+') };
        let is_zero = number.digits.is_empty();
        let mut power = 0;
        if self.exponent && !is_zero {
            let places = self.places_before_exponent();
            if !self.rounds_last {
                number.round(places + after);
            }
            power = number.exponent - places;
            number.exponent = places;
        }
        number.round(number.exponent + after);
        let whole = if number.digits.is_empty() { 0 } else { number.exponent };

        let mut front = ArrayVec::<u8, 128>::new();
        front.extend(sign.filter(|_| !self.sign_follows).into_iter().chain(self.currency));
        let shown = if number.digits.is_empty() { 0 } else { whole.min(64) };
        for index in 0..shown {
            if self.commas && !self.exponent && index > 0 && (whole - index) % 3 == 0 {
                front.push(b',');
            }
            front.push(number.digit(index));
        }
        if shown <= 0 && (front.len() < self.before || after == 0) {
            front.push(b'0');
        }

        let mut out = Bytes::new();
        match self.before.checked_sub(front.len()) {
            Some(room) => out.extend(std::iter::repeat_n(if self.asterisks { b'*' } else { b' ' }, room)),
            None => out.push(b'%'),
        }
        out.extend(front);
        out.extend(self.after.map(|_| b'.').into_iter().chain((0..after).map(|index| number.digit(whole + index))));
        if self.exponent {
            let size = power.unsigned_abs();
            out.extend([
                letter,
                if power < 0 { b'-' } else { b'+' },
                b'0' + (size / 10 % 10) as u8,
                b'0' + (size % 10) as u8,
            ]);
        }
        if self.sign_follows {
            out.push(sign.unwrap_or(b' '));
        }
        Ok(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format(picture: &str, negative: bool, digits: &str, exponent: i32) -> String {
        let Some((Field::Number(field), length)) = field(picture.as_bytes(), Signs::JAPANESE) else {
            panic!("{picture} is no number field");
        };
        assert_eq!(length, picture.len());
        let number = Digits { negative, digits: digits.bytes().collect(), exponent };
        String::from_utf8(field.format(number, b'E').unwrap().to_vec()).unwrap()
    }

    #[test]
    fn numbers_fill_their_fields_as_on_the_originals() {
        for (picture, negative, digits, exponent, expected) in [
            ("###", true, "4", 0, " -0"),
            ("##.##", false, "99995", 2, "%100.00"),
            (".##", true, "5", 0, "%-.50"),
            (".##", false, "", 0, ".00"),
            ("#.", false, "3", 1, "3."),
            ("+##.#", false, "", 0, " +0.0"),
            ("##.#-", false, "1", 1, " 1.0 "),
            ("\\\\##.#", true, "15", 1, " -\\1.5"),
            ("**\\##.#", true, "15", 1, "**-\\1.5"),
            ("##,###.##", false, "123456", 6, "%123,456.00"),
            ("##.##^^^^", true, "12", -3, "-1.20E-04"),
            ("##.##^^^^", false, "", 0, " 0.00E+00"),
            ("+.###^^^^", false, "12", 2, "+.120E+02"),
            ("#.#^^^^", false, "1", 21, "0.1E+21"),
            ("#^^^^", false, "1", 1, "0E+01"),
            (".##^^^^", false, "1", 1, ".01E+02"),
        ] {
            assert_eq!(format(picture, negative, digits, exponent), expected);
        }
    }
}
