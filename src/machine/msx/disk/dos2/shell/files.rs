//! The commands that act on every file whose name fits. Each step deals with one file, or with a piece of one.

use super::{Kernel, Line, Task, line, with_extension};
use crate::machine::msx::disk::Folder;
use crate::machine::msx::disk::dos2::entries::Object;
use crate::machine::msx::disk::dos2::error::{Error, Outcome};
use crate::machine::msx::disk::dos2::handles::{Device, NO_WRITE};
use crate::machine::msx::disk::dos2::names::{self, BLANK, Parts};
use crate::machine::msx::disk::shell::END_OF_TEXT;
use crate::machine::msx::firmware::rom::LINLEN;
use crate::media::fat::{Attributes, Entry, Name};
use crate::state::{state_enum, state_struct};

/// So much fits the queue to the screen.
const PIECE_SHOWN: usize = 256;
const PIECE_COPIED: usize = 16 << 10;
const COLUMN: usize = 13;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Action {
    #[default]
    List,
    Type,
    Copy,
    Delete,
    Rename,
    Move,
    Attributes,
}
state_enum!(Action { 0 => List, 1 => Type, 2 => Copy, 3 => Delete, 4 => Rename, 5 => Move, 6 => Attributes });

impl Action {
    /// With whether the command is the one for folders.
    pub fn named(command: &[u8]) -> Option<(Self, bool)> {
        Some(match command {
            b"DIR" => (Self::List, false),
            b"TYPE" => (Self::Type, false),
            b"COPY" => (Self::Copy, false),
            b"DEL" | b"ERA" | b"ERASE" => (Self::Delete, false),
            b"RD" | b"RMDIR" => (Self::Delete, true),
            b"REN" | b"RENAME" => (Self::Rename, false),
            b"RNDIR" => (Self::Rename, true),
            b"MOVE" => (Self::Move, false),
            b"MVDIR" => (Self::Move, true),
            b"ATTRIB" => (Self::Attributes, false),
            b"ATDIR" => (Self::Attributes, true),
            _ => return None,
        })
    }
}

#[derive(Default)]
pub struct Walk {
    action: Action,
    of_folders: bool,
    wanted: Attributes,
    wide: bool,
    folder: Folder,
    pattern: Name,
    /// The other argument: where to, or which attributes.
    argument: Line,
    next: u16,
    count: u16,
    /// The handles of a file that is being shown or copied, and of its copy.
    source: Option<u8>,
    copy: Option<u8>,
}
state_struct!(Walk { action, of_folders, wanted, wide, folder, pattern, argument, next, count, source, copy });

impl Kernel<'_, '_> {
    pub(super) fn begin_walk(
        &mut self,
        (action, of_folders): (Action, bool),
        arguments: &[&[u8]],
        tail: &[u8],
    ) -> Outcome {
        let has_switch = |switch: &[u8]| tail.windows(2).any(|found| found.eq_ignore_ascii_case(switch));
        let is_change = |word: &&[u8]| action == Action::Attributes && matches!(word, [b'+' | b'-', ..]);
        let (changes, paths): (Vec<&[u8]>, Vec<&[u8]>) = arguments.iter().copied().partition(is_change);
        let [path, other] = [0, 1].map(|at| paths.get(at).and_then(|word| word.split(|&byte| byte == b'/').next()));
        if (path.is_none() && action != Action::List) || (other.is_none() && action == Action::Rename) {
            return Err(Error::MissingParameter);
        }
        let path = path.unwrap_or_default();
        let (mut folder, mut pattern) = self.resolve(path)?;
        if !of_folders
            && !pattern.is_pattern()
            && let Ok(inner) = self.enter(folder, &pattern)
        {
            (folder, pattern) = (inner, BLANK);
        }
        if pattern == BLANK {
            pattern = Name::ANY;
        } else if action == Action::List && !names::path(path).parts.contains(Parts::EXTENSION) {
            pattern = with_extension(pattern, b"???");
        }
        let mut wanted = Attributes::empty();
        wanted.set(Attributes::FOLDER, of_folders || action == Action::List);
        wanted.set(Attributes::HIDDEN, has_switch(b"/H"));
        if action == Action::List {
            self.show_label(folder.drive + 1)?;
            let shown = self.full_path(folder)?;
            self.print_line(&[b" Directory of ", &shown[..], b"\r\n"].concat())?;
        }
        let argument = if changes.is_empty() { line(other.unwrap_or_default()) } else { line(&changes.concat()) };
        let wide = has_switch(b"/W");
        self.dos.shell.task =
            Task::Files(Walk { action, of_folders, wanted, wide, folder, pattern, argument, ..Walk::default() });
        Ok(())
    }

    pub(super) fn walk_on(&mut self, mut walk: Walk) -> Outcome {
        self.check_break()?;
        if let Some(source) = walk.source {
            self.pass_piece(&mut walk, source)?;
        } else {
            let entry = match self.search(walk.folder, &walk.pattern, walk.wanted, walk.next) {
                Ok(entry) if entry.index < u16::MAX => entry,
                Ok(_) | Err(Error::NoFile) => return self.end_walk(&walk),
                Err(error) => return Err(error),
            };
            walk.next = entry.index + 1;
            if !walk.of_folders || (entry.is_folder() && entry.name.0[0] != b'.') {
                walk.count = walk.count.saturating_add(1);
                self.act(&mut walk, entry)?;
            }
        }
        self.dos.shell.task = Task::Files(walk);
        Ok(())
    }

    fn act(&mut self, walk: &mut Walk, entry: Entry) -> Outcome {
        let folder = walk.folder;
        match walk.action {
            Action::List => self.list(walk, &entry)?,
            Action::Type | Action::Copy => {
                walk.source = Some(self.open(Object::Entry(folder, entry), NO_WRITE)?);
                if walk.action == Action::Copy {
                    walk.copy = Some(self.open_copy(walk, &entry)?);
                }
            }
            Action::Delete => self.delete(folder, entry, None)?,
            Action::Rename => _ = self.rename(folder, entry, &walk.argument, None)?,
            Action::Move => _ = self.relocate(folder, entry, &walk.argument, None)?,
            Action::Attributes if walk.argument.is_empty() => self.list(walk, &entry)?,
            Action::Attributes => {
                let mut attributes = entry.attributes;
                for &[sign, letter] in walk.argument.to_ascii_uppercase().as_chunks().0 {
                    let attribute = match letter {
                        b'R' => Attributes::READ_ONLY,
                        b'H' => Attributes::HIDDEN,
                        _ => return Err(Error::InvalidParameter),
                    };
                    attributes.set(attribute, sign == b'+');
                }
                self.set_attributes(folder, entry, attributes, None)?;
            }
        }
        Ok(())
    }

    /// A copy in the same folder never has a name that the pattern fits, or it would be copied again.
    fn open_copy(&mut self, walk: &Walk, source: &Entry) -> Outcome<u8> {
        let (folder, name) = match self.resolve_folder(&walk.argument) {
            Ok(folder) => (folder, source.name),
            Err(_) => self.resolve(&walk.argument).map(|(folder, pattern)| (folder, source.name.renamed(&pattern)))?,
        };
        let object = match Device::named(&name) {
            Some(device) => Object::Device(device),
            None if folder == walk.folder && name.fits(&walk.pattern) => return Err(Error::CopyOntoItself),
            None => Object::Entry(folder, self.create(folder, name, Attributes::empty(), false)?),
        };
        self.open(object, 0)
    }

    fn pass_piece(&mut self, walk: &mut Walk, source: u8) -> Outcome {
        let is_shown = walk.copy.is_none_or(|copy| matches!(self.opened(copy), Ok(Object::Device(_))));
        let mut piece = match self.read(source, if is_shown { PIECE_SHOWN } else { PIECE_COPIED }) {
            Err(Error::EndOfFile) => Vec::new(),
            piece => piece?,
        };
        let end_of_text = piece.iter().position(|&byte| byte == END_OF_TEXT && is_shown);
        piece.truncate(end_of_text.unwrap_or(piece.len()));
        match walk.copy {
            Some(copy) => self.write(copy, &piece)?,
            None => self.print(&piece)?,
        }
        if !piece.is_empty() && end_of_text.is_none() {
            return Ok(());
        }
        if let Some(copy) = walk.copy.take() {
            let objects = (self.opened(source)?, self.opened(copy)?);
            self.dos.handles.close(copy)?;
            if let (Object::Entry(_, original), Object::Entry(folder, entry)) = objects {
                self.set_stamp(folder, entry, original.stamp, None)?;
            }
        }
        walk.source = None;
        self.dos.handles.close(source)
    }

    fn columns(&self, walk: &Walk) -> u16 {
        if walk.wide { (u16::from(self.g.peek(LINLEN)) / COLUMN as u16).max(1) } else { 1 }
    }

    fn list(&mut self, walk: &Walk, entry: &Entry) -> Outcome {
        let mut text: Vec<u8> = entry.name.text().collect();
        text.resize(COLUMN, b' ');
        if !walk.wide {
            let letter = |attribute, letter| if entry.attributes.contains(attribute) { letter } else { ' ' };
            let marks = String::from_iter([letter(Attributes::READ_ONLY, 'r'), letter(Attributes::HIDDEN, 'h')]);
            let size = if entry.is_folder() { "<dir>".into() } else { entry.size.to_string() };
            let date = entry.stamp.date;
            let (year, month, day) = ((80 + (date >> 9)) % 100, date >> 5 & 15, date & 31);
            text.extend(format!("{marks}{size:>8} {year:02}-{month:02}-{day:02}").bytes());
        }
        if walk.count.is_multiple_of(self.columns(walk)) {
            text.truncate(text.trim_ascii_end().len());
            text.extend(b"\r\n");
        }
        self.print(&text)
    }

    fn end_walk(&mut self, walk: &Walk) -> Outcome {
        let files = format!("{} file{}", walk.count, if walk.count == 1 { "" } else { "s" });
        match walk.action {
            _ if walk.count == 0 => Err(if walk.of_folders { Error::NoFolder } else { Error::NoFile }),
            Action::List => {
                let fat = self.fat(walk.folder.drive)?;
                let free = fat.free_clusters() * fat.geometry.cluster_size() / 1024;
                let ending = if walk.count.is_multiple_of(self.columns(walk)) { "" } else { "\r\n" };
                self.print_line(format!("{ending} {files}, {free}K free").as_bytes())
            }
            Action::Copy => self.print_line(format!(" {files} copied").as_bytes()),
            _ => Ok(()),
        }
    }
}
