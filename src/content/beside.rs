//! The data files that lie beside a program.

use super::claim::File;
use crate::media::contents;
use crate::media::text;

/// No file on an 8-bit machine's disk is larger.
const LARGEST: u64 = 320 << 10;
/// What a build leaves beside a program under the program's own name.
const NOT_DATA: [&str; 14] =
    ["keys", "expected", "status", "png", "c", "s", "asm", "o", "lbl", "map", "dbg", "sym", "lst", "bas"];

/// The files whose names stand whole in `program`, each spelt as it is there. An extension that is one of `types` may
/// be left off. Only those are taken, so that the disk is the same whatever else the folder holds.
pub fn named_files(file: &File, program: &[u8], types: &[&str]) -> Vec<contents::File> {
    let Some(volume) = file.beside else { return Vec::new() };
    let upper = program.to_ascii_uppercase();
    let spelling = |name: &str| {
        let wanted = name.to_ascii_uppercase().into_bytes();
        let is_border = |at: Option<&u8>| at.is_none_or(|byte| !byte.is_ascii_alphanumeric() && *byte != b'.');
        let stands_at = |&at: &usize| {
            upper[at..].starts_with(&wanted) && is_border(upper.get(at + wanted.len())) && is_border(upper[..at].last())
        };
        let at = (0..upper.len()).find(stands_at).filter(|_| !wanted.is_empty())?;
        Some(String::from_utf8_lossy(&program[at..][..wanted.len()]).into_owned())
    };
    let mut files = Vec::new();
    for entry in volume.list("").into_iter().take(1000) {
        let extension = text::extension(&entry.name);
        if entry.is_folder || entry.name == file.name || entry.size > LARGEST || NOT_DATA.contains(&&extension[..]) {
            continue;
        }
        let stem = entry.name.rsplit_once('.').filter(|_| types.contains(&&extension[..])).map(|(stem, _)| stem);
        let name = spelling(&entry.name).or_else(|| Some(format!("{}.{extension}", spelling(stem?)?)));
        if let Some(name) = name
            && let Ok(bytes) = volume.open(&entry.name).and_then(|source| source.head(LARGEST as usize))
        {
            files.push((name, bytes));
        }
    }
    files
}
