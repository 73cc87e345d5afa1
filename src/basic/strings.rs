//! The string functions and operators.

use std::cmp::Ordering;

use super::{Bytes, Dialect, Error, Evaluate, Home, Place, Result, Scan, Text, Value, Work};

#[derive(Clone, Copy)]
pub enum Function {
    Left,
    Right,
    Mid,
    Len,
    Asc,
    Chr,
    Val,
    /// With the optional starting position first.
    Instr,
    String,
    Space,
}

/// A string that the original would build in its string space.
pub fn new<D: Dialect>(d: &mut D, bytes: &[u8]) -> Result<Value<D::Number>> {
    let length = u8::try_from(bytes.len()).map_err(|_| Error::StringTooLong)?;
    d.require_string_room(length)?;
    d.charge(Work::Text(length));
    d.engine_mut().text(bytes, Home::Computed).map(Value::Text)
}

pub(super) fn join<D: Dialect>(d: &mut D, left: Text, right: Text) -> Result<Value<D::Number>> {
    let mut bytes = d.engine().copy(left);
    let room = bytes.remaining_capacity();
    if usize::from(right.length) > room && d.checks_ranges() {
        return Err(Error::StringTooLong);
    }
    bytes.extend(d.engine().bytes(right).iter().copied().take(room));
    new(d, &bytes)
}

pub(super) fn compare<D: Dialect>(d: &mut D, left: Text, right: Text) -> Ordering {
    let (left, right) = (d.engine().bytes(left), d.engine().bytes(right));
    let (ordering, alike) = (left.cmp(right), left.iter().zip(right).take_while(|(a, b)| a == b).count());
    d.charge(Work::Compared(alike as u16));
    ordering
}

pub fn call<D: Dialect>(d: &mut D, function: Function, arguments: &[Value<D::Number>]) -> Result<Value<D::Number>> {
    let bytes = |d: &D, value: Value<D::Number>| value.text().map(|text| d.engine().copy(text));
    let first_code = |d: &D, value| {
        bytes(d, value)?.first().copied().or((!d.checks_ranges()).then_some(0)).ok_or(Error::IllegalFunctionCall)
    };
    let integer = |value: usize| Ok(Value::Number(D::integer(value as i16)));
    let repeat = |d: &mut D, count, code| {
        let count = d.byte_of(count)?.into();
        new(d, &[code; 255][..count])
    };
    match (function, arguments) {
        (Function::Left | Function::Right, &[text, count]) => {
            let text = bytes(d, text)?;
            let count = text.len().min(d.byte_of(count)?.into());
            new(d, if matches!(function, Function::Left) { &text[..count] } else { &text[text.len() - count..] })
        }
        (Function::Mid, &[text, start, ref count @ ..]) if count.len() <= 1 => {
            let text = bytes(d, text)?;
            let count = count.first().map_or(Ok(u8::MAX), |&count| d.byte_of(count))?;
            let rest = text.get(offset(d, start)?..).unwrap_or_default();
            new(d, &rest[..rest.len().min(count.into())])
        }
        (Function::Len, &[text]) => integer(text.text()?.length.into()),
        (Function::Asc, &[text]) => integer(first_code(d, text)?.into()),
        (Function::Chr, &[code]) => d.byte_of(code).and_then(|code| new(d, &[code])),
        (Function::Val, &[text]) => d.parse_number(&bytes(d, text)?).map(|(number, _)| Value::Number(number)),
        (Function::Instr, &[Value::Text(_), _, _]) => Err(Error::Syntax),
        (Function::Instr, &[ref start @ .., text, wanted]) if start.len() <= 1 => {
            let start = start.first().map_or(Ok(0), |&start| offset(d, start))?;
            let (text, wanted) = (bytes(d, text)?, bytes(d, wanted)?);
            let found = (start..text.len()).find(|&at| text[at..].starts_with(&wanted));
            d.charge(Work::Compared(2 * found.unwrap_or(text.len()).saturating_sub(start) as u16));
            integer(found.map_or(0, |at| at + 1))
        }
        (Function::String, &[count, code @ Value::Text(_)]) => repeat(d, count, first_code(d, code)?),
        (Function::String, &[count, code]) => d.byte_of(code).and_then(|code| repeat(d, count, code)),
        (Function::Space, &[count]) => repeat(d, count, b' '),
        _ => Err(Error::Syntax),
    }
}

/// Fails on an argument that the originals reject as soon as they have read it. `whole` converts a number.
pub fn check_argument<N>(
    function: Function,
    index: usize,
    argument: Value<N>,
    whole: fn(N) -> Result<i16>,
) -> Result<()> {
    let least = match (function, index, &argument) {
        (Function::Left | Function::Right | Function::Mid, 0, _) => return argument.text().map(drop),
        (Function::String, 0, _) => 0,
        (Function::Mid, 1, _) | (Function::Instr, 0, Value::Number(_)) => 1,
        _ => return Ok(()),
    };
    if (least..=255).contains(&whole(argument.number()?)?) { Ok(()) } else { Err(Error::IllegalFunctionCall) }
}

/// A position in a string, which BASIC counts from 1.
fn offset<D: Dialect>(d: &mut D, position: Value<D::Number>) -> Result<usize> {
    let position = d.byte_of(position)?;
    if position == 0 && d.checks_ranges() {
        Err(Error::IllegalFunctionCall)
    } else {
        Ok(position.wrapping_sub(1).into())
    }
}

/// Reads `(variable, start[, count]) = text` after MID$. Returns the variable and its new contents, which are as long
/// as the old, for the dialect to write where they are. `prepare` is given the variable before the rest is read.
pub fn read_mid_assignment<D: Dialect>(d: &mut D, prepare: fn(&mut D, Place) -> Result<()>) -> Result<(Place, Bytes)> {
    d.expect(b'(')?;
    let place = d.place()?;
    prepare(d, place)?;
    d.expect(b',')?;
    let start = d.expression().and_then(|start| offset(d, start))?;
    let count = if d.accept(b',') { d.byte()? } else { u8::MAX };
    d.expect(b')')?;
    d.expect(D::TOKENS.equals)?;
    let source = d.expression()?.text()?;
    let old = d.load(place)?.text()?;
    let (mut bytes, new) = (d.engine().copy(old), d.engine().copy(source));
    if count == 0 {
        return Ok((place, bytes));
    }
    let room = bytes.len().checked_sub(start).filter(|&room| room > 0).ok_or(Error::IllegalFunctionCall)?;
    let count = room.min(count.into()).min(new.len());
    let overlaps = D::MID_OVERLAPS && source.home == Home::Variable(place.address);
    for index in 0..count {
        bytes[start + index] = if overlaps { bytes[index] } else { new[index] };
    }
    d.charge(Work::Text(count as u8));
    Ok((place, bytes))
}
