//! DOS programs, batch files, floppy images, and whole folders or archives of a game's files.

mod choice;
mod hardware;
mod images;
pub mod installed;
mod pack;
mod program;

use std::sync::Arc;

use super::claim::{self, Detector, Evidence, File, widen};
use super::{Content, Input, folder};
use crate::machine::pc::floppy::{self, SECTOR_SIZE};
use crate::machine::pc::{self, config};
use crate::media::source::Volume;
use crate::media::text::{self, Text};
use crate::media::{Kind, Refusal};
pub use choice::is_shared;
use images::Image;
use pack::Pack;
use program::Needs;

type Claim = claim::Claim<config::Partial>;
type Plan = claim::Plan<config::Partial>;

pub static DETECTOR: Detector = Detector {
    system: &pc::SYSTEM,
    extensions: &["com", "exe", "bat", "img", "ima", "vfd", "vhd", "iso", "cue", "gog", "ins", "chd", "conf"],
    folder_words: &["dos", "ibmpc"],
    examine: |file| widen(examine(file)),
    examine_volume: Some(|volume, name| widen(examine_volume(volume, name))),
    refine: None,
    examine_recording: None,
};

const BOOT_MARK: [u8; 2] = [0x55, 0xAA];
/// A .com shares its segment with its PSP.
const LARGEST_COM: usize = 0xFF00;

/// A CD or a hard disk, which is not read whole as other files are.
pub fn identify_streamed(input: Input, extension: &str) -> Option<Result<Content, Refusal>> {
    let image = match input.beside.and_then(|beside| images::sheet_of(input.name, beside)) {
        Some(disc) => Ok(Image::Disc(disc)),
        None => images::open(input.source, extension, input.beside)?,
    };
    Some(image.and_then(|image| {
        let (crc32, plan) = match image {
            Image::Disc(disc) => (disc.hash(), images::plan_for_disc(disc, input.name)),
            Image::HardDisk(source) => {
                let crc32 = super::hash(&source)?;
                (crc32, images::plan_for_hard_disk(source, input.name, crc32))
            }
        };
        let plan = widen(Some(Claim { evidence: Evidence::Signature, outcome: plan })).expect("it is some").outcome?;
        Ok(Content { crc32, plan, ..Content::none(&pc::SYSTEM) })
    }))
}

fn examine(file: &File) -> Option<Claim> {
    let is_forced = file.settings.get(crate::machine::settings::MACHINE) == pc::SYSTEM.id;
    match file.extension {
        "img" | "ima" | "vfd" => disk(file),
        "conf" => conf(file),
        "iso" | "gog" => {
            Evidence::Extension.refuse(Refusal::damaged("it holds no CD's file system, or is cut short before it"))
        }
        "bas" => listing(file),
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
            let runs_dos = floppy::programs(file.bytes).iter().any(|entry| entry.name.extension() == b"EXE")
                || floppy::is_from_a_pc(file.bytes);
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
        // Games of the later nineties may refuse a date before their own.
        let year = (needs >= Needs::Extender).then_some(1999);
        Self { found: config::Partial { speed: Some(speed), mebibytes: Some(mebibytes), year, ..self.found }, ..self }
    }
}

fn one_program(file: &File, reason: &str) -> Plan {
    let mut plan =
        Plan::new(file.medium(Kind::Program, if program::is_exe(file.bytes) { "exe" } else { "com" }), reason);
    (plan.shelf.volume, plan.programs) = (file.beside.cloned(), vec![file.name.into()]);
    let started = file.beside.map(|folder| choice::needs_of_others(folder.as_ref(), file.name, file.bytes));
    if let Some(folder) = file.beside {
        let files = files_near(folder.as_ref());
        plan.notice = images::shelve(&mut plan, folder, &files, &[]).map(|fault| fault.to_string());
        hardware::find(
            &mut plan.found,
            folder.as_ref(),
            &files,
            &file.bytes[..file.bytes.len().min(program::EXAMINED)],
        );
    }
    plan.found.speed_is_firm = is_tiny(file.bytes);
    plan.needing(Needs::of(file.bytes).max(started.unwrap_or(Needs::Usual)))
}

/// Programs that fit in a sector are exercises of today's, whatever card they draw on.
fn is_tiny(bytes: &[u8]) -> bool {
    bytes.iter().filter(|&&byte| byte != 0).count() <= SECTOR_SIZE
}

/// The files of a folder and of the one in it where packs keep their CDs.
fn files_near(volume: &dyn Volume) -> Vec<(String, u64)> {
    let mut files = Vec::new();
    for folder in [Some(String::new()), volume.locate("cd")].into_iter().flatten() {
        for entry in volume.list(&folder).into_iter().filter(|entry| !entry.is_folder) {
            files.push((crate::media::source::join(&folder, &entry.name), entry.size));
        }
    }
    files
}

/// A BASIC program is the PC's if it has a PC's interpreter beside it.
fn listing(file: &File) -> Option<Claim> {
    let folder = file.beside?;
    let interpreter = folder.list("").into_iter().find(|entry| is_interpreter(&entry.name))?;
    let mut plan = Plan::new(file.medium(Kind::Listing, "bas"), format!("a BASIC program beside {}", interpreter.name));
    (plan.shelf.volume, plan.programs) = (Some(folder.clone()), vec![file.name.into()]);
    Evidence::Signature.plan(plan.needing(Needs::Usual))
}

fn conf(file: &File) -> Option<Claim> {
    pc::conf::Conf::parse(file.bytes)?;
    let folder = file.beside?;
    match drive(folder, file.name, Some(file.name)) {
        Some(outcome) => Some(Claim { evidence: Evidence::Signature, outcome }),
        None => Evidence::Signature.refuse(Refusal::new("it has no game beside it", "load the game's whole folder")),
    }
}

fn disk(file: &File) -> Option<Claim> {
    let bytes = file.bytes;
    if bytes.len() > floppy::LARGEST {
        let cause = "it is larger than any floppy, and no hard disk or CD";
        return Evidence::Extension.refuse(Refusal::new(cause, "load the game's files as a folder or a zip"));
    }
    if bytes.len() < SECTOR_SIZE {
        return Evidence::Extension.refuse(Refusal::damaged("it is shorter than a sector"));
    }
    let (mut programs, plan) = (choice::on_floppy(bytes), |reason| Plan::new(file.medium(Kind::Disk, "img"), reason));
    let (anywhere, needs) = images::on_floppy(bytes, file.name).unwrap_or((Vec::new(), Needs::Usual));
    if programs.iter().all(|path| choice::is_tool(path)) && !anywhere.iter().all(|path| choice::is_tool(path))
        || programs.is_empty()
    {
        programs = anywhere;
    }
    let evidence =
        if bytes[510..512] == BOOT_MARK || !programs.is_empty() { Evidence::Structure(1) } else { Evidence::Extension };
    evidence.plan(if !programs.is_empty() {
        Plan { programs, ..plan("a DOS floppy") }.needing(needs)
    } else if floppy::is_booter(bytes) {
        // Games that boot from a full 5.25-inch disk were written for the first PC, and time themselves by it.
        let is_early = floppy::format(bytes).0 == 40 && bytes.iter().filter(|&&byte| byte != 0).count() > 32 << 10;
        let mut plan = plan("a floppy that boots");
        plan.found.speed_is_firm = is_tiny(bytes);
        plan.needing(if is_early { Needs::Little } else { Needs::Usual })
    } else {
        plan("a floppy without programs").needing(Needs::Usual)
    })
}

fn examine_volume(volume: &Arc<dyn Volume>, name: &str) -> Option<Claim> {
    let outcome = drive(volume, name, None)?;
    Some(Claim { evidence: if outcome.is_ok() { Evidence::Structure(1) } else { Evidence::Extension }, outcome })
}

/// A folder or an archive as drive C:. `conf` is the file that the player has chosen to start it with.
fn drive(volume: &Arc<dyn Volume>, name: &str, conf: Option<&str>) -> Option<Result<Plan, Refusal>> {
    let files = folder::files(volume.as_ref());
    let pack = Pack::find(volume.as_ref(), &files, conf);
    let mut plan = Plan::default();
    plan.shelf.volume = Some(volume.clone());
    let mounted = pack.as_ref().map(|pack| pack.names(Some("imgmount"))).unwrap_or_default();
    let fault = images::shelve(&mut plan, volume, &files, &mounted);
    plan.notice = fault.as_ref().map(Refusal::to_string);
    let disc = plan.shelf.in_drive(crate::media::shelf::Drive::Cd).cloned();
    let on_disc = disc.map(|disc| images::start_from_disc(plan.clone(), &disc));

    let mut plan = match (pack.as_ref().filter(|pack| pack.start.is_some()), choice::in_volume(volume.as_ref(), name)) {
        (Some(pack), found) => {
            let needs = found.and_then(Result::ok).map_or(Needs::Usual, |(_, needs)| needs);
            plan.programs = pack.start.iter().cloned().collect();
            plan.reason = format!("a pack, to start with {}", plan.programs[0]);
            plan.needing(needs.max(pack.needs(volume.as_ref(), &files)))
        }
        (None, Some(Ok((mut programs, needs)))) => {
            if programs.iter().all(|path| choice::is_tool(path) || is_interpreter(path)) {
                let listings = files.iter().map(|(path, _)| path.clone());
                let listings: Vec<_> = listings.filter(|path| text::extension(path) == "bas").take(100).collect();
                if !listings.is_empty() && files.iter().any(|(path, _)| is_interpreter(path)) {
                    programs = listings;
                }
            }
            plan.reason = match &programs[..] {
                [only] => format!("DOS files, to start with {only}"),
                _ => "DOS files, with several programs".into(),
            };
            Plan { programs, ..plan }.needing(needs)
        }
        (None, found) => match on_disc.clone() {
            Some(Ok(plan)) => Plan { reason: "a CD among other files".into(), ..plan },
            Some(Err(refusal)) => return Some(Err(refusal)),
            None => return fault.or(found?.err()).map(Err),
        },
    };
    // The files on the hard disk often do no more than start the game on the CD.
    if let Some(Ok(on_disc)) = on_disc {
        plan.found.speed = plan.found.speed.max(on_disc.found.speed);
        plan.found.mebibytes = plan.found.mebibytes.max(on_disc.found.mebibytes);
    }
    let started = plan.programs.first().and_then(|path| volume.open(path).ok()?.head(program::EXAMINED).ok());
    hardware::find(&mut plan.found, volume.as_ref(), &files, &started.unwrap_or_default());
    if let Some(pack) = pack {
        pack.apply(&mut plan);
    }
    Some(Ok(plan))
}

fn is_interpreter(path: &str) -> bool {
    pc::INTERPRETERS.iter().any(|(name, _)| name.eq_ignore_ascii_case(path.rsplit('/').next().unwrap_or(path)))
}
