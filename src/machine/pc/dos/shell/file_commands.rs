//! COPY, DEL, REN and MORE.

use super::switches::Switches;
use super::{Interpreter, words};
use crate::dos::path::{Error, Outcome, Path};
use crate::machine::pc::dos::console::CTRL_Z;
use crate::machine::pc::dos::files::{CREATE, Device, INPUT, REPLACE};
use crate::media::fat::{Attributes, Name};

/// A command is done in one go, so what it takes on is bounded: text that is shown, and a file that is copied.
pub const LONGEST_TEXT: usize = 0x1_0000;
const LARGEST_COPY: u32 = 64 << 20;

pub fn before_end_mark(text: &[u8]) -> &[u8] {
    text.split(|&byte| byte == CTRL_Z).next().unwrap_or_default()
}

impl Interpreter<'_, '_> {
    /// A folder stands for everything in it.
    pub(super) fn pattern(&mut self, text: &[u8]) -> Outcome<Path> {
        let path = self.k.parse(text)?;
        if self.k.require_folder(&path).is_ok() { path.join(Name::ANY) } else { Ok(path) }
    }

    pub(super) fn files(&mut self, text: &[u8]) -> Outcome<Vec<Path>> {
        let pattern = self.pattern(text)?;
        let files = self.k.matching(&pattern)?;
        if files.is_empty() { Err(Error::NoFile) } else { Ok(files) }
    }

    pub(super) fn delete(&mut self, text: &[u8]) -> Outcome {
        let names = Switches::parse(text, b"PQY")?.1;
        for file in self.files(names.first().ok_or(Error::Function)?)? {
            self.k.delete(&file)?;
        }
        Ok(())
    }

    pub(super) fn rename(&mut self, from: &[u8], to: &[u8]) -> Outcome {
        // DOSBox lets the new name have the old one's folder before it.
        let to = to.rsplit(|byte| b":\\".contains(byte)).next().unwrap_or(to);
        let pattern = Name::parse(to).ok_or(Error::Function)?;
        for file in self.files(from)? {
            self.k.rename(&file, &file.split()?.0.join(file.name().renamed(&pattern))?)?;
        }
        Ok(())
    }

    pub(super) fn pass_through(&mut self) -> Outcome {
        if self.k.file(INPUT)?.device.is_none() {
            let text = self.k.read(INPUT, LONGEST_TEXT)?;
            self.k.print(before_end_mark(&text));
        }
        Ok(())
    }

    /// Sources that are joined by `+`, or that have one name for their target, end up in one file.
    pub(super) fn copy(&mut self, text: &[u8]) -> Outcome {
        let (switches, names) = Switches::parse(text, b"ABVY-")?;
        let names = names.join(&b' ');
        let parts: Vec<Vec<_>> = names.split(|&byte| byte == b'+').map(|part| words(part).collect()).collect();
        let given = parts.last().and_then(|last| last.get(1)).copied();
        let (folder, pattern) = self.pattern(given.unwrap_or(b"."))?.split()?;
        let mut copies: Vec<(Path, Vec<Path>)> = Vec::new();
        for part in &parts {
            let name = part.first().ok_or(Error::Function)?;
            let is_empty = Device::named(self.k.parse(name)?.name()).is_some();
            for source in if is_empty { vec![self.k.parse(name)?] } else { self.files(name)? } {
                match copies.last_mut() {
                    Some((_, sources)) if parts.len() > 1 || !pattern.is_pattern() => sources.push(source),
                    _ => copies.push((folder.join(source.name().renamed(&pattern))?, vec![source])),
                }
            }
        }
        for (target, sources) in &copies {
            if *sources == [target.clone()] && parts.len() == 1 {
                self.k.show(b"File cannot be copied onto itself\r\n");
                return Ok(());
            }
            // Files that are joined are taken for text, unless the line says otherwise.
            self.join(target, sources, switches.has(b'A') || (sources.len() > 1 && !switches.has(b'B')))?;
        }
        self.say(format!("{:9} file(s) copied", copies.len()));
        Ok(())
    }

    pub(super) fn copy_into(&mut self, target: &Path, sources: &[Path]) -> Outcome {
        self.join(target, sources, false)
    }

    fn join(&mut self, target: &Path, sources: &[Path], is_text: bool) -> Outcome {
        let mut contents = Vec::new();
        for source in sources.iter().filter(|source| Device::named(source.name()).is_none()) {
            let size = self.k.info(source)?.size;
            if size > LARGEST_COPY - contents.len() as u32 {
                return Err(Error::DiskFull);
            }
            let bytes = self.k.read_at(source, 0, size as usize)?;
            contents.extend(if is_text { before_end_mark(&bytes) } else { &bytes });
        }
        match Device::named(target.name()) {
            Some(Device::Console) => self.k.show(before_end_mark(&contents[..contents.len().min(LONGEST_TEXT)])),
            Some(_) => {}
            None => {
                self.k.prepare(target, true, CREATE | REPLACE, Attributes::empty())?;
                self.k.write_at(target, 0, &contents, true)?;
            }
        }
        Ok(())
    }
}
