//! BASIC programs on their own, as text or tokenised.
//!
//! Either kind becomes the same tokenised program, on a tape that any firmware can load. A disk drive costs memory
//! that long programs need, so only one that uses files by name gets a disk instead.

use super::disk;
use super::needs::Needs;
use super::{Claim, Plan};
use crate::content::claim::{Evidence, File};
use crate::content::listing;
use crate::font;
use crate::machine::msx::basic::crunch::{self, HIGHEST_LINE};
use crate::machine::msx::basic::image::{self, TOKENISED_FILE};
use crate::machine::msx::charset::Charset;
use crate::machine::msx::config::LOCALE;
use crate::media::listing::Listing;
use crate::media::text::Encoding;
use crate::media::{Kind, Medium, Refusal, cas, signal};

/// What BASIC has free on a 64K machine without a drive.
const LARGEST: usize = 28_815;

pub fn examine(file: &File) -> Option<Claim> {
    if let [TOKENISED_FILE, program @ ..] = file.bytes {
        let (lines, is_whole) = image::survey(program);
        // A ROM that begins with blank bytes can pass for a line or two.
        if is_whole && lines > 0 && (lines > 2 || file.extension == "bas" || program.len() <= LARGEST) {
            return Some(Claim { evidence: Evidence::Signature, outcome: plan(file, program, "tokenised MSX-BASIC") });
        } else if lines > 1 {
            return Evidence::Signature.refuse(Refusal::damaged(format!("the program breaks off after {lines} lines")));
        }
    }
    let (listing, evidence) = listing::examine(file, "msx")?;
    Some(Claim { evidence, outcome: plan_listing(file, &listing) })
}

fn plan_listing(file: &File, listing: &Listing) -> Result<Plan, Refusal> {
    listing.check(HIGHEST_LINE.into())?;
    let lacking = |set: Charset| {
        listing.lines.values().flat_map(|line| characters(line)).filter(|&c| set.text(c).is_none()).count()
    };
    let charset = match file.settings.get(LOCALE) {
        "japanese" => Charset::Japanese,
        "international" => Charset::International,
        _ if listing.encoding == Encoding::Bytes => Charset::International,
        _ if lacking(Charset::Japanese) < lacking(Charset::International) => Charset::Japanese,
        _ => Charset::International,
    };
    let is_kanji_basic = listing.lines.values().any(|line| super::add_ons::has_statement(line.as_bytes(), b"KANJI"));
    let (mut lines, mut notice) = (Vec::new(), None);
    for (&number, text) in listing.lines.iter().filter(|(_, text)| !text.is_empty()) {
        let numbered_twice = text.starts_with(|c: char| c.is_ascii_digit());
        if numbered_twice {
            notice = Some(format!("Line {number} has a second number, which was left out"));
        }
        let text = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ');
        let unreadable = |why: &str| Refusal::new(format!("line {number} {why}"), "correct that line");
        let bytes = |stand_in: u8| -> Vec<u8> {
            let encode = |c: char| match u8::try_from(c) {
                Ok(byte) if listing.encoding == Encoding::Bytes || c.is_ascii() => [byte].into_iter().collect(),
                _ if is_kanji_basic => {
                    encoding_rs::SHIFT_JIS.encode(&c.to_string()).0.iter().copied().take(2).collect()
                }
                _ => charset.text(c).unwrap_or_else(|| [stand_in].into_iter().collect()),
            };
            characters(text).into_iter().flat_map(encode).collect()
        };
        let tokens = |stand_in| {
            crunch::crunch(&bytes(stand_in)).map_err(|_| unreadable("is too long, or has a number that is too large"))
        };
        // In a string or a remark a character that the MSX lacks becomes a question mark. In code, that would be PRINT.
        let line = tokens(b'?')?;
        if tokens(b'@')?.iter().zip(&line).any(|pair| matches!(pair, (b'@', 0x80..))) {
            return Err(unreadable("has a character that is no part of BASIC"));
        }
        lines.push((number as u16, line));
    }
    let plan = plan(file, &image::link(lines.iter().map(|(number, line)| (*number, &line[..]))), "MSX-BASIC listing")?;
    let mut plan = Plan { notice, ..plan };
    if charset == Charset::Japanese {
        plan.found.japanese = Some(true);
    }
    Ok(plan)
}

/// Joins accents that were saved apart from their letters, and drops NULs, which would end the line.
fn characters(text: &str) -> Vec<char> {
    let mut joined = Vec::new();
    for c in text.chars().filter(|&c| c != '\0') {
        let whole = joined.last().and_then(|&letter| font::precomposed(letter, c));
        joined.truncate(joined.len() - usize::from(whole.is_some()));
        joined.push(whole.unwrap_or(c));
    }
    joined
}

fn plan(file: &File, program: &[u8], reason: &str) -> Result<Plan, Refusal> {
    if program.len() > LARGEST {
        let cause = format!("the program takes {} bytes, and BASIC has {LARGEST}", program.len());
        return Err(Refusal::new(cause, "shorten it, or split it into parts"));
    }
    let mut plan = if image::needs_disk(program) || super::add_ons::of_basic(program).dos_2 {
        let file = File { bytes: &[&[TOKENISED_FILE], program].concat(), ..*file };
        Plan {
            programs: vec![disk::title_of(&file)],
            ..Plan::new(disk::beside(&file), format!("{reason} that uses a disk"))
        }
    } else {
        let blocks = image::tape_blocks(b"BASIC ", program);
        Plan::new(
            Medium::new(Kind::Tape, signal::FORMAT, file.name, cas::modulate(blocks.iter().map(Vec::as_slice), 2400)),
            reason,
        )
    };
    plan.shelf.program = Some(file.medium(Kind::Listing, "bas"));
    Ok(Needs::of_tokens(program).apply(plan))
}
