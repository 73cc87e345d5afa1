//! A command's switches, which may stand anywhere on its line and need no space before them.

use super::words;
use crate::dos::drive::Info;
use crate::dos::path::{Error, Outcome};
use crate::media::fat::Attributes;
use crate::state::state_struct;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Switches {
    /// A bit for each letter.
    letters: u32,
    /// What follows `/A`: the attributes that a file must have, and those that it must not.
    wanted: Attributes,
    unwanted: Attributes,
    /// What follows `/O`, in lower case for a key that is reversed.
    order: [u8; 4],
}
state_struct!(Switches { letters, wanted, unwanted, order });

pub fn attribute(letter: u8) -> Option<Attributes> {
    Some(match letter.to_ascii_uppercase() {
        b'R' => Attributes::READ_ONLY,
        b'H' => Attributes::HIDDEN,
        b'S' => Attributes::SYSTEM,
        b'D' => Attributes::FOLDER,
        b'A' => Attributes::ARCHIVE,
        _ => return None,
    })
}

impl Switches {
    /// Also returns the other words. A switch that is not among the `known` is an error.
    pub fn parse(text: &[u8], known: &[u8]) -> Outcome<(Self, Vec<Vec<u8>>)> {
        let spaced = text.split(|&byte| byte == b'/').collect::<Vec<_>>().join(&b" /"[..]);
        let (mut switches, mut others) = (Self::default(), Vec::new());
        for word in words(&spaced) {
            match &word.to_ascii_uppercase()[..] {
                [b'/', letter, value @ ..] if known.contains(letter) => switches.add(*letter, value),
                [b'/', ..] => return Err(Error::Access),
                _ => others.push(word.iter().copied().filter(|&byte| byte != b'"').collect()),
            }
        }
        Ok((switches, others))
    }

    fn add(&mut self, letter: u8, value: &[u8]) {
        if letter.is_ascii_uppercase() {
            self.letters |= 1 << (letter - b'A');
        }
        let mut keys = 0;
        for (at, &key) in value.iter().enumerate().filter(|(_, key)| key.is_ascii_uppercase()) {
            let is_negated = at > 0 && value[at - 1] == b'-';
            match (letter, attribute(key)) {
                (b'A', Some(attribute)) if is_negated => self.unwanted |= attribute,
                (b'A', Some(attribute)) => self.wanted |= attribute,
                (b'O', _) if keys < self.order.len() => {
                    self.order[keys] = if is_negated { key.to_ascii_lowercase() } else { key };
                    keys += 1;
                }
                _ => {}
            }
        }
    }

    pub fn has(&self, letter: u8) -> bool {
        self.letters >> (letter - b'A') & 1 != 0
    }

    pub fn has_any(&self, letters: &[u8]) -> bool {
        letters.iter().any(|&letter| self.has(letter))
    }

    pub fn admits(&self, info: &Info) -> bool {
        let unwanted = if self.has(b'A') { self.unwanted } else { Attributes::HIDDEN | Attributes::SYSTEM };
        info.attributes.contains(self.wanted) && !info.attributes.intersects(unwanted | Attributes::LABEL)
    }

    /// By name, extension, size or date, or with folders first. A bare `/O` is folders first and then by name.
    pub fn sort(&self, entries: &mut [Info]) {
        let order = if self.has(b'O') && self.order[0] == 0 { *b"GN\0\0" } else { self.order };
        for key in order.into_iter().rev() {
            entries.sort_by(|a, b| {
                let ordering = match key.to_ascii_uppercase() {
                    b'N' => a.name.cmp(&b.name),
                    b'E' => a.name.extension().cmp(b.name.extension()),
                    b'S' => a.size.cmp(&b.size),
                    b'D' => (a.stamp.date, a.stamp.time).cmp(&(b.stamp.date, b.stamp.time)),
                    b'G' => b.is_folder().cmp(&a.is_folder()),
                    _ => std::cmp::Ordering::Equal,
                };
                if key.is_ascii_lowercase() { ordering.reverse() } else { ordering }
            });
        }
    }
}
