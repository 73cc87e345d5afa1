//! Recognising MSX files.

mod add_ons;
mod cartridge;
pub mod disk;
mod drive;
mod kana;
mod listing;
pub mod needs;
mod rom_disk;
mod tape;
mod trial;

use super::claim::{self, Detector, File, widen};
use crate::machine::msx;

type Claim = claim::Claim<msx::config::Partial>;
type Plan = claim::Plan<msx::config::Partial>;

pub static DETECTOR: Detector = Detector {
    system: &msx::SYSTEM,
    extensions: &["rom", "mx1", "mx2", "ri", "dsk", "di1", "di2", "dmk", "cas", "bas", "asc"],
    folder_words: &["msx", "msx1", "msx2"],
    examine: |file| widen(examine(file)),
    examine_recording: Some(|file| widen(tape::examine_recording(file))),
    refine: Some(trial::refine),
    examine_volume: Some(|volume, name| widen(drive::examine(volume, name))),
};

fn examine(file: &File) -> Option<Claim> {
    let cartridge = |file: &File| rom_disk::examine(file).or_else(|| cartridge::examine(file));
    let mut claim =
        [cartridge, disk::examine, disk::examine_binary, disk::examine_command, tape::examine, listing::examine]
            .into_iter()
            .filter_map(|examine| examine(file))
            .max_by_key(|claim| claim.evidence)?;
    if let Ok(plan) = &mut claim.outcome {
        add_ons::plug_second_cartridge(plan, file);
        add_ons::survey(plan);
    }
    Some(claim)
}
