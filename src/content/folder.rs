//! Folders: as content, and as a hint at the machine.

use std::sync::Arc;

use super::claim::Detector;
use super::mount::Mount;
use super::{Content, Input, Wishes, archive, candidates, decide, hash};
use crate::media::source::{Volume, join};
use crate::media::{Refusal, text};

/// Bounds the search of a folder that turns out to be someone's whole collection.
const MOST_FILES: usize = 20_000;
const DEEPEST: usize = 3;

/// A folder is a drive for the machine that takes one, or else holds a game's disks like an archive.
pub fn identify_folder(volume: &Arc<dyn Volume>, folders: &[String], wishes: Wishes) -> Result<Content, Refusal> {
    let files = files(volume.as_ref());
    // A folder is known by its largest program, which stays the same when other files come and go.
    let is_program = |path: &str| ["exe", "com"].contains(&text::extension(path).as_str());
    let largest = files.iter().max_by_key(|(path, size)| (is_program(path), *size));
    let (path, _) = largest.ok_or_else(|| Refusal::new("the folder holds no files", "load a game's own folder"))?;
    let crc32 = hash(&volume.open(path).map_err(super::unreadable)?)?;
    let paths: Vec<_> = files.into_iter().map(|(path, _)| path).collect();
    archive::choose(volume, &paths, folders, crc32, wishes)
}

/// The volume as a drive, if some machine wants it so.
pub fn as_drive(volume: &Arc<dyn Volume>, name: &str, crc32: u32, wishes: Wishes) -> Option<Result<Content, Refusal>> {
    let settings = wishes.settings_for(crc32);
    let claims = candidates(&settings).filter_map(|detector| Some((detector, detector.examine_volume?(volume, name)?)));
    Some(decide(claims.collect(), "", &[], crc32)?.map(|content| wishes.apply(content)))
}

/// Identifies the file at `path` in a volume.
pub fn identify_at(
    volume: &Arc<dyn Volume>,
    path: &str,
    folders: &[String],
    wishes: Wishes,
) -> Result<Content, Refusal> {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let source = volume.open(path).map_err(super::unreadable)?;
    if source.size() == 0 {
        return Err(Refusal::damaged("the file is empty"));
    }
    let folders: Vec<_> = folder.rsplit('/').map(String::from).chain(folders.iter().cloned()).collect();
    let beside = Mount::into_folder(folder).apply(volume.clone());
    let (input, extension) =
        (Input { name, folders: &folders, source: &source, beside: Some(&beside) }, text::extension(name));
    if archive::is_packed(&extension) {
        archive::identify(input, wishes)
    } else {
        super::identify_file(input, &extension, wishes)
    }
}

/// Higher for a nearer folder whose name speaks of this machine; 0 if none does.
pub fn nearness(detector: &Detector, folders: &[String]) -> usize {
    let names_it = |folder: &String| {
        let plain: String = folder.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_ascii_lowercase();
        detector.folder_words.iter().any(|word| plain.contains(word))
    };
    folders.iter().position(names_it).map_or(0, |distance| folders.len() - distance)
}

/// Paths and sizes, shallowest first.
pub fn files(volume: &dyn Volume) -> Vec<(String, u64)> {
    let (mut files, mut level, mut seen) = (Vec::new(), vec![String::new()], 0);
    for _ in 0..DEEPEST {
        for folder in std::mem::take(&mut level) {
            for entry in volume.list(&folder) {
                let path = join(&folder, &entry.name);
                if entry.is_folder {
                    level.push(path)
                } else {
                    files.push((path, entry.size))
                }
                seen += 1;
            }
            if seen > MOST_FILES {
                return files;
            }
        }
    }
    files
}
