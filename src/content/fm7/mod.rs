//! Recognising FM-7 files.

mod disk;
mod program;

use super::claim::{self, Detector, Evidence, File, widen};
use super::listing;
use crate::machine::fm7::{self, charset};
use crate::media::fm7::{t77, tape};
use crate::media::{Kind, Medium, Refusal, signal};

type Claim = claim::Claim<fm7::config::Partial>;
type Plan = claim::Plan<fm7::config::Partial>;

pub static DETECTOR: Detector = Detector {
    system: &fm7::SYSTEM,
    extensions: &["t77", "d77", "d88", "2d", "bin", "srec", "s19", "mot", "bas", "wav"],
    folder_words: &["fm7", "fm77", "fm77av", "fmnew7", "fm8", "fujitsu"],
    examine: |file| widen(examine(file)),
    examine_recording: Some(|file| widen(examine_recording(file))),
    refine: None,
    examine_volume: None,
};

const HIGHEST_LINE: u32 = 63_999;
/// With the line's number.
const LONGEST_LINE: usize = 255;

fn examine(file: &File) -> Option<Claim> {
    let signed = file.bytes.starts_with(t77::SIGNATURE);
    if signed {
        return Some(Claim { evidence: Evidence::Signature, outcome: tape_image(file) });
    }
    disk::examine(file).or_else(|| program::examine(file)).or_else(|| examine_listing(file)).or_else(|| {
        (file.extension == "t77").then(|| Claim { evidence: Evidence::Extension, outcome: tape_image(file) })
    })
}

fn tape_image(file: &File) -> Result<Plan, Refusal> {
    let signal = t77::decode(file.bytes)?;
    let (readable, plan) = tape_plan(file.name, &signal, "XM7 tape image");
    if readable == 0 {
        return Err(Refusal::damaged("there is no file on the tape that F-BASIC could load"));
    }
    Ok(plan)
}

fn examine_recording(file: &File) -> Option<Claim> {
    let (readable, plan) = tape_plan(file.name, file.bytes, "F-BASIC blocks in the recording");
    Evidence::Structure(readable).plan(plan).filter(|_| readable > 0)
}

/// Also returns the number of bytes in intact blocks.
fn tape_plan(name: &str, signal: &[u8], reason: &str) -> (u32, Plan) {
    let mut plan = Plan::new(Medium::new(Kind::Tape, signal::FORMAT, name, signal), reason);
    let (mut readable, mut labelled, mut first_file_ended, mut damaged) = (0, false, false, false);
    for block in tape::blocks(tape::bytes(signal)) {
        labelled |= block.label().is_some();
        readable += if block.intact { block.data.len() as u32 } else { 0 };
        // What follows the first file may be in a loader's own format.
        damaged |= labelled && !first_file_ended && !block.intact;
        first_file_ended |= labelled && block.kind == tape::END;
    }
    if damaged || !first_file_ended {
        plan.notice = Some("The first file on the tape is damaged or cut short, and may not load.".into());
    }
    (if labelled { readable } else { 0 }, plan)
}

fn examine_listing(file: &File) -> Option<Claim> {
    let (listing, evidence) = listing::examine(file, fm7::SYSTEM.id)?;
    let outcome = listing.check(HIGHEST_LINE).and_then(|()| {
        let mut text = Vec::new();
        for (number, line) in &listing.lines {
            let encoded = charset::encode(line, listing.encoding);
            // The blank after the number is left out where only that makes the line too long.
            let gap = if number.to_string().len() + encoded.len() < LONGEST_LINE { " " } else { "" };
            let whole = [format!("{number}{gap}").as_bytes(), &encoded].concat();
            if whole.len() > LONGEST_LINE {
                return Err(Refusal::new(format!("line {number} has over {LONGEST_LINE} characters"), "split it"));
            }
            text.extend(whole.into_iter().chain(*b"\r\n"));
        }
        // A program that opens a file by a drive's number, or names one in its folder, gets a disk.
        let files = super::beside::named_files(file, &text, &[]);
        let uses_disk =
            text.windows(3).any(|name| name == b"\"0:") && file.settings.get("quartet_blank_medium") != "disk";
        let mut plan = Plan::new(Medium::new(Kind::Listing, "bas", file.name, text), "F-BASIC listing");
        if uses_disk || !files.is_empty() {
            let image = crate::media::contents::fm7_disk(&files);
            plan.shelf.add(Medium::new(Kind::Disk, crate::media::fm7::d77::FORMAT, "Files beside the program", image));
            plan.shelf.insert(0);
        }
        Ok(plan)
    });
    Some(Claim { evidence, outcome })
}
