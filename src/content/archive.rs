//! Finding the game among the files of an archive or a folder.

use std::sync::Arc;

use super::folder::{as_drive, identify_at};
use super::{Content, DETECTORS, Input, LARGEST_ARCHIVE, Wishes, check_size, hash, unreadable};
use crate::machine::settings::{MACHINE, Settings};
use crate::media::archive::{self, Archive};
use crate::media::source::{Volume, join};
use crate::media::{Kind, Refusal, playlist, text};

/// More disks than any game came on. It also bounds the work on an archive of a whole collection.
const MOST_MEDIA: usize = 64;

/// What DOS games often carry as data, so they say little about the machine.
const AMBIGUOUS: [&str; 8] = ["bin", "bas", "asc", "wav", "flac", "ogg", "img", "prg"];

/// How many archives may lie one in the other, and how many of those that one holds are opened.
const DEEPEST_NESTING: usize = 3;
const MOST_NESTED: usize = 8;

pub fn is_packed(extension: &str) -> bool {
    archive::EXTENSIONS.contains(&extension)
}

fn nesting(folders: &[String]) -> usize {
    folders.iter().filter(|name| is_packed(&text::extension(name))).count()
}

pub fn identify(input: Input, wishes: Wishes) -> Result<Content, Refusal> {
    let Opened { volume, paths, folders, damage } = open(input)?;
    match (choose(&volume, &paths, &folders, hash(input.source)?, wishes), damage) {
        (Ok(mut content), Some(damage)) => {
            content.mention(damage + ".");
            Ok(content)
        }
        (Err(_), Some(damage)) => Err(Refusal::damaged(damage)),
        (outcome, None) => outcome,
    }
}

/// For `archive.zip#member`. The member's name may be in any case.
pub fn identify_member(input: Input, member: &str, wishes: Wishes) -> Result<Content, Refusal> {
    let Opened { volume, paths, folders, damage } = open(input)?;
    let missing =
        || Refusal::new(damage.unwrap_or(format!("the archive holds no {member}")), "load the archive itself");
    let path = find(&paths, &member.replace('\\', "/")).ok_or_else(missing)?;
    match text::extension(path).as_str() {
        "m3u" | "m3u8" => from_playlist(&volume, &paths, path, &folders, wishes),
        _ => identify_at(&volume, path, &folders, wishes),
    }
}

struct Opened {
    volume: Arc<dyn Volume>,
    paths: Vec<String>,
    /// The archive's own name, and those of the folders above it.
    folders: Vec<String>,
    damage: Option<String>,
}

fn open(input: Input) -> Result<Opened, Refusal> {
    check_size(input.source.size(), LARGEST_ARCHIVE)?;
    if nesting(input.folders) >= DEEPEST_NESTING {
        return Err(Refusal::new(format!("archives lie over {DEEPEST_NESTING} deep in each other"), "unpack them"));
    }
    let mut archive = Archive::named(input.source.clone(), input.name)?;
    let (paths, damage) = (archive.paths(), archive.damage.take());
    Ok(Opened { volume: Arc::new(archive), paths, folders: [&[input.name.to_owned()], input.folders].concat(), damage })
}

/// A playlist decides if there is one. Otherwise images of cartridges, disks and tapes go before a drive full of
/// programs, since a zip of them often has a Windows tool or a batch file thrown in.
pub fn choose(
    volume: &Arc<dyn Volume>,
    paths: &[String],
    folders: &[String],
    crc32: u32,
    wishes: Wishes,
) -> Result<Content, Refusal> {
    let with = |wanted: &dyn Fn(&str) -> bool| {
        let mut found: Vec<_> =
            paths.iter().map(String::as_str).filter(|path| wanted(&text::extension(path))).collect();
        found.sort_by_cached_key(|&path| (natural_order(path), path));
        found
    };
    let lists = with(&|extension| matches!(extension, "m3u" | "m3u8"));
    if let Some(Ok(content)) = lists.first().map(|list| from_playlist(volume, paths, list, folders, wishes)) {
        return Ok(content);
    }
    let is_image = |extension: &str| {
        DETECTORS.iter().any(|detector| detector.system.id != "pc" && detector.extensions.contains(&extension))
    };
    let images = with(&|extension| (is_image(extension) || extension == "tsx") && !AMBIGUOUS.contains(&extension));
    let mut nested = with(&is_packed);
    nested.truncate(if nesting(folders) > 1 { 1 } else { MOST_NESTED });
    let others = with(&|extension| AMBIGUOUS.contains(&extension) || extension == "ima");
    let lone: Vec<_> = paths.iter().map(String::as_str).filter(|_| paths.len() == 1).collect();
    let attempts: [&dyn Fn() -> Option<Result<Content, Refusal>>; 5] = [
        &|| from_images(volume, &images, folders, wishes),
        &|| as_drive(volume, folders.first().map_or("", String::as_str), crc32, wishes),
        &|| from_images(volume, &others, folders, wishes),
        &|| from_images(volume, &nested, folders, wishes),
        &|| from_images(volume, &lone, folders, wishes),
    ];
    let mut first_refusal = None;
    for attempt in attempts {
        match attempt() {
            Some(Ok(content)) => return Ok(content),
            Some(Err(refusal)) => drop(first_refusal.get_or_insert(refusal)),
            None => {}
        }
    }
    Err(first_refusal.unwrap_or_else(|| Refusal::new("it holds no game that Quartet knows", "check what is in it")))
}

/// The best of the images, with the other disks or tapes for the same machine behind it.
fn from_images(
    volume: &Arc<dyn Volume>,
    paths: &[&str],
    folders: &[String],
    wishes: Wishes,
) -> Option<Result<Content, Refusal>> {
    let each = Wishes { first_medium: 0, ..wishes };
    let named = |path: &str, refusal: Refusal| Refusal::new(format!("{path}: {}", refusal.cause), refusal.remedy);
    let identified =
        |path: &str, wishes| identify_at(volume, path, folders, wishes).map_err(|refusal| named(path, refusal));
    let results: Vec<_> = paths.iter().take(MOST_MEDIA).map(|path| identified(path, each)).collect();
    let preference = [Kind::Cartridge, Kind::Disk, Kind::Program, Kind::Tape, Kind::Listing].map(Some);
    let rank = |(_, content): &(&&str, &Content)| preference.iter().position(|&kind| kind == content.kind());
    let found = paths.iter().zip(&results).filter_map(|(path, result)| Some((path, result.as_ref().ok()?)));
    let Some((best_path, best)) = found.min_by_key(rank) else { return results.into_iter().next() };
    // A blank disk, or one of bare data, shows no machine by itself.
    let mut options = wishes.options.clone();
    options.set(MACHINE, best.system.id);
    let is_set = !best.plan.shelf.removable.is_empty() && best.plan.shelf.volume.is_none();
    let belongs = |content: &Content| is_set && content.system.id == best.system.id && content.kind() == best.kind();
    let (mut parts, mut data, mut left) = (Vec::new(), Vec::new(), None);
    for (path, result) in paths.iter().zip(&results) {
        let is_alike = text::extension(path) == text::extension(best_path);
        match result {
            Ok(content) if path == best_path || belongs(content) => parts.push(content.clone()),
            _ if !is_alike => {}
            _ => match identified(path, Wishes { options: &options, ..each }) {
                Ok(content) if belongs(&content) => data.push(content),
                _ => left = left.or(Some(path)),
            },
        }
    }
    parts.append(&mut data);
    let whole = if is_set { Content::combine(parts, wishes.first_medium) } else { Ok(best.clone()) };
    Some(whole.map(|mut whole| {
        if let Some(path) = left {
            whole.mention(format!("{path} is left out. Load it by itself, or list the files in an .m3u."));
        }
        whole
    }))
}

fn from_playlist(
    volume: &Arc<dyn Volume>,
    paths: &[String],
    list: &str,
    folders: &[String],
    wishes: Wishes,
) -> Result<Content, Refusal> {
    let bytes = volume.open(list).and_then(|file| file.head(playlist::LARGEST)).map_err(unreadable)?;
    let folder = list.rsplit_once('/').map_or("", |(folder, _)| folder);
    let parts = Content::listed(&bytes, wishes, |path, wishes| {
        let path = find(paths, &join(folder, path.trim_start_matches("./")));
        identify_at(volume, path.ok_or_else(|| unreadable(std::io::ErrorKind::NotFound.into()))?, folders, wishes)
    })?;
    Content::combine(parts, wishes.first_medium)
}

impl Content {
    /// The files of a playlist. The first decides the machine, so a blank or data disk after it needs no evidence.
    pub fn listed(
        playlist: &[u8],
        wishes: Wishes,
        identify: impl Fn(&str, Wishes) -> Result<Content, Refusal>,
    ) -> Result<Vec<Content>, Refusal> {
        let items = playlist::parse(playlist);
        if items.len() > MOST_MEDIA {
            return Err(Refusal::new(format!("it lists over {MOST_MEDIA} files"), "keep one game to a list"));
        }
        let (mut parts, mut options) = (Vec::new(), Settings::clone(wishes.options));
        for item in items {
            let each = Wishes { first_medium: 0, ..wishes };
            let found =
                identify(&item.path, Wishes { options: &options, ..each }).or_else(|_| identify(&item.path, each));
            let mut part = found.map_err(|e| Refusal::new(format!("{}: {}", item.path, e.cause), e.remedy))?;
            if let (Some(label), [medium]) = (item.label, &mut part.plan.shelf.removable[..]) {
                medium.label = label;
            }
            if let Some(program) = item.program {
                part.plan.programs = vec![program.to_uppercase()];
            }
            options.set(MACHINE, part.system.id);
            parts.push(part);
        }
        Ok(parts)
    }
}

fn find<'a>(paths: &'a [String], wanted: &str) -> Option<&'a str> {
    let exact = paths.iter().find(|path| *path == wanted);
    exact.or_else(|| paths.iter().find(|path| path.eq_ignore_ascii_case(wanted))).map(String::as_str)
}

/// A key by which "Disk 2" comes before "disk 10".
pub fn natural_order(path: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = path.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    runs.map(|run| (run.len(), run.to_ascii_lowercase())).collect()
}
