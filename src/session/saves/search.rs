//! Finding a game's saves among all in the save directory.

use std::path::{Path, PathBuf};

use super::file::{HEADING_SIZE, Heading};
use crate::content::bundled::GAMES;
use crate::content::{self, Content, Game, Match, Mount};
use crate::media::Kind;
use crate::session::host::{Host, folder_of, name_of, stem};
use crate::session::open;

/// Leaves room for a folder's name, a hash and suffixes within the usual limit of 255 bytes.
const LONGEST_STEM: usize = 90;

/// Where a game's saves are, or are to be.
#[derive(Clone, Default)]
pub struct Set {
    /// The start of each file's name.
    pub name: String,
    /// What the player calls the game: the name of its file or folder.
    pub title: String,
    /// A hash of its path.
    pub place: u32,
    pub found: Option<Match>,
    /// The same for a save of format 1, which is read until there is a newer one and is never changed.
    pub first_format: Option<String>,
}

impl Set {
    /// With no content, each machine has a set of its own.
    pub fn of_machine(id: &str) -> Self {
        let title = format!("quartet-{id}");
        Self { name: format!("{title}-prompt"), first_format: Some(title.clone()), title, ..Self::default() }
    }

    pub fn of_bundled(index: u8) -> Self {
        let title = format!("quartet-{}", GAMES[usize::from(index)].title.to_lowercase().replace(' ', "-"));
        Self { name: title.clone(), title, ..Self::default() }
    }

    /// `hashes` are the CRC32s of a playlist's files.
    pub fn find(host: &Host, path: &Path, content: &Content, game: &Game, hashes: &[u32]) -> Self {
        let file = open::split_member(host, path).0;
        let is_loose_program =
            file == path && is_program_in_folder(content) && game.identity.programs().next().is_some();
        let home = std::path::absolute(if is_loose_program { folder_of(&file) } else { &file }).unwrap_or(file.clone());
        let title = if host.files.is_folder(&home) { name_of(&home) } else { stem(&home) };
        let place = crc32fast::hash(home.as_os_str().as_encoded_bytes());
        let name = format!("{}-{:08x}", portable(&title), game.identity.hash());
        let mut set = Self { name, title, place, found: None, first_format: None };

        let mut first_format = Vec::new();
        for (name, path) in save_files(host) {
            let Some(heading) = host.files.read(&path, HEADING_SIZE).ok().and_then(|start| Heading::of(&start)) else {
                first_format.push(name);
                continue;
            };
            let found = game.recognises(&heading.identity, heading.place == place);
            if found > set.found || (found.is_some() && found == set.found && heading.place == place) {
                set.name = name;
                set.found = found;
            }
        }
        if set.found.is_none() {
            set.first_format = named_as_before(path, content, game, hashes, &first_format);
        }
        set
    }

    pub fn mount(&self) -> Option<&Mount> {
        self.found.as_ref().map(|found| &found.mount).filter(|mount| !mount.changes_nothing())
    }
}

/// Each save file, and the name of its set. One that was left half replaced counts too.
fn save_files(host: &Host) -> Vec<(String, PathBuf)> {
    let mut found = Vec::new();
    for path in host.save_folder.iter().flat_map(|folder| host.files.list(folder)) {
        let file = name_of(&path);
        if let Some(name) = [".sav", ".sav.new", ".sav.old"].iter().find_map(|suffix| file.strip_suffix(suffix))
            && !name.rsplit_once('.').is_some_and(|(_, last)| last.starts_with("kept-") || last == "netplay")
        {
            found.push((name.to_owned(), path));
        }
    }
    found.sort();
    found
}

fn is_program_in_folder(content: &Content) -> bool {
    content.plan.shelf.volume.is_some() && content.kind() != Some(Kind::Folder)
}

/// Format 1 filed saves by the name and the hash of the file that was loaded. A program whose folder is its drive had
/// that folder's name in front.
fn named_as_before(path: &Path, content: &Content, game: &Game, hashes: &[u32], names: &[String]) -> Option<String> {
    let own = portable(&stem(path));
    let folder = portable(&open::folder_names(folder_of(path))[0]);
    let is_loose = is_program_in_folder(content);
    let prefix = if is_loose { format!("{folder}-{own}") } else { own.clone() };
    let hashes = || [content.crc32].into_iter().chain(hashes.iter().copied());
    let mut wanted: Vec<_> = hashes().map(|hash| format!("{prefix}-{hash:08x}")).collect();

    // The game may have been loaded in another way: as its folder, or by another of its programs.
    let folder = if is_loose { folder } else { own };
    if let Some(volume) = &content.plan.shelf.volume
        && names.iter().any(|name| name.starts_with(&folder))
    {
        for program in game.identity.programs() {
            if let Some(hash) = volume.open(program).ok().and_then(|file| content::hash(&file).ok()) {
                let program = portable(&stem(Path::new(program)));
                wanted.extend([format!("{folder}-{hash:08x}"), format!("{folder}-{program}-{hash:08x}")]);
            }
        }
    }
    if let Some(name) = wanted.into_iter().find(|name| names.contains(name)) {
        return Some(name);
    }
    // It may also have been renamed. Many DOS games share a batch file or an engine, so their hashes prove nothing.
    if is_loose && game.identity.programs().next().is_some() {
        return None;
    }
    hashes().find_map(|hash| names.iter().find(|name| name.ends_with(&format!("-{hash:08x}"))).cloned())
}

fn portable(name: &str) -> String {
    name[..name.floor_char_boundary(LONGEST_STEM)].replace(|c: char| c.is_control() || r#"\/:*?"<>|"#.contains(c), "_")
}
