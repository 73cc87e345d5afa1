//! Starting the content: a program with the arguments that are kept for it, a pack, or a BASIC listing.

use super::{Interpreter, line, split_word};
use crate::dos::path::{Error, Outcome, Path};
use crate::machine::pc::INTERPRETERS;
use crate::machine::pc::charset;
use crate::machine::pc::dos::drive::{HARD_DISK, PACK};
use crate::media::fat::Name;

/// The pool's file of arguments, which so travel with the game's saves. It has a line for each program.
const ARGUMENTS: u32 = 0xD05E_0000;
const MOST_KEPT: usize = 32;

impl Interpreter<'_, '_> {
    /// `program` is a path as the volume spells it, or a command.
    pub(super) fn start(&mut self, program: &str, arguments: &str) -> Outcome {
        let (path, mut tail) = match self.k.dos.drives.hard_disk.host.short_path(program) {
            Some(names) => (Path { drive: HARD_DISK, names: names[..].try_into().or(Err(Error::NoPath))? }, Vec::new()),
            None => {
                let (name, tail) = split_word(program.as_bytes());
                match self.k.parse(name) {
                    Ok(path) if self.k.info(&path).is_ok() => (path, tail.to_vec()),
                    _ => {
                        self.level.queue.push(line(program.as_bytes()));
                        return Ok(());
                    }
                }
            }
        };
        let (folder, name) = path.split()?;
        if !arguments.is_empty() {
            tail = [' '].into_iter().chain(arguments.chars()).map(|c| charset::code(c).unwrap_or(b'?')).collect();
        } else if tail.is_empty() {
            tail = self.kept_arguments(name);
        }
        if name.extension() == b"CON" || name.0 == *b"DOSBOX  BAT" {
            let path = Path { drive: PACK, ..path };
            self.enter_pack(&path);
            return self.begin_batch(&path, &tail, false);
        }
        self.k.dos.drive = folder.drive;
        self.k.change_folder(&folder)?;
        if name.extension() == b"BAS" { self.interpret(&path) } else { self.launch(&path, &tail, false) }
    }

    /// Hands a listing to an interpreter in its folder or in one above. GW-BASIC goes first for one that is tokenised.
    fn interpret(&mut self, listing: &Path) -> Outcome {
        let is_tokenised = matches!(self.k.read_at(listing, 0, 1)?[..], [0xFE | 0xFF]);
        let mut interpreters = INTERPRETERS;
        interpreters.sort_by_key(|(_, switch)| switch.is_empty() != is_tokenised);
        let mut folder = listing.clone();
        while folder.names.pop().is_some() {
            for (name, switch) in interpreters {
                let program = folder.join(Name::parse(name.as_bytes()).ok_or(Error::NoFile)?)?;
                if self.k.info(&program).is_ok() {
                    let tail = [b" ", switch.as_bytes(), &listing.name().text().collect::<Vec<_>>()].concat();
                    return self.launch(&program, &tail, false);
                }
            }
        }
        Err(Error::NoFile)
    }

    fn kept_lines(&self) -> Vec<Vec<u8>> {
        let text = self.k.g.bus.shelf.pool.contents(ARGUMENTS);
        text.split(|&byte| byte == b'\n').filter(|line| line.len() > 1 && line[0] != 0).map(Vec::from).collect()
    }

    fn kept_arguments(&self, program: Name) -> Vec<u8> {
        let lines = self.kept_lines();
        let found = lines.iter().map(|line| split_word(line)).find(|(stem, _)| *stem == program.stem());
        found.map(|(_, tail)| tail.to_vec()).unwrap_or_default()
    }

    /// `ARGS PROGRAM ARGUMENTS` keeps arguments for a program, `ARGS PROGRAM` forgets them, and `ARGS` lists all.
    pub(super) fn keep_arguments(&mut self, text: &[u8]) -> Outcome {
        let ((program, tail), mut lines) = (split_word(text), self.kept_lines());
        if program.is_empty() {
            self.say("ARGS PROGRAM ARGUMENTS keeps arguments for when the game next starts.");
            for line in lines {
                self.say(line);
            }
            return Ok(());
        }
        let name = self.k.parse(program)?.name();
        lines.retain(|line| split_word(line).0 != name.stem());
        if !tail.trim_ascii().is_empty() {
            lines.insert(0, [name.stem(), tail.trim_ascii_end()].concat());
        }
        lines.truncate(MOST_KEPT);
        Ok(self.k.g.bus.shelf.pool.set_tail(ARGUMENTS, 0, &lines.join(&b'\n'))?)
    }
}
