//! The commands whose work has no bound: TYPE, DIR and XCOPY. Each does a piece of it in a step of the shell.

use super::commands::{date, time};
use super::switches::Switches;
use super::{Interpreter, Wait};
use crate::dos::drive::Info;
use crate::dos::path::{Error, Outcome, Path};
use crate::machine::pc::dos::console::{CTRL_Z, TURN};
use crate::machine::pc::dos::files::{CREATE, REPLACE};
use crate::media::fat::{Attributes, Name};
use crate::state::{state_enum, state_struct};

const COPIED_AT_ONCE: usize = 256 << 10;
/// A screenful.
const ROWS_AT_ONCE: usize = 22;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Task {
    #[default]
    Type,
    List,
    Copy,
}
state_enum!(Task { 0 => Type, 1 => List, 2 => Copy });

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Job {
    task: Task,
    switches: Switches,
    /// Where it began, and the folder or the file that it has come to.
    top: Path,
    at: Path,
    pattern: Name,
    /// The folder that files are copied to, and the pattern of their names there.
    target: Path,
    new_names: Name,
    /// How many of the folder's entries are done, and of the next one's bytes.
    index: u32,
    offset: u32,
    count: u32,
    is_paused: bool,
}
state_struct!(Job { task, switches, top, at, pattern, target, new_names, index, offset, count, is_paused });

fn is_dot(info: &Info) -> bool {
    info.name.0[0] == b'.'
}

impl Interpreter<'_, '_> {
    pub(super) fn show_file(&mut self, name: &[u8]) -> Outcome {
        let at = self.k.parse(name)?;
        if self.k.info(&at)?.is_folder() {
            return Err(Error::Denied);
        }
        self.level.wait = Wait::Job(Job { at, ..Job::default() });
        Ok(())
    }

    pub(super) fn list(&mut self, text: &[u8]) -> Outcome {
        let (switches, names) = Switches::parse(text, b"ABLOPSW")?;
        let wanted = names.first().map_or(&b"."[..], Vec::as_slice);
        let wanted = if wanted.starts_with(b".")
            && wanted.iter().any(|&byte| !b".\\".contains(&byte))
            && !wanted.contains(&b'\\')
        {
            [b"*", wanted].concat()
        } else {
            wanted.to_vec()
        };
        let (top, mut pattern) = self.pattern(&wanted)?.split()?;
        if !wanted.contains(&b'.') {
            pattern.0[8..].fill(b'?');
        }
        self.k.require_folder(&top)?;
        self.level.wait =
            Wait::Job(Job { task: Task::List, switches, at: top.clone(), top, pattern, ..Job::default() });
        Ok(())
    }

    /// Where DOS would ask whether a new target is a file or a folder, it is a file only if a single one is copied to a
    /// name with an extension.
    pub(super) fn copy_tree(&mut self, text: &[u8]) -> Outcome {
        self.level.error_level = 4;
        let (switches, names) = Switches::parse(text, b"ACDEHIKMPQRSVWY-")?;
        let (top, pattern) = self.pattern(names.first().ok_or(Error::Function)?)?.split()?;
        self.k.require_folder(&top)?;
        let given = names.get(1).map_or(&b"."[..], Vec::as_slice);
        let (mut target, mut new_names) = (self.k.parse(given)?, Name::ANY);
        let is_file = !pattern.is_pattern() && !target.name().extension().is_empty() && !given.ends_with(b"\\");
        if self.k.require_folder(&target).is_err() && (is_file || target.name().is_pattern()) {
            (target, new_names) = target.split()?;
        }
        if (top == target && new_names == Name::ANY) || (top.contains(&target) && switches.has_any(b"SE")) {
            self.k.show(b"Cannot perform a cyclic copy\r\n");
            return Ok(());
        }
        let job =
            Job { task: Task::Copy, switches, at: top.clone(), top, pattern, target, new_names, ..Job::default() };
        self.level.wait = Wait::Job(job);
        Ok(())
    }

    /// Returns whether there is more to do.
    pub(super) fn work(&mut self, job: &mut Job) -> Outcome<bool> {
        match job.task {
            Task::Type => {
                let text = self.k.read_at(&job.at, job.offset, TURN)?;
                let length = text.iter().position(|&byte| byte == CTRL_Z).unwrap_or(text.len());
                self.k.print(&text[..length]);
                job.offset = job.offset.saturating_add(TURN as u32);
                Ok(length == TURN)
            }
            Task::List => self.list_more(job),
            Task::Copy => self.copy_more(job),
        }
    }

    fn subfolders(&mut self, folder: &Path) -> Outcome<Vec<Name>> {
        let entries = self.k.entries(folder)?.into_iter().filter(|info| info.is_folder() && !is_dot(info));
        let mut names: Vec<_> = entries.map(|info| info.name).collect();
        names.sort();
        Ok(names)
    }

    /// Moves on to the next folder below the top. Returns whether there is one.
    fn descend_or_climb(&mut self, job: &mut Job) -> Outcome<bool> {
        job.index = 0;
        let mut after = None;
        loop {
            let next = self.subfolders(&job.at)?.into_iter().find(|&name| Some(name) > after);
            if let Some(next) = next.and_then(|name| job.at.join(name).ok()) {
                job.at = next;
                return Ok(true);
            }
            if job.at.names.len() <= job.top.names.len() {
                return Ok(false);
            }
            after = job.at.names.pop();
        }
    }

    fn list_more(&mut self, job: &mut Job) -> Outcome<bool> {
        let switches = job.switches;
        if job.is_paused {
            self.k.character(true)?;
            self.k.flush_keys();
            self.say("");
            job.is_paused = false;
        }
        let (is_bare, is_wide) = (switches.has(b'B'), switches.has(b'W') && !switches.has(b'B'));
        let mut entries = self.k.entries(&job.at)?;
        entries.retain(|info| info.name.fits(&job.pattern) && switches.admits(info) && !(is_bare && is_dot(info)));
        switches.sort(&mut entries);
        if job.index == 0 && !is_bare && !entries.is_empty() {
            self.say([&b" Directory of "[..], &job.at.text(), b"\r\n"].concat());
        }
        let rest = entries.get(job.index as usize..).unwrap_or_default();
        for row in rest.chunks(if is_wide { 5 } else { 1 }).take(ROWS_AT_ONCE) {
            let mut text: Vec<u8> = Vec::new();
            for info in row {
                if !is_bare {
                    text.extend([&info.name.0[..8], b" ", &info.name.0[8..], b"  "].concat());
                } else if switches.has(b'S') {
                    text = job.at.join(info.name)?.text();
                } else {
                    text.extend(info.name.text());
                }
            }
            if switches.has(b'L') {
                text.make_ascii_lowercase();
            }
            if let ([info], false) = (row, is_bare || is_wide) {
                let size = if info.is_folder() { "<DIR>     ".into() } else { info.size.to_string() };
                text.extend(format!("{size:>10} {} {}", date(info.stamp), time(info.stamp)).bytes());
            }
            self.say(text);
            job.index += row.len() as u32;
            job.count = job.count.saturating_add(row.len() as u32);
        }
        if (job.index as usize) < entries.len() {
            job.is_paused = switches.has(b'P');
            if job.is_paused {
                self.k.print(b"Press any key to continue . . .");
            }
            return Ok(true);
        }
        if switches.has(b'S') && self.descend_or_climb(job)? {
            return Ok(true);
        }
        if job.count == 0 && !is_bare {
            return Err(Error::NoFile);
        }
        if !is_bare {
            let (cluster, free, _) = self.k.drive(job.top.drive)?.space();
            self.say(format!("{:9} file(s), {} bytes free", job.count, u32::from(cluster) * u32::from(free)));
        }
        Ok(false)
    }

    fn make_folders(&mut self, folder: &Path) -> Outcome {
        let mut path = Path::root(folder.drive);
        for &name in &folder.names {
            path = path.join(name)?;
            if self.k.require_folder(&path).is_err() {
                self.k.make_folder(&path)?;
            }
        }
        Ok(())
    }

    fn copy_more(&mut self, job: &mut Job) -> Outcome<bool> {
        let mut target = job.target.clone();
        for &name in job.at.names.iter().skip(job.top.names.len()) {
            target = target.join(name)?;
        }
        let mut left_out = Attributes::FOLDER | Attributes::LABEL;
        left_out.set(Attributes::HIDDEN | Attributes::SYSTEM, !job.switches.has(b'H'));
        let mut files = self.k.entries(&job.at)?;
        files.retain(|info| info.name.fits(&job.pattern) && !info.attributes.intersects(left_out));
        if job.index == 0 && (job.switches.has(b'E') || !files.is_empty()) {
            self.make_folders(&target)?;
        }
        let Some(file) = files.get(job.index as usize) else {
            if job.switches.has_any(b"SE") && self.descend_or_climb(job)? {
                return Ok(true);
            }
            self.level.error_level = (job.count == 0).into();
            self.say(format!("{:9} File(s) copied", job.count));
            return Ok(false);
        };
        let (from, to) = (job.at.join(file.name)?, target.join(file.name.renamed(&job.new_names))?);
        if from == to {
            return Err(Error::Denied);
        }
        if job.offset == 0 {
            self.k.prepare(&to, true, CREATE | REPLACE, Attributes::empty())?;
            if !job.switches.has(b'Q') {
                self.say(from.text());
            }
        }
        let bytes = self.k.read_at(&from, job.offset, COPIED_AT_ONCE)?;
        self.k.write_at(&to, job.offset, &bytes, false)?;
        job.offset = job.offset.saturating_add(bytes.len() as u32);
        if bytes.len() < COPIED_AT_ONCE {
            let copy = self.k.info(&to)?;
            self.k.drive(to.drive)?.update(&to.names, Info { stamp: file.stamp, ..copy })?;
            job.offset = 0;
            job.index += 1;
            job.count = job.count.saturating_add(1);
        }
        Ok(true)
    }
}
