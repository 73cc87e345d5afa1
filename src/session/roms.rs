//! Original ROMs in the system directory, found by hash whatever they are called.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::PathBuf;

use super::host::Host;
use crate::machine::originals::{Original, Roms};

/// Below the system directory, in any case: our own folder, and where fMSX, blueMSX, VICE, XM7 and MAME users keep them.
const FOLDERS: [&str; 13] = [
    "quartet",
    "quartet/msx",
    "quartet/plus4",
    "quartet/fm7",
    "Machines/Shared Roms",
    "vice",
    "vice/PLUS4",
    "vice/DRIVES",
    "PLUS4",
    "msx",
    "fmsx",
    "fm7",
    "xm7",
];

pub struct SystemRoms<'a> {
    host: &'a Host,
    /// The folders are searched only if a machine asks.
    files: OnceCell<Vec<(u64, PathBuf)>>,
    /// For each size asked for, the files of that size by their CRC32.
    hashed: RefCell<HashMap<usize, HashMap<u32, PathBuf>>>,
}

impl<'a> SystemRoms<'a> {
    pub fn new(host: &'a Host) -> Self {
        Self { host, files: OnceCell::new(), hashed: RefCell::default() }
    }

    fn search(&self) -> Vec<(u64, PathBuf)> {
        let (files, Some(system)) = (&self.host.files, &self.host.system_folder) else { return Vec::new() };
        let folders = FOLDERS.iter().map(|folder| files.locate(system, folder)).chain([system.clone()]);
        let paths = folders.flat_map(|folder| files.list(&folder));
        paths.filter_map(|path| Some((files.stat(&path).filter(|stat| !stat.is_folder)?.size, path))).collect()
    }
}

impl Roms for SystemRoms<'_> {
    /// The first by name, and one in our own folder before one that is there for other cores.
    fn sound_font(&self, largest: u64) -> Option<std::sync::Arc<dyn crate::media::source::Source>> {
        let (files, system) = (&self.host.files, self.host.system_folder.as_ref()?);
        ["quartet", "quartet/pc", "", "soundfonts"].into_iter().find_map(|folder| {
            let mut paths = files.list(&files.locate(system, folder));
            paths.retain(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("sf2")));
            paths.sort();
            paths.iter().filter_map(|path| files.open(path).ok()).find(|font| font.size() <= largest)
        })
    }

    fn get(&self, Original { size, crc32 }: Original) -> Option<Vec<u8>> {
        let read = |path: &PathBuf| self.host.files.read(path, size).ok();
        let mut hashed = self.hashed.borrow_mut();
        let by_hash = hashed.entry(size).or_insert_with(|| {
            let fitting = self.files.get_or_init(|| self.search()).iter().filter(|(found, _)| *found == size as u64);
            fitting.filter_map(|(_, path)| Some((crc32fast::hash(&read(path)?), path.clone()))).collect()
        });
        read(by_hash.get(&crc32)?)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::sync::Arc;

    use super::*;
    use crate::session::NativeFiles;

    #[test]
    fn a_rom_is_found_by_its_hash_in_another_emulators_folder() {
        let system = tempfile::tempdir().unwrap();
        fs::create_dir_all(system.path().join("machines/SHARED ROMS")).unwrap();
        fs::write(system.path().join("machines/SHARED ROMS/any name"), "wanted").unwrap();
        fs::write(system.path().join("MSX.ROM"), "second").unwrap();
        let host = Host { files: Arc::new(NativeFiles), system_folder: Some(system.path().into()), save_folder: None };
        let roms = SystemRoms::new(&host);
        let found = roms.find(6, &[1, crc32fast::hash(b"wanted"), crc32fast::hash(b"second")]).unwrap();
        assert_eq!(roms.get(found).unwrap(), b"wanted");
        assert_eq!(roms.find(6, &[1]), None);
    }
}
