//! Images of CDs, hard disks and floppies: alone, and among a game's files.

use std::sync::Arc;

use super::program::Needs;
use super::{Plan, choice};
use crate::content::mount::Mount;
use crate::content::{folder, unreadable};
use crate::machine::pc::floppy;
use crate::media::cd::{Disc, chd, cue, iso};
use crate::media::hard_disk::{self, Files, Streamed};
use crate::media::source::{Source, Volume};
use crate::media::{Kind, Medium, Refusal, text};

/// What cue sheets are called. GOG's go by three more names.
pub const SHEETS: [&str; 4] = ["cue", "ins", "inst", "dat"];
/// What the files that need no sheet are called.
const DISCS: [&str; 6] = ["iso", "gog", "chd", "bin", "img", "mdf"];
const FLOPPIES: [&str; 3] = ["img", "ima", "vfd"];
/// More than any game came with. A folder that has more holds a collection.
const MOST_IMAGES: usize = 16;
/// Of the files with such names, only so many are opened.
const MOST_TRIED: usize = 40;
const SMALLEST_DISC: u64 = 18 * 2048;

pub enum Image {
    Disc(Disc),
    HardDisk(Arc<dyn Source>),
}

/// `None` if the file is neither. `beside` is its folder.
pub fn open(
    file: &Arc<dyn Source>,
    extension: &str,
    beside: Option<&Arc<dyn Volume>>,
) -> Option<Result<Image, Refusal>> {
    let head = file.head(cue::LARGEST).ok()?;
    if chd::has_signature(&head) {
        return Some(chd::open(file).map(|contents| match contents {
            chd::Contents::Disc(disc) => Image::Disc(disc),
            chd::Contents::HardDisk(source) => Image::HardDisk(source),
        }));
    }
    if extension == "cue" || (SHEETS.contains(&extension) && cue::is_sheet(&head)) {
        return Some(cue::open(&head, beside?).map(Image::Disc));
    }
    if let Some(disc) = Disc::bare(file) {
        return Some(disc.map(Image::Disc));
    }
    let image = Streamed::new(file.as_ref());
    let is_large = file.size() > floppy::LARGEST as u64;
    let is_hard_disk = match hard_disk::file_system_start(&image) {
        Some(start) => is_large || start > 0,
        None => is_large && hard_disk::is_partitioned(&image),
    };
    is_hard_disk.then(|| Ok(Image::HardDisk(file.clone())))
}

/// The sheet that describes a file of tracks, which alone would lack its music.
pub fn sheet_of(name: &str, beside: &Arc<dyn Volume>) -> Option<Disc> {
    let (stem, extension) = name.rsplit_once('.')?;
    if !DISCS.contains(&&extension.to_ascii_lowercase()[..]) {
        return None;
    }
    SHEETS.iter().find_map(|extension| {
        let sheet = beside.open(&beside.locate(&format!("{stem}.{extension}"))?).ok()?.head(cue::LARGEST).ok()?;
        let names_it = String::from_utf8_lossy(&sheet).to_lowercase().contains(&name.to_lowercase());
        if names_it { cue::open(&sheet, beside).ok() } else { None }
    })
}

/// The programs of a volume as DOS names them when it is the drive with this letter.
fn programs_on(letter: char, files: &dyn Volume, title: &str) -> Option<Result<(Vec<String>, Needs), Refusal>> {
    let named = |path: String| format!("{letter}:\\{}", path.replace('/', "\\"));
    Some(choice::in_volume(files, title)?.map(|(paths, needs)| (paths.into_iter().map(named).collect(), needs)))
}

/// Starts from the disc that is in the plan's drive.
pub fn start_from_disc(mut plan: Plan, disc: &Medium) -> Result<Plan, Refusal> {
    match programs_on('D', &iso::Files(disc.source.clone()), &disc.label).transpose()? {
        Some((programs, needs)) => {
            plan.programs = programs;
            Ok(plan.needing(needs.max(Needs::Speed)))
        }
        None => {
            plan.notice = Some("The CD in drive D: holds no DOS program.".into());
            Ok(plan.needing(Needs::Usual))
        }
    }
}

pub fn plan_for_disc(disc: Disc, name: &str) -> Result<Plan, Refusal> {
    disc.check()?;
    let medium = disc.into_medium(name);
    start_from_disc(Plan::new(medium.clone(), "a CD"), &medium)
}

/// A disk with a DOS of its own boots, as does one whose files cannot be seen.
pub fn plan_for_hard_disk(source: Arc<dyn Source>, name: &str, id: u32) -> Result<Plan, Refusal> {
    if source.size() > hard_disk::LARGEST {
        return Err(Refusal::new("the hard disk has 2 GiB or more", "load the game's files as a folder or a zip"));
    }
    let mut plan = Plan { reason: "a hard disk".into(), ..Plan::default() };
    plan.shelf.program = Some(Medium::streamed(Kind::Disk, "hdd", name, id, source.clone()));
    let boots = |mut plan: Plan, needs: Needs| {
        plan.reason += " that boots";
        plan.programs = vec!["BOOT C:".into()];
        Ok(plan.needing(needs))
    };
    let Some(files) = Files::of_hard_disk(&source) else {
        if hard_disk::has_fat32(&Streamed::new(source.as_ref())) {
            plan.notice = Some("The disk has FAT32, so it must bring a DOS that reads that.".into());
        }
        return boots(plan, Needs::SmallExtender);
    };
    let found = programs_on('C', &files, name);
    let has = |name: &str| files.locate(name).is_some();
    if ["IO.SYS", "IBMBIO.COM", "KERNEL.SYS"].into_iter().any(has) {
        return boots(plan, found.and_then(Result::ok).map_or(Needs::Usual, |(_, needs)| needs));
    }
    let (programs, needs) = found.transpose()?.unwrap_or((Vec::new(), Needs::Usual));
    if let Some((path, _)) = folder::files(&files).iter().take(500).find(|(path, _)| !files.is_whole(path)) {
        return Err(Refusal::damaged(format!("the hard disk's image is cut short: it ends before {path} does")));
    }
    Ok(Plan { programs, ..plan }.needing(needs))
}

/// The programs in any folder of a floppy.
pub fn on_floppy(image: &[u8], title: &str) -> Option<(Vec<String>, Needs)> {
    let files = Files::new(Arc::new(image.to_vec()), 0, floppy::file_system(image)?.geometry);
    programs_on('A', &files, title)?.ok()
}

/// Puts the CDs and the floppies that are among a game's files on its shelf, under their paths. Returns what was wrong
/// with one that could not be read. `named` are files that a pack mounts, whatever they are called.
pub fn shelve(plan: &mut Plan, volume: &Arc<dyn Volume>, files: &[(String, u64)], named: &[String]) -> Option<Refusal> {
    let (mut media, mut fault, mut tried) = (Vec::<Medium>::new(), None, 0);
    let mut sheets = String::new();
    let mut files: Vec<_> = files.iter().map(|(path, size)| (text::extension(path), path, *size)).collect();
    // Sheets go first, so that the files which they name are not taken for discs of their own.
    files.sort_by_key(|(extension, path, _)| (extension != "cue", !SHEETS.contains(&&extension[..]), *path));
    for (extension, path, size) in files {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let is_named = named.contains(&name.to_lowercase());
        let is_floppy = FLOPPIES.contains(&&extension[..]) && floppy::is_standard_size(size as usize);
        let is_likely = match &extension[..] {
            "cue" | "chd" | "ins" | "inst" => true,
            "dat" => name.eq_ignore_ascii_case("game.dat"),
            "iso" | "gog" => size >= SMALLEST_DISC,
            extension => DISCS.contains(&extension) && size > floppy::LARGEST as u64,
        };
        if !(is_named || is_floppy || is_likely) || sheets.contains(&name.to_lowercase()) || tried == MOST_TRIED {
            continue;
        }
        tried += 1;
        let beside = Mount::into_folder(folder).apply(volume.clone());
        let opened = volume.open(path).map_err(unreadable).and_then(|file| {
            if let Some(Image::Disc(disc)) = open(&file, &extension, Some(&beside)).transpose()? {
                disc.check()?;
                if file.size() <= cue::LARGEST as u64 {
                    sheets += &String::from_utf8_lossy(&file.head(cue::LARGEST).map_err(unreadable)?).to_lowercase();
                }
                return Ok(Some(disc.into_medium(path)));
            }
            let bytes = if is_floppy { file.head(floppy::LARGEST).map_err(unreadable)? } else { Vec::new() };
            let is_disk =
                is_floppy && (is_named || floppy::file_system(&bytes).is_some() || bytes[510..512] == super::BOOT_MARK);
            Ok(is_disk.then(|| Medium::new(Kind::Disk, "img", path, bytes)))
        });
        match opened {
            Ok(medium) => media.extend(medium),
            Err(Refusal { cause, remedy }) => _ = fault.get_or_insert(Refusal::new(format!("{path}: {cause}"), remedy)),
        }
    }
    if media.len() <= MOST_IMAGES {
        media.sort_by_key(|medium| (medium.kind != Kind::Cd, medium.label.len(), medium.label.to_lowercase()));
        for medium in media {
            plan.shelf.add(medium);
        }
        plan.shelf.begin_with(0);
    }
    fault
}
