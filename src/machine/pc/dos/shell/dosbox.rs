//! The commands that packs for DOSBox use: MOUNT, IMGMOUNT and BOOT.
//!
//! They name files as they lay on the packer's computer. Such a path is looked for among the game's files, and can lead
//! nowhere else.

use super::{Boot, Interpreter};
use crate::dos::path::{Error, Outcome, Path};
use crate::machine::pc::dos::drive::{HARD_DISK, PACK};
use crate::machine::pc::dos::mounts::{Backing, Mount, Names, label_of};
use crate::machine::pc::{charset, conf};
use crate::media::Kind;
use crate::media::shelf::Drive;

/// Switches that have a value after them.
const VALUED: [&str; 9] = ["-t", "-fs", "-size", "-label", "-freesize", "-usecd", "-l", "-ide", "-chs"];

/// A line's switches and its other words.
struct Call {
    switches: Vec<(String, String)>,
    words: Vec<String>,
}

impl Call {
    fn parse(text: &[u8]) -> Self {
        let (mut call, mut words) =
            (Self { switches: Vec::new(), words: Vec::new() }, conf::arguments(text).into_iter());
        while let Some(word) = words.next() {
            match word.to_lowercase() {
                switch if VALUED.contains(&&switch[..]) => {
                    call.switches.push((switch, words.next().unwrap_or_default()))
                }
                switch if switch.starts_with('-') => call.switches.push((switch, String::new())),
                _ => call.words.push(word),
            }
        }
        call
    }

    fn value(&self, switch: &str) -> Option<String> {
        self.switches.iter().find(|(known, _)| known == switch).map(|(_, value)| value.to_lowercase())
    }
}

/// `c`, `C:`, or the number that the BIOS's disks go by.
fn drive_named(word: &str) -> Option<u8> {
    match word.trim_end_matches(['\\', ':']).to_ascii_uppercase().as_bytes() {
        [letter @ b'A'..=b'Y'] => Some(letter - b'A'),
        [number @ b'0'..=b'3'] => Some(number - b'0'),
        _ => None,
    }
}

fn codes(text: &str) -> Vec<u8> {
    text.chars().map(|c| charset::code(c).unwrap_or(b'_')).collect()
}

impl Interpreter<'_, '_> {
    /// Makes the folder of a conf or a DOSBOX.BAT drive C:, and the place that its paths start from.
    pub(super) fn enter_pack(&mut self, start: &Path) {
        let mut folder = start.split().map(|(folder, _)| folder.names).unwrap_or_default();
        // js-dos keeps its conf in `.jsdos`, and GOG has had it beside DOSBox itself.
        if folder.last().is_some_and(|name| matches!(name.stem(), b"JSDOS~1" | b"DOSBOX")) {
            folder.pop();
        }
        self.k.dos.pack_folder = folder.clone();
        self.set_mount(HARD_DISK, Backing::Folder(folder).into());
        self.k.dos.drive = HARD_DISK;
    }

    pub(super) fn set_mount(&mut self, drive: u8, mount: Mount) {
        self.k.dos.mounts[usize::from(drive)] = mount;
        self.k.dos.folders[usize::from(drive)].clear();
        self.k.describe_drives();
    }

    /// The longest end of the path that leads somewhere from the pack's folder, or from the top of the game's files.
    fn find_packed(&mut self, text: &str) -> Option<Names> {
        if let Ok(path) = self.k.parse(&codes(text))
            && text.contains(':')
            && let Backing::Folder(root) = self.k.dos.mount_of(path.drive).backing
            && self.k.info(&path).is_ok_and(|info| !info.is_folder())
        {
            return [&root[..], &path.names].concat()[..].try_into().ok();
        }
        let mut parts = Vec::new();
        for part in text.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
            if part == ".." { _ = parts.pop() } else { parts.push(part) }
        }
        if parts.is_empty() {
            return Some(self.k.dos.pack_folder.clone());
        }
        for start in 0..parts.len() {
            for base in [self.k.dos.pack_folder.clone(), Names::new()] {
                if let Some(found) = self.descend(base, &parts[start..]) {
                    return Some(found);
                }
            }
        }
        None
    }

    fn descend(&mut self, mut names: Names, parts: &[&str]) -> Option<Names> {
        for part in parts {
            let mut alike = self.k.dos.drives.hard_disk.host.list(&names);
            let (&name, _) = alike.find(|(name, entry)| {
                codes(&entry.name).eq_ignore_ascii_case(&codes(part)) || name.text().eq(codes(&part.to_uppercase()))
            })?;
            drop(alike);
            names.try_push(name).ok()?;
        }
        Some(names)
    }

    fn cannot_find(&mut self, command: &str, name: &str) {
        let text =
            format!("{command} names {name}, which is not among the game's files. Put it there, or correct the line.");
        self.k.show(&[&codes(&text)[..], b"\r\n"].concat());
        self.k.g.bus.report.message(format_args!("{text}"));
    }

    fn list_mounts(&mut self) {
        for drive in 0..PACK {
            let place = |names: &Names| Path { drive, names: names.clone() }.text()[2..].to_vec();
            let what = match self.k.dos.mount_of(drive).backing {
                Backing::Absent => continue,
                Backing::Floppy => b"the floppy".to_vec(),
                Backing::Cd => b"the CD".to_vec(),
                Backing::BuiltIn => b"the shell's own".to_vec(),
                Backing::Folder(names) | Backing::CdFolder(names) => [b"the folder ".to_vec(), place(&names)].concat(),
                Backing::Image(names) => [b"the image ".to_vec(), place(&names)].concat(),
            };
            self.say([&[b'A' + drive][..], b": is ", &what].concat());
        }
    }

    /// The drive that a call is for, once what needs no path is done.
    fn drive_to_mount(&mut self, call: &Call) -> Outcome<Option<u8>> {
        let Some(first) = call.words.first() else {
            self.list_mounts();
            return Ok(None);
        };
        let drive = drive_named(first).ok_or(Error::Drive)?;
        if call.value("-u").is_some() {
            self.set_mount(drive, Mount::default());
            return Ok(None);
        }
        if call.words.len() < 2 { Err(Error::Function) } else { Ok(Some(drive)) }
    }

    pub(super) fn mount(&mut self, text: &[u8]) -> Outcome {
        let call = Call::parse(text);
        let Some(drive) = self.drive_to_mount(&call)? else { return Ok(()) };
        let kind = call.value("-t").unwrap_or_default();
        // GOG lays a folder for saved games over drive C:. Here all that a game writes is kept apart anyway.
        if kind == "overlay" {
            return Ok(());
        }
        let folder = match self.find_packed(&call.words[1]) {
            Some(names) if self.k.require_folder(&Path { drive: PACK, names: names.clone() }).is_ok() => names,
            // eXoDOS mounts the folder that it unpacks the game into.
            _ if drive == HARD_DISK => self.k.dos.pack_folder.clone(),
            _ if kind == "cdrom" && self.k.g.bus.shelf.has(Kind::Cd) => {
                self.mount_cd(drive);
                return Ok(());
            }
            _ => {
                self.cannot_find("MOUNT", &call.words[1]);
                return Ok(());
            }
        };
        let backing = if kind == "cdrom" { Backing::CdFolder(folder) } else { Backing::Folder(folder) };
        self.set_mount(drive, Mount { backing, label: call.value("-label").map(|label| label_of(&codes(&label))) });
        Ok(())
    }

    /// There is one CD drive, which takes the letter.
    fn mount_cd(&mut self, drive: u8) {
        for other in 0..PACK {
            if self.k.dos.mount_of(other).backing == Backing::Cd {
                self.set_mount(other, Mount::default());
            }
        }
        self.set_mount(drive, Backing::Cd.into());
    }

    /// Puts the shelf's medium into its drive that was made from this file, or from the sheet that describes it.
    fn insert_named(&mut self, path: &str) -> Option<Kind> {
        let parts = |path: &str| -> Vec<String> { path.rsplit(['/', '\\']).map(str::to_lowercase).collect() };
        let stem = |name: &str| name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_owned();
        let (wanted, shelf) = (parts(path), &mut self.k.g.bus.shelf);
        let likeness = |label: &str| {
            let own = parts(label);
            (own.iter().zip(&wanted).take_while(|(a, b)| a == b).count(), stem(&own[0]) == stem(&wanted[0]))
        };
        let (index, medium) =
            shelf.removable.iter().enumerate().rev().max_by_key(|(_, medium)| likeness(&medium.label))?;
        let (kind, (shared, has_its_stem)) = (medium.kind, likeness(&medium.label));
        if shared == 0 && !(has_its_stem && kind == Kind::Cd) {
            return None;
        }
        shelf.insert(index);
        Some(kind)
    }

    pub(super) fn mount_image(&mut self, text: &[u8]) -> Outcome {
        let call = Call::parse(text);
        let Some(drive) = self.drive_to_mount(&call)? else { return Ok(()) };
        let name = &call.words[1];
        let is_cd = [call.value("-t"), call.value("-fs")].iter().flatten().any(|kind| kind == "iso" || kind == "cdrom");
        // Of several discs under letters of their own, the first stays in the drive.
        let has_cd = self.level.has_mounted_cd && self.k.dos.mount_of(drive).backing != Backing::Cd;
        if is_cd && has_cd && !self.k.cd_drives().is_empty() {
            self.set_mount(drive, Backing::Cd.into());
            return Ok(());
        }
        match self.insert_named(name) {
            Some(Kind::Cd) => {
                self.level.has_mounted_cd = true;
                self.mount_cd(drive);
            }
            Some(_) if drive == 0 => self.set_mount(drive, Backing::Floppy.into()),
            _ => match self.find_packed(name) {
                Some(names) if !is_cd => self.set_mount(drive, Backing::Image(names).into()),
                // A sheet that was refused when the game was loaded has been named then.
                Some(_) => return Err(Error::NotReady),
                None => self.cannot_find("IMGMOUNT", name),
            },
        }
        Ok(())
    }

    /// `BOOT`, `BOOT C:`, `BOOT -l C` or `BOOT IMAGE`.
    pub(super) fn boot(&mut self, text: &[u8]) -> Outcome {
        let call = Call::parse(text);
        let mut drive = call.value("-l").and_then(|letter| drive_named(&letter));
        if let Some(first) = call.words.first() {
            if let Some(named) = drive_named(first) {
                drive = Some(named);
            } else if self.insert_named(first) != Some(Kind::Disk) {
                let Some(names) = self.find_packed(first) else {
                    self.cannot_find("BOOT", first);
                    return Ok(());
                };
                self.set_mount(HARD_DISK, Backing::Image(names).into());
                drive = Some(HARD_DISK);
            }
        }
        let has_floppy = self.k.g.bus.shelf.in_drive(Drive::A).is_some();
        let has_hard_disk = self.k.dos.hard_disk_image(&mut self.k.g.bus.shelf).is_some();
        self.boots = Some(match drive {
            None | Some(0) if has_floppy => Boot::Floppy,
            None | Some(HARD_DISK..) if has_hard_disk => Boot::HardDisk,
            _ => return Err(Error::NotReady),
        });
        Ok(())
    }
}
