//! A folder or an archive as MSX-DOS 2's drive. It is copied to a disk image, so programs can also read its sectors.

use std::sync::Arc;

use super::disk::{calls_msx_dos, plan as disk_plan, short_name};
use super::{Claim, add_ons};
use crate::content::claim::Evidence;
use crate::machine::msx::disk::{self, DOUBLE_SIDED, SECTOR_SIZE};
use crate::media::fat::{Attributes, Fat, Geometry, Name, ROOT, Stamp};
use crate::media::source::{Entry, Volume, join};
use crate::media::{Kind, Medium, Refusal, text};

/// FAT12 with clusters of 8K holds this much, and a megabyte to write in.
const LARGEST: u64 = 30 << 20;
const MOST_ENTRIES: usize = 2000;
const DEEPEST: usize = 7;
const ROOT_ENTRIES: u16 = 512;
const CLUSTERS: u64 = 4000;
/// So many programs are looked into to see whose they are.
const PROGRAMS_TRIED: usize = 16;

/// Archives often wrap everything in one folder.
fn top(volume: &dyn Volume) -> String {
    let mut top = String::new();
    for _ in 0..DEEPEST {
        match &volume.list(&top)[..] {
            [only] if only.is_folder => top = join(&top, &only.name),
            _ => break,
        }
    }
    top
}

fn is_for_msx_dos(volume: &dyn Volume, top: &str) -> bool {
    let files = volume.list(top);
    let is_system = |file: &Entry| ["MSXDOS2.SYS", "COMMAND2.COM", "MSXDOS.SYS"].contains(&&*file.name.to_uppercase());
    if files.iter().any(is_system) {
        return true;
    }
    let with = |extension| files.iter().filter(move |file| !file.is_folder && text::extension(&file.name) == extension);
    let code = |file: &Entry| volume.open(&join(top, &file.name)).and_then(|source| source.head(0x1_0000));
    with("exe").next().is_none()
        && with("com").take(PROGRAMS_TRIED).any(|file| code(file).is_ok_and(|code| calls_msx_dos(&code)))
}

/// Every file and folder, each after its folder, with that folder's place in the list.
fn tree(volume: &dyn Volume, top: &str) -> Result<Vec<(Option<usize>, String, Entry)>, Refusal> {
    let mut all = Vec::new();
    let mut waiting = vec![(None, top.to_owned(), 0)];
    while let Some((parent, folder, depth)) = waiting.pop() {
        for entry in volume.list(&folder).into_iter().filter(|entry| !entry.name.starts_with('.')) {
            let path = join(&folder, &entry.name);
            if entry.is_folder {
                waiting.push((Some(all.len()), path.clone(), depth + 1));
            }
            all.push((parent, path, entry));
        }
        if all.len() > MOST_ENTRIES || depth > DEEPEST {
            let cause = format!("an MSX drive holds at most {MOST_ENTRIES} files, in folders up to {DEEPEST} deep");
            return Err(Refusal::new(cause, "load a folder with one game in it"));
        }
    }
    Ok(all)
}

/// The smallest clusters with which it all fits, with room to spare.
fn geometry(sizes: &[u64]) -> Option<Geometry> {
    [2, 4, 8, 16].into_iter().find_map(|cluster_sectors: u8| {
        let cluster_size = u64::from(cluster_sectors) * SECTOR_SIZE as u64;
        let clusters = sizes.iter().map(|size| (*size).min(LARGEST).div_ceil(cluster_size) + 1).sum::<u64>()
            + (1 << 20) / cluster_size;
        let sectors = 64 + clusters as u32 * u32::from(cluster_sectors);
        let geometry = Geometry {
            cluster_sectors,
            root_entries: ROOT_ENTRIES,
            table_sectors: 12,
            media: 0xF0,
            sectors,
            ..DOUBLE_SIDED
        };
        (clusters <= CLUSTERS).then_some(geometry)
    })
}

/// A name that is taken gets a number.
fn free_name(fat: &Fat<Vec<u8>>, folder: u16, host_name: &str) -> Name {
    let (plain, mut number) = (short_name(host_name), 0);
    let mut name = plain;
    let taken: Vec<Name> = fat.entries(folder).map(|entry| entry.name).collect();
    while taken.contains(&name) {
        number += 1;
        let mark = format!("~{number}");
        let at = plain.stem().len().min(8 - mark.len());
        name.0[at..at + mark.len()].copy_from_slice(mark.as_bytes());
    }
    name
}

fn image(volume: &dyn Volume, top: &str) -> Result<Vec<u8>, Refusal> {
    let too_large = || {
        Refusal::new(
            format!("an MSX drive holds at most {} MiB, and {ROOT_ENTRIES} files at its top", LARGEST >> 20),
            "load a folder with one game in it",
        )
    };
    let tree = tree(volume, top)?;
    let geometry = geometry(&Vec::from_iter(tree.iter().map(|(_, _, entry)| entry.size))).ok_or_else(too_large)?;
    let (mut fat, mut clusters) = (Fat { image: disk::blank_image(geometry), geometry }, Vec::new());
    for (parent, path, entry) in &tree {
        let folder = parent.map_or(ROOT, |parent| clusters[parent]);
        let attributes = if entry.is_folder { Attributes::FOLDER } else { Attributes::ARCHIVE };
        let name = free_name(&fat, folder, &entry.name);
        let mut made = fat.create(folder, name, attributes, Stamp::default()).map_err(|_| too_large())?;
        if !entry.is_folder {
            let bytes = volume.open(path).and_then(|source| source.head(geometry.size()));
            let bytes = bytes.map_err(|error| Refusal::damaged(format!("{path} cannot be read: {error}")))?;
            fat.write(&mut made, 0, &bytes).map_err(|_| too_large())?;
        }
        clusters.push(made.cluster);
    }
    Ok(fat.image)
}

pub fn examine(volume: &Arc<dyn Volume>, name: &str) -> Option<Claim> {
    let top = top(volume.as_ref());
    if !is_for_msx_dos(volume.as_ref(), &top) {
        return None;
    }
    let image = match image(volume.as_ref(), &top) {
        Ok(image) => image,
        Err(refusal) => return Evidence::Signature.refuse(refusal),
    };
    let medium = Medium::new(Kind::Disk, "dsk", name, image);
    let mut plan = disk_plan(&disk::open(medium.bytes())?, medium.clone());
    add_ons::survey(&mut plan);
    plan.reason = "MSX-DOS files".into();
    // The original disk ROM drives only floppies.
    (plan.found.add_ons.dos_2, plan.found.add_ons.dos_2_files, plan.found.lacks_dos) = (true, false, true);
    Evidence::Signature.plan(plan)
}
