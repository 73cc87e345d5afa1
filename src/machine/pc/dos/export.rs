//! DOS as the session sees it from outside: the files on drive C:, and where the game lies in memory.

use super::Dos;
use super::drive::Drives;
use super::overlay::Layered;
use crate::dos::drive::{Drive, Info};
use crate::machine::Mapped;
use crate::machine::files::HardDisk;
use crate::machine::pc::charset;
use crate::machine::pc::firmware::Firmware;
use crate::machine::pc::firmware::guest::Guest;
use crate::media::fat::{Attributes, Name};
use crate::media::shelf::Shelf;

impl Dos {
    pub fn hard_disk<'a>(&'a mut self, shelf: &'a mut Shelf) -> Layered<'a> {
        Layered::new(&mut self.drives.hard_disk, &mut shelf.pool)
    }

    /// The shelf has another volume.
    pub fn mount(&mut self, shelf: &Shelf) {
        self.drives = Drives::new(shelf);
    }
}

fn spelt(path: &[Name]) -> String {
    // A guest can make names that a host would read as more than one.
    let plain = |code: u8| if code < b' ' || b"/\\:".contains(&code) { '_' } else { charset::character(code) };
    path.iter().map(|name| name.text().map(plain).collect::<String>()).collect::<Vec<_>>().join("/")
}

fn parsed(path: &str) -> Option<Vec<Name>> {
    let name = |part: &str| {
        let codes: Vec<u8> = part.chars().map(|c| charset::code(c).unwrap_or(b'_')).collect();
        Name::parse(&codes).filter(|name| !name.is_pattern() && !part.starts_with('.'))
    };
    path.split('/').map(name).collect()
}

impl HardDisk for Layered<'_> {
    fn written(&mut self, wanted: &dyn Fn(&str) -> bool) -> Vec<(String, Vec<u8>)> {
        let mut files = Vec::new();
        for (path, size) in self.changed_files() {
            if wanted(&spelt(&path)) {
                let mut bytes = vec![0; size as usize];
                if self.read(&path, 0, &mut bytes).is_ok() {
                    files.push((spelt(&path), bytes));
                }
            }
        }
        files
    }

    fn put(&mut self, path: &str, bytes: &[u8]) -> bool {
        let Some(path) = parsed(path) else { return false };
        let Some((&name, folder)) = path.split_last() else { return false };
        for depth in 0..folder.len() {
            if self.info(&folder[..=depth]).is_err()
                && self.create(&folder[..depth], Info::folder(folder[depth])).is_err()
            {
                return false;
            }
        }
        if self.info(&path).is_ok_and(|old| old.is_folder() || Drive::remove(self, &path).is_err()) {
            return false;
        }
        let file = Info { attributes: Attributes::ARCHIVE, ..Info::folder(name) };
        self.create(folder, file).and_then(|()| self.write(&path, 0, bytes)).is_ok()
    }

    fn remove(&mut self, path: &str) {
        if let Some(path) = parsed(path) {
            Drive::remove(self, &path).ok();
        }
    }

    fn rename(&mut self, from: &str, to: &str) {
        if let (Some(from), Some(to)) = (parsed(from), parsed(to))
            && !to.starts_with(&from)
            && self.info(&to).is_err()
        {
            Drive::rename(self, &from, &to).ok();
        }
    }

    fn only_folder(&mut self) -> Option<String> {
        match self.list(&[]).ok()?[..] {
            [only] if only.is_folder() => Some(spelt(&[only.name])),
            _ => None,
        }
    }

    fn renew_changed(&mut self) -> Vec<String> {
        self.drop_stale_writes().iter().map(|path| spelt(path)).collect()
    }
}

/// As achievements for DOS are written: the game's part of conventional memory at 0, what lies below it at 1 MiB, and
/// all above 640K at 2 MiB.
pub fn memory_map(firmware: &Firmware, g: &Guest) -> Vec<Mapped> {
    const CONVENTIONAL: usize = 640 << 10;
    /// They count from the game's environment, which in DOSBox Pure begins this far below its PSP.
    const BEFORE_PSP: usize = 0xB0;
    let start = firmware.dos.first_program(g).map_or(0, |psp| (usize::from(psp) * 16).saturating_sub(BEFORE_PSP));
    let start = start.min(CONVENTIONAL);
    let pieces = [(start..CONVENTIONAL, 0), (0..start, 1 << 20), (CONVENTIONAL..g.memory.ram_size(), 2 << 20)];
    pieces
        .into_iter()
        .filter(|(places, _)| !places.is_empty())
        .map(|(places, address)| Mapped { places, address })
        .collect()
}

impl Dos {
    /// The PSP of the running program that the first shell started.
    fn first_program(&self, g: &Guest) -> Option<u16> {
        const PARENT: usize = 0x16;
        const DEEPEST: usize = 16;
        let parent = |psp: u16| u16::from_le_bytes(g.memory.bytes()[usize::from(psp) * 16 + PARENT..].as_chunks().0[0]);
        let mut psp = self.psp;
        for _ in 0..DEEPEST {
            if parent(psp) == psp {
                return None;
            }
            if parent(parent(psp)) == parent(psp) {
                return Some(psp);
            }
            psp = parent(psp);
        }
        None
    }
}
