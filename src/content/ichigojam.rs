//! Recognising IchigoJam listings.

use super::claim::{self, Detector, Evidence, File, widen};
use super::listing;
use crate::machine::fm7;
use crate::machine::ichigojam::keywords::{self, Item, Word};
use crate::machine::ichigojam::{self, charset, program};
use crate::machine::settings::MACHINE;
use crate::media::listing::Listing;
use crate::media::{Kind, Medium, Refusal};

type Claim = claim::Claim<ichigojam::config::Partial>;
type Plan = claim::Plan<ichigojam::config::Partial>;
type Lines = Vec<(u32, Vec<u8>)>;

pub static DETECTOR: Detector = Detector {
    system: &ichigojam::SYSTEM,
    extensions: &["bas"],
    folder_words: &["ichigojam", "ichigo"],
    examine: |file| widen(examine(file)),
    examine_recording: None,
    refine: None,
    examine_volume: None,
};

/// Above what the keywords of any other dialect can add up to.
const SURE: u32 = 1000;

fn examine(file: &File) -> Option<Claim> {
    let listing = Listing::parse(file.bytes)?;
    let lines = parted(listing.lines.iter().map(|(&number, text)| (number, charset::encode(text))).collect());
    let (mut own, mut foreign) = (0, 0);
    for (_, text) in &lines {
        let (places, items): (Vec<_>, Vec<_>) = keywords::items(text).into_iter().unzip();
        if is_foreign(&items) {
            foreign += 1;
        } else if is_only_ours(&items) || places.iter().any(|&at| is_own_spelling(&text[at..])) {
            own += 1;
        }
    }
    // A line or two may be mistyped.
    let evidence = if own > 2 * foreign || file.settings.get(MACHINE) == ichigojam::SYSTEM.id {
        Evidence::Structure(SURE)
    } else if foreign == 0 {
        // All that it shares with other dialects, it shares with F-BASIC. The folder's name can settle that tie.
        listing::examine(file, fm7::SYSTEM.id)?.1
    } else {
        return None;
    };
    let outcome = listing.check(program::HIGHEST_LINE).and_then(|()| plan(file.name, &lines));
    Some(Claim { evidence, outcome })
}

fn plan(name: &str, lines: &Lines) -> Result<Plan, Refusal> {
    let mut text = Vec::new();
    for (number, line) in lines {
        if line.len() > program::LONGEST_LINE {
            return Err(Refusal::new(
                format!("line {number} has over {} characters", program::LONGEST_LINE),
                "split it",
            ));
        } else if *number == 0 {
            return Err(Refusal::new("the IchigoJam has no line 0", "renumber it"));
        }
        program::append(&mut text, *number as u16, line);
    }
    if text.len() > program::LARGEST {
        let cause = format!("the program takes {} bytes, and the limit is {}", text.len(), program::LARGEST);
        return Err(Refusal::new(cause, "shorten it"));
    }
    Ok(Plan::new(Medium::new(Kind::Listing, "bas", name, text), "IchigoJam BASIC listing"))
}

/// A web page may run two lines together, as in `10 S=1 15 CLS`. They are parted where a number can be nothing but
/// the next line's.
fn parted(lines: Lines) -> Lines {
    let mut parted = Vec::new();
    for (index, (number, text)) in lines.iter().enumerate() {
        let next = lines.get(index + 1).map_or(program::HIGHEST_LINE + 1, |&(next, _)| next);
        let (mut number, mut start) = (*number, 0);
        for run in keywords::items(text).windows(3) {
            if let &[(_, before), (at, Item::Number(found)), (after, first)] = run
                && text[at - 1] == b' '
                && (number + 1..next).contains(&found.into())
                && takes_no_number(before)
                && begins_statement(first)
            {
                parted.push((number, text[start..at].trim_ascii_end().to_vec()));
                (number, start) = (found.into(), after);
            }
        }
        parted.push((number, text[start..].to_vec()));
    }
    parted
}

fn ends_value(item: Item) -> bool {
    matches!(item, Item::Number(_) | Item::Variable(_) | Item::String | Item::Sign(b')' | b']')) || is_key(item)
}

fn is_key(item: Item) -> bool {
    matches!(item, Item::Word(Word::Left | Word::Right | Word::Up | Word::Down | Word::Space))
}

fn takes_no_number(item: Item) -> bool {
    use Word::*;
    ends_value(item) || matches!(item, Item::Word(Cls | Clt | Clv | Clk | Clp | Cont | End | Next | Return | Stop))
}

fn begins_statement(item: Item) -> bool {
    match item {
        Item::Word(word) => word.is_statement() && word != Word::Else,
        _ => matches!(item, Item::Variable(_) | Item::Sign(b'[')),
    }
}

/// Whether a line has what this dialect lacks: other words and long names, which read as letters in a row, or the
/// signs of strings and fractions.
fn is_foreign(items: &[Item]) -> bool {
    let mut conditions = 0;
    for (index, &item) in items.iter().enumerate() {
        let before = if index == 0 { Item::Sign(b':') } else { items[index - 1] };
        let after = items.get(index + 1).copied().unwrap_or(Item::Sign(b':'));
        let is_wrong = match (before, item) {
            (_, Item::Sign(sign)) if !b"()[],;:".contains(&sign) => true,
            (Item::Variable(_), Item::Sign(b'(') | Item::Number(_)) => true,
            (Item::Word(Word::Then | Word::Else), Item::Number(_)) => true,
            (Item::Word(Word::Next), Item::Variable(_)) => true,
            (Item::Sign(b':') | Item::Word(Word::Then), Item::Variable(_)) => after != Item::Word(Word::Equal),
            (Item::Sign(b':'), Item::Word(word)) => !word.is_statement() || after == Item::Word(Word::Equal),
            (Item::Word(Word::Then | Word::Else), _) | (_, Item::Word(Word::Else)) | (Item::Label(_), _) => false,
            (_, Item::Word(word)) if !ends_value(before) && (word.is_statement() || word == Word::Equal) => true,
            // Only the statement of an IF may follow a value.
            (Item::Variable(_) | Item::Number(_), _) if begins_statement(item) => {
                conditions -= 1;
                conditions < 0 || matches!(item, Item::Variable(_)) && after != Item::Word(Word::Equal)
            }
            (_, Item::Word(Word::Then)) => {
                conditions -= 1;
                false
            }
            _ => false,
        };
        if is_wrong {
            return true;
        }
        conditions += i32::from(item == Item::Word(Word::If));
    }
    false
}

fn is_own_spelling(text: &[u8]) -> bool {
    let start = text[..text.len().min(6)].to_ascii_uppercase();
    ["LC", "CLV", "GSB", "RTN", "==", "&&", "POKE#", "POKE #", "PEEK(#"]
        .iter()
        .any(|own| start.starts_with(own.as_bytes()))
}

/// Whether a line has what would be a syntax error in the other dialects.
fn is_only_ours(items: &[Item]) -> bool {
    use Word::*;
    let has = |word| items.contains(&Item::Word(word));
    let statements = || items.split(|item| matches!(item, Item::Sign(b':') | Item::Word(Then | Else)));
    let is_own_statement = |statement: &[Item]| match statement {
        [Item::Word(Wait), rest @ ..] => !rest.contains(&Item::Sign(b',')),
        [Item::Word(Let), _, Item::Sign(b','), ..] | [Item::Word(Poke), _, _, _, Item::Sign(b','), ..] => true,
        _ => false,
    };
    let has_bare_if = has(If) && !has(Then) && !has(Goto);
    let has_bare_subscript = items.windows(2).any(|pair| pair[1] == Item::Sign(b'[') && !ends_value(pair[0]));
    [Btn, Clk, Clp, Clt, Dec, I2c, Inkey, Led, Scroll, Srnd, Tempo, Tick, Video, ShiftLeft, ShiftRight, BitOr]
        .into_iter()
        .any(has)
        || has_bare_if
        || has_bare_subscript
        || items.iter().any(|item| matches!(item, Item::Label(_)))
        || statements().any(is_own_statement)
}
