//! Reading a `.keys` file.
//!
//! Characters are typed as they stand and a line end is Return. All else is in braces, and `{{` is a brace.

use arrayvec::ArrayVec;

use super::{Check, Step};
use crate::machine::keyboard::{Layout, host_key};
use crate::media::Refusal;
use crate::media::text::Text;
use crate::session::cheats;
use crate::session::input::pad::BUTTON_SETTINGS;

/// The text of an `until` is looked for in the last part of what was printed, which is twice this long.
pub const LONGEST_TEXT: usize = 256;

pub fn steps(file: &[u8], layout: &Layout) -> Result<Vec<Step>, Refusal> {
    let mut steps = Vec::new();
    for (index, line) in Text::decode(file).string.split_inclusive('\n').enumerate() {
        let mut rest = line;
        while !rest.is_empty() {
            let column = line[..line.len() - rest.len()].chars().count() + 1;
            let refusal =
                |fault| Refusal::new(format!("line {}, column {column}: {fault}", index + 1), "see docs/automation.md");
            steps.push(step(&mut rest, layout).map_err(refusal)?);
        }
    }
    Ok(steps)
}

/// Takes one step off the start of `line`.
fn step(line: &mut &str, layout: &Layout) -> Result<Step, String> {
    let Some(braced) = line.strip_prefix('{').filter(|rest| !rest.starts_with('{')) else {
        let character = line.chars().next().expect("the line is not empty");
        layout.stroke(character).ok_or(format!("this machine's keyboard has no {character:?}"))?;
        *line = &line[if character == '{' { 2 } else { character.len_utf8() }..];
        return Ok(Step::Character(character));
    };
    let (word, after) =
        braced.trim_start().split_at(braced.trim_start().find(|c: char| !c.is_alphabetic()).unwrap_or(0));
    let (step, rest) = if word.eq_ignore_ascii_case("until") {
        let (text, rest) = quoted(after.trim_start())?;
        (Step::Check(Check::Until(text)), rest.trim_start().strip_prefix('}').ok_or("a { is not closed")?)
    } else {
        let (inside, rest) = braced.split_once('}').ok_or("a { is not closed")?;
        (command(&word.to_ascii_lowercase(), inside.trim(), layout)?, rest)
    };
    // After a closing brace a line end only keeps the file readable.
    *line = if rest.ends_with('\n') && rest.trim().is_empty() { "" } else { rest };
    Ok(step)
}

/// The text in quotes at the start of `line`, and what follows it. A backslash lets a quote or itself stand.
fn quoted(line: &str) -> Result<(String, &str), String> {
    let is_quote = |c: char| matches!(c, '"' | '“' | '”');
    let mut characters = line.strip_prefix(is_quote).ok_or("until needs its text in quotes")?.chars();
    let mut text = String::new();
    loop {
        match characters.next().ok_or("a quote is not closed")? {
            '\\' if characters.as_str().starts_with(['"', '\\']) && characters.as_str() != "\"}" => {
                text.extend(characters.next())
            }
            end if is_quote(end) && (1..=LONGEST_TEXT).contains(&text.len()) => return Ok((text, characters.as_str())),
            end if is_quote(end) => return Err(format!("until takes a text of 1 to {LONGEST_TEXT} bytes")),
            character => text.push(character),
        }
    }
}

fn command(word: &str, inside: &str, layout: &Layout) -> Result<Step, String> {
    let rest = inside[word.len()..].trim();
    let (step, form) = match word {
        "wait" => (rest.parse().ok().map(Step::Wait), "{wait 60}"),
        "pad" => (timed(rest).and_then(|(names, frames)| Some(Step::Pad(buttons(names)?, frames))), "{pad right+b 30}"),
        "hold" => {
            let step = timed(rest).and_then(|(names, frames)| Some(Step::Hold(keys(names, layout)?, frames)));
            (step, "{hold lshift+up 30}")
        }
        "peek" => {
            (cheats::address_and_value(rest).map(|(at, value)| Step::Check(Check::Peek(at, value))), "{peek &HC000 3}")
        }
        "shot" => {
            let file = rest.trim_matches('"');
            (
                file.to_ascii_lowercase().ends_with(".png").then(|| Step::Check(Check::Shot(file.into()))),
                "{shot title.png}",
            )
        }
        "exit" => (rest.parse().ok().map(|code| Step::Check(Check::Exit(code))), "{exit 0}"),
        _ => return keys(inside, layout).map(Step::Keys).ok_or(format!("{{{inside}}} is no key")),
    };
    step.ok_or(format!("{{{inside}}} is not written like {form}"))
}

/// Names, and a number of frames after them.
fn timed(text: &str) -> Option<(&str, u32)> {
    let (names, frames) = text.rsplit_once(char::is_whitespace)?;
    Some((names, frames.parse().ok()?))
}

fn buttons(names: &str) -> Option<u16> {
    let mut held = 0;
    for name in names.split('+') {
        held |= 1 << BUTTON_SETTINGS.iter().position(|button| button.name.eq_ignore_ascii_case(name.trim()))?;
    }
    Some(held)
}

fn keys(names: &str, layout: &Layout) -> Option<ArrayVec<u16, 4>> {
    let key = |name: &str| host_key(&name.trim().to_ascii_lowercase()).filter(|&key| !layout.keys_at(key).is_empty());
    let keys: Vec<_> = key(names).map(|key| vec![key]).or_else(|| names.split('+').map(key).collect())?;
    keys[..].try_into().ok()
}
