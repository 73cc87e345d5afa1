//! DOS programs, batch files, floppy images, and whole folders or archives of a game's files.

mod choice;
pub mod installed;
mod program;

use std::sync::Arc;

use super::claim::{self, Detector, Evidence, File, widen};
use crate::machine::pc::floppy::{self, SECTOR_SIZE};
use crate::machine::pc::{self, config};
use crate::media::source::Volume;
use crate::media::text::Text;
use crate::media::{Kind, Refusal};
pub use choice::is_shared;
use program::Needs;

type Claim = claim::Claim<config::Partial>;
type Plan = claim::Plan<config::Partial>;

pub static DETECTOR: Detector = Detector {
    system: &pc::SYSTEM,
    extensions: &["com", "exe", "bat", "img", "ima"],
    folder_words: &["dos", "ibmpc"],
    examine: |file| widen(examine(file)),
    examine_volume: Some(|volume, name| widen(examine_volume(volume, name))),
    refine: None,
    examine_recording: None,
};

const BOOT_MARK: [u8; 2] = [0x55, 0xAA];
/// A .com shares its segment with its PSP.
const LARGEST_COM: usize = 0xFF00;

fn examine(file: &File) -> Option<Claim> {
    let is_forced = file.settings.get(crate::machine::settings::MACHINE) == pc::SYSTEM.id;
    match file.extension {
        "img" | "ima" => disk(file),
        _ if program::is_exe(file.bytes)
            && (file.extension == "exe" || program::fault(file.bytes, file.bytes.len()).is_none()) =>
        {
            match program::fault(file.bytes, file.bytes.len()) {
                Some(refusal) => Evidence::Signature.refuse(refusal),
                None => Evidence::Structure(1).plan(one_program(file, "a DOS program with an MZ header")),
            }
        }
        "com" | "exe" if program::is_exe(file.bytes) => {
            Evidence::Extension.refuse(program::fault(file.bytes, file.bytes.len())?)
        }
        "com" | "exe" if file.bytes.len() > LARGEST_COM => {
            Evidence::Extension.refuse(Refusal::damaged("it has no MZ header, and is too large for a .com program"))
        }
        "exe" if file.bytes.len() < 2 => Evidence::Extension.refuse(Refusal::damaged("the program is cut short")),
        "com" | "exe" => {
            let calls = file.bytes.windows(2).filter(|code| matches!(code, [0xCD, 0x10 | 0x16 | 0x20 | 0x21])).count();
            let evidence = if calls > 0 { Evidence::Structure(calls as u32) } else { Evidence::Extension };
            evidence.plan(one_program(file, "a .com program"))
        }
        "bat" if Text::decode(file.bytes).is_readable() || !file.bytes.contains(&0) => {
            Evidence::Extension.plan(one_program(file, "a batch file"))
        }
        "bat" => Evidence::Extension.refuse(Refusal::damaged("it is no text, so no batch file")),
        _ if floppy::is_standard_size(file.bytes.len()) || file.bytes.len() == SECTOR_SIZE => {
            let runs_dos = floppy::programs(file.bytes).iter().any(|entry| entry.name.extension() == b"EXE");
            let is_booter = floppy::file_system(file.bytes).is_none() && file.bytes[510..512] == BOOT_MARK;
            if is_forced || runs_dos || is_booter { disk(file) } else { None }
        }
        _ => None,
    }
}

impl Plan {
    fn needing(self, needs: Needs) -> Self {
        let (speed, mebibytes) = match needs {
            Needs::Little => (300, 4),
            Needs::Usual => (6000, 4),
            Needs::Speed => (25_000, 4),
            Needs::SmallExtender => (25_000, 8),
            Needs::Extender => (50_000, 8),
            Needs::LargeExtender => (50_000, 32),
        };
        Self { found: config::Partial { speed: Some(speed), mebibytes: Some(mebibytes) }, ..self }
    }
}

fn one_program(file: &File, reason: &str) -> Plan {
    let mut plan =
        Plan::new(file.medium(Kind::Program, if program::is_exe(file.bytes) { "exe" } else { "com" }), reason);
    (plan.shelf.volume, plan.programs) = (file.beside.cloned(), vec![file.name.into()]);
    let started = file.beside.map(|folder| choice::needs_of_others(folder.as_ref(), file.name, file.bytes));
    plan.needing(Needs::of(file.bytes).max(started.unwrap_or(Needs::Usual)))
}

fn disk(file: &File) -> Option<Claim> {
    let bytes = file.bytes;
    if !floppy::fits_a_floppy(bytes.len()) {
        return Evidence::Extension
            .refuse(Refusal::new("it is larger than any floppy", "load the game's files as a folder or a zip"));
    }
    if bytes.len() < SECTOR_SIZE {
        return Evidence::Extension.refuse(Refusal::damaged("it is shorter than a sector"));
    }
    let (programs, plan) = (choice::on_floppy(bytes), |reason| Plan::new(file.medium(Kind::Disk, "img"), reason));
    let evidence =
        if bytes[510..512] == BOOT_MARK || !programs.is_empty() { Evidence::Structure(1) } else { Evidence::Extension };
    evidence.plan(if !programs.is_empty() {
        Plan { programs, ..plan("a DOS floppy") }.needing(Needs::Usual)
    } else if floppy::is_booter(bytes) {
        // Games that boot from a full 5.25-inch disk were written for the first PC, and time themselves by it.
        let is_early = floppy::format(bytes).0 == 40 && bytes.iter().filter(|&&byte| byte != 0).count() > 32 << 10;
        plan("a floppy that boots").needing(if is_early { Needs::Little } else { Needs::Usual })
    } else {
        plan("a floppy without programs").needing(Needs::Usual)
    })
}

fn examine_volume(volume: &Arc<dyn Volume>, name: &str) -> Option<Claim> {
    let (programs, needs) = match choice::in_volume(volume.as_ref(), name)? {
        Ok(found) => found,
        Err(refusal) => return Evidence::Extension.refuse(refusal),
    };
    let reason = if let [only] = &programs[..] {
        format!("DOS files, to start with {only}")
    } else {
        "DOS files, with several programs".into()
    };
    let mut plan = Plan { programs, reason, ..Plan::default() };
    plan.shelf.volume = Some(volume.clone());
    Evidence::Structure(1).plan(plan.needing(needs))
}
