//! DATE, TIME, VOL, and the small utilities that batch files use: ATTRIB, DELTREE, FIND, MOVE, SORT and SUBST.

use super::commands::{date, time};
use super::file_commands::{LONGEST_TEXT, before_end_mark};
use super::switches::{Switches, attribute};
use super::{Interpreter, words};
use crate::chip::mc146818::Date;
use crate::dos::drive::Info;
use crate::dos::path::{Error, Outcome, Path};
use crate::machine::pc::bios::time as clock;
use crate::machine::pc::dos::files::INPUT;
use crate::machine::pc::dos::mounts::{Backing, Mount};
use crate::media::fat::{Attributes, Name};

fn numbers(text: &[u8]) -> Option<Vec<u16>> {
    let parts = text.split(|byte| b"-/.:".contains(byte));
    parts.map(|part| std::str::from_utf8(part.trim_ascii()).ok()?.parse().ok()).collect()
}

impl Interpreter<'_, '_> {
    /// Month, day and year.
    pub(super) fn date(&mut self, text: &[u8]) {
        if text.is_empty() || text.starts_with(b"/") {
            return self.say(format!("Current date is {}", date(self.k.stamp())));
        }
        let is_set = match numbers(text).as_deref() {
            Some(&[month @ ..=12, day @ ..=31, year]) => {
                let year = match year {
                    ..80 => year + 2000,
                    80..100 => year + 1900,
                    _ => year,
                };
                clock::set_date(self.k.g, Date { year, month: month as u8, day: day as u8 })
            }
            _ => false,
        };
        if !is_set {
            self.say("Invalid date");
        }
    }

    pub(super) fn time(&mut self, text: &[u8]) {
        if text.is_empty() || text.starts_with(b"/") {
            return self.say(format!("Current time is {}", time(self.k.stamp())));
        }
        let text = text.to_ascii_uppercase();
        let (digits, half) = text.split_at(text.iter().take_while(|byte| !byte.is_ascii_alphabetic()).count());
        let mut parts = numbers(digits).unwrap_or(vec![u16::MAX]);
        parts.resize(4, 0);
        match half {
            b"A" | b"AM" if parts[0] == 12 => parts[0] = 0,
            b"P" | b"PM" if parts[0] < 12 => parts[0] += 12,
            _ => {}
        }
        if !clock::set_time_and_ticks(self.k.g, std::array::from_fn(|n| parts[n].min(255) as u8)) {
            self.say("Invalid time");
        }
    }

    pub(super) fn volume(&mut self, name: &[u8]) -> Outcome {
        let drive = self.k.parse(if name.is_empty() { b"." } else { name })?.drive;
        let label = self.k.label(drive)?;
        let ending = label.map_or(b"has no label".to_vec(), |label| [b"is ", label.0.trim_ascii_end()].concat());
        self.say([&b" Volume in drive "[..], &[b'A' + drive, b' '], &ending].concat());
        Ok(())
    }

    pub(super) fn attributes(&mut self, text: &[u8]) -> Outcome {
        let (mut given, mut taken, mut name) = (Attributes::empty(), Attributes::empty(), &b"."[..]);
        for word in words(text) {
            match *word {
                [b'+', letter] => given |= attribute(letter).ok_or(Error::Access)?,
                [b'-', letter] => taken |= attribute(letter).ok_or(Error::Access)?,
                [b'/', ..] => {}
                _ => name = word,
            }
        }
        let (folder, pattern) = self.pattern(name)?.split()?;
        let mut files = self.k.entries(&folder)?;
        files.retain(|info| {
            info.name.fits(&pattern) && !info.attributes.intersects(Attributes::FOLDER | Attributes::LABEL)
        });
        for info in &files {
            let path = folder.join(info.name)?;
            if (given | taken).is_empty() {
                let has = |letter: u8| attribute(letter).is_some_and(|attribute| info.attributes.contains(attribute));
                let letters = b"A SHR".map(|letter| if has(letter) { letter } else { b' ' });
                self.say([b"  ", &letters[..], b"     ", &path.text()].concat());
            } else {
                let attributes = (info.attributes | given) - taken - Attributes::FOLDER;
                self.k.drive(path.drive)?.update(&path.names, Info { attributes, ..*info })?;
            }
        }
        if files.is_empty() { Err(Error::NoFile) } else { Ok(()) }
    }

    pub(super) fn delete_tree(&mut self, text: &[u8]) -> Outcome {
        for name in Switches::parse(text, b"Y")?.1 {
            let (folder, pattern) = self.k.parse(&name)?.split()?;
            self.delete_all(&folder, pattern)?;
        }
        Ok(())
    }

    fn delete_all(&mut self, folder: &Path, pattern: Name) -> Outcome {
        let entries = self.k.drive(folder.drive)?.list(&folder.names)?;
        for info in entries.iter().filter(|info| info.name.fits(&pattern) && info.attributes != Attributes::LABEL) {
            let path = folder.join(info.name)?;
            if info.is_folder() {
                self.delete_all(&path, Name::ANY)?;
                self.k.remove_folder(&path)?;
            } else {
                self.k.drive(path.drive)?.remove(&path.names)?;
            }
        }
        Ok(())
    }

    pub(super) fn move_files(&mut self, text: &[u8]) -> Outcome {
        let names = Switches::parse(text, b"Y-")?.1;
        let [sources @ .., target] = &names[..] else { return Err(Error::Function) };
        for source in sources {
            let path = self.k.parse(source)?;
            if self.k.require_folder(&path).is_ok() {
                self.k.rename(&path, &self.k.parse(target)?)?;
                continue;
            }
            let (folder, pattern) = self.pattern(target)?.split()?;
            for from in self.files(source)? {
                let to = folder.join(from.name().renamed(&pattern))?;
                if from != to {
                    self.copy_into(&to, std::slice::from_ref(&from))?;
                    self.k.delete(&from)?;
                }
            }
        }
        Ok(())
    }

    /// Of a file, or of the standard input if that is one.
    fn lines(&mut self, name: Option<&Vec<u8>>) -> Outcome<Vec<Vec<u8>>> {
        let text = match name {
            Some(name) => self.k.read_at(&self.k.parse(name)?, 0, LONGEST_TEXT)?,
            None if self.k.file(INPUT)?.device.is_none() => self.k.read(INPUT, LONGEST_TEXT)?,
            None => Vec::new(),
        };
        let lines = before_end_mark(&text).split_inclusive(|&byte| byte == b'\n');
        Ok(lines.map(|line| line.iter().copied().filter(|byte| !b"\r\n".contains(byte)).collect()).collect())
    }

    pub(super) fn find_text(&mut self, text: &[u8]) -> Outcome {
        self.level.error_level = 2;
        let [before, wanted, after] = text.splitn(3, |&byte| byte == b'"').collect::<Vec<_>>()[..] else {
            return Err(Error::Function);
        };
        let (switches, names) = Switches::parse(&[before, b" ", after].concat(), b"CINV")?;
        let folded = |text: &[u8]| if switches.has(b'I') { text.to_ascii_uppercase() } else { text.to_vec() };
        let (wanted, mut count) = (folded(wanted), 0);
        for (number, line) in (1..).zip(self.lines(names.first())?) {
            let is_found = !wanted.is_empty() && folded(&line).windows(wanted.len()).any(|part| part == wanted);
            if is_found == switches.has(b'V') {
                continue;
            }
            count += 1;
            if !switches.has(b'C') {
                self.say([if switches.has(b'N') { format!("[{number}]").into() } else { Vec::new() }, line].concat());
            }
        }
        if switches.has(b'C') {
            self.say(count.to_string());
        }
        self.level.error_level = (count == 0).into();
        Ok(())
    }

    pub(super) fn sort(&mut self, text: &[u8]) -> Outcome {
        let (switches, names) = Switches::parse(text, b"R")?;
        let mut lines = self.lines(names.first())?;
        lines.sort_by_cached_key(|line| line.to_ascii_uppercase());
        if switches.has(b'R') {
            lines.reverse();
        }
        for line in lines {
            self.say(line);
        }
        Ok(())
    }

    pub(super) fn substitute(&mut self, text: &[u8]) -> Outcome {
        let (switches, names) = Switches::parse(text, b"D")?;
        let Some(&[letter, b':']) = names.first().map(Vec::as_slice) else { return Err(Error::Function) };
        let drive = letter.to_ascii_uppercase().wrapping_sub(b'A');
        if drive >= 25 || drive == self.k.dos.drive {
            return Err(Error::Drive);
        }
        if switches.has(b'D') {
            self.set_mount(drive, Mount::default());
            return Ok(());
        }
        let folder = self.k.parse(names.get(1).ok_or(Error::Function)?)?;
        self.k.require_folder(&folder)?;
        let Backing::Folder(root) = self.k.dos.mount_of(folder.drive).backing else { return Err(Error::Denied) };
        let whole = [&root[..], &folder.names].concat()[..].try_into().or(Err(Error::NoPath))?;
        self.set_mount(drive, Backing::Folder(whole).into());
        Ok(())
    }
}
