//! What a program wrote, as plain files.

use std::io;
use std::path::Path;

use super::host::Files;
use crate::machine::Machine;
use crate::media::contents;

/// Files on disks and drives come out under their own names, and a recorded tape or a printout as `output.EXT`.
pub fn hand_over(machine: &mut dyn Machine, host: &dyn Files, folder: &Path) -> io::Result<()> {
    let mut files = machine.hard_disk().map(|mut disk| disk.written(&|_| true)).unwrap_or_default();
    let shelf = machine.shelf();
    let bases = shelf.removable.iter().filter(|medium| shelf.pool.holds(medium.id));
    for (base, (format, image)) in bases.zip(shelf.written_images()) {
        let before = contents::files(format, base.bytes()).unwrap_or_default();
        match contents::files(format, &image) {
            Some(after) => files.extend(after.into_iter().filter(|file| !before.contains(file))),
            None => files.push((format!("output.{format}"), image)),
        }
    }
    for (format, image) in machine.exports() {
        files.extend(contents::files(format, &image).unwrap_or_else(|| vec![(format!("output.{format}"), image)]));
    }
    host.create_folder(folder)?;
    for (path, bytes) in files {
        let mut target = folder.to_owned();
        for name in path.split('/') {
            host.create_folder(&target)?;
            target.push(harmless(name));
            // A link that lies in the folder could lead out of it.
            if target.is_symlink() {
                return Err(io::Error::other(format!("{path} is a link")));
            }
        }
        host.write(&target, &bytes)?;
    }
    Ok(())
}

/// A guest's name as one that stays in its folder on any host.
fn harmless(name: &str) -> String {
    let name = name.trim().replace(|c: char| c.is_control() || r#"\/:*?"<>|"#.contains(c), "_");
    if name.chars().all(|c| c == '.') { format!("_{name}") } else { name }
}
