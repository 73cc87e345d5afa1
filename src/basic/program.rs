//! The program in memory. A line is a link to the next, its number, its text and a zero; a zero link ends them.

use arrayvec::ArrayVec;

use super::{DIRECT, Dialect, Error, Register, Result, Scan, Work};

const HEADER_SIZE: u16 = 4;

#[derive(Clone, Copy)]
pub struct Line {
    pub address: u16,
    pub link: u16,
    pub number: u16,
}

impl Line {
    /// The line at `address`, unless the program ends there.
    pub fn at(d: &impl Dialect, address: u16) -> Option<Self> {
        let link = d.word(address);
        (link != 0 && address < u16::MAX - HEADER_SIZE).then(|| Self { address, link, number: d.word(address + 2) })
    }

    pub fn first(d: &impl Dialect) -> Option<Self> {
        Self::at(d, d.get(Register::Program))
    }

    /// A link that does not lead onwards ends the program, so that a damaged one cannot be followed for ever.
    pub fn next(self, d: &impl Dialect) -> Option<Self> {
        Self::at(d, self.link).filter(|_| self.link > self.address)
    }

    pub fn text(self) -> u16 {
        self.address + HEADER_SIZE
    }

    /// Its text without the closing zero, as far as that fits.
    pub fn tokens<const N: usize>(self, d: &mut impl Dialect) -> ArrayVec<u8, N> {
        let end = d.find_token(self.text(), |_| false);
        (self.text()..end).map(|at| d.peek(at)).take(N).collect()
    }

    /// Where to [`super::Engine::jump`] to run it.
    pub fn entry(self) -> u16 {
        self.address.wrapping_sub(1)
    }
}

pub fn lines(d: &impl Dialect) -> impl Iterator<Item = Line> {
    std::iter::successors(Line::first(d), |line| line.next(d))
}

/// The first line whose number is at least `number`.
pub fn at_or_after(d: &impl Dialect, number: u16) -> Option<Line> {
    lines(d).find(|line| line.number >= number)
}

/// The line that a jump names. As in the originals, a search for a later line is paid for only from the running one.
pub fn find(d: &mut impl Dialect, number: u16) -> Result<Line> {
    let running = d.get(Register::Line);
    let free_below = if running != DIRECT && number > running { running } else { 0 };
    let mut searched = 0;
    let found = lines(d).find(|line| {
        searched += u16::from(line.number >= free_below);
        line.number >= number
    });
    d.charge(Work::Searched(searched));
    found.filter(|line| line.number == number).ok_or(Error::UndefinedLine)
}

/// Sets every link from the lines' own lengths, and returns the address after the program's closing zero link.
pub fn relink(d: &mut impl Dialect, limit: u16) -> u16 {
    let mut address = d.get(Register::Program);
    while let Some(line) = Line::at(d, address) {
        let next = d.find_token(line.text(), |_| false).saturating_add(1);
        if next >= limit {
            d.set_word(address, 0);
            break;
        }
        d.set_word(address, next);
        address = next;
    }
    address.saturating_add(2)
}

/// Puts `text` in place of the lines numbered `first` to `last`, as line `first`; empty text just deletes them. The
/// program ends before `end` and may grow up to `limit`. Returns its new end.
pub fn replace(d: &mut impl Dialect, (first, last): (u16, u16), text: &[u8], end: u16, limit: u16) -> Result<u16> {
    let closing_link = end.saturating_sub(2);
    let address = |line: Option<Line>| line.map_or(closing_link, |line| line.address.min(closing_link));
    let start = address(at_or_after(d, first));
    let rest = address(lines(d).find(|line| line.number > last)).max(start);
    let size = if text.is_empty() { 0 } else { HEADER_SIZE + text.len() as u16 + 1 };
    let new_end = (start + (end - rest)).checked_add(size).filter(|&new_end| new_end <= limit);
    let new_end = new_end.ok_or(Error::OutOfMemory)?;
    move_bytes(d, rest, start + size, end - rest);
    let mut at = start + size;
    while let Some(line) = Line::at(d, at) {
        let link = line.link.wrapping_add(new_end).wrapping_sub(end);
        d.set_word(at, link);
        at = if link > at { link } else { break };
    }
    if size != 0 {
        d.set_word(start, start + size);
        d.set_word(start + 2, first);
        (start + HEADER_SIZE..).zip(text.iter().chain(&[0])).for_each(|(address, &byte)| d.poke(address, byte));
    }
    Ok(new_end)
}

/// Copies within guest memory. The two places may overlap.
pub fn move_bytes(d: &mut impl Dialect, from: u16, to: u16, length: u16) {
    for index in 0..length {
        let offset = if to > from { length - 1 - index } else { index };
        d.poke(to.wrapping_add(offset), d.peek(from.wrapping_add(offset)));
    }
}

/// Reads `first-last`, of which either or both may be left out, up to the statement's end.
pub fn range<D: Dialect>(d: &mut D, mut number: impl FnMut(&mut D) -> Result<Option<u16>>) -> Result<(u16, u16)> {
    let first = number(d)?;
    let has_last = d.accept(D::TOKENS.minus) || D::COMMA_IN_RANGES && d.accept(b',');
    let last = if has_last { number(d)? } else { first };
    d.expect_end()?;
    Ok((first.unwrap_or(0), last.unwrap_or(u16::MAX)))
}

/// What RENUM does: the lines numbered `from` and up become `first`, and so on by `step`.
#[derive(Clone, Copy)]
pub struct Renumbering {
    pub first: u16,
    pub from: u16,
    pub step: u16,
}

impl Renumbering {
    /// Reads `first, from, step`, of which any may be left out.
    pub fn read<D: Dialect>(d: &mut D, mut number: impl FnMut(&mut D) -> Result<Option<u16>>) -> Result<Self> {
        let first = number(d)?.unwrap_or(10);
        let from = if d.accept(b',') { number(d)? } else { None };
        let step = if d.accept(b',') { number(d)? } else { None };
        d.expect_end()?;
        Ok(Self { first, from: from.unwrap_or(0), step: step.unwrap_or(10) })
    }

    /// Changes the references in a line, which are words after the bytes of `mark`. `undefined` is told of each that
    /// names no line. After the tokens of `on_error`, 0 is no line's number.
    pub fn change_references<D: Dialect>(
        self,
        d: &mut D,
        line: Line,
        mark: &[u8],
        on_error: &[u8],
        mut undefined: impl FnMut(&mut D, u16),
    ) {
        let mut at = d.find_token(line.text(), |token| token == mark[0]);
        while d.text_at(at) != 0 {
            let place = at.saturating_add(mark.len() as u16);
            if (at..place).map(|at| d.peek(at)).eq(mark.iter().copied()) {
                let before = (line.text()..at).rev().map(|at| d.peek(at)).filter(|&byte| byte != b' ');
                let names_handler = before.take(on_error.len()).eq(on_error.iter().rev().copied());
                match (self.new_number(d, d.word(place)), d.word(place)) {
                    (_, 0) if names_handler => {}
                    (Some(number), _) => d.set_word(place, number),
                    (None, old) => undefined(d, old),
                }
            }
            at = d.find_token(at.saturating_add(d.token_length(at)), |token| token == mark[0]);
        }
    }

    /// Fails unless the lines would stay in order, with none above `highest`.
    pub fn check(self, d: &impl Dialect, highest: u16) -> Result<()> {
        let moved = lines(d).filter(|line| line.number >= self.from).count() as u32;
        let last = u32::from(self.first) + moved.saturating_sub(1) * u32::from(self.step);
        let overlaps = lines(d).any(|line| (self.first..self.from).contains(&line.number));
        if self.step == 0 || overlaps || last > highest.into() { Err(Error::IllegalFunctionCall) } else { Ok(()) }
    }

    /// What a line's number becomes, if there is such a line.
    pub fn new_number(self, d: &impl Dialect, old: u16) -> Option<u16> {
        let mut next = self.first;
        for line in lines(d) {
            if line.number == old {
                return Some(if old < self.from { old } else { next });
            } else if line.number >= self.from {
                next = next.wrapping_add(self.step);
            }
        }
        None
    }

    /// Changes the lines' own numbers. The references to them must have been changed already.
    pub fn apply(self, d: &mut impl Dialect) {
        let (mut next, mut number) = (at_or_after(d, self.from), self.first);
        while let Some(line) = next {
            d.set_word(line.address + 2, number);
            next = line.next(d);
            number = number.wrapping_add(self.step);
        }
    }
}
