//! The cards that a game's files ask for.

use super::program::{EXAMINED, mentions};
use crate::machine::pc::config::{Partial, Video};
use crate::media::source::Volume;
use crate::media::text;

/// Notes and settings are small, and a game has few.
const LARGEST_NOTE: u64 = 32 << 10;
const MOST_NOTES: usize = 12;

/// `program` is the start of the one that is to run.
pub fn find(found: &mut Partial, volume: &dyn Volume, files: &[(String, u64)], program: &[u8]) {
    let named = |wanted: &dyn Fn(&str) -> bool| {
        files.iter().any(|(path, _)| wanted(&path.rsplit('/').next().unwrap_or(path).to_lowercase()))
    };
    let notes_say = |extensions: &[&str], words: &[&str]| {
        let is_note =
            |(path, size): &&(String, u64)| *size <= LARGEST_NOTE && extensions.contains(&&text::extension(path)[..]);
        files.iter().filter(is_note).take(MOST_NOTES).any(|(path, size)| {
            let note = volume.open(path).and_then(|file| file.head(*size as usize)).unwrap_or_default();
            words.iter().any(|word| mentions(&note.to_ascii_lowercase(), word.as_bytes()))
        })
    };
    // A game that finds the Ultrasound wants its instruments too, but a demo brings its own. The demo scene's archive
    // puts a note of its own in each.
    let has_set_up = named(&|name| ["setup", "install", "setsound"].iter().any(|start| name.starts_with(start)));
    let is_demo = named(&|name| name.starts_with("scene.org") || name == "sceneo~1.txt")
        || (!has_set_up && notes_say(&["diz", "nfo"], &["gus", "gravis", "ultrasound"]));
    let knows_only_it = mentions(program, b"ULTRASND") && !mentions(program, b"BLASTER");
    found.has_ultrasound = is_demo || knows_only_it || volume.locate("ultrasnd").is_some();

    found.has_dpmi = needs_a_host(program) && !named(&|name| name.contains("dpmi") || name.contains("rtm."));

    if notes_say(&["cfg", "ini"], &["=tseng", "= tseng", "=et4000", "= et4000"]) {
        found.video = Video::Et4000;
    }
}

/// Whether a program looks for a DPMI host, and has no code that would enter protected mode or start a host.
fn needs_a_host(program: &[u8]) -> bool {
    const MOV_AX_1687: &[u8] = b"\xB8\x87\x16";
    const MOV_CR0: &[u8] = b"\x0F\x22\xC0";
    const LMSW: &[u8] = b"\x0F\x01\xF0";
    let has_another_way = [MOV_CR0, LMSW, b"CWSDPMI"].into_iter().any(|mark| mentions(program, mark));
    mentions(program, MOV_AX_1687) && !has_another_way && program.len() < EXAMINED
}
