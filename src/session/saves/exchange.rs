//! A game's saves as files that other programs read, and theirs brought in.

use std::io::{self, Cursor, Write};
use std::path::PathBuf;

use zip::write::SimpleFileOptions;

use super::Saves;
use crate::content;
use crate::machine::Machine;
use crate::machine::files::HardDisk;
use crate::media::Refusal;
use crate::media::archive::Archive;
use crate::media::source::Volume;
use crate::media::text::Text;
use crate::session::host::name_of;
use crate::session::outbox::Outbox;

/// DOSBox Pure's list of the files that were deleted or renamed, and its own settings.
const PURE_CHANGES: &str = "FILEMODS.DBP";
const PURE_EXTENSION: &str = ".DBP";

impl Saves {
    /// Writes each disk and tape as an image, and a hard disk's files as a zip.
    pub(super) fn export(&self, machine: &mut dyn Machine) -> io::Result<()> {
        let mut files = machine.shelf().written_images();
        files.extend(machine.exports());
        let written = machine.hard_disk().map(|mut disk| disk.written(&|_| true)).unwrap_or_default();
        if !written.is_empty() || self.folder.exists("zip") {
            files.push(("zip", zipped(&written)?));
        }
        for (index, (extension, bytes)) in files.iter().enumerate() {
            match files[..index].iter().filter(|(other, _)| other == extension).count() {
                0 => self.folder.replace(extension, bytes)?,
                earlier => self.folder.replace(&format!("{}.{extension}", earlier + 1), bytes)?,
            }
        }
        Ok(())
    }

    /// Brings in each zip that is named for the game and has not been brought in before.
    pub(super) fn import(&mut self, machine: &mut dyn Machine, outbox: &mut Outbox) {
        let Some(mut disk) = machine.hard_disk() else { return };
        for path in self.importable() {
            let Ok(file) = self.folder.host.files.open(&path) else { continue };
            let Some(hash) = content::hash(&file).ok().filter(|&hash| !self.heading.has_imported(hash)) else {
                continue;
            };
            match Archive::new(file).and_then(|zip| bring_in(&zip, disk.as_mut())) {
                Ok(count) => {
                    outbox.tell(format!("{count} files were brought in from {}.", name_of(&path)));
                    self.heading.note_import(hash);
                    self.diverged = true;
                }
                Err(refusal) => outbox.refuse(&name_of(&path), &refusal),
            }
        }
    }

    /// RetroArch may give each core a save folder of its own, in which case DOSBox Pure's is beside ours.
    fn importable(&self) -> Vec<PathBuf> {
        let Some(folder) = &self.folder.host.save_folder else { return Vec::new() };
        let files = &self.folder.host.files;
        let mut paths = Vec::new();
        if let Some(parent) = folder.parent() {
            paths.push(parent.join(format!("DOSBox-pure/{}.pure.zip", self.title)));
        }
        paths.extend(["pure", "import"].map(|kind| folder.join(format!("{}.{kind}.zip", self.title))));
        paths.extend(self.folder.path("import.zip"));
        paths.retain(|path| files.stat(path).is_some());
        paths
    }
}

fn zipped(files: &[(String, Vec<u8>)]) -> io::Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(path, SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored))?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// Returns the number of files.
fn bring_in(zip: &Archive, disk: &mut dyn HardDisk) -> Result<usize, Refusal> {
    let read = |path: &str| zip.open(path).and_then(|file| file.head(usize::MAX)).map_err(content::unreadable);
    let mut paths = zip.paths();
    paths.retain(|path| !path.ends_with(PURE_EXTENSION));
    // DOSBox Pure makes the only folder of a zip its drive C:.
    let is_inside =
        |folder: &String| paths.iter().any(|path| path.to_ascii_uppercase().starts_with(&format!("{folder}/")));
    let root = disk.only_folder().filter(|folder| !is_inside(folder)).map_or(String::new(), |folder| folder + "/");
    let placed = |path: &str| format!("{root}{}", path.replace('\\', "/"));
    let mut files = Vec::new();
    for path in &paths {
        files.push((placed(path), read(path)?));
    }
    for line in Text::decode(&read(PURE_CHANGES).unwrap_or_default()).string.lines() {
        match line.split('|').collect::<Vec<_>>()[..] {
            ["DELETE", path] => disk.remove(&placed(path)),
            ["REDIRECTFILE" | "REDIRECTDIR", to, from] => disk.rename(&placed(from), &placed(to)),
            _ => {}
        }
    }
    for (path, bytes) in &files {
        if !disk.put(path, bytes) {
            return Err(Refusal::new(
                format!("{path} cannot be put on drive C:"),
                "give it a DOS name of 8 and 3 letters",
            ));
        }
    }
    Ok(files.len())
}
