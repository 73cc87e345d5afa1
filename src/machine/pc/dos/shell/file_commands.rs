//! DIR, COPY, DEL, REN, TYPE and MORE.

use super::commands::{date, time};
use super::{Interpreter, words};
use crate::dos::path::{Error, Outcome, Path};
use crate::machine::pc::dos::console::CTRL_Z;
use crate::machine::pc::dos::files::{CREATE, Device, INPUT, REPLACE};
use crate::machine::pc::dos::folders::is_found;
use crate::media::fat::{Attributes, Name};

/// A command is done in one go, so what it takes on is bounded: text that is shown, and a file that is copied.
const LONGEST_TEXT: usize = 0x1_0000;
const LARGEST_COPY: u32 = 64 << 20;

fn before_end_mark(text: &[u8]) -> &[u8] {
    text.split(|&byte| byte == CTRL_Z).next().unwrap_or_default()
}

/// Makes each switch a word of its own.
fn switches_apart(text: &[u8]) -> Vec<u8> {
    text.split(|&byte| byte == b'/').collect::<Vec<_>>().join(&b" /"[..])
}

impl Interpreter<'_, '_> {
    /// A folder stands for everything in it.
    fn pattern(&mut self, text: &[u8]) -> Outcome<Path> {
        let path = self.k.parse(text)?;
        if self.k.require_folder(&path).is_ok() { path.join(Name::ANY) } else { Ok(path) }
    }

    fn files(&mut self, text: &[u8]) -> Outcome<Vec<Path>> {
        let pattern = self.pattern(text)?;
        Some(self.k.matching(&pattern)?).filter(|files| !files.is_empty()).ok_or(Error::NoFile)
    }

    pub(super) fn list(&mut self, text: &[u8]) -> Outcome {
        let spaced = switches_apart(text);
        let wanted = words(&spaced).find(|word| word[0] != b'/').unwrap_or(b".");
        let switches: Vec<u8> =
            words(&spaced).filter_map(|word| word.strip_prefix(b"/")?.first().map(u8::to_ascii_uppercase)).collect();
        let (folder, mut pattern) = self.pattern(wanted)?.split()?;
        if !wanted.contains(&b'.') {
            pattern.0[8..].fill(b'?');
        }
        let mut entries = self.k.entries(&folder)?;
        entries.retain(|info| is_found(info, &pattern, Attributes::FOLDER));
        if switches.contains(&b'B') {
            entries
                .iter()
                .filter(|info| info.name.0[0] != b'.')
                .for_each(|info| self.say(info.name.text().collect::<Vec<_>>()));
            return Ok(());
        }
        self.say([&b" Directory of "[..], &folder.text(), b"\r\n"].concat());
        for row in entries.chunks(if switches.contains(&b'W') { 5 } else { 1 }) {
            let mut text: Vec<u8> =
                row.iter().flat_map(|info| [&info.name.0[..8], b" ", &info.name.0[8..], b"  "].concat()).collect();
            if let ([info], false) = (row, switches.contains(&b'W')) {
                let size = if info.is_folder() { "<DIR>     ".into() } else { info.size.to_string() };
                text.extend(format!("{size:>10} {} {}", date(info.stamp), time(info.stamp)).bytes());
            }
            self.say(text);
        }
        let (cluster, free, _) = self.k.drive(folder.drive)?.space();
        self.say(format!("{:9} file(s), {} bytes free", entries.len(), u32::from(cluster) * u32::from(free)));
        Ok(())
    }

    pub(super) fn delete(&mut self, text: &[u8]) -> Outcome {
        self.files(text)?.iter().try_for_each(|file| self.k.delete(file))
    }

    pub(super) fn rename(&mut self, from: &[u8], to: &[u8]) -> Outcome {
        let pattern = Name::parse(to).ok_or(Error::Function)?;
        self.files(from)?
            .iter()
            .try_for_each(|file| self.k.rename(file, &file.split()?.0.join(file.name().renamed(&pattern))?))
    }

    pub(super) fn show_file(&mut self, name: &[u8]) -> Outcome {
        let text = self.k.read_at(&self.k.parse(name)?, 0, LONGEST_TEXT)?;
        self.k.print(before_end_mark(&text));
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
        let spaced = switches_apart(text);
        let names = words(&spaced).filter(|word| word[0] != b'/').collect::<Vec<_>>().join(&b' ');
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
        copies.iter().try_for_each(|(target, sources)| self.copy_into(target, sources))?;
        self.say(format!("{:9} file(s) copied", copies.len()));
        Ok(())
    }

    fn copy_into(&mut self, target: &Path, sources: &[Path]) -> Outcome {
        let mut contents = Vec::new();
        for source in sources.iter().filter(|source| Device::named(source.name()).is_none()) {
            let size = self.k.info(source)?.size;
            let size =
                Some(size).filter(|&size| contents.len() as u32 + size <= LARGEST_COPY).ok_or(Error::DiskFull)?;
            contents.extend(self.k.read_at(source, 0, size as usize)?);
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
