//! Lines and items from a text file, for INPUT# and LINE INPUT#.

use super::channels::Channels;
use super::{Bytes, Evaluate, Home, Result, Scan, Value, strings};

const LINE_ENDS: &[u8] = b"\r\n";

/// Reads the next byte if it is `wanted`.
fn take_if(d: &mut impl Channels, channel: u8, wanted: impl Fn(u8) -> bool) -> Result<Option<u8>> {
    match d.upcoming_text(channel)? {
        Some(byte) if wanted(byte) => d.read_byte(channel),
        _ => Ok(None),
    }
}

/// Leaves out zero bytes, as the originals do.
fn take_while(d: &mut impl Channels, channel: u8, wanted: impl Fn(u8) -> bool) -> Result<Bytes> {
    let mut bytes = Bytes::new();
    while !bytes.is_full()
        && let Some(byte) = take_if(d, channel, &wanted)?
    {
        bytes.extend((byte != 0).then_some(byte));
    }
    Ok(bytes)
}

fn pass_all(d: &mut impl Channels, channel: u8, wanted: &[u8]) -> Result<()> {
    while take_if(d, channel, |byte| wanted.contains(&byte))?.is_some() {}
    Ok(())
}

fn pass(d: &mut impl Channels, channel: u8, wanted: u8) -> Result<bool> {
    Ok(take_if(d, channel, |byte| byte == wanted)?.is_some())
}

/// A line may end in CR, LF or both. To the originals LF alone is no line's end, but files from a PC have it so.
fn pass_line_end(d: &mut impl Channels, channel: u8) -> Result<()> {
    pass(d, channel, b'\r')?;
    pass(d, channel, b'\n')?;
    Ok(())
}

/// `None` at the file's end.
pub fn line(d: &mut impl Channels, channel: u8) -> Result<Option<Bytes>> {
    if d.upcoming_text(channel)?.is_none() {
        return Ok(None);
    }
    let line = take_while(d, channel, |byte| !LINE_ENDS.contains(&byte))?;
    pass_line_end(d, channel)?;
    Ok(Some(line))
}

fn item<D: Channels>(d: &mut D, channel: u8, is_number: bool) -> Result<Bytes> {
    // Where a number may be left out, an empty line is a zero.
    pass_all(d, channel, if is_number && !D::ALLOWS_GAPS { b" \r\n" } else { b" " })?;
    pass_all(d, channel, b"\n")?;
    d.upcoming_text(channel)?.ok_or(D::INPUT_PAST_END)?;
    let mut item;
    if !is_number && pass(d, channel, b'"')? {
        item = take_while(d, channel, |byte| byte != b'"')?;
        pass(d, channel, b'"')?;
    } else {
        let ends: &[u8] = if is_number { b" ,\r\n" } else { b",\r\n" };
        item = take_while(d, channel, |byte| !ends.contains(&byte))?;
        if D::TRIMS_ITEMS {
            item.truncate(item.trim_ascii_end().len());
        }
    }
    pass_all(d, channel, b" ")?;
    if !pass(d, channel, b',')? {
        pass_line_end(d, channel)?;
    }
    Ok(item)
}

/// INPUT#'s variables. `stage` is the one at which the dialect calls this again.
pub fn input<D: Channels>(d: &mut D, channel: u8, stage: D::Stage) -> Result<()> {
    loop {
        d.engine_mut().checkpoint(stage);
        let place = d.place()?;
        let is_number = D::number_size(place.kind).is_some();
        let item = item(d, channel, is_number)?;
        let value = if is_number {
            Value::Number(d.parse_number(&item)?.0)
        } else {
            Value::Text(d.engine_mut().text(&item, Home::Computed)?)
        };
        d.store(place, value)?;
        if !d.accept(b',') {
            return Ok(());
        }
    }
}

/// INPUT$.
pub fn characters<D: Channels>(d: &mut D, channel: u8, count: u8) -> Result<Value<D::Number>> {
    let mut bytes = Bytes::new();
    for _ in 0..count {
        bytes.push(d.read_byte(channel)?.ok_or(D::INPUT_PAST_END)?);
    }
    strings::new(d, &bytes)
}

/// LINE INPUT#'s variable.
pub fn line_input<D: Channels>(d: &mut D, channel: u8) -> Result<()> {
    let place = d.place()?;
    let line = line(d, channel)?.ok_or(D::INPUT_PAST_END)?;
    let text = d.engine_mut().text(&line, Home::Computed)?;
    d.store(place, Value::Text(text))
}
