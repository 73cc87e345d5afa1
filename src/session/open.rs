//! From the path that the frontend gives to identified content.

use std::path::{Path, PathBuf};

use super::host::{Folder, Host, folder_of, name_of};
use crate::content::{self, Content, Input, Wishes, unreadable};
use crate::machine::settings::MACHINE;
use crate::media::{Refusal, archive, playlist, text};

/// How many folders above a file may hint at its machine.
const HINTING_FOLDERS: usize = 3;

/// Content, with the CRC32 of each file in it if it is a playlist.
pub fn open(host: &Host, path: &Path, wishes: Wishes) -> Result<(Content, Vec<u32>), Refusal> {
    if !matches!(&text::extension(&name_of(path))[..], "m3u" | "m3u8") || host.files.stat(path).is_none() {
        return open_with_neighbours(host, path, wishes);
    }
    let list = host.files.open(path).map_err(unreadable)?;
    if list.size() > playlist::LARGEST as u64 {
        return Err(Refusal::new("it is too large for a playlist", "put one file name on each line"));
    }
    let open_listed = |item: &str, wishes: Wishes| open_one(host, &host.files.locate(folder_of(path), item), wishes);
    combine(Content::listed(&list.head(playlist::LARGEST).map_err(unreadable)?, wishes, open_listed)?, wishes)
}

fn combine(parts: Vec<Content>, wishes: Wishes) -> Result<(Content, Vec<u32>), Refusal> {
    let hashes = parts.iter().map(|part| part.crc32).collect();
    Ok((Content::combine(parts, wishes.first_medium)?, hashes))
}

/// The file that was chosen stays the first, so its saves and states are the same with its neighbours as without.
fn open_with_neighbours(host: &Host, path: &Path, wishes: Wishes) -> Result<(Content, Vec<u32>), Refusal> {
    let mut content = open_one(host, path, wishes)?;
    if content.plan.shelf.removable.len() != 1 {
        return Ok((content, Vec::new()));
    }
    let mut options = wishes.options.clone();
    options.set(MACHINE, content.system.id);
    let mut parts = Vec::new();
    for name in content::neighbours::of(&name_of(path), Folder::volume(&host.files, folder_of(path)).as_ref()) {
        let each = Wishes { options: &options, first_medium: 0, ..wishes };
        match open_one(host, &host.files.locate(folder_of(path), &name), each) {
            Ok(part) if part.kind() == content.kind() => parts.push(part),
            Ok(_) => {}
            Err(refusal) => content.mention(format!("{name} is left out: {}.", refusal.cause)),
        }
    }
    if parts.is_empty() {
        return Ok((content, Vec::new()));
    }
    parts.insert(0, content);
    combine(parts, wishes)
}

fn open_one(host: &Host, path: &Path, wishes: Wishes) -> Result<Content, Refusal> {
    if host.files.is_folder(path) {
        return content::identify_folder(&Folder::volume(&host.files, path), &folder_names(path), wishes);
    }
    let (file, member) = split_member(host, path);
    let source = host.files.open(&file).map_err(unreadable)?;
    let folders = folder_names(folder_of(&file));
    // A program that is loaded through a link belongs with the files beside its target.
    let real = file.canonicalize().ok().filter(|real| file.is_symlink() && real.extension() == file.extension());
    let real = real.unwrap_or(file);
    let beside = Folder::volume(&host.files, folder_of(&real));
    let input = Input { name: &name_of(&real), folders: &folders, source: &source, beside: Some(&beside) };
    match member {
        Some(member) => content::identify_member(input, &member, wishes),
        None => content::identify(input, wishes),
    }
}

/// Splits `archive.zip#member`, unless a file really has that name.
pub fn split_member(host: &Host, path: &Path) -> (PathBuf, Option<String>) {
    if host.files.stat(path).is_none() {
        // The member's own path may have slashes, so the `#` can be in any of the last names.
        for part in path.ancestors() {
            let name = name_of(part);
            let ends_an_archive = |&mark: &usize| archive::EXTENSIONS.contains(&&*text::extension(&name[..mark]));
            if let Some(mark) = name.match_indices('#').map(|(mark, _)| mark).find(ends_an_archive) {
                let (archive, first) = (&name[..mark], &name[mark + 1..]);
                let rest = path.strip_prefix(part).into_iter().flatten().map(|name| name_of(Path::new(name)));
                let member = [first.to_owned()].into_iter().chain(rest).collect::<Vec<_>>().join("/");
                return (host.files.locate(folder_of(part), archive), Some(member));
            }
        }
    }
    (path.into(), None)
}

/// The names of a folder and of those above it.
pub fn folder_names(folder: &Path) -> Vec<String> {
    let absolute = std::path::absolute(folder).unwrap_or_else(|_| folder.into());
    absolute.ancestors().take(HINTING_FOLDERS).map(name_of).collect()
}
