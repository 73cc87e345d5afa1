//! The other disks or tapes of a game whose files are named like `Game (Disk 1 of 2)`.

use super::archive::natural_order;
use crate::media::source::Volume;

const WORDS: [&str; 4] = ["disk", "disc", "side", "tape"];
/// More than any game came on; a larger run is a collection.
const LARGEST_SET: usize = 20;

/// Those of the folder that belong with `name`, in order from the one after it.
pub fn of(name: &str, folder: &dyn Volume) -> Vec<String> {
    let Some(own) = without_number(name) else { return Vec::new() };
    let files = folder.list("").into_iter().filter(|entry| !entry.is_folder).map(|entry| entry.name);
    let mut set: Vec<_> = files.filter(|other| without_number(other).as_ref() == Some(&own)).collect();
    set.sort_by_cached_key(|name| natural_order(name));
    match set.iter().position(|other| other == name) {
        Some(place) if set.len() <= LARGEST_SET => [&set[place + 1..], &set[..place]].concat(),
        _ => Vec::new(),
    }
}

/// A name's words without the number or letter of its disk, if it has one. A bare `disk1.dsk` names no game.
fn without_number(name: &str) -> Option<Vec<String>> {
    let name = name.to_lowercase();
    let runs =
        name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit() && is_letter(*a) == is_letter(*b));
    let words: Vec<_> =
        runs.filter(|run| run[0].is_ascii_digit() || is_letter(run[0])).map(String::from_utf8_lossy).collect();
    let is_number = |at: usize| {
        at > 1 && WORDS.contains(&&*words[at - 1]) && (words[at].len() == 1 || words[at].parse::<u8>().is_ok())
    };
    let kept: Vec<_> = (0..words.len()).filter(|&at| !is_number(at)).map(|at| words[at].to_string()).collect();
    (kept.len() < words.len()).then_some(kept)
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || !byte.is_ascii()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::media::source::{Loose, Source};

    #[test]
    fn only_the_disks_of_one_game_belong_together() {
        let names = [
            "Ys (Disk 1 of 3).dsk",
            "Ys (Disk 2 of 3).dsk",
            "Ys (Disk 3 of 3).dsk",
            "Ys 2 (Disk 1 of 3).dsk",
            "Ys (Disk 1 of 3).txt",
            "zork_side_a.cas",
            "zork_side_b.cas",
            "disk1.dsk",
            "disk2.dsk",
        ];
        let folder = Loose(names.map(|name| (name.to_owned(), Arc::new(vec![0u8]) as Arc<dyn Source>)).into());
        assert_eq!(of(names[1], &folder), [names[2], names[0]]);
        assert_eq!(of(names[5], &folder), [names[6]]);
        assert!(of(names[7], &folder).is_empty());
    }
}
