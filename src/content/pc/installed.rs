//! What an earlier run has shown about a DOS game: what its installer wrote, and that it needs more memory.

use std::sync::Arc;

use super::choice;
use crate::content::Plan;
use crate::machine::config::Partial;
use crate::media::Kind;
use crate::media::source::Loose;

const MOST_MEBIBYTES: u8 = 32;

/// Puts the game that an installer wrote ahead of that installer. `written` are the programs on drive C: that the guest
/// made. Returns whether there was such a game.
pub fn start_installed(plan: &mut Plan, written: Vec<(String, Vec<u8>)>) -> bool {
    let is_on_media = plan.shelf.has(Kind::Cd) || plan.shelf.has(Kind::Disk);
    let has_own_game = plan.programs.first().is_some_and(|first| !choice::is_tool(first));
    if plan.shelf.program.is_some() || (has_own_game && !is_on_media) {
        return false;
    }
    let written = Loose(written.into_iter().map(|(path, bytes)| (path, Arc::new(bytes) as _)).collect());
    let Some(Ok((mut installed, needs))) = choice::in_volume(&written, "") else { return false };
    installed.retain(|path| !choice::is_tool(path));
    if installed.is_empty() {
        return false;
    }
    if let Partial::Pc(found) = &mut plan.found {
        let needed = super::Plan::default().needing(needs).found;
        found.speed = found.speed.max(needed.speed);
        found.year = found.year.max(needed.year);
        found.mebibytes = found.mebibytes.max(needed.mebibytes);
    }
    let installed = installed.iter().map(|path| format!("C:\\{}", path.replace('/', "\\")));
    plan.programs.splice(0..0, installed);
    plan.reason += "; an installed game comes first";
    true
}

/// Whether a line that a program has printed complains of too little memory.
pub fn asks_for_memory(line: &str) -> bool {
    const MEMORY: [&str; 5] = ["memory", " ram", "xms", "malloc", "heap"];
    const LACK: [&str; 12] = [
        "not enough",
        "n't enough",
        "have enough",
        "insufficient",
        "out of",
        "too little",
        "unable to alloc",
        "could not alloc",
        "couldn't alloc",
        "cannot alloc",
        "can't alloc",
        "need more",
    ];
    let line = line.to_ascii_lowercase();
    let is_low_memory = ["conventional", "base mem", "640"].iter().any(|word| line.contains(word));
    !is_low_memory && MEMORY.iter().any(|word| line.contains(word)) && LACK.iter().any(|word| line.contains(word))
}

/// Raises the memory of a game with an extender. Returns whether that is more than it had.
pub fn give_all_memory(plan: &mut Plan) -> bool {
    match &mut plan.found {
        Partial::Pc(found) if (8..MOST_MEBIBYTES).contains(&found.mebibytes.unwrap_or(0)) => {
            found.mebibytes = Some(MOST_MEBIBYTES);
            true
        }
        _ => false,
    }
}
