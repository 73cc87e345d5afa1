//! BASIC's three kinds of number: their conversions, their bytes and their text.

use arrayvec::ArrayVec;

use super::bcd::{self, Bcd};
use super::error::OVERFLOW;
use crate::basic::{Error, Result};
use crate::state::{State, Stream};

/// A type's code is the size of its value.
pub mod kind {
    pub const INTEGER: u8 = 2;
    pub const STRING: u8 = 3;
    pub const SINGLE: u8 = 4;
    pub const DOUBLE: u8 = 8;
    /// BASIC-kun's: a length and the bytes themselves.
    pub const FIXED_STRING: u8 = 255;

    pub fn is_string(kind: u8) -> bool {
        matches!(kind, STRING | FIXED_STRING)
    }
}

pub type Numeral = ArrayVec<u8, 24>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer(i16),
    Single(Bcd),
    Double(Bcd),
    /// The kind and the bytes of one that is not in the proper form, as CVD or a POKE can make it. Assignments and
    /// MKD$ keep it as it is.
    Malformed(u8, [u8; 8]),
}

impl Default for Number {
    fn default() -> Self {
        Self::Integer(0)
    }
}

impl Number {
    /// An integer if it fits.
    pub fn whole(value: i32) -> Self {
        i16::try_from(value).map_or_else(|_| Self::Double(Bcd::from_int(value)), Self::Integer)
    }

    pub fn kind(self) -> u8 {
        match self {
            Self::Integer(_) => kind::INTEGER,
            Self::Single(_) => kind::SINGLE,
            Self::Double(_) => kind::DOUBLE,
            Self::Malformed(kind, _) => kind,
        }
    }

    pub fn real(self) -> Bcd {
        match self {
            Self::Integer(value) => Bcd::from_int(value.into()),
            Self::Single(value) | Self::Double(value) => value,
            Self::Malformed(kind, bytes) => Bcd::from_bytes(&bytes[..kind.into()]),
        }
    }

    /// Drops any fraction.
    pub fn to_i32(self) -> Result<i32> {
        match self {
            Self::Integer(value) => Ok(value.into()),
            _ => self.real().to_int().ok_or(OVERFLOW),
        }
    }

    pub fn to_i16(self) -> Result<i16> {
        self.to_i32()?.try_into().map_err(|_| OVERFLOW)
    }

    /// An address, which may be given with or without a sign.
    pub fn to_u16(self) -> Result<u16> {
        // The original subtracts 65536 from a large one first, so there a fraction rounds up.
        let signed = match self.to_i32()? {
            0x8000..=0xFFFF => Self::Double(self.real().add(Bcd::from_int(-0x1_0000))?),
            _ => self,
        };
        signed.to_i16().map(|value| value as u16)
    }

    pub fn converted(self, kind: u8) -> Result<Self> {
        match kind {
            _ if kind == self.kind() => Ok(self),
            kind::INTEGER => self.to_i16().map(Self::Integer),
            kind::SINGLE => self.real().single().map(Self::Single),
            kind::DOUBLE => Ok(Self::Double(self.real())),
            _ => Err(Error::TypeMismatch),
        }
    }

    /// Uses as many of the bytes as `kind` says.
    pub fn from_bytes(kind: u8, bytes: [u8; 8]) -> Self {
        match kind {
            kind::INTEGER => Self::Integer(i16::from_le_bytes([bytes[0], bytes[1]])),
            kind::SINGLE if bcd::is_proper(&bytes[..4]) => Self::Single(Bcd::from_bytes(&bytes[..4])),
            kind::SINGLE => Self::Malformed(kind, bytes),
            _ if bcd::is_proper(&bytes) => Self::Double(Bcd::from_bytes(&bytes)),
            _ => Self::Malformed(kind::DOUBLE, bytes),
        }
    }

    pub fn to_bytes(self) -> ArrayVec<u8, 8> {
        match self {
            Self::Integer(value) => value.to_le_bytes().into_iter().collect(),
            Self::Malformed(kind, bytes) => bytes.into_iter().take(kind.into()).collect(),
            _ => self.real().to_bytes().into_iter().take(self.kind().into()).collect(),
        }
    }

    /// As PRINT shows it, with a blank or a minus sign in front.
    pub fn numeral(self) -> Numeral {
        self.numeral_of(bcd::DIGITS)
    }

    /// The same, rounded to this many digits.
    pub fn numeral_of(self, digits: u32) -> Numeral {
        let number = match self {
            Self::Malformed(..) if digits == bcd::DIGITS => bcd::digits_of(&self.to_bytes()),
            _ => self.real().rounded(digits).unwrap_or(self.real()).digits(),
        };
        let (length, exponent) = (number.digits.len() as i32, number.exponent);
        let is_plain = (-1..=digits as i32).contains(&exponent);
        let point = if is_plain { exponent } else { 1 };
        let mut text = Numeral::new();
        text.push(if number.negative { b'-' } else { b' ' });
        text.extend((0..point.max((length == 0).into())).map(|index| number.digit(index)));
        if length > point {
            text.push(b'.');
            text.extend((point..length).map(|index| number.digit(index)));
        }
        if !is_plain {
            let size = (exponent - 1).unsigned_abs() as u8;
            text.extend([b'E', if exponent < 1 { b'-' } else { b'+' }, b'0' + size / 10, b'0' + size % 10]);
        }
        text
    }

    /// The number that `text` begins with, and how many bytes it took. Blanks may stand anywhere in it.
    pub fn parse(text: &[u8]) -> Result<(Self, usize)> {
        let mut reader = Reader { text, at: 0 };
        if reader.accept(b"&").is_some() {
            return reader.radix_constant().map(|value| (Self::Integer(value as i16), reader.at));
        }
        let negative = reader.accept(b"+-") == Some(b'-');
        let (mut value, mut power, mut length, mut has_point) = (0, 0, 0, false);
        while let Some(byte) = reader.accept(if has_point { DECIMAL } else { b".0123456789" }) {
            if byte == b'.' {
                has_point = true;
            } else if length <= bcd::DIGITS {
                value = value * 10 + u128::from(byte - b'0');
                length += u32::from(value != 0);
                power -= i32::from(has_point);
            } else {
                power += i32::from(!has_point);
            }
        }
        let letter = reader.exponent_letter();
        if letter.is_some() {
            let sign = if reader.accept(b"+-") == Some(b'-') { -1 } else { 1 };
            let digits = std::iter::from_fn(|| reader.accept(DECIMAL));
            power += sign * digits.fold(0, |sum, digit| (sum * 10 + i32::from(digit - b'0')).min(9999));
        }
        let real = Bcd::new(negative, value, power)?;
        let kind = match letter.or_else(|| reader.accept(b"%!#")) {
            Some(b'%') => kind::INTEGER,
            Some(b'!') => kind::SINGLE,
            Some(b'#' | b'D') => kind::DOUBLE,
            None if !has_point && value < 0x8000 => kind::INTEGER,
            _ if length <= 6 => kind::SINGLE,
            _ => kind::DOUBLE,
        };
        Self::Double(real).converted(kind).map(|number| (number, reader.at))
    }
}

const DECIMAL: &[u8] = b"0123456789";

struct Reader<'a> {
    text: &'a [u8],
    at: usize,
}

impl Reader<'_> {
    /// Reads the next byte that is no blank, in upper case, if it is one of `wanted`.
    fn accept(&mut self, wanted: &[u8]) -> Option<u8> {
        let blanks = self.text[self.at..].iter().position(|&byte| !b" \t\n".contains(&byte))?;
        let byte = self.text[self.at + blanks].to_ascii_uppercase();
        wanted.contains(&byte).then(|| self.at += blanks + 1).map(|()| byte)
    }

    /// An E that begins ELSE or EQV is no exponent.
    fn exponent_letter(&mut self) -> Option<u8> {
        let start = self.at;
        let letter = self.accept(b"ED")?;
        if letter == b'E' && self.accept(b"LQ").is_some() {
            self.at = start;
            return None;
        }
        Some(letter)
    }

    fn radix_constant(&mut self) -> Result<u16> {
        let radix = match self.accept(b"HOB").ok_or(Error::Syntax)? {
            b'H' => 16,
            b'O' => 8,
            _ => 2,
        };
        let mut value = 0;
        while let Some(digit) = self.text.get(self.at).and_then(|&byte| char::from(byte).to_digit(radix)) {
            value = Some(value * radix + digit).filter(|&value| value <= 0xFFFF).ok_or(OVERFLOW)?;
            self.at += 1;
        }
        Ok(value as u16)
    }
}

/// `value` without leading zeros.
pub fn in_radix(value: u16, radix: u16) -> Numeral {
    let rests = std::iter::successors(Some(value), |rest| Some(rest / radix).filter(|&rest| rest != 0));
    let mut text: Numeral = rests.map(|rest| b"0123456789ABCDEF"[usize::from(rest % radix)]).collect();
    text.reverse();
    text
}

impl State for Number {
    fn sync(&mut self, s: &mut Stream) {
        let (mut kind, mut bytes) = (self.kind(), [0; 8]);
        bytes[..kind.into()].copy_from_slice(&self.to_bytes());
        kind.sync(s);
        bytes.sync(s);
        *self = Self::from_bytes(kind, bytes);
    }
}
