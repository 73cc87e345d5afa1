//! The tree of folders on a FAT disk, where each folder is known by its first cluster.

use super::path::{DEEPEST, Path};
use crate::media::fat::{self, Attributes, Entry, Fat, Image, ImageMut, Name, ROOT};

pub const SELF: Name = Name(*b".          ");
pub const PARENT: Name = Name(*b"..         ");

/// Whether a folder other than the root begins at the cluster.
pub fn is_folder<D: Image>(fat: &Fat<D>, cluster: u16) -> bool {
    fat.entries(cluster).next().is_some_and(|first| first.name == SELF && first.cluster == cluster)
}

/// The folders from this one up to, and without, the root. A ring in a damaged disk is cut short.
pub fn ancestors<D: Image>(fat: &Fat<D>, mut cluster: u16) -> Vec<Entry> {
    let mut ancestors = Vec::new();
    while cluster != ROOT && ancestors.len() < 4 * DEEPEST {
        let Some(parent) = fat.entries(cluster).take(2).find(|entry| entry.name == PARENT) else { break };
        let is_it = |entry: &Entry| entry.is_folder() && entry.cluster == cluster;
        let Some(own) = fat.entries(parent.cluster).find(is_it) else { break };
        ancestors.push(own);
        cluster = parent.cluster;
    }
    ancestors
}

pub fn path_of<D: Image>(fat: &Fat<D>, drive: u8, cluster: u16) -> Path {
    Path { drive, names: ancestors(fat, cluster).iter().rev().take(DEEPEST).map(|entry| entry.name).collect() }
}

/// Gives a file or folder a place and a name in another folder, and returns its new entry.
pub fn move_entry<D: ImageMut>(fat: &mut Fat<D>, old: Entry, folder: u16, name: Name) -> Result<Entry, fat::Error> {
    let vacant = fat.create(folder, name, Attributes::empty(), old.stamp)?;
    let new = Entry { name, index: vacant.index, place: vacant.place, ..old };
    fat.store(&new)?;
    fat.remove(&Entry { cluster: 0, size: 0, ..old })?;
    if old.is_folder() && old.cluster != ROOT {
        let parent = fat.find(old.cluster, &PARENT);
        if let Some(parent) = parent {
            fat.store(&Entry { cluster: folder, ..parent })?;
        }
    }
    Ok(new)
}
